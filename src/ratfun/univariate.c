/* Polynomials in one variable whose coefficients are fractions: division, the extended gcd and
 * resultants. Each is a fraction whose denominator lacks variable 0. */
#include "poly/div/div.h"
#include "poly/resultant/resultant.h"
#include "ratfun/flint.h"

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

/* ---- The packed kernels ---- */

typedef struct {
    may_poly_t polys[2];
    mpz_srcptr modulus; /* or NULL */
    may_integer_view_t view;
} packed_t;

/* It is cleared after failure too. */
static bool pack(packed_t *out, const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring)
{
    *out = (packed_t){.modulus = NULL};
    if (!fmpz_is_zero(ring->modulus)) {
        out->modulus = may_view_fmpz(&out->view, ring->modulus);
    }
    return may_mpoly_pack(&out->polys[0], (uint32_t)ring->variables, NULL, a, ring) &&
           (b == NULL || may_mpoly_pack(&out->polys[1], (uint32_t)ring->variables, NULL, b, ring));
}

static void clear_packed(packed_t *packed)
{
    may_poly_clear(&packed->polys[0]);
    may_poly_clear(&packed->polys[1]);
}

/* The discriminant of a, if b is NULL. */
static bool eliminate(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b, slong variable,
                      const may_flint_t *ring)
{
    packed_t x;
    may_poly_t result = {.length = 0};
    const bool done =
        pack(&x, a, b, ring) &&
        (b != NULL
             ? may_poly_resultant(&result, &x.polys[0], &x.polys[1], (uint32_t)variable, x.modulus)
             : may_poly_discriminant(&result, &x.polys[0], (uint32_t)variable, x.modulus)) &&
        may_mpoly_unpack(out, &result, NULL, ring);
    may_poly_clear(&result);
    clear_packed(&x);
    return done;
}

bool may_mpoly_resultant(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                         slong variable, const may_flint_t *ring)
{
    return eliminate(out, a, b, variable, ring);
}

/* ---- Division ---- */

/* scale * a = whole * b + rest. */
typedef struct {
    fmpz_mpoly_t scale;
    fmpz_mpoly_t whole;
    fmpz_mpoly_t rest;
} division_t;

static bool divide_packed(division_t *out, unsigned wanted, const fmpz_mpoly_t a,
                          const fmpz_mpoly_t b, const may_flint_t *ring)
{
    packed_t x;
    may_division_t division = {.scale.length = 0};
    const bool done =
        pack(&x, a, b, ring) &&
        may_poly_pseudo_divide(&division, wanted, &x.polys[0], &x.polys[1], 0, x.modulus) &&
        may_mpoly_unpack(out->scale, &division.scale, NULL, ring) &&
        may_mpoly_unpack(out->whole, &division.quotient, NULL, ring) &&
        may_mpoly_unpack(out->rest, &division.remainder, NULL, ring);
    may_division_clear(&division);
    clear_packed(&x);
    return done;
}

/* For a normalised b. A power of its leading coefficient leaves a quotient whose only fractions are
 * numbers. */
static bool divide_in_field(division_t *out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                            const may_flint_t *ring)
{
    const slong degree = may_mpoly_degree(b, ring);
    const slong excess = may_mpoly_degree(a, ring) - degree;
    may_mpoly_leading(out->scale, b, ring);
    slong steps = degree == 0 ? 1 : MAY_MAX(excess + 1, 0);
    if (fmpz_mpoly_is_fmpz(out->scale, ring->context)) {
        steps = 0;
    }
    packed_t x;
    fmpz_mpoly_t scaled;
    fmpz_t number;
    fmpz_mpoly_init(scaled, ring->context);
    fmpz_init(number);
    const bool done = pack(&x, b, NULL, ring) &&
                      may_poly_check_quotient((uint64_t)MAY_MAX(excess + degree, 0), x.polys, 0,
                                              (uint32_t)ring->variables - 1) &&
                      may_mpoly_pow(out->scale, out->scale, (ulong)steps, ring) &&
                      may_mpoly_mul(scaled, a, out->scale, ring);
    if (done) {
        may_field_divide(number, out->whole, out->rest, scaled, b, ring);
        fmpz_mpoly_scalar_mul_fmpz(out->scale, out->scale, number, ring->context);
    }
    clear_packed(&x);
    fmpz_mpoly_clear(scaled, ring->context);
    fmpz_clear(number);
    return done;
}

bool may_ratio_divide(may_ratio_t *quotient, may_ratio_t *remainder, const may_ratio_t *a,
                      const may_ratio_t *b, const may_flint_t *ring)
{
    if (b->num->length == 0) {
        return MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
    }
    const unsigned wanted =
        (quotient != NULL ? MAY_WANT_QUOTIENT : 0U) | (remainder != NULL ? MAY_WANT_REMAINDER : 0U);
    fmpz_mpoly_t divisor, below;
    division_t parts;
    may_mpoly_inits(ring, divisor, below, parts.scale, parts.whole, parts.rest, NULL);
    fmpz_mpoly_set(divisor, b->num, ring->context);
    fmpz_mpoly_set(below, b->den, ring->context);
    const bool done =
        may_mpoly_normalise(divisor, below, ring) &&
        (may_mpoly_has_theta(divisor, ring)
             ? divide_in_field(&parts, a->num, divisor, ring)
             : divide_packed(&parts, wanted, a->num, divisor, ring)) &&
        may_mpoly_mul(parts.scale, parts.scale, a->den, ring) &&
        (quotient == NULL || (may_mpoly_mul(parts.whole, parts.whole, below, ring) &&
                              may_ratio_of(quotient, parts.whole, parts.scale, ring))) &&
        (remainder == NULL ||
         (may_ratio_of(remainder, parts.rest, parts.scale, ring) && trim(remainder, ring)));
    may_mpoly_clears(ring, divisor, below, parts.scale, parts.whole, parts.rest, NULL);
    return done;
}

/* ---- Euclid's algorithm ---- */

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

/* For polynomials over Q in the variable alone, which are not 0. */
static bool euclid_over_rationals(may_ratio_t *gcd, may_ratio_t *multiplier, const may_ratio_t *a,
                                  const may_ratio_t *b, const may_flint_t *ring)
{
    fmpz_poly_t dense[2];
    for (size_t side = 0; side < 2; side++) {
        fmpz_poly_init(dense[side]);
        fmpz_mpoly_get_fmpz_poly(dense[side], side == 0 ? a->num : b->num, 0, ring->context);
    }
    may_bezout_t bezout;
    const bool found = may_dense_bezout(&bezout, dense[0], dense[1]);
    fmpz_poly_scalar_mul_fmpz(dense[0], bezout.multipliers[0], a->den->coeffs);
    fmpz_mul(bezout.scale, bezout.scale, fmpz_poly_lead(bezout.gcd));
    fmpz_mpoly_set_fmpz_poly(multiplier->num, dense[0], 0, ring->context);
    fmpz_mpoly_set_fmpz(multiplier->den, bezout.scale, ring->context);
    fmpz_mpoly_set_fmpz_poly(gcd->num, bezout.gcd, 0, ring->context);
    fmpz_mpoly_set_fmpz(gcd->den, fmpz_poly_lead(bezout.gcd), ring->context);
    may_bezout_clear(&bezout);
    fmpz_poly_clear(dense[0]);
    fmpz_poly_clear(dense[1]);
    return found && may_ratio_of(multiplier, multiplier->num, multiplier->den, ring);
}

/* Monic remainders are quotients of subresultants, so they stay as short as those. */
bool may_ratio_euclid(may_ratio_t *gcd, may_ratio_t *multiplier, const may_ratio_t *a,
                      const may_ratio_t *b, const may_flint_t *ring)
{
    const slong degrees[] = {may_mpoly_degree(a->num, ring), may_mpoly_degree(b->num, ring)};
    if (ring->variables == 1 && fmpz_is_zero(ring->modulus) &&
        MAY_MIN(degrees[0], degrees[1]) >= 0 &&
        MAY_MAX(degrees[0], degrees[1]) <= MAY_RESULTANT_DEGREE) {
        return euclid_over_rationals(gcd, multiplier, a, b, ring);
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
    return may_ratfun_run(may_direct_quo, find_quotient, a, b, variable);
}

may_t may_rem(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run(may_direct_rem, find_remainder, a, b, variable);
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
    return may_ratfun_run(may_dense_gcdex, find_bezout, a, b, variable);
}

/* A resultant or a discriminant in the main variable, reduced. */
static bool eliminate_main(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                           const may_flint_t *ring)
{
    const bool done = eliminate(out, a, b, 0, ring);
    may_mpoly_reduce(out, ring);
    return done;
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
    return eliminate_main(x->num, x[0].num, x[1].num, ring) &&
                   may_mpoly_pow(x[0].den, x[0].den, (ulong)degrees[1], ring) &&
                   may_mpoly_pow(x[1].den, x[1].den, (ulong)degrees[0], ring) &&
                   may_mpoly_mul(x->den, x[0].den, x[1].den, ring) &&
                   may_ratio_of(x, x->num, x->den, ring)
               ? may_ratio_polynomial(x, ring)
               : NULL;
}

may_t may_resultant(may_t a, may_t b, may_t variable)
{
    return may_ratfun_run(may_direct_resultant, find_resultant, a, b, variable);
}

static may_t find_discriminant(may_flint_t *ring, may_ratio_t *x)
{
    if (!may_ratfun_check_polynomial(x, ring)) {
        return NULL;
    }
    const slong degree = may_mpoly_degree(x->num, ring);
    return eliminate_main(x->num, x->num, NULL, ring) &&
                   may_mpoly_pow(x->den, x->den, (ulong)(2 * degree - 2), ring) &&
                   may_ratio_of(x, x->num, x->den, ring)
               ? may_ratio_polynomial(x, ring)
               : NULL;
}

may_t may_discriminant(may_t x, may_t variable)
{
    return may_ratfun_run(may_direct_discriminant, find_discriminant, x, MAY_STAYS, variable);
}
