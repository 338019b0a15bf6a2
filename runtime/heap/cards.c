/* Finding the marked cards of a space, and the objects on them. */
#include "heap/collector.h"

#include <string.h>

/* The pinned space's table of object starts comes in chunks, so that an image holds only as much of
 * it as it has objects. Collections fill it in, which keeps it off the path of a launch. */
#define CHUNK_CARDS 4096
#define MAX_CHUNKS 128

PERSISTENT static Address pinned_start_chunks[MAX_CHUNKS];
PERSISTENT static size_t pinned_bytes_indexed;

static Ref *pinned_start_entry(size_t offset) {
    size_t card = offset >> CARD_SHIFT;
    ASSERT(card / CHUNK_CARDS < MAX_CHUNKS);
    Address *chunk = &pinned_start_chunks[card / CHUNK_CARDS];
    if (*chunk == 0) {
        *chunk = address_of(space_allocate(SPACE_MUTABLE, CHUNK_CARDS * sizeof(Ref)));
    }
    return (Ref *)address_to_pointer(*chunk) + card % CHUNK_CARDS;
}

Space cards_index_pinned(void) {
    Space space = pinned_space();
    while (pinned_bytes_indexed < space_used(&space)) {
        size_t offset = pinned_bytes_indexed;
        const Object *object = (Object *)(space.start + offset);
        pinned_bytes_indexed += heap_object_size(object);
        for (size_t at = ALIGN_UP(offset, CARD_BYTES); at < pinned_bytes_indexed;
             at += CARD_BYTES) {
            *pinned_start_entry(at) = ref_encode(object);
        }
    }
    return space;
}

void cards_note_old_gap(const uint8_t *start, size_t size) {
    for (uintptr_t at = ALIGN_UP((uintptr_t)start, CARD_BYTES); at < (uintptr_t)start + size;
         at += CARD_BYTES) {
        cards_note_old_object((void *)at, OBJECT_ALIGNMENT);
    }
}

static Card card_at(const Space *space, size_t index) {
    size_t offset = index << CARD_SHIFT;
    uint8_t *start = space->start + offset;
    if (zone_of(start) != NULL) {
        return zones_card_at(start);
    }
    Ref first = (uintptr_t)start < OLD_START
                    ? *pinned_start_entry(offset)
                    : heap.old_starts[((uintptr_t)start - OLD_START) >> CARD_SHIFT];
    uintptr_t end = MIN((uintptr_t)start + CARD_BYTES, (uintptr_t)space->top);
    return (Card){card_of(start), ref_decode(first), (uintptr_t)start, end};
}

/* Cards are passed over a cache line at a time. Spaces are aligned well beyond that. */
#define LINE_CARDS 64

static bool line_has(const uint8_t *states, uint8_t mask) {
    const uint64_t *words = (const uint64_t *)states;
    uint64_t any = words[0] | words[1] | words[2] | words[3];
    any |= words[4] | words[5] | words[6] | words[7];
    return (any & mask * UINT64_C(0x0101010101010101)) != 0;
}

void cards_visit(Space space, uint8_t mask, CardVisitor *visit, void *context) {
    const uint8_t *states = card_of(space.start);
    size_t count = ALIGN_UP(space_used(&space), CARD_BYTES) >> CARD_SHIFT;
    for (size_t line = 0; line < count; line += LINE_CARDS) {
        if (!line_has(states + line, mask)) {
            continue;
        }
        for (size_t index = line; index < MIN(line + LINE_CARDS, count); index++) {
            if ((states[index] & mask) != 0) {
                Card card = card_at(&space, index);
                visit(&card, context);
            }
        }
    }
}

void heap_mark_cards(const void *start, size_t size) {
    if (size != 0 && (uintptr_t)start < YOUNG_START) {
        uint8_t *first = card_of(start);
        memset(first, CARD_DIRTY, card_of((const uint8_t *)start + size - 1) - first + 1);
    }
}
