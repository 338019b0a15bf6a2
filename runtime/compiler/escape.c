/* Scalar replacement. The slots of an object that does not escape become SSA values, and each
 * frame state that names it describes how to make it. An object that is stored in another one gets
 * its turn in the next round, once that one is gone. */
#include "compiler/escape.h"

#include "compiler/compilation.h"

#include <string.h>

/* A phi whose inputs are filled in at the end. */
typedef struct {
    Node *phi;
    const Node *objects; /* The phi that it is a slot of, if any. */
    uint32_t index;      /* Of that slot, or else of its variable. */
} OpenPhi;

typedef struct {
    Graph *graph;
    Candidates candidates;
    uint32_t variable_count;
    Node ***values_after; /* By block order, then variable; NULL before the allocation. */
    LIST(OpenPhi) open_phis;
} Replacer;

static Candidate *candidate_of(const Replacer *replacer, const Node *node) {
    return escape_candidate(&replacer->candidates, node);
}

static Node *open_phi(Replacer *replacer, Block *block, Type type, const Node *objects,
                      uint32_t index) {
    Node *phi = ir_new_phi(replacer->graph, block, type_widen(type), block->predecessors.count);
    LIST_APPEND(replacer->graph->arena, replacer->open_phis, (OpenPhi){phi, objects, index});
    return phi;
}

static void close_phi(const Replacer *replacer, OpenPhi open) {
    for (uint32_t i = 0; i < open.phi->input_count; i++) {
        const Candidate *input =
            open.objects == NULL ? NULL : candidate_of(replacer, open.objects->inputs[i]);
        Node **values = replacer->values_after[open.phi->block->predecessors.items[i]->order];
        open.phi->inputs[i] = values[(input == NULL ? 0 : input->first_variable) + open.index];
    }
}

static Node **values_on_entry(Replacer *replacer, Block *block) {
    Graph *graph = replacer->graph;
    Node **values = ARENA_NEW(graph->arena, Node *, replacer->variable_count);
    if (block == graph->entry) {
        return values;
    }
    Node **before = replacer->values_after[block->predecessors.items[0]->order];
    for (uint32_t variable = 0; variable < replacer->variable_count; variable++) {
        bool exists = true;
        bool differs = false;
        FOR_EACH(predecessor, block->predecessors) {
            Node **after = replacer->values_after[predecessor->order];
            exists &= after == NULL || after[variable] != NULL;
            differs |= after == NULL || after[variable] != before[variable];
        }
        values[variable] = exists ? before[variable] : NULL;
        if (exists && differs) {
            values[variable] = open_phi(replacer, block, before[variable]->type, NULL, variable);
        }
    }
    return values;
}

static void replace_phis(Replacer *replacer, Block *block, Node **values) {
    Node *phis = block->phis;
    block->phis = NULL;
    FOR_EACH_NODE_SAFELY(phi, phis) {
        const Candidate *candidate = candidate_of(replacer, phi);
        if (candidate == NULL) {
            phi->next = block->phis;
            block->phis = phi;
            continue;
        }
        phi->flags |= NODE_VIRTUAL;
        for (uint32_t i = 0; i < candidate->family->slots.count; i++) {
            values[candidate->first_variable + i] =
                open_phi(replacer, block, candidate->family->slots.items[i].type, phi, i);
        }
    }
}

static void describe_objects(Replacer *replacer, Node *node, Node *const *values) {
    Graph *graph = replacer->graph;
    uint32_t mark = ++graph->mark;
    FOR_EACH_STATE_SLOT(slot, node) {
        Candidate *candidate = candidate_of(replacer, *slot);
        if (candidate != NULL && candidate->described != mark) {
            candidate->described = mark;
            uint32_t count = candidate->family->slots.count;
            FrameState *object = ARENA_NEW(graph->arena, FrameState, 1);
            *object = (FrameState){.next = node->state,
                                   .count = count,
                                   .values = ARENA_NEW(graph->arena, Node *, count),
                                   .allocation = candidate->node,
                                   .model = candidate->family->model,
                                   .slots = candidate->family->slots.items};
            memcpy(object->values, values + candidate->first_variable, count * sizeof(Node *));
            node->state = object;
        }
    }
}

static void replace_allocation(Graph *graph, const Candidate *candidate, Node **values) {
    Node *node = candidate->node;
    node->flags |= NODE_VIRTUAL;
    for (uint32_t i = 0; i < candidate->family->slots.count; i++) {
        values[candidate->first_variable + i] =
            node->operation == IR_BOX && i == 0
                ? ir_resolve(node->inputs[1])
                : ir_constant(graph, candidate->family->slots.items[i].type, 0);
    }
}

/* True if the node is gone. */
static bool replace_node(Replacer *replacer, Node *node, Node **values) {
    Graph *graph = replacer->graph;
    Candidate *candidate = candidate_of(replacer, node);
    if (candidate != NULL) {
        replace_allocation(graph, candidate, values);
        return true;
    }
    candidate = node->input_count == 0 ? NULL : candidate_of(replacer, node->inputs[0]);
    if (candidate == NULL) {
        describe_objects(replacer, node, values);
        return false;
    }
    if (!escape_is_needless(node)) {
        Node **variable =
            &values[candidate->first_variable + escape_slot_index(candidate->family, node)];
        if (escape_is_monitor(node)) {
            *variable = IR_NEW(graph, IR_ADD, TYPE_INT, *variable,
                               ir_int(graph, node->operation == IR_MONITOR_ENTER ? 1 : -1));
            ir_append(graph, node->block, *variable);
        } else if (node->operation == IR_STORE) {
            *variable = ir_resolve(node->inputs[2]);
        } else {
            node->replacement = *variable;
        }
    }
    return true;
}

bool escape_replace_objects(Graph *graph) {
    Replacer replacer = {.graph = graph, .candidates.graph = graph};
    if (graph->is_irreducible || !escape_find_candidates(&replacer.candidates)) {
        return false;
    }
    FOR_EACH(candidate, replacer.candidates.all) {
        candidate->first_variable = replacer.variable_count;
        replacer.variable_count += candidate->family->escapes ? 0 : candidate->family->slots.count;
    }
    replacer.values_after = ARENA_NEW(graph->arena, Node **, graph->order.count);
    FOR_EACH(block, graph->order) {
        Node **values = values_on_entry(&replacer, block);
        replace_phis(&replacer, block, values);
        FOR_EACH_NODE_SAFELY(node, ir_take_nodes(block)) {
            if (!replace_node(&replacer, node, values)) {
                ir_append(graph, block, node);
            }
        }
        replacer.values_after[block->order] = values;
    }
    FOR_EACH(open, replacer.open_phis) {
        close_phi(&replacer, open);
    }
    return true;
}
