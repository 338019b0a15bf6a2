/* Removes the nodes that no effect or terminator needs. Those that stay bear the latest mark. */
#include "compiler/compilation.h"

typedef struct {
    Node **pending;
    uint32_t count;
    uint32_t mark;
} Marker;

/* Without branches, as nothing predicts whether a value has been met before. */
static inline void mark_live(Marker *marker, Node *node) {
    bool has_inputs = (node->block != NULL) & ((node->flags & NODE_VIRTUAL) == 0);
    marker->pending[marker->count] = node;
    marker->count += has_inputs & (node->mark != marker->mark);
    node->mark = marker->mark;
}

static inline void mark_slot(Marker *marker, Node **slot) {
    if (UNLIKELY((*slot)->replacement != NULL)) {
        *slot = ir_resolve(*slot);
    }
    mark_live(marker, *slot);
}

static void mark_inputs(Marker *marker, Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node->inputs[i] != NULL) {
            mark_slot(marker, &node->inputs[i]);
        }
    }
    FOR_EACH_NEW_STATE_SLOT(slot, node, marker->mark) {
        mark_slot(marker, slot);
    }
}

static void remove_unmarked(Node **link, uint32_t mark) {
    while (*link != NULL) {
        Node *node = *link;
        if (node->mark == mark) {
            link = &node->next;
            continue;
        }
        *link = node->next;
        /* The tables of values and of accesses still have it, and must not find it. */
        node->operation = IR_REMOVED;
        node->alias = ALIAS_NONE;
    }
}

/* Afterwards no input or state names a node that has been replaced. */
void simplify_dead_code(Graph *graph) {
    Marker marker = {ARENA_NEW(graph->arena, Node *, graph->node_count + 1), 0, ++graph->mark};
    FOR_EACH(block, graph->order) {
        FOR_EACH_NODE(node, block->first) {
            if (ir_has(node, IR_EFFECT | IR_ENDS)) {
                node->mark = marker.mark;
                mark_inputs(&marker, node);
            }
        }
    }
    while (marker.count > 0) {
        mark_inputs(&marker, marker.pending[--marker.count]);
    }
    FOR_EACH(block, graph->order) {
        remove_unmarked(&block->phis, marker.mark);
        remove_unmarked(&block->first, marker.mark);
    }
}
