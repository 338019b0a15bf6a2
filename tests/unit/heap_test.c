#include "base/options.h"
#include "heap/collector.h"
#include "support/bare_heap.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <cmocka.h>

#define MAX_HEAP (64 * MB)

static Thread *self;

static void (*const both_collections[])(Thread *) = {bare_collect_young, heap_collect_fully};

static BareReference *reference_in(Handle handle) {
    return (BareReference *)handle_get(handle);
}

static Handle new_reference(ReferenceStrength strength, Handle referent) {
    Handle reference = handle_new(self, heap_new_instance(self, bare_classes.reference[strength]));
    ref_store(&reference_in(reference)->referent, handle_get(referent));
    return reference;
}

static int take_pending_count(void) {
    int count = 0;
    for (Object *next = heap_take_pending_references(); next != NULL; count++) {
        BareReference *reference = (BareReference *)next;
        next = ref_decode(reference->discovered);
        reference->discovered = 0;
    }
    return count;
}

static void an_object_is_promoted_when_it_survives_twice(UNUSED void **state) {
    HANDLE_SCOPE(self);
    Handle node = handle_new(self, bare_new_node(self, 7));
    int32_t hash = heap_identity_hash(self, handle_get(node));
    bare_collect_young(self);
    assert_true(ref_is_young(*node));
    bare_collect_young(self);
    assert_false(ref_is_young(*node));
    assert_int_equal(bare_node(node)->value, 7);
    assert_true(hash > 0);
    assert_int_equal(heap_identity_hash(self, handle_get(node)), hash);
}

static void arrays_of_every_length_are_copied_whole(UNUSED void **state) {
    HANDLE_SCOPE(self);
    uint8_t pattern[300];
    Handle arrays[sizeof pattern];
    for (size_t i = 0; i < sizeof pattern; i++) {
        pattern[i] = i % 255 + 1;
        arrays[i] = handle_new(self, heap_new_array(self, bare_classes.byte_array, i));
        memcpy(array_data(handle_get(arrays[i])), pattern, i);
    }
    bare_collect_young(self);
    for (size_t i = 0; i < sizeof pattern; i++) {
        assert_int_equal(array_length(handle_get(arrays[i])), i);
        assert_memory_equal(array_data(handle_get(arrays[i])), pattern, i);
    }
}

static void a_large_array_is_born_old_and_zero_and_keeps_young_elements(UNUSED void **state) {
    HANDLE_SCOPE(self);
    int32_t length = 3 * MB;
    memset(array_data(heap_new_array(self, bare_classes.byte_array, 13 * MB)), 0xff, 13 * MB);
    heap_collect_fully(self);
    Handle array = handle_new(self, heap_new_array(self, bare_classes.object_array, length));
    assert_false(ref_is_young(*array));
    for (int32_t i = 0; i < length; i += 1001) {
        assert_null(array_get_ref(handle_get(array), i));
        Object *node = bare_new_node(self, i);
        array_set_ref(handle_get(array), i, node);
    }
    bare_collect_young(self);
    for (int32_t i = 0; i < length; i += 1001) {
        assert_int_equal(((BareNode *)array_get_ref(handle_get(array), i))->value, i);
    }
}

static void a_large_array_is_zero_on_pages_that_a_collection_kept(UNUSED void **state) {
    for (int round = 0; round < 12; round++) {
        uint8_t *bytes = array_data(heap_new_array(self, bare_classes.byte_array, 13 * MB));
        assert_int_equal(bytes[0], 0);
        assert_int_equal(memcmp(bytes, bytes + 1, 13 * MB - 1), 0);
        memset(bytes, 0xff, 13 * MB);
    }
}

static void a_young_collection_frees_a_large_array_once_no_old_object_has_it(UNUSED void **state) {
    HANDLE_SCOPE(self);
    Handle holder = handle_new(self, bare_new_node(self, 1));
    heap_collect_fully(self);
    Object *array = heap_new_array(self, bare_classes.byte_array, 13 * MB);
    memset(array_data(array), 0xff, 13 * MB);
    ref_store(&bare_node(holder)->left, array);
    bare_collect_young(self);
    bare_collect_young(self);
    assert_int_equal(heap_hole_bytes(), 0);

    ref_store(&bare_node(holder)->left, NULL);
    bare_collect_young(self);
    assert_true(heap_hole_bytes() >= 13 * MB);
    assert_ptr_equal(heap_new_array(self, bare_classes.byte_array, 13 * MB), array);
    assert_int_equal(((uint8_t *)array_data(array))[13 * MB - 1], 0);
}

static void a_large_array_moves_only_if_that_frees_much(UNUSED void **state) {
    HANDLE_SCOPE(self);
    heap_collect_fully(self);
    Handle large = handle_new(self, heap_new_array(self, bare_classes.byte_array, 9 * MB));
    Handle small = handle_new(self, bare_new_node(self, 1));
    heap_collect_fully(self);
    Handle kept = handle_new(self, heap_new_array(self, bare_classes.byte_array, 9 * MB));
    const Object *place = handle_get(kept);
    ((uint8_t *)array_data(place))[5 * MB] = 7;
    *small = 0;
    heap_collect_fully(self);
    assert_ptr_equal(handle_get(kept), place);
    *large = 0;
    heap_collect_fully(self);
    assert_true(handle_get(kept) < place);
    assert_int_equal(((uint8_t *)array_data(handle_get(kept)))[5 * MB], 7);
}

static void an_explicit_collection_gives_dead_pages_back(UNUSED void **state) {
    uint8_t *bytes = array_data(heap_new_array(self, bare_classes.byte_array, 13 * MB));
    memset(bytes, 0xff, 13 * MB);
    heap_collect_fully(self);
    unsigned char residence;
    void *page = (void *)ALIGN_UP((uintptr_t)bytes + 8 * MB, PAGE_BYTES);
    assert_int_equal(mincore(page, PAGE_BYTES, &residence), 0);
    assert_int_equal(residence & 1, 0);
}

static void a_pinned_card_stays_a_root_once_its_target_is_old(UNUSED void **state) {
    Object *holder = heap_new_pinned_array(NULL, bare_classes.object_array, 4 * PAGE_BYTES);
    Ref *slot = (Ref *)ALIGN_UP((uintptr_t)array_data(holder), PAGE_BYTES);
    heap_collect_fully(self);
    ref_store(slot, bare_new_node(self, 11));
    bare_collect_young(self);
    bare_collect_young(self);
    assert_int_equal(*card_of(slot), CARD_REMEMBERED);
    heap_collect_fully(self);

    /* The target now stays where it is, so nothing may write to the holder's page. */
    assert_int_equal(mprotect(slot, PAGE_BYTES, PROT_READ), 0);
    card_mark(slot);
    bare_collect_young(self);
    heap_collect_fully(self);
    assert_int_equal(mprotect(slot, PAGE_BYTES, PROT_READ | PROT_WRITE), 0);
    assert_int_equal(bare_node(slot)->value, 11);

    ref_store(slot, NULL);
    bare_collect_young(self);
    assert_int_equal(*card_of(slot), CARD_CLEAN);
}

static void a_weak_reference_is_cleared_only_when_its_referent_dies(UNUSED void **state) {
    for (size_t i = 0; i < COUNT_OF(both_collections); i++) {
        HANDLE_SCOPE(self);
        Handle kept = handle_new(self, bare_new_node(self, 1));
        Handle dropped = handle_new(self, bare_new_node(self, 2));
        Handle to_kept = new_reference(STRENGTH_WEAK, kept);
        Handle to_dropped = new_reference(STRENGTH_WEAK, dropped);
        BareReference *pinned =
            (BareReference *)heap_new_pinned_instance(NULL, bare_classes.reference[STRENGTH_WEAK]);
        ref_store(&pinned->referent, handle_get(dropped));
        Handle kept_cell = heap_new_weak_cell(handle_get(kept));
        Handle dropped_cell = heap_new_weak_cell(handle_get(dropped));
        handle_set(dropped, NULL);

        both_collections[i](self);
        assert_int_equal(reference_in(to_kept)->referent, *kept);
        assert_int_equal(*kept_cell, *kept);
        assert_int_equal(reference_in(to_dropped)->referent, 0);
        assert_int_equal(pinned->referent, 0);
        assert_int_equal(*dropped_cell, 0);
        assert_int_equal(take_pending_count(), 2);
        assert_true(heap_is_weak_cell(kept_cell));
        assert_false(heap_is_weak_cell(kept));
    }
}

/* The order of java.lang.ref: weak ones are cleared before finalization, phantom ones after. */
static void finalization_comes_between_weak_and_phantom_references(UNUSED void **state) {
    for (size_t i = 0; i < COUNT_OF(both_collections); i++) {
        HANDLE_SCOPE(self);
        Handle object = handle_new(self, bare_new_node(self, 5));
        Handle weak = new_reference(STRENGTH_WEAK, object);
        Handle final = new_reference(STRENGTH_FINAL, object);
        Handle phantom = new_reference(STRENGTH_PHANTOM, object);
        handle_set(object, NULL);

        both_collections[i](self);
        assert_int_equal(take_pending_count(), 2);
        assert_int_equal(reference_in(weak)->referent, 0);
        assert_int_equal(bare_node(&reference_in(final)->referent)->value, 5);
        assert_int_equal(reference_in(phantom)->referent, reference_in(final)->referent);

        heap_collect_fully(self);
        assert_int_equal(take_pending_count(), 0);
        reference_in(final)->referent = 0;
        heap_collect_fully(self);
        assert_int_equal(take_pending_count(), 1);
        assert_int_equal(reference_in(phantom)->referent, 0);
    }
}

static void a_soft_reference_lasts_until_its_memory_is_needed(UNUSED void **state) {
    HANDLE_SCOPE(self);
    Handle array = handle_new(self, heap_new_array(self, bare_classes.byte_array, 40 * MB));
    Handle soft = new_reference(STRENGTH_SOFT, array);
    handle_set(array, NULL);
    heap_collect_fully(self);
    assert_int_not_equal(reference_in(soft)->referent, 0);
    assert_non_null(heap_new_array(self, bare_classes.byte_array, 40 * MB));
    assert_int_equal(reference_in(soft)->referent, 0);
    assert_int_equal(take_pending_count(), 1);
}

#define TABLE_SIZE 5000

static unsigned mutation_count;
static unsigned damaged_nodes;

/* Links nodes at random. Each node's right child is a byte array that repeats the node's value. */
static void mutate_graph(Thread *thread) {
    HANDLE_SCOPE(thread);
    unsigned seed = thread->thin_lock;
    Handle table =
        handle_new(thread, heap_new_array(thread, bare_classes.object_array, TABLE_SIZE));
    Handle fresh = handle_new(thread, NULL);
    for (unsigned step = 0; step < mutation_count; step++) {
        int32_t length = rand_r(&seed) % (step % 1000 == 0 ? 10000 : 100) + 1;
        handle_set(fresh, bare_new_node(thread, length));
        Object *bytes = heap_new_array(thread, bare_classes.byte_array, length);
        uint8_t *last = (uint8_t *)array_data(bytes) + length - 1;
        bool is_damaged = *last != 0;
        *last = length;
        ref_store(&bare_node(fresh)->right, bytes);

        Ref *slots = array_data(handle_get(table));
        BareNode *other = bare_node(&slots[rand_r(&seed) % TABLE_SIZE]);
        if (other != NULL) {
            BareNode *probe = other->left == 0 ? other : bare_node(&other->left);
            const uint8_t *data = array_data(ref_decode(probe->right));
            is_damaged |= data[probe->value - 1] != (uint8_t)probe->value;
            ref_store(&other->left, handle_get(fresh));
        }
        ref_store(&slots[rand_r(&seed) % TABLE_SIZE], handle_get(fresh));
        __atomic_add_fetch(&damaged_nodes, is_damaged, __ATOMIC_RELAXED);
    }
}

static void graphs_stay_whole_while_threads_allocate_far_beyond_the_maximum(UNUSED void **state) {
    mutation_count = 1000000;
    bare_run_threads(self, 4, mutate_graph);
    assert_int_equal(damaged_nodes, 0);
    assert_true(heap_used_bytes() <= MAX_HEAP);
    assert_true(heap_committed_bytes() <= MAX_HEAP);
}

static void graphs_stay_whole_under_stress(UNUSED void **state) {
    heap_collect_fully(self);
    options.stress_gc = true;
    mutation_count = 15000;
    bare_run_threads(self, 2, mutate_graph);
    options.stress_gc = false;
    assert_int_equal(damaged_nodes, 0);
}

static void freezing_pins_and_hashes_all_that_is_reachable(UNUSED void **state) {
    HANDLE_SCOPE(self);
    options.building_image = true;
    Handle referent = handle_new(self, bare_new_node(self, 3));
    Handle cell = heap_new_cell(handle_get(new_reference(STRENGTH_WEAK, referent)));
    Handle weak_cell = heap_new_weak_cell(handle_get(referent));
    handle_set(referent, NULL);
    heap_freeze(self);
    options.building_image = false;

    BareNode *node = bare_node(&reference_in(cell)->referent);
    assert_true(object_is_pinned(&node->header));
    assert_int_equal(node->value, 3);
    assert_int_not_equal(node->header.hash, 0);
    assert_ptr_equal(handle_get(weak_cell), node);
    assert_int_equal(heap_used_bytes(), 0);
    assert_int_equal(*card_of(cell), CARD_CLEAN);

    ref_store(&node->left, bare_new_node(self, 4));
    bare_collect_young(self);
    assert_int_equal(bare_node(&node->left)->value, 4);
}

int main(void) {
    self = bare_heap_create(MAX_HEAP);
    options.verify_heap = true;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_is_promoted_when_it_survives_twice),
        cmocka_unit_test(arrays_of_every_length_are_copied_whole),
        cmocka_unit_test(a_large_array_is_born_old_and_zero_and_keeps_young_elements),
        cmocka_unit_test(a_large_array_is_zero_on_pages_that_a_collection_kept),
        cmocka_unit_test(a_young_collection_frees_a_large_array_once_no_old_object_has_it),
        cmocka_unit_test(a_large_array_moves_only_if_that_frees_much),
        cmocka_unit_test(an_explicit_collection_gives_dead_pages_back),
        cmocka_unit_test(a_pinned_card_stays_a_root_once_its_target_is_old),
        cmocka_unit_test(a_weak_reference_is_cleared_only_when_its_referent_dies),
        cmocka_unit_test(finalization_comes_between_weak_and_phantom_references),
        cmocka_unit_test(a_soft_reference_lasts_until_its_memory_is_needed),
        cmocka_unit_test(graphs_stay_whole_while_threads_allocate_far_beyond_the_maximum),
        cmocka_unit_test(graphs_stay_whole_under_stress),
        cmocka_unit_test(freezing_pins_and_hashes_all_that_is_reachable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
