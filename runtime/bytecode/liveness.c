/* Backward liveness, typed by use. What is live is kept for a few instructions, the anchors: every
 * target of a jump or handler, and enough others to bound the walk back from one to any pc. */
#include "bytecode/code.h"

#include <string.h>

#define MAX_ANCHOR_DISTANCE 32

/* A bit for each widened type that a register is read as. Verified code sets at most one. */
typedef uint8_t Uses;
_Static_assert(sizeof(Uses) == sizeof(Type), "a query works in the caller's array");

typedef struct Liveness {
    uint32_t anchor_count;
    uint32_t anchors[]; /* Rising. A row of Uses for each follows. */
} Liveness;

static Uses use_of(Type type) {
    return (Uses)(1U << (type - TYPE_INT));
}

static Uses *row_of(const Code *code, const Liveness *liveness, uint32_t anchor) {
    return (Uses *)(liveness->anchors + liveness->anchor_count) +
           (size_t)anchor * code->register_count;
}

/* The last anchor at or before the pc. */
static uint32_t find_anchor(const Liveness *liveness, uint32_t pc) {
    uint32_t low = 0;
    uint32_t high = liveness->anchor_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (liveness->anchors[middle] <= pc) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static void join(const Code *code, const Liveness *liveness, uint32_t target, Uses *live) {
    const Uses *row = row_of(code, liveness, find_anchor(liveness, target));
    uint32_t count = code->register_count;
    for (uint32_t i = 0; i < count; i++) {
        live[i] |= row[i];
    }
}

static void join_successors(const Code *code, const Liveness *liveness,
                            const Instruction *instruction, Uses *live) {
    OpcodeFlag flags = opcode_info[instruction->opcode].flags;
    if ((flags & OPCODE_ENDS) != 0) {
        memset(live, 0, code->register_count);
    }
    if ((flags & OPCODE_JUMPS) != 0) {
        join(code, liveness, instruction->target, live);
    } else if (instruction->opcode == OP_SWITCH) {
        const SwitchTable *table = address_to_pointer(instruction->cases);
        join(code, liveness, table->default_target, live);
        for (uint32_t i = 0; i < table->count; i++) {
            join(code, liveness, table->cases[i].target, live);
        }
    }
}

static void add_inputs(const Instruction *instruction, Uses *live) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    const uint16_t numbers[] = {instruction->a, instruction->b, instruction->c};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        Type type = operand_type(info->inputs[i], instruction->type);
        if (type != TYPE_VOID) {
            live[numbers[i]] |= use_of(type);
        }
    }
    if ((info->flags & OPCODE_ARGUMENTS) != 0) {
        const ArgumentList *list = address_to_pointer(instruction->arguments);
        for (uint32_t i = 0; i < list->count; i++) {
            live[list->items[i].number] |= use_of(list->items[i].type);
        }
    }
}

static void step_back(const Code *code, const Liveness *liveness, uint32_t pc, Uses *live) {
    const Instruction *instruction = &code->instructions[pc];
    join_successors(code, liveness, instruction, live);
    if (instruction_result_type(instruction) != TYPE_VOID) {
        live[instruction->a] = 0;
    }
    add_inputs(instruction, live);
    if ((opcode_info[instruction->opcode].flags & OPCODE_THROWS) != 0) {
        for (uint32_t i = 0; i < code->handler_count; i++) {
            if (handler_covers(&code->handlers[i], pc)) {
                join(code, liveness, code->handlers[i].target, live);
            }
        }
    }
}

/* What is live before the pc, from what the next anchor and the targets on the way have. */
static void walk_back(const Code *code, const Liveness *liveness, uint32_t pc, Uses *live) {
    uint32_t next = find_anchor(liveness, pc) + 1;
    uint32_t position = code->instruction_count;
    if (next < liveness->anchor_count) {
        position = liveness->anchors[next];
        memcpy(live, row_of(code, liveness, next), code->register_count);
    }
    while (position > pc) {
        step_back(code, liveness, --position, live);
    }
}

static bool *mark_targets(Arena *arena, const Code *code) {
    bool *is_target = ARENA_NEW(arena, bool, code->instruction_count);
    for (uint32_t i = 0; i < code->handler_count; i++) {
        is_target[code->handlers[i].target] = true;
    }
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        if ((opcode_info[instruction->opcode].flags & OPCODE_JUMPS) != 0) {
            is_target[instruction->target] = true;
        } else if (instruction->opcode == OP_SWITCH) {
            const SwitchTable *table = address_to_pointer(instruction->cases);
            is_target[table->default_target] = true;
            for (uint32_t i = 0; i < table->count; i++) {
                is_target[table->cases[i].target] = true;
            }
        }
    }
    return is_target;
}

static Liveness *place_anchors(Arena *arena, const Code *code) {
    const bool *is_target = mark_targets(arena, code);
    uint32_t *anchors = ARENA_NEW(arena, uint32_t, code->instruction_count);
    uint32_t count = 1;
    for (uint32_t pc = 1; pc < code->instruction_count; pc++) {
        if (is_target[pc] || pc - anchors[count - 1] == MAX_ANCHOR_DISTANCE) {
            anchors[count++] = pc;
        }
    }
    size_t size = sizeof(Liveness) + count * (sizeof *anchors + code->register_count);
    Liveness *liveness = zone_allocate(zone_of(code), SPACE_CONSTANT, size);
    liveness->anchor_count = count;
    memcpy(liveness->anchors, anchors, count * sizeof *anchors);
    return liveness;
}

static const Liveness *analyze(const Code *code) {
    SCOPED_ARENA(arena);
    Liveness *liveness = place_anchors(&arena, code);
    Uses *live = ARENA_NEW(&arena, Uses, code->register_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t anchor = liveness->anchor_count; anchor > 0; anchor--) {
            Uses *row = row_of(code, liveness, anchor - 1);
            walk_back(code, liveness, liveness->anchors[anchor - 1], live);
            changed |= memcmp(row, live, code->register_count) != 0;
            memcpy(row, live, code->register_count);
        }
    }
    return liveness;
}

void code_live_types(const Code *code, uint32_t pc, Type *types) {
    const Liveness *liveness = LOAD_ACQUIRE(&code->liveness);
    if (liveness == NULL) {
        /* Racing threads store equal results. */
        liveness = analyze(code);
        STORE_RELEASE(&((Code *)code)->liveness, liveness);
    }
    Uses *live = (Uses *)types;
    walk_back(code, liveness, pc, live);
    /* The lowest bit decides, so what may be a number is never taken for a reference. */
    for (uint32_t i = 0; i < code->register_count; i++) {
        types[i] = (Type)(TYPE_INT + __builtin_ctz(live[i] | use_of(TYPE_VOID)));
    }
}
