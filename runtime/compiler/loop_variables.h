/* runtime/compiler/loop_variables.h: choosing the values that a loop carries in its phis.
 * The block before the loop is graph->current, and open. Its facts and all blocks' memory are those
 * that simplify_values has left. */
#pragma once

#include "compiler/ir.h"

/* Whether the load, whose inputs are invariant, is safe before the loop too. */
bool loop_may_load_before(Graph *graph, const Loop *loop, const Node *load);
/* A number that a round stores, and the next one loads, goes round in a phi. The store stays. */
void loop_carry_memory(Graph *graph, const Loop *loop);
/* Replaces each variable that keeps in step with the counter by a sum, whose range checks can then
 * be made before the loop. */
void loop_derive_from_counter(Graph *graph, const Loop *loop, Node *counter);
