/* runtime/compiler/allocation.h: where each value is at each point of the code.
 * Blocks and nodes are four positions apart. At a node's own position moves happen; then it reads
 * its inputs, destroys registers, and writes its value. */
#pragma once

#include "compiler/ir.h"
#include "compiler/x64/convention.h"

enum { AT_GAP, AT_READ, AT_CLOBBER, AT_WRITE, POSITION_STEP };
#define NO_POSITION UINT32_MAX

typedef struct LiveRange {
    struct LiveRange *next;
    uint32_t from;
    uint32_t to; /* Exclusive. */
} LiveRange;

/* A position at which the value must be in a register. */
typedef struct Use {
    struct Use *next;
    uint32_t position;
} Use;

/* A stretch of a lifetime that has one location. */
typedef struct Interval {
    struct Interval *next;
    struct Lifetime *lifetime;
    uint32_t from;
    uint32_t to;
    LiveRange *range; /* The scan's cursors: the first range and use that are not behind it. */
    Use *use;
    X64Register name; /* NO_REGISTER for the value's slot. */
} Interval;

typedef struct Lifetime {
    Node *value;
    LiveRange *ranges;
    Use *uses;
    Interval first;
    /* The last that was looked up, how far it holds, and its location. Positions mostly rise. */
    const Interval *latest;
    uint32_t latest_from;
    uint32_t latest_span;
    Location latest_location;
    uint32_t end;
    struct Lifetime *partner; /* A phi that it flows into. */
    X64Register hint;
    Location slot;
    float store_cost;    /* Of storing it each time that it leaves a register. */
    bool is_stored_once; /* Where it is defined, and then never again. */
} Lifetime;

typedef struct Move {
    struct Move *next;
    Node *value;
    Location from; /* NO_LOCATION for a constant. */
    Location to;
    bool is_split; /* Between two intervals of one value. */
} Move;

/* For a node, the moves before it and the stores that follow those. For a block, the moves at its
 * start and at its end. */
typedef struct {
    Move *early;
    Move *late;
    LIST(Location) roots;
} Gap;

typedef struct {
    uint32_t position;
    RegisterSet registers;
} Clobber;

typedef struct {
    Graph *graph;
    Lifetime *lifetimes; /* In order of definition; a value's `mark` is its index. */
    uint32_t lifetime_count;
    Gap *gaps;                 /* By position / POSITION_STEP. */
    Block **blocks;            /* Likewise. */
    uint32_t *first_lifetimes; /* By block order, and one more for the end. */
    uint64_t *live_in;         /* By block order: a set with a bit for each lifetime. */
    uint32_t live_words;       /* The size of such a set. */
    LIST(Clobber) clobbers;
    NodeList safepoints;
    uint32_t slot_count; /* The outgoing arguments come first. */
} Allocation;

static inline uint64_t *live_set_of(const Allocation *allocation, const Block *block) {
    return allocation->live_in + (size_t)block->order * allocation->live_words;
}

static inline bool has_lifetime(const Node *node) {
    return node != NULL && node->block != NULL && (node->flags & NODE_VIRTUAL) == 0;
}

static inline Lifetime *lifetime_of(const Allocation *allocation, const Node *value) {
    return &allocation->lifetimes[value->mark];
}

/* The last from this one on that has begun by then. */
static inline const Interval *interval_at(const Interval *interval, uint32_t position) {
    while (interval->next != NULL && interval->next->from <= position) {
        interval = interval->next;
    }
    return interval;
}

static inline Gap *gap_at(const Allocation *allocation, uint32_t position) {
    return &allocation->gaps[position / POSITION_STEP];
}

/* live_values.c. Neither counts a block's phis, and the second not their inputs. */
void live_values_find(Allocation *allocation);
void live_values_after(const Allocation *allocation, const Block *block, uint64_t *restrict live);

/* The three steps, each in a file of its name. */
void lifetimes_build(Allocation *allocation);
void linear_scan_run(Allocation *allocation);
void resolution_run(Allocation *allocation);

Location lifetime_find_location(Lifetime *lifetime, uint32_t position);

/* NO_LOCATION for a constant. */
static inline Location allocation_location(const Allocation *allocation, const Node *value,
                                           uint32_t position) {
    if (value->block == NULL) {
        return value->operation == IR_THREAD ? THREAD_REGISTER : NO_LOCATION;
    }
    Lifetime *lifetime = lifetime_of(allocation, value);
    return position - lifetime->latest_from < lifetime->latest_span
               ? lifetime->latest_location
               : lifetime_find_location(lifetime, position);
}

/* Where a node's frame state and roots are looked up. */
uint32_t allocation_state_position(const Node *node);

/* x64/lower.c: what the machine asks of the graph and of the allocator. */
void target_lower(Graph *graph);
bool target_needs_register(const Node *node, uint32_t input);
RegisterSet target_clobbers(const Node *node);
/* Where a call or return wants each input. Returns how many words of stack that takes. */
uint32_t target_place_inputs(const Node *node, Location *locations);
