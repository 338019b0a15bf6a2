/* The natives of java.lang.ref. */
#include "heap/heap.h"
#include "jni/native.h"
#include "openjdk/known.h"

static bool refers_to(const Object *reference, const Object *object) {
    return KNOWN_GET(reference, Reference_referent) == object;
}

static void clear_referent(Object *reference) {
    KNOWN_FIELD(Ref, reference, Reference_referent) = 0;
}

JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    ENTER_VM(env);
    return refers_to(jni_object(reference), jni_object(object));
}

JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JNIEXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    clear_referent(jni_object(reference));
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    return jni_local(self, heap_take_pending_references());
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    return heap_has_pending_references();
}

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env) {
    ENTER_VM(env);
    heap_await_pending_references(self);
}

static Value reference_refers_to(UNUSED Thread *self, const Value *arguments) {
    return (Value){.i = refers_to(arguments[0].l, arguments[1].l)};
}

static Value reference_clear(UNUSED Thread *self, const Value *arguments) {
    clear_referent(arguments[0].l);
    return NO_VALUE;
}

/* Serves PhantomReference too, which declares a refersTo0 of its own. */
const Builtin builtins_reference[] = {
    {"clear0", NULL, reference_clear},
    {"refersTo0", NULL, reference_refers_to},
    {0},
};
