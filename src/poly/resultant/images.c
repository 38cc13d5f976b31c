/* Resultants from their values at the points of a grid, modulo primes (Collins 1971).
 *
 * The coordinates are 0, 1, 2 and so on, and add up to at most the total degree. Sylvester's
 * determinant is evaluated with its formal degrees, so no point and no prime is unlucky. Newton's
 * interpolation takes differences along each axis, and then changes the basis along each. The
 * coefficients are bounded as by Goldstein and Graham (1974). */
#include <math.h>

#include "kernel/scratch.h"
#include "poly/core/linear.h"
#include "poly/core/sink.h"
#include "poly/resultant/primes.h"
#include "poly/resultant/resultant.h"

enum {
    TASK_NANOSECONDS = 200000,
    MOST_WEIGHT = 3, /* of the main variable, in the bounds on degrees */
    MOST_CELL_BITS = 40,
    TOTAL_FIELD = 0
};

/* ---- Planning ---- */

/* With a weight w for the main variable, an entry's degree is at most a bound of its row less w
 * times its column. Summed over a permutation, those bound the determinant's. */
static double bound_degree(const may_pair_t *pair, uint32_t field)
{
    double highest[2][MOST_WEIGHT + 2] = {{0}};
    for (size_t side = 0; side < 2; side++) {
        const may_poly_t *a = pair->polys[side];
        const may_field_t own = may_field_at(a->layout, field);
        const may_field_t main = may_field_at(a->layout, pair->variable + 1);
        for (size_t i = 0; i < a->length; i++) {
            const double power = (double)may_field_get(main, may_poly_term(a, i));
            const double degree = (double)may_field_get(own, may_poly_term(a, i)) -
                                  (field == TOTAL_FIELD ? power : 0);
            for (int weight = -1; weight <= MOST_WEIGHT; weight++) {
                double *bound = &highest[side][weight + 1];
                *bound =
                    i == 0 ? degree + weight * power : MAY_MAX(*bound, degree + weight * power);
            }
        }
    }
    const double m = (double)pair->degrees[0];
    const double n = (double)pair->degrees[1];
    double least = INFINITY;
    for (int weight = -1; weight <= MOST_WEIGHT; weight++) {
        least =
            fmin(least, n * highest[0][weight + 1] + m * highest[1][weight + 1] - weight * m * n);
    }
    return fmax(least, 0);
}

/* log2 of the Euclidean norm of the sums of the magnitudes in each coefficient. */
static bool measure_norm(double *bits, const may_pair_t *pair, size_t side)
{
    const may_poly_t *a = pair->polys[side];
    const slong length = (slong)pair->degrees[side] + 1;
    fmpz *sums = _fmpz_vec_init(length + 1);
    fmpz *spare = sums + length;
    for (size_t i = 0; i < a->length; i++) {
        may_integer_view_t view;
        fmpz *sum = sums + may_layout_field(a->layout, may_poly_term(a, i), pair->variable + 1);
        fmpz_set_mpz(spare, may_poly_coefficient(&view, a, i));
        (fmpz_sgn(spare) < 0 ? fmpz_sub : fmpz_add)(sum, sum, spare);
    }
    _fmpz_vec_dot(spare, sums, sums, length);
    may_integer_view_t view;
    *bits = may_integer_log2(may_view_fmpz(&view, spare)) / 2;
    _fmpz_vec_clear(sums, length + 1);
    return may_poll();
}

/* Lists the axes, and returns the cells of their box; INFINITY if they are too many. */
static double list_axes(may_grid_t *grid, const bool *used)
{
    const may_pair_t *pair = grid->pair;
    const uint32_t variables = pair->polys[0]->layout.variables;
    double cells = 1;
    for (uint32_t v = 0; v < variables; v++) {
        if (v == pair->variable || !(used[v] || used[variables + v])) {
            continue;
        }
        const size_t axis = grid->axes++;
        const double extent = axis < MAY_MOST_AXES ? bound_degree(pair, v + 1) + 1 : INFINITY;
        cells *= extent;
        if (cells > ldexp(1, MOST_CELL_BITS)) {
            cells = INFINITY;
            continue;
        }
        const size_t place = axis > 0 && extent > (double)grid->extents[0] ? 0 : axis;
        grid->variables[axis] = grid->variables[0];
        grid->extents[axis] = grid->extents[0];
        grid->variables[place] = v;
        grid->extents[place] = (size_t)extent;
    }
    return cells;
}

static void estimate(may_grid_t *grid, double cells)
{
    const may_poly_t *const *polys = grid->pair->polys;
    const double m = (double)grid->pair->degrees[0];
    const double n = (double)grid->pair->degrees[1];
    const double image = (m + 1) * (double)grid->spans[0] + (n + 1) * (double)grid->spans[1];
    const double terms = (double)(polys[0]->length + polys[1]->length);
    const double limbs = (double)(polys[0]->limb_count + polys[1]->limb_count);
    double lengths = 0;
    for (size_t axis = 0; axis < grid->axes; axis++) {
        lengths += (double)grid->extents[axis];
    }
    const double lines = grid->axes > 0 ? fmin(cells / (double)grid->extents[0], grid->points) : 1;
    const double point =
        500 + 60 * (m + n) + (grid->modulus != 0 ? 2 : 0.5) * m * n + image + lengths;
    const double prime = 5000 + grid->points * point + 5 * cells +
                         lines * (terms * 10 * (double)(grid->axes + 1) + limbs);
    const bool fits = may_bytes_fit(16 * ((double)(grid->primes + 1) * cells + image));
    grid->nanoseconds = fits ? (double)grid->primes * prime : INFINITY;
}

bool may_grid_plan(may_grid_t *grid, const may_pair_t *pair, mpz_srcptr modulus)
{
    *grid =
        (may_grid_t){.pair = pair, .spans = {1, 1}, .points = INFINITY, .nanoseconds = INFINITY};
    const uint32_t variables = pair->polys[0]->layout.variables;
    bool *used = may_allocate_zeroed(2 * (size_t)variables, sizeof *used);
    double norms[2];
    bool done = used != NULL;
    may_use_caches();
    for (size_t side = 0; done && side < 2; side++) {
        done = may_poly_used(used + side * variables, pair->polys[side]) &&
               measure_norm(&norms[side], pair, side);
    }
    const double cells = done ? list_axes(grid, used) : INFINITY;
    may_free(used);
    if (!done) {
        return false;
    }
    const double bits =
        (double)pair->degrees[1] * norms[0] + (double)pair->degrees[0] * norms[1] + 2;
    if (modulus != NULL && mpz_sizeinbase(modulus, 2) < FLINT_BITS &&
        mpz_get_ui(modulus) >= grid->extents[0] && n_is_prime(mpz_get_ui(modulus))) {
        grid->modulus = mpz_get_ui(modulus);
    } else if (!may_check_integer_bits(bits)) {
        return false;
    }
    const double degree = bound_degree(pair, TOTAL_FIELD);
    double simplex = 1;
    for (size_t axis = 1; axis <= grid->axes && simplex < 1e100; axis++) {
        simplex *= (degree + (double)axis) / (double)axis;
    }
    grid->points = fmin(simplex, cells);
    if (isinf(cells)) {
        return true;
    }
    grid->degree = (uint64_t)fmin(degree, (double)MAY_POLY_DEGREE_LIMIT / 2);
    grid->primes = grid->modulus != 0 ? 1 : may_primes_needed((uint64_t)bits, 1);
    for (size_t side = 0; grid->axes > 0 && side < 2; side++) {
        uint64_t lowest;
        uint64_t highest;
        if (!may_poly_range(&lowest, &highest, pair->polys[side], grid->variables[0])) {
            return false;
        }
        grid->spans[side] = highest + 1;
    }
    estimate(grid, cells);
    return true;
}

/* ---- Lines of the grid ---- */

typedef struct {
    const may_grid_t *grid;
    size_t cells;
    ulong *primes;
    ulong *values; /* a row of cells for each prime; the first axis runs fastest */
    fmpz *integers;
    size_t stretch; /* the points of a line that one task evaluates */
    size_t axis;    /* of the lines that are interpolated */
    bool differences;
} job_t;

static size_t extent_of(const may_grid_t *grid, size_t axis)
{
    return axis < grid->axes ? grid->extents[axis] : 1;
}

/* The coordinates of a cell, and their sum. */
static uint64_t locate(uint64_t coordinates[MAY_MOST_AXES], const may_grid_t *grid, size_t cell)
{
    uint64_t sum = 0;
    for (size_t axis = 0; axis < grid->axes; axis++) {
        sum += coordinates[axis] = cell % grid->extents[axis];
        cell /= grid->extents[axis];
    }
    return sum;
}

/* How many points the line from that cell has. */
static size_t line_length(const may_grid_t *grid, size_t axis, size_t cell)
{
    uint64_t coordinates[MAY_MOST_AXES];
    const uint64_t sum = locate(coordinates, grid, cell);
    return sum > grid->degree ? 0 : MAY_MIN(extent_of(grid, axis), grid->degree - sum + 1);
}

/* ---- Values ---- */

/* The operand on a line: a row of coefficients in the main variable for each power of the axis. */
static void restrict_to_line(ulong *image, const may_grid_t *grid, size_t side, size_t cell,
                             nmod_t field)
{
    const may_poly_t *a = grid->pair->polys[side];
    const size_t width = grid->pair->degrees[side] + 1;
    uint64_t coordinates[MAY_MOST_AXES];
    may_field_t fields[MAY_MOST_AXES];
    locate(coordinates, grid, cell);
    for (size_t axis = 0; axis < grid->axes; axis++) {
        fields[axis] = may_field_at(a->layout, grid->variables[axis] + 1);
    }
    const may_field_t main = may_field_at(a->layout, grid->pair->variable + 1);
    memset(image, 0, grid->spans[side] * width * sizeof *image);
    for (size_t i = 0; i < a->length; i++) {
        const uint64_t *term = may_poly_term(a, i);
        may_integer_view_t view;
        mpz_srcptr coefficient = may_poly_coefficient(&view, a, i);
        ulong value = mpz_size(coefficient) == 1 && coefficient->_mp_d[0] < field.n
                          ? coefficient->_mp_d[0]
                          : mpz_tdiv_ui(coefficient, field.n);
        for (size_t axis = 1; axis < grid->axes; axis++) {
            value = nmod_mul(
                value, nmod_pow_ui(coordinates[axis], may_field_get(fields[axis], term), field),
                field);
        }
        ulong *target = image + may_field_get(main, term) +
                        (grid->axes > 0 ? may_field_get(fields[0], term) * width : 0);
        *target = mpz_sgn(coefficient) < 0 ? nmod_sub(*target, value, field)
                                           : nmod_add(*target, value, field);
    }
}

static void evaluate(may_euclid_row_t *row, const ulong *image, size_t span, size_t width,
                     ulong point, nmod_t field)
{
    const ulong quotient = n_mulmod_precomp_shoup(point, field.n);
    uint64_t *words = row->words[0];
    memcpy(words, image + (span - 1) * width, width * sizeof *words);
    size_t reached = 0; /* the higher ones are 0 so far */
    for (size_t power = span - 1; power-- > 0;) {
        const ulong *addends = image + power * width;
        size_t end = width;
        while (end > reached && addends[end - 1] == 0 && words[end - 1] == 0) {
            end--;
        }
        for (size_t i = 0; i < end; i++) {
            words[i] =
                nmod_add(n_mulmod_shoup(point, words[i], quotient, field.n), addends[i], field);
        }
        reached = end;
    }
    row->lengths[0] = width;
    while (row->lengths[0] > 0 && words[row->lengths[0] - 1] == 0) {
        row->lengths[0]--;
    }
}

/* Where one leading coefficient vanishes, the determinant is expanded along its first columns. */
static bool find_value(ulong *value, may_euclid_row_t rows[2], const may_grid_t *grid, nmod_t field,
                       const may_prime_t *prime)
{
    const uint64_t *degrees = grid->pair->degrees;
    const size_t lengths[] = {rows[0].lengths[0], rows[1].lengths[0]};
    const uint64_t lost[] = {degrees[0] + 1 - lengths[0], degrees[1] + 1 - lengths[1]};
    *value = 0;
    if (lengths[0] == 0 || lengths[1] == 0 || (lost[0] > 0 && lost[1] > 0)) {
        return true;
    }
    const size_t whole = lost[0] > 0;
    ulong factor = nmod_pow_ui(rows[whole].words[0][degrees[whole]], lost[1 - whole], field);
    if (lost[0] & degrees[1] & 1) {
        factor = nmod_neg(factor, field);
    }
    uint64_t resultant;
    if (grid->modulus != 0) {
        nmod_poly_struct polys[2];
        for (size_t side = 0; side < 2; side++) {
            polys[side] = (nmod_poly_struct){.coeffs = rows[side].words[0],
                                             .alloc = (slong)lengths[side],
                                             .length = (slong)lengths[side],
                                             .mod = field};
        }
        resultant = nmod_poly_resultant(polys, polys + 1);
    } else if (!may_vector_kernels(may_isa())->find_resultant(&resultant, rows, prime)) {
        return false;
    }
    *value = nmod_mul(resultant, factor, field);
    return may_spend(lengths[0] * (lengths[1] + grid->spans[0]));
}

static bool evaluate_stretch(size_t index, uint64_t *scratch, void *data)
{
    const job_t *job = data;
    const may_grid_t *grid = job->grid;
    const size_t extent = extent_of(grid, 0);
    const size_t stretches = may_divide_up(extent, job->stretch);
    const size_t start = index / stretches * extent;
    const size_t begin = index % stretches * job->stretch;
    const size_t end = MAY_MIN(begin + job->stretch, line_length(grid, 0, start % job->cells));
    if (begin >= end) {
        return true;
    }
    may_use_caches();
    nmod_t field;
    nmod_init(&field, job->primes[start / job->cells]);
    may_prime_t prime;
    if (grid->modulus == 0) {
        may_prime_init(&prime, field.n);
    }
    const size_t widths[] = {grid->pair->degrees[0] + 1, grid->pair->degrees[1] + 1};
    ulong *images[2];
    images[0] = scratch + may_rows_words(widths[0], 1);
    images[1] = images[0] + widths[0] * grid->spans[0];
    for (size_t side = 0; side < 2; side++) {
        restrict_to_line(images[side], grid, side, start % job->cells, field);
    }
    bool done = may_poll();
    for (size_t point = begin; done && point < end; point++) {
        may_euclid_row_t rows[2];
        may_rows_place(rows, scratch, widths[0], 1);
        for (size_t side = 0; side < 2; side++) {
            evaluate(&rows[side], images[side], grid->spans[side], widths[side], point, field);
        }
        done = find_value(job->values + start + point, rows, grid, field, &prime);
    }
    return done;
}

static bool find_values(job_t *job)
{
    const may_grid_t *grid = job->grid;
    const size_t widths[] = {grid->pair->degrees[0] + 1, grid->pair->degrees[1] + 1};
    const double point = grid->nanoseconds / (grid->points * (double)grid->primes);
    job->stretch = may_threshold(MAY_MAX((size_t)(TASK_NANOSECONDS / point), 32), 3);
    const size_t extent = extent_of(grid, 0);
    const size_t words =
        may_rows_words(widths[0], 1) + widths[0] * grid->spans[0] + widths[1] * grid->spans[1];
    return may_for_tiles(grid->primes * job->cells / extent * may_divide_up(extent, job->stretch),
                         words, grid->nanoseconds > (double)may_threshold(TASK_NANOSECONDS, 0),
                         evaluate_stretch, job);
}

/* ---- Interpolation ---- */

/* From values to the coefficients of the falling factorials. */
static bool take_differences(ulong *line, size_t length, nmod_t field)
{
    ulong factorial = 1;
    for (size_t k = 1; k < length; k++) {
        ulong before = line[k - 1];
        for (size_t j = k; j < length; j++) {
            const ulong own = line[j];
            line[j] = nmod_sub(own, before, field);
            before = own;
        }
        factorial = nmod_mul(factorial, k, field);
        if (!may_spend(length - k)) {
            return false;
        }
    }
    ulong inverse = n_invmod(factorial, field.n);
    for (size_t k = length - 1; k > 0; k--) {
        line[k] = nmod_mul(line[k], inverse, field);
        inverse = nmod_mul(inverse, k, field);
    }
    return true;
}

/* From those to the coefficients of the powers, by Horner's rule. */
static bool change_basis(ulong *line, size_t length, nmod_t field)
{
    for (size_t k = length - 1; k-- > 1;) {
        const ulong quotient = n_mulmod_precomp_shoup(k, field.n);
        for (size_t j = k; j + 1 < length; j++) {
            line[j] = nmod_sub(line[j], n_mulmod_shoup(k, line[j + 1], quotient, field.n), field);
        }
        if (!may_spend(2 * (length - k))) {
            return false;
        }
    }
    return true;
}

static bool interpolate_lines(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    const size_t extent = job->grid->extents[job->axis];
    size_t stride = 1;
    for (size_t axis = 0; axis < job->axis; axis++) {
        stride *= job->grid->extents[axis];
    }
    ulong *line = may_allocate(extent, sizeof *line);
    bool done = line != NULL;
    for (size_t index = begin; done && index < end; index++) {
        const size_t start = index / stride * stride * extent + index % stride;
        const size_t length = line_length(job->grid, job->axis, start % job->cells);
        if (length <= 1) {
            continue;
        }
        nmod_t field;
        nmod_init(&field, job->primes[start / job->cells]);
        for (size_t j = 0; j < length; j++) {
            line[j] = job->values[start + j * stride];
        }
        done = (job->differences ? take_differences : change_basis)(line, length, field);
        for (size_t j = 0; j < length; j++) {
            job->values[start + j * stride] = line[j];
        }
    }
    may_free(line);
    return done;
}

static bool interpolate(job_t *job)
{
    const may_grid_t *grid = job->grid;
    bool done = true;
    for (size_t pass = 0; done && pass < 2 * grid->axes; pass++) {
        job->differences = pass < grid->axes;
        job->axis = job->differences ? pass : pass - grid->axes;
        const size_t extent = grid->extents[job->axis];
        const size_t grain = may_threshold(TASK_NANOSECONDS, 0) / extent / (extent + 16) + 1;
        done =
            may_parallel_ranges(grid->primes * job->cells / extent, grain, interpolate_lines, job);
    }
    return done;
}

/* ---- The whole ---- */

static bool find_primes(size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    may_use_caches();
    for (size_t k = begin; k < end; k++) {
        job->primes[k] = job->grid->modulus != 0 ? job->grid->modulus : may_prime_in_slot(k);
        if (job->primes[k] == 0) {
            return false;
        }
    }
    return true;
}

static bool emit_cells(may_poly_t *piece, size_t begin, size_t end, void *data)
{
    const job_t *job = data;
    const may_grid_t *grid = job->grid;
    bool done = may_poly_reserve(piece, end - begin, 0);
    for (size_t cell = begin; done && cell < end; cell++) {
        if (fmpz_is_zero(job->integers + cell)) {
            continue;
        }
        uint64_t coordinates[MAY_MOST_AXES];
        locate(coordinates, grid, cell);
        memset(may_poly_next(piece), 0, piece->layout.words * sizeof *piece->terms);
        for (size_t axis = 0; axis < grid->axes; axis++) {
            may_monomial_raise(piece->layout, may_poly_next(piece),
                               may_field_at(piece->layout, grid->variables[axis] + 1),
                               coordinates[axis]);
        }
        may_integer_view_t view;
        done = may_emit_coeff(piece, may_coeff_of(may_view_fmpz(&view, job->integers + cell)));
    }
    return done;
}

bool may_resultant_by_images(may_poly_t *out, const may_grid_t *grid)
{
    job_t job = {.grid = grid, .cells = 1};
    for (size_t axis = 0; axis < grid->axes; axis++) {
        job.cells *= grid->extents[axis];
    }
    may_poly_init(out, grid->pair->polys[0]->layout.variables, grid->degree);
    job.primes = may_allocate(grid->primes, sizeof *job.primes);
    job.values = may_allocate_zeroed(grid->primes, job.cells * sizeof *job.values);
    job.integers = may_allocate_zeroed(job.cells, sizeof *job.integers);
    const bool done =
        job.primes != NULL && job.values != NULL && job.integers != NULL &&
        may_parallel_ranges(grid->primes, 64, find_primes, &job) && find_values(&job) &&
        interpolate(&job) &&
        may_join_residues(job.integers, job.values, job.cells, job.primes, grid->primes) &&
        may_sink_ranges(out, job.cells, may_threshold(4096, 8), emit_cells, &job) &&
        may_poly_normalise(out);
    if (job.integers != NULL) {
        _fmpz_vec_zero(job.integers, (slong)job.cells);
    }
    may_free(job.primes);
    may_free(job.values);
    may_free(job.integers);
    return may_poly_keep_if(out, done);
}
