/* Loader records, their class tables, and the constraints between them. */
#include "link/loader.h"

#include "base/lock.h"
#include "base/text.h"
#include "heap/heap.h"
#include "link/dormant.h"
#include "link/java_string.h"
#include "link/linker.h"
#include "openjdk/class_traits.h"
#include "openjdk/known.h"

/* The loaders that must agree on a name form a tree, whose root has the class once it is known. */
typedef struct Constraint {
    const Symbol *name;
    const Loader *loader;
    struct Constraint *parent;
    Class *class;
} Constraint;

PERSISTENT static Loader *boot_loader;
PERSISTENT static Loader *platform_loader;
PERSISTENT static Loader *application_loader;
PERSISTENT static Table constraints;
static Lock loaders_lock = LOCK_INITIALIZER;

static Loader *new_loader(Object *object, Loader *resolver) {
    Zone *zone = unload_new_zone();
    Loader *loader = zone_allocate(zone, SPACE_MUTABLE, sizeof *loader);
    if (object != NULL) {
        loader->object = heap_new_cell_in(zone, object);
        loader->class = object_class(object);
        KNOWN_SET(object, ClassLoader_vm_anchor, heap_anchor_of(loader));
    }
    loader->resolver = resolver != NULL ? resolver : loader;
    loader->unnamed_module.loader = loader;
    return loader;
}

void loader_create_boot(void) {
    boot_loader = new_loader(NULL, NULL);
}

Loader *loader_boot(void) {
    return boot_loader;
}

Loader *loader_platform(void) {
    return platform_loader;
}

Loader *loader_application(void) {
    return application_loader;
}

Loader *loader_of(Object *class_loader) {
    if (class_loader == NULL) {
        return boot_loader;
    }
    Address *record = &KNOWN_FIELD(Address, class_loader, ClassLoader_vm_loader);
    if (LOAD_ACQUIRE(record) == 0) {
        Loader *resolver = traits_is_accessor_loader(object_class(class_loader))
                               ? loader_of(KNOWN_GET(class_loader, ClassLoader_parent))
                               : NULL;
        WITH_LOCK(&loaders_lock);
        if (*record == 0) {
            STORE_RELEASE(record, address_of(new_loader(class_loader, resolver)));
        }
    }
    return address_to_pointer(*record);
}

Object *loader_object(const Loader *loader) {
    return handle_get(loader->object);
}

void loader_name_builtins(Loader *platform, Loader *application) {
    platform_loader = platform;
    application_loader = application;
}

bool loader_is_privileged(const Loader *loader) {
    return loader == boot_loader || loader == platform_loader;
}

static bool is_under_java(const char *name) {
    return text_after(name, "java/") != NULL;
}

bool loader_may_have_package(const Loader *loader, const Symbol *package_name) {
    return loader_is_privileged(loader) || platform_loader == NULL ||
           !(is_under_java(package_name->text) || symbol_is(package_name, "java"));
}

bool loader_is_builtin(const Loader *loader) {
    return loader_is_privileged(loader) || loader == application_loader;
}

const char *loader_display_name(Arena *arena, const Loader *loader) {
    if (loader == boot_loader) {
        return "'bootstrap'";
    }
    const Object *object = loader_object(loader);
    const Object *name = KNOWN_GET(object, ClassLoader_nameAndId);
    return name != NULL ? string_to_utf(arena, name) : class_java_name(arena, object_class(object));
}

static bool is_visible_class_named(const void *item, const void *name) {
    const Class *class = item;
    return class->name == name && !class_has(class, CLASS_WITHDRAWN) &&
           !(modules_were_forgotten() && module_is_forgotten(class->package->module));
}

Class *loader_find_class(const Loader *loader, const Symbol *name) {
    return table_find(&loader->classes, name->hash, is_visible_class_named, name);
}

static bool is_same_constraint(const void *item, const void *key) {
    const Constraint *first = item;
    const Constraint *second = key;
    return first->name == second->name && first->loader == second->loader;
}

static uint32_t hash_constraint(const Constraint *constraint) {
    return constraint->name->hash ^ table_hash_address(constraint->loader);
}

/* Shortens the path as it goes, as many loaders may join one tree. */
static Constraint *root_of(Constraint *node) {
    while (node->parent != NULL) {
        if (node->parent->parent != NULL) {
            node->parent = node->parent->parent;
        }
        node = node->parent;
    }
    return node;
}

static Constraint *find_root(const Constraint *key) {
    Constraint *found = table_find(&constraints, hash_constraint(key), is_same_constraint, key);
    return found == NULL ? NULL : root_of(found);
}

static Constraint *root_for(const Loader *loader, const Symbol *name) {
    Constraint key = {.name = name, .loader = loader};
    Constraint *root = find_root(&key);
    if (root == NULL) {
        key.class = loader_find_class(loader, name);
        key.name = symbol_intern_in(zone_of(loader), name->text, name->length);
        root = zone_copy(zone_of(loader), SPACE_MUTABLE, &key, sizeof key);
        table_add(&constraints, hash_constraint(root), root);
    }
    return root;
}

Class *loader_record_class(Loader *loader, Class *class) {
    WITH_LOCK(&loaders_lock);
    Class *earlier = loader_find_class(loader, class->name);
    if (earlier != NULL) {
        return earlier;
    }
    Constraint *root = find_root(&(Constraint){.name = class->name, .loader = loader});
    if (root != NULL) {
        if (root->class != NULL && root->class != class) {
            return NULL;
        }
        root->class = class;
    }
    heap_keep(loader, class);
    table_add(&loader->classes, class->name->hash, class);
    return class;
}

Class *loader_constrained_class(const Loader *loader, const Symbol *name) {
    WITH_LOCK(&loaders_lock);
    const Constraint *root = find_root(&(Constraint){.name = name, .loader = loader});
    return root == NULL ? NULL : root->class;
}

static bool constrain_name(const Loader *first, const Loader *second, const Symbol *name) {
    const Class *loaded = loader_find_class(first, name);
    if (loaded != NULL && loaded == loader_find_class(second, name)) {
        return true;
    }
    WITH_LOCK(&loaders_lock);
    Constraint *joining = root_for(first, name);
    Constraint *root = root_for(second, name);
    if (joining->class != NULL && root->class != NULL) {
        return joining->class == root->class;
    }
    if (joining != root) {
        root->class = root->class != NULL ? root->class : joining->class;
        joining->parent = root;
    }
    return true;
}

/* The next class name in a descriptor on which loaders might differ, or NULL. */
static const char *find_open_name(const char *next) {
    for (next = strchr(next, 'L'); next != NULL && is_under_java(next + 1);) {
        next = strchr(strchr(next, ';'), 'L');
    }
    return next == NULL ? NULL : next + 1;
}

bool loader_may_disagree(const Loader *first, const Loader *second, const Symbol *descriptor) {
    if (first == second) {
        return false;
    }
    first = first->resolver;
    second = second->resolver;
    /* The built-in loaders delegate in a way that leaves one class for each name. But one that the
     * boot loader gets from outside the JDK may come after the application's of that name. */
    bool are_agreed = loader_is_builtin(first) && loader_is_builtin(second) &&
                      LOAD_ACQUIRE(&boot_loader->unnamed_module.last_mirror) == NULL;
    return first != second && !are_agreed && find_open_name(descriptor->text) != NULL;
}

const Symbol *loader_constrain(Loader *first, Loader *second, const Symbol *descriptor) {
    if (!loader_may_disagree(first, second, descriptor)) {
        return NULL;
    }
    if (first->is_stand_in || second->is_stand_in) {
        dormant_note_constraint(first, second, descriptor);
        return NULL;
    }
    const char *end = descriptor->text;
    for (const char *start; (start = find_open_name(end)) != NULL;) {
        end = strchr(start, ';');
        const Symbol *name =
            symbol_intern_in(zone_of(first->resolver), start, (size_t)(end - start));
        if (!constrain_name(first->resolver, second->resolver, name)) {
            return name;
        }
    }
    return NULL;
}

/* Hangs a live node straight off its root. One whose root is dead takes its
 * place, and the others find it through the dead one. */
static void bypass_dead_nodes(void *item, UNUSED void *context) {
    Constraint *node = item;
    if (zone_is_dead(node)) {
        return;
    }
    Constraint *root = root_of(node);
    if (zone_is_dead(root)) {
        node->class = root->class;
        node->parent = NULL;
        root->parent = node;
    } else if (node != root) {
        node->parent = root;
    }
    if (zone_is_dead(node->class)) {
        node->class = NULL;
    }
}

static void unbind_if_withdrawn(void *item, UNUSED void *context) {
    Constraint *node = item;
    if (node->class != NULL && class_has(node->class, CLASS_WITHDRAWN)) {
        node->class = NULL;
    }
}

void loader_forget_withdrawn(void) {
    table_visit(&constraints, unbind_if_withdrawn, NULL);
}

void loader_forget_dead(void) {
    table_visit(&constraints, bypass_dead_nodes, NULL);
    table_remove_if(&constraints, zone_is_dead);
}

void loader_seal_tables(void) {
    Loader *builtins[] = {boot_loader, platform_loader, application_loader};
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (builtins[i] != NULL) {
            table_seal(&builtins[i]->classes);
            table_seal(&builtins[i]->packages);
            table_seal(&builtins[i]->modules);
        }
    }
    table_seal(&constraints);
}
