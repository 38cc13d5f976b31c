/* The function table, with the derivatives. */
#include "expr/function/function.h"

#include "expr/ball/ball.h"
#include "expr/number/number.h"

static may_t half(void)
{
    return may_set_si_ui(1, 2);
}

static may_t zero(void)
{
    return MAY_ZERO;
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

/* A hold would hide 0 and inf from their rules. */
static may_t simplify_hold(const may_t *x)
{
    return may_has(*x, MAY_FLAG_INFINITE) || may_is_zero(*x) ? *x : MAY_STAYS;
}

static may_t derive_hold(const may_t *x)
{
    (void)x;
    return MAY_ONE;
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

static may_t derive_sec(const may_t *x)
{
    return may_mul(may_sec(*x), may_tan(*x));
}

static may_t derive_csc(const may_t *x)
{
    return may_neg(may_mul(may_csc(*x), may_cot(*x)));
}

static may_t derive_cot(const may_t *x)
{
    return may_sub(MAY_MINUS_ONE, square(may_cot(*x)));
}

static may_t derive_sech(const may_t *x)
{
    return may_neg(may_mul(may_sech(*x), may_tanh(*x)));
}

static may_t derive_csch(const may_t *x)
{
    return may_neg(may_mul(may_csch(*x), may_coth(*x)));
}

static may_t derive_coth(const may_t *x)
{
    return may_sub(MAY_ONE, square(may_coth(*x)));
}

static may_t derive_erf(const may_t *x)
{
    return may_div(may_mul(MAY_TWO, may_exp(may_neg(square(*x)))), may_sqrt(may_pi()));
}

static may_t derive_erfi(const may_t *x)
{
    return may_div(may_mul(MAY_TWO, may_exp(square(*x))), may_sqrt(may_pi()));
}

static may_t derive_ei(const may_t *x)
{
    return may_div(may_exp(*x), *x);
}

static may_t derive_si(const may_t *x)
{
    return may_div(may_sin(*x), *x);
}

static may_t derive_ci(const may_t *x)
{
    return may_div(may_cos(*x), *x);
}

static may_t derive_zeta(const may_t *x)
{
    return may_zetaderiv(MAY_ONE, *x);
}

static may_t derive_zetaderiv(const may_t *x)
{
    return may_zetaderiv(may_add(x[0], MAY_ONE), x[1]);
}

/* This form holds at 0 too. */
static may_t derive_lambertw(const may_t *x)
{
    return may_div(may_exp(may_neg(may_lambertw(*x))), may_add(may_lambertw(*x), MAY_ONE));
}

/* binomial(n, k) times the difference of the logarithmic derivatives of a! and b!. */
static may_t binomial_slope(const may_t *x, may_t a, may_t b)
{
    return may_mul(may_binomial(x[0], x[1]), may_sub(may_polygamma(MAY_ZERO, may_add(a, MAY_ONE)),
                                                     may_polygamma(MAY_ZERO, may_add(b, MAY_ONE))));
}

static may_t derive_binomial_in_n(const may_t *x)
{
    return binomial_slope(x, x[0], may_sub(x[0], x[1]));
}

static may_t derive_binomial_in_k(const may_t *x)
{
    return binomial_slope(x, may_sub(x[0], x[1]), x[1]);
}

static may_t derive_atan2_in_y(const may_t *x)
{
    return may_div(x[1], may_add(square(x[0]), square(x[1])));
}

static may_t derive_atan2_in_x(const may_t *x)
{
    return may_div(may_neg(x[0]), may_add(square(x[0]), square(x[1])));
}

/* ---- Quotients, and their rotations ---- */

static may_t tan_quotient(may_t x)
{
    return may_div(may_sin(x), may_cos(x));
}

static may_t sec_quotient(may_t x)
{
    return inverse(may_cos(x));
}

static may_t csc_quotient(may_t x)
{
    return inverse(may_sin(x));
}

static may_t cot_quotient(may_t x)
{
    return may_div(may_cos(x), may_sin(x));
}

static may_t tanh_quotient(may_t x)
{
    return may_div(may_sinh(x), may_cosh(x));
}

static may_t sech_quotient(may_t x)
{
    return inverse(may_cosh(x));
}

static may_t csch_quotient(may_t x)
{
    return inverse(may_sinh(x));
}

static may_t coth_quotient(may_t x)
{
    return may_div(may_cosh(x), may_sinh(x));
}

static may_t minus_csc(may_t x)
{
    return may_neg(may_csc(x));
}

static may_t minus_cot(may_t x)
{
    return may_neg(may_cot(x));
}

static may_t minus_csch(may_t x)
{
    return may_neg(may_csch(x));
}

static may_t minus_coth(may_t x)
{
    return may_neg(may_coth(x));
}

/* ---- The table ---- */

enum {
    ODD = MAY_TRAIT_ODD,
    EVEN = MAY_TRAIT_EVEN,
    ON_REALS = MAY_TRAIT_REAL_ON_REALS,
    MIRRORS = MAY_TRAIT_MIRRORS,
    REAL = MAY_TRAIT_ALWAYS_REAL,
    BINARY = MAY_TRAIT_BINARY,
    MONOTONE = MAY_TRAIT_MONOTONE,
    COSTLY = MAY_TRAIT_COSTLY,
    FOLDS = MAY_TRAIT_FOLDS,
    OWN_INFINITY = MAY_TRAIT_OWN_INFINITY,
    OWN = MAY_TRAIT_OWN_FLOATS | MAY_TRAIT_OWN_INFINITY
};

#define BALL(function) (&(const struct may_ball_rule){function})

/* clang-format off */
const may_function_t may_functions[MAY_FUNCTION_COUNT] = {
    {"sqrt", "sqrt(x)",
     "The square root whose argument is in (-pi/2, pi/2].",
     {"sqrt(-12)", "2*I*sqrt(3)"}, OWN | MONOTONE,
     .simplify = simplify_sqrt, .ball = BALL(acb_sqrt)},
    {"exp", "exp(x)",
     "The exponential; exp(1) is Euler's number.",
     {"exp(I*pi)", "-1"}, OWN | MONOTONE,
     .simplify = simplify_exp, .ball = BALL(acb_exp)},
    {"log", "log(x)",
     "The natural logarithm, with an imaginary part in (-pi, pi]; also ln.",
     {"log(-1)", "I*pi"}, MONOTONE,
     .simplify = may_simplify_log, .derivative = derive_log, .ball = BALL(acb_log),
     .at_infinity = may_inf, .latex = "\\log"},
    {"sin", "sin(x)",
     "The sine.",
     {"sin(pi/6)", "1/2"}, ODD | MIRRORS,
     .simplify = may_simplify_sin, .derivative = derive_sin, .ball = BALL(acb_sin),
     .rotated = may_sinh,
     .latex = "\\sin"},
    {"cos", "cos(x)",
     "The cosine.",
     {"cos(x + pi)", "-cos(x)"}, EVEN | MIRRORS,
     .simplify = may_simplify_cos, .derivative = derive_cos, .ball = BALL(acb_cos),
     .rotated = may_cosh,
     .latex = "\\cos"},
    {"tan", "tan(x)",
     "The tangent.",
     {"tan(pi/3)", "sqrt(3)"}, ODD | MIRRORS,
     .simplify = may_simplify_tan, .derivative = derive_tan, .ball = BALL(acb_tan),
     .rotated = may_tanh,
     .quotient = tan_quotient, .latex = "\\tan"},
    {"asin", "asin(x)",
     "The inverse sine, with a real part in [-pi/2, pi/2].",
     {"asin(1/2)", "pi/6"}, ODD | MONOTONE,
     .simplify = may_simplify_asin, .derivative = derive_asin, .ball = BALL(acb_asin),
     .rotated = may_asinh, .latex = "\\arcsin"},
    {"acos", "acos(x)",
     "The inverse cosine, with a real part in [0, pi].",
     {"acos(-1)", "pi"}, MONOTONE,
     .simplify = may_simplify_acos, .derivative = derive_acos, .ball = BALL(acb_acos),
     .latex = "\\arccos"},
    {"atan", "atan(x)",
     "The inverse tangent, with a real part in [-pi/2, pi/2].",
     {"atan(1)", "pi/4"}, ODD | ON_REALS | MONOTONE,
     .simplify = may_simplify_atan, .derivative = derive_atan, .ball = BALL(acb_atan),
     .at_infinity = half_pi, .rotated = may_atanh, .latex = "\\arctan"},
    {"sinh", "sinh(x)",
     "The hyperbolic sine.",
     {"sinh(I*x)", "I*sin(x)"}, ODD | MIRRORS | MONOTONE,
     .simplify = may_simplify_sinh, .derivative = derive_sinh, .ball = BALL(acb_sinh),
     .at_infinity = may_inf, .rotated = may_sin, .latex = "\\sinh"},
    {"cosh", "cosh(x)",
     "The hyperbolic cosine.",
     {"cosh(0)", "1"}, EVEN | MIRRORS,
     .simplify = may_simplify_cosh, .derivative = derive_cosh, .ball = BALL(acb_cosh),
     .at_infinity = may_inf, .rotated = may_cos, .latex = "\\cosh"},
    {"tanh", "tanh(x)",
     "The hyperbolic tangent.",
     {"tanh(inf)", "1"}, ODD | MIRRORS | MONOTONE,
     .simplify = may_simplify_tanh, .derivative = derive_tanh, .ball = BALL(acb_tanh),
     .at_infinity = one,
     .rotated = may_tan, .quotient = tanh_quotient, .latex = "\\tanh"},
    {"asinh", "asinh(x)",
     "The inverse hyperbolic sine.",
     {"asinh(-x)", "-asinh(x)"}, ODD | ON_REALS | MONOTONE,
     .simplify = may_simplify_asinh, .derivative = derive_asinh, .ball = BALL(acb_asinh),
     .at_infinity = may_inf, .rotated = may_asin, .latex = "\\operatorname{arsinh}"},
    {"acosh", "acosh(x)",
     "The inverse hyperbolic cosine, whose real part is not negative.",
     {"acosh(-1)", "I*pi"}, MONOTONE,
     .simplify = may_simplify_acosh, .derivative = derive_acosh, .ball = BALL(acb_acosh),
     .at_infinity = may_inf, .latex = "\\operatorname{arcosh}"},
    {"atanh", "atanh(x)",
     "The inverse hyperbolic tangent.",
     {"tanh(atanh(x))", "x"}, ODD | MONOTONE,
     .simplify = may_simplify_atanh, .derivative = derive_atanh, .ball = BALL(acb_atanh),
     .rotated = may_atan, .latex = "\\operatorname{artanh}"},
    {"abs", "abs(x)",
     "The modulus.",
     {"abs(3 + 4*I)", "5"}, EVEN | REAL,
     .simplify = may_simplify_abs, .ball = BALL(may_ball_abs), .at_infinity = may_inf,
     .rotated = may_abs, .latex = "\\left|#1\\right|"},
    {"sign", "sign(x)",
     "x/abs(x), and 0 at 0. That of a constant is proved, or stays.",
     {"sign(pi - 22/7)", "-1"}, ODD | ON_REALS | MONOTONE,
     .simplify = may_simplify_sign, .ball = BALL(acb_sgn), .at_infinity = one, .rotated = may_sign,
     .latex = "\\operatorname{sgn}"},
    {"floor", "floor(x)",
     "The greatest integer up to x; of a complex number, part by part.",
     {"floor(10*pi)", "31"}, OWN | ON_REALS | MONOTONE,
     .simplify = may_simplify_floor, .ball = BALL(may_ball_floor),
     .latex = "\\left\\lfloor #1\\right\\rfloor"},
    {"ceil", "ceil(x)",
     "The least integer from x on; of a complex number, part by part.",
     {"ceil(sqrt(2))", "2"}, OWN | ON_REALS | MONOTONE,
     .simplify = may_simplify_ceil, .ball = BALL(may_ball_ceil),
     .latex = "\\left\\lceil #1\\right\\rceil"},
    {"mod", "mod(a, b)",
     "a - b*floor(a/b).",
     {"mod(-7, 3)", "2"}, OWN | ON_REALS | BINARY,
     .simplify = may_simplify_mod, .ball = BALL(may_ball_mod)},
    {"gamma", "gamma(x)",
     "The gamma function; gamma(n + 1) is n!.",
     {"gamma(1/2)", "sqrt(pi)"}, MIRRORS | COSTLY,
     .simplify = may_simplify_gamma, .derivative = derive_gamma, .ball = BALL(acb_gamma),
     .at_infinity = may_inf, .latex = "\\Gamma"},
    {"polygamma", "polygamma(n, x)",
     "The n-th derivative of gamma'(x)/gamma(x).",
     {"polygamma(1, 1)", "pi^2/6"}, OWN | ON_REALS | BINARY | COSTLY,
     .simplify = may_simplify_polygamma, .derivative = derive_polygamma,
     .ball = BALL(may_ball_polygamma), .latex = "\\psi^{(#1)}\\left(#2\\right)"},
    {"conj", "conj(x)",
     "The complex conjugate.",
     {"conj(2 + I)", "2 - I"}, OWN | MONOTONE,
     .simplify = may_simplify_conj, .ball = BALL(may_ball_conj), .latex = "\\overline{#1}"},
    {"real", "real(x)",
     "The real part.",
     {"real((1 + I)^3)", "-2"}, OWN | REAL | MONOTONE,
     .simplify = may_simplify_real, .ball = BALL(may_ball_real), .latex = "\\operatorname{Re}"},
    {"imag", "imag(x)",
     "The imaginary part.",
     {"imag(exp(I))", "sin(1)"}, OWN | REAL | MONOTONE,
     .simplify = may_simplify_imag, .ball = BALL(may_ball_imag), .latex = "\\operatorname{Im}"},
    {"argument", "argument(x)",
     "The angle of x in (-pi, pi], and 0 at 0.",
     {"argument(1 + I)", "pi/4"}, OWN_INFINITY | REAL | MONOTONE,
     .simplify = may_simplify_argument, .ball = BALL(may_ball_argument), .latex = "\\arg"},
    {"sec", "sec(x)",
     "The secant, 1/cos(x).",
     {"sec(pi/3)", "2"}, EVEN | MIRRORS,
     .simplify = may_simplify_sec, .derivative = derive_sec, .ball = BALL(acb_sec),
     .rotated = may_sech,
     .quotient = sec_quotient, .latex = "\\sec"},
    {"csc", "csc(x)",
     "The cosecant, 1/sin(x).",
     {"csc(pi/4)", "sqrt(2)"}, ODD | MIRRORS,
     .simplify = may_simplify_csc, .derivative = derive_csc, .ball = BALL(acb_csc),
     .rotated = minus_csch,
     .quotient = csc_quotient, .latex = "\\csc"},
    {"cot", "cot(x)",
     "The cotangent, cos(x)/sin(x).",
     {"cot(pi/6)", "sqrt(3)"}, ODD | MIRRORS,
     .simplify = may_simplify_cot, .derivative = derive_cot, .ball = BALL(acb_cot),
     .rotated = minus_coth,
     .quotient = cot_quotient, .latex = "\\cot"},
    {"sech", "sech(x)",
     "The hyperbolic secant, 1/cosh(x).",
     {"sech(0)", "1"}, EVEN | MIRRORS,
     .simplify = may_simplify_sech, .derivative = derive_sech, .ball = BALL(acb_sech),
     .at_infinity = zero, .rotated = may_sec, .quotient = sech_quotient},
    {"csch", "csch(x)",
     "The hyperbolic cosecant, 1/sinh(x).",
     {"csch(asinh(x))", "1/x"}, ODD | MIRRORS,
     .simplify = may_simplify_csch, .derivative = derive_csch, .ball = BALL(acb_csch),
     .at_infinity = zero, .rotated = minus_csc, .quotient = csch_quotient},
    {"coth", "coth(x)",
     "The hyperbolic cotangent, cosh(x)/sinh(x).",
     {"coth(inf)", "1"}, ODD | MIRRORS,
     .simplify = may_simplify_coth, .derivative = derive_coth, .ball = BALL(acb_coth),
     .at_infinity = one,
     .rotated = minus_cot, .quotient = coth_quotient, .latex = "\\coth"},
    {"erf", "erf(x)",
     "The error function: 2/sqrt(pi) times the integral of exp(-t^2) from 0 to x.",
     {"erf(-inf)", "-1"}, ODD | MIRRORS | MONOTONE | COSTLY,
     .simplify = may_simplify_zero_at_zero, .derivative = derive_erf, .ball = BALL(may_ball_erf),
     .at_infinity = one, .rotated = may_erfi},
    {"erfi", "erfi(x)",
     "The imaginary error function: 2/sqrt(pi) times the integral of exp(t^2) from 0 to x.",
     {"erf(I*x)", "I*erfi(x)"}, ODD | MIRRORS | MONOTONE | COSTLY,
     .simplify = may_simplify_zero_at_zero, .derivative = derive_erfi, .ball = BALL(may_ball_erfi),
     .at_infinity = may_inf, .rotated = may_erf},
    {"Ei", "Ei(x)",
     "The exponential integral, of exp(t)/t from -inf to x; it is real for real x.",
     {"diff(Ei(x), x)", "exp(x)/x"}, MIRRORS | COSTLY,
     .simplify = may_simplify_ei, .derivative = derive_ei, .ball = BALL(may_ball_ei),
     .at_infinity = may_inf},
    {"Si", "Si(x)",
     "The sine integral, of sin(t)/t from 0 to x.",
     {"Si(inf)", "pi/2"}, ODD | MIRRORS | COSTLY,
     .simplify = may_simplify_zero_at_zero, .derivative = derive_si, .ball = BALL(may_ball_si),
     .at_infinity = half_pi},
    {"Ci", "Ci(x)",
     "The cosine integral, of cos(t)/t from inf to x; it has the branch cut of log.",
     {"Ci(inf)", "0"}, COSTLY,
     .simplify = may_simplify_ci, .derivative = derive_ci, .ball = BALL(may_ball_ci),
     .at_infinity = zero},
    {"zeta", "zeta(x)",
     "Riemann's zeta function.",
     {"zeta(4)", "pi^4/90"}, MIRRORS | COSTLY,
     .simplify = may_simplify_zeta, .derivative = derive_zeta, .ball = BALL(may_ball_zeta),
     .at_infinity = one, .latex = "\\zeta"},
    {"zetaderiv", "zetaderiv(n, x)",
     "The n-th derivative of zeta.",
     {"diff(zeta(x), x, 2)", "zetaderiv(2, x)"}, OWN | ON_REALS | BINARY | COSTLY,
     .simplify = may_simplify_zetaderiv, .derivative = derive_zetaderiv,
     .ball = BALL(may_ball_zetaderiv), .latex = "\\zeta^{(#1)}\\left(#2\\right)"},
    {"lambertw", "lambertw(x)",
     "The principal solution w of w*exp(w) = x, which is real from -exp(-1) on.",
     {"lambertw(2*exp(2))", "2"}, MONOTONE,
     .simplify = may_simplify_lambertw, .derivative = derive_lambertw,
     .ball = BALL(may_ball_lambertw),
     .at_infinity = may_inf, .latex = "W"},
    {"binomial", "binomial(n, k)",
     "n!/(k!*(n - k)!); for an integer k, a polynomial in n, which is 0 if k < 0.",
     {"binomial(10, 3)", "120"}, ON_REALS | BINARY | COSTLY,
     .simplify = may_simplify_binomial, .derivative = derive_binomial_in_k,
     .first_derivative = derive_binomial_in_n, .ball = BALL(may_ball_binomial),
     .latex = "\\binom{#1}{#2}"},
    {"atan2", "atan2(y, x)",
     "The angle of the point (x, y) in (-pi, pi], and 0 at the origin.",
     {"atan2(1, -1)", "3*pi/4"}, ON_REALS | BINARY,
     .simplify = may_simplify_atan2, .derivative = derive_atan2_in_x,
     .first_derivative = derive_atan2_in_y, .ball = BALL(may_ball_atan2)},
    {"min", "min(a, ...)",
     "The least of real values, or of a list of them.",
     {"min(pi, 3, sqrt(10))", "3"}, OWN | REAL | BINARY | MONOTONE | FOLDS,
     .simplify = may_simplify_min, .ball = BALL(may_ball_min), .latex = "\\min"},
    {"max", "max(a, ...)",
     "The greatest of real values, or of a list of them.",
     {"max(x, x + 1)", "x + 1"}, OWN | REAL | BINARY | MONOTONE | FOLDS,
     .simplify = may_simplify_max, .ball = BALL(may_ball_max), .latex = "\\max"},
    {"hold", "hold(e)",
     "The value of e, kept apart: expand and the transformations do not look inside.",
     {"expand(2*hold(x + 1))", "2*hold(x + 1)"}, OWN | ON_REALS,
     .simplify = simplify_hold, .derivative = derive_hold, .ball = BALL(acb_set_round),
     .latex = "\\left(#1\\right)"},
};
/* clang-format on */

#define UNARY(name, id)                          \
    may_t may_##name(may_t x)                    \
    {                                            \
        return may_apply(MAY_FUNCTION_##id, &x); \
    }

#define PAIRED(name, id, a, b)                                      \
    may_t may_##name(may_t a, may_t b)                              \
    {                                                               \
        return may_apply(MAY_FUNCTION_##id, (const may_t[]){a, b}); \
    }

/* clang-format off */
UNARY(sqrt, SQRT)   UNARY(exp, EXP)     UNARY(log, LOG)
UNARY(sin, SIN)     UNARY(cos, COS)     UNARY(tan, TAN)
UNARY(asin, ASIN)   UNARY(acos, ACOS)   UNARY(atan, ATAN)
UNARY(sinh, SINH)   UNARY(cosh, COSH)   UNARY(tanh, TANH)
UNARY(asinh, ASINH) UNARY(acosh, ACOSH) UNARY(atanh, ATANH)
UNARY(abs, ABS)     UNARY(sign, SIGN)   UNARY(floor, FLOOR) UNARY(ceil, CEIL) UNARY(gamma, GAMMA)
UNARY(conj, CONJ)   UNARY(real, REAL)   UNARY(imag, IMAG)   UNARY(argument, ARGUMENT)
UNARY(sec, SEC)     UNARY(csc, CSC)     UNARY(cot, COT)
UNARY(sech, SECH)   UNARY(csch, CSCH)   UNARY(coth, COTH)
UNARY(erf, ERF)     UNARY(erfi, ERFI)   UNARY(ei, EI)       UNARY(si, SI)       UNARY(ci, CI)
UNARY(zeta, ZETA)   UNARY(lambertw, LAMBERTW)   UNARY(hold, HOLD)

PAIRED(mod, MOD, a, b)                 PAIRED(min, MIN, a, b)      PAIRED(max, MAX, a, b)
PAIRED(polygamma, POLYGAMMA, order, x) PAIRED(atan2, ATAN2, y, x)
PAIRED(zetaderiv, ZETADERIV, order, x) PAIRED(binomial, BINOMIAL, n, k)

may_t may_factorial(may_t x)
/* clang-format on */
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_gamma(may_add(x, MAY_ONE)));
}
