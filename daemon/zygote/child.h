/* daemon/zygote/child.h: the life of a zygote's child, from spare to running program. */
#pragma once

#include "proto/paths.h"

#include <sys/types.h>

typedef struct {
    const Paths *paths;
    pid_t zygote;
    int announcer;             /* Leads to the zygote. */
    const char *missing_image; /* Why no image is mapped, or NULL. */
} ChildOrigin;

/* Waits for one client and serves it. */
_Noreturn void child_serve(const ChildOrigin *origin);
