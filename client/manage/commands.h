/* client/manage/commands.h: the commands of vmctl other than `launch`. */
#pragma once

#include "proto/paths.h"

typedef struct {
    Paths paths;
    bool json;
    char **operands; /* What follows the command's name, without --json; ends with NULL. */
} Invocation;

#define COMMANDS(X) /* name, takes --json, takes operands, synopsis, summary */                    \
    X(preload, false, true, "[--classes FILE] [ARGS]",                                             \
      "update the images, or one app's; ready a zygote")                                           \
    X(cache, true, true, "[--json|clear|limit MB]",                                                \
      "list the app images, remove them, or cap them")                                             \
    X(status, true, false, "[--json]", "show the daemon and its zygotes")                          \
    X(ps, true, false, "[--json]", "list the running apps")                                        \
    X(stats, true, true, "[--json] [APP]", "show launches by app, or an app's last class loads")   \
    X(explain, true, false, "[--json]", "say which route the last launch took, and why")           \
    X(stop, false, false, "", "end the daemon and its zygotes; apps go on")

#define COMMAND_AS_DECLARATION(name, ...)                                                          \
    bool command_##name(const Invocation *invocation, Error *error);
COMMANDS(COMMAND_AS_DECLARATION)
