/* Hermite's reduction (Hermite, 1872), at one irreducible factor of the denominator at a time. Let
 * the fraction be A / (c q^k) with k > 1. For B = -A / ((k - 1) c q') modulo q, taking the
 * derivative of B / q^(k-1) away leaves a fraction over c q^(k-1). Only A and c modulo q^k matter.
 */
#include "calculus/integral/rational/rational.h"

#include <stdlib.h>

enum {
    HIGHEST_DEGREE = 2048, /* of a denominator */
    SPLIT_BINOMIAL = 16,   /* the degree up to which a binomial may have shorter factors */
    PARALLEL_TERMS = 16    /* of a denominator whose factors are worth a task each */
};

bool may_ratint_modular_quotient(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                                 const may_ratio_t *modulus, const may_flint_t *ring)
{
    may_ratio_t gcd, inverse;
    may_ratio_inits(ring, &gcd, &inverse, NULL);
    bool going = may_ratio_divide(NULL, &inverse, b, modulus, ring);
    if (going && may_mpoly_degree(inverse.num, ring) == 0) {
        going = may_ratio_div(&inverse, a, &inverse, ring);
    } else if (going && may_mpoly_degree(modulus->num, ring) > MAY_HIGHEST_FACTOR) {
        going = may_ratint_refuse_factor() != NULL;
    } else if (going) {
        may_ratio_t reduced = inverse;
        may_ratio_inits(ring, &inverse, NULL);
        going = may_ratio_euclid(&gcd, &inverse, &reduced, modulus, ring) &&
                (may_mpoly_degree(gcd.num, ring) == 0 ||
                 MAY_FAIL(MAY_ERROR_DIVISION, "two poles are equal in disguise")) &&
                may_ratio_mul(&inverse, &inverse, a, ring);
        may_ratio_clears(ring, &reduced, NULL);
    }
    going = going && may_ratio_divide(NULL, out, &inverse, modulus, ring);
    may_ratio_clears(ring, &gcd, &inverse, NULL);
    return going;
}

may_t may_ratint_short_value(may_ratio_t *a, const may_flint_t *ring)
{
    if (a->den->length == 1 || may_mpoly_is_constant(a->den, ring)) {
        return may_ratio_value(a, ring);
    }
    const may_t parts = may_ratio_parts(a, ring);
    const may_t below = may_op(parts, 1);
    return may_div(may_op(parts, 0), may_query_shorter_form(below, may_sqrfree(below)));
}

/* Appends the (exponent, coefficient) pairs, falling. */
static bool append_coefficients(may_vector_t *pairs, const may_ratio_t *a, const may_flint_t *ring)
{
    fmpz_mpoly_univar_t terms;
    may_ratio_t term;
    fmpz_mpoly_univar_init(terms, ring->context);
    may_ratio_inits(ring, &term, NULL);
    fmpz_mpoly_to_univar(terms, a->num, 0, ring->context);
    bool going = true;
    for (slong i = 0; going && i < terms->length; i++) {
        going = may_ratio_of(&term, terms->coeffs + i, a->den, ring) &&
                may_vector_push_pair(pairs, may_from_fmpz(terms->exps + i),
                                     may_ratio_value(&term, ring));
    }
    may_ratio_clears(ring, &term, NULL);
    fmpz_mpoly_univar_clear(terms, ring->context);
    return going;
}

may_t may_ratint_coefficient_list(const may_ratio_t *a, const may_flint_t *ring)
{
    may_vector_t pairs;
    may_vector_t dense;
    may_vector_init(&pairs);
    may_vector_init(&dense);
    bool going = append_coefficients(&pairs, a, ring);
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

static may_t integrate_polynomial(const may_ratio_t *a, may_t x, const may_flint_t *ring)
{
    may_vector_t pairs;
    may_adder_t adder;
    may_vector_init(&pairs);
    may_adder_init(&adder);
    adder.failed = !append_coefficients(&pairs, a, ring);
    for (size_t i = 0; i < pairs.count && !adder.failed; i += 2) {
        const may_t raised = may_add(pairs.items[i], MAY_ONE);
        may_adder_push(&adder, may_div(MAY_ONE, raised),
                       may_mul(pairs.items[i + 1], may_pow(x, raised)));
    }
    may_vector_clear(&pairs);
    return may_adder_finish(&adder);
}

static bool differentiate(may_ratio_t *out, const may_ratio_t *a, const may_flint_t *ring)
{
    fmpz_mpoly_derivative(out->num, a->num, 0, ring->context);
    return may_ratio_of(out, out->num, a->den, ring);
}

typedef struct {
    const may_flint_t *ring;
    may_t x;
    const may_ratio_t *above; /* of lower degree than the denominator */
    const may_ratio_t *below;
    const fmpz_mpoly_factor_struct *factors;
} fraction_t;

/* The rational part of the integral of left / (rest q^exponent). It leaves `left` over rest q. */
static may_t reduce(may_ratio_t *left, const may_ratio_t *rest, slong exponent,
                    const may_poles_t *poles)
{
    const may_flint_t *ring = poles->ring;
    const may_ratio_t *q = poles->below;
    may_ratio_t weight, inverse, digit, step;
    may_ratio_inits(ring, &weight, &inverse, &digit, &step, NULL);
    fmpz_mpoly_one(step.num, ring->context);
    may_t content;
    const may_t base = may_flint_write_primitive(&content, ring, q->num);
    may_adder_t adder;
    may_adder_init(&adder);
    bool going = may_ratio_mul(&weight, rest, poles->slope, ring) &&
                 may_ratint_modular_quotient(&inverse, &step, &weight, q, ring);
    for (slong k = exponent - 1; going && k > 0 && left->num->length > 0; k--) {
        fmpz_mpoly_set_si(step.num, -1, ring->context);
        fmpz_mpoly_set_si(step.den, k, ring->context);
        going = may_ratio_divide(NULL, &digit, left, q, ring) &&
                may_ratio_mul(&digit, &digit, &inverse, ring) &&
                may_ratio_divide(NULL, &digit, &digit, q, ring) &&
                may_ratio_submul(left, &digit, &weight, ring) &&
                may_ratio_divide(left, NULL, left, q, ring) &&
                may_ratio_mul(&digit, &digit, &step, ring) && differentiate(&step, &digit, ring) &&
                may_ratio_submul(left, &step, rest, ring);
        const may_t above =
            going ? may_mul(may_ratint_short_value(&digit, ring), may_pow_si(content, -k)) : NULL;
        may_adder_push(&adder, MAY_ONE, may_mul(above, may_pow_si(base, -k)));
    }
    adder.failed |= !going;
    may_ratio_clears(ring, &weight, &inverse, &digit, &step, NULL);
    return may_adder_finish(&adder);
}

static may_t integrate_at_factor(may_t *number, size_t index, void *data)
{
    (void)number;
    const fraction_t *job = data;
    const may_flint_t *ring = job->ring;
    const fmpz_mpoly_struct *factor = job->factors->poly + index;
    const slong exponent = fmpz_get_si(job->factors->exp + index);
    if (may_mpoly_degree(factor, ring) == 0) {
        return MAY_ZERO;
    }
    may_use_caches();
    may_ratio_t base, slope, power, rest, left;
    may_ratio_inits(ring, &base, &slope, &power, &rest, &left, NULL);
    may_ratio_set_mpoly(&base, factor, ring);
    const may_poles_t poles = {ring, job->x, &left, &base, &slope};
    may_t sum = NULL;
    if (differentiate(&slope, &base, ring) && may_ratio_pow(&power, &base, exponent, ring) &&
        may_ratio_divide(&rest, NULL, job->below, &power, ring) &&
        may_ratio_divide(NULL, &rest, &rest, &power, ring) &&
        may_ratio_divide(NULL, &left, job->above, &power, ring)) {
        sum = exponent > 1 ? reduce(&left, &rest, exponent, &poles) : MAY_ZERO;
    }
    sum = sum != NULL && may_ratint_modular_quotient(&left, &left, &rest, &base, ring)
              ? may_add(sum, may_ratint_poles(&poles))
              : NULL;
    may_ratio_clears(ring, &base, &slope, &power, &rest, &left, NULL);
    return sum;
}

/* A denominator without algebraic numbers is not split over those of the numerator. */
static bool factor_denominator(fmpz_mpoly_factor_t out, const fmpz_mpoly_t below,
                               const may_flint_t *ring)
{
    if (may_mpoly_degree(below, ring) > HIGHEST_DEGREE) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "an integrand's denominator has a degree of at most %d",
                        HIGHEST_DEGREE);
    }
    if (below->length == 2 && may_mpoly_degree(below, ring) > SPLIT_BINOMIAL &&
        fmpz_mpoly_get_term_var_exp_ui(below, 1, 0, ring->context) == 0) {
        fmpz_mpoly_factor_append_ui(out, below, 1, ring->context);
        return true;
    }
    may_flint_t view = *ring; /* it owns nothing, and is only read */
    view.degree = may_mpoly_has_theta(below, ring) ? ring->degree : 0;
    return may_mpoly_factor(out, below, true, &view);
}

static may_t integrate_ratio(may_ratio_t *above, may_t x, const may_flint_t *ring)
{
    may_ratio_t below, whole;
    fmpz_mpoly_factor_t factors;
    may_ratio_inits(ring, &below, &whole, NULL);
    fmpz_mpoly_factor_init(factors, ring->context);
    may_ratio_set_mpoly(&below, above->den, ring);
    fmpz_mpoly_one(above->den, ring->context);
    may_t sum = NULL;
    if (may_ratfun_check_polynomial(&below, ring) && factor_denominator(factors, below.num, ring) &&
        may_ratio_divide(&whole, above, above, &below, ring)) {
        const size_t count = (size_t)factors->num;
        const bool light = below.num->length < (slong)may_threshold(PARALLEL_TERMS, 0);
        sum = count == 0 ? MAY_ZERO
                         : may_fold_operands(count, light ? count : 1, false, integrate_at_factor,
                                             &(fraction_t){ring, x, above, &below, factors});
        sum = sum != NULL ? may_add(sum, integrate_polynomial(&whole, x, ring)) : NULL;
    }
    fmpz_mpoly_factor_clear(factors, ring->context);
    may_ratio_clears(ring, &below, &whole, NULL);
    return sum;
}

/* Divides the exponents of x, after adding `before` to them, and then adds `after`. */
static void deflate(fmpz_mpoly_t a, ulong before, ulong stride, ulong after,
                    const may_flint_t *ring)
{
    ulong exponents[MAY_FLINT_VARIABLES];
    for (slong i = 0; i < a->length; i++) {
        fmpz_mpoly_get_term_exp_ui(exponents, a, i, ring->context);
        exponents[0] = (exponents[0] + before) / stride + after;
        fmpz_mpoly_set_term_exp_ui(a, i, exponents, ring->context);
    }
}

/* The greatest k for which x a(x) is a function of x^k. */
static ulong find_stride(const may_ratio_t *a, const may_flint_t *ring)
{
    const slong reference = may_mpoly_degree(a->den, ring);
    ulong stride = 0;
    for (slong i = 0; stride != 1 && i < a->num->length + a->den->length; i++) {
        const bool above = i < a->num->length;
        const slong exponent = (slong)fmpz_mpoly_get_term_var_exp_ui(
            above ? a->num : a->den, above ? i : i - a->num->length, 0, ring->context);
        stride = n_gcd(stride, (ulong)labs(exponent + above - reference));
    }
    return stride;
}

/* With u = x^k, a dx is x a du / (k u). */
static may_t integrate_in_power(may_ratio_t *a, ulong stride, may_t x, const may_flint_t *ring)
{
    deflate(a->num, 1, stride, 0, ring);
    deflate(a->den, 0, stride, 1, ring);
    fmpz_mpoly_scalar_mul_ui(a->den, a->den, stride, ring->context);
    const may_t integral =
        may_ratio_of(a, a->num, a->den, ring) ? integrate_ratio(a, x, ring) : NULL;
    const may_t k = may_set_ui(stride);
    return may_replace_all(integral, 2, (const may_t[]){may_log(x), x},
                           (const may_t[]){may_mul(k, may_log(x)), may_pow(x, k)});
}

may_t may_ratint_fraction(may_t x, may_t symbol)
{
    may_flint_t ring;
    may_ratio_t a;
    const bool open = may_flint_open(&ring, 1, &x, symbol);
    may_ratio_inits(&ring, &a, NULL);
    may_t integral = NULL;
    if (open && may_flint_read(&a, &ring, x) && may_ratio_cancel(&a, &ring)) {
        const ulong stride = a.num->length > 0 ? find_stride(&a, &ring) : 1;
        integral = stride > 1 ? integrate_in_power(&a, stride, symbol, &ring)
                              : integrate_ratio(&a, symbol, &ring);
    }
    may_ratio_clears(&ring, &a, NULL);
    may_flint_close(&ring);
    return integral;
}
