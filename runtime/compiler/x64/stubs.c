/* The stubs between C and compiled code. They run on any x86-64 processor. */
#include "base/lock.h"
#include "base/table.h"
#include "compiler/runtime.h"

#define EXIT_FRAME_BYTES (ALIGN_UP(sizeof(ExitFrame), 16) + 8)

PERSISTENT Stubs stubs;

static const void *finish(X64Assembler *assembler) {
    uint8_t *code = space_allocate(SPACE_CODE, x64_lay_out(assembler));
    x64_write(assembler, code);
    *assembler = (X64Assembler){.arena = assembler->arena};
    return code;
}

static X64Operand saved_register(X64Register name) {
    return x64_memory(RSP, (int64_t)(offsetof(ExitFrame, registers) + name * sizeof(Value)));
}

static const void *emit_exit(X64Assembler *assembler, RegisterSet saved, RegisterSet restored) {
    for (X64Register name = RAX; name < REGISTER_COUNT; name++) {
        if ((saved & REGISTER_BIT(name)) != 0) {
            x64_store(assembler, X64_QWORD, saved_register(name), name);
        }
    }
    x64_emit(assembler, X64_LEA, X64_QWORD, RAX, x64_memory(RSP, EXIT_FRAME_BYTES));
    x64_store(assembler, X64_QWORD, X64_FIELD(RSP, ExitFrame, return_slot), RAX);
    x64_load(assembler, X64_QWORD, RDI, x64_register(THREAD_REGISTER));
    x64_load(assembler, X64_QWORD, RSI, x64_register(RSP));
    x64_load(assembler, X64_QWORD, RAX, X64_FIELD(THREAD_REGISTER, Thread, runtime_table));
    x64_unary(assembler, X64_CALL, X64_DWORD, x64_memory(RAX, 0));
    for (X64Register name = RAX; name < REGISTER_COUNT; name++) {
        if ((restored & REGISTER_BIT(name)) != 0) {
            x64_load(assembler, X64_QWORD, name, saved_register(name));
        }
    }
    x64_load(assembler, X64_QWORD, RSP, X64_FIELD(RSP, ExitFrame, return_slot));
    x64_plain(assembler, X64_RET);
    return finish(assembler);
}

static void create_service_stubs(X64Assembler *assembler) {
#define AS_KEEPS(name, function, keeps) keeps,
    static const bool keeps_registers[] = {SERVICES(AS_KEEPS)};
    RegisterSet scratch = REGISTER_BIT(SCRATCH) | REGISTER_BIT(SECOND_SCRATCH);
    RegisterSet all = ALLOCATABLE_INTEGERS | ALLOCATABLE_VECTORS | scratch;
    RegisterSet arguments = REGISTER_BIT(RAX) | scratch;
    for (ArgumentCursor cursor = {0}; cursor.integers < INTEGER_ARGUMENT_COUNT;) {
        arguments |= REGISTER_BIT(convention_next_argument(&cursor, TYPE_INT));
    }
    arguments |= REGISTER_BIT(XMM0 + VECTOR_ARGUMENT_COUNT) - REGISTER_BIT(XMM0);
    const void *slow_path = emit_exit(assembler, all, all);
    const void *call = emit_exit(assembler, arguments, REGISTER_BIT(RAX) | REGISTER_BIT(XMM0));
    for (Service service = 0; service < SERVICE_COUNT; service++) {
        x64_emit(assembler, X64_LEA, X64_QWORD, RSP, x64_memory(RSP, -(int64_t)EXIT_FRAME_BYTES));
        x64_store_immediate(assembler, X64_QWORD, X64_FIELD(RSP, ExitFrame, service), service);
        x64_jump_address(assembler, keeps_registers[service] ? slow_path : call);
        stubs.services[service] = finish(assembler);
    }
}

static const void *create_foreign_call(X64Assembler *assembler) {
    x64_push(assembler, RBP);
    x64_push(assembler, RBX);
    x64_load(assembler, X64_QWORD, RBP, x64_register(RSP));
    x64_load(assembler, X64_QWORD, RBX, x64_register(RSI));
    x64_load(assembler, X64_QWORD, R11, x64_register(RDI));

    Label copied = x64_new_label(assembler);
    x64_load(assembler, X64_QWORD, RCX, X64_FIELD(RBX, ForeignCall, stack_count));
    x64_load(assembler, X64_QWORD, RSI, X64_FIELD(RBX, ForeignCall, stack));
    x64_emit(assembler, X64_LEA, X64_QWORD, RAX, x64_indexed(NO_REGISTER, RCX, 3, 0));
    x64_arithmetic(assembler, X64_SUB, X64_QWORD, RSP, x64_register(RAX));
    x64_arithmetic_immediate(assembler, X64_AND, X64_QWORD, x64_register(RSP), -16);
    Label next = x64_here(assembler);
    x64_unary(assembler, X64_DEC, X64_QWORD, x64_register(RCX));
    x64_jump(assembler, X64_SIGN, copied);
    x64_load(assembler, X64_QWORD, RAX, x64_indexed(RSI, RCX, 3, 0));
    x64_store(assembler, X64_QWORD, x64_indexed(RSP, RCX, 3, 0), RAX);
    x64_jump(assembler, X64_ALWAYS, next);
    x64_bind(assembler, copied);

    ArgumentCursor cursor = {0};
    for (int i = 0; i < INTEGER_ARGUMENT_COUNT; i++) {
        x64_load(assembler, X64_QWORD, convention_next_argument(&cursor, TYPE_LONG),
                 X64_FIELD(RBX, ForeignCall, integers[i]));
    }
    for (int i = 0; i < VECTOR_ARGUMENT_COUNT; i++) {
        x64_load(assembler, X64_QWORD, XMM0 + i, X64_FIELD(RBX, ForeignCall, floats[i]));
    }
    x64_load_immediate(assembler, RAX, VECTOR_ARGUMENT_COUNT); /* For a variadic function. */
    x64_unary(assembler, X64_CALL, X64_DWORD, x64_register(R11));
    x64_store(assembler, X64_QWORD, X64_FIELD(RBX, ForeignCall, integer_result), RAX);
    x64_store(assembler, X64_QWORD, X64_FIELD(RBX, ForeignCall, float_result), XMM0);
    x64_load(assembler, X64_QWORD, RSP, x64_register(RBP));
    x64_pop(assembler, RBX);
    x64_pop(assembler, RBP);
    x64_plain(assembler, X64_RET);
    return finish(assembler);
}

void compiler_create_stubs(void) {
    SCOPED_ARENA(arena);
    X64Assembler assembler = {.arena = &arena};
    create_service_stubs(&assembler);
    stubs.call_foreign = create_foreign_call(&assembler);
}

static const void *create_call_stub(const Symbol *shorty) {
    static const X64Register preserved[] = {RBX, RBP, R12, R13, R14, R15};
    SCOPED_ARENA(arena);
    X64Assembler *assembler = &(X64Assembler){.arena = &arena};
    for (size_t i = 0; i < COUNT_OF(preserved); i++) {
        x64_push(assembler, preserved[i]);
    }
    int64_t frame_bytes = (int64_t)(shorty->length | 1) * 8;
    x64_arithmetic_immediate(assembler, X64_SUB, X64_QWORD, x64_register(RSP), frame_bytes);
    x64_load(assembler, X64_QWORD, THREAD_REGISTER, x64_register(RDI));
    x64_load(assembler, X64_QWORD, RAX, x64_register(RSI));
    x64_load(assembler, X64_QWORD, RBX, x64_register(RDX));
    x64_load(assembler, X64_QWORD, RBP, x64_register(RCX));
    ArgumentCursor cursor = {0};
    for (uint32_t i = 1; i < shorty->length; i++) {
        Type type = type_from_letter(shorty->text[i]);
        Location location = convention_next_argument(&cursor, type);
        X64Register name = location < FIRST_SLOT ? location : SCRATCH;
        x64_load(assembler, x64_width_of(type), name, x64_memory(RBX, (int64_t)(i - 1) * 8));
        if (name == SCRATCH) {
            x64_store(assembler, X64_QWORD, location_operand(location), SCRATCH);
        }
    }
    x64_unary(assembler, X64_CALL, X64_DWORD, x64_register(RBP));
    if (type_is_floating(type_from_letter(shorty->text[0]))) {
        x64_load(assembler, X64_QWORD, RAX, x64_register(XMM0));
    }
    x64_arithmetic_immediate(assembler, X64_ADD, X64_QWORD, x64_register(RSP), frame_bytes);
    for (size_t i = COUNT_OF(preserved); i-- > 0;) {
        x64_pop(assembler, preserved[i]);
    }
    x64_plain(assembler, X64_RET);
    return finish(assembler);
}

typedef struct {
    const Symbol *shorty;
    const void *code;
} CallStubEntry;

static PERSISTENT Table call_stubs;

static bool has_shorty(const void *entry, const void *shorty) {
    return ((const CallStubEntry *)entry)->shorty == shorty;
}

CallStub *stubs_for_shorty(const char *shorty) {
    static Lock lock = LOCK_INITIALIZER;
    const Symbol *key = symbol_of(shorty);
    WITH_LOCK(&lock);
    const CallStubEntry *entry = table_find(&call_stubs, key->hash, has_shorty, key);
    if (entry == NULL) {
        CallStubEntry made = {key, create_call_stub(key)};
        entry = space_copy(SPACE_CONSTANT, &made, sizeof made);
        table_add(&call_stubs, key->hash, entry);
    }
    return entry->code;
}
