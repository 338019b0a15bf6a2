/* runtime/openjdk/incubator.c: the natives of java.base behind the memory and vector APIs. */
#include "jni/native.h"
#include "thread/stack.h"

#include <sched.h>

typedef struct {
    const Class *access_class;
    bool found;
} AccessSearch;

/* ScopedMemoryAccess checks a scope and touches its memory in methods named *Internal. */
static bool search_frame(JavaFrame frame, void *context) {
    AccessSearch *search = context;
    search->found |= frame.method->owner == search->access_class &&
                     strstr(frame.method->name->text, "Internal") != NULL;
    return !search->found;
}

static void search_thread(Thread *thread, void *context) {
    stack_walk(thread, search_frame, context);
}

/* The scope already fails new checks, so it is enough to outwait the accesses under way. */
static Value close_scope(Thread *self, const Value *arguments) {
    AccessSearch search = {.access_class = object_class(arguments[0].l)};
    while (true) {
        search.found = false;
        safepoint_begin(self);
        thread_visit_all(search_thread, &search);
        safepoint_end(self);
        if (!search.found) {
            return (Value){.j = true};
        }
        thread_enter_native(self);
        sched_yield();
        thread_leave_native(self);
    }
}

/* The library reads -1 as "no vector instructions", and computes in Java. */
static Value get_max_lane_count(Thread *self UNUSED, const Value *arguments UNUSED) {
    return (Value){.j = -1};
}

const Builtin builtins_scoped_memory_access[] = {
    {"closeScope0", NULL, close_scope},
    {"registerNatives", NULL, builtin_do_nothing},
    {0},
};

const Builtin builtins_vector_support[] = {
    {"getMaxLaneCount", NULL, get_max_lane_count},
    {"registerNatives", NULL, builtin_do_nothing},
    {0},
};
