/* runtime/heap/heap.h: allocation and collection.
 * Invariants:
 *  - Objects move only while every other thread is at a safepoint or in native state.
 *  - Every reference from an old or pinned object to a young one lies on a dirty card.
 *  - Pinned objects (the image's, mirrors, statics, cells) live as long as their zone. Only their
 *    marked cards are roots, so a collection writes to no clean page of an image.
 *  - The roots are those cards and the threads. The VM keeps an object alive with a cell.
 *  - A full collection takes no zone's cards for roots, and frees the zones that it does not reach.
 *  - A thread's allocation buffer is zeroed, so allocating writes only the class and length.
 * Whatever takes `self` may collect. It returns NULL with an exception pending on failure. */
#pragma once

#include "base/zone.h"
#include "heap/object.h"
#include "link/class.h"
#include "thread/thread.h"

/* Sizes the heap from `options`. Touches no page, as it is on every launch's path. */
void heap_create(void);
/* For a child that waits for its request, before options are known and after the spaces are mapped:
 * maps the heap and takes the page faults of the first allocations. */
void heap_warm_pages(void);
/* The same for eden's first huge page, and its undoing. Neither acts once that is in use. */
void heap_warm_huge_page(void);
void heap_release_huge_page(void);

Object *heap_new_instance_slow(Thread *self, Class *class);

/* The class is concrete and needs no initialising. Registers a finalizable object. */
static inline Object *heap_new_instance(Thread *self, Class *class) {
    Object *object = (Object *)self->allocation_top;
    if (UNLIKELY(class->instance_size > (size_t)(self->allocation_end - self->allocation_top) ||
                 class_has(class, CLASS_FINALIZABLE))) {
        return heap_new_instance_slow(self, class);
    }
    self->allocation_top += class->instance_size;
    object->class = address_of(class);
    return object;
}

/* Throws NegativeArraySizeException too. */
Object *heap_new_array(Thread *self, Class *array_class, int32_t length);
Object *heap_new_multi_array(Thread *self, Class *array_class, int count, const int32_t *lengths);
/* Does not ask whether the class is Cloneable. */
Object *heap_clone(Thread *self, Object *object);
/* System.arraycopy, with all its checks. */
void heap_copy_array(Thread *self, Object *source, int32_t source_index, Object *target,
                     int32_t target_index, int32_t length);
/* The same, but gives false where that throws. Trying again copies the same elements. */
bool heap_try_copy_array(Object *source, int32_t source_index, Object *target, int32_t target_index,
                         int32_t length);
void heap_mark_cards(const void *start, size_t size);

static inline size_t array_size(const Class *class, int32_t length) {
    size_t data_size = (size_t)length * type_info[class->element_type].size;
    return ALIGN_UP(ARRAY_DATA_OFFSET + data_size, OBJECT_ALIGNMENT);
}

static inline size_t object_size(const Object *object, const Class *class) {
    return LIKELY(class->instance_size != 0) ? class->instance_size
                                             : array_size(class, array_length(object));
}

static inline size_t heap_object_size(const Object *object) {
    return object_size(object, object_class(object));
}

/* Positive. Never reaches a safepoint. */
int32_t heap_identity_hash(Thread *self, Object *object);

/* For a small object that a running thread needs where it must not reach a safepoint. It may take
 * the heap beyond its limit. The length is ignored unless the class is an array's. */
Object *heap_new_at_once(Class *class, int32_t length);

/* These never fail and never reach a safepoint. They work before heap_create. */
Object *heap_new_pinned_instance(Zone *zone, Class *class);
Object *heap_new_pinned_array(Zone *zone, Class *array_class, int32_t length);
/* A strong root with an Address, saved in images. Write to it with ref_store. */
Handle heap_new_cell(Object *object);
/* A cell that lives, and holds its object, as long as the zone does. */
Handle heap_new_cell_in(Zone *zone, Object *object);
void heap_free_cell(Handle cell);
/* An object that keeps the zone of this address alive; null if it has none. */
Object *heap_anchor_of(const void *metadata);
/* These keep the zone of `metadata` alive: as long as that of `keeper`, or as a local handle. */
void heap_keep(const void *keeper, const void *metadata);
void heap_hold(Thread *self, const void *metadata);
/* Makes all that lies in an image's dormant zone part of the zone. */
void heap_absorb_zone(Zone *zone, Zone *dormant);
/* A root that is cleared, as a phantom reference is, when its object dies. Not saved. */
Handle heap_new_weak_cell(Object *object);
void heap_free_weak_cell(Handle cell);
bool heap_is_weak_cell(const Ref *handle);

/* The classes of the arrays that hold cells and fill holes, before the first cell is made. */
void heap_set_cell_class(Class *object_array_class);
void heap_set_hole_class(Class *long_array_class);

void heap_collect_fully(Thread *self);
/* Before a class is defined in a zone. False means an exception is pending. */
bool heap_make_room_for_class(Thread *self, size_t file_size);
/* Throws OutOfMemoryError, after doing what the options ask for in that case. */
void heap_report_exhaustion(Thread *self, const char *message);
void heap_release_thread(Thread *thread);
uint64_t heap_allocated_by(const Thread *thread); /* In bytes, since it started. */
/* At a safepoint. Visits objects that are no longer reachable too. */
void heap_visit_objects(void (*visit)(Object *object, void *context), void *context);
uint64_t heap_max_bytes(void);
uint64_t heap_committed_bytes(void);
uint64_t heap_used_bytes(void);

/* The Reference objects that collections have cleared, chained through `discovered`. */
bool heap_has_pending_references(void);
Object *heap_take_pending_references(void);
void heap_await_pending_references(Thread *self);

/* For the image builder, under which references of all strengths are strong: moves every live
 * object into the pinned space, gives each pinned object a hash, and updates weak cells.
 * No monitor may be held. */
void heap_freeze(Thread *self);
