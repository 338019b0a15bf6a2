/* Which values are live at the start of each block: a backward flow of bit sets. */
#include "base/bits.h"
#include "compiler/allocation.h"

#include <string.h>

/* Without branches, which nothing would predict. */
static inline void note_use(const Allocation *allocation, const Node *value, const Block *block) {
    uint64_t *live = live_set_of(allocation, block);
    if (value != NULL) {
        bool comes_in =
            (value->block != NULL) & (value->block != block) & ((value->flags & NODE_VIRTUAL) == 0);
        uint32_t index = comes_in ? value->mark : 0;
        live[index / 64] |= (uint64_t)comes_in << index % 64;
    }
}

static void note_uses(const Allocation *allocation, const Block *block) {
    FOR_EACH_NODE(phi, block->phis) {
        for (uint32_t i = 0; i < phi->input_count; i++) {
            note_use(allocation, phi->inputs[i], block->predecessors.items[i]);
        }
    }
    uint32_t mark = ++allocation->graph->mark;
    for (Node *node = block->first; node != NULL && block->order != 0; node = node->next) {
        for (uint32_t i = 0; i < node->input_count; i++) {
            note_use(allocation, node->inputs[i], block);
        }
        FOR_EACH_NEW_STATE_SLOT(slot, node, mark) {
            note_use(allocation, *slot, block);
        }
    }
}

void live_values_after(const Allocation *allocation, const Block *block, uint64_t *restrict live) {
    uint32_t words = allocation->live_words;
    memset(live, 0, words * sizeof *live);
    FOR_EACH(successor, block->successors) {
        const uint64_t *theirs = live_set_of(allocation, successor);
        for (uint32_t word = 0; word < words; word++) {
            live[word] |= theirs[word];
        }
    }
}

/* A block's own values have consecutive indexes. */
static void remove_own_values(const Allocation *allocation, const Block *block, uint64_t *live) {
    uint32_t end = allocation->first_lifetimes[block->order + 1];
    for (uint32_t index = allocation->first_lifetimes[block->order]; index < end; index++) {
        bits_remove(live, index);
    }
}

/* True if the block's set has grown. */
static bool flow_into(const Allocation *allocation, const Block *block, uint64_t *restrict live) {
    live_values_after(allocation, block, live);
    remove_own_values(allocation, block, live);
    uint64_t *own = live_set_of(allocation, block);
    uint64_t gained = 0;
    for (uint32_t word = 0, words = allocation->live_words; word < words; word++) {
        gained |= live[word] & ~own[word];
        own[word] |= live[word];
    }
    return gained != 0;
}

void live_values_find(Allocation *allocation) {
    Graph *graph = allocation->graph;
    allocation->live_words = allocation->lifetime_count / 64 + 1;
    allocation->live_in =
        ARENA_NEW(graph->arena, uint64_t, (size_t)allocation->live_words * graph->order.count);
    FOR_EACH(block, graph->order) {
        note_uses(allocation, block);
    }
    uint64_t *live = ARENA_NEW(graph->arena, uint64_t, allocation->live_words);
    bool *is_settled = ARENA_NEW(graph->arena, bool, graph->order.count);
    for (bool goes_back = true; goes_back;) {
        goes_back = false;
        for (uint32_t i = graph->order.count; i-- > 1;) {
            const Block *block = graph->order.items[i];
            bool has_grown = !is_settled[i] && flow_into(allocation, block, live);
            is_settled[i] = true;
            for (uint32_t edge = 0; has_grown && edge < block->predecessors.count; edge++) {
                uint32_t order = block->predecessors.items[edge]->order;
                is_settled[order] = false;
                goes_back |= order >= i;
            }
        }
    }
}
