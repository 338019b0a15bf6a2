/* runtime/openjdk/intrinsics.h: what the files that expand intrinsics share. */
#pragma once

#include "compiler/parser.h"

typedef struct {
    Parser *parser;
    Graph *graph;
    const Method *method;
    Node *const *arguments;
    int detail; /* From the intrinsic's row in the table. */
} Expansion;

/* In place of a result: nothing was added, and the method must be called. */
#define DECLINED ((Node *)1)

/* Leaves the call to the interpreter unless the test holds. */
static inline bool require(const Expansion *call, Test test) {
    return parser_bet(call->parser, test, TRAP_INTRINSIC);
}

static inline bool require_not_null(const Expansion *call, Node *object) {
    return require(call, (Test){IS_NOT_EQUAL, object, ir_null(call->graph)});
}

/* Calls the Leaf in `detail` with the same arguments. */
Node *intrinsic_leaf(const Expansion *call);

/* intrinsics_arrays.c */
Node *intrinsic_leaf_on_arrays(const Expansion *call);
Node *intrinsic_equal_bytes(const Expansion *call);
Node *intrinsic_equal_arrays(const Expansion *call);
Node *intrinsic_has_literal(const Expansion *call); /* At the end, if `detail` says so. */
Node *intrinsic_checking_leaf(const Expansion *call);
Node *intrinsic_copying_leaf(const Expansion *call);
Node *intrinsic_copy_array(const Expansion *call);
Node *intrinsic_encode(const Expansion *call);
Node *intrinsic_compress(const Expansion *call);
Node *intrinsic_get_chars(const Expansion *call);
Node *intrinsic_chars_to_bytes(const Expansion *call);
Node *intrinsic_access_char(const Expansion *call);

Node *intrinsic_clone(const Expansion *call);
Node *intrinsic_call_site_target(const Expansion *call);
/* The valueOf of the integral types. */
Node *intrinsic_box(const Expansion *call);
Node *intrinsic_box_boolean(const Expansion *call);
Node *intrinsic_unbox_boolean(const Expansion *call);
/* For any method of Unsafe. */
Node *intrinsic_access_memory(const Expansion *call);
/* What a write into that object may change, if it is known to be an array. */
Alias intrinsic_alias_of_array(const Graph *graph, const Node *object);
