/* Antiderivatives. Each is differentiated numerically, by the tests' own evaluator. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "calculus/integral/answer/answer.h"
#include "support/expressions.h"
#include "support/folder.h"

#define STEP 1e-6L

static may_t variable(void)
{
    return may_set_str("x");
}

static test_value_t value_at(may_t f, const test_point_t *point, long double offset)
{
    test_point_t moved = *point;
    moved.xyz[0] += offset;
    return test_evaluate(f, &moved);
}

static test_value_t difference(may_t f, const test_point_t *point, long double step)
{
    return (value_at(f, point, step) - value_at(f, point, -step)) / (2 * step);
}

/* Returns at how many points they agree. A slope that differs is an error, unless it is noise. */
static size_t compare_slopes(may_t antiderivative, may_t f, size_t count,
                             const test_point_t *points)
{
    /* The evaluator cannot tell the roots of a polynomial apart. */
    char *text = may_get_string(antiderivative);
    ck_assert_msg(text != NULL, "%s: %s", test_text(f), may_error_message());
    may_t numeric = antiderivative;
    if (strstr(text, "ROOTOF") != NULL) {
        const may_t y = may_set_str("y");
        f = may_replace(f, y, may_set_si_ui(3, 7));
        numeric = may_evalf(may_replace(antiderivative, y, may_set_si_ui(3, 7)), 25);
    }
    free(text);
    size_t compared = 0;
    for (size_t i = 0; i < count && numeric != NULL; i++) {
        const test_value_t expected = test_evaluate(f, &points[i]);
        const test_value_t slope = difference(numeric, &points[i], STEP);
        if (cabsl(slope - expected) < 1e-6L * (1 + cabsl(expected))) {
            compared++;
        } else if (test_defined(expected) && test_defined(slope) &&
                   cabsl(test_evaluate(numeric, &points[i])) < 1e4L * (1 + cabsl(slope)) &&
                   test_close(slope, difference(numeric, &points[i], 3 * STEP))) {
            ck_abort_msg("at point %zu, %s is no antiderivative of %s", i,
                         test_text(antiderivative), test_text(f));
        }
    }
    return compared;
}

/* As a user gets it, or MAY_STAYS. */
static may_t answer_to(may_t f)
{
    const may_t found = may_antidiff_find(f, variable());
    return may_found(found) ? may_answer_finished(found, f, variable()) : found;
}

static may_t assert_solved(const char *input)
{
    const may_t f = test_parse(input);
    const may_t found = answer_to(f);
    ck_assert_msg(may_found(found), "%s is not solved", input);
    ck_assert_msg(compare_slopes(found, f, TEST_POINTS, test_points) > 0, "no value for %s", input);
    return found;
}

static void assert_all_solved(const char *const *inputs, size_t count)
{
    const size_t stride = count / test_rounds(count);
    for (size_t i = 0; i < count; i += stride) {
        may_mark_t mark;
        may_mark(mark);
        assert_solved(inputs[i]);
        may_release(mark);
    }
}

START_TEST(a_first_course_is_solved_in_its_own_forms)
{
    char path[PATH_MAX];
    test_source_path(path, "tests/calculus/integrals.tsv");
    FILE *file = fopen(path, "r");
    ck_assert_msg(file != NULL, "cannot open %s", path);
    const size_t stride = 120 / test_rounds(120);
    size_t rows = 0;
    for (char line[512]; fgets(line, sizeof line, file) != NULL;) {
        char *fields = line;
        if (*strsep(&fields, "\t") == '#' || rows++ % stride != 0) {
            continue;
        }
        may_mark_t mark;
        may_mark(mark);
        const may_t found = assert_solved(strsep(&fields, "\t\n"));
        if (fields != NULL && *fields != '\0') {
            assert_same(found, test_parse(strsep(&fields, "\n")));
        }
        may_release(mark);
    }
    fclose(file);
    ck_assert_uint_eq(rows, 200);
}
END_TEST

START_TEST(harder_integrals_are_solved)
{
    static const char *const inputs[] = {"x*atan(x)^2",
                                         "log(x)^7",
                                         "sin(x)*log(tan(x))",
                                         "x^2*exp(x)*sin(x)",
                                         "x*cos(x)/sin(x)^2",
                                         "asin(sqrt(x))",
                                         "asin(x)/x^2",
                                         "tan(x)^4*sec(x)^3",
                                         "cot(x)^2*csc(x)",
                                         "cos(x)^4/sin(x)",
                                         "1/(sin(x)^3*cos(x)^2)",
                                         "sinh(x)^4/cosh(x)^3",
                                         "coth(2*x)^2*csch(2*x)",
                                         "cosh(x)^2/sinh(x)",
                                         "csch(x)^3",
                                         "sinh(x)^2/cosh(x)",
                                         "sqrt(tan(x))",
                                         "1/(a+b*cos(x))",
                                         "sin(x+1)/cos(x)",
                                         "tan(x)*tan(2*x)",
                                         "sqrt(1+sin(x))",
                                         "sqrt(1+sinh(x)^2)",
                                         "sqrt(cosh(x)-1)",
                                         "x^2/(1-x^2)^(5/2)",
                                         "1/(x+sqrt(x^2+x+1))",
                                         "1/((x^2+x+1)*sqrt(x^2+1))",
                                         "1/((x^2+x+1)*sqrt(1-x^2))",
                                         "1/((x-1)^2*sqrt(x^2-1))",
                                         "1/((x+2)*sqrt(1-x^2))",
                                         "sqrt(x)*sqrt(1-x)",
                                         "1/(sqrt(x)*sqrt(x+1))",
                                         "1/sqrt((x-a)*(b-x))",
                                         "1/sqrt(a*x^2+b*x+c)",
                                         "1/(1+x^4)^(1/4)",
                                         "1/(x^2*(1+x^3)^(5/3))",
                                         "sqrt(x^2+x^4)",
                                         "sqrt(x^2)",
                                         "1/sqrt(x^2+2*x+1)",
                                         "(x^3)^(1/2)",
                                         "sqrt(1/x)",
                                         "sqrt(exp(x))",
                                         "((x+1)/(x-1))^(1/3)",
                                         "1/(x*(a+b*x^n))",
                                         "x*(a*x+b)^n",
                                         "x*exp(x)/sqrt(1+exp(x))",
                                         "1/(1+tanh(x))",
                                         "exp(x)*sech(x)",
                                         "x^4*exp(x-x^2)",
                                         "exp(x^2+x)",
                                         "exp(2*x)/(x+1)^2",
                                         "cos(2*x)/(x+1)",
                                         "sin(x)^2/x^2",
                                         "x/log(x)",
                                         "x*erf(x)",
                                         "sqrt(log(x))",
                                         "x*log((1+x)/(1-x))",
                                         "sin(2*atan(x))",
                                         "1/(1 + x^(1/3) + x)",
                                         "1/(2 + sin(x)^3)",
                                         "asin(x)/sqrt(1 + x)",
                                         "1/(x^6*sqrt(x^2 + x + 1))",
                                         "sin(2*x)*sqrt(1 + cos(x)^2)",
                                         "(cos(x) - sin(x))/(1 + sin(2*x))",
                                         "exp(atan(x))/(1 + x^2)^(3/2)",
                                         "sin(x)^n*cos(x)^3",
                                         "exp(x)*(1 + sin(x))/(1 + cos(x))",
                                         "exp(x + exp(x))"};
    assert_all_solved(inputs, MAY_COUNT(inputs));
}
END_TEST

START_TEST(what_is_not_found_stays)
{
    static const test_case_t cases[] = {
        {"integrate(x^x + 2*x, x)", "x^2 + integrate(x^x, x)"},
        {"integrate(3*y*sin(sin(x)), x)", "integrate(3*y*sin(sin(x)), x)"},
        {"integrate(1/sqrt(x^5 + x + 3), x)", "integrate(1/sqrt(x^5 + x + 3), x)"},
        {"integrate(abs(x), x)", "integrate(abs(x), x)"},
        /* A substitution's rules lead back to their start; and the angles have countless terms. */
        {"integrate(sinh(exp(sinh(x))), x)", "integrate(sinh(exp(sinh(x))), x)"},
        {"integrate(tanh(sin((x - 1)*(x^2 + 2))), x)",
         "integrate(tanh(sin((x - 1)*(x^2 + 2))), x)"},
        {"integrate(series(1/(1 - x), x, 0, 2), x) - series(-log(1 - x), x, 0, 3)", "O(x^3)"},
        {"integrate(inf*x, x)", "integrate(inf*x, x)"},
        {"subs(integrate(f(x), x), f(x), cos(x))", "sin(x)"},
        {"integrate([x, [y, x^x]], x)", "[x^2/2, [x*y, integrate(x^x, x)]]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    ck_assert(may_antidiff_find(test_parse("x^x + x"), variable()) == MAY_STAYS);
    ck_assert_int_eq(may_error_code(), MAY_OK);
    assert_fails("integrate(x, 2)", MAY_ERROR_ARGUMENT);
    assert_fails("integrate(\"x\", x)", MAY_ERROR_ARGUMENT);
    ck_assert(may_antidiff(NULL, variable()) == NULL && may_antidiff(variable(), NULL) == NULL);
}
END_TEST

START_TEST(an_earlier_error_and_the_modulus_are_left_alone)
{
    const may_t f = test_parse("7*x^4*exp(x) + sin(x)^2/cos(x) + 1/(1 + sqrt(x))");
    const may_t expected = may_antidiff(f, variable());
    may_kernel_intmod(may_set_si(5));
    may_error_set(MAY_ERROR_MEMORY, "earlier");
    assert_same(may_antidiff(f, variable()), expected);
    ck_assert_str_eq(may_error_message(), "earlier");
    assert_same(may_kernel_intmod(may_set_si(0)), may_set_si(5));
    may_error_clear();
}
END_TEST

START_TEST(hidden_zeros_are_not_divided_by)
{
    static const char *const inputs[] = {"exp((sin(y)^2 + cos(y)^2 - 1)*x)",
                                         "x^(sin(y)^2 + cos(y)^2 - 2)",
                                         "sin((log(6) - log(2) - log(3))*x)",
                                         "exp(I*x)*sin(x)",
                                         "exp((log(6) - log(2) - log(3))*x)/x",
                                         "cos((log(6) - log(2) - log(3))*x)/x",
                                         "x/((log(6) - log(2) - log(3))*x + 1)",
                                         "2^x*3^x/6^x",
                                         "1/sqrt(((y + 1)^2 - y^2 - 2*y - 1)*x^2 + x + 1)",
                                         "exp(x)*sinh(x)*sin(x)"};
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        const may_t f = test_parse(inputs[i]);
        const may_t found = may_antidiff_find(f, variable());
        ck_assert_msg(found == MAY_STAYS || compare_slopes(found, f, TEST_POINTS, test_points) > 0,
                      "%s gives %s", inputs[i], test_text(found));
    }
}
END_TEST

START_TEST(undefined_functions_and_floats)
{
    static const test_case_t cases[] = {
        {"integrate(diff(f(x), x)*cos(f(x)), x)", "sin(f(x))"},
        {"integrate(diff(f(2*x + 1), x, 2), x)", "2*derivative(f(2*x + 1), [1])"},
        {"integrate(diff(f(x)*g(x), x), x)", "f(x)*g(x)"},
        {"integrate(diff(f(x^2, y)^3, x), x)", "f(x^2, y)^3"},
        {"integrate(x*diff(f(x), x, 2), x)", "x*diff(f(x), x) - f(x)"},
        {"integrate(diff(abs(x), x), x)", "abs(x)"},
        {"integrate(f(x)*integrate(f(x), x), x)", "integrate(f(x), x)^2/2"},
        {"integrate(polygamma(2, 3*x), x)", "polygamma(1, 3*x)/3"},
        {"integrate(1.5*x^2, x)", "0.5*x^3"},
        {"integrate(exp(0.25*x), x)", "4.0*exp(0.25*x)"},
        {"integrate(x^0.25, x)", "0.8*x^1.25"},
        {"integrate(x^-1.0, x)", "log(x)"},
        {"integrate(1/(x + 0.25), x)", "log(x + 0.25)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_solved("x*sin(0.3*x + 0.1)");
    assert_solved("1/sqrt(2.5 - 0.7*x^2)");
    assert_solved("x*exp(0.5*x)");
    assert_solved("(x^2 + 2*x - 1)/(x^3 + 0.1*x + 2.5)");
}
END_TEST

/* By the library's own numbers, since the tests' evaluator has no conditions and few functions. It
 * is NaN at a pole. */
static double complex number_at(may_t f, may_t x, double point)
{
    may_complex_t z;
    const may_t value = may_replace(f, x, may_set_si_ui(lround(point * 1048576), 1048576));
    const bool known = value != NULL && may_constant_value(&z, value);
    may_error_clear();
    return known ? z.real + I * z.imag : NAN;
}

/* The increase over a range is compared with the midpoint rule, so a jump would show. The
 * integrands jump only between the panels. Returns whether the antiderivative has values at the
 * ends. */
static bool increases_rightly(may_t found, may_t f, may_t x, double lower, double upper)
{
    const double complex increase = number_at(found, x, upper) - number_at(found, x, lower);
    double complex area = 0;
    for (int k = 0; k < 32 * (upper - lower); k++) {
        area += number_at(f, x, lower + (k + 0.5) / 32) / 32;
    }
    ck_assert_msg(isnan(cabs(increase)) || cabs(area - increase) < 2e-3 * (1 + cabs(area)),
                  "%s gives %s", test_text(f), test_text(found));
    return !isnan(cabs(increase));
}

static void assert_areas(const char *const *inputs, size_t count, may_t x, double lower,
                         double upper)
{
    for (size_t i = 0; i < count; i += count / test_rounds(count)) {
        const may_t f = may_replace(test_parse(inputs[i]), variable(), x);
        const may_t found = may_antidiff_find(f, x);
        ck_assert_msg(may_found(found) && increases_rightly(found, f, x, lower, upper),
                      "%s is not solved", inputs[i]);
    }
}

START_TEST(cases_are_integrated_without_jumps)
{
    static const char *const steps[] = {"abs(x)",
                                        "x*abs(x - 1)",
                                        "abs(x^2 - 2)",
                                        "exp(-abs(x))",
                                        "abs(abs(x) - 1)",
                                        "abs(2*x + 1)*sin(x)",
                                        "max(x, x^2)",
                                        "abs(sin(x))*cos(x)",
                                        "sign(x - 1)*(x - 1)^2*exp(x)",
                                        "abs(x)*abs(x + 1)",
                                        "x*sign(abs(x))",
                                        "abs(exp(x) - 2)",
                                        "min(x, 1)*sign(x + 1)",
                                        "max(sin(x), 0)*cos(x)",
                                        "expand((x + 1)*exp(x)*sign(x - 1))"};
    static const char *const piecewises[] = {
        "piecewise(x < 0, 0, x < 1, x^2, 1/x)",
        "piecewise(abs(x) < 1, 1 - abs(x), 0)",
        "piecewise(x^2 < 4, 1, x)*piecewise(x > 1/2, exp(x), 3)",
        "piecewise(x < -1 or x > 2, x, x == 1, 7, sin(x))",
        "piecewise(1/x < 2, 1, x)",
        "piecewise(x <= 0, 1, log(x) < 0, x, 2)",
        "cos(piecewise(x < 1, 2*x, x))",
        "piecewise(x < 0, 1, acot(x))",
        "piecewise(x < 0.5, 1.5*x, 2)"};
    assert_areas(steps, MAY_COUNT(steps), may_assume(variable(), MAY_IS_REAL), -2.25, 2.75);
    assert_areas(piecewises, MAY_COUNT(piecewises), variable(), -2.25, 2.75);
    static const test_case_t cases[] = {
        {"integrate(piecewise(x < a, 0, x < a + 1, 1, 0), x)",
         "piecewise(a > x, 0, x < a + 1, x - a, 1)"},
        {"integrate(piecewise(x < 0, 0, 1/x), x)", "piecewise(x <= 0, 0, log(x))"},
        {"integrate(piecewise(x < 0, 1, x < 1, 2), x)", "piecewise(x < 0, x, x <= 1, 2*x)"},
        {"integrate(piecewise(a > 0, cos(x), x < 1, 2, 0), x)",
         "piecewise(a > 0, sin(x), x < 1, 2*x, 2)"},
        {"integrate(piecewise(a > 0, x), x)", "piecewise(a > 0, x^2/2)"}};
    assert_cases(cases, MAY_COUNT(cases));
    const may_t left = test_parse("[piecewise(sin(x) < 0, 1, 2)/x^2, piecewise(a*x == 0, 1, x), "
                                  "piecewise(x < 0, x^x, 1), piecewise(a > 0, x^x, 1)]");
    for (size_t i = 0; i < left->count; i++) {
        ck_assert(may_antidiff_find(left->child[i], variable()) == MAY_STAYS);
    }
}
END_TEST

/* The values of y and z are put in after the integration, and the range holds former jumps. */
START_TEST(answers_are_continuous_where_integrands_are)
{
    static const struct {
        const char *f;
        const char *values;
        double lower;
        double upper;
    } cases[] = {{"sqrt(1 + sin(x))", "[0, 0]", -2, 5},
                 {"sqrt(y - y*cos(z*x))", "[3, 2]", -0.5, 3.5},
                 {"sqrt(sin(x)^2)", "[0, 0]", -0.5, 3.5},
                 {"sqrt(1 + cos(0.5*x))", "[0, 0]", 6, 7},
                 {"1/sqrt(2 + tan(x)^2)", "[0, 0]", 1, 2},
                 {"sqrt(cosh(x) - 1)", "[0, 0]", -1, 0.5},
                 {"sqrt((x^2 - 1)^2)", "[0, 0]", -1.5, 1.5},
                 {"sqrt(x^2 + y*x^4)", "[2, 0]", -1, 0.5},
                 {"sqrt(x^2 + 2*y*x + y^2)/(x + z)", "[1, 3]", -2, 0},
                 {"1/(y + z*cos(x))", "[-3, 2]", 2, 4},
                 {"1/(y + z*cos(x))", "[3, -1]", 2, 4},
                 {"sin(x)/(y + z*sin(x))^2", "[2, 1]", 2, 4},
                 {"tan(x)/((y + tan(x))*(z + tan(x)))", "[1, -1/2]", 1, 2},
                 {"1/(x*sqrt(x^2 + y*x + z))", "[2, 3]", -4, -2},
                 {"sqrt(y + y*sec(x))", "[2, 0]", -0.5, 1},
                 {"1/sqrt(cos(x)*(y + cos(x)))", "[3, 0]", -0.5, 1},
                 {"1/sqrt(y + z*sec(x))", "[3, 2]", 2.5, 3},
                 {"cos(x)^y", "[2/3, 0]", -0.5, 0.75},
                 {"x/(2 + cos(x))", "[0, 0]", 2.5, 3.5},
                 {"x*cos(x^3)", "[0, 0]", -0.5, 1}};
    const may_t olds[] = {may_set_str("y"), may_set_str("z")};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(cases)); i++) {
        const may_t f = test_parse(cases[i].f);
        const may_t *news = test_parse(cases[i].values)->child;
        const may_t found = may_replace_all(may_antidiff(f, variable()), 2, olds, news);
        ck_assert_msg(found != NULL && !may_holds_binder(found) &&
                          increases_rightly(found, may_replace_all(f, 2, olds, news), variable(),
                                            cases[i].lower, cases[i].upper),
                      "%s has no area", cases[i].f);
    }
}
END_TEST

START_TEST(long_answers_are_made_compact)
{
    static const char *const inputs[] = {
        "(y + z*x)^5*(x + 2*y)^4",   "(y + z*x)^6/(x + y)^2",
        "(y + z*x)^4/(x + y)^(3/2)", "x^y*(1 + z*x^2)^2*(y + x^2)",
        "sinh(x)^6/(1 + cosh(x))",   "1/(x^(3/2)*(y + x^2)*(z + x^2)^2)",
        "(x + y)^3*log(z*x + 1)^2"};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(inputs)); i++) {
        const may_t plain = may_antidiff_find(test_parse(inputs[i]), variable());
        ck_assert_msg(may_query_size(assert_solved(inputs[i])) < 0.8 * may_query_size(plain),
                      "%s has a long answer", inputs[i]);
    }
}
END_TEST

START_TEST(functions_are_integrated_through_their_records)
{
    static const char *const inputs[] = {
        "acot(x)^2*x",     "x*asec(x)",    "acsc(x)/x^2",      "acoth(x)",
        "exp(asech(x/4))", "x*acsch(x)",   "x*erfc(x)",        "erfc(x)*exp(-x^2)",
        "exp(2*acoth(x))", "sin(acot(x))", "x*polylog(3, -x)", "polylog(2, -x^2)/x",
        "log(1 + x)/x",    "log(2 + x)/x", "x/(exp(x) + 1)",   "loggamma(x)*polygamma(0, x)"};
    assert_areas(inputs, MAY_COUNT(inputs), variable(), 1.5, 2);
    static const test_case_t cases[] = {
        {"integrate(x*erfc(x), x)", "erfc(x)*(2*x^2 - 1)/4 - x*exp(-x^2)/(2*sqrt(pi))"},
        {"integrate(asec(x)/x^2, x)", "sqrt(1 - 1/x^2) - asec(x)/x"},
        {"integrate(log(x + 2)/x, x)", "log(2)*log(x) - polylog(2, -x/2)"},
        {"integrate(polylog(s, 3*x)/x, x)", "polylog(s + 1, 3*x)"}};
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

/* At each small value of a natural parameter the answer is right, or has a pole. */
START_TEST(special_values_of_a_parameter_are_not_lost)
{
    static const char *const inputs[] = {"sign(n*x)",
                                         "sign(n*x + n)^2",
                                         "abs(n*x)*x",
                                         "sign(n*x^2)",
                                         "max(n*x, 0)",
                                         "piecewise(n*x^2 > 0, 1, x)",
                                         "piecewise(exp(n*x) <= 1, 1, 0)",
                                         "abs(x - n)",
                                         "cos(n*x)*cos(x)",
                                         "sqrt(n*x^2)",
                                         "sqrt(x^2 + n)",
                                         "x*exp(-n*x^2)",
                                         "n/(1 + n*x^2)"};
    const may_t x = may_assume(variable(), MAY_IS_REAL);
    const may_t olds[] = {variable(), may_set_str("n")};
    const may_t n = may_assume(olds[1], MAY_IS_INTEGER | MAY_IS_NONNEGATIVE);
    size_t compared = 0;
    for (size_t i = 0; i < test_rounds(MAY_COUNT(inputs)); i++) {
        const may_t f = may_replace_all(test_parse(inputs[i]), 2, olds, (const may_t[]){x, n});
        const may_t found = may_antidiff_find(f, x);
        for (long k = 0; found != MAY_STAYS && k < 3; k++) {
            const may_t special = may_replace(found, n, may_set_si(k));
            ck_assert(special != NULL || may_met_pole());
            compared += increases_rightly(special, may_replace(f, n, may_set_si(k)), x, -0.5, 1.25);
        }
    }
    ck_assert_uint_ge(compared, 2 * test_rounds(MAY_COUNT(inputs)));
    /* An integer variable runs through the reals between. */
    const may_t f = may_replace(test_parse("cos(pi*x/2)^2"), variable(), n);
    assert_same(may_antidiff_find(f, n), may_div(n, MAY_TWO));
}
END_TEST

START_TEST(high_powers_and_multiples_are_not_expanded)
{
    static const test_case_t cases[] = {
        {"integrate(x*(x + 1)^(10^9 - 2), x)",
         "(x + 1)^1000000000/1000000000 - (x + 1)^999999999/999999999"},
        {"integrate(2*x*(x^2 + 1)^(10^9 - 1), x)", "(x^2 + 1)^1000000000/1000000000"},
        {"integrate(2*sin(10^9*x)*sin(x), x)",
         "sin(999999999*x)/999999999 - sin(1000000001*x)/1000000001"},
        {"integrate(1/(1 + x^(1/10^9)), x)", "integrate(1/(x^(1/1000000000) + 1), x)"},
        {"has(integrate((x - 1)^p*(3 - x)^(1/3), x), hyper([4/3, -p], [7/3], (3 - x)/2))", "true"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(long_sums_come_back_by_differentiation)
{

    const may_t x = variable();
    static const char *const inputs[] = {
        "expand((1 + x/2 - 3*y + sin(z))^7)", "expand((x + 1/x + y)^8)",
        "expand((x^2 + 1/x^2 + y)^8)",        "sum(k*x^(k^3), k, 1, 200)",
        "expand((sqrt(x) + y + 1)^8)",        "expand((y + z + 1)^8*(x*exp(x) + cos(x)))"};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(inputs)); i++) {
        const may_t f = test_parse(inputs[i]);
        assert_same(may_expand(may_diff(may_antidiff_find(f, x), x)), f);
    }
}
END_TEST

/* ---- Random functions, and their derivatives ---- */

static may_t random_function(uint64_t *seed, int depth)
{
    static const char *const leaves[] = {"x", "x",     "x",       "x",     "2*x", "x + 1",
                                         "3", "1 - x", "x^2 + 1", "x - y", "y",   "x^2 - 2"};
    static const char *const names[] = {"exp",  "exp", "log",  "log",   "sqrt",  "sqrt", "sin",
                                        "cos",  "tan", "atan", "asin",  "acos",  "sinh", "cosh",
                                        "tanh", "sec", "cot",  "asinh", "acosh", "atanh"};
    static const char *const exponents[] = {"2", "3", "-1", "-2", "1/3", "3/2", "y"};
    if (depth == 0 || test_below(seed, 6) == 0) {
        return test_parse(leaves[test_below(seed, MAY_COUNT(leaves))]);
    }
    const may_t a = random_function(seed, depth - 1);
    switch (test_below(seed, 10)) {
    case 0:
        return may_add(a, random_function(seed, depth - 1));
    case 1:
    case 2:
    case 3:
        return may_mul(a, random_function(seed, depth - 1));
    case 4:
        return may_div(a, random_function(seed, depth - 1));
    case 5:
        return may_pow(a, test_parse(exponents[test_below(seed, MAY_COUNT(exponents))]));
    default:
        return may_call(names[test_below(seed, MAY_COUNT(names))], 1, &a);
    }
}

/* Of `rounds` integrands, the share that are solved; none may be solved wrongly. */
static double share_solved(size_t rounds, may_t (*integrand)(uint64_t round))
{
    size_t tried = 0;
    size_t solved = 0;
    for (uint64_t round = 0; round < test_rounds(rounds); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t f = integrand(round);
        may_error_clear();
        if (f != NULL && f != MAY_ZERO) {
            const may_t found = answer_to(f);
            ck_assert_msg(found != NULL, "%s: %s", test_text(f), may_error_message());
            tried++;
            solved += found != MAY_STAYS &&
                      compare_slopes(found, f, TEST_GENERIC_POINTS, test_points) > 0;
        }
        may_release(mark);
    }
    if (getenv("MAY_TEST_LONG") != NULL) {
        printf("%zu of %zu are solved\n", solved, tried);
    }
    return (double)solved / (double)tried;
}

/* Every other one is brought to one fraction, which hides the rules that made it. */
static may_t random_derivative(uint64_t round)
{
    uint64_t seed = round;
    const may_t f = may_diff(random_function(&seed, 2 + (round % 3 == 0)), variable());
    return round % 2 != 0 ? may_normal(f) : f;
}

START_TEST(random_derivatives_are_never_integrated_wrongly)
{
    ck_assert(share_solved(getenv("MAY_TEST_LONG") ? 10000 : 100, random_derivative) > 0.9);
}
END_TEST

static may_t random_integrand(uint64_t round)
{
    return random_function(&round, 2);
}

START_TEST(random_functions_are_never_integrated_wrongly)
{
    ck_assert(share_solved(getenv("MAY_TEST_LONG") ? 3000 : 40, random_integrand) > 0.4);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_first_course_is_solved_in_its_own_forms);
    tcase_add_test(tests, harder_integrals_are_solved);
    tcase_add_test(tests, what_is_not_found_stays);
    tcase_add_test(tests, an_earlier_error_and_the_modulus_are_left_alone);
    tcase_add_test(tests, hidden_zeros_are_not_divided_by);
    tcase_add_test(tests, undefined_functions_and_floats);
    tcase_add_test(tests, cases_are_integrated_without_jumps);
    tcase_add_test(tests, answers_are_continuous_where_integrands_are);
    tcase_add_test(tests, long_answers_are_made_compact);
    tcase_add_test(tests, functions_are_integrated_through_their_records);
    tcase_add_test(tests, special_values_of_a_parameter_are_not_lost);
    tcase_add_test(tests, high_powers_and_multiples_are_not_expanded);
    tcase_add_test(tests, long_sums_come_back_by_differentiation);
    tcase_add_test(tests, random_derivatives_are_never_integrated_wrongly);
    tcase_add_test(tests, random_functions_are_never_integrated_wrongly);
}
