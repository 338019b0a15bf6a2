/* Builds an image: starts the JDK in the interpreter, preloads classes, clears what belongs to this
 * process, freezes the heap, compiles, and writes the file. */
#include "zvm.h"

#include "base/options.h"
#include "base/text.h"
#include "heap/heap.h"
#include "image/contents.h"
#include "image/dormant_contents.h"
#include "image/image_file.h"
#include "image/lesson.h"
#include "image/recipe.h"
#include "image/sources.h"
#include "image/stamp.h"
#include "invoke/invoke.h"
#include "link/link.h"
#include "openjdk/boot.h"
#include "openjdk/class_path_search.h"
#include "openjdk/image_inputs.h"
#include "openjdk/jar_index.h"
#include "openjdk/launch_state.h"
#include "openjdk/pathing_jar.h"
#include "thread/java_thread.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Arena arena;
    ZvmImageSpec spec;
    ZvmError *error;
    bool succeeded;
} Build;

static void observe_call(Thread *self, Method *method, const Value *arguments) {
    contents_note_use(method);
    image_inputs_watch_call(method, arguments);
    launch_state_watch_call(self, method, arguments);
}

static bool prepare_state(Thread *self, const ZvmImageSpec *spec) {
    if (image_is_core) {
        invoke_observer = NULL;
        contents_choose_for_core(self);
        return launch_state_clear(self);
    }
    if (spec->recipe == NULL && !contents_choose_for_boot(self)) {
        return false;
    }
    if (!pathing_jar_set_urls(self)) {
        return false;
    }
    class_path_search_begin(self);
    contents_preload(self, spec->class_names, spec->class_count);
    dormant_contents_make(self);
    jar_index_build(self);
    invoke_observer = NULL;
    return launch_state_clear(self);
}

static bool check_state(const Build *build) {
    const char *refusal = image_inputs_refusal() ?: sources_finish();
    if (refusal != NULL) {
        return image_fail(build->error, "%s", refusal);
    }
    const char *violations = launch_state_violations();
    if (violations != NULL) {
        fprintf(stderr, "Unlisted reads of launch state:%s\n", violations);
        return image_fail(build->error, "it would keep launch state that this VM cannot restore");
    }
    Reader inputs = reader_of(stamp_inputs());
    const char *changed = stamp_find_change(&inputs, NULL);
    return changed == NULL || image_fail(build->error, "%s changed meanwhile", changed);
}

static bool prepare_image(Thread *self, Build *build) {
    if (!prepare_state(self, &build->spec)) {
        return image_fail(build->error, "%s", boot_describe_exception(self, &build->arena));
    }
    if (!check_state(build)) {
        return false;
    }
    heap_freeze(self);
    link_prepare_image(self);
    contents_compile(self);
    dormant_contents_compile(self);
    symbol_seal_table();
    java_thread_leave_image(self);
    return true;
}

/* Both boot images begin with the same boot, which has started no thread. */
static pid_t start_core_image(Thread *self, Build *build) {
    signal(SIGCHLD, SIG_DFL); /* Were it ignored, the child's status would be lost. */
    pid_t child = fork();
    if (child == 0) {
        image_is_core = true;
        const char *path = text_format(&build->arena, "%s" CORE_IMAGE_SUFFIX, build->spec.path);
        bool succeeded = prepare_image(self, build) && image_write(path, NULL, build->error);
        if (!succeeded) {
            fprintf(stderr, "%s\n", build->error->message);
        }
        _exit(!succeeded);
    }
    return child;
}

static bool prepare_boot_images(Thread *self, Build *build) {
    pid_t child = start_core_image(self, build);
    bool is_prepared = child > 0 && prepare_image(self, build);
    int status = -1;
    if (child > 0) {
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    }
    return status == 0
               ? is_prepared
               : image_fail(build->error, "cannot write %s" CORE_IMAGE_SUFFIX, build->spec.path);
}

static bool build_image(Build *build) {
    lesson_set_offered(build->spec.lessons, build->spec.lesson_count);
    contents_begin();
    invoke_observer = observe_call;
    Thread *self = boot_start_vm();
    if (self == NULL) {
        return image_fail(build->error, "the JDK did not boot");
    }
    java_thread_defer_starts(true);
    bool is_prepared =
        build->spec.recipe == NULL ? prepare_boot_images(self, build) : prepare_image(self, build);
    return is_prepared && image_write(build->spec.path, build->spec.recipe, build->error);
}

static void run_build(void *argument) {
    Build *build = argument;
    build->succeeded = build_image(build);
}

/* Nothing of the caller's environment or directory may find its way into the image. */
static bool isolate_process(Build *build) {
    static char *no_variables[] = {NULL};
    char directory[PATH_MAX];
    if (build->spec.path[0] != '/' && getcwd(directory, sizeof directory) != NULL) {
        build->spec.path = text_format(&build->arena, "%s/%s", directory, build->spec.path);
    }
    environ = no_variables;
    return chdir("/") == 0;
}

bool zvm_build_image(const ZvmImageSpec *spec, ZvmError *error) {
    if (image_mapped_kind() != (spec->recipe == NULL ? ZVM_IMAGE_NONE : ZVM_IMAGE_BOOT)) {
        return image_fail(error, "an app image needs a mapped boot image, and a boot image none");
    }
    static Build build;
    build = (Build){.spec = *spec, .error = error};
    JavaVMInitArgs arguments = recipe_to_arguments(&build.arena, spec->recipe ?: "");
    if (!isolate_process(&build) || options_parse(&arguments) != JNI_OK) {
        return image_fail(error, "cannot set up the process that builds the image");
    }
    options.building_image = true;
    options.mode = MODE_INTERPRET;
    if (spec->recipe == NULL) {
        image_inputs_add_jdk();
    } else if (options_property("jdk.module.path") != NULL) {
        sources_add_module_path(options_property("jdk.module.path"));
    }
    thread_run_on_main_stack(0, run_build, &build);
    return build.succeeded;
}
