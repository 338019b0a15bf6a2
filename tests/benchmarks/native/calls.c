/* The native halves of the JNI benchmarks. */
#include <jni.h>

JNIEXPORT jint Java_CallsToC_mix(JNIEnv *env, jclass class, jint state, jint value) {
    (void)env;
    (void)class;
    return (jint)((unsigned)state * 31 + (unsigned)value);
}

JNIEXPORT void Java_CallsToJava_repeat(JNIEnv *env, jobject receiver, jint count) {
    jclass class = (*env)->GetObjectClass(env, receiver);
    jmethodID mix = (*env)->GetStaticMethodID(env, class, "mix", "(II)I");
    jmethodID add = mix == NULL ? NULL : (*env)->GetMethodID(env, class, "add", "(I)V");
    jint state = 0;
    for (jint i = 0; i < count && add != NULL; i++) {
        state = (*env)->CallStaticIntMethod(env, class, mix, state, i);
        (*env)->CallVoidMethod(env, receiver, add, state);
    }
}
