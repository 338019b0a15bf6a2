/* After the scan: stack slots, the moves that join intervals, and the roots of safepoints. */
#include "compiler/allocation.h"

/* A value is stored where it is defined if it would be stored nearly as often elsewhere. */
#define STORE_ONCE_SHARE 0.7F

static Location location_of(const Interval *interval) {
    return interval->name != NO_REGISTER ? interval->name : interval->lifetime->slot;
}

Location lifetime_find_location(Lifetime *lifetime, uint32_t position) {
    bool is_later = lifetime->latest != NULL && lifetime->latest_from <= position;
    const Interval *interval =
        interval_at(is_later ? lifetime->latest : &lifetime->first, position);
    lifetime->latest = interval;
    lifetime->latest_from = interval == &lifetime->first ? 0 : interval->from;
    lifetime->latest_span =
        (interval->next == NULL ? NO_POSITION : interval->next->from) - lifetime->latest_from;
    lifetime->latest_location = location_of(interval);
    return lifetime->latest_location;
}

static void assign_slots(Allocation *allocation) {
    LIST(uint32_t) busy_until = {0};
    for (uint32_t i = 0; i < allocation->lifetime_count; i++) {
        Lifetime *lifetime = &allocation->lifetimes[i];
        const Interval *interval = &lifetime->first;
        while (interval != NULL && interval->name != NO_REGISTER) {
            interval = interval->next;
        }
        if (interval == NULL) {
            continue;
        }
        uint32_t slot = 0;
        while (slot < busy_until.count && busy_until.items[slot] > lifetime->first.from) {
            slot++;
        }
        if (slot == busy_until.count) {
            LIST_APPEND(allocation->graph->arena, busy_until, 0);
        }
        busy_until.items[slot] = lifetime->end;
        lifetime->slot = (Location)(FIRST_SLOT + allocation->slot_count + slot);
    }
    allocation->slot_count += busy_until.count;
}

static void add_move(Allocation *allocation, Move **list, const Block *block, Move move) {
    if (move.from == move.to) {
        return;
    }
    if (move.is_split && move.to >= FIRST_SLOT) {
        lifetime_of(allocation, move.value)->store_cost += block->frequency;
    }
    move.next = *list;
    *list = ARENA_NEW(allocation->graph->arena, Move, 1);
    **list = move;
}

static void join_within_blocks(Allocation *allocation, Lifetime *lifetime) {
    for (const Interval *interval = &lifetime->first; interval->next != NULL;
         interval = interval->next) {
        uint32_t position = interval->next->from;
        const Block *block = allocation->blocks[position / POSITION_STEP];
        Gap *gap = gap_at(allocation, position);
        if (position != block->from) {
            add_move(allocation, position % POSITION_STEP == AT_GAP ? &gap->early : &gap->late,
                     block,
                     (Move){NULL, lifetime->value, location_of(interval),
                            location_of(interval->next), true});
        }
    }
}

/* The call whose exceptions the block's second successor takes. */
static Node *guarded_call(const Block *block) {
    Node *call = NULL;
    FOR_EACH_NODE(node, block->first) {
        call = node->operation == IR_CALL ? node : call;
    }
    return call;
}

/* Where the values are that go along the edge. */
static uint32_t position_of_leaving(const Block *from, const Block *to) {
    bool is_thrown = from->last->operation == IR_AFTER_CALL && to == from->successors.items[1];
    return is_thrown ? guarded_call(from)->position + AT_CLOBBER : from->to - 1;
}

static void add_move_on_edge(Allocation *allocation, const Block *from, const Block *to,
                             Move move) {
    const Block *host = from->successors.count == 1 ? from : to;
    Gap *gap = gap_at(allocation, host->from);
    add_move(allocation, host == from ? &gap->late : &gap->early, host, move);
}

static void join_phis(Allocation *allocation, const Block *block) {
    for (uint32_t edge = 0; block->phis != NULL && edge < block->predecessors.count; edge++) {
        const Block *from = block->predecessors.items[edge];
        uint32_t position = position_of_leaving(from, block);
        FOR_EACH_NODE(phi, block->phis) {
            Node *input = phi->inputs[edge];
            add_move_on_edge(allocation, from, block,
                             (Move){NULL, input, allocation_location(allocation, input, position),
                                    allocation_location(allocation, phi, block->from), false});
        }
    }
}

/* Where one value is as each block begins and ends, by block order. */
typedef struct {
    Location *at_start;
    Location *at_end;
    BlockList entered; /* The blocks that it is live into. */
} Passage;

static void follow_through_blocks(const Allocation *allocation, const Lifetime *lifetime,
                                  Passage *passage) {
    const BlockList *order = &allocation->graph->order;
    const Interval *interval = &lifetime->first;
    passage->entered.count = 0;
    for (const LiveRange *range = lifetime->ranges; range != NULL; range = range->next) {
        for (uint32_t i = allocation->blocks[range->from / POSITION_STEP]->order;
             i < order->count && order->items[i]->from < range->to; i++) {
            Block *block = order->items[i];
            if (block != lifetime->value->block) {
                interval = interval_at(interval, block->from);
                passage->at_start[i] = location_of(interval);
                passage->entered.items[passage->entered.count++] = block;
            }
            interval = interval_at(interval, block->to - 1);
            passage->at_end[i] = location_of(interval);
        }
    }
}

static void join_across_edges(Allocation *allocation, Lifetime *lifetime, Passage *passage) {
    follow_through_blocks(allocation, lifetime, passage);
    FOR_EACH(to, passage->entered) {
        FOR_EACH(from, to->predecessors) {
            Location source = from->last->operation == IR_AFTER_CALL
                                  ? lifetime_find_location(lifetime, position_of_leaving(from, to))
                                  : passage->at_end[from->order];
            if (source != passage->at_start[to->order]) {
                add_move_on_edge(
                    allocation, from, to,
                    (Move){NULL, lifetime->value, source, passage->at_start[to->order], true});
            }
        }
    }
}

static void join_intervals(Allocation *allocation) {
    Graph *graph = allocation->graph;
    Passage passage = {ARENA_NEW(graph->arena, Location, graph->order.count),
                       ARENA_NEW(graph->arena, Location, graph->order.count),
                       {.items = ARENA_NEW(graph->arena, Block *, graph->order.count)}};
    for (uint32_t i = 0; i < allocation->lifetime_count; i++) {
        if (allocation->lifetimes[i].first.next != NULL) {
            join_within_blocks(allocation, &allocation->lifetimes[i]);
            join_across_edges(allocation, &allocation->lifetimes[i], &passage);
        }
    }
    FOR_EACH(block, graph->order) {
        join_phis(allocation, block);
    }
}

static uint32_t first_safepoint_from(const Allocation *allocation, uint32_t position) {
    uint32_t low = 0;
    uint32_t high = allocation->safepoints.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (allocation->safepoints.items[middle]->position < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void add_roots(Allocation *allocation, const Lifetime *lifetime) {
    Arena *arena = allocation->graph->arena;
    const Interval *interval = &lifetime->first;
    for (const LiveRange *range = lifetime->ranges; range != NULL; range = range->next) {
        for (uint32_t i = first_safepoint_from(allocation, range->from);
             i < allocation->safepoints.count; i++) {
            const Node *node = allocation->safepoints.items[i];
            uint32_t position = allocation_state_position(node);
            if (position >= range->to) {
                break;
            }
            interval = interval_at(interval, position);
            Gap *gap = gap_at(allocation, position);
            LIST_APPEND(arena, gap->roots, location_of(interval));
            if (lifetime->is_stored_once && interval->name != NO_REGISTER) {
                LIST_APPEND(arena, gap->roots, lifetime->slot);
            }
        }
    }
}

void resolution_run(Allocation *allocation) {
    assign_slots(allocation);
    join_intervals(allocation);
    for (uint32_t i = 0; i < allocation->lifetime_count; i++) {
        Lifetime *lifetime = &allocation->lifetimes[i];
        lifetime->is_stored_once =
            lifetime->slot != 0 &&
            (lifetime->first.name == NO_REGISTER ||
             lifetime->store_cost >= lifetime->value->block->frequency * STORE_ONCE_SHARE);
        if (lifetime->value->type == TYPE_REFERENCE) {
            add_roots(allocation, lifetime);
        }
    }
}
