/* runtime/compiler/vector.h: the body of a VECTOR_LOOP node, and how it is put together.
 * The node runs the rounds from its first input up to its second, which are longs, with a round in
 * each lane. It leaves what those rounds bring to each accumulator in Thread.vector_results.
 * A search has none. It stops at the first round that would leave the loop, and leaves its counter.
 * Every step has the same number of lanes: the widest fill a vector, and the others half of one.
 * Lanes of one or two bytes hold the low bits of ints, and occur only without any other type. */
#pragma once

#include "compiler/counted_loop.h"
#include "thread/thread.h"

#define VECTOR_REGISTERS 15
#define MAX_VECTOR_STEPS 48
#define MAX_VECTOR_INPUTS 10
#define VECTOR_BOUNDS 2 /* The inputs begin with the first round and the one after the last. */
#define NO_VECTOR_INPUT 0

typedef uint8_t StepNumber; /* From 1; 0 is none. */

/* A step has the meaning of its operation, or else:
 *  - COPY and CONSTANT fill a vector with an input or with `value`, before the loop.
 *  - PHI is an accumulator, which starts with an input. `value` is the operation that reduces it.
 *  - EXCHANGE gives the accumulator that is its first operand the value of the second.
 *  - PARAMETER is the counter.
 *  - COMPARE sets all bits of the lanes where `value` holds, which is IS_EQUAL or IS_GREATER.
 *  - A shift without a second operand has its count in `value`. */
typedef struct {
    IrOperation operation;
    Type type; /* Of the lanes. */
    StepNumber operands[3];
    uint8_t name;         /* The register for its result, which is never that of an operand. */
    uint8_t input;        /* The node's input that is copied, or is the access's base. */
    uint8_t offset_input; /* The bytes that an access adds to its base. */
    Type element;         /* Of an access, whose lanes may be wider. */
    int64_t value;        /* An access's displacement, or a Rounding. */
} VectorStep;

typedef struct VectorProgram {
    bool uses_avx512; /* Its masks let it run any number of rounds, and not only whole vectors. */
    bool is_search;   /* Its last step sets the lanes whose rounds would leave. */
    uint32_t lanes;
    StepNumber last;
    VectorStep steps[1 + MAX_VECTOR_STEPS];
} VectorProgram;

/* A load or store at base + offset + the node's displacement + stride * counter. */
typedef struct {
    Node *node;
    Node *offset; /* An invariant long. */
    int32_t stride;
} VectorAccess;

/* Nodes are added to graph->current, which is the block before the loop. */
typedef struct {
    Graph *graph;
    const Loop *loop;
    CountedLoop counted;
    LIST(VectorAccess) accesses; /* In the order of the body. */
    LIST(Test) exits;            /* What leaves a search, besides the test of the counter. */
    /* Each round takes a step of one wide element, as over the bytes of a buffer. The node then
     * counts rounds from 0. Otherwise it has the loop's counter, and takes steps of 1. */
    bool counts_rounds;
    /* The loop itself must run its last round: that stores to fields, or is read ahead of. */
    bool keeps_last_round;
    Node *rounds; /* A long: how many the node runs. */
} VectorPlan;

/* Once it has failed, what it holds means nothing. */
typedef struct {
    const VectorPlan *plan;
    uint32_t int_bytes; /* The size of the lanes of ints. */
    VectorProgram program;
    const Node *sources[1 + MAX_VECTOR_STEPS]; /* What each step computes, if it is a node. */
    Node *inputs[MAX_VECTOR_INPUTS];
    uint32_t input_count;
    bool has_failed;
} VectorBuilder;

/* Whether the body must do the same for each index of its step. */
static inline bool vector_plan_repeats(const VectorPlan *plan) {
    return plan->counted.step > 1 && !plan->counts_rounds;
}

/* Whether it is computed once, before the loop. */
static inline bool vector_step_lasts(const VectorStep *step) {
    return step->operation == IR_COPY || step->operation == IR_CONSTANT ||
           step->operation == IR_PHI;
}

/* vector_accesses.c. False if the body forks, or has exits and yet is no search: that only reads
 * elements, all before its first exit. */
bool vector_find_exits(VectorPlan *plan);
/* False if the loop does anything but compute, and access memory in step with its counter. */
bool vector_find_accesses(VectorPlan *plan);
const VectorAccess *vector_access_of(const VectorPlan *plan, const Node *node);
/* Whether it is the body's first store to its array. */
bool vector_is_first_store(const VectorPlan *plan, const Node *node);
/* Has `rounds` be 0 if they turn out to depend on each other within so many lanes. */
void vector_require_independence(VectorPlan *plan, uint32_t lanes);
/* If the plan repeats: whether the body does one thing at each index of the step, as far as can be
 * seen here. The rest is required of `rounds`. */
bool vector_require_repetition(VectorPlan *plan);

/* vector_steps.c */
void vector_add_step_for(VectorBuilder *builder, Node *access);
void vector_add_exits(VectorBuilder *builder);
/* Returns the operation that joins the result with the start, or IR_COPY if it includes that. */
IrOperation vector_add_accumulator(VectorBuilder *builder, Node *phi);

/* vector_registers.c. False if there are too few. */
bool vector_assign_registers(VectorProgram *program);
