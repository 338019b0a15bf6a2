/* runtime/thread/report.h: printing what threads are doing, without running Java code. */
#pragma once

#include "thread/thread.h"

#include <signal.h>

/* The stack of every Java thread, on standard output. */
void report_threads(Thread *self);
/* For the handler of a fatal signal: where it struck, and the Java stack, on standard error. */
void report_crash(const siginfo_t *info, const void *signal_context);
