/* Each kernel, the dispatcher, truncated products and exact division, against schoolbook
 * multiplication. */
#include "kernel/isa.h"
#include "poly/mul/mul.h"
#include "poly/reference.h"

static const double DENSE_NANOSECONDS = 2e4; /* dense.c has the larger cases */

static void check_kernels(const may_poly_t *a, const may_poly_t *b)
{
    may_poly_t expected;
    may_poly_t product;
    test_poly_mul(&expected, a, b);
    ck_assert(may_poly_mul(&product, a, b));
    test_poly_expect(&product, &expected);
    double costs[MAY_MUL_KERNELS];
    if (a->length > 0 && b->length > 0) {
        ck_assert(may_poly_mul_costs(costs, a, b));
        for (may_mul_kernel_t kernel = 0; kernel < MAY_MUL_KERNELS; kernel++) {
            if (costs[kernel] < (kernel <= MAY_MUL_ARRAY ? 1e30 : DENSE_NANOSECONDS)) {
                ck_assert(may_poly_mul_by(&product, a, b, kernel));
                test_poly_expect(&product, &expected);
            }
        }
    }
    may_poly_clear(&expected);
}

static void check_and_clear(may_poly_t *a, may_poly_t *b)
{
    check_kernels(a, b);
    check_kernels(a, a);
    may_poly_clear(a);
    may_poly_clear(b);
}

START_TEST(random_products)
{
    test_poly_set_mode(_i);
    uint64_t seed = 1 + (uint64_t)_i;
    for (int round = 0; round < 60; round++) {
        may_poly_t operands[2];
        test_poly_assorted(operands, 2, &seed, 40);
        check_and_clear(&operands[0], &operands[1]);
    }
}
END_TEST

START_TEST(dense_homogeneous_and_unbalanced)
{
    test_poly_set_mode(_i);
    uint64_t seed = 100 + (uint64_t)_i;
    may_poly_t a;
    may_poly_t b;
    test_poly_dense(&a, &seed, 3, 0, 6, 1, 20);
    test_poly_dense(&b, &seed, 3, 2, 5, 1, 50);
    check_and_clear(&a, &b);
    test_poly_dense(&a, &seed, 4, 5, 5, 1, 62);
    test_poly_dense(&b, &seed, 4, 4, 4, 1, 62);
    check_and_clear(&a, &b);
    test_poly_dense(&a, &seed, 1, 0, 150, 1, 2);
    test_poly_dense(&b, &seed, 1, 7, 90, 1, 2);
    check_and_clear(&a, &b);
    test_poly_random(&a, &seed, 2, 3, 4, 1, 70);
    test_poly_random(&b, &seed, 2, 2000, 200, 1, 30);
    check_and_clear(&a, &b);
    test_poly_dense(&a, &seed, 3, 0, 3, 1, 12);
    test_poly_dense(&b, &seed, 3, 1, 6, 40, 300);
    check_and_clear(&a, &b);
    test_poly_dense(&a, &seed, 2, 0, 9, 100, 190);
    test_poly_dense(&b, &seed, 2, 0, 7, 1, 420);
    check_and_clear(&a, &b);
    test_poly_random(&a, &seed, 3, 150, 200000, 20, 50);
    test_poly_random(&b, &seed, 3, 130, 200000, 20, 50);
    check_and_clear(&a, &b);
    test_poly_random(&a, &seed, 1000, 12, 1, 1, 30);
    test_poly_random(&b, &seed, 1000, 9, 2, 1, 30);
    check_and_clear(&a, &b);
}
END_TEST

/* Equal coefficients on a dense support make sums that reach the bound on the product. */
START_TEST(coefficients_at_word_boundaries)
{
    static const uint64_t sizes[] = {29, 30, 31, 32, 60, 61, 62, 63, 64, 65, 127, 128};
    test_poly_set_mode(_i);
    uint64_t seed = 2;
    mpz_t value;
    mpz_init(value);
    for (size_t size = 0; size < MAY_COUNT(sizes); size++) {
        for (uint64_t degree = 1; degree < 16; degree = 2 * degree + 1) {
            may_poly_t support;
            test_poly_dense(&support, &seed, 1, 0, degree, 1, 1);
            for (unsigned variant = 0; variant < 4; variant++) {
                may_poly_t operands[2];
                for (unsigned side = 0; side < 2; side++) {
                    mpz_ui_pow_ui(value, 2, sizes[size]);
                    mpz_sub_ui(value, value, variant & 1);
                    mpz_mul_si(value, value, side == variant / 2 ? -1 : 1);
                    test_poly_fill(&operands[side], &support, value);
                }
                check_and_clear(&operands[0], &operands[1]);
            }
            may_poly_clear(&support);
        }
    }
    mpz_clear(value);
}
END_TEST

/* x^shift * a(x^stride, y, ...). */
static void spread(may_poly_t *a, uint64_t shift, uint64_t stride)
{
    test_terms_t list = {.variables = a->layout.variables};
    uint64_t exponents[8];
    may_integer_view_t view;
    for (size_t index = 0; index < a->length; index++) {
        may_layout_unpack(a->layout, exponents, may_poly_term(a, index));
        exponents[0] = exponents[0] * stride + shift;
        test_terms_add(&list, exponents, may_poly_coefficient(&view, a, index));
    }
    may_poly_clear(a);
    test_terms_finish(a, &list);
}

START_TEST(degrees_at_field_boundaries)
{
    static const uint32_t widths[] = {7, 8, 9, 10, 12, 16, 21, 32, 61};
    test_poly_set_mode(_i);
    uint64_t seed = 3;
    for (size_t width = 0; width < MAY_COUNT(widths); width++) {
        for (uint64_t past = 0; past < 2; past++) {
            const uint32_t variables = MAY_MAX(64 / widths[width] - 1, 1);
            const uint64_t stride = 1 + test_below(&seed, 3);
            may_poly_t a;
            may_poly_t b;
            test_poly_random(&a, &seed, variables, 14, 3, 1, 20);
            test_poly_random(&b, &seed, variables, 14, 3, 1, 20);
            spread(&a, 0, stride);
            spread(&b, 0, stride);
            const uint64_t degree = (UINT64_C(1) << widths[width]) - 1 + past;
            spread(&b, degree - may_poly_degree(&a) - may_poly_degree(&b), 1);
            check_and_clear(&a, &b);
        }
    }
}
END_TEST

static void keep_below(may_poly_t *out, const may_poly_t *a, uint32_t variable, uint64_t bound)
{
    test_terms_t list = {.variables = a->layout.variables};
    uint64_t exponents[TEST_POLY_VARIABLES];
    may_integer_view_t view;
    for (size_t index = 0; index < a->length; index++) {
        if (may_layout_field(a->layout, may_poly_term(a, index), variable + 1) < bound) {
            may_layout_unpack(a->layout, exponents, may_poly_term(a, index));
            test_terms_add(&list, exponents, may_poly_coefficient(&view, a, index));
        }
    }
    test_terms_finish(out, &list);
}

/* Bounds at 0, at and just past the exponent of some term, and past all. */
static void check_truncations(const may_poly_t *a, const may_poly_t *b, uint64_t *seed)
{
    may_poly_t whole;
    test_poly_mul(&whole, a, b);
    for (uint64_t trial = 0; whole.length > 0 && trial < 6; trial++) {
        const uint32_t field = (uint32_t)test_below(seed, a->layout.variables + 1) * (trial % 2);
        const uint64_t *term = may_poly_term(&whole, test_below(seed, whole.length));
        const uint64_t bound = trial < 4 ? may_layout_field(whole.layout, term, field) + trial / 2
                                         : UINT64_MAX * test_below(seed, 2);
        may_poly_t expected;
        may_poly_t product;
        keep_below(&expected, &whole, field - 1, bound);
        ck_assert(may_poly_mul_truncated(&product, a, b, field - 1, bound));
        test_poly_expect(&product, &expected);
        may_poly_clear(&expected);
    }
    may_poly_clear(&whole);
}

static void check_division(const may_poly_t *a, const may_poly_t *b, uint64_t *seed)
{
    may_poly_t product;
    may_poly_t quotient;
    bool exact;
    test_poly_mul(&product, a, b);
    ck_assert(may_poly_divide(&quotient, &exact, &product, b) && exact);
    test_poly_expect(&quotient, a);
    if (b->length > 1 && product.length > 0) {
        /* No single term is a multiple of b, so changing one coefficient spoils the division. */
        may_integer_view_t one;
        const size_t changed = test_below(seed, product.length);
        uint64_t monomial[TEST_POLY_VARIABLES + 1];
        may_monomial_copy(monomial, may_poly_term(&product, changed), product.layout.words);
        ck_assert(may_poly_push(&product, monomial, may_view_small(&one, 1)));
        ck_assert(may_poly_normalise(&product));
        ck_assert(may_poly_divide(&quotient, &exact, &product, b) && !exact);
        test_poly_assert_normal(&quotient);
        ck_assert_uint_eq(quotient.length, 0);
    }
    may_poly_clear(&product);
}

START_TEST(truncation_and_division)
{
    test_poly_set_mode(_i);
    uint64_t seed = 200 + (uint64_t)_i;
    for (uint32_t round = 0; round < 44; round++) {
        may_poly_t operands[2];
        if (round < 40) {
            test_poly_assorted(operands, 2, &seed, 30);
        }
        for (size_t side = 0; round >= 40 && side < 2; side++) {
            const uint32_t variables = 1 + round % 2;
            test_poly_dense(&operands[side], &seed, variables, 0, variables == 1 ? 120 : 11, 1,
                            round < 42 ? 20 : 400);
        }
        check_truncations(&operands[0], &operands[1], &seed);
        check_truncations(&operands[0], &operands[0], &seed);
        if (operands[1].length > 0) {
            check_division(&operands[0], &operands[1], &seed);
        }
        may_poly_clear(&operands[0]);
        may_poly_clear(&operands[1]);
    }
}
END_TEST

/* Remainders, quotients and the sums in a band then stand at the boundaries too. */
START_TEST(truncation_and_division_at_word_boundaries)
{
    static const uint64_t sizes[] = {30, 31, 32, 61, 62, 63, 64, 127, 128};
    test_poly_set_mode(_i);
    uint64_t seed = 300 + (uint64_t)_i;
    may_poly_t support;
    test_poly_dense(&support, &seed, 1 + (uint32_t)_i / 2 % 2, 0, _i / 2 % 2 == 0 ? 15 : 4, 1, 1);
    mpz_t value;
    mpz_init(value);
    for (size_t round = 0; round < 4 * MAY_COUNT(sizes); round++) {
        may_poly_t operands[2];
        for (size_t side = 0; side < 2; side++) {
            mpz_ui_pow_ui(value, 2, side == 1 && round % 4 == 3 ? 1 : sizes[round / 4]);
            mpz_sub_ui(value, value, test_below(&seed, 2));
            mpz_mul_si(value, value, test_below(&seed, 2) == 0 ? -1 : 1);
            test_poly_fill(&operands[side], &support, value);
        }
        check_truncations(&operands[0], &operands[1], &seed);
        check_division(&operands[0], &operands[1], &seed);
        may_poly_clear(&operands[0]);
        may_poly_clear(&operands[1]);
    }
    mpz_clear(value);
    may_poly_clear(&support);
}
END_TEST

/* At this size the prices, the window and the pieces differ with the instruction set and the
 * threads. The heap, on one thread, is the reference. */
START_TEST(large_products_are_the_same_everywhere)
{
    uint64_t seed = 6;
    may_poly_t a;
    may_poly_t b;
    if (_i == 0) {
        test_poly_random(&a, &seed, 3, 500, 28, 1, 28);
        test_poly_random(&b, &seed, 3, 600, 28, 1, 28);
    } else {
        test_poly_dense(&a, &seed, (uint32_t)_i, 0, _i == 1 ? 400 : 25, 40, 70);
        test_poly_dense(&b, &seed, (uint32_t)_i, 0, _i == 1 ? 450 : 27, 40, 70);
    }
    may_poly_t expected;
    may_poly_t result;
    bool exact;
    ck_assert_int_eq(may_kernel_worker(1, 0), 1);
    ck_assert(may_poly_mul_by(&expected, &a, &b, MAY_MUL_HEAP));
    for (int workers = 0; workers < TEST_WORKER_CASES; workers++) {
        may_isa_force((may_isa_t)(workers % MAY_ISA_COUNT));
        test_poly_set_mode(2 * workers);
        ck_assert(may_poly_mul(&result, &a, &b));
        test_poly_expect(&result, &expected);
        ck_assert(may_poly_divide(&result, &exact, &expected, &b) && exact);
        test_poly_expect(&result, &a);
    }
    may_poly_clear(&expected);
    may_poly_clear(&a);
    may_poly_clear(&b);
}
END_TEST

/* The sum of coefficients[i] * x^exponents[i]. */
static void binomial(may_poly_t *out, const int64_t coefficients[2], const uint64_t exponents[2])
{
    test_terms_t list = {.variables = 1};
    may_integer_view_t view;
    test_terms_add(&list, &exponents[0], may_view_small(&view, coefficients[0]));
    test_terms_add(&list, &exponents[1], may_view_small(&view, coefficients[1]));
    test_terms_finish(out, &list);
}

START_TEST(long_quotients)
{
    test_poly_set_mode(_i);
    may_poly_t a;
    may_poly_t b;
    may_poly_t quotient;
    bool exact;
    binomial(&a, (int64_t[]){1, -1}, (uint64_t[]){50000, 0});
    binomial(&b, (int64_t[]){1, -1}, (uint64_t[]){1, 0});
    ck_assert(may_poly_divide(&quotient, &exact, &a, &b) && exact);
    ck_assert_uint_eq(quotient.length, 50000);
    may_poly_clear(&quotient);
    may_poly_clear(&a);
    may_poly_clear(&b);

    /* Long division would make terabytes of quotient before it found the remainder. */
    binomial(&a, (int64_t[]){1, 7}, (uint64_t[]){10000000, 0});
    binomial(&b, (int64_t[]){1, 7}, (uint64_t[]){1, 0});
    ck_assert(may_poly_divide(&quotient, &exact, &a, &b) && !exact);
    may_poly_clear(&a);
    may_poly_clear(&b);

    binomial(&a, (int64_t[]){-(INT64_C(1) << 62), 3}, (uint64_t[]){2, 1});
    binomial(&b, (int64_t[]){-1, 0}, (uint64_t[]){1, 0});
    check_division(&a, &b, &(uint64_t){0});
    ck_assert(may_poly_divide(&quotient, &exact, &a, &b) && exact);
    test_poly_assert_normal(&quotient);
    may_poly_clear(&quotient);
    may_poly_clear(&b);
    binomial(&b, (int64_t[]){2, 0}, (uint64_t[]){0, 0});
    ck_assert(may_poly_divide(&quotient, &exact, &a, &b) && !exact);
    may_poly_clear(&a);
    may_poly_clear(&b);
}
END_TEST

START_TEST(limits)
{
    uint64_t seed = 4;
    may_poly_t a;
    may_poly_t b;
    may_poly_t product;
    binomial(&a, (int64_t[]){1, 1}, (uint64_t[]){MAY_POLY_DEGREE_LIMIT / 2, 0});
    ck_assert(!may_poly_mul(&product, &a, &a));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
    may_error_clear();
    ck_assert(may_poly_mul_truncated(&product, &a, &a, MAY_POLY_TOTAL, MAY_POLY_DEGREE_LIMIT));
    ck_assert_uint_eq(product.length, 2);
    may_poly_clear(&product);
    may_poly_clear(&a);

    /* Ten billion distinct terms of a kilobyte each. */
    test_poly_random(&a, &seed, 2, 100000, UINT64_C(1) << 28, 8000, 8000);
    test_poly_random(&b, &seed, 2, 100000, UINT64_C(1) << 28, 1, 1);
    ck_assert(!may_poly_mul(&product, &a, &b));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
    may_poly_clear(&a);
    may_poly_clear(&b);
}
END_TEST

START_TEST(only_large_products_wake_workers)
{
    ck_assert_int_eq(may_kernel_worker(4, 0), 4);
    uint64_t seed = 5;
    for (size_t length = 25; length <= 800; length *= 32) {
        may_poly_t a;
        may_poly_t b;
        may_poly_t product;
        test_poly_random(&a, &seed, 3, length, 20, 1, 70);
        test_poly_random(&b, &seed, 3, length, 20, 1, 70);
        ck_assert(may_poly_mul(&product, &a, &b));
        ck_assert_int_eq(may_kernel_stats().workers > 0, length > 25);
        may_poly_clear(&a);
        may_poly_clear(&b);
        may_poly_clear(&product);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, random_products, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, dense_homogeneous_and_unbalanced, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, coefficients_at_word_boundaries, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, degrees_at_field_boundaries, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, truncation_and_division, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, truncation_and_division_at_word_boundaries, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, large_products_are_the_same_everywhere, 0, 3);
    tcase_add_loop_test(tests, long_quotients, 0, TEST_POLY_MODES);
    tcase_add_test(tests, limits);
    tcase_add_test(tests, only_large_products_wake_workers);
}
