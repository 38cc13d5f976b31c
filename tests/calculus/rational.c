/* Integrals of rational functions: their forms, and their derivatives and increments by numbers. */
#include <math.h>

#include "calculus/calculus.h"
#include "support/expressions.h"

static may_t integral_of(may_t f)
{
    const may_t integral = may_ratint_integrate(f, may_set_str("x"));
    ck_assert_msg(may_found(integral), "%s is not integrated", test_text(f));
    return integral;
}

/* evalf knows which root an index stands for. */
static test_value_t value_at(may_t e, const test_point_t *point)
{
    return test_evaluate(may_evalf(e, 25), point);
}

static void check_derivative(may_t f, may_t integral)
{
    const may_t a = may_set_str("a");
    const may_t value = test_parse("-3/7 + I/5");
    const may_t derivative = may_replace(may_diff(integral, may_set_str("x")), a, value);
    for (size_t i = 0; i < TEST_GENERIC_POINTS; i++) {
        ck_assert_msg(test_close(value_at(may_replace(f, a, value), test_points + i),
                                 value_at(derivative, test_points + i)),
                      "%s does not give %s", test_text(f), test_text(integral));
    }
}

START_TEST(answers_are_a_textbooks)
{
    static const test_case_t cases[] = {
        {"(4*x + 3)/(x^2 + 9) + 2/x", "2*log(x^2 + 9) + atan(x/3) + 2*log(x)"},
        {"1/(x + 1)^50", "-1/(49*(x + 1)^49)"},
        {"x*(x + 1)^1000000", "(x + 1)^1000002/1000002 - (x + 1)^1000001/1000001"},
        {"(x + 1)*(x^2 + 2*x)^9", "(x^2 + 2*x)^10/20"},
        {"1/(x^2 + a^2)", "atan(x/a)/a"},
        {"1/(x^2 + 2*x + 5)", "atan((x + 1)/2)/2"},
        {"1/(x*(x^2 + 1))", "log(x) - log(x^2 + 1)/2"},
        {"1/(x^2 + 1)^2", "atan(x)/2 + x/(2*(x^2 + 1))"},
        {"x^99/(x^200 + 1)", "atan(x^100)/100"},
        {"1/(a*x^2 + b*x + c)", "2*atan((2*a*x + b)/sqrt(4*a*c - b^2))/sqrt(4*a*c - b^2)"},
        {"(x^4 - 3*x^2 + 6)/(x^6 - 5*x^4 + 5*x^2 + 4)",
         "atan(x) + atan(x^3) + atan((x^5 - 3*x^3 + x)/2)"},
        {"2/((a - b)*x^2 + a + b)", "2*atan((a*x - b*x)/sqrt(a^2 - b^2))/sqrt(a^2 - b^2)"},
        {"1/(x^2 + 2*x + sin(a)^2 + cos(a)^2)", "-2/(2*x + 2)"}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        assert_same(integral_of(test_parse(cases[i].input)), test_parse(cases[i].output));
    }
    static const char *const others[] = {"sqrt(x)", "1/(x + sin(x))", "x^a", "1/(x^5000 + x + 1)"};
    for (size_t i = 0; i < MAY_COUNT(others); i++) {
        ck_assert(may_ratint_integrate(test_parse(others[i]), may_set_str("x")) == MAY_STAYS);
    }
}
END_TEST

START_TEST(each_kind_of_root_gives_an_antiderivative)
{
    static const struct {
        const char *below;
        bool radicals;
    } cases[] = {{"x^3 - 2", true},         {"x^4 + 1", true},          {"x^5 + 1", true},
                 {"x^7 - 3", true},         {"x^5 - a^5", true},        {"a*x^3 + 2", true},
                 {"(x + 1)^3 - a", true},   {"x^4 + x^2 + 2", true},    {"x^4 - 10*x^2 + 1", true},
                 {"x^4 + a*x^2 + 1", true}, {"x^4 + 5*x + 5", true},    {"x^4 + 3*x + 3", true},
                 {"x^2 + I", true},         {"x^3 + sqrt(2)*x", true},  {"(x^2 - a)^3", true},
                 {"x^5 - x + 1", false},    {"x^3 + a*x + 1", false},   {"x^3 + pi*x + 1", false},
                 {"x^13 + x + 3", false},   {"x^3 + x/10 + 5/2", false}};
    for (size_t i = 0; i < MAY_COUNT(cases); i += may_testing.collect_always ? 4 : 1) {
        const may_t f = may_div(test_parse("x^2 + 2*x - 1"), test_parse(cases[i].below));
        const may_t integral = integral_of(f);
        check_derivative(f, integral);
        ck_assert_msg((strstr(test_text(integral), "ROOTOF") == NULL) == cases[i].radicals, "%s",
                      test_text(integral));
    }
}
END_TEST

/* The derivative of h(x), over m(h): the residues have only the degree of m. */
START_TEST(few_residues_give_radicals)
{
    static const char *const inner[] = {"x^2 + x", "(x^2 + 2)/(x - 1)", "x^3 - x"};
    static const char *const outer[] = {"x^4 + 1", "x^3 - 2", "x^4 - 2"};
    const may_t x = may_set_str("x");
    for (size_t i = 0; i < test_rounds(MAY_COUNT(inner) * MAY_COUNT(outer)); i++) {
        const may_t h = test_parse(inner[i % MAY_COUNT(inner)]);
        const may_t m = test_parse(outer[i / MAY_COUNT(inner)]);
        const may_t f = may_normal(may_div(may_diff(h, x), may_replace(m, x, h)));
        const may_t integral = integral_of(f);
        check_derivative(f, integral);
        ck_assert_msg(strstr(test_text(integral), "ROOTOF") == NULL, "%s", test_text(integral));
    }
}
END_TEST

static may_t random_polynomial(uint64_t *seed, long degree, bool plain)
{
    static const char *const units[] = {"1", "1", "1", "1", "a", "sqrt(2)"};
    may_t sum = MAY_ONE;
    for (long k = 0; k < degree; k++) {
        const may_t unit = test_parse(units[plain ? 0 : test_below(seed, MAY_COUNT(units))]);
        sum = may_add(may_mul(sum, may_set_str("x")),
                      may_mul(unit, may_set_si((long)test_below(seed, 7) - 3)));
    }
    return may_expand(sum);
}

START_TEST(random_fractions_have_antiderivatives)
{
    uint64_t seed = 601;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(48); round++, may_release(mark)) {
        const bool plain = round % 3 != 0;
        may_t f = random_polynomial(&seed, (long)test_below(&seed, 7), plain);
        for (int k = 0; k < 2; k++) {
            const long degree = 1 + (long)test_below(&seed, plain ? 4 : 2);
            f = may_mul(f, may_pow_si(random_polynomial(&seed, degree, plain),
                                      -1 - (long)test_below(&seed, 2)));
        }
        check_derivative(f, integral_of(f));
    }
}
END_TEST

/* The denominator u^2 + v^2 has no real root if v has none. Simpson's rule sees no jump. */
START_TEST(real_integrals_are_real_and_continuous)
{
    enum {
        STEPS = 400
    };
    uint64_t seed = 602;
    const may_t x = may_set_str("x");
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(12); round++, may_release(mark)) {
        const may_t u = random_polynomial(&seed, 2 + (long)(round % 2), true);
        const may_t v = test_parse(round % 3 == 0 ? "3" : "x^2 + 3");
        const may_t above = round % 4 < 2
                                ? may_sub(may_mul(may_diff(u, x), v), may_mul(u, may_diff(v, x)))
                                : random_polynomial(&seed, 2, true);
        const may_t f = may_div(above, may_expand(may_add(may_mul(u, u), may_mul(v, v))));
        const may_t integral = may_evalf(integral_of(f), 25);
        test_value_t area = 0;
        for (int k = 0; k <= STEPS; k++) {
            const test_point_t point = {{-4 + 8.0L * k / STEPS}};
            area += test_evaluate(f, &point) * (k % STEPS == 0 ? 1 : 2 + 2 * (k % 2));
        }
        const test_value_t rise = test_evaluate(integral, &(test_point_t){{4}}) -
                                  test_evaluate(integral, &(test_point_t){{-4}});
        ck_assert_msg(cabsl(area * 8 / (3 * STEPS) - rise) < 1e-3L &&
                          strchr(test_text(integral), 'I') == NULL,
                      "%s gives %s", test_text(f), test_text(integral));
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, answers_are_a_textbooks);
    tcase_add_test(tests, each_kind_of_root_gives_an_antiderivative);
    tcase_add_test(tests, few_residues_give_radicals);
    tcase_add_test(tests, random_fractions_have_antiderivatives);
    tcase_add_test(tests, real_integrals_are_real_and_continuous);
}
