/* The methods for powers. Each takes a base of two or more terms and an exponent of two or more,
 * whose power is within the limits. */
#ifndef MAY_POLY_POW_POW_H
#define MAY_POLY_POW_POW_H

#include "poly/core/terms.h"

/* Writes out a term for each way of sharing the exponent among the base's terms. */
bool may_poly_pow_multinomial(may_poly_t *out, const may_poly_t *a, uint64_t exponent);

/* Whether those terms come out distinct and in order, as for a sum of different variables. */
bool may_multinomial_is_ordered(const may_poly_t *a);

/* Finds each term from the earlier ones, on one thread. */
bool may_poly_pow_recurrence(may_poly_t *out, const may_poly_t *a, uint64_t exponent);
bool may_recurrence_applies(const may_poly_t *a, uint64_t exponent);

#endif
