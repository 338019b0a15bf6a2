/* Load elimination: each block keeps the latest accesses whose values still stand. */
#include "compiler/ir.h"

#include <string.h>

#define MAX_ACCESSES 24

typedef struct Memory {
    /* The latest allocation, while no safepoint or merge has followed: it needs no card marks. */
    Node *youngest;
    bool is_published; /* It may have been stored where other threads can find it. */
    uint32_t count;
    Node *accesses[MAX_ACCESSES]; /* Loads and stores. */
} Memory;

static Node *value_of(Node *access) {
    return access->operation == IR_STORE ? access->inputs[2] : access;
}

static bool is_same_place(const Node *first, const Node *second) {
    return first->alias == second->alias && first->value == second->value &&
           first->inputs[0] == second->inputs[0] && first->inputs[1] == second->inputs[1] &&
           first->exact_type == second->exact_type && first->scale == second->scale;
}

static bool may_overlap(const Node *access, const Node *store) {
    if (access->alias != store->alias) {
        return false;
    }
    Node *base = access->inputs[0];
    Node *other = store->inputs[0];
    if (base != other && ir_is_allocation(other) &&
        (ir_is_allocation(base) || base->operation == IR_PARAMETER || ir_is_constant(base))) {
        return false;
    }
    bool have_same_index = access->inputs[1] == store->inputs[1] && access->scale == store->scale;
    return !have_same_index || (access->value < store->value + type_info[store->exact_type].size &&
                                store->value < access->value + type_info[access->exact_type].size);
}

Alias ir_written_alias(const Node *node) {
    if (ir_has(node, IR_BARRIER)) {
        return ALIAS_ANY;
    }
    return node->operation == IR_STORE || node->operation == IR_CALL_LEAF ? node->alias
                                                                          : ALIAS_NONE;
}

bool loop_writes(const Loop *loop, Alias alias) {
    FOR_EACH(written, loop->writes) {
        if (written == alias) {
            return true;
        }
    }
    return loop->has_barrier;
}

static bool is_final(const Node *access) {
    return (access->flags & NODE_FINAL) != 0;
}

static bool has_value(const Memory *memory, Node *access) {
    for (uint32_t i = 0; i < memory->count; i++) {
        Node *other = memory->accesses[i];
        if (other == access ||
            (is_same_place(other, access) && value_of(other) == value_of(access))) {
            return true;
        }
    }
    return false;
}

static bool survives_entry(const Graph *graph, const Block *block, Node *access,
                           bool has_unseen_predecessor) {
    if (has_unseen_predecessor) {
        const Loop *loop = block->loop;
        return !graph->is_irreducible &&
               (is_final(access) || (loop != NULL && !loop_writes(loop, access->alias)));
    }
    for (uint32_t i = 1; i < block->predecessors.count; i++) {
        const Memory *other = block->predecessors.items[i]->memory;
        if (other != block->predecessors.items[0]->memory && !has_value(other, access)) {
            return false;
        }
    }
    return true;
}

static Memory *own_memory(Graph *graph, Block *block) {
    if (block->own_memory == NULL) {
        block->own_memory = ARENA_NEW(graph->arena, Memory, 1);
    }
    return block->memory = block->own_memory;
}

void memory_enter_block(Graph *graph, Block *block, bool has_unseen_predecessor) {
    if (block->predecessors.count == 1 && !has_unseen_predecessor) {
        block->memory = block->predecessors.items[0]->memory;
        return;
    }
    Memory *memory = own_memory(graph, block);
    memory->count = 0;
    memory->youngest = NULL;
    if (block->predecessors.count == 0 || (has_unseen_predecessor && graph->is_irreducible)) {
        return;
    }
    const Memory *before = block->predecessors.items[0]->memory;
    for (uint32_t i = 0; i < before->count; i++) {
        if (survives_entry(graph, block, before->accesses[i], has_unseen_predecessor)) {
            memory->accesses[memory->count++] = before->accesses[i];
        }
    }
}

Node *memory_find(const Block *block, const Node *load) {
    const Memory *memory = block->memory;
    for (uint32_t i = 0; i < memory->count; i++) {
        if (is_same_place(memory->accesses[i], load)) {
            return value_of(memory->accesses[i]);
        }
    }
    return NULL;
}

bool memory_is_private(const Block *block, const Node *object) {
    return object != NULL && object == block->memory->youngest && !block->memory->is_published;
}

static void forget_written(Memory *memory, const Node *writer, Alias alias) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < memory->count; i++) {
        Node *access = memory->accesses[i];
        bool is_lost = alias == ALIAS_ANY ? !is_final(access) || writer->operation == IR_STORE
                       : writer->operation == IR_STORE ? may_overlap(access, writer)
                                                       : access->alias == alias;
        if (!is_lost) {
            memory->accesses[kept++] = access;
        }
    }
    memory->count = kept;
}

void memory_note(Graph *graph, Block *block, Node *node) {
    Alias written = ir_written_alias(node);
    bool is_kept =
        (node->operation == IR_LOAD || node->operation == IR_STORE) && node->alias > ALIAS_ANY;
    if (written == ALIAS_NONE && !is_kept && !ir_has(node, IR_SAFEPOINT)) {
        return;
    }
    Memory *memory = block->memory;
    if (memory != block->own_memory) {
        const Memory *shared = memory;
        memory = own_memory(graph, block);
        *memory = *shared;
    }
    if (written != ALIAS_NONE) {
        forget_written(memory, node, written);
    }
    if (ir_has(node, IR_SAFEPOINT)) {
        memory->youngest = node->operation == IR_NEW ? node : NULL;
        memory->is_published = false;
    } else if (ir_is_access(node) && node->operation != IR_LOAD &&
               node->exact_type == TYPE_REFERENCE) {
        memory->is_published |= node->inputs[0] != memory->youngest;
    }
    if (node->operation == IR_STORE && node->exact_type == TYPE_REFERENCE) {
        const Node *value = node->inputs[2];
        bool is_immortal = ir_is_constant(value) && (value->flags & NODE_MOVABLE) == 0 &&
                           zone_of(ir_object_value(value)) == NULL;
        bool is_young = memory->youngest != NULL && node->inputs[0] == memory->youngest;
        node->flags =
            is_immortal || is_young ? node->flags | NODE_NO_CARD : node->flags & ~NODE_NO_CARD;
    }
    if (is_kept) {
        if (memory->count == MAX_ACCESSES) {
            memmove(memory->accesses, memory->accesses + 1, --memory->count * sizeof(Node *));
        }
        memory->accesses[memory->count++] = node;
    }
}
