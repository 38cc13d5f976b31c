/* What quadrature needs to know of a function on a complex ball around a piece of its path. */
#ifndef MAY_EXPR_BALL_HOLOMORPHIC_H
#define MAY_EXPR_BALL_HOLOMORPHIC_H

#include "expr/ball/ball.h"
#include "expr/function/function.h"

bool may_meets_negative_axis(acb_srcptr z);

/* Whether the function has no cut and no step in the ball of its last argument. A pole shows in
 * its value. */
bool may_is_holomorphic(may_function_id_t id, acb_srcptr arguments);

/* For arguments that are real on the path: the holomorphic function that has the same values there.
 * It is indeterminate if there is none. */
void may_continue_call(acb_ptr out, may_function_id_t id, acb_srcptr arguments, slong precision);
void may_continue_power(acb_ptr out, acb_srcptr base, acb_srcptr exponent, slong precision);

#endif
