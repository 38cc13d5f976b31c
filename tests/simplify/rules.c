/* Rules on long sums, and long lists of rules. Single terms and single rules are the reference. */
#include <stdio.h>

#include "script/scope.h"
#include "support/expressions.h"

static may_t call(const char *name, may_t a, may_t b)
{
    return may_call(name, 2, (const may_t[]){a, b});
}

static may_t small(uint64_t *seed, uint64_t bound)
{
    return may_set_si((long)test_below(seed, bound));
}

/* With few arguments it is packed, and with many it is listed. */
static may_t sum_with_calls(uint64_t *seed, size_t terms, uint64_t arguments, bool plain)
{
    const may_t others =
        test_parse("[1, sqrt(2), 1/(x + 1), exp(f(1, 2) + x), sqrt(x), g(f(0, 1)), "
                   "(x + y)^2, 1/g(1), 2^x, pi, sqrt(x + 1)]");
    may_builder_t sum = may_builder_start(MAY_SUM);
    for (size_t i = 0; i < terms; i++) {
        const may_t factors[] = {
            may_div(may_sub(small(seed, 19), may_set_si(9)),
                    may_add(small(seed, 2), may_set_si(1))),
            may_pow(call("f", small(seed, arguments), small(seed, arguments)), small(seed, 3)),
            may_pow(may_call("g", 1, (may_t[]){small(seed, arguments)}), small(seed, 2)),
            may_pow(may_set_str("x"), small(seed, 4)),
            may_pow(may_set_str("z"), small(seed, 40)),
            may_op(others,
                   plain || test_below(seed, 3) > 0 ? 0 : test_below(seed, may_nops(others)))};
        may_builder_push(sum, may_mul_all(MAY_COUNT(factors), factors));
    }
    return may_builder_finish(sum);
}

static const char *const commands[] = {
    "rewrite(e, f(m_, n_), m_*f(m_ - 1, n_) + y*f(m_, n_ - 1))",
    "rewrite(e, [f(0, n_) = 0, f(m_, 1) = (x + m_)^2, g(0) = x + 1, g(n_) = 1/(x + 1) + n_])",
    "rewrite(e, [f(m_, n_) = -g(m_)*sqrt(2)/3, g(n_) = n_ + 1])",
    "rewrite(e, f(m_, n_)*g(m_), h(n_) + x)",
    "rewrite(e, [x^n_*g(1) = n_*y - 1, f(m_, n_)^2 = m_ + x, g(n_) = t^n_])",
    "rewrite(e, [rule(x^n_, (y + 1)^n_, n_ > 1), pi*z^n_ = n_, (x + 1)^n_ = w^n_])",
    "rewrite(e, [2*g(n_) = h(n_), c_*f(1, n_) = h(c_)])",
    "rewrite(e, [f(1, n_) + x = 0, g(n_) = sum((y + z)^k, k, 0, 8)])",
    "subs(e, f(m_, n_) = m_*x + n_, g(n_) = n_ + 1)",
    "subs(e, x^2 = y + 1, z^3*g(0) = t, f(1, 1) = x + 1)"};

static may_t run(may_script_t script, const char *command, may_t e)
{
    ck_assert(may_script_assign(script, may_set_str("e"), e));
    const may_t value = test_script(script, command);
    ck_assert_msg(value != NULL, "%s: %s", command, may_error_message());
    return value;
}

START_TEST(a_long_sum_goes_as_its_terms_do)
{
    uint64_t seed = 141;
    may_script_t script = may_script_new();
    for (size_t round = 0; round < test_rounds(4 * MAY_COUNT(commands)); round++) {
        may_mark_t mark;
        may_mark(mark);
        const char *command = commands[round % MAY_COUNT(commands)];
        const size_t shape = round / MAY_COUNT(commands);
        const may_t e = sum_with_calls(&seed, may_testing.collect_always ? 60 : 600,
                                       shape % 2 == 0 ? 2 : 14, shape % 4 < 2);
        may_builder_t sum = may_builder_start(MAY_SUM);
        const may_t terms = run(script, command, run(script, "op(e)", e));
        for (size_t i = 0; i < may_nops(terms); i++) {
            may_builder_push(sum, may_expand(may_op(terms, i)));
        }
        const may_t expected = may_builder_finish(sum);
        char fused[200];
        snprintf(fused, sizeof fused, "expand(%s)", command);
        ck_assert_msg(may_expand(run(script, command, e)) == expected, "%zu: %s", shape, command);
        ck_assert_msg(run(script, fused, e) == expected, "%zu: %s", shape, fused);
        may_release(mark);
    }
    may_script_free(script);
}
END_TEST

/* Several rounds of terms, whose images outnumber them and are added up on the way. */
START_TEST(a_rule_commutes_with_putting_in_numbers)
{
    if (may_testing.collect_always) {
        return;
    }
    static const test_case_t cases[] = {
        {"e = sum(f(mod(k, 4099), mod(k, 5))*(k - 7), k, 1, 17000); "
         "r = expand(rewrite(e, f(m_, n_), sum(g(m_ + j)*y^(j*n_), j, 0, 8))); "
         "subs(r, g(n_) = n_, y = 1) - sum((9*mod(k, 4099) + 36)*(k - 7), k, 1, 17000)",
         "0"}};
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(a_sum_is_found_again_and_again)
{
    static const test_case_t cases[] = {
        {"e = sum(k*sin(k*x)^2 + (k + mod(k, 2))*cos(k*x)^2, k, 1, 90); "
         "rewrite(e + y, c_*sin(a_)^2 + c_*cos(a_)^2, c_) - "
         "sum((2*k - 1)*sin((2*k - 1)*x)^2 + 2*k*cos((2*k - 1)*x)^2, k, 1, 45)",
         "y + 2070"},
        {"rewrite(sum(f(k) + g(k), k, 1, 40), f(a_) + g(b_), a_*b_, a_ + b_ == 41)", "11480"},
        {"rewrite(sum(f(x + k) + g(1/(x + k)), k, 2, 40) + f(0), f(a_) + g(1/a_), 1)", "f(0) + 39"},
        {"nterms(rewrite(sum(a(k), k, 1, 70), [a(3) + a(5) = 0, a(7) + a(71) = 0]))", "68"}};
    assert_scripts(cases, may_testing.collect_always ? 1 : MAY_COUNT(cases));
}
END_TEST

static atomic_size_t questions;

static bool count_question(may_t wildcard, may_t value, void *data)
{
    (void)wildcard, (void)value, (void)data;
    return ++questions > 0;
}

START_TEST(each_call_is_matched_once)
{
    const may_t e = test_parse("sum(f(mod(k, 150))*x^k, k, 1, 600)");
    const may_t image = may_rewrite(e, test_parse("f(n_)"), test_parse("n_"), count_question, NULL);
    assert_same(image, test_parse("sum(mod(k, 150)*x^k, k, 1, 600)"));
    ck_assert_uint_eq(questions, 150);
}
END_TEST

START_TEST(the_first_rule_that_matches_applies)
{
    uint64_t seed = 142;
    const may_t arguments = test_parse("[0, 1, x, a_, b_, a_, g(a_), p__]");
    for (size_t round = 0; round < test_rounds(20); round++) {
        may_mark_t mark;
        may_mark(mark);
        may_t rules[60];
        for (size_t i = 0; i < MAY_COUNT(rules); i++) {
            may_t parts[6];
            const size_t count = 3 + round % 4 - (test_below(&seed, 8) == 0);
            for (size_t j = 0; j < count; j++) {
                parts[j] = may_op(arguments, test_below(&seed, i < 50 ? 7 : 8));
            }
            rules[i] =
                may_equation(may_call(i % 7 == 0 ? "h" : "f", count, parts), may_set_si((long)i));
        }
        const may_t list = may_list(MAY_COUNT(rules), rules);
        for (size_t trial = 0; trial < 10; trial++) {
            const may_t pattern = may_op(rules[test_below(&seed, MAY_COUNT(rules))], 0);
            const may_t subject = may_subs(
                pattern,
                may_list(3, (const may_t[]){may_equation(may_set_str("a_"), small(&seed, 2)),
                                            may_equation(may_set_str("b_"), small(&seed, 2)),
                                            test_parse("p__ = x")}));
            size_t first = 0;
            while (!may_list_p(may_match(subject, may_op(rules[first], 0), NULL, NULL))) {
                first++;
            }
            assert_same(call("rewrite", subject, list), may_set_si((long)first));
        }
        may_release(mark);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_long_sum_goes_as_its_terms_do);
    tcase_add_test(tests, a_rule_commutes_with_putting_in_numbers);
    tcase_add_test(tests, a_sum_is_found_again_and_again);
    tcase_add_test(tests, each_call_is_matched_once);
    tcase_add_test(tests, the_first_rule_that_matches_applies);
}
