/* daemon/zygote/finish.h: the end of a launch in a zygote's child.
 * The client gets the exit status before the report is sent and the address space is torn down,
 * but only after the program's files, locks and ports are free for whatever its caller does next.
 */
#pragma once

#include "daemon/host/report.h"
#include "proto/frame.h"

typedef struct {
    int connection;
    ReportSubject subject;
} Finish;

/* For ZvmLaunch.on_exit. */
void finish_launch(int status, const Finish *finish);
