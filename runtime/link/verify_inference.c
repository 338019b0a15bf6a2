/* Verification by type inference (JVMS 4.10.2), for class files without stack maps.
 * A subroutine is analysed afresh for each chain of calls that reaches it, so the variables that it
 * leaves alone keep their types. A return address names that activation. */
#include "link/verifier.h"

#define MAX_ACTIVATIONS 8192

typedef struct {
    uint32_t caller; /* Activation 0 is the method's body. */
    uint32_t entry;
    uint32_t call_pc;
    uint32_t return_pc;
} Activation;

/* The frame at a branch target in one activation. */
typedef struct State {
    struct State *next; /* At the same pc. */
    uint32_t activation;
    bool is_pending;
    VerifyFrame frame;
} State;

typedef struct {
    State **states; /* For each pc. */
    LIST(Activation) activations;
    uint32_t current;
    uint32_t first_pending; /* No state at a lower pc is pending. */
} Inference;

/* Returns whether `into` changed. */
static bool merge_frames(Verifier *verifier, VerifyFrame *into, const VerifyFrame *from) {
    if (into->depth != from->depth) {
        verify_fail(verifier, "Inconsistent stack height %u != %u", from->depth, into->depth);
        return false;
    }
    bool changed = from->this_is_uninitialized && !into->this_is_uninitialized;
    into->this_is_uninitialized |= from->this_is_uninitialized;
    for (uint32_t i = 0; i < into->depth; i++) {
        VerifyType merged = verify_merge(verifier, into->stack[i], from->stack[i]);
        if (merged == VERIFY_TOP) {
            verify_fail(verifier, "Mismatched stack types");
        }
        changed |= merged != into->stack[i];
        into->stack[i] = merged;
    }
    for (uint32_t i = 0; i < into->local_count; i++) {
        VerifyType merged = verify_merge(verifier, into->locals[i], verify_local(from, i));
        changed |= merged != into->locals[i];
        into->locals[i] = merged;
    }
    return changed;
}

static void flow_to(Verifier *verifier, uint32_t activation, uint32_t pc,
                    const VerifyFrame *frame) {
    if (!verify_starts_instruction(verifier, pc)) {
        verify_fail(verifier, "Illegal target of jump or branch");
        return;
    }
    Inference *inference = verifier->flow_state;
    State *state = inference->states[pc];
    while (state != NULL && state->activation != activation) {
        state = state->next;
    }
    if (state == NULL) {
        state = ARENA_NEW(verifier->arena, State, 1);
        *state =
            (State){inference->states[pc], activation, true, verify_copy_frame(verifier, frame)};
        inference->states[pc] = state;
    } else if (!merge_frames(verifier, &state->frame, frame)) {
        return;
    }
    state->is_pending = true;
    inference->first_pending = MIN(inference->first_pending, pc);
}

static void infer_branch(Verifier *verifier, uint32_t target) {
    const Inference *inference = verifier->flow_state;
    flow_to(verifier, inference->current, target, &verifier->frame);
}

/* A handler that covers a subroutine's call too belongs to the caller. */
static void infer_catch(Verifier *verifier, const VerifyHandler *handler,
                        const VerifyFrame *frame) {
    const Inference *inference = verifier->flow_state;
    const Activation *activations = inference->activations.items;
    uint32_t owner = inference->current;
    while (owner != 0 && activations[owner].call_pc >= handler->start &&
           activations[owner].call_pc < handler->end) {
        owner = activations[owner].caller;
    }
    flow_to(verifier, owner, handler->target, frame);
}

static void infer_call(Verifier *verifier, uint32_t target, uint32_t return_pc) {
    Inference *inference = verifier->flow_state;
    const Activation *activations = inference->activations.items;
    uint32_t caller = inference->current;
    /* If the subroutine seems to be active, then a jump has left it. */
    for (uint32_t outer = caller; outer != 0; outer = activations[outer].caller) {
        if (activations[outer].entry == target) {
            caller = activations[outer].caller;
        }
    }
    uint32_t callee = 1;
    while (callee < inference->activations.count &&
           (activations[callee].caller != caller || activations[callee].call_pc != verifier->pc)) {
        callee++;
    }
    if (callee == MAX_ACTIVATIONS) {
        verify_fail(verifier, "Subroutines are nested too deeply");
        return;
    }
    if (callee == inference->activations.count) {
        LIST_APPEND(verifier->arena, inference->activations,
                    (Activation){caller, target, verifier->pc, return_pc});
    }
    verify_push(verifier, VERIFY_TYPE(VERIFY_TAG_RETURN_ADDRESS, callee));
    flow_to(verifier, callee, target, &verifier->frame);
}

static void infer_leave(Verifier *verifier, uint32_t activation) {
    const Inference *inference = verifier->flow_state;
    Activation left = inference->activations.items[activation];
    /* An address serves for one return. */
    verify_replace(verifier, VERIFY_TYPE(VERIFY_TAG_RETURN_ADDRESS, activation), VERIFY_TOP);
    flow_to(verifier, left.caller, left.return_pc, &verifier->frame);
}

static void run_block(Verifier *verifier, uint32_t pc, State *state) {
    Inference *inference = verifier->flow_state;
    state->is_pending = false;
    inference->current = state->activation;
    verify_adopt_frame(verifier, &state->frame);
    do {
        verifier->pc = pc;
        if (!verify_instruction(verifier, &pc) || verifier->failed) {
            return;
        }
        if (pc == verifier->code.bytecode.size) {
            verify_fail(verifier, "Falling off the end of the code");
            return;
        }
    } while ((verifier->marks[pc] & VERIFY_IS_TARGET) == 0);
    infer_branch(verifier, pc);
}

void verify_by_inference(Verifier *verifier) {
    static const VerifyFlow flow = {infer_branch, infer_catch, infer_call, infer_leave};
    uint32_t size = verifier->code.bytecode.size;
    Inference inference = {.states = ARENA_NEW(verifier->arena, State *, size)};
    LIST_APPEND(verifier->arena, inference.activations, (Activation){0});
    verifier->flow = &flow;
    verifier->flow_state = &inference;
    infer_branch(verifier, 0);
    while (inference.first_pending < size && !verifier->failed) {
        State *state = inference.states[inference.first_pending];
        while (state != NULL && !state->is_pending) {
            state = state->next;
        }
        if (state == NULL) {
            inference.first_pending++;
        } else {
            run_block(verifier, inference.first_pending, state);
        }
    }
    verifier->flow_state = NULL;
}
