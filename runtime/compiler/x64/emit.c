/* The walk over the blocks, and the nodes that pass control. */
#include "compiler/x64/emitter.h"

#define MIN_TABLE_CASES 4
#define MAX_TABLE_SPARSENESS 4
#define MAX_UNLIKELY_SHARE 0.25F
#define USUAL_BYTES_PER_NODE 10
#define USUAL_NODES_PER_RECORD 4
#define MAX_FRAME_WORDS (STACK_FRAME_ALLOWANCE / 2 / sizeof(Value))

OutOfLine *emit_later(Emitter *emitter) {
    OutOfLine item = {.node = emitter->node, .entry = x64_new_label(emitter->assembler)};
    item.back = x64_new_label(emitter->assembler);
    LIST_APPEND(&emitter->compilation->arena, emitter->out_of_line, item);
    return &emitter->out_of_line.items[emitter->out_of_line.count - 1];
}

static bool is_empty(const Emitter *emitter, const Block *block) {
    const Gap *gap = gap_at(&emitter->allocation, block->from);
    return block->first->operation == IR_GOTO && block->phis == NULL && block->order != 0 &&
           block->successors.items[0] != block && !emit_has_moves(emitter, gap->early) &&
           !emit_has_moves(emitter, gap->late) && !emit_has_moves(emitter, gap[1].early);
}

static const Block *skip_empty(const Emitter *emitter, const Block *block) {
    while (emitter->labels[block->order] == 0) {
        block = block->successors.items[0];
    }
    return block;
}

static const Block *successor(const Emitter *emitter, uint32_t index) {
    return skip_empty(emitter, emitter->node->block->successors.items[index]);
}

static Label successor_label(const Emitter *emitter, uint32_t index) {
    return emitter->labels[successor(emitter, index)->order];
}

static void go_to_successor(Emitter *emitter, uint32_t index) {
    if (successor(emitter, index) != emitter->next_block) {
        x64_jump(emitter->assembler, X64_ALWAYS, successor_label(emitter, index));
    }
}

static void emit_if(Emitter *emitter) {
    Block **successors = emitter->node->block->successors.items;
    uint32_t taken = successor(emitter, 0) == emitter->next_block ||
                     (successor(emitter, 1) != emitter->next_block &&
                      successors[1]->frequency > successors[0]->frequency);
    emit_branch(emitter, taken == 0, successor_label(emitter, taken));
    go_to_successor(emitter, !taken);
}

static void emit_cases(Emitter *emitter, uint32_t first, uint32_t count) {
    X64Assembler *assembler = emitter->assembler;
    const IrCase *cases = emitter->node->cases->items + first;
    X64Register key = emitter_input(emitter, 0);
    int64_t span = (int64_t)cases[count - 1].key - cases[0].key + 1;
    if (count >= MIN_TABLE_CASES && span <= (int64_t)count * MAX_TABLE_SPARSENESS) {
        OutOfLine *table = emit_later(emitter);
        table->first_case = first;
        table->case_count = count;
        x64_emit(assembler, X64_LEA, X64_DWORD, SCRATCH, x64_memory(key, -(int64_t)cases[0].key));
        x64_arithmetic_immediate(assembler, X64_CMP, X64_DWORD, x64_register(SCRATCH), span);
        x64_jump(assembler, X64_ABOVE_EQUAL, successor_label(emitter, 0));
        x64_load(assembler, X64_DWORD, SCRATCH, x64_indexed(NO_REGISTER, SCRATCH, 2, 0));
        x64_displace_by_label(assembler, table->entry);
        x64_unary(assembler, X64_JMP, X64_DWORD, x64_register(SCRATCH));
    } else if (count >= MIN_TABLE_CASES) {
        Label upper = x64_new_label(assembler);
        x64_arithmetic_immediate(assembler, X64_CMP, X64_DWORD, x64_register(key),
                                 cases[count / 2].key);
        x64_jump(assembler, X64_GREATER_EQUAL, upper);
        emit_cases(emitter, first, count / 2);
        x64_bind(assembler, upper);
        emit_cases(emitter, first + count / 2, count - count / 2);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            x64_arithmetic_immediate(assembler, X64_CMP, X64_DWORD, x64_register(key),
                                     cases[i].key);
            x64_jump(assembler, X64_EQUAL, successor_label(emitter, cases[i].successor));
        }
        x64_jump(assembler, X64_ALWAYS, successor_label(emitter, 0));
    }
}

static void emit_jump_table(Emitter *emitter, const OutOfLine *table) {
    const IrCase *next = emitter->node->cases->items + table->first_case;
    const IrCase *end = next + table->case_count;
    for (int64_t key = next->key; next != end; key++) {
        x64_label_address(emitter->assembler,
                          successor_label(emitter, next->key == key ? next++->successor : 0));
    }
}

static void place_inputs(Emitter *emitter) {
    const Node *node = emitter->node;
    Location *locations = ARENA_NEW(&emitter->compilation->arena, Location, node->input_count);
    Move *moves = ARENA_NEW(&emitter->compilation->arena, Move, node->input_count);
    Move *list = NULL;
    target_place_inputs(node, locations);
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node->inputs[i] != NULL) {
            moves[i] = (Move){list, node->inputs[i], emitter_location(emitter, node->inputs[i]),
                              locations[i], false};
            list = &moves[i];
        }
    }
    emit_parallel_moves(emitter, list);
}

/* Leaves in rax the target, or the stand-in that goes on to find it. */
static void select_target(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    const Node *node = emitter->node;
    if (node->call_kind == CALL_DISPATCHED) {
        x64_load(assembler, X64_DWORD, SECOND_SCRATCH, x64_register(RAX));
        x64_load_immediate(assembler, RAX, (intptr_t)stubs.dispatch);
    } else if (node->call_kind == CALL_INTERFACE) {
        x64_load(assembler, X64_DWORD, SCRATCH,
                 X64_FIELD(RAX, Class, imt[method_imt_slot((Method *)node->value)]));
        x64_load_immediate(assembler, SECOND_SCRATCH, node->value);
        x64_load_immediate(assembler, RAX, (intptr_t)stubs.search_imt);
        x64_arithmetic(assembler, X64_CMP, X64_DWORD, SECOND_SCRATCH,
                       X64_FIELD(SCRATCH, ImtEntry, interface_method));
        x64_emit(assembler, X64_CMOV + X64_EQUAL, X64_DWORD, RAX,
                 X64_FIELD(SCRATCH, ImtEntry, target));
    }
}

static void emit_call(Emitter *emitter) {
    const Node *node = emitter->node;
    place_inputs(emitter);
    if (node->call_kind == CALL_SERVICE) {
        x64_call_address(emitter->assembler, stubs.services[node->value]);
    } else {
        select_target(emitter);
        x64_unary(emitter->assembler, X64_CALL, X64_DWORD, X64_FIELD(RAX, Method, entry));
    }
    Record record = record_describe(emitter, RECORD_RESUMES_AFTER);
    if (node->next->operation == IR_AFTER_CALL) {
        record.flags |= RECORD_HAS_LANDING;
        record.landing = successor_label(emitter, 1);
    }
    record_here(emitter, record);
    if (node->type != TYPE_VOID) {
        emit_output_from(emitter, convention_result(node->type));
    }
}

static void emit_leaf_call(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    const Node *node = emitter->node;
    place_inputs(emitter);
    x64_load(assembler, X64_QWORD, RAX, X64_FIELD(THREAD_REGISTER, Thread, runtime_table));
    x64_unary(assembler, X64_CALL, X64_DWORD,
              x64_memory(RAX, node->value * (int64_t)sizeof(void *)));
    if (node->type == TYPE_INT) {
        x64_load(assembler, X64_DWORD, RAX, x64_register(RAX));
    }
    if (node->type != TYPE_VOID) {
        emit_output_from(emitter, convention_result(node->type));
    }
}

static void emit_guard(Emitter *emitter) {
    Record record = record_describe(emitter, emitter->node->trap);
    OutOfLine *stub = emitter->out_of_line.count == 0
                          ? NULL
                          : &emitter->out_of_line.items[emitter->out_of_line.count - 1];
    if (stub == NULL || !record_equals(emitter, &stub->record, &record)) {
        stub = emit_later(emitter);
        stub->record = record;
    }
    emit_branch(emitter, false, stub->entry);
}

static void emit_poll(Emitter *emitter) {
    X64Assembler *assembler = emitter->assembler;
    OutOfLine slow = *emit_later(emitter);
    x64_arithmetic(assembler, X64_CMP, X64_QWORD, RSP,
                   X64_FIELD(THREAD_REGISTER, Thread, stack_limit));
    x64_jump(assembler, X64_BELOW_EQUAL, slow.entry);
    if (emitter->compilation->for_image) {
        x64_unary(assembler, X64_DEC, X64_DWORD,
                  X64_FIELD(THREAD_REGISTER, Thread, polls_until_sample));
        x64_jump(assembler, X64_SIGN, slow.entry);
    }
    x64_bind(assembler, slow.back);
}

static void emit_prepare(Emitter *emitter) {
    OutOfLine slow = *emit_later(emitter);
    x64_arithmetic_immediate(emitter->assembler, X64_CMP, X64_BYTE,
                             x64_memory(NO_REGISTER, emitter->node->value), emitter->node->scale);
    x64_jump(emitter->assembler, X64_NOT_EQUAL, slow.entry);
    x64_bind(emitter->assembler, slow.back);
}

static void emit_fence(X64Assembler *assembler, Fence fence) {
    if (fence == FENCE_FULL) {
        x64_plain(assembler, X64_LOCK);
        x64_arithmetic_immediate(assembler, X64_ADD, X64_DWORD, x64_memory(RSP, -64), 0);
    } else if (fence == FENCE_SPIN) {
        x64_plain(assembler, X64_PAUSE);
    }
}

static void adjust_stack(Emitter *emitter, X64Arithmetic operation) {
    if (emitter->frame_words != 0) {
        x64_arithmetic_immediate(emitter->assembler, operation, X64_QWORD, x64_register(RSP),
                                 (int64_t)emitter->frame_words * 8);
    }
}

static void emit_terminator(Emitter *emitter) {
    const Node *node = emitter->node;
    switch (node->operation) {
    case IR_IF:
        emit_if(emitter);
        break;
    case IR_SWITCH:
        emit_cases(emitter, 0, node->cases->count);
        break;
    case IR_RETURN:
        place_inputs(emitter);
        adjust_stack(emitter, X64_ADD);
        x64_plain(emitter->assembler, X64_RET);
        break;
    case IR_THROW:
        place_inputs(emitter);
        record_call(emitter, stubs.services[SERVICE_THROW], 0);
        break;
    case IR_DEOPTIMIZE:
        record_call(emitter, stubs.services[SERVICE_TRAP], node->trap);
        break;
    default:
        emit_parallel_moves(emitter, gap_at(&emitter->allocation, node->block->from)->late);
        go_to_successor(emitter, 0);
    }
}

static void emit_node(Emitter *emitter) {
    const Node *node = emitter->node;
    X64Operand exception = X64_FIELD(THREAD_REGISTER, Thread, exception);
    switch (node->operation) {
    case IR_KEEP_ALIVE:
        break;
    case IR_COPY:
        emit_input_to(emitter, 0, emitter_output(emitter));
        break;
    case IR_COMPARE:
        emit_compare(emitter);
        break;
    case IR_SELECT:
        emit_select(emitter);
        break;
    case IR_LOAD ... IR_FETCH_AND_ADD:
        emit_access(emitter);
        break;
    case IR_FENCE:
        emit_fence(emitter->assembler, (Fence)node->value);
        break;
    case IR_GUARD:
        emit_guard(emitter);
        break;
    case IR_POLL:
        emit_poll(emitter);
        break;
    case IR_PREPARE:
        emit_prepare(emitter);
        break;
    case IR_NEW:
    case IR_NEW_ARRAY:
        emit_allocation(emitter);
        break;
    case IR_NEW_FAILURE:
        emit_input_to(emitter, 0, SCRATCH);
        emit_input_to(emitter, 1, SECOND_SCRATCH);
        record_call(emitter, stubs.services[SERVICE_NEW_FAILURE], (uint32_t)node->value);
        emit_output_from(emitter, SCRATCH);
        break;
    case IR_EQUAL_BYTES:
        emit_equal_bytes(emitter);
        break;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
        emit_monitor(emitter);
        break;
    case IR_CALL:
        emit_call(emitter);
        break;
    case IR_CALL_LEAF:
        emit_leaf_call(emitter);
        break;
    case IR_VECTOR_LOOP:
        emit_vector_loop(emitter);
        break;
    case IR_CATCH:
        x64_load(emitter->assembler, X64_QWORD, emitter_output(emitter), exception);
        x64_store_immediate(emitter->assembler, X64_QWORD, exception, 0);
        break;
    case IR_GOTO ... IR_DEOPTIMIZE:
        emit_terminator(emitter);
        break;
    default:
        emit_arithmetic(emitter);
    }
}

static void store_if_spilled(Emitter *emitter, Node *value) {
    const Lifetime *lifetime =
        value->type == TYPE_VOID ? NULL : lifetime_of(&emitter->allocation, value);
    if (lifetime != NULL && lifetime->is_stored_once && lifetime->first.name != NO_REGISTER) {
        emit_move(emitter,
                  (Move){.value = value, .from = lifetime->first.name, .to = lifetime->slot});
    }
}

static void receive_parameters(Emitter *emitter, const Block *entry) {
    Move *list = NULL;
    for (Node *node = entry->first; node->operation == IR_PARAMETER; node = node->next) {
        Location from =
            (Location)(node->value + (node->value < FIRST_SLOT ? 0 : emitter->frame_words + 1));
        Move *move = ARENA_NEW(&emitter->compilation->arena, Move, 1);
        *move = (Move){list, node, from, allocation_location(&emitter->allocation, node, 0), false};
        list = move;
    }
    emit_parallel_moves(emitter, list);
}

static void emit_block(Emitter *emitter, const Block *block) {
    const Allocation *allocation = &emitter->allocation;
    x64_bind(emitter->assembler, emitter->labels[block->order]);
    emit_parallel_moves(emitter, gap_at(allocation, block->from)->early);
    FOR_EACH_NODE(phi, block->phis) {
        store_if_spilled(emitter, phi);
    }
    FOR_EACH_NODE(node, block->first) {
        if (node->operation != IR_PARAMETER) {
            emitter->node = node;
            emit_parallel_moves(emitter, gap_at(allocation, node->position)->early);
            emit_parallel_moves(emitter, gap_at(allocation, node->position)->late);
            emit_node(emitter);
        }
        store_if_spilled(emitter, node);
    }
}

static void emit_out_of_line(Emitter *emitter, const OutOfLine *item) {
    X64Assembler *assembler = emitter->assembler;
    emitter->node = item->node;
    x64_bind(assembler, item->entry);
    switch (item->node->operation) {
    case IR_SWITCH:
        emit_jump_table(emitter, item);
        return;
    case IR_GUARD:
        x64_call_address(assembler, stubs.services[SERVICE_TRAP]);
        record_here(emitter, item->record);
        return;
    case IR_POLL:
    case IR_PREPARE:
        record_call(
            emitter,
            stubs.services[item->node->operation == IR_POLL ? SERVICE_POLL : SERVICE_PREPARE], 0);
        break;
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
        emit_monitor_slow_path(emitter);
        break;
    case IR_MINIMUM:
    case IR_MAXIMUM:
        emit_extreme_slow_path(emitter, item->back);
        break;
    default:
        emit_allocation_slow_path(emitter);
    }
    x64_jump(assembler, X64_ALWAYS, item->back);
}

/* Whether the header's test should follow the loop's last block, which then needs no jump. */
static bool is_rotated(const Emitter *emitter, const Block *header) {
    const Loop *loop = header->loop;
    if (loop == NULL || loop->header != header || header->to >= loop->to ||
        loop_staying_successor(loop, header) == NULL) {
        return false;
    }
    const Block *last = emitter->allocation.blocks[loop->to / POSITION_STEP - 1];
    return last->successors.count == 1 && last->successors.items[0] == header;
}

/* Such a block goes last, so that the likely path need not jump over it. */
static bool starts_unlikely_arm(const Block *block) {
    const Block *branch = block->dominator;
    return block->predecessors.count == 1 && branch->last->operation == IR_IF &&
           branch->loop == block->loop && block->frequency < branch->frequency * MAX_UNLIKELY_SHARE;
}

static BlockList choose_blocks(Emitter *emitter) {
    Graph *graph = &emitter->compilation->graph;
    BlockList lists[2] = {0}; /* The likely blocks, and the rest. */
    bool *is_late = ARENA_NEW(graph->arena, bool, graph->order.count);
    emitter->labels = ARENA_NEW(graph->arena, Label, graph->order.count);
    FOR_EACH(block, graph->order) {
        is_late[block->order] =
            block != graph->entry &&
            (block->is_cold || is_late[block->dominator->order] || starts_unlikely_arm(block));
        if (!is_empty(emitter, block)) {
            emitter->labels[block->order] = x64_new_label(emitter->assembler);
            if (!is_rotated(emitter, block)) {
                LIST_APPEND(graph->arena, lists[is_late[block->order]], block);
            }
        }
        for (const Loop *loop = block->loop; loop != NULL && loop->to == block->to;
             loop = loop->parent) {
            if (is_rotated(emitter, loop->header)) {
                LIST_APPEND(graph->arena, lists[is_late[loop->header->order]], loop->header);
            }
        }
    }
    FOR_EACH(block, lists[true]) {
        LIST_APPEND(graph->arena, lists[false], block);
    }
    return lists[false];
}

/* A frame keeps the stack aligned for whatever it may call. */
static uint32_t count_frame_words(const Allocation *allocation) {
    bool needs_frame = allocation->slot_count > 0;
    FOR_EACH(block, allocation->graph->order) {
        for (const Node *node = block->first; node != NULL && !needs_frame; node = node->next) {
            needs_frame = node->state != NULL || node->operation == IR_CALL_LEAF;
        }
    }
    return needs_frame ? allocation->slot_count | 1 : 0;
}

static void reserve_lists(Emitter *emitter) {
    Arena *arena = &emitter->compilation->arena;
    uint32_t nodes = emitter->compilation->graph.node_count;
    LIST_RESERVE(arena, emitter->assembler->bytes, nodes * USUAL_BYTES_PER_NODE);
    LIST_RESERVE(arena, emitter->record_bytes, nodes * USUAL_BYTES_PER_NODE);
    LIST_RESERVE(arena, emitter->records, nodes / USUAL_NODES_PER_RECORD);
    LIST_RESERVE(arena, emitter->out_of_line, nodes / USUAL_NODES_PER_RECORD);
}

static void emit_method(Emitter *emitter) {
    reserve_lists(emitter);
    BlockList blocks = choose_blocks(emitter);
    adjust_stack(emitter, X64_SUB);
    receive_parameters(emitter, emitter->compilation->graph.entry);
    Label loop_end = 0;
    for (uint32_t i = 0; i < blocks.count; i++) {
        const Block *block = blocks.items[i];
        const Loop *loop = block->loop;
        if (loop != NULL && !loop->has_inner_loop && !block->is_cold &&
            !starts_unlikely_arm(block) && !emitter->compilation->for_image &&
            blocks.items[i - 1]->loop != loop) {
            loop_end = x64_new_label(emitter->assembler);
            x64_align_loop(emitter->assembler, loop_end);
        }
        emitter->next_block = i + 1 < blocks.count ? blocks.items[i + 1] : NULL;
        emit_block(emitter, block);
        if (loop_end != 0 && (emitter->next_block == NULL || emitter->next_block->loop != loop)) {
            x64_bind(emitter->assembler, loop_end);
            loop_end = 0;
        }
    }
    FOR_EACH(item, emitter->out_of_line) {
        emit_out_of_line(emitter, &item);
    }
    emitter->size = x64_lay_out(emitter->assembler);
}

bool backend_generate(Compilation *compilation) {
    Emitter *emitter = ARENA_NEW(&compilation->arena, Emitter, 1);
    compilation->machine_code = emitter;
    emitter->compilation = compilation;
    emitter->assembler = ARENA_NEW(&compilation->arena, X64Assembler, 1);
    emitter->assembler->zone = compilation->zone;
    emitter->assembler->arena = &compilation->arena;
    emitter->allocation.graph = &compilation->graph;
    target_lower(&compilation->graph);
    lifetimes_build(&emitter->allocation);
    linear_scan_run(&emitter->allocation);
    resolution_run(&emitter->allocation);
    emitter->frame_words = count_frame_words(&emitter->allocation);
    if (emitter->frame_words > MAX_FRAME_WORDS) {
        return false;
    }
    emit_method(emitter);
    return true;
}
