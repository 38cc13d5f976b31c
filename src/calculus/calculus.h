/* What the files of the calculus layer share.
 *
 * A method returns its answer, MAY_STAYS if it has none, or NULL after an error. */
#ifndef MAY_CALCULUS_CALCULUS_H
#define MAY_CALCULUS_CALCULUS_H

#include "calculus/problem.h"

/* The unevaluated integral, sum, product or limit with these arguments (binder.c). */
may_t may_binder(may_binder_t which, size_t count, const may_t *arguments);

/* ---- methods.c ---- */

/* How many unevaluated parts of e, one inside the other, have x free; it stops counting at a deep
 * nesting. No method takes such a part, and a change of x evaluates it again. */
#define MAY_DEEP_NESTING 3
int64_t may_binder_depth(may_t e, may_t x);

/* Whether e is infinite, or a part with x in it has an infinite operand, as x^inf and sin(inf*x)
 * do. No rule of calculus holds for those. Also true after an error. */
bool may_calculus_meets_infinity(may_t e, may_t x);

/* The sum of two results of methods, either of which may be infinite. */
may_t may_calculus_add_found(may_t a, may_t b);

/* ---- Limits (limit.c) ---- */

/* As may_limit, but a method, for generic parameters. The provisos may be NULL. */
may_t may_limit_generic(may_t x, may_t symbol, may_t point, may_side_t side, may_bag_t *provisos);

static inline may_t may_limit_find(may_t x, may_t symbol, may_t point, may_side_t side)
{
    return may_limit_generic(x, symbol, point, side, NULL);
}

/* ---- Antiderivatives, as methods ---- */

/* Of a rational function of the symbol, whose coefficients are exact constants (rational.c). */
may_t may_ratint_integrate(may_t x, may_t symbol);

/* Of a function in a tower of exponentials, logarithms and the like (risch.c). */
may_t may_risch_integrate(may_t f, may_t x);

/* By any method, and tidied; no part of it is unevaluated (antidiff.c). */
may_t may_antidiff_find(may_t x, may_t symbol);

#endif
