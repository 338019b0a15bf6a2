/* A loop that only counts, and leaves nothing but its last round's values, starts at that round.
 * Unless its counter may wrap around, it is then no loop any more. */
#include "compiler/compilation.h"
#include "compiler/counted_loop.h"
#include "compiler/loop_copy.h"

#define MAX_ADDITIONS 4

/* What comes before the node, if that adds or subtracts an invariant. Otherwise NULL. */
static Node *earlier_sum(const Loop *loop, const Node *node) {
    if (node->operation != IR_ADD && node->operation != IR_SUBTRACT) {
        return NULL;
    }
    if (loop_is_invariant(loop, node->inputs[1])) {
        return node->inputs[0];
    }
    return node->operation == IR_ADD && loop_is_invariant(loop, node->inputs[0]) ? node->inputs[1]
                                                                                 : NULL;
}

/* Whether each round changes it by the same amount. */
static bool is_count(const Loop *loop, const Node *phi) {
    const Node *node = phi->inputs[1];
    for (int i = 0; i < MAX_ADDITIONS && node != NULL && node != phi; i++) {
        node = earlier_sum(loop, node);
    }
    return node == phi && !type_is_floating(phi->type);
}

static void advance(Graph *graph, const Loop *loop, Node *phi, Node *rounds) {
    rounds = ir_convert(graph, phi->type, rounds);
    for (const Node *node = phi->inputs[1]; node != phi; node = earlier_sum(loop, node)) {
        Node *amount = node->inputs[node->inputs[0] == earlier_sum(loop, node)];
        phi->inputs[0] = ir_binary(graph, node->operation, phi->inputs[0],
                                   ir_binary(graph, IR_MULTIPLY, rounds, amount));
    }
}

static bool is_read_by_rounds(const Loop *loop, const Node *value) {
    FOR_EACH_NODE(phi, loop->header->phis) {
        if (phi->inputs[1] == value) {
            return true;
        }
    }
    FOR_EACH(block, loop->blocks) {
        FOR_EACH_NODE(node, block->first) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                if (node->inputs[i] == value) {
                    return true;
                }
            }
        }
    }
    return false;
}

/* Whether nothing shows of it once a later round has done the same. */
static bool is_undone_by_next_round(const Loop *loop, const Node *node) {
    switch (node->operation) {
    case IR_LOAD:
        return node->alias != ALIAS_ANY && !loop_writes(loop, node->alias);
    case IR_STORE:
        return node->alias > ALIAS_ANY && loop_is_invariant(loop, node->inputs[0]) &&
               loop_is_invariant(loop, node->inputs[1]);
    default:
        return ir_has(node, IR_PURE | IR_ENDS) || node->operation == IR_POLL;
    }
}

static bool needs_only_last_round(const Loop *loop) {
    FOR_EACH(block, loop->blocks) {
        FOR_EACH_NODE(node, block->first) {
            if (!is_undone_by_next_round(loop, node)) {
                return false;
            }
        }
    }
    FOR_EACH_NODE(phi, loop->header->phis) {
        if (!is_count(loop, phi) && is_read_by_rounds(loop, phi)) {
            return false;
        }
    }
    return true;
}

static bool leaves_only_counts(const Loop *loop) {
    FOR_EACH_NODE(phi, loop->header->phis) {
        if (!is_count(loop, phi)) {
            return false;
        }
    }
    return loop->writes.count == 0;
}

static Node *count_rounds_before_last(Graph *graph, const CountedLoop *counted) {
    Node *distance = counted_loop_distance(graph, counted);
    int64_t step = counted->step;
    Node *rounds =
        ir_binary(graph, IR_DIVIDE, ir_binary(graph, IR_ADD, distance, ir_long(graph, -1)),
                  ir_long(graph, step < 0 ? -step : step));
    Node *none = ir_long(graph, 0);
    return ir_select(graph, (Test){IS_GREATER, distance, none}, rounds, none);
}

static void skip_rounds(Graph *graph, const Loop *loop, const CountedLoop *counted,
                        bool skips_all) {
    Node *terminator = loop_reopen_entry(graph, loop);
    Node *rounds = skips_all ? counted_loop_distance(graph, counted)
                             : count_rounds_before_last(graph, counted);
    FOR_EACH_NODE(phi, loop->header->phis) {
        if (is_count(loop, phi)) {
            advance(graph, loop, phi, rounds);
        }
    }
    ir_append(graph, graph->current, terminator);
    loop->header->is_long_loop = false;
}

static void take_last_round_before(Graph *graph, const Loop *loop) {
    LoopCopier copier = loop_copy_begin(graph, loop);
    loop_copy_round(&copier, NULL, false);
    loop_copy_leave(&copier, graph->current);
    loop_copy_end(&copier);
}

/* True if it has no round left. */
static bool shorten(Graph *graph, const Loop *loop, const CountedLoop *counted) {
    bool meets_limit = !counted->reaches_limit && (counted->step == 1 || counted->step == -1);
    bool skips_all = meets_limit && leaves_only_counts(loop);
    if (!skips_all && !loop->header->is_long_loop) {
        return false;
    }
    skip_rounds(graph, loop, counted, skips_all);
    if (!meets_limit || !loop_copy_is_possible(loop, NULL, UINT32_MAX)) {
        return false;
    }
    if (!skips_all) {
        take_last_round_before(graph, loop);
    }
    loop_leave_at_once(graph, loop);
    return true;
}

bool skip_counting_rounds(Graph *graph) {
    bool has_emptied = false;
    FOR_EACH(loop, graph->loops) {
        CountedLoop counted;
        if (!graph->is_irreducible && loop_is_straight(loop) &&
            counted_loop_match(loop, &counted) && needs_only_last_round(loop)) {
            has_emptied |= shorten(graph, loop, &counted);
        }
    }
    if (has_emptied) {
        structure_analyze(graph);
    }
    return has_emptied;
}
