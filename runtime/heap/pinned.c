/* Objects that never move, and the cells in which the VM keeps references. */
#include "base/arena.h"
#include "base/lock.h"
#include "heap/collector.h"

#define CELLS_PER_BLOCK 124 /* With its header, a block is as long as a card. */
#define CELLS_PER_ZONE_BLOCK 12
#define HASH_OF_BLOCKS UINT32_MAX /* No identity hash is negative. */
#define MAX_WEAK_CELLS (pages_afford(256 * MB) / sizeof(Ref))

/* Cells are taken from [next, end), or else from those that were freed. */
typedef struct {
    Ref *next;
    Ref *end;
    LIST(Handle) freed;
} CellPool;

static Lock lock = LOCK_INITIALIZER;
PERSISTENT static Class *cell_class;
/* Not saved: a launch starts a block of its own, rather than write to a page of the image. */
static CellPool strong_pool;
static CellPool weak_pool;
static Ref *weak_cells;
static Arena freed_arena;

static Object *allocate_locked(Zone *zone, Class *class, size_t size) {
    Object *object = zone_allocate(zone, SPACE_PINNED, size);
    object->class = address_of(class);
    return object;
}

static Object *allocate_array_locked(Zone *zone, Class *array_class, int32_t length) {
    Object *array = allocate_locked(zone, array_class, array_size(array_class, length));
    ((ArrayHeader *)array)->length = length;
    return array;
}

Object *heap_new_pinned_instance(Zone *zone, Class *class) {
    WITH_LOCK(&lock);
    return allocate_locked(zone, class, class->instance_size);
}

Object *heap_new_pinned_array(Zone *zone, Class *array_class, int32_t length) {
    WITH_LOCK(&lock);
    return allocate_array_locked(zone, array_class, length);
}

Space pinned_space(void) {
    WITH_LOCK(&lock);
    return window.spaces[SPACE_PINNED];
}

void heap_set_cell_class(Class *object_array_class) {
    cell_class = object_array_class;
}

static Object *allocate_block_locked(Zone *zone, int32_t cell_count) {
    Object *block = allocate_array_locked(zone, cell_class, cell_count);
    block->hash = HASH_OF_BLOCKS;
    return block;
}

bool pinned_holds_cells(const Object *object) {
    return object->hash == HASH_OF_BLOCKS;
}

/* NULL if the pool is used up. */
static Handle take_cell(CellPool *pool) {
    if (pool->freed.count != 0) {
        return pool->freed.items[--pool->freed.count];
    }
    return pool->next == pool->end ? NULL : pool->next++;
}

static void return_cell(CellPool *pool, Handle cell) {
    WITH_LOCK(&lock);
    *cell = 0;
    LIST_APPEND(&freed_arena, pool->freed, cell);
}

Handle heap_new_cell(Object *object) {
    WITH_LOCK(&lock);
    Handle cell = take_cell(&strong_pool);
    if (cell == NULL) {
        cell = array_data(allocate_block_locked(NULL, CELLS_PER_BLOCK));
        strong_pool.next = cell + 1;
        strong_pool.end = cell + CELLS_PER_BLOCK;
    }
    ref_store(cell, object);
    return cell;
}

static void add_zone_block(Zone *zone) {
    Object *block = allocate_block_locked(zone, CELLS_PER_ZONE_BLOCK);
    zone->next_cell = address_of(array_data(block));
    zone->cells_end = zone->next_cell + CELLS_PER_ZONE_BLOCK * sizeof(Ref);
    STORE_RELEASE(&zone->anchor, address_of(block));
}

Handle heap_new_cell_in(Zone *zone, Object *object) {
    if (zone == NULL) {
        return heap_new_cell(object);
    }
    WITH_LOCK(&lock);
    if (zone->next_cell == zone->cells_end) {
        add_zone_block(zone);
    }
    Handle cell = address_to_pointer(zone->next_cell);
    zone->next_cell += sizeof(Ref);
    ref_store(cell, object);
    return cell;
}

void heap_free_cell(Handle cell) {
    if (zone_of(cell) != NULL) {
        *cell = 0;
    } else {
        return_cell(&strong_pool, cell);
    }
}

Object *heap_anchor_of(const void *metadata) {
    Zone *zone = zone_of(metadata);
    if (zone == NULL) {
        return NULL;
    }
    if (LOAD_ACQUIRE(&zone->anchor) == 0) {
        WITH_LOCK(&lock);
        add_zone_block(zone);
    }
    return address_to_pointer(LOAD_ACQUIRE(&zone->anchor));
}

void heap_keep(const void *keeper, const void *metadata) {
    const Zone *zone = zone_of(metadata);
    if (zone != NULL && zone != zone_of(keeper) && !zone->is_dormant) {
        heap_new_cell_in(zone_of(keeper), heap_anchor_of(metadata));
    }
}

void heap_hold(Thread *self, const void *metadata) {
    if (zone_of(metadata) != NULL) {
        handle_new(self, heap_anchor_of(metadata));
    }
}

Handle heap_new_weak_cell(Object *object) {
    WITH_LOCK(&lock);
    if (weak_cells == NULL) {
        weak_pool.next = pages_reserve(0, MAX_WEAK_CELLS * sizeof(Ref), "weak references");
        weak_pool.end = weak_pool.next + MAX_WEAK_CELLS;
        STORE_RELEASE(&weak_cells, weak_pool.next);
    }
    Handle cell = take_cell(&weak_pool);
    if (cell == NULL) {
        fatal("there are more than %zu weak global references", MAX_WEAK_CELLS);
    }
    *cell = ref_encode(object);
    return cell;
}

void heap_free_weak_cell(Handle cell) {
    return_cell(&weak_pool, cell);
}

bool heap_is_weak_cell(const Ref *handle) {
    const Ref *first = LOAD_ACQUIRE(&weak_cells);
    return first != NULL && (uintptr_t)handle - (uintptr_t)first < MAX_WEAK_CELLS * sizeof(Ref);
}

void pinned_visit_weak_cells(SlotVisitor *visit, void *context) {
    WITH_LOCK(&lock);
    for (Ref *cell = weak_cells; cell != weak_pool.next; cell++) {
        visit(cell, context);
    }
}
