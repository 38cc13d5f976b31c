/* The dense product kernels. Each but the first takes any operands and gives the normal form; it
 * fails with MAY_ERROR_LIMIT where it would need more than 2^31 positions. See doc/polynomials.md.
 *
 * The _shaped forms are for a caller that has measured the operands, which then are not zero.
 *
 * A cost is an estimate in nanoseconds on one thread, for the instruction set in force. It is
 * INFINITY where the kernel does not apply or would need unreasonable memory. */
#ifndef MAY_POLY_DENSE_DENSE_H
#define MAY_POLY_DENSE_DENSE_H

#include "poly/core/shape.h"

/* No cost is lower, so a caller with a faster way need not ask. */
#define MAY_POLY_DENSE_LEAST_COST 250.0

/* The schoolbook method, for up to about a hundred terms on a line, as in one variable, with short
 * coefficients. Where it applies it is the fastest, and it finds out quickly, so it is to be tried
 * before a product is measured. If it does not apply, `out` is empty. */
bool may_poly_mul_short(may_poly_t *out, bool *applies, const may_poly_t *a, const may_poly_t *b);

/* Karatsuba's method after Kronecker substitution: for few terms with long coefficients. */
bool may_poly_mul_karatsuba(may_poly_t *out, const may_poly_t *a, const may_poly_t *b);
bool may_poly_mul_karatsuba_shaped(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                   const may_product_shape_t *shape);
double may_poly_karatsuba_cost(const may_product_shape_t *shape);

/* Number-theoretic transforms after Kronecker substitution: for terms that fill a box. */
bool may_poly_mul_kronecker(may_poly_t *out, const may_poly_t *a, const may_poly_t *b);
bool may_poly_mul_kronecker_shaped(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                   const may_product_shape_t *shape);
double may_poly_kronecker_cost(const may_product_shape_t *shape);

/* Evaluation and interpolation: for terms that fill a total degree. Where its cost is infinite it
 * hands the product to the Kronecker kernel. */
bool may_poly_mul_simplex(may_poly_t *out, const may_poly_t *a, const may_poly_t *b);
bool may_poly_mul_simplex_shaped(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                                 const may_product_shape_t *shape);
double may_poly_simplex_cost(const may_product_shape_t *shape);

#endif
