/* Odd words in Montgomery's arithmetic: strong tests to seven bases, which no composite word passes
 * (Sinclair's set), and Pollard's rho method with Brent's cycle finding (An improved Monte Carlo
 * factorization algorithm, 1980). */
#include "ntheory/words.h"

#include "poly/core/poly.h"

enum {
    STEPS_PER_GCD = 64,
    LANES = 2 /* sequences that are followed side by side, as a product's latency leaves time for */
};

typedef struct {
    uint64_t n;
    uint64_t inverse; /* of n modulo 2^64 */
} modulus_t;

static uint64_t invert(uint64_t odd)
{
    uint64_t inverse = 3 * odd ^ 2;
    for (size_t bits = 5; bits < 64; bits *= 2) {
        inverse *= 2 - odd * inverse;
    }
    return inverse;
}

/* (a * b + c) / 2^64, for residues. */
static inline uint64_t multiply_add(modulus_t m, uint64_t a, uint64_t b, uint64_t c)
{
    const may_u128 product = (may_u128)a * b + c;
    const uint64_t high = (uint64_t)(product >> 64);
    const uint64_t excess = (uint64_t)((may_u128)((uint64_t)product * m.inverse) * m.n >> 64);
    return high - excess + (m.n & -(uint64_t)(high < excess));
}

MAY_SPECIALISED bool passes_bases(modulus_t m, const uint64_t *bases, size_t count)
{
    const uint64_t one = -m.n % m.n;
    const int twos = __builtin_ctzll(m.n - 1);
    const uint64_t odd = (m.n - 1) >> twos;
    uint64_t starts[8];
    uint64_t powers[8];
    for (size_t i = 0; i < count; i++) {
        starts[i] = powers[i] = (uint64_t)((may_u128)bases[i] * one % m.n);
    }
    for (int bit = 63 - __builtin_clzll(odd); bit-- > 0;) {
        for (size_t i = 0; i < count; i++) {
            powers[i] = multiply_add(m, powers[i], powers[i], 0);
        }
        for (size_t i = 0; i < count && (odd >> bit & 1) != 0; i++) {
            powers[i] = multiply_add(m, powers[i], starts[i], 0);
        }
    }
    for (size_t i = 0; i < count; i++) {
        bool passes = starts[i] == 0 || powers[i] == one;
        for (int k = 0; k < twos && !passes; k++) {
            passes = powers[i] == m.n - one;
            powers[i] = multiply_add(m, powers[i], powers[i], 0);
        }
        if (!passes) {
            return false;
        }
    }
    return true;
}

bool may_ntheory_test_word(uint64_t odd)
{
    static const uint64_t bases[] = {2, 325, 9375, 28178, 450775, 9780504, 1795265022};
    const modulus_t m = {odd, invert(odd)};
    return passes_bases(m, bases, 1) && passes_bases(m, bases + 1, MAY_COUNT(bases) - 1);
}

typedef struct {
    uint64_t anchors[LANES];
    uint64_t points[LANES];
} walk_t;

/* The gcd of n with the product of the distances from the anchors, over so many steps. */
static inline uint64_t advance(modulus_t m, walk_t *walk, uint64_t shift, size_t steps)
{
    uint64_t products[LANES] = {1, 1};
    walk_t own = *walk;
    for (size_t step = 0; step < steps; step++) {
#pragma GCC unroll 2
        for (size_t i = 0; i < LANES; i++) {
            const uint64_t point = multiply_add(m, own.points[i], own.points[i], shift + i);
            const uint64_t distance =
                MAY_MAX(point, own.anchors[i]) - MAY_MIN(point, own.anchors[i]);
            products[i] = multiply_add(m, products[i], distance, 0);
            own.points[i] = point;
        }
    }
    *walk = own;
    return may_word_gcd(multiply_add(m, products[0], products[1], 0), m.n);
}

/* A divisor above 1, which may be n. */
static uint64_t follow(modulus_t m, uint64_t shift)
{
    walk_t walk = {{2, 2}, {2, 2}};
    for (size_t length = STEPS_PER_GCD / 2;; length *= 2) {
        const size_t steps = MAY_MIN(length, STEPS_PER_GCD + length / 16);
        for (size_t done = 0; done < length; done += steps) {
            const walk_t before = walk;
            uint64_t divisor = advance(m, &walk, shift, steps);
            if (divisor == m.n) {
                walk = before;
                while ((divisor = advance(m, &walk, shift, 1)) == 1) {
                }
            }
            if (divisor != 1) {
                return divisor;
            }
        }
        for (size_t i = 0; i < LANES; i++) {
            walk.anchors[i] = walk.points[i];
        }
    }
}

uint64_t may_ntheory_split_word(uint64_t odd)
{
    const modulus_t m = {odd, invert(odd)};
    uint64_t divisor = odd;
    for (uint64_t shift = 1; divisor == odd; shift += LANES) {
        divisor = follow(m, shift);
    }
    return divisor;
}
