#include "bytecode/lowering.h"
#include "bytecode/subroutine.h"

#define MAX_DENSE_LOCALS 1024
#define ANY_DEPTH UINT32_MAX
#define PROLOGUE_ORDER 0
#define ENTRY_PROBE_ORDER 1
#define UNLOCK_ORDER UINT64_MAX

typedef enum {
    MARK_START = 1 << 0, /* An instruction starts here. */
    MARK_FALLEN_INTO = 1 << 1,
    MARK_JOIN = 1 << 2, /* A block starts here. */
} Mark;

typedef struct Block {
    struct Block *next_at_pc;
    struct Block *next_pending;
    Subroutine *subroutine;
    const Type *stack_types;
    uint32_t stack_depth;
    uint32_t pc;
    Label label;
    bool is_handler;
} Block;

typedef struct {
    Lowering lowering;
    uint8_t *marks; /* By pc, and one for the end. */
    Block **blocks; /* By pc. */
    Block *pending;
    Subroutines subroutines;
    Subroutine *subroutine;
    bool is_synchronized;
    uint16_t lock_register;
    Label unlock_label;
} Flow;

static void fail(Flow *flow, const char *problem) {
    emitter_fail(flow->lowering.emitter, problem);
}

static bool has_failed(const Flow *flow) {
    return flow->lowering.emitter->problem != NULL;
}

static bool has_mark(const Flow *flow, uint32_t pc, Mark mark) {
    return pc <= flow->lowering.code.bytecode.size && (flow->marks[pc] & mark) != 0;
}

static void mark_join(Flow *flow, uint32_t pc) {
    if (pc < flow->lowering.code.bytecode.size) {
        flow->marks[pc] |= MARK_JOIN;
    }
}

static void mark_instructions(Flow *flow) {
    Bytes bytecode = flow->lowering.code.bytecode;
    for (uint32_t pc = 0; pc < bytecode.size;) {
        JavaInstruction instruction = java_decode(bytecode, pc);
        if (instruction.form == FORM_INVALID) {
            fail(flow, "Bad instruction");
            return;
        }
        flow->marks[pc] |= MARK_START;
        if (instruction.form >= FORM_IF && instruction.form <= FORM_SWITCH) {
            mark_join(flow, instruction.operand);
        }
        for (int32_t i = 0; instruction.form == FORM_SWITCH && i < instruction.extra; i++) {
            mark_join(flow, java_switch_case(bytecode, &instruction, i).target);
        }
        pc = instruction.next;
        flow->marks[pc] |= java_falls_through(&instruction) ? MARK_FALLEN_INTO : 0;
    }
}

static void mark_handlers(Flow *flow) {
    const CodeAttribute *code = &flow->lowering.code;
    for (uint32_t i = 0; i < java_handler_count(code); i++) {
        JavaHandler handler = java_handler(code, i);
        if (handler.start >= handler.end || !has_mark(flow, handler.start, MARK_START) ||
            !(handler.end == code->bytecode.size || has_mark(flow, handler.end, MARK_START))) {
            fail(flow, "Illegal exception table range");
        } else if (!has_mark(flow, handler.target, MARK_START)) {
            fail(flow, "Illegal exception table handler");
        } else if (handler.class_constant != 0 &&
                   !class_file_has(flow->lowering.file, handler.class_constant, CONSTANT_CLASS)) {
            fail(flow, "Illegal catch type");
        } else if (handler.target == 0 || has_mark(flow, handler.target, MARK_FALLEN_INTO)) {
            mark_join(flow, handler.target);
        }
    }
}

/* Ways into one pc may have different stacks where its stack map says `top`. Nothing reads those
 * values or what lies below them, but their number decides the homes of the rest. So each depth
 * has a block of its own. */
static Block *find_block(const Flow *flow, const Subroutine *subroutine, uint32_t pc,
                         bool is_handler, uint32_t depth) {
    Block *block = flow->blocks[pc];
    while (block != NULL && (block->subroutine != subroutine || block->is_handler != is_handler ||
                             (depth != ANY_DEPTH && block->stack_depth != depth))) {
        block = block->next_at_pc;
    }
    return block;
}

static Block *add_block(Flow *flow, Subroutine *subroutine, uint32_t pc, bool is_handler) {
    Emitter *emitter = flow->lowering.emitter;
    uint64_t order = (uint64_t)subroutine->number << 32 | (2 * (pc + 1) + !is_handler);
    Block *block = ARENA_NEW(emitter->arena, Block, 1);
    *block = (Block){
        .next_at_pc = flow->blocks[pc],
        .next_pending = flow->pending,
        .subroutine = subroutine,
        .pc = pc,
        .label = emitter_new_block(emitter, order),
        .is_handler = is_handler,
    };
    flow->blocks[pc] = block;
    flow->pending = block;
    return block;
}

static void record_stack(Flow *flow, Block *block) {
    const OperandStack *stack = &flow->lowering.stack;
    Type *types = ARENA_NEW(flow->lowering.emitter->arena, Type, stack->depth);
    for (uint32_t i = 0; i < stack->depth; i++) {
        types[i] = type_widen(stack->entries[i].type);
    }
    block->stack_types = types;
    block->stack_depth = stack->depth;
}

static bool has_same_height(const OperandStack *stack, const Block *block) {
    uint32_t excess = 0;
    for (uint32_t i = 0; i < stack->depth; i++) {
        excess += 1 + type_is_wide(stack->entries[i].type);
    }
    for (uint32_t i = 0; i < block->stack_depth; i++) {
        excess -= 1 + type_is_wide(block->stack_types[i]);
    }
    return excess == 0;
}

/* The label of the code at that pc, which is entered with the stack as it is, all at home. */
static Label reach(Flow *flow, uint32_t pc) {
    if (!has_mark(flow, pc, MARK_START)) {
        bool is_end = pc == flow->lowering.code.bytecode.size;
        fail(flow,
             is_end ? "Control flow falls through code end" : "Illegal target of jump or branch");
        return 0;
    }
    Subroutine *subroutine = subroutine_at(flow->subroutine, pc);
    const OperandStack *stack = &flow->lowering.stack;
    const Block *earlier = find_block(flow, subroutine, pc, false, ANY_DEPTH);
    if (earlier != NULL && !has_same_height(stack, earlier)) {
        fail(flow, "Inconsistent operand stack at branch target");
        return 0;
    }
    Block *block = find_block(flow, subroutine, pc, false, stack->depth);
    if (block == NULL) {
        block = add_block(flow, subroutine, pc, false);
        record_stack(flow, block);
    }
    return block->label;
}

static void emit_on_reference(Flow *flow, Opcode opcode, uint16_t number) {
    emitter_add(flow->lowering.emitter,
                (Instruction){.opcode = opcode, .type = TYPE_REFERENCE, .a = number});
}

static void lower_return(Flow *flow, Type type) {
    Lowering *lowering = &flow->lowering;
    Type declared = lowering->method->result_type;
    if (type != type_widen(declared)) {
        fail(flow, "Wrong return type in function");
        return;
    }
    const StackEntry *top = operands_peek(&lowering->stack, 0);
    if (declared < TYPE_INT && top != NULL && top->type != declared && top->type != TYPE_BOOLEAN) {
        lower_operation(lowering, (Instruction){.opcode = OP_FROM_INT, .type = declared});
    }
    lower_probe(lowering, PROBE_EXIT);
    if (flow->is_synchronized) {
        emit_on_reference(flow, OP_MONITOR_EXIT, flow->lock_register);
    }
    lower_operation(lowering, (Instruction){.opcode = OP_RETURN, .type = type});
}

static void jump(Flow *flow, uint32_t pc) {
    /* A copy of a return saves the jump, the moves, and the narrowing of a merged value. */
    if (!flow->is_synchronized && !probes_are_on() && has_mark(flow, pc, MARK_START)) {
        JavaInstruction target = java_decode(flow->lowering.code.bytecode, pc);
        if (target.form == FORM_RETURN) {
            lower_return(flow, target.type);
            return;
        }
    }
    operands_go_home(&flow->lowering.stack, 0);
    emitter_add(flow->lowering.emitter,
                (Instruction){.opcode = OP_GOTO, .type = TYPE_VOID, .target = reach(flow, pc)});
}

static void lower_if(Flow *flow, const JavaInstruction *source) {
    OperandStack *stack = &flow->lowering.stack;
    Instruction branch = {.opcode = source->opcode, .type = source->type};
    const StackEntry *top = operands_peek(stack, 0);
    if (branch.opcode < OP_IF_EQUAL_ZERO && top != NULL && top->is_constant && top->bits == 0) {
        operands_pop(stack, branch.type);
        branch.opcode += OP_IF_EQUAL_ZERO - OP_IF_EQUAL;
    }
    uint32_t operand_count = branch.opcode < OP_IF_EQUAL_ZERO ? 2 : 1;
    operands_go_home(stack, operand_count);
    operands_load(stack, operand_count);
    if (operand_count == 2) {
        branch.b = operands_pop(stack, branch.type);
    }
    branch.a = operands_pop(stack, branch.type);
    branch.target = reach(flow, source->operand);
    emitter_add(flow->lowering.emitter, branch);
}

static void lower_switch(Flow *flow, const JavaInstruction *source) {
    OperandStack *stack = &flow->lowering.stack;
    operands_go_home(stack, 1);
    operands_load(stack, 1);
    uint16_t key = operands_pop(stack, TYPE_INT);
    SwitchTable *table = emitter_new_switch(flow->lowering.emitter, source->extra);
    table->default_target = reach(flow, source->operand);
    for (uint32_t i = 0; i < table->count; i++) {
        SwitchCase next = java_switch_case(flow->lowering.code.bytecode, source, i);
        if (i > 0 && next.key <= table->cases[i - 1].key) {
            fail(flow, "Bad lookupswitch instruction");
        }
        table->cases[i] = (SwitchCase){next.key, reach(flow, next.target)};
    }
    emitter_add(
        flow->lowering.emitter,
        (Instruction){.opcode = OP_SWITCH, .type = TYPE_INT, .a = key, .cases = address_of(table)});
}

static void lower_jsr(Flow *flow, const JavaInstruction *call) {
    Subroutine *callee = subroutine_call(&flow->subroutines, flow->subroutine, call);
    if (callee == NULL) {
        fail(flow, "Too many subroutine calls");
        return;
    }
    flow->subroutine = callee;
    operands_push_constant(&flow->lowering.stack, TYPE_REFERENCE, 0);
    jump(flow, call->operand);
}

static void lower_ret(Flow *flow, int32_t slot) {
    const Subroutine *left = subroutine_left_by(flow->subroutine, slot);
    if (left == NULL) {
        fail(flow, "Illegal return from subroutine");
        return;
    }
    flow->subroutine = left->caller;
    jump(flow, left->call.next);
}

static void lower_any_instruction(Flow *flow, const JavaInstruction *instruction) {
    switch (instruction->form) {
    case FORM_IF:
        lower_if(flow, instruction);
        break;
    case FORM_GOTO:
        jump(flow, instruction->operand);
        break;
    case FORM_JSR:
        lower_jsr(flow, instruction);
        break;
    case FORM_SWITCH:
        lower_switch(flow, instruction);
        break;
    case FORM_RET:
        lower_ret(flow, instruction->operand);
        break;
    case FORM_RETURN:
        lower_return(flow, instruction->type);
        break;
    default:
        lower_instruction(&flow->lowering, instruction);
    }
}

static Label reach_handler(Flow *flow, Subroutine *subroutine, JavaHandler handler) {
    subroutine = subroutine_at(subroutine, handler.target);
    Block *block = find_block(flow, subroutine, handler.target, true, ANY_DEPTH);
    return (block != NULL ? block : add_block(flow, subroutine, handler.target, true))->label;
}

static void cover_by_unlocking(Flow *flow) {
    if (flow->is_synchronized) {
        emitter_cover(flow->lowering.emitter,
                      (SourceHandler){java_handler_count(&flow->lowering.code), 0, UINT32_MAX,
                                      flow->unlock_label, 0});
    }
}

static void cover_block(Flow *flow, const Block *block) {
    Emitter *emitter = flow->lowering.emitter;
    uint32_t count = java_handler_count(&flow->lowering.code);
    for (uint32_t i = 0; i < count; i++) {
        JavaHandler handler = java_handler(&flow->lowering.code, i);
        if (handler.start <= emitter->source_pc && handler.end > block->pc) {
            Label label = reach_handler(flow, block->subroutine, handler);
            emitter_cover(emitter, (SourceHandler){i, handler.start, handler.end, label,
                                                   handler.class_constant});
        }
    }
    cover_by_unlocking(flow);
}

static void lower_straight_code(Flow *flow, uint32_t pc) {
    while (!has_failed(flow)) {
        JavaInstruction instruction = java_decode(flow->lowering.code.bytecode, pc);
        flow->lowering.emitter->source_pc = (uint16_t)pc;
        lower_step_probe(&flow->lowering, &instruction);
        lower_any_instruction(flow, &instruction);
        pc = instruction.next;
        if (!java_falls_through(&instruction)) {
            return;
        }
        if ((flow->marks[pc] & (MARK_START | MARK_JOIN)) != MARK_START) {
            jump(flow, pc);
            return;
        }
    }
}

static void lower_block(Flow *flow, const Block *block) {
    emitter_begin_block(flow->lowering.emitter, block->label, (uint16_t)block->pc);
    operands_reset(&flow->lowering.stack, block->stack_types, block->stack_depth);
    flow->subroutine = block->subroutine;
    if (block->is_handler) {
        lower_operation(&flow->lowering, (Instruction){.opcode = OP_CATCH, .type = TYPE_REFERENCE});
    }
    if (block->is_handler && has_mark(flow, block->pc, MARK_JOIN)) {
        jump(flow, block->pc);
    } else {
        lower_straight_code(flow, block->pc);
    }
    cover_block(flow, block);
}

/* The handler that unlocks, and the prologue that locks. */
static void lower_synchronization(Flow *flow) {
    Emitter *emitter = flow->lowering.emitter;
    uint16_t exception = (uint16_t)flow->lowering.stack.base;
    emitter->register_count++;
    flow->unlock_label = emitter_new_block(emitter, UNLOCK_ORDER);
    emitter_begin_block(emitter, flow->unlock_label, 0);
    emit_on_reference(flow, OP_CATCH, exception);
    emit_on_reference(flow, OP_MONITOR_EXIT, flow->lock_register);
    emit_on_reference(flow, OP_THROW, exception);

    emitter_begin_block(emitter, emitter_new_block(emitter, PROLOGUE_ORDER), 0);
    Instruction fetch = {.opcode = OP_MOVE, .type = TYPE_REFERENCE, .a = flow->lock_register};
    if (method_is_static(flow->lowering.method)) {
        fetch.opcode = OP_LOAD_CONSTANT;
        fetch.site = emitter_new_site(emitter, flow->lowering.file->this_index);
    }
    emitter_add(emitter, fetch);
    emit_on_reference(flow, OP_MONITOR_ENTER, flow->lock_register);
}

/* It has a block of its own, as the first instruction may be a loop's head. */
static void lower_entry_probe(Flow *flow) {
    Emitter *emitter = flow->lowering.emitter;
    Label label = emitter_new_block(emitter, ENTRY_PROBE_ORDER);
    if (flow->is_synchronized) {
        emitter_add(emitter, (Instruction){.opcode = OP_GOTO, .type = TYPE_VOID, .target = label});
    }
    emitter_begin_block(emitter, label, 0);
    lower_open_probes(&flow->lowering);
    lower_probe(&flow->lowering, PROBE_ENTRY);
    jump(flow, 0);
    cover_by_unlocking(flow);
}

/* By slot, whether an instruction names it. */
static const bool *find_named_slots(const Lowering *lowering) {
    Bytes bytecode = lowering->code.bytecode;
    bool *is_named = ARENA_NEW(lowering->emitter->arena, bool, UINT16_MAX + 2);
    for (uint32_t pc = 0; pc < bytecode.size;) {
        JavaInstruction instruction = java_decode(bytecode, pc);
        if (instruction.form == FORM_INVALID) {
            break;
        }
        if (instruction.form >= FORM_LOAD && instruction.form <= FORM_INCREMENT) {
            is_named[instruction.operand] = true;
            is_named[instruction.operand + type_is_wide(instruction.type)] = true;
        }
        pc = instruction.next;
    }
    return is_named;
}

/* Arguments get consecutive registers, so the second slots of wide ones come after them all. Among
 * very many locals, those that no instruction names share a register. Returns how many it took. */
static uint32_t number_locals(Lowering *lowering) {
    const Method *method = lowering->method;
    uint32_t count = lowering->code.max_locals;
    uint16_t *registers = ARENA_NEW(lowering->emitter->arena, uint16_t, count);
    uint16_t next = method->argument_count;
    uint32_t slot = 0;
    for (uint16_t i = 0; i < method->argument_count; i++) {
        bool is_wide = type_is_wide(method_argument_type(method, i));
        if (slot + is_wide >= count) {
            emitter_fail(lowering->emitter, "Arguments can't fit into locals");
            return count;
        }
        registers[slot++] = i;
        if (is_wide) {
            registers[slot++] = next++;
        }
    }
    const bool *is_named = count > MAX_DENSE_LOCALS ? find_named_slots(lowering) : NULL;
    uint16_t shared = is_named != NULL ? next++ : 0;
    for (; slot < count; slot++) {
        registers[slot] = is_named == NULL || is_named[slot] ? next++ : shared;
    }
    lowering->local_registers = registers;
    return next;
}

void lower_method(Emitter *emitter, const Method *method) {
    const ClassFile *file = method->owner->file;
    CodeAttribute code = class_file_code(file, method->info);
    bool is_synchronized = (method->access & ACC_SYNCHRONIZED) != 0;
    Lowering lowering = {.emitter = emitter, .method = method, .file = file, .code = code};
    uint32_t locals = number_locals(&lowering);
    uint32_t base = locals + is_synchronized + (probes_are_on() ? DEBUGGER_REGISTERS : 0);
    lowering.stack = operands_create(emitter, base, code.max_stack);
    Flow flow = {
        .lowering = lowering,
        .marks = ARENA_NEW(emitter->arena, uint8_t, code.bytecode.size + 1),
        .blocks = ARENA_NEW(emitter->arena, Block *, code.bytecode.size),
        .subroutines = {.arena = emitter->arena, .code = &code},
        .is_synchronized = is_synchronized,
        .lock_register = (uint16_t)locals,
    };
    flow.subroutine = &flow.subroutines.body;
    mark_instructions(&flow);
    mark_handlers(&flow);
    if (is_synchronized) {
        lower_synchronization(&flow);
    }
    if (probes_are_on()) {
        lower_entry_probe(&flow);
    } else if (is_synchronized) {
        jump(&flow, 0);
    } else {
        reach(&flow, 0);
    }
    while (flow.pending != NULL && !has_failed(&flow)) {
        const Block *block = flow.pending;
        flow.pending = block->next_pending;
        lower_block(&flow, block);
    }
}
