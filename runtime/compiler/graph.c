#include "compiler/ir.h"

#include <string.h>

#define AS_PROPERTIES(name, properties) properties,
const uint8_t ir_properties[IR_OPERATION_COUNT] = {IR_OPERATIONS(AS_PROPERTIES)};

void ir_open(Graph *graph, Arena *arena, Thread *self) {
    *graph = (Graph){.arena = arena, .self = self, .node_count = 1};
    graph->entry = ir_new_block(graph, NULL, 1);
    graph->current = graph->entry;
    graph->thread = ir_new(graph, IR_THREAD, TYPE_LONG, 0, NULL);
    ir_number(graph, graph->thread);
    ir_forget(graph);
    memory_enter_block(graph, graph->entry, false);
}

Node *ir_new(Graph *graph, IrOperation operation, Type type, uint32_t count, Node *const *inputs) {
    Node *node = arena_allocate(graph->arena, sizeof(Node) + count * sizeof(Node *));
    node->operation = operation;
    node->type = type_widen(type);
    node->exact_type = type;
    node->input_count = (uint16_t)count;
    node->inputs = (Node **)(node + 1);
    for (uint32_t i = 0; inputs != NULL && i < count; i++) {
        node->inputs[i] = inputs[i];
    }
    if (node->type == TYPE_INT) {
        node->range = FULL_RANGE;
    }
    return node;
}

Node *ir_duplicate(Graph *graph, const Node *node) {
    Node *copy = ir_new(graph, node->operation, node->type, node->input_count, node->inputs);
    Node **inputs = copy->inputs;
    *copy = *node;
    copy->inputs = inputs;
    copy->id = 0;
    return copy;
}

Node *ir_new_test(Graph *graph, IrOperation operation, Test test) {
    Node *node = IR_NEW(graph, operation, TYPE_VOID, test.left, test.right);
    node->condition = test.condition;
    return node;
}

Node *ir_new_store(Graph *graph, Type type, Node *base, Node *index, Node *value) {
    Node *store = IR_NEW(graph, IR_STORE, TYPE_VOID, base, index, value);
    store->exact_type = type;
    return store;
}

void ir_number(Graph *graph, Node *node) {
    if (node->id == 0) {
        node->id = graph->node_count++;
    }
}

void ir_append(Graph *graph, Block *block, Node *node) {
    ir_number(graph, node);
    node->block = block;
    node->next = NULL;
    *(block->last == NULL ? &block->first : &block->last->next) = node;
    block->last = node;
}

void ir_remove(Block *block, Node *previous, Node *node) {
    *(previous == NULL ? &block->first : &previous->next) = node->next;
    if (block->last == node) {
        block->last = previous;
    }
}

Node *ir_reopen(Block *block) {
    Node *terminator = block->last;
    Node *previous = NULL;
    for (Node *node = block->first; node != terminator; node = node->next) {
        previous = node;
    }
    ir_remove(block, previous, terminator);
    return terminator;
}

Node *ir_take_nodes(Block *block) {
    Node *first = block->first;
    block->first = NULL;
    block->last = NULL;
    return first;
}

Node *ir_new_phi(Graph *graph, Block *block, Type type, uint32_t count) {
    Node *phi = ir_new(graph, IR_PHI, type, count, NULL);
    ir_number(graph, phi);
    phi->block = block;
    phi->next = block->phis;
    block->phis = phi;
    return phi;
}

void ir_add_input(Graph *graph, Node *node, Node *input) {
    Node **inputs = ARENA_NEW(graph->arena, Node *, node->input_count + 1);
    memcpy(inputs, node->inputs, node->input_count * sizeof(Node *));
    inputs[node->input_count++] = input;
    node->inputs = inputs;
}

void ir_resolve_inputs(Node *node) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        node->inputs[i] = ir_resolve(node->inputs[i]);
    }
}

Block *ir_new_block(Graph *graph, Block *dominator, float frequency) {
    Block *block = ARENA_NEW(graph->arena, Block, 1);
    block->id = graph->block_count++;
    block->frequency = frequency;
    ir_set_dominator(block, dominator);
    return block;
}

/* The skip pointers form a skew-binary list, so any ancestor is a logarithmic walk away. */
void ir_set_dominator(Block *block, Block *dominator) {
    block->dominator = dominator;
    if (dominator == NULL) {
        block->depth = 0;
        block->far_dominator = block;
        return;
    }
    Block *far = dominator->far_dominator;
    bool spans_match = dominator->depth - far->depth == far->depth - far->far_dominator->depth;
    block->depth = dominator->depth + 1;
    block->far_dominator = spans_match ? far->far_dominator : dominator;
}

static Block *ancestor_at(const Block *block, uint32_t depth) {
    while (block->depth > depth) {
        block = block->far_dominator->depth >= depth ? block->far_dominator : block->dominator;
    }
    return (Block *)block;
}

bool ir_dominates(const Block *dominator, const Block *block) {
    return ancestor_at(block, dominator->depth) == dominator;
}

Block *ir_common_dominator(Block *first, Block *second) {
    first = ancestor_at(first, second->depth);
    second = ancestor_at(second, first->depth);
    while (first != second) {
        bool can_skip = first->far_dominator != second->far_dominator;
        first = can_skip ? first->far_dominator : first->dominator;
        second = can_skip ? second->far_dominator : second->dominator;
    }
    return first;
}

void ir_connect(Graph *graph, Block *from, Block *to) {
    LIST_APPEND(graph->arena, from->successors, to);
    LIST_APPEND(graph->arena, to->predecessors, from);
}

Block *ir_new_successor(Graph *graph, Block *block, float frequency) {
    Block *successor = ir_new_block(graph, block, frequency);
    ir_connect(graph, block, successor);
    memory_enter_block(graph, successor, false);
    return successor;
}

void ir_jump(Graph *graph, Block *from, Block *to) {
    ir_append(graph, from, ir_new(graph, IR_GOTO, TYPE_VOID, 0, NULL));
    ir_connect(graph, from, to);
}

void ir_remove_predecessor(Block *block, uint32_t index) {
    uint32_t following = --block->predecessors.count - index;
    Block **at = &block->predecessors.items[index];
    memmove(at, at + 1, following * sizeof(Block *));
    FOR_EACH_NODE(phi, block->phis) {
        memmove(&phi->inputs[index], &phi->inputs[index + 1], following * sizeof(Node *));
        phi->input_count--;
    }
}

uint32_t ir_predecessor_index(const Block *block, const Block *predecessor) {
    uint32_t index = 0;
    while (block->predecessors.items[index] != predecessor) {
        index++;
    }
    return index;
}

bool loop_contains(const Loop *loop, const Block *block) {
    const Loop *around = block == NULL ? NULL : block->loop;
    while (around != NULL && around != loop) {
        around = around->parent;
    }
    return around != NULL;
}

bool loop_is_invariant(const Loop *loop, const Node *node) {
    return node == NULL || !loop_contains(loop, node->block);
}

Block *loop_staying_successor(const Loop *loop, const Block *block) {
    if (block->last->operation != IR_IF) {
        return NULL;
    }
    Block *const *ways = block->successors.items;
    bool second_stays = loop_contains(loop, ways[1]);
    return loop_contains(loop, ways[0]) == second_stays ? NULL : ways[second_stays];
}

bool loop_runs_every_round(const Loop *loop, const Block *block) {
    for (uint32_t i = 1; i < loop->header->predecessors.count; i++) {
        if (!ir_dominates(block, loop->header->predecessors.items[i])) {
            return false;
        }
    }
    return true;
}

bool loop_is_straight(const Loop *loop) {
    FOR_EACH(block, loop->blocks) {
        if (block != loop->header && block->last->operation != IR_GOTO) {
            return false;
        }
    }
    return loop_staying_successor(loop, loop->header) != NULL;
}

bool loop_is_worth_tuning(const Graph *graph, const Loop *loop) {
    return loop->header->is_long_loop && !graph->is_irreducible;
}

Node *loop_reopen_entry(Graph *graph, const Loop *loop) {
    graph->current = loop->header->predecessors.items[0];
    ir_forget(graph);
    return ir_reopen(graph->current);
}

void loop_leave_at_once(Graph *graph, const Loop *loop) {
    Node *branch = loop->header->last;
    bool stays_if_true = loop_contains(loop, loop->header->successors.items[0]);
    branch->condition = stays_if_true ? IS_NOT_EQUAL : IS_EQUAL;
    branch->inputs[0] = branch->inputs[1] = ir_int(graph, 0);
}
