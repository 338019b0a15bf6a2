#include "daemon/zygote/title.h"

#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The kernel takes the places of the arguments only together with the rest of the layout. */
static struct prctl_mm_map layout;
static char *program;

void title_prepare(const Paths *paths) {
    const struct {
        int stat_field;
        __u64 *address;
    } parts[] = {{26, &layout.start_code}, {27, &layout.end_code}, {28, &layout.start_stack},
                 {45, &layout.start_data}, {46, &layout.end_data}, {47, &layout.start_brk}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        long address = 0;
        process_read_stat_field(0, parts[i].stat_field, &address);
        *parts[i].address = address;
    }
    layout.exe_fd = -1; /* Changing that takes a privilege. */
    program = paths_join(paths->prefix, PATHS_HOST);
}

static size_t measure(char *const *strings, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += strlen(strings[i]) + 1;
    }
    return size;
}

static char *append(char *end, char *const *strings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        end = stpcpy(end, strings[i]) + 1;
    }
    return end;
}

void title_show(const Wire__Launch *launch) {
    static char *text; /* The kernel reads it for as long as the process lives. */
    text =
        memory_resize(NULL, measure(&program, 1) + measure(launch->arguments, launch->n_arguments) +
                                measure(launch->environment, launch->n_environment));
    char *environment = append(append(text, &program, 1), launch->arguments, launch->n_arguments);
    layout.arg_start = (uintptr_t)text;
    layout.arg_end = (uintptr_t)environment;
    layout.env_start = (uintptr_t)environment;
    layout.env_end = (uintptr_t)append(environment, launch->environment, launch->n_environment);
    layout.brk = (uintptr_t)sbrk(0);
    prctl(PR_SET_MM, PR_SET_MM_MAP, &layout, sizeof layout, 0);
    prctl(PR_SET_NAME, strrchr(program, '/') + 1);
}
