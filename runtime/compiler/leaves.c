/* The bulk operations that compiled code calls directly. The C library's are the fastest here. */
#include "compiler/runtime.h"

#include "heap/heap.h"
#include "openjdk/floating_point.h"
#include "openjdk/kernels/kernels.h"

#include <emmintrin.h>
#include <math.h>
#include <string.h>

#define VECTOR_BYTES 16

static __m128i load_vector(const void *address) {
    return _mm_loadu_si128(address);
}

static int32_t copy_array(Object *source, int32_t source_index, Object *target,
                          int32_t target_index, int32_t length) {
    return heap_try_copy_array(source, source_index, target, target_index, length) ? 0
                                                                                   : LEAF_REFUSED;
}

/* For sizes from one unit to two: both ends are read before either is written. */
#define MOVE_ENDS(type, to, from, size)                                                            \
    do {                                                                                           \
        type ends[2];                                                                              \
        memcpy(&ends[0], from, sizeof(type));                                                      \
        memcpy(&ends[1], (from) + (size) - sizeof(type), sizeof(type));                            \
        memcpy(to, &ends[0], sizeof(type));                                                        \
        memcpy((to) + (size) - sizeof(type), &ends[1], sizeof(type));                              \
    } while (0)

/* For two arrays of one primitive type. Most such copies are a few characters of a string. */
static int32_t copy_primitives(const Object *source, int32_t source_index, Object *target,
                               int32_t target_index, int32_t length, int32_t scale) {
    if (UNLIKELY(source == NULL || target == NULL || (source_index | target_index | length) < 0 ||
                 length > array_length(source) - source_index ||
                 length > array_length(target) - target_index)) {
        return LEAF_REFUSED;
    }
    const uint8_t *from = (uint8_t *)array_data(source) + ((size_t)source_index << scale);
    uint8_t *to = (uint8_t *)array_data(target) + ((size_t)target_index << scale);
    size_t size = (size_t)length << scale;
    if (size > 2 * sizeof(uint64_t)) {
        memmove(to, from, size);
    } else if (size >= sizeof(uint64_t)) {
        MOVE_ENDS(uint64_t, to, from, size);
    } else if (size >= sizeof(uint32_t)) {
        MOVE_ENDS(uint32_t, to, from, size);
    } else if (size >= sizeof(uint16_t)) {
        MOVE_ENDS(uint16_t, to, from, size);
    } else if (size == 1) {
        *to = *from;
    }
    return 0;
}

static size_t common_prefix(const uint8_t *first, const uint8_t *second, size_t size) {
    size_t at = 0;
    for (; at + VECTOR_BYTES <= size; at += VECTOR_BYTES) {
        int same =
            _mm_movemask_epi8(_mm_cmpeq_epi8(load_vector(first + at), load_vector(second + at)));
        if (same != UINT16_MAX) {
            return at + __builtin_ctz(~same);
        }
    }
    while (at < size && first[at] == second[at]) {
        at++;
    }
    return at;
}

/* The index of the first element that differs, or -1. */
static int32_t mismatch(const uint8_t *first, int64_t first_offset, const uint8_t *second,
                        int64_t second_offset, int32_t length, int32_t scale) {
    size_t size = (size_t)length << scale;
    size_t same = common_prefix((uint8_t *)((uintptr_t)first + first_offset),
                                (uint8_t *)((uintptr_t)second + second_offset), size);
    return same == size ? -1 : (int32_t)(same >> scale);
}

static int32_t equal_bytes(const Object *first, const Object *second) {
    return array_length(first) == array_length(second) &&
           memcmp(array_data(first), array_data(second), array_length(first)) == 0;
}

static int32_t compare_bytes(const Object *first, const Object *second) {
    const uint8_t *left = array_data(first);
    const uint8_t *right = array_data(second);
    size_t size = MIN(array_length(first), array_length(second));
    size_t same = common_prefix(left, right, size);
    return same == size ? array_length(first) - array_length(second) : left[same] - right[same];
}

static int32_t index_in(const Object *array, const uint8_t *found) {
    return found == NULL ? -1 : (int32_t)(found - (uint8_t *)array_data(array));
}

static int32_t find_byte(const Object *array, int32_t value, int32_t from, int32_t to) {
    if (!leaf_has_range(array, from, to - from, 1)) {
        return LEAF_REFUSED;
    }
    return index_in(array, memchr((uint8_t *)array_data(array) + from, value, to - from));
}

static int32_t find_bytes(const Object *array, int32_t to, const Object *wanted, int32_t size,
                          int32_t from) {
    if (!leaf_has_range(array, from, to - from, 1) || !leaf_has_range(wanted, 0, size, 1)) {
        return LEAF_REFUSED;
    }
    return index_in(
        array, memmem((uint8_t *)array_data(array) + from, to - from, array_data(wanted), size));
}

static int32_t has_negatives(const Object *array, int32_t start, int32_t count) {
    if (!leaf_has_range(array, start, count, 1)) {
        return LEAF_REFUSED;
    }
    const int8_t *bytes = (int8_t *)array_data(array) + start;
    int signs = 0;
    int32_t i = 0;
    for (; count - i >= VECTOR_BYTES && signs == 0; i += VECTOR_BYTES) {
        signs = _mm_movemask_epi8(load_vector(bytes + i));
    }
    for (; i < count && signs == 0; i++) {
        signs = bytes[i] < 0;
    }
    return signs != 0;
}

static int32_t inflate_bytes(const Object *source, int32_t source_index, Object *target,
                             int32_t target_index, int32_t count) {
    if (!leaf_has_range(source, source_index, count, 1) ||
        !leaf_has_range(target, target_index, count, 2)) {
        return LEAF_REFUSED;
    }
    const uint8_t *bytes = (uint8_t *)array_data(source) + source_index;
    uint16_t *chars = (uint16_t *)array_data(target) + target_index;
    int32_t i = 0;
    for (; count - i >= VECTOR_BYTES / 2; i += VECTOR_BYTES / 2) {
        _mm_storeu_si128(
            (void *)(chars + i),
            _mm_unpacklo_epi8(_mm_loadl_epi64((const void *)(bytes + i)), _mm_setzero_si128()));
    }
    for (; i < count; i++) {
        chars[i] = bytes[i];
    }
    return 0;
}

/* Copies up to the first character with a bit of the mask, and returns how many that were. */
static int32_t narrow_chars(const Object *source, int32_t source_index, Object *target,
                            int32_t target_index, int32_t count, int32_t mask) {
    if (!leaf_has_range(source, source_index, count, 2) ||
        !leaf_has_range(target, target_index, count, 1)) {
        return LEAF_REFUSED;
    }
    const uint16_t *chars = (uint16_t *)array_data(source) + source_index;
    uint8_t *bytes = (uint8_t *)array_data(target) + target_index;
    int32_t i = 0;
    for (; count - i >= VECTOR_BYTES / 2; i += VECTOR_BYTES / 2) {
        __m128i vector = load_vector(chars + i);
        __m128i excess = _mm_and_si128(vector, _mm_set1_epi16((int16_t)mask));
        if (_mm_movemask_epi8(_mm_cmpeq_epi8(excess, _mm_setzero_si128())) != UINT16_MAX) {
            break;
        }
        _mm_storel_epi64((void *)(bytes + i), _mm_packus_epi16(vector, vector));
    }
    for (; i < count && (chars[i] & mask) == 0; i++) {
        bytes[i] = (uint8_t)chars[i];
    }
    return i;
}

const void *const *compiler_runtime_table(void) {
#define AS_ENTRY(name, function) function,
#define AS_KERNEL_ENTRY(function, class, method, need) kernel_##function,
    static const void *const table[] = {services_run, LEAVES(AS_ENTRY) KERNELS(AS_KERNEL_ENTRY)};
    return table;
}
