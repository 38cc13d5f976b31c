/* Powers of the numbers that are put for variables. */
#ifndef MAY_POLY_CORE_EVALUATE_H
#define MAY_POLY_CORE_EVALUATE_H

#include "poly/core/poly.h"

bool may_multiply_by_power(mpz_t value, mpz_srcptr base, uint64_t exponent);

/* Appends numerator^e * denominator^(highest - e), for e from 0 to highest, as the coefficients of
 * a polynomial in no variables. Neither number is zero. */
bool may_power_table(may_poly_t *table, mpz_srcptr numerator, mpz_srcptr denominator,
                     uint64_t highest);

#endif
