/* runtime/image/profile.h: what the interpreter saw of methods, as lessons that hold no address.
 * A method that ran has a lesson without bytes. One that ran often has one with its observations,
 * whose key has the shape of its code, so that an edited method starts afresh. */
#pragma once

#include "base/reader.h"
#include "bytecode/code.h"
#include "compiler/history.h"
#include "image/lesson.h"

typedef struct {
    uint64_t class;
    uint32_t member;
    uint32_t shape; /* 0 if the lesson says only that the method ran. */
} ProfileKey;

/* Any other subject is the identity of a class that a site has seen. */
enum {
    SUBJECT_TAKEN,
    SUBJECT_NOT_TAKEN,
    SUBJECT_OTHER_RUNS,                                   /* Site.other_count */
    SUBJECT_FIRST_TRAP,                                   /* One for each Trap. */
    SUBJECT_FIRST_CASE = SUBJECT_FIRST_TRAP + TRAP_COUNT, /* At a switch, as in its profile. */
};

/* Its observation counts Method.hotness. */
#define PC_OF_HOTNESS UINT32_MAX

/* A lesson has them in the order of their pcs, and then of their subjects. */
typedef struct {
    uint32_t pc;
    uint32_t count;
    uint64_t subject;
} Observation;

/* The same in every process. A lambda's class goes by what it calls, as its name differs. */
uint64_t profile_class_identity(const Class *class);
uint32_t profile_member_hash(const Method *method);
uint32_t profile_shape(const Code *code);
int profile_compare_keys(const void *left, const void *right);
int profile_compare_observations(const void *left, const void *right);
/* Adds the counts of two lessons. `sum` has room for both. Returns the size that it has got. */
size_t profile_merge(Bytes first, Bytes second, uint8_t *sum);
/* False at the end. */
bool profile_read(Reader *reader, Observation *observation);

/* profile_give.c */
LessonGiver profile_give;

/* profile_use.c, for the builder. The first visits the methods that ran, those that ran often
 * first. The second, once all is linked, fills in their profiles. */
void profile_visit_methods(void (*visit)(Method *method));
void profile_install(void);
/* For a dormant class, which is not listed with the others. Once all is compiled, the second takes
 * such classes out of the profiles, as a launch may never have them. */
void profile_add_class(Class *class);
void profile_forget_dormant(void);
/* Whether the mapped image's builder had this lesson. */
bool profile_was_offered(const ProfileKey *key);
