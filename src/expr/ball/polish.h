/* The roots of a polynomial with exact coefficients, to a proved accuracy. */
#ifndef MAY_EXPR_BALL_POLISH_H
#define MAY_EXPR_BALL_POLISH_H

#include "expr/ball/ball.h"

/* The first and the last coefficient are not 0, and the degree is positive. The results are exact
 * points that match the roots one to one, each within 2^-bits of its modulus. A multiple root takes
 * long. */
bool may_polished_roots(acb_ptr roots, acb_srcptr coefficients, size_t degree, slong bits);

/* The same for a squarefree polynomial, as disjoint balls. If the coefficients are real, the real
 * roots are just those whose balls are. */
bool may_root_balls(acb_ptr balls, acb_srcptr coefficients, size_t degree, slong bits);

#endif
