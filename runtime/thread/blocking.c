/* How a Java thread sleeps, parks and is interrupted. */
#include "base/futex.h"
#include "invoke/exception.h"
#include "openjdk/known.h"
#include "thread/java_thread.h"

#include <sched.h>

bool java_thread_is_interrupted(const Thread *self) {
    return self->java_thread != NULL &&
           LOAD_ACQUIRE(&KNOWN_FIELD(bool, self->java_thread, Thread_interrupted));
}

bool java_thread_check_interrupt(Thread *self, const char *message) {
    if (!java_thread_is_interrupted(self)) {
        return true;
    }
    STORE_RELEASE(&KNOWN_FIELD(bool, self->java_thread, Thread_interrupted), false);
    /* Thread.stop interrupts too, but has an exception of its own to throw. */
    if (thread_poll(self)) {
        throw_new(self, JAVA_LANG "InterruptedException", message == NULL ? NULL : "%s", message);
    }
    return false;
}

bool java_thread_check_timeout(Thread *self, int64_t milliseconds) {
    if (milliseconds < 0) {
        throw_new(self, JAVA_LANG "IllegalArgumentException", "timeout value is negative");
    }
    return milliseconds >= 0;
}

void java_thread_yield(Thread *self) {
    thread_enter_native(self);
    sched_yield();
    thread_leave_native(self);
}

void java_thread_sleep(Thread *self, int64_t milliseconds) {
    if (!java_thread_check_timeout(self, milliseconds)) {
        return;
    }
    int64_t deadline = deadline_after(milliseconds, MILLISECOND);
    java_thread_set_status(self, STATUS_SLEEPING);
    if (milliseconds == 0) {
        java_thread_yield(self);
    }
    while (!java_thread_is_interrupted(self) && !deadline_has_passed(deadline)) {
        thread_block(self, deadline);
    }
    thread_await_resume(self);
    java_thread_set_status(self, STATUS_RUNNABLE);
    java_thread_check_interrupt(self, "sleep interrupted");
}

static bool take_permit(Thread *self) {
    return __atomic_exchange_n(&self->has_permit, false, __ATOMIC_SEQ_CST);
}

static int64_t park_deadline(bool absolute, int64_t time) {
    if (absolute) {
        int64_t now = realtime_nanoseconds() / MILLISECOND;
        return deadline_after(MAX(time, now) - now, MILLISECOND);
    }
    return time == 0 ? NO_DEADLINE : deadline_after(MAX(time, 0), 1);
}

void java_thread_park(Thread *self, bool absolute, int64_t time) {
    if (take_permit(self)) {
        return;
    }
    int64_t deadline = park_deadline(absolute, time);
    java_thread_set_status(self, time == 0 ? STATUS_PARKED : STATUS_PARKED_TIMED);
    while (!take_permit(self) && !java_thread_is_interrupted(self) &&
           !deadline_has_passed(deadline)) {
        thread_block(self, deadline);
    }
    thread_await_resume(self);
    java_thread_set_status(self, STATUS_RUNNABLE);
}

void java_thread_unpark(Object *java_thread) {
    Thread *thread = java_thread == NULL ? NULL : java_thread_record(java_thread);
    if (thread != NULL) {
        __atomic_store_n(&thread->has_permit, true, __ATOMIC_SEQ_CST);
        thread_wake(thread);
    }
}
