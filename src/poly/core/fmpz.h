/* Between packed polynomials and FLINT's dense ones in one variable. */
#ifndef MAY_POLY_CORE_FMPZ_H
#define MAY_POLY_CORE_FMPZ_H

#include "poly/core/poly.h"

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_vec.h>
#include <flint/ulong_extras.h>

static inline mpz_srcptr may_view_fmpz(may_integer_view_t *view, const fmpz *integer)
{
    return COEFF_IS_MPZ(*integer) ? COEFF_TO_PTR(*integer) : may_view_small(view, *integer);
}

/* Writes the coefficients of each degree up to its own. At most one variable occurs in a. */
void may_poly_spread(fmpz *out, const may_poly_t *a);

/* The result has one variable. */
bool may_poly_from_dense(may_poly_t *out, const fmpz_poly_t a);

#endif
