/* Modules and packages, and who reads and exports what.
 * A forgotten module keeps its record. When the same module is defined again the record comes back
 * to life with its packages, classes and edges, and only its mirrors need writing to. */
#include "base/lock.h"
#include "base/text.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "link/linker.h"
#include "openjdk/known.h"

/* From a module to one that it reads, or from a package to a module that it is exported to. */
typedef struct {
    Address from;
    Address to;
} Edge;

PERSISTENT static Module *java_base;
PERSISTENT static uint32_t generation;
PERSISTENT static Table edges;
static Edge *free_edges; /* Chained through `from`. */
static Lock modules_lock = LOCK_INITIALIZER;

void module_create_java_base(void) {
    java_base = space_allocate(SPACE_MUTABLE, sizeof *java_base);
    java_base->name = symbol_of("java.base");
    java_base->location = symbol_of("jrt:/java.base");
    java_base->loader = loader_boot();
    java_base->is_in_runtime_image = true;
}

Module *module_java_base(void) {
    return java_base;
}

void link_forget_modules(void) {
    generation++;
}

bool modules_were_forgotten(void) {
    return generation != 0;
}

bool module_is_forgotten(const Module *module) {
    return LOAD_ACQUIRE(&module->generation) != generation && module->name != NULL &&
           module != java_base;
}

static bool is_live_package_named(const void *item, const void *name) {
    const Package *package = item;
    return package->name == name && !module_is_forgotten(package->module);
}

Package *package_find(const Loader *loader, const Symbol *name) {
    return table_find(&loader->packages, name->hash, is_live_package_named, name);
}

static size_t package_name_length(const Symbol *class_name) {
    const char *slash = memrchr(class_name->text, '/', class_name->length);
    return slash == NULL ? 0 : (size_t)(slash - class_name->text);
}

Package *package_find_for_class(const Loader *loader, const Symbol *class_name) {
    const Symbol *name = symbol_find(class_name->text, package_name_length(class_name));
    return name == NULL ? NULL : package_find(loader, name);
}

/* The lock is held. */
static Package *find_or_add_package(Module *module, const Symbol *name) {
    Package *package = package_find(module->loader, name);
    if (package == NULL) {
        package = zone_copy(zone_of(module), SPACE_MUTABLE,
                            &(Package){.name = name, .module = module}, sizeof *package);
        table_add(&module->loader->packages, name->hash, package);
    }
    return package;
}

const Symbol *package_name_of_class(const Loader *loader, const Symbol *class_name) {
    return symbol_intern_in(zone_of(loader), class_name->text, package_name_length(class_name));
}

Package *package_for_class(Loader *loader, const Symbol *class_name) {
    const Symbol *name = package_name_of_class(loader, class_name);
    WITH_LOCK(&modules_lock);
    /* Only the classes of java.base can load before it is defined. */
    bool is_early = loader == loader_boot() && java_base->object == NULL;
    return find_or_add_package(is_early ? java_base : &loader->unnamed_module, name);
}

Module *module_of(const Object *module) {
    if (KNOWN_GET(module, Module_name) == NULL) {
        return &loader_of(KNOWN_GET(module, Module_loader))->unnamed_module;
    }
    return address_to_pointer(KNOWN_FIELD(Address, module, Module_vm_module));
}

Object *module_object(const Module *module) {
    if (module->name == NULL && module->loader != loader_boot()) {
        return KNOWN_GET(loader_object(module->loader), ClassLoader_unnamedModule);
    }
    return handle_get(module->object);
}

Object *class_module(const Class *class) {
    return KNOWN_GET(class->mirror, Class_module);
}

void module_adopt_mirror(Module *module, Object *mirror) {
    WITH_LOCK(&modules_lock);
    KNOWN_SET(mirror, Class_module, module_object(module));
    bool may_be_bound_again = module->name != NULL || module->loader == loader_boot();
    if (may_be_bound_again && zone_of(mirror) == NULL) {
        KNOWN_FIELD(Address, mirror, Class_vm_previous) = address_of(module->last_mirror);
        module->last_mirror = mirror;
    }
}

/* The lock is held. The chain runs through the mirrors, so no other page is touched. */
static void bind_object(Module *module, Object *object) {
    if (module->object == NULL) {
        module->object = heap_new_cell_in(zone_of(module), object);
    } else {
        ref_store(module->object, object);
    }
    KNOWN_FIELD(Address, object, Module_vm_module) = address_of(module);
    for (Object *mirror = module->last_mirror; mirror != NULL;
         mirror = address_to_pointer(KNOWN_FIELD(Address, mirror, Class_vm_previous))) {
        KNOWN_SET(mirror, Class_module, object);
    }
}

void module_set_boot_unnamed(Object *module) {
    WITH_LOCK(&modules_lock);
    bind_object(&loader_boot()->unnamed_module, module);
}

static bool is_rival_module(const void *item, const void *key) {
    const Module *module = item;
    const ModuleDefinition *definition = key;
    return module->name == definition->name && module->generation == generation;
}

/* Only lib/modules is known to hold the same classes as before. */
static bool is_former_self(const void *item, const void *key) {
    const Module *module = item;
    const ModuleDefinition *definition = key;
    return module->name == definition->name && module->is_in_runtime_image &&
           module->location == definition->location;
}

static const char *find_conflict(Arena *arena, const ModuleDefinition *definition,
                                 const Module *former) {
    const Loader *loader = definition->loader;
    const Symbol *name = definition->name;
    if (table_find(&loader->modules, name->hash, is_rival_module, definition) != NULL) {
        return text_format(arena, "Module %s is already defined", name->text);
    }
    for (size_t i = 0; i < definition->package_count; i++) {
        const Package *package = package_find(loader, definition->packages[i]);
        if (package != NULL && package->module != former) {
            const Symbol *holder = package->module->name;
            return text_format(
                arena, "Package %s for module %s is already in %s defined to the class loader",
                text_replace(arena, package->name->text, '/', '.'), name->text,
                holder == NULL ? "the unnamed module"
                               : text_format(arena, "another module, %s,", holder->text));
        }
    }
    return NULL;
}

static Module *new_module(const ModuleDefinition *definition) {
    Module *module = zone_allocate(zone_of(definition->loader), SPACE_MUTABLE, sizeof *module);
    module->name = definition->name;
    module->location = definition->location;
    module->loader = definition->loader;
    module->is_in_runtime_image =
        module->location != NULL && symbol_starts_with(module->location, "jrt:/");
    return module;
}

/* Returns the message of a conflict, or NULL. */
static const char *try_define(Arena *arena, const ModuleDefinition *definition) {
    WITH_LOCK(&modules_lock);
    Table *modules = &definition->loader->modules;
    Module *module = definition->name == java_base->name && definition->loader == loader_boot()
                         ? java_base
                         : table_find(modules, definition->name->hash, is_former_self, definition);
    const char *conflict = find_conflict(arena, definition, module);
    if (conflict != NULL) {
        return conflict;
    }
    module = module != NULL ? module : new_module(definition);
    if (module->object == NULL) {
        table_add(modules, module->name->hash, module);
    }
    module->version = definition->version;
    module->is_open = definition->is_open;
    bind_object(module, handle_get(definition->object));
    STORE_RELEASE(&module->generation, generation);
    for (size_t i = 0; i < definition->package_count; i++) {
        find_or_add_package(module, definition->packages[i]);
    }
    return NULL;
}

bool module_define(Thread *self, const ModuleDefinition *definition) {
    SCOPED_ARENA(arena);
    const char *conflict = try_define(&arena, definition);
    if (conflict != NULL) {
        throw_new(self, JAVA_LANG "IllegalStateException", "%s", conflict);
    }
    return conflict == NULL;
}

static bool is_same_edge(const void *item, const void *key) {
    return memcmp(item, key, sizeof(Edge)) == 0;
}

static uint32_t hash_edge(const void *from, const void *to) {
    return table_hash_address(from) * 31 + table_hash_address(to);
}

static bool has_edge(const void *from, const void *to) {
    Edge edge = {address_of(from), address_of(to)};
    return table_find(&edges, hash_edge(from, to), is_same_edge, &edge) != NULL;
}

static void add_edge(const void *from, const void *to) {
    WITH_LOCK(&modules_lock);
    if (!has_edge(from, to)) {
        Edge *edge = free_edges != NULL ? free_edges : space_allocate(SPACE_CONSTANT, sizeof *edge);
        free_edges = address_to_pointer(edge->from);
        *edge = (Edge){address_of(from), address_of(to)};
        table_add(&edges, hash_edge(from, to), edge);
    }
}

static bool free_if_dead(const void *item) {
    Edge *edge = (Edge *)item;
    if (!zone_is_dead(address_to_pointer(edge->from)) &&
        !zone_is_dead(address_to_pointer(edge->to))) {
        return false;
    }
    edge->from = address_of(free_edges);
    free_edges = edge;
    return true;
}

void module_forget_dead(void) {
    table_remove_if(&edges, free_if_dead);
}

void module_add_reads(Module *from, const Module *to) {
    if (to == NULL) {
        from->reads_all_unnamed = true;
    } else if (!module_reads(from, to)) {
        add_edge(from, to);
    }
}

void package_export_to(const Package *package, const Module *to) {
    add_edge(package, to);
}

bool module_reads(const Module *from, const Module *to) {
    return from == to || to == java_base || from->name == NULL ||
           (to->name == NULL && from->reads_all_unnamed) || has_edge(from, to);
}

bool package_is_exported_to(const Package *package, const Module *to) {
    const Module *from = package->module;
    return package->exported_to_all || from == to || from->name == NULL || from->is_open ||
           (to->name == NULL && package->exported_to_unnamed) || has_edge(package, to);
}

void module_seal_tables(void) {
    table_seal(&edges);
}
