/* The verifier's operand stack and local variables. */
#include "link/verifier.h"

void verify_push(Verifier *verifier, VerifyType type) {
    VerifyFrame *frame = &verifier->frame;
    bool is_wide = verify_is_wide(type);
    if (frame->depth + is_wide >= verifier->code.max_stack) {
        verify_fail(verifier, "Operand stack overflow");
        return;
    }
    frame->stack[frame->depth++] = type;
    if (is_wide) {
        frame->stack[frame->depth++] = VERIFY_HALF;
    }
}

VerifyType verify_pop_slot(Verifier *verifier) {
    VerifyFrame *frame = &verifier->frame;
    if (frame->depth == 0) {
        verify_fail(verifier, "Operand stack underflow");
        return VERIFY_TOP;
    }
    return frame->stack[--frame->depth];
}

VerifyType verify_pop(Verifier *verifier, VerifyType wanted) {
    VerifyType found = verify_pop_slot(verifier);
    if (found == VERIFY_HALF) {
        found = verify_pop_slot(verifier);
    }
    if (found != wanted && !verify_is_assignable(verifier, found, wanted)) {
        verify_fail_type(verifier, VERIFY_BAD_OPERAND, found, verify_type_name(wanted));
        return wanted;
    }
    return found;
}

VerifyType verify_pop_reference(Verifier *verifier) {
    VerifyType found = verify_pop_slot(verifier);
    if (!verify_is_reference(found)) {
        verify_fail_type(verifier, VERIFY_BAD_OPERAND, found, "reference");
    }
    return found;
}

static bool check_local_index(Verifier *verifier, uint32_t index) {
    if (index >= verifier->code.max_locals) {
        verify_fail(verifier, "Illegal local variable number");
        return false;
    }
    return true;
}

VerifyType verify_read_local(Verifier *verifier, uint32_t index) {
    check_local_index(verifier, index);
    return verify_local(&verifier->frame, index);
}

void verify_write_local(Verifier *verifier, uint32_t index, VerifyType type) {
    VerifyFrame *frame = &verifier->frame;
    uint32_t last = index + verify_is_wide(type);
    if (!check_local_index(verifier, last)) {
        return;
    }
    while (frame->local_count <= last) {
        frame->locals[frame->local_count++] = VERIFY_TOP;
    }
    if (index > 0 && verify_is_wide(frame->locals[index - 1])) {
        frame->locals[index - 1] = VERIFY_TOP;
    }
    frame->locals[last] = VERIFY_HALF;
    frame->locals[index] = type;
    verifier->locals_version++;
}

static void replace_all(VerifyType *types, uint32_t count, VerifyType from, VerifyType to) {
    for (uint32_t i = 0; i < count; i++) {
        if (types[i] == from) {
            types[i] = to;
        }
    }
}

void verify_replace(Verifier *verifier, VerifyType from, VerifyType to) {
    VerifyFrame *frame = &verifier->frame;
    replace_all(frame->locals, frame->local_count, from, to);
    replace_all(frame->stack, frame->depth, from, to);
    verifier->locals_version++;
}

static void assign_frame(VerifyFrame *to, const VerifyFrame *from) {
    for (uint32_t i = 0; i < from->local_count; i++) {
        to->locals[i] = from->locals[i];
    }
    for (uint32_t i = 0; i < from->depth; i++) {
        to->stack[i] = from->stack[i];
    }
    to->local_count = from->local_count;
    to->depth = from->depth;
    to->this_is_uninitialized = from->this_is_uninitialized;
}

void verify_adopt_frame(Verifier *verifier, const VerifyFrame *frame) {
    assign_frame(&verifier->frame, frame);
    verifier->locals_version++;
}

VerifyFrame verify_copy_frame(Verifier *verifier, const VerifyFrame *frame) {
    VerifyType *types = ARENA_NEW(verifier->arena, VerifyType, frame->local_count + frame->depth);
    VerifyFrame copy = {.locals = types, .stack = types + frame->local_count};
    assign_frame(&copy, frame);
    return copy;
}

void verify_handlers(Verifier *verifier) {
    for (uint32_t i = 0; i < verifier->handler_count; i++) {
        VerifyHandler *handler = &verifier->handlers[i];
        if (verifier->pc < handler->start || verifier->pc >= handler->end ||
            handler->seen_version == verifier->locals_version) {
            continue;
        }
        handler->seen_version = verifier->locals_version;
        VerifyFrame frame = verifier->frame;
        frame.stack = &handler->caught;
        frame.depth = 1;
        verifier->flow->catch (verifier, handler, &frame);
    }
}
