/* Polynomials in one variable whose coefficients are fractions: division, the extended gcd and
 * resultants. Each is a fraction whose denominator lacks the main variable. */
#include "poly/core/linear.h"
#include "poly/div/div.h"
#include "poly/resultant/resultant.h"
#include "ratfun/ratfun.h"

static bool slice_leading(may_poly_t *out, const may_fraction_t *a, const may_ratfun_t *ring)
{
    return may_poly_slice(out, may_fraction_above(a), ring->domain.main,
                          (uint64_t)MAY_MAX(may_fraction_degree(a, ring), 0));
}

bool may_fraction_leading(may_fraction_t *out, const may_fraction_t *a, const may_ratfun_t *ring)
{
    may_poly_t leading;
    const bool done = slice_leading(&leading, a, ring) && may_fraction_over(out, &leading, a, ring);
    may_poly_clear(&leading);
    return done;
}

bool may_fraction_set_variable(may_fraction_t *out, const may_ratfun_t *ring)
{
    may_poly_t variable = may_domain_zero(&ring->domain);
    may_poly_t one = may_poly_borrow(&ring->one);
    return may_domain_set_term(&variable, 1, ring->domain.main, 1) &&
           may_fraction_take(out, &variable, &one, ring);
}

bool may_fraction_append_coefficients(may_vector_t *pairs, const may_fraction_t *a,
                                      const may_ratfun_t *ring)
{
    may_parts_t terms;
    may_fraction_t term;
    may_fraction_inits(ring, &term, NULL);
    bool going = may_parts_init_in(&terms, may_fraction_above(a), ring->domain.main);
    for (size_t i = 0; going && i < terms.monomials.length; i++) {
        const uint64_t exponent = may_poly_exponent(&terms.monomials, i, ring->domain.main);
        going = may_fraction_over(&term, terms.parts + i, a, ring) &&
                may_vector_push_pair(pairs, MAY_SMALL(exponent), may_fraction_value(&term, ring));
    }
    may_fraction_clears(&term, NULL);
    may_parts_clear(&terms);
    return going;
}

bool may_fraction_separate(may_fraction_t *a, may_fraction_t *below, const may_ratfun_t *ring)
{
    may_poly_t poly = may_domain_zero(&ring->domain);
    const bool done = may_fraction_below(&poly, a, ring) &&
                      may_fraction_set_poly(below, &poly, ring) &&
                      may_fraction_set_poly(a, may_fraction_above(a), ring);
    may_poly_drop(&poly);
    return done;
}

/* Drops leading terms whose coefficient is zero in disguise, as sin(y)^2 + cos(y)^2 - 1 is. */
static bool trim(may_fraction_t *a, const may_ratfun_t *ring)
{
    may_truth_t zero = MAY_YES;
    while (zero == MAY_YES && !ring->symbolic && may_fraction_terms(a) > 0) {
        may_poly_t part;
        if (!slice_leading(&part, a, ring)) {
            return false;
        }
        may_mark_t mark;
        may_mark(mark);
        zero = may_ratfun_can_hide_zero(&part, ring)
                   ? may_test_leading(may_ratfun_write(ring, &part))
                   : MAY_NO;
        may_release(mark);
        may_poly_clear(&part);
        const bool going =
            zero != MAY_YES || (may_poly_select(&part, may_fraction_above(a), ring->domain.main, 0,
                                                (uint64_t)may_fraction_degree(a, ring), 0) &&
                                may_fraction_over(a, &part, a, ring));
        may_poly_clear(&part);
        if (!going) {
            return false;
        }
    }
    return zero != MAY_UNKNOWN;
}

bool may_ratfun_check_polynomial(may_fraction_t *a, const may_ratfun_t *ring)
{
    return (may_fraction_degree_below(a, ring->domain.main) == 0 ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "the expression is not a polynomial in that variable")) &&
           trim(a, ring);
}

/* ---- Division ---- */

/* unit * part / scale. It may take the part. */
static bool scale_part(may_fraction_t *out, may_poly_t *part, const may_poly_t *scale,
                       const may_fraction_t *unit, const may_ratfun_t *ring)
{
    may_poly_t one = may_poly_borrow(&ring->one);
    return (may_poly_is_one(scale) ? may_fraction_take(out, part, &one, ring)
                                   : may_fraction_of(out, part, scale, ring)) &&
           may_fraction_mul(out, out, unit, ring) && may_fraction_cancel(out, ring);
}

bool may_fraction_divide(may_fraction_t *quotient, may_fraction_t *remainder,
                         const may_fraction_t *a, const may_fraction_t *b, const may_ratfun_t *ring)
{
    if (may_fraction_terms(b) == 0) {
        return MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
    }
    const may_poly_domain_t *domain = &ring->domain;
    const unsigned wanted =
        (quotient != NULL ? MAY_WANT_QUOTIENT : 0U) | (remainder != NULL ? MAY_WANT_REMAINDER : 0U);
    may_poly_t divisor = may_poly_borrow(may_fraction_above(b));
    may_poly_t below = may_domain_zero(domain); /* b is the divisor over this */
    may_division_t parts = {below, below, below};
    may_fraction_t units[2]; /* of the quotient and of the remainder */
    may_fraction_inits(ring, units, units + 1, NULL);
    const bool done =
        (quotient == NULL || may_fraction_below(&below, b, ring)) &&
        may_domain_normalise(&divisor, quotient != NULL ? &below : NULL, domain) &&
        may_poly_pseudo_divide(&parts, wanted, may_fraction_above(a), &divisor, domain->main,
                               domain) &&
        may_fraction_over(units, &below, a, ring) &&
        may_fraction_over(units + 1, &ring->one, a, ring) &&
        (quotient == NULL || scale_part(quotient, &parts.quotient, &parts.scale, units, ring)) &&
        (remainder == NULL ||
         (scale_part(remainder, &parts.remainder, &parts.scale, units + 1, ring) &&
          trim(remainder, ring)));
    may_fraction_clears(units, units + 1, NULL);
    may_division_clear(&parts);
    may_poly_drop_all(&divisor, &below, NULL);
    return done;
}

/* ---- Euclid's algorithm ---- */

bool may_fraction_submul(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                         const may_ratfun_t *ring)
{
    may_fraction_t product;
    may_fraction_inits(ring, &product, NULL);
    const bool going = may_fraction_mul(&product, a, b, ring) &&
                       may_fraction_negate(&product, ring) &&
                       may_fraction_add(out, out, &product, ring) && may_fraction_cancel(out, ring);
    may_fraction_clears(&product, NULL);
    return going;
}

/* Divides a remainder and its multiplier by the former's leading coefficient. */
static bool make_monic(may_fraction_t *remainder, may_fraction_t *multiplier,
                       const may_ratfun_t *ring)
{
    if (may_fraction_terms(remainder) == 0) {
        return true;
    }
    may_fraction_t leading;
    may_fraction_inits(ring, &leading, NULL);
    const bool divided = may_fraction_leading(&leading, remainder, ring) &&
                         may_fraction_div(remainder, remainder, &leading, ring) &&
                         may_fraction_div(multiplier, multiplier, &leading, ring) &&
                         may_fraction_cancel(remainder, ring) &&
                         may_fraction_cancel(multiplier, ring);
    may_fraction_clears(&leading, NULL);
    return divided;
}

static void swap(may_fraction_t *a, may_fraction_t *b)
{
    const may_fraction_t first = *a;
    *a = *b;
    *b = first;
}

/* For polynomials over Q in the variable alone, which are not 0. */
static bool euclid_over_rationals(may_fraction_t *gcd, may_fraction_t *multiplier,
                                  const may_fraction_t *a, const may_fraction_t *b,
                                  const may_ratfun_t *ring)
{
    const may_poly_domain_t *domain = &ring->domain;
    fmpz_poly_t dense[2];
    for (size_t side = 0; side < 2; side++) {
        fmpz_poly_init(dense[side]);
        may_domain_get_dense(dense[side], may_fraction_above(side == 0 ? a : b));
    }
    may_bezout_t bezout;
    may_poly_t above = may_domain_zero(domain), below = above;
    may_integer_view_t view;
    bool going = may_dense_bezout(&bezout, dense[0], dense[1]);
    if (going) {
        fmpz_mul(bezout.scale, bezout.scale, fmpz_poly_lead(bezout.gcd));
    }
    going = going && may_domain_set_dense(&above, bezout.multipliers[0], 0) &&
            may_fraction_below(&below, a, ring) && may_domain_mul(&above, &above, &below, domain) &&
            may_domain_set_integer(&below, may_view_fmpz(&view, bezout.scale)) &&
            may_fraction_of(multiplier, &above, &below, ring) &&
            may_domain_set_dense(&above, bezout.gcd, 0) &&
            may_domain_leading(&below, &above, domain) &&
            may_fraction_of(gcd, &above, &below, ring);
    may_poly_drop_all(&above, &below, NULL);
    may_bezout_clear(&bezout);
    fmpz_poly_clear(dense[0]);
    fmpz_poly_clear(dense[1]);
    return going;
}

/* Monic remainders are quotients of subresultants, so they stay as short as those. */
bool may_fraction_euclid(may_fraction_t *gcd, may_fraction_t *multiplier, const may_fraction_t *a,
                         const may_fraction_t *b, const may_ratfun_t *ring)
{
    const slong degrees[] = {may_fraction_degree(a, ring), may_fraction_degree(b, ring)};
    if (ring->domain.variables == 1 && ring->domain.modulus == NULL &&
        MAY_MIN(degrees[0], degrees[1]) >= 0 &&
        MAY_MAX(degrees[0], degrees[1]) <= MAY_RESULTANT_DEGREE) {
        return euclid_over_rationals(gcd, multiplier, a, b, ring);
    }
    may_fraction_t next, next_multiplier, quotient;
    may_fraction_inits(ring, &next, &next_multiplier, &quotient, NULL);
    bool going = may_fraction_set(&next, b, ring) && may_fraction_set(gcd, a, ring) &&
                 may_fraction_set_si(multiplier, degrees[0] >= 0, 1, ring) &&
                 make_monic(gcd, multiplier, ring);
    while (going && may_fraction_terms(&next) > 0) {
        going = make_monic(&next, &next_multiplier, ring) &&
                may_fraction_divide(&quotient, gcd, gcd, &next, ring) &&
                may_fraction_submul(multiplier, &quotient, &next_multiplier, ring);
        swap(gcd, &next);
        swap(multiplier, &next_multiplier);
    }
    may_fraction_clears(&next, &next_multiplier, &quotient, NULL);
    return going;
}

/* ---- The commands ---- */

static bool check_both(may_fraction_t *x, const may_ratfun_t *ring)
{
    return may_ratfun_check_polynomial(&x[0], ring) && may_ratfun_check_polynomial(&x[1], ring);
}

static may_t find_quotient(may_ratfun_t *ring, may_fraction_t *x)
{
    return check_both(x, ring) && may_fraction_divide(x, NULL, &x[0], &x[1], ring)
               ? may_fraction_polynomial(x, ring)
               : NULL;
}

static may_t find_remainder(may_ratfun_t *ring, may_fraction_t *x)
{
    return check_both(x, ring) && may_fraction_divide(NULL, x, &x[0], &x[1], ring)
               ? may_fraction_polynomial(x, ring)
               : NULL;
}

may_t may_quo(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run(may_dense_quo, find_quotient, a, b, variable);
}

may_t may_rem(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run(may_dense_rem, find_remainder, a, b, variable);
}

static may_t find_bezout(may_ratfun_t *ring, may_fraction_t *x)
{
    may_fraction_t parts[3];
    may_fraction_inits(ring, &parts[0], &parts[1], &parts[2], NULL);
    bool going =
        check_both(x, ring) && may_fraction_euclid(&parts[0], &parts[1], &x[0], &x[1], ring);
    if (going && may_fraction_terms(&x[1]) > 0) {
        going = may_fraction_set(&parts[2], &parts[0], ring) &&
                may_fraction_submul(&parts[2], &parts[1], &x[0], ring) &&
                may_fraction_divide(&parts[2], NULL, &parts[2], &x[1], ring);
    }
    may_t items[3];
    for (size_t i = 0; going && i < 3; i++) {
        going = (items[i] = may_fraction_polynomial(&parts[i], ring)) != NULL;
    }
    may_fraction_clears(&parts[0], &parts[1], &parts[2], NULL);
    return going ? may_list(3, items) : NULL;
}

may_t may_gcdex(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run(may_dense_gcdex, find_bezout, a, b, variable);
}

/* Multiplies x by the reciprocal of a's denominator, to a power. */
static bool divide_by_below(may_fraction_t *x, may_fraction_t *a, int64_t exponent,
                            const may_ratfun_t *ring)
{
    return may_fraction_over(a, &ring->one, a, ring) && may_fraction_pow(a, a, exponent, ring) &&
           may_fraction_mul(x, x, a, ring);
}

/* The resultant of x[0] and x[1], or the discriminant of x[0]. */
static may_t eliminate(may_fraction_t *x, bool both, const may_ratfun_t *ring)
{
    const may_poly_domain_t *domain = &ring->domain;
    const int64_t degrees[] = {may_fraction_degree(x, ring), may_fraction_degree(x + 1, ring)};
    may_poly_t above;
    may_poly_t one = may_poly_borrow(&ring->one);
    may_fraction_t value;
    may_fraction_inits(ring, &value, NULL);
    const bool done =
        (both ? may_poly_resultant(&above, may_fraction_above(x), may_fraction_above(x + 1),
                                   domain->main, domain->modulus)
              : may_poly_discriminant(&above, may_fraction_above(x), domain->main,
                                      domain->modulus)) &&
        may_fraction_take(&value, &above, &one, ring) &&
        divide_by_below(&value, x, both ? degrees[1] : 2 * degrees[0] - 2, ring) &&
        (!both || divide_by_below(&value, x + 1, degrees[0], ring));
    const may_t result = done ? may_fraction_polynomial(&value, ring) : NULL;
    may_fraction_clears(&value, NULL);
    return result;
}

static may_t find_resultant(may_ratfun_t *ring, may_fraction_t *x)
{
    if (!check_both(x, ring)) {
        return NULL;
    }
    return may_fraction_terms(x) > 0 && may_fraction_terms(x + 1) > 0 ? eliminate(x, true, ring)
                                                                      : MAY_ZERO;
}

may_t may_resultant(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run(may_dense_resultant, find_resultant, a, b, variable);
}

static may_t find_discriminant(may_ratfun_t *ring, may_fraction_t *x)
{
    return may_ratfun_check_polynomial(x, ring) ? eliminate(x, false, ring) : NULL;
}

may_t may_discriminant(may_t x, may_t variable)
{
    return may_ratfun_run(may_dense_discriminant, find_discriminant, x, MAY_STAYS, variable);
}
