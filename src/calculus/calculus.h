/* What the files of the calculus layer share.
 *
 * A method returns its answer, MAY_STAYS if it has none, or NULL after an error. */
#ifndef MAY_CALCULUS_CALCULUS_H
#define MAY_CALCULUS_CALCULUS_H

#include "simplify/transform.h"

/* What was only tried: an error that may be forgiven counts as no answer. */
static inline may_t may_tried(may_t x)
{
    return x == NULL && may_forgive() ? MAY_STAYS : x;
}

static inline bool may_found(may_t x)
{
    return x != NULL && x != MAY_STAYS;
}

/* The unevaluated integral, sum, product or limit with these arguments (binder.c). */
may_t may_binder(may_binder_t which, size_t count, const may_t *arguments);

/* ---- Limits (limit.c) ---- */

/* As may_limit, but a method. */
may_t may_find_limit(may_t x, may_t symbol, may_t point, may_side_t side);

/* ---- Antiderivatives, as methods ---- */

/* Of a rational function of the symbol, whose coefficients are any constants (rational.c). */
may_t may_integrate_rational(may_t x, may_t symbol);

/* Of a function in a tower of exponentials, logarithms and the like (risch.c). */
may_t may_integrate_risch(may_t x, may_t symbol);

/* By any method, and tidied; no part of it is unevaluated (antidiff.c). */
may_t may_find_antiderivative(may_t x, may_t symbol);

#endif
