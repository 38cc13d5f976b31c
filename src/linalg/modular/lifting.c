/* Dixon's p-adic lifting (1982), and rational reconstruction with a common denominator.
 *
 * No bound on the solution is relied on. A N = d B holds modulo M by construction; so it holds
 * exactly once N and d are so small that neither side can reach M / 2. */
#include "linalg/modular/lifting.h"

#include <math.h>

#include "expr/number/number.h"

enum {
    CHANCE_BITS = 16, /* by which a numerator is shorter than it need be, so that few are by luck */
    TASK_LIMBS = 1 << 12
};

/* ---- Echelon forms ---- */

static fmpz *allocate_integers(size_t count)
{
    return may_allocate_zeroed(count + 1, sizeof(fmpz));
}

static void free_integers(fmpz *integers, size_t count)
{
    for (size_t i = 0; integers != NULL && i < count; i++) {
        fmpz_clear(integers + i);
    }
    may_free(integers);
}

bool may_solved_init(may_solved_t *solved, const bool *is_free, size_t columns)
{
    may_solved_clear(solved);
    solved->columns = may_allocate(columns, sizeof *solved->columns);
    if (solved->columns == NULL) {
        return false;
    }
    for (uint32_t column = 0; column < columns; column++) {
        if (!is_free[column]) {
            solved->columns[solved->rank++] = column;
        }
    }
    for (uint32_t column = 0; column < columns; column++) {
        if (is_free[column]) {
            solved->columns[solved->rank + solved->nullity++] = column;
        }
    }
    fmpz_one(solved->denominator);
    solved->numerators = allocate_integers(solved->rank * solved->nullity);
    return solved->numerators != NULL;
}

void may_solved_clear(may_solved_t *solved)
{
    free_integers(solved->numerators, solved->rank * solved->nullity);
    fmpz_clear(solved->denominator);
    may_free(solved->columns);
    *solved = (may_solved_t){0};
}

bool may_solved_is_echelon(const may_solved_t *solved)
{
    const uint32_t *free_columns = solved->columns + solved->rank;
    for (size_t i = 0; i < solved->rank; i++) {
        for (size_t j = 0; j < solved->nullity && free_columns[j] < solved->columns[i]; j++) {
            if (!fmpz_is_zero(solved->numerators + i * solved->nullity + j)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Reconstruction ---- */

typedef struct {
    may_solved_t *solved;
    const may_digits_t *digits;
    fmpz_t modulus;
    double room; /* in bits */
    size_t first;
    size_t limb_work;
} reconstruction_t;

/* The entries are taken in a circle, from the hardest. */
static size_t place_of(const reconstruction_t *job, size_t turn)
{
    return (job->solved->hardest + turn) % (job->solved->rank * job->solved->nullity);
}

static bool fits(const reconstruction_t *job, const fmpz_t x)
{
    return (double)fmpz_bits(x) <= job->room;
}

static bool scale_entries(size_t begin, size_t end, void *data)
{
    const reconstruction_t *job = data;
    may_use_caches();
    for (size_t turn = job->first + begin; turn < job->first + end; turn++) {
        fmpz *entry = job->solved->numerators + place_of(job, turn);
        may_digits_get_fmpz(entry, job->digits, place_of(job, turn));
        if (!fmpz_is_one(job->solved->denominator)) {
            fmpz_mul(entry, entry, job->solved->denominator);
            fmpz_smod(entry, entry, job->modulus);
        }
    }
    return may_spend((end - begin) * job->limb_work);
}

/* Multiplies the denominator, and the first `count` numerators, by what this entry still needs. */
static bool extend_denominator(reconstruction_t *job, const fmpz_t entry, size_t count)
{
    fmpq_t value;
    fmpz_t residue;
    fmpq_init(value);
    fmpz_init(residue);
    fmpz_mod(residue, entry, job->modulus);
    bool found = fmpq_reconstruct_fmpz(value, residue, job->modulus) && fits(job, &value->num);
    if (found) {
        fmpz_mul(job->solved->denominator, job->solved->denominator, &value->den);
        found = fits(job, job->solved->denominator);
    }
    for (size_t turn = 0; found && turn < count; turn++) {
        fmpz *other = job->solved->numerators + place_of(job, turn);
        fmpz_mul(other, other, &value->den);
        fmpz_smod(other, other, job->modulus);
    }
    fmpz_clear(residue);
    fmpq_clear(value);
    return found;
}

bool may_solved_reconstruct(may_solved_t *solved, bool *found, const may_digits_t *digits,
                            double slack)
{
    const size_t count = solved->rank * solved->nullity;
    const size_t limbs = (size_t)digits->bits / 64 + 1;
    reconstruction_t job = {
        solved, digits, {0}, digits->bits - slack - 2 - CHANCE_BITS, 0, limbs * limbs + 50};
    *found = count == 0 || fits(&job, solved->denominator);
    if (!*found || count == 0) {
        return true;
    }
    may_digits_modulus(job.modulus, digits);
    bool going = true;
    size_t turn = 0;
    /* Batches double, so that a failure comes early and cheaply. */
    while (going && *found && job.first < count) {
        const size_t end = MAY_MIN(2 * job.first + 1, count);
        going = may_check_scratch(8 * (double)limbs * (double)end) &&
                may_parallel_ranges(end - job.first, may_threshold(TASK_LIMBS / limbs + 1, 1),
                                    scale_entries, &job);
        for (turn = job.first; going && *found && turn < end; turn++) {
            const fmpz *entry = solved->numerators + place_of(&job, turn);
            if (!fits(&job, entry)) {
                *found = extend_denominator(&job, entry, end);
                going = may_spend(end * job.limb_work);
            }
        }
        job.first = end;
    }
    for (size_t i = 0; going && *found && i < count; i++) {
        *found = fits(&job, solved->numerators + i);
    }
    if (!*found) {
        solved->hardest = place_of(&job, turn - 1);
    }
    fmpz_clear(job.modulus);
    return going;
}

/* ---- Lifting ---- */

bool may_dixon_start(may_dixon_t *lifting)
{
    lifting->digits.length = lifting->size * lifting->sides;
    lifting->residuals = allocate_integers(lifting->digits.length);
    return lifting->residuals != NULL;
}

void may_dixon_clear(may_dixon_t *lifting)
{
    free_integers(lifting->residuals, lifting->digits.length);
    may_digits_clear(&lifting->digits);
}

typedef struct {
    may_dixon_t *lifting;
    size_t first; /* of the new digits */
} advance_t;

static bool advance_side(size_t side, void *data)
{
    const advance_t *job = data;
    const may_dixon_t *lifting = job->lifting;
    const size_t pitch = may_residues_pitch(lifting->size);
    fmpz *residuals = lifting->residuals + side * lifting->size;
    double *x = may_allocate_zeroed(2 * pitch + 1, sizeof *x);
    bool going = x != NULL;
    may_use_caches();
    for (size_t k = job->first; going && k < lifting->digits.count; k++) {
        for (size_t i = 0; i < lifting->size; i++) {
            x[pitch + i] = may_residue_of(residuals + i, &lifting->prime);
        }
        going = lifting->solve(x, x + pitch, lifting) && lifting->subtract(residuals, x, lifting);
        double *digits = lifting->digits.digits + k * lifting->digits.length + side;
        for (size_t i = 0; going && i < lifting->size; i++) {
            fmpz_divexact_ui(residuals + i, residuals + i, (ulong)lifting->prime.modulus);
            digits[i * lifting->sides] = x[i];
        }
    }
    may_free(x);
    return going;
}

bool may_dixon_reach(may_dixon_t *lifting, double bits)
{
    advance_t job = {lifting, lifting->digits.count};
    while (lifting->digits.bits < bits) {
        if (may_digits_append(&lifting->digits, &lifting->prime) == NULL) {
            return false;
        }
    }
    return may_parallel_for(lifting->sides, advance_side, &job);
}

bool may_dixon_finish(may_solved_t *solved, bool *found, may_dixon_t *lifting, double row_bits,
                      double enough, double most)
{
    bool going = true;
    *found = false;
    enough += 2 * CHANCE_BITS;
    for (double bits = row_bits + 3 * CHANCE_BITS; going && !*found && bits <= most;) {
        fmpz_one(solved->denominator);
        going = may_dixon_reach(lifting, bits) &&
                may_solved_reconstruct(solved, found, &lifting->digits, row_bits);
        const double further = 1.3 * lifting->digits.bits;
        bits = bits < enough ? fmin(further, enough) : further;
    }
    return going;
}
