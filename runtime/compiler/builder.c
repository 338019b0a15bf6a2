/* Every node passes through ir_add, when it is parsed and again in each later walk. */
#include "compiler/ir.h"
#include "heap/heap.h"
#include "thread/thread.h"

#define BUCKET_COUNT 256

static Node **bucket_of(const Graph *graph, const Node *node) {
    uint64_t hash = (uint64_t)node->value * 31 + node->operation;
    for (uint32_t i = 0; i < node->input_count; i++) {
        hash = hash * 61 + (node->inputs[i] == NULL ? 0 : node->inputs[i]->id);
    }
    return &graph->buckets[(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32) % BUCKET_COUNT];
}

static bool is_same(const Node *first, const Node *second) {
    if (first->operation != second->operation || first->value != second->value ||
        first->exact_type != second->exact_type || first->type != second->type ||
        first->condition != second->condition || first->scale != second->scale) {
        return false;
    }
    for (uint32_t i = 0; i < first->input_count; i++) {
        if (first->inputs[i] != second->inputs[i]) {
            return false;
        }
    }
    return true;
}

static Node *find_same(const Graph *graph, Node *const *bucket, const Node *node) {
    for (Node *other = *bucket; other != NULL; other = other->next_in_bucket) {
        if (is_same(node, other) &&
            (other->block == NULL || ir_dominates(other->block, graph->current))) {
            return other;
        }
    }
    return NULL;
}

static void add_to_bucket(Node **bucket, Node *node) {
    node->next_in_bucket = *bucket;
    *bucket = node;
}

void ir_forget(Graph *graph) {
    Node **old = graph->buckets;
    graph->buckets = ARENA_NEW(graph->arena, Node *, BUCKET_COUNT);
    for (uint32_t i = 0; old != NULL && i < BUCKET_COUNT; i++) {
        for (Node *node = old[i], *next; node != NULL; node = next) {
            next = node->next_in_bucket;
            if (ir_is_constant(node)) {
                add_to_bucket(&graph->buckets[i], node);
            }
        }
    }
}

Node *ir_constant(Graph *graph, Type type, int64_t bits) {
    type = type_widen(type);
    if (type == TYPE_INT || type == TYPE_FLOAT) {
        bits = (int32_t)bits;
    }
    Node key = {.operation = IR_CONSTANT, .type = type, .exact_type = type, .value = bits};
    Node **bucket = bucket_of(graph, &key);
    for (Node *other = *bucket; other != NULL; other = other->next_in_bucket) {
        if (is_same(&key, other)) {
            return other;
        }
    }
    Node *node = ir_new(graph, IR_CONSTANT, type, 0, NULL);
    node->value = bits;
    if (type == TYPE_INT) {
        node->range = (Range){(int32_t)bits, (int32_t)bits};
    }
    ir_number(graph, node);
    add_to_bucket(bucket, node);
    return node;
}

Node *ir_int(Graph *graph, int32_t value) {
    return ir_constant(graph, TYPE_INT, value);
}

Node *ir_long(Graph *graph, int64_t value) {
    return ir_constant(graph, TYPE_LONG, value);
}

Node *ir_address(Graph *graph, const void *pointer) {
    return ir_constant(graph, TYPE_INT, address_of(pointer));
}

Node *ir_null(Graph *graph) {
    return ir_constant(graph, TYPE_REFERENCE, 0);
}

Object *ir_object_value(const Node *constant) {
    return (constant->flags & NODE_MOVABLE) != 0 ? handle_get((Handle)constant->value)
                                                 : (Object *)constant->value;
}

Node *ir_object(Graph *graph, Object *object) {
    if (object == NULL) {
        return ir_null(graph);
    }
    FOR_EACH(known, graph->objects) {
        if (ir_object_value(known) == object) {
            return known;
        }
    }
    Node *node = ir_new(graph, IR_CONSTANT, TYPE_REFERENCE, 0, NULL);
    if (object_is_pinned(object)) {
        heap_hold(graph->self, object);
        node->value = (intptr_t)object;
    } else {
        node->value = (intptr_t)handle_new(graph->self, object);
        node->flags = NODE_MOVABLE;
    }
    node->stamp = (Stamp){object_class(object), true, true};
    ir_number(graph, node);
    LIST_APPEND(graph->arena, graph->objects, node);
    return node;
}

Node *ir_value(Graph *graph, Type type, Value value) {
    return type == TYPE_REFERENCE ? ir_object(graph, value.l) : ir_constant(graph, type, value.j);
}

/* What is known of one of the values that meet in a phi or a selection. */
static void describe_choice(Node *node, const Block *block, const Node *choice, bool *is_first,
                            bool *may_be_null) {
    if (node->type == TYPE_INT) {
        Range range = facts_range(block, choice);
        node->range =
            *is_first ? range
                      : (Range){MIN(range.low, node->range.low), MAX(range.high, node->range.high)};
        *is_first = false;
    } else if (node->type == TYPE_REFERENCE) {
        if (ir_is_zero(choice)) {
            *may_be_null = true;
        } else {
            Stamp stamp = facts_stamp(block, choice);
            node->stamp = *is_first ? stamp : stamp_union(node->stamp, stamp);
            *is_first = false;
        }
        node->stamp.is_not_null &= !*may_be_null;
    }
}

void ir_describe_phi(Node *phi) {
    bool is_first = true;
    bool may_be_null = false;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        describe_choice(phi, phi->block->predecessors.items[i], phi->inputs[i], &is_first,
                        &may_be_null);
    }
}

static void describe(const Block *block, Node *node) {
    if (node->operation == IR_SELECT && node->type == TYPE_REFERENCE) {
        bool is_first = true;
        bool may_be_null = false;
        describe_choice(node, block, node->inputs[2], &is_first, &may_be_null);
        describe_choice(node, block, node->inputs[3], &is_first, &may_be_null);
    } else if (node->type == TYPE_INT) {
        node->range = facts_derive_range(block, node);
    }
}

/* False if it is known to hold. */
static bool settle_test(Graph *graph, Node *node) {
    Test test = fold_test(graph, ir_test_of(node));
    node->condition = test.condition;
    node->inputs[0] = test.left;
    node->inputs[1] = test.right;
    node->flags &= ~NODE_LEFT_NOT_NULL;
    if (test.condition >= IS_INSTANCE && test.left->type == TYPE_REFERENCE &&
        facts_stamp(graph->current, test.left).is_not_null) {
        node->flags |= NODE_LEFT_NOT_NULL;
    }
    return node->operation != IR_GUARD || facts_decide(graph->current, test) != TRUTH_HOLDS;
}

Node *ir_add(Graph *graph, Node *node) {
    if (ir_has(node, IR_TESTS) && !settle_test(graph, node)) {
        return NULL;
    }
    Node *same = fold_node(graph, node);
    Node **bucket = NULL;
    bool is_load = node->operation == IR_LOAD;
    if (same == NULL && (ir_has(node, IR_PURE) || node->operation == IR_PREPARE ||
                         (is_load && node->alias == ALIAS_NONE))) {
        bucket = bucket_of(graph, node);
        same = find_same(graph, bucket, node);
    } else if (same == NULL && is_load) {
        same = memory_find(graph->current, node);
    }
    if (same != NULL) {
        return same;
    }
    Block *block = graph->current;
    node->facts = NULL;
    describe(block, node);
    ir_append(graph, block, node);
    if (bucket != NULL) {
        add_to_bucket(bucket, node);
    }
    if (node->operation == IR_GUARD) {
        facts_learn(graph, block, ir_test_of(node));
    } else if (!ir_has(node, IR_PURE)) {
        memory_note(graph, block, node);
    }
    return node;
}

Node *ir_unary(Graph *graph, IrOperation operation, Type type, Node *input) {
    return ir_add(graph, IR_NEW(graph, operation, type, input));
}

Node *ir_binary(Graph *graph, IrOperation operation, Node *left, Node *right) {
    return ir_add(graph, IR_NEW(graph, operation, left->type, left, right));
}

Node *ir_convert(Graph *graph, Type type, Node *input) {
    if (type == TYPE_BOOLEAN) {
        return ir_binary(graph, IR_AND, input, ir_int(graph, 1));
    }
    return type == input->type ? input : ir_unary(graph, IR_CONVERT, type, input);
}

Node *ir_select(Graph *graph, Test test, Node *if_true, Node *if_false) {
    Node *node = IR_NEW(graph, IR_SELECT, if_true->type, test.left, test.right, if_true, if_false);
    node->condition = test.condition;
    return ir_add(graph, node);
}

Node *ir_boolean(Graph *graph, Test test) {
    return ir_select(graph, test, ir_int(graph, 1), ir_int(graph, 0));
}

Node *ir_new_load(Graph *graph, Type type, Node *base, int64_t offset, Alias alias) {
    Node *load = IR_NEW(graph, IR_LOAD, type, base, NULL);
    load->value = offset;
    load->alias = alias;
    return load;
}

Node *ir_load(Graph *graph, Type type, Node *base, int64_t offset, Alias alias) {
    return ir_add(graph, ir_new_load(graph, type, base, offset, alias));
}

Node *ir_class_of(Graph *graph, Node *object) {
    return ir_load(graph, TYPE_INT, object, offsetof(Object, class), ALIAS_NONE);
}

Node *ir_length_of(Graph *graph, Node *array) {
    return ir_load(graph, TYPE_INT, array, ARRAY_LENGTH_OFFSET, ALIAS_NONE);
}

void ir_fence(Graph *graph, Fence kind, Node *accessed) {
    Node *fence = IR_NEW(graph, IR_FENCE, TYPE_VOID, accessed);
    fence->value = kind;
    ir_add(graph, fence);
}

Node *ir_guard(Graph *graph, Test test, Trap trap, FrameState *state) {
    Node *guard = ir_new_test(graph, IR_GUARD, test);
    guard->trap = trap;
    guard->state = state;
    return ir_add(graph, guard);
}
