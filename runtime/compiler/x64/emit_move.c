#include "compiler/x64/emitter.h"

X64Operand emit_floating_constant(const X64Assembler *assembler, int64_t bits) {
    return x64_absolute(zone_copy(assembler->zone, SPACE_CONSTANT, &bits, sizeof bits));
}

static void load_constant(X64Assembler *assembler, X64Register target, const Node *constant) {
    X64Width width = x64_width_of(constant->type);
    if (x64_is_vector(target)) {
        if (constant->value == 0) {
            x64_vex(assembler, X64_VEX_XOR, X64_DWORD, target, target, x64_register(target));
        } else {
            x64_load(assembler, width, target, emit_floating_constant(assembler, constant->value));
        }
    } else if ((constant->flags & NODE_MOVABLE) != 0) {
        x64_load(assembler, X64_DWORD, target, x64_memory(NO_REGISTER, constant->value));
        x64_emit(assembler, X64_LEA, X64_QWORD, target,
                 x64_indexed(NO_REGISTER, target, REF_SHIFT, 0));
    } else {
        x64_load_immediate(assembler, target,
                           width == X64_DWORD ? (uint32_t)constant->value : constant->value);
    }
}

void emit_move(Emitter *emitter, Move move) {
    X64Assembler *assembler = emitter->assembler;
    X64Width width = x64_width_of(move.value->type);
    if (move.from == move.to) {
        return;
    }
    if (move.from != NO_LOCATION && move.from < FIRST_SLOT) {
        x64_store(assembler, width, location_operand(move.to), move.from);
        return;
    }
    if (move.from == NO_LOCATION && move.to >= FIRST_SLOT &&
        (move.value->flags & NODE_MOVABLE) == 0 && x64_fits_immediate(move.value->value)) {
        x64_store_immediate(assembler, width, location_operand(move.to), move.value->value);
        return;
    }
    X64Register name = move.to < FIRST_SLOT ? move.to : SCRATCH;
    if (move.from == NO_LOCATION) {
        load_constant(assembler, name, move.value);
    } else {
        x64_load(assembler, width, name, location_operand(move.from));
    }
    if (name != move.to) {
        x64_store(assembler, width, location_operand(move.to), name);
    }
}

static bool is_needed(const Emitter *emitter, const Move *move) {
    return move->from != move->to &&
           !(move->is_split && move->to >= FIRST_SLOT &&
             lifetime_of(&emitter->allocation, move->value)->is_stored_once);
}

bool emit_has_moves(const Emitter *emitter, const Move *moves) {
    while (moves != NULL && !is_needed(emitter, moves)) {
        moves = moves->next;
    }
    return moves != NULL;
}

static bool is_read(const Move *moves, uint32_t count, Location location) {
    for (uint32_t i = 0; i < count; i++) {
        if (moves[i].from == location) {
            return true;
        }
    }
    return false;
}

static void break_cycle(Emitter *emitter, Move *moves, uint32_t count) {
    Location saved = moves[0].from;
    emit_move(emitter, (Move){.value = moves[0].value, .from = saved, .to = SECOND_SCRATCH});
    for (uint32_t i = 0; i < count; i++) {
        moves[i].from = moves[i].from == saved ? SECOND_SCRATCH : moves[i].from;
    }
}

void emit_parallel_moves(Emitter *emitter, const Move *moves) {
    if (moves == NULL) {
        return;
    }
    LIST(Move) left = {0};
    for (; moves != NULL; moves = moves->next) {
        if (is_needed(emitter, moves)) {
            LIST_APPEND(&emitter->compilation->arena, left, *moves);
        }
    }
    while (left.count > 0) {
        uint32_t before = left.count;
        for (uint32_t i = left.count; i-- > 0;) {
            if (!is_read(left.items, left.count, left.items[i].to)) {
                emit_move(emitter, left.items[i]);
                left.items[i] = left.items[--left.count];
            }
        }
        if (left.count == before) {
            break_cycle(emitter, left.items, left.count);
        }
    }
}

void emit_input_to(Emitter *emitter, uint32_t index, X64Register target) {
    Node *input = emitter->node->inputs[index];
    emit_move(emitter,
              (Move){.value = input, .from = emitter_location(emitter, input), .to = target});
}

void emit_output_from(Emitter *emitter, X64Register source) {
    emit_move(emitter,
              (Move){.value = emitter->node, .from = source, .to = emitter_output(emitter)});
}
