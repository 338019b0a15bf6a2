/* runtime/compiler/x64/convention.h: how compiled code uses registers and the stack.
 * Invariants:
 *  - r15 is the Thread. r10, r11 and xmm15 are scratch within one IR operation.
 *  - A call has its Method in rax and its arguments where C would have them. It keeps no register.
 *  - An int in a register has a zero upper half. A reference is a full pointer.
 *  - A frame has a fixed size, and rsp is a multiple of 16 inside it. */
#pragma once

#include "compiler/x64/assembler.h"

#define THREAD_REGISTER R15
#define SCRATCH R11
#define SECOND_SCRATCH R10
#define VECTOR_SCRATCH XMM15
#define INTEGER_ARGUMENT_COUNT 6
#define VECTOR_ARGUMENT_COUNT 8

typedef uint32_t RegisterSet;
#define REGISTER_BIT(name) ((RegisterSet)1 << (name))
#define ALL_REGISTERS UINT32_MAX
#define ALLOCATABLE_INTEGERS ((RegisterSet)0x73ef)
#define ALLOCATABLE_VECTORS ((RegisterSet)0x7fff0000)

/* A register, or FIRST_SLOT plus the number of a word above rsp. */
typedef int32_t Location;
#define FIRST_SLOT REGISTER_COUNT
#define NO_LOCATION (-1)

typedef struct {
    uint32_t integers;
    uint32_t vectors;
    uint32_t slots;
} ArgumentCursor;

/* Where the caller puts its next argument. A zeroed cursor is at the first. */
static inline Location convention_next_argument(ArgumentCursor *cursor, Type type) {
    static const X64Register integers[INTEGER_ARGUMENT_COUNT] = {RDI, RSI, RDX, RCX, R8, R9};
    if (type_is_floating(type) && cursor->vectors < VECTOR_ARGUMENT_COUNT) {
        return (Location)(XMM0 + cursor->vectors++);
    }
    if (!type_is_floating(type) && cursor->integers < INTEGER_ARGUMENT_COUNT) {
        return integers[cursor->integers++];
    }
    return (Location)(FIRST_SLOT + cursor->slots++);
}

static inline X64Register convention_result(Type type) {
    return type_is_floating(type) ? XMM0 : RAX;
}

static inline X64Operand location_operand(Location location) {
    return location < FIRST_SLOT ? x64_register(location)
                                 : x64_memory(RSP, (int64_t)(location - FIRST_SLOT) * 8);
}

static inline X64Width x64_width_of(Type type) {
    return type_is_wide(type) || type == TYPE_REFERENCE ? X64_QWORD : X64_DWORD;
}
