/* What compiled code asks of C where a safepoint or an exception may follow. */
#include "compiler/policy.h"
#include "compiler/runtime.h"

#include "bytecode/site.h"
#include "heap/heap.h"
#include "interp/interp.h"
#include "invoke/exception.h"
#include "invoke/invoke.h"
#include "link/link.h"
#include "thread/monitor.h"
#include "thread/reservation.h"

static Value next_argument(const ExitFrame *exit, ArgumentCursor *cursor, Type type) {
    Location location = convention_next_argument(cursor, type);
    return location < FIRST_SLOT ? exit->registers[location]
                                 : ((Value *)(exit->return_slot + 1))[location - FIRST_SLOT];
}

static void call_with_arguments(Thread *self, ExitFrame *exit, Method *method) {
    Value arguments[method->argument_count + 1];
    ArgumentCursor cursor = {0};
    for (uint32_t i = 0; i < method->argument_count; i++) {
        arguments[i] = next_argument(exit, &cursor, method_argument_type(method, i));
    }
    frames_set_result(exit, method->result_type, invoke_method(self, method, arguments));
}

static void bridge(Thread *self, ExitFrame *exit) {
    Method *method = address_to_pointer((Address)exit->registers[RAX].i);
    if ((method->access & ACC_NATIVE) != 0) {
        policy_notice_native_call(method);
    }
    call_with_arguments(self, exit, method);
}

static bool find_instruction(JavaFrame frame, void *instruction) {
    *(const Instruction **)instruction = &frame.method->code->instructions[frame.pc];
    return false;
}

static void select_target(Thread *self, ExitFrame *exit) {
    Method *resolved = address_to_pointer((Address)exit->registers[SECOND_SCRATCH].i);
    Class *class = object_class(exit->registers[RDI].l);
    Method *target = link_try_select(class, resolved);
    if (target == NULL) {
        const Instruction *call = NULL;
        stack_walk(self, find_instruction, &call);
        target = interp_select(self, call, class, resolved);
    }
    if (target != NULL) {
        call_with_arguments(self, exit, target);
    }
}

static void throw_object(Thread *self, ExitFrame *exit) {
    self->exception = exit->registers[RDI].l;
}

static void new_failure(Thread *self, ExitFrame *exit) {
    exit->registers[SCRATCH].l =
        failure_make(self, compiled_code_safepoint(*exit->return_slot), exit->registers[SCRATCH].i,
                     exit->registers[SECOND_SCRATCH].i);
}

static Class *class_in(const ExitFrame *exit, X64Register name) {
    return address_to_pointer((Address)exit->registers[name].i);
}

static void new_any(Thread *self, ExitFrame *exit) {
    exit->registers[RAX].l = heap_new_instance(self, class_in(exit, RDI));
}

static void new_multi_array(Thread *self, ExitFrame *exit) {
    ArgumentCursor cursor = {0};
    Class *class = address_to_pointer((Address)next_argument(exit, &cursor, TYPE_INT).i);
    int32_t count = next_argument(exit, &cursor, TYPE_INT).i;
    int32_t lengths[UINT8_MAX];
    for (int32_t i = 0; i < count; i++) {
        lengths[i] = next_argument(exit, &cursor, TYPE_INT).i;
    }
    exit->registers[RAX].l = heap_new_multi_array(self, class, count, lengths);
}

static void clone_object(Thread *self, ExitFrame *exit) {
    exit->registers[RAX].l = heap_clone(self, exit->registers[RDI].l);
}

static void poll(Thread *self, ExitFrame *exit) {
    bool wants_interpreter = self->polls_until_sample < 0 && withdrawal_take_sample(self, exit);
    bool is_asked =
        (uintptr_t)(exit->return_slot + 1) <= __atomic_load_n(&self->stack_limit, __ATOMIC_RELAXED);
    if ((!is_asked || thread_poll_slow(self)) && wants_interpreter) {
        frames_deoptimize(self, exit);
    }
}

static void prepare(Thread *self, ExitFrame *exit) {
    JavaFrame frame = frames_innermost(compiled_code_safepoint(*exit->return_slot));
    const Instruction *instruction = &frame.method->code->instructions[frame.pc];
    Class *class = LOAD_ACQUIRE(&site_of(instruction)->target) != 0
                       ? site_class_to_initialize(instruction)
                       : NULL;
    /* Code that tests the class's status needs no more, and the site's page stays clean. */
    if (class != NULL && !class_is_initialized(class)) {
        link_initialize(self, class);
    } else {
        site_prepare(self, frame.method, instruction);
    }
}

/* The code goes on to store into the object without marking cards. */
static void new_instance(Thread *self, ExitFrame *exit) {
    Class *class = class_in(exit, SCRATCH);
    Object *object = heap_new_instance(self, class);
    if (object != NULL) {
        heap_mark_cards(object, class->instance_size);
    }
    exit->registers[SCRATCH].l = object;
}

static void new_array(Thread *self, ExitFrame *exit) {
    exit->registers[SCRATCH].l =
        heap_new_array(self, class_in(exit, SCRATCH), exit->registers[SECOND_SCRATCH].i);
}

static void enter_monitor(Thread *self, ExitFrame *exit) {
    monitor_enter(self, exit->registers[SCRATCH].l);
    if (self->atomic_locks >= RESERVATION_PRICE) {
        self->atomic_locks = 0;
        reservation_earn(self);
    }
}

static void exit_monitor(Thread *self, ExitFrame *exit) {
    monitor_exit(self, exit->registers[SCRATCH].l);
}

static void trap(Thread *self, ExitFrame *exit) {
    Safepoint safepoint = compiled_code_safepoint(*exit->return_slot);
    withdrawal_note_trap(safepoint, safepoint.flags & RECORD_TRAP_MASK);
    frames_deoptimize(self, exit);
}

/* The code is invalid, or lacks the handler for the pending exception. */
static void resume(Thread *self, ExitFrame *exit) {
    Safepoint safepoint = compiled_code_safepoint(*exit->return_slot);
    if (!safepoint.is_invalid) {
        withdrawal_note_trap(safepoint, TRAP_EXCEPTION);
    }
    frames_deoptimize(self, exit);
}

void services_run(Thread *self, ExitFrame *exit) {
#define AS_FUNCTION(name, function, keeps) function,
    static void (*const functions[])(Thread *, ExitFrame *) = {SERVICES(AS_FUNCTION)};
    thread_push_frame(self, &exit->link, FRAME_EXIT);
    functions[exit->service](self, exit);
    if (thread_has_exception(self)) {
        frames_unwind(exit);
    }
    thread_pop_frame(self, &exit->link);
}

const void *compiler_bridge_entry(void) {
    return stubs.services[SERVICE_BRIDGE];
}

void compiler_call_foreign(const void *function, ForeignCall *call) {
    stubs.call_foreign(function, call);
}
