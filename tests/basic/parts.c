/* op, has, generators, coeffs and collect, and the order in which a collected sum is printed. */
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"

START_TEST(results_and_refusals)
{
    static const test_case_t cases[] = {
        {"[op(2*x^3*y), op(x^y), op(x), op(f(a, b), 2), op(1, f(a, b)), op(sin(x), 0), nops(1/2)]",
         "[[2, x^3, y], [x, y], [], b, a, sin, 0]"},
        {"[kind(1/2), kind(exp(x)), kind(diff(f(x), x)), kind(x = 1)]",
         "[\"rational\", \"power\", \"derivative\", \"equation\"]"},
        {"[has(x^2*y + 1, x^2), has(2*x*y*z, x*y), has(a + b + c, a + b), has(x + 2*I, I), has(x, "
         "[y, x])]",
         "[true, true, true, true, true]"},
        {"[has(y*exp(x), exp), has(f(x), f), has(sqrt(x), sqrt), has(diff(q(t), t), q(t)), has(x + "
         "1, 1)]",
         "[true, true, true, true, true]"},
        {"[has(x^4, x^2), has(x^2, 1/x), has(x + y, 1), has(a + 2*b, a + b), has(sum(f(k), k, 1, "
         "n), k)]",
         "[false, false, false, false, false]"},
        {"generators([x*sin(x)^2 + sqrt(x), exp(2*y)/(z + 3)])", "[z, sqrt(x), exp(y), sin(x)]"},
        {"[coeffs(a*x^2 + 3, x), coeffs(0, x), coeffs(x + a/x, [x]), coeffs(2*x*y - 3), "
         "monomials(x^2, x)]",
         "[[3, 0, a], [], [1, a], [2, -3], [1, x, x^2]]"},
        {"coeffs((sin(a)^2 + cos(a)^2 - 1)*x^2 + x, x)", "[0, 1]"},
        {"coeff([a*x = b, x], x)", "[a = 0, 1]"},
        {"degree(q(t)^2*diff(q(t), t), q(t))", "2"},
        {"collect(a*x^2 + b*x + (c + d)^2*y, x)", "a*x^2 + b*x + c^2*y + 2*c*d*y + d^2*y"},
        {"collect(m*l^2*s^2 + c*s + m*g*l, s)", "l^2*m*s^2 + c*s + g*l*m"},
        {"collect((s + a + b/s)*(s + c), s)", "s^2 + s*(a + c) + a*c + b + b*c/s"},
        {"collect((x + y + a^3)*(x + b*y + 1), [x, y])",
         "x^2 + x*y*(b + 1) + b*y^2 + x*(a^3 + 1) + y*(a^3*b + 1) + a^3"},
        {"collect((exp(x) + a)*(exp(x) + b), exp(x))", "exp(2*x) + (a + b)*exp(x) + a*b"},
        {"latex(collect((x + a)*(x + b), x))", "\"x^{2} + x \\\\left(a + b\\\\right) + a b\""},
        {"[x^2 + x + y^2, x*(x + 1) + y^3]", "[x^2 + y^2 + x, y^3 + x*(x + 1)]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {
        "op(a + b, 3)",         "op(a + b, 0)", "op(x, 1)",           "coeffs(1/x, x)",
        "coeffs(1/(x + 1), x)", "coeffs(0, 2)", "collect(x, [x, 2])", "generators(\"x\")"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
}
END_TEST

START_TEST(a_long_collected_sum_is_read_in_order)
{
    static const test_case_t starts[] = {
        {"collect(a*x^2 + b*x + (c + d + e + 1)^4, x)", "a*x^2 + b*x + c^4 + "},
        {"collect(x^2 + (a + b)*x + (a + d + e + 1)^4, x)", "x^2 + x*(a + b) + a^4 + "}};
    for (size_t i = 0; i < MAY_COUNT(starts); i++) {
        const char *text = test_text(test_parse(starts[i].input));
        ck_assert_msg(strncmp(text, starts[i].output, strlen(starts[i].output)) == 0, "%s", text);
    }
}
END_TEST

static may_t dot(may_t a, may_t b)
{
    ck_assert_uint_eq(may_nops(a), may_nops(b));
    may_builder_t sum = may_builder_start(MAY_SUM);
    for (size_t i = 0; i < may_nops(a); i++) {
        may_builder_push(sum, may_mul(may_op(a, i), may_op(b, i)));
    }
    return may_builder_finish(sum);
}

START_TEST(the_parts_make_the_whole)
{
    uint64_t seed = 21;
    const may_t variables = test_parse("[y, x]");
    for (size_t round = 0; round < test_rounds(30); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t sum = test_random_sum(&seed, (int[]){0, 1, 6}[round % 3], 2 + 3 * round);
        const may_t coefficients = may_coeffs(sum, variables);
        const may_t collected = may_collect(sum, variables);
        ck_assert_int_eq(may_contains(coefficients, variables), MAY_NO);
        assert_same(dot(coefficients, may_monomials(sum, variables)), collected);
        assert_same(may_expand(collected), sum);
        char *text = may_get_string(collected);
        assert_same(test_parse(text), collected);
        free(text);
        const may_t none = may_list(0, NULL);
        assert_same(dot(may_coeffs(sum, none), may_monomials(sum, none)), sum);
        assert_same(may_generators(sum), may_indets(sum));
        const may_t operands = may_call("op", 1, &sum);
        for (size_t i = 0; i < may_nops(operands); i++) {
            ck_assert_int_eq(may_contains(sum, may_op(operands, i)), MAY_YES);
        }
        may_release(mark);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, results_and_refusals);
    tcase_add_test(tests, a_long_collected_sum_is_read_in_order);
    tcase_add_test(tests, the_parts_make_the_whole);
}
