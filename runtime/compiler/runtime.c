#include "compiler/runtime.h"

#include "invoke/invoke.h"

/* No method has compiled code, so there is no compiled frame to call, walk or invalidate. */

const void *compiler_bridge_entry(void) {
    return stubs.services[SERVICE_BRIDGE];
}

const void *const *compiler_runtime_table(void) {
    return NULL;
}

void compiler_call_foreign(const void *function, ForeignCall *call) {
    stubs.call_foreign(function, call);
}

Value compiler_call(UNUSED Thread *self, Method *method, UNUSED const Value *arguments) {
    fatal("%s has no compiled code", method->name->text);
}

void compiler_notice_call(UNUSED Thread *self, UNUSED Method *method) {
}

bool compiler_notice_loop(UNUSED Thread *self, UNUSED InterpretedFrame *frame,
                          UNUSED Value *result) {
    return false;
}

void compiler_invalidate(UNUSED Thread *self, UNUSED const void *fact) {
}

bool compiler_walk_frames(UNUSED const Frame *exit, UNUSED FrameVisitor *visit,
                          UNUSED void *context) {
    return true;
}

void compiler_visit_roots(UNUSED Frame *exit, UNUSED RootVisitor *visit, UNUSED void *context) {
}

bool compiler_handle_fault(UNUSED void *signal_context) {
    return false;
}

Method *compiler_method_at(UNUSED const void *address) {
    return NULL;
}

size_t compiler_compile_image(UNUSED Thread *self, UNUSED Method *const *methods,
                              UNUSED size_t count) {
    return 0;
}

bool compiler_can_run_image_code(void) {
    return true;
}
