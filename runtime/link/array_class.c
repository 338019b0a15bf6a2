/* The classes that have no class file: arrays and primitives. */
#include "base/lock.h"
#include "base/text.h"
#include "link/linker.h"
#include "openjdk/known.h"

#define ARRAY_INTERFACE_COUNT 2

typedef struct {
    Arena arena;
    const Class *component;
    LIST(Class *) classes;
} Supertypes;

PERSISTENT static Class *primitive_classes[TYPE_COUNT];
PERSISTENT static Class **array_interfaces;
static Lock arrays_lock = LOCK_INITIALIZER;

/* Arrays appear without a word to the compiler, so their facts assume the worst from the start. */
static void assume_many_subtypes(Class *class) {
    class->has_subclass = true;
    class->only_concrete = MANY_CLASSES;
}

static Class *new_primitive_class(Type type) {
    Class *class = class_allocate(NULL, 0);
    class->name = symbol_of(type_info[type].keyword);
    class->flags = CLASS_PRIMITIVE;
    class->access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    class->modifiers = class->access;
    class->type = type;
    class->loader = loader_boot();
    class->package = known_classes[KNOWN_Object]->package;
    class->nest_host = class;
    hierarchy_inherit(class, NULL, 0);
    registry_add(class, CLASS_INITIALIZED);
    return class;
}

void primitive_classes_create(void) {
    Class *interfaces[] = {known_classes[KNOWN_Cloneable], known_classes[KNOWN_Serializable]};
    array_interfaces = space_copy(SPACE_CONSTANT, interfaces, sizeof interfaces);
    assume_many_subtypes(known_classes[KNOWN_Object]);
    assume_many_subtypes(interfaces[0]);
    assume_many_subtypes(interfaces[1]);
    for (int type = 0; type < TYPE_COUNT; type++) {
        if (type != TYPE_REFERENCE) {
            primitive_classes[type] = new_primitive_class(type);
        }
        if (type < TYPE_REFERENCE) {
            link_array_class(primitive_classes[type]);
        }
    }
}

Class *link_primitive_class(Type type) {
    return primitive_classes[type];
}

static const char *array_name(Arena *arena, const Class *component) {
    if (class_has(component, CLASS_PRIMITIVE)) {
        return text_format(arena, "[%c", type_info[component->type].letter);
    }
    return text_format(arena, class_has(component, CLASS_ARRAY) ? "[%s" : "[L%s;",
                       component->name->text);
}

static Class *new_array_class(Class *component, Supertypes *supertypes) {
    Class *object = known_classes[KNOWN_Object];
    Class *class = class_allocate(zone_of(component), object->vtable_length);
    class->name = symbol_of_in(zone_of(class), array_name(&supertypes->arena, component));
    class->flags = CLASS_ARRAY;
    class->access = (component->access & (ACC_PUBLIC | ACC_FINAL)) | ACC_ABSTRACT;
    class->modifiers = (component->modifiers & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) |
                       ACC_FINAL | ACC_ABSTRACT;
    class->component = component;
    class->element_type = component->type;
    class->depth = MIN(component->depth + 1, DISPLAY_SIZE);
    class->super = object;
    class->interfaces = array_interfaces;
    class->interface_count = ARRAY_INTERFACE_COUNT;
    class->loader = component->loader;
    class->package = component->package;
    class->nest_host = class;
    class->only_concrete = class;
    if ((class->access & ACC_FINAL) == 0) {
        assume_many_subtypes(class);
    }
    class->vtable_length = object->vtable_length;
    memcpy(class->vtable, object->vtable, object->vtable_length * sizeof(Address));
    hierarchy_inherit(class, supertypes->classes.items, supertypes->classes.count);
    mirror_create(class);
    registry_add(class, CLASS_INITIALIZED);
    return class;
}

static void add_array_of(Class *super, void *context) {
    Supertypes *supertypes = context;
    if (super != supertypes->component) {
        LIST_APPEND(&supertypes->arena, supertypes->classes, link_array_class(super));
    }
}

static void publish_array_class(Class *component, Supertypes *supertypes) {
    WITH_LOCK(&arrays_lock);
    if (component->array_class == NULL) {
        STORE_RELEASE(&component->array_class, new_array_class(component, supertypes));
    }
}

Class *link_array_class(Class *component) {
    if (UNLIKELY(LOAD_ACQUIRE(&component->array_class) == NULL)) {
        Supertypes supertypes = {.component = component};
        for (size_t i = 0; i < ARRAY_INTERFACE_COUNT; i++) {
            LIST_APPEND(&supertypes.arena, supertypes.classes, array_interfaces[i]);
        }
        hierarchy_visit_supertypes(component, add_array_of, &supertypes);
        publish_array_class(component, &supertypes);
        arena_free(&supertypes.arena);
    }
    return component->array_class;
}
