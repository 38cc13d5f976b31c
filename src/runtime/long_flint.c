/* The long calls of FLINT that several modules make. */
#include "runtime/long_flint.h"

#include <stdlib.h>

MAY_ARGUMENT_TYPE(fmpz)
MAY_ARGUMENT_TYPE(fmpq_poly)
MAY_ARGUMENT_TYPE(fmpz_poly)
MAY_ARGUMENT_TYPE(fmpz_poly_factor)
MAY_MATRIX_TYPE(fmpz_mat)

/* ---- Integers ---- */

static void run_remove(const may_argument_t *x)
{
    *(slong *)x[1].value = fmpz_remove(x[0].value, x[2].value, x[3].value);
}

bool may_long_remove(fmpz_t rest, slong *times, const fmpz_t n, const fmpz_t factor)
{
    return MAY_LONG_CALL(run_remove, may_cost_of_halving((double)fmpz_bits(n)), MAY_OUT(fmpz, rest),
                         MAY_OUT_BYTES(times, sizeof *times), MAY_IN(fmpz, n),
                         MAY_IN(fmpz, factor));
}

static void run_lowest_root(const may_argument_t *x)
{
    fmpz *n = x[0].value;
    slong *power = x[1].value;
    fmpz_t root;
    fmpz_init(root);
    *power = 1;
    for (int times; !fmpz_is_one(n) && (times = fmpz_is_perfect_power(root, n)) > 1;) {
        fmpz_swap(n, root);
        *power *= times;
    }
    fmpz_clear(root);
}

bool may_long_lowest_root(fmpz_t n, slong *power)
{
    const size_t limbs = (size_t)fmpz_size(n);
    return MAY_LONG_CALL(run_lowest_root, may_cost_of_products(100, limbs, limbs), MAY_OUT(fmpz, n),
                         MAY_OUT_BYTES(power, sizeof *power));
}

/* ---- Polynomials ---- */

static void run_poly_factor(const may_argument_t *x)
{
    fmpz_poly_factor(x[0].value, x[1].value);
}

may_estimate_t may_cost_of_factoring(const fmpz_poly_t a)
{
    const double length = (double)a->length;
    const double limbs = (double)labs(fmpz_poly_max_bits(a)) / 64 + length / 64 + 1;
    return (may_estimate_t){1000 * length * length * limbs, 256 * length * limbs};
}

bool may_long_poly_factor(fmpz_poly_factor_t out, const fmpz_poly_t a)
{
    return MAY_LONG_CALL(run_poly_factor, may_cost_of_factoring(a), MAY_OUT(fmpz_poly_factor, out),
                         MAY_IN(fmpz_poly, a));
}

static void run_poly_gcd(const may_argument_t *x)
{
    fmpz_poly_gcd(x[0].value, x[1].value, x[2].value);
}

/* The limbs of the integer that holds all the coefficients. */
static size_t packed_limbs(const fmpz_poly_t a)
{
    return (size_t)(a->length * (labs(fmpz_poly_max_bits(a)) / 64 + 1));
}

bool may_long_poly_gcd(fmpz_poly_t out, const fmpz_poly_t a, const fmpz_poly_t b)
{
    return MAY_LONG_CALL(run_poly_gcd, may_cost_of_gcd(packed_limbs(a), packed_limbs(b)),
                         MAY_OUT(fmpz_poly, out), MAY_IN(fmpz_poly, a), MAY_IN(fmpz_poly, b));
}

/* ---- Matrices ---- */

static size_t entry_limbs(const fmpz_mat_t a)
{
    return (size_t)labs(fmpz_mat_max_bits(a)) / 64 + 1;
}

/* So many products for each entry of a matrix. */
static may_estimate_t cost_of_entries(const fmpz_mat_t shape, slong products, size_t a, size_t b)
{
    const double entries = (double)shape->r * (double)shape->c;
    const may_estimate_t each = may_cost_of_products((double)products, a, b);
    return (may_estimate_t){entries * (each.nanoseconds + 10 * (double)products),
                            entries * each.bytes / 4};
}

/* Entries grow to the length of a minor. */
static may_estimate_t cost_of_elimination(const fmpz_mat_t a)
{
    const slong steps = MAY_MIN(a->r, a->c);
    const size_t limbs = entry_limbs(a) * (size_t)steps / 2;
    return cost_of_entries(a, steps, limbs, limbs);
}

static void run_matrix_mul(const may_argument_t *x)
{
    fmpz_mat_mul(x[0].value, x[1].value, x[2].value);
}

bool may_long_matrix_mul(fmpz_mat_t out, const fmpz_mat_t a, const fmpz_mat_t b)
{
    return MAY_LONG_CALL(run_matrix_mul, cost_of_entries(out, a->c, entry_limbs(a), entry_limbs(b)),
                         MAY_OUT(fmpz_mat, out), MAY_IN(fmpz_mat, a), MAY_IN(fmpz_mat, b));
}

static void run_matrix_det(const may_argument_t *x)
{
    fmpz_mat_det(x[0].value, x[1].value);
}

bool may_long_matrix_det(fmpz_t out, const fmpz_mat_t a)
{
    return MAY_LONG_CALL(run_matrix_det, cost_of_elimination(a), MAY_OUT(fmpz, out),
                         MAY_IN(fmpz_mat, a));
}

static void run_matrix_rref(const may_argument_t *x)
{
    *(size_t *)x[2].value = (size_t)fmpz_mat_rref(x[0].value, x[1].value, x[3].value);
}

bool may_long_matrix_rref(fmpz_mat_t out, fmpz_t denominator, size_t *rank, const fmpz_mat_t a)
{
    return MAY_LONG_CALL(run_matrix_rref, cost_of_elimination(a), MAY_OUT(fmpz_mat, out),
                         MAY_OUT(fmpz, denominator), MAY_OUT_BYTES(rank, sizeof *rank),
                         MAY_IN(fmpz_mat, a));
}
