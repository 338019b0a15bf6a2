#include "daemon/sandbox/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first version, of Linux 5.19, that lets a file move between granted directories. What later
 * ones add for files, read-only mounts cover. */
enum { REQUIRED_VERSION = 2 };

#define ALL_RIGHTS ((LANDLOCK_ACCESS_FS_REFER << 1) - 1)
#define FILE_RIGHTS                                                                                \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE)

static const uint64_t rights_of[] = {
    [GRANT_READ] =
        LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    [GRANT_DEVICE] = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE,
    [GRANT_WRITE] = ALL_RIGHTS & ~(LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_CHAR),
};

static bool add_rule(int ruleset, const Grant *grant, Error *error) {
    AUTO_CLOSE int fd = open(grant->path, O_PATH | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        return error_set(error, errno, "cannot reach %s from inside", grant->path);
    }
    struct landlock_path_beneath_attr rule = {
        .allowed_access =
            rights_of[grant->kind] & (S_ISDIR(status.st_mode) ? ALL_RIGHTS : FILE_RIGHTS),
        .parent_fd = fd};
    return syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0 ||
           error_set(error, errno, "Landlock cannot allow %s", grant->path);
}

bool confine_files(const Policy *policy, Error *error) {
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < REQUIRED_VERSION) {
        return error_set(error, version < 0 ? errno : 0,
                         "the kernel lacks Landlock of version %d or later", REQUIRED_VERSION);
    }
    struct landlock_ruleset_attr handled = {.handled_access_fs = ALL_RIGHTS};
    AUTO_CLOSE int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0) {
        return error_set(error, errno, "cannot create a Landlock ruleset");
    }
    for (size_t i = 0; i < policy->grant_count; i++) {
        if (!add_rule(ruleset, &policy->grants[i], error)) {
            return false;
        }
    }
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 ||
           error_set(error, errno, "cannot enforce the Landlock ruleset");
}
