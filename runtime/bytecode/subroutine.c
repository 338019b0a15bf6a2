#include "bytecode/subroutine.h"

#define MAX_COPIES 32768

static bool is_live_at(Bytes bytecode, const bool *live, uint32_t pc) {
    return pc < bytecode.size && live[pc];
}

static bool is_live_before(Bytes bytecode, const bool *live, const JavaInstruction *instruction,
                           uint32_t slot) {
    JavaForm form = instruction->form;
    uint32_t operand = (uint32_t)instruction->operand;
    if ((form == FORM_RET || form == FORM_STORE) && operand == slot) {
        return form == FORM_RET;
    }
    bool is_live = (form == FORM_JSR || java_falls_through(instruction)) &&
                   is_live_at(bytecode, live, instruction->next);
    is_live |= form >= FORM_IF && form <= FORM_SWITCH && is_live_at(bytecode, live, operand);
    for (int32_t i = 0; form == FORM_SWITCH && i < instruction->extra; i++) {
        is_live |= is_live_at(bytecode, live, java_switch_case(bytecode, instruction, i).target);
    }
    return is_live;
}

/* One backward pass. Returns whether it found the local live anywhere new. */
static bool spread_liveness(const Subroutines *all, uint32_t slot, bool *live) {
    Bytes bytecode = all->code->bytecode;
    bool changed = false;
    for (uint32_t i = all->instructions.count; i-- > 0;) {
        const JavaInstruction *instruction = &all->instructions.items[i];
        if (!live[instruction->pc] && is_live_before(bytecode, live, instruction, slot)) {
            live[instruction->pc] = true;
            changed = true;
        }
    }
    for (uint32_t i = 0; i < java_handler_count(all->code); i++) {
        JavaHandler handler = java_handler(all->code, i);
        uint32_t end = is_live_at(bytecode, live, handler.target) ? handler.end : 0;
        for (uint32_t pc = handler.start; pc < MIN(end, bytecode.size); pc++) {
            changed |= !live[pc];
            live[pc] = true;
        }
    }
    return changed;
}

static const bool *liveness_of(Subroutines *all, uint32_t slot) {
    Bytes bytecode = all->code->bytecode;
    if (all->liveness == NULL) {
        all->liveness = ARENA_NEW(all->arena, const bool *, all->code->max_locals);
        for (uint32_t pc = 0; pc < bytecode.size;) {
            JavaInstruction instruction = java_decode(bytecode, pc);
            LIST_APPEND(all->arena, all->instructions, instruction);
            pc = instruction.next;
        }
    }
    if (all->liveness[slot] == NULL) {
        bool *live = ARENA_NEW(all->arena, bool, bytecode.size);
        while (spread_liveness(all, slot, live)) {
        }
        all->liveness[slot] = live;
    }
    return all->liveness[slot];
}

static Subroutine *add_copy(Subroutines *all, Subroutine *caller, const JavaInstruction *call) {
    if (all->copy_count == MAX_COPIES) {
        return NULL;
    }
    Subroutine *callee = ARENA_NEW(all->arena, Subroutine, 1);
    *callee = (Subroutine){
        .caller = caller,
        .sibling = caller->first_callee,
        .call = *call,
        .number = ++all->copy_count,
    };
    JavaInstruction first = java_decode(all->code->bytecode, call->operand);
    if (first.form == FORM_STORE && first.operand < all->code->max_locals) {
        callee->return_slot = (uint32_t)first.operand;
        callee->may_return = liveness_of(all, callee->return_slot);
    }
    caller->first_callee = callee;
    return callee;
}

Subroutine *subroutine_call(Subroutines *all, Subroutine *current, const JavaInstruction *call) {
    /* Subroutines do not recurse, so one that seems to be running was left without a ret. */
    Subroutine *caller = current;
    for (Subroutine *running = current; running->caller != NULL; running = running->caller) {
        if (running->call.operand == call->operand) {
            caller = running->caller;
        }
    }
    Subroutine *callee = caller->first_callee;
    while (callee != NULL && callee->call.pc != call->pc) {
        callee = callee->sibling;
    }
    return callee != NULL ? callee : add_copy(all, caller, call);
}

Subroutine *subroutine_left_by(Subroutine *current, uint32_t slot) {
    while (current->may_return != NULL && current->return_slot != slot) {
        current = current->caller;
    }
    return current->caller == NULL ? NULL : current;
}
