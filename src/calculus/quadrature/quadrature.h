/* Balls around unevaluated integrals, sums and products. Each function is false, with no error but
 * one that ends the whole call, if it cannot prove one. */
#ifndef MAY_CALCULUS_QUADRATURE_QUADRATURE_H
#define MAY_CALCULUS_QUADRATURE_QUADRATURE_H

#include "calculus/definite/definite.h"
#include "expr/ball/enclose.h"

/* ---- near_zero.c: a function g of the positive symbol s, up to a rational reach below 1 ---- */

/* A ball that holds its values. */
bool may_quad_values_near_zero(acb_ptr out, may_t g, may_t s, may_t reach, slong precision);

/* A ball around 0 whose radius bounds the integral of a power of s that is no less than abs(g). It
 * is real if g is. */
bool may_quad_weight_near_zero(acb_ptr out, may_t g, may_t s, may_t reach, slong precision);

/* ---- quadrature.c ---- */

/* The hook of expr/form/binding.h. */
bool may_quad_binder(acb_ptr out, may_t x, const may_binding_t *outer, bool holomorphic,
                     slong precision);

/* For an exact f with no other symbol. */
bool may_quad_integral(acb_ptr out, may_t f, may_t x, may_t lower, may_t upper, slong precision);

/* The same with no regard for trigonometric functions. */
bool may_quad_plainly(acb_ptr out, may_t f, const may_interval_t *interval, slong precision);

/* Whether a ball is below 2^-precision of the scale. */
bool may_quad_is_negligible(acb_srcptr ball, const mag_t scale, slong precision);

/* ---- oscillating.c ---- */

/* If f has trigonometric functions, an integer past the lower bound from which they are fast
 * enough; or MAY_STAYS. */
may_t may_quad_oscillating_start(may_t f, may_t x, may_t lower, slong precision);

/* The integral from there to inf. */
bool may_quad_oscillating(acb_ptr out, may_t f, may_t x, may_t start, slong precision);

/* ---- numeric_sums.c ---- */

bool may_quad_sum(acb_ptr out, may_t term, may_t k, may_t first, may_t last, slong precision);

#endif
