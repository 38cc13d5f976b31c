/* Transforms against quadrature, and against their inverses. */
#include "support/expressions.h"

START_TEST(laplace_agrees_with_quadrature)
{
    static const char *const signals[] = {
        "t^2*exp(-t)*sin(t)", "cos(3*t + 1)", "t*cosh(t)",         "besselj(0, t)", "erf(t)",
        "exp(-t^2)",          "sin(t)^3*t",   "heaviside(t - 2)*t"};
    for (size_t i = 0; i < MAY_COUNT(signals); i++) {
        assert_holds("f = %s; F = laplace(f, t, s); not has(F, t) and "
                     "abs(evalf(subs(F, s, 4), 12) - evalf(integrate(hold(f)*exp(-4*t), t, 0, 12), "
                     "12)) < 1e-10",
                     signals[i]);
    }
}
END_TEST

/* The formulas that are found for positive s have cuts near that axis. */
START_TEST(laplace_holds_off_the_real_axis)
{
    static const char *const signals[] = {"1/(t + 1)", "1/(t + 1 + I)", "log(t + 2)",
                                          "Si(t)",     "t/(t^2 + 4)^2", "1/(t^2 - 2*t + 2)",
                                          "atan(t)",   "tanh(t)",       "t*sech(2*t)"};
    for (size_t i = 0; i < MAY_COUNT(signals); i++) {
        assert_holds("f = %s; F = laplace(f, t, s); gap(z) = abs(evalf(subs(F, s, z), 8) - "
                     "evalf(integrate(hold(f*exp(-z*t)), t, 0, 4), 8)); "
                     "not has(F, t) and gap(5 + 7*I) + gap(5 - 7*I) < 1e-7",
                     signals[i]);
    }
    assert_holds("F = laplace((1 - cos(t))/t^2, t, s); "
                 "abs(evalf(subs(diff(F, s, 2) - 1/s + s/(s^2 + 1) + 1, s, 2 + 3*I)) - 1) < 1e-12");
}
END_TEST

START_TEST(ilaplace_undoes_laplace)
{
    static const char *const images[] = {
        "1/(s^2 + 1)^2",     "s/(s + 1)",         "exp(-2*s)/(s*(s + 3))", "1/sqrt(s)",
        "1/(s^3 + 2*s + 3)", "(s + 1)/(s^4 - 4)", "1/sqrt(s^2 + 1)"};
    for (size_t i = 0; i < MAY_COUNT(images); i++) {
        assert_holds(
            "F = %s; abs(evalf(subs(laplace(ilaplace(F, s, t), t, s)/F, s, 3 + I)) - 1) < 1e-12",
            images[i]);
    }
}
END_TEST

START_TEST(fourier_agrees_with_quadrature)
{
    static const char *const signals[] = {"t*exp(-t^2)",
                                          "exp(-3*abs(t))",
                                          "heaviside(t)*exp(-4*t)*sin(t)",
                                          "heaviside(t + 1) - heaviside(t - 2)",
                                          "sech(3*t - 1)",
                                          "t*sech(2*t)^2",
                                          "1/(2 + cosh(3*t))",
                                          "1/(1 + 4*t^2)^(9/2)"};
    for (size_t i = 0; i < MAY_COUNT(signals); i++) {
        assert_holds("assume(t, real); f = %s; F = fourier(f, t, w); not has(F, t) and "
                     "abs(evalf(subs(F, w, 3/2), 8) - evalf(integrate(f*hold(exp(-3*I*t/2)), t, "
                     "-9, 9), 8)) < 1e-7",
                     signals[i]);
    }
}
END_TEST

/* A derivative multiplies a transform by I w. */
START_TEST(fourier_of_distributions_agrees_with_derivatives)
{
    static const char *const pairs[][2] = {{"tanh(t)", "sech(t)^2"},
                                           {"abs(t - 1)", "sign(t - 1)"},
                                           {"1/t", "-1/t^2"},
                                           {"1/sinh(t)", "-cosh(t)/sinh(t)^2"},
                                           {"sin(t^2 + t)", "(2*t + 1)*cos(t^2 + t)"}};
    for (size_t i = 0; i < MAY_COUNT(pairs); i++) {
        assert_holds(
            "gap = I*w*fourier(%s, t, w) - fourier(%s, t, w) + pi + I; not has(gap, t) and "
            "abs(evalf(subs(gap, w, 3/2)) + evalf(subs(gap, w, -1/3)) - 2*pi - 2*I) < 1e-12",
            pairs[i][0], pairs[i][1]);
    }
    /* The integrals over the real line. */
    assert_holds("subs(fourier(t/sinh(t), t, w), w, 0) == pi^2/2 and "
                 "subs(fourier(besselj(0, 2*t), t, w), w, 0) == 1");
}
END_TEST

START_TEST(impulses_sift)
{
    static const test_case_t cases[] = {
        {"integrate(dirac(t), t, -1, 1)", "1"},
        {"integrate(dirac(t), t, 0, 1)", "1/2"},
        {"integrate(heaviside(t^2 - 1), t, -3, 2)", "3"},
        {"assume(t, real); diff(heaviside(t), t)", "dirac(t)"},
        {"assume(t, real); F = integrate(2^heaviside(t), t); subs(F, t, 1) - subs(F, t, -1)", "3"},
        {"integrate(dirac(t - 2)*t, t, 0, 1)", "0"},
        {"integrate(dirac(2*t - 1, 1)*t^2, t, -inf, inf)", "-1/4"},
        {"integrate(dirac(t - 1)*sin(t), t)", "sin(1)*heaviside(t - 1)"},
        {"integrate(dirac(t^2 - 1), t, 0, 3)", "integrate(dirac(t^2 - 1), t, 0, 3)"},
        {"ifourier(fourier(dirac(t - 1), t, w), w, t)", "dirac(t - 1)"},
        {"ilaplace(exp(s)/s, s, t)", "?knows no function"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, laplace_agrees_with_quadrature);
    tcase_add_test(tests, laplace_holds_off_the_real_axis);
    tcase_add_test(tests, ilaplace_undoes_laplace);
    tcase_add_test(tests, fourier_agrees_with_quadrature);
    tcase_add_test(tests, fourier_of_distributions_agrees_with_derivatives);
    tcase_add_test(tests, impulses_sift);
}
