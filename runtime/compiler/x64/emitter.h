/* runtime/compiler/x64/emitter.h: from an allocated graph to machine code and its records. */
#pragma once

#include "compiler/allocation.h"
#include "compiler/compilation.h"
#include "compiler/runtime.h"

typedef struct {
    Label label;
    Label landing;
    uint32_t flags;
    uint32_t start; /* Of the rest of it, in `record_bytes`. */
    uint32_t size;
} Record;

/* Code that goes after the last block. */
typedef struct {
    Node *node;
    Label entry;
    Label back;
    Record record; /* Of a guard. */
    uint32_t first_case;
    uint32_t case_count;
} OutOfLine;

typedef struct MachineCode {
    X64Assembler *assembler;
    Compilation *compilation;
    Allocation allocation;
    Node *node; /* The one being emitted. */
    uint32_t frame_words;
    uint32_t size;
    Label *labels; /* By block order. */
    const Block *next_block;
    LIST(OutOfLine) out_of_line;
    LIST(Record) records;
    LIST(uint8_t) record_bytes;
    uint8_t *record_end; /* While one is written. */
} Emitter;

static inline Location emitter_location(const Emitter *emitter, const Node *value) {
    return allocation_location(&emitter->allocation, value, emitter->node->position + AT_READ);
}

static inline X64Register emitter_input(const Emitter *emitter, uint32_t index) {
    const Node *input = emitter->node->inputs[index];
    return input == NULL ? NO_REGISTER : emitter_location(emitter, input);
}

static inline Location emitter_output(const Emitter *emitter) {
    return allocation_location(&emitter->allocation, emitter->node,
                               emitter->node->position + AT_WRITE);
}

/* emit_move.c. Moves leave the flags alone. */
void emit_move(Emitter *emitter, Move move);
void emit_parallel_moves(Emitter *emitter, const Move *moves);
bool emit_has_moves(const Emitter *emitter, const Move *moves);
void emit_input_to(Emitter *emitter, uint32_t index, X64Register target);
void emit_output_from(Emitter *emitter, X64Register source);
X64Operand emit_floating_constant(const X64Assembler *assembler, int64_t bits);

/* emit_arithmetic.c */
void emit_arithmetic(Emitter *emitter);
void emit_extreme_slow_path(Emitter *emitter, Label back);

/* emit_test.c */
void emit_branch(Emitter *emitter, bool sense, Label target); /* If the node's test is `sense`. */
void emit_select(Emitter *emitter);
void emit_compare(Emitter *emitter);
void emit_floating_comparison(Emitter *emitter, uint32_t first_input, uint32_t second_input);

/* emit_object.c */
void emit_access(Emitter *emitter);
void emit_allocation(Emitter *emitter);
void emit_allocation_slow_path(Emitter *emitter);
void emit_monitor(Emitter *emitter);
void emit_monitor_slow_path(Emitter *emitter);
void emit_equal_bytes(Emitter *emitter);

/* emit_vector.c */
void emit_vector_loop(Emitter *emitter);

/* emit.c */
OutOfLine *emit_later(Emitter *emitter);

/* records.c */
Record record_describe(Emitter *emitter, uint32_t flags);
bool record_equals(const Emitter *emitter, const Record *first, const Record *second);
void record_here(Emitter *emitter, Record record);
/* For the instruction that follows, if the node checks for null by faulting. */
void record_fault(Emitter *emitter);
/* Calls a stub that may reach a safepoint, for the present node. */
void record_call(Emitter *emitter, const void *stub, uint32_t flags);
