/* A method is interpreted until it is hot, and is then compiled from its profile. Image code has
 * no counters: a sample now and then finds the hot methods, which go back to the interpreter for a
 * while, together with what they might inline. */
#include "compiler/policy.h"

#include "base/options.h"
#include "compiler/history.h"
#include "compiler/install.h"
#include "compiler/parser.h"
#include "compiler/study.h"
#include "heap/heap.h"
#include "jvmti/vm_events.h"
#include "thread/stack.h"

#define FULL_PERCENT 95
#define HOT (16 * HOTNESS_PERIOD)
#define WARM (HOT / 4)
#define HOT_FOR_OSR (HOT + 4 * HOTNESS_PERIOD)
/* How long the interpreter profiles a method that was compiled before, or a callee of one. */
#define PROFILE_SPAN (6 * HOTNESS_PERIOD)
#define CALLEE_PROFILE_SPAN (3 * HOTNESS_PERIOD)
/* Compiling so much code takes about as long as interpreting for one period. */
#define CODE_BYTES_PER_PERIOD 256
#define MAX_PATIENCE                                                                               \
    4 /* How many times as long a method waits whose profiles kept falling short. */
#define WATCHED_ROUNDS 256
#define MAX_PROFILED_CALLEE_SIZE 130
#define CALLS_BEFORE_PROFILING 24

#define SAMPLE_SLOTS 1024
#define SAMPLES_OF_HOT_CODE 80
/* Code that was compiled from a profile has less to gain. */
#define SAMPLES_OF_HOT_LEARNED_CODE 640

#define NATIVE_CALLS_BETWEEN_SAMPLES 2003

#define THROWS_BEFORE_RECOMPILING 4
/* Profiling and compiling so much code takes about as long as one deoptimisation. */
#define CODE_BYTES_PER_LOST_BET 32
#define MAX_LOST_BETS 500
#define DOUBT 12      /* Runs, for the square of the number of lost bets. */
#define MAX_DOUBT 128 /* A callee's profile stops growing soon after this. */
#define MAX_SPECULATIVE_COMPILES 30
#define MAX_COMPILES 60
#define MAX_NESTED_DEOPTIMIZATIONS 100
#define COMPILER_STACK_BYTES (128 * KB)
#define CODE_SPACE_RESERVE (4 * MB)

/* Method.compiler_state */
enum {
    STATE_REQUESTED = 1 << 0,
    STATE_REFUSED = 1 << 1,
    STATE_PROFILED = 1 << 2,      /* Its image code has been set aside before. */
    STATE_ONLY_PROFILED = 1 << 3, /* For its callers' sake: it then gets its image code back. */
};

/* Races on these only blur the samples. */
static struct {
    Address code;
    uint32_t count;
} samples[SAMPLE_SLOTS];

static int64_t total_time;

int64_t compiler_total_time(void) {
    return __atomic_load_n(&total_time, __ATOMIC_RELAXED);
}

static bool is_jit_on(void) {
    return (options.mode == MODE_MIXED || options.mode == MODE_COMPILE) && !options.building_image;
}

/* True if the bit was clear. */
static bool set_state(Method *method, uint8_t bit) {
    return (__atomic_fetch_or(&method->compiler_state, bit, __ATOMIC_ACQ_REL) & bit) == 0;
}

static void clear_state(Method *method, uint8_t bit) {
    __atomic_fetch_and(&method->compiler_state, (uint8_t)~bit, __ATOMIC_ACQ_REL);
}

static bool has_room_for_code(void) {
    return !zone_room_is_short(SPACE_CODE, 0) && !space_exceeds(SPACE_CODE, FULL_PERCENT) &&
           !space_is_fuller_than(FULL_PERCENT, 0);
}

static bool may_compile(const Method *method) {
    const Space *code = &window.spaces[SPACE_CODE];
    return code->end - code->top > (ptrdiff_t)CODE_SPACE_RESERVE && has_room_for_code() &&
           (method->flags & METHOD_OBSOLETE) == 0 && compile_is_chosen(method);
}

/* NULL if it installs none. */
static const CompiledCode *compile(Thread *self, Method *method, uint32_t osr_pc, Arena arena) {
    Compilation compilation = {
        .arena = arena,
        .self = self,
        .method = method,
        .osr_pc = osr_pc,
        .uses_profile = options.mode == MODE_MIXED,
        .doubt = MIN(method->compile_count * method->compile_count * DOUBT, MAX_DOUBT),
        .prunes = options.mode == MODE_MIXED && method->compile_count < MAX_SPECULATIVE_COMPILES};
    compile_keep(&compilation, method);
    int64_t start = monotonic_nanoseconds();
    int64_t cpu_start = options.print_compilation ? thread_cpu_nanoseconds() : 0;
    const CompiledCode *code = NULL;
    if (may_compile(method) && compile_run(&compilation)) {
        code = install_code(&compilation);
        if (code != NULL && options.print_compilation) {
            report_code(code, "%u bytes in %ld us", code->size,
                        (thread_cpu_nanoseconds() - cpu_start) / 1000);
        }
    } else {
        set_state(method, STATE_REFUSED);
    }
    arena_free(&compilation.arena);
    __atomic_fetch_add(&total_time, monotonic_nanoseconds() - start, __ATOMIC_RELAXED);
    if (osr_pc == NO_OSR) {
        clear_state(method, STATE_REQUESTED);
    } else {
        STORE_RELEASE(&history_osr_entry(method, osr_pc)->is_requested, false);
    }
    return code;
}

void policy_compile(Thread *self, Method *method, uint32_t osr_pc, Arena arena) {
    HANDLE_SCOPE(self);
    heap_hold(self, method);
    retire_begin_compiling(self);
    /* The request lapses if the method's code has been replaced since. */
    bool is_wanted = osr_pc == NO_OSR ? (method->compiler_state & STATE_REQUESTED) != 0
                                      : history_osr_entry(method, osr_pc)->is_requested;
    const CompiledCode *code = is_wanted ? compile(self, method, osr_pc, arena) : NULL;
    retire_end_compiling();
    if (code != NULL && JVMTI_LISTENING(COMPILED_METHOD_LOAD)) {
        jvmti_post_code_load(self, code);
    }
}

static void request(Thread *self, Method *method, uint32_t osr_pc) {
    bool waits = options.mode == MODE_COMPILE || !options.background_compilation;
    bool has_stack =
        (uintptr_t)__builtin_frame_address(0) > self->real_stack_limit + COMPILER_STACK_BYTES;
    if ((method->compiler_state & STATE_REFUSED) != 0 || (waits && !has_stack)) {
        return;
    }
    bool is_first = osr_pc == NO_OSR
                        ? set_state(method, STATE_REQUESTED)
                        : !__atomic_exchange_n(&history_osr_entry(method, osr_pc)->is_requested,
                                               true, __ATOMIC_ACQ_REL);
    if (is_first && waits) {
        policy_compile(self, method, osr_pc, (Arena){0});
    } else if (is_first) {
        queue_add(method, osr_pc);
    }
}

void compiler_notice_call(Thread *self, Method *method) {
    if (!is_jit_on() || method->compiled != NULL ||
        (options.mode == MODE_MIXED && method->hotness < HOT)) {
        return;
    }
    History *history = history_find(method);
    if (history != NULL && history->periods_to_wait > 0) {
        history->periods_to_wait--;
        method->hotness = HOT - HOTNESS_PERIOD;
        return;
    }
    if ((method->compiler_state & STATE_ONLY_PROFILED) == 0) {
        request(self, method, NO_OSR);
    }
    const CompiledCode *image_code =
        history == NULL ? NULL : __atomic_exchange_n(&history->image_code, NULL, __ATOMIC_ACQ_REL);
    if (image_code != NULL) {
        clear_state(method, STATE_ONLY_PROFILED);
        install_restore(image_code);
    }
}

/* Code that is entered in an inner loop has that loop twice. So the interpreter looks at each of
 * the next rounds, and the outermost loop that it comes to gets the code. A method that has code
 * for its later calls gets more only if this call lasts as long as compiling that took. */
static void watch_round(Thread *self, Method *method, uint32_t pc) {
    History *history = history_of(method);
    if (history->rounds_to_watch <= 0) {
        const CompiledCode *code = LOAD_ACQUIRE(&method->compiled);
        bool has_jit_code = options.mode == MODE_MIXED && code != NULL && !code->is_image_code;
        history->rounds_to_watch = WATCHED_ROUNDS + (has_jit_code ? (int32_t)code->size : 0);
        history->outermost_pc = pc;
    }
    uint32_t outermost = history->outermost_pc = MIN(history->outermost_pc, pc);
    if (--history->rounds_to_watch > 0) {
        method->hotness--;
    } else if (method->code->instructions[outermost].opcode == OP_LOOP &&
               LOAD_ACQUIRE(&history_osr_entry(method, outermost)->code) == NULL) {
        request(self, method, outermost);
    }
}

bool compiler_notice_loop(Thread *self, InterpretedFrame *frame, Value *result) {
    compiler_notice_call(self, frame->method);
    Method *method = frame->method; /* It may have become obsolete meanwhile. */
    /* A method with short loops needs no more than its ordinary code. */
    if (!is_jit_on() || (options.mode == MODE_MIXED && method->hotness < HOT_FOR_OSR) ||
        (method->compiler_state & (STATE_REQUESTED | STATE_REFUSED)) != 0 ||
        frames_deoptimization_depth() > MAX_NESTED_DEOPTIMIZATIONS) {
        return false;
    }
    uint32_t pc = stack_pc_of(frame);
    const OsrEntry *entry = history_osr_entry(method, pc);
    if (LOAD_ACQUIRE(&entry->code) == NULL) {
        watch_round(self, method, pc);
    }
    const CompiledCode *code = LOAD_ACQUIRE(&entry->code);
    if (code == NULL || frame->method != method || self->is_followed ||
        (probe_marks(method->code, frame->registers) & MARKS_OF_ENDING) != 0) {
        return false;
    }
    history_of(method)->rounds_to_watch = 0;
    char shorty[] = {type_info[type_widen(method->result_type)].letter, type_info[TYPE_LONG].letter,
                     0};
    thread_pop_frame(self, &frame->link);
    *result = stubs_for_shorty(shorty)(self, method, &(Value){.j = (intptr_t)frame->registers},
                                       compiled_code_start(code));
    return true;
}

/* Sampled, since a counter in the method would dirty a page of the image. */
void policy_notice_native_call(Method *method) {
    static _Thread_local uint32_t calls;
    if ((++calls % NATIVE_CALLS_BETWEEN_SAMPLES != 0 && options.mode != MODE_COMPILE) ||
        !is_jit_on() || (method->flags & (METHOD_HANDLE_INTRINSIC | METHOD_TOUCHES_FILES)) != 0 ||
        intrinsic_stands_alone(method) || method->compile_count >= MAX_COMPILES ||
        !may_compile(method)) {
        return;
    }
    const void *entry = stubs_for_native(method);
    if (entry != NULL) {
        method->compile_count++;
        STORE_RELEASE(&method->entry, entry);
    }
}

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
        if (set_state(method, STATE_PROFILED)) {
            study_forget_profile(method->code); /* It may be of another program or input. */
            study_note(method);
        }
        set_state(method, state);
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

bool policy_take_sample(Thread *self, const ExitFrame *exit) {
    self->polls_until_sample =
        is_jit_on() ? POLLS_BETWEEN_SAMPLES * (int32_t)study_sample_weight() : INT32_MAX;
    if (!is_jit_on()) {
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

void policy_recompile(const CompiledCode *code) {
    Method *method = compiled_code_method(code);
    if (method->compile_count < MAX_COMPILES && install_withdraw(code)) {
        method->compile_count++;
        method->hotness = HOT - HOTNESS_PERIOD;
    }
}

/* Code is kept until its lost bets have cost as much as new code would. In a loop they nest, and
 * must leave depth for the code to come. */
static bool is_worth_keeping(const CompiledCode *code) {
    History *history = history_of(compiled_code_method(code));
    history->rounds_to_watch = 0; /* Those that an earlier call took say nothing of this one. */
    if (options.mode == MODE_MIXED &&
        frames_deoptimization_depth() < MAX_NESTED_DEOPTIMIZATIONS / 4 &&
        history->lost_bets++ < MIN(code->size / CODE_BYTES_PER_LOST_BET, MAX_LOST_BETS)) {
        return true;
    }
    history->lost_bets = 0;
    return false;
}

void policy_note_trap(Safepoint safepoint, Trap trap) {
    const CompiledCode *code = safepoint.code;
    Method *method = compiled_code_method(code);
    if (!is_jit_on()) {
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
    bool throws = trap == TRAP_CHECK || trap == TRAP_EXCEPTION || trap == TRAP_INTRINSIC;
    if (method->compile_count >= MAX_COMPILES ||
        (throws ? ++history_of(method)->throw_count % THROWS_BEFORE_RECOMPILING != 0
                : is_worth_keeping(code))) {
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
