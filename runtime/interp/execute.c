/* The interpreter's loop. An instruction's first two bytes, its opcode and type, index a table of
 * labels. A handler stores `pc` in the frame before anything that may throw or reach a safepoint,
 * and reads references from the registers only afterwards. */

/* Each handler keeps a dispatch jump of its own, and copying a few arguments calls no memcpy.
 * Older versions of GCC may forget the command line's options here, so two are repeated. */
#ifndef __clang__
#pragma GCC optimize("no-gcse,no-crossjumping,no-tree-tail-merge,no-tree-loop-distribute-patterns")
#pragma GCC optimize("wrapv,no-strict-aliasing")
#endif

#include "interp/execute.h"

#include "bytecode/site.h"
#include "compiler/compiler.h"
#include "heap/heap.h"
#include "interp/arithmetic.h"
#include "invoke/exception.h"
#include "invoke/invoke.h"
#include "jvmti/execution.h"
#include "link/link.h"
#include "openjdk/member_name.h"
#include "thread/monitor.h"

#include <alloca.h>

#define LARGE_FRAME_BYTES (STACK_FRAME_ALLOWANCE / 4)

/* A register is always written whole, so that the processor can forward it to any later read. */
static inline Value int_value(int32_t number) {
    return (Value){.j = (uint32_t)number};
}

static inline Value long_value(int64_t number) {
    return (Value){.j = number};
}

static inline Value float_value(float number) {
    return int_value((Value){.f = number}.i);
}

static inline Value double_value(double number) {
    return (Value){.d = number};
}

static inline void count_up(uint16_t *count) {
    if (*count != UINT16_MAX) {
        ++*count;
    }
}

static inline void profile_class(Site *site, Address class) {
    if (LIKELY(site->seen[0] == class)) {
        count_up(&site->seen_count[0]);
    } else if (site->seen[1] == class) {
        count_up(&site->seen_count[1]);
    } else if (site->seen[1] != 0) {
        count_up(&site->other_count);
    } else {
        site_add_seen(site, class);
    }
}

/* NULL where the tables have no answer at hand. */
static inline Method *select_quickly(const Class *class, Method *resolved) {
    if (resolved->vtable_index != NO_VTABLE_INDEX) {
        return address_to_pointer(class->vtable[resolved->vtable_index]);
    }
    if ((resolved->access & ACC_PRIVATE) != 0) {
        return resolved;
    }
    const ImtEntry *entry =
        address_to_pointer(LOAD_ACQUIRE(&class->imt[method_imt_slot(resolved)]));
    while (entry->interface_method != address_of(resolved)) {
        if (entry->interface_method == 0) {
            return NULL;
        }
        entry = address_to_pointer(entry->next);
    }
    return address_to_pointer(entry->target);
}

static inline uint32_t find_case(const SwitchTable *table, int32_t key) {
    if (table->is_dense) {
        uint32_t index = (uint32_t)key - (uint32_t)table->cases[0].key;
        return MIN(index, table->count);
    }
    uint32_t low = 0;
    uint32_t high = table->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (table->cases[middle].key == key) {
            return middle;
        }
        if (table->cases[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return table->count;
}

static inline uint32_t take_case(const SwitchTable *table, int32_t key) {
    uint32_t index = find_case(table, key);
    switch_profile(table)[index]++;
    return switch_target(table, index);
}

static inline void *element_slot(const Object *array, uint32_t index, size_t size) {
    return (uint8_t *)array_data(array) + index * size;
}

static inline void store_field(void *slot, Type type, Value value, const Site *site) {
    value_store(slot, type, value);
    if (UNLIKELY(site->is_volatile)) {
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    }
}

static inline bool needs_poll(const Thread *self, const Value *registers) {
    return (uintptr_t)registers <= __atomic_load_n(&self->stack_limit, __ATOMIC_RELAXED);
}

/* Dalvik's loops throw nothing, so no handler would release the monitors that the frame holds. */
static __attribute__((cold, noinline)) bool overlooks_overflow(Thread *self, const Method *method) {
    return method->owner->file->is_dalvik && exception_is(self, JAVA_LANG "StackOverflowError") &&
           thread_take_exception(self) != NULL;
}

static inline void receive_arguments(Value *registers, const Method *method, const Value *values,
                                     const Register *picks) {
    size_t count = method->argument_count;
    size_t i = 0;
    if (LIKELY(picks != NULL)) {
        for (; i < count; i++) {
            registers[i] = values[picks[i].number];
        }
    } else {
        for (; i < count; i++) {
            registers[i] = values[i];
        }
    }
    for (size_t end = method->code->reference_local_end; i < end; i++) {
        registers[i] = NO_VALUE;
    }
}

/* clang-format off */
#define A (registers[pc->a])
#define B (registers[pc->b])
#define C (registers[pc->c])

/* Instructions that only compute: opcode, type, result. */
#define FORMULAS(X) \
    INTEGRAL_FORMULAS(X, INT, int_value, i, uint32_t, 31) \
    INTEGRAL_FORMULAS(X, LONG, long_value, j, uint64_t, 63) \
    FLOATING_FORMULAS(X, FLOAT, float_value, f, fmodf) \
    FLOATING_FORMULAS(X, DOUBLE, double_value, d, fmod) \
    X(ADD_IMMEDIATE, INT, int_value(B.i + pc->immediate)) \
    X(COMPARE, LONG, int_value((B.j > C.j) - (B.j < C.j))) \
    X(FROM_INT, BOOLEAN, int_value(B.i & 1)) \
    X(FROM_INT, BYTE, int_value((int8_t)B.i)) \
    X(FROM_INT, CHAR, int_value((uint16_t)B.i)) \
    X(FROM_INT, SHORT, int_value((int16_t)B.i)) \
    X(FROM_INT, LONG, long_value(B.i)) \
    X(FROM_INT, FLOAT, float_value((float)B.i)) \
    X(FROM_INT, DOUBLE, double_value(B.i)) \
    X(FROM_LONG, INT, int_value((int32_t)B.j)) \
    X(FROM_LONG, FLOAT, float_value((float)B.j)) \
    X(FROM_LONG, DOUBLE, double_value((double)B.j)) \
    X(FROM_FLOAT, INT, int_value(saturate_to_int(B.f))) \
    X(FROM_FLOAT, LONG, long_value(saturate_to_long(B.f))) \
    X(FROM_FLOAT, DOUBLE, double_value(B.f)) \
    X(FROM_DOUBLE, INT, int_value(saturate_to_int(B.d))) \
    X(FROM_DOUBLE, LONG, long_value(saturate_to_long(B.d))) \
    X(FROM_DOUBLE, FLOAT, float_value((float)B.d))

#define NUMERIC_FORMULAS(X, type, make, member) \
    X(ADD, type, make(B.member + C.member)) \
    X(SUBTRACT, type, make(B.member - C.member)) \
    X(MULTIPLY, type, make(B.member * C.member)) \
    X(NEGATE, type, make(-B.member))

#define INTEGRAL_FORMULAS(X, type, make, member, unsigned_type, mask) \
    NUMERIC_FORMULAS(X, type, make, member) \
    X(SHIFT_LEFT, type, make((unsigned_type)B.member << (C.i & (mask)))) \
    X(SHIFT_RIGHT, type, make(B.member >> (C.i & (mask)))) \
    X(SHIFT_RIGHT_UNSIGNED, type, make((unsigned_type)B.member >> (C.i & (mask)))) \
    X(AND, type, make(B.member & C.member)) \
    X(OR, type, make(B.member | C.member)) \
    X(XOR, type, make(B.member ^ C.member))

#define FLOATING_FORMULAS(X, type, make, member, remainder) \
    NUMERIC_FORMULAS(X, type, make, member) \
    X(DIVIDE, type, make(B.member / C.member)) \
    X(REMAINDER, type, make(remainder(B.member, C.member))) \
    X(COMPARE, type, int_value(compare_floating(B.member, C.member, pc->immediate)))

#define DIVISIONS(X) /* opcode, type, divisor, result */ \
    X(DIVIDE, INT, C.i, int_value(divide_int(B.i, C.i))) \
    X(DIVIDE, LONG, C.j, long_value(divide_long(B.j, C.j))) \
    X(REMAINDER, INT, C.i, int_value(remainder_int(B.i, C.i))) \
    X(REMAINDER, LONG, C.j, long_value(remainder_long(B.j, C.j)))

#define BRANCHES(X) /* opcode, type, condition */ \
    X(IF_EQUAL, INT, A.i == B.i) \
    X(IF_EQUAL, REFERENCE, A.l == B.l) \
    X(IF_NOT_EQUAL, INT, A.i != B.i) \
    X(IF_NOT_EQUAL, REFERENCE, A.l != B.l) \
    X(IF_LESS, INT, A.i < B.i) \
    X(IF_GREATER_EQUAL, INT, A.i >= B.i) \
    X(IF_GREATER, INT, A.i > B.i) \
    X(IF_LESS_EQUAL, INT, A.i <= B.i) \
    X(IF_EQUAL_ZERO, INT, A.i == 0) \
    X(IF_EQUAL_ZERO, REFERENCE, A.l == NULL) \
    X(IF_NOT_EQUAL_ZERO, INT, A.i != 0) \
    X(IF_NOT_EQUAL_ZERO, REFERENCE, A.l != NULL) \
    X(IF_LESS_ZERO, INT, A.i < 0) \
    X(IF_GREATER_EQUAL_ZERO, INT, A.i >= 0) \
    X(IF_GREATER_ZERO, INT, A.i > 0) \
    X(IF_LESS_EQUAL_ZERO, INT, A.i <= 0)

/* The types of fields and of array elements, with their sizes. */
#define PLAIN_ELEMENT_TYPES(X) X(CHAR, 2) X(SHORT, 2) X(INT, 4) X(LONG, 8) X(FLOAT, 4) X(DOUBLE, 8)
#define ELEMENT_TYPES(X) PLAIN_ELEMENT_TYPES(X) X(BYTE, 1) X(REFERENCE, 4)
#define FIELD_TYPES(X) ELEMENT_TYPES(X) X(BOOLEAN, 1)

/* Opcodes with one handler for all their types. */
#define WIDENED_OPCODES(X) X(MOVE) X(CONSTANT) X(RETURN) X(LOAD_CONSTANT) X(PROBE)
#define CALL_OPCODES(X) \
    X(INVOKE_STATIC) X(INVOKE_SPECIAL) X(INVOKE_VIRTUAL) X(INVOKE_INTERFACE) X(INVOKE_ADAPTER) \
    X(INVOKE_BASIC) X(INVOKE_MEMBER)
#define SINGLE_OPCODES(X) \
    X(GOTO, VOID) X(SWITCH, INT) X(LOOP, VOID) X(THROW, REFERENCE) X(CATCH, REFERENCE) \
    X(ARRAY_LENGTH, INT) X(NEW, REFERENCE) X(NEW_ARRAY, REFERENCE) X(NEW_MULTI_ARRAY, REFERENCE) \
    X(CHECK_CAST, REFERENCE) X(INSTANCE_OF, INT) X(MONITOR_ENTER, REFERENCE) \
    X(MONITOR_EXIT, REFERENCE)

#define AS_TYPED_LABEL(opcode, type, ...) [TYPE_##type][OP_##opcode] = &&opcode##_##type,
#define AS_SINGLE_LABEL(opcode, type) [TYPE_##type][OP_##opcode] = &&opcode,
#define AS_WIDENED_LABELS(opcode) \
    AS_SINGLE_LABEL(opcode, INT) AS_SINGLE_LABEL(opcode, LONG) AS_SINGLE_LABEL(opcode, FLOAT) \
    AS_SINGLE_LABEL(opcode, DOUBLE) AS_SINGLE_LABEL(opcode, REFERENCE) AS_SINGLE_LABEL(opcode, VOID)
#define AS_CALL_LABELS(opcode) \
    AS_WIDENED_LABELS(opcode) AS_SINGLE_LABEL(opcode, BOOLEAN) AS_SINGLE_LABEL(opcode, BYTE) \
    AS_SINGLE_LABEL(opcode, CHAR) AS_SINGLE_LABEL(opcode, SHORT)
#define AS_ELEMENT_LABELS(type, size) \
    AS_TYPED_LABEL(GET_ELEMENT, type) AS_TYPED_LABEL(PUT_ELEMENT, type)
#define AS_FIELD_LABELS(type, size) \
    AS_TYPED_LABEL(GET_FIELD, type) AS_TYPED_LABEL(PUT_FIELD, type) \
    AS_TYPED_LABEL(GET_STATIC, type) AS_TYPED_LABEL(PUT_STATIC, type)

#define DISPATCH() goto *((const void *const *)labels)[*(const uint16_t *)pc]
#define NEXT() do { pc++; DISPATCH(); } while (0)
#define JUMP(target) do { pc = instructions + (target); DISPATCH(); } while (0)
#define GO_IF(condition, label) do { if (UNLIKELY(condition)) { goto label; } } while (0)
#define CHECK_EXCEPTION() GO_IF(thread_has_exception(self), unwind)

#define PREPARE_SITE() do { \
        if (UNLIKELY(!LOAD_ACQUIRE(&site_of(pc)->is_ready))) { \
            frame.pc = pc; \
            GO_IF(!site_prepare(self, frame.method, pc), unwind); \
        } \
    } while (0)

#define CHECK_ELEMENT() do { \
        GO_IF(B.l == NULL, null_pointer); \
        GO_IF((uint32_t)C.i >= (uint32_t)array_length(B.l), bad_index); \
    } while (0)

#define ARGUMENTS (((const ArgumentList *)address_to_pointer(pc->arguments))->items)
#define RECEIVER (registers[ARGUMENTS[0].number].l)
#define TARGET address_to_pointer(site_of(pc)->target)

#define AS_FORMULA(opcode, type, result) \
    opcode##_##type: \
        A = (result); \
        NEXT();

#define AS_DIVISION(opcode, type, divisor, result) \
    opcode##_##type: \
        GO_IF((divisor) == 0, division_by_zero); \
        A = (result); \
        NEXT();

#define AS_BRANCH(opcode, type, condition) \
    opcode##_##type: \
        if (condition) { \
            branches[pc->c].taken++; \
            JUMP(pc->target); \
        } \
        branches[pc->c].not_taken++; \
        NEXT();

#define AS_GET_ELEMENT(type, size) \
    GET_ELEMENT_##type: \
        CHECK_ELEMENT(); \
        A = value_load(element_slot(B.l, C.i, size), TYPE_##type); \
        NEXT();

#define AS_PUT_ELEMENT(type, size) \
    PUT_ELEMENT_##type: \
        CHECK_ELEMENT(); \
        value_store(element_slot(B.l, C.i, size), TYPE_##type, A); \
        NEXT();

#define AS_FIELD_ACCESS(type, size) \
    GET_FIELD_##type: \
        PREPARE_SITE(); \
        GO_IF(B.l == NULL, null_pointer); \
        A = value_load((uint8_t *)B.l + site_of(pc)->extra, TYPE_##type); \
        NEXT(); \
    PUT_FIELD_##type: \
        PREPARE_SITE(); \
        GO_IF(B.l == NULL, null_pointer); \
        store_field((uint8_t *)B.l + site_of(pc)->extra, TYPE_##type, A, site_of(pc)); \
        NEXT(); \
    GET_STATIC_##type: \
        PREPARE_SITE(); \
        A = value_load(address_to_pointer(site_of(pc)->extra), TYPE_##type); \
        NEXT(); \
    PUT_STATIC_##type: \
        PREPARE_SITE(); \
        store_field(address_to_pointer(site_of(pc)->extra), TYPE_##type, A, site_of(pc)); \
        NEXT();

Value interp_execute(Thread *self, Method *method, const Value *values, const Register *picks,
                     const Instruction *resume_at) {
    static const void *const labels[TYPE_COUNT][UINT8_MAX + 1] = {
        FORMULAS(AS_TYPED_LABEL)
        DIVISIONS(AS_TYPED_LABEL)
        BRANCHES(AS_TYPED_LABEL)
        ELEMENT_TYPES(AS_ELEMENT_LABELS)
        FIELD_TYPES(AS_FIELD_LABELS)
        WIDENED_OPCODES(AS_WIDENED_LABELS)
        CALL_OPCODES(AS_CALL_LABELS)
        SINGLE_OPCODES(AS_SINGLE_LABEL)
    };
    const Code *code = method->code;
    size_t frame_bytes = code->register_count * sizeof(Value);
    if (UNLIKELY(frame_bytes > LARGE_FRAME_BYTES) && resume_at == NULL &&
        !thread_check_stack(self, frame_bytes)) {
        return NO_VALUE;
    }
    Value *const registers = alloca(frame_bytes);
    const Instruction *const instructions = code->instructions;
    BranchProfile *const branches = code->branches;
    const Instruction *pc = instructions;
    InterpretedFrame frame = {.method = method, .pc = pc, .registers = registers};
    Method *callee;
    Class *class;
    Value result;
    Value taken_over;

    thread_push_frame(self, &frame.link, FRAME_INTERPRETED);
    if (UNLIKELY(resume_at != NULL)) {
        memcpy(registers, values, frame_bytes);
        pc = resume_at;
        frame.pc = pc;
        CHECK_EXCEPTION();
        DISPATCH();
    }
    receive_arguments(registers, method, values, picks);
    method->hotness += HOTNESS_OF_CALL;
    if (UNLIKELY(method->hotness % HOTNESS_PERIOD < HOTNESS_OF_CALL ||
                 needs_poll(self, registers) || options.mode == MODE_COMPILE ||
                 invoke_observer != NULL) &&
        interp_enter_slowly(self, &frame, &taken_over)) {
        return taken_over;
    }
    DISPATCH();

    FORMULAS(AS_FORMULA)
    DIVISIONS(AS_DIVISION)
    BRANCHES(AS_BRANCH)
    FIELD_TYPES(AS_FIELD_ACCESS)
    ELEMENT_TYPES(AS_GET_ELEMENT)
    PLAIN_ELEMENT_TYPES(AS_PUT_ELEMENT)
    /* clang-format on */

PUT_ELEMENT_BYTE:
    CHECK_ELEMENT();
    *(int8_t *)element_slot(B.l, C.i, 1) =
        (int8_t)(object_class(B.l)->element_type == TYPE_BOOLEAN ? A.i & 1 : A.i);
    NEXT();

PUT_ELEMENT_REFERENCE:
    CHECK_ELEMENT();
    if (A.l != NULL &&
        UNLIKELY(!class_is_subtype(object_class(A.l), object_class(B.l)->component))) {
        frame.pc = pc;
        throw_array_store(self, object_class(A.l));
        goto unwind;
    }
    array_set_ref(B.l, C.i, A.l);
    NEXT();

ARRAY_LENGTH:
    GO_IF(B.l == NULL, null_pointer);
    A = int_value(array_length(B.l));
    NEXT();

MOVE:
    A = B;
    NEXT();

CONSTANT:
    A = long_value(pc->bits);
    NEXT();

LOAD_CONSTANT:
    PREPARE_SITE();
    A = LIKELY(pc->type == TYPE_REFERENCE) ? value_load(TARGET, TYPE_REFERENCE)
                                           : *(const Value *)TARGET;
    NEXT();

GOTO:
    JUMP(pc->target);

SWITCH:
    JUMP(take_case(address_to_pointer(pc->cases), A.i));

LOOP:
    if (LIKELY(++frame.method->hotness % HOTNESS_PERIOD != 0 && !needs_poll(self, registers))) {
        NEXT();
    }
    frame.pc = pc;
    GO_IF(!thread_poll(self) && !overlooks_overflow(self, frame.method), unwind);
    if (frame.method->hotness % HOTNESS_PERIOD == 0 && options.mode != MODE_INTERPRET &&
        compiler_notice_loop(self, &frame, &taken_over)) {
        return taken_over;
    }
    CHECK_EXCEPTION();
    NEXT();

PROBE:
    if (LIKELY((A.i | self->is_stepping | probe_is_switched_on(pc) | (self->is_followed & pc->c)) ==
               0)) {
        NEXT();
    }
    frame.pc = pc;
    pc = jvmti_run_probe(self, &frame, &taken_over);
    goto go_on;

RETURN:
    thread_pop_frame(self, &frame.link);
    return A;

NEW:
    PREPARE_SITE();
    frame.pc = pc;
    result.l = heap_new_instance(self, TARGET);
    goto allocated;

NEW_ARRAY:
    PREPARE_SITE();
    frame.pc = pc;
    result.l = heap_new_array(self, TARGET, B.i);
    goto allocated;

NEW_MULTI_ARRAY:
    PREPARE_SITE();
    frame.pc = pc;
    result.l = interp_new_multi_array(self, &frame);
allocated:
    GO_IF(result.l == NULL, unwind);
    A = result;
    NEXT();

CHECK_CAST:
    if (B.l != NULL) {
        PREPARE_SITE();
        profile_class(site_of(pc), B.l->class);
        if (UNLIKELY(!class_is_subtype(object_class(B.l), TARGET))) {
            frame.pc = pc;
            throw_class_cast(self, object_class(B.l), TARGET);
            goto unwind;
        }
    }
    NEXT();

INSTANCE_OF:
    if (B.l == NULL) {
        A = int_value(false);
        NEXT();
    }
    PREPARE_SITE();
    profile_class(site_of(pc), B.l->class);
    A = int_value(class_is_subtype(object_class(B.l), TARGET));
    NEXT();

MONITOR_ENTER:
    GO_IF(A.l == NULL, null_pointer);
    frame.pc = pc;
    monitor_enter(self, A.l);
    NEXT();

MONITOR_EXIT:
    GO_IF(A.l == NULL, null_pointer);
    frame.pc = pc;
    GO_IF(!monitor_exit(self, A.l), unwind);
    NEXT();

INVOKE_INTERFACE:
    PREPARE_SITE();
    GO_IF(RECEIVER == NULL, null_pointer);
    class = object_class(RECEIVER);
    /* Only classes that have passed this check get into the profile. */
    if (address_of(class) != site_of(pc)->seen[0] && address_of(class) != site_of(pc)->seen[1] &&
        UNLIKELY(!class_is_subtype(class, address_to_pointer(site_of(pc)->extra)))) {
        frame.pc = pc;
        throw_not_implemented(self, class, address_to_pointer(site_of(pc)->extra));
        goto unwind;
    }
    goto select;

INVOKE_VIRTUAL:
    PREPARE_SITE();
    GO_IF(RECEIVER == NULL, null_pointer);
    class = object_class(RECEIVER);
select:
    profile_class(site_of(pc), address_of(class));
    callee = select_quickly(class, TARGET);
    if (UNLIKELY(callee == NULL || (callee->access & ACC_ABSTRACT) != 0)) {
        frame.pc = pc;
        callee = interp_select(self, pc, class, TARGET);
        GO_IF(callee == NULL, unwind);
    }
    goto call;

INVOKE_BASIC:
    GO_IF(RECEIVER == NULL, null_pointer);
    result.l = KNOWN_GET(KNOWN_GET(RECEIVER, MethodHandle_form), LambdaForm_vmentry);
    callee = member_name_target(result.l);
    goto call;

INVOKE_MEMBER:
    frame.pc = pc;
    callee = interp_select_member(self, &frame);
    GO_IF(callee == NULL, unwind);
    goto call;

INVOKE_ADAPTER:
    PREPARE_SITE();
    count_up(&site_of(pc)->other_count);
    frame.pc = pc;
    frame.is_calling = true;
    result = interp_call_out(self, &frame, TARGET);
    goto returned;

INVOKE_SPECIAL:
    PREPARE_SITE();
    GO_IF(RECEIVER == NULL, null_pointer);
    class = address_to_pointer(site_of(pc)->extra);
    if (UNLIKELY(class != NULL) && !class_is_subtype(object_class(RECEIVER), class)) {
        frame.pc = pc;
        throw_foreign_receiver(self, object_class(RECEIVER), class);
        goto unwind;
    }
    goto call_target;

INVOKE_STATIC:
    PREPARE_SITE();
call_target:
    count_up(&site_of(pc)->other_count);
    callee = TARGET;
call:
    frame.pc = pc;
    frame.is_calling = true;
    if (!invoke_runs_compiled(callee) && LOAD_ACQUIRE(&callee->code) != NULL) {
        result = interp_execute(self, callee, registers, ARGUMENTS, NULL);
    } else {
        result = interp_call_out(self, &frame, callee);
    }
returned:
    frame.is_calling = false;
    CHECK_EXCEPTION();
    A = result;
    NEXT();

CATCH:
    A.l = thread_take_exception(self);
    NEXT();

THROW:
    GO_IF(A.l == NULL, null_pointer);
    frame.pc = pc;
    self->exception = A.l;
    goto unwind;

null_pointer:
    frame.pc = pc;
    throw_null_pointer(self);
    goto unwind;

division_by_zero:
    frame.pc = pc;
    throw_division_by_zero(self);
    goto unwind;

bad_index:
    frame.pc = pc;
    throw_array_index(self, C.i, array_length(B.l));
unwind:
    pc = interp_unwind(self, &frame, &taken_over);
go_on:
    if (pc != NULL) {
        DISPATCH();
    }
    thread_pop_frame(self, &frame.link);
    return taken_over;
}
