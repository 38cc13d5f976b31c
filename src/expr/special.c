/* Exact values of log, floor, ceil, mod, gamma and polygamma. */
#include <math.h>

#include "expr/function.h"
#include "expr/number.h"
#include "expr/sum.h"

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

MAY_SIMPLIFIER(polygamma)
{
    const may_t order = arguments[0];
    const may_t x = arguments[1];
    if (!may_is_number(order)) {
        return MAY_STAYS;
    }
    if (!may_is(order, MAY_NODE_INTEGER) || may_number_sign(order) < 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the order of polygamma is a natural number");
    }
    if (may_is_number(x) && may_has(x, MAY_FLAG_INEXACT)) {
        return may_float_call(may_functions[MAY_FUNCTION_POLYGAMMA].ball, 2, arguments);
    }
    return is_gamma_pole(x) ? may_pole("polygamma") : MAY_STAYS;
}
