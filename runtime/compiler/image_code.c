/* Compiling for an image: any thread takes the next method, and the code is placed in order. */
#include "base/futex.h"
#include "base/lock.h"
#include "base/processor.h"
#include "compiler/install.h"
#include "compiler/parser.h"
#include "compiler/study.h"
#include "openjdk/known.h"

#include <stdlib.h>
#include <sys/sysinfo.h>

#define MAX_HELPERS 7
/* The rest of the spaces is for launches. */
#define CODE_PERCENT 75
#define METADATA_PERCENT 55

static struct {
    Method *const *methods;
    size_t count;
    size_t next;
    Compilation **finished; /* By index, until they are placed. */
    size_t placed;
    size_t compiled;
    uint32_t helpers;
} job;
static Lock lock = LOCK_INITIALIZER;

static Compilation *compile(Thread *self, Method *method) {
    HANDLE_SCOPE(self);
    Compilation *compilation = checked_calloc(1, sizeof *compilation);
    *compilation = (Compilation){.self = self,
                                 .method = method,
                                 .osr_pc = NO_OSR,
                                 .for_image = true,
                                 .uses_profile = study_is_learned(method)};
    bool is_full =
        space_exceeds(SPACE_CODE, CODE_PERCENT) || space_is_fuller_than(METADATA_PERCENT, 0);
    if (is_full || !compile_is_chosen(method) || !compile_run(compilation)) {
        compilation->machine_code = NULL;
    }
    return compilation;
}

static void place(Compilation *compilation) {
    job.compiled += compilation->machine_code != NULL && install_code(compilation) != NULL;
    arena_free(&compilation->arena);
    free(compilation);
}

static void compile_some(Thread *self) {
    for (size_t index; (index = __atomic_fetch_add(&job.next, 1, __ATOMIC_RELAXED)) < job.count;) {
        Compilation *compilation = compile(self, job.methods[index]);
        WITH_LOCK(&lock);
        job.finished[index] = compilation;
        for (; job.placed < job.count && job.finished[job.placed] != NULL; job.placed++) {
            place(job.finished[job.placed]);
        }
    }
}

static void help(Thread *self) {
    compile_some(self);
    __atomic_fetch_sub(&job.helpers, 1, __ATOMIC_ACQ_REL);
    futex_wake_all(&job.helpers);
}

size_t compiler_compile_image(Thread *self, Method *const *methods, size_t count) {
    if (!processor_has_avx2()) {
        return 0;
    }
    Class *object = known_classes[KNOWN_Object];
    for (Method *method = object->methods; method < object->methods + object->method_count;
         method++) {
        if (method->compiled == NULL && intrinsic_stands_alone(method)) {
            place(compile(self, method));
        }
    }
    uint32_t helpers = (uint32_t)MIN(get_nprocs() - 1, MAX_HELPERS);
    job = (__typeof__(job)){methods, count,
                            .finished = checked_calloc(count + 1, sizeof(Compilation *)),
                            .helpers = helpers};
    for (uint32_t i = 0; i < helpers; i++) {
        thread_start_internal("compiler", help);
    }
    compile_some(self);
    while ((helpers = LOAD_ACQUIRE(&job.helpers)) != 0) {
        futex_wait(&job.helpers, helpers, NO_DEADLINE);
    }
    free(job.finished);
    return job.compiled;
}
