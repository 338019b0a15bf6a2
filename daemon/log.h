/* daemon/log.h: the daemon's log, which is its standard error. */
#pragma once

#include "proto/paths.h"

/* For a daemon that nobody watches: sends standard error to the log file, and dates each line. */
void log_use_file(const Paths *paths);
void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
