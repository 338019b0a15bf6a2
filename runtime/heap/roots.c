/* The roots outside the heap, all presented as compressed slots. */
#include "heap/collector.h"
#include "thread/monitor.h"
#include "thread/stack.h"

typedef struct {
    SlotVisitor *visit;
    void *context;
} RootWalk;

static void visit_pointer(Object **slot, void *context) {
    const RootWalk *walk = context;
    Ref before = ref_encode(*slot);
    if (before == 0) {
        return;
    }
    Ref after = before;
    walk->visit(&after, walk->context);
    if (after != before) {
        *slot = ref_decode(after);
    }
}

static void visit_thread(Thread *thread, void *context) {
    const RootWalk *walk = context;
    visit_pointer(&thread->exception, context);
    visit_pointer(&thread->posted_exception, context);
    visit_pointer(&thread->java_thread, context);
    for (Ref *handle = thread->handle_base; handle < thread->handle_top; handle++) {
        walk->visit(handle, walk->context);
    }
    stack_visit_roots(thread, visit_pointer, context);
}

void roots_visit(SlotVisitor *visit, void *context) {
    RootWalk walk = {visit, context};
    thread_visit_all(visit_thread, &walk);
    monitor_visit_objects(visit_pointer, &walk);
    visit(references_pending_root(), context);
}
