/* daemon/server.h: the daemon's socket. Each connection brings one request. */
#pragma once

#include <stdbool.h>

void server_start(int listener);
/* Accepts those that are queued, for the sake of their reports. */
void server_stop_listening(void);
/* Whether a client has connected a moment ago and not yet said what it wants. */
bool server_expects_messages(void);
void server_drop_silent_clients(void);
