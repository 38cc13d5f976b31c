/* Floats in exact algorithms: they go in as rationals, and the result is rounded. */
#include <stdlib.h>

#include "basic/basic.h"
#include "expr/condition/condition.h"
#include "expr/number/number.h"

typedef struct {
    may_walk_t walk;
    may_float_reading_t reading;
    mpfr_prec_t precision;
} conversion_t;

static bool check_exponent(may_t real)
{
    mpfr_t view;
    return !may_is(real, MAY_NODE_FLOAT) || may_is_zero(real) ||
           labs(mpfr_get_exp(may_view_float(view, real))) <= MAY_MOST_MEANT_EXPONENT ||
           MAY_FAIL(MAY_ERROR_LIMIT, "a float beyond 2^(2^20) cannot be taken exactly");
}

static may_t exact_operand(may_t x, void *data)
{
    conversion_t *conversion = data;
    if (!may_has(x, MAY_FLAG_INEXACT)) {
        return x;
    }
    if (!may_is_number(x)) {
        return may_walk(&conversion->walk, x);
    }
    conversion->precision = MAY_MAX(conversion->precision, may_precision_of(x));
    return conversion->reading == MAY_AS_STORED ||
                   (check_exponent(may_real_part(x)) && check_exponent(may_imaginary_part(x)))
               ? may_exact_number(x, conversion->reading)
               : NULL;
}

static may_t visit_exact(may_walk_t *walk, may_t x)
{
    return may_is_number(x) ? exact_operand(x, walk) : may_map(x, exact_operand, walk);
}

may_t may_without_floats(may_t x, may_float_reading_t reading, mpfr_prec_t *precision)
{
    if (x == NULL || !may_has(x, MAY_FLAG_INEXACT)) {
        return x;
    }
    conversion_t conversion = {.reading = reading, .precision = precision != NULL ? *precision : 0};
    may_walk_init(&conversion.walk, visit_exact);
    x = may_walk_once(&conversion.walk, x);
    if (precision != NULL) {
        *precision = conversion.precision;
    }
    return x;
}

static may_t round_number(may_t number, mpfr_prec_t precision)
{
    return number != NULL && number != MAY_ZERO
               ? may_number_mul(number, may_to_float(MAY_ONE, precision))
               : number;
}

/* In 1.0*x the float would say nothing. */
static may_t round_term(may_t number, may_t monomial, mpfr_prec_t precision)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    may_product_t product;
    may_product_init(&product);
    for (size_t i = 0; i < 2 * factors.count && !product.failed; i += 2) {
        may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        may_t first[2];
        if (may_is_sum(base) && may_is(exponent, MAY_NODE_INTEGER)) {
            const may_t leading = may_term_at(first, base, 0) ? first[1] : NULL;
            number = may_number_mul(number, may_number_pow(leading, exponent));
            base = may_round_coefficients(may_scale_terms(may_number_div(MAY_ONE, leading), base),
                                          precision);
        }
        may_product_push_power(&product, base, exponent);
    }
    const bool plain = monomial != MAY_ONE && (number == MAY_ONE || number == MAY_MINUS_ONE);
    may_product_push(&product, plain ? number : round_number(number, precision));
    return may_product_finish(&product);
}

static may_t round_item(may_t x, void *precision)
{
    return may_round_coefficients(x, *(const mpfr_prec_t *)precision);
}

may_t may_round_coefficients(may_t x, mpfr_prec_t precision)
{
    if (x == NULL || precision == 0) {
        return x;
    }
    if (may_has_items(x)) {
        return may_map(x, round_item, &precision);
    }
    if (may_is(x, MAY_NODE_PIECEWISE)) {
        return may_map_values(x, round_item, &precision);
    }
    if (!may_is_sum(x)) {
        return round_term(may_coefficient_of(x), may_monomial_of(x), precision);
    }
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < may_nterms(x) && !adder.failed; i++) {
        may_t term[2];
        may_adder_push(&adder, MAY_ONE,
                       may_term_at(term, x, i) ? round_term(term[1], term[0], precision) : NULL);
    }
    return may_adder_finish(&adder);
}
