/* runtime/bytecode/code.h: the typed register bytecode that the interpreter and compiler share.
 * Invariants:
 *  - A register holds one Value. The arguments, receiver first, arrive in registers 0, 1, 2...
 *  - Subroutines are inlined, and a synchronized method locks and unlocks by instructions.
 *  - Every cycle of the control flow, through handlers too, passes a LOOP.
 *  - A handler starts with CATCH, and is reached in no other way.
 *  - An instruction that throws has not written its result.
 *  - Code is read-only. Its sites and profiles are in the mutable space. All lie in the zone of
 *    their method, if it has one. */
#pragma once

#include "base/arena.h"
#include "link/class.h"

typedef enum {
    OPERAND_NONE,
    OPERAND_TYPED, /* Has the instruction's type, widened; none if that is void. */
    OPERAND_INT,
    OPERAND_LONG,
    OPERAND_FLOAT,
    OPERAND_DOUBLE,
    OPERAND_REFERENCE,
} Operand;

typedef enum {
    OPCODE_THROWS = 1 << 0,    /* May throw, or reach a safepoint. */
    OPCODE_SITE = 1 << 1,      /* Has a `site`. */
    OPCODE_ARGUMENTS = 1 << 2, /* Reads the registers in `arguments`. */
    OPCODE_JUMPS = 1 << 3,     /* Has a `target`. */
    OPCODE_ENDS = 1 << 4,      /* Never goes on to the next instruction. */
    OPCODE_LINKS = OPCODE_THROWS | OPCODE_SITE,
    OPCODE_CALLS = OPCODE_LINKS | OPCODE_ARGUMENTS,
} OpcodeFlag;

/* Unless a line says otherwise, the instruction's type is that of its typed operands. Fields and
 * elements have their exact type (BYTE serves boolean arrays too); calls have their result's. */
#define OPCODES(X) /* name, what it writes to a, what it reads from a, b and c, flags */           \
    X(MOVE, TYPED, NONE, TYPED, NONE, 0)                                                           \
    X(CONSTANT, TYPED, NONE, NONE, NONE, 0) /* `bits`; null if it is a reference. */               \
    X(LOAD_CONSTANT, TYPED, NONE, NONE, NONE, OPCODE_LINKS)                                        \
    X(ADD, TYPED, NONE, TYPED, TYPED, 0)                                                           \
    X(ADD_IMMEDIATE, INT, NONE, INT, NONE, 0)                                                      \
    X(SUBTRACT, TYPED, NONE, TYPED, TYPED, 0)                                                      \
    X(MULTIPLY, TYPED, NONE, TYPED, TYPED, 0)                                                      \
    X(DIVIDE, TYPED, NONE, TYPED, TYPED, OPCODE_THROWS)                                            \
    X(REMAINDER, TYPED, NONE, TYPED, TYPED, OPCODE_THROWS)                                         \
    X(NEGATE, TYPED, NONE, TYPED, NONE, 0)                                                         \
    X(SHIFT_LEFT, TYPED, NONE, TYPED, INT, 0)                                                      \
    X(SHIFT_RIGHT, TYPED, NONE, TYPED, INT, 0)                                                     \
    X(SHIFT_RIGHT_UNSIGNED, TYPED, NONE, TYPED, INT, 0)                                            \
    X(AND, TYPED, NONE, TYPED, TYPED, 0)                                                           \
    X(OR, TYPED, NONE, TYPED, TYPED, 0)                                                            \
    X(XOR, TYPED, NONE, TYPED, TYPED, 0)                                                           \
    X(FROM_INT, TYPED, NONE, INT, NONE, 0) /* To any other primitive; BOOLEAN keeps bit 0. */      \
    X(FROM_LONG, TYPED, NONE, LONG, NONE, 0)                                                       \
    X(FROM_FLOAT, TYPED, NONE, FLOAT, NONE, 0)                                                     \
    X(FROM_DOUBLE, TYPED, NONE, DOUBLE, NONE, 0)                                                   \
    X(COMPARE, INT, NONE, TYPED, TYPED, 0) /* -1, 0 or 1; NaN gives `immediate`. */                \
    X(IF_EQUAL, NONE, TYPED, TYPED, NONE,                                                          \
      OPCODE_JUMPS) /* In each IF, c is its profile's index. */                                    \
    X(IF_NOT_EQUAL, NONE, TYPED, TYPED, NONE, OPCODE_JUMPS)                                        \
    X(IF_LESS, NONE, INT, INT, NONE, OPCODE_JUMPS)                                                 \
    X(IF_GREATER_EQUAL, NONE, INT, INT, NONE, OPCODE_JUMPS)                                        \
    X(IF_GREATER, NONE, INT, INT, NONE, OPCODE_JUMPS)                                              \
    X(IF_LESS_EQUAL, NONE, INT, INT, NONE, OPCODE_JUMPS)                                           \
    X(IF_EQUAL_ZERO, NONE, TYPED, NONE, NONE, OPCODE_JUMPS) /* Zero or null. */                    \
    X(IF_NOT_EQUAL_ZERO, NONE, TYPED, NONE, NONE, OPCODE_JUMPS)                                    \
    X(IF_LESS_ZERO, NONE, INT, NONE, NONE, OPCODE_JUMPS)                                           \
    X(IF_GREATER_EQUAL_ZERO, NONE, INT, NONE, NONE, OPCODE_JUMPS)                                  \
    X(IF_GREATER_ZERO, NONE, INT, NONE, NONE, OPCODE_JUMPS)                                        \
    X(IF_LESS_EQUAL_ZERO, NONE, INT, NONE, NONE, OPCODE_JUMPS)                                     \
    X(GOTO, NONE, NONE, NONE, NONE, OPCODE_JUMPS | OPCODE_ENDS)                                    \
    X(SWITCH, NONE, INT, NONE, NONE, OPCODE_ENDS)                                                  \
    X(LOOP, NONE, NONE, NONE, NONE, OPCODE_THROWS)  /* Polls, counts, and is where OSR enters. */  \
    X(PROBE, NONE, INT, TYPED, NONE, OPCODE_THROWS) /* See probe.h. */                             \
    X(RETURN, NONE, TYPED, NONE, NONE, OPCODE_ENDS)                                                \
    X(THROW, NONE, REFERENCE, NONE, NONE, OPCODE_THROWS | OPCODE_ENDS)                             \
    X(CATCH, REFERENCE, NONE, NONE, NONE, 0) /* Takes the pending exception. */                    \
    X(GET_FIELD, TYPED, NONE, REFERENCE, NONE, OPCODE_LINKS)                                       \
    X(PUT_FIELD, NONE, TYPED, REFERENCE, NONE, OPCODE_LINKS)                                       \
    X(GET_STATIC, TYPED, NONE, NONE, NONE, OPCODE_LINKS)                                           \
    X(PUT_STATIC, NONE, TYPED, NONE, NONE, OPCODE_LINKS)                                           \
    X(GET_ELEMENT, TYPED, NONE, REFERENCE, INT, OPCODE_THROWS)                                     \
    X(PUT_ELEMENT, NONE, TYPED, REFERENCE, INT, OPCODE_THROWS)                                     \
    X(ARRAY_LENGTH, INT, NONE, REFERENCE, NONE, OPCODE_THROWS)                                     \
    X(NEW, REFERENCE, NONE, NONE, NONE, OPCODE_LINKS)                                              \
    X(NEW_ARRAY, REFERENCE, NONE, INT, NONE, OPCODE_LINKS)                                         \
    X(NEW_MULTI_ARRAY, REFERENCE, NONE, NONE, NONE, OPCODE_CALLS)                                  \
    X(CHECK_CAST, NONE, NONE, REFERENCE, NONE, OPCODE_LINKS) /* Null passes without linking. */    \
    X(INSTANCE_OF, INT, NONE, REFERENCE, NONE, OPCODE_LINKS) /* Null fails without linking. */     \
    X(MONITOR_ENTER, NONE, REFERENCE, NONE, NONE, OPCODE_THROWS)                                   \
    X(MONITOR_EXIT, NONE, REFERENCE, NONE, NONE, OPCODE_THROWS)                                    \
    X(INVOKE_STATIC, TYPED, NONE, NONE, NONE, OPCODE_CALLS)                                        \
    X(INVOKE_SPECIAL, TYPED, NONE, NONE, NONE, OPCODE_CALLS)                                       \
    X(INVOKE_VIRTUAL, TYPED, NONE, NONE, NONE, OPCODE_CALLS)                                       \
    X(INVOKE_INTERFACE, TYPED, NONE, NONE, NONE, OPCODE_CALLS)                                     \
    /* invokedynamic, and calls of a method or variable handle: a static call of the adapter that  \
     * the library chose, with its appendix, if it has one, as a last argument. */                 \
    X(INVOKE_ADAPTER, TYPED, NONE, NONE, NONE, OPCODE_CALLS)                                       \
    /* Calls receiver.form.vmentry. */                                                             \
    X(INVOKE_BASIC, TYPED, NONE, NONE, NONE, OPCODE_THROWS | OPCODE_ARGUMENTS)                     \
    /* linkTo*: drops the last argument, a MemberName, and calls its method. `immediate` is the    \
     * INVOKE opcode that says whether to check the receiver and dispatch on it. */                \
    X(INVOKE_MEMBER, TYPED, NONE, NONE, NONE, OPCODE_THROWS | OPCODE_ARGUMENTS)

#define AS_OPCODE_ENUM(name, result, a, b, c, flags) OP_##name,
typedef enum __attribute__((packed)) { OPCODES(AS_OPCODE_ENUM) OPCODE_COUNT } Opcode;

typedef struct __attribute__((packed, aligned(4))) Instruction {
    Opcode opcode;
    Type type;
    uint16_t a;
    union __attribute__((packed)) {
        struct {
            union {
                struct {
                    uint16_t b;
                    uint16_t c;
                };
                Address arguments; /* An ArgumentList. */
            };
            union {
                int32_t immediate;
                uint32_t target; /* An instruction's index. */
                Address site;
                Address cases; /* A SwitchTable. */
                Address switch_byte;
            };
        };
        int64_t bits; /* As Value.j. */
    };
} Instruction;
_Static_assert(sizeof(Instruction) == 12, "instructions are packed");

typedef struct {
    uint16_t number;
    Type type; /* Widened. */
} Register;

typedef struct {
    uint32_t count;
    Register items[];
} ArgumentList;

typedef struct {
    int32_t key;
    uint32_t target;
} SwitchCase;

typedef struct {
    uint32_t count;
    uint32_t default_target;
    Address profile;    /* How often each case was taken, and then the default. */
    bool is_dense;      /* The keys are consecutive. */
    SwitchCase cases[]; /* Sorted by key. */
} SwitchTable;

static inline uint32_t *switch_profile(const SwitchTable *table) {
    return address_to_pointer(table->profile);
}

/* The index after the last case stands for the default. */
static inline uint32_t switch_target(const SwitchTable *table, uint32_t index) {
    return index < table->count ? table->cases[index].target : table->default_target;
}

/* What one instruction links to, and what the interpreter saw there. */
typedef struct {
    /* 0 until it is linked. Then the Class (of the array, for the two array opcodes), Field or
     * Method (as resolved; as selected for INVOKE_SPECIAL), or for LOAD_CONSTANT the Address of
     * the value: a cell, or a primitive as in a field. */
    Address target;
    /* A field's offset or Address; the interface that the receiver of INVOKE_INTERFACE or
     * INVOKE_SPECIAL must implement; the cell of an adapter's appendix, or 0. */
    Address extra;
    /* The first two classes of the receiver, or of the object cast or tested. */
    Address seen[2];
    uint16_t seen_count[2]; /* Counts stop at their maximum. */
    uint16_t other_count;   /* Further classes; at other calls, every execution. */
    uint16_t constant;      /* The pool index; 0 if lowering linked it. */
    bool is_ready;          /* Linked, and its class is initialized if it needs that. */
    bool is_volatile;
    bool is_watched; /* A class that it has seen may be unloaded before it. */
} Site;

typedef struct {
    uint32_t taken;
    uint32_t not_taken;
} BranchProfile;

typedef struct {
    uint32_t start;
    uint32_t end; /* Exclusive. */
    uint32_t target;
    uint16_t class_constant; /* 0 catches all. */
} Handler;

static inline bool handler_covers(const Handler *handler, uint32_t pc) {
    return pc >= handler->start && pc < handler->end;
}

struct Code {
    const Instruction *instructions;
    const uint16_t *bytecode_pcs; /* Where each instruction came from. */
    const Handler *handlers;      /* The first match wins. */
    BranchProfile *branches;
    const struct Liveness *liveness; /* Made when it is first needed. */
    uint32_t instruction_count;
    uint32_t handler_count;
    /* Nothing reads the last register. It is `a` of calls without a result, for the interpreter. */
    uint16_t register_count;
    /* Unverified code may read a register below this as a reference without having written it. */
    uint16_t reference_local_end;
    Address probes; /* The Probes of probe.h; 0 in plain code. */
};

typedef struct {
    const char *name;
    Operand result;
    Operand inputs[3];
    OpcodeFlag flags;
} OpcodeInfo;
extern const OpcodeInfo opcode_info[OPCODE_COUNT];

/* The code of a method that is neither native nor abstract, or of a handle intrinsic, lowered if
 * need be. It reaches no safepoint, and any thread may call it. Malformed bytecode gives NULL and,
 * unless `problem` is NULL, the text of a VerifyError. */
const Code *code_of(Method *method, const char **problem);

/* The type that an operand has in an instruction of that type, or TYPE_VOID. */
static inline Type operand_type(Operand operand, Type instruction_type) {
    _Static_assert(OPERAND_REFERENCE - OPERAND_INT == TYPE_REFERENCE - TYPE_INT, "same order");
    if (operand == OPERAND_NONE) {
        return TYPE_VOID;
    }
    return operand == OPERAND_TYPED ? type_widen(instruction_type)
                                    : (Type)(operand - OPERAND_INT + TYPE_INT);
}

/* Whether it is conditional, and so has a BranchProfile. */
static inline bool instruction_is_branch(const Instruction *instruction) {
    return instruction->opcode >= OP_IF_EQUAL && instruction->opcode <= OP_IF_LESS_EQUAL_ZERO;
}

/* A bit for each widened type that a register is read as. */
typedef uint8_t Uses;

static inline Uses use_of_type(Type type) {
    return (Uses)(1U << (type - TYPE_INT));
}

/* The widened type that the instruction writes to register a, or TYPE_VOID. */
Type instruction_result_type(const Instruction *instruction);
/* Writes the widened type of each register that is live just before the instruction (what it and
 * its handlers read included), and TYPE_VOID for the others. These are the reference maps too. */
void code_live_types(const Code *code, uint32_t pc, Type *types);
/* The same for a call whose callee has taken the arguments. Code with probes keeps them, as a
 * debugger may have the call made again. */
void code_live_types_in_call(const Code *code, uint32_t pc, Type *types);
