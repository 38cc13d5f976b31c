/* Commands on polynomials in one symbol, over Q or modulo a prime, by FLINT's dense
 * routines. Long divisions and resultants over Q are left to the packed kernels. */
#include "basic/dense.h"

#include <flint/fmpq.h>
#include <stdlib.h>

#include "poly/div/div.h"
#include "poly/factor/univariate.h"
#include "poly/modular/residues.h"
#include "poly/resultant/resultant.h"
#include "ratfun/direct.h"
#include "runtime/long_flint.h"

enum {
    SPARSE_DEGREE = 512, /* beyond which a degree has to be in proportion to the terms */
    DEGREE_PER_TERM = 64,
    SHORT_DIVIDEND = 100, /* over Q, degrees that FLINT divides; and */
    SHORT_DIVISOR = 32,   /* those of a monic divisor, for a quotient of any length */
    BOTH_PARTS = MAY_WANT_QUOTIENT | MAY_WANT_REMAINDER,
    SHORT_RESULTANT = 16,
    SHORT_BITS = 512,
    SCHOOLBOOK_BYTES = 1 << 24, /* of a quotient that is found without a poll */
    CHECKED_BITS = 256,         /* of a coefficient, from which a gcd is checked */
    SCRATCH_COPIES = 16         /* of the operands, that FLINT may make */
};

typedef struct {
    may_t symbol;
    fmpz_t prime;                   /* or 0 */
    fmpq_poly_t rationals[2];       /* under a modulus, residues */
    fmpz_poly_struct numerators[2]; /* views of those */
    fmpz_poly_struct results[3];
} operands_t;

typedef may_t job_t(operands_t *x);

/* ---- Operands and results ---- */

/* Says whether the denominator has an inverse, and something is left. */
static bool take_residues(fmpq_poly_t a, const fmpz_t prime)
{
    if (!fmpz_invmod(a->den, a->den, prime)) {
        return false;
    }
    _fmpz_vec_scalar_mul_fmpz(a->coeffs, a->coeffs, a->length, a->den);
    _fmpz_vec_scalar_smod_fmpz(a->coeffs, a->coeffs, a->length, prime);
    fmpz_one(a->den);
    _fmpq_poly_normalise(a);
    return a->length > 0;
}

static double bytes_of(const fmpz_poly_struct *a)
{
    return (double)a->length * (8 + (double)labs(fmpz_poly_max_bits(a)) / 8);
}

static may_t run_read(job_t *job, operands_t *x, size_t count)
{
    may_to_fmpz(x->prime, may_modulus());
    const bool modular = !fmpz_is_zero(x->prime);
    if (modular && !fmpz_is_probabprime(x->prime)) {
        return MAY_STAYS;
    }
    double bytes = 0;
    for (size_t side = 0; side < count; side++) {
        if (modular && !take_residues(x->rationals[side], x->prime)) {
            return MAY_STAYS;
        }
        x->numerators[side] = may_dense_numerator(x->rationals[side]);
        bytes += bytes_of(&x->numerators[side]) +
                 (double)x->numerators[side].length * 8 * (double)fmpz_size(x->prime);
    }
    if (!may_poll() || !may_check_scratch(SCRATCH_COPIES * bytes)) {
        return NULL;
    }
    for (size_t i = 0; i < MAY_COUNT(x->results); i++) {
        fmpz_poly_init(x->results + i);
    }
    const may_t result = job(x);
    for (size_t i = 0; i < MAY_COUNT(x->results); i++) {
        fmpz_poly_clear(x->results + i);
    }
    return result;
}

/* The job gets operands other than 0, with degrees up to the given one. */
static may_t run(job_t *job, may_t a, may_t b, may_t variable, slong most_degree)
{
    operands_t x;
    x.symbol = variable != MAY_STAYS ? variable : NULL;
    if (a == NULL || b == NULL || variable == NULL) {
        return MAY_STAYS;
    }
    const may_t operands[] = {a, b};
    const size_t count = b != MAY_STAYS ? 2 : 1;
    fmpq_poly_init(x.rationals[0]);
    fmpq_poly_init(x.rationals[1]);
    bool fits = true;
    for (size_t side = 0; fits && side < count; side++) {
        fits = operands[side] != MAY_ZERO &&
               may_dense_read(x.rationals[side], &x.symbol, operands[side], most_degree);
    }
    may_t result = MAY_STAYS;
    if (fits && x.symbol != NULL && may_is(x.symbol, MAY_NODE_SYMBOL)) {
        may_mark_t mark;
        may_mark(mark);
        fmpz_init(x.prime);
        result = run_read(job, &x, count);
        result = may_keep(mark, may_poll() ? result : NULL);
        fmpz_clear(x.prime);
    }
    fmpq_poly_clear(x.rationals[0]);
    fmpq_poly_clear(x.rationals[1]);
    return result;
}

/* The degree up to which dense work on the operands is in proportion to their terms. */
static slong dense_degree(may_t a, may_t b, slong limit)
{
    size_t terms = 0;
    terms += a != NULL && may_is_sum(a) ? may_nterms(a) : 0;
    terms += b != NULL && may_is_sum(b) ? may_nterms(b) : 0;
    return MAY_MIN((slong)(SPARSE_DEGREE + DEGREE_PER_TERM * terms), limit);
}

static may_t write_integers(const operands_t *x, const fmpz_poly_t a)
{
    const fmpz one = 1;
    return may_dense_write(x->symbol, a, &one);
}

/* Does the job, and says so, if there is a modulus. After a stop the results are 0, and `run`
 * fails. */
static bool run_modular(operands_t *x, may_residues_job_t job)
{
    if (!fmpz_is_zero(x->prime)) {
        may_integer_view_t view;
        may_residues_run(x->results, job, x->numerators, may_view_fmpz(&view, x->prime));
    }
    return !fmpz_is_zero(x->prime);
}

/* ---- Gcds ---- */

/* Long coefficients take FLINT to a product that may be wrong. */
static bool seems_to_divide(const fmpz_poly_t divisor, const fmpz_poly_t a)
{
    if (divisor->length == 1 || labs(fmpz_poly_max_bits(a)) < CHECKED_BITS) {
        return true;
    }
    nmod_poly_t images[2];
    for (size_t side = 0; side < 2; side++) {
        nmod_poly_init(images[side], (UWORD(1) << 31) - 1);
        fmpz_poly_get_nmod_poly(images[side], side == 0 ? a : divisor);
    }
    if (images[1]->length > 0) {
        nmod_poly_rem(images[0], images[0], images[1]);
    }
    const bool divides = images[0]->length == 0;
    nmod_poly_clear(images[0]);
    nmod_poly_clear(images[1]);
    return divides;
}

static may_t find_gcd(operands_t *x)
{
    fmpz_poly_struct *gcd = x->results;
    if (run_modular(x, MAY_RESIDUES_GCD)) {
        return write_integers(x, gcd);
    }
    if (!may_long_poly_gcd(gcd, &x->numerators[0], &x->numerators[1])) {
        return NULL;
    }
    if (!fmpz_is_one(x->rationals[0]->den) || !fmpz_is_one(x->rationals[1]->den)) {
        fmpz_poly_primitive_part(gcd, gcd);
    }
    return seems_to_divide(gcd, &x->numerators[0]) && seems_to_divide(gcd, &x->numerators[1])
               ? write_integers(x, gcd)
               : may_error_set(MAY_ERROR_LIMIT, "FLINT's gcd of these polynomials is wrong");
}

may_t may_dense_gcd(may_t a, may_t b, may_t variable)
{
    return run(find_gcd, a, b, variable, dense_degree(a, b, MAY_QUOTIENT_DEGREE));
}

static may_t find_bezout(operands_t *x)
{
    may_t items[3];
    if (run_modular(x, MAY_RESIDUES_BEZOUT)) {
        for (size_t i = 0; i < 3; i++) {
            items[i] = write_integers(x, x->results + i);
        }
        return may_list(3, items);
    }
    may_bezout_t bezout;
    const bool found = may_dense_bezout(&bezout, &x->numerators[0], &x->numerators[1]);
    items[0] = found ? may_dense_write(x->symbol, bezout.gcd, fmpz_poly_lead(bezout.gcd)) : NULL;
    fmpz_mul(bezout.scale, bezout.scale, fmpz_poly_lead(bezout.gcd));
    for (size_t side = 0; side < 2; side++) {
        fmpz_poly_struct *multiplier = bezout.multipliers[side];
        fmpz_poly_scalar_mul_fmpz(multiplier, multiplier, x->rationals[side]->den);
        items[1 + side] = found ? may_dense_write(x->symbol, multiplier, bezout.scale) : NULL;
    }
    may_bezout_clear(&bezout);
    return may_list(3, items);
}

may_t may_dense_gcdex(may_t a, may_t b, may_t variable)
{
    return run(find_bezout, a, b, variable, dense_degree(a, b, MAY_RESULTANT_DEGREE));
}

/* ---- Division ---- */

/* Over Q by the schoolbook method, since FLINT's fast product may be wrong. It says whether that
 * suits. */
static bool divide_rationals(operands_t *x, fmpz_t denominator, unsigned wanted)
{
    const fmpz_poly_struct *a = &x->numerators[0];
    const fmpz_poly_struct *b = &x->numerators[1];
    const slong bits = labs(fmpz_poly_max_bits(b));
    const double growth = (double)a->length * (double)a->length * (double)bits / 8;
    const bool synthetic =
        wanted == MAY_WANT_QUOTIENT && b->length <= SHORT_DIVISOR && fmpz_is_pm1(fmpz_poly_lead(b));
    if ((a->length > SHORT_DIVIDEND && !synthetic) || bits > SHORT_BITS ||
        bytes_of(a) + growth > SCHOOLBOOK_BYTES ||
        !may_bytes_fit(SCRATCH_COPIES * (bytes_of(a) + growth))) {
        return false;
    }
    ulong steps = 0;
    fmpz_poly_pseudo_divrem_basecase(x->results, x->results + 1, &steps, a, b);
    fmpz_pow_ui(denominator, fmpz_poly_lead(b), steps);
    fmpz_mul(denominator, denominator, x->rationals[0]->den);
    fmpz_poly_scalar_mul_fmpz(x->results, x->results, x->rationals[1]->den);
    return true;
}

/* With both parts wanted, the remainder has to be 0. */
static may_t divide(operands_t *x, unsigned wanted)
{
    fmpz_t denominator;
    fmpz_init_set_ui(denominator, 1);
    may_t result = MAY_STAYS;
    if (run_modular(x, MAY_RESIDUES_DIVISION) || divide_rationals(x, denominator, wanted)) {
        result = wanted == BOTH_PARTS && x->results[1].length > 0
                     ? may_refuse_quotient()
                     : may_dense_write(x->symbol, x->results + (wanted == MAY_WANT_REMAINDER),
                                       denominator);
    }
    fmpz_clear(denominator);
    return result;
}

static may_t find_quotient(operands_t *x)
{
    return divide(x, MAY_WANT_QUOTIENT);
}

static may_t find_remainder(operands_t *x)
{
    return divide(x, MAY_WANT_REMAINDER);
}

static may_t find_exact_quotient(operands_t *x)
{
    return divide(x, BOTH_PARTS);
}

/* Over Q, so that a long dividend is not read in vain. */
static slong dividend_degree(may_t a, may_t b, slong limit)
{
    return may_modulus() == MAY_ZERO ? limit : dense_degree(a, b, MAY_QUOTIENT_DEGREE);
}

may_t may_dense_quo(may_t a, may_t b, may_t variable)
{
    return run(find_quotient, a, b, variable, dense_degree(a, b, MAY_QUOTIENT_DEGREE));
}

may_t may_dense_rem(may_t a, may_t b, may_t variable)
{
    return run(find_remainder, a, b, variable, dividend_degree(a, b, SHORT_DIVIDEND));
}

may_t may_dense_divexact(may_t a, may_t b, may_t variable)
{
    return run(find_exact_quotient, a, b, variable, dividend_degree(a, b, SHORT_DIVIDEND));
}

/* ---- Resultants ---- */

static may_t find_resultant(operands_t *x)
{
    if (run_modular(x, MAY_RESIDUES_RESULTANT)) {
        return write_integers(x, x->results);
    }
    for (size_t side = 0; side < 2; side++) {
        if (labs(fmpz_poly_max_bits(&x->numerators[side])) > SHORT_BITS) {
            return MAY_STAYS;
        }
    }
    fmpq_t value;
    fmpq_init(value);
    fmpq_poly_resultant(value, x->rationals[0], x->rationals[1]);
    may_integer_view_t views[2];
    const may_t result = may_fraction(may_view_fmpz(&views[0], fmpq_numref(value)),
                                      may_view_fmpz(&views[1], fmpq_denref(value)));
    fmpq_clear(value);
    return result;
}

may_t may_dense_resultant(may_t a, may_t b, may_t variable)
{
    return run(find_resultant, a, b, variable,
               may_modulus() == MAY_ZERO ? SHORT_RESULTANT : MAY_RESULTANT_DEGREE);
}

static may_t find_discriminant(operands_t *x)
{
    const fmpz_poly_struct *a = x->numerators;
    if (a->length < 2 || labs(fmpz_poly_max_bits(a)) > SHORT_BITS) {
        return MAY_STAYS;
    }
    fmpz_t above, below;
    fmpz_init(above);
    fmpz_init(below);
    fmpz_poly_discriminant(above, a);
    fmpz_pow_ui(below, x->rationals[0]->den, 2 * (ulong)a->length - 4);
    may_integer_view_t views[2];
    const may_t result =
        may_fraction(may_view_fmpz(&views[0], above), may_view_fmpz(&views[1], below));
    fmpz_clear(above);
    fmpz_clear(below);
    return result;
}

may_t may_dense_discriminant(may_t a, may_t b, may_t variable)
{
    return may_modulus() == MAY_ZERO ? run(find_discriminant, a, b, variable, SHORT_RESULTANT)
                                     : MAY_STAYS;
}

/* ---- Factors ---- */

static may_t factor(operands_t *x, bool complete)
{
    fmpz_poly_factor_t factors;
    fmpz_poly_factor_init(factors);
    may_integer_view_t views[2];
    const bool found =
        may_dense_factor_modulo(factors, x->numerators, complete,
                                fmpz_is_zero(x->prime) ? NULL : may_view_fmpz(&views[0], x->prime));
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, found ? may_fraction(may_view_fmpz(&views[0], &factors->c),
                                                    may_view_fmpz(&views[1], x->rationals[0]->den))
                                     : NULL);
    for (slong i = 0; found && i < factors->num; i++) {
        may_product_push_power(&product, write_integers(x, factors->p + i),
                               MAY_SMALL(factors->exp[i]));
    }
    fmpz_poly_factor_clear(factors);
    return may_product_finish(&product);
}

static may_t find_factors(operands_t *x)
{
    return factor(x, true);
}

static may_t find_squarefree_factors(operands_t *x)
{
    return factor(x, false);
}

may_t may_dense_factors(may_t x, bool complete, long most_degree)
{
    if (x == NULL || !may_is_sum(x)) {
        return MAY_STAYS;
    }
    return complete ? run(find_factors, x, MAY_STAYS, MAY_STAYS, most_degree)
                    : run(find_squarefree_factors, x, MAY_STAYS, MAY_STAYS,
                          dense_degree(x, NULL, most_degree));
}
