/* Puts before a small counted loop a copy that takes several rounds for one test of the counter.
 * The loop itself takes the rounds that are left over. */
#include "compiler/compilation.h"
#include "compiler/counted_loop.h"
#include "compiler/loop_copy.h"

#define ROUNDS 4
#define MAX_NODES 32
#define MAX_TINY_NODES 8 /* Such a loop takes twice the rounds. */

static void unroll(Graph *graph, const Loop *loop, CountedLoop counted) {
    int32_t rounds = loop_copy_is_possible(loop, NULL, MAX_TINY_NODES) ? 2 * ROUNDS : ROUNDS;
    LoopCopier copier = loop_copy_begin(graph, loop);
    Node **counter = loop_copy_open_counted(&copier, &counted, counted.step * (rounds - 1));
    Node *first = *counter;
    for (int32_t round = 1; round <= rounds; round++) {
        loop_copy_round(&copier, loop->header, round == 1);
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
        if (loop_is_worth_tuning(graph, loop) && counted_loop_match(loop, &counted) &&
            loop_copy_suits_counter(&counted) && loop_copy_is_possible(loop, NULL, MAX_NODES)) {
            unroll(graph, loop, counted);
            changed = true;
        }
    }
    if (changed) {
        structure_analyze(graph);
    }
    return changed;
}
