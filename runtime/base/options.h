/* runtime/base/options.h: what this launch's command line asked of the VM. Never in an image. */
#pragma once

#include "base/arena.h"

#include <jni.h>

typedef enum {
    MODE_MIXED,
    MODE_INTERPRET, /* -Xint: no compiled code runs, not even the image's. */
    MODE_COMPILE,   /* -Xcomp: a method is compiled when it is first invoked. */
    MODE_AOT_ONLY,  /* -Xaot:only: no machine code is generated. */
} ExecutionMode;

typedef enum {
    VERIFICATION_REMOTE, /* Of all classes but the JDK's and the boot loader's. */
    VERIFICATION_NONE,
    VERIFICATION_ALL,
} Verification;

typedef struct {
    const char *key;
    const char *value;
} Property;

typedef struct {
    const char *name; /* A class or package with slashes; "" is the unnamed package. */
    bool is_package;
    bool enabled;
} AssertionRule;

typedef enum {
    AGENT_LIBRARY, /* -agentlib, and -javaagent, whose library is the JDK's. */
    AGENT_PATH,
    AGENT_RUN, /* -Xrun */
} AgentKind;

typedef struct {
    AgentKind kind;
    const char *name;
    const char *options; /* NULL if there are none. */
} AgentOption;

#define DEFAULT_TRACE_DEPTH 1024
#define AVX512_LEVEL 3

#define BOOLEAN_OPTIONS(X) /* field, name after -XX:+ or -XX:-, default */                         \
    X(stress_gc, "StressGC", false)                                                                \
    X(stress_gc_workers, "StressGCWorkers", false)                                                 \
    X(verify_heap, "VerifyHeap", false)                                                            \
    X(verify_ir, "VerifyIR", false)                                                                \
    X(print_compilation, "PrintCompilation", false)                                                \
    X(background_compilation, "BackgroundCompilation", true)                                       \
    X(perf_map, "PerfMap", false)                                                                  \
    X(disable_explicit_gc, "DisableExplicitGC", false)                                             \
    X(explain_null_pointers, "ShowCodeDetailsInExceptionMessages", true)                           \
    X(shares_hot_exceptions, "OmitStackTraceInFastThrow", true)                                    \
    X(records_traces, "StackTraceInThrowable", true)                                               \
    X(crash_on_out_of_memory, "CrashOnOutOfMemoryError", false)                                    \
    X(raises_descriptor_limit, "MaxFDLimit", true)                                                 \
    X(unlocks_diagnostic, "UnlockDiagnosticVMOptions", false)                                      \
    X(unlocks_experimental, "UnlockExperimentalVMOptions", false)                                  \
    X(container_support, "UseContainerSupport", true)                                              \
    X(ignore_unrecognized, "IgnoreUnrecognizedVMOptions", false)                                   \
    X(dumps_on_out_of_memory, "HeapDumpOnOutOfMemoryError", false)                                 \
    X(refuses_attach, "DisableAttachMechanism", false)                                             \
    X(starts_attach_listener, "StartAttachListener", false)                                        \
    X(has_perf_data, "UsePerfData", true)                                                          \
    X(hides_perf_data, "PerfDisableSharedMem", false)                                              \
    X(exit_on_out_of_memory, "ExitOnOutOfMemoryError", false)

typedef struct {
    ExecutionMode mode;
    Verification verification; /* -Xverify */
    bool building_image;
    bool images_off;        /* -Xshare:off */
    bool reduce_signal_use; /* -Xrs */
    bool enable_preview;
    bool verbose_class; /* -verbose:class */
    bool verbose_gc;    /* -verbose:gc, -Xlog:gc */
    int gc_log;         /* The descriptors that those two print to. */
    int class_log;
    uint64_t max_heap; /* Here and below, 0 asks for the default. */
    uint64_t initial_heap;
    uint64_t max_ram;
    uint64_t max_trace_depth; /* 0 sets no limit. */
    uint64_t stack_size;
    uint64_t active_processors;
    uint64_t gc_threads;
    uint64_t avx_level; /* -XX:UseAVX: any below AVX512_LEVEL means AVX2. */
    double max_ram_percentage;
    const char *on_out_of_memory; /* Shell commands. */
    const char *heap_dump_path;
    const char *dump_method;  /* -XX:DumpMethod=: print the IR of methods whose name has this. */
    const char *compile_only; /* -XX:CompileOnly=: compile only methods whose name has this. */
#define AS_OPTION_FIELD(field, name, default_value) bool field;
    BOOLEAN_OPTIONS(AS_OPTION_FIELD)

    bool user_assertions;
    bool system_assertions;
    LIST(AssertionRule) assertion_rules; /* In command-line order. */
    LIST(AgentOption) agents;
    bool has_java_agent;
    LIST(Property) properties;       /* Those that options set: the last one wins. */
    LIST(const char *) vm_arguments; /* As RuntimeMXBean.getInputArguments shows them. */
    void (*exit_hook)(jint status);
} Options;

extern Options options;

/* Reads the arguments and the option variables. Prints the cause of a failure. */
jint options_parse(const JavaVMInitArgs *arguments);
const char *options_property(const char *key); /* NULL if it is not set. */
/* Whether assertions are on in the class of that name, with slashes. */
bool options_assertions_enabled(const char *class_name, bool is_system_class);
/* The VM's arguments, with spaces between them. */
const char *options_join_arguments(Arena *arena);
