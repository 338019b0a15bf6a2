#include "compiler/loop_variables.h"

#include "compiler/counted_loop.h"

#define MAX_CARRIED_PLACES 3 /* Each takes a register for the whole loop. */

static bool is_element_in_bounds(Graph *graph, const Node *load) {
    int size = type_info[load->exact_type].size;
    Node *index = load->inputs[1];
    /* An addend has gone into the displacement only because the rest is not negative there. */
    if (load->alias != (Alias)ALIAS_OF_ELEMENTS(load->exact_type) ||
        (index != NULL && facts_range(graph->current, index).low < 0)) {
        return false;
    }
    Node *addend = ir_int(graph, (int32_t)((load->value - ARRAY_DATA_OFFSET) / size));
    index = index == NULL ? addend : ir_binary(graph, IR_ADD, index, addend);
    Test is_within = {IS_BELOW, index, ir_length_of(graph, load->inputs[0])};
    return facts_decide(graph->current, is_within) == TRUTH_HOLDS;
}

bool loop_may_load_before(Graph *graph, const Loop *loop, const Node *load) {
    Node *base = load->inputs[0];
    if (load->alias == ALIAS_ANY) {
        return false;
    }
    if (base == NULL || base->type != TYPE_REFERENCE) {
        return true;
    }
    bool is_element = load->alias != ALIAS_NONE && load->alias <= ALIAS_OF_ELEMENTS(TYPE_REFERENCE);
    return facts_stamp(graph->current, base).is_not_null &&
           ((load->alias == ALIAS_NONE && load->value == offsetof(Object, class)) ||
            !facts_class_is_tested_in(loop, graph->current, base)) &&
           (!is_element || is_element_in_bounds(graph, load));
}

/* Every path from the header to the load passes only blocks that come before it. */
static bool is_written_earlier(const Loop *loop, const Node *load) {
    FOR_EACH(block, loop->blocks) {
        FOR_EACH_NODE(node, block->first) {
            if (node == load || ir_written_alias(node) == load->alias) {
                return node != load;
            }
        }
    }
    return true;
}

static bool can_carry(Graph *graph, const Loop *loop, const Node *load) {
    if (load->operation != IR_LOAD || load->type == TYPE_REFERENCE ||
        !loop_is_invariant(loop, load->inputs[0]) || !loop_is_invariant(loop, load->inputs[1]) ||
        !loop_writes(loop, load->alias)) {
        return false;
    }
    for (uint32_t i = 1; i < loop->header->predecessors.count; i++) {
        if (memory_find(loop->header->predecessors.items[i], load) == NULL) {
            return false;
        }
    }
    return !is_written_earlier(loop, load) && loop_may_load_before(graph, loop, load);
}

static Node *new_carrying_phi(Graph *graph, Block *header, const Node *load) {
    Node *phi = ir_new_phi(graph, header, load->type, header->predecessors.count);
    phi->inputs[0] = ir_add(graph, ir_duplicate(graph, load));
    for (uint32_t i = 1; i < phi->input_count; i++) {
        phi->inputs[i] = memory_find(header->predecessors.items[i], load);
    }
    return phi;
}

static void drop_replaced_nodes(Graph *graph, const Loop *loop) {
    FOR_EACH(block, loop->blocks) {
        FOR_EACH_NODE_SAFELY(node, ir_take_nodes(block)) {
            ir_resolve_inputs(node);
            if (node->replacement == NULL) {
                ir_append(graph, block, node);
            }
        }
    }
}

void loop_carry_memory(Graph *graph, const Loop *loop) {
    if (!loop_is_worth_tuning(graph, loop) || loop->has_inner_loop || loop->has_barrier) {
        return;
    }
    uint32_t count = 0;
    FOR_EACH(block, loop->blocks) {
        if (!loop_runs_every_round(loop, block)) {
            continue;
        }
        FOR_EACH_NODE(node, block->first) {
            if (count < MAX_CARRIED_PLACES && can_carry(graph, loop, node)) {
                node->replacement = new_carrying_phi(graph, loop->header, node);
                facts_inherit(node->replacement, node);
                count++;
            }
        }
    }
    if (count > 0) {
        drop_replaced_nodes(graph, loop);
    }
}

static void prepend(Graph *graph, Block *block, Node *node) {
    ir_number(graph, node);
    node->block = block;
    node->next = block->first;
    block->first = node;
}

/* NULL unless the two take steps of the same size. */
static Node *new_derived_value(Graph *graph, const Loop *loop, Node *phi, Node *counter) {
    const Node *step = phi->type == TYPE_INT ? counted_loop_step(loop, phi) : NULL;
    int64_t counter_step = counted_loop_step(loop, counter)->inputs[1]->value;
    Node *start = counter->inputs[0];
    if (step != NULL && step->inputs[1]->value == counter_step) {
        return IR_NEW(graph, IR_ADD, TYPE_INT, counter,
                      ir_binary(graph, IR_SUBTRACT, phi->inputs[0], start));
    }
    if (step != NULL && step->inputs[1]->value == -counter_step) {
        return IR_NEW(graph, IR_SUBTRACT, TYPE_INT, ir_binary(graph, IR_ADD, phi->inputs[0], start),
                      counter);
    }
    return NULL;
}

void loop_derive_from_counter(Graph *graph, const Loop *loop, Node *counter) {
    Block *header = loop->header;
    if (!loop_is_worth_tuning(graph, loop) || loop->has_inner_loop) {
        return;
    }
    bool has_derived = false;
    for (Node **link = &header->phis; *link != NULL;) {
        Node *phi = *link;
        Node *value = phi == counter ? NULL : new_derived_value(graph, loop, phi, counter);
        if (value == NULL) {
            link = &phi->next;
            continue;
        }
        prepend(graph, header, value);
        facts_inherit(value, phi);
        phi->replacement = value;
        *link = phi->next;
        has_derived = true;
    }
    if (has_derived) {
        drop_replaced_nodes(graph, loop);
    }
}
