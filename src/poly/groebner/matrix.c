/* Symbolic preprocessing, in waves: the new rows enter their monomials, and the new monomials find
 * their reducers, each in parallel. The order of the reducers depends on the threads, and nothing
 * else does. */
#include "poly/groebner/matrix.h"

enum {
    TASK_ENTRIES = 1 << 13,
    TASK_MONOMIALS = 256
};

uint32_t may_gb_find_divisor(const may_gb_basis_t *basis, const uint64_t *monomial)
{
    const may_gb_ring_t *ring = basis->ring;
    const uint64_t first = monomial[0] | ring->guards;
    const uint64_t *end = basis->active.items + basis->active.count;
    for (const uint64_t *item = basis->active.items; item < end; item += ring->words + 1) {
        if ((~(first - item[1]) & ring->guards) == 0 && may_gb_divides(ring, item + 1, monomial)) {
            return (uint32_t)item[0];
        }
    }
    return MAY_GB_NONE;
}

bool may_gb_matrix_add(may_gb_matrix_t *matrix, const may_gb_basis_t *basis, uint32_t poly,
                       const uint64_t *leading, may_gb_role_t role)
{
    may_gb_row_t *rows =
        may_gb_grow(matrix->rows, &matrix->capacity, matrix->count + 1, sizeof *rows);
    if (rows == NULL) {
        return false;
    }
    matrix->rows = rows;
    uint64_t *multiplier = may_gb_extend(&matrix->multipliers, basis->ring->words);
    if (multiplier == NULL) {
        return false;
    }
    may_monomial_subtract(multiplier, leading, basis->polys.items[poly].monomials,
                          basis->ring->words);
    rows[matrix->count++] = (may_gb_row_t){NULL, poly, role};
    matrix->entries += basis->polys.items[poly].length;
    return true;
}

void may_gb_matrix_clear(may_gb_matrix_t *matrix)
{
    for (size_t i = 0; i < matrix->blocks.count; i++) {
        may_free((void *)matrix->blocks.items[i]);
    }
    may_free(matrix->blocks.items);
    may_free(matrix->multipliers.items);
    may_free(matrix->monomials);
    may_free(matrix->rows);
    *matrix = (may_gb_matrix_t){.rows = NULL};
}

typedef struct {
    may_gb_table_t table;
    may_gb_matrix_t *matrix;
    const may_gb_basis_t *basis;
    size_t first_row; /* of the wave */
    size_t first_monomial;
    uint32_t
        *marks; /* for the monomials from there: their reducers, and in the end their columns */
    atomic_bool full;
} closing_t;

static size_t length_of(const closing_t *job, const may_gb_row_t *row)
{
    return job->basis->polys.items[row->poly].length;
}

/* The last column of a row is MAY_GB_NONE until all are known. */
MAY_SPECIALISED bool enter_row(closing_t *job, size_t index, size_t words)
{
    const may_gb_row_t row = job->matrix->rows[index];
    const may_gb_poly_t poly = job->basis->polys.items[row.poly];
    const uint64_t *multiplier = job->matrix->multipliers.items + index * words;
    for (size_t i = 0; i < poly.length; i++) {
        row.columns[i] =
            may_gb_table_enter(&job->table, multiplier, poly.monomials + i * words, words);
        if (MAY_UNLIKELY(row.columns[i] == MAY_GB_NONE)) {
            return false;
        }
    }
    return true;
}

static bool enter_rows(size_t begin, size_t end, void *data)
{
    closing_t *job = data;
    const size_t words = job->basis->ring->words;
    for (size_t index = job->first_row + begin; index < job->first_row + end && !job->full;
         index++) {
        const may_gb_row_t *row = job->matrix->rows + index;
        const size_t length = length_of(job, row);
        if (row->columns[length - 1] != MAY_GB_NONE) {
            continue;
        }
        if (!may_spend(4 * length * words)) {
            return false;
        }
        if (!(words == 1   ? enter_row(job, index, 1)
              : words == 2 ? enter_row(job, index, 2)
                           : enter_row(job, index, words))) {
            job->full = true;
        }
    }
    return true;
}

static size_t rows_to_a_task(const may_gb_matrix_t *matrix)
{
    return may_threshold(TASK_ENTRIES, 8) * matrix->count / matrix->entries + 1;
}

static bool enter_wave(closing_t *job)
{
    may_gb_matrix_t *matrix = job->matrix;
    size_t entries = 0;
    for (size_t i = job->first_row; i < matrix->count; i++) {
        entries += length_of(job, matrix->rows + i);
    }
    uint64_t *block = may_gb_extend(&matrix->blocks, 1);
    if (block == NULL) {
        return false;
    }
    uint32_t *columns = may_allocate(entries, sizeof *columns);
    *block = (uintptr_t)columns;
    for (size_t i = job->first_row; columns != NULL && i < matrix->count; i++) {
        matrix->rows[i].columns = columns;
        columns += length_of(job, matrix->rows + i);
        columns[-1] = MAY_GB_NONE;
    }
    size_t room = MAY_MAX(job->table.capacity, may_threshold(entries / 16, 0) + 1);
    do {
        job->full = false;
        if (columns == NULL || !may_gb_table_reserve(&job->table, room, job->basis->ring->words) ||
            !may_parallel_ranges(matrix->count - job->first_row, rows_to_a_task(matrix), enter_rows,
                                 job)) {
            return false;
        }
        room = 2 * (size_t)job->table.capacity;
    } while (job->full);
    return true;
}

static bool find_reducers(size_t begin, size_t end, void *data)
{
    const closing_t *job = data;
    may_gb_ring_t *ring = job->basis->ring;
    for (size_t i = begin; i < end; i++) {
        const uint64_t *monomial = job->table.monomials + (job->first_monomial + i) * ring->words;
        if (!may_gb_check_monomial(ring, monomial)) {
            return false;
        }
        job->marks[i] = may_gb_find_divisor(job->basis, monomial);
    }
    return true;
}

static bool add_reducers(closing_t *job)
{
    may_gb_matrix_t *matrix = job->matrix;
    const size_t count = job->table.count - job->first_monomial;
    may_free(job->marks);
    job->marks = may_allocate(count + 1, sizeof *job->marks);
    if (job->marks == NULL ||
        !may_parallel_ranges(count, may_threshold(TASK_MONOMIALS, 4), find_reducers, job)) {
        return false;
    }
    for (size_t i = 0; job->first_row == 0 && i < matrix->count; i++) {
        if (matrix->rows[i].role != MAY_GB_LOWER) {
            job->marks[matrix->rows[i].columns[0]] = MAY_GB_NONE;
        }
    }
    job->first_row = matrix->count;
    for (size_t i = 0; i < count; i++, job->first_monomial++) {
        const uint64_t *monomial =
            job->table.monomials + job->first_monomial * job->basis->ring->words;
        if (job->marks[i] != MAY_GB_NONE &&
            !may_gb_matrix_add(matrix, job->basis, job->marks[i], monomial, MAY_GB_REDUCER)) {
            return false;
        }
    }
    return true;
}

static bool renumber_rows(size_t begin, size_t end, void *data)
{
    const closing_t *job = data;
    for (const may_gb_row_t *row = job->matrix->rows + begin; row < job->matrix->rows + end;
         row++) {
        for (size_t i = 0, length = length_of(job, row); i < length; i++) {
            row->columns[i] = job->marks[row->columns[i]];
        }
    }
    return true;
}

static bool number_columns(closing_t *job)
{
    may_gb_matrix_t *matrix = job->matrix;
    const size_t words = job->basis->ring->words;
    matrix->columns = job->table.count;
    may_free(job->marks);
    job->marks = may_allocate(matrix->columns, sizeof *job->marks);
    matrix->monomials = may_allocate(matrix->columns, 8 * words);
    may_sortable_t *order =
        may_gb_sort(job->basis->ring, job->table.monomials, words, matrix->columns);
    const bool sorted = job->marks != NULL && matrix->monomials != NULL && order != NULL;
    for (size_t i = 0; sorted && i < matrix->columns; i++) {
        job->marks[order[i].item] = (uint32_t)i;
        may_monomial_copy(matrix->monomials + i * words,
                          job->table.monomials + order[i].item * words, words);
    }
    may_free(order);
    return sorted &&
           may_parallel_ranges(matrix->count, 4 * rows_to_a_task(matrix), renumber_rows, job);
}

bool may_gb_matrix_close(may_gb_matrix_t *matrix, const may_gb_basis_t *basis)
{
    closing_t job = {.matrix = matrix, .basis = basis};
    bool going = true;
    while (going && job.first_row < matrix->count) {
        going = enter_wave(&job) && add_reducers(&job);
    }
    going = going && (matrix->count == 0 || number_columns(&job));
    may_free(job.marks);
    may_gb_table_clear(&job.table);
    return going;
}
