/* A program as a graph, in which a chain of additions or of products whose links have no other use
 * is one GROUP. */
#ifndef MAY_NUMERIC_PROGRAM_GRAPH_H
#define MAY_NUMERIC_PROGRAM_GRAPH_H

#include "numeric/program/program.h"

enum {
    MAY_ITEM_NANOSECONDS = 30
};

/* An ITEM is twice a node's index, plus 1 if it is negated. */
typedef struct {
    uint32_t first; /* of its items */
    uint32_t count;
    uint32_t uses;
    uint32_t mark; /* scratch */
    uint8_t op;
    uint8_t freedom;
} may_vertex_t;

/* Its first nodes stand for the steps of the same index. */
typedef struct {
    const may_code_t *code;
    may_vertex_t *nodes;
    uint32_t node_count;
    size_t node_room;
    uint32_t *items;
    uint32_t item_count;
    size_t item_room;
    size_t operations;
} may_graph_t;

static inline bool may_vertex_is_group(const may_vertex_t *node)
{
    return node->freedom != MAY_FIXED;
}

/* The graph is zeroed but for its program. The caller frees the nodes and the items. */
bool may_graph_read(may_graph_t *graph);

/* Counts the uses and the operations, and makes the groups as large as they can be. */
bool may_graph_tidy(may_graph_t *graph);

/* A new group needs room that is reserved, and is given as an item. */
bool may_graph_reserve(may_graph_t *graph, size_t nodes, size_t items);
uint32_t may_graph_add_group(may_graph_t *graph, may_op_t op, const uint32_t *items,
                             uint32_t count);

/* Writes a tidy graph depth first, which keeps few values alive at a time. */
bool may_graph_write(may_code_t *out, may_graph_t *graph);

#endif
