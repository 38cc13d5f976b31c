/* Linear algebra on expressions, in which a matrix is kept without its zeros. */
#ifndef MAY_LINALG_ROWS_H
#define MAY_LINALG_ROWS_H

#include "linalg/matrix.h"

/* A row is a flat list of pairs of a column and an entry, by rising column. */
typedef struct {
    may_t list; /* of at least one row; NULL after an error */
    size_t columns;
    size_t unknowns; /* the columns after these are right sides */
    may_t modulus;   /* a prime, or 0 */
} may_rows_t;

static inline size_t may_row_count(may_t row)
{
    return row->count / 2;
}

static inline size_t may_row_column(may_t row, size_t index)
{
    return (size_t)may_small_value(row->child[2 * index]);
}

static inline may_t may_row_entry(may_t row, size_t index)
{
    return row->child[2 * index + 1];
}

/* ---- rows.c ---- */

/* If `inverting` is set, minus the identity is at the right of the matrix. */
may_rows_t may_rows_of(may_t matrix, bool inverting);

/* The list of make(index, data), in parallel with `grain` to a task. */
typedef may_t may_row_maker_t(size_t index, void *data);
may_t may_rows_tabulate(size_t count, size_t grain, may_row_maker_t *make, void *data);

/* The row, or each of a list, with function(entry, data) for its entries, less the zeros. */
may_t may_row_map(may_t row, may_t (*function)(may_t, void *), void *data);
may_t may_rows_map(may_t list, may_t (*function)(may_t, void *), void *data);

bool may_rows_all(const may_rows_t *rows, bool (*test)(may_t entry));

/* Whether there are enough rows, and enough zeros, for sparse methods. */
bool may_rows_are_sparse(const may_rows_t *rows);

/* ---- Echelon forms (linear.c) ----
 *
 * The SOLVED form has a row for each pivot of the reduced echelon form, by rising column. It starts
 * with that column and 1, and goes on with the other entries negated: those are the coefficients by
 * which the pivot's unknown follows from the free ones. */

/* That form of rows without floats, modulo the thread's modulus. Unless the provisos are NULL, they
 * get a minor if it can have special zeros: the form is right wherever that is not zero. */
may_t may_rows_solved(may_rows_t rows, may_vector_t *provisos);

/* ---- Rational entries (rational.c) ---- */

may_t may_rows_rational_det(const may_rows_t *rows);
may_t may_rows_rational_solved(const may_rows_t *rows);

/* ---- Any others without floats (symbolic.c). They ignore the thread's modulus. ---- */

may_t may_rows_symbolic_det(const may_rows_t *rows);
may_t may_rows_symbolic_solved(const may_rows_t *rows, may_vector_t *provisos);
may_t may_rows_symbolic_rank(const may_rows_t *rows, may_vector_t *provisos);

/* ---- Floats (balls.c) ----
 *
 * These take exact rows, and round the answer to the precision as the exact one would be. They give
 * MAY_STAYS unless the entries are numbers, and balls are quicker and decide each rounding. */

may_t may_rows_rounded_det(const may_rows_t *rows, mpfr_prec_t precision);

/* The matrix X with A X + B = 0, for the rows [A B] with a square A. */
may_t may_rows_rounded_solution(const may_rows_t *rows, mpfr_prec_t precision);

/* ---- Products (product.c) ---- */

/* Of two matrices of rationals, or of real floats; MAY_STAYS for others. */
may_t may_matrix_numeric_product(may_t a, may_t b);

#endif
