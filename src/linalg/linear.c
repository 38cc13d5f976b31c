/* Linear algebra: all that follows from a determinant or from a reduced echelon form. Floats are
 * made exact first, and only the answer is rounded. */
#include "expr/number/number.h"
#include "linalg/matrix.h"
#include "numeric/certified/exactly.h"

static may_t run_exactly(may_exact_job_t *job, may_t matrix, bool square, may_t argument)
{
    return may_matrix_check(matrix, square) ? may_run_exactly(job, matrix, argument, true) : NULL;
}

/* For a polynomial in the entries, whose residue follows from theirs. */
static may_t run_with_residues(may_exact_job_t *job, may_t matrix, may_t argument)
{
    if (may_modulus() == MAY_ZERO) {
        return run_exactly(job, matrix, true, argument);
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_normal(run_exactly(job, may_expand(matrix), true, argument)));
}

may_t may_matrix_echelon(may_t matrix, may_vector_t *provisos)
{
    return matrix == NULL                   ? NULL
           : may_matrix_is_rational(matrix) ? may_matrix_rational_echelon(matrix)
                                            : may_matrix_symbolic_echelon(matrix, provisos);
}

static may_t determinant(may_t matrix, may_t unused)
{
    (void)unused;
    return may_matrix_is_rational(matrix) ? may_matrix_rational_det(matrix)
                                          : may_matrix_symbolic_det(matrix);
}

may_t may_det(may_t matrix)
{
    return run_with_residues(determinant, matrix, NULL);
}

static may_t characteristic(may_t matrix, may_t variable)
{
    if (may_matrix_is_rational(matrix)) {
        return may_matrix_rational_charpoly(matrix, variable);
    }
    if (may_occurs(variable, matrix)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the variable of charpoly occurs in the matrix");
    }
    const may_t shifted =
        may_matrix_sub(may_matrix_mul(variable, may_identity(may_matrix_rows(matrix))), matrix);
    return shifted != NULL ? may_matrix_symbolic_det(shifted) : NULL;
}

may_t may_charpoly(may_t matrix, may_t symbol)
{
    return may_check_symbol(symbol, "the variable of charpoly")
               ? run_with_residues(characteristic, matrix, symbol)
               : NULL;
}

static may_t rank(may_t matrix, may_t unused, may_vector_t *provisos)
{
    (void)unused;
    if (!may_matrix_is_rational(matrix)) {
        return may_matrix_symbolic_rank(matrix, provisos);
    }
    const may_t echelon = may_matrix_echelon(
        may_matrix_rows(matrix) < may_matrix_columns(matrix) ? may_transpose(matrix) : matrix,
        NULL);
    return echelon != NULL ? MAY_SMALL(echelon->count) : NULL;
}

static may_t rank_by_cases(may_t matrix, may_t unused)
{
    return may_query_by_cases(rank, matrix, unused);
}

may_t may_rank(may_t matrix)
{
    return may_matrix_check(matrix, false) ? may_run_exactly(rank_by_cases, matrix, NULL, false)
                                           : NULL;
}

/* Of the matrix with the identity at its right. */
static may_t augmented_entry(size_t row, size_t column, void *data)
{
    const may_t matrix = *(const may_t *)data;
    return column < may_matrix_rows(matrix) ? may_matrix_entry(matrix, row, column)
                                            : MAY_SMALL(column == may_matrix_rows(matrix) + row);
}

static may_t right_entry(size_t row, size_t column, void *data)
{
    const may_t echelon = *(const may_t *)data;
    return may_matrix_entry(echelon, row, may_matrix_rows(echelon) + column);
}

static may_t invert(may_t matrix, may_t unused)
{
    (void)unused;
    const size_t size = may_matrix_rows(matrix);
    may_t echelon = may_matrix_echelon(
        may_matrix_tabulate(size, 2 * size, 1 << 16, augmented_entry, &matrix), NULL);
    if (echelon == NULL || may_matrix_pivot_column(echelon->child[size - 1]) >= size) {
        return echelon == NULL ? NULL : may_error_set(MAY_ERROR_DIVISION, "the matrix is singular");
    }
    return may_matrix_tabulate(size, size, 1 << 16, right_entry, &echelon);
}

may_t may_inverse(may_t matrix)
{
    return run_exactly(invert, matrix, true, NULL);
}

/* Minus an entry of an echelon form. A numerator that is a sum takes the sign, as in `normal`. */
static may_t negated(may_t entry)
{
    if (may_is(entry, MAY_NODE_MONOMIAL)) {
        for (size_t i = 0; i < entry->count; i += 2) {
            const may_t base = entry->child[i];
            if (may_is_sum(base) && entry->child[i + 1] == MAY_ONE) {
                return may_mul(may_div(entry, base), may_neg(base));
            }
        }
    }
    return may_is(entry, MAY_NODE_SCALED) && may_is(entry->child[1], MAY_NODE_MONOMIAL)
               ? may_mul(entry->child[0], negated(entry->child[1]))
               : may_neg(entry);
}

/* The vector that has 1 at a column without a pivot, and 0 at the other such columns. */
static may_t null_vector(may_t echelon, size_t columns, size_t free_column)
{
    may_builder_t vector = may_builder_start(MAY_LIST);
    for (size_t column = 0, row = 0; column < columns; column++) {
        const bool pivot =
            row < echelon->count && may_matrix_entry(echelon, row, column) != MAY_ZERO;
        may_builder_push(vector, pivot ? negated(may_matrix_entry(echelon, row++, free_column))
                                       : MAY_SMALL(column == free_column));
    }
    return may_builder_finish(vector);
}

static may_t null_vectors(may_t matrix, may_t unused, may_vector_t *provisos)
{
    (void)unused;
    const may_t echelon = may_matrix_echelon(matrix, provisos);
    if (echelon == NULL) {
        return NULL;
    }
    may_builder_t basis = may_builder_start(MAY_LIST);
    for (size_t column = 0, row = 0; column < may_matrix_columns(matrix); column++) {
        if (row < echelon->count && may_matrix_entry(echelon, row, column) != MAY_ZERO) {
            row++;
        } else {
            may_builder_push(basis, null_vector(echelon, may_matrix_columns(matrix), column));
        }
    }
    return may_builder_finish(basis);
}

static may_t null_vectors_by_cases(may_t matrix, may_t unused)
{
    return may_query_by_cases(null_vectors, matrix, unused);
}

may_t may_nullspace(may_t matrix)
{
    return run_exactly(null_vectors_by_cases, matrix, false, NULL);
}

/* ---- Systems ---- */

may_t may_matrix_one_side(may_t equation)
{
    if (equation != NULL && may_is(equation, MAY_NODE_EQUATION)) {
        equation = may_sub(equation->child[0], equation->child[1]);
    }
    if (!may_check_operand(equation)) {
        return NULL;
    }
    return !may_has(equation, MAY_FLAG_INFINITE)
               ? equation
               : may_error_set(MAY_ERROR_ARGUMENT, "an equation must be finite");
}

/* The coefficient of each unknown in an expanded expression, and then the rest. */
static may_t read_row(may_t expanded, const may_map_t *places)
{
    may_vector_t terms;
    may_vector_init(&terms);
    bool going = expanded != NULL && may_append_terms(&terms, expanded);
    for (size_t i = 0; going && i < terms.count; i += 2) {
        may_t spare[2];
        may_t rest = terms.items[i];
        const may_pairs_t factors = may_factors_of(rest, spare);
        size_t place = places->count;
        for (size_t j = 0; j < 2 * factors.count && place == places->count; j += 2) {
            const may_entry_t *unknown = may_map_find(places, factors.items[j]);
            place = unknown != NULL ? unknown->value : place;
            rest = unknown != NULL ? may_div(rest, unknown->key) : rest;
        }
        terms.items[i] = MAY_SMALL(place);
        terms.items[i + 1] = may_mul(terms.items[i + 1], rest);
        going = terms.items[i + 1] != NULL;
    }
    going = going && may_sort_pairs(terms.items, terms.count / 2, may_order);
    may_builder_t row = may_builder_start(MAY_LIST);
    for (size_t place = 0, i = 0; place <= places->count; place++) {
        may_adder_t adder;
        may_adder_init(&adder);
        adder.failed = !going;
        for (; going && i < terms.count && terms.items[i] == MAY_SMALL(place); i += 2) {
            may_adder_push(&adder, MAY_ONE, terms.items[i + 1]);
        }
        may_builder_push(row, may_adder_finish(&adder));
    }
    may_vector_clear(&terms);
    return may_builder_finish(row);
}

static may_t read_system(may_t equations, may_t unknowns)
{
    may_map_t places;
    may_map_init(&places);
    bool going = true;
    for (size_t i = 0; going && i < unknowns->count; i++) {
        may_entry_t *entry = may_check_symbol(unknowns->child[i], "an unknown")
                                 ? may_map_enter(&places, unknowns->child[i])
                                 : NULL;
        going = entry != NULL &&
                (places.count > i || MAY_FAIL(MAY_ERROR_ARGUMENT, "an unknown is listed twice"));
        if (going) {
            entry->value = i;
        }
    }
    may_builder_t rows = may_builder_start(MAY_LIST);
    for (size_t i = 0; i < equations->count; i++) {
        const may_t side = going ? may_expand(may_matrix_one_side(equations->child[i])) : NULL;
        going = may_builder_push(rows, read_row(side, &places)) == MAY_OK;
    }
    may_t matrix = may_builder_finish(rows);
    const may_t symbols = matrix != NULL ? may_indets(matrix) : NULL;
    for (size_t i = 0; symbols != NULL && i < symbols->count; i++) {
        if (may_map_find(&places, symbols->child[i]) != NULL) {
            matrix = may_error_set(MAY_ERROR_ARGUMENT, "the system is not linear in %s",
                                   may_symbol_name(symbols->child[i]));
        }
    }
    may_map_clear(&places);
    return symbols != NULL ? matrix : NULL;
}

/* What the row says that the unknown of its pivot is. */
static may_t solved_row(may_t row, size_t pivot, may_t unknowns)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t column = pivot + 1; column < row->count; column++) {
        const may_t unknown = column < unknowns->count ? unknowns->child[column] : MAY_ONE;
        may_adder_push(&adder, MAY_ONE, may_mul(negated(row->child[column]), unknown));
    }
    return may_adder_finish(&adder);
}

may_t may_matrix_solve(may_t equations, may_t unknowns, may_vector_t *provisos)
{
    const may_t matrix = read_system(equations, unknowns);
    const may_t echelon =
        matrix != NULL && matrix->count > 0 ? may_matrix_echelon(matrix, provisos) : matrix;
    if (echelon == NULL) {
        return NULL;
    }
    if (echelon->count > 0 &&
        may_matrix_pivot_column(echelon->child[echelon->count - 1]) == unknowns->count) {
        return may_list(0, NULL);
    }
    may_builder_t solution = may_builder_start(MAY_LIST);
    for (size_t column = 0, row = 0; column < unknowns->count; column++) {
        const bool pivot =
            row < echelon->count && may_matrix_entry(echelon, row, column) != MAY_ZERO;
        may_builder_push(solution, pivot ? solved_row(echelon->child[row++], column, unknowns)
                                         : unknowns->child[column]);
    }
    return may_builder_finish(solution);
}
