/* Counting primes. Small counts come from FLINT's table. Others come from Legendre's sieve on the
 * 2 sqrt(n) distinct values of floor(n / k), in about n^(3/4) steps. */
#include <math.h>

#include "ntheory/ntheory.h"

#define HIGHEST_COUNTED INT64_C(10000000000000)
#define HIGHEST_INDEX INT64_C(100000000000)

enum {
    TABLED = 1 << 20,
    TABLED_PRIMES = 82025
};

/* Before the prime p is taken, low[v] and high[k] count the numbers from 2 up to v, and up to n /
 * k, that are prime or have no prime factor below p. It is -1 after an error. */
static int64_t count_primes(uint64_t n)
{
    if (n <= TABLED) {
        may_use_caches();
        return (int64_t)n_prime_pi(n);
    }
    const uint64_t root = n_sqrt(n);
    uint32_t *low = may_allocate(root + 1, sizeof *low);
    uint64_t *high = low != NULL ? may_allocate(root + 1, sizeof *high) : NULL;
    bool going = high != NULL;
    for (uint64_t k = 1; going && k <= root; k++) {
        low[k] = (uint32_t)(k - 1);
        high[k] = n / k - 1;
    }
    for (uint64_t p = 2; going && p <= root; p++) {
        const uint32_t before = low[p - 1];
        if (low[p] == before) {
            continue;
        }
        const uint64_t end = MAY_MIN(root, n / p / p);
        for (uint64_t k = 1; k <= end; k++) {
            /* Below 2^53, a quotient of doubles has the right floor. */
            high[k] -=
                (k * p <= root ? high[k * p] : low[(size_t)((double)n / (double)(k * p))]) - before;
        }
        for (uint64_t v = root; v >= p * p; v--) {
            low[v] -= low[(uint32_t)v / (uint32_t)p] - before;
        }
        going = may_spend(4 * end);
    }
    const int64_t count = going ? (int64_t)high[1] : -1;
    may_free(low);
    may_free(high);
    return count;
}

may_t may_primepi(may_t n)
{
    int64_t bound = 0;
    if (may_integer_p(n) && may_number_sign(n) < 0) {
        return MAY_ZERO;
    }
    const int64_t count =
        may_ntheory_read(&bound, n, MAY_ANY_INTEGER, HIGHEST_COUNTED, "the argument of primepi")
            ? count_primes((uint64_t)bound)
            : -1;
    return count >= 0 ? MAY_SMALL(count) : NULL;
}

/* About where the logarithmic integral, less half of it at the root, is the index. */
static uint64_t estimate_prime(double index)
{
    double x = index * log(index);
    for (int round = 0; round < 6; round++) {
        double count = 0;
        double term = 1;
        for (int k = 1; k < 120; k++) {
            term *= log(x) / k;
            count += term / k * (1 - ldexp(0.5, -k));
        }
        x += (index - count) * log(x);
    }
    return (uint64_t)x;
}

may_t may_ithprime(may_t index)
{
    int64_t wanted = 0;
    if (!may_ntheory_read(&wanted, index, 1, HIGHEST_INDEX, "the argument of ithprime")) {
        return NULL;
    }
    may_use_caches();
    if (wanted <= TABLED_PRIMES) {
        return MAY_SMALL(n_nth_prime((ulong)wanted));
    }
    uint64_t n = estimate_prime((double)wanted);
    int64_t count = count_primes(n);
    for (; count >= 0 && count < wanted; count += may_ntheory_is_prime(++n)) {
        if (!may_spend(100)) {
            return NULL;
        }
    }
    for (; count >= 0 && may_spend(100); n--) {
        if (may_ntheory_is_prime(n) && count-- == wanted) {
            return MAY_SMALL(n);
        }
    }
    return NULL;
}
