/* Linear operations for the layer's own use. They take views too, and keep the layout. */
#ifndef MAY_POLY_CORE_LINEAR_H
#define MAY_POLY_CORE_LINEAR_H

#include "poly/core/dot.h"

/* a * a_factor + b * b_factor, for operands in one layout. */
bool may_poly_merge(may_poly_t *out, const may_poly_t *a, may_coeff_t a_factor, const may_poly_t *b,
                    may_coeff_t b_factor);

/* a * factor * monomial, where the layout holds the product and the monomial may be NULL. */
bool may_poly_mul_term(may_poly_t *out, const may_poly_t *a, may_coeff_t factor,
                       const uint64_t *monomial);

/* How many of a's terms, from `begin`, have monomials of at least the bound. It takes the time of
 * a binary search over that many. */
size_t may_poly_count_from(const may_poly_t *a, size_t begin, const uint64_t *bound);

/* The terms of a whose exponent of the variable is in [low, high), divided by variable^lowering.
 * Unlike the others, this gives normal form. */
bool may_poly_select(may_poly_t *out, const may_poly_t *a, uint32_t variable, uint64_t low,
                     uint64_t high, uint64_t lowering);

/* The lowest and the highest exponent of one variable. */
bool may_poly_range(uint64_t *lowest, uint64_t *highest, const may_poly_t *a, uint32_t variable);

/* Sets out to base^exponent, unless that is past the limit on integers. */
bool may_integer_power(mpz_t out, mpz_srcptr base, uint64_t exponent);

/* Of the magnitude of an integer other than zero. */
double may_integer_log2(mpz_srcptr integer);

#endif
