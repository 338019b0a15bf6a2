/* runtime/compiler/study.h: profiles for the next image, of methods that run as image code.
 * Such code counts nothing. In a launch that can teach, a method that the sampler meets is
 * interpreted for a few hundred calls, and then gets its code back. */
#pragma once

#include "compiler/method_state.h"

static inline bool study_is_learned(const Method *method) {
    return (method->compiler_state & STATE_LEARNED) != 0;
}

/* The function is asked once, when the launch has run for long enough to be worth studying. */
void study_allow(bool (*is_wanted)(void));
/* For how many samples one counts. With profiles in the image there is less to find. */
uint32_t study_sample_weight(void);
/* For each sample, with how many that method has had. */
bool study_is_due(const Method *method, uint32_t sample_count);
/* The method's image code has been set aside, so it gets a profile. */
void study_note(Method *method);
void study_visit(void (*visit)(Method *method, void *context), void *context);

void study_forget_site(Site *site);
void study_forget_profile(const Code *code);

/* For the image builder: the method's sites and branches hold a profile to compile it from. */
void study_adopt_profile(Method *method);
