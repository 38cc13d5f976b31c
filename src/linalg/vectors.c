/* Traces, and the products of two vectors. */
#include "linalg/matrix.h"

may_t may_trace(may_t matrix)
{
    if (!may_matrix_check(matrix, true)) {
        return NULL;
    }
    may_adder_t sum;
    may_adder_init(&sum);
    for (size_t i = 0; i < may_matrix_rows(matrix); i++) {
        may_adder_push(&sum, MAY_ONE, may_matrix_entry(matrix, i, i));
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_adder_finish(&sum));
}

/* A vector as it is, and the entries of a matrix of one row or one column. */
static may_t entries_of(may_t x)
{
    const bool nested = may_list_p(x) && x->count > 0 && may_list_p(x->child[0]);
    const may_t matrix = nested ? x : may_list(1, &x);
    if (!may_list_p(x) || x->count == 0) {
        return may_refuse("a vector is a list of values", x);
    }
    if (!may_matrix_check(matrix, false)) {
        return NULL;
    }
    if (may_matrix_rows(matrix) > 1 && may_matrix_columns(matrix) > 1) {
        return may_refuse("a vector has one row or one column", x);
    }
    return may_op(may_matrix_rows(matrix) == 1 ? matrix : may_transpose(matrix), 0);
}

may_t may_dot(may_t u, may_t v)
{
    may_mark_t mark;
    may_mark(mark);
    u = entries_of(u);
    v = u != NULL ? entries_of(v) : NULL;
    if (v != NULL && u->count != v->count) {
        v = may_error_set(MAY_ERROR_ARGUMENT, "the vectors have %u and %u entries", u->count,
                          v->count);
    }
    return may_keep(mark, may_op(may_matrix_mul(may_list(1, &u), v), 0));
}

may_t may_cross(may_t u, may_t v)
{
    may_mark_t mark;
    may_mark(mark);
    u = entries_of(u);
    v = u != NULL ? entries_of(v) : NULL;
    if (v != NULL && (u->count != 3 || v->count != 3)) {
        v = may_error_set(MAY_ERROR_ARGUMENT, "cross takes vectors of three entries");
    }
    may_t rows[3] = {NULL, NULL, NULL};
    for (size_t i = 0; v != NULL && i < 3; i++) {
        may_t row[3];
        row[i] = MAY_ZERO;
        row[(i + 1) % 3] = may_distributed(may_neg(u->child[(i + 2) % 3]));
        row[(i + 2) % 3] = u->child[(i + 1) % 3];
        rows[i] = may_list(3, row);
    }
    return may_keep(mark, may_matrix_mul(may_list(3, rows), v));
}
