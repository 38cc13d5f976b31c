/* From monic images to primitive polynomials. A polynomial's coefficients share most of their
 * denominator with each other and with the polynomial before. Once that is multiplied in, they are
 * integers or have a short denominator, and need about half the primes that Wang's balanced
 * reconstruction does. */
#include "poly/core/fmpz.h"
#include "poly/groebner/images.h"

#include <flint/fmpq.h>

enum {
    SPARE_BITS = 24, /* of the modulus, so that a small number is seldom one by chance */
    TASK_TERMS = 1 << 9
};

typedef struct {
    const may_gb_residues_t *residues;
    may_gb_system_t *out;
    size_t first; /* of the polynomials that are tried */
    fmpz_comb_t comb;
    fmpz_t modulus;
    fmpz_t hint;
} lifting_t;

/* The short denominator is tried first. */
static bool find_fraction(fmpz_t value, fmpz_t below, const fmpz_t modulus)
{
    const flint_bitcnt_t bits = fmpz_bits(modulus) - SPARE_BITS;
    fmpz_t residue, bounds[2];
    fmpz_init(residue);
    fmpz_init(bounds[0]);
    fmpz_init(bounds[1]);
    fmpz_mod(residue, value, modulus);
    bool found = false;
    for (flint_bitcnt_t share = 8; !found && share >= 2; share /= 2) {
        fmpz_one(bounds[0]);
        fmpz_mul_2exp(bounds[1], bounds[0], bits / share);
        fmpz_mul_2exp(bounds[0], bounds[0], bits - bits / share);
        found = _fmpq_reconstruct_fmpz_2(value, below, residue, modulus, bounds[0], bounds[1]);
    }
    fmpz_clear(residue);
    fmpz_clear(bounds[0]);
    fmpz_clear(bounds[1]);
    return found;
}

/* From the last term, which tends to be the longest. `scales` has room for two residues at each
 * prime. */
static bool lift_terms(fmpz *out, bool *found, const lifting_t *job, size_t index,
                       const fmpz_t hint, mp_limb_t *scales)
{
    const may_gb_residues_t *residues = job->residues;
    const size_t count = residues->primes.count;
    const slong length = (slong)residues->shape.items[index].length;
    mp_limb_t *images = scales + count;
    fmpz_t below;
    fmpz_comb_temp_t temporary;
    fmpz_init_set(below, hint);
    fmpz_comb_temp_init(temporary, job->comb);
    for (size_t p = 0; p < count; p++) {
        scales[p] = 1;
    }
    bool going = true;
    *found = true;
    for (slong i = length; going && *found && i-- > 0;) {
        for (size_t p = 0; p < count; p++) {
            const uint32_t prime = (uint32_t)residues->primes.items[p];
            const uint32_t *row = (const uint32_t *)residues->rows.items[p];
            if (!fmpz_is_one(below)) {
                scales[p] = scales[p] * fmpz_fdiv_ui(below, prime) % prime;
            }
            images[p] = row[residues->offsets[index] + (size_t)i] * scales[p] % prime;
        }
        fmpz_one(below);
        fmpz_multi_CRT_ui(out + i, images, job->comb, temporary, 1);
        if (fmpz_bits(out + i) + SPARE_BITS > fmpz_bits(job->modulus)) {
            *found = find_fraction(out + i, below, job->modulus);
            _fmpz_vec_scalar_mul_fmpz(out + i + 1, out + i + 1, length - i - 1, below);
        }
        going = may_spend(100 * count);
    }
    fmpz_comb_temp_clear(temporary);
    fmpz_clear(below);
    return going;
}

static bool store(may_gb_terms_t *out, fmpz *integers, slong length)
{
    fmpz_t content;
    fmpz_init_set(content, integers);
    for (slong i = length; i-- > 1 && !fmpz_is_one(content);) {
        fmpz_gcd(content, content, integers + i);
    }
    if (!fmpz_is_one(content)) {
        _fmpz_vec_scalar_divexact_fmpz(integers, integers, length, content);
    }
    fmpz_clear(content);
    out->width = may_magnitude(_fmpz_vec_max_bits(integers, length)) / 64 + 1;
    out->coefficients = may_allocate((size_t)length, 8 * out->width);
    for (size_t i = 0; out->coefficients != NULL && i < (size_t)length; i++) {
        fmpz_get_signed_ui_array((ulong *)out->coefficients + i * out->width, (slong)out->width,
                                 integers + i);
    }
    return out->coefficients != NULL;
}

static bool lift_poly(size_t place, void *data)
{
    const lifting_t *job = data;
    const size_t index = job->first + place;
    const size_t count = job->residues->primes.count;
    const slong length = (slong)job->residues->shape.items[index].length;
    if (job->out->items[index].coefficients != NULL) {
        return true;
    }
    may_use_caches();
    mp_limb_t *scales = may_check_scratch((double)length * (32 + 4 * (double)count))
                            ? may_allocate(2 * count, sizeof *scales)
                            : NULL;
    if (scales == NULL) {
        return false;
    }
    fmpz *integers = _fmpz_vec_init(length);
    const fmpz one = 1;
    bool found = false;
    bool going =
        lift_terms(integers, &found, job, index, job->hint, scales) &&
        (found || fmpz_is_one(job->hint) || lift_terms(integers, &found, job, index, &one, scales));
    going = going &&
            (!found || fmpz_sgn(integers) <= 0 || store(job->out->items + index, integers, length));
    _fmpz_vec_clear(integers, length);
    may_free(scales);
    return going;
}

bool may_gb_reconstruct(may_gb_system_t *out, size_t *done, const may_gb_residues_t *residues)
{
    lifting_t job = {.residues = residues, .out = out};
    fmpz_init_set_ui(job.modulus, 1);
    fmpz_init_set_ui(job.hint, 1);
    for (size_t p = 0; p < residues->primes.count; p++) {
        fmpz_mul_ui(job.modulus, job.modulus, residues->primes.items[p]);
    }
    fmpz_comb_init(job.comb, residues->primes.items, (slong)residues->primes.count);
    bool going = true;
    /* One is tried alone, and if that succeeds the next few together. */
    bool succeeding = fmpz_bits(job.modulus) > SPARE_BITS + 8;
    for (size_t most = 1; going && succeeding && *done < out->count;
         most = 2 * may_thread_count()) {
        job.first = *done;
        if (job.first > 0) {
            const may_gb_terms_t *last = out->items + job.first - 1;
            fmpz_set_signed_ui_array(job.hint, (const ulong *)last->coefficients,
                                     (slong)last->width);
        }
        const bool short_one = residues->shape.items[job.first].length * residues->primes.count <
                               may_threshold(TASK_TERMS, 0);
        going = may_parallel_for(short_one ? 1 : MAY_MIN(most, out->count - job.first), lift_poly,
                                 &job);
        while (*done < out->count && out->items[*done].coefficients != NULL) {
            ++*done;
        }
        succeeding = *done > job.first;
    }
    fmpz_comb_clear(job.comb);
    fmpz_clear(job.modulus);
    fmpz_clear(job.hint);
    return going;
}
