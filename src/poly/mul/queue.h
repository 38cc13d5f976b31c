/* A binary heap that merges rows of falling monomials. A node holds the first word of its row's
 * current monomial; the other words stand apart, and are read only where first words tie. */
#ifndef MAY_POLY_MUL_QUEUE_H
#define MAY_POLY_MUL_QUEUE_H

#include "poly/core/sort.h"

typedef struct {
    may_sortable_t *nodes; /* from index 1; an item is a row */
    uint64_t *monomials;   /* of each row */
    size_t count;
} may_queue_t;

/* The words of memory that a heap takes. */
static inline size_t may_queue_words(size_t rows, size_t words)
{
    return 2 * (rows + 2) + rows * words;
}

static inline may_queue_t may_queue_in(void *memory, size_t rows)
{
    return (may_queue_t){memory, (uint64_t *)memory + 2 * (rows + 2), 0};
}

MAY_SPECIALISED bool may_queue_above(const may_queue_t *heap, may_sortable_t a, may_sortable_t b,
                                     size_t words)
{
    if (words == 1 || a.key != b.key) {
        return a.key > b.key;
    }
    return may_monomial_compare(heap->monomials + a.item * words + 1,
                                heap->monomials + b.item * words + 1, words - 1) > 0;
}

/* Makes left * right the row's monomial, and returns its node. */
MAY_SPECIALISED may_sortable_t may_queue_node(const may_queue_t *heap, size_t row,
                                              const uint64_t *left, const uint64_t *right,
                                              size_t words)
{
    if (words > 1) {
        may_monomial_add(heap->monomials + row * words, left, right, words);
    }
    return (may_sortable_t){left[0] + right[0], row};
}

/* The node's monomial, valid until the heap changes. */
MAY_SPECIALISED const uint64_t *may_queue_monomial(const may_queue_t *heap,
                                                   const may_sortable_t *node, size_t words)
{
    return words == 1 ? &node->key : heap->monomials + node->item * words;
}

MAY_SPECIALISED void may_queue_insert(may_queue_t *heap, may_sortable_t node, size_t words)
{
    size_t place = ++heap->count;
    for (; place > 1 && may_queue_above(heap, node, heap->nodes[place / 2], words); place /= 2) {
        heap->nodes[place] = heap->nodes[place / 2];
    }
    heap->nodes[place] = node;
}

MAY_SPECIALISED void may_queue_replace_top(may_queue_t *heap, may_sortable_t node, size_t words)
{
    may_sortable_t *nodes = heap->nodes;
    const size_t count = heap->count;
    size_t place = 1;
    /* A lone child gets the node itself as a sibling, which is never above the node. */
    nodes[count + 1] = node;
    for (size_t child = 2; child <= count; child = 2 * place) {
        child += may_queue_above(heap, nodes[child + 1], nodes[child], words);
        if (!may_queue_above(heap, nodes[child], node, words)) {
            break;
        }
        nodes[place] = nodes[child];
        place = child;
    }
    nodes[place] = node;
}

MAY_SPECIALISED void may_queue_remove_top(may_queue_t *heap, size_t words)
{
    const may_sortable_t last = heap->nodes[heap->count--];
    may_queue_replace_top(heap, last, words);
}

MAY_SPECIALISED bool may_queue_top_is(const may_queue_t *heap, const uint64_t *monomial,
                                      size_t words)
{
    return heap->count > 0 && may_monomial_compare(may_queue_monomial(heap, &heap->nodes[1], words),
                                                   monomial, words) == 0;
}

#endif
