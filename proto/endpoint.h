/* proto/endpoint.h: Unix stream sockets in a private directory, between processes of one user.
 * Paths may have any length. Every socket is close-on-exec. */
#pragma once

#include "proto/support.h"

#include <sys/types.h>

/* Replaces whatever has the name, so the caller must hold the daemon's lock. The socket blocks. */
bool endpoint_listen(const char *directory, const char *name, int *listener, Error *error);

/* Never waits, and gives a socket that does not block. It refuses another user's listener. */
bool endpoint_connect(const char *directory, const char *name, int *connection, Error *error);

/* Checks that the peer is this user. `*pid` is 0 for a peer outside our pid namespace. */
bool endpoint_check_peer(int connection, pid_t *pid, Error *error);
