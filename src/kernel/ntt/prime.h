/* The primes of the multi-modular kernels, and scalar arithmetic modulo one of them.
 *
 * They are the greatest primes c 2^32 + 1 below 2^50, in falling order. All exceed
 * 2^50 - MAY_PRIME_GAP, on which the bounds of the vector arithmetic rest. */
#ifndef MAY_KERNEL_NTT_PRIME_H
#define MAY_KERNEL_NTT_PRIME_H

#include "kernel/isa.h"
#include "runtime/runtime.h"

enum {
    MAY_PRIME_BITS = 50,
    MAY_WIDEST_PRIME_BITS = 61, /* for the scalar arithmetic */
    MAY_PRIME_ORDER = 32,       /* 2^32 divides p - 1 */
    MAY_MAX_PRIMES = 256,
    MAY_MAX_LANES = 8
};
#define MAY_PRIME_GAP (UINT64_C(6000) << MAY_PRIME_ORDER)

/* The roots of unity of the transforms, or their inverses. With generator[j] of order 2^(j+1)
 * and the square of generator[j+1], root(b) is the product of generator[j] over the bits j of b.
 * So root(2b) and root(2b+1) are the two square roots of root(b). */
typedef struct {
    uint64_t generator[MAY_PRIME_ORDER];
    uint64_t first[MAY_MAX_LANES];      /* root(i) */
    uint64_t first_even[MAY_MAX_LANES]; /* root(2i) */
} may_roots_t;

typedef struct {
    uint64_t modulus;
    uint32_t shift;         /* 2 less than its bits */
    uint64_t reciprocal;    /* floor(2^(64 + shift) / p) */
    uint64_t inverse;       /* 1 / p modulo 2^52 */
    uint64_t radix;         /* 2^52 modulo p */
    uint64_t radix_divided; /* floor(radix 2^52 / p) */
    may_roots_t roots[2];   /* forward and inverse */

    /* With P(i) the product of the primes before prime i, which is this one: 1 / P(i). */
    uint64_t garner_scale;

    /* Weights of one instruction set: -P(j) / P(i) for j < i, and 2^(50 j). */
    uint64_t garner[MAY_MAX_PRIMES];
    uint64_t powers[MAY_MAX_PRIMES];
} may_prime_t;

/* Sets the fields before the roots, for any odd modulus. They serve the scalar arithmetic; and,
 * below 2^50, the kernels on nodes. */
void may_prime_init(may_prime_t *prime, uint64_t modulus);

/* The first `count` primes, made at their first use and valid until may_kernel_end. NULL if there
 * is no memory. */
const may_prime_t *const *may_primes(may_isa_t isa, size_t count);

/* How many primes determine a sum of `summands` integers, each of magnitude below 2^bits. The
 * answer may exceed MAY_MAX_PRIMES. */
size_t may_primes_needed(uint64_t bits, uint64_t summands);

/* ---- Arithmetic on residues in [0, p) ---- */

static inline uint64_t may_mod_add(uint64_t a, uint64_t b, const may_prime_t *prime)
{
    return MAY_MIN(a + b, a + b - prime->modulus);
}

static inline uint64_t may_mod_sub(uint64_t a, uint64_t b, const may_prime_t *prime)
{
    return MAY_MIN(a - b, a - b + prime->modulus);
}

/* Barrett's method, for any a and b of no more bits than p. Dropping the low bits of the product
 * loses less than 1/2 of the quotient, and so does the reciprocal, so the estimate is at most 1
 * short. */
static inline uint64_t may_mod_mul(uint64_t a, uint64_t b, const may_prime_t *prime)
{
    const uint64_t high = (uint64_t)((may_u128)a * b >> (prime->shift & 63));
    const uint64_t quotient = (uint64_t)((may_u128)high * prime->reciprocal >> 64);
    return may_mod_add(a * b - quotient * prime->modulus, 0, prime);
}

/* What is inverted is not 0, and is not the output. */
uint64_t may_mod_power(uint64_t base, uint64_t exponent, const may_prime_t *prime);
uint64_t may_mod_inverse(uint64_t a, const may_prime_t *prime);
void may_mod_invert_all(uint64_t *out, const uint64_t *values, size_t count,
                        const may_prime_t *prime);

/* root(index 2^shift), where index 2^shift < 2^32. */
uint64_t may_mod_root(const may_roots_t *roots, uint64_t index, unsigned shift,
                      const may_prime_t *prime);

#endif
