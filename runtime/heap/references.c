/* java.lang.ref: what both collections do about referents, and the list of pending references. */
#include "base/arena.h"
#include "base/futex.h"
#include "base/lock.h"
#include "base/options.h"
#include "heap/collector.h"
#include "thread/java_thread.h"

/* A soft reference outlives its last use by this long for each free megabyte. */
#define SOFT_MILLISECONDS_PER_MB 1000

typedef LIST(Object *) ReferenceList;

static struct {
    bool is_open;
    int64_t soft_lifetime; /* Negative: none is kept. */
    Arena arena;
    ReferenceList weak; /* And the soft ones that are not kept. */
    ReferenceList final;
    ReferenceList phantom;
} discovery;
static Lock discovery_lock = LOCK_INITIALIZER;

static Ref pending; /* Chained through Reference.discovered; also the word that waiters sleep on. */

static Ref *referent_of(Object *reference) {
    return &KNOWN_FIELD(Ref, reference, Reference_referent);
}

void references_begin(bool clear_soft) {
    uint64_t free_bytes = heap.max_bytes - MIN(space_used(&heap.old), heap.max_bytes);
    discovery.soft_lifetime =
        clear_soft ? -1 : (int64_t)(free_bytes / MB) * SOFT_MILLISECONDS_PER_MB;
    discovery.is_open = !options.building_image;
}

static bool is_recently_used(const Object *soft) {
    int64_t idle = KNOWN_FIELD(int64_t, NULL, SoftReference_clock) -
                   KNOWN_FIELD(int64_t, soft, SoftReference_timestamp);
    return idle <= discovery.soft_lifetime;
}

/* NULL if the reference holds its referent strongly. */
static ReferenceList *list_for(const Object *reference) {
    switch (object_class(reference)->strength) {
    case STRENGTH_SOFT:
        return is_recently_used(reference) ? NULL : &discovery.weak;
    case STRENGTH_FINAL:
        /* One that is linked waits for its finalizer, which needs the object. */
        return KNOWN_GET(reference, Reference_next) != NULL ? NULL : &discovery.final;
    case STRENGTH_PHANTOM:
        return &discovery.phantom;
    default:
        return &discovery.weak;
    }
}

bool references_discover(Ref *referent_slot) {
    Object *reference = (Object *)((uint8_t *)referent_slot - KNOWN_OFFSET(Reference_referent));
    ReferenceList *list = discovery.is_open ? list_for(reference) : NULL;
    if (list != NULL) {
        WITH_LOCK(&discovery_lock);
        LIST_APPEND(&discovery.arena, *list, reference);
    }
    return list != NULL;
}

static void add_pending(Object *reference) {
    KNOWN_SET(reference, Reference_discovered, ref_decode(pending));
    STORE_RELEASE(&pending, ref_encode(reference));
}

/* Leaves in the list the references whose referents have not been reached. */
static void drop_survivors(ReferenceList *list, const Tracer *tracer) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        Ref *referent = referent_of(list->items[i]);
        if (tracer->survives(referent, tracer->context)) {
            card_remember(referent);
        } else {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

static void clear_dead(ReferenceList *list, const Tracer *tracer) {
    drop_survivors(list, tracer);
    for (uint32_t i = 0; i < list->count; i++) {
        *referent_of(list->items[i]) = 0;
        add_pending(list->items[i]);
    }
}

/* All are judged before any is revived, so objects that reach each other are finalized together. */
static void revive_dead(ReferenceList *list, const Tracer *tracer) {
    drop_survivors(list, tracer);
    for (uint32_t i = 0; i < list->count; i++) {
        Object *reference = list->items[i];
        tracer->keep_alive(referent_of(reference), tracer->context);
        KNOWN_SET(reference, Reference_next, reference);
        add_pending(reference);
    }
}

static void sweep_weak_cell(Ref *cell, void *context) {
    const Tracer *tracer = context;
    if (!tracer->survives(cell, tracer->context)) {
        *cell = 0;
    }
}

/* The clock counts on from wherever an image left it, and stands still until a first collection. */
static void advance_soft_clock(void) {
    static int64_t last_time;
    int64_t now = monotonic_nanoseconds() / MILLISECOND;
    if (last_time != 0 && now != last_time && known_classes[KNOWN_SoftReference] != NULL) {
        KNOWN_FIELD(int64_t, NULL, SoftReference_clock) += now - last_time;
    }
    last_time = now;
}

void references_process(const Tracer *tracer) {
    /* What only a finalizable object reaches is strong until the next collection. */
    discovery.is_open = false;
    clear_dead(&discovery.weak, tracer);
    revive_dead(&discovery.final, tracer);
    clear_dead(&discovery.phantom, tracer);
    pinned_visit_weak_cells(sweep_weak_cell, (void *)tracer);
    advance_soft_clock();
    arena_free(&discovery.arena);
    discovery = (__typeof__(discovery)){0};
}

Ref *references_pending_root(void) {
    return &pending;
}

void references_announce_pending(Thread *self) {
    if (heap_has_pending_references()) {
        java_thread_start_deferred(self);
        futex_wake_all(&pending);
    }
}

bool heap_has_pending_references(void) {
    return LOAD_ACQUIRE(&pending) != 0;
}

Object *heap_take_pending_references(void) {
    return ref_decode(__atomic_exchange_n(&pending, 0, __ATOMIC_ACQ_REL));
}

void heap_await_pending_references(Thread *self) {
    thread_enter_native(self);
    while (!heap_has_pending_references()) {
        futex_wait(&pending, 0, NO_DEADLINE);
    }
    thread_leave_native(self);
}
