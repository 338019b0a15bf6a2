/* tests/unit/support/bare_heap.h: a heap and a few classes, without a JDK. Nothing here can throw.
 */
#pragma once

#include "heap/heap.h"

typedef struct {
    Object header;
    Ref left;
    Ref right;
    int32_t value;
} BareNode;

typedef struct {
    Object header;
    Ref referent;
    Ref next;
    Ref discovered;
    int64_t timestamp;
} BareReference;

typedef struct {
    Class *node;
    Class *object_array;
    Class *byte_array;
    Class *reference[STRENGTH_PHANTOM + 1];
} BareClasses;
extern BareClasses bare_classes;

/* Once a process. Returns the calling thread, attached. */
Thread *bare_heap_create(uint64_t max_heap);
Object *bare_new_node(Thread *self, int32_t value);
void bare_collect_young(Thread *self);
/* Runs the function on that many new threads, and returns when all of them have finished. */
void bare_run_threads(Thread *self, uint32_t count, void (*run)(Thread *self));

static inline BareNode *bare_node(const Ref *slot) {
    return (BareNode *)ref_decode(*slot);
}
