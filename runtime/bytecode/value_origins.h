/* runtime/bytecode/value_origins.h: which instruction pushed each value on the operand stack, for
 * messages that speak of the source's expressions. */
#pragma once

#include "bytecode/java_bytecode.h"

#define UNKNOWN_ORIGIN UINT32_MAX

typedef struct ValueOrigins ValueOrigins;

/* The method has been lowered, so its bytecode is well formed. */
const ValueOrigins *origins_analyze(Arena *arena, const Method *method);
/* The pc that pushed the value that many slots below the top, just before the instruction. It is
 * unknown where paths disagree. */
uint32_t origins_find(const ValueOrigins *origins, uint32_t pc, uint32_t slots_below_top);
/* Whether some path to the instruction may have stored to the local. */
bool origins_local_is_written(const ValueOrigins *origins, uint32_t pc, uint32_t slot);
/* How many slots the instruction pops. */
uint32_t origins_popped_slots(const ClassFile *file, const JavaInstruction *instruction);
