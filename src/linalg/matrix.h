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

/* ---- linear.c ---- */

/* may_nullspace of an exact matrix, with every symbol generic. The provisos may be NULL. */
may_t may_matrix_null_vectors(may_t matrix, may_vector_t *provisos);

/* ---- Systems (system.c) ---- */

/* left - right of an equation; anything else as it is. */
may_t may_matrix_one_side(may_t equation);

/* The list of those, for one equation or a list. */
may_t may_matrix_one_sides(may_t equations);

/* The list of the unknowns' values, which is empty if they have none; or MAY_STAYS if the system is
 * not linear. Both operands are lists. It computes with the thread's modulus. */
may_t may_matrix_solve(may_t equations, may_t unknowns, may_vector_t *provisos);

/* The same for as many equations as unknowns, with floats and no other symbols, by balls; or else
 * MAY_STAYS. */
may_t may_matrix_solve_floats(may_t equations, may_t unknowns);

/* The list of those equations that are not polynomials in the unknowns by their form. */
may_t may_matrix_guarded_equations(may_t equations, may_t unknowns);

/* ---- Ranges (matrix.c) ---- */

/* As may_fold_range, but on one thread, for a range that is not empty, and terms that are vectors
 * or matrices. Factors are matrices, and keep their order. */
may_t may_matrix_fold(may_t first, may_t last, bool multiply, may_range_term_t *term, void *data);

#endif
