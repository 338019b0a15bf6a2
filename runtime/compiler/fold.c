/* Constant folding and algebra. Constants move to the right. */
#include "compiler/ir.h"

#include <math.h>

static int bits_of(Type type) {
    return type == TYPE_LONG ? 64 : 32;
}

static double number_of(const Node *constant) {
    Value value = {.j = constant->value};
    return constant->type == TYPE_FLOAT ? value.f : value.d;
}

/* Rounding a double result of two floats to float gives what float arithmetic does. */
static Node *floating_constant(Graph *graph, Type type, double number) {
    Value value = type == TYPE_FLOAT ? (Value){.f = (float)number} : (Value){.d = number};
    return ir_constant(graph, type, value.j);
}

static Node *with_constant(Graph *graph, IrOperation operation, Node *left, int64_t right) {
    bool is_shift = operation >= IR_SHIFT_LEFT && operation <= IR_SHIFT_RIGHT_UNSIGNED;
    return ir_binary(graph, operation, left,
                     ir_constant(graph, is_shift ? TYPE_INT : left->type, right));
}

static int64_t evaluate(IrOperation operation, Type type, int64_t left, int64_t right) {
    int count = (int)right & (bits_of(type) - 1);
    switch (operation) {
    case IR_ADD:
        return left + right;
    case IR_SUBTRACT:
        return left - right;
    case IR_MULTIPLY:
        return left * right;
    case IR_MULTIPLY_HIGH:
        return (int64_t)((__int128)left * right >> 64);
    case IR_DIVIDE:
        return right == -1 ? -left : left / right;
    case IR_REMAINDER:
        return right == -1 ? 0 : left % right;
    case IR_SHIFT_LEFT:
        return (int64_t)((uint64_t)left << count);
    case IR_SHIFT_RIGHT:
        return left >> count;
    case IR_SHIFT_RIGHT_UNSIGNED:
        return (int64_t)((type == TYPE_INT ? (uint32_t)left : (uint64_t)left) >> count);
    case IR_AND:
        return left & right;
    case IR_OR:
        return left | right;
    default:
        return left ^ right;
    }
}

/* Multiplies by 2^(bits + shift) / divisor, rounded up, which is exact for the whole range. */
static Node *divide_by_positive(Graph *graph, Node *dividend, int64_t divisor) {
    int bits = bits_of(dividend->type);
    bool is_natural = bits == 32 && facts_range(graph->current, dividend).low >= 0;
    int shift = 63 - __builtin_clzll(divisor);
    Node *sign =
        is_natural ? ir_int(graph, 0) : with_constant(graph, IR_SHIFT_RIGHT, dividend, bits - 1);
    if (divisor == (int64_t)1 << shift) {
        Node *bias = with_constant(graph, IR_SHIFT_RIGHT_UNSIGNED, sign, bits - shift);
        return with_constant(graph, IR_SHIFT_RIGHT, ir_binary(graph, IR_ADD, dividend, bias),
                             shift);
    }
    int64_t factor = (int64_t)(((unsigned __int128)1 << (bits + shift)) / (uint64_t)divisor + 1);
    Node *floor;
    if (bits == 32) {
        Node *product =
            with_constant(graph, IR_MULTIPLY, ir_convert(graph, TYPE_LONG, dividend), factor);
        floor =
            ir_convert(graph, TYPE_INT, with_constant(graph, IR_SHIFT_RIGHT, product, 32 + shift));
    } else {
        Node *high = with_constant(graph, IR_MULTIPLY_HIGH, dividend, factor);
        floor =
            with_constant(graph, IR_SHIFT_RIGHT, ir_binary(graph, IR_ADD, high, dividend), shift);
    }
    return ir_binary(graph, IR_SUBTRACT, floor, sign);
}

static Node *fold_division(Graph *graph, const Node *node, Node *left, int64_t divisor) {
    int64_t size = divisor < 0 ? -divisor : divisor;
    if (size <= 0 || (node->type == TYPE_INT && size > INT32_MAX)) {
        return NULL;
    }
    if (node->operation == IR_REMAINDER && node->type == TYPE_INT && (size & (size - 1)) == 0 &&
        facts_range(graph->current, left).low >= 0) {
        return with_constant(graph, IR_AND, left, size - 1);
    }
    Node *quotient = size == 1 ? left : divide_by_positive(graph, left, size);
    if (node->operation == IR_REMAINDER) {
        return ir_binary(graph, IR_SUBTRACT, left,
                         with_constant(graph, IR_MULTIPLY, quotient, size));
    }
    return divisor < 0 ? ir_unary(graph, IR_NEGATE, node->type, quotient) : quotient;
}

static Node *fold_mask(Graph *graph, Node *left, Node *right) {
    int64_t mask = right->value;
    if (left->type == TYPE_INT && mask > 0 && (mask & (mask + 1)) == 0) {
        Range range = facts_range(graph->current, left);
        if (range.low >= 0 && range.high <= mask) {
            return left;
        }
    }
    return mask == 0 ? right : mask == -1 ? left : NULL;
}

static Node *fold_with_constant(Graph *graph, Node *node, Node *left, Node *right) {
    IrOperation operation = node->operation;
    int64_t value = right->value;
    if (operation == left->operation && ir_has(node, IR_COMMUTES) &&
        operation != IR_MULTIPLY_HIGH && ir_is_constant(left->inputs[1]) &&
        left->inputs[0]->operation != IR_PHI) {
        /* Not past a phi: it and its increment would then both stay live. */
        return with_constant(graph, operation, left->inputs[0],
                             evaluate(operation, node->type, left->inputs[1]->value, value));
    }
    switch (operation) {
    case IR_SUBTRACT:
        return with_constant(graph, IR_ADD, left, -value);
    case IR_MULTIPLY:
        if (value > 0 && (value & (value - 1)) == 0) {
            return with_constant(graph, IR_SHIFT_LEFT, left, __builtin_ctzll(value));
        }
        return value == 0 ? right : NULL;
    case IR_DIVIDE:
    case IR_REMAINDER:
        return fold_division(graph, node, left, value);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
        node->inputs[1] = ir_int(graph, (int32_t)value & (bits_of(node->type) - 1));
        return ir_is_zero(node->inputs[1]) ? left : NULL;
    case IR_AND:
        return fold_mask(graph, left, right);
    case IR_MULTIPLY_HIGH:
        return NULL;
    default:
        return value == 0 ? left : NULL;
    }
}

static Node *fold_rotation(Graph *graph, const Node *up, const Node *down) {
    if (up->operation != IR_SHIFT_LEFT || down->operation != IR_SHIFT_RIGHT_UNSIGNED ||
        up->inputs[0] != down->inputs[0] || !ir_is_constant(up->inputs[1]) ||
        !ir_is_constant(down->inputs[1]) ||
        up->inputs[1]->value + down->inputs[1]->value != bits_of(up->type)) {
        return NULL;
    }
    Node *rotation = IR_NEW(graph, IR_ROTATE_RIGHT, up->type, up->inputs[0]);
    rotation->value = down->inputs[1]->value;
    return ir_add(graph, rotation);
}

static Node *fold_integer_binary(Graph *graph, Node *node) {
    IrOperation operation = node->operation;
    Node *left = node->inputs[0];
    Node *right = node->inputs[1];
    /* The library shifts lengths by a string's coder, which it has just compared with another. */
    if (operation >= IR_SHIFT_LEFT && operation <= IR_SHIFT_RIGHT_UNSIGNED &&
        !ir_is_constant(right)) {
        Range counts = facts_range(graph->current, right);
        return counts.low == counts.high ? with_constant(graph, operation, left, counts.low) : NULL;
    }
    if (ir_is_constant(right)) {
        if (right->value == 0 && (operation == IR_DIVIDE || operation == IR_REMAINDER)) {
            return right; /* The check before it always throws. */
        }
        return ir_is_constant(left)
                   ? ir_constant(graph, node->type,
                                 evaluate(operation, node->type, left->value, right->value))
                   : fold_with_constant(graph, node, left, right);
    }
    if (left == right && (operation == IR_SUBTRACT || operation == IR_XOR)) {
        return ir_constant(graph, node->type, 0);
    }
    if (left == right && (operation == IR_AND || operation == IR_OR)) {
        return left;
    }
    if (operation == IR_SUBTRACT && left->operation == IR_ADD && left->inputs[0] == right) {
        return left->inputs[1];
    }
    if (operation == IR_OR || operation == IR_XOR || operation == IR_ADD) {
        Node *rotation = fold_rotation(graph, left, right);
        return rotation != NULL ? rotation : fold_rotation(graph, right, left);
    }
    return NULL;
}

static Node *fold_floating_binary(Graph *graph, const Node *node) {
    if (!ir_is_constant(node->inputs[1])) {
        return NULL;
    }
    double right = number_of(node->inputs[1]);
    if (!ir_is_constant(node->inputs[0])) {
        int exponent;
        bool has_exact_inverse =
            frexp(right, &exponent) == 0.5 && exponent > -100 && exponent < 100;
        return node->operation == IR_DIVIDE && has_exact_inverse
                   ? ir_binary(graph, IR_MULTIPLY, node->inputs[0],
                               floating_constant(graph, node->type, 1 / right))
                   : NULL;
    }
    double left = number_of(node->inputs[0]);
    double result = node->operation == IR_ADD        ? left + right
                    : node->operation == IR_SUBTRACT ? left - right
                    : node->operation == IR_MULTIPLY ? left * right
                                                     : left / right;
    return floating_constant(graph, node->type, result);
}

static Node *fold_conversion(Graph *graph, const Node *node) {
    Node *input = node->inputs[0];
    Type type = node->exact_type;
    if (ir_is_constant(input) && !type_is_floating(input->type)) {
        if (type_is_floating(type)) {
            return floating_constant(
                graph, type, type == TYPE_FLOAT ? (float)input->value : (double)input->value);
        }
        return ir_constant(graph, type, value_load(&input->value, type).j);
    }
    if (ir_is_constant(input) && type_is_floating(type)) {
        return floating_constant(graph, type, number_of(input));
    }
    if (type == TYPE_FLOAT && input->operation == IR_SQUARE_ROOT &&
        input->inputs[0]->operation == IR_CONVERT && input->inputs[0]->inputs[0]->type == type) {
        return ir_unary(graph, IR_SQUARE_ROOT, type,
                        ir_resolve(input->inputs[0]->inputs[0])); /* Exactly so. */
    }
    if (type < TYPE_INT) {
        Range range = facts_range(graph->current, input);
        Range allowed = range_of_type(type);
        return range.low >= allowed.low && range.high <= allowed.high ? input : NULL;
    }
    bool undoes = type == TYPE_INT && input->type == TYPE_LONG && input->operation == IR_CONVERT &&
                  input->inputs[0]->type == TYPE_INT;
    return undoes ? input->inputs[0] : NULL;
}

static Node *fold_fixed_load(Graph *graph, const Node *load) {
    Node *base = load->inputs[0];
    if (base->type == TYPE_REFERENCE && load->value == offsetof(Object, class)) {
        Stamp stamp = facts_stamp(graph->current, base);
        return stamp.is_exact ? ir_address(graph, stamp.class) : NULL;
    }
    if (base->operation == IR_NEW_ARRAY) {
        return base->inputs[1];
    }
    if (!ir_is_constant(base) || base->value == 0) {
        return NULL;
    }
    const uint8_t *start =
        base->type == TYPE_REFERENCE ? (uint8_t *)ir_object_value(base) : (uint8_t *)base->value;
    return ir_value(graph, load->type, value_load(start + load->value, load->exact_type));
}

/* An int index is used without extension, so only one that is not negative can be split. */
static void fold_address(Graph *graph, Node *access) {
    Node *index = access->inputs[1];
    if (index == NULL) {
        return;
    }
    bool is_sum =
        index->operation == IR_ADD && ir_is_constant(index->inputs[1]) &&
        (index->type == TYPE_LONG || facts_range(graph->current, index->inputs[0]).low >= 0);
    int64_t addend = ir_is_constant(index) ? index->value
                     : is_sum              ? index->inputs[1]->value
                                           : INT64_MAX;
    if (addend > -(int64_t)MB && addend < (int64_t)MB) {
        access->value += addend * (1 << access->scale);
        access->inputs[1] = is_sum ? index->inputs[0] : NULL;
        access->scale = is_sum ? access->scale : 0;
    }
}

static Node *fold_select(Graph *graph, const Node *node) {
    Truth truth = facts_decide(graph->current, ir_test_of(node));
    if (truth == TRUTH_HOLDS || node->inputs[2] == node->inputs[3]) {
        return node->inputs[2];
    }
    return truth == TRUTH_FAILS ? node->inputs[3] : NULL;
}

static Node *fold_unary(Graph *graph, const Node *node) {
    Node *input = node->inputs[0];
    if (!ir_is_constant(input)) {
        return NULL;
    }
    uint64_t bits = input->type == TYPE_INT ? (uint32_t)input->value : (uint64_t)input->value;
    switch (node->operation) {
    case IR_NEGATE:
        return type_is_floating(node->type) ? NULL : ir_constant(graph, node->type, -input->value);
    case IR_REINTERPRET:
        return ir_constant(graph, node->type, input->value);
    case IR_LEADING_ZEROS:
        return ir_int(graph, bits_of(input->type) - (bits == 0 ? 0 : 64 - __builtin_clzll(bits)));
    case IR_TRAILING_ZEROS:
        return ir_int(graph, bits == 0 ? bits_of(input->type) : __builtin_ctzll(bits));
    default:
        return NULL;
    }
}

Node *fold_node(Graph *graph, Node *node) {
    if (ir_is_access(node)) {
        fold_address(graph, node);
        const Node *base = node->inputs[0];
        if (node->operation == IR_LOAD && node->alias > ALIAS_ANY && base != NULL &&
            base->operation == IR_BOX && base->value == node->value &&
            base->inputs[1]->type == node->type) {
            return ir_resolve(base->inputs[1]);
        }
        return node->operation == IR_LOAD && node->alias == ALIAS_NONE
                   ? fold_fixed_load(graph, node)
                   : NULL;
    }
    if (!ir_has(node, IR_PURE)) {
        return NULL;
    }
    if (ir_has(node, IR_COMMUTES) && ir_is_constant(node->inputs[0])) {
        Node *constant = node->inputs[0];
        node->inputs[0] = node->inputs[1];
        node->inputs[1] = constant;
    }
    switch (node->operation) {
    case IR_CONVERT:
        return fold_conversion(graph, node);
    case IR_SELECT:
        return fold_select(graph, node);
    case IR_COMPARE:
    case IR_MINIMUM:
    case IR_MAXIMUM:
    case IR_WITH_SIGN:
    case IR_MULTIPLY_ADD:
        return NULL;
    default:
        return node->input_count == 1         ? fold_unary(graph, node)
               : type_is_floating(node->type) ? fold_floating_binary(graph, node)
                                              : fold_integer_binary(graph, node);
    }
}

/* A test of a choice between two constants is the choice's own test. */
static bool see_through_select(const Graph *graph, Test *test) {
    const Node *select = test->left;
    if (!ir_is_constant(select->inputs[2]) || !ir_is_constant(select->inputs[3])) {
        return false;
    }
    Truth first =
        facts_decide(graph->current, (Test){test->condition, select->inputs[2], test->right});
    Truth second =
        facts_decide(graph->current, (Test){test->condition, select->inputs[3], test->right});
    if (first == second || first == TRUTH_UNKNOWN || second == TRUTH_UNKNOWN) {
        return false;
    }
    *test = first == TRUTH_HOLDS ? ir_test_of(select) : test_negate(ir_test_of(select));
    return true;
}

static bool is_widened_int(const Node *node) {
    return node->operation == IR_CONVERT
               ? node->inputs[0]->type == TYPE_INT
               : ir_is_constant(node) && node->value == (int32_t)node->value;
}

/* An instance test that only null can fail is a test for null. */
static Test fold_class_test(Graph *graph, Test test) {
    Condition positive = test.condition & ~1;
    if ((positive == IS_INSTANCE || positive == IS_EXACT) &&
        facts_decide(graph->current, (Test){positive + 2, test.left, test.right}) == TRUTH_HOLDS) {
        return (Test){IS_NOT_EQUAL ^ (test.condition & 1), test.left, ir_null(graph)};
    }
    return test;
}

Test fold_test(Graph *graph, Test test) {
    if (test.condition >= IS_INSTANCE) {
        return fold_class_test(graph, test);
    }
    if (type_is_floating(test.left->type)) {
        return test;
    }
    if (ir_is_constant(test.left) && (!ir_is_constant(test.right) || ir_is_zero(test.left))) {
        test = test_mirror(test);
    }
    Node *left = test.left;
    if (left->operation == IR_COMPARE && ir_is_zero(test.right) && test.condition < IS_BELOW) {
        /* NaN counts as greater in a test, so one that takes it for less is turned round. */
        Test direct = {test.condition, left->inputs[0], left->inputs[1]};
        return fold_test(graph, left->value < 0 ? test_mirror(direct) : direct);
    }
    if (left->operation == IR_SELECT && ir_is_constant(test.right) &&
        see_through_select(graph, &test)) {
        return fold_test(graph, test);
    }
    if (left->type == TYPE_LONG && is_widened_int(left) && is_widened_int(test.right)) {
        return (Test){test.condition, ir_convert(graph, TYPE_INT, left),
                      ir_convert(graph, TYPE_INT, test.right)};
    }
    return test;
}
