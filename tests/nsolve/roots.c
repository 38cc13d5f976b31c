/* Numeric roots against exact ones, and against changes of sign on a fine grid. */
#include <math.h>
#include <stdio.h>

#include "support/expressions.h"

START_TEST(they_are_the_exact_roots)
{
    static const test_case_t cases[] = {
        {"nsolve(x*exp(x) = 1, x, 5, digits = 200) == evalf(lambertw(1), 200)", "true"},
        {"nsolve(exp(x) = x + 2, x, [-inf, inf]) == evalf(-[lambertw(-exp(-2)), lambertw(-exp(-2), "
         "-1)] - [2, 2])",
         "true"},
        {"nsolve(sin(x), x, [0, 3*pi]) == evalf([0, pi, 2*pi, 3*pi])", "true"},
        {"nsolve(sin(x), x, [1, 3.141592653589793])", "[]"},
        {"nsolve(sin(pi*x)/(x - 1), x, [-1/2, 2])", "[0.0, 2.0]"},
        {"nsolve(1 - cos(x), x, [-1, 7]) == evalf([0, 2*pi])", "true"},
        {"[nsolve(exp(x) = 1 + x, x, [-1, 1]), nsolve(x - sin(x), x, 0.3)]", "[[0.0], 0.0]"},
        {"nsolve(log(x) + x, x, [-1, 2]) == [evalf(lambertw(1))]", "true"},
        {"nops(nsolve(cosh(x) = 1 + 10^-40, x, [-1, 1]))", "2"},
        {"nsolve(expand(product(x - k - 1/3, k, 1, 20)) + 1, x, [5, 6])", "[5.333333333333365]"},
        {"nsolve(x^2 + 1, x, 1 + I)", "1.0*I"},
        {"nsolve(x^2 = 2, x, 0) == evalf(sqrt(2))", "true"},
        {"nsolve(x*1e30 = 2*cos(x), x, 1)", "2.0e-30"},
        {"nsolve([sin(x), y^2 = 2 + x], [x, y], [0.1, 1])", "[x = 0.0, y = 1.4142135623730951]"},
        {"L = [x^2 + y^2 = 4, x*y = 1]; nsolve(L, [x, y]) == evalf(solve(L, [x, y]))", "true"},
        {"assume([x, y], real); L = [x^3 - 3*x = y, y^3 - 2*y = x]; B = nsolve(L, [x, y], [[-3, "
         "3], [-3, 3]]); "
         "[nops(B), B == nsolve(L, [x, y])]",
         "[5, true]"},
        {"assume(x, positive); nsolve([x^4 = 4, y = 1/(x^2 - 1)], [x, y])",
         "[[x = 1.4142135623730951, y = 1.0]]"},
        {"nsolve(x^2 + 1, x, 1)", "?no real root"},
        {"nsolve(a*x = 1, x, 1)", "?needs a value"},
        {"nsolve([x*y = 1], [x, y])", "?infinitely many"},
        {"nsolve([x*y = 1], [x, y], [1, 1])", "?for each unknown"},
        {"nsolve(sin(x), x, [2, 1])", "?rise"},
        {"nsolve([x^2 + y^2, x - y], [x, y], [[-1, 1], [-1, 1]])", "?singular"},
    };
    assert_scripts(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

START_TEST(each_change_of_sign_has_one)
{
    uint64_t seed = 7;
    for (size_t round = 0; round < test_rounds(30); round++) {
        const int c = (int)test_below(&seed, 729);
        const int p[] = {c % 9 + 1, c / 9 % 9 + 1, c / 81 + 1};
        char text[128];
        snprintf(text, sizeof text, "nsolve(sin(%d*x) + cos(%d*x + 1)/2 = x/%d, x, [-4, 4])", p[0],
                 p[1], p[2]);
        const may_t roots = test_parse(text);
        size_t count = 0;
        double before = NAN;
        for (int k = -40000; k <= 40000; k++) {
            const double x = k / 10000.0;
            const double value = sin(p[0] * x) + cos(p[1] * x + 1) / 2 - x / p[2];
            double root = NAN;
            ck_assert_msg(
                !(value * before < 0) ||
                    (may_get_d(&root, may_op(roots, count++)) == MAY_OK && fabs(root - x) < 2e-4),
                "%s", text);
            before = value;
        }
        ck_assert_uint_eq(count, may_nops(roots));
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, they_are_the_exact_roots);
    tcase_add_test(tests, each_change_of_sign_has_one);
}
