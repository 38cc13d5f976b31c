/* Greatest common divisors over the integers. */
#ifndef MAY_POLY_GCD_GCD_H
#define MAY_POLY_GCD_GCD_H

#include "poly/core/poly.h"

/* The gcd, with a positive leading coefficient; and a and b over it, unless `rests` is NULL.
 * Neither operand is 0. *found is false, and the outputs are 0, for what this method does not suit:
 * a degree of thousands in every direction, or coefficients of over 12,000 bits.
 *
 * Without the rests, a long gcd is shown to divide at random points; see check.c. */
bool may_poly_gcd(may_poly_t *gcd, may_poly_t rests[2], bool *found, const may_poly_t *a,
                  const may_poly_t *b);

#endif
