/* Arithmetic with roots, against identities and against a numeric root. */
#include "support/expressions.h"

static may_t with_root(const char *text, const char *root)
{
    return may_replace(test_parse(text), may_set_str("r"), test_parse(root));
}

START_TEST(powers_reduce_at_once)
{
    const char *quartic = "ROOTOF(4, -x^3 + x^2 + x - 1, x)";
    assert_same(test_parse("ROOTOF(4,-x^3+x^2+x-1,x)^15"),
                with_root("-10*r^3 - 12*r^2 + 30*r - 15", quartic));
    static const test_case_t cases[] = {
        {"ROOTOF(2, 2, y)^3", "2*ROOTOF(2, 2, x)"},
        {"ROOTOF(2, x*y + x, y, 2)", "ROOTOF(2, x*x1 + x, x1, 2)"},
        {"ROOTOF(1, a, x) + ROOTOF(3, 0, x)", "a"},
        {"ROOTOF(2, a, x)^-3", "ROOTOF(2, a, x)/a^2"},
        {"1/(1 + ROOTOF(2, 2, x))", "ROOTOF(2, 2, x) - 1"},
        {"ROOTOF(2, -x - 1, x)^(3*10^30)", "1"},
        {"ROOTOF(2, 1, x, 1) - ROOTOF(2, 1, x, 2)", "ROOTOF(2, 1, x, 1) - ROOTOF(2, 1, x, 2)"},
        {"diff(ROOTOF(2, a, x), a)", "ROOTOF(2, a, x)/(2*a)"},
        {"subs(ROOTOF(2, a*x + 1, x), [a = 0, x = 5])", "ROOTOF(2, 1, x)"},
        {"indets(ROOTOF(2, a*x + 1, x))", "[a]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(bad_input_is_an_error)
{
    static const char *const divisors[] = {
        "1/(ROOTOF(2, 1, x) - 1)", "1/ROOTOF(3, x, x)", "1/(ROOTOF(2, 2, x) - ROOTOF(2, 8, x)/2)",
        "y/(ROOTOF(2, -1, x) + I)^2", "1/(ROOTOF(2, 2*x - 1, x) - 1)"};
    static const char *const arguments[] = {
        "ROOTOF(2, x^2, x)", "ROOTOF(2, 1/x, x)",  "ROOTOF(0, 1, x)",    "ROOTOF(2, sin(x), x)",
        "ROOTOF(2, 0.5, x)", "ROOTOF(2, 2, x, 3)", "ROOTOF(2, 2, x, 0)", "ROOTOF(2, 2, 1)"};
    for (size_t i = 0; i < MAY_COUNT(arguments); i++) {
        assert_fails(arguments[i], MAY_ERROR_ARGUMENT);
        assert_fails(divisors[i % MAY_COUNT(divisors)], MAY_ERROR_DIVISION);
    }
    assert_fails("ROOTOF(2, x + 1, x)^(10^20)", MAY_ERROR_LIMIT);
}
END_TEST

static const char *const roots[] = {
    "ROOTOF(4, -x^3 + x^2 + x - 1, x)",
    "ROOTOF(7, x^2/3 - 5/2, x)",
    "ROOTOF(3, I*x + 2, x)",
    "ROOTOF(3, ROOTOF(2, 3, x)*x^2 + 1, x)",
    "ROOTOF(2, x + ROOTOF(2, 1 + ROOTOF(3, 2, x), x), x)",
    "ROOTOF(3, y*x + z + 1, x)",
    "ROOTOF(3, x^2/y + sqrt(z), x)",
    "ROOTOF(2, sqrt(2)*x + pi, x)",
};

enum {
    NUMBER_FIELDS = 5
};

START_TEST(powers_have_the_numeric_roots_value)
{
    const may_t root = test_parse(roots[_i]);
    for (long exponent = -4; exponent < 18; exponent += 1 + 4 * may_testing.collect_always) {
        const may_t power = may_pow_si(root, exponent);
        const test_value_t value = test_evaluate(root, test_points);
        ck_assert_msg(test_close(test_evaluate(power, test_points), cpowl(value, exponent)), "%s",
                      test_text(power));
        const may_t higher = may_expand(may_mul(power, may_pow_si(root, 3)));
        if (exponent >= 0 || _i < NUMBER_FIELDS) { /* expand cancels no fractions */
            assert_same(higher, may_pow_si(root, exponent + 3));
        }
    }
    const may_t power = with_root("(1 + x + r)^7", roots[_i]);
    assert_same_values(may_expand(power), power);
}
END_TEST

START_TEST(inverses_multiply_back)
{
    uint64_t seed = 60 + (uint64_t)_i;
    const may_t both[] = {test_parse(roots[_i]), test_parse("ROOTOF(2, 7, x)")};
    for (size_t round = 0; round < test_rounds(4); round++) {
        may_t x = may_set_si(1);
        for (long k = 1; k < 6; k++) {
            const may_t coefficient = may_set_si_ui((long)test_below(&seed, 19) - 9, 1 + round);
            x = may_add(x, may_mul(coefficient, may_pow_si(both[k == 3], k)));
        }
        const may_t inverse = may_div(may_set_si(1), x);
        ck_assert(may_sum_p(inverse));
        assert_same(may_mul(inverse, x), may_set_si(1));
        assert_same(may_mul(may_pow_si(x, 9), may_pow_si(inverse, 4)), may_pow_si(x, 5));
    }
}
END_TEST

/* With r^2 = r + 1, r^n is F(n) r + F(n - 1). */
START_TEST(high_powers_give_fibonacci_numbers)
{
    mpz_t numbers[2];
    mpz_inits(numbers[0], numbers[1], NULL);
    mpz_fib2_ui(numbers[0], numbers[1], 1000003);
    const may_t root = test_parse("ROOTOF(2, x + 1, x)");
    assert_same(may_pow_si(root, 1000003),
                may_add(may_mul(may_set_z(numbers[0]), root), may_set_z(numbers[1])));
    mpz_clears(numbers[0], numbers[1], NULL);
}
END_TEST

/* Each is a zero divisor of the ring, and not 0 at these indexes. */
START_TEST(indexed_roots_decide_zero_divisors)
{
    static const char names[] =
        "r(k) = ROOTOF(3, x + 1, x, k); twice(k) = ROOTOF(3, 4*x + 8, x, k); "
        "q(k) = ROOTOF(4, sqrt(2)*x + 1, x, k); ";
    static const char *const divisors[] = {"r(1) - r(2)",
                                           "(r(1) - r(2))*(r(1) - r(3))*(r(2) - r(3))",
                                           "r(1) + r(2) - 2*r(3)",
                                           "2*r(1) - twice(2)",
                                           "q(1) - q(4)",
                                           "ROOTOF(3, x, x, 1)",
                                           "ROOTOF(4, x^2 + 2, x, 2) - I"};
    for (size_t i = 0; i < MAY_COUNT(divisors); i++) {
        assert_holds("%s e = %s; abs(evalf(1/e, 30)*evalf(e, 30) - 1) < 1e-25", names, divisors[i]);
    }
    static const char *const zeros[] = {
        "1/(ROOTOF(3, x + 1, x, 1) + ROOTOF(3, x + 1, x, 2) + ROOTOF(3, x + 1, x, 3))",
        "1/(2*ROOTOF(3, x + 1, x, 2) - ROOTOF(3, 4*x + 8, x, 2))", "1/ROOTOF(3, x, x, 2)",
        "1/(ROOTOF(3, x + 1, x) - ROOTOF(3, x + 1, x, 2))"};
    for (size_t i = 0; i < MAY_COUNT(zeros); i++) {
        assert_fails(zeros[i], MAY_ERROR_DIVISION);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, powers_reduce_at_once);
    tcase_add_test(tests, bad_input_is_an_error);
    tcase_add_loop_test(tests, powers_have_the_numeric_roots_value, 0, MAY_COUNT(roots));
    tcase_add_loop_test(tests, inverses_multiply_back, 0, NUMBER_FIELDS);
    tcase_add_test(tests, indexed_roots_decide_zero_divisors);
    tcase_add_test(tests, high_powers_give_fibonacci_numbers);
}
