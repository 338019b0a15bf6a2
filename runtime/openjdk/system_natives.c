/* The natives of System and Runtime that copy, hash, tell the time and measure the heap. */
#include "base/options.h"
#include "heap/heap.h"
#include "jni/native.h"

/* VM.getNanoTimeAdjustment answers only for an offset within this many seconds of now. */
#define ADJUSTMENT_RANGE (INT64_C(1) << 32)

static int32_t identity_hash(Thread *self, Object *object) {
    return object == NULL ? 0 : heap_identity_hash(self, object);
}

JNIEXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return identity_hash(self, jni_object(object));
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass system, jobject source, jint source_index,
                             jobject target, jint target_index, jint length) {
    ENTER_VM(env);
    heap_copy_array(self, jni_object(source), source_index, jni_object(target), target_index,
                    length);
}

JNIEXPORT jlong JVM_NanoTime(UNUSED JNIEnv *env, UNUSED jclass system) {
    return monotonic_nanoseconds();
}

JNIEXPORT jlong JVM_CurrentTimeMillis(UNUSED JNIEnv *env, UNUSED jclass system) {
    return realtime_nanoseconds() / MILLISECOND;
}

JNIEXPORT jlong JVM_GetNanoTimeAdjustment(UNUSED JNIEnv *env, UNUSED jclass vm,
                                          jlong offset_seconds) {
    int64_t now = realtime_nanoseconds();
    int64_t seconds = now / SECOND - offset_seconds;
    if (seconds <= -ADJUSTMENT_RANGE || seconds >= ADJUSTMENT_RANGE) {
        return -1;
    }
    return seconds * SECOND + now % SECOND;
}

static int64_t last_explicit_collection;

JNIEXPORT void JVM_GC(void) {
    ENTER_VM(thread_current());
    if (!options.disable_explicit_gc) {
        heap_collect_fully(self);
        STORE_RELEASE(&last_explicit_collection, monotonic_nanoseconds());
    }
}

/* RMI asks for a collection whenever this grows beyond its latency target. */
JNIEXPORT jlong JVM_MaxObjectInspectionAge(void) {
    int64_t now = monotonic_nanoseconds();
    __sync_bool_compare_and_swap(&last_explicit_collection, 0, now);
    return (now - LOAD_ACQUIRE(&last_explicit_collection)) / MILLISECOND;
}

JNIEXPORT jlong JVM_MaxMemory(void) {
    return (jlong)heap_max_bytes();
}

JNIEXPORT jlong JVM_TotalMemory(void) {
    ENTER_VM(thread_current());
    return (jlong)heap_committed_bytes();
}

JNIEXPORT jlong JVM_FreeMemory(void) {
    ENTER_VM(thread_current());
    uint64_t committed = heap_committed_bytes();
    uint64_t used = heap_used_bytes();
    return (jlong)(committed - MIN(used, committed));
}

static Value system_arraycopy(Thread *self, const Value *arguments) {
    heap_copy_array(self, arguments[0].l, arguments[1].i, arguments[2].l, arguments[3].i,
                    arguments[4].i);
    return NO_VALUE;
}

static Value system_current_time_millis(Thread *self, UNUSED const Value *arguments) {
    return (Value){.j = JVM_CurrentTimeMillis(&self->jni, NULL)};
}

static Value system_identity_hash_code(Thread *self, const Value *arguments) {
    return (Value){.i = identity_hash(self, arguments[0].l)};
}

static Value system_nano_time(Thread *self, UNUSED const Value *arguments) {
    return (Value){.j = JVM_NanoTime(&self->jni, NULL)};
}

const Builtin builtins_system[] = {
    {"arraycopy", NULL, system_arraycopy},
    {"currentTimeMillis", NULL, system_current_time_millis},
    {"identityHashCode", NULL, system_identity_hash_code},
    {"nanoTime", NULL, system_nano_time},
    {0},
};
