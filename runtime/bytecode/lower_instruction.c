#include "bytecode/lowering.h"

#include "link/link.h"
#include "openjdk/handle_calls.h"

static bool require(Lowering *lowering, bool condition, const char *problem) {
    if (!condition) {
        emitter_fail(lowering->emitter, problem);
    }
    return condition;
}

static bool require_constant(Lowering *lowering, bool is_fit) {
    return require(lowering, is_fit, "Illegal type at constant pool entry");
}

static void emit_with_result(Lowering *lowering, Instruction instruction) {
    Operand result = opcode_info[instruction.opcode].result;
    Type type = result == OPERAND_TYPED ? instruction.type : operand_type(result, TYPE_VOID);
    if (type != TYPE_VOID) {
        bool is_test = instruction.opcode == OP_INSTANCE_OF;
        instruction.a = operands_push_result(&lowering->stack, is_test ? TYPE_BOOLEAN : type);
    }
    emitter_add(lowering->emitter, instruction);
}

void lower_operation(Lowering *lowering, Instruction instruction) {
    OperandStack *stack = &lowering->stack;
    const Operand *inputs = opcode_info[instruction.opcode].inputs;
    Type a = operand_type(inputs[0], instruction.type);
    Type b = operand_type(inputs[1], instruction.type);
    Type c = operand_type(inputs[2], instruction.type);
    operands_load(stack, (a != TYPE_VOID) + (b != TYPE_VOID) + (c != TYPE_VOID));
    /* Java pushes the holder, the index and the value, in that order. */
    if (a != TYPE_VOID) {
        instruction.a = operands_pop(stack, a);
    }
    if (c != TYPE_VOID) {
        instruction.c = operands_pop(stack, c);
    }
    if (b != TYPE_VOID) {
        instruction.b = operands_pop(stack, b);
    }
    emit_with_result(lowering, instruction);
}

static void lower_plain_operation(Lowering *lowering, const JavaInstruction *source) {
    Instruction instruction = {
        .opcode = source->opcode, .type = source->type, .immediate = source->operand};
    const StackEntry *top = operands_peek(&lowering->stack, 0);
    bool is_additive = source->opcode == OP_ADD || source->opcode == OP_SUBTRACT;
    if (is_additive && source->type == TYPE_INT && top != NULL && top->is_constant) {
        instruction.opcode = OP_ADD_IMMEDIATE;
        instruction.immediate = (int32_t)(source->opcode == OP_ADD ? top->bits : -top->bits);
        operands_pop(&lowering->stack, TYPE_INT);
    }
    lower_operation(lowering, instruction);
}

static void push_number(Lowering *lowering, Type type, Value number) {
    bool is_narrow = type == TYPE_INT || type == TYPE_FLOAT;
    operands_push_constant(&lowering->stack, type, is_narrow ? number.i : number.j);
}

static void lower_small_constant(Lowering *lowering, const JavaInstruction *source) {
    Value number = {.j = source->operand};
    if (source->type == TYPE_FLOAT) {
        number.f = (float)source->operand;
    } else if (source->type == TYPE_DOUBLE) {
        number.d = source->operand;
    }
    push_number(lowering, source->type, number);
}

static void lower_with_site(Lowering *lowering, const JavaInstruction *source, Type type) {
    Address site = emitter_new_site(lowering->emitter, (uint16_t)source->operand);
    lower_operation(lowering, (Instruction){.opcode = source->opcode, .type = type, .site = site});
}

static void lower_pool_constant(Lowering *lowering, const JavaInstruction *source) {
    const ClassFile *file = lowering->file;
    Type type = java_constant_type(file, source->operand);
    if (!require_constant(lowering,
                          type < TYPE_VOID && type_is_wide(type) == type_is_wide(source->type))) {
        return;
    }
    if (type == TYPE_REFERENCE || file->tags[source->operand] == CONSTANT_DYNAMIC) {
        lower_with_site(lowering, source, type);
    } else {
        push_number(lowering, type, class_file_number(file, source->operand));
    }
}

static void lower_local_access(Lowering *lowering, const JavaInstruction *source) {
    Emitter *emitter = lowering->emitter;
    bool exists = source->operand + type_is_wide(source->type) < lowering->code.max_locals;
    if (!require(lowering, exists, "Illegal local variable number")) {
        return;
    }
    uint16_t local = lowering->local_registers[source->operand];
    if (source->form == FORM_LOAD) {
        operands_push_register(&lowering->stack, source->type, local);
        if (source->type == TYPE_REFERENCE) {
            emitter->reference_local_end = MAX(emitter->reference_local_end, local + 1U);
        }
    } else if (source->form == FORM_STORE) {
        operands_store(&lowering->stack, source->type, local);
    } else {
        operands_vacate(&lowering->stack, local);
        emitter_add(emitter, (Instruction){.opcode = OP_ADD_IMMEDIATE,
                                           .type = TYPE_INT,
                                           .a = local,
                                           .b = local,
                                           .immediate = source->extra});
    }
}

static void lower_field_access(Lowering *lowering, const JavaInstruction *source) {
    const ClassFile *file = lowering->file;
    if (require_constant(lowering, class_file_has(file, source->operand, CONSTANT_FIELD))) {
        MemberReference field = class_file_member_reference(file, (uint16_t)source->operand);
        lower_with_site(lowering, source, type_from_letter(field.descriptor->text[0]));
    }
}

/* Pops the registers of a list whose types are filled in. */
static void lower_with_arguments(Lowering *lowering, Instruction instruction, ArgumentList *list) {
    operands_load(&lowering->stack, list->count);
    for (uint32_t i = list->count; i > 0; i--) {
        list->items[i - 1].number = operands_pop(&lowering->stack, list->items[i - 1].type);
    }
    instruction.arguments = address_of(list);
    emit_with_result(lowering, instruction);
}

/* Whether the list has the handle, or the receiver and MemberName, that an intrinsic reads. */
static bool fits_intrinsic(const Instruction *call, const ArgumentList *list) {
    bool has_receiver = call->opcode == OP_INVOKE_BASIC || call->immediate != OP_INVOKE_STATIC;
    bool has_member = call->opcode == OP_INVOKE_MEMBER;
    return list->count >= (uint32_t)(has_receiver + has_member) &&
           (!has_receiver || list->items[0].type == TYPE_REFERENCE) &&
           (!has_member || list->items[list->count - 1].type == TYPE_REFERENCE);
}

static Instruction choose_call(const Lowering *lowering, const JavaInstruction *source,
                               const MemberReference *callee, const ArgumentList *list) {
    Instruction call = {.opcode = source->opcode};
    bool may_be_polymorphic = call.opcode == OP_INVOKE_VIRTUAL || call.opcode == OP_INVOKE_STATIC;
    if (may_be_polymorphic && handle_call_is_polymorphic(callee->class_name, callee->name)) {
        Instruction intrinsic = call;
        if (!handle_call_choose_intrinsic(callee->name, &intrinsic)) {
            call.opcode = call.opcode == OP_INVOKE_VIRTUAL ? OP_INVOKE_ADAPTER : call.opcode;
        } else if (lowering->method->owner->loader == loader_boot() &&
                   fits_intrinsic(&intrinsic, list)) {
            return intrinsic;
        }
    }
    call.site = emitter_new_site(lowering->emitter, (uint16_t)source->operand);
    return call;
}

static void lower_call(Lowering *lowering, const JavaInstruction *source) {
    if (!require_constant(lowering, java_is_callable(lowering->file, source))) {
        return;
    }
    MemberReference callee = class_file_member_reference(lowering->file, (uint16_t)source->operand);
    bool is_allowed = callee.name->text[0] != '<' ||
                      (source->opcode == OP_INVOKE_SPECIAL && symbol_is(callee.name, "<init>"));
    JavaSignature signature;
    if (!require(lowering, is_allowed, "Illegal call to internal method") ||
        !require(lowering, java_parse_signature(callee.descriptor, &signature),
                 "Too many arguments in method signature")) {
        return;
    }
    uint32_t first = source->opcode != OP_INVOKE_STATIC && source->opcode != OP_INVOKE_ADAPTER;
    ArgumentList *list = emitter_new_arguments(lowering->emitter, first + signature.count);
    for (uint32_t i = 0; i < list->count; i++) {
        list->items[i].type = i < first ? TYPE_REFERENCE : signature.parameters[i - first];
    }
    Instruction call = choose_call(lowering, source, &callee, list);
    call.type = signature.result;
    lower_with_arguments(lowering, call, list);
}

/* Of the class that the instruction names; -1 if it names none. */
static int32_t count_dimensions(Lowering *lowering, const JavaInstruction *source) {
    const ClassFile *file = lowering->file;
    if (!require_constant(lowering, class_file_has(file, source->operand, CONSTANT_CLASS))) {
        return -1;
    }
    return (int32_t)strspn(class_file_symbol(file, source->operand)->text, "[");
}

static void lower_class_operation(Lowering *lowering, const JavaInstruction *source) {
    int32_t dimensions = count_dimensions(lowering, source);
    require(lowering, source->opcode != OP_NEW || dimensions == 0, "Illegal new instruction");
    require(lowering, source->opcode != OP_NEW_ARRAY || dimensions < MAX_ARRAY_DIMENSIONS,
            "Array with too many dimensions");
    lower_with_site(lowering, source, source->type);
    const Instruction *cast = emitter_last(lowering->emitter);
    if (source->opcode == OP_CHECK_CAST && lowering->emitter->problem == NULL) {
        operands_push_register(&lowering->stack, TYPE_REFERENCE, cast->b);
    }
}

static void lower_primitive_array(Lowering *lowering, const JavaInstruction *source) {
    Type element = type_from_array_code(source->operand);
    if (require(lowering, element != TYPE_COUNT, "Illegal primitive array type")) {
        Class *class = link_primitive_array_class(element);
        lower_operation(lowering,
                        (Instruction){.opcode = OP_NEW_ARRAY,
                                      .type = TYPE_REFERENCE,
                                      .site = emitter_new_linked_site(lowering->emitter, class)});
    }
}

static void lower_multi_array(Lowering *lowering, const JavaInstruction *source) {
    int32_t dimensions = count_dimensions(lowering, source);
    if (!require(lowering, source->extra > 0 && source->extra <= dimensions,
                 "Illegal dimension in multianewarray instruction")) {
        return;
    }
    ArgumentList *lengths = emitter_new_arguments(lowering->emitter, (uint32_t)source->extra);
    for (uint32_t i = 0; i < lengths->count; i++) {
        lengths->items[i].type = TYPE_INT;
    }
    Instruction instruction = {.opcode = OP_NEW_MULTI_ARRAY,
                               .type = TYPE_REFERENCE,
                               .site =
                                   emitter_new_site(lowering->emitter, (uint16_t)source->operand)};
    lower_with_arguments(lowering, instruction, lengths);
}

void lower_instruction(Lowering *lowering, const JavaInstruction *instruction) {
    switch (instruction->form) {
    case FORM_CONSTANT:
        lower_small_constant(lowering, instruction);
        break;
    case FORM_POOL_CONSTANT:
        lower_pool_constant(lowering, instruction);
        break;
    case FORM_LOAD:
    case FORM_STORE:
    case FORM_INCREMENT:
        lower_local_access(lowering, instruction);
        break;
    case FORM_POP:
        operands_discard(&lowering->stack, instruction->operand);
        break;
    case FORM_DUPLICATE:
        operands_duplicate(&lowering->stack, instruction->operand, instruction->extra);
        break;
    case FORM_SWAP:
        operands_swap(&lowering->stack);
        break;
    case FORM_OPERATION:
        lower_plain_operation(lowering, instruction);
        break;
    case FORM_FIELD:
        lower_field_access(lowering, instruction);
        break;
    case FORM_INVOKE:
        lower_call(lowering, instruction);
        break;
    case FORM_CLASS:
        lower_class_operation(lowering, instruction);
        break;
    case FORM_PRIMITIVE_ARRAY:
        lower_primitive_array(lowering, instruction);
        break;
    case FORM_MULTI_ARRAY:
        lower_multi_array(lowering, instruction);
        break;
    default:
        ASSERT(instruction->form == FORM_NOP);
    }
}

void lower_handle_intrinsic(Emitter *emitter, const Method *method) {
    ArgumentList *list = emitter_new_arguments(emitter, method->argument_count);
    for (uint16_t i = 0; i < method->argument_count; i++) {
        list->items[i] = (Register){i, type_widen(method_argument_type(method, i))};
    }
    Instruction call = {.type = method->result_type, .arguments = address_of(list)};
    if (!handle_call_choose_intrinsic(method->name, &call) || !fits_intrinsic(&call, list)) {
        emitter_fail(emitter, "Unsupported method handle intrinsic");
    }
    emitter->register_count = method->argument_count;
    emitter_begin_block(emitter, emitter_new_block(emitter, 0), 0);
    emitter_add(emitter, call);
    emitter_add(emitter, (Instruction){.opcode = OP_RETURN, .type = type_widen(call.type)});
}
