/* The young collection. It copies depth first, which puts an object beside its children. An object
 * that survives eden goes to the survivor space; one that survives that too, or does not fit there,
 * is promoted.
 * All the state of the copying is in a Scavenger. Parallel workers would each have one, with pieces
 * of the two target spaces, and would install forwarding addresses by compare-and-exchange. */
#include "heap/collector.h"

#include <string.h>

#define LARGEST_INLINE_COPY 128
/* What these cost, in bytes of copying. */
#define WORK_OF_CARD 128
#define WORK_OF_ROOT 32

/* What is left of an object that has been copied. */
typedef struct {
    Address no_class;
    Ref copy;
} Forwarding;

typedef struct {
    Ref condemned_start;
    Ref condemned_length;
    Ref **stack; /* The top of the slots that refer to condemned objects. */
    uint8_t *survivor_top;
    uint8_t *survivor_end;
    uint8_t *old_top;
    size_t root_work;
} Scavenger;

static ALWAYS_INLINE bool is_condemned(const Scavenger *scavenger, Ref ref) {
    return ref - scavenger->condemned_start < scavenger->condemned_length;
}

static ALWAYS_INLINE void push_slot(Ref *slot, void *context) {
    Scavenger *scavenger = context;
    Ref ref = *slot;
    if (is_condemned(scavenger, ref)) {
        __builtin_prefetch(ref_decode(ref), 1);
        *scavenger->stack++ = slot;
    }
}

static ALWAYS_INLINE void push_referent(Ref *slot, void *context) {
    if (is_condemned(context, *slot) && !references_discover(slot)) {
        push_slot(slot, context);
    }
}

/* Sizes are multiples of 8, and at least 16; so the last piece may overlap the one before it. */
static ALWAYS_INLINE void copy_bytes(uint8_t *to, const uint8_t *from, size_t size) {
    if (UNLIKELY(size > LARGEST_INLINE_COPY)) {
        memcpy(to, from, size);
        return;
    }
    memcpy(to, from, 16);
    memcpy(to + size - 16, from + size - 16, 16);
    for (size_t at = 16; at + 16 < size; at += 32) {
        size_t piece = MIN(at, size - 32);
        memcpy(to + piece, from + piece, 32);
    }
}

/* Returns the object's new place. If this call copies it, its slots are left on the stack. */
static ALWAYS_INLINE Ref evacuate(Scavenger *scavenger, Ref ref) {
    Object *object = ref_decode(ref);
    Forwarding *forwarding = (Forwarding *)object;
    if (forwarding->no_class == 0) {
        return forwarding->copy;
    }
    const Class *class = object_class(object);
    size_t size = object_size(object, class);
    uint8_t *copy = scavenger->survivor_top;
    if ((uintptr_t)object - EDEN_START < EDEN_END - EDEN_START &&
        copy + size <= scavenger->survivor_end) {
        scavenger->survivor_top += size;
    } else {
        copy = scavenger->old_top;
        scavenger->old_top += size;
        cards_note_old_object(copy, size);
    }
    copy_bytes(copy, (uint8_t *)object, size);
    *forwarding = (Forwarding){0, ref_encode((Object *)copy)};
    object_visit_slots((Object *)copy, class, push_slot, push_referent, scavenger);
    return ref_encode((Object *)copy);
}

static void drain(Scavenger *shared) {
    Scavenger scavenger = *shared; /* So that its fields can live in registers. */
    Ref **bottom = heap.work_stack;
    while (scavenger.stack != bottom) {
        Ref *slot = *--scavenger.stack;
        *slot = evacuate(&scavenger, *slot);
        card_remember(slot);
    }
    *shared = scavenger;
}

static void trace_root(Ref *slot, void *context) {
    Scavenger *scavenger = context;
    scavenger->root_work += WORK_OF_ROOT;
    if (is_condemned(scavenger, *slot)) {
        *slot = evacuate(scavenger, *slot);
        drain(scavenger);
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
        card_remember(slot);
    }
}

static ALWAYS_INLINE void push_pinned_referent(Ref *slot, void *context) {
    if (is_condemned(context, *slot)) {
        push_referent(slot, context);
    } else {
        card_remember(slot);
    }
}

static void trace_card(const Card *card, void *context) {
    Scavenger scavenger = *(Scavenger *)context;
    *card->state = CARD_CLEAN;
    if (card->start < OLD_START) {
        card_visit_slots(card, push_pinned_slot, push_pinned_referent, &scavenger);
    } else {
        card_visit_slots(card, push_slot, push_referent, &scavenger);
    }
    scavenger.root_work += WORK_OF_CARD;
    *(Scavenger *)context = scavenger;
    drain(context);
}

static bool survives(Ref *slot, void *context) {
    if (!is_condemned(context, *slot)) {
        return true;
    }
    const Forwarding *forwarding = (Forwarding *)ref_decode(*slot);
    if (forwarding->no_class != 0) {
        return false;
    }
    *slot = forwarding->copy;
    return true;
}

size_t scavenge_run(void) {
    uint8_t *target = heap_idle_survivor();
    uintptr_t condemned_start = target == LOW_SURVIVOR ? EDEN_START : YOUNG_START;
    uintptr_t condemned_end = target == LOW_SURVIVOR ? HEAP_WINDOW_END : EDEN_END;
    Scavenger scavenger = {
        .condemned_start = condemned_start >> REF_SHIFT,
        .condemned_length = (condemned_end - condemned_start) >> REF_SHIFT,
        .stack = heap.work_stack,
        .survivor_top = target,
        .survivor_end = target + space_capacity(&heap.survivor),
        .old_top = heap.old.top,
    };
    cards_visit(heap.old, CARD_DIRTY, trace_card, &scavenger);
    if (scavenger.old_top != heap.old.top) {
        /* The last card may have been cleaned after a promoted object on it was remembered. */
        *card_of(heap.old.top) = CARD_DIRTY;
    }
    cards_visit(cards_index_pinned(), CARD_DIRTY, trace_card, &scavenger);
    cards_visit(zone_object_space(), CARD_DIRTY, trace_card, &scavenger);
    roots_visit(trace_root, &scavenger);
    references_process(&(Tracer){survives, trace_slot, &scavenger});

    size_t promoted = scavenger.old_top - heap.old.top;
    heap.old.top = scavenger.old_top;
    heap.survivor = (Space){target, scavenger.survivor_top, scavenger.survivor_end};
    return promoted + space_used(&heap.survivor) + scavenger.root_work;
}
