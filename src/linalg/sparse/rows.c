/* The rows of sparse matrices. */
#include <string.h>

#include "linalg/sparse/sparse.h"

#include <flint/ulong_extras.h>

enum {
    MERGED_RATIO = 16
};

bool may_sparse_init(may_sparse_t *matrix, const may_scalars_t *field, size_t rows, size_t columns)
{
    *matrix = (may_sparse_t){field, rows, columns, NULL};
    matrix->row = may_allocate_zeroed(rows + 1, sizeof *matrix->row);
    return matrix->row != NULL;
}

void may_sparse_clear_row(const may_scalars_t *field, may_sparse_row_t *row)
{
    for (size_t i = 0; i < row->count; i++) {
        field->clear(may_sparse_at(field, row, i));
    }
    may_free(row->values);
    *row = (may_sparse_row_t){0};
}

void may_sparse_clear(may_sparse_t *matrix)
{
    for (size_t i = 0; matrix->row != NULL && i < matrix->rows; i++) {
        may_sparse_clear_row(matrix->field, matrix->row + i);
    }
    may_free(matrix->row);
    matrix->row = NULL;
}

bool may_sparse_reserve(const may_scalars_t *field, may_sparse_row_t *row, size_t capacity)
{
    if (capacity <= row->capacity) {
        return true;
    }
    capacity = MAY_MIN(MAY_MAX(capacity, 2 * (size_t)row->capacity), UINT32_MAX);
    char *values = may_allocate(capacity, field->size + sizeof *row->columns);
    if (values == NULL) {
        return false;
    }
    uint32_t *columns = (uint32_t *)(values + capacity * field->size);
    if (row->count > 0) {
        memcpy(values, row->values, row->count * field->size);
        memcpy(columns, row->columns, row->count * sizeof *columns);
    }
    may_free(row->values);
    *row = (may_sparse_row_t){row->count, (uint32_t)capacity, columns, values};
    return true;
}

void *may_sparse_append(const may_scalars_t *field, may_sparse_row_t *row, size_t column)
{
    if (!may_sparse_reserve(field, row, row->count + 1)) {
        return NULL;
    }
    void *value = may_sparse_at(field, row, row->count);
    field->init(field, value);
    row->columns[row->count++] = (uint32_t)column;
    return value;
}

/* The first index from `low` on whose column is not less. It costs the logarithm of the way. */
static size_t seek(const may_sparse_row_t *row, size_t low, size_t column)
{
    size_t high = low;
    for (size_t step = 1; high < row->count && row->columns[high] < column; step *= 2) {
        low = high + 1;
        high += step;
    }
    high = MAY_MIN(high, row->count);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (row->columns[middle] < column) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void *may_sparse_find(const may_scalars_t *field, const may_sparse_row_t *row, size_t column)
{
    const size_t index = seek(row, 0, column);
    if (index == row->count || row->columns[index] != column) {
        return NULL;
    }
    void *value = may_sparse_at(field, row, index);
    return field->is_zero(value) ? NULL : value;
}

void may_sparse_zero(const may_scalars_t *field, void *x)
{
    field->clear(x);
    field->init(field, x);
}

void may_sparse_move(const may_scalars_t *field, void *out, void *x)
{
    memcpy(out, x, field->size);
    field->init(field, x);
}

static void move_entry(const may_scalars_t *field, may_sparse_row_t *row, size_t to, size_t from)
{
    if (to != from) {
        memcpy(may_sparse_at(field, row, to), may_sparse_at(field, row, from), field->size);
        row->columns[to] = row->columns[from];
    }
}

void may_sparse_compact(const may_scalars_t *field, may_sparse_row_t *row)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (!field->is_zero(may_sparse_at(field, row, i))) {
            move_entry(field, row, kept++, i);
        }
    }
    row->count = kept;
}

static size_t count_missing(const may_sparse_row_t *row, const may_sparse_row_t *other)
{
    size_t missing = 0;
    for (size_t i = 0, place = 0; i < other->count; i++) {
        place = seek(row, place, other->columns[i]);
        const bool present = place < row->count && row->columns[place] == other->columns[i];
        place += present;
        missing += !present;
    }
    return missing;
}

/* Gives the row a place for each column of the other. Without fill, a long row is not moved. */
static bool make_places(const may_scalars_t *field, may_sparse_row_t *row,
                        const may_sparse_row_t *other)
{
    size_t missing = count_missing(row, other);
    if (row->count + missing > row->capacity) {
        may_sparse_compact(field, row);
        missing = count_missing(row, other);
        if (!may_sparse_reserve(field, row, row->count + missing + row->count / 8)) {
            return false;
        }
    }
    size_t from = row->count;
    row->count += (uint32_t)missing;
    for (size_t i = other->count; missing > 0;) {
        const size_t to = from + missing - 1;
        if (from > 0 && row->columns[from - 1] >= other->columns[i - 1]) {
            i -= row->columns[from - 1] == other->columns[i - 1];
            move_entry(field, row, to, --from);
        } else {
            row->columns[to] = other->columns[--i];
            field->init(field, may_sparse_at(field, row, to));
            missing--;
        }
    }
    return true;
}

/* For words, by one merge from the end, where the rows are about equally long. */
static bool subtract_words(const may_scalars_t *field, may_sparse_row_t *row, ulong factor,
                           const may_sparse_row_t *other, int8_t *changes)
{
    if (!may_sparse_reserve(field, row, (size_t)row->count + other->count)) {
        return false;
    }
    const ulong prime = field->prime.n;
    const ulong quotient = n_mulmod_precomp_shoup(prime - factor, prime);
    ulong *values = (ulong *)row->values;
    uint32_t *columns = row->columns;
    const size_t end = (size_t)row->count + other->count;
    size_t from = row->count;
    size_t to = end;
    for (size_t i = other->count; i-- > 0;) {
        const uint32_t column = other->columns[i];
        for (; from > 0 && columns[from - 1] > column; from--) {
            columns[to - 1] = columns[from - 1];
            values[to - 1] = values[from - 1];
            to -= values[from - 1] != 0;
        }
        const ulong old = from > 0 && columns[from - 1] == column ? values[--from] : 0;
        const ulong sum = old + n_mulmod_shoup(prime - factor, ((const ulong *)other->values)[i],
                                               quotient, prime);
        const ulong value = MAY_MIN(sum, sum - prime);
        columns[to - 1] = column;
        values[to - 1] = value;
        to -= value != 0;
        if (changes != NULL) {
            changes[i] = (int8_t)((old == 0) - (value == 0));
        }
    }
    memmove(columns + from, columns + to, (end - to) * sizeof *columns);
    memmove(values + from, values + to, (end - to) * sizeof *values);
    row->count = (uint32_t)(from + end - to);
    return true;
}

bool may_sparse_subtract(const may_scalars_t *field, may_sparse_row_t *row, const void *factor,
                         const may_sparse_row_t *other, int8_t *changes, int64_t *growth)
{
    if (other->count == 0 || !may_spend(field->nanoseconds * other->count)) {
        return other->count == 0;
    }
    if (field->prime.n > 0 && row->count <= MERGED_RATIO * (size_t)other->count) {
        return subtract_words(field, row, *(const ulong *)factor, other, changes);
    }
    if (!make_places(field, row, other)) {
        return false;
    }
    const bool weighed = growth != NULL && field->uncounted;
    for (size_t i = 0, place = 0; i < other->count; i++, place++) {
        place = seek(row, place, other->columns[i]);
        void *value = may_sparse_at(field, row, place);
        const bool was_zero = field->is_zero(value);
        const size_t before = weighed ? field->weight(value) : 0;
        if (!field->submul(field, value, factor, may_sparse_at(field, other, i))) {
            return false;
        }
        if (changes != NULL) {
            changes[i] = (int8_t)(was_zero - field->is_zero(value));
        }
        if (weighed) {
            *growth += (int64_t)field->weight(value) - (int64_t)before;
        }
    }
    return true;
}

static bool transfer(may_sparse_t *out, const may_scalars_t *field, const may_sparse_t *matrix)
{
    if (!may_sparse_init(out, field, matrix->rows, matrix->columns)) {
        return false;
    }
    for (size_t i = 0; i < matrix->rows; i++) {
        const may_sparse_row_t *row = matrix->row + i;
        if (!may_sparse_reserve(field, out->row + i, row->count)) {
            return false;
        }
        for (size_t j = 0; j < row->count; j++) {
            const void *value = may_sparse_at(matrix->field, row, j);
            void *place = may_sparse_append(field, out->row + i, row->columns[j]);
            if (field != matrix->field) {
                *(ulong *)place = matrix->field->image(value, field->prime);
            } else if (!field->copy(place, value)) {
                return false;
            }
        }
    }
    return true;
}

bool may_sparse_copy(may_sparse_t *out, const may_sparse_t *matrix)
{
    return transfer(out, matrix->field, matrix);
}

bool may_sparse_image(may_sparse_t *out, const may_scalars_t *words, const may_sparse_t *matrix)
{
    return transfer(out, words, matrix);
}

size_t may_sparse_entries(const may_sparse_t *matrix)
{
    size_t count = 0;
    for (size_t i = 0; i < matrix->rows; i++) {
        count += matrix->row[i].count;
    }
    return count;
}
