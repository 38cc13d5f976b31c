/* Rewriting a long sum by what its terms have in common. */
#ifndef MAY_BASIC_FACTORWISE_H
#define MAY_BASIC_FACTORWISE_H

#include "basic/basic.h"

typedef enum {
    MAY_AS_IT_COMES,
    MAY_TO_BE_EXPANDED, /* any value with the same expansion will do */
    MAY_EXPANDING       /* the rewrite is that of expand */
} may_outcome_t;

/* The image of a term has to be the product of its coefficient, of the image of its CLUSTER, which
 * is the factors whose bases join, and of the other factors with base and exponent rewritten apart.
 */
typedef struct {
    bool (*joins)(const may_rewrite_t *rewrite, may_t base); /* or NULL */
    bool whole_exponents; /* the image of an exponent need not be the sum of those of its terms */
    may_outcome_t outcome;
} may_factorwise_t;

/* What may_rebuild gives for a sum, with each distinct base and cluster rewritten once. */
may_t may_rewrite_factors(may_rewrite_t *rewrite, may_t sum, may_factorwise_t how);

/* The same for a packed sum, on polynomials; or MAY_STAYS (generators.c). */
may_t may_rewrite_packed(may_rewrite_t *rewrite, may_t sum, may_factorwise_t how);

#endif
