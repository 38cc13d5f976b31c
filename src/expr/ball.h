/* Ball arithmetic, by Arb: functions of floats, and facts about constants that are proved. */
#ifndef MAY_EXPR_BALL_H
#define MAY_EXPR_BALL_H

#include "expr/node.h"

/* GCC takes a ball for its first member, which has the same address, and finds it too small. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wstringop-overread"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif

#ifdef MAY_ARB_IN_FLINT
#include <flint/acb.h>
#else
#include <acb.h>
#endif

/* A function of one or two consecutive balls. */
typedef void may_ball_function_t(acb_ptr out, acb_srcptr arguments, slong precision);

may_ball_function_t may_ball_power;

/* Refuses a precision at which Arb's series and binary splitting would not fit in memory. */
static inline bool may_check_precision(double bits)
{
    return may_check_scratch(4 * bits);
}

may_t may_from_fmpz(const fmpz_t integer);
may_t may_from_arf(arf_srcptr point, mpfr_prec_t precision, mpfr_rnd_t rounding);

/* The midpoint, rounded; but a part that may be zero is zero. */
may_t may_from_ball(acb_srcptr ball, mpfr_prec_t precision);

/* It is exact but for a fraction. */
void may_ball_of_number(acb_ptr out, may_t number, slong precision);

/* The function of numbers, at least one a float, with each part of the result within an ulp; but a
 * part that is zero to many times the precision is zero. A pole is an error. */
may_t may_float_call(may_ball_function_t *function, size_t count, const may_t *arguments);
may_t may_float_power(may_t base, may_t exponent);

/* ---- Facts about constants (constant.c). None sets an error for lack of a proof. ---- */

typedef enum {
    MAY_SIGN_NEGATIVE = -1,
    MAY_SIGN_ZERO,
    MAY_SIGN_POSITIVE,
    MAY_SIGN_UNKNOWN /* NULL, not a finite constant, not shown to be real, or too close to call */
} may_sign_t;
may_sign_t may_constant_sign(may_t x);

/* The floor of a constant, or MAY_STAYS if it cannot be proved. */
may_t may_constant_floor(may_t x);

/* A constant's parts as doubles, within an ulp; false, with no error, if they cannot be proved. */
bool may_constant_value(may_complex_t *out, may_t x);

/* A rough value of a real constant, or NaN. It only guides a guess that is then checked. */
double may_constant_estimate(may_t x);

#endif
