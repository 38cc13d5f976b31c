/* Matrices of expressions as matrices of polynomials.
 *
 * Each row is multiplied by its common denominator, and becomes polynomials in one ring. There the
 * generators count as independent. Putting their values back respects sums and products, so only
 * the choice of a pivot has to know more, and asks the zero test. */
#ifndef MAY_LINALG_PACKED_H
#define MAY_LINALG_PACKED_H

#include "linalg/numbers.h"

typedef struct {
    const may_rows_t *rows;
    may_ring_t ring;
    may_scalars_t field; /* of quotients */
    may_sparse_t matrix;
    may_frame_t factor; /* the determinant is that of the matrix, times its scale and offsets, */
    may_t denominator;  /* over this */
    int64_t *squares;   /* of each generator that is I or the root of an integer; or else 0 */

    /* The generators are symbols, or are independent square roots; and there is no modulus. So only
     * 0 stands for zero, and lowest terms in the field are those of `normal`. */
    bool faithful;
    bool whole; /* only numbers have been divided by, so denominators go into the terms */
} may_packed_matrix_t;

/* It is cleared after failure too, must not move, and needs what this leaves on the stack. */
bool may_packed_matrix_init(may_packed_matrix_t *packed, const may_rows_t *rows);
void may_packed_matrix_clear(may_packed_matrix_t *packed);

may_t may_packed_matrix_value(may_packed_matrix_t *packed, const may_poly_t *poly);

/* Whether a polynomial stands for zero. The data are the packed matrix. */
may_truth_t may_packed_matrix_vanishes(const may_poly_t *poly, void *data);

/* Minus an element of the field, in normal form. The data are the same. */
may_t may_packed_matrix_negated(const void *element, void *data);

/* The normal form of a quotient of expanded expressions. */
may_t may_packed_matrix_quotient(const may_packed_matrix_t *packed, may_t numerator,
                                 may_t denominator);

#endif
