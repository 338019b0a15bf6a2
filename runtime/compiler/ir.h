/* runtime/compiler/ir.h: the SSA graph.
 * Invariants:
 *  - A node lies in one block, in order, and a block ends in its one terminator. Constants and
 *    THREAD lie in none.
 *  - No edge leads from a block with several successors to one with several predecessors.
 *  - No value points into an object: an access names its base, index and displacement.
 *  - Whatever may reach a safepoint or leave for the interpreter has a frame state. Until loops
 *    are optimized, so has the GOTO that enters a loop. */
#pragma once

#include "base/arena.h"
#include "heap/object.h"
#include "link/class.h"

typedef enum {
    IR_PURE = 1 << 0,      /* A function of its inputs. */
    IR_COMMUTES = 1 << 1,  /* Its two inputs may change places. */
    IR_EFFECT = 1 << 2,    /* Stays although its value is unused. */
    IR_BARRIER = 1 << 3,   /* Any memory may differ afterwards. */
    IR_SAFEPOINT = 1 << 4, /* Objects may move. */
    IR_TESTS = 1 << 5,     /* Has a condition on its first two inputs. */
    IR_ENDS = 1 << 6,
    IR_SYNCHRONIZES = IR_EFFECT | IR_BARRIER,
    IR_RUNS_JAVA = IR_SYNCHRONIZES | IR_SAFEPOINT,
} IrProperty;

#define IR_OPERATIONS(X)                                                                           \
    X(CONSTANT, 0)                                                                                 \
    X(THREAD, 0)                                                                                   \
    X(PARAMETER, 0) /* `value` is the Location that the caller put it in. */                       \
    X(PHI, 0)                                                                                      \
    X(COPY, 0) /* In a register of its own. */                                                     \
    X(BOX, 0)  /* An object from a valueOf, and the number at its offset `value`. */               \
    X(ADD, IR_PURE | IR_COMMUTES)                                                                  \
    X(SUBTRACT, IR_PURE)                                                                           \
    X(MULTIPLY, IR_PURE | IR_COMMUTES)                                                             \
    X(MULTIPLY_HIGH, IR_PURE | IR_COMMUTES)                                                        \
    X(DIVIDE, IR_PURE) /* An integer divisor has been checked. */                                  \
    X(REMAINDER, IR_PURE)                                                                          \
    X(NEGATE, IR_PURE)                                                                             \
    X(SHIFT_LEFT, IR_PURE)                                                                         \
    X(SHIFT_RIGHT, IR_PURE)                                                                        \
    X(SHIFT_RIGHT_UNSIGNED, IR_PURE)                                                               \
    X(ROTATE_RIGHT, IR_PURE) /* By `value`. */                                                     \
    X(AND, IR_PURE | IR_COMMUTES)                                                                  \
    X(OR, IR_PURE | IR_COMMUTES)                                                                   \
    X(XOR, IR_PURE | IR_COMMUTES)                                                                  \
    X(CONVERT, IR_PURE) /* To `exact_type`. */                                                     \
    X(REINTERPRET, IR_PURE)                                                                        \
    X(COMPARE, IR_PURE) /* -1, 0 or 1; NaN gives `value`. */                                       \
    X(SELECT, IR_PURE | IR_TESTS)                                                                  \
    X(MINIMUM, IR_PURE) /* Of floating numbers. `value` says which is a RUNNING_EXTREME. */        \
    X(MAXIMUM, IR_PURE)                                                                            \
    X(WITH_SIGN, IR_PURE) /* The first, which has no sign, with that of the second. */             \
    X(SQUARE_ROOT, IR_PURE)                                                                        \
    X(ABSOLUTE, IR_PURE)                                                                           \
    X(ROUND, IR_PURE) /* `value` is a Rounding. */                                                 \
    X(MULTIPLY_ADD, IR_PURE)                                                                       \
    X(BIT_COUNT, IR_PURE)                                                                          \
    X(LEADING_ZEROS, IR_PURE)                                                                      \
    X(TRAILING_ZEROS, IR_PURE)                                                                     \
    X(REVERSE_BYTES, IR_PURE)                                                                      \
    /* Accesses have a base and an index, either of which may be NULL, then their operands. */     \
    X(LOAD, 0)                                                                                     \
    X(STORE, IR_EFFECT)                                                                            \
    X(COMPARE_AND_SET, IR_SYNCHRONIZES)                                                            \
    X(COMPARE_AND_EXCHANGE, IR_SYNCHRONIZES)                                                       \
    X(EXCHANGE, IR_SYNCHRONIZES)                                                                   \
    X(FETCH_AND_ADD, IR_SYNCHRONIZES)                                                              \
    X(FENCE, IR_SYNCHRONIZES) /* `value` is a Fence. It goes if its input, an object, does. */     \
    X(EQUAL_BYTES, 0)         /* Of two byte arrays. */                                            \
    X(KEEP_ALIVE, IR_EFFECT)                                                                       \
    X(GUARD, IR_EFFECT | IR_TESTS) /* Deoptimizes unless the condition holds. */                   \
    X(POLL, IR_EFFECT | IR_SAFEPOINT)                                                              \
    X(PREPARE, IR_RUNS_JAVA) /* Prepares the site unless the byte at `value` is `scale`. */        \
    X(NEW, IR_SAFEPOINT)     /* The class. */                                                      \
    X(NEW_ARRAY, IR_EFFECT | IR_SAFEPOINT) /* The class and a checked length. */                   \
    X(NEW_FAILURE, IR_SAFEPOINT) /* The exception for the Failure in `value`, from two ints. */    \
    X(MONITOR_ENTER, IR_RUNS_JAVA)                                                                 \
    X(MONITOR_EXIT, IR_RUNS_JAVA)                                                                  \
    X(CALL, IR_RUNS_JAVA)           /* What `call_kind` asks for, then the arguments. */           \
    X(CALL_LEAF, IR_EFFECT)         /* `value` is a Leaf; it writes `alias`. */                    \
    X(VECTOR_LOOP, IR_SYNCHRONIZES) /* See vector.h. */                                            \
    X(CATCH, IR_EFFECT)                                                                            \
    X(GOTO, IR_ENDS)                                                                               \
    X(IF, IR_ENDS | IR_TESTS)                                                                      \
    X(SWITCH, IR_ENDS)     /* `cases` index the successors, of which the first is the default. */  \
    X(AFTER_CALL, IR_ENDS) /* Follows a call; an exception leads to the second successor. */       \
    X(RETURN, IR_ENDS)                                                                             \
    X(THROW, IR_ENDS | IR_SAFEPOINT)                                                               \
    X(DEOPTIMIZE, IR_ENDS)                                                                         \
    X(REMOVED, 0) /* It was dead code, and lies in no block any more. */

#define AS_IR_ENUM(name, properties) IR_##name,
typedef enum __attribute__((packed)) { IR_OPERATIONS(AS_IR_ENUM) IR_OPERATION_COUNT } IrOperation;

/* Flipping the lowest bit negates a condition. NaN fails the first of each pair. The right side
 * of INSTANCE and what follows is the Address of a class, as is the left of SUBTYPE. */
#define CONDITIONS(X)                                                                              \
    X(EQUAL, NOT_EQUAL)                                                                            \
    X(LESS, GREATER_EQUAL)                                                                         \
    X(LESS_EQUAL, GREATER)                                                                         \
    X(BELOW, ABOVE_EQUAL)                                                                          \
    X(BELOW_EQUAL, ABOVE)                                                                          \
    X(INSTANCE, NOT_INSTANCE)                                                                      \
    X(INSTANCE_OR_NULL, NOT_INSTANCE_OR_NULL)                                                      \
    X(EXACT, NOT_EXACT)                                                                            \
    X(EXACT_OR_NULL, NOT_EXACT_OR_NULL)                                                            \
    X(SUBTYPE, NOT_SUBTYPE)

#define AS_CONDITION_ENUM(name, negation) IS_##name, IS_##negation,
typedef enum __attribute__((packed)) { CONDITIONS(AS_CONDITION_ENUM) } Condition;

/* Why compiled code left for the interpreter. Each is remembered by instruction, and the next
 * compilation does without that speculation there. */
#define TRAPS(X)                                                                                   \
    X(CHECK)     /* The instruction throws. */                                                     \
    X(EXCEPTION) /* An exception has come for a handler that was not compiled. */                  \
    X(UNREACHED)                                                                                   \
    X(UNLINKED)                                                                                    \
    X(CLASS)                                                                                       \
    X(HOISTED)                                                                                     \
    X(LOOP_RANGE)                                                                                  \
    X(INTRINSIC)

#define AS_TRAP_ENUM(name) TRAP_##name,
typedef enum __attribute__((packed)) { TRAPS(AS_TRAP_ENUM) TRAP_COUNT } Trap;

typedef enum __attribute__((packed)) {
    CALL_METHOD,     /* The first input is the Method. */
    CALL_INTERFACE,  /* It is the receiver's class, and `value` the interface's Method. */
    CALL_DISPATCHED, /* It is a resolved Method, for which the receiver selects the target. */
    CALL_SERVICE,    /* It is NULL, and `value` is the Service. */
} CallKind;

enum { NO_RUNNING_EXTREME, RUNNING_EXTREME_AT_LEFT, RUNNING_EXTREME_AT_RIGHT };
enum { POLL_IN_LOOP, POLL_AT_ENTRY };
typedef enum { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;
typedef enum { FENCE_COMPILER, FENCE_FULL, FENCE_SPIN } Fence;

/* Accesses with different aliases never overlap. A field's alias is its Address. */
typedef uint32_t Alias;
#define ALIAS_NONE 0 /* Never written. */
#define ALIAS_ANY 1  /* Such a load is neither moved nor merged. */
#define ALIAS_OF_ELEMENTS(type) (2 + ((type) == TYPE_BOOLEAN ? TYPE_BYTE : (type)))
#define ALIAS_OFF_HEAP ALIAS_OF_ELEMENTS(TYPE_VOID) /* Only stores have it. */

typedef enum {
    NODE_FINAL = 1 << 0,         /* A load of what no call changes. */
    NODE_MOVABLE = 1 << 1,       /* A constant whose `value` is a handle, and later a cell. */
    NODE_NO_OVERFLOW = 1 << 2,   /* An int addition. */
    NODE_LEFT_NOT_NULL = 1 << 3, /* A class test. */
    NODE_CHECKS_NULL = 1 << 4,   /* Its first access faults on null, and deoptimizes. */
    NODE_NO_CARD = 1 << 5,       /* A store that cannot make an old object point to a young one. */
    NODE_VIRTUAL = 1 << 6,       /* An allocation that only frame states still know. */
    NODE_HAS_HANDLER = 1 << 7,   /* An exception here must go to the interpreter. */
} NodeFlag;

typedef struct Block Block;
typedef struct Loop Loop;
typedef struct Node Node;

/* What is known of a reference. */
typedef struct {
    Class *class; /* NULL if nothing. */
    bool is_exact;
    bool is_not_null;
} Stamp;

/* What is known of an int. */
typedef struct {
    int32_t low;
    int32_t high;
} Range;
#define FULL_RANGE ((Range){INT32_MIN, INT32_MAX})

typedef struct {
    Condition condition;
    Node *left;
    Node *right;
} Test;

typedef struct {
    uint32_t offset;
    Type type;
} ObjectSlot;

/* One interpreter frame, or the contents of one virtual object. In a chain the objects come
 * first, then the frames from the innermost. */
typedef struct FrameState {
    struct FrameState *next;
    Method *method; /* NULL for an object. */
    uint32_t pc;
    uint32_t count;
    Node **values;             /* Of a frame's live registers, or an object's slots. */
    const uint16_t *registers; /* Their numbers, rising. */
    Node *allocation;          /* Or a phi of allocations. */
    const Node *model;         /* An allocation of the same kind. */
    const ObjectSlot *slots;
    uint32_t mark;
} FrameState;

typedef struct {
    int32_t key;
    uint32_t successor;
} IrCase;

typedef struct {
    uint32_t count;
    IrCase items[]; /* Sorted by key. */
} IrCases;

struct Node {
    IrOperation operation;
    Type type;       /* Widened; TYPE_VOID without a value. An Address is an int. */
    Type exact_type; /* In memory; a reference is compressed only if this says REFERENCE. */
    Condition condition;
    union {
        Trap trap;
        CallKind call_kind;
        uint8_t scale;             /* Of an access's index, as a shift. */
        uint8_t stable_dimensions; /* Of a constant array: how deep its elements are constant. */
    };
    uint8_t flags;
    uint16_t input_count;
    uint32_t id; /* Dense, and 0 until the node is in the graph. */
    uint32_t mark;
    Alias alias;
    uint32_t position; /* The register allocator's. */
    union {
        int64_t value; /* An access's displacement; the likely class in a class test. */
        const IrCases *cases;
        const struct VectorProgram *program;
    };
    union {
        Stamp stamp;
        Range range;
    };
    Node **inputs;
    FrameState *state;
    Block *block;
    Node *next;
    Node *replacement;
    Node *next_in_bucket;
    struct Fact *facts;
};

typedef LIST(Block *) BlockList;
typedef LIST(Node *) NodeList;

struct Block {
    uint32_t id;
    uint32_t order; /* Its index in graph->order. */
    Node *phis;
    Node *first;
    Node *last;
    BlockList predecessors;
    BlockList successors;
    Block *dominator;
    Block *far_dominator; /* A skip pointer up the dominator tree. */
    uint32_t depth;
    uint32_t mark;
    float frequency; /* Runs for each run of the method. */
    bool is_cold;
    bool is_long_loop; /* A header whose profile shows many rounds, which no vector loop takes. */
    Loop *loop;        /* The innermost. */
    struct Memory *memory; /* Its one predecessor's, until it changes anything. */
    struct Memory *own_memory;
    uint32_t from; /* The register allocator's positions. */
    uint32_t to;
};

struct Loop {
    Block *header; /* Its first predecessor is the only one outside. */
    Loop *parent;
    BlockList blocks; /* In order, with those of inner loops. */
    LIST(Alias) writes;
    bool has_barrier;
    bool has_inner_loop;
    uint32_t to; /* The position at which its blocks that are not cold end. */
};

typedef struct {
    Arena *arena;
    Thread *self;
    BlockList order;    /* Reachable blocks; a dominator comes before what it dominates. */
    LIST(Loop *) loops; /* Inner ones first. */
    Block *entry;
    Block *current; /* Where ir_add appends; NULL in unreachable code. */
    uint32_t node_count;
    uint32_t block_count;
    uint32_t mark;
    bool is_irreducible;
    Node **buckets;   /* For value numbering. */
    NodeList objects; /* The constant references. */
    Node *thread;
} Graph;

#define FOR_EACH_NODE(node, first) for (Node *node = (first); node != NULL; node = node->next)
/* The body may move the node elsewhere. */
#define FOR_EACH_NODE_SAFELY(node, first)                                                          \
    for (Node *node = (first), *node##_next; node != NULL && (node##_next = node->next, true);     \
         node = node##_next)
#define FOR_EACH_STATE_SLOT(slot, node)                                                            \
    for (FrameState *state_ = (node)->state; state_ != NULL; state_ = state_->next)                \
        for (Node **slot = state_->values; slot != state_->values + state_->count; slot++)

/* The same, but for the frames that bear the mark already. Many states share their callers'. */
#define FOR_EACH_NEW_STATE_SLOT(slot, node, new_mark)                                              \
    for (FrameState *state_ = (node)->state; state_ != NULL && state_->mark != (new_mark);         \
         state_->mark = (new_mark), state_ = state_->next)                                         \
        for (Node **slot = state_->values; slot != state_->values + state_->count; slot++)

extern const uint8_t ir_properties[IR_OPERATION_COUNT];
extern const char *const trap_names[TRAP_COUNT];

static inline bool ir_has(const Node *node, IrProperty property) {
    return (ir_properties[node->operation] & property) != 0;
}

static inline bool ir_is_constant(const Node *node) {
    return node->operation == IR_CONSTANT;
}

/* Zero or null. */
static inline bool ir_is_zero(const Node *node) {
    return ir_is_constant(node) && node->value == 0;
}

static inline bool ir_is_access(const Node *node) {
    return node->operation >= IR_LOAD && node->operation <= IR_FETCH_AND_ADD;
}

static inline bool ir_is_allocation(const Node *node) {
    return node->operation == IR_NEW || node->operation == IR_NEW_ARRAY;
}

static inline Node *ir_resolve(Node *node) {
    while (node != NULL && node->replacement != NULL) {
        node = node->replacement;
    }
    return node;
}

static inline Test ir_test_of(const Node *node) {
    return (Test){node->condition, node->inputs[0], node->inputs[1]};
}

static inline Test test_negate(Test test) {
    return (Test){test.condition ^ 1, test.left, test.right};
}

/* What holds on the way to that successor of a block that ends in an IF. */
static inline Test ir_test_towards(const Block *block, const Block *successor) {
    Test test = ir_test_of(block->last);
    return block->successors.items[0] == successor ? test : test_negate(test);
}

/* NULL if it is not known. */
static inline Class *ir_class_value(const Node *node) {
    return ir_is_constant(node) ? address_to_pointer((Address)node->value) : NULL;
}

/* graph.c: making nodes and blocks, without optimizing. */
void ir_open(Graph *graph, Arena *arena, Thread *self);
Node *ir_new(Graph *graph, IrOperation operation, Type type, uint32_t count, Node *const *inputs);
#define IR_NEW(graph, operation, type, ...)                                                        \
    ir_new(graph, operation, type, COUNT_OF(((Node *[]){__VA_ARGS__})), (Node *[]){__VA_ARGS__})
Node *ir_duplicate(Graph *graph, const Node *node); /* It is not yet in the graph. */
Node *ir_new_test(Graph *graph, IrOperation operation, Test test);
Node *ir_new_store(Graph *graph, Type type, Node *base, Node *index, Node *value);
void ir_number(Graph *graph, Node *node);
void ir_append(Graph *graph, Block *block, Node *node);
Node *ir_new_phi(Graph *graph, Block *block, Type type, uint32_t count);
void ir_remove(Block *block, Node *previous, Node *node); /* `previous` may be NULL. */
void ir_add_input(Graph *graph, Node *node, Node *input);
void ir_resolve_inputs(Node *node);
Block *ir_new_block(Graph *graph, Block *dominator, float frequency);
void ir_set_dominator(Block *block, Block *dominator);
bool ir_dominates(const Block *dominator, const Block *block);
Block *ir_common_dominator(Block *first, Block *second);
void ir_connect(Graph *graph, Block *from, Block *to);
Block *ir_new_successor(Graph *graph, Block *block, float frequency);
void ir_jump(Graph *graph, Block *from, Block *to); /* Ends the first in a GOTO. */
void ir_remove_predecessor(Block *block, uint32_t index);
uint32_t ir_predecessor_index(const Block *block, const Block *predecessor);
/* Takes the terminator off, so that nodes can be appended. */
Node *ir_reopen(Block *block);
/* Empties the block, and returns the first of the nodes that it had. */
Node *ir_take_nodes(Block *block);
bool loop_contains(const Loop *loop, const Block *block);
bool loop_is_invariant(const Loop *loop, const Node *node); /* NULL is, too. */
/* If the block ends in an IF of which just one way stays in the loop, that way; otherwise NULL. */
Block *loop_staying_successor(const Loop *loop, const Block *block);
bool loop_runs_every_round(const Loop *loop, const Block *block);
/* Whether the header's test is its only branch. */
bool loop_is_straight(const Loop *loop);
/* Whether its profile shows many rounds, and it is sure to have a single entry. */
bool loop_is_worth_tuning(const Graph *graph, const Loop *loop);
/* Makes the block before the loop the current one, and returns its terminator, taken off. */
Node *loop_reopen_entry(Graph *graph, const Loop *loop);
/* Has the header's test fail, so that simplify_values removes the rest of the loop. */
void loop_leave_at_once(Graph *graph, const Loop *loop);

/* builder.c: appending to graph->current, with every local optimization. */
Node *ir_constant(Graph *graph, Type type, int64_t bits);
Node *ir_int(Graph *graph, int32_t value);
Node *ir_long(Graph *graph, int64_t value);
Node *ir_address(Graph *graph, const void *pointer);
Node *ir_null(Graph *graph);
Node *ir_object(Graph *graph, Object *object);
Node *ir_value(Graph *graph, Type type, Value value); /* A number or an object. */
Object *ir_object_value(const Node *constant);
/* Returns the node that has its value, which may be an older one. */
Node *ir_add(Graph *graph, Node *node);
Node *ir_unary(Graph *graph, IrOperation operation, Type type, Node *input);
Node *ir_binary(Graph *graph, IrOperation operation, Node *left, Node *right);
Node *ir_convert(Graph *graph, Type type, Node *input); /* A boolean is the lowest bit. */
Node *ir_select(Graph *graph, Test test, Node *if_true, Node *if_false);
Node *ir_boolean(Graph *graph, Test test); /* 1 if it holds, else 0. */
Node *ir_new_load(Graph *graph, Type type, Node *base, int64_t offset, Alias alias);
Node *ir_load(Graph *graph, Type type, Node *base, int64_t offset, Alias alias);
Node *ir_class_of(Graph *graph, Node *object);
Node *ir_length_of(Graph *graph, Node *array);
void ir_fence(Graph *graph, Fence kind, Node *accessed); /* That may be NULL. */
Node *ir_guard(Graph *graph, Test test, Trap trap, FrameState *state);
/* Forgets what was learned, for a new walk over the graph. */
void ir_forget(Graph *graph);
void ir_describe_phi(Node *phi);

/* fold.c: a simpler node with the same value, or NULL. May rewrite the node itself. */
Node *fold_node(Graph *graph, Node *node);
Test fold_test(Graph *graph, Test test);

/* facts.c: what the tests that dominate a block have shown. */
typedef enum { TRUTH_UNKNOWN, TRUTH_HOLDS, TRUTH_FAILS } Truth;
Test test_mirror(Test test); /* The same comparison, with its sides exchanged. */
void facts_learn(Graph *graph, Block *block, Test test);
void facts_inherit(Node *heir, const Node *node);
Truth facts_decide(const Block *block, Test test);
Stamp facts_stamp(const Block *block, const Node *node);
Range facts_range(const Block *block, const Node *node);
/* Whether the loop tests the node's class for something that is not known at `block`. */
bool facts_class_is_tested_in(const Loop *loop, const Block *block, Node *node);
Range facts_derive_range(const Block *block, Node *node);
Stamp stamp_of_class(Class *class);
Stamp stamp_union(Stamp first, Stamp second);
Range range_of_type(Type type);

/* memory.c: what the memory is known to hold at the end of a block. */
void memory_enter_block(Graph *graph, Block *block, bool has_unseen_predecessor);
Node *memory_find(const Block *block, const Node *load);
/* Whether the object is so new that no other thread can know of it. */
bool memory_is_private(const Block *block, const Node *object);
void memory_note(Graph *graph, Block *block, Node *node);
bool loop_writes(const Loop *loop, Alias alias);
Alias ir_written_alias(const Node *node);

/* print.c and verify.c */
void ir_print(const Graph *graph, const char *title);
void ir_verify(const Graph *graph, const char *title);
