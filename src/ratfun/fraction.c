/* Arithmetic on fractions with factored denominators. An operation works on operands of its own,
 * which borrow from the given ones or take the output's place. */
#include <stdarg.h>

#include "poly/gcd/gcd.h"
#include "ratfun/ratfun.h"

enum {
    MOST_BASES = 24, /* past which they are multiplied, since refining takes a gcd for each pair */
    PARALLEL_TERMS = 512, /* of two numerators */
    TERM_NANOSECONDS = 20
};

static may_fraction_t zero_of(const may_ratfun_t *ring)
{
    return (may_fraction_t){{.layout = ring->one.layout}, may_poly_borrow(&ring->one), {NULL, 0}};
}

static void clear(may_fraction_t *a)
{
    may_poly_drop(&a->above);
    may_poly_drop(&a->term);
    may_basis_clear(&a->basis);
}

void may_fraction_inits(const may_ratfun_t *ring, ...)
{
    va_list list;
    va_start(list, ring);
    for (may_fraction_t *each; (each = va_arg(list, may_fraction_t *)) != NULL;) {
        *each = zero_of(ring);
    }
    va_end(list);
}

void may_fraction_clears(may_fraction_t *first, ...)
{
    va_list list;
    va_start(list, first);
    for (may_fraction_t *each = first; each != NULL; each = va_arg(list, may_fraction_t *)) {
        clear(each);
    }
    va_end(list);
}

void may_fraction_set_zero(may_fraction_t *out, const may_ratfun_t *ring)
{
    clear(out);
    *out = zero_of(ring);
}

/* ---- Operands and results ---- */

/* It takes the operand if that is `spent`, and leaves 0 there. It is cleared after failure too. */
static bool hold(may_fraction_t *own, const may_fraction_t *a, may_fraction_t *spent,
                 const may_ratfun_t *ring)
{
    if (a == spent) {
        *own = *spent;
        *spent = zero_of(ring);
        return true;
    }
    *own = (may_fraction_t){may_poly_borrow(&a->above), may_poly_borrow(&a->term), {NULL, 0}};
    bool going = true;
    for (size_t i = 0; going && i < a->basis.count; i++) {
        may_base_t base = a->basis.bases[i];
        base.poly = may_poly_borrow(&base.poly);
        going = may_basis_append(&own->basis, base);
    }
    return going;
}

static bool hold_both(may_fraction_t own[2], const may_fraction_t *a, const may_fraction_t *b,
                      may_fraction_t *out, const may_ratfun_t *ring)
{
    const bool held = hold(own, a, a != b ? out : NULL, ring);
    return hold(own + 1, b, a != b ? out : NULL, ring) && held;
}

/* Moves the value to the output if it was made, and else clears it. */
static bool finish(may_fraction_t *out, may_fraction_t *own, bool made, const may_ratfun_t *ring)
{
    if (made && own->above.length == 0) {
        may_fraction_set_zero(own, ring);
    }
    may_poly_t one = may_poly_borrow(&ring->one);
    made =
        made && may_poly_own(&own->above) &&
        (may_poly_put(&own->term, &one, may_poly_is_one(&own->term)) || may_poly_own(&own->term));
    for (size_t i = 0; made && i < own->basis.count; i++) {
        made = may_poly_own(&own->basis.bases[i].poly);
    }
    clear(made ? out : own);
    if (made) {
        *out = *own;
    }
    return made;
}

/* ---- Denominators ---- */

bool may_fraction_below(may_poly_t *out, const may_fraction_t *a, const may_ratfun_t *ring)
{
    may_poly_t product = may_poly_borrow(&a->term);
    /* A modulus that is no prime has zero divisors. */
    const bool done =
        may_basis_multiply(&product, &a->basis, 0, &ring->domain) &&
        may_domain_reduce(&product, &ring->domain) &&
        (product.length > 0 || MAY_FAIL(MAY_ERROR_DIVISION, "division by a zero divisor"));
    may_poly_put(out, &product, done);
    may_poly_drop(&product);
    return done;
}

uint64_t may_fraction_degree_below(const may_fraction_t *a, uint32_t variable)
{
    may_u128 degree = may_poly_exponent(&a->term, 0, variable);
    for (size_t i = 0; i < a->basis.count && degree < MAY_POLY_DEGREE_LIMIT; i++) {
        const may_base_t *base = a->basis.bases + i;
        degree +=
            (may_u128)base->exponents[0] * (uint64_t)may_poly_degree_in(&base->poly, variable);
    }
    return (uint64_t)MAY_MIN(degree, MAY_POLY_DEGREE_LIMIT);
}

bool may_fraction_factor_below(may_factors_t *out, const may_fraction_t *a,
                               const may_poly_domain_t *domain)
{
    bool going = may_domain_factor(out, &a->term, MAY_FACTORS_COMPLETE, domain);
    for (size_t i = 0; going && i < a->basis.count; i++) {
        const may_base_t *base = a->basis.bases + i;
        may_factors_t factors = {NULL, 0};
        going = may_domain_factor(&factors, &base->poly, MAY_FACTORS_COMPLETE, domain);
        for (size_t j = 0; going && j < factors.count; j++) {
            going = may_factors_add_copy(out, &factors.items[j].poly,
                                         factors.items[j].exponent * base->exponents[0]);
        }
        may_factors_clear(&factors);
    }
    return going;
}

/* No exponent can then overflow when the bases are split or merged. */
static bool check_degree(const may_fraction_t *a)
{
    may_u128 degree = 0;
    for (size_t i = 0; i < a->basis.count && degree < MAY_POLY_DEGREE_LIMIT; i++) {
        degree +=
            (may_u128)a->basis.bases[i].exponents[0] * may_poly_degree(&a->basis.bases[i].poly);
    }
    return may_check_degree(degree);
}

/* Makes this the whole denominator, and takes it. */
static bool set_below(may_fraction_t *a, may_poly_t *below, const may_ratfun_t *ring)
{
    const may_poly_domain_t *integers = &ring->integers;
    const bool done =
        may_domain_common_term(&a->term, below, below, integers) &&
        may_poly_divide_by_term(below, &a->term) &&
        (may_domain_sign(below, integers) > 0 ||
         (may_domain_negate(below, integers) && may_domain_negate(&a->above, &ring->domain)));
    may_basis_clear(&a->basis);
    const may_base_t base = {*below, {1, 0}, false};
    *below = may_domain_zero(integers);
    return may_basis_append(&a->basis, base) && done;
}

/* In one variable a gcd of two products costs little more than one of two factors. */
static bool gather_bases(may_fraction_t *a, const may_ratfun_t *ring)
{
    if (a->basis.count <= may_threshold(ring->domain.variables > 1 ? MOST_BASES : 3, 3)) {
        return true;
    }
    may_poly_t below = may_domain_zero(&ring->domain);
    const bool done =
        may_fraction_below(&below, a, ring) && may_poly_own(&below) && set_below(a, &below, ring);
    may_poly_drop(&below);
    return done;
}

static bool cancel_term(may_poly_t *above, may_poly_t *term, const may_ratfun_t *ring)
{
    if (may_poly_is_one(term) || may_poly_is_one(above) || above->length == 0) {
        return true;
    }
    may_poly_t common = may_domain_zero(&ring->domain);
    const bool done = may_domain_common_term(&common, above, term, &ring->integers) &&
                      may_poly_divide_by_term(above, &common) &&
                      may_poly_divide_by_term(term, &common);
    may_poly_drop(&common);
    return done;
}

/* Cancels a numerator over the integers against a fraction's whole denominator. */
static bool cancel_against(may_poly_t *above, may_fraction_t *a, const may_ratfun_t *ring)
{
    return may_basis_cancel(above, &a->basis, true, &ring->integers) &&
           cancel_term(above, &a->term, ring);
}

bool may_fraction_cancel(may_fraction_t *a, const may_ratfun_t *ring)
{
    const may_poly_domain_t *domain = &ring->domain;
    if (may_fraction_is_whole(a) ||
        (domain->modulus == NULL && (domain->degree == 0 || may_fraction_has_number_below(a)))) {
        return true;
    }
    may_poly_t gcd = may_domain_zero(domain);
    may_poly_t parts[] = {may_poly_borrow(&a->above), gcd};
    const bool done =
        may_fraction_below(parts + 1, a, ring) &&
        (may_domain_is_constant(parts, domain) || may_domain_is_constant(parts + 1, domain) ||
         (may_ratfun_check_prime(ring) && may_domain_gcd(&gcd, parts, parts, parts + 1, domain))) &&
        may_domain_normalise(parts + 1, parts, domain) && may_poly_own(parts + 1) &&
        (may_poly_is_borrowed(parts) || may_poly_put(&a->above, parts, true)) &&
        set_below(a, parts + 1, ring);
    may_poly_drop_all(&gcd, parts, parts + 1, NULL);
    return done;
}

/* ---- Making ---- */

bool may_fraction_set(may_fraction_t *out, const may_fraction_t *a, const may_ratfun_t *ring)
{
    may_fraction_t own;
    return out == a || finish(out, &own, hold(&own, a, NULL, ring), ring);
}

bool may_fraction_set_poly(may_fraction_t *out, const may_poly_t *a, const may_ratfun_t *ring)
{
    may_fraction_t own = zero_of(ring);
    own.above = may_poly_borrow(a);
    return finish(out, &own, true, ring);
}

bool may_fraction_take(may_fraction_t *out, may_poly_t *above, may_poly_t *term,
                       const may_ratfun_t *ring)
{
    mpz_srcptr modulus = ring->domain.modulus;
    may_integer_view_t view;
    may_fraction_set_zero(out, ring);
    may_poly_put(&out->above, above, true);
    may_poly_put(&out->term, term, true);
    const bool done =
        (modulus == NULL || !mpz_divisible_p(may_poly_coefficient(&view, &out->term, 0), modulus) ||
         MAY_FAIL(MAY_ERROR_DIVISION, "division by zero")) &&
        may_domain_reduce(&out->above, &ring->domain) && cancel_term(&out->above, &out->term, ring);
    if (out->above.length == 0) {
        may_fraction_set_zero(out, ring);
    }
    return done;
}

bool may_fraction_set_si(may_fraction_t *out, int64_t above, int64_t below,
                         const may_ratfun_t *ring)
{
    may_poly_t parts[] = {may_domain_zero(&ring->domain), may_domain_zero(&ring->domain)};
    const bool done = may_domain_set_term(parts, above, 0, 0) &&
                      may_domain_set_term(parts + 1, below, 0, 0) &&
                      may_fraction_take(out, parts, parts + 1, ring);
    may_poly_drop_all(parts, parts + 1, NULL);
    return done;
}

static bool finish_cancelled(may_fraction_t *out, may_fraction_t *own, bool made,
                             const may_ratfun_t *ring)
{
    return finish(out, own,
                  made && (own->above.length == 0 || (cancel_against(&own->above, own, ring) &&
                                                      may_fraction_cancel(own, ring))),
                  ring);
}

bool may_fraction_of(may_fraction_t *out, const may_poly_t *above, const may_poly_t *below,
                     const may_ratfun_t *ring)
{
    may_fraction_t own = zero_of(ring);
    may_poly_t divisor = may_poly_borrow(below);
    own.above = may_poly_borrow(above);
    return finish_cancelled(
        out, &own,
        (below->length > 0 || MAY_FAIL(MAY_ERROR_DIVISION, "division by zero")) &&
            (may_poly_is_one(below) || set_below(&own, &divisor, ring)),
        ring);
}

bool may_fraction_over(may_fraction_t *out, const may_poly_t *above, const may_fraction_t *a,
                       const may_ratfun_t *ring)
{
    may_fraction_t own;
    const bool held = hold(&own, a, NULL, ring);
    own.above = may_poly_borrow(above);
    return finish_cancelled(out, &own, held, ring);
}

/* ---- Arithmetic ---- */

bool may_fraction_negate(may_fraction_t *a, const may_ratfun_t *ring)
{
    return may_domain_negate(&a->above, &ring->domain);
}

typedef struct {
    may_fraction_t *operands;
    may_basis_t lacking;   /* the bases to the powers that each denominator lacks; */
    may_poly_t factors[2]; /* and at first, the terms */
    const may_poly_domain_t *domain;
} raising_t;

static bool raise_side(size_t side, void *data)
{
    raising_t *job = data;
    may_poly_t *above = &job->operands[side].above;
    return may_basis_multiply(job->factors + side, &job->lacking, side, job->domain) &&
           (may_poly_is_one(job->factors + side) ||
            may_domain_mul(above, above, job->factors + side, job->domain));
}

/* Brings both numerators over the first denominator, which becomes the common one. */
static bool share_denominator(may_fraction_t operands[2], const may_ratfun_t *ring)
{
    may_basis_t *basis = &operands->basis;
    if (!check_degree(operands) || !check_degree(operands + 1) ||
        !may_basis_merge(basis, &operands[1].basis, 1, &ring->integers)) {
        return false;
    }
    may_buffer_t buffer;
    raising_t job = {operands,
                     {may_buffer_init(&buffer, basis->count, sizeof(may_base_t)), basis->count},
                     {may_poly_borrow(&operands[1].term), may_poly_borrow(&operands[0].term)},
                     &ring->domain};
    for (size_t i = 0; job.lacking.bases != NULL && i < basis->count; i++) {
        uint64_t *exponents = basis->bases[i].exponents;
        const uint64_t most = MAY_MAX(exponents[0], exponents[1]);
        job.lacking.bases[i] =
            (may_base_t){basis->bases[i].poly, {most - exponents[0], most - exponents[1]}, false};
        basis->bases[i].suspect = exponents[0] == exponents[1];
        exponents[0] = most;
        exponents[1] = 0;
    }
    may_poly_t term = may_poly_borrow(&operands->term);
    const bool parallel =
        operands[0].above.length + operands[1].above.length >= may_threshold(PARALLEL_TERMS, 8);
    const bool done = job.lacking.bases != NULL &&
                      cancel_term(job.factors, job.factors + 1, ring) &&
                      may_domain_mul(&term, &term, job.factors, &ring->integers) &&
                      (parallel ? may_parallel_for(2, raise_side, &job)
                                : raise_side(0, &job) && raise_side(1, &job));
    may_poly_put(&operands->term, &term, done && !may_poly_is_borrowed(&term));
    may_poly_drop_all(&term, job.factors, job.factors + 1, NULL);
    may_buffer_clear(&buffer);
    return done;
}

bool may_fraction_add(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                      const may_ratfun_t *ring)
{
    if (a->above.length == 0 || b->above.length == 0) {
        return may_fraction_set(out, a->above.length == 0 ? b : a, ring);
    }
    const bool whole = may_fraction_is_whole(a) && may_fraction_is_whole(b);
    may_fraction_t x[2];
    const bool done =
        hold_both(x, a, b, out, ring) && (whole || share_denominator(x, ring)) &&
        may_domain_add(&x->above, &x[0].above, &x[1].above, 1, &ring->domain) &&
        may_spend(TERM_NANOSECONDS * (x->above.length + 1)) &&
        (x->above.length == 0 || (may_basis_cancel(&x->above, &x->basis, false, &ring->integers) &&
                                  cancel_term(&x->above, &x->term, ring) && gather_bases(x, ring)));
    const bool finished = finish(out, x, done, ring);
    clear(x + 1);
    return finished;
}

bool may_fraction_mul(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                      const may_ratfun_t *ring)
{
    if (a->above.length == 0 || b->above.length == 0) {
        may_fraction_set_zero(out, ring);
        return true;
    }
    may_fraction_t x[2];
    const bool done = hold_both(x, a, b, out, ring) && cancel_against(&x[0].above, x + 1, ring) &&
                      cancel_against(&x[1].above, x, ring) && check_degree(x) &&
                      check_degree(x + 1) &&
                      may_basis_merge(&x[0].basis, &x[1].basis, 0, &ring->integers) &&
                      may_domain_mul(&x->term, &x[0].term, &x[1].term, &ring->integers) &&
                      may_domain_mul(&x->above, &x[0].above, &x[1].above, &ring->domain) &&
                      may_spend(TERM_NANOSECONDS * (x->above.length + 1)) && gather_bases(x, ring);
    const bool finished = finish(out, x, done, ring);
    clear(x + 1);
    return finished;
}

/* A monomial stays below the bar, where it shows its pole. */
static bool invert(may_fraction_t *a, const may_ratfun_t *ring)
{
    if (a->above.length != 1 && may_ratfun_vanishes(&a->above, ring)) {
        return MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
    }
    may_poly_t below = a->above;
    a->above = may_domain_zero(&ring->domain);
    const bool done = may_fraction_below(&a->above, a, ring) && may_poly_own(&a->above) &&
                      set_below(a, &below, ring);
    may_poly_drop(&below);
    return done;
}

bool may_fraction_pow(may_fraction_t *out, const may_fraction_t *a, int64_t exponent,
                      const may_ratfun_t *ring)
{
    if (exponent == 0 || exponent == 1) {
        return exponent == 0 ? may_fraction_set_poly(out, &ring->one, ring)
                             : may_fraction_set(out, a, ring);
    }
    const uint64_t times = may_magnitude(exponent);
    may_fraction_t x;
    bool going = hold(&x, a, out, ring) && (exponent > 0 || invert(&x, ring));
    for (size_t i = 0; going && i < x.basis.count; i++) {
        may_base_t *base = x.basis.bases + i;
        going = may_check_degree((may_u128)base->exponents[0] * times);
        base->exponents[0] *= times;
    }
    going = going && may_domain_pow(&x.above, &x.above, times, &ring->domain) &&
            may_domain_pow(&x.term, &x.term, times, &ring->integers);
    return finish(out, &x, going, ring);
}

bool may_fraction_div(may_fraction_t *out, const may_fraction_t *a, const may_fraction_t *b,
                      const may_ratfun_t *ring)
{
    may_fraction_t inverse = zero_of(ring);
    const bool divided =
        may_fraction_pow(&inverse, b, -1, ring) && may_fraction_mul(out, a, &inverse, ring);
    clear(&inverse);
    return divided;
}
