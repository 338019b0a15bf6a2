/* Whether a class may extend and implement what it names (JVMS 5.3.5). */
#include "base/text.h"
#include "invoke/exception.h"
#include "link/linker.h"

static bool is_permitted(const Class *class, const Class *sealed) {
    return class->package->module == sealed->package->module &&
           ((class->access & ACC_PUBLIC) != 0 || class->package == sealed->package) &&
           class_file_lists_class(sealed->file, "PermittedSubclasses", class->name);
}

/* The message of the IncompatibleClassChangeError, or NULL. */
static const char *find_misfit(Arena *arena, const Class *class, const Class *super,
                               bool is_superclass) {
    const char *fault = NULL;
    const char *ending = "";
    if (is_superclass && class_is_interface(super)) {
        fault = "has interface";
        ending = " as super class";
    } else if (!is_superclass && !class_is_interface(super)) {
        fault = "can not implement";
        ending = text_format(arena, ", because it is not an interface (%s)",
                             class_describe_origin(arena, super));
    } else if ((super->access & ACC_FINAL) != 0) {
        fault = "cannot inherit from final class";
    } else if (!class_has(super, CLASS_SEALED) || is_permitted(class, super)) {
        return NULL;
    } else if (is_superclass) {
        fault = "cannot inherit from sealed class";
    } else {
        fault = class_is_interface(class) ? "cannot extend sealed interface"
                                          : "cannot implement sealed interface";
    }
    return text_format(arena, "class %s %s %s%s", class_java_name(arena, class), fault,
                       class_java_name(arena, super), ending);
}

/* The message of the IllegalAccessError, or NULL. */
static const char *find_denial(Thread *self, Arena *arena, const Class *class, const Class *super,
                               bool is_superclass) {
    if (class->package == super->package || class_has(class, CLASS_SKIPS_ACCESS_CHECKS)) {
        return NULL;
    }
    if ((super->access & ACC_PUBLIC) == 0) {
        const char *role =
            (super->access & ACC_ABSTRACT) != 0 ? "abstract superclass" : "superclass";
        return text_format(arena, "class %s cannot access its %s %s (%s)",
                           class_java_name(arena, class), is_superclass ? role : "superinterface",
                           class_java_name(arena, super),
                           class_describe_origins(arena, class, super));
    }
    const char *reason = access_explain_module_denial(self, arena, class, super);
    return reason == NULL
               ? NULL
               : text_format(arena, "%s check failed: %s",
                             is_superclass ? "superclass access" : "superinterface", reason);
}

static bool check_supertype(Thread *self, const Class *class, const Class *super,
                            bool is_superclass) {
    SCOPED_ARENA(arena);
    const char *message = find_misfit(&arena, class, super, is_superclass);
    if (message != NULL) {
        throw_new(self, JAVA_LANG "IncompatibleClassChangeError", "%s", message);
        return false;
    }
    message = find_denial(self, &arena, class, super, is_superclass);
    if (message != NULL) {
        throw_new(self, JAVA_LANG "IllegalAccessError", "%s", message);
    }
    return message == NULL;
}

bool check_supertypes(Thread *self, Class *class) {
    bool is_legal = class->super == NULL || check_supertype(self, class, class->super, true);
    for (uint16_t i = 0; is_legal && i < class->interface_count; i++) {
        is_legal = check_supertype(self, class, class->interfaces[i], false);
    }
    return is_legal;
}
