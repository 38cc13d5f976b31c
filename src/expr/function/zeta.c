/* zeta, its derivatives, and polylog. */
#include <stdlib.h>

#include "expr/function/families.h"
#include "runtime/long_flint.h"

#include <flint/fmpq.h>

#include MAY_ARB(acb_poly.h)
#include MAY_ARB(bernoulli.h)

enum {
    HIGHEST_BERNOULLI = 1 << 14, /* past this a call stays: its exact value would only be long */
    HIGHEST_POLYLOG = 64,        /* the same, for the order of a rational polylog, and at inf */
    ZETA_HEIGHT_BITS = 30,       /* of the imaginary part, with which the number of terms grows */
    SERIES_REACH_BITS = 20,      /* the same, for derivatives */
    DERIVATIVE_ORDER_BITS = 10
};

/* ---- zeta ---- */

static void run_bernoulli(const may_argument_t *x)
{
    _bernoulli_fmpq_ui(x[0].value, x[1].value, (ulong) * (int64_t *)x[2].value);
}

may_t may_bernoulli_number(int64_t index)
{
    may_use_caches();
    fmpq_t value;
    fmpq_init(value);
    const may_estimate_t cost = {(double)index * (double)index, 100 * (double)index};
    may_t result = NULL;
    if (MAY_LONG_CALL(run_bernoulli, cost, MAY_OUT(fmpz, fmpq_numref(value)),
                      MAY_OUT(fmpz, fmpq_denref(value)), MAY_IN_PLAIN(index))) {
        result =
            may_number_div(may_from_fmpz(fmpq_numref(value)), may_from_fmpz(fmpq_denref(value)));
    }
    fmpq_clear(value);
    return result;
}

/* zeta(1 - n) = -B_n / n for n > 1, and zeta(n) = -B_n (2 pi I)^n / (2 n!) for even n >= 0. */
static may_t simplify_zeta(const may_t *arguments)
{
    const may_t x = *arguments;
    if (!may_is(x, MAY_NODE_INTEGER) || x == MAY_ONE) {
        return x == MAY_ONE ? may_pole("zeta") : MAY_STAYS;
    }
    may_integer_view_t view;
    const bool even = mpz_even_p(may_view_integer(&view, x));
    if (even && may_number_sign(x) < 0) {
        return MAY_ZERO;
    }
    if (!may_is_small(x) || labs(may_small_value(x)) > HIGHEST_BERNOULLI) {
        return MAY_STAYS;
    }
    const int64_t n = may_small_value(x);
    if (!even) {
        return n < 0 ? may_number_div(may_bernoulli_number(1 - n), MAY_SMALL(n - 1)) : MAY_STAYS;
    }
    const may_t turns = may_pow(may_mul(may_complex(MAY_ZERO, MAY_TWO), may_pi()), x);
    return may_div(may_mul(may_bernoulli_number(n), turns),
                   may_mul(MAY_SMALL(-2), may_factorial(x)));
}

static void ball_zeta(acb_ptr out, acb_srcptr x, slong precision)
{
    if (may_ball_is_below(acb_imagref(x), ZETA_HEIGHT_BITS)) {
        acb_zeta(out, x, precision);
    } else {
        acb_indeterminate(out);
    }
}

/* The Stieltjes constants have no names here. */
static may_t stieltjes_coefficient(int64_t m, may_t order)
{
    (void)m;
    (void)order;
    return MAY_STAYS;
}

const may_function_t may_zeta_record = {
    "zeta",
    "zeta(x)",
    "Riemann's zeta function.",
    {"zeta(4)", "pi^4/90"},
    "\\zeta",
    .arity = 1,
    .traits = MAY_TRAIT_MIRRORS | MAY_TRAIT_COSTLY,
    .simplify = simplify_zeta,
    .ball = MAY_BALL(ball_zeta),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x - 1", .severity = MAY_POLE}},
    .local_forms = {{"1", .formula = "1/(x - 1) - polygamma(0, 1) + R(x - 1)",
                     .remainders = {&(const may_remainder_t){.coefficient =
                                                                 stieltjes_coefficient}}},
                    {.directions = MAY_TO_THE_RIGHT,
                     .real = true,
                     .formula = "1 + 2^-x + 3^-x + 4^-x + 2*B*5^-x"}},
    .derivatives = {"zetaderiv(1, x)"},
    .at_infinity = "1"};

/* ---- zetaderiv ---- */

may_t may_derivative_family(may_function_id_t id, const may_t *arguments)
{
    const may_t order = arguments[0];
    const may_t x = arguments[1];
    if (!may_is_number(order)) {
        return MAY_STAYS;
    }
    if (!may_is(order, MAY_NODE_INTEGER) || may_number_sign(order) < 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the order of %s is a natural number",
                             may_functions[id]->name);
    }
    if (may_is_inf(x) && order != MAY_ZERO) {
        return MAY_ZERO;
    }
    return may_is_number(x) && may_has(x, MAY_FLAG_INEXACT)
               ? may_float_call(may_functions[id], arguments)
               : MAY_STAYS;
}

static may_t simplify_zetaderiv(const may_t *arguments)
{
    const may_t order = arguments[0];
    const may_t x = arguments[1];
    if (order == MAY_ZERO || x == MAY_ONE) {
        return may_zeta(x);
    }
    return order == MAY_ONE && x == MAY_ZERO
               ? may_div(may_log(may_mul(MAY_TWO, may_pi())), MAY_SMALL(-2))
               : may_derivative_family(MAY_FUNCTION_ZETADERIV, arguments);
}

static void ball_zetaderiv(acb_ptr out, acb_srcptr x, slong precision)
{
    if (!may_ball_is_natural(x) || !may_ball_is_below(acb_realref(x), DERIVATIVE_ORDER_BITS) ||
        !may_ball_is_below(acb_imagref(x + 1), SERIES_REACH_BITS) ||
        (arb_contains_negative(acb_realref(x + 1)) &&
         !may_ball_is_below(acb_realref(x + 1), DERIVATIVE_ORDER_BITS))) {
        acb_indeterminate(out);
        return;
    }
    const slong order = arf_get_si(arb_midref(acb_realref(x)), ARF_RND_NEAR);
    acb_ptr series = _acb_vec_init(order + 1);
    /* Left of the axis, FLINT 3.5's acb_dirichlet_zeta_jet gains nothing from more precision. */
    acb_one(out);
    _acb_poly_zeta_cpx_series(series, x + 1, out, 0, order + 1, precision);
    acb_zero(out);
    arb_fac_ui(acb_realref(out), (ulong)order, precision);
    acb_mul(out, out, series + order, precision);
    _acb_vec_clear(series, order + 1);
}

const may_function_t may_zetaderiv_record = {"zetaderiv",
                                             "zetaderiv(n, x)",
                                             "The n-th derivative of zeta.",
                                             {"diff(zeta(x), x, 2)", "zetaderiv(2, x)"},
                                             "\\zeta^{(#1)}\\left(#2\\right)",
                                             .arity = 2,
                                             .orders = 1,
                                             .traits = MAY_TRAIT_OWN | MAY_TRAIT_REAL_ON_REALS |
                                                       MAY_TRAIT_COSTLY,
                                             .simplify = simplify_zetaderiv,
                                             .ball = MAY_BALL(ball_zetaderiv),
                                             .regularity = MAY_HOLOMORPHIC,
                                             .loci = {{.zeros = "x - 1", .severity = MAY_POLE}},
                                             .derivatives = {NULL, "zetaderiv(n + 1, x)"},
                                             .antiderivatives = {{"zetaderiv(n - 1, x)", "n"}}};

/* ---- polylog ---- */

/* At the order -n it is x times Euler's polynomial, over (1 - x)^(n + 1). */
static may_t rational_polylog(int64_t n, may_t x)
{
    may_t eulerian[HIGHEST_POLYLOG + 1] = {MAY_ONE};
    for (int64_t row = 2; row <= n; row++) {
        eulerian[row - 1] = MAY_ZERO;
        for (int64_t k = row - 1; k > 0; k--) {
            eulerian[k] = may_add(may_mul(MAY_SMALL(k + 1), eulerian[k]),
                                  may_mul(MAY_SMALL(row - k), eulerian[k - 1]));
        }
    }
    may_t above = MAY_ZERO;
    for (int64_t k = 0; k < MAY_MAX(n, 1); k++) {
        above = may_add(above, may_mul(eulerian[k], may_pow_si(x, k + 1)));
    }
    return may_div(above, may_pow_si(may_sub(MAY_ONE, x), n + 1));
}

static may_t simplify_polylog(const may_t *arguments)
{
    const may_t s = arguments[0];
    const may_t x = arguments[1];
    if (may_has(s, MAY_FLAG_INFINITE) || may_has(x, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_INDETERMINATE, "polylog has no value at inf");
    }
    if (x == MAY_ZERO || s == MAY_ONE) {
        return may_neg(may_log(may_sub(MAY_ONE, x)));
    }
    if (may_is_small(s) && may_small_value(s) <= 0 && may_small_value(s) >= -HIGHEST_POLYLOG) {
        return rational_polylog(-may_small_value(s), x);
    }
    if (x == MAY_ONE) {
        const uint32_t signs = may_signs_against(may_real(s), MAY_ONE);
        if (!(signs & MAY_BE_POSITIVE)) {
            return signs != 0 ? may_pole("polylog") : NULL;
        }
        return signs == MAY_BE_POSITIVE ? may_zeta(s) : MAY_STAYS;
    }
    if (x == MAY_MINUS_ONE && may_is_number(s)) {
        return may_formula(&may_polylog_record, "(2^(1 - s) - 1)*zeta(s)", arguments);
    }
    return s == MAY_TWO && x == may_set_si_ui(1, 2)
               ? may_formula(&may_polylog_record, "pi^2/12 - log(2)^2/2", arguments)
               : MAY_STAYS;
}

static void ball_polylog(acb_ptr out, acb_srcptr x, slong precision)
{
    if (!may_ball_is_below(acb_realref(x), DERIVATIVE_ORDER_BITS) ||
        !may_ball_is_below(acb_imagref(x), DERIVATIVE_ORDER_BITS)) {
        acb_indeterminate(out);
    } else if (!acb_is_one(x + 1)) {
        acb_polylog(out, x, x + 1, precision);
    } else {
        acb_sub_ui(out, x, 1, precision);
        arb_is_positive(acb_realref(out)) ? acb_zeta(out, x, precision) : acb_indeterminate(out);
    }
    acb_t gap;
    acb_init(gap);
    acb_sub_ui(gap, x + 1, 1, precision);
    if (acb_is_finite(out) && acb_is_real(x) && acb_is_real(gap) &&
        arb_is_nonpositive(acb_realref(gap))) {
        arb_zero(acb_imagref(out));
    }
    acb_clear(gap);
}

static may_t polylog_coefficient(int64_t m, may_t order)
{
    return may_pow(MAY_SMALL(m), may_neg(order));
}

/* In powers of log(x). The term that would have zeta's pole has the logarithm instead. */
static may_t polylog_coefficient_at_one(int64_t m, may_t order)
{
    const may_t lower = may_sub(order, MAY_SMALL(m));
    return lower == MAY_ONE ? MAY_ZERO : may_div(may_zeta(lower), may_factorial(MAY_SMALL(m)));
}

/* The inversion formula, whose polynomial in log(-x) has the values at -1 as coefficients. */
static may_t polylog_far_out(const may_t *arguments)
{
    const may_t s = arguments[0];
    if (!may_is_small(s) || may_small_value(s) > HIGHEST_POLYLOG) {
        return MAY_STAYS;
    }
    const may_t logarithm = may_log(may_neg(arguments[1]));
    may_t value = may_formula(&may_polylog_record, "-(-1)^s*polylog(s, 1/x)", arguments);
    for (int64_t k = 0; k <= may_small_value(s); k += 2) {
        const may_t rest = may_sub(s, MAY_SMALL(k));
        const may_t term = may_div(may_pow(logarithm, rest), may_factorial(rest));
        value = may_add(value,
                        may_mul(may_mul(MAY_TWO, may_polylog(MAY_SMALL(k), MAY_MINUS_ONE)), term));
    }
    return value;
}

const may_function_t may_polylog_record = {
    "polylog",
    "polylog(s, x)",
    "The sum of x^k/k^s from k = 1, continued; on its cut beyond 1 it is the limit from below.",
    {"polylog(2, -1)", "-pi^2/12"},
    "\\operatorname{Li}_{#1}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_polylog,
    .ball = MAY_BALL(ball_polylog),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - x", .severity = MAY_POLE, .cut = true, .unless = "real(s) - 1"}},
    .local_forms =
        {{"0", .formula = "R(x)",
          .remainders = {&(const may_remainder_t){polylog_coefficient, .ordered = true}}},
         {"1", .when = "s - 1",
          .formula = "zeta(s) + log(x)^(s - 1)/gamma(s)*(polygamma(0, s) - polygamma(0, 1) - "
                     "log(-log(x))) + R(log(x))",
          .remainders = {&(const may_remainder_t){polylog_coefficient_at_one, .ordered = true}}},
         {.directions = MAY_EVERY_WAY, .when = "s - 1", .make = polylog_far_out}},
    .derivatives = {NULL, "polylog(s - 1, x)/x"}};

/* ---- Hurwitz's zeta function ---- */

/* At -n it is a Bernoulli polynomial, by its binomial sum. */
static may_t hurwitz_polynomial(int64_t n, may_t a)
{
    may_t sum = MAY_ZERO;
    for (int64_t k = 0; k <= n + 1; k++) {
        const may_t weight =
            may_mul(may_binomial(MAY_SMALL(n + 1), MAY_SMALL(k)), may_bernoulli_number(k));
        sum = may_sub(sum, may_mul(may_div(weight, MAY_SMALL(n + 1)), may_pow_si(a, n + 1 - k)));
    }
    return sum;
}

static may_t simplify_hurwitz(const may_t *arguments)
{
    const may_t s = arguments[0];
    const may_t a = arguments[1];
    if (may_has_infinite(2, arguments)) {
        return may_error_set(MAY_ERROR_INDETERMINATE, "zeta(s, a) has no value at inf");
    }
    if (may_is_small(s) && may_small_value(s) <= 0 && may_small_value(s) >= -HIGHEST_POLYLOG) {
        return hurwitz_polynomial(-may_small_value(s), a);
    }
    if (s == MAY_ONE || (may_proved(a, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE) && may_is_number(s))) {
        return may_pole("zeta");
    }
    if (a == may_set_si_ui(1, 2)) {
        return may_formula(&may_hurwitz_zeta_record, "(2^s - 1)*zeta(s)", arguments);
    }
    if (!may_is_small(a) || may_small_value(a) < 1 || may_small_value(a) > HIGHEST_POLYLOG) {
        return MAY_STAYS;
    }
    may_t value = may_zeta(s);
    for (int64_t k = 1; k < may_small_value(a); k++) {
        value = may_sub(value, may_pow(MAY_SMALL(k), may_neg(s)));
    }
    return value;
}

static void ball_hurwitz(acb_ptr out, acb_srcptr x, slong precision)
{
    const bool polynomial = acb_is_int(x) && arb_is_nonpositive(acb_realref(x));
    const bool pole =
        !polynomial && acb_contains_int(x + 1) && !arb_is_positive(acb_realref(x + 1));
    !pole &&may_orders_are_low(x, 1) &&
            may_ball_is_below(acb_realref(x + 1),
                              arb_is_positive(acb_realref(x + 1)) ? 1 << 20 : 20)
        ? acb_hurwitz_zeta(out, x, x + 1, precision)
        : acb_indeterminate(out);
}

/* Of a^(s - 1) zeta(s, a), by Euler and Maclaurin. */
static may_t hurwitz_coefficient(int64_t m, may_t s)
{
    const may_t weight = m == 1 ? may_set_si_ui(1, 2) : may_bernoulli_number(m);
    return may_div(may_mul(weight, may_rising(s, m - 1)), may_factorial(MAY_SMALL(m)));
}

const may_function_t may_hurwitz_zeta_record = {
    "zeta",
    "zeta(s, a)",
    "Hurwitz's function: the sum of (a + k)^(-s) from k = 0, continued.",
    {"zeta(2, 2)", "pi^2/6 - 1"},
    "\\zeta",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_hurwitz,
    .ball = MAY_BALL(ball_hurwitz),
    .facts = may_real_on_the_right,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "sin(pi*a)", .severity = MAY_POLE, .unless = "real(a)"},
             {.zeros = "piecewise(abs(sin(pi*s)) > 0, a, 1)", .severity = MAY_POLE, .cut = true}},
    .local_forms = {{.directions = MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS,
                     .formula = "a^(1 - s)*(1/(s - 1) + R(a))",
                     .remainders = {&(const may_remainder_t){hurwitz_coefficient, true, true}}}},
    .derivatives = {NULL, "-s*zeta(s + 1, a)"}};
