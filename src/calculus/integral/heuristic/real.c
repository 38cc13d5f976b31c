/* Logarithms that are real where the integrand is. log(u) and log(-u) have the same derivative, as
 * have log(a + u) - log(a - u), 2 atanh(u/a) and 2 atanh(a/u). Values at a few real points choose
 * among them; they decide only the form. */
#include <math.h>

#include "calculus/integral/heuristic/antidiff.h"

enum {
    MOST_LOGARITHMS = 16,
    MOST_PAIRED = 64 /* terms */
};

/* In tenths. */
static const int probes[] = {3, 13, -3, -13, 8, 31, -31, 113, -113};

typedef struct {
    may_t f;
    may_t x;
    may_truth_t real[MAY_COUNT(probes)]; /* whether f is, once it is known */
} domain_t;

/* NaN unless it is a real number. */
static double value_at(may_t g, may_t x, size_t probe)
{
    const may_t value = may_tried(may_replace(g, x, may_set_si_ui(probes[probe], 10)));
    may_complex_t number;
    return may_found(value) && may_symbols(value) == 0 && may_constant_value(&number, value) &&
                   number.imag == 0
               ? number.real
               : NAN;
}

/* The sign that g has at all the points at which it and f are real; else 0. */
static int usual_sign(domain_t *domain, may_t g, bool only_negative)
{
    int sign = 0;
    for (size_t i = 0; i < MAY_COUNT(probes); i++) {
        const double value = domain->real[i] != MAY_NO ? value_at(g, domain->x, i) : NAN;
        if (isnan(value) || value * sign > 0) {
            continue;
        }
        if (domain->real[i] == MAY_UNKNOWN) {
            domain->real[i] = isnan(value_at(domain->f, domain->x, i)) ? MAY_NO : MAY_YES;
        }
        if (domain->real[i] == MAY_YES) {
            if (sign != 0 || (only_negative && value > 0)) {
                return 0;
            }
            sign = value > 0 ? 1 : -1;
        }
    }
    return sign;
}

/* log(a) - log(b) as an atanh, if their sum or their difference is constant. */
static may_t as_atanh(domain_t *domain, may_t a, may_t b)
{
    const may_t sum = may_add(a, b);
    const may_t difference = may_sub(a, b);
    if (may_query_depends(sum, domain->x) == may_query_depends(difference, domain->x) ||
        may_sum_p(sum) || may_sum_p(difference) || usual_sign(domain, may_mul(a, b), false) <= 0) {
        return MAY_STAYS;
    }
    const may_t value =
        may_mul(MAY_TWO, may_atanh(may_antidiff_primitive(may_div(difference, sum))));
    /* Logarithms of polynomials are the more usual form. */
    return value != NULL && (!may_query_is_polynomial_in(a, domain->x) ||
                             may_occurs(may_monomial_of(value), domain->f))
               ? value
               : MAY_STAYS;
}

may_t may_antidiff_real_logarithms(may_t antiderivative, may_t f, may_t x)
{
    domain_t domain = {.f = f, .x = x};
    for (size_t i = 0; i < MAY_COUNT(probes); i++) {
        domain.real[i] = MAY_UNKNOWN;
    }
    may_t arguments[MOST_LOGARITHMS];
    may_t weights[MOST_LOGARITHMS];
    size_t count = 0;
    may_t sum = antiderivative;
    for (may_addend_t t = {.of = antiderivative};
         count < MOST_LOGARITHMS && may_query_next_term(&t);) {
        const may_t part = may_query_factors_with(&weights[count], t.value, x);
        if (part != NULL && may_is_call_of(part, MAY_FUNCTION_LOG) && may_is_sum(part->child[0])) {
            const may_t u = part->child[0];
            arguments[count++] = usual_sign(&domain, u, true) < 0 ? may_neg(u) : u;
            sum = may_sub(sum, t.value);
        }
    }
    for (size_t i = 0; i < count; i++) {
        may_t value = MAY_STAYS;
        for (size_t j = i + 1; j < count && value == MAY_STAYS && weights[i] != MAY_ZERO; j++) {
            if (weights[j] == may_neg(weights[i])) {
                value = as_atanh(&domain, arguments[i], arguments[j]);
                weights[j] = value != MAY_STAYS ? MAY_ZERO : weights[j];
            }
        }
        sum = may_add(sum, may_mul(weights[i], value != MAY_STAYS ? value : may_log(arguments[i])));
    }
    return sum;
}

/* ---- Pairs of logarithms, whatever their signs ---- */

static bool is_tangent(may_t part)
{
    return may_is_call_of(part, MAY_FUNCTION_TAN) || may_is_call_of(part, MAY_FUNCTION_COT);
}

/* 2 atanh(above/below), for multiples of the hyperbolic sine and cosine of one angle; or MAY_STAYS.
 */
static may_t in_hyperbolic_tangent(may_t above, may_t below, may_t x)
{
    may_t weights[2];
    const may_t sine = may_query_factors_with(&weights[0], above, x);
    const may_t cosine = may_query_factors_with(&weights[1], below, x);
    if (sine == NULL || !may_is_call_of(sine, MAY_FUNCTION_SINH) ||
        cosine != may_cosh(sine->child[0])) {
        return may_tried(NULL);
    }
    const may_t slope = may_div(weights[0], weights[1]);
    return may_mul(MAY_TWO, may_atanh(may_mul(slope, may_tanh(sine->child[0]))));
}

/* log(a) - log(b), but for a constant, as an atanh of what varies in them; or MAY_STAYS. That would
 * jump at the poles of a line in a tangent. */
static may_t paired(may_t a, may_t b, may_t x)
{
    const may_t sum = may_add(a, b);
    const may_t difference = may_sub(a, b);
    const bool adds = may_query_depends(sum, x);
    if (adds == may_query_depends(difference, x)) {
        const may_t first = in_hyperbolic_tangent(sum, difference, x);
        return first != MAY_STAYS ? first : in_hyperbolic_tangent(difference, sum, x);
    }
    const may_t ratio =
        may_antidiff_primitive(adds ? may_div(sum, difference) : may_div(difference, sum));
    may_t constant;
    const may_t varying = may_query_factors_with(&constant, ratio, x);
    const may_t core = may_query_factors_with(&constant, may_antidiff_varying_terms(varying, x), x);
    return core == NULL || is_tangent(core) ? may_tried(NULL) : may_mul(MAY_TWO, may_atanh(ratio));
}

/* The sum with an atanh for this term, which is weight * logarithm, and a later one. */
static may_t with_pair(may_t sum, may_addend_t term, may_t logarithm, may_t x)
{
    const may_t weight = may_div(term.value, logarithm);
    for (may_addend_t t = term; may_query_next_term(&t);) {
        const may_t other = may_neg(may_div(t.value, weight));
        const may_t pair = other != NULL && may_is_call_of(other, MAY_FUNCTION_LOG)
                               ? paired(logarithm->child[0], other->child[0], x)
                               : MAY_STAYS;
        if (may_found(pair) && may_antidiff_vanishes(may_diff(weight, x))) {
            return may_add(may_sub(sum, may_add(term.value, t.value)), may_mul(weight, pair));
        }
    }
    return sum;
}

/* The same for any logarithm of the term, or for those of a sum that it is a multiple of. */
static may_t with_pairs_in(may_t sum, may_addend_t term, may_t x)
{
    may_t constant;
    const may_t part = may_query_factors_with(&constant, term.value, x);
    const may_t inner = may_sum_p(part) ? may_antidiff_in_atanh(part, x) : part;
    if (inner != part) {
        return may_add(may_sub(sum, term.value), may_mul(constant, inner));
    }
    may_t other = sum;
    for (may_factor_t p = {.of = part}; other == sum && may_query_next_factor(&p);) {
        if (may_is_call_of(p.base, MAY_FUNCTION_LOG) && p.exponent == MAY_ONE) {
            other = with_pair(sum, term, p.base, x);
        }
    }
    return other;
}

may_t may_antidiff_in_atanh(may_t antiderivative, may_t x)
{
    const may_t sum = may_distributed(antiderivative);
    for (may_addend_t t = {.of = may_nterms(sum) <= MOST_PAIRED ? sum : NULL};
         may_query_next_term(&t);) {
        const may_t other = with_pairs_in(sum, t, x);
        if (other != sum) {
            return may_antidiff_in_atanh(other, x);
        }
    }
    return antiderivative;
}
