#include "base/options.h"

#include "base/option_flags.h"
#include "base/option_sources.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SMALLEST_HEAP (2 * MB)
#define SMALLEST_INITIAL_HEAP MB
#define SMALLEST_STACK (136 * KB)
#define LARGEST_STACK GB
#define WARNING "Zygote VM warning: "
#define MODULE_PREFIX "jdk.module."

#define AS_DEFAULT(field, name, default_value) .field = (default_value),
#define DEFAULTS                                                                                   \
    .gc_log = STDOUT_FILENO, .class_log = STDOUT_FILENO, .max_trace_depth = DEFAULT_TRACE_DEPTH,   \
    .avx_level = AVX512_LEVEL, BOOLEAN_OPTIONS(AS_DEFAULT)
Options options = {DEFAULTS};
Arena option_arena;

OptionResult option_reject(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s\n", text_format_list(&option_arena, format, arguments));
    va_end(arguments);
    return OPTION_INVALID;
}

void option_set_property(const char *key, const char *value) {
    LIST_APPEND(&option_arena, options.properties, (Property){key, value});
}

const char *options_property(const char *key) {
    for (uint32_t i = options.properties.count; i-- > 0;) {
        if (strcmp(options.properties.items[i].key, key) == 0) {
            return options.properties.items[i].value;
        }
    }
    return NULL;
}

void option_extend_path(const char *key, const char *entries) {
    const char *earlier = options_property(key) ?: "";
    option_set_property(
        key, text_format(&option_arena, "%s%s%s", earlier, earlier[0] == '\0' ? "" : ":", entries));
}

char *option_expand_process_id(Arena *arena, const char *text) {
    const char *mark = strstr(text, "%p");
    return mark == NULL ? text_format(arena, "%s", text)
                        : text_format(arena, "%.*s%d%s", (int)(mark - text), text, getpid(),
                                      option_expand_process_id(arena, mark + strlen("%p")));
}

char *option_copy_text(const char *text, size_t length) {
    return memcpy(arena_allocate(&option_arena, length + 1), text, length);
}

/* A class's own rule beats a package's, and a package's beats those of the packages around it. */
static size_t rule_specificity(const AssertionRule *rule, const char *class_name) {
    const char *rest = text_after(class_name, rule->name);
    if (rest == NULL) {
        return 0;
    }
    if (!rule->is_package) {
        return *rest == '\0' ? SIZE_MAX : 0;
    }
    bool matches = rule->name[0] == '\0' ? strchr(class_name, '/') == NULL : *rest == '/';
    return matches ? strlen(rule->name) + 1 : 0;
}

bool options_assertions_enabled(const char *class_name, bool is_system_class) {
    bool enabled = is_system_class ? options.system_assertions : options.user_assertions;
    size_t best = 1;
    for (uint32_t i = 0; i < options.assertion_rules.count; i++) {
        const AssertionRule *rule = &options.assertion_rules.items[i];
        size_t specificity = rule_specificity(rule, class_name);
        if (specificity >= best) {
            best = specificity;
            enabled = rule->enabled;
        }
    }
    return enabled;
}

/* The parsers take the whole option and what follows its prefix. */
typedef OptionResult OptionParser(const char *option, const char *rest);

static OptionResult parse_assertions(const char *option, const char *rest) {
    bool enabled = option[1] == 'e';
    if (*rest != '\0' && *rest != ':') {
        return OPTION_UNKNOWN;
    }
    if (rest[0] == '\0' || rest[1] == '\0') {
        options.user_assertions = enabled;
        return OPTION_ACCEPTED;
    }
    char *name = text_replace(&option_arena, rest + 1, '.', '/');
    size_t length = strlen(name);
    bool is_package = length >= 3 && strcmp(name + length - 3, "///") == 0;
    if (is_package) {
        name[length - 3] = '\0';
    }
    LIST_APPEND(&option_arena, options.assertion_rules, (AssertionRule){name, is_package, enabled});
    return OPTION_ACCEPTED;
}

static const struct {
    const char *prefix;
    const char *key;  /* After MODULE_PREFIX. */
    bool is_numbered; /* The option may repeat. */
} module_options[] = {
    {"--add-exports=", "addexports", true},
    {"--add-modules=", "addmods", true},
    {"--add-opens=", "addopens", true},
    {"--add-reads=", "addreads", true},
    {"--enable-native-access=", "enable.native.access", true},
    {"--limit-modules=", "limitmods", false},
    {"--module-path=", "path", false},
    {"--patch-module=", "patch", true},
    {"--upgrade-module-path=", "upgrade.path", false},
};

static const char *next_numbered_key(const char *key) {
    const char *numbered;
    unsigned number = 0;
    do {
        numbered = text_format(&option_arena, "%s.%u", key, number++);
    } while (options_property(numbered) != NULL);
    return numbered;
}

static OptionResult parse_module_option(const char *option, const char *rest UNUSED) {
    const char *patch = text_after(option, "--patch-module=");
    if (patch != NULL && strchr(patch, '=') == NULL) {
        return option_reject("Missing '=' in --patch-module specification");
    }
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *value = text_after(option, module_options[i].prefix);
        if (value != NULL) {
            const char *key = text_format(&option_arena, MODULE_PREFIX "%s", module_options[i].key);
            option_set_property(module_options[i].is_numbered ? next_numbered_key(key) : key,
                                value);
            return OPTION_ACCEPTED;
        }
    }
    return OPTION_UNKNOWN;
}

static bool is_reserved_key(const char *key) {
    const char *name = text_after(key, MODULE_PREFIX);
    for (size_t i = 0; name != NULL && i < COUNT_OF(module_options); i++) {
        const char *rest = text_after(name, module_options[i].key);
        if (rest != NULL && (*rest == '\0' || *rest == '.')) {
            return true;
        }
    }
    return false;
}

static OptionResult parse_property(const char *option UNUSED, const char *setting) {
    size_t length = strcspn(setting, "=");
    const char *key = option_copy_text(setting, length);
    if (is_reserved_key(key) || strcmp(key, BOOT_APPEND_KEY) == 0) {
        fprintf(stderr, WARNING "Ignoring -D%s, which is reserved for internal use.\n", key);
    } else {
        option_set_property(key, setting + length + (setting[length] == '='));
    }
    return OPTION_ACCEPTED;
}

static OptionResult parse_boot_append(const char *option UNUSED, const char *path) {
    option_extend_path(BOOT_APPEND_KEY, path);
    return OPTION_ACCEPTED;
}

static OptionResult parse_max_heap(const char *option, const char *size) {
    return text_parse_size(size, &options.max_heap) && options.max_heap != 0
               ? OPTION_ACCEPTED
               : option_reject("Invalid maximum heap size: %s", option);
}

static OptionResult parse_initial_heap(const char *option, const char *size) {
    return text_parse_size(size, &options.initial_heap)
               ? OPTION_ACCEPTED
               : option_reject("Invalid initial heap size: %s", option);
}

static OptionResult parse_young_size(const char *option, const char *size) {
    uint64_t ignored;
    return text_parse_size(size, &ignored)
               ? OPTION_ACCEPTED
               : option_reject("Invalid initial young generation size: %s", option);
}

static OptionResult parse_stack_size(const char *option, const char *size) {
    if (!text_parse_size(size, &options.stack_size)) {
        return option_reject("Invalid thread stack size: %s", option);
    }
    if (options.stack_size > LARGEST_STACK) {
        return option_reject("Invalid thread stack size: %s\n"
                             "The specified size exceeds the maximum representable size.",
                             option);
    }
    return OPTION_ACCEPTED;
}

static OptionResult parse_ignored(const char *option UNUSED, const char *rest UNUSED) {
    return OPTION_ACCEPTED;
}

static OptionResult parse_log(const char *option UNUSED, const char *rest) {
    return option_parse_log(rest);
}

static OptionResult parse_flag(const char *option UNUSED, const char *flag) {
    return option_parse_flag(flag);
}

static OptionResult reject_management_agent(const char *option, const char *rest UNUSED) {
    return option_reject("The JMX agent is not supported: %s", option);
}

static OptionResult add_agent(AgentKind kind, const char *text, char separator) {
    const char *end = strchrnul(text, separator);
    const char *name = option_copy_text(text, (size_t)(end - text));
    LIST_APPEND(&option_arena, options.agents,
                (AgentOption){kind, name, *end == '\0' ? NULL : end + 1});
    options.has_java_agent |= kind == AGENT_LIBRARY && strcmp(name, "instrument") == 0;
    return OPTION_ACCEPTED;
}

static OptionResult parse_agent_library(const char *option UNUSED, const char *rest) {
    return add_agent(AGENT_LIBRARY, rest, '=');
}

static OptionResult parse_agent_path(const char *option UNUSED, const char *rest) {
    return add_agent(AGENT_PATH, rest, '=');
}

static OptionResult parse_run_library(const char *option UNUSED, const char *rest) {
    return add_agent(AGENT_RUN, rest, ':');
}

static OptionResult parse_java_agent(const char *option UNUSED, const char *rest) {
    return add_agent(AGENT_LIBRARY, text_format(&option_arena, "instrument=%s", rest), '=');
}

static OptionResult reject_boot_path(const char *option, const char *rest UNUSED) {
    return option_reject("%.*s is no longer a supported option.", (int)strcspn(option, ":"),
                         option);
}

/* Ignoring these would leave the program without classes that it expects. HotSpot says so
 * on the standard output. */
static OptionResult reject_directories(const char *option, const char *directories) {
    if (*directories == '\0' || strcmp(directories, "\"\"") == 0) {
        return parse_property(option, option + strlen("-D"));
    }
    bool is_extension = text_after(option, "-Djava.ext.") != NULL;
    printf("%s is not supported.  Use %s instead.\n", option,
           is_extension ? "-classpath" : "--upgrade-module-path");
    fflush(stdout);
    return OPTION_INVALID;
}

static OptionResult ignore_illegal_access(const char *option, const char *rest UNUSED) {
    fprintf(stderr, WARNING "Ignoring option %s; support was removed in 17.0\n", option);
    return OPTION_ACCEPTED;
}

/* The first prefix that matches decides. */
static const struct {
    const char *prefix;
    OptionParser *parse;
} prefixed_options[] = {
    {"-Dcom.sun.management.jmxremote", reject_management_agent},
    {"-Djava.endorsed.dirs=", reject_directories},
    {"-Djava.ext.dirs=", reject_directories},
    {"-D", parse_property},
    {"-XX:", parse_flag},
    {"-Xmx", parse_max_heap},
    {"-Xms", parse_initial_heap},
    {"-Xmaxjitcodesize", parse_ignored},
    {"-Xmn", parse_young_size},
    {"-Xss", parse_stack_size},
    {"-Xlog", parse_log},
    {"-Xbootclasspath/a:", parse_boot_append},
    {"-Xbootclasspath/p:", reject_boot_path},
    {"-Xbootclasspath:", reject_boot_path},
    {"-Xrun", parse_run_library},
    {"-agentlib:", parse_agent_library},
    {"-agentpath:", parse_agent_path},
    {"-javaagent:", parse_java_agent},
    {"-ea", parse_assertions},
    {"-da", parse_assertions},
    {"-enableassertions", parse_assertions},
    {"-disableassertions", parse_assertions},
    {"--illegal-access=", ignore_illegal_access},
    {"--", parse_module_option},
};

static const struct {
    const char *option;
    bool *target; /* NULL if the option has no effect. */
    bool value;
} switches[] = {
    {"--enable-preview", &options.enable_preview, true},
    {"-esa", &options.system_assertions, true},
    {"-dsa", &options.system_assertions, false},
    {"-enablesystemassertions", &options.system_assertions, true},
    {"-disablesystemassertions", &options.system_assertions, false},
    {"-verbose", &options.verbose_class, true},
    {"-verbose:class", &options.verbose_class, true},
    {"-verbose:gc", &options.verbose_gc, true},
    {"-Xbatch", &options.background_compilation, false},
    {"-Xrs", &options.reduce_signal_use, true},
    {"-Xshare:off", &options.images_off, true},
    {"-Xshare:auto", &options.images_off, false},
    {"-Xshare:on", &options.images_off, false},
    {.option = "-Xcheck:jni"},
    {.option = "-Xdebug"},
    {.option = "-Xnoagent"},
    {.option = "-Xnoclassgc"},
};

static const char *const mode_options[] = {
    [MODE_MIXED] = "-Xmixed",
    [MODE_INTERPRET] = "-Xint",
    [MODE_COMPILE] = "-Xcomp",
    [MODE_AOT_ONLY] = "-Xaot:only",
};

static const struct {
    const char *option;
    Verification value;
} verification_options[] = {
    {"-Xfuture", VERIFICATION_ALL},           {"-Xverify", VERIFICATION_ALL},
    {"-Xverify:all", VERIFICATION_ALL},       {"-Xverify:none", VERIFICATION_NONE},
    {"-Xverify:remote", VERIFICATION_REMOTE},
};

static OptionResult parse_option(const char *option) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcmp(option, switches[i].option) == 0) {
            if (switches[i].target != NULL) {
                *switches[i].target = switches[i].value;
            }
            return OPTION_ACCEPTED;
        }
    }
    for (ExecutionMode mode = 0; mode < COUNT_OF(mode_options); mode++) {
        if (strcmp(option, mode_options[mode]) == 0) {
            options.mode = mode;
            return OPTION_ACCEPTED;
        }
    }
    for (size_t i = 0; i < COUNT_OF(verification_options); i++) {
        if (strcmp(option, verification_options[i].option) == 0) {
            options.verification = verification_options[i].value;
            return OPTION_ACCEPTED;
        }
    }
    for (size_t i = 0; i < COUNT_OF(prefixed_options); i++) {
        const char *rest = text_after(option, prefixed_options[i].prefix);
        if (rest != NULL) {
            return prefixed_options[i].parse(option, rest);
        }
    }
    /* As on HotSpot, the other topics are taken and lists of topics are not read. */
    return text_after(option, "-verbose") != NULL ? OPTION_ACCEPTED : OPTION_UNKNOWN;
}

static bool is_launcher_property(const char *option) {
    return text_after(option, "-Djava.class.path") != NULL ||
           text_after(option, "-Dsun.java.command") != NULL ||
           text_after(option, "-Dsun.java.launcher") != NULL;
}

static jint apply_option(const char *option, bool ignores_unknown) {
    OptionResult result = parse_option(option);
    if (result != OPTION_UNKNOWN) {
        return result == OPTION_ACCEPTED ? JNI_OK : JNI_EINVAL;
    }
    if (options.ignore_unrecognized || ignores_unknown) {
        return JNI_OK;
    }
    const char *flag = text_after(option, "-XX:");
    if (flag != NULL && (options.unlocks_diagnostic || options.unlocks_experimental)) {
        fprintf(stderr, WARNING "Ignoring option %s, which this VM does not have\n", option);
        return JNI_OK;
    }
    if (flag != NULL) {
        option_reject("Unrecognized VM option '%s'", flag + (*flag == '+' || *flag == '-'));
        return JNI_EINVAL;
    }
    option_reject("Unrecognized option: %s", option);
    return JNI_ERR;
}

static bool apply_flags_file(const char *path) {
    Words settings = {.arena = &option_arena};
    bool is_valid = option_sources_read_flags(path, &settings);
    for (uint32_t i = 0; is_valid && i < settings.list.count; i++) {
        LIST_APPEND(&option_arena, options.vm_arguments, settings.list.items[i]);
        is_valid = apply_option(text_format(&option_arena, "-XX:%s", settings.list.items[i]),
                                false) == JNI_OK;
    }
    return is_valid;
}

/* HotSpot reports these on the standard output, and so do we. */
static bool check_sizes(void) {
    const char *problem = NULL;
    if (options.max_heap != 0 && options.max_heap < SMALLEST_HEAP) {
        problem = "Too small maximum heap";
    } else if (options.initial_heap != 0 && options.initial_heap < SMALLEST_INITIAL_HEAP) {
        problem = "Too small initial heap";
    } else if (options.max_heap != 0 && options.initial_heap > options.max_heap) {
        problem = "Initial heap size set to a larger value than the maximum heap size";
    }
    if (problem != NULL) {
        printf("Error occurred during initialization of VM\n%s\n", problem);
    } else if (options.stack_size != 0 && options.stack_size < SMALLEST_STACK) {
        printf("\nThe Java thread stack size specified is too small. Specify at least %zuk\n",
               SMALLEST_STACK / KB);
    } else {
        return true;
    }
    fflush(stdout);
    return false;
}

jint options_parse(const JavaVMInitArgs *arguments) {
    /* A host may try again after a failure. */
    options = (Options){.building_image = options.building_image, DEFAULTS};
    Words words = {.arena = &option_arena};
    if (!option_sources_collect(arguments, &words)) {
        return JNI_EINVAL;
    }
    /* These two also bear on the options before them. */
    const char *flags_file = NULL;
    for (uint32_t i = 0; i < words.list.count; i++) {
        const char *path = text_after(words.list.items[i], "-XX:Flags=");
        flags_file = path != NULL ? path : flags_file;
        options.ignore_unrecognized |=
            strcmp(words.list.items[i], "-XX:+IgnoreUnrecognizedVMOptions") == 0;
    }
    if (flags_file != NULL && !apply_flags_file(flags_file)) {
        return JNI_EINVAL;
    }
    for (uint32_t i = 0; i < words.list.count; i++) {
        if (!is_launcher_property(words.list.items[i])) {
            LIST_APPEND(&option_arena, options.vm_arguments, words.list.items[i]);
        }
        jint status = apply_option(words.list.items[i], arguments->ignoreUnrecognized);
        if (status != JNI_OK) {
            return status;
        }
    }
    /* Otherwise the module is there anyway, and the boot layer of an image serves. */
    if (options.has_java_agent && (options_property(MODULE_PREFIX "main") != NULL ||
                                   options_property(MODULE_PREFIX "limitmods") != NULL)) {
        parse_module_option("--add-modules=java.instrument", NULL);
    }
    return check_sizes() ? JNI_OK : JNI_EINVAL;
}

const char *options_join_arguments(Arena *arena) {
    size_t size = 1;
    for (uint32_t i = 0; i < options.vm_arguments.count; i++) {
        size += strlen(options.vm_arguments.items[i]) + 1;
    }
    char *joined = arena_allocate(arena, size);
    char *end = joined;
    for (uint32_t i = 0; i < options.vm_arguments.count; i++) {
        end = stpcpy(i == 0 ? end : stpcpy(end, " "), options.vm_arguments.items[i]);
    }
    return joined;
}
