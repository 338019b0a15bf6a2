/* The table of granules is also the free list: a search moves through it, and starts over when a
 * collection has freed something. Free granules are zero, and their cards are clean. */
#include "base/zone.h"

#include "base/lock.h"
#include "base/symbol.h"

#include <string.h>

#define GRANULE_BYTES ((size_t)1 << CARD_SHIFT)
#define LARGEST_SHARED_CHUNK (32 * KB)
#define CHUNK_GROWTH_DIVISOR 4 /* A zone grows by this part of its size. */
#define FIRST_LIMIT_BYTES (16 * MB)
#define SIZE_CLASSES 32

/* All is counted in granules. */
typedef struct {
    const char *name;
    size_t start;
    size_t capacity;
    size_t limit;
    size_t used;
    size_t extent; /* None beyond it was ever used. */
    /* One for each power of two, so that a large request skips no gap that a small one can fill. */
    uint32_t cursors[SIZE_CLASSES];
} Pool;

static Pool code_pool = {
    .name = "code",
    .capacity = ZONE_CODE_BYTES / GRANULE_BYTES,
    .limit = FIRST_LIMIT_BYTES / GRANULE_BYTES,
};
static Pool data_pool = {
    .name = "metadata",
    .start = ZONE_CODE_BYTES / GRANULE_BYTES,
    .capacity = (ZONES_BYTES - ZONE_CODE_BYTES) / GRANULE_BYTES,
    .limit = FIRST_LIMIT_BYTES / GRANULE_BYTES,
};
static Lock lock = LOCK_INITIALIZER;
static Zone *zones;
static Zone *zones_to_scan;
static bool is_collection_due;

static Pool *pool_of(ZonePartId part) {
    return part == ZONE_CODE ? &code_pool : &data_pool;
}

static uint8_t *granule_start(size_t index) {
    return window.zones + index * GRANULE_BYTES;
}

static ZoneChunk *take_granules(Pool *pool, size_t count) {
    uint32_t *cursor = &pool->cursors[31 - __builtin_clz((uint32_t)count)];
    size_t end = *cursor;
    for (size_t run = 0; run < count; end++) {
        if (end == pool->capacity) {
            fatal("the %s space of unloadable classes is full at %zu MB", pool->name,
                  pool->capacity * GRANULE_BYTES / MB);
        }
        run = end >= pool->extent || window.granules[pool->start + end].zone == 0 ? run + 1 : 0;
    }
    *cursor = (uint32_t)end;
    pool->extent = MAX(pool->extent, end);
    pool->used += count;
    if (pool->used > pool->limit) {
        STORE_RELEASE(&is_collection_due, true);
    }
    ZoneChunk *chunk = (ZoneChunk *)granule_start(pool->start + end - count);
    chunk->size = (uint32_t)(count * GRANULE_BYTES);
    return chunk;
}

static void adopt_chunk(Zone *zone, ZonePart *part, ZoneChunk *chunk) {
    for (size_t i = 0; i < chunk->size / GRANULE_BYTES; i++) {
        zone_granule(chunk)[i].zone = address_of(zone);
    }
    chunk->next = part->chunks;
    part->chunks = address_of(chunk);
    part->size += chunk->size;
}

static Zone *new_zone(void) {
    ZoneChunk *chunk = take_granules(&data_pool, 1);
    Zone *zone = (Zone *)(chunk + 1);
    ZonePart *part = &zone->parts[ZONE_METADATA];
    adopt_chunk(zone, part, chunk);
    part->top = address_of(zone + 1);
    part->end = address_of(chunk) + chunk->size;
    zone->is_reached = true;
    return zone;
}

Zone *zone_create(void) {
    WITH_LOCK(&lock);
    Zone *zone = new_zone();
    zone->next = zones;
    STORE_RELEASE(&zones, zone);
    return zone;
}

Zone *zone_create_lasting(void) {
    WITH_LOCK(&lock);
    return new_zone();
}

bool zone_any_exists(void) {
    return LOAD_ACQUIRE(&zones) != NULL;
}

static uint8_t *claim(Zone *zone, ZonePartId id, size_t size, size_t header_size) {
    ZonePart *part = &zone->parts[id];
    if (size <= part->end - part->top) {
        part->top += size;
        return address_to_pointer(part->top - size);
    }
    size_t wanted = MIN(part->size / CHUNK_GROWTH_DIVISOR, LARGEST_SHARED_CHUNK);
    wanted = ALIGN_UP(MAX(wanted, header_size + size), GRANULE_BYTES);
    ZoneChunk *chunk = take_granules(pool_of(id), wanted / GRANULE_BYTES);
    adopt_chunk(zone, part, chunk);
    if (wanted - header_size - size > part->end - part->top) {
        part->top = address_of(chunk) + header_size + size;
        part->end = address_of(chunk) + chunk->size;
    }
    return (uint8_t *)chunk + header_size;
}

static void note_object(const uint8_t *object, size_t size) {
    for (ZoneGranule *next = zone_granule(object); next <= zone_granule(object + size - 1);
         next++) {
        if (next->first_object == 0) {
            next->first_object = address_of(object);
        }
    }
}

void *zone_allocate(Zone *zone, SpaceId space, size_t size) {
    if (zone == NULL) {
        return space_allocate(space, size);
    }
    /* Even an empty thing gets an address that leads to the zone. */
    size_t alignment = space_alignment(space);
    size = ALIGN_UP(MAX(size, 1), alignment);
    ZonePartId id = space == SPACE_CODE     ? ZONE_CODE
                    : space == SPACE_PINNED ? ZONE_OBJECTS
                                            : ZONE_METADATA;
    WITH_LOCK(&lock);
    uint8_t *memory = claim(zone, id, size, ALIGN_UP(sizeof(ZoneChunk), alignment));
    if (id == ZONE_OBJECTS) {
        note_object(memory, size);
    }
    return memory;
}

void *zone_copy(Zone *zone, SpaceId space, const void *data, size_t size) {
    void *copy = zone_allocate(zone, space, size);
    return size == 0 ? copy : memcpy(copy, data, size);
}

size_t zone_used_bytes(void) {
    WITH_LOCK(&lock);
    return (code_pool.used + data_pool.used) * GRANULE_BYTES;
}

bool zone_collection_is_due(void) {
    return LOAD_ACQUIRE(&is_collection_due);
}

/* The last quarter is for gaps, and for what the classes that are loaded have yet to need. */
bool zone_room_is_short(void) {
    WITH_LOCK(&lock);
    return data_pool.used > data_pool.capacity / 4 * 3;
}

Space zone_object_space(void) {
    WITH_LOCK(&lock);
    return (Space){granule_start(data_pool.start),
                   granule_start(data_pool.start + data_pool.extent),
                   granule_start(data_pool.start + data_pool.capacity)};
}

void zone_visit_all(void (*visit)(Zone *zone, void *context), void *context) {
    for (Zone *zone = zones; zone != NULL; zone = zone->next) {
        visit(zone, context);
    }
}

void zone_begin_marking(void) {
    for (Zone *zone = zones; zone != NULL; zone = zone->next) {
        zone->is_reached = false;
    }
}

void zone_mark(Zone *zone) {
    zone->is_reached = true;
    zone->next_to_scan = zones_to_scan;
    zones_to_scan = zone;
}

Zone *zone_next_to_scan(void) {
    Zone *zone = zones_to_scan;
    if (zone != NULL) {
        zones_to_scan = zone->next_to_scan;
    }
    return zone;
}

static void free_chunks(Pool *pool, Address next) {
    while (next != 0) {
        ZoneChunk *chunk = address_to_pointer(next);
        size_t count = chunk->size / GRANULE_BYTES;
        next = chunk->next;
        pool->used -= count;
        memset(zone_granule(chunk), 0, count * sizeof(ZoneGranule));
        memset(&window.cards[(uintptr_t)chunk >> CARD_SHIFT], 0, count);
        memset(chunk, 0, count * GRANULE_BYTES);
    }
}

static void free_zone(const Zone *zone) {
    symbol_release_all(zone);
    Zone last_words = *zone; /* It lies in one of its own chunks. */
    WITH_LOCK(&lock);
    for (ZonePartId id = 0; id < ZONE_PART_COUNT; id++) {
        free_chunks(pool_of(id), last_words.parts[id].chunks);
    }
}

static void restart(Pool *pool, size_t slack) {
    size_t growth = pool->used + (FIRST_LIMIT_BYTES + slack) / GRANULE_BYTES;
    pool->limit = pool->used + MIN(growth, (pool->capacity - pool->used) / 2);
    memset(pool->cursors, 0, sizeof pool->cursors);
}

void zone_free_dead(size_t slack) {
    for (Zone **link = &zones; *link != NULL;) {
        Zone *zone = *link;
        if (zone->is_reached) {
            link = &zone->next;
        } else {
            STORE_RELEASE(link, zone->next);
            free_zone(zone);
        }
    }
    WITH_LOCK(&lock);
    restart(&code_pool, slack);
    restart(&data_pool, slack);
    STORE_RELEASE(&is_collection_due, false);
}
