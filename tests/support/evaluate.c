/* Principal values, from the logarithm and the square root. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/ball/ball.h"
#include "expr/condition/condition.h"
#include "expr/function/function.h"
#include "expr/number/number.h"
#include "support/expressions.h"

#define EULER 0.57721566490153286060651209L
#define PI 3.14159265358979323846264338327950288L

const test_point_t test_points[TEST_POINTS] = {
    {{0.7L + 0.4L * I, -0.9L + 0.6L * I, 0.3L - 1.1L * I}},
    {{-1.2L - 0.5L * I, 0.8L - 0.3L * I, -0.4L + 0.9L * I}},
    {{-1.3L, -0.7L, 2.3L}},
    {{0.6L, -2.1L, -0.45L}},
    {{1.7L * I, -0.55L * I, -1.15L}}};

bool test_defined(test_value_t z)
{
    return isfinite(creall(z)) && isfinite(cimagl(z));
}

bool test_close(test_value_t a, test_value_t b)
{
    return cabsl(a - b) <= 1e-7L * (1 + cabsl(a));
}

/* Rounding noise must not choose the side of a cut or a step. */
static long double tidy_part(long double part, long double size)
{
    return (fabsl(part - roundl(part)) < 1e-15L * size ? roundl(part) : part) + 0.0L;
}

test_value_t test_tidy(test_value_t z)
{
    const long double size = cabsl(z);
    return __builtin_complex(tidy_part(creall(z), size), tidy_part(cimagl(z), size));
}

static test_value_t logarithm(test_value_t z)
{
    return clogl(test_tidy(z));
}

static test_value_t root(test_value_t z)
{
    return csqrtl(test_tidy(z));
}

test_value_t test_power(test_value_t base, test_value_t exponent)
{
    if (!test_defined(base) || !test_defined(exponent)) {
        return NAN;
    }
    if (base == 0) {
        return exponent == 0 ? 1 : creall(exponent) > 0 ? 0 : NAN;
    }
    return test_tidy(cexpl(exponent * logarithm(base)));
}

/* Stirling's series, after a shift to the right. */
static test_value_t gamma_of(test_value_t z)
{
    if (cimagl(z) == 0) {
        return tgammal(creall(z));
    }
    test_value_t divisor = 1;
    for (int i = 0; i < 1000 && creall(z) < 30; i++) {
        divisor *= z;
        z += 1;
    }
    const test_value_t tail = 1 / (12 * z) - 1 / (360 * z * z * z) + 1 / (1260 * cpowl(z, 5));
    return cexpl((z - 0.5L) * clogl(z) - z + tail) * sqrtl(2 * PI) / divisor;
}

/* The sum of z^n / (n n!) over n = first, first + step, ..., with `sign` between two terms. */
static test_value_t integrated_series(test_value_t z, int first, int step, int sign)
{
    test_value_t term = first == 1 ? z : z * z / 2;
    test_value_t sum = 0;
    for (int n = first; n < 120; n += step) {
        sum += term / n;
        term *= sign * (step == 1 ? z / (n + 1) : z * z / ((n + 1) * (n + 2)));
    }
    return cabsl(z) < 16 ? sum : NAN;
}

static test_value_t imaginary_erf(test_value_t z)
{
    test_value_t term = z;
    test_value_t sum = 0;
    for (int n = 0; n < 120; n++) {
        sum += term / (2 * n + 1);
        term *= z * z / (n + 1);
    }
    return cabsl(z) < 4 ? 2 * sum / sqrtl(PI) : NAN;
}

#define VALUE_OF(function, value)          \
    do {                                   \
        if (strcmp(name, function) == 0) { \
            return test_tidy(value);       \
        }                                  \
    } while (0)

/* By power series, and so only near 0. */
static test_value_t integral_function(const char *name, test_value_t z)
{
    VALUE_OF("Ei",
             EULER + (cimagl(z) == 0 ? logl(cabsl(z)) : clogl(z)) + integrated_series(z, 1, 1, 1));
    VALUE_OF("Si", integrated_series(z, 1, 2, -1));
    VALUE_OF("Ci", EULER + clogl(z) - integrated_series(z, 2, 2, -1));
    VALUE_OF("erf", -I * imaginary_erf(I * z));
    VALUE_OF("erfi", imaginary_erf(z));
    return NAN;
}

static void set_part(arb_ptr out, long double part)
{
    MPFR_DECL_INIT(value, 64);
    mpfr_set_ld(value, part, MPFR_RNDN);
    arf_set_mpfr(arb_midref(out), value);
}

static long double get_part(arb_srcptr part)
{
    MPFR_DECL_INIT(value, 64);
    arf_get_mpfr(value, arb_midref(part), MPFR_RNDN);
    return arb_contains_zero(part) ? 0 : mpfr_get_ld(value, MPFR_RNDN);
}

/* Far out, a special function is costly and magnifies the noise of its arguments. */
static test_value_t by_ball(const char *name, size_t count, const test_value_t *arguments)
{
    const may_function_id_t id = may_overload_of(may_find_function(name, strlen(name)), count);
    if (id == MAY_FUNCTION_COUNT || may_functions[id]->arity != count) {
        return NAN;
    }
    may_use_caches();
    acb_ptr balls = _acb_vec_init(MAY_MOST_ARGUMENTS + 1);
    bool near = true;
    for (size_t i = 0; i < count; i++) {
        const test_value_t z = test_tidy(arguments[i]);
        near = near && cabsl(z) < 1e3L;
        set_part(acb_realref(balls + i + 1), creall(z));
        set_part(acb_imagref(balls + i + 1), cimagl(z));
    }
    acb_indeterminate(balls);
    if (near) {
        may_functions[id]->ball->apply(balls, balls + 1, 96);
    }
    const test_value_t value = acb_rel_accuracy_bits(balls) > 56 &&
                                       arf_cmpabs_2exp_si(arb_midref(acb_realref(balls)), 9000) < 0
                                   ? get_part(acb_realref(balls)) + I * get_part(acb_imagref(balls))
                                   : NAN;
    _acb_vec_clear(balls, MAY_MOST_ARGUMENTS + 1);
    return test_tidy(value);
}

static test_value_t arcsine(test_value_t z)
{
    return -I * logarithm(I * z + root(1 - z * z));
}

test_value_t test_function(const char *name, test_value_t z)
{
    z = test_tidy(z);
    if (!test_defined(z)) {
        return NAN;
    }
    VALUE_OF("sqrt", root(z));
    VALUE_OF("exp", cexpl(z));
    VALUE_OF("log", logarithm(z));
    VALUE_OF("sin", csinl(z));
    VALUE_OF("cos", ccosl(z));
    VALUE_OF("tan", ctanl(z));
    VALUE_OF("asin", arcsine(z));
    VALUE_OF("acos", PI / 2 - arcsine(z));
    VALUE_OF("atan", I / 2 * (logarithm(1 - I * z) - logarithm(1 + I * z)));
    VALUE_OF("sinh", csinhl(z));
    VALUE_OF("cosh", ccoshl(z));
    VALUE_OF("tanh", ctanhl(z));
    VALUE_OF("asinh", logarithm(z + root(z * z + 1)));
    VALUE_OF("acosh", logarithm(z + root(z + 1) * root(z - 1)));
    VALUE_OF("atanh", (logarithm(1 + z) - logarithm(1 - z)) / 2);
    VALUE_OF("sec", 1 / ccosl(z));
    VALUE_OF("csc", 1 / csinl(z));
    VALUE_OF("cot", ccosl(z) / csinl(z));
    VALUE_OF("sech", 1 / ccoshl(z));
    VALUE_OF("csch", 1 / csinhl(z));
    VALUE_OF("coth", ccoshl(z) / csinhl(z));
    VALUE_OF("acot", z == 0 ? PI / 2 : test_function("atan", 1 / z));
    VALUE_OF("asec", test_function("acos", 1 / z));
    VALUE_OF("acsc", test_function("asin", 1 / z));
    VALUE_OF("acoth", z == 0 ? I * PI / 2 : test_function("atanh", 1 / z));
    VALUE_OF("asech", test_function("acosh", 1 / z));
    VALUE_OF("acsch", test_function("asinh", 1 / z));
    VALUE_OF("hold", z);
    VALUE_OF("f", z * z + 1);
    VALUE_OF("abs", cabsl(z));
    VALUE_OF("sign", z == 0 ? 0 : z / cabsl(z));
    VALUE_OF("floor", floorl(creall(z)) + I * floorl(cimagl(z)));
    VALUE_OF("ceil", ceill(creall(z)) + I * ceill(cimagl(z)));
    VALUE_OF("round", roundl(creall(z)) + I * roundl(cimagl(z)));
    VALUE_OF("gamma", gamma_of(z));
    VALUE_OF("conj", conjl(z));
    VALUE_OF("real", creall(z));
    VALUE_OF("imag", cimagl(z));
    VALUE_OF("argument", cargl(z));
    const test_value_t near_zero = integral_function(name, z);
    return test_defined(near_zero) ? near_zero : by_ball(name, 1, &z);
}

test_value_t test_call(const char *name, size_t count, const test_value_t *arguments)
{
    const test_value_t a = arguments[0];
    const test_value_t b = arguments[count - 1];
    if (count == 1 || strcmp(name, "f") == 0) {
        return test_function(name, a);
    }
    VALUE_OF("mod", a - b * test_function("floor", a / b));
    VALUE_OF("min", test_choose(test_relation(a, MAY_LESS, b), a, b));
    VALUE_OF("max", test_choose(test_relation(a, MAY_LESS, b), b, a));
    return by_ball(name, count, arguments);
}

/* ---- Conditions ---- */

test_value_t test_relation(test_value_t a, may_relation_t relation, test_value_t b)
{
    const bool real = cimagl(test_tidy(a)) == 0 && cimagl(test_tidy(b)) == 0;
    if (!test_defined(a) || !test_defined(b) || (may_is_order(relation) && !real)) {
        return NAN;
    }
    if (cabsl(a - b) <= 1e-15L * cabsl(a)) {
        return (relation & MAY_EQUAL) != 0;
    }
    return (relation & (creall(a) < creall(b) ? MAY_LESS : MAY_GREATER)) != 0;
}

test_value_t test_connect(bool conjunction, test_value_t a, test_value_t b)
{
    return a == !conjunction || b == !conjunction ? !conjunction : a * b;
}

test_value_t test_choose(test_value_t condition, test_value_t a, test_value_t b)
{
    if (!test_defined(condition)) {
        return NAN;
    }
    return condition == 1 ? a : b;
}

static test_value_t evaluate_condition(may_t x, const test_point_t *point)
{
    if (may_is(x, MAY_NODE_RELATION)) {
        return test_relation(test_evaluate(x->child[0], point), x->tag,
                             test_evaluate(x->child[1], point));
    }
    const bool conjunction = x->tag == MAY_TAG_AND;
    test_value_t whole = may_is(x, MAY_NODE_TRUTH) ? x->tag : conjunction;
    for (size_t i = 0; i < x->count; i++) {
        whole = test_connect(conjunction, whole, test_evaluate(x->child[i], point));
    }
    return whole;
}

static test_value_t evaluate_cases(may_t x, const test_point_t *point)
{
    test_value_t value = NAN;
    for (size_t i = may_case_count(x); i-- > 0;) {
        value = test_choose(test_evaluate(may_case_condition(x, i), point),
                            test_evaluate(may_case_value(x, i), point), value);
    }
    return value;
}

/* ---- Expressions ---- */

static test_value_t evaluate_call(may_t x, const test_point_t *point)
{
    test_value_t arguments[MAY_MOST_ARGUMENTS] = {NAN};
    const size_t count = MAY_MIN(may_nops(x), MAY_MOST_ARGUMENTS);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = test_evaluate(may_op(x, i), point);
    }
    return test_call(may_get_name(x), MAY_MAX(count, 1), arguments);
}

static test_value_t evaluate_number(may_t x)
{
    if (may_kind(x) == MAY_COMPLEX) {
        return evaluate_number(may_real(x)) + I * evaluate_number(may_imag(x));
    }
    MPFR_DECL_INIT(value, 64);
    may_get_fr(value, x);
    return mpfr_get_ld(value, MPFR_RNDN);
}

static test_value_t evaluate_name(const char *name, const test_point_t *point)
{
    if (name[0] >= 'x' && name[0] <= 'z' && name[1] == '\0') {
        return point->xyz[name[0] - 'x'];
    }
    if (strcmp(name, "pi") == 0 || strcmp(name, "exp(1)") == 0 || strcmp(name, "inf") == 0) {
        return name[0] == 'p' ? PI : name[0] == 'e' ? expl(1) : NAN;
    }
    if (strcmp(name, "EulerGamma") == 0) {
        return EULER;
    }
    long double angle = 0;
    for (; *name != '\0'; name++) {
        angle = 1.7L * angle + (unsigned char)*name;
    }
    return cexpl(I * angle) * 0.9L;
}

/* Some root, by Newton's method. The library's text names the polynomial. */
static test_value_t evaluate_root(may_t x, const test_point_t *point)
{
    char *text = may_get_string(x);
    const long degree = strtol(text + strlen("ROOTOF("), NULL, 10);
    char *end = strrchr(text, 'x');
    end[strspn(end, "x0123456789")] = '\0';
    const may_t variable = may_set_str(end);
    end[-2] = '\0';
    const may_t rule = test_parse(strchr(text, ',') + 1);
    free(text);
    test_value_t coefficients[64];
    for (long j = 0; j < degree; j++) {
        coefficients[j] = test_evaluate(may_coeff(rule, variable, may_set_si(j)), point);
    }
    test_value_t z = 0.9L + 0.37L * I;
    for (int step = 0; step < 300; step++) {
        test_value_t value = 1;
        test_value_t slope = 0;
        for (long j = degree; j-- > 0;) {
            slope = slope * z + value;
            value = value * z - coefficients[j];
        }
        z -= value / slope;
    }
    return z;
}

static test_value_t evaluate_operands(may_t x, const test_point_t *point)
{
    const bool sum = may_sum_p(x);
    test_value_t total = !sum;
    long double largest = 0;
    for (size_t i = 0; i < may_nops(x); i++) {
        const test_value_t value = test_evaluate(may_op(x, i), point);
        total = sum ? total + value : total * value;
        largest = fmaxl(largest, cabsl(value));
    }
    /* What cancels to the last bit is taken for a zero; a little more is noise. */
    const bool noise = cabsl(total) > 1e-17L * largest && cabsl(total) < 1e-10L * largest;
    return sum && (noise || largest > 1e8L * (1e-3L + cabsl(total))) ? NAN : test_tidy(total);
}

test_value_t test_evaluate(may_t x, const test_point_t *point)
{
    may_mark_t mark;
    may_mark(mark);
    test_value_t value = NAN;
    switch (may_kind(x)) {
    case MAY_SYMBOL:
    case MAY_CONSTANT:
        value = evaluate_name(may_get_name(x), point);
        break;
    case MAY_SUM:
    case MAY_PRODUCT:
        value = evaluate_operands(x, point);
        break;
    case MAY_POWER:
        value = test_power(test_evaluate(may_op(x, 0), point), test_evaluate(may_op(x, 1), point));
        break;
    case MAY_FUNCTION:
        value = evaluate_call(x, point);
        break;
    case MAY_CONDITION:
        value = evaluate_condition(x, point);
        break;
    case MAY_PIECEWISE:
        value = evaluate_cases(x, point);
        break;
    case MAY_ROOTOF:
        value = evaluate_root(x, point);
        break;
    default:
        value = may_number_p(x) ? evaluate_number(x) : NAN;
    }
    may_release(mark);
    return value;
}
