/* runtime/compiler/x64/assembler.h: encoding x86-64 instructions.
 * Jumps take their shortest form when the code is laid out, so a place in the code is a label and
 * has no offset until then. */
#pragma once

#include "base/arena.h"

typedef enum __attribute__((packed)) {
    /* clang-format off */
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1, XMM2, XMM3, XMM4, XMM5, XMM6, XMM7,
    XMM8, XMM9, XMM10, XMM11, XMM12, XMM13, XMM14, XMM15,
    /* clang-format on */
    NO_REGISTER,
} X64Register;
#define REGISTER_COUNT NO_REGISTER

/* A register, or memory at base + (index << scale) + displacement. */
typedef struct {
    X64Register base;
    X64Register index;
    uint8_t scale;
    bool is_register;
    int32_t displacement;
} X64Operand;

typedef enum { X64_BYTE, X64_WORD, X64_DWORD, X64_QWORD } X64Width;

/* Flipping the lowest bit negates a condition. */
typedef enum {
    X64_OVERFLOW,
    X64_NO_OVERFLOW,
    X64_BELOW,
    X64_ABOVE_EQUAL,
    X64_EQUAL,
    X64_NOT_EQUAL,
    X64_BELOW_EQUAL,
    X64_ABOVE,
    X64_SIGN,
    X64_NO_SIGN,
    X64_PARITY,
    X64_NO_PARITY,
    X64_LESS,
    X64_GREATER_EQUAL,
    X64_LESS_EQUAL,
    X64_GREATER,
    X64_ALWAYS,
} X64Condition;

/* From the top byte down: a mandatory prefix, the opcode map (1 is 0F, 2 is 0F38, 3 is 0F3A), and
 * the opcode. X64_VEX_* need x64_vex; the scalar ones among them also need X64_SINGLE or
 * X64_DOUBLE. */
typedef enum {
    X64_SINGLE = 0xf30000,
    X64_DOUBLE = 0xf20000,
    X64_PACKED_DOUBLE = 0x660000,
    X64_VEX_WIDE = 0x1000000, /* For x64_packed, in the place of X64_QWORD. */

    X64_MOVSXD = 0x63,
    X64_IMUL_IMMEDIATE = 0x69,
    X64_TEST = 0x85,
    X64_XCHG = 0x87,
    X64_STORE = 0x89,
    X64_LOAD = 0x8b,
    X64_LEA = 0x8d,
    X64_CMOV = 0x140, /* Plus the condition, as is the next. */
    X64_SETCC = 0x190,
    X64_IMUL = 0x1af,
    X64_CMPXCHG = 0x1b1,
    X64_MOVZX_BYTE = 0x1b6,
    X64_MOVZX_WORD = 0x1b7,
    X64_MOVSX_BYTE = 0x1be,
    X64_MOVSX_WORD = 0x1bf,
    X64_XADD = 0x1c1,
    X64_POPCNT = 0xf301b8,
    X64_TZCNT = 0xf301bc,
    X64_LZCNT = 0xf301bd,
    X64_FLOAT_LOAD = 0x110, /* Takes X64_SINGLE or X64_DOUBLE; without, it moves a whole vector. */
    X64_FLOAT_STORE = 0x111,
    X64_MOVD_TO_VECTOR = 0x66016e,
    X64_MOVD_FROM_VECTOR = 0x66017e,

    X64_VEX_FROM_INTEGER = 0x12a,
    X64_VEX_TO_INTEGER = 0x12c,
    X64_VEX_COMPARE = 0x12e, /* Takes X64_PACKED_DOUBLE for a double. */
    X64_VEX_SQRT = 0x151,
    X64_VEX_AND = 0x154,
    X64_VEX_OR = 0x156,
    X64_VEX_XOR = 0x157,
    X64_VEX_ADD = 0x158,
    X64_VEX_MULTIPLY = 0x159,
    X64_VEX_CONVERT = 0x15a,
    X64_VEX_SUBTRACT = 0x15c,
    X64_VEX_MINIMUM = 0x15d,
    X64_VEX_DIVIDE = 0x15e,
    X64_VEX_MAXIMUM = 0x15f,
    X64_VEX_ROUND_DOUBLE = 0x66030b,
    X64_VEX_FMA231 = 0x6602b9,
    X64_VEX_PACKED_FMA231 = 0x6602b8,
    X64_VEX_FROM_DWORDS = 0x15b,
    X64_VEX_COMPARE_LANES = 0x1c2,
    X64_VEX_ROUND_DOUBLES = 0x660309,
    X64_VEX_SIGNS_OF_BYTES = 0x6601d7,
    X64_VEX_EQUAL_QWORDS = 0x660229,
    X64_VEX_GREATER_QWORDS = 0x660237,
    X64_VEX_MULTIPLY_HALVES = 0x6601f4, /* The low half of each quadword, unsigned. */
    X64_VEX_SHIFT_EACH_RIGHT_UNSIGNED = 0x660245,
    X64_VEX_SHIFT_EACH_RIGHT = 0x660246,
    X64_VEX_SHIFT_EACH_LEFT = 0x660247,
    X64_VEX_MINIMUM_BYTES = 0x660238,
    X64_VEX_MAXIMUM_BYTES = 0x66023c,
    X64_VEX_MINIMUM_WORDS = 0x6601ea,
    X64_VEX_MAXIMUM_WORDS = 0x6601ee,
    X64_VEX_MINIMUM_DWORDS = 0x660239,
    X64_VEX_MAXIMUM_DWORDS = 0x66023d,
    X64_VEX_ADD_BYTES = 0x6601fc, /* Here and below, wider elements have the next opcodes. */
    X64_VEX_ADD_QWORDS = 0x6601d4,
    X64_VEX_EQUAL_BYTES = 0x660174,
    X64_VEX_GREATER_BYTES = 0x660164,
    X64_VEX_SUBTRACT_BYTES = 0x6601f8,
    X64_VEX_MULTIPLY_WORDS = 0x6601d5,
    X64_VEX_MULTIPLY_DWORDS = 0x660240,
    X64_VEX_SHIFT_DWORDS = 0x660172,
    X64_VEX_BLEND_DWORDS = 0x66034a,
    X64_VEX_BROADCAST_BYTE = 0x660278,
    X64_VEX_BROADCAST_DWORD = 0x660258,
    X64_VEX_SHUFFLE_DWORDS = 0x660170,
    X64_VEX_EXTRACT_HALF = 0x660339,
    X64_VEX_DWORDS_TO_DOUBLES = 0xf301e6,
    X64_VEX_PACK_WORDS = 0x660167, /* These two saturate, without a sign. */
    X64_VEX_PACK_DWORDS = 0x66022b,
    X64_VEX_EXTEND_SIGN = 0x660220, /* These three take a number for the two sizes. */
    X64_VEX_EXTEND_ZERO = 0x660230,
    X64_EVEX_TRUNCATE = 0xf30230,
    X64_EVEX_LOAD_BYTES = 0xf2016f, /* Here and in the next three, X64_VEX_WIDE doubles the size. */
    X64_EVEX_LOAD_DWORDS = 0xf3016f,
    X64_EVEX_STORE_BYTES = 0xf2017f,
    X64_EVEX_STORE_DWORDS = 0xf3017f,
    X64_EVEX_SHIFT_WORDS_RIGHT_UNSIGNED = X64_VEX_WIDE | 0x660210,
    X64_EVEX_SHIFT_WORDS_RIGHT = X64_VEX_WIDE | 0x660211,
    X64_EVEX_SHIFT_WORDS_LEFT = X64_VEX_WIDE | 0x660212,
    X64_EVEX_BIT_COUNT = 0x660255,
    X64_EVEX_EXTRACT_HALF = 0x66033b,
    X64_VEX_TO_MASK = 0xf20192,
    X64_VEX_FROM_MASK = 0xf20193,
    X64_VEX_BZHI = 0x2f5,
    X64_VEX_SHLX = 0x6602f7,
    X64_VEX_SARX = 0xf302f7,
    X64_VEX_SHRX = 0xf202f7,
    X64_VEX_RORX = 0xf203f0,
} X64Opcode;

typedef enum { X64_ADD, X64_OR, X64_AND = 4, X64_SUB, X64_XOR, X64_CMP } X64Arithmetic;
typedef enum { X64_ROL, X64_ROR, X64_SHL = 4, X64_SHR, X64_SAR = 7 } X64Shift;

/* Instructions with one operand: the opcode, and what stands in the register field. */
typedef enum {
    X64_NOT = 0xf72,
    X64_NEG = 0xf73,
    X64_IMUL_WIDE = 0xf75,
    X64_IDIV = 0xf77,
    X64_DEC = 0xff1,
    X64_CALL = 0xff2,
    X64_JMP = 0xff4,
} X64Unary;

/* Instructions without operands, as their bytes. */
typedef enum {
    X64_CDQ = 0x99,
    X64_CQO = 0x4899,
    X64_RET = 0xc3,
    X64_TRAP = 0xcc,
    X64_LOCK = 0xf0,
    X64_PAUSE = 0xf390,
    X64_VZEROUPPER = 0xc5f877,
} X64Plain;

/* How an instruction on whole vectors is encoded. */
typedef struct {
    uint8_t bytes;
    bool is_evex;
    uint8_t mask; /* The number of a mask register, or 0. */
    bool zeroes;  /* What the mask leaves out. */
} X64VectorForm;

#define X64_LINE_BYTES 64

typedef uint32_t Label; /* 0 is none. */

/* Set the first two, and leave the rest zero. */
typedef struct {
    Arena *arena;
    Zone *zone;          /* For the data that the code refers to. */
    LIST(uint8_t) bytes; /* Without the patches. */
    LIST(struct X64Patch) patches;
    LIST(struct X64LabelPlace) labels;
    bool has_loops;
} X64Assembler;

static inline X64Operand x64_register(X64Register name) {
    return (X64Operand){.base = name, .index = NO_REGISTER, .is_register = true};
}

static inline X64Operand x64_indexed(X64Register base, X64Register index, int scale,
                                     int64_t displacement) {
    return (X64Operand){base, index, (uint8_t)scale, false, (int32_t)displacement};
}

static inline X64Operand x64_memory(X64Register base, int64_t displacement) {
    return x64_indexed(base, NO_REGISTER, 0, displacement);
}

static inline X64Operand x64_absolute(const void *address) {
    return x64_memory(NO_REGISTER, (intptr_t)address);
}

#define X64_FIELD(base, type, field) x64_memory(base, offsetof(type, field))

static inline bool x64_is_vector(X64Register name) {
    return name >= XMM0;
}

static inline bool x64_fits_immediate(int64_t value) {
    return value == (int32_t)value;
}

void x64_byte(X64Assembler *assembler, int value);
void x64_dword(X64Assembler *assembler, int64_t value);
void x64_plain(X64Assembler *assembler, X64Plain instruction);
/* X64_BYTE picks the byte form of an opcode that has one. */
void x64_emit(X64Assembler *assembler, X64Opcode opcode, X64Width width, X64Register name,
              X64Operand operand);
/* `source` is the extra operand, or NO_REGISTER. */
void x64_vex(X64Assembler *assembler, X64Opcode opcode, X64Width width, X64Register name,
             X64Register source, X64Operand operand);
void x64_packed(X64Assembler *assembler, X64VectorForm form, X64Opcode opcode, X64Register name,
                X64Register source, X64Operand operand);

void x64_arithmetic(X64Assembler *assembler, X64Arithmetic operation, X64Width width,
                    X64Register target, X64Operand source);
void x64_arithmetic_immediate(X64Assembler *assembler, X64Arithmetic operation, X64Width width,
                              X64Operand target, int64_t value);
void x64_test_immediate(X64Assembler *assembler, X64Width width, X64Operand operand, int64_t value);
void x64_shift(X64Assembler *assembler, X64Shift shift, X64Width width, X64Register target,
               int count);
void x64_unary(X64Assembler *assembler, X64Unary operation, X64Width width, X64Operand operand);
void x64_push(X64Assembler *assembler, X64Register name);
void x64_pop(X64Assembler *assembler, X64Register name);
void x64_swap_bytes(X64Assembler *assembler, X64Width width, X64Register name);

/* These four leave the flags alone. The first two take either kind of register. */
void x64_load(X64Assembler *assembler, X64Width width, X64Register target, X64Operand source);
void x64_store(X64Assembler *assembler, X64Width width, X64Operand target, X64Register source);
void x64_load_immediate(X64Assembler *assembler, X64Register target, int64_t value);
void x64_store_immediate(X64Assembler *assembler, X64Width width, X64Operand target, int64_t value);

Label x64_new_label(X64Assembler *assembler);
void x64_bind(X64Assembler *assembler, Label label);
Label x64_here(X64Assembler *assembler);
void x64_jump(X64Assembler *assembler, X64Condition condition, Label label);
void x64_call_address(X64Assembler *assembler, const void *target);
void x64_jump_address(X64Assembler *assembler, const void *target);
void x64_label_address(X64Assembler *assembler, Label label); /* As four bytes of data. */
/* Replaces the 32-bit displacement that ends the last instruction. */
void x64_displace_by_label(X64Assembler *assembler, Label label);
/* Pads with no-ops, if the loop from here to `end` then lies in fewer cache lines. */
void x64_align_loop(X64Assembler *assembler, Label end);

/* Chooses the jumps' forms, and returns the size of the code. Labels have offsets afterwards. */
uint32_t x64_lay_out(X64Assembler *assembler);
uint32_t x64_label_offset(const X64Assembler *assembler, Label label);
/* Writes the code where it will run, at a multiple of 16, or of a line if it `has_loops`. */
void x64_write(const X64Assembler *assembler, uint8_t *target);
