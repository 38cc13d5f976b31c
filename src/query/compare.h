/* Comparisons that are proved for all values of the symbols, wherever both sides are defined. */
#ifndef MAY_QUERY_COMPARE_H
#define MAY_QUERY_COMPARE_H

#include "expr/assume/facts.h"

/* Each is the set of the signs of a - b for which it holds. */
typedef enum {
    MAY_EQUAL = MAY_BE_ZERO,
    MAY_UNEQUAL = MAY_ANY_SIGN & ~MAY_BE_ZERO,
    MAY_LESS = MAY_BE_NEGATIVE,
    MAY_AT_MOST = MAY_BE_NEGATIVE | MAY_BE_ZERO,
    MAY_GREATER = MAY_BE_POSITIVE,
    MAY_AT_LEAST = MAY_BE_POSITIVE | MAY_BE_ZERO
} may_relation_t;

/* Sets *holds, or fails if there is no proof either way. Any values may be equal or unequal; an
 * order is between real ones. */
bool may_decide(bool *holds, may_t a, may_relation_t relation, may_t b);

/* may_test_zero, with an error told apart from the lack of a proof. */
bool may_ask_zero(may_truth_t *zero, may_t x);

#endif
