/* AES and its modes, on the round keys that the library has expanded. */
#include "openjdk/kernels/kernels.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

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

static __m128i load(const uint8_t *bytes) {
    return _mm_loadu_si128((const void *)bytes);
}

static void store(uint8_t *bytes, __m128i block) {
    _mm_storeu_si128((void *)bytes, block);
}

/* The library's words are big-endian, and its last key for decrypting comes first. */
static bool read_keys(Job *job, const Object *cipher, Direction direction) {
    if (object_class(cipher) != known_classes[KNOWN_AESCrypt] || !CPU_FEATURE_ACTIVE(AES)) {
        return false;
    }
    const Object *words = KNOWN_GET(cipher, AESCrypt_K);
    job->rounds = words == NULL ? 0 : array_length(words) / 4 - 1;
    if (job->rounds < 1 || job->rounds > MAX_ROUNDS) {
        return false;
    }
    __m128i swap = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
    const uint8_t *next = array_data(words);
    for (int i = 0; i <= job->rounds; i++, next += BLOCK) {
        int round = direction == ENCRYPT ? i : i == 0 ? job->rounds : i - 1;
        job->keys[round] = _mm_shuffle_epi8(load(next), swap);
    }
    return true;
}

/* Refuses output that would overwrite input which is yet to be read. */
static bool find_bytes(Job *job, const Object *input, int32_t input_start, int32_t size,
                       Object *output, int32_t output_start) {
    if (!leaf_has_range(input, input_start, size, 1) ||
        !leaf_has_range(output, output_start, size, 1)) {
        return false;
    }
    job->input = (uint8_t *)array_data(input) + input_start;
    job->output = (uint8_t *)array_data(output) + output_start;
    return job->output <= job->input || job->output >= job->input + size;
}

static inline __attribute__((always_inline)) void transform(const Job *job, Direction direction,
                                                            __m128i *blocks, int count) {
    FOR_EACH_LANE(i, count) {
        blocks[i] ^= job->keys[0];
    }
    for (int round = 1; round < job->rounds; round++) {
        FOR_EACH_LANE(i, count) {
            blocks[i] = direction == ENCRYPT ? _mm_aesenc_si128(blocks[i], job->keys[round])
                                             : _mm_aesdec_si128(blocks[i], job->keys[round]);
        }
    }
    FOR_EACH_LANE(i, count) {
        blocks[i] = direction == ENCRYPT ? _mm_aesenclast_si128(blocks[i], job->keys[job->rounds])
                                         : _mm_aesdeclast_si128(blocks[i], job->keys[job->rounds]);
    }
}

static inline int64_t transform_block(Direction direction, const Object *cipher,
                                      const Object *input, int32_t input_start, Object *output,
                                      int32_t output_start) {
    Job job;
    if (!read_keys(&job, cipher, direction) ||
        !find_bytes(&job, input, input_start, BLOCK, output, output_start)) {
        return KERNEL_REFUSED;
    }
    __m128i block = load(job.input);
    transform(&job, direction, &block, 1);
    store(job.output, block);
    return 0;
}

int64_t kernel_aes_decrypt_block(const Object *cipher, const Object *input, int32_t input_start,
                                 Object *output, int32_t output_start) {
    return transform_block(DECRYPT, cipher, input, input_start, output, output_start);
}

int64_t kernel_aes_encrypt_block(const Object *cipher, const Object *input, int32_t input_start,
                                 Object *output, int32_t output_start) {
    return transform_block(ENCRYPT, cipher, input, input_start, output, output_start);
}

static bool read_mode_keys(Job *job, const Object *mode, Direction direction) {
    return read_keys(job, KNOWN_GET(mode, FeedbackCipher_embeddedCipher), direction);
}

int64_t kernel_aes_encrypt_chain(Object *mode, const Object *input, int32_t input_start,
                                 int32_t size, Object *output, int32_t output_start) {
    Job job;
    if (!read_mode_keys(&job, mode, ENCRYPT) || size % BLOCK != 0 ||
        !find_bytes(&job, input, input_start, size, output, output_start)) {
        return KERNEL_REFUSED;
    }
    uint8_t *feedback = array_data(KNOWN_GET(mode, CipherBlockChaining_r));
    __m128i block = load(feedback);
    for (int32_t at = 0; at < size; at += BLOCK) {
        block ^= load(job.input + at);
        transform(&job, ENCRYPT, &block, 1);
        store(job.output + at, block);
    }
    store(feedback, block);
    return size;
}

static inline __attribute__((always_inline)) void unchain(Job *job, __m128i *previous, int count) {
    __m128i blocks[LANES];
    FOR_EACH_LANE(i, count) {
        blocks[i] = load(job->input + (size_t)i * BLOCK);
    }
    transform(job, DECRYPT, blocks, count);
    FOR_EACH_LANE(i, count) {
        blocks[i] ^= *previous;
        *previous = load(job->input + (size_t)i * BLOCK);
        store(job->output + (size_t)i * BLOCK, blocks[i]);
    }
    job->input += (size_t)count * BLOCK;
    job->output += (size_t)count * BLOCK;
}

int64_t kernel_aes_decrypt_chain(Object *mode, const Object *input, int32_t input_start,
                                 int32_t size, Object *output, int32_t output_start) {
    Job job;
    if (!read_mode_keys(&job, mode, DECRYPT) || size % BLOCK != 0 ||
        !find_bytes(&job, input, input_start, size, output, output_start)) {
        return KERNEL_REFUSED;
    }
    uint8_t *feedback = array_data(KNOWN_GET(mode, CipherBlockChaining_r));
    __m128i previous = load(feedback);
    int32_t left = size / BLOCK;
    for (; left >= LANES; left -= LANES) {
        unchain(&job, &previous, LANES);
    }
    for (; left > 0; left--) {
        unchain(&job, &previous, 1);
    }
    store(feedback, previous);
    return size;
}

typedef struct {
    uint64_t low;
    uint64_t high;
} Counter;

static __m128i reverse_bytes(__m128i block) {
    return _mm_shuffle_epi8(block,
                            _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
}

static __m128i counter_block(Counter counter) {
    return reverse_bytes(_mm_set_epi64x((int64_t)counter.high, (int64_t)counter.low));
}

static void count_up(Counter *counter, unsigned count) {
    counter->high += __builtin_add_overflow(counter->low, count, &counter->low);
}

/* The low half of the counter must not wrap within these blocks. */
static inline __attribute__((always_inline)) void mask_lanes(Job *job, Counter counter) {
    __m128i blocks[LANES];
    __m128i first = _mm_set_epi64x((int64_t)counter.high, (int64_t)counter.low);
    FOR_EACH_LANE(i, LANES) {
        blocks[i] = reverse_bytes(_mm_add_epi64(first, _mm_set_epi64x(0, i)));
    }
    transform(job, ENCRYPT, blocks, LANES);
    FOR_EACH_LANE(i, LANES) {
        store(job->output, blocks[i] ^ load(job->input));
        job->input += BLOCK;
        job->output += BLOCK;
    }
}

int64_t kernel_aes_apply_counter(Object *mode, const Object *input, int32_t input_start,
                                 int32_t size, Object *output, int32_t output_start) {
    Job job;
    if (!read_mode_keys(&job, mode, ENCRYPT) ||
        !find_bytes(&job, input, input_start, size, output, output_start)) {
        return KERNEL_REFUSED;
    }
    uint8_t *counter_bytes = array_data(KNOWN_GET(mode, CounterMode_counter));
    uint8_t *mask = array_data(KNOWN_GET(mode, CounterMode_encryptedCounter));
    uint32_t used = KNOWN_FIELD(uint32_t, mode, CounterMode_used);
    Counter counter;
    store((uint8_t *)&counter, reverse_bytes(load(counter_bytes)));
    for (const uint8_t *end = job.input + size; job.input < end;) {
        if (used < BLOCK) {
            *job.output++ = *job.input++ ^ mask[used++];
        } else if (end - job.input >= (ptrdiff_t)LANES * BLOCK && counter.low < -(uint64_t)LANES) {
            mask_lanes(&job, counter);
            count_up(&counter, LANES);
        } else {
            __m128i block = counter_block(counter);
            count_up(&counter, 1);
            transform(&job, ENCRYPT, &block, 1);
            if (end - job.input < BLOCK) {
                store(mask, block);
                used = 0;
            } else {
                store(job.output, block ^ load(job.input));
                job.input += BLOCK;
                job.output += BLOCK;
            }
        }
    }
    store(counter_bytes, counter_block(counter));
    KNOWN_FIELD(uint32_t, mode, CounterMode_used) = used;
    return size;
}
