/* runtime/launch/launcher_option.h: the options that the launcher itself understands. */
#pragma once

#include <stdbool.h>

typedef enum {
    OPTION_TAKES_VALUE = 1 << 0, /* In the next argument, or after `=` for a long option. */
    OPTION_NAMES_APP = 1 << 1,   /* The application's name is the next argument. */
    OPTION_FINAL = 1 << 2,       /* JDK_JAVA_OPTIONS may not hold it. */
    OPTION_PREFIX = 1 << 3,      /* Any text may follow the name. */
    OPTION_TO_STDOUT = 1 << 4,
} OptionFlag;

typedef enum {
    OPTION_JAR,
    OPTION_MODULE,
    OPTION_SOURCE,
    OPTION_CLASS_PATH,
    OPTION_JOINED, /* Reaches the VM as `replacement=value`. */
    OPTION_ALIAS,  /* Reaches the VM as `replacement`, then whatever followed the name. */
    OPTION_IGNORED,
    OPTION_RETIRED,
    OPTION_DEPRECATED,
    OPTION_DESCRIBE_MODULE,
    OPTION_LIST_MODULES,
    OPTION_SHOW_RESOLVED_MODULES,
    OPTION_VALIDATE_MODULES,
    OPTION_DRY_RUN,
    OPTION_HELP,
    OPTION_EXTRA_HELP,
    OPTION_VERSION,
    OPTION_FULL_VERSION,
    OPTION_SHOW_VERSION,
    OPTION_SHOW_SETTINGS,
} OptionKind;

typedef struct {
    const char *name;
    OptionKind kind;
    unsigned flags;
    const char *replacement;
    const char *requirement; /* Completes "requires ..." when the value is missing. */
} LauncherOption;

/* Returns NULL for what is left to the VM. */
const LauncherOption *launcher_option_find(const char *argument);

/* What follows `=` in `--name=value`, or NULL if `argument` is the bare name. */
const char *launcher_option_inline_value(const LauncherOption *option, const char *argument);
