/* Puts before a small counted loop a copy that takes several rounds for one test of the counter.
 * The loop itself takes the rounds that are left over. */
#include "compiler/compilation.h"
#include "compiler/counted_loop.h"
#include "compiler/loop_copy.h"

#define ROUNDS 4
#define MAX_NODES 32
#define MAX_STEP (1 << 16)

/* The counter is short of this while all the rounds lie within the loop's own limit. */
static Node *limit_for_rounds(Graph *graph, CountedLoop counted) {
    bool rises = counted.step > 0;
    int32_t margin = counted.step * (ROUNDS - 1) - (counted.reaches_limit ? (rises ? 1 : -1) : 0);
    Node *edge = ir_int(graph, rises ? INT32_MIN : INT32_MAX);
    Test wraps = {rises ? IS_LESS : IS_GREATER, counted.limit,
                  ir_int(graph, (int32_t)edge->value + margin)};
    Node *limit = ir_binary(graph, IR_SUBTRACT, counted.limit, ir_int(graph, margin));
    return ir_select(graph, wraps, edge, limit);
}

static void unroll(Graph *graph, const Loop *loop, CountedLoop counted) {
    LoopCopier copier = loop_copy_begin(graph, loop);
    float entries = graph->current->frequency;
    Node *limit = limit_for_rounds(graph, counted);
    loop_copy_open(&copier);
    Block *header = copier.header;
    Node **counter = &copier.copies[counted.counter->id];
    Node *first = *counter;
    Test stays = {counted.step > 0 ? IS_LESS : IS_GREATER, first, limit};
    ir_append(graph, header, ir_new_test(graph, IR_IF, stays));
    graph->current = ir_new_successor(graph, header, header->frequency - entries);
    loop_copy_leave(&copier, ir_new_successor(graph, header, entries));
    for (int32_t round = 1; round <= ROUNDS; round++) {
        loop_copy_round(&copier, round == 1 ? ROUND_WITH_POLL : 0);
        /* One addition from the first round's, it can go into a displacement. */
        *counter = ir_binary(graph, IR_ADD, first, ir_int(graph, round * counted.step));
    }
    loop_copy_close(&copier);
    loop_copy_end(&copier);
}

bool unroll_counted_loops(Graph *graph) {
    bool changed = false;
    FOR_EACH(loop, graph->loops) {
        CountedLoop counted;
        if (loop->header->is_long_loop && !graph->is_irreducible &&
            counted_loop_match(loop, &counted) && counted.counter->type == TYPE_INT &&
            counted.step <= MAX_STEP && counted.step >= -MAX_STEP &&
            loop_copy_is_possible(loop, MAX_NODES)) {
            unroll(graph, loop, counted);
            changed = true;
        }
    }
    if (changed) {
        structure_analyze(graph);
    }
    return changed;
}
