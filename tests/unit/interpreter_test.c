#include "compiler/compiler.h"
#include "heap/heap.h"
#include "interp/interp.h"
#include "openjdk/known.h"
#include "support/bytecode_method.h"
#include "thread/monitor.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Thread *self;

static Value run(const char *descriptor, Bytes bytecode, Value first, Value second) {
    Method *method = bytecode_method((MethodSource){descriptor, .bytecode = bytecode});
    return interp_call(self, method, (Value[]){first, second});
}

static int32_t run_on_ints(Bytes bytecode, int32_t first, int32_t second) {
    return run("(II)I", bytecode, (Value){.i = first}, (Value){.i = second}).i;
}

static int32_t run_on_doubles(Bytes bytecode, double first, double second) {
    return run("(DD)I", bytecode, (Value){.d = first}, (Value){.d = second}).i;
}

static void dividing_min_int_by_minus_one_yields_min_int(UNUSED void **state) {
    assert_int_equal(run_on_ints(BYTECODE(ILOAD_0, ILOAD_1, IDIV, IRETURN), INT32_MIN, -1),
                     INT32_MIN);
}

static void conversion_saturates_and_nan_is_unordered(UNUSED void **state) {
    Bytes convert = BYTECODE(DLOAD_0, D2I, IRETURN);
    assert_int_equal(run_on_doubles(convert, 1e30, 0), INT32_MAX);
    assert_int_equal(run_on_doubles(convert, -1e30, 0), INT32_MIN);
    assert_int_equal(run_on_doubles(convert, NAN, 0), 0);
    assert_int_equal(run_on_doubles(BYTECODE(DLOAD_0, DLOAD_2, DCMPL, IRETURN), NAN, 0), -1);
    assert_int_equal(run_on_doubles(BYTECODE(DLOAD_0, DLOAD_2, DCMPG, IRETURN), NAN, 0), 1);
}

static void a_loaded_value_survives_a_change_of_its_local(UNUSED void **state) {
    assert_int_equal(run_on_ints(BYTECODE(ILOAD_0, IINC, 0, 5, ILOAD_0, IMUL, IRETURN), 2, 0), 14);
    Bytes exchange =
        BYTECODE(ILOAD_0, ILOAD_1, ISTORE_0, ISTORE_1, ILOAD_0, ILOAD_1, ISUB, IRETURN);
    assert_int_equal(run_on_ints(exchange, 1, 10), 9);
}

static void swapped_values_keep_their_order_across_a_branch(UNUSED void **state) {
    Bytes bytecode = BYTECODE(ILOAD_0, ICONST_1, IADD, ILOAD_1, ICONST_1, IADD, SWAP, ILOAD_0, IFEQ,
                              BY(4), SWAP, ISUB, IRETURN);
    assert_int_equal(run_on_ints(bytecode, 0, 10), 10);
    assert_int_equal(run_on_ints(bytecode, 3, 10), -7);
}

static void duplication_counts_in_slots(UNUSED void **state) {
    /* i, j gives j, i, j; the result is j - (i - j). */
    Bytes bytecode =
        BYTECODE(ILOAD_0, LLOAD_1, DUP2_X1, LSTORE_3, I2L, LLOAD_3, LSUB, LSUB, LRETURN);
    assert_int_equal(run("(IJ)J", bytecode, (Value){.i = 3}, (Value){.j = 100}).j, 197);
}

static void switches_choose_by_key(UNUSED void **state) {
    Bytes table = BYTECODE(ILOAD_0, TABLESWITCH, 0, 0, WORD(23), WORD(-1), WORD(0), WORD(25),
                           WORD(27), ICONST_0, IRETURN, ICONST_1, IRETURN, ICONST_2, IRETURN);
    assert_int_equal(run_on_ints(table, -1, 0), 1);
    assert_int_equal(run_on_ints(table, 0, 0), 2);
    assert_int_equal(run_on_ints(table, INT32_MAX, 0), 0);
    Bytes pairs =
        BYTECODE(ILOAD_0, LOOKUPSWITCH, 0, 0, WORD(27), WORD(2), WORD(-9), WORD(29), WORD(70000),
                 WORD(31), ICONST_0, IRETURN, ICONST_1, IRETURN, ICONST_2, IRETURN);
    assert_int_equal(run_on_ints(pairs, -9, 0), 1);
    assert_int_equal(run_on_ints(pairs, 70000, 0), 2);
    assert_int_equal(run_on_ints(pairs, 5, 0), 0);
}

static void a_subroutine_returns_to_each_caller(UNUSED void **state) {
    Bytes bytecode = BYTECODE(JSR, BY(11), IINC, 0, 1, JSR, BY(5), ILOAD_0, IRETURN, ASTORE_2,
                              ILOAD_0, ILOAD_1, IMUL, ISTORE_0, RET, 2);
    assert_int_equal(run_on_ints(bytecode, 2, 10), 210);
}

static void a_loop_is_profiled(UNUSED void **state) {
    Bytes bytecode = BYTECODE(IINC, 0, 0xff, ILOAD_0, IFNE, BY(-4), RETURN);
    Method *method = bytecode_method((MethodSource){"(I)V", .bytecode = bytecode});
    interp_call(self, method, &(Value){.i = 5});
    assert_int_equal(method->code->branches[0].taken, 4);
    assert_int_equal(method->code->branches[0].not_taken, 1);
    assert_int_equal(method->hotness, HOTNESS_OF_CALL + 5);
}

static void a_handler_receives_what_was_thrown(UNUSED void **state) {
    Value thrown = {.l = heap_new_pinned_instance(NULL, known_classes[KNOWN_Object])};
    Method *method = bytecode_method((MethodSource){"(Ljava/lang/Object;)Ljava/lang/Object;",
                                                    BYTECODE(ALOAD_0, ATHROW, ARETURN),
                                                    .handler = {0, 2, 2, 0}});
    assert_ptr_equal(interp_call(self, method, &thrown).l, thrown.l);
    assert_false(thread_has_exception(self));
}

static void a_synchronized_method_unlocks_however_it_ends(UNUSED void **state) {
    Value thrown = {.l = heap_new_pinned_instance(NULL, known_classes[KNOWN_Object])};
    Method *method = bytecode_method((MethodSource){
        "(ILjava/lang/Object;)V", BYTECODE(ILOAD_0, IFEQ, BY(5), ALOAD_1, ATHROW, RETURN),
        .access = ACC_SYNCHRONIZED});
    for (int32_t throws = 0; throws <= 1; throws++) {
        interp_call(self, method, (Value[]){{.i = throws}, thrown});
        assert_ptr_equal(thread_take_exception(self), throws ? thrown.l : NULL);
        assert_false(monitor_is_held(self, method->owner->mirror));
    }
}

static void a_resumed_frame_takes_the_result_of_its_instruction(UNUSED void **state) {
    Bytes bytecode = BYTECODE(ILOAD_0, ILOAD_0, IDIV, ILOAD_1, IADD, IRETURN);
    Method *method = bytecode_method((MethodSource){"(II)I", .bytecode = bytecode});
    const Code *code = code_of(method, NULL);
    Value registers[code->register_count];
    registers[1].i = 2;
    InterpretedFrame frame = {.method = method, .pc = code->instructions, .registers = registers};
    thread_push_frame(self, &frame.link, FRAME_INTERPRETED);
    assert_int_equal(interp_resume(self, &frame, RESUME_AFTER, (Value){.i = 40}).i, 42);
    assert_null(self->top_frame);
}

int main(void) {
    self = bytecode_start_vm();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dividing_min_int_by_minus_one_yields_min_int),
        cmocka_unit_test(conversion_saturates_and_nan_is_unordered),
        cmocka_unit_test(a_loaded_value_survives_a_change_of_its_local),
        cmocka_unit_test(swapped_values_keep_their_order_across_a_branch),
        cmocka_unit_test(duplication_counts_in_slots),
        cmocka_unit_test(switches_choose_by_key),
        cmocka_unit_test(a_subroutine_returns_to_each_caller),
        cmocka_unit_test(a_loop_is_profiled),
        cmocka_unit_test(a_handler_receives_what_was_thrown),
        cmocka_unit_test(a_synchronized_method_unlocks_however_it_ends),
        cmocka_unit_test(a_resumed_frame_takes_the_result_of_its_instruction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
