#include "compiler/loop_copy.h"

#define MAX_STEP (1 << 16)

static bool is_repeatable(const Node *node) {
    return !ir_has(node, IR_EFFECT) || node->operation == IR_GUARD || node->operation == IR_POLL;
}

bool loop_has_exit_at(const Loop *loop, const Block *block) {
    FOR_EACH(successor, block->successors) {
        if (!loop_contains(loop, successor)) {
            return true;
        }
    }
    return false;
}

bool loop_copy_is_possible(const Loop *loop, const Block *staying, uint32_t max_nodes) {
    uint32_t count = 0;
    bool has_effect = false;
    FOR_EACH(block, loop->blocks) {
        FOR_EACH_NODE(node, block->first) {
            IrOperation operation = node->operation;
            count += operation != IR_GOTO;
            has_effect |= !is_repeatable(node);
            if (count > max_nodes || operation == IR_CALL || operation == IR_CALL_LEAF ||
                operation == IR_SWITCH || operation == IR_PREPARE) {
                return false;
            }
        }
        if (has_effect && block != staying && loop_has_exit_at(loop, block)) {
            return false;
        }
    }
    return !loop->has_inner_loop;
}

bool loop_copy_suits_counter(const CountedLoop *counted) {
    return counted->counter->type == TYPE_INT && counted->step <= MAX_STEP &&
           counted->step >= -MAX_STEP;
}

static Node *copy_of(const LoopCopier *copier, Node *node) {
    node = ir_resolve(node);
    bool has_copy = node != NULL && node->id < copier->id_count && copier->copies[node->id] != NULL;
    return has_copy ? copier->copies[node->id] : node;
}

/* Frames that name nothing in the loop stay shared. */
static FrameState *copy_state(const LoopCopier *copier, FrameState *state) {
    if (state == NULL) {
        return NULL;
    }
    FrameState copy = *state;
    copy.next = copy_state(copier, state->next);
    copy.values = ARENA_NEW(copier->graph->arena, Node *, state->count);
    bool differs = copy.next != state->next;
    for (uint32_t i = 0; i < state->count; i++) {
        copy.values[i] = copy_of(copier, state->values[i]);
        differs |= copy.values[i] != ir_resolve(state->values[i]);
    }
    if (differs) {
        state = ARENA_NEW(copier->graph->arena, FrameState, 1);
        *state = copy;
    }
    return state;
}

static Node *copy_node(LoopCopier *copier, const Node *node) {
    Node *copy = ir_duplicate(copier->graph, node);
    for (uint32_t i = 0; i < node->input_count; i++) {
        copy->inputs[i] = copy_of(copier, node->inputs[i]);
    }
    if (node->state != copier->last_state) {
        copier->last_copy = copy_state(copier, node->state);
        copier->last_state = node->state;
    }
    copy->state = copier->last_copy;
    return copy;
}

/* It starts without knowledge of memory. */
static Block *new_block(Graph *graph, Block *dominator, float frequency) {
    Block *block = ir_new_block(graph, dominator, frequency);
    memory_enter_block(graph, block, false);
    return block;
}

static Node *new_phi(Graph *graph, Block *block, const Node *model, uint32_t count) {
    Node *phi = ir_new_phi(graph, block, model->type, count);
    phi->stamp = model->stamp; /* Or the range, which shares its place. */
    return phi;
}

/* Goes on where the arrivals meet, and returns the values of the model's phis there. */
static Node **join(Graph *graph, const ArrivalList *arrivals, const Block *model) {
    ASSERT(arrivals->count > 0);
    Node **values = arrivals->items[0].values;
    graph->current = arrivals->items[0].block;
    if (arrivals->count == 1) {
        return values;
    }
    FOR_EACH(arrival, *arrivals) {
        graph->current = ir_common_dominator(graph->current, arrival.block);
    }
    graph->current = new_block(graph, graph->current, model->frequency);
    FOR_EACH(arrival, *arrivals) {
        ir_jump(graph, arrival.block, graph->current);
    }
    uint32_t index = 0;
    FOR_EACH_NODE(original, model->phis) {
        Node *phi = new_phi(graph, graph->current, original, arrivals->count);
        for (uint32_t i = 0; i < arrivals->count; i++) {
            phi->inputs[i] = arrivals->items[i].values[index];
        }
        values[index++] = phi;
    }
    return values;
}

static uint32_t count_phis(const Block *block) {
    uint32_t count = 0;
    FOR_EACH_NODE(phi, block->phis) {
        count++;
    }
    return count;
}

/* Joins the copies of the block's edges, from that one on. */
static Node **arrive_at(LoopCopier *copier, const Block *block, uint32_t first_edge) {
    Graph *graph = copier->graph;
    ArrivalList arrivals = {0};
    for (uint32_t edge = first_edge; edge < block->predecessors.count; edge++) {
        Node **values = ARENA_NEW(graph->arena, Node *, count_phis(block));
        uint32_t index = 0;
        FOR_EACH_NODE(phi, block->phis) {
            values[index++] = copy_of(copier, phi->inputs[edge]);
        }
        LIST_APPEND(graph->arena, arrivals,
                    (Arrival){copier->ends[block->predecessors.items[edge]->order], values});
    }
    return join(graph, &arrivals, block);
}

static void name_phis(LoopCopier *copier, const Block *block, Node *const *values) {
    FOR_EACH_NODE(phi, block->phis) {
        copier->copies[phi->id] = *values++;
    }
}

/* A later round's counter is reckoned on the way out, so that the rounds need no register for it.
 */
static Node *value_on_leaving(const LoopCopier *copier, Block *block, Node *value) {
    bool is_later_count = value->operation == IR_ADD && value->id >= copier->id_count &&
                          value->inputs[0]->block == copier->header &&
                          value->inputs[0]->operation == IR_PHI && ir_is_constant(value->inputs[1]);
    if (is_later_count) {
        value = ir_duplicate(copier->graph, value);
        ir_append(copier->graph, block, value);
    }
    return value;
}

void loop_copy_leave(LoopCopier *copier, Block *block) {
    Graph *graph = copier->graph;
    Node **values = ARENA_NEW(graph->arena, Node *, count_phis(copier->loop->header));
    LIST_APPEND(graph->arena, copier->exits, (Arrival){block, values});
    FOR_EACH_NODE(phi, copier->loop->header->phis) {
        *values++ = value_on_leaving(copier, block, copier->copies[phi->id]);
    }
}

static void copy_branch(LoopCopier *copier, const Block *block) {
    Graph *graph = copier->graph;
    Block *copy = graph->current;
    ir_append(graph, copy, copy_node(copier, block->last));
    FOR_EACH(successor, block->successors) {
        Block *arm = ir_new_successor(graph, copy, successor->frequency);
        if (loop_contains(copier->loop, successor)) {
            copier->ends[successor->order] = arm;
        } else {
            loop_copy_leave(copier, arm);
        }
    }
}

static void copy_block(LoopCopier *copier, const Block *block, const Block *staying, bool polls) {
    Graph *graph = copier->graph;
    const Block *header = copier->loop->header;
    const Block *first_predecessor = block->predecessors.items[0];
    if (block != header && first_predecessor->last->operation == IR_GOTO) {
        name_phis(copier, block, arrive_at(copier, block, 0));
    } else if (block != header) {
        graph->current = copier->ends[block->order];
    }
    for (const Node *node = block->first; node != block->last; node = node->next) {
        if (polls || node->operation != IR_POLL) {
            copier->copies[node->id] = ir_add(graph, copy_node(copier, node));
        }
    }
    copier->ends[block->order] = graph->current;
    if (block == staying) {
        copier->ends[loop_staying_successor(copier->loop, block)->order] = graph->current;
    } else if (block->last->operation == IR_IF) {
        copy_branch(copier, block);
    }
}

LoopCopier loop_copy_begin(Graph *graph, const Loop *loop) {
    const Node *terminator = loop_reopen_entry(graph, loop);
    graph->current->successors.count = 0;
    LoopCopier copier = {.graph = graph,
                         .loop = loop,
                         .entry_state = terminator->state,
                         .id_count = graph->node_count,
                         .copies = ARENA_NEW(graph->arena, Node *, graph->node_count),
                         .ends = ARENA_NEW(graph->arena, Block *, graph->order.count)};
    FOR_EACH_NODE(phi, loop->header->phis) {
        copier.copies[phi->id] = ir_resolve(phi->inputs[0]);
    }
    return copier;
}

void loop_copy_open(LoopCopier *copier) {
    Graph *graph = copier->graph;
    const Block *original = copier->loop->header;
    copier->header = new_block(graph, graph->current, original->frequency);
    copier->phis = ARENA_NEW(graph->arena, Node *, count_phis(original));
    Node **next = copier->phis;
    FOR_EACH_NODE(phi, original->phis) {
        *next = new_phi(graph, copier->header, phi, 2);
        (*next++)->inputs[0] = ir_resolve(phi->inputs[0]);
    }
    name_phis(copier, original, copier->phis);
    ir_jump(graph, graph->current, copier->header);
    graph->current->last->state = copier->entry_state;
    graph->current = copier->header;
}

/* The limit less the margin, or where that would wrap around, one that no counter is short of. */
static Node *nearer_limit(Graph *graph, const CountedLoop *counted, int32_t margin) {
    bool rises = counted->step > 0;
    Node *edge = ir_int(graph, rises ? INT32_MIN : INT32_MAX);
    Test wraps = {rises ? IS_LESS : IS_GREATER, counted->limit,
                  ir_int(graph, (int32_t)edge->value + margin)};
    return ir_select(graph, wraps, edge,
                     ir_binary(graph, IR_SUBTRACT, counted->limit, ir_int(graph, margin)));
}

Node **loop_copy_open_counted(LoopCopier *copier, const CountedLoop *counted, int32_t margin) {
    Graph *graph = copier->graph;
    float entries = graph->current->frequency;
    int32_t beyond = !counted->reaches_limit ? 0 : counted->step > 0 ? 1 : -1;
    Node *limit = nearer_limit(graph, counted, margin - beyond);
    loop_copy_open(copier);
    Block *header = copier->header;
    Node **counter = &copier->copies[counted->counter->id];
    Test stays = {counted->step > 0 ? IS_LESS : IS_GREATER, *counter, limit};
    ir_append(graph, header, ir_new_test(graph, IR_IF, stays));
    graph->current = ir_new_successor(graph, header, header->frequency - entries);
    loop_copy_leave(copier, ir_new_successor(graph, header, entries));
    return counter;
}

void loop_copy_round(LoopCopier *copier, const Block *staying, bool polls) {
    const Block *original = copier->loop->header;
    copier->last_state = NULL;
    copier->last_copy = NULL;
    FOR_EACH(block, copier->loop->blocks) {
        copy_block(copier, block, staying, polls);
    }
    name_phis(copier, original, arrive_at(copier, original, 1));
}

void loop_copy_close(LoopCopier *copier) {
    ir_jump(copier->graph, copier->graph->current, copier->header);
    Node **next = copier->phis;
    FOR_EACH_NODE(phi, copier->loop->header->phis) {
        (*next++)->inputs[1] = copier->copies[phi->id];
    }
}

void loop_copy_end(LoopCopier *copier) {
    Graph *graph = copier->graph;
    Block *header = copier->loop->header;
    Node **values = join(graph, &copier->exits, header);
    graph->current->frequency = header->predecessors.items[0]->frequency;
    ir_append(graph, graph->current, ir_new(graph, IR_GOTO, TYPE_VOID, 0, NULL));
    LIST_APPEND(graph->arena, graph->current->successors, header);
    header->predecessors.items[0] = graph->current;
    FOR_EACH_NODE(phi, header->phis) {
        phi->inputs[0] = *values++;
    }
}
