/* What follows from the roots of a polynomial and their multiplicities: eigenvalues, functions of
 * matrices, and partial fractions. Operands are exact, and their symbols generic. */
#ifndef MAY_SPECTRAL_SPECTRAL_H
#define MAY_SPECTRAL_SPECTRAL_H

#include "linalg/rows.h"
#include "solve/solve.h"

/* ---- poles.c ---- */

/* The list of [factor, multiplicity] for a polynomial in z. The factors are monic and irreducible,
 * and it is proved that no two roots of them are equal. */
may_t may_spectral_factors(may_t polynomial, may_t z);

/* The list of the roots of such a factor. */
may_t may_spectral_roots(may_t factor, may_t z);

/* The w, and the centre, of a quadratic factor whose roots look like centre +- I w; or MAY_STAYS.
 */
may_t may_spectral_frequency(may_t *centre, may_t factor, may_t z);

/* Whether may_floats_at_roots takes a list of polynomials in z. */
bool may_spectral_are_over_rationals(may_t polynomials, may_t z);

/* For each numerator, the sum of the residues of function * numerator / denominator at the roots of
 * the denominator. Unless the precision is 0, the roots and the coefficients are floats of it. An
 * exponential gives sines and cosines for a pair of roots that look conjugate. */
may_t may_spectral_residues(may_t numerators, may_t denominator, may_t function, may_t z,
                            mpfr_prec_t precision);

/* That sum for one numerator. */
static inline may_t may_spectral_residue_sum(may_t numerator, may_t denominator, may_t function,
                                             may_t z, mpfr_prec_t precision)
{
    return may_op(
        may_spectral_residues(may_as_list(numerator), denominator, function, z, precision), 0);
}

/* ---- eigen.c ---- */

/* The expanded product of the adjugate of z - A and a matrix or a vector. The polynomial is the
 * characteristic one of A. */
may_t may_spectral_adjugate(may_t matrix, may_t polynomial, may_t z, may_t right);

#endif
