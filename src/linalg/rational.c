/* Matrices of rational numbers go to FLINT, whose methods are modular. */
#include <math.h>

#include "expr/ball/ball.h"
#include "expr/number/number.h"
#include "linalg/matrix.h"

#include <flint/fmpq.h>
#include <flint/fmpq_mat.h>
#include <flint/fmpq_poly.h>

bool may_matrix_is_rational(may_t matrix)
{
    for (size_t row = 0; row < may_matrix_rows(matrix); row++) {
        for (size_t column = 0; column < may_matrix_columns(matrix); column++) {
            if (!may_is_rational(may_matrix_entry(matrix, row, column))) {
                return false;
            }
        }
    }
    return true;
}

/* About the bits of the longest entry of each row once its denominators are cleared, summed over
 * the rows. That bounds a minor. */
static double row_bits(may_t matrix)
{
    double total = 0;
    for (size_t row = 0; row < may_matrix_rows(matrix); row++) {
        size_t longest = 0;
        for (size_t column = 0; column < may_matrix_columns(matrix); column++) {
            longest = MAY_MAX(longest, may_number_bits(may_matrix_entry(matrix, row, column)));
        }
        total += (double)longest + log2((double)may_matrix_columns(matrix)) / 2;
    }
    return total;
}

/* FLINT cannot refuse a job, so the size of the result is checked first. */
static bool check_size(double bits, double count)
{
    return may_check_integer_bits(bits) && may_check_bytes((32 + bits / 2) * count);
}

static void load(fmpq_mat_t out, may_t matrix)
{
    may_use_caches();
    fmpq_mat_init(out, (slong)may_matrix_rows(matrix), (slong)may_matrix_columns(matrix));
    for (size_t row = 0; row < may_matrix_rows(matrix); row++) {
        for (size_t column = 0; column < may_matrix_columns(matrix); column++) {
            may_rational_view_t view;
            fmpq_set_mpq(fmpq_mat_entry(out, (slong)row, (slong)column),
                         may_view_rational(&view, may_matrix_entry(matrix, row, column)));
        }
    }
}

static may_t from_fmpq(const fmpq_t value)
{
    if (fmpz_is_one(fmpq_denref(value))) {
        return may_from_fmpz(fmpq_numref(value));
    }
    mpq_t copy;
    mpq_init(copy);
    fmpq_get_mpq(copy, value);
    const may_t result = may_set_q(copy);
    mpq_clear(copy);
    return result;
}

static may_t stored_entry(size_t row, size_t column, void *data)
{
    return from_fmpq(fmpq_mat_entry((fmpq_mat_struct *)data, (slong)row, (slong)column));
}

/* The first rows of a matrix, which it clears. */
static may_t unload(fmpq_mat_t matrix, size_t rows)
{
    const may_t result =
        may_matrix_tabulate(rows, (size_t)fmpq_mat_ncols(matrix), 1024, stored_entry, matrix);
    fmpq_mat_clear(matrix);
    return result;
}

may_t may_matrix_rational_product(may_t a, may_t b)
{
    if (!check_size(row_bits(a) / (double)may_matrix_rows(a) +
                        row_bits(b) / (double)may_matrix_rows(b),
                    (double)may_matrix_rows(a) * (double)may_matrix_columns(b))) {
        return NULL;
    }
    fmpq_mat_t left;
    fmpq_mat_t right;
    fmpq_mat_t product;
    load(left, a);
    load(right, b);
    fmpq_mat_init(product, (slong)may_matrix_rows(a), (slong)may_matrix_columns(b));
    fmpq_mat_mul(product, left, right);
    fmpq_mat_clear(left);
    fmpq_mat_clear(right);
    return unload(product, may_matrix_rows(a));
}

may_t may_matrix_rational_det(may_t matrix)
{
    if (!check_size(row_bits(matrix), (double)may_matrix_rows(matrix))) {
        return NULL;
    }
    fmpq_mat_t loaded;
    fmpq_t det;
    load(loaded, matrix);
    fmpq_init(det);
    fmpq_mat_det(det, loaded);
    const may_t result = from_fmpq(det);
    fmpq_clear(det);
    fmpq_mat_clear(loaded);
    return result;
}

may_t may_matrix_rational_echelon(may_t matrix)
{
    const size_t rank = MAY_MIN(may_matrix_rows(matrix), may_matrix_columns(matrix));
    if (!check_size(row_bits(matrix) * (double)rank / (double)may_matrix_rows(matrix),
                    (double)rank * (double)(may_matrix_columns(matrix) - rank + 1))) {
        return NULL;
    }
    fmpq_mat_t loaded;
    load(loaded, matrix);
    return unload(loaded, (size_t)fmpq_mat_rref(loaded, loaded));
}

may_t may_matrix_rational_charpoly(may_t matrix, may_t variable)
{
    if (!check_size(row_bits(matrix), (double)may_matrix_rows(matrix))) {
        return NULL;
    }
    fmpq_mat_t loaded;
    fmpq_poly_t polynomial;
    fmpq_t coefficient;
    load(loaded, matrix);
    fmpq_poly_init(polynomial);
    fmpq_init(coefficient);
    fmpq_mat_charpoly(polynomial, loaded);
    may_adder_t adder;
    may_adder_init(&adder);
    for (slong k = 0; k < fmpq_poly_length(polynomial); k++) {
        fmpq_poly_get_coeff_fmpq(coefficient, polynomial, k);
        may_adder_push(&adder, from_fmpq(coefficient), may_pow_si(variable, k));
    }
    fmpq_clear(coefficient);
    fmpq_poly_clear(polynomial);
    fmpq_mat_clear(loaded);
    return may_adder_finish(&adder);
}
