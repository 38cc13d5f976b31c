/* subs, diff, degree, coeff, collect, indets, sum and product. */
#include "support/expressions.h"

START_TEST(results_and_refusals)
{
    static const test_case_t cases[] = {
        {"subs(x^2 + y, [x = y, y = x])", "y^2 + x"},
        {"subs(x^4 + x^3 + 1/x^2, x^2, y)", "x^3 + y^2 + 1/y"},
        {"subs(x^2*y^2*z + x, x*y = t)", "t^2*z + x"},
        {"subs(exp(2*x) + sin(x)^2, [exp(x) = a, sin(x) = b])", "a^2 + b^2"},
        {"subs(f(f) + pi, [f = g, pi = 3])", "f(g) + 3"},
        {"subs(diff(f(x), x), x, 2)", "derivative(f(2), [1])"},
        {"subs(diff(f(x), x, 2) + f(x), f(x), sin(x))", "0"},
        {"subs(sum(k*x^(k*y - 1), k, 1, 40), [x = 0, y = 2])", "0"},
        {"diff(x*exp(x), x, 0)", "x*exp(x)"},
        {"diff(x^x, x)", "x^x*log(x) + x^x"},
        {"diff([x^3, y = x, 2], x, 2)", "[6*x, 0 = 0, 0]"},
        {"diff(abs(x) + floor(y), x)", "diff(abs(x), x)"},
        {"subs(diff(abs(x*y), x), [x = t, y = 2])", "2*diff(abs(t), t)"},
        {"diff(gamma(x), x)", "gamma(x)*polygamma(0, x)"},
        {"diff(diff(f(x, y), x), y) - diff(diff(f(x, y), y), x)", "0"},
        {"[degree((x + 1)^2 - x^2, x), degree(1/x, x), degree(y, x), degree(0, x)]",
         "[1, -1, 0, -inf]"},
        {"coeff((2*x^2 + 5)*(x^2 - y), x, 2)", "5 - 2*y"},
        {"coeff(7 - y + x*y + x^3, x, 0)", "7 - y"},
        {"[coeff((x + sin(x))^2, sin(x), 1), coeff((exp(x) + y)^3, exp(x), 2)]", "[2*x, 3*y]"},
        {"collect((x + a)*(x + b), x)", "x^2 + x*(a + b) + a*b"},
        {"indets(f(b, a)*pi + x10^x9)", "[a, b, x9, x10]"},
        {"[nterms(0), nterms(x*(y + 1)), nterms(x + y + 1)]", "[0, 1, 3]"},
        {"[sum(k^2, k, 1, 100), product(k, k, 1, 10), sum(1/k, k, 1, 5)]",
         "[338350, 3628800, 137/60]"},
        {"[sum(k, k, 3, 2), product(k, k, 3, -5), sum(x, k, 1, 10^20)]",
         "[0, 1, 100000000000000000000*x]"},
        {"sum(sum(x^j, j, 0, k), k, 0, 2)", "x^2 + 2*x + 3"},
        {"sum(diff(x^3, x, k), k, 0, 3)", "x^3 + 3*x^2 + 6*x + 6"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {"degree(sin(x), x)",
                                          "coeff(1/(1 + x), x, 0)",
                                          "coeff(x^y, x, 1)",
                                          "degree(sqrt(x), x)",
                                          "degree(x, x + 1)",
                                          "coeff(x, x, 1/2)",
                                          "subs(x, 1, 2)",
                                          "subs(x, [x = 1, x = 2])",
                                          "subs(diff(abs(x), x), x, 1)",
                                          "subs(diff(abs(x*y), x), y, x)",
                                          "diff(x, x, -1)",
                                          "sum(k, k, 1, 5/2)"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
    assert_fails("sum(1/k, k, -50, 50)", MAY_ERROR_DIVISION);
    assert_fails("subs(sum(x^k*y, k, -1, 40), [x = 0, y = 0])", MAY_ERROR_DIVISION);
}
END_TEST

static may_t random_input(uint64_t *seed, size_t round)
{
    return round % 8 == 0 ? test_random_sum(seed, (int)(round / 8 % TEST_FAMILIES), 60)
                          : test_random_expression(seed, 3, true);
}

START_TEST(derivatives_agree_with_differences)
{
    uint64_t seed = 70;
    size_t compared = 0;
    for (size_t round = 0; round < test_rounds(400); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t f = random_input(&seed, round);
        const size_t v = test_below(&seed, 3);
        const may_t derivative = may_diff(f, may_set_str((char[]){(char)('x' + v), 0}));
        ck_assert_ptr_nonnull(derivative);
        test_point_t near[2] = {test_points[round % 2], test_points[round % 2]};
        near[0].xyz[v] -= 1e-7L;
        near[1].xyz[v] += 1e-7L;
        const test_value_t ends[] = {test_evaluate(f, &near[0]), test_evaluate(f, &near[1])};
        const test_value_t value = test_evaluate(derivative, &test_points[round % 2]);
        if (test_defined(ends[0]) && test_defined(value) &&
            cabsl(ends[0]) < 1e4L * (1 + cabsl(value))) {
            ck_assert_msg(test_close(value, (ends[1] - ends[0]) / 2e-7L), "%s", test_text(f));
            compared++;
        }
        may_release(mark);
    }
    ck_assert_uint_gt(compared, test_rounds(400) * 3 / 4);
}
END_TEST

static may_t replace_in_term(may_t term, void *rules)
{
    return may_call("subs", 2, (may_t[]){term, *(may_t *)rules});
}

static may_t expand_term(may_t term, void *unused)
{
    (void)unused;
    return may_expand(term);
}

static may_t derive_term(may_t term, void *symbol)
{
    return may_diff(term, *(may_t *)symbol);
}

START_TEST(whole_sums_agree_with_single_terms)
{
    static const char *const rules[] = {"[x = 3]",
                                        "[x = -2/3, z = 5]",
                                        "[y = x]",
                                        "[x = y, y = x]",
                                        "[y = x + 1]",
                                        "[x = I/z, y = 2]",
                                        "[x = sqrt(y)]",
                                        "[z = t^2]",
                                        "[x = y^2/z, y = 1/x, z = exp(t)*x]",
                                        "[x = y^(2^47), z = 2]",
                                        "[x = z + 1, y = x - z]"};
    uint64_t seed = 80 + (uint64_t)_i;
    const may_t sum = test_random_sum(&seed, _i, may_testing.collect_always ? 40 : 200);
    for (size_t i = 0; i < MAY_COUNT(rules); i++) {
        may_mark_t mark;
        may_mark(mark);
        may_t rule = test_parse(rules[i]);
        const may_t replaced = replace_in_term(sum, &rule);
        const may_t by_terms = may_map(sum, replace_in_term, &rule);
        assert_same(may_expand(replaced),
                    may_sum_p(by_terms) ? may_map(by_terms, expand_term, NULL) : by_terms);
        may_t symbol = may_op(may_op(rule, 0), 0);
        assert_same(may_expand(may_diff(sum, symbol)),
                    may_expand(may_map(sum, derive_term, &symbol)));
        assert_same(may_expand(may_collect(sum, symbol)), sum);
        may_release(mark);
    }
}
END_TEST

START_TEST(substitution_agrees_with_evaluation)
{
    uint64_t seed = 90;
    size_t compared = 0;
    const may_t x = may_set_str("x");
    for (size_t round = 0; round < test_rounds(400); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t f = random_input(&seed, round);
        const may_t image = may_add(test_random_expression(&seed, 1, true), test_parse("z/7"));
        test_point_t moved = test_points[0];
        moved.xyz[0] = test_evaluate(image, test_points);
        const test_value_t expected = test_evaluate(f, &moved);
        const test_value_t found = test_evaluate(may_replace(f, x, image), test_points);
        if (test_defined(expected) && test_defined(found) && round / 8 % TEST_FAMILIES != 8) {
            ck_assert_msg(test_close(expected, found), "%s", test_text(f));
            compared++;
        }
        may_release(mark);
    }
    ck_assert_uint_gt(compared, test_rounds(400) * 3 / 4);
}
END_TEST

START_TEST(coefficients_rebuild_the_polynomial)
{
    uint64_t seed = 100;
    const may_t x = may_set_str("x");
    for (size_t round = 0; round < test_rounds(24); round++) {
        const may_t sum = test_random_sum(&seed, (int[]){0, 1, 6}[round % 3], 90 - 3 * round);
        long degree = 0;
        ck_assert_int_eq(may_get_si(&degree, may_degree(sum, x)), MAY_OK);
        ck_assert(!may_zero_p(may_coeff(sum, x, may_set_si(degree))));
        may_t total = may_set_si(0);
        for (long k = -5; k <= degree; k++) {
            const may_t coefficient = may_coeff(sum, x, may_set_si(k));
            assert_same(may_diff(coefficient, x), may_set_si(0));
            total = may_add(total, may_mul(coefficient, may_pow_si(x, k)));
        }
        assert_same(total, may_collect(sum, x));
        assert_same(may_expand(total), sum);
    }
}
END_TEST

/* As a tree this has 2^150 leaves, so each call ends only if it walks the DAG. */
START_TEST(walks_cost_the_size_of_the_dag)
{
    const may_t x = may_set_str("x");
    const may_t y = may_set_str("y");
    may_t forms[3] = {test_parse("(x + 1)^2"), test_parse("x^2 + 2*x + 1"),
                      test_parse("(y + 1)^2")};
    for (size_t i = 0; i < 3 * test_rounds(150); i++) {
        forms[i % 3] = may_add(may_sin(forms[i % 3]), may_cos(forms[i % 3]));
    }
    assert_same(may_expand(forms[0]), forms[1]);
    assert_same(may_replace(forms[0], x, y), forms[2]);
    assert_same(may_replace(may_diff(forms[0], x), x, y), may_diff(forms[2], y));
    assert_same(may_indets(forms[0]), test_parse("[x]"));
    assert_same(may_degree(may_mul(forms[0], y), y), may_set_si(1));
    assert_same(may_coeff(may_mul(forms[0], y), y, may_set_si(1)), forms[1]);
    assert_same(may_sum(forms[0], x, may_set_si(1), may_set_si(1)),
                may_replace(forms[2], y, may_set_si(1)));
    ck_assert_int_lt(may_cmp(forms[0], forms[2]), 0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, results_and_refusals);
    tcase_add_test(tests, derivatives_agree_with_differences);
    tcase_add_loop_test(tests, whole_sums_agree_with_single_terms, 0, TEST_EXACT_FAMILIES);
    tcase_add_test(tests, substitution_agrees_with_evaluation);
    tcase_add_test(tests, coefficients_rebuild_the_polynomial);
    tcase_add_test(tests, walks_cost_the_size_of_the_dag);
}
