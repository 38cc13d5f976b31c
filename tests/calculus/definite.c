/* Definite integrals, against the double-exponential rule in compiled doubles. */
#include <stdlib.h>

#include "calculus/values.h"

enum {
    HALF_NODES = 52, /* of the rule on a panel */
    NODES = 2 * HALF_NODES + 1,
    STEP_POINTS = 1 << 14
};
#define STEP (1.0 / 16)

/* The sum of weight * f(point), but for the points at which rounding has met a singular end. */
static test_value_t weighted_sum(may_t f, may_complex_t *points, const double *weights,
                                 size_t count, bool real)
{
    may_evaluator_t evaluator =
        may_evaluator_new(f, may_set_str("x"), real ? MAY_REAL_DOUBLES : MAY_COMPLEX_DOUBLES);
    double *arrays[] = {(double *)points};
    test_value_t sum =
        evaluator != NULL && may_evaluator_run(evaluator, arrays, (const double *const *)arrays,
                                               count << real) == MAY_OK
            ? 0
            : NAN;
    for (size_t i = 0; i < count; i++) {
        const test_value_t value = points[i].real + I * (real ? 0 : points[i].imag);
        sum += test_defined(value) ? weights[i] * value : 0;
    }
    may_evaluator_free(evaluator);
    return sum;
}

/* With no panels, by the midpoint rule instead. An infinite bound is the upper one. */
static test_value_t quadrature(may_t f, double lower, double upper, size_t panels, bool real)
{
    const bool steps = panels == 0;
    const size_t count = steps ? STEP_POINTS : panels * NODES;
    may_complex_t *points = calloc(count, sizeof *points);
    double *weights = calloc(count, sizeof *weights);
    for (size_t i = 0; i < count; i++) {
        const double t = STEP * ((double)(i % NODES) - HALF_NODES);
        const double inside = 1 / (1 + exp(-M_PI * sinh(t)));
        const size_t panel = i / NODES;
        const double u =
            steps ? ((double)i + 0.5) / STEP_POINTS : ((double)panel + inside) / (double)panels;
        weights[i] = steps ? 1.0 / STEP_POINTS
                           : STEP * M_PI * cosh(t) * inside * (1 - inside) / (double)panels;
        points[i].real = lower + (isinf(upper) ? u / (1 - u) : (upper - lower) * u);
        weights[i] *= !isinf(upper) ? upper - lower : u < 1 ? 1 / ((1 - u) * (1 - u)) : 0;
    }
    const test_value_t sum = weighted_sum(f, points, weights, count, real);
    free(points);
    free(weights);
    return sum;
}

static may_t at_sample(may_t x)
{
    const may_t p = may_assume(may_set_str("p"), MAY_IS_POSITIVE);
    return may_replace(x, p, may_set_si_ui(7, 5));
}

/* p is positive. */
static may_t with_parameter(const char *text)
{
    return may_replace(test_parse(text), may_set_str("p"),
                       may_assume(may_set_str("p"), MAY_IS_POSITIVE));
}

static test_value_t numerically(may_t f, may_t lower, may_t upper, size_t panels, bool steps)
{
    const may_t x = may_set_str("x");
    const bool line = lower == may_neg(may_inf());
    f = at_sample(line ? may_add(f, may_replace(f, x, may_neg(x))) : f);
    return quadrature(f, line ? 0 : (double)creall(value_of(at_sample(lower))),
                      upper == may_inf() ? INFINITY : (double)creall(value_of(at_sample(upper))),
                      steps ? 0 : panels, steps);
}

START_TEST(the_classics)
{
    static const char *const cases[][3] = {
        {"1/(5 + 3*sin(x))", "0", "2*pi"},
        {"1/(2*p + p*cos(x))", "-1", "10"},
        {"1/(3 + cos(x) + cos(2*x))", "1", "2"},
        {"acosh(x + I)", "3", "2"},
        {"(x^4 - 3*x^2 + 6)/(x^6 - 5*x^4 + 5*x^2 + 4)", "1", "2"},
        {"1/(x^4 + x + 1)", "-inf", "inf"},
        {"1/(x^2 + p^2)^2", "-inf", "inf"},
        {"1/(x^7 + x + 1)", "1", "inf"},
        {"sqrt(p^2 - x^2)", "p", "-p"},
        {"log(x)", "-1", "1"},
        {"atan(1/x)", "-1", "3"},
        {"exp(I*x)/(2*exp(I*x) - 1)", "0", "2*pi"},
        {"1/x", "1", "p"},
        {"(x + 1)*exp(-p*x^2 + x)*cos(2*x)", "-inf", "inf"},
        {"x^p*log(x)*exp(-2*x^3)", "0", "inf"},
        {"exp(-p*x)*sin(x)/x", "0", "inf"},
        {"x^(1/3)*log(x)/(p + x^2)^2", "0", "inf"},
        {"log(1 + x^2)/x^2", "0", "inf"},
        {"x^p/(exp(2*x) + 1)", "0", "inf"},
        {"x^2/cosh(x)", "-inf", "inf"},
        {"(x - 1)^p*(3 - x)^(1/3)", "1", "3"},
        {"log(x)*log(1 - x^2)", "0", "1"},
        {"log(1 + x)/x", "0", "1"},
        {"sin(x)^p*log(cos(x))", "0", "pi/2"},
        {"x*sin(x)/(1 + cos(x)^2)", "0", "pi"},
        {"cos(x)/(x^2 + 2*x + 2)^4", "-inf", "inf"},
    };
    for (size_t i = 0; i < test_rounds(MAY_COUNT(cases)); i++) {
        const may_t parts[] = {with_parameter(cases[i][0]), with_parameter(cases[i][1]),
                               with_parameter(cases[i][2])};
        const may_t integral = may_integrate(parts[0], may_set_str("x"), parts[1], parts[2]);
        ck_assert_msg(test_close(value_of(at_sample(integral)),
                                 numerically(parts[0], parts[1], parts[2], 8, false)),
                      "%s: %s", cases[i][0], test_text(integral));
    }
}
END_TEST

/* Integrands whose antiderivatives have jumps and cross cuts, and others with steps. Each 0 stands
 * for a random integer. Where two rules disagree there is a pole, and no finite answer is right. */
START_TEST(random_integrands)
{
    static const char *const patterns[] = {"(0 + cos(x))/(7/2 + 0*sin(x)/2 + cos(x))",
                                           "(x + 0)/(x^4 + 0*x + 7)",
                                           "1/(3*x^2 + 0*x + 0/7)^2",
                                           "exp(I*x)/(3*exp(I*x)/2 + 0 + I/3)",
                                           "1/(x + 0*I + I/2 + 0)",
                                           "x*sqrt(x + 0/2 + I*0 + I/2)",
                                           "1/(sin(x)^2 + 1/3 + 0^2*cos(x)^2)",
                                           "x*abs(x^2 + 0*x + 0)",
                                           "floor(x/2 + 0/3)*exp(x/3)",
                                           "max(x + 0, x^2/2 + 0)",
                                           "abs(cos(x + 0))*sign(x + 0/2)",
                                           "mod(x + 0, 3/2)^2"};
    enum {
        FIRST_WITH_STEPS = 7
    };
    uint64_t seed = 1;
    const size_t rounds = test_rounds(getenv("MAY_TEST_LONG") ? 2400 : 48);
    size_t found = 0;
    for (size_t round = 0; round < rounds; round++) {
        may_mark_t mark;
        may_mark(mark);
        char text[256];
        size_t length = 0;
        const size_t kind = round % MAY_COUNT(patterns);
        for (const char *c = patterns[kind]; *c != '\0'; c++) {
            length += (size_t)(*c == '0' ? snprintf(text + length, sizeof text - length, "(%d)",
                                                    (int)test_below(&seed, 7) - 3)
                                         : snprintf(text + length, sizeof text - length, "%c", *c));
        }
        const may_t f = test_parse(text);
        const may_t lower = may_set_si_ui((long)test_below(&seed, 25) - 12, 2);
        const may_t upper = may_set_si_ui((long)test_below(&seed, 25) - 12, 2);
        const may_t integral = may_integrate(f, may_set_str("x"), lower, upper);
        const bool steps = kind >= FIRST_WITH_STEPS;
        const test_value_t expected = numerically(f, lower, upper, 31, steps);
        if (integral == NULL || may_has(integral, MAY_FLAG_INFINITE)) {
            ck_assert_msg(!test_close(expected, numerically(f, lower, upper, 17, false)) && !steps,
                          "%s converges", text);
            may_error_clear();
            found++;
        } else if (!may_holds_binder(integral)) {
            ck_assert_msg(cabsl(value_of(integral) - expected) <=
                              (steps ? 1e-2L : 1e-7L) * (1 + cabsl(expected)),
                          "%s from %s to %s is not %s", text, test_text(lower), test_text(upper),
                          test_text(integral));
            found++;
        }
        may_release(mark);
    }
    ck_assert_uint_ge(4 * found, 3 * rounds);
}
END_TEST

START_TEST(divergence_and_doubt)
{
    static const test_case_t cases[] = {
        {"[integrate(1/x^2, x, -1, 1), integrate(tan(x), x, pi/2, 0), integrate(gamma(x), x, 0, "
         "1)]",
         "[inf, -inf, inf]"},
        {"[integrate(sin(x)/x, x, -inf, inf), integrate(sin(x)^2/x^2, x, 0, inf)]", "[pi, pi/2]"},
        {"[integrate(1/x, x, a, a), integrate(x^2, x, a, 0), integrate(1/x, x, 1, I)]",
         "[0, -a^3/3, I*pi/2]"},
        {"integrate(0.5*x^2, x, 0, 1.5)", "0.5625"},
        {"integrate(x*floor(x), x, 0, 5000) - sum(k*(k + 1/2), k, 0, 4999)", "0"},
        {"integrate(floor(x)*exp(-x), x, 0, inf)", "1/(exp(1) - 1)"},
        {"integrate(integrate(1/(x + y), x, 0, 1), y, 0, 1)", "2*log(2)"},
        {"integrate(mod(x, 1), x, 0, 10^9 + 1/2)", "4000000001/8"},
        {"integrate(1/(x + a)^2, x, 0, 1)", "integrate(1/(a + x)^2, x, 0, 1)"},
        {"integrate(1/x, x, 1, a)", "integrate(1/x, x, 1, a)"},
        {"integrate(1/(1 + a*x), x, 0, 1)", "integrate(1/(a*x + 1), x, 0, 1)"},
        {"integrate(x^a, x, 0, 1)", "integrate(x^a, x, 0, 1)"},
        {"integrate(exp(-a*x), x, 0, inf)", "integrate(exp(-a*x), x, 0, inf)"},
        {"subs(integrate(exp(-a*x), x, 0, inf), a, 2 + I)", "2/5 - I/5"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const divergent[] = {
        "integrate(1/x, x, -1, 1)", "integrate(sin(x), x, 0, inf)",
        "integrate(x/(x^2 + 1), x, -inf, inf)", "integrate(1/(1 + 2*cos(x)), x, 0, 2*pi)",
        "integrate(exp(cos(x))/x, x, -1, 1)"};
    for (size_t i = 0; i < MAY_COUNT(divergent); i++) {
        assert_fails(divergent[i], MAY_ERROR_NO_LIMIT);
    }
    may_error_set(MAY_ERROR_CANCELLED, "of an earlier call");
    const may_t x = may_set_str("x");
    const may_t turn = test_parse("integrate(cos(exp(I*x)), x, 0, 2*pi)");
    ck_assert(may_kind(turn) == MAY_UNEVALUATED || turn == test_parse("2*pi"));
    /* It is pi at n = 0. */
    const may_t n = may_assume(may_set_str("n"), MAY_IS_INTEGER);
    const may_t trig = may_integrate(may_cos(may_mul(n, x)), x, may_set_si(0), may_pi());
    assert_same(may_replace(trig, n, may_set_si(0)), may_pi());
    ck_assert_ptr_null(may_integrate(x, may_assume(x, MAY_IS_POSITIVE), may_set_si(-1), may_pi()));
}
END_TEST

/* The integrals are made past may_integrate. Each has a singular end, a kink, a cut or a tail. */
START_TEST(certified_values)
{
    static const char *const cases[][3] = {
        {"log(x)/sqrt(x)", "0", "2"},          {"sqrt(x^2 - 2)*x", "0", "2"},
        {"abs(x^2 - 2) + floor(x)", "3", "0"}, {"x^3/(exp(x) - 1)", "0", "inf"},
        {"1/(x^2 + x + 1)", "-inf", "inf"},    {"1/x", "-1 + I", "-1 - I"},
        {"sin(x)/sqrt(x)", "0", "inf"},        {"1/sqrt(1 - x^4)", "0", "1"}};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(cases)); i++) {
        const may_t operands[] = {test_parse(cases[i][0]), may_set_str("x"),
                                  test_parse(cases[i][1]), test_parse(cases[i][2])};
        const may_t numeric =
            may_evalf(may_add(may_binder(MAY_BINDER_INTEGRAL, 4, operands), may_pi()), 9);
        const may_t closed = may_add(may_call("integrate", 4, operands), may_pi());
        ck_assert_msg(test_close(value_of(numeric), value_of(closed)), "%s: %s", cases[i][0],
                      test_text(numeric));
    }
    if (may_testing.collect_always) {
        return;
    }
    /* No kink or cut of these is found exactly. */
    static const char *const rough[] = {"abs(cos(x) - x)",
                                        "log(x - cos(x) + I*(x^3 + sin(x) - 1/5))"};
    for (size_t i = 0; i < MAY_COUNT(rough); i++) {
        const may_t f = test_parse(rough[i]);
        const may_t numeric =
            may_evalf(may_integrate(f, may_set_str("x"), may_set_si(0), may_set_si(1)), 6);
        ck_assert_msg(cabsl(value_of(numeric) - quadrature(f, 0, 1, 0, false)) < 1e-3L, "%s",
                      rough[i]);
    }
    assert_same(test_parse("evalf(integrate(x^(-x), x, 0, 1), 10)"),
                test_parse("evalf(sum(k^(-k), k, 1, 20), 10)"));
    assert_same(test_parse("evalf(integrate(integrate(exp(sin(x)), x, 0, y), y, 0, 1), 8)"),
                test_parse("evalf(integrate((1 - x)*exp(sin(x)), x, 0, 1), 8)"));
    const may_t wild = test_parse("[sin(1/x)/x^3, x, 0, 1]");
    ck_assert_ptr_null(may_evalf(may_binder(MAY_BINDER_INTEGRAL, 4, wild->child), 5));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, the_classics);
    tcase_add_test(tests, random_integrands);
    tcase_add_test(tests, divergence_and_doubt);
    tcase_add_test(tests, certified_values);
}
