/* client/manage/control.h: requests to a daemon that may or may not be running. */
#pragma once

#include "proto/frame.h"
#include "proto/paths.h"

/* Sends a request. `*connection` stays -1, and that is no error, if no daemon runs. */
bool control_send(const Paths *paths, const Wire__Message *request, int *connection, Error *error);

/* Returns once the store has every launch that has ended. `answer->message` stays NULL if no
 * daemon runs. */
bool control_get_status(const Paths *paths, Frame *answer, Error *error);

/* The same, after giving zygotes that are starting a moment to get ready. */
bool control_get_settled_status(const Paths *paths, Frame *answer, Error *error);

/* Returns once the daemon and its zygotes have gone. */
bool control_stop(const Paths *paths, bool *was_running, Error *error);
