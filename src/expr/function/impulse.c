/* Heaviside's step and Dirac's impulse. Their arguments are taken to be real. */
#include "expr/function/families.h"

static bool check_real(may_t x, const char *name)
{
    return !may_is_known_unreal(x) || MAY_FAIL(MAY_ERROR_ARGUMENT, "%s takes real values", name);
}

static may_t simplify_heaviside(const may_t *x)
{
    const may_sign_t sign = *x == MAY_ZERO ? MAY_SIGN_ZERO : may_known_sign(*x);
    if (!check_real(*x, "heaviside")) {
        return NULL;
    }
    return sign != MAY_SIGN_UNKNOWN ? may_set_si_ui(sign + 1, 2) : MAY_STAYS;
}

static void continue_heaviside(acb_ptr out, acb_srcptr x, slong precision)
{
    (void)precision;
    acb_set_ui(out, arb_is_positive(acb_realref(x)) != 0);
    if (arb_contains_zero(acb_realref(x))) {
        acb_indeterminate(out);
    }
}

static void ball_heaviside(acb_ptr out, acb_srcptr x, slong precision)
{
    if (!acb_is_real(x)) {
        acb_indeterminate(out);
        return;
    }
    acb_sgn(out, x, precision);
    acb_add_ui(out, out, 1, precision);
    acb_mul_2exp_si(out, out, -1);
}

static uint32_t facts_of_step(may_t call, const uint32_t *arguments)
{
    (void)call;
    (void)arguments;
    return MAY_ANYTHING & ~(uint32_t)(MAY_IS_NONNEGATIVE | MAY_IS_RATIONAL);
}

const may_function_t may_heaviside_record = {
    "heaviside",
    "heaviside(x)",
    "The unit step: 0 below 0, 1/2 there, and 1 above.",
    {"diff(heaviside(t - 1), t)", "dirac(t - 1)"},
    "\\theta",
    .arity = 1,
    .traits = MAY_TRAIT_ALWAYS_REAL | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_MONOTONE | MAY_TRAIT_OWN |
              MAY_TRAIT_OF_REALS,
    .simplify = simplify_heaviside,
    .ball = MAY_BALL(ball_heaviside, .along_reals = continue_heaviside),
    .facts = facts_of_step,
    .bound = 1,
    .regularity = MAY_SMOOTH_ON_REALS,
    .loci = {{.zeros = "x", .severity = MAY_JUMP}},
    .derivatives = {"dirac(x)"},
    .cases = "piecewise(x < 0, 0, piecewise(x > 0, 1, 1/2))"};

/* At 0 it stays, and has no number for its value. */
static may_t simplify_dirac(const may_t *x)
{
    const may_sign_t sign = may_known_sign(*x);
    if (!check_real(*x, "dirac")) {
        return NULL;
    }
    return sign == MAY_SIGN_NEGATIVE || sign == MAY_SIGN_POSITIVE ? MAY_ZERO : MAY_STAYS;
}

static may_t simplify_dirac_derivative(const may_t *x)
{
    if (!may_is_small(x[1]) || may_small_value(x[1]) < 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the order of dirac is a natural number");
    }
    return x[1] == MAY_ZERO ? may_dirac(x[0]) : simplify_dirac(x);
}

static void ball_dirac(acb_ptr out, acb_srcptr x, slong precision)
{
    (void)precision;
    acb_is_real(x) && !acb_contains_zero(x) ? acb_zero(out) : acb_indeterminate(out);
}

/* Its regularity is left unknown, so that no algorithm takes it for a function that is 0 almost
 * everywhere. */
const may_function_t may_dirac_record = {
    "dirac",
    "dirac(x)",
    "The unit impulse, which integrals and transforms know; dirac(x, n) is its n-th derivative.",
    {"integrate(dirac(t - 1)*f(t), t, 0, 2)", "f(1)"},
    "\\delta",
    .arity = 1,
    .traits = MAY_TRAIT_EVEN | MAY_TRAIT_OWN | MAY_TRAIT_OF_REALS,
    .simplify = simplify_dirac,
    .ball = MAY_BALL(ball_dirac),
    .derivatives = {"dirac(x, 1)"}};

const may_function_t may_dirac_derivative_record = {"dirac",
                                                    "dirac(x, n)",
                                                    "The n-th derivative of the unit impulse.",
                                                    {"diff(dirac(x), x, 2)", "dirac(x, 2)"},
                                                    "\\delta^{\\left(#2\\right)}\\left(#1\\right)",
                                                    .arity = 2,
                                                    .trailing = 1,
                                                    .traits = MAY_TRAIT_OWN | MAY_TRAIT_OF_REALS,
                                                    .simplify = simplify_dirac_derivative,
                                                    .ball = MAY_BALL(ball_dirac),
                                                    .derivatives = {"dirac(x, n + 1)"}};
