/* Products of powers of coprime polynomials over the integers, for fraction.c. A function that gets
 * a base takes it, also when it fails. */
#ifndef MAY_RATFUN_BASIS_H
#define MAY_RATFUN_BASIS_H

#include "poly/div/domain.h"

/* Normalised, without a monomial divisor, and not constant. It may be borrowed. */
typedef struct may_base {
    may_poly_t poly;
    uint64_t exponents[2]; /* the second is the other operand's, while two are combined */
    bool suspect;          /* it may share a divisor with the numerator */
} may_base_t;

/* It starts zeroed, and clearing leaves it so. */
typedef struct {
    may_base_t *bases;
    size_t count;
} may_basis_t;

void may_basis_clear(may_basis_t *basis);

/* The base is coprime to the others, or is 1. */
bool may_basis_append(may_basis_t *basis, may_base_t base);

/* Moves the bases of b to a, with their exponents in the given place. */
bool may_basis_merge(may_basis_t *a, may_basis_t *b, size_t place,
                     const may_poly_domain_t *integers);

/* Cancels a numerator against the bases: all of them, or the suspect ones. */
bool may_basis_cancel(may_poly_t *above, may_basis_t *basis, bool all,
                      const may_poly_domain_t *integers);

/* Multiplies by the bases to their exponents in that place. The output may end up borrowed from
 * one. */
bool may_basis_multiply(may_poly_t *out, const may_basis_t *basis, size_t place,
                        const may_poly_domain_t *domain);

#endif
