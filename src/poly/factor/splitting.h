/* Splitting a primitive polynomial that has a summit. */
#ifndef MAY_POLY_FACTOR_SPLITTING_H
#define MAY_POLY_FACTOR_SPLITTING_H

#include <gmp.h>

#include <flint/fmpz.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>

#include "poly/factor/lifting.h"
#include "poly/factor/methods.h"

/* Lifts the distinct irreducible factors of the image at a point of integers, up to that order. If
 * they are images of factors, those are added, and *found is set. */
bool may_factor_lift(may_factors_t *out, bool *found, const may_factoring_t *job,
                     const fmpz_poly_factor_t image, const int64_t *point, size_t most_order);

#endif
