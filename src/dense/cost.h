/* What the steps of the dense products cost, and from which size they run in parallel.
 *
 * An estimate is a sum of counts times these prices, so `bench/kernels/dense fit` can find the
 * prices by least squares. */
#ifndef MAY_DENSE_COST_H
#define MAY_DENSE_COST_H

#include "dense/isa.h"

typedef enum {
    /* Every dense product. */
    MAY_COST_TERM,  /* measuring and placing a term of an operand */
    MAY_COST_POINT, /* visiting a monomial of the product */
    MAY_COST_RUN,   /* starting a run of monomials, for each variable */
    MAY_COST_LIMB,  /* moving a limb in or out */
    /* The multi-modular ones. */
    MAY_COST_DIGIT,  /* a residue going in or out, beside its dot product */
    MAY_COST_DOT,    /* one term of such a dot product */
    MAY_COST_HORNER, /* a limb times a prime */
    MAY_COST_MEMORY, /* a residue that does not fit in the cache */
    /* The transform. */
    MAY_COST_TRANSFORM_JOB,
    MAY_COST_TRANSFORM_PRIME,
    MAY_COST_BUTTERFLY, /* a residue through one level */
    /* The simplex. */
    MAY_COST_SIMPLEX_JOB,
    MAY_COST_MATRIX,   /* an entry of the four matrices of a prime */
    MAY_COST_TRIANGLE, /* one term of a matrix times a line */
    MAY_COST_PASS,     /* a residue through one variable, beside those terms */
    /* Karatsuba. */
    MAY_COST_KARATSUBA_JOB,
    MAY_COST_CALL,         /* a call of GMP */
    MAY_COST_LIMB_SUM,     /* adding a limb */
    MAY_COST_LIMB_PRODUCT, /* multiplying two limbs */
    MAY_COST_COUNT
} may_cost_t;

/* In nanoseconds on one thread. Only the benchmark writes them. */
extern double may_prices[MAY_ISA_COUNT][MAY_COST_COUNT];

static inline double may_price(may_cost_t cost)
{
    return may_prices[may_isa()][cost];
}

/* Whether a job of so many nanoseconds repays waking the workers. */
bool may_worth_sharing(double nanoseconds);

#endif
