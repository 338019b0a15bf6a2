/* runtime/jni/exceptions.c: JNI's functions for the pending exception. */
#include "invoke/exception.h"
#include "jni/functions.h"
#include "openjdk/known.h"
#include "thread/java_thread.h"

#include <stdio.h>

jint jni_Throw(JNIEnv *env, jthrowable exception) {
    ENTER_VM(env);
    self->exception = jni_object(exception);
    return thread_has_exception(self) ? JNI_OK : JNI_ERR;
}

jint jni_ThrowNew(JNIEnv *env, jclass class, const char *message) {
    ENTER_VM(env);
    throw_instance_of(self, jni_class(class), message);
    return JNI_OK;
}

/* A collection may move the exception, but never makes it come or go. */
jboolean jni_ExceptionCheck(JNIEnv *env) {
    return thread_has_exception((Thread *)env);
}

jthrowable jni_ExceptionOccurred(JNIEnv *env) {
    if (!jni_ExceptionCheck(env)) {
        return NULL;
    }
    ENTER_VM(env);
    return local_new(self, self->exception);
}

void jni_ExceptionClear(JNIEnv *env) {
    ENTER_VM(env);
    thread_take_exception(self);
}

void jni_ExceptionDescribe(JNIEnv *env) {
    ENTER_VM(env);
    if (!thread_has_exception(self) || exception_is(self, JAVA_LANG "ThreadDeath")) {
        thread_take_exception(self);
        return;
    }
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handle exception = handle_new(self, thread_take_exception(self));
    fprintf(stderr, "Exception in thread \"%s\" ", java_thread_name(&arena, self->java_thread));
    known_call(self, KNOWN_Throwable_printStackTrace, exception);
    if (thread_take_exception(self) != NULL) {
        fprintf(stderr, ". Uncaught exception of type %s.\n",
                class_java_name(&arena, object_class(handle_get(exception))));
    }
}

void jni_FatalError(JNIEnv *env UNUSED, const char *message) {
    fatal("FATAL ERROR in native method: %s", message);
}
