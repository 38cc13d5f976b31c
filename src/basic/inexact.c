/* Floats in exact algorithms: they go in as rationals, and the result is rounded. */
#include "basic/basic.h"
#include "expr/number/number.h"

/* Any decimal of so few digits comes back from its float. */
may_t may_meant_value(may_t real)
{
    if (may_is_rational(real) || may_is_zero(real)) {
        return may_is_rational(real) ? real : MAY_ZERO;
    }
    const may_t exact = may_to_exact(real);
    const size_t count = (size_t)MAY_MAX((may_precision_of(real) - 1) * 30102 / 100000, 2);
    mpfr_t view;
    mpfr_exp_t point = 0;
    char *digits = exact != NULL ? may_allocate(count + 8, 1) : NULL;
    if (digits == NULL) {
        return NULL;
    }
    mpfr_get_str(digits, &point, 10, count, may_view_float(view, real), MPFR_RNDN);
    mpz_t integer;
    mpz_init_set_str(integer, digits, 10);
    const may_t decimal = may_number_mul(
        may_set_z(integer), may_number_pow(MAY_SMALL(10), may_set_si(point - (long)count)));
    mpz_clear(integer);
    may_free(digits);
    return decimal == NULL || may_to_float(decimal, may_precision_of(real)) == real ? decimal
                                                                                    : exact;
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
