#include "heap/graph.h"

#include "base/bits.h"
#include "heap/collector.h"
#include "link/link.h"
#include "link/loader.h"

#include <sys/mman.h>

typedef struct {
    GraphWalk *request;
    bool sweeps;     /* It takes the objects that may move in the order of their addresses. */
    bool has_unseen; /* Among the slots of the object in hand. */
    uint64_t *seen_bits;
    Arena arena;
    LIST(Ref) waiting;
    Edge edge; /* The latest, which has much in common with the next. */
} Walk;

Class *graph_mirrored_class(const Object *object) {
    Class *class =
        object_class(object) == known_classes[KNOWN_Class] ? class_of_mirror(object) : NULL;
    return class == NULL || class_has(class, CLASS_PRIMITIVE) ? NULL : class;
}

static bool is_seen(const Walk *walk, const Object *object) {
    return bits_have(walk->seen_bits, ref_encode(object));
}

static bool is_first_sight(Walk *walk, const Object *object) {
    return bits_add(walk->seen_bits, ref_encode(object));
}

static void reach(Walk *walk, const Object *object) {
    if (is_first_sight(walk, object)) {
        LIST_APPEND(&walk->arena, walk->waiting, ref_encode(object));
    }
}

static void offer(Walk *walk, EdgeKind kind, Object *to) {
    const GraphWalk *request = walk->request;
    if (to == NULL || request->is_ended || (walk->sweeps && !object_is_pinned(to))) {
        return;
    }
    walk->edge.kind = kind;
    walk->edge.to = to;
    if (request->follows == NULL || request->follows(&walk->edge, request->context)) {
        reach(walk, to);
    }
}

static void offer_elements(Walk *walk, EdgeKind kind, const Object *array) {
    for (int32_t i = 0; i < array_length(array); i++) {
        walk->edge.index = i;
        offer(walk, kind, array_get_ref(array, i));
    }
}

static void offer_fields(Walk *walk, EdgeKind kind, const Class *class, const Object *object) {
    FOR_EACH_DECLARED_FIELD(field, class) {
        if (field->type == TYPE_REFERENCE && field_is_static(field) == (kind == EDGE_STATIC)) {
            walk->edge.field = field;
            offer(walk, kind, value_load(field_slot(field, object), TYPE_REFERENCE).l);
        }
    }
}

static void offer_cells(Object *object, void *context) {
    Walk *walk = context;
    if (pinned_holds_cells(object)) {
        offer_elements(walk, walk->edge.kind, object);
    }
}

/* The cells of a zone cannot be told apart by class, so its first class stands for all. */
static void offer_zone_cells(Walk *walk, const Zone *zone) {
    if (zone != NULL && is_first_sight(walk, (const Object *)zone)) {
        walk->edge.kind = EDGE_CONSTANT;
        zones_visit_objects(zone, offer_cells, walk);
    }
}

static void expand_class(Walk *walk, const Class *class) {
    offer(walk, EDGE_SUPERCLASS, class->super == NULL ? NULL : class->super->mirror);
    offer(walk, EDGE_LOADER, KNOWN_GET(class->mirror, Class_classLoader));
    offer(walk, EDGE_DOMAIN, class_protection_domain(class));
    offer(walk, EDGE_SIGNERS, KNOWN_GET(class->mirror, Class_vm_signers));
    for (uint16_t i = 0; i < class->interface_count; i++) {
        offer(walk, EDGE_INTERFACE, class->interfaces[i]->mirror);
    }
    offer_fields(walk, EDGE_STATIC, class, NULL);
    offer_fields(walk, EDGE_CONSTANT, known_classes[KNOWN_Class], class->mirror);
    offer_zone_cells(walk, zone_of(class));
}

static void expand(Walk *walk, Object *object) {
    walk->edge = (Edge){.from = object};
    const Class *class = graph_mirrored_class(object);
    if (class != NULL) {
        expand_class(walk, class);
        return;
    }
    class = object_class(object);
    offer(walk, EDGE_CLASS, class->mirror);
    if (class_has(class, CLASS_ARRAY) && class->element_type == TYPE_REFERENCE) {
        offer_elements(walk, EDGE_ELEMENT, object);
    }
    for (; class != NULL; class = class->super) {
        offer_fields(walk, EDGE_FIELD, class, object);
    }
}

static void offer_local(JavaFrame frame, int32_t depth, uint32_t number, Object *object,
                        void *context) {
    Walk *walk = context;
    walk->edge.frame = frame;
    walk->edge.depth = depth;
    walk->edge.index = (int32_t)number;
    offer(walk, ROOT_FRAME, object);
}

/* Compiled code keeps the fields of an object that it never made, and no local stands for them. */
static void offer_if_unseen(Object **slot, void *context) {
    Walk *walk = context;
    if (!is_seen(walk, *slot)) {
        offer(walk, ROOT_HANDLE, *slot);
    }
}

static void offer_thread(Thread *thread, void *context) {
    Walk *walk = context;
    if (thread->java_thread == NULL) {
        return;
    }
    walk->edge = (Edge){.thread = thread};
    offer(walk, ROOT_THREAD, thread->java_thread);
    offer(walk, ROOT_HANDLE, thread->exception);
    for (const Ref *handle = thread->handle_base; handle < thread->handle_top; handle++) {
        offer(walk, ROOT_HANDLE, handle_get(handle));
    }
    stack_visit_locals(thread, offer_local, walk);
    walk->edge = (Edge){.thread = thread};
    stack_visit_roots(thread, offer_if_unseen, walk);
}

static void offer_class(Class *class, void *walk) {
    offer(walk, ROOT_CLASS, class->mirror);
}

static ALWAYS_INLINE void note_if_unseen_pinned(Ref *slot, void *context) {
    Walk *walk = context;
    walk->has_unseen |= *slot != 0 && !ref_is_movable(*slot) && !bits_have(walk->seen_bits, *slot);
}

/* A sweep needs edges only to find pinned objects, and most objects lead to no new one. */
static bool needs_expansion(Walk *walk, Object *object) {
    const Class *class = object_class(object);
    if (!walk->sweeps || class == known_classes[KNOWN_Class] || !is_seen(walk, class->mirror)) {
        return true;
    }
    walk->has_unseen = false;
    object_visit_slots(object, class, note_if_unseen_pinned, note_if_unseen_pinned, walk);
    return walk->has_unseen;
}

static void take(Walk *walk, Object *object) {
    const GraphWalk *request = walk->request;
    if (needs_expansion(walk, object)) {
        expand(walk, object);
    }
    if (request->visit != NULL && !request->is_ended) {
        request->visit(object, request->context);
    }
}

static void offer_root(Object *object, void *context) {
    Walk *walk = context;
    if (object_is_pinned(object)) {
        if (zone_of(object) == NULL) {
            offer_cells(object, walk);
        }
    } else if (walk->sweeps) {
        take(walk, object);
    } else if (walk->request->with_garbage) {
        reach(walk, object);
    }
}

static void offer_roots(Walk *walk) {
    link_visit_classes(offer_class, walk);
    thread_visit_all(offer_thread, walk);
    walk->edge = (Edge){.kind = ROOT_CELL};
    heap_visit_objects(offer_root, walk);
}

void graph_walk(GraphWalk *request) {
    Walk walk = {request, .sweeps = request->with_garbage && request->follows == NULL,
                 .seen_bits = pages_reserve(0, WORD_BITS_BYTES, "walking the heap")};
    if (request->start != NULL) {
        reach(&walk, request->start);
    } else {
        offer_roots(&walk);
    }
    while (walk.waiting.count > 0 && !request->is_ended) {
        take(&walk, ref_decode(walk.waiting.items[--walk.waiting.count]));
    }
    arena_free(&walk.arena);
    munmap(walk.seen_bits, WORD_BITS_BYTES);
}
