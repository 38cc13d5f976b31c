/* What the files on matrices and on solving share. A matrix is a list of equally long lists. */
#ifndef MAY_LINALG_MATRIX_H
#define MAY_LINALG_MATRIX_H

#include "query/special.h"

static inline size_t may_matrix_rows(may_t matrix)
{
    return matrix->count;
}

static inline size_t may_matrix_columns(may_t matrix)
{
    return matrix->child[0]->count;
}

static inline may_t may_matrix_entry(may_t matrix, size_t row, size_t column)
{
    return matrix->child[row]->child[column];
}

/* ---- matrix.c ---- */

/* False, with an error unless x is NULL, if it is no such matrix. */
bool may_matrix_check(may_t x, bool square);

/* The matrix of entry(row, column, data), made in parallel with `grain` entries to a task. */
typedef may_t may_matrix_entry_maker_t(size_t row, size_t column, void *data);
may_t may_matrix_tabulate(size_t rows, size_t columns, size_t grain,
                          may_matrix_entry_maker_t *entry, void *data);

/* a + b, a - b, a * b, a / b or a ^ b, for that sign, where an operand may be a list or an
 * equation. */
may_t may_matrix_operate(int32_t sign, may_t a, may_t b);

/* ---- Echelon forms ---- */

/* The reduced echelon form of a matrix is given as its nonzero rows, of which there may be none.
 * Each starts with exact zeros and a 1. */
static inline size_t may_matrix_pivot_column(may_t row)
{
    size_t column = 0;
    while (row->child[column] == MAY_ZERO) {
        column++;
    }
    return column;
}

/* That form of a matrix without floats (linear.c). Unless the provisos are NULL, they get a minor:
 * the form is right wherever that is not zero. */
may_t may_matrix_echelon(may_t matrix, may_vector_t *provisos);

/* ---- Matrices of rational numbers, by FLINT (rational.c) ---- */

bool may_matrix_is_rational(may_t matrix);
may_t may_matrix_rational_product(may_t a, may_t b);
may_t may_matrix_rational_det(may_t matrix);
may_t may_matrix_rational_echelon(may_t matrix);
may_t may_matrix_rational_charpoly(may_t matrix, may_t variable);

/* ---- Other matrices without floats (symbolic.c) ---- */

may_t may_matrix_symbolic_det(may_t matrix);
may_t may_matrix_symbolic_echelon(may_t matrix, may_vector_t *provisos);
may_t may_matrix_symbolic_rank(may_t matrix, may_vector_t *provisos);

/* ---- Systems (linear.c) ---- */

/* left - right of an equation; anything else as it is. */
may_t may_matrix_one_side(may_t equation);

/* The list of the unknowns' values, which is empty if they have none. Both operands are lists. */
may_t may_matrix_solve(may_t equations, may_t unknowns, may_vector_t *provisos);

/* ---- Ranges (matrix.c) ---- */

/* As may_fold_range, but on one thread, for a range that is not empty, and terms that are vectors
 * or matrices. Factors are matrices, and keep their order. */
may_t may_matrix_fold(may_t first, may_t last, bool multiply, may_range_term_t *term, void *data);

#endif
