/* Calls and their derivatives as variables, and mixed derivatives. */
#include "support/expressions.h"

START_TEST(results_and_refusals)
{
    static const test_case_t cases[] = {
        {"[diff(x^2*y^3, x, y), diff(x^2*y^3, x, 2, y), diff(x^2*y^3, [y, 2, x]), diff(x, [])]",
         "[6*x*y^2, 6*y^2, 12*x*y, x]"},
        {"diff(t*q(t)^2*diff(q(t), t) + q(t - 1), q(t))", "2*t*q(t)*diff(q(t), t)"},
        {"diff(diff(f(q(t)), t), q(t), diff(q(t), t))", "derivative(f(q(t)), [2])"},
        {"diff(piecewise(diff(q(t), t) == 0, q(t), q(t)^2), q(t))",
         "piecewise(diff(q(t), t) == 0, 1, 2*q(t))"},
        {"diff(q(t)*integrate(q(t), t) + integrate(f(s)*q(t), s, 0, 1), q(t))",
         "integrate(q(t), t) + integrate(f(s), s, 0, 1)"},
        {"jacobian([a(t)*b(t), diff(a(t), t)^2], [a(t), diff(a(t), t)])",
         "[[b(t), 0], [0, 2*diff(a(t), t)]]"},
        {"solve(diff(q(t), t) = exp(t)*q(t), q(t))", "[diff(q(t), t)*exp(-t)]"},
        {"solve(L*diff(i(t), t) = integrate(i(t), t), diff(i(t), t))", "[integrate(i(t), t)/L]"},
        {"solve([x(1) + x(2) = y, x(1) - x(2) = 1, y = 3], [x(1), x(2), y])",
         "[x(1) = 2, x(2) = 1, y = 3]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {"diff(x, sin(x))",
                                          "diff(x, x, 1, 2)",
                                          "diff(x, [x, y], 2)",
                                          "diff(x, x, 1/2)",
                                          "sum(diff(x^3, x, k), k, 1, n)",
                                          "diff(abs(q(t)), q(t))",
                                          "diff(diff(abs(q(t)), t), diff(q(t), t))",
                                          "diff(integrate(q(t)^2, t, 0, 1), q(t))",
                                          "diff(sum(x(k)^2, k, 1, n), x(1))",
                                          "diff(x(floor(real(k))), x(1))",
                                          "jacobian([x], [[x]])",
                                          "solve([f(x(t), y(t)) = 1, x(t) = y(t)], [x(t), y(t)])"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
}
END_TEST

START_TEST(calls_behave_as_symbols_do)
{
    uint64_t seed = 31;
    const may_t rules = test_parse("[x = q(t), y = diff(q(t), t), z = diff(q(t), t, 2)]");
    for (size_t round = 0; round < test_rounds(120); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t e = round % 4 == 0 ? test_random_sum(&seed, (int)(round / 4 % 2), 50)
                                       : test_random_expression(&seed, 3, true);
        const may_t rule = may_op(rules, round % 3);
        const may_t found = may_diff(may_subs(e, rules), may_op(rule, 1));
        const may_t back =
            may_subs(found, test_parse("[q(t) = x, diff(q(t), t) = y, diff(q(t), t, 2) = z]"));
        const test_value_t expected = test_evaluate(may_diff(e, may_op(rule, 0)), test_points);
        ck_assert_ptr_nonnull(back);
        ck_assert_msg(!test_defined(expected) ||
                          test_close(expected, test_evaluate(back, test_points)),
                      "%s", test_text(e));
        may_release(mark);
    }
}
END_TEST

START_TEST(a_double_pendulum_keeps_its_energy)
{
    const may_t rate = test_script(
        NULL, "q = [a(t), b(t)]; v = diff(q, t)\n"
              "x = sin(a(t)) + l*sin(b(t)); y = -cos(a(t)) - l*cos(b(t))\n"
              "T = v[1]^2/2 + m*(diff(x, t)^2 + diff(y, t)^2)/2; V = g*(m*y - cos(a(t)))\n"
              "motion = diff(jacobian([T - V], v)[1], t) - jacobian([T - V], q)[1]\n"
              "normal(subs(diff(T + V, t), solve(motion, diff(q, t, 2))))");
    assert_same(rate, may_set_si(0));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, results_and_refusals);
    tcase_add_test(tests, calls_behave_as_symbols_do);
    tcase_add_test(tests, a_double_pendulum_keeps_its_energy);
}
