/* Base64 without padding or line ends, eight groups at a time. A group is 3 bytes, or 4 letters. */
#include "openjdk/kernels/kernels.h"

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

static __m256i join_digits(Lanes digits) {
    __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(1 << 8 | 1 << 6));
    __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 1 << 12));
    __m256i bytes = _mm256_shuffle_epi8(
        groups,
        in_both_halves(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1)));
    return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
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
    for (; left > 0; left -= GROUPS) {
        Lanes letters = (Lanes)load_up_to(from, left * 4);
        Lanes is_capital = (letters >= 'A') & (letters <= 'Z');
        Lanes is_small = (letters >= 'a') & (letters <= 'z');
        Lanes is_figure = (letters >= '0') & (letters <= '9');
        Lanes is_62 = letters == letter_62(is_url);
        Lanes is_63 = letters == letter_63(is_url);
        Lanes digits = (is_capital & (letters - 'A')) | (is_small & (letters - ('a' - 26))) |
                       (is_figure & (letters + (52 - '0'))) | (is_62 & 62) | (is_63 & 63);
        int valid =
            _mm256_movemask_epi8((__m256i)(is_capital | is_small | is_figure | is_62 | is_63));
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
