/* System.arraycopy. Its checks come in the order, and with the words, that stock Java has. */
#include "base/copy.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "link/link.h"

#define STORE_EXCEPTION JAVA_LANG "ArrayStoreException"
#define BOUNDS_EXCEPTION JAVA_LANG "ArrayIndexOutOfBoundsException"
#define TYPE_MISMATCH "arraycopy: type mismatch: can not copy %s[] into %s[]"

static const char *element_name(const Class *array_class) {
    Type type = array_class->element_type;
    return type == TYPE_REFERENCE ? "object array" : type_info[type].keyword;
}

static void throw_wrong_types(Thread *self, const Class *source, const Class *target) {
    if (class_has(source, CLASS_ARRAY) && class_has(target, CLASS_ARRAY)) {
        throw_new(self, STORE_EXCEPTION, TYPE_MISMATCH, element_name(source), element_name(target));
        return;
    }
    SCOPED_ARENA(arena);
    bool is_source = !class_has(source, CLASS_ARRAY);
    throw_new(self, STORE_EXCEPTION, "arraycopy: %s type %s is not an array",
              is_source ? "source" : "destination",
              class_java_name(&arena, is_source ? source : target));
}

static void throw_index(Thread *self, const char *role, int64_t index, const Object *array) {
    throw_new(self, BOUNDS_EXCEPTION, "arraycopy: %s index %ld out of bounds for %s[%d]", role,
              index, element_name(object_class(array)), array_length(array));
}

static bool check_bounds(Thread *self, const Object *source, int64_t source_index,
                         const Object *target, int64_t target_index, int32_t length) {
    if (UNLIKELY(source_index < 0)) {
        throw_index(self, "source", source_index, source);
    } else if (UNLIKELY(target_index < 0)) {
        throw_index(self, "destination", target_index, target);
    } else if (UNLIKELY(length < 0)) {
        throw_new(self, BOUNDS_EXCEPTION, "arraycopy: length %d is negative", length);
    } else if (UNLIKELY(source_index + length > array_length(source))) {
        throw_index(self, "last source", source_index + length, source);
    } else if (UNLIKELY(target_index + length > array_length(target))) {
        throw_index(self, "last destination", target_index + length, target);
    } else {
        return true;
    }
    return false;
}

static void throw_wrong_element(Thread *self, const Class *source, const Class *target) {
    SCOPED_ARENA(arena);
    const char *source_name = class_java_name(&arena, source);
    const char *target_name = class_java_name(&arena, target);
    if (class_is_subtype(target, source)) {
        throw_new(self, STORE_EXCEPTION,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to "
                  "the type of the destination array, %s",
                  source_name, target_name);
    } else {
        throw_new(self, STORE_EXCEPTION, TYPE_MISMATCH, source_name, target_name);
    }
}

/* Copies up to the first element that is no `wanted`, and returns how many that were. */
static int32_t copy_checked(Ref *to, const Ref *from, int32_t length, const Class *wanted) {
    for (int32_t i = 0; i < length; i++) {
        Ref element = __atomic_load_n(&from[i], __ATOMIC_RELAXED);
        if (element != 0 && !class_is_subtype(object_class(ref_decode(element)), wanted)) {
            return i;
        }
        to[i] = element;
    }
    return length;
}

static bool are_alike(const Class *source, const Class *target) {
    return class_has(source, CLASS_ARRAY) && class_has(target, CLASS_ARRAY) &&
           source->element_type == target->element_type;
}

bool heap_try_copy_array(Object *source, int32_t source_index, Object *target, int32_t target_index,
                         int32_t length) {
    if (UNLIKELY(source == NULL || target == NULL)) {
        return false;
    }
    const Class *source_class = object_class(source);
    const Class *target_class = object_class(target);
    if (UNLIKELY(!are_alike(source_class, target_class) ||
                 (source_index | target_index | length) < 0 ||
                 length > array_length(source) - source_index ||
                 length > array_length(target) - target_index)) {
        return false;
    }
    Type type = source_class->element_type;
    size_t element_size = type_info[type].size;
    const void *from = (uint8_t *)array_data(source) + source_index * element_size;
    void *to = (uint8_t *)array_data(target) + target_index * element_size;
    if (type != TYPE_REFERENCE) {
        copy_bytes(to, from, length * element_size);
        return true;
    }
    int32_t copied = length;
    if (source_class == target_class ||
        class_is_subtype(source_class->component, target_class->component)) {
        copy_words(to, from, length * sizeof(Ref));
    } else {
        copied = copy_checked(to, from, length, target_class->component);
    }
    heap_mark_cards(to, copied * sizeof(Ref));
    return copied == length;
}

void heap_copy_array(Thread *self, Object *source, int32_t source_index, Object *target,
                     int32_t target_index, int32_t length) {
    if (LIKELY(heap_try_copy_array(source, source_index, target, target_index, length))) {
        return;
    }
    if (source == NULL || target == NULL) {
        throw_null_pointer(self);
    } else if (!are_alike(object_class(source), object_class(target))) {
        throw_wrong_types(self, object_class(source), object_class(target));
    } else if (check_bounds(self, source, source_index, target, target_index, length)) {
        throw_wrong_element(self, object_class(source)->component, object_class(target)->component);
    }
}
