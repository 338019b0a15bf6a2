/* runtime/thread/mapping_fault.h: accesses to a mapped file that was cut short, or whose disk is
 * full. As on stock Java, the access is skipped, and the thread's next poll throws InternalError.
 */
#pragma once

#include "base/common.h"

#include <signal.h>

/* For the handler of SIGBUS. False if the fault is not of that kind. */
bool mapping_fault_recover(const siginfo_t *info, void *signal_context);
/* The length of an x86-64 instruction that has a memory operand, or is a string instruction. */
size_t mapping_fault_instruction_length(const uint8_t *start);
