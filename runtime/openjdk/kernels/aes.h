/* runtime/openjdk/kernels/aes.h: what the two files of AES share. */
#pragma once

#include "base/common.h"

#include <immintrin.h>

#define BLOCK 16
#define MAX_ROUNDS 14
#define LANES 8 /* Independent blocks, which hide the latency of a round. */
#define FOR_EACH_LANE(lane, count)                                                                 \
    _Pragma("GCC unroll 8") for (int lane = 0; lane < (count); lane++)

typedef enum { ENCRYPT, DECRYPT } Direction;

typedef struct {
    __m128i keys[MAX_ROUNDS + 1];
    int rounds;
    const uint8_t *input;
    uint8_t *output;
} Job;

typedef struct {
    uint64_t low;
    uint64_t high;
} Counter;

static inline __m128i reversing_shuffle(void) {
    return _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

/* aes_wide.c. Each takes as many of the blocks as suit it, which may be none, moves the job past
 * them, and returns their number. */
int32_t aes_wide_transform(Job *job, int32_t count, Direction direction);
int32_t aes_wide_unchain(Job *job, int32_t count, __m128i *previous);
/* The low half of the counter must not wrap within the blocks. */
int32_t aes_wide_mask(Job *job, int32_t count, Counter counter);
