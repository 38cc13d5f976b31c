/* Exact products on every target: arrays against GMP, and expressions against the workers. */
#include <stdlib.h>
#include <string.h>

#include "array/support.h"

typedef struct {
    size_t lengths[2];
    uint64_t bits[2];
} sizes_t;

typedef struct {
    sizes_t sizes;
    uint64_t *words[2];
    size_t widths[3];
    uint64_t modulus;
} product_t;

typedef enum {
    RANDOM,
    LOWEST,  /* every integer is -2^bits */
    HIGHEST, /* 2^bits - 1 */
    SQUARE,
    FILLINGS
} filling_t;

static may_status_t multiply(void *out, const void *data)
{
    const product_t *x = data;
    const size_t *lengths = x->sizes.lengths;
    return x->modulus != 0 ? may_array_mul_mod(out, x->words[0], lengths[0], x->words[1],
                                               lengths[1], x->modulus)
                           : may_array_mul_z(out, x->widths[2], x->words[0], lengths[0],
                                             x->widths[0], x->words[1], lengths[1], x->widths[1]);
}

static uint64_t *make_integers(size_t length, uint64_t bits, size_t width, filling_t filling,
                               uint64_t *seed)
{
    uint64_t *words = calloc(length * width, sizeof *words);
    mpz_t value;
    mpz_init(value);
    for (size_t i = 0; i < length; i++) {
        mpz_ui_pow_ui(value, 2, bits);
        if (filling == LOWEST) {
            mpz_neg(value, value);
        } else if (filling == HIGHEST) {
            mpz_sub_ui(value, value, 1);
        } else {
            test_random_integer(value, seed, i % 3 == 2 ? test_below(seed, bits) : bits);
        }
        mpz_fdiv_r_2exp(value, value, 64 * width);
        mpz_export(words + i * width, NULL, -1, sizeof *words, 0, 0, value);
    }
    mpz_clear(value);
    return words;
}

static void read_integer(mpz_ptr out, const product_t *x, const uint64_t *words, size_t width)
{
    mpz_import(out, width, -1, sizeof *words, 0, 0, words);
    if (x->modulus == 0 && words[width - 1] >> 63 != 0) {
        mpz_neg(out, out);
        mpz_fdiv_r_2exp(out, out, 64 * width);
        mpz_neg(out, out);
    }
}

/* Each coefficient of a short product, and about 60 of a long one, by its defining sum. */
static void check_product(const product_t *x, size_t room)
{
    const size_t *lengths = x->sizes.lengths;
    const size_t length = lengths[0] + lengths[1] - 1;
    uint64_t *out = test_everywhere(multiply, x, 8 * length * x->widths[2], room);
    mpz_t sum;
    mpz_t a;
    mpz_t b;
    mpz_inits(sum, a, b, NULL);
    for (size_t left = length; left > 0; left -= MAY_MIN(left, length < 300 ? 1 : length / 60)) {
        const size_t k = left - 1;
        mpz_set_ui(sum, 0);
        for (size_t i = k - MAY_MIN(k, lengths[1] - 1); i <= k && i < lengths[0]; i++) {
            read_integer(a, x, x->words[0] + i * x->widths[0], x->widths[0]);
            read_integer(b, x, x->words[1] + (k - i) * x->widths[1], x->widths[1]);
            mpz_addmul(sum, a, b);
        }
        if (x->modulus != 0) {
            mpz_mod_ui(sum, sum, x->modulus);
        }
        read_integer(a, x, out + k * x->widths[2], x->widths[2]);
        if (mpz_cmp(a, sum) != 0) {
            ck_abort_msg("coefficient %zu of %zu is wrong", k, length);
        }
    }
    mpz_clears(sum, a, b, NULL);
    free(out);
}

static void check_filled(sizes_t sizes, filling_t filling, uint64_t modulus, uint64_t seed)
{
    product_t x = {sizes, .modulus = modulus};
    for (size_t side = 0; side < 2; side++) {
        x.widths[side] = modulus != 0 ? 1 : sizes.bits[side] / 64 + 1 + (filling == HIGHEST);
        x.words[side] =
            make_integers(sizes.lengths[side], sizes.bits[side], x.widths[side], filling, &seed);
    }
    uint64_t *second = x.words[1];
    if (filling == SQUARE) {
        x.words[1] = x.words[0];
        x.widths[1] = x.widths[0];
        x.sizes.lengths[1] = x.sizes.lengths[0];
    }
    x.widths[2] = modulus != 0 ? 1 : x.widths[0] + x.widths[1] + 1;
    const size_t bytes = 24 * x.widths[2] * MAY_MAX(sizes.lengths[0], sizes.lengths[1]);
    check_product(&x, MAY_MAX(MAY_MAX(MAY_LEAST_ROOM, bytes / 2), 64 * x.widths[2]));
    free(x.words[0]);
    free(second);
}

/* Together they take from one prime to six, pieces, and every number of levels at the root. */
static const sizes_t cases[] = {
    {{1, 1}, {1, 1}},       {{2, 31}, {20, 20}},    {{33, 32}, {63, 30}},
    {{100, 3}, {63, 63}},   {{64, 65}, {64, 127}},  {{150, 140}, {128, 100}},
    {{40, 16}, {146, 146}}, {{9, 500}, {280, 5}},   {{17, 20}, {191, 192}},
    {{5, 7}, {3000, 10}},   {{1, 1}, {5000, 4095}}, {{2500, 3000}, {60, 60}}};

START_TEST(products_over_the_integers)
{
    for (size_t i = 0; i < MAY_COUNT(cases) * FILLINGS; i++) {
        check_filled(cases[i / FILLINGS], i % FILLINGS, 0, i);
    }
}
END_TEST

START_TEST(products_modulo_a_word)
{
    static const uint64_t moduli[] = {1, 2, 65537, 998244353, (UINT64_C(1) << 63) + 29, UINT64_MAX};
    for (size_t i = 0; i < 2 * MAY_COUNT(moduli); i++) {
        const uint64_t bits = i % 4 == 0 ? 16 : 64;
        check_filled((sizes_t){{1 + 40 * i, 90}, {bits, 64}}, i % FILLINGS, moduli[i / 2], i);
    }
}
END_TEST

START_TEST(widths_and_wrong_operands)
{
    const uint64_t a[2] = {3, (uint64_t)-2};
    const uint64_t large[1] = {UINT64_C(1) << 62};
    uint64_t out[4];
    ASSERT_OK(may_array_mul_z(out, 1, a, 2, 1, a, 2, 1));
    ck_assert(out[0] == 9 && out[1] == (uint64_t)-12 && out[2] == 4);
    ASSERT_OK(may_array_mul_z(NULL, 1, a, 2, 1, NULL, 0, 1));
    ck_assert_int_eq(may_array_mul_z(out, 1, a, 2, 1, large, 1, 1), MAY_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(may_error_message(), "width of 2"));
    ck_assert_int_eq(may_array_mul_z(out, 1, a, 2, 0, a, 2, 1), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_mul_mod(out, out, 2, a, 2, 7), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(may_array_mul_mod(out, a, 2, a, 2, 0), MAY_ERROR_DIVISION);
}
END_TEST

#ifdef MAY_OPENCL
/* The thresholds are lowered for all but the first. Exact products need no doubles. */
START_TEST(expansions_give_the_very_same_node)
{
    static const char *const texts[] = {
        "expand(expand((17 + x)^1400)*expand((42 - x)^1300))",
        "expand(sum((-1)^k*k^5*x^k, k, 3, 900)*sum((2^61 - k)*x^k, k, 0, 700)/7)",
        "expand(sum((k^3 - 99)*x^mod(k, 41)*sin(y)^mod(k, 37), k, 1, 1517)^2)",
        "(1 + sum((-3)^mod(k, 5)*ROOTOF(600, 3*x^77 - x^3 + 2*x - 5, x)^k, k, 1, 599))^3",
        "ROOTOF(300, sum((k - 9)*x^k, k, 0, 100), x)^3000"};
    for (size_t i = 0; i < MAY_COUNT(texts); i++) {
        ASSERT_OK(may_kernel_device("cpu"));
        const may_t expected = may_parse_str(texts[i]);
        ck_assert_msg(expected != NULL, "%s", may_error_message());
        test_use_device()->info.doubles = false;
        may_testing.lower_thresholds = i > 0;
        const size_t jobs = may_device_counts.jobs;
        ck_assert_ptr_eq(may_parse_str(texts[i]), expected);
        ck_assert_msg(may_device_counts.jobs > jobs, "%s stayed on the workers", texts[i]);
        may_testing.lower_thresholds = false;
    }
}
END_TEST
#endif

void test_suite(TCase *tests)
{
    tcase_add_test(tests, products_over_the_integers);
    tcase_add_test(tests, products_modulo_a_word);
    tcase_add_test(tests, widths_and_wrong_operands);
#ifdef MAY_OPENCL
    tcase_add_test(tests, expansions_give_the_very_same_node);
#endif
}
