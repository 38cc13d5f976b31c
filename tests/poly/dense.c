/* The dense kernels against schoolbook multiplication, on every instruction set. */
#include <math.h>

#include "kernel/ntt/prime.h"
#include "poly/dense/dense.h"
#include "poly/reference.h"

enum {
    MOST_VARIABLES = 40
};

static const struct {
    bool (*multiply)(may_poly_t *out, const may_poly_t *a, const may_poly_t *b);
    double (*cost)(const may_product_shape_t *shape);
    bool vectorised;
} kernels[] = {{may_poly_mul_karatsuba, may_poly_karatsuba_cost, false},
               {may_poly_mul_kronecker, may_poly_kronecker_cost, true},
               {may_poly_mul_simplex, may_poly_simplex_cost, true}};

enum {
    KARATSUBA,
    KRONECKER,
    SIMPLEX
};

static void check_kernel(size_t kernel, const may_poly_t *a, const may_poly_t *b,
                         const may_poly_t *expected)
{
    for (may_isa_t isa = 0; isa < (kernels[kernel].vectorised ? MAY_ISA_COUNT : 1); isa++) {
        may_poly_t result;
        if (!may_isa_force(isa)) {
            continue;
        }
        if (!kernels[kernel].multiply(&result, a, b)) {
            ck_abort_msg("kernel %zu on %s: %s", kernel, may_isa_name(isa), may_error_message());
        }
        test_poly_expect(&result, expected);
    }
}

/* Says whether the kernel applied. */
static bool check_short(const may_poly_t *a, const may_poly_t *b, const may_poly_t *expected)
{
    may_poly_t result;
    bool applies = false;
    if (!may_poly_mul_short(&result, &applies, a, b) || (!applies && result.terms != NULL)) {
        ck_abort_msg("the short kernel: %s", may_error_message());
    }
    if (applies) {
        test_poly_expect(&result, expected);
    }
    return applies;
}

/* Checks the kernels from the first on, in `modes` modes from `mode` on, and clears the operands.
 */
static void check_modes(may_poly_t *a, may_poly_t *b, size_t first, int mode, int modes)
{
    may_poly_t expected;
    test_poly_mul(&expected, a, b);
    check_short(a, b, &expected);
    for (int step = 0; step < modes; step++) {
        test_poly_set_mode((mode + step) % TEST_POLY_MODES);
        for (size_t kernel = first; kernel < MAY_COUNT(kernels); kernel++) {
            check_kernel(kernel, a, b, &expected);
        }
    }
    may_poly_clear(&expected);
    may_poly_clear(a);
    may_poly_clear(b);
}

static double cost_of(size_t kernel, const may_poly_t *a, const may_poly_t *b)
{
    may_product_shape_t shape;
    ck_assert(may_product_shape_init(&shape, a, b));
    const double cost = kernels[kernel].cost(&shape);
    may_product_shape_clear(&shape);
    return cost;
}

/* Moves variable v to variable spacing * v of so many, with its exponents times strides[v], and
 * multiplies by that power of every variable. */
static void stretch(may_poly_t *a, uint32_t variables, uint32_t spacing, const uint64_t *strides,
                    uint64_t shift)
{
    test_terms_t list = {.variables = variables};
    for (size_t index = 0; index < a->length; index++) {
        uint64_t old[MOST_VARIABLES];
        uint64_t exponents[MOST_VARIABLES];
        may_layout_unpack(a->layout, old, may_poly_term(a, index));
        for (uint32_t v = 0; v < variables; v++) {
            const bool moved = v % spacing == 0 && v / spacing < a->layout.variables;
            exponents[v] = shift + (moved ? old[v / spacing] * strides[v / spacing] : 0);
        }
        may_integer_view_t view;
        test_terms_add(&list, exponents, may_poly_coefficient(&view, a, index));
    }
    may_poly_clear(a);
    test_terms_finish(a, &list);
}

static const struct {
    uint32_t variables;
    uint64_t degrees[2][2]; /* the lowest and highest of each operand */
    uint64_t bits[2];
    size_t first_kernel;
} dense_cases[] = {
    {0, {{0, 0}, {0, 0}}, {200, 70}, KARATSUBA},  {1, {{0, 150}, {3, 170}}, {40, 9}, KARATSUBA},
    {1, {{0, 5}, {0, 700}}, {64, 64}, KARATSUBA}, {1, {{0, 12}, {0, 9}}, {3000, 2000}, KARATSUBA},
    {1, {{7, 7}, {0, 30}}, {1, 500}, KARATSUBA},  {2, {{0, 14}, {0, 11}}, {90, 30}, KARATSUBA},
    {2, {{50, 50}, {9, 9}}, {20, 20}, KARATSUBA}, {2, {{0, 37}, {0, 2}}, {8, 8}, KARATSUBA},
    {3, {{0, 5}, {2, 6}}, {50, 51}, KARATSUBA},   {3, {{9, 9}, {12, 12}}, {62, 63}, KARATSUBA},
    {3, {{0, 2}, {0, 2}}, {900, 800}, KARATSUBA}, {4, {{0, 3}, {0, 5}}, {10, 10}, KRONECKER},
    {4, {{0, 0}, {0, 4}}, {5, 100}, KRONECKER},   {5, {{4, 4}, {3, 3}}, {70, 70}, KRONECKER},
    {7, {{0, 3}, {1, 2}}, {30, 30}, SIMPLEX},     {12, {{0, 2}, {0, 2}}, {4, 4}, SIMPLEX},
};

START_TEST(dense_operands_in_every_mode)
{
    uint64_t seed = (uint64_t)_i;
    may_poly_t operands[2];
    for (size_t side = 0; side < 2; side++) {
        const uint64_t *degrees = dense_cases[_i].degrees[side];
        test_poly_dense(&operands[side], &seed, dense_cases[_i].variables, degrees[0], degrees[1],
                        1, dense_cases[_i].bits[side]);
    }
    check_modes(&operands[0], &operands[1], dense_cases[_i].first_kernel, 0, TEST_POLY_MODES);
}
END_TEST

START_TEST(random_operands_with_strides_and_shifts)
{
    uint64_t seed = 100 + (uint64_t)_i;
    for (int round = 0; round < 40; round++) {
        const uint32_t variables = 1 + (uint32_t)test_below(&seed, 3);
        const uint64_t common = round % 3 == 0 ? 1 + test_below(&seed, 100000) : 1;
        const uint32_t spacing = round % 4 == 0 ? 13 : 1;
        const uint64_t bits = UINT64_C(3) << test_below(&seed, 8);
        uint64_t strides[3];
        for (size_t v = 0; v < 3; v++) {
            strides[v] = common * (round % 5 < 2 ? 1 + test_below(&seed, 3) : 1);
        }
        may_poly_t operands[2];
        for (size_t side = 0; side < 2; side++) {
            test_poly_random(&operands[side], &seed, variables, test_below(&seed, 25),
                             test_below(&seed, variables == 1 ? 60 : 9 - 2 * variables), 1, bits);
            stretch(&operands[side], variables * spacing, spacing, strides,
                    test_below(&seed, 2) << test_below(&seed, 50));
        }
        may_poly_t *second = &operands[round % 7 != 0];
        check_modes(&operands[0], second, KARATSUBA, _i, 1);
        may_poly_clear(&operands[1]);
    }
}
END_TEST

/* The terms of a whose degree is a multiple of 3. */
static void thin_out(may_poly_t *a)
{
    test_terms_t list = {.variables = a->layout.variables};
    for (size_t index = 0; index < a->length; index++) {
        uint64_t exponents[MOST_VARIABLES];
        may_integer_view_t view;
        may_layout_unpack(a->layout, exponents, may_poly_term(a, index));
        if (may_layout_field(a->layout, may_poly_term(a, index), 0) % 3 == 0) {
            test_terms_add(&list, exponents, may_poly_coefficient(&view, a, index));
        }
    }
    may_poly_clear(a);
    test_terms_finish(a, &list);
}

START_TEST(degrees_with_a_stride_of_their_own)
{
    uint64_t seed = 7;
    may_poly_t a;
    may_poly_t b;
    test_poly_dense(&a, &seed, 2 + (uint32_t)_i, 0, 6, 1, 40);
    test_poly_dense(&b, &seed, 2 + (uint32_t)_i, 3, 9, 1, 40);
    thin_out(&a);
    thin_out(&b);
    check_modes(&a, &b, KARATSUBA, 0, TEST_POLY_MODES);
}
END_TEST

/* Every coefficient is 2^bits - 1, or its negative. */
static void make_extreme(may_poly_t *out, uint32_t variables, uint64_t degree, uint64_t bits,
                         bool negative)
{
    uint64_t seed = 0;
    may_poly_t pattern;
    test_poly_dense(&pattern, &seed, variables, 0, degree, 1, 1);
    mpz_t coefficient;
    mpz_init(coefficient);
    mpz_setbit(coefficient, bits);
    mpz_sub_ui(coefficient, coefficient, 1);
    if (negative) {
        mpz_neg(coefficient, coefficient);
    }
    test_poly_fill(out, &pattern, coefficient);
    mpz_clear(coefficient);
    may_poly_clear(&pattern);
}

/* In one variable, the middle coefficient is just below 2^total. */
static void check_extremes(uint64_t total, int mode)
{
    for (uint32_t variant = 0; variant < 4; variant++) {
        const uint32_t variables = 1 + variant / 2;
        const uint64_t degree = variables == 1 ? 3 : 1;
        may_poly_t a;
        may_poly_t b;
        make_extreme(&a, variables, degree, (total - 2) / 2, false);
        make_extreme(&b, variables, degree, (total - 1) / 2, variant % 2);
        check_modes(&a, &b, KARATSUBA, mode, 1);
    }
}

START_TEST(extremes_at_each_count_of_primes)
{
    static const size_t counts[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 32, 33, 66, MAY_MAX_PRIMES};
    uint64_t total = 0;
    for (size_t index = 0; index < MAY_COUNT(counts); index++) {
        while (may_primes_needed(total, 1) <= counts[index]) {
            total++;
        }
        check_extremes(total - 1, _i);
        check_extremes(total, _i);
    }
}
END_TEST

START_TEST(extremes_at_each_size_of_word)
{
    static const uint64_t sizes[] = {50, 62, 64, 100, 128, 192, 256};
    for (size_t index = 0; index < MAY_COUNT(sizes); index++) {
        for (uint64_t bits = sizes[index] - 1; bits <= sizes[index] + 1; bits++) {
            check_extremes(bits, _i);
            check_extremes(2 * bits + 2, _i);
        }
        /* Karatsuba's sums of halves outgrow the word. */
        for (uint64_t bits = sizes[index] - 6; bits < sizes[index]; bits++) {
            may_poly_t a;
            may_poly_t b;
            make_extreme(&a, 1, 4, bits, true);
            make_extreme(&b, 1, 7 + bits % 2 * 20, bits, false);
            check_modes(&a, &b, KARATSUBA, _i, 1);
        }
    }
}
END_TEST

START_TEST(short_products_apply_on_a_line)
{
    static const struct {
        uint64_t variables;
        uint64_t degrees[2];
        uint64_t bits;
        uint64_t stride;
        bool applies;
    } cases[] = {{1, {1, 1}, 5, 1, true},     {1, {100, 97}, 27, 1, true},
                 {1, {63, 64}, 60, 7, true},  {1, {3, 600}, 40, 1, true},
                 {1, {9, 11}, 384, 1, true},  {2, {20, 13}, 10, 1, true},
                 {1, {9, 11}, 385, 1, false}, {1, {200, 200}, 5, 1, false},
                 {3, {3, 3}, 5, 1, false},    {1, {3, 3}, 5, UINT64_C(1) << 30, false}};
    uint64_t seed = 11;
    for (size_t index = 0; index < MAY_COUNT(cases); index++) {
        const uint32_t variables = (uint32_t)cases[index].variables;
        const uint64_t strides[3] = {cases[index].stride, 1, 1};
        may_poly_t operands[2];
        may_poly_t expected;
        for (size_t side = 0; side < 2; side++) {
            const uint64_t degree = cases[index].degrees[side];
            test_poly_dense(&operands[side], &seed, variables, variables > 1 ? degree : 0, degree,
                            cases[index].bits, cases[index].bits);
            stretch(&operands[side], variables, 1, strides, side);
        }
        test_poly_mul(&expected, &operands[0], &operands[1]);
        ck_assert(check_short(&operands[0], &operands[1], &expected) == cases[index].applies);
        may_poly_clear(&expected);
        may_poly_clear(&operands[0]);
        may_poly_clear(&operands[1]);
    }
}
END_TEST

/* Operands with gaps and small coefficients, so that terms are off the line, or cancel. */
START_TEST(short_products_with_gaps)
{
    uint64_t seed = 12;
    size_t applied = 0;
    for (uint64_t round = 0; round < 1500; round++) {
        may_poly_t operands[2];
        may_poly_t expected;
        for (size_t side = 0; side < 2; side++) {
            test_poly_random(&operands[side], &seed, 1, 2 + round % 11, 2 + round % 13, 1,
                             round % 3 == 0 ? 130 : 1);
        }
        test_poly_mul(&expected, &operands[0], &operands[1]);
        applied += check_short(&operands[0], &operands[1], &expected);
        may_poly_clear(&expected);
        may_poly_clear(&operands[0]);
        may_poly_clear(&operands[1]);
    }
    ck_assert_uint_gt(applied, 300);
}
END_TEST

/* Large enough to be shared at the normal thresholds, and checked against each other. */
START_TEST(large_products_agree_and_are_shared)
{
    uint64_t seed = 3;
    may_poly_t a;
    may_poly_t b;
    may_poly_t expected;
    test_poly_dense(&a, &seed, 3, 0, 22, 40, 70);
    test_poly_dense(&b, &seed, 3, 0, 19, 1, 20);
    may_kernel_worker(1, 0);
    ck_assert(may_poly_mul_kronecker(&expected, &a, &b));
    may_kernel_worker(3, 0);
    check_kernel(KRONECKER, &a, &b, &expected);
    check_kernel(SIMPLEX, &a, &b, &expected);
    ck_assert_uint_gt(may_kernel_stats().workers, 0);
    may_poly_clear(&expected);
    may_poly_clear(&a);
    may_poly_clear(&b);
}
END_TEST

START_TEST(costs_rank_the_kernels)
{
    uint64_t seed = 5;
    may_poly_t a;
    test_poly_dense(&a, &seed, 4, 0, 12, 30, 30);
    ck_assert(cost_of(SIMPLEX, &a, &a) < cost_of(KRONECKER, &a, &a));
    ck_assert(cost_of(KRONECKER, &a, &a) < cost_of(KARATSUBA, &a, &a));
    may_poly_clear(&a);
    test_poly_dense(&a, &seed, 1, 0, 1, 1000, 1000);
    ck_assert(cost_of(KARATSUBA, &a, &a) < cost_of(KRONECKER, &a, &a));
    ck_assert(isinf(cost_of(SIMPLEX, &a, &a)));
    may_poly_clear(&a);
    test_poly_dense(&a, &seed, 2, 0, 0, 1, 1);
    for (size_t kernel = 0; kernel < MAY_COUNT(kernels); kernel++) {
        ck_assert(cost_of(kernel, &a, &a) >= MAY_POLY_DENSE_LEAST_COST);
    }
    may_poly_clear(&a);
}
END_TEST

START_TEST(spread_operands_are_refused)
{
    static const uint64_t cases[][2] = {{1, UINT64_C(1) << 40}, {3, 100000}, {MOST_VARIABLES, 2}};
    uint64_t seed = 9;
    may_poly_t a;
    test_poly_random(&a, &seed, (uint32_t)cases[_i][0], 20, cases[_i][1], 1, 10);
    for (size_t kernel = 0; kernel < MAY_COUNT(kernels); kernel++) {
        may_poly_t result;
        ck_assert(isinf(cost_of(kernel, &a, &a)));
        ck_assert(!kernels[kernel].multiply(&result, &a, &a));
        ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
        ck_assert_ptr_null(result.terms);
        may_error_clear();
    }
    may_poly_clear(&a);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, dense_operands_in_every_mode, 0, MAY_COUNT(dense_cases));
    tcase_add_loop_test(tests, random_operands_with_strides_and_shifts, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, degrees_with_a_stride_of_their_own, 0, 2);
    tcase_add_loop_test(tests, extremes_at_each_count_of_primes, 0, TEST_POLY_MODES);
    tcase_add_loop_test(tests, extremes_at_each_size_of_word, 0, TEST_POLY_MODES);
    tcase_add_test(tests, short_products_apply_on_a_line);
    tcase_add_test(tests, short_products_with_gaps);
    tcase_add_test(tests, large_products_agree_and_are_shared);
    tcase_add_test(tests, costs_rank_the_kernels);
    tcase_add_loop_test(tests, spread_operands_are_refused, 0, 3);
}
