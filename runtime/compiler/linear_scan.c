/* Linear scan over SSA lifetimes, with splitting. Cold blocks come last, so they bear the spills
 * that they cause. */
#include "compiler/allocation.h"

#define OUTSIDE_LOOP (UINT32_MAX / 4)

typedef struct {
    Allocation *allocation;
    uint32_t position;
    uint32_t next_lifetime;
    LIST(Interval *) waiting; /* Split intervals, as a heap by start. */
    Interval *active[REGISTER_COUNT];
    RegisterSet occupied;
    LIST(Interval *) inactive; /* They hold a register, but are in a hole. */
} Scan;

/* How far each register could serve an interval. */
typedef struct {
    uint32_t until[REGISTER_COUNT];
    uint32_t call; /* The first position at which it loses all of them. */
} Limits;

#define FOR_EACH_REGISTER(name, set)                                                               \
    for (RegisterSet rest_ = (set), name; rest_ != 0 && (name = __builtin_ctz(rest_), true);       \
         rest_ &= rest_ - 1)

static uint32_t gap_before(uint32_t position) {
    return position - position % POSITION_STEP;
}

static void enqueue(Scan *scan, Interval *interval) {
    LIST_APPEND(scan->allocation->graph->arena, scan->waiting, interval);
    Interval **heap = scan->waiting.items;
    uint32_t at = scan->waiting.count - 1;
    for (; at > 0 && heap[(at - 1) / 2]->from > interval->from; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = interval;
}

static Interval *dequeue(Scan *scan) {
    Interval **heap = scan->waiting.items;
    Interval *first = heap[0];
    uint32_t count = --scan->waiting.count;
    Interval *last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1]->from < heap[child]->from;
        if (heap[child]->from >= last->from) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

static Interval *next_interval(Scan *scan) {
    const Allocation *allocation = scan->allocation;
    Lifetime *lifetime = scan->next_lifetime < allocation->lifetime_count
                             ? &allocation->lifetimes[scan->next_lifetime]
                             : NULL;
    if (scan->waiting.count > 0 &&
        (lifetime == NULL || scan->waiting.items[0]->from < lifetime->ranges->from)) {
        return dequeue(scan);
    }
    if (lifetime == NULL) {
        return NULL;
    }
    scan->next_lifetime++;
    lifetime->first = (Interval){NULL,          lifetime,         lifetime->ranges->from,
                                 lifetime->end, lifetime->ranges, lifetime->uses,
                                 NO_REGISTER};
    return &lifetime->first;
}

/* The part from that position on, or the whole; NULL if nothing is left there. */
static Interval *split(Scan *scan, Interval *interval, uint32_t position) {
    if (position <= interval->from) {
        return interval;
    }
    LiveRange *range = position < scan->position ? interval->lifetime->ranges : interval->range;
    Use *use = interval->use;
    while (range != NULL && range->to <= position) {
        range = range->next;
    }
    if (range == NULL || MAX(range->from, position) >= interval->to) {
        return NULL;
    }
    while (use != NULL && use->position < position) {
        use = use->next;
    }
    Interval *rest = ARENA_NEW(scan->allocation->graph->arena, Interval, 1);
    *rest = (Interval){
        interval->next, interval->lifetime, MAX(range->from, position), interval->to, range, use,
        NO_REGISTER};
    interval->next = rest;
    interval->to = position;
    return rest;
}

static uint32_t first_clobber_from(const Allocation *allocation, uint32_t position) {
    uint32_t low = 0;
    uint32_t high = allocation->clobbers.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (allocation->clobbers.items[middle].position < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool has_call_between(const Allocation *allocation, uint32_t from, uint32_t to) {
    for (uint32_t i = first_clobber_from(allocation, from);
         i < allocation->clobbers.count && allocation->clobbers.items[i].position < to; i++) {
        if ((allocation->clobbers.items[i].registers & ALLOCATABLE_VECTORS) != 0) {
            return true;
        }
    }
    return false;
}

/* The innermost loop whose unbroken run of blocks has the position. */
static const Loop *loop_at(const Allocation *allocation, uint32_t position) {
    const Loop *loop = allocation->blocks[position / POSITION_STEP]->loop;
    return loop != NULL && position < loop->to ? loop : NULL;
}

static void spill_until_use(Scan *scan, Interval *interval) {
    interval->name = NO_REGISTER;
    const Use *use = interval->use;
    while (use != NULL && use->position < MAX(interval->from, scan->position)) {
        use = use->next;
    }
    if (use == NULL || use->position >= interval->to) {
        return;
    }
    uint32_t position = gap_before(use->position);
    for (const Loop *loop = loop_at(scan->allocation, position);
         loop != NULL && loop->header->from > MAX(interval->from, scan->position) &&
         !has_call_between(scan->allocation, loop->header->from, use->position);
         loop = loop->parent) {
        position = loop->header->from;
    }
    enqueue(scan, split(scan, interval, position));
}

static uint32_t last_use_before(const Interval *interval, uint32_t position) {
    uint32_t last = interval->from;
    for (const Use *use = interval->lifetime->uses; use != NULL && use->position < position;
         use = use->next) {
        last = MAX(last, use->position);
    }
    return last;
}

/* Gives up the register at the position, or before the loops that have not needed it so far. */
static void release(Scan *scan, Interval *interval, uint32_t position) {
    const Loop *loop = loop_at(scan->allocation, position);
    uint32_t last_use = loop == NULL ? 0 : last_use_before(interval, position);
    for (; loop != NULL && loop->header->from > last_use; loop = loop->parent) {
        position = loop->header->from;
    }
    Interval *rest = split(scan, interval, position);
    if (rest != NULL) {
        spill_until_use(scan, rest);
    }
}

/* False if the interval is over. */
static bool advance(Interval *interval, uint32_t position) {
    if (interval->to <= position) {
        return false;
    }
    while (interval->range->to <= position) {
        interval->range = interval->range->next;
    }
    return true;
}

static void activate(Scan *scan, Interval *interval) {
    scan->active[interval->name] = interval;
    scan->occupied |= REGISTER_BIT(interval->name);
}

static void move_to(Scan *scan, uint32_t position) {
    scan->position = position;
    FOR_EACH_REGISTER(name, scan->occupied) {
        Interval *interval = scan->active[name];
        bool goes_on = advance(interval, position);
        if (!goes_on || interval->range->from > position) {
            scan->occupied &= ~REGISTER_BIT(name);
            if (goes_on) {
                LIST_APPEND(scan->allocation->graph->arena, scan->inactive, interval);
            }
        }
    }
    for (uint32_t i = scan->inactive.count; i-- > 0;) {
        Interval *interval = scan->inactive.items[i];
        bool goes_on = advance(interval, position);
        if (!goes_on || interval->range->from <= position) {
            scan->inactive.items[i] = scan->inactive.items[--scan->inactive.count];
            if (goes_on) {
                activate(scan, interval);
            }
        }
    }
}

static uint32_t intersection(const Interval *current, const Interval *other) {
    const LiveRange *first = current->range;
    const LiveRange *second = other->range;
    while (first != NULL && second != NULL) {
        uint32_t from = MAX(MAX(first->from, second->from), current->from);
        if (from >= MIN(current->to, other->to)) {
            break;
        }
        if (from < MIN(first->to, second->to)) {
            return from;
        }
        if (first->to < second->to) {
            first = first->next;
        } else {
            second = second->next;
        }
    }
    return NO_POSITION;
}

static void find_limits(const Scan *scan, const Interval *current, RegisterSet class,
                        Limits *limits) {
    const Allocation *allocation = scan->allocation;
    FOR_EACH_REGISTER(name, class) {
        limits->until[name] = NO_POSITION;
    }
    limits->call = NO_POSITION;
    for (const LiveRange *range = current->range; range != NULL && range->from < current->to;
         range = range->next) {
        for (uint32_t i = first_clobber_from(allocation, MAX(range->from, current->from));
             i < allocation->clobbers.count &&
             allocation->clobbers.items[i].position < MIN(range->to, current->to);
             i++) {
            Clobber clobber = allocation->clobbers.items[i];
            if ((class & ~clobber.registers) == 0) {
                limits->call = clobber.position;
                return;
            }
            FOR_EACH_REGISTER(name, class & clobber.registers) {
                limits->until[name] = MIN(limits->until[name], gap_before(clobber.position));
            }
        }
    }
}

static void assign(Scan *scan, Interval *current, X64Register name, uint32_t until, uint32_t call) {
    Lifetime *lifetime = current->lifetime;
    current->name = name;
    activate(scan, current);
    lifetime->hint = current == &lifetime->first ? name : lifetime->hint;
    if (lifetime->partner != NULL && lifetime->partner->first.lifetime == NULL &&
        lifetime->partner->hint == NO_REGISTER) {
        lifetime->partner->hint = name;
    }
    if (until < MIN(call, current->to)) {
        Interval *rest = split(scan, current, until);
        if (rest != NULL) {
            enqueue(scan, rest);
        }
    } else if (call != NO_POSITION) {
        release(scan, current, call);
    }
}

static X64Register register_of(const Allocation *allocation, const Node *value, uint32_t position) {
    if (!has_lifetime(value) || lifetime_of(allocation, value)->first.lifetime == NULL) {
        return NO_REGISTER;
    }
    return interval_at(&lifetime_of(allocation, value)->first, position)->name;
}

static X64Register choose_hinted(const Scan *scan, const Interval *current, RegisterSet free) {
    const Lifetime *lifetime = current->lifetime;
    const Node *value = lifetime->value;
    X64Register hints[] = {lifetime->partner == NULL ? NO_REGISTER : lifetime->partner->hint,
                           lifetime->hint, NO_REGISTER, NO_REGISTER};
    if (current == &lifetime->first && value->operation == IR_PHI) {
        hints[0] = register_of(scan->allocation, value->inputs[0],
                               value->block->predecessors.items[0]->to - 1);
    } else if (current == &lifetime->first && ir_has(value, IR_PURE)) {
        uint32_t first = value->operation == IR_SELECT ? 2 : 0;
        hints[2] = register_of(scan->allocation, value->inputs[first], value->position + AT_READ);
        if (ir_has(value, IR_COMMUTES | IR_TESTS)) {
            hints[3] =
                register_of(scan->allocation, value->inputs[first + 1], value->position + AT_READ);
        }
    }
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        if (hints[i] != NO_REGISTER && (free & REGISTER_BIT(hints[i])) != 0) {
            return hints[i];
        }
    }
    return __builtin_ctz(free);
}

static bool take_free_register(Scan *scan, Interval *current, RegisterSet class, Limits limits) {
    /* Two values that overlap do so where the later one is defined. */
    for (uint32_t i = 0; current != &current->lifetime->first && i < scan->inactive.count; i++) {
        const Interval *other = scan->inactive.items[i];
        if ((class & ~scan->occupied & REGISTER_BIT(other->name)) != 0) {
            uint32_t position = intersection(current, other);
            limits.until[other->name] = MIN(limits.until[other->name], position);
        }
    }
    uint32_t needed = MIN(current->to, limits.call);
    uint32_t best = current->from + 1;
    RegisterSet choices = 0;
    FOR_EACH_REGISTER(name, class & ~scan->occupied) {
        uint32_t until = MIN(limits.until[name], needed);
        if (until >= best) {
            choices = (until > best ? 0 : choices) | REGISTER_BIT(name);
            best = until;
        }
    }
    if (choices != 0) {
        X64Register name = choose_hinted(scan, current, choices);
        assign(scan, current, name, limits.until[name], limits.call);
    }
    return choices != 0;
}

/* How soon the interval needs a register. The next round of a loop comes before its exit. */
static uint32_t urgency(const Scan *scan, Interval *interval) {
    while (interval->use != NULL && interval->use->position < scan->position) {
        interval->use = interval->use->next;
    }
    bool has_use = interval->use != NULL && interval->use->position < interval->lifetime->end;
    uint32_t next = has_use ? interval->use->position : OUTSIDE_LOOP;
    const Loop *loop = loop_at(scan->allocation, scan->position);
    if (loop == NULL || next < loop->to) {
        return next;
    }
    const Lifetime *lifetime = interval->lifetime;
    bool feeds_phi = lifetime->partner != NULL && lifetime->partner->value->block == loop->header;
    const Use *use = lifetime->uses;
    while (use != NULL && use->position < loop->header->from) {
        use = use->next;
    }
    bool is_used_again =
        use != NULL && use->position < loop->to && lifetime->ranges->from < loop->header->from;
    return feeds_phi || is_used_again ? loop->to : next + OUTSIDE_LOOP;
}

static void evict_inactive(Scan *scan, const Interval *current, X64Register name) {
    for (uint32_t i = 0; i < scan->inactive.count; i++) {
        Interval *other = scan->inactive.items[i];
        if (other->name == name && intersection(current, other) != NO_POSITION) {
            spill_until_use(scan, split(scan, other, other->range->from));
        }
    }
}

static void take_used_register(Scan *scan, Interval *current, RegisterSet class,
                               const Limits *limits) {
    X64Register victim = NO_REGISTER;
    uint32_t latest = urgency(scan, current);
    FOR_EACH_REGISTER(name, class & scan->occupied) {
        uint32_t position =
            limits->until[name] > current->from ? urgency(scan, scan->active[name]) : 0;
        if (position > latest) {
            victim = name;
            latest = position;
        }
    }
    if (victim == NO_REGISTER) {
        spill_until_use(scan, current);
        return;
    }
    release(scan, scan->active[victim], scan->position);
    evict_inactive(scan, current, victim);
    assign(scan, current, victim, limits->until[victim], limits->call);
}

static void allocate(Scan *scan, Interval *current) {
    const Node *value = current->lifetime->value;
    RegisterSet class = type_is_floating(value->type) ? ALLOCATABLE_VECTORS : ALLOCATABLE_INTEGERS;
    Limits limits;
    find_limits(scan, current, class, &limits);
    /* A register that the next call takes away before any use would only cost moves. */
    const Block *block = scan->allocation->blocks[current->from / POSITION_STEP];
    bool is_soon_lost =
        (current->use == NULL || current->use->position > limits.call) && limits.call < block->to;
    if (is_soon_lost && value->operation == IR_PHI) {
        spill_until_use(scan, current);
    } else if (!take_free_register(scan, current, class, limits)) {
        take_used_register(scan, current, class, &limits);
    }
}

void linear_scan_run(Allocation *allocation) {
    Scan scan = {.allocation = allocation};
    for (Interval *current; (current = next_interval(&scan)) != NULL;) {
        move_to(&scan, current->from);
        allocate(&scan, current);
    }
}
