/* A launch's profiles: of the methods that its image lacked, and of those that it studied. */
#include "image/profile.h"

#include "bytecode/site.h"
#include "compiler/compiler.h"
#include "compiler/history.h"
#include "compiler/study.h"
#include "link/loader.h"

#include <stdlib.h>

#define OFTEN (32 * HOTNESS_OF_CALL)
/* A launch that has interpreted less has nothing worth a file. */
#define LEAST_HOTNESS (8192 * HOTNESS_OF_CALL)
#define HOTNESS_OF_MICROSECOND (16 * HOTNESS_OF_CALL)
#define MAX_COST_US 100

typedef struct {
    ProfileKey key;
    const Method *method;
} Candidate;

typedef struct {
    Arena *arena;
    LIST(Candidate) candidates;
    uint64_t hotness;
    LIST(Observation) observations; /* Of one method at a time. */
} Gathering;

static void consider_method(Method *method, void *context) {
    Gathering *gathering = context;
    if (method->code == NULL || method->hotness == 0 || method->owner->revision != 0) {
        return;
    }
    ProfileKey key = {profile_class_identity(method->owner), profile_member_hash(method),
                      method->hotness >= OFTEN ? profile_shape(method->code) : 0};
    if (!profile_was_offered(&key)) {
        LIST_APPEND(gathering->arena, gathering->candidates, (Candidate){key, method});
        gathering->hotness += method->hotness;
    }
}

static void consider_class(Class *class, bool from_image, void *gathering) {
    for (uint16_t i = 0; !from_image && i < class->method_count; i++) {
        consider_method(&class->methods[i], gathering);
    }
}

/* A method is lowered when it first runs. */
static int compare_by_first_use(const void *left, const void *right) {
    const Code *first = ((const Candidate *)left)->method->code;
    const Code *second = ((const Candidate *)right)->method->code;
    return (first > second) - (first < second);
}

static void observe(Gathering *gathering, uint32_t pc, uint64_t subject, uint32_t count) {
    if (count != 0) {
        LIST_APPEND(gathering->arena, gathering->observations, (Observation){pc, count, subject});
    }
}

static void observe_site(Gathering *gathering, uint32_t pc, const Site *site) {
    observe(gathering, pc, SUBJECT_OTHER_RUNS, site->other_count);
    for (size_t i = 0; i < COUNT_OF(site->seen) && site->seen[i] != 0; i++) {
        observe(gathering, pc, profile_class_identity(address_to_pointer(site->seen[i])),
                site->seen_count[i]);
    }
}

static void observe_method(Gathering *gathering, const Method *method) {
    const Code *code = method->code;
    const History *history = history_find(method);
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        if (instruction_is_branch(instruction)) {
            observe(gathering, pc, SUBJECT_TAKEN, code->branches[instruction->c].taken);
            observe(gathering, pc, SUBJECT_NOT_TAKEN, code->branches[instruction->c].not_taken);
        } else if (instruction->opcode == OP_SWITCH) {
            const SwitchTable *table = address_to_pointer(instruction->cases);
            for (uint32_t i = 0; i <= table->count; i++) {
                observe(gathering, pc, SUBJECT_FIRST_CASE + i, switch_profile(table)[i]);
            }
        } else if ((opcode_info[instruction->opcode].flags & OPCODE_SITE) != 0) {
            observe_site(gathering, pc, site_of(instruction));
        }
        for (Trap trap = 0; history != NULL && history->traps != NULL && trap < TRAP_COUNT;
             trap++) {
            observe(gathering, pc, SUBJECT_FIRST_TRAP + trap, history_has_trap(history, pc, trap));
        }
    }
    observe(gathering, PC_OF_HOTNESS, SUBJECT_OTHER_RUNS, method->hotness);
    qsort(gathering->observations.items, gathering->observations.count, sizeof(Observation),
          profile_compare_observations);
}

static void give_method(LessonSink *sink, Gathering *gathering, const Candidate *candidate) {
    gathering->observations.count = 0;
    if (candidate->key.shape != 0) {
        observe_method(gathering, candidate->method);
    }
    lesson_give(sink, LESSON_PROFILE, (Bytes){(const uint8_t *)&candidate->key, sizeof(ProfileKey)},
                (Bytes){(const uint8_t *)gathering->observations.items,
                        gathering->observations.count * (uint32_t)sizeof(Observation)},
                MIN(candidate->method->hotness / HOTNESS_OF_MICROSECOND, MAX_COST_US));
}

void profile_give(LessonSink *sink) {
    SCOPED_ARENA(arena);
    Gathering gathering = {.arena = &arena};
    study_visit(consider_method, &gathering);
    link_visit_used_classes(consider_class, &gathering);
    if (gathering.hotness < LEAST_HOTNESS) {
        return;
    }
    qsort(gathering.candidates.items, gathering.candidates.count, sizeof(Candidate),
          compare_by_first_use);
    for (uint32_t i = 0; i < gathering.candidates.count && !sink->is_declined; i++) {
        give_method(sink, &gathering, &gathering.candidates.items[i]);
    }
}
