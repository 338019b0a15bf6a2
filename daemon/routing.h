/* daemon/routing.h: what the daemon makes of a client that no zygote served. */
#pragma once

#include "proto/context.h"
#include "proto/frame.h"

#include <sys/types.h>

/* Notes the launch with the reasons for its route, and decides what the client is to start. */
Wire__Action routing_enrol(pid_t client, const Wire__Enrol *request, Context *context);
