/* runtime/heap/statistics.h: how full the VM's memory is, and what collections have done.
 * Only collections write these, so a running thread reads them without a lock. */
#pragma once

#include "base/common.h"

typedef enum { POOL_EDEN, POOL_SURVIVOR, POOL_OLD, POOL_METADATA, POOL_CODE, POOL_COUNT } Pool;
typedef enum { COLLECTOR_YOUNG, COLLECTOR_FULL, COLLECTOR_COUNT } Collector;

#define NO_MAXIMUM (-1)

typedef struct {
    int64_t used;
    int64_t committed;
    int64_t max;
} Usage;

typedef struct {
    Collector collector;
    const char *cause;
    int64_t number;     /* Among those of its collector, from 1. 0 stands for no collection. */
    int64_t total_time; /* Of those up to this one. Times are monotonic nanoseconds. */
    int64_t start_time;
    int64_t end_time;
    Usage before[POOL_COUNT];
    Usage after[POOL_COUNT];
} CollectionRecord;

static inline bool pool_is_heap(Pool pool) {
    return pool <= POOL_OLD;
}

static inline bool collector_empties(Collector collector, Pool pool) {
    return pool_is_heap(pool) && (pool != POOL_OLD || collector == COLLECTOR_FULL);
}

Usage statistics_usage(Pool pool);
Usage statistics_peak_usage(Pool pool);
void statistics_reset_peak(Pool pool);
uint64_t statistics_allocated_bytes(void); /* By all threads, since the launch. */

const CollectionRecord *statistics_last_collection(Collector collector);
uint32_t statistics_collection_count(void);
/* Counting from 0. NULL if later ones have displaced it. */
const CollectionRecord *statistics_collection(uint32_t index);

/* For the collector, around each collection. */
void statistics_begin(Collector collector, const char *cause);
const CollectionRecord *statistics_end(void);
/* If this is set, it is called at the end of each collection, within the safepoint. */
extern void (*statistics_listener)(void);
