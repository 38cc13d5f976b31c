/* The principal branches are those of the symbolic layer, where zero has no sign: a point on the
 * negative axis lies above the cut. The inverse sines and cosines are Kahan's, from two square
 * roots, and do not cancel. */
#include "numeric/compile/formulas.h"

#include <math.h>
#include <string.h>

/* Every formula has its program in `code`. */
#define STEP(op, a, b) may_code_step(code, MAY_OP_##op, a, b)
#define CALL(op, a) may_code_step(code, MAY_OP_##op, a, MAY_NOTHING)
#define IF(test, a, b, c, d) may_code_select(code, MAY_OP_IF_##test, a, b, c, d)
#define IF_NEGATIVE(a, b, c) IF(LESS, a, MAY_NOTHING, b, c)
#define IF_ZERO(a, b, c) IF(EQUAL, a, MAY_NOTHING, b, c)
#define NUMBER(value) may_code_constant(code, value)
#define FORMULA(name) static may_value_t name(may_code_t *code, may_value_t z)

/* Operands are named before they are combined, since C may evaluate arguments in any order, and
 * the steps' order shows in generated text. */

/* a*b + c*d, or a*b - c*d. */
static uint32_t cross(may_code_t *code, uint32_t a, uint32_t b, may_op_t op, uint32_t c, uint32_t d)
{
    const uint32_t left = STEP(MULTIPLY, a, b);
    return may_code_step(code, op, left, STEP(MULTIPLY, c, d));
}

/* The same step on both parts. */
static may_value_t both(may_code_t *code, may_op_t op, may_value_t z, uint32_t other)
{
    const uint32_t real = may_code_step(code, op, z.real, other);
    return (may_value_t){real, may_code_step(code, op, z.imag, other)};
}

static uint32_t scaled(may_code_t *code, double factor, uint32_t value)
{
    return STEP(MULTIPLY, NUMBER(factor), value);
}

may_value_t may_value_add(may_code_t *code, may_value_t a, may_value_t b)
{
    const uint32_t real = STEP(ADD, a.real, b.real);
    return (may_value_t){real, STEP(ADD, a.imag, b.imag)};
}

may_value_t may_value_mul(may_code_t *code, may_value_t a, may_value_t b)
{
    if (a.imag == MAY_NOTHING && b.imag == MAY_NOTHING) {
        return may_value_real(STEP(MULTIPLY, a.real, b.real));
    }
    const uint32_t real = cross(code, a.real, b.real, MAY_OP_SUBTRACT, a.imag, b.imag);
    return (may_value_t){real, cross(code, a.real, b.imag, MAY_OP_ADD, a.imag, b.real)};
}

FORMULA(conjugate)
{
    return (may_value_t){z.real, CALL(NEGATE, z.imag)};
}

/* The magnitudes of the parts, the larger first. */
FORMULA(by_size)
{
    const may_value_t sizes = both(code, MAY_OP_fabs, z, MAY_NOTHING);
    const uint32_t larger = IF(LESS, sizes.real, sizes.imag, sizes.imag, sizes.real);
    return (may_value_t){larger, IF(LESS, sizes.real, sizes.imag, sizes.real, sizes.imag)};
}

/* The divisor is scaled to about 1 first, so that its square stays in range. */
may_value_t may_value_div(may_code_t *code, may_value_t a, may_value_t b)
{
    if (b.imag == MAY_NOTHING) {
        return both(code, MAY_OP_DIVIDE, a, b.real);
    }
    const may_freedom_t freedom = code->freedom;
    code->freedom = MAY_FIXED;
    const may_value_t unit = both(code, MAY_OP_DIVIDE, b, by_size(code, b).real);
    const uint32_t divisor = cross(code, unit.real, b.real, MAY_OP_ADD, unit.imag, b.imag);
    const may_value_t dividend = may_value_mul(code, a, conjugate(code, unit));
    code->freedom = freedom;
    return both(code, MAY_OP_DIVIDE, dividend, divisor);
}

may_value_t may_value_raise(may_code_t *code, may_value_t base, uint64_t exponent)
{
    if (exponent <= 1) {
        return exponent == 1 ? base : may_value_real(MAY_UNIT);
    }
    if (code->nested && !code->failed && base.imag == MAY_NOTHING && exponent < UINT64_C(1) << 53 &&
        (exponent > 2 || code->steps[base.real].op != MAY_OP_INPUT)) {
        return may_value_real(STEP(pow, base.real, NUMBER((double)exponent)));
    }
    const may_value_t half = may_value_raise(code, base, exponent / 2);
    const may_value_t square = may_value_mul(code, half, half);
    return exponent % 2 != 0 ? may_value_mul(code, square, base) : square;
}

/* ---- Polar parts ---- */

static uint32_t modulus(may_code_t *code, may_value_t z)
{
    return z.imag == MAY_NOTHING ? CALL(fabs, z.real) : STEP(hypot, z.real, z.imag);
}

static uint32_t angle(may_code_t *code, may_value_t z)
{
    const uint32_t up = IF_ZERO(z.imag, MAY_NOTHING, z.imag);
    return STEP(atan2, up, IF_ZERO(z.real, MAY_NOTHING, z.real));
}

static may_value_t from_polar(may_code_t *code, uint32_t size, uint32_t turn)
{
    const uint32_t cosine = CALL(cos, turn);
    return both(code, MAY_OP_MULTIPLY, (may_value_t){cosine, CALL(sin, turn)}, size);
}

FORMULA(absolute)
{
    return may_value_real(modulus(code, z));
}

FORMULA(argument)
{
    return may_value_real(angle(code, z));
}

FORMULA(direction)
{
    const uint32_t size = modulus(code, z);
    if (z.imag == MAY_NOTHING) {
        const uint32_t rest = IF(LESS, MAY_NOTHING, z.real, MAY_UNIT, size); /* 0 and NaN stay */
        return may_value_real(IF_NEGATIVE(z.real, NUMBER(-1), rest));
    }
    return both(code, MAY_OP_DIVIDE, z, IF_ZERO(size, MAY_UNIT, size));
}

/* In a real program a NaN in the part that is dropped may stand for a value in the other. */
static may_value_t one_part(may_code_t *code, uint32_t kept, uint32_t dropped)
{
    return may_value_real(code->width == 1 ? STEP(ADD, kept, STEP(SUBTRACT, dropped, dropped))
                                           : kept);
}

FORMULA(real_part)
{
    return one_part(code, z.real, z.imag);
}

FORMULA(imaginary_part)
{
    return one_part(code, z.imag, z.real);
}

FORMULA(round_down)
{
    return both(code, MAY_OP_floor, z, MAY_NOTHING);
}

FORMULA(round_up)
{
    return both(code, MAY_OP_ceil, z, MAY_NOTHING);
}

/* Each step is exact, as adding 1/2 would not be. */
static uint32_t nearest_integer(may_code_t *code, uint32_t x)
{
    const uint32_t size = CALL(fabs, x);
    const uint32_t whole = CALL(floor, size);
    const uint32_t nearest =
        STEP(ADD, whole, CALL(floor, scaled(code, 2, STEP(SUBTRACT, size, whole))));
    return IF_NEGATIVE(x, scaled(code, -1, nearest), nearest);
}

FORMULA(round_nearest)
{
    const uint32_t real = nearest_integer(code, z.real);
    return (may_value_t){real, z.imag != MAY_NOTHING ? nearest_integer(code, z.imag) : MAY_NOTHING};
}

/* ---- Roots, powers and logarithms ---- */

FORMULA(square_root)
{
    const uint32_t half = scaled(code, 0.5, CALL(fabs, z.real));
    const uint32_t larger = CALL(sqrt, STEP(ADD, half, scaled(code, 0.5, modulus(code, z))));
    const uint32_t smaller =
        IF_ZERO(larger, MAY_NOTHING, STEP(DIVIDE, z.imag, STEP(ADD, larger, larger)));
    const uint32_t real = IF_NEGATIVE(z.real, CALL(fabs, smaller), larger);
    return (may_value_t){
        real, IF_NEGATIVE(z.real, IF_NEGATIVE(z.imag, CALL(NEGATE, larger), larger), smaller)};
}

FORMULA(exponential)
{
    return from_polar(code, CALL(exp, z.real), z.imag);
}

/* Near the unit circle, rounding the modulus would lose the digits of its logarithm. */
FORMULA(logarithm)
{
    const uint32_t size = modulus(code, z);
    const may_value_t parts = by_size(code, z);
    const uint32_t below = STEP(SUBTRACT, parts.real, MAY_UNIT);
    const uint32_t excess =
        cross(code, below, STEP(ADD, parts.real, MAY_UNIT), MAY_OP_ADD, parts.imag, parts.imag);
    const uint32_t near = scaled(code, 0.5, CALL(log1p, excess));
    const uint32_t far = CALL(log, size);
    const uint32_t distance = CALL(fabs, excess);
    const uint32_t real = IF(LESS, distance, NUMBER(0.5), near, far);
    return (may_value_t){z.imag == MAY_NOTHING ? far : real, angle(code, z)};
}

/* At base 0 the logarithm is left out of the angle, unless the power is indeterminate. */
may_value_t may_value_pow(may_code_t *code, may_value_t base, may_value_t exponent)
{
    if (code->width == 1 && base.imag == MAY_NOTHING && exponent.imag == MAY_NOTHING) {
        return may_value_real(STEP(pow, base.real, exponent.real));
    }
    const may_value_t log = logarithm(code, base);
    const uint32_t stretch = STEP(pow, modulus(code, base), exponent.real);
    const uint32_t size =
        STEP(MULTIPLY, stretch, CALL(exp, CALL(NEGATE, STEP(MULTIPLY, exponent.imag, log.imag))));
    const uint32_t twist = IF_ZERO(size, MAY_NOTHING, STEP(MULTIPLY, exponent.imag, log.real));
    const uint32_t turn = STEP(MULTIPLY, exponent.real, log.imag);
    return from_polar(code, size, STEP(ADD, turn, IF_ZERO(exponent.imag, MAY_NOTHING, twist)));
}

/* ---- Hyperbolic functions, and the circular ones by a quarter turn ---- */

FORMULA(times_i)
{
    return (may_value_t){CALL(NEGATE, z.imag), z.real};
}

FORMULA(over_i)
{
    return (may_value_t){z.imag, CALL(NEGATE, z.real)};
}

/* f(x) cos y + i g(x) sin y. */
static may_value_t trig(may_code_t *code, may_op_t f, may_op_t g, may_value_t z)
{
    const uint32_t along = may_code_step(code, f, z.real, MAY_NOTHING);
    const uint32_t across = may_code_step(code, g, z.real, MAY_NOTHING);
    const uint32_t real = STEP(MULTIPLY, along, CALL(cos, z.imag));
    return (may_value_t){real, STEP(MULTIPLY, across, CALL(sin, z.imag))};
}

FORMULA(hyperbolic_sine)
{
    return trig(code, MAY_OP_sinh, MAY_OP_cosh, z);
}

FORMULA(hyperbolic_cosine)
{
    return trig(code, MAY_OP_cosh, MAY_OP_sinh, z);
}

/* (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), over cosh^2 x so as not to overflow. */
FORMULA(hyperbolic_tangent)
{
    const uint32_t tangent = CALL(tanh, z.real);
    const uint32_t size = CALL(cosh, z.real);
    const uint32_t cosine = STEP(DIVIDE, CALL(cos, z.imag), size);
    const uint32_t imag = STEP(MULTIPLY, STEP(DIVIDE, CALL(sin, z.imag), size), cosine);
    return both(code, MAY_OP_DIVIDE, (may_value_t){tangent, imag},
                cross(code, tangent, tangent, MAY_OP_ADD, cosine, cosine));
}

FORMULA(sine)
{
    return over_i(code, hyperbolic_sine(code, times_i(code, z)));
}

FORMULA(cosine)
{
    return hyperbolic_cosine(code, times_i(code, z));
}

FORMULA(tangent)
{
    return over_i(code, hyperbolic_tangent(code, times_i(code, z)));
}

/* ---- Their reciprocals ---- */

/* (cosh x cos y - i sinh x sin y) / (sinh^2 x + cos^2 y), or the same with sinh and cosh, sin and
 * cos exchanged; over cosh^2 x so as not to overflow. */
static may_value_t over_trig(may_code_t *code, bool sine, may_value_t z)
{
    const uint32_t tangent = CALL(tanh, z.real);
    const uint32_t size = CALL(cosh, z.real);
    const uint32_t along = STEP(DIVIDE, CALL(cos, z.imag), size);
    const uint32_t across = STEP(DIVIDE, CALL(sin, z.imag), size);
    const uint32_t real = sine ? STEP(MULTIPLY, tangent, along) : along;
    const uint32_t imag = CALL(NEGATE, sine ? across : STEP(MULTIPLY, tangent, across));
    const uint32_t other = sine ? across : along;
    return both(code, MAY_OP_DIVIDE, (may_value_t){real, imag},
                cross(code, tangent, tangent, MAY_OP_ADD, other, other));
}

FORMULA(hyperbolic_secant)
{
    return over_trig(code, false, z);
}

FORMULA(hyperbolic_cosecant)
{
    return over_trig(code, true, z);
}

FORMULA(hyperbolic_cotangent)
{
    return may_value_div(code, may_value_real(MAY_UNIT), hyperbolic_tangent(code, z));
}

FORMULA(secant)
{
    return hyperbolic_secant(code, times_i(code, z));
}

FORMULA(cosecant)
{
    return times_i(code, hyperbolic_cosecant(code, times_i(code, z)));
}

FORMULA(cotangent)
{
    return times_i(code, hyperbolic_cotangent(code, times_i(code, z)));
}

/* ---- Their inverses ---- */

/* number + sign * z. */
static may_value_t shifted(may_code_t *code, double number, double sign, may_value_t z)
{
    const may_value_t term = both(code, MAY_OP_MULTIPLY, z, NUMBER(sign));
    return may_value_add(code, may_value_real(NUMBER(number)), term);
}

FORMULA(inverse_sine)
{
    const may_value_t a = square_root(code, shifted(code, 1, -1, z));
    const may_value_t b = square_root(code, shifted(code, 1, 1, z));
    const uint32_t real =
        STEP(atan2, z.real, cross(code, a.real, b.real, MAY_OP_SUBTRACT, a.imag, b.imag));
    return (may_value_t){real,
                         CALL(asinh, cross(code, a.real, b.imag, MAY_OP_SUBTRACT, a.imag, b.real))};
}

FORMULA(inverse_cosine)
{
    const may_value_t a = square_root(code, shifted(code, 1, -1, z));
    const may_value_t b = square_root(code, shifted(code, 1, 1, z));
    const uint32_t real = scaled(code, 2, STEP(atan2, a.real, b.real));
    return (may_value_t){real,
                         CALL(asinh, cross(code, b.real, a.imag, MAY_OP_SUBTRACT, b.imag, a.real))};
}

FORMULA(inverse_hyperbolic_cosine)
{
    const may_value_t a = square_root(code, shifted(code, -1, 1, z));
    const may_value_t b = square_root(code, shifted(code, 1, 1, z));
    const uint32_t real = CALL(asinh, cross(code, a.real, b.real, MAY_OP_ADD, a.imag, b.imag));
    return (may_value_t){real, scaled(code, 2, STEP(atan2, a.imag, b.real))};
}

/* The real part is odd in x, and is log1p(4x / |1 - z|^2) / 4, which is accurate for x >= 0. */
FORMULA(inverse_hyperbolic_tangent)
{
    const may_value_t right = {CALL(fabs, z.real), z.imag};
    const uint32_t gap = modulus(code, shifted(code, 1, -1, right));
    const uint32_t ratio = scaled(code, 4, STEP(DIVIDE, STEP(DIVIDE, right.real, gap), gap));
    const uint32_t size = scaled(code, 0.25, CALL(log1p, ratio));
    const uint32_t real = IF_NEGATIVE(z.real, CALL(NEGATE, size), size);
    const uint32_t above = angle(code, shifted(code, 1, 1, z));
    const uint32_t turn = STEP(SUBTRACT, above, angle(code, shifted(code, 1, -1, z)));
    return (may_value_t){real, scaled(code, 0.5, turn)};
}

FORMULA(inverse_hyperbolic_sine)
{
    return over_i(code, inverse_sine(code, times_i(code, z)));
}

FORMULA(inverse_tangent)
{
    return over_i(code, inverse_hyperbolic_tangent(code, times_i(code, z)));
}

/* ---- Calls ---- */

/* Unlike C's fmin and fmax, it passes a NaN on. Numbers that are not real have no order. */
static may_value_t extremum(may_code_t *code, bool largest, const may_value_t *x)
{
    const may_test_t less = may_value_relation(code, x[0], MAY_LESS, x[1]);
    const may_value_t value = may_value_choose(code, less, may_value_real(x[largest].real),
                                               may_value_real(x[!largest].real));
    return may_value_real(IF_ZERO(x[0].imag, value.real, NUMBER(NAN)));
}

static may_value_t by_balls(may_code_t *code, may_function_id_t id, size_t count,
                            const may_value_t *x, bool real)
{
    uint32_t operands[MAY_MOST_OPERANDS] = {MAY_NOTHING};
    for (size_t i = count; i-- > 0;) {
        if (2 * count > MAY_MOST_OPERANDS) {
            operands[0] = may_code_list(code, x[i].real, x[i].imag, operands[0]);
        } else {
            operands[2 * i] = x[i].real;
            operands[2 * i + 1] = x[i].imag;
        }
    }
    if (real) {
        return may_value_real(
            may_code_special(code, (may_special_t){id, MAY_REAL_VALUE}, operands));
    }
    const uint32_t part = may_code_special(code, (may_special_t){id, MAY_REAL_PART}, operands);
    return (may_value_t){part,
                         may_code_special(code, (may_special_t){id, MAY_IMAGINARY_PART}, operands)};
}

/* The functions that have steps of their own on complex values. Others go by their definition. */
static may_value_t (*const formulas[MAY_FUNCTION_COUNT])(may_code_t *code, may_value_t z) = {
    [MAY_FUNCTION_SQRT] = square_root,
    [MAY_FUNCTION_EXP] = exponential,
    [MAY_FUNCTION_LOG] = logarithm,
    [MAY_FUNCTION_SIN] = sine,
    [MAY_FUNCTION_COS] = cosine,
    [MAY_FUNCTION_TAN] = tangent,
    [MAY_FUNCTION_ASIN] = inverse_sine,
    [MAY_FUNCTION_ACOS] = inverse_cosine,
    [MAY_FUNCTION_ATAN] = inverse_tangent,
    [MAY_FUNCTION_SINH] = hyperbolic_sine,
    [MAY_FUNCTION_COSH] = hyperbolic_cosine,
    [MAY_FUNCTION_TANH] = hyperbolic_tangent,
    [MAY_FUNCTION_ASINH] = inverse_hyperbolic_sine,
    [MAY_FUNCTION_ACOSH] = inverse_hyperbolic_cosine,
    [MAY_FUNCTION_ATANH] = inverse_hyperbolic_tangent,
    [MAY_FUNCTION_ABS] = absolute,
    [MAY_FUNCTION_SIGN] = direction,
    [MAY_FUNCTION_FLOOR] = round_down,
    [MAY_FUNCTION_CEIL] = round_up,
    [MAY_FUNCTION_ROUND] = round_nearest,
    [MAY_FUNCTION_CONJ] = conjugate,
    [MAY_FUNCTION_REAL] = real_part,
    [MAY_FUNCTION_IMAG] = imaginary_part,
    [MAY_FUNCTION_ARGUMENT] = argument,
    [MAY_FUNCTION_SEC] = secant,
    [MAY_FUNCTION_CSC] = cosecant,
    [MAY_FUNCTION_COT] = cotangent,
    [MAY_FUNCTION_SECH] = hyperbolic_secant,
    [MAY_FUNCTION_CSCH] = hyperbolic_cosecant,
    [MAY_FUNCTION_COTH] = hyperbolic_cotangent,
};

/* The step of the C function of the same name, or MAY_OP_CONSTANT. */
static may_op_t real_step(may_function_id_t id)
{
    if (id == MAY_FUNCTION_GAMMA || id == MAY_FUNCTION_LOGGAMMA) {
        return id == MAY_FUNCTION_GAMMA ? MAY_OP_tgamma : MAY_OP_lgamma;
    }
    const char *name = may_functions[id]->name;
    const size_t length = strlen(name);
    for (may_op_t op = 0; op < MAY_OP_COUNT; op++) {
        if (may_code_ops[op].unary != NULL && strncmp(may_code_ops[op].text, name, length) == 0 &&
            may_code_ops[op].text[length] == '(') {
            return op;
        }
    }
    return MAY_OP_CONSTANT;
}

bool may_value_has_steps(may_function_id_t id)
{
    return formulas[id] != NULL || real_step(id) != MAY_OP_CONSTANT;
}

may_value_t may_value_call(may_code_t *code, may_function_id_t id, size_t count,
                           const may_value_t *arguments)
{
    const may_value_t z = arguments[0];
    const may_function_t *function = may_functions[id];
    if (id == MAY_FUNCTION_MIN || id == MAY_FUNCTION_MAX) {
        return extremum(code, id == MAY_FUNCTION_MAX, arguments);
    }
    bool real = code->width == 1 || may_has_trait(function, MAY_TRAIT_REAL_ON_REALS);
    for (size_t i = 0; i < count; i++) {
        real = real && arguments[i].imag == MAY_NOTHING;
    }
    if (id == MAY_FUNCTION_ATAN2 && real) {
        return may_value_real(angle(code, (may_value_t){arguments[1].real, z.real}));
    }
    /* A reciprocal function has the step of its divisor. */
    const bool reciprocal = function->family != NULL && may_family_of(id) == NULL;
    may_function_id_t direct = id;
    if (reciprocal) {
        direct = function->cosines < 0 ? function->family->cosine : function->family->sine;
        direct = function->cosines > 0 ? function->family->tangent : direct;
    }
    const may_op_t step = real_step(direct);
    if (step != MAY_OP_CONSTANT && real) {
        const uint32_t value = may_code_step(code, step, z.real, MAY_NOTHING);
        if (step == MAY_OP_lgamma) { /* which is only the real part, left of 0 */
            return may_value_real(IF_NEGATIVE(z.real, NUMBER(NAN), value));
        }
        return may_value_real(reciprocal ? STEP(DIVIDE, MAY_UNIT, value) : value);
    }
    return formulas[id] != NULL ? formulas[id](code, z)
                                : by_balls(code, id, count, arguments, real);
}
