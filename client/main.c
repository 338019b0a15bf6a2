/* vmctl: launches Java programs. Every other command is left to zvm-manage, whose libraries a
 * launch should not have to load. */
#include "client/enrol.h"
#include "client/launch.h"

#include <stdio.h>
#include <string.h>

static bool is_sandbox_option(const char *word) {
    return strcmp(word, "--sandbox") == 0 || text_starts_with(word, "--allow-");
}

int main(int argc, char **argv) {
    Paths paths;
    Error error;
    if (!paths_find(&paths, &error)) {
        fprintf(stderr, "vmctl: %s\n", error.message);
        return 1;
    }
    if (argc < 2 || strcmp(argv[1], "launch") != 0) {
        return paths_become(&paths, PATHS_MANAGER, argv);
    }
    bool without_daemon = argc > 2 && strcmp(argv[2], "--no-daemon") == 0;
    char **command = argv + 1 + without_daemon;
    if (command[1] != NULL && is_sandbox_option(command[1])) {
        return paths_become(&paths, PATHS_SANDBOX, command);
    }
    if (!without_daemon && !enrol_is_turned_off()) {
        launch_try_zygote(&paths, command + 1);
    }
    return paths_become(&paths, PATHS_HOST, command);
}
