/* The forms of subs, and parts of sums, derivatives and functions. */
#include "support/expressions.h"

START_TEST(forms_and_refusals)
{
    static const test_case_t cases[] = {
        {"subs(x^2 + y*z, x = 3, [y = z], z = 2)", "2*z + 9"},
        {"[subs(x/y, [x, y], [y, x]), subs(x/y, [x, y] = [1, 2]), subs(x, [], [])]",
         "[y/x, 1/2, x]"},
        {"subs(a*d, [[a, b], [c, d]], [[2, 0], [0, 3]])", "6"},
        {"subs(piecewise(x < 0, 1, 2), x < 0, true)", "1"},
        {"subs([3*a + 3*b + c, c - a - b, a + 2*b, exp(a + b + c), a^2 + a*b], a + b, u)",
         "[c + 3*u, c - u, a + 2*b, exp(c + u), a^2 + a*b]"},
        {"subs(g*m + g*M + m, m + M, u)", "g*u + m"},
        {"subs(a + b + c + d + e, a + b = u, c + d = v, e = a, a = 7)", "a + u + v"},
        {"subs(integrate(f(a + b + x), x, 0, 1), a + b, x)", "integrate(f(x + x1), x1, 0, 1)"},
        {"subs(diff(q(t), t, 3) + q(t), diff(q(t), t), v(t))", "q(t) + diff(v(t), t, 2)"},
        {"subs(diff(q(t), t, 3), q(t) = x, diff(q(t), t) = t^9, diff(q(t), t, 2) = t^2)", "2*t"},
        {"subs(diff(q(t), t, 2)*diff(q(t), t), q(t) = x, diff(q(t), t) = v)", "v*diff(q(t), t, 2)"},
        {"subs(diff(u(x, t), x, t) + diff(u(x, t), t), diff(u(x, t), x), x*t)",
         "x + diff(u(x, t), t)"},
        {"subs(diff(f(x), x) + f(0), f(x), sin(x))", "cos(x) + f(0)"},
        {"subs([f(f(y)), diff(f(2*x), x), f(a, b)], f(u_), u_^2)", "[y^4, 8*x, f(a, b)]"},
        {"subs([f(x), g(x), diff(f(x), x)], f = g, g = sin)", "[g(x), sin(x), diff(g(x), x)]"},
        {"subs(f(x) + f(0) + a, f(0) = 7, f(u_) = a*u_, a = f(1), x = 2)", "2*a + f(1) + 7"},
        {"subs(sin(x)*cos(x), sin(u_) = u_, cos = g, x = pi)", "pi*g(pi)"},
        {"subs(integrate(f(x), x, 0, 1), f(u_), u_*x)", "x/2"},
        {"subs(diff(u(x, t), t) - diff(u(x, t), x, 2), u(a_, b_), exp(-b_)*sin(a_))", "0"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {"subs(x, \"x\", 2)",
                                          "subs(x + y, [x, y], [1])",
                                          "subs(x + y, [x, y], 1)",
                                          "subs(x, x == 1)",
                                          "subs(x + y, x == 1, y == 2)",
                                          "subs(x, y, z = 2)",
                                          "subs(x, x = 1, 2)",
                                          "subs(x + y, x, 1, y, 2)",
                                          "subs(x, [[x = 1]])",
                                          "subs(f(x), f, x^2)",
                                          "subs(exp(x), exp, g)",
                                          "subs(x^2, a_^2, 1)",
                                          "subs(f(x), f(a_) = 1, f = g)",
                                          "subs(diff(abs(a + x + c), x), a + x, u)",
                                          "subs(diff(abs(f(x)), x), f(u_), u_*x)"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
}
END_TEST

/* Putting the sum back undoes it, and a planted multiple is always found. */
START_TEST(parts_of_random_sums)
{
    uint64_t seed = 11;
    const may_t u = may_set_str("u");
    const may_t old = test_parse("3*p^2 - p*q/2 + 1");
    for (size_t round = 0; round < test_rounds(44); round++) {
        may_mark_t mark;
        may_mark(mark);
        const int family = (int)(round % TEST_EXACT_FAMILIES);
        const may_t factor = test_random_sum(&seed, family, 1 + round);
        const may_t rest = may_mul(test_random_sum(&seed, family, 5), test_parse("q^3"));
        const may_t whole = may_expand(may_add(may_mul(factor, old), rest));
        assert_same(may_expand(may_replace(whole, old, u)),
                    may_expand(may_add(may_mul(factor, u), rest)));
        const may_t own = may_add(may_op(whole, 0), may_op(whole, may_nops(whole) / 2));
        const may_t replaced = may_replace(whole, own, u);
        ck_assert_int_eq(may_contains(replaced, u), MAY_YES);
        assert_same(may_expand(may_replace(replaced, u, own)), whole);
        may_release(mark);
    }
}
END_TEST

/* The evaluator of the tests takes f(z) for z^2 + 1. */
START_TEST(a_definition_keeps_values_and_commutes_with_diff)
{
    uint64_t seed = 12;
    size_t compared = 0;
    const may_t rule = test_parse("f(z_) = z_^2 + 1");
    const may_t x = may_set_str("x");
    for (size_t round = 0; round < test_rounds(150); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t inner = may_call("f", 1, (may_t[]){test_random_expression(&seed, 1, true)});
        const may_t e =
            may_replace(test_random_expression(&seed, 2, true), may_set_str("y"), inner);
        const may_t forms[] = {e, may_subs(e, rule), may_subs(may_diff(e, x), rule),
                               may_diff(may_subs(e, rule), x)};
        for (size_t i = 0; i < MAY_COUNT(forms); i += 2) {
            const test_value_t a = test_evaluate(forms[i], test_points);
            const test_value_t b = test_evaluate(forms[i + 1], test_points);
            if (test_defined(a) && test_defined(b)) {
                ck_assert_msg(test_close(a, b), "%s", test_text(e));
                ck_assert_int_eq(may_contains(forms[1], may_set_str("f")), MAY_NO);
                compared++;
            }
        }
        may_error_clear();
        may_release(mark);
    }
    ck_assert_uint_gt(compared, test_rounds(150));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, forms_and_refusals);
    tcase_add_test(tests, parts_of_random_sums);
    tcase_add_test(tests, a_definition_keeps_values_and_commutes_with_diff);
}
