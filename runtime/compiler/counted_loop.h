/* runtime/compiler/counted_loop.h: a loop whose header ends in the test of a counter, which every
 * round takes a constant step towards an invariant limit. */
#pragma once

#include "compiler/ir.h"

typedef struct {
    Node *counter; /* An int or long phi of the header. */
    Node *limit;
    int32_t step;
    bool reaches_limit; /* There is a round with the counter at the limit. */
} CountedLoop;

/* The addition of a constant int's worth that every round applies to the phi, or NULL. */
Node *counted_loop_step(const Loop *loop, Node *phi);
bool counted_loop_match(const Loop *loop, CountedLoop *counted);
/* For a loop that takes its step and then tests the counter: the block that does, or NULL. */
const Block *counted_loop_find_late_test(const Loop *loop, CountedLoop *counted);
/* Adds a long: how many rounds the loop would have with a step of 1. That of a long counter may
 * have wrapped around. */
Node *counted_loop_distance(Graph *graph, const CountedLoop *counted);
/* How much the index grows with the counter; 0 if it is no simple linear function of it. */
int64_t counted_loop_slope(const Loop *loop, const Node *counter, const Node *index);
