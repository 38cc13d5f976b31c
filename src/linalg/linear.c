/* det, charpoly, rank, inverse, nullspace and rref. Floats are made exact first, and only the
 * answer is rounded. */
#include "linalg/rows.h"
#include "numeric/certified/exactly.h"

static bool is_prime(may_t modulus)
{
    may_integer_view_t view;
    return mpz_probab_prime_p(may_view_integer(&view, modulus), 25) > 0;
}

/* ---- Echelon forms ---- */

static may_t solved_form(const may_rows_t *rows, may_vector_t *provisos)
{
    if (rows->list == NULL) {
        return NULL;
    }
    return may_rows_all(rows, may_is_rational) ? may_rows_rational_solved(rows)
                                               : may_rows_symbolic_solved(rows, provisos);
}

static may_t residue_of(may_t entry, void *unused)
{
    (void)unused;
    if (!may_is_small(entry) || !may_is_small(may_modulus())) {
        return may_normal(entry);
    }
    const int64_t modulus = may_small_value(may_modulus());
    const int64_t residue = (may_small_value(entry) % modulus + modulus) % modulus;
    return MAY_SMALL(2 * residue > modulus ? residue - modulus : residue);
}

/* An inverse needs no prime: it is the residue of the rational one, if it exists. */
static may_t solved_residues(may_rows_t rows, bool inverting)
{
    if (is_prime(may_modulus())) {
        rows.modulus = may_modulus();
    } else if (!inverting) {
        return may_error_set(MAY_ERROR_ARGUMENT, "elimination needs a modulus that is a prime");
    }
    rows.list = may_rows_map(rows.list, residue_of, NULL);
    const uint32_t modulus = may_modulus_suspend();
    const may_t solved = solved_form(&rows, NULL);
    may_modulus_resume(modulus);
    return may_rows_map(solved, residue_of, NULL);
}

may_t may_rows_solved(may_rows_t rows, may_vector_t *provisos)
{
    return may_modulus() == MAY_ZERO ? solved_form(&rows, provisos) : solved_residues(rows, false);
}

/* Under a modulus there are neither floats nor special values. */
static may_t run_by_cases(may_generic_job_t *job, may_exact_job_t *by_cases, may_t matrix,
                          bool round)
{
    if (!may_matrix_check(matrix, false)) {
        return NULL;
    }
    if (may_modulus() == MAY_ZERO) {
        return may_run_exactly(by_cases, matrix, NULL, round);
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, job(matrix, NULL, NULL));
}

/* ---- Floats ---- */

/* The answer by balls, or MAY_STAYS. */
static may_t by_balls(may_t (*job)(const may_rows_t *, mpfr_prec_t), may_t matrix, bool inverting)
{
    if (!may_has(matrix, MAY_FLAG_INEXACT) || may_symbols(matrix) != 0) {
        return MAY_STAYS;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_rows_t rows = may_rows_of(matrix, inverting);
    const may_t answer = rows.list != NULL ? job(&rows, 0) : NULL;
    if (answer == MAY_STAYS) {
        may_release(mark);
        return answer;
    }
    return may_keep(mark, answer);
}

/* ---- Determinants ---- */

/* The modulus is a prime or 0. */
static may_t determinant(may_t matrix, may_t modulus)
{
    may_rows_t rows = may_rows_of(matrix, false);
    if (rows.list == NULL || !may_rows_all(&rows, may_is_rational)) {
        return rows.list != NULL ? may_rows_symbolic_det(&rows) : NULL;
    }
    rows.modulus = modulus;
    return may_rows_rational_det(&rows);
}

/* For a polynomial in the entries, whose residue follows from theirs. */
static may_t run_with_residues(may_exact_job_t *job, may_t matrix, may_t argument)
{
    if (may_modulus() == MAY_ZERO) {
        return may_run_exactly(job, matrix, argument, true);
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_normal(may_run_exactly(job, may_expand(matrix), argument, true)));
}

may_t may_det(may_t matrix)
{
    if (!may_matrix_check(matrix, true)) {
        return NULL;
    }
    const may_t modulus = may_modulus();
    const may_t rounded =
        modulus == MAY_ZERO ? by_balls(may_rows_rounded_det, matrix, false) : MAY_STAYS;
    if (rounded != MAY_STAYS) {
        return rounded;
    }
    return run_with_residues(determinant, matrix, is_prime(modulus) ? modulus : MAY_ZERO);
}

static may_t shifted_entry(size_t row, size_t column, void *data)
{
    const may_t *operands = data;
    return may_sub(row == column ? operands[1] : MAY_ZERO,
                   may_matrix_entry(operands[0], row, column));
}

static may_t characteristic(may_t matrix, may_t variable)
{
    if (may_query_depends(matrix, variable)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the variable of charpoly occurs in the matrix");
    }
    const size_t size = may_matrix_rows(matrix);
    return determinant(
        may_matrix_tabulate(size, size, 1024, shifted_entry, (may_t[]){matrix, variable}),
        MAY_ZERO);
}

may_t may_charpoly(may_t matrix, may_t symbol)
{
    return may_check_symbol(symbol, "the variable of charpoly") && may_matrix_check(matrix, true)
               ? run_with_residues(characteristic, matrix, symbol)
               : NULL;
}

/* ---- Ranks ---- */

/* Minors want few rows, and an echelon form few free columns. */
static may_t rank(may_t matrix, may_t unused, may_vector_t *provisos)
{
    (void)unused;
    may_rows_t rows = may_rows_of(matrix, false);
    if (rows.list == NULL) {
        return NULL;
    }
    const bool by_form = may_modulus() != MAY_ZERO || may_rows_all(&rows, may_is_rational);
    if (by_form ? rows.list->count < rows.columns : rows.list->count > rows.columns) {
        rows = may_rows_of(may_transpose(matrix), false);
    }
    if (!by_form) {
        return rows.list != NULL ? may_rows_symbolic_rank(&rows, provisos) : NULL;
    }
    const may_t solved = may_rows_solved(rows, NULL);
    return solved != NULL ? MAY_SMALL(solved->count) : NULL;
}

static may_t rank_by_cases(may_t matrix, may_t unused)
{
    return may_query_by_cases(rank, matrix, unused);
}

may_t may_rank(may_t matrix)
{
    return run_by_cases(rank, rank_by_cases, matrix, false);
}

/* ---- Inverses ---- */

static may_t inverse_row(size_t index, void *data)
{
    const may_t solved = *(const may_t *)data;
    const may_t row = solved->child[index];
    may_t *entries = may_allocate(solved->count, sizeof *entries);
    if (entries == NULL) {
        return NULL;
    }
    for (size_t column = 0; column < solved->count; column++) {
        entries[column] = MAY_ZERO;
    }
    for (size_t i = 1; i < may_row_count(row); i++) {
        entries[may_row_column(row, i) - solved->count] = may_row_entry(row, i);
    }
    const may_t list = may_list(solved->count, entries);
    may_free(entries);
    return list;
}

static may_t invert(may_t matrix, may_t unused)
{
    (void)unused;
    const size_t size = may_matrix_rows(matrix);
    const may_rows_t rows = may_rows_of(matrix, true);
    may_t solved =
        may_modulus() == MAY_ZERO ? solved_form(&rows, NULL) : solved_residues(rows, true);
    if (solved == NULL || may_row_column(solved->child[size - 1], 0) >= size) {
        return solved == NULL ? NULL : may_error_set(MAY_ERROR_DIVISION, "the matrix is singular");
    }
    return may_rows_tabulate(size, (1 << 16) / size + 1, inverse_row, &solved);
}

may_t may_inverse(may_t matrix)
{
    if (!may_matrix_check(matrix, true)) {
        return NULL;
    }
    if (may_modulus() != MAY_ZERO) {
        may_mark_t mark;
        may_mark(mark);
        return may_keep(mark, invert(matrix, NULL));
    }
    const may_t rounded = by_balls(may_rows_rounded_solution, matrix, true);
    return rounded != MAY_STAYS ? rounded : may_run_exactly(invert, matrix, NULL, true);
}

/* ---- Null spaces ---- */

/* Each vector has 1 at a column without a pivot, and 0 at the other such columns. `places` is room
 * for a number for each column. */
static void fill_null_vectors(may_t *entries, size_t *places, may_t solved, size_t columns)
{
    const size_t nullity = columns - solved->count;
    for (size_t i = 0; i < nullity * columns; i++) {
        entries[i] = MAY_ZERO;
    }
    for (size_t column = 0, row = 0; column < columns; column++) {
        if (row < solved->count && may_row_column(solved->child[row], 0) == column) {
            row++;
        } else {
            places[column] = (column - row) * columns;
            entries[places[column] + column] = MAY_ONE;
        }
    }
    for (size_t i = 0; i < solved->count; i++) {
        const may_t row = solved->child[i];
        for (size_t j = 1; j < may_row_count(row); j++) {
            entries[places[may_row_column(row, j)] + may_row_column(row, 0)] =
                may_row_entry(row, j);
        }
    }
}

may_t may_matrix_null_vectors(may_t matrix, may_vector_t *provisos)
{
    const size_t columns = may_matrix_columns(matrix);
    const may_t solved = may_rows_solved(may_rows_of(matrix, false), provisos);
    const size_t nullity = solved != NULL ? columns - solved->count : 0;
    if (solved == NULL || !may_check_bytes(2 * sizeof(may_t) * (double)nullity * (double)columns)) {
        return NULL;
    }
    may_t *entries = may_allocate(nullity * columns + 1, sizeof *entries);
    size_t *places = may_allocate(columns, sizeof *places);
    may_t basis = NULL;
    if (entries != NULL && places != NULL) {
        fill_null_vectors(entries, places, solved, columns);
        for (size_t i = 0; i < nullity; i++) {
            entries[i] = may_list(columns, entries + i * columns);
        }
        basis = may_list(nullity, entries);
    }
    may_free(entries);
    may_free(places);
    return basis;
}

static may_t null_vectors(may_t matrix, may_t unused, may_vector_t *provisos)
{
    (void)unused;
    return may_matrix_null_vectors(matrix, provisos);
}

static may_t null_vectors_by_cases(may_t matrix, may_t unused)
{
    return may_query_by_cases(null_vectors, matrix, unused);
}

may_t may_nullspace(may_t matrix)
{
    return run_by_cases(null_vectors, null_vectors_by_cases, matrix, true);
}

/* ---- Reduced echelon forms ---- */

static may_t echelon_entry(size_t row, size_t column, void *data)
{
    const may_t solved = *(const may_t *)data;
    const may_t own = row < solved->count ? solved->child[row] : NULL;
    size_t low = 0;
    for (size_t high = own != NULL ? may_row_count(own) : 0; low < high;) {
        const size_t middle = (low + high) / 2;
        if (may_row_column(own, middle) == column) {
            const may_t entry = may_row_entry(own, middle);
            return middle == 0 ? entry : may_distributed(may_neg(entry));
        }
        if (may_row_column(own, middle) < column) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return MAY_ZERO;
}

static may_t echelon_form(may_t matrix, may_t unused, may_vector_t *provisos)
{
    (void)unused;
    may_t solved = may_rows_solved(may_rows_of(matrix, false), provisos);
    const may_t form =
        solved != NULL ? may_matrix_tabulate(may_matrix_rows(matrix), may_matrix_columns(matrix),
                                             1024, echelon_entry, &solved)
                       : NULL;
    return may_modulus() != MAY_ZERO ? may_normal(form) : form;
}

static may_t echelon_form_by_cases(may_t matrix, may_t unused)
{
    return may_query_by_cases(echelon_form, matrix, unused);
}

may_t may_rref(may_t matrix)
{
    return run_by_cases(echelon_form, echelon_form_by_cases, matrix, true);
}
