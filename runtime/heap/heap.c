/* Allocation: from a thread's buffer, from eden, or straight in the old generation. */
#include "base/copy.h"
#include "base/futex.h"
#include "base/lock.h"
#include "base/options.h"
#include "heap/large_arrays.h"
#include "invoke/exception.h"
#include "openjdk/known.h"

#include <string.h>

/* A buffer is zeroed just before it is filled, so the largest stays within the first-level cache.
 * A thread starts with the smallest, so that many idle threads do not use eden up. */
#define SMALLEST_BUFFER (4 * KB)
#define LARGEST_BUFFER (32 * KB)
#define LARGEST_BUFFERED_OBJECT (4 * KB)
#define MAX_ARRAY_LENGTH (INT32_MAX - 2)
#define STRESS_FULL_PERIOD 128

Heap heap;

static Lock old_lock = LOCK_INITIALIZER;

void heap_create(void) {
    if (heap.old.start != NULL) {
        return;
    }
    uint8_t *old = pages_reserve(OLD_START, OLD_CAPACITY, "the heap");
    pages_reserve(YOUNG_START, HEAP_WINDOW_END - YOUNG_START, "the young generation");
    uint8_t *eden = (uint8_t *)EDEN_START;
    heap.old = (Space){old, old, old};
    heap.survivor = (Space){LOW_SURVIVOR, LOW_SURVIVOR, LOW_SURVIVOR};
    heap.eden = (Space){eden, eden, eden + SMALL_EDEN_BYTES};
    heap.eden_untouched = eden;
    heap.eden_open = heap.eden.end;
}

void heap_warm_pages(void) {
    heap_create();
    eden_pages_warm();
    if (window.cards != NULL) {
        card_mark(heap.eden.start);
    }
}

uint64_t heap_allocated_by(const Thread *thread) {
    /* Another thread may be between two buffers. */
    size_t unused = (uintptr_t)thread->allocation_end - (uintptr_t)thread->allocation_top;
    return thread->claimed_bytes - (unused <= 2 * LARGEST_BUFFER ? unused : 0);
}

void heap_release_thread(Thread *thread) {
    thread->claimed_bytes = heap_allocated_by(thread);
    thread->allocation_top = NULL;
    thread->allocation_end = NULL;
}

static void zero_touched(uint8_t *start, size_t size, const uint8_t *untouched) {
    if (start < untouched) {
        memset(start, 0, MIN(size, (size_t)(untouched - start)));
    }
}

/* Takes `*size` zeroed bytes, or fewer but at least `least`. NULL if eden is full. */
static uint8_t *claim_in_eden(size_t least, size_t *size) {
    uint8_t *start;
    for (;;) {
        start = LOAD_ACQUIRE(&heap.eden.top);
        const uint8_t *open = LOAD_ACQUIRE(&heap.eden_open);
        const uint8_t *end = LOAD_ACQUIRE(&heap.eden.end);
        size_t room = MIN(open, end) - start;
        if (room >= least) {
            *size = MIN(*size, room);
            if (__sync_bool_compare_and_swap(&heap.eden.top, start, start + *size)) {
                break;
            }
        } else if (!eden_pages_open(open)) {
            return NULL;
        }
    }
    zero_touched(start, *size, heap.eden_untouched);
    return start;
}

/* Returns the former top. The object ends at the new one, which is left in `*end`. */
static uint8_t *raise_old_top(size_t size, bool within_limit, uint8_t **end) {
    WITH_LOCK(&old_lock);
    uint8_t *top = heap.old.top;
    size_t gap = size < ALIGNED_OBJECT_BYTES ? 0 : CARD_BYTES - (uintptr_t)top % CARD_BYTES;
    if (within_limit && (!sizing_old_has_room(size) || (gap != 0 && large_arrays_are_due(size)))) {
        return NULL;
    }
    *end = top + gap + size;
    if (gap != 0) {
        large_arrays_add(top, top + gap, size);
    }
    STORE_RELEASE(&heap.old.top, *end);
    return top;
}

static uint8_t *claim_in_old(size_t size, bool within_limit) {
    uint8_t *end;
    uint8_t *gap = raise_old_top(size, within_limit, &end);
    if (gap == NULL) {
        return NULL;
    }
    uint8_t *start = end - size;
    cards_note_old_gap(gap, start - gap);
    cards_note_old_object(start, size);
    eden_pages_sample(MAX(start, heap.old_untouched), end);
    zero_touched(gap, end - gap, heap.old_untouched);
    return start;
}

static uint8_t *claim_in_hole(size_t size) {
    uint8_t *start;
    uint8_t *end;
    {
        WITH_LOCK(&old_lock);
        start = large_arrays_take_hole(size, &end);
    }
    if (start != NULL) {
        cards_note_old_object(start, size);
        cards_note_old_gap(start + size, end - (start + size));
        memset(start, 0, end - start);
    }
    return start;
}

/* Marsaglia's xorshift, which never gives 0. Each thread of each launch has a seed of its own. */
static uint32_t next_random(Thread *self) {
    PERSISTENT static uint32_t seeds_drawn;
    uint32_t state = self->random_state;
    if (state == 0) {
        state = __atomic_add_fetch(&seeds_drawn, 1, __ATOMIC_RELAXED) * 0x9e3779b1;
    }
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    self->random_state = state;
    return state;
}

static size_t next_buffer_size(Thread *self) {
    if (options.stress_gc) {
        /* Every refill collects. Odd sizes make that happen at ever different places. */
        return SMALLEST_BUFFER + next_random(self) % KB * OBJECT_ALIGNMENT;
    }
    self->buffer_size = MIN(MAX(self->buffer_size * 2, SMALLEST_BUFFER), LARGEST_BUFFER);
    return self->buffer_size;
}

static uint8_t *claim_with_new_buffer(Thread *self, size_t size) {
    size_t buffer_size = next_buffer_size(self);
    uint8_t *buffer = claim_in_eden(size, &buffer_size);
    if (buffer == NULL) {
        return NULL;
    }
    /* A buffer that adjoins the last one just extends it. */
    uint8_t *start = buffer == self->allocation_end ? self->allocation_top : buffer;
    self->claimed_bytes = heap_allocated_by(self) + (size_t)(buffer + buffer_size - start);
    self->allocation_top = start + size;
    self->allocation_end = buffer + buffer_size;
    return start;
}

static uint8_t *claim(Thread *self, size_t size) {
    if (size <= LARGEST_BUFFERED_OBJECT) {
        return claim_with_new_buffer(self, size);
    }
    uint8_t *memory;
    if (size > sizing_large_object_bytes()) {
        memory = claim_in_hole(size) ?: claim_in_old(size, true);
    } else {
        sizing_note_young_object(size);
        memory = claim_in_eden(size, &size);
    }
    self->claimed_bytes += memory == NULL ? 0 : size;
    return memory;
}

static bool is_collection_due(size_t size) {
    return zone_collection_is_due() || (options.stress_gc && size <= sizing_large_object_bytes());
}

static Collection first_collection(size_t size) {
    static unsigned stress_count;
    bool is_full = heap.old.top > heap.old.end || zone_collection_is_due() ||
                   (size > sizing_large_object_bytes() && !large_arrays_are_watched()) ||
                   (options.stress_gc && ++stress_count % STRESS_FULL_PERIOD == 0);
    return is_full ? COLLECT_FULL : COLLECT_YOUNG;
}

/* Tries ever more thorough collections. It claims before others may run, so it cannot starve. */
static uint8_t *collect_and_claim(Thread *self, size_t size) {
    uint8_t *memory = NULL;
    for (Collection next = first_collection(size); memory == NULL && next <= COLLECT_SOFT; next++) {
        collect_run(next, zone_collection_is_due() ? "Metadata GC Threshold" : "Allocation Failure",
                    size);
        if (sizing_can_afford(size)) {
            memory = claim(self, size);
        }
    }
    return memory;
}

/* Zeroed memory, which must get its header before the next safepoint. */
static uint8_t *allocate_slow(Thread *self, size_t size) {
    uint8_t *memory = options.stress_gc || zone_collection_is_due() ? NULL : claim(self, size);
    while (memory == NULL) {
        sizing_settle();
        memory = is_collection_due(size) ? NULL : claim(self, size);
        /* If another thread was first, its collection has probably made room. */
        if (memory == NULL && safepoint_try_begin(self)) {
            memory = collect_and_claim(self, size);
            safepoint_end(self);
            references_announce_pending(self);
            break;
        }
    }
    if (memory == NULL) {
        heap_report_exhaustion(self, "Java heap space");
    }
    return memory;
}

static ALWAYS_INLINE Object *allocate(Thread *self, const Class *class, size_t size) {
    uint8_t *memory = self->allocation_top;
    if (LIKELY(size <= (size_t)(self->allocation_end - memory))) {
        self->allocation_top = memory + size;
    } else {
        HANDLE_SCOPE(self);
        heap_hold(self, class); /* It may have no other instance. */
        memory = allocate_slow(self, size);
        if (memory == NULL) {
            return NULL;
        }
    }
    ((Object *)memory)->class = address_of(class);
    return (Object *)memory;
}

Object *heap_new_at_once(Class *class, int32_t length) {
    size_t size = class->instance_size != 0 ? class->instance_size : array_size(class, length);
    Object *object = (Object *)claim_in_eden(size, &size);
    if (object == NULL) {
        sizing_settle();
        object = (Object *)claim_in_old(size, false);
    }
    object->class = address_of(class);
    if (class->instance_size == 0) {
        ((ArrayHeader *)object)->length = length;
    }
    return object;
}

static Object *register_if_finalizable(Thread *self, Object *object) {
    if (object == NULL || !class_has(object_class(object), CLASS_FINALIZABLE)) {
        return object;
    }
    HANDLE_SCOPE(self);
    Handle kept = handle_new(self, object);
    known_call(self, KNOWN_Finalizer_register, NULL, kept);
    return thread_has_exception(self) ? NULL : handle_get(kept);
}

Object *heap_new_instance_slow(Thread *self, Class *class) {
    return register_if_finalizable(self, allocate(self, class, class->instance_size));
}

static bool check_length(Thread *self, int32_t length) {
    if (UNLIKELY(length < 0)) {
        throw_new(self, JAVA_LANG "NegativeArraySizeException", "%d", length);
    }
    return length >= 0;
}

Object *heap_new_array(Thread *self, Class *array_class, int32_t length) {
    if (!check_length(self, length)) {
        return NULL;
    }
    if (UNLIKELY(length > MAX_ARRAY_LENGTH)) {
        heap_report_exhaustion(self, "Requested array size exceeds VM limit");
        return NULL;
    }
    Object *array = allocate(self, array_class, array_size(array_class, length));
    if (array != NULL) {
        ((ArrayHeader *)array)->length = length;
    }
    return array;
}

static Object *new_nested_arrays(Thread *self, Class *class, int count, const int32_t *lengths) {
    Object *array = heap_new_array(self, class, lengths[0]);
    if (array == NULL || count == 1) {
        return array;
    }
    HANDLE_SCOPE(self);
    Handle outer = handle_new(self, array);
    for (int32_t i = 0; i < lengths[0]; i++) {
        Object *inner = new_nested_arrays(self, class->component, count - 1, lengths + 1);
        if (inner == NULL) {
            return NULL;
        }
        array_set_ref(handle_get(outer), i, inner);
    }
    return handle_get(outer);
}

Object *heap_new_multi_array(Thread *self, Class *array_class, int count, const int32_t *lengths) {
    for (int i = 0; i < count; i++) {
        if (!check_length(self, lengths[i])) {
            return NULL;
        }
    }
    return new_nested_arrays(self, array_class, count, lengths);
}

Object *heap_clone(Thread *self, Object *object) {
    HANDLE_SCOPE(self);
    Handle original = handle_new(self, object);
    const Class *class = object_class(object);
    size_t size = object_size(object, class);
    Object *copy = allocate(self, class, size);
    if (copy == NULL) {
        return NULL;
    }
    copy_words(copy + 1, ref_decode(*original) + 1, size - sizeof(Object));
    if (class->reference_count != 0 || class->element_type == TYPE_REFERENCE) {
        heap_mark_cards(copy, size);
    }
    return register_if_finalizable(self, copy);
}

int32_t heap_identity_hash(Thread *self, Object *object) {
    uint32_t hash;
    while ((hash = __atomic_load_n(&object->hash, __ATOMIC_RELAXED)) == 0) {
        word_replace(&object->hash, 0, next_random(self) >> 1);
    }
    return (int32_t)hash;
}
