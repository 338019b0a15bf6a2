/* Finds the objects that are only read, written, locked and named by frame states. */
#include "compiler/escape.h"

#define MAX_ARRAY_LENGTH 16
#define MAX_SLOTS 24

static bool is_replaceable(const Node *node) {
    if (node->operation == IR_NEW || node->operation == IR_BOX) {
        return node->stamp.class->strength == STRENGTH_STRONG;
    }
    return node->operation == IR_NEW_ARRAY && node->stamp.is_exact &&
           ir_is_constant(node->inputs[1]) && (uint64_t)node->inputs[1]->value <= MAX_ARRAY_LENGTH;
}

static void add_candidate(Candidates *candidates, Node *node) {
    Graph *graph = candidates->graph;
    if (candidates->by_id == NULL) {
        candidates->id_count = graph->node_count;
        candidates->by_id = ARENA_NEW(graph->arena, Candidate *, graph->node_count);
    }
    Candidate *candidate = ARENA_NEW(graph->arena, Candidate, 1);
    Family *family = ARENA_NEW(graph->arena, Family, 1);
    *candidate = (Candidate){.node = node, .family = family};
    family->has_phi = node->operation == IR_PHI;
    family->model = family->has_phi ? NULL : node;
    if (node->operation == IR_BOX) {
        LIST_APPEND(graph->arena, family->slots,
                    (ObjectSlot){(uint32_t)node->value, node->inputs[1]->type});
    }
    candidates->by_id[node->id] = candidate;
    LIST_APPEND(graph->arena, candidates->all, candidate);
}

static Family *family_of(Candidate *candidate) {
    while (candidate->family->joined != NULL) {
        candidate->family = candidate->family->joined;
    }
    return candidate->family;
}

static bool are_alike(const Node *first, const Node *second) {
    return first->operation == second->operation && first->stamp.class == second->stamp.class &&
           (first->operation != IR_NEW_ARRAY || first->inputs[1] == second->inputs[1]);
}

static void join(Family *first, Family *second) {
    if (first == second) {
        return;
    }
    Family *kept = first->model != NULL ? first : second;
    Family *other = kept == first ? second : first;
    other->joined = kept;
    kept->has_phi = true;
    kept->escapes |=
        other->escapes || (other->model != NULL && !are_alike(kept->model, other->model));
}

static void find_families(Candidates *candidates) {
    FOR_EACH(candidate, candidates->all) {
        const Node *phi = candidate->node;
        for (uint32_t i = 0; phi->operation == IR_PHI && i < phi->input_count; i++) {
            Candidate *input = candidates->by_id[phi->inputs[i]->id];
            if (input == NULL) {
                family_of(candidate)->escapes = true;
            } else {
                join(family_of(input), family_of(candidate));
            }
        }
    }
    FOR_EACH(candidate, candidates->all) {
        Family *family = family_of(candidate);
        family->escapes |= family->model == NULL;
    }
}

/* The slot in the lock word's place counts how often the object is locked. */
static ObjectSlot slot_of(const Node *access) {
    return escape_is_monitor(access) ? (ObjectSlot){offsetof(Object, lock), TYPE_INT}
                                     : (ObjectSlot){(uint32_t)access->value, access->exact_type};
}

uint32_t escape_slot_index(const Family *family, const Node *access) {
    uint32_t index = 0;
    while (index < family->slots.count &&
           family->slots.items[index].offset != slot_of(access).offset) {
        index++;
    }
    return index;
}

/* A volatile access, or one of Unsafe, does not name its field. */
static bool is_of_field(const Class *class, const Node *access) {
    for (; class != NULL; class = class->super) {
        for (const Field *field = class->fields; field < class->fields + class->field_count;
             field++) {
            if (!field_is_static(field) && field->offset == access->value) {
                return field->type == access->exact_type;
            }
        }
    }
    return false;
}

static bool is_own_slot(const Node *model, const Node *access) {
    if (access->inputs[1] != NULL) {
        return false;
    }
    if (model->operation == IR_NEW && access->alias == ALIAS_ANY) {
        return is_of_field(model->stamp.class, access);
    }
    if (model->operation != IR_NEW_ARRAY) {
        return access->alias > ALIAS_OF_ELEMENTS(TYPE_REFERENCE);
    }
    int size = type_info[access->exact_type].size;
    return access->alias == (Alias)ALIAS_OF_ELEMENTS(access->exact_type) &&
           access->value >= ARRAY_DATA_OFFSET && access->value % size == 0 &&
           access->value < ARRAY_DATA_OFFSET + model->inputs[1]->value * size;
}

static void note_use(Arena *arena, Family *family, const Node *user, uint32_t position) {
    if (escape_is_needless(user)) {
        return;
    }
    bool is_plain = (user->operation == IR_LOAD || user->operation == IR_STORE) && position == 0 &&
                    is_own_slot(family->model, user);
    /* A box may be one that all threads share. */
    bool may_change = family->model->operation != IR_BOX;
    if ((!is_plain && !escape_is_monitor(user)) || (!may_change && user->operation != IR_LOAD)) {
        family->escapes = true;
    } else if (escape_slot_index(family, user) == family->slots.count) {
        LIST_APPEND(arena, family->slots, slot_of(user));
        family->escapes = family->slots.count > MAX_SLOTS;
    }
}

static void note_uses(const Candidates *candidates) {
    FOR_EACH(block, candidates->graph->order) {
        FOR_EACH_NODE(user, block->first) {
            for (uint32_t i = 0; i < user->input_count; i++) {
                Candidate *candidate = escape_candidate(candidates, user->inputs[i]);
                if (candidate != NULL) {
                    note_use(candidates->graph->arena, candidate->family, user, i);
                    candidate->is_unlocked |= user->operation == IR_MONITOR_EXIT;
                }
            }
        }
    }
}

static void mark_live_in(const Candidates *candidates, const Node *value, Block *block) {
    Graph *graph = candidates->graph;
    Candidate *candidate = escape_candidate(candidates, value);
    if (candidate == NULL || !candidate->family->has_phi || value->block == block) {
        return;
    }
    if (candidate->is_live_in == NULL) {
        candidate->is_live_in = ARENA_NEW(graph->arena, bool, graph->order.count);
    }
    for (BlockList pending = {0}; block != NULL;
         block = pending.count == 0 ? NULL : pending.items[--pending.count]) {
        if (block != value->block && !candidate->is_live_in[block->order]) {
            candidate->is_live_in[block->order] = true;
            FOR_EACH(predecessor, block->predecessors) {
                LIST_APPEND(graph->arena, pending, predecessor);
            }
        }
    }
}

static void find_lifetimes(const Candidates *candidates) {
    Graph *graph = candidates->graph;
    FOR_EACH(block, graph->order) {
        FOR_EACH_NODE(phi, block->phis) {
            for (uint32_t i = 0; i < phi->input_count; i++) {
                mark_live_in(candidates, phi->inputs[i], block->predecessors.items[i]);
            }
        }
        graph->mark++;
        FOR_EACH_NODE(node, block->first) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                mark_live_in(candidates, node->inputs[i], block);
            }
            FOR_EACH_NEW_STATE_SLOT(slot, node, graph->mark) {
                mark_live_in(candidates, *slot, block);
            }
        }
    }
}

/* Whether the object that comes in along that edge goes on under another name too. */
static bool is_shared(const Candidates *candidates, const Node *phi, uint32_t edge) {
    const Node *input = phi->inputs[edge];
    FOR_EACH_NODE(other, phi->next) {
        if (other->inputs[edge] == input) {
            return true;
        }
    }
    const bool *is_live_in = candidates->by_id[input->id]->is_live_in;
    return is_live_in != NULL && is_live_in[phi->block->order];
}

static void check_phis(const Candidates *candidates) {
    bool knows_lifetimes = false;
    FOR_EACH(candidate, candidates->all) {
        const Node *phi = candidate->node;
        if (phi->operation != IR_PHI || candidate->family->escapes) {
            continue;
        }
        if (!knows_lifetimes) {
            find_lifetimes(candidates);
            knows_lifetimes = true;
        }
        for (uint32_t edge = 0; edge < phi->input_count; edge++) {
            candidate->family->escapes |= is_shared(candidates, phi, edge);
        }
    }
}

/* The least number of times that the object is locked as the block begins, by forward edges. */
static int32_t entries_before(const Block *block, const int32_t *entries_after) {
    int32_t least = INT32_MAX;
    FOR_EACH(predecessor, block->predecessors) {
        if (predecessor->order < block->order) {
            least = MIN(least, entries_after[predecessor->order]);
        }
    }
    return least;
}

/* Whether each unlocking follows a locking on every path. Blocks that the object's definition does
 * not dominate may count wrongly, as they cannot use it. */
static bool is_locked_at_exits(const Graph *graph, const Node *object) {
    int32_t *before = ARENA_NEW(graph->arena, int32_t, graph->order.count);
    int32_t *after = ARENA_NEW(graph->arena, int32_t, graph->order.count);
    FOR_EACH(block, graph->order) {
        int32_t entries = block->order <= object->block->order ? 0 : entries_before(block, after);
        before[block->order] = entries;
        FOR_EACH_NODE(node, block->first) {
            if (escape_is_monitor(node) && node->inputs[0] == object) {
                entries += node->operation == IR_MONITOR_ENTER ? 1 : -1;
            }
            if (entries < 0) {
                return false;
            }
        }
        after[block->order] = entries;
    }
    FOR_EACH(block, graph->order) {
        FOR_EACH(predecessor, block->predecessors) {
            if (after[predecessor->order] < before[block->order]) {
                return false;
            }
        }
    }
    return true;
}

/* Unlocking what is not locked throws, which takes the real object. */
static void check_locks(const Candidates *candidates) {
    FOR_EACH(candidate, candidates->all) {
        if (candidate->is_unlocked && !candidate->family->escapes) {
            candidate->family->escapes = !is_locked_at_exits(candidates->graph, candidate->node);
        }
    }
}

bool escape_find_candidates(Candidates *candidates) {
    FOR_EACH(block, candidates->graph->order) {
        FOR_EACH_NODE(node, block->first) {
            if (is_replaceable(node)) {
                add_candidate(candidates, node);
            }
        }
    }
    if (candidates->by_id == NULL) {
        return false;
    }
    FOR_EACH(block, candidates->graph->order) {
        FOR_EACH_NODE(phi, block->phis) {
            if (phi->type == TYPE_REFERENCE) {
                add_candidate(candidates, phi);
            }
        }
    }
    find_families(candidates);
    note_uses(candidates);
    check_phis(candidates);
    check_locks(candidates);
    bool has_any = false;
    FOR_EACH(candidate, candidates->all) {
        has_any |= !candidate->family->escapes;
    }
    return has_any;
}
