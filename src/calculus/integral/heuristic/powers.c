/* Fractional powers that a change of form makes simpler: binomial differentials (Chebyshev, 1853),
 * and radicals of products. */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    LARGEST_SIMPLIFIED = 48 /* in may_query_size, of a radicand that may be a square in disguise */
};

/* ---- x^m (a + b x^n)^p, where (m + 1)/n + p is whole: Chebyshev's third case ---- */

may_t may_antidiff_by_binomial(const may_integrand_t *integrand)
{
    const may_t x = integrand->x;
    const may_t m = may_exponent_in(integrand->f, x);
    const may_t other = may_div(integrand->f, may_pow(x, m));
    if (may_kind(other) != MAY_POWER || !may_sum_p(other->child[0]) ||
        !may_rational_p(other->child[1])) {
        return MAY_STAYS;
    }
    const may_factor_t root = {.base = other->child[0], .exponent = other->child[1]};
    may_t b;
    const may_t varying = may_antidiff_varying_terms(root.base, x);
    const may_t power = may_query_factors_with(&b, varying, x);
    const may_t n = power != NULL ? may_exponent_in(power, x) : NULL;
    if (varying == root.base || may_pow(x, n) != power) {
        return MAY_STAYS;
    }
    const may_t whole = may_add(may_div(may_add(m, MAY_ONE), n), root.exponent);
    if (!may_integer_p(whole)) {
        return MAY_STAYS;
    }
    /* With t^-q = a/x^n + b, the integrand is t^(-p q) x^(n whole) dx/x; and t has no pole at 0. */
    const may_t q = may_denominator(root.exponent);
    const may_t t = may_antidiff_next_variable(integrand->search);
    const may_t z = may_div(may_sub(may_pow(t, may_neg(q)), b), may_sub(root.base, varying));
    const may_t g = may_mul(may_div(may_diff(z, t), may_pow(t, may_numerator(root.exponent))),
                            may_div(may_pow(z, may_sub(MAY_MINUS_ONE, whole)), may_neg(n)));
    return may_antidiff_seek_through(
        integrand->search, g,
        may_div(may_pow(x, may_div(n, q)), may_pow(root.base, may_div(MAY_ONE, q))));
}

/* ---- Radicals of products ----
 *
 * sqrt(x^2*(x + 1)) is not x*sqrt(x + 1), but their quotient is constant between the cuts. It is
 * taken out of the integral as it stands. */

static may_t split_power(may_t product, may_t exponent, may_t x)
{
    may_t outside = MAY_ONE;
    may_t inside = product != NULL ? may_coefficient_of(product) : NULL;
    const bool single = may_kind(product) == MAY_POWER;
    const may_t index = may_rational_p(exponent) ? may_denominator(exponent) : NULL;
    for (may_factor_t p = {.of = product}; may_query_next_factor(&p);) {
        may_t out = may_query_depends(p.base, x) || may_query_depends(p.exponent, x) ? p.exponent
                                                                                     : MAY_ZERO;
        if (!single && index != NULL && may_integer_p(out)) {
            out = may_sub(out, may_mod(out, index));
        }
        if (single && may_proved(out, MAY_IS_EVEN) && index != NULL &&
            !may_integer_p(may_mul(out, exponent))) {
            return MAY_STAYS; /* a real power would turn complex */
        }
        outside = may_mul(outside, may_pow(p.base, may_mul(out, exponent)));
        inside = may_mul(inside, may_pow(p.base, may_sub(p.exponent, out)));
    }
    return outside != MAY_ONE
               ? may_mul(outside, may_pow(may_expand(may_antidiff_if_light(inside)), exponent))
               : MAY_STAYS;
}

/* a + b*cos(w) or a + b*sin(w) with a = b or a = -b, as a square. */
static may_t by_half_angle(may_t sum)
{
    may_t first[2];
    may_t last[2];
    if (may_nterms(sum) != 2 || !may_term_at(first, sum, 0) || !may_term_at(last, sum, 1) ||
        last[0] != MAY_ONE || may_abs(first[1]) != may_abs(last[1])) {
        return MAY_STAYS;
    }
    const may_t trig = first[0];
    const may_family_t *family =
        may_is_trigonometric(trig) ? may_functions[trig->tag]->family : NULL;
    const bool sine = may_is_call_of(trig, MAY_FUNCTION_SIN);
    if (family == NULL || (!sine && trig->tag != family->cosine)) {
        return MAY_STAYS;
    }
    const bool alike = first[1] == last[1];
    const may_t angle = may_antidiff_spread(may_set_si_ui(1, 2), trig->child[0]);
    const may_t root = sine ? (alike ? may_add : may_sub)(may_sin(angle), may_cos(angle))
                            : may_apply_to(alike ? family->cosine : family->sine, angle);
    const int factor = sine ? 1 : alike ? 2 : -2 * family->square;
    return may_mul(may_mul(last[1], MAY_SMALL(factor)), may_pow(root, MAY_TWO));
}

static may_t as_product(may_t base, bool trigs)
{
    const may_t square = by_half_angle(base);
    if (square != MAY_STAYS || !may_sum_p(base)) {
        return square != MAY_STAYS ? square : base;
    }
    return may_sqrfree(trigs ? may_simplify(may_antidiff_if_light(base))
                             : may_antidiff_if_light(base));
}

/* The power with another radicand of f, which divides its own, taken apart from the rest. */
static may_t split_off_other(may_t f, may_factor_t power, may_t x)
{
    for (may_factor_t p = {.of = f}; may_query_next_factor(&p);) {
        if (p.base != power.base && !may_integer_p(p.exponent) && may_query_depends(p.base, x) &&
            may_query_is_polynomial_in(p.base, x) && may_query_is_polynomial_in(power.base, x)) {
            const may_t quotient = may_normal(may_antidiff_if_light(may_div(power.base, p.base)));
            if (may_query_is_polynomial_in(quotient, x) && may_query_depends(quotient, x)) {
                return may_mul(may_pow(p.base, power.exponent), may_pow(quotient, power.exponent));
            }
        }
    }
    return MAY_STAYS;
}

/* The early cases are those that a substitution would do in a roundabout way. */
static may_t split_radical(const may_integrand_t *integrand, bool early)
{
    const may_t x = integrand->x;
    for (may_factor_t p = {.of = integrand->f}; may_query_next_factor(&p);) {
        if (may_integer_p(p.exponent) || may_query_depends(p.exponent, x)) {
            continue;
        }
        const bool trigs = may_sum_p(p.base) && may_holds_part(p.base, may_is_trigonometric);
        may_t constant;
        const bool plain =
            trigs ? may_query_size(p.base) <= LARGEST_SIMPLIFIED
                  : may_kind(may_query_factors_with(&constant, p.base, x)) == MAY_POWER;
        may_t split = early && !plain ? split_off_other(integrand->f, p, x) : MAY_STAYS;
        split =
            early == plain ? split_power(as_product(p.base, trigs && early), p.exponent, x) : split;
        const may_t step =
            may_found(split) ? may_div(may_power_node(p.base, p.exponent), split) : MAY_ONE;
        if (step != MAY_ONE) {
            return may_antidiff_spread(
                step, may_antidiff_seek(integrand->search, may_div(integrand->f, step)));
        }
    }
    return MAY_STAYS;
}

may_t may_antidiff_by_splitting_radical(const may_integrand_t *integrand)
{
    return split_radical(integrand, false);
}

may_t may_antidiff_by_splitting_radical_early(const may_integrand_t *integrand)
{
    return split_radical(integrand, true);
}
