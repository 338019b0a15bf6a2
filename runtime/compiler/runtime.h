/* runtime/compiler/runtime.h: the ways from compiled code into C, and the stubs that it shares. */
#pragma once

#include "compiler/compiled_code.h"
#include "compiler/compiler.h"
#include "compiler/failures.h"
#include "compiler/x64/convention.h"

/* Services may reach a safepoint or throw. One that keeps the registers is for a slow path: it
 * takes its arguments in the scratch registers and answers in SCRATCH. The others are calls. */
#define SERVICES(X) /* name, function, whether it keeps the registers */                           \
    X(BRIDGE, bridge, false)                                                                       \
    X(SELECT_TARGET, select_target, false)                                                         \
    X(THROW, throw_object, false)                                                                  \
    X(NEW_ANY, new_any, false)                                                                     \
    X(NEW_MULTI_ARRAY, new_multi_array, false)                                                     \
    X(CLONE, clone_object, false)                                                                  \
    X(POLL, poll, true)                                                                            \
    X(PREPARE, prepare, true)                                                                      \
    X(NEW, new_instance, true)                                                                     \
    X(NEW_ARRAY, new_array, true)                                                                  \
    X(NEW_FAILURE, new_failure, true)                                                              \
    X(MONITOR_ENTER, enter_monitor, true)                                                          \
    X(MONITOR_EXIT, exit_monitor, true)                                                            \
    X(TRAP, trap, true)                                                                            \
    X(RESUME, resume, true)

#define AS_SERVICE_ENUM(name, function, keeps) SERVICE_##name,
typedef enum { SERVICES(AS_SERVICE_ENUM) SERVICE_COUNT } Service;

/* Leaves are plain C functions that reach no safepoint. Those that check their arguments give
 * LEAF_REFUSED, having done nothing that the interpreter cannot do again. */
#define LEAVES(X) /* name, function */                                                             \
    X(REMAINDER, fmod)                                                                             \
    X(COS, math_cos)                                                                               \
    X(EXP, math_exp)                                                                               \
    X(LOG, math_log)                                                                               \
    X(POW, math_pow)                                                                               \
    X(SIN, math_sin)                                                                               \
    X(TAN, math_tan)                                                                               \
    X(NANO_TIME, monotonic_nanoseconds)                                                            \
    X(IDENTITY_HASH, heap_identity_hash)                                                           \
    X(CLONE, clone_in_buffer)                                                                      \
    X(COPY_ARRAY, copy_array)                                                                      \
    X(COPY_PRIMITIVES, copy_primitives)                                                            \
    X(COPY_MEMORY, copy_memory)                                                                    \
    X(COPY_CHARS, copy_chars)                                                                      \
    X(MISMATCH, leaf_mismatch)                                                                     \
    X(EQUAL_BYTES, leaf_equal_bytes)                                                               \
    X(COMPARE_BYTES, leaf_compare_bytes)                                                           \
    X(COMPARE_CHARS, leaf_compare_chars)                                                           \
    X(COMPARE_MIXED, leaf_compare_mixed)                                                           \
    X(FIND_BYTE, leaf_find_byte)                                                                   \
    X(FIND_CHAR, leaf_find_char)                                                                   \
    X(FIND_BYTES, leaf_find_bytes)                                                                 \
    X(FIND_CHARS, leaf_find_chars)                                                                 \
    X(FIND_MIXED, leaf_find_mixed)                                                                 \
    X(HAS_NEGATIVES, leaf_has_negatives)                                                           \
    X(HASH_BYTES, leaf_hash_bytes)                                                                 \
    X(INFLATE, inflate_bytes)                                                                      \
    X(NARROW, narrow_chars)
#define LEAF_REFUSED INT32_MIN

/* In units of that size, whatever the array's own elements are. */
static inline bool leaf_has_range(const Object *array, int32_t start, int32_t count,
                                  int unit_size) {
    return array != NULL && (start | count) >= 0 &&
           ((int64_t)start + count) * unit_size <=
               (int64_t)array_length(array) * type_info[object_class(array)->element_type].size;
}

/* These index the runtime table, whose first entry runs the services. */
#define AS_LEAF_ENUM(name, function) LEAF_##name,
typedef enum { LEAF_SERVE, LEAVES(AS_LEAF_ENUM) LEAF_COUNT } Leaf;

typedef struct {
    Frame link;
    /* The return address of the innermost compiled frame, just below that frame. The stub returns
     * through it, so moving it up the stack drops frames. */
    const uint8_t **return_slot;
    uint64_t service;
    Value registers[REGISTER_COUNT];
} ExitFrame;

/* Unless a line says otherwise, a stub changes only the scratch registers and the flags. */
typedef struct {
    const void *services[SERVICE_COUNT];
    void (*call_foreign)(const void *function, ForeignCall *call);
    /* Each of these two stands for a Method: it holds an entry. */
    const void *const *search_imt; /* For the method in r10, along the chain in r11. */
    const void *const *dispatch;   /* On the resolved method in r10. */
    const void *is_subtype;        /* Sets the zero flag if the class in r10 is one of r11. */
    const void *new_instance;      /* As the services, with fast paths. This takes a size too. */
    const void *new_array;
    const void *monitor_enter;
    const void *monitor_exit;
    const void *end;
} Stubs;
extern Stubs stubs;

typedef Value CallStub(Thread *self, Method *method, const Value *arguments, const void *entry);
/* The stub that calls compiled code from C, made if need be. The shorty includes the receiver. */
CallStub *stubs_for_shorty(const char *shorty);
/* An entry for a native method as it is now bound, or NULL if only the bridge can call it. */
const void *stubs_for_native(const Method *method);
/* Enters or leaves a reserved lock, or jumps. It changes SECOND_SCRATCH. */
void stubs_emit_plain_lock(X64Assembler *assembler, X64Register object, bool enters, Label fails);
/* An address to return to in place of this one, which then deoptimizes the frame. */
const uint8_t *stubs_new_detour(const uint8_t *return_address);

/* services.c */
void services_run(Thread *self, ExitFrame *exit);

/* frames.c. The first three set the exit frame up for its stub's return. */
void frames_set_result(ExitFrame *exit, Type type, Value result);
void frames_unwind(ExitFrame *exit);
/* Finishes the innermost compiled frame in the interpreter. An exception may be left pending. */
void frames_deoptimize(Thread *self, ExitFrame *exit);
/* Each activation of invalid code will deoptimize when it goes on. */
void frames_detour_invalid(Thread *self);
JavaFrame frames_innermost(Safepoint safepoint);
/* How many deoptimized frames this thread is running, one within another. */
uint32_t frames_deoptimization_depth(void);
