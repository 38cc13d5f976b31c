/* The product of two matrices of doubles, on the workers. */
#ifndef MAY_KERNEL_FLOAT_MATRIX_H
#define MAY_KERNEL_FLOAT_MATRIX_H

#include "kernel/float/floats.h"

/* All are stored by rows, and no size is 0. An entry adds its terms in order. */
typedef struct {
    double *out;
    const double *left;
    const double *right;
    size_t rows;
    size_t depth;
    size_t columns;

    /* `right` is one row of points, and stands for the matrix whose row k has their k-th powers. */
    bool powers;
} may_matrix_product_t;

bool may_matrix_multiply(const may_matrix_product_t *product);

#endif
