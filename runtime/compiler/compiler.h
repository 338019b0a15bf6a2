/* runtime/compiler/compiler.h: all that the rest of the VM asks of the compiler and its code. */
#pragma once

#include "bytecode/code.h"
#include "thread/stack.h"

/* On a real boot, before any class is loaded: emits the shared stubs. Images hold them. */
void compiler_create_stubs(void);
/* The entry of a method without compiled code: it passes the arguments on to invoke_method. */
const void *compiler_bridge_entry(void);
const void *const *compiler_runtime_table(void);

/* Runs a method through its entry, by way of the stub for its shorty. It has `compiled` code. */
Value compiler_call(Thread *self, Method *method, const Value *arguments);

/* Calls a C function by the System V convention. */
typedef struct {
    uint64_t integers[6];
    uint64_t floats[8];
    const uint64_t *stack;
    uint64_t stack_count;
    Value integer_result;
    Value float_result;
} ForeignCall;
void compiler_call_foreign(const void *function, ForeignCall *call);

/* The interpreter adds 1 to a method's hotness for each LOOP and this for each call. */
#define HOTNESS_OF_CALL 16
/* It calls compiler_notice_call or compiler_notice_loop each time that the hotness passes a
 * multiple of this, and under -Xcomp at every call. The frame is its top frame. */
#define HOTNESS_PERIOD 1024
/* Image code counts its polls down from this in each thread, and then takes a sample. */
#define POLLS_BETWEEN_SAMPLES 4001
/* May compile the method, now or in the background. */
void compiler_notice_call(Thread *self, Method *method);
/* The frame is at a LOOP. True if compiled code took the frame over, popped it, and finished the
 * method with this result or a pending exception. */
bool compiler_notice_loop(Thread *self, InterpretedFrame *frame, Value *result);

/* The linker has just changed a hierarchy fact of link/class.h, whose address this is, and has not
 * yet published the class that caused it. No code that assumed it runs after this returns. May
 * stop at a safepoint. */
void compiler_invalidate(Thread *self, const void *fact);

/* Waits until no compilation is under way, and lets none begin before compiler_resume. False, and
 * without effect, if this thread is inside one. */
bool compiler_pause(Thread *self);
void compiler_resume(void);
bool compiler_is_at_work_here(void);
/* A register of the one at that index. If there are too few, takes their count from the index. */
bool compiler_read_register(const Frame *exit, uint32_t *index, uint32_t number, Value *value);
/* These two are for a safepoint, with the compiler paused. The first invalidates all code that
 * holds one of the Methods, and sorts them. The second drops what is known of a method's present
 * code. */
void compiler_drop_code_of(Thread *self, Address *methods, size_t count);
void compiler_forget_method(Method *method);
/* Likewise: invalidates all code that holds a method of any loader but the boot loader. */
void compiler_drop_app_code(Thread *self);

/* Before any Java has run. */
void compiler_drop_image_code(void);

/* The parts of thread/stack.h for the compiled frames behind one FRAME_EXIT. */
bool compiler_walk_frames(const Frame *exit, FrameVisitor *visit, void *context);
void compiler_visit_roots(Frame *exit, RootVisitor *visit, void *context);
/* Shows each as the interpreter would have it. What the code no longer needs reads as zero. */
typedef void FrameInspector(const InterpretedFrame *frame, void *context);
void compiler_inspect_frames(const Frame *exit, FrameInspector *inspect, void *context);
/* These two are for a safepoint, and for code with probes. The frames that they concern go on in
 * the interpreter. `index` counts those that compiler_inspect_frames shows. */
void compiler_write_register(const Frame *exit, uint32_t index, Register target, Value value);
void compiler_abandon_frames(Thread *thread);
/* For the handler of SIGSEGV: true if compiled code dereferenced null, and the context now leads
 * to the throw. */
bool compiler_handle_fault(void *signal_context);
/* The method whose compiled code has this address, or NULL. */
Method *compiler_method_at(const void *address);

Bytes compiler_shared_stubs(void);
void compiler_write_perf_map(void); /* /tmp/perf-PID.map, if the options ask for it. */
int64_t compiler_total_time(void);  /* What this launch has spent compiling, in nanoseconds. */
/* For a full collection that has finished marking: drops the code that names a dead zone. */
void compiler_forget_dead(void);
/* For marking: reaches the zone of each entry's code once all that it names has been reached. True
 * if there was such code. */
bool compiler_reach_usable_code(void);

/* For the image builder, after heap_freeze: compiles the methods as image code, laid out in this
 * order, and returns how many it compiled. */
size_t compiler_compile_image(Thread *self, Method *const *methods, size_t count);
