/* The full collection: marks, then slides the live objects together in one pass.
 * Marking sets a bit for every word of a live object. An object's new place is then that of its
 * block of 64 words plus the bits set before it, so no forwarding address is stored in the heap,
 * and references can be updated in any order, before or after their objects move. Parallel workers
 * could therefore take cards, stack entries and runs of blocks each for themselves. */
#include "compiler/compiler.h"
#include "heap/collector.h"
#include "link/link.h"

#include <string.h>

#define BLOCK_WORDS 64
#define BLOCK_COUNT ((HEAP_WINDOW_END >> REF_SHIFT) / BLOCK_WORDS)
#define HUGE_TABLE_HEAP_BYTES (64 * MB) /* From here on, huge pages under the table pay. */
#define PREFETCH_DEPTH 8
/* The dearer a full collection, the more metadata it takes to call for one. */
#define OLD_BYTES_PER_ZONE_SLACK 8

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t live;
    Ref destination; /* Of its first live word. */
} Block;

typedef struct {
    Ref *stack; /* The top of the objects that are marked but not yet scanned. */
} Marker;

/* A Ref counts words, so it is also the number of its object's first bit. */
static Block *blocks;

static ALWAYS_INLINE uint64_t bit_of(Ref word) {
    return UINT64_C(1) << word % BLOCK_WORDS;
}

static ALWAYS_INLINE bool is_unmarked(Ref ref) {
    return ref_is_movable(ref) && (blocks[ref / BLOCK_WORDS].live & bit_of(ref)) == 0;
}

static ALWAYS_INLINE void mark_words(Ref first, size_t count) {
    Ref last = first + count - 1;
    uint64_t bits = -bit_of(first);
    for (size_t index = first / BLOCK_WORDS; index < last / BLOCK_WORDS; index++) {
        blocks[index].live |= bits;
        bits = UINT64_MAX;
    }
    blocks[last / BLOCK_WORDS].live |= bits & ((bit_of(last) << 1) - 1);
}

static ALWAYS_INLINE void mark_slot(Ref *slot, void *context) {
    Marker *marker = context;
    Ref ref = *slot;
    if (is_unmarked(ref)) {
        blocks[ref / BLOCK_WORDS].live |= bit_of(ref);
        *marker->stack++ = ref;
    } else {
        zone_reach(ref_decode(ref));
    }
}

static ALWAYS_INLINE bool is_unreached(Ref ref) {
    return is_unmarked(ref) || zone_is_dead(ref_decode(ref));
}

static ALWAYS_INLINE void mark_referent(Ref *slot, void *context) {
    if (is_unreached(*slot) && !references_discover(slot)) {
        mark_slot(slot, context);
    }
}

/* Objects pass from the stack through a short queue, to give their memory time to arrive. */
static void drain_stack(Marker *shared) {
    Marker marker = *shared;
    const Ref *bottom = heap.work_stack;
    Ref queue[PREFETCH_DEPTH];
    size_t entered = 0;
    size_t left = 0;
    for (;;) {
        while (marker.stack != bottom && entered - left < PREFETCH_DEPTH) {
            Ref ref = *--marker.stack;
            __builtin_prefetch(ref_decode(ref));
            queue[entered++ % PREFETCH_DEPTH] = ref;
        }
        if (left == entered) {
            break;
        }
        Ref ref = queue[left++ % PREFETCH_DEPTH];
        Object *object = ref_decode(ref);
        const Class *class = object_class(object);
        zone_reach(class);
        mark_words(ref, object_size(object, class) >> REF_SHIFT);
        object_visit_slots(object, class, mark_slot, mark_referent, &marker);
    }
    *shared = marker;
}

static void mark_from_zone_object(Object *object, void *context) {
    object_visit_slots(object, object_class(object), mark_slot, mark_slot, context);
}

static void drain(Marker *marker) {
    drain_stack(marker);
    for (const Zone *zone; (zone = zone_next_to_scan()) != NULL;) {
        zones_visit_objects(zone, mark_from_zone_object, marker);
        drain_stack(marker);
    }
}

static void trace_slot(Ref *slot, void *context) {
    mark_slot(slot, context);
    drain(context);
}

static void mark_card(const Card *card, void *context) {
    card_visit_slots(card, mark_slot, mark_referent, context);
}

static bool survives(Ref *slot, UNUSED void *context) {
    return !is_unreached(*slot);
}

static void mark_live_objects(Space pinned) {
    Marker marker = {heap.work_stack};
    zone_begin_marking();
    zones_reach_from_frames();
    cards_visit(pinned, CARD_DIRTY | CARD_REMEMBERED, mark_card, &marker);
    roots_visit(trace_slot, &marker);
    do {
        drain(&marker);
    } while (compiler_reach_usable_code());
    references_process(&(Tracer){survives, trace_slot, &marker});
}

static Block *first_block(const Space *space) {
    return &blocks[ref_encode((Object *)space->start) / BLOCK_WORDS];
}

static Block *end_block(const Space *space) {
    return &blocks[ALIGN_UP((size_t)ref_encode((Object *)space->top), BLOCK_WORDS) / BLOCK_WORDS];
}

/* Gives each block its destination, and returns the one that follows. */
static Ref plan_space(const Space *space, Ref destination) {
    for (Block *block = first_block(space), *end = end_block(space); block < end; block++) {
        block->destination = destination;
        destination += __builtin_popcountll(block->live);
    }
    return destination;
}

/* Leaves a slot alone if its object stays, so that no page is dirtied in vain. */
static ALWAYS_INLINE void update_slot(Ref *slot, UNUSED void *context) {
    Ref ref = *slot;
    if (ref_is_movable(ref)) {
        const Block *block = &blocks[ref / BLOCK_WORDS];
        Ref moved = block->destination + __builtin_popcountll(block->live & (bit_of(ref) - 1));
        if (moved != ref) {
            *slot = moved;
        }
    }
}

static ALWAYS_INLINE void update_pinned_slot(Ref *slot, void *context) {
    update_slot(slot, context);
    card_remember(slot);
}

static void update_root(Ref *slot, void *context) {
    update_slot(slot, context);
}

static void update_card(const Card *card, void *context) {
    *card->state = CARD_CLEAN;
    card_visit_slots(card, update_pinned_slot, update_pinned_slot, context);
}

/* The first live word in [word, end), or something not below `end`. */
static ALWAYS_INLINE size_t next_live_word(size_t word, size_t end) {
    size_t index = word / BLOCK_WORDS;
    uint64_t live = blocks[index].live & -bit_of(word);
    while (live == 0) {
        if (++index * BLOCK_WORDS >= end) {
            return end;
        }
        live = blocks[index].live;
    }
    return index * BLOCK_WORDS + __builtin_ctzll(live);
}

/* Updates a run of adjacent live objects in place, then moves it whole. Returns the next `to`. */
static uint8_t *slide_space(const Space *space, uint8_t *to) {
    size_t end = ref_encode((Object *)space->top);
    size_t word = next_live_word(ref_encode((Object *)space->start), end);
    while (word < end) {
        uint8_t *run = (uint8_t *)ref_decode(word);
        size_t length = 0;
        do {
            Object *object = (Object *)(run + length);
            const Class *class = object_class(object);
            size_t size = object_size(object, class);
            object_visit_slots(object, class, update_slot, update_slot, NULL);
            if ((uintptr_t)to >= OLD_START) {
                cards_note_old_object(to + length, size);
            }
            length += size;
            word += size >> REF_SHIFT;
        } while (length < PAGE_BYTES && word < end && !is_unmarked(word));
        if (to != run) {
            memmove(to, run, length);
        }
        to += length;
        word = next_live_word(word, end);
    }
    return to;
}

static Ref plan_spaces(const Space *spaces, size_t count, const uint8_t *destination) {
    Ref next = ref_encode((const Object *)destination);
    for (size_t i = 0; i < count; i++) {
        next = plan_space(&spaces[i], next);
    }
    return next;
}

static void prepare_blocks(void) {
    if (blocks == NULL) {
        blocks = pages_reserve(0, BLOCK_COUNT * sizeof(Block), "the mark table");
    }
    if (heap_used_bytes() >= HUGE_TABLE_HEAP_BYTES) {
        pages_prefer_huge(blocks, BLOCK_COUNT * sizeof(Block), true);
    }
}

void compact_run(bool into_pinned) {
    const Space spaces[] = {heap.old, heap.survivor, heap.eden}; /* Oldest first. */
    Space pinned = cards_index_pinned();
    prepare_blocks();
    mark_live_objects(pinned);
    if (zone_any_exists()) {
        link_forget_dead();
    }
    zone_free_dead(space_used(&heap.old) / OLD_BYTES_PER_ZONE_SLACK);

    uint8_t *top = heap.old.start;
    if (into_pinned) {
        size_t live_words = plan_spaces(spaces, COUNT_OF(spaces), NULL);
        top = space_allocate(SPACE_PINNED, live_words << REF_SHIFT);
    }
    plan_spaces(spaces, COUNT_OF(spaces), top);
    roots_visit(update_root, NULL);
    pinned_visit_weak_cells(update_root, NULL);
    cards_visit(pinned, CARD_DIRTY | CARD_REMEMBERED, update_card, NULL);
    cards_visit(zone_object_space(), CARD_DIRTY | CARD_REMEMBERED, update_card, NULL);
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        top = slide_space(&spaces[i], top);
    }

    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        Block *first = first_block(&spaces[i]);
        pages_clear(first, (end_block(&spaces[i]) - first) * sizeof(Block));
    }
    pages_clear(card_of(heap.old.start), (space_used(&heap.old) >> CARD_SHIFT) + 1);
    uint8_t *old_top = into_pinned ? heap.old.start : top;
    if (old_top < heap.old.top) {
        pages_clear(old_top, heap.old.top - old_top);
    }
    heap.old.top = old_top;
    heap.survivor.top = heap.survivor.start;
}
