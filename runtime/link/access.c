/* Access control (JVMS 5.4.4). A runtime package is one record, so equal pointers decide. */
#include "base/reader.h"
#include "base/text.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "link/linker.h"
#include "link/revision.h"

static const char *describe_module(Thread *self, Arena *arena, const Module *module) {
    if (module->name != NULL) {
        return text_format(arena, "module %s", module->name->text);
    }
    return text_format(arena, "unnamed module @0x%x",
                       heap_identity_hash(self, module_object(module)));
}

const char *access_explain_module_denial(Thread *self, Arena *arena, const Class *accessor,
                                         const Class *target) {
    const Module *from = accessor->package->module;
    const Module *to = target->package->module;
    bool reads = module_reads(from, to);
    if (reads && package_is_exported_to(target->package, from)) {
        return NULL;
    }
    const char *user = describe_module(self, arena, from);
    const char *provider = describe_module(self, arena, to);
    const char *reason =
        reads ? text_format(arena, "%s does not export %s to %s", provider,
                            text_replace(arena, target->package->name->text, '/', '.'), user)
              : text_format(arena, "%s does not read %s", user, provider);
    return text_format(arena, "class %s (in %s) cannot access class %s (in %s) because %s",
                       class_java_name(arena, accessor), user, class_java_name(arena, target),
                       provider, reason);
}

bool link_check_class_access(Thread *self, const Class *accessor, const Class *target) {
    const Class *element = class_element(target);
    if (accessor->package == element->package || class_has(element, CLASS_PRIMITIVE) ||
        class_has(accessor, CLASS_SKIPS_ACCESS_CHECKS)) {
        return true;
    }
    SCOPED_ARENA(arena);
    const char *denial =
        (element->access & ACC_PUBLIC) != 0
            ? access_explain_module_denial(self, &arena, accessor, element)
            : text_format(&arena, "failed to access class %s from class %s (%s)",
                          class_java_name(&arena, element), class_java_name(&arena, accessor),
                          class_describe_origins(&arena, element, accessor));
    if (denial != NULL) {
        throw_new(self, JAVA_LANG "IllegalAccessError", "%s", denial);
    }
    return denial == NULL;
}

/* The constant that names the host which the class claims, or 0. */
static uint16_t claimed_host_index(const Class *class) {
    const ClassFile *file = class->file;
    Reader attribute = reader_of(class_file_attribute(file, file->attributes, "NestHost"));
    return reader_u16(&attribute);
}

/* Why the class is not in the host's nest, or NULL. */
static const char *find_nest_fault(const Class *class, const Class *host) {
    if (host->package != class->package) {
        return "types are in different packages";
    }
    bool is_listed =
        host->file != NULL && class_file_lists_class(host->file, "NestMembers", class->name);
    return is_listed ? NULL : "current type is not listed as a nest member";
}

/* NULL for an error that says nothing about the nest, such as a stack overflow. */
static Class *find_nest_host(Thread *self, Class *class) {
    Class *host = LOAD_ACQUIRE(&class->nest_host);
    if (host != NULL) {
        return host;
    }
    uint16_t index = claimed_host_index(class);
    if (index != 0) {
        host = link_resolve_class(self, class, index);
        if (host == NULL) {
            if (exception_is(self, JAVA_LANG "VirtualMachineError")) {
                return NULL;
            }
            thread_take_exception(self);
        }
    }
    host = host != NULL && find_nest_fault(class, host) == NULL ? host : class;
    STORE_RELEASE(&class->nest_host, host);
    return host;
}

Class *link_nest_host(Thread *self, Class *class) {
    Class *host = find_nest_host(self, class);
    if (host == NULL) {
        thread_take_exception(self);
    }
    return host != NULL ? host : class;
}

static bool are_nestmates(Thread *self, Class *first, Class *second) {
    const Class *host = find_nest_host(self, first);
    return host != NULL && host == find_nest_host(self, second);
}

/* Why the class is not in the nest that it claims, or NULL. */
static const char *explain_nest_failure(Thread *self, Arena *arena, Class *class) {
    uint16_t index = class_has(class, CLASS_HIDDEN) ? 0 : claimed_host_index(class);
    if (index == 0) {
        return NULL;
    }
    const char *host_name = class_file_symbol(class->file, index)->text;
    const Class *host = link_resolve_class(self, class, index);
    if (host == NULL) {
        return text_format(arena, "Nest host resolution of %s with host %s failed: %s",
                           class_java_name(arena, class), host_name,
                           throwable_describe(arena, thread_take_exception(self)));
    }
    const char *fault = find_nest_fault(class, host);
    return fault == NULL
               ? NULL
               : text_format(
                     arena, "Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                     class_java_name(arena, class), loader_display_name(arena, class->loader),
                     class_java_name(arena, host), loader_display_name(arena, host->loader), fault);
}

/* The end of the message about a private member. */
static const char *explain_nests(Thread *self, Arena *arena, Class *accessor, Class *owner) {
    const char *first = explain_nest_failure(self, arena, accessor);
    const char *second = explain_nest_failure(self, arena, owner);
    if (first != NULL && second != NULL) {
        return text_format(arena, ", (%s, %s)", first, second);
    }
    return first == NULL && second == NULL
               ? ""
               : text_format(arena, ", (%s)", first != NULL ? first : second);
}

/* An interface does not inherit Object's protected methods. */
static bool may_use_protected(const Class *accessor, const Class *referenced, const Class *owner,
                              uint16_t access) {
    return !class_is_interface(accessor) && class_is_subtype(accessor, owner) &&
           ((access & ACC_STATIC) != 0 || class_is_subtype(referenced, accessor) ||
            class_is_subtype(accessor, referenced));
}

static bool may_access(Thread *self, Class *accessor, const Class *referenced, Class *owner,
                       uint16_t access) {
    if ((access & ACC_PUBLIC) != 0 || accessor == owner ||
        class_has(accessor, CLASS_SKIPS_ACCESS_CHECKS)) {
        return true;
    }
    if (accessor->package == owner->package) {
        return (access & ACC_PRIVATE) == 0 || are_nestmates(self, accessor, owner);
    }
    return (access & ACC_PROTECTED) != 0 && may_use_protected(accessor, referenced, owner, access);
}

bool link_check_member_access(Thread *self, Class *accessor, Class *referenced, Class *owner,
                              const Symbol *name, const Symbol *descriptor, uint16_t access) {
    accessor = revision_live_class(accessor);
    bool is_array_clone = class_has(referenced, CLASS_ARRAY) && symbol_is(name, "clone");
    if (is_array_clone || may_access(self, accessor, referenced, owner, access)) {
        return true;
    }
    if (thread_has_exception(self)) {
        return false;
    }
    SCOPED_ARENA(arena);
    const char *member =
        descriptor->text[0] == '('
            ? text_format(&arena, "method '%s'",
                          signature_java_name(&arena, owner, name, descriptor))
            : text_format(&arena, "field %s.%s", class_java_name(&arena, owner), name->text);
    const char *nests =
        (access & ACC_PRIVATE) != 0 ? explain_nests(self, &arena, accessor, owner) : "";
    throw_new(self, JAVA_LANG "IllegalAccessError", "class %s tried to access %s%s%s%s (%s)%s",
              class_java_name(&arena, accessor), (access & ACC_ABSTRACT) != 0 ? "abstract " : "",
              (access & ACC_PROTECTED) != 0 ? "protected " : "",
              (access & ACC_PRIVATE) != 0 ? "private " : "", member,
              class_describe_origins(&arena, accessor, owner), nests);
    return false;
}
