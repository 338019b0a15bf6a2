/* Branches and switches: how likely each way is, and which ways are left out. */
#include "compiler/parser.h"

#define MIN_RUNS_TO_PRUNE 24
#define MAX_COMPILES_FOR_CASES 16
#define MAX_SHARING_WAYS 4
#define CASE_SHARE_WEIGHT 50

static Test branch_test(Parser *parser, const Instruction *instruction) {
    static const Condition conditions[] = {IS_EQUAL,         IS_NOT_EQUAL, IS_LESS,
                                           IS_GREATER_EQUAL, IS_GREATER,   IS_LESS_EQUAL};
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    Type type = operand_type(info->inputs[0], instruction->type);
    return (Test){conditions[(instruction->opcode - OP_IF_EQUAL) % COUNT_OF(conditions)],
                  parser_read(parser, instruction->a, type),
                  info->inputs[1] == OPERAND_NONE ? ir_constant(parser->graph, type, 0)
                                                  : parser_read(parser, instruction->b, type)};
}

static bool ends_in_throw(const Scope *scope, uint32_t block_start) {
    return scope->code->instructions[scope->flow.starting_at[block_start]->end - 1].opcode ==
           OP_THROW;
}

/* Loops are taken to run LOOP_ROUNDS times, so their exits must add up to that. */
static float branch_probability(const Scope *scope, const Instruction *instruction,
                                BranchProfile profile) {
    float probability =
        ((float)profile.taken + 1) / ((float)profile.taken + (float)profile.not_taken + 2);
    uint32_t taken_depth = scope->flow.starting_at[instruction->target]->loop_depth;
    uint32_t next_depth = scope->flow.starting_at[scope->pc + 1]->loop_depth;
    bool is_unknown = profile.taken == 0 && profile.not_taken == 0;
    if (profile.taken == 0 && ends_in_throw(scope, instruction->target)) {
        return RARELY;
    }
    if (profile.not_taken == 0 && ends_in_throw(scope, scope->pc + 1)) {
        return 1 - RARELY;
    }
    if (taken_depth != next_depth) {
        float exits = is_unknown ? 0 : taken_depth < next_depth ? probability : 1 - probability;
        exits = MAX(exits, 1 / LOOP_ROUNDS);
        return taken_depth < next_depth ? exits : 1 - exits;
    }
    return probability;
}

/* A bet on a branch fails only when the branch goes the other way. So its state can do with any
 * value that leads there, and the result of a comparison need not be computed. */
static void assume_outcome(Parser *parser, const Instruction *instruction, bool is_taken) {
    Scope *scope = parser->scope;
    Test test = branch_test(parser, instruction);
    if (test.left->type != TYPE_INT || instruction->opcode < OP_IF_EQUAL_ZERO ||
        (test.left->operation != IR_COMPARE && test.left->operation != IR_SELECT) ||
        parser_live_types(parser, scope, instruction->target)[instruction->a] != TYPE_VOID ||
        parser_live_types(parser, scope, scope->pc + 1)[instruction->a] != TYPE_VOID) {
        return;
    }
    for (int32_t value = -1; value <= 1; value++) {
        test.left = ir_int(parser->graph, value);
        if ((facts_decide(parser->graph->current, test) == TRUTH_HOLDS) == is_taken) {
            scope->registers[instruction->a] = test.left;
        }
    }
    scope->state = NULL;
}

/* A long loop's own test stays a branch, by which the loop is known to be counted. */
static void bet_on_branch(Parser *parser, Test test, uint32_t unseen) {
    const Scope *scope = parser->scope;
    Graph *graph = parser->graph;
    if (!graph->current->is_long_loop ||
        graph->current != parser_loop_header(scope, scope->flow_block) ||
        flow_is_in_loop(scope->flow.starting_at[unseen], scope->flow_block)) {
        parser_bet(parser, test, TRAP_UNREACHED);
        return;
    }
    Fork fork = parser_fork(parser, test, 1 - RARELY);
    graph->current = fork.fails;
    parser_deoptimize(parser, TRAP_UNREACHED);
    graph->current = fork.holds;
}

void parse_branch(Parser *parser) {
    Scope *scope = parser->scope;
    Graph *graph = parser->graph;
    const Instruction *instruction = parser_instruction(parser);
    Test test = fold_test(graph, branch_test(parser, instruction));
    BranchProfile profile = scope->code->branches[instruction->c];
    bool is_taken = profile.not_taken == 0;
    uint32_t seen = is_taken ? instruction->target : scope->pc + 1;
    uint32_t unseen = is_taken ? scope->pc + 1 : instruction->target;
    /* A loop that is running now will end some time. */
    bool ends_loop =
        scope->flow.starting_at[unseen]->loop_depth < scope->flow.starting_at[seen]->loop_depth &&
        scope->caller == NULL && parser->compilation->osr_pc != NO_OSR;
    if (parser->compilation->prunes && (is_taken || profile.taken == 0) && !ends_loop &&
        profile.taken + profile.not_taken >= MIN_RUNS_TO_PRUNE + parser->compilation->doubt &&
        facts_decide(graph->current, test) == TRUTH_UNKNOWN &&
        !parser_has_trapped(parser, TRAP_UNREACHED)) {
        assume_outcome(parser, instruction, !is_taken);
        bet_on_branch(parser, is_taken ? test : test_negate(test), unseen);
        parser_jump(parser, seen);
        return;
    }
    Fork fork = parser_fork(parser, test, branch_probability(scope, instruction, profile));
    graph->current = fork.holds;
    parser_jump(parser, instruction->target);
    graph->current = fork.fails;
    parser_jump(parser, scope->pc + 1);
}

/* Where a switch goes on, and how often it has. */
typedef struct {
    uint32_t pc;
    uint64_t runs;
} Way;
typedef LIST(Way) WayList;

/* A switch with many ways spreads its runs thinly, and yet each of those ways may be hot. */
static float case_probability(Way way, uint64_t all_runs, uint32_t way_count) {
    float even = 1 / (float)MIN(way_count, MAX_SHARING_WAYS);
    if (all_runs == 0) {
        return even;
    }
    float share = (float)way.runs / (float)all_runs;
    return MAX(MAX(share, MIN(share * CASE_SHARE_WEIGHT, even)), RARELY);
}

static void parse_cases(Parser *parser, Block *block, const WayList *ways) {
    const Compilation *compilation = parser->compilation;
    uint64_t runs = 0;
    FOR_EACH(way, *ways) {
        runs += way.runs;
    }
    bool is_known = compilation->uses_profile && runs >= MIN_RUNS_TO_PRUNE + compilation->doubt;
    /* An interpreter's loop comes to other cases with each program that it runs. */
    bool is_in_loop = parser->scope->flow_block->loop_depth > 0;
    bool prunes = is_known && compilation->prunes &&
                  (!parser_has_trapped(parser, TRAP_UNREACHED) ||
                   (is_in_loop && compilation->method->compile_count < MAX_COMPILES_FOR_CASES));
    bool trusts_profile = is_known && (prunes || !is_in_loop);
    EdgeList unseen = {0};
    FOR_EACH(way, *ways) {
        float probability = case_probability(way, trusts_profile ? runs : 0, ways->count);
        parser->graph->current =
            ir_new_successor(parser->graph, block, block->frequency * probability);
        if (prunes && way.runs == 0) {
            parser_leave(parser, &unseen, NULL);
        }
        parser_jump(parser, way.pc);
    }
    if (unseen.count > 0) {
        parser_join(parser, &unseen);
        parser_deoptimize(parser, TRAP_UNREACHED);
    }
}

void parse_switch(Parser *parser, const Instruction *instruction) {
    Graph *graph = parser->graph;
    const SwitchTable *table = address_to_pointer(instruction->cases);
    Node *key = parser_read(parser, instruction->a, TYPE_INT);
    Range range = facts_range(graph->current, key);
    IrCases *cases = arena_allocate(graph->arena, sizeof *cases + table->count * sizeof(IrCase));
    uint32_t *successor_at = ARENA_NEW(graph->arena, uint32_t, parser->scope->flow.order.count);
    WayList ways = {0};
    LIST_APPEND(graph->arena, ways,
                (Way){table->default_target, switch_profile(table)[table->count]});
    for (uint32_t i = 0; i < table->count; i++) {
        SwitchCase item = table->cases[i];
        if (item.key < range.low || item.key > range.high) {
            continue;
        }
        uint32_t *successor = &successor_at[parser->scope->flow.starting_at[item.target]->order];
        if (item.target != table->default_target) {
            if (*successor == 0) {
                *successor = ways.count;
                LIST_APPEND(graph->arena, ways, (Way){item.target, 0});
            }
            cases->items[cases->count++] = (IrCase){item.key, *successor};
        }
        ways.items[*successor].runs += switch_profile(table)[i];
    }
    if (cases->count == 0 || range.low == range.high) {
        parser_jump(parser, ways.items[ways.count - 1].pc);
        return;
    }
    Block *block = graph->current;
    Node *node = IR_NEW(graph, IR_SWITCH, TYPE_VOID, key);
    node->cases = cases;
    parser_end(parser, node);
    parse_cases(parser, block, &ways);
}
