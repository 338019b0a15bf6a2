#include "launch/launcher_option.h"

#include "base/common.h"

#include <string.h>

#define VALUED(name, kind, requirement)                                                            \
    { name, kind, OPTION_TAKES_VALUE, NULL, requirement }
#define MODULE_PATH(name, replacement)                                                             \
    { name, OPTION_JOINED, OPTION_TAKES_VALUE, replacement, "module path specification" }
#define MODULE_LIST(name)                                                                          \
    { name, OPTION_JOINED, OPTION_TAKES_VALUE, name, "modules to be specified" }
#define ALIAS(name, flags, replacement)                                                            \
    { name, OPTION_ALIAS, flags, replacement, NULL }
#define SWITCH(name, kind, flags)                                                                  \
    { name, kind, flags, NULL, NULL }
#define MAIN_MODULE_FLAGS (OPTION_TAKES_VALUE | OPTION_NAMES_APP | OPTION_FINAL)

static const LauncherOption launcher_options[] = {
    VALUED("-cp", OPTION_CLASS_PATH, "class path specification"),
    VALUED("-classpath", OPTION_CLASS_PATH, "class path specification"),
    VALUED("--class-path", OPTION_CLASS_PATH, "class path specification"),
    {"-jar", OPTION_JAR, OPTION_NAMES_APP | OPTION_FINAL, NULL, "jar file specification"},
    {"-m", OPTION_MODULE, MAIN_MODULE_FLAGS, NULL, "module name"},
    {"--module", OPTION_MODULE, MAIN_MODULE_FLAGS, NULL, "module name"},
    VALUED("--source", OPTION_SOURCE, "source version"),
    VALUED("-d", OPTION_DESCRIBE_MODULE, "module name"),
    VALUED("--describe-module", OPTION_DESCRIBE_MODULE, "module name"),
    MODULE_PATH("-p", "--module-path"),
    MODULE_PATH("--module-path", "--module-path"),
    MODULE_PATH("--upgrade-module-path", "--upgrade-module-path"),
    MODULE_LIST("--add-modules"),
    MODULE_LIST("--limit-modules"),
    MODULE_LIST("--add-exports"),
    MODULE_LIST("--add-opens"),
    MODULE_LIST("--add-reads"),
    MODULE_LIST("--patch-module"),
    MODULE_LIST("--enable-native-access"),
    SWITCH("--list-modules", OPTION_LIST_MODULES, 0),
    SWITCH("--show-resolved-modules", OPTION_SHOW_RESOLVED_MODULES, 0),
    SWITCH("--validate-modules", OPTION_VALIDATE_MODULES, 0),
    SWITCH("--dry-run", OPTION_DRY_RUN, OPTION_FINAL),
    SWITCH("-?", OPTION_HELP, OPTION_FINAL),
    SWITCH("-h", OPTION_HELP, OPTION_FINAL),
    SWITCH("-help", OPTION_HELP, OPTION_FINAL),
    SWITCH("--help", OPTION_HELP, OPTION_FINAL | OPTION_TO_STDOUT),
    SWITCH("-X", OPTION_EXTRA_HELP, OPTION_FINAL),
    SWITCH("--help-extra", OPTION_EXTRA_HELP, OPTION_FINAL | OPTION_TO_STDOUT),
    SWITCH("-version", OPTION_VERSION, OPTION_FINAL),
    SWITCH("--version", OPTION_VERSION, OPTION_FINAL | OPTION_TO_STDOUT),
    SWITCH("-fullversion", OPTION_FULL_VERSION, OPTION_FINAL),
    SWITCH("--full-version", OPTION_FULL_VERSION, OPTION_FINAL | OPTION_TO_STDOUT),
    SWITCH("-showversion", OPTION_SHOW_VERSION, 0),
    SWITCH("--show-version", OPTION_SHOW_VERSION, OPTION_TO_STDOUT),
    SWITCH("-XshowSettings", OPTION_SHOW_SETTINGS, 0),
    SWITCH("-XshowSettings:", OPTION_SHOW_SETTINGS, OPTION_PREFIX),
    SWITCH("-server", OPTION_IGNORED, 0),
    SWITCH("-client", OPTION_IGNORED, 0),
    SWITCH("-splash:", OPTION_IGNORED, OPTION_PREFIX),
    SWITCH("-cs", OPTION_RETIRED, 0),
    SWITCH("-checksource", OPTION_RETIRED, 0),
    SWITCH("-noasyncgc", OPTION_RETIRED, 0),
    {"-Xfuture", OPTION_DEPRECATED, 0, "-Xverify:all", NULL},
    ALIAS("-Xdiag", 0, "-Dsun.java.launcher.diag=true"),
    ALIAS("--show-module-resolution", 0, "-Djdk.module.showModuleResolution=true"),
    ALIAS("-verbosegc", 0, "-verbose:gc"),
    ALIAS("-debug", 0, "-Xdebug"),
    ALIAS("-noclassgc", 0, "-Xnoclassgc"),
    ALIAS("-verify", 0, "-Xverify:all"),
    ALIAS("-verifyremote", 0, "-Xverify:remote"),
    ALIAS("-noverify", 0, "-Xverify:none"),
    ALIAS("-ss", OPTION_PREFIX, "-Xss"),
    ALIAS("-oss", OPTION_PREFIX, "-Xoss"),
    ALIAS("-ms", OPTION_PREFIX, "-Xms"),
    ALIAS("-mx", OPTION_PREFIX, "-Xmx"),
};

static bool matches(const LauncherOption *option, const char *argument) {
    size_t length = strlen(option->name);
    if (strncmp(argument, option->name, length) != 0) {
        return false;
    }
    if (argument[length] == '\0' || (option->flags & OPTION_PREFIX) != 0) {
        return true;
    }
    bool is_long = option->name[1] == '-';
    return is_long && (option->flags & OPTION_TAKES_VALUE) != 0 && argument[length] == '=';
}

const LauncherOption *launcher_option_find(const char *argument) {
    for (size_t i = 0; i < COUNT_OF(launcher_options); i++) {
        if (matches(&launcher_options[i], argument)) {
            return &launcher_options[i];
        }
    }
    return NULL;
}

const char *launcher_option_inline_value(const LauncherOption *option, const char *argument) {
    const char *rest = argument + strlen(option->name);
    return *rest == '=' ? rest + 1 : NULL;
}
