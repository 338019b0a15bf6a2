#include "daemon/builder.h"

#include "daemon/log.h"
#include "daemon/service.h"

#include <linux/ioprio.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_PAUSE_MS = 30 * 1000, MAX_PAUSE_MS = 3600 * 1000 };

static pid_t builder;
static int64_t pause_ms = FIRST_PAUSE_MS;
static int64_t next_build_ms;

/* After a success too: an image that is built but cannot be mapped must not be built for ever. */
static void pause_builds(void) {
    next_build_ms = clock_monotonic_ms() + pause_ms;
    pause_ms = 2 * pause_ms < MAX_PAUSE_MS ? 2 * pause_ms : MAX_PAUSE_MS;
}

static void on_builder_exit(pid_t pid, bool succeeded) {
    log_line("builder %d %s", pid, succeeded ? "is done" : "did not finish");
    builder = 0;
    pause_builds();
}

void builder_request(void) {
    if (builder != 0 || service.stopping || clock_monotonic_ms() < next_build_ms) {
        return;
    }
    builder = service_spawn(&(Helper){.program = PATHS_BUILDER,
                                      .arguments = {"update", service.paths.cache},
                                      .on_exit = on_builder_exit});
    if (builder == 0) {
        pause_builds();
        return;
    }
    sched_setscheduler(builder, SCHED_IDLE, &(struct sched_param){0});
    syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, builder, IOPRIO_PRIO_VALUE(IOPRIO_CLASS_IDLE, 0));
    log_line("builder %d makes a boot image", builder);
}

void builder_cancel(void) {
    if (builder != 0) {
        kill(builder, SIGKILL);
    }
}

bool builder_is_running(void) {
    return builder != 0;
}
