/* From a sparse elimination to determinants and reduced echelon forms.
 *
 * The form fixes which columns have pivots, but not their order. So an image modulo a prime finds
 * the columns first, and the exact elimination chooses freely among them. An unlucky image shows as
 * an entry to the left of a pivot, and costs a second elimination from left to right. */
#include <string.h>

#include "linalg/sparse/sparse.h"
#include "poly/matrix/table.h"

enum {
    MOST_EXCHANGED = 32, /* free columns that are found from a basis of the null space */
    TASK_NANOSECONDS = 100000,
    UNCHECKED_LIMBS = 1 << 16
};

/* ---- Back substitution ---- */

typedef struct {
    may_factored_t *factored;
    uint32_t *steps; /* of each column: that of its pivot, plus 1; or 0 */
    uint32_t *order; /* of steps, by level. A row needs only those of lower levels. */
    size_t first;
    _Atomic int64_t growth;
} substitution_t;

static may_sparse_row_t *row_of_step(const may_factored_t *factored, size_t step)
{
    return factored->matrix.row + factored->rows[step];
}

static bool substitute_row(substitution_t *job, may_sparse_row_t *row)
{
    const may_scalars_t *field = job->factored->matrix.field;
    may_sparse_row_t factors = {0};
    int64_t growth = 0;
    bool going = true;
    for (size_t i = 0; going && i < row->count; i++) {
        if (job->steps[row->columns[i]] > 0) {
            void *place = may_sparse_append(field, &factors, job->steps[row->columns[i]] - 1);
            going = place != NULL;
            if (going) {
                may_sparse_move(field, place, may_sparse_at(field, row, i));
            }
        }
    }
    may_sparse_compact(field, row);
    for (size_t i = 0; going && i < factors.count; i++) {
        going = may_sparse_subtract(field, row, may_sparse_at(field, &factors, i),
                                    row_of_step(job->factored, factors.columns[i]), NULL, &growth);
    }
    may_sparse_compact(field, row);
    may_sparse_clear_row(field, &factors);
    growth += atomic_fetch_add(&job->growth, growth);
    return going && (growth < UNCHECKED_LIMBS || may_check_scratch(8 * (double)growth));
}

static bool substitute_range(size_t begin, size_t end, void *data)
{
    substitution_t *job = data;
    for (size_t i = begin; i < end; i++) {
        if (!substitute_row(job, row_of_step(job->factored, job->order[job->first + i]))) {
            return false;
        }
    }
    return true;
}

/* Fills the order, and sets ends[level] to where that level ends in it. */
static void sort_by_level(substitution_t *job, uint32_t *levels, uint32_t *ends)
{
    const size_t rank = job->factored->pivots.count;
    for (size_t step = rank; step-- > 0;) {
        const may_sparse_row_t *row = row_of_step(job->factored, step);
        for (size_t i = 0; i < row->count; i++) {
            if (job->steps[row->columns[i]] > 0) {
                levels[step] = MAY_MAX(levels[step], levels[job->steps[row->columns[i]] - 1] + 1);
            }
        }
        job->steps[job->factored->pivots.columns[step]] = (uint32_t)step + 1;
        ends[levels[step] + 1]++;
    }
    for (size_t level = 0; level < rank; level++) {
        ends[level + 1] += ends[level];
    }
    for (uint32_t step = 0; step < rank; step++) {
        job->order[ends[levels[step]]++] = step;
    }
}

bool may_sparse_substitute(may_factored_t *factored)
{
    const size_t rank = factored->pivots.count;
    uint32_t *block = may_allocate_zeroed(3 * rank + 1 + factored->matrix.columns, sizeof *block);
    if (block == NULL) {
        return false;
    }
    uint32_t *ends = block + 2 * rank;
    substitution_t job = {factored, ends + rank + 1, block, 0, 0};
    sort_by_level(&job, block + rank, ends);
    const size_t grain = TASK_NANOSECONDS / (64 * factored->matrix.field->nanoseconds) + 1;
    bool going = true;
    for (size_t level = 0; going && job.first < rank; job.first = ends[level++]) {
        going = may_parallel_ranges(ends[level] - job.first, may_threshold(grain, 1),
                                    substitute_range, &job);
    }
    may_free(block);
    return going;
}

/* ---- Determinants ---- */

/* In the order of the steps each product is a minor, so denominators cancel as they come. */
bool may_sparse_pivot_product(void *product, const may_factored_t *factored)
{
    const may_scalars_t *field = factored->matrix.field;
    bool going = field->copy(product, factored->pivots.values);
    for (size_t step = 1; going && step < factored->pivots.count; step++) {
        going = field->mul(field, product, may_sparse_at(field, &factored->pivots, step));
    }
    return going;
}

bool may_sparse_is_regular(const may_factored_t *factored)
{
    const size_t size = factored->matrix.rows;
    return factored->pivots.count == size && factored->pivots.columns[size - 1] < size;
}

bool may_sparse_is_odd(bool *odd, const may_factored_t *factored)
{
    const size_t size = factored->pivots.count;
    uint32_t *places = may_allocate(size, sizeof *places);
    if (places == NULL) {
        return false;
    }
    for (size_t step = 0; step < size; step++) {
        places[factored->rows[step]] = factored->pivots.columns[step];
    }
    *odd = may_sort_permutation(places, size);
    may_free(places);
    return true;
}

bool may_sparse_eliminate_before(may_factored_t *factored, size_t unknowns)
{
    bool *late = may_allocate_zeroed(factored->matrix.columns, sizeof *late);
    if (late == NULL) {
        return false;
    }
    memset(late + unknowns, true, factored->matrix.columns - unknowns);
    const bool done = may_sparse_eliminate(factored, late);
    may_free(late);
    return done;
}

bool may_sparse_det(void *det, may_factored_t *factored)
{
    const may_scalars_t *field = factored->matrix.field;
    bool odd = false;
    return may_sparse_eliminate_before(factored, factored->matrix.rows) &&
           (!may_sparse_is_regular(factored) ||
            (may_sparse_pivot_product(det, factored) && may_sparse_is_odd(&odd, factored) &&
             (!odd || field->negate(field, det))));
}

/* ---- Echelon forms ---- */

static size_t mark_free(bool *late, const may_factored_t *factored, size_t unknowns)
{
    size_t count = unknowns;
    memset(late, true, factored->matrix.columns);
    for (size_t step = 0; step < factored->pivots.count; step++) {
        late[factored->pivots.columns[step]] = false;
        count -= factored->pivots.columns[step] < unknowns;
    }
    return count;
}

/* A basis of the null space of the first columns, read backwards and but for some signs. */
static bool reversed_null_space(may_sparse_t *basis, const may_factored_t *reduced, size_t unknowns,
                                size_t nullity)
{
    const may_scalars_t *words = reduced->matrix.field;
    uint32_t *places = may_allocate_zeroed(2 * reduced->matrix.columns, sizeof *places);
    bool going = places != NULL && may_sparse_init(basis, words, nullity, unknowns);
    if (!going) {
        may_free(places);
        return false;
    }
    uint32_t *steps = places + reduced->matrix.columns;
    for (uint32_t step = 0; step < reduced->pivots.count; step++) {
        steps[reduced->pivots.columns[step]] = step + 1;
    }
    for (uint32_t column = 0, count = 0; column < unknowns; column++) {
        places[column] = count;
        count += steps[column] == 0;
    }
    for (uint32_t column = (uint32_t)unknowns; going && column-- > 0;) {
        ulong one = 1;
        const may_sparse_row_t unit = {1, 1, &column, (char *)&one};
        const may_sparse_row_t *row =
            steps[column] > 0 ? row_of_step(reduced, steps[column] - 1) : &unit;
        for (size_t i = 0; going && i < row->count && row->columns[i] < unknowns; i++) {
            void *place = may_sparse_append(words, basis->row + places[row->columns[i]],
                                            unknowns - 1 - column);
            going = place != NULL && words->copy(place, may_sparse_at(words, row, i));
        }
    }
    may_free(places);
    return going;
}

/* The free columns of the echelon form are the last ones at which null vectors can end. */
static bool find_free_columns(bool *late, may_factored_t *image, size_t unknowns, size_t nullity)
{
    may_factored_t basis = {0};
    memset(late, true, image->matrix.columns);
    const bool done = may_sparse_substitute(image) &&
                      reversed_null_space(&basis.matrix, image, unknowns, nullity) &&
                      may_sparse_eliminate(&basis, late);
    memset(late, false, unknowns);
    for (size_t step = 0; step < basis.pivots.count; step++) {
        late[unknowns - 1 - basis.pivots.columns[step]] = true;
    }
    may_factored_clear(&basis);
    return done;
}

static bool eliminate_image(may_factored_t *image, const bool *late, const may_scalars_t *words,
                            const may_sparse_t *matrix)
{
    may_factored_clear(image);
    return may_sparse_image(&image->matrix, words, matrix) && may_sparse_eliminate(image, late);
}

bool may_sparse_probe(double *work, size_t *rank, const may_sparse_t *matrix, size_t unknowns)
{
    const may_scalars_t words = may_sparse_words(matrix->field->image_prime);
    may_factored_t image = {0};
    const bool done = may_sparse_image(&image.matrix, &words, matrix) &&
                      may_sparse_eliminate_before(&image, unknowns);
    *work = image.work;
    *rank = image.pivots.count;
    may_factored_clear(&image);
    return done;
}

bool may_sparse_profile(may_factored_t *image, bool *late, const may_scalars_t *words,
                        const may_sparse_t *matrix, size_t unknowns)
{
    memset(late, true, matrix->columns);
    if (unknowns <= matrix->rows + MOST_EXCHANGED) {
        memset(late, false, unknowns);
        if (!eliminate_image(image, late, words, matrix)) {
            return false;
        }
        const size_t nullity = mark_free(late, image, unknowns);
        if (nullity == 0) {
            return true;
        }
        memset(late, true, matrix->columns);
        if (nullity <= MOST_EXCHANGED && !find_free_columns(late, image, unknowns, nullity)) {
            return false;
        }
    }
    if (!eliminate_image(image, late, words, matrix)) {
        return false;
    }
    mark_free(late, image, unknowns);
    return true;
}

static bool is_echelon(const may_factored_t *reduced)
{
    for (size_t step = 0; step < reduced->pivots.count; step++) {
        const may_sparse_row_t *row = row_of_step(reduced, step);
        if (row->count > 0 && row->columns[0] < reduced->pivots.columns[step]) {
            return false;
        }
    }
    return true;
}

static bool reduce_once(may_factored_t *out, const may_sparse_t *matrix, const bool *late)
{
    may_factored_clear(out);
    return may_sparse_copy(&out->matrix, matrix) && may_sparse_eliminate(out, late) &&
           may_sparse_substitute(out);
}

bool may_sparse_reduce(may_factored_t *out, const may_sparse_t *matrix, const bool *late)
{
    if (!reduce_once(out, matrix, late)) {
        return false;
    }
    if (is_echelon(out)) {
        return true;
    }
    bool *all = may_allocate(matrix->columns, sizeof *all);
    const bool done = all != NULL && reduce_once(out, matrix, memset(all, true, matrix->columns));
    may_free(all);
    return done;
}

bool may_sparse_echelon(may_factored_t *out, const may_sparse_t *matrix, size_t unknowns)
{
    const may_scalars_t words = may_sparse_words(matrix->field->image_prime);
    may_factored_t image = {0};
    bool *late = may_allocate(matrix->columns, sizeof *late);
    bool going = late != NULL && may_sparse_profile(&image, late, &words, matrix, unknowns);
    may_factored_clear(&image);
    going = going && may_sparse_reduce(out, matrix, late);
    may_free(late);
    return going;
}
