/* The changes of antiderivatives along the real line, against the trapezoid rule on small cells. */
#include <math.h>

#include "expr/form/binding.h"
#include "support/expressions.h"

enum {
    CELLS = 80
};

/* An integrand, and the values that its parameters get after the integration. */
static const char *const integrands[][2] = {
    /* at the multiples of pi/2 */
    {"sqrt(a + a*cos(x))*sec(x)^2", "a = 3/2"},
    {"sqrt(a + a*csc(x))", "a = -2"},
    {"sqrt(1 - sin(2*x + 1))/(3 + 3*sin(2*x + 1))", ""},
    {"(b*cos(x))^(3/2)*(2 + cos(x))/cos(x)^(5/2)", "b = 2"},
    {"1/sqrt(a + b*cot(x)^2)", "a = 3, b = 1/2"},
    {"1/(a + b*cos(x)^3)", "a = -3, b = 2"},
    {"1/(a + b*cos(x) + a*sin(x))", "a = 1, b = 3"},
    {"sqrt(a*cot(x)^2)", "a = 2"},
    {"(sin(x)^2)^(1/3)", ""},
    {"(b*tan(x)^2)^p", "b = 2, p = 1/5"},
    {"(b*cot(x)^2)^p", "b = 2, p = 2/3"},
    {"(a*cos(x)^2)^p", "a = 2, p = 2/3"},
    {"sec(x)*sqrt(a + b*sec(x))", "a = 3, b = 1"},
    {"cos(x)/(3 + 2*sec(x)^2)^(3/2)", ""},
    /* with heights that change from period to period */
    {"x*sqrt(1 + cos(x))", ""},
    {"x^2*atan(cot(x + a))", "a = 1/3"},
    {"exp(a*x)*sqrt(sin(x)^2)", "a = -1/3"},
    {"exp(x)/(3 + cos(x)^2)", ""},
    /* at other angles */
    {"sqrt((2*sin(x) - 1)^2)", ""},
    {"x*sqrt(1 + cos(x^2))", ""},
    {"x/(a + b*sin(x^2))", "a = 3, b = 2"},
    {"(c*x)^(n - 1)/(a + b*sec(x^n))", "a = 2, b = 3, c = 2, n = 3/2"},
    {"1/sqrt(4 + cos(x) - 2*sin(x))", ""},
    {"sqrt(a + b*cos(x) + c*sin(x))", "a = 4, b = -2, c = 1"},
    {"sqrt(5 + 3*cos(x) + 4*sin(x))", ""},
    {"sqrt(1 + 2*sin(x)*cos(x))", ""},
    {"sqrt(sqrt(b^2 + c^2) + b*cos(x) + c*sin(x))", "b = 1, c = -2"},
    /* at single points */
    {"x*acot(a*x)", "a = -2"},
    {"x*acot(x)^2", ""},
    {"1/(a + b*coth(x + 1)^2)", "a = 2, b = 3"},
    {"(a + b*x^3)^(2/3)", "a = 4, b = 1"},
    {"acos(a*x^2 - 1)^2", "a = 1/8"},
    {"exp(-x^n)", "n = 2"},
    {"x*sqrt((a + b*x^3)^2)", "a = -2, b = 3"},
    {"sqrt((a + b*x^2)^2)", "a = -2, b = 3"},
    {"sqrt((a + b*x^2)^2)", "a = 2, b = 3"},
    {"sqrt((a + b*x)^2)/(x + 5)", "a = 1, b = -2"},
    {"sqrt((exp(x) - 2)^2)", ""},
    {"(x^2)^(1/3)/(1 + x^2)", ""},
    {"1/(x*(a + b/x^2))", "a = 1, b = 2"},
    {"exp(-1/x^2)", ""},
    {"x^2*b^(c/(a + x)^2)", "a = 1, b = 1/2, c = 3"},
    {"1/(a*x + sqrt(b + x^2))", "a = 2, b = 3"},
    {"1/(x - b + sqrt(x^2 + c))^2", "b = -2, c = 1"},
    /* where an argument could cross a cut */
    {"x/(1 - a*cos(x))", "a = 1/2"},
    {"x/(a + b*cos(x))", "a = 3, b = 2"},
    {"x/(a + b*sin(x))", "a = -3, b = 2"},
    {"x*log(x^2 + 2)/(x^2 + 5)", ""},
    {"log(x^2 + 1)/(x^2 + x + 3)", ""},
    {"1/((x^2 + a)*sqrt(x^2 + b*x + 3))", "a = 2, b = 1"},
    {"1/sqrt(1 + 3/(x^2 + x + 1))", ""},
    {"1/(a + b*x^4 + x^8)", "a = 3, b = 1"}};

static bool is_hyper(may_t part)
{
    return may_is_call_of(part, MAY_FUNCTION_HYPER);
}

/* The tests' evaluator takes no lists, as hyper has. */
static test_value_t at(may_t e, long double x)
{
    if (may_holds_part(e, is_hyper)) {
        e = may_evalf(may_replace(e, may_set_str("x"), may_set_d((double)x)), 0);
    }
    return test_evaluate(e, &(test_point_t){{x, 0, 0}});
}

/* Counts the cells on which f is real and small, and fails if an area is wrong there. */
static size_t check_cells(may_t f, may_t antiderivative, const char *text)
{
    const long double width = 0.1173L;
    size_t checked = 0;
    for (size_t i = 0; i < CELLS; i++) {
        const long double start = width * (long double)i - 4.7L;
        test_value_t area = 0;
        long double highest = 0;
        bool real = true;
        for (int k = 0; k <= 4; k++) {
            const test_value_t value = at(f, start + width * k / 4);
            real = real && fabsl(cimagl(value)) <= 1e-12L * cabsl(value);
            highest = fmaxl(highest, cabsl(value));
            area += value * width / (k % 4 == 0 ? 8 : 4);
        }
        const test_value_t change = at(antiderivative, start + width) - at(antiderivative, start);
        if (real && highest < 8 && test_defined(change)) {
            ck_assert_msg(cabsl(change - area) <= width * highest / 4 + 1e-9L,
                          "that of %s jumps after %Lg", text, start);
            checked++;
        }
    }
    return checked;
}

static void assert_continuous(const char *prelude, const char *integrand, const char *values)
{
    char text[256];
    (void)snprintf(text, sizeof text, "%s f = %s; subs([f, integrate(f, x)], [%s])", prelude,
                   integrand, values);
    const may_t pair = test_script(NULL, text);
    ck_assert_msg(pair != NULL && !may_holds_binder(pair), "%s stays", integrand);
    ck_assert_uint_ge(check_cells(pair->child[0], pair->child[1], integrand), CELLS / 8);
}

START_TEST(changes_are_areas)
{
    may_testing.collect_always = may_testing.collect_always && _i % 6 == 0;
    const char *const *entry = integrands[(size_t)_i * TEST_STRIDE];
    assert_continuous("", entry[0], entry[1]);
}
END_TEST

START_TEST(a_pole_of_an_angle_is_passed)
{
    may_testing.collect_always = false;
    assert_holds("F = integrate(x*sin(1 + 1/x)^2, x); "
                 "abs(evalf(subs(F, x, 1/1000) - subs(F, x, -1/1000))) < 1e-5");
}
END_TEST

START_TEST(assumptions_are_kept)
{
    may_testing.collect_always = false;
    assert_continuous("assume(x, real);", "1/abs(csc(x))", "");
    assert_continuous("assume(0 < a and a < 1);", "sqrt(1 + a*cos(x))*sqrt(sin(x)^2)", "a = 1/2");
    assert_holds("assume(x, positive); not has(integrate(x*acot(x)^2, x), pi)");
}
END_TEST

/* The heights of the first are sine integrals, whose sum has no closed form. The amplitude of the
 * second crosses a cut. */
START_TEST(an_answer_that_would_jump_stays)
{
    may_testing.collect_always = false;
    assert_holds("kind(integrate(sqrt(1 + sin(x))/x, x)) == kind(integrate(x^x, x))");
    assert_holds("kind(integrate(1/sqrt((x^2 + 2)*(x^2 + x + 2)), x)) == kind(integrate(x^x, x))");
    assert_holds("abs(evalf(integrate(sqrt(1 + sin(x))/x, x, 1, 2)) - 0.968163654) < 1e-8");
}
END_TEST

START_TEST(limits_reach_the_cuts_of_series)
{
    static const test_case_t cases[] = {
        {"limit(sqrt(1 - x)*hyper([1, 1], [3/2], x), x, 1, -1)", "pi/2"},
        {"simplify(limit(polylog(2, 2 + I*x), x, 0, 1) - limit(polylog(2, 2 + I*x), x, 0, -1))",
         "2*I*log(2)*pi"}};
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, changes_are_areas, 0, MAY_COUNT(integrands) / TEST_STRIDE);
    tcase_add_test(tests, a_pole_of_an_angle_is_passed);
    tcase_add_test(tests, assumptions_are_kept);
    tcase_add_test(tests, an_answer_that_would_jump_stays);
    tcase_add_test(tests, limits_reach_the_cuts_of_series);
}
