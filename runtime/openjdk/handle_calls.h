/* runtime/openjdk/handle_calls.h: the library's signature-polymorphic methods (JVMS 2.9.3), known
 * by name because a call is lowered before their classes are loaded. */
#pragma once

#include "bytecode/code.h"

bool handle_call_is_polymorphic(const Symbol *class_name, const Symbol *name);
/* For invokeBasic and linkTo*: sets the call's opcode and immediate. False for any other name. */
bool handle_call_choose_intrinsic(const Symbol *name, Instruction *call);
