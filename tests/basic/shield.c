/* Commands on expressions that are far too long to multiply out. */
#include <stdio.h>

#include "support/expressions.h"

static void assert_with(const char *step, int levels, const test_case_t *cases, size_t count)
{
    may_script_t script = may_script_new();
    char text[200];
    snprintf(text, sizeof text, "f = x; for k in 1..%d { f = %s }; 1", levels, step);
    ck_assert_ptr_nonnull(test_script(script, text));
    for (size_t i = 0; i < count; i++) {
        const may_t value = test_script(script, cases[i].input);
        ck_assert_msg(value != NULL, "%s: %s", cases[i].input, may_error_message());
        ck_assert_msg(value == test_parse(cases[i].output), "%s in %s", cases[i].input, step);
    }
    may_script_free(script);
}

START_TEST(parameters_stay_as_they_are)
{
    static const test_case_t cases[] = {
        {"[iszero(f), iszero(f*(y + 1) - f*y - f)]", "[false, true]"},
        {"[coeff(a*f + 1, a) - f, op(solve(a*f = 1, a), 1) - 1/f]", "[0, 0]"},
        {"[degree(a^2*f + a, a), ldegree((a + f)^3 - f^3, a)]", "[2, 1]"},
        {"iszero(sum(k*f, k, 1, n) - f*n*(n + 1)/2)", "true"},
        {"has(solve([a + b*f = 1, a = b + hold(y + 1)], [a, b]), [hold(f)])", "false"}};
    static const char *const steps[] = {"f*sin(f) + f", "f^2 + f", "f*cosh(f) + k*f",
                                        "(f + 1)*(f + y)"};
    for (size_t i = 0; i < (may_testing.collect_always ? 1 : MAY_COUNT(steps)); i++) {
        assert_with(steps[i], i == 0 && !may_testing.collect_always ? 40 : 20, cases,
                    may_testing.collect_always ? 2 : MAY_COUNT(cases));
    }
}
END_TEST

START_TEST(shields_hide_no_zero)
{
    static const test_case_t cases[] = {
        {"z = (f + 1)^2 - f^2 - 2*f - 1; [degree(z*a^2 + a, a), solve(z*a^2 + a = 2, a)]",
         "[1, [2]]"},
        {"[iszero(sin(f)^2 + cos(f)^2 - 1), iszero(z + x/10^30)]", "[true, false]"},
        {"coeffs((a + f)^2, a) - [f^2, 2*f, 1]", "[0, 0, 0]"},
        {"abs(subs(coeff(f, x)*x/f - 1, x, 0.001)) < 10^-9", "true"}};
    if (!may_testing.collect_always) {
        assert_with("f*sin(f) + f", 20, cases, MAY_COUNT(cases));
    }
}
END_TEST

START_TEST(what_can_be_expanded_is)
{
    static const test_case_t cases[] = {
        {"[coeff(a*f, a) - expand(f), nterms(coeff(a*f, a))]", "[0, 33]"}};
    assert_with("f*(x + k) + 1", 31, cases, MAY_COUNT(cases));
    static const test_case_t refused[] = {
        {"f = x; for k in 1..30 { f = f*sin(f) + f }; solve(f = 1, x)", "?too deep"}};
    assert_scripts(refused, may_testing.collect_always ? 0 : MAY_COUNT(refused));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, parameters_stay_as_they_are);
    tcase_add_test(tests, shields_hide_no_zero);
    tcase_add_test(tests, what_can_be_expanded_is);
}
