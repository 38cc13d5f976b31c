/* Determinants and Cramer's numerators from their values at points modulo one prime, and from those
 * images. The degrees and the coefficients are bounded beforehand, so the result is proved. */
#include <math.h>
#include <string.h>

#include "expr/number/number.h"
#include "linalg/modular/plan.h"

enum {
    TASK_NANOSECONDS = 200000
};

static bool cut_coefficients(may_images_t *job)
{
    const may_sparse_t *matrix = job->matrix;
    const bool replayed = job->replay.pattern != NULL;
    const size_t area = matrix->rows * job->pitch;
    const size_t length =
        replayed ? may_residues_pitch(job->term_count) : job->monomial_count * area + job->pitch;
    if (!may_planes_init(&job->planes, length, job->longest, MAY_RESIDUE_BITS)) {
        return false;
    }
    for (size_t i = 0, term = 0; i < matrix->rows; i++) {
        const may_sparse_row_t *row = matrix->row + i;
        for (size_t j = 0; j < row->count; j++) {
            const may_poly_t *entry = may_images_entry(row, j);
            for (size_t t = 0; t < entry->length; t++, term++) {
                may_integer_view_t view;
                size_t place = job->numbers[term] * area + i * job->pitch + row->columns[j];
                if (job->pencil != MAY_NO_PENCIL &&
                    may_images_exponent(entry, t, job->pencil) > 0) {
                    place = job->monomial_count * area + i;
                }
                may_planes_put(&job->planes, replayed ? term : place,
                               may_poly_coefficient(&view, entry, t));
            }
        }
    }
    return may_poll();
}

/* ---- One prime ---- */

static double power_of(double base, uint64_t exponent, const may_small_prime_t *prime)
{
    double power = 1;
    for (; exponent > 1; exponent /= 2) {
        power = exponent % 2 == 1 ? may_residue(power * base, prime) : power;
        base = may_residue(base * base, prime);
    }
    return exponent == 1 ? may_residue(power * base, prime) : power;
}

/* The values of the monomials at a point, `stride` apart. */
static void evaluate(double *out, size_t stride, const may_matrix_image_t *image, uint64_t code)
{
    const may_images_t *job = image->job;
    const may_small_prime_t *prime = &image->prime;
    for (size_t m = 0; m < job->monomial_count; m++) {
        out[m * stride] = 1;
    }
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        const may_axis_t *axis = job->grid.axes + i;
        const double point =
            may_axis_point(axis, image->starts[i], may_axis_exponent(axis, code), prime);
        for (size_t m = 0; m < job->monomial_count; m++) {
            if (job->monomials[m][i] > 0) {
                out[m * stride] = may_residue(
                    out[m * stride] * power_of(point, job->monomials[m][i], prime), prime);
            }
        }
    }
}

static bool solve_pencil(double *out, may_residues_t *matrix, may_matrix_image_t *image)
{
    const may_small_prime_t *prime = &image->prime;
    const double *diagonal =
        image->coefficients + image->job->monomial_count * matrix->rows * matrix->pitch;
    double product = 1;
    for (size_t i = 0; i < matrix->rows; i++) {
        if (diagonal[i] == 0) {
            image->unlucky = true;
            return true;
        }
        if (diagonal[i] != 1) {
            may_residues_scale(may_residues_row(matrix, i), may_residue_inverse(diagonal[i], prime),
                               matrix->pitch, prime);
            product = may_residue(product * diagonal[i], prime);
        }
    }
    const bool done = may_residues_charpoly(out, matrix, prime);
    may_residues_scale(out, product, image->job->width, prime);
    return done;
}

static bool solve_point(double *out, may_residues_t *matrix, may_matrix_image_t *image)
{
    const size_t sides = matrix->columns - matrix->rows;
    if (!may_residues_eliminate(matrix, sides > 0, &image->prime)) {
        return false;
    }
    if (!may_residues_are_regular(matrix)) {
        if (sides > 0) {
            image->unlucky = true;
        }
        return true;
    }
    out[0] = 1;
    for (size_t i = 0; i < matrix->rows; i++) {
        memcpy(out + 1 + matrix->pivots[i] * sides, may_residues_row(matrix, i) + matrix->rows,
               sides * sizeof *out);
    }
    may_residues_scale(out, matrix->determinant, image->job->width, &image->prime);
    return true;
}

static bool solve_points(size_t begin, size_t end, void *data)
{
    may_matrix_image_t *image = data;
    const may_images_t *job = image->job;
    const size_t area = job->matrix->rows * job->pitch;
    may_residues_t matrix;
    double *monomials = may_allocate(job->monomial_count + 1, sizeof *monomials);
    bool going =
        may_residues_init(&matrix, job->matrix->rows, job->matrix->columns) && monomials != NULL;
    for (size_t i = begin; going && !image->unlucky && i < end; i++) {
        evaluate(monomials, 1, image, job->grid.codes[i]);
        may_residues_combine((may_combination_t){matrix.entries, area, 0, monomials,
                                                 image->coefficients, area, job->monomial_count},
                             &image->prime);
        going = (job->pencil != MAY_NO_PENCIL ? solve_pencil : solve_point)(
            image->values + i * job->width, &matrix, image);
    }
    may_residues_clear(&matrix);
    may_free(monomials);
    return going;
}

static bool replay_points(size_t begin, size_t end, void *data)
{
    may_matrix_image_t *image = data;
    const may_images_t *job = image->job;
    double *monomials =
        may_allocate_zeroed(job->monomial_count * MAY_REPLAYED_POINTS, sizeof *monomials);
    double *room = may_allocate(may_replay_room(&job->replay), sizeof *room);
    bool going = monomials != NULL && room != NULL;
    for (size_t first = begin; going && !image->unlucky && first < end;
         first += MAY_REPLAYED_POINTS) {
        const may_sample_t sample = {MAY_MIN(end - first, MAY_REPLAYED_POINTS),
                                     monomials,
                                     job->first_terms,
                                     job->numbers,
                                     image->coefficients,
                                     &image->prime};
        double *values = image->values + first * job->width;
        for (size_t i = 0; i < sample.count; i++) {
            evaluate(monomials + i, MAY_REPLAYED_POINTS, image, job->grid.codes[first + i]);
        }
        going = may_replay_run(values, job->width, &job->replay, &sample, room);
        for (size_t i = 0; job->results > 1 && i < sample.count; i++) {
            if (values[i * job->width] == 0) {
                image->unlucky = true;
            }
        }
    }
    may_free(monomials);
    may_free(room);
    return going;
}

bool may_matrix_image_make_room(may_matrix_image_t *image)
{
    if (image->values == NULL) {
        image->values = may_allocate_zeroed(image->job->digits.length, sizeof *image->values);
    }
    return image->values != NULL;
}

typedef struct {
    may_matrix_image_t *image;
    size_t first;
} stretch_t;

static bool run_points(size_t begin, size_t end, void *data)
{
    const stretch_t *stretch = data;
    return (stretch->image->job->replay.pattern != NULL ? replay_points : solve_points)(
        stretch->first + begin, stretch->first + end, stretch->image);
}

bool may_matrix_image_evaluate(may_matrix_image_t *image, size_t begin, size_t end)
{
    const may_images_t *job = image->job;
    size_t grain = (size_t)(TASK_NANOSECONDS / job->point_nanoseconds) + 1;
    grain = job->replay.pattern != NULL ? (grain / MAY_REPLAYED_POINTS + 1) * MAY_REPLAYED_POINTS
                                        : may_threshold(grain, 2);
    image->coefficients = may_allocate(job->planes.length, sizeof *image->coefficients);
    const bool done =
        image->coefficients != NULL && may_matrix_image_make_room(image) &&
        may_planes_reduce(image->coefficients, &job->planes, &image->prime) &&
        may_parallel_ranges(end - begin, grain, run_points, &(stretch_t){image, begin});
    may_free(image->coefficients);
    return done;
}

bool may_matrix_image_interpolate(may_matrix_image_t *image)
{
    return image->unlucky ||
           may_points_interpolate(image->values, image->job->width, &image->job->grid,
                                  image->starts, &image->prime);
}

bool may_matrix_image_start(may_matrix_image_t *image, const may_images_t *job, uint64_t prime)
{
    *image = (may_matrix_image_t){.job = job, .prime = may_small_prime(prime)};
    return may_points_choose(image->starts, &job->grid, &image->prime);
}

/* ---- From images to results ---- */

bool may_images_absorb(may_images_t *job, may_matrix_image_t *image)
{
    if (image->raw && !may_matrix_image_interpolate(image)) {
        return false;
    }
    double *plane = may_digits_append(&job->digits, &image->prime);
    if (plane == NULL) {
        return false;
    }
    memcpy(plane, image->values, job->digits.length * sizeof *plane);
    return may_digits_absorb(&job->digits, &image->prime);
}

typedef struct {
    const may_images_t *job;
    may_poly_t *out;
} writing_t;

static bool write_result(size_t index, void *data)
{
    const may_images_t *job = ((const writing_t *)data)->job;
    const may_grid_points_t *grid = &job->grid;
    may_poly_t *out = ((const writing_t *)data)->out + index;
    const bool pencil = job->pencil != MAY_NO_PENCIL;
    uint64_t exponents[MAY_MOST_AXES + 1] = {0};
    uint64_t monomial[MAY_MOST_AXES + 2];
    may_poly_init(out, job->matrix->field->variables,
                  grid->degree + MAY_MOST_SQUARES + (pencil ? job->matrix->rows : 0));
    mpz_t value;
    mpz_init(value);
    bool going = true;
    for (size_t point = grid->count; going && point-- > 0;) {
        may_digits_prefetch(&job->digits, (point - MAY_MIN(point, 2)) * job->width + index);
        for (size_t i = 0; i < grid->axis_count; i++) {
            exponents[grid->axes[i].variable] =
                may_axis_exponent(grid->axes + i, grid->codes[point]);
        }
        for (size_t k = pencil ? job->results : 1; going && k-- > 0;) {
            if (pencil) {
                exponents[job->pencil] = k;
            }
            may_digits_get(value, &job->digits, point * job->width + index + k);
            may_layout_pack(out->layout, monomial, exponents);
            going = may_spend(job->digits.count * (mpz_size(value) + 10)) &&
                    (mpz_sgn(value) == 0 || may_poly_push(out, monomial, value));
        }
    }
    mpz_clear(value);
    return going && may_poly_normalise(out);
}

bool may_images_write(may_poly_t *out, size_t count, const may_images_t *job)
{
    return may_parallel_for(count, write_result, &(writing_t){job, out});
}

bool may_images_prepare(may_images_t *job)
{
    may_use_caches();
    if (!may_points_list(&job->grid)) {
        return false;
    }
    job->digits.length = job->grid.count * job->width;
    return cut_coefficients(job);
}
