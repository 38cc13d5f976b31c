/* gamma, loggamma, polygamma and binomial. */
#include <math.h>
#include <stdlib.h>

#include "expr/form/items.h"
#include "expr/function/families.h"
#include "runtime/long_gmp.h"

#include <flint/fmpq.h>

enum {
    MOST_BINOMIAL_FACTORS = 256, /* of a binomial coefficient that is not a number */
    BITS_PER_GAUSS_TERM = 256,
    MOST_SHIFT_WEIGHT =
        1 << 14, /* of an exact polygamma: the steps to 1 or 1/2, times the power of each */
    LARGEST_LOGGAMMA = 1 << 10, /* past this, its exact value would only be long */
    SHIFT_BITS = 12             /* of the negative real part from which Arb steps to the right */
};

static may_t stirling_coefficient(int64_t m, may_t order)
{
    (void)order;
    return may_div(may_zeta(MAY_SMALL(-m)), MAY_SMALL(-m));
}

static const may_remainder_t stirling = {stirling_coefficient, .at_infinity = true};

#define OFF_THE_CUT (MAY_TO_THE_RIGHT | MAY_OFF_THE_AXIS)

/* ---- gamma ---- */

/* n (n - step) (n - 2 step) ..., for an integer n that is not negative. */
static may_t factorial(may_t n, uint32_t step)
{
    const double size = may_number_to_double(n);
    const double bits = size * log2(size / M_E + 1) / step;
    if (!may_check_integer_bits(bits)) {
        return NULL;
    }
    mpz_t value;
    mpz_init(value);
    return may_take_mpz(value, may_long_of_word(step == 1 ? mpz_fac_ui : mpz_2fac_ui, value,
                                                (uint64_t)may_small_value(n), bits));
}

static bool is_gamma_pole(may_t x)
{
    return may_is(x, MAY_NODE_INTEGER) && may_number_sign(x) <= 0;
}

/* gamma(1/2 + k) = (2k - 1)!! / 2^k sqrt(pi), and gamma(1/2 - k) = (-2)^k / (2k - 1)!! sqrt(pi). */
static may_t simplify_gamma(const may_t *arguments)
{
    const may_t x = *arguments;
    if (may_is(x, MAY_NODE_INTEGER)) {
        const may_t n = may_number_sub(x, MAY_ONE);
        return is_gamma_pole(x) ? may_pole("gamma") : n != NULL ? factorial(n, 1) : NULL;
    }
    if (!may_is(x, MAY_NODE_RATIONAL) || x->child[1] != MAY_TWO) {
        return MAY_STAYS;
    }
    const may_t sign = MAY_SMALL(may_number_sign(x));
    const may_t k = may_number_mul(may_number_floor(x), sign);
    const may_t odd = k == MAY_ZERO ? MAY_ONE : may_number_sub(may_number_add(k, k), MAY_ONE);
    const may_t product = odd != NULL ? factorial(odd, 2) : NULL;
    const may_t ratio = may_number_div(
        product, product != NULL ? may_number_pow(may_number_mul(MAY_TWO, sign), k) : NULL);
    return may_mul(may_number_pow(ratio, sign), may_sqrt(may_pi()));
}

static may_t factorial_of_items(const may_t *x, void *unused)
{
    return may_has_items(*x) ? may_zip_items(1, x, MAY_TERM_GRAIN, factorial_of_items, unused)
                             : may_gamma(may_add(*x, MAY_ONE));
}

may_t may_factorial(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, factorial_of_items(&x, NULL));
}

static uint32_t facts_of_gamma(may_t call, const uint32_t *x)
{
    (void)call;
    return (*x & MAY_IS_POSITIVE ? MAY_ANY_SIGN & ~MAY_BE_ZERO : MAY_BE_POSITIVE) | MAY_ANY_SORT;
}

const may_function_t may_gamma_record = {
    "gamma",
    "gamma(x)",
    "The gamma function; gamma(n + 1) is n!.",
    {"gamma(1/2)", "sqrt(pi)"},
    "\\Gamma",
    .arity = 1,
    .traits = MAY_TRAIT_MIRRORS | MAY_TRAIT_COSTLY,
    .simplify = simplify_gamma,
    .ball = MAY_BALL(acb_gamma, .of_fraction = arb_gamma_fmpq),
    .facts = facts_of_gamma,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "sin(pi*x)", .severity = MAY_POLE, .unless = "real(x)"}},
    .local_forms = {{.directions = OFF_THE_CUT,
                     .formula = "sqrt(2*pi)*exp((x - 1/2)*log(x) - x + R(x))",
                     .remainders = {&stirling}}},
    .derivatives = {"gamma(x)*polygamma(0, x)"},
    .at_infinity = "inf",
    .ratio = "x",
    .reflection = "pi/(sin(pi*x)*gamma(1 - x))",
    .duplication = "4*sqrt(pi)*gamma(2*x - 1)/(4^x*gamma(x - 1/2))"};

/* ---- loggamma ---- */

static may_t simplify_loggamma(const may_t *arguments)
{
    const may_t x = *arguments;
    if (is_gamma_pole(x)) {
        return may_pole("loggamma");
    }
    const bool exact = may_is_rational(x) && may_number_compare(may_denominator(x), MAY_TWO) <= 0 &&
                       may_number_sign(x) > 0 &&
                       may_number_compare(x, MAY_SMALL(LARGEST_LOGGAMMA)) <= 0;
    return exact ? may_log(may_gamma(x)) : MAY_STAYS;
}

static void loggamma_of_fraction(arb_ptr out, const fmpq *x, slong precision)
{
    arb_indeterminate(out);
    if (fmpq_sgn(x) > 0) {
        arb_gamma_fmpq(out, x, precision);
        arb_log(out, out, precision);
    }
}

static uint32_t facts_of_loggamma(may_t call, const uint32_t *x)
{
    (void)call;
    return *x & MAY_IS_NONNEGATIVE ? MAY_ANYTHING : MAY_REAL_SIGNS | MAY_ANY_SORT;
}

const may_function_t may_loggamma_record = {
    "loggamma",
    "loggamma(x)",
    "The logarithm of gamma that is continuous off the negative axis.",
    {"loggamma(4)", "log(6)"},
    "\\operatorname{log\\Gamma}",
    .arity = 1,
    .traits = MAY_TRAIT_COSTLY,
    .simplify = simplify_loggamma,
    .ball = MAY_BALL(acb_lgamma, .of_fraction = loggamma_of_fraction),
    .facts = facts_of_loggamma,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE, .cut = true},
             {.zeros = "sin(pi*x)", .severity = MAY_POLE, .unless = "real(x)"}},
    .local_forms = {{.directions = OFF_THE_CUT,
                     .formula = "log(2*pi)/2 + (x - 1/2)*log(x) - x + R(x)",
                     .remainders = {&stirling}}},
    .derivatives = {"polygamma(0, x)"},
    .at_infinity = "inf",
    .difference = "log(x)"};

/* ---- polygamma ---- */

/* The sum of (first + j)^-power for j < count, by halves. */
static may_t power_sum(may_t first, int64_t count, int64_t power)
{
    if (count <= 1) {
        return count == 1 ? may_pow_si(first, -power) : MAY_ZERO;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t middle = may_number_add(first, MAY_SMALL(count / 2));
    return may_keep(mark, may_number_add(power_sum(first, count / 2, power),
                                         power_sum(middle, count - count / 2, power)));
}

/* polygamma(n, x) is (-1)^(n + 1) n! times the sum of (x + j)^-(n + 1). */
static may_t polygamma_by_shifts(int64_t order, may_t x, int64_t steps)
{
    const int64_t power = order + 1;
    const may_t start = may_number_sub(x, MAY_SMALL(steps));
    const may_t passed =
        steps >= 0 ? power_sum(start, steps, power) : may_number_neg(power_sum(x, -steps, power));
    if (order == 0) {
        const may_t halving = start == MAY_ONE ? MAY_ZERO : may_mul(MAY_TWO, may_log(MAY_TWO));
        return may_add(may_sub(passed, may_euler_gamma()), may_neg(halving));
    }
    const may_t weight = start == MAY_ONE ? start : may_sub(may_pow_si(MAY_TWO, power), MAY_ONE);
    const may_t factor = may_mul(may_pow_si(MAY_MINUS_ONE, power), may_factorial(MAY_SMALL(order)));
    const may_t rest = may_sub(may_mul(weight, may_zeta(MAY_SMALL(power))), passed);
    return may_distributed(may_mul(factor, rest));
}

static may_t simplify_polygamma(const may_t *arguments)
{
    const may_t order = arguments[0];
    const may_t x = arguments[1];
    const may_t value = may_derivative_family(MAY_FUNCTION_POLYGAMMA, arguments);
    if (value != MAY_STAYS || !may_is_number(order)) {
        return value;
    }
    if (may_is_inf(x)) {
        return x;
    }
    if (may_is(x, MAY_NODE_INTEGER) && may_number_sign(x) <= 0) {
        return may_pole("polygamma");
    }
    if (!may_is_rational(x) || may_number_compare(may_denominator(x), MAY_TWO) > 0 ||
        (may_number_to_double(order) + 1) * (fabs(may_number_to_double(x)) + 1) >
            MOST_SHIFT_WEIGHT) {
        return MAY_STAYS;
    }
    return polygamma_by_shifts(may_small_value(order), x,
                               lround(ceil(may_number_to_double(x))) - 1);
}

/* Gauss's theorem, for 0 < p < q: -EulerGamma - log(2 q) - pi/2 cot(pi p/q), and
 * 2 cos(2 pi k p/q) log(sin(pi k/q)) for 0 < k < q/2. */
static void digamma_by_gauss(arb_ptr out, slong p, slong q, slong precision)
{
    arb_t a, b;
    fmpq_t angle;
    arb_init(a);
    arb_init(b);
    fmpq_init(angle);
    fmpq_set_si(angle, p, (ulong)q);
    arb_sin_cos_pi_fmpq(a, b, angle, precision);
    arb_const_pi(out, precision);
    arb_mul(out, out, b, precision);
    arb_div(out, out, a, precision);
    arb_div_si(out, out, -2, precision);
    arb_const_euler(a, precision);
    arb_sub(out, out, a, precision);
    arb_log_ui(a, 2 * (ulong)q, precision);
    arb_sub(out, out, a, precision);
    for (slong k = 1; 2 * k < q; k++) {
        fmpq_set_si(angle, k, (ulong)q);
        arb_sin_pi_fmpq(a, angle, precision);
        arb_log(a, a, precision);
        fmpq_set_si(angle, 2 * k * p, (ulong)q);
        arb_cos_pi_fmpq(b, angle, precision);
        arb_mul_2exp_si(b, b, 1);
        arb_addmul(out, a, b, precision);
    }
    fmpq_clear(angle);
    arb_clear(a);
    arb_clear(b);
}

static void digamma_of_fraction(arb_ptr out, const fmpq *x, slong precision)
{
    const slong p = fmpz_get_si(fmpq_numref(x + 1));
    const slong q = fmpz_get_si(fmpq_denref(x + 1));
    if (!fmpq_is_zero(x) || q > precision / BITS_PER_GAUSS_TERM || labs(p / q) > precision) {
        arb_indeterminate(out);
        return;
    }
    const slong start = (p % q + q) % q;
    digamma_by_gauss(out, start, q, precision);
    arb_t step;
    arb_init(step);
    for (slong k = MAY_MIN(p, start); k < MAY_MAX(p, start); k += q) {
        arb_set_si(step, p > start ? q : -q);
        arb_div_si(step, step, k, precision);
        arb_add(out, out, step, precision);
    }
    arb_clear(step);
}

static void ball_polygamma(acb_ptr out, acb_srcptr x, slong precision)
{
    arb_srcptr real = acb_realref(x + 1);
    if (may_ball_is_natural(x) &&
        (acb_is_zero(x) || arb_is_positive(real) || may_ball_is_below(real, SHIFT_BITS))) {
        acb_polygamma(out, x, x + 1, precision);
    } else {
        acb_indeterminate(out);
    }
}

const may_function_t may_polygamma_record = {
    "polygamma",
    "polygamma(n, x)",
    "The n-th derivative of gamma'(x)/gamma(x).",
    {"polygamma(1, 1)", "pi^2/6"},
    "\\psi^{(#1)}\\left(#2\\right)",
    .arity = 2,
    .orders = 1,
    .traits = MAY_TRAIT_OWN | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_COSTLY,
    .simplify = simplify_polygamma,
    .ball = MAY_BALL(ball_polygamma, .of_fraction = digamma_of_fraction),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "sin(pi*x)", .severity = MAY_POLE, .unless = "real(x)"}},
    .local_forms =
        {{.directions = OFF_THE_CUT,
          .when = "1 - n",
          .formula = "log(x) - 1/(2*x) + R(1, x)",
          .remainders = {&stirling}},
         {.directions = OFF_THE_CUT,
          .when = "n",
          .formula =
              "(-1)^(n + 1)*gamma(n)/x^n + (-1)^(n + 1)*gamma(n + 1)/(2*x^(n + 1)) + R(n + 1, x)",
          .remainders = {&stirling}}},
    .derivatives = {NULL, "polygamma(n + 1, x)"},
    .antiderivatives = {{"log(gamma(x))", "1 - n"}, {"polygamma(n - 1, x)", "n"}},
    .difference = "(-1)^n*gamma(n + 1)/x^(n + 1)"};

/* ---- binomial ---- */

/* The product of n - j for first <= j < end, by halves. */
static may_t falling_product(may_t n, int64_t first, int64_t end)
{
    if (end - first <= 1) {
        return end > first ? may_sub(n, MAY_SMALL(first)) : MAY_ONE;
    }
    may_mark_t mark;
    may_mark(mark);
    const int64_t middle = first + (end - first) / 2;
    const may_t upper = falling_product(n, first, middle);
    return may_keep(mark, upper != NULL ? may_mul(upper, falling_product(n, middle, end)) : NULL);
}

static void choose(mpz_ptr out, mpz_srcptr n, unsigned long k)
{
    if (mpz_fits_ulong_p(n)) {
        mpz_bin_uiui(out, mpz_get_ui(n), k);
    } else {
        mpz_bin_ui(out, n, k);
    }
}

/* For integers with k >= 0. The result has at most k log2(e n / k) bits. */
static may_t integer_binomial(may_t n, may_t k)
{
    if (may_number_sign(n) < 0) {
        const may_t upper = may_number_sub(may_number_sub(k, n), MAY_ONE);
        return may_number_mul(may_number_pow(MAY_MINUS_ONE, k), may_binomial(upper, k));
    }
    const may_t rest = may_number_sub(n, k);
    if (rest == NULL || may_number_sign(rest) < 0) {
        return rest != NULL ? MAY_ZERO : NULL;
    }
    k = may_number_compare(rest, k) < 0 ? rest : k;
    const double bits =
        may_number_to_double(k) * (double)(may_number_bits(n) - may_number_bits(k) + 3);
    if (!may_check_integer_bits(bits)) {
        return NULL;
    }
    may_integer_view_t view;
    mpz_t value;
    mpz_init(value);
    return may_take_mpz(value, may_long_with_word(choose, value, may_view_integer(&view, n),
                                                  (uint64_t)may_small_value(k), bits));
}

static bool is_half_of_integer(may_t x)
{
    return may_is_rational(x) && may_number_compare(may_denominator(x), MAY_TWO) <= 0;
}

static may_t whole_binomial(may_t n, may_t k)
{
    if (may_number_sign(k) < 0) {
        return MAY_ZERO;
    }
    if (may_is(n, MAY_NODE_INTEGER)) {
        return integer_binomial(n, k);
    }
    const double count = may_number_to_double(k);
    if (!may_is_number(n) && count > MOST_BINOMIAL_FACTORS) {
        return MAY_STAYS;
    }
    if (may_is_number(n) &&
        !may_check_integer_bits(2 * count * ((double)may_number_bits(n) + log2(count + 1)))) {
        return NULL;
    }
    return may_div(falling_product(n, 0, may_small_value(k)), factorial(k, 1));
}

static may_t simplify_binomial(const may_t *arguments)
{
    const may_t n = arguments[0];
    const may_t k = arguments[1];
    if (may_is(k, MAY_NODE_INTEGER)) {
        return whole_binomial(n, k);
    }
    if (may_has(n, MAY_FLAG_INFINITE) || may_has(k, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_INDETERMINATE, "binomial has no value at inf");
    }
    if (!may_is_number(n) || !may_is_number(k)) {
        return MAY_STAYS;
    }
    if (n != MAY_ZERO && is_gamma_pole(n)) {
        return may_pole("binomial");
    }
    const may_t rest = may_number_sub(n, k);
    if (rest == NULL || may_is(rest, MAY_NODE_INTEGER)) {
        return may_binomial(n, rest);
    }
    return is_half_of_integer(n) && is_half_of_integer(k)
               ? may_div(may_factorial(n), may_mul(may_factorial(k), may_factorial(rest)))
               : MAY_STAYS;
}

/* gamma(n + 1) / (gamma(k + 1) gamma(n - k + 1)). */
static void gamma_ratio(acb_ptr out, acb_srcptr n, acb_srcptr k, slong precision)
{
    acb_t factor;
    acb_init(factor);
    acb_add_ui(factor, n, 1, precision);
    acb_gamma(out, factor, precision);
    acb_sub(factor, factor, k, precision);
    acb_rgamma(factor, factor, precision);
    acb_mul(out, out, factor, precision);
    acb_add_ui(factor, k, 1, precision);
    acb_rgamma(factor, factor, precision);
    acb_mul(out, out, factor, precision);
    acb_clear(factor);
}

/* For a natural k, binomial(n, k) = (-1)^k binomial(k - n - 1, k), which avoids the poles. */
static void binomial_of_fractions(arb_ptr out, const fmpq *x, slong precision)
{
    fmpq_t argument;
    arb_t factor;
    fmpq_init(argument);
    arb_init(factor);
    fmpq_add_si(argument, x, 1);
    arb_gamma_fmpq(out, argument, precision);
    fmpq_sub(argument, argument, x + 1);
    arb_gamma_fmpq(factor, argument, precision);
    arb_div(out, out, factor, precision);
    fmpq_add_si(argument, x + 1, 1);
    arb_gamma_fmpq(factor, argument, precision);
    arb_div(out, out, factor, precision);
    arb_clear(factor);
    fmpq_clear(argument);
}

static void ball_binomial(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_srcptr k = x + 1;
    if (acb_is_int(k) && !may_ball_is_natural(k)) {
        acb_zero(out);
    } else if (acb_is_int(k) && arf_cmp_d(arb_midref(acb_realref(x)), -0.5) < 0) {
        acb_t upper;
        acb_init(upper);
        acb_sub(upper, k, x, precision);
        acb_sub_ui(upper, upper, 1, precision);
        gamma_ratio(out, upper, k, precision);
        if (!arf_is_int_2exp_si(arb_midref(acb_realref(k)), 1)) {
            acb_neg(out, out);
        }
        acb_clear(upper);
    } else {
        gamma_ratio(out, x, k, precision);
    }
}

static uint32_t facts_of_binomial(may_t call, const uint32_t *x)
{
    (void)call;
    if ((x[0] | x[1]) & MAY_IS_INTEGER) {
        return MAY_ANYTHING;
    }
    return (x[0] & MAY_BE_NEGATIVE) | MAY_BE_ZERO | MAY_BE_POSITIVE | MAY_BE_EVEN | MAY_BE_ODD;
}

const may_function_t may_binomial_record = {
    "binomial",
    "binomial(n, k)",
    "n!/(k!*(n - k)!); for an integer k, a polynomial in n, which is 0 if k < 0.",
    {"binomial(10, 3)", "120"},
    "\\binom{#1}{#2}",
    .arity = 2,
    .traits = MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_COSTLY,
    .simplify = simplify_binomial,
    .ball = MAY_BALL(ball_binomial, .of_fraction = binomial_of_fractions),
    .facts = facts_of_binomial,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "sin(pi*n)", .severity = MAY_JUMP, .unless = "real(n) + 1"}},
    .derivatives = {"binomial(n, k)*(polygamma(0, n + 1) - polygamma(0, n - k + 1))",
                    "binomial(n, k)*(polygamma(0, n - k + 1) - polygamma(0, k + 1))"},
    .definition = "gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1))"};

may_t may_beta(may_t a, may_t b)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t above = may_mul(may_gamma(a), may_gamma(b));
    const may_t sum = above != NULL ? may_add(a, b) : NULL;
    return may_keep(mark, may_proved(sum, MAY_IS_INTEGER | MAY_IS_NONPOSITIVE)
                              ? MAY_ZERO
                              : may_div(above, may_gamma(sum)));
}
