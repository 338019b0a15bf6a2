/* The functions on modules, and on where the built-in loaders look for classes. */
#include "base/option_flags.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "jvmti/queries.h"
#include "link/boot_path.h"
#include "link/java_string.h"
#include "openjdk/known.h"
#include "openjdk/platform_text.h"
#include "openjdk/system_loader.h"
#include "openjdk/zip.h"

static jvmtiError check_module(jobject reference) {
    JVMTI_NOT_NULL(reference);
    const Object *module = jni_object(reference);
    JVMTI_CHECK(module != NULL && object_class(module) == known_classes[KNOWN_Module],
                INVALID_MODULE);
    return JVMTI_ERROR_NONE;
}

static jvmtiError take_outcome(Thread *self) {
    bool is_refused = exception_is(self, JAVA_LANG "IllegalArgumentException");
    JVMTI_CHECK(thread_take_exception(self) == NULL || is_refused, INTERNAL);
    JVMTI_CHECK(!is_refused, ILLEGAL_ARGUMENT);
    return JVMTI_ERROR_NONE;
}

typedef struct {
    Arena *arena;
    LIST(const Loader *) loaders;
    LIST(Object *) modules;
} Census;

static void count_module(void *module, void *context) {
    Census *census = context;
    if (!module_is_forgotten(module)) {
        LIST_APPEND(census->arena, census->modules, module_object(module));
    }
}

static void count_loader(Census *census, const Loader *loader) {
    for (uint32_t i = census->loaders.count; i-- > 0;) {
        if (census->loaders.items[i] == loader) {
            return;
        }
    }
    LIST_APPEND(census->arena, census->loaders, loader);
    table_visit(&loader->modules, count_module, census);
    if (module_object(&loader->unnamed_module) != NULL) {
        count_module((void *)&loader->unnamed_module, census);
    }
}

/* Only the heap knows of a loader that has modules but no class yet. */
static void count_loader_object(Object *object, void *census) {
    if (class_is_subtype(object_class(object), known_classes[KNOWN_ClassLoader]) &&
        KNOWN_FIELD(Address, object, ClassLoader_vm_loader) != 0) {
        count_loader(census, loader_of(object));
    }
}

static jvmtiError get_all_modules(jvmtiEnv *external, jint *count, jobject **list) {
    JVMTI_ENTER_VM(external, PHASE_LIVE);
    JVMTI_NOT_NULL(count, list);
    SCOPED_ARENA(arena);
    Census census = {.arena = &arena};
    safepoint_begin(self);
    count_loader(&census, loader_boot());
    heap_visit_objects(count_loader_object, &census);
    *count = (jint)census.modules.count;
    *list = JVMTI_NEW(jobject, *count);
    for (jint i = 0; i < *count; i++) {
        (*list)[i] = local_new(self, census.modules.items[i]);
    }
    safepoint_end(self);
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_named_module(jvmtiEnv *external, jobject loader, const char *package_name,
                                   jobject *module) {
    JVMTI_ENTER_VM(external, PHASE_LIVE);
    JVMTI_NOT_NULL(package_name, module);
    JVMTI_CHECK(jvmti_is_loader(loader), ILLEGAL_ARGUMENT);
    const Symbol *name = symbol_find(package_name, strlen(package_name));
    const Package *package =
        name == NULL ? NULL : package_find(loader_of(jni_object(loader)), name);
    bool is_named = package != NULL && package->module->name != NULL;
    *module = is_named ? local_new(self, module_object(package->module)) : NULL;
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_reads(jvmtiEnv *external, jobject module, jobject to_module) {
    JVMTI_ENTER_VM(external, PHASE_LIVE);
    JVMTI_TRY(check_module(module));
    JVMTI_TRY(check_module(to_module));
    known_call(self, KNOWN_Modules_addReads, NULL, module, to_module);
    return take_outcome(self);
}

static jvmtiError share_package(jvmtiEnv *external, KnownMethod method, jobject module,
                                const char *package_name, jobject to_module) {
    JVMTI_ENTER_VM(external, PHASE_LIVE);
    JVMTI_NOT_NULL(package_name);
    JVMTI_TRY(check_module(module));
    JVMTI_TRY(check_module(to_module));
    HANDLE_SCOPE(self);
    Handle name = handle_new(self, string_from_utf(self, package_name));
    if (!thread_has_exception(self)) {
        known_call(self, method, NULL, module, name, to_module);
    }
    return take_outcome(self);
}

static jvmtiError add_exports(jvmtiEnv *external, jobject module, const char *package_name,
                              jobject to_module) {
    return share_package(external, KNOWN_Modules_addExports, module, package_name, to_module);
}

static jvmtiError add_opens(jvmtiEnv *external, jobject module, const char *package_name,
                            jobject to_module) {
    return share_package(external, KNOWN_Modules_addOpens, module, package_name, to_module);
}

static jvmtiError check_class(jclass reference) {
    JVMTI_NOT_NULL(reference);
    Class *class;
    JVMTI_TRY(jvmti_class(reference, &class));
    JVMTI_CHECK(!class_has(class, CLASS_PRIMITIVE), INVALID_CLASS);
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_uses(jvmtiEnv *external, jobject module, jclass service) {
    JVMTI_ENTER_VM(external, PHASE_LIVE);
    JVMTI_TRY(check_module(module));
    JVMTI_TRY(check_class(service));
    known_call(self, KNOWN_Modules_addUses, NULL, module, service);
    return take_outcome(self);
}

static jvmtiError add_provides(jvmtiEnv *external, jobject module, jclass service, jclass class) {
    JVMTI_ENTER_VM(external, PHASE_LIVE);
    JVMTI_TRY(check_module(module));
    JVMTI_TRY(check_class(service));
    JVMTI_TRY(check_class(class));
    known_call(self, KNOWN_Modules_addProvides, NULL, module, service, class);
    return take_outcome(self);
}

static jvmtiError is_modifiable_module(jvmtiEnv *external, jobject module, jboolean *answer) {
    JVMTI_ENTER_VM(external, PHASE_LIVE);
    JVMTI_TRY(check_module(module));
    JVMTI_NOT_NULL(answer);
    *answer = true;
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_to_boot_path(jvmtiEnv *external, const char *entry) {
    JVMTI_ENTER(external, PHASE_ONLOAD_OR_LIVE);
    JVMTI_NOT_NULL(entry);
    if (jvmti_phase == PHASE_ONLOAD) {
        option_extend_path(BOOT_APPEND_KEY, entry);
        return JVMTI_ERROR_NONE;
    }
    Thread *self = thread_current();
    JVMTI_CHECK(self != NULL, UNATTACHED_THREAD);
    JVMTI_RUNNING(self);
    JVMTI_CHECK(boot_path_append(self, entry), ILLEGAL_ARGUMENT);
    return JVMTI_ERROR_NONE;
}

static jvmtiError extend_system_loader(Thread *self, const char *entry) {
    HANDLE_SCOPE(self);
    Handle path = handle_new(self, platform_string_new(self, entry));
    JVMTI_TRY(take_outcome(self));
    if (!system_loader_append(self, path)) {
        return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
    }
    return take_outcome(self);
}

static jvmtiError add_to_class_path(jvmtiEnv *external, const char *entry) {
    JVMTI_ENTER(external, PHASE_ONLOAD_OR_LIVE);
    JVMTI_NOT_NULL(entry);
    if (jvmti_phase == PHASE_ONLOAD) {
        option_extend_path("java.class.path", entry);
        return JVMTI_ERROR_NONE;
    }
    Thread *self = thread_current();
    JVMTI_CHECK(self != NULL, UNATTACHED_THREAD);
    Zip *zip = zip_open(entry);
    JVMTI_CHECK(zip != NULL, ILLEGAL_ARGUMENT);
    zip_close(zip);
    JVMTI_RUNNING(self);
    return extend_system_loader(self, entry);
}

JVMTI_PART(.functions = {
               .GetAllModules = get_all_modules,
               .GetNamedModule = get_named_module,
               .AddModuleReads = add_reads,
               .AddModuleExports = add_exports,
               .AddModuleOpens = add_opens,
               .AddModuleUses = add_uses,
               .AddModuleProvides = add_provides,
               .IsModifiableModule = is_modifiable_module,
               .AddToBootstrapClassLoaderSearch = add_to_boot_path,
               .AddToSystemClassLoaderSearch = add_to_class_path,
           });
