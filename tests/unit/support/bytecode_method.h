/* tests/unit/support/bytecode_method.h: methods made of raw bytecode, in a VM that has loaded its
 * first classes and run no Java. */
#pragma once

#include "bytecode/java_bytecode.h"
#include "thread/thread.h"

typedef struct {
    const char *descriptor;
    Bytes bytecode;
    uint16_t access;     /* Besides ACC_STATIC. */
    JavaHandler handler; /* None if its end is 0. */
} MethodSource;

#define TEST_MAX_STACK 6
#define TEST_MAX_LOCALS 6
#define BYTECODE(...) ((Bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})})
/* A branch's offset. */
#define BY(offset) (uint8_t)((offset) >> 8), (uint8_t)(offset)
#define WORD(value) BY((value) >> 16), BY(value)

/* The first bytes of the instructions that tests use. */
/* clang-format off */
enum {
    ICONST_0 = 0x03, ICONST_1, ICONST_2, BIPUSH = 0x10, LDC = 0x12, ILOAD = 0x15,
    ILOAD_0 = 0x1a, ILOAD_1, ILOAD_2, LLOAD_1 = 0x1f, LLOAD_3 = 0x21, DLOAD_0 = 0x26,
    DLOAD_2 = 0x28, ALOAD_0 = 0x2a, ALOAD_1, ISTORE_0 = 0x3b, ISTORE_1, ISTORE_2, LSTORE_3 = 0x42,
    ASTORE_1 = 0x4c, ASTORE_2, POP = 0x57, DUP = 0x59, DUP2_X1 = 0x5d, SWAP = 0x5f, IADD,
    ISUB = 0x64, LSUB, IMUL = 0x68, IDIV = 0x6c, IINC = 0x84, I2L, D2I = 0x8e, DCMPL = 0x97,
    DCMPG, IFEQ, IFNE, GOTO = 0xa7, JSR, RET, TABLESWITCH, LOOKUPSWITCH, IRETURN, LRETURN,
    ARETURN = 0xb0, RETURN, ATHROW = 0xbf, MONITOREXIT = 0xc3, WIDE,
};
/* clang-format on */

/* Once a process. Returns the calling thread, attached, and set to interpret. */
Thread *bytecode_start_vm(void);
/* A static method whose class has the mirror of Object. */
Method *bytecode_method(MethodSource source);
