/* Primes and the factors of integers, by FLINT's trial division, elliptic curves and proofs. Its
 * quadratic sieve is not used, since that writes a file and is not safe for threads. */
#include "algebra/flint.h"

#include <flint/fmpz_factor.h>

enum {
    PROOF_BITS = 4096,     /* at most, of a prime */
    TESTED_BITS = 1 << 16, /* at most, of any number that is tested */
    TRIAL_LIMIT = 1 << 17,
    FIRST_SEARCH_BITS = 32,
    SEARCH_STEP_BITS = 16
};

static may_truth_t test_prime(const fmpz_t n)
{
    if (fmpz_cmp_ui(n, 2) < 0 || (fmpz_is_even(n) && !fmpz_equal_ui(n, 2)) ||
        (fmpz_bits(n) <= TESTED_BITS && !fmpz_is_probabprime(n))) {
        return MAY_NO;
    }
    if (fmpz_bits(n) > PROOF_BITS) {
        may_error_set(MAY_ERROR_LIMIT, "primes are proved up to 2^%d", PROOF_BITS);
        return MAY_UNKNOWN;
    }
    return fmpz_is_prime(n) == 1 ? MAY_YES : MAY_NO;
}

may_truth_t may_test_prime(may_t n)
{
    if (!may_integer_p(n)) {
        if (n != NULL) {
            may_error_set(MAY_ERROR_ARGUMENT, "only an integer can be a prime");
        }
        return MAY_UNKNOWN;
    }
    may_use_caches();
    fmpz_t value;
    fmpz_init(value);
    may_to_fmpz(value, n);
    const may_truth_t truth = test_prime(value);
    fmpz_clear(value);
    return truth;
}

/* The longest factor that is looked for in a composite number. */
static slong search_limit(const fmpz_t n)
{
    return fmpz_bits(n) <= 200 ? 112 : fmpz_bits(n) <= 1024 ? 64 : FIRST_SEARCH_BITS;
}

/* Appends pairs (prime, exponent), among which a prime may repeat. Factors of fewer than `bits`
 * bits have been looked for. */
static bool split(may_vector_t *pairs, const fmpz_t n, slong exponent, slong bits)
{
    const may_truth_t prime = test_prime(n);
    if (prime != MAY_NO || fmpz_is_one(n)) {
        return prime == MAY_NO || (prime == MAY_YES && may_vector_push_pair(pairs, may_from_fmpz(n),
                                                                            may_set_si(exponent)));
    }
    if (bits > search_limit(n)) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "a composite factor of %lu bits is too hard to split",
                        (unsigned long)fmpz_bits(n));
    }
    fmpz_factor_t factors;
    fmpz_factor_init(factors);
    fmpz_factor_smooth(factors, n, bits, 0);
    bool going = true;
    for (slong i = 0; going && i < factors->num; i++) {
        going = split(pairs, factors->p + i, exponent * (slong)factors->exp[i],
                      fmpz_equal(factors->p + i, n) ? bits + SEARCH_STEP_BITS : bits);
    }
    fmpz_factor_clear(factors);
    return going;
}

/* Small primes go first, so that a long smooth number is never tested. */
static bool append_primes(may_vector_t *pairs, may_t integer, slong exponent)
{
    may_use_caches();
    fmpz_t n, prime;
    fmpz_init(n);
    fmpz_init_set_ui(prime, 1);
    may_to_fmpz(n, integer);
    fmpz_abs(n, n);
    bool going = true;
    while (going && !fmpz_abs_fits_ui(n) && fmpz_cmp_ui(prime, TRIAL_LIMIT) < 0) {
        fmpz_set_ui(prime, n_nextprime(fmpz_get_ui(prime), 1));
        going = !fmpz_divisible(n, prime) ||
                may_vector_push_pair(pairs, may_from_fmpz(prime),
                                     may_set_si(exponent * fmpz_remove(n, n, prime)));
    }
    going = going && split(pairs, n, exponent, FIRST_SEARCH_BITS);
    fmpz_clear(n);
    fmpz_clear(prime);
    return going;
}

static may_t factor_number(may_t x, void *unused)
{
    if (may_list_p(x)) {
        return may_map_items(x, factor_number, unused);
    }
    if (!may_rational_p(x) || x == MAY_ZERO) {
        return x != NULL ? may_error_set(MAY_ERROR_ARGUMENT, "ifactor takes a nonzero rational")
                         : NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_vector_t pairs;
    may_vector_init(&pairs);
    const bool found =
        (may_number_sign(x) > 0 || may_vector_push_pair(&pairs, MAY_MINUS_ONE, MAY_ONE)) &&
        append_primes(&pairs, may_numerator(x), 1) &&
        append_primes(&pairs, may_denominator(x), -1) &&
        may_sort_pairs(pairs.items, pairs.count / 2, may_number_compare);
    size_t count = 0;
    for (size_t i = 0, end = 0; found && i < pairs.count; i = end) {
        may_t pair[] = {pairs.items[i], MAY_ZERO};
        for (end = i; end < pairs.count && pairs.items[end] == pair[0]; end += 2) {
            pair[1] = may_number_add(pair[1], pairs.items[end + 1]);
        }
        pairs.items[count++] = may_list(2, pair);
    }
    const may_t list = found ? may_list(count, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return may_keep(mark, list);
}

may_t may_ifactor(may_t x)
{
    return factor_number(x, NULL);
}
