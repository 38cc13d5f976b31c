/* Cuts and steps in complex balls, and the continuation of a function from the real axis. */
#include "expr/ball/holomorphic.h"

#include MAY_ARB(acb_hypgeom.h)

bool may_meets_negative_axis(acb_srcptr z)
{
    return arb_contains_zero(acb_imagref(z)) && arb_contains_nonpositive(acb_realref(z));
}

/* Whether the ball may hold a real number that is at most the first bound, or at least the second.
 */
static bool meets_rays(arb_srcptr along, arb_srcptr across, double below, bool above)
{
    arb_t bound;
    arb_init(bound);
    arb_set_d(bound, below);
    bool meets = !arb_gt(along, bound);
    arb_one(bound);
    meets = meets || (above && !arb_lt(along, bound));
    arb_clear(bound);
    return meets && arb_contains_zero(across);
}

bool may_is_holomorphic(may_function_id_t id, acb_srcptr arguments)
{
    acb_srcptr z = arguments + may_arity(id) - 1;
    switch (id) {
    case MAY_FUNCTION_LOG:
    case MAY_FUNCTION_EI:
    case MAY_FUNCTION_CI:
        return !may_meets_negative_axis(z);
    case MAY_FUNCTION_ASIN:
    case MAY_FUNCTION_ACOS:
    case MAY_FUNCTION_ATANH:
        return !meets_rays(acb_realref(z), acb_imagref(z), -1, true);
    case MAY_FUNCTION_ATAN:
    case MAY_FUNCTION_ASINH:
        return !meets_rays(acb_imagref(z), acb_realref(z), -1, true);
    case MAY_FUNCTION_ACOSH:
        return !meets_rays(acb_realref(z), acb_imagref(z), 1, false);
    case MAY_FUNCTION_LAMBERTW:
        return !meets_rays(acb_realref(z), acb_imagref(z), -0.36787944117144, false);
    case MAY_FUNCTION_HOLD:
        return true;
    default:
        return may_functions[id].derivative != NULL && id != MAY_FUNCTION_ATAN2 &&
               id != MAY_FUNCTION_MOD;
    }
}

static void continue_rounding(acb_ptr out, acb_srcptr z, bool up, slong precision)
{
    (up ? acb_real_ceil : acb_real_floor)(out, z, true, precision);
}

/* log(-z) + I pi, and the like, left of 0. */
static void continue_across_cut(acb_ptr out, may_function_id_t id, acb_srcptr z, slong precision)
{
    acb_t turn;
    acb_init(turn);
    acb_neg(out, z);
    if (id == MAY_FUNCTION_EI) {
        acb_one(turn);
        acb_hypgeom_expint(out, turn, out, precision);
        acb_neg(out, out);
    } else {
        (id == MAY_FUNCTION_LOG ? acb_log : acb_hypgeom_ci)(out, out, precision);
        arb_const_pi(acb_imagref(turn), precision);
        acb_add(out, out, turn, precision);
    }
    acb_clear(turn);
}

void may_continue_call(acb_ptr out, may_function_id_t id, acb_srcptr arguments, slong precision)
{
    acb_indeterminate(out);
    switch (id) {
    case MAY_FUNCTION_LOG:
    case MAY_FUNCTION_EI:
    case MAY_FUNCTION_CI:
        if (arb_is_negative(acb_realref(arguments))) {
            continue_across_cut(out, id, arguments, precision);
        }
        break;
    case MAY_FUNCTION_ABS:
    case MAY_FUNCTION_SIGN:
        (id == MAY_FUNCTION_ABS ? acb_real_abs : acb_real_sgn)(out, arguments, true, precision);
        break;
    case MAY_FUNCTION_FLOOR:
    case MAY_FUNCTION_CEIL:
        continue_rounding(out, arguments, id == MAY_FUNCTION_CEIL, precision);
        break;
    case MAY_FUNCTION_MOD:
        acb_div(out, arguments, arguments + 1, precision);
        continue_rounding(out, out, false, precision);
        acb_mul(out, out, arguments + 1, precision);
        acb_sub(out, arguments, out, precision);
        break;
    case MAY_FUNCTION_MIN:
    case MAY_FUNCTION_MAX:
        (id == MAY_FUNCTION_MIN ? acb_real_min : acb_real_max)(out, arguments, arguments + 1, true,
                                                               precision);
        break;
    case MAY_FUNCTION_CONJ:
    case MAY_FUNCTION_REAL:
        acb_set(out, arguments);
        break;
    default:
        break;
    }
}

void may_continue_power(acb_ptr out, acb_srcptr base, acb_srcptr exponent, slong precision)
{
    acb_t turn;
    acb_init(turn);
    acb_exp_pi_i(turn, exponent, precision);
    acb_neg(out, base);
    acb_pow_analytic(out, out, exponent, true, precision);
    acb_mul(out, out, turn, precision);
    acb_clear(turn);
}
