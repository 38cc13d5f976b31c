/* From interpolation modulo primes to the integers and to number fields, by Chinese remainders and
 * rational reconstruction (Wang 1981; Encarnacion 1995). */
#include <math.h>
#include <stdlib.h>

#include "poly/finite/planes.h"
#include "poly/modular/values.h"

#include <flint/fmpq.h>

enum {
    SPARE_BITS = 20, /* of the modulus, so that a reconstruction is seldom one by chance */
    MOST_BATCH = 64
};

typedef struct {
    const may_zippel_t *job;
    size_t attempt;
    uint64_t seed;
    may_poly_t images[MOST_BATCH];
    uint64_t primes[MOST_BATCH]; /* 0 where there is no image */
} batch_t;

static bool find_image(size_t index, void *data)
{
    batch_t *batch = data;
    const may_zippel_t *job = batch->job;
    uint64_t seed = may_hash_mix(batch->seed, index);
    may_finite_t field;
    bool found = false;
    const bool done =
        may_finite_open(&field, job->domain, job->operands[0], batch->attempt, &seed) &&
        may_zippel_run(batch->images + index, &found, job, &field, seed);
    batch->primes[index] = found ? field.words.n : 0;
    may_finite_close(&field);
    return done;
}

/* Clears *usable if an image is missing, or a prime comes twice. */
static bool add_batch(may_lift_t *lift, bool *usable, batch_t *batch, size_t count)
{
    may_prime_t *prime = may_allocate(1, sizeof *prime);
    for (size_t i = 0; i < count; i++) {
        batch->images[i] = may_domain_zero(batch->job->domain);
    }
    bool going = prime != NULL && may_parallel_for(count, find_image, batch);
    for (size_t i = 0; i < count; i++) {
        *usable = going && *usable && batch->primes[i] != 0 &&
                  !mpz_divisible_ui_p(lift->modulus, batch->primes[i]);
        if (*usable) {
            may_prime_init(prime, batch->primes[i]);
            going = may_lift_join(lift, batch->images + i, prime);
        }
        may_poly_clear(batch->images + i);
    }
    may_free(prime);
    return going;
}

/* Most residues are small once they are multiplied by the denominator of those before them. */
static bool find_denominator(fmpz_t out, bool *found, const may_lift_t *lift)
{
    fmpz_t modulus, bound, value, above, below;
    fmpz *const all[] = {modulus, bound, value, above, below};
    for (size_t i = 0; i < MAY_COUNT(all); i++) {
        fmpz_init(all[i]);
    }
    fmpz_set_mpz(modulus, lift->modulus);
    fmpz_fdiv_q_2exp(bound, modulus, SPARE_BITS);
    const flint_bitcnt_t bits = fmpz_bits(bound);
    fmpz_sqrt(bound, bound);
    fmpz_one(out);
    bool going = true;
    *found = bits > 0;
    for (size_t i = 0; going && *found && i < lift->poly.length; i++) {
        may_integer_view_t view;
        fmpz_set_mpz(value, may_poly_coefficient(&view, &lift->poly, i));
        fmpz_mul(value, value, out);
        fmpz_smod(value, value, modulus);
        if (fmpz_bits(value) >= bits) {
            fmpz_mod(value, value, modulus);
            *found = _fmpq_reconstruct_fmpz_2(above, below, value, modulus, bound, bound);
            fmpz_mul(out, out, below);
            *found = *found && fmpz_bits(out) < bits;
        }
        going = may_spend_on_limbs(20 + bits / 64, 1 + bits / 64);
    }
    for (size_t i = 0; i < MAY_COUNT(all); i++) {
        fmpz_clear(all[i]);
    }
    return going;
}

static bool reconstruct(may_poly_t *out, may_poly_t *scale, bool *found, const may_lift_t *lift)
{
    fmpz_t denominator;
    fmpz_init(denominator);
    bool going = find_denominator(denominator, found, lift);
    if (going && *found) {
        may_integer_view_t view;
        mpz_srcptr factor = may_view_fmpz(&view, denominator);
        may_poly_t scaled;
        going = may_domain_set_integer(scale, factor) &&
                may_poly_put(out, &scaled,
                             may_poly_residues(&scaled, &lift->poly, factor, lift->modulus));
        *found = going && may_poly_height_bits(out) + SPARE_BITS < mpz_sizeinbase(lift->modulus, 2);
    }
    fmpz_clear(denominator);
    return going;
}

/* One wrong image would keep the residues from settling. So past a generous guess at their size the
 * attempt ends, and the next one goes twice as far. */
static double most_bits(const may_zippel_t *job, size_t attempt)
{
    const may_poly_domain_t *domain = job->domain;
    double bits = domain->degree > 0 ? (double)labs(fmpz_poly_max_bits(domain->minimal)) : 0;
    for (size_t i = 0; i < MAY_ZIPPEL_OPERANDS && job->operands[i] != NULL; i++) {
        bits +=
            (double)(may_poly_height_bits(job->operands[i]) + may_poly_degree(job->operands[i]));
    }
    return ldexp(4 * (double)(domain->degree + 1) * (bits + 64), (int)attempt);
}

bool may_zippel_find(may_poly_t *out, may_poly_t *scale, bool *found, const may_zippel_t *job,
                     const may_finite_t *field, size_t attempt, uint64_t *seed)
{
    *found = job->count == 0;
    if (*found || job->domain->modulus != NULL) {
        may_poly_drop(out);
        return may_domain_set_term(scale, 1, 0, 0) &&
               (*found || may_zippel_run(out, found, job, field, may_next_random(seed)));
    }
    batch_t *batch = may_allocate(1, sizeof *batch);
    may_lift_t lift;
    may_lift_init(&lift, job->domain->variables);
    const double most = most_bits(job, attempt);
    bool going = batch != NULL;
    bool usable = true;
    /* A reconstruction is tried as the primes grow by a quarter. */
    for (size_t used = 0, due = 1; going && usable && !*found;) {
        const size_t count = MAY_MIN(due - used, MOST_BATCH);
        batch->job = job;
        batch->attempt = attempt;
        batch->seed = may_next_random(seed);
        going = add_batch(&lift, &usable, batch, count);
        used += count;
        if (going && usable && used == due) {
            going = reconstruct(out, scale, found, &lift);
            usable = (double)mpz_sizeinbase(lift.modulus, 2) < most;
            due += 1 + due / 4;
        }
    }
    may_lift_clear(&lift);
    may_free(batch);
    return going;
}
