/* The inverses of the circular and the hyperbolic functions, and atan2. */
#include "expr/function/families.h"

static may_t simplify_asin(const may_t *x)
{
    return may_known_angle(*x, false);
}

const may_function_t may_asin_record = {
    "asin",
    "asin(x)",
    "The inverse sine, with a real part in [-pi/2, pi/2].",
    {"asin(1/2)", "pi/6"},
    "\\arcsin",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MONOTONE | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_asin,
    .ball = MAY_BALL(acb_asin, .wide = asinl),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - x", .severity = MAY_KINK, .cut = true},
             {.zeros = "x + 1", .severity = MAY_KINK, .cut = true}},
    .local_forms = {{"1", .formula = "pi/2 - 2*asin(sqrt((1 - x)/2))"},
                    {"-1", .formula = "2*asin(sqrt((1 + x)/2)) - pi/2"}},
    .derivatives = {"1/sqrt(1 - x^2)"},
    .rotated = "I*asinh(x)",
    .logarithms = "log(I*x + sqrt(1 - x^2))/I",
    .inverse = "sin(x)",
    .range = "real(x) > -pi/2 & real(x) < pi/2"};

static may_t simplify_acos(const may_t *x)
{
    const may_t complement = may_known_angle(*x, false);
    return complement != MAY_STAYS ? may_sub(may_div(may_pi(), MAY_TWO), complement) : MAY_STAYS;
}

const may_function_t may_acos_record = {
    "acos",
    "acos(x)",
    "The inverse cosine, with a real part in [0, pi].",
    {"acos(-1)", "pi"},
    "\\arccos",
    .arity = 1,
    .traits = MAY_TRAIT_MONOTONE | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_acos,
    .ball = MAY_BALL(acb_acos, .wide = acosl),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - x", .severity = MAY_KINK, .cut = true},
             {.zeros = "x + 1", .severity = MAY_KINK, .cut = true}},
    .local_forms = {{"1", .formula = "2*asin(sqrt((1 - x)/2))"},
                    {"-1", .formula = "pi - 2*asin(sqrt((1 + x)/2))"}},
    .derivatives = {"-1/sqrt(1 - x^2)"},
    .logarithms = "pi/2 - log(I*x + sqrt(1 - x^2))/I",
    .inverse = "cos(x)",
    .range = "real(x) > 0 & real(x) < pi"};

static may_t simplify_atan(const may_t *x)
{
    return may_known_angle(*x, true);
}

const may_function_t may_atan_record = {
    "atan",
    "atan(x)",
    "The inverse tangent, with a real part in [-pi/2, pi/2].",
    {"atan(1)", "pi/4"},
    "\\arctan",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_MONOTONE | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_atan,
    .ball = MAY_BALL(acb_atan, .wide = atanl),
    .facts = may_keeps_sign,
    .bound = 2,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - I*x", .severity = MAY_POLE, .cut = true, .off_axis = true},
             {.zeros = "1 + I*x", .severity = MAY_POLE, .cut = true, .off_axis = true}},
    .local_forms = {{.directions = MAY_TO_THE_RIGHT, .formula = "pi/2 - atan(1/x)"}},
    .derivatives = {"1/(x^2 + 1)"},
    .at_infinity = "pi/2",
    .rotated = "I*atanh(x)",
    .logarithms = "(log(1 + I*x) - log(1 - I*x))/(2*I)",
    .inverse = "tan(x)",
    .range = "real(x) > -pi/2 & real(x) < pi/2"};

const may_function_t may_asinh_record = {
    "asinh",
    "asinh(x)",
    "The inverse hyperbolic sine.",
    {"asinh(-x)", "-asinh(x)"},
    "\\operatorname{arsinh}",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_MONOTONE | MAY_TRAIT_PRIMITIVE,
    .simplify = may_zero_at_zero,
    .ball = MAY_BALL(acb_asinh, .wide = asinhl),
    .facts = may_keeps_sign,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - I*x", .severity = MAY_KINK, .cut = true, .off_axis = true},
             {.zeros = "1 + I*x", .severity = MAY_KINK, .cut = true, .off_axis = true}},
    .derivatives = {"1/sqrt(x^2 + 1)"},
    .at_infinity = "inf",
    .rotated = "I*asin(x)",
    .logarithms = "log(x + sqrt(1 + x^2))",
    .inverse = "sinh(x)",
    .range = "imag(x) > -pi/2 & imag(x) < pi/2"};

/* acosh x = I acos x on [-1, 1], where all the known values of acos lie. */
static may_t simplify_acosh(const may_t *x)
{
    const may_t angle = simplify_acos(x);
    return angle != MAY_STAYS ? may_mul(may_i(), angle) : MAY_STAYS;
}

const may_function_t may_acosh_record = {
    "acosh",
    "acosh(x)",
    "The inverse hyperbolic cosine, whose real part is not negative.",
    {"acosh(-1)", "I*pi"},
    "\\operatorname{arcosh}",
    .arity = 1,
    .traits = MAY_TRAIT_MONOTONE | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_acosh,
    .ball = MAY_BALL(acb_acosh, .wide = acoshl),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x - 1", .severity = MAY_KINK, .cut = true},
             {.zeros = "x + 1", .severity = MAY_KINK}},
    .derivatives = {"1/(sqrt(x - 1)*sqrt(x + 1))"},
    .at_infinity = "inf",
    .logarithms = "log(x + sqrt(x - 1)*sqrt(x + 1))",
    .inverse = "cosh(x)",
    .range = "imag(x) > -pi & imag(x) < pi & real(x) > 0"};

static may_t simplify_atanh(const may_t *x)
{
    return *x == MAY_ONE ? may_pole("atanh") : may_zero_at_zero(x);
}

const may_function_t may_atanh_record = {
    "atanh",
    "atanh(x)",
    "The inverse hyperbolic tangent.",
    {"tanh(atanh(x))", "x"},
    "\\operatorname{artanh}",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_MONOTONE | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_atanh,
    .ball = MAY_BALL(acb_atanh, .wide = atanhl),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "1 - x", .severity = MAY_POLE, .cut = true},
             {.zeros = "x + 1", .severity = MAY_POLE, .cut = true}},
    .derivatives = {"1/(1 - x^2)"},
    .rotated = "I*atan(x)",
    .logarithms = "(log(1 + x) - log(1 - x))/2",
    .inverse = "tanh(x)",
    .range = "imag(x) > -pi/2 & imag(x) < pi/2"};

/* ---- Those of 1/x ---- */

/* The value of the definition, where that is exact. */
static may_t by_definition(const may_function_t *function, may_t x, const char *at_zero)
{
    if (x == MAY_ZERO) {
        return at_zero != NULL ? may_formula(function, at_zero, &x) : may_pole(function->name);
    }
    /* Off the real axis, 1/inf would not show the side of a cut. */
    if (may_symbols(x) != 0 || (may_has(x, MAY_FLAG_INFINITE) && may_infinite_sign(x) == 0)) {
        return MAY_STAYS;
    }
    const may_t value = may_formula(function, function->definition, &x);
    return value == NULL || !may_is(may_monomial_of(value), MAY_NODE_FUNCTION) ? value : MAY_STAYS;
}

/* Where there is a value at 0, it is a quarter turn: that of acot is real, and that of acoth not.
 */
static void of_reciprocal(acb_ptr out, may_ball_function_t *function, acb_srcptr x, slong precision)
{
    if (acb_is_zero(x) && (function == acb_atan || function == acb_atanh)) {
        acb_zero(out);
        arb_const_pi(function == acb_atan ? acb_realref(out) : acb_imagref(out), precision);
        acb_mul_2exp_si(out, out, -1);
        return;
    }
    acb_inv(out, x, precision);
    function(out, out, precision);
}

#define OF_RECIPROCAL(name, direct, at_zero)                            \
    static may_t simplify_##name(const may_t *x)                        \
    {                                                                   \
        return by_definition(&may_##name##_record, *x, at_zero);        \
    }                                                                   \
    static void ball_##name(acb_ptr out, acb_srcptr x, slong precision) \
    {                                                                   \
        of_reciprocal(out, acb_##direct, x, precision);                 \
    }

/* clang-format off */
OF_RECIPROCAL(acot, atan, "pi/2")     OF_RECIPROCAL(asec, acos, NULL)   OF_RECIPROCAL(acsc, asin, NULL)
OF_RECIPROCAL(acoth, atanh, "I*pi/2") OF_RECIPROCAL(asech, acosh, NULL) OF_RECIPROCAL(acsch, asinh, NULL)

/* Neither acot nor acoth is odd at 0. */
const may_function_t may_acot_record =
        /* clang-format on */
    {"acot",
     "acot(x)",
     "The inverse cotangent, atan(1/x); it is pi/2 at 0.",
     {"acot(1)", "pi/4"},
     .arity = 1,
     .traits = MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_PRIMITIVE,
     .simplify = simplify_acot,
     .ball = MAY_BALL(ball_acot),
     .bound = 2,
     .regularity = MAY_HOLOMORPHIC,
     .loci = {{.zeros = "x", .severity = MAY_JUMP},
              {.zeros = "1 - I/x", .severity = MAY_POLE, .cut = true, .off_axis = true},
              {.zeros = "1 + I/x", .severity = MAY_POLE, .cut = true, .off_axis = true}},
     .derivatives = {"-1/(x^2 + 1)"},
     .at_infinity = "0",
     .definition = "atan(1/x)",
     .cases = "piecewise(x < 0, -pi/2 - atan(x), pi/2 - atan(x))",
     .inverse = "cot(x)"};

const may_function_t may_asec_record = {
    "asec",
    "asec(x)",
    "The inverse secant, acos(1/x).",
    {"asec(2)", "pi/3"},
    .arity = 1,
    .traits = MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_asec,
    .ball = MAY_BALL(ball_asec),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE},
             {.zeros = "1 - 1/x", .severity = MAY_KINK, .cut = true},
             {.zeros = "1 + 1/x", .severity = MAY_KINK, .cut = true}},
    .derivatives = {"1/(x^2*sqrt(1 - 1/x^2))"},
    .at_infinity = "pi/2",
    .definition = "acos(1/x)",
    .inverse = "sec(x)"};

const may_function_t may_acsc_record = {
    "acsc",
    "acsc(x)",
    "The inverse cosecant, asin(1/x).",
    {"acsc(2)", "pi/6"},
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_acsc,
    .ball = MAY_BALL(ball_acsc),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE},
             {.zeros = "1 - 1/x", .severity = MAY_KINK, .cut = true},
             {.zeros = "1 + 1/x", .severity = MAY_KINK, .cut = true}},
    .derivatives = {"-1/(x^2*sqrt(1 - 1/x^2))"},
    .at_infinity = "0",
    .rotated = "-I*acsch(x)",
    .definition = "asin(1/x)",
    .inverse = "csc(x)"};

const may_function_t may_acoth_record = {
    "acoth",
    "acoth(x)",
    "The inverse hyperbolic cotangent, atanh(1/x); it is I*pi/2 at 0.",
    {"coth(acoth(x))", "x"},
    "\\operatorname{arcoth}",
    .arity = 1,
    .traits = MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_acoth,
    .ball = MAY_BALL(ball_acoth),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_JUMP},
             {.zeros = "1 - 1/x", .severity = MAY_POLE, .cut = true},
             {.zeros = "1 + 1/x", .severity = MAY_POLE, .cut = true}},
    .derivatives = {"1/(1 - x^2)"},
    .at_infinity = "0",
    .definition = "atanh(1/x)",
    .inverse = "coth(x)"};

const may_function_t may_asech_record = {
    "asech",
    "asech(x)",
    "The inverse hyperbolic secant, acosh(1/x).",
    {"asech(1)", "0"},
    "\\operatorname{arsech}",
    .arity = 1,
    .traits = MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_asech,
    .ball = MAY_BALL(ball_asech),
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE},
             {.zeros = "1/x - 1", .severity = MAY_KINK, .cut = true},
             {.zeros = "x + 1", .severity = MAY_KINK}},
    .derivatives = {"-1/(x^2*sqrt(1/x - 1)*sqrt(1/x + 1))"},
    .at_infinity = "I*pi/2",
    .definition = "acosh(1/x)",
    .inverse = "sech(x)"};

const may_function_t may_acsch_record = {
    "acsch",
    "acsch(x)",
    "The inverse hyperbolic cosecant, asinh(1/x).",
    {"acsch(-x)", "-acsch(x)"},
    "\\operatorname{arcsch}",
    .arity = 1,
    .traits = MAY_TRAIT_ODD | MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_acsch,
    .ball = MAY_BALL(ball_acsch),
    .facts = may_keeps_sign,
    .regularity = MAY_HOLOMORPHIC,
    .loci = {{.zeros = "x", .severity = MAY_POLE},
             {.zeros = "1 - I/x", .severity = MAY_KINK, .cut = true, .off_axis = true},
             {.zeros = "1 + I/x", .severity = MAY_KINK, .cut = true, .off_axis = true}},
    .derivatives = {"-1/(x^2*sqrt(1 + 1/x^2))"},
    .at_infinity = "0",
    .rotated = "-I*acsc(x)",
    .definition = "asinh(1/x)",
    .inverse = "csch(x)"};

/* ---- atan2 ---- */

static may_t simplify_atan2(const may_t *arguments)
{
    return may_angle_of_point(arguments[1], arguments[0]);
}

/* For complex operands, -I log((x + I y) / sqrt(x^2 + y^2)). */
static void ball_atan2(acb_ptr out, acb_srcptr x, slong precision)
{
    if (acb_is_real(x) && acb_is_real(x + 1)) {
        arb_atan2(acb_realref(out), acb_realref(x), acb_realref(x + 1), precision);
        arb_zero(acb_imagref(out));
        return;
    }
    acb_t size;
    acb_init(size);
    acb_sqr(size, x, precision);
    acb_addmul(size, x + 1, x + 1, precision);
    acb_sqrt(size, size, precision);
    acb_mul_onei(out, x);
    acb_add(out, out, x + 1, precision);
    acb_div(out, out, size, precision);
    acb_log(out, out, precision);
    acb_div_onei(out, out);
    acb_clear(size);
}

const may_function_t may_atan2_record = {
    "atan2",
    "atan2(y, x)",
    "The angle of the point (x, y) in (-pi, pi], and 0 at the origin.",
    {"atan2(1, -1)", "3*pi/4"},
    .arity = 2,
    .traits = MAY_TRAIT_REAL_ON_REALS | MAY_TRAIT_PRIMITIVE,
    .simplify = simplify_atan2,
    .ball = MAY_BALL(ball_atan2),
    .bound = 4,
    .regularity = MAY_SMOOTH_ON_REALS,
    .loci = {{.zeros = "y", .severity = MAY_JUMP, .unless = "x"}},
    .derivatives = {"x/(y^2 + x^2)", "-y/(y^2 + x^2)"}};
