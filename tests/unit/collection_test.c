/* Random graphs, changed and collected over and over, must stay equal to a model of them. Helpers
 * are called at once and steal at every chance. An object's identity hash is its number in the
 * model. */
#include "base/arena.h"
#include "base/options.h"
#include "heap/collector.h"
#include "support/bare_heap.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define MAX_HEAP (512 * MB)
#define WORKER_COUNT 4
#define SEED_COUNT 4
#define ROUND_COUNT 8
#define OBJECTS_PER_ROUND 30000
#define ROOT_COUNT 2000
#define LONGEST_ARRAY 300000 /* It spans several chunks of a compaction. */

typedef enum { KIND_NODE, KIND_ARRAY, KIND_BYTES, KIND_WEAK } Kind;

typedef struct {
    Kind kind;
    int32_t length;    /* In slots, or in bytes. */
    uint32_t *targets; /* 0 stands for null. */
    Object *place;     /* Where the present check has found it. */
} Model;

static Thread *self;
static unsigned seed;
static Arena arena;
static LIST(Model) models;
static Handle roots;

static uint32_t random_below(uint32_t bound) {
    ASSERT(bound != 0);
    return rand_r(&seed) % bound;
}

static int32_t slot_count(const Model *model) {
    return model->kind == KIND_BYTES ? 0 : model->length;
}

static Ref *slots_of(Object *object) {
    switch (models.items[object->hash].kind) {
    case KIND_NODE:
        return &((BareNode *)object)->left;
    case KIND_WEAK:
        return &((BareReference *)object)->referent;
    default:
        return array_data(object);
    }
}

static uint8_t byte_at(uint32_t number, int32_t index) {
    return (number + index) % 251;
}

static Object *enrol(Object *object, Kind kind, int32_t length) {
    Model model = {kind, length, NULL, NULL};
    model.targets = ARENA_NEW(&arena, uint32_t, slot_count(&model) + 1);
    object->hash = models.count;
    LIST_APPEND(&arena, models, model);
    return object;
}

static Object *new_random_object(void) {
    uint32_t choice = random_below(20);
    if (choice < 12) {
        return enrol(bare_new_node(self, 0), KIND_NODE, 2);
    }
    if (choice == 12) {
        return enrol(heap_new_instance(self, bare_classes.reference[STRENGTH_WEAK]), KIND_WEAK, 1);
    }
    uint32_t rarity = random_below(2000);
    int32_t length = (int32_t)random_below(rarity == 0 ? LONGEST_ARRAY : rarity < 20 ? 3000 : 40);
    if (choice < 17) {
        return enrol(heap_new_array(self, bare_classes.object_array, length), KIND_ARRAY, length);
    }
    Object *bytes =
        enrol(heap_new_array(self, bare_classes.byte_array, length), KIND_BYTES, length);
    for (int32_t i = 0; i < length; i++) {
        ((uint8_t *)array_data(bytes))[i] = byte_at(bytes->hash, i);
    }
    return bytes;
}

static Object *random_reachable_object(void) {
    Object *object = handle_get(roots);
    for (uint32_t steps = random_below(12); steps > 0; steps--) {
        const Model *model = &models.items[object->hash];
        if (slot_count(model) == 0 || model->kind == KIND_WEAK) {
            break;
        }
        Object *next = ref_decode(slots_of(object)[random_below(slot_count(model))]);
        object = next == NULL ? object : next;
    }
    return object;
}

static void link_at_random(Object *holder, const Object *target) {
    Model *model = &models.items[holder->hash];
    if (slot_count(model) != 0) {
        uint32_t index = random_below(slot_count(model));
        ref_store(&slots_of(holder)[index], target);
        model->targets[index] = target->hash;
    }
}

static void mutate(void) {
    for (int i = 0; i < OBJECTS_PER_ROUND; i++) {
        Object *fresh = new_random_object();
        for (uint32_t links = random_below(4); links > 0; links--) {
            link_at_random(fresh, random_reachable_object());
        }
        /* With several holders, workers race for it. */
        for (uint32_t links = random_below(4); links > 0; links--) {
            link_at_random(random_reachable_object(), fresh);
        }
    }
}

static void check_contents(const Object *object, const Model *model) {
    if (model->kind == KIND_ARRAY || model->kind == KIND_BYTES) {
        assert_int_equal(array_length(object), model->length);
    }
    for (int32_t i = 0; model->kind == KIND_BYTES && i < model->length; i++) {
        assert_int_equal(((uint8_t *)array_data(object))[i], byte_at(object->hash, i));
    }
}

/* Gives the bytes of the movable objects that are strongly reachable. */
static size_t check_strong_graph(void) {
    SCOPED_ARENA(scratch);
    LIST(Object *) found = {0};
    LIST_APPEND(&scratch, found, handle_get(roots));
    models.items[found.items[0]->hash].place = found.items[0];
    size_t live_bytes = 0;
    for (uint32_t next = 0; next < found.count; next++) {
        Object *object = found.items[next];
        const Model *model = &models.items[object->hash];
        live_bytes += object_is_pinned(object) ? 0 : heap_object_size(object);
        check_contents(object, model);
        for (int32_t i = 0; model->kind != KIND_WEAK && i < slot_count(model); i++) {
            Object *target = ref_decode(slots_of(object)[i]);
            assert_int_equal(target == NULL ? 0 : target->hash, model->targets[i]);
            Model *target_model = &models.items[model->targets[i]];
            if (target != NULL && target_model->place == NULL) {
                target_model->place = target;
                LIST_APPEND(&scratch, found, target);
            }
            assert_ptr_equal(target_model->place, target); /* There is one copy. */
        }
    }
    return live_bytes;
}

static void check_weak_references(bool was_full) {
    for (uint32_t i = 0; i < models.count; i++) {
        Model *model = &models.items[i];
        if (model->kind != KIND_WEAK || model->place == NULL) {
            continue;
        }
        Object *referent = ref_decode(*slots_of(model->place));
        Object *strong = models.items[model->targets[0]].place;
        if (strong != NULL || was_full) {
            assert_ptr_equal(referent, strong);
        }
        model->targets[0] = referent == NULL ? 0 : model->targets[0];
    }
}

static void drop_pending_references(void) {
    for (Object *next = heap_take_pending_references(); next != NULL;) {
        BareReference *reference = (BareReference *)next;
        next = ref_decode(reference->discovered);
        reference->discovered = 0;
    }
}

static void collect_and_check(bool is_full) {
    drop_pending_references();
    (is_full ? heap_collect_fully : bare_collect_young)(self);
    for (uint32_t i = 0; i < models.count; i++) {
        models.items[i].place = NULL;
    }
    size_t live_bytes = check_strong_graph();
    check_weak_references(is_full);
    if (is_full) {
        assert_int_equal(heap_used_bytes(), live_bytes);
    }
}

static void run_seeds(Object *(*new_roots)(void)) {
    for (unsigned first = 1; first <= SEED_COUNT; first++) {
        HANDLE_SCOPE(self);
        seed = first;
        LIST_APPEND(&arena, models, (Model){0});
        roots = handle_new(self, enrol(new_roots(), KIND_ARRAY, ROOT_COUNT));
        for (int round = 1; round <= ROUND_COUNT; round++) {
            mutate();
            collect_and_check(round == ROUND_COUNT || random_below(3) == 0);
        }
        memset(array_data(handle_get(roots)), 0, ROOT_COUNT * sizeof(Ref));
        arena_free(&arena);
        models = (__typeof__(models)){0};
    }
}

static Object *new_movable_roots(void) {
    return heap_new_array(self, bare_classes.object_array, ROOT_COUNT);
}

static Object *new_pinned_roots(void) {
    return heap_new_pinned_array(NULL, bare_classes.object_array, ROOT_COUNT);
}

static Object *new_zone_roots(void) {
    return heap_new_pinned_array(zone_create(), bare_classes.object_array, ROOT_COUNT);
}

static void graphs_that_a_handle_holds_match_their_model(UNUSED void **state) {
    run_seeds(new_movable_roots);
}

static void graphs_that_a_pinned_object_holds_match_their_model(UNUSED void **state) {
    run_seeds(new_pinned_roots);
}

static void graphs_that_a_zone_holds_match_their_model(UNUSED void **state) {
    run_seeds(new_zone_roots);
}

int main(void) {
    self = bare_heap_create(MAX_HEAP);
    options.verify_heap = true;
    options.stress_gc_workers = true;
    options.gc_threads = WORKER_COUNT;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graphs_that_a_handle_holds_match_their_model),
        cmocka_unit_test(graphs_that_a_pinned_object_holds_match_their_model),
        cmocka_unit_test(graphs_that_a_zone_holds_match_their_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
