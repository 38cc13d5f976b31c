/* What the instruction sets share: a vector of words, and the contract of their primitives.
 *
 * A file for one set defines LANES, TARGET (its function attribute), KERNELS (the name of its
 * table), MONTGOMERY and DOT_RUN, includes this, defines the types and functions below, and
 * includes vector_kernels.h. Arithmetic takes a modulus_t, from modulus_of(prime), last.
 *
 *   from_integers(x)       reduced, from integers below 2^50
 *   to_integers(x)         integers in [0, p), from lazy
 *   add(x, y), sub(x, y)   lazy, from reduced
 *   reduce(x)              reduced, from lazy
 *   reduce_mixed(x)        the same for a sum or difference of a result of reduce and a result of
 *                          either reduce or scale, which is free in some sets
 *   factor_of(x)           a factor_t of two vectors, value and quotient, from lazy; the value is
 *                          also a reduced residue
 *   scale(x, factor)       the reduced product, from lazy
 *   weight_of(x)           a weight, from reduced
 *   sum_from(x)            a sum_t that starts from 0 or from a result of finish
 *   accumulate(sum, x, w)  adds reduced times weight, at most DOT_RUN times. A result of reduce or
 *                          finish serves as a weight too, and gives a product over 2^52 if
 * MONTGOMERY finish(sum)            reduced widen(bytes)           a vector of signed bytes
 *   transpose(vectors)     of LANES vectors, in place */
#ifndef MAY_KERNEL_NTT_VECTOR_BASE_H
#define MAY_KERNEL_NTT_VECTOR_BASE_H

#include <string.h>

#include "kernel/ntt/vector.h"

#define PRIMITIVE TARGET __attribute__((always_inline)) static inline
#define KERNEL TARGET static
#define UNROLLED _Pragma("GCC unroll 16")

#define LOW_50 ((UINT64_C(1) << 50) - 1)
#define LOW_52 ((UINT64_C(1) << 52) - 1)

#if LANES == 1
typedef uint64_t vector_t;
#else
typedef uint64_t vector_t __attribute__((vector_size(8 * LANES)));
#endif

typedef struct {
    vector_t value;
    vector_t quotient;
} factor_t;

PRIMITIVE vector_t load(const uint64_t *words)
{
    vector_t x;
    memcpy(&x, words, sizeof x);
    return x;
}

PRIMITIVE void store(uint64_t *words, vector_t x)
{
    memcpy(words, &x, sizeof x);
}

PRIMITIVE vector_t broadcast(uint64_t word)
{
    return (vector_t){0} + word;
}

#endif
