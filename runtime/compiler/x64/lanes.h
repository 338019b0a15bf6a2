/* runtime/compiler/x64/lanes.h: single operations on vectors, in AVX2 or AVX-512.
 * What has no instruction takes several, with VECTOR_SCRATCH and the second mask register. */
#pragma once

#include "compiler/vector.h"
#include "compiler/x64/convention.h"

#define ROUNDS_MASK 1 /* The mask register that says which lanes have a round. */

/* The registers of a step. The target is none of the others. */
typedef struct {
    X64Assembler *assembler;
    X64VectorForm form; /* Its mask applies to memory and to copies. */
    Type type;
    X64Register target;
    X64Register left;
    X64Register right;
} Lanes;

void lanes_binary(const Lanes *lanes, IrOperation operation);
/* Any step that computes. The first operand's lanes may be of another type. */
void lanes_compute(const Lanes *lanes, const VectorStep *step, Type operand_type,
                   X64Register third);
void lanes_copy(const Lanes *lanes, X64Register target, X64Register source);
void lanes_fill(const Lanes *lanes, X64Operand source); /* From memory, or a general register. */
void lanes_load(const Lanes *lanes, Type element, X64Operand address);
void lanes_store(const Lanes *lanes, Type element, X64Operand address); /* The left operand. */
/* Joins all lanes of the left operand into the first of the target. Both operands are lost. */
void lanes_reduce(Lanes lanes, IrOperation operation);
