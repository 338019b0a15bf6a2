/* When a method goes back to the interpreter. JIT code does once it has lost enough bets. Image
 * code has no counters: a sample now and then finds the hot methods, which are profiled for a
 * while, together with what they might inline. */
#include "compiler/history.h"
#include "compiler/install.h"
#include "compiler/method_state.h"
#include "compiler/parser.h"
#include "compiler/policy.h"
#include "compiler/study.h"

#define WARM (HOT / 4)
/* How long the interpreter profiles a method that was compiled before, or a callee of one. */
#define PROFILE_SPAN (6 * HOTNESS_PERIOD)
#define CALLEE_PROFILE_SPAN (3 * HOTNESS_PERIOD)
/* Compiling so much code takes about as long as interpreting for one period. */
#define CODE_BYTES_PER_PERIOD 256
/* How many times as long a method waits whose profiles kept falling short. */
#define MAX_PATIENCE 4
#define MAX_PROFILED_CALLEE_SIZE 130
#define CALLS_BEFORE_PROFILING 24

#define SAMPLE_SLOTS 1024
#define SAMPLES_OF_HOT_CODE 80
/* Code that was compiled from a profile has less to gain. */
#define SAMPLES_OF_HOT_LEARNED_CODE 640

#define THROWS_BEFORE_RECOMPILING 4
/* Profiling and compiling so much code takes about as long as one deoptimisation. */
#define CODE_BYTES_PER_LOST_BET 32
#define MAX_LOST_BETS 500

/* Races on these only blur the samples. */
static struct {
    Address code;
    uint32_t count;
} samples[SAMPLE_SLOTS];

/* The more a compilation costs, the longer the profile that it waits for. */
static void profile_again(const CompiledCode *code) {
    Method *method = compiled_code_method(code);
    method->hotness = HOT - PROFILE_SPAN;
    if (options.mode == MODE_MIXED) {
        uint32_t patience = MIN(MAX(method->compile_count, 1), MAX_PATIENCE);
        history_of(method)->periods_to_wait =
            (int32_t)(code->size / CODE_BYTES_PER_PERIOD * patience);
    }
}

static void start_profiling(const CompiledCode *code, uint8_t state) {
    Method *method = compiled_code_method(code);
    if (install_withdraw(code)) {
        if (method_set_state(method, STATE_PROFILED)) {
            study_forget_profile(method->code); /* It may be of another program or input. */
            study_note(method);
        }
        method_set_state(method, state);
        if (state == STATE_ONLY_PROFILED) {
            method->hotness = HOT - CALLEE_PROFILE_SPAN;
        } else {
            profile_again(code);
        }
        STORE_RELEASE(&history_of(method)->image_code, code);
    }
}

static bool should_profile_callee(const Thread *self, const Method *callee) {
    const Frame *top = self->top_frame;
    return top != NULL && top->kind == FRAME_INTERPRETED &&
           ((const InterpretedFrame *)top)->method->hotness >= WARM && options.mode == MODE_MIXED &&
           !options.building_image && (callee->compiler_state & STATE_PROFILED) == 0 &&
           callee->code != NULL && callee->code->instruction_count <= MAX_PROFILED_CALLEE_SIZE;
}

Value compiler_call(Thread *self, Method *method, const Value *arguments) {
    const CompiledCode *code =
        UNLIKELY(should_profile_callee(self, method)) ? LOAD_ACQUIRE(&method->compiled) : NULL;
    /* Until then, the hotness of image code counts these calls. */
    if (code != NULL && code->is_image_code && ++method->hotness >= CALLS_BEFORE_PROFILING) {
        start_profiling(code, STATE_ONLY_PROFILED);
    }
    CallStub *stub = address_to_pointer(method->call_stub);
    return stub(self, method, arguments, LOAD_ACQUIRE(&method->entry));
}

/* True once the code has proved hot. */
static bool count_sample(const CompiledCode *code, uint32_t weight) {
    uint32_t slot = table_hash_address(code) % SAMPLE_SLOTS;
    if (samples[slot].code != address_of(code)) {
        if (samples[slot].count > 0) {
            samples[slot].count -= MIN(weight, samples[slot].count);
            return false;
        }
        samples[slot].code = address_of(code);
    }
    const Method *method = compiled_code_method(code);
    uint32_t count = samples[slot].count += weight;
    if (study_is_due(method, count)) {
        start_profiling(code, STATE_ONLY_PROFILED);
    }
    if (count < (study_is_learned(method) ? SAMPLES_OF_HOT_LEARNED_CODE : SAMPLES_OF_HOT_CODE)) {
        return false;
    }
    samples[slot].count = 0;
    if ((method->compiler_state & (STATE_REQUESTED | STATE_REFUSED)) == 0) {
        start_profiling(code, 0);
    }
    return true;
}

bool withdrawal_take_sample(Thread *self, const ExitFrame *exit) {
    self->polls_until_sample =
        jit_is_on() ? POLLS_BETWEEN_SAMPLES * (int32_t)study_sample_weight() : INT32_MAX;
    if (!jit_is_on()) {
        return false;
    }
    Safepoint safepoint = compiled_code_safepoint(*exit->return_slot);
    if (!count_sample(safepoint.code, study_sample_weight())) {
        return false;
    }
    JavaFrame frame = frames_innermost(safepoint);
    return frame.method->code->instructions[frame.pc].opcode == OP_LOOP &&
           (compiled_code_method(safepoint.code)->compiler_state & STATE_REFUSED) == 0;
}

/* New code would leave these to the interpreter again. */
static bool is_for_debugger(JavaFrame frame, Trap trap) {
    bool is_at_probe = frame.method->code->instructions[frame.pc].opcode == OP_PROBE;
    return probes_are_on() && (trap == TRAP_CHECK || trap == TRAP_EXCEPTION ||
                               (trap == TRAP_UNREACHED && is_at_probe));
}

void withdrawal_recompile(const CompiledCode *code) {
    Method *method = compiled_code_method(code);
    if (method->compile_count < MAX_COMPILES && install_withdraw(code)) {
        method->compile_count++;
        method->hotness = HOT - HOTNESS_PERIOD;
    }
}

/* Code is kept until its lost bets have cost as much as new code would. In a loop they nest, and
 * must leave depth for the code to come. */
static bool is_worth_keeping(const CompiledCode *code, History *history) {
    if (options.mode == MODE_MIXED &&
        frames_deoptimization_depth() < MAX_NESTED_DEOPTIMIZATIONS / 4 &&
        history->lost_bets++ < MIN(code->size / CODE_BYTES_PER_LOST_BET, MAX_LOST_BETS)) {
        return true;
    }
    history->lost_bets = 0;
    return false;
}

void withdrawal_note_trap(Safepoint safepoint, Trap trap) {
    const CompiledCode *code = safepoint.code;
    Method *method = compiled_code_method(code);
    if (!jit_is_on()) {
        return;
    }
    if (code->is_image_code) {
        count_sample(code, 1);
        return;
    }
    JavaFrame frame = frames_innermost(safepoint);
    if (is_for_debugger(frame, trap)) {
        return;
    }
    history_note_trap(frame.method, frame.pc, trap);
    if (method->compile_count >= MAX_COMPILES) {
        return;
    }
    History *history = history_of(method);
    history->rounds_to_watch = 0; /* Those that an earlier call took say nothing of this one. */
    bool throws = trap == TRAP_CHECK || trap == TRAP_EXCEPTION || trap == TRAP_INTRINSIC;
    if (throws ? ++history->throw_count % THROWS_BEFORE_RECOMPILING != 0
               : is_worth_keeping(code, history)) {
        return;
    }
    if (install_withdraw(code)) {
        method->compile_count++;
        if (throws) {
            method->hotness = HOT - HOTNESS_PERIOD;
        } else {
            profile_again(code);
        }
        report_code(code, "trap %s in %s.%s at %u", trap_names[trap],
                    frame.method->owner->name->text, frame.method->name->text, frame.pc);
    }
}
