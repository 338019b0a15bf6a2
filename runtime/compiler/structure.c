#include "compiler/compilation.h"

#define COLD_PROBABILITY 0.03F

/* A reverse postorder puts the successor that is visited last right after its block. */
static Block *next_to_visit(const Block *block, uint32_t mark) {
    Block *chosen = NULL;
    for (uint32_t i = block->successors.count; i-- > 0;) {
        Block *successor = block->successors.items[i];
        if (successor->mark != mark &&
            (chosen == NULL || successor->frequency < chosen->frequency)) {
            chosen = successor;
            if (block->successors.count > 2) {
                break;
            }
        }
    }
    return chosen;
}

static void find_order(Graph *graph) {
    uint32_t mark = ++graph->mark;
    Block **stack = ARENA_NEW(graph->arena, Block *, graph->block_count);
    Block **order = ARENA_NEW(graph->arena, Block *, graph->block_count) + graph->block_count;
    uint32_t count = 0;
    uint32_t depth = 1;
    stack[0] = graph->entry;
    graph->entry->mark = mark;
    while (depth > 0) {
        Block *next = next_to_visit(stack[depth - 1], mark);
        if (next == NULL) {
            *--order = stack[--depth];
            count++;
        } else {
            next->mark = mark;
            stack[depth++] = next;
        }
    }
    graph->order = (BlockList){order, count, count};
    for (uint32_t i = 0; i < count; i++) {
        Block *block = order[i];
        block->order = i;
        block->dominator = NULL;
        block->loop = NULL;
        for (uint32_t edge = block->predecessors.count; edge-- > 0;) {
            if (block->predecessors.items[edge]->mark != mark) {
                ir_remove_predecessor(block, edge);
            }
        }
    }
}

static Block *intersect(Block *first, Block *second) {
    while (first != second) {
        ASSERT(first != NULL && second != NULL);
        if (first->order > second->order) {
            first = first->dominator;
        } else {
            second = second->dominator;
        }
    }
    return first;
}

static void find_dominators(Graph *graph) {
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH(block, graph->order) {
            Block *dominator = NULL;
            FOR_EACH(predecessor, block->predecessors) {
                if (predecessor->dominator != NULL || predecessor == graph->entry) {
                    dominator = dominator == NULL ? predecessor : intersect(dominator, predecessor);
                }
            }
            changed |= graph->is_irreducible && dominator != block->dominator;
            block->dominator = dominator;
        }
    }
    FOR_EACH(block, graph->order) {
        ir_set_dominator(block, block->dominator);
    }
}

static bool is_loop_header(const Block *block) {
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const Block *predecessor = block->predecessors.items[i];
        if ((predecessor->order >= block->order && ir_dominates(block, predecessor)) != (i > 0)) {
            return false;
        }
    }
    return block->predecessors.count > 1;
}

static void find_loop(Graph *graph, Block *header) {
    Loop *loop = ARENA_NEW(graph->arena, Loop, 1);
    loop->header = header;
    header->loop = loop;
    LIST_APPEND(graph->arena, graph->loops, loop);
    BlockList pending = {0};
    for (uint32_t i = 1; i < header->predecessors.count; i++) {
        LIST_APPEND(graph->arena, pending, header->predecessors.items[i]);
    }
    while (pending.count > 0) {
        Block *block = pending.items[--pending.count];
        Loop *inner = block->loop;
        while (inner != NULL && inner->parent != NULL) {
            inner = inner->parent;
        }
        if (inner == NULL) {
            block->loop = loop;
            FOR_EACH(predecessor, block->predecessors) {
                LIST_APPEND(graph->arena, pending, predecessor);
            }
        } else if (inner != loop) {
            inner->parent = loop;
            loop->has_inner_loop = true;
            LIST_APPEND(graph->arena, pending, inner->header->predecessors.items[0]);
        }
    }
}

static void add_to_loops(Graph *graph, Block *block) {
    for (Loop *loop = block->loop; loop != NULL; loop = loop->parent) {
        LIST_APPEND(graph->arena, loop->blocks, block);
        for (Node *node = block->first; node != NULL && !loop->has_barrier; node = node->next) {
            Alias alias = ir_written_alias(node);
            loop->has_barrier = alias == ALIAS_ANY;
            if (alias != ALIAS_NONE && !loop_writes(loop, alias)) {
                LIST_APPEND(graph->arena, loop->writes, alias);
            }
        }
    }
}

void structure_describe_loops(Graph *graph) {
    FOR_EACH(loop, graph->loops) {
        loop->blocks.count = 0;
        loop->writes.count = 0;
        loop->has_barrier = false;
    }
    FOR_EACH(block, graph->order) {
        add_to_loops(graph, block);
    }
}

void structure_analyze(Graph *graph) {
    find_order(graph);
    find_dominators(graph);
    graph->loops.count = 0;
    for (uint32_t i = graph->order.count; i-- > 0;) {
        if (is_loop_header(graph->order.items[i])) {
            find_loop(graph, graph->order.items[i]);
        }
    }
    structure_describe_loops(graph);
}

static bool is_cold(const Block *block) {
    if (block->dominator == NULL || block->dominator->is_cold) {
        return block->dominator != NULL;
    }
    if (block->predecessors.count == 1) {
        return block->last->operation == IR_DEOPTIMIZE ||
               block->frequency < block->dominator->frequency * COLD_PROBABILITY;
    }
    FOR_EACH(predecessor, block->predecessors) {
        if (predecessor->order < block->order && !predecessor->is_cold) {
            return false;
        }
    }
    return true;
}

static void place(Graph *graph, BlockList blocks, bool are_cold, BlockList *order) {
    FOR_EACH(block, blocks) {
        if (block->mark != graph->mark && block->is_cold == are_cold) {
            block->mark = graph->mark;
            block->order = order->count;
            LIST_APPEND(graph->arena, *order, block);
            if (block->loop != NULL && block->loop->header == block) {
                place(graph, block->loop->blocks, are_cold, order);
            }
        }
    }
}

void structure_lay_out(Graph *graph) {
    FOR_EACH(block, graph->order) {
        block->is_cold = is_cold(block);
    }
    BlockList order = {0};
    graph->mark++;
    place(graph, graph->order, false, &order);
    place(graph, graph->order, true, &order);
    graph->order = order;
}
