/* runtime/compiler/frequencies.h: what the interpreter's counts say of calls, blocks and loops. */
#pragma once

#include "compiler/flow.h"

static inline uint32_t profile_runs_of_call(const Site *site) {
    return (uint32_t)site->seen_count[0] + site->seen_count[1] + site->other_count;
}

/* False if it is known to end after a few rounds. */
bool profile_is_long_loop(const Code *code, const Flow *flow, const FlowBlock *header);
