/* A program that embeds a VM: host LIBJVM [OPTION...] CLASS [ARGUMENT...] */
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_OPTIONS 16
#define NOTE(expression) printf("%s: %d\n", #expression, (int)(expression))

static void JNICALL note_exit(jint status) {
    NOTE(status);
}

static void run_main(JNIEnv *env, const char *class_name, int count, char **words) {
    jclass string = (*env)->FindClass(env, "java/lang/String");
    jobjectArray arguments = (*env)->NewObjectArray(env, count, string, NULL);
    for (int i = 0; i < count; i++) {
        (*env)->SetObjectArrayElement(env, arguments, i, (*env)->NewStringUTF(env, words[i]));
    }
    jclass class = (*env)->FindClass(env, class_name);
    if (class != NULL) {
        jmethodID method = (*env)->GetStaticMethodID(env, class, "main", "([Ljava/lang/String;)V");
        (*env)->CallStaticVoidMethod(env, class, method, arguments);
    }
    NOTE((*env)->ExceptionCheck(env));
    (*env)->ExceptionDescribe(env);
}

int main(int count, char **words) {
    setlinebuf(stdout);
    void *library = count < 3 ? NULL : dlopen(words[1], RTLD_NOW | RTLD_GLOBAL);
    if (library == NULL) {
        fprintf(stderr, "%s\n", count < 3 ? "too few arguments" : dlerror());
        return EXIT_FAILURE;
    }
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    __typeof__(JNI_GetCreatedJavaVMs) *list = dlsym(library, "JNI_GetCreatedJavaVMs");

    JavaVMOption options[MAX_OPTIONS] = {{"exit", note_exit}};
    JavaVMInitArgs arguments = {JNI_VERSION_10, 1, options, JNI_FALSE};
    int next = 2;
    while (next < count - 1 && words[next][0] == '-' && arguments.nOptions < MAX_OPTIONS) {
        options[arguments.nOptions++].optionString = words[next++];
    }
    JavaVM *vm = NULL;
    JNIEnv *env = NULL;
    jsize vm_count = 0;
    NOTE(list(&vm, 1, &vm_count) + vm_count);
    jint created = create(&vm, (void **)&env, &arguments);
    NOTE(created);
    if (created != JNI_OK) {
        return EXIT_FAILURE;
    }
    JavaVM *second = NULL;
    JNIEnv *second_env = NULL;
    NOTE(list(&second, 1, &vm_count) == JNI_OK && second == vm);
    NOTE((*vm)->GetEnv(vm, (void **)&second_env, 0x7f0000));

    run_main(env, words[next], count - next - 1, words + next + 1);
    NOTE((*vm)->DetachCurrentThread(vm));
    NOTE((*vm)->AttachCurrentThread(vm, (void **)&env, NULL));
    NOTE(create(&second, (void **)&second_env, &arguments));
    NOTE((*vm)->DestroyJavaVM(vm));
    NOTE(list(&vm, 1, &vm_count) + vm_count);
    return EXIT_SUCCESS;
}
