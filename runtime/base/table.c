#include "base/table.h"

#include "base/zone.h"

#define FIRST_CAPACITY 16

typedef struct {
    uint32_t hash;
    Address item;
} TableSlot;

typedef struct TableSlots {
    uint32_t capacity; /* A power of two. */
    TableSlot slots[];
} TableSlots;

static void *find_in(const TableSlots *in, uint32_t hash, TableMatch *matches, const void *key) {
    if (in == NULL) {
        return NULL;
    }
    for (uint32_t probe = hash;; probe++) {
        const TableSlot *slot = &in->slots[probe & (in->capacity - 1)];
        void *item = address_to_pointer(LOAD_ACQUIRE(&slot->item));
        if (item == NULL || (slot->hash == hash && matches(item, key))) {
            return item;
        }
    }
}

void *table_find(const Table *table, uint32_t hash, TableMatch *matches, const void *key) {
    void *item = find_in(table->sealed, hash, matches, key);
    return item != NULL ? item : find_in(LOAD_ACQUIRE(&table->open), hash, matches, key);
}

static void place(TableSlots *in, TableSlot entry) {
    uint32_t index = entry.hash & (in->capacity - 1);
    while (in->slots[index].item != 0) {
        index = (index + 1) & (in->capacity - 1);
    }
    in->slots[index].hash = entry.hash;
    STORE_RELEASE(&in->slots[index].item, entry.item);
}

/* The old slots stay, as a reader may be in them; together they are smaller than the new ones. */
static TableSlots *enlarge(Zone *zone, const TableSlots *old) {
    uint32_t capacity = old == NULL ? FIRST_CAPACITY : old->capacity * 4;
    TableSlots *grown =
        zone_allocate(zone, SPACE_MUTABLE, sizeof *grown + capacity * sizeof(TableSlot));
    grown->capacity = capacity;
    for (uint32_t i = 0; old != NULL && i < old->capacity; i++) {
        if (old->slots[i].item != 0) {
            place(grown, old->slots[i]);
        }
    }
    return grown;
}

void table_add(Table *table, uint32_t hash, const void *item) {
    if (table->open == NULL || table->open_count >= table->open->capacity / 4 * 3) {
        STORE_RELEASE(&table->open, enlarge(zone_of(table), table->open));
    }
    place(table->open, (TableSlot){hash, address_of(item)});
    table->open_count++;
}

/* Closes the gap with the items that had to pass it. */
static void remove_at(Table *table, uint32_t gap) {
    TableSlot *slots = table->open->slots;
    uint32_t mask = table->open->capacity - 1;
    for (uint32_t next = (gap + 1) & mask; slots[next].item != 0; next = (next + 1) & mask) {
        if (((next - slots[next].hash) & mask) >= ((next - gap) & mask)) {
            slots[gap] = slots[next];
            gap = next;
        }
    }
    slots[gap] = (TableSlot){0};
    table->open_count--;
}

void table_remove(Table *table, uint32_t hash, const void *item) {
    uint32_t mask = table->open->capacity - 1;
    uint32_t index = hash & mask;
    while (table->open->slots[index].item != address_of(item)) {
        index = (index + 1) & mask;
    }
    remove_at(table, index);
}

void table_remove_if(Table *table, bool (*is_unwanted)(const void *item)) {
    for (uint32_t i = 0; table->open != NULL && i < table->open->capacity; i++) {
        const TableSlot *slot = &table->open->slots[i];
        while (slot->item != 0 && is_unwanted(address_to_pointer(slot->item))) {
            remove_at(table, i);
        }
    }
}

void table_visit(const Table *table, void (*visit)(void *item, void *context), void *context) {
    const TableSlots *parts[] = {table->sealed, LOAD_ACQUIRE(&table->open)};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (uint32_t i = 0; parts[part] != NULL && i < parts[part]->capacity; i++) {
            Address item = LOAD_ACQUIRE(&parts[part]->slots[i].item);
            if (item != 0) {
                visit(address_to_pointer(item), context);
            }
        }
    }
}

void table_seal(Table *table) {
    if (table->sealed == NULL) {
        *table = (Table){.sealed = table->open};
    }
}
