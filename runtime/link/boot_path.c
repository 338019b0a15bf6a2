#include "link/boot_path.h"

#include "base/options.h"
#include "base/text.h"
#include "openjdk/modules_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static Bytes read_open_file(Arena *arena, int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > INT32_MAX) {
        return (Bytes){0};
    }
    uint8_t *data = arena_allocate(arena, (size_t)status.st_size);
    ssize_t size = TEMP_FAILURE_RETRY(read(descriptor, data, (size_t)status.st_size));
    return size < 0 ? (Bytes){0} : (Bytes){data, (uint32_t)size};
}

static void warn_if_file(const char *entry) {
    static bool has_warned;
    struct stat status;
    if (stat(entry, &status) == 0 && !S_ISDIR(status.st_mode) &&
        !__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED)) {
        fprintf(stderr,
                "Zygote VM warning: ignoring %s: the boot loader reads classes from directories, "
                "not from archives\n",
                entry);
    }
}

static Bytes read_from_directory(Arena *arena, const char *directory, const Symbol *name) {
    const char *path = text_format(arena, "%s/%s.class", directory, name->text);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        if (errno == ENOTDIR) {
            warn_if_file(directory);
        }
        return (Bytes){0};
    }
    Bytes bytes = read_open_file(arena, descriptor);
    close(descriptor);
    return bytes;
}

static BootClassFile search_directories(Arena *arena, const char *list, const Symbol *name) {
    /* A name with dots could lead out of a directory. */
    if (list == NULL || !descriptor_is_class_name(name->text)) {
        return (BootClassFile){0};
    }
    for (char *rest = text_format(arena, "%s", list); rest != NULL;) {
        const char *directory = strsep(&rest, ":");
        Bytes bytes =
            directory[0] == '\0' ? (Bytes){0} : read_from_directory(arena, directory, name);
        if (bytes.data != NULL) {
            return (BootClassFile){bytes, directory};
        }
    }
    return (BootClassFile){0};
}

bool boot_path_is_patched(void) {
    return options_property("jdk.module.patch.0") != NULL;
}

/* Each property is "module=directory:directory". */
static const char *patch_directories(Arena *arena, const Module *module) {
    const char *prefix = text_format(arena, "%s=", module->name->text);
    for (int i = 0;; i++) {
        const char *patch = options_property(text_format(arena, "jdk.module.patch.%d", i));
        if (patch == NULL) {
            return NULL;
        }
        const char *directories = text_after(patch, prefix);
        if (directories != NULL) {
            return directories;
        }
    }
}

static BootClassFile search_module(Arena *arena, const Module *module, const Symbol *name) {
    if (boot_path_is_patched()) {
        BootClassFile patch = search_directories(arena, patch_directories(arena, module), name);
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
    return search_directories(arena, options_property("jdk.boot.class.path.append"), name);
}
