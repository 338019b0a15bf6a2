/* runtime/openjdk/backtrace.h: the stack that a Throwable remembers. */
#pragma once

#include "thread/stack.h"

/* Records the current stack. False with an exception pending if the heap is full. */
bool backtrace_fill(Thread *self, Handle throwable);
/* The same in the pinned space: it never fails and reaches no safepoint. */
void backtrace_fill_pinned(Thread *self, Object *throwable);
uint32_t backtrace_depth(const Object *throwable);
JavaFrame backtrace_frame(const Object *throwable, uint32_t index);
/* Whether the frame that threw is left out, so that the first one did not throw. */
bool backtrace_hides_top(const Object *throwable);
