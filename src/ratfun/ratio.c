/* Arithmetic on FLINT's polynomials and their fractions, with sizes checked first. Sums and
 * products take gcds of the operands' parts, not of the result's (Henrici). */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "ratfun/flint.h"

#include <flint/nmod_poly.h>

enum {
    GCD_DEGREE = 1 << 22,  /* at most, in a variable */
    DENSE_PLANE = 1 << 27, /* coefficients, at most, of a dense image in two variables */
    SPARSE_RATIO = 16,     /* of the degree to the terms */
    TERM_NANOSECONDS = 20,
    CHECKED_BITS = 256, /* of a coefficient, from which a gcd is checked */
    FEW_PAIRS = 1 << 12 /* of terms; such a product needs no estimate */
};

#define FOR_EACH_ARGUMENT(type, statement)                         \
    va_list list;                                                  \
    va_start(list, ring);                                          \
    for (__typeof__(type) *each; (each = va_arg(list, void *));) { \
        statement;                                                 \
    }                                                              \
    va_end(list)

void may_mpoly_inits(const may_flint_t *ring, ...)
{
    FOR_EACH_ARGUMENT(fmpz_mpoly_struct, fmpz_mpoly_init(each, ring->context));
}

void may_mpoly_clears(const may_flint_t *ring, ...)
{
    FOR_EACH_ARGUMENT(fmpz_mpoly_struct, fmpz_mpoly_clear(each, ring->context));
}

void may_ratio_inits(const may_flint_t *ring, ...)
{
    FOR_EACH_ARGUMENT(may_ratio_t, may_mpoly_inits(ring, each->num, each->den, NULL);
                      fmpz_mpoly_one(each->den, ring->context));
}

void may_ratio_clears(const may_flint_t *ring, ...)
{
    FOR_EACH_ARGUMENT(may_ratio_t, may_mpoly_clears(ring, each->num, each->den, NULL));
}

/* ---- Polynomials ---- */

void may_mpoly_reduce(fmpz_mpoly_t poly, const may_flint_t *ring)
{
    if (!fmpz_is_zero(ring->modulus)) {
        for (slong i = 0; i < poly->length; i++) {
            fmpz_smod(poly->coeffs + i, poly->coeffs + i, ring->modulus);
        }
        fmpz_mpoly_combine_like_terms(poly, ring->context);
    } else if (ring->degree > 0 &&
               fmpz_mpoly_degree_si(poly, ring->variables - 1, ring->context) >= ring->degree) {
        fmpz_mpoly_t quotient;
        fmpz_mpoly_init(quotient, ring->context);
        fmpz_mpoly_divrem(quotient, poly, poly, ring->relation, ring->context);
        fmpz_mpoly_clear(quotient, ring->context);
    }
}

static double coefficient_bits(const fmpz_mpoly_t a)
{
    return (double)labs(fmpz_mpoly_max_bits(a)) + log2((double)a->length + 1);
}

/* The ways to choose k of n things, with repeats. */
static double multisets(double n, double k)
{
    const double fewer = fmin(n - 1, k);
    double count = 1;
    for (int i = 1; i <= fewer && count < 1e30; i++) {
        count *= (n + k - i) / i;
    }
    return count;
}

/* For a^times * b, which has at most so many terms, and no more than its degrees allow. */
static bool check_product(const fmpz_mpoly_t a, double times, const fmpz_mpoly_t b, double terms,
                          double bits, const may_flint_t *ring)
{
    slong degrees[2][MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees[0], a, ring->context);
    fmpz_mpoly_degrees_si(degrees[1], b, ring->context);
    const double total = times * (double)fmpz_mpoly_total_degree_si(a, ring->context) +
                         (double)fmpz_mpoly_total_degree_si(b, ring->context);
    double box = 1;
    double used = 0;
    for (slong v = 0; v < ring->variables; v++) {
        const double degree = times * (double)degrees[0][v] + (double)degrees[1][v];
        const bool theta = ring->degree > 0 && v == ring->variables - 1;
        box = fmin(box * ((theta ? fmin(degree, 2.0 * (double)ring->degree) : degree) + 1), 1e30);
        used += degree > 0;
    }
    terms = fmin(fmin(terms, box), multisets(used + 1, total));
    return (total < (double)MAY_POLY_DEGREE_LIMIT / 4 ||
            MAY_FAIL(MAY_ERROR_LIMIT, "the degree of a rational function must stay below 2^60")) &&
           may_check_integer_bits(bits) &&
           may_check_scratch(4 * terms * (16 + (double)ring->variables + bits / 8));
}

bool may_mpoly_mul(fmpz_mpoly_t out, const fmpz_mpoly_t a, const fmpz_mpoly_t b,
                   const may_flint_t *ring)
{
    if (!may_poll()) {
        return false;
    }
    const double pairs = (double)a->length * (double)b->length;
    const double bits = coefficient_bits(a) + coefficient_bits(b);
    if (pairs > 0 && (pairs > FEW_PAIRS || bits > FEW_PAIRS || a->bits + b->bits >= FLINT_BITS) &&
        !check_product(a, 1, b, pairs, bits, ring)) {
        return false;
    }
    if (!may_mpoly_integer_mul(out, a, b, ring)) {
        return false;
    }
    may_mpoly_reduce(out, ring);
    return true;
}

/* Reducing at each step keeps the coefficients short. */
static bool power_by_squaring(fmpz_mpoly_t out, const fmpz_mpoly_t a, ulong exponent,
                              const may_flint_t *ring)
{
    fmpz_mpoly_t power;
    fmpz_mpoly_init(power, ring->context);
    fmpz_mpoly_set(power, a, ring->context);
    bool going = true;
    for (ulong bit = FLINT_BIT_COUNT(exponent) - 1; going && bit-- > 0;) {
        going = may_mpoly_mul(power, power, power, ring) &&
                ((exponent >> bit & 1) == 0 || may_mpoly_mul(power, power, a, ring));
    }
    fmpz_mpoly_swap(out, power, ring->context);
    fmpz_mpoly_clear(power, ring->context);
    return going;
}

bool may_mpoly_has_theta(const fmpz_mpoly_t a, const may_flint_t *ring)
{
    return ring->degree > 0 && fmpz_mpoly_degree_si(a, ring->variables - 1, ring->context) > 0;
}

bool may_mpoly_check_power(const fmpz_mpoly_t a, ulong exponent, const may_flint_t *ring)
{
    const double times = (double)exponent;
    fmpz_t largest, total;
    fmpz_init(largest);
    fmpz_init(total);
    fmpz_mpoly_heights(largest, total, a, ring->context);
    const double bits = fmpz_is_zero(ring->modulus) ? times * fmpz_dlog(total) / log(2)
                                                    : (double)fmpz_bits(ring->modulus);
    fmpz_clear(largest);
    fmpz_clear(total);
    const double terms = may_mpoly_is_constant(a, ring) ? (double)ring->degree + 1
                                                        : multisets((double)a->length, times);
    return check_product(a, times - 1, a, terms, bits, ring);
}

bool may_mpoly_pow(fmpz_mpoly_t out, const fmpz_mpoly_t a, ulong exponent, const may_flint_t *ring)
{
    if (exponent <= 1 || a->length == 0 || fmpz_mpoly_is_one(a, ring->context)) {
        return fmpz_mpoly_pow_ui(out, a, MAY_MIN(exponent, 1), ring->context);
    }
    if (!may_mpoly_check_power(a, exponent, ring)) {
        return false;
    }
    if (!fmpz_is_zero(ring->modulus) || may_mpoly_has_theta(a, ring)) {
        return power_by_squaring(out, a, exponent, ring);
    }
    return may_mpoly_integer_pow(out, a, exponent, ring);
}

bool may_ratfun_check_dense(const slong *degrees, slong most, const may_flint_t *ring)
{
    slong first = 0;
    slong second = 0;
    for (slong v = 0; v < ring->variables; v++) {
        second = MAY_MAX(second, MAY_MIN(first, degrees[v]));
        first = MAY_MAX(first, degrees[v]);
    }
    return (first <= most && first * second <= DENSE_PLANE) ||
           MAY_FAIL(MAY_ERROR_LIMIT,
                    "the degree is too high: above %ld in one generator, or the product of two "
                    "above 2^27",
                    (long)most);
}

/* FLINT first takes out powers of the variables, and common strides of the exponents. */
bool may_ratfun_check_gcd(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring)
{
    if (a->length <= 1 || b->length <= 1 || MAY_MAX(a->bits, b->bits) <= 13) {
        return true;
    }
    const slong count = ring->variables;
    slong degrees[2][MAY_FLINT_VARIABLES];
    fmpz_mpoly_degrees_si(degrees[0], a, ring->context);
    fmpz_mpoly_degrees_si(degrees[1], b, ring->context);
    slong highest = 0;
    for (slong v = 0; v < count; v++) {
        highest = MAY_MAX(highest, MAY_MAX(degrees[0][v], degrees[1][v]));
    }
    if (highest < 1 << 13) {
        return true;
    }
    fmpz *shifts = _fmpz_vec_init(4 * count);
    fmpz *strides = shifts + 2 * count;
    fmpz_mpoly_deflation(shifts, strides, a, ring->context);
    fmpz_mpoly_deflation(shifts + count, strides + count, b, ring->context);
    for (slong v = 0; v < count; v++) {
        const slong spans[] = {degrees[0][v] - fmpz_get_si(shifts + v),
                               degrees[1][v] - fmpz_get_si(shifts + count + v)};
        fmpz_gcd(strides + v, strides + v, strides + count + v);
        degrees[0][v] = spans[0] > 0 && spans[1] > 0
                            ? MAY_MAX(spans[0], spans[1]) / fmpz_get_si(strides + v)
                            : 0;
    }
    _fmpz_vec_clear(shifts, 4 * count);
    return may_ratfun_check_dense(degrees[0], GCD_DEGREE, ring);
}

static bool mend_cofactor(fmpz_mpoly_t rest, const fmpz_mpoly_t gcd, const fmpz_mpoly_t a,
                          const may_flint_t *ring)
{
    bool exact =

        nmod_mul(may_mpoly_image(gcd, ring), may_mpoly_image(rest, ring),
                 may_ratfun_image_field()) == may_mpoly_image(a, ring);
    return exact ||
           (may_mpoly_integer_divide(rest, &exact, a, gcd, ring) &&
            (exact || MAY_FAIL(MAY_ERROR_LIMIT, "FLINT's gcd of these polynomials is wrong")));
}

/* A sparse polynomial over a divisor is dense, with coefficients about as long as its own. An image
 * shows whether there may be such a divisor. */
static bool check_cofactors(const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring)
{
    const fmpz_mpoly_struct *const operands[] = {a, b};
    double bytes = 0;
    for (size_t side = 0; ring->variables == 1 && MAY_MIN(a->length, b->length) > 1 && side < 2;
         side++) {
        const slong degree = fmpz_mpoly_degree_si(operands[side], 0, ring->context);
        if (degree > GCD_DEGREE) {
            return true;
        }
        if (degree > SPARSE_RATIO * operands[side]->length) {
            bytes += (double)degree * coefficient_bits(operands[side]) / 8;
        }
    }
    if (bytes == 0 || may_bytes_fit(4 * bytes)) {
        return true;
    }
    nmod_poly_t images[2];
    for (size_t side = 0; side < 2; side++) {
        const fmpz_mpoly_struct *poly = operands[side];
        nmod_poly_init_mod(images[side], may_ratfun_image_field());
        for (slong i = 0; i < poly->length; i++) {
            nmod_poly_set_coeff_ui(images[side],
                                   fmpz_mpoly_get_term_var_exp_si(poly, i, 0, ring->context),
                                   fmpz_fdiv_ui(poly->coeffs + i, images[side]->mod.n));
        }
    }
    nmod_poly_gcd(images[0], images[0], images[1]);
    const bool coprime = images[0]->length <= 1;
    nmod_poly_clear(images[0]);
    nmod_poly_clear(images[1]);
    return coprime || may_check_scratch(4 * bytes);
}

bool may_mpoly_integer_gcd(fmpz_mpoly_t gcd, fmpz_mpoly_t a_rest, fmpz_mpoly_t b_rest,
                           const fmpz_mpoly_t a, const fmpz_mpoly_t b, const may_flint_t *ring)
{
    bool packed = false;
    if (!may_poll() || !may_mpoly_packed_gcd((fmpz_mpoly_struct *const[]){gcd, a_rest, b_rest},
                                             &packed, a, b, ring)) {
        return false;
    }
    if (packed || !may_ratfun_check_gcd(a, b, ring) || !check_cofactors(a, b, ring)) {
        return packed;
    }
    /* Only long coefficients take FLINT to the product that may be wrong. */
    const bool checked =
        MAY_MAX(labs(fmpz_mpoly_max_bits(a)), labs(fmpz_mpoly_max_bits(b))) >= CHECKED_BITS;
    fmpz_mpoly_t spare[2];
    may_mpoly_inits(ring, spare[0], spare[1], NULL);
    if (checked && b_rest == NULL) {
        a_rest = spare[0];
        b_rest = spare[1];
    }
    const bool found = b_rest != NULL
                           ? fmpz_mpoly_gcd_cofactors(gcd, a_rest, b_rest, a, b, ring->context)
                           : fmpz_mpoly_gcd(gcd, a, b, ring->context);
    const bool right =
        (found || MAY_FAIL(MAY_ERROR_LIMIT, "the polynomials are too large for a gcd")) &&
        (!checked || gcd->length <= 1 ||
         (mend_cofactor(a_rest, gcd, a, ring) && mend_cofactor(b_rest, gcd, b, ring)));
    may_mpoly_clears(ring, spare[0], spare[1], NULL);
    return right;
}

bool may_mpoly_is_constant(const fmpz_mpoly_t poly, const may_flint_t *ring)
{
    if (ring->degree == 0 || poly->length == 0) {
        return fmpz_mpoly_is_fmpz(poly, ring->context);
    }
    for (slong v = 0; v < ring->variables - 1; v++) {
        if (fmpz_mpoly_get_term_var_exp_ui(poly, 0, v, ring->context) > 0) {
            return false;
        }
    }
    return true;
}

bool may_mpoly_can_hide_zero(const fmpz_mpoly_t poly, const may_flint_t *ring)
{
    for (size_t i = 0; i < ring->atom_count && fmpz_is_zero(ring->modulus); i++) {
        const may_atom_t *atom = &ring->atoms[i];
        if (atom->place >= 0 && !(may_is(atom->base, MAY_NODE_SYMBOL) && atom->unit == MAY_ONE) &&
            fmpz_mpoly_degree_si(poly, atom->place, ring->context) > 0) {
            return true;
        }
    }
    return false;
}

bool may_mpoly_vanishes(const fmpz_mpoly_t poly, const may_flint_t *ring)
{
    if (poly->length == 0 || !may_mpoly_can_hide_zero(poly, ring)) {
        return poly->length == 0;
    }
    may_mark_t mark;
    may_mark(mark);
    const bool zero = may_test_zero(may_flint_write(ring, poly)) == MAY_YES;
    may_release(mark);
    return zero;
}

/* ---- Fractions ---- */

void may_ratio_set(may_ratio_t *out, const may_ratio_t *a, const may_flint_t *ring)
{
    fmpz_mpoly_set(out->num, a->num, ring->context);
    fmpz_mpoly_set(out->den, a->den, ring->context);
}

void may_ratio_set_mpoly(may_ratio_t *out, const fmpz_mpoly_t a, const may_flint_t *ring)
{
    fmpz_mpoly_set(out->num, a, ring->context);
    fmpz_mpoly_one(out->den, ring->context);
}

bool may_ratio_of(may_ratio_t *out, const fmpz_mpoly_t above, const fmpz_mpoly_t below,
                  const may_flint_t *ring)
{
    fmpz_mpoly_t common, num, den;
    may_mpoly_inits(ring, common, num, den, NULL);
    const bool made = (below->length > 0 || MAY_FAIL(MAY_ERROR_DIVISION, "division by zero")) &&
                      may_mpoly_integer_gcd(common, num, den, above, below, ring);
    fmpz_mpoly_swap(out->num, num, ring->context);
    fmpz_mpoly_swap(out->den, den, ring->context);
    may_mpoly_clears(ring, common, num, den, NULL);
    return made && may_ratio_cancel(out, ring);
}

static bool both_whole(const may_ratio_t *a, const may_ratio_t *b, const may_flint_t *ring)
{
    return fmpz_mpoly_is_one(a->den, ring->context) && fmpz_mpoly_is_one(b->den, ring->context);
}

/* A modulus that is no prime has zero divisors. */
static bool check_denominator(const may_ratio_t *a)
{
    return a->den->length > 0 || MAY_FAIL(MAY_ERROR_DIVISION, "division by a zero divisor");
}

bool may_ratio_add(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                   const may_flint_t *ring)
{
    if (both_whole(a, b, ring)) {
        fmpz_mpoly_add(out->num, a->num, b->num, ring->context);
        fmpz_mpoly_one(out->den, ring->context);
        may_mpoly_reduce(out->num, ring);
        return may_spend(TERM_NANOSECONDS * (size_t)(out->num->length + 1));
    }
    fmpz_mpoly_t common, a_rest, b_rest, left, right, rest;
    may_mpoly_inits(ring, common, a_rest, b_rest, left, right, rest, NULL);
    bool going = may_mpoly_integer_gcd(common, a_rest, b_rest, a->den, b->den, ring) &&
                 may_mpoly_mul(left, a->num, b_rest, ring) &&
                 may_mpoly_mul(right, b->num, a_rest, ring);
    if (going) {
        fmpz_mpoly_add(left, left, right, ring->context);
        may_mpoly_reduce(left, ring);
        going = may_mpoly_integer_gcd(right, out->num, rest, left, common, ring) &&
                may_mpoly_mul(a_rest, a_rest, rest, ring) &&
                may_mpoly_mul(out->den, a_rest, b_rest, ring) && check_denominator(out);
    }
    may_mpoly_clears(ring, common, a_rest, b_rest, left, right, rest, NULL);
    return going;
}

bool may_ratio_mul(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                   const may_flint_t *ring)
{
    if (both_whole(a, b, ring)) {
        fmpz_mpoly_one(out->den, ring->context);
        return may_mpoly_mul(out->num, a->num, b->num, ring);
    }
    may_ratio_t first;
    may_ratio_t second;
    fmpz_mpoly_t common;
    may_ratio_inits(ring, &first, &second, NULL);
    fmpz_mpoly_init(common, ring->context);
    const bool multiplied =
        may_mpoly_integer_gcd(common, first.num, first.den, a->num, b->den, ring) &&
        may_mpoly_integer_gcd(common, second.num, second.den, b->num, a->den, ring) &&
        may_mpoly_mul(out->num, first.num, second.num, ring) &&
        may_mpoly_mul(out->den, first.den, second.den, ring) && check_denominator(out);
    fmpz_mpoly_clear(common, ring->context);
    may_ratio_clears(ring, &first, &second, NULL);
    return multiplied;
}

/* A monomial stays below the bar, where it shows its pole. */
static bool check_divisor(const may_ratio_t *a, const may_flint_t *ring)
{
    return a->num->length == 1 || !may_mpoly_vanishes(a->num, ring) ||
           MAY_FAIL(MAY_ERROR_DIVISION, "division by zero");
}

bool may_ratio_div(may_ratio_t *out, const may_ratio_t *a, const may_ratio_t *b,
                   const may_flint_t *ring)
{
    may_ratio_t inverse;
    may_ratio_inits(ring, &inverse, NULL);
    const bool divided =
        may_ratio_pow(&inverse, b, -1, ring) && may_ratio_mul(out, a, &inverse, ring);
    may_ratio_clears(ring, &inverse, NULL);
    return divided;
}

bool may_ratio_pow(may_ratio_t *out, const may_ratio_t *a, slong exponent, const may_flint_t *ring)
{
    if ((exponent < 0 && !check_divisor(a, ring)) ||
        !may_mpoly_pow(out->num, a->num, (ulong)labs(exponent), ring) ||
        !may_mpoly_pow(out->den, a->den, (ulong)labs(exponent), ring)) {
        return false;
    }
    if (exponent < 0) {
        fmpz_mpoly_swap(out->num, out->den, ring->context);
    }
    return check_denominator(out);
}
