/* Writes the records that compiled_code.h describes. */
#include "compiler/x64/emitter.h"

#include <string.h>

#define MAX_NUMBER_BYTES 10
#define NUMBERS_PER_PART 4 /* At most, for a value or the head of a frame or object. */
#define MAX_SHORT_NUMBER ((int64_t)1 << 48)

static inline uint32_t encode(uint8_t *bytes, uint64_t number) {
    uint32_t size = 0;
    for (; number >= 0x80; number >>= 7) {
        bytes[size++] = (uint8_t)(number | 0x80);
    }
    bytes[size] = (uint8_t)number;
    return size + 1;
}

static void put(Emitter *emitter, uint64_t number) {
    emitter->record_end += encode(emitter->record_end, number);
}

/* For so many numbers. The room is zeroed. */
static void make_room(Emitter *emitter, size_t count) {
    while (emitter->record_bytes.capacity - emitter->record_bytes.count <
           count * MAX_NUMBER_BYTES) {
        emitter->record_bytes.items =
            arena_grow(&emitter->compilation->arena, emitter->record_bytes.items,
                       &emitter->record_bytes.capacity, 1);
    }
    emitter->record_end = emitter->record_bytes.items + emitter->record_bytes.count;
}

static void put_value(Emitter *emitter, const Node *value, uint32_t position) {
    if (has_lifetime(value)) {
        put(emitter, (uint64_t)allocation_location(&emitter->allocation, value, position) * 2 + 1);
    } else if (!ir_is_constant(value)) {
        uint64_t index = 0;
        for (const FrameState *state = emitter->node->state;
             state != NULL && state->allocation != value; state = state->next) {
            index++;
        }
        put(emitter, index << VALUE_TAG_BITS | VALUE_OBJECT);
    } else if ((value->flags & NODE_MOVABLE) != 0) {
        put(emitter, (uint64_t)value->value << VALUE_TAG_BITS | VALUE_CELL);
    } else if (value->value > -MAX_SHORT_NUMBER && value->value < MAX_SHORT_NUMBER) {
        put(emitter, ((uint64_t)value->value << 1 ^ (uint64_t)(value->value >> 63))
                             << VALUE_TAG_BITS |
                         VALUE_NUMBER);
    } else {
        put(emitter, VALUE_WIDE);
        put(emitter, (uint64_t)value->value);
    }
}

static void put_object(Emitter *emitter, const FrameState *object, uint32_t position) {
    const Node *model = object->model;
    put(emitter, address_of(model->stamp.class));
    put(emitter, model->operation == IR_NEW_ARRAY ? (uint64_t)model->inputs[1]->value
                                                  : model->operation == IR_BOX);
    put(emitter, object->count);
    for (uint32_t i = 0; i < object->count; i++) {
        put(emitter, object->slots[i].offset);
        put(emitter, object->slots[i].type);
        put_value(emitter, object->values[i], position);
    }
}

/* Up to the last that is live. */
static uint32_t count_registers(const FrameState *frame) {
    return frame->count == 0 ? 0 : frame->registers[frame->count - 1] + 1U;
}

static void put_state(Emitter *emitter) {
    const Node *node = emitter->node;
    uint32_t position = allocation_state_position(node);
    uint32_t object_count = 0;
    uint32_t frame_count = 0;
    const FrameState *frames = node->state;
    for (; frames != NULL && frames->method == NULL; frames = frames->next) {
        object_count++;
    }
    for (const FrameState *frame = frames; frame != NULL; frame = frame->next) {
        frame_count++;
    }
    put(emitter, frame_count);
    for (const FrameState *frame = frames; frame != NULL; frame = frame->next) {
        if (frame->next != NULL) {
            put(emitter, address_of(frame->method));
        }
        put(emitter, frame->pc);
    }
    put(emitter, object_count);
    for (const FrameState *object = node->state; object != frames; object = object->next) {
        put_object(emitter, object, position);
    }
    for (const FrameState *frame = frames; frame != NULL; frame = frame->next) {
        put(emitter, count_registers(frame));
        for (uint32_t i = 0, next = 0; i < frame->count; next = frame->registers[i++] + 1U) {
            emitter->record_end += frame->registers[i] - next; /* Zeros stand for the dead. */
            put_value(emitter, frame->values[i], position);
        }
    }
}

Record record_describe(Emitter *emitter, uint32_t flags) {
    const Node *node = emitter->node;
    Record record = {.flags = flags, .start = emitter->record_bytes.count};
    record.flags |= (node->flags & NODE_HAS_HANDLER) != 0 ? RECORD_HAS_HANDLER : 0;
    const Gap *gap = gap_at(&emitter->allocation, node->position);
    size_t numbers = gap->roots.count + NUMBERS_PER_PART;
    for (const FrameState *state = node->state; state != NULL; state = state->next) {
        numbers += ((state->method == NULL ? state->count : count_registers(state)) + 1) *
                   NUMBERS_PER_PART;
    }
    make_room(emitter, numbers);
    put(emitter, gap->roots.count);
    FOR_EACH(root, gap->roots) {
        put(emitter, (uint64_t)root);
    }
    put_state(emitter);
    emitter->record_bytes.count = (uint32_t)(emitter->record_end - emitter->record_bytes.items);
    record.size = emitter->record_bytes.count - record.start;
    return record;
}

bool record_equals(const Emitter *emitter, const Record *first, const Record *second) {
    const uint8_t *bytes = emitter->record_bytes.items;
    return first->flags == second->flags && first->landing == second->landing &&
           first->size == second->size &&
           memcmp(bytes + first->start, bytes + second->start, first->size) == 0;
}

void record_here(Emitter *emitter, Record record) {
    record.label = x64_here(emitter->assembler);
    LIST_APPEND(&emitter->compilation->arena, emitter->records, record);
}

void record_fault(Emitter *emitter) {
    if ((emitter->node->flags & NODE_CHECKS_NULL) != 0) {
        record_here(emitter, record_describe(emitter, RECORD_FAULTS | TRAP_CHECK));
    }
}

void record_call(Emitter *emitter, const void *stub, uint32_t flags) {
    x64_call_address(emitter->assembler, stub);
    record_here(emitter, record_describe(emitter, flags));
}

CompiledCode *backend_place(const Compilation *compilation) {
    const Emitter *emitter = compilation->machine_code;
    X64Assembler *assembler = emitter->assembler;
    uint32_t count = emitter->records.count;
    size_t head_size = sizeof(CompiledCode) + count * sizeof(SafepointEntry);
    CompiledCode *draft = arena_allocate(assembler->arena, head_size + emitter->record_bytes.count +
                                                               (size_t)count * MAX_NUMBER_BYTES);
    *draft = (CompiledCode){.size = emitter->size,
                            .method = address_of(compilation->method),
                            .osr_pc = compilation->osr_pc,
                            .frame_words = (uint16_t)emitter->frame_words,
                            .is_image_code = compilation->for_image,
                            .safepoint_count = count};
    uint8_t *bytes = (uint8_t *)draft + head_size;
    uint32_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Record *record = &emitter->records.items[i];
        uint32_t offset =
            x64_label_offset(assembler, record->label) + ((record->flags & RECORD_FAULTS) != 0);
        draft->safepoints[i] = (SafepointEntry){offset, size};
        size += encode(bytes + size, record->flags);
        if (record->landing != 0) {
            size += encode(bytes + size, x64_label_offset(assembler, record->landing));
        }
        memcpy(bytes + size, emitter->record_bytes.items + record->start, record->size);
        size += record->size;
    }
    CompiledCode *code = zone_copy(compilation->zone, SPACE_CONSTANT, draft, head_size + size);
    compiled_code_place(code, assembler->has_loops ? X64_LINE_BYTES : 1);
    x64_write(assembler, address_to_pointer(code->start));
    return code;
}
