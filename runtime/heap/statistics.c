#include "heap/statistics.h"

#include "heap/collector.h"

#define KEPT_RECORDS 16

void (*statistics_listener)(void);

static CollectionRecord records[KEPT_RECORDS];
static CollectionRecord latest[COLLECTOR_COUNT];
static uint32_t record_count;
static Usage peaks[POOL_COUNT];
static int64_t freed_bytes;

static Usage make_usage(size_t used, size_t committed, int64_t max) {
    int64_t covering = (int64_t)MAX(used, committed);
    return (Usage){(int64_t)used, covering, max == NO_MAXIMUM ? max : MAX(max, covering)};
}

static Usage usage_of_spaces(size_t used, int64_t max) {
    return make_usage(used, ALIGN_UP(used, PAGE_BYTES), max);
}

Usage statistics_usage(Pool pool) {
    sizing_settle();
    const Space *spaces = window.spaces;
    switch (pool) {
    case POOL_EDEN:
        return make_usage(space_used(&heap.eden), space_capacity(&heap.eden), NO_MAXIMUM);
    case POOL_SURVIVOR:
        return make_usage(space_used(&heap.survivor), space_capacity(&heap.survivor), NO_MAXIMUM);
    case POOL_OLD:
        return usage_of_spaces(space_used(&heap.old) - heap_hole_bytes(), (int64_t)heap.max_bytes);
    case POOL_METADATA:
        return usage_of_spaces(space_used(&spaces[SPACE_CONSTANT]) +
                                   space_used(&spaces[SPACE_MUTABLE]) +
                                   space_used(&spaces[SPACE_PINNED]) + zone_used_bytes(),
                               NO_MAXIMUM);
    default:
        return usage_of_spaces(space_used(&spaces[SPACE_CODE]),
                               (int64_t)space_capacity(&spaces[SPACE_CODE]));
    }
}

static Usage higher(Usage first, Usage second) {
    return first.used > second.used ? first : second;
}

/* A pool shrinks only in a collection, so its peak is the present or just before one. */
Usage statistics_peak_usage(Pool pool) {
    return higher(peaks[pool], statistics_usage(pool));
}

void statistics_reset_peak(Pool pool) {
    peaks[pool] = (Usage){0};
}

uint64_t statistics_allocated_bytes(void) {
    return (uint64_t)freed_bytes + heap_used_bytes();
}

const CollectionRecord *statistics_last_collection(Collector collector) {
    return &latest[collector];
}

uint32_t statistics_collection_count(void) {
    return record_count;
}

const CollectionRecord *statistics_collection(uint32_t index) {
    return record_count - index > KEPT_RECORDS ? NULL : &records[index % KEPT_RECORDS];
}

void statistics_begin(Collector collector, const char *cause) {
    CollectionRecord *record = &records[record_count % KEPT_RECORDS];
    record->collector = collector;
    record->cause = cause;
    record->start_time = monotonic_nanoseconds();
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        record->before[pool] = statistics_usage(pool);
        peaks[pool] = higher(peaks[pool], record->before[pool]);
    }
}

const CollectionRecord *statistics_end(void) {
    CollectionRecord *record = &records[record_count++ % KEPT_RECORDS];
    CollectionRecord *previous = &latest[record->collector];
    record->end_time = monotonic_nanoseconds();
    record->number = previous->number + 1;
    record->total_time = previous->total_time + record->end_time - record->start_time;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        record->after[pool] = statistics_usage(pool);
        if (pool_is_heap(pool)) {
            freed_bytes += record->before[pool].used - record->after[pool].used;
        }
    }
    *previous = *record;
    if (statistics_listener != NULL) {
        statistics_listener();
    }
    return record;
}
