/* The rules of powers. b^e is exp(e log b) with the principal logarithm, so these hold for all
 * complex values, and no others are used:
 *   b^e b^f = b^(e + f);
 *   (a b)^e = a^e b^e   if e is an integer or a is positive;
 *   (b^f)^e = b^(f e)   if e is an integer, or -1 < f < 1, or b is positive and f real. */
#include "expr/assume/facts.h"
#include "expr/ball/ball.h"
#include "expr/form/product.h"
#include "expr/form/series_node.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

static may_t zero_power(may_t zero, may_t exponent)
{
    const may_sign_t sign = may_is_number(exponent)
                                ? (may_sign_t)may_number_sign(may_real_part(exponent))
                            : may_assumed(exponent, MAY_IS_POSITIVE) ? MAY_SIGN_POSITIVE
                                                                     : may_constant_sign(exponent);
    switch (sign) {
    case MAY_SIGN_POSITIVE:
        return zero;
    case MAY_SIGN_NEGATIVE:
        return may_error_set(MAY_ERROR_DIVISION, "division by zero");
    case MAY_SIGN_ZERO:
        return may_is_number(exponent) ? may_error_set(MAY_ERROR_INDETERMINATE,
                                                       "0 to an imaginary power is indeterminate")
                                       : may_number_add(MAY_ONE, zero);
    default:
        return MAY_STAYS;
    }
}

/* An exact number other than 0 and 1, to an exponent that is neither an integer nor a float. */
static void push_number_power(may_product_t *product, may_t base, may_t exponent)
{
    const bool imaginary = may_is(base, MAY_NODE_COMPLEX) && base->child[0] == MAY_ZERO;
    if (imaginary && may_is_rational(exponent)) {
        const int sign = may_number_sign(base->child[1]);
        may_product_push_power(product, may_number_mul(base->child[1], MAY_SMALL(sign)), exponent);
        may_product_push_power(product, MAY_MINUS_ONE,
                               may_number_div(exponent, MAY_SMALL(2 * sign)));
        return;
    }
    if (may_is(base, MAY_NODE_RATIONAL) && base->child[0] == MAY_ONE) {
        may_product_push_power(product, base->child[1], may_neg(exponent));
        return;
    }
    if (base == MAY_MINUS_ONE && may_has(exponent, MAY_FLAG_ASSUMED)) {
        may_t sign = MAY_ONE;
        exponent = may_reduce_parity(&sign, exponent);
        may_product_push(product, exponent != NULL ? sign : NULL);
        if (exponent == NULL || !may_has(exponent, MAY_FLAG_ASSUMED)) {
            may_product_push_power(product, base, exponent);
            return;
        }
    }
    /* A rational's radicals are settled together; of a base off the axes only whole powers come
     * out. */
    const may_t constant = may_rational_constant_term(exponent);
    const may_t taken = may_is_rational(base) || imaginary ? constant : may_number_floor(constant);
    const may_t rest = may_sub(exponent, taken);
    if (rest == NULL) {
        product->failed = true;
        return;
    }
    if (may_is(taken, MAY_NODE_INTEGER)) {
        may_product_push(product, may_number_pow(base, taken));
    } else if (imaginary) {
        may_product_push_power(product, base, taken);
    } else {
        may_product_push_pair(product, base, taken);
    }
    if (rest != MAY_ZERO) {
        may_product_push_pair(product, base, rest);
    }
}

static may_t half_turns(may_t monomial)
{
    return may_is_tagged(monomial, MAY_NODE_CONSTANT, MAY_TAG_PI) ? MAY_ONE
           : may_has(monomial, MAY_FLAG_ASSUMED)                  ? may_over_pi(monomial)
                                                                  : MAY_STAYS;
}

/* exp(q log u) is u^q, and exp(q I pi) is (-1)^q, for rational q, or for one that holds an
 * assumption. */
static void push_exponential(may_product_t *product, may_t e, may_t exponent)
{
    may_vector_t terms;
    may_adder_t rest;
    may_vector_init(&terms);
    may_adder_init(&rest);
    may_adder_push(&rest, MAY_ONE, exponent);
    product->failed |= !may_append_terms(&terms, exponent);
    for (size_t i = 0; i < terms.count && !product->failed; i += 2) {
        const may_t monomial = terms.items[i];
        const may_t real = may_real_part(terms.items[i + 1]);
        const may_t imaginary = may_imaginary_part(terms.items[i + 1]);
        if (!may_is_rational(real)) {
            continue;
        }
        if (may_is_call_of(monomial, MAY_FUNCTION_LOG) && real != MAY_ZERO) {
            may_product_push_power(product, monomial->child[0], real);
            may_adder_push(&rest, may_number_neg(real), monomial);
        } else if (imaginary != MAY_ZERO && half_turns(monomial) != MAY_STAYS) {
            may_product_push_power(product, MAY_MINUS_ONE,
                                   may_mul(imaginary, half_turns(monomial)));
            may_adder_push(&rest, may_complex(MAY_ZERO, may_number_neg(imaginary)), monomial);
        }
    }
    may_vector_clear(&terms);
    const may_t remaining = may_adder_finish(&rest);
    if (remaining != MAY_ZERO) {
        may_product_push_pair(product, e, remaining);
    }
}

static bool is_even(may_t x)
{
    may_integer_view_t view;
    return may_is(x, MAY_NODE_INTEGER) && mpz_even_p(may_view_integer(&view, x));
}

/* A nonnegative c with c^exponent = base^exponent, which is then nonnegative too; or MAY_STAYS. */
static may_t nonnegative_base(may_t base, may_t exponent)
{
    if (!may_has(exponent, MAY_FLAG_REAL) && !may_assumed(exponent, MAY_IS_REAL)) {
        return MAY_STAYS;
    }
    if (may_assumed(base, MAY_IS_NONNEGATIVE) ||
        (may_assumed(base, MAY_IS_REAL) && may_proved(exponent, MAY_IS_EVEN))) {
        return may_abs(base);
    }
    if (may_is_call_of(base, MAY_FUNCTION_ABS) && may_is_real_number(exponent) &&
        may_number_sign(exponent) > 0) {
        return base;
    }
    const may_sign_t sign = may_constant_sign(base);
    if (sign == MAY_SIGN_NEGATIVE && is_even(exponent)) {
        return may_neg(base);
    }
    return sign == MAY_SIGN_POSITIVE ? base : MAY_STAYS;
}

static bool is_proper_fraction(may_t x)
{
    return may_is_real_number(x) && may_number_compare(x, MAY_ONE) < 0 &&
           may_number_compare(x, MAY_MINUS_ONE) > 0;
}

/* A product to an exponent that is not an integer: its positive factors come out. */
static void push_product_power(may_product_t *product, may_t base, may_t exponent)
{
    may_t coefficient = may_coefficient_of(base);
    if (may_is_real_number(coefficient)) {
        const may_t sign = MAY_SMALL(may_number_sign(coefficient));
        may_product_push_power(product, may_number_mul(coefficient, sign), exponent);
        coefficient = sign;
    }
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(base), spare);
    may_vector_t kept;
    may_vector_init(&kept);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t positive = nonnegative_base(factors.items[i], factors.items[i + 1]);
        if (positive != MAY_STAYS) {
            may_product_push_power(product, positive, may_mul(factors.items[i + 1], exponent));
        } else {
            product->failed |= !may_vector_append(&kept, 2, factors.items + i);
        }
    }
    const may_t rest = may_scaled(coefficient, may_monomial(may_pairs_in(&kept)));
    if (rest != base) {
        may_product_push_power(product, rest, exponent);
    } else if (coefficient == MAY_ONE && kept.count == 2 && is_proper_fraction(kept.items[1])) {
        may_product_push_power(product, kept.items[0], may_mul(kept.items[1], exponent));
    } else {
        may_product_push_pair(product, base, exponent);
    }
    may_vector_clear(&kept);
}

/* The value, where one rule gives it outright; or MAY_STAYS. */
static may_t evaluate(may_t base, may_t exponent)
{
    if (may_has(base, MAY_FLAG_INFINITE) || may_has(exponent, MAY_FLAG_INFINITE)) {
        return may_infinite_power(base, exponent);
    }
    if (may_is_zero(exponent)) {
        return may_number_add(MAY_ONE, exponent);
    }
    if (base == MAY_ONE) {
        return base;
    }
    if (may_is_zero(base)) {
        return zero_power(base, exponent);
    }
    if (!may_is_number(exponent)) {
        return MAY_STAYS;
    }
    if (may_is_number(base) && may_is(exponent, MAY_NODE_INTEGER)) {
        return may_number_pow(base, exponent);
    }
    if (may_is_number(base) &&
        (may_has(base, MAY_FLAG_INEXACT) || may_has(exponent, MAY_FLAG_INEXACT))) {
        return may_float_power(base, exponent);
    }
    if (may_is_e(base) && may_has(exponent, MAY_FLAG_INEXACT)) {
        return may_float_call(may_functions[MAY_FUNCTION_EXP], &exponent);
    }
    return MAY_STAYS;
}

typedef struct {
    may_product_t *product;
    may_t base;
    may_t exponent;
} push_t;

static may_t push_power_again(void *data)
{
    const push_t *push = data;
    may_product_push_power(push->product, push->base, push->exponent);
    return MAY_ONE;
}

void may_product_push_power(may_product_t *product, may_t base, may_t exponent)
{
    if (MAY_UNLIKELY(may_is_series(base) || may_is_series(exponent)) && !product->failed) {
        may_product_push(product, exponent != MAY_ONE
                                      ? may_operate_on_series(MAY_SERIES_POW, base, exponent)
                                      : base);
        return;
    }
    if (product->failed || !may_check_operand(base) || !may_check_operand(exponent)) {
        product->failed = true;
        return;
    }
    if (exponent == MAY_ONE) {
        may_product_push(product, base);
        return;
    }
    if (may_is_product(base) && may_c_stack_low()) {
        product->failed |=
            !may_on_fresh_stack(push_power_again, &(push_t){product, base, exponent});
        return;
    }
    exponent = may_distributed(exponent);
    const may_t value = exponent != NULL ? evaluate(base, exponent) : NULL;
    if (value != MAY_STAYS) {
        may_product_push(product, value);
    } else if (may_is_product(base) && may_is(exponent, MAY_NODE_INTEGER)) {
        may_t spare[2];
        const may_pairs_t factors = may_factors_of(may_monomial_of(base), spare);
        may_product_push(product, may_number_pow(may_coefficient_of(base), exponent));
        for (size_t i = 0; i < 2 * factors.count; i += 2) {
            may_product_push_power(product, factors.items[i],
                                   may_mul(factors.items[i + 1], exponent));
        }
    } else if (may_is_product(base)) {
        push_product_power(product, base, exponent);
    } else if (may_is_number(base) && base != MAY_ZERO && !may_has(base, MAY_FLAG_INEXACT)) {
        push_number_power(product, base, exponent);
    } else if (may_is_e(base)) {
        push_exponential(product, base, exponent);
    } else {
        may_product_push_pair(product, base, exponent);
    }
}
