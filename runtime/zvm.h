/* runtime/zvm.h: what libjvm.so offers to the programs that host it, beside JNI.
 * A process holds one VM. It may map an image, fork, and then either launch or build an image. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ZVM_API __attribute__((visibility("default")))

typedef struct {
    char message[512];
} ZvmError;

/* Whether the image is whole and was built by this libjvm.so from the JDK as it is now. */
ZVM_API bool zvm_check_image(const char *path, ZvmError *error);

/* Checks and maps an image, and loads the JDK's native libraries. It starts no thread, keeps no
 * descriptor and reads no environment, so the caller may fork. A failure leaves nothing behind. */
ZVM_API bool zvm_map_image(const char *path, ZvmError *error);

/* For a child that waits for its request: takes the page faults that every launch would take. */
ZVM_API void zvm_warm_pages(void);

typedef struct {
    int argument_count;
    char **arguments; /* What follows `java` on a command line. */
    /* Called once, on any thread, after the shutdown hooks or a failure to start. Other threads
     * may be running. When it returns, the process exits with `status`. */
    void (*on_exit)(int status, void *context);
    void *context;
} ZvmLaunch;

/* Does all that `java` does, with the process's present environment, directory and streams.
 * It boots the JDK for real if no image is mapped, or if the options rule the image out. */
ZVM_API _Noreturn void zvm_launch(const ZvmLaunch *launch);

typedef struct {
    const char *name;   /* With dots. */
    const char *loader; /* "boot", "platform", "app", or the class name of a custom loader. */
    const char *source; /* "jrt:/java.base", a file URL, or "" for a generated class. */
    bool from_image;
} ZvmClassLoad;

typedef struct {
    const char *app; /* The main class, jar, module/class or source file; "" if none. */
    bool used_image;
    const char *image_refusal; /* Why a mapped image was not used, or NULL. */
} ZvmReport;

/* These two serve `on_exit`. The strings of a class load last only for the call. */
ZVM_API ZvmReport zvm_report(void);
ZVM_API void zvm_visit_class_loads(void (*visit)(const ZvmClassLoad *load, void *context),
                                   void *context);

typedef struct {
    const char *path; /* Written beside, synced, then renamed. */
    /* JDK classes to preload beyond the built-in choice, with dots or slashes. Names that the JDK
     * does not have are passed over. */
    const char *const *class_names;
    size_t class_count;
} ZvmImageSpec;

/* Boots the JDK and writes it out as an image. The process can only exit afterwards. */
ZVM_API bool zvm_build_image(const ZvmImageSpec *spec, ZvmError *error);
