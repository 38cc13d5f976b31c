/* Principal values, from the logarithm and the square root. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"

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

/* By power series, and so only near 0. */
static test_value_t integral_function(const char *name, test_value_t z)
{
    const long double euler = 0.57721566490153286060651209L;
    if (strcmp(name, "Ei") == 0) {
        return euler + (cimagl(z) == 0 ? logl(cabsl(z)) : clogl(z)) + integrated_series(z, 1, 1, 1);
    }
    return strcmp(name, "Si") == 0     ? integrated_series(z, 1, 2, -1)
           : strcmp(name, "Ci") == 0   ? euler + clogl(z) - integrated_series(z, 2, 2, -1)
           : strcmp(name, "erf") == 0  ? -I * imaginary_erf(I * z)
           : strcmp(name, "erfi") == 0 ? imaginary_erf(z)
                                       : NAN;
}

static test_value_t arcsine(test_value_t z)
{
    return -I * logarithm(I * z + root(1 - z * z));
}

#define VALUE_OF(function, value)          \
    do {                                   \
        if (strcmp(name, function) == 0) { \
            return test_tidy(value);       \
        }                                  \
    } while (0)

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
    VALUE_OF("f", z * z + 1);
    VALUE_OF("abs", cabsl(z));
    VALUE_OF("sign", z == 0 ? 0 : z / cabsl(z));
    VALUE_OF("floor", floorl(creall(z)) + I * floorl(cimagl(z)));
    VALUE_OF("ceil", ceill(creall(z)) + I * ceill(cimagl(z)));
    VALUE_OF("gamma", gamma_of(z));
    VALUE_OF("conj", conjl(z));
    VALUE_OF("real", creall(z));
    VALUE_OF("imag", cimagl(z));
    VALUE_OF("argument", cargl(z));
    return test_tidy(integral_function(name, z));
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
    return sum && largest > 1e8L * (1e-3L + cabsl(total)) ? NAN : test_tidy(total);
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
        value = test_function(may_get_name(x), test_evaluate(may_op(x, 0), point));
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
