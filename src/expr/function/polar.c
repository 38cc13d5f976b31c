/* The polar parts: abs, sign and argument. */
#include "expr/function/families.h"

/* The angle of a constant, or MAY_STAYS; *parts is set to the list of its two parts. */
static may_t constant_angle(may_t *parts, may_t x)
{
    *parts = may_both_parts(x, false);
    return *parts != NULL ? may_angle_of_point((*parts)->child[0], (*parts)->child[1]) : NULL;
}

/* ---- abs ---- */

/* The factors of known sign come out, and the powers whose modulus is a power. */
static may_t abs_of_monomial(may_t x)
{
    for (size_t i = 0; i < x->count; i += 2) {
        const may_t base = x->child[i];
        const may_t exponent = x->child[i + 1];
        const may_t factor = may_power_node(base, exponent);
        if (may_assumed(factor, MAY_IS_NONNEGATIVE) || may_assumed(factor, MAY_IS_NONPOSITIVE)) {
            return may_mul(may_abs(factor), may_abs(may_div(x, factor)));
        }
        if (may_constant_sign(base) == MAY_SIGN_POSITIVE ||
            (may_symbols(base) == 0 && may_is_real_number(exponent))) {
            return may_mul(may_pow(may_abs(base), may_real(exponent)), may_abs(may_div(x, factor)));
        }
    }
    return MAY_STAYS;
}

static may_t simplify_abs(const may_t *arguments)
{
    const may_t x = *arguments;
    const may_sign_t sign = may_constant_sign(x);
    if (sign == MAY_SIGN_ZERO) {
        return MAY_ZERO;
    }
    if (sign == MAY_SIGN_POSITIVE || may_is_call_of(x, MAY_FUNCTION_ABS) ||
        may_assumed(x, MAY_IS_NONNEGATIVE)) {
        return x;
    }
    if (sign == MAY_SIGN_NEGATIVE || may_assumed(x, MAY_IS_NONPOSITIVE)) {
        return may_neg(x);
    }
    if (may_is_product(x)) {
        return may_is(x, MAY_NODE_SCALED) ? may_mul(may_abs(x->child[0]), may_abs(x->child[1]))
                                          : abs_of_monomial(x);
    }
    may_t parts = NULL;
    const may_t angle = may_symbols(x) == 0 && (may_is_number(x) || may_is_sum(x))
                            ? constant_angle(&parts, x)
                            : MAY_STAYS;
    if (angle == NULL || angle == MAY_STAYS || parts->child[1] == MAY_ZERO) {
        return angle != NULL ? MAY_STAYS : NULL;
    }
    return may_sqrt(may_add(may_pow(parts->child[0], MAY_TWO), may_pow(parts->child[1], MAY_TWO)));
}

static uint32_t facts_of_abs(may_t call, const uint32_t *x)
{
    (void)call;
    return (*x & MAY_BE_ZERO) | MAY_BE_POSITIVE |
           (*x & MAY_BE_UNREAL ? MAY_ANY_SORT : *x & MAY_ANY_SORT);
}

static void ball_abs(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_abs(acb_realref(out), x, precision);
    arb_zero(acb_imagref(out));
}

static void continue_abs(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_real_abs(out, x, true, precision);
}

const may_function_t may_abs_record = {
    "abs",
    "abs(x)",
    "The modulus.",
    {"abs(3 + 4*I)", "5"},
    "\\left|#1\\right|",
    .arity = 1,
    .traits = MAY_TRAIT_EVEN | MAY_TRAIT_ALWAYS_REAL | MAY_TRAIT_MONOTONE,
    .simplify = simplify_abs,
    .ball = MAY_BALL(ball_abs, .wide = fabsl, .along_reals = continue_abs),
    .facts = facts_of_abs,
    .regularity = MAY_SMOOTH,
    .loci = {{.zeros = "x", .severity = MAY_KINK}},
    .real_derivative = "sign(x)",
    .at_infinity = "inf",
    .rotated = "abs(x)",
    .cases = "piecewise(x < 0, -x, x)"};

/* ---- sign ---- */

static may_t simplify_sign(const may_t *arguments)
{
    const may_t x = *arguments;
    const may_sign_t sign = may_known_sign(x);
    if (sign != MAY_SIGN_UNKNOWN) {
        return MAY_SMALL(sign);
    }
    if (may_is(x, MAY_NODE_SCALED)) {
        return may_mul(may_sign(x->child[0]), may_sign(x->child[1]));
    }
    if (may_is_number(x)) {
        return may_div(x, may_abs(x));
    }
    return may_is_call_of(x, MAY_FUNCTION_SIGN) ? x : MAY_STAYS;
}

static uint32_t facts_of_sign(may_t call, const uint32_t *x)
{
    (void)call;
    return (*x & MAY_ANY_SIGN) | (*x & MAY_BE_UNREAL ? MAY_ANY_SORT : MAY_BE_EVEN | MAY_BE_ODD);
}

static void continue_sign(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_real_sgn(out, x, true, precision);
}

const may_function_t may_sign_record = {
    "sign",
    "sign(x)",
    "x/abs(x), and 0 at 0. That of a constant is proved, or stays.",
    {"sign(pi - 22/7)", "-1"},
    "\\operatorname{sgn}",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_MONOTONE,
    .simplify = simplify_sign,
    .ball = MAY_BALL(acb_sgn, .along_reals = continue_sign),
    .facts = facts_of_sign,
    .bound = 1,
    .regularity = MAY_SMOOTH,
    .loci = {{.zeros = "x", .severity = MAY_JUMP}},
    .real_derivative = "0",
    .at_infinity = "1",
    .rotated = "I*sign(x)",
    .cases = "piecewise(x < 0, -1, piecewise(x > 0, 1, 0))"};

/* ---- argument ---- */

static may_t simplify_argument(const may_t *arguments)
{
    const may_t x =
        may_is_inf(may_monomial_of(*arguments)) ? may_coefficient_of(*arguments) : *arguments;
    if (may_assumed(x, MAY_IS_NONNEGATIVE) || may_assumed(x, MAY_IS_NEGATIVE)) {
        return may_proved(x, MAY_IS_NEGATIVE) ? may_pi() : MAY_ZERO;
    }
    may_t parts = NULL;
    return may_symbols(x) == 0 ? constant_angle(&parts, x) : MAY_STAYS;
}

static void ball_argument(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_arg(acb_realref(out), x, precision);
    arb_zero(acb_imagref(out));
}

const may_function_t may_argument_record = {
    "argument",
    "argument(x)",
    "The angle of x in (-pi, pi], and 0 at 0.",
    {"argument(1 + I)", "pi/4"},
    "\\arg",
    .arity = 1,
    .traits = MAY_TRAIT_OWN_INFINITY | MAY_TRAIT_ALWAYS_REAL | MAY_TRAIT_MONOTONE,
    .simplify = simplify_argument,
    .ball = MAY_BALL(ball_argument),
    .bound = 4,
    .regularity = MAY_SMOOTH,
    .loci = {{.zeros = "x", .severity = MAY_JUMP, .cut = true}},
    .real_derivative = "0"};
