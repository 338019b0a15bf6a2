/* runtime/base/futex.h: sleeping on a word. A wait may end for no reason, so callers loop. */
#pragma once

#include "base/common.h"

#define NO_DEADLINE INT64_MAX

/* Sleeps if the word holds `expected`, at most until monotonic_nanoseconds reaches the deadline. */
void futex_wait(uint32_t *word, uint32_t expected, int64_t deadline);
void futex_wake_one(uint32_t *word);
void futex_wake_all(uint32_t *word);

/* The time after that many units, or NO_DEADLINE if it lies beyond the clock's range. */
int64_t deadline_after(int64_t count, int64_t unit_nanoseconds);

static inline bool deadline_has_passed(int64_t deadline) {
    return deadline != NO_DEADLINE && monotonic_nanoseconds() >= deadline;
}

/* Sequentially consistent. */
static inline bool word_replace(uint32_t *word, uint32_t expected, uint32_t desired) {
    return __sync_bool_compare_and_swap(word, expected, desired);
}

static inline void spin_pause(void) {
    __builtin_ia32_pause();
}
