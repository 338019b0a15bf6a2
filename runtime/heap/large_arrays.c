#include "heap/large_arrays.h"

#include <string.h>

#define MAX_STRETCHES 32
#define BYTES_BETWEEN_COLLECTIONS (128 * MB)
#define ARRAYS_BETWEEN_COLLECTIONS 2
#define MAX_AGE 200 /* In collections. Until then the cards that refer to it cost them time. */
#define MAX_HOLE_BYTES (8 * GB)

typedef enum { STRETCH_WATCHED, STRETCH_REACHED, STRETCH_HOLE } StretchState;

/* An array or a hole, with the gaps around it that are its own. */
typedef struct {
    uint8_t *gap;
    uint8_t *start;
    uint8_t *end;
    uint32_t age; /* The collections since it became an array or a hole. */
    StretchState state;
    bool needs_header; /* A hole that is new, or has grown. */
} Stretch;

static Stretch stretches[MAX_STRETCHES]; /* By address. */
static uint32_t stretch_count;
static size_t bytes_since_collection;
PERSISTENT static Class *hole_class;

void heap_set_hole_class(Class *long_array_class) {
    hole_class = long_array_class;
}

static size_t size_of(const Stretch *stretch) {
    return (size_t)(stretch->end - stretch->start);
}

static void remove_at(uint32_t index) {
    stretch_count--;
    memmove(&stretches[index], &stretches[index + 1], (stretch_count - index) * sizeof(Stretch));
}

/* A full collection will see to it. */
static void give_up(uint32_t index) {
    heap.hole_bytes -= stretches[index].state == STRETCH_HOLE ? size_of(&stretches[index]) : 0;
    remove_at(index);
}

static void insert(Stretch stretch) {
    if (stretch_count == MAX_STRETCHES) {
        uint32_t oldest = 0;
        for (uint32_t i = 1; i < stretch_count; i++) {
            oldest = stretches[i].age > stretches[oldest].age ? i : oldest;
        }
        give_up(oldest);
    }
    uint32_t index = stretch_count++;
    for (; index > 0 && stretches[index - 1].start > stretch.start; index--) {
        stretches[index] = stretches[index - 1];
    }
    stretches[index] = stretch;
    bytes_since_collection += size_of(&stretch);
}

static void write_hole_header(const Stretch *hole) {
    Object *filler = (Object *)hole->start;
    *filler = (Object){.class = address_of(hole_class)};
    ((ArrayHeader *)filler)->length =
        (int32_t)((size_of(hole) - ARRAY_DATA_OFFSET) / sizeof(int64_t));
}

/* From the hole's end, so that the cards before still lead to its header. */
uint8_t *large_arrays_take_hole(size_t size, uint8_t **end) {
    for (uint32_t i = 0; i < stretch_count; i++) {
        Stretch *hole = &stretches[i];
        if (hole->state != STRETCH_HOLE || size_of(hole) < size) {
            continue;
        }
        uint8_t *start = hole->start + (size_of(hole) - size) / CARD_BYTES * CARD_BYTES;
        Stretch taken = {start == hole->start ? hole->gap : start, start, hole->end,
                         .state = STRETCH_WATCHED};
        heap.hole_bytes -= size_of(&taken);
        hole->end = start;
        if (start == hole->start) {
            remove_at(i);
        } else {
            write_hole_header(hole);
        }
        insert(taken);
        *end = taken.end;
        return start;
    }
    return NULL;
}

void large_arrays_add(uint8_t *gap, uint8_t *start, size_t size) {
    insert((Stretch){gap, start, start + size, .state = STRETCH_WATCHED});
}

bool large_arrays_are_due(size_t size) {
    return bytes_since_collection >=
           MAX(BYTES_BETWEEN_COLLECTIONS, ARRAYS_BETWEEN_COLLECTIONS * size);
}

bool large_arrays_are_watched(void) {
    return stretch_count > 0;
}

static Stretch *find_watched(Ref ref) {
    for (uint32_t i = 0; i < stretch_count; i++) {
        if (stretches[i].start == (uint8_t *)ref_decode(ref)) {
            return &stretches[i];
        }
    }
    return NULL;
}

bool large_arrays_has(Ref ref) {
    return find_watched(ref) != NULL &&
           object_class(ref_decode(ref))->element_type != TYPE_REFERENCE;
}

WatchedRange large_arrays_begin(void) {
    bytes_since_collection = 0;
    for (uint32_t i = stretch_count; i-- > 0;) {
        const Class *class = object_class((Object *)stretches[i].start);
        bool is_primitive = class_has(class, CLASS_ARRAY) && class->element_type != TYPE_REFERENCE;
        stretches[i].age++;
        if (stretches[i].state != STRETCH_HOLE && (!is_primitive || stretches[i].age > MAX_AGE)) {
            give_up(i);
        }
    }
    if (stretch_count == 0) {
        return (WatchedRange){0};
    }
    Ref first = ref_encode((Object *)stretches[0].start);
    return (WatchedRange){first,
                          ref_encode((Object *)stretches[stretch_count - 1].start) - first + 1};
}

bool large_arrays_reach(Ref ref) {
    Stretch *stretch = find_watched(ref);
    if (stretch != NULL) {
        __atomic_store_n(&stretch->state, STRETCH_REACHED, __ATOMIC_RELAXED);
    }
    return stretch != NULL;
}

static bool can_join(const Stretch *first, const Stretch *second) {
    return first->state == STRETCH_HOLE && second->state == STRETCH_HOLE &&
           first->end == second->gap && (size_t)(second->end - first->start) <= MAX_HOLE_BYTES;
}

static void join_holes(void) {
    for (uint32_t i = 0; i + 1 < stretch_count;) {
        Stretch *first = &stretches[i];
        if (!can_join(first, first + 1)) {
            i++;
            continue;
        }
        heap.hole_bytes += first[1].start - first->end;
        first->end = first[1].end;
        first->age = 0;
        first->needs_header = true;
        remove_at(i + 1);
    }
}

void large_arrays_free_unreached(void) {
    for (uint32_t i = 0; i < stretch_count; i++) {
        Stretch *stretch = &stretches[i];
        if (stretch->state == STRETCH_WATCHED) {
            stretch->state = STRETCH_HOLE;
            stretch->age = 0;
            stretch->needs_header = true;
            heap.hole_bytes += size_of(stretch);
        } else if (stretch->state == STRETCH_REACHED) {
            stretch->state = STRETCH_WATCHED;
        }
    }
    join_holes();
    for (uint32_t i = 0; i < stretch_count; i++) {
        Stretch *hole = &stretches[i];
        if (hole->needs_header) {
            hole->needs_header = false;
            write_hole_header(hole);
            cards_note_old_object(hole->start, size_of(hole));
        }
    }
}

void large_arrays_forget(void) {
    stretch_count = 0;
    bytes_since_collection = 0;
    heap.hole_bytes = 0;
}
