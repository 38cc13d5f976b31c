/* The long calls of FLINT that several modules make. */
#include "runtime/long_flint.h"

#include <stdlib.h>

MAY_ARGUMENT_TYPE(fmpz)
MAY_ARGUMENT_TYPE(fmpq_poly)
MAY_ARGUMENT_TYPE(fmpz_poly)
MAY_ARGUMENT_TYPE(fmpz_poly_factor)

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

/* The time depends on how the polynomial splits modulo primes, so this takes a bad case. */
bool may_long_poly_factor(fmpz_poly_factor_t out, const fmpz_poly_t a)
{
    const double length = (double)a->length;
    const double limbs = (double)labs(fmpz_poly_max_bits(a)) / 64 + length / 64 + 1;
    const may_estimate_t cost = {1000 * length * length * limbs, 256 * length * limbs};
    return MAY_LONG_CALL(run_poly_factor, cost, MAY_OUT(fmpz_poly_factor, out),
                         MAY_IN(fmpz_poly, a));
}
