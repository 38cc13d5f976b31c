/* Integrals and sums in special functions, against difference quotients, quadrature and their
 * terms. */
#include "support/expressions.h"

static const char *const integrands[] = {
    /* elliptic */
    "x^2/sqrt(1 - x^4)", "sqrt(a + b*cos(2*x + 1))", "sec(x)^(3/2)",
    "1/((x + 3)*sqrt(x*(x - a)*(x + 1)))", "x^2/sqrt(x*(x + 1)*(x + 2)*(x + 5))",
    "(1 + a*sinh(x)^2)^(3/2)", "1/sqrt(x^4 + x^2 + 3)", "sqrt(2 + sinh(x))",
    /* hypergeometric */
    "(a + b*x^n)^(2/7)", "x^n/(1 + a*x^2)^2", "sin(x)^n*cos(x)^(1/3)", "(x^2 + a*x + 1)^n",
    "exp(n*atanh(x))/x", "exp(a*x)*tan(x)", "(x + 1)^n*(x + a)^(1/2)",
    /* elementary, but for a factor that is constant between the cuts */
    "cos(x)^2/sqrt(a + a*cos(x))", "(1 - sin(x))^(5/2)/(1 + sin(x))",
    "exp(3*acoth(x))*sqrt(1 - x^2)", "sec(x)^(3/2)*sqrt(1 + I*tan(x))", "(a*x + 1)^7/(b*x + 2)^11",
    /* polylogarithms */
    "x^2*tan(x)", "x/(a + cosh(x))^2", "asin(a*x)^2/x^2", "atan(x)/(x + a)",
    "log(a*x^n)^2/(x^2 + 1)", "log(x^2 + a)*log(x)/x", "x*log(1 + a*exp(x))",
    "acosh(x)/sqrt(a - a*x^2)/x",
    /* incomplete gamma functions and their kin */
    "x^n*cos(a*x)", "x*exp(a*x^n)", "x*(1 + log(a*x))^n", "x/sqrt(asinh(x))", "cos(a*x^2 + x)",
    "sin(x)/(x^2 + a)^2", "x^4*sin(x^3)", "x/(2 + cos(x))",
    /* Bessel's and Airy's functions */
    "x^3*besselk(0, a*x)", "bessely(3, 2*x + 1)", "x^(n + 3)*besseli(n, x)", "x^a*besselj(n, b*x)",
    "x*besselk(n, x)^2", "x*besselj(1, a*x)*besseli(1, x)", "x^n*airybi(a*x)", "x*airyaiprime(x)",
    /* over the roots of quadratics with complex parameters */
    "(1 + b*tan(x))/sqrt(a + tan(x))", "x/((x^2 + b*x + n)*sqrt(x^2 + a))"};

START_TEST(derivatives_are_difference_quotients)
{
    may_testing.collect_always = may_testing.collect_always && _i % 4 == 0;
    static const char *const points[] = {"x = 2/7 + I/9, a = 3/4, b = 1/5, n = 2/5",
                                         "x = -9/5 - I/2, a = -5/3, b = 2 + I, n = -7/3 + I",
                                         "x = 9/4 + I/3, a = 1/2 - I, b = -3, n = 5/6"};
    for (size_t i = 0; i < (may_testing.collect_always ? 1 : MAY_COUNT(points)); i++) {
        assert_holds(
            "f = %s; F = integrate(f, x); h = 1/10^12; P = [%s]; at(e) = evalf(subs(e, P), 30); "
            "abs((at(subs(F, x, x + h)) - at(subs(F, x, x - h)))/(2*h*at(f)) - 1) < 1e-9",
            integrands[(size_t)_i * TEST_STRIDE], points[i]);
    }
}
END_TEST

static const char *const areas[][3] = {{"sqrt(2 + cos(x))", "-1", "10"},
                                       {"1/sqrt(1 + x^3)", "0", "2"},
                                       {"x*tan(x)", "0", "1"},
                                       {"acot(exp(x))", "0", "1"},
                                       {"acot(x)*exp(sin(x))", "-1", "2"},
                                       {"x*acot(x - 1)", "-1", "2"},
                                       {"x/(2 + cos(x))", "0", "7"},
                                       {"heaviside(x^2 - 1)*x", "-3", "2"},
                                       {"heaviside(cos(x) - x)*exp(sin(x))", "-3", "2"},
                                       {"(2 + sin(x))^(1/3)*cos(x)^2", "0", "5"},
                                       {"exp(-x^3)", "-1", "1"},
                                       {"(sin(x)^2)^(1/3)", "1", "2"},
                                       {"1/sqrt(3 + x^2 + x^4)", "-2", "3"},
                                       {"log(1 + 3*x*(1 - x))", "0", "1"}};

START_TEST(areas_agree_with_quadrature)
{
    may_testing.collect_always = false;
    const char *const *area = areas[(size_t)_i * TEST_STRIDE];
    assert_holds("f = %s; abs(evalf(integrate(f, x, %s, %s), 10) - "
                 "evalf(integrate(f*exp(sin(x^2)/10^30), x, %s, %s), 10)) < 1e-8",
                 area[0], area[1], area[2], area[1], area[2]);
}
END_TEST

START_TEST(arctangents_of_tangents_do_not_jump)
{
    may_testing.collect_always = false;
    static const char *const fractions[] = {"1/(2 + cos(x))", "1/(3*sin(2*x + 1) - 5)",
                                            "1/(4 + cos(x) + 2*sin(x))^2", "1/(1 + sin(x)^2)"};
    for (size_t i = 0; i < MAY_COUNT(fractions); i++) {
        assert_holds("f = %s; F = integrate(f, x); abs(evalf(subs(F, x, 9) - subs(F, x, -4)) - "
                     "evalf(integrate(f*exp(sin(x^2)/10^30), x, -4, 9), 10)) < 1e-8",
                     fractions[i]);
    }
}
END_TEST

START_TEST(kernels_have_their_moments)
{
    static const test_case_t cases[] = {
        {"integrate(besselj(1, 2*x), x, 0, inf)", "1/2"},
        {"integrate(x*besselk(0, x), x, 0, inf)", "1"},
        {"integrate(exp(-3*x)*besselj(0, 4*x), x, 0, inf)", "1/5"},
        {"integrate(x*exp(-x^2)*besselj(0, 2*x), x, 0, inf)", "exp(-1)/2"},
        {"integrate(hyper([3], [4], -x), x, 0, inf)", "3/2"},
        {"integrate(tan(cos(x)), x, 0, 2*pi)", "0"},
        {"kind(integrate(cosh(x)/(x*(a + sinh(x))), x)) == kind(integrate(x^x, x))", "true"},
        {"assume(a, positive); is(sqrt(a^2 + 4*a) - a, positive)", "true"},
        {"assume(a, positive); is(sqrt(a^2 + 4*a) - a - 1, positive)", "unknown"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
    assert_fails("integrate(x*besselj(0, x), x, 0, inf)", MAY_ERROR_NO_LIMIT);
}
END_TEST

START_TEST(sums_agree_with_their_terms)
{
    static const char *const series[] = {"1/(3^k*(k + 2)^3)", "(-1/2)^k*k/(k + 1)^2", "1/k!^2",
                                         "k!/((2*k + 1)^2*(2*k)!)"};
    for (size_t i = 0; i < MAY_COUNT(series); i++) {
        assert_holds("e = %s; S = sum(e, k, 1, inf); not has(S, inf) and abs(evalf(S) - "
                     "evalf(sum(e, k, 1, 70))) < 1e-14",
                     series[i]);
    }
}
END_TEST

static const char *const finite_sums[][3] = {
    {"(-1)^k*binomial(2*n, n + k)^3", "-n", "n"},
    {"(-1)^k*binomial(n, k)^3", "0", "n"},
    {"(-1)^k*binomial(n, k)/(x + k)", "0", "n"},
    {"(-1)^k*binomial(n, k)/k", "1", "n"},
    {"binomial(n - k, k)", "0", "n"},
    {"binomial(2*n, k)", "0", "n"},
    {"binomial(n, 3*k)", "0", "n"},
    {"(-1)^k*binomial(n, k)*binomial(3*k, n)", "0", "n"},
    {"(-1)^k*binomial(n, k)*binomial(n + k, k)*k^3", "0", "n"},
    {"(-1/4)^k*binomial(2*n - k, k)", "0", "n"},
    /* It is 0 from n = 13 on. */
    {"(-1)^k*binomial(n, k)*binomial(n + k, k)/(k + 13)", "0", "n"}};

START_TEST(sums_by_recurrences_agree_with_their_terms)
{
    assert_holds("e = %s; S = sum(e, k, %s, %s); F(m) = sum(subs(e, n, m), k, subs(%s, n, m), "
                 "subs(%s, n, m)); not has(S, k) and kind(S) != kind(sum(f(k), k, 0, n)) and "
                 "max(map(abs(evalf(subs(subs(S, n, m) - F(m), x, 2/7) + 1, 30) - 1), m, "
                 "[0, 1, 2, 3, 12, 13, 14])) < 1e-20",
                 finite_sums[_i][0], finite_sums[_i][1], finite_sums[_i][2], finite_sums[_i][1],
                 finite_sums[_i][2]);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, derivatives_are_difference_quotients, 0,
                        MAY_COUNT(integrands) / TEST_STRIDE);
    tcase_add_loop_test(tests, areas_agree_with_quadrature, 0, MAY_COUNT(areas) / TEST_STRIDE);
    tcase_add_test(tests, arctangents_of_tangents_do_not_jump);
    tcase_add_test(tests, kernels_have_their_moments);
    tcase_add_test(tests, sums_agree_with_their_terms);
    tcase_add_loop_test(tests, sums_by_recurrences_agree_with_their_terms, 0,
                        MAY_COUNT(finite_sums));
}
