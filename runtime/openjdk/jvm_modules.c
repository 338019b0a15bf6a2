/* The JVM_ functions through which the library tells the VM of modules, and asks for packages. */
#include "base/text.h"
#include "invoke/exception.h"
#include "jni/native.h"
#include "link/java_string.h"
#include "link/loader.h"
#include "openjdk/known.h"

static const Symbol *optional_symbol(Zone *zone, jstring string) {
    return jni_object(string) == NULL ? NULL : string_to_symbol(zone, jni_object(string));
}

static const Symbol *package_symbol(Arena *arena, const Loader *loader, const Object *name) {
    return symbol_of_in(zone_of(loader), text_replace(arena, string_to_utf(arena, name), '.', '/'));
}

static bool read_packages(Thread *self, Arena *arena, ModuleDefinition *definition,
                          const Object *names) {
    definition->package_count = names == NULL ? 0 : (size_t)array_length(names);
    definition->packages = ARENA_NEW(arena, const Symbol *, definition->package_count);
    for (size_t i = 0; i < definition->package_count; i++) {
        const Object *name = array_get_ref(names, (int32_t)i);
        if (name == NULL || object_class(name) != known_classes[KNOWN_String]) {
            throw_new(self, JAVA_LANG "IllegalArgumentException", "Bad package name");
            return false;
        }
        definition->packages[i] = package_symbol(arena, definition->loader, name);
        if (!loader_may_have_package(definition->loader, definition->packages[i])) {
            const Class *loader_class = object_class(loader_object(definition->loader));
            throw_new(self, JAVA_LANG "IllegalArgumentException",
                      "Class loader (instance of): %s tried to define prohibited package name: %s",
                      class_java_name(arena, loader_class), string_to_utf(arena, name));
            return false;
        }
    }
    return true;
}

JNIEXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version,
                                jstring location, jobjectArray packages) {
    ENTER_VM(env);
    const Object *object = jni_object(module);
    if (object == NULL || KNOWN_GET(object, Module_name) == NULL) {
        throw_new(self, JAVA_LANG "IllegalArgumentException", "Module name cannot be null");
        return;
    }
    SCOPED_ARENA(arena);
    Loader *loader = loader_of(KNOWN_GET(object, Module_loader));
    ModuleDefinition definition = {
        .object = (Handle)module,
        .name = string_to_symbol(zone_of(loader), KNOWN_GET(object, Module_name)),
        .version = optional_symbol(zone_of(loader), version),
        .location = optional_symbol(zone_of(loader), location),
        .loader = loader,
        .is_open = is_open,
    };
    if (read_packages(self, &arena, &definition, jni_object(packages))) {
        module_define(self, &definition);
    }
}

JNIEXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module) {
    ENTER_VM(env);
    module_set_boot_unnamed(jni_object(module));
}

static Module *require_module(Thread *self, jobject module, const char *role) {
    if (jni_object(module) == NULL) {
        throw_new(self, JAVA_LANG "NullPointerException", "%s is null", role);
        return NULL;
    }
    Module *record = module_of(jni_object(module));
    if (record == NULL) {
        throw_new(self, JAVA_LANG "IllegalArgumentException", "%s is not valid", role);
    }
    return record;
}

JNIEXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from_module, jobject to_module) {
    ENTER_VM(env);
    Module *from = require_module(self, from_module, "from_module");
    if (from == NULL) {
        return;
    }
    const Module *to =
        jni_object(to_module) == NULL ? NULL : require_module(self, to_module, "to_module");
    if (!thread_has_exception(self)) {
        module_add_reads(from, to);
    }
}

/* NULL if it throws, and if the module exports everything anyway. */
static Package *find_package_to_export(Thread *self, jobject from_module, jstring package_name) {
    const Module *from = require_module(self, from_module, "from_module");
    if (from == NULL || from->name == NULL || from->is_open) {
        return NULL;
    }
    if (jni_object(package_name) == NULL) {
        throw_new(self, JAVA_LANG "NullPointerException", "package is null");
        return NULL;
    }
    SCOPED_ARENA(arena);
    const Symbol *name = package_symbol(&arena, from->loader, jni_object(package_name));
    Package *package = package_find(from->loader, name);
    if (package == NULL || package->module != from) {
        throw_new(self, JAVA_LANG "IllegalArgumentException",
                  "Package %s not found in from_module %s", name->text, from->name->text);
        return NULL;
    }
    return package;
}

JNIEXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from_module, jstring package_name,
                                    jobject to_module) {
    ENTER_VM(env);
    const Package *package = find_package_to_export(self, from_module, package_name);
    const Module *to = package == NULL ? NULL : require_module(self, to_module, "to_module");
    if (to != NULL) {
        package_export_to(package, to);
    }
}

/* An image's packages have the flag already, and their pages should stay clean. */
JNIEXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from_module, jstring package_name) {
    ENTER_VM(env);
    Package *package = find_package_to_export(self, from_module, package_name);
    if (package != NULL && !package->exported_to_all) {
        package->exported_to_all = true;
    }
}

JNIEXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from_module,
                                                jstring package_name) {
    ENTER_VM(env);
    Package *package = find_package_to_export(self, from_module, package_name);
    if (package != NULL) {
        package->exported_to_unnamed = true;
    }
}

/* NULL unless a class of the package has come from the boot path, as those of a proxy never do. */
static const Symbol *system_package_location(const Package *package) {
    const Class *first = package == NULL ? NULL : LOAD_ACQUIRE(&package->first_class);
    if (first == NULL || module_is_forgotten(package->module)) {
        return NULL;
    }
    return package->module->name != NULL ? package->module->location : first->source;
}

JNIEXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name) {
    ENTER_VM(env);
    const Package *package =
        package_find(loader_boot(), string_to_symbol(link_passing_zone(self), jni_object(name)));
    const Symbol *location = system_package_location(package);
    return location == NULL ? NULL : jni_local(self, string_from_utf(self, location->text));
}

typedef struct {
    Arena *arena;
    LIST(const Symbol *) names;
} PackageNames;

static void collect_package_name(void *item, void *context) {
    const Package *package = item;
    PackageNames *found = context;
    if (system_package_location(package) != NULL) {
        LIST_APPEND(found->arena, found->names, package->name);
    }
}

JNIEXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    PackageNames found = {.arena = &arena};
    table_visit(&loader_boot()->packages, collect_package_name, &found);
    Object *array = known_new_array(self, KNOWN_String, (int32_t)found.names.count);
    for (uint32_t i = 0; array != NULL && i < found.names.count; i++) {
        array_set_ref(array, (int32_t)i, string_intern_symbol(found.names.items[i]));
    }
    return jni_local(self, array);
}
