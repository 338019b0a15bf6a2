#include "bytecode/code.h"

#include "bytecode/lowering.h"

#include <inttypes.h>
#include <stdio.h>

#define AS_OPCODE_INFO(name, result, a, b, c, flags)                                               \
    {#name, OPERAND_##result, {OPERAND_##a, OPERAND_##b, OPERAND_##c}, flags},
const OpcodeInfo opcode_info[OPCODE_COUNT] = {OPCODES(AS_OPCODE_INFO)};

const Code *code_of(Method *method, const char **problem) {
    const Code *published = LOAD_ACQUIRE(&method->code);
    if (published != NULL) {
        return published;
    }
    SCOPED_ARENA(arena);
    Emitter emitter = {.arena = &arena, .zone = zone_of(method)};
    if ((method->flags & METHOD_HANDLE_INTRINSIC) != 0) {
        lower_handle_intrinsic(&emitter, method);
    } else {
        lower_method(&emitter, method);
    }
    const Code *code = emitter_finish(&emitter);
    if (code == NULL) {
        if (problem != NULL) {
            *problem = emitter.problem;
        }
        return NULL;
    }
    /* Of racing threads the first wins, so that all share its sites. */
    bool is_first = __atomic_compare_exchange_n(&method->code, &published, code, false,
                                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return is_first ? code : published;
}

Type instruction_result_type(const Instruction *instruction) {
    return operand_type(opcode_info[instruction->opcode].result, instruction->type);
}

static void print_registers(const Instruction *instruction) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    const uint16_t numbers[] = {instruction->a, instruction->b, instruction->c};
    if (instruction_result_type(instruction) != TYPE_VOID) {
        fprintf(stderr, " r%u <-", instruction->a);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (operand_type(info->inputs[i], instruction->type) != TYPE_VOID) {
            fprintf(stderr, " r%u", numbers[i]);
        }
    }
    if ((info->flags & OPCODE_ARGUMENTS) != 0) {
        const ArgumentList *list = address_to_pointer(instruction->arguments);
        for (uint32_t i = 0; i < list->count; i++) {
            fprintf(stderr, " r%u", list->items[i].number);
        }
    }
}

static void print_detail(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if ((opcode_info[opcode].flags & OPCODE_SITE) != 0) {
        fprintf(stderr, " #%u", ((const Site *)address_to_pointer(instruction->site))->constant);
    } else if ((opcode_info[opcode].flags & OPCODE_JUMPS) != 0) {
        fprintf(stderr, " -> %u", instruction->target);
    } else if (opcode == OP_CONSTANT) {
        fprintf(stderr, " %" PRId64, instruction->bits);
    } else if (opcode == OP_ADD_IMMEDIATE || opcode == OP_COMPARE) {
        fprintf(stderr, " %d", instruction->immediate);
    } else if (opcode == OP_INVOKE_MEMBER) {
        fprintf(stderr, " as %s", opcode_info[instruction->immediate].name);
    } else if (opcode == OP_SWITCH) {
        const SwitchTable *table = address_to_pointer(instruction->cases);
        for (uint32_t i = 0; i < table->count; i++) {
            fprintf(stderr, " %d -> %u,", table->cases[i].key, table->cases[i].target);
        }
        fprintf(stderr, " else -> %u", table->default_target);
    }
}

void code_print(const Method *method) {
    const Code *code = method->code;
    fprintf(stderr, "%s.%s%s: %u registers\n", method->owner->name->text, method->name->text,
            method->descriptor->text, code->register_count);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        fprintf(stderr, "%5u @%-5u %s.%c", pc, code->bytecode_pcs[pc],
                opcode_info[instruction->opcode].name, type_info[instruction->type].letter);
        print_registers(instruction);
        print_detail(instruction);
        fputc('\n', stderr);
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const Handler *handler = &code->handlers[i];
        fprintf(stderr, "  [%u, %u) #%u -> %u\n", handler->start, handler->end,
                handler->class_constant, handler->target);
    }
}
