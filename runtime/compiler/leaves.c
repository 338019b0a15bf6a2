/* The bulk operations that compiled code calls directly. The C library's are the fastest here. */
#include "compiler/runtime.h"

#include "base/copy.h"
#include "compiler/string_leaves.h"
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

/* NULL unless the thread's buffer has room. A young object needs no card marks. */
static Object *clone_in_buffer(Thread *self, const Object *original) {
    const Class *class = object_class(original);
    size_t size = object_size(original, class);
    Object *copy = (Object *)self->allocation_top;
    if (size > (size_t)(self->allocation_end - self->allocation_top) ||
        class_has(class, CLASS_FINALIZABLE)) {
        return NULL;
    }
    self->allocation_top += size;
    copy->class = original->class;
    copy_words(copy + 1, original + 1, size - sizeof(Object));
    return copy;
}

static int32_t copy_array(Object *source, int32_t source_index, Object *target,
                          int32_t target_index, int32_t length) {
    return heap_try_copy_array(source, source_index, target, target_index, length) ? 0
                                                                                   : LEAF_REFUSED;
}

/* For two arrays of one primitive type. */
static int32_t copy_primitives(const Object *source, int32_t source_index, Object *target,
                               int32_t target_index, int32_t length, int32_t scale) {
    if (UNLIKELY(source == NULL || target == NULL || (source_index | target_index | length) < 0 ||
                 length > array_length(source) - source_index ||
                 length > array_length(target) - target_index)) {
        return LEAF_REFUSED;
    }
    const uint8_t *from = (uint8_t *)array_data(source) + ((size_t)source_index << scale);
    uint8_t *to = (uint8_t *)array_data(target) + ((size_t)target_index << scale);
    copy_bytes(to, from, (size_t)length << scale);
    return 0;
}

static void copy_memory(const Object *source, int64_t source_offset, Object *target,
                        int64_t target_offset, int64_t size) {
    copy_bytes((void *)((uintptr_t)target + target_offset),
               (void *)((uintptr_t)source + source_offset), size);
}

/* Between a string's bytes and an array of chars. */
static int32_t copy_chars(const Object *source, int32_t start, int32_t end, Object *target,
                          int32_t target_index) {
    if (!leaf_has_range(source, start, end - start, 2) ||
        !leaf_has_range(target, target_index, end - start, 2)) {
        return LEAF_REFUSED;
    }
    memcpy((uint16_t *)array_data(target) + target_index, (uint16_t *)array_data(source) + start,
           (size_t)(end - start) * 2);
    return 0;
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
