/* A method is interpreted until it is hot, and is then compiled from its profile. */
#include "compiler/policy.h"

#include "base/options.h"
#include "compiler/history.h"
#include "compiler/install.h"
#include "compiler/method_state.h"
#include "compiler/parser.h"
#include "heap/heap.h"
#include "jvmti/vm_events.h"
#include "thread/stack.h"

#define FULL_PERCENT 95
#define HOT_FOR_OSR (HOT + 4 * HOTNESS_PERIOD)
#define WATCHED_ROUNDS 256
#define NATIVE_CALLS_BETWEEN_SAMPLES 2003
#define DOUBT 12      /* Runs, for the square of the number of lost bets. */
#define MAX_DOUBT 128 /* A callee's profile stops growing soon after this. */
#define MAX_SPECULATIVE_COMPILES 30
#define COMPILER_STACK_BYTES (128 * KB)
#define CODE_SPACE_RESERVE (4 * MB)

static int64_t total_time;

int64_t compiler_total_time(void) {
    return __atomic_load_n(&total_time, __ATOMIC_RELAXED);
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
        method_set_state(method, STATE_REFUSED);
    }
    arena_free(&compilation.arena);
    __atomic_fetch_add(&total_time, monotonic_nanoseconds() - start, __ATOMIC_RELAXED);
    if (osr_pc == NO_OSR) {
        method_clear_state(method, STATE_REQUESTED);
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
                        ? method_set_state(method, STATE_REQUESTED)
                        : !__atomic_exchange_n(&history_osr_entry(method, osr_pc)->is_requested,
                                               true, __ATOMIC_ACQ_REL);
    if (is_first && waits) {
        policy_compile(self, method, osr_pc, (Arena){0});
    } else if (is_first) {
        queue_add(method, osr_pc);
    }
}

void compiler_notice_call(Thread *self, Method *method) {
    if (!jit_is_on() || method->compiled != NULL ||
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
        method_clear_state(method, STATE_ONLY_PROFILED);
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
    if (!jit_is_on() || (options.mode == MODE_MIXED && method->hotness < HOT_FOR_OSR) ||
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
        !jit_is_on() || (method->flags & (METHOD_HANDLE_INTRINSIC | METHOD_TOUCHES_FILES)) != 0 ||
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
