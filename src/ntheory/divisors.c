/* The divisors of a positive integer, and the multiplicative functions, from its prime factors. */
#include "ntheory/ntheory.h"

enum {
    MOST_DIVISORS_BITS = 24
};

typedef may_t at_prime_power_t(may_t prime, may_t exponent, may_t parameter);

static may_t multiplicative(at_prime_power_t *function, may_t n, may_t parameter, const char *role)
{
    may_mark_t mark;
    may_mark(mark);
    if (may_is_small(n) && may_small_value(n) > 0) {
        n_factor_t factors;
        may_ntheory_factor(&factors, (uint64_t)may_small_value(n));
        may_t product = MAY_ONE;
        for (int i = 0; i < factors.num; i++) {
            product = may_number_mul(
                product, function(MAY_SMALL(factors.p[i]), MAY_SMALL(factors.exp[i]), parameter));
        }
        return may_keep(mark, product);
    }
    const may_t factors = may_ntheory_check(n, 1, role) ? may_ifactor(n) : NULL;
    may_t product = factors != NULL ? MAY_ONE : NULL;
    for (size_t i = 0; product != NULL && i < factors->count; i++) {
        const may_t *pair = factors->child[i]->child;
        product = may_number_mul(product, function(pair[0], pair[1], parameter));
    }
    return may_keep(mark, product);
}

static may_t totient_at(may_t prime, may_t exponent, may_t unused)
{
    (void)unused;
    return may_number_mul(may_number_sub(prime, MAY_ONE),
                          may_number_pow(prime, may_number_sub(exponent, MAY_ONE)));
}

may_t may_totient(may_t n)
{
    return multiplicative(totient_at, n, NULL, "the argument of totient");
}

static may_t moebius_at(may_t prime, may_t exponent, may_t unused)
{
    (void)prime;
    (void)unused;
    return exponent == MAY_ONE ? MAY_MINUS_ONE : MAY_ZERO;
}

may_t may_moebius(may_t n)
{
    return multiplicative(moebius_at, n, NULL, "the argument of moebius");
}

static may_t divisor_sum_at(may_t prime, may_t exponent, may_t power)
{
    const may_t count = may_number_add(exponent, MAY_ONE);
    if (power == MAY_ZERO) {
        return count;
    }
    const may_t ratio = may_number_pow(prime, power);
    return may_number_div(may_number_sub(may_number_pow(ratio, count), MAY_ONE),
                          may_number_sub(ratio, MAY_ONE));
}

may_t may_divisorsum(may_t n, may_t power)
{
    return may_ntheory_check(power, MAY_ANY_INTEGER, "the exponent of divisorsum")
               ? multiplicative(divisor_sum_at, n, power, "the argument of divisorsum")
               : NULL;
}

static bool check_count(may_t n, may_t factors)
{
    double count = 1;
    for (size_t i = 0; i < factors->count; i++) {
        count *= may_number_to_double(factors->child[i]->child[1]) + 1;
    }
    return (count <= 1 << MOST_DIVISORS_BITS ||
            MAY_FAIL(MAY_ERROR_LIMIT, "divisors gives at most 2^%d of them", MOST_DIVISORS_BITS)) &&
           may_check_bytes(count * (32 + (double)may_number_bits(n) / 16));
}

may_t may_divisors(may_t n)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t factors =
        may_ntheory_check(n, 1, "the argument of divisors") ? may_ifactor(n) : NULL;
    may_vector_t pairs; /* each divisor twice, for the sort */
    may_vector_init(&pairs);
    bool going = factors != NULL && check_count(n, factors) &&
                 may_vector_push_pair(&pairs, MAY_ONE, MAY_ONE);
    for (size_t i = 0; going && i < factors->count; i++) {
        const may_t *factor = factors->child[i]->child;
        const size_t end = pairs.count * (size_t)may_small_value(factor[1]);
        for (size_t j = 0; going && j < end; j += 2) {
            const may_t multiple = may_number_mul(pairs.items[j], factor[0]);
            going = may_vector_push_pair(&pairs, multiple, multiple);
        }
        going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_number_compare);
    }
    for (size_t i = 0; i < pairs.count / 2; i++) {
        pairs.items[i] = pairs.items[2 * i];
    }
    const may_t list = going ? may_list(pairs.count / 2, pairs.items) : NULL;
    may_vector_clear(&pairs);
    return may_keep(mark, list);
}
