/* -XX:+VerifyHeap: checks every object, root and card against the heap's invariants. */
#include "base/bits.h"
#include "base/symbol.h"
#include "heap/large_arrays.h"

#include <sys/mman.h>

typedef struct {
    const char *moment;
    uint64_t *start_bits; /* One for each word, set where an object starts. */
    Object *holder;       /* NULL while the roots are checked. */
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

static void note_start(Object *object, void *context) {
    Verifier *verifier = context;
    bits_add(verifier->start_bits, ref_encode(object));
}

static void check_target(Ref *slot, void *context) {
    const Verifier *verifier = context;
    if (*slot != 0 && !bits_have(verifier->start_bits, *slot)) {
        report(verifier, slot, "is no object");
    }
}

static void check_slot(Ref *slot, void *context) {
    check_target(slot, context);
    if ((uintptr_t)slot < YOUNG_START && ref_is_young(*slot) && *card_of(slot) != CARD_DIRTY) {
        report(context, slot, "is young, yet the card is not dirty");
    }
    if ((uintptr_t)slot < YOUNG_START && large_arrays_has(*slot) && *card_of(slot) != CARD_DIRTY) {
        report(context, slot, "is a watched array, yet the card is not dirty");
    }
    if ((uintptr_t)slot < OLD_START && ref_is_mortal(*slot) && *card_of(slot) == CARD_CLEAN) {
        report(context, slot, "is mortal, yet the card is clean");
    }
}

static void check_object(Object *object, void *context) {
    Verifier *verifier = context;
    verifier->holder = object;
    object_visit_slots(object, object_class(object), check_slot, check_slot, verifier);
}

void verify_heap(const char *moment) {
    Verifier verifier = {moment, pages_reserve(0, WORD_BITS_BYTES, "verifying the heap"), NULL};
    heap_visit_objects(note_start, &verifier);
    roots_visit(check_target, &verifier);
    pinned_visit_weak_cells(check_target, &verifier);
    heap_visit_objects(check_object, &verifier);
    munmap(verifier.start_bits, WORD_BITS_BYTES);
}
