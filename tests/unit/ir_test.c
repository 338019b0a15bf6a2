#include "compiler/ir.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Arena arena;
static Graph *const graph = &(Graph){0};

static int open_graph(UNUSED void **state) {
    arena_free(&arena);
    ir_open(graph, &arena, NULL);
    return 0;
}

static Node *parameter(Type type) {
    return ir_add(graph, ir_new(graph, IR_PARAMETER, type, 0, NULL));
}

static Truth decide(Node *left, Condition condition, Node *right) {
    return facts_decide(graph->current, (Test){condition, left, right});
}

/* Builds the expression again with a constant for its parameter, which folds it. */
static Node *substitute(Node *node, Node *value) {
    if (node->input_count == 0) {
        return node->operation == IR_PARAMETER ? value : node;
    }
    Node *copy = ir_new(graph, node->operation, node->exact_type, node->input_count, NULL);
    for (uint32_t i = 0; i < node->input_count; i++) {
        copy->inputs[i] = substitute(node->inputs[i], value);
    }
    return ir_add(graph, copy);
}

static void check_division(Type type, int64_t divisor, int64_t largest) {
    const int64_t dividends[] = {
        0,        1,       -1,       divisor - 1,  divisor,
        -divisor, largest, -largest, -largest - 1, largest - largest % divisor - 1};
    Node *quotient =
        ir_binary(graph, IR_DIVIDE, parameter(type), ir_constant(graph, type, divisor));
    assert_int_not_equal(quotient->operation, IR_DIVIDE);
    for (size_t i = 0; i < COUNT_OF(dividends); i++) {
        assert_int_equal(substitute(quotient, ir_constant(graph, type, dividends[i]))->value,
                         dividends[i] / divisor);
    }
}

static void division_by_a_constant_is_exact_without_dividing(UNUSED void **state) {
    const int64_t divisors[] = {2, 3, 7, 10, 641, 4096, 1000000007, INT32_MAX, -3, -8};
    for (size_t i = 0; i < COUNT_OF(divisors); i++) {
        check_division(TYPE_INT, divisors[i], INT32_MAX);
        check_division(TYPE_LONG, divisors[i], INT64_MAX);
    }
    check_division(TYPE_LONG, INT64_MAX, INT64_MAX);
}

static void a_value_is_shared_only_with_what_it_dominates(UNUSED void **state) {
    Node *x = parameter(TYPE_INT);
    Node *square = ir_binary(graph, IR_MULTIPLY, x, x);
    graph->current = ir_new_block(graph, graph->entry, 1);
    assert_ptr_equal(ir_binary(graph, IR_MULTIPLY, x, x), square);
    Node *sum = ir_binary(graph, IR_ADD, square, x);
    graph->current = ir_new_block(graph, graph->entry, 1);
    assert_ptr_not_equal(ir_binary(graph, IR_ADD, square, x), sum);
}

static void an_index_is_in_bounds_once_both_ends_are_tested(UNUSED void **state) {
    Node *index = parameter(TYPE_INT);
    Node *length = ir_length_of(graph, parameter(TYPE_REFERENCE));
    facts_learn(graph, graph->current, (Test){IS_LESS, index, length});
    assert_int_equal(decide(index, IS_BELOW, length), TRUTH_UNKNOWN);
    facts_learn(graph, graph->current, (Test){IS_GREATER_EQUAL, index, ir_int(graph, 0)});
    assert_int_equal(decide(index, IS_BELOW, length), TRUTH_HOLDS);
    assert_int_equal(decide(length, IS_LESS_EQUAL, index), TRUTH_FAILS);
}

static void a_sum_that_may_wrap_has_no_sign(UNUSED void **state) {
    Node *length = ir_length_of(graph, parameter(TYPE_REFERENCE));
    Node *zero = ir_int(graph, 0);
    assert_int_equal(decide(length, IS_LESS, zero), TRUTH_FAILS);
    assert_int_equal(decide(ir_binary(graph, IR_ADD, length, ir_int(graph, 1)), IS_LESS, zero),
                     TRUTH_UNKNOWN);
}

static void a_store_through_another_reference_hides_an_earlier_load(UNUSED void **state) {
    enum { OFFSET = 16, FIELD = 1000 };
    Node *first = parameter(TYPE_REFERENCE);
    Node *second = parameter(TYPE_REFERENCE);
    Node *before = ir_load(graph, TYPE_INT, first, OFFSET, FIELD);
    assert_ptr_equal(ir_load(graph, TYPE_INT, first, OFFSET, FIELD), before);
    Node *store = IR_NEW(graph, IR_STORE, TYPE_VOID, second, NULL, ir_int(graph, 5));
    store->exact_type = TYPE_INT;
    store->value = OFFSET;
    store->alias = FIELD;
    ir_add(graph, store);
    assert_ptr_equal(ir_load(graph, TYPE_INT, second, OFFSET, FIELD), ir_int(graph, 5));
    assert_ptr_not_equal(ir_load(graph, TYPE_INT, first, OFFSET, FIELD), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(division_by_a_constant_is_exact_without_dividing, open_graph),
        cmocka_unit_test_setup(a_value_is_shared_only_with_what_it_dominates, open_graph),
        cmocka_unit_test_setup(an_index_is_in_bounds_once_both_ends_are_tested, open_graph),
        cmocka_unit_test_setup(a_sum_that_may_wrap_has_no_sign, open_graph),
        cmocka_unit_test_setup(a_store_through_another_reference_hides_an_earlier_load, open_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
