/* Fits the graph to x86-64: which constants are immediates, which null checks are left to the
 * processor, and which registers an operation destroys. */
#include "compiler/allocation.h"

#define C_PRESERVED_REGISTERS                                                                      \
    (REGISTER_BIT(RBX) | REGISTER_BIT(RBP) | REGISTER_BIT(R12) | REGISTER_BIT(R13) |               \
     REGISTER_BIT(R14))

static bool divides_integers(const Node *node) {
    return (node->operation == IR_DIVIDE || node->operation == IR_REMAINDER) &&
           !type_is_floating(node->type);
}

RegisterSet target_clobbers(const Node *node) {
    switch (node->operation) {
    case IR_CALL:
    case IR_THROW:
        return ALL_REGISTERS;
    case IR_VECTOR_LOOP:
        return ALLOCATABLE_VECTORS;
    case IR_CALL_LEAF:
        return ~C_PRESERVED_REGISTERS;
    case IR_COMPARE_AND_SET:
    case IR_COMPARE_AND_EXCHANGE:
        return REGISTER_BIT(RAX);
    default:
        return divides_integers(node) || node->operation == IR_MULTIPLY_HIGH
                   ? REGISTER_BIT(RAX) | REGISTER_BIT(RDX)
                   : 0;
    }
}

bool target_needs_register(const Node *node, uint32_t input) {
    switch (node->operation) {
    case IR_CALL:
    case IR_CALL_LEAF:
    case IR_RETURN:
    case IR_THROW:
    case IR_KEEP_ALIVE:
    case IR_NEW_FAILURE:
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
    case IR_MULTIPLY_HIGH:
        return false;
    case IR_COMPARE_AND_SET:
    case IR_COMPARE_AND_EXCHANGE:
    case IR_EXCHANGE:
    case IR_FETCH_AND_ADD:
        return input < 2;
    default:
        return !divides_integers(node);
    }
}

uint32_t target_place_inputs(const Node *node, Location *locations) {
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (i == 0 && (node->operation == IR_CALL || node->operation == IR_RETURN)) {
            locations[i] =
                convention_result(node->inputs[0] == NULL ? TYPE_INT : node->inputs[0]->type);
        } else {
            locations[i] = convention_next_argument(&cursor, node->inputs[i]->type);
        }
    }
    return cursor.slots;
}

static bool is_immediate(const Node *constant) {
    return constant->type != TYPE_DOUBLE && (constant->flags & NODE_MOVABLE) == 0 &&
           x64_fits_immediate(constant->value);
}

static bool takes_constant(const Node *node, uint32_t input) {
    const Node *constant = node->inputs[input];
    bool is_floating = type_is_floating(constant->type);
    switch (node->operation) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_SHIFT_LEFT ... IR_SHIFT_RIGHT_UNSIGNED:
    case IR_AND ... IR_XOR:
        return input == 1 && (is_floating || is_immediate(constant));
    case IR_SELECT:
    case IR_COMPARE:
    case IR_GUARD:
    case IR_IF:
        return input > 1 || (input == 1 && !is_floating && is_immediate(constant));
    case IR_STORE:
        return input == 2 && is_immediate(constant);
    case IR_NEW:
    case IR_NEW_ARRAY:
        return true;
    default:
        return false;
    }
}

/* The constant's `next` is the latest copy of it that was made before a loop. */
static Node *copy_before_loop(Graph *graph, const Loop *loop, Node *constant) {
    Block *before = loop->header->predecessors.items[0];
    if (constant->next != NULL && constant->next->block == before) {
        return constant->next;
    }
    Node *terminator = ir_reopen(before);
    constant->next = IR_NEW(graph, IR_COPY, constant->type, constant);
    ir_append(graph, before, constant->next);
    ir_append(graph, before, terminator);
    return constant->next;
}

static void fold_constant_base(Node *access) {
    const Node *base = access->inputs[0];
    if (base != NULL && ir_is_constant(base) && is_immediate(base) &&
        x64_fits_immediate(base->value + access->value)) {
        access->value += base->value;
        access->inputs[0] = NULL;
    }
}

static void lower_inputs(Graph *graph, Block *block, Node *node) {
    if (ir_is_access(node)) {
        fold_constant_base(node);
    } else if (node->operation == IR_BOX) {
        node->operation = IR_COPY;
        node->input_count = 1;
    } else if (node->operation == IR_FENCE) {
        node->input_count = 0;
    }
    for (uint32_t i = 0; i < node->input_count && node->operation != IR_COPY; i++) {
        Node *constant = node->inputs[i];
        if (constant == NULL || !ir_is_constant(constant) || !target_needs_register(node, i) ||
            takes_constant(node, i)) {
            continue;
        }
        const Loop *loop = block->loop;
        if ((constant->flags & NODE_MOVABLE) != 0 && loop != NULL && !loop->has_barrier &&
            !block->is_cold) {
            node->inputs[i] = copy_before_loop(graph, loop, constant);
        } else {
            node->inputs[i] = IR_NEW(graph, IR_COPY, constant->type, constant);
            ir_append(graph, block, node->inputs[i]);
        }
    }
}

static bool is_check(const Node *node, Condition condition) {
    return node != NULL && node->operation == IR_GUARD && node->trap == TRAP_CHECK &&
           node->condition == condition && node->inputs[0]->type == TYPE_REFERENCE &&
           !ir_is_constant(node->inputs[0]);
}

static bool is_null_check(const Node *node) {
    return is_check(node, IS_NOT_EQUAL) && ir_is_zero(node->inputs[1]);
}

/* Whether the node's first instruction reads or writes the first page of the guard's object. */
static bool can_check_null(const Node *guard, const Node *node) {
    if (!is_null_check(guard) || node->input_count < 2 || node->inputs[0] != guard->inputs[0]) {
        return false;
    }
    if (node->operation == IR_GUARD) {
        return node->condition == IS_EXACT && node->state == guard->state;
    }
    return (node->operation == IR_LOAD || node->operation == IR_STORE) && node->inputs[1] == NULL &&
           node->value >= 0 && node->value < (int64_t)PAGE_BYTES - 8;
}

/* Where the object must not be null after its cast, the cast may fault on null too. */
static void join_casts_with_null_checks(Block *block) {
    FOR_EACH_NODE(cast, block->first) {
        Node *next = cast->next;
        if (is_check(cast, IS_INSTANCE_OR_NULL) && is_null_check(next) &&
            next->inputs[0] == cast->inputs[0]) {
            cast->condition = IS_INSTANCE;
            cast->flags |= NODE_CHECKS_NULL;
            ir_remove(block, cast, next);
        }
    }
}

/* Stores keep their order, so one full fence or locked instruction serves for a run of them.
 * Returns the fence that no load has followed yet. */
static Node *merge_fences(Node *pending, Node *node) {
    bool is_full = node->operation == IR_FENCE && node->value == FENCE_FULL;
    if (pending != NULL && (is_full || (node->operation > IR_STORE && ir_is_access(node)))) {
        pending->value = FENCE_COMPILER;
    }
    bool loads_nothing =
        ir_has(node, IR_PURE) || (node->operation == IR_STORE && node->state == NULL);
    return is_full ? node : loads_nothing ? pending : NULL;
}

static bool has_calls(const Graph *graph) {
    FOR_EACH(block, graph->order) {
        FOR_EACH_NODE(node, block->first) {
            if (node->operation == IR_CALL) {
                return true;
            }
        }
    }
    return false;
}

void target_lower(Graph *graph) {
    bool is_leaf = !has_calls(graph);
    FOR_EACH(block, graph->order) {
        join_casts_with_null_checks(block);
        Node *fence = NULL;
        FOR_EACH_NODE_SAFELY(node, ir_take_nodes(block)) {
            fence = merge_fences(fence, node);
            if (node->next != NULL && can_check_null(node, node->next)) {
                node->next->flags |= NODE_CHECKS_NULL;
                node->next->state = node->state;
            } else if (!is_leaf || node->operation != IR_POLL || node->value != POLL_AT_ENTRY) {
                lower_inputs(graph, block, node);
                ir_append(graph, block, node);
            }
        }
    }
}
