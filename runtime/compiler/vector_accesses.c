/* Where a loop's accesses lie, and whether its rounds may run side by side. */
#include "compiler/vector.h"

#define MAX_ACCESSES 24
#define MAX_COMPARED_NODES 200

/* What the linear index is for that value of the counter. */
static Node *index_at(const VectorPlan *plan, Node *index, Node *counter) {
    if (index == plan->counted.counter) {
        return counter;
    }
    if (loop_is_invariant(plan->loop, index)) {
        return index;
    }
    Node *copy = ir_duplicate(plan->graph, index);
    for (uint32_t i = 0; i < index->input_count; i++) {
        copy->inputs[i] = index_at(plan, index->inputs[i], counter);
    }
    return ir_add(plan->graph, copy);
}

/* Reckoned from the round that follows so many. If the loop has that, its index is a valid one. */
static Node *offset_from(const VectorPlan *plan, const Node *access, int32_t stride, Node *rounds) {
    Graph *graph = plan->graph;
    int32_t step = vector_plan_repeats(plan) ? 1 : plan->counted.step;
    Node *counter = ir_binary(graph, IR_ADD, plan->counted.counter->inputs[0],
                              ir_binary(graph, IR_MULTIPLY, rounds, ir_int(graph, step)));
    Node *index = ir_convert(graph, TYPE_LONG, index_at(plan, access->inputs[1], counter));
    Node *bytes = ir_binary(graph, IR_SHIFT_LEFT, index, ir_int(graph, access->scale));
    Node *passed = ir_binary(graph, IR_MULTIPLY,
                             ir_convert(graph, TYPE_LONG, plan->counts_rounds ? rounds : counter),
                             ir_long(graph, stride));
    return ir_binary(graph, IR_SUBTRACT, bytes, passed);
}

/* Unsafe's accesses have a long index, and may be of any array or of none. */
static bool is_unchecked(const Node *access) {
    return access->inputs[1]->type == TYPE_LONG;
}

bool vector_find_exits(VectorPlan *plan) {
    const Loop *loop = plan->loop;
    bool may_search = true;
    FOR_EACH(block, loop->blocks) {
        FOR_EACH_NODE(node, block->first) {
            /* A search reads past the round that leaves, which only a range check makes safe. */
            may_search &=
                !ir_is_access(node) || (node->operation == IR_LOAD && plan->exits.count == 0 &&
                                        node->inputs[1] != NULL && !is_unchecked(node));
            if (node->operation == IR_GUARD) {
                LIST_APPEND(plan->graph->arena, plan->exits, test_negate(ir_test_of(node)));
            }
        }
        if (block == loop->header || block->last->operation == IR_GOTO) {
            continue;
        }
        const Block *next = loop_staying_successor(loop, block);
        if (next == NULL) {
            return false;
        }
        LIST_APPEND(plan->graph->arena, plan->exits, test_negate(ir_test_towards(block, next)));
    }
    return may_search || plan->exits.count == 0;
}

static bool is_field_store(const VectorPlan *plan, const Node *node) {
    return node->operation == IR_STORE && node->alias > ALIAS_OFF_HEAP &&
           loop_is_invariant(plan->loop, node->inputs[0]);
}

/* Elements that lie apart are read as the low ends of ints. */
static bool reads_ahead(const VectorPlan *plan, const Node *access, int64_t stride) {
    return access->operation == IR_LOAD && plan->counted.step > 0 && !vector_plan_repeats(plan) &&
           stride > type_info[access->exact_type].size &&
           (stride == sizeof(int16_t) || stride == sizeof(int32_t));
}

static bool note_access(VectorPlan *plan, Node *node) {
    const Node *base = node->inputs[0];
    const Node *index = node->inputs[1];
    if (base == NULL || base->type != TYPE_REFERENCE || !loop_is_invariant(plan->loop, base) ||
        index == NULL || node->exact_type == TYPE_REFERENCE ||
        plan->accesses.count == MAX_ACCESSES) {
        return false;
    }
    int64_t stride =
        counted_loop_slope(plan->loop, plan->counted.counter, index) * ((int64_t)1 << node->scale);
    if (plan->accesses.count == 0) {
        plan->counts_rounds = plan->counted.step > 1 && stride < type_info[node->exact_type].size;
    }
    stride *= plan->counts_rounds ? plan->counted.step : 1;
    if (reads_ahead(plan, node, stride)) {
        plan->keeps_last_round = true;
    } else if (stride != type_info[node->exact_type].size) {
        return false;
    }
    LIST_APPEND(plan->graph->arena, plan->accesses, (VectorAccess){node, NULL, (int32_t)stride});
    return true;
}

static bool note_node(VectorPlan *plan, Node *node) {
    if (is_field_store(plan, node)) {
        plan->keeps_last_round = true;
        return plan->counted.step <= 1;
    }
    if (node->operation == IR_LOAD || node->operation == IR_STORE) {
        return node->block != plan->loop->header && note_access(plan, node);
    }
    return ir_has(node, IR_PURE | IR_ENDS) || node->operation == IR_KEEP_ALIVE ||
           node->operation == IR_GUARD;
}

bool vector_find_accesses(VectorPlan *plan) {
    FOR_EACH(block, plan->loop->blocks) {
        FOR_EACH_NODE(node, block->first) {
            if (!note_node(plan, node)) {
                return false;
            }
        }
    }
    for (uint32_t i = 0; i < plan->accesses.count; i++) {
        VectorAccess *access = &plan->accesses.items[i];
        access->offset = offset_from(plan, access->node, access->stride, ir_int(plan->graph, 0));
    }
    return plan->accesses.count > 0;
}

const VectorAccess *vector_access_of(const VectorPlan *plan, const Node *node) {
    const VectorAccess *access = plan->accesses.items;
    while (access->node != node) {
        access++;
    }
    return access;
}

static Node *rounds_if(const VectorPlan *plan, Test test) {
    return ir_select(plan->graph, test, plan->rounds, ir_long(plan->graph, 0));
}

/* In bytes, within one round. */
static Node *distance_to(Graph *graph, const VectorAccess *first, const VectorAccess *second) {
    return ir_binary(graph, IR_ADD, ir_binary(graph, IR_SUBTRACT, second->offset, first->offset),
                     ir_long(graph, second->node->value - first->node->value));
}

static bool may_meet(const Node *first, const Node *second) {
    return (first->operation == IR_STORE || second->operation == IR_STORE) &&
           (first->alias == second->alias || is_unchecked(first) || is_unchecked(second));
}

/* A vector does `first` for all its rounds before `second`. That is wrong if, in an earlier round,
 * `second` has the place that `first` has in a later one. */
static Test test_for_independence(const VectorPlan *plan, const VectorAccess *first,
                                  const VectorAccess *second, uint32_t lanes) {
    Graph *graph = plan->graph;
    if (first->stride != second->stride) {
        return (Test){IS_NOT_EQUAL, plan->rounds, plan->rounds};
    }
    Node *distance = distance_to(graph, first, second);
    if (plan->counted.step < 0) { /* The vectors run upward. */
        return (Test){IS_EQUAL, distance, ir_long(graph, 0)};
    }
    return (Test){IS_ABOVE_EQUAL, ir_binary(graph, IR_ADD, distance, ir_long(graph, -1)),
                  ir_long(graph, (int64_t)lanes * first->stride - 1)};
}

static void require_if_same_base(VectorPlan *plan, const Node *first, const Node *second,
                                 Test test) {
    Test is_same = {IS_EQUAL, first->inputs[0], second->inputs[0]};
    plan->rounds = ir_select(plan->graph, is_same, rounds_if(plan, test), plan->rounds);
}

/* No check has shown that an int within such an index does not wrap around. */
static void require_even_strides(VectorPlan *plan, const VectorAccess *access) {
    Graph *graph = plan->graph;
    Node *taken =
        ir_binary(graph, IR_ADD, ir_convert(graph, TYPE_INT, plan->rounds), ir_int(graph, -1));
    Node *offset = offset_from(plan, access->node, access->stride, taken);
    plan->rounds = rounds_if(plan, (Test){IS_EQUAL, offset, access->offset});
}

void vector_require_independence(VectorPlan *plan, uint32_t lanes) {
    const VectorAccess *accesses = plan->accesses.items;
    for (uint32_t i = 0; i < plan->accesses.count; i++) {
        if (is_unchecked(accesses[i].node)) {
            require_even_strides(plan, &accesses[i]);
        }
        for (uint32_t later = i + 1; later < plan->accesses.count && !vector_plan_repeats(plan);
             later++) {
            if (may_meet(accesses[i].node, accesses[later].node)) {
                require_if_same_base(
                    plan, accesses[i].node, accesses[later].node,
                    test_for_independence(plan, &accesses[i], &accesses[later], lanes));
            }
        }
    }
}

/* Compares what the body does for the first index of a step with what it does for a later one. */
typedef struct {
    VectorPlan *plan;
    const Node *first_store;
    int32_t index;
    uint32_t compared;
} Repetition;

bool vector_is_first_store(const VectorPlan *plan, const Node *node) {
    FOR_EACH(access, plan->accesses) {
        if (access.node->operation == IR_STORE && access.node->inputs[0] == node->inputs[0]) {
            return access.node == node;
        }
    }
    return false;
}

/* The body may have its accesses in any order. So only the place that a store writes may be read
 * for it, and nothing that is stored to another array. */
static void require_any_order(const Repetition *repetition, const VectorAccess *access) {
    VectorPlan *plan = repetition->plan;
    Graph *graph = plan->graph;
    FOR_EACH(store, plan->accesses) {
        if (store.node == access->node || !vector_is_first_store(plan, store.node) ||
            !may_meet(access->node, store.node)) {
            continue;
        }
        Node *difference = ir_long(graph, 1);
        if (store.node == repetition->first_store) {
            difference = ir_binary(graph, IR_OR, distance_to(graph, access, &store),
                                   ir_long(graph, access->stride - store.stride));
        }
        require_if_same_base(plan, access->node, store.node,
                             (Test){IS_EQUAL, difference, ir_long(graph, 0)});
    }
}

static bool repeats_access(const Repetition *repetition, const Node *first, const Node *later) {
    VectorPlan *plan = repetition->plan;
    Graph *graph = plan->graph;
    const VectorAccess *access = vector_access_of(plan, first);
    Node *distance = distance_to(graph, access, vector_access_of(plan, later));
    Node *wanted = ir_long(graph, (int64_t)repetition->index * access->stride);
    plan->rounds = rounds_if(plan, (Test){IS_EQUAL, distance, wanted});
    if (repetition->index == 1) {
        require_any_order(repetition, access);
    }
    return first->inputs[0] == later->inputs[0];
}

static bool repeats(Repetition *repetition, const Node *first, const Node *later) {
    const Loop *loop = repetition->plan->loop;
    if (loop_is_invariant(loop, first) || loop_is_invariant(loop, later)) {
        return first == later;
    }
    if (first->operation != later->operation || first->exact_type != later->exact_type ||
        first->operation == IR_PHI || ++repetition->compared > MAX_COMPARED_NODES) {
        return false;
    }
    if (ir_is_access(first)) {
        return repeats_access(repetition, first, later) &&
               (first->operation == IR_LOAD ||
                repeats(repetition, first->inputs[2], later->inputs[2]));
    }
    for (uint32_t i = 0; i < first->input_count; i++) {
        if (!repeats(repetition, first->inputs[i], later->inputs[i])) {
            return false;
        }
    }
    return first->value == later->value && first->condition == later->condition;
}

static bool repeats_store(VectorPlan *plan, const Node *first_store) {
    Repetition repetition = {.plan = plan, .first_store = first_store};
    FOR_EACH(access, plan->accesses) {
        const Node *store = access.node;
        if (store->operation != IR_STORE || store->inputs[0] != first_store->inputs[0]) {
            continue;
        }
        if (store != first_store && !repeats(&repetition, first_store, store)) {
            return false;
        }
        repetition.index++;
    }
    return repetition.index == plan->counted.step;
}

bool vector_require_repetition(VectorPlan *plan) {
    bool has_store = false;
    FOR_EACH(access, plan->accesses) {
        if (vector_is_first_store(plan, access.node)) {
            if (!repeats_store(plan, access.node)) {
                return false;
            }
            has_store = true;
        }
    }
    return has_store;
}
