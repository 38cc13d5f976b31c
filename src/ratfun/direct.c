/* Division and resultants of polynomials in symbols, on the packed kernels as they stand. */
#include "ratfun/direct.h"

#include "poly/core/linear.h"
#include "poly/div/div.h"
#include "poly/resultant/resultant.h"
#include "ratfun/plain.h"

typedef struct {
    may_plain_t plain;
    const may_poly_t *polys[2];
    uint32_t variable;
    mpq_t scale; /* of the result */
} operands_t;

/* It gives MAY_STAYS, NULL, or the result. */
typedef may_t job_t(operands_t *x);

static may_t run(job_t *job, may_t a, may_t b, may_t variable)
{
    may_mark_t mark;
    may_mark(mark);
    operands_t x;
    may_t result = NULL;
    if (may_plain_open_rational(&x.plain, b != MAY_STAYS ? 2 : 1, (const may_t[]){a, b},
                                variable)) {
        result = MAY_STAYS;
    }
    if (result != NULL && x.plain.ring.fits && may_ring_size(&x.plain.ring) > 0) {
        x.polys[0] = &x.plain.frames[0].poly;
        x.polys[1] = &x.plain.frames[1].poly;
        x.variable = variable != MAY_STAYS ? may_ring_place(&x.plain.ring, variable) : 0;
        mpq_init(x.scale);
        mpq_set_ui(x.scale, 1, 1);
        result = job(&x);
        mpq_clear(x.scale);
    }
    may_plain_close(&x.plain);
    return may_keep(mark, result);
}

static may_t run_after(may_t dense, job_t *job, may_t a, may_t b, may_t variable)
{
    return dense != MAY_STAYS ? dense : run(job, a, b, variable);
}

static bool find_degree(uint64_t *degree, const operands_t *x, size_t side)
{
    uint64_t lowest;
    return may_poly_range(&lowest, degree, x->polys[side], x->variable);
}

/* Multiplies the result's scale by a power of an operand's. */
static bool take_scale(operands_t *x, size_t side, uint64_t exponent)
{
    mpq_srcptr own = x->plain.frames[side].scale;
    mpq_t power;
    mpq_init(power);
    const bool done = may_integer_power(mpq_numref(power), mpq_numref(own), exponent) &&
                      may_integer_power(mpq_denref(power), mpq_denref(own), exponent);
    mpq_mul(x->scale, x->scale, power);
    mpq_clear(power);
    return done;
}

static void divide_scale(operands_t *x, mpz_srcptr divisor)
{
    mpz_mul(mpq_denref(x->scale), mpq_denref(x->scale), divisor);
    mpq_canonicalize(x->scale);
}

/* ---- Division ---- */

/* A leading coefficient that is no number gives fractions. */
static may_t divide(operands_t *x, may_wanted_t wanted)
{
    uint64_t degree;
    may_poly_t leading;
    if (!find_degree(&degree, x, 1) ||
        !may_poly_slice(&leading, x->polys[1], x->variable, degree)) {
        return NULL;
    }
    const bool whole = may_poly_is_constant(&leading);
    may_poly_clear(&leading);
    if (!whole) {
        return MAY_STAYS;
    }
    may_division_t division;
    may_t result = NULL;
    if (may_poly_pseudo_divide(&division, wanted, x->polys[0], x->polys[1], x->variable,
                               x->plain.modulus)) {
        may_integer_view_t view;
        mpq_set(x->scale, x->plain.frames[0].scale);
        divide_scale(x, may_poly_coefficient(&view, &division.scale, 0));
        if (wanted == MAY_WANT_QUOTIENT) {
            mpq_div(x->scale, x->scale, x->plain.frames[1].scale);
        }
        result = may_plain_write_scaled(
            &x->plain, wanted == MAY_WANT_QUOTIENT ? &division.quotient : &division.remainder,
            x->scale);
    }
    may_division_clear(&division);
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

may_t may_direct_quo(may_t a, may_t b, may_t variable)
{
    return run_after(may_dense_quo(a, b, variable), find_quotient, a, b, variable);
}

may_t may_direct_rem(may_t a, may_t b, may_t variable)
{
    return run_after(may_dense_rem(a, b, variable), find_remainder, a, b, variable);
}

/* By Gauss's lemma a primitive divisor leaves integers. */
static bool divide_by_primitive(may_poly_t *out, bool *exact, operands_t *x)
{
    may_integer_view_t views[2];
    mpz_t content;
    mpz_init(content);
    mpz_abs(content, may_poly_coefficient(&views[0], x->polys[1], 0));
    may_poly_t primitive = {.length = 0};
    const bool done =
        may_poly_content_gcd(content, x->polys[1]) &&
        may_poly_scale(&primitive, x->polys[1], may_view_small(&views[1], 1), content) &&
        may_poly_divide(out, exact, x->polys[0], &primitive);
    mpq_div(x->scale, x->plain.frames[0].scale, x->plain.frames[1].scale);
    divide_scale(x, content);
    may_poly_clear(&primitive);
    mpz_clear(content);
    return done;
}

static may_t find_exact_quotient(operands_t *x)
{
    mpz_srcptr modulus = x->plain.modulus;
    if (modulus != NULL && mpz_probab_prime_p(modulus, 1) == 0) {
        return MAY_STAYS;
    }
    may_poly_t quotient;
    bool exact = false;
    if (!(modulus != NULL
              ? may_poly_divide_modulo(&quotient, &exact, x->polys[0], x->polys[1], modulus)
              : divide_by_primitive(&quotient, &exact, x))) {
        return NULL;
    }
    return exact ? may_plain_write_scaled(&x->plain, &quotient, x->scale) : may_refuse_quotient();
}

may_t may_direct_divexact(may_t a, may_t b, may_t variable)
{
    return run_after(may_dense_divexact(a, b, variable), find_exact_quotient, a, b, variable);
}

/* ---- Resultants ---- */

static may_t find_resultant(operands_t *x)
{
    uint64_t degrees[2];
    may_poly_t resultant = {.length = 0};
    const bool done =
        may_poly_resultant(&resultant, x->polys[0], x->polys[1], x->variable, x->plain.modulus) &&
        find_degree(&degrees[0], x, 0) && find_degree(&degrees[1], x, 1) &&
        take_scale(x, 0, degrees[1]) && take_scale(x, 1, degrees[0]);
    return may_poly_keep_if(&resultant, done)
               ? may_plain_write_scaled(&x->plain, &resultant, x->scale)
               : NULL;
}

may_t may_direct_resultant(may_t a, may_t b, may_t variable)
{
    return run_after(may_dense_resultant(a, b, variable), find_resultant, a, b, variable);
}

static may_t find_discriminant(operands_t *x)
{
    uint64_t degree;
    may_poly_t discriminant = {.length = 0};
    const bool done =
        may_poly_discriminant(&discriminant, x->polys[0], x->variable, x->plain.modulus) &&
        find_degree(&degree, x, 0) && take_scale(x, 0, 2 * degree - 2);
    return may_poly_keep_if(&discriminant, done)
               ? may_plain_write_scaled(&x->plain, &discriminant, x->scale)
               : NULL;
}

may_t may_direct_discriminant(may_t a, may_t b, may_t variable)
{
    return run_after(may_dense_discriminant(a, b, variable), find_discriminant, a, b, variable);
}
