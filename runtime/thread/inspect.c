#include "thread/inspect.h"

#include "heap/heap.h"
#include "openjdk/known.h"
#include "thread/monitor.h"

/* NULL unless the object is an owned lock of java.util.concurrent. */
static const Object *synchronizer_owner(const Object *object) {
    const Class *ownable = known_classes[KNOWN_AbstractOwnableSynchronizer];
    return ownable != NULL && class_is_subtype(object_class(object), ownable)
               ? KNOWN_GET(object, AbstractOwnableSynchronizer_exclusiveOwnerThread)
               : NULL;
}

static const Object *find_awaited(const ThreadSnapshot *snapshot) {
    if (snapshot_is_parked(snapshot)) {
        return KNOWN_GET(handle_get(snapshot->java_thread), Thread_parkBlocker);
    }
    /* A thread that waits for a class to be initialized counts as running. */
    return snapshot->status == STATUS_RUNNABLE ? NULL : monitor_awaited(snapshot->record);
}

static ThreadSnapshot take_snapshot(Thread *self, Handle java_thread) {
    ThreadSnapshot snapshot = {
        .java_thread = java_thread,
        .record = java_thread_record(handle_get(java_thread)),
        .status = KNOWN_FIELD(int32_t, handle_get(java_thread), Thread_threadStatus),
    };
    if (snapshot.record != NULL) {
        snapshot.is_suspended = snapshot.record->is_suspended;
        snapshot.stalls = java_thread_stalls(snapshot.record);
        const Object *awaited = find_awaited(&snapshot);
        snapshot.awaited = awaited == NULL ? NULL : handle_new(self, awaited);
    }
    return snapshot;
}

static ThreadSnapshot *find_snapshot(ThreadSnapshots threads, const Object *java_thread) {
    for (uint32_t i = 0; java_thread != NULL && i < threads.count; i++) {
        if (handle_get(threads.items[i].java_thread) == java_thread) {
            return &threads.items[i];
        }
    }
    return NULL;
}

static ThreadSnapshot *find_owner(ThreadSnapshots threads, const ThreadSnapshot *waiter) {
    const Object *awaited = handle_get(waiter->awaited);
    if (snapshot_is_parked(waiter)) {
        return find_snapshot(threads, synchronizer_owner(awaited));
    }
    for (uint32_t i = 0; i < threads.count; i++) {
        if (threads.items[i].record != NULL && monitor_is_held(threads.items[i].record, awaited)) {
            return &threads.items[i];
        }
    }
    return NULL;
}

ThreadSnapshots inspect_threads(Thread *self, Arena *arena) {
    ThreadSnapshots threads = {0};
    int32_t count;
    Handle java_threads = java_thread_keep_all(self, &count);
    for (int32_t i = 0; i < count; i++) {
        LIST_APPEND(arena, threads, take_snapshot(self, &java_threads[i]));
    }
    for (uint32_t i = 0; i < threads.count; i++) {
        if (threads.items[i].awaited != NULL) {
            threads.items[i].owner = find_owner(threads, &threads.items[i]);
        }
    }
    return threads;
}

typedef struct {
    Thread *self;
    Arena *arena;
    ThreadSnapshot *snapshot;
    ThreadSnapshots threads;
} Search;

static void add_monitor(Object *object, int32_t depth, void *context) {
    const Search *search = context;
    ThreadSnapshot *snapshot = search->snapshot;
    /* A frame counts as holding the monitor that it has left in order to wait. */
    if (object != NULL && (monitor_is_held(snapshot->record, object) ||
                           (depth > 0 && object == monitor_awaited(snapshot->record)))) {
        LIST_APPEND(search->arena, snapshot->monitors,
                    (HeldMonitor){handle_new(search->self, object), depth});
    }
}

static void add_unplaced_monitor(Object **slot, void *context) {
    const ThreadSnapshot *snapshot = ((const Search *)context)->snapshot;
    for (uint32_t i = 0; i < snapshot->monitors.count; i++) {
        if (handle_get(snapshot->monitors.items[i].object) == *slot) {
            return;
        }
    }
    add_monitor(*slot, UNKNOWN_DEPTH, context);
}

JavaFrameList inspect_frames(Thread *self, Arena *arena, Thread *thread) {
    JavaFrameList frames = stack_capture(arena, thread);
    for (uint32_t i = 0; i < frames.count; i++) {
        heap_hold(self, frames.items[i].method); /* The frame may soon be gone. */
    }
    return frames;
}

void inspect_stack(Thread *self, Arena *arena, ThreadSnapshot *snapshot) {
    if (snapshot->record == NULL) {
        return;
    }
    Search search = {.self = self, .arena = arena, .snapshot = snapshot};
    snapshot->frames = inspect_frames(self, arena, snapshot->record);
    stack_visit_locks(snapshot->record, add_monitor, &search);
    /* Whatever code has locked an object, it keeps it in order to unlock it. */
    stack_visit_roots(snapshot->record, add_unplaced_monitor, &search);
    monitor_visit_native(snapshot->record, add_unplaced_monitor, &search);
}

static void add_synchronizer(Object *object, void *context) {
    const Search *search = context;
    ThreadSnapshot *owner = find_snapshot(search->threads, synchronizer_owner(object));
    if (owner != NULL) {
        LIST_APPEND(search->arena, owner->synchronizers, handle_new(search->self, object));
    }
}

void inspect_synchronizers(Thread *self, Arena *arena, ThreadSnapshots threads) {
    heap_visit_objects(add_synchronizer,
                       &(Search){.self = self, .arena = arena, .threads = threads});
}

/* The thread that must act before this one can go on, or NULL. */
static ThreadSnapshot *blocker_of(const ThreadSnapshot *snapshot, bool monitors_only) {
    if (snapshot->status == STATUS_BLOCKED) {
        /* It stays BLOCKED for a moment after it has got the monitor. */
        return snapshot->owner == snapshot ? NULL : snapshot->owner;
    }
    return snapshot_is_parked(snapshot) && !monitors_only ? snapshot->owner : NULL;
}

uint32_t inspect_deadlocks(ThreadSnapshots threads, bool monitors_only) {
    uint32_t count = 0;
    for (ThreadSnapshot *first = threads.items; first < threads.items + threads.count; first++) {
        ThreadSnapshot *next = blocker_of(first, monitors_only);
        for (uint32_t steps = 0; next != NULL && next != first && steps < threads.count; steps++) {
            next = blocker_of(next, monitors_only);
        }
        if (next == first && first->deadlock == 0) {
            count++;
            for (; next->deadlock == 0; next = next->owner) {
                next->deadlock = count;
            }
        }
    }
    return count;
}
