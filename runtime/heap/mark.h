/* runtime/heap/mark.h: what a full collection's marking leaves for its compaction.
 * A Ref counts words, so it also numbers bits, blocks and chunks. The tables cover the whole
 * window, and are zero between collections. */
#pragma once

#include "heap/collector.h"

#define BLOCK_WORDS 64
#define CHUNK_WORDS (256 * KB >> REF_SHIFT)

/* A live object that reaches over the start of a chunk. This tells the workers on both sides all
 * that they need of it, so that neither reads what the other may have moved. */
typedef struct {
    Ref object; /* 0 if there is none. */
    Address class;
    int32_t length; /* Of an array. */
    Ref end;
} Straddler;

typedef struct {
    uint64_t *live;        /* For each block; a bit for every word of a live object. */
    Straddler *straddlers; /* For each chunk. */
} Marks;
extern Marks marks;

static ALWAYS_INLINE uint64_t mark_bit(Ref word) {
    return UINT64_C(1) << word % BLOCK_WORDS;
}

/* Also processes the references, and tells the zones which of them are reached. */
void mark_live_objects(Space pinned);
