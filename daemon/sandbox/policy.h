/* daemon/sandbox/policy.h: what a sandboxed program may reach. */
#pragma once

#include "proto/paths.h"

typedef enum {
    GRANT_READ,   /* To read, list and execute. */
    GRANT_DEVICE, /* To read and write, but not to change the file itself. */
    GRANT_WRITE,
} GrantKind;

typedef struct {
    const char *path; /* Absolute, and without symbolic links. */
    GrantKind kind;
} Grant;

typedef struct {
    Grant *grants;
    size_t grant_count;
    bool allows_network;
} Policy;

/* Takes the sandbox's options from the front of `*arguments`, and leaves those of `java`. */
bool policy_parse(Policy *policy, char ***arguments, Error *error);
/* Adds what any launch needs, and this one's code, as far as they exist. */
void policy_add_essentials(Policy *policy, const Paths *paths, const char *const *code_paths);
