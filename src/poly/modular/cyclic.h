/* Sparse interpolation from images modulo y^r - 1.
 *
 * With x_v = a_v y^(s_v), each term falls into one of r BINS of its level. Evaluating at all r-th
 * roots of unity is then one pass over the terms and a transform. A term that is alone in its bin
 * shows its exponents in further SEQUENCES, in which a_v is turned by a root of unity of order 2^32
 * to the power of v's radix. Terms that are known are subtracted, and the next round has other s_v
 * and fewer bins (van der Hoeven and Lecerf, "Sparse polynomial interpolation: exploring fast
 * heuristic algorithms over finite fields", 2023). A TABLE has a row for each bin and a column for
 * each level. */
#ifndef MAY_POLY_MODULAR_CYCLIC_H
#define MAY_POLY_MODULAR_CYCLIC_H

#include "kernel/ntt/vector.h"
#include "poly/modular/grading.h"

enum {
    MAY_CODE_BITS = MAY_PRIME_ORDER
};

typedef struct {
    const may_prime_t *prime;
    const may_vector_kernels_t *kernels;
    const may_coding_t *coding;
    uint64_t turns[4][256]; /* the root to the powers d 256^k */
    uint8_t digits[1024];   /* a hash table of the d for k = 3 */

    /* Of the round. */
    const uint64_t *spread; /* the s_v */
    size_t rows;            /* a power of 2 */
    size_t pitch;           /* a multiple of MAY_MAX_LANES */
    uint64_t *tables;       /* one for each sequence */
} may_cyclic_t;

void may_cyclic_init(may_cyclic_t *cyclic, may_isa_t isa, const may_prime_t *prime,
                     const may_coding_t *coding);

static inline uint64_t *may_cyclic_table(const may_cyclic_t *cyclic, size_t sequence)
{
    return cyclic->tables + sequence * cyclic->rows * cyclic->pitch;
}

/* 1 over the number of rows. */
static inline uint64_t may_cyclic_share(const may_cyclic_t *cyclic)
{
    return cyclic->prime->modulus - ((cyclic->prime->modulus - 1) >> __builtin_ctzll(cyclic->rows));
}

/* The values of the terms in a later sequence, from those in the first. */
bool may_cyclic_turn(uint64_t *out, const uint64_t *values, const may_poly_t *a, size_t sequence,
                     const may_cyclic_t *cyclic);

/* Adds values to their places in a table of zeros. */
bool may_cyclic_fill(uint64_t *table, const uint64_t *values, const uint64_t *places, size_t count,
                     const may_cyclic_t *cyclic);

/* From bins to values at the roots of unity; or back, to the bins times the number of rows. */
bool may_cyclic_transform(uint64_t *table, bool backward, const may_cyclic_t *cyclic);

/* A polynomial that is being found. Its exponents are those of a box, less `corner`. */
typedef struct {
    size_t column; /* of its top level in the tables */
    size_t length;
    int64_t top; /* the weight of that level, within the box */
    const uint64_t *corner;
    struct may_cyclic_level *levels;
} may_unknown_t;

bool may_unknown_init(may_unknown_t *unknown);
void may_unknown_clear(may_unknown_t *unknown);

/* Takes the known terms out of one table. */
bool may_unknown_subtract(const may_unknown_t *unknown, size_t sequence,
                          const may_cyclic_t *cyclic);

/* The most bins of one level that are not 0 in the first table; and the most terms. */
size_t may_unknown_load(const may_unknown_t *unknown, const may_cyclic_t *cyclic);
size_t may_unknown_longest(const may_unknown_t *unknown);

/* Learns the terms that are alone in their bins, and clears those in the first table. */
bool may_unknown_peel(may_unknown_t *unknown, const may_cyclic_t *cyclic);

/* For another prime or point: the terms become EXPECTED, with their values unknown. */
void may_unknown_expect(may_unknown_t *unknown);

/* Learns the expected terms that are alone in their bins among those, from the first table alone.
 * Sets *left to the most that one level still expects. Nothing is peeled before that is 0. */
bool may_unknown_recall(may_unknown_t *unknown, size_t *left, const may_cyclic_t *cyclic);

/* The known terms, with their values in the first sequence as coefficients. It may clear them. */
bool may_unknown_terms(may_poly_t *out, may_unknown_t *unknown, const may_cyclic_t *cyclic);

#endif
