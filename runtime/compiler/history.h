/* runtime/compiler/history.h: what the compiler remembers of a method, beyond its two bytes. */
#pragma once

#include "compiler/compiled_code.h"
#include "compiler/ir.h"

typedef struct OsrEntry {
    struct OsrEntry *next;
    uint32_t pc;
    const CompiledCode *code; /* NULL while there is none. */
    bool is_requested;
} OsrEntry;

typedef struct {
    const Method *method;
    const CompiledCode *image_code; /* Set aside, while the method is profiled. */
    OsrEntry *osr_entries;
    int32_t periods_to_wait; /* Of further profiling, before it is compiled again. */
    int32_t rounds_to_watch; /* Before one of its loops is chosen for on-stack replacement. */
    uint32_t outermost_pc;   /* The first of the loops that were seen meanwhile. */
    uint32_t throw_count;    /* Of exceptions that made its code deoptimize. */
    uint32_t lost_bets;      /* Since its code was last withdrawn for them. */
    uint8_t *traps;          /* For each instruction, a bit for each Trap. */
    uint32_t *failures;      /* For each, how many exceptions compiled code has made there. */
} History;

History *history_find(const Method *method);
History *history_of(const Method *method); /* Makes it if need be. */
OsrEntry *history_osr_entry(const Method *method, uint32_t pc);
bool history_has_trap(const History *history, uint32_t pc, Trap trap); /* Of NULL too. */
void history_note_trap(const Method *method, uint32_t pc, Trap trap);
uint32_t *history_failures(const Method *method, uint32_t pc);
void history_forget_dead(void);
void history_forget_all(void);
