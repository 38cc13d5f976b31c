/* The terms of a divisor, from the power sums of their nodes (Prony 1795; Ben-Or and Tiwari 1988).
 * A NODE is a number that a term's exponents determine. Times the summit of its cofactor, most
 * terms of a divisor are terms of the dividend, whose nodes are tried first. */
#ifndef MAY_POLY_MODULAR_PRONY_H
#define MAY_POLY_MODULAR_PRONY_H

#include <gmp.h>

#include <flint/nmod.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>

#include "kernel/ntt/vector.h"
#include "poly/modular/grading.h"

/* The terms of a polynomial with a summit, by level. */
typedef struct {
    const may_graded_t *graded;
    size_t *order;
    size_t *starts; /* of each level in that order, and its end */
    size_t longest; /* level */
} may_levels_t;

bool may_levels_init(may_levels_t *levels, const may_graded_t *graded);
void may_levels_clear(may_levels_t *levels);

/* The values and the nodes are in that order. For each of so many orders, the values are multiplied
 * by their nodes and added up. Level l has its sums from sums[l * orders] on. */
bool may_levels_sum(uint64_t *sums, size_t orders, uint64_t *values, const uint64_t *nodes,
                    const may_levels_t *levels, const may_prime_t *prime);

typedef struct {
    const may_levels_t *dividend;
    const uint64_t *nodes; /* of its terms in their order, with its summit divided out */
    const may_prime_t *prime;
    size_t length;        /* of the divisor */
    const uint64_t *sums; /* for each order, those of the levels from 1 on */
    size_t pitch;         /* between orders */
    size_t orders;

    /* Unless this is NULL, a node plus the summit's code is the code of its exponents. */
    const may_coding_t *coding;
    uint64_t summit_code;
} may_prony_t;

/* The divisor times the cofactor's summit, with the weights in the sums as its coefficients. It is
 * 0 if that is not found; *settled then says that more orders will not help. */
bool may_prony_read(may_poly_t *out, bool *settled, const may_prony_t *prony);

#endif
