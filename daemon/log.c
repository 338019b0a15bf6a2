#define SD_JOURNAL_SUPPRESS_LOCATION /* It would always be this file. */
#include "daemon/log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <systemd/sd-journal.h>
#include <time.h>
#include <unistd.h>

enum { MAX_FILE_SIZE = 1 << 20 };

static bool uses_file;

void log_use_file(const Paths *paths) {
    AUTO_FREE char *path = paths_join(paths->state, PATHS_LOG);
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    uses_file = fd >= 0 && dup2(fd, STDERR_FILENO) >= 0;
}

static void empty_if_full(void) {
    struct stat status;
    if (fstat(STDERR_FILENO, &status) == 0 && status.st_size > MAX_FILE_SIZE &&
        ftruncate(STDERR_FILENO, 0) != 0) {
        perror("zygoted: cannot empty the log");
    }
}

/* The variable alone proves nothing, as it is inherited past a redirection. */
static bool leads_to_journal(void) {
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat status;
    if (journal == NULL || fstat(STDERR_FILENO, &status) != 0) {
        return false;
    }
    char stream[48];
    snprintf(stream, sizeof stream, "%lu:%lu", status.st_dev, status.st_ino);
    return strcmp(stream, journal) == 0;
}

void log_at(int priority, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    if (leads_to_journal()) {
        sd_journal_send("MESSAGE=%s", text, "PRIORITY=%d", priority, NULL);
        return;
    }
    char date[32] = "";
    if (uses_file) {
        empty_if_full();
        time_t now = time(NULL);
        struct tm fields;
        strftime(date, sizeof date, "%FT%TZ ", gmtime_r(&now, &fields));
    }
    dprintf(STDERR_FILENO, "%szygoted: %s\n", date, text);
}
