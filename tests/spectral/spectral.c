/* Eigenvectors, Jordan forms, functions of matrices and partial fractions, against their
 * definitions. */
#include <stdio.h>

#include "support/expressions.h"

static const char prelude[] =
    "flat(A) = if(kind(A) == \"list\", max(map(flat(r), r, A)), abs(evalf(A))); "
    "small(A) = flat(A) < 1e-9; ";

static void assert_true(const char *matrix, const char *claim)
{
    assert_holds("%s A = %s; n = nops(A); %s", prelude, matrix, claim);
}

static const char *const matrices[] = {
    "[[1, 2], [3, 4]]",
    "[[0, 1], [-5, -2]]",
    "[[0, 1, 0], [0, 0, 1], [1, 1, 0]]",
    "[[5, 4, 2, 1], [0, 1, -1, -1], [-1, -1, 3, 0], [1, 1, -1, 2]]",
    "[[0, 1, 1, 0], [-1, 0, 0, 1], [0, 0, 0, 1], [0, 0, -1, 0]]",
    "[[2, 1, 0, 0, 0], [0, 2, 0, 0, 0], [0, 1, 2, 0, 0], [1, 0, 0, 2, 1], [0, 0, 0, 0, 2]]",
    "[[1, I], [sqrt(2), 3]]",
    "[[pi, 1], [1, 2]]",
    "[[0.5, 1, -2], [3, 0.25, 1], [1, 1, 1.5]]",
    "[[2.0, 1], [0, 2]]",
    "[[1.5, I], [2, 1 + I]]",
    "seq(seq(evalf(sin(i*j + i^2)), j, 1, 7), i, 1, 7)",
};

START_TEST(spectra)
{
    const char *matrix = matrices[_i];
    assert_true(matrix,
                "L = eigenvalues(A); nops(L) == n and small(sum(L[k]^2, k, 1, n) - trace(A^2))");
    assert_true(matrix, "E = evalf(eigenvectors(A)); sum(E[k][2], k, 1, nops(E)) == n and "
                        "small(map(map(A*v - e[1]*v, v, e[3]), e, E))");
    assert_true(matrix, "J = evalf(jordan(A)); small(J[1]*J[2]/J[1] - A)");
}
END_TEST

START_TEST(functions)
{
    const char *matrix = matrices[_i];
    assert_true(matrix, "B = evalf(A/4, 30); T = identity(n); "
                        "for k in 0..29 { T = identity(n) + B*T/(30 - k) }; "
                        "small(exp(A/4) - T) and small(subs(exp(A*t), t, 1/4) - T)");
    assert_true(matrix, "small(subs(A^k, k, 3) - A^3) and small(evalf(sqrt(A))^2 - A)");
}
END_TEST

START_TEST(partial_fractions_add_up)
{
    static const char *const fractions[] = {"1/(x^2*(x^2 - 2))",         "x^7/(x^2 + 1)^3",
                                            "(x + 1)/(x^3 + x + 1)^2",   "x^4/(x^3 + x + 1.0)",
                                            "1/((x + 0.5)^2*(x^2 + 3))", "1/(x^2 + y)^2"};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(fractions)); i++) {
        char claim[256];
        snprintf(claim, sizeof claim, "small(subs(cpartfrac(%s, x) - (%s), x = 2/3 + I, y = 5))",
                 fractions[i], fractions[i]);
        assert_true("[[1]]", claim);
    }
}
END_TEST

START_TEST(known_answers_and_refusals)
{
    static const test_case_t cases[] = {
        {"eigenvalues([[cos(t), -sin(t)], [sin(t), cos(t)]])",
         "[cos(t) - I*sin(t), I*sin(t) + cos(t)]"},
        {"eigenvalues([[0.1, 0.2], [0.2, 0.4]])", "[0.0, 0.5]"},
        {"exp([[-1, 1], [0, -1]]*t)", "[[exp(-t), t*exp(-t)], [0, exp(-t)]]"},
        {"[sqrt([[0, 0], [0, 4]]), log([[1, 1], [0, 1]]), 2^[[1, 0], [0, 3]]]",
         "[[[0, 0], [0, 2]], [[0, 1], [0, 0]], [[2, 0], [0, 8]]]"},
        {"seq(subs([[0, 1], [0, 0]]^k, k, j), j, 1, 2)", "[[[0, 1], [0, 0]], [[0, 0], [0, 0]]]"},
        {"exp([[1.0, 1], [0, 1 + 1e-14]])[1, 2]", "2.718281828459059"},
        {"[dot([[1], [2]], [x, y]), cross([a, b, c], [a, b, c]), rref([[2, 4], [1, 2]], modulus = "
         "3)]",
         "[x + 2*y, [0, 0, 0], [[1, -1], [0, 0]]]"},
        {"sqrt([[0, 1], [0, 0]])", "?"},
        {"log([[0, 0], [0, 1]])", "?"},
        {"eigenvalues([[1, 2]])", "?square"},
        {"dot([1, 2], [1])", "?entries"},
        {"cross([1, 2], [1, 2])", "?three"},
        {"cpartfrac(sin(x), x)", "?rational"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    const int count = (int)test_rounds(MAY_COUNT(matrices));
    tcase_add_loop_test(tests, spectra, 0, count);
    tcase_add_loop_test(tests, functions, 0, count);
    tcase_add_test(tests, partial_fractions_add_up);
    tcase_add_test(tests, known_answers_and_refusals);
}
