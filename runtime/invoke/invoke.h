/* runtime/invoke/invoke.h: calls from C into Java. After each, check for a pending exception. */
#pragma once

#include "base/options.h"
#include "link/class.h"
#include "thread/thread.h"

#include <stdarg.h>

#define MAX_ARGUMENTS 257 /* Java's 255, an appendix and a MemberName. */

static inline bool invoke_runs_compiled(const Method *method) {
    return LOAD_ACQUIRE(&method->compiled) != NULL && options.mode != MODE_INTERPRET;
}

/* Runs exactly this method, compiled, interpreted or native; an abstract one throws. Its class
 * needs no initializing. The arguments, receiver first, are read before the first safepoint. */
Value invoke_method(Thread *self, Method *method, const Value *arguments);

/* While this is set, it is told of each call of an interpreted or native method. It must not reach
 * a safepoint. An interpreted method has its frame already. */
extern void (*invoke_observer)(Thread *self, Method *method, const Value *arguments);

typedef enum { INVOKE_EXACT, INVOKE_DISPATCHED } InvokeMode;

/* These take references as handles. They initialize the class of a static method, and throw
 * NullPointerException for a null receiver. The list is as C passes it to a variadic function. */
Value invoke_with_list(Thread *self, Method *method, InvokeMode mode, Handle receiver,
                       va_list arguments);
Value invoke_with_array(Thread *self, Method *method, InvokeMode mode, Handle receiver,
                        const jvalue *arguments);

/* The wrapper object of a primitive, new each time; a reference is returned as it is. */
Object *invoke_box(Thread *self, Type type, Value value);
/* The type and value in a wrapper; TYPE_REFERENCE for any other object, and for null. */
Type invoke_unbox(Object *box, Value *value);
