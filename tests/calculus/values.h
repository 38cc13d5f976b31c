/* The value of a closed form, for tests that compare it with a sum or a quadrature of their own. */
#ifndef MAY_TESTS_CALCULUS_VALUES_H
#define MAY_TESTS_CALCULUS_VALUES_H

#include <math.h>

#include "calculus/calculus.h"
#include "expr/ball/enclose.h"
#include "expr/form/binding.h"
#include "support/expressions.h"

/* NaN if it has none, or if a part of it is unevaluated. */
static inline test_value_t value_of(may_t x)
{
    acb_t ball;
    acb_init(ball);
    const bool known = x != NULL && !may_holds_binder(x) &&
                       may_ball_at(ball, x, NULL, false, 192) &&
                       acb_rel_one_accuracy_bits(ball) > 40;
    const test_value_t value = arf_get_d(arb_midref(acb_realref(ball)), ARF_RND_NEAR) +
                               I * arf_get_d(arb_midref(acb_imagref(ball)), ARF_RND_NEAR);
    acb_clear(ball);
    return known ? value : NAN;
}

#endif
