/* Checks, while an image is built, that nothing keeps launch state unless the tables say so. */
#include "openjdk/launch_state.h"

#include "base/table.h"
#include "base/text.h"
#include "link/java_string.h"
#include "link/link.h"
#include "openjdk/known.h"
#include "thread/stack.h"

PERSISTENT static Table kept_properties; /* Symbols. */
static Arena arena;
static LIST(const char *) violations;

static bool is_same(const void *item, const void *key) {
    return item == key;
}

static bool pattern_matches(const char *pattern, const Method *method) {
    const char *member = text_after(pattern, method->owner->name->text);
    return member != NULL && member[0] == '.' &&
           (member[1] == '\0' || symbol_is(method->name, member + 1));
}

static bool is_listed(const char *const *patterns, const Method *method) {
    while (*patterns != NULL && !pattern_matches(*patterns, method)) {
        patterns++;
    }
    return *patterns != NULL;
}

static bool is_launch_property(const char *key) {
    const char *const *property = launch_state_properties;
    while (*property != NULL && text_after(key, *property) == NULL) {
        property++;
    }
    return *property != NULL;
}

static bool is_source(const Method *method) {
    if (is_listed(launch_state_sources, method)) {
        return true;
    }
    /* Native linking replays initIDs in every process. */
    return (method->access & ACC_NATIVE) != 0 && !symbol_is(method->name, "initIDs") &&
           !is_listed(launch_state_pure_natives, method);
}

static bool has_item(StateKind kind, const Method *method) {
    for (const StateItem *item = launch_state_items; item->class_name != NULL; item++) {
        if (item->kind == kind && symbol_is(method->owner->name, item->class_name) &&
            (item->member == NULL || symbol_is(method->name, item->member))) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const Method *callee;
    const Method *reader;
    const Method *initializer; /* The outermost, which is the one that the builder asked for. */
} ReaderSearch;

static bool find_reader(JavaFrame frame, void *context) {
    ReaderSearch *search = context;
    const Method *method = frame.method;
    if (search->reader == NULL && method != search->callee &&
        !is_listed(launch_state_relays, method)) {
        search->reader = method;
    }
    if (symbol_is(method->name, "<clinit>")) {
        search->initializer = method;
    }
    return true;
}

static void note_violation(const char *what, const ReaderSearch *search) {
    const Method *reader = search->reader;
    const char *line = text_format(
        &arena, "%s.%s reads %s (initializing %s)", reader->owner->name->text, reader->name->text,
        what, search->initializer == NULL ? "no class" : search->initializer->owner->name->text);
    for (uint32_t i = 0; i < violations.count; i++) {
        if (strcmp(violations.items[i], line) == 0) {
            return;
        }
    }
    LIST_APPEND(&arena, violations, line);
}

/* The key, if this call looks up a system property. */
static const Object *property_key(const Method *method, const Value *arguments) {
    if (pattern_matches("jdk/internal/misc/VM.getSavedProperty", method)) {
        return arguments[0].l;
    }
    bool is_lookup = symbol_is(method->owner->name, "java/util/Properties") &&
                     !method_is_static(method) && method->argument_count == 2 &&
                     arguments[0].l == KNOWN_GET(NULL, System_props) &&
                     method_argument_type(method, 1) == TYPE_REFERENCE && arguments[1].l != NULL &&
                     object_class(arguments[1].l) == known_classes[KNOWN_String];
    return is_lookup ? arguments[1].l : NULL;
}

void launch_state_watch_call(Thread *self, const Method *method, const Value *arguments) {
    const Object *key = property_key(method, arguments);
    if (key == NULL && !is_source(method)) {
        return;
    }
    ReaderSearch search = {.callee = method};
    stack_walk(self, find_reader, &search);
    if (search.reader == NULL || has_item(STATE_RESET, search.reader) || is_source(search.reader)) {
        return;
    }
    const Symbol *name = key == NULL ? NULL : string_to_symbol(key);
    if (name != NULL && !is_launch_property(name->text)) {
        if (!launch_state_depends_on(name->text)) {
            table_add(&kept_properties, name->hash, name);
        }
    } else if (!has_item(STATE_READER, search.reader)) {
        note_violation(name != NULL ? name->text : method_java_name(&arena, method), &search);
    }
}

const char *launch_state_violations(void) {
    const char *text = NULL;
    for (uint32_t i = 0; i < violations.count; i++) {
        text = text_format(&arena, "%s\n  %s", text == NULL ? "" : text, violations.items[i]);
    }
    return text;
}

bool launch_state_depends_on(const char *key) {
    const Symbol *name = symbol_find(key, strlen(key));
    return name != NULL && table_find(&kept_properties, name->hash, is_same, name) != NULL;
}
