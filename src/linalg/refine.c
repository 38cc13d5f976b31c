/* Enclosures of the solutions of well-conditioned real systems, by iterative refinement.
 *
 * The rows are scaled to fixed point. R is an inverse in doubles; each step adds R times the
 * residual to the solution, and updates the residual exactly. Once |I - R A| < 1/2 is shown, the
 * error is at most 2 |R| times the residual, in the norm of rows. */
#include "linalg/refine.h"

#include <math.h>
#include <string.h>

#include "kernel/float/matrix.h"
#include "linalg/modular/lifting.h"

enum {
    STEP_BITS = 42,   /* of a correction */
    LEAST_GAIN = 10,  /* bits that a step has to be sure of */
    MOST_BITS = 700,  /* so that doubles hold each residual */
    SPARED_BITS = 20, /* by which the solution is shorter than the entries */
    SHIFT_BITS = 1 << 30
};

typedef struct {
    slong size;
    slong sides;
    slong bits;
    slong *exponents;    /* of the rows, and then of the sides */
    fmpz_mat_t fixed;    /* A 2^bits, within 2 */
    fmpz_mat_t residual; /* (B - A X) 2^(bits + scale) */
    fmpz_mat_t solution; /* X 2^scale */
    slong scale;
    double *inverse;
    double inverse_norm;
} job_t;

/* ---- Fixed point ---- */

static slong exponent_of(const arb_t x)
{
    return arb_is_zero(x) ? -SHIFT_BITS : arf_abs_bound_lt_2exp_si(arb_midref(x));
}

static void fix(job_t *job, const arb_mat_t a, const arb_mat_t b)
{
    slong *columns = job->exponents + job->size;
    for (slong j = 0; j < job->sides; j++) {
        columns[j] = -SHIFT_BITS;
    }
    for (slong i = 0; i < job->size; i++) {
        slong row = -SHIFT_BITS;
        for (slong j = 0; j < job->size; j++) {
            row = MAY_MAX(row, exponent_of(arb_mat_entry(a, i, j)));
        }
        for (slong j = 0; j < job->size; j++) {
            arf_get_fmpz_fixed_si(fmpz_mat_entry(job->fixed, i, j),
                                  arb_midref(arb_mat_entry(a, i, j)), row - job->bits);
        }
        for (slong j = 0; j < job->sides; j++) {
            columns[j] = MAY_MAX(columns[j], exponent_of(arb_mat_entry(b, i, j)) - row);
        }
        job->exponents[i] = row;
    }
    for (slong i = 0; i < job->size; i++) {
        for (slong j = 0; j < job->sides; j++) {
            arf_get_fmpz_fixed_si(fmpz_mat_entry(job->residual, i, j),
                                  arb_midref(arb_mat_entry(b, i, j)),
                                  job->exponents[i] + columns[j] - job->bits);
        }
    }
}

/* The entries over 2^bits, each within a relative 2^-52. */
static void to_doubles(double *out, const fmpz_mat_t matrix, slong bits)
{
    const double scale = ldexp(1, (int)-bits);
    for (slong i = 0; i < fmpz_mat_nrows(matrix); i++) {
        for (slong j = 0; j < fmpz_mat_ncols(matrix); j++) {
            *out++ = scale * fmpz_get_d(fmpz_mat_entry(matrix, i, j));
        }
    }
}

/* ---- The inverse in doubles ---- */

/* It is infinite if an entry is no number. */
static double norm_of(const double *matrix, size_t rows, size_t columns)
{
    double norm = 0;
    for (size_t i = 0; i < rows; i++) {
        double sum = 0;
        for (size_t j = 0; j < columns; j++) {
            sum += fabs(matrix[i * columns + j]);
        }
        norm = isnan(sum) ? INFINITY : fmax(norm, sum);
    }
    return norm;
}

/* Gauss and Jordan's method in place, with pivots by rows. Row i takes its pivot from column
 * places[i], so that the rows and the columns of the inverse are out of order. */
static bool invert_in_place(may_residues_t *matrix)
{
    const may_small_prime_t none = may_small_prime(0);
    uint32_t *places = matrix->pivots;
    for (uint32_t i = 0; i < matrix->rows; i++) {
        places[i] = i;
    }
    for (size_t i = 0; i < matrix->rows; i++) {
        double *row = may_residues_row(matrix, i);
        size_t best = i;
        for (size_t j = i + 1; j < matrix->rows; j++) {
            best = fabs(row[places[j]]) > fabs(row[places[best]]) ? j : best;
        }
        const uint32_t column = places[best];
        places[best] = places[i];
        places[i] = column;
        const double inverse = row[column] != 0 ? 1 / row[column] : 0;
        row[column] = 1;
        may_residues_scale(row, inverse, matrix->pitch, &none);
        for (size_t k = 0; k < matrix->rows; k++) {
            double *other = may_residues_row(matrix, k);
            if (k != i) {
                const double factor = other[column];
                other[column] = 0;
                may_residues_add(other, -factor, row, matrix->pitch, &none);
            }
        }
        if (!may_spend(matrix->rows * matrix->pitch / 2)) {
            return false;
        }
    }
    return true;
}

/* Sets *good if the inverse is close enough. `room` has two squares. */
static bool find_inverse(job_t *job, bool *good, double *room)
{
    const size_t size = (size_t)job->size;
    may_residues_t matrix;
    bool going = may_residues_init(&matrix, size, size);
    to_doubles(room, job->fixed, job->bits);
    for (size_t i = 0; going && i < size; i++) {
        memcpy(may_residues_row(&matrix, i), room + i * size, size * sizeof *room);
    }
    going = going && invert_in_place(&matrix);
    for (size_t i = 0; going && i < size * size; i++) {
        job->inverse[matrix.pivots[i / size] * size + i % size] =
            may_residues_row(&matrix, i / size)[matrix.pivots[i % size]];
    }
    may_residues_clear(&matrix);
    double *product = room + size * size;
    if (!going || !may_matrix_multiply(&(may_matrix_product_t){product, job->inverse, room, size,
                                                               size, size, false})) {
        return false;
    }
    for (size_t i = 0; i < size; i++) {
        product[i * size + i] -= 1;
    }
    job->inverse_norm = norm_of(job->inverse, size, size);
    const double rounding =
        ((double)size + 8) * 0x1p-51 * job->inverse_norm * norm_of(room, size, size);
    const double error = norm_of(product, size, size);
    *good = error < ldexp(1, -LEAST_GAIN) && error + rounding < 0.25;
    return true;
}

/* ---- Refinement ---- */

/* Sets *gain to the bits that the scale has grown by. `room` has twice the solution's entries. */
static bool refine_once(job_t *job, slong *gain, fmpz_mat_t step, fmpz_mat_t product, double *room)
{
    const size_t count = (size_t)(job->size * job->sides);
    double *correction = room + count;
    to_doubles(room, job->residual, job->bits);
    if (!may_matrix_multiply(&(may_matrix_product_t){correction, job->inverse, room,
                                                     (size_t)job->size, (size_t)job->size,
                                                     (size_t)job->sides, false})) {
        return false;
    }
    const double largest = norm_of(correction, count, 1);
    *gain = largest < 0x1p41 ? STEP_BITS - MAY_MAX(ilogb(largest), -STEP_BITS) : 0;
    if (*gain == 0) {
        return true;
    }
    const double factor = ldexp(1, (int)*gain);
    for (slong i = 0; i < job->size; i++) {
        for (slong j = 0; j < job->sides; j++) {
            fmpz_set_si(fmpz_mat_entry(step, i, j), (slong)(*correction++ * factor));
        }
    }
    if (!may_integers_mul(product, job->fixed, step)) {
        return false;
    }
    job->scale += *gain;
    fmpz_mat_scalar_mul_2exp(job->solution, job->solution, (ulong)*gain);
    fmpz_mat_add(job->solution, job->solution, step);
    fmpz_mat_scalar_mul_2exp(job->residual, job->residual, (ulong)*gain);
    fmpz_mat_sub(job->residual, job->residual, product);
    return true;
}

/* The true residual differs from the kept one by at most 2 (1 + size |X|) / 2^bits. */
static void enclose_side(arb_mat_t out, const job_t *job, slong side)
{
    slong residual_bits = 0;
    slong solution_bits = job->scale;
    for (slong i = 0; i < job->size; i++) {
        residual_bits =
            MAY_MAX(residual_bits, (slong)fmpz_bits(fmpz_mat_entry(job->residual, i, side)));
        solution_bits =
            MAY_MAX(solution_bits, (slong)fmpz_bits(fmpz_mat_entry(job->solution, i, side)));
    }
    const slong error_bits =
        1 + MAY_MAX(residual_bits, solution_bits + 1 + (slong)FLINT_BIT_COUNT((ulong)job->size));
    const slong exponent = job->exponents[job->size + side] - job->scale;
    for (slong i = 0; i < job->size; i++) {
        arb_ptr entry = arb_mat_entry(out, i, side);
        arb_set_fmpz(entry, fmpz_mat_entry(job->solution, i, side));
        mag_set_d(arb_radref(entry), 2 * job->inverse_norm);
        mag_mul_2exp_si(arb_radref(entry), arb_radref(entry), error_bits - job->bits);
        arb_mul_2exp_si(entry, entry, exponent);
    }
}

static bool refine(arb_mat_t out, bool *found, job_t *job, double *room)
{
    fmpz_mat_t step;
    fmpz_mat_t product;
    fmpz_mat_init(step, job->size, job->sides);
    fmpz_mat_init(product, job->size, job->sides);
    bool going = find_inverse(job, found, room);
    while (going && *found && job->scale + ilogb(job->inverse_norm) < job->bits - SPARED_BITS) {
        slong gain = 0;
        going = refine_once(job, &gain, step, product, room);
        *found = gain > 0;
    }
    for (slong side = 0; going && *found && side < job->sides; side++) {
        enclose_side(out, job, side);
    }
    fmpz_mat_clear(step);
    fmpz_mat_clear(product);
    return going;
}

bool may_refine_solution(arb_mat_t out, bool *found, const arb_mat_t a, const arb_mat_t b,
                         slong bits)
{
    job_t job = {.size = arb_mat_nrows(a), .sides = arb_mat_ncols(b), .bits = bits - 4};
    const size_t area = (size_t)(job.size * MAY_MAX(job.size, job.sides));
    *found = false;
    if (bits > MOST_BITS) {
        return true;
    }
    job.exponents = may_allocate((size_t)(job.size + job.sides), sizeof *job.exponents);
    job.inverse = may_allocate(3 * area, sizeof *job.inverse);
    bool going = job.exponents != NULL && job.inverse != NULL;
    if (going) {
        fmpz_mat_init(job.fixed, job.size, job.size);
        fmpz_mat_init(job.residual, job.size, job.sides);
        fmpz_mat_init(job.solution, job.size, job.sides);
        fix(&job, a, b);
        going = refine(out, found, &job, job.inverse + area);
        fmpz_mat_clear(job.fixed);
        fmpz_mat_clear(job.residual);
        fmpz_mat_clear(job.solution);
    }
    may_free(job.exponents);
    may_free(job.inverse);
    return going;
}
