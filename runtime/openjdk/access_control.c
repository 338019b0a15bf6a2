/* The VM's part of java.security.AccessController. Its executePrivileged methods are builtins: the
 * VM needs their arguments while they run, and so never has to find them in a compiled frame. */
#include "jni/native.h"
#include "link/link.h"
#include "openjdk/known.h"
#include "thread/stack.h"

#define EXECUTE_PRIVILEGED "executePrivileged"

typedef struct {
    Handle context;
    const Object *caller; /* A mirror, or NULL. */
} Privilege;

/* That of the thread's innermost executePrivileged. */
static _Thread_local const Privilege *innermost_privilege;

static Value execute_privileged(Thread *self, KnownMethod run, const Value *arguments) {
    const Privilege *outer = innermost_privilege;
    Privilege privilege = {handle_new(self, arguments[1].l), arguments[2].l};
    innermost_privilege = &privilege;
    Value result = known_call(self, run, handle_new(self, arguments[0].l));
    innermost_privilege = outer;
    return result;
}

static Value execute_action(Thread *self, const Value *arguments) {
    return execute_privileged(self, KNOWN_PrivilegedAction_run, arguments);
}

static Value execute_exception_action(Thread *self, const Value *arguments) {
    return execute_privileged(self, KNOWN_PrivilegedExceptionAction_run, arguments);
}

#define TAKING(action)                                                                             \
    "(Ljava/security/" action ";Ljava/security/AccessControlContext;Ljava/lang/Class;)"            \
    "Ljava/lang/Object;"

const Builtin builtins_privileged[] = {
    {EXECUTE_PRIVILEGED, TAKING("PrivilegedAction"), execute_action},
    {EXECUTE_PRIVILEGED, TAKING("PrivilegedExceptionAction"), execute_exception_action},
    {0},
};

typedef struct {
    Arena *arena;
    LIST(const Object *) mirrors; /* One for each run of frames with the same protection domain. */
    const Object *last_domain;
    const Privilege *privilege;
} DomainSearch;

static bool collect_domain(JavaFrame frame, void *context) {
    DomainSearch *search = context;
    const Object *mirror = frame.method->owner->mirror;
    if (frame.method->owner == known_classes[KNOWN_AccessController] &&
        symbol_is(frame.method->name, EXECUTE_PRIVILEGED)) {
        search->privilege = innermost_privilege;
        mirror = innermost_privilege->caller;
    }
    const Object *domain = mirror == NULL ? NULL : KNOWN_GET(mirror, Class_vm_protection_domain);
    if (domain != NULL && domain != search->last_domain) {
        search->last_domain = domain;
        LIST_APPEND(search->arena, search->mirrors, mirror);
    }
    return search->privilege == NULL;
}

static Object *new_domain_array(Thread *self, const DomainSearch *search) {
    int32_t count = (int32_t)search->mirrors.count;
    Object *domains = count == 0 ? NULL : known_new_array(self, KNOWN_ProtectionDomain, count);
    for (int32_t i = 0; domains != NULL && i < count; i++) {
        array_set_ref(domains, i, KNOWN_GET(search->mirrors.items[i], Class_vm_protection_domain));
    }
    return domains;
}

/* Null stands for privileged system code. */
JNIEXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    SCOPED_ARENA(arena);
    DomainSearch search = {.arena = &arena};
    stack_walk(self, collect_domain, &search);
    bool is_privileged = search.privilege != NULL;
    Handle context = is_privileged ? search.privilege->context : NULL;
    if (search.mirrors.count == 0 && is_privileged && handle_get(context) == NULL) {
        return NULL;
    }
    Handle domains = handle_new(self, new_domain_array(self, &search));
    Object *result =
        thread_has_exception(self) ? NULL : known_new_instance(self, KNOWN_AccessControlContext);
    if (result != NULL) {
        KNOWN_SET(result, AccessControlContext_context, handle_get(domains));
        KNOWN_SET(result, AccessControlContext_privilegedContext, handle_get(context));
        KNOWN_FIELD(bool, result, AccessControlContext_isPrivileged) = is_privileged;
        KNOWN_FIELD(bool, result, AccessControlContext_isAuthorized) = true;
    }
    return jni_local(self, result);
}

JNIEXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return jni_local(self, KNOWN_GET(self->java_thread, Thread_inheritedAccessControlContext));
}
