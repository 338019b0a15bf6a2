#include "compiler/compilation.h"

#include "base/options.h"
#include "bytecode/probe.h"
#include "heap/heap.h"
#include "link/link.h"

#include <stdio.h>

#define MAX_ESCAPE_ROUNDS 6
#define MAX_COPYING_ROUNDS 2

void compile_yield(Compilation *compilation) {
    Thread *self = compilation->self;
    if (__atomic_load_n(&self->stack_limit, __ATOMIC_RELAXED) == UINTPTR_MAX) {
        thread_enter_native(self);
        thread_leave_native(self);
    }
}

void compile_keep(Compilation *compilation, const void *metadata) {
    Zone *zone = zone_of(metadata);
    FOR_EACH(known, compilation->zones) {
        zone = known == zone ? NULL : zone;
    }
    if (zone != NULL && !zone->is_dormant) {
        heap_hold(compilation->self, metadata);
        LIST_APPEND(&compilation->arena, compilation->zones, zone);
    }
}

static bool name_contains(const Method *method, const char *text) {
    SCOPED_ARENA(arena);
    return strstr(method_java_name(&arena, method), text) != NULL;
}

bool compile_is_chosen(const Method *method) {
    return options.compile_only == NULL || name_contains(method, options.compile_only);
}

bool compile_is_dumped(const Method *method) {
    return options.dump_method != NULL && name_contains(method, options.dump_method);
}

static void finish_phase(Compilation *compilation, const char *title) {
    if (compile_is_dumped(compilation->method)) {
        fprintf(stderr, "%s\n", method_java_name(&compilation->arena, compilation->method));
        ir_print(&compilation->graph, title);
    }
    if (options.verify_ir) {
        ir_verify(&compilation->graph, title);
    }
    compile_yield(compilation);
}

static void replace_objects(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    simplify_dead_code(graph);
    int rounds = probes_are_on() ? 0 : MAX_ESCAPE_ROUNDS; /* A debugger may ask for any object. */
    for (int round = 0; round < rounds && escape_replace_objects(graph); round++) {
        simplify_phis(graph);
        simplify_values(graph);
        simplify_dead_code(graph);
        finish_phase(compilation, "scalar replacement");
    }
}

static void optimize_loops(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    bool has_changed = loops_optimize(compilation);
    for (int round = 0;
         round < MAX_COPYING_ROUNDS && (early_tests_add(graph) || unswitch_loops(graph)); round++) {
        simplify_values(graph);
        finish_phase(compilation, "copying loops");
        has_changed = loops_optimize(compilation);
    }
    loops_drop_entry_states(graph);
    if (has_changed) {
        simplify_values(graph);
    }
    simplify_dead_code(graph);
    /* Without its inner loop, an outer one may only count too. */
    while (skip_counting_rounds(graph)) {
        simplify_values(graph);
        simplify_dead_code(graph);
        simplify_branches(graph);
        simplify_values(graph);
        loops_optimize(compilation);
        simplify_values(graph);
        simplify_dead_code(graph);
    }
    finish_phase(compilation, "loop optimization");
}

/* Objects go first, so that the fields of an iterator can be a loop's counter. */
static void optimize(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    structure_analyze(graph);
    simplify_phis(graph);
    finish_phase(compilation, "parsing");
    if (graph->loops.count == 0) {
        loops_drop_entry_states(graph);
        replace_objects(compilation);
    } else {
        simplify_values(graph);
        replace_objects(compilation);
        optimize_loops(compilation);
    }
    bool has_changed = vectorize_loops(compilation);
    if (unroll_counted_loops(graph)) {
        simplify_locks(graph);
        finish_phase(compilation, "unrolling");
        has_changed = true;
    }
    if (simplify_branches(graph) || has_changed) {
        simplify_dead_code(graph);
    }
    structure_lay_out(graph);
    finish_phase(compilation, "layout");
}

/* What folding has found may be replaced where it came from, even in a stable field. */
static void keep_constants(Compilation *compilation) {
    const Graph *graph = &compilation->graph;
    FOR_EACH(constant, graph->objects) {
        compile_keep(compilation, ir_object_value(constant));
        compile_keep(compilation, object_class(ir_object_value(constant)));
    }
    FOR_EACH(block, graph->order) {
        FOR_EACH_NODE(node, block->first) {
            if (node->operation == IR_CALL && node->inputs[0] != NULL &&
                ir_is_constant(node->inputs[0])) {
                compile_keep(compilation, (const void *)node->inputs[0]->value);
            }
        }
    }
}

/* The code finds a constant that may move in a cell. */
static void give_cells(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    /* simplify_dead_code gave this mark to all that is in use. */
    uint32_t live_mark = graph->entry->last->mark;
    FOR_EACH(constant, graph->objects) {
        if ((constant->flags & NODE_MOVABLE) != 0 && constant->mark == live_mark) {
            constant->value =
                address_of(heap_new_cell_in(compilation->zone, ir_object_value(constant)));
        }
    }
}

bool compile_run(Compilation *compilation) {
    Thread *self = compilation->self;
    Graph *graph = &compilation->graph;
    ir_open(graph, &compilation->arena, self);
    if (!parse_method(compilation)) {
        return false;
    }
    optimize(compilation);
    keep_constants(compilation);
    if (compilation->zones.count > 0) {
        compilation->zone = zone_create();
        heap_hold(self, compilation->zone);
    }
    give_cells(compilation);
    thread_enter_native(self);
    bool is_generated = backend_generate(compilation);
    thread_leave_native(self);
    return is_generated;
}
