/* Exact division of FLINT's dense polynomials. The output may be the dividend. */
#ifndef MAY_POLY_DIV_DENSE_H
#define MAY_POLY_DIV_DENSE_H

#include "poly/core/fmpz.h"

/* Sets *exact; and the output only if b, which is not 0, divides a. */
bool may_dense_divide(fmpz_poly_t out, bool *exact, const fmpz_poly_t a, const fmpz_poly_t b);

/* For a divisor that FLINT has found, which this checks. */
bool may_dense_cofactor(fmpz_poly_t out, const fmpz_poly_t a, const fmpz_poly_t gcd);

#endif
