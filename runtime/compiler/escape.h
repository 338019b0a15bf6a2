/* runtime/compiler/escape.h: the objects that need not be allocated.
 * Objects that meet in a phi are one family, which is replaced as a whole or not at all. The phi
 * takes over the contents of its input, so that input must not be needed afterwards. */
#pragma once

#include "compiler/ir.h"

typedef struct Family {
    struct Family *joined; /* The one that it has become part of. */
    const Node *model;     /* Any of its allocations. */
    LIST(ObjectSlot) slots;
    bool has_phi;
    bool escapes;
} Family;

typedef struct {
    Node *node; /* An allocation, a BOX or a phi. */
    Family *family;
    bool *is_live_in; /* By block order. */
    bool is_unlocked; /* By some node. */
    uint32_t first_variable;
    uint32_t described; /* The mark of the node whose state was the last to describe it. */
} Candidate;

typedef struct {
    Graph *graph;
    Candidate **by_id;
    uint32_t id_count;
    LIST(Candidate *) all;
} Candidates;

/* escape_analysis.c. False if every object escapes. */
bool escape_find_candidates(Candidates *candidates);
/* The place among the family's slots of what a load, a store or a monitor node touches. */
uint32_t escape_slot_index(const Family *family, const Node *access);

/* NULL if the node is none, or escapes. */
static inline Candidate *escape_candidate(const Candidates *candidates, const Node *node) {
    Candidate *candidate =
        node != NULL && node->id < candidates->id_count ? candidates->by_id[node->id] : NULL;
    return candidate != NULL && !candidate->family->escapes ? candidate : NULL;
}

static inline bool escape_is_monitor(const Node *node) {
    return node->operation == IR_MONITOR_ENTER || node->operation == IR_MONITOR_EXIT;
}

/* Whether this use of an object does nothing if the object stays local. */
static inline bool escape_is_needless(const Node *node) {
    return node->operation == IR_KEEP_ALIVE || node->operation == IR_FENCE;
}
