/* Memory thresholds and notifications of collections. A thread that is started for the first of
 * them looks at the pools after each collection, and whenever a threshold changes. */
#include "openjdk/management.h"

#include "base/futex.h"
#include "heap/heap.h"
#include "openjdk/known.h"
#include "thread/java_thread.h"

#include <pthread.h>

#define THREAD_NAME "Notification Thread"

enum { SLOT_SET_SENSOR = 22, SLOT_SET_THRESHOLD = 23, SLOT_SET_ANNOUNCING = 34 };

/* The library sets each low threshold to the same value as the high one. */
typedef enum { USAGE_HIGH = 901, USAGE_LOW, COLLECTION_HIGH, COLLECTION_LOW } ThresholdKind;

typedef struct {
    Handle sensor;
    jlong threshold; /* 0 turns it off. */
    bool is_on;
} Alert;

static Alert usage_alerts[POOL_COUNT];
static Alert collection_alerts[POOL_COUNT];
static bool is_announced[COLLECTOR_COUNT];
static uint32_t event_count; /* The thread sleeps on it. */
static uint32_t collections_seen;

static void signal_event(void) {
    __atomic_add_fetch(&event_count, 1, __ATOMIC_SEQ_CST);
    futex_wake_one(&event_count);
}

/* An exception from a listener is dropped: there is nobody to take it. */
static void update_alert(Thread *self, Alert *alert, Usage usage, bool repeats) {
    HANDLE_SCOPE(self);
    jlong threshold = LOAD_ACQUIRE(&alert->threshold);
    bool was_on = alert->is_on;
    alert->is_on = threshold != 0 && usage.used >= threshold;
    if (alert->is_on && (repeats || !was_on)) {
        Handle reading = management_new_usage(self, usage);
        if (reading != NULL) {
            known_call(self, KNOWN_Sensor_trigger, alert->sensor, 1, reading);
        }
    } else if (was_on && !alert->is_on) {
        known_call(self, KNOWN_Sensor_clear, alert->sensor);
    }
    thread_take_exception(self);
}

/* The record is a copy, as the listeners may cause further collections. */
static void report_collection(Thread *self, CollectionRecord record) {
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        if (collector_empties(record.collector, pool)) {
            update_alert(self, &collection_alerts[pool], record.after[pool], true);
        }
    }
    if (LOAD_ACQUIRE(&is_announced[record.collector])) {
        management_announce_collection(self, &record);
        thread_take_exception(self);
    }
}

static void run_notifier(Thread *self) {
    if (!java_thread_become_system_daemon(self, THREAD_NAME)) {
        return;
    }
    for (;;) {
        uint32_t events = LOAD_ACQUIRE(&event_count);
        for (uint32_t end = statistics_collection_count(); collections_seen != end;
             collections_seen++) {
            const CollectionRecord *record = statistics_collection(collections_seen);
            if (record != NULL) {
                report_collection(self, *record);
            }
        }
        for (Pool pool = 0; pool < POOL_COUNT; pool++) {
            update_alert(self, &usage_alerts[pool], statistics_usage(pool), false);
        }
        thread_enter_native(self);
        futex_wait(&event_count, events, NO_DEADLINE);
        thread_leave_native(self);
    }
}

static void start_notifier(void) {
    collections_seen = statistics_collection_count();
    statistics_listener = signal_event;
    thread_start_internal(THREAD_NAME, run_notifier);
}

static void wake_notifier(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_notifier);
    signal_event();
}

static Alert *find_alert(jobject pool, ThresholdKind kind) {
    return &(kind < COLLECTION_HIGH ? usage_alerts : collection_alerts)[management_pool_of(pool)];
}

/* The library does this once, before it sets the first threshold. */
static void set_sensor(JNIEnv *env, jobject pool, ThresholdKind kind, jobject sensor) {
    ENTER_VM(env);
    find_alert(pool, kind)->sensor = heap_new_cell(jni_object(sensor));
}

static jlong set_threshold(JNIEnv *env, jobject pool, ThresholdKind kind, jlong threshold) {
    ENTER_VM(env);
    jlong old =
        __atomic_exchange_n(&find_alert(pool, kind)->threshold, threshold, __ATOMIC_ACQ_REL);
    wake_notifier();
    return old;
}

static void set_announcing(JNIEnv *env, jobject collector, jboolean on) {
    ENTER_VM(env);
    STORE_RELEASE(&is_announced[management_collector_of(collector)], on);
    wake_notifier();
}

void management_add_alerts(const void **table) {
    table[SLOT_SET_SENSOR] = set_sensor;
    table[SLOT_SET_THRESHOLD] = set_threshold;
    table[SLOT_SET_ANNOUNCING] = set_announcing;
}
