#include "compiler/counted_loop.h"

#define MAX_INDEX_FACTOR (1 << 12)
#define MAX_INDEX_DEPTH 5

Node *counted_loop_step(const Loop *loop, Node *phi) {
    if (phi->operation != IR_PHI || phi->block != loop->header ||
        (phi->type != TYPE_INT && phi->type != TYPE_LONG)) {
        return NULL;
    }
    ir_resolve_inputs(phi);
    Node *step = phi->inputs[1];
    for (uint32_t i = 2; i < phi->input_count; i++) {
        if (phi->inputs[i] != step) {
            return NULL;
        }
    }
    if (step->operation != IR_ADD || step->inputs[0] != phi || !ir_is_constant(step->inputs[1])) {
        return NULL;
    }
    int64_t amount = step->inputs[1]->value;
    return amount == (int32_t)amount ? step : NULL;
}

/* With `is_ahead`, what is tested must be the counter of the next round. */
static bool match_test(const Loop *loop, const Block *block, bool is_ahead, CountedLoop *counted) {
    const Block *body = loop_staying_successor(loop, block);
    if (body == NULL || block->last->condition < IS_LESS || block->last->condition >= IS_BELOW) {
        return false;
    }
    Test stays = ir_test_towards(block, body);
    if (loop_is_invariant(loop, stays.left)) {
        stays = test_mirror(stays);
    }
    Node *counter =
        is_ahead && stays.left->operation == IR_ADD ? stays.left->inputs[0] : stays.left;
    const Node *step = counted_loop_step(loop, counter);
    if (step == NULL || (is_ahead && step != stays.left) || !loop_is_invariant(loop, stays.right)) {
        return false;
    }
    *counted =
        (CountedLoop){counter, stays.right, (int32_t)step->inputs[1]->value,
                      stays.condition == IS_LESS_EQUAL || stays.condition == IS_GREATER_EQUAL};
    bool rises = stays.condition == IS_LESS || stays.condition == IS_LESS_EQUAL;
    return rises ? counted->step > 0 : counted->step < 0;
}

bool counted_loop_match(const Loop *loop, CountedLoop *counted) {
    return match_test(loop, loop->header, false, counted);
}

const Block *counted_loop_find_late_test(const Loop *loop, CountedLoop *counted) {
    FOR_EACH(block, loop->blocks) {
        if (match_test(loop, block, true, counted) && loop_runs_every_round(loop, block)) {
            return block;
        }
    }
    return NULL;
}

Node *counted_loop_distance(Graph *graph, const CountedLoop *counted) {
    Node *start = counted->counter->inputs[0];
    Node *low = counted->step < 0 ? counted->limit : start;
    Node *high = counted->step < 0 ? start : counted->limit;
    Node *distance = ir_binary(graph, IR_SUBTRACT, ir_convert(graph, TYPE_LONG, high),
                               ir_convert(graph, TYPE_LONG, low));
    distance = ir_binary(graph, IR_ADD, distance, ir_long(graph, counted->reaches_limit));
    Test has_rounds = {counted->reaches_limit ? IS_LESS_EQUAL : IS_LESS, low, high};
    return ir_select(graph, has_rounds, distance, ir_long(graph, 0));
}

static int64_t slope_of(const Loop *loop, const Node *counter, const Node *index, int depth) {
    if (index == counter) {
        return 1;
    }
    if (index->operation == IR_CONVERT && index->type == TYPE_LONG &&
        index->inputs[0]->type == TYPE_INT) {
        return slope_of(loop, counter, index->inputs[0], depth);
    }
    if (depth == MAX_INDEX_DEPTH || index->input_count != 2 || !ir_has(index, IR_PURE) ||
        loop_is_invariant(loop, index)) {
        return 0;
    }
    bool varies_left = loop_is_invariant(loop, index->inputs[1]);
    if (!varies_left && !loop_is_invariant(loop, index->inputs[0])) {
        return 0;
    }
    int64_t slope = slope_of(loop, counter, index->inputs[!varies_left], depth + 1);
    int64_t constant = ir_is_constant(index->inputs[1]) ? index->inputs[1]->value : 0;
    switch (index->operation) {
    case IR_ADD:
        return slope;
    case IR_SUBTRACT:
        return varies_left ? slope : -slope;
    case IR_SHIFT_LEFT:
        constant = constant == 0 ? 0 : (int64_t)1 << constant;
        /* fallthrough */
    case IR_MULTIPLY:
        return constant > 0 && constant <= MAX_INDEX_FACTOR && slope * slope <= MAX_INDEX_FACTOR
                   ? slope * constant
                   : 0;
    default:
        return 0;
    }
}

int64_t counted_loop_slope(const Loop *loop, const Node *counter, const Node *index) {
    return slope_of(loop, counter, index, 0);
}
