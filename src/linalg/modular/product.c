/* Products of matrices of integers. Short ones are cut into pieces whose products add up exactly in
 * doubles, and long ones go to FLINT. */
#include <math.h>

#include "kernel/float/matrix.h"
#include "linalg/modular/lifting.h"

enum {
    MOST_PIECE_PRODUCTS = 36,
    LEAST_SIZE = 8
};

static bool cut(may_planes_t *planes, const fmpz_mat_t matrix, size_t longest, uint32_t bits)
{
    const slong columns = fmpz_mat_ncols(matrix);
    if (!may_planes_init(planes, (size_t)(fmpz_mat_nrows(matrix) * columns), longest, bits)) {
        return false;
    }
    for (slong i = 0; i < fmpz_mat_nrows(matrix); i++) {
        for (slong j = 0; j < columns; j++) {
            may_planes_put_fmpz(planes, (size_t)(i * columns + j), fmpz_mat_entry(matrix, i, j));
        }
    }
    return true;
}

/* Adds each product of two planes to the sums of its weight. */
static bool multiply_planes(int64_t *sums, const may_planes_t planes[2], may_matrix_product_t job)
{
    const size_t count = job.rows * job.columns;
    job.out = may_allocate(count, sizeof *job.out);
    bool going = job.out != NULL;
    for (size_t k = 0; going && k < planes[0].count * planes[1].count; k++) {
        const size_t left = k / planes[1].count;
        const size_t right = k % planes[1].count;
        job.left = planes[0].pieces + left * planes[0].length;
        job.right = planes[1].pieces + right * planes[1].length;
        going = may_matrix_multiply(&job);
        for (size_t i = 0; going && i < count; i++) {
            sums[(left + right) * count + i] += (int64_t)job.out[i];
        }
    }
    may_free(job.out);
    return going;
}

/* The sum of sums[k * stride] 2^(k bits), by way of two's complement. */
static void join_pieces(fmpz_t out, const int64_t *sums, size_t stride, size_t weights,
                        uint32_t bits)
{
    ulong limbs[MOST_PIECE_PRODUCTS / 2 + 2];
    slong count = 0;
    may_i128 carry = 0;
    uint32_t filled = 0;
    for (size_t k = 0; k < weights; k++, filled += bits) {
        if (filled >= 64) {
            limbs[count++] = (ulong)carry;
            carry >>= 64;
            filled -= 64;
        }
        carry += (may_i128)sums[k * stride] * ((may_i128)1 << filled);
    }
    limbs[count++] = (ulong)carry;
    limbs[count++] = (ulong)(carry >> 64);
    fmpz_set_signed_ui_array(out, limbs, count);
}

static bool join(fmpz_mat_t out, const int64_t *sums, size_t weights, uint32_t bits)
{
    const size_t count = (size_t)(fmpz_mat_nrows(out) * fmpz_mat_ncols(out));
    for (slong i = 0; i < fmpz_mat_nrows(out); i++) {
        for (slong j = 0; j < fmpz_mat_ncols(out); j++, sums++) {
            if (weights == 1) {
                fmpz_set_si(fmpz_mat_entry(out, i, j), *sums);
            } else {
                join_pieces(fmpz_mat_entry(out, i, j), sums, count, weights, bits);
            }
        }
        if (!may_spend(20 * weights * (size_t)fmpz_mat_ncols(out))) {
            return false;
        }
    }
    return true;
}

bool may_integers_mul(fmpz_mat_t out, const fmpz_mat_t a, const fmpz_mat_t b)
{
    const may_matrix_product_t job = {.rows = (size_t)fmpz_mat_nrows(a),
                                      .depth = (size_t)fmpz_mat_nrows(b),
                                      .columns = (size_t)fmpz_mat_ncols(b)};
    const slong signed_bits[] = {fmpz_mat_max_bits(a), fmpz_mat_max_bits(b)};
    const size_t longest[] = {(size_t)FLINT_ABS(signed_bits[0]), (size_t)FLINT_ABS(signed_bits[1])};
    const double result_bits = (double)(longest[0] + longest[1]);
    if (!may_check_integer_bits(result_bits) ||
        !may_check_scratch((16 + result_bits / 2) * (double)job.rows * (double)job.columns)) {
        return false;
    }
    const uint32_t bits = (53 - (uint32_t)FLINT_BIT_COUNT(job.depth)) / 2;
    if ((longest[0] / bits + 1) * (longest[1] / bits + 1) > MOST_PIECE_PRODUCTS ||
        MAY_MIN(job.rows, job.depth) < may_threshold(LEAST_SIZE, 1)) {
        fmpz_mat_mul(out, a, b);
        return true;
    }
    may_planes_t planes[2] = {{0}, {0}};
    bool going = cut(&planes[0], a, longest[0], bits) && cut(&planes[1], b, longest[1], bits);
    const size_t weights = planes[0].count + planes[1].count - 1;
    int64_t *sums =
        going ? may_allocate_zeroed(weights * job.rows * job.columns, sizeof *sums) : NULL;
    going = sums != NULL && multiply_planes(sums, planes, job) && join(out, sums, weights, bits);
    may_free(sums);
    may_free(planes[0].pieces);
    may_free(planes[1].pieces);
    return going;
}
