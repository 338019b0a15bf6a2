/* CRC-32C, for which the processor has an instruction. */
#include "openjdk/kernels/kernels.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

#define FEWEST_WORDS_TO_SPLIT 24

typedef uint64_t __attribute__((aligned(1))) Word;

static uint64_t shift_sum(uint64_t sum, uint64_t power) {
    __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)sum), _mm_cvtsi64_si128((int64_t)power), 0);
    return _mm_crc32_u64(0, _mm_cvtsi128_si64(product));
}

/* Sums three parts of that many words side by side, to hide the instruction's latency. A fourth
 * chain finds the power of x that moves a sum past one part. */
static uint64_t sum_thirds(uint64_t first, const Word *words, size_t count) {
    uint64_t second = 0;
    uint64_t third = 0;
    uint64_t power = 1;
    uint64_t next_power = 1;
    for (size_t i = 0; i < count; i++) {
        first = _mm_crc32_u64(first, words[i]);
        second = _mm_crc32_u64(second, words[count + i]);
        third = _mm_crc32_u64(third, words[2 * count + i]);
        power = next_power;
        next_power = _mm_crc32_u64(power, 0);
    }
    return shift_sum(shift_sum(first, power) ^ second, power) ^ third;
}

int64_t kernel_crc32c_memory(uint32_t sum, const uint8_t *base, int32_t start, int32_t end) {
    const uint8_t *next = base + start;
    ptrdiff_t left = (ptrdiff_t)end - start;
    if (left / 8 >= FEWEST_WORDS_TO_SPLIT && CPU_FEATURE_ACTIVE(PCLMULQDQ)) {
        ptrdiff_t count = left / 8 / 3;
        sum = (uint32_t)sum_thirds(sum, (const Word *)next, count);
        next += count * 8 * 3;
        left -= count * 8 * 3;
    }
    for (; left >= 8; left -= 8, next += 8) {
        sum = (uint32_t)_mm_crc32_u64(sum, *(const Word *)next);
    }
    for (; left > 0; left--) {
        sum = _mm_crc32_u8(sum, *next++);
    }
    return sum;
}

int64_t kernel_crc32c_array(uint32_t sum, const Object *array, int32_t start, int32_t end) {
    return leaf_has_range(array, start, end - start, 1)
               ? kernel_crc32c_memory(sum, array_data(array), start, end)
               : KERNEL_REFUSED;
}
