/* Every way in which the JDK of an image depends on the process that built it. */
#include "openjdk/launch_state.h"

const StateItem launch_state_items[] = {
    /* The first phase. */
    {STATE_CLEARED, "java/lang/System", "props"},
    {STATE_CLEARED, "java/lang/System", "lineSeparator"},
    {STATE_CLEARED, "java/lang/System", "in"},
    {STATE_CLEARED, "java/lang/System", "out"},
    {STATE_CLEARED, "java/lang/System", "err"},
    {STATE_CLEARED, "java/lang/Terminator", "handler"},
    {STATE_CLEARED, "java/nio/charset/Charset", "defaultCharset"},
    {STATE_CLEARED, "jdk/internal/misc/VM", "initLevel"},
    {STATE_CLEARED, "jdk/internal/misc/VM", "savedProps"},
    {STATE_RESET, "jdk/internal/util/StaticProperty", NULL},
    {STATE_READER, "java/lang/System", "initPhase1"},
    {STATE_READER, "java/nio/charset/Charset", "defaultCharset"},
    {STATE_READER, "jdk/internal/misc/VM", "saveProperties"},

    /* The third phase. */
    {STATE_CLEARED, "java/lang/ClassLoader", "scl"},
    {STATE_CLEARED, "java/lang/System", "allowSecurityManager"},
    {STATE_CLEARED, "java/lang/System", "initialErrStream"},

    /* launch_state_restore. */
    {STATE_CLEARED, "java/util/Locale", "defaultLocale"},
    {STATE_CLEARED, "java/util/Locale", "defaultDisplayLocale"},
    {STATE_CLEARED, "java/util/Locale", "defaultFormatLocale"},
    {STATE_VARIES, "java/util/ImmutableCollections", "SALT32L"},
    {STATE_VARIES, "java/util/ImmutableCollections", "REVERSE"},
    {0},
};

const char *const launch_state_properties[] = {
    "file.encoding",    "java.class.path",     "java.library.path",   "java.vm.info",
    "native.encoding",  "os.version",          "sun.java.command",    "sun.java.launcher",
    "sun.jnu.encoding", "sun.stderr.encoding", "sun.stdout.encoding", "user.country",
    "user.dir",         "user.home",           "user.language",       "user.name",
    "user.script",      "user.timezone",       "user.variant",        NULL,
};

const char *const launch_state_sources[] = {
    NULL,
};

const char *const launch_state_relays[] = {
    NULL,
};

const char *const launch_state_pure_natives[] = {
    NULL,
};
