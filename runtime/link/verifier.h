/* runtime/link/verifier.h: what the parts of the bytecode verifier (JVMS 4.10) share.
 * One transfer function, verify_instruction, serves the type checker and type inference.
 * Failure is sticky: after it every function here is harmless, and loads no class. */
#pragma once

#include "bytecode/java_bytecode.h"

/* The Address of the name of a class or array, or else a tag in the low bits, with a number. */
typedef uint32_t VerifyType;

typedef enum {
    VERIFY_TAG_NAMED,
    VERIFY_TAG_SIMPLE,
    VERIFY_TAG_UNINITIALIZED,  /* The number is the pc of the `new`. */
    VERIFY_TAG_RETURN_ADDRESS, /* The number is that of a subroutine's copy. */
} VerifyTag;

#define VERIFY_TAG_BITS 2
#define VERIFY_TYPE(tag, number) ((VerifyType)(number) << VERIFY_TAG_BITS | (tag))

enum {
    VERIFY_TOP = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 0), /* These seven have their StackMapTable tags. */
    VERIFY_INT = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 1),
    VERIFY_FLOAT = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 2),
    VERIFY_DOUBLE = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 3),
    VERIFY_LONG = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 4),
    VERIFY_NULL = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 5),
    VERIFY_UNINITIALIZED_THIS = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 6),
    VERIFY_HALF = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 7), /* The second slot of a long or double. */
    VERIFY_VOID = VERIFY_TYPE(VERIFY_TAG_SIMPLE, 8), /* Only as a result. */
};

typedef struct {
    VerifyType *locals;
    VerifyType *stack;
    uint32_t local_count; /* Those from here on are VERIFY_TOP, whatever the array holds. */
    uint32_t depth;
    bool this_is_uninitialized;
} VerifyFrame;

typedef struct {
    VerifyType result; /* Or a field's type. */
    uint32_t count;
    VerifyType parameters[];
} VerifySignature;

typedef struct {
    VerifyType class; /* VERIFY_TOP for invokedynamic. */
    const Symbol *name;
    const Symbol *descriptor;
} VerifyMember;

typedef struct {
    uint16_t start;
    uint16_t end;
    uint16_t target;
    VerifyType caught;
    uint32_t seen_version; /* The `locals_version` that last flowed to it. */
} VerifyHandler;

typedef struct Verifier Verifier;

/* What the checker and inference do differently. */
typedef struct {
    void (*branch)(Verifier *verifier, uint32_t target);
    /* The frame has the exception on its stack. */
    void (*catch)(Verifier *verifier, const VerifyHandler *handler, const VerifyFrame *frame);
    /* jsr and ret; NULL where they are not allowed. */
    void (*call)(Verifier *verifier, const JavaInstruction *call);
    void (*leave)(Verifier *verifier, uint32_t slot);
} VerifyFlow;

enum {
    VERIFY_STARTS_INSTRUCTION = 1 << 0,
    VERIFY_IS_TARGET = 1 << 1,
};

struct Verifier {
    Thread *self;
    Class *class;
    const ClassFile *file;
    Arena *arena;
    const VerifySignature **signatures; /* By the index of the descriptor. */
    VerifyType own_type;
    VerifyType object_type;
    VerifyType throwable_type;
    bool infers;

    const Method *method; /* The current one, which the rest is about. */
    CodeAttribute code;
    VerifyType result;
    uint8_t *marks; /* For each pc. */
    VerifyHandler *handlers;
    uint32_t handler_count;
    const VerifyFlow *flow;
    void *flow_state;
    VerifyFrame frame;
    uint32_t locals_version; /* Changes whenever the frame's locals may have. */
    uint32_t pc;

    bool failed;
    bool map_is_garbled;     /* Inference is then no way out. */
    const char *error_class; /* NULL if loading a class failed, whose exception is pending. */
    const char *message;
};

static inline VerifyTag verify_tag(VerifyType type) {
    return type & ((1U << VERIFY_TAG_BITS) - 1);
}

static inline uint32_t verify_number(VerifyType type) {
    return type >> VERIFY_TAG_BITS;
}

static inline VerifyType verify_named(const Symbol *name) {
    return address_of(name);
}

static inline const Symbol *verify_name(VerifyType type) {
    return address_to_pointer(type);
}

static inline bool verify_is_wide(VerifyType type) {
    return type == VERIFY_LONG || type == VERIFY_DOUBLE;
}

static inline bool verify_is_array(VerifyType type) {
    return verify_tag(type) == VERIFY_TAG_NAMED && verify_name(type)->text[0] == '[';
}

/* Uninitialized objects count too. */
static inline bool verify_is_reference(VerifyType type) {
    return verify_tag(type) == VERIFY_TAG_NAMED || verify_tag(type) == VERIFY_TAG_UNINITIALIZED ||
           type == VERIFY_NULL || type == VERIFY_UNINITIALIZED_THIS;
}

static inline VerifyType verify_local(const VerifyFrame *frame, uint32_t index) {
    return index < frame->local_count ? frame->locals[index] : VERIFY_TOP;
}

static inline bool verify_is_old_class_file(const Verifier *verifier) {
    return verifier->infers && !verifier->file->is_dalvik;
}

static inline bool verify_starts_instruction(const Verifier *verifier, uint32_t pc) {
    return pc < verifier->code.bytecode.size &&
           (verifier->marks[pc] & VERIFY_STARTS_INSTRUCTION) != 0;
}

static inline bool verify_is_code_range(const Verifier *verifier, uint32_t start, uint32_t end) {
    return verify_starts_instruction(verifier, start) &&
           (end == verifier->code.bytecode.size || verify_starts_instruction(verifier, end));
}

#define VERIFY_BAD_OPERAND "Bad type on operand stack"

/* verify.c. One without a thread can load no class. */
Verifier verify_create(Thread *self, Class *class, Arena *arena);
/* These report a VerifyError, a VerifyError about two types, and a ClassFormatError. */
void verify_fail(Verifier *verifier, const char *format, ...) PRINTF_LIKE(2);
void verify_fail_type(Verifier *verifier, const char *problem, VerifyType found,
                      const char *wanted);
void verify_fail_format(Verifier *verifier, const char *problem);

/* verify_types.c */
const char *verify_type_name(VerifyType type);
VerifyType verify_type_of_primitive(Type type);
/* One field type, or V. */
VerifyType verify_type_of_descriptor(const Verifier *verifier, const char *descriptor);
VerifyType verify_type_of_constant(Verifier *verifier, uint32_t index); /* A Class entry. */
const VerifySignature *verify_parse_signature(const Verifier *verifier, const Symbol *descriptor);
VerifyType verify_array_of(Verifier *verifier, VerifyType component);
Class *verify_load(Verifier *verifier, VerifyType type);
bool verify_is_assignable(Verifier *verifier, VerifyType from, VerifyType to);
/* The most specific type that both are assignable to. */
VerifyType verify_merge(Verifier *verifier, VerifyType first, VerifyType second);

/* verify_frame.c: the current frame. A long or double is pushed, popped and stored whole. */
void verify_push(Verifier *verifier, VerifyType type);
VerifyType verify_pop(Verifier *verifier, VerifyType wanted);
VerifyType verify_pop_slot(Verifier *verifier);
VerifyType verify_pop_reference(Verifier *verifier);
VerifyType verify_read_local(Verifier *verifier, uint32_t index);
void verify_write_local(Verifier *verifier, uint32_t index, VerifyType type);
void verify_replace(Verifier *verifier, VerifyType from, VerifyType to);
void verify_adopt_frame(Verifier *verifier, const VerifyFrame *frame);
VerifyFrame verify_copy_frame(Verifier *verifier, const VerifyFrame *frame);
/* Lets the locals flow to each handler that covers the current instruction. */
void verify_handlers(Verifier *verifier);

/* verify_operands.c. The rest rely on it for the instruction's constant. */
void verify_operands(Verifier *verifier, const JavaInstruction *instruction);

/* verify_instruction.c. Fills in the marks. */
void verify_scan(Verifier *verifier);
/* Applies the instruction at `pc` to the frame. Gives the next pc, and whether control goes on. */
bool verify_instruction(Verifier *verifier, uint32_t *next_pc);

/* verify_member.c: the instructions that name a field or method. */
VerifyMember verify_read_member(Verifier *verifier, uint16_t index); /* Of a suitable entry. */
/* That an object of that type may be used for the member, should it be protected. */
void verify_check_protected(Verifier *verifier, const VerifyMember *member, VerifyType object);
/* That invokespecial may name the member's class. It is not a constructor. */
void verify_special_target(Verifier *verifier, const VerifyMember *member, ConstantTag tag);
void verify_field_access(Verifier *verifier, const JavaInstruction *instruction);
void verify_invocation(Verifier *verifier, const JavaInstruction *instruction);

/* The static constraints (JVMS 4.9.1), which also bind the code that inference never reaches. */
void verify_all_operands(Verifier *verifier);
/* Each verifies a method, from its initial frame. */
void verify_by_stack_map(Verifier *verifier);
void verify_by_inference(Verifier *verifier);
