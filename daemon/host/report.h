/* daemon/host/report.h: how a VM that is about to exit tells the daemon of its launch.
 * Without a daemon, or with a stuck one, the report is dropped and the launch goes unharmed. */
#pragma once

#include "proto/paths.h"

typedef struct {
    const Paths *paths;
    bool forked;
    int64_t started_us;
    const char *missing_image; /* Why no image is mapped, or NULL. */
} ReportSubject;

/* For `vmctl ps`, from a launch that has no zygote. `sandboxed_pid` is 0 outside a sandbox. */
void report_start(const ReportSubject *subject, const char *main_class, int sandboxed_pid);

/* Returns -1 if no daemon listens. From here on, `vmctl explain` waits for the report. */
int report_open(const ReportSubject *subject);
void report_send(int connection, const ReportSubject *subject, int exit_status);
