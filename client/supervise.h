/* client/supervise.h: standing in for a running program: its signals go in, its status comes out.
 */
#pragma once

#include "client/witness.h"

typedef struct {
    int connection;
    pid_t child;
    int child_handle; /* A pidfd, which cannot come to mean another process. */
    bool shares_process_group;
    Witness witness;
} Supervisor;

Supervisor supervise_prepare(int connection, pid_t child);
void supervise_release(Supervisor *supervisor);

/* Every signal must be blocked. */
_Noreturn void supervise_until_exit(Supervisor *supervisor, bool shares_process_group);
