/* daemon/log.h: the daemon's log: its standard error, or the journal if that is where it leads. */
#pragma once

#include "proto/paths.h"

#include <syslog.h>

/* For a daemon that nobody watches: sends standard error to the log file, and dates each line. */
void log_use_file(const Paths *paths);
void log_at(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_line(...) log_at(LOG_INFO, __VA_ARGS__)
#define log_warning(...) log_at(LOG_WARNING, __VA_ARGS__)
