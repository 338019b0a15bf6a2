#include "compiler/study.h"

#include "bytecode/site.h"
#include "compiler/install.h"

#include <string.h>

#define SAMPLES_BEFORE_STUDY 200
/* Once an image has profiles, the warm methods that it lacks differ from launch to launch. */
#define SAMPLES_LATER 24
#define LATER_SAMPLE_WEIGHT 4
#define MAX_STUDIED 4096

PERSISTENT static bool image_has_profiles;
static bool (*ask_if_wanted)(void);
static uint32_t total_samples;
static bool is_studying;
static Address studied[MAX_STUDIED];
static uint32_t studied_count;

void study_allow(bool (*is_wanted)(void)) {
    ask_if_wanted = is_wanted;
}

uint32_t study_sample_weight(void) {
    return image_has_profiles ? LATER_SAMPLE_WEIGHT : 1;
}

bool study_is_due(const Method *method, uint32_t sample_count) {
    if (__atomic_load_n(&total_samples, __ATOMIC_RELAXED) < SAMPLES_BEFORE_STUDY &&
        __atomic_add_fetch(&total_samples, 1, __ATOMIC_RELAXED) == SAMPLES_BEFORE_STUDY) {
        STORE_RELEASE(&is_studying, ask_if_wanted != NULL && ask_if_wanted());
    }
    return LOAD_ACQUIRE(&is_studying) && method->compiler_state == 0 && zone_of(method) == NULL &&
           (!image_has_profiles || sample_count >= SAMPLES_LATER) &&
           __atomic_load_n(&studied_count, __ATOMIC_RELAXED) < MAX_STUDIED;
}

void study_note(Method *method) {
    if (study_is_learned(method) || zone_of(method) != NULL) {
        return;
    }
    uint32_t index = __atomic_fetch_add(&studied_count, 1, __ATOMIC_RELAXED);
    if (index < MAX_STUDIED) {
        STORE_RELEASE(&studied[index], address_of(method));
    }
}

void study_visit(void (*visit)(Method *method, void *context), void *context) {
    for (uint32_t i = 0; i < MAX_STUDIED && LOAD_ACQUIRE(&studied[i]) != 0; i++) {
        visit(address_to_pointer(studied[i]), context);
    }
}

void study_forget_site(Site *site) {
    site->seen[0] = site->seen[1] = 0;
    site->seen_count[0] = site->seen_count[1] = site->other_count = 0;
}

void study_forget_profile(const Code *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        if (instruction_is_branch(instruction)) {
            code->branches[instruction->c] = (BranchProfile){0};
        } else if (instruction->opcode == OP_SWITCH) {
            const SwitchTable *table = address_to_pointer(instruction->cases);
            memset(switch_profile(table), 0, (table->count + 1) * sizeof(uint32_t));
        } else if ((opcode_info[instruction->opcode].flags & OPCODE_SITE) != 0) {
            study_forget_site(site_of(instruction));
        }
    }
}

void study_adopt_profile(Method *method) {
    image_has_profiles = true;
    method->compiler_state |= STATE_LEARNED;
    if (method->compiled != NULL) {
        install_withdraw(method->compiled);
    }
}
