#include "support/bare_heap.h"

#include "base/futex.h"
#include "base/options.h"
#include "base/symbol.h"
#include "heap/collector.h"

BareClasses bare_classes;

static void (*worker_function)(Thread *self);
static uint32_t unfinished_workers;

static Class *new_class(const char *name, Class class) {
    class.name = symbol_of(name);
    return space_copy(SPACE_MUTABLE, &class, sizeof class);
}

static Class *new_array_class(const char *name, Type element_type) {
    return new_class(name, (Class){.flags = CLASS_ARRAY, .element_type = element_type});
}

static void create_classes(void) {
    static const uint32_t node_offsets[] = {offsetof(BareNode, left), offsetof(BareNode, right)};
    bare_classes.node = new_class("Node", (Class){.instance_size = sizeof(BareNode),
                                                  .reference_count = COUNT_OF(node_offsets),
                                                  .reference_offsets = node_offsets});
    bare_classes.object_array = new_array_class("[Ljava/lang/Object;", TYPE_REFERENCE);
    bare_classes.byte_array = new_array_class("[B", TYPE_BYTE);

    static const uint32_t links[] = {offsetof(BareReference, next),
                                     offsetof(BareReference, discovered)};
    for (int strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++) {
        bare_classes.reference[strength] =
            new_class("Reference", (Class){.instance_size = sizeof(BareReference),
                                           .reference_count = COUNT_OF(links),
                                           .reference_offsets = links,
                                           .strength = strength});
    }
    KNOWN_OFFSET(Reference_referent) = offsetof(BareReference, referent);
    KNOWN_OFFSET(Reference_next) = offsetof(BareReference, next);
    KNOWN_OFFSET(Reference_discovered) = offsetof(BareReference, discovered);
    KNOWN_OFFSET(SoftReference_timestamp) = offsetof(BareReference, timestamp);
    KNOWN_OFFSET(SoftReference_clock) = address_of(space_allocate(SPACE_MUTABLE, sizeof(int64_t)));
}

Thread *bare_heap_create(uint64_t max_heap) {
    options.max_heap = max_heap;
    space_create_all();
    create_classes();
    heap_set_cell_class(bare_classes.object_array);
    heap_set_hole_class(new_array_class("[J", TYPE_LONG));
    heap_create();
    return thread_attach();
}

Object *bare_new_node(Thread *self, int32_t value) {
    Object *node = heap_new_instance(self, bare_classes.node);
    ((BareNode *)node)->value = value;
    return node;
}

void bare_collect_young(Thread *self) {
    safepoint_begin(self);
    collect_run(COLLECT_YOUNG, "Test", 0);
    safepoint_end(self);
}

static void run_worker(Thread *self) {
    worker_function(self);
    __atomic_sub_fetch(&unfinished_workers, 1, __ATOMIC_SEQ_CST);
    futex_wake_all(&unfinished_workers);
}

void bare_run_threads(Thread *self, uint32_t count, void (*run)(Thread *self)) {
    worker_function = run;
    unfinished_workers = count;
    for (uint32_t i = 0; i < count; i++) {
        thread_start_internal("worker", run_worker);
    }
    thread_enter_native(self);
    for (uint32_t left; (left = LOAD_ACQUIRE(&unfinished_workers)) != 0;) {
        futex_wait(&unfinished_workers, left, NO_DEADLINE);
    }
    thread_leave_native(self);
}
