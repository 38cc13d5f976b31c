/* Elimination and characteristic polynomials modulo a small prime. */
#include <string.h>

#include "linalg/modular/residues.h"
#include "poly/matrix/table.h"

enum {
    MOST_BLOCK = 32,
    TASK_PRODUCTS = 1 << 19,
    PRODUCTS_PER_NANOSECOND = 8
};

bool may_residues_init(may_residues_t *matrix, size_t rows, size_t columns)
{
    *matrix = (may_residues_t){rows, columns, may_residues_pitch(columns), .entries = NULL};
    matrix->entries = may_allocate_zeroed(rows * matrix->pitch + 1, sizeof *matrix->entries);
    matrix->pivots = may_allocate(2 * rows + columns, sizeof *matrix->pivots);
    if (matrix->entries == NULL || matrix->pivots == NULL) {
        return false;
    }
    matrix->spare = matrix->pivots + rows;
    return true;
}

void may_residues_clear(may_residues_t *matrix)
{
    may_free(matrix->entries);
    may_free(matrix->pivots);
}

/* ---- Elimination ----
 *
 * A block of rows is reduced in itself, and then taken from each other row in one combination. */

typedef struct {
    may_residues_t *matrix;
    const may_small_prime_t *prime;
    size_t first; /* row */
    size_t count;
    size_t begin; /* the columns outside which it is zero */
    size_t end;
    size_t first_target;
} block_t;

static void reduce_block_row(block_t *block, size_t index)
{
    may_residues_t *matrix = block->matrix;
    double *row = may_residues_row(matrix, index);
    size_t column = 0;
    size_t end = matrix->columns;
    while (column < end && row[column] == 0) {
        column++;
    }
    matrix->pivots[index] = column < end ? (uint32_t)column : MAY_NO_PIVOT;
    if (column == end) {
        return;
    }
    while (row[end - 1] == 0) {
        end--;
    }
    const size_t begin = column - column % MAY_RESIDUE_LANES;
    const size_t length = may_residues_pitch(end) - begin;
    matrix->rank++;
    matrix->determinant = may_residue(matrix->determinant * row[column], block->prime);
    may_residues_scale(row + begin, may_residue_inverse(row[column], block->prime), length,
                       block->prime);
    for (size_t i = block->first; i < block->first + block->count; i++) {
        double *other = may_residues_row(matrix, i);
        if (i != index && other[column] != 0) {
            may_residues_add(other + begin, -other[column], row + begin, length, block->prime);
        }
    }
    block->begin = MAY_MIN(block->begin, begin);
    block->end = MAY_MAX(block->end, begin + length);
}

static bool apply_block(size_t begin, size_t end, void *data)
{
    const block_t *block = data;
    const may_residues_t *matrix = block->matrix;
    const uint32_t *pivots = matrix->pivots + block->first;
    double factors[MOST_BLOCK];
    for (size_t i = block->first_target + begin; i < block->first_target + end; i++) {
        double *row = may_residues_row(matrix, i < block->first ? i : i + block->count);
        bool any = false;
        for (size_t k = 0; k < block->count; k++) {
            factors[k] = pivots[k] != MAY_NO_PIVOT ? -row[pivots[k]] : 0;
            any |= factors[k] != 0;
        }
        if (any) {
            may_residues_combine(
                (may_combination_t){row + block->begin, block->end - block->begin, 1, factors,
                                    may_residues_row(matrix, block->first) + block->begin,
                                    matrix->pitch, block->count},
                block->prime);
        }
    }
    return true;
}

static bool are_pivots_odd(const may_residues_t *matrix)
{
    uint32_t *places = matrix->spare + matrix->rows;
    memset(places, 0, matrix->columns * sizeof *places);
    for (size_t i = 0; i < matrix->rows; i++) {
        if (matrix->pivots[i] != MAY_NO_PIVOT) {
            places[matrix->pivots[i]] = 1;
        }
    }
    for (size_t column = 1; column < matrix->columns; column++) {
        places[column] += places[column - 1];
    }
    for (size_t i = 0, count = 0; i < matrix->rows; i++) {
        if (matrix->pivots[i] != MAY_NO_PIVOT) {
            matrix->spare[count++] = places[matrix->pivots[i]] - 1;
        }
    }
    return may_sort_permutation(matrix->spare, matrix->rank);
}

bool may_residues_eliminate(may_residues_t *matrix, bool reduced, const may_small_prime_t *prime)
{
    size_t size = 4;
    while (size < MOST_BLOCK && size * size < matrix->rows) {
        size *= 2;
    }
    matrix->rank = 0;
    matrix->determinant = 1;
    for (size_t first = 0; first < matrix->rows; first += size) {
        block_t block = {matrix,
                         prime,
                         first,
                         MAY_MIN(size, matrix->rows - first),
                         SIZE_MAX,
                         0,
                         reduced ? 0 : first};
        for (size_t i = 0; i < block.count; i++) {
            reduce_block_row(&block, first + i);
        }
        const size_t targets = block.end > 0 ? matrix->rows - block.count - block.first_target : 0;
        const size_t products = size * matrix->pitch;
        if (!may_spend((targets + size) * products / PRODUCTS_PER_NANOSECOND) ||
            !may_parallel_ranges(targets, may_threshold(TASK_PRODUCTS / products + 1, 2),
                                 apply_block, &block)) {
            return false;
        }
    }
    if (are_pivots_odd(matrix)) {
        matrix->determinant = -matrix->determinant;
    }
    return true;
}

bool may_residues_are_regular(const may_residues_t *matrix)
{
    for (size_t i = 0; i < matrix->rows; i++) {
        if (matrix->pivots[i] >= matrix->rows) {
            return false;
        }
    }
    return true;
}

/* ---- Characteristic polynomials, by Hessenberg's form (Cohen 1993, section 2.2.4) ---- */

static void exchange(double *a, double *b, size_t count, size_t stride)
{
    for (size_t i = 0; i < count * stride; i += stride) {
        const double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

/* By a similarity, makes row k zero beyond column k + 1. */
static void clear_beyond(may_residues_t *matrix, size_t k, double *factors,
                         const may_small_prime_t *prime)
{
    const size_t size = matrix->rows;
    const size_t next = k + 1;
    double *row = may_residues_row(matrix, k);
    size_t first = next;
    size_t end = size;
    while (first < size && row[first] == 0) {
        first++;
    }
    if (first != next && first < size) {
        exchange(matrix->entries + first, matrix->entries + next, size, matrix->pitch);
        exchange(may_residues_row(matrix, first), may_residues_row(matrix, next), size, 1);
    }
    while (end > next + 1 && row[end - 1] == 0) {
        end--;
    }
    if (end == next + 1) {
        return;
    }
    const size_t begin = (next + 1) - (next + 1) % MAY_RESIDUE_LANES;
    const size_t length = may_residues_pitch(end) - begin;
    memcpy(factors, row, matrix->pitch * sizeof *factors);
    memset(factors, 0, (next + 1) * sizeof *factors);
    may_residues_scale(factors + begin, may_residue_inverse(row[next], prime), length, prime);
    for (size_t i = k; i < size; i++) {
        double *other = may_residues_row(matrix, i);
        may_residues_add(other + begin, -other[next], factors + begin, length, prime);
    }
    may_residues_combine((may_combination_t){may_residues_row(matrix, next), matrix->pitch, 1,
                                             factors + next + 1, may_residues_row(matrix, next + 1),
                                             matrix->pitch, end - next - 1},
                         prime);
}

/* Row k of `polynomials` is that of the leading square of size k. */
static void next_polynomial(double *polynomials, size_t pitch, const may_residues_t *matrix,
                            size_t k, double *factors, const may_small_prime_t *prime)
{
    const double *row = may_residues_row(matrix, k);
    size_t first = 0;
    while (first < k && row[first] == 0) {
        first++;
    }
    double product = 1;
    factors[k] = row[k];
    for (size_t j = k; j-- > first;) {
        product = may_residue(-product * may_residues_row(matrix, j)[j + 1], prime);
        factors[j] = may_residue(product * row[j], prime);
    }
    double *out = polynomials + (k + 1) * pitch;
    memcpy(out + 1, out - pitch, (k + 1) * sizeof *out);
    may_residues_combine((may_combination_t){out, may_residues_pitch(k + 1), 1, factors + first,
                                             polynomials + first * pitch, pitch, k + 1 - first},
                         prime);
}

bool may_residues_charpoly(double *out, may_residues_t *matrix, const may_small_prime_t *prime)
{
    const size_t size = matrix->rows;
    const size_t pitch = may_residues_pitch(size + 1);
    double *factors = may_allocate_zeroed((size + 2) * pitch, sizeof *factors);
    if (factors == NULL) {
        return false;
    }
    double *polynomials = factors + pitch;
    polynomials[0] = 1;
    bool going = true;
    for (size_t k = 0; going && k + 2 < size; k++) {
        clear_beyond(matrix, k, factors, prime);
        going = may_spend(size * size / 4);
    }
    for (size_t k = 0; going && k < size; k++) {
        next_polynomial(polynomials, pitch, matrix, k, factors, prime);
        going = may_spend(k * k / PRODUCTS_PER_NANOSECOND);
    }
    memcpy(out, polynomials + size * pitch, pitch * sizeof *out);
    may_free(factors);
    return going;
}
