/* Matrices of polynomials, and their determinants and echelon forms without fractions. */
#ifndef MAY_POLY_MATRIX_TABLE_H
#define MAY_POLY_MATRIX_TABLE_H

#include "poly/core/poly.h"

typedef struct {
    size_t rows;
    size_t columns;
    uint32_t variables;
    may_poly_t *entries; /* by rows */
} may_table_t;

static inline may_poly_t *may_table_at(const may_table_t *table, size_t row, size_t column)
{
    return table->entries + row * table->columns + column;
}

/* A table of zeros. The caller clears it after failure too. */
bool may_table_init(may_table_t *table, size_t rows, size_t columns, uint32_t variables);
void may_table_clear(may_table_t *table);

/* a + b or a - b. */
bool may_poly_add_signed(may_poly_t *out, const may_poly_t *a, const may_poly_t *b, bool subtract);

/* A constant. */
bool may_poly_set_integer(may_poly_t *out, uint32_t variables, mpz_srcptr value);

/* Sorts a permutation of the numbers below count, and says whether it was odd. */
bool may_sort_permutation(uint32_t *places, size_t count);

/* ---- Elimination (bareiss.c) ---- */

/* Whether a polynomial other than 0 stands for zero all the same. */
typedef may_truth_t may_vanishing_t(const may_poly_t *poly, void *data);

typedef struct {
    may_vanishing_t *vanishes; /* NULL if the variables are independent */
    void *data;
    bool reduced;   /* clear above the pivots too */
    size_t *pivots; /* out: the column of each; it has room for one in each row */
    size_t rank;    /* out */
    bool odd;       /* out: the parity of the exchanges of rows */
} may_elimination_t;

/* Each pivot is the minor of the rows and columns of those up to it. A reduced table is the last
 * pivot times the reduced echelon form, but that the columns of the pivots hold only that one. */
bool may_table_eliminate(may_table_t *table, may_elimination_t *elimination);

/* ---- Expansion by minors (minors.c) ---- */

enum {
    MAY_MOST_MINOR_ROWS = 64
};

/* Whether that is expected to beat elimination, for the square at the left of the table. It has to
 * cost less than the bound too, in products of two terms. Sets *cost to that of the one chosen. */
bool may_minors_pay(double *cost, const may_table_t *table, double bound);

/* The determinant of that square, of which column `out` gives way to column `in`; 0 and 0 leave it
 * as it is. It has at most so many rows. */
bool may_table_minors(may_poly_t *result, const may_table_t *table, size_t out, size_t in);

#endif
