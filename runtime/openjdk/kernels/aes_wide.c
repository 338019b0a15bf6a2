/* The modes of AES whose blocks are independent, four to a vector of AVX-512. */
#include "base/processor.h"
#include "openjdk/kernels/aes.h"

#include <sys/platform/x86.h>

#define WITH_VAES __attribute__((target("avx512bw,vaes")))
#define BLOCKS_PER_VECTOR 4
#define BATCH (LANES * BLOCKS_PER_VECTOR)

typedef enum { KIND_PLAIN, KIND_CHAIN, KIND_COUNTER } ModeKind;

WITH_VAES static ALWAYS_INLINE void transform(const Job *job, Direction direction,
                                              __m512i *blocks) {
    FOR_EACH_LANE(i, LANES) {
        blocks[i] ^= _mm512_broadcast_i32x4(job->keys[0]);
    }
    for (int round = 1; round < job->rounds; round++) {
        __m512i key = _mm512_broadcast_i32x4(job->keys[round]);
        FOR_EACH_LANE(i, LANES) {
            blocks[i] = direction == ENCRYPT ? _mm512_aesenc_epi128(blocks[i], key)
                                             : _mm512_aesdec_epi128(blocks[i], key);
        }
    }
    __m512i key = _mm512_broadcast_i32x4(job->keys[job->rounds]);
    FOR_EACH_LANE(i, LANES) {
        blocks[i] = direction == ENCRYPT ? _mm512_aesenclast_epi128(blocks[i], key)
                                         : _mm512_aesdeclast_epi128(blocks[i], key);
    }
}

/* `state` is the block before, or the counter. */
WITH_VAES static ALWAYS_INLINE void run_batches(Job *job, int32_t count, ModeKind mode,
                                                Direction direction, __m128i *state) {
    __m512i carried = _mm512_broadcast_i32x4(*state);
    if (mode == KIND_COUNTER) {
        carried = _mm512_add_epi64(carried, _mm512_setr_epi64(0, 0, 1, 0, 2, 0, 3, 0));
    }
    for (; count > 0; count -= BATCH) {
        __m512i inputs[LANES];
        __m512i blocks[LANES];
        FOR_EACH_LANE(i, LANES) {
            blocks[i] = inputs[i] = _mm512_loadu_si512(job->input + i * sizeof(__m512i));
            if (mode == KIND_COUNTER) {
                blocks[i] =
                    _mm512_shuffle_epi8(carried, _mm512_broadcast_i32x4(reversing_shuffle()));
                carried = _mm512_add_epi64(
                    carried, _mm512_broadcast_i32x4(_mm_set_epi64x(0, BLOCKS_PER_VECTOR)));
            }
        }
        transform(job, direction, blocks);
        FOR_EACH_LANE(i, LANES) {
            if (mode == KIND_COUNTER) {
                blocks[i] ^= inputs[i];
            } else if (mode == KIND_CHAIN) { /* Each block's predecessor, as two quadwords. */
                blocks[i] ^= _mm512_alignr_epi64(inputs[i], carried, 2 * (BLOCKS_PER_VECTOR - 1));
                carried = inputs[i];
            }
            _mm512_storeu_si512(job->output + i * sizeof(__m512i), blocks[i]);
        }
        job->input += sizeof blocks;
        job->output += sizeof blocks;
    }
    *state = _mm512_extracti32x4_epi32(carried, BLOCKS_PER_VECTOR - 1);
}

WITH_VAES static void run(Job *job, int32_t count, ModeKind mode, Direction direction,
                          __m128i *state) {
    if (mode == KIND_COUNTER) {
        run_batches(job, count, KIND_COUNTER, ENCRYPT, state);
    } else if (mode == KIND_CHAIN) {
        run_batches(job, count, KIND_CHAIN, DECRYPT, state);
    } else if (direction == ENCRYPT) {
        run_batches(job, count, KIND_PLAIN, ENCRYPT, state);
    } else {
        run_batches(job, count, KIND_PLAIN, DECRYPT, state);
    }
}

static int32_t take_batches(Job *job, int32_t count, ModeKind mode, Direction direction,
                            __m128i *state) {
    if (count < BATCH || !processor_has_avx512() || !CPU_FEATURE_ACTIVE(VAES)) {
        return 0;
    }
    count -= count % BATCH;
    run(job, count, mode, direction, state);
    return count;
}

int32_t aes_wide_transform(Job *job, int32_t count, Direction direction) {
    return take_batches(job, count, KIND_PLAIN, direction, &(__m128i){0});
}

int32_t aes_wide_unchain(Job *job, int32_t count, __m128i *previous) {
    return take_batches(job, count, KIND_CHAIN, DECRYPT, previous);
}

int32_t aes_wide_mask(Job *job, int32_t count, Counter counter) {
    __m128i first = _mm_set_epi64x((int64_t)counter.high, (int64_t)counter.low);
    return take_batches(job, count, KIND_COUNTER, ENCRYPT, &first);
}
