#include "daemon/zygote/finish.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_inherited(const Wire__Launch *launch, int fd) {
    for (size_t i = 0; i < launch->n_descriptor_numbers; i++) {
        if (launch->descriptor_numbers[i] == fd) {
            return true;
        }
    }
    return false;
}

/* A thread that is blocked on a socket keeps its port bound, whatever is done to the descriptor. */
static bool has_own_socket(const Finish *finish, const Descriptors *open_now) {
    for (size_t i = 0; i < open_now->count; i++) {
        struct stat status;
        int fd = open_now->items[i];
        if (!is_inherited(finish->launch, fd) && fstat(fd, &status) == 0 &&
            S_ISSOCK(status.st_mode)) {
            return true;
        }
    }
    return false;
}

/* Other threads still use the numbers, so each stays taken, by something that fails all I/O. */
static bool disable_descriptors(const Finish *finish) {
    Error ignored;
    Descriptors open_now;
    bool listed = descriptors_list(finish->connection, &open_now, &ignored);
    AUTO_FREE int *items = open_now.items;
    if (!listed || has_own_socket(finish, &open_now)) {
        return false;
    }
    AUTO_CLOSE int inert = open("/", O_PATH | O_CLOEXEC);
    for (size_t i = 0; i < open_now.count; i++) {
        if (dup2(inert, items[i]) < 0) {
            return false;
        }
    }
    return true;
}

/* False if only the death of the process releases them all. */
static bool release_descriptors(const Finish *finish) {
    fflush(NULL);
    if (!__libc_single_threaded) {
        return disable_descriptors(finish);
    }
    return descriptors_close_others(&finish->connection, 1);
}

void finish_launch(int status, void *context) {
    const Finish *finish = context;
    Wire__Ended ended = WIRE__ENDED__INIT;
    ended.wait_status = W_EXITCODE(status & 0xff, 0);
    ended.await_death = !release_descriptors(finish);
    int report = report_open(&finish->subject);

    fcntl(finish->connection, F_SETFL, 0); /* The client's exit is no longer to kill us. */
    frame_post(finish->connection, FRAME_MESSAGE(ENDED, ended, &ended), -1);
    report_send(report, &finish->subject, status);
}
