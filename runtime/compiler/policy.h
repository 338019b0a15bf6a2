/* runtime/compiler/policy.h: when a method is profiled, compiled and compiled again. */
#pragma once

#include "compiler/compilation.h"
#include "compiler/runtime.h"

/* policy.c */
/* Compiled code calls this native method through the bridge. */
void policy_notice_native_call(Method *method);
/* The arena is empty, but may have room of its own to start with. */
void policy_compile(Thread *self, Method *method, uint32_t osr_pc, Arena arena);

/* withdrawal.c */
void withdrawal_note_trap(Safepoint safepoint, Trap trap);
/* For JIT code that is still right, but could now be faster. */
void withdrawal_recompile(const CompiledCode *code);
/* At a poll of image code. True if the frame is in a hot loop, and should leave that code. */
bool withdrawal_take_sample(Thread *self, const ExitFrame *exit);

/* queue.c: the background thread. */
void queue_add(Method *method, uint32_t osr_pc);
void queue_forget_dead(void);

/* retire.c. Between these two, no method's code is replaced. They nest. */
void retire_begin_compiling(Thread *self);
void retire_end_compiling(void);

/* report.c: -XX:DumpMethod and -XX:+PrintCompilation. */
void report_machine_code(const CompiledCode *code);
void report_code(const CompiledCode *code, const char *format, ...) PRINTF_LIKE(2);
