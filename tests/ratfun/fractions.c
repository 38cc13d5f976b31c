/* normal, numer, denom, comdenom, rationalize and partfrac. */
#include <string.h>

#include <stdlib.h>

#include "support/expressions.h"

START_TEST(forms)
{
    static const test_case_t cases[] = {
        {"normal(2 + (3 - y)*x^2/(5*(3 - y)))", "(x^2 + 10)/5"},
        {"numer((x/7 + y/10^13)^2/(x - y)) - expand((10^13*x + 7*y)^2)", "0"},
        {"denom((x/7 + y/10^13)^2/(x - y)) - expand(49*10^26*(x - y))", "0"},
        {"normal([(x - 1)/(sqrt(x) - 1), (exp(2*x) - 1)/(exp(x) + 1)])",
         "[sqrt(x) + 1, exp(x) - 1]"},
        {"normal([(x^2 + 1)/(x + I), (x^2 - 2)/(x - sqrt(2))])", "[x - I, x + sqrt(2)]"},
        {"normal(sqrt(2)*x + (-1)^(1/3)*y)", "sqrt(2)*x + (-1)^(1/3)*y"},
        {"normal(sqrt(6)/x + sqrt(3))", "(sqrt(3)*x + sqrt(6))/x"},
        {"normal(x/sqrt(x + 1) + 1/sqrt(x + 1))", "sqrt(x + 1)"},
        {"normal(sin((x^2 - 1)/(x - 1)) - sin(x + 1))", "0"},
        {"normal(sqrt(x^y) - x^(y/2))", "sqrt(x^y) - x^(y/2)"},
        {"normal(I*4^(x + 0.5) + 1/x)", "2.0*I*(x*4^x - 0.5*I)/x"},
        {"normal((x^2 - 0.09)/(x - 0.3))", "x + 0.3"},
        {"normal((x^(10^12) - 1)/(x^(5*10^11) - 1))", "x^500000000000 + 1"},
        {"normal((x^2 + 1)/(x + 2), modulus = 5)", "x - 2"},
        {"normal([0, 3/4, inf, x = 2*x/x])", "[0, 3/4, inf, x = 2]"},
        {"partfrac(y*(x^2 + 1)/(3*x - 2), x)", "x*y/3 + 2*y/9 + 13*y/(9*(3*x - 2))"},
        {"partfrac((x^3 + 1)/(x + 0.3)^2, x)", "x - 0.6 + 0.27/(x + 0.3) + 0.973/(x + 0.3)^2"},
        {"partfrac(x^2/(a*x + b), x)", "x/a + b^2/(a^2*(a*x + b)) - b/a^2"},
        {"partfrac(2*I/(x^2 + 1), x)", "1/(x - I) - 1/(x + I)"},
        {"rationalize(1/(x + sqrt(x^2 + 1)))", "sqrt(x^2 + 1) - x"},
        {"rationalize(sqrt(3)/(x + sqrt(2)))", "(sqrt(3)*x - sqrt(6))/(x^2 - 2)"},
        {"rationalize(1/(x + sqrt(x^2)))", "1/(x + sqrt(x^2))"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("normal(1/((x + 1)^2 - x^2 - 2*x - 1))", MAY_ERROR_DIVISION);
    assert_fails("normal(1/(1 + 1/((sqrt(x + 1) + 1)^2 - x - 2 - 2*sqrt(x + 1))))",
                 MAY_ERROR_DIVISION);
    assert_fails("normal(1/(2*(-1)^(1/3) - 1 - sqrt(3)*I))", MAY_ERROR_DIVISION);
    assert_fails("normal(1/(ROOTOF(2, 2, x, 2) - sqrt(2)))", MAY_ERROR_DIVISION);
    assert_fails("normal(1/(sin(x)^2 + cos(x)^2 - 1))", MAY_ERROR_DIVISION);
    assert_fails("normal((x^(10^12) - 1)/(x - 1))", MAY_ERROR_LIMIT);
    assert_fails("normal((x + y + z)^(10^6))", MAY_ERROR_LIMIT);
    assert_fails("normal(x^(10^30) + 1/y)", MAY_ERROR_LIMIT);
    assert_fails("partfrac(1/(x + sin(x)), x)", MAY_ERROR_ARGUMENT);
    assert_fails("partfrac(1/x, x + 1)", MAY_ERROR_ARGUMENT);
    assert_fails("numer(\"text\")", MAY_ERROR_ARGUMENT);
}
END_TEST

/* Returns at how many points it could be compared. */
static size_t assert_value(may_t x, const test_sample_t *sample)
{
    size_t compared = 0;
    ck_assert_msg(x != NULL, "%s: %s", sample->recipe, may_error_message());
    for (size_t i = 0; i < TEST_POINTS; i++) {
        const test_value_t value = test_evaluate(x, &test_points[i]);
        const test_value_t before = test_evaluate(sample->expression, &test_points[i]);
        if (test_defined(value) && test_close(before, sample->values[i])) {
            ck_assert_msg(test_close(value, before), "%s is not %s at point %zu", test_text(x),
                          sample->recipe, i);
            compared++;
        }
    }
    return compared;
}

START_TEST(any_expression_keeps_its_value)
{
    uint64_t seed = 1;
    size_t compared = 0;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(600); round++) {
        const test_sample_t sample = test_random_sample(&seed, 3, false);
        const may_t x = sample.expression;
        if (x != NULL) {
            const may_t parts = may_comdenom(x);
            compared += assert_value(may_normal(x), &sample);
            compared += assert_value(may_div(may_numer(x), may_denom(x)), &sample);
            compared += assert_value(may_div(may_op(parts, 0), may_op(parts, 1)), &sample);
            compared += assert_value(may_rationalize(x), &sample);
            compared += assert_value(may_factor(x), &sample);
        }
        may_release(mark);
    }
    ck_assert_uint_gt(compared, 20 * test_rounds(600));
}
END_TEST

START_TEST(a_common_factor_cancels)
{
    uint64_t seed = 100 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(4); round++) {
        const may_t a =
            test_random_sum(&seed, _i, round == 0 && !may_testing.collect_always ? 40 : 4);
        const may_t b = may_add(test_random_sum(&seed, _i, 2), test_parse("s"));
        const may_t c = may_add(test_random_sum(&seed, _i, 2), test_parse("s^2"));
        const may_t quotient =
            may_normal(may_div(may_expand(may_mul(a, c)), may_expand(may_mul(b, c))));
        ck_assert_msg(quotient != NULL, "%s", may_error_message());
        assert_same(may_normal(may_sub(quotient, may_div(a, b))), may_set_si(0));
        /* The others have generators that are not independent. */
        if (_i != 2 && _i != 5 && _i != 7 && _i != 8) {
            assert_same(quotient, may_normal(may_div(a, b)));
            assert_same(may_normal(quotient), quotient);
        }
    }
}
END_TEST

START_TEST(partial_fractions_add_up)
{
    const may_t x = test_parse("x");
    const may_t pool =
        test_parse("[x, x + 1, 2*x - 3, y*x + 1, x^2 + y, x^3 - 2, x - z, x + sqrt(2), y]");
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(30); round++) {
        may_t below = may_set_si(3);
        for (size_t i = 0; i < 3; i++) {
            const may_t base = may_op(pool, test_below(&seed, may_nops(pool)));
            below = may_mul(below, may_pow_si(base, (long)test_below(&seed, 3)));
        }
        const may_t fraction = may_div(test_random_sum(&seed, 0, 2), may_expand(below));
        const may_t sum = may_partfrac(fraction, x);
        assert_same(may_normal(may_sub(sum, fraction)), may_set_si(0));
        may_iterator_t terms;
        may_iterator_start(terms, sum);
        for (may_t number, term; may_next_term(terms, &number, &term);) {
            may_iterator_t factors;
            may_iterator_start(factors, term);
            size_t poles = 0;
            for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
                long times = 0;
                long degrees[2] = {0, 0};
                if (may_integer_p(exponent) && may_get_si(&times, exponent) == MAY_OK &&
                    times < 0 && may_get_si(&degrees[0], may_degree(base, x)) == MAY_OK &&
                    degrees[0] > 0) {
                    const may_t above = may_numer(may_mul(term, may_pow_si(base, -times)));
                    ck_assert_int_eq(may_get_si(&degrees[1], may_degree(above, x)), MAY_OK);
                    ck_assert_int_lt(degrees[1], degrees[0]);
                    ck_assert(!may_product_p(may_numer(may_factor(base))));
                    poles++;
                }
            }
            ck_assert_uint_le(poles, 1);
        }
    }
}
END_TEST

START_TEST(no_radical_stays_below)
{
    const may_t pool =
        test_parse("[sqrt(x), y^(1/3), sqrt(y + 1), sqrt(2), I, sqrt(1 + sqrt(x)), z]");
    uint64_t seed = 4;
    for (size_t round = 0; round < test_rounds(20); round++) {
        const may_t below =
            may_add(may_op(pool, test_below(&seed, 7)),
                    may_mul(test_parse("z + 1"), may_op(pool, test_below(&seed, 7))));
        const may_t fraction = may_div(test_parse("x + 2"), may_add(below, may_set_si(3)));
        const may_t result = may_rationalize(fraction);
        assert_same_values(result, fraction);
        const char *text = test_text(may_op(may_comdenom(result), 1));
        ck_assert_msg(!strstr(text, "sqrt") && !strpbrk(text, "I/"), "%s", test_text(result));
    }
}
END_TEST

/* As trees these have 2^40 leaves. */
START_TEST(shared_parts_are_visited_once)
{
    const may_t x = test_parse("x");
    may_t fraction = x;
    may_t calls = x;
    for (int i = 0; i < 40; i++) {
        fraction = may_div(may_add(fraction, may_set_si(1)), may_add(fraction, may_set_si(2)));
        calls = may_add(may_sin(calls), may_cos(calls));
    }
    assert_same(may_degree(may_denom(fraction), x), may_set_si(1));
    ck_assert(may_normal(calls) == calls);
}
END_TEST

/* Products of a few shared factors, some multiplied out, so that bases must be split. */
static may_t random_fraction(uint64_t *seed, may_t pool, int depth)
{
    may_t sum = may_set_si(0);
    for (uint64_t terms = 1 + test_below(seed, 4); terms > 0; terms--) {
        may_t term = may_set_si_ui((long)test_below(seed, 7) - 3, 1 + test_below(seed, 3));
        for (uint64_t factors = test_below(seed, 4); factors > 0; factors--) {
            may_t factor = may_op(pool, test_below(seed, may_nops(pool)));
            if (depth > 0 && test_below(seed, 5) == 0) {
                factor = may_add(factor, random_fraction(seed, pool, depth - 1));
            } else if (test_below(seed, 2) == 0) {
                factor =
                    may_expand(may_mul(factor, may_op(pool, test_below(seed, may_nops(pool)))));
            }
            term = may_mul(term, may_pow_si(factor, (long)test_below(seed, 5) - 3));
        }
        sum = may_add(sum, term);
    }
    return sum;
}

/* With a call in place of z, the fraction takes the way of general generators. */
START_TEST(factored_denominators_give_the_same_lowest_terms)
{
    may_testing.lower_thresholds = _i == 1;
    const may_t pool = test_parse("[x, y/2, x + y, x - y, 2*x - 2*z, x*z + 1, x^2 - y^2, 1 - z/x, "
                                  "(x + y)^2, y^2 + z, 3*z + 6]");
    const may_t z = test_parse("z");
    const may_t call = test_parse("f(z)");
    uint64_t seed = 40 + (uint64_t)_i;
    may_mark_t mark;
    may_mark(mark);
    const size_t rounds = getenv("MAY_TEST_LONG") ? 20000 : _i == 1 && TEST_STRIDE > 1 ? 60 : 300;
    for (size_t round = 0; round < test_rounds(rounds); round++) {
        may_t x = random_fraction(&seed, pool, 1);
        x = round % 4 == 0 ? may_sub(may_diff(x, z), may_normal(may_diff(x, z))) : x;
        const may_t other = may_replace(x, z, call);
        const may_t wanted[] = {may_replace(may_numer(other), call, z),
                                may_replace(may_denom(other), call, z)};
        const may_t below = may_denom(x);
        ck_assert((below == NULL) == (wanted[1] == NULL));
        if (below != NULL) {
            const may_t sign = may_set_si(below == wanted[1] ? 1 : -1);
            assert_same(below, may_expand(may_mul(sign, wanted[1])));
            assert_same(may_numer(x), may_expand(may_mul(sign, wanted[0])));
        }
        may_error_clear();
        may_release(mark);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, factored_denominators_give_the_same_lowest_terms, 0, 2);
    tcase_add_test(tests, forms);
    tcase_add_test(tests, any_expression_keeps_its_value);
    tcase_add_loop_test(tests, a_common_factor_cancels, 0, TEST_EXACT_FAMILIES);
    tcase_add_test(tests, partial_fractions_add_up);
    tcase_add_test(tests, no_radical_stays_below);
    tcase_add_test(tests, shared_parts_are_visited_once);
}
