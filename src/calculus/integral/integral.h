/* What the three ways to an antiderivative share: the search of heuristic/, and the algorithms of
 * rational/ and risch/. Their integrands are exact and finite, and no modulus is in force. */
#ifndef MAY_CALCULUS_INTEGRAL_INTEGRAL_H
#define MAY_CALCULUS_INTEGRAL_INTEGRAL_H

#include "calculus/calculus.h"
#include "expr/form/binding.h"
#include "solve/solve.h"

/* ---- Closed forms (formulas.c) ---- */

/* Of w^exponent by w; MAY_STAYS if the exponent may be -1 in disguise. */
may_t may_integral_of_power(may_t w, may_t exponent);

/* Of polynomial * line^exponent by x, in powers of the line. */
may_t may_integral_beside_line(may_t polynomial, may_t line, may_t exponent, may_t x);

/* Of exp(a w^2) by w. */
may_t may_integral_of_gaussian(may_t a, may_t w);

/* Of f(w + shift) / w by w, for a sine or a cosine f of either family. */
may_t may_integral_over_angle(may_function_id_t f, may_t w, may_t shift);

/* Of a function by its last argument, as its record has it; or MAY_STAYS. */
may_t may_integral_of_call(may_t call);

/* Whether differentiating the call leads to simpler functions, as for log and polylog(3, x). */
bool may_integral_is_primitive(may_t call);

/* A rule for may_simplify_transform: the hyperbolic functions in exponentials. */
may_t may_integral_hyperbolic_rule(may_function_id_t id, may_t argument);

/* ---- Steps and impulses (impulses.c) ---- */

bool may_integral_has_impulse(may_t f, may_t x);

/* f with those sums multiplied out that hold a step or an impulse. */
may_t may_integral_spread_jumps(may_t f);

/* A term as `rest` times a step; or times the derivative of an impulse of this order at x - point.
 */
typedef struct {
    may_t call;
    int64_t order; /* -1 for a step */
    bool rising;
    may_t point;
    may_t rest;
} may_jump_t;

/* Whether the term has one at a linear argument, and no other impulse. */
bool may_integral_find_jump(may_jump_t *jump, may_t term, may_t x);

/* The integral of f times the derivative of this order of an impulse at the jump; or MAY_STAYS. */
may_t may_integral_sifted(const may_jump_t *jump, may_t f, may_t x, int64_t order);

/* An antiderivative of such a term; and the definite integral of a sum with impulses, of which one
 * at a bound counts by half. Or MAY_STAYS. */
may_t may_integral_of_jump(may_t term, may_t x);
may_t may_integral_across_impulses(may_t f, may_t x, may_t lower, may_t upper);

/* ---- risch/risch.c ---- */

/* The first attempt of may_risch_integrate alone, which undoes diff and fails soon. */
may_t may_risch_integrate_quickly(may_t f, may_t x);

#endif
