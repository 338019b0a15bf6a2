/* The young collection. It copies depth first, which puts an object beside its children. An object
 * that survives eden goes to the survivor space; one that survives that too, or does not fit there,
 * is promoted.
 * Each worker copies into buffers of its own. A task is a slot that refers to a condemned object.
 */
#include "base/futex.h"
#include "heap/large_arrays.h"
#include "heap/workers.h"

#include <sched.h>
#include <string.h>

#define LARGEST_INLINE_COPY 128
#define SPINS_BEFORE_YIELD 256
#define BUFFER_BYTES (64 * KB)
#define LARGEST_GAP 256 /* A buffer with more room than this is not given up. */
/* Workers take the old generation's cards in stripes. */
#define STRIPE_UNIT (64 * KB)
#define MAX_STRIPES 2048
/* If nearly all of a sizeable survivor space survives again, it was copied in vain. So many
 * collections then promote straight from eden, before that is measured anew. */
#define DIRECT_COLLECTIONS 6
#define SIZEABLE_SURVIVOR_BYTES (4 * MB)
#define VAIN_SURVIVAL_PERCENTAGE 80
/* What these cost, in bytes of copying. */
#define WORK_OF_CARD 128
#define WORK_OF_ROOT 32

/* The first word of a condemned object. A worker that claims the object clears it; once there is a
 * copy, the word has that in place of the lock. */
typedef union {
    uint64_t bits;
    struct {
        Address class;
        Ref copy;
    };
} Forwarding;

typedef struct {
    Space survivor;
    Space old;
    WatchedRange watched;
    size_t next_stripe;
    size_t aged_bytes; /* Those that have survived a second time. */
    size_t root_work;
} Scavenge;

typedef struct {
    uint8_t *top;
    uint8_t *end;
} Buffer;

typedef struct {
    Worker *worker;
    Ref condemned_start;
    Ref condemned_length;
    WatchedRange watched;
    bool uses_survivor;
    Buffer survivor;
    Buffer old;
    size_t aged_bytes;
    size_t root_work;
    Scavenge *shared;
} Scavenger;

static unsigned direct_collections_left;

static ALWAYS_INLINE bool is_condemned(const Scavenger *scavenger, Ref ref) {
    return ref - scavenger->condemned_start < scavenger->condemned_length;
}

static ALWAYS_INLINE bool reaches_watched(const Scavenger *scavenger, Ref ref) {
    return UNLIKELY(large_arrays_may_have(scavenger->watched, ref)) && large_arrays_reach(ref);
}

/* For an object's slot that refers to nothing condemned. */
static ALWAYS_INLINE void pass_slot(const Scavenger *scavenger, const Ref *slot) {
    if (reaches_watched(scavenger, *slot) && (uintptr_t)slot < YOUNG_START) {
        *card_of(slot) = CARD_DIRTY;
    }
}

static ALWAYS_INLINE void push_slot(Ref *slot, void *context) {
    Scavenger *scavenger = context;
    Ref ref = *slot;
    if (is_condemned(scavenger, ref)) {
        __builtin_prefetch(ref_decode(ref), 1);
        worker_push(scavenger->worker, (Task)slot);
    } else {
        pass_slot(scavenger, slot);
    }
}

static ALWAYS_INLINE void push_referent(Ref *slot, void *context) {
    if (!is_condemned(context, *slot) || !references_discover(slot)) {
        push_slot(slot, context);
    }
}

/* Copies all but the first word. Sizes are multiples of 8, and at least 16; so the last piece may
 * overlap the one before it. */
static ALWAYS_INLINE void copy_body(uint8_t *to, const uint8_t *from, size_t size) {
    if (UNLIKELY(size > LARGEST_INLINE_COPY)) {
        memcpy(to, from, size);
        return;
    }
    memcpy(to + size - 16, from + size - 16, 16);
    for (size_t at = sizeof(Forwarding); at + 16 < size; at += 16) {
        memcpy(to + at, from + at, 16);
    }
}

/* Gives the rest of the buffer back, or else leaves it as a gap. */
static void retire(Buffer *buffer, Space *space) {
    size_t size = buffer->end - buffer->top;
    if (size != 0 && !__sync_bool_compare_and_swap(&space->top, buffer->end, buffer->top)) {
        memset(buffer->top, 0, size);
        if ((uintptr_t)buffer->top < YOUNG_START) {
            cards_note_old_gap(buffer->top, size);
        }
    }
    *buffer = (Buffer){0};
}

/* Whoever enters a huge page takes the fault for the next, so that workers do not all take it. */
static void populate_ahead(const Space *space, const uint8_t *start, const uint8_t *end) {
    uint8_t *next = (uint8_t *)ALIGN_UP((uintptr_t)end, HUGE_PAGE_BYTES);
    if (workers_are_sharing && start <= next - HUGE_PAGE_BYTES &&
        next + HUGE_PAGE_BYTES <= space->end) {
        pages_populate(next, HUGE_PAGE_BYTES);
    }
}

/* NULL if the space is full. A worker that is alone leaves no gaps. */
static uint8_t *allocate_slowly(Buffer *buffer, Space *space, size_t size) {
    bool keeps_buffer = workers_are_sharing && buffer->end - buffer->top > LARGEST_GAP;
    if (!keeps_buffer) {
        retire(buffer, space);
    }
    uint8_t *start;
    uint8_t *end;
    do {
        start = LOAD_ACQUIRE(&space->top);
        end = MIN(start + size + (keeps_buffer ? 0 : BUFFER_BYTES), space->end);
        if (start + size > end) {
            return NULL;
        }
    } while (!__sync_bool_compare_and_swap(&space->top, start, end));
    if (!keeps_buffer) {
        *buffer = (Buffer){start + size, end};
    }
    populate_ahead(space, start, end);
    return start;
}

static ALWAYS_INLINE uint8_t *allocate(Buffer *buffer, Space *space, size_t size) {
    uint8_t *start = buffer->top;
    if (UNLIKELY(size > (size_t)(buffer->end - start))) {
        return allocate_slowly(buffer, space, size);
    }
    buffer->top = start + size;
    return start;
}

static ALWAYS_INLINE uint8_t *allocate_copy(Scavenger *scavenger, const Object *object,
                                            size_t size) {
    if ((uintptr_t)object - EDEN_START >= EDEN_END - EDEN_START) {
        scavenger->aged_bytes += size;
    } else if (scavenger->uses_survivor) {
        uint8_t *copy = allocate(&scavenger->survivor, &scavenger->shared->survivor, size);
        if (LIKELY(copy != NULL)) {
            return copy;
        }
        scavenger->uses_survivor = size > BUFFER_BYTES;
    }
    uint8_t *copy = allocate(&scavenger->old, &scavenger->shared->old, size);
    cards_note_old_object(copy, size);
    return copy;
}

static Ref await_copy(const Forwarding *forwarding) {
    for (uint32_t spins = 0;; spins++) {
        Forwarding seen = {LOAD_ACQUIRE(&forwarding->bits)};
        if (seen.copy != 0) {
            return seen.copy;
        }
        if (spins < SPINS_BEFORE_YIELD) {
            spin_pause();
        } else {
            sched_yield();
        }
    }
}

/* Returns the object's new place. If this call copies it, its slots are left on the stack. */
static ALWAYS_INLINE Ref evacuate(Scavenger *scavenger, Ref ref) {
    Object *object = ref_decode(ref);
    Forwarding *forwarding = (Forwarding *)object;
    Forwarding header = {LOAD_ACQUIRE(&forwarding->bits)};
    if (header.class == 0) {
        return LIKELY(header.copy != 0) ? header.copy : await_copy(forwarding);
    }
    if (workers_are_sharing && !__sync_bool_compare_and_swap(&forwarding->bits, header.bits, 0)) {
        return await_copy(forwarding);
    }
    const Class *class = address_to_pointer(header.class);
    size_t size = object_size(object, class);
    Object *copy = (Object *)allocate_copy(scavenger, object, size);
    copy_body((uint8_t *)copy, (uint8_t *)object, size);
    *(Forwarding *)copy = header;
    STORE_RELEASE(&forwarding->bits, ((Forwarding){.class = 0, .copy = ref_encode(copy)}).bits);
    object_visit_slots(copy, class, push_slot, push_referent, scavenger);
    return ref_encode(copy);
}

static void drain(Scavenger *scavenger) {
    Worker *worker = scavenger->worker;
    for (Task task; worker_pop(worker, &task);) {
        Ref *slot = (Ref *)task;
        *slot = evacuate(scavenger, *slot);
        card_remember(slot);
    }
}

static void trace_root(Ref *slot, void *context) {
    Scavenger *scavenger = context;
    scavenger->root_work += WORK_OF_ROOT;
    if (is_condemned(scavenger, *slot)) {
        *slot = evacuate(scavenger, *slot);
        drain(scavenger);
    } else {
        reaches_watched(scavenger, *slot);
    }
}

static void trace_slot(Ref *slot, void *context) {
    push_slot(slot, context);
    drain(context);
}

static ALWAYS_INLINE void push_pinned_slot(Ref *slot, void *context) {
    if (is_condemned(context, *slot)) {
        push_slot(slot, context);
    } else {
        pass_slot(context, slot);
        card_remember(slot);
    }
}

static ALWAYS_INLINE void push_pinned_referent(Ref *slot, void *context) {
    if (is_condemned(context, *slot)) {
        push_referent(slot, context);
    } else {
        pass_slot(context, slot);
        card_remember(slot);
    }
}

static void trace_card(const Card *card, void *context) {
    Scavenger *scavenger = context;
    *card->state = CARD_CLEAN;
    if (card->start < OLD_START) {
        card_visit_slots(card, push_pinned_slot, push_pinned_referent, scavenger);
    } else {
        card_visit_slots(card, push_slot, push_referent, scavenger);
    }
    scavenger->root_work += WORK_OF_CARD;
    drain(scavenger);
}

static bool survives(Ref *slot, void *context) {
    if (!is_condemned(context, *slot)) {
        reaches_watched(context, *slot);
        return true;
    }
    const Forwarding *forwarding = (Forwarding *)ref_decode(*slot);
    if (forwarding->class != 0) {
        return false;
    }
    *slot = forwarding->copy;
    return true;
}

static Scavenger begin_share(Worker *worker, Scavenge *scavenge) {
    bool is_low = scavenge->survivor.start == LOW_SURVIVOR;
    uintptr_t condemned_start = is_low ? EDEN_START : YOUNG_START;
    uintptr_t condemned_end = is_low ? HEAP_WINDOW_END : EDEN_END;
    return (Scavenger){
        .worker = worker,
        .condemned_start = condemned_start >> REF_SHIFT,
        .condemned_length = (condemned_end - condemned_start) >> REF_SHIFT,
        .watched = scavenge->watched,
        .uses_survivor = direct_collections_left == 0,
        .shared = scavenge,
    };
}

static void end_share(Scavenger *scavenger) {
    retire(&scavenger->survivor, &scavenger->shared->survivor);
    retire(&scavenger->old, &scavenger->shared->old);
    __atomic_add_fetch(&scavenger->shared->aged_bytes, scavenger->aged_bytes, __ATOMIC_RELAXED);
    __atomic_add_fetch(&scavenger->shared->root_work, scavenger->root_work, __ATOMIC_RELAXED);
}

static void trace_old_cards(Scavenger *scavenger) {
    size_t used = space_used(&heap.old);
    size_t stripe = (used / MAX_STRIPES / STRIPE_UNIT + 1) * STRIPE_UNIT;
    size_t *next = &scavenger->shared->next_stripe;
    for (size_t offset; (offset = worker_claim_next(scavenger->worker, next) * stripe) < used;) {
        Space part = {heap.old.start + offset, heap.old.start + MIN(offset + stripe, used), NULL};
        cards_visit(part, CARD_DIRTY, trace_card, scavenger);
    }
}

static void trace_strong(Worker *worker, void *scavenge) {
    Scavenger scavenger = begin_share(worker, scavenge);
    if (worker->is_leader) {
        cards_visit(cards_index_pinned(), CARD_DIRTY, trace_card, &scavenger);
        cards_visit(zone_object_space(), CARD_DIRTY, trace_card, &scavenger);
        roots_visit(trace_root, &scavenger);
    }
    trace_old_cards(&scavenger);
    while (worker_steal(worker)) {
        drain(&scavenger);
    }
    end_share(&scavenger);
}

static void choose_tenuring(size_t aged_bytes) {
    size_t before = space_used(&heap.survivor);
    if (direct_collections_left != 0) {
        direct_collections_left--;
    } else if (before >= SIZEABLE_SURVIVOR_BYTES &&
               aged_bytes * 100 >= before * VAIN_SURVIVAL_PERCENTAGE) {
        direct_collections_left = DIRECT_COLLECTIONS;
    }
}

size_t scavenge_run(void) {
    uint8_t *target = heap_idle_survivor();
    Scavenge scavenge = {
        .survivor = {target, target, target + space_capacity(&heap.survivor)},
        .old = {heap.old.top, heap.old.top, heap.old.start + OLD_CAPACITY},
        .watched = large_arrays_begin(),
    };
    workers_run(trace_strong, &scavenge);
    Scavenger scavenger = begin_share(workers_leader(), &scavenge);
    references_process(&(Tracer){survives, trace_slot, &scavenger});
    end_share(&scavenger);

    if (space_used(&scavenge.old) != 0) {
        /* The last card may have been cleaned after a promoted object on it was remembered. */
        *card_of(heap.old.top) = CARD_DIRTY;
    }
    large_arrays_free_unreached();
    choose_tenuring(scavenge.aged_bytes);
    heap.old.top = scavenge.old.top;
    heap.survivor = scavenge.survivor;
    return space_used(&scavenge.old) + space_used(&scavenge.survivor) + scavenge.root_work;
}
