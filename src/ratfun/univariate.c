/* Polynomials in one variable whose coefficients are fractions: division, the extended gcd and
 * resultants. Each is a fraction whose denominator lacks variable 0. */
#include <math.h>

#include "ratfun/flint.h"

enum {
    QUOTIENT_DEGREE = 1 << 22, /* at most */
    RESULTANT_DEGREE = 1 << 16
};

slong may_mpoly_degree(const fmpz_mpoly_t a, const may_flint_t *ring)
{
    return a->length > 0 ? (slong)fmpz_mpoly_get_term_var_exp_ui(a, 0, 0, ring->context) : -1;
}

void may_mpoly_leading(fmpz_mpoly_t out, const fmpz_mpoly_t a, const may_flint_t *ring)
{
    fmpz_mpoly_get_coeff_vars_ui(out, a, (const slong[]){0},
                                 (const ulong[]){(ulong)may_mpoly_degree(a, ring)}, 1,
                                 ring->context);
}

/* Drops leading terms whose coefficient is zero in disguise, as sin(y)^2 + cos(y)^2 - 1 is. */
static bool trim(may_ratio_t *a, const may_flint_t *ring)
{
    may_ratio_t head;
    may_ratio_inits(ring, &head, NULL);
    bool going = true;
    while (going && a->num->length > 0) {
        may_mpoly_leading(head.num, a->num, ring);
        may_mark_t mark;
        may_mark(mark);
        const may_truth_t zero = may_mpoly_can_hide_zero(head.num, ring)
                                     ? may_test_leading(may_flint_write(ring, head.num))
                                     : MAY_NO;
        may_release(mark);
        if (zero != MAY_YES) {
            going = zero == MAY_NO;
            break;
        }
        fmpz_mpoly_gen(head.den, 0, ring->context);
        going = may_mpoly_pow(head.den, head.den, (ulong)may_mpoly_degree(a->num, ring), ring) &&
                may_mpoly_mul(head.num, head.num, head.den, ring);
        fmpz_mpoly_sub(head.num, a->num, head.num, ring->context);
        fmpz_mpoly_set(head.den, a->den, ring->context);
        going = going && may_ratio_of(a, head.num, head.den, ring);
    }
    may_ratio_clears(ring, &head, NULL);
    return going;
}

bool may_ratfun_check_polynomial(may_ratio_t *a, const may_flint_t *ring)
{
    return (may_mpoly_degree(a->den, ring) == 0 ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "the expression is not a polynomial in that variable")) &&
           trim(a, ring);
}

/* Each step of a division may multiply the coefficients by the divisor's. If that has three terms
 * and a parameter, they gain terms as well as bits. */
static bool check_division(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring)
{
    const slong degree = may_mpoly_degree(b, ring);
    const double steps =
        b->length > 1 && degree > 0 ? (double)MAY_MAX(may_mpoly_degree(a, ring) - degree, 0) : 0;
    fmpz_t largest, total;
    fmpz_init(largest);
    fmpz_init(total);
    fmpz_mpoly_heights(largest, total, b, ring->context);
    fmpz_sub_ui(total, total, b->length > 1);
    const double bits = fmpz_dlog(total) / log(2) / (double)MAY_MAX(degree, 1);
    fmpz_clear(largest);
    fmpz_clear(total);
    bool parameter = false;
    for (slong v = 1; b->length > 2 && v < ring->variables - (ring->degree > 0); v++) {
        parameter |= fmpz_mpoly_degree_si(b, v, ring->context) > 0;
    }
    const double terms =
        parameter ? steps * fmax(steps / (double)MAY_MAX(2 * degree, 1), 1) : steps;
    return (steps <= QUOTIENT_DEGREE ||
            MAY_FAIL(MAY_ERROR_LIMIT, "the degree of a quotient is at most 2^22")) &&
           may_check_bytes(terms * steps * bits / 8);
}

/* scale * a = whole * b + rest, for a normalised b. */
static void divide_sparse(fmpz_t scale, fmpz_mpoly_t whole, fmpz_mpoly_t rest, const fmpz_mpoly_t a,
                          const fmpz_mpoly_t b, const may_flint_t *ring)
{
    if (ring->degree > 0) {
        may_field_divide(scale, whole, rest, a, b, ring);
    } else {
        fmpz_mpoly_quasidivrem(scale, whole, rest, a, b, ring->context);
        may_mpoly_reduce(rest, ring);
    }
}

/* Pseudo-division: a times a power of b's leading coefficient has a quotient without fractions,
 * which the division of sparse polynomials finds. For an integer, FLINT scales as it goes. */
bool may_ratio_divide(may_ratio_t *quotient, may_ratio_t *remainder, const may_ratio_t *a,
                      const may_ratio_t *b, const may_flint_t *ring)
{
    if (b->num->length == 0) {
        return MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
    }
    fmpz_mpoly_t divisor, below, power, scaled, whole, rest;
    fmpz_t scale;
    may_mpoly_inits(ring, divisor, below, power, scaled, whole, rest, NULL);
    fmpz_init(scale);
    fmpz_mpoly_set(divisor, b->num, ring->context);
    fmpz_mpoly_set(below, b->den, ring->context);
    bool going = may_mpoly_normalise(divisor, below, ring) && check_division(a->num, divisor, ring);
    may_mpoly_leading(power, divisor, ring);
    const slong degree = may_mpoly_degree(divisor, ring);
    const slong steps = fmpz_mpoly_is_fmpz(power, ring->context) ? 0
                        : degree == 0                            ? 1
                                      : MAY_MAX(may_mpoly_degree(a->num, ring) - degree + 1, 0);
    going = going && may_mpoly_pow(power, power, (ulong)steps, ring) &&
            may_mpoly_mul(scaled, a->num, power, ring);
    if (going) {
        divide_sparse(scale, whole, rest, scaled, divisor, ring);
        fmpz_mpoly_scalar_mul_fmpz(power, power, scale, ring->context);
    }
    going = going && may_mpoly_mul(power, power, a->den, ring) &&
            (quotient == NULL || (may_mpoly_mul(whole, whole, below, ring) &&
                                  may_ratio_of(quotient, whole, power, ring))) &&
            (remainder == NULL ||
             (may_ratio_of(remainder, rest, power, ring) && trim(remainder, ring)));
    fmpz_clear(scale);
    may_mpoly_clears(ring, divisor, below, power, scaled, whole, rest, NULL);
    return going;
}

bool may_ratio_submul(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                      const may_flint_t *ring)
{
    may_ratio_t product;
    may_ratio_inits(ring, &product, NULL);
    bool going = may_ratio_mul(&product, a, b, ring);
    fmpz_mpoly_neg(product.num, product.num, ring->context);
    going = going && may_ratio_add(out, out, &product, ring) && may_ratio_cancel(out, ring);
    may_ratio_clears(ring, &product, NULL);
    return going;
}

/* Divides a remainder and its multiplier by the former's leading coefficient. */
static bool make_monic(may_ratio_t *remainder, may_ratio_t *multiplier, const may_flint_t *ring)
{
    if (remainder->num->length == 0) {
        return true;
    }
    may_ratio_t leading;
    may_ratio_inits(ring, &leading, NULL);
    may_mpoly_leading(leading.num, remainder->num, ring);
    const bool divided = may_ratio_of(&leading, leading.num, remainder->den, ring) &&
                         may_ratio_div(remainder, remainder, &leading, ring) &&
                         may_ratio_div(multiplier, multiplier, &leading, ring) &&
                         may_ratio_cancel(remainder, ring) && may_ratio_cancel(multiplier, ring);
    may_ratio_clears(ring, &leading, NULL);
    return divided;
}

static void swap(may_ratio_t *a, may_ratio_t *b)
{
    const may_ratio_t first = *a;
    *a = *b;
    *b = first;
}

/* For polynomials over Q in the variable alone, FLINT has a modular method. */
static void euclid_over_rationals(may_ratio_t *const outputs[2], const may_ratio_t *const inputs[2],
                                  const may_flint_t *ring)
{
    fmpq_poly_t polys[5];
    fmpz_poly_t above;
    fmpz_poly_init(above);
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpq_poly_init(polys[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        fmpz_mpoly_get_fmpz_poly(above, inputs[i]->num, 0, ring->context);
        fmpq_poly_set_fmpz_poly(polys[3 + i], above);
        fmpq_poly_scalar_div_fmpz(polys[3 + i], polys[3 + i], inputs[i]->den->coeffs);
    }
    fmpq_poly_xgcd(polys[0], polys[1], polys[2], polys[3], polys[4]);
    for (size_t i = 0; i < 2; i++) {
        fmpq_poly_get_numerator(above, polys[i]);
        fmpz_mpoly_set_fmpz_poly(outputs[i]->num, above, 0, ring->context);
        fmpz_mpoly_set_fmpz(outputs[i]->den, fmpq_poly_denref(polys[i]), ring->context);
    }
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpq_poly_clear(polys[i]);
    }
    fmpz_poly_clear(above);
}

/* Monic remainders are quotients of subresultants, so they stay as short as those. */
bool may_ratio_euclid(may_ratio_t *gcd, may_ratio_t *multiplier, const may_ratio_t *a,
                      const may_ratio_t *b, const may_flint_t *ring)
{
    if (ring->variables == 1 && fmpz_is_zero(ring->modulus) &&
        MAY_MAX(may_mpoly_degree(a->num, ring), may_mpoly_degree(b->num, ring)) <=
            RESULTANT_DEGREE) {
        euclid_over_rationals((may_ratio_t *[]){gcd, multiplier}, (const may_ratio_t *[]){a, b},
                              ring);
        return true;
    }
    may_ratio_t next, next_multiplier, quotient;
    may_ratio_inits(ring, &next, &next_multiplier, &quotient, NULL);
    may_ratio_set(&next, b, ring);
    may_ratio_set(gcd, a, ring);
    fmpz_mpoly_set_ui(multiplier->num, a->num->length > 0, ring->context);
    fmpz_mpoly_one(multiplier->den, ring->context);
    bool going = make_monic(gcd, multiplier, ring);
    while (going && next.num->length > 0) {
        going = make_monic(&next, &next_multiplier, ring) &&
                may_ratio_divide(&quotient, gcd, gcd, &next, ring) &&
                may_ratio_submul(multiplier, &quotient, &next_multiplier, ring);
        swap(gcd, &next);
        swap(multiplier, &next_multiplier);
    }
    may_ratio_clears(ring, &next, &next_multiplier, &quotient, NULL);
    return going;
}

/* ---- The commands ---- */

static bool check_both(may_ratio_t *x, const may_flint_t *ring)
{
    return may_ratfun_check_polynomial(&x[0], ring) && may_ratfun_check_polynomial(&x[1], ring);
}

static may_t find_quotient(may_flint_t *ring, may_ratio_t *x)
{
    return check_both(x, ring) && may_ratio_divide(x, NULL, &x[0], &x[1], ring)
               ? may_ratio_polynomial(x, ring)
               : NULL;
}

static may_t find_remainder(may_flint_t *ring, may_ratio_t *x)
{
    return check_both(x, ring) && may_ratio_divide(NULL, x, &x[0], &x[1], ring)
               ? may_ratio_polynomial(x, ring)
               : NULL;
}

may_t may_quo(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run_in_ring(find_quotient, a, b, variable);
}

may_t may_rem(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run_in_ring(find_remainder, a, b, variable);
}

static may_t find_bezout(may_flint_t *ring, may_ratio_t *x)
{
    may_ratio_t parts[3];
    may_ratio_inits(ring, &parts[0], &parts[1], &parts[2], NULL);
    bool going = check_both(x, ring) && may_ratio_euclid(&parts[0], &parts[1], &x[0], &x[1], ring);
    if (going && x[1].num->length > 0) {
        may_ratio_set(&parts[2], &parts[0], ring);
        going = may_ratio_submul(&parts[2], &parts[1], &x[0], ring) &&
                may_ratio_divide(&parts[2], NULL, &parts[2], &x[1], ring);
    }
    may_t items[3];
    for (size_t i = 0; going && i < 3; i++) {
        going = (items[i] = may_ratio_polynomial(&parts[i], ring)) != NULL;
    }
    may_ratio_clears(ring, &parts[0], &parts[1], &parts[2], NULL);
    return going ? may_list(3, items) : NULL;
}

may_t may_gcdex(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run_in_ring(find_bezout, a, b, variable);
}

/* With nothing but the variable, FLINT has a
 * modular method. */
static bool resultant(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                      const may_flint_t *ring)
{
    const slong degrees[] = {may_mpoly_degree(a, ring), may_mpoly_degree(b, ring)};
    if (MAY_MAX(degrees[0], degrees[1]) > RESULTANT_DEGREE) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "a resultant takes degrees up to 2^16");
    }
    if (ring->variables > 1) {
        const bool found = fmpz_mpoly_resultant(out, a, b, 0, ring->context);
        may_mpoly_reduce(out, ring);
        return found || MAY_FAIL(MAY_ERROR_LIMIT, "the resultant is too large");
    }
    fmpz_poly_t first, second;
    fmpz_t value;
    fmpz_poly_init(first);
    fmpz_poly_init(second);
    fmpz_init(value);
    fmpz_mpoly_get_fmpz_poly(first, a, 0, ring->context);
    fmpz_mpoly_get_fmpz_poly(second, b, 0, ring->context);
    fmpz_poly_resultant(value, first, second);
    fmpz_mpoly_set_fmpz(out, value, ring->context);
    may_mpoly_reduce(out, ring);
    fmpz_clear(value);
    fmpz_poly_clear(first);
    fmpz_poly_clear(second);
    return true;
}

static may_t find_resultant(may_flint_t *ring, may_ratio_t *x)
{
    if (!check_both(x, ring)) {
        return NULL;
    }
    const slong degrees[] = {may_mpoly_degree(x[0].num, ring), may_mpoly_degree(x[1].num, ring)};
    if (degrees[0] < 0 || degrees[1] < 0) {
        return MAY_ZERO;
    }
    return resultant(x->num, x[0].num, x[1].num, ring) &&
                   may_mpoly_pow(x[0].den, x[0].den, (ulong)degrees[1], ring) &&
                   may_mpoly_pow(x[1].den, x[1].den, (ulong)degrees[0], ring) &&
                   may_mpoly_mul(x->den, x[0].den, x[1].den, ring) &&
                   may_ratio_of(x, x->num, x->den, ring)
               ? may_ratio_polynomial(x, ring)
               : NULL;
}

may_t may_resultant(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run_in_ring(find_resultant, a, b, variable);
}

/* The derivative is left unreduced, since under a modulus its degree must not fall. */
static may_t find_discriminant(may_flint_t *ring, may_ratio_t *x)
{
    if (!may_ratfun_check_polynomial(x, ring)) {
        return NULL;
    }
    const slong degree = may_mpoly_degree(x->num, ring);
    if (degree < 1) {
        return may_error_set(MAY_ERROR_ARGUMENT, "a discriminant needs a degree of at least 1");
    }
    fmpz_mpoly_derivative(x[1].num, x->num, 0, ring->context);
    may_mpoly_leading(x[1].den, x->num, ring);
    if (degree % 4 >= 2) {
        fmpz_mpoly_neg(x[1].den, x[1].den, ring->context);
    }
    return resultant(x->num, x->num, x[1].num, ring) &&
                   may_mpoly_pow(x->den, x->den, (ulong)(2 * degree - 2), ring) &&
                   may_mpoly_mul(x->den, x->den, x[1].den, ring) &&
                   may_ratio_of(x, x->num, x->den, ring)
               ? may_ratio_polynomial(x, ring)
               : NULL;
}

may_t may_discriminant(may_t x, may_t variable)
{
    return may_ratfun_run_in_ring(find_discriminant, x, MAY_STAYS, variable);
}
