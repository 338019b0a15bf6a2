#include "openjdk/stack_trace.h"

#include "heap/heap.h"
#include "invoke/exception.h"
#include "jni/native.h"
#include "link/java_string.h"
#include "link/link.h"
#include "openjdk/backtrace.h"
#include "openjdk/member_name.h"
#include "thread/inspect.h"

#define NATIVE_LINE (-2)

static Object *source_file_of(const ClassFile *file) {
    const Symbol *name = class_file_source_name(file);
    return name == NULL ? NULL : string_intern_symbol(name);
}

static Object *name_of(const Class *class) {
    Object *name = KNOWN_GET(class->mirror, Class_name);
    if (name != NULL) {
        return name;
    }
    SCOPED_ARENA(arena);
    return string_intern_symbol(symbol_of_in(zone_of(class), class_java_name(&arena, class)));
}

static void describe_module(Object *element, const Object *module) {
    const Object *descriptor = KNOWN_GET(module, Module_descriptor);
    const Object *version =
        descriptor == NULL ? NULL : KNOWN_GET(descriptor, ModuleDescriptor_version);
    KNOWN_SET(element, StackTraceElement_moduleName, KNOWN_GET(module, Module_name));
    if (version != NULL) {
        KNOWN_SET(element, StackTraceElement_moduleVersion,
                  KNOWN_GET(version, ModuleVersion_version));
    }
}

static int32_t line_of(const Method *method, uint32_t bytecode_pc) {
    if ((method->access & ACC_NATIVE) != 0) {
        return NATIVE_LINE;
    }
    return class_file_line_number(method->owner->file, method->info, bytecode_pc);
}

static void describe(Object *element, const Method *method, uint32_t bytecode_pc) {
    const Class *class = method->owner;
    const Object *loader = loader_object(class->loader);
    const Object *module = class_module(class);
    KNOWN_SET(element, StackTraceElement_declaringClassObject, class->mirror);
    KNOWN_SET(element, StackTraceElement_declaringClass, name_of(class));
    KNOWN_SET(element, StackTraceElement_methodName, string_intern_symbol(method->name));
    KNOWN_SET(element, StackTraceElement_fileName, source_file_of(class->file));
    KNOWN_FIELD(int32_t, element, StackTraceElement_lineNumber) = line_of(method, bytecode_pc);
    if (loader != NULL) {
        KNOWN_SET(element, StackTraceElement_classLoaderName, KNOWN_GET(loader, ClassLoader_name));
    }
    if (module != NULL) {
        describe_module(element, module);
    }
}

JNIEXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements,
                                              jobject throwable) {
    ENTER_VM(env);
    uint32_t depth = backtrace_depth(jni_object(throwable));
    if ((uint32_t)array_length(jni_object(elements)) != depth) {
        throw_new(self, JAVA_LANG "IndexOutOfBoundsException", NULL);
        return;
    }
    for (uint32_t i = 0; i < depth; i++) {
        JavaFrame frame = backtrace_frame(jni_object(throwable), i);
        Object *element = array_get_ref(jni_object(elements), (int32_t)i);
        describe(element, frame.method, stack_bytecode_pc(frame));
    }
}

JNIEXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
    ENTER_VM(env);
    const Object *info = jni_object(frame_info);
    const Object *member = KNOWN_GET(info, StackFrameInfo_memberName);
    describe(jni_object(element), member_name_target(member),
             KNOWN_FIELD(uint32_t, info, StackFrameInfo_bci));
}

Object *stack_trace_new(Thread *self, JavaFrameList frames) {
    HANDLE_SCOPE(self);
    Handle trace =
        handle_new(self, known_new_array(self, KNOWN_StackTraceElement, (int32_t)frames.count));
    for (uint32_t i = 0; i < frames.count && !thread_has_exception(self); i++) {
        Object *element = known_new_instance(self, KNOWN_StackTraceElement);
        if (element != NULL) {
            describe(element, frames.items[i].method, stack_bytecode_pc(frames.items[i]));
            array_set_ref(handle_get(trace), (int32_t)i, element);
        }
    }
    return thread_has_exception(self) ? NULL : handle_get(trace);
}

/* A thread that is not alive gets null. */
JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, UNUSED jclass class, jobjectArray threads) {
    ENTER_VM(env);
    Class *element_class = known_class(self, KNOWN_StackTraceElement);
    if (element_class == NULL) {
        return NULL;
    }
    SCOPED_ARENA(arena);
    int32_t count = array_length(jni_object(threads));
    JavaFrameList *stacks = ARENA_NEW(&arena, JavaFrameList, count);
    safepoint_begin(self);
    for (int32_t i = 0; i < count; i++) {
        const Object *java_thread = array_get_ref(jni_object(threads), i);
        Thread *thread = java_thread == NULL ? NULL : java_thread_record(java_thread);
        if (thread != NULL) {
            stacks[i] = inspect_frames(self, &arena, thread);
        }
    }
    safepoint_end(self);

    Class *result_class = link_array_class(link_array_class(element_class));
    jobject result = jni_local(self, heap_new_array(self, result_class, count));
    for (int32_t i = 0; i < count && !thread_has_exception(self); i++) {
        const Object *thread = array_get_ref(jni_object(threads), i);
        if (thread != NULL && KNOWN_FIELD(int64_t, thread, Thread_eetop) != 0) {
            Object *trace = stack_trace_new(self, stacks[i]);
            array_set_ref(jni_object(result), i, trace);
        }
    }
    return thread_has_exception(self) ? NULL : result;
}
