/* Powers against repeated schoolbook products, and reduction against one use of the rule at a
 * time. */
#include "poly/pow/pow.h"
#include "poly/reference.h"

static void constant(may_poly_t *out, uint32_t variables, mpz_srcptr value)
{
    static const uint64_t zeros[TEST_POLY_VARIABLES];
    test_terms_t list = {.variables = variables};
    test_terms_add(&list, zeros, value);
    test_terms_finish(out, &list);
}

static void multiply_into(may_poly_t *product, const may_poly_t *factor)
{
    may_poly_t next;
    test_poly_mul(&next, product, factor);
    may_poly_replace(product, &next);
}

/* Checks every method on the powers of a up to the highest, and clears a. */
static void check_powers(may_poly_t *a, uint64_t highest)
{
    may_integer_view_t one;
    may_poly_t expected;
    may_poly_t power;
    constant(&expected, a->layout.variables, may_view_small(&one, 1));
    for (uint64_t exponent = 0; exponent <= highest; exponent++) {
        ck_assert(may_poly_pow(&power, a, exponent));
        test_poly_expect(&power, &expected);
        if (exponent >= 2 && a->length >= 2) {
            ck_assert(may_poly_pow_multinomial(&power, a, exponent));
            test_poly_expect(&power, &expected);
            if (may_recurrence_applies(a, exponent)) {
                ck_assert(may_poly_pow_recurrence(&power, a, exponent));
                test_poly_expect(&power, &expected);
            }
        }
        if (exponent < highest) {
            multiply_into(&expected, a);
        }
    }
    may_poly_clear(&expected);
    may_poly_clear(a);
}

START_TEST(random_powers)
{
    test_poly_set_mode(_i);
    uint64_t seed = 1 + (uint64_t)_i;
    may_poly_t a;
    for (int round = 0; round < 30; round++) {
        test_poly_assorted(&a, 1, &seed, 6);
        check_powers(&a, 5);
    }
    test_poly_dense(&a, &seed, 1, 0, 2, 1, 2);
    check_powers(&a, 45);
    test_poly_dense(&a, &seed, 2, 0, 3, 1, 1);
    check_powers(&a, 6);
}
END_TEST

START_TEST(powers_that_come_in_order)
{
    test_poly_set_mode(_i);
    uint64_t seed = 100 + (uint64_t)_i;
    for (uint64_t lowest = 0; lowest < 2; lowest++) {
        static const uint32_t cases[][3] = {
            {2, 24, 5}, {4, 7, 70}, {3, 8, 62}, {60, 2, 3}, {12, 3, 1}};
        for (size_t index = 0; index < MAY_COUNT(cases); index++) {
            may_poly_t a;
            test_poly_dense(&a, &seed, cases[index][0], lowest, 1, 1, cases[index][2]);
            ck_assert(may_multinomial_is_ordered(&a));
            check_powers(&a, cases[index][1]);
        }
    }
}
END_TEST

/* The multinomial steps and the recurrence's weights leave a word at these sizes. */
START_TEST(powers_at_word_boundaries)
{
    static const uint64_t sizes[] = {15, 20, 21, 31, 32, 60, 61, 62, 63, 64};
    test_poly_set_mode(_i);
    uint64_t seed = 150 + (uint64_t)_i;
    mpz_t value;
    mpz_init(value);
    for (size_t round = 0; round < 2 * MAY_COUNT(sizes); round++) {
        test_terms_t list = {.variables = 2};
        for (uint64_t term = 0; term < 3; term++) {
            mpz_ui_pow_ui(value, 2, sizes[round / 2]);
            mpz_sub_ui(value, value, test_below(&seed, 2));
            mpz_mul_si(value, value, test_below(&seed, 2) == 0 ? -1 : 1);
            test_terms_add(&list, (uint64_t[]){term, round % 2 * term / 2}, value);
        }
        may_poly_t a;
        test_terms_finish(&a, &list);
        check_powers(&a, 5);
    }
    mpz_clear(value);
}
END_TEST

static void check_refused(may_poly_t *a, uint64_t exponent)
{
    may_poly_t power;
    ck_assert(!may_poly_pow(&power, a, exponent));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
    may_error_clear();
    may_poly_clear(&power);
    may_poly_clear(a);
}

START_TEST(refusals)
{
    uint64_t seed = 2;
    may_poly_t a;
    test_poly_dense(&a, &seed, 6, 1, 1, 1, 1);
    check_refused(&a, 1000000);
    test_poly_dense(&a, &seed, 1, 0, 1, 1, 1);
    check_refused(&a, 100000000);
    test_poly_dense(&a, &seed, 1, 0, 5, 1, 1);
    check_refused(&a, UINT64_C(1) << 40);
    test_poly_dense(&a, &seed, 3, 0, 3, 1, 4);
    check_refused(&a, 100000);
    test_poly_dense(&a, &seed, 1, 1, 1, 1, 1);
    check_refused(&a, MAY_POLY_DEGREE_LIMIT);
    test_poly_dense(&a, &seed, 1, 0, 0, 2, 2);
    check_refused(&a, UINT64_MAX);

    may_poly_t power;
    test_poly_dense(&a, &seed, 1, 1, 1, 1, 1);
    ck_assert(may_poly_pow(&power, &a, MAY_POLY_DEGREE_LIMIT - 1));
    ck_assert_uint_eq(may_poly_degree(&power), MAY_POLY_DEGREE_LIMIT - 1);
    ck_assert_uint_eq(may_poly_word(&power, 0), may_poly_word(&a, 0));
    may_poly_clear(&power);
    may_poly_clear(&a);
}
END_TEST

/* ---- Reduction ---- */

typedef struct {
    uint32_t variable;
    uint64_t degree;
    may_poly_t rule;
    mpz_t denominator;
} rule_t;

/* Uses the rule on the terms with that exponent, and multiplies the others by the denominator. */
static void use_rule(may_poly_t *a, const rule_t *rule, uint64_t exponent)
{
    test_terms_t list = {.variables = a->layout.variables};
    uint64_t own[TEST_POLY_VARIABLES];
    uint64_t sum[TEST_POLY_VARIABLES];
    may_integer_view_t views[2];
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < a->length; i++) {
        may_layout_unpack(a->layout, own, may_poly_term(a, i));
        mpz_srcptr coefficient = may_poly_coefficient(&views[0], a, i);
        if (own[rule->variable] != exponent) {
            mpz_mul(value, coefficient, rule->denominator);
            test_terms_add(&list, own, value);
            continue;
        }
        own[rule->variable] -= rule->degree;
        for (size_t j = 0; j < rule->rule.length; j++) {
            may_layout_unpack(rule->rule.layout, sum, may_poly_term(&rule->rule, j));
            for (uint32_t v = 0; v < list.variables; v++) {
                sum[v] += own[v];
            }
            mpz_mul(value, coefficient, may_poly_coefficient(&views[1], &rule->rule, j));
            test_terms_add(&list, sum, value);
        }
    }
    mpz_clear(value);
    may_poly_clear(a);
    test_terms_finish(a, &list);
}

static void multiply_by_power(may_poly_t *a, mpz_srcptr base, uint64_t exponent)
{
    mpz_t value;
    mpz_init(value);
    mpz_pow_ui(value, base, exponent);
    may_poly_t factor;
    constant(&factor, a->layout.variables, value);
    multiply_into(a, &factor);
    may_poly_clear(&factor);
    mpz_clear(value);
}

/* The exponents of a are at most `highest`. It is cleared. */
static void check_reduction(may_poly_t *a, const rule_t *rule, uint64_t highest)
{
    may_poly_t reduced;
    uint64_t scale;
    ck_assert(may_poly_reduce(&reduced, &scale, a, rule->variable, rule->degree, &rule->rule,
                              rule->denominator));
    test_poly_assert_normal(&reduced);
    uint64_t steps = 0;
    for (uint64_t exponent = highest; exponent >= rule->degree; exponent--, steps++) {
        use_rule(a, rule, exponent);
    }
    ck_assert_uint_le(scale, steps);
    multiply_by_power(&reduced, rule->denominator, steps - scale);
    test_poly_expect(&reduced, a);
    may_poly_clear(a);
}

static void random_rule(rule_t *rule, uint64_t *seed, uint32_t variables, uint64_t degree,
                        uint64_t other_highest)
{
    rule->variable = (uint32_t)test_below(seed, variables);
    rule->degree = degree;
    test_terms_t list = {.variables = variables};
    uint64_t exponents[TEST_POLY_VARIABLES];
    for (uint64_t count = test_below(seed, 5); count > 0; count--) {
        for (uint32_t v = 0; v < variables; v++) {
            exponents[v] = test_below(seed, v == rule->variable ? degree : other_highest + 1);
        }
        test_random_integer(rule->denominator, seed, test_below(seed, 8) == 0 ? 65 : 2);
        test_terms_add(&list, exponents, rule->denominator);
    }
    test_terms_finish(&rule->rule, &list);
    mpz_set_ui(rule->denominator, 1 + 5 * test_below(seed, 2));
}

START_TEST(reductions)
{
    /* Variables, terms, highest exponent, the rule's degree, and its degree in other variables. */
    static const uint32_t cases[][5] = {{1, 30, 24, 12, 0}, {3, 90, 11, 5, 0}, {2, 12, 7, 3, 1},
                                        {1, 60, 80, 41, 0}, {1, 3, 700, 2, 0}, {2, 4, 400, 1, 0},
                                        {12, 20, 9, 4, 0},  {2, 9, 3, 6, 1}};
    /* Rows are divided in two words until they outgrow them, at the start or on the way. */
    static const uint64_t bits[4][2] = {{1, 60}, {1, 300}, {100, 124}, {124, 128}};
    test_poly_set_mode(_i);
    uint64_t seed = 200 + (uint64_t)_i;
    rule_t rule;
    mpz_init(rule.denominator);
    for (size_t round = 0; round < 4 * MAY_COUNT(cases); round++) {
        const uint32_t *sizes = cases[round / 4];
        may_poly_t a;
        test_poly_random(&a, &seed, sizes[0], sizes[1], sizes[2], bits[round % 4][0],
                         bits[round % 4][1]);
        random_rule(&rule, &seed, sizes[0], sizes[3], sizes[4]);
        check_reduction(&a, &rule, sizes[2]);
        may_poly_clear(&rule.rule);
    }
    mpz_clear(rule.denominator);
}
END_TEST

/* With m = denominator * v^degree - rule, q m + r leaves r. */
START_TEST(long_rules_reduce_by_halving)
{
    test_poly_set_mode(_i);
    uint64_t seed = 300 + (uint64_t)_i;
    const uint64_t degree = 330 + test_below(&seed, 20);
    may_integer_view_t views[2];
    mpz_srcptr denominator = may_view_small(&views[0], 1 + _i % 3);
    mpz_srcptr one = may_view_small(&views[1], 1);
    may_poly_t rule;
    may_poly_t top;
    may_poly_t quotient;
    may_poly_t remainder;
    test_poly_dense(&rule, &seed, 1, 0, degree - 1, 1, 3);
    test_poly_dense(&quotient, &seed, 1, 0, 325 + test_below(&seed, 300), 1, 80);
    test_poly_dense(&remainder, &seed, 1, 0, degree - 1, 1, 80);
    test_terms_t list = {.variables = 1};
    test_terms_add(&list, &degree, denominator);
    test_terms_finish(&top, &list);
    may_poly_t modulus;
    may_poly_t multiple;
    may_poly_t a;
    may_poly_t reduced;
    uint64_t scale;
    ck_assert(
        may_poly_combine(&modulus, &top, one, &rule, may_view_small(&(may_integer_view_t){0}, -1)));
    ck_assert(may_poly_mul(&multiple, &quotient, &modulus));
    ck_assert(may_poly_combine(&a, &multiple, one, &remainder, one));
    ck_assert(may_poly_reduce(&reduced, &scale, &a, 0, degree, &rule, denominator));
    multiply_by_power(&remainder, denominator, scale);
    test_poly_expect(&reduced, &remainder);
    may_poly_t *const used[] = {&rule, &top, &quotient, &remainder, &modulus, &multiple, &a};
    for (size_t index = 0; index < MAY_COUNT(used); index++) {
        may_poly_clear(used[index]);
    }
}
END_TEST

START_TEST(huge_exponents_reduce_by_squaring)
{
    may_integer_view_t views[2];
    may_poly_t polys[3];
    const uint64_t exponents[3][2] = {{UINT64_C(3) << 59, 0}, {1, 0}, {0, 0}};
    for (size_t index = 0; index < 3; index++) {
        test_terms_t list = {.variables = 1};
        for (size_t term = 0; term < 1 + (size_t)(index == 1); term++) {
            test_terms_add(&list, &exponents[index][term], may_view_small(&views[0], -1));
        }
        test_terms_finish(&polys[index], &list);
    }
    /* x^2 = -x - 1 makes x a cube root of 1. */
    may_poly_t reduced;
    uint64_t scale;
    ck_assert(may_poly_reduce(&reduced, &scale, &polys[0], 0, 2, &polys[1],
                              may_view_small(&views[1], 1)));
    test_poly_expect(&reduced, &polys[2]);
    for (size_t index = 0; index < 3; index++) {
        may_poly_clear(&polys[index]);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, random_powers, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, powers_that_come_in_order, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, powers_at_word_boundaries, 0, TEST_POLY_MODES);
    tcase_add_test(tests, refusals);
    tcase_add_loop_test(tests, reductions, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, long_rules_reduce_by_halving, 0, TEST_POLY_MODES);
    tcase_add_test(tests, huge_exponents_reduce_by_squaring);
}
