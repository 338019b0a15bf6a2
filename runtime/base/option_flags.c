#include "base/option_flags.h"

#include "base/ignored_flags.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    FLAG_SWITCH,
    FLAG_SIZE,
    FLAG_KILOBYTES,
    FLAG_COUNT, /* -1 asks for the default. */
    FLAG_PERCENTAGE,
    FLAG_TEXT,
    FLAG_PROPERTY, /* A size that the class library reads; the target is its key. */
} FlagKind;

typedef struct {
    const char *name;
    FlagKind kind;
    void *target; /* NULL if the flag has no effect. */
} Flag;

#define AS_FLAG(field, name, default_value) {name, FLAG_SWITCH, &options.field},
static const Flag flags[] = {
    {"ActiveProcessorCount", FLAG_COUNT, &options.active_processors},
    {"AutoBoxCacheMax", FLAG_PROPERTY, "java.lang.Integer.IntegerCache.high"},
    {"CompileOnly", FLAG_TEXT, &options.compile_only},
    {"DumpMethod", FLAG_TEXT, &options.dump_method},
    {"Flags", FLAG_TEXT, NULL}, /* It is read before all other options. */
    {"HeapDumpPath", FLAG_TEXT, &options.heap_dump_path},
    {"InitialHeapSize", FLAG_SIZE, &options.initial_heap},
    {"MaxDirectMemorySize", FLAG_PROPERTY, "sun.nio.MaxDirectMemorySize"},
    {"MaxHeapSize", FLAG_SIZE, &options.max_heap},
    {"MaxJavaStackTraceDepth", FLAG_COUNT, &options.max_trace_depth},
    {"MaxRAM", FLAG_SIZE, &options.max_ram},
    {"MaxRAMPercentage", FLAG_PERCENTAGE, &options.max_ram_percentage},
    {"OnOutOfMemoryError", FLAG_TEXT, &options.on_out_of_memory},
    {"ParallelGCThreads", FLAG_COUNT, &options.gc_threads},
    {"ReduceSignalUsage", FLAG_SWITCH, &options.reduce_signal_use},
    {"ThreadStackSize", FLAG_KILOBYTES, &options.stack_size},
    {"UseAVX", FLAG_COUNT, &options.avx_level},
    BOOLEAN_OPTIONS(AS_FLAG)};

bool option_is_listed(const char *name, const char *list) {
    return strchr(name, ' ') == NULL &&
           strstr(list, text_format(&option_arena, " %s ", name)) != NULL;
}

/* The name is NULL if there is no such flag. */
static Flag find_flag(const char *name) {
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(flags[i].name, name) == 0) {
            return flags[i];
        }
    }
    if (option_is_listed(name, ignored_switches)) {
        return (Flag){name, FLAG_SWITCH, NULL};
    }
    if (option_is_listed(name, ignored_numbers)) {
        return (Flag){name, FLAG_COUNT, NULL};
    }
    return (Flag){option_is_listed(name, ignored_texts) ? name : NULL, FLAG_TEXT, NULL};
}

static bool set_percentage(Flag flag, const char *value) {
    char *end;
    double percentage = strtod(value, &end);
    if (end == value || *end != '\0' || !(percentage >= 0 && percentage <= 100)) {
        return false;
    }
    *(double *)flag.target = percentage;
    return true;
}

static bool set_number(Flag flag, const char *value) {
    uint64_t number = 0;
    bool asks_for_default = flag.kind == FLAG_COUNT && strcmp(value, "-1") == 0;
    if (!asks_for_default && !text_parse_size(value, &number)) {
        return false;
    }
    if (flag.kind == FLAG_KILOBYTES && __builtin_mul_overflow(number, KB, &number)) {
        return false;
    }
    if (flag.kind == FLAG_PROPERTY) {
        option_set_property(flag.target, text_format(&option_arena, "%" PRIu64, number));
    } else if (flag.target != NULL) {
        *(uint64_t *)flag.target = number;
    }
    return true;
}

static bool set_value(Flag flag, const char *value) {
    if (flag.kind != FLAG_TEXT) {
        return flag.kind == FLAG_PERCENTAGE ? set_percentage(flag, value) : set_number(flag, value);
    }
    if (flag.target != NULL) {
        *(const char **)flag.target = value;
    }
    return true;
}

OptionResult option_parse_flag(const char *text) {
    bool has_sign = text[0] == '+' || text[0] == '-';
    const char *setting = text + has_sign;
    int name_length = (int)strcspn(setting, "=");
    const char *value = setting[name_length] == '=' ? setting + name_length + 1 : NULL;
    Flag flag = find_flag(text_format(&option_arena, "%.*s", name_length, setting));
    if (flag.name == NULL) {
        return OPTION_UNKNOWN;
    }
    if (has_sign != (flag.kind == FLAG_SWITCH)) {
        return has_sign ? option_reject("Unexpected +/- setting in VM option '%s'", setting)
                        : option_reject("Missing +/- setting for VM option '%s'", setting);
    }
    if (has_sign ? value != NULL : value == NULL || !set_value(flag, value)) {
        return option_reject("Improperly specified VM option '%s'", setting);
    }
    if (has_sign && flag.target != NULL) {
        *(bool *)flag.target = text[0] == '+';
    }
    return OPTION_ACCEPTED;
}
