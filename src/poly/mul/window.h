/* One window of a product's box, as an array of integers of one to three words. */
#ifndef MAY_POLY_MUL_WINDOW_H
#define MAY_POLY_MUL_WINDOW_H

#include "poly/core/sort.h"
#include "poly/mul/box.h"

enum {
    MAY_MOST_PLACES = 16 /* of digits in a product */
};

/* Has the form of a term of one exponent word, so that bands apply to lists of these. */
typedef struct {
    uint64_t key;
    int64_t value;
} may_keyed_t;

/* A list of terms by falling key, in groups that each lie in one window. A group's key is the
 * window's number, and its value the index of its first term; one more group marks the end. */
typedef struct {
    may_keyed_t *terms;
    may_keyed_t *groups;
} may_grouped_t;

typedef struct {
    may_box_t box;
    uint64_t *steps;
    may_grouped_t a;
    may_grouped_t b;
    size_t cell_words;
    uint32_t digit_bits; /* where the box has places for digits */
    bool square;         /* only blocks on and past the diagonal come, and values may be doubled */
} may_array_product_t;

/* Zeroed memory for a window, for may_free; or NULL. */
void *may_window_new(const may_array_product_t *product);

/* Appends the product's terms with keys in [low, high), which lie in one window. The items of the
 * blocks are the pairs of groups, a's << 32 | b's, that reach it. The memory is left zeroed. */
bool may_window_multiply(may_poly_t *piece, const may_array_product_t *product, void *memory,
                         const may_sortable_t *blocks, size_t count, uint64_t low, uint64_t high);

#endif
