#include "bytecode/emitter.h"

#include <stdlib.h>

#define MAX_INSTRUCTIONS (1U << 20)

typedef struct EmitterBlock {
    uint64_t order;
    uint32_t first; /* Its instructions, in the order of emission. */
    uint32_t count;
    uint32_t start; /* Where it lies in the finished code. */
    uint16_t source_pc;
    bool has_loop;
} EmitterBlock;

/* A handler over part of one block. The range counts from the block's first instruction. */
typedef struct EmitterCover {
    Handler handler;
    uint32_t priority;
    Label block;
    bool covers_loop;
} EmitterCover;

void emitter_fail(Emitter *emitter, const char *problem) {
    if (emitter->problem == NULL) {
        emitter->problem = problem;
    }
}

Label emitter_new_block(Emitter *emitter, uint64_t order) {
    LIST_APPEND(emitter->arena, emitter->blocks, (EmitterBlock){.order = order});
    return emitter->blocks.count - 1;
}

static EmitterBlock *current_block(const Emitter *emitter) {
    return &emitter->blocks.items[emitter->current];
}

void emitter_begin_block(Emitter *emitter, Label label, uint16_t source_pc) {
    emitter->current = label;
    emitter->source_pc = source_pc;
    current_block(emitter)->first = emitter->instructions.count;
    current_block(emitter)->source_pc = source_pc;
}

/* Every cycle has an edge that does not lead forward, so a LOOP at its target breaks them all. */
static void note_edge(Emitter *emitter, Label label) {
    EmitterBlock *target = &emitter->blocks.items[label];
    if (target->order <= current_block(emitter)->order) {
        target->has_loop = true;
    }
}

static void note_switch_edges(Emitter *emitter, const SwitchTable *table) {
    note_edge(emitter, table->default_target);
    for (uint32_t i = 0; i < table->count; i++) {
        note_edge(emitter, table->cases[i].target);
    }
}

void emitter_add(Emitter *emitter, Instruction instruction) {
    if (emitter->instructions.count >= MAX_INSTRUCTIONS || emitter->branch_count > UINT16_MAX) {
        emitter_fail(emitter, "Method is too large");
    }
    if (emitter->problem != NULL) {
        return;
    }
    if ((opcode_info[instruction.opcode].flags & OPCODE_JUMPS) != 0) {
        note_edge(emitter, instruction.target);
        if (instruction.opcode != OP_GOTO) {
            instruction.c = (uint16_t)emitter->branch_count++;
        }
    } else if (instruction.opcode == OP_SWITCH) {
        note_switch_edges(emitter, address_to_pointer(instruction.cases));
    }
    LIST_APPEND(emitter->arena, emitter->instructions, instruction);
    LIST_APPEND(emitter->arena, emitter->source_pcs, emitter->source_pc);
    current_block(emitter)->count++;
}

Instruction *emitter_last(Emitter *emitter) {
    if (current_block(emitter)->count == 0) {
        return NULL;
    }
    return &emitter->instructions.items[emitter->instructions.count - 1];
}

static bool may_throw(const Instruction *instruction) {
    return (opcode_info[instruction->opcode].flags & OPCODE_THROWS) != 0;
}

static void add_cover(Emitter *emitter, SourceHandler handler, uint32_t start, uint32_t end,
                      bool covers_loop) {
    Handler range = {start, end, handler.target, handler.class_constant};
    LIST_APPEND(emitter->arena, emitter->covers,
                (EmitterCover){range, handler.priority, emitter->current, covers_loop});
}

void emitter_cover(Emitter *emitter, SourceHandler handler) {
    if (emitter->problem != NULL) {
        return;
    }
    const EmitterBlock *block = current_block(emitter);
    const Instruction *instructions = emitter->instructions.items + block->first;
    const uint16_t *pcs = emitter->source_pcs.items + block->first;
    bool covers_loop = handler.start <= block->source_pc;
    uint32_t start = 0;
    while (start < block->count && pcs[start] < handler.start) {
        start++;
    }
    /* javac lets a handler that releases a monitor cover that release, which can only fail again.
     */
    if (handler.target == emitter->current && handler.class_constant == 0) {
        covers_loop = false;
        for (; start < block->count && pcs[start] < handler.end; start++) {
            Opcode opcode = instructions[start].opcode;
            if (opcode == OP_PROBE) { /* It needs no LOOP, whose poll could overflow the stack. */
                add_cover(emitter, handler, start, start + 1, false);
            } else if (may_throw(&instructions[start]) && opcode != OP_MONITOR_EXIT) {
                break;
            }
        }
    }
    uint32_t end = start;
    for (; end < block->count && pcs[end] < handler.end; end++) {
        if (may_throw(&instructions[end])) {
            note_edge(emitter, handler.target);
        }
    }
    add_cover(emitter, handler, start, end, covers_loop);
}

static int compare_blocks(const void *left, const void *right) {
    uint64_t left_order = (*(EmitterBlock *const *)left)->order;
    uint64_t right_order = (*(EmitterBlock *const *)right)->order;
    return (left_order > right_order) - (left_order < right_order);
}

/* Gives each block its start, and returns the number of instructions. */
static uint32_t lay_out(Emitter *emitter) {
    uint32_t count = emitter->blocks.count;
    EmitterBlock **layout = ARENA_NEW(emitter->arena, EmitterBlock *, count);
    for (uint32_t i = 0; i < count; i++) {
        layout[i] = &emitter->blocks.items[i];
    }
    qsort(layout, count, sizeof(EmitterBlock *), compare_blocks);
    uint32_t position = 0;
    for (uint32_t i = 0; i < count; i++) {
        EmitterBlock *block = layout[i];
        const Instruction *last = &emitter->instructions.items[block->first + block->count - 1];
        if (last->opcode == OP_GOTO && i + 1 < count &&
            &emitter->blocks.items[last->target] == layout[i + 1]) {
            block->count--;
        }
        block->start = position;
        position += block->count + block->has_loop;
    }
    return position;
}

static uint32_t position_of(const Emitter *emitter, Label label) {
    return emitter->blocks.items[label].start;
}

static Instruction complete(const Emitter *emitter, Instruction instruction) {
    OpcodeFlag flags = opcode_info[instruction.opcode].flags;
    if ((flags & OPCODE_JUMPS) != 0) {
        instruction.target = position_of(emitter, instruction.target);
    } else if (instruction.opcode == OP_SWITCH) {
        SwitchTable *table = address_to_pointer(instruction.cases);
        table->default_target = position_of(emitter, table->default_target);
        table->is_dense = table->count > 0;
        for (uint32_t i = 0; i < table->count; i++) {
            table->cases[i].target = position_of(emitter, table->cases[i].target);
            table->is_dense &= table->cases[i].key == (int64_t)table->cases[0].key + i;
        }
    } else if ((flags & OPCODE_ARGUMENTS) != 0 && instruction.type == TYPE_VOID) {
        instruction.a = (uint16_t)emitter->register_count;
    }
    return instruction;
}

static void copy_block(const Emitter *emitter, const EmitterBlock *block, Instruction *instructions,
                       uint16_t *pcs) {
    const Instruction *source = emitter->instructions.items + block->first;
    uint32_t loop_index = block->has_loop ? source[0].opcode == OP_CATCH : UINT32_MAX;
    if (block->has_loop) {
        instructions[block->start + loop_index] =
            (Instruction){.opcode = OP_LOOP, .type = TYPE_VOID};
        pcs[block->start + loop_index] = block->source_pc;
    }
    for (uint32_t i = 0; i < block->count; i++) {
        uint32_t position = block->start + i + (i >= loop_index);
        instructions[position] = complete(emitter, source[i]);
        pcs[position] = emitter->source_pcs.items[block->first + i];
    }
}

static int compare_covers(const void *left, const void *right) {
    const EmitterCover *first = left;
    const EmitterCover *second = right;
    if (first->priority != second->priority) {
        return first->priority < second->priority ? -1 : 1;
    }
    return (first->handler.start > second->handler.start) -
           (first->handler.start < second->handler.start);
}

static void place_cover(const Emitter *emitter, EmitterCover *cover) {
    const EmitterBlock *block = &emitter->blocks.items[cover->block];
    Handler *handler = &cover->handler;
    uint32_t body = block->start + block->has_loop;
    handler->start = cover->covers_loop ? block->start : body + handler->start;
    handler->end = body + MIN(handler->end, block->count);
    handler->target = position_of(emitter, handler->target);
}

/* Joins the pieces that adjacent blocks gave one handler. */
static void finish_handlers(Emitter *emitter, Code *code) {
    EmitterCover *covers = emitter->covers.items;
    for (uint32_t i = 0; i < emitter->covers.count; i++) {
        place_cover(emitter, &covers[i]);
    }
    qsort(covers, emitter->covers.count, sizeof *covers, compare_covers);
    Handler *handlers = ARENA_NEW(emitter->arena, Handler, emitter->covers.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < emitter->covers.count; i++) {
        Handler next = covers[i].handler;
        if (next.start >= next.end) {
            continue;
        }
        if (count > 0 && handlers[count - 1].end == next.start &&
            handlers[count - 1].target == next.target &&
            handlers[count - 1].class_constant == next.class_constant) {
            handlers[count - 1].end = next.end;
        } else {
            handlers[count++] = next;
        }
    }
    code->handlers = zone_copy(emitter->zone, SPACE_CONSTANT, handlers, count * sizeof *handlers);
    code->handler_count = count;
}

const Code *emitter_finish(Emitter *emitter) {
    if (emitter->register_count >= UINT16_MAX) {
        emitter_fail(emitter, "Method needs too many registers");
    }
    if (emitter->problem != NULL) {
        return NULL;
    }
    uint32_t count = lay_out(emitter);
    size_t size = sizeof(Code) + count * (sizeof(Instruction) + sizeof(uint16_t));
    Code *code = zone_allocate(emitter->zone, SPACE_CONSTANT, size);
    Instruction *instructions = (Instruction *)(code + 1);
    uint16_t *pcs = (uint16_t *)(instructions + count);
    for (uint32_t i = 0; i < emitter->blocks.count; i++) {
        copy_block(emitter, &emitter->blocks.items[i], instructions, pcs);
    }
    *code = (Code){
        .instructions = instructions,
        .bytecode_pcs = pcs,
        .branches = zone_allocate(emitter->zone, SPACE_MUTABLE,
                                  emitter->branch_count * sizeof(BranchProfile)),
        .instruction_count = count,
        .register_count = (uint16_t)(emitter->register_count + 1),
        .reference_local_end = (uint16_t)emitter->reference_local_end,
        .probes = emitter->probes,
    };
    if (emitter->covers.count > 0) {
        finish_handlers(emitter, code);
    }
    return code;
}

Address emitter_new_site(const Emitter *emitter, uint16_t constant) {
    Site *site = zone_allocate(emitter->zone, SPACE_MUTABLE, sizeof(Site));
    site->constant = constant;
    return address_of(site);
}

Address emitter_new_linked_site(const Emitter *emitter, const void *target) {
    Site site = {.target = address_of(target), .is_ready = true};
    return address_of(zone_copy(emitter->zone, SPACE_MUTABLE, &site, sizeof site));
}

ArgumentList *emitter_new_arguments(const Emitter *emitter, uint32_t count) {
    ArgumentList *list =
        zone_allocate(emitter->zone, SPACE_CONSTANT, sizeof *list + count * sizeof(Register));
    list->count = count;
    return list;
}

SwitchTable *emitter_new_switch(const Emitter *emitter, uint32_t count) {
    SwitchTable *table =
        zone_allocate(emitter->zone, SPACE_CONSTANT, sizeof *table + count * sizeof(SwitchCase));
    table->count = count;
    table->profile =
        address_of(zone_allocate(emitter->zone, SPACE_MUTABLE, (count + 1) * sizeof(uint32_t)));
    return table;
}
