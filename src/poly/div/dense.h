/* Exact division of FLINT's dense polynomials. The output may be the dividend. */
#ifndef MAY_POLY_DIV_DENSE_H
#define MAY_POLY_DIV_DENSE_H

#include "poly/core/fmpz.h"

#include <flint/fmpz_poly_factor.h>

/* Sets *exact; and the output only if b, which is not 0, divides a. */
bool may_dense_divide(fmpz_poly_t out, bool *exact, const fmpz_poly_t a, const fmpz_poly_t b);

/* For a divisor that FLINT has found, which this checks. */
bool may_dense_cofactor(fmpz_poly_t out, const fmpz_poly_t a, const fmpz_poly_t gcd);

/* Puts in an empty list the highest power of the variable that divides a, if any, and leaves the
 * rest. */
void may_dense_take_variable(fmpz_poly_factor_t out, fmpz_poly_t rest, const fmpz_poly_t a);

#endif
