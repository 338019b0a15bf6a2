#include "openjdk/backtrace.h"

#include "heap/heap.h"
#include "jni/native.h"
#include "link/link.h"
#include "openjdk/known.h"

#define MAX_DEPTH 1024

/* Throwable.backtrace is an int[] with the start of one of these. Methods are never freed. */
typedef struct {
    uint32_t hides_top;
    struct {
        Address method;
        uint32_t pc;
    } frames[MAX_DEPTH];
} Backtrace;

/* A trace leaves out the throwable's own fillInStackTrace methods, and then its constructors. */
typedef enum { PASSING_FILLERS, PASSING_CONSTRUCTORS, RECORDING } RecorderState;

typedef struct {
    const Class *thrown;
    RecorderState state;
    uint32_t depth;
    Backtrace backtrace;
} Recorder;

static bool is_own(const Recorder *recorder, const Method *method, const char *name) {
    return symbol_is(method->name, name) && class_is_subtype(recorder->thrown, method->owner);
}

static bool record_frame(JavaFrame frame, void *context) {
    Recorder *recorder = context;
    if (recorder->state == PASSING_FILLERS && !is_own(recorder, frame.method, "fillInStackTrace")) {
        recorder->state = PASSING_CONSTRUCTORS;
    }
    if (recorder->state == PASSING_CONSTRUCTORS && !is_own(recorder, frame.method, "<init>")) {
        recorder->state = RECORDING;
        recorder->backtrace.hides_top = method_is_hidden(frame.method);
    }
    if (recorder->state == RECORDING && !method_is_hidden(frame.method)) {
        recorder->backtrace.frames[recorder->depth].method = address_of(frame.method);
        recorder->backtrace.frames[recorder->depth++].pc = frame.pc;
    }
    return recorder->depth < MAX_DEPTH;
}

/* Returns the length of the array that the trace needs. */
static int32_t record(Thread *self, Recorder *recorder, const Object *throwable) {
    recorder->thrown = object_class(throwable);
    recorder->state = PASSING_FILLERS;
    recorder->depth = 0;
    recorder->backtrace.hides_top = false;
    stack_walk(self, record_frame, recorder);
    return (int32_t)(1 + 2 * recorder->depth);
}

static void attach(const Recorder *recorder, Object *throwable, Object *array) {
    if (array != NULL) {
        memcpy(array_data(array), &recorder->backtrace, array_length(array) * sizeof(int32_t));
    }
    KNOWN_SET(throwable, Throwable_backtrace, array);
    KNOWN_FIELD(uint32_t, throwable, Throwable_depth) = array == NULL ? 0 : recorder->depth;
}

static Class *array_class(void) {
    return link_array_class(link_primitive_class(TYPE_INT));
}

bool backtrace_fill(Thread *self, Handle throwable) {
    Recorder recorder;
    int32_t length = record(self, &recorder, handle_get(throwable));
    Object *array = heap_new_array(self, array_class(), length);
    attach(&recorder, handle_get(throwable), array);
    return array != NULL;
}

void backtrace_fill_pinned(Thread *self, Object *throwable) {
    Recorder recorder;
    int32_t length = record(self, &recorder, throwable);
    attach(&recorder, throwable, heap_new_pinned_array(array_class(), length));
}

static const Backtrace *backtrace_of(const Object *throwable) {
    return array_data(KNOWN_GET(throwable, Throwable_backtrace));
}

uint32_t backtrace_depth(const Object *throwable) {
    const Object *array = KNOWN_GET(throwable, Throwable_backtrace);
    return array == NULL ? 0 : (uint32_t)array_length(array) / 2;
}

JavaFrame backtrace_frame(const Object *throwable, uint32_t index) {
    const Backtrace *backtrace = backtrace_of(throwable);
    return (JavaFrame){address_to_pointer(backtrace->frames[index].method),
                       backtrace->frames[index].pc};
}

bool backtrace_hides_top(const Object *throwable) {
    return backtrace_of(throwable)->hides_top;
}

/* On a full heap the throwable goes without a trace, rather than giving way to another. */
static void fill_if_possible(Thread *self, Handle throwable) {
    if (!backtrace_fill(self, throwable)) {
        thread_take_exception(self);
    }
}

JNIEXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    ENTER_VM(env);
    fill_if_possible(self, (Handle)throwable);
}

static Value throwable_fill_in_stack_trace(Thread *self, const Value *arguments) {
    Handle throwable = handle_new(self, arguments[0].l);
    fill_if_possible(self, throwable);
    return (Value){.l = handle_get(throwable)};
}

const Builtin builtins_throwable[] = {
    {"fillInStackTrace", NULL, throwable_fill_in_stack_trace},
    {0},
};
