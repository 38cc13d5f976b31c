/* Radicals of rationals. Each base is split into pairwise coprime integers that are not perfect
 * powers; whole powers go to the coefficient, and bases with the same exponent join again. So
 * sqrt(8) is 2*sqrt(2), 1/sqrt(2) is sqrt(2)/2, and sqrt(2)*sqrt(3) is sqrt(6). A sign becomes
 * a power of I times (-1)^q with 0 < q < 1/2.
 *
 * A number past one word is not factored completely: a square of a prime above TRIAL_BOUND may
 * stay under the root, if other such primes are there too. */
#include "expr/ball/ball.h"

#include <flint/fmpz.h>
#include <flint/ulong_extras.h>

#include "expr/form/product.h"
#include "expr/number/number.h"
#include "runtime/long_flint.h"

enum {
    TRIAL_BOUND = 1 << 15
};

typedef struct {
    may_vector_t primes;    /* pairs, with repeats */
    may_vector_t cofactors; /* pairs, whose bases are past one word */
} pool_t;

static bool add_word(pool_t *pool, uint64_t word, may_t exponent)
{
    n_factor_t factors;
    n_factor_init(&factors);
    if (word > 1) {
        n_factor(&factors, word, 0);
    }
    bool added = true;
    for (int i = 0; added && i < factors.num; i++) {
        added = may_vector_push_pair(&pool->primes, may_set_ui(factors.p[i]),
                                     may_number_mul(exponent, MAY_SMALL(factors.exp[i])));
    }
    return added;
}

static bool add_integer(pool_t *pool, may_t integer, may_t exponent)
{
    may_integer_view_t view;
    fmpz_t rest;
    fmpz_t part;
    fmpz_init(rest);
    fmpz_init(part);
    fmpz_set_mpz(rest, may_view_integer(&view, integer));
    fmpz_abs(rest, rest);
    bool added = true;
    for (uint64_t prime = 2; added && prime < TRIAL_BOUND && !fmpz_abs_fits_ui(rest);
         prime = n_nextprime(prime, 0)) {
        added = may_spend(4 * (size_t)fmpz_size(rest));
        if (added && fmpz_fdiv_ui(rest, prime) == 0) {
            fmpz_set_ui(part, prime);
            slong times = 0;
            added = may_long_remove(rest, &times, rest, part) &&
                    add_word(pool, prime, may_number_mul(exponent, MAY_SMALL(times)));
        }
    }
    if (added && !fmpz_abs_fits_ui(rest)) {
        slong power = 1;
        added = may_long_lowest_root(rest, &power);
        exponent = may_number_mul(exponent, MAY_SMALL(power));
    }
    added = added && (fmpz_abs_fits_ui(rest)
                          ? add_word(pool, fmpz_get_ui(rest), exponent)
                          : may_vector_push_pair(&pool->cofactors, may_from_fmpz(rest), exponent));
    fmpz_clear(rest);
    fmpz_clear(part);
    return added;
}

/* A proper divisor of the integer that a gcd with one of the bases shows, or 1. */
static may_t shared_divisor(may_t integer, const may_vector_t *pairs)
{
    for (size_t i = 0; i < pairs->count; i += 2) {
        const may_t gcd = may_poll() ? may_number_gcd(integer, pairs->items[i]) : NULL;
        if (gcd != MAY_ONE && gcd != integer) {
            return gcd;
        }
    }
    return MAY_ONE;
}

/* Splits cofactors until any two bases are equal or coprime. */
static bool refine(pool_t *pool)
{
    may_vector_t *cofactors = &pool->cofactors;
    for (size_t i = 0; i < cofactors->count;) {
        const may_t base = cofactors->items[i];
        const may_t exponent = cofactors->items[i + 1];
        may_t divisor = shared_divisor(base, cofactors);
        divisor = divisor != MAY_ONE ? divisor : shared_divisor(base, &pool->primes);
        if (divisor == MAY_ONE) {
            i += 2;
            continue;
        }
        cofactors->items[i + 1] = cofactors->items[--cofactors->count];
        cofactors->items[i] = cofactors->items[--cofactors->count];
        const may_t quotient = may_number_div(base, divisor);
        if (quotient == NULL || !add_integer(pool, divisor, exponent) ||
            !add_integer(pool, quotient, exponent)) {
            return false;
        }
        i = 0;
    }
    return may_vector_append(&pool->primes, cofactors->count, cofactors->items);
}

/* Sorts the pairs, and adds or multiplies the values of equal keys. */
static bool join_keys(may_vector_t *pairs, bool multiply)
{
    may_t *const items = pairs->items;
    bool joined = may_sort_pairs(items, pairs->count / 2, may_order);
    size_t kept = 0;
    for (size_t i = 0, end = 0; joined && i < pairs->count; i = end) {
        for (end = i; end < pairs->count && items[end] == items[i];) {
            end += 2;
        }
        const may_t value = may_number_fold(items + i + 1, (end - i) / 2, 2, multiply);
        items[kept++] = items[i];
        items[kept++] = value;
        joined = value != NULL;
    }
    pairs->count = kept;
    return joined;
}

/* base^exponent, where base^step is `unit`: whole steps go to the numbers, and the rest to `out`
 * as a pair (fraction, base). */
static bool divide_exponent(may_product_t *product, may_vector_t *out, may_t base, may_t exponent,
                            may_t step, may_t unit)
{
    const may_t steps = may_number_floor(may_number_div(exponent, step));
    const may_t fraction = may_number_sub(exponent, may_number_mul(steps, step));
    return may_vector_push(&product->numbers, may_number_pow(unit, steps)) &&
           (fraction == MAY_ZERO || may_vector_push_pair(out, fraction, base));
}

static bool settle(may_product_t *product, pool_t *pool)
{
    may_vector_t *radicals = &product->radicals;
    may_t turn = MAY_ZERO;
    for (size_t i = 0; i < radicals->count; i += 2) {
        const may_t base = radicals->items[i];
        const may_t exponent = radicals->items[i + 1];
        turn = may_number_sign(base) < 0 ? may_number_add(turn, exponent) : turn;
        if (!add_integer(pool, may_numerator(base), exponent) ||
            !add_integer(pool, may_denominator(base), may_number_neg(exponent))) {
            return false;
        }
    }
    radicals->count = 0;
    bool settled = refine(pool) && join_keys(&pool->primes, false);
    for (size_t i = 0; settled && i < pool->primes.count; i += 2) {
        const may_t base = pool->primes.items[i];
        settled =
            divide_exponent(product, radicals, base, pool->primes.items[i + 1], MAY_ONE, base);
    }
    settled = settled && join_keys(radicals, true) &&
              (turn == MAY_ZERO || divide_exponent(product, radicals, MAY_MINUS_ONE, turn,
                                                   may_set_si_ui(1, 2), may_i()));
    for (size_t i = 0; i < radicals->count; i += 2) {
        const may_t fraction = radicals->items[i];
        radicals->items[i] = radicals->items[i + 1];
        radicals->items[i + 1] = fraction;
    }
    return settled;
}

bool may_settle_radicals(may_product_t *product)
{
    may_use_caches();
    pool_t pool;
    may_vector_init(&pool.primes);
    may_vector_init(&pool.cofactors);
    const bool settled = settle(product, &pool);
    may_vector_clear(&pool.primes);
    may_vector_clear(&pool.cofactors);
    return settled;
}
