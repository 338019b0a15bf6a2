/* zvm-image: builds boot images, for the build system, the daemon and `vmctl preload`. */
#include "preload/images.h"

#include <stdio.h>
#include <string.h>

static const char usage[] = "usage: zvm-image build IMAGE [CLASS_LIST...]\n"
                            "       zvm-image update CACHE_DIRECTORY [CLASS_LIST...]\n";

static bool update(const char *cache, ClassList *classes, Error *error) {
    Paths paths;
    if (!paths_find(&paths, error)) {
        return false;
    }
    paths.cache = cache;
    bool built = false;
    if (!images_update_cache(&paths, classes, &built, error)) {
        return false;
    }
    if (built) {
        printf("Built %s/%s, with %zu classes asked for.\n", cache, PATHS_CACHED_IMAGE,
               classes->count);
    } else {
        puts("The boot image is up to date.");
    }
    return true;
}

static bool run(char **arguments, Error *error) {
    AUTO_CLASS_LIST ClassList classes = {0};
    for (char **list = arguments + 2; *list != NULL; list++) {
        if (!class_list_read(&classes, *list, error)) {
            return false;
        }
    }
    if (strcmp(arguments[0], "build") == 0) {
        return images_build(arguments[1], &classes, error);
    }
    return update(arguments[1], &classes, error);
}

int main(int argc, char **argv) {
    if (argc < 3 || (strcmp(argv[1], "build") != 0 && strcmp(argv[1], "update") != 0)) {
        fputs(usage, stderr);
        return 2;
    }
    Error error;
    if (!run(argv + 1, &error)) {
        fprintf(stderr, "zvm-image: %s\n", error.message);
        return 1;
    }
    return 0;
}
