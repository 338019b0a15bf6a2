/* Unsafe's accessors, whose names are a verb, a type and an ordering. */
#include "base/text.h"
#include "openjdk/intrinsics.h"

typedef enum { ORDER_PLAIN, ORDER_ONE_WAY, ORDER_VOLATILE, ORDER_UNKNOWN } Order;

static const struct {
    const char *name;
    IrOperation operation;
    uint32_t operand_count;
} verbs[] = {
    {"getAndAdd", IR_FETCH_AND_ADD, 1},
    {"getAndSet", IR_EXCHANGE, 1},
    {"compareAndSet", IR_COMPARE_AND_SET, 2},
    {"weakCompareAndSet", IR_COMPARE_AND_SET, 2},
    {"compareAndExchange", IR_COMPARE_AND_EXCHANGE, 2},
    {"get", IR_LOAD, 0},
    {"put", IR_STORE, 1},
};

static Type parse_type(const char **name) {
    static const char *const words[] = {"Boolean", "Byte",  "Char",   "Short",    "Int",
                                        "Long",    "Float", "Double", "Reference"};
    for (int type = 0; type < TYPE_VOID; type++) {
        const char *rest = text_after(*name, words[type]);
        if (rest != NULL) {
            *name = rest;
            return type;
        }
    }
    return TYPE_VOID;
}

static Order parse_order(const char *name) {
    if (*name == 0 || strcmp(name, "Unaligned") == 0 || strcmp(name, "Plain") == 0) {
        return ORDER_PLAIN;
    }
    if (strcmp(name, "Acquire") == 0 || strcmp(name, "Release") == 0 ||
        strcmp(name, "Opaque") == 0) {
        return ORDER_ONE_WAY;
    }
    return strcmp(name, "Volatile") == 0 ? ORDER_VOLATILE : ORDER_UNKNOWN;
}

Alias intrinsic_alias_of_array(const Graph *graph, const Node *object) {
    const Class *class = facts_stamp(graph->current, object).class;
    return class != NULL && class_has(class, CLASS_ARRAY) ? ALIAS_OF_ELEMENTS(class->element_type)
                                                          : ALIAS_ANY;
}

static Node *add_access(const Expansion *call, IrOperation operation, Type type, Order order) {
    Graph *graph = call->graph;
    Node *access = ir_new(graph, operation, call->method->result_type,
                          call->method->argument_count - 1U, call->arguments + 1);
    access->exact_type = type;
    /* A plain store into a buffer's memory leaves the rest of memory known. */
    bool is_plain_store = operation == IR_STORE && order == ORDER_PLAIN && type != TYPE_REFERENCE;
    access->alias = !is_plain_store ? ALIAS_ANY
                    : ir_is_zero(access->inputs[0])
                        ? ALIAS_OFF_HEAP
                        : intrinsic_alias_of_array(graph, access->inputs[0]);
    if (operation == IR_STORE) {
        access->inputs[2] = ir_convert(graph, type, access->inputs[2]);
    }
    Node *value = ir_add(graph, access);
    if (order != ORDER_PLAIN && (operation == IR_LOAD || operation == IR_STORE)) {
        ir_fence(graph,
                 operation == IR_STORE && order == ORDER_VOLATILE ? FENCE_FULL : FENCE_COMPILER,
                 call->arguments[1]);
    }
    if (operation == IR_LOAD && type == TYPE_BOOLEAN) {
        return ir_boolean(graph, (Test){IS_NOT_EQUAL, value, ir_int(graph, 0)});
    }
    return value;
}

Node *intrinsic_access_memory(const Expansion *call) {
    const Method *method = call->method;
    for (size_t i = 0;
         i < COUNT_OF(verbs) && symbol_starts_with(method->descriptor, "(Ljava/lang/Object;J");
         i++) {
        const char *name = text_after(method->name->text, verbs[i].name);
        if (name == NULL || method_is_static(method) ||
            method->argument_count != 3 + verbs[i].operand_count) {
            continue;
        }
        Type type = parse_type(&name);
        Order order = parse_order(name);
        bool is_atomic = verbs[i].operation > IR_STORE;
        if (type != TYPE_VOID && order != ORDER_UNKNOWN &&
            (!is_atomic || (type >= TYPE_INT && !type_is_floating(type)))) {
            return add_access(call, verbs[i].operation, type, order);
        }
    }
    return DECLINED;
}
