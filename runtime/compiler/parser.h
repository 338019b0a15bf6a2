/* runtime/compiler/parser.h: turning register bytecode into the graph, callees included.
 * Where control cannot go on, graph->current is NULL; a check then returns false. */
#pragma once

#include "bytecode/probe.h"
#include "bytecode/site.h"
#include "compiler/compilation.h"
#include "compiler/flow.h"
#include "compiler/history.h"
#include "compiler/runtime.h"
#include "openjdk/intrinsic_traits.h"

#define RARELY 0.001F
#define LOOP_ROUNDS 8.0F /* What frequencies take any loop to have. */

/* An open block, waiting for the place where it joins others. */
typedef struct {
    Block *block;
    Node *value;
    Node **registers;
} Edge;
typedef LIST(Edge) EdgeList;

#define ANALYSIS_BUCKETS 64

/* What the activations of one method have in common. */
typedef struct CodeAnalysis {
    struct CodeAnalysis *next;
    const Code *code;
    Flow flow;
    const History *history;   /* NULL if it has none, and for an image. */
    const Type **live_types;  /* By pc, as far as they were asked for. */
    uint16_t *live_registers; /* Room for a list of them. */
} CodeAnalysis;

/* One activation: the method that is compiled, or an inlined one. */
typedef struct Scope {
    struct Scope *caller;
    Method *method;
    const Code *code;
    uint32_t depth; /* Of inlining, without the frames of method handles. */
    uint32_t pc;
    Node **registers;
    Flow flow;
    const FlowBlock *flow_block;
    struct Target *targets; /* By the order of the flow's blocks. */
    Block *entry;
    const CodeAnalysis *shared;
    FrameState *caller_state;
    FrameState *state; /* Before the present instruction, once it was asked for. */
    EdgeList *returns;
} Scope;

typedef struct {
    Compilation *compilation;
    Graph *graph;
    Scope *scope;
    uint32_t nodes_before_loop; /* The latest long loop that lies in no other. */
    bool is_in_rare_call;       /* The compiled method has seldom made the call being inlined. */
    CodeAnalysis *analyses[ANALYSIS_BUCKETS]; /* Of code that is entered at its start. */
} Parser;

typedef struct {
    Block *holds; /* Either is NULL if it is impossible. */
    Block *fails;
} Fork;

static inline const Instruction *parser_instruction(const Parser *parser) {
    return &parser->scope->code->instructions[parser->scope->pc];
}

static inline Node *parser_value_as(Parser *parser, Node *value, Type type) {
    /* Unverified code may read what it has not written; the interpreter gives it zero. */
    return value != NULL && value->type == type ? value : ir_constant(parser->graph, type, 0);
}

/* parse.c */
void parse_scope(Parser *parser, Method *method, Node *const *arguments, EdgeList *returns);
Node *parser_read(Parser *parser, uint32_t number, Type type);
void parser_write_result(Parser *parser, Node *value);
/* Leaves the present block for that instruction. */
void parser_jump(Parser *parser, uint32_t pc);
void parse_instruction(Parser *parser);
/* What the block has become, or NULL if it is not the header of an open loop. */
Block *parser_loop_header(const Scope *scope, const FlowBlock *block);
bool parser_is_in_long_loop(const Parser *parser); /* In any scope. */

/* parse_branch.c */
void parse_branch(Parser *parser);
void parse_switch(Parser *parser, const Instruction *instruction);

/* parse_control.c */
const Type *parser_live_types(Parser *parser, Scope *scope, uint32_t pc);
FrameState *parser_state(Parser *parser);
FrameState *parser_state_in_call(Parser *parser, Scope *scope);
bool parser_has_trapped(const Parser *parser, Trap trap);
void parser_end(Parser *parser, Node *terminator);

Fork parser_fork(Parser *parser, Test test, float probability);
void parser_leave(Parser *parser, EdgeList *edges, Node *value);
/* Goes on where the edges meet, and returns their value. */
Node *parser_join(Parser *parser, const EdgeList *edges);
void parser_deoptimize(Parser *parser, Trap trap);
bool parser_bet(Parser *parser, Test test, Trap trap);
/* Throws unless the test holds. The two values are for the message. */
bool parser_check(Parser *parser, Test test, Failure failure, Node *first, Node *second);
bool parser_check_not_null(Parser *parser, Node *object);
/* Adds a node with a slow path, which may start the instruction again in the interpreter. */
Node *parser_add_safepoint(Parser *parser, Node *node);
/* Adds a call, whose result completes the instruction. */
Node *parser_add_call(Parser *parser, Node *call);
Node *parser_call_service(Parser *parser, Service service, Type type, uint32_t count,
                          Node *const *arguments);
Node *parser_call_leaf(Parser *parser, Leaf leaf, Type type, Alias writes, uint32_t count,
                       Node *const *arguments);
void parser_throw(Parser *parser, Node *exception);

/* parse_object.c */
typedef enum { SITE_ABANDONED, SITE_LINKED, SITE_READ_AT_RUN_TIME } SiteUse;
/* Sees to it that the instruction's site is linked, and its class initialized. */
SiteUse parser_prepare_site(Parser *parser);
Node *parser_load_from_site(Parser *parser, size_t offset);
Stamp parser_stamp_of_descriptor(const Class *user, const char *descriptor);
Node *parser_new_array(Parser *parser, Node *class, Node *length);
/* These two are for what was just made, of a known class. They check nothing. */
void parser_fill_field(Parser *parser, Node *object, const Field *field, Node *value);
void parser_fill_element(Parser *parser, Node *array, int32_t index, Node *value);
Node *parser_new_instance(Parser *parser, Node *class);
void parse_object_instruction(Parser *parser);

/* parse_probe.c */
void parse_probe(Parser *parser, const Instruction *probe);
/* Whether something else may stand in for the method's bytecode: it has no breakpoint. */
bool parser_may_replace(Parser *parser, Method *method);

/* unroll.c. At a loop's header, with the registers merged. It lowers `tests_left` if it agrees. */
bool unroll_takes_round(const Parser *parser, const FlowBlock *header, uint32_t *tests_left);

/* parse_call.c */
/* The code is invalid once the bool or word at `fact` no longer has that value. */
void parser_assume(Parser *parser, const void *fact, uint32_t size, uint64_t value);
void parse_call(Parser *parser);

/* openjdk/intrinsics.c. False, with nothing added, if the call is an ordinary one. A receiver has
 * been checked. */
bool intrinsic_expand(Parser *parser, const Method *method, Node *const *arguments, Node **result);
/* At the start of the method that is compiled: returns what its kernel gives, if it has one. */
void intrinsic_try_kernel(Parser *parser);
/* The Address of the Method behind a method handle or a MemberName. */
Node *intrinsic_handle_target(Parser *parser, Node *handle);
Node *intrinsic_member_target(Parser *parser, Node *member);
