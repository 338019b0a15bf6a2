/* zvm-manage: what vmctl becomes for every command but `launch`. */
#include "client/manage/commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *name;
    bool (*run)(const Invocation *invocation, Error *error);
    bool takes_json;
    bool takes_operands;
    const char *synopsis;
    const char *summary;
} Command;

#define AS_COMMAND(name, ...) {#name, command_##name, __VA_ARGS__},
static const Command commands[] = {COMMANDS(AS_COMMAND)};

static void print_help(FILE *stream) {
    static const char row[] = "  %-8s%-25s%s\n";
    fputs("usage: vmctl COMMAND [ARGUMENTS]\n\n", stream);
    fprintf(stream, row, "launch", "[OPTIONS] ARGS", "run a program; ARGS are those of `java`");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, row, commands[i].name, commands[i].synopsis, commands[i].summary);
    }
    fputs("\n"
          "  --help, --version\n"
          "\n"
          "OPTIONS of launch:\n"
          "  --no-daemon          run in this process\n"
          "  --sandbox            let the program read its own code and the system's, and no more\n"
          "  --allow-read PATH    also let it read this file or directory\n"
          "  --allow-write PATH   also let it read and change this file or directory\n"
          "  --allow-net          also let it use the network\n"
          "\n"
          "  VMCTL_DIR            one directory for the sockets, images and store\n"
          "  VMCTL_NO_DAEMON=1    the same as --no-daemon\n"
          "  VMCTL_NO_IMAGES=1    neither use nor learn app images\n"
          "  VMCTL_IDLE_SECONDS   how long an unused daemon stays\n",
          stream);
}

static int run_command(const Command *command, char **arguments) {
    Invocation invocation = {.operands = arguments};
    size_t operand_count = 0;
    for (char **argument = arguments; *argument != NULL; argument++) {
        if (strcmp(*argument, "--help") == 0) {
            printf("usage: vmctl %s %s\n  %s\n", command->name, command->synopsis,
                   command->summary);
            return 0;
        }
        if (command->takes_json && strcmp(*argument, "--json") == 0) {
            invocation.json = true;
        } else if (command->takes_operands) {
            arguments[operand_count++] = *argument;
        } else {
            fprintf(stderr, "vmctl: %s does not take %s\n", command->name, *argument);
            return EXIT_USAGE;
        }
    }
    arguments[operand_count] = NULL;

    Error error;
    if (!paths_find(&invocation.paths, &error) || !command->run(&invocation, &error) ||
        (fflush(stdout) != 0 && !error_set(&error, errno, "cannot write the output"))) {
        fprintf(stderr, "vmctl: %s\n", error.message);
        return 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("vmctl " ZVM_VERSION);
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return run_command(&commands[i], argv + 2);
        }
    }
    fprintf(stderr, "vmctl: unknown command %s; `vmctl --help` lists them\n", argv[1]);
    return EXIT_USAGE;
}
