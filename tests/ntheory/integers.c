/* Number theory against counting by hand, recurrences and published values. */
#include <stdlib.h>

#include "ntheory/ntheory.h"
#include "support/expressions.h"

#define N may_set_si

static long slow_gcd(long a, long b)
{
    return b == 0 ? labs(a) : slow_gcd(b, a % b);
}

static bool is_prime(long n)
{
    for (long d = 2; d * d <= n; d++) {
        if (n % d == 0) {
            return false;
        }
    }
    return n > 1;
}

START_TEST(values_and_refusals)
{
    static const test_case_t cases[] = {
        {"[primepi(10^9), primepi(2^20), primepi(2^20 + 7), primepi(-3)]",
         "[50847534, 82025, 82026, 0]"},
        {"ithprime([82025, 82026, 10^6, 10^7])", "[1048573, 1048583, 15485863, 179424673]"},
        {"[nextprime(10^30) - 10^30, 2^64 - prevprime(2^64), nextprime(-7)]", "[57, 59, 2]"},
        {"[totient(2^70*9) - 3*2^70, divisorsum(28, -1), length(divisors(2^64 - 1))]",
         "[0, 2, 128]"},
        {"[powermod(7, 2^89 - 2, 2^89 - 1), powermod(2, -2, 9), powermod(0, 0, 1)]", "[1, 7, 0]"},
        {"[crt([1, 3], [4, 6]), crt([], []), crt([-1], [5])]", "[9, 0, 4]"},
        {"[isqrt(10^40 - 1) - 10^20, iroot(-28, 3), iroot(5, 10^30), iroot(0, 2)]",
         "[-1, -3, 1, 0]"},
        {"[digits(0), digits(-1000), digits(2^140 + 5, 2^70)]", "[[0], [1, 0, 0, 0], [1, 0, 5]]"},
        {"fibonacci(-4..2)", "[-3, 2, -1, 1, 0, 1, 1]"},
        {"[bernoulli(0..2), bernoulli(12), bernoulli(2, 0.5), bernoulli(0, 0)]",
         "[[1, -1/2, 1/6], -691/2730, -0.08333333333333333, 1]"},
        {"expand(bernoulli(7, x + 1) - bernoulli(7, x))", "7*x^6"},
        {"expand(sum(stirling1(6, k)*x^k, k, 0, 7) - product(x - k, k, 0, 5))", "0"},
        {"expand(sum(stirling2(6, k)*product(x - j, j, 0, k - 1), k, 0, 7))", "x^6"},
        {"npartitions(-1..20)[2..22] - coeffs(taylor(product(1/(1 - x^k), k, 1, 20), x, 0, 20), x) "
         "== 0*(0..20)",
         "true"},
        {"[gcd(-2^62, 0) - 2^62, lcm(2^70, -6) - 3*2^70, lcm(2^61, 3) - 3*2^61, gcd(4, 6, modulus "
         "= 5)]",
         "[0, 0, 0, 1]"},
        {"[log(8, 2), log(4, 8), log10(1/1000), log10(sqrt(10)), log(9/4, 2/3), log(pi^2, pi), "
         "log2(2^9999)]",
         "[3, 2/3, -3, 1/2, -2, 2, 9999]"},
        {"[log10(1000.0), log2(3), log(x, b), log2(2^x), log2(2^(real(x) + 3))]",
         "[3.0, log(3)/log(2), log(x)/log(b), log(2^x)/log(2), real(x) + 3]"},
        {"log2(2^200 + 1) == 200", "false"},
        {"round([7/3, 5/2, -5/2, 0.49999999999999994, -10*pi, 1/2 - 3*I/2, -x])",
         "[2, 3, -3, 0, -31, 1 - 2*I, -round(x)]"},
        {"[integrate(round(x), x, 0, 3), limit(round(x), x, 1/2, -1)]", "[9/2, 0]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {
        "fibonacci(n)",     "totient(0)",          "divisors(1/2)", "prevprime(2)",
        "jacobi(1, 4)",     "isqrt(-1)",           "iroot(-1, 4)",  "digits(5, 1)",
        "crt([1], [2, 3])", "crt([0, 1], [4, 6])", "ithprime(0)",   "bernoulli(-1)",
        "stirling2(3, -1)", "powermod(2, 3, 0)",   "primepi(2.5)"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
    static const char *const too_large[] = {
        "fibonacci(-10^20)",  "primepi(10^14)",    "ithprime(10^12)",
        "nextprime(2^5000)",  "bernoulli(10^6)",   "stirling1(10^5, 2)",
        "npartitions(10^12)", "divisors(210^100)", "powermod(3, 2^99999, 2^99999 + 1)"};
    for (size_t i = 0; i < MAY_COUNT(too_large); i++) {
        assert_fails(too_large[i], MAY_ERROR_LIMIT);
    }
    assert_fails("invmod(6, 9)", MAY_ERROR_DIVISION);
    assert_fails("log(2, 1)", MAY_ERROR_DIVISION);
}
END_TEST

START_TEST(small_numbers_by_counting)
{
    long primes = 0;
    for (long n = 1; n <= (long)test_rounds(400); n++) {
        may_mark_t mark;
        may_mark(mark);
        may_builder_t divisors = may_builder_start(MAY_LIST);
        long coprime = 0;
        long squares = 0;
        may_t moebius = N(0);
        for (long k = 1; k <= n; k++) {
            coprime += slow_gcd(k, n) == 1;
            if (n % k == 0) {
                may_builder_push(divisors, N(k));
                squares += k * k;
                moebius = may_add(moebius, may_moebius(N(k)));
            }
        }
        assert_same(may_divisors(N(n)), may_builder_finish(divisors));
        assert_same(may_totient(N(n)), N(coprime));
        assert_same(may_divisorsum(N(n), N(2)), N(squares));
        assert_same(moebius, N(n == 1));
        primes += is_prime(n);
        ck_assert_int_eq(may_test_prime(N(n)), is_prime(n) ? MAY_YES : MAY_NO);
        assert_same(may_primepi(N(n)), N(primes));
        assert_same(may_nextprime(N(n)), may_ithprime(N(primes + 1)));
        assert_same(may_prevprime(N(n + 2)), may_ithprime(N(primes + is_prime(n + 1))));
        may_release(mark);
    }
}
END_TEST

START_TEST(random_residues_and_digits)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(500); round++) {
        may_mark_t mark;
        may_mark(mark);
        const long a = (long)test_below(&seed, 2000) - 1000;
        const long m = (long)test_below(&seed, 60) + 1;
        const long n = (long)test_below(&seed, 60) + 2;
        assert_same(may_gcd(N(a), N(-m)), N(slow_gcd(a, m)));
        assert_same(may_lcm(N(a), N(-m)), N(labs(a) * m / slow_gcd(a, m)));
        assert_same(may_powermod(N(a), N(n), N(m)), may_mod(may_pow_si(N(a), n), N(m)));
        const may_t moduli = may_list(3, (may_t[]){N(m), N(n), N(35)});
        assert_same(may_crt(may_mod(N(a), moduli), moduli),
                    may_mod(N(a), may_call("lcm", 1, &moduli)));
        if (n > 2 && is_prime(n)) {
            assert_same(may_mod(may_jacobi(N(a), N(n)), N(n)), may_powermod(N(a), N(n / 2), N(n)));
        }
        const may_t large = may_add(may_pow_si(N(n), m), N(labs(a) % 3 - 1));
        const may_t digits = may_digits(large, N(n));
        may_t value = N(0);
        for (size_t i = 0; i < may_nops(digits); i++) {
            assert_same(may_mod(may_op(digits, i), N(n)), may_op(digits, i));
            value = may_add(may_mul(value, N(n)), may_op(digits, i));
        }
        assert_same(value, large);
        ck_assert(!may_zero_p(may_op(digits, 0)));
        may_release(mark);
    }
}
END_TEST

START_TEST(words_against_flint)
{
    static const uint64_t hard[] = {3215031751,
                                    341550071728321,
                                    3825123056546413051,
                                    4759123141,
                                    1122004669633,
                                    18446744073709551557U,
                                    18446744030759878681U,
                                    4294967291U * UINT64_C(4294967279),
                                    UINT64_C(257) * 257 * 257 * 257 * 263,
                                    UINT64_C(1) << 63,
                                    UINT64_MAX,
                                    407521,
                                    299210837,
                                    299210837 * UINT64_C(407521)};
    uint64_t seed = 5;
    for (size_t i = 0; i < 1500; i++) {
        const uint64_t n = i < MAY_COUNT(hard) ? hard[i] : test_random(&seed) >> i % 40 | 1;
        ck_assert(may_ntheory_is_prime(n) == (n_is_prime(n) != 0));
        n_factor_t factors;
        may_ntheory_factor(&factors, n);
        uint64_t rest = n;
        for (int k = 0; k < factors.num; k++) {
            ck_assert(n_is_prime(factors.p[k]) && n_remove(&rest, factors.p[k]) == factors.exp[k]);
        }
        ck_assert_uint_eq(rest, 1);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, values_and_refusals);
    tcase_add_test(tests, small_numbers_by_counting);
    tcase_add_test(tests, random_residues_and_digits);
    tcase_add_test(tests, words_against_flint);
}
