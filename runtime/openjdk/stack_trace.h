/* runtime/openjdk/stack_trace.h: frames as java.lang.StackTraceElements. */
#pragma once

#include "thread/stack.h"

/* An array of them, or NULL with an exception pending. */
Object *stack_trace_new(Thread *self, JavaFrameList frames);
