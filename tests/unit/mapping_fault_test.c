#include "thread/mapping_fault.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_whole_instruction(bytes)                                                            \
    assert_int_equal(mapping_fault_instruction_length((const uint8_t *)(bytes)), sizeof(bytes) - 1)

static void each_form_of_address_has_its_length(UNUSED void **state) {
    assert_whole_instruction("\x8b\x07");                     /* mov eax, [rdi] */
    assert_whole_instruction("\x48\x8b\x45\x08");             /* mov rax, [rbp+8] */
    assert_whole_instruction("\x41\x88\x04\x24");             /* mov [r12], al */
    assert_whole_instruction("\x8b\x84\x8f\x00\x01\x00\x00"); /* mov eax, [rdi+rcx*4+256] */
    assert_whole_instruction("\x8b\x04\x8d\x00\x01\x00\x00"); /* mov eax, [rcx*4+256] */
    assert_whole_instruction("\x8b\x44\x0d\x00");             /* mov eax, [rbp+rcx+0] */
    assert_whole_instruction("\xf3\xa4");                     /* rep movsb */
}

static void an_immediate_follows_the_operand_size(UNUSED void **state) {
    assert_whole_instruction("\xc6\x07\x01");                 /* mov byte [rdi], 1 */
    assert_whole_instruction("\x66\xc7\x07\x01\x00");         /* mov word [rdi], 1 */
    assert_whole_instruction("\x48\xc7\x07\x01\x00\x00\x00"); /* mov qword [rdi], 1 */
    assert_whole_instruction("\xf6\x07\x01");                 /* test byte [rdi], 1 */
    assert_whole_instruction("\xf7\x1f");                     /* neg dword [rdi] */
}

static void escapes_and_vector_prefixes_are_passed(UNUSED void **state) {
    assert_whole_instruction("\xf0\x48\x0f\xb1\x37");         /* lock cmpxchg [rdi], rsi */
    assert_whole_instruction("\x0f\x38\xf0\x07");             /* movbe eax, [rdi] */
    assert_whole_instruction("\x66\x0f\x3a\x22\x07\x01");     /* pinsrd xmm0, [rdi], 1 */
    assert_whole_instruction("\xc5\xfe\x6f\x46\x20");         /* vmovdqu ymm0, [rsi+32] */
    assert_whole_instruction("\xc4\xc1\x7e\x7f\x00");         /* vmovdqu [r8], ymm0 */
    assert_whole_instruction("\x62\xe1\xfe\x48\x6f\x46\x01"); /* vmovdqu64 zmm16, [rsi+64] */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_of_address_has_its_length),
        cmocka_unit_test(an_immediate_follows_the_operand_size),
        cmocka_unit_test(escapes_and_vector_prefixes_are_passed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
