/* runtime/openjdk/sharing.c: what jdk.internal.misc.CDS asks. Our images hold the booted library
 * whole, so the library is told that nothing is archived, and takes its plain paths. */
#include "invoke/exception.h"
#include "jni/native.h"

JNIEXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *env UNUSED) {
    return JNI_FALSE;
}

JNIEXPORT jboolean JVM_IsSharingEnabled(JNIEnv *env UNUSED) {
    return JNI_FALSE;
}

JNIEXPORT jboolean JVM_IsDumpingClassList(JNIEnv *env UNUSED) {
    return JNI_FALSE;
}

JNIEXPORT jlong JVM_GetRandomSeedForDumping(void) {
    return 0;
}

JNIEXPORT void JVM_InitializeFromArchive(JNIEnv *env UNUSED, jclass class UNUSED) {
}

/* The library calls these only while it dumps or shares an archive. */
#define ARCHIVE_FUNCTIONS(X)                                                                       \
    X(JVM_DefineArchivedModules)                                                                   \
    X(JVM_DumpClassListToFile)                                                                     \
    X(JVM_DumpDynamicArchive)                                                                      \
    X(JVM_LogLambdaFormInvoker)                                                                    \
    X(JVM_LookupLambdaProxyClassFromArchive)                                                       \
    X(JVM_RegisterLambdaProxyClassForArchiving)

static jobject refuse(JNIEnv *env) {
    ENTER_VM(env);
    throw_new(self, JAVA_LANG "UnsupportedOperationException", "CDS archives are not supported");
    return NULL;
}

#define AS_REFUSAL(name)                                                                           \
    JNIEXPORT jobject name(JNIEnv *env) {                                                          \
        return refuse(env);                                                                        \
    }
ARCHIVE_FUNCTIONS(AS_REFUSAL)
