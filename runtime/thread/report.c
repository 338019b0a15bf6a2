#include "thread/report.h"

#include "base/symbol.h"
#include "bytecode/code.h"
#include "compiler/compiler.h"
#include "thread/java_thread.h"
#include "thread/stack.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#define MAX_FRAMES 1024
#define MAX_CRASH_FRAMES 64

typedef struct {
    int descriptor;
    int frames_left;
} Printer;

static void print_method(int descriptor, const char *prefix, const Method *method) {
    char class_name[256];
    snprintf(class_name, sizeof class_name, "%s", method->owner->name->text);
    for (char *slash = class_name; (slash = strchr(slash, '/')) != NULL;) {
        *slash = '.';
    }
    dprintf(descriptor, "%s%s.%s", prefix, class_name, method->name->text);
}

static bool print_frame(JavaFrame frame, void *context) {
    Printer *printer = context;
    const Method *method = frame.method;
    print_method(printer->descriptor, "\tat ", method);
    int line = -1;
    if (method->code != NULL && method->info != NULL) {
        line = class_file_line_number(method->owner->file, method->info,
                                      method->code->bytecode_pcs[frame.pc]);
    }
    if (line >= 0) {
        dprintf(printer->descriptor, "(line %d)\n", line);
    } else {
        bool is_native = (method->access & ACC_NATIVE) != 0;
        dprintf(printer->descriptor, "(%s)\n", is_native ? "Native Method" : "Unknown Source");
    }
    return --printer->frames_left > 0;
}

static void print_thread(Thread *thread, UNUSED void *context) {
    if (thread->java_thread != NULL) {
        SCOPED_ARENA(arena);
        dprintf(STDOUT_FILENO, "\n\"%s\"%s\n", java_thread_name(&arena, thread->java_thread),
                thread->holds_vm_open ? "" : " daemon");
        stack_walk(thread, print_frame, &(Printer){STDOUT_FILENO, MAX_FRAMES});
    }
}

void report_threads(Thread *self) {
    safepoint_begin(self);
    dprintf(STDOUT_FILENO, "Full thread dump Zygote VM (%s):\n", ZVM_VERSION);
    thread_visit_all(print_thread, NULL);
    safepoint_end(self);
}

static void print_place(const void *pc) {
    const Method *method = compiler_method_at(pc);
    Dl_info place;
    if (method != NULL) {
        print_method(STDERR_FILENO, " in the compiled code of ", method);
    } else if (dladdr(pc, &place) != 0) {
        dprintf(STDERR_FILENO, " in %s+%#tx", place.dli_fname,
                (const char *)pc - (const char *)place.dli_fbase);
    }
}

void report_crash(const siginfo_t *info, const void *signal_context) {
    const ucontext_t *context = signal_context;
    const void *pc = (const void *)context->uc_mcontext.gregs[REG_RIP];
    dprintf(STDERR_FILENO, "Zygote VM: fatal error: SIG%s", sigabbrev_np(info->si_signo));
    if (info->si_code > 0) {
        dprintf(STDERR_FILENO, " on address %p", info->si_addr);
    }
    dprintf(STDERR_FILENO, " at pc %p", pc);
    print_place(pc);
    dprintf(STDERR_FILENO, "\n");
    Thread *self = thread_current();
    if (self != NULL) {
        stack_walk(self, print_frame, &(Printer){STDERR_FILENO, MAX_CRASH_FRAMES});
    }
}
