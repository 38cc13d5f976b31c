/* The short paths of numbers, against MPFR and GMP. */
#include <math.h>
#include <mpfr.h>

#include "support/expressions.h"

typedef int unary_t(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary_t(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

/* Mostly near 1, and else near the ends of the doubles' range or beyond them. */
static void random_float(mpfr_ptr out, uint64_t *seed, bool extreme)
{
    static const long centres[] = {0, 0, 0, 511, -511, 1022, -1022, -1070};
    const uint32_t bits = test_below(seed, 4) == 0 ? 3 : 53;
    const long centre = extreme ? centres[test_below(seed, MAY_COUNT(centres))] : 0;
    mpfr_set_ui_2exp(out, test_random(seed) >> (64 - bits) | 1,
                     centre + (long)test_below(seed, 7) - 3 - (long)bits, MPFR_RNDN);
    mpfr_setsign(out, out, test_below(seed, 2), MPFR_RNDN);
}

static may_t run_on(const char *formula, mpfr_srcptr a, mpfr_srcptr b)
{
    char text[400];
    snprintf(text, sizeof text, "g(a, b) = %s; g(%s, %s)", formula, test_text(may_set_fr(a)),
             test_text(may_set_fr(b)));
    const may_t value = test_script(NULL, text);
    ck_assert_msg(value != NULL, "%s: %s", text, may_error_message());
    return value;
}

START_TEST(floats_round_as_in_mpfr)
{
    static const struct {
        const char *formula;
        binary_t *steps[2]; /* (a op b) op a */
        may_t (*constructor)(may_t, may_t);
    } chains[] = {{"a + b - a", {mpfr_add, mpfr_sub}, may_add},
                  {"a - b + a", {mpfr_sub, mpfr_add}, may_sub},
                  {"a*b/a", {mpfr_mul, mpfr_div}, may_mul},
                  {"a/b*a", {mpfr_div, mpfr_mul}, may_div},
                  {"a*b + a", {mpfr_mul, mpfr_add}, may_mul}};
    uint64_t seed = 11;
    mpfr_t a, b, wanted;
    mpfr_inits2(53, a, b, wanted, (mpfr_ptr)NULL);
    for (size_t round = 0; round < test_rounds(3000); round++) {
        const size_t i = round % MAY_COUNT(chains);
        random_float(a, &seed, true);
        random_float(b, &seed, true);
        chains[i].steps[0](wanted, a, b, MPFR_RNDN);
        assert_same(chains[i].constructor(may_set_fr(a), may_set_fr(b)), may_set_fr(wanted));
        chains[i].steps[1](wanted, wanted, a, MPFR_RNDN);
        assert_same(run_on(chains[i].formula, a, b), may_set_fr(wanted));
        assert_same(run_on("a*3 < b", a, b),
                    (mpfr_mul_ui(wanted, a, 3, MPFR_RNDN), may_boolean(mpfr_less_p(wanted, b))));
    }
    mpfr_clears(a, b, wanted, (mpfr_ptr)NULL);
}
END_TEST

START_TEST(functions_of_floats_round_as_in_mpfr)
{
    static const struct {
        const char *name;
        unary_t *function;
    } functions[] = {
        {"sqrt", mpfr_sqrt},   {"exp", mpfr_exp},     {"log", mpfr_log},     {"sin", mpfr_sin},
        {"cos", mpfr_cos},     {"tan", mpfr_tan},     {"sinh", mpfr_sinh},   {"cosh", mpfr_cosh},
        {"tanh", mpfr_tanh},   {"asin", mpfr_asin},   {"acos", mpfr_acos},   {"atan", mpfr_atan},
        {"asinh", mpfr_asinh}, {"acosh", mpfr_acosh}, {"atanh", mpfr_atanh}, {"erf", mpfr_erf}};
    uint64_t seed = 12;
    mpfr_t a, b, wanted;
    mpfr_inits2(53, a, b, wanted, (mpfr_ptr)NULL);
    for (size_t round = 0; round < test_rounds(3000); round++) {
        const size_t i = round % MAY_COUNT(functions);
        random_float(a, &seed, false);
        random_float(b, &seed, false);
        mpfr_mul_2ui(a, a, round % 7 == 0 ? 8 : 0, MPFR_RNDN);
        functions[i].function(wanted, a, MPFR_RNDN);
        char formula[40];
        snprintf(formula, sizeof formula, "%s(a)", functions[i].name);
        if (mpfr_regular_p(wanted)) {
            assert_same(run_on(formula, a, b), may_set_fr(wanted));
            assert_same(may_call(functions[i].name, 1, (may_t[]){may_set_fr(a)}),
                        may_set_fr(wanted));
        } else if (mpfr_nan_p(wanted)) {
            ck_assert_int_eq(may_kind(run_on(formula, a, b)), MAY_COMPLEX);
        }
        const long exponent = (long)test_below(&seed, 25) - 12;
        snprintf(formula, sizeof formula, "b^(%ld)", exponent != 0 ? exponent : 2);
        mpfr_pow_si(wanted, b, exponent != 0 ? exponent : 2, MPFR_RNDN);
        assert_same(run_on(formula, a, b), may_set_fr(wanted));
        mpfr_abs(a, a, MPFR_RNDN);
        mpfr_pow(wanted, a, b, MPFR_RNDN);
        assert_same(run_on("a^b", a, b), may_set_fr(wanted));
    }
    mpfr_clears(a, b, wanted, (mpfr_ptr)NULL);
}
END_TEST

START_TEST(exact_and_float_zeros_stay_apart)
{
    static const test_case_t cases[] = {
        {"[0*1.5, 1.5*0, 0/1.5, 0.0*3, 1.5 - 1.5, -0.0, 1.5 - 1.5 + x, 1.5^0, 0.0^2, sin(0.0)]",
         "[0, 0, 0, 0.0, 0.0, 0.0, x, 1, 0.0, 0.0]"},
        {"[(2^53 + 1)*1.0 == 2^53, 2^53 + 1 > 2.0^53, 1/3*3.0, floor(-2.5), ceil(-7/2)]",
         "[true, true, 1.0, -3, -3]"},
        {"[2.0^900*2.0^900/2.0^900 == 2^900, (0.5^700)^2*2.0^700 == 2^-700]", "[true, true]"},
        {"1.5/0", "?division by zero"},
        {"1/(0.5 - 0.5)", "?division by zero"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

/* Operands lie around the ends of the immediate integers. */
START_TEST(integers_agree_with_gmp)
{
    static const uint64_t sizes[] = {1, 3, 31, 32, 61, 62, 63, 64};
    uint64_t seed = 13;
    mpz_t a, b, parts[6];
    mpz_inits(a, b, parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], NULL);
    for (size_t round = 0; round < test_rounds(1500); round++) {
        test_random_integer(a, &seed, sizes[test_below(&seed, MAY_COUNT(sizes))]);
        test_random_integer(b, &seed, sizes[test_below(&seed, MAY_COUNT(sizes))]);
        char text[300];
        gmp_snprintf(text, sizeof text,
                     "g(a, b) = [a - b, -a*b, gcd(a, b), mod(a, b), floor(a/b), "
                     "powermod(a, abs(a), abs(b))]; g(%Zd, %Zd)",
                     a, b);
        const may_t values = test_script(NULL, text);
        mpz_sub(parts[0], a, b);
        mpz_mul(parts[1], a, b);
        mpz_neg(parts[1], parts[1]);
        mpz_gcd(parts[2], a, b);
        mpz_fdiv_qr(parts[4], parts[3], a, b);
        mpz_abs(parts[5], a);
        mpz_powm(parts[5], a, parts[5], b);
        for (size_t i = 0; i < MAY_COUNT(parts); i++) {
            ck_assert_msg(may_op(values, i) == may_set_z(parts[i]), "%s: item %zu", text, i);
        }
    }
    mpz_clears(a, b, parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], NULL);
}
END_TEST

/* The ranges cross the ends of the sieve's blocks, and its own. */
START_TEST(small_primes_and_factors_agree_with_gmp)
{
    static const long centres[] = {0, 1 << 16, 8191L * 8191, 1 << 26};
    mpz_t n;
    mpz_init(n);
    for (size_t i = 0; i < MAY_COUNT(centres); i++) {
        for (long k = centres[i] - 300; k < centres[i] + 300; k++) {
            mpz_set_si(n, k);
            const bool prime = k > 0 && mpz_probab_prime_p(n, 10) != 0;
            ck_assert_int_eq(may_test_prime(may_set_si(k)), prime ? MAY_YES : MAY_NO);
            const may_t factors = may_ifactor(may_set_si(MAY_MAX(k, 1)));
            may_t product = may_set_si(1);
            for (size_t j = 0; j < may_nops(factors); j++) {
                const may_t pair = may_op(factors, j);
                ck_assert_int_eq(may_test_prime(may_op(pair, 0)), MAY_YES);
                product = may_mul(product, may_pow(may_op(pair, 0), may_op(pair, 1)));
            }
            assert_same(product, may_set_si(MAY_MAX(k, 1)));
        }
    }
    mpz_clear(n);
}
END_TEST

/* Each product is also expanded alone. */
START_TEST(a_combination_of_long_sums_is_that_of_their_products)
{
    uint64_t seed = 14;
    for (size_t round = 0; round < test_rounds(48); round++) {
        const int family = (int)(round % TEST_EXACT_FAMILIES);
        may_t wanted = may_set_si(0);
        may_t whole = wanted;
        for (size_t i = 0; i < 2 + round % 3; i++) {
            const may_t scale = may_pow_si(may_set_si(round % 2 ? -3 : 1), 40 * (long)i + 39);
            const may_t sum = may_expand(may_mul(scale, test_random_sum(&seed, family, 60)));
            const may_t term = test_random_sum(&seed, family, 1);
            whole = may_add(whole, may_mul(term, sum));
            wanted = may_add(wanted, may_expand(may_mul(term, sum)));
        }
        assert_same(may_expand(whole), wanted);
    }
    static const test_case_t cases[] = {
        {"p = expand((3*x - 2^70)^50); q = expand((x + 2^64)^51)\n"
         "r = expand(5*x*p - 7*q/2 + p/x - x^2*q); subs(r - (5*x + 1/x)*p + (7/2 + x^2)*q, x, 11)",
         "0"},
        {"p = expand((3*x - 2^70)^50); q = expand(x*p); expand(2*x*p - q - q)", "0"}};
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, floats_round_as_in_mpfr);
    tcase_add_test(tests, functions_of_floats_round_as_in_mpfr);
    tcase_add_test(tests, exact_and_float_zeros_stay_apart);
    tcase_add_test(tests, integers_agree_with_gmp);
    tcase_add_test(tests, small_primes_and_factors_agree_with_gmp);
    tcase_add_test(tests, a_combination_of_long_sums_is_that_of_their_products);
}
