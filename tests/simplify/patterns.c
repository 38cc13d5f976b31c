/* match and rewrite. */
#include "support/expressions.h"

START_TEST(forms)
{
    static const test_case_t cases[] = {
        {"match(f(x, x), f(a_, a_))", "[a_ = x]"},
        {"[match(f(x, y), f(a_, a_)), match(x, a_ + b_), match(sin(x), sin(2*a_)), match(x, a_/2)]",
         "[false, false, false, false]"},
        {"match(x, a_*x + b_)", "[a_ = 1, b_ = 0]"},
        {"match(sin(6*x*y), sin(2*a_))", "[a_ = 3*x*y]"},
        {"match(x + x^2 + y + 2, a_ + c_, c_ = free(x))", "[a_ = x^2 + x, c_ = y + 2]"},
        {"match(f(x) + f(y) + g(y), f(a_) + g(a_) + b_)", "[a_ = y, b_ = f(x)]"},
        {"match([x + y, x + y + z], [a_, a_ + b_])", "[a_ = x + y, b_ = z]"},
        {"[match(x, x^n_), match(x^3, x^n_, [n_ = even]), match(exp(1), exp(a_))]",
         "[[n_ = 1], false, [a_ = 1]]"},
        {"rewrite(3*y*sin(x)^2 + 3*y*cos(x)^2 + sin(z)^2 + cos(z)^2 + t, c_*sin(a_)^2 + "
         "c_*cos(a_)^2, c_)",
         "t + 3*y + 1"},
        {"rewrite(6*sin(x)*cos(x) + sin(y)*cos(y), 2*sin(a_)*cos(a_), sin(2*a_))",
         "sin(y)*cos(y) + 3*sin(2*x)"},
        {"rewrite(x^3 + y*x, x^n_, f(n_))", "y*f(1) + f(3)"},
        {"rewrite(f(f(x)) + 1/f(y), f(a_), f(a_ + 1))", "f(f(x + 1) + 1) + 1/f(y + 1)"},
        {"rewrite(x*y*z + x, x*y, t)", "t*z + x"},
        {"rewrite(x + y, a_, f(a_))", "f(x + y)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("match(x, a_, b_ = real)", MAY_ERROR_ARGUMENT);
    assert_fails("match(x, a_, a_ = small)", MAY_ERROR_ARGUMENT);
    if (!may_testing.collect_always) {
        assert_fails("match(sum(f(k), k, 1, 30), f(a_) + f(b_) + f(c_) + f(d_) + f(e_) + f(g_))",
                     MAY_ERROR_LIMIT);
    }
}
END_TEST

static bool is_sum(may_t wildcard, may_t value, void *chosen)
{
    return wildcard != *(may_t *)chosen || may_sum_p(value);
}

START_TEST(a_callback_or_an_assumption_restricts_a_wildcard)
{
    may_t a = may_set_str("a_");
    assert_same(may_rewrite(test_parse("f(x) + f(x + 1)"), test_parse("f(a_)"), a, is_sum, &a),
                test_parse("f(x) + x + 1"));
    const may_t n = may_assume(a, MAY_IS_ODD);
    assert_same(may_rewrite(test_parse("f(2) + f(3) + f(x)"), may_call("f", 1, &n), n, NULL, NULL),
                test_parse("f(2) + 3 + f(x)"));
}
END_TEST

START_TEST(a_match_put_into_the_pattern_gives_the_subject)
{
    static const char *const patterns[] = {"a_*f(b_) + c_", "f(a_ + b_)*g(a_)", "a_^f(b_)*c_",
                                           "[a_ - f(b_), a_*f(b_)]"};
    uint64_t seed = 140;
    size_t matched = 0;
    const may_t wildcards[] = {may_set_str("a_"), may_set_str("b_"), may_set_str("c_")};
    for (size_t round = 0; round < test_rounds(400); round++) {
        const may_t pattern = test_parse(patterns[round % MAY_COUNT(patterns)]);
        may_t values[3];
        for (size_t i = 0; i < 3; i++) {
            values[i] = test_random_expression(&seed, 2, true);
        }
        const may_t subject = may_replace_all(pattern, 3, wildcards, values);
        const may_t found = may_match(subject, pattern, NULL, NULL);
        if (may_list_p(found)) {
            assert_same(may_expand(may_call("subs", 2, (may_t[]){pattern, found})),
                        may_expand(subject));
            matched++;
        }
        may_error_clear();
    }
    ck_assert_uint_gt(matched, test_rounds(400) / 2);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, forms);
    tcase_add_test(tests, a_callback_or_an_assumption_restricts_a_wildcard);
    tcase_add_test(tests, a_match_put_into_the_pattern_gives_the_subject);
}
