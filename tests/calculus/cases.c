/* Answers with cases: special values of parameters, nested ranges, and piecewise expressions. */

#include "values.h"

/* The output is a value, or NULL for an error. */
static void assert_values(const test_case_t *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *input = cases[i].input;
        const may_t value = test_script(NULL, input);
        const may_t expected = cases[i].output != NULL ? test_parse(cases[i].output) : NULL;
        ck_assert_msg(value == expected ||
                          (value != NULL && may_test_zero(may_sub(value, expected)) == MAY_YES),
                      "%s gives %s", input, test_text(value));

        may_error_clear();
    }
}

START_TEST(small_bounds)
{
    static const test_case_t cases[] = {
        {"subs(sum((-1)^k/binomial(n, k), k, 0, n), n, 5)", "0"},
        {"subs(sum(binomial(2*n, k)/binomial(n, k), k, 0, n), n, 3)", "28"},
        {"subs(sum(k^3*binomial(2*n, 2*k), k, 0, n), n, 1)", "1"},
        {"subs(sum(binomial(k, n)/3^k, k, n, -1), n, -3)", "0"},
        {"subs(product(1 + 3/(k + n - 1), k, 0, 2*n), n, 0)", "-2"},
        {"subs(sum(cos(2*pi*k/n), k, 1, n), n, 1)", "1"},
        {"subs(sum(cos(2*pi*k/n), k, 1, n), n, 1000)", "0"}};
    assert_values(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(an_inner_range_may_be_empty)
{
    static const test_case_t cases[] = {
        {"subs(sum(sum(1, j, 3*i, n), i, 1, n), n, 10)", "15"},
        {"subs(sum(sum(1, j, n, k), k, 0, 3), n, 2)", "3"},
        {"S(p) = sum(j, j, p, n); subs(sum(S(k), k, 1, 5), n, 2)", "5"},
        {"subs(subs(sum(sum(f(j), j, 2*i, n), i, 1, n), f(j), 1), n, 5)", "6"},
        {"sum(sum(j, j, k, 2)/2^k, k, 1, inf)", "2"},
        {"subs(sum(product(3, j, k, 2), k, 1, n), n, 5)", "15"},
        {"sum(sum(sum(1, l, j + 1, n), j, i + 1, n), i, 1, n)", "binomial(n, 3)"},
        {"sum(sum(j^k, j, 1, n), k, 1, 2)", "n*(n + 1)*(n + 2)/3"}};
    assert_values(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(integers_and_ends_are_not_generic)
{
    static const test_case_t cases[] = {
        {"sum(limit(x/(x + k - 70), x, 0), k, 0, inf)", "1"},
        {"sum(integrate(sin(k*x)*sin(3*x), x, 0, pi), k, 1, inf)", "pi/2"},
        {"assume([n, m], odd); subs(integrate(cos(n*x)*cos(m*x), x, 0, pi/2), [n = 5, m = -5])",
         "pi/4"},
        {"assume([m, n], integer); subs(sum((-1)^(m*k), k, 1, 2*n), [m = 4, n = 2])", "4"},
        {"assume(n, integer); subs(limit((x + n)*gamma(x), x, -n), n, 3)", "-1/6"},
        {"assume(n, integer); subs(limit(x/sin(x + pi*n/3), x, 0), n, 3)", "-1"},
        {"assume([m, n], integer); subs(sum((-1)^(m*k) + min(k, m), k, 1, 2*n), [m = 2, n = 2])",
         "11"},
        {"assume(n, integer); assume(a >= 0); subs(solve((x + a)/(x + n) - 2*a, x), [n = 0, a = "
         "0])",
         NULL},
        {"assume(n, integer); subs(limit(n^x, x, 0, 1), n, 0)", "0"},
        {"assume(n, integer); truncate(subs(series(sqrt(x^2 + n^2), x, 0, 2), n, 0))", "x"},
        {"assume(a >= 1); subs(limit(atan((a - 1)*x), x, inf), a, 1)", "0"},
        {"assume(0 <= a <= 1); subs(product(a, k, 0, inf), a, 1)", "1"},
        {"assume(b, real); subs(limit(x/(x + max(b, 0)), x, 0), b, -2)", "1"}};
    assert_values(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(telescoping_stops_at_a_pole)
{
    static const test_case_t cases[] = {
        {"sum(1/(3^k - 81) - 1/(3^(k + 1) - 81), k, 0, inf)", NULL},
        {"sum(1/(sqrt(k + 1) - 100) - 1/(sqrt(k) - 100), k, 1, inf)", NULL},
        {"assume(m, integer); subs(sum(1/((k - m)*(k - m + 1)), k, 0, inf), m, 3)", NULL},
        {"assume(m, integer); subs(sum(1/((k - m)*(k - m + 1)), k, 0, inf), m, -3)", "1/3"},
        {"sum(1/(2^k - 3) - 1/(2^(k + 1) - 3), k, 0, inf)", "-1/2"},
        {"sum(tan(k + 1) - tan(k), k, 0, n)", "tan(n + 1)"}};
    assert_values(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(assumptions_hold_in_their_range)
{
    static const test_case_t cases[] = {{"assume(x, negative); limit(abs(x)/x, x, 0, 1)", "1"},
                                        {"assume(0 < x <= 1); limit(floor(x), x, 1)", "0"},
                                        {"assume(k, odd); sum((-1)^k/2^k, k, 0, inf)", "2/3"},
                                        {"assume(k, odd); t = (-1)^k/2^k; sum(t, k, 0, inf)", NULL},
                                        {"assume(n, integer); limit(sin(pi*n)/n, n, 0)", "pi"},
                                        {"assume(x > 1); integrate(abs(x - 1), x, 0, 2)", "1"},
                                        {"assume(x, positive); series(abs(x), x, -1, 2)", NULL},
                                        {"assume(x, real); taylor(abs(x), x, 0, 2)", NULL}};
    assert_values(cases, MAY_COUNT(cases));
    const may_t x = test_parse("assume(x, positive)");
    ck_assert_ptr_null(may_limit(may_sign(x), x, may_neg(may_inf()), MAY_BOTH_SIDES));
    ck_assert_ptr_null(may_sum(may_abs(x), x, may_set_si(-2), may_set_si(2)));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(piecewise_expressions)
{
    static const test_case_t cases[] = {
        {"integrate(piecewise(x < 0, 0, x < 1, x^2, 1/x), x, -1, 2)", "1/3 + log(2)"},
        {"integrate(if(x^2 < 2, 1, 0), x, -inf, inf)", "2*sqrt(2)"},
        {"integrate(if(sin(x) > 0, 1, 0), x, 0, 10)", "2*pi"},
        {"integrate(integrate(if(x + y < 1, 1, 0), y, 0, 1), x, 0, 1)", "1/2"},
        {"subs(integrate(if(x < 1, x, 1), x, a, b), [a = 3, b = 0])", "-5/2"},
        {"sum(if(k == 0, 1, 1/k^2), k, 0, inf)", "1 + pi^2/6"},
        {"subs(sum(min(k, m), k, 1, n), [m = 5/2, n = 4])", "8"},
        {"subs(product(if(k != m, 2, 3), k, 1, n), [m = 2, n = 3])", "12"},
        {"limit(if(b < 0, sin(x)/x, x), x, 0)", "piecewise(b < 0, 1, 0)"},
        {"limit(if(x < 0, 0, 1), x, 0)", NULL}};
    assert_values(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, small_bounds);
    tcase_add_test(tests, an_inner_range_may_be_empty);
    tcase_add_test(tests, integers_and_ends_are_not_generic);
    tcase_add_test(tests, telescoping_stops_at_a_pole);
    tcase_add_test(tests, assumptions_hold_in_their_range);
    tcase_add_test(tests, piecewise_expressions);
}
