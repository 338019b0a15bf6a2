#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#ifdef ZVM_SANITIZE
/* Each allocation gets a chunk of its own, whose end ASan guards. */
#define FIRST_CHUNK_BYTES sizeof(void *)
#define CHUNK_BYTES sizeof(void *)
#else
/* Most arenas hold a few strings, and a large chunk for each would touch a fresh page. */
#define FIRST_CHUNK_BYTES KB
#define CHUNK_BYTES (32 * KB)
#endif

/* Its bytes follow it. */
typedef struct ArenaChunk {
    struct ArenaChunk *next;
} ArenaChunk;

void arena_add_chunk(Arena *arena, size_t size) {
    size_t capacity = MAX(size, arena->top == NULL ? FIRST_CHUNK_BYTES : CHUNK_BYTES);
    ArenaChunk *chunk = checked_realloc(NULL, sizeof(ArenaChunk) + capacity);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->top = (uint8_t *)(chunk + 1);
    arena->end = arena->top + capacity;
}

void arena_free(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks; chunk != NULL;) {
        ArenaChunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
    *arena = (Arena){0};
}

void *arena_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    uint32_t old_capacity = *capacity;
    *capacity = MAX(4, old_capacity * 2);
    void *grown = arena_allocate(arena, *capacity * item_size);
    return old_capacity == 0 ? grown : memcpy(grown, items, old_capacity * item_size);
}
