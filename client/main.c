/* vmctl: launches Java programs. Every other command is left to zvm-manage, whose libraries a
 * launch should not have to load. */
#include "client/enrol.h"
#include "client/launch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* `command[0]` is overwritten with the program's path. */
static int become(const Paths *paths, const char *program, char **command) {
    command[0] = paths_join(paths->prefix, program);
    execv(command[0], command);
    fprintf(stderr, "vmctl: cannot run %s: %s\n", command[0], strerror(errno));
    return 1;
}

int main(int argc, char **argv) {
    Paths paths;
    Error error;
    if (!paths_find(&paths, &error)) {
        fprintf(stderr, "vmctl: %s\n", error.message);
        return 1;
    }
    if (argc < 2 || strcmp(argv[1], "launch") != 0) {
        return become(&paths, PATHS_MANAGER, argv);
    }
    if (argc > 2 && strcmp(argv[2], "--no-daemon") == 0) {
        return become(&paths, PATHS_HOST, argv + 2);
    }
    if (!enrol_is_turned_off()) {
        launch_try_zygote(&paths, argv + 2);
    }
    return become(&paths, PATHS_HOST, argv + 1);
}
