/* Matrices of expressions without their zeros. */
#include "linalg/rows.h"

#include "linalg/numbers.h"

enum {
    LEAST_SPARSE_ROWS = 8,
    ZEROS_PER_ENTRY = 3,
    TASK_ENTRIES = 1024
};

typedef struct {
    may_row_maker_t *make;
    void *data;
} maker_t;

static may_t make_item(size_t row, size_t column, void *data)
{
    const maker_t *maker = data;
    (void)row;
    return maker->make(column, maker->data);
}

may_t may_rows_tabulate(size_t count, size_t grain, may_row_maker_t *make, void *data)
{
    const may_t matrix = may_matrix_tabulate(1, count, grain, make_item, &(maker_t){make, data});
    return matrix != NULL ? matrix->child[0] : NULL;
}

typedef struct {
    may_t matrix;
    bool inverting;
} source_t;

static may_t without_zeros(size_t index, void *data)
{
    const source_t *source = data;
    const may_t row = source->matrix->child[index];
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = true;
    for (size_t column = 0; going && column < row->count; column++) {
        going = row->child[column] == MAY_ZERO ||
                may_vector_push_pair(&pairs, MAY_SMALL(column), row->child[column]);
    }
    going = going && (!source->inverting ||
                      may_vector_push_pair(&pairs, MAY_SMALL(row->count + index), MAY_MINUS_ONE));
    const may_t result = going ? may_list(pairs.count, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return result;
}

may_rows_t may_rows_of(may_t matrix, bool inverting)
{
    if (matrix == NULL) {
        return (may_rows_t){NULL, 0, 0, MAY_ZERO};
    }
    const size_t columns = may_matrix_columns(matrix);
    const may_t list = may_rows_tabulate(may_matrix_rows(matrix), (1 << 16) / columns + 1,
                                         without_zeros, &(source_t){matrix, inverting});
    return (may_rows_t){list, inverting ? 2 * columns : columns, columns, MAY_ZERO};
}

may_t may_row_map(may_t row, may_t (*function)(may_t, void *), void *data)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = row != NULL;
    for (size_t i = 0; going && i < may_row_count(row); i++) {
        const may_t entry = function(may_row_entry(row, i), data);
        going = entry == MAY_ZERO || may_vector_push_pair(&pairs, row->child[2 * i], entry);
    }
    const may_t result = going ? may_list(pairs.count, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return result;
}

typedef struct {
    may_t list;
    may_t (*function)(may_t, void *);
    void *data;
} mapping_t;

static may_t map_row(size_t index, void *data)
{
    const mapping_t *job = data;
    return may_row_map(job->list->child[index], job->function, job->data);
}

may_t may_rows_map(may_t list, may_t (*function)(may_t, void *), void *data)
{
    if (list == NULL || list->count == 0) {
        return list;
    }
    return may_rows_tabulate(list->count, TASK_ENTRIES / (list->child[0]->count + 1) + 1, map_row,
                             &(mapping_t){list, function, data});
}

bool may_rows_all(const may_rows_t *rows, bool (*test)(may_t entry))
{
    for (size_t i = 0; i < rows->list->count; i++) {
        const may_t row = rows->list->child[i];
        for (size_t j = 0; j < may_row_count(row); j++) {
            if (!test(may_row_entry(row, j))) {
                return false;
            }
        }
    }
    return true;
}

bool may_rows_are_sparse(const may_rows_t *rows)
{
    size_t entries = 0;
    for (size_t i = 0; i < rows->list->count; i++) {
        const may_t row = rows->list->child[i];
        for (size_t j = 0; j < may_row_count(row); j++) {
            entries += may_row_column(row, j) < rows->unknowns;
        }
    }
    return rows->list->count >= LEAST_SPARSE_ROWS &&
           (1 + ZEROS_PER_ENTRY) * entries <= rows->list->count * rows->unknowns;
}

typedef struct {
    const may_factored_t *reduced;
    const uint32_t *steps; /* by rising column */
    may_element_writer_t *write;
    void *data;
} writing_t;

static may_t write_row(size_t index, void *data)
{
    const writing_t *job = data;
    const may_factored_t *reduced = job->reduced;
    const size_t step = job->steps[index];
    const may_sparse_row_t *row = reduced->matrix.row + reduced->rows[step];
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = may_vector_push_pair(&pairs, MAY_SMALL(reduced->pivots.columns[step]), MAY_ONE);
    for (size_t i = 0; going && i < row->count; i++) {
        const may_t entry = job->write(may_sparse_at(reduced->matrix.field, row, i), job->data);
        going =
            entry == MAY_ZERO || may_vector_push_pair(&pairs, MAY_SMALL(row->columns[i]), entry);
    }
    const may_t result = going ? may_list(pairs.count, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return result;
}

may_t may_rows_write(const may_factored_t *reduced, may_element_writer_t *write, void *data)
{
    uint32_t *steps = may_allocate_zeroed(reduced->matrix.columns, sizeof *steps);
    if (steps == NULL) {
        return NULL;
    }
    for (uint32_t step = 0; step < reduced->pivots.count; step++) {
        steps[reduced->pivots.columns[step]] = step + 1;
    }
    for (size_t column = 0, count = 0; column < reduced->matrix.columns; column++) {
        if (steps[column] > 0) {
            steps[count++] = steps[column] - 1;
        }
    }
    const may_t list = may_rows_tabulate(reduced->pivots.count, TASK_ENTRIES / 64, write_row,
                                         &(writing_t){reduced, steps, write, data});
    may_free(steps);
    return list;
}
