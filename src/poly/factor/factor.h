/* Factors over the integers, in several variables. */
#ifndef MAY_POLY_FACTOR_FACTOR_H
#define MAY_POLY_FACTOR_FACTOR_H

#include "poly/core/poly.h"

/* Distinct primitive polynomials with positive leading coefficients. It starts zeroed. */
typedef struct {
    struct may_factor {
        may_poly_t poly;
        uint64_t exponent;
    } * items;
    size_t count;
} may_factors_t;

void may_factors_clear(may_factors_t *factors);

/* The irreducible factors of a polynomial other than 0, but for its content and sign. They are
 * cleared after failure too. *found is false for what this method does not suit: a degree of over a
 * thousand in every direction, or a factor with far more terms than the polynomial. It uses FLINT's
 * caches. */
bool may_poly_factor(may_factors_t *out, bool *found, const may_poly_t *a);

#endif
