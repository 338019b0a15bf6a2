/* runtime/compiler/flow.h: the basic blocks and loops of one method's register bytecode. */
#pragma once

#include "bytecode/code.h"

typedef struct FlowBlock FlowBlock;
typedef LIST(FlowBlock *) FlowBlockList;

struct FlowBlock {
    uint32_t start;
    uint32_t end;
    uint32_t order;
    uint32_t loop_depth;
    FlowBlockList predecessors;
    FlowBlockList successors; /* Handlers too. */
    bool is_header;           /* An edge may arrive after the block has been parsed. */
    bool *assigned;           /* Of a header: the registers that its loop writes; NULL means any. */
    FlowBlock *loop;          /* The header of the innermost loop, which may be the block itself. */
    FlowBlock *outer_loop;    /* Of a header. */
};

typedef struct {
    FlowBlock **starting_at; /* By pc; NULL inside a block. */
    FlowBlockList order;     /* Reverse postorder. */
    bool is_irreducible;
} Flow;

/* A block starts at `entry_pc` too. */
Flow flow_analyze(Arena *arena, const Code *code, uint32_t entry_pc);
/* Every block lies in the NULL loop. */
bool flow_is_in_loop(const FlowBlock *block, const FlowBlock *header);
