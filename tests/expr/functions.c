/* The forms of the functions' exact values, and their numeric values against independent ones.
 * records.c holds all else against those. */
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
         "[3/2 - EulerGamma, -2*zeta(3), pi^2/2]"},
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
        {"[acot(-1), asec(-2), acsc(-inf), acoth(0), asech(2), asech(I*inf), erfc(-inf)]",
         "[-pi/4, 2*pi/3, 0, I*pi/2, I*pi/3, asech(I*inf), 2]"},
        {"[loggamma(1/2), polylog(-2, x), polylog(3, -1)]",
         "[log(sqrt(pi)), (x^2 + x)/(1 - x)^3, -3*zeta(3)/4]"},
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

/* On the cuts too. */
START_TEST(values_agree_with_formulas_and_series)
{
    const may_t points =
        test_parse("[7/10 + 2*I/5, -6/5 - I/2, -13/10, 5/2, 1/3, -1/3, 2*I, -2*I, I/3, -I/3]");
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        for (size_t i = 0; i < may_nops(points) && may_functions[id]->arity == 1; i++) {
            const char *name = may_functions[id]->name;
            const may_t point = may_op(points, i);
            if (may_has_trait(may_functions[id], MAY_TRAIT_OF_REALS) && !may_rational_p(point)) {
                ck_assert_ptr_null(may_call(name, 1, &point));
                may_error_clear();
                continue;
            }
            ck_assert_msg(test_close(test_function(name, test_evaluate(point, test_points)),
                                     value_of(may_call(name, 1, &point))),
                          "%s at %s", name, test_text(point));
        }
    }
}
END_TEST

/* Where the test's evaluator has no formula. The digits are mpmath's. */
START_TEST(special_values_have_their_digits)
{
    static const test_case_t cases[] = {
        {"evalf(erfc(-1 + 2*I), 9)", "0.463356434 + 5.0491437*I"},
        {"evalf(erfc(9), 9)", "4.13703175e-37"},
        {"evalf(loggamma(-5/2), 9)", "-0.0562437165 - 9.42477796*I"},
        {"evalf(loggamma(-3 - I/2), 9)", "-1.44514136 + 10.3658576*I"},
        {"evalf(polylog(2, 3), 9)", "2.32018042 - 3.4513923*I"},
        {"evalf(polylog(3, 3 + I/4), 9)", "3.46470505 + 2.08982019*I"},
        {"evalf(polylog(1/2, -4), 9)", "-1.19912301"},
        {"evalf(lambertw(-2), 9)", "0.172816003 + 1.67368641*I"},
        {"evalf(polygamma(2, -3/2 + I), 9)", "-0.121902023 + 0.308889233*I"},
        {"evalf(zetaderiv(2, -1/2 + I), 9)", "0.0604107703 - 0.341219042*I"},
        {"evalf(binomial(-5/2, 1/4 + I), 9)", "20.7224446 + 2.51181146*I"},
    };
    assert_cases(cases, MAY_COUNT(cases));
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

void test_suite(TCase *tests)
{
    tcase_add_test(tests, exact_values_have_their_forms);
    tcase_add_test(tests, values_agree_with_formulas_and_series);
    tcase_add_test(tests, special_values_have_their_digits);
    tcase_add_test(tests, intervals_of_integral_functions_hold_their_extremes);
}
