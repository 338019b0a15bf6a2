/* Puts a vector loop before a counted loop that needs no checks. The loop itself stays, for the
 * rounds that are left over: all of them if they turn out to depend on each other, and in a search
 * the one that leaves. */
#include "base/processor.h"
#include "compiler/compilation.h"
#include "compiler/vector.h"

#define AVX2_BYTES 32
#define AVX512_BYTES 64
#define MAX_STEP 16
#define FEWEST_MASKED_ROUNDS 8 /* Fewer are quicker one by one. */

typedef struct {
    Node *phi;
    IrOperation joins_start;
} Accumulator;

typedef struct {
    VectorBuilder builder;
    Accumulator accumulators[MAX_VECTOR_RESULTS];
    uint32_t accumulator_count;
} Translation;

static bool match_shape(VectorPlan *plan) {
    const Loop *loop = plan->loop;
    CountedLoop *counted = &plan->counted;
    if (!counted_loop_match(loop, counted) || counted->counter->type != TYPE_INT ||
        !vector_find_exits(plan)) {
        return false;
    }
    if (plan->exits.count == 0) {
        return counted->step >= -1 && counted->step <= MAX_STEP;
    }
    bool has_only_counter = loop->header->phis->next == NULL;
    return counted->step == 1 && has_only_counter && loop_is_worth_tuning(plan->graph, loop);
}

/* Where the body repeats, an array's first store stands for all, and needs only its own loads. */
static void translate_accesses(VectorBuilder *builder) {
    const VectorPlan *plan = builder->plan;
    FOR_EACH(access, plan->accesses) {
        if (!vector_plan_repeats(plan) || vector_is_first_store(plan, access.node)) {
            vector_add_step_for(builder, access.node);
        }
    }
}

static void translate_accumulators(Translation *translation) {
    VectorBuilder *builder = &translation->builder;
    const VectorPlan *plan = builder->plan;
    FOR_EACH_NODE(phi, plan->loop->header->phis) {
        if (phi == plan->counted.counter) {
            continue;
        }
        if (translation->accumulator_count == MAX_VECTOR_RESULTS || vector_plan_repeats(plan)) {
            builder->has_failed = true;
            return;
        }
        translation->accumulators[translation->accumulator_count++] =
            (Accumulator){phi, vector_add_accumulator(builder, phi)};
    }
}

static void translate_search(Translation *translation) {
    VectorBuilder *builder = &translation->builder;
    builder->program.is_search = true;
    vector_add_exits(builder);
    translation->accumulators[translation->accumulator_count++] =
        (Accumulator){builder->plan->counted.counter, IR_COPY};
}

static uint32_t count_lanes(const VectorProgram *program) {
    uint32_t widest = 1;
    for (StepNumber number = 1; number <= program->last; number++) {
        widest = MAX(widest, type_info[program->steps[number].type].size);
    }
    return (program->uses_avx512 ? AVX512_BYTES : AVX2_BYTES) / widest;
}

/* Ints get the narrowest lanes that give the right bits. */
static bool translate(const VectorPlan *plan, bool uses_avx512, Translation *translation) {
    VectorBuilder *builder = &translation->builder;
    for (uint32_t int_bytes = 1; int_bytes <= sizeof(int32_t); int_bytes *= 2) {
        *translation = (Translation){.builder = {.plan = plan,
                                                 .int_bytes = int_bytes,
                                                 .program.uses_avx512 = uses_avx512,
                                                 .input_count = VECTOR_BOUNDS}};
        if (plan->exits.count > 0) {
            translate_search(translation);
        } else {
            translate_accesses(builder);
            translate_accumulators(translation);
        }
        if (!builder->has_failed && vector_assign_registers(&builder->program)) {
            builder->program.lanes = count_lanes(&builder->program);
            return true;
        }
    }
    return false;
}

/* In whole steps, and without masks in whole vectors too. */
static Node *count_rounds(const VectorPlan *plan, const VectorProgram *program) {
    Graph *graph = plan->graph;
    Node *rounds = counted_loop_distance(graph, &plan->counted);
    if (plan->counts_rounds) {
        rounds = ir_binary(graph, IR_ADD, rounds, ir_long(graph, plan->counted.step - 1));
        rounds = ir_binary(graph, IR_DIVIDE, rounds, ir_long(graph, plan->counted.step));
    }
    rounds = ir_binary(graph, IR_SUBTRACT, rounds, ir_long(graph, plan->keeps_last_round));
    int64_t least = program->uses_avx512 ? FEWEST_MASKED_ROUNDS : program->lanes;
    rounds =
        ir_select(graph, (Test){IS_LESS, rounds, ir_long(graph, least)}, ir_long(graph, 0), rounds);
    int64_t unit = program->uses_avx512 ? 1 : program->lanes;
    int64_t granule = unit;
    while (vector_plan_repeats(plan) && granule % plan->counted.step != 0) {
        granule += unit;
    }
    if ((granule & (granule - 1)) == 0) {
        return ir_binary(graph, IR_AND, rounds, ir_long(graph, -granule));
    }
    return ir_binary(graph, IR_SUBTRACT, rounds,
                     ir_binary(graph, IR_REMAINDER, rounds, ir_long(graph, granule)));
}

/* The rounds are independent, so the vector loop runs upward either way. */
static void take_rounds(const VectorPlan *plan, Node **bounds) {
    Graph *graph = plan->graph;
    Node **start = &plan->counted.counter->inputs[0];
    bool counts_down = plan->counted.step < 0;
    if (plan->counts_rounds) {
        bounds[0] = ir_long(graph, 0);
        bounds[1] = plan->rounds;
        Node *distance =
            ir_binary(graph, IR_MULTIPLY, plan->rounds, ir_long(graph, plan->counted.step));
        *start = ir_binary(graph, IR_ADD, *start, ir_convert(graph, TYPE_INT, distance));
        return;
    }
    Node *first = ir_convert(graph, TYPE_LONG, *start);
    Node *next = ir_binary(graph, counts_down ? IR_SUBTRACT : IR_ADD, first, plan->rounds);
    bounds[0] = counts_down ? ir_binary(graph, IR_ADD, next, ir_long(graph, 1)) : first;
    bounds[1] = counts_down ? ir_binary(graph, IR_ADD, first, ir_long(graph, 1)) : next;
    *start = ir_convert(graph, TYPE_INT, next);
}

/* Its inputs are integers, as it uses all the vector registers. */
static Node *new_vector_node(Graph *graph, VectorBuilder *builder) {
    for (uint32_t i = VECTOR_BOUNDS; i < builder->input_count; i++) {
        Type type = builder->inputs[i]->type;
        if (type_is_floating(type)) {
            builder->inputs[i] =
                ir_unary(graph, IR_REINTERPRET, type == TYPE_FLOAT ? TYPE_INT : TYPE_LONG,
                         builder->inputs[i]);
        }
    }
    Node *node = ir_new(graph, IR_VECTOR_LOOP, TYPE_VOID, builder->input_count, builder->inputs);
    VectorProgram *program = ARENA_NEW(graph->arena, VectorProgram, 1);
    *program = builder->program;
    node->program = program;
    return node;
}

static void take_results(Graph *graph, const Translation *translation) {
    for (uint32_t i = 0; i < translation->accumulator_count; i++) {
        Accumulator accumulator = translation->accumulators[i];
        Node **start = &accumulator.phi->inputs[0];
        Node *result = ir_load(graph, accumulator.phi->type, graph->thread,
                               (int64_t)offsetof(Thread, vector_results[i]), ALIAS_ANY);
        *start = accumulator.joins_start == IR_COPY
                     ? result
                     : ir_binary(graph, accumulator.joins_start, *start, result);
    }
}

static void try_to_vectorize(VectorPlan *plan, bool uses_avx512) {
    Graph *graph = plan->graph;
    Translation translation;
    VectorBuilder *builder = &translation.builder;
    if (!vector_find_accesses(plan) || !translate(plan, uses_avx512, &translation)) {
        return;
    }
    plan->rounds = count_rounds(plan, &builder->program);
    vector_require_independence(plan, builder->program.lanes);
    if ((vector_plan_repeats(plan) && !vector_require_repetition(plan)) ||
        ir_is_zero(plan->rounds)) {
        return;
    }
    take_rounds(plan, builder->inputs);
    plan->loop->header->is_long_loop = false;
    ir_add(graph, new_vector_node(graph, builder));
    take_results(graph, &translation);
}

bool vectorize_loops(Compilation *compilation) {
    if (compilation->for_image) { /* Its loops have polls. */
        return false;
    }
    Graph *graph = &compilation->graph;
    uint32_t node_count = graph->node_count;
    FOR_EACH(loop, graph->loops) {
        VectorPlan plan = {.graph = graph, .loop = loop};
        if (!match_shape(&plan)) {
            continue;
        }
        Node *terminator = loop_reopen_entry(graph, loop);
        bool may_be_long = loop->header->is_long_loop || !compilation->uses_profile;
        try_to_vectorize(&plan, may_be_long && plan.exits.count == 0 && processor_has_avx512());
        ir_append(graph, graph->current, terminator);
    }
    return graph->node_count != node_count;
}
