/* A VECTOR_LOOP. SCRATCH holds the counter of the round that follows the present vector. */
#include "compiler/x64/emitter.h"
#include "compiler/x64/lanes.h"

#define MAX_VECTOR_BYTES 64
#define VECTORS_WORTH_ALIGNING 4

static Lanes lanes_of(const Emitter *emitter, const VectorStep *step) {
    const VectorProgram *program = emitter->node->program;
    X64VectorForm form = {.bytes = (uint8_t)(program->lanes * type_info[step->type].size),
                          .is_evex = program->uses_avx512};
    return (Lanes){emitter->assembler,
                   form,
                   step->type,
                   XMM0 + step->name,
                   XMM0 + program->steps[step->operands[0]].name,
                   XMM0 + program->steps[step->operands[1]].name};
}

static X64Operand element_operand(Emitter *emitter, const VectorStep *step) {
    int scale = type_scale(step->element);
    int64_t displacement = step->value - ((int64_t)emitter->node->program->lanes << scale);
    X64Register base = emitter_input(emitter, step->input);
    if (step->offset_input != NO_VECTOR_INPUT) {
        x64_emit(emitter->assembler, X64_LEA, X64_QWORD, SECOND_SCRATCH,
                 x64_indexed(base, emitter_input(emitter, step->offset_input), 0, 0));
        base = SECOND_SCRATCH;
    }
    return x64_indexed(base, SCRATCH, scale, displacement);
}

static void emit_counter(const Emitter *emitter, Lanes lanes) {
    uint8_t distances[MAX_VECTOR_BYTES];
    size_t size = type_info[lanes.type].size;
    int32_t count = (int32_t)emitter->node->program->lanes;
    for (int32_t lane = 0; lane < count; lane++) {
        memcpy(distances + lane * size, &(int32_t){lane - count}, size);
    }
    X64Register target = lanes.target;
    lanes.form.mask = 0;
    lanes.left = lanes.target = VECTOR_SCRATCH;
    lanes_fill(&lanes, x64_register(SCRATCH));
    lanes.right = lanes.target = target;
    lanes_load(&lanes, lanes.type,
               x64_absolute(
                   zone_copy(lanes.assembler->zone, SPACE_CONSTANT, distances, lanes.form.bytes)));
    lanes_binary(&lanes, IR_ADD);
}

static void emit_round(Emitter *emitter, uint8_t mask) {
    const VectorProgram *program = emitter->node->program;
    for (const VectorStep *step = program->steps + 1; step <= program->steps + program->last;
         step++) {
        Lanes lanes = lanes_of(emitter, step);
        lanes.form.mask = mask;
        if (step->operation == IR_LOAD) {
            lanes_load(&lanes, step->element, element_operand(emitter, step));
        } else if (step->operation == IR_STORE) {
            lanes_store(&lanes, step->element, element_operand(emitter, step));
        } else if (step->operation == IR_EXCHANGE) {
            lanes_copy(&lanes, lanes.left, lanes.right);
        } else if (step->operation == IR_PARAMETER) {
            emit_counter(emitter, lanes);
        } else if (!vector_step_lasts(step)) {
            lanes_compute(&lanes, step, program->steps[step->operands[0]].type,
                          XMM0 + program->steps[step->operands[2]].name);
        }
    }
}

static void compare_with_end(const Emitter *emitter, X64Register name) {
    x64_arithmetic(emitter->assembler, X64_CMP, X64_QWORD, name,
                   x64_register(emitter_input(emitter, 1)));
}

/* Goes there with a bit in SECOND_SCRATCH for each byte of the lanes that would leave. */
static void jump_if_found(const Emitter *emitter, Label found) {
    const VectorProgram *program = emitter->node->program;
    Lanes lanes = lanes_of(emitter, &program->steps[program->last]);
    x64_packed(lanes.assembler, lanes.form, X64_VEX_SIGNS_OF_BYTES, SECOND_SCRATCH, NO_REGISTER,
               x64_register(lanes.target));
    x64_emit(lanes.assembler, X64_TEST, X64_DWORD, SECOND_SCRATCH, x64_register(SECOND_SCRATCH));
    x64_jump(lanes.assembler, X64_NOT_EQUAL, found);
}

/* Only a search has a `found`. */
static void emit_whole_vectors(Emitter *emitter, Label test, Label found) {
    X64Assembler *assembler = emitter->assembler;
    Label end = x64_new_label(assembler);
    x64_jump(assembler, X64_ALWAYS, test);
    x64_align_loop(assembler, end);
    Label round = x64_here(assembler);
    emit_round(emitter, 0);
    if (found != 0) {
        jump_if_found(emitter, found);
    }
    x64_arithmetic_immediate(assembler, X64_ADD, X64_QWORD, x64_register(SCRATCH),
                             emitter->node->program->lanes);
    x64_bind(assembler, test);
    compare_with_end(emitter, SCRATCH);
    x64_jump(assembler, X64_LESS_EQUAL, round);
    x64_bind(assembler, end);
}

/* A store, if there is one: it loses more than a load where it crosses a cache line. */
static const VectorStep *access_to_align(const VectorProgram *program) {
    const VectorStep *chosen = NULL;
    for (const VectorStep *step = program->steps + program->last; step > program->steps; step--) {
        bool has_store = chosen != NULL && chosen->operation == IR_STORE;
        if (step->operation == IR_STORE || (step->operation == IR_LOAD && !has_store)) {
            chosen = step;
        }
    }
    return chosen;
}

/* Leaves in SECOND_SCRATCH how many rounds come before that access is aligned, or goes to `skip`.
 */
static void count_leading_rounds(Emitter *emitter, Label skip) {
    X64Assembler *assembler = emitter->assembler;
    const VectorProgram *program = emitter->node->program;
    const VectorStep *step = access_to_align(program);
    int scale = type_scale(step->element);
    X64Operand count = x64_register(SECOND_SCRATCH);
    x64_emit(assembler, X64_LEA, X64_QWORD, SECOND_SCRATCH,
             x64_memory(SCRATCH, (int64_t)VECTORS_WORTH_ALIGNING * program->lanes));
    compare_with_end(emitter, SECOND_SCRATCH);
    x64_jump(assembler, X64_GREATER, skip);
    x64_emit(assembler, X64_LEA, X64_QWORD, SECOND_SCRATCH, element_operand(emitter, step));
    x64_unary(assembler, X64_NEG, X64_DWORD, count);
    x64_shift(assembler, X64_SHR, X64_DWORD, SECOND_SCRATCH, scale);
    x64_arithmetic_immediate(assembler, X64_AND, X64_DWORD, count, program->lanes - 1);
    x64_jump(assembler, X64_EQUAL, skip);
}

/* As many rounds as SECOND_SCRATCH says, which are fewer than a vector has lanes. */
static void emit_part_of_vector(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    X64Operand count = x64_register(SECOND_SCRATCH);
    x64_vex(assembler, X64_VEX_BZHI, X64_QWORD, SECOND_SCRATCH, SECOND_SCRATCH,
            emit_floating_constant(assembler, -1));
    x64_vex(assembler, X64_VEX_TO_MASK, X64_QWORD, ROUNDS_MASK, NO_REGISTER, count);
    emit_round(emitter, ROUNDS_MASK);
    x64_vex(assembler, X64_VEX_FROM_MASK, X64_QWORD, SECOND_SCRATCH, NO_REGISTER,
            x64_register(ROUNDS_MASK));
    x64_emit(assembler, X64_POPCNT, X64_QWORD, SECOND_SCRATCH, count);
    x64_arithmetic(assembler, X64_ADD, X64_QWORD, SCRATCH, count);
}

/* One masked copy of the round serves for those before the whole vectors and those after. */
static void emit_masked_rounds(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    Label test = x64_new_label(assembler);
    count_leading_rounds(emitter, test);
    Label part = x64_here(assembler);
    emit_part_of_vector(emitter);
    emit_whole_vectors(emitter, test, 0);
    x64_emit(assembler, X64_LEA, X64_QWORD, SECOND_SCRATCH,
             x64_memory(emitter_input(emitter, 1), emitter->node->program->lanes));
    x64_arithmetic(assembler, X64_SUB, X64_QWORD, SECOND_SCRATCH, x64_register(SCRATCH));
    x64_jump(assembler, X64_GREATER, part);
}

static X64Operand result_operand(uint32_t index) {
    return X64_FIELD(THREAD_REGISTER, Thread, vector_results[index]);
}

/* If it finds nothing, it stops as if at the first lane of one more vector. */
static void emit_search(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    const VectorProgram *program = emitter->node->program;
    Label found = x64_new_label(assembler);
    emit_whole_vectors(emitter, x64_new_label(assembler), found);
    x64_arithmetic_immediate(assembler, X64_OR, X64_DWORD, x64_register(SECOND_SCRATCH), 1);
    x64_bind(assembler, found);
    x64_emit(assembler, X64_TZCNT, X64_DWORD, SECOND_SCRATCH, x64_register(SECOND_SCRATCH));
    x64_shift(assembler, X64_SHR, X64_DWORD, SECOND_SCRATCH,
              type_scale(program->steps[program->last].type));
    x64_emit(assembler, X64_LEA, X64_QWORD, SCRATCH,
             x64_indexed(SCRATCH, SECOND_SCRATCH, 0, -(int64_t)program->lanes));
    x64_store(assembler, X64_QWORD, result_operand(0), SCRATCH);
}

/* Without rounds, each result is the value that its accumulator, or the counter, starts with. */
static void skip_if_empty(Emitter *emitter, Label done) {
    const VectorProgram *program = emitter->node->program;
    uint32_t results = 0;
    for (StepNumber number = 1; number <= program->last; number++) {
        if (program->steps[number].operation == IR_PHI) {
            x64_store(emitter->assembler, X64_QWORD, result_operand(results++),
                      emitter_input(emitter, program->steps[number].input));
        }
    }
    if (program->is_search) {
        x64_store(emitter->assembler, X64_QWORD, result_operand(0), emitter_input(emitter, 0));
    }
    compare_with_end(emitter, emitter_input(emitter, 0));
    x64_jump(emitter->assembler, X64_EQUAL, done);
}

static void fill_lasting_vectors(const Emitter *emitter) {
    const VectorProgram *program = emitter->node->program;
    for (StepNumber number = 1; number <= program->last; number++) {
        const VectorStep *step = &program->steps[number];
        Lanes lanes = lanes_of(emitter, step);
        if (step->operation == IR_CONSTANT) {
            lanes_fill(&lanes, emit_floating_constant(emitter->assembler, step->value));
        } else if (vector_step_lasts(step)) {
            lanes_fill(&lanes, x64_register(emitter_input(emitter, step->input)));
        }
    }
}

static void store_results(const Emitter *emitter) {
    const VectorProgram *program = emitter->node->program;
    uint32_t results = 0;
    for (StepNumber number = 1; number <= program->last; number++) {
        const VectorStep *step = &program->steps[number];
        if (step->operation == IR_PHI) {
            Lanes lanes = lanes_of(emitter, step);
            lanes.left = lanes.target;
            lanes.target = XMM0;
            lanes.right = XMM1;
            lanes_reduce(lanes, (IrOperation)step->value);
            x64_vex(emitter->assembler, X64_FLOAT_STORE | X64_DOUBLE, X64_DWORD, XMM0, NO_REGISTER,
                    result_operand(results++));
        }
    }
}

void emit_vector_loop(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    const VectorProgram *program = emitter->node->program;
    Label done = x64_new_label(assembler);
    skip_if_empty(emitter, done);
    fill_lasting_vectors(emitter);
    x64_emit(assembler, X64_LEA, X64_QWORD, SCRATCH,
             x64_memory(emitter_input(emitter, 0), program->lanes));
    if (program->uses_avx512) {
        emit_masked_rounds(emitter);
    } else if (program->is_search) {
        emit_search(emitter);
    } else {
        emit_whole_vectors(emitter, x64_new_label(assembler), 0);
    }
    store_results(emitter);
    x64_plain(assembler, X64_VZEROUPPER);
    x64_bind(assembler, done);
}
