/* Partial fractions. Let q^e be the power of an irreducible q in the denominator, and c the rest of
 * that. The numerator over q^e is r / c modulo q; taking it away leaves a fraction over c q^(e-1).
 */
#include "ratfun/ratfun.h"

enum {
    PARALLEL_TERMS = 16 /* of a denominator whose factors are worth a task each */
};

typedef struct {
    const may_ratfun_t *ring;
    const may_fraction_t *numerator; /* of lower degree than the denominator */
    const may_fraction_t *denominator;
    const may_factors_t *factors;
} fractions_t;

static may_t fractions_over(may_t *number, size_t index, void *data)
{
    (void)number;
    const fractions_t *job = data;
    const may_ratfun_t *ring = job->ring;
    const may_poly_t *factor = &job->factors->items[index].poly;
    const int64_t exponent = (int64_t)job->factors->items[index].exponent;
    if (may_poly_degree_in(factor, ring->domain.main) == 0) {
        return MAY_ZERO;
    }
    may_use_caches();
    may_fraction_t base, power, rest, left, inverse, digit;
    may_fraction_inits(ring, &base, &power, &rest, &left, &inverse, &digit, NULL);
    may_t content;
    const may_t primitive = may_ratfun_write_primitive(&content, ring, factor);
    may_adder_t adder;
    may_adder_init(&adder);
    bool going =
        may_fraction_set_poly(&base, factor, ring) &&
        may_fraction_pow(&power, &base, exponent, ring) &&
        may_fraction_div(&rest, job->denominator, &power, ring) &&
        may_fraction_cancel(&rest, ring) && may_fraction_divide(NULL, &rest, &rest, &power, ring) &&
        may_fraction_divide(NULL, &left, job->numerator, &power, ring) &&
        may_fraction_euclid(&digit, &inverse, &rest, &base, ring) &&
        (may_fraction_degree(&digit, ring) == 0 ||
         MAY_FAIL(MAY_ERROR_DIVISION, "two factors of the denominator are equal in disguise"));
    for (slong k = exponent; going && k > 0 && may_fraction_terms(&left) > 0; k--) {
        going = may_fraction_divide(NULL, &digit, &left, &base, ring) &&
                may_fraction_mul(&digit, &digit, &inverse, ring) &&
                may_fraction_divide(NULL, &digit, &digit, &base, ring) &&
                (k == 1 || (may_fraction_submul(&left, &digit, &rest, ring) &&
                            may_fraction_divide(&left, NULL, &left, &base, ring)));
        const may_t above =
            going ? may_mul(may_fraction_value(&digit, ring), may_pow_si(content, -k)) : NULL;
        may_adder_push(&adder, MAY_ONE, may_mul(above, may_pow_si(primitive, -k)));
    }
    adder.failed |= !going;
    may_fraction_clears(&base, &power, &rest, &left, &inverse, &digit, NULL);
    return may_adder_finish(&adder);
}

/* With a term for each power of the variable, where the coefficients are fractions. */
static may_t polynomial_part(may_fraction_t *a, const may_ratfun_t *ring)
{
    if (may_fraction_has_number_below(a)) {
        return may_fraction_polynomial(a, ring);
    }
    may_vector_t pairs;
    may_adder_t adder;
    may_vector_init(&pairs);
    may_adder_init(&adder);
    adder.failed =
        !may_fraction_append_coefficients(&pairs, a, ring) || !may_fraction_set_variable(a, ring);
    const may_t variable = adder.failed ? NULL : may_fraction_value(a, ring);
    for (size_t i = 0; i < pairs.count && !adder.failed; i += 2) {
        may_adder_push(&adder, MAY_ONE,
                       may_mul(pairs.items[i + 1], may_pow(variable, pairs.items[i])));
    }
    may_vector_clear(&pairs);
    return may_adder_finish(&adder);
}

/* Multiplies x by (factor / (common * (factor / common)))^exponent. That is 1, but shows the common
 * divisor below. */
static bool show_divisor(may_fraction_t *x, const may_fraction_t *factor,
                         const may_fraction_t *common, slong exponent, const may_ratfun_t *ring)
{
    may_fraction_t one;
    may_fraction_inits(ring, &one, NULL);
    const bool shown = may_fraction_divide(&one, NULL, factor, common, ring) &&
                       may_fraction_mul(&one, &one, common, ring) &&
                       may_fraction_div(&one, factor, &one, ring) &&
                       may_fraction_pow(&one, &one, exponent, ring) &&
                       may_fraction_mul(x, x, &one, ring) && may_fraction_cancel(x, ring);
    may_fraction_clears(&one, NULL);
    return shown;
}

/* Two factors of the denominator have a common divisor that only the zero test finds, as x - log(6)
 * and x - log(2) - log(3) do. This rewrites x so that its form shows that. */
static bool merge_factors(may_fraction_t *x, const may_factors_t *factors, const may_ratfun_t *ring)
{
    may_fraction_t a, b, common, unused;
    may_fraction_inits(ring, &a, &b, &common, &unused, NULL);
    bool going = true;
    bool found = false;
    for (size_t i = 0; i < factors->count && going && !found; i++) {
        for (size_t j = 0; j < i && going && !found; j++) {
            going = may_fraction_set_poly(&a, &factors->items[i].poly, ring) &&
                    may_fraction_set_poly(&b, &factors->items[j].poly, ring) &&
                    may_fraction_euclid(&common, &unused, &a, &b, ring);
            found = going && may_fraction_degree(&common, ring) > 0;
            if (found) {
                going = show_divisor(x, &a, &common, (slong)factors->items[i].exponent, ring) &&
                        show_divisor(x, &b, &common, (slong)factors->items[j].exponent, ring);
            }
        }
    }
    may_fraction_clears(&a, &b, &common, &unused, NULL);
    return going && (found || MAY_FAIL(MAY_ERROR_DIVISION, "division by zero"));
}

/* A denominator that loses leading terms has other factors than its bases. */
static bool separate(may_fraction_t *x, may_factors_t *factors, const may_ratfun_t *ring)
{
    const may_poly_domain_t *domain = &ring->domain;
    const uint64_t degree = may_fraction_degree_below(x, domain->main);
    if (!((may_fraction_has_number_below(x) || may_ratfun_check_prime(ring)) &&
          may_fraction_factor_below(factors, x, domain) && may_fraction_separate(x, x + 1, ring) &&
          may_ratfun_check_polynomial(x + 1, ring))) {
        return false;
    }
    if (may_fraction_degree(x + 1, ring) == (int64_t)degree) {
        return true;
    }
    may_factors_clear(factors);
    return may_domain_factor(factors, may_fraction_above(x + 1), MAY_FACTORS_COMPLETE, domain);
}

static may_t find_fractions(may_ratfun_t *ring, may_fraction_t *x)
{
    may_fraction_t whole, rest;
    may_factors_t factors = {NULL, 0};
    may_fraction_inits(ring, &whole, &rest, NULL);
    may_t sum = NULL;
    if (separate(x, &factors, ring) && may_fraction_divide(&whole, &rest, &x[0], &x[1], ring)) {
        const size_t count = factors.count;
        const bool light = may_fraction_terms(&x[1]) < may_threshold(PARALLEL_TERMS, 0);
        sum = count == 0 ? MAY_ZERO
                         : may_fold_operands(count, light ? count : 1, false, fractions_over,
                                             &(fractions_t){ring, &rest, &x[1], &factors});
        if (sum != NULL) {
            sum = may_add(sum, polynomial_part(&whole, ring));
        } else if (may_met_pole() && may_ratfun_can_hide_zero(may_fraction_above(&x[1]), ring) &&
                   may_forgive() && may_fraction_div(x, &x[0], &x[1], ring) &&
                   merge_factors(x, &factors, ring)) {
            sum = find_fractions(ring, x);
        }
    }
    may_factors_clear(&factors);
    may_fraction_clears(&whole, &rest, NULL);
    return sum;
}

may_t may_partfrac(may_t x, may_t variable)
{
    return may_ratfun_run(may_direct_partfrac, find_fractions, x, MAY_STAYS, variable);
}
