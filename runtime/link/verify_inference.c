/* Verification by type inference (JVMS 4.10.2), for class files without stack maps.
 * Each copy of a subroutine is analysed apart, so the variables that it leaves alone keep their
 * types. A return address has the number of its copy. */
#include "bytecode/subroutine.h"
#include "link/verifier.h"

#define BAD_TARGET "Illegal target of jump or branch"

/* The frame at a branch target in one copy. */
typedef struct State {
    struct State *next; /* At the same pc. */
    Subroutine *subroutine;
    bool is_pending;
    VerifyFrame frame;
} State;

typedef struct {
    State **states; /* For each pc. */
    Subroutines subroutines;
    Subroutine *current;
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

static void flow_to(Verifier *verifier, Subroutine *source, uint32_t pc, const VerifyFrame *frame) {
    if (!verify_starts_instruction(verifier, pc)) {
        verify_fail(verifier, BAD_TARGET);
        return;
    }
    Inference *inference = verifier->flow_state;
    Subroutine *subroutine = subroutine_at(source, pc);
    State *state = inference->states[pc];
    while (state != NULL && state->subroutine != subroutine) {
        state = state->next;
    }
    if (state == NULL) {
        state = ARENA_NEW(verifier->arena, State, 1);
        *state =
            (State){inference->states[pc], subroutine, true, verify_copy_frame(verifier, frame)};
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

static void infer_catch(Verifier *verifier, const VerifyHandler *handler,
                        const VerifyFrame *frame) {
    const Inference *inference = verifier->flow_state;
    flow_to(verifier, inference->current, handler->target, frame);
}

static void infer_call(Verifier *verifier, const JavaInstruction *call) {
    Inference *inference = verifier->flow_state;
    Subroutine *callee = subroutine_call(&inference->subroutines, inference->current, call);
    if (callee == NULL) {
        verify_fail(verifier, "Too many subroutine calls");
        return;
    }
    verify_push(verifier, VERIFY_TYPE(VERIFY_TAG_RETURN_ADDRESS, callee->number));
    flow_to(verifier, callee, (uint32_t)call->operand, &verifier->frame);
}

static void infer_leave(Verifier *verifier, uint32_t slot) {
    const Inference *inference = verifier->flow_state;
    const Subroutine *left = subroutine_left_by(inference->current, slot);
    VerifyType address = verify_read_local(verifier, slot);
    if (left == NULL || address != VERIFY_TYPE(VERIFY_TAG_RETURN_ADDRESS, left->number)) {
        verify_fail(verifier, "Illegal return from subroutine");
        return;
    }
    flow_to(verifier, left->caller, left->call.next, &verifier->frame);
}

static void run_block(Verifier *verifier, uint32_t pc, State *state) {
    Inference *inference = verifier->flow_state;
    state->is_pending = false;
    inference->current = state->subroutine;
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

static bool has_legal_targets(const Verifier *verifier, const JavaInstruction *instruction) {
    bool is_legal = verify_starts_instruction(verifier, (uint32_t)instruction->operand);
    for (int32_t i = 0; instruction->form == FORM_SWITCH && i < instruction->extra; i++) {
        SwitchCase item = java_switch_case(verifier->code.bytecode, instruction, (uint32_t)i);
        is_legal &= verify_starts_instruction(verifier, item.target);
    }
    return is_legal;
}

/* Type checking finds these flaws by its frames, as it passes every instruction. */
static void check_places(Verifier *verifier, const JavaInstruction *instruction) {
    JavaForm form = instruction->form;
    bool names_local = (form >= FORM_LOAD && form <= FORM_INCREMENT) || form == FORM_RET;
    if (form >= FORM_IF && form <= FORM_SWITCH && !has_legal_targets(verifier, instruction)) {
        verify_fail(verifier, BAD_TARGET);
    } else if (names_local && instruction->operand + type_is_wide(instruction->type) >=
                                  verifier->code.max_locals) {
        verify_fail(verifier, "Illegal local variable number");
    }
}

void verify_all_operands(Verifier *verifier) {
    for (uint32_t pc = 0; pc < verifier->code.bytecode.size && !verifier->failed;) {
        JavaInstruction instruction = java_decode(verifier->code.bytecode, pc);
        verifier->pc = pc;
        check_places(verifier, &instruction);
        verify_operands(verifier, &instruction);
        pc = instruction.next;
    }
}

void verify_by_inference(Verifier *verifier) {
    static const VerifyFlow flow = {infer_branch, infer_catch, infer_call, infer_leave};
    uint32_t size = verifier->code.bytecode.size;
    Inference inference = {
        .states = ARENA_NEW(verifier->arena, State *, size),
        .subroutines = {.arena = verifier->arena, .code = &verifier->code},
    };
    inference.current = &inference.subroutines.body;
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
