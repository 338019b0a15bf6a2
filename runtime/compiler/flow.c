#include "compiler/flow.h"

#include "compiler/ir.h"

typedef struct {
    Arena *arena;
    const Code *code;
    Flow flow;
} Analysis;

static void start_block(Analysis *analysis, uint32_t pc) {
    FlowBlock **block = &analysis->flow.starting_at[pc];
    if (pc < analysis->code->instruction_count && *block == NULL) {
        *block = ARENA_NEW(analysis->arena, FlowBlock, 1);
        (*block)->start = pc;
    }
}

static void find_starts(Analysis *analysis) {
    const Code *code = analysis->code;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        start_block(analysis, code->handlers[i].target);
    }
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        OpcodeFlag flags = opcode_info[instruction->opcode].flags;
        if ((flags & OPCODE_SITE) != 0) { /* The parser would wait for each in turn. */
            __builtin_prefetch(address_to_pointer(instruction->site));
        } else if ((flags & OPCODE_JUMPS) != 0) {
            start_block(analysis, instruction->target);
        } else if (instruction->opcode == OP_SWITCH) {
            const SwitchTable *table = address_to_pointer(instruction->cases);
            start_block(analysis, table->default_target);
            for (uint32_t i = 0; i < table->count; i++) {
                start_block(analysis, table->cases[i].target);
            }
        }
        if ((flags & (OPCODE_JUMPS | OPCODE_ENDS)) != 0) {
            start_block(analysis, pc + 1);
        }
    }
}

static void add_edge(Analysis *analysis, FlowBlock *from, uint32_t pc) {
    FlowBlock *to = analysis->flow.starting_at[pc];
    if (to->predecessors.count == 0 || to->predecessors.items[to->predecessors.count - 1] != from) {
        LIST_APPEND(analysis->arena, from->successors, to);
        LIST_APPEND(analysis->arena, to->predecessors, from);
    }
}

static void find_successors(Analysis *analysis, FlowBlock *block) {
    const Code *code = analysis->code;
    block->end = block->start + 1;
    while (block->end < code->instruction_count && analysis->flow.starting_at[block->end] == NULL) {
        block->end++;
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const Handler *handler = &code->handlers[i];
        for (uint32_t pc = MAX(handler->start, block->start); pc < MIN(handler->end, block->end);
             pc++) {
            if ((opcode_info[code->instructions[pc].opcode].flags & OPCODE_THROWS) != 0) {
                add_edge(analysis, block, handler->target);
                break;
            }
        }
    }
    const Instruction *last = &code->instructions[block->end - 1];
    OpcodeFlag flags = opcode_info[last->opcode].flags;
    if ((flags & OPCODE_JUMPS) != 0) {
        add_edge(analysis, block, last->target);
    } else if (last->opcode == OP_SWITCH) {
        const SwitchTable *table = address_to_pointer(last->cases);
        add_edge(analysis, block, table->default_target);
        for (uint32_t i = 0; i < table->count; i++) {
            add_edge(analysis, block, table->cases[i].target);
        }
    }
    if ((flags & OPCODE_ENDS) == 0) {
        add_edge(analysis, block, block->end);
    }
}

static void find_order(Analysis *analysis, FlowBlock *entry) {
    FlowBlockList *order = &analysis->flow.order;
    FlowBlockList stack = {0};
    find_successors(analysis, entry);
    LIST_APPEND(analysis->arena, stack, entry);
    while (stack.count > 0) {
        /* Until the end, `order` counts the successors that have been visited. */
        FlowBlock *block = stack.items[stack.count - 1];
        if (block->order == block->successors.count) {
            LIST_APPEND(analysis->arena, *order, stack.items[--stack.count]);
            continue;
        }
        FlowBlock *successor = block->successors.items[block->order++];
        if (successor->end == 0) {
            find_successors(analysis, successor);
            LIST_APPEND(analysis->arena, stack, successor);
        }
    }
    for (uint32_t i = 0; i < order->count; i++) {
        if (i < order->count / 2) {
            FlowBlock *other = order->items[order->count - 1 - i];
            order->items[order->count - 1 - i] = order->items[i];
            order->items[i] = other;
        }
        order->items[i]->order = i;
    }
}

static void add_to_loop(Analysis *analysis, FlowBlock *header, FlowBlock *block,
                        FlowBlockList *pending) {
    if (block->loop == header) {
        return;
    }
    block->loop = header;
    block->loop_depth++;
    for (uint32_t pc = block->start; pc < block->end; pc++) {
        const Instruction *instruction = &analysis->code->instructions[pc];
        if (instruction_result_type(instruction) != TYPE_VOID) {
            header->assigned[instruction->a] = true;
        }
    }
    if (block != header) {
        LIST_APPEND(analysis->arena, *pending, block);
    }
}

static void find_loop(Analysis *analysis, FlowBlock *header) {
    FlowBlockList pending = {0};
    FOR_EACH(latch, header->predecessors) {
        if (latch->order >= header->order) {
            if (!header->is_header) {
                header->is_header = true;
                header->outer_loop = header->loop;
                header->assigned = ARENA_NEW(analysis->arena, bool, analysis->code->register_count);
                add_to_loop(analysis, header, header, &pending);
            }
            add_to_loop(analysis, header, latch, &pending);
        }
    }
    while (pending.count > 0) {
        FlowBlock *block = pending.items[--pending.count];
        FOR_EACH(predecessor, block->predecessors) {
            if (predecessor->order < header->order) {
                analysis->flow.is_irreducible = true;
            } else {
                add_to_loop(analysis, header, predecessor, &pending);
            }
        }
    }
}

Flow flow_analyze(Arena *arena, const Code *code, uint32_t entry_pc) {
    Analysis analysis = {.arena = arena, .code = code};
    analysis.flow.starting_at = ARENA_NEW(arena, FlowBlock *, code->instruction_count + 1);
    start_block(&analysis, 0);
    start_block(&analysis, entry_pc);
    find_starts(&analysis);
    find_order(&analysis, analysis.flow.starting_at[0]);
    FOR_EACH(block, analysis.flow.order) {
        find_loop(&analysis, block);
    }
    if (analysis.flow.is_irreducible) {
        FOR_EACH(block, analysis.flow.order) {
            block->is_header |= block->predecessors.count > 1;
            block->assigned = NULL;
        }
    }
    return analysis.flow;
}

bool flow_is_in_loop(const FlowBlock *block, const FlowBlock *header) {
    const FlowBlock *loop = block->loop;
    while (loop != NULL && loop != header) {
        loop = loop->outer_loop;
    }
    return loop == header;
}
