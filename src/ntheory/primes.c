/* Primes and the factors of integers, by FLINT's trial division, elliptic curves and proofs. Its
 * quadratic sieve is not used, since that writes a file and is not safe for threads. */
#include <stdlib.h>

#include "ntheory/ntheory.h"

#include <flint/fmpz_factor.h>

enum {
    PROOF_BITS = 4096,     /* at most, of a prime */
    TESTED_BITS = 1 << 16, /* at most, of any number that is tested */
    TRIAL_LIMIT = 1 << 17,
    CURVES_AT_ONCE = 4
};

/* A number that is too long for a proof can only be shown to be composite. */
static void run_prime_test(const may_argument_t *x)
{
    may_truth_t *prime = x[0].value;
    const fmpz *n = x[1].value;
    if (fmpz_bits(n) <= TESTED_BITS && !fmpz_is_probabprime(n)) {
        *prime = MAY_NO;
    } else if (fmpz_bits(n) > PROOF_BITS) {
        *prime = MAY_UNKNOWN;
    } else {
        *prime = fmpz_is_prime(n) == 1 ? MAY_YES : MAY_NO;
    }
}

static may_truth_t test_prime(const fmpz_t n)
{
    if (!may_poll()) {
        return MAY_UNKNOWN;
    }
    if (fmpz_cmp_ui(n, 2) < 0 || (fmpz_is_even(n) && !fmpz_equal_ui(n, 2))) {
        return MAY_NO;
    }
    const double bits = fmpz_bits(n) <= TESTED_BITS ? (double)fmpz_bits(n) : 0;
    const may_estimate_t cost = {bits * bits * bits, 1000 * bits};
    may_truth_t prime = MAY_UNKNOWN;
    if (MAY_LONG_CALL(run_prime_test, cost, MAY_OUT_PLAIN(prime), MAY_IN(fmpz, n)) &&
        prime == MAY_UNKNOWN) {
        may_error_set(MAY_ERROR_LIMIT, "primes are proved up to 2^%d", PROOF_BITS);
    }
    return prime;
}

may_truth_t may_test_prime(may_t n)
{
    if (may_is_small(n)) {
        const int64_t word = may_small_value(n);
        return word > 1 && may_ntheory_is_prime((uint64_t)word) ? MAY_YES : MAY_NO;
    }
    if (!may_ntheory_check(n, MAY_ANY_INTEGER, "what is tested for a prime")) {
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

static may_t nearest_prime(may_t n, may_t step)
{
    if (may_number_bits(n) > PROOF_BITS) {
        return may_error_set(MAY_ERROR_LIMIT, "primes are proved up to 2^%d", PROOF_BITS);
    }
    may_mark_t mark;
    may_mark(mark);
    may_truth_t prime = MAY_NO;
    while (prime == MAY_NO) {
        n = may_keep(mark, may_number_add(n, step));
        prime = may_test_prime(n);
    }
    return may_keep(mark, prime == MAY_YES ? n : NULL);
}

may_t may_nextprime(may_t n)
{
    if (!may_ntheory_check(n, MAY_ANY_INTEGER, "the argument of nextprime")) {
        return NULL;
    }
    return may_number_sign(n) < 0 ? MAY_TWO : nearest_prime(n, MAY_ONE);
}

may_t may_prevprime(may_t n)
{
    return may_ntheory_check(n, 3, "the argument of prevprime") ? nearest_prime(n, MAY_MINUS_ONE)
                                                                : NULL;
}

/* Each stage runs so many curves to this bound, on numbers up to this length. The last three find
 * most factors of 20, 25 and 30 digits. */
static const struct {
    ulong bound;
    int curves;
    ulong bits;
} stages[] = {{100, 20, TESTED_BITS}, {500, 20, 1 << 13}, {2000, 30, 1 << 12},
              {11000, 100, 1024},     {50000, 300, 200},  {250000, 3000, 200}};

/* The source of random curves, which goes on from batch to batch. FLINT cannot copy it, so a long
 * call shares it, and the last user frees it. */
typedef struct {
    flint_rand_t state;
    atomic_int users;
} curves_t;

static void share_curves(void *to, const void *from)
{
    curves_t *curves = *(curves_t *const *)from;
    atomic_fetch_add(&curves->users, 1);
    *(curves_t **)to = curves;
}

static void release_curves(void *value)
{
    curves_t *curves = *(curves_t **)value;
    if (atomic_fetch_sub(&curves->users, 1) == 1) {
        flint_rand_clear(curves->state);
        flint_free(curves);
    }
}

static const may_argument_type_t may_curves_argument = {sizeof(curves_t *), share_curves,
                                                        release_curves};

/* Gives a proper divisor, or 1. */
static void run_curves(const may_argument_t *x)
{
    fmpz *out = x[0].value;
    const fmpz *n = x[1].value;
    const ulong bound = *(ulong *)x[2].value;
    curves_t *curves = *(curves_t **)x[3].value;
    if (!fmpz_factor_ecm(out, CURVES_AT_ONCE, bound, 100 * bound, curves->state, n) ||
        fmpz_cmp_ui(out, 1) <= 0 || fmpz_cmp(out, n) >= 0 || !fmpz_divisible(n, out)) {
        fmpz_one(out);
    }
}

/* A proper divisor of a composite number that is no power. *stage is where to go on from. */
static bool find_divisor(fmpz_t out, const fmpz_t n, size_t *stage)
{
    if (fmpz_abs_fits_ui(n)) {
        n_factor_t factors;
        may_ntheory_factor(&factors, fmpz_get_ui(n));
        fmpz_set_ui(out, factors.p[0]);
        return true;
    }
    curves_t *curves = flint_malloc(sizeof *curves);
    flint_rand_init(curves->state);
    atomic_init(&curves->users, 1);
    const size_t limbs =
        (size_t)fmpz_size(n) + 4; /* the products are many, so short ones count too */
    bool found = false;
    bool going = true;
    while (going && !found && *stage < MAY_COUNT(stages) && fmpz_bits(n) <= stages[*stage].bits) {
        const ulong bound = stages[*stage].bound;
        const may_estimate_t cost =
            may_cost_of_products(50.0 * CURVES_AT_ONCE * (double)bound, limbs, limbs);
        for (int done = 0; going && !found && done < stages[*stage].curves;
             done += CURVES_AT_ONCE) {
            going =
                may_poll() && MAY_LONG_CALL(run_curves, cost, MAY_OUT(fmpz, out), MAY_IN(fmpz, n),
                                            MAY_IN_PLAIN(bound), MAY_IN(curves, &curves));
            found = going && !fmpz_is_one(out);
        }
        *stage += !found;
    }
    release_curves(&curves);
    return going && (found || MAY_FAIL(MAY_ERROR_LIMIT,
                                       "a composite factor of %lu bits is too hard to split",
                                       (unsigned long)fmpz_bits(n)));
}

/* Appends pairs (prime, exponent), among which a prime may repeat. */
static bool split(may_vector_t *pairs, const fmpz_t n, slong exponent, size_t stage)
{
    if (fmpz_is_one(n)) {
        return true;
    }
    fmpz_t divisor, rest;
    fmpz_init(divisor);
    fmpz_init(rest);
    fmpz_set(divisor, n);
    slong power = 1;
    may_truth_t prime = MAY_UNKNOWN;
    if (may_long_lowest_root(divisor, &power)) {
        prime = power > 1 ? MAY_NO : test_prime(n);
    }
    bool going = prime != MAY_UNKNOWN;
    if (power > 1) {
        going = split(pairs, divisor, exponent * power, stage);
    } else if (prime == MAY_YES) {
        going = may_vector_push_pair(pairs, may_from_fmpz(n), may_set_si(exponent));
    } else if (going && (going = find_divisor(divisor, n, &stage))) {
        const slong times = fmpz_remove(rest, n, divisor);
        going = split(pairs, divisor, exponent * times, 0) && split(pairs, rest, exponent, stage);
    }
    fmpz_clear(divisor);
    fmpz_clear(rest);
    return going;
}

/* Small primes go first, so that a long smooth number is never tested. */
static bool append_primes(may_vector_t *pairs, may_t integer, slong exponent)
{
    may_use_caches();
    if (may_is_small(integer)) {
        n_factor_t factors;
        may_ntheory_factor(&factors, (uint64_t)labs(may_small_value(integer)));
        bool pushed = may_spend(1000);
        for (int i = 0; pushed && i < factors.num; i++) {
            pushed = may_vector_push_pair(pairs, MAY_SMALL(factors.p[i]),
                                          MAY_SMALL(exponent * factors.exp[i]));
        }
        return pushed;
    }
    fmpz_t n, prime;
    fmpz_init(n);
    fmpz_init_set_ui(prime, 1);
    may_to_fmpz(n, integer);
    fmpz_abs(n, n);
    bool going = true;
    while (going && !fmpz_abs_fits_ui(n) && fmpz_cmp_ui(prime, TRIAL_LIMIT) < 0) {
        fmpz_set_ui(prime, n_nextprime(fmpz_get_ui(prime), 1));
        going = may_spend(4 * (size_t)fmpz_size(n));
        if (going && fmpz_divisible(n, prime)) {
            slong times = 0;
            going = may_long_remove(n, &times, n, prime) &&
                    may_vector_push_pair(pairs, may_from_fmpz(prime), may_set_si(exponent * times));
        }
    }
    going = going && split(pairs, n, exponent, 0);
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
