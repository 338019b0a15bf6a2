#include "bytecode/value_origins.h"

#include <string.h>

#define TRACKED_LOCALS 64

typedef struct {
    uint64_t written_locals;
    uint32_t depth;
    uint32_t slots[];
} State;

struct ValueOrigins {
    Arena *arena;
    const ClassFile *file;
    CodeAttribute code;
    State **states; /* By pc; NULL where no path leads. */
    LIST(uint32_t) pending;
};

static uint32_t slots_of(Type type) {
    return type == TYPE_VOID ? 0 : 1 + type_is_wide(type);
}

static MemberReference member_of(const ClassFile *file, const JavaInstruction *instruction) {
    return class_file_member_reference(file, (uint16_t)instruction->operand);
}

/* The type that the typed operands and result of the instruction's opcode have. */
static Type type_of(const ClassFile *file, const JavaInstruction *instruction) {
    if (instruction->form == FORM_FIELD) {
        return type_from_letter(member_of(file, instruction).descriptor->text[0]);
    }
    if (instruction->form == FORM_INVOKE) {
        JavaSignature signature;
        java_parse_signature(member_of(file, instruction).descriptor, &signature);
        return signature.result;
    }
    return instruction->type;
}

static uint32_t argument_slots(const ClassFile *file, const JavaInstruction *call) {
    JavaSignature signature;
    java_parse_signature(member_of(file, call).descriptor, &signature);
    uint32_t count = call->opcode != OP_INVOKE_STATIC && call->opcode != OP_INVOKE_ADAPTER;
    for (uint32_t i = 0; i < signature.count; i++) {
        count += slots_of(signature.parameters[i]);
    }
    return count;
}

uint32_t origins_popped_slots(const ClassFile *file, const JavaInstruction *instruction) {
    switch (instruction->form) {
    case FORM_CONSTANT:
    case FORM_LOAD:
    case FORM_INCREMENT:
    case FORM_NOP:
        return 0;
    case FORM_POP:
        return instruction->operand;
    case FORM_MULTI_ARRAY:
        return instruction->extra;
    case FORM_INVOKE:
        return argument_slots(file, instruction);
    default:
        break;
    }
    const Operand *inputs = opcode_info[instruction->opcode].inputs;
    Type type = type_of(file, instruction);
    return slots_of(operand_type(inputs[0], type)) + slots_of(operand_type(inputs[1], type)) +
           slots_of(operand_type(inputs[2], type));
}

static uint32_t pushed_slots(const ClassFile *file, const JavaInstruction *instruction) {
    if (instruction->form == FORM_STORE || instruction->form == FORM_INCREMENT) {
        return 0;
    }
    if (instruction->form == FORM_JSR) {
        return 1;
    }
    Operand result = opcode_info[instruction->opcode].result;
    return slots_of(operand_type(result, type_of(file, instruction)));
}

static void duplicate(State *state, uint32_t copied, uint32_t skipped) {
    uint32_t *bottom = state->slots + state->depth - copied - skipped;
    memmove(bottom + copied, bottom, (copied + skipped) * sizeof *bottom);
    memcpy(bottom, state->slots + state->depth, copied * sizeof *bottom);
    state->depth += copied;
}

static void note_store(State *state, const JavaInstruction *store) {
    uint32_t end = MIN(store->operand + slots_of(store->type), TRACKED_LOCALS);
    for (uint32_t slot = store->operand; slot < end; slot++) {
        state->written_locals |= UINT64_C(1) << slot;
    }
}

static void apply(const ClassFile *file, const JavaInstruction *instruction, State *state) {
    if (instruction->form == FORM_DUPLICATE) {
        duplicate(state, instruction->operand, instruction->extra);
    } else if (instruction->form == FORM_SWAP) {
        duplicate(state, 1, 1);
        state->depth--;
    } else if (instruction->opcode != OP_CHECK_CAST) {
        state->depth -= origins_popped_slots(file, instruction);
        for (uint32_t count = pushed_slots(file, instruction); count > 0; count--) {
            state->slots[state->depth++] = instruction->pc;
        }
    }
    if (instruction->form == FORM_STORE) {
        note_store(state, instruction);
    }
}

static State *copy_state(Arena *arena, const State *state, uint32_t extra_slots) {
    size_t size = sizeof(State) + state->depth * sizeof(uint32_t);
    return memcpy(arena_allocate(arena, size + extra_slots * sizeof(uint32_t)), state, size);
}

static void flow_to(ValueOrigins *origins, uint32_t pc, const State *state) {
    State *known = origins->states[pc];
    bool changed = known == NULL || (state->written_locals & ~known->written_locals) != 0;
    if (known == NULL) {
        origins->states[pc] = copy_state(origins->arena, state, 0);
    } else {
        known->written_locals |= state->written_locals;
        for (uint32_t i = 0; i < MIN(known->depth, state->depth); i++) {
            if (known->slots[i] != state->slots[i] && known->slots[i] != UNKNOWN_ORIGIN) {
                known->slots[i] = UNKNOWN_ORIGIN;
                changed = true;
            }
        }
    }
    if (changed) {
        LIST_APPEND(origins->arena, origins->pending, pc);
    }
}

/* A ret is not followed, so nothing is known of the code after a jsr. */
static void visit(ValueOrigins *origins, uint32_t pc) {
    Bytes bytecode = origins->code.bytecode;
    JavaInstruction instruction = java_decode(bytecode, pc);
    State *state = copy_state(origins->arena, origins->states[pc], 2);
    apply(origins->file, &instruction, state);
    if (instruction.form >= FORM_IF && instruction.form <= FORM_SWITCH) {
        flow_to(origins, instruction.operand, state);
    }
    for (int32_t i = 0; instruction.form == FORM_SWITCH && i < instruction.extra; i++) {
        flow_to(origins, java_switch_case(bytecode, &instruction, i).target, state);
    }
    if (java_falls_through(&instruction)) {
        flow_to(origins, instruction.next, state);
    }
}

/* Only lowered handlers are known to be well formed; the one at 0 unlocks a synchronized method.
 * Each starts out knowing of no stores, as in HotSpot, whose messages programs expect. */
static void enter_handlers(ValueOrigins *origins, const Code *code) {
    State *caught = copy_state(origins->arena, &(State){0}, 1);
    caught->slots[caught->depth++] = UNKNOWN_ORIGIN;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        uint32_t pc = code->bytecode_pcs[code->handlers[i].target];
        if (pc != 0) {
            flow_to(origins, pc, caught);
        }
    }
}

const ValueOrigins *origins_analyze(Arena *arena, const Method *method) {
    ValueOrigins *origins = ARENA_NEW(arena, ValueOrigins, 1);
    origins->arena = arena;
    origins->file = method->owner->file;
    origins->code = class_file_code(origins->file, method->info);
    origins->states = ARENA_NEW(arena, State *, origins->code.bytecode.size);
    flow_to(origins, 0, &(State){0});
    enter_handlers(origins, method->code);
    while (origins->pending.count > 0) {
        visit(origins, origins->pending.items[--origins->pending.count]);
    }
    return origins;
}

uint32_t origins_find(const ValueOrigins *origins, uint32_t pc, uint32_t slots_below_top) {
    const State *state = origins->states[pc];
    return state == NULL ? UNKNOWN_ORIGIN : state->slots[state->depth - 1 - slots_below_top];
}

bool origins_local_is_written(const ValueOrigins *origins, uint32_t pc, uint32_t slot) {
    return slot >= TRACKED_LOCALS || (origins->states[pc]->written_locals >> slot & 1) != 0;
}
