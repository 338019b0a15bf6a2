/* The instructions on fields, arrays, classes and monitors. */
#include "compiler/parser.h"

#include "base/options.h"
#include "bytecode/site_guard.h"
#include "link/link.h"
#include "link/uses.h"

#define MAX_ROWS_IN_LINE 4

/* Running a static method or a constructor proves that its class has been seen to. */
static bool is_initialized_here(const Scope *scope, const Class *class) {
    for (; scope != NULL; scope = scope->caller) {
        const Method *method = scope->method;
        if (method->owner == class &&
            (method_is_static(method) || symbol_is(method->name, "<init>"))) {
            return true;
        }
    }
    return class_is_initialized(class);
}

static void add_prepare(Parser *parser, const void *byte, uint8_t ready_value) {
    Node *node = ir_new(parser->graph, IR_PREPARE, TYPE_VOID, 0, NULL);
    node->value = address_of(byte);
    node->scale = ready_value;
    parser_add_safepoint(parser, node);
}

/* Linking a string early would show in what String.intern returns. */
static bool is_linked(const Parser *parser) {
    const Compilation *compilation = parser->compilation;
    const Instruction *instruction = parser_instruction(parser);
    if (uses_are_watched() && !LOAD_ACQUIRE(&site_of(instruction)->is_ready)) {
        return false;
    }
    return LOAD_ACQUIRE(&site_of(instruction)->target) != 0 ||
           (options.mode == MODE_COMPILE && !compilation->for_image &&
            instruction->opcode != OP_LOAD_CONSTANT &&
            site_link_if_at_hand(compilation->self, parser->scope->method, instruction));
}

static SiteGuard guard_of(const Parser *parser) {
    return site_guard(parser->scope->method->owner, parser_instruction(parser));
}

SiteUse parser_prepare_site(Parser *parser) {
    const Instruction *instruction = parser_instruction(parser);
    if (is_linked(parser)) {
        SiteGuard guard = guard_of(parser);
        if (guard.is_met != NULL) {
            add_prepare(parser, guard.is_met, true);
        }
        if (guard.is_broken != NULL) {
            parser_assume(parser, guard.is_broken, sizeof(bool), false);
        }
        Class *class = site_class_to_initialize(instruction);
        if (class != NULL && !is_initialized_here(parser->scope, class)) {
            add_prepare(parser, class->status, CLASS_INITIALIZED);
        }
        return SITE_LINKED;
    }
    if (parser->compilation->prunes && !parser_has_trapped(parser, TRAP_UNLINKED)) {
        parser_deoptimize(parser, TRAP_UNLINKED);
        return SITE_ABANDONED;
    }
    add_prepare(parser, &site_of(instruction)->is_ready, true);
    return SITE_READ_AT_RUN_TIME;
}

Node *parser_load_from_site(Parser *parser, size_t offset) {
    return ir_load(parser->graph, TYPE_INT, NULL,
                   (int64_t)(parser_instruction(parser)->site + offset), ALIAS_ANY);
}

/* The site's class, or NULL if the instruction is abandoned. */
static Node *site_class(Parser *parser) {
    switch (parser_prepare_site(parser)) {
    case SITE_LINKED:
        return ir_int(parser->graph, (int32_t)site_of(parser_instruction(parser))->target);
    case SITE_READ_AT_RUN_TIME:
        return parser_load_from_site(parser, offsetof(Site, target));
    default:
        return NULL;
    }
}

/* The verifier does not check interface types, so only a cast proves one. */
Stamp parser_stamp_of_descriptor(const Class *user, const char *descriptor) {
    Class *class = link_peek_descriptor(user->loader, descriptor);
    const Class *element = class;
    while (element != NULL && element->component != NULL) {
        element = element->component;
    }
    return stamp_of_class(element == NULL || class_is_interface(element) ? NULL : class);
}

static Node *parse_constant(Parser *parser, const Instruction *instruction) {
    SiteUse use = parser_prepare_site(parser);
    if (use == SITE_READ_AT_RUN_TIME) {
        return ir_load(parser->graph, instruction->type,
                       parser_load_from_site(parser, offsetof(Site, target)), 0, ALIAS_ANY);
    }
    const void *slot = address_to_pointer(site_of(instruction)->target);
    return use == SITE_ABANDONED
               ? NULL
               : ir_value(parser->graph, instruction->type, value_load(slot, instruction->type));
}

/* Whether not even reflection may change it, if it is final. */
static bool is_trusted(const Field *field) {
    return (field->flags & FIELD_TRUSTED_FINAL) != 0 || intrinsic_is_immutable(field->owner);
}

static Node *fold_field(Graph *graph, const Field *field, const Node *object) {
    bool is_stable = (field->flags & FIELD_STABLE) != 0;
    bool is_final = (field->access & ACC_FINAL) != 0 && (object == NULL || is_trusted(field));
    if ((field->flags & FIELD_VARIES) != 0 || !(is_stable || is_final) ||
        !(object == NULL ? class_is_initialized(field->owner) : ir_is_constant(object))) {
        return NULL;
    }
    Value value =
        value_load(field_slot(field, object == NULL ? NULL : ir_object_value(object)), field->type);
    if (value.j == 0 && !is_final) {
        return NULL;
    }
    Node *constant = ir_value(graph, field->type, value);
    if (is_stable && field->type == TYPE_REFERENCE && value.j != 0) {
        constant->stable_dimensions = (uint8_t)strspn(field->descriptor->text, "[");
    }
    return constant;
}

static bool is_in_constructor(const Scope *scope, const Class *class) {
    while (scope != NULL &&
           (scope->method->owner != class || scope->method->name->text[0] != '<')) {
        scope = scope->caller;
    }
    return scope != NULL;
}

static Node *new_access(Parser *parser, const Instruction *instruction, Node *base, Node *index) {
    Graph *graph = parser->graph;
    Type type = instruction->type;
    if (instruction_result_type(instruction) != TYPE_VOID) {
        return IR_NEW(graph, IR_LOAD, type, base, index);
    }
    Node *value = ir_convert(graph, type, parser_read(parser, instruction->a, type));
    return ir_new_store(graph, type, base, index, value);
}

static void describe_access(const Parser *parser, Node *access, const Field *field) {
    access->value = field->offset;
    if (access->operation == IR_LOAD && field->type == TYPE_REFERENCE) {
        access->stamp = parser_stamp_of_descriptor(field->owner, field->descriptor->text);
    }
    bool is_fixed = (is_trusted(field) || (field->flags & FIELD_STABLE) != 0) &&
                    (field->flags & FIELD_VARIES) == 0;
    if (!field_is_static(field) && is_fixed && (field->access & ACC_FINAL) != 0 &&
        !is_in_constructor(parser->scope, field->owner)) {
        access->flags = NODE_FINAL;
    }
}

static Node *parse_field(Parser *parser, const Instruction *instruction) {
    Graph *graph = parser->graph;
    bool is_static = instruction->opcode == OP_GET_STATIC || instruction->opcode == OP_PUT_STATIC;
    bool is_load = instruction->opcode == OP_GET_STATIC || instruction->opcode == OP_GET_FIELD;
    Node *object = is_static ? NULL : parser_read(parser, instruction->b, TYPE_REFERENCE);
    SiteUse use = parser_prepare_site(parser);
    if (use == SITE_ABANDONED || (!is_static && !parser_check_not_null(parser, object))) {
        return NULL;
    }
    const Field *field =
        use == SITE_LINKED ? address_to_pointer(site_of(instruction)->target) : NULL;
    Node *constant = field != NULL && is_load ? fold_field(graph, field, object) : NULL;
    if (constant != NULL) {
        return constant;
    }
    Node *offset = field == NULL ? parser_load_from_site(parser, offsetof(Site, extra)) : NULL;
    Node *access = new_access(parser, instruction, object, offset);
    bool is_volatile = field == NULL || ((field->access & ACC_VOLATILE) != 0 &&
                                         (is_load || !memory_is_private(graph->current, object)));
    access->alias =
        is_volatile || (field->flags & FIELD_REFERENT) != 0 ? ALIAS_ANY : address_of(field);
    if (field != NULL) {
        describe_access(parser, access, field);
    }
    Node *value = ir_add(graph, access);
    if (is_volatile) {
        ir_fence(graph, is_load ? FENCE_COMPILER : FENCE_FULL, object);
    }
    return value;
}

static Node *fold_stable_element(Graph *graph, Type type, const Node *array, const Node *index) {
    if (!ir_is_constant(array) || array->stable_dimensions == 0 || !ir_is_constant(index)) {
        return NULL;
    }
    Value value = value_load(
        (uint8_t *)array_data(ir_object_value(array)) + index->value * type_info[type].size, type);
    Node *constant = value.j == 0 ? NULL : ir_value(graph, type, value);
    if (constant != NULL && array->stable_dimensions > 1) {
        constant->stable_dimensions = array->stable_dimensions - 1;
    }
    return constant;
}

static bool check_store(Parser *parser, Node *array, Node *value) {
    Graph *graph = parser->graph;
    if (ir_is_zero(value)) {
        return true;
    }
    bool comes_from_it = value->operation == IR_LOAD && value->inputs[0] == array &&
                         value->alias == ALIAS_OF_ELEMENTS(TYPE_REFERENCE);
    if (comes_from_it) {
        return true;
    }
    /* Most arrays are of just the class that they are declared with. */
    Class *declared = facts_stamp(graph->current, array).class;
    if (declared != NULL && declared->component != NULL && parser->compilation->prunes &&
        !parser_has_trapped(parser, TRAP_CLASS) &&
        !parser_bet(parser, (Test){IS_EXACT, array, ir_address(graph, declared)}, TRAP_CLASS)) {
        return false;
    }
    Node *component =
        ir_load(graph, TYPE_INT, ir_class_of(graph, array), offsetof(Class, component), ALIAS_NONE);
    return parser_check(parser, (Test){IS_INSTANCE_OR_NULL, value, component}, FAILURE_STORE, value,
                        NULL);
}

static Node *parse_element(Parser *parser, const Instruction *instruction) {
    Graph *graph = parser->graph;
    Type type = instruction->type;
    bool is_load = instruction->opcode == OP_GET_ELEMENT;
    Node *array = parser_read(parser, instruction->b, TYPE_REFERENCE);
    Node *index = parser_read(parser, instruction->c, TYPE_INT);
    if (!parser_check_not_null(parser, array)) {
        return NULL;
    }
    Node *length = ir_length_of(graph, array);
    if (!parser_check(parser, (Test){IS_BELOW, index, length}, FAILURE_INDEX, index, length) ||
        (!is_load && type == TYPE_REFERENCE &&
         !check_store(parser, array, parser_read(parser, instruction->a, type)))) {
        return NULL;
    }
    Node *constant = is_load ? fold_stable_element(graph, type, array, index) : NULL;
    if (constant != NULL) {
        return constant;
    }
    Node *access = new_access(parser, instruction, array, index);
    access->value = ARRAY_DATA_OFFSET;
    access->scale = type_scale(type);
    access->alias = ALIAS_OF_ELEMENTS(type);
    Class *class = facts_stamp(graph->current, array).class;
    if (is_load && type == TYPE_REFERENCE && class != NULL) {
        access->stamp = stamp_of_class(class->component);
    } else if (!is_load && class != NULL && class->component != NULL &&
               class->element_type == TYPE_BOOLEAN) {
        access->inputs[2] = ir_convert(graph, TYPE_BOOLEAN, access->inputs[2]);
    }
    return ir_add(graph, access);
}

static Node *describe_new(Node *node, const Node *class) {
    node->stamp = (Stamp){ir_class_value(class), ir_is_constant(class), true};
    return node;
}

Node *parser_new_array(Parser *parser, Node *class, Node *length) {
    Graph *graph = parser->graph;
    if (!parser_check(parser, (Test){IS_GREATER_EQUAL, length, ir_int(graph, 0)}, FAILURE_LENGTH,
                      length, NULL)) {
        return NULL;
    }
    return parser_add_safepoint(
        parser, describe_new(IR_NEW(graph, IR_NEW_ARRAY, TYPE_REFERENCE, class, length), class));
}

void parser_fill_element(Parser *parser, Node *array, int32_t index, Node *value) {
    Type type = array->stamp.class->element_type;
    Node *store = ir_new_store(parser->graph, type, array, NULL, value);
    store->value = ARRAY_DATA_OFFSET + index * type_info[type].size;
    store->alias = ALIAS_OF_ELEMENTS(type);
    ir_add(parser->graph, store);
}

void parser_fill_field(Parser *parser, Node *object, const Field *field, Node *value) {
    Node *store = ir_new_store(parser->graph, field->type, object, NULL, value);
    store->value = field->offset;
    store->alias = address_of(field);
    ir_add(parser->graph, store);
}

static bool has_few_rows(const Parser *parser, const Node *class, const Node *count) {
    return !parser->compilation->for_image && ir_is_constant(class) && ir_is_constant(count) &&
           count->value > 0 && count->value <= MAX_ROWS_IN_LINE;
}

static Node *new_rows(Parser *parser, Node *class, Node *count, Node *length) {
    Node *row_class = ir_address(parser->graph, ir_class_value(class)->component);
    Node *rows = parser_new_array(parser, class, count);
    for (int32_t i = 0; i < count->value; i++) {
        Node *row = parser_new_array(parser, row_class, length);
        if (row == NULL) {
            return NULL;
        }
        parser_fill_element(parser, rows, i, row);
    }
    return rows;
}

Node *parser_new_instance(Parser *parser, Node *class) {
    if (!ir_is_constant(class) || class_has(ir_class_value(class), CLASS_FINALIZABLE)) {
        return describe_new(parser_call_service(parser, SERVICE_NEW_ANY, TYPE_REFERENCE, 1, &class),
                            class);
    }
    return parser_add_safepoint(
        parser, describe_new(IR_NEW(parser->graph, IR_NEW, TYPE_REFERENCE, class), class));
}

static Node *new_multi_array(Parser *parser, Node *class, const ArgumentList *lengths) {
    Graph *graph = parser->graph;
    Node **arguments = ARENA_NEW(graph->arena, Node *, lengths->count + 2);
    arguments[0] = class;
    arguments[1] = ir_int(graph, (int32_t)lengths->count);
    for (uint32_t i = 0; i < lengths->count; i++) {
        arguments[i + 2] = parser_read(parser, lengths->items[i].number, TYPE_INT);
    }
    if (lengths->count == 2 && has_few_rows(parser, class, arguments[2])) {
        return new_rows(parser, class, arguments[2], arguments[3]);
    }
    return describe_new(parser_call_service(parser, SERVICE_NEW_MULTI_ARRAY, TYPE_REFERENCE,
                                            lengths->count + 2, arguments),
                        class);
}

static Node *parse_new(Parser *parser, const Instruction *instruction) {
    Node *class = site_class(parser);
    if (class == NULL) {
        return NULL;
    }
    switch (instruction->opcode) {
    case OP_NEW_ARRAY:
        return parser_new_array(parser, class, parser_read(parser, instruction->b, TYPE_INT));
    case OP_NEW_MULTI_ARRAY:
        return new_multi_array(parser, class, address_to_pointer(instruction->arguments));
    default:
        return parser_new_instance(parser, class);
    }
}

/* Where a test against an interface or a deep class has seen one class only, bets on that. */
static bool bet_on_seen_class(Parser *parser, const Site *site, Node *object, Node *class) {
    Graph *graph = parser->graph;
    if (!parser->compilation->prunes || !ir_is_constant(class) || site->seen[0] == 0 ||
        site->seen[1] != 0 || ir_class_value(class)->depth < DISPLAY_SIZE ||
        parser_has_trapped(parser, TRAP_CLASS)) {
        return true;
    }
    compile_keep(parser->compilation, address_to_pointer(site->seen[0]));
    Test test = {IS_EXACT_OR_NULL, object, ir_int(graph, (int32_t)site->seen[0])};
    Stamp stamp = facts_stamp(graph->current, object);
    bool is_settled =
        stamp.is_exact ||
        facts_decide(graph->current, (Test){IS_INSTANCE_OR_NULL, object, class}) != TRUTH_UNKNOWN;
    return is_settled || parser_bet(parser, test, TRAP_CLASS);
}

static Node *parse_class_test(Parser *parser, const Instruction *instruction) {
    Graph *graph = parser->graph;
    Node *object = parser_read(parser, instruction->b, TYPE_REFERENCE);
    Node *result = ir_int(graph, 0);
    EdgeList ends = {0};
    if (!is_linked(parser) || guard_of(parser).is_met != NULL) {
        Fork fork = parser_fork(parser, (Test){IS_EQUAL, object, ir_null(graph)}, 0.5F);
        graph->current = fork.holds;
        parser_leave(parser, &ends, result);
        graph->current = fork.fails;
    }
    Node *class = graph->current == NULL ? NULL : site_class(parser);
    if (class != NULL && bet_on_seen_class(parser, site_of(instruction), object, class)) {
        if (instruction->opcode == OP_CHECK_CAST) {
            parser_check(parser, (Test){IS_INSTANCE_OR_NULL, object, class}, FAILURE_CAST, object,
                         class);
        } else {
            result = ir_boolean(graph, (Test){IS_INSTANCE, object, class});
        }
    }
    parser_leave(parser, &ends, result);
    return parser_join(parser, &ends);
}

static Node *parse_by_opcode(Parser *parser, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_LOAD_CONSTANT:
        return parse_constant(parser, instruction);
    case OP_GET_FIELD ... OP_PUT_STATIC:
        return parse_field(parser, instruction);
    case OP_GET_ELEMENT:
    case OP_PUT_ELEMENT:
        return parse_element(parser, instruction);
    case OP_ARRAY_LENGTH: {
        Node *array = parser_read(parser, instruction->b, TYPE_REFERENCE);
        return parser_check_not_null(parser, array) ? ir_length_of(parser->graph, array) : NULL;
    }
    case OP_NEW ... OP_NEW_MULTI_ARRAY:
        return parse_new(parser, instruction);
    case OP_CHECK_CAST:
    case OP_INSTANCE_OF:
        return parse_class_test(parser, instruction);
    default: {
        ASSERT(instruction->opcode == OP_MONITOR_ENTER || instruction->opcode == OP_MONITOR_EXIT);
        IrOperation operation =
            instruction->opcode == OP_MONITOR_ENTER ? IR_MONITOR_ENTER : IR_MONITOR_EXIT;
        Node *object = parser_read(parser, instruction->a, TYPE_REFERENCE);
        if (parser_check_not_null(parser, object)) {
            parser_add_safepoint(parser, IR_NEW(parser->graph, operation, TYPE_VOID, object));
        }
        return NULL;
    }
    }
}

void parse_object_instruction(Parser *parser) {
    parser_write_result(parser, parse_by_opcode(parser, parser_instruction(parser)));
}
