/* Determinants and echelon forms of matrices of polynomials: the choice among sparse elimination,
 * evaluation, expansion by minors and Bareiss's elimination. */
#include <math.h>

#include "expr/form/binding.h"
#include "linalg/modular/images.h"
#include "linalg/packed.h"
#include "poly/core/terms.h"

enum {
    FEW_ROWS = 16,
    PAIR_NANOSECONDS = 2,     /* for the product of two terms, with all that goes with it */
    LEAST_NANOSECONDS = 50000 /* by which evaluation has to beat minors */
};

typedef enum {
    BY_EVALUATION,
    BY_MINORS,
    BY_BAREISS
} method_t;

typedef struct {
    may_packed_matrix_t packed;
    bool sparse;
    bool special;    /* a minor is wanted as a proviso */
    method_t method; /* for the square at the left, where sparse elimination is not used */
    _Atomic int64_t allowance;
    may_images_t *images;
    may_table_t table;
    size_t *pivots;
    size_t rank;

    /* Of the dense methods: the minor that divides each entry, and its inverse if that is used. */
    may_poly_t minor;
    may_t divisor;
    may_quotient_t inverse;
    may_table_t numerators; /* by evaluation */
} job_t;

/* ---- Dense methods ---- */

static bool make_table(job_t *job)
{
    const may_sparse_t *matrix = &job->packed.matrix;
    if (job->table.entries != NULL) {
        return true;
    }
    job->pivots = may_allocate(matrix->rows, sizeof *job->pivots);
    if (job->pivots == NULL ||
        !may_table_init(&job->table, matrix->rows, matrix->columns, matrix->field->variables)) {
        return false;
    }
    for (size_t i = 0; i < matrix->rows; i++) {
        for (size_t j = 0; j < matrix->row[i].count; j++) {
            if (!may_poly_copy(may_table_at(&job->table, i, matrix->row[i].columns[j]),
                               may_images_entry(matrix->row + i, j))) {
                return false;
            }
        }
    }
    return true;
}

/* What sparse elimination will cost cannot be foreseen. So it goes first, with a share of the time
 * that the best other method is expected to take. */
static bool choose(job_t *job, bool solving)
{
    const may_sparse_t *matrix = &job->packed.matrix;
    double by_images = INFINITY;
    job->method = BY_BAREISS;
    if (matrix->rows > matrix->columns ||
        (job->sparse && matrix->rows != job->packed.rows->unknowns)) {
        return true;
    }
    if (solving || matrix->rows == matrix->columns) {
        job->images = may_images_plan(&by_images, matrix, job->packed.squares, job->sparse);
        if (job->images == NULL) {
            return false;
        }
    }
    const double expansions =
        1 + (double)(solving ? (matrix->columns - matrix->rows) * matrix->rows : 0);
    const double bound = (by_images + LEAST_NANOSECONDS) / PAIR_NANOSECONDS / expansions;
    double pairs = INFINITY;
    if (matrix->rows <= MAY_MOST_MINOR_ROWS) {
        if (!make_table(job)) {
            return false;
        }
        job->method = may_minors_pay(&pairs, &job->table, bound) ? BY_MINORS : BY_BAREISS;
    }
    double nanoseconds =
        PAIR_NANOSECONDS * pairs * (job->method == BY_MINORS ? expansions : fmin(expansions, 3));
    if (job->method == BY_BAREISS && (by_images < nanoseconds || job->sparse)) {
        job->method = isinf(by_images) ? BY_BAREISS : BY_EVALUATION;
        nanoseconds = by_images;
    }
    if (job->sparse && nanoseconds < 0x1p60) {
        job->allowance = (int64_t)(nanoseconds / 4);
        job->packed.field.allowance = &job->allowance;
    }
    return true;
}

static bool eliminate(job_t *job, may_elimination_t *elimination)
{
    elimination->data = &job->packed;
    if (!make_table(job)) {
        return false;
    }
    elimination->pivots = job->pivots;
    if (!may_table_eliminate(&job->table, elimination)) {
        return false;
    }
    job->rank = elimination->rank;
    return job->rank == 0 || may_poly_copy(&job->minor, may_table_at(&job->table, job->rank - 1,
                                                                     job->pivots[job->rank - 1]));
}

/* Sparse elimination fails where its allowance is spent, or where a gcd does, which the dense
 * methods do not need. */
static bool gives_way(job_t *job)
{
    const may_sparse_t *matrix = &job->packed.matrix;
    job->packed.field.allowance = NULL;
    return may_error_code() == MAY_ERROR_LIMIT &&
           (job->method == BY_EVALUATION ||
            may_bytes_fit(1000 * (double)matrix->rows * (double)matrix->columns)) &&
           may_forgive();
}

/* ---- Determinants ---- */

static bool sparse_det(job_t *job)
{
    may_scalars_t field = job->packed.field;
    may_sparse_t matrix = job->packed.matrix;
    may_factored_t factored = {0};
    may_quotient_t det;
    field.vanishes = NULL;
    matrix.field = &field;
    field.init(&field, &det);
    const bool done = may_sparse_copy(&factored.matrix, &matrix) && may_sparse_det(&det, &factored);
    may_factored_clear(&factored);
    if (!done) {
        field.clear(&det);
        return false;
    }
    MAY_ASSERT(det.below.length == 0);
    job->minor = det.above;
    return true;
}

static bool bareiss_det(job_t *job)
{
    may_elimination_t elimination = {0};
    const bool done = eliminate(job, &elimination);
    const long sign = job->rank < job->table.rows ? 0 : 1 - 2 * elimination.odd;
    mpz_mul_si(mpq_numref(job->packed.factor.scale), mpq_numref(job->packed.factor.scale), sign);
    return done;
}

/* Sets the minor by evaluation or by minors, unless that gives way to Bareiss's method. */
static bool find_det(job_t *job)
{
    if (job->method == BY_EVALUATION) {
        if (!may_images_run(&job->numerators, job->images)) {
            return false;
        }
        if (job->numerators.entries != NULL) {
            return may_poly_copy(&job->minor, job->numerators.entries);
        }
        job->method = BY_BAREISS;
    }
    return job->method == BY_BAREISS || may_table_minors(&job->minor, &job->table, 0, 0);
}

static may_t determinant(job_t *job)
{
    may_packed_matrix_t *packed = &job->packed;
    if (!choose(job, false)) {
        return NULL;
    }
    const bool found = job->sparse && sparse_det(job);
    if (!found && ((job->sparse && !gives_way(job)) || !find_det(job) ||
                   (job->method == BY_BAREISS && !bareiss_det(job)))) {
        return NULL;
    }
    if (job->minor.length == 0 || mpq_sgn(packed->factor.scale) == 0) {
        return MAY_ZERO;
    }
    may_frame_take(&packed->factor, &job->minor);
    job->minor = (may_poly_t){.length = 0};
    return may_packed_matrix_quotient(packed, may_settle(&packed->ring, &packed->factor),
                                      packed->denominator);
}

/* ---- Echelon forms by the dense methods ---- */

/* Whether a polynomial other than 0 is so in value too. */
static bool is_formal(const job_t *job)
{
    return job->packed.faithful && job->packed.field.squares == NULL;
}

/* Finds the rank and the minor, and leaves the method that gives the entries. Cramer's rule needs a
 * square that is proved regular. */
static bool reduce_densely(job_t *job, bool reduced)
{
    may_packed_matrix_t *packed = &job->packed;
    if (!find_det(job)) {
        return false;
    }
    job->rank = packed->matrix.rows;
    if (job->minor.length == 0 ||
        (!is_formal(job) && may_packed_matrix_vanishes(&job->minor, packed) != MAY_NO)) {
        may_elimination_t elimination = {
            .vanishes = is_formal(job) ? NULL : may_packed_matrix_vanishes, .reduced = reduced};
        may_poly_replace(&job->minor, &(may_poly_t){.length = 0});
        job->method = BY_BAREISS;
        if (!eliminate(job, &elimination)) {
            return false;
        }
    }
    job->divisor = job->rank > 0 ? may_packed_matrix_value(packed, &job->minor) : MAY_ONE;
    return job->divisor != NULL;
}

static size_t pivot_of(const job_t *job, size_t row)
{
    return job->method == BY_BAREISS ? job->pivots[row] : row;
}

/* Minus the numerator over the minor. */
static may_t negated_quotient(job_t *job, const may_poly_t *numerator)
{
    may_packed_matrix_t *packed = &job->packed;
    if (job->inverse.above.length > 0) {
        may_quotient_t value;
        packed->field.init(&packed->field, &value);
        const bool done = may_poly_copy(&value.above, numerator) &&
                          packed->field.mul(&packed->field, &value, &job->inverse);
        const may_t result = may_tried(done ? may_packed_matrix_negated(&value, packed) : NULL);
        packed->field.clear(&value);
        if (result != MAY_STAYS) {
            return result;
        }
    }
    const may_t value = may_packed_matrix_value(packed, numerator);
    return may_packed_matrix_quotient(
        packed, value != NULL ? may_scale_terms(MAY_MINUS_ONE, value) : NULL, job->divisor);
}

typedef struct {
    job_t *job;
    const size_t *columns; /* the free ones */
} entries_t;

static may_t dense_entry(size_t row, size_t index, void *data)
{
    const entries_t *entries = data;
    job_t *job = entries->job;
    const size_t column = entries->columns[index];
    may_poly_t own = {.length = 0};
    const may_poly_t *numerator = &own;
    if (job->method == BY_BAREISS) {
        numerator = may_table_at(&job->table, row, column);
    } else if (job->method == BY_EVALUATION) {
        numerator =
            job->numerators.entries + 1 + row * (job->packed.matrix.columns - job->rank) + index;
    } else if (!may_table_minors(&own, &job->table, row, column)) {
        return NULL;
    }
    const may_t entry = numerator->length == 0 || column < pivot_of(job, row)
                            ? MAY_ZERO
                            : negated_quotient(job, numerator);
    may_poly_clear(&own);
    return entry;
}

static may_t solved_row(may_t entries, size_t pivot, const size_t *columns)
{
    may_builder_t row = may_builder_start(MAY_LIST);
    may_builder_push(row, MAY_SMALL(pivot));
    may_builder_push(row, MAY_ONE);
    for (size_t j = 0; j < entries->count; j++) {
        if (entries->child[j] != MAY_ZERO) {
            may_builder_push(row, MAY_SMALL(columns[j]));
            may_builder_push(row, entries->child[j]);
        }
    }
    return may_builder_finish(row);
}

static may_t dense_solved(job_t *job)
{
    const may_scalars_t *field = &job->packed.field;
    if (!reduce_densely(job, true)) {
        return NULL;
    }
    if (job->packed.faithful && may_poly_degree(&job->minor) > 0 &&
        !(may_poly_copy(&job->inverse.above, &job->minor) && field->invert(field, &job->inverse))) {
        return NULL;
    }
    size_t *columns = may_allocate(job->packed.matrix.columns, sizeof *columns);
    if (columns == NULL) {
        return NULL;
    }
    size_t nullity = 0;
    for (size_t column = 0; column < job->packed.matrix.columns; column++) {
        if (column - nullity == job->rank || pivot_of(job, column - nullity) != column) {
            columns[nullity++] = column;
        }
    }
    const may_t entries = may_matrix_tabulate(job->rank, nullity, 32 / (job->minor.length + 1) + 1,
                                              dense_entry, &(entries_t){job, columns});
    may_builder_t solved = may_builder_start(MAY_LIST);
    for (size_t i = 0; entries != NULL && i < job->rank; i++) {
        may_builder_push(solved, solved_row(entries->child[i], pivot_of(job, i), columns));
    }
    may_free(columns);
    const may_t list = may_builder_finish(solved);
    return entries != NULL ? list : NULL;
}

/* ---- Echelon forms and ranks ---- */

static bool note_minor(job_t *job, const may_factored_t *factored)
{
    const may_scalars_t *field = &job->packed.field;
    if (!job->special || factored->pivots.count == 0) {
        return true;
    }
    may_quotient_t product;
    field->init(field, &product);
    job->divisor = may_sparse_pivot_product(&product, factored)
                       ? may_packed_matrix_value(&job->packed, &product.above)
                       : NULL;
    field->clear(&product);
    return job->divisor != NULL;
}

/* Sets *full if an image shows that there are so many pivots, and no proviso is wanted. */
static bool shows_rank(bool *full, const job_t *job, size_t wanted)
{
    const may_packed_matrix_t *packed = &job->packed;
    double work = 0;
    size_t rank = 0;
    const bool telling = is_formal(job) && !job->special && wanted <= packed->matrix.rows;
    const bool done =
        !telling || may_sparse_probe(&work, &rank, &packed->matrix, packed->matrix.columns);
    *full = rank == wanted;
    return done;
}

static bool has_constant_pivots(const may_factored_t *factored)
{
    for (size_t step = 0; step < factored->pivots.count; step++) {
        if (may_poly_degree(may_images_entry(&factored->pivots, step)) > 0) {
            return false;
        }
    }
    return true;
}

static may_t unit_row(size_t index, void *unused)
{
    (void)unused;
    return may_list(2, (const may_t[]){MAY_SMALL(index), MAY_ONE});
}

static may_t solved(job_t *job)
{
    may_packed_matrix_t *packed = &job->packed;
    bool full = false;
    if (!job->sparse && !shows_rank(&full, job, packed->matrix.columns)) {
        return NULL;
    }
    if (full) {
        return may_rows_tabulate(packed->matrix.columns, 1024, unit_row, NULL);
    }
    if (!choose(job, true)) {
        return NULL;
    }
    if (job->sparse) {
        may_factored_t factored = {0};
        const bool done = may_sparse_echelon(&factored, &packed->matrix, packed->rows->unknowns) &&
                          note_minor(job, &factored);
        packed->whole = done && has_constant_pivots(&factored);
        const may_t list =
            done ? may_rows_write(&factored, may_packed_matrix_negated, packed) : NULL;
        may_factored_clear(&factored);
        if (done || !gives_way(job)) {
            return list;
        }
    }
    return dense_solved(job);
}

static may_t rank(job_t *job)
{
    const may_sparse_t *matrix = &job->packed.matrix;
    bool full = false;
    if (!shows_rank(&full, job, matrix->rows) || (!full && !job->sparse && !choose(job, false))) {
        return NULL;
    }
    if (full) {
        return MAY_SMALL(matrix->rows);
    }
    if (job->sparse) {
        may_factored_t factored = {0};
        const bool done = may_sparse_copy(&factored.matrix, matrix) &&
                          may_sparse_eliminate(&factored, NULL) && note_minor(job, &factored);
        job->rank = factored.pivots.count;
        may_factored_clear(&factored);
        if (done || !gives_way(job)) {
            return done ? MAY_SMALL(job->rank) : NULL;
        }
    }
    return reduce_densely(job, false) ? MAY_SMALL(job->rank) : NULL;
}

static may_t run(may_t (*task)(job_t *job), const may_rows_t *rows, may_vector_t *provisos)
{
    may_mark_t mark;
    may_mark(mark);
    job_t job = {.sparse = may_rows_are_sparse(rows), .method = BY_BAREISS, .divisor = MAY_ONE};
    job.special = provisos != NULL && (may_has(rows->list, MAY_FLAG_ASSUMED) ||
                                       may_holds_part(rows->list, may_is_stepped));
    /* The minor decides which values need cases. Bareiss's takes the shortest entries. */
    job.sparse = job.sparse && !(job.special && rows->list->count <= FEW_ROWS);
    may_t result = NULL;
    if (may_packed_matrix_init(&job.packed, rows)) {
        job.packed.field.init(&job.packed.field, &job.inverse);
        result = task(&job);
        job.packed.field.clear(&job.inverse);
    }
    may_images_free(job.images);
    may_free(job.pivots);
    may_poly_clear(&job.minor);
    may_table_clear(&job.table);
    may_table_clear(&job.numerators);
    may_packed_matrix_clear(&job.packed);
    if (result == NULL || provisos == NULL || !job.special) {
        return may_keep(mark, result);
    }
    const may_t kept[] = {result, job.divisor};
    return may_keep_all(mark, 2, kept) == MAY_OK && may_vector_push(provisos, job.divisor) ? result
                                                                                           : NULL;
}

may_t may_rows_symbolic_det(const may_rows_t *rows)
{
    return run(determinant, rows, NULL);
}

may_t may_rows_symbolic_solved(const may_rows_t *rows, may_vector_t *provisos)
{
    return run(solved, rows, provisos);
}

may_t may_rows_symbolic_rank(const may_rows_t *rows, may_vector_t *provisos)
{
    return run(rank, rows, provisos);
}
