/* Frame states, and the control flow within one instruction: checks, calls and exceptions. */
#include "compiler/parser.h"

#include "base/options.h"
#include "link/link.h"

#include <string.h>

const Type *parser_live_types(Parser *parser, Scope *scope, uint32_t pc) {
    if (scope->shared->live_types[pc] == NULL) {
        Type *types = ARENA_NEW(parser->graph->arena, Type, scope->code->register_count);
        code_live_types(scope->code, pc, types);
        scope->shared->live_types[pc] = types;
    }
    return scope->shared->live_types[pc];
}

static FrameState *new_state(Parser *parser, const Scope *scope, const Type *live) {
    uint32_t register_count = live == NULL ? 0 : scope->code->register_count;
    uint16_t *registers = scope->shared->live_registers;
    uint32_t count = 0;
    for (uint32_t i = 0; i < register_count; i++) {
        registers[count] = (uint16_t)i;
        count += live[i] != TYPE_VOID;
    }
    FrameState *state = arena_allocate(
        parser->graph->arena, sizeof *state + count * (sizeof(Node *) + sizeof *registers));
    Node **values = (Node **)(state + 1);
    uint16_t *numbers = (uint16_t *)(values + count);
    *state = (FrameState){.next = scope->caller_state,
                          .method = scope->method,
                          .pc = scope->pc,
                          .count = count,
                          .values = values,
                          .registers = numbers};
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = registers[i];
        values[i] = parser_value_as(parser, scope->registers[registers[i]], live[registers[i]]);
    }
    return state;
}

FrameState *parser_state(Parser *parser) {
    Scope *scope = parser->scope;
    if (scope->state == NULL) {
        scope->state = new_state(parser, scope, parser_live_types(parser, scope, scope->pc));
    }
    return scope->state;
}

/* Has only what is needed once the instruction has given its result, or has thrown. */
FrameState *parser_state_in_call(Parser *parser, Scope *scope) {
    const Code *code = scope->code;
    if (code->probes != 0) { /* A debugger may have the call made again. */
        return new_state(parser, scope, parser_live_types(parser, scope, scope->pc));
    }
    const Instruction *instruction = &code->instructions[scope->pc];
    Type *live = ARENA_NEW(parser->graph->arena, Type, code->register_count);
    if ((opcode_info[instruction->opcode].flags & OPCODE_ENDS) != 0) {
        memset(live, TYPE_VOID, code->register_count);
    } else {
        memcpy(live, parser_live_types(parser, scope, scope->pc + 1), code->register_count);
    }
    if (instruction_result_type(instruction) != TYPE_VOID) {
        live[instruction->a] = TYPE_VOID;
    }
    for (uint32_t i = 0; i < code->handler_count; i++) {
        if (handler_covers(&code->handlers[i], scope->pc)) {
            const Type *caught = parser_live_types(parser, scope, code->handlers[i].target);
            for (uint32_t number = 0; number < code->register_count; number++) {
                live[number] = MIN(live[number], caught[number]);
            }
        }
    }
    return new_state(parser, scope, live);
}

bool parser_has_trapped(const Parser *parser, Trap trap) {
    return history_has_trap(parser->scope->shared->history, parser->scope->pc, trap);
}

void parser_end(Parser *parser, Node *terminator) {
    ir_add(parser->graph, terminator);
    parser->graph->current = NULL;
}

Fork parser_fork(Parser *parser, Test test, float probability) {
    Graph *graph = parser->graph;
    Block *block = graph->current;
    test = fold_test(graph, test);
    Truth truth = facts_decide(block, test);
    if (truth != TRUTH_UNKNOWN) {
        return truth == TRUTH_HOLDS ? (Fork){block, NULL} : (Fork){NULL, block};
    }
    parser_end(parser, ir_new_test(graph, IR_IF, test));
    Fork fork = {.holds = ir_new_successor(graph, block, block->frequency * probability)};
    fork.fails = ir_new_successor(graph, block, block->frequency * (1 - probability));
    facts_learn(graph, fork.holds, test);
    facts_learn(graph, fork.fails, test_negate(test));
    return fork;
}

void parser_leave(Parser *parser, EdgeList *edges, Node *value) {
    Graph *graph = parser->graph;
    if (graph->current != NULL) {
        LIST_APPEND(graph->arena, *edges, (Edge){graph->current, value, NULL});
        graph->current = NULL;
    }
}

Node *parser_join(Parser *parser, const EdgeList *edges) {
    Graph *graph = parser->graph;
    if (edges->count <= 1) {
        graph->current = edges->count == 0 ? NULL : edges->items[0].block;
        return edges->count == 0 ? NULL : edges->items[0].value;
    }
    Block *dominator = edges->items[0].block;
    Node *value = edges->items[0].value;
    bool differs = false;
    FOR_EACH(edge, *edges) {
        dominator = ir_common_dominator(dominator, edge.block);
        differs |= edge.value != value;
    }
    Block *block = ir_new_block(graph, dominator, 0);
    FOR_EACH(edge, *edges) {
        ir_jump(graph, edge.block, block);
        block->frequency += edge.block->frequency;
    }
    block->frequency = MIN(block->frequency, dominator->frequency);
    memory_enter_block(graph, block, false);
    graph->current = block;
    if (differs) {
        value = ir_new_phi(graph, block, value->type, edges->count);
        for (uint32_t i = 0; i < edges->count; i++) {
            value->inputs[i] = edges->items[i].value;
        }
        ir_describe_phi(value);
    }
    return value;
}

void parser_deoptimize(Parser *parser, Trap trap) {
    Node *node = ir_new(parser->graph, IR_DEOPTIMIZE, TYPE_VOID, 0, NULL);
    node->trap = trap;
    node->state = parser_state(parser);
    parser_end(parser, node);
}

bool parser_bet(Parser *parser, Test test, Trap trap) {
    Graph *graph = parser->graph;
    test = fold_test(graph, test);
    Truth truth = facts_decide(graph->current, test);
    if (truth == TRUTH_FAILS) {
        parser_deoptimize(parser, trap);
    } else if (truth == TRUTH_UNKNOWN) {
        ir_guard(graph, test, trap, parser_state(parser));
    }
    return truth != TRUTH_FAILS;
}

static Node *failure_operand(Graph *graph, Node *operand) {
    return operand == NULL                   ? ir_int(graph, 0)
           : operand->type == TYPE_REFERENCE ? ir_class_of(graph, operand)
                                             : operand;
}

/* Its class is known, so it goes straight to its handler. If that ignores it, it is never made. */
static void throw_failure(Parser *parser, Failure failure, Node *first, Node *second) {
    Graph *graph = parser->graph;
    Object *shared = failure_shared((JavaFrame){parser->scope->method, parser->scope->pc}, failure);
    if (shared != NULL) {
        parser_throw(parser, ir_object(graph, shared));
        return;
    }
    Node *exception = IR_NEW(graph, IR_NEW_FAILURE, TYPE_REFERENCE, failure_operand(graph, first),
                             failure_operand(graph, second));
    Class *class = failure_class(failure);
    exception->value = failure;
    exception->stamp = (Stamp){class, class != NULL, true};
    parser_throw(parser, parser_add_safepoint(parser, exception));
}

bool parser_check(Parser *parser, Test test, Failure failure, Node *first, Node *second) {
    Graph *graph = parser->graph;
    if (!parser_has_trapped(parser, TRAP_CHECK)) {
        return parser_bet(parser, test, TRAP_CHECK);
    }
    Fork fork = parser_fork(parser, test, 1 - RARELY);
    if (fork.fails != NULL) {
        graph->current = fork.fails;
        throw_failure(parser, failure, first, second);
    }
    graph->current = fork.holds;
    return fork.holds != NULL;
}

bool parser_check_not_null(Parser *parser, Node *object) {
    return facts_stamp(parser->graph->current, object).is_not_null ||
           parser_check(parser, (Test){IS_NOT_EQUAL, object, ir_null(parser->graph)}, FAILURE_NULL,
                        NULL, NULL);
}

/* A debugger hears of exceptions from the interpreter, which so gets every frame that they pass. */
static bool has_handler(const Scope *scope) {
    for (; scope != NULL; scope = scope->caller) {
        for (uint32_t i = 0; i < scope->code->handler_count; i++) {
            if (handler_covers(&scope->code->handlers[i], scope->pc)) {
                return true;
            }
        }
    }
    return probes_are_on();
}

Node *parser_add_safepoint(Parser *parser, Node *node) {
    node->state = parser_state(parser);
    node->flags |= has_handler(parser->scope) ? NODE_HAS_HANDLER : 0;
    return ir_add(parser->graph, node);
}

static void end_in_throw(Parser *parser, Node *exception, FrameState *state, NodeFlag flags) {
    Node *node = IR_NEW(parser->graph, IR_THROW, TYPE_VOID, exception);
    node->state = state;
    node->flags = flags;
    parser_end(parser, node);
}

static void enter_handler(Parser *parser, Scope *scope, const Handler *handler, Node *exception) {
    Scope *innermost = parser->scope;
    Node **caught = &scope->registers[scope->code->instructions[handler->target].a];
    Node *before = *caught;
    *caught = exception;
    parser->scope = scope;
    parser_jump(parser, handler->target);
    parser->scope = innermost;
    *caught = before;
}

static void try_handler(Parser *parser, Scope *scope, const Handler *handler, Node *exception) {
    Graph *graph = parser->graph;
    if (handler->class_constant == 0) {
        enter_handler(parser, scope, handler, exception);
        return;
    }
    Class *class = link_resolved_class(scope->method->owner, handler->class_constant);
    if (class == NULL) {
        end_in_throw(parser, exception, parser_state_in_call(parser, scope), NODE_HAS_HANDLER);
        return;
    }
    Fork fork = parser_fork(parser, (Test){IS_INSTANCE, exception, ir_address(graph, class)}, 0.5F);
    graph->current = fork.holds;
    enter_handler(parser, scope, handler, exception);
    graph->current = fork.fails;
}

void parser_throw(Parser *parser, Node *exception) {
    Graph *graph = parser->graph;
    for (Scope *scope = parser->scope; scope != NULL && graph->current != NULL;
         scope = scope->caller) {
        for (uint32_t i = 0; i < scope->code->handler_count && graph->current != NULL; i++) {
            if (handler_covers(&scope->code->handlers[i], scope->pc)) {
                try_handler(parser, scope, &scope->code->handlers[i], exception);
            }
        }
        if (scope->caller == NULL && graph->current != NULL) {
            end_in_throw(parser, exception, new_state(parser, scope, NULL), 0);
        }
    }
}

/* Handlers are compiled only where exceptions have come; elsewhere the interpreter has them. */
static bool wants_exception_edge(const Parser *parser) {
    return (options.mode == MODE_COMPILE && !parser->compilation->for_image && !probes_are_on()) ||
           parser_has_trapped(parser, TRAP_EXCEPTION) || parser_has_trapped(parser, TRAP_CHECK);
}

Node *parser_add_call(Parser *parser, Node *call) {
    Graph *graph = parser->graph;
    call->state = parser_state_in_call(parser, parser->scope);
    call->flags = has_handler(parser->scope) ? NODE_HAS_HANDLER : 0;
    ir_add(graph, call);
    if (call->flags == 0 || !wants_exception_edge(parser)) {
        return call;
    }
    Block *block = graph->current;
    parser_end(parser, ir_new(graph, IR_AFTER_CALL, TYPE_VOID, 0, NULL));
    Block *returned = ir_new_successor(graph, block, block->frequency);
    graph->current = ir_new_successor(graph, block, block->frequency * RARELY);
    Node *exception = ir_new(graph, IR_CATCH, TYPE_REFERENCE, 0, NULL);
    exception->stamp.is_not_null = true;
    parser_throw(parser, ir_add(graph, exception));
    graph->current = returned;
    return call;
}

Node *parser_call_service(Parser *parser, Service service, Type type, uint32_t count,
                          Node *const *arguments) {
    Node *call = ir_new(parser->graph, IR_CALL, type, count + 1, NULL);
    memcpy(call->inputs + 1, arguments, count * sizeof(Node *));
    call->call_kind = CALL_SERVICE;
    call->value = service;
    return parser_add_call(parser, call);
}

Node *parser_call_leaf(Parser *parser, Leaf leaf, Type type, Alias writes, uint32_t count,
                       Node *const *arguments) {
    Node *call = ir_new(parser->graph, IR_CALL_LEAF, type, count, arguments);
    call->value = leaf;
    call->alias = writes;
    return ir_add(parser->graph, call);
}
