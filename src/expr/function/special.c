/* Exact values of log, floor, ceil, mod, gamma, binomial, erf and its kin, and lambertw. */
#include <math.h>

#include "expr/assume/facts.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

enum {
    MOST_BINOMIAL_FACTORS = 256, /* of a binomial coefficient that is not a number */
    HIGHEST_LAMBERT_POWER = 64
};

MAY_SIMPLIFIER(log)
{
    const may_t x = *arguments;
    if (x == MAY_ZERO || x == MAY_ONE) {
        return x == MAY_ONE ? MAY_ZERO : may_pole("log");
    }
    if (may_is(x, MAY_NODE_RATIONAL) && x->child[0] == MAY_ONE) {
        return may_neg(may_log(x->child[1]));
    }
    /* On an axis, log x = log |x| + I arg x is simpler than log x. */
    const bool unbounded = may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF);
    if (unbounded || (may_is_number(x) && may_number_sign(may_real_part(x)) <= 0 &&
                      (may_is_rational(x) || x->child[0] == MAY_ZERO))) {
        return may_add(may_log(may_abs(x)), may_mul(may_i(), may_argument(x)));
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(x, spare);
    if (factors.count == 1 && may_is_tagged(factors.items[0], MAY_NODE_CONSTANT, MAY_TAG_E) &&
        (may_has(factors.items[1], MAY_FLAG_REAL) ||
         may_constant_sign(factors.items[1]) != MAY_SIGN_UNKNOWN)) {
        return factors.items[1];
    }
    if (factors.count == 1 && factors.items[0] == MAY_MINUS_ONE &&
        may_is_rational(factors.items[1])) {
        return may_mul(may_complex(MAY_ZERO, factors.items[1]), may_pi());
    }
    return MAY_STAYS;
}

/* The floor for direction 1, and the ceiling for -1; of a complex number, part by part. */
static may_t round_toward(may_function_id_t id, may_t direction, may_t x)
{
    if (may_is_call_of(x, MAY_FUNCTION_FLOOR) || may_is_call_of(x, MAY_FUNCTION_CEIL) ||
        may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF)) {
        return x;
    }
    if (may_symbols(x) == 0) {
        const may_t y = may_mul(direction, x);
        const may_t floor = y != NULL && may_is_number(y)
                                ? may_complex(may_number_floor(may_real_part(y)),
                                              may_number_floor(may_imaginary_part(y)))
                                : may_constant_floor(y);
        if (floor != MAY_STAYS) {
            return may_number_mul(direction, floor);
        }
    }
    const may_t constant = may_rational_constant_term(x);
    if (constant == NULL || constant == MAY_ZERO || !may_is(constant, MAY_NODE_INTEGER)) {
        return constant != NULL ? MAY_STAYS : NULL;
    }
    return may_add(may_apply(id, (const may_t[]){may_sub(x, constant)}), constant);
}

MAY_SIMPLIFIER(floor)
{
    return round_toward(MAY_FUNCTION_FLOOR, MAY_ONE, *arguments);
}

MAY_SIMPLIFIER(ceil)
{
    return round_toward(MAY_FUNCTION_CEIL, MAY_MINUS_ONE, *arguments);
}

static may_t exact_number(may_t x)
{
    return may_complex(may_to_exact(may_real_part(x)), may_to_exact(may_imaginary_part(x)));
}

/* a - b floor(a / b). Floats are made exact for it, and the result is rounded once. */
MAY_SIMPLIFIER(mod)
{
    const may_t a = arguments[0];
    const may_t b = arguments[1];
    const bool numbers = may_is_number(a) && may_is_number(b);
    const mpfr_prec_t precision = numbers ? MAY_MAX(may_precision_of(a), may_precision_of(b)) : 0;
    if (precision != 0) {
        const may_t exact = may_mod(exact_number(a), exact_number(b));
        return exact == NULL ? NULL
                             : may_complex(may_to_float(may_real_part(exact), precision),
                                           may_imaginary_part(exact));
    }
    if (may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_INDETERMINATE, "mod has no value at inf");
    }
    const may_t quotient = may_div(a, b);
    if (quotient == NULL || may_symbols(quotient) != 0) {
        return quotient != NULL ? MAY_STAYS : NULL;
    }
    const may_t whole = may_floor(quotient);
    return whole == NULL || may_is_number(whole) ? may_sub(a, may_mul(b, whole)) : MAY_STAYS;
}

/* n (n - step) (n - 2 step) ..., for an integer n that is not negative. */
static may_t factorial(may_t n, uint32_t step)
{
    const double size = may_number_to_double(n);
    if (!may_check_integer_bits(size * log2(size / M_E + 1) / step)) {
        return NULL;
    }
    mpz_t value;
    mpz_init(value);
    (step == 1 ? mpz_fac_ui : mpz_2fac_ui)(value, (uint64_t)may_small_value(n));
    const may_t result = may_set_z(value);
    mpz_clear(value);
    return result;
}

static bool is_gamma_pole(may_t x)
{
    return may_is(x, MAY_NODE_INTEGER) && may_number_sign(x) <= 0;
}

/* gamma(1/2 + k) = (2k - 1)!! / 2^k sqrt(pi), and gamma(1/2 - k) = (-2)^k / (2k - 1)!! sqrt(pi). */
MAY_SIMPLIFIER(gamma)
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
    const double bits = (double)(may_number_bits(n) - may_number_bits(k) + 3);
    if (!may_check_integer_bits(may_number_to_double(k) * bits)) {
        return NULL;
    }
    may_integer_view_t view;
    mpz_t value;
    mpz_init(value);
    if (may_is_small(n)) {
        mpz_bin_uiui(value, (uint64_t)may_small_value(n), (uint64_t)may_small_value(k));
    } else {
        mpz_bin_ui(value, may_view_integer(&view, n), (uint64_t)may_small_value(k));
    }
    const may_t result = may_set_z(value);
    mpz_clear(value);
    return result;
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

MAY_SIMPLIFIER(binomial)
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

MAY_SIMPLIFIER(zero_at_zero)
{
    return *arguments == MAY_ZERO ? MAY_ZERO : MAY_STAYS;
}

/* The direction of an infinite x, or else 0. */
static may_t direction_of(may_t x)
{
    return may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF) ? may_coefficient_of(x)
                                                                             : MAY_ZERO;
}

/* Where exp(x)/x dies away, only the jump of the logarithm is left. */
MAY_SIMPLIFIER(ei)
{
    const may_t direction = direction_of(*arguments);
    if (direction == MAY_ZERO || may_number_sign(may_real_part(direction)) > 0) {
        return *arguments == MAY_ZERO ? may_pole("Ei") : MAY_STAYS;
    }
    const may_t side = MAY_SMALL(may_number_sign(may_imaginary_part(direction)));
    return may_mul(may_complex(MAY_ZERO, side), may_pi());
}

MAY_SIMPLIFIER(ci)
{
    return *arguments == MAY_ZERO                      ? may_pole("Ci")
           : direction_of(*arguments) == MAY_MINUS_ONE ? may_mul(may_i(), may_pi())
                                                       : MAY_STAYS;
}

/* Whether w is the principal solution of w exp(w) = x, as a real w from -1 on is. */
static bool solves_lambert(may_t w, may_t x)
{
    const may_sign_t side = may_constant_sign(may_add(w, MAY_ONE));
    return (side == MAY_SIGN_ZERO || side == MAY_SIGN_POSITIVE ||
            may_assumed(w, MAY_IS_NONNEGATIVE)) &&
           may_mul(w, may_exp(w)) == x;
}

/* The candidates are the exponent of an exponential factor, and multiples of a logarithm. */
MAY_SIMPLIFIER(lambertw)
{
    const may_t x = *arguments;
    if (x == MAY_ZERO || x == may_mul(may_set_si_ui(-1, 2), may_pi())) {
        return may_mul(may_neg(may_i()), x);
    }
    may_t spare[2];
    const may_t monomial = may_monomial_of(x);
    const may_pairs_t factors = may_factors_of(monomial, spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        if (may_is_tagged(factors.items[i], MAY_NODE_CONSTANT, MAY_TAG_E) &&
            solves_lambert(factors.items[i + 1], x)) {
            return factors.items[i + 1];
        }
    }
    if (!may_is_call_of(monomial, MAY_FUNCTION_LOG) || !may_is_rational(monomial->child[0]) ||
        !may_is_rational(may_coefficient_of(x))) {
        return MAY_STAYS;
    }
    const double guess = may_constant_estimate(may_function_node(MAY_FUNCTION_LAMBERTW, &x)) /
                         may_constant_estimate(monomial);
    const may_t w = fabs(guess) <= HIGHEST_LAMBERT_POWER
                        ? may_mul(MAY_SMALL(lround(guess)), monomial)
                        : MAY_ZERO;
    return w == NULL || solves_lambert(w, x) ? w : MAY_STAYS;
}
