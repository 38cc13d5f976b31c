/* The extended gcd in one variable. For coprime operands the resultant and its two multipliers are
 * minors of Sylvester's matrix, and come from their images modulo as many primes as Hadamard's
 * bound asks for. */
#include <math.h>

#include "poly/core/linear.h"
#include "poly/div/dense.h"
#include "poly/resultant/primes.h"
#include "poly/resultant/resultant.h"

#include <flint/fmpq_poly.h>

enum {
    SHORT_LENGTH = 12, /* up to which FLINT is the faster */
    TASK_NANOSECONDS = 100000
};

typedef struct {
    const fmpz_poly_struct *operands[2];
    size_t count; /* of the resultant and the coefficients of both multipliers */
    size_t prime_count;
    ulong *primes;
    ulong *residues;
} job_t;

/* Leaves the resultant 0 if the prime is of no use. */
static bool find_image(ulong *image, uint64_t *block, ulong modulus, const job_t *job)
{
    const size_t lengths[] = {(size_t)job->operands[0]->length, (size_t)job->operands[1]->length};
    may_euclid_row_t rows[2];
    may_rows_place(rows, block, MAY_MAX(lengths[0], lengths[1]), 3);
    image[0] = 0;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < lengths[side]; i++) {
            rows[side].words[0][i] = fmpz_fdiv_ui(job->operands[side]->coeffs + i, modulus);
        }
        rows[side].lengths[0] = lengths[side];
        rows[side].words[1 + side][0] = rows[side].lengths[1 + side] = 1;
        if (rows[side].words[0][lengths[side] - 1] == 0) {
            return true;
        }
    }
    may_prime_t prime;
    may_prime_init(&prime, modulus);
    uint64_t resultant;
    if (!may_vector_kernels(may_isa())->find_resultant(&resultant, rows, &prime)) {
        return false;
    }
    *image++ = resultant;
    for (size_t side = 0; resultant != 0 && side < 2; side++) {
        for (size_t i = 0; i + 1 < lengths[1 - side]; i++) {
            *image++ = i < rows->lengths[1 + side] ? rows->words[1 + side][i] : 0;
        }
    }
    return true;
}

static bool find_images(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    const slong length = MAY_MAX(job->operands[0]->length, job->operands[1]->length);
    uint64_t *block = may_allocate(may_rows_words((size_t)length, 3), sizeof *block);
    bool done = block != NULL;
    may_use_caches();
    for (size_t k = begin; done && k < end; k++) {
        ulong *image = job->residues + k * job->count;
        image[0] = 0;
        for (uint64_t slot = k; done && image[0] == 0; slot += job->prime_count) {
            job->primes[k] = may_prime_in_slot(slot);
            done =
                job->primes[k] != 0 && may_poll() && find_image(image, block, job->primes[k], job);
        }
    }
    may_free(block);
    return done;
}

static double norm_bits(const fmpz_poly_t a)
{
    fmpz_t squares;
    fmpz_init(squares);
    _fmpz_vec_dot(squares, a->coeffs, a->coeffs, a->length);
    may_integer_view_t view;
    const double bits = may_integer_log2(may_view_fmpz(&view, squares)) / 2;
    fmpz_clear(squares);
    return bits;
}

static bool solve_by_images(may_bezout_t *out, const fmpz_poly_t a, const fmpz_poly_t b)
{
    const double bits =
        (double)(b->length - 1) * norm_bits(a) + (double)(a->length - 1) * norm_bits(b) + 2;
    job_t job = {{a, b}, (size_t)(a->length + b->length - 1), 0, NULL, NULL};
    if (!may_check_integer_bits(bits) || !may_check_bytes((double)job.count * bits / 2)) {
        return false;
    }
    job.prime_count = may_primes_needed((uint64_t)bits, 1);
    job.primes = may_allocate(job.prime_count, sizeof *job.primes);
    job.residues = may_allocate(job.prime_count, job.count * sizeof *job.residues);
    fmpz *integers = _fmpz_vec_init((slong)job.count);
    const size_t grain = may_threshold(TASK_NANOSECONDS, 0) / (job.count * job.count) + 1;
    const bool done =
        job.primes != NULL && job.residues != NULL &&
        may_parallel_ranges(job.prime_count, grain, find_images, &job) &&
        may_join_residues(integers, job.residues, job.count, job.primes, job.prime_count);
    fmpz *next = integers;
    fmpz_swap(out->scale, next++);
    for (size_t side = 0; side < 2; side++) {
        const slong length = job.operands[1 - side]->length - 1;
        fmpz_poly_fit_length(out->multipliers[side], length);
        _fmpz_vec_swap(out->multipliers[side]->coeffs, next, length);
        _fmpz_poly_set_length(out->multipliers[side], length);
        _fmpz_poly_normalise(out->multipliers[side]);
        next += length;
    }
    _fmpz_vec_clear(integers, (slong)job.count);
    may_free(job.primes);
    may_free(job.residues);
    return done;
}

static bool solve_short(may_bezout_t *out, const fmpz_poly_t a, const fmpz_poly_t b)
{
    const double bits =
        (double)(b->length - 1) * norm_bits(a) + (double)(a->length - 1) * norm_bits(b);
    if (!may_check_integer_bits(bits) ||
        !may_check_scratch((double)(a->length + b->length) * bits / 2)) {
        return false;
    }
    fmpq_poly_t polys[5];
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpq_poly_init(polys[i]);
    }
    fmpq_poly_set_fmpz_poly(polys[3], a);
    fmpq_poly_set_fmpz_poly(polys[4], b);
    fmpq_poly_xgcd(polys[2], polys[0], polys[1], polys[3], polys[4]);
    fmpz_lcm(out->scale, fmpq_poly_denref(polys[0]), fmpq_poly_denref(polys[1]));
    for (size_t side = 0; side < 2; side++) {
        fmpq_poly_scalar_mul_fmpz(polys[side], polys[side], out->scale);
        fmpq_poly_get_numerator(out->multipliers[side], polys[side]);
    }
    for (size_t i = 0; i < MAY_COUNT(polys); i++) {
        fmpq_poly_clear(polys[i]);
    }
    return true;
}

bool may_dense_bezout(may_bezout_t *out, const fmpz_poly_t a, const fmpz_poly_t b)
{
    fmpz_poly_t rests[2];
    fmpz_poly_init(out->gcd);
    fmpz_init(out->scale);
    may_use_caches();
    fmpz_poly_gcd(out->gcd, a, b);
    fmpz_poly_primitive_part(out->gcd, out->gcd);
    for (size_t side = 0; side < 2; side++) {
        fmpz_poly_init(out->multipliers[side]);
        fmpz_poly_init(rests[side]);
    }
    const bool divided =
        may_dense_cofactor(rests[0], a, out->gcd) && may_dense_cofactor(rests[1], b, out->gcd);
    const slong shorter = MAY_MIN(rests[0]->length, rests[1]->length);
    const slong longer = MAY_MAX(rests[0]->length, rests[1]->length);
    const bool brief = shorter == 1 || longer <= (slong)may_threshold(SHORT_LENGTH, 2);
    const bool done = divided && (brief ? solve_short : solve_by_images)(out, rests[0], rests[1]);
    fmpz_poly_clear(rests[0]);
    fmpz_poly_clear(rests[1]);
    return done;
}

void may_bezout_clear(may_bezout_t *bezout)
{
    fmpz_poly_clear(bezout->gcd);
    fmpz_poly_clear(bezout->multipliers[0]);
    fmpz_poly_clear(bezout->multipliers[1]);
    fmpz_clear(bezout->scale);
}
