/* Finding members by name and descriptor (JVMS 5.4.3.2 to 5.4.3.4). */
#include "link/linker.h"

Field *class_find_declared_field(const Class *class, const Symbol *name, const Symbol *descriptor) {
    for (uint16_t i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if (field->name == name && (field->descriptor == descriptor || descriptor == NULL)) {
            return field;
        }
    }
    return NULL;
}

Method *class_find_declared_method(const Class *class, const Symbol *name,
                                   const Symbol *descriptor) {
    for (uint16_t i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if (method->name == name && (method->descriptor == descriptor || descriptor == NULL)) {
            return method;
        }
    }
    return NULL;
}

Field *class_find_field(const Class *class, const Symbol *name, const Symbol *descriptor) {
    for (; class != NULL; class = class->super) {
        Field *field = class_find_declared_field(class, name, descriptor);
        if (field != NULL && (field->flags & FIELD_INJECTED) != 0) {
            field = NULL;
        }
        for (uint16_t i = 0; field == NULL && i < class->interface_count; i++) {
            field = class_find_field(class->interfaces[i], name, descriptor);
        }
        if (field != NULL) {
            return field;
        }
    }
    return NULL;
}

static Method *find_inheritable(Address super, const Symbol *name, const Symbol *descriptor) {
    const Class *interface = address_to_pointer(super);
    Method *method = class_is_interface(interface)
                         ? class_find_declared_method(interface, name, descriptor)
                         : NULL;
    return method != NULL && method_is_virtual(method) ? method : NULL;
}

static bool is_maximally_specific(const Class *class, const Method *method) {
    for (const Address *super = class_secondary_supers(class); *super != 0; super++) {
        const Class *other = address_to_pointer(*super);
        if (other != method->owner && class_is_subtype(other, method->owner) &&
            find_inheritable(*super, method->name, method->descriptor) != NULL) {
            return false;
        }
    }
    return true;
}

InterfaceMethods class_find_interface_methods(const Class *class, const Symbol *name,
                                              const Symbol *descriptor) {
    InterfaceMethods found = {0};
    for (const Address *super = class_secondary_supers(class); *super != 0; super++) {
        Method *method = find_inheritable(*super, name, descriptor);
        if (method == NULL || !is_maximally_specific(class, method)) {
            continue;
        }
        found.any = found.any != NULL ? found.any : method;
        if ((method->access & ACC_ABSTRACT) == 0) {
            *(found.default_method == NULL ? &found.default_method : &found.rival) = method;
        }
    }
    return found;
}

static Method *find_declared_or_polymorphic(const Class *class, const Symbol *name,
                                            const Symbol *descriptor) {
    for (uint16_t i = 0; i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if (method->name == name &&
            (method->descriptor == descriptor || (method->flags & METHOD_POLYMORPHIC) != 0)) {
            return method;
        }
    }
    return NULL;
}

Method *class_find_method(const Class *class, const Symbol *name, const Symbol *descriptor) {
    ASSERT(class != NULL);
    for (const Class *holder = class; holder != NULL; holder = holder->super) {
        Method *method = find_declared_or_polymorphic(holder, name, descriptor);
        /* An interface has only the public instance methods of Object. */
        if (method != NULL && (holder == class || !class_is_interface(class) ||
                               (method->access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC)) {
            return method;
        }
    }
    InterfaceMethods found = class_find_interface_methods(class, name, descriptor);
    return found.default_method != NULL && found.rival == NULL ? found.default_method : found.any;
}
