/* A small loop that tests its counter at its end gets a copy that does so at its start, which is
 * the shape that all else looks for. The copy takes each round that another is sure to follow. */
#include "compiler/compilation.h"
#include "compiler/loop_copy.h"

#define MAX_NODES 60

static void copy_with_early_test(Graph *graph, const Loop *loop, const Block *test,
                                 const CountedLoop *counted) {
    LoopCopier copier = loop_copy_begin(graph, loop);
    loop_copy_open_counted(&copier, counted, counted->step);
    copier.header->is_long_loop = true;
    loop_copy_round(&copier, test, true);
    loop_copy_close(&copier);
    loop_copy_end(&copier);
    loop->header->is_long_loop = false;
}

bool early_tests_add(Graph *graph) {
    bool changed = false;
    FOR_EACH(loop, graph->loops) {
        CountedLoop counted;
        bool is_wanted = loop_is_worth_tuning(graph, loop) && !counted_loop_match(loop, &counted);
        const Block *test = is_wanted ? counted_loop_find_late_test(loop, &counted) : NULL;
        if (test != NULL && loop_copy_suits_counter(&counted) &&
            loop_copy_is_possible(loop, test, MAX_NODES)) {
            copy_with_early_test(graph, loop, test, &counted);
            changed = true;
        }
    }
    if (changed) {
        structure_analyze(graph);
    }
    return changed;
}
