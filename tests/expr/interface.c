/* The C interface to numbers and structure, and errors as values. */
#include <limits.h>
#include <math.h>

#include "support/expressions.h"

START_TEST(arithmetic_agrees_with_gmp_at_word_boundaries)
{
    static const uint64_t sizes[] = {0, 1, 30, 31, 32, 33, 61, 62, 63, 64, 65, 127, 128, 129};
    uint64_t seed = 1;
    mpq_t q[2];
    mpq_t expected;
    mpq_t found;
    mpq_inits(q[0], q[1], expected, found, NULL);
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(6000); round++) {
        for (size_t i = 0; i < 4; i++) {
            mpz_ptr part = i % 2 ? mpq_denref(q[i / 2]) : mpq_numref(q[i / 2]);
            const uint64_t bits = sizes[test_below(&seed, MAY_COUNT(sizes))];
            test_random_integer(part, &seed, bits);
            if (test_below(&seed, 2)) {
                mpz_set_si(part, mpz_sgn(part));
                mpz_mul_2exp(part, part, bits);
                mpz_sub_ui(part, part, test_below(&seed, 2));
            }
            if (i % 2 && (mpz_sgn(part) == 0 || test_below(&seed, 2))) {
                mpz_set_ui(part, 1);
            }
        }
        const may_t a = may_set_q(q[0]);
        const may_t b = may_set_q(q[1]);
        mpq_canonicalize(q[0]);
        mpq_canonicalize(q[1]);
        const size_t operation = round % (mpq_sgn(q[1]) != 0 ? 4 : 3);
        void (*const theirs[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul,
                                                                   mpq_div};
        may_t (*const ours[])(may_t, may_t) = {may_add, may_sub, may_mul, may_div};
        theirs[operation](expected, q[0], q[1]);
        const may_t result = ours[operation](a, b);
        assert_same(result, may_set_q(expected));
        ck_assert(may_get_q(found, result) == MAY_OK && mpq_equal(found, expected));
        may_release(mark);
    }
    mpq_clears(q[0], q[1], expected, found, NULL);
}
END_TEST

START_TEST(numbers_go_in_and_come_out)
{
    long small = 0;
    double real = 0;
    ck_assert(may_get_si(&small, may_set_si(LONG_MIN)) == MAY_OK && small == LONG_MIN);
    ck_assert_int_eq(may_get_si(&small, may_set_ui(ULONG_MAX)), MAY_ERROR_ARGUMENT);
    assert_same(may_set_si_ui(LONG_MIN, 6), test_parse("-2^62/3"));
    ck_assert(may_get_d(&real, may_set_si_ui(1, 3)) == MAY_OK && real == 1.0 / 3);
    ck_assert_int_eq(may_get_d(&real, test_parse("10^400")), MAY_ERROR_ARGUMENT);
    assert_same(may_set_d(0.1), test_parse("0.1"));
    assert_same(may_set_d(-0.0), may_set_d(0.0));
    assert_same(may_set_d(-INFINITY), test_parse("-inf"));
    ck_assert_ptr_null(may_set_d(NAN));
    assert_same(may_set_cx(may_set_si(1), may_set_d(2)), test_parse("1.0 + 2.0*I"));
    ck_assert_ptr_null(may_set_cx(may_pi(), may_set_si(1)));
    mpfr_t wide;
    mpfr_init2(wide, 200);
    mpfr_sqrt_ui(wide, 2, MPFR_RNDN);
    const may_t root = may_set_fr(wide);
    mpfr_clear(wide);
    ck_assert_int_eq(may_kernel_prec(200), 53);
    assert_same(root, may_sqrt(may_set_d(2)));
}
END_TEST

START_TEST(errors_are_values)
{
    const may_t x = may_set_str("x");
    const may_t bad = may_div(x, may_set_si(0));
    ck_assert_ptr_null(bad);
    may_t (*const unary[])(may_t) = {may_neg, may_sin,    may_sqrt,   may_factorial,
                                     may_pin, may_expand, may_indets, may_real};
    may_t (*const binary[])(may_t, may_t) = {may_add,     may_sub,      may_mul,    may_div,
                                             may_pow,     may_mod,      may_diff,   may_degree,
                                             may_collect, may_equation, may_set_cx, may_polygamma};
    for (size_t i = 0; i < MAY_COUNT(binary); i++) {
        ck_assert(!binary[i](bad, x) && !binary[i](x, bad) && !binary[i](may_set_si(0), bad));
        ck_assert_ptr_null(unary[i % MAY_COUNT(unary)](bad));
    }
    const may_t both[] = {x, bad};
    ck_assert(!may_add_all(2, both) && !may_mul_all(2, both) && !may_list(2, both));
    ck_assert(!may_call("f", 2, both) && !may_replace(x, x, bad) && !may_coeff(x, x, bad));
    ck_assert(!may_sum(x, x, bad, bad) && !may_rootof(2, bad, x, 0) && !may_op(bad, 0));
    ck_assert(!may_get_string(bad) && may_out_string(stdout, bad) == MAY_ERROR_DIVISION);
    ck_assert(may_kind(bad) == MAY_INVALID && may_nterms(bad) == 0 && !may_zero_p(bad));
    ck_assert_ptr_nonnull(test_parse("subs(sum(x^(-k*y), k, 1, 40), [x = 0, y = -1])"));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_DIVISION);
    ck_assert_str_eq(may_error_message(), "division by zero");
    may_error_clear();
    ck_assert_int_eq(may_error_code(), MAY_OK);
    ck_assert(!may_set_str("") && !may_set_str("a b") && !may_set_str("2x") && !may_set_str("pi"));
    ck_assert(!may_call("sin", 0, NULL) && !may_call("diff", 1, &x) && !may_op(x, 0));
}
END_TEST

static may_t identity(may_t x, void *calls)
{
    ++*(size_t *)calls;
    return x;
}

START_TEST(operands_and_iterators_rebuild_the_whole)
{
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(600); round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t x = round % 10 == 0
                            ? test_random_sum(&seed, (int)(round / 10 % TEST_FAMILIES), 50)
                            : test_random_expression(&seed, 4, false);
        size_t calls = 0;
        assert_same(may_map(x, identity, &calls), x);
        ck_assert_uint_eq(calls, may_nops(x));
        may_builder_t sum = may_builder_start(MAY_SUM);
        may_builder_t product = may_builder_start(MAY_PRODUCT);
        may_iterator_t iterator;
        may_t parts[2];
        may_mark_t step;
        may_mark(step);
        for (may_iterator_start(iterator, x); may_next_term(iterator, &parts[0], &parts[1]);) {
            ck_assert(may_number_p(parts[0]));
            may_builder_push(sum, may_mul(parts[0], parts[1]));
            may_release(step);
        }
        for (may_iterator_start(iterator, x); may_next_factor(iterator, &parts[0], &parts[1]);) {
            may_builder_push(product, may_pow(parts[0], parts[1]));
        }
        assert_same(may_builder_finish(sum), x);
        assert_same(may_builder_finish(product), x);
        may_release(mark);
    }
}
END_TEST

START_TEST(kinds_and_names)
{
    const may_t all =
        test_parse("[2^70, 1/2, 0.5, I, x, pi, x + 1, 2*x, exp(x), f(x), diff(f(x), x), "
                   "ROOTOF(2, 2, x), [], x = 1]");
    for (size_t i = 0; i < may_nops(all); i++) {
        ck_assert_int_eq(may_kind(may_op(all, i)), MAY_INTEGER + (int)i);
    }
    ck_assert_str_eq(may_get_name(may_op(all, 9)), "f");
    ck_assert_str_eq(may_get_name(test_parse("ln(α)")), "log");
    may_builder_t list = may_builder_start(MAY_LIST);
    ck_assert_int_ne(may_builder_push(list, NULL), MAY_OK);
    ck_assert_ptr_null(may_builder_finish(list));
}
END_TEST

START_TEST(the_order_is_total)
{
    uint64_t seed = 3;
    may_t x[40];
    for (size_t i = 0; i < MAY_COUNT(x); i++) {
        x[i] = i % 8 == 0 ? test_random_sum(&seed, 0, 60) : test_random_expression(&seed, 2, false);
    }
    size_t faults = 0;
    for (size_t n = 0; n < (size_t)40 * 40 * 40; n++) {
        const may_t a = x[n % 40];
        const may_t b = x[n / 40 % 40];
        const may_t c = x[n / 1600];
        faults += may_cmp(a, b) != -may_cmp(b, a) || (may_cmp(a, b) == 0) != (a == b) ||
                  (may_cmp(a, b) < 0 && may_cmp(b, c) < 0 && may_cmp(a, c) >= 0);
    }
    ck_assert_uint_eq(faults, 0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, arithmetic_agrees_with_gmp_at_word_boundaries);
    tcase_add_test(tests, numbers_go_in_and_come_out);
    tcase_add_test(tests, errors_are_values);
    tcase_add_test(tests, operands_and_iterators_rebuild_the_whole);
    tcase_add_test(tests, kinds_and_names);
    tcase_add_test(tests, the_order_is_total);
}
