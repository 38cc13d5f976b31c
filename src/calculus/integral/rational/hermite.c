/* Hermite's reduction (Hermite, 1872), at one irreducible factor of the denominator at a time. Let
 * the fraction be A / (c q^k) with k > 1. For B = -A / ((k - 1) c q') modulo q, taking the
 * derivative of B / q^(k-1) away leaves a fraction over c q^(k-1). Only A and c modulo q^k matter.
 */
#include "calculus/integral/rational/rational.h"

#include <stdlib.h>

#include "poly/modular/grading.h"

enum {
    HIGHEST_DEGREE = 2048, /* of a denominator */
    SPLIT_BINOMIAL = 16,   /* the degree up to which a binomial may have shorter factors */
    PARALLEL_TERMS = 16    /* of a denominator whose factors are worth a task each */
};

bool may_ratint_modular_quotient(may_fraction_t *out, const may_fraction_t *a,
                                 const may_fraction_t *b, const may_fraction_t *modulus,
                                 const may_ratfun_t *ring)
{
    may_fraction_t gcd, inverse;
    may_fraction_inits(ring, &gcd, &inverse, NULL);
    bool going = may_fraction_divide(NULL, &inverse, b, modulus, ring);
    if (going && may_fraction_degree(&inverse, ring) == 0) {
        going = may_fraction_div(&inverse, a, &inverse, ring);
    } else if (going && may_fraction_degree(modulus, ring) > MAY_HIGHEST_FACTOR) {
        going = may_ratint_refuse_factor() != NULL;
    } else if (going) {
        may_fraction_t reduced = inverse;
        may_fraction_inits(ring, &inverse, NULL);
        going = may_fraction_euclid(&gcd, &inverse, &reduced, modulus, ring) &&
                (may_fraction_degree(&gcd, ring) == 0 ||
                 MAY_FAIL(MAY_ERROR_DIVISION, "two poles are equal in disguise")) &&
                may_fraction_mul(&inverse, &inverse, a, ring);
        may_fraction_clears(&reduced, NULL);
    }
    going = going && may_fraction_divide(NULL, out, &inverse, modulus, ring);
    may_fraction_clears(&gcd, &inverse, NULL);
    return going;
}

may_t may_ratint_short_value(may_fraction_t *a, const may_ratfun_t *ring)
{
    if (!may_fraction_cancel(a, ring)) {
        return NULL;
    }
    if (may_fraction_has_term_below(a)) {
        return may_fraction_value(a, ring);
    }
    const may_t parts = may_fraction_parts(a, ring);
    const may_t below = may_op(parts, 1);
    return may_div(may_op(parts, 0), may_query_shorter_form(below, may_sqrfree(below)));
}

may_t may_ratint_coefficient_list(const may_fraction_t *a, const may_ratfun_t *ring)
{
    may_vector_t pairs;
    may_vector_t dense;
    may_vector_init(&pairs);
    may_vector_init(&dense);
    bool going = may_fraction_append_coefficients(&pairs, a, ring);
    for (size_t i = pairs.count; going && i > 0;) {
        const bool present = pairs.items[i - 2] == MAY_SMALL(dense.count);
        going = may_vector_push(&dense, present ? pairs.items[i - 1] : MAY_ZERO);
        i -= present ? 2 : 0;
    }
    const may_t list = going ? may_list(dense.count, dense.items) : NULL;
    may_vector_clear(&pairs);
    may_vector_clear(&dense);
    return list;
}

static may_t integrate_polynomial(const may_fraction_t *a, may_t x, const may_ratfun_t *ring)
{
    may_vector_t pairs;
    may_adder_t adder;
    may_vector_init(&pairs);
    may_adder_init(&adder);
    adder.failed = !may_fraction_append_coefficients(&pairs, a, ring);
    for (size_t i = 0; i < pairs.count && !adder.failed; i += 2) {
        const may_t raised = may_add(pairs.items[i], MAY_ONE);
        may_adder_push(&adder, may_div(MAY_ONE, raised),
                       may_mul(pairs.items[i + 1], may_pow(x, raised)));
    }
    may_vector_clear(&pairs);
    return may_adder_finish(&adder);
}

static bool differentiate(may_fraction_t *out, const may_fraction_t *a, const may_ratfun_t *ring)
{
    may_poly_t slope = may_domain_zero(&ring->domain);
    const bool done =
        may_domain_derivative(&slope, may_fraction_above(a), ring->domain.main, &ring->domain) &&
        may_fraction_over(out, &slope, a, ring);
    may_poly_drop(&slope);
    return done;
}

typedef struct {
    const may_ratfun_t *ring;
    may_t x;
    const may_fraction_t *above; /* of lower degree than the denominator */
    const may_fraction_t *below;
    const may_factors_t *factors;
} fraction_t;

/* The rational part of the integral of left / (rest q^exponent). It leaves `left` over rest q. */
static may_t reduce(may_fraction_t *left, const may_fraction_t *rest, slong exponent,
                    const may_poles_t *poles)
{
    const may_ratfun_t *ring = poles->ring;
    const may_fraction_t *q = poles->below;
    may_fraction_t weight, inverse, digit, step;
    may_fraction_inits(ring, &weight, &inverse, &digit, &step, NULL);
    may_t content;
    const may_t base = may_ratfun_write_primitive(&content, ring, may_fraction_above(q));
    may_adder_t adder;
    may_adder_init(&adder);
    bool going = may_fraction_set_si(&step, 1, 1, ring) &&
                 may_fraction_mul(&weight, rest, poles->slope, ring) &&
                 may_ratint_modular_quotient(&inverse, &step, &weight, q, ring);
    for (slong k = exponent - 1; going && k > 0 && may_fraction_terms(left) > 0; k--) {
        going = may_fraction_set_si(&step, -1, k, ring) &&
                may_fraction_divide(NULL, &digit, left, q, ring) &&
                may_fraction_mul(&digit, &digit, &inverse, ring) &&
                may_fraction_divide(NULL, &digit, &digit, q, ring) &&
                may_fraction_submul(left, &digit, &weight, ring) &&
                may_fraction_divide(left, NULL, left, q, ring) &&
                may_fraction_mul(&digit, &digit, &step, ring) &&
                differentiate(&step, &digit, ring) && may_fraction_submul(left, &step, rest, ring);
        const may_t above =
            going ? may_mul(may_ratint_short_value(&digit, ring), may_pow_si(content, -k)) : NULL;
        may_adder_push(&adder, MAY_ONE, may_mul(above, may_pow_si(base, -k)));
    }
    adder.failed |= !going;
    may_fraction_clears(&weight, &inverse, &digit, &step, NULL);
    return may_adder_finish(&adder);
}

static may_t integrate_at_factor(may_t *number, size_t index, void *data)
{
    (void)number;
    const fraction_t *job = data;
    const may_ratfun_t *ring = job->ring;
    const may_poly_t *factor = &job->factors->items[index].poly;
    const int64_t exponent = (int64_t)job->factors->items[index].exponent;
    if (may_poly_degree_in(factor, ring->domain.main) == 0) {
        return MAY_ZERO;
    }
    may_use_caches();
    may_fraction_t base, slope, power, rest, left;
    may_fraction_inits(ring, &base, &slope, &power, &rest, &left, NULL);
    const may_poles_t poles = {ring, job->x, &left, &base, &slope};
    may_t sum = NULL;
    if (may_fraction_set_poly(&base, factor, ring) && differentiate(&slope, &base, ring) &&
        may_fraction_pow(&power, &base, exponent, ring) &&
        may_fraction_divide(&rest, NULL, job->below, &power, ring) &&
        may_fraction_divide(NULL, &rest, &rest, &power, ring) &&
        may_fraction_divide(NULL, &left, job->above, &power, ring)) {
        sum = exponent > 1 ? reduce(&left, &rest, exponent, &poles) : MAY_ZERO;
    }
    sum = sum != NULL && may_ratint_modular_quotient(&left, &left, &rest, &base, ring)
              ? may_add(sum, may_ratint_poles(&poles))
              : NULL;
    may_fraction_clears(&base, &slope, &power, &rest, &left, NULL);
    return sum;
}

/* A denominator without algebraic numbers is not split over those of the numerator. */
static bool factor_denominator(may_factors_t *out, const may_poly_t *below,
                               const may_ratfun_t *ring)
{
    const uint32_t main = ring->domain.main;
    const int64_t degree = may_poly_degree_in(below, main);
    if (degree > HIGHEST_DEGREE) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "an integrand's denominator has a degree of at most %d",
                        HIGHEST_DEGREE);
    }
    if (below->length == 2 && degree > SPLIT_BINOMIAL &&
        MAY_MIN(may_poly_exponent(below, 0, main), may_poly_exponent(below, 1, main)) == 0) {
        return may_factors_add_copy(out, below, 1);
    }
    may_poly_domain_t domain = ring->domain;
    domain.degree = may_domain_has_theta(below, &domain) ? domain.degree : 0;
    return may_domain_factor(out, below, MAY_FACTORS_COMPLETE, &domain);
}

static may_t integrate_ratio(may_fraction_t *above, may_t x, const may_ratfun_t *ring)
{
    may_fraction_t below, whole;
    may_factors_t factors = {NULL, 0};
    may_fraction_inits(ring, &below, &whole, NULL);
    may_t sum = NULL;
    if (may_fraction_separate(above, &below, ring) && may_ratfun_check_polynomial(&below, ring) &&
        factor_denominator(&factors, may_fraction_above(&below), ring) &&
        may_fraction_divide(&whole, above, above, &below, ring)) {
        const size_t count = factors.count;
        const bool light = may_fraction_terms(&below) < may_threshold(PARALLEL_TERMS, 0);
        sum = count == 0 ? MAY_ZERO
                         : may_fold_operands(count, light ? count : 1, false, integrate_at_factor,
                                             &(fraction_t){ring, x, above, &below, &factors});
        sum = sum != NULL ? may_add(sum, integrate_polynomial(&whole, x, ring)) : NULL;
    }
    may_factors_clear(&factors);
    may_fraction_clears(&below, &whole, NULL);
    return sum;
}

/* Divides the exponents of x, and rounds them down. */
static bool deflate(may_poly_t *a, uint64_t stride, const may_ratfun_t *ring)
{
    may_graded_t graded;
    may_poly_t next;
    const bool measured = may_graded_init(&graded, a);
    for (uint32_t v = 0; measured && v < ring->domain.variables; v++) {
        graded.lowest[v] = 0;
        graded.highest[v] = v == ring->domain.main ? stride : 1;
    }
    const bool done =
        measured && may_poly_put(a, &next, may_graded_deflate(&next, &graded, graded.highest));
    may_graded_clear(&graded);
    return done;
}

/* The greatest k for which x above / below is a function of x^k. */
static uint64_t find_stride(const may_poly_t parts[2], uint32_t main)
{
    const int64_t reference = (int64_t)may_poly_exponent(parts + 1, 0, main);
    uint64_t stride = parts->length == 0;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; stride != 1 && i < parts[side].length; i++) {
            const int64_t exponent = (int64_t)may_poly_exponent(parts + side, i, main);
            stride = may_word_gcd(stride, may_magnitude(exponent + (side == 0) - reference));
        }
    }
    return stride;
}

/* With u = x^k, a dx is x a du / (k u). */
static may_t integrate_in_power(may_fraction_t *a, may_poly_t parts[2], uint64_t stride, may_t x,
                                const may_ratfun_t *ring)
{
    const may_poly_domain_t *domain = &ring->domain;
    may_poly_t term = may_domain_zero(domain);
    const bool changed = may_domain_set_term(&term, 1, domain->main, 1) &&
                         may_domain_mul(parts, parts, &term, domain) &&
                         deflate(parts, stride, ring) && deflate(parts + 1, stride, ring) &&
                         may_domain_set_term(&term, (int64_t)stride, domain->main, 1) &&
                         may_domain_mul(parts + 1, parts + 1, &term, domain) &&
                         may_fraction_of(a, parts, parts + 1, ring);
    may_poly_drop(&term);
    const may_t integral = changed ? integrate_ratio(a, x, ring) : NULL;
    const may_t k = may_set_ui(stride);
    return may_replace_all(integral, 2, (const may_t[]){may_log(x), x},
                           (const may_t[]){may_mul(k, may_log(x)), may_pow(x, k)});
}

may_t may_ratint_fraction(may_t x, may_t symbol)
{
    may_ratfun_t ring;
    may_fraction_t a;
    const bool open = may_ratfun_open(&ring, 1, &x, symbol);
    may_fraction_inits(&ring, &a, NULL);
    may_t integral = NULL;
    may_poly_t parts[] = {may_domain_zero(&ring.domain), may_domain_zero(&ring.domain)};
    if (open && may_ratfun_read(&a, &ring, x) && may_fraction_cancel(&a, &ring) &&
        may_fraction_below(parts + 1, &a, &ring)) {
        parts[0] = may_poly_borrow(may_fraction_above(&a));
        const uint64_t stride = find_stride(parts, ring.domain.main);
        integral = stride > 1 ? integrate_in_power(&a, parts, stride, symbol, &ring)
                              : integrate_ratio(&a, symbol, &ring);
    }
    may_poly_drop_all(parts, parts + 1, NULL);
    may_fraction_clears(&a, NULL);
    may_ratfun_close(&ring);
    return integral;
}
