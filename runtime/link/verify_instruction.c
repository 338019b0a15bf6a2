/* The verifier's transfer function: what each instruction asks of the frame and does to it. */
#include "link/verifier.h"

#define BAD_LOCAL "Bad local variable type"

static void mark_target(Verifier *verifier, uint32_t pc) {
    if (pc < verifier->code.bytecode.size) {
        verifier->marks[pc] |= VERIFY_IS_TARGET;
    }
}

void verify_scan(Verifier *verifier) {
    Bytes bytecode = verifier->code.bytecode;
    verifier->marks = ARENA_NEW(verifier->arena, uint8_t, bytecode.size);
    for (uint32_t pc = 0; pc < bytecode.size;) {
        JavaInstruction instruction = java_decode(bytecode, pc);
        verifier->pc = pc;
        if (instruction.form == FORM_INVALID) {
            verify_fail(verifier, "Bad instruction");
            return;
        }
        verifier->marks[pc] |= VERIFY_STARTS_INSTRUCTION;
        if (instruction.form >= FORM_IF && instruction.form <= FORM_SWITCH) {
            mark_target(verifier, (uint32_t)instruction.operand);
        }
        for (int32_t i = 0; instruction.form == FORM_SWITCH && i < instruction.extra; i++) {
            mark_target(verifier, java_switch_case(bytecode, &instruction, (uint32_t)i).target);
        }
        pc = instruction.next;
    }
}

static VerifyType named(const char *name) {
    return verify_named(symbol_of(name));
}

/* Type checking lets any instruction compare or lock an uninitialized object. Inference only lets
 * it be compared with null. */
static void pop_operand(Verifier *verifier, Opcode opcode, Type type) {
    if (type == TYPE_REFERENCE) {
        if (!verifier->infers || opcode == OP_IF_EQUAL_ZERO || opcode == OP_IF_NOT_EQUAL_ZERO) {
            verify_pop_reference(verifier);
        } else {
            verify_pop(verifier, verifier->object_type);
        }
    } else if (type != TYPE_VOID) {
        verify_pop(verifier, verify_type_of_primitive(type));
    }
}

/* For an instruction that its register opcode describes in full. */
static void apply_opcode(Verifier *verifier, const JavaInstruction *instruction) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    for (size_t i = COUNT_OF(info->inputs); i-- > 0;) {
        pop_operand(verifier, instruction->opcode,
                    operand_type(info->inputs[i], instruction->type));
    }
    Type result = operand_type(info->result, instruction->type);
    if (result != TYPE_VOID) {
        verify_push(verifier, verify_type_of_primitive(result));
    }
}

static VerifyType type_of_reference_constant(Verifier *verifier, uint16_t index) {
    const ClassFile *file = verifier->file;
    switch (file->tags[index]) {
    case CONSTANT_STRING:
        return named("java/lang/String");
    case CONSTANT_CLASS:
        return named("java/lang/Class");
    case CONSTANT_METHOD_HANDLE:
        return named("java/lang/invoke/MethodHandle");
    case CONSTANT_METHOD_TYPE:
        return named("java/lang/invoke/MethodType");
    default:
        return verify_type_of_descriptor(verifier,
                                         class_file_member_reference(file, index).descriptor->text);
    }
}

static void load_constant(Verifier *verifier, const JavaInstruction *instruction) {
    uint16_t index = (uint16_t)instruction->operand;
    Type type = java_constant_type(verifier->file, index);
    verify_push(verifier, type == TYPE_REFERENCE ? type_of_reference_constant(verifier, index)
                                                 : verify_type_of_primitive(type));
}

static VerifyType read_typed_local(Verifier *verifier, const JavaInstruction *instruction) {
    VerifyType found = verify_read_local(verifier, (uint32_t)instruction->operand);
    bool is_reference = instruction->type == TYPE_REFERENCE;
    VerifyType wanted = verify_type_of_primitive(instruction->type);
    if (is_reference ? !verify_is_reference(found) : found != wanted) {
        verify_fail_type(verifier, BAD_LOCAL, found,
                         is_reference ? "reference" : verify_type_name(wanted));
    }
    return found;
}

static void store_local(Verifier *verifier, const JavaInstruction *instruction) {
    const VerifyFrame *frame = &verifier->frame;
    VerifyType type;
    if (instruction->type != TYPE_REFERENCE) {
        type = verify_pop(verifier, verify_type_of_primitive(instruction->type));
    } else if (frame->depth > 0 &&
               verify_tag(frame->stack[frame->depth - 1]) == VERIFY_TAG_RETURN_ADDRESS) {
        type = verify_pop_slot(verifier);
    } else {
        type = verify_pop_reference(verifier);
    }
    verify_write_local(verifier, (uint32_t)instruction->operand, type);
}

/* Whether that many slots at the top of the stack are whole, usable values. */
static bool check_slots(Verifier *verifier, uint32_t count) {
    const VerifyFrame *frame = &verifier->frame;
    if (count > frame->depth) {
        verify_fail(verifier, "Operand stack underflow");
        return false;
    }
    const VerifyType *slots = frame->stack + frame->depth - count;
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i] == VERIFY_TOP || slots[0] == VERIFY_HALF) {
            verify_fail_type(verifier, VERIFY_BAD_OPERAND, slots[i], "category 1");
            return false;
        }
    }
    return true;
}

static void duplicate(Verifier *verifier, uint32_t copied, uint32_t skipped) {
    VerifyFrame *frame = &verifier->frame;
    if (!check_slots(verifier, copied) || !check_slots(verifier, copied + skipped)) {
        return;
    }
    if (frame->depth + copied > verifier->code.max_stack) {
        verify_fail(verifier, "Operand stack overflow");
        return;
    }
    VerifyType *first = frame->stack + frame->depth - copied - skipped;
    memmove(first + copied, first, (copied + skipped) * sizeof *first);
    memcpy(first, frame->stack + frame->depth, copied * sizeof *first);
    frame->depth += copied;
}

static void swap(Verifier *verifier) {
    if (check_slots(verifier, 1) && check_slots(verifier, 2)) {
        VerifyType upper = verify_pop_slot(verifier);
        VerifyType lower = verify_pop_slot(verifier);
        verify_push(verifier, upper);
        verify_push(verifier, lower);
    }
}

/* TYPE_VOID takes any array. Gives its component's descriptor, or NULL for null. */
static const char *pop_array(Verifier *verifier, Type element) {
    VerifyType array = verify_pop_slot(verifier);
    if (verify_is_array(array)) {
        const char *component = verify_name(array)->text + 1;
        Type found = type_from_letter(*component);
        if (element == TYPE_VOID || found == element ||
            (found == TYPE_BOOLEAN && element == TYPE_BYTE)) {
            return component;
        }
    }
    if (array != VERIFY_NULL) {
        verify_fail_type(verifier, VERIFY_BAD_OPERAND, array, "array of the instruction's type");
    }
    return NULL;
}

static void get_element(Verifier *verifier, Type element) {
    verify_pop(verifier, VERIFY_INT);
    const char *component = pop_array(verifier, element);
    if (element != TYPE_REFERENCE) {
        verify_push(verifier, verify_type_of_primitive(element));
    } else {
        verify_push(verifier, component == NULL ? VERIFY_NULL
                                                : verify_type_of_descriptor(verifier, component));
    }
}

static void operate(Verifier *verifier, const JavaInstruction *instruction) {
    Type type = instruction->type;
    switch (instruction->opcode) {
    case OP_GET_ELEMENT:
        get_element(verifier, type);
        break;
    case OP_PUT_ELEMENT:
        verify_pop(verifier,
                   type == TYPE_REFERENCE ? verifier->object_type : verify_type_of_primitive(type));
        verify_pop(verifier, VERIFY_INT);
        pop_array(verifier, type);
        break;
    case OP_ARRAY_LENGTH:
        pop_array(verifier, TYPE_VOID);
        verify_push(verifier, VERIFY_INT);
        break;
    case OP_THROW:
        verify_pop(verifier, verifier->throwable_type);
        break;
    default:
        apply_opcode(verifier, instruction);
    }
}

static void return_value(Verifier *verifier, Type type) {
    VerifyType declared = verifier->result;
    if (type == TYPE_VOID) {
        if (declared != VERIFY_VOID) {
            verify_fail(verifier, "Method expects a return value");
        } else if (verifier->frame.this_is_uninitialized) {
            verify_fail(verifier, "Constructor must call super() or this() before return");
        }
        return;
    }
    VerifyType found = type == TYPE_REFERENCE
                           ? verify_pop_reference(verifier)
                           : verify_pop(verifier, verify_type_of_primitive(type));
    if (declared == VERIFY_VOID) {
        verify_fail(verifier, "Method does not expect a return value");
    } else if (!verify_is_assignable(verifier, found, declared)) {
        verify_fail_type(verifier, "Bad return type", found, verify_type_name(declared));
    }
}

static void use_class(Verifier *verifier, const JavaInstruction *instruction) {
    VerifyType class = verify_type_of_constant(verifier, (uint32_t)instruction->operand);
    if (instruction->opcode == OP_NEW) {
        /* An object from this instruction's last execution must not share the new one's fate.
         * A stack map that holds one cannot be reached. */
        VerifyType made = VERIFY_TYPE(VERIFY_TAG_UNINITIALIZED, instruction->pc);
        if (verifier->infers) {
            verify_replace(verifier, made, VERIFY_TOP);
        }
        verify_push(verifier, made);
    } else if (instruction->opcode == OP_NEW_ARRAY) {
        verify_pop(verifier, VERIFY_INT);
        verify_push(verifier, verify_array_of(verifier, class));
    } else {
        verify_pop(verifier, verifier->object_type);
        verify_push(verifier, instruction->opcode == OP_CHECK_CAST ? class : VERIFY_INT);
    }
}

static void new_primitive_array(Verifier *verifier, int32_t code) {
    Type element = type_from_array_code(code);
    verify_pop(verifier, VERIFY_INT);
    verify_push(verifier, named((char[]){'[', type_info[element].letter, '\0'}));
}

static void new_multi_array(Verifier *verifier, const JavaInstruction *instruction) {
    VerifyType class = verify_type_of_constant(verifier, (uint32_t)instruction->operand);
    for (int32_t i = 0; i < instruction->extra; i++) {
        verify_pop(verifier, VERIFY_INT);
    }
    verify_push(verifier, class);
}

static void branch(Verifier *verifier, const JavaInstruction *instruction) {
    apply_opcode(verifier, instruction);
    verifier->flow->branch(verifier, (uint32_t)instruction->operand);
    for (int32_t i = 0; instruction->form == FORM_SWITCH && i < instruction->extra; i++) {
        SwitchCase item = java_switch_case(verifier->code.bytecode, instruction, (uint32_t)i);
        verifier->flow->branch(verifier, item.target);
    }
}

static void use_subroutine(Verifier *verifier, const JavaInstruction *instruction) {
    const VerifyFlow *flow = verifier->flow;
    if (flow->call == NULL) {
        verify_fail(verifier, "Bad instruction");
    } else if (instruction->form == FORM_JSR) {
        flow->call(verifier, instruction);
    } else {
        flow->leave(verifier, (uint32_t)instruction->operand);
    }
}

static void apply(Verifier *verifier, const JavaInstruction *instruction) {
    uint32_t operand = (uint32_t)instruction->operand;
    Type type = instruction->type;
    switch (instruction->form) {
    case FORM_INVALID: /* The scan has rejected it. */
    case FORM_NOP:
        break;
    case FORM_CONSTANT:
        verify_push(verifier,
                    type == TYPE_REFERENCE ? VERIFY_NULL : verify_type_of_primitive(type));
        break;
    case FORM_POOL_CONSTANT:
        load_constant(verifier, instruction);
        break;
    case FORM_LOAD:
        verify_push(verifier, read_typed_local(verifier, instruction));
        break;
    case FORM_STORE:
        store_local(verifier, instruction);
        break;
    case FORM_INCREMENT:
        read_typed_local(verifier, instruction);
        break;
    case FORM_POP:
        verifier->frame.depth -= check_slots(verifier, operand) ? operand : 0;
        break;
    case FORM_DUPLICATE:
        duplicate(verifier, operand, (uint32_t)instruction->extra);
        break;
    case FORM_SWAP:
        swap(verifier);
        break;
    case FORM_OPERATION:
        operate(verifier, instruction);
        break;
    case FORM_IF:
    case FORM_GOTO:
    case FORM_SWITCH:
        branch(verifier, instruction);
        break;
    case FORM_JSR:
    case FORM_RET:
        use_subroutine(verifier, instruction);
        break;
    case FORM_RETURN:
        return_value(verifier, type);
        break;
    case FORM_FIELD:
        verify_field_access(verifier, instruction);
        break;
    case FORM_INVOKE:
        verify_invocation(verifier, instruction);
        break;
    case FORM_CLASS:
        use_class(verifier, instruction);
        break;
    case FORM_PRIMITIVE_ARRAY:
        new_primitive_array(verifier, instruction->operand);
        break;
    case FORM_MULTI_ARRAY:
        new_multi_array(verifier, instruction);
        break;
    }
}

bool verify_instruction(Verifier *verifier, uint32_t *next_pc) {
    JavaInstruction instruction = java_decode(verifier->code.bytecode, verifier->pc);
    verify_handlers(verifier);
    if (!verifier->infers) {
        verify_operands(verifier, &instruction);
    }
    if (!verifier->failed) {
        apply(verifier, &instruction);
    }
    *next_pc = instruction.next;
    return java_falls_through(&instruction);
}
