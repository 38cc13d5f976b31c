/* What the cost of a product depends on, measured once for the dispatcher and its kernels. */
#ifndef MAY_POLY_CORE_SHAPE_H
#define MAY_POLY_CORE_SHAPE_H

#include "poly/core/poly.h"

typedef struct {
    size_t length;
    uint64_t lowest_degree;
    uint64_t highest_degree;
    uint64_t *lowest; /* exponent of each variable */
    uint64_t *highest;
    uint64_t largest_bits; /* of the magnitude of a coefficient */
    uint64_t total_bits;   /* of all of them */
    size_t long_count;     /* of those that are not small */
    uint64_t long_bits;    /* of all these */
    double norm_bits;      /* at least log2 of the coefficients' Euclidean norm */
} may_operand_shape_t;

enum {
    MAY_SHAPE_LOCAL_VARIABLES = 12 /* this many need no allocation */
};

/* It points into itself, and so is not to be copied. */
typedef struct {
    uint32_t variables;
    bool square; /* the operands are equal */
    may_operand_shape_t a;
    may_operand_shape_t b;
    /* In each operand, a variable's exponent is its lowest plus a multiple of its stride; the same
     * holds for the degree. A stride is 1 where nothing varies. */
    uint64_t *stride;
    uint64_t degree_stride;
    /* Every coefficient of the product, and every partial sum of one, is below 2^product_bits in
     * magnitude. */
    uint64_t product_bits;
    uint64_t local[5 * MAY_SHAPE_LOCAL_VARIABLES];
} may_product_shape_t;

/* Neither operand is zero. The shape is cleared after success. */
bool may_product_shape_init(may_product_shape_t *shape, const may_poly_t *a, const may_poly_t *b);
void may_product_shape_clear(may_product_shape_t *shape);

/* How many values, a stride apart, the product's exponent of a variable ranges over. */
static inline uint64_t may_product_extent(const may_product_shape_t *shape, uint32_t variable)
{
    const uint64_t span = shape->a.highest[variable] - shape->a.lowest[variable] +
                          shape->b.highest[variable] - shape->b.lowest[variable];
    return (shape->stride[variable] > 1 ? span / shape->stride[variable] : span) + 1;
}

/* The same for its total degree. */
static inline uint64_t may_product_degree_extent(const may_product_shape_t *shape)
{
    const uint64_t span = shape->a.highest_degree - shape->a.lowest_degree +
                          shape->b.highest_degree - shape->b.lowest_degree;
    return span / shape->degree_stride + 1;
}

#endif
