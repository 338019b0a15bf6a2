/* Which loops the parser takes a round at a time: short ones that count between two constants.
 * Their indexes then fold, so that a small array, such as that of a call with variable arguments,
 * can be replaced by its elements. */
#include "compiler/parser.h"

#define MAX_ROUNDS 8
#define MAX_UNROLLED_INSTRUCTIONS 200
#define NODE_BUDGET 1500
#define MIN_FREQUENCY 0.1F

/* What a register holds at that instruction of the header, if it is a known int. */
static bool find_constant(const Parser *parser, uint32_t pc, uint32_t number, int64_t *value) {
    const Scope *scope = parser->scope;
    const Node *node = scope->registers[number];
    for (uint32_t at = scope->pc + 1; at < pc; at++) {
        const Instruction *instruction = &scope->code->instructions[at];
        if (instruction->opcode == OP_CONSTANT) {
            node = instruction->a != number
                       ? node
                       : ir_constant(parser->graph, instruction->type, instruction->bits);
        } else if (instruction->opcode != OP_ARRAY_LENGTH) {
            return false;
        } else if (instruction->a == number) {
            const Node *array = scope->registers[instruction->b];
            node = array != NULL && array->operation == IR_NEW_ARRAY ? array->inputs[1] : NULL;
        }
    }
    *value = node == NULL ? 0 : node->value;
    return node != NULL && ir_is_constant(node) && node->type == TYPE_INT;
}

static uint32_t count_instructions(const Scope *scope, const FlowBlock *header) {
    uint32_t count = 0;
    FOR_EACH(block, scope->flow.order) {
        count += flow_is_in_loop(block, header) ? block->end - block->start : 0;
    }
    return count;
}

/* How often the header runs at most, if each round brings the two sides of its test closer. */
static int64_t count_tests(const Parser *parser, const FlowBlock *header) {
    const Scope *scope = parser->scope;
    uint32_t pc = header->end - 1;
    const Instruction *branch = &scope->code->instructions[pc];
    bool has_zero = branch->opcode >= OP_IF_LESS_ZERO && branch->opcode <= OP_IF_LESS_EQUAL_ZERO;
    int64_t left;
    int64_t right = 0;
    if ((!has_zero && (branch->opcode < OP_IF_LESS || branch->opcode > OP_IF_LESS_EQUAL)) ||
        flow_is_in_loop(scope->flow.starting_at[branch->target], header) ||
        !find_constant(parser, pc, branch->a, &left) ||
        (!has_zero && !find_constant(parser, pc, branch->b, &right))) {
        return INT64_MAX;
    }
    switch (branch->opcode - (has_zero ? OP_IF_LESS_ZERO - OP_IF_LESS : 0)) {
    case OP_IF_LESS:
        return MAX(left - right + 1, 0) + 1;
    case OP_IF_LESS_EQUAL:
        return MAX(left - right, 0) + 1;
    case OP_IF_GREATER:
        return MAX(right - left + 1, 0) + 1;
    default:
        return MAX(right - left, 0) + 1;
    }
}

bool unroll_takes_round(const Parser *parser, const FlowBlock *header, uint32_t *tests_left) {
    const Scope *scope = parser->scope;
    if (parser->compilation->for_image || scope->flow.is_irreducible ||
        parser_instruction(parser)->opcode != OP_LOOP ||
        parser->graph->current->frequency < MIN_FREQUENCY) {
        return false;
    }
    int64_t tests = count_tests(parser, header);
    if (tests >= *tests_left || tests > MAX_ROUNDS + 1 ||
        (tests > 1 && parser->graph->node_count > NODE_BUDGET) ||
        (tests - 1) * count_instructions(scope, header) > MAX_UNROLLED_INSTRUCTIONS) {
        return false;
    }
    *tests_left = (uint32_t)tests;
    return true;
}
