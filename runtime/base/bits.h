/* runtime/base/bits.h: sets of numbers as arrays of bits, for one thread. */
#pragma once

#include "base/common.h"

static inline bool bits_have(const uint64_t *bits, size_t number) {
    return (bits[number / 64] >> number % 64 & 1) != 0;
}

/* True if the number is new. */
static inline bool bits_add(uint64_t *bits, size_t number) {
    bool is_new = !bits_have(bits, number);
    bits[number / 64] |= UINT64_C(1) << number % 64;
    return is_new;
}

static inline void bits_remove(uint64_t *bits, size_t number) {
    bits[number / 64] &= ~(UINT64_C(1) << number % 64);
}
