/* Floats to and from text. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"

START_TEST(literals)
{
    static const test_case_t cases[] = {
        {"[1.5, .5, 5., 2e-3, 1E3, 00.10]", "[1.5, 0.5, 5.0, 0.002, 1000.0, 0.1]"},
        {"[1e15, 1e16, 1.25e-7, 0.0e99]", "[1000000000000000.0, 1.0e16, 1.25e-7, 0.0]"},
        {"1.000000000000000000000000/10", "0.1000000000000000000000000"},
        {"[3.14159265358979323846264338328, 9.999999999999999999e-30, 123456789012345678.0]",
         "[3.14159265358979323846264338328, 9.999999999999999999e-30, 123456789012345678.0]"},
        {"[1.5p24, 0.0p100, 1.0p24/3]", "[1.5p24, 0.0p100, 0.33333334p24]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("1.0p0", MAY_ERROR_LIMIT);
    assert_fails("1e-99999999999999999999999", MAY_ERROR_LIMIT);
}
END_TEST

START_TEST(doubles_agree_with_the_c_library)
{
    uint64_t seed = 30;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(3000); round++) {
        const double value =
            ldexp((double)(int64_t)test_random(&seed), (int)test_below(&seed, 400) - 260);
        char text[40];
        snprintf(text, sizeof text, "%.16e", value);
        assert_same(test_parse(text), may_set_d(value));
        ck_assert(strtod(test_text(may_set_d(value)), NULL) == value);
        may_release(mark);
    }
}
END_TEST

START_TEST(any_precision_reads_back_under_any_other)
{
    uint64_t seed = 31;
    mpz_t mantissa;
    mpz_init(mantissa);
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(3000); round++) {
        mpfr_t value;
        mpfr_init2(value, 1 + (mpfr_prec_t)test_below(&seed, 200));
        test_random_integer(mantissa, &seed, test_below(&seed, 200));
        mpfr_set_z_2exp(value, mantissa, (long)test_below(&seed, 400) - 300, MPFR_RNDN);
        may_kernel_prec(round % 3 == 0 ? mpfr_get_prec(value) : 1 + (long)test_below(&seed, 120));
        const may_t x = may_set_fr(value);
        assert_same(test_parse(test_text(x)), x);
        mpfr_clear(value);
        may_release(mark);
    }
    mpz_clear(mantissa);
}
END_TEST

START_TEST(integers_agree_with_gmp)
{
    uint64_t seed = 32;
    mpz_t value;
    mpz_init(value);
    for (size_t round = 0; round < 390; round++) {
        /* Around the powers of 10 and of 2, where the digits change hands. */
        mpz_ui_pow_ui(value, round % 3 == 0 ? 10 : 2, round / 3);
        if (round % 3 == 2) {
            test_random_integer(value, &seed, round / 3);
        }
        for (int below = 0; below < 2; below++) {
            char expected[200];
            ck_assert_str_eq(test_text(may_set_z(value)), mpz_get_str(expected, 10, value));
            mpz_sub_ui(value, value, 1);
        }
    }
    mpz_clear(value);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, integers_agree_with_gmp);
    tcase_add_test(tests, literals);
    tcase_add_test(tests, doubles_agree_with_the_c_library);
    tcase_add_test(tests, any_precision_reads_back_under_any_other);
}
