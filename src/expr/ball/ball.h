/* Ball arithmetic, by Arb, and functions of floats. Its headers are slow to compile, so other
 * headers include this one only if they must. */
#ifndef MAY_EXPR_BALL_BALL_H
#define MAY_EXPR_BALL_BALL_H

#include "expr/ball/constant.h"
#include "expr/function/record.h"
#include "expr/number/doubles.h"
#include "runtime/flint_version.h"
#include "runtime/long_gmp.h"

/* GCC takes a ball for its first member, which has the same address, and finds it too small. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wstringop-overread"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif

#include MAY_ARB(acb.h)

/* A function of consecutive balls. It is indeterminate where it has no value, or one out of reach.
 */
typedef void may_ball_function_t(acb_ptr out, acb_srcptr arguments, slong precision);

/* For a function's record. */
struct may_ball_rule {
    may_ball_function_t *apply;
    /* Around real arguments where the function is not holomorphic: the holomorphic function that
     * has the same values at real ones, if there is one. It may be NULL. */
    may_ball_function_t *along_reals;
    may_wide_function_t *wide; /* the same on the reals where it is real, or NULL */
    /* NULL, or a faster way at a high precision for arguments that are short rationals, the last of
     * them no integer. Where it gives no finite ball, `apply` is asked. */
    void (*of_fraction)(arb_ptr out, const fmpq *arguments, slong precision);
};

may_ball_function_t may_ball_power;

/* Of a user's function that has `enclose`. */
void may_extension_ball(acb_ptr out, const may_extension_t *extension, acb_srcptr arguments,
                        slong precision);

/* Refuses a precision at which Arb's series and binary splitting would not fit in memory. */
static inline bool may_check_precision(double bits)
{
    return may_check_scratch(4 * bits);
}

static inline bool may_meets_negative_axis(acb_srcptr z)
{
    return arb_contains_zero(acb_imagref(z)) && arb_contains_nonpositive(acb_realref(z));
}

/* ---- Long calls (long_balls.c). After a stop the error is set, and the ball is indeterminate.
 * ---- */

/* Of an elementary function, or a constant. */
static inline may_estimate_t may_cost_of_function(slong precision)
{
    const double bits = (double)precision;
    return (may_estimate_t){bits * bits / 32, 4 * bits};
}

void may_ball_call(acb_ptr out, may_ball_function_t *function, may_estimate_t cost,
                   acb_srcptr arguments, size_t count, slong precision);

/* The ball of a built-in function. */
void may_ball_apply(acb_ptr out, const may_function_t *function, acb_srcptr arguments,
                    slong precision);

/* That of the call x by the rule's of_fraction; false if that is not the way for its arguments. */
bool may_ball_of_fraction(acb_ptr out, const may_function_t *function, may_t x, slong precision);

/* For acb_mul and acb_addmul. The output may be an input. */
void may_ball_operate(void (*operate)(acb_ptr, acb_srcptr, acb_srcptr, slong), acb_ptr out,
                      acb_srcptr a, acb_srcptr b, slong precision);

void may_ball_constant(arb_ptr out, void (*constant)(arb_ptr, slong), slong precision);
void may_ball_divide(arb_ptr x, arb_srcptr divisor, slong precision);

/* ---- Between numbers and balls ---- */

may_t may_from_fmpz(const fmpz_t integer);
may_t may_from_arf(arf_srcptr point, mpfr_prec_t precision, mpfr_rnd_t rounding);

/* The midpoint, rounded; but a part that may be zero is zero. */
may_t may_from_ball(acb_srcptr ball, mpfr_prec_t precision);

/* It is exact but for a fraction. */
void may_ball_of_number(acb_ptr out, may_t number, slong precision);

/* The function of numbers, at least one a float, with each part of the result within an ulp; but a
 * part that is zero to many times the precision is zero. A pole is an error. */
may_t may_float_call(const may_function_t *function, const may_t *arguments);
may_t may_float_power(may_t base, may_t exponent);

#endif
