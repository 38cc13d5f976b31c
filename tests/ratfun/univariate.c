/* The commands on polynomials in symbols, which take ways of their own; and partial fractions. */
#include "node/node.h"
#include "support/expressions.h"

START_TEST(forms)
{
    static const test_case_t cases[] = {
        {"[rem(x^(2^20), x^2 + x + 1, x, modulus = 2), rem(x^(10^14) + x, x^2 + x + 1, x)]",
         "[x, 2*x]"},
        {"rem(x^1000000, x - 2, x) - 2^1000000", "0"},
        {"rem(x^3000, 2*x^2 - y, x) - (y/2)^1500", "0"},
        {"rem(x^(10^12), x - 3, x, modulus = 1000003) - smod(powermod(3, 10^12, 1000003), 1000003)",
         "0"},
        {"[nops(factor(x^840 - 1)), nops(factor(divexact(x^840 - 1, x - 1)))]", "[32, 31]"},
        {"[nops(factor(x^4096 + 4)), nterms(factor(x^4096 + 2))]", "[2, 2]"},
        {"[nops(factor(x^15 - 1, (-1)^(2/15))), nops(factor(x^4 - 10*x^2 + 1, sqrt(6)))]",
         "[15, 2]"},
        {"degree(gcd(x^2 - (-5)^(1/3), x - (-5)^(1/6)), x)", "1"},
        {"discriminant(x^100 + a*x + b, x) + 99^99*a^100 - 100^100*b^99", "0"},
        {"partfrac(1/((x + a)^2*(x + b)), x)",
         "1/((a - b)^2*(b + x)) - 1/((a - b)*(a + x)^2) - 1/((a - b)^2*(a + x))"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("rem(x^(10^9), x^2 + y*x + z, x)", MAY_ERROR_LIMIT);
    assert_fails("divexact(x^2 + y^2, x + y, modulus = 3)", MAY_ERROR_DIVISION);
    assert_fails("1/(ROOTOF(20, 1, x) - 1)", MAY_ERROR_DIVISION);
}
END_TEST

/* Its coefficients are drawn from those given. */
static may_t random_polynomial(uint64_t *seed, long degree, const char *coefficients)
{
    const may_t choices = test_parse(coefficients);
    may_t sum = may_pow_si(test_parse("x"), degree);
    for (long k = 0; k <= degree; k++) {
        const may_t coefficient = may_mul(may_set_si((long)test_below(seed, 19) - 9),
                                          may_op(choices, test_below(seed, may_nops(choices))));
        sum = may_add(sum, may_mul(coefficient, may_pow_si(test_parse("x"), k)));
    }
    return may_expand(sum);
}

/* The operands are a, b, a divisor of both, and the variable. */
static may_t run_command(size_t command, const may_t x[4])
{
    switch (command % 9) {
    case 0:
        return may_gcd(x[0], x[1]);
    case 1:
        return may_gcdex(x[0], x[1], x[3]);
    case 2:
        return may_quo(x[0], x[1], x[3]);
    case 3:
        return may_rem(x[0], x[1], x[3]);
    case 4:
        return may_factor(x[0]);
    case 5:
        return may_sqrfree(x[0]);
    case 6:
        return may_divexact(x[0], x[2]);
    case 7:
        return may_resultant(may_expand(may_add(x[0], MAY_ONE)), x[1], x[3]);
    default:
        return may_discriminant(x[1], x[3]);
    }
}

/* With a call for the symbol, a command goes its general way. */
START_TEST(symbols_and_calls_give_the_same)
{
    static const char *const moduli[] = {"0", "0", "5", "2^61 - 1", "2^89 - 1"};
    static const char *const coefficients[] = {"[1]", "[0, 0, 1, 2^70]", "[1/2, 1/3]"};
    const may_t variables[] = {test_parse("x"), test_parse("f(y)")};
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(400); round++) {
        const char *own = coefficients[test_below(&seed, MAY_COUNT(coefficients))];
        const may_t modulus = test_parse(moduli[test_below(&seed, MAY_COUNT(moduli))]);
        may_t parts[3];
        for (size_t i = 0; i < 3; i++) {
            parts[i] = random_polynomial(&seed, 1 + (long)test_below(&seed, 7), own);
        }
        may_t results[2];
        for (size_t side = 0; side < 2; side++) {
            may_t x[] = {may_mul(parts[0], may_mul(parts[2], parts[2])),
                         may_mul(parts[1], parts[2]), parts[2], variables[0]};
            for (size_t i = 0; i < MAY_COUNT(x); i++) {
                x[i] = may_expand(may_replace(x[i], variables[0], variables[side]));
            }
            may_kernel_intmod(modulus);
            results[side] = run_command(round, x);
            may_kernel_intmod(MAY_ZERO);
            may_error_clear();
        }
        ck_assert((results[0] == NULL) == (results[1] == NULL));
        if (results[0] != NULL) {
            assert_same(may_replace(results[0], variables[0], variables[1]), results[1]);
        }
    }
}
END_TEST

static const char *const fields[] = {"[1, I]", "[1, sqrt(2), sqrt(3)]", "[1, 2^(1/3)/5]",
                                     "[1, ROOTOF(5, x + 1, x), ROOTOF(5, x + 1, x)^3]"};

/* By Eisenstein's criterion each factor is irreducible, since 101 is unramified in those fields. */
START_TEST(factors_over_number_fields_are_those_that_were_multiplied)
{
    uint64_t seed = 1 + (uint64_t)_i;
    const may_t x = test_parse("x");
    for (size_t round = 0; round < test_rounds(8); round++) {
        const size_t count = 2 + test_below(&seed, 3);
        may_t product = MAY_ONE;
        for (size_t i = 0; i < count; i++) {
            const long degree = 2 + (long)test_below(&seed, 4);
            const may_t tail = may_add(may_mul(x, random_polynomial(&seed, degree - 2, fields[_i])),
                                       may_set_ui(1 + i));
            const may_t head = may_mul(may_set_ui(1 + round % 3), may_pow_si(x, degree));
            product = may_mul(product, may_add(head, may_mul(may_set_ui(101), tail)));
        }
        product = may_expand(product);
        const may_t factors = may_factor(product);
        assert_same(may_expand(factors), product);
        size_t found = 0;
        for (size_t i = 0; i < may_nops(factors); i++) {
            found += may_degree(may_op(factors, i), x) != MAY_ZERO;
        }
        ck_assert_uint_eq(found, count);
    }
}
END_TEST

START_TEST(inverses_in_the_field_of_a_root_multiply_to_one)
{
    uint64_t seed = 1;
    const may_t x = test_parse("x");
    for (long degree = 2; degree < (long)test_rounds(40); degree += 3) {
        const may_t rule = may_mul(MAY_TWO, may_add(may_pow_si(x, degree - 1), MAY_ONE));
        const may_t root = may_rootof((unsigned long)degree, rule, x, 0);
        const may_t element =
            may_expand(may_replace(random_polynomial(&seed, degree - 1, "[1, 1/3]"), x, root));
        assert_same(may_expand(may_mul(may_div(MAY_ONE, element), element)), MAY_ONE);
    }
}
END_TEST

START_TEST(fractions_at_linear_poles_add_up)
{
    uint64_t seed = 1;
    const may_t x = test_parse("x");
    for (size_t round = 0; round < test_rounds(40); round++) {
        may_t fraction = random_polynomial(&seed, (long)test_below(&seed, 6), "[0, 1/2, y]");
        for (size_t count = 2 + test_below(&seed, 2); count > 0; count--) {
            const may_t factor = random_polynomial(&seed, 1, "[0, 1, y, z - 1, y*z]");
            fraction = may_mul(fraction, factor != MAY_ZERO
                                             ? may_pow_si(factor, -1 - (long)test_below(&seed, 3))
                                             : MAY_ONE);
        }
        const may_t sum = may_partfrac(fraction, x);
        assert_same(may_normal(sum), may_normal(fraction));
        /* Each term is its own partial fraction. */
        for (size_t i = 0; may_nterms(sum) > 1 && i < may_nterms(sum); i++) {
            const may_t term = may_op(sum, i);
            const may_t below = may_denom(term);
            ck_assert(may_degree(below, x) == MAY_ZERO ||
                      (may_degree(may_numer(term), x) == MAY_ZERO &&
                       may_degree(may_divexact(below, may_gcd(below, may_diff(below, x))), x) ==
                           MAY_ONE));
        }
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, forms);
    tcase_add_test(tests, symbols_and_calls_give_the_same);
    tcase_add_loop_test(tests, factors_over_number_fields_are_those_that_were_multiplied, 0,
                        MAY_COUNT(fields));
    tcase_add_test(tests, inverses_in_the_field_of_a_root_multiply_to_one);
    tcase_add_test(tests, fractions_at_linear_poles_add_up);
}
