#include "preload/images.h"

#include "runtime/zvm.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* zvm_check_image or zvm_map_image. */
typedef bool ImageUse(const char *path, ZvmError *error);

static bool use_image(const char *path, ImageUse *use, Error *error) {
    ZvmError cause;
    return use(path, &cause) || error_set(error, 0, "%s", cause.message);
}

/* An image is code. The installed one is as trusted as the programs beside it; the cached one
 * must lie where no other user could have put it. */
static char *use_cached(const Paths *paths, ImageUse *use, Error *error) {
    char *path = paths_join(paths->cache, PATHS_CACHED_IMAGE);
    if (paths_check_private(paths->cache, error) && use_image(path, use, error)) {
        return path;
    }
    free(path);
    return NULL;
}

static char *use_installed(const Paths *paths, ImageUse *use, Error *error) {
    char *path = paths_join(paths->prefix, PATHS_INSTALLED_IMAGE);
    if (use_image(path, use, error)) {
        return path;
    }
    free(path);
    return NULL;
}

char *images_map_best(const Paths *paths, Error *error) {
    char *path = use_cached(paths, zvm_map_image, error);
    return path != NULL ? path : use_installed(paths, zvm_map_image, error);
}

bool images_build(const char *path, const ClassList *classes, Error *error) {
    ZvmImageSpec spec = {.path = path,
                         .class_names = (const char *const *)classes->names,
                         .class_count = classes->count};
    ZvmError cause;
    return zvm_build_image(&spec, &cause) ||
           error_set(error, 0, "cannot build %s: %s", path, cause.message);
}

static bool is_current(const Paths *paths, size_t wanted_count, size_t offered_count) {
    Error ignored;
    AUTO_FREE char *cached = use_cached(paths, zvm_check_image, &ignored);
    if (cached != NULL) {
        return wanted_count == offered_count;
    }
    AUTO_FREE char *installed = use_installed(paths, zvm_check_image, &ignored);
    return installed != NULL && wanted_count == 0;
}

bool images_update_cache(const Paths *paths, ClassList *wanted, bool *built, Error *error) {
    AUTO_CLOSE int lock = -1;
    if (!paths_make_private(paths->cache, error) ||
        !paths_lock(paths->cache, PATHS_BUILD_LOCK, true, &lock, error)) {
        return false;
    }
    AUTO_FREE char *offered_path = paths_join(paths->cache, PATHS_OFFERED_CLASSES);
    AUTO_CLASS_LIST ClassList offered = {0};
    if (!class_list_read(&offered, offered_path, error) && error->code != ENOENT) {
        return false;
    }
    class_list_add_all(wanted, &offered);
    *built = !is_current(paths, wanted->count, offered.count);
    if (!*built) {
        return true;
    }
    umask(077);
    AUTO_FREE char *image = paths_join(paths->cache, PATHS_CACHED_IMAGE);
    return images_build(image, wanted, error) && class_list_write(wanted, offered_path, error);
}
