/* daemon/zygote/inherit.h: making a zygote's child equal to its client. */
#pragma once

#include "proto/frame.h"

typedef struct {
    int connection;
    int announcer;
} OwnDescriptors;

bool inherit_check_request(const Frame *request, Error *error);

/* Takes on all but the environment and the signal mask, leaving every signal blocked. `own` is
 * moved above the client's descriptors, and all others are closed. After a failure the process is
 * of no further use; the code is EPERM or EACCES if it lacked a right that the client has. */
bool inherit_process_state(Frame *request, OwnDescriptors *own, Error *error);
void inherit_signal_mask(const Wire__Launch *launch);
