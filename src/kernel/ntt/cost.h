/* What the steps of the products cost, and from which size they run in parallel.
 *
 * An estimate is a sum of counts times these prices, so bench/kernels/fit.c can find the
 * prices from measured times. */
#ifndef MAY_KERNEL_NTT_COST_H
#define MAY_KERNEL_NTT_COST_H

#include "kernel/isa.h"

typedef enum {
    MAY_COST_SHAPE_VARIABLE,
    MAY_COST_SHAPE_WORD,
    MAY_COST_RESULT_WORD,
    MAY_COST_LONG_PAIR,
    MAY_COST_LONG_SUM,
    MAY_COST_LONG_PRODUCT,
    MAY_COST_HEAP_PAIR,
    MAY_COST_HEAP_WORD,
    MAY_COST_HEAP_LEVEL,
    MAY_COST_HEAP_DEPTH,
    MAY_COST_HEAP_TIE,
    MAY_COST_HASH_JOB,
    MAY_COST_HASH_PAIR,
    MAY_COST_HASH_WORD,
    MAY_COST_HASH_TERM,
    MAY_COST_HASH_LEVEL,
    MAY_COST_HASH_TIE,
    MAY_COST_ARRAY_JOB,
    MAY_COST_ARRAY_KEY,
    MAY_COST_ARRAY_CLEAR,
    MAY_COST_CELL_1,
    MAY_COST_CELL_2,
    MAY_COST_CELL_3,
    MAY_COST_CELL_FAR,
    MAY_COST_CELL_RUN,
    MAY_COST_CELL_READ,
    MAY_COST_CELL_AXIS,
    MAY_COST_BLOCK,
    MAY_COST_WINDOW,
    MAY_COST_WINDOW_AXIS,

    /* The dense kernels. */
    MAY_COST_TERM,
    MAY_COST_POINT,
    MAY_COST_RUN,
    MAY_COST_LIMB,
    MAY_COST_HORNER,
    MAY_COST_MEMORY,
    MAY_COST_TRANSFORM_JOB,
    MAY_COST_SIMPLEX_JOB,
    MAY_COST_KARATSUBA_JOB,
    MAY_COST_CALL,
    MAY_COST_LIMB_SUM,
    MAY_COST_LIMB_PRODUCT,

    /* These depend on the instruction set. */
    MAY_COST_DIGIT,
    MAY_COST_DOT,
    MAY_COST_PRIME,
    MAY_COST_BUTTERFLY,
    MAY_COST_MATRIX,
    MAY_COST_TRIANGLE,
    MAY_COST_PASS,
    MAY_COST_COUNT
} may_cost_t;

typedef struct {
    double
        nanoseconds[MAY_ISA_COUNT]; /* on one thread; only the first, if the set does not matter */
    const char *step;
} may_price_t;

/* Only the benchmark writes them. */
extern may_price_t may_prices[MAY_COST_COUNT];

static inline double may_price(may_cost_t cost)
{
    return may_prices[cost].nanoseconds[cost < MAY_COST_DIGIT ? 0 : may_isa()];
}

/* Whether a job of so many nanoseconds repays waking the workers. */
bool may_worth_sharing(double nanoseconds);

#endif
