#include "image/contents.h"

#include "base/bits.h"
#include "base/text.h"
#include "bytecode/site.h"
#include "compiler/compiler.h"
#include "image/profile.h"
#include "image/rewrites.h"
#include "jni/native.h"
#include "link/link.h"
#include "openjdk/file_changes.h"
#include "openjdk/launch_state.h"
#include "openjdk/preload_choice.h"
#include "thread/thread.h"

/* How full the spaces may be for a further class, and for a further method's code. What is left out
 * costs a launch only time, and the launch needs room of its own. */
#define CLASS_PERCENT 30
#define METHOD_PERCENT 45
#define USUAL_CLASS_BYTES (6 * KB)
/* What the percentages leave a launch is enough for this many classes besides the image's. */
#define SPARE_CLASSES 40000

static Arena arena;
static LIST(Class *) chosen_classes;
static LIST(Method *) chosen_methods;
static uint32_t linked_methods; /* How many of those have had their sites linked. */
/* A bit for each place in the metadata where a Class or Method may start. */
static uint64_t *chosen_bits;

/* True the first time that it is asked about an item. */
static bool choose(const void *item) {
    const uint8_t *start = window.spaces[SPACE_CONSTANT].start;
    if (chosen_bits == NULL) {
        chosen_bits = checked_calloc((size_t)(window.spaces[SPACE_MUTABLE].end - start) / 64, 1);
    }
    return bits_add(chosen_bits, (size_t)((const uint8_t *)item - start) / 8);
}

void contents_note_use(Method *method) {
    if ((method->access & (ACC_NATIVE | ACC_ABSTRACT)) == 0 && choose(method)) {
        LIST_APPEND(&arena, chosen_methods, method);
    }
}

static void choose_class(Class *class) {
    if (choose(class)) {
        LIST_APPEND(&arena, chosen_classes, class);
    }
}

static void choose_any_class(Class *class, UNUSED void *context) {
    choose_class(class);
}

/* A class whose initializer has run, or that was spun for a lambda or handle, is sure to be used.
 */
static void choose_class_in_use(Class *class, UNUSED void *context) {
    if (class_has(class, CLASS_HIDDEN) || class_is_initialized(class)) {
        choose_class(class);
    }
}

/* An app's classes may break what the boot image's code assumed, which is then compiled again. */
static void choose_compiled_methods(Class *class, UNUSED void *context) {
    for (uint16_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].compiled != NULL) {
            contents_note_use(&class->methods[i]);
            choose(class);
        }
    }
}

void contents_begin(void) {
    link_visit_classes(choose_compiled_methods, NULL);
    linked_methods = chosen_methods.count;
}

void contents_leave_out_class(void) {
    static size_t count;
    if (++count > SPARE_CLASSES) {
        space_hold_back(USUAL_CLASS_BYTES);
    }
}

bool contents_has_room_for_method(void) {
    return !space_is_fuller_than(METHOD_PERCENT, 0);
}

static void preload_class(const char *name, void *self) {
    if (space_is_fuller_than(CLASS_PERCENT, 0)) {
        contents_leave_out_class();
        return;
    }
    const Symbol *symbol = symbol_of(text_replace(&arena, name, '.', '/'));
    Class *class = rewrites_rule_out(symbol) ? NULL : preload_choice_load(self, symbol);
    if (class != NULL && link_verify(self, class)) {
        choose_class(class);
    }
    thread_take_exception(self);
}

/* A site that fails here fails again, and in its own time, if a launch gets to it. An app's class
 * that no launch has loaded stays out, since the app may yet define its own by that name. */
static void link_site(Thread *self, Method *method, const Instruction *instruction) {
    Site *site = site_of(instruction);
    if (site->target != 0 || !preload_choice_may_link(self, method->owner, site->constant)) {
        return;
    }
    if (instruction->opcode != OP_INVOKE_ADAPTER && !preload_choice_is_library(method->owner)) {
        site_link_if_at_hand(self, method, instruction);
    } else if (!site_link(self, method, instruction)) {
        thread_take_exception(self);
        site->extra = 0;
    }
}

/* Linking makes more classes to link, for lambdas and handles, until there are no more. */
static void link_chosen(Thread *self) {
    uint32_t linked_classes = 0;
    while (linked_classes < chosen_classes.count) {
        for (; linked_classes < chosen_classes.count; linked_classes++) {
            Class *class = chosen_classes.items[linked_classes];
            for (uint16_t i = 0; i < class->method_count; i++) {
                contents_note_use(&class->methods[i]);
            }
        }
        for (; linked_methods < chosen_methods.count; linked_methods++) {
            Method *method = chosen_methods.items[linked_methods];
            if (contents_has_room_for_method()) {
                site_visit_all(self, method, code_of(method, NULL), link_site);
            }
        }
        link_visit_classes(choose_class_in_use, NULL);
    }
}

static void link_site_at_hand(Thread *self, Method *method, const Instruction *instruction) {
    site_link_if_at_hand(self, method, instruction);
}

static void choose_core_class(Class *class, void *self) {
    for (uint16_t i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if ((method->access & (ACC_NATIVE | ACC_ABSTRACT)) == 0) {
            contents_note_use(method);
            site_visit_all(self, method, code_of(method, NULL), link_site_at_hand);
        }
    }
}

void contents_choose_for_core(Thread *self) {
    link_visit_classes(choose_core_class, self);
}

bool contents_choose_for_boot(Thread *self) {
    link_visit_classes(choose_any_class, NULL);
    if (!preload_choice_warm_up(self)) {
        return false;
    }
    preload_choice_visit(preload_class, self);
    return true;
}

void contents_preload(Thread *self, const char *const *class_names, size_t class_count) {
    for (size_t i = 0; i < class_count; i++) {
        preload_class(class_names[i], self);
    }
    for (uint32_t i = 0; i < chosen_classes.count; i++) {
        Class *class = chosen_classes.items[i];
        if (preload_choice_may_initialize(class) && !link_initialize(self, class)) {
            thread_take_exception(self);
            launch_state_reject(class->name->text, "failed to initialize");
        }
    }
    profile_visit_methods(contents_note_use);
    link_chosen(self);
    rewrites_prepare();
    file_changes_mark(self);
}

static void settle_site(UNUSED Thread *self, UNUSED Method *method,
                        const Instruction *instruction) {
    site_settle(instruction);
}

static void settle_class(Class *class, void *self) {
    for (uint16_t i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        method->hotness = 0;
        if ((method->access & ACC_NATIVE) != 0) {
            native_bind_builtin(method);
        }
        site_visit_all(self, method, method->code, settle_site);
    }
}

static bool needs_code(const Method *method) {
    bool has_run = method == method->owner->initializer && class_is_initialized(method->owner);
    return method->compiled == NULL && method->code != NULL && !has_run;
}

void contents_compile(Thread *self) {
    profile_install();
    link_visit_classes(settle_class, self);
    uint32_t count = 0;
    for (uint32_t i = 0; i < chosen_methods.count; i++) {
        if (needs_code(chosen_methods.items[i])) {
            chosen_methods.items[count++] = chosen_methods.items[i];
        }
    }
    compiler_compile_image(self, chosen_methods.items, count);
}
