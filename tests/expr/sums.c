/* One node for each sum, whichever layout its parts had and however they were put together. */
#include "expr/form/sum.h"
#include "expr/packed/packed.h"
#include "support/expressions.h"

static may_t one_at_a_time(may_t sum, uint64_t stride)
{
    may_mark_t mark;
    may_mark(mark);
    may_t total = may_set_si(0);
    for (size_t i = 0; i < may_nterms(sum); i++) {
        total = may_keep(mark, may_add(total, may_op(sum, i * stride % may_nterms(sum))));
    }
    return total;
}

START_TEST(every_route_gives_the_same_node)
{
    uint64_t seed = 20 + (uint64_t)_i;
    size_t packed = 0;
    for (size_t round = 0; round < test_rounds(12); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t a = test_random_sum(&seed, _i, 150 - 11 * round);
        const may_t b = test_random_sum(&seed, (int)test_below(&seed, TEST_EXACT_FAMILIES), 60);
        packed += may_is(a, MAY_NODE_PACKED);
        assert_same(one_at_a_time(a, 10007), a);
        assert_same(may_add(a, b), may_add(b, a));
        assert_same(may_sub(may_add(a, b), b), a);
        assert_same(may_add_all(3, (may_t[]){may_mul(may_set_si(3), a), b, may_neg(a)}),
                    may_add(may_add(a, b), a));
        assert_same(may_sub(a, a), may_set_si(0));
        assert_same(may_expand(may_mul(may_i(), may_expand(may_mul(may_i(), a)))), may_neg(a));
        assert_same_values(may_add(may_mul(a, may_set_str("z")), may_mul(b, may_set_str("z"))),
                           may_mul(may_add(a, b), may_set_str("z")));
        may_release(mark);
    }
    /* Only coefficients that are not rational keep these sums listed. */
    ck_assert(packed > 0 || _i == 5 || _i == 6);
}
END_TEST

/* Each pair is a sum just within a limit of the packed layout, and a term that takes it past. */
START_TEST(crossing_a_limit_and_back_gives_the_same_node)
{
    static const test_case_t cases[] = {
        {"sum(x^k, k, 1, 32)", "-x"},
        {"sum(f(k), k, 1, 128)", "f(0)"},
        {"sum(x^k, k, 1, 40) + y/2^1023", "z/3"},
        {"sum(x^k, k, 1, 40) + y^(2^48 - 1) + y^(1 - 2^48)", "y^(2^48)"},
        {"sum(x^k, k, 1, 40)", "x^(-2^48)"},
        {"sum(x^k, k, 1, 40)", "x^0.5"},
        {"sum(x^k, k, 1, 40)", "I*y"},
    };
    const may_t sum = test_parse(cases[_i].input);
    const may_t term = test_parse(cases[_i].output);
    const may_t past = may_add(sum, term);
    ck_assert(may_is(sum, MAY_NODE_PACKED) && may_is(past, MAY_NODE_SUM));
    assert_same(may_sub(past, term), sum);
    assert_same(one_at_a_time(past, 10007), past);
    const may_t w = test_parse("x^3/7");
    assert_same(may_expand(may_div(may_expand(may_mul(past, w)), w)), past);
}
END_TEST

START_TEST(sorting_by_keys_agrees_with_comparing)
{
    uint64_t seed = 30;
    may_vector_t sorted;
    may_vector_t expected;
    may_vector_init(&sorted);
    may_vector_init(&expected);
    may_append_terms(&sorted,
                     test_parse("a9 + a10 + 1/a9 + 1/a10 + a9/b + b/a9 + a9^(1/2)/b^0.5 + "
                                "a^b + a^I + a^(-b) + pi + 1 + sin(a) + a_rather_long_name_2 + "
                                "a_rather_long_name_10 + a_rather + a_rather_ + a_rathe"));
    for (int family = 0; family < 2 * TEST_FAMILIES; family++) {
        may_append_terms(&sorted, test_random_sum(&seed, family % TEST_FAMILIES, 20));
    }
    may_vector_append(&expected, sorted.count, sorted.items);
    may_testing.lower_thresholds = true;
    ck_assert(may_sort_terms(sorted.items, sorted.count / 2));
    ck_assert(may_sort_pairs(expected.items, expected.count / 2, may_term_order));
    ck_assert_mem_eq(sorted.items, expected.items, sorted.count * sizeof(may_t));
    may_vector_clear(&sorted);
    may_vector_clear(&expected);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, sorting_by_keys_agrees_with_comparing);
    tcase_add_loop_test(tests, every_route_gives_the_same_node, 0, TEST_EXACT_FAMILIES);
    tcase_add_loop_test(tests, crossing_a_limit_and_back_gives_the_same_node, 0, 7);
}
