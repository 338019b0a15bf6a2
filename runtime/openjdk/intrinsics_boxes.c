/* valueOf, as a BOX node: the compiler sees the number inside, and may do without the object. */
#include "link/link.h"
#include "openjdk/intrinsics.h"
#include "openjdk/known.h"

static const struct {
    KnownClass holder;
    KnownField array;
    int lowest;
} caches[] = {
    [TYPE_BYTE] = {KNOWN_ByteCache, KNOWN_ByteCache_cache, INT8_MIN},
    [TYPE_CHAR] = {KNOWN_CharacterCache, KNOWN_CharacterCache_cache, 0},
    [TYPE_SHORT] = {KNOWN_ShortCache, KNOWN_ShortCache_cache, INT8_MIN},
    [TYPE_INT] = {KNOWN_IntegerCache, KNOWN_IntegerCache_cache, INT8_MIN},
    [TYPE_LONG] = {KNOWN_LongCache, KNOWN_LongCache_cache, INT8_MIN},
};

/* NULL until it has been filled. */
static Object *cache_of(Type type) {
    const Class *holder = LOAD_ACQUIRE(&known_classes[caches[type].holder]);
    if (holder == NULL || !class_is_initialized(holder)) {
        return NULL;
    }
    return object_get_ref(NULL, known_offsets[caches[type].array]);
}

static const Field *field_of(const Class *class) {
    return class_find_declared_field(class, symbol_of("value"), NULL);
}

Object *intrinsic_shared_box(Object *box) {
    const Field *field = field_of(object_class(box));
    Value value = value_load(field_slot(field, box), field->type);
    int64_t number = field->type == TYPE_LONG ? value.j : value.i;
    uint64_t index = (uint64_t)(number - caches[field->type].lowest);
    Object *cache = cache_of(field->type);
    return cache != NULL && index < (uint64_t)array_length(cache)
               ? array_get_ref(cache, (int32_t)index)
               : box;
}

static Node *load_cached(Graph *graph, Node *cache, Node *index) {
    Node *load = ir_new_load(graph, TYPE_REFERENCE, cache, ARRAY_DATA_OFFSET, ALIAS_ANY);
    load->inputs[1] = ir_convert(graph, TYPE_INT, index);
    load->scale = type_scale(TYPE_REFERENCE);
    return ir_add(graph, load);
}

static Node *new_box(const Expansion *call, const Field *field, Node *number) {
    Node *box = parser_new_instance(call->parser, ir_address(call->graph, field->owner));
    parser_fill_field(call->parser, box, field, number);
    return box;
}

Node *intrinsic_box(const Expansion *call) {
    Graph *graph = call->graph;
    Class *class = call->method->owner;
    const Field *field = field_of(class);
    Node *cache =
        call->parser->compilation->for_image ? NULL : ir_object(graph, cache_of(field->type));
    if (cache == NULL || ir_is_zero(cache)) {
        return DECLINED;
    }
    Node *number = ir_convert(graph, field->type, call->arguments[0]);
    Node *index = ir_binary(graph, IR_SUBTRACT, number,
                            ir_constant(graph, number->type, caches[field->type].lowest));
    Node *count = ir_convert(graph, number->type, ir_length_of(graph, cache));
    Fork is_cached = parser_fork(call->parser, (Test){IS_BELOW, index, count}, 0.5F);
    EdgeList ends = {0};
    graph->current = is_cached.holds;
    if (graph->current != NULL) {
        parser_leave(call->parser, &ends, load_cached(graph, cache, index));
    }
    graph->current = is_cached.fails;
    if (graph->current != NULL) {
        parser_leave(call->parser, &ends, new_box(call, field, number));
    }
    Node *object = parser_join(call->parser, &ends);
    Node *box = IR_NEW(graph, IR_BOX, TYPE_REFERENCE, object, number);
    box->value = field->offset;
    box->stamp = (Stamp){class, true, true};
    return ir_add(graph, box);
}

/* As a choice between constants, through which tests of the box see. */
Node *intrinsic_box_boolean(const Expansion *call) {
    Graph *graph = call->graph;
    if (!class_is_initialized(call->method->owner)) {
        return DECLINED;
    }
    return ir_select(graph, (Test){IS_NOT_EQUAL, call->arguments[0], ir_int(graph, 0)},
                     ir_object(graph, KNOWN_GET(NULL, Boolean_TRUE)),
                     ir_object(graph, KNOWN_GET(NULL, Boolean_FALSE)));
}

Node *intrinsic_unbox_boolean(const Expansion *call) {
    Graph *graph = call->graph;
    const Node *box = call->arguments[0];
    if (box->operation != IR_SELECT ||
        box->inputs[2] != ir_object(graph, KNOWN_GET(NULL, Boolean_TRUE)) ||
        box->inputs[3] != ir_object(graph, KNOWN_GET(NULL, Boolean_FALSE))) {
        return DECLINED;
    }
    return ir_boolean(graph, ir_test_of(box));
}
