/* Determinants and Cramer's numerators from their values at points modulo primes.
 *
 * The degrees of the rows and columns bound those of a minor, and Hadamard's inequality on the unit
 * torus bounds its coefficients; so the result is proved. A variable that only multiplies a
 * diagonal of integers, as in a characteristic polynomial, is the PENCIL variable and needs no
 * points. */
#include "linalg/modular/images.h"

#include <math.h>
#include <string.h>

#include "expr/number/number.h"

enum {
    MOST_SQUARES = 6, /* each halves the primes that suit */
    MOST_FAILURES = 3,
    TASK_NANOSECONDS = 100000
};

#define NO_PENCIL UINT32_MAX

typedef struct {
    const may_table_t *table;
    may_grid_points_t grid;
    uint32_t pencil;
    size_t results; /* at one point */
    size_t width;   /* their pitch */
    double bits;    /* of a coefficient of a result */
    size_t longest; /* of one of the table */
    double point_nanoseconds;

    /* For each monomial of the table, the matrix of its coefficients; then a row for the pencil. */
    size_t monomial_count;
    uint64_t *monomials; /* codes */
    size_t pitch;
    may_planes_t planes;
    may_digits_t digits;
} job_t;

static uint64_t exponent_of(const may_poly_t *poly, size_t index, uint32_t variable)
{
    return may_layout_field(poly->layout, may_poly_term(poly, index), variable + 1);
}

/* ---- Bounds ---- */

static bool is_pencil(const may_table_t *table, uint32_t variable)
{
    for (size_t i = 0; i < table->rows * table->columns; i++) {
        const may_poly_t *entry = table->entries + i;
        size_t found = 0;
        for (size_t t = 0; t < entry->length; t++) {
            if (exponent_of(entry, t, variable) > 0) {
                found += may_layout_field(entry->layout, may_poly_term(entry, t), 0) == 1 ? 1 : 2;
            }
        }
        if (found != (i % (table->rows + 1) == 0)) {
            return false;
        }
    }
    return true;
}

/* The highest sum of an entry's exponents of the axes from `first` to before `end`. */
static double degree_in(const may_poly_t *entry, const may_axis_t *first, const may_axis_t *end)
{
    uint64_t highest = 0;
    for (size_t t = 0; t < entry->length; t++) {
        uint64_t sum = 0;
        for (const may_axis_t *axis = first; axis < end; axis++) {
            sum += exponent_of(entry, t, axis->variable);
        }
        highest = MAY_MAX(highest, sum);
    }
    return (double)highest;
}

/* The same for all the results. It uses room for a degree of each column. */
static double degree_bound(const may_table_t *table, const may_axis_t *first, const may_axis_t *end,
                           double *columns)
{
    double by_rows = 0;
    memset(columns, 0, table->columns * sizeof *columns);
    for (size_t i = 0; i < table->rows; i++) {
        double highest = 0;
        for (size_t j = 0; j < table->columns; j++) {
            const double degree = degree_in(may_table_at(table, i, j), first, end);
            highest = MAY_MAX(highest, degree);
            columns[j] = MAY_MAX(columns[j], degree);
        }
        by_rows += highest;
    }
    double by_columns = 0;
    double entering = 0;
    for (size_t j = 0; j < table->columns; j++) {
        by_columns += j < table->rows ? columns[j] : 0;
        entering = MAY_MAX(entering, j < table->rows ? 0 : columns[j]);
    }
    return fmin(fmin(by_rows, by_columns + entering), 0x1p40);
}

/* The free variables come first. */
static void find_axes(job_t *job, const int64_t *squares)
{
    const may_table_t *table = job->table;
    may_grid_points_t *grid = &job->grid;
    size_t roots = 0;
    for (uint32_t v = 0; v < table->variables; v++) {
        const bool root = squares[v] != 0 && roots < MOST_SQUARES;
        if (!root && job->pencil == NO_PENCIL && table->rows == table->columns &&
            is_pencil(table, v)) {
            job->pencil = v;
            continue;
        }
        may_axis_t *axis = grid->axes + grid->axis_count++ - (root ? 0 : roots);
        memmove(axis + 1, axis, (root ? 0 : roots) * sizeof *axis);
        *axis = (may_axis_t){v, 2, 0, root ? squares[v] : 0};
        roots += root;
    }
}

static bool bound_degrees(job_t *job)
{
    may_grid_points_t *grid = &job->grid;
    double *columns = may_allocate(job->table->columns, sizeof *columns);
    if (columns == NULL) {
        return false;
    }
    may_axis_t *axis = grid->axes;
    for (; axis < grid->axes + grid->axis_count && axis->square == 0; axis++) {
        axis->span = (uint64_t)degree_bound(job->table, axis, axis + 1, columns) + 1;
    }
    grid->degree =
        axis > grid->axes ? (uint64_t)degree_bound(job->table, grid->axes, axis, columns) : 0;
    may_free(columns);
    return true;
}

/* The magnitude of a term on the torus, over 2^scale. */
static double term_size(const job_t *job, const may_poly_t *entry, size_t index, long scale)
{
    may_integer_view_t view;
    long exponent = 0;
    double size = fabs(mpz_get_d_2exp(&exponent, may_poly_coefficient(&view, entry, index)));
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        const may_axis_t *axis = job->grid.axes + i;
        if (axis->square != 0 && exponent_of(entry, index, axis->variable) > 0) {
            MAY_ASSERT(exponent_of(entry, index, axis->variable) == 1);
            size *= sqrt(fabs((double)axis->square));
        }
    }
    return ldexp(size, (int)MAY_MAX(exponent - scale, -400));
}

static size_t longest_in_row(const may_table_t *table, size_t row)
{
    size_t longest = 0;
    for (size_t j = 0; j < table->columns; j++) {
        const may_poly_t *entry = may_table_at(table, row, j);
        for (size_t t = 0; t < entry->length; t++) {
            may_integer_view_t view;
            longest = MAY_MAX(longest, mpz_sizeinbase(may_poly_coefficient(&view, entry, t), 2));
        }
    }
    return longest;
}

static void bound_coefficients(job_t *job)
{
    const may_table_t *table = job->table;
    job->bits = 3;
    for (size_t i = 0; i < table->rows; i++) {
        const size_t longest = longest_in_row(table, i);
        double squares = 0;
        for (size_t j = 0; j < table->columns; j++) {
            const may_poly_t *entry = may_table_at(table, i, j);
            double size = 0;
            for (size_t t = 0; t < entry->length; t++) {
                size += term_size(job, entry, t, (long)longest);
            }
            squares += size * size;
        }
        job->bits += squares > 0 ? (double)longest + log2(squares) / 2 : 0;
        job->longest = MAY_MAX(job->longest, longest);
    }
}

static double expected_nanoseconds(job_t *job)
{
    const may_table_t *table = job->table;
    const double size = (double)table->rows;
    const double entries = size * (double)job->pitch;
    const double primes = job->bits / MAY_RESIDUE_BITS + 1;
    const double points = may_points_count(&job->grid);
    double terms = 0;
    double spans = 0;
    for (size_t i = 0; i < table->rows * table->columns; i++) {
        terms += (double)table->entries[i].length;
    }
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        spans += (double)job->grid.axes[i].span;
    }
    const double monomials = job->monomials != NULL ? (double)job->monomial_count : terms / entries;
    const double planes = (double)job->longest / MAY_RESIDUE_BITS + 1;
    const double width = (double)job->width;
    const double solving = job->results > 1 ? 3 : 1;
    job->point_nanoseconds = solving * entries * (size / 24 + 4) + 200 * size +
                             monomials * (entries / 6 + 20) + spans * (5 + width / 4) +
                             primes * width / 8;
    if (primes > MAY_MOST_IMAGES || spans > 1 << 20 ||
        !may_bytes_fit(32 * (points * width * primes + monomials * entries * planes))) {
        return INFINITY;
    }
    return primes * (points * job->point_nanoseconds + monomials * entries * planes / 4 + 2000) +
           100 * terms;
}

/* ---- Coefficients ---- */

/* SIZE_MAX for the pencil's term. */
static size_t point_of_term(const job_t *job, const may_poly_t *entry, size_t index)
{
    if (job->pencil != NO_PENCIL && exponent_of(entry, index, job->pencil) > 0) {
        return SIZE_MAX;
    }
    uint64_t code = 0;
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        code += job->grid.axes[i].stride * exponent_of(entry, index, job->grid.axes[i].variable);
    }
    return may_points_find(&job->grid, code);
}

/* Numbers the monomials that occur from 1. */
static bool list_monomials(job_t *job, uint32_t *numbers)
{
    const may_table_t *table = job->table;
    job->monomials = may_allocate(job->grid.count, sizeof *job->monomials);
    for (size_t i = 0; job->monomials != NULL && i < table->rows * table->columns; i++) {
        for (size_t t = 0; t < table->entries[i].length; t++) {
            const size_t point = point_of_term(job, table->entries + i, t);
            if (point != SIZE_MAX && numbers[point] == 0) {
                job->monomials[job->monomial_count++] = job->grid.codes[point];
                numbers[point] = (uint32_t)job->monomial_count;
            }
        }
    }
    return job->monomials != NULL;
}

static bool cut_coefficients(job_t *job, const uint32_t *numbers)
{
    const may_table_t *table = job->table;
    const size_t area = table->rows * job->pitch;
    if (!may_planes_init(&job->planes, job->monomial_count * area + job->pitch, job->longest,
                         MAY_RESIDUE_BITS)) {
        return false;
    }
    for (size_t i = 0; i < table->rows; i++) {
        for (size_t j = 0; j < table->columns; j++) {
            const may_poly_t *entry = may_table_at(table, i, j);
            for (size_t t = 0; t < entry->length; t++) {
                may_integer_view_t view;
                const size_t point = point_of_term(job, entry, t);
                const size_t row = point != SIZE_MAX ? (numbers[point] - 1) * area + i * job->pitch
                                                     : job->monomial_count * area;
                may_planes_put(&job->planes, row + j, may_poly_coefficient(&view, entry, t));
            }
        }
    }
    return true;
}

/* ---- One prime ---- */

typedef struct {
    const job_t *job;
    may_small_prime_t prime;
    double starts[MAY_MOST_AXES];
    double *coefficients;
    double *values;
    atomic_bool unlucky;
} image_t;

static double power_of(double base, uint64_t exponent, const may_small_prime_t *prime)
{
    double power = 1;
    for (; exponent > 0; exponent /= 2) {
        power = exponent % 2 == 1 ? may_residue(power * base, prime) : power;
        base = may_residue(base * base, prime);
    }
    return power;
}

static void evaluate(may_residues_t *out, double *factors, const image_t *image, uint64_t code)
{
    const job_t *job = image->job;
    const may_small_prime_t *prime = &image->prime;
    for (size_t m = 0; m < job->monomial_count; m++) {
        factors[m] = 1;
    }
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        const may_axis_t *axis = job->grid.axes + i;
        const double point =
            may_axis_point(axis, image->starts[i], may_axis_exponent(axis, code), prime);
        for (size_t m = 0; m < job->monomial_count; m++) {
            const uint64_t exponent = may_axis_exponent(axis, job->monomials[m]);
            factors[m] = may_residue(factors[m] * power_of(point, exponent, prime), prime);
        }
    }
    const size_t area = out->rows * out->pitch;
    may_residues_combine((may_combination_t){out->entries, area, 0, factors, image->coefficients,
                                             area, job->monomial_count},
                         prime);
}

static bool solve_pencil(double *out, may_residues_t *matrix, image_t *image)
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

static bool solve_point(double *out, may_residues_t *matrix, image_t *image)
{
    const size_t sides = matrix->columns - matrix->rows;
    if (!may_residues_eliminate(matrix, sides > 0, &image->prime)) {
        return false;
    }
    if (!may_residues_are_regular(matrix)) {
        image->unlucky = image->unlucky || sides > 0;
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
    image_t *image = data;
    const job_t *job = image->job;
    may_residues_t matrix;
    double *factors = may_allocate(job->monomial_count + 1, sizeof *factors);
    bool going =
        may_residues_init(&matrix, job->table->rows, job->table->columns) && factors != NULL;
    for (size_t i = begin; going && !image->unlucky && i < end; i++) {
        evaluate(&matrix, factors, image, job->grid.codes[i]);
        going = (job->pencil != NO_PENCIL ? solve_pencil : solve_point)(
            image->values + i * job->width, &matrix, image);
    }
    may_residues_clear(&matrix);
    may_free(factors);
    return going;
}

static bool find_image(size_t index, void *data)
{
    image_t *image = (image_t *)data + index;
    const job_t *job = image->job;
    const size_t grain = (size_t)(TASK_NANOSECONDS / job->point_nanoseconds) + 1;
    image->coefficients = may_allocate(job->planes.length, sizeof *image->coefficients);
    image->values = may_allocate_zeroed(job->digits.length, sizeof *image->values);
    const bool done =
        image->coefficients != NULL && image->values != NULL &&
        may_planes_reduce(image->coefficients, &job->planes, &image->prime) &&
        may_parallel_ranges(job->grid.count, may_threshold(grain, 2), solve_points, image) &&
        (image->unlucky || may_points_interpolate(image->values, job->width, &job->grid,
                                                  image->starts, &image->prime));
    may_free(image->coefficients);
    return done;
}

/* ---- All primes ---- */

/* Chooses up to `most` primes that are still needed, after *prime. Returns how many. */
static size_t choose_primes(image_t *images, size_t most, uint64_t *prime, const job_t *job)
{
    size_t count = 0;
    for (double bits = job->digits.bits; count < most && bits < job->bits;) {
        *prime = may_residues_next_prime(*prime);
        images[count] = (image_t){.job = job, .prime = may_small_prime(*prime)};
        if (may_points_choose(images[count].starts, &job->grid, &images[count].prime)) {
            bits += log2((double)*prime);
            count++;
        }
    }
    return count;
}

static bool absorb(job_t *job, const image_t *image)
{
    double *plane = may_digits_append(&job->digits, &image->prime);
    if (plane == NULL) {
        return false;
    }
    memcpy(plane, image->values, job->digits.length * sizeof *plane);
    return may_digits_absorb(&job->digits, &image->prime);
}

static bool find_digits(job_t *job, bool *found)
{
    /* With many points, they are what the tasks share. */
    const size_t most = job->grid.count < 4 * may_thread_count() ? 2 * may_thread_count() : 1;
    image_t *images = may_allocate(most, sizeof *images);
    bool going = images != NULL;
    uint64_t prime = 0;
    size_t failures = 0;
    *found = true;
    while (going && *found && job->digits.bits < job->bits) {
        const size_t count = choose_primes(images, most, &prime, job);
        going = may_parallel_for(count, find_image, images);
        for (size_t i = 0; i < count; i++) {
            failures += images[i].unlucky;
            *found = *found && failures < MOST_FAILURES + job->digits.count;
            going = going && (images[i].unlucky || absorb(job, images + i));
            may_free(images[i].values);
        }
    }
    may_free(images);
    return going;
}

typedef struct {
    const job_t *job;
    may_table_t *out;
} writing_t;

static bool write_result(size_t index, void *data)
{
    const job_t *job = ((const writing_t *)data)->job;
    const may_grid_points_t *grid = &job->grid;
    may_poly_t *out = ((const writing_t *)data)->out->entries + index;
    const bool pencil = job->pencil != NO_PENCIL;
    uint64_t exponents[MAY_MOST_AXES + 1] = {0};
    uint64_t monomial[MAY_MOST_AXES + 2];
    may_poly_init(out, job->table->variables,
                  grid->degree + MOST_SQUARES + (pencil ? job->table->rows : 0));
    mpz_t value;
    mpz_init(value);
    bool going = true;
    for (size_t point = grid->count; going && point-- > 0;) {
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

static bool run(may_table_t *out, bool *found, job_t *job, double nanoseconds)
{
    uint32_t *numbers =
        may_points_list(&job->grid) ? may_allocate_zeroed(job->grid.count, sizeof *numbers) : NULL;
    bool going = numbers != NULL && list_monomials(job, numbers);
    *found = going && expected_nanoseconds(job) < nanoseconds;
    job->digits.length = job->grid.count * job->width;
    going = going && (!*found || (cut_coefficients(job, numbers) && find_digits(job, found)));
    may_free(numbers);
    if (!going || !*found) {
        return going;
    }
    const size_t count = job->pencil != NO_PENCIL ? 1 : job->results;
    return may_table_init(out, 1, count, job->table->variables) &&
           may_parallel_for(count, write_result, &(writing_t){job, out});
}

static bool plan(job_t *job, double *nanoseconds, const may_table_t *table, const int64_t *squares)
{
    *job =
        (job_t){.table = table, .pencil = NO_PENCIL, .pitch = may_residues_pitch(table->columns)};
    *nanoseconds = INFINITY;
    if (table->rows > table->columns || table->variables > MAY_MOST_AXES) {
        return true;
    }
    find_axes(job, squares);
    if (!bound_degrees(job)) {
        return false;
    }
    bound_coefficients(job);
    job->results = 1 + table->rows * (job->pencil != NO_PENCIL ? 1 : table->columns - table->rows);
    job->width = may_residues_pitch(job->results);
    *nanoseconds = expected_nanoseconds(job);
    return true;
}

bool may_images_cost(double *nanoseconds, const may_table_t *table, const int64_t *squares)
{
    job_t job;
    return plan(&job, nanoseconds, table, squares);
}

bool may_images_cramer(may_table_t *out, bool *found, const may_table_t *table,
                       const int64_t *squares, double nanoseconds)
{
    job_t job;
    double expected = 0;
    *out = (may_table_t){0};
    *found = false;
    may_use_caches();
    const bool done = plan(&job, &expected, table, squares) &&
                      (expected >= nanoseconds || run(out, found, &job, nanoseconds));
    may_digits_clear(&job.digits);
    may_free(job.planes.pieces);
    may_free(job.monomials);
    may_free(job.grid.codes);
    return done;
}
