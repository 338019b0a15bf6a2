#include "client/request.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEND_TIMEOUT_MS = 400 };

static size_t count_strings(char **strings) {
    size_t count = 0;
    while (strings[count] != NULL) {
        count++;
    }
    return count;
}

static bool gather_limits(Request *request, Error *error) {
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++) {
        struct rlimit limit;
        if (getrlimit(resource, &limit) != 0) {
            return error_set(error, errno, "cannot read resource limit %d", resource);
        }
        Wire__Limit *copy = &request->limits[resource];
        wire__limit__init(copy);
        copy->soft = limit.rlim_cur;
        copy->hard = limit.rlim_max;
        request->limit_pointers[resource] = copy;
    }
    request->launch.limits = request->limit_pointers;
    request->launch.n_limits = RLIMIT_NLIMITS;
    return true;
}

static bool gather_scheduling(Request *request, Error *error) {
    Wire__Launch *launch = &request->launch;
    struct sched_param parameters;
    launch->scheduling_policy = sched_getscheduler(0);
    if (launch->scheduling_policy < 0 || sched_getparam(0, &parameters) != 0 ||
        sched_getaffinity(0, sizeof request->affinity, &request->affinity) != 0) {
        return error_set(error, errno, "cannot read the scheduling settings");
    }
    launch->scheduling_priority = parameters.sched_priority;
    launch->niceness = getpriority(PRIO_PROCESS, 0);
    launch->affinity =
        (ProtobufCBinaryData){sizeof request->affinity, (uint8_t *)&request->affinity};
    return true;
}

static bool gather_files(Request *request, int connection, Error *error) {
    if (!descriptors_list(connection, &request->inherited, error)) {
        return false;
    }
    request->launch.descriptor_numbers = request->inherited.items;
    request->launch.n_descriptor_numbers = request->inherited.count;
    request->launch.umask = umask(0);
    umask(request->launch.umask);
    request->directory = open(".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    return request->directory >= 0 || error_set(error, errno, "cannot open the working directory");
}

bool request_gather(Request *request, char **arguments, const Enrolment *enrolment, int connection,
                    Error *error) {
    Wire__Launch *launch = &request->launch;
    wire__launch__init(launch);
    launch->arguments = arguments;
    launch->n_arguments = count_strings(arguments);
    launch->environment = environ;
    launch->n_environment = count_strings(environ);
    launch->process_group = getpgrp();
    launch->has_terminal = enrolment->context.hashes[CONTEXT_TERMINAL] != 0;
    launch->ignored_signals = enrolment->notes.ignored_signals;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    memcpy(&launch->blocked_signals, &blocked, sizeof launch->blocked_signals);
    return gather_files(request, connection, error) && gather_limits(request, error) &&
           gather_scheduling(request, error);
}

bool request_send(Request *request, int connection, Error *error) {
    size_t count = request->inherited.count + 1;
    AUTO_FREE int *fds = memory_resize(NULL, count * sizeof *fds);
    fds[0] = request->directory;
    for (size_t i = 1; i < count; i++) {
        fds[i] = request->inherited.items[i - 1];
    }
    return frame_send(connection, SEND_TIMEOUT_MS, FRAME_MESSAGE(LAUNCH, launch, &request->launch),
                      &(Descriptors){fds, count}, error);
}

void request_release(Request *request) {
    fd_close_if_open(&request->directory);
    free(request->inherited.items);
}
