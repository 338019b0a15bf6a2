/* The steps that last take registers from the top, and the others share those from the bottom. */
#include "compiler/vector.h"

#include <string.h>

#define REGISTERS_FOR_REDUCING 2

/* Whether its result must stay while the step `at` is computed. */
static bool is_live(const VectorProgram *program, StepNumber number, StepNumber at) {
    for (StepNumber user = at; user <= program->last; user++) {
        if (memchr(program->steps[user].operands, number, sizeof program->steps->operands) !=
            NULL) {
            return true;
        }
    }
    return false;
}

bool vector_assign_registers(VectorProgram *program) {
    int unclaimed = VECTOR_REGISTERS;
    for (StepNumber number = 1; number <= program->last; number++) {
        if (vector_step_lasts(&program->steps[number])) {
            program->steps[number].name = (uint8_t)--unclaimed;
        }
    }
    for (StepNumber at = 1; at <= program->last; at++) {
        if (vector_step_lasts(&program->steps[at])) {
            continue;
        }
        uint32_t taken = 0;
        for (StepNumber number = 1; number < at; number++) {
            taken |= is_live(program, number, at) ? 1U << program->steps[number].name % 32 : 0;
        }
        program->steps[at].name = (uint8_t)__builtin_ctz(~taken);
        if (program->steps[at].name >= unclaimed) {
            return false;
        }
    }
    return unclaimed >= REGISTERS_FOR_REDUCING;
}
