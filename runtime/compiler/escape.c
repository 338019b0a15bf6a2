/* Scalar replacement. An object that is only read, written and named by frame states is not
 * allocated: its slots become SSA values, and each such state describes how to make it. An object
 * that is stored in another one gets its turn in the next round, once that one is gone. */
#include "compiler/compilation.h"

#include <string.h>

#define MAX_ARRAY_LENGTH 16
#define MAX_SLOTS 24

typedef struct {
    Node *allocation;
    LIST(ObjectSlot) slots;
    uint32_t first_variable;
    uint32_t described; /* The mark of the node whose state was the last to describe it. */
    bool escapes;
} Candidate;

typedef struct {
    Graph *graph;
    Candidate **by_id;
    uint32_t id_count;
    LIST(Candidate *) candidates;
    uint32_t variable_count;
    Node ***values_after; /* By block order, then variable; NULL before the allocation. */
} Replacer;

static Candidate *candidate_of(const Replacer *replacer, const Node *node) {
    Candidate *candidate =
        node != NULL && node->id < replacer->id_count ? replacer->by_id[node->id] : NULL;
    return candidate != NULL && !candidate->escapes ? candidate : NULL;
}

static bool is_candidate(const Node *node) {
    if (node->operation == IR_NEW) {
        return node->stamp.class->strength == STRENGTH_STRONG;
    }
    return node->operation == IR_NEW_ARRAY && node->stamp.is_exact &&
           ir_is_constant(node->inputs[1]) && (uint64_t)node->inputs[1]->value <= MAX_ARRAY_LENGTH;
}

static bool is_monitor(const Node *node) {
    return node->operation == IR_MONITOR_ENTER || node->operation == IR_MONITOR_EXIT;
}

/* The slot in the lock word's place counts how often the object is locked. */
static ObjectSlot slot_of(const Node *access) {
    return is_monitor(access) ? (ObjectSlot){offsetof(Object, lock), TYPE_INT}
                              : (ObjectSlot){(uint32_t)access->value, access->exact_type};
}

static uint32_t slot_index(const Candidate *candidate, const Node *access) {
    uint32_t index = 0;
    while (index < candidate->slots.count &&
           candidate->slots.items[index].offset != slot_of(access).offset) {
        index++;
    }
    return index;
}

static bool is_own_slot(const Node *allocation, const Node *access) {
    if (access->alias <= ALIAS_ANY || access->inputs[1] != NULL) {
        return false;
    }
    if (allocation->operation == IR_NEW) {
        return access->alias > ALIAS_OF_ELEMENTS(TYPE_REFERENCE);
    }
    int size = type_info[access->exact_type].size;
    return access->alias == (Alias)ALIAS_OF_ELEMENTS(access->exact_type) &&
           access->value >= ARRAY_DATA_OFFSET &&
           access->value < ARRAY_DATA_OFFSET + allocation->inputs[1]->value * size;
}

static void note_use(Replacer *replacer, Candidate *candidate, const Node *user,
                     uint32_t position) {
    if (user->operation == IR_KEEP_ALIVE) {
        return;
    }
    bool is_plain = (user->operation == IR_LOAD || user->operation == IR_STORE) && position == 0;
    if (!is_monitor(user) && (!is_plain || !is_own_slot(candidate->allocation, user))) {
        candidate->escapes = true;
    } else if (slot_index(candidate, user) == candidate->slots.count) {
        LIST_APPEND(replacer->graph->arena, candidate->slots, slot_of(user));
        candidate->escapes = candidate->slots.count > MAX_SLOTS;
    }
}

static void note_uses(Replacer *replacer, const Node *first) {
    for (const Node *user = first; user != NULL; user = user->next) {
        for (uint32_t i = 0; i < user->input_count; i++) {
            Candidate *candidate = candidate_of(replacer, user->inputs[i]);
            if (candidate != NULL) {
                note_use(replacer, candidate, user, i);
            }
        }
    }
}

static bool find_candidates(Replacer *replacer) {
    Graph *graph = replacer->graph;
    FOR_EACH(block, graph->order) {
        FOR_EACH_NODE(node, block->first) {
            if (is_candidate(node)) {
                if (replacer->by_id == NULL) {
                    replacer->id_count = graph->node_count;
                    replacer->by_id = ARENA_NEW(graph->arena, Candidate *, graph->node_count);
                }
                replacer->by_id[node->id] = ARENA_NEW(graph->arena, Candidate, 1);
                replacer->by_id[node->id]->allocation = node;
            }
        }
    }
    if (replacer->by_id == NULL) {
        return false;
    }
    FOR_EACH(block, graph->order) {
        note_uses(replacer, block->phis);
        note_uses(replacer, block->first);
    }
    for (uint32_t id = 0; id < replacer->id_count; id++) {
        Candidate *candidate = replacer->by_id[id];
        if (candidate != NULL && !candidate->escapes) {
            candidate->first_variable = replacer->variable_count;
            replacer->variable_count += candidate->slots.count;
            LIST_APPEND(graph->arena, replacer->candidates, candidate);
        }
    }
    return replacer->candidates.count > 0;
}

/* Until its inputs are filled in, such a phi has its variable plus one as its `value`. */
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
            values[variable] =
                ir_new_phi(graph, block, before[variable]->type, block->predecessors.count);
            values[variable]->value = variable + 1;
        }
    }
    return values;
}

static void describe_objects(Replacer *replacer, Node *node, Node *const *values) {
    Graph *graph = replacer->graph;
    uint32_t mark = ++graph->mark;
    FOR_EACH_STATE_SLOT(slot, node) {
        Candidate *candidate = candidate_of(replacer, *slot);
        if (candidate != NULL && candidate->described != mark) {
            candidate->described = mark;
            uint32_t count = candidate->slots.count;
            FrameState *object = ARENA_NEW(graph->arena, FrameState, 1);
            *object = (FrameState){.next = node->state,
                                   .count = count,
                                   .values = ARENA_NEW(graph->arena, Node *, count),
                                   .allocation = candidate->allocation,
                                   .slots = candidate->slots.items};
            memcpy(object->values, values + candidate->first_variable, count * sizeof(Node *));
            node->state = object;
        }
    }
}

/* True if the node is gone. */
static bool replace_node(Replacer *replacer, Node *node, Node **values) {
    Candidate *candidate = candidate_of(replacer, node);
    if (candidate != NULL) {
        node->flags |= NODE_VIRTUAL;
        for (uint32_t i = 0; i < candidate->slots.count; i++) {
            values[candidate->first_variable + i] =
                ir_constant(replacer->graph, candidate->slots.items[i].type, 0);
        }
        return true;
    }
    candidate = node->input_count == 0 ? NULL : candidate_of(replacer, node->inputs[0]);
    if (candidate == NULL) {
        describe_objects(replacer, node, values);
        return false;
    }
    if (node->operation != IR_KEEP_ALIVE) {
        Node **variable = &values[candidate->first_variable + slot_index(candidate, node)];
        if (is_monitor(node)) {
            Graph *graph = replacer->graph;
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
    Replacer replacer = {.graph = graph};
    if (graph->is_irreducible || !find_candidates(&replacer)) {
        return false;
    }
    replacer.values_after = ARENA_NEW(graph->arena, Node **, graph->order.count);
    FOR_EACH(block, graph->order) {
        Node **values = values_on_entry(&replacer, block);
        FOR_EACH_NODE_SAFELY(node, ir_take_nodes(block)) {
            if (!replace_node(&replacer, node, values)) {
                ir_append(graph, block, node);
            }
        }
        replacer.values_after[block->order] = values;
    }
    FOR_EACH(block, graph->order) {
        for (Node *phi = block->phis; phi != NULL && phi->value != 0; phi = phi->next) {
            for (uint32_t i = 0; i < phi->input_count; i++) {
                phi->inputs[i] =
                    replacer.values_after[block->predecessors.items[i]->order][phi->value - 1];
            }
            phi->value = 0;
        }
    }
    return true;
}
