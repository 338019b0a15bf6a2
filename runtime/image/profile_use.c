/* The builder's side of profiles: it puts what an average launch saw where the interpreter would
 * have, and the compiler finds it there. */
#include "image/profile.h"

#include "bytecode/site.h"
#include "compiler/compiler.h"
#include "compiler/history.h"
#include "compiler/study.h"
#include "link/link.h"

#include <stdlib.h>

/* Inlining into a method that runs less often costs more in cache misses than it saves. */
#define WORTH_OPTIMIZING (256 * HOTNESS_OF_CALL)

typedef struct {
    uint64_t identity;
    Class *class;
} IndexedClass;

PERSISTENT static ProfileKey *offered_keys; /* Sorted. */
PERSISTENT static uint32_t offered_count;

static Arena arena;
static LIST(Class *) dormant_classes;
static LIST(Site *) sites_with_dormant;
static LIST(IndexedClass) classes; /* Sorted. Several loaders may have a class of one name. */

bool profile_was_offered(const ProfileKey *key) {
    return offered_count > 0 &&
           bsearch(key, offered_keys, offered_count, sizeof *key, profile_compare_keys) != NULL;
}

static void add_class(Class *class, UNUSED void *context) {
    LIST_APPEND(&arena, classes, (IndexedClass){profile_class_identity(class), class});
}

static int compare_identities(const void *left, const void *right) {
    uint64_t first = ((const IndexedClass *)left)->identity;
    uint64_t second = ((const IndexedClass *)right)->identity;
    return (first > second) - (first < second);
}

void profile_add_class(Class *class) {
    LIST_APPEND(&arena, dormant_classes, class);
}

static void index_classes(void) {
    classes.count = 0;
    FOR_EACH(class, dormant_classes) {
        add_class(class, NULL);
    }
    link_visit_classes(add_class, NULL);
    qsort(classes.items, classes.count, sizeof *classes.items, compare_identities);
}

/* The next class with that identity, or NULL. Start with NULL. */
static const IndexedClass *next_class(uint64_t identity, const IndexedClass *previous) {
    if (previous != NULL) {
        const IndexedClass *next = previous + 1;
        return next < classes.items + classes.count && next->identity == identity ? next : NULL;
    }
    const IndexedClass *found = bsearch(&(IndexedClass){.identity = identity}, classes.items,
                                        classes.count, sizeof *classes.items, compare_identities);
    while (found != NULL && found > classes.items && found[-1].identity == identity) {
        found--;
    }
    return found;
}

static Method *find_method(Class *class, const ProfileKey *key) {
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (profile_member_hash(method) == key->member &&
            (method->access & (ACC_NATIVE | ACC_ABSTRACT)) == 0) {
            return method;
        }
    }
    return NULL;
}

static ProfileKey key_of(const ZvmLesson *lesson) {
    ProfileKey key = {0};
    memcpy(&key, lesson->key, MIN(lesson->key_size, sizeof key));
    return key;
}

static uint32_t per_launch(const ZvmLesson *lesson, uint32_t count) {
    uint32_t launches = MAX(lesson->launch_count, 1);
    return count / launches + (count % launches != 0);
}

static Reader read_lesson(const ZvmLesson *lesson) {
    return (Reader){.bytes = lesson->bytes, .size = lesson->size};
}

static bool is_worth_optimizing(const ZvmLesson *lesson) {
    Reader reader = read_lesson(lesson);
    for (Observation seen; profile_read(&reader, &seen);) {
        if (seen.pc == PC_OF_HOTNESS) {
            return per_launch(lesson, seen.count) >= WORTH_OPTIMIZING;
        }
    }
    return false;
}

static void visit_methods_of(const ZvmLesson *lesson, void (*visit)(Method *method)) {
    ProfileKey key = key_of(lesson);
    for (const IndexedClass *known = NULL; (known = next_class(key.class, known)) != NULL;) {
        Method *method = find_method(known->class, &key);
        if (method != NULL) {
            visit(method);
        }
    }
}

void profile_visit_methods(void (*visit)(Method *method)) {
    index_classes();
    for (int only_hot = 1; only_hot >= 0; only_hot--) {
        for (const ZvmLesson *each = NULL; (each = lesson_next(LESSON_PROFILE, each)) != NULL;) {
            if (!only_hot || is_worth_optimizing(each)) {
                visit_methods_of(each, visit);
            }
        }
    }
}

/* The interpreter and the compiler trust that a class in a profile has passed the site's check. */
static bool may_be_seen(const Instruction *instruction, const Class *class) {
    const Site *site = site_of(instruction);
    if (site->target == 0 || !class_is_concrete(class)) {
        return false;
    }
    const Method *resolved = address_to_pointer(site->target);
    switch (instruction->opcode) {
    case OP_INVOKE_VIRTUAL:
        return class_is_subtype(class, resolved->owner);
    case OP_INVOKE_INTERFACE:
        return class_is_subtype(class, address_to_pointer(site->extra));
    case OP_CHECK_CAST:
        return class_is_subtype(class, address_to_pointer(site->target));
    default:
        return instruction->opcode == OP_INSTANCE_OF;
    }
}

static Class *find_seen_class(const Instruction *instruction, uint64_t identity) {
    const IndexedClass *known = NULL;
    do {
        known = next_class(identity, known);
    } while (known != NULL && !may_be_seen(instruction, known->class));
    return known == NULL ? NULL : known->class;
}

/* The site keeps the two classes that were seen most. */
static void add_to_site(const Instruction *instruction, uint64_t subject, uint32_t count) {
    Site *site = site_of(instruction);
    Class *class = find_seen_class(instruction, subject);
    int lesser = site->seen_count[1] < site->seen_count[0];
    count = MIN(count, UINT16_MAX);
    if (class != NULL && count > site->seen_count[lesser]) {
        uint16_t displaced = site->seen_count[lesser];
        site->seen[lesser] = address_of(class);
        site->seen_count[lesser] = (uint16_t)count;
        count = displaced;
        if (class_element(class)->is_dormant) {
            LIST_APPEND(&arena, sites_with_dormant, site);
        }
    }
    site->other_count = (uint16_t)MIN(site->other_count + count, UINT16_MAX);
}

void profile_forget_dormant(void) {
    FOR_EACH(site, sites_with_dormant) {
        study_forget_site(site);
    }
}

static void add_observation(Method *method, const Observation *seen, uint32_t count) {
    const Code *code = method->code;
    const Instruction *instruction = &code->instructions[seen->pc];
    if (seen->subject >= SUBJECT_FIRST_TRAP && seen->subject < SUBJECT_FIRST_CASE) {
        if (!method->owner->is_dormant) {
            history_note_trap(method, seen->pc, (Trap)(seen->subject - SUBJECT_FIRST_TRAP));
        }
    } else if (instruction_is_branch(instruction)) {
        BranchProfile *branch = &code->branches[instruction->c];
        *(seen->subject == SUBJECT_TAKEN ? &branch->taken : &branch->not_taken) = count;
    } else if (instruction->opcode == OP_SWITCH) {
        const SwitchTable *table = address_to_pointer(instruction->cases);
        if (seen->subject - SUBJECT_FIRST_CASE <= table->count) {
            switch_profile(table)[seen->subject - SUBJECT_FIRST_CASE] = count;
        }
    } else if ((opcode_info[instruction->opcode].flags & OPCODE_SITE) != 0) {
        add_to_site(instruction, seen->subject, count);
    }
}

static void install_in(Method *method, const ZvmLesson *lesson) {
    study_forget_profile(method->code);
    Reader reader = read_lesson(lesson);
    for (Observation seen; profile_read(&reader, &seen);) {
        if (seen.pc < method->code->instruction_count) {
            add_observation(method, &seen, per_launch(lesson, seen.count));
        }
    }
    if (is_worth_optimizing(lesson)) {
        study_adopt_profile(method);
    }
}

static void install_lesson(const ZvmLesson *lesson, const ProfileKey *key) {
    for (const IndexedClass *known = NULL; (known = next_class(key->class, known)) != NULL;) {
        Method *method = find_method(known->class, key);
        if (method != NULL && method->code != NULL && profile_shape(method->code) == key->shape) {
            install_in(method, lesson);
        }
    }
}

void profile_install(void) {
    index_classes();
    LIST(ProfileKey) keys = {0};
    for (const ZvmLesson *each = NULL; (each = lesson_next(LESSON_PROFILE, each)) != NULL;) {
        ProfileKey key = key_of(each);
        LIST_APPEND(&arena, keys, key);
        if (key.shape != 0) {
            install_lesson(each, &key);
        }
    }
    if (keys.count > 0) {
        qsort(keys.items, keys.count, sizeof *keys.items, profile_compare_keys);
        offered_keys = space_copy(SPACE_CONSTANT, keys.items, keys.count * sizeof *keys.items);
        offered_count = keys.count;
    }
}
