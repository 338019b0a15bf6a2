#include "base/cgroup.h"

#include "base/options.h"
#include "base/text.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

typedef uint64_t LimitReader(const char *directory, bool is_version_2);

/* The first two numbers in the file. What is missing, negative or "max" reads as NO_LIMIT. */
static void read_numbers(const char *directory, const char *name, uint64_t numbers[2]) {
    SCOPED_ARENA(arena);
    char text[64] = "";
    FILE *file = fopen(text_format(&arena, "%s/%s", directory, name), "re");
    if (file != NULL) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    char *next = text;
    for (int i = 0; i < 2; i++) {
        long long number = strtoll(next, &next, 10);
        numbers[i] = number <= 0 ? NO_LIMIT : (uint64_t)number;
    }
}

static uint64_t read_memory_limit(const char *directory, bool is_version_2) {
    uint64_t numbers[2];
    read_numbers(directory, is_version_2 ? "memory.max" : "memory.limit_in_bytes", numbers);
    return numbers[0];
}

static uint64_t read_processor_limit(const char *directory, bool is_version_2) {
    uint64_t numbers[2];
    read_numbers(directory, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", numbers);
    uint64_t quota = numbers[0];
    if (quota == NO_LIMIT) {
        return NO_LIMIT;
    }
    if (!is_version_2) {
        read_numbers(directory, "cpu.cfs_period_us", numbers);
    }
    uint64_t period = is_version_2 ? numbers[1] : numbers[0];
    return period == NO_LIMIT ? NO_LIMIT : ALIGN_UP(quota, period) / period;
}

/* A line is "0::GROUP" in version 2, and "ID:CONTROLLER,CONTROLLER:GROUP" in version 1. */
static uint64_t limit_of_line(char *line, const char *controller, LimitReader *read) {
    SCOPED_ARENA(arena);
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    char *group = line;
    if (group == NULL) {
        return NO_LIMIT;
    }
    bool is_version_2 = controllers[0] == '\0';
    if (!is_version_2 && strstr(text_format(&arena, ",%s,", controllers),
                                text_format(&arena, ",%s,", controller)) == NULL) {
        return NO_LIMIT;
    }
    /* Ancestors limit a group too; and in a container, the group may be mounted as the root. */
    uint64_t lowest = NO_LIMIT;
    char *end = strchrnul(group, '\n');
    for (end -= end > group && end[-1] == '/'; end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        const char *mount = is_version_2 ? "" : controller;
        uint64_t limit = read(text_format(&arena, CGROUP_ROOT "/%s%s", mount, group), is_version_2);
        lowest = MIN(lowest, limit);
    }
    return lowest;
}

static uint64_t lowest_limit(const char *controller, LimitReader *read) {
    FILE *groups = options.container_support ? fopen("/proc/self/cgroup", "re") : NULL;
    if (groups == NULL) {
        return NO_LIMIT;
    }
    uint64_t lowest = NO_LIMIT;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, groups) > 0) {
        uint64_t limit = limit_of_line(line, controller, read);
        lowest = MIN(lowest, limit);
    }
    free(line);
    fclose(groups);
    return lowest;
}

uint64_t cgroup_memory_limit(void) {
    return lowest_limit("memory", read_memory_limit);
}

uint64_t cgroup_processor_limit(void) {
    return lowest_limit("cpu", read_processor_limit);
}

uint64_t cgroup_usable_processors(void) {
    static uint64_t quota; /* Reading it takes several files, so it is read once. */
    if (options.active_processors != 0) {
        return options.active_processors;
    }
    cpu_set_t allowed;
    int count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : get_nprocs();
    if (LOAD_ACQUIRE(&quota) == 0) {
        STORE_RELEASE(&quota, cgroup_processor_limit());
    }
    return MIN((uint64_t)count, quota);
}
