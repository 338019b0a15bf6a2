/* runtime/heap/object.h: the layout of objects, and access to their fields.
 * Invariants:
 *  - Objects are aligned to 8 bytes. Fields start at 12 and array elements at 16.
 *  - Objects, handles and cells hold compressed references; frames hold full pointers.
 *  - Whoever stores a reference outside a frame or handle dirties the card of that very slot. */
#pragma once

#include "base/space.h"

typedef uint32_t Ref;
#define REF_SHIFT 3
#define OBJECT_ALIGNMENT ((size_t)1 << REF_SHIFT)

struct Object {
    Address class;
    uint32_t lock; /* See thread/monitor.h. */
    uint32_t hash; /* The identity hash, or 0 until it is asked for. */
};

typedef struct {
    Object header;
    int32_t length;
} ArrayHeader;

#define ARRAY_LENGTH_OFFSET 12
#define ARRAY_DATA_OFFSET 16
#define CARD_DIRTY 1

/* A slot that the collector updates: a thread's local handle, or a cell of heap/heap.h.
 * A jobject is a Handle. A NULL handle reads as null. */
typedef Ref *Handle;

static inline Object *ref_decode(Ref ref) {
    return (Object *)((uintptr_t)ref << REF_SHIFT);
}

static inline Ref ref_encode(const Object *object) {
    return (Ref)((uintptr_t)object >> REF_SHIFT);
}

static inline Object *handle_get(const Ref *handle) {
    return handle == NULL ? NULL : ref_decode(*handle);
}

static inline Class *object_class(const Object *object) {
    return address_to_pointer(object->class);
}

/* It never moves; but one that is in a zone may die. */
static inline bool object_is_pinned(const Object *object) {
    return (uintptr_t)object < HEAP_WINDOW_START;
}

static inline void card_mark(const void *slot) {
    window.cards[(uintptr_t)slot >> CARD_SHIFT] = CARD_DIRTY;
}

/* For a field, an element, a static or a strong cell. */
static inline void ref_store(Ref *slot, const Object *value) {
    *slot = ref_encode(value);
    card_mark(slot);
}

#define OBJECT_FIELD(type, object, offset) (*(type *)((uintptr_t)(object) + (offset)))

static inline Object *object_get_ref(const Object *object, size_t offset) {
    return ref_decode(OBJECT_FIELD(Ref, object, offset));
}

static inline void object_set_ref(Object *object, size_t offset, const Object *value) {
    ref_store(&OBJECT_FIELD(Ref, object, offset), value);
}

static inline int32_t array_length(const Object *array) {
    return ((const ArrayHeader *)array)->length;
}

static inline void *array_data(const Object *array) {
    return (uint8_t *)array + ARRAY_DATA_OFFSET;
}

static inline Object *array_get_ref(const Object *array, int32_t index) {
    return ref_decode(((Ref *)array_data(array))[index]);
}

static inline void array_set_ref(Object *array, int32_t index, const Object *value) {
    ref_store((Ref *)array_data(array) + index, value);
}

static inline Value value_load(const void *slot, Type type) {
    switch (type) {
    case TYPE_BOOLEAN:
        return (Value){.j = *(const uint8_t *)slot};
    case TYPE_BYTE:
        return (Value){.j = *(const int8_t *)slot};
    case TYPE_CHAR:
        return (Value){.j = *(const uint16_t *)slot};
    case TYPE_SHORT:
        return (Value){.j = *(const int16_t *)slot};
    case TYPE_INT:
    case TYPE_FLOAT:
        return (Value){.j = *(const int32_t *)slot};
    case TYPE_REFERENCE:
        return (Value){.l = ref_decode(*(const Ref *)slot)};
    default:
        return (Value){.j = *(const int64_t *)slot};
    }
}

static inline void value_store(void *slot, Type type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN:
        *(uint8_t *)slot = value.i & 1;
        break;
    case TYPE_BYTE:
        *(int8_t *)slot = (int8_t)value.i;
        break;
    case TYPE_CHAR:
    case TYPE_SHORT:
        *(int16_t *)slot = (int16_t)value.i;
        break;
    case TYPE_INT:
    case TYPE_FLOAT:
        *(int32_t *)slot = value.i;
        break;
    case TYPE_REFERENCE:
        ref_store(slot, value.l);
        break;
    default:
        *(int64_t *)slot = value.j;
    }
}
