/* Copying, comparing and converting arrays and the bytes of strings. */
#include "link/link.h"
#include "openjdk/intrinsics.h"
#include "openjdk/known.h"

#define MAX_BYTES_COPIED_IN_LINE 16
#define MAX_BYTES_COMPARED_IN_LINE 96
#define MAX_LITERAL_BYTES 32
#define SHARE_THAT_FITS 0.9F

Node *intrinsic_leaf_on_arrays(const Expansion *call) {
    for (uint32_t i = 0; i < call->method->argument_count; i++) {
        if (!require_not_null(call, call->arguments[i])) {
            return NULL;
        }
    }
    return intrinsic_leaf(call);
}

Node *intrinsic_equal_bytes(const Expansion *call) {
    Graph *graph = call->graph;
    Node *const *pair = call->arguments;
    if (call->parser->compilation->for_image) {
        return intrinsic_leaf_on_arrays(call);
    }
    if (!require_not_null(call, pair[0]) || !require_not_null(call, pair[1])) {
        return NULL;
    }
    Node *length = ir_length_of(graph, pair[ir_is_constant(pair[1])]);
    Fork is_long =
        parser_fork(call->parser,
                    (Test){IS_GREATER, length, ir_int(graph, MAX_BYTES_COMPARED_IN_LINE)}, RARELY);
    EdgeList ends = {0};
    graph->current = is_long.fails;
    if (graph->current != NULL) {
        parser_leave(call->parser, &ends,
                     ir_add(graph, ir_new(graph, IR_EQUAL_BYTES, TYPE_INT, 2, pair)));
    }
    graph->current = is_long.holds;
    if (graph->current != NULL) {
        parser_leave(call->parser, &ends, intrinsic_leaf(call));
    }
    return parser_join(call->parser, &ends);
}

/* Image code would leave for the interpreter at every null. */
Node *intrinsic_equal_arrays(const Expansion *call) {
    return call->parser->compilation->for_image ? DECLINED : intrinsic_equal_bytes(call);
}

static Node *call_checking_leaf(const Expansion *call, Leaf which, Alias writes, uint32_t count,
                                Node *const *arguments) {
    Node *result = parser_call_leaf(call->parser, which, TYPE_INT, writes, count, arguments);
    require(call, (Test){IS_NOT_EQUAL, result, ir_int(call->graph, LEAF_REFUSED)});
    return result;
}

Node *intrinsic_checking_leaf(const Expansion *call) {
    return call_checking_leaf(call, (Leaf)call->detail, ALIAS_NONE, call->method->argument_count,
                              call->arguments);
}

Node *intrinsic_copying_leaf(const Expansion *call) {
    Alias writes = intrinsic_alias_of_array(call->graph, call->arguments[2]);
    return call_checking_leaf(call, (Leaf)call->detail, writes, call->method->argument_count,
                              call->arguments);
}

static bool require_range(const Expansion *call, Node *array, Node *start, Node *count) {
    if (!require_not_null(call, array)) {
        return false;
    }
    Node *spare = ir_binary(call->graph, IR_SUBTRACT, ir_length_of(call->graph, array), count);
    return require(call, (Test){IS_GREATER_EQUAL, spare, ir_int(call->graph, 0)}) &&
           require(call, (Test){IS_BELOW_EQUAL, start, spare});
}

static Node *add_piece(Graph *graph, Node *access, Type element, int offset) {
    access->value = ARRAY_DATA_OFFSET + offset;
    access->scale = type_scale(element);
    access->alias = ALIAS_OF_ELEMENTS(element);
    return ir_add(graph, access);
}

/* The widest type that is no larger. */
static Type piece_within(int size) {
    static const Type pieces[] = {TYPE_BYTE, TYPE_CHAR, TYPE_INT, TYPE_LONG};
    return pieces[MIN(31 - __builtin_clz(size), 3)];
}

/* 1 if the bytes from `start` on are those of the literal. The last two pieces may overlap. */
static Node *compare_with_literal(Graph *graph, Node *bytes, Node *start, const Object *literal) {
    int size = array_length(literal);
    Type piece = piece_within(size);
    int width = type_info[piece].size;
    Node *none = ir_constant(graph, piece, 0);
    Node *differences = none;
    for (int next = 0; next < size; next += width) {
        int at = MIN(next, size - width);
        Node *found = add_piece(graph, IR_NEW(graph, IR_LOAD, piece, bytes, start), TYPE_BYTE, at);
        Node *wanted =
            ir_value(graph, piece, value_load((uint8_t *)array_data(literal) + at, piece));
        differences = ir_binary(graph, IR_OR, differences, ir_binary(graph, IR_XOR, found, wanted));
    }
    return ir_boolean(graph, (Test){IS_EQUAL, differences, none});
}

static Node *load_string_field(Graph *graph, Node *string, const char *name) {
    const Field *field =
        class_find_declared_field(known_classes[KNOWN_String], symbol_of(name), NULL);
    Node *load = ir_new_load(graph, field->type, string, field->offset, address_of(field));
    if (field->type == TYPE_REFERENCE) {
        load->stamp = stamp_of_class(link_primitive_array_class(TYPE_BYTE));
    }
    return ir_add(graph, load);
}

/* The bytes of a short constant in Latin-1, or NULL. */
static const Object *literal_bytes(const Node *string) {
    if (!ir_is_constant(string) || ir_is_zero(string) ||
        KNOWN_FIELD(int8_t, ir_object_value(string), String_coder) != 0) {
        return NULL;
    }
    const Object *bytes = KNOWN_GET(ir_object_value(string), String_value);
    return array_length(bytes) > 0 && array_length(bytes) <= MAX_LITERAL_BYTES ? bytes : NULL;
}

Node *intrinsic_has_literal(const Expansion *call) {
    Graph *graph = call->graph;
    const Object *literal = literal_bytes(call->arguments[1]);
    if (literal == NULL || call->parser->compilation->for_image) {
        return DECLINED;
    }
    Node *zero = ir_int(graph, 0);
    Node *bytes = load_string_field(graph, call->arguments[0], "value");
    if (!require(call,
                 (Test){IS_EQUAL, load_string_field(graph, call->arguments[0], "coder"), zero}) ||
        !require_not_null(call, bytes)) {
        return NULL;
    }
    Node *spare = ir_binary(graph, IR_SUBTRACT, ir_length_of(graph, bytes),
                            ir_int(graph, array_length(literal)));
    Node *start = call->method->argument_count > 2 ? call->arguments[2]
                  : call->detail                   ? spare
                                                   : zero;
    EdgeList ends = {0};
    Test tests[] = {{IS_GREATER_EQUAL, start, zero}, {IS_LESS_EQUAL, start, spare}};
    for (size_t i = 0; i < COUNT_OF(tests) && graph->current != NULL; i++) {
        Fork fits = parser_fork(call->parser, tests[i], SHARE_THAT_FITS);
        graph->current = fits.fails;
        parser_leave(call->parser, &ends, zero);
        graph->current = fits.holds;
    }
    if (graph->current != NULL) {
        parser_leave(call->parser, &ends, compare_with_literal(graph, bytes, start, literal));
    }
    return parser_join(call->parser, &ends);
}

/* As two pieces, which may overlap. Both are read before either is written. */
static void copy_in_line(const Expansion *call, Type element, int size) {
    Graph *graph = call->graph;
    Node *const *arguments = call->arguments;
    if (!require_range(call, arguments[0], arguments[1], arguments[4]) ||
        !require_range(call, arguments[2], arguments[3], arguments[4])) {
        return;
    }
    Type piece = piece_within(size);
    int last = size - type_info[piece].size;
    int count = last == 0 ? 1 : 2;
    Node *values[2];
    for (int i = 0; i < count; i++) {
        values[i] = add_piece(graph, IR_NEW(graph, IR_LOAD, piece, arguments[0], arguments[1]),
                              element, i * last);
    }
    for (int i = 0; i < count; i++) {
        add_piece(graph, ir_new_store(graph, piece, arguments[2], arguments[3], values[i]), element,
                  i * last);
    }
}

Node *intrinsic_copy_array(const Expansion *call) {
    Graph *graph = call->graph;
    const Class *class = facts_stamp(graph->current, call->arguments[0]).class;
    if (class == NULL || class->component == NULL || class->element_type == TYPE_REFERENCE ||
        class != facts_stamp(graph->current, call->arguments[2]).class) {
        return intrinsic_copying_leaf(call);
    }
    const Node *count = call->arguments[4];
    int64_t size = ir_is_constant(count) ? count->value * type_info[class->element_type].size : 0;
    if (size > 0 && size <= MAX_BYTES_COPIED_IN_LINE && !call->parser->compilation->for_image) {
        copy_in_line(call, class->element_type, (int)size);
        return NULL;
    }
    Node *arguments[6] = {[5] = ir_int(graph, type_scale(class->element_type))};
    memcpy(arguments, call->arguments, 5 * sizeof(Node *));
    return call_checking_leaf(call, LEAF_COPY_PRIMITIVES, ALIAS_OF_ELEMENTS(class->element_type), 6,
                              arguments);
}

Node *intrinsic_encode(const Expansion *call) {
    Node *arguments[6] = {[5] = ir_int(call->graph, call->detail)};
    memcpy(arguments, call->arguments, 5 * sizeof(Node *));
    return call_checking_leaf(call, LEAF_NARROW, ALIAS_OF_ELEMENTS(TYPE_BYTE), 6, arguments);
}

Node *intrinsic_compress(const Expansion *call) {
    Node *count = intrinsic_encode(call);
    return ir_select(call->graph, (Test){IS_EQUAL, count, call->arguments[4]}, count,
                     ir_int(call->graph, 0));
}

Node *intrinsic_get_chars(const Expansion *call) {
    return call_checking_leaf(call, LEAF_COPY_CHARS, ALIAS_OF_ELEMENTS(TYPE_CHAR), 5,
                              call->arguments);
}

Node *intrinsic_chars_to_bytes(const Expansion *call) {
    Graph *graph = call->graph;
    Node *start = call->arguments[1];
    Node *length = call->arguments[2];
    if (!require(call, (Test){IS_BELOW_EQUAL, length, ir_int(graph, INT32_MAX / 2)})) {
        return NULL;
    }
    Node *class = ir_address(graph, link_primitive_array_class(TYPE_BYTE));
    Node *bytes = parser_new_array(call->parser, class, ir_binary(graph, IR_ADD, length, length));
    Node *arguments[] = {call->arguments[0], start, ir_binary(graph, IR_ADD, start, length), bytes,
                         ir_int(graph, 0)};
    call_checking_leaf(call, LEAF_COPY_CHARS, ALIAS_OF_ELEMENTS(TYPE_BYTE), 5, arguments);
    return bytes;
}

/* Its callers have checked the index. */
Node *intrinsic_access_char(const Expansion *call) {
    Graph *graph = call->graph;
    Node *const *arguments = call->arguments;
    if (!require_not_null(call, arguments[0])) {
        return NULL;
    }
    Node *access = call->method->result_type == TYPE_VOID
                       ? ir_new_store(graph, TYPE_CHAR, arguments[0], arguments[1],
                                      ir_convert(graph, TYPE_CHAR, arguments[2]))
                       : IR_NEW(graph, IR_LOAD, TYPE_CHAR, arguments[0], arguments[1]);
    access->value = ARRAY_DATA_OFFSET;
    access->scale = 1;
    access->alias = ALIAS_OF_ELEMENTS(TYPE_BYTE);
    return ir_add(graph, access);
}
