/* erf and its kin, and the exponential, sine and cosine integrals. */
#include "expr/function/families.h"

#include MAY_ARB(acb_hypgeom.h)

/* Turns the sign of every second pair of terms. */
static may_t alternating(int64_t index, may_t x)
{
    return index / 2 % 2 == 0 ? x : may_neg(x);
}

/* ---- Error functions ---- */

/* Of sqrt(pi) exp(-z^2) erfi(z). */
static may_t erfi_coefficient(int64_t m, may_t order)
{
    (void)order;
    return m % 2 != 0 ? may_div(may_gamma(may_set_si_ui(m, 2)), may_sqrt(may_pi())) : MAY_ZERO;
}

/* Of sqrt(pi) exp(z^2) erfc(z). */
static may_t erf_coefficient(int64_t m, may_t order)
{
    return alternating(m, erfi_coefficient(m, order));
}

const may_function_t may_erf_record = {
    "erf",
    "erf(x)",
    "The error function: 2/sqrt(pi) times the integral of exp(-t^2) from 0 to x.",
    {"erf(-inf)", "-1"},
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE | MAY_TRAIT_COSTLY |
              MAY_TRAIT_PRIMITIVE,
    .simplify = may_zero_at_zero,
    .ball = MAY_BALL(acb_hypgeom_erf, .wide = erfl),
    .facts = may_keeps_sign,
    .bound = 1,
    .regularity = MAY_ENTIRE,
    .local_forms = {{.directions = MAY_TO_THE_RIGHT,
                     .formula = "1 - exp(-x^2)*R(x)/sqrt(pi)",
                     .remainders = {&(const may_remainder_t){erf_coefficient,
                                                             .at_infinity = true}}}},
    .derivatives = {"2*exp(-x^2)/sqrt(pi)"},
    .at_infinity = "1",
    .rotated = "I*erfi(x)"};

const may_function_t may_erfi_record = {
    "erfi",
    "erfi(x)",
    "The imaginary error function: 2/sqrt(pi) times the integral of exp(t^2) from 0 to x.",
    {"erf(I*x)", "I*erfi(x)"},
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE | MAY_TRAIT_COSTLY |
              MAY_TRAIT_PRIMITIVE,
    .simplify = may_zero_at_zero,
    .ball = MAY_BALL(acb_hypgeom_erfi),
    .facts = may_keeps_sign,
    .regularity = MAY_ENTIRE,
    .local_forms = {{.directions = MAY_TO_THE_RIGHT,
                     .real = true,
                     .formula = "exp(x^2)*R(x)/sqrt(pi)",
                     .remainders = {&(const may_remainder_t){erfi_coefficient,
                                                             .at_infinity = true}}}},
    .derivatives = {"2*exp(x^2)/sqrt(pi)"},
    .at_infinity = "inf",
    .rotated = "I*erf(x)"};

static may_t simplify_erfc(const may_t *x)
{
    return *x == MAY_ZERO || may_infinite_sign(*x) != 0 ? may_sub(MAY_ONE, may_erf(*x)) : MAY_STAYS;
}

const may_function_t may_erfc_record = {"erfc",
                                        "erfc(x)",
                                        "The complementary error function, 1 - erf(x).",
                                        {"erfc(-inf)", "2"},
                                        .arity = 1,
                                        .traits = MAY_TRAIT_MIRRORS | MAY_TRAIT_MONOTONE |
                                                  MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
                                        .simplify = simplify_erfc,
                                        .ball = MAY_BALL(acb_hypgeom_erfc),
                                        .facts = may_positive_on_reals,
                                        .bound = 2,
                                        .regularity = MAY_ENTIRE,
                                        .derivatives = {"-2*exp(-x^2)/sqrt(pi)"},
                                        .at_infinity = "0",
                                        .definition = "1 - erf(x)"};

/* ---- Ei ---- */

/* The direction of an infinite x, or else 0. */
static may_t direction_of(may_t x)
{
    return may_is_inf(may_monomial_of(x)) ? may_coefficient_of(x) : MAY_ZERO;
}

/* Where exp(x)/x dies away, only the jump of the logarithm is left. */
static may_t simplify_ei(const may_t *arguments)
{
    const may_t direction = direction_of(*arguments);
    if (direction == MAY_ZERO || may_number_sign(may_real_part(direction)) > 0) {
        return *arguments == MAY_ZERO ? may_pole("Ei") : MAY_STAYS;
    }
    const may_t side = MAY_SMALL(may_number_sign(may_imaginary_part(direction)));
    return may_mul(may_complex(MAY_ZERO, side), may_pi());
}

/* On its cut it is real, and is -E_1(-x). */
static void continue_ei(acb_ptr out, acb_srcptr x, slong precision)
{
    if (!arb_is_negative(acb_realref(x))) {
        acb_indeterminate(out);
        return;
    }
    acb_t one;
    acb_init(one);
    acb_one(one);
    acb_neg(out, x);
    acb_hypgeom_expint(out, one, out, precision);
    acb_neg(out, out);
    acb_clear(one);
}

/* Of Ei(z) less its logarithm and its constant. */
static may_t ei_coefficient(int64_t m, may_t order)
{
    (void)order;
    return may_pow_si(may_mul(MAY_SMALL(m), may_factorial(MAY_SMALL(m))), -1);
}

/* Of exp(-z) Ei(z). */
static may_t far_ei_coefficient(int64_t m, may_t order)
{
    (void)order;
    return may_gamma(MAY_SMALL(m));
}

const may_function_t may_ei_record = {
    "Ei",
    "Ei(x)",
    "The exponential integral, of exp(t)/t from -inf to x; it is real for real x.",
    {"diff(Ei(x), x)", "exp(x)/x"},
    .arity = 1,
    .traits = MAY_TRAIT_MIRRORS | MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_ei,
    .ball = MAY_BALL(acb_hypgeom_ei, .along_reals = continue_ei),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true}},
    .local_forms = {{"0", .formula = "(log(x) - log(1/x))/2 - polygamma(0, 1) + R(x)",
                     .remainders = {&(const may_remainder_t){.coefficient = ei_coefficient}}},
                    {.directions = MAY_EVERY_WAY,
                     .formula = "exp(x)*R(x) + I*pi*sign(imag(x))",
                     .remainders = {&(const may_remainder_t){far_ei_coefficient,
                                                             .at_infinity = true}}}},
    .derivatives = {"exp(x)/x"},
    .at_infinity = "inf"};

/* ---- Si and Ci ---- */

/* Of f and g in Ci(z) = f sin(z) - g cos(z). */
static may_t f_coefficient(int64_t m, may_t order)
{
    return m % 2 != 0 ? alternating(m - 1, far_ei_coefficient(m, order)) : MAY_ZERO;
}

static may_t g_coefficient(int64_t m, may_t order)
{
    return m % 2 == 0 ? alternating(m - 1, far_ei_coefficient(m, order)) : MAY_ZERO;
}

static const may_remainder_t f = {f_coefficient, .at_infinity = true};
static const may_remainder_t g = {g_coefficient, .at_infinity = true};

const may_function_t may_si_record = {
    "Si",
    "Si(x)",
    "The sine integral, of sin(t)/t from 0 to x.",
    {"Si(inf)", "pi/2"},
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
    .simplify = may_zero_at_zero,
    .ball = MAY_BALL(acb_hypgeom_si),
    .facts = may_keeps_sign,
    .bound = 2,
    .regularity = MAY_ENTIRE,
    .local_forms = {{.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "pi/2 - (R(x)*cos(x) + S(x)*sin(x))",
                     .remainders = {&f, &g}}},
    .derivatives = {"sin(x)/x"},
    .at_infinity = "pi/2"};

static may_t simplify_ci(const may_t *arguments)
{
    return *arguments == MAY_ZERO                      ? may_pole("Ci")
           : direction_of(*arguments) == MAY_MINUS_ONE ? may_mul(may_i(), may_pi())
                                                       : MAY_STAYS;
}

static void continue_ci(acb_ptr out, acb_srcptr x, slong precision)
{
    may_continue_left(out, acb_hypgeom_ci, x, precision);
}

static may_t ci_coefficient(int64_t m, may_t order)
{
    return m % 2 == 0 ? alternating(m, ei_coefficient(m, order)) : MAY_ZERO;
}

const may_function_t may_ci_record = {
    "Ci",
    "Ci(x)",
    "The cosine integral, of cos(t)/t from inf to x; it has the branch cut of log.",
    {"Ci(inf)", "0"},
    .arity = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_ci,
    .ball = MAY_BALL(acb_hypgeom_ci, .along_reals = continue_ci),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true}},
    .local_forms = {{"0", .formula = "log(x) - polygamma(0, 1) + R(x)",
                     .remainders = {&(const may_remainder_t){.coefficient = ci_coefficient}}},
                    {.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "R(x)*sin(x) - S(x)*cos(x)",
                     .remainders = {&f, &g}},
                    {.directions = MAY_TO_THE_LEFT,
                     .formula = "R(-x)*sin(-x) - S(-x)*cos(x) + log(x) - log(-x)",
                     .remainders = {&f, &g}}},
    .derivatives = {"cos(x)/x"},
    .at_infinity = "0"};
