#include "proto/endpoint.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

typedef enum { ATTACH_BIND, ATTACH_CONNECT } Attachment;

/* Returns an errno value. A path too long for an address goes through a directory descriptor. */
static int attach(int fd, Attachment attachment, const char *directory, const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    AUTO_FREE char *path = paths_join(directory, name);
    AUTO_CLOSE int directory_fd = -1;
    if (strlen(path) < sizeof address.sun_path) {
        stpcpy(address.sun_path, path);
    } else {
        directory_fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
        if (directory_fd < 0) {
            return errno;
        }
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", directory_fd,
                 name);
    }
    const struct sockaddr *generic = (const struct sockaddr *)&address;
    int result = attachment == ATTACH_BIND ? bind(fd, generic, sizeof address)
                                           : connect(fd, generic, sizeof address);
    return result == 0 ? 0 : errno;
}

bool endpoint_listen(const char *directory, const char *name, int *listener, Error *error) {
    AUTO_FREE char *path = paths_join(directory, name);
    AUTO_CLOSE int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    unlink(path);
    int code = fd < 0 ? errno : attach(fd, ATTACH_BIND, directory, name);
    if (code == 0 && (chmod(path, 0600) != 0 || listen(fd, SOMAXCONN) != 0)) {
        code = errno;
    }
    if (code != 0) {
        return error_set(error, code, "cannot listen on %s", path);
    }
    *listener = fd_take(&fd);
    return true;
}

bool endpoint_connect(const char *directory, const char *name, int *connection, Error *error) {
    AUTO_CLOSE int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int code = fd < 0 ? errno : attach(fd, ATTACH_CONNECT, directory, name);
    if (code != 0) {
        return error_set(error, code, "cannot connect to %s/%s", directory, name);
    }
    pid_t pid;
    if (!endpoint_check_peer(fd, &pid, error)) {
        return false;
    }
    *connection = fd_take(&fd);
    return true;
}

bool endpoint_claim_daemon(const Paths *paths, int *listener, int *lock, Error *error) {
    AUTO_CLOSE int held = -1;
    if (!paths_make_private(paths->runtime, error) ||
        !paths_lock(paths->runtime, PATHS_DAEMON_LOCK, false, &held, error) ||
        !endpoint_listen(paths->runtime, PATHS_DAEMON_SOCKET, listener, error)) {
        return false;
    }
    *lock = fd_take(&held);
    return true;
}

bool endpoint_check_peer(int connection, pid_t *pid, Error *error) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) {
        return error_set(error, errno, "cannot identify the peer");
    }
    if (peer.uid != geteuid()) {
        return error_set(error, 0, "the peer belongs to another user, uid %u", peer.uid);
    }
    *pid = peer.pid;
    return true;
}
