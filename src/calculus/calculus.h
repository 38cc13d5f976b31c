/* What the files of the calculus layer share.
 *
 * A method returns its answer, MAY_STAYS if it has none, or NULL after an error. */
#ifndef MAY_CALCULUS_CALCULUS_H
#define MAY_CALCULUS_CALCULUS_H

#include "simplify/transform.h"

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

/* The result, or MAY_STAYS if it has a value where a factor of the divisor, that holds one of the
 * symbols, may be zero. */
may_t may_calculus_unless_divisor_hidden(may_t result, may_t divisor, may_t symbols);

/* The sum of two results of methods, either of which may be infinite. */
may_t may_calculus_add_found(may_t a, may_t b);

/* ---- Limits (limit.c) ---- */

/* As may_limit, but a method. */
may_t may_limit_find(may_t x, may_t symbol, may_t point, may_side_t side);

/* ---- Antiderivatives, as methods ---- */

/* Of a rational function of the symbol, whose coefficients are exact constants (rational.c). */
may_t may_ratint_integrate(may_t x, may_t symbol);

/* Of a function in a tower of exponentials, logarithms and the like (risch.c). */
may_t may_risch_integrate(may_t f, may_t x);

/* By any method, and tidied; no part of it is unevaluated (antidiff.c). */
may_t may_antidiff_find(may_t x, may_t symbol);

#endif
