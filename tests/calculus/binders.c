/* Unevaluated integrals, sums, products and limits: their text, their bound symbols, and their
 * derivatives. */
#include <stdlib.h>

#include "support/expressions.h"

START_TEST(they_read_back_and_come_apart)
{
    static const char *const texts[] = {"integrate(f(x), x)", "integrate(f(x, y), x, a, inf)",
                                        "integrate(integrate(f(x, y), x, 0, y), y, 0, 1)"};
    for (size_t i = 0; i < MAY_COUNT(texts); i++) {
        const may_t x = test_parse(texts[i]);
        char *text = may_get_string(x);
        ck_assert_str_eq(text, texts[i]);
        free(text);
        ck_assert_int_eq(may_kind(x), MAY_UNEVALUATED);
        may_t operands[4];
        for (size_t j = 0; j < may_nops(x); j++) {
            operands[j] = may_op(x, j);
        }
        assert_same(may_call(may_get_name(x), may_nops(x), operands), x);
    }
}
END_TEST

START_TEST(the_symbol_is_bound)
{
    static const test_case_t cases[] = {
        {"indets(integrate(f(x, y), x, a, b))", "[a, b, y]"},
        {"indets(integrate(f(x), x, 0, x))", "[x]"},
        {"indets(integrate(f(x), x))", "[x]"},
        {"subs(x + integrate(f(x), x, 0, x), x, 2)", "integrate(f(x), x, 0, 2) + 2"},
        {"subs(integrate(f(x^2), x, 0, x^2), x^2, t)", "integrate(f(x^2), x, 0, t)"},
        {"subs(integrate(f(x, y), x, 0, 1), y, x)", "integrate(f(x1, x), x1, 0, 1)"},
        {"subs(integrate(f(x, x1, y), x, 0, 1), [x = y, y = x])",
         "integrate(f(x2, x1, x), x2, 0, 1)"},
        {"subs(integrate(f(x), x, 0, 1), f(x), g(x^2))", "integrate(g(x^2), x, 0, 1)"},
        {"subs(integrate(h(f(x), y), x, 0, 1), [f(x) = x^2, y = x])",
         "integrate(h(x1^2, x), x1, 0, 1)"},
        {"subs(integrate(f(x), x), x, t)", "integrate(f(t), t)"},
        {"degree(x^2*integrate(f(x), x, 0, 1), x)", "2"},
        {"expand(integrate(f((x + 1)^2), x, 0, 1))", "integrate(f(x^2 + 2*x + 1), x, 0, 1)"},
        {"normal((integrate(f(x), x)^2 - 1)/(integrate(f(x), x) - 1))", "integrate(f(x), x) + 1"},
        {"solve(x = integrate(f(x), x, 0, 1), x)", "[integrate(f(x), x, 0, 1)]"},
        {"solve(x*integrate(f(t), t, 0, y) = 1, x)", "[1/integrate(f(t), t, 0, y)]"},
        {"solve(x*integrate(exp(sin(a*t)), t, 0, 1) = 1, x)",
         "[1/integrate(exp(sin(a*t)), t, 0, 1)]"},
        {"[integrate(x^inf, x), integrate(sin(inf*x), x, 0, 1), limit(x^inf, x, inf)]",
         "[integrate(x^inf, x), integrate(sin(inf*x), x, 0, 1), limit(x^inf, x, inf)]"},
        {"[series(x^inf, x, 0, 2), product(k^inf, k, 1, n), integrate(f(inf), x)]",
         "[series(x^inf, x, 0, 2), product(k^inf, k, 1, n), x*f(inf)]"},
        {"integrate([x, [x^2 = 1]], x, 0, 1)", "[1/2, [1/3 = 1]]"},
        {"rewrite(y + integrate(f(x, y), x, 0, 1), y, x)", "x + integrate(f(x, y), x, 0, 1)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("subs(integrate(f(x), x), x, 2)", MAY_ERROR_ARGUMENT);
    assert_fails("subs(integrate(f(x, y), x), y, x)", MAY_ERROR_ARGUMENT);
    assert_fails("ccode(integrate(f(x), x, 0, y))", MAY_ERROR_ARGUMENT);
    assert_fails("coeff(sum(f(k)*x^k, k, 0, n), x, 2)", MAY_ERROR_ARGUMENT);
    /* The integral is zero. */
    assert_fails("solve(x*integrate(cos(exp(I*t)) - 1, t, 0, 2*pi) = 1, x)", MAY_ERROR_LIMIT);
    assert_fails("integrate(x, x, 0)", MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(derivatives)
{
    static const test_case_t cases[] = {
        {"diff(integrate(f(x), x), x)", "f(x)"},
        {"diff(integrate(f(x), x, 0, 1), x)", "0"},
        {"diff(integrate(f(x), x, x, x^2), x)", "2*x*f(x^2) - f(x)"},
        {"diff(integrate(f(t), t, x, inf), x)", "-f(x)"},
        {"diff(integrate(f(exp(t*x)), t, 0, x), x) - f(exp(x^2))",
         "integrate(t*derivative(f(exp(t*x)), [1])*exp(t*x), t, 0, x)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    /* An infinite range, a singular end, a step that moves, and a cut that does. */
    static const char *const unjustified[] = {"diff(integrate(f(t*x), t, 0, inf), x)",
                                              "diff(integrate(f(t)/sqrt(x - t), t, 0, x), x)",
                                              "diff(integrate(f(t)*sign(t - x), t, 0, 1), x)",
                                              "diff(integrate(f(t)*atan(1/(t - x)), t, 0, 1), x)"};
    for (size_t i = 0; i < MAY_COUNT(unjustified); i++) {
        ck_assert_int_eq(may_kind(test_parse(unjustified[i])), MAY_DERIVATIVE);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, they_read_back_and_come_apart);
    tcase_add_test(tests, the_symbol_is_bound);
    tcase_add_test(tests, derivatives);
}
