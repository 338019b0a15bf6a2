/* Calls: finding their targets, and deciding what to inline. Sizes count register instructions. */
#include "compiler/parser.h"

#include "compiler/frequencies.h"
#include "link/link.h"

#define ACCESSOR_SIZE 3
#define TRIVIAL_SIZE 8
#define IMAGE_SIZE 12
#define SMALL_SIZE 24
#define NEW_RECEIVER_SIZE 48
#define HOT_SIZE 130
#define MAX_DEPTH 12
#define MAX_FORCED_DEPTH 60
#define NODE_BUDGET 800
#define FLAT_NODE_BUDGET 200 /* Outside long loops, more costs more than it gains. */
#define MAX_NODES_FORGIVEN (3 * NODE_BUDGET)
#define NODES_PER_INSTRUCTION 2
#define FORCED_NODE_BUDGET 12000
#define LARGE_CODE_BYTES 1800
#define HOT_FREQUENCY 0.2F
#define WARM_FREQUENCY 0.01F
#define FLAT_WARM_FREQUENCY 0.08F
#define HOT_SITE_COUNT 40
#define RARE_SITE_COUNT 10
#define MIN_RECEIVER_SHARE 0.2F

typedef struct {
    Node **arguments;
    uint32_t count;
    uint32_t runs; /* How often the interpreter has made it. */
    Type type;
    Node *interface; /* The one that an invokeinterface names. */
    EdgeList ends;
} Call;

static bool has_constant_object(const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Node *argument = call->arguments[i];
        if (argument->type == TYPE_REFERENCE && ir_is_constant(argument) && !ir_is_zero(argument)) {
            return true;
        }
    }
    return false;
}

/* Such an object escapes unless the callee is inlined. */
static bool has_new_object(const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        if (call->arguments[i]->operation == IR_NEW) {
            return true;
        }
    }
    return false;
}

/* A callee's own sites may be hot by the work of its other callers. */
static bool is_often_run(const Parser *parser, const Call *call) {
    return call->runs >= HOT_SITE_COUNT &&
           (!parser->is_in_rare_call || parser->graph->current->frequency > 1);
}

/* What a method spends before one of its loops is not that loop's loss. */
static uint32_t nodes_spent(const Parser *parser) {
    return parser->graph->node_count - MIN(parser->nodes_before_loop, MAX_NODES_FORGIVEN);
}

static uint32_t size_limit(const Parser *parser, const Call *call, const Method *callee) {
    const Compilation *compilation = parser->compilation;
    uint32_t nodes = compilation->uses_profile ? nodes_spent(parser) : parser->graph->node_count;
    float frequency = parser->graph->current->frequency;
    if ((callee->flags & (METHOD_FORCE_INLINE | METHOD_LAMBDA_FORM)) != 0 &&
        nodes < FORCED_NODE_BUDGET) {
        /* Method and variable handles fold away only where they are constant. */
        return !compilation->for_image || has_constant_object(call) ? UINT32_MAX : SMALL_SIZE;
    }
    if (callee->name->text[0] == '<' && intrinsic_is_throwable(callee->owner) &&
        !(compilation->uses_profile && frequency >= WARM_FREQUENCY && is_often_run(parser, call))) {
        return 0;
    }
    /* Even a rare call would cost the common path its scalar replacement. */
    if (compilation->uses_profile && frequency < HOT_FREQUENCY && nodes <= NODE_BUDGET &&
        parser->scope->depth < MAX_DEPTH && !method_is_static(callee) &&
        call->arguments[0]->operation == IR_NEW) {
        return NEW_RECEIVER_SIZE;
    }
    bool is_hot = compilation->uses_profile && frequency >= HOT_FREQUENCY &&
                  (is_often_run(parser, call) || has_new_object(call));
    /* A large method's own nodes leave room for its small hot callees. */
    uint32_t own_nodes = code_size(compilation->method->code) * NODES_PER_INSTRUCTION;
    bool is_flat = compilation->uses_profile && !parser_is_in_long_loop(parser);
    bool may_replace = has_new_object(call);
    uint32_t budget = is_flat ? FLAT_NODE_BUDGET * (may_replace ? 2 : 1) : NODE_BUDGET;
    if (nodes > budget + (is_hot ? own_nodes : 0) || parser->scope->depth >= MAX_DEPTH ||
        frequency < (is_flat && !may_replace ? FLAT_WARM_FREQUENCY : WARM_FREQUENCY)) {
        bool is_spared = is_flat && !is_hot && !may_replace;
        return nodes >= FORCED_NODE_BUDGET ? 0 : is_spared ? ACCESSOR_SIZE : TRIVIAL_SIZE;
    }
    if (!compilation->uses_profile) {
        return compilation->for_image && frequency <= 1 ? IMAGE_SIZE : SMALL_SIZE;
    }
    const CompiledCode *code = callee->compiled;
    bool is_large = code != NULL && !code->is_image_code && code->size > LARGE_CODE_BYTES;
    return is_hot && !is_large && nodes <= budget ? HOT_SIZE : SMALL_SIZE;
}

static bool should_inline(const Parser *parser, const Call *call, Method *callee) {
    if ((callee->flags & METHOD_DONT_INLINE) != 0 || callee->argument_count != call->count ||
        ((callee->access & (ACC_NATIVE | ACC_ABSTRACT)) != 0 &&
         (callee->flags & METHOD_HANDLE_INTRINSIC) == 0)) {
        return false;
    }
    uint32_t depth = 1;
    uint32_t repeats = parser->scope->method == callee;
    for (const Scope *scope = parser->scope->caller; scope != NULL; scope = scope->caller) {
        depth++;
        repeats += scope->method == callee;
    }
    bool may_repeat = (callee->flags & METHOD_LAMBDA_FORM) != 0 ||
                      (repeats == 1 && parser->compilation->uses_profile);
    if (depth >= MAX_FORCED_DEPTH || (repeats > 0 && !may_repeat)) {
        return false;
    }
    const Code *code = code_of(callee, NULL);
    __builtin_prefetch(code);
    uint32_t limit = size_limit(parser, call, callee);
    return code != NULL && code_size(code) <= limit;
}

static void add_call(Parser *parser, Call *call, CallKind kind, Node *target,
                     const Method *declared) {
    Node *node = ir_new(parser->graph, IR_CALL, type_widen(call->type), call->count + 1, NULL);
    node->inputs[0] = target;
    memcpy(node->inputs + 1, call->arguments, call->count * sizeof(Node *));
    node->call_kind = kind;
    node->value = kind == CALL_INTERFACE ? address_of(declared) : 0;
    if (call->type == TYPE_REFERENCE && declared != NULL) {
        node->stamp = parser_stamp_of_descriptor(declared->owner,
                                                 descriptor_result(declared->descriptor->text));
    }
    parser_add_call(parser, node);
    parser_leave(parser, &call->ends, call->type == TYPE_VOID ? NULL : node);
}

static void call_directly(Parser *parser, Call *call, Method *callee) {
    Node *result = NULL;
    compile_keep(parser->compilation, callee);
    if (callee->argument_count == call->count && parser_may_replace(parser, callee) &&
        intrinsic_expand(parser, callee, call->arguments, &result)) {
        parser_leave(parser, &call->ends, call->type == TYPE_VOID ? NULL : result);
    } else if (should_inline(parser, call, callee)) {
        bool was_rare = parser->is_in_rare_call;
        parser->is_in_rare_call |= parser->scope->caller == NULL && call->runs < RARE_SITE_COUNT;
        parse_scope(parser, callee, call->arguments, &call->ends);
        parser->is_in_rare_call = was_rare;
    } else {
        add_call(parser, call, CALL_METHOD, ir_address(parser->graph, callee), callee);
    }
}

void parser_assume(Parser *parser, const void *fact, uint32_t size, uint64_t value) {
    Compilation *compilation = parser->compilation;
    FOR_EACH(known, compilation->assumptions) {
        if (known.fact == fact && known.value == value) {
            return;
        }
    }
    LIST_APPEND(&compilation->arena, compilation->assumptions, (Assumption){fact, size, value});
}

static bool is_final(const Method *method) {
    return (method->access & (ACC_PRIVATE | ACC_FINAL)) != 0 ||
           (method->owner->access & ACC_FINAL) != 0;
}

/* The one target that the receiver's type and the loaded classes allow, or NULL. */
static Method *find_only_target(Parser *parser, Stamp receiver, Method *resolved) {
    if (receiver.is_exact) {
        return link_try_select(receiver.class, resolved);
    }
    bool knows_better = receiver.class != NULL && !class_is_interface(receiver.class) &&
                        class_is_subtype(receiver.class, resolved->owner);
    Class *class = knows_better ? receiver.class : resolved->owner;
    if (is_final(resolved) || class_is_interface(class)) {
        return is_final(resolved) ? resolved : NULL;
    }
    Method *target = link_try_select(class, resolved);
    if (target != NULL && target->vtable_index != NO_VTABLE_INDEX &&
        !LOAD_ACQUIRE(&target->is_overridden)) {
        if (!is_final(target)) {
            parser_assume(parser, &target->is_overridden, sizeof(bool), false);
        }
        return target;
    }
    Class *only = LOAD_ACQUIRE(&class->only_concrete);
    /* A dormant class may name supertypes that have been unloaded. */
    bool is_usable = only != NULL && only != MANY_CLASSES &&
                     (parser->compilation->for_image || !LOAD_ACQUIRE(&only->is_dormant));
    target = is_usable ? link_try_select(only, resolved) : NULL;
    if (target != NULL) {
        compile_keep(parser->compilation, only);
        parser_assume(parser, &class->only_concrete, sizeof(Class *), (uintptr_t)only);
    }
    return target;
}

/* Tests for the classes that the site has seen, and leaves the others to the caller. */
static void call_seen_classes(Parser *parser, Call *call, const Site *site, Method *resolved) {
    Graph *graph = parser->graph;
    Site seen = *site;
    compile_keep(parser->compilation, address_to_pointer(seen.seen[0]));
    compile_keep(parser->compilation, address_to_pointer(seen.seen[1]));
    bool is_complete = parser->compilation->prunes && seen.other_count == 0 &&
                       call->runs >= parser->compilation->doubt &&
                       !parser_has_trapped(parser, TRAP_CLASS);
    float remaining =
        (float)seen.seen_count[0] + (float)seen.seen_count[1] + (float)seen.other_count + 1;
    int first = seen.seen_count[1] > seen.seen_count[0];
    for (int round = 0; round < 2 && graph->current != NULL; round++) {
        int index = first ^ round;
        Class *class = address_to_pointer(seen.seen[index]);
        Method *target = class == NULL ? NULL : link_try_select(class, resolved);
        Test test = {IS_EXACT, call->arguments[0], ir_address(graph, class)};
        float share = (float)seen.seen_count[index] / remaining;
        if (target == NULL || facts_decide(graph->current, test) == TRUTH_FAILS) {
            is_complete &= class == NULL;
        } else if (is_complete && (round == 1 || seen.seen[!index] == 0)) {
            if (parser_bet(parser, test, TRAP_CLASS)) {
                call_directly(parser, call, target);
            }
        } else if (is_complete ||
                   (share >= MIN_RECEIVER_SHARE && should_inline(parser, call, target))) {
            Fork fork = parser_fork(parser, test, share);
            graph->current = fork.holds;
            call_directly(parser, call, target);
            graph->current = fork.fails;
            remaining -= (float)seen.seen_count[index];
        }
    }
}

static bool check_interface(Parser *parser, const Call *call) {
    return call->interface == NULL ||
           parser_check(parser, (Test){IS_INSTANCE, call->arguments[0], call->interface},
                        FAILURE_INTERFACE, call->arguments[0], call->interface);
}

static void call_dispatched(Parser *parser, Call *call, Method *resolved, const Site *site) {
    Graph *graph = parser->graph;
    Node *receiver = call->arguments[0];
    compile_keep(parser->compilation, resolved);
    Method *target = find_only_target(parser, facts_stamp(graph->current, receiver), resolved);
    if (target != NULL) {
        if (check_interface(parser, call)) {
            call_directly(parser, call, target);
        }
        return;
    }
    if (site != NULL && parser->compilation->uses_profile) {
        call_seen_classes(parser, call, site, resolved);
    }
    /* The IMT has entries only for the interfaces that a class implements. */
    bool is_implied = call->interface == ir_address(graph, resolved->owner);
    if (graph->current == NULL || (!is_implied && !check_interface(parser, call))) {
        return;
    }
    Node *class = ir_class_of(graph, receiver);
    if (resolved->vtable_index == NO_VTABLE_INDEX) {
        add_call(parser, call, CALL_INTERFACE, class, resolved);
    } else {
        int64_t offset =
            (int64_t)(offsetof(Class, vtable) + resolved->vtable_index * sizeof(Address));
        add_call(parser, call, CALL_METHOD, ir_load(graph, TYPE_INT, class, offset, ALIAS_ANY),
                 resolved);
    }
}

/* The target is the Address of a Method, and the opcode one of the four plain kinds. */
static void call_target(Parser *parser, Call *call, Opcode opcode, Node *target, const Site *site) {
    bool is_dispatched = opcode == OP_INVOKE_VIRTUAL || opcode == OP_INVOKE_INTERFACE;
    if (opcode != OP_INVOKE_STATIC && !parser_check_not_null(parser, call->arguments[0])) {
        return;
    }
    if (!ir_is_constant(target)) {
        if (check_interface(parser, call)) {
            add_call(parser, call, is_dispatched ? CALL_DISPATCHED : CALL_METHOD, target, NULL);
        }
    } else if (is_dispatched) {
        call_dispatched(parser, call, (Method *)target->value, site);
    } else {
        call_directly(parser, call, (Method *)target->value);
    }
}

/* A callee without an appendix does not mind being given one. */
static Node *load_appendix(Parser *parser) {
    Graph *graph = parser->graph;
    Node *cell = parser_load_from_site(parser, offsetof(Site, extra));
    Fork fork = parser_fork(parser, (Test){IS_EQUAL, cell, ir_int(graph, 0)}, 0.5F);
    EdgeList ends = {0};
    graph->current = fork.holds;
    parser_leave(parser, &ends, ir_null(graph));
    graph->current = fork.fails;
    parser_leave(parser, &ends, ir_load(graph, TYPE_REFERENCE, cell, 0, ALIAS_ANY));
    return parser_join(parser, &ends);
}

static bool check_special_receiver(Parser *parser, Node *receiver, const Site *site) {
    Class *required = site_required_interface(parser->scope->method->owner, site);
    if (required == NULL) {
        return true;
    }
    Node *interface = ir_address(parser->graph, required);
    return parser_check_not_null(parser, receiver) &&
           parser_check(parser, (Test){IS_INSTANCE, receiver, interface}, FAILURE_RECEIVER,
                        receiver, interface);
}

static void call_site(Parser *parser, Call *call, const Instruction *instruction) {
    Graph *graph = parser->graph;
    SiteUse use = parser_prepare_site(parser);
    if (use == SITE_ABANDONED) {
        return;
    }
    const Site *site = site_of(instruction);
    Opcode opcode = instruction->opcode;
    if (opcode == OP_INVOKE_SPECIAL && !check_special_receiver(parser, call->arguments[0], site)) {
        return;
    }
    if (opcode == OP_INVOKE_ADAPTER) {
        opcode = OP_INVOKE_STATIC;
        if (use == SITE_READ_AT_RUN_TIME) {
            call->arguments[call->count++] = load_appendix(parser);
        } else if (site->extra != 0) {
            call->arguments[call->count++] =
                ir_object(graph, handle_get(address_to_pointer(site->extra)));
        }
    }
    if (opcode == OP_INVOKE_INTERFACE) {
        call->interface = use == SITE_LINKED ? ir_int(graph, (int32_t)site->extra)
                                             : parser_load_from_site(parser, offsetof(Site, extra));
    }
    call->runs = profile_runs_of_call(site);
    if ((parser->scope->method->flags & METHOD_HIDDEN) != 0) {
        call->runs = HOT_SITE_COUNT; /* Glue, such as a lambda's class, is as hot as its caller. */
    }
    call_target(parser, call, opcode,
                use == SITE_LINKED ? ir_int(graph, (int32_t)site->target)
                                   : parser_load_from_site(parser, offsetof(Site, target)),
                site);
}

/* A branch on the result is parsed for each way in which the call ends, where it often folds. So is
 * a return of it, for the sake of such a branch in the caller. */
static bool go_on_from_each_end(Parser *parser, const Call *call) {
    Scope *scope = parser->scope;
    const Instruction *instruction = parser_instruction(parser);
    const Instruction *next = instruction + 1;
    bool returns = next->opcode == OP_RETURN && scope->returns != NULL;
    bool branches = next->opcode == OP_IF_EQUAL_ZERO || next->opcode == OP_IF_NOT_EQUAL_ZERO;
    if (call->ends.count < 2 || call->type == TYPE_VOID ||
        scope->pc + 1 == scope->flow_block->end || !(returns || branches) ||
        next->a != instruction->a) {
        return false;
    }
    scope->pc++;
    FOR_EACH(end, call->ends) {
        parser->graph->current = end.block;
        scope->registers[instruction->a] = end.value;
        scope->state = NULL;
        parse_instruction(parser);
    }
    return true;
}

void parse_call(Parser *parser) {
    const Instruction *instruction = parser_instruction(parser);
    const ArgumentList *list = address_to_pointer(instruction->arguments);
    Call call = {.count = list->count, .type = instruction->type, .runs = HOT_SITE_COUNT};
    call.arguments = ARENA_NEW(parser->graph->arena, Node *, list->count + 1);
    for (uint32_t i = 0; i < list->count; i++) {
        call.arguments[i] = parser_read(parser, list->items[i].number, list->items[i].type);
    }
    if (instruction->opcode == OP_INVOKE_BASIC) {
        if (parser_check_not_null(parser, call.arguments[0])) {
            call_target(parser, &call, OP_INVOKE_STATIC,
                        intrinsic_handle_target(parser, call.arguments[0]), NULL);
        }
    } else if (instruction->opcode == OP_INVOKE_MEMBER) {
        Node *member = call.arguments[--call.count];
        if (parser_check_not_null(parser, member)) {
            call_target(parser, &call, (Opcode)instruction->immediate,
                        intrinsic_member_target(parser, member), NULL);
        }
    } else {
        call_site(parser, &call, instruction);
    }
    if (!go_on_from_each_end(parser, &call)) {
        parser_write_result(parser, parser_join(parser, &call.ends));
    }
}
