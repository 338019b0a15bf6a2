/* CRC-32C, by ISA-L. That takes up to five times as long for a short input as the processor's
 * instruction does, so the instruction gets those. */
#include "openjdk/kernels/kernels.h"

#include <isa-l/crc.h>
#include <nmmintrin.h>

#define FEWEST_BYTES_FOR_LIBRARY 256

int64_t kernel_crc32c_memory(uint32_t sum, const uint8_t *base, int32_t start, int32_t end) {
    if (end - start >= FEWEST_BYTES_FOR_LIBRARY) {
        return crc32_iscsi((uint8_t *)base + start, end - start, sum);
    }
    for (uint64_t word; end - start >= (int32_t)sizeof word; start += sizeof word) {
        memcpy(&word, base + start, sizeof word);
        sum = (uint32_t)_mm_crc32_u64(sum, word);
    }
    for (; start < end; start++) {
        sum = _mm_crc32_u8(sum, base[start]);
    }
    return sum;
}

int64_t kernel_crc32c_array(uint32_t sum, const Object *array, int32_t start, int32_t end) {
    return leaf_has_range(array, start, end - start, 1)
               ? kernel_crc32c_memory(sum, array_data(array), start, end)
               : KERNEL_REFUSED;
}
