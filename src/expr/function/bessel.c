/* The functions of Bessel and of Airy (DLMF, chapters 9 and 10). */
#include "expr/function/families.h"

#include MAY_ARB(acb_hypgeom.h)

/* ---- Exact values ---- */

/* A negative integer order becomes positive, with a sign if the function `alternates`. J and I are
 * `regular`: they have a value at 0, and a parity at an integer order. */
static may_t simplify_bessel(may_function_id_t id, const may_t *arguments, bool alternates,
                             bool regular)
{
    const may_t n = arguments[0];
    const may_t x = arguments[1];
    const char *name = may_functions[id]->name;
    if (may_has_infinite(2, arguments)) {
        return may_at_plus_infinity(arguments, name,
                                    id == MAY_FUNCTION_BESSELI ? may_inf() : MAY_ZERO);
    }
    const bool whole = may_proved(n, MAY_IS_INTEGER);
    if ((whole || id == MAY_FUNCTION_BESSELK) && may_looks_negative(n)) {
        const may_t value = may_apply(id, (const may_t[MAY_MOST_ARGUMENTS]){may_neg(n), x});
        return alternates ? may_mul(may_pow(MAY_MINUS_ONE, n), value) : value;
    }
    if (regular && whole && may_looks_negative(x)) {
        return may_mul(may_pow(MAY_MINUS_ONE, n),
                       may_apply(id, (const may_t[MAY_MOST_ARGUMENTS]){n, may_neg(x)}));
    }
    if (x != MAY_ZERO) {
        return MAY_STAYS;
    }
    const uint32_t signs = may_signs_against(may_real(n), MAY_ZERO);
    if (regular &&
        (n == MAY_ZERO || signs == MAY_BE_POSITIVE || (whole && may_proved(n, MAY_IS_NONZERO)))) {
        return MAY_SMALL(n == MAY_ZERO);
    }
    return may_symbols(n) == 0 || !regular ? may_pole(name) : MAY_STAYS;
}

static may_t simplify_besselj(const may_t *x)
{
    return simplify_bessel(MAY_FUNCTION_BESSELJ, x, true, true);
}

/* At a negative half of an odd integer it is a J. */
static may_t simplify_bessely(const may_t *x)
{
    return may_is(x[0], MAY_NODE_RATIONAL) && x[0]->child[1] == MAY_TWO && may_number_sign(x[0]) < 0
               ? may_formula(&may_bessely_record, "-sin(pi*n)*besselj(-n, x)", x)
               : simplify_bessel(MAY_FUNCTION_BESSELY, x, true, false);
}

static may_t simplify_besseli(const may_t *x)
{
    return simplify_bessel(MAY_FUNCTION_BESSELI, x, false, true);
}

static may_t simplify_besselk(const may_t *x)
{
    return simplify_bessel(MAY_FUNCTION_BESSELK, x, false, false);
}

static uint32_t facts_of_regular(may_t call, const uint32_t *arguments)
{
    const bool real = !(arguments[0] & MAY_IS_INTEGER) && !(arguments[1] & MAY_BE_UNREAL);
    return real ? MAY_ANYTHING & ~(uint32_t)MAY_BE_UNREAL : may_real_on_the_right(call, arguments);
}

static bool is_positive(acb_srcptr n)
{
    return arb_is_positive(acb_realref(n));
}

static bool is_negative_half(acb_srcptr n)
{
    return acb_is_real(n) && arb_is_negative(acb_realref(n)) &&
           arb_is_int_2exp_si(acb_realref(n), -1) && !acb_is_int(n);
}

/* `vanishes` tells from the order n whether the value at 0 is 0. */
#define BESSEL_BALL(letter, vanishes)                                           \
    static void ball_bessel##letter(acb_ptr out, acb_srcptr x, slong precision) \
    {                                                                           \
        if (!may_orders_are_low(x, 1)) {                                        \
            acb_indeterminate(out);                                             \
        } else if (acb_is_zero(x + 1) && (vanishes)) {                          \
            acb_zero(out);                                                      \
        } else {                                                                \
            acb_hypgeom_bessel_##letter(out, x, x + 1, precision);              \
        }                                                                       \
    }
BESSEL_BALL(j, is_positive(x))
BESSEL_BALL(y, is_negative_half(x))
BESSEL_BALL(i, is_positive(x))
BESSEL_BALL(k, false)

/* ---- At 0. Each remainder is x times the series that follows the power of x/2. ---- */

static may_t signed_power(int64_t sign, int64_t k)
{
    return may_pow_si(may_set_si_ui(sign, 4), k);
}

static may_t regular_coefficient(int64_t m, may_t n, int64_t sign)
{
    const int64_t k = m / 2;
    const may_t shifted = may_add(n, MAY_SMALL(k + 1));
    return m % 2 == 0 || may_proved(shifted, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE)
               ? MAY_ZERO
               : may_div(signed_power(sign, k),
                         may_mul(may_factorial(MAY_SMALL(k)), may_gamma(shifted)));
}

static may_t j_coefficient(int64_t m, may_t n)
{
    return regular_coefficient(m, n, -1);
}

static may_t i_coefficient(int64_t m, may_t n)
{
    return regular_coefficient(m, n, 1);
}

/* Of 2 K, or of -pi Y for the sign -1, at a natural order, without the logarithm. */
static may_t singular_coefficient(int64_t m, may_t order, int64_t sign)
{
    const int64_t n = may_small_value(order);
    const int64_t k = m / 2;
    if (m % 2 == 0) {
        return MAY_ZERO;
    }
    const may_t term = may_div(signed_power(-sign, k), may_factorial(MAY_SMALL(k)));
    if (k < n) {
        return may_mul(term, may_gamma(MAY_SMALL(n - k)));
    }
    const may_t digammas = may_add(may_polygamma(MAY_ZERO, MAY_SMALL(k - n + 1)),
                                   may_polygamma(MAY_ZERO, MAY_SMALL(k + 1)));
    return may_div(may_mul(may_mul(term, digammas), may_pow_si(MAY_MINUS_ONE, k - n)),
                   may_factorial(MAY_SMALL(k - n)));
}

static may_t y_coefficient(int64_t m, may_t n)
{
    return singular_coefficient(m, n, -1);
}

static may_t k_coefficient(int64_t m, may_t n)
{
    return singular_coefficient(m, n, 1);
}

/* ---- At inf, by Hankel's expansions ---- */

static may_t far_k_coefficient(int64_t m, may_t n)
{
    const may_t half = may_set_si_ui(1, 2);
    const may_t above = may_mul(may_rising(may_sub(half, n), m), may_rising(may_add(half, n), m));
    return may_div(above, may_mul(may_pow_si(MAY_SMALL(-2), m), may_factorial(MAY_SMALL(m))));
}

static may_t far_i_coefficient(int64_t m, may_t n)
{
    return may_mul(may_pow_si(MAY_MINUS_ONE, m), far_k_coefficient(m, n));
}

static may_t p_coefficient(int64_t m, may_t n)
{
    return m % 2 == 0 ? may_mul(may_pow_si(MAY_MINUS_ONE, m / 2), far_k_coefficient(m, n))
                      : MAY_ZERO;
}

static may_t q_coefficient(int64_t m, may_t n)
{
    return m % 2 != 0 ? may_mul(may_pow_si(MAY_MINUS_ONE, m / 2), far_k_coefficient(m, n))
                      : MAY_ZERO;
}

static const may_remainder_t p = {p_coefficient, true, true};
static const may_remainder_t q = {q_coefficient, true, true};

/* ---- Bessel's functions ---- */

#define PHASE "(x - pi*n/2 - pi/4)"
#define REGULAR_LOCUS                                                                      \
    {                                                                                      \
        .zeros = "piecewise(abs(sin(pi*n)) > 0, x, 1)", .severity = MAY_POLE, .cut = true, \
        .unless = "real(n)"                                                                \
    }

const may_function_t may_besselj_record = {
    "besselj",
    "besselj(n, x)",
    "Bessel's function of the first kind, of the order n.",
    {"diff(besselj(0, x), x)", "-besselj(1, x)"},
    "J_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_besselj,
    .ball = MAY_BALL(ball_besselj),
    .facts = facts_of_regular,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {REGULAR_LOCUS},
    .local_forms = {{"0", .formula = "(x/2)^n*R(x)/x",
                     .remainders = {&(const may_remainder_t){j_coefficient, .ordered = true}}},
                    {.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "sqrt(2/pi)/sqrt(x)*((1 + R(x))*cos" PHASE " - S(x)*sin" PHASE ")",
                     .remainders = {&p, &q}}},
    .derivatives = {NULL, "besselj(n - 1, x)/2 - besselj(n + 1, x)/2"}};

const may_function_t may_bessely_record = {
    "bessely",
    "bessely(n, x)",
    "Bessel's function of the second kind, of the order n.",
    {"bessely(-1, x)", "-bessely(1, x)"},
    "Y_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_bessely,
    .ball = MAY_BALL(ball_bessely),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true}},
    .local_forms = {{"0", .when = "n + 1",
                     .formula = "2/pi*log(x/2)*besselj(n, x) - (x/2)^-n*R(x)/(pi*x)",
                     .remainders = {&(const may_remainder_t){y_coefficient, .ordered = true}}},
                    {"0", .formula = "(besselj(n, x)*cos(pi*n) - besselj(-n, x))/sin(pi*n)"},
                    {.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "sqrt(2/pi)/sqrt(x)*((1 + R(x))*sin" PHASE " + S(x)*cos" PHASE ")",
                     .remainders = {&p, &q}}},
    .derivatives = {NULL, "bessely(n - 1, x)/2 - bessely(n + 1, x)/2"}};

const may_function_t may_besseli_record = {
    "besseli",
    "besseli(n, x)",
    "The modified Bessel function of the first kind, of the order n.",
    {"besseli(0, 0)", "1"},
    "I_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_besseli,
    .ball = MAY_BALL(ball_besseli),
    .facts = facts_of_regular,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {REGULAR_LOCUS},
    .local_forms = {{"0", .formula = "(x/2)^n*R(x)/x",
                     .remainders = {&(const may_remainder_t){i_coefficient, .ordered = true}}},
                    {.directions = MAY_TO_THE_RIGHT,
                     .real = true,
                     .formula = "(exp(x)*(1 + R(x))/sqrt(2*pi*x) - sin(pi*n)/pi*besselk(n, x))",
                     .remainders = {&(const may_remainder_t){far_i_coefficient, true, true}}}},
    .derivatives = {NULL, "besseli(n - 1, x)/2 + besseli(n + 1, x)/2"}};

const may_function_t may_besselk_record = {
    "besselk",
    "besselk(n, x)",
    "The modified Bessel function of the second kind, of the order n.",
    {"diff(besselk(0, x), x)", "-besselk(1, x)"},
    "K_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_besselk,
    .ball = MAY_BALL(ball_besselk),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true}},
    .local_forms = {{"0", .when = "n + 1",
                     .formula = "(x/2)^-n*R(x)/(2*x) - (-1)^n*log(x/2)*besseli(n, x)",
                     .remainders = {&(const may_remainder_t){k_coefficient, .ordered = true}}},
                    {"0", .formula = "pi/2*(besseli(-n, x) - besseli(n, x))/sin(pi*n)"},
                    {.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "sqrt(pi/2)/sqrt(x)*exp(-x)*(1 + R(x))",
                     .remainders = {&(const may_remainder_t){far_k_coefficient, true, true}}}},
    .derivatives = {NULL, "-besselk(n - 1, x)/2 - besselk(n + 1, x)/2"}};

/* ---- Airy's functions. Far out they are Bessel's. ---- */

#define RIGHT "2*x^(3/2)/3)"
#define LEFT "2*(-x)^(3/2)/3)"

#define AIRY(name, help, latex, at_zero, at_inf, right, left, derivative, ...)             \
    static may_t simplify_##name(const may_t *x)                                           \
    {                                                                                      \
        return *x == MAY_ZERO ? may_formula(&may_##name##_record, at_zero, x) : MAY_STAYS; \
    }                                                                                      \
    static void ball_##name(acb_ptr out, acb_srcptr x, slong precision)                    \
    {                                                                                      \
        acb_hypgeom_airy(__VA_ARGS__, x, precision);                                       \
    }                                                                                      \
    const may_function_t may_##name##_record = {                                           \
        #name,                                                                             \
        #name "(x)",                                                                       \
        help,                                                                              \
        {"diff(" #name "(x), x)", derivative},                                             \
        latex,                                                                             \
        .arity = 1,                                                                        \
        .traits = MAY_TRAIT_MIRRORS | MAY_TRAIT_COSTLY,                                    \
        .simplify = simplify_##name,                                                       \
        .ball = MAY_BALL(ball_##name),                                                     \
        .regularity = MAY_ENTIRE,                                                          \
        .local_forms = {{.directions = MAY_TO_THE_RIGHT, .formula = (right)},              \
                        {.directions = MAY_TO_THE_LEFT, .formula = (left)}},               \
        .derivatives = {derivative},                                                       \
        .at_infinity = (at_inf)};

AIRY(airyai, "Airy's solution of y'' = x*y that dies away at inf.", "\\operatorname{Ai}",
     "1/(3^(2/3)*gamma(2/3))", "0", "sqrt(x/3)/pi*besselk(1/3, " RIGHT,
     "sqrt(-x)/3*(besselj(1/3, " LEFT " + besselj(-1/3, " LEFT ")", "airyaiprime(x)", out, NULL,
     NULL, NULL)
AIRY(airybi, "Airy's solution of y'' = x*y that grows at inf.", "\\operatorname{Bi}",
     "1/(3^(1/6)*gamma(2/3))", "inf",
     "sqrt(x/3)*(besseli(1/3, " RIGHT " + besseli(-1/3, " RIGHT ")",
     "sqrt(-x/3)*(besselj(-1/3, " LEFT " - besselj(1/3, " LEFT ")", "airybiprime(x)", NULL, NULL,
     out, NULL)
AIRY(airyaiprime, "The derivative of airyai.", "\\operatorname{Ai}'\\left(#1\\right)",
     "-1/(3^(1/3)*gamma(1/3))", "0", "-x/(pi*sqrt(3))*besselk(2/3, " RIGHT,
     "-x/3*(besselj(2/3, " LEFT " - besselj(-2/3, " LEFT ")", "x*airyai(x)", NULL, out, NULL, NULL)
AIRY(airybiprime, "The derivative of airybi.", "\\operatorname{Bi}'\\left(#1\\right)",
     "3^(1/6)/gamma(1/3)", "inf", "x/sqrt(3)*(besseli(2/3, " RIGHT " + besseli(-2/3, " RIGHT ")",
     "-x/sqrt(3)*(besselj(2/3, " LEFT " + besselj(-2/3, " LEFT ")", "x*airybi(x)", NULL, NULL, NULL,
     out)
