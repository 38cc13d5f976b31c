/* The special and the reciprocal functions: exact values against numeric ones, and derivatives
 * against difference quotients. */
#include <stdlib.h>

#include "expr/function/function.h"
#include "support/expressions.h"

START_TEST(exact_values_have_their_forms)
{
    static const test_case_t cases[] = {
        {"[sec(-x), csc(-x), cot(x + pi), sec(x + pi/2), csc(x + pi/2)]",
         "[sec(x), -csc(x), cot(x), -csc(x), sec(x)]"},
        {"[sec(I*x), csc(I*x), cot(I*x), coth(I*x)]",
         "[sech(x), -I*csch(x), -I*coth(x), -I*cot(x)]"},
        {"[cot(pi/2), sec(acos(x)), sech(-inf), erf(0), erf(-x)]", "[0, 1/x, 0, 0, -erf(x)]"},
        {"[erfi(-x), erfi(I*x), erf(-I*x), erfi(inf), Si(-x), Si(0), Si(-inf)]",
         "[-erfi(x), I*erf(x), -I*erfi(x), inf, -Si(x), 0, -pi/2]"},
        {"[Ei(inf), Ei(-inf), Ei(-I*inf), Ci(inf), Ci(-inf), Ci(-x)]",
         "[inf, 0, -I*pi, 0, I*pi, Ci(-x)]"},
        {"[zeta(0), zeta(-1), zeta(-10^30), zeta(3), zeta(inf)]", "[-1/2, -1/12, 0, zeta(3), 1]"},
        {"[polygamma(0, 3), polygamma(2, 1), polygamma(1, 1/2)]",
         "[polygamma(0, 1) + 3/2, -2*zeta(3), pi^2/2]"},
        {"[lambertw(-exp(-1)), lambertw(exp(1)), lambertw(-pi/2), lambertw(-log(2)/2)]",
         "[-1, 1, I*pi/2, -log(2)]"},
        {"[lambertw(-2*exp(-2)), lambertw(x*exp(x))]",
         "[lambertw(-2*exp(-2)), lambertw(x*exp(x))]"},
        {"[binomial(-3, 2), binomial(2, 5), binomial(x, -1), binomial(1/2, 2), binomial(1, 1/2)]",
         "[6, 0, 0, -1/8, 4/pi]"},
        {"[binomial(x, 2), binomial(10^20, 10^20 - 1), binomial(-3.0, 3), binomial(x, x)]",
         "[x*(x - 1)/2, 100000000000000000000, -10.0, binomial(x, x)]"},
        {"[atan2(0, -1), atan2(0, 0), atan2(-1, 0), atan2(1, -inf), atan2(y, 1)]",
         "[pi, 0, -pi/2, pi, atan2(y, 1)]"},
        {"[max(y, x, 2, 1, x), min([3, 1/2, 0.75]), max(x, -inf), min(x, -inf), max(pi)]",
         "[max(x, max(y, 2)), 1/2, x, -inf, pi]"},
        {"max(a, max(b, c)) - max(max(c, a), b)", "0"},
        {"diff(max(x, 0), x)", "piecewise(x > 0, 1, 0)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const poles[] = {
        "sec(pi/2)", "csc(0)",  "cot(pi)",         "coth(0)",
        "csch(0.0)", "zeta(1)", "zetaderiv(2, 1)", "binomial(-1, 1/2)",
        "Ei(0)",     "Ci(0)",   "Ei(0.0)"};
    for (size_t i = 0; i < MAY_COUNT(poles); i++) {
        assert_fails(poles[i], MAY_ERROR_DIVISION);
    }
    assert_fails("max(x, I)", MAY_ERROR_ARGUMENT);
    assert_fails("max(1, exp(I))", MAY_ERROR_ARGUMENT);
    assert_fails("min([])", MAY_ERROR_ARGUMENT);
    assert_fails("zetaderiv(-1, x)", MAY_ERROR_ARGUMENT);
    assert_fails("binomial(10^30, 10^20)", MAY_ERROR_LIMIT);
    assert_fails("binomial(1/3, 10^20)", MAY_ERROR_LIMIT);
}
END_TEST

static test_value_t value_of(may_t x)
{
    return test_evaluate(may_evalf(x, 0), test_points);
}

/* The bare node goes to its ball, past every rule. */
static size_t compare_with_ball(may_function_id_t id, may_t first, may_t second)
{
    const may_t arguments[] = {first, second};
    const may_t exact = may_apply(id, arguments);
    const may_t bare = may_function_node(id, arguments);
    const test_value_t expected =
        exact != NULL && exact != bare ? value_of(bare) : __builtin_nanl("");
    may_error_clear();
    ck_assert_msg(!test_defined(expected) || test_close(expected, value_of(exact)), "%s is not %s",
                  test_text(bare), test_text(exact));
    return test_defined(expected);
}

START_TEST(exact_values_are_the_numeric_ones)
{
    size_t compared = 0;
    for (long k = -70; k <= 130; k += may_testing.collect_always ? 5 : 1) {
        const may_t angle = may_mul(may_set_si_ui(k, 120), may_pi());
        const may_t halves = may_set_si_ui(k % 13, 2);
        for (may_function_id_t id = MAY_FUNCTION_SEC; id <= MAY_FUNCTION_COT; id++) {
            compared += compare_with_ball(id, angle, NULL);
            compared += compare_with_ball(id, may_add(angle, may_i()), NULL);
            compared += compare_with_ball(id + 3, may_mul(angle, may_i()), NULL);
        }
        compared += compare_with_ball(MAY_FUNCTION_ZETA, may_set_si(k % 31), NULL);
        compared += compare_with_ball(MAY_FUNCTION_POLYGAMMA, may_set_si(labs(k) % 4), halves);
        compared += compare_with_ball(MAY_FUNCTION_ZETADERIV, may_set_si(labs(k) % 2), halves);
        compared += compare_with_ball(MAY_FUNCTION_BINOMIAL, halves, may_set_si_ui(k % 9, 2));
        compared += compare_with_ball(MAY_FUNCTION_ATAN2, may_set_si(k % 3), halves);
        compared +=
            compare_with_ball(MAY_FUNCTION_LAMBERTW, may_mul(halves, may_exp(halves)), NULL);
        compared +=
            compare_with_ball(MAY_FUNCTION_LAMBERTW, may_mul(halves, may_log(MAY_TWO)), NULL);
    }
    ck_assert_uint_gt(compared, test_rounds(1200));
}
END_TEST

START_TEST(integral_functions_agree_with_their_series)
{
    static const char *const names[] = {"erf", "erfi", "Ei", "Si", "Ci"};
    static const char *const points[] = {"7/10 + 2*I/5", "-6/5 - I/2", "-13/10", "5/2", "-2*I"};
    for (size_t i = 0; i < MAY_COUNT(names) * MAY_COUNT(points); i++) {
        const char *name = names[i / MAY_COUNT(points)];
        const may_t point = test_parse(points[i % MAY_COUNT(points)]);
        ck_assert_msg(test_close(test_function(name, test_evaluate(point, test_points)),
                                 value_of(may_call(name, 1, &point))),
                      "%s at %s", name, test_text(point));
    }
}
END_TEST

/* Si has a maximum at pi, Ci one at pi/2, and Ei falls on the negative axis. */
START_TEST(intervals_of_integral_functions_hold_their_extremes)
{
    static const char *const rows[] = {"[Si(x), 1, 5, pi]", "[Ci(x), 1/2, 4, pi/2]",
                                       "[Ei(x), -3, -1, -3]", "[erfi(x), -1, 2, 2]"};
    const may_t x = may_set_str("x");
    for (size_t i = 0; i < MAY_COUNT(rows); i++) {
        const may_t row = test_parse(rows[i]);
        const may_t range = may_equation(x, may_list(2, row->child + 1));
        const may_t excess = may_sub(may_op(may_evalr(row->child[0], range, 0), 1),
                                     may_replace(row->child[0], x, row->child[3]));
        const long double value = creall(value_of(excess));
        ck_assert_msg(value >= 0 && value < 0.1L, "%s is off by %Lg", rows[i], value);
    }
    assert_fails("evalr(Ei(x), x = [-1, 1])", MAY_ERROR_DIVISION);
    assert_fails("evalr(Ci(x), x = [-2, -1])", MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(derivatives_are_limits_of_quotients)
{
    static const char *const calls[] = {"sec(x)",
                                        "csc(x)",
                                        "cot(x)",
                                        "sech(x)",
                                        "csch(x)",
                                        "coth(x)",
                                        "erf(x)",
                                        "erfi(x)",
                                        "Ei(x)",
                                        "Si(x)",
                                        "Ci(x)",
                                        "zeta(x)",
                                        "zetaderiv(2, x)",
                                        "polygamma(1, x)",
                                        "lambertw(x)",
                                        "binomial(x, 1/3)",
                                        "binomial(2*x, x^2)",
                                        "atan2(x, 2)",
                                        "atan2(x^2 + 1, 3*x)"};
    static const char *const points[] = {"7/10 + 2*I/5", "-6/5 - I/2", "-13/10", "3/5"};
    const may_t x = may_set_str("x");
    const may_t step = test_parse("10^-20");
    for (size_t i = 0; i < MAY_COUNT(calls) * MAY_COUNT(points); i++) {
        const may_t f = test_parse(calls[i / MAY_COUNT(points)]);
        const may_t point = test_parse(points[i % MAY_COUNT(points)]);
        const may_t rise =
            may_sub(may_replace(f, x, may_add(point, step)), may_replace(f, x, point));
        ck_assert_msg(test_close(value_of(may_div(rise, step)),
                                 value_of(may_replace(may_diff(f, x), x, point))),
                      "%s at %s", test_text(f), test_text(point));
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, exact_values_have_their_forms);
    tcase_add_test(tests, exact_values_are_the_numeric_ones);
    tcase_add_test(tests, integral_functions_agree_with_their_series);
    tcase_add_test(tests, intervals_of_integral_functions_hold_their_extremes);
    tcase_add_test(tests, derivatives_are_limits_of_quotients);
}
