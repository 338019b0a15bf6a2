/* runtime/bytecode/java_bytecode.h: decoding the instructions of class files. Variants of one
 * instruction decode alike, and what has a register opcode is described by it. */
#pragma once

#include "bytecode/code.h"

typedef enum __attribute__((packed)) {
    FORM_INVALID,
    FORM_NOP,
    FORM_CONSTANT,      /* The operand is its value. */
    FORM_POOL_CONSTANT, /* The type is wide for ldc2_w. */
    FORM_LOAD,
    FORM_STORE,
    FORM_INCREMENT, /* By `extra`. */
    FORM_POP,       /* The operand counts slots. */
    FORM_DUPLICATE, /* Copies `operand` slots to below the next `extra`. */
    FORM_SWAP,
    FORM_OPERATION, /* The operand is its immediate. */
    FORM_IF,        /* Here and in the next three, the operand is the target's pc. */
    FORM_GOTO,
    FORM_JSR,
    FORM_SWITCH, /* `extra` counts its cases. */
    FORM_RET,
    FORM_RETURN,
    FORM_FIELD,
    FORM_INVOKE,
    FORM_CLASS, /* new, anewarray, checkcast and instanceof. */
    FORM_PRIMITIVE_ARRAY,
    FORM_MULTI_ARRAY, /* `extra` counts its dimensions. */
} JavaForm;

typedef struct {
    JavaForm form;
    Opcode opcode;
    Type type;
    int32_t operand; /* Unless its form says otherwise, a local's slot or a pool index. */
    int32_t extra;
    uint32_t pc;
    uint32_t next;
} JavaInstruction;

typedef struct {
    uint16_t start;
    uint16_t end;
    uint16_t target;
    uint16_t class_constant;
} JavaHandler;

/* An unknown or truncated instruction has FORM_INVALID. Its operands are not checked. */
JavaInstruction java_decode(Bytes bytecode, uint32_t pc);
bool java_falls_through(const JavaInstruction *instruction);
/* The target is a pc. */
SwitchCase java_switch_case(Bytes bytecode, const JavaInstruction *instruction, uint32_t index);
uint32_t java_handler_count(const CodeAttribute *code);
JavaHandler java_handler(const CodeAttribute *code, uint32_t index);
/* The widened type that ldc gives, or TYPE_VOID if the entry cannot be loaded. */
Type java_constant_type(const ClassFile *file, uint32_t index);
/* Whether the call's constant is of a kind that it takes in the newest class files. */
bool java_is_callable(const ClassFile *file, const JavaInstruction *call);

#define MAX_PARAMETERS 255

typedef struct {
    uint32_t count;
    Type result;
    Type parameters[MAX_PARAMETERS]; /* Widened. */
} JavaSignature;

/* False if the well-formed method descriptor has too many parameters. */
bool java_parse_signature(const Symbol *descriptor, JavaSignature *signature);
