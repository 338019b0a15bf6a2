/* runtime/compiler/loop_copy.h: putting copies of an innermost loop before it.
 * The loop itself stays, and takes every exit: a copy hands it the round from its start. So the
 * values that are used afterwards need no new phis, and no effect may come before an exit. */
#pragma once

#include "compiler/counted_loop.h"

/* An open block, and the values that it brings to the phis of a header. */
typedef struct {
    Block *block;
    Node **values;
} Arrival;
typedef LIST(Arrival) ArrivalList;

typedef struct {
    Graph *graph;
    const Loop *loop;
    FrameState *entry_state;
    Block *header; /* Of the copy that is open. */
    Node **phis;
    uint32_t id_count;
    Node **copies; /* By the original's id, in the present round. */
    Block **ends;  /* By the original's order: where its copy goes on, or is to begin. */
    const FrameState *last_state;
    FrameState *last_copy;
    ArrivalList exits;
} LoopCopier;

/* Here and below, `staying` is a block whose exit the copy is known not to take, or NULL. */
bool loop_copy_is_possible(const Loop *loop, const Block *staying, uint32_t max_nodes);
bool loop_copy_suits_counter(const CountedLoop *counted);
bool loop_has_exit_at(const Loop *loop, const Block *block);

/* These go on from graph->current. The first makes that the block before the loop. */
LoopCopier loop_copy_begin(Graph *graph, const Loop *loop);
void loop_copy_open(LoopCopier *copier); /* A round may also be copied without a loop around it. */
void loop_copy_round(LoopCopier *copier, const Block *staying, bool polls);
/* Opens a copy that goes on while its counter, with a margin of at least one step, passes the test.
 * Returns where the copy of the counter is kept. */
Node **loop_copy_open_counted(LoopCopier *copier, const CountedLoop *counted, int32_t margin);
void loop_copy_close(LoopCopier *copier);
/* The block is to go on to the loop itself, with the present round. */
void loop_copy_leave(LoopCopier *copier, Block *block);
/* The graph then needs structure_analyze. */
void loop_copy_end(LoopCopier *copier);
