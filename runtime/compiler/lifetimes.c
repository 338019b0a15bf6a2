#include "base/bits.h"
#include "compiler/allocation.h"

static bool is_defined_at_start(const Node *node) {
    return node->operation == IR_PHI || node->operation == IR_PARAMETER;
}

static void number_node(Allocation *allocation, Node *node, uint32_t position) {
    node->position = position;
    if (node->type != TYPE_VOID) {
        node->mark = allocation->lifetime_count++;
    }
    RegisterSet clobbered = target_clobbers(node);
    if (clobbered != 0) {
        LIST_APPEND(allocation->graph->arena, allocation->clobbers,
                    (Clobber){position + AT_CLOBBER, clobbered});
    }
    if (ir_has(node, IR_SAFEPOINT)) {
        LIST_APPEND(allocation->graph->arena, allocation->safepoints, node);
    }
}

static void number_nodes(Allocation *allocation) {
    Graph *graph = allocation->graph;
    uint32_t position = 0;
    allocation->first_lifetimes = ARENA_NEW(graph->arena, uint32_t, graph->order.count + 1);
    FOR_EACH(block, graph->order) {
        block->from = position;
        allocation->first_lifetimes[block->order] = allocation->lifetime_count;
        FOR_EACH_NODE(phi, block->phis) {
            number_node(allocation, phi, position);
        }
        FOR_EACH_NODE(node, block->first) {
            position += is_defined_at_start(node) ? 0 : POSITION_STEP;
            number_node(allocation, node, position);
        }
        position += POSITION_STEP;
        block->to = position;
        for (Loop *loop = block->loop; loop != NULL; loop = loop->parent) {
            loop->to = block->is_cold == loop->header->is_cold ? position : loop->to;
        }
    }
    allocation->first_lifetimes[graph->order.count] = allocation->lifetime_count;
    allocation->lifetimes = ARENA_NEW(graph->arena, Lifetime, allocation->lifetime_count);
    allocation->gaps = ARENA_NEW(graph->arena, Gap, position / POSITION_STEP);
    allocation->blocks = ARENA_NEW(graph->arena, Block *, position / POSITION_STEP);
    FOR_EACH(block, graph->order) {
        for (uint32_t at = block->from; at < block->to; at += POSITION_STEP) {
            allocation->blocks[at / POSITION_STEP] = block;
        }
    }
    for (uint32_t i = 0; i < allocation->lifetime_count; i++) {
        allocation->lifetimes[i].hint = NO_REGISTER;
    }
}

/* The walk goes backward, and adds ranges last first. */
typedef struct {
    Allocation *allocation;
    uint64_t *open; /* The lifetimes whose first range has yet to get its start. */
} Walk;

static void open_range(const Walk *walk, uint32_t index, uint32_t to) {
    if (bits_add(walk->open, index)) {
        Lifetime *lifetime = &walk->allocation->lifetimes[index];
        LiveRange *range = ARENA_NEW(walk->allocation->graph->arena, LiveRange, 1);
        *range = (LiveRange){lifetime->ranges, 0, to};
        lifetime->ranges = range;
        lifetime->end = MAX(lifetime->end, to);
    }
}

static void close_range(const Walk *walk, uint32_t index, uint32_t from) {
    bits_remove(walk->open, index);
    walk->allocation->lifetimes[index].ranges->from = from;
}

static void add_use(Allocation *allocation, Lifetime *lifetime, uint32_t position) {
    Use *use = ARENA_NEW(allocation->graph->arena, Use, 1);
    *use = (Use){lifetime->uses, position};
    lifetime->uses = use;
}

static void define(const Walk *walk, Node *node) {
    Allocation *allocation = walk->allocation;
    Lifetime *lifetime = lifetime_of(allocation, node);
    uint32_t position = node->position + (is_defined_at_start(node) ? 0 : AT_WRITE);
    open_range(walk, node->mark, position + 1);
    close_range(walk, node->mark, position);
    lifetime->value = node;
    if (node->operation == IR_PARAMETER) {
        lifetime->hint = node->value < FIRST_SLOT ? (X64Register)node->value : lifetime->hint;
    } else if (node->operation == IR_CALL || node->operation == IR_CALL_LEAF) {
        lifetime->hint =
            lifetime->hint == NO_REGISTER ? convention_result(node->type) : lifetime->hint;
    } else if (node->operation != IR_PHI) {
        add_use(allocation, lifetime, position);
    }
}

static void hint_fixed_inputs(Allocation *allocation, const Node *node) {
    Location *locations = ARENA_NEW(allocation->graph->arena, Location, node->input_count);
    uint32_t slots = target_place_inputs(node, locations);
    allocation->slot_count = MAX(allocation->slot_count, slots);
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (has_lifetime(node->inputs[i]) && locations[i] < FIRST_SLOT) {
            lifetime_of(allocation, node->inputs[i])->hint = locations[i];
        }
    }
}

uint32_t allocation_state_position(const Node *node) {
    if (!ir_has(node, IR_SAFEPOINT)) {
        return node->position + AT_READ;
    }
    return node->position + (target_clobbers(node) != 0 ? AT_CLOBBER : AT_WRITE);
}

static void read_inputs(const Walk *walk, const Node *node) {
    Allocation *allocation = walk->allocation;
    if (node->state != NULL) {
        uint32_t to = allocation_state_position(node) + 1;
        FOR_EACH_NEW_STATE_SLOT(slot, node, allocation->graph->mark) {
            if (has_lifetime(*slot)) {
                open_range(walk, (*slot)->mark, to);
            }
        }
    }
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (has_lifetime(node->inputs[i])) {
            Lifetime *lifetime = lifetime_of(allocation, node->inputs[i]);
            open_range(walk, node->inputs[i]->mark, node->position + AT_READ + 1);
            if (target_needs_register(node, i)) {
                add_use(allocation, lifetime, node->position + AT_READ);
            }
        }
    }
    if (node->operation == IR_CALL || node->operation == IR_CALL_LEAF ||
        node->operation == IR_RETURN) {
        hint_fixed_inputs(allocation, node);
    }
}

/* Only the lifetimes that differ from those at the start of the next block are touched. */
static void enter_block(const Walk *walk, const Block *block, uint64_t *live_out) {
    Allocation *allocation = walk->allocation;
    live_values_after(allocation, block, live_out);
    FOR_EACH(successor, block->successors) {
        uint32_t edge = successor->phis == NULL ? 0 : ir_predecessor_index(successor, block);
        FOR_EACH_NODE(phi, successor->phis) {
            const Node *input = phi->inputs[edge];
            if (has_lifetime(input)) {
                bits_add(live_out, input->mark);
                lifetime_of(allocation, input)->partner = lifetime_of(allocation, phi);
            }
        }
    }
    for (uint32_t word = 0; word < allocation->live_words; word++) {
        for (uint64_t changed = live_out[word] ^ walk->open[word]; changed != 0;
             changed &= changed - 1) {
            uint32_t index = word * 64 + __builtin_ctzll(changed);
            (bits_have(live_out, index) ? open_range : close_range)(walk, index, block->to);
        }
    }
}

void lifetimes_build(Allocation *allocation) {
    Graph *graph = allocation->graph;
    number_nodes(allocation);
    live_values_find(allocation);
    Walk walk = {allocation, ARENA_NEW(graph->arena, uint64_t, allocation->live_words)};
    uint64_t *live_out = ARENA_NEW(graph->arena, uint64_t, allocation->live_words);
    NodeList nodes = {0};
    for (uint32_t i = graph->order.count; i-- > 0;) {
        Block *block = graph->order.items[i];
        graph->mark++;
        enter_block(&walk, block, live_out);
        FOR_EACH_NODE(node, block->first) {
            LIST_APPEND(graph->arena, nodes, node);
        }
        while (nodes.count > 0) {
            Node *node = nodes.items[--nodes.count];
            if (node->type != TYPE_VOID) {
                define(&walk, node);
            }
            read_inputs(&walk, node);
        }
        FOR_EACH_NODE(phi, block->phis) {
            define(&walk, phi);
        }
    }
}
