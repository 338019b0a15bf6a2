/* The library's methods that the compiler expands itself, and what it knows of method handles.
 * An expansion either adds nothing and says so, or has its one side effect after its last check. */
#include "openjdk/intrinsics.h"

#include "link/link.h"
#include "openjdk/known.h"

#include <pthread.h>

#define LATIN1_EXCESS 0xff00
#define ASCII_EXCESS 0xff80

static Node *unary(const Expansion *call) {
    return ir_unary(call->graph, (IrOperation)call->detail, call->method->result_type,
                    call->arguments[0]);
}

static Node *rounded(const Expansion *call) {
    Node *node = IR_NEW(call->graph, IR_ROUND, TYPE_DOUBLE, call->arguments[0]);
    node->value = call->detail;
    return ir_add(call->graph, node);
}

static Node *binary(const Expansion *call) {
    return ir_binary(call->graph, (IrOperation)call->detail, call->arguments[0],
                     call->arguments[1]);
}

static Node *multiply_exactly(const Expansion *call) {
    Graph *graph = call->graph;
    Node *high = binary(call);
    Node *low = ir_binary(graph, IR_MULTIPLY, call->arguments[0], call->arguments[1]);
    require(call, (Test){IS_EQUAL, high, ir_binary(graph, IR_SHIFT_RIGHT, low, ir_int(graph, 63))});
    return low;
}

static Node *multiply_add(const Expansion *call) {
    return ir_add(call->graph, ir_new(call->graph, IR_MULTIPLY_ADD, call->method->result_type, 3,
                                      call->arguments));
}

static Node *extreme(const Expansion *call) {
    Node *const *pair = call->arguments;
    return ir_select(call->graph, (Test){(Condition)call->detail, pair[0], pair[1]}, pair[0],
                     pair[1]);
}

static Node *integer_absolute(const Expansion *call) {
    Graph *graph = call->graph;
    Node *value = call->arguments[0];
    return ir_select(graph, (Test){IS_LESS, value, ir_constant(graph, value->type, 0)},
                     ir_unary(graph, IR_NEGATE, value->type, value), value);
}

static Node *copy_sign(const Expansion *call) {
    Node *size = ir_unary(call->graph, IR_ABSOLUTE, call->method->result_type, call->arguments[0]);
    return ir_binary(call->graph, IR_WITH_SIGN, size, call->arguments[1]);
}

static Node *copy_memory(const Expansion *call) {
    return parser_call_leaf(call->parser, LEAF_COPY_MEMORY, TYPE_VOID, ALIAS_ANY,
                            call->method->argument_count - 1U, call->arguments + 1);
}

Node *intrinsic_leaf(const Expansion *call) {
    return parser_call_leaf(call->parser, (Leaf)call->detail, call->method->result_type, ALIAS_NONE,
                            call->method->argument_count, call->arguments);
}

static Node *power(const Expansion *call) {
    Node *const *pair = call->arguments;
    bool is_square = ir_is_constant(pair[1]) && pair[1]->value == (Value){.d = 2}.j;
    return is_square ? ir_binary(call->graph, IR_MULTIPLY, pair[0], pair[0]) : intrinsic_leaf(call);
}

static Node *check_index(const Expansion *call) {
    Node *index = call->arguments[0];
    Node *length = call->arguments[1];
    if (require(call,
                (Test){IS_GREATER_EQUAL, length, ir_constant(call->graph, length->type, 0)})) {
        require(call, (Test){IS_BELOW, index, length});
    }
    return index;
}

static Node *load_pointer(Graph *graph, Node *base, size_t offset, KnownClass class) {
    Node *load = ir_new_load(graph, TYPE_REFERENCE, base, (int64_t)offset, ALIAS_NONE);
    load->exact_type = TYPE_LONG;
    load->stamp = stamp_of_class(known_classes[class]);
    load->stamp.is_not_null = true;
    return ir_add(graph, load);
}

static Node *get_class(const Expansion *call) {
    return load_pointer(call->graph, ir_class_of(call->graph, call->arguments[0]),
                        offsetof(Class, mirror), KNOWN_Class);
}

static Node *current_thread(const Expansion *call) {
    return load_pointer(call->graph, call->graph->thread, offsetof(Thread, java_thread),
                        KNOWN_Thread);
}

static Node *identity_hash(const Expansion *call) {
    Graph *graph = call->graph;
    Node *object = call->arguments[0];
    EdgeList ends = {0};
    Fork is_null = parser_fork(call->parser, (Test){IS_EQUAL, object, ir_null(graph)}, RARELY);
    graph->current = is_null.holds;
    parser_leave(call->parser, &ends, ir_int(graph, 0));
    graph->current = is_null.fails;
    if (graph->current != NULL) {
        Node *hash = ir_load(graph, TYPE_INT, object, offsetof(Object, hash), ALIAS_ANY);
        Fork is_new = parser_fork(call->parser, (Test){IS_EQUAL, hash, ir_int(graph, 0)}, RARELY);
        graph->current = is_new.fails;
        parser_leave(call->parser, &ends, hash);
        graph->current = is_new.holds;
        Node *arguments[] = {graph->thread, object};
        parser_leave(
            call->parser, &ends,
            parser_call_leaf(call->parser, LEAF_IDENTITY_HASH, TYPE_INT, ALIAS_NONE, 2, arguments));
    }
    return parser_join(call->parser, &ends);
}

static Node *class_of_mirror_node(Graph *graph, Node *mirror) {
    bool is_from_class = mirror->operation == IR_LOAD && mirror->alias == ALIAS_NONE &&
                         mirror->inputs[0]->type == TYPE_INT;
    return is_from_class
               ? mirror->inputs[0]
               : ir_load(graph, TYPE_INT, mirror, KNOWN_OFFSET(Class_vm_class), ALIAS_NONE);
}

static Node *is_instance(const Expansion *call) {
    return ir_boolean(call->graph, (Test){IS_INSTANCE, call->arguments[1],
                                          class_of_mirror_node(call->graph, call->arguments[0])});
}

static Node *cast(const Expansion *call) {
    require(call, (Test){IS_INSTANCE_OR_NULL, call->arguments[1],
                         class_of_mirror_node(call->graph, call->arguments[0])});
    return call->arguments[1];
}

static Node *is_assignable_from(const Expansion *call) {
    Graph *graph = call->graph;
    if (!require_not_null(call, call->arguments[1])) {
        return NULL;
    }
    Node *class = class_of_mirror_node(graph, call->arguments[1]);
    return ir_boolean(graph,
                      (Test){IS_SUBTYPE, class, class_of_mirror_node(graph, call->arguments[0])});
}

static Node *class_bit(Graph *graph, Node *class, size_t offset, int bit) {
    Node *bits = ir_load(graph, TYPE_CHAR, class, (int64_t)offset, ALIAS_NONE);
    return ir_binary(graph, IR_AND, bits, ir_int(graph, bit));
}

static Node *mirror_has_bit(const Expansion *call, size_t offset) {
    Graph *graph = call->graph;
    Node *class = class_of_mirror_node(graph, call->arguments[0]);
    return ir_boolean(graph, (Test){IS_NOT_EQUAL, class_bit(graph, class, offset, call->detail),
                                    ir_int(graph, 0)});
}

static Node *has_flag(const Expansion *call) {
    return mirror_has_bit(call, offsetof(Class, flags));
}

static Node *has_access(const Expansion *call) {
    return mirror_has_bit(call, offsetof(Class, access));
}

static Node *get_modifiers(const Expansion *call) {
    return ir_load(call->graph, TYPE_CHAR, class_of_mirror_node(call->graph, call->arguments[0]),
                   offsetof(Class, modifiers), ALIAS_NONE);
}

static Node *get_superclass(const Expansion *call) {
    Graph *graph = call->graph;
    Node *class = class_of_mirror_node(graph, call->arguments[0]);
    Node *none = ir_int(graph, 0);
    Test is_class = {IS_EQUAL, class_bit(graph, class, offsetof(Class, access), ACC_INTERFACE),
                     none};
    Node *super = ir_select(
        graph, is_class, ir_load(graph, TYPE_INT, class, offsetof(Class, super), ALIAS_NONE), none);
    Fork is_root = parser_fork(call->parser, (Test){IS_EQUAL, super, none}, 0.5F);
    EdgeList ends = {0};
    graph->current = is_root.holds;
    parser_leave(call->parser, &ends, ir_null(graph));
    graph->current = is_root.fails;
    if (graph->current != NULL) {
        /* A load with a fixed value could be hoisted above its test. */
        Node *mirror =
            ir_new_load(graph, TYPE_REFERENCE, super, offsetof(Class, mirror), ALIAS_ANY);
        mirror->exact_type = TYPE_LONG;
        mirror->stamp = (Stamp){known_classes[KNOWN_Class], true, true};
        parser_leave(call->parser, &ends, ir_add(graph, mirror));
    }
    return parser_join(call->parser, &ends);
}

static Node *get_length(const Expansion *call) {
    Graph *graph = call->graph;
    Node *array = call->arguments[0];
    if (!require_not_null(call, array)) {
        return NULL;
    }
    Node *bit = class_bit(graph, ir_class_of(graph, array), offsetof(Class, flags), CLASS_ARRAY);
    return require(call, (Test){IS_NOT_EQUAL, bit, ir_int(graph, 0)})
               ? ir_load(graph, TYPE_INT, array, ARRAY_LENGTH_OFFSET, ALIAS_ANY)
               : NULL;
}

/* The first array of a type is left to the native method, which makes its class. */
static Node *new_array(const Expansion *call) {
    Graph *graph = call->graph;
    if (!require_not_null(call, call->arguments[0])) {
        return NULL;
    }
    Node *component = class_of_mirror_node(graph, call->arguments[0]);
    Class *known =
        ir_is_constant(component) ? LOAD_ACQUIRE(&ir_class_value(component)->array_class) : NULL;
    Node *class = known != NULL ? ir_address(graph, known)
                                : ir_load(graph, TYPE_INT, component, offsetof(Class, array_class),
                                          ALIAS_ANY);
    bool is_valid = require(call, (Test){IS_NOT_EQUAL, class, ir_int(graph, 0)}) &&
                    require(call, (Test){IS_GREATER_EQUAL, call->arguments[1], ir_int(graph, 0)});
    return is_valid ? parser_new_array(call->parser, class, call->arguments[1]) : NULL;
}

static Node *allocate_instance(const Expansion *call) {
    Node *mirror = call->arguments[1];
    Class *class = ir_is_constant(mirror) && !ir_is_zero(mirror)
                       ? class_of_mirror(ir_object_value(mirror))
                       : NULL;
    if (class == NULL || class == known_classes[KNOWN_Class] || !class_is_initialized(class) ||
        (class->access & (ACC_ABSTRACT | ACC_INTERFACE)) != 0 ||
        class_has(class, CLASS_ARRAY | CLASS_PRIMITIVE)) {
        return DECLINED;
    }
    return parser_new_instance(call->parser, ir_address(call->graph, class));
}

static Node *refers_to(const Expansion *call) {
    Graph *graph = call->graph;
    Node *referent = ir_load(graph, TYPE_REFERENCE, call->arguments[0],
                             KNOWN_OFFSET(Reference_referent), ALIAS_ANY);
    return ir_boolean(graph, (Test){IS_EQUAL, referent, call->arguments[1]});
}

static Node *keep_alive(const Expansion *call) {
    return ir_unary(call->graph, IR_KEEP_ALIVE, TYPE_VOID, call->arguments[0]);
}

static Node *fence(const Expansion *call) {
    ir_fence(call->graph, (Fence)call->detail, NULL);
    return NULL;
}

static Node *is_compile_constant(const Expansion *call) {
    return ir_int(call->graph, ir_is_constant(call->arguments[0]));
}

static Node *first_argument(const Expansion *call) {
    return call->arguments[0];
}

static Node *caller_class(const Expansion *call) {
    const Scope *scope = call->parser->scope;
    const Method *caller = scope->caller == NULL ? NULL : scope->caller->method;
    /* The walk passes over the frames of reflection and of method handles. */
    bool is_plain =
        caller != NULL &&
        (caller->flags & (METHOD_HIDDEN | METHOD_LAMBDA_FORM | METHOD_HANDLE_INTRINSIC)) == 0 &&
        !class_has(caller->owner, CLASS_SKIPS_ACCESS_CHECKS) &&
        !symbol_starts_with(caller->owner->name, "java/lang/reflect/") &&
        !symbol_starts_with(caller->owner->name, "jdk/internal/reflect/");
    return is_plain && (scope->method->flags & METHOD_CALLER_SENSITIVE) != 0
               ? ir_object(call->graph, caller->owner->mirror)
               : DECLINED;
}

#define UNSAFE "jdk/internal/misc/Unsafe"

static const struct {
    const char *class_name;
    const char *name;
    const char *descriptor; /* Its start is enough. */
    Node *(*expand)(const Expansion *call);
    int detail;
} intrinsics[] = {
    /* clang-format off */
    {"java/lang/Boolean", "booleanValue", "", intrinsic_unbox_boolean, 0},
    {"java/lang/Boolean", "valueOf", "(Z", intrinsic_box_boolean, 0},
    {"java/lang/Byte", "valueOf", "(B", intrinsic_box, 0},
    {"java/lang/Character", "valueOf", "(C", intrinsic_box, 0},
    {"java/lang/Class", "cast", "", cast, 0},
    {"java/lang/Class", "getModifiers", "", get_modifiers, 0},
    {"java/lang/Class", "getSuperclass", "", get_superclass, 0},
    {"java/lang/Class", "isArray", "", has_flag, CLASS_ARRAY},
    {"java/lang/Class", "isAssignableFrom", "", is_assignable_from, 0},
    {"java/lang/Class", "isHidden", "", has_flag, CLASS_HIDDEN},
    {"java/lang/Class", "isInstance", "", is_instance, 0},
    {"java/lang/Class", "isInterface", "", has_access, ACC_INTERFACE},
    {"java/lang/Class", "isPrimitive", "", has_flag, CLASS_PRIMITIVE},
    {"java/lang/Double", "doubleToRawLongBits", "", unary, IR_REINTERPRET},
    {"java/lang/Double", "longBitsToDouble", "", unary, IR_REINTERPRET},
    {"java/lang/Float", "floatToRawIntBits", "", unary, IR_REINTERPRET},
    {"java/lang/Float", "intBitsToFloat", "", unary, IR_REINTERPRET},
    {"java/lang/Integer", "bitCount", "", unary, IR_BIT_COUNT},
    {"java/lang/Integer", "numberOfLeadingZeros", "", unary, IR_LEADING_ZEROS},
    {"java/lang/Integer", "numberOfTrailingZeros", "", unary, IR_TRAILING_ZEROS},
    {"java/lang/Integer", "reverseBytes", "", unary, IR_REVERSE_BYTES},
    {"java/lang/Integer", "valueOf", "(I", intrinsic_box, 0},
    {"java/lang/Long", "bitCount", "", unary, IR_BIT_COUNT},
    {"java/lang/Long", "numberOfLeadingZeros", "", unary, IR_LEADING_ZEROS},
    {"java/lang/Long", "numberOfTrailingZeros", "", unary, IR_TRAILING_ZEROS},
    {"java/lang/Long", "reverseBytes", "", unary, IR_REVERSE_BYTES},
    {"java/lang/Long", "valueOf", "(J", intrinsic_box, 0},
    {"java/lang/Math", "abs", "(D", unary, IR_ABSOLUTE},
    {"java/lang/Math", "abs", "(F", unary, IR_ABSOLUTE},
    {"java/lang/Math", "abs", "", integer_absolute, 0},
    {"java/lang/Math", "ceil", "", rounded, ROUND_UP},
    {"java/lang/Math", "copySign", "", copy_sign, 0},
    {"java/lang/Math", "cos", "", intrinsic_leaf, LEAF_COS},
    {"java/lang/Math", "exp", "", intrinsic_leaf, LEAF_EXP},
    {"java/lang/Math", "floor", "", rounded, ROUND_DOWN},
    {"java/lang/Math", "fma", "", multiply_add, 0},
    {"java/lang/Math", "log", "", intrinsic_leaf, LEAF_LOG},
    {"java/lang/Math", "max", "(I", extreme, IS_GREATER},
    {"java/lang/Math", "max", "(J", extreme, IS_GREATER},
    {"java/lang/Math", "max", "", binary, IR_MAXIMUM},
    {"java/lang/Math", "min", "(I", extreme, IS_LESS},
    {"java/lang/Math", "min", "(J", extreme, IS_LESS},
    {"java/lang/Math", "min", "", binary, IR_MINIMUM},
    {"java/lang/Math", "multiplyExact", "(JJ", multiply_exactly, IR_MULTIPLY_HIGH},
    {"java/lang/Math", "multiplyHigh", "", binary, IR_MULTIPLY_HIGH},
    {"java/lang/Math", "pow", "", power, LEAF_POW},
    {"java/lang/Math", "rint", "", rounded, ROUND_TO_EVEN},
    {"java/lang/Math", "sin", "", intrinsic_leaf, LEAF_SIN},
    {"java/lang/Math", "sqrt", "", unary, IR_SQUARE_ROOT},
    {"java/lang/Math", "tan", "", intrinsic_leaf, LEAF_TAN},
    {"java/lang/Object", "clone", "", intrinsic_clone, 0},
    {"java/lang/Object", "getClass", "", get_class, 0},
    {"java/lang/Object", "hashCode", "", identity_hash, 0},
    {"java/lang/Short", "valueOf", "(S", intrinsic_box, 0},
    {"java/lang/StrictMath", "sqrt", "", unary, IR_SQUARE_ROOT},
    {"java/lang/String", "endsWith", "", intrinsic_has_literal, true},
    {"java/lang/String", "startsWith", "", intrinsic_has_literal, false},
    {"java/lang/StringCoding", "hasNegatives", "", intrinsic_checking_leaf, LEAF_HAS_NEGATIVES},
    {"java/lang/StringCoding", "implEncodeAsciiArray", "", intrinsic_encode, ASCII_EXCESS},
    {"java/lang/StringCoding", "implEncodeISOArray", "", intrinsic_encode, LATIN1_EXCESS},
    {"java/lang/StringLatin1", "compareTo", "([B[B)", intrinsic_leaf_on_arrays, LEAF_COMPARE_BYTES},
    {"java/lang/StringLatin1", "compareToUTF16", "([B[B)",
     intrinsic_leaf_on_arrays, LEAF_COMPARE_MIXED},
    {"java/lang/StringLatin1", "equals", "", intrinsic_equal_bytes, LEAF_EQUAL_BYTES},
    {"java/lang/StringLatin1", "hashCode", "", intrinsic_leaf_on_arrays, LEAF_HASH_BYTES},
    {"java/lang/StringLatin1", "indexOf", "([BI[BII)", intrinsic_checking_leaf, LEAF_FIND_BYTES},
    {"java/lang/StringLatin1", "indexOfChar", "", intrinsic_checking_leaf, LEAF_FIND_BYTE},
    {"java/lang/StringLatin1", "inflate", "", intrinsic_copying_leaf, LEAF_INFLATE},
    {"java/lang/StringUTF16", "compareTo", "([B[B)", intrinsic_leaf_on_arrays, LEAF_COMPARE_CHARS},
    {"java/lang/StringUTF16", "compress", "([BI[BII)", intrinsic_compress, LATIN1_EXCESS},
    {"java/lang/StringUTF16", "compress", "([CI[BII)", intrinsic_compress, LATIN1_EXCESS},
    {"java/lang/StringUTF16", "equals", "", intrinsic_equal_bytes, LEAF_EQUAL_BYTES},
    {"java/lang/StringUTF16", "getChar", "", intrinsic_access_char, 0},
    {"java/lang/StringUTF16", "getChars", "([BII[CI)", intrinsic_get_chars, 0},
    {"java/lang/StringUTF16", "indexOfCharUnsafe", "", intrinsic_checking_leaf, LEAF_FIND_CHAR},
    {"java/lang/StringUTF16", "indexOfLatin1Unsafe", "", intrinsic_checking_leaf, LEAF_FIND_MIXED},
    {"java/lang/StringUTF16", "indexOfUnsafe", "", intrinsic_checking_leaf, LEAF_FIND_CHARS},
    {"java/lang/StringUTF16", "putChar", "", intrinsic_access_char, 0},
    {"java/lang/StringUTF16", "toBytes", "([CII)", intrinsic_chars_to_bytes, 0},
    {"java/lang/System", "arraycopy", "", intrinsic_copy_array, LEAF_COPY_ARRAY},
    {"java/lang/System", "identityHashCode", "", identity_hash, 0},
    {"java/lang/System", "nanoTime", "", intrinsic_leaf, LEAF_NANO_TIME},
    {"java/lang/Thread", "currentThread", "", current_thread, 0},
    {"java/lang/Thread", "onSpinWait", "", fence, FENCE_SPIN},
    {"java/lang/invoke/MethodHandleImpl", "isCompileConstant", "", is_compile_constant, 0},
    {"java/lang/invoke/MethodHandleImpl", "profileBoolean", "", first_argument, 0},
    {"java/lang/invoke/MutableCallSite", "getTarget", "", intrinsic_call_site_target, 0},
    {"java/lang/ref/PhantomReference", "refersTo0", "", refers_to, 0},
    {"java/lang/ref/Reference", "reachabilityFence", "", keep_alive, 0},
    {"java/lang/ref/Reference", "refersTo0", "", refers_to, 0},
    {"java/lang/reflect/Array", "getLength", "", get_length, 0},
    {"java/lang/reflect/Array", "newArray", "", new_array, 0},
    {"java/util/Arrays", "equals", "([B[B)", intrinsic_equal_arrays, LEAF_EQUAL_BYTES},
    {UNSAFE, "allocateInstance", "", allocate_instance, 0},
    {UNSAFE, "copyMemory0", "", copy_memory, 0},
    {UNSAFE, "fullFence", "", fence, FENCE_FULL},
    {UNSAFE, "loadFence", "", fence, FENCE_COMPILER},
    {UNSAFE, "storeFence", "", fence, FENCE_COMPILER},
    {"jdk/internal/reflect/Reflection", "getCallerClass", "", caller_class, 0},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "", intrinsic_leaf, LEAF_MISMATCH},
    {"jdk/internal/util/Preconditions", "checkIndex", "", check_index, 0},
    /* clang-format on */
};

static const Symbol *names[COUNT_OF(intrinsics)];

static void intern_names(void) {
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        names[i] = symbol_of(intrinsics[i].name);
    }
}

bool intrinsic_expand(Parser *parser, const Method *method, Node *const *arguments, Node **result) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (method->owner->loader != loader_boot() ||
        (parser->scope != NULL && parser_has_trapped(parser, TRAP_INTRINSIC))) {
        return false;
    }
    pthread_once(&once, intern_names);
    Expansion call = {parser, parser->graph, method, arguments, 0};
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (names[i] == method->name && symbol_is(method->owner->name, intrinsics[i].class_name) &&
            symbol_starts_with(method->descriptor, intrinsics[i].descriptor)) {
            call.detail = intrinsics[i].detail;
            *result = intrinsics[i].expand(&call);
            return *result != DECLINED;
        }
    }
    *result = symbol_is(method->owner->name, UNSAFE) ? intrinsic_access_memory(&call) : DECLINED;
    return *result != DECLINED;
}

/* These fields change only to values that mean the same. */
static Node *load_link(Graph *graph, Type type, Node *object, uint32_t offset) {
    if (ir_is_constant(object)) {
        Value value = value_load((uint8_t *)ir_object_value(object) + offset, type);
        if (value.j != 0) {
            return ir_value(graph, type, value);
        }
    }
    return ir_load(graph, type, object, offset, ALIAS_ANY);
}

Node *intrinsic_member_target(Parser *parser, Node *member) {
    return load_link(parser->graph, TYPE_INT, member, KNOWN_OFFSET(MemberName_vm_target));
}

Node *intrinsic_handle_target(Parser *parser, Node *handle) {
    Node *form = load_link(parser->graph, TYPE_REFERENCE, handle, KNOWN_OFFSET(MethodHandle_form));
    return intrinsic_member_target(
        parser, load_link(parser->graph, TYPE_REFERENCE, form, KNOWN_OFFSET(LambdaForm_vmentry)));
}
