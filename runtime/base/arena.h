/* runtime/base/arena.h: scratch memory that is freed in one step. A zeroed Arena is empty. */
#pragma once

#include "base/common.h"

#include <string.h>

typedef struct {
    struct ArenaChunk *chunks;
    uint8_t *top;
    uint8_t *end;
} Arena;

void arena_add_chunk(Arena *arena, size_t size);

/* Zeroed, and aligned to 8 bytes. In line, so that a known size needs no call to clear it. */
static inline void *arena_allocate(Arena *arena, size_t size) {
    size = ALIGN_UP(size, 8);
    if (UNLIKELY(arena->top == NULL || size > (size_t)(arena->end - arena->top))) {
        arena_add_chunk(arena, size);
    }
    void *memory = arena->top;
    arena->top += size;
    return memset(memory, 0, size);
}

void arena_free(Arena *arena);
void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

#define SCOPED_ARENA(name) __attribute__((cleanup(arena_free))) Arena name = {0}
#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

/* A growable array in an arena. Appending may move the items. A zeroed list is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

#define LIST_APPEND(arena, list, ...)                                                              \
    do {                                                                                           \
        __typeof__(*(list).items) appended_ = (__VA_ARGS__);                                       \
        if ((list).count == (list).capacity) {                                                     \
            (list).items =                                                                         \
                arena_grow(arena, (list).items, &(list).capacity, sizeof(__typeof__(appended_)));  \
        }                                                                                          \
        (list).items[(list).count++] = appended_;                                                  \
    } while (0)

/* For an empty list, which would otherwise be copied each time that it doubles. */
#define LIST_RESERVE(arena, list, wanted)                                                          \
    ((list).capacity = (wanted),                                                                   \
     (list).items = ARENA_NEW(arena, __typeof__(*(list).items), (list).capacity))

#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(*(list).items) *item##_at = (list).items, item;                                \
         item##_at != (list).items + (list).count && (item = *item##_at, true); item##_at++)
