/* The beans of memory pools and collectors. They have the names of HotSpot's serial collector,
 * which has the same generations, as monitoring tools go by those names. */
#include "openjdk/management.h"

#include "base/options.h"
#include "heap/heap.h"
#include "link/java_string.h"
#include "openjdk/known.h"

enum {
    SLOT_POOLS = 5,
    SLOT_MANAGERS = 6,
    SLOT_POOL_USAGE = 7,
    SLOT_PEAK_USAGE = 8,
    SLOT_MEMORY_USAGE = 11,
    SLOT_COLLECTION_USAGE = 24,
    SLOT_COLLECTION_ATTRIBUTES = 25,
    SLOT_LAST_COLLECTION = 26,
};

/* The managers are the collectors, and then one for each pool outside the heap. */
enum { MANAGER_METADATA = COLLECTOR_COUNT, MANAGER_CODE, MANAGER_COUNT };

static const char *const pool_names[POOL_COUNT] = {"Eden Space", "Survivor Space", "Tenured Gen",
                                                   "Metaspace", "CodeCache"};
static const char *const manager_names[MANAGER_COUNT] = {"Copy", "MarkSweepCompact",
                                                         "Metaspace Manager", "CodeCacheManager"};
/* Cells, made when they are first asked for. */
static Handle pools[POOL_COUNT];
static Handle managers[MANAGER_COUNT];
/* While a thread announces a collection, that one is the last for it. */
static _Thread_local const CollectionRecord *announced;

static Handle local_text(Thread *self, const char *text) {
    return handle_new(self, string_intern_symbol(symbol_of(text)));
}

static bool manages(int manager, Pool pool) {
    if (manager < COLLECTOR_COUNT) {
        return collector_empties(manager, pool);
    }
    return pool == (manager == MANAGER_CODE ? POOL_CODE : POOL_METADATA);
}

static int index_of(const Handle *beans, int count, jobject bean) {
    int index = 0;
    while (index < count - 1 && handle_get(LOAD_ACQUIRE(&beans[index])) != jni_object(bean)) {
        index++;
    }
    return index;
}

Pool management_pool_of(jobject bean) {
    return index_of(pools, POOL_COUNT, bean);
}

Collector management_collector_of(jobject bean) {
    return index_of(managers, COLLECTOR_COUNT, bean);
}

/* Of threads that race to make a bean, the first wins. */
static Handle keep_bean(Handle *place, const Ref *bean) {
    if (bean != NULL) {
        Handle cell = heap_new_cell(handle_get(bean));
        if (!__sync_bool_compare_and_swap(place, NULL, cell)) {
            heap_free_cell(cell);
        }
    }
    return bean == NULL ? NULL : *place;
}

static Handle pool_bean(Thread *self, int pool) {
    if (LOAD_ACQUIRE(&pools[pool]) != NULL) {
        return pools[pool];
    }
    Handle name = local_text(self, pool_names[pool]);
    /* A negative threshold says that there is none. The young pools fill up all the time. */
    jlong usage_threshold = pool < POOL_OLD ? MANAGEMENT_UNDEFINED : 0;
    jlong collection_threshold = pool_is_heap(pool) ? 0 : MANAGEMENT_UNDEFINED;
    return keep_bean(&pools[pool],
                     known_construct(self, KNOWN_MemoryPoolImpl_new, name, pool_is_heap(pool),
                                     usage_threshold, collection_threshold));
}

static Handle manager_bean(Thread *self, int manager) {
    if (LOAD_ACQUIRE(&managers[manager]) != NULL) {
        return managers[manager];
    }
    KnownMethod constructor = KNOWN_MemoryManagerImpl_new;
    if (manager < COLLECTOR_COUNT) {
        /* The boot layer may lack the module jdk.management. */
        bool is_extended = known_class(self, KNOWN_GarbageCollectorExtImpl) != NULL;
        thread_take_exception(self);
        constructor =
            is_extended ? KNOWN_GarbageCollectorExtImpl_new : KNOWN_GarbageCollectorImpl_new;
    }
    Handle name = local_text(self, manager_names[manager]);
    return keep_bean(&managers[manager], known_construct(self, constructor, name));
}

/* The array of the beans whose bits are set. */
static jobject list_beans(Thread *self, KnownClass type, Handle (*bean_at)(Thread *, int),
                          unsigned chosen) {
    jobject array = jni_local(self, known_new_array(self, type, __builtin_popcount(chosen)));
    for (int32_t i = 0; array != NULL && chosen != 0; i++, chosen &= chosen - 1) {
        Handle bean = bean_at(self, __builtin_ctz(chosen));
        if (bean == NULL) {
            return NULL;
        }
        array_set_ref(jni_object(array), i, handle_get(bean));
    }
    return array;
}

/* Null asks for all, here and below. */
static jobject get_pools(JNIEnv *env, jobject manager) {
    ENTER_VM(env);
    unsigned chosen = 0;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        chosen |=
            (unsigned)(manager == NULL || manages(index_of(managers, MANAGER_COUNT, manager), pool))
            << pool;
    }
    return list_beans(self, KNOWN_MemoryPoolMXBean, pool_bean, chosen);
}

static jobject get_managers(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    unsigned chosen = 0;
    for (int manager = 0; manager < MANAGER_COUNT; manager++) {
        chosen |= (unsigned)(pool == NULL || manages(manager, management_pool_of(pool))) << manager;
    }
    return list_beans(self, KNOWN_MemoryManagerMXBean, manager_bean, chosen);
}

static Handle new_usage(Thread *self, jlong initial, Usage usage) {
    return known_construct(self, KNOWN_MemoryUsage_new, initial, usage.used, usage.committed,
                           usage.max);
}

Handle management_new_usage(Thread *self, Usage usage) {
    return new_usage(self, 0, usage);
}

static jobject get_pool_usage(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    return (jobject)management_new_usage(self, statistics_usage(management_pool_of(pool)));
}

static jobject get_peak_usage(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    return (jobject)management_new_usage(self, statistics_peak_usage(management_pool_of(pool)));
}

static jobject get_collection_usage(JNIEnv *env, jobject bean) {
    ENTER_VM(env);
    Pool pool = management_pool_of(bean);
    if (!pool_is_heap(pool)) {
        return NULL;
    }
    const CollectionRecord *young = statistics_last_collection(COLLECTOR_YOUNG);
    const CollectionRecord *last = statistics_last_collection(COLLECTOR_FULL);
    if (collector_empties(COLLECTOR_YOUNG, pool) && young->end_time > last->end_time) {
        last = young;
    }
    Usage unknown = {.max = statistics_usage(pool).max};
    return (jobject)management_new_usage(self, last->number == 0 ? unknown : last->after[pool]);
}

static jobject get_memory_usage(JNIEnv *env, jboolean of_heap) {
    ENTER_VM(env);
    if (of_heap) {
        /* Other threads allocate between the readings, and the constructor checks their order. */
        int64_t used = (int64_t)heap_used_bytes();
        int64_t committed = (int64_t)heap_committed_bytes();
        Usage usage = {MIN(used, committed), committed, (int64_t)heap_max_bytes()};
        return (jobject)new_usage(self, (jlong)options.initial_heap, usage);
    }
    Usage metadata = statistics_usage(POOL_METADATA);
    Usage code = statistics_usage(POOL_CODE);
    Usage usage = {metadata.used + code.used, metadata.committed + code.committed, NO_MAXIMUM};
    return (jobject)management_new_usage(self, usage);
}

typedef struct {
    const char *name;
    char type;
    const char *description;
} CollectionAttribute;

/* The library insists on at least one. */
static jint get_collection_attributes(JNIEnv *env UNUSED, jobject collector UNUSED,
                                      CollectionAttribute *attributes, jint count UNUSED) {
    attributes[0] = (CollectionAttribute){"GcThreadCount", 'I', "Number of GC threads"};
    return 1;
}

typedef struct {
    jlong number;
    jlong start_time;
    jlong end_time;
    jobjectArray before;
    jobjectArray after;
    jint attribute_capacity;
    jvalue *attributes;
    jint attribute_count;
} CollectionReport;

static bool store_usages(Thread *self, jobjectArray array, const Usage *usages) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        Handle usage = management_new_usage(self, usages[pool]);
        if (usage == NULL) {
            return false;
        }
        array_set_ref(jni_object(array), (int32_t)pool, handle_get(usage));
    }
    return true;
}

static void get_last_collection(JNIEnv *env, jobject bean, CollectionReport *report) {
    ENTER_VM(env);
    CollectionRecord record =
        announced != NULL ? *announced : *statistics_last_collection(management_collector_of(bean));
    bool is_stored = record.number != 0 && store_usages(self, report->before, record.before) &&
                     store_usages(self, report->after, record.after);
    report->number = is_stored ? record.number : 0;
    report->start_time = management_uptime_at(record.start_time);
    report->end_time = management_uptime_at(record.end_time);
    report->attributes[0].i = 1;
    report->attribute_count = 1;
}

void management_announce_collection(Thread *self, const CollectionRecord *record) {
    HANDLE_SCOPE(self);
    Handle bean = managers[record->collector];
    announced = record;
    Handle info =
        handle_new(self, known_call(self, KNOWN_GarbageCollectorExtImpl_getLastGcInfo, bean).l);
    announced = NULL;
    if (!thread_has_exception(self)) {
        bool is_full = record->collector == COLLECTOR_FULL;
        known_call(self, KNOWN_GarbageCollectorExtImpl_createGCNotification, bean,
                   (jlong)(realtime_nanoseconds() / MILLISECOND),
                   local_text(self, manager_names[record->collector]),
                   local_text(self, is_full ? "end of major GC" : "end of minor GC"),
                   local_text(self, record->cause), info);
    }
}

void management_add_memory(const void **table) {
    table[SLOT_POOLS] = get_pools;
    table[SLOT_MANAGERS] = get_managers;
    table[SLOT_POOL_USAGE] = get_pool_usage;
    table[SLOT_PEAK_USAGE] = get_peak_usage;
    table[SLOT_MEMORY_USAGE] = get_memory_usage;
    table[SLOT_COLLECTION_USAGE] = get_collection_usage;
    table[SLOT_COLLECTION_ATTRIBUTES] = get_collection_attributes;
    table[SLOT_LAST_COLLECTION] = get_last_collection;
}
