#include "compiler/x64/emitter.h"

static X64Opcode scalar(X64Opcode opcode, Type type) {
    return opcode | (type == TYPE_DOUBLE ? X64_DOUBLE : X64_SINGLE);
}

static void emit_with_immediate(Emitter *emitter, X64Arithmetic operation, X64Width width,
                                int64_t value) {
    X64Assembler *assembler = emitter->assembler;
    X64Register target = emitter_output(emitter);
    X64Register left = emitter_input(emitter, 0);
    bool multiplies = emitter->node->operation == IR_MULTIPLY;
    if (multiplies && (value == 3 || value == 5 || value == 9)) {
        x64_emit(assembler, X64_LEA, width, target,
                 x64_indexed(left, left, __builtin_ctzll(value - 1), 0));
    } else if (multiplies && value > 0 && (value & (value + 1)) == 0) {
        /* Hash codes wait for each product by 31. */
        emit_input_to(emitter, 0, SCRATCH);
        emit_input_to(emitter, 0, target);
        x64_shift(assembler, X64_SHL, width, target, __builtin_ctzll(value + 1));
        x64_arithmetic(assembler, X64_SUB, width, target, x64_register(SCRATCH));
    } else if (multiplies) {
        x64_emit(assembler, X64_IMUL_IMMEDIATE, width, target, x64_register(left));
        x64_dword(assembler, value);
    } else if (operation == X64_ADD && target != left) {
        x64_emit(assembler, X64_LEA, width, target, x64_memory(left, value));
    } else if (operation == X64_AND && (value == UINT8_MAX || value == UINT16_MAX)) {
        x64_emit(assembler, value == UINT8_MAX ? X64_MOVZX_BYTE : X64_MOVZX_WORD, X64_DWORD, target,
                 x64_register(left));
    } else {
        emit_input_to(emitter, 0, target);
        x64_arithmetic_immediate(assembler, operation, width, x64_register(target), value);
    }
}

static void emit_integer_binary(Emitter *emitter, X64Arithmetic operation) {
    X64Assembler *assembler = emitter->assembler;
    const Node *node = emitter->node;
    X64Width width = x64_width_of(node->type);
    if (ir_is_constant(node->inputs[1])) {
        emit_with_immediate(emitter, operation, width, node->inputs[1]->value);
        return;
    }
    X64Register target = emitter_output(emitter);
    X64Register left = emitter_input(emitter, 0);
    X64Register right = emitter_input(emitter, 1);
    if (node->operation == IR_ADD && target != left && target != right) {
        x64_emit(assembler, X64_LEA, width, target, x64_indexed(left, right, 0, 0));
        return;
    }
    if (target != right || left == right) {
        emit_input_to(emitter, 0, target);
    } else if (operation == X64_SUB) {
        x64_unary(assembler, X64_NEG, width, x64_register(target));
        operation = X64_ADD;
        right = left;
    } else {
        right = left;
    }
    if (node->operation == IR_MULTIPLY) {
        x64_emit(assembler, X64_IMUL, width, target, x64_register(right));
    } else {
        x64_arithmetic(assembler, operation, width, target, x64_register(right));
    }
}

static void emit_floating_binary(Emitter *emitter, X64Opcode opcode) {
    const Node *right = emitter->node->inputs[1];
    x64_vex(emitter->assembler, scalar(opcode, right->type), X64_DWORD, emitter_output(emitter),
            emitter_input(emitter, 0),
            ir_is_constant(right) ? emit_floating_constant(emitter->assembler, right->value)
                                  : x64_register(emitter_input(emitter, 1)));
}

static void emit_binary(Emitter *emitter, X64Arithmetic operation, X64Opcode floating_opcode) {
    if (type_is_floating(emitter->node->type)) {
        emit_floating_binary(emitter, floating_opcode);
    } else {
        emit_integer_binary(emitter, operation);
    }
}

/* The instruction traps on the one quotient that overflows. */
static void emit_division(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    const Node *node = emitter->node;
    X64Width width = x64_width_of(node->type);
    Label done = x64_new_label(assembler);
    emit_input_to(emitter, 1, SCRATCH);
    emit_input_to(emitter, 0, RAX);
    if (node->type == TYPE_LONG ||
        (node->inputs[1]->range.low < 0 && node->inputs[0]->range.low == INT32_MIN)) {
        Label ordinary = x64_new_label(assembler);
        x64_arithmetic_immediate(assembler, X64_CMP, width, x64_register(SCRATCH), -1);
        x64_jump(assembler, X64_NOT_EQUAL, ordinary);
        x64_unary(assembler, X64_NEG, width, x64_register(RAX));
        x64_load_immediate(assembler, RDX, 0);
        x64_jump(assembler, X64_ALWAYS, done);
        x64_bind(assembler, ordinary);
    }
    x64_plain(assembler, width == X64_QWORD ? X64_CQO : X64_CDQ);
    x64_unary(assembler, X64_IDIV, width, x64_register(SCRATCH));
    x64_bind(assembler, done);
    emit_output_from(emitter, node->operation == IR_DIVIDE ? RAX : RDX);
}

static void emit_shift(Emitter *emitter, X64Shift shift, X64Opcode by_register) {
    const Node *count = emitter->node->inputs[1];
    X64Width width = x64_width_of(emitter->node->type);
    X64Register target = emitter_output(emitter);
    if (ir_is_constant(count)) {
        emit_input_to(emitter, 0, target);
        x64_shift(emitter->assembler, shift, width, target, (int)count->value);
    } else {
        x64_vex(emitter->assembler, by_register, width, target, emitter_input(emitter, 1),
                x64_register(emitter_input(emitter, 0)));
    }
}

static void load_sign_mask(const Emitter *emitter, bool is_inverted) {
    Type type = emitter->node->type;
    int64_t sign = type == TYPE_DOUBLE ? INT64_MIN : INT32_MIN;
    x64_load(emitter->assembler, x64_width_of(type), VECTOR_SCRATCH,
             emit_floating_constant(emitter->assembler, is_inverted ? ~sign : sign));
}

static void emit_sign_change(Emitter *emitter, X64Opcode opcode) {
    load_sign_mask(emitter, opcode == X64_VEX_AND);
    x64_vex(emitter->assembler, opcode, X64_DWORD, emitter_output(emitter), VECTOR_SCRATCH,
            x64_register(emitter_input(emitter, 0)));
}

static void emit_with_sign(Emitter *emitter) {
    load_sign_mask(emitter, false);
    x64_vex(emitter->assembler, X64_VEX_AND, X64_DWORD, VECTOR_SCRATCH, VECTOR_SCRATCH,
            x64_register(emitter_input(emitter, 1)));
    x64_vex(emitter->assembler, X64_VEX_OR, X64_DWORD, emitter_output(emitter), VECTOR_SCRATCH,
            x64_register(emitter_input(emitter, 0)));
}

/* The processor gives the least integer for NaN and for all that is out of range. */
static void emit_truncation(Emitter *emitter, Type from) {
    X64Assembler *assembler = emitter->assembler;
    X64Width width = x64_width_of(emitter->node->type);
    X64Register target = emitter_output(emitter);
    X64Register source = emitter_input(emitter, 0);
    Label done = x64_new_label(assembler);
    x64_vex(assembler, scalar(X64_VEX_TO_INTEGER, from), width, target, NO_REGISTER,
            x64_register(source));
    x64_arithmetic_immediate(assembler, X64_CMP, width, x64_register(target), 1);
    x64_jump(assembler, X64_NO_OVERFLOW, done);
    x64_vex(assembler, X64_VEX_XOR, X64_DWORD, VECTOR_SCRATCH, VECTOR_SCRATCH,
            x64_register(VECTOR_SCRATCH));
    x64_vex(assembler, X64_VEX_COMPARE | (from == TYPE_DOUBLE ? X64_PACKED_DOUBLE : 0), X64_DWORD,
            VECTOR_SCRATCH, NO_REGISTER, x64_register(source));
    x64_jump(assembler, X64_ABOVE, done);
    x64_unary(assembler, X64_NOT, width, x64_register(target));
    x64_jump(assembler, X64_NO_PARITY, done);
    x64_load_immediate(assembler, target, 0);
    x64_bind(assembler, done);
}

static void emit_conversion(Emitter *emitter) {
    static const X64Opcode extensions[] = {
        [TYPE_BYTE] = X64_MOVSX_BYTE, [TYPE_CHAR] = X64_MOVZX_WORD, [TYPE_SHORT] = X64_MOVSX_WORD,
        [TYPE_INT] = X64_LOAD,        [TYPE_LONG] = X64_MOVSXD,
    };
    X64Assembler *assembler = emitter->assembler;
    Type from = emitter->node->inputs[0]->type;
    Type to = emitter->node->exact_type;
    X64Register target = emitter_output(emitter);
    X64Operand source = x64_register(emitter_input(emitter, 0));
    if (type_is_floating(from) && type_is_floating(to)) {
        x64_vex(assembler, scalar(X64_VEX_CONVERT, from), X64_DWORD, target, source.base, source);
    } else if (type_is_floating(from)) {
        emit_truncation(emitter, from);
    } else if (type_is_floating(to)) {
        x64_vex(assembler, X64_VEX_XOR, X64_DWORD, target, target, x64_register(target));
        x64_vex(assembler, scalar(X64_VEX_FROM_INTEGER, to), x64_width_of(from), target, target,
                source);
    } else {
        x64_emit(assembler, extensions[to], x64_width_of(to), target, source);
    }
}

static void emit_multiply_add(Emitter *emitter) {
    X64Width width = x64_width_of(emitter->node->type);
    emit_input_to(emitter, 2, VECTOR_SCRATCH);
    x64_vex(emitter->assembler, X64_VEX_FMA231, width, VECTOR_SCRATCH, emitter_input(emitter, 0),
            x64_register(emitter_input(emitter, 1)));
    emit_output_from(emitter, VECTOR_SCRATCH);
}

static X64Opcode extreme_opcode(const Node *node) {
    return scalar(node->operation == IR_MINIMUM ? X64_VEX_MINIMUM : X64_VEX_MAXIMUM, node->type);
}

/* Of two zeros the instruction gives the second, so both orders together settle the sign. */
static void emit_ordered_extreme(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    X64Opcode opcode = extreme_opcode(emitter->node);
    X64Register target = emitter_output(emitter);
    X64Register left = emitter_input(emitter, 0);
    X64Register right = emitter_input(emitter, 1);
    x64_vex(assembler, opcode, X64_DWORD, VECTOR_SCRATCH, left, x64_register(right));
    x64_vex(assembler, opcode, X64_DWORD, target, right, x64_register(left));
    x64_vex(assembler, emitter->node->operation == IR_MINIMUM ? X64_VEX_OR : X64_VEX_AND, X64_DWORD,
            target, target, x64_register(VECTOR_SCRATCH));
}

/* The flags are those of comparing the two. */
void emit_extreme_slow_path(Emitter *emitter, Label back) {
    X64Assembler *assembler = emitter->assembler;
    Label unordered = x64_new_label(assembler);
    Label chosen = x64_new_label(assembler);
    x64_jump(assembler, X64_PARITY, unordered);
    emit_ordered_extreme(emitter);
    x64_jump(assembler, X64_ALWAYS, back);
    x64_bind(assembler, unordered);
    emit_floating_comparison(emitter, 0, 0);
    emit_input_to(emitter, 0, VECTOR_SCRATCH);
    x64_jump(assembler, X64_PARITY, chosen);
    emit_input_to(emitter, 1, VECTOR_SCRATCH);
    x64_bind(assembler, chosen);
    emit_output_from(emitter, VECTOR_SCRATCH);
}

/* A loop's running extreme seldom changes, so a branch takes it off the critical path. */
static void emit_extreme(Emitter *emitter) {
    const Node *node = emitter->node;
    OutOfLine slow = *emit_later(emitter);
    if (node->value == NO_RUNNING_EXTREME) {
        emit_floating_comparison(emitter, 0, 1);
        x64_jump(emitter->assembler, X64_PARITY, slow.entry);
        emit_ordered_extreme(emitter);
    } else {
        uint32_t running = node->value - RUNNING_EXTREME_AT_LEFT;
        uint32_t larger = running ^ (node->operation == IR_MINIMUM);
        emit_floating_comparison(emitter, larger, !larger);
        x64_jump(emitter->assembler, X64_BELOW_EQUAL, slow.entry);
        emit_input_to(emitter, running, emitter_output(emitter));
    }
    x64_bind(emitter->assembler, slow.back);
}

static void emit_unary(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    const Node *node = emitter->node;
    X64Width width = x64_width_of(node->inputs[0]->type);
    X64Register target = emitter_output(emitter);
    X64Operand source = x64_register(emitter_input(emitter, 0));
    switch (node->operation) {
    case IR_NEGATE:
        emit_input_to(emitter, 0, target);
        x64_unary(assembler, X64_NEG, width, x64_register(target));
        break;
    case IR_ROTATE_RIGHT:
        x64_vex(assembler, X64_VEX_RORX, width, target, NO_REGISTER, source);
        x64_byte(assembler, (int)node->value);
        break;
    case IR_REINTERPRET:
        x64_load(assembler, width, target, source);
        break;
    case IR_SQUARE_ROOT:
        x64_vex(assembler, scalar(X64_VEX_SQRT, node->type), X64_DWORD, target, source.base,
                source);
        break;
    case IR_ROUND:
        x64_vex(assembler, X64_VEX_ROUND_DOUBLE, X64_DWORD, target, source.base, source);
        x64_byte(assembler, (int)node->value);
        break;
    case IR_REVERSE_BYTES:
        emit_input_to(emitter, 0, target);
        x64_swap_bytes(assembler, width, target);
        break;
    default:
        x64_emit(assembler,
                 node->operation == IR_BIT_COUNT       ? X64_POPCNT
                 : node->operation == IR_LEADING_ZEROS ? X64_LZCNT
                                                       : X64_TZCNT,
                 width, target, source);
    }
}

void emit_arithmetic(Emitter *emitter) {
    const Node *node = emitter->node;
    switch (node->operation) {
    case IR_ADD:
        emit_binary(emitter, X64_ADD, X64_VEX_ADD);
        break;
    case IR_SUBTRACT:
        emit_binary(emitter, X64_SUB, X64_VEX_SUBTRACT);
        break;
    case IR_MULTIPLY:
        emit_binary(emitter, X64_ADD, X64_VEX_MULTIPLY);
        break;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        emit_integer_binary(emitter, node->operation == IR_AND  ? X64_AND
                                     : node->operation == IR_OR ? X64_OR
                                                                : X64_XOR);
        break;
    case IR_MULTIPLY_HIGH:
        emit_input_to(emitter, 1, SCRATCH);
        emit_input_to(emitter, 0, RAX);
        x64_unary(emitter->assembler, X64_IMUL_WIDE, X64_QWORD, x64_register(SCRATCH));
        emit_output_from(emitter, RDX);
        break;
    case IR_DIVIDE:
    case IR_REMAINDER:
        if (type_is_floating(node->type)) {
            emit_floating_binary(emitter, X64_VEX_DIVIDE);
        } else {
            emit_division(emitter);
        }
        break;
    case IR_SHIFT_LEFT:
        emit_shift(emitter, X64_SHL, X64_VEX_SHLX);
        break;
    case IR_SHIFT_RIGHT:
        emit_shift(emitter, X64_SAR, X64_VEX_SARX);
        break;
    case IR_SHIFT_RIGHT_UNSIGNED:
        emit_shift(emitter, X64_SHR, X64_VEX_SHRX);
        break;
    case IR_CONVERT:
        emit_conversion(emitter);
        break;
    case IR_ABSOLUTE:
        emit_sign_change(emitter, X64_VEX_AND);
        break;
    case IR_WITH_SIGN:
        emit_with_sign(emitter);
        break;
    case IR_MINIMUM:
    case IR_MAXIMUM:
        emit_extreme(emitter);
        break;
    case IR_MULTIPLY_ADD:
        emit_multiply_add(emitter);
        break;
    default:
        if (node->operation == IR_NEGATE && type_is_floating(node->type)) {
            emit_sign_change(emitter, X64_VEX_XOR);
        } else {
            emit_unary(emitter);
        }
    }
}
