/* The function table, with the derivatives and the numeric values that Arb has no one call for. */
#include "expr/function.h"

#include "expr/number.h"

static may_t half(void)
{
    return may_set_si_ui(1, 2);
}

static may_t one(void)
{
    return MAY_ONE;
}

static may_t half_pi(void)
{
    return may_mul(half(), may_pi());
}

static may_t simplify_sqrt(const may_t *x)
{
    return may_pow(*x, half());
}

static may_t simplify_exp(const may_t *x)
{
    return may_pow(may_constant(MAY_TAG_E), *x);
}

/* ---- Derivatives, in forms that hold on the branch cuts too ---- */

static may_t square(may_t x)
{
    return may_pow(x, MAY_TWO);
}

static may_t inverse(may_t x)
{
    return may_pow(x, MAY_MINUS_ONE);
}

static may_t derive_log(const may_t *x)
{
    return inverse(*x);
}

static may_t derive_sin(const may_t *x)
{
    return may_cos(*x);
}

static may_t derive_cos(const may_t *x)
{
    return may_neg(may_sin(*x));
}

static may_t derive_tan(const may_t *x)
{
    return may_add(square(may_tan(*x)), MAY_ONE);
}

static may_t derive_asin(const may_t *x)
{
    return inverse(may_sqrt(may_sub(MAY_ONE, square(*x))));
}

static may_t derive_acos(const may_t *x)
{
    return may_neg(derive_asin(x));
}

static may_t derive_atan(const may_t *x)
{
    return inverse(may_add(square(*x), MAY_ONE));
}

static may_t derive_sinh(const may_t *x)
{
    return may_cosh(*x);
}

static may_t derive_cosh(const may_t *x)
{
    return may_sinh(*x);
}

static may_t derive_tanh(const may_t *x)
{
    return may_sub(MAY_ONE, square(may_tanh(*x)));
}

static may_t derive_asinh(const may_t *x)
{
    return inverse(may_sqrt(may_add(square(*x), MAY_ONE)));
}

static may_t derive_acosh(const may_t *x)
{
    return inverse(may_mul(may_sqrt(may_sub(*x, MAY_ONE)), may_sqrt(may_add(*x, MAY_ONE))));
}

static may_t derive_atanh(const may_t *x)
{
    return inverse(may_sub(MAY_ONE, square(*x)));
}

static may_t derive_gamma(const may_t *x)
{
    return may_mul(may_gamma(*x), may_polygamma(MAY_ZERO, *x));
}

static may_t derive_polygamma(const may_t *arguments)
{
    return may_polygamma(may_add(arguments[0], MAY_ONE), arguments[1]);
}

/* ---- Balls ---- */

static void ball_abs(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_abs(acb_realref(out), x, precision);
    arb_zero(acb_imagref(out));
}

static void ball_floor(acb_ptr out, acb_srcptr x, slong precision)
{
    arb_floor(acb_realref(out), acb_realref(x), precision);
    arb_floor(acb_imagref(out), acb_imagref(x), precision);
}

static void ball_ceil(acb_ptr out, acb_srcptr x, slong precision)
{
    arb_ceil(acb_realref(out), acb_realref(x), precision);
    arb_ceil(acb_imagref(out), acb_imagref(x), precision);
}

static void ball_mod(acb_ptr out, acb_srcptr arguments, slong precision)
{
    acb_div(out, arguments, arguments + 1, precision);
    ball_floor(out, out, precision);
    acb_mul(out, out, arguments + 1, precision);
    acb_sub(out, arguments, out, precision);
}

static void ball_polygamma(acb_ptr out, acb_srcptr arguments, slong precision)
{
    acb_polygamma(out, arguments, arguments + 1, precision);
}

static void ball_conj(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_set_round(out, x, precision);
    acb_conj(out, out);
}

static void ball_real(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_set_round_arb(out, acb_realref(x), precision);
}

static void ball_imag(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_set_round_arb(out, acb_imagref(x), precision);
}

static void ball_argument(acb_ptr out, acb_srcptr x, slong precision)
{
    acb_arg(acb_realref(out), x, precision);
    arb_zero(acb_imagref(out));
}

/* ---- The table ---- */

enum {
    ODD = MAY_TRAIT_ODD,
    EVEN = MAY_TRAIT_EVEN,
    ON_REALS = MAY_TRAIT_REAL_ON_REALS,
    MIRRORS = MAY_TRAIT_MIRRORS,
    REAL = MAY_TRAIT_ALWAYS_REAL,
    BINARY = MAY_TRAIT_BINARY,
    OWN_INFINITY = MAY_TRAIT_OWN_INFINITY,
    OWN = MAY_TRAIT_OWN_FLOATS | MAY_TRAIT_OWN_INFINITY
};

/* clang-format off */
const may_function_t may_functions[MAY_FUNCTION_COUNT] = {
    {"sqrt",  OWN,            simplify_sqrt,      NULL,         acb_sqrt,  NULL,    NULL},
    {"exp",   OWN,            simplify_exp,       NULL,         acb_exp,   NULL,    NULL},
    {"log",   0,              may_simplify_log,   derive_log,   acb_log,   may_inf, NULL},
    {"sin",   ODD | MIRRORS,  may_simplify_sin,   derive_sin,   acb_sin,   NULL,    may_sinh},
    {"cos",   EVEN | MIRRORS, may_simplify_cos,   derive_cos,   acb_cos,   NULL,    may_cosh},
    {"tan",   ODD | MIRRORS,  may_simplify_tan,   derive_tan,   acb_tan,   NULL,    may_tanh},
    {"asin",  ODD,            may_simplify_asin,  derive_asin,  acb_asin,  NULL,    may_asinh},
    {"acos",  0,              may_simplify_acos,  derive_acos,  acb_acos,  NULL,    NULL},
    {"atan",  ODD | ON_REALS, may_simplify_atan,  derive_atan,  acb_atan,  half_pi, may_atanh},
    {"sinh",  ODD | MIRRORS,  may_simplify_sinh,  derive_sinh,  acb_sinh,  may_inf, may_sin},
    {"cosh",  EVEN | MIRRORS, may_simplify_cosh,  derive_cosh,  acb_cosh,  may_inf, may_cos},
    {"tanh",  ODD | MIRRORS,  may_simplify_tanh,  derive_tanh,  acb_tanh,  one,     may_tan},
    {"asinh", ODD | ON_REALS, may_simplify_asinh, derive_asinh, acb_asinh, may_inf, may_asin},
    {"acosh", 0,              may_simplify_acosh, derive_acosh, acb_acosh, may_inf, NULL},
    {"atanh", ODD,            may_simplify_atanh, derive_atanh, acb_atanh, NULL,    may_atan},
    {"abs",   EVEN | REAL,    may_simplify_abs,   NULL,         ball_abs,  may_inf, may_abs},
    {"sign",  ODD | ON_REALS, may_simplify_sign,  NULL,         acb_sgn,   one,     may_sign},
    {"floor", OWN | ON_REALS, may_simplify_floor, NULL,         ball_floor, NULL,   NULL},
    {"ceil",  OWN | ON_REALS, may_simplify_ceil,  NULL,         ball_ceil, NULL,    NULL},
    {"mod",   OWN | ON_REALS | BINARY, may_simplify_mod, NULL,  ball_mod,  NULL,    NULL},
    {"gamma", MIRRORS,        may_simplify_gamma, derive_gamma, acb_gamma, may_inf, NULL},
    {"polygamma", BINARY | OWN, may_simplify_polygamma, derive_polygamma, ball_polygamma, NULL, NULL},
    {"conj",  OWN,            may_simplify_conj,  NULL,         ball_conj, NULL,    NULL},
    {"real",  OWN | REAL,     may_simplify_real,  NULL,         ball_real, NULL,    NULL},
    {"imag",  OWN | REAL,     may_simplify_imag,  NULL,         ball_imag, NULL,    NULL},
    {"argument", OWN_INFINITY | REAL, may_simplify_argument, NULL, ball_argument, NULL, NULL},
};
/* clang-format on */

#define UNARY(name, id)                          \
    may_t may_##name(may_t x)                    \
    {                                            \
        return may_apply(MAY_FUNCTION_##id, &x); \
    }

/* clang-format off */
UNARY(sqrt, SQRT)   UNARY(exp, EXP)     UNARY(log, LOG)
UNARY(sin, SIN)     UNARY(cos, COS)     UNARY(tan, TAN)
UNARY(asin, ASIN)   UNARY(acos, ACOS)   UNARY(atan, ATAN)
UNARY(sinh, SINH)   UNARY(cosh, COSH)   UNARY(tanh, TANH)
UNARY(asinh, ASINH) UNARY(acosh, ACOSH) UNARY(atanh, ATANH)
UNARY(abs, ABS)     UNARY(sign, SIGN)   UNARY(floor, FLOOR) UNARY(ceil, CEIL) UNARY(gamma, GAMMA)
UNARY(conj, CONJ)   UNARY(real, REAL)   UNARY(imag, IMAG)   UNARY(argument, ARGUMENT)

may_t may_mod(may_t a, may_t b)
/* clang-format on */
{
    return may_apply(MAY_FUNCTION_MOD, (const may_t[]){a, b});
}

may_t may_polygamma(may_t order, may_t x)
{
    return may_apply(MAY_FUNCTION_POLYGAMMA, (const may_t[]){order, x});
}

may_t may_factorial(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_gamma(may_add(x, MAY_ONE)));
}
