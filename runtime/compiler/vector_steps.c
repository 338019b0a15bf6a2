/* Translates the nodes of a loop's body into steps on vectors. */
#include "compiler/vector.h"

#define MAX_ACCUMULATED_TERMS 4

/* How the upper bits of an int follow from those in a narrow lane. Both may hold. */
enum { EXTENDS_SIGN = 1, EXTENDS_ZERO = 2 };

static StepNumber step_of(VectorBuilder *builder, Node *node);

static StepNumber fail(VectorBuilder *builder) {
    builder->has_failed = true;
    return 0;
}

static uint8_t add_input(VectorBuilder *builder, Node *node) {
    uint8_t index = VECTOR_BOUNDS;
    while (index < builder->input_count && builder->inputs[index] != node) {
        index++;
    }
    if (index == MAX_VECTOR_INPUTS || !loop_is_invariant(builder->plan->loop, node)) {
        return fail(builder);
    }
    builder->inputs[index] = node;
    builder->input_count = MAX(builder->input_count, index + 1U);
    return index;
}

static StepNumber add_step(VectorBuilder *builder, VectorStep step) {
    VectorProgram *program = &builder->program;
    if (program->last == MAX_VECTOR_STEPS) {
        return fail(builder);
    }
    program->steps[++program->last] = step;
    return program->last;
}

static StepNumber combine(VectorBuilder *builder, IrOperation operation, Type type, StepNumber left,
                          StepNumber right) {
    return add_step(builder, (VectorStep){operation, type, .operands = {left, right}});
}

static StepNumber constant(VectorBuilder *builder, Type type, int64_t bits) {
    return step_of(builder, ir_constant(builder->plan->graph, type_widen(type), bits));
}

static int bits_of(Type type) {
    return 8 * type_info[type].size;
}

/* TYPE_VOID if the program has no lanes for such values. */
static Type lane_type(const VectorBuilder *builder, Type type) {
    if (builder->int_bytes == sizeof(int32_t)) {
        return type == TYPE_REFERENCE ? TYPE_VOID : type;
    }
    return type != TYPE_INT ? TYPE_VOID : builder->int_bytes == 1 ? TYPE_BYTE : TYPE_SHORT;
}

static StepNumber convert(VectorBuilder *builder, Type type, StepNumber value) {
    return add_step(builder, (VectorStep){IR_CONVERT, type, .operands = {value}});
}

/* What Math.min, max and abs of integers have become is a selection. */
static IrOperation operation_of(const Node *node) {
    if (node->operation != IR_SELECT || type_is_floating(node->type)) {
        return node->operation;
    }
    Node *const *inputs = node->inputs;
    bool takes_left = inputs[0] == inputs[2] && inputs[1] == inputs[3];
    if (node->condition >= IS_LESS && node->condition <= IS_GREATER &&
        (takes_left || (inputs[0] == inputs[3] && inputs[1] == inputs[2]))) {
        bool is_less = node->condition == IS_LESS || node->condition == IS_LESS_EQUAL;
        return is_less == takes_left ? IR_MINIMUM : IR_MAXIMUM;
    }
    bool is_absolute = node->condition == IS_LESS && ir_is_zero(inputs[1]) &&
                       inputs[3] == inputs[0] && inputs[2]->operation == IR_NEGATE &&
                       inputs[2]->inputs[0] == inputs[0];
    return is_absolute ? IR_ABSOLUTE : IR_SELECT;
}

static unsigned extension_of(const VectorBuilder *builder, const Node *node) {
    if (builder->int_bytes == sizeof(int32_t)) {
        return EXTENDS_SIGN | EXTENDS_ZERO;
    }
    Range range = node->range;
    int32_t half = 1 << (8 * builder->int_bytes - 1);
    return (range.low >= -half && range.high < half ? EXTENDS_SIGN : 0) |
           (range.low >= 0 && range.high < 2 * half ? EXTENDS_ZERO : 0);
}

/* For an operation that looks at the sign. */
static StepNumber signed_step_of(VectorBuilder *builder, Node *node) {
    return (extension_of(builder, node) & EXTENDS_SIGN) != 0 ? step_of(builder, node)
                                                             : fail(builder);
}

/* The machine shifts no bytes, and AVX2 no longs with their sign. */
static StepNumber shift(VectorBuilder *builder, IrOperation operation, Type type, StepNumber value,
                        int count) {
    if (operation == IR_SHIFT_RIGHT &&
        (type == TYPE_BYTE || (type == TYPE_LONG && !builder->program.uses_avx512))) {
        count = MIN(count, bits_of(type) - 1);
        StepNumber sign = constant(builder, type, INT64_C(1) << (bits_of(type) - 1 - count));
        StepNumber moved = shift(builder, IR_SHIFT_RIGHT_UNSIGNED, type, value, count);
        return combine(builder, IR_SUBTRACT, type, combine(builder, IR_XOR, type, moved, sign),
                       sign);
    }
    StepNumber moved = add_step(builder, (VectorStep){operation, MAX(type, TYPE_SHORT),
                                                      .operands = {value}, .value = count});
    if (type != TYPE_BYTE) {
        return moved;
    }
    int64_t kept = operation == IR_SHIFT_LEFT ? INT64_C(0xff) << count & 0xff : 0xff >> count;
    return combine(builder, IR_AND, type, moved, constant(builder, type, kept));
}

static StepNumber shift_each(VectorBuilder *builder, IrOperation operation, Type type,
                             StepNumber value, Node *counts) {
    Type count_type = lane_type(builder, TYPE_INT);
    StepNumber count = combine(builder, IR_AND, count_type, step_of(builder, counts),
                               constant(builder, TYPE_INT, type == TYPE_LONG ? 63 : 31));
    bool is_in_avx2 = type == TYPE_INT || (type == TYPE_LONG && operation != IR_SHIFT_RIGHT);
    if (type == TYPE_BYTE || (!is_in_avx2 && !builder->program.uses_avx512)) {
        return fail(builder);
    }
    return combine(builder, operation, type, value,
                   type == TYPE_LONG ? convert(builder, type, count) : count);
}

static StepNumber translate_shift(VectorBuilder *builder, Node *node, Type type) {
    IrOperation operation = node->operation;
    StepNumber value = step_of(builder, node->inputs[0]);
    bool is_constant = ir_is_constant(node->inputs[1]);
    int most = is_constant ? (int)node->inputs[1]->value : 31;
    if (type < TYPE_INT && operation != IR_SHIFT_LEFT) {
        unsigned extension = extension_of(builder, node->inputs[0]);
        bool brings_sign = operation == IR_SHIFT_RIGHT || most <= 32 - bits_of(type);
        if ((extension & EXTENDS_ZERO) == 0 && (extension == 0 || !brings_sign)) {
            return fail(builder);
        }
        operation = (extension & EXTENDS_ZERO) != 0 ? IR_SHIFT_RIGHT_UNSIGNED : IR_SHIFT_RIGHT;
    }
    return is_constant ? shift(builder, operation, type, value, most)
                       : shift_each(builder, operation, type, value, node->inputs[1]);
}

static StepNumber translate_rotation(VectorBuilder *builder, Node *node, Type type) {
    StepNumber value = step_of(builder, node->inputs[0]);
    int count = (int)node->value;
    if (builder->program.uses_avx512) {
        return add_step(builder,
                        (VectorStep){IR_ROTATE_RIGHT, type, .operands = {value}, .value = count});
    }
    StepNumber low = shift(builder, IR_SHIFT_RIGHT_UNSIGNED, type, value, count);
    StepNumber high = shift(builder, IR_SHIFT_LEFT, type, value, bits_of(type) - count);
    return combine(builder, IR_OR, type, low, high);
}

/* NEGATE and ABSOLUTE. */
static StepNumber translate_sign(VectorBuilder *builder, Node *node, Type type) {
    bool negates = node->operation == IR_NEGATE;
    StepNumber value = (negates ? step_of : signed_step_of)(builder, node->inputs[0]);
    if (type_is_floating(type)) {
        int64_t sign = type == TYPE_DOUBLE ? INT64_MIN : INT32_MIN;
        return combine(builder, negates ? IR_XOR : IR_AND, type, value,
                       constant(builder, type, negates ? sign : ~sign));
    }
    StepNumber negated = combine(builder, IR_SUBTRACT, type, constant(builder, type, 0), value);
    return negates ? negated : combine(builder, IR_MAXIMUM, type, value, negated);
}

static StepNumber translate_directly(VectorBuilder *builder, Node *node, Type type) {
    VectorStep step = {node->operation, type, .value = node->value};
    for (uint32_t i = 0; i < node->input_count; i++) {
        step.operands[i] = step_of(builder, node->inputs[i]);
    }
    return add_step(builder, step);
}

/* Extends the low bits of each lane, which hold a value of that narrower type. */
static StepNumber extend(VectorBuilder *builder, Type type, StepNumber value, Type narrow) {
    int spare = bits_of(type) - bits_of(narrow);
    if (spare <= 0) {
        return value;
    }
    if (narrow == TYPE_CHAR || narrow == TYPE_BOOLEAN) {
        return combine(builder, IR_AND, type, value,
                       constant(builder, type, range_of_type(narrow).high));
    }
    return shift(builder, IR_SHIFT_RIGHT, type, shift(builder, IR_SHIFT_LEFT, type, value, spare),
                 spare);
}

/* The machine does not saturate floating numbers as Java does. */
static StepNumber translate_conversion(VectorBuilder *builder, Node *node, Type type) {
    Type from = node->inputs[0]->type;
    StepNumber value = step_of(builder, node->inputs[0]);
    if (node->exact_type < TYPE_INT) {
        return from == TYPE_INT ? extend(builder, type, value, node->exact_type) : fail(builder);
    }
    bool is_possible = from == TYPE_LONG ? builder->program.uses_avx512 && type != TYPE_FLOAT
                                         : from == TYPE_INT || type_is_floating(type);
    return is_possible ? convert(builder, type, value) : fail(builder);
}

static StepNumber translate_bit_count(VectorBuilder *builder, Node *node, Type type) {
    Type counted = node->inputs[0]->type;
    if (type != TYPE_INT || !builder->program.uses_avx512) {
        return fail(builder);
    }
    StepNumber count =
        combine(builder, IR_BIT_COUNT, counted, step_of(builder, node->inputs[0]), 0);
    return counted == type ? count : convert(builder, type, count);
}

static VectorStep new_access_step(VectorBuilder *builder, const Node *node, Type type) {
    const VectorAccess *access = vector_access_of(builder->plan, node);
    VectorStep step = {node->operation, type, .input = add_input(builder, node->inputs[0]),
                       .element = node->exact_type, .value = node->value};
    bool is_displacement =
        ir_is_constant(access->offset) && access->offset->value == (int16_t)access->offset->value;
    if (is_displacement) {
        step.value += access->offset->value;
    } else {
        step.offset_input = add_input(builder, access->offset);
    }
    builder->has_failed |= access->stride > type_info[type].size;
    return step;
}

static StepNumber translate_load(VectorBuilder *builder, const Node *node, Type type) {
    VectorStep step = new_access_step(builder, node, type);
    int32_t stride = vector_access_of(builder->plan, node)->stride;
    if (stride == type_info[node->exact_type].size) {
        return add_step(builder, step);
    }
    step.element = stride == sizeof(int16_t) ? TYPE_SHORT : TYPE_INT;
    return extend(builder, type, add_step(builder, step), node->exact_type);
}

static StepNumber translate(VectorBuilder *builder, Node *node, Type type) {
    IrOperation operation = operation_of(node);
    switch (operation) {
    case IR_ADD ... IR_MULTIPLY:
    case IR_AND ... IR_XOR:
    case IR_REINTERPRET:
    case IR_SQUARE_ROOT:
    case IR_ROUND:
    case IR_MULTIPLY_ADD:
        return translate_directly(builder, node, type);
    case IR_DIVIDE:
        return type_is_floating(type) ? translate_directly(builder, node, type) : fail(builder);
    case IR_SHIFT_LEFT ... IR_SHIFT_RIGHT_UNSIGNED:
        return translate_shift(builder, node, type);
    case IR_ROTATE_RIGHT:
        return type >= TYPE_INT ? translate_rotation(builder, node, type) : fail(builder);
    case IR_NEGATE:
    case IR_ABSOLUTE:
        return translate_sign(builder, node, type);
    case IR_MINIMUM:
    case IR_MAXIMUM: {
        StepNumber left = signed_step_of(builder, node->inputs[0]);
        return combine(builder, operation, type, left, signed_step_of(builder, node->inputs[1]));
    }
    case IR_CONVERT:
        return translate_conversion(builder, node, type);
    case IR_BIT_COUNT:
        return translate_bit_count(builder, node, type);
    case IR_LOAD:
        return translate_load(builder, node, type);
    case IR_PHI:
        return node == builder->plan->counted.counter && !builder->plan->counts_rounds
                   ? combine(builder, IR_PARAMETER, type, 0, 0)
                   : fail(builder);
    default:
        return fail(builder);
    }
}

static StepNumber fill_with(VectorBuilder *builder, Node *node, Type type) {
    return add_step(builder, ir_is_constant(node)
                                 ? (VectorStep){IR_CONSTANT, type, .value = node->value}
                                 : (VectorStep){IR_COPY, type, .input = add_input(builder, node)});
}

static StepNumber step_of(VectorBuilder *builder, Node *node) {
    for (StepNumber number = 1; number <= builder->program.last; number++) {
        if (builder->sources[number] == node) {
            return number;
        }
    }
    Type type = lane_type(builder, node->type);
    if (builder->has_failed || type == TYPE_VOID) {
        return fail(builder);
    }
    StepNumber number = loop_is_invariant(builder->plan->loop, node)
                            ? fill_with(builder, node, type)
                            : translate(builder, node, type);
    if (builder->sources[number] == NULL) {
        builder->sources[number] = node;
    }
    return number;
}

/* AVX2 narrows with saturation, so the upper bits must be clear. */
static StepNumber step_to_store(VectorBuilder *builder, const Node *store, Type type) {
    Node *value = store->inputs[2];
    int bits = bits_of(store->exact_type);
    if (value->operation == IR_CONVERT && value->exact_type < TYPE_INT &&
        bits_of(value->exact_type) >= bits) {
        value = value->inputs[0];
    }
    StepNumber number = step_of(builder, value);
    if (bits == bits_of(type) || builder->program.uses_avx512) {
        return number;
    }
    return extend(builder, type, number, bits == 8 ? TYPE_BOOLEAN : TYPE_CHAR);
}

void vector_add_step_for(VectorBuilder *builder, Node *access) {
    Type type = lane_type(builder, type_widen(access->exact_type));
    if (access->operation == IR_LOAD) {
        step_of(builder, access);
    } else if (type == TYPE_VOID || bits_of(type) < bits_of(access->exact_type)) {
        fail(builder);
    } else {
        VectorStep step = new_access_step(builder, access, type);
        step.operands[0] = step_to_store(builder, access, type);
        add_step(builder, step);
    }
}

static StepNumber translate_test(VectorBuilder *builder, Test test, Type type) {
    if (test.condition == IS_LESS || test.condition == IS_GREATER_EQUAL) {
        test = test_mirror(test);
    }
    bool is_negated = test.condition == IS_NOT_EQUAL || test.condition == IS_LESS_EQUAL;
    test = is_negated ? test_negate(test) : test;
    unsigned shared = extension_of(builder, test.left) & extension_of(builder, test.right);
    if (test.condition == IS_EQUAL ? shared == 0 : (shared & EXTENDS_SIGN) == 0) {
        return fail(builder);
    }
    VectorStep step = {IR_COMPARE, type, .value = test.condition};
    step.operands[0] = step_of(builder, test.left);
    step.operands[1] = step_of(builder, test.right);
    StepNumber lanes = add_step(builder, step);
    return is_negated ? combine(builder, IR_XOR, type, lanes, constant(builder, type, -1)) : lanes;
}

void vector_add_exits(VectorBuilder *builder) {
    Type compared = builder->plan->exits.items[0].left->type;
    Type type = lane_type(builder, compared);
    StepNumber leaving = 0;
    FOR_EACH(exit, builder->plan->exits) {
        if (exit.condition >= IS_BELOW || exit.left->type != compared || type == TYPE_VOID ||
            type_is_floating(type)) {
            fail(builder);
            return;
        }
        StepNumber lanes = translate_test(builder, exit, type);
        leaving = leaving == 0 ? lanes : combine(builder, IR_OR, type, leaving, lanes);
    }
}

static IrOperation reduction_of(const Node *node) {
    return node->operation == IR_SUBTRACT ? IR_ADD : operation_of(node);
}

/* The number of terms by which that reduction leads from the phi to the node, or -1. */
static int count_terms(const Node *phi, const Node *node, IrOperation reduction, int most) {
    if (node == phi) {
        return 0;
    }
    if (most == 0 || reduction_of(node) != reduction) {
        return -1;
    }
    int count = count_terms(phi, node->inputs[0], reduction, most - 1);
    if (count < 0 && node->operation != IR_SUBTRACT) {
        count = count_terms(phi, node->inputs[1], reduction, most - 1);
    }
    return count < 0 ? count : count + 1;
}

/* These steps have no source: a lane's share is of no use to anything else. */
static StepNumber accumulate(VectorBuilder *builder, const Node *phi, StepNumber start,
                             const Node *node) {
    if (node == phi) {
        return start;
    }
    bool is_right =
        count_terms(phi, node->inputs[0], reduction_of(node), MAX_ACCUMULATED_TERMS) < 0;
    StepNumber term = step_of(builder, node->inputs[!is_right]);
    StepNumber earlier = accumulate(builder, phi, start, node->inputs[is_right]);
    return combine(builder, operation_of(node), phi->type, earlier, term);
}

IrOperation vector_add_accumulator(VectorBuilder *builder, Node *phi) {
    const Node *sum = phi->inputs[1];
    IrOperation operation = reduction_of(sum);
    bool is_extreme = operation == IR_MINIMUM || operation == IR_MAXIMUM;
    /* With these, every lane may start with the accumulator. */
    bool is_idempotent = is_extreme || operation == IR_AND || operation == IR_OR;
    bool is_associative = type_is_floating(phi->type)
                              ? is_extreme
                              : is_idempotent || operation == IR_ADD || operation == IR_XOR ||
                                    operation == IR_MULTIPLY;
    if (lane_type(builder, phi->type) != phi->type || !is_associative ||
        count_terms(phi, sum, operation, MAX_ACCUMULATED_TERMS) < 1) {
        fail(builder);
        return operation;
    }
    Node *start = is_idempotent
                      ? phi->inputs[0]
                      : ir_constant(builder->plan->graph, phi->type, operation == IR_MULTIPLY);
    StepNumber accumulator =
        add_step(builder, (VectorStep){IR_PHI, phi->type, .input = add_input(builder, start),
                                       .value = operation});
    combine(builder, IR_EXCHANGE, phi->type, accumulator,
            accumulate(builder, phi, accumulator, sum));
    return is_idempotent ? IR_COPY : operation;
}
