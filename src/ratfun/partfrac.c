/* Partial fractions. Let q^e be the power of an irreducible q in the denominator, and c the rest of
 * that. The numerator over q^e is r / c modulo q; taking it away leaves a fraction over c q^(e-1).
 */
#include "ratfun/flint.h"

enum {
    PARALLEL_TERMS = 16 /* of a denominator whose factors are worth a task each */
};

typedef struct {
    const may_flint_t *ring;
    const may_ratio_t *numerator; /* of lower degree than the denominator */
    const may_ratio_t *denominator;
    const fmpz_mpoly_factor_struct *factors;
} fractions_t;

static may_t fractions_over(may_t *number, size_t index, void *data)
{
    (void)number;
    const fractions_t *job = data;
    const may_flint_t *ring = job->ring;
    const fmpz_mpoly_struct *factor = job->factors->poly + index;
    const slong exponent = fmpz_get_si(job->factors->exp + index);
    if (may_mpoly_degree(factor, ring) == 0) {
        return MAY_ZERO;
    }
    may_use_caches();
    may_ratio_t base, power, rest, left, inverse, digit;
    may_ratio_inits(ring, &base, &power, &rest, &left, &inverse, &digit, NULL);
    may_ratio_set_mpoly(&base, factor, ring);
    may_t content;
    const may_t primitive = may_flint_write_primitive(&content, ring, factor);
    may_adder_t adder;
    may_adder_init(&adder);
    bool going =
        may_ratio_pow(&power, &base, exponent, ring) &&
        may_ratio_div(&rest, job->denominator, &power, ring) && may_ratio_cancel(&rest, ring) &&
        may_ratio_divide(NULL, &rest, &rest, &power, ring) &&
        may_ratio_divide(NULL, &left, job->numerator, &power, ring) &&
        may_ratio_euclid(&digit, &inverse, &rest, &base, ring) &&
        (may_mpoly_degree(digit.num, ring) == 0 ||
         MAY_FAIL(MAY_ERROR_DIVISION, "two factors of the denominator are equal in disguise"));
    for (slong k = exponent; going && k > 0 && left.num->length > 0; k--) {
        going = may_ratio_divide(NULL, &digit, &left, &base, ring) &&
                may_ratio_mul(&digit, &digit, &inverse, ring) &&
                may_ratio_divide(NULL, &digit, &digit, &base, ring) &&
                (k == 1 || (may_ratio_submul(&left, &digit, &rest, ring) &&
                            may_ratio_divide(&left, NULL, &left, &base, ring)));
        const may_t above =
            going ? may_mul(may_ratio_value(&digit, ring), may_pow_si(content, -k)) : NULL;
        may_adder_push(&adder, MAY_ONE, may_mul(above, may_pow_si(primitive, -k)));
    }
    adder.failed |= !going;
    may_ratio_clears(ring, &base, &power, &rest, &left, &inverse, &digit, NULL);
    return may_adder_finish(&adder);
}

/* With a term for each power of the variable, where the coefficients are fractions. */
static may_t polynomial_part(may_ratio_t *a, const may_flint_t *ring)
{
    if (may_mpoly_is_constant(a->den, ring)) {
        return may_ratio_polynomial(a, ring);
    }
    fmpz_mpoly_univar_t terms;
    may_ratio_t term;
    fmpz_mpoly_univar_init(terms, ring->context);
    may_ratio_inits(ring, &term, NULL);
    fmpz_mpoly_to_univar(terms, a->num, 0, ring->context);
    fmpz_mpoly_gen(term.num, 0, ring->context);
    const may_t variable = may_flint_write(ring, term.num);
    may_adder_t adder;
    may_adder_init(&adder);
    for (slong i = 0; i < terms->length && !adder.failed; i++) {
        const may_t coefficient = may_ratio_of(&term, terms->coeffs + i, a->den, ring)
                                      ? may_ratio_value(&term, ring)
                                      : NULL;
        may_adder_push(&adder, MAY_ONE,
                       may_mul(coefficient, may_pow(variable, may_from_fmpz(terms->exps + i))));
    }
    may_ratio_clears(ring, &term, NULL);
    fmpz_mpoly_univar_clear(terms, ring->context);
    return may_adder_finish(&adder);
}

/* Multiplies x by (factor / (common * (factor / common)))^exponent. That is 1, but shows the common
 * divisor below. */
static bool show_divisor(may_ratio_t *x, const may_ratio_t *factor, const may_ratio_t *common,
                         slong exponent, const may_flint_t *ring)
{
    may_ratio_t one;
    may_ratio_inits(ring, &one, NULL);
    const bool shown = may_ratio_divide(&one, NULL, factor, common, ring) &&
                       may_ratio_mul(&one, &one, common, ring) &&
                       may_ratio_div(&one, factor, &one, ring) &&
                       may_ratio_pow(&one, &one, exponent, ring) &&
                       may_ratio_mul(x, x, &one, ring) && may_ratio_cancel(x, ring);
    may_ratio_clears(ring, &one, NULL);
    return shown;
}

/* Two factors of the denominator have a common divisor that only the zero test finds, as x - log(6)
 * and x - log(2) - log(3) do. This rewrites x so that its form shows that. */
static bool merge_factors(may_ratio_t *x, const fmpz_mpoly_factor_t factors,
                          const may_flint_t *ring)
{
    may_ratio_t a, b, common, unused;
    may_ratio_inits(ring, &a, &b, &common, &unused, NULL);
    bool going = true;
    bool found = false;
    for (slong i = 0; i < factors->num && going && !found; i++) {
        for (slong j = 0; j < i && going && !found; j++) {
            may_ratio_set_mpoly(&a, factors->poly + i, ring);
            may_ratio_set_mpoly(&b, factors->poly + j, ring);
            going = may_ratio_euclid(&common, &unused, &a, &b, ring);
            found = going && may_mpoly_degree(common.num, ring) > 0;
            if (found) {
                going = show_divisor(x, &a, &common, fmpz_get_si(factors->exp + i), ring) &&
                        show_divisor(x, &b, &common, fmpz_get_si(factors->exp + j), ring);
            }
        }
    }
    may_ratio_clears(ring, &a, &b, &common, &unused, NULL);
    return going && (found || MAY_FAIL(MAY_ERROR_DIVISION, "division by zero"));
}

static may_t find_fractions(may_flint_t *ring, may_ratio_t *x)
{
    may_ratio_t whole, rest;
    fmpz_mpoly_factor_t factors;
    may_ratio_inits(ring, &whole, &rest, NULL);
    fmpz_mpoly_factor_init(factors, ring->context);
    may_ratio_set_mpoly(&x[1], x->den, ring);
    fmpz_mpoly_one(x->den, ring->context);
    may_t sum = NULL;
    if (may_ratfun_check_polynomial(&x[1], ring) &&
        may_mpoly_factor(factors, x[1].num, true, ring) &&
        may_ratio_divide(&whole, &rest, &x[0], &x[1], ring)) {
        const size_t count = (size_t)factors->num;
        const bool light = x[1].num->length < (slong)may_threshold(PARALLEL_TERMS, 0);
        sum = count == 0 ? MAY_ZERO
                         : may_fold_operands(count, light ? count : 1, false, fractions_over,
                                             &(fractions_t){ring, &rest, &x[1], factors});
        if (sum != NULL) {
            sum = may_add(sum, polynomial_part(&whole, ring));
        } else if (may_met_pole() && may_mpoly_can_hide_zero(x[1].num, ring) && may_forgive() &&
                   may_ratio_div(x, &x[0], &x[1], ring) && merge_factors(x, factors, ring)) {
            sum = find_fractions(ring, x);
        }
    }
    fmpz_mpoly_factor_clear(factors, ring->context);
    may_ratio_clears(ring, &whole, &rest, NULL);
    return sum;
}

may_t may_partfrac(may_t x, may_t variable)
{
    return may_ratfun_run(may_direct_partfrac, find_fractions, x, MAY_STAYS, variable);
}
