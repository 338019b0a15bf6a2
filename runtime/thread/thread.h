/* runtime/thread/thread.h: threads, their frames and handles, and safepoints.
 * Invariants:
 *  - A thread touches objects only in THREAD_RUNNING, and reaches a safepoint only in a function
 *    that takes `self`. Raw object pointers are stale after such a call.
 *  - Interpreted, compiled and native frames share the native stack; `top_frame` links them. */
#pragma once

#include "heap/object.h"

#include <jni.h>

typedef enum {
    FRAME_INTERPRETED,
    FRAME_NATIVE, /* A native method. Its references are in handles. */
    FRAME_EXIT,   /* Compiled code called C; stands for the run of compiled frames above it. */
} FrameKind;

typedef struct Frame {
    struct Frame *caller;
    FrameKind kind;
} Frame;

typedef struct {
    Frame link;
    Method *method;
    const struct Instruction *pc; /* Up to date at every safepoint. */
    Value *registers;
    bool is_calling; /* The callee has the arguments, and alone decides how long they live. */
} InterpretedFrame;

typedef struct {
    Frame link;
    Method *method;
} NativeFrame;

typedef enum {
    THREAD_RUNNING,
    THREAD_NATIVE,  /* In native code or blocked: a safepoint does not wait for it. */
    THREAD_STOPPED, /* By a safepoint. It runs on as soon as that is over. */
} ThreadState;

typedef struct {
    int64_t count;
    int64_t nanoseconds;
} Stall;

typedef struct {
    Stall blocked; /* On entering a monitor. */
    Stall waited;  /* In wait, sleep and park. */
} Stalls;

#define MAX_VECTOR_RESULTS 4

struct Thread {
    JNIEnv jni; /* First, so that a JNIEnv * is a Thread *. */
    /* Code polls at method entries and loop heads by calling thread_poll_slow if the stack pointer
     * is at or below this. Another thread raises it to UINTPTR_MAX to get attention. */
    uintptr_t stack_limit;
    uint8_t *allocation_top;
    uint8_t *allocation_end;
    Object *exception;   /* The pending one. */
    Object *java_thread; /* NULL for a thread of the VM's own. */
    Frame *top_frame;
    const void *const *runtime_table; /* The compiler's: how compiled code reaches C. */
    uint32_t thin_lock;               /* Its number, as it stands in a lock word. */
    uint32_t state;                   /* A ThreadState. */
    int32_t polls_until_sample;       /* The compiler's. */
    uint32_t atomic_locks;            /* See reservation.h. */
    uint32_t plain_entry_limit;       /* 0 without its privilege. */
    Ref *handle_top;
    Ref *handle_end;
    Ref *handle_base;

    uintptr_t real_stack_limit;
    Object *posted_exception; /* Thrown at the next poll. */
    uint32_t buffer_size;     /* The heap's two. */
    uint32_t random_state;
    uint32_t alarm;      /* What thread_block sleeps on. */
    bool has_slept;      /* There. */
    uint32_t vain_spins; /* Its waits since spinning last ended one. */
    bool has_permit;     /* LockSupport's. */
    bool holds_vm_open;  /* It is a Java thread, and no daemon. */
    bool is_in_use;
    bool has_mapping_fault; /* The next poll throws InternalError. */
    bool is_suspended;      /* By Thread.suspend or a debugger. */
    bool is_followed;       /* A debugger hears of its steps or calls: it runs no compiled code. */
    bool is_stepping;
    bool is_polling;        /* In thread_poll_slow, where it is suspended in Java code. */
    Address last_step;      /* The switch byte of the probe at which it has stepped last. */
    int32_t cpu_clock;      /* For clock_gettime; 0 until it has a native thread. */
    uint64_t claimed_bytes; /* The heap's: what it has allocated, and the rest of its buffer. */
    struct Monitor *awaited_monitor;
    const struct Class *awaited_class; /* One that another thread is initializing, or NULL. */
    struct NativeLock *native_locks;   /* The monitors that it has entered through JNI. */
    struct AgentThread *agent_states;  /* JVMTI's. */
    Handle last_thrown; /* A weak cell with the exception that a debugger has heard of, or NULL. */
    void (*agent_task)(Thread *self, void *context); /* What it runs in place of Thread.run. */
    void *agent_context;
    struct VersionPin *version_pins; /* See link/revision.h. */
    Stalls stalls;
    int64_t stall_start;                         /* 0 unless it is in a stall that is timed. */
    uint64_t vector_results[MAX_VECTOR_RESULTS]; /* The compiler's. */
    const char *native_name;
    void (*run)(Thread *self);
    Thread *older_record;
    Thread *next_free;
};

Thread *thread_current(void); /* NULL if the native thread is not attached. */

/* Attaches the calling native thread, in THREAD_RUNNING and without a java.lang.Thread. */
Thread *thread_attach(void);
void thread_detach(Thread *self);
/* Starts a thread of the VM's own, which Java code does not see. `run` begins attached. */
void thread_start_internal(const char *name, void (*run)(Thread *self));
#define INTERNAL_STACK_SIZE MB /* As -Xss. */
/* In two steps: a record, whose roots a running thread may set, and then its native thread. A NULL
 * name keeps the creator's. If the system refuses, the record is gone and the result is false.
 * The first step then gives NULL, which the second accepts. */
Thread *thread_new(void);
bool thread_start(Thread *thread, const char *name, size_t java_stack_size,
                  void (*run)(Thread *self));
/* For a process that has no request yet: these map the main thread's stack, and touch its record.
 */
void thread_reserve_main_stack(void);
void thread_warm_pages(void);
/* Runs the function on the calling thread, on a new stack fit for that -Xss (0: the default). */
void thread_run_on_main_stack(size_t java_stack_size, void (*run)(void *), void *argument);

void thread_enter_native(Thread *self);
void thread_leave_native(Thread *self); /* Waits while a safepoint is in force. */

/* Sleeps until thread_wake, which may have come before, or until the deadline of base/futex.h, or
 * for no reason. */
void thread_block(Thread *self, int64_t deadline);
void thread_wake(Thread *thread);
void thread_await_resume(Thread *self); /* Blocks while it is suspended. */
void thread_request_poll(Thread *thread);
void thread_post_exception(Thread *thread, Object *exception);

/* Stops for a safepoint if one is asked for; throws StackOverflowError if the stack is used up.
 * False if an exception is pending afterwards. */
bool thread_poll_slow(Thread *self);

static inline bool thread_poll(Thread *self) {
    char marker;
    uintptr_t limit = __atomic_load_n(&self->stack_limit, __ATOMIC_RELAXED);
    return LIKELY((uintptr_t)&marker > limit) || thread_poll_slow(self);
}

/* Any frame may use this much stack below the limit before it polls. */
#define STACK_FRAME_ALLOWANCE (32 * KB)
/* For a larger frame: throws StackOverflowError unless that much stack is left. */
bool thread_check_stack(Thread *self, size_t size);

/* Between these, all other threads are stopped or in native state. They nest. */
void safepoint_begin(Thread *self);
void safepoint_end(Thread *self);
/* False if another thread was first; its safepoint is then over. */
bool safepoint_try_begin(Thread *self);
/* For the end of the VM: a safepoint that never ends. The caller need not be attached, and if it
 * is, it may be in either state. Of two callers, only the first returns. */
void safepoint_begin_last(void);
/* Whether every other thread is in thread_block. */
bool thread_others_sleep(void);
/* Only at a safepoint do the threads stand still. */
void thread_visit_all(void (*visit)(Thread *thread, void *context), void *context);

static inline bool thread_has_exception(const Thread *self) {
    return self->exception != NULL;
}

static inline Object *thread_take_exception(Thread *self) {
    Object *exception = self->exception;
    self->exception = NULL;
    return exception;
}

static inline void thread_push_frame(Thread *self, Frame *frame, FrameKind kind) {
    *frame = (Frame){self->top_frame, kind};
    self->top_frame = frame;
}

static inline void thread_pop_frame(Thread *self, const Frame *frame) {
    self->top_frame = frame->caller;
}

/* A handle that lasts to the end of the innermost HANDLE_SCOPE or native method. Never NULL. */
static inline Handle handle_new(Thread *self, const Object *object) {
    if (UNLIKELY(self->handle_top == self->handle_end)) {
        fatal("a thread holds more than %td local references",
              self->handle_end - self->handle_base);
    }
    *self->handle_top = ref_encode(object);
    return self->handle_top++;
}

static inline void handle_set(Handle local, const Object *object) {
    *local = ref_encode(object);
}

typedef struct {
    Thread *thread;
    Ref *top;
} HandleScope;

static inline void handle_scope_close(const HandleScope *scope) {
    scope->thread->handle_top = scope->top;
}

#define HANDLE_SCOPE(self)                                                                         \
    __attribute__((cleanup(handle_scope_close), unused))                                           \
    HandleScope handle_scope_ = {self, (self)->handle_top}
