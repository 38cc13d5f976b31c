/* Bareiss's elimination (1968). Every entry stays a minor of the input, so each step divides
 * exactly by the pivot before it. That needs only that pivots are nonzero as polynomials: an entry
 * that merely stands for zero is passed over, and takes part in the arithmetic like any other. */
#include "poly/matrix/table.h"

enum {
    PARALLEL_PAIRS = 8192 /* of terms, in the products that one task takes */
};

bool may_table_init(may_table_t *table, size_t rows, size_t columns, uint32_t variables)
{
    *table = (may_table_t){rows, columns, variables, NULL};
    table->entries = may_allocate(rows * columns, sizeof *table->entries);
    for (size_t i = 0; table->entries != NULL && i < rows * columns; i++) {
        may_poly_init(table->entries + i, variables, 0);
    }
    return table->entries != NULL;
}

void may_table_clear(may_table_t *table)
{
    for (size_t i = 0; table->entries != NULL && i < table->rows * table->columns; i++) {
        may_poly_clear(table->entries + i);
    }
    may_free(table->entries);
}

bool may_poly_add_signed(may_poly_t *out, const may_poly_t *a, const may_poly_t *b, bool subtract)
{
    may_integer_view_t views[2];
    return may_poly_combine(out, a, may_view_small(&views[0], 1), b,
                            may_view_small(&views[1], subtract ? -1 : 1));
}

bool may_poly_set_integer(may_poly_t *out, uint32_t variables, mpz_srcptr value)
{
    may_poly_init(out, variables, 0);
    if (mpz_sgn(value) == 0) {
        return true;
    }
    uint64_t local[4] = {0};
    uint64_t *monomial = out->layout.words <= MAY_COUNT(local)
                             ? local
                             : may_allocate_zeroed(out->layout.words, sizeof *monomial);
    const bool done = monomial != NULL && may_poly_push(out, monomial, value);
    if (monomial != local) {
        may_free(monomial);
    }
    return done;
}

bool may_sort_permutation(uint32_t *places, size_t count)
{
    bool odd = false;
    for (size_t i = 0; i < count; i++) {
        while (places[i] != i) {
            const uint32_t other = places[i];
            places[i] = places[other];
            places[other] = other;
            odd = !odd;
        }
    }
    return odd;
}

typedef struct {
    may_table_t *table;
    size_t row; /* of the pivot */
    size_t column;
    size_t first_row; /* of what changes */
    size_t first_column;
    may_poly_t previous; /* the pivot before, unless this is the first */
} step_t;

static bool update(const step_t *step, size_t row, size_t column)
{
    const may_table_t *table = step->table;
    may_poly_t *entry = may_table_at(table, row, column);
    const may_poly_t *left = may_table_at(table, row, step->column);
    const may_poly_t *above = may_table_at(table, step->row, column);
    if (entry->length == 0 && (left->length == 0 || above->length == 0)) {
        return true;
    }
    may_poly_t parts[2] = {{.length = 0}, {.length = 0}};
    bool done = may_poly_mul(&parts[0], may_table_at(table, step->row, step->column), entry) &&
                may_poly_mul(&parts[1], left, above);
    if (done) {
        may_poly_clear(entry);
        done = may_poly_add_signed(entry, &parts[0], &parts[1], true);
    }
    may_poly_clear(&parts[0]);
    may_poly_clear(&parts[1]);
    if (done && step->row > 0) {
        may_poly_t multiple = *entry;
        bool exact = false;
        done = may_poly_divide(entry, &exact, &multiple, &step->previous);
        may_poly_clear(&multiple);
    }
    return done;
}

static bool update_range(size_t begin, size_t end, void *data)
{
    const step_t *step = data;
    const size_t width = step->table->columns - step->first_column;
    for (size_t i = begin; i < end; i++) {
        const size_t row = step->first_row + i / width;
        const size_t column = step->first_column + i % width;
        if (row != step->row && column != step->column && !update(step, row, column)) {
            return false;
        }
    }
    return true;
}

static double bytes_of(const may_poly_t *poly)
{
    return 8 * (double)(poly->length * (poly->layout.words + 1) + poly->limb_count);
}

static bool clear_column(step_t *step)
{
    may_table_t *table = step->table;
    const may_poly_t *pivot = may_table_at(table, step->row, step->column);
    const size_t count = (table->rows - step->first_row) * (table->columns - step->first_column);
    const size_t grain = PARALLEL_PAIRS / (pivot->length * pivot->length + 64) + 1;
    double bytes = 0;
    for (size_t i = 0; i < table->rows * table->columns; i++) {
        bytes += bytes_of(table->entries + i);
    }
    /* The entries are expected to grow as the pivots have. */
    if (!may_check_bytes(step->row > 0 ? 2 * bytes * bytes_of(pivot) / bytes_of(&step->previous)
                                       : bytes) ||
        !may_parallel_ranges(count, may_threshold(grain, 1), update_range, step)) {
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        if (row != step->row) {
            may_poly_clear(may_table_at(table, row, step->column));
            may_poly_init(may_table_at(table, row, step->column), table->variables, 0);
        }
    }
    may_poly_clear(&step->previous);
    return may_poly_copy(&step->previous, pivot);
}

/* The row of the shortest entry that is proved nonzero, or SIZE_MAX if all are proved zero. */
static bool find_pivot(size_t *best, const may_table_t *table, const may_elimination_t *elimination,
                       size_t column)
{
    bool doubt = false;
    size_t shortest = SIZE_MAX;
    *best = SIZE_MAX;
    for (size_t row = elimination->rank; row < table->rows; row++) {
        const may_poly_t *entry = may_table_at(table, row, column);
        if (entry->length == 0 || entry->length >= shortest) {
            continue;
        }
        const may_truth_t zero = elimination->vanishes != NULL
                                     ? elimination->vanishes(entry, elimination->data)
                                     : MAY_NO;
        doubt |= zero == MAY_UNKNOWN;
        if (zero == MAY_NO) {
            *best = row;
            shortest = entry->length;
        }
    }
    return *best != SIZE_MAX || !doubt ||
           MAY_FAIL(MAY_ERROR_LIMIT, "it cannot be decided whether a pivot is zero");
}

bool may_table_eliminate(may_table_t *table, may_elimination_t *elimination)
{
    step_t step = {.table = table};
    elimination->rank = 0;
    elimination->odd = false;
    bool going = true;
    for (; going && step.column < table->columns && step.row < table->rows; step.column++) {
        size_t found;
        going = find_pivot(&found, table, elimination, step.column);
        if (found == SIZE_MAX) {
            continue;
        }
        elimination->odd ^= found != step.row;
        for (size_t column = 0; column < table->columns; column++) {
            const may_poly_t entry = *may_table_at(table, found, column);
            *may_table_at(table, found, column) = *may_table_at(table, step.row, column);
            *may_table_at(table, step.row, column) = entry;
        }
        step.first_row = elimination->reduced ? 0 : step.row;
        step.first_column = elimination->reduced ? 0 : step.column;
        if (elimination->reduced && step.row > 0) {
            /* The pivot before would only turn into this one. */
            may_poly_t *old = may_table_at(table, step.row - 1, elimination->pivots[step.row - 1]);
            may_poly_clear(old);
            may_poly_init(old, table->variables, 0);
        }
        going = clear_column(&step);
        elimination->pivots[step.row] = step.column;
        elimination->rank = ++step.row;
    }
    may_poly_clear(&step.previous);
    return going;
}
