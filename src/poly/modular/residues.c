/* Dense polynomials modulo a prime: FLINT has one type for primes of a word, and one for the rest.
 */
#include "poly/modular/residues.h"

#include "poly/div/dense.h"
#include "runtime/long_flint.h"

#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>
#include <flint/nmod_poly_factor.h>

/* ---- Primes of a word ---- */

static void run_short(fmpz_poly_struct results[3], may_residues_job_t job,
                      const fmpz_poly_struct operands[2], ulong prime)
{
    nmod_poly_struct polys[5];
    nmod_poly_struct *const a = polys + 3;
    nmod_poly_struct *const b = polys + 4;
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        nmod_poly_init(polys + i, prime);
    }
    fmpz_poly_get_nmod_poly(a, operands);
    fmpz_poly_get_nmod_poly(b, operands + 1);
    switch (job) {
    case MAY_RESIDUES_GCD:
        nmod_poly_gcd(polys, a, b);
        break;
    case MAY_RESIDUES_BEZOUT:
        nmod_poly_xgcd(polys, polys + 1, polys + 2, a, b);
        break;
    case MAY_RESIDUES_DIVISION:
        nmod_poly_divrem(polys, polys + 1, a, b);
        break;
    case MAY_RESIDUES_RESULTANT:
        nmod_poly_set_coeff_ui(polys, 0, nmod_poly_resultant(a, b));
    }
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        if (i < 3) {
            fmpz_poly_set_nmod_poly_unsigned(results + i, polys + i);
        }
        nmod_poly_clear(polys + i);
    }
}

static void factor_short(fmpz_poly_factor_t out, fmpz_poly_t a, bool complete, ulong prime)
{
    nmod_poly_t image;
    nmod_poly_factor_t factors;
    nmod_poly_init(image, prime);
    nmod_poly_factor_init(factors);
    fmpz_poly_get_nmod_poly(image, a);
    nmod_poly_make_monic(image, image);
    if (complete) {
        nmod_poly_factor(factors, image);
    } else {
        nmod_poly_factor_squarefree(factors, image);
    }
    for (slong i = 0; i < factors->num; i++) {
        fmpz_poly_set_nmod_poly_unsigned(a, factors->p + i);
        fmpz_poly_factor_insert(out, a, factors->exp[i]);
    }
    nmod_poly_factor_clear(factors);
    nmod_poly_clear(image);
}

/* ---- Longer primes ---- */

static void run_long(fmpz_poly_struct results[3], may_residues_job_t job,
                     const fmpz_poly_struct operands[2], const fmpz_t prime)
{
    fmpz_mod_ctx_t field;
    fmpz_mod_ctx_init(field, prime);
    fmpz_mod_poly_struct polys[5];
    fmpz_mod_poly_struct *const a = polys + 3;
    fmpz_mod_poly_struct *const b = polys + 4;
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpz_mod_poly_init(polys + i, field);
    }
    fmpz_mod_poly_set_fmpz_poly(a, operands, field);
    fmpz_mod_poly_set_fmpz_poly(b, operands + 1, field);
    fmpz_t value;
    fmpz_init(value);
    switch (job) {
    case MAY_RESIDUES_GCD:
        fmpz_mod_poly_gcd(polys, a, b, field);
        break;
    case MAY_RESIDUES_BEZOUT:
        fmpz_mod_poly_xgcd(polys, polys + 1, polys + 2, a, b, field);
        break;
    case MAY_RESIDUES_DIVISION:
        fmpz_mod_poly_divrem(polys, polys + 1, a, b, field);
        break;
    case MAY_RESIDUES_RESULTANT:
        fmpz_mod_poly_resultant(value, a, b, field);
        fmpz_mod_poly_set_fmpz(polys, value, field);
    }
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        if (i < 3) {
            fmpz_mod_poly_get_fmpz_poly(results + i, polys + i, field);
        }
        fmpz_mod_poly_clear(polys + i, field);
    }
    fmpz_clear(value);
    fmpz_mod_ctx_clear(field);
}

static void factor_long(fmpz_poly_factor_t out, fmpz_poly_t a, bool complete, const fmpz_t prime)
{
    fmpz_mod_ctx_t field;
    fmpz_mod_poly_t image;
    fmpz_mod_poly_factor_t factors;
    fmpz_mod_ctx_init(field, prime);
    fmpz_mod_poly_init(image, field);
    fmpz_mod_poly_factor_init(factors, field);
    fmpz_mod_poly_set_fmpz_poly(image, a, field);
    fmpz_mod_poly_make_monic(image, image, field);
    (complete ? fmpz_mod_poly_factor : fmpz_mod_poly_factor_squarefree)(factors, image, field);
    for (slong i = 0; i < factors->num; i++) {
        fmpz_mod_poly_get_fmpz_poly(a, factors->poly + i, field);
        fmpz_poly_factor_insert(out, a, factors->exp[i]);
    }
    fmpz_mod_poly_factor_clear(factors, field);
    fmpz_mod_poly_clear(image, field);
    fmpz_mod_ctx_clear(field);
}

/* ---- Either ---- */

static void run_job(const may_argument_t *x)
{
    fmpz_poly_struct *results = x[0].value;
    const may_residues_job_t job = *(may_residues_job_t *)x[1].value;
    const fmpz_poly_struct *operands = x[2].value;
    fmpz_t prime;
    fmpz_init(prime);
    fmpz_set_mpz(prime, x[3].value);
    if (fmpz_abs_fits_ui(prime)) {
        run_short(results, job, operands, fmpz_get_ui(prime));
    } else {
        run_long(results, job, operands, prime);
    }
    for (size_t i = 0; i < 3; i++) {
        fmpz_poly_scalar_smod_fmpz(results + i, results + i, prime);
    }
    fmpz_clear(prime);
}

bool may_residues_run(fmpz_poly_struct results[3], may_residues_job_t job,
                      const fmpz_poly_struct operands[2], mpz_srcptr prime)
{
    const size_t limbs = 2 * mpz_size(prime);
    const may_estimate_t cost =
        may_cost_of_gcd(limbs * (size_t)operands[0].length, limbs * (size_t)operands[1].length);
    return MAY_LONG_CALL(run_job, cost, MAY_OUT_ARRAY(fmpz_poly, results, 3), MAY_IN_PLAIN(job),
                         MAY_IN_ARRAY(fmpz_poly, operands, 2), MAY_IN(mpz, prime));
}

static uint64_t *write_words(uint64_t *out, const fmpz_poly_t a, uint64_t prime)
{
    for (slong i = 0; i < a->length; i++) {
        *out++ = fmpz_fdiv_ui(a->coeffs + i, prime);
    }
    return out;
}

bool may_residues_gcd(uint64_t *out, size_t *length, const uint64_t *const operands[2],
                      const size_t lengths[2], bool cofactors, uint64_t prime)
{
    fmpz_poly_struct polys[8]; /* the results of the gcd, those of a division, and the operands */
    fmpz_poly_struct *const dense = polys + 6;
    if (!may_check_scratch(256 * (double)(lengths[0] + lengths[1]))) {
        return false;
    }
    may_use_caches();
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpz_poly_init(polys + i);
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = lengths[side]; i-- > 0;) {
            fmpz_poly_set_coeff_ui(dense + side, (slong)i, operands[side][i]);
        }
    }
    mpz_t view;
    mpz_srcptr modulus = mpz_roinit_n(view, &prime, 1);
    bool going = may_residues_run(polys, MAY_RESIDUES_GCD, dense, modulus);
    *length = (size_t)polys->length;
    out = write_words(out, polys, prime);
    for (size_t side = 0; going && cofactors && *length > 1 && side < 2; side++) {
        going = may_residues_run(polys + 3, MAY_RESIDUES_DIVISION,
                                 (fmpz_poly_struct[]){dense[side], polys[0]}, modulus);
        out = going ? write_words(out, polys + 3, prime) : out;
    }
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpz_poly_clear(polys + i);
    }
    return going;
}

static void run_factoring(const may_argument_t *x)
{
    fmpz_poly_factor_struct *out = x[0].value;
    const fmpz_poly_struct *a = x[1].value;
    const bool complete = *(bool *)x[2].value;
    fmpz_t prime;
    fmpz_init(prime);
    fmpz_set_mpz(prime, x[3].value);
    fmpz_poly_t rest;
    fmpz_poly_init(rest);
    fmpz_poly_scalar_smod_fmpz(rest, a, prime);
    fmpz_set(&out->c, fmpz_poly_lead(rest));
    may_dense_take_variable(out, rest, rest);
    if (rest->length > 1 && fmpz_abs_fits_ui(prime)) {
        factor_short(out, rest, complete, fmpz_get_ui(prime));
    } else if (rest->length > 1) {
        factor_long(out, rest, complete, prime);
    }
    for (slong i = 0; i < out->num; i++) {
        fmpz_poly_scalar_smod_fmpz(out->p + i, out->p + i, prime);
    }
    fmpz_poly_clear(rest);
    fmpz_clear(prime);
}

bool may_residues_factor(fmpz_poly_factor_t out, const fmpz_poly_t a, bool complete,
                         mpz_srcptr prime)
{
    const double limbs = (double)a->length * (double)mpz_size(prime);
    const may_estimate_t cost = {1000 * limbs * limbs, 256 * limbs};
    return MAY_LONG_CALL(run_factoring, cost, MAY_OUT(fmpz_poly_factor, out), MAY_IN(fmpz_poly, a),
                         MAY_IN_PLAIN(complete), MAY_IN(mpz, prime));
}
