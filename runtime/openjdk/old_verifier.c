/* runtime/openjdk/old_verifier.c: the functions that only libverify imports. We never call that
 * library, but a program can load it, and it would not open with a symbol missing. */
#include "base/common.h"

#include <jni.h>

#define VERIFIER_FUNCTIONS(X)                                                                      \
    X(JVM_FindClassFromClass)                                                                      \
    X(JVM_GetCPClassNameUTF)                                                                       \
    X(JVM_GetCPFieldClassNameUTF)                                                                  \
    X(JVM_GetCPFieldModifiers)                                                                     \
    X(JVM_GetCPFieldSignatureUTF)                                                                  \
    X(JVM_GetCPMethodClassNameUTF)                                                                 \
    X(JVM_GetCPMethodModifiers)                                                                    \
    X(JVM_GetCPMethodNameUTF)                                                                      \
    X(JVM_GetCPMethodSignatureUTF)                                                                 \
    X(JVM_GetClassCPEntriesCount)                                                                  \
    X(JVM_GetClassCPTypes)                                                                         \
    X(JVM_GetClassFieldsCount)                                                                     \
    X(JVM_GetClassMethodsCount)                                                                    \
    X(JVM_GetClassNameUTF)                                                                         \
    X(JVM_GetFieldIxModifiers)                                                                     \
    X(JVM_GetMethodIxArgsSize)                                                                     \
    X(JVM_GetMethodIxByteCode)                                                                     \
    X(JVM_GetMethodIxByteCodeLength)                                                               \
    X(JVM_GetMethodIxExceptionIndexes)                                                             \
    X(JVM_GetMethodIxExceptionTableEntry)                                                          \
    X(JVM_GetMethodIxExceptionTableLength)                                                         \
    X(JVM_GetMethodIxExceptionsCount)                                                              \
    X(JVM_GetMethodIxLocalsCount)                                                                  \
    X(JVM_GetMethodIxMaxStack)                                                                     \
    X(JVM_GetMethodIxModifiers)                                                                    \
    X(JVM_GetMethodIxNameUTF)                                                                      \
    X(JVM_GetMethodIxSignatureUTF)                                                                 \
    X(JVM_IsConstructorIx)                                                                         \
    X(JVM_IsSameClassPackage)                                                                      \
    X(JVM_IsVMGeneratedMethodIx)                                                                   \
    X(JVM_ReleaseUTF)

#define AS_REFUSAL(name)                                                                           \
    JNIEXPORT void name(void) {                                                                    \
        fatal("%s is not supported: it serves only the JDK's libverify", #name);                   \
    }
VERIFIER_FUNCTIONS(AS_REFUSAL)
