/* Resultants in one variable, and the multipliers that give them. */
#ifndef MAY_POLY_RESULTANT_RESULTANT_H
#define MAY_POLY_RESULTANT_RESULTANT_H

#include "poly/core/fmpz.h"

enum {
    MAY_RESULTANT_DEGREE = 1 << 16 /* at most */
};

/* The variable stays, unused. Unless the modulus is NULL, operands and results have residues as
 * coefficients. A discriminant needs a degree of at least 1. */
bool may_poly_resultant(may_poly_t *out, const may_poly_t *a, const may_poly_t *b,
                        uint32_t variable, mpz_srcptr modulus);
bool may_poly_discriminant(may_poly_t *out, const may_poly_t *a, uint32_t variable,
                           mpz_srcptr modulus);

/* For polynomials other than 0 in one variable (cofactors.c): their primitive gcd, and multipliers
 * of the least degrees with  multipliers[0] a + multipliers[1] b = scale * gcd. */
typedef struct {
    fmpz_poly_t gcd;
    fmpz_poly_t multipliers[2];
    fmpz_t scale;
} may_bezout_t;

/* It is cleared after failure too. */
bool may_dense_bezout(may_bezout_t *out, const fmpz_poly_t a, const fmpz_poly_t b);
void may_bezout_clear(may_bezout_t *bezout);

/* ---- The methods, for operands of positive degrees ---- */

typedef struct {
    const may_poly_t *polys[2];
    uint64_t degrees[2]; /* the first is not the lower */
    uint32_t variable;
} may_pair_t;

enum {
    MAY_MOST_AXES = 12
};

/* The points at which a resultant is evaluated (images.c). */
typedef struct {
    const may_pair_t *pair;
    size_t axes; /* the other variables that occur, of which only the first ones may be listed */
    uint32_t variables[MAY_MOST_AXES];
    size_t extents[MAY_MOST_AXES]; /* the first is the greatest */
    uint64_t degree;               /* no point's coordinates add up to more */
    size_t spans[2];               /* of each operand along the first axis */
    ulong modulus;                 /* a prime in which it is wanted, or 0 */
    size_t primes;
    double points;
    double nanoseconds; /* INFINITY if it cannot be done */
} may_grid_t;

/* With a modulus that does not suit, the plan is for the integers. */
bool may_grid_plan(may_grid_t *grid, const may_pair_t *pair, mpz_srcptr modulus);
bool may_resultant_by_images(may_poly_t *out, const may_grid_t *grid);

/* By the minors of Bezout's matrix (bezout.c). *done is false if elimination would be better. */
bool may_resultant_by_minors(may_poly_t *out, bool *done, const may_pair_t *pair);

#endif
