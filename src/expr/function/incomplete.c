/* The incomplete gamma functions, and the integrals that are cases of them (DLMF, chapters 6 to 8).
 */
#include "expr/function/families.h"

#include MAY_ARB(acb_hypgeom.h)

enum {
    HIGHEST_UNFOLDED = 100 /* of an order at which a function is written out */
};

static may_t alternating(int64_t k, may_t x)
{
    return k % 2 == 0 ? x : may_neg(x);
}

static bool is_low_natural(may_t n)
{
    return may_is_small(n) && may_small_value(n) >= 0 && may_small_value(n) <= HIGHEST_UNFOLDED;
}

/* ---- Incomplete gamma functions ---- */

/* n! times the exponential series up to x^n, times exp(-x). */
static may_t unfolded_gamma(int64_t n, may_t x)
{
    may_t sum = MAY_ZERO;
    may_t weight = MAY_ONE;
    for (int64_t k = n; k >= 0; k--) {
        sum = may_add(sum, may_mul(weight, may_pow_si(x, k)));
        weight = may_mul(weight, MAY_SMALL(k));
    }
    return may_mul(sum, may_exp(may_neg(x)));
}

/* `value` where the real part of a is positive, and a pole where it is not. */
static may_t if_right(may_t a, may_t value, const char *name)
{
    const uint32_t signs = may_signs_against(may_real(a), MAY_ZERO);
    if (!(signs & MAY_BE_POSITIVE)) {
        return signs != 0 ? may_pole(name) : NULL;
    }
    return signs == MAY_BE_POSITIVE ? value : MAY_STAYS;
}

static may_t simplify_uppergamma(const may_t *arguments)
{
    const may_t a = arguments[0];
    const may_t x = arguments[1];
    if (may_has_infinite(2, arguments)) {
        return may_at_plus_infinity(arguments, "uppergamma", MAY_ZERO);
    }
    if (is_low_natural(a) && a != MAY_ZERO) {
        return unfolded_gamma(may_small_value(a) - 1, x);
    }
    if (x == MAY_ZERO) {
        const may_t known = if_right(a, MAY_ONE, "uppergamma");
        return may_found(known) ? may_gamma(a) : known;
    }
    return a == may_set_si_ui(1, 2)
               ? may_formula(&may_uppergamma_record, "sqrt(pi)*erfc(sqrt(x))", arguments)
               : MAY_STAYS;
}

static void ball_uppergamma(acb_ptr out, acb_srcptr x, slong precision)
{
    if (may_orders_are_low(x, 1)) {
        acb_hypgeom_gamma_upper(out, x, x + 1, 0, precision);
    } else {
        acb_indeterminate(out);
    }
}

#define BY_EXPINT .formula = "x^a*expint(1 - a, x)"

const may_function_t may_uppergamma_record = {
    "uppergamma",
    "uppergamma(a, x)",
    "The integral of t^(a - 1)*exp(-t) from x to inf.",
    {"uppergamma(2, x)", "(x + 1)*exp(-x)"},
    "\\Gamma",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_uppergamma,
    .ball = MAY_BALL(ball_uppergamma),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true, .unless = "real(a)"}},
    .local_forms = {{"0", BY_EXPINT},
                    {.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS, BY_EXPINT}},
    .derivatives = {NULL, "-x^(a - 1)*exp(-x)"},
    .antiderivatives = {{.formula = "x*uppergamma(a, x) - uppergamma(a + 1, x)"}}};

static may_t simplify_lowergamma(const may_t *arguments)
{
    const may_t a = arguments[0];
    if (may_proved(a, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE)) {
        return may_pole("lowergamma");
    }
    if (arguments[1] == MAY_ZERO) {
        return if_right(a, MAY_ZERO, "lowergamma");
    }
    if (a == may_set_si_ui(1, 2) && !may_has_infinite(2, arguments)) {
        return may_formula(&may_lowergamma_record, "sqrt(pi)*erf(sqrt(x))", arguments);
    }
    const may_t upper = simplify_uppergamma(arguments);
    return may_found(upper) ? may_sub(may_gamma(a), upper) : upper;
}

static void ball_lowergamma(acb_ptr out, acb_srcptr x, slong precision)
{
    if (!may_orders_are_low(x, 1)) {
        acb_indeterminate(out);
    } else if (acb_is_zero(x + 1) && arb_is_positive(acb_realref(x))) {
        acb_zero(out);
    } else {
        acb_hypgeom_gamma_lower(out, x, x + 1, 0, precision);
    }
}

/* Of x^(1 - a) lowergamma(a, x), but for a term that would have a pole. */
static may_t lowergamma_coefficient(int64_t m, may_t a)
{
    const may_t below = may_mul(may_factorial(MAY_SMALL(m - 1)), may_add(a, MAY_SMALL(m - 1)));
    return below != MAY_ZERO ? alternating(m - 1, may_div(MAY_ONE, below)) : MAY_ZERO;
}

const may_function_t may_lowergamma_record = {
    "lowergamma",
    "lowergamma(a, x)",
    "The integral of t^(a - 1)*exp(-t) from 0 to x, which is gamma(a) - uppergamma(a, x).",
    {"lowergamma(1, x)", "1 - exp(-x)"},
    "\\gamma",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_lowergamma,
    .ball = MAY_BALL(ball_lowergamma),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true, .unless = "real(a)"}},
    .local_forms = {{"0", .formula = "x^a*R(x)/x",
                     .remainders = {&(const may_remainder_t){lowergamma_coefficient,
                                                             .ordered = true}}},
                    {.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "gamma(a) - uppergamma(a, x)"}},
    .derivatives = {NULL, "x^(a - 1)*exp(-x)"},
    .antiderivatives = {{.formula = "x*lowergamma(a, x) - lowergamma(a + 1, x)"}}};

/* ---- expint ---- */

static may_t simplify_expint(const may_t *arguments)
{
    const may_t n = arguments[0];
    const may_t x = arguments[1];
    if (may_has_infinite(2, arguments)) {
        return may_at_plus_infinity(arguments, "expint", MAY_ZERO);
    }
    const may_t lower = may_sub(n, MAY_ONE);
    if (x == MAY_ZERO) {
        const may_t known = if_right(lower, MAY_ONE, "expint");
        return may_found(known) ? may_div(MAY_ONE, lower) : known;
    }
    return may_is_small(n) && is_low_natural(may_neg(n))
               ? may_mul(may_pow(x, lower), unfolded_gamma(-may_small_value(n), x))
               : MAY_STAYS;
}

static void ball_expint(acb_ptr out, acb_srcptr x, slong precision)
{
    if (may_orders_are_low(x, 1)) {
        acb_hypgeom_expint(out, x, x + 1, precision);
    } else {
        acb_indeterminate(out);
    }
}

static may_t expint_coefficient(int64_t m, may_t n)
{
    return may_neg(lowergamma_coefficient(m, may_sub(MAY_ONE, n)));
}

/* Of exp(x) expint(n, x). */
static may_t far_expint_coefficient(int64_t m, may_t n)
{
    return alternating(m - 1, may_rising(n, m - 1));
}

static const may_remainder_t near_expint = {expint_coefficient, .ordered = true};

const may_function_t may_expint_record = {
    "expint",
    "expint(n, x)",
    "The exponential integral E_n: that of exp(-x*t)/t^n from 1 to inf, continued.",
    {"diff(expint(1, x), x)", "-exp(-x)/x"},
    "E_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_expint,
    .ball = MAY_BALL(ball_expint),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true, .unless = "real(n) - 1"}},
    .local_forms = {{"0", .when = "n",
                     .formula = "(-x)^(n - 1)/gamma(n)*(polygamma(0, n) - log(x)) + R(x)/x",
                     .remainders = {&near_expint}},
                    {"0", .formula = "x^(n - 1)*gamma(1 - n) + R(x)/x",
                     .remainders = {&near_expint}},
                    {.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "exp(-x)*R(x)",
                     .remainders = {&(const may_remainder_t){far_expint_coefficient, true, true}}}},
    .derivatives = {NULL, "-expint(n - 1, x)"},
    .antiderivatives = {{.formula = "-expint(n + 1, x)"}}};

/* ---- Shi, Chi and li ---- */

const may_function_t may_shi_record = {"Shi",
                                       "Shi(x)",
                                       "The hyperbolic sine integral, of sinh(t)/t from 0 to x.",
                                       {"Shi(I*x)", "I*Si(x)"},
                                       .arity = 1,
                                       .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS |
                                                 MAY_TRAIT_MONOTONE | MAY_TRAIT_COSTLY |
                                                 MAY_TRAIT_PRIMITIVE,
                                       .simplify = may_zero_at_zero,
                                       .ball = MAY_BALL(acb_hypgeom_shi),
                                       .facts = may_keeps_sign,
                                       .regularity = MAY_ENTIRE,
                                       .local_forms = {{.directions = MAY_TO_THE_RIGHT,
                                                        .real = true,
                                                        .formula = "(Ei(x) - Ei(-x))/2"}},
                                       .derivatives = {"sinh(x)/x"},
                                       .at_infinity = "inf",
                                       .rotated = "I*Si(x)"};

static may_t simplify_chi(const may_t *x)
{
    return *x == MAY_ZERO ? may_pole("Chi") : MAY_STAYS;
}

static void continue_chi(acb_ptr out, acb_srcptr x, slong precision)
{
    may_continue_left(out, acb_hypgeom_chi, x, precision);
}

static may_t chi_coefficient(int64_t m, may_t order)
{
    (void)order;
    return m % 2 == 0 ? may_pow_si(may_mul(MAY_SMALL(m), may_factorial(MAY_SMALL(m))), -1)
                      : MAY_ZERO;
}

const may_function_t may_chi_record = {
    "Chi",
    "Chi(x)",
    "The hyperbolic cosine integral, whose derivative is cosh(x)/x; it has the branch cut of log.",
    {"diff(Chi(x), x)", "cosh(x)/x"},
    .arity = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_chi,
    .ball = MAY_BALL(acb_hypgeom_chi, .along_reals = continue_chi),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true}},
    .local_forms = {{"0", .formula = "log(x) - polygamma(0, 1) + R(x)",
                     .remainders = {&(const may_remainder_t){.coefficient = chi_coefficient}}},
                    {.directions = MAY_TO_THE_RIGHT,
                     .real = true,
                     .formula = "(Ei(x) + Ei(-x))/2"}},
    .derivatives = {"cosh(x)/x"},
    .at_infinity = "inf"};

static may_t simplify_li(const may_t *x)
{
    return *x == MAY_ONE ? may_pole("li") : may_zero_at_zero(x);
}

static void ball_li(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_is_zero(x) ? acb_zero(out) : acb_hypgeom_li(out, x, 0, precision);
}

const may_function_t may_li_record = {
    "li",
    "li(x)",
    "The logarithmic integral, of 1/log(t) from 0 to x, which is Ei(log(x)).",
    {"diff(li(x), x)", "1/log(x)"},
    .arity = 1,
    .traits = MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_li,
    .ball = MAY_BALL(ball_li),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_JUMP, .cut = true},
             {.zeros = "x - 1", .severity = MAY_POLE, .cut = true}},
    .derivatives = {"1/log(x)"},
    .at_infinity = "inf",
    .definition = "Ei(log(x))"};

/* ---- Fresnel's integrals ---- */

static void ball_fresnels(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_hypgeom_fresnel(out, NULL, x, 1, precision);
}

static void ball_fresnelc(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_hypgeom_fresnel(NULL, out, x, 1, precision);
}

/* Of the auxiliary functions over x/2, in pi x^2/2. */
static may_t fresnel_f_coefficient(int64_t m, may_t order)
{
    (void)order;
    return m % 2 != 0 ? alternating((m - 1) / 2, may_rising(may_set_si_ui(1, 2), m - 1)) : MAY_ZERO;
}

static may_t fresnel_g_coefficient(int64_t m, may_t order)
{
    (void)order;
    return m % 2 == 0 ? alternating((m - 1) / 2, may_rising(may_set_si_ui(1, 2), m - 1)) : MAY_ZERO;
}

static const may_remainder_t f = {fresnel_f_coefficient, .at_infinity = true};
static const may_remainder_t g = {fresnel_g_coefficient, .at_infinity = true};

const may_function_t may_fresnels_record = {
    "fresnels",
    "fresnels(x)",
    "Fresnel's integral of sin(pi*t^2/2) from 0 to x.",
    {"fresnels(inf)", "1/2"},
    "S",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
    .simplify = may_zero_at_zero,
    .ball = MAY_BALL(ball_fresnels),
    .facts = may_keeps_sign,
    .bound = 1,
    .regularity = MAY_ENTIRE,
    .local_forms = {{.directions = MAY_TO_THE_RIGHT,
                     .real = true,
                     .formula = "1/2 - x/2*(R(pi*x^2/2)*cos(pi*x^2/2) + S(pi*x^2/2)*sin(pi*x^2/2))",
                     .remainders = {&f, &g}}},
    .derivatives = {"sin(pi*x^2/2)"},
    .at_infinity = "1/2",
    .rotated = "-I*fresnels(x)"};

const may_function_t may_fresnelc_record = {
    "fresnelc",
    "fresnelc(x)",
    "Fresnel's integral of cos(pi*t^2/2) from 0 to x.",
    {"fresnelc(-inf)", "-1/2"},
    "C",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MIRRORS | MAY_TRAIT_COSTLY | MAY_TRAIT_PRIMITIVE,
    .simplify = may_zero_at_zero,
    .ball = MAY_BALL(ball_fresnelc),
    .facts = may_keeps_sign,
    .bound = 1,
    .regularity = MAY_ENTIRE,
    .local_forms = {{.directions = MAY_TO_THE_RIGHT,
                     .real = true,
                     .formula = "1/2 + x/2*(R(pi*x^2/2)*sin(pi*x^2/2) - S(pi*x^2/2)*cos(pi*x^2/2))",
                     .remainders = {&f, &g}}},
    .derivatives = {"cos(pi*x^2/2)"},
    .at_infinity = "1/2",
    .rotated = "I*fresnelc(x)"};
