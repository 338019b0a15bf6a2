/* How large the generations are. Eden follows the cost of young collections, and the old generation
 * the size of the live set; together they stay within the maximum. */
#include "base/cgroup.h"
#include "base/lock.h"
#include "base/options.h"
#include "heap/collector.h"

#include <sys/sysinfo.h>

#define LARGEST_HEAP (OLD_CAPACITY - HUGE_PAGE_BYTES)
#define SMALLEST_HEAP (2 * MB)
#define DEFAULT_MEMORY_PERCENTAGE 25.0
/* As on stock, a default heap has at least this, or else half of the memory. */
#define MODEST_HEAP (96 * MB * 13 / 10)

/* Fresh pages mostly cost less than a first collection, so eden may start large. If little
 * survives it shrinks, until it fits the processor's cache. It grows no larger than the
 * rest of the heap, so that the memory in use follows the live set. */
#define FIRST_EDEN_BYTES (192 * MB)
#define CACHED_EDEN_BYTES (8 * MB)
#define EDEN_BYTES_PER_WORK 64
#define EDEN_PER_SURVIVOR 4
/* Larger objects are not worth copying, and start in the old generation. But where they prove to
 * die soon, each few cost a full collection there. Unless that is cheap, eden grows to take them,
 * and keeps its pages over a pause, as they may come in bursts. */
#define LARGEST_YOUNG_OBJECT (8 * MB)
#define EDEN_PER_YOUNG_OBJECT 4
#define CHEAP_FULL_WORK_BYTES (4 * MB)
#define COLLECTIONS_BETWEEN_BURSTS 16
#define OLD_SLACK_BYTES (256 * MB)
/* With less than this part of the heap free, a program would do little but collect. */
#define HEADROOM_DIVISOR 64

static Lock settle_lock = LOCK_INITIALIZER;
static size_t wanted_eden_bytes = FIRST_EDEN_BYTES;
static size_t passing_object_bytes; /* The size up to which large objects are taken to die soon. */
static bool has_passing_objects;    /* Eden has had one since the last collection. */
static unsigned collections_without_passing;

static uint64_t usable_memory(void) {
    if (options.max_ram != 0) {
        return options.max_ram;
    }
    uint64_t physical = (uint64_t)get_phys_pages() * PAGE_BYTES;
    uint64_t allowed = options.container_support ? cgroup_memory_limit() : NO_LIMIT;
    return MIN(physical, allowed);
}

static uint64_t find_max_bytes(void) {
    uint64_t bytes = options.max_heap;
    if (bytes == 0) {
        double percentage =
            options.max_ram_percentage > 0 ? options.max_ram_percentage : DEFAULT_MEMORY_PERCENTAGE;
        uint64_t memory = usable_memory();
        bytes = (uint64_t)((double)memory * percentage / 100);
        bytes = memory / 2 < MODEST_HEAP ? memory / 2 : MAX(bytes, MODEST_HEAP);
        bytes = MAX(bytes, options.initial_heap);
    }
    return ALIGN_UP(MAX(MIN(bytes, LARGEST_HEAP), SMALLEST_HEAP), HUGE_PAGE_BYTES);
}

uint64_t heap_max_bytes(void) {
    static uint64_t max_bytes; /* Racing threads find the same. */
    if (LOAD_ACQUIRE(&max_bytes) == 0) {
        STORE_RELEASE(&max_bytes, find_max_bytes());
    }
    return LOAD_ACQUIRE(&max_bytes);
}

static size_t tenured_bytes(void) {
    return space_used(&heap.old) + space_used(&heap.survivor);
}

static bool leaves_headroom(size_t occupied, uint64_t max_bytes) {
    return occupied + max_bytes / HEADROOM_DIVISOR <= max_bytes;
}

static size_t largest_eden_bytes(uint64_t max_bytes) {
    return MIN(max_bytes / 3, (size_t)(HIGH_SURVIVOR - heap.eden.start));
}

/* Leaves a third of what is free to the survivors. A full heap still gets the small eden, which
 * lets a program handle its OutOfMemoryError; only one that fills even that gets none. */
static size_t eden_bytes_beside(size_t occupied, uint64_t max_bytes) {
    if (!leaves_headroom(occupied, max_bytes)) {
        return occupied > max_bytes + 2 * SMALL_EDEN_BYTES ? 0 : SMALL_EDEN_BYTES;
    }
    size_t free_bytes = max_bytes - occupied;
    size_t room = MIN(free_bytes / 3 * 2, largest_eden_bytes(max_bytes));
    size_t wanted = MIN(wanted_eden_bytes, MAX(occupied, FIRST_EDEN_BYTES));
    wanted = MAX(wanted, passing_object_bytes * EDEN_PER_YOUNG_OBJECT);
    size_t size = MIN(wanted, room);
    return MAX(size, MIN(free_bytes, SMALL_EDEN_BYTES)) / PAGE_BYTES * PAGE_BYTES;
}

static void set_young_size(size_t eden_bytes) {
    STORE_RELEASE(&heap.eden.end, heap.eden.start + eden_bytes);
    heap.survivor.end = heap.survivor.start + MIN(eden_bytes / EDEN_PER_SURVIVOR, SURVIVOR_BYTES);
}

static void set_old_size(size_t live, size_t growth, uint64_t max_bytes) {
    size_t wanted = MAX(live + growth + OLD_SLACK_BYTES, options.initial_heap);
    size_t free_bytes = max_bytes - MIN(live, max_bytes);
    heap.old.end = heap.old.start + MIN(wanted, live + free_bytes / 3 * 2);
}

void sizing_settle(void) {
    if (LOAD_ACQUIRE(&heap.max_bytes) != 0) {
        return;
    }
    WITH_LOCK(&settle_lock);
    if (heap.max_bytes != 0) {
        return;
    }
    uint64_t max_bytes = heap_max_bytes();
    size_t table_bytes = (OLD_CAPACITY >> CARD_SHIFT) * sizeof(Ref);
    heap.old_starts = pages_reserve(0, table_bytes, "the collector");
    eden_pages_begin();
    pages_keep_freed_blocks(); /* A launch that gets here is no short one. */
    set_old_size(0, 0, max_bytes);
    set_young_size(eden_bytes_beside(0, max_bytes));
    STORE_RELEASE(&heap.max_bytes, max_bytes);
}

size_t sizing_large_object_bytes(void) {
    size_t eden_bytes = MAX(space_capacity(&heap.eden), SMALL_EDEN_BYTES);
    return MIN(eden_bytes / EDEN_PER_YOUNG_OBJECT, MAX(passing_object_bytes, LARGEST_YOUNG_OBJECT));
}

void sizing_note_young_object(size_t size) {
    if (size > passing_object_bytes / 4 && !LOAD_ACQUIRE(&has_passing_objects)) {
        STORE_RELEASE(&has_passing_objects, true);
    }
}

bool sizing_old_has_room(size_t size) {
    return space_used(&heap.old) + size <= space_capacity(&heap.old) &&
           tenured_bytes() + size + space_capacity(&heap.eden) <= heap.max_bytes + SMALL_EDEN_BYTES;
}

bool sizing_can_afford(size_t request) {
    return leaves_headroom(tenured_bytes() + request, heap.max_bytes);
}

/* Resizes the empty eden, and gives back the memory that the young generation no longer uses. */
static void resize_young(size_t occupied) {
    set_young_size(eden_bytes_beside(occupied, heap.max_bytes));
    if (eden_pages_trim()) {
        size_t survivor_bytes = MAX(space_capacity(&heap.survivor), space_used(&heap.survivor));
        pages_release(LOW_SURVIVOR + survivor_bytes, SURVIVOR_BYTES - survivor_bytes);
        pages_release(HIGH_SURVIVOR + survivor_bytes, SURVIVOR_BYTES - survivor_bytes);
    }
}

void sizing_after_young(size_t work) {
    collections_without_passing = has_passing_objects ? 0 : collections_without_passing + 1;
    has_passing_objects = false;
    if (collections_without_passing > COLLECTIONS_BETWEEN_BURSTS) {
        passing_object_bytes /= 2;
    }
    size_t present = MAX(space_capacity(&heap.eden), CACHED_EDEN_BYTES);
    size_t ideal = work * EDEN_BYTES_PER_WORK;
    /* It shrinks only when it is far too large, so that it does not swing to and fro. */
    if (ideal > present) {
        wanted_eden_bytes = MIN(ideal, present * 2);
    } else {
        wanted_eden_bytes = ideal <= present / 4 ? MAX(present / 2, CACHED_EDEN_BYTES) : present;
    }
    resize_young(tenured_bytes());
}

static void trim_old(uint8_t *kept) {
    if (kept < heap.old_untouched) {
        pages_clear(kept, heap.old_untouched - kept);
        heap.old_untouched = kept;
    }
}

/* Whether the old generation had filled up with dead objects of a size that eden could take. */
static bool was_passing(size_t request, size_t old_bytes_before) {
    return request > sizing_large_object_bytes() &&
           old_bytes_before >= space_used(&heap.old) + 2 * request &&
           request * EDEN_PER_YOUNG_OBJECT <= largest_eden_bytes(heap.max_bytes);
}

void sizing_after_full(size_t request, size_t old_bytes_before, size_t work) {
    bool was_cheap = work <= CHEAP_FULL_WORK_BYTES;
    if (!was_cheap && was_passing(request, old_bytes_before)) {
        passing_object_bytes = MAX(passing_object_bytes, request + request / 2);
        collections_without_passing = 0;
    }
    size_t live = tenured_bytes() + (sizing_can_afford(request) ? request : 0);
    /* Another cheap collection costs less than fresh pages for another such request. */
    set_old_size(live, was_cheap ? tenured_bytes() : live, heap.max_bytes);
    /* A program that allocates will fill the pages up to the next limit again. */
    trim_old(request != 0 ? MAX(heap.old.top, heap.old.end) : heap.old.top);
    resize_young(live);
}

uint64_t heap_used_bytes(void) {
    return tenured_bytes() - heap_hole_bytes() + space_used(&heap.eden);
}

uint64_t heap_committed_bytes(void) {
    sizing_settle();
    uint64_t bytes = ALIGN_UP(tenured_bytes() + space_capacity(&heap.eden), HUGE_PAGE_BYTES);
    return MIN(MAX(bytes, options.initial_heap), heap.max_bytes);
}
