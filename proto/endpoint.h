/* proto/endpoint.h: Unix stream sockets in a private directory, between processes of one user.
 * Paths may have any length. Every socket is close-on-exec. */
#pragma once

#include "proto/paths.h"

#include <sys/types.h>

/* The descriptors that a zygote, or a daemon that a client starts, is started with. */
enum { ENDPOINT_LISTENER_FD = 3, ENDPOINT_ZYGOTE_LINK_FD = 4, ENDPOINT_DAEMON_LOCK_FD = 4 };

/* A client waits no longer for a zygote to offer a child. */
enum { ENDPOINT_GREETING_TIMEOUT_MS = 400 };

/* A zygote's first argument. Without it, the program acts as `java`. */
#define ENDPOINT_ZYGOTE_OPTION "--serve-as-zygote"

/* Replaces whatever has the name, so the caller must hold the daemon's lock. The socket blocks. */
bool endpoint_listen(const char *directory, const char *name, int *listener, Error *error);

/* Never waits, and gives a socket that does not block. It refuses another user's listener. */
bool endpoint_connect(const char *directory, const char *name, int *connection, Error *error);

/* Takes the daemon's lock and makes its socket. The code is EWOULDBLOCK if a daemon has them. */
bool endpoint_claim_daemon(const Paths *paths, int *listener, int *lock, Error *error);

/* Checks that the peer is this user. `*pid` is 0 for a peer outside our pid namespace. */
bool endpoint_check_peer(int connection, pid_t *pid, Error *error);
