/* Facts about constants, proved in ball arithmetic. None sets an error for lack of a proof. */
#ifndef MAY_EXPR_BALL_CONSTANT_H
#define MAY_EXPR_BALL_CONSTANT_H

#include "node/node.h"

typedef enum {
    MAY_SIGN_NEGATIVE = -1,
    MAY_SIGN_ZERO,
    MAY_SIGN_POSITIVE,
    MAY_SIGN_UNKNOWN /* NULL, not a finite constant, not shown to be real, or too close to call */
} may_sign_t;
may_sign_t may_constant_sign(may_t x);

/* With the effort of a proof. It is known only if all choices of ROOTOFs without an index agree. */
may_truth_t may_constant_is_zero(may_t x);

/* The floor of a constant, or MAY_STAYS if it cannot be proved. */
may_t may_constant_floor(may_t x);

/* A constant's parts as doubles, within an ulp; false, with no error, if they cannot be proved. */
bool may_constant_value(may_complex_t *out, may_t x);

/* A rough value of a real constant, or NaN. It only guides a guess that is then checked. */
double may_constant_estimate(may_t x);

#endif
