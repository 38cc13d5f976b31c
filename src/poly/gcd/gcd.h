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

/* The same without the gcd's content and monomial. Where that leaves 1, all three outputs are 0. */
bool may_poly_common_factor(may_poly_t *gcd, may_poly_t rests[2], bool *found, const may_poly_t *a,
                            const may_poly_t *b);

/* The monic gcd modulo a prime, with the residues nearest to 0 (modulo.c). It is not found if the
 * prime is small or has over 61 bits, or divides a coefficient; and may not be, where terms have
 * cancelled in the operands. */
bool may_poly_gcd_modulo(may_poly_t *gcd, bool *found, const may_poly_t *a, const may_poly_t *b,
                         uint64_t modulus);

#endif
