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

Node *intrinsic_clone(const Expansion *call);
Node *intrinsic_call_site_target(const Expansion *call);
/* Integer.valueOf and Long.valueOf. */
Node *intrinsic_box(const Expansion *call);
/* For any method of Unsafe. */
Node *intrinsic_access_memory(const Expansion *call);
/* What a write into that object may change, if it is known to be an array. */
Alias intrinsic_alias_of_array(const Graph *graph, const Node *object);
