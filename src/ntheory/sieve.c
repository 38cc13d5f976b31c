/* The primes and factors of words. Small ones are looked up in a sieve of Eratosthenes, whose
 * blocks are made when they are first asked for. Threads that make one at once store the same
 * words. */
#include <stdatomic.h>

#include "ntheory/ntheory.h"
#include "ntheory/words.h"

enum {
    SIEVED = 1 << 26,
    BLOCK = 1 << 16, /* integers; it holds the root of SIEVED */
    WORD = 128,      /* integers, whose odd ones have a bit each */
    TRIED = 256      /* the primes below this divide a longer word first */
};

static _Atomic(uint64_t) composite[SIEVED / WORD];
static atomic_bool made[SIEVED / BLOCK];

static bool is_odd_prime(uint32_t n);

static void make_block(uint32_t block)
{
    const uint32_t start = block * BLOCK;
    uint64_t words[BLOCK / WORD] = {block == 0};
    for (uint32_t p = 3; p * p < start + BLOCK; p += 2) {
        if (block == 0 ? words[p / WORD] >> p / 2 % 64 & 1 : !is_odd_prime(p)) {
            continue;
        }
        const uint32_t cofactor = MAY_MAX(p, (start + p - 1) / p | 1);
        for (uint32_t bit = (p * cofactor - start) / 2; bit < BLOCK / 2; bit += p) {
            words[bit / 64] |= UINT64_C(1) << bit % 64;
        }
    }
    for (size_t i = 0; i < MAY_COUNT(words); i++) {
        atomic_store_explicit(&composite[start / WORD + i], words[i], memory_order_relaxed);
    }
    atomic_store_explicit(&made[block], true, memory_order_release);
}

static bool is_odd_prime(uint32_t n)
{
    if (!atomic_load_explicit(&made[n / BLOCK], memory_order_acquire)) {
        make_block(n / BLOCK);
    }
    return !(atomic_load_explicit(&composite[n / WORD], memory_order_relaxed) >> n / 2 % 64 & 1);
}

bool may_ntheory_is_prime(uint64_t n)
{
    if (n % 2 == 0) {
        return n == 2;
    }
    if (n < SIEVED) {
        return is_odd_prime((uint32_t)n);
    }
    return n % 3 != 0 && n % 5 != 0 && n % 7 != 0 && n % 11 != 0 && n % 13 != 0 &&
           may_ntheory_test_word(n);
}

static void add_prime(n_factor_t *factors, uint64_t p)
{
    int i = 0;
    while (i < factors->num && factors->p[i] != p) {
        i++;
    }
    factors->exp[i] = i < factors->num ? factors->exp[i] + 1 : 1;
    factors->p[i] = p;
    factors->num += i == factors->num;
}

/* n has no prime that has been tried. It is not looked up, which would sieve a block for each. */
static void add_large_primes(n_factor_t *factors, uint64_t n)
{
    if (n < (uint64_t)TRIED * TRIED || may_ntheory_test_word(n)) {
        add_prime(factors, n);
        return;
    }
    const uint64_t divisor = may_ntheory_split_word(n);
    add_large_primes(factors, divisor);
    add_large_primes(factors, n / divisor);
}

static void factor_past_sieve(n_factor_t *factors, uint64_t n)
{
    for (uint32_t p = 2; p < TRIED; p += 1 + p % 2) {
        for (; (p == 2 || is_odd_prime(p)) && n % p == 0; n /= p) {
            add_prime(factors, p);
        }
    }
    if (n > 1) {
        add_large_primes(factors, n);
    }
}

/* Below the sieve's end, trial division stops as soon as what is left is a prime. */
void may_ntheory_factor(n_factor_t *factors, uint64_t n)
{
    factors->num = 0;
    if (n >= SIEVED) {
        factor_past_sieve(factors, n);
        return;
    }
    for (uint32_t rest = (uint32_t)n, p = 2; rest > 1; factors->num++) {
        p = may_ntheory_is_prime(rest) ? rest : p;
        while (rest % p != 0) {
            do {
                p += 1 + p % 2;
            } while (!is_odd_prime(p));
        }
        factors->p[factors->num] = p;
        for (factors->exp[factors->num] = 0; rest % p == 0; rest /= p) {
            factors->exp[factors->num]++;
        }
    }
}
