#include "compiler/frequencies.h"

#include "bytecode/site.h"
#include "compiler/ir.h"

#define ROUNDS_OF_LONG_LOOP 12
#define UNKNOWN_RUNS (-1)

/* All, or only those that leave a loop. */
static int64_t count_cases(const Instruction *instruction, const Flow *flow,
                           const FlowBlock *leaving) {
    const SwitchTable *table = address_to_pointer(instruction->cases);
    int64_t runs = 0;
    for (uint32_t i = 0; i <= table->count; i++) {
        if (leaving == NULL ||
            !flow_is_in_loop(flow->starting_at[switch_target(table, i)], leaving)) {
            runs += switch_profile(table)[i];
        }
    }
    return runs;
}

/* By its first instruction that has a profile. */
static int64_t count_runs(const Code *code, const FlowBlock *block) {
    for (uint32_t pc = block->start; pc < block->end; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        if (instruction_is_branch(instruction)) {
            return code->branches[instruction->c].taken + code->branches[instruction->c].not_taken;
        }
        if (instruction->opcode >= OP_INVOKE_STATIC && instruction->opcode <= OP_INVOKE_ADAPTER) {
            return profile_runs_of_call(site_of(instruction));
        }
        if (instruction->opcode == OP_SWITCH) {
            return count_cases(instruction, NULL, NULL);
        }
    }
    return UNKNOWN_RUNS;
}

static int64_t count_exits(const Code *code, const Flow *flow, const FlowBlock *block,
                           const FlowBlock *header) {
    const Instruction *last = &code->instructions[block->end - 1];
    if (instruction_is_branch(last)) {
        BranchProfile profile = code->branches[last->c];
        bool jump_stays = flow_is_in_loop(flow->starting_at[last->target], header);
        bool next_stays = flow_is_in_loop(flow->starting_at[block->end], header);
        return (int64_t)(jump_stays ? 0 : profile.taken) + (next_stays ? 0 : profile.not_taken);
    }
    return last->opcode == OP_SWITCH ? count_cases(last, flow, header) : 0;
}

bool profile_is_long_loop(const Code *code, const Flow *flow, const FlowBlock *header) {
    int64_t rounds = UNKNOWN_RUNS;
    int64_t exits = 0;
    FOR_EACH(block, flow->order) {
        if (flow_is_in_loop(block, header)) {
            exits += count_exits(code, flow, block, header);
            rounds = block->loop == header ? MAX(rounds, count_runs(code, block)) : rounds;
        }
    }
    return rounds == UNKNOWN_RUNS || rounds > exits * ROUNDS_OF_LONG_LOOP;
}
