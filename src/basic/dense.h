/* Expanded polynomials in one base with rational coefficients, as FLINT's dense ones. */
#ifndef MAY_BASIC_DENSE_H
#define MAY_BASIC_DENSE_H

#include "basic/basic.h"
#include "poly/core/fmpz.h"

#include <flint/fmpq_poly.h>

/* Says whether x is one, of at most that degree, and reads it if so. It sets no error. A base that
 * is NULL becomes the one that x has, if any. */
bool may_dense_read(fmpq_poly_t out, may_t *base, may_t x, slong most_degree);

/* a / denominator, for a denominator other than 0. No power of the base needs reducing. */
may_t may_dense_write(may_t base, const fmpz_poly_t a, const fmpz_t denominator);

/* The numerator, to be read only. */
static inline fmpz_poly_struct may_dense_numerator(const fmpq_poly_t a)
{
    return (fmpz_poly_struct){.coeffs = a->coeffs, .alloc = a->alloc, .length = a->length};
}

void may_to_fmpz(fmpz_t out, may_t integer);

#endif
