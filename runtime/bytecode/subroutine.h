/* runtime/bytecode/subroutine.h: jsr and ret, as if each call had its own copy of the subroutine.
 * The verifier and the lowering share these decisions, so that what runs is what was verified. */
#pragma once

#include "bytecode/java_bytecode.h"

/* One copy. The method's own code is the copy without a caller, and has number 0. */
typedef struct Subroutine {
    struct Subroutine *caller;
    struct Subroutine *first_callee;
    struct Subroutine *sibling;
    JavaInstruction call;
    uint32_t return_slot; /* The local that its first instruction puts the return address in. */
    /* By pc: whether a ret may still read that local. NULL if it starts in some other way. */
    const bool *may_return;
    uint32_t number;
} Subroutine;

/* The first two are all that a new one needs. The code's instructions all decode. */
typedef struct {
    Arena *arena;
    const CodeAttribute *code;
    Subroutine body;
    uint32_t copy_count;
    LIST(JavaInstruction) instructions;
    const bool **liveness; /* By local. */
} Subroutines;

/* The copy that a jsr enters; NULL if there would be too many. */
Subroutine *subroutine_call(Subroutines *all, Subroutine *current, const JavaInstruction *call);
/* The copy that a ret of that local leaves; NULL if there is none. */
Subroutine *subroutine_left_by(Subroutine *current, uint32_t slot);

/* The copy that a jump or exception to that pc ends up in: it leaves those that cannot return from
 * there, or else each way out of a finally block would copy the rest of the method. */
static inline Subroutine *subroutine_at(Subroutine *current, uint32_t pc) {
    while (current->may_return != NULL && !current->may_return[pc] &&
           pc != (uint32_t)current->call.operand) {
        current = current->caller;
    }
    return current;
}
