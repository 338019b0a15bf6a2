/* Native calls on a thread of a VM that has loaded no class. */
#include "compiler/compiler.h"
#include "jni/binding.h"
#include "jni/functions.h"

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static Thread *self;
static Class owner;
static Object *objects[2];

static int attach(void **state UNUSED) {
    space_create_all();
    compiler_create_stubs();
    self = thread_attach();
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        objects[i] = space_allocate(SPACE_MUTABLE, sizeof(ArrayHeader));
    }
    owner = (Class){.name = symbol_of("Owner"), .mirror = objects[0]};
    return 0;
}

static Value call(const char *shorty, const void *function, const Value *arguments) {
    Method method = {
        .owner = &owner,
        .shorty = symbol_of(shorty),
        .access = ACC_STATIC | ACC_NATIVE,
        .argument_count = strlen(shorty) - 1,
        .result_type = type_from_letter(shorty[0]),
    };
    binding_register(&method, function);
    return native_call(self, &method, arguments);
}

static void names_are_mangled_as_the_specification_says(void **state UNUSED) {
    SCOPED_ARENA(arena);
    assert_string_equal(binding_mangle(&arena, "p/A$B", "f_\u00e9\u20ac", NULL),
                        "Java_p_A_00024B_f_1_000e9_020ac");
    assert_string_equal(binding_mangle(&arena, "A", "f", "(I[Lp/S;)V"), "Java_A_f__I_3Lp_S_2");
    assert_string_equal(binding_mangle(&arena, "A", "f", "()V"), "Java_A_f__");
}

/* Each argument is one digit of the result. */
static jdouble join_digits(JNIEnv *env UNUSED, jclass class UNUSED, jint a, jfloat b, jlong c,
                           jbyte d, jshort e, jchar f, jdouble g, jdouble h, jdouble i, jdouble j,
                           jdouble k, jdouble l, jdouble m, jfloat n, jint o) {
    const double digits[] = {a, b, (double)c, d, e, f, g, h, i, j, k, l, m, n, o};
    double number = 0;
    for (size_t index = 0; index < COUNT_OF(digits); index++) {
        number = number * 10 + digits[index];
    }
    return number;
}

static void arguments_overflow_from_both_kinds_of_register_in_order(void **state UNUSED) {
    const Value arguments[] = {{.i = 1}, {.f = 2}, {.j = 3}, {.i = 4}, {.i = 5},
                               {.i = 6}, {.d = 7}, {.d = 8}, {.d = 9}, {.d = 1},
                               {.d = 2}, {.d = 3}, {.d = 4}, {.f = 5}, {.i = 6}};
    assert_int_equal((int64_t)call("DIFJBSCDDDDDDDFI", join_digits, arguments).d, 123456789123456);
}

static jlong echo(JNIEnv *env UNUSED, jclass class UNUSED, jlong value) {
    return value;
}

static void small_results_ignore_the_upper_bits(void **state UNUSED) {
    assert_int_equal(call("ZJ", echo, &(Value){.j = 0x100}).i, 0);
    assert_int_equal(call("ZJ", echo, &(Value){.j = 0x102}).i, 1);
    assert_int_equal(call("BJ", echo, &(Value){.j = 0x1ff}).i, -1);
    assert_int_equal(call("CJ", echo, &(Value){.j = -1}).i, 0xffff);
    assert_int_equal(call("SJ", echo, &(Value){.j = 0x18000}).i, INT16_MIN);
}

static void a_function_of_no_loaded_library_can_be_bound(void **state UNUSED) {
    Binding binding = library_binding_of(labs);
    assert_in_range(binding.library, LIBRARY_FIRST_LOADED, MAX_LIBRARIES);
    assert_ptr_equal(library_resolve(self, binding), labs);
}

/* Like a walk along a linked list, it never deletes the newest reference. */
static jobject walk(JNIEnv *env, jclass class, jobject start) {
    jobject kept = (*env)->NewLocalRef(env, class);
    jobject current = (*env)->NewLocalRef(env, start);
    for (int step = 0; step < 100000; step++) {
        jobject next = (*env)->NewLocalRef(env, current);
        (*env)->DeleteLocalRef(env, current);
        current = next;
    }
    assert_in_range(self->handle_top - self->handle_base, 1, 100);
    assert_true((*env)->IsSameObject(env, kept, class));
    return current;
}

static void deleted_references_are_used_again(void **state UNUSED) {
    assert_ptr_equal(call("LL", walk, &(Value){.l = objects[1]}).l, objects[1]);
    assert_ptr_equal(self->handle_top, self->handle_base);
}

static jobject push_and_pop(JNIEnv *env, jclass class, jobject object) {
    const Ref *top = self->handle_top;
    assert_int_equal((*env)->PushLocalFrame(env, 2), JNI_OK);
    (*env)->NewLocalRef(env, class);
    jobject result = (*env)->PopLocalFrame(env, (*env)->NewLocalRef(env, object));
    assert_ptr_equal(self->handle_top, top + 1);
    assert_int_equal((*env)->PushLocalFrame(env, 2), JNI_OK);
    return result;
}

static void a_local_frame_ends_with_a_pop_or_with_its_method(void **state UNUSED) {
    assert_ptr_equal(call("LL", push_and_pop, &(Value){.l = objects[1]}).l, objects[1]);
    assert_null(local_frame.outer);
}

static void nest_critical_regions(JNIEnv *env, jclass class UNUSED, jarray array) {
    void *outer = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    void *inner = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    assert_ptr_equal(inner, array_data(objects[1]));
    (*env)->ReleasePrimitiveArrayCritical(env, array, inner, 0);
    assert_int_equal(self->state, THREAD_RUNNING);
    (*env)->ReleasePrimitiveArrayCritical(env, array, outer, 0);
    assert_int_equal(self->state, THREAD_NATIVE);
}

static void critical_regions_hold_off_safepoints_until_the_last_ends(void **state UNUSED) {
    call("VL", nest_critical_regions, &(Value){.l = objects[1]});
    assert_int_equal(self->state, THREAD_RUNNING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_mangled_as_the_specification_says),
        cmocka_unit_test(arguments_overflow_from_both_kinds_of_register_in_order),
        cmocka_unit_test(small_results_ignore_the_upper_bits),
        cmocka_unit_test(a_function_of_no_loaded_library_can_be_bound),
        cmocka_unit_test(deleted_references_are_used_again),
        cmocka_unit_test(a_local_frame_ends_with_a_pop_or_with_its_method),
        cmocka_unit_test(critical_regions_hold_off_safepoints_until_the_last_ends),
    };
    return cmocka_run_group_tests(tests, attach, NULL);
}
