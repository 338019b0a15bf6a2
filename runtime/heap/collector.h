/* runtime/heap/collector.h: what the heap's own files share.
 * The window holds, in this order: the old generation, a survivor space, eden, and the other
 * survivor space. So one comparison tells whether an object is young, and one whether a young
 * collection moves it, whichever survivor space is in use.
 * Invariants:
 *  - The old generation has addresses for all that may be in the heap. So neither
 *    promotion nor compaction can fail.
 *  - Between the objects of a movable space there may be gaps, which are zero.
 *  - A pinned card that refers to the movable heap or into a zone is dirty or remembered. */
#pragma once

#include "base/pages.h"
#include "heap/heap.h"
#include "openjdk/known.h"

#ifdef ZVM_SANITIZE
#define OLD_START (12 * GB) /* ASan's shadow of the window lies below. */
#else
#define OLD_START HEAP_WINDOW_START
#endif
#define YOUNG_START (HEAP_WINDOW_END - GB)
#define OLD_CAPACITY pages_afford(YOUNG_START - OLD_START)
#define SURVIVOR_BYTES (126 * MB)
/* Eden starts this far below a huge page, so that a short program never pays for one. */
#define SMALL_EDEN_BYTES (512 * KB)
#define EDEN_START (YOUNG_START + SURVIVOR_BYTES + HUGE_PAGE_BYTES - SMALL_EDEN_BYTES)
#define EDEN_END (HEAP_WINDOW_END - SURVIVOR_BYTES - HUGE_PAGE_BYTES)
#define LOW_SURVIVOR ((uint8_t *)YOUNG_START)
#define HIGH_SURVIVOR ((uint8_t *)EDEN_END)

/* One of this size that is made in the old generation starts a card, after a gap. */
#define ALIGNED_OBJECT_BYTES MB
#define WORD_BITS_BYTES                                                                            \
    ((HEAP_WINDOW_END >> REF_SHIFT) / 8) /* A bit for each word of the window. */
#define CARD_BYTES ((size_t)1 << CARD_SHIFT)
#define CARD_CLEAN 0
#define CARD_REMEMBERED 2 /* A pinned card that refers to mortal objects, but to no young one. */

typedef struct {
    Space eden;
    Space survivor;          /* The one in use. */
    Space old;               /* Passing its `end` calls for a full collection. */
    uint8_t *eden_untouched; /* Eden is zero from here on, as far as it was not handed out. */
    uint8_t *old_untouched;  /* The old generation is zero from here, or from its top if higher. */
    uint8_t *eden_open;      /* Like `eden.end`, this limits allocation; see eden_pages.c. */
    size_t hole_bytes;       /* Free for large objects, within the old generation. */
    uint64_t max_bytes;      /* 0 until sizing_settle. */
    Ref *old_starts;         /* For each old card, the object or gap that covers its first byte. */
} Heap;
extern Heap heap;

static inline size_t space_used(const Space *space) {
    return __atomic_load_n(&space->top, __ATOMIC_RELAXED) - space->start;
}

static inline size_t space_capacity(const Space *space) {
    return space->end - space->start;
}

static inline size_t heap_hole_bytes(void) {
    return __atomic_load_n(&heap.hole_bytes, __ATOMIC_RELAXED);
}

static inline uint8_t *heap_idle_survivor(void) {
    return heap.survivor.start == LOW_SURVIVOR ? HIGH_SURVIVOR : LOW_SURVIVOR;
}

static inline bool ref_is_movable(Ref ref) {
    return ref >= OLD_START >> REF_SHIFT;
}

/* Movable, or in a zone. */
static inline bool ref_is_mortal(Ref ref) {
    return ref >= (uintptr_t)window.zones >> REF_SHIFT;
}

static inline bool ref_is_young(Ref ref) {
    return ref >= YOUNG_START >> REF_SHIFT;
}

typedef void SlotVisitor(Ref *slot, void *context);

static ALWAYS_INLINE void array_visit_slots_between(Object *array, int32_t length, uintptr_t from,
                                                    uintptr_t to, SlotVisitor *visit,
                                                    void *context) {
    uintptr_t data = (uintptr_t)array_data(array);
    Ref *first = (Ref *)MAX(data, from);
    for (Ref *slot = (Ref *)MIN(data + length * sizeof(Ref), to); slot > first;) {
        visit(--slot, context);
    }
}

/* Visits the slots that lie in [from, to), last first, so that a stack yields them in order. It is
 * always inlined, which makes the visitors direct calls and drops the tests of constant bounds. */
static ALWAYS_INLINE void object_visit_slots_between(Object *object, const Class *class,
                                                     uintptr_t from, uintptr_t to,
                                                     SlotVisitor *visit,
                                                     SlotVisitor *visit_referent, void *context) {
    if (UNLIKELY(class->instance_size == 0)) {
        if (class->element_type == TYPE_REFERENCE) {
            array_visit_slots_between(object, array_length(object), from, to, visit, context);
        }
        return;
    }
    const uint32_t *offsets = class->reference_offsets;
    for (uint32_t i = class->reference_count; i-- > 0;) {
        uintptr_t slot = (uintptr_t)object + offsets[i];
        if (slot >= from && slot <= to - 1) {
            visit((Ref *)slot, context);
        }
    }
    if (UNLIKELY(class->strength != STRENGTH_STRONG)) {
        uintptr_t slot = (uintptr_t)object + KNOWN_OFFSET(Reference_referent);
        if (slot >= from && slot <= to - 1) {
            visit_referent((Ref *)slot, context);
        }
    }
}

static ALWAYS_INLINE void object_visit_slots(Object *object, const Class *class, SlotVisitor *visit,
                                             SlotVisitor *visit_referent, void *context) {
    object_visit_slots_between(object, class, 0, UINTPTR_MAX, visit, visit_referent, context);
}

/* cards.c */

typedef struct {
    uint8_t *state;
    Object *first; /* Covers `start`. */
    uintptr_t start;
    uintptr_t end; /* Not above the top of its space. */
} Card;

typedef void CardVisitor(const Card *card, void *context);

/* Visits the cards of the pinned or zones' space, or of a stripe of the old one, whose state has a
 * bit of the mask. */
void cards_visit(Space space, uint8_t mask, CardVisitor *visit, void *context);
/* Finds the starts of the objects that were pinned since the last call, and returns the space. */
Space cards_index_pinned(void);
void cards_note_old_gap(const uint8_t *start, size_t size);

static inline uint8_t *card_of(const void *address) {
    return &window.cards[(uintptr_t)address >> CARD_SHIFT];
}

static ALWAYS_INLINE void card_visit_slots(const Card *card, SlotVisitor *visit,
                                           SlotVisitor *visit_referent, void *context) {
    for (uintptr_t next = (uintptr_t)card->first; next < card->end;) {
        Object *object = (Object *)next;
        const Class *class = object_class(object);
        if (UNLIKELY(class == NULL)) {
            next += OBJECT_ALIGNMENT;
            continue;
        }
        next += object_size(object, class);
        object_visit_slots_between(object, class, card->start, card->end, visit, visit_referent,
                                   context);
    }
}

/* Raises the state of the slot's card to what the slot's value calls for. */
static inline void card_remember(const Ref *slot) {
    if ((uintptr_t)slot >= YOUNG_START) {
        return;
    }
    if (ref_is_young(*slot)) {
        *card_of(slot) = CARD_DIRTY;
    } else if ((uintptr_t)slot < OLD_START && ref_is_mortal(*slot) &&
               *card_of(slot) == CARD_CLEAN) {
        /* Another worker may be making it dirty. */
        __sync_bool_compare_and_swap(card_of(slot), CARD_CLEAN, CARD_REMEMBERED);
    }
}

static inline void cards_note_old_object(const void *object, size_t size) {
    size_t offset = (uintptr_t)object - OLD_START;
    for (size_t at = ALIGN_UP(offset, CARD_BYTES); at < offset + size; at += CARD_BYTES) {
        heap.old_starts[at >> CARD_SHIFT] = ref_encode(object);
    }
}

/* pinned.c */

/* The pinned space, up to a top below which every object has its header. */
Space pinned_space(void);
bool pinned_holds_cells(const Object *object);
void pinned_visit_weak_cells(SlotVisitor *visit, void *context);

/* roots.c: all that follows runs at a safepoint, unless it says otherwise. */

/* Visits once each strong root that is no slot of an object. The slot may be a temporary copy. */
void roots_visit(SlotVisitor *visit, void *context);

/* zones.c */

void zones_visit_objects(const Zone *zone, void (*visit)(Object *object, void *context),
                         void *context);
Card zones_card_at(uint8_t *start);
void zones_reach_from_frames(void);

/* references.c */

/* What reference processing asks of a collection. */
typedef struct {
    /* Whether the slot's object has been reached. If so, the slot is brought up to date. */
    bool (*survives)(Ref *slot, void *context);
    SlotVisitor *keep_alive; /* With all that it reaches. */
    void *context;
} Tracer;

void references_begin(bool clear_soft);
/* For a referent that may die in this collection. False if the slot must be traced as strong.
 * Any worker may call this. */
bool references_discover(Ref *referent_slot);
/* Once the strong roots are traced: clears, revives and enqueues, and sweeps the weak cells. */
void references_process(const Tracer *tracer);
Ref *references_pending_root(void);
/* After the safepoint: gets the library's threads going if there is work for them. */
void references_announce_pending(Thread *self);

/* scavenge.c */

/* Empties eden and the survivor space. Returns the work done, as so many bytes copied. */
size_t scavenge_run(void);

/* sizing.c */

/* Finds the maximum size and opens the heap beyond the small eden. Any thread, at any time. */
void sizing_settle(void);
/* Larger objects go straight to the old generation. */
size_t sizing_large_object_bytes(void);
void sizing_note_young_object(size_t size); /* One that is too large for a buffer. */
bool sizing_old_has_room(size_t size);
/* After a collection: whether the request leaves enough free for the program to get on. */
bool sizing_can_afford(size_t request);
void sizing_after_young(size_t work);
/* `request` is the allocation that called for the collection, or 0. */
void sizing_after_full(size_t request, size_t old_bytes_before, size_t work);

/* eden_pages.c: the first four may run at any time. */

void eden_pages_begin(void); /* Asks for huge pages. */
void eden_pages_warm(void);
/* Times a few of the fresh pages under a huge old array, which leaves the rest untouched. */
void eden_pages_sample(const uint8_t *start, const uint8_t *end);
/* Moves heap.eden_open beyond what the caller saw. False if it is time to collect instead. */
bool eden_pages_open(const uint8_t *seen_open);
void eden_pages_note_collection(int64_t nanoseconds);
/* Gives back the pages above the end of an empty eden. False if there were none. */
bool eden_pages_trim(void);

/* collect.c */

typedef enum {
    COLLECT_YOUNG,
    COLLECT_FULL,
    COLLECT_SOFT, /* A full collection that clears every soft reference it may. */
    COLLECT_FREEZE,
} Collection;

/* `request` is the size of the allocation that waits for the collection. */
void collect_run(Collection collection, const char *cause, size_t request);

/* compact.c */

/* Slides all that is live to the start of the old generation, or into the pinned space, and frees
 * the zones that are not. COLLECT_FULL may leave large arrays where they are. Returns the work
 * done, as so many bytes scanned. */
size_t compact_run(Collection collection);

/* verify.c */

/* Aborts, naming the slot and the broken rule, if the heap is not sound. */
void verify_heap(const char *moment);
