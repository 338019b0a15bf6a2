/* Moves invariant nodes out of loops, and proves range checks once before a counted loop.
 * A guard that is moved bets that the loop would have passed it. A load follows only when the
 * facts before the loop make it safe. */
#include "compiler/compilation.h"
#include "compiler/counted_loop.h"
#include "compiler/history.h"
#include "compiler/loop_variables.h"

#define MIN_SHARE_OF_ROUNDS 0.1F
#define MAX_ROUNDS_WITHOUT_POLL (1 << 16)

typedef struct {
    Graph *graph;
    Loop *loop;
    Block *before;
    FrameState *state;
    bool may_hoist_guards;
    bool may_predicate;
} Optimizer;

/* Within `body`, the variable lies between its start and `last`, which is a long. */
typedef struct {
    Node *variable;
    Node *limit;
    Node *last;
    int64_t step;
    const Block *body;
} Counter;

static bool can_hoist_load(const Optimizer *optimizer, const Node *load) {
    bool is_fixed = load->alias == ALIAS_NONE || (load->flags & NODE_FINAL) != 0;
    return (is_fixed || !loop_writes(optimizer->loop, load->alias)) &&
           loop_may_load_before(optimizer->graph, optimizer->loop, load);
}

static bool can_hoist(const Optimizer *optimizer, const Node *node, bool always_runs) {
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (!loop_is_invariant(optimizer->loop, node->inputs[i])) {
            return false;
        }
    }
    if (ir_has(node, IR_TESTS) && node->condition >= IS_INSTANCE &&
        !ir_is_constant(node->inputs[1])) {
        return false;
    }
    switch (node->operation) {
    case IR_GUARD:
        return always_runs && optimizer->may_hoist_guards;
    case IR_LOAD:
        return can_hoist_load(optimizer, node);
    case IR_DIVIDE:
    case IR_REMAINDER:
        return type_is_floating(node->type);
    default:
        return ir_has(node, IR_PURE);
    }
}

static void hoist(const Optimizer *optimizer, Node *node) {
    Graph *graph = optimizer->graph;
    /* A copy, because the node itself is still in the table of values. */
    Node *copy = ir_duplicate(graph, node);
    if (node->operation == IR_GUARD) {
        copy->trap = TRAP_HOISTED;
        copy->state = optimizer->state;
    }
    node->replacement = ir_add(graph, copy);
    if (node->replacement != NULL) {
        facts_inherit(node->replacement, node);
    }
}

static bool hoist_invariants(const Optimizer *optimizer, Block *block) {
    bool has_hoisted = false;
    bool always_runs = loop_runs_every_round(optimizer->loop, block);
    bool is_frequent = block->frequency >= optimizer->loop->header->frequency * MIN_SHARE_OF_ROUNDS;
    FOR_EACH_NODE_SAFELY(node, ir_take_nodes(block)) {
        ir_resolve_inputs(node);
        if ((always_runs || is_frequent) && can_hoist(optimizer, node, always_runs)) {
            hoist(optimizer, node);
            has_hoisted = true;
        } else {
            ir_append(optimizer->graph, block, node);
        }
    }
    return has_hoisted;
}

static Node *widen(Graph *graph, Node *node) {
    return ir_convert(graph, TYPE_LONG, node);
}

static bool match_counter(const Optimizer *optimizer, Test stays, Counter *counter) {
    Graph *graph = optimizer->graph;
    Node *step = counted_loop_step(optimizer->loop, stays.left);
    if (step == NULL || !loop_is_invariant(optimizer->loop, stays.right)) {
        return false;
    }
    int64_t amount = step->inputs[1]->value;
    bool is_strict = stays.condition == (amount > 0 ? IS_LESS : IS_GREATER);
    bool is_safe = (step->flags & NODE_NO_OVERFLOW) != 0;
    if ((!is_strict && stays.condition != (amount > 0 ? IS_LESS_EQUAL : IS_GREATER_EQUAL)) ||
        (!is_safe && !optimizer->may_predicate)) {
        return false;
    }
    counter->variable = stays.left;
    counter->limit = stays.right;
    counter->step = amount;
    int64_t back = amount > 0 ? -1 : 1;
    counter->last =
        ir_binary(graph, IR_ADD, widen(graph, stays.right), ir_long(graph, is_strict ? back : 0));
    if (amount != 1 && amount != -1) { /* The steps may stop short of that. */
        Node *distance =
            ir_binary(graph, IR_SUBTRACT, counter->last, widen(graph, stays.left->inputs[0]));
        counter->last = ir_binary(graph, IR_SUBTRACT, counter->last,
                                  ir_binary(graph, IR_REMAINDER, distance, ir_long(graph, amount)));
    }
    if (!is_safe) {
        Node *bound = ir_long(graph, (amount > 0 ? INT32_MAX : INT32_MIN) - amount);
        ir_guard(graph, (Test){amount > 0 ? IS_LESS_EQUAL : IS_GREATER_EQUAL, counter->last, bound},
                 TRAP_LOOP_RANGE, optimizer->state);
    }
    return true;
}

/* An iterator counts up until it meets its limit. That is `<`, unless it starts beyond it. */
static Test order_test(const Optimizer *optimizer, Test stays) {
    if (!loop_is_invariant(optimizer->loop, stays.right)) {
        stays = test_mirror(stays);
    }
    const Node *step = counted_loop_step(optimizer->loop, stays.left);
    if (step != NULL && step->inputs[1]->value == 1 &&
        loop_is_invariant(optimizer->loop, stays.right)) {
        ir_guard(optimizer->graph, (Test){IS_LESS_EQUAL, stays.left->inputs[0], stays.right},
                 TRAP_LOOP_RANGE, optimizer->state);
        stays.condition = IS_LESS;
    }
    return stays;
}

static bool find_counter(const Optimizer *optimizer, Counter *counter) {
    const Loop *loop = optimizer->loop;
    FOR_EACH(block, loop->blocks) {
        Node *branch = block->last;
        const Block *body = loop_staying_successor(loop, block);
        if (body == NULL || branch->inputs[0]->type != TYPE_INT || branch->condition >= IS_BELOW ||
            !loop_runs_every_round(loop, block)) {
            continue;
        }
        Test stays = ir_test_towards(block, body);
        if (stays.condition == IS_NOT_EQUAL && optimizer->may_predicate) {
            stays = order_test(optimizer, stays);
            bool holds_stays = body == block->successors.items[0];
            branch->condition = holds_stays ? stays.condition : test_negate(stays).condition;
            branch->inputs[0] = stays.left;
            branch->inputs[1] = stays.right;
        }
        counter->body = body;
        if (match_counter(optimizer, stays, counter) ||
            match_counter(optimizer, test_mirror(stays), counter)) {
            return true;
        }
    }
    return false;
}

/* In long arithmetic. Where that gives an index, the wrapping int arithmetic gives the same. */
static Node *index_at(const Optimizer *optimizer, const Counter *counter, Node *index,
                      Node *value) {
    if (index == counter->variable) {
        return value;
    }
    if (loop_is_invariant(optimizer->loop, index)) {
        return widen(optimizer->graph, index);
    }
    Node *left = index_at(optimizer, counter, index->inputs[0], value);
    Node *right = index->operation == IR_SHIFT_LEFT
                      ? index->inputs[1]
                      : index_at(optimizer, counter, index->inputs[1], value);
    return ir_binary(optimizer->graph, index->operation, left, right);
}

/* What is linear in the counter passes a comparison in every round if it does so at both ends. */
static bool predicate(const Optimizer *optimizer, const Counter *counter, const Node *guard) {
    Graph *graph = optimizer->graph;
    if (guard->operation != IR_GUARD || guard->inputs[0]->type != TYPE_INT ||
        guard->condition < IS_LESS || guard->condition > IS_ABOVE) {
        return false;
    }
    Test test = ir_test_of(guard);
    test = loop_is_invariant(optimizer->loop, test.right) ? test : test_mirror(test);
    int64_t slope = counted_loop_slope(optimizer->loop, counter->variable, test.left);
    if (slope == 0 || test.condition > IS_BELOW ||
        !loop_is_invariant(optimizer->loop, test.right)) {
        return false;
    }
    Node *first =
        index_at(optimizer, counter, test.left, widen(graph, counter->variable->inputs[0]));
    Node *last = index_at(optimizer, counter, test.left, counter->last);
    bool rises = (slope > 0) == (counter->step > 0);
    /* The end that the guard does not bound must not wrap around. */
    Test low = {IS_GREATER_EQUAL, rises ? first : last,
                ir_long(graph, test.condition == IS_BELOW ? 0 : INT32_MIN)};
    Test high = {IS_LESS_EQUAL, rises ? last : first, ir_long(graph, INT32_MAX)};
    Test *bounded =
        test.condition == IS_GREATER || test.condition == IS_GREATER_EQUAL ? &low : &high;
    bounded->condition = test.condition == IS_BELOW ? IS_LESS : test.condition;
    bounded->right = widen(graph, test.right);
    ir_guard(graph, low, TRAP_LOOP_RANGE, optimizer->state);
    ir_guard(graph, high, TRAP_LOOP_RANGE, optimizer->state);
    return true;
}

/* Other threads may wait for a loop with few rounds, or with one for each element of an array. */
static bool ends_soon(const Optimizer *optimizer, const Counter *counter) {
    Range start = facts_range(optimizer->before, counter->variable->inputs[0]);
    Range limit = facts_range(optimizer->before, counter->limit);
    if ((counter->step > 0 ? (int64_t)limit.high - start.low : (int64_t)start.high - limit.low) <=
        MAX_ROUNDS_WITHOUT_POLL) {
        return true;
    }
    FOR_EACH(block, optimizer->loop->blocks) {
        FOR_EACH_NODE(node, block->first) {
            if (ir_is_access(node) && node->inputs[1] != NULL &&
                counted_loop_slope(optimizer->loop, counter->variable, node->inputs[1]) != 0) {
                return true;
            }
        }
    }
    return false;
}

static void optimize_counted(const Optimizer *optimizer, const Counter *counter, bool drops_poll) {
    const Loop *loop = optimizer->loop;
    FOR_EACH(block, loop->blocks) {
        bool predicates = optimizer->may_predicate && ir_dominates(counter->body, block) &&
                          loop_runs_every_round(loop, block);
        FOR_EACH_NODE_SAFELY(node, ir_take_nodes(block)) {
            bool is_needless = node->operation == IR_POLL
                                   ? drops_poll
                                   : predicates && predicate(optimizer, counter, node);
            if (!is_needless) {
                ir_append(optimizer->graph, block, node);
            }
        }
    }
}

static void find_running_extremes(const Loop *loop) {
    FOR_EACH_NODE(phi, loop->header->phis) {
        Node *next = ir_resolve(phi->inputs[1]);
        for (uint32_t i = 0; i < 2; i++) {
            if ((next->operation == IR_MINIMUM || next->operation == IR_MAXIMUM) &&
                next->inputs[i] == phi) {
                next->value = RUNNING_EXTREME_AT_LEFT + i;
            }
        }
    }
}

static bool may_bet(const Compilation *compilation, const FrameState *state, Trap trap) {
    while (state != NULL && state->method == NULL) {
        state = state->next;
    }
    return !compilation->for_image && state != NULL &&
           !history_has_trap(history_find(state->method), state->pc, trap);
}

static bool optimize_loop(Compilation *compilation, Loop *loop) {
    Graph *graph = &compilation->graph;
    Block *before = loop->header->predecessors.items[0];
    Node *terminator = ir_reopen(before);
    Optimizer optimizer = {
        .graph = graph,
        .loop = loop,
        .before = before,
        .state = terminator->state,
        .may_hoist_guards = may_bet(compilation, terminator->state, TRAP_HOISTED),
        .may_predicate = may_bet(compilation, terminator->state, TRAP_LOOP_RANGE),
    };
    graph->current = before;
    bool has_changed = false;
    FOR_EACH(block, loop->blocks) {
        if (block->loop == loop) {
            has_changed |= hoist_invariants(&optimizer, block);
        } else {
            FOR_EACH_NODE(node, block->first) {
                ir_resolve_inputs(node);
            }
        }
    }
    uint32_t node_count = graph->node_count;
    loop_carry_memory(graph, loop);
    find_running_extremes(loop);
    Counter counter;
    if (find_counter(&optimizer, &counter)) {
        loop_derive_from_counter(graph, loop, counter.variable);
        /* The polls of image code also take samples. */
        bool drops_poll =
            !loop->has_inner_loop && !compilation->for_image && ends_soon(&optimizer, &counter);
        optimize_counted(&optimizer, &counter, drops_poll);
        has_changed = true;
    }
    ir_append(graph, before, terminator);
    return has_changed || graph->node_count != node_count;
}

bool loops_optimize(Compilation *compilation) {
    bool has_changed = false;
    FOR_EACH(loop, compilation->graph.loops) {
        has_changed |= optimize_loop(compilation, loop);
    }
    return has_changed;
}

void loops_drop_entry_states(Graph *graph) {
    FOR_EACH(block, graph->order) {
        if (block->last->operation == IR_GOTO) {
            block->last->state = NULL;
        }
    }
}
