/* runtime/base/copy.h: copying between places that may overlap. Most copies are too short to be
 * worth a call. */
#pragma once

#include "base/common.h"

#include <string.h>

typedef uint8_t CopyPiece __attribute__((vector_size(16)));
#define MAX_SHORT_COPY (4 * sizeof(CopyPiece))

/* For sizes from so many units to twice that: both ends are read before either is written. */
#define COPY_ENDS(type, count, to, from, size)                                                     \
    do {                                                                                           \
        type ends[2][count];                                                                       \
        for (size_t i = 0; i < (count); i++) {                                                     \
            memcpy(&ends[0][i], (from) + i * sizeof(type), sizeof(type));                          \
            memcpy(&ends[1][i], (from) + (size) - (i + 1) * sizeof(type), sizeof(type));           \
        }                                                                                          \
        for (size_t i = 0; i < (count); i++) {                                                     \
            memcpy((to) + i * sizeof(type), &ends[0][i], sizeof(type));                            \
            memcpy((to) + (size) - (i + 1) * sizeof(type), &ends[1][i], sizeof(type));             \
        }                                                                                          \
    } while (0)

__attribute__((always_inline)) static inline void copy_short(uint8_t *to, const uint8_t *from,
                                                             size_t size) {
    if (size > 2 * sizeof(CopyPiece)) {
        COPY_ENDS(CopyPiece, 2, to, from, size);
    } else if (size >= sizeof(CopyPiece)) {
        COPY_ENDS(CopyPiece, 1, to, from, size);
    } else if (size >= sizeof(uint64_t)) {
        COPY_ENDS(uint64_t, 1, to, from, size);
    } else if (size >= sizeof(uint32_t)) {
        COPY_ENDS(uint32_t, 1, to, from, size);
    } else if (size >= sizeof(uint16_t)) {
        COPY_ENDS(uint16_t, 1, to, from, size);
    } else if (size == 1) {
        *to = *from;
    }
}

static inline void copy_bytes(void *to, const void *from, size_t size) {
    if (size <= MAX_SHORT_COPY) {
        copy_short(to, from, size);
    } else {
        memmove(to, from, size);
    }
}

void copy_many_words(void *to, const void *from, size_t size);

/* For aligned 32-bit words, such as references, which memmove may take apart: a thread that races
 * with this copy sees each word whole. */
static inline void copy_words(void *to, const void *from, size_t size) {
    if (size <= MAX_SHORT_COPY) {
        copy_short(to, from, size);
    } else {
        copy_many_words(to, from, size);
    }
}
