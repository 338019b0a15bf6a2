/* Builds the boot image: boots the JDK in the interpreter, preloads classes, clears what belongs to
 * this process, freezes the heap, compiles, and writes the file. */
#include "zvm.h"

#include "base/options.h"
#include "base/text.h"
#include "compiler/compiler.h"
#include "heap/heap.h"
#include "image/contents.h"
#include "image/image_file.h"
#include "invoke/invoke.h"
#include "link/link.h"
#include "openjdk/boot.h"
#include "openjdk/launch_state.h"
#include "thread/java_thread.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const ZvmImageSpec *spec;
    ZvmError *error;
    bool succeeded;
} Build;

static void observe_call(Thread *self, Method *method, const Value *arguments) {
    contents_note_use(method);
    launch_state_watch_call(self, method, arguments);
}

static bool prepare_state(Thread *self, const Build *build) {
    if (!contents_preload(self, build->spec->class_names, build->spec->class_count)) {
        return false;
    }
    invoke_observer = NULL;
    return launch_state_clear(self);
}

static bool build_image(const Build *build) {
    invoke_observer = observe_call;
    Thread *self = boot_start_vm();
    if (self == NULL) {
        return image_fail(build->error, "the JDK did not boot");
    }
    java_thread_defer_starts(true);
    if (!prepare_state(self, build)) {
        SCOPED_ARENA(arena);
        return image_fail(build->error, "%s", boot_describe_exception(self, &arena));
    }
    const char *violations = launch_state_violations();
    if (violations != NULL) {
        fprintf(stderr, "Unlisted reads of launch state:%s\n", violations);
        return image_fail(build->error, "the JDK keeps launch state that this VM cannot restore");
    }
    heap_freeze(self);
    link_prepare_image(self);
    contents_compile(self);
    symbol_seal_table();
    java_thread_leave_image(self);
    return image_write(build->spec->path, build->error);
}

static void run_build(void *argument) {
    Build *build = argument;
    build->succeeded = build_image(build);
}

bool zvm_build_image(const ZvmImageSpec *spec, ZvmError *error) {
    /* Nothing of the caller's environment or directory may find its way into the image. */
    SCOPED_ARENA(arena);
    ZvmImageSpec absolute = *spec;
    char directory[PATH_MAX];
    if (spec->path[0] != '/' && getcwd(directory, sizeof directory) != NULL) {
        absolute.path = text_format(&arena, "%s/%s", directory, spec->path);
    }
    static char *no_variables[] = {NULL};
    environ = no_variables;
    if (chdir("/") != 0 || options_parse(&(JavaVMInitArgs){.version = JNI_VERSION_1_2}) != JNI_OK) {
        return image_fail(error, "cannot set up the process that builds the image");
    }
    options.building_image = true;
    options.mode = MODE_INTERPRET;
    Build build = {&absolute, error, false};
    thread_run_on_main_stack(0, run_build, &build);
    return build.succeeded;
}
