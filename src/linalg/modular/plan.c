/* The choice of points for a matrix of polynomials, and what evaluating there will cost. */
#include "linalg/modular/plan.h"

#include <math.h>
#include <string.h>

#include "poly/core/post.h"

static bool is_pencil(const may_sparse_t *matrix, uint32_t variable)
{
    for (size_t i = 0; i < matrix->rows; i++) {
        const may_sparse_row_t *row = matrix->row + i;
        size_t found = 0;
        for (size_t j = 0; j < row->count; j++) {
            const may_poly_t *entry = may_images_entry(row, j);
            for (size_t t = 0; t < entry->length && may_poly_degree(entry) > 0; t++) {
                const bool alone = may_layout_field(entry->layout, may_poly_term(entry, t), 0) == 1;
                if (may_images_exponent(entry, t, variable) > 0) {
                    found += alone && row->columns[j] == i ? 1 : 2;
                }
            }
        }
        if (found != 1) {
            return false;
        }
    }
    return true;
}

/* The free variables come first. */
static void find_axes(may_images_t *job, const int64_t *squares, bool pencil)
{
    may_grid_points_t *grid = &job->grid;
    size_t roots = 0;
    for (uint32_t v = 0; v < job->matrix->field->variables; v++) {
        const bool root = squares[v] != 0 && roots < MAY_MOST_SQUARES;
        if (!root && pencil && job->pencil == MAY_NO_PENCIL && is_pencil(job->matrix, v)) {
            job->pencil = v;
            continue;
        }
        may_axis_t *axis = grid->axes + grid->axis_count++ - (root ? 0 : roots);
        memmove(axis + 1, axis, (root ? 0 : roots) * sizeof *axis);
        *axis = (may_axis_t){v, 2, 0, root ? squares[v] : 0};
        roots += root;
    }
}

/* The table has numbers from 1, and room for twice the terms. */
static uint32_t number_monomial(may_images_t *job, uint32_t *table, const may_poly_t *entry,
                                size_t index)
{
    const size_t axes = job->grid.axis_count;
    uint64_t *exponents = job->monomials[job->monomial_count];
    uint64_t hash = 0;
    for (size_t i = 0; i < axes; i++) {
        exponents[i] = may_images_exponent(entry, index, job->grid.axes[i].variable);
        hash = may_hash_mix(hash, exponents[i]);
    }
    for (size_t place = hash % (2 * job->term_count);;
         place = (place + 1) % (2 * job->term_count)) {
        if (table[place] == 0) {
            table[place] = (uint32_t)++job->monomial_count;
        }
        if (memcmp(job->monomials[table[place] - 1], exponents, axes * sizeof *exponents) == 0) {
            return table[place] - 1;
        }
    }
}

static bool list_terms(may_images_t *job)
{
    const may_sparse_t *matrix = job->matrix;
    job->first_terms = may_allocate(matrix->rows, sizeof *job->first_terms);
    for (size_t i = 0; job->first_terms != NULL && i < matrix->rows; i++) {
        job->first_terms[i] = job->term_count;
        for (size_t j = 0; j < matrix->row[i].count; j++) {
            job->term_count += may_images_entry(matrix->row + i, j)->length;
        }
    }
    job->numbers = may_allocate(job->term_count + 1, sizeof *job->numbers);
    job->monomials = may_allocate(job->term_count + 1, sizeof *job->monomials);
    uint32_t *table = may_allocate_zeroed(2 * job->term_count + 1, sizeof *table);
    bool going =
        job->first_terms != NULL && job->numbers != NULL && job->monomials != NULL && table != NULL;
    for (size_t i = 0, term = 0; going && i < matrix->rows; i++) {
        for (size_t j = 0; going && j < matrix->row[i].count; j++) {
            const may_poly_t *entry = may_images_entry(matrix->row + i, j);
            for (size_t t = 0; t < entry->length; t++) {
                job->numbers[term++] = number_monomial(job, table, entry, t);
            }
            going = may_spend(50 * entry->length);
        }
    }
    may_free(table);
    return going;
}

static bool is_hessenberg(const may_sparse_t *matrix)
{
    for (size_t i = 0; i < matrix->rows; i++) {
        const may_sparse_row_t *row = matrix->row + i;
        if (row->count > 0 && row->columns[row->count - 1] > i + 1) {
            return false;
        }
    }
    return true;
}

static double primes_of(const may_images_t *job)
{
    return job->bits / MAY_RESIDUE_BITS + 1;
}

static bool is_feasible(const may_images_t *job, double coefficients)
{
    const double planes = (double)job->longest / MAY_RESIDUE_BITS + 2;
    const double digits = may_points_count(&job->grid) * (double)job->width * (primes_of(job) + 1);
    double tried = primes_of(job);
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        tried *= job->grid.axes[i].square != 0 ? 2 : 1;
    }
    return tried <= MAY_MOST_IMAGES && job->grid.degree < 1 << 20 &&
           may_bytes_fit(32 * (digits + coefficients * planes));
}

static double expected_nanoseconds(may_images_t *job)
{
    const double size = (double)job->matrix->rows;
    const double area = size * (double)job->pitch;
    const double width = (double)job->width;
    const double monomials = (double)job->monomial_count;
    double coefficients = monomials * area;
    double points = may_points_count(&job->grid);
    double each =
        (job->results > 1 ? 3 : 1) * area * (size / 24 + 2) + 150 * size + coefficients / 6;
    if (job->pencil != MAY_NO_PENCIL && is_hessenberg(job->matrix)) {
        each = area + coefficients / 6;
    }
    if (job->replay.pattern != NULL) {
        coefficients = (double)job->term_count;
        each = 0.5 * (job->replay.operations + coefficients) + 8 * size + 2 * width;
        points += 12;
    }
    for (size_t i = 0; i < job->grid.axis_count; i++) {
        each += (double)job->grid.axes[i].span * (4 + width / 4) + 5 * monomials + 50;
    }
    job->point_nanoseconds = each + primes_of(job) * width / 8;
    const double reduction = coefficients * ((double)job->longest / MAY_RESIDUE_BITS + 1) / 4;
    if (!is_feasible(job, coefficients)) {
        return INFINITY;
    }
    return primes_of(job) * (points * job->point_nanoseconds + reduction + 2000) +
           100 * (points * (double)job->results + (double)job->term_count);
}

static may_images_t *plan(double *nanoseconds, const may_sparse_t *matrix, const int64_t *squares,
                          bool replayed)
{
    may_images_t *job = may_allocate(1, sizeof *job);
    *nanoseconds = INFINITY;
    if (job == NULL) {
        return NULL;
    }
    *job = (may_images_t){
        .matrix = matrix, .pencil = MAY_NO_PENCIL, .pitch = may_residues_pitch(matrix->columns)};
    if (matrix->rows > matrix->columns || matrix->field->variables > MAY_MOST_AXES) {
        return job;
    }
    const size_t sides = matrix->columns - matrix->rows;
    memcpy(job->squares, squares, matrix->field->variables * sizeof *squares);
    find_axes(job, squares, !replayed && sides == 0);
    job->results = 1 + matrix->rows * (job->pencil != MAY_NO_PENCIL ? 1 : sides);
    job->width = may_residues_pitch(job->results);
    job->bits = may_images_bound_bits(&job->longest, &job->grid, matrix) + 2;
    bool going = may_images_bound_degrees(&job->grid, matrix);
    if (going && is_feasible(job, replayed ? 0 : (double)(matrix->rows * job->pitch))) {
        going = list_terms(job) && (!replayed || may_replay_init(&job->replay, matrix));
        if (going && (!replayed || job->replay.pattern != NULL)) {
            *nanoseconds = expected_nanoseconds(job);
        }
    }
    if (!going) {
        may_images_free(job);
        return NULL;
    }
    return job;
}

may_images_t *may_images_plan(double *nanoseconds, const may_sparse_t *matrix,
                              const int64_t *squares, bool sparse)
{
    may_images_t *dense = plan(nanoseconds, matrix, squares, false);
    if (dense == NULL || !sparse) {
        return dense;
    }
    double replaying = 0;
    may_images_t *replayed = plan(&replaying, matrix, squares, true);
    const bool keep = replayed != NULL && *nanoseconds <= replaying;
    may_images_free(keep ? replayed : dense);
    *nanoseconds = fmin(*nanoseconds, replaying);
    return keep ? dense : replayed;
}

bool may_images_describe(may_message_t *problem, const void *data)
{
    const may_images_t *job = data;
    const may_sparse_t *matrix = job->matrix;
    may_post_word(problem, job->replay.pattern != NULL);
    may_post_bytes(problem, job->squares, sizeof job->squares);
    may_post_word(problem, matrix->field->variables);
    may_post_word(problem, matrix->rows);
    may_post_word(problem, matrix->columns);
    for (const may_sparse_row_t *row = matrix->row; row < matrix->row + matrix->rows; row++) {
        may_post_word(problem, row->count);
        for (size_t j = 0; j < row->count; j++) {
            may_post_word(problem, row->columns[j]);
            may_post_poly(problem, may_images_entry(row, j));
        }
    }
    return true;
}

may_images_t *may_images_take(may_sparse_t *matrix, may_scalars_t *field, may_message_t *problem)
{
    const bool replayed = may_take_word(problem) != 0;
    const int64_t *squares = may_take_bytes(problem, MAY_MOST_AXES * sizeof *squares);
    *field = may_sparse_quotients((uint32_t)may_take_word(problem), NULL);
    const size_t rows = may_take_word(problem);
    bool going = may_sparse_init(matrix, field, rows, may_take_word(problem));
    for (size_t i = 0; going && i < rows; i++) {
        for (size_t left = may_take_word(problem); going && left > 0; left--) {
            may_quotient_t *entry =
                may_sparse_append(field, matrix->row + i, may_take_word(problem));
            going = entry != NULL && may_take_poly(&entry->above, problem);
        }
    }
    double nanoseconds = INFINITY;
    may_images_t *job = going ? plan(&nanoseconds, matrix, squares, replayed) : NULL;
    if (isinf(nanoseconds)) {
        may_images_free(job);
        return NULL;
    }
    return job;
}

void may_images_free(may_images_t *images)
{
    if (images == NULL) {
        return;
    }
    may_replay_clear(&images->replay);
    may_digits_clear(&images->digits);
    may_free(images->planes.pieces);
    may_free(images->first_terms);
    may_free(images->numbers);
    may_free(images->monomials);
    may_free(images->grid.codes);
    may_free(images);
}
