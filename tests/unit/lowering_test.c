#include "link/link.h"
#include "support/bytecode_method.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

static Thread *self;

static const Code *lower(MethodSource source) {
    const Code *code = code_of(bytecode_method(source), NULL);
    assert_non_null(code);
    return code;
}

static void assert_opcodes(const Code *code, const char *expected) {
    char actual[256] = "";
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        size_t used = strlen(actual);
        snprintf(actual + used, sizeof actual - used, "%s%s", pc == 0 ? "" : " ",
                 opcode_info[code->instructions[pc].opcode].name);
    }
    assert_string_equal(actual, expected);
}

static void assert_problem(const char *descriptor, Bytes bytecode, const char *expected) {
    const char *problem = "";
    Method *method = bytecode_method((MethodSource){descriptor, .bytecode = bytecode});
    assert_null(code_of(method, &problem));
    assert_string_equal(problem, expected);
}

static void loads_and_stores_emit_no_moves(UNUSED void **state) {
    const Code *code = lower((MethodSource){
        "(II)I", .bytecode = BYTECODE(ILOAD_0, ILOAD_1, IADD, ISTORE_2, ILOAD_2, IRETURN)});
    assert_opcodes(code, "ADD RETURN");
    assert_int_equal(code->instructions[0].a, 2);
    assert_int_equal(code->bytecode_pcs[0], 2);
}

static void a_wide_argument_takes_one_register(UNUSED void **state) {
    const Code *code = lower((MethodSource){"(JI)I", .bytecode = BYTECODE(ILOAD_2, IRETURN)});
    assert_int_equal(code->instructions[0].a, 1);
}

static void unreachable_code_is_dropped(UNUSED void **state) {
    Bytes bytecode = BYTECODE(GOTO, BY(5), IMUL, ATHROW, ILOAD_0, IRETURN);
    assert_opcodes(lower((MethodSource){"(I)I", .bytecode = bytecode}), "RETURN");
}

static void a_backward_branch_lands_on_a_loop(UNUSED void **state) {
    Bytes bytecode = BYTECODE(IINC, 0, 0xff, ILOAD_0, IFNE, BY(-4), RETURN);
    const Code *code = lower((MethodSource){"(I)V", .bytecode = bytecode});
    assert_opcodes(code, "LOOP ADD_IMMEDIATE IF_NOT_EQUAL_ZERO RETURN");
    assert_int_equal(code->instructions[2].target, 0);
}

static void a_handler_that_can_throw_to_itself_passes_a_loop(UNUSED void **state) {
    const Code *code = lower((MethodSource){
        "(Ljava/lang/Object;)V", BYTECODE(ALOAD_0, ATHROW, ATHROW), .handler = {0, 3, 2, 0}});
    assert_opcodes(code, "THROW CATCH LOOP THROW");
}

static void a_handler_does_not_cover_its_own_monitor_exit(UNUSED void **state) {
    Bytes bytecode = BYTECODE(ALOAD_0, ATHROW, ASTORE_1, ALOAD_0, MONITOREXIT, ALOAD_1, ATHROW);
    const Code *code =
        lower((MethodSource){"(Ljava/lang/Object;)V", bytecode, .handler = {0, 5, 2, 0}});
    assert_opcodes(code, "THROW CATCH MONITOR_EXIT THROW");
    assert_int_equal(code->handler_count, 1);
    assert_int_equal(code->handlers[0].end, 1);
}

static void only_a_result_that_may_not_fit_is_narrowed(UNUSED void **state) {
    assert_opcodes(lower((MethodSource){"(I)B", .bytecode = BYTECODE(ILOAD_0, IRETURN)}),
                   "FROM_INT RETURN");
    Bytes test = BYTECODE(ILOAD_0, IFEQ, BY(7), ICONST_1, GOTO, BY(4), ICONST_0, IRETURN);
    assert_opcodes(lower((MethodSource){"(I)Z", .bytecode = test}),
                   "IF_EQUAL_ZERO CONSTANT RETURN CONSTANT RETURN");
}

static void what_a_handler_reads_is_live_where_it_may_be_entered(UNUSED void **state) {
    Bytes bytecode = BYTECODE(ILOAD_1, ILOAD_1, IDIV, IRETURN, POP, ALOAD_0, ATHROW);
    const Code *code =
        lower((MethodSource){"(Ljava/lang/Object;I)I", bytecode, .handler = {0, 4, 4, 0}});
    Type types[code->register_count];
    code_live_types(code, 0, types);
    assert_int_equal(types[0], TYPE_REFERENCE);
    assert_int_equal(types[1], TYPE_INT);
    code_live_types(code, 1, types);
    assert_int_equal(types[0], TYPE_VOID);
    assert_int_equal(types[1], TYPE_VOID);
}

static void malformed_code_names_its_problem(UNUSED void **state) {
    assert_problem("()V", BYTECODE(0xfe), "Bad instruction");
    assert_problem("()V", BYTECODE(BIPUSH), "Bad instruction");
    assert_problem("()V", BYTECODE(WIDE, RETURN), "Bad instruction");
    assert_problem("()V", BYTECODE(ICONST_0), "Control flow falls through code end");
    assert_problem("()V", BYTECODE(GOTO, BY(1)), "Illegal target of jump or branch");
    assert_problem("()V", BYTECODE(GOTO, BY(-1)), "Illegal target of jump or branch");
    assert_problem("()V", BYTECODE(POP, RETURN), "Operand stack underflow");
    assert_problem("()V", BYTECODE(ICONST_0, GOTO, BY(-1)),
                   "Inconsistent operand stack at branch target");
    assert_problem("()V", BYTECODE(ICONST_0, DUP, DUP, DUP, DUP, DUP, DUP, RETURN),
                   "Operand stack overflow");
    assert_problem("()V", BYTECODE(ICONST_0, ATHROW), "Bad type on operand stack");
    assert_problem("()I", BYTECODE(RETURN), "Wrong return type in function");
    assert_problem("()I", BYTECODE(ILOAD, TEST_MAX_LOCALS, IRETURN),
                   "Illegal local variable number");
    assert_problem("()I", BYTECODE(LDC, 99, IRETURN), "Illegal type at constant pool entry");
    assert_problem("()V", BYTECODE(RET, 0), "Illegal return from subroutine");
    assert_problem("(JJJJ)V", BYTECODE(RETURN), "Arguments can't fit into locals");
}

static void assert_loops_break_cycles(const Code *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        OpcodeFlag flags = opcode_info[instruction->opcode].flags;
        if ((flags & OPCODE_JUMPS) != 0 && instruction->target <= pc) {
            assert_int_equal(code->instructions[instruction->target].opcode, OP_LOOP);
        }
        for (uint32_t i = 0; i < code->handler_count; i++) {
            const Instruction *target = &code->instructions[code->handlers[i].target];
            assert_int_equal(target[0].opcode, OP_CATCH);
            if ((flags & OPCODE_THROWS) != 0 && instruction->opcode != OP_LOOP &&
                handler_covers(&code->handlers[i], pc) && target <= instruction) {
                assert_int_equal(target[1].opcode, OP_LOOP);
            }
        }
    }
}

static void assert_only_arguments_are_live_on_entry(const Method *method) {
    Type types[method->code->register_count];
    code_live_types(method->code, 0, types);
    for (uint32_t i = 0; i < method->code->register_count; i++) {
        if (types[i] != TYPE_VOID) {
            assert_true(i < method->argument_count);
            assert_int_equal(types[i], type_widen(method_argument_type(method, i)));
        }
    }
}

static void check_class(Class *class, void *method_count) {
    for (uint16_t i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if ((method->access & (ACC_NATIVE | ACC_ABSTRACT)) == 0) {
            assert_non_null(code_of(method, NULL));
            assert_loops_break_cycles(method->code);
            assert_only_arguments_are_live_on_entry(method);
            ++*(uint32_t *)method_count;
        }
    }
}

static void the_core_library_lowers_soundly(UNUSED void **state) {
    FILE *list = fopen(ZVM_JDK "/lib/classlist", "r");
    assert_non_null(list);
    char line[4096];
    while (fgets(line, sizeof line, list) != NULL) {
        if (strncmp(line, "java/", strlen("java/")) == 0) {
            link_find_boot_class(self, symbol_intern(line, strcspn(line, " \n")));
        }
    }
    fclose(list);
    uint32_t method_count = 0;
    link_visit_classes(check_class, &method_count);
    assert_true(method_count > 10000);
}

int main(void) {
    self = bytecode_start_vm();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_and_stores_emit_no_moves),
        cmocka_unit_test(a_wide_argument_takes_one_register),
        cmocka_unit_test(unreachable_code_is_dropped),
        cmocka_unit_test(a_backward_branch_lands_on_a_loop),
        cmocka_unit_test(a_handler_that_can_throw_to_itself_passes_a_loop),
        cmocka_unit_test(a_handler_does_not_cover_its_own_monitor_exit),
        cmocka_unit_test(only_a_result_that_may_not_fit_is_narrowed),
        cmocka_unit_test(what_a_handler_reads_is_live_where_it_may_be_entered),
        cmocka_unit_test(malformed_code_names_its_problem),
        cmocka_unit_test(the_core_library_lowers_soundly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
