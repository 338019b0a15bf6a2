/* The first half of a full collection. Whoever sets an object's first bit stacks it; whoever pops
 * it sets its other bits and scans it. A task is a Ref, below the index at which to go on in an
 * array.
 */
#include "heap/mark.h"

#include "compiler/compiler.h"
#include "heap/workers.h"

#define PREFETCH_DEPTH 8
/* A longer array is scanned in slices, which keeps stacks short and lets others help. */
#define SLICE_ELEMENTS 1024
#define TASK_INDEX_SHIFT 32

Marks marks;

static ALWAYS_INLINE bool is_unmarked(Ref ref) {
    return ref_is_movable(ref) &&
           (__atomic_load_n(&marks.live[ref / BLOCK_WORDS], __ATOMIC_RELAXED) & mark_bit(ref)) == 0;
}

/* False if another worker was first. */
static ALWAYS_INLINE bool claim(Ref ref) {
    uint64_t *block = &marks.live[ref / BLOCK_WORDS];
    uint64_t bit = mark_bit(ref);
    if (workers_are_sharing) {
        return (__atomic_fetch_or(block, bit, __ATOMIC_RELAXED) & bit) == 0;
    }
    *block |= bit;
    return true;
}

static ALWAYS_INLINE void set_bits(size_t block, uint64_t bits) {
    if (workers_are_sharing) {
        __atomic_fetch_or(&marks.live[block], bits, __ATOMIC_RELAXED);
    } else {
        marks.live[block] |= bits;
    }
}

static void note_straddler(Ref first, Ref last) {
    const Object *object = ref_decode(first);
    int32_t length = object_class(object)->instance_size == 0 ? array_length(object) : 0;
    for (size_t chunk = first / CHUNK_WORDS + 1; chunk <= last / CHUNK_WORDS; chunk++) {
        marks.straddlers[chunk] = (Straddler){first, object->class, length, last + 1};
    }
}

static ALWAYS_INLINE void mark_words(Ref first, size_t count) {
    Ref last = first + count - 1;
    uint64_t bits = -mark_bit(first);
    if (UNLIKELY(first / BLOCK_WORDS != last / BLOCK_WORDS)) {
        set_bits(first / BLOCK_WORDS, bits);
        bits = UINT64_MAX;
        for (size_t block = first / BLOCK_WORDS + 1; block < last / BLOCK_WORDS; block++) {
            marks.live[block] = bits;
        }
        if (first / CHUNK_WORDS != last / CHUNK_WORDS) {
            note_straddler(first, last);
        }
    }
    set_bits(last / BLOCK_WORDS, bits & ((mark_bit(last) << 1) - 1));
}

static ALWAYS_INLINE void mark_slot(Ref *slot, void *worker) {
    Ref ref = *slot;
    if (!is_unmarked(ref)) {
        zone_reach(ref_decode(ref));
    } else if (claim(ref)) {
        worker_push(worker, ref);
    }
}

static ALWAYS_INLINE bool is_unreached(Ref ref) {
    return is_unmarked(ref) || zone_is_dead(ref_decode(ref));
}

static ALWAYS_INLINE void mark_referent(Ref *slot, void *worker) {
    if (is_unreached(*slot) && !references_discover(slot)) {
        mark_slot(slot, worker);
    }
}

static void scan_slice(Worker *worker, Object *array, size_t index) {
    size_t end = index + SLICE_ELEMENTS;
    if (end < (size_t)array_length(array)) {
        worker_push(worker, (Task)end << TASK_INDEX_SHIFT | ref_encode(array));
    }
    Ref *elements = array_data(array);
    array_visit_slots_between(array, array_length(array), (uintptr_t)(elements + index),
                              (uintptr_t)(elements + end), mark_slot, worker);
}

static ALWAYS_INLINE void scan(Worker *worker, Task task) {
    Object *object = ref_decode((Ref)task);
    const Class *class = object_class(object);
    size_t index = task >> TASK_INDEX_SHIFT;
    if (LIKELY(index == 0)) {
        zone_reach(class);
        mark_words((Ref)task, object_size(object, class) >> REF_SHIFT);
    }
    if (LIKELY(class->instance_size != 0)) {
        object_visit_slots(object, class, mark_slot, mark_referent, worker);
    } else if (class->element_type == TYPE_REFERENCE) {
        scan_slice(worker, object, index);
    }
}

/* Tasks pass from the stack through a short queue, to give their memory time to arrive. */
static void drain_stack(Worker *worker) {
    Task queue[PREFETCH_DEPTH];
    size_t entered = 0;
    for (size_t left = 0;; left++) {
        for (Task task; entered - left < PREFETCH_DEPTH && worker_pop(worker, &task); entered++) {
            __builtin_prefetch(ref_decode((Ref)task));
            queue[entered % PREFETCH_DEPTH] = task;
        }
        if (left == entered) {
            return;
        }
        scan(worker, queue[left % PREFETCH_DEPTH]);
    }
}

static void mark_from_zone_object(Object *object, void *worker) {
    object_visit_slots(object, object_class(object), mark_slot, mark_slot, worker);
}

static void drain(Worker *worker) {
    drain_stack(worker);
    for (const Zone *zone; (zone = zone_next_to_scan()) != NULL;) {
        zones_visit_objects(zone, mark_from_zone_object, worker);
        drain_stack(worker);
    }
}

static void trace_stacked(Worker *worker, UNUSED void *context) {
    do {
        drain(worker);
    } while (worker_steal(worker));
}

static void mark_root(Ref *slot, void *worker) {
    mark_slot(slot, worker);
}

static void mark_card(const Card *card, void *worker) {
    card_visit_slots(card, mark_slot, mark_referent, worker);
}

static bool survives(Ref *slot, UNUSED void *context) {
    return !is_unreached(*slot);
}

static void keep_alive(Ref *slot, void *worker) {
    mark_slot(slot, worker);
    drain(worker);
}

void mark_live_objects(Space pinned) {
    Worker *leader = workers_leader();
    zone_begin_marking();
    zones_reach_from_frames();
    cards_visit(pinned, CARD_DIRTY | CARD_REMEMBERED, mark_card, leader);
    roots_visit(mark_root, leader);
    do {
        workers_run(trace_stacked, NULL);
    } while (compiler_reach_usable_code());
    references_process(&(Tracer){survives, keep_alive, leader});
}
