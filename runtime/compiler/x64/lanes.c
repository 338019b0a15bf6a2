#include "compiler/x64/lanes.h"

#define SWAP_QUADWORDS 0x4e
#define SWAP_DOUBLEWORDS 0xb1
#define COMPARE_UNORDERED 3
#define SCRATCH_MASK 2
#define XMM_BYTES 16

static X64VectorForm unmasked(const Lanes *lanes, uint32_t bytes) {
    return (X64VectorForm){.bytes = (uint8_t)bytes, .is_evex = lanes->form.is_evex};
}

static void operate(const Lanes *lanes, X64Opcode opcode, X64Register target, X64Register left,
                    X64Register right) {
    x64_packed(lanes->assembler, unmasked(lanes, lanes->form.bytes), opcode, target, left,
               x64_register(right));
}

/* EVEX names the size of eight-byte lanes even where the opcode does. */
static X64Opcode sized(const Lanes *lanes, X64Opcode opcode, Type type) {
    return lanes->form.is_evex && type_is_wide(type) ? opcode | X64_VEX_WIDE : opcode;
}

static X64Opcode packed(const Lanes *lanes, X64Opcode opcode) {
    return sized(lanes, lanes->type == TYPE_DOUBLE ? opcode | X64_PACKED_DOUBLE : opcode,
                 lanes->type);
}

/* The register field chooses the operation. Two that came with EVEX have the opcode of dwords. */
static void shift(const Lanes *lanes, IrOperation operation, Type type, X64Register target,
                  X64Register source, int count) {
    static const uint8_t fields[IR_OPERATION_COUNT] = {[IR_SHIFT_LEFT] = 6,
                                                       [IR_SHIFT_RIGHT] = 4,
                                                       [IR_SHIFT_RIGHT_UNSIGNED] = 2,
                                                       [IR_ROTATE_RIGHT] = 0};
    bool is_new =
        type == TYPE_LONG && (operation == IR_SHIFT_RIGHT || operation == IR_ROTATE_RIGHT);
    X64Opcode opcode =
        X64_VEX_SHIFT_DWORDS + (is_new ? 0 : type_scale(type) - type_scale(TYPE_INT));
    operate(lanes, sized(lanes, opcode, type), fields[operation], target, source);
    x64_byte(lanes->assembler, count);
}

/* Takes `chosen` in the lanes where the scratch has its sign set, and `other` elsewhere. */
static void blend(const Lanes *lanes, X64Register other, X64Register chosen) {
    X64Opcode opcode = X64_VEX_BLEND_DWORDS + type_scale(lanes->type) - type_scale(TYPE_INT);
    operate(lanes, opcode, lanes->target, other, chosen);
    x64_byte(lanes->assembler, (VECTOR_SCRATCH - XMM0) << 4);
}

/* The odd bytes and the even ones are multiplied as words. */
static void multiply_bytes(const Lanes *lanes) {
    X64Register target = lanes->target;
    shift(lanes, IR_SHIFT_RIGHT_UNSIGNED, TYPE_SHORT, VECTOR_SCRATCH, lanes->left, 8);
    shift(lanes, IR_SHIFT_RIGHT_UNSIGNED, TYPE_SHORT, target, lanes->right, 8);
    operate(lanes, X64_VEX_MULTIPLY_WORDS, VECTOR_SCRATCH, VECTOR_SCRATCH, target);
    shift(lanes, IR_SHIFT_LEFT, TYPE_SHORT, VECTOR_SCRATCH, VECTOR_SCRATCH, 8);
    operate(lanes, X64_VEX_MULTIPLY_WORDS, target, lanes->left, lanes->right);
    shift(lanes, IR_SHIFT_LEFT, TYPE_SHORT, target, target, 8);
    shift(lanes, IR_SHIFT_RIGHT_UNSIGNED, TYPE_SHORT, target, target, 8);
    operate(lanes, X64_VEX_OR, target, target, VECTOR_SCRATCH);
}

static void multiply_longs(const Lanes *lanes) {
    X64Register target = lanes->target;
    shift(lanes, IR_SHIFT_RIGHT_UNSIGNED, TYPE_LONG, VECTOR_SCRATCH, lanes->left, 32);
    operate(lanes, X64_VEX_MULTIPLY_HALVES, VECTOR_SCRATCH, VECTOR_SCRATCH, lanes->right);
    shift(lanes, IR_SHIFT_RIGHT_UNSIGNED, TYPE_LONG, target, lanes->right, 32);
    operate(lanes, X64_VEX_MULTIPLY_HALVES, target, target, lanes->left);
    operate(lanes, X64_VEX_ADD_QWORDS, target, target, VECTOR_SCRATCH);
    shift(lanes, IR_SHIFT_LEFT, TYPE_LONG, target, target, 32);
    operate(lanes, X64_VEX_MULTIPLY_HALVES, VECTOR_SCRATCH, lanes->left, lanes->right);
    operate(lanes, X64_VEX_ADD_QWORDS, target, target, VECTOR_SCRATCH);
}

static void choose_long(const Lanes *lanes, bool is_minimum) {
    operate(lanes, X64_VEX_GREATER_QWORDS, VECTOR_SCRATCH, lanes->left, lanes->right);
    blend(lanes, is_minimum ? lanes->left : lanes->right, is_minimum ? lanes->right : lanes->left);
}

static void take_if_not_a_number(const Lanes *lanes, X64Register source) {
    Lanes masked = *lanes;
    masked.form.mask = SCRATCH_MASK;
    operate(lanes, packed(lanes, X64_VEX_COMPARE_LANES),
            lanes->form.is_evex ? (X64Register)SCRATCH_MASK : VECTOR_SCRATCH, source, source);
    x64_byte(lanes->assembler, COMPARE_UNORDERED);
    if (lanes->form.is_evex) {
        lanes_copy(&masked, lanes->target, source);
    } else {
        blend(lanes, lanes->target, source);
    }
}

/* Of two zeros the instruction gives the second, so both orders together settle the sign. */
static void choose_floating(const Lanes *lanes, bool is_minimum) {
    X64Opcode opcode = packed(lanes, is_minimum ? X64_VEX_MINIMUM : X64_VEX_MAXIMUM);
    X64Register target = lanes->target;
    operate(lanes, opcode, VECTOR_SCRATCH, lanes->left, lanes->right);
    operate(lanes, opcode, target, lanes->right, lanes->left);
    operate(lanes, is_minimum ? X64_VEX_OR : X64_VEX_AND, target, target, VECTOR_SCRATCH);
    take_if_not_a_number(lanes, lanes->right);
    take_if_not_a_number(lanes, lanes->left);
}

static X64Opcode opcode_of(const Lanes *lanes, IrOperation operation) {
    static const X64Opcode floating[IR_OPERATION_COUNT] = {[IR_ADD] = X64_VEX_ADD,
                                                           [IR_SUBTRACT] = X64_VEX_SUBTRACT,
                                                           [IR_MULTIPLY] = X64_VEX_MULTIPLY,
                                                           [IR_DIVIDE] = X64_VEX_DIVIDE};
    static const X64Opcode by_scale[][4] = {
        [IR_ADD] = {X64_VEX_ADD_BYTES, X64_VEX_ADD_BYTES + 1, X64_VEX_ADD_BYTES + 2,
                    X64_VEX_ADD_QWORDS},
        [IR_SUBTRACT] = {X64_VEX_SUBTRACT_BYTES, X64_VEX_SUBTRACT_BYTES + 1,
                         X64_VEX_SUBTRACT_BYTES + 2, X64_VEX_SUBTRACT_BYTES + 3},
        [IR_MULTIPLY] = {[1] = X64_VEX_MULTIPLY_WORDS, X64_VEX_MULTIPLY_DWORDS},
        [IR_SHIFT_LEFT] = {[1] = X64_EVEX_SHIFT_WORDS_LEFT, X64_VEX_SHIFT_EACH_LEFT},
        [IR_SHIFT_RIGHT] = {[1] = X64_EVEX_SHIFT_WORDS_RIGHT, X64_VEX_SHIFT_EACH_RIGHT},
        [IR_SHIFT_RIGHT_UNSIGNED] = {[1] = X64_EVEX_SHIFT_WORDS_RIGHT_UNSIGNED,
                                     X64_VEX_SHIFT_EACH_RIGHT_UNSIGNED},
        [IR_MINIMUM] = {X64_VEX_MINIMUM_BYTES, X64_VEX_MINIMUM_WORDS, X64_VEX_MINIMUM_DWORDS},
        [IR_MAXIMUM] = {X64_VEX_MAXIMUM_BYTES, X64_VEX_MAXIMUM_WORDS, X64_VEX_MAXIMUM_DWORDS},
    };
    if (operation >= IR_AND && operation <= IR_XOR) {
        return operation == IR_AND ? X64_VEX_AND : operation == IR_OR ? X64_VEX_OR : X64_VEX_XOR;
    }
    if (type_is_floating(lanes->type)) {
        return packed(lanes, floating[operation]);
    }
    /* Where longs have no opcode of their own, they have the wide form of that of ints. */
    X64Opcode opcode = by_scale[operation][type_scale(lanes->type)];
    return opcode != 0 ? sized(lanes, opcode, lanes->type)
                       : by_scale[operation][type_scale(TYPE_INT)] | X64_VEX_WIDE;
}

void lanes_binary(const Lanes *lanes, IrOperation operation) {
    bool is_extreme = operation == IR_MINIMUM || operation == IR_MAXIMUM;
    bool lacks_longs = lanes->type == TYPE_LONG && !lanes->form.is_evex;
    if (is_extreme && type_is_floating(lanes->type)) {
        choose_floating(lanes, operation == IR_MINIMUM);
    } else if (is_extreme && lacks_longs) {
        choose_long(lanes, operation == IR_MINIMUM);
    } else if (operation == IR_MULTIPLY && lacks_longs) {
        multiply_longs(lanes);
    } else if (operation == IR_MULTIPLY && lanes->type == TYPE_BYTE) {
        multiply_bytes(lanes);
    } else {
        operate(lanes, opcode_of(lanes, operation), lanes->target, lanes->left, lanes->right);
    }
}

/* What the instructions that extend and truncate add to their opcodes. */
static int number_for_sizes(Type narrow, Type wide) {
    static const uint8_t firsts[] = {0, 3, 5};
    return firsts[type_scale(narrow)] + type_scale(wide) - type_scale(narrow) - 1;
}

/* An instruction that narrows has the length of its source. */
static void convert(const Lanes *lanes, Type from) {
    Type to = lanes->type;
    Lanes wider = *lanes;
    wider.form.bytes *= type_is_wide(from) && !type_is_wide(to) ? 2 : 1;
    if (to == TYPE_INT) {
        operate(&wider, X64_EVEX_TRUNCATE + number_for_sizes(to, from), lanes->left, NO_REGISTER,
                lanes->target);
        return;
    }
    X64Opcode opcode = to == TYPE_LONG       ? X64_VEX_EXTEND_SIGN + number_for_sizes(from, to)
                       : from == TYPE_DOUBLE ? X64_VEX_CONVERT | X64_PACKED_DOUBLE
                       : from == TYPE_FLOAT  ? X64_VEX_CONVERT
                       : to == TYPE_FLOAT    ? X64_VEX_FROM_DWORDS
                                             : X64_VEX_DWORDS_TO_DOUBLES;
    operate(&wider, sized(lanes, opcode, from), lanes->target, NO_REGISTER, lanes->left);
}

/* In AVX2 only: with EVEX the result would go to a mask register. */
static void compare(const Lanes *lanes, Condition condition) {
    X64Opcode of_bytes = condition == IS_EQUAL ? X64_VEX_EQUAL_BYTES : X64_VEX_GREATER_BYTES;
    X64Opcode of_longs = condition == IS_EQUAL ? X64_VEX_EQUAL_QWORDS : X64_VEX_GREATER_QWORDS;
    operate(lanes, lanes->type == TYPE_LONG ? of_longs : of_bytes + type_scale(lanes->type),
            lanes->target, lanes->left, lanes->right);
}

void lanes_compute(const Lanes *lanes, const VectorStep *step, Type operand_type,
                   X64Register third) {
    X64Register target = lanes->target;
    switch (step->operation) {
    case IR_SQUARE_ROOT:
        operate(lanes, packed(lanes, X64_VEX_SQRT), target, NO_REGISTER, lanes->left);
        break;
    case IR_CONVERT:
        convert(lanes, operand_type);
        break;
    case IR_COMPARE:
        compare(lanes, (Condition)step->value);
        break;
    case IR_REINTERPRET:
        operate(lanes, X64_FLOAT_LOAD, target, NO_REGISTER, lanes->left);
        break;
    case IR_BIT_COUNT:
        operate(lanes, sized(lanes, X64_EVEX_BIT_COUNT, step->type), target, NO_REGISTER,
                lanes->left);
        break;
    case IR_ROUND:
        operate(lanes, sized(lanes, X64_VEX_ROUND_DOUBLES, step->type), target, NO_REGISTER,
                lanes->left);
        x64_byte(lanes->assembler, (int)step->value);
        break;
    case IR_MULTIPLY_ADD:
        operate(lanes, X64_FLOAT_LOAD, target, NO_REGISTER, third);
        operate(lanes, X64_VEX_PACKED_FMA231 | (step->type == TYPE_DOUBLE ? X64_VEX_WIDE : 0),
                target, lanes->left, lanes->right);
        break;
    default:
        if (step->operands[1] == 0) {
            shift(lanes, step->operation, step->type, target, lanes->left, (int)step->value);
        } else {
            lanes_binary(lanes, step->operation);
        }
    }
}

/* A mask needs an instruction that knows the size of the lanes. */
static X64Opcode move_opcode(const Lanes *lanes, bool stores) {
    static const X64Opcode masked[2][2] = {{X64_EVEX_LOAD_BYTES, X64_EVEX_LOAD_DWORDS},
                                           {X64_EVEX_STORE_BYTES, X64_EVEX_STORE_DWORDS}};
    int scale = type_scale(lanes->type);
    if (lanes->form.mask == 0) {
        return stores ? X64_FLOAT_STORE : X64_FLOAT_LOAD;
    }
    return masked[stores][scale / 2] | (scale % 2 != 0 ? X64_VEX_WIDE : 0);
}

void lanes_copy(const Lanes *lanes, X64Register target, X64Register source) {
    x64_packed(lanes->assembler, lanes->form, move_opcode(lanes, false), target, NO_REGISTER,
               x64_register(source));
}

void lanes_fill(const Lanes *lanes, X64Operand source) {
    static const X64Opcode broadcasts[] = {X64_VEX_BROADCAST_BYTE, X64_VEX_BROADCAST_BYTE + 1,
                                           X64_VEX_BROADCAST_DWORD, X64_VEX_BROADCAST_DWORD + 1};
    if (source.is_register) {
        x64_vex(lanes->assembler, X64_MOVD_TO_VECTOR, X64_QWORD, lanes->target, NO_REGISTER,
                source);
        source = x64_register(lanes->target);
    }
    x64_packed(lanes->assembler, unmasked(lanes, lanes->form.bytes),
               sized(lanes, broadcasts[type_scale(lanes->type)], lanes->type), lanes->target,
               NO_REGISTER, source);
}

void lanes_load(const Lanes *lanes, Type element, X64Operand address) {
    X64VectorForm form = lanes->form;
    form.zeroes = form.mask != 0;
    X64Opcode opcode = move_opcode(lanes, false);
    if (type_scale(element) < type_scale(lanes->type)) {
        bool has_sign = element == TYPE_BYTE || element == TYPE_SHORT;
        opcode = (has_sign ? X64_VEX_EXTEND_SIGN : X64_VEX_EXTEND_ZERO) +
                 number_for_sizes(element, lanes->type);
    }
    x64_packed(lanes->assembler, form, opcode, lanes->target, NO_REGISTER, address);
}

/* The lanes have no bits above those of the element. */
static void pack_and_store(const Lanes *lanes, Type element, X64Operand address) {
    Lanes half = *lanes;
    half.form.bytes = XMM_BYTES;
    X64Register upper = lanes->left;
    if (lanes->form.bytes > XMM_BYTES) {
        upper = VECTOR_SCRATCH;
        operate(lanes, X64_VEX_EXTRACT_HALF, lanes->left, NO_REGISTER, upper);
        x64_byte(lanes->assembler, 1);
    }
    operate(&half, lanes->type == TYPE_INT ? X64_VEX_PACK_DWORDS : X64_VEX_PACK_WORDS,
            VECTOR_SCRATCH, lanes->left, upper);
    int halvings = type_scale(lanes->type) - type_scale(element);
    if (halvings == 2) {
        operate(&half, X64_VEX_PACK_WORDS, VECTOR_SCRATCH, VECTOR_SCRATCH, VECTOR_SCRATCH);
    }
    uint32_t size = lanes->form.bytes >> halvings;
    X64Opcode prefix = size == XMM_BYTES ? 0 : size == sizeof(double) ? X64_DOUBLE : X64_SINGLE;
    x64_packed(lanes->assembler, half.form, X64_FLOAT_STORE | prefix, VECTOR_SCRATCH, NO_REGISTER,
               address);
}

void lanes_store(const Lanes *lanes, Type element, X64Operand address) {
    bool narrows = type_scale(element) < type_scale(lanes->type);
    if (narrows && !lanes->form.is_evex) {
        pack_and_store(lanes, element, address);
        return;
    }
    X64Opcode opcode = move_opcode(lanes, true);
    if (narrows) {
        opcode = X64_EVEX_TRUNCATE + number_for_sizes(element, lanes->type);
    }
    x64_packed(lanes->assembler, lanes->form, opcode, lanes->left, NO_REGISTER, address);
}

/* Folds the upper half of what is left onto the lower, again and again. */
void lanes_reduce(Lanes lanes, IrOperation operation) {
    for (uint32_t bytes = lanes.form.bytes; bytes > type_info[lanes.type].size; bytes /= 2) {
        if (bytes > XMM_BYTES) {
            X64VectorForm form = {.bytes = (uint8_t)bytes, .is_evex = bytes > 2 * XMM_BYTES};
            x64_packed(lanes.assembler, form,
                       form.is_evex ? X64_EVEX_EXTRACT_HALF : X64_VEX_EXTRACT_HALF, lanes.left,
                       NO_REGISTER, x64_register(lanes.right));
            x64_byte(lanes.assembler, 1);
            lanes.form.bytes /= 2;
        } else {
            operate(&lanes, X64_VEX_SHUFFLE_DWORDS, lanes.right, NO_REGISTER, lanes.left);
            x64_byte(lanes.assembler, bytes == XMM_BYTES ? SWAP_QUADWORDS : SWAP_DOUBLEWORDS);
        }
        lanes_binary(&lanes, operation);
        lanes_copy(&lanes, lanes.left, lanes.target);
    }
}
