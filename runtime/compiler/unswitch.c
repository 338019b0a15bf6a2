/* Takes a branch whose test is invariant out of a small loop. Each way gets a copy of the loop, in
 * which simplify_values decides the test. */
#include "compiler/compilation.h"
#include "compiler/loop_copy.h"

#define MAX_NODES 60

/* NULL if there is none, or if the loop has other exits than its header's. */
static const Block *find_invariant_branch(const Loop *loop) {
    const Block *found = NULL;
    FOR_EACH(block, loop->blocks) {
        const Node *branch = block->last;
        if (loop_has_exit_at(loop, block) != (block == loop->header)) {
            return NULL;
        }
        if (found == NULL && block != loop->header && branch->operation == IR_IF &&
            branch->condition < IS_INSTANCE && !type_is_floating(branch->inputs[0]->type) &&
            loop_is_invariant(loop, branch->inputs[0]) &&
            loop_is_invariant(loop, branch->inputs[1]) && loop_runs_every_round(loop, block)) {
            found = block;
        }
    }
    return found;
}

static void unswitch(Graph *graph, const Loop *loop, const Block *branch) {
    LoopCopier copier = loop_copy_begin(graph, loop);
    Block *before = graph->current;
    ir_append(graph, before, ir_new_test(graph, IR_IF, ir_test_of(branch->last)));
    FOR_EACH(way, branch->successors) {
        /* A loop that was cold would have its values spilled. */
        graph->current = ir_new_successor(graph, before, before->frequency / 2);
        facts_learn(graph, graph->current, ir_test_towards(branch, way));
        loop_copy_open(&copier);
        copier.header->is_long_loop = true;
        loop_copy_round(&copier, NULL, true);
        loop_copy_close(&copier);
    }
    loop_copy_end(&copier);
    loop_leave_at_once(graph, loop);
}

bool unswitch_loops(Graph *graph) {
    bool changed = false;
    FOR_EACH(loop, graph->loops) {
        bool is_wanted =
            loop_is_worth_tuning(graph, loop) && loop_copy_is_possible(loop, NULL, MAX_NODES);
        const Block *branch = is_wanted ? find_invariant_branch(loop) : NULL;
        if (branch != NULL) {
            unswitch(graph, loop, branch);
            changed = true;
        }
    }
    if (changed) {
        structure_analyze(graph);
    }
    return changed;
}
