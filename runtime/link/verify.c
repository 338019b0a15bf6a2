/* Verifying a class: which classes need it, the set-up for each method, and errors. */
#include "base/options.h"
#include "base/text.h"
#include "dex/dex.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "jvmti/class_events.h"
#include "link/dormant.h"
#include "link/linker.h"
#include "link/timeline.h"
#include "link/verifier.h"

#define FIRST_VERSION_WITH_STACK_MAPS 50

static void report(Verifier *verifier, const char *error_class, const char *problem,
                   const char *reason) {
    const Method *method = verifier->method;
    verifier->failed = true;
    verifier->error_class = error_class;
    const Symbol *source = verifier->file->is_dalvik ? verifier->class->source : NULL;
    verifier->message = text_format(
        verifier->arena, "%s\nException Details:\n  Location:\n    %s.%s%s @%u%s%s\n%s", problem,
        verifier->class->name->text, method->name->text, method->descriptor->text, verifier->pc,
        source != NULL ? " in " : "", source != NULL ? source->text : "", reason);
}

void verify_fail(Verifier *verifier, const char *format, ...) {
    if (!verifier->failed) {
        va_list arguments;
        va_start(arguments, format);
        const char *problem = text_format_list(verifier->arena, format, arguments);
        va_end(arguments);
        report(verifier, JAVA_LANG "VerifyError", problem, "");
    }
}

void verify_fail_type(Verifier *verifier, const char *problem, VerifyType found,
                      const char *wanted) {
    if (!verifier->failed) {
        report(verifier, JAVA_LANG "VerifyError", problem,
               text_format(verifier->arena, "  Reason:\n    Type '%s' is not assignable to '%s'\n",
                           verify_type_name(found), wanted));
    }
}

void verify_fail_format(Verifier *verifier, const char *problem) {
    if (!verifier->failed) {
        report(verifier, JAVA_LANG "ClassFormatError", problem, "");
    }
}

static void set_up_frame(Verifier *verifier) {
    const Method *method = verifier->method;
    VerifyFrame *frame = &verifier->frame;
    *frame = (VerifyFrame){
        .locals = ARENA_NEW(verifier->arena, VerifyType, verifier->code.max_locals),
        .stack = ARENA_NEW(verifier->arena, VerifyType, verifier->code.max_stack),
        .this_is_uninitialized = symbol_is(method->name, "<init>") && method->owner->super != NULL,
    };
    if (!method_is_static(method)) {
        verify_write_local(verifier, 0,
                           frame->this_is_uninitialized ? VERIFY_UNINITIALIZED_THIS
                                                        : verifier->own_type);
    }
    const VerifySignature *signature = verify_parse_signature(verifier, method->descriptor);
    for (uint32_t i = 0; i < signature->count; i++) {
        verify_write_local(verifier, frame->local_count, signature->parameters[i]);
    }
    verifier->result = signature->result;
    verifier->locals_version++;
}

static void set_up_handlers(Verifier *verifier) {
    verifier->handler_count = java_handler_count(&verifier->code);
    verifier->handlers = ARENA_NEW(verifier->arena, VerifyHandler, verifier->handler_count);
    for (uint32_t i = 0; i < verifier->handler_count; i++) {
        JavaHandler entry = java_handler(&verifier->code, i);
        if (!verify_is_code_range(verifier, entry.start, entry.end) ||
            !verify_starts_instruction(verifier, entry.target) ||
            (verifier->infers && entry.target == 0)) {
            verify_fail_format(verifier, "Illegal exception table range or handler");
            return;
        }
        /* A stack map must have room for the exception, and so checks this itself. */
        if (verifier->infers && verifier->code.max_stack == 0) {
            verify_fail(verifier, "Operand stack overflow");
        }
        VerifyType caught = entry.class_constant == 0
                                ? verifier->throwable_type
                                : verify_type_of_constant(verifier, entry.class_constant);
        if (!verify_is_assignable(verifier, caught, verifier->throwable_type)) {
            verify_fail(verifier,
                        "Catch type is not a subclass of Throwable in exception handler %u",
                        entry.target);
        }
        verifier->marks[entry.target] |= VERIFY_IS_TARGET;
        verifier->handlers[i] = (VerifyHandler){entry.start, entry.end, entry.target, caught, 0};
    }
}

static void verify_methods(Verifier *verifier) {
    const Class *class = verifier->class;
    for (uint32_t i = 0; i < class->method_count && !verifier->failed; i++) {
        Method *method = &class->methods[i];
        const MemberInfo *info = &verifier->file->methods[i];
        if ((info->access & (ACC_NATIVE | ACC_ABSTRACT)) != 0) {
            continue;
        }
        verifier->method = method;
        if (class->file->is_dalvik) {
            dex_verify_method(verifier, method);
            continue;
        }
        verifier->code = class_file_code(verifier->file, info);
        verify_scan(verifier);
        if (verifier->infers) {
            verify_all_operands(verifier);
        }
        verifier->pc = 0;
        set_up_frame(verifier);
        set_up_handlers(verifier);
        if (verifier->failed) {
            return;
        }
        if (verifier->infers) {
            verify_by_inference(verifier);
        } else {
            verify_by_stack_map(verifier);
        }
    }
}

static Verifier create_for_file(Thread *self, Class *class, const ClassFile *file, Arena *arena) {
    return (Verifier){
        .self = self,
        .class = class,
        .file = file,
        .arena = arena,
        .own_type = verify_named(class->name),
        .object_type = verify_named(symbol_of(JAVA_LANG "Object")),
        .throwable_type = verify_named(symbol_of(JAVA_LANG "Throwable")),
        .infers = file->major_version < FIRST_VERSION_WITH_STACK_MAPS || file->is_dalvik,
    };
}

Verifier verify_create(Thread *self, Class *class, Arena *arena) {
    return create_for_file(self, class, class->file, arena);
}

bool link_verify_version(Thread *self, Class *class, const ClassFile *file) {
    if (options.verification == VERIFICATION_NONE || class_has(class, CLASS_SKIPS_ACCESS_CHECKS)) {
        return true;
    }
    SCOPED_ARENA(arena);
    Verifier verifier = create_for_file(self, class, file, &arena);
    verifier.signatures = ARENA_NEW(&arena, const VerifySignature *, file->constant_count);
    verify_methods(&verifier);
    /* Tools of that time often broke the stack maps of what they rewrote. */
    if (verifier.error_class != NULL && !verifier.map_is_garbled &&
        file->major_version == FIRST_VERSION_WITH_STACK_MAPS) {
        verifier.failed = false;
        verifier.error_class = NULL;
        verifier.infers = true;
        verify_methods(&verifier);
    }
    if (verifier.error_class != NULL) {
        throw_new(self, verifier.error_class, "%s", verifier.message);
    }
    return !verifier.failed;
}

/* As on Android, a DEX class that is refused is missing from then on. */
static bool verify_dalvik_class(Thread *self, Class *class) {
    Address cause = LOAD_ACQUIRE(&class->failure_cause);
    if (cause != 0) {
        self->exception = handle_get(address_to_pointer(cause));
        throw_with_cause(self, JAVA_LANG "NoClassDefFoundError", "%s", class->name->text);
        return false;
    }
    bool is_valid = (class->access & ACC_ABSTRACT) == 0 || (class->access & ACC_FINAL) == 0;
    if (is_valid) {
        is_valid = link_verify_version(self, class, class->file);
    } else {
        throw_new(self, JAVA_LANG "VerifyError", "Class %s in %s is abstract and final",
                  class->name->text, class->source != NULL ? class->source->text : "memory");
    }
    if (exception_is(self, JAVA_LANG "VerifyError") && !options.building_image) {
        STORE_RELEASE(&class->failure_cause,
                      address_of(heap_new_cell_in(zone_of(class), self->exception)));
    }
    return is_valid;
}

static bool verify_own_code(Thread *self, Class *class) {
    if (!LOAD_ACQUIRE(&class->needs_verifying) || options.verification == VERIFICATION_NONE) {
        return true;
    }
    Span span = timeline_begin(ZVM_STEP_LINK, class);
    bool is_valid = (class->dormant != NULL && dormant_replay_verification(self, class)) ||
                    (!thread_has_exception(self) &&
                     (class->file->is_dalvik ? verify_dalvik_class(self, class)
                                             : link_verify_version(self, class, class->file)));
    timeline_end(span, class);
    if (is_valid) {
        STORE_RELEASE(&class->needs_verifying, false);
    }
    return is_valid;
}

bool link_verify(Thread *self, Class *class) {
    jvmti_unveil(self, class);
    if (LOAD_ACQUIRE(&class->is_prepared) || class->file == NULL) {
        return true;
    }
    if (!thread_poll(self) || (class->super != NULL && !link_verify(self, class->super))) {
        return false;
    }
    for (uint32_t i = 0; i < class->interface_count; i++) {
        if (!link_verify(self, class->interfaces[i])) {
            return false;
        }
    }
    if (!verify_own_code(self, class) || (class->dormant == NULL && !class_prepare(self, class))) {
        return false;
    }
    if (!__atomic_exchange_n(&class->is_prepared, true, __ATOMIC_ACQ_REL) &&
        JVMTI_LISTENING(CLASS_PREPARE)) {
        jvmti_post_class_prepare(self, class);
    }
    return true;
}
