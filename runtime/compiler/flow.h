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
    const FlowBlock *mark;
};

typedef struct {
    FlowBlock **starting_at; /* By pc; NULL inside a block. */
    FlowBlockList order;     /* Reverse postorder from the entry. */
    bool is_irreducible;
} Flow;

Flow flow_analyze(Arena *arena, const Code *code, uint32_t entry_pc);
