/* runtime/thread/java_thread.h: the life of java.lang.Thread objects. */
#pragma once

#include "thread/thread.h"

/* Makes a java.lang.Thread for an attached thread and runs its constructor. A NULL name lets Java
 * choose. The thread is added to the group unless it is the first one, which the JDK adds. */
bool java_thread_create_current(Thread *self, Handle group, const char *name, bool daemon);
/* Makes an image's main thread the current one. */
void java_thread_adopt(Thread *self, Object *java_thread);
/* Reports a pending exception as uncaught, runs Thread.exit and wakes those who join. */
void java_thread_end(Thread *self);
void java_thread_await_non_daemons(Thread *self);

/* While this is on, Thread.start makes a thread alive but gives it no native thread. The JDK's
 * reference-handling threads wait so, in images too, until a collection has work for them. */
void java_thread_defer_starts(bool defer);
void java_thread_start_deferred(Thread *self);

void java_thread_park(Thread *self, bool absolute, int64_t time); /* As Unsafe.park. */
void java_thread_unpark(Object *java_thread);
