/* -XX:+VerifyHeap: checks every object, root and card against the heap's invariants. */
#include "base/symbol.h"
#include "heap/collector.h"

#include <sys/mman.h>

#define START_BITS_BYTES ((HEAP_WINDOW_END >> REF_SHIFT) / 8)

typedef struct Verifier {
    const char *moment;
    uint8_t *start_bits; /* One for each word, set where an object starts. */
    void (*visit)(struct Verifier *verifier, Object *object);
    Object *holder; /* NULL while the roots are checked. */
} Verifier;

static _Noreturn void report(const Verifier *verifier, const Ref *slot, const char *fault) {
    void *target = ref_decode(*slot);
    if (verifier->holder == NULL) {
        fatal("%s, a root holds %p, which %s", verifier->moment, target, fault);
    }
    fatal("%s, offset %td of the %s at %p holds %p, which %s", verifier->moment,
          (const uint8_t *)slot - (uint8_t *)verifier->holder,
          object_class(verifier->holder)->name->text, (void *)verifier->holder, target, fault);
}

static void walk_space(Verifier *verifier, const Space *space) {
    for (uint8_t *next = space->start; next < space->top;) {
        Object *object = (Object *)next;
        if (object->class == 0 && space->start == heap.eden.start) {
            next += OBJECT_ALIGNMENT; /* The unused end of an allocation buffer. */
            continue;
        }
        const Class *class = object_class(object);
        if ((!space_contains(SPACE_MUTABLE, class) && zone_of(class) == NULL) ||
            heap_object_size(object) > (size_t)(space->top - next)) {
            fatal("%s, the object at %p has a broken header", verifier->moment, (void *)object);
        }
        verifier->visit(verifier, object);
        next += heap_object_size(object);
    }
}

static void note_start(Verifier *verifier, Object *object) {
    Ref ref = ref_encode(object);
    verifier->start_bits[ref / 8] |= 1 << ref % 8;
}

static void check_target(Ref *slot, void *context) {
    const Verifier *verifier = context;
    if (*slot != 0 && (verifier->start_bits[*slot / 8] & 1 << *slot % 8) == 0) {
        report(verifier, slot, "is no object");
    }
}

static void check_slot(Ref *slot, void *context) {
    check_target(slot, context);
    if ((uintptr_t)slot < YOUNG_START && ref_is_young(*slot) && *card_of(slot) != CARD_DIRTY) {
        report(context, slot, "is young, yet the card is not dirty");
    }
    if ((uintptr_t)slot < OLD_START && ref_is_mortal(*slot) && *card_of(slot) == CARD_CLEAN) {
        report(context, slot, "is mortal, yet the card is clean");
    }
}

static void check_object(Verifier *verifier, Object *object) {
    verifier->holder = object;
    object_visit_slots(object, object_class(object), check_slot, check_slot, verifier);
}

static void visit_zone_object(Object *object, void *context) {
    Verifier *verifier = context;
    verifier->visit(verifier, object);
}

static void walk_zone(Zone *zone, void *verifier) {
    zones_visit_objects(zone, visit_zone_object, verifier);
}

static void walk_all(Verifier *verifier) {
    const Space spaces[] = {pinned_space(), heap.old, heap.survivor, heap.eden};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        walk_space(verifier, &spaces[i]);
    }
    zone_visit_all(walk_zone, verifier);
}

void verify_heap(const char *moment) {
    uint8_t *start_bits = pages_reserve(0, START_BITS_BYTES, "verifying the heap");
    Verifier verifier = {moment, start_bits, note_start, NULL};
    walk_all(&verifier);
    roots_visit(check_target, &verifier);
    pinned_visit_weak_cells(check_target, &verifier);
    verifier.visit = check_object;
    walk_all(&verifier);
    munmap(verifier.start_bits, START_BITS_BYTES);
}
