/* Real linear systems in balls, at about the speed of doubles. */
#ifndef MAY_LINALG_REFINE_H
#define MAY_LINALG_REFINE_H

#include "expr/ball/ball.h"

#include MAY_ARB(arb_mat.h)

/* Encloses X with A X = B, where each entry is accurate to so many bits. *found is false if A is
 * too ill-conditioned for doubles. */
bool may_refine_solution(arb_mat_t out, bool *found, const arb_mat_t a, const arb_mat_t b,
                         slong bits);

#endif
