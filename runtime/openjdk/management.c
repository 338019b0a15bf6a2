/* runtime/openjdk/management.c: the function table behind java.lang.management. The JDK installs no
 * header for it: the slots and numbers here are those that libmanagement's code uses. */
#include "base/options.h"
#include "heap/heap.h"
#include "invoke/exception.h"
#include "jni/native.h"
#include "openjdk/known.h"
#include "thread/java_thread.h"

#include <time.h>
#include <unistd.h>

#define MANAGEMENT_VERSION 0x20030000
#define SUPPORTS_OWN_CPU_TIME (1 << 3)
#define SUPPORTS_OTHERS_CPU_TIME (1 << 4)
#define UNDEFINED (-1)

/* The two low bits of a Linux processor-time clock say what it counts. */
#define CLOCK_KIND_MASK 3
#define CLOCK_KIND_USER 1

enum {
    SLOT_VERSION = 2,
    SLOT_OPTIONAL_SUPPORT = 3,
    SLOT_MEMORY_POOLS = 5,
    SLOT_MEMORY_MANAGERS = 6,
    SLOT_MEMORY_USAGE = 11,
    SLOT_GET_NUMBER = 12,
    SLOT_GET_SWITCH = 13,
    SLOT_SET_SWITCH = 14,
    SLOT_CPU_TIME = 27,
    SLOT_CPU_TIMES = 28,
    SLOT_COUNT = 40,
};

typedef enum {
    ATTRIBUTE_LOADED_CLASSES = 1,
    ATTRIBUTE_UNLOADED_CLASSES = 2,
    ATTRIBUTE_STARTED_THREADS = 3,
    ATTRIBUTE_LIVE_THREADS = 4,
    ATTRIBUTE_PEAK_THREADS = 5,
    ATTRIBUTE_DAEMON_THREADS = 6,
    ATTRIBUTE_START_TIME = 7,
    ATTRIBUTE_UPTIME = 11,
    ATTRIBUTE_VERBOSE_GC = 21,
    ATTRIBUTE_VERBOSE_CLASS = 22,
    ATTRIBUTE_CPU_TIME_ENABLED = 24,
    ATTRIBUTE_PROCESS_ID = 201,
} Attribute;

static bool cpu_time_enabled = true;

static jlong refuse(JNIEnv *env) {
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    throw_new(self, JAVA_LANG "UnsupportedOperationException", "This VM does not support %s",
              method_java_name(&arena, ((const NativeFrame *)self->top_frame)->method));
    return 0;
}

static jint get_version(JNIEnv *env UNUSED) {
    return MANAGEMENT_VERSION;
}

static jint get_optional_support(JNIEnv *env UNUSED, uint32_t *bits) {
    *bits = SUPPORTS_OWN_CPU_TIME | SUPPORTS_OTHERS_CPU_TIME;
    return JNI_OK;
}

/* The heap shows itself only as a whole, so there are no pools and no managers. */
static jobject get_memory_pools(JNIEnv *env) {
    ENTER_VM(env);
    return jni_local(self, known_new_array(self, KNOWN_MemoryPoolMXBean, 0));
}

static jobject get_memory_managers(JNIEnv *env) {
    ENTER_VM(env);
    return jni_local(self, known_new_array(self, KNOWN_MemoryManagerMXBean, 0));
}

static jlong metadata_bytes(void) {
    jlong size = (jlong)zone_used_bytes();
    for (SpaceId id = 0; id < SPACE_COUNT; id++) {
        size += window.spaces[id].top - window.spaces[id].start;
    }
    return size;
}

static jobject get_memory_usage(JNIEnv *env, jboolean of_heap) {
    ENTER_VM(env);
    jobject usage = jni_local(self, known_new_instance(self, KNOWN_MemoryUsage));
    if (usage == NULL) {
        return NULL;
    }
    jlong initial = of_heap && options.initial_heap != 0 ? (jlong)options.initial_heap : UNDEFINED;
    jlong used = of_heap ? (jlong)heap_used_bytes() : metadata_bytes();
    jlong committed = of_heap ? (jlong)heap_committed_bytes() : used;
    jlong limit = of_heap ? (jlong)heap_max_bytes() : UNDEFINED;
    /* Other threads allocate between the readings, and the constructor checks their order. */
    known_call(self, KNOWN_MemoryUsage_new, (Handle)usage, initial, MIN(used, committed), committed,
               of_heap ? MAX(limit, committed) : limit);
    return usage;
}

static void count_class(Class *class UNUSED, bool from_image UNUSED, void *count) {
    ++*(jlong *)count;
}

static jlong count_classes(void) {
    jlong count = 0;
    link_visit_used_classes(count_class, &count);
    return count;
}

static jlong count_threads(Thread *self, bool only_daemons) {
    const Object *threads = java_thread_list_all(self);
    jlong count = 0;
    for (int32_t i = 0; threads != NULL && i < array_length(threads); i++) {
        count += !only_daemons || KNOWN_FIELD(bool, array_get_ref(threads, i), Thread_daemon);
    }
    return count;
}

static jlong get_number(JNIEnv *env, jobject subject UNUSED, Attribute attribute) {
    ENTER_VM(env);
    switch (attribute) {
    case ATTRIBUTE_LOADED_CLASSES:
        return count_classes() + (jlong)link_unloaded_count();
    case ATTRIBUTE_UNLOADED_CLASSES:
        return (jlong)link_unloaded_count();
    case ATTRIBUTE_STARTED_THREADS:
        return java_thread_started_count();
    case ATTRIBUTE_PEAK_THREADS:
        return java_thread_peak_count();
    case ATTRIBUTE_LIVE_THREADS:
    case ATTRIBUTE_DAEMON_THREADS:
        return count_threads(self, attribute == ATTRIBUTE_DAEMON_THREADS);
    case ATTRIBUTE_START_TIME:
        return jni_start_time.realtime / MILLISECOND;
    case ATTRIBUTE_UPTIME:
        return (monotonic_nanoseconds() - jni_start_time.monotonic) / MILLISECOND;
    case ATTRIBUTE_PROCESS_ID:
        return getpid();
    default:
        return refuse(env);
    }
}

/* NULL for a feature that is always off. */
static bool *find_switch(Attribute attribute) {
    switch (attribute) {
    case ATTRIBUTE_VERBOSE_GC:
        return &options.verbose_gc;
    case ATTRIBUTE_VERBOSE_CLASS:
        return &options.verbose_class;
    case ATTRIBUTE_CPU_TIME_ENABLED:
        return &cpu_time_enabled;
    default:
        return NULL;
    }
}

static jboolean get_switch(JNIEnv *env UNUSED, Attribute attribute) {
    const bool *value = find_switch(attribute);
    return value != NULL && *value;
}

static jboolean set_switch(JNIEnv *env, Attribute attribute, jboolean on) {
    bool *value = find_switch(attribute);
    return value == NULL ? refuse(env) : __atomic_exchange_n(value, on, __ATOMIC_RELAXED);
}

static jlong read_cpu_time(const Thread *thread, bool includes_system) {
    clockid_t user_clock = (thread->cpu_clock & ~CLOCK_KIND_MASK) | CLOCK_KIND_USER;
    struct timespec time;
    if (clock_gettime(includes_system ? thread->cpu_clock : user_clock, &time) != 0) {
        return UNDEFINED;
    }
    return time.tv_sec * SECOND + time.tv_nsec;
}

static jlong cpu_time_of(const Object *threads, jlong id, bool includes_system) {
    for (int32_t i = 0; i < array_length(threads); i++) {
        const Object *java_thread = array_get_ref(threads, i);
        if (KNOWN_FIELD(int64_t, java_thread, Thread_tid) == id) {
            const Thread *thread = java_thread_record(java_thread);
            bool has_run = thread != NULL && thread->cpu_clock != 0;
            return has_run ? read_cpu_time(thread, includes_system) : 0;
        }
    }
    return UNDEFINED;
}

/* The id 0 stands for the current thread. */
static jlong get_cpu_time(JNIEnv *env, jlong id, jboolean includes_system) {
    ENTER_VM(env);
    if (id == 0) {
        return read_cpu_time(self, includes_system);
    }
    const Object *threads = java_thread_list_all(self);
    return threads == NULL ? UNDEFINED : cpu_time_of(threads, id, includes_system);
}

static void get_cpu_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean includes_system) {
    ENTER_VM(env);
    const Object *threads = java_thread_list_all(self);
    const jlong *in = array_data(jni_object(ids));
    jlong *out = array_data(jni_object(times));
    for (int32_t i = 0; threads != NULL && i < array_length(jni_object(ids)); i++) {
        out[i] = cpu_time_of(threads, in[i], includes_system);
    }
}

JNIEXPORT const void *JVM_GetManagement(jint version) {
    static const void *table[SLOT_COUNT] = {
        [SLOT_VERSION] = get_version,           [SLOT_OPTIONAL_SUPPORT] = get_optional_support,
        [SLOT_MEMORY_POOLS] = get_memory_pools, [SLOT_MEMORY_MANAGERS] = get_memory_managers,
        [SLOT_MEMORY_USAGE] = get_memory_usage, [SLOT_GET_NUMBER] = get_number,
        [SLOT_GET_SWITCH] = get_switch,         [SLOT_SET_SWITCH] = set_switch,
        [SLOT_CPU_TIME] = get_cpu_time,         [SLOT_CPU_TIMES] = get_cpu_times,
    };
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        if (table[i] == NULL) {
            table[i] = refuse;
        }
    }
    return version == MANAGEMENT_VERSION ? table : NULL;
}
