/* The exact product of two polynomials of bounded total degree, by evaluation and interpolation.
 *
 * Start the product, put the operands in its frame, run it, and get the result from the frame. */
#ifndef MAY_KERNEL_NTT_NEWTON_H
#define MAY_KERNEL_NTT_NEWTON_H

#include "kernel/ntt/modular.h"
#include "kernel/ntt/staircase.h"

/* Both sides are set even for a square. */
typedef struct {
    size_t sides; /* 1 for a square */
    size_t variables;
    size_t degrees[2];
    uint64_t bits[2];      /* no magnitude in the operand is longer */
    uint64_t product_bits; /* nor any in the result */
    double fetched;        /* about how many coefficients of the result will be read */
} may_newton_size_t;

/* Staircases 0 and 1 hold the operands. */
enum {
    MAY_NEWTON_PRODUCT = 2,
    MAY_NEWTON_HALFWAY, /* the second operand, evaluated in the variables of the rows */
    MAY_NEWTON_STAIRCASES
};

enum {
    MAY_NEWTON_MATRICES = 4
};

typedef struct {
    may_modular_t frame;
    may_simplex_t rows;
    may_simplex_t columns;
    may_staircase_t stairs[MAY_NEWTON_STAIRCASES];
    size_t offsets[MAY_NEWTON_STAIRCASES]; /* in a prime's scratch, after the matrices */
    double nanoseconds;                    /* for each prime */
} may_newton_t;

/* Nanoseconds on one thread; INFINITY with fewer than two variables, or past a limit. */
double may_newton_cost(const may_newton_size_t *size);

/* Needs a finite cost. The product is cleared afterwards, after failure too. */
bool may_newton_start(may_newton_t *product, const may_newton_size_t *size);
bool may_newton_run(may_newton_t *product);
void may_newton_clear(may_newton_t *product);

/* The positions, in an operand or the product, of a run of monomials. The first has degree sums[v]
 * in the variables from v on, and each step moves one degree from the last variable but one to the
 * last. */
void may_newton_locate(const may_newton_t *product, size_t staircase, const size_t *sums,
                       size_t count, size_t *positions);

#endif
