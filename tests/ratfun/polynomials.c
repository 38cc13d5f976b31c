/* Division, gcds, resultants and factors over Q, number fields and residues; and primes. */
#include <stdlib.h>

#include "node/node.h"
#include "support/expressions.h"

START_TEST(forms)
{
    static const test_case_t cases[] = {
        {"gcd(expand((x + 2)*(y + z*(y - x))/3), expand((x + 2)*z*(y - x)))", "x + 2"},
        {"gcd(expand((x^4*y + 29*z^5 + w)*(x^5 + y*z*w^2 + 61*y^3)),"
         "    expand((x^4*y + 29*z^5 + w)*(z^5 + w^4*x + y^5)))",
         "x^4*y + 29*z^5 + w"},
        {"gcd(expand((3*x^2*y^3 - y^5 + 3*z)*x^2*y*z^2),"
         "    expand((3*x^2*y^3 - y^5 + 3*z)*(5*x^3*y*z^2 - 2*x*y + 5)))",
         "-y^5 + 3*x^2*y^3 + 3*z"},
        {"[gcd(0, 0), gcd(0, -2*x), gcd(1/2, 1/3), gcd(6*x, 4*x^2), gcd([12, 18, 8])]",
         "[0, 2*x, 1/6, 2*x, 2]"},
        {"[lcm(4, 6), lcm(0, x), gcd(x^2 - 0.25, 2*x - 1)]", "[12, 0, x - 0.5]"},
        {"gcd((x^2 - 2)*(x + sqrt(3)), 5*x - 5*sqrt(2))", "x - sqrt(2)"},
        {"factor((x + 1)^2 - x^2 - 2*x - 1)", "0"},
        {"factor(expand((y - x*z)*(x^2*z - y*z - x)))", "-(x*z - y)*(x^2*z - x - y*z)"},
        {"factor(expand((x + 2*I*y)*(z - 3*I*w)))", "-I*(3*w + I*z)*(x + 2*I*y)"},
        {"factor([2*x + 2, -x - 1, x/2 + 1/3, 6])", "[2*(x + 1), -x - 1, (3*x + 2)/6, 6]"},
        {"factor((x^2 - 1)^1000000/(x + 1))", "(x - 1)^1000000*(x + 1)^999999"},
        {"factor([x - sqrt(x), 0.5*x^2 - 2])", "[sqrt(x)*(sqrt(x) - 1), 0.5*(x - 2.0)*(x + 2.0)]"},
        {"factor(expand((sqrt(2)*x + 1)^2*(x - sqrt(3))))", "(x - sqrt(3))*(2*x + sqrt(2))^2/2"},
        {"[nterms(factor(x^4 + 1)), factor(x^4 + 1, I)]", "[2, (x^2 - I)*(x^2 + I)]"},
        {"sqrfree((x^2 - 1)*(x + 1))", "(x - 1)*(x + 1)^2"},
        {"sqrfree(x^4 + y^4, modulus = 2)", "(x + y)^4"},
        {"[quo(x, 2, x), rem(x, y, x), quo(0, x, x), rem(x^(10^5), x^3 - 1, x)]", "[x/2, 0, 0, x]"},
        {"quo(x^2, (sin(y)^2 + cos(y)^2 - 1)*x^2 + x, x)", "x"},
        {"quo(x^3, 3*x + 1, x, modulus = 10)", "3 + x - 3*x^2"},
        {"[gcdex(0, 0, x), gcdex(2*x, 0, x), gcdex(0, 2*x, x)]",
         "[[0, 0, 0], [x, 1/2, 0], [x, 0, 1/2]]"},
        {"[resultant(2, x^3, x), resultant(y, z, x), resultant(0, x, x)]", "[8, 1, 0]"},
        {"discriminant(x^3 + x + 1, x, modulus = 3)", "-1"},
        {"[content(x/2 + 1/3), content(0), ldegree(0, x), ldegree(1/x + 1, x)]",
         "[1/6, 0, inf, -1]"},
        {"[smod((x + 1)^(2^40), 2), smod(8*sin(7*x), 7), smod(x + 3, 1)]",
         "[x^1099511627776 + 1, sin(7*x), 0]"},
        {"ifactor([1, -12/35])", "[[], [[-1, 1], [2, 2], [3, 1], [5, -1], [7, -1]]]"},
        {"ifactor((10^20 + 39)^3*(2^67 - 1))",
         "[[193707721, 1], [761838257287, 1], [100000000000000000039, 3]]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("divexact(x^2 + 1, x + 1)", MAY_ERROR_DIVISION);
    assert_fails("quo(x, 0, x)", MAY_ERROR_DIVISION);
    assert_fails("quo(sqrt(x), x, x)", MAY_ERROR_ARGUMENT);
    assert_fails("quo(1/x, x, x)", MAY_ERROR_ARGUMENT);
    assert_fails("quo(x^2, 2*x + 1, x, modulus = 4)", MAY_ERROR_DIVISION);
    assert_fails("rem(x^(10^11), x^2 - x - 1, x)", MAY_ERROR_LIMIT);
    assert_fails("quo(x^1000000, x - y - z, x)", MAY_ERROR_LIMIT);
    assert_fails("factor(x^(10^9) - 1)", MAY_ERROR_LIMIT);
    assert_fails("factor(x^2 - 1, pi)", MAY_ERROR_ARGUMENT);
    assert_fails("factor(x^2 - 1, ROOTOF(2, 1, x))", MAY_ERROR_LIMIT);
    assert_fails("factor(x^2 + 1, modulus = 6)", MAY_ERROR_ARGUMENT);
    assert_fails("normal((x^2000000 - 3^2000000)/(x - 3))", MAY_ERROR_LIMIT);
    ck_assert_uint_eq(may_nops(test_parse("factor(x^720*z^360 - y^1080)")), 24);
    assert_fails("gcd(x, y, z)", MAY_ERROR_ARGUMENT);
    assert_fails("gcd(x, inf)", MAY_ERROR_ARGUMENT);
    assert_fails("smod(x/2, 4)", MAY_ERROR_DIVISION);
    assert_fails("smod(0.5*x, 3)", MAY_ERROR_ARGUMENT);
    assert_fails("ifactor(0)", MAY_ERROR_ARGUMENT);
    assert_fails("isprime(2^100000 + 1)", MAY_ERROR_LIMIT);
}
END_TEST

/* What the coefficients hold beside integers, and the modulus. */
static const char *const domains[] = {
    "[1/2, 0]", "[I, 0]", "[sqrt(2) + sqrt(3), 0]", "[ROOTOF(3, x/2 + 2, x), 0]", "[y, 0]",
    "[I*y, 0]", "[3, 7]", "[2^100, 2^89 - 1]"};

static may_t extra;

static void enter_domain(int index)
{
    const may_t domain = test_parse(domains[index]);
    extra = may_op(domain, 0);
    ck_assert(may_kernel_intmod(may_op(domain, 1)) != NULL);
}

static may_t random_coefficient(uint64_t *seed)
{
    const may_t whole = may_set_si((long)test_below(seed, 19) - 9);
    return may_add(whole, may_mul(extra, may_set_si((long)test_below(seed, 5) - 2)));
}

static may_t random_polynomial(uint64_t *seed, long degree)
{
    may_t polynomial = may_add(extra, may_set_si(1));
    for (long i = 0; i < degree; i++) {
        polynomial = may_add(may_mul(polynomial, test_parse("x")), random_coefficient(seed));
    }
    return may_expand(polynomial);
}

static void assert_equal(may_t a, may_t b)
{
    assert_same(may_normal(may_sub(a, b)), may_set_si(0));
}

static long degree_of(may_t p)
{
    long degree = -1;
    ck_assert(may_zero_p(p) || may_get_si(&degree, may_degree(p, test_parse("x"))) == MAY_OK);
    return degree;
}

START_TEST(division_and_gcds_obey_their_identities)
{
    enter_domain(_i);
    const may_t x = test_parse("x");
    uint64_t seed = (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(6); round++) {
        const may_t c = random_polynomial(&seed, (long)(round % 3));
        const may_t a = may_expand(may_mul(random_polynomial(&seed, 3), c));
        const may_t b = may_expand(may_mul(random_polynomial(&seed, 2), c));
        const may_t remainder = may_rem(a, b, x);
        assert_equal(may_add(may_mul(may_quo(a, b, x), b), remainder), a);
        ck_assert_int_lt(degree_of(remainder), degree_of(b));
        assert_equal(may_mul(may_divexact(a, c), c), a);

        /* Euclid's algorithm shares nothing with the modular gcds. */
        const may_t bezout = may_gcdex(a, b, x);
        const may_t gcd = may_gcd(a, b);
        assert_equal(may_add(may_mul(may_op(bezout, 1), a), may_mul(may_op(bezout, 2), b)),
                     may_op(bezout, 0));
        assert_equal(may_mul(may_op(bezout, 0), may_coeff(gcd, x, may_degree(gcd, x))), gcd);
        ck_assert(may_divexact(gcd, c) != NULL && may_divexact(a, gcd) != NULL);
        assert_same(may_indets(may_normal(may_div(may_mul(gcd, may_lcm(a, b)), may_mul(a, b)))),
                    test_parse("[]"));
    }
    may_kernel_intmod(may_set_si(0));
}
END_TEST

START_TEST(resultants_are_products_over_roots)
{
    enter_domain(_i);
    const may_t x = test_parse("x");
    uint64_t seed = 10 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(5); round++) {
        const may_t b = random_polynomial(&seed, 3);
        may_t a = test_parse("2/3");
        may_t resultant = may_pow_si(a, 3);
        may_t discriminant = may_pow_si(a, 2 * (long)round);
        may_t roots[5];
        for (size_t i = 0; i <= round % 5; i++) {
            roots[i] = random_coefficient(&seed);
            a = may_mul(a, may_sub(x, roots[i]));
            resultant = may_mul(resultant, may_replace(b, x, roots[i]));
            for (size_t j = 0; j < i; j++) {
                discriminant = may_mul(discriminant, may_pow_si(may_sub(roots[i], roots[j]), 2));
            }
        }
        assert_equal(may_resultant(a, b, x), resultant);
        assert_equal(may_discriminant(a, x), discriminant);
    }
    may_kernel_intmod(may_set_si(0));
}
END_TEST

/* The factors that hold x, with their multiplicities. */
static long count_factors(may_t product)
{
    long count = 0;
    may_iterator_t factors;
    may_iterator_start(factors, product);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        long times = 0;
        ck_assert(degree_of(base) == 0 || may_get_si(&times, exponent) == MAY_OK);
        count += times;
    }
    return count;
}

START_TEST(factors_multiply_back_and_read_back)
{
    enter_domain(_i);
    const may_t extension =
        may_number_p(extra) || may_nops(may_indets(extra)) == 0 ? extra : test_parse("I");
    uint64_t seed = 20 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(5); round++) {
        const may_t linear = random_polynomial(&seed, 1);
        const may_t parts = may_mul(random_polynomial(&seed, 1), random_polynomial(&seed, 2));
        const may_t p =
            may_expand(may_mul(may_pow_si(linear, 1 + (long)round % 2), may_neg(parts)));
        const may_t products[] = {may_factor_over(p, extension), may_sqrfree(p)};
        for (size_t i = 0; i < 2; i++) {
            assert_same(may_expand(products[i]), p);
            char *text = may_get_string(products[i]);
            assert_same(test_parse(text), products[i]);
            free(text);
        }
        ck_assert_int_ge(count_factors(products[0]), 3 + (long)round % 2);
        ck_assert_int_ge(count_factors(products[1]), 1 + 2 * ((long)round % 2));
    }
    may_kernel_intmod(may_set_si(0));
}
END_TEST

/* Each is irreducible, since one symbol occurs in it only as a term. None is monic. */
/* Each has three factors that are linear, or quadratic with no square for a discriminant. */
START_TEST(factors_over_large_fields_are_found)
{
    static const char *const products[] = {
        "z*(y + sqrt(2))*(x^2 + sqrt(2)*y^2 + sqrt(3)*z^2 + I*w^2 + sqrt(5)*x*y*z*w)",
        "(x*y + sqrt(3))*(x - sqrt(2)*y)*(x + sqrt(3)*y)",
        "(x^2 + sqrt(2)*x + sqrt(3))*(x^2 + sqrt(5)*x + 7)*(x - sqrt(3))",
        "(y + 1)*(y - 1)*(x^2 - sqrt(2)*3^(3/4)*5^(1/4)*x + 3*sqrt(15))"};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(products)); i++) {
        const may_t expanded = may_expand(test_parse(products[i]));
        const may_t factored = may_factor(expanded);
        size_t count = 0;
        for (size_t j = 0; j < may_nops(factored); j++) {
            count += may_nops(may_indets(may_op(factored, j))) > 0;
        }
        ck_assert_msg(count == 3, "%s", test_text(factored));
        assert_equal(factored, expanded);
    }
}
END_TEST

START_TEST(sparse_factors_in_many_variables_are_found)
{
    uint64_t seed = 50;
    const may_t symbols = test_parse("[a, b, c, d, e, f, g, h]");
    for (size_t round = 0; round < test_rounds(6); round++) {
        may_t product = may_set_si(1);
        for (size_t i = 0; i < 2; i++) {
            may_t factor = may_op(symbols, i);
            for (size_t t = 0; t < 6; t++) {
                may_t term = may_set_ui(1 + test_below(&seed, 5));
                for (size_t v = 0; v < 3 + round % 6; v++) {
                    term = may_mul(term, may_pow_si(may_op(symbols, v),
                                                    v == i ? 0 : (long)test_below(&seed, 4)));
                }
                factor = may_add(factor, term);
            }
            product = may_mul(product, factor);
        }
        assert_same(may_factor(may_expand(product)), product);
    }
}
END_TEST

START_TEST(a_modulus_commutes_with_expanding)
{
    uint64_t seed = 30;
    const may_t moduli = test_parse("[2, 6, 101, 2^31, 3^50]");
    for (size_t round = 0; round < test_rounds(10); round++) {
        const may_t n = may_op(moduli, round % 5);
        const may_t e =
            may_mul(may_pow_si(test_random_sum(&seed, 0, 3), 3), test_random_sum(&seed, 0, 20));
        const may_t exact = may_expand(e);
        assert_same(may_kernel_intmod(n), may_set_si(0));
        const may_t reduced = may_expand(e);
        assert_same(may_kernel_intmod(may_set_si(0)), n);
        may_iterator_t terms;
        may_iterator_start(terms, may_sub(exact, reduced));
        for (may_t number, monomial; may_next_term(terms, &number, &monomial);) {
            ck_assert(may_integer_p(may_div(number, n)));
        }
        may_iterator_start(terms, reduced);
        for (may_t number, monomial; may_next_term(terms, &number, &monomial);) {
            assert_same(may_ceil(may_sub(may_div(number, n), test_parse("1/2"))), may_set_si(0));
        }
    }
}
END_TEST

START_TEST(all_else_ignores_the_modulus)
{
    const char *text =
        "[7*x + 9, (3 + ROOTOF(3, 11*x + 8, x))^-5, ROOTOF(2, (y + 9)^2, x)^3,"
        " simplify(sin(7*x)/(x + 7) + 1), texpand(sin(8*(x + 1))), "
        "tcollect(cos(x)^8), eexpand(exp(7*(x + y))),"
        " combine(log(8) + exp(7*x)*exp(y)), sqrtsimp(sqrt(11 + 6*sqrt(2))), "
        "[[7, 1], [0, x]]^2, sin(7*x)^2 == 1 - cos(7*x)^2, series(exp(7*x), x, 0, 3)^2]";
    const may_t plain = test_parse(text);
    may_kernel_intmod(may_set_si(7));
    assert_same(test_parse(text), plain);
    assert_same(may_degree(test_parse("7*x^2 + x"), test_parse("x")), may_set_si(1));
    ck_assert(may_kernel_intmod(may_set_si(1)) == NULL);
    may_error_clear();
    assert_same(may_kernel_intmod(may_set_si(0)), may_set_si(7));
}
END_TEST

static void swap_in_task(void *inherited)
{
    if (may_kernel_intmod(may_set_si(5)) != *(may_t *)inherited) {
        may_error_set(MAY_ERROR_ARGUMENT, "a task has another modulus");
    }
}

START_TEST(tasks_inherit_the_modulus_and_keep_their_own)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    may_mark_t mark;
    may_mark(mark);
    may_t modulus = test_parse("10^30");
    may_kernel_intmod(modulus);
    may_spawn_block_t block;
    may_spawn_start(block, mark);
    for (size_t i = 0; i < 2000; i++) {
        may_spawn(block, swap_in_task, &modulus);
    }
    ck_assert_int_eq(may_spawn_sync(block), MAY_OK);
    assert_same(may_kernel_intmod(may_set_si(0)), modulus);
}
END_TEST

START_TEST(primes_agree_with_trial_division)
{
    for (long n = -3; n < 2000; n++) {
        long divisor = 2;
        while (divisor < n && n % divisor != 0) {
            divisor++;
        }
        ck_assert_int_eq(may_test_prime(may_set_si(n)), divisor == n ? MAY_YES : MAY_NO);
    }
    uint64_t seed = 40;
    mpz_t z;
    mpz_init(z);
    for (size_t round = 0; round < test_rounds(20); round++) {
        test_random_integer(z, &seed, 2 + 2 * round);
        const may_t square = may_pow_si(may_set_z(z), 2);
        test_random_integer(z, &seed, 2 + 2 * round);
        const may_t n = may_mul(square, may_set_z(z));
        const may_t pairs = may_ifactor(n);
        may_t product = may_set_si(1);
        for (size_t i = 0; i < may_nops(pairs); i++) {
            const may_t prime = may_op(may_op(pairs, i), 0);
            may_get_z(z, prime);
            ck_assert(mpz_cmp_si(z, -1) == 0 || mpz_probab_prime_p(z, 20));
            product = may_mul(product, may_pow(prime, may_op(may_op(pairs, i), 1)));
        }
        assert_same(product, n);
    }
    mpz_clear(z);
}
END_TEST

/* FLINT 2.9 splits some of these, by where the odd power lies in its exponent words. */
START_TEST(quadratics_in_many_variables_stay_whole)
{
    const may_t sum = test_parse("a+b+c+d+f+g+h+k+m+n+p+1");
    const may_t symbols = may_indets(sum);
    for (size_t i = 0; i < may_nops(symbols); i++) {
        for (long j = 0; j < 2; j++) {
            const may_t base = j == 0 ? sum : may_sub(sum, test_parse("p"));
            const may_t quadratic = may_expand(
                may_sub(test_parse("x^2"), may_mul(may_op(symbols, i), may_pow_si(base, 2))));
            assert_same(may_expand(may_factor(quadratic)), quadratic);
            ck_assert_uint_eq(may_nops(may_solve(quadratic, test_parse("x"))), 2);
        }
    }
}
END_TEST

/* Such coefficients fill the limbs of FLINT's dense product. */
START_TEST(products_of_coefficients_under_powers_of_two_keep_their_carries)
{
    for (long length = 6; length < 40; length += 1 + length / 8) {
        const may_t x = test_parse("x");
        const may_t ones = may_divexact(may_sub(may_pow_si(x, length), MAY_ONE), test_parse("x-1"));
        for (long bits = 248; bits <= 256; bits++) {
            const may_t a = may_expand(may_mul(test_parse("2^320-1"), ones));
            const may_t b = may_expand(may_mul(may_sub(MAY_ONE, may_pow_si(MAY_TWO, bits)), ones));
            const may_t product = may_expand(may_mul(a, b));
            assert_same(may_expand(may_normal(may_mul(a, b))), product);
            assert_same(may_divexact(product, b), a);
            assert_same(may_gcd(product, ones), ones);
            assert_same(may_expand(may_factor(product)), product);
            assert_same(may_expand(may_normal(may_div(product, a))), b);
        }
    }
}
END_TEST

/* Modulo some of the primes that it takes, this field splits into ones of degree 6. */
START_TEST(a_gcd_with_long_coefficients_in_a_large_field_is_found)
{
    const may_t common = test_parse("x + 3^90*(-1)^(23/26) + (-1)^(1/26)");
    const may_t a = may_expand(may_mul(common, test_parse("x + y")));
    const may_t b = may_expand(may_mul(common, test_parse("x - y")));
    ck_assert_int_eq(may_test_zero(may_sub(may_gcd(a, b), common)), MAY_YES);
}
END_TEST

static size_t count_all_factors(may_t product)
{
    long count = 0;
    may_iterator_t factors;
    may_iterator_start(factors, product);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        long times = 0;
        ck_assert_int_eq(may_get_si(&times, exponent), MAY_OK);
        count += may_number_p(base) ? 0 : times;
    }
    return (size_t)count;
}

/* What is monic and linear in one variable is irreducible. */
START_TEST(several_generators_factor_modulo_a_prime)
{
    static const long primes[] = {2, 3, 7, 101, 65537};
    static const char *const parts[] = {"x + a*y^2 + b*y*z", "y + a*x*z + b", "z + a*x + b*y",
                                        "x + a*y + b*z"};
    uint64_t seed = 9;
    for (size_t round = 0; round < test_rounds(60); round++) {
        const size_t count = 1 + test_below(&seed, 3);
        may_t product = may_set_si(1);
        for (size_t i = 0; i < count; i++) {
            char text[64];
            snprintf(text, sizeof text, "subs(%s, a = %d, b = %d)",
                     parts[test_below(&seed, MAY_COUNT(parts))], (int)test_below(&seed, 9),
                     (int)test_below(&seed, 9));
            product = may_mul(product, test_parse(text));
        }
        may_kernel_intmod(may_set_si(primes[round % MAY_COUNT(primes)]));
        product = may_expand(product);
        const may_t factored = may_factor(product);
        assert_same(may_expand(factored), product);
        ck_assert_uint_eq(count_all_factors(factored), count);
        may_kernel_intmod(may_set_si(0));
    }
    ck_assert_uint_eq(count_all_factors(test_parse("factor(x^12 - y^12, modulus = 13)")), 12);
    ck_assert_uint_eq(count_all_factors(test_parse("factor(x^2 + y^2, modulus = 7)")), 1);
    /* The first is a norm from the field of 101^2 elements, and the second splits at every point.
     */
    static const char *const hard[] = {
        "factor(expand(((x^2 + y*z + 1)^2 - 2*(x*y + z^2)^2)*(x^2 + y^2*z + x)), modulus = 101)",
        "factor(expand(((x^2 - y - z)^2 - 4*y*z)*(x^2*y + y^2*z^3 + z)), modulus = 7)",
        "factor(expand((x^20 + y^20*z + z^21*x + 1)*(x^2 + y^2*z + z^2)), modulus = 2)"};
    for (size_t i = 0; i < MAY_COUNT(hard); i++) {
        ck_assert_uint_eq(count_all_factors(test_parse(hard[i])), 2);
    }
}
END_TEST

START_TEST(high_degrees_and_many_generators_are_taken)
{
    static const test_case_t cases[] = {
        {"gcd(expand((x^9001*y + y^9000*x + x*y + 2)*(x + y^3 - 1)),"
         "    expand((x^9001*y + y^9000*x + x*y + 2)*(x^3 + y + 5)))",
         "x^9001*y + x*y^9000 + x*y + 2"},
        {"factor(expand((x^600*y + x^599*y + x^600 + 2)*(x^601*y + y + x^601 + x)))",
         "(x^600*y + x^600 + x^599*y + 2)*(x^601*y + x^601 + x + y)"},
        {"nterms(factor(sum(f(k), k, 1, 1100)))", "1100"}};
    assert_cases(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

/* The common factor is homogeneous, and monic in no variable. */
START_TEST(sparse_gcds_over_small_fields)
{
    static const char *const numbers[] = {"I", "sqrt(3)", "2^(1/3)", "I + sqrt(2)"};
    char text[400];
    snprintf(text, sizeof text,
             "w = %s; g = expand((a*b + c*d)*(a*e + b*f)*(c*f - d*h) + (a - w*b)*(e*f)^2*h)\n"
             "normal(gcd(expand(g*u*(a - w*c)), expand(g*v*(c + 2*h)))/g)",
             numbers[_i]);
    const may_t ratio = test_script(NULL, text);
    ck_assert_msg(ratio != NULL && may_nops(may_indets(ratio)) == 0, "%s", test_text(ratio));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, sparse_gcds_over_small_fields, 0, 4);
    tcase_add_test(tests, several_generators_factor_modulo_a_prime);
    tcase_add_test(tests, high_degrees_and_many_generators_are_taken);
    tcase_add_test(tests, quadratics_in_many_variables_stay_whole);
    tcase_add_test(tests, products_of_coefficients_under_powers_of_two_keep_their_carries);
    tcase_add_test(tests, forms);
    tcase_add_loop_test(tests, division_and_gcds_obey_their_identities, 0, MAY_COUNT(domains));
    tcase_add_loop_test(tests, resultants_are_products_over_roots, 0, MAY_COUNT(domains));
    tcase_add_loop_test(tests, factors_multiply_back_and_read_back, 0, MAY_COUNT(domains));
    tcase_add_test(tests, a_gcd_with_long_coefficients_in_a_large_field_is_found);
    tcase_add_test(tests, factors_over_large_fields_are_found);
    tcase_add_test(tests, sparse_factors_in_many_variables_are_found);
    tcase_add_test(tests, a_modulus_commutes_with_expanding);
    tcase_add_test(tests, all_else_ignores_the_modulus);
    tcase_add_loop_test(tests, tasks_inherit_the_modulus_and_keep_their_own, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, primes_agree_with_trial_division);
}
