/* The integral of a rational function: terms that are powers stay unexpanded, and the others go to
 * Hermite's reduction together. */
#include "calculus/integral/rational/rational.h"

enum {
    KEPT_POWER = 4,     /* from this exponent on, a sum is not multiplied out with other factors */
    TERMS_TOGETHER = 16 /* at most, over one denominator */
};

/* ---- Floats ---- */

may_t may_ratint_exactly(may_t (*method)(may_t x, may_t symbol), may_t x, may_t symbol)
{
    if (x == NULL || symbol == NULL || may_has(x, MAY_FLAG_INFINITE)) {
        return x != NULL && symbol != NULL ? MAY_STAYS : NULL;
    }
    may_use_caches();
    may_mark_t mark;
    may_mark(mark);
    const uint32_t modulus = may_modulus_suspend();
    mpfr_prec_t precision = 0;
    x = may_without_floats(x, MAY_AS_MEANT, &precision);
    may_t result = x != NULL ? method(x, symbol) : NULL;
    if (may_found(result) && precision != 0) {
        const mpfr_prec_t before = may_kernel_prec(precision);
        result = may_evalf(result, 0);
        may_kernel_prec(before);
    }
    may_modulus_resume(modulus);
    return may_keep(mark, may_tried(result));
}

/* ---- Powers ---- */

static may_t power_rule(may_t base, may_t exponent)
{
    const may_t raised = may_add(exponent, MAY_ONE);
    return raised == MAY_ZERO ? may_log(base) : may_div(may_pow(base, raised), raised);
}

/* Whether the monomial is a short product of natural powers of x and of its polynomials. */
static bool is_short_polynomial(may_t monomial, may_t x)
{
    if (may_query_swell(monomial) > MAY_MOST_SWELL) {
        return false;
    }
    may_vector_t pairs;
    may_vector_init(&pairs);
    const bool polynomial = may_append_coefficients(&pairs, monomial, x)
                                ? pairs.count > 0 && may_number_sign(pairs.items[0]) >= 0
                                : !may_forgive();
    may_vector_clear(&pairs);
    return polynomial;
}

/* Of rest * base^exponent for a linear base, in powers of that; unless a logarithm or more terms
 * than those of the expanded power would come. */
static may_t in_powers_of_line(may_t rest, may_t base, may_t exponent, may_t slope, may_t x)
{
    if (!is_short_polynomial(rest, x)) {
        return MAY_STAYS;
    }
    const may_t inverse = may_div(may_sub(x, may_replace(base, x, MAY_ZERO)), slope);
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t result = NULL;
    if (may_append_coefficients(&pairs, may_replace(rest, x, inverse), x) && pairs.count > 0) {
        const may_t limit = may_add(pairs.items[pairs.count - 2], MAY_ONE);
        const may_t size = may_abs(exponent);
        result = limit == NULL || size == NULL          ? NULL
                 : may_number_compare(limit, size) >= 0 ? MAY_STAYS
                                                        : MAY_ZERO;
    }
    for (size_t i = 0; may_found(result) && i < pairs.count; i += 2) {
        const may_t power = power_rule(base, may_add(exponent, pairs.items[i]));
        result = may_add(result, may_mul(may_div(pairs.items[i + 1], slope), power));
    }
    may_vector_clear(&pairs);
    return result;
}

/* Of a monomial that is rest * base^exponent. */
static may_t by_power(may_t monomial, may_t base, may_t exponent, may_t x)
{
    const may_t rest = may_div(monomial, may_pow(base, exponent));
    const may_t slope = may_diff(base, x);
    const may_t size = may_abs(exponent);
    may_t ratio = may_div(rest, slope);
    if (ratio == NULL || size == NULL) {
        return NULL;
    }
    const bool high = may_number_compare(size, MAY_SMALL(KEPT_POWER)) >= 0;
    const bool linear = !may_occurs(x, slope);
    if (high && !linear && may_occurs(x, ratio) && may_query_swell(ratio) <= MAY_MOST_SWELL) {
        ratio = may_normal(ratio);
    }
    if (ratio == NULL || !may_occurs(x, ratio)) {
        return may_mul(ratio, power_rule(base, exponent));
    }
    return high && linear ? in_powers_of_line(rest, base, exponent, slope, x) : MAY_STAYS;
}

/* Of a monomial whose factors all hold x. */
static may_t as_power(may_t monomial, may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    if (factors.count == 0 || (factors.count == 1 && factors.items[0] == x)) {
        return power_rule(x, factors.count == 0 ? MAY_ZERO : factors.items[1]);
    }
    may_t result = MAY_STAYS;
    for (size_t i = 0; result == MAY_STAYS && i < 2 * factors.count; i += 2) {
        const may_t exponent = factors.items[i + 1];
        if (factors.items[i] != x && exponent != MAY_ONE && exponent != MAY_MINUS_ONE) {
            result = may_tried(by_power(monomial, factors.items[i], exponent, x));
        }
    }
    return result;
}

/* ---- Terms ---- */

typedef struct {
    may_walk_t walk;
    may_t x;
} inspection_t;

/* 1 for a rational function, and else 0. */
static may_t visit_rational(may_walk_t *walk, may_t e)
{
    const may_t x = ((const inspection_t *)walk)->x;
    if (e == x || (may_symbols(e) & may_symbols(x)) == 0) {
        return MAY_ONE;
    }
    if (!may_is_sum(e) && !may_is_product(e)) {
        return MAY_SMALL(!may_occurs(x, e));
    }
    may_t verdict = MAY_ONE;
    for (size_t i = 0; verdict == MAY_ONE && i < e->count; i++) {
        const may_t child = e->child[i];
        const bool exponent = may_is(e, MAY_NODE_MONOMIAL) && i % 2 == 1;
        verdict = !exponent ? may_walk(walk, child)
                            : MAY_SMALL(may_is(child, MAY_NODE_INTEGER) ||
                                        (!may_occurs(x, child) && !may_occurs(x, e->child[i - 1])));
    }
    return verdict;
}

/* Returns the factors that hold x, and multiplies *constant by the others. */
static may_t varying_part(may_t *constant, may_t monomial, may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    may_t fixed = MAY_ONE;
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        if (!may_occurs(x, factors.items[i])) {
            fixed = may_mul(fixed, may_pow(factors.items[i], factors.items[i + 1]));
        }
    }
    *constant = may_mul(*constant, fixed);
    return fixed == MAY_ONE ? monomial : may_div(monomial, fixed);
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
    inspection_t inspection = {.x = x};
    may_walk_init(&inspection.walk, visit_rational);
    const may_t rational = may_walk_once(&inspection.walk, e);
    if (rational != MAY_ONE) {
        return rational != NULL ? MAY_STAYS : NULL;
    }
    may_vector_t fractions;
    may_adder_t adder;
    may_vector_init(&fractions);
    may_adder_init(&adder);
    for (size_t i = 0; i < may_nterms(e) && !adder.failed; i++) {
        may_t term[2];
        const may_t varying = may_term_at(term, e, i) ? varying_part(&term[1], term[0], x) : NULL;
        const may_t integral = varying != NULL ? as_power(varying, x) : NULL;
        if (integral == MAY_STAYS) {
            adder.failed = !may_vector_push_pair(&fractions, term[1], varying);
        } else {
            may_adder_push(&adder, MAY_ONE, may_ratint_short_product(term[1], integral));
        }
    }
    const may_t powers = may_adder_finish(&adder);
    const may_t rest = powers != NULL ? of_fractions(may_pairs_in(&fractions), x) : NULL;
    may_vector_clear(&fractions);
    return may_add(powers, rest);
}

/* Clearing the denominators of decimals makes large integers, which a logarithm can do without. */
static may_t with_monic_logarithms(may_t e, void *x)
{
    may_t first[2];
    if (!may_occurs(*(const may_t *)x, e)) {
        return e;
    }
    if (!may_is_call_of(e, MAY_FUNCTION_LOG)) {
        return may_is_sum(e) || may_product_p(e) ? may_map(e, with_monic_logarithms, x) : e;
    }
    if (!may_term_at(first, e->child[0], 0) || !may_is_rational(first[1])) {
        return e;
    }
    return may_log(may_scale_terms(may_div(MAY_ONE, may_abs(first[1])), e->child[0]));
}

static may_t of_decimals(may_t e, may_t x)
{
    const may_t integral = of_terms(e, x);
    return may_found(integral) ? with_monic_logarithms(integral, &x) : integral;
}

may_t may_ratint_integrate(may_t x, may_t symbol)
{
    const bool inexact = x != NULL && may_has(x, MAY_FLAG_INEXACT);
    return may_ratint_exactly(inexact ? of_decimals : of_terms, x, symbol);
}
