/* AES and its modes, on the round keys that the library has expanded. */
#include "openjdk/kernels/aes.h"

#include "openjdk/kernels/kernels.h"

#include <sys/platform/x86.h>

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

static ALWAYS_INLINE void transform(const Job *job, Direction direction, __m128i *blocks,
                                    int count) {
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

typedef struct {
    const Object *input;
    int32_t input_start;
    int32_t size;
    Object *output;
    int32_t output_start;
} Text;

/* The unit is what the size must be a multiple of. */
static bool begin_job(Job *job, const Object *mode, Direction direction, Text text, int32_t unit) {
    return text.size % unit == 0 &&
           read_keys(job, KNOWN_GET(mode, FeedbackCipher_embeddedCipher), direction) &&
           find_bytes(job, text.input, text.input_start, text.size, text.output, text.output_start);
}

static ALWAYS_INLINE void transform_next(Job *job, Direction direction, int count) {
    __m128i blocks[LANES];
    FOR_EACH_LANE(i, count) {
        blocks[i] = load(job->input + (size_t)i * BLOCK);
    }
    transform(job, direction, blocks, count);
    FOR_EACH_LANE(i, count) {
        store(job->output + (size_t)i * BLOCK, blocks[i]);
    }
    job->input += (size_t)count * BLOCK;
    job->output += (size_t)count * BLOCK;
}

static ALWAYS_INLINE int64_t transform_each(const Object *mode, Direction direction, Text text) {
    Job job;
    if (!begin_job(&job, mode, direction, text, BLOCK)) {
        return KERNEL_REFUSED;
    }
    int32_t left = text.size / BLOCK;
    for (left -= aes_wide_transform(&job, left, direction); left >= LANES; left -= LANES) {
        transform_next(&job, direction, LANES);
    }
    for (; left > 0; left--) {
        transform_next(&job, direction, 1);
    }
    return text.size;
}

int64_t kernel_aes_decrypt_each(Object *mode, const Object *input, int32_t input_start,
                                int32_t size, Object *output, int32_t output_start) {
    return transform_each(mode, DECRYPT, (Text){input, input_start, size, output, output_start});
}

int64_t kernel_aes_encrypt_each(Object *mode, const Object *input, int32_t input_start,
                                int32_t size, Object *output, int32_t output_start) {
    return transform_each(mode, ENCRYPT, (Text){input, input_start, size, output, output_start});
}

int64_t kernel_aes_encrypt_chain(Object *mode, const Object *input, int32_t input_start,
                                 int32_t size, Object *output, int32_t output_start) {
    Job job;
    if (!begin_job(&job, mode, ENCRYPT, (Text){input, input_start, size, output, output_start},
                   BLOCK)) {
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

static ALWAYS_INLINE void unchain(Job *job, __m128i *previous, int count) {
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
    if (!begin_job(&job, mode, DECRYPT, (Text){input, input_start, size, output, output_start},
                   BLOCK)) {
        return KERNEL_REFUSED;
    }
    uint8_t *feedback = array_data(KNOWN_GET(mode, CipherBlockChaining_r));
    __m128i previous = load(feedback);
    int32_t left = size / BLOCK;
    for (left -= aes_wide_unchain(&job, left, &previous); left >= LANES; left -= LANES) {
        unchain(&job, &previous, LANES);
    }
    for (; left > 0; left--) {
        unchain(&job, &previous, 1);
    }
    store(feedback, previous);
    return size;
}

static __m128i reverse_bytes(__m128i block) {
    return _mm_shuffle_epi8(block, reversing_shuffle());
}

static __m128i counter_block(Counter counter) {
    return reverse_bytes(_mm_set_epi64x((int64_t)counter.high, (int64_t)counter.low));
}

static void count_up(Counter *counter, unsigned count) {
    counter->high += __builtin_add_overflow(counter->low, count, &counter->low);
}

/* The low half of the counter must not wrap within these blocks. */
static ALWAYS_INLINE void mask_lanes(Job *job, Counter counter) {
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
    if (!begin_job(&job, mode, ENCRYPT, (Text){input, input_start, size, output, output_start},
                   1)) {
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
            uint64_t blocks = MIN((uint64_t)(end - job.input) / BLOCK, ~counter.low);
            int32_t taken = aes_wide_mask(&job, (int32_t)blocks, counter);
            if (taken == 0) {
                mask_lanes(&job, counter);
                taken = LANES;
            }
            count_up(&counter, taken);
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
