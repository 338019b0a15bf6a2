/* How much memory the process may use. */
#include "base/text.h"
#include "heap/collector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

/* UINT64_MAX if the file is missing or says "max". */
static uint64_t read_limit(const char *path) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return UINT64_MAX;
    }
    char text[32];
    uint64_t limit = fgets(text, sizeof text, file) == NULL ? 0 : strtoull(text, NULL, 10);
    fclose(file);
    return limit == 0 ? UINT64_MAX : limit;
}

/* Ancestors limit a group too; and in a container, the group itself may be mounted as the root. */
static uint64_t lowest_limit(const char *mount, char *group, const char *file_name) {
    SCOPED_ARENA(arena);
    uint64_t lowest = UINT64_MAX;
    for (char *end = strchrnul(group, '\n'); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        uint64_t limit = read_limit(text_format(&arena, "%s%s/%s", mount, group, file_name));
        lowest = MIN(lowest, limit);
    }
    return lowest;
}

/* A line is "0::GROUP" in version 2, and "ID:CONTROLLERS:GROUP" in version 1. */
static uint64_t limit_of_line(char *line) {
    if (text_after(line, "0::") != NULL) {
        return lowest_limit(CGROUP_ROOT, line + strlen("0::"), "memory.max");
    }
    char *controller = strstr(line, ":memory:");
    if (controller == NULL) {
        return UINT64_MAX;
    }
    return lowest_limit(CGROUP_ROOT "/memory", controller + strlen(":memory:"),
                        "memory.limit_in_bytes");
}

uint64_t memory_limit_find(void) {
    uint64_t lowest = (uint64_t)get_phys_pages() * PAGE_BYTES;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (groups == NULL) {
        return lowest;
    }
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, groups) > 0) {
        uint64_t limit = limit_of_line(line);
        lowest = MIN(lowest, limit);
    }
    free(line);
    fclose(groups);
    return lowest;
}
