/* runtime/heap/large_arrays.h: freeing large primitive arrays without a full collection.
 * The latest that were made in the old generation are watched. A young collection sees every
 * reference to them, and one that it does not reach becomes a hole for the next large object.
 * Invariants:
 *  - A watched array starts a card. Every old or pinned slot that refers to it has a dirty card.
 *  - A hole is a dead array of longs, so the old generation can be walked as ever. */
#pragma once

#include "heap/collector.h"

/* The references between the first and the last watched array. */
typedef struct {
    Ref start;
    Ref length;
} WatchedRange;

/* These three need the old generation's lock. The first gives NULL, or memory that is not zeroed
 * and that reaches to `*end`. */
uint8_t *large_arrays_take_hole(size_t size, uint8_t **end);
/* For an object at the top. The gap before it starts at `gap`. */
void large_arrays_add(uint8_t *gap, uint8_t *start, size_t size);
/* Whether so many have been made since the last collection that one should come first. */
bool large_arrays_are_due(size_t size);

bool large_arrays_are_watched(void);
bool large_arrays_has(Ref ref);

/* For a young collection, in this order. Any worker may call the second. */
WatchedRange large_arrays_begin(void);
bool large_arrays_reach(Ref ref); /* True if it is watched. */
void large_arrays_free_unreached(void);
/* For a full collection, which moves them. */
void large_arrays_forget(void);

static inline bool large_arrays_may_have(WatchedRange range, Ref ref) {
    return ref - range.start < range.length && ref % (CARD_BYTES >> REF_SHIFT) == 0;
}
