/* Abstract interpretation of a method's blocks in reverse postorder. */
#include "base/table.h"
#include "compiler/frequencies.h"
#include "compiler/parser.h"

#include <string.h>

#define MAX_INSTRUCTIONS 20000

/* The edges that wait for a block of the bytecode, and what it became if it is a header. */
typedef struct Target {
    EdgeList edges;
    Block *header;
    Node **phis; /* By register. */
} Target;

Node *parser_read(Parser *parser, uint32_t number, Type type) {
    return parser_value_as(parser, parser->scope->registers[number], type_widen(type));
}

void parser_write_result(Parser *parser, Node *value) {
    const Instruction *instruction = parser_instruction(parser);
    if (parser->graph->current != NULL && instruction_result_type(instruction) != TYPE_VOID) {
        parser->scope->registers[instruction->a] = value;
    }
}

static Node **copy_registers(Parser *parser, Node *const *registers) {
    uint32_t count = parser->scope->code->register_count;
    return memcpy(ARENA_NEW(parser->graph->arena, Node *, count), registers,
                  count * sizeof(Node *));
}

static void parse_return(Parser *parser, const Instruction *instruction) {
    Node *value = instruction->type == TYPE_VOID
                      ? NULL
                      : parser_read(parser, instruction->a, instruction->type);
    if (parser->scope->returns != NULL) {
        parser_leave(parser, parser->scope->returns, value);
    } else {
        parser_end(parser, IR_NEW(parser->graph, IR_RETURN, TYPE_VOID, value));
    }
}

static void jump_to_block(Parser *parser, Block *block) {
    Graph *graph = parser->graph;
    ir_connect(graph, graph->current, block);
    parser_end(parser, ir_new(graph, IR_GOTO, TYPE_VOID, 0, NULL));
}

static void close_loop(Parser *parser, const Target *target) {
    for (uint32_t i = 0; i < parser->scope->code->register_count; i++) {
        Node *phi = target->phis[i];
        if (phi != NULL) {
            ir_add_input(parser->graph, phi, parser_read(parser, i, phi->type));
        }
    }
    jump_to_block(parser, target->header);
}

/* A loop is left as often as it is entered, however many rounds the profile of its test counts.
 * That test may lie in a callee, such as hasNext. */
static void weigh_loop_exit(const Parser *parser, uint32_t pc) {
    const Scope *scope = parser->scope;
    const FlowBlock *from = scope->flow_block;
    const Block *header = from == NULL ? NULL : parser_loop_header(scope, from);
    if (header != NULL && header != parser->graph->current && !scope->flow.is_irreducible &&
        scope->code->instructions[pc].opcode != OP_CATCH &&
        !flow_is_in_loop(scope->flow.starting_at[pc], from)) {
        parser->graph->current->frequency = header->frequency / LOOP_ROUNDS;
    }
}

void parser_jump(Parser *parser, uint32_t pc) {
    Scope *scope = parser->scope;
    Graph *graph = parser->graph;
    if (graph->current == NULL) {
        return;
    }
    weigh_loop_exit(parser, pc);
    Target *target = &scope->targets[scope->flow.starting_at[pc]->order];
    if (scope->code->instructions[pc].opcode == OP_RETURN) {
        parse_return(parser, &scope->code->instructions[pc]); /* Keeps the results apart. */
    } else if (target->header != NULL) {
        close_loop(parser, target);
    } else {
        LIST_APPEND(graph->arena, target->edges,
                    (Edge){graph->current, NULL, copy_registers(parser, scope->registers)});
        graph->current = NULL;
    }
}

static void merge_edges(Parser *parser, const EdgeList *edges, const Type *live) {
    Scope *scope = parser->scope;
    scope->registers = edges->items[0].registers;
    parser_join(parser, edges);
    for (uint32_t number = 0; edges->count > 1 && number < scope->code->register_count; number++) {
        bool differs = false;
        FOR_EACH(edge, *edges) {
            differs |= edge.registers[number] != scope->registers[number];
        }
        Node *phi = NULL;
        if (differs && live[number] != TYPE_VOID) {
            phi = ir_new_phi(parser->graph, parser->graph->current, live[number], edges->count);
            for (uint32_t i = 0; i < edges->count; i++) {
                phi->inputs[i] =
                    parser_value_as(parser, edges->items[i].registers[number], phi->type);
            }
            ir_describe_phi(phi);
        }
        scope->registers[number] = differs ? phi : scope->registers[number];
    }
}

Block *parser_loop_header(const Scope *scope, const FlowBlock *block) {
    return scope->targets[block->order].header;
}

bool parser_is_in_long_loop(const Parser *parser) {
    for (const Scope *scope = parser->scope; scope != NULL; scope = scope->caller) {
        for (const FlowBlock *loop = scope->flow_block == NULL ? NULL : scope->flow_block->loop;
             loop != NULL; loop = loop->outer_loop) {
            const Block *header = parser_loop_header(scope, loop);
            if (header != NULL && header->is_long_loop) {
                return true;
            }
        }
    }
    return false;
}

static void open_loop(Parser *parser, const FlowBlock *flow_block, Target *target,
                      const Type *live) {
    Scope *scope = parser->scope;
    Graph *graph = parser->graph;
    Block *before = graph->current;
    bool is_long = parser->compilation->uses_profile &&
                   profile_is_long_loop(scope->code, &scope->flow, flow_block);
    if (is_long && !parser_is_in_long_loop(parser)) {
        parser->nodes_before_loop = graph->node_count;
    }
    bool repeats =
        !scope->flow.is_irreducible || scope->code->instructions[scope->pc].opcode == OP_LOOP;
    target->header = ir_new_block(graph, scope->flow.is_irreducible ? scope->entry : before,
                                  before->frequency * (repeats ? LOOP_ROUNDS : 1));
    target->header->is_long_loop = is_long;
    target->phis = ARENA_NEW(graph->arena, Node *, scope->code->register_count);
    jump_to_block(parser, target->header);
    before->last->state = parser_state(parser);
    graph->current = target->header;
    memory_enter_block(graph, target->header, true);
    for (uint32_t i = 0; i < scope->code->register_count; i++) {
        if (live[i] != TYPE_VOID && (flow_block->assigned == NULL || flow_block->assigned[i])) {
            target->phis[i] = ir_new_phi(graph, target->header, live[i], 1);
            target->phis[i]->inputs[0] = parser_read(parser, i, live[i]);
            scope->registers[i] = target->phis[i];
        }
    }
}

static Node *parse_arithmetic(Parser *parser, const Instruction *instruction) {
    static const IrOperation operations[OPCODE_COUNT] = {
        [OP_ADD] = IR_ADD,
        [OP_SUBTRACT] = IR_SUBTRACT,
        [OP_MULTIPLY] = IR_MULTIPLY,
        [OP_DIVIDE] = IR_DIVIDE,
        [OP_REMAINDER] = IR_REMAINDER,
        [OP_SHIFT_LEFT] = IR_SHIFT_LEFT,
        [OP_SHIFT_RIGHT] = IR_SHIFT_RIGHT,
        [OP_SHIFT_RIGHT_UNSIGNED] = IR_SHIFT_RIGHT_UNSIGNED,
        [OP_AND] = IR_AND,
        [OP_OR] = IR_OR,
        [OP_XOR] = IR_XOR,
    };
    Graph *graph = parser->graph;
    Type type = instruction->type;
    Node *left = parser_read(parser, instruction->b, type);
    Node *right = parser_read(parser, instruction->c,
                              operand_type(opcode_info[instruction->opcode].inputs[2], type));
    IrOperation operation = operations[instruction->opcode];
    if (instruction->opcode == OP_COMPARE) {
        Node *comparison = IR_NEW(graph, IR_COMPARE, TYPE_INT, left, right);
        comparison->value = type_is_floating(type) ? instruction->immediate : 0;
        return ir_add(graph, comparison);
    }
    if (operation == IR_REMAINDER && type_is_floating(type)) {
        Node *arguments[] = {ir_convert(graph, TYPE_DOUBLE, left),
                             ir_convert(graph, TYPE_DOUBLE, right)};
        return ir_convert(
            graph, type,
            parser_call_leaf(parser, LEAF_REMAINDER, TYPE_DOUBLE, ALIAS_NONE, 2, arguments));
    }
    if ((operation == IR_DIVIDE || operation == IR_REMAINDER) && !type_is_floating(type) &&
        !parser_check(parser, (Test){IS_NOT_EQUAL, right, ir_constant(graph, type, 0)},
                      FAILURE_DIVISION, NULL, NULL)) {
        return NULL;
    }
    return ir_binary(graph, operation, left, right);
}

static Node *parse_unary(Parser *parser, const Instruction *instruction) {
    Graph *graph = parser->graph;
    Type type = instruction->type;
    Node *input = parser_read(parser, instruction->b,
                              operand_type(opcode_info[instruction->opcode].inputs[1], type));
    switch (instruction->opcode) {
    case OP_MOVE:
        return input;
    case OP_ADD_IMMEDIATE:
        return ir_binary(graph, IR_ADD, input, ir_int(graph, instruction->immediate));
    case OP_NEGATE:
        return ir_unary(graph, IR_NEGATE, type, input);
    default:
        return ir_convert(graph, type, input);
    }
}

static void parse_throw(Parser *parser, const Instruction *instruction) {
    Node *exception = parser_read(parser, instruction->a, TYPE_REFERENCE);
    if (probes_are_on()) {
        parser_deoptimize(parser, TRAP_EXCEPTION);
    } else if (parser_check_not_null(parser, exception)) {
        parser_throw(parser, exception);
    }
}

void parse_instruction(Parser *parser) {
    const Instruction *instruction = parser_instruction(parser);
    Graph *graph = parser->graph;
    switch (instruction->opcode) {
    case OP_CONSTANT:
        parser_write_result(parser, ir_constant(graph, instruction->type, instruction->bits));
        break;
    case OP_MOVE:
    case OP_ADD_IMMEDIATE:
    case OP_NEGATE:
    case OP_FROM_INT ... OP_FROM_DOUBLE:
        parser_write_result(parser, parse_unary(parser, instruction));
        break;
    case OP_ADD:
    case OP_SUBTRACT ... OP_REMAINDER:
    case OP_SHIFT_LEFT ... OP_XOR:
    case OP_COMPARE:
        parser_write_result(parser, parse_arithmetic(parser, instruction));
        break;
    case OP_IF_EQUAL ... OP_IF_LESS_EQUAL_ZERO:
        parse_branch(parser);
        break;
    case OP_GOTO:
        parser_jump(parser, instruction->target);
        break;
    case OP_SWITCH:
        parse_switch(parser, instruction);
        break;
    case OP_LOOP:
        parser_add_safepoint(parser, ir_new(graph, IR_POLL, TYPE_VOID, 0, NULL));
        break;
    case OP_PROBE:
        parse_probe(parser, instruction);
        break;
    case OP_RETURN:
        parse_return(parser, instruction);
        break;
    case OP_THROW:
        parse_throw(parser, instruction);
        break;
    case OP_INVOKE_STATIC ... OP_INVOKE_MEMBER:
        parse_call(parser);
        break;
    default:
        parse_object_instruction(parser);
    }
}

/* True if it is a header, and only one round of its loop has begun. */
static bool parse_block(Parser *parser, const FlowBlock *flow_block, uint32_t *tests_left) {
    Scope *scope = parser->scope;
    Target *target = &scope->targets[flow_block->order];
    EdgeList edges = target->edges;
    target->edges = (EdgeList){0};
    scope->flow_block = flow_block;
    /* An edge to a handler has done what its CATCH does. */
    scope->pc =
        flow_block->start + (scope->code->instructions[flow_block->start].opcode == OP_CATCH);
    scope->state = NULL;
    const Type *live = edges.count > 1 || flow_block->is_header
                           ? parser_live_types(parser, scope, scope->pc)
                           : NULL;
    merge_edges(parser, &edges, live);
    bool is_unrolled = flow_block->is_header && unroll_takes_round(parser, flow_block, tests_left);
    if (is_unrolled) {
        scope->pc++; /* It needs no poll. */
    } else if (flow_block->is_header) {
        open_loop(parser, flow_block, target, live);
    }
    for (; scope->pc < flow_block->end && parser->graph->current != NULL; scope->pc++) {
        scope->state = NULL;
        parse_instruction(parser);
    }
    parser_jump(parser, flow_block->end);
    return is_unrolled;
}

/* The fields, methods and classes that a method names lie far apart, and are seldom in a cache. */
static void prefetch_targets(const Code *code) {
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Instruction *instruction = &code->instructions[pc];
        if ((opcode_info[instruction->opcode].flags & OPCODE_SITE) != 0) {
            __builtin_prefetch(address_to_pointer(LOAD_ACQUIRE(&site_of(instruction)->target)));
        }
    }
}

static const CodeAnalysis *analysis_of(Parser *parser, const Method *method, const Code *code,
                                       uint32_t entry_pc) {
    Arena *arena = parser->graph->arena;
    CodeAnalysis **bucket = &parser->analyses[table_hash_address(code) % ANALYSIS_BUCKETS];
    CodeAnalysis *analysis = *bucket;
    while (analysis != NULL && analysis->code != code) {
        analysis = analysis->next;
    }
    if (analysis == NULL) {
        analysis = ARENA_NEW(arena, CodeAnalysis, 1);
        *analysis = (CodeAnalysis){*bucket,
                                   code,
                                   flow_analyze(arena, code, entry_pc),
                                   parser->compilation->for_image ? NULL : history_find(method),
                                   ARENA_NEW(arena, const Type *, code->instruction_count),
                                   ARENA_NEW(arena, uint16_t, code->register_count)};
        prefetch_targets(code);
        *bucket = entry_pc == 0 ? analysis : *bucket;
    }
    return analysis;
}

static void open_scope(Parser *parser, Scope *scope, Method *method, uint32_t entry_pc) {
    Graph *graph = parser->graph;
    const Code *code = method->code;
    *scope = (Scope){.caller = parser->scope,
                     .method = method,
                     .code = code,
                     .pc = entry_pc,
                     .entry = graph->current};
    if (scope->caller != NULL) {
        scope->caller_state = parser_state_in_call(parser, scope->caller);
        scope->depth =
            scope->caller->depth +
            ((method->flags & (METHOD_LAMBDA_FORM | METHOD_FORCE_INLINE | METHOD_HIDDEN)) == 0);
    }
    scope->registers = ARENA_NEW(graph->arena, Node *, code->register_count);
    scope->shared = analysis_of(parser, method, code, entry_pc);
    scope->flow = scope->shared->flow;
    scope->targets = ARENA_NEW(graph->arena, Target, scope->flow.order.count);
    graph->is_irreducible |= scope->flow.is_irreducible;
    parser->scope = scope;
}

static void finish_round(Parser *parser, const FlowBlock *loop);

/* Parses what is pending in that loop, but for its header. Says whether there was any. */
static bool parse_pending_blocks(Parser *parser, const FlowBlock *loop) {
    Scope *scope = parser->scope;
    bool has_parsed = false;
    FOR_EACH(block, scope->flow.order) {
        if (scope->targets[block->order].edges.count > 0 && block != loop &&
            flow_is_in_loop(block, loop)) {
            uint32_t tests_left = UINT32_MAX;
            while (scope->targets[block->order].edges.count > 0 &&
                   parse_block(parser, block, &tests_left)) {
                finish_round(parser, block);
            }
            has_parsed = true;
            compile_yield(parser->compilation);
        }
    }
    return has_parsed;
}

/* The edges back to the header wait, and the next round has inner loops of its own. */
static void finish_round(Parser *parser, const FlowBlock *loop) {
    Scope *scope = parser->scope;
    parse_pending_blocks(parser, loop);
    FOR_EACH(block, scope->flow.order) {
        if (flow_is_in_loop(block, loop)) {
            scope->targets[block->order].header = NULL;
        }
    }
}

/* Code that is entered in an inner loop gets its own copy of the rest of each outer loop's round.
 * The loops are then entered at their headers, and keep their shape. */
static void finish_outer_rounds(Parser *parser, const FlowBlock *entry) {
    for (const FlowBlock *loop = entry->loop == entry ? entry->outer_loop : entry->loop;
         loop != NULL; loop = loop->outer_loop) {
        finish_round(parser, loop);
    }
}

static void parse_blocks(Parser *parser) {
    Scope *scope = parser->scope;
    parser_jump(parser, scope->pc);
    if (!scope->flow.is_irreducible) {
        finish_outer_rounds(parser, scope->flow.starting_at[scope->pc]);
    }
    while (parse_pending_blocks(parser, NULL) && scope->flow.is_irreducible) {
    }
    parser->scope = scope->caller;
}

void parse_scope(Parser *parser, Method *method, Node *const *arguments, EdgeList *returns) {
    Scope scope;
    retire_note_inlined(parser->compilation, method);
    open_scope(parser, &scope, method, 0);
    scope.returns = returns;
    memcpy(scope.registers, arguments, method->argument_count * sizeof(Node *));
    parse_blocks(parser);
}

static Node *add_parameter(Graph *graph, ArgumentCursor *cursor, Type type) {
    Node *parameter = ir_new(graph, IR_PARAMETER, type_widen(type), 0, NULL);
    parameter->value = convention_next_argument(cursor, type);
    return ir_add(graph, parameter);
}

static void add_parameters(Graph *graph, const Method *method, Node **parameters) {
    ArgumentCursor cursor = {0};
    const char *descriptor = method->descriptor->text + 1;
    for (uint32_t i = 0; i < method->argument_count; i++) {
        parameters[i] = add_parameter(graph, &cursor, method_argument_type(method, i));
        if (i == 0 && !method_is_static(method)) {
            parameters[i]->stamp = stamp_of_class(method->owner);
            parameters[i]->stamp.is_not_null = true;
            continue;
        }
        if (parameters[i]->type == TYPE_REFERENCE) {
            parameters[i]->stamp = parser_stamp_of_descriptor(method->owner, descriptor);
        }
        descriptor = descriptor_skip(descriptor);
    }
}

/* The one argument is the interpreter's array of registers. */
static void load_osr_registers(Parser *parser) {
    Scope *scope = parser->scope;
    Node *array = add_parameter(parser->graph, &(ArgumentCursor){0}, TYPE_LONG);
    const Type *live = parser_live_types(parser, scope, scope->pc);
    for (uint32_t i = 0; i < scope->code->register_count; i++) {
        if (live[i] != TYPE_VOID) {
            Node *load =
                ir_new_load(parser->graph, live[i], array, (int64_t)(i * sizeof(Value)), ALIAS_ANY);
            load->exact_type = live[i] == TYPE_REFERENCE ? TYPE_LONG : live[i];
            scope->registers[i] = ir_add(parser->graph, load);
        }
    }
}

static bool parse_native_method(Parser *parser, const Method *method) {
    Node **parameters = ARENA_NEW(parser->graph->arena, Node *, method->argument_count);
    Node *result = NULL;
    add_parameters(parser->graph, method, parameters);
    if (!intrinsic_stands_alone(method) || !intrinsic_expand(parser, method, parameters, &result)) {
        return false;
    }
    parser_end(parser, IR_NEW(parser->graph, IR_RETURN, TYPE_VOID, result));
    return true;
}

bool parse_method(Compilation *compilation) {
    Method *method = compilation->method;
    Parser parser = {.compilation = compilation, .graph = &compilation->graph};
    if ((method->access & (ACC_NATIVE | ACC_ABSTRACT)) != 0 &&
        (method->flags & METHOD_HANDLE_INTRINSIC) == 0) {
        return parse_native_method(&parser, method);
    }
    const Code *code = code_of(method, NULL);
    if (code == NULL || code_size(code) > MAX_INSTRUCTIONS) {
        return false;
    }
    Scope scope;
    if (compilation->osr_pc == NO_OSR) {
        open_scope(&parser, &scope, method, 0);
        add_parameters(parser.graph, method, scope.registers);
        Node *poll = ir_new(parser.graph, IR_POLL, TYPE_VOID, 0, NULL);
        poll->state = parser_state(&parser);
        poll->value = POLL_AT_ENTRY;
        ir_add(parser.graph, poll);
        if (parser_may_replace(&parser, method)) {
            intrinsic_try_kernel(&parser);
        }
    } else {
        open_scope(&parser, &scope, method, compilation->osr_pc);
        load_osr_registers(&parser);
    }
    parse_blocks(&parser);
    return true;
}
