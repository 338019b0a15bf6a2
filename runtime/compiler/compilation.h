/* runtime/compiler/compilation.h: one run of the compiler, and its phases in order. */
#pragma once

#include "compiler/compiled_code.h"
#include "compiler/ir.h"

/* A hierarchy fact of link/class.h that the code relies on. */
typedef struct {
    const void *fact;
    uint32_t size;
    uint64_t value;
} Assumption;

typedef struct {
    Arena arena;
    Graph graph;
    Thread *self;
    Method *method;
    uint32_t osr_pc; /* NO_OSR, or the LOOP at which the code is entered. */
    bool for_image;  /* The code must suit any launch, so it bets on nothing. */
    bool uses_profile;
    bool prunes;        /* What the interpreter has never seen is left out. */
    uint32_t doubt;     /* How many more runs a profile must have, since bets were lost before. */
    LIST(Zone *) zones; /* The code dies with any of them. */
    Zone *zone;         /* Its own, if there are any of those. */
    LIST(Assumption) assumptions;
    LIST(Address) inlined; /* Methods that an agent could change, each once. */
    struct MachineCode *machine_code;
} Compilation;

/* False if the method cannot be compiled. */
bool parse_method(Compilation *compilation);

/* structure.c: drops unreachable blocks, and finds the order, the dominators and the loops. */
void structure_analyze(Graph *graph);
/* The part of that which is enough while the edges are the same: each loop's blocks and writes. */
void structure_describe_loops(Graph *graph);
/* Puts each loop's blocks together, and the cold ones last. */
void structure_lay_out(Graph *graph);

/* simplify.c, and the files of these names. */
void simplify_phis(Graph *graph);
void simplify_values(Graph *graph);
void simplify_dead_code(Graph *graph);
void simplify_locks(Graph *graph);

/* loops.c. The first needs the facts that simplify_values leaves, and is true if it has left
 * that more to do. */
bool loops_optimize(Compilation *compilation);
void loops_drop_entry_states(Graph *graph);

/* early_tests.c and unswitch.c, which follow loops_optimize. True if they changed anything. */
bool early_tests_add(Graph *graph);
bool unswitch_loops(Graph *graph);
/* skip_rounds.c, which needs the dead code gone. True if simplify_values has a loop to remove. */
bool skip_counting_rounds(Graph *graph);

/* These say whether they changed anything, and need the dead code gone. */
bool simplify_branches(Graph *graph);
bool escape_replace_objects(Graph *graph);
bool vectorize_loops(Compilation *compilation);
bool unroll_counted_loops(Graph *graph);

/* Runs in native state. False if the frame would be too large. */
bool backend_generate(Compilation *compilation);
/* Copies the code and its metadata into its zone. */
CompiledCode *backend_place(const Compilation *compilation);

/* compile.c: all the phases up to backend_generate. The caller has a handle scope that lasts until
 * the code is installed, and frees the arena. */
bool compile_run(Compilation *compilation);
/* For metadata that the method does not keep alive: holds its zone, and ties the code to it. */
void compile_keep(Compilation *compilation, const void *metadata);
void retire_note_inlined(Compilation *compilation, const Method *method);
bool compile_is_chosen(const Method *method);
bool compile_is_dumped(const Method *method);
/* Lets a safepoint pass. Constants are in handles. */
void compile_yield(Compilation *compilation);
