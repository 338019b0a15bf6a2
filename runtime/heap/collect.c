/* The steps that every collection takes, and the collections that are asked for by name. */
#include "base/options.h"
#include "base/symbol.h"
#include "heap/large_arrays.h"
#include "heap/statistics.h"
#include "jni/native.h"
#include "jvmti/tags.h"
#include "thread/monitor.h"

#include <inttypes.h>
#include <stdio.h>

#define POISON_BYTE 0xdb
/* Under stress eden creeps through this much, so that a stale pointer meets poison for a while. */
#define STRESS_CREEP_BYTES (256 * KB)

static void log_collection(const CollectionRecord *record, uint64_t used_before) {
    dprintf(
        options.gc_log,
        "[%.3fs][info][gc] GC(%u) Pause %s (%s) %" PRIu64 "M->%" PRIu64 "M(%" PRIu64 "M) %.3fms\n",
        (double)(record->end_time - jni_start_time.monotonic) / SECOND,
        statistics_collection_count() - 1, record->collector == COLLECTOR_YOUNG ? "Young" : "Full",
        record->cause, used_before / MB, heap_used_bytes() / MB, heap_committed_bytes() / MB,
        (double)(record->end_time - record->start_time) / MILLISECOND);
}

static void retire_buffer(Thread *thread, UNUSED void *context) {
    heap_release_thread(thread);
}

static void empty_eden(const Space *evacuated_survivor) {
    uint8_t *start = (uint8_t *)EDEN_START;
    heap.eden_untouched = MAX(heap.eden_untouched, heap.eden.top);
    if (options.stress_gc) {
        memset(heap.eden.start, POISON_BYTE, space_used(&heap.eden));
        memset(evacuated_survivor->start, POISON_BYTE, space_used(evacuated_survivor));
        if (heap.eden.top < start + STRESS_CREEP_BYTES) {
            start = heap.eden.top;
        }
    }
    heap.eden = (Space){start, start, start + space_capacity(&heap.eden)};
}

void collect_run(Collection collection, const char *cause, size_t request) {
    if (jvmti_environments != NULL) {
        jvmti_begin_collection();
    }
    sizing_settle();
    statistics_begin(collection == COLLECT_YOUNG ? COLLECTOR_YOUNG : COLLECTOR_FULL, cause);
    uint64_t used_before = heap_used_bytes();
    thread_visit_all(retire_buffer, NULL);
    monitor_reclaim_idle();
    if (options.verify_heap) {
        verify_heap("before a collection");
    }

    Space survivor = heap.survivor;
    references_begin(collection == COLLECT_SOFT);
    if (collection == COLLECT_YOUNG) {
        size_t work = scavenge_run();
        empty_eden(&survivor);
        sizing_after_young(work);
    } else {
        heap.old_untouched = MAX(heap.old_untouched, heap.old.top);
        size_t old_bytes = space_used(&heap.old);
        large_arrays_forget();
        size_t work = compact_run(collection);
        empty_eden(&survivor);
        sizing_after_full(request, old_bytes, work);
    }
    const CollectionRecord *record = statistics_end();
    eden_pages_note_collection(record->end_time - record->start_time);

    if (options.verify_heap) {
        verify_heap("after a collection");
    }
    if (options.verbose_gc) {
        log_collection(record, used_before);
    }
    if (jvmti_environments != NULL) {
        jvmti_end_collection();
    }
}

void heap_collect_fully(Thread *self) {
    safepoint_begin(self);
    collect_run(COLLECT_FULL, "System.gc()", 0);
    safepoint_end(self);
    references_announce_pending(self);
}

void heap_freeze(Thread *self) {
    ASSERT(options.building_image && !heap_has_pending_references());
    safepoint_begin(self);
    collect_run(COLLECT_FREEZE, "Image", 0);
    Space pinned = cards_index_pinned();
    for (uint8_t *next = pinned.start; next < pinned.top;) {
        Object *object = (Object *)next;
        if (object->lock != 0) {
            fatal("an image cannot hold a locked %s", object_class(object)->name->text);
        }
        heap_identity_hash(self, object);
        next += heap_object_size(object);
    }
    safepoint_end(self);
}
