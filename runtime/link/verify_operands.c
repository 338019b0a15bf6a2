/* The static constraints on an instruction's operands (JVMS 4.9.1), which need no frame. */
#include "link/verifier.h"

#define FIRST_VERSION_WITH_CLASS_CONSTANTS 49
#define FIRST_VERSION_WITH_ANY_PADDING 51
#define FIRST_VERSION_WITH_DEFAULT_METHODS 52

static void check_switch(Verifier *verifier, const JavaInstruction *instruction) {
    for (uint32_t pc = instruction->pc + 1; pc % sizeof(int32_t) != 0; pc++) {
        if (verifier->code.bytecode.data[pc] != 0 &&
            verifier->file->major_version < FIRST_VERSION_WITH_ANY_PADDING) {
            verify_fail(verifier, "Nonzero padding byte in lookupswitch or tableswitch");
        }
    }
    int64_t previous_key = INT64_MIN;
    for (int32_t i = 0; i < instruction->extra; i++) {
        SwitchCase item = java_switch_case(verifier->code.bytecode, instruction, (uint32_t)i);
        if (item.key <= previous_key) {
            verify_fail(verifier, "Bad lookupswitch instruction");
        }
        previous_key = item.key;
    }
}

static bool is_loadable(const ClassFile *file, const JavaInstruction *instruction) {
    uint32_t index = (uint32_t)instruction->operand;
    Type type = java_constant_type(file, index);
    return type != TYPE_VOID && type_is_wide(type) == type_is_wide(instruction->type) &&
           (file->tags[index] != CONSTANT_CLASS ||
            file->major_version >= FIRST_VERSION_WITH_CLASS_CONSTANTS);
}

/* True also if the instruction names none. */
static bool constant_suits(const ClassFile *file, const JavaInstruction *instruction) {
    uint32_t index = (uint32_t)instruction->operand;
    switch (instruction->form) {
    case FORM_POOL_CONSTANT:
        return is_loadable(file, instruction);
    case FORM_FIELD:
        return class_file_has(file, index, CONSTANT_FIELD);
    case FORM_INVOKE:
        return java_is_callable(file, instruction) &&
               (file->tags[index] != CONSTANT_INTERFACE_METHOD ||
                instruction->opcode == OP_INVOKE_INTERFACE ||
                file->major_version >= FIRST_VERSION_WITH_DEFAULT_METHODS);
    case FORM_CLASS:
    case FORM_MULTI_ARRAY:
        return class_file_has(file, index, CONSTANT_CLASS);
    default:
        return true;
    }
}

static void check_dimensions(Verifier *verifier, const JavaInstruction *instruction) {
    const Symbol *name = class_file_symbol(verifier->file, (uint32_t)instruction->operand);
    int32_t dimensions = (int32_t)strspn(name->text, "[");
    if (instruction->opcode == OP_NEW && dimensions > 0) {
        verify_fail(verifier, "Illegal new instruction");
    } else if (instruction->opcode == OP_NEW_ARRAY && dimensions == MAX_ARRAY_DIMENSIONS) {
        verify_fail(verifier, "Illegal anewarray instruction, array has too many dimensions");
    } else if (instruction->opcode == OP_NEW_MULTI_ARRAY &&
               (instruction->extra == 0 || instruction->extra > dimensions)) {
        verify_fail(verifier, "Illegal dimension in multianewarray instruction");
    }
}

/* invokeinterface and invokedynamic have two more bytes. */
static void check_trailer(Verifier *verifier, const JavaInstruction *instruction, int count) {
    const uint8_t *trailer = verifier->code.bytecode.data + instruction->next - 2;
    if (trailer[0] != count || trailer[1] != 0) {
        verify_fail(verifier, "Inconsistent args count operand or nonzero padding");
    }
}

static void check_call(Verifier *verifier, const JavaInstruction *instruction) {
    uint16_t index = (uint16_t)instruction->operand;
    VerifyMember member = verify_read_member(verifier, index);
    Opcode opcode = instruction->opcode;
    if (member.name->text[0] == '<') {
        if (opcode != OP_INVOKE_SPECIAL || !symbol_is(member.name, "<init>")) {
            verify_fail(verifier, "Illegal call to internal method");
        }
    } else if (opcode == OP_INVOKE_INTERFACE) {
        check_trailer(verifier, instruction, 1 + descriptor_check_method(member.descriptor->text));
    } else if (opcode == OP_INVOKE_ADAPTER) {
        check_trailer(verifier, instruction, 0);
    } else if (opcode == OP_INVOKE_SPECIAL) {
        verify_special_target(verifier, &member, verifier->file->tags[index]);
    }
}

void verify_operands(Verifier *verifier, const JavaInstruction *instruction) {
    if (!constant_suits(verifier->file, instruction)) {
        verify_fail(verifier, "Illegal type at constant pool entry %d", instruction->operand);
    } else if (instruction->form == FORM_INVOKE) {
        check_call(verifier, instruction);
    } else if (instruction->form == FORM_CLASS || instruction->form == FORM_MULTI_ARRAY) {
        check_dimensions(verifier, instruction);
    } else if (instruction->form == FORM_SWITCH) {
        check_switch(verifier, instruction);
    } else if (instruction->form == FORM_PRIMITIVE_ARRAY &&
               type_from_array_code(instruction->operand) == TYPE_COUNT) {
        verify_fail(verifier, "Illegal primitive array type");
    }
}
