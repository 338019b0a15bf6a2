/* client/request.h: the process state that a zygote's child copies from its client. */
#pragma once

#include "client/enrol.h"

#include <sched.h>
#include <sys/resource.h>

typedef struct {
    Wire__Launch launch;
    int directory;
    Descriptors inherited;
    Wire__Limit limits[RLIMIT_NLIMITS];
    Wire__Limit *limit_pointers[RLIMIT_NLIMITS];
    cpu_set_t affinity;
} Request;

/* `connection` must be the only descriptor that this program has opened and not yet closed. */
bool request_gather(Request *request, char **arguments, const Enrolment *enrolment, int connection,
                    Error *error);
bool request_send(Request *request, int connection, Error *error);
void request_release(Request *request);
