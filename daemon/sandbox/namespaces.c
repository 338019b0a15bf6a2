#include "daemon/sandbox/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *text, Error *error) {
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);
    return (fd >= 0 && write(fd, text, strlen(text)) >= 0) ||
           error_set(error, errno, "cannot write %s", path);
}

static bool map_to_itself(const char *path, unsigned id, Error *error) {
    char line[32];
    snprintf(line, sizeof line, "%u %u 1", id, id);
    return write_setting(path, line, error);
}

bool confine_children(Error *error) {
    uid_t user = geteuid();
    gid_t group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWPID) != 0) {
        return error_set(error, errno, "cannot create user and pid namespaces");
    }
    return write_setting("/proc/self/setgroups", "deny", error) &&
           map_to_itself("/proc/self/uid_map", user, error) &&
           map_to_itself("/proc/self/gid_map", group, error);
}

static bool set_all_mounts(struct mount_attr attributes, Error *error) {
    return mount_setattr(AT_FDCWD, "/", AT_RECURSIVE, &attributes, sizeof attributes) == 0 ||
           error_set(error, errno, "cannot change the mounts");
}

/* A copy that is taken beforehand stays as writable as the original was. */
static bool make_read_only_but_for_grants(const Policy *policy, Error *error) {
    AUTO_FREE int *copies = memory_zeroed(policy->grant_count * sizeof *copies);
    for (size_t i = 0; i < policy->grant_count; i++) {
        const Grant *grant = &policy->grants[i];
        if (grant->kind != GRANT_WRITE) {
            continue;
        }
        if (strcmp(grant->path, "/") == 0) {
            return true;
        }
        copies[i] =
            open_tree(AT_FDCWD, grant->path, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
        if (copies[i] < 0) {
            return error_set(error, errno, "cannot copy the mount of %s", grant->path);
        }
    }
    if (!set_all_mounts((struct mount_attr){.attr_set = MOUNT_ATTR_RDONLY}, error)) {
        return false;
    }
    for (size_t i = 0; i < policy->grant_count; i++) {
        const Grant *grant = &policy->grants[i];
        AUTO_CLOSE int copy = grant->kind == GRANT_WRITE ? copies[i] : -1;
        if (copy >= 0 &&
            move_mount(copy, "", AT_FDCWD, grant->path, MOVE_MOUNT_F_EMPTY_PATH) != 0) {
            return error_set(error, errno, "cannot mount %s", grant->path);
        }
    }
    return true;
}

static bool cover(const char *directory, const char *type, Error *error) {
    return mount(type, directory, type, MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0 ||
           error_set(error, errno, "cannot mount a fresh %s on %s", type, directory);
}

/* An image is code that later launches run unconfined, and the store tells of other apps. */
static bool hide_service(const Paths *paths, Error *error) {
    const char *directories[] = {paths->cache, paths->state, paths->runtime};
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        if (access(directories[i], F_OK) == 0 && !cover(directories[i], "tmpfs", error)) {
            return false;
        }
    }
    return true;
}

/* Under no_new_privs, not even root regains one by exec. */
static bool drop_capabilities(Error *error) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    return (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
            syscall(SYS_capset, &header, none) == 0) ||
           error_set(error, errno, "cannot give up capabilities");
}

bool confine_namespaces(const Policy *policy, const Paths *paths, Error *error) {
    if (unshare(CLONE_NEWNS | CLONE_NEWIPC | (policy->allows_network ? 0 : CLONE_NEWNET)) != 0) {
        return error_set(error, errno, "cannot create mount, IPC and network namespaces");
    }
    if (!set_all_mounts((struct mount_attr){.propagation = MS_PRIVATE}, error) ||
        !make_read_only_but_for_grants(policy, error) || !hide_service(paths, error) ||
        !cover("/proc", "proc", error)) {
        return false;
    }
    /* The working directory is still the one beneath the new mounts. */
    AUTO_FREE char *directory = getcwd(NULL, 0);
    if (directory == NULL || chdir(directory) != 0) {
        return error_set(error, errno, "cannot enter the working directory");
    }
    return drop_capabilities(error);
}
