#include "daemon/zygote/inherit.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Clear of the numbers that a small program's files get, yet within the kernel's first table. */
enum { LOWEST_OWN_DESCRIPTOR = 56, OWN_DESCRIPTOR_COUNT = 2 };

bool inherit_check_request(const Frame *request, Error *error) {
    if (!FRAME_IS(request, LAUNCH)) {
        return error_set(error, 0, "the message is not a launch");
    }
    const Wire__Launch *launch = request->message->launch;
    if (request->descriptors.count != launch->n_descriptor_numbers + 1 ||
        launch->n_limits != RLIMIT_NLIMITS || launch->affinity.len != sizeof(cpu_set_t)) {
        return error_set(error, 0, "the launch is incomplete");
    }
    int previous = -1;
    for (size_t i = 0; i < launch->n_descriptor_numbers; i++) {
        int number = launch->descriptor_numbers[i];
        if (number <= previous || number > INT_MAX / 2) {
            return error_set(error, 0, "the launch has a bad descriptor number");
        }
        previous = number;
    }
    return true;
}

static bool inherit_files(Frame *request, OwnDescriptors *own, Error *error) {
    const Wire__Launch *launch = request->message->launch;
    if (fchdir(request->descriptors.items[0]) != 0) {
        return error_set(error, 0, "the zygote's child cannot enter the working directory");
    }
    umask(launch->umask);

    size_t count = launch->n_descriptor_numbers;
    AUTO_FREE int *sources = memory_resize(NULL, (count + OWN_DESCRIPTOR_COUNT) * sizeof(int));
    AUTO_FREE int *targets = memory_resize(NULL, (count + OWN_DESCRIPTOR_COUNT) * sizeof(int));
    int first_own = LOWEST_OWN_DESCRIPTOR;
    for (size_t i = 0; i < count; i++) {
        sources[i] = request->descriptors.items[i + 1];
        targets[i] = launch->descriptor_numbers[i];
        first_own = targets[i] < first_own ? first_own : targets[i] + 1;
    }
    sources[count] = own->connection;
    sources[count + 1] = own->announcer;
    targets[count] = first_own;
    targets[count + 1] = first_own + 1;
    if (!descriptors_arrange(sources, targets, count + OWN_DESCRIPTOR_COUNT)) {
        return error_set(error, errno, "the zygote's child cannot take the launch's descriptors");
    }
    *own = (OwnDescriptors){.connection = first_own, .announcer = first_own + 1};
    fcntl(own->connection, F_SETFD, FD_CLOEXEC);
    fcntl(own->announcer, F_SETFD, FD_CLOEXEC);
    return true;
}

static bool inherit_limits(const Wire__Launch *launch, Error *error) {
    for (int resource = 0; resource < RLIMIT_NLIMITS; resource++) {
        struct rlimit limit = {launch->limits[resource]->soft, launch->limits[resource]->hard};
        if (setrlimit(resource, &limit) != 0) {
            return error_set(error, errno, "the zygote has a lower hard limit on resource %d",
                             resource);
        }
    }
    return true;
}

static bool inherit_scheduling(const Wire__Launch *launch, Error *error) {
    struct sched_param parameters = {.sched_priority = launch->scheduling_priority};
    if (setpriority(PRIO_PROCESS, 0, launch->niceness) != 0 ||
        sched_setscheduler(0, launch->scheduling_policy, &parameters) != 0) {
        return error_set(error, errno, "the zygote's child cannot take the launch's priority");
    }
    cpu_set_t affinity;
    memcpy(&affinity, launch->affinity.data, sizeof affinity);
    return sched_setaffinity(0, sizeof affinity, &affinity) == 0 ||
           error_set(error, errno, "the zygote's child cannot take the launch's processors");
}

static void inherit_ignored_signals(const Wire__Launch *launch) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    for (int number = 1; number < NSIG; number++) {
        if ((launch->ignored_signals >> (number - 1) & 1) != 0) {
            signal(number, SIG_IGN);
        }
    }
}

/* Only a child in the client's session can join its group. Without a terminal, a group of its own
 * will do, as the client passes on what is sent to its own group. */
static bool inherit_process_group(const Wire__Launch *launch, Error *error) {
    if (launch->process_group > 0 && setpgid(0, launch->process_group) == 0) {
        return true;
    }
    return (!launch->has_terminal && setpgid(0, 0) == 0) ||
           error_set(error, 0, "the zygote's child cannot join the launch's process group");
}

bool inherit_process_state(Frame *request, OwnDescriptors *own, Error *error) {
    const Wire__Launch *launch = request->message->launch;
    inherit_ignored_signals(launch);
    /* The descriptors come first, as the client may have some above its present limit. */
    return inherit_files(request, own, error) && inherit_limits(launch, error) &&
           inherit_scheduling(launch, error) && inherit_process_group(launch, error);
}

void inherit_signal_mask(const Wire__Launch *launch) {
    sigset_t blocked;
    sigemptyset(&blocked);
    memcpy(&blocked, &launch->blocked_signals, sizeof launch->blocked_signals);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}
