/* From a program to its graph and back. */
#include "numeric/program/graph.h"

#include <string.h>

bool may_graph_reserve(may_graph_t *graph, size_t nodes, size_t items)
{
    if (graph->node_count + nodes > graph->node_room) {
        graph->node_room = (graph->node_count + nodes) * 3 / 2;
        may_vertex_t *larger = may_reallocate(graph->nodes, graph->node_room, sizeof *larger);
        if (larger == NULL) {
            return false;
        }
        graph->nodes = larger;
    }
    if (graph->item_count + items > graph->item_room) {
        graph->item_room = (graph->item_count + items) * 3 / 2;
        uint32_t *larger = may_reallocate(graph->items, graph->item_room, sizeof *larger);
        if (larger == NULL) {
            return false;
        }
        graph->items = larger;
    }
    return true;
}

uint32_t may_graph_add_group(may_graph_t *graph, may_op_t op, const uint32_t *items, uint32_t count)
{
    graph->nodes[graph->node_count] =
        (may_vertex_t){graph->item_count, count, 1, 0, (uint8_t)op, MAY_FREE};
    memmove(graph->items + graph->item_count, items, count * sizeof *items);
    graph->item_count += count;
    return 2 * graph->node_count++;
}

/* A negation is a sum of one item, and any group of one item only stands for that. */
bool may_graph_read(may_graph_t *graph)
{
    const may_code_t *code = graph->code;
    size_t items = 0;
    for (uint32_t value = 0; value < code->count; value++) {
        items += may_code_ops[code->steps[value].op].arity;
    }
    graph->node_room = code->count;
    graph->item_room = items;
    graph->nodes = may_allocate(code->count, sizeof *graph->nodes);
    graph->items = may_allocate(items, sizeof *graph->items);
    if (graph->nodes == NULL || graph->items == NULL) {
        return false;
    }
    for (const may_instruction_t *step = code->steps; step < code->steps + code->count; step++) {
        const uint32_t arity = may_code_ops[step->op].arity;
        may_vertex_t node = {graph->item_count, arity, 0, 0, (uint8_t)step->op, MAY_FIXED};
        for (uint32_t i = 0; i < arity; i++) {
            graph->items[graph->item_count++] = 2 * step->operands[i];
        }
        if (step->op == MAY_OP_SUBTRACT || step->op == MAY_OP_NEGATE) {
            graph->items[graph->item_count - 1] |= 1;
            node.op = MAY_OP_ADD;
        }
        if (node.op == MAY_OP_ADD || node.op == MAY_OP_MULTIPLY) {
            node.freedom = (uint8_t)(arity == 1 ? MAY_FREE : step->freedom);
        }
        graph->nodes[graph->node_count++] = node;
    }
    return true;
}

/* ---- Tidying ---- */

static uint32_t resolve(may_graph_t *graph, uint32_t item)
{
    uint8_t freedom = MAY_FREE;
    may_vertex_t *node = &graph->nodes[item / 2];
    while (may_vertex_is_group(node) && node->count == 1) {
        freedom = MAY_MIN(freedom, node->freedom);
        item = graph->items[node->first] ^ (item & 1);
        node = &graph->nodes[item / 2];
    }
    if (node->op == MAY_OP_ADD) {
        node->freedom = MAY_MIN(freedom, node->freedom);
    }
    return item;
}

/* Lists the nodes that the outputs need, each after one of its users, and gives their number. */
static uint32_t count_uses(may_graph_t *graph, uint32_t *live)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < graph->node_count; index++) {
        graph->nodes[index].uses = graph->nodes[index].op == MAY_OP_OUTPUT;
        graph->nodes[index].mark = 0;
        if (graph->nodes[index].uses > 0) {
            live[count++] = index;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const may_vertex_t *node = &graph->nodes[live[i]];
        for (uint32_t *item = graph->items + node->first;
             item < graph->items + node->first + node->count; item++) {
            *item = resolve(graph, *item);
            if (graph->nodes[*item / 2].uses++ == 0) {
                live[count++] = *item / 2;
            }
        }
    }
    return count;
}

/* Appends a node's items to `items`, with those of the groups that merge into it. A sum of one use
 * takes in its sign. */
static void flatten(may_graph_t *graph, may_vertex_t *node, uint32_t *items, uint32_t *count,
                    uint32_t *stack)
{
    const uint32_t first = *count;
    uint32_t height = 0;
    for (uint32_t i = node->count; i-- > 0;) {
        stack[height++] = graph->items[node->first + i];
    }
    while (height > 0) {
        uint32_t item = stack[--height];
        may_vertex_t *inner = &graph->nodes[item / 2];
        if (item & 1 && may_vertex_is_group(inner) && inner->op == MAY_OP_ADD && inner->uses == 1) {
            for (uint32_t i = 0; i < inner->count; i++) {
                graph->items[inner->first + i] ^= 1;
            }
            item ^= 1;
        }
        if (!may_vertex_is_group(node) || inner->freedom != MAY_FREE || inner->op != node->op ||
            inner->uses > 1) {
            items[(*count)++] = item;
            continue;
        }
        inner->uses = 0;
        for (uint32_t i = inner->count; i-- > 0;) {
            stack[height++] = graph->items[inner->first + i] ^ (i == 0 ? item & 1 : 0);
        }
    }
    node->first = first;
    node->count = *count - first;
}

bool may_graph_tidy(may_graph_t *graph)
{
    uint32_t *live = may_allocate((size_t)graph->node_count + graph->item_count, sizeof *live);
    uint32_t *items = live != NULL ? may_allocate(graph->item_room, sizeof *items) : NULL;
    const uint32_t live_count = items != NULL ? count_uses(graph, live) : 0;
    bool going = items != NULL;
    graph->item_count = 0;
    graph->operations = 0;
    for (uint32_t i = 0; going && i < live_count; i++) {
        may_vertex_t *node = &graph->nodes[live[i]];
        if (node->uses > 0) {
            flatten(graph, node, items, &graph->item_count, live + graph->node_count);
            graph->operations +=
                may_vertex_is_group(node) ? node->count - 1 : node->op > MAY_OP_OUTPUT;
        }
        going = may_spend(MAY_ITEM_NANOSECONDS);
    }
    may_free(live);
    may_free(graph->items);
    graph->items = items;
    return going;
}

/* ---- Writing the program ---- */

/* A node on its way to a value. A mark is a node's value plus 1. */
typedef struct {
    uint32_t index;
    uint32_t done;
    uint32_t operands[MAY_MOST_OPERANDS];
} frame_t;

static uint32_t write_node(may_code_t *out, const may_graph_t *graph, const frame_t *frame)
{
    const may_vertex_t *node = &graph->nodes[frame->index];
    const uint32_t *operands = frame->operands;
    switch (node->op) {
    case MAY_OP_CONSTANT:
        return may_code_constant(out, graph->code->steps[frame->index].constant);
    case MAY_OP_INPUT:
        return may_code_input(out, graph->code->steps[frame->index].slot);
    case MAY_OP_OUTPUT:
        may_code_output(out, graph->code->steps[frame->index].slot, operands[0]);
        return MAY_NOTHING;
    case MAY_OP_ADD:
    case MAY_OP_MULTIPLY:
        return operands[0];
    case MAY_OP_IF_LESS:
    case MAY_OP_IF_AT_MOST:
    case MAY_OP_IF_EQUAL:
        return may_code_select(out, node->op, operands[0], operands[1], operands[2], operands[3]);
    case MAY_OP_LIST:
        return may_code_list(out, operands[0], operands[1], operands[2]);
    case MAY_OP_SPECIAL:
        return may_code_special(out, graph->code->steps[frame->index].special, operands);
    default:
        return may_code_step(out, node->op, operands[0], operands[1]);
    }
}

static void write_from(may_code_t *out, may_graph_t *graph, frame_t *stack, uint32_t root)
{
    size_t height = 0;
    stack[height++] = (frame_t){root, 0, {0}};
    while (height > 0 && !out->failed) {
        frame_t *frame = &stack[height - 1];
        may_vertex_t *node = &graph->nodes[frame->index];
        if (frame->done == node->count) {
            node->mark = write_node(out, graph, frame) + 1;
            out->failed = out->failed || !may_spend(MAY_ITEM_NANOSECONDS);
            height--;
            continue;
        }
        const uint32_t item = graph->items[node->first + frame->done];
        if (graph->nodes[item / 2].mark == 0) {
            stack[height++] = (frame_t){item / 2, 0, {0}};
            continue;
        }
        uint32_t value = graph->nodes[item / 2].mark - 1;
        if (item & 1) {
            value = may_code_step(out, MAY_OP_NEGATE, value, MAY_NOTHING);
        }
        if (frame->done > 0 && (node->op == MAY_OP_ADD || node->op == MAY_OP_MULTIPLY)) {
            frame->operands[0] = may_code_step(out, node->op, frame->operands[0], value);
        } else {
            frame->operands[frame->done] = value;
        }
        frame->done++;
    }
}

/* The inputs stay ahead of the outputs. */
bool may_graph_write(may_code_t *out, may_graph_t *graph)
{
    frame_t *stack = may_allocate(graph->node_count, sizeof *stack);
    for (uint32_t index = 0; stack != NULL && index < graph->code->count; index++) {
        const may_op_t op = graph->nodes[index].op;
        if (op == MAY_OP_INPUT || op == MAY_OP_OUTPUT) {
            write_from(out, graph, stack, index);
        }
    }
    may_free(stack);
    return stack != NULL && !out->failed;
}
