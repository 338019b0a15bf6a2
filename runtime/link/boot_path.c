#include "link/boot_path.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/option_flags.h"
#include "base/text.h"
#include "link/preloaded.h"
#include "openjdk/archive.h"
#include "openjdk/modules_file.h"
#include "openjdk/zip.h"

/* A jar that an agent has added. It stays open, as the agent may delete it at once. */
typedef struct AddedJar {
    const struct AddedJar *next;
    const char *path;
    const Zip *zip;
} AddedJar;

static const AddedJar *added_jars;

static const char *file_name_of(Arena *arena, const Symbol *name) {
    return text_format(arena, "%s.class", name->text);
}

/* The entry is a jar, which is found even once it has been deleted, or a directory. */
static Bytes read_from_entry(Arena *arena, const char *entry, const Symbol *name) {
    const char *file_name = file_name_of(arena, name);
    Bytes bytes = archive_read(arena, entry, file_name);
    if (bytes.data == NULL) {
        file_read(arena, text_format(arena, "%s/%s", entry, file_name), &bytes);
    }
    return bytes;
}

static BootClassFile search_path(Arena *arena, const char *path, const Symbol *name) {
    /* A name with dots could lead out of a directory. */
    if (path == NULL || !descriptor_is_class_name(name->text)) {
        return (BootClassFile){0};
    }
    for (char *rest = text_format(arena, "%s", path); rest != NULL;) {
        const char *entry = strsep(&rest, ":");
        Bytes bytes = entry[0] == '\0' ? (Bytes){0} : read_from_entry(arena, entry, name);
        if (bytes.data != NULL) {
            return (BootClassFile){bytes, entry};
        }
    }
    return (BootClassFile){0};
}

bool boot_path_is_patched(void) {
    return options_property("jdk.module.patch.0") != NULL;
}

/* Each property is "module=entry:entry". */
static const char *patch_path(Arena *arena, const Module *module) {
    const char *prefix = text_format(arena, "%s=", module->name->text);
    for (int i = 0;; i++) {
        const char *patch = options_property(text_format(arena, "jdk.module.patch.%d", i));
        if (patch == NULL) {
            return NULL;
        }
        const char *path = text_after(patch, prefix);
        if (path != NULL) {
            return path;
        }
    }
}

static BootClassFile search_module(Arena *arena, const Module *module, const Symbol *name) {
    if (boot_path_is_patched()) {
        BootClassFile patch = search_path(arena, patch_path(arena, module), name);
        if (patch.bytes.data != NULL) {
            return patch;
        }
    }
    if (!module->is_in_runtime_image) {
        return (BootClassFile){0};
    }
    return (BootClassFile){modules_file_find_class(module->name->text, name->text),
                           module->location->text};
}

BootClassFile boot_path_find(Arena *arena, const Symbol *name) {
    if (module_java_base()->object == NULL) {
        return search_module(arena, module_java_base(), name);
    }
    const Package *package = package_find_for_class(loader_boot(), name);
    if (package != NULL && package->module->name != NULL) {
        return search_module(arena, package->module, name);
    }
    BootClassFile found = search_path(arena, options_property(BOOT_APPEND_KEY), name);
    for (const AddedJar *jar = LOAD_ACQUIRE(&added_jars); jar != NULL && found.bytes.data == NULL;
         jar = LOAD_ACQUIRE(&jar->next)) {
        found = (BootClassFile){zip_read(jar->zip, arena, file_name_of(arena, name)), jar->path};
    }
    return found;
}

static void add_jar(const char *path, const Zip *zip) {
    static Lock lock = LOCK_INITIALIZER;
    static Arena arena;
    static const AddedJar **end = &added_jars;
    WITH_LOCK(&lock);
    AddedJar *jar = ARENA_NEW(&arena, AddedJar, 1);
    *jar = (AddedJar){.path = text_format(&arena, "%s", path), .zip = zip};
    STORE_RELEASE(end, jar);
    end = &jar->next;
}

static void find_preloaded(const char *file_name, void *is_found) {
    if (text_has_suffix(file_name, ".class")) {
        size_t length = strlen(file_name) - strlen(".class");
        const Class *class = preloaded_find(symbol_find(file_name, length));
        *(bool *)is_found |= class != NULL && preloaded_is_unused(class);
    }
}

bool boot_path_append(Thread *self, const char *path) {
    const Zip *zip = zip_open(path);
    if (zip == NULL) {
        return false;
    }
    add_jar(path, zip);
    /* From now on the application loader would get such a class from the boot loader. */
    bool hides_preloaded = false;
    zip_visit_names(zip, find_preloaded, &hides_preloaded);
    if (hides_preloaded) {
        preloaded_withdraw_all(self);
    }
    return true;
}
