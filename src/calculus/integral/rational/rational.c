/* The integral of a rational function: terms that are powers stay unexpanded, and the others go to
 * Hermite's reduction together. */
#include "calculus/integral/rational/rational.h"

#include <math.h>

enum {
    KEPT_POWER = 4,     /* from this exponent on, a sum is not multiplied out with other factors */
    TERMS_TOGETHER = 16 /* at most, over one denominator */
};

/* Of a monomial that has this factor, by the chain rule; or in powers of a linear base, unless a
 * logarithm or more terms than those of the expanded power would come. */
static may_t by_power(may_t monomial, may_factor_t power, may_t x)
{
    const may_t rest = may_div(monomial, may_pow(power.base, power.exponent));
    const may_t slope = may_diff(power.base, x);
    const double size = fabs(may_number_to_double(power.exponent));
    const bool linear = !may_occurs(x, slope);
    may_t ratio = may_div(rest, slope);
    if (size >= KEPT_POWER && !linear && may_occurs(x, ratio) &&
        may_query_swell(ratio) <= MAY_MOST_SWELL) {
        ratio = may_normal(ratio);
    }
    if (!may_query_depends(ratio, x)) {
        const may_t integral = may_integral_of_power(power.base, power.exponent);
        return may_found(integral) ? may_mul(ratio, integral) : integral;
    }
    const may_form_t form = may_query_form_in(rest, x);
    return size >= KEPT_POWER && linear && form.polynomial && form.degree + 1 < size &&
                   may_query_swell(rest) <= MAY_MOST_SWELL
               ? may_integral_beside_line(rest, power.base, power.exponent, x)
               : MAY_STAYS;
}

/* Of a monomial whose factors all hold x. */
static may_t as_power(may_t monomial, may_t x)
{
    const may_t degree = may_exponent_in(monomial, x);
    may_t result = may_pow(x, degree) == monomial ? may_integral_of_power(x, degree) : MAY_STAYS;
    for (may_factor_t p = {.of = monomial}; result == MAY_STAYS && may_query_next_factor(&p);) {
        if (p.base != x && p.exponent != MAY_ONE && p.exponent != MAY_MINUS_ONE) {
            result = may_tried(by_power(monomial, p, x));
        }
    }
    return result;
}

/* Of the sum of constant * monomial over the pairs. */
static may_t of_fractions(may_pairs_t terms, may_t x)
{
    if (terms.count > TERMS_TOGETHER) {
        const size_t half = terms.count / 2;
        const may_t first = of_fractions((may_pairs_t){terms.items, half}, x);
        const may_pairs_t rest = {terms.items + 2 * half, terms.count - half};
        return first != NULL ? may_add(first, of_fractions(rest, x)) : NULL;
    }
    if (terms.count == 1) {
        return may_ratint_short_product(terms.items[0], may_ratint_fraction(terms.items[1], x));
    }
    may_t sum = MAY_ZERO;
    for (size_t i = 0; i < 2 * terms.count; i += 2) {
        sum = may_add(sum, may_mul(terms.items[i], terms.items[i + 1]));
    }
    return sum == NULL || sum == MAY_ZERO ? sum : may_ratint_fraction(sum, x);
}

static may_t of_terms(may_t e, may_t x)
{
    may_vector_t fractions;
    may_adder_t adder;
    may_vector_init(&fractions);
    may_adder_init(&adder);
    adder.failed = e == NULL;
    for (may_addend_t t = {.of = e}; !adder.failed && may_query_next_term(&t);) {
        may_t constant;
        const may_t varying = may_query_factors_with(&constant, t.value, x);
        const may_t integral = varying != NULL ? as_power(varying, x) : NULL;
        if (integral == MAY_STAYS) {
            adder.failed = !may_vector_push_pair(&fractions, constant, varying);
        } else {
            may_adder_push(&adder, MAY_ONE, may_ratint_short_product(constant, integral));
        }
    }
    const may_t powers = may_adder_finish(&adder);
    const may_t rest = powers != NULL ? of_fractions(may_pairs_in(&fractions), x) : NULL;
    may_vector_clear(&fractions);
    return may_add(powers, rest);
}

/* The symbol also stands for powers of itself and for residues, so its assumptions are dropped. */
may_t may_ratint_integrate(may_t x, may_t symbol)
{
    if (!may_query_is_rational_in(x, symbol)) {
        return x != NULL ? MAY_STAYS : NULL;
    }
    may_use_caches();
    may_mark_t mark;
    may_mark(mark);
    const may_t plain = may_assume(symbol, 0);
    const may_t result =
        plain == symbol
            ? of_terms(x, symbol)
            : may_replace(of_terms(may_replace(x, symbol, plain), plain), plain, symbol);
    return may_keep(mark, may_tried(result));
}
