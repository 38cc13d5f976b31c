/* Series: against repeated derivatives, identities, and the values of the functions near the point.
 */
#include <stdlib.h>
#include <string.h>

#include "expr/form/series_node.h"
#include "support/expressions.h"

START_TEST(series_have_their_terms)
{
    static const test_case_t cases[] = {
        {"series((5*x^2 - x^3)/(2*x^2 + x^4), x, 0, 3)", "5/2 - x/2 - 5*x^2/4 + O(x^3)"},
        {"series(exp(-3*x)/x + exp(2*x)/x^5, x, 0, 2)",
         "1/x^5 + 2/x^4 + 2/x^3 + 4/(3*x^2) + 5/(3*x) - 41/15 + 413*x/90 + O(x^2)"},
        {"series((1/sqrt(1 - 2*x) + 1/x^4)/(1 + x), x, 0, 2)",
         "1/x^4 - 1/x^3 + 1/x^2 - 1/x + 2 - x + O(x^2)"},
        {"series(1/(cos(x^20) - 1), x, 0, 1)", "-2/x^40 - 1/6 + O(x)"},
        {"series(sin(x)^2 + cos(x)^2 - 1, x, 0, 3)", "O(x^3)"},
        {"series(x^x, x, 0, 3)", "1 + x*log(x) + x^2*log(x)^2/2 + O(x^3)"},
        {"series(x^pi*exp(x), x, 0, 5)", "x^pi + x^(pi + 1) + O(x^5)"},
        {"series(sqrt(sin(x)), x, 0, 7/2)", "sqrt(x) - x^(5/2)/12 + O(x^(7/2))"},
        {"series(log(x), x, 1, 3)", "(x - 1) - (x - 1)^2/2 + O((x - 1)^3)"},
        {"series(1/x, x, a, 2)", "1/a - (x - a)/a^2 + O((x - a)^2, x, a)"},
        {"series(atan(x), x, -inf, 4)", "-pi/2 - 1/x + 1/(3*x^3) + O(1/x^4, x, -inf)"},
        {"series(tanh(x), x, inf, 3)", "1 + O(1/x^3, x, inf)"},
        {"series((1 + x)^a, x, 0, 2)", "1 + a*x + O(x^2)"},
        {"series((1 + x)^(10^30), x, 0, 2) - 10^30*x", "1 + O(x^2)"},
        {"series((a + b + c)^500*sin(x), x, 0, 3)", "x*(a + b + c)^500 + O(x^3)"},
        {"series(f(x), x, 0, 2)", "f(0) + x*derivative(f(0), [1]) + O(x^2)"},
        {"series(gamma(exp(x))*(x + 2), x, 0, 2)", "2 + (1 - 2*EulerGamma)*x + O(x^2)"},
        {"series(exp(0.5*x), x, 0, 3)", "1.0 + 0.5*x + 0.125*x^2 + O(x^3)"},
        {"series([x, 1/x], x, 0, -1)", "[O(1/x), O(1/x)]"},
        {"taylor(1/(1 - x), x, 0, 2)", "x^2 + x + 1"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(series_are_values)
{
    static const test_case_t cases[] = {
        {"(x + O(x^3)) - (x + O(x^3))", "O(x^3)"},
        {"(x + O(x^3))*(1/x^2 + O(1, x))", "1/x + O(x)"},
        {"(x + O(x^4))^0", "1"},
        {"1/(x - x^2 + O(x^4))", "1/x + 1 + x + O(x^2)"},
        {"exp(x + O(x^3))/x^7*x^7", "1 + x + x^2/2 + O(x^3)"},
        {"cos(x)/x^5 + O(1, x)", "1/x^5 - 1/(2*x^3) + 1/(24*x) + O(1, x, 0)"},
        {"series(1 + x + x^2 + O(x^3), x, 0, 2)", "1 + x + O(x^2)"},
        {"subs(1 + x + O(x^2), x, sin(y)^2)", "1 + y^2 + O(y^4)"},
        {"subs(sqrt(x) + x*log(x) + O(x^2), x, 4*x^2)", "2*x + x^2*(8*log(x) + 4*log(4)) + O(x^4)"},
        {"subs(a + a*x + O(x^2), [a = 2, x = 1/t])", "2 + 2/t + O(1/t^2, t, inf)"},
        {"subs(y^2 + y, y, x + O(x^2))", "x + O(x^2)"},
        {"diff(x*log(x) + O(x^2), x)", "log(x) + 1 + O(x)"},
        {"diff(a^2/x + O(1/x^2, x, inf), x)", "-a^2/x^2 + O(1/x^3, x, inf)"},
        {"diff(a^2/x + O(x), a)", "2*a/x + O(x)"},
        {"coeff(1 + a*x^2 + O(x^3), x, 2)", "a"},
        {"revert(series(exp(x), x, 0, 3))", "(x - 1) - (x - 1)^2/2 + O((x - 1)^3)"},
        {"revert(x^2 + x^3 + O(x^5))", "sqrt(x) - x/2 + 5*x^(3/2)/8 + O(x^2)"},
        {"revert(series(x + 1/x, x, inf, 4))", "x - 1/x - 1/x^3 + O(1/x^4, x, inf)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    const may_t s = may_series(test_parse("sin(x)"), test_parse("x"), MAY_ZERO, MAY_SMALL(4));
    ck_assert_int_eq(may_kind(s), MAY_SERIES);
    assert_same(may_sub(may_mul(s, s), may_neg(may_cos(s))), test_parse("1 + x^2/2 + O(x^4)"));
}
END_TEST

START_TEST(series_are_values_at_any_point)
{
    static const test_case_t cases[] = {
        {"seq(coeff(series(x^3/(x + 2), x, inf, 2), x, k), k, -1, 3)", "[-8, 4, -2, 1, 0]"},
        {"seq(coeff(series(x^3/(x + 2), x, -inf, 2), x, k), k, -1, 3)", "[-8, 4, -2, 1, 0]"},
        {"coeff(series(sqrt(x + 1), x, -inf, 2), x, -0.5)", "1/2"},
        {"subs(series(x/(x + 1), x, inf, 2), x, I*t)", "1 + I/t + O(1/t^2, t, inf)"},
        {"subs(series(atan(x), x, -inf, 2), x, -1/t)", "-pi/2 + t + O(t^2)"},
        {"subs(revert(series(atan(x), x, inf, 4)), x, series(atan(x), x, inf, 4))",
         "x + O(1/x^2, x, inf)"},
        {"diff(series(log(1 - x), x, -inf, 3), x)", "1/x + 1/x^2 + 1/x^3 + O(1/x^4, x, -inf)"},
        {"integrate(series(1/(1 - x), x, -inf, 3), x)", "-log(-x) + 1/x + O(1/x^2, x, -inf)"},
        {"1.0e-30 + 0.7*(x - 1/3) + O((x - 1/3)^2)", "1.0e-30 + 0.7*(x - 1/3) + O((x - 1/3)^2)"},
        {"series(sin(x), x, 0.1, 2)",
         "0.09983341664682815 + 0.9950041652780258*(x - 1/10) + O((x - 1/10)^2)"},

    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {
        "coeff(series(x^3/(x + 2), x, inf, 2), x, -2)",
        "coeff(1/x + O(x), x, assume(n, negative))",
        "subs(series(1/x, x, a, 2), a, inf)",
        "subs(series(erf(x), x, inf, 2), x, -t)",
        "subs(series(sqrt(x^2 + 1), x, -inf, 2), x, -t)",
        "subs(series(log(-x), x, inf, 2), x, t + I)",
        "subs(diff(sqrt(x) + x^2 + O(1, x, inf), x, 2) - 2, x, -t)",
        "diff(series(cos(x^2)/x^2, x, inf, 2), x)",
        "diff(x^3*sin(1/x^5) + O(x^2), x)",
        "diff(evalf(2*series(floor(x)/x, x, inf, 1)), x)",
        "diff(series(sin(assume(a, positive)*x)/x^2, x, inf, 2), assume(a, positive))"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
}
END_TEST

/* A series at 0 is composed with x times each direction. That is refused, or is near the value. */
START_TEST(series_are_composed_only_where_they_hold)
{
    static const struct {
        const char *function;
        size_t directions;
    } rows[] = {{"exp(x)*atan(x)/sqrt(1 + x)", 4},
                {"sqrt(sin(x)) + x^x", 4},
                {"gamma(x)", 4},
                {"abs(1 + x)", 2},
                {"log(x - 1)", 2},
                {"abs(x)", 1},
                {"ceil(x)", 1},
                {"sqrt(x^2 + x^3)", 1},
                {"log(1 - cos(x))", 1},
                {"acot(x)", 1},
                {"polygamma(1, 1/x)", 1},
                {"asin(1 - x^2)", 1},
                {"piecewise(x < 0, 1, x)", 1}};
    const may_t x = test_parse("x");
    const may_t directions = test_parse("[2, -1, I, -1 - I]");
    const may_t step = test_parse("1/1000");
    for (size_t i = 0; i < MAY_COUNT(rows); i += may_testing.collect_always ? 5 : 1) {
        const may_t f = test_parse(rows[i].function);
        const may_t s = may_add(may_series(f, x, MAY_ZERO, MAY_SMALL(4)), x);
        for (size_t k = 0; k < may_nops(directions); k++) {
            const may_t image = may_mul(may_op(directions, k), x);
            const may_t sum = may_truncate(may_replace(s, x, image));
            may_error_clear();
            ck_assert_msg((sum != NULL) == (k < rows[i].directions), "%s at %s", rows[i].function,
                          test_text(image));
            if (sum != NULL) {
                const may_t miss = may_sub(may_replace(may_add(f, x), x, image), sum);
                ck_assert_double_lt(
                    (double)cabsl(
                        test_evaluate(may_add(may_evalf(may_replace(miss, x, step), 9), MAY_ONE),
                                      test_points) -
                        1),
                    1e-8);
            }
        }
    }
}
END_TEST

START_TEST(what_is_not_found_stays)
{
    static const char *const inputs[] = {"series(exp(1/x), x, 0, 3)",
                                         "series(exp(-1/x), x, 0, 3)",
                                         "series(sin(x), x, inf, 3)",
                                         "series(x^a, x, 0, 3)",
                                         "series(zeta(x), x, 1, 2)",
                                         "taylor(x^a, x, 0, 3)",
                                         "series(integrate(exp(sin(t))/t, t, x, 1), x, 0, 1)",
                                         "series(integrate(exp(sin(t*x)), t, 0, 1), x, 0, 3)"};
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_cases(&(test_case_t){inputs[i], inputs[i]}, 1);
        ck_assert_int_eq(may_kind(test_parse(inputs[i])), MAY_UNEVALUATED);
    }
    static const test_case_t cases[] = {
        {"subs(y*series(x^a*exp(x), x, 0, 3) + 1, a, 1)", "1 + x*y + x^2*y + O(x^3)"},
        {"subs(taylor(x^a*exp(x), x, 0, 2), a, 1)", "x^2 + x"},
        {"subs(series(x^a, x, 0, 3), x, t)", "series(t^a, t, 0, 3)"},
        {"indets(series(x^a, x, 0, 3))", "[a, x]"},
        {"latex(series(x^a, x, 0, 3))",
         "\"\\\\operatorname{series}\\\\left(x^{a}, x, 0, 3\\\\right)\""},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

/* Near the point, the terms give the integral that quadrature finds. */
START_TEST(integrals_have_the_series_of_their_values)
{
    may_testing.collect_always = false;
    static const char *const cases[][3] = {
        {"integrate(t^t, t, 0, x)", "0", "1/1000"},
        {"integrate(sqrt(-1 - I*t)*exp(sin(t)), t, 0, x)", "0", "1/1000"},
        {"integrate(ceil(t)*exp(sin(t)), t, 1, x)", "1", "1001/1000"},
        {"integrate(abs(t)*exp(sin(t)), t, -x, sqrt(x))", "0", "1/1000"},
        {"integrate(exp(sin(t))/t^2, t, x, 2*x)", "0", "1/1000"},
        {"integrate(exp(sin(t)), t, 1, I*x)", "0", "1/1000"},
        {"integrate(1/sqrt(1 + t^5), t, 1, x)", "inf", "1000"},
    };
    const may_t x = test_parse("x");
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        const may_t f = test_parse(cases[i][0]);
        const may_t sum = may_truncate(may_series(f, x, test_parse(cases[i][1]), MAY_SMALL(5)));
        const may_t near = test_parse(cases[i][2]);
        const may_t miss = may_sub(may_evalf(may_replace(f, x, near), 20),
                                   may_evalf(may_replace(sum, x, near), 20));
        double error = 1;
        may_get_d(&error, may_abs(miss));
        ck_assert_msg(error < 1e-12, "%s: %g %s", cases[i][0], error, may_error_message());
    }
    static const test_case_t exact[] = {
        {"series(integrate(f(t), t, x - h, x + h), h, 0, 4)",
         "2*h*f(x) + h^3*diff(f(x), x, 2)/3 + O(h^4)"},
        {"series(integrate(exp(sin(t)), t, 0, x^(1/5)), x, 0, 3) + O(x^(3/5))",
         "x^(1/5) + x^(2/5)/2 + O(x^(3/5))"},
        {"limit(integrate(sin(t)^20*t^t, t, 0, x)/x^21, x, 0, right)", "1/21"},
        {"limit(integrate(exp(sin(t))/log(t), t, x, x^2), x, 1)", "log(2)*exp(sin(1))"},
        {"limit(integrate(exp(sin(t)), t, 0, exp(-x))*exp(x), x, inf)", "1"},
        {"limit(integrate(integrate(exp(sin(s)), s, 0, t), t, 0, x)/x^2, x, 0)", "1/2"},
        {"limit(integrate(f(t), t, 0, x)/x, x, 0)", "limit(integrate(f(t), t, 0, x)/x, x, 0)"},
        {"limit(integrate(exp(sin(t)), t, 0, x), x, inf)",
         "limit(integrate(exp(sin(t)), t, 0, x), x, inf)"},
    };
    assert_cases(exact, MAY_COUNT(exact));
    assert_fails("limit(integrate(abs(t)*exp(sin(t)), t, 0, x)/x^2, x, 0)", MAY_ERROR_NO_LIMIT);
}
END_TEST

START_TEST(misuse_is_an_error)
{
    static const char *const inputs[] = {"truncate(series(exp(1/x), x, 0, 3))",
                                         "truncate(y*series(x^a, x, 0, 3))",
                                         "coeff(series(x^a, x, 0, 3), x, 1)",
                                         "subs(series(x^a, x, 0, 3), x, 1)",
                                         "subs(taylor(x^a, x, 0, 3), a, 1/2)",
                                         "exp(1/x) + O(x)",
                                         "series(x, x, x, 2)",
                                         "series(x, x, 0, n)",
                                         "taylor(abs(x), x, 0, 3)",
                                         "taylor(sqrt(x), x, 0, 3)",
                                         "subs(x + O(x^2), x, 1)",
                                         "subs(a + O(x^2), a, x)",
                                         "O(x) + O(y)",
                                         "f(x + O(x^2))",
                                         "O(x) + O(x - 1)",
                                         "coeff(x + O(x^2), x, 2)",
                                         "factor(x + O(x^2))",
                                         "revert(1 + x*log(x) + O(x^2))",
                                         "sqrt(-1 + x + O(x^2))"};
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_fails(inputs[i], MAY_ERROR_ARGUMENT);
    }
    assert_fails("series(1/(sin(x)^2 + cos(x)^2 - 1), x, 0, 3)", MAY_ERROR_DIVISION);
    assert_fails("series(exp(x), x, 0, 10^12)", MAY_ERROR_LIMIT);
    if (!may_testing.collect_always) {
        assert_fails("series(exp(x), x, 0, 10^6)", MAY_ERROR_LIMIT);
    }
    assert_fails("1/O(x)", MAY_ERROR_LIMIT);
}
END_TEST

START_TEST(coefficients_are_derivatives)
{
    uint64_t seed = 61;
    const may_t x = test_parse("x");
    const may_t point = test_parse("2/3 + I/5");
    size_t compared = 0;
    for (size_t round = 0; round < test_rounds(40); round++) {
        may_t f = test_random_expression(&seed, 2, true);
        const may_t s = may_series(f, x, point, MAY_SMALL(4));
        for (long k = 0; s != NULL && k < 4; k++) {
            const test_value_t wanted = test_evaluate(may_replace(f, x, point), &test_points[0]);
            const test_value_t found =
                test_evaluate(may_coeff(s, x, may_set_si(k)), &test_points[0]);
            if (test_defined(wanted) && test_defined(found)) {
                ck_assert_msg(test_close(wanted, found), "term %ld of %s", k, test_text(s));
                compared++;
            }
            f = may_div(may_diff(f, x), may_set_si(k + 1));
        }
    }
    ck_assert_uint_ge(compared, 2 * test_rounds(40));
}
END_TEST

/* These are long enough for Newton's iteration, and each side comes by another way. */
START_TEST(long_series_keep_identities)
{
    static const char *const zeros[] = {"log(exp(U)) - U",
                                        "atan(tan(U)) - U",
                                        "asin(sin(U)) - U",
                                        "sinh(U) - (exp(U) - exp(-U))/2",
                                        "tanh(U)*cosh(U) - sinh(U)",
                                        "cos(1 + U) - cos(1)*cos(U) + sin(1)*sin(U)",
                                        "((1 + U)^(1/3))^3 - 1 - U",
                                        "subs(revert(U), x, U) - x",
                                        "diff(erf(U), x)*sqrt(pi) - 2*exp(-U^2)*diff(U, x)"};
    const bool brief = may_testing.collect_always;
    const may_t inner[] = {
        test_parse(brief ? "x - x^2 + O(x^9)" : "series(x/(1 - x - x^3), x, 0, 30)"),
        test_parse("x + a*x^2 - x^5/3 + O(x^9)")};
    const may_t lowest[] = {MAY_SMALL(brief ? 8 : 29), MAY_SMALL(8)};
    for (size_t i = 0; i < (brief ? 1 : MAY_COUNT(inner)); i++) {
        char *text = may_get_string(inner[i]);
        char *input = NULL;
        size_t length = 0;
        FILE *stream = open_memstream(&input, &length);
        for (const char *at = zeros[_i]; *at != '\0'; at++) {
            *at == 'U' ? fprintf(stream, "(%s)", text) : fputc(*at, stream);
        }
        fclose(stream);
        const may_t s = test_parse(input);
        ck_assert_msg(may_is_series(s) && may_truncate(s) == MAY_ZERO, "%s", test_text(s));
        ck_assert_int_ge(may_cmp(may_op(s, 3), lowest[i]), 0);
        free(input);
        free(text);
    }
}
END_TEST

/* Near the point, what is left out is far smaller than the last term that is kept may be. */
START_TEST(singular_series_are_near_their_functions)
{
    static const char *const cases[][2] = {{"asin(x)", "1"},
                                           {"acos(x)", "-1"},
                                           {"acos(2*x)", "1"},
                                           {"acosh(x)", "-1"},
                                           {"acosh(x)", "-inf"},
                                           {"asinh(x)", "-inf"},
                                           {"asin(x)", "inf"},
                                           {"atanh(x)", "1"},
                                           {"atanh(2 - I*x)", "0"},
                                           {"atan(x)", "I"},
                                           {"log(-1 - I*x)", "0"},
                                           {"(-8 - I*x)^(1/3)", "0"},
                                           {"gamma(x)", "-2"},
                                           {"polygamma(1, x)", "0"},
                                           {"polygamma(2, x)", "inf"},
                                           {"log(gamma(x))", "inf"},
                                           {"x*exp(-x)*Ei(x)", "-inf"},
                                           {"Ei(-x)", "0"},
                                           {"Ci(x)", "0"},
                                           {"exp(-x^2)*erfi(x)", "inf"},
                                           {"exp(x^2)*(1 + erf(x))", "-inf"},
                                           {"lambertw(x)", "0"},
                                           {"zeta(x)", "2"},
                                           {"tan(x)^2", "pi/2"},
                                           {"log(sin(x))/x^x", "0"},
                                           {"abs(x^2 - x)", "0"},
                                           {"cot(sqrt(x) + x)", "0"}};
    const may_t x = test_parse("x");
    const may_t step = test_parse("1/100");
    for (size_t i = 0; i < MAY_COUNT(cases); i += may_testing.collect_always ? 7 : 1) {
        const may_t f = test_parse(cases[i][0]);
        const may_t point = test_parse(cases[i][1]);
        const may_t near = strstr(cases[i][1], "inf") != NULL ? may_div(may_sign(point), step)
                                                              : may_add(point, step);
        const may_t sum = may_truncate(may_series(f, x, point, MAY_SMALL(7)));
        double error = 1;
        may_get_d(&error, may_abs(may_evalf(may_replace(may_sub(f, sum), x, near), 10)));
        ck_assert_msg(error < 1e-10, "%s at %s: %g %s", cases[i][0], cases[i][1], error,
                      may_error_message());
    }
}
END_TEST

START_TEST(shortcuts_agree_with_taylor_polynomials)
{
    static const char *const outers[] = {"1/(1 + u)", "log(1 + u)",     "exp(u)",    "sin(u)",
                                         "cosh(u)",   "sinh(u)",        "cos(u)",    "tan(u)",
                                         "tanh(u)",   "(1 + u)^(-2/3)", "(1 + u)^n", "sin(1 + u)"};
    static const char *const inners[] = {"x - 3*x^2/7", "I*sqrt(x) + x", "a*x + x^2*sqrt(2)",
                                         "x^2 + 2*x^3", "sum((k - 9)*x^k/k, k, 1, 27)"};
    const may_t x = test_parse("x");
    const may_t u = test_parse("u");
    for (size_t i = 0; i < (may_testing.collect_always ? 3 : MAY_COUNT(outers) * MAY_COUNT(inners));
         i++) {
        const may_t outer = test_parse(outers[i / MAY_COUNT(inners)]);
        const may_t inner = test_parse(inners[i % MAY_COUNT(inners)]);
        const long order = may_nterms(inner) > 2        ? (i < 45 ? 28 : 8)
                           : i % MAY_COUNT(inners) == 3 ? 15
                                                        : 8;
        const may_t remainder =
            may_series(may_pow_si(x, order), x, may_set_si(0), may_set_si(order));
        may_t expected = remainder;
        may_t power = may_set_si(1);
        const may_t polynomial =
            may_truncate(may_series(outer, u, may_set_si(0), may_set_si(2 * order)));
        for (long k = 0; k < (i % MAY_COUNT(inners) == 1 ? 2 * order : order); k++) {
            const may_t coefficient = may_coeff(polynomial, u, may_set_si(k));
            expected = may_add(expected, may_expand(may_mul(coefficient, power)));
            power = may_expand(may_truncate(may_add(may_expand(may_mul(power, inner)), remainder)));
        }
        const may_t found =
            may_series(may_replace(outer, u, inner), x, may_set_si(0), may_set_si(order));
        assert_same(may_expand(may_truncate(found)), may_expand(may_truncate(expected)));
    }
}
END_TEST

START_TEST(taylor_polynomials_of_packed_sums)
{
    static const test_case_t cases[] = {
        {"a = expand((1 + t*(x + y - 2) + t^2/y)^5); b = expand((z + t*x + sqrt(2)*t)^7); p = "
         "expand(a*b);"
         "expand(taylor(a*b, t, 0, 6) - sum(coeff(p, t, k)*t^k, k, 0, 6))",
         "0"},
        {"a = expand((x + sin(t) + 1/(y + 1) + t)^5); expand(taylor(a, t, 0, 2) - subs(a, t, 0) - "
         "t*subs(diff(a, t), t, 0) - t^2*subs(diff(a, t, 2), t, 0)/2)",
         "0"}};
    assert_scripts(cases, may_testing.collect_always ? 0 : MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, series_have_their_terms);
    tcase_add_test(tests, series_are_values);
    tcase_add_test(tests, series_are_values_at_any_point);
    tcase_add_test(tests, series_are_composed_only_where_they_hold);
    tcase_add_test(tests, what_is_not_found_stays);
    tcase_add_test(tests, integrals_have_the_series_of_their_values);
    tcase_add_test(tests, misuse_is_an_error);
    tcase_add_test(tests, coefficients_are_derivatives);
    tcase_add_loop_test(tests, long_series_keep_identities, 0, 9);
    tcase_add_test(tests, singular_series_are_near_their_functions);
    tcase_add_test(tests, shortcuts_agree_with_taylor_polynomials);
    tcase_add_test(tests, taylor_polynomials_of_packed_sums);
}
