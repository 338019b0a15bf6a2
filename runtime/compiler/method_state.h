/* runtime/compiler/method_state.h: how far a method has come on its way to compiled code. */
#pragma once

#include "base/options.h"
#include "bytecode/code.h"

#define HOT (16 * HOTNESS_PERIOD)
#define MAX_COMPILES 60
#define MAX_NESTED_DEOPTIMIZATIONS 100

/* Method.compiler_state */
enum {
    STATE_REQUESTED = 1 << 0,
    STATE_REFUSED = 1 << 1,
    STATE_PROFILED = 1 << 2,      /* Its image code has been set aside before. */
    STATE_ONLY_PROFILED = 1 << 3, /* For its callers' sake: it then gets its image code back. */
    STATE_LEARNED = 1 << 7,       /* It was compiled from a learned profile. */
};

static inline bool jit_is_on(void) {
    return (options.mode == MODE_MIXED || options.mode == MODE_COMPILE) && !options.building_image;
}

/* True if the bit was clear. */
static inline bool method_set_state(Method *method, uint8_t bit) {
    return (__atomic_fetch_or(&method->compiler_state, bit, __ATOMIC_ACQ_REL) & bit) == 0;
}

static inline void method_clear_state(Method *method, uint8_t bit) {
    __atomic_fetch_and(&method->compiler_state, (uint8_t)~bit, __ATOMIC_ACQ_REL);
}
