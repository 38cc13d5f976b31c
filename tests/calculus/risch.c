/* The Risch-Norman method: forms, refusals, and derivatives that are compared by numbers. */
#include "calculus/calculus.h"
#include "support/expressions.h"

static may_t attempt(may_t f)
{
    const may_t integral = may_risch_integrate(f, may_set_str("x"));
    ck_assert_msg(integral != NULL, "%s: %s", test_text(f), may_error_message());
    return integral;
}

/* A difference quotient of the answer, so that neither diff nor the tower is trusted. Returns at
 * how many points it could be compared. */
static size_t compare_slopes(may_t f, may_t integral)
{
    const long double step = 1e-6L;
    size_t compared = 0;
    for (size_t i = 0; i < TEST_GENERIC_POINTS; i++) {
        test_point_t ends[2] = {test_points[i], test_points[i]};
        ends[0].xyz[0] -= step;
        ends[1].xyz[0] += step;
        const test_value_t lower = test_evaluate(integral, ends);
        const test_value_t slope = (test_evaluate(integral, ends + 1) - lower) / (2 * step);
        const test_value_t expected = test_evaluate(f, test_points + i);
        if (test_defined(slope) && test_defined(expected) && cabsl(lower) < 1e5L &&
            cabsl(expected) < 1e5L) {
            ck_assert_msg(cabsl(slope - expected) < 1e-5L * (1 + cabsl(expected)),
                          "%s does not give %s", test_text(f), test_text(integral));
            compared++;
        }
    }
    return compared;
}

START_TEST(answers_are_short)
{
    static const test_case_t cases[] = {
        {"exp(x^2)", "sqrt(pi)*erfi(x)/2"},
        {"exp(-x)/sqrt(x)", "sqrt(pi)*erf(sqrt(x))"},
        {"1/log(x)", "Ei(log(x))"},
        {"sin(x^2)/x", "Si(x^2)/2"},
        {"x*exp(x)/(x + 1)^2", "exp(x)/(x + 1)"},
        {"x^x*(log(x) + 1)", "x^x"},
        {"acosh(x)", "x*acosh(x) - sqrt(x - 1)*sqrt(x + 1)"},
        {"log(x + sqrt(x^2 + 1))", "x*log(x + sqrt(x^2 + 1)) - sqrt(x^2 + 1)"},
        {"exp(x)*(1 + sin(x))/(1 + cos(x))", "exp(x)*sin(x)/(cos(x) + 1)"},
        {"lambertw(x)", "x*lambertw(x) - x + exp(lambertw(x))"},
        {"exp((log(6) - log(2) - log(3))*x)/x", "log(x)"},
        {"gamma(x)*polygamma(0, x)", "gamma(x)"},
        {"diff(f(x)*g(x) + sin(f(x)), x)", "f(x)*g(x) + sin(f(x))"},
        {"tan(f(x) + x)*(diff(f(x), x) + 1)", "-log(cos(f(x) + x))"}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        assert_same(attempt(test_parse(cases[i].input)), test_parse(cases[i].output));
    }
}
END_TEST

START_TEST(each_kind_of_guess_gives_an_antiderivative)
{
    const may_t cases = test_parse(
        "[x^3*exp(a*x)*cos(b*x), x^2*exp(sqrt(2)*x)*sin(x), x^a*log(x)^2, x*atan(x)^2, "
        "x^3*asin(x), sec(x)^3, csc(x)^3, cot(x)^3, tanh(x)^3, coth(x), sech(x), 1/sinh(x), "
        "x*exp(a*x^2 + b*x), exp(-log(x)^2), erf(x)^2, exp(a*x)/(x + b)^3, exp(x)/(x^2 - 1), "
        "x^a/log(x), log(log(x)), cos(2*x/(x + 1)), exp(1/x), Ei(x)^2, cos(2*x + 1)/(3 - x), "
        "cosh(x)/(x + 1), "
        "sin(x)^2/x^2, x*Si(x), sin(x^2), exp(x)*sin(x)/x, x*log(x^3 + 2), 4^x/(2^x + 1), "
        "log(x)/sqrt(x + 1), sqrt(a - x^2), x^2/sqrt(x^2 - 1), 1/sqrt(-x^2 - 2*x), "
        "1/(x*sqrt(x^2 + a)), 1/(sqrt(x + 1)*(x + 3)), exp(x)*sin(2*x)/sin(x), "
        "x^2/(x*sin(x) + cos(x))^2, (2*log(x)^2 - log(x) - x^2)/(log(x)^3 - x^2*log(x)), "
        "(log(x) - 1)/(2*x^2 + 2*x*log(x) + log(x)^2)]");
    for (size_t i = 0; i < cases->count; i += may_testing.collect_always ? 4 : 1) {
        const may_t integral = attempt(cases->child[i]);
        ck_assert_msg(integral != MAY_STAYS && compare_slopes(cases->child[i], integral) > 0, "%s",
                      test_text(cases->child[i]));
    }
}
END_TEST

START_TEST(what_has_no_answer_stays)
{
    const may_t cases = test_parse(
        "[exp(sin(x)), x^x, sin(x)/log(x), abs(x), floor(x)*exp(x), tan(f(x) + x), f(x), "
        "sqrt(x^3 + 1), x^(10^30)*exp(x), exp(x)*(x + log(x) + sin(x))^3000, "
        "exp(x*sin(a)^2 + x*cos(a)^2 - x)/log(x)^(1/3)]");
    for (size_t i = 0; i < (may_testing.collect_always ? 3 : cases->count); i++) {
        ck_assert_msg(attempt(cases->child[i]) == MAY_STAYS, "%s", test_text(cases->child[i]));
    }
}
END_TEST

static may_t random_function(uint64_t *seed, int depth)
{
    const may_t x = may_set_str("x");
    for (;;) {
        const may_t e = test_random_expression(seed, depth, true);
        const may_t f = may_replace(e, may_set_str("y"), x);
        if (f != NULL && may_occurs(x, f) && may_diff(f, x) != NULL) {
            return f;
        }
        may_error_clear();
    }
}

/* As diff leaves them, and as one expanded fraction. */
START_TEST(random_derivatives_are_integrated)
{
    uint64_t seed = 603;
    const size_t rounds = test_rounds(240);
    size_t solved = 0;
    size_t compared = 0;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < rounds; round++, may_release(mark)) {
        const may_t f = may_diff(random_function(&seed, 2 + (int)(round % 3)), may_set_str("x"));
        const may_t form = round % 4 == 0 && may_query_swell(f) < 50 ? may_normal(f) : f;
        const may_t integral = attempt(form);
        solved += integral != MAY_STAYS;
        compared += integral != MAY_STAYS && compare_slopes(f, integral) > 0;
    }
    ck_assert_uint_ge(solved, rounds - rounds / 20);
    ck_assert_uint_ge(compared, rounds * 3 / 4);
}
END_TEST

/* Most have no answer, and the guesses must not make one up. */
START_TEST(answers_for_random_integrands_are_right)
{
    uint64_t seed = 604;
    const size_t rounds = test_rounds(120);
    size_t compared = 0;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < rounds; round++, may_release(mark)) {
        const may_t f = random_function(&seed, 2 + (int)(round % 2));
        const may_t integral = attempt(f);
        compared += integral != MAY_STAYS && compare_slopes(f, integral) > 0;
    }
    ck_assert_uint_ge(compared, rounds / 3);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, answers_are_short);
    tcase_add_test(tests, each_kind_of_guess_gives_an_antiderivative);
    tcase_add_test(tests, what_has_no_answer_stays);
    tcase_add_test(tests, random_derivatives_are_integrated);
    tcase_add_test(tests, answers_for_random_integrands_are_right);
}
