#include "compiler/history.h"

#include "base/lock.h"
#include "base/table.h"
#include "bytecode/code.h"

_Static_assert(TRAP_COUNT <= 8, "an instruction's traps fit a byte");

static PERSISTENT Table histories;
static Lock lock = LOCK_INITIALIZER;

static bool is_of(const void *history, const void *method) {
    return ((const History *)history)->method == method;
}

History *history_find(const Method *method) {
    return table_find(&histories, table_hash_address(method), is_of, method);
}

History *history_of(const Method *method) {
    WITH_LOCK(&lock);
    History *history = history_find(method);
    if (history == NULL) {
        history = zone_copy(zone_of(method), SPACE_MUTABLE, &(History){.method = method},
                            sizeof *history);
        table_add(&histories, table_hash_address(method), history);
    }
    return history;
}

OsrEntry *history_osr_entry(const Method *method, uint32_t pc) {
    History *history = history_of(method);
    WITH_LOCK(&lock);
    OsrEntry *entry = history->osr_entries;
    while (entry != NULL && entry->pc != pc) {
        entry = entry->next;
    }
    if (entry == NULL) {
        entry = zone_copy(zone_of(method), SPACE_MUTABLE,
                          &(OsrEntry){.next = history->osr_entries, .pc = pc}, sizeof *entry);
        STORE_RELEASE(&history->osr_entries, entry);
    }
    return entry;
}

bool history_has_trap(const History *history, uint32_t pc, Trap trap) {
    const uint8_t *traps = history == NULL ? NULL : LOAD_ACQUIRE(&history->traps);
    return traps != NULL && (traps[pc] >> trap & 1) != 0;
}

void history_note_trap(const Method *method, uint32_t pc, Trap trap) {
    History *history = history_of(method);
    WITH_LOCK(&lock);
    if (history->traps == NULL) {
        STORE_RELEASE(&history->traps, zone_allocate(zone_of(method), SPACE_MUTABLE,
                                                     method->code->instruction_count));
    }
    history->traps[pc] |= 1 << trap;
}

uint32_t *history_failures(const Method *method, uint32_t pc) {
    History *history = history_find(method);
    if (history == NULL || LOAD_ACQUIRE(&history->failures) == NULL) {
        history = history_of(method);
        WITH_LOCK(&lock);
        if (history->failures == NULL) {
            size_t size = method->code->instruction_count * sizeof *history->failures;
            STORE_RELEASE(&history->failures, zone_allocate(zone_of(method), SPACE_MUTABLE, size));
        }
    }
    return &history->failures[pc];
}

void history_forget_dead(void) {
    table_remove_if(&histories, zone_is_dead);
}

void history_forget_all(void) {
    histories = (Table){0};
}
