/* Functions of a small expansion u that need no Newton's iteration on expansions. Each gives the
 * terms below the order, or MAY_STAYS where it does not apply or would not pay. */
#ifndef MAY_CALCULUS_SERIES_SHORTCUTS_H
#define MAY_CALCULUS_SERIES_SHORTCUTS_H

#include "calculus/series/expansion.h"

/* (1 + u)^exponent, or exp(u) for a NULL exponent, where u has few terms. */
may_t may_series_by_recurrence(may_cutoff_t *cutoff, may_t u, may_t exponent, may_t order);

/* False, with an error, if that coefficient of so many shows that they will not fit in memory. */
bool may_series_check_growth(may_t coefficient, size_t index, size_t count);

typedef enum {
    MAY_SERIES_RECIPROCAL, /* these two are of 1 + u */
    MAY_SERIES_LOGARITHM,
    MAY_SERIES_EXPONENTIAL,
    MAY_SERIES_SINE, /* these three are followed by their hyperbolic kin */
    MAY_SERIES_COSINE = MAY_SERIES_SINE + 2,
    MAY_SERIES_TANGENT = MAY_SERIES_COSINE + 2,
    MAY_SERIES_REVERSION = MAY_SERIES_TANGENT + 2 /* of w + ... */
} may_series_routine_t;

/* By FLINT, where the coefficients are rational. */
may_t may_series_by_routine(may_cutoff_t *cutoff, may_t u, may_series_routine_t routine,
                            may_t order);

#endif
