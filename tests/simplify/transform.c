/* The transformations and simplify: their forms, and that they keep the value, on the cuts too. */
#include <string.h>

#include "support/expressions.h"

START_TEST(forms)
{
    static const test_case_t cases[] = {
        {"texpand(cos(x + y))", "cos(x)*cos(y) - sin(x)*sin(y)"},
        {"texpand(sinh(3*x))", "sinh(x)^3 + 3*sinh(x)*cosh(x)^2"},
        {"texpand(tan(x + pi/2))", "-1/tan(x)"},
        {"tcollect(8*sin(x)^2*cos(x)^2)", "1 - cos(4*x)"},
        {"tcollect(y*sin(x)*cos(y)/(cosh(x)^2 - sinh(x)^2))", "y*sin(x - y)/2 + y*sin(x + y)/2"},
        {"eexpand(log(12*sqrt(x)/4099^2))", "log(x)/2 + 2*log(2) + log(3) - 2*log(4099)"},
        {"[eexpand(log(x*y)), eexpand(log(x^2)), combine(log(x) + log(y))]",
         "[log(x*y), log(x^2), log(x) + log(y)]"},
        {"combine(log(6) - log(3) + 10^9*log(5))", "log(2) + 1000000000*log(5)"},
        {"sqrtsimp([sqrt(5 - 2*sqrt(6)), sqrt(2 + sqrt(2)), 1/(1 + sqrt(2)), sqrt(-3 - sqrt(8))])",
         "[sqrt(3) - sqrt(2), sqrt(sqrt(2) + 2), sqrt(2) - 1, I*sqrt(2) + I]"},
        {"sqrtsimp(sqrt(10 + 2*sqrt(6) + 2*sqrt(10) + 2*sqrt(15)))", "sqrt(2) + sqrt(3) + sqrt(5)"},
        {"sqrtsimp(sqrt(4 + 3*sqrt(2)))", "2^(3/4) + 2^(1/4)"},
        {"expand((hold(x + 1) + sin(hold(2*(y + 1))))*x)",
         "x*sin(hold(2*(y + 1))) + x*hold(x + 1)"},
        {"[texpand(hold(sin(2*x))), diff(hold(x^2), x), floor(hold(pi))]",
         "[hold(sin(2*x)), 2*x, 3]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("texpand(sin(10^12*x))", MAY_ERROR_LIMIT);
    assert_fails("tcollect(sin(x)^(10^12))", MAY_ERROR_LIMIT);
}
END_TEST

START_TEST(simplify_does_what_a_person_would)
{
    static const test_case_t cases[] = {
        {"(x^3 - 1)/(x - 1)", "x^2 + x + 1"},
        {"1/(1 + 1/x) + 1/(1 + x)", "1"},
        {"x^2 + 2*x*y + y^2", "(x + y)^2"},
        {"(x + 1)^2 - x^2", "2*x + 1"},
        {"sin(x)^4 - cos(x)^4", "-cos(2*x)"},
        {"sin(x)^2/(1 - cos(x))", "cos(x) + 1"},
        {"sin(2*x)/(1 + cos(2*x))", "tan(x)"},
        {"sin(x)*cos(y) + cos(x)*sin(y)", "sin(x + y)"},
        {"1 + tan(x)^2", "1/cos(x)^2"},
        {"sec(x)^2 - tan(x)^2", "1"},
        {"cosh(x)^2 - sinh(x)^2", "1"},
        {"f(y*sin(x)^2 + y*cos(x)^2)", "f(y)"},
        {"(exp(x) - exp(-x))/2", "sinh(x)"},
        {"cos(x) + I*sin(x) - exp(I*x)", "0"},
        {"cosh(x) + sinh(x)", "exp(x)"},
        {"(exp(2*x) - 1)/(exp(x) + 1)", "exp(x) - 1"},
        {"4^x/2^x", "2^x"},
        {"log(8)/log(2)", "3"},
        {"log(2) + log(3)", "log(6)"},
        {"(x - 1)/(sqrt(x) + 1)", "sqrt(x) - 1"},
        {"sqrt(3 + 2*sqrt(2)) - sqrt(2)", "1"},
        {"1/(sqrt(2) + 1) + 1/(sqrt(3) + sqrt(2))", "sqrt(3) - 1"},
        {"diff(log(x + sqrt(x^2 + 1)), x)", "1/sqrt(x^2 + 1)"},
        {"diff(atan(x/sqrt(1 - x^2)), x)", "1/sqrt(1 - x^2)"},
        {"gamma(x + 2)/gamma(x)", "x^2 + x"},
        {"(sin(5*x) + sin(3*x))/(cos(5*x) + cos(3*x))", "tan(4*x)"},
        {"(exp(2*x) - 1)/(exp(2*x) + 1)", "tanh(x)"},
        {"sqrt(x^2) + log(exp(x))", "sqrt(x^2) + log(exp(x))"},
        {"(x + 1)^(10^9)*(sin(x)^2 + cos(x)^2) + sin(10^9*x)",
         "(x + 1)^1000000000 + sin(1000000000*x)"},
        {"(x^(10^9) - 1)/(x - 1)", "(x^1000000000 - 1)/(x - 1)"},
    };
    for (size_t i = 0; i < test_rounds(MAY_COUNT(cases)); i++) {
        assert_same(may_simplify(test_parse(cases[i].input)), test_parse(cases[i].output));
    }
    assert_fails("simplify(1/(sin(x)^2 + cos(x)^2 - 1))", MAY_ERROR_DIVISION);
}
END_TEST

static const struct {
    may_t (*transform)(may_t x);
    const char *bait; /* in u and v, which become random expressions */
} transformations[] = {
    {may_texpand, "sin(2*u + v)*tanh(u - v) + cos(3*v/2)"},
    {may_tcollect, "sin(u)^2*cos(v)*sinh(u)*sinh(v)*cosh(u)"},
    {may_eexpand, "log(6*u^2*sqrt(v)) + log(-exp(u)*abs(v))"},
    {may_combine, "log(u) + log(v) - log(abs(u)) + log(3)/2"},
    {may_trig2exp, "sin(u) + cos(v)*tan(u) + tanh(v)*sinh(u) + cosh(v)"},
    {may_exp2trig, "exp(u + I*v) + (-1)^u"},
    {may_trig2tan2, "sin(u) + cos(v)*tan(u) + tanh(v)*sinh(u) + cosh(v)"},
    {may_tan2sincos, "tan(u) + tanh(v)"},
    {may_sin2tancos, "sin(u) + sinh(v)"},
    {may_pow2exp, "u^v"},
    {may_exp2pow, "exp(u*log(v) + v)"},
    {may_abs2sign, "abs(u) + v"},
    {may_sign2abs, "sign(u) + v"},
    {may_normalsign, "abs(u^2*v)*sign(u^3/v)*(1 - x)^3*sign(real(v))^2"},
    {may_rectform, "u^v + log(u)*tan(v)"},
    {may_sqrtsimp, "sqrt(7 - 4*sqrt(3))*u + sqrt(4*x^2*y + 4*x^2)/(1 - sqrt(5))"},
    {may_simplify, "u/(v + 1) + v"}};

/* Every other round has real symbols, at the points that are real. */
START_TEST(values_are_kept)
{
    uint64_t seed = 130 + (uint64_t)_i;
    size_t compared = 0;
    size_t changed = 0;
    const may_t bait = test_parse(transformations[_i].bait);
    const may_t names[] = {may_set_str("u"), may_set_str("v"), may_set_str("x"), may_set_str("y")};
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(120); round++) {
        const may_t parts[] = {test_random_expression(&seed, 2, false),
                               test_random_expression(&seed, 1, false)};
        const may_t reals[] = {may_assume(names[2], MAY_IS_REAL),
                               may_assume(names[3], MAY_IS_NEGATIVE)};
        const may_t f = may_replace_all(may_replace_all(bait, 2, names, parts), round % 2 * 2,
                                        names + 2, reals);
        const may_t g = transformations[_i].transform(f);
        ck_assert_msg(f == NULL || g != NULL || may_error_code() != MAY_ERROR_ARGUMENT, "%s",
                      may_error_message());
        for (size_t p = round % 2 * 2; g != NULL && p < TEST_POINTS - round % 2; p++) {
            const test_value_t expected = test_evaluate(f, &test_points[p]);
            const test_value_t found = test_evaluate(g, &test_points[p]);
            compared += test_defined(expected) && test_defined(found);
            ck_assert_msg(!test_defined(expected) || !test_defined(found) ||
                              test_close(expected, found),
                          "%s and %s at point %zu", test_text(f), test_text(g), p);
        }
        changed += g != NULL && g != f;
        may_error_clear();
        may_release(mark);
    }
    ck_assert_uint_ge(changed, test_rounds(120) / 10);
    ck_assert_uint_ge(compared, 2 * test_rounds(120));
}
END_TEST

START_TEST(squares_of_surds_are_denested)
{
    uint64_t seed = 150;
    for (size_t round = 0; round < test_rounds(60); round++) {
        may_t root = may_set_si(0);
        for (size_t i = 0; i < 2 + round % 2; i++) {
            const may_t surd = may_sqrt(may_set_ui(1 + test_below(&seed, 15)));
            root = may_add(root, may_mul(may_set_si_ui((long)test_below(&seed, 9) - 4, 3), surd));
        }
        assert_same(may_sqrtsimp(may_sqrt(may_expand(may_pow_si(root, 2)))), may_abs(root));
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, forms);
    tcase_add_test(tests, simplify_does_what_a_person_would);
    tcase_add_loop_test(tests, values_are_kept, 0, MAY_COUNT(transformations));
    tcase_add_test(tests, squares_of_surds_are_denested);
}
