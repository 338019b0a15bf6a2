#include "compiler/failures.h"

#include "base/options.h"
#include "compiler/history.h"
#include "compiler/policy.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "link/link.h"

/* Well after stock has begun to share them. */
#define FAILURES_BEFORE_SHARING 200000

#define AS_INFO(name, class, is_shared) {"L" JAVA_LANG #class ";", is_shared},
static const struct {
    const char *descriptor;
    bool is_shared;
} failure_info[] = {FAILURES(AS_INFO)};

static Object *shared[FAILURE_COUNT]; /* Pinned. No constructor has run, which Throwable allows. */

Class *failure_class(Failure failure) {
    return link_peek_descriptor(loader_boot(), failure_info[failure].descriptor);
}

Object *failure_shared(JavaFrame frame, Failure failure) {
    Object *exception = LOAD_ACQUIRE(&shared[failure]);
    return exception != NULL && *history_failures(frame.method, frame.pc) >= FAILURES_BEFORE_SHARING
               ? exception
               : NULL;
}

static void throw_failure(Thread *self, Failure failure, int32_t first, int32_t second) {
    switch (failure) {
    case FAILURE_NULL:
        throw_null_pointer(self);
        break;
    case FAILURE_DIVISION:
        throw_division_by_zero(self);
        break;
    case FAILURE_INDEX:
        throw_array_index(self, first, second);
        break;
    case FAILURE_LENGTH:
        throw_new(self, JAVA_LANG "NegativeArraySizeException", "%d", first);
        break;
    case FAILURE_STORE:
        throw_array_store(self, address_to_pointer((Address)first));
        break;
    case FAILURE_CAST:
        throw_class_cast(self, address_to_pointer((Address)first),
                         address_to_pointer((Address)second));
        break;
    case FAILURE_RECEIVER:
        throw_foreign_receiver(self, address_to_pointer((Address)first),
                               address_to_pointer((Address)second));
        break;
    default:
        throw_not_implemented(self, address_to_pointer((Address)first),
                              address_to_pointer((Address)second));
    }
}

/* Races only blur the count. */
static void count_failure(JavaFrame frame, Failure failure, Class *class) {
    if (options.shares_hot_exceptions && failure_info[failure].is_shared &&
        ++*history_failures(frame.method, frame.pc) >= FAILURES_BEFORE_SHARING &&
        LOAD_ACQUIRE(&shared[failure]) == NULL) {
        STORE_RELEASE(&shared[failure], heap_new_pinned_instance(NULL, class));
    }
}

Object *failure_make(Thread *self, Safepoint safepoint, int32_t first, int32_t second) {
    Failure failure = safepoint.flags & RECORD_TRAP_MASK;
    JavaFrame frame = frames_innermost(safepoint);
    Object *exception = failure_shared(frame, failure);
    if (exception != NULL) {
        withdrawal_recompile(safepoint.code);
        return exception;
    }
    throw_failure(self, failure, first, second);
    Class *class = object_class(self->exception);
    if (class != failure_class(failure)) {
        return NULL;
    }
    count_failure(frame, failure, class);
    return thread_take_exception(self);
}
