#include "compiler/x64/assembler.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static Arena arena;
static X64Assembler *const assembler = &(X64Assembler){.arena = &arena};
static _Alignas(16) uint8_t code[1024];

static uint32_t finish(void) {
    uint32_t size = x64_lay_out(assembler);
    x64_write(assembler, code);
    arena_free(&arena);
    *assembler = (X64Assembler){.arena = &arena};
    return size;
}

#define EXPECT_CODE(...)                                                                           \
    do {                                                                                           \
        const uint8_t expected[] = {__VA_ARGS__};                                                  \
        assert_int_equal(finish(), sizeof expected);                                               \
        assert_memory_equal(code, expected, sizeof expected);                                      \
    } while (0)

static void pad(int count) {
    for (int i = 0; i < count; i++) {
        x64_plain(assembler, X64_TRAP);
    }
}

static void rsp_and_r12_as_a_base_need_an_index_byte(UNUSED void **state) {
    x64_load(assembler, X64_QWORD, RAX, x64_memory(RSP, 8));
    EXPECT_CODE(0x48, 0x8b, 0x44, 0x24, 0x08);
    x64_load(assembler, X64_DWORD, RCX, x64_memory(R12, 0));
    EXPECT_CODE(0x41, 0x8b, 0x0c, 0x24);
}

static void rbp_and_r13_as_a_base_need_a_displacement(UNUSED void **state) {
    x64_load(assembler, X64_DWORD, RAX, x64_memory(RBP, 0));
    EXPECT_CODE(0x8b, 0x45, 0x00);
    x64_load(assembler, X64_DWORD, R9, x64_indexed(R13, R12, 2, 0));
    EXPECT_CODE(0x47, 0x8b, 0x4c, 0xa5, 0x00);
}

static void an_absolute_address_is_not_relative_to_the_instruction(UNUSED void **state) {
    x64_load(assembler, X64_DWORD, RBX, x64_absolute((void *)0x12345678));
    EXPECT_CODE(0x8b, 0x1c, 0x25, 0x78, 0x56, 0x34, 0x12);
}

static void the_low_byte_of_rsi_needs_a_prefix(UNUSED void **state) {
    x64_store(assembler, X64_BYTE, x64_memory(RAX, 0), RSI);
    EXPECT_CODE(0x40, 0x88, 0x30);
    x64_emit(assembler, X64_MOVZX_BYTE, X64_DWORD, RAX, x64_register(RSI));
    EXPECT_CODE(0x40, 0x0f, 0xb6, 0xc6);
}

static void an_immediate_takes_its_shortest_form(UNUSED void **state) {
    x64_load_immediate(assembler, RCX, UINT32_MAX);
    EXPECT_CODE(0xb9, 0xff, 0xff, 0xff, 0xff);
    x64_load_immediate(assembler, RCX, -1);
    EXPECT_CODE(0x48, 0xc7, 0xc1, 0xff, 0xff, 0xff, 0xff);
    x64_load_immediate(assembler, R8, (int64_t)1 << 32);
    EXPECT_CODE(0x49, 0xb8, 0, 0, 0, 0, 1, 0, 0, 0);
    x64_arithmetic_immediate(assembler, X64_ADD, X64_DWORD, x64_register(RDX), 127);
    EXPECT_CODE(0x83, 0xc2, 0x7f);
    x64_arithmetic_immediate(assembler, X64_ADD, X64_DWORD, x64_register(RDX), 128);
    EXPECT_CODE(0x81, 0xc2, 0x80, 0, 0, 0);
}

static void vex_has_two_bytes_where_that_is_enough(UNUSED void **state) {
    x64_vex(assembler, X64_VEX_ADD | X64_DOUBLE, X64_DWORD, XMM0, XMM1, x64_register(XMM2));
    EXPECT_CODE(0xc5, 0xf3, 0x58, 0xc2);
    x64_vex(assembler, X64_VEX_ADD | X64_DOUBLE, X64_DWORD, XMM0, XMM1, x64_register(XMM10));
    EXPECT_CODE(0xc4, 0xc1, 0x73, 0x58, 0xc2);
    x64_packed(assembler, (X64VectorForm){.bytes = 32}, X64_VEX_ADD_QWORDS, XMM0, XMM1,
               x64_register(XMM2));
    EXPECT_CODE(0xc5, 0xf5, 0xd4, 0xc2);
}

static void evex_has_a_length_a_mask_and_no_short_displacement(UNUSED void **state) {
    X64VectorForm form = {.bytes = 64, .is_evex = true};
    x64_packed(assembler, form, X64_VEX_ADD_QWORDS | X64_VEX_WIDE, XMM8, XMM1, x64_register(XMM10));
    EXPECT_CODE(0x62, 0x51, 0xf5, 0x48, 0xd4, 0xc2);
    form = (X64VectorForm){.bytes = 32, .is_evex = true, .mask = 1, .zeroes = true};
    x64_packed(assembler, form, X64_EVEX_LOAD_DWORDS, XMM0, NO_REGISTER,
               x64_indexed(RDI, R11, 2, 16));
    EXPECT_CODE(0x62, 0xb1, 0x7e, 0xa9, 0x6f, 0x84, 0x9f, 16, 0, 0, 0);
}

static void a_backward_jump_is_short_while_it_reaches(UNUSED void **state) {
    Label start = x64_here(assembler);
    pad(120);
    x64_jump(assembler, X64_EQUAL, start);
    assert_int_equal(finish(), 122);
    assert_memory_equal(code + 120, ((uint8_t[]){0x74, 0x86}), 2);
    start = x64_here(assembler);
    pad(127);
    x64_jump(assembler, X64_EQUAL, start);
    assert_int_equal(finish(), 133);
    assert_memory_equal(code + 127, ((uint8_t[]){0x0f, 0x84, 0x7b, 0xff, 0xff, 0xff}), 6);
}

static void a_jump_lands_after_the_padding_that_keeps_a_loop_in_a_line(UNUSED void **state) {
    Label target = x64_new_label(assembler);
    Label end = x64_new_label(assembler);
    pad(58);
    x64_jump(assembler, X64_ALWAYS, target);
    x64_align_loop(assembler, end);
    x64_bind(assembler, target);
    x64_plain(assembler, X64_RET);
    pad(4);
    x64_bind(assembler, end);
    assert_int_equal(finish(), 69);
    assert_memory_equal(code + 58, ((uint8_t[]){0xeb, 4}), 2);
    assert_int_equal(code[64], X64_RET);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rsp_and_r12_as_a_base_need_an_index_byte),
        cmocka_unit_test(rbp_and_r13_as_a_base_need_a_displacement),
        cmocka_unit_test(an_absolute_address_is_not_relative_to_the_instruction),
        cmocka_unit_test(the_low_byte_of_rsi_needs_a_prefix),
        cmocka_unit_test(an_immediate_takes_its_shortest_form),
        cmocka_unit_test(vex_has_two_bytes_where_that_is_enough),
        cmocka_unit_test(evex_has_a_length_a_mask_and_no_short_displacement),
        cmocka_unit_test(a_backward_jump_is_short_while_it_reaches),
        cmocka_unit_test(a_jump_lands_after_the_padding_that_keeps_a_loop_in_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
