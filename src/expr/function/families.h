/* What the files of records share. */
#ifndef MAY_EXPR_FUNCTION_FAMILIES_H
#define MAY_EXPR_FUNCTION_FAMILIES_H

#include "expr/assume/facts.h"
#include "expr/ball/ball.h"
#include "expr/form/sum.h"
#include "expr/number/number.h"

#define MAY_BALL(...) (&(const struct may_ball_rule){.apply = __VA_ARGS__})

may_t may_zero_at_zero(const may_t *arguments);

/* A circular function of x, if x holds a multiple of pi that makes it simpler; or MAY_STAYS. */
may_t may_reduce_angle(may_function_id_t id, may_t x);

/* The angle in [-pi/2, pi/2] whose sine, or tangent, is x; or MAY_STAYS. */
may_t may_known_angle(may_t x, bool tangent);

/* The angle of the point in (-pi, pi], and 0 at the origin; or MAY_STAYS if the signs do not show
 * its quadrant. */
may_t may_angle_of_point(may_t across, may_t up);

/* For polygamma and zetaderiv: the check of the order, inf and floats; else MAY_STAYS. */
may_t may_derivative_family(may_function_id_t id, const may_t *arguments);

/* Facts of a function that has the sign of a real argument, or is positive there. */
uint32_t may_keeps_sign(may_t call, const uint32_t *arguments);
uint32_t may_positive_on_reals(may_t call, const uint32_t *arguments);

/* Those of one that is real at real orders and a variable that is not negative. */
uint32_t may_real_on_the_right(may_t call, const uint32_t *arguments);

bool may_has_infinite(size_t count, const may_t *arguments);

/* For an order and a variable, one of them infinite: the value if the variable is inf, or an error.
 */
may_t may_at_plus_infinity(const may_t *arguments, const char *name, may_t value);

/* f(-z) + I pi left of 0, which continues log and Ci from their cut. */
void may_continue_left(acb_ptr out, may_ball_function_t *function, acb_srcptr z, slong precision);

static inline bool may_ball_is_natural(acb_srcptr x)
{
    return acb_is_int(x) && arb_is_nonnegative(acb_realref(x));
}

static inline bool may_ball_is_below(arb_srcptr x, slong bits)
{
    return arf_cmpabs_2exp_si(arb_midref(x), bits) <= 0 &&
           mag_cmp_2exp_si(arb_radref(x), bits) <= 0;
}

/* Arb's series take a time that grows with their parameters. */
static inline bool may_orders_are_low(acb_srcptr orders, size_t count)
{
    bool low = true;
    for (size_t i = 0; i < count; i++) {
        low = low && may_ball_is_below(acb_realref(orders + i), 20) &&
              may_ball_is_below(acb_imagref(orders + i), 20);
    }
    return low;
}

#endif
