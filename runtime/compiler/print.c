/* -XX:DumpMethod: the graph as text. */
#include "compiler/ir.h"

#include <inttypes.h>
#include <stdio.h>

#define AS_NAME(name, ...) #name,
#define AS_TWO_NAMES(name, negation) #name, #negation,
static const char *const operation_names[] = {IR_OPERATIONS(AS_NAME)};
static const char *const condition_names[] = {CONDITIONS(AS_TWO_NAMES)};
const char *const trap_names[TRAP_COUNT] = {TRAPS(AS_NAME)};

static void print_value(Node *node) {
    node = ir_resolve(node);
    if (node == NULL) {
        fputs(" _", stderr);
    } else if (ir_is_constant(node)) {
        fprintf(stderr, " #%" PRId64, node->value);
    } else {
        fprintf(stderr, " v%u", node->id);
    }
}

static void print_node(Node *node) {
    fprintf(stderr, "  v%u %c %s", node->id, type_info[node->exact_type].letter,
            operation_names[node->operation]);
    if (ir_has(node, IR_TESTS)) {
        fprintf(stderr, " %s", condition_names[node->condition]);
    }
    for (uint32_t i = 0; i < node->input_count; i++) {
        print_value(node->inputs[i]);
    }
    if (node->value != 0) {
        fprintf(stderr, " (%" PRId64 ")", node->value);
    }
    if (node->operation == IR_CALL && node->call_kind == CALL_METHOD && node->inputs[0] != NULL &&
        ir_is_constant(node->inputs[0])) {
        const Method *callee = (Method *)node->inputs[0]->value;
        fprintf(stderr, " %s.%s", callee->owner->name->text, callee->name->text);
    }
    for (const FrameState *state = node->state; state != NULL; state = state->next) {
        if (state->method == NULL) {
            fprintf(stderr, " {v%u:", state->allocation->id);
        } else {
            fprintf(stderr, " {%s@%u:", state->method->name->text, state->pc);
        }
        for (uint32_t i = 0; i < state->count; i++) {
            if (state->method != NULL) {
                fprintf(stderr, " r%u", state->registers[i]);
            }
            print_value(state->values[i]);
        }
        fputc('}', stderr);
    }
    fputc('\n', stderr);
}

static void print_blocks(const char *title, BlockList blocks) {
    fputs(title, stderr);
    FOR_EACH(block, blocks) {
        fprintf(stderr, " b%u", block->id);
    }
}

void ir_print(const Graph *graph, const char *title) {
    fprintf(stderr, "After %s:\n", title);
    FOR_EACH(block, graph->order) {
        fprintf(stderr, "b%u, frequency %.3g%s", block->id, block->frequency,
                block->is_cold ? ", cold" : "");
        print_blocks(", from", block->predecessors);
        print_blocks(", to", block->successors);
        fputc('\n', stderr);
        FOR_EACH_NODE(phi, block->phis) {
            print_node(phi);
        }
        FOR_EACH_NODE(node, block->first) {
            print_node(node);
        }
    }
}
