/* Base64 without padding or line ends, eight groups at a time. A group is 3 bytes, or 4 letters. */
#include "openjdk/kernels/kernels.h"

#include "base/processor.h"

#include <immintrin.h>
#include <string.h>

#define GROUPS 8

typedef int8_t Lanes __attribute__((vector_size(32)));
typedef uint32_t Words __attribute__((vector_size(32)));

/* What lies past the end reads as zero. */
static inline __m256i load_up_to(const uint8_t *bytes, ptrdiff_t size) {
    __m256i vector = _mm256_setzero_si256();
    if (LIKELY(size >= (ptrdiff_t)sizeof vector)) {
        return _mm256_loadu_si256((const void *)bytes);
    }
    memcpy(&vector, bytes, size);
    return vector;
}

static inline void store_groups(uint8_t *bytes, __m256i vector, size_t count, size_t group_size) {
    if (LIKELY(count == GROUPS)) {
        __m128i upper = _mm256_extracti128_si256(vector, 1);
        _mm_storeu_si128((void *)bytes, _mm256_castsi256_si128(vector));
        memcpy(bytes + sizeof upper, &upper, GROUPS * group_size - sizeof upper);
    } else {
        __m256i copy = vector;
        memcpy(bytes, &copy, count * group_size);
    }
}

/* A shuffle of bytes stays within each half of a vector. */
static __m256i in_both_halves(__m128i half) {
    return _mm256_broadcastsi128_si256(half);
}

static int8_t letter_62(bool is_url) {
    return is_url ? '-' : '+';
}

static int8_t letter_63(bool is_url) {
    return is_url ? '_' : '/';
}

static Lanes split_into_digits(__m256i bytes) {
    bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0));
    Words groups = (Words)_mm256_shuffle_epi8(
        bytes, in_both_halves(_mm_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1)));
    return (Lanes)(groups >> 18 | (groups >> 4 & 0x3f00) | (groups << 10 & 0x3f0000) |
                   (groups << 24 & 0x3f000000));
}

int64_t kernel_base64_encode(const Object *coder UNUSED, const Object *input, int32_t start,
                             int32_t end, Object *output, int32_t output_start, bool is_url) {
    int32_t count = (end - start) / 3;
    if (!leaf_has_range(input, start, end - start, 1) || (end - start) % 3 != 0 ||
        count > INT32_MAX / 4 || !leaf_has_range(output, output_start, count * 4, 1) ||
        input == output) {
        return KERNEL_REFUSED;
    }
    /* From a digit to its letter: for a capital, a small letter, and then the digits from 52. */
    Lanes distances = (Lanes)_mm256_set1_epi8('0' - 52);
    distances[0] = 'A';
    distances[1] = 'a' - 26;
    distances[12] = (int8_t)(letter_62(is_url) - 62);
    distances[13] = (int8_t)(letter_63(is_url) - 63);
    __m256i table = in_both_halves(_mm256_castsi256_si128((__m256i)distances));
    const uint8_t *from = (uint8_t *)array_data(input) + start;
    uint8_t *to = (uint8_t *)array_data(output) + output_start;
    for (ptrdiff_t left = count; left > 0; left -= GROUPS) {
        Lanes digits = split_into_digits(load_up_to(from, left * 3));
        Lanes kinds =
            (Lanes)_mm256_subs_epu8((__m256i)digits, _mm256_set1_epi8(51)) - (digits > 25);
        Lanes letters = digits + (Lanes)_mm256_shuffle_epi8(table, (__m256i)kinds);
        store_groups(to, (__m256i)letters, MIN(left, GROUPS), 4);
        from += (size_t)GROUPS * 3;
        to += (size_t)GROUPS * 4;
    }
    return 0;
}

/* These are for vectors of any length. */
#define ARE_IN(lanes, first, last) (((lanes) >= (first)) & ((lanes) <= (last)))
#define ARE_LETTERS(lanes, is_url)                                                                 \
    (ARE_IN(lanes, 'A', 'Z') | ARE_IN(lanes, 'a', 'z') | ARE_IN(lanes, '0', '9') |                 \
     ((lanes) == letter_62(is_url)) | ((lanes) == letter_63(is_url)))
#define DIGITS_OF(lanes, is_url)                                                                   \
    ((ARE_IN(lanes, 'A', 'Z') & ((lanes) - 'A')) |                                                 \
     (ARE_IN(lanes, 'a', 'z') & ((lanes) - ('a' - 26))) |                                          \
     (ARE_IN(lanes, '0', '9') & ((lanes) + (52 - '0'))) | (((lanes) == letter_62(is_url)) & 62) |  \
     (((lanes) == letter_63(is_url)) & 63))

#define PAIR_WEIGHTS (1 << 8 | 1 << 6)
#define GROUP_WEIGHTS (1 << 16 | 1 << 12)

static __m128i bytes_of_groups(void) {
    return _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
}

static __m256i join_digits(Lanes digits) {
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(PAIR_WEIGHTS));
    __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(GROUP_WEIGHTS));
    __m256i bytes = _mm256_shuffle_epi8(groups, in_both_halves(bytes_of_groups()));
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
}

#define WITH_AVX512 __attribute__((target("avx512bw,avx512vbmi")))
#define WIDE_GROUPS 16

typedef int8_t WideLanes __attribute__((vector_size(64)));

/* For the 64 characters from `first` on: the digit of each letter, and -1 for the rest. */
WITH_AVX512 static inline __m512i digits_from(int8_t first, bool is_url) {
    const WideLanes counting = (WideLanes)_mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    WideLanes letters = counting + first;
    return (__m512i)(DIGITS_OF(letters, is_url) | ~ARE_LETTERS(letters, is_url));
}

/* Looks the letters up in a table. Returns the number of groups, in whole vectors, that it took. */
WITH_AVX512 static ptrdiff_t decode_wide(const uint8_t *from, uint8_t *to, ptrdiff_t count,
                                         bool is_url) {
    __m512i low = digits_from(0, is_url);
    __m512i high = digits_from(64, is_url);
    __m512i together = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    ptrdiff_t done = 0;
    for (; count - done >= WIDE_GROUPS; done += WIDE_GROUPS) {
        __m512i letters = _mm512_loadu_si512(from + done * 4);
        __m512i digits = _mm512_permutex2var_epi8(low, letters, high);
        if (_mm512_movepi8_mask(digits | letters) != 0) {
            break;
        }
        __m512i pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(PAIR_WEIGHTS));
        __m512i groups = _mm512_madd_epi16(pairs, _mm512_set1_epi32(GROUP_WEIGHTS));
        __m512i bytes = _mm512_shuffle_epi8(groups, _mm512_broadcast_i32x4(bytes_of_groups()));
        _mm512_mask_storeu_epi32(to + done * 3, 0xfff, _mm512_permutexvar_epi32(together, bytes));
    }
    return done;
}

/* Stops before the first group that is not all letters, and returns how many bytes it wrote. */
int64_t kernel_base64_decode(const Object *coder UNUSED, const Object *input, int32_t start,
                             int32_t end, Object *output, int32_t output_start, bool is_url) {
    if (!leaf_has_range(input, start, end - start, 1) ||
        !leaf_has_range(output, output_start, 0, 1)) {
        return KERNEL_REFUSED;
    }
    const uint8_t *from = (uint8_t *)array_data(input) + start;
    uint8_t *first = (uint8_t *)array_data(output) + output_start;
    uint8_t *to = first;
    ptrdiff_t left = MIN((end - start) / 4, (array_length(output) - output_start) / 3);
    if (left >= WIDE_GROUPS && processor_has_avx512()) {
        ptrdiff_t done = decode_wide(from, to, left, is_url);
        from += done * 4;
        to += done * 3;
        left -= done;
    }
    for (; left > 0; left -= GROUPS) {
        Lanes letters = (Lanes)load_up_to(from, left * 4);
        Lanes digits = DIGITS_OF(letters, is_url);
        int valid = _mm256_movemask_epi8((__m256i)ARE_LETTERS(letters, is_url));
        if (UNLIKELY(valid != -1)) {
            size_t count = __builtin_ctz(~valid) / 4;
            store_groups(to, join_digits(digits), count, 3);
            to += count * 3;
            break;
        }
        store_groups(to, join_digits(digits), GROUPS, 3);
        from += (size_t)GROUPS * 4;
        to += (size_t)GROUPS * 3;
    }
    return to - first;
}
