/* The zero test: on hidden zeros, on what differs from them by very little, and under assumptions.
 */
#include "support/expressions.h"

static void check(may_t x, may_truth_t expected)
{
    ck_assert_msg(may_test_zero(x) == expected, "%s is not answered by %d", test_text(x), expected);
    ck_assert_int_eq(may_error_code(), MAY_OK);
}

START_TEST(hidden_zeros_are_found_and_near_misses_are_not)
{
    static const char *const zeros[] = {
        "(x + 1)^2 - x^2 - 2*x - 1",
        "1/(x - 1) - 1/(x + 1) - 2/(x^2 - 1)",
        "1/(x - sqrt(2)) + 1/(x + sqrt(2)) - 2*x/(x^2 - 2)",
        "1/(x - sqrt(3 + 2*sqrt(2))) - 1/(x - 1 - sqrt(2))",
        "1/(x - ROOTOF(2, 2, x, 2)) - (x + sqrt(2))/(x^2 - 2)",
        "(x^2 + 1)/(x + I) - x + I",
        "(x - 1)/(sqrt(x) + 1) - sqrt(x) + 1",
        "1/(pi - 1) - 1/(pi + 1) - 2/(pi^2 - 1)",
        "sec(x)^2 - tan(x)^2 - 1",
        "tanh(2*x) - 2/(coth(x) + tanh(x))",
        "log((x^2 - 1)/(x - 1)) - log(x + 1)",
        "x^(10^30)*(x + 1) - x^(10^30 + 1) - x^(10^30)",
        "sqrt(5 + 2*sqrt(6))*x - sqrt(2)*x - sqrt(3)*x",
        "(2^(1/3) - 1)^(1/3) - (1/9)^(1/3) + (2/9)^(1/3) - (4/9)^(1/3)",
        "(2 + 11*I)^(1/3) + (2 - 11*I)^(1/3) - 4",
        "sqrt((-1)^(1/3) + (-1)^(5/3) - 5) - 2*I",
        "tan(3*pi/11) + 4*sin(2*pi/11) - sqrt(11)",
        "abs(1 + (-1)^(2/7)) - 2*cos(pi/7)",
        "ROOTOF(2, 2, x, 2) - sqrt(2)",
        "ROOTOF(4, 10*x^2 - 1, x, 4) - sqrt(2) - sqrt(3)",
        "sum(ROOTOF(5, x + 1, x, k), k, 1, 5)",
        "conj(ROOTOF(3, x + 1, x, 1)) - ROOTOF(3, x + 1, x, 2)",
        "abs(ROOTOF(3, 8, x)) - 2",
        "(ROOTOF(2, 2, x) - sqrt(2))*(ROOTOF(2, 2, x) + sqrt(2))",
        "sin(x + y) - sin(x)*cos(y) - cos(x)*sin(y)",
        "cosh(1)^2 - sinh(1)^2 - 1",
        "log(sqrt(8)/15) + log(-10) - 5*log(2)/2 - log(-1/3)",
        "log(1000003*1000033*x) - log(1000003*x) - log(1000033)",
        "12^x - 4^x*exp(x*log(3))",
        "(x + 0.5)^2 - x^2 - x - 0.25",
        "f((x + 1)^2) - f(x^2 + 2*x + 1)"};
    for (size_t i = 0; i < MAY_COUNT(zeros); i++) {
        const may_t x = test_parse(zeros[i]);
        check(x, MAY_YES);
        check(may_add(x, test_parse("y/10^300")), MAY_NO);
        check(may_add(x, test_parse("sqrt(7)/10^300")), MAY_NO);
    }
}
END_TEST

START_TEST(only_proofs_give_answers)
{
    static const char *const nonzero[] = {"sqrt(x^2) - x",
                                          "log(exp(x)) - x",
                                          "abs(x) - real(x)",
                                          "max(x, y) - x",
                                          "f(x) - f(y)",
                                          "inf",
                                          "f(x)*diff(f(x), x, 2) - diff(f(x), x)^2",
                                          "ROOTOF(2, 2, x)",
                                          "ROOTOF(2, y, x) - y",
                                          "(x + 1)^(10^30) - x",
                                          "expand((x + 0.1)^2) - (x + 0.1)^2",
                                          "exp(pi*sqrt(163)) - 640320^3 - 744"};
    static const char *const open[] = {"ROOTOF(2, 1, x) - 1",       "ROOTOF(2, 2, x) - sqrt(2)",
                                       "ROOTOF(2, y^2, x) - y",     "x*inf",
                                       "gamma(x + 1) - x*gamma(x)", "atan(1/2) + atan(1/3) - pi/4",
                                       "(abs(x)^2 - x*conj(x))*y"};
    for (size_t i = 0; i < MAY_COUNT(nonzero); i++) {
        check(test_parse(nonzero[i]), MAY_NO);
    }
    for (size_t i = 0; i < MAY_COUNT(open); i++) {
        check(test_parse(open[i]), MAY_UNKNOWN);
    }
    ck_assert_int_eq(may_test_zero(NULL), MAY_UNKNOWN);
    ck_assert_int_eq(may_test_zero(test_parse("[0]")), MAY_UNKNOWN);
    ck_assert_int_eq(may_error_code(), MAY_ERROR_ARGUMENT);
}
END_TEST

/* Each vanishes where the assumption holds, and not everywhere. */
START_TEST(points_respect_the_assumptions)
{
    static const struct {
        const char *text;
        unsigned properties;
    } cases[] = {{"sqrt(x^2 + 2*x + 1) - x - 1", MAY_IS_NONNEGATIVE},
                 {"sqrt(x^2 - 2*x + 1) + x - 1", MAY_IS_NEGATIVE},
                 {"asinh(sinh(x)) - x", MAY_IS_REAL},
                 {"mod(x^2 + x, 2)", MAY_IS_INTEGER},
                 {"mod(x^2, 8) - 1", MAY_IS_ODD},
                 {"mod(x^2, 4)", MAY_IS_EVEN}};
    const may_t x = may_set_str("x");
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        const may_t free = test_parse(cases[i].text);
        const may_t assumed = may_replace(free, x, may_assume(x, cases[i].properties));
        check(free, MAY_NO);
        ck_assert_msg(may_test_zero(assumed) != MAY_NO, "%s", cases[i].text);
        check(may_add(assumed, may_assume(x, cases[i].properties)), MAY_NO);
    }
}
END_TEST

static may_t random_surd(uint64_t *seed)
{
    may_t sum = may_set_si_ui(1 + (long)test_below(seed, 9), 1 + test_below(seed, 4));
    for (size_t i = 0; i < 2; i++) {
        const may_t radical =
            may_pow(may_set_ui(2 + test_below(seed, 9)), may_set_si_ui(1, 2 + test_below(seed, 2)));
        sum = may_add(sum, may_mul(may_set_ui(1 + test_below(seed, 5)), radical));
    }
    return sum;
}

/* The root of an expanded power is its base. A unit's high powers come very close to integers. */
START_TEST(random_algebraic_numbers_are_decided)
{
    uint64_t seed = 65;
    for (size_t round = 0; round < test_rounds(40); round++) {
        const may_t base = random_surd(&seed);
        const long order = 2 + (long)round % 2;
        const may_t power = may_expand(may_pow_si(base, order));
        const may_t tiny = may_pow_si(test_parse("sqrt(2) - 1"), 5 * (long)round + 1);
        const may_t root = may_set_si_ui(1, (unsigned long)order);
        check(may_sub(may_pow(power, root), base), MAY_YES);
        check(may_sub(may_pow(may_expand(may_add(power, tiny)), root), base), MAY_NO);
        check(may_sub(may_expand(tiny), tiny), MAY_YES);
        check(may_expand(may_pow_si(tiny, 5)), MAY_NO);
    }
}
END_TEST

/* A difference far below the reach of the points is found in the numerator. */
START_TEST(random_rational_functions_are_decided)
{
    uint64_t seed = 67;
    const may_t tiny = test_parse("x/((y + 2)*2^20000)");
    for (size_t round = 0; round < test_rounds(24); round++) {
        const may_t a =
            may_add(test_random_sum(&seed, 0, 3), round % 2 ? random_surd(&seed) : may_i());
        const may_t b = may_add(test_random_sum(&seed, 0, 3), may_set_str("w"));
        const may_t sum = may_add(may_pow_si(a, -1), may_pow_si(b, -1));
        const may_t zero = may_sub(sum, may_div(may_add(a, b), may_expand(may_mul(a, b))));
        check(zero, MAY_YES);
        check(may_add(zero, tiny), MAY_NO);
    }
}
END_TEST

START_TEST(answers_agree_with_values)
{
    uint64_t seed = 66;
    size_t refuted = 0;
    for (size_t round = 0; round < test_rounds(200); round++) {
        const may_t f = test_random_expression(&seed, 3, true);
        const test_value_t value = test_evaluate(f, test_points);
        if (test_defined(value) && cabsl(value) > 1e-3L) {
            const may_truth_t answer = may_test_zero(f);
            ck_assert_msg(answer != MAY_YES, "%s", test_text(f));
            refuted += answer == MAY_NO;
            check(may_sub(may_expand(f), f), MAY_YES);
        }
    }
    ck_assert_uint_gt(refuted, test_rounds(200) * 3 / 4);
}
END_TEST

START_TEST(a_hidden_zero_acts_as_zero)
{
    static const char *const zeros[] = {"1/(a + 1) + a/(a + 1) - 1", "log(12) - log(4) - log(3)",
                                        "sin(a)^2 + cos(a)^2 - 1", "sin(log(4) - 2*log(2))"};
    static const char *const commands[] = {"degree(z*x^3 + z*x^2 + x, x)",
                                           "ldegree(z + x^2, x)",
                                           "coeff(z*x + 1, x)",
                                           "collect(z*x + 1, x)",
                                           "quo(x^2, z*x^2 + 2*x + 1, x)",
                                           "rem(x^2, z*x^2 + 2*x + 1, x)",
                                           "gcdex(x + z, x^2, x)[1]",
                                           "resultant(z*x^2 + x + 1, 2*x - 1, x)",
                                           "discriminant(z*x^3 + x^2 + 1, x)",
                                           "content(z*x + 2*y + 4*y*x^2, x)",
                                           "gcd((x + z)*(x - 1), x*(x^2 - 1))",
                                           "lcm(x + z, x^2)",
                                           "partfrac((x + 1)/(x*(x + z)^2*(x - 1)), x)",
                                           "rank([[z, 1], [0, 1]])",
                                           "solve(z*x^2 + x - 1, x)[1]"};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(zeros) * MAY_COUNT(commands)); i++) {
        may_t values[2];
        for (size_t hidden = 0; hidden < 2; hidden++) {
            char text[300];
            size_t length = 0;
            for (const char *c = commands[i / MAY_COUNT(zeros)]; *c != '\0'; c++) {
                length +=
                    (size_t)(*c == 'z' ? snprintf(text + length, sizeof text - length, "(%s)",
                                                  hidden ? zeros[i % MAY_COUNT(zeros)] : "0")
                                       : snprintf(text + length, sizeof text - length, "%c", *c));
            }
            values[hidden] = test_parse(text);
        }
        check(may_sub(values[1], values[0]), MAY_YES);
    }
    assert_fails("degree((atan(1/2) + atan(1/3) - pi/4)*x + 1, x)", MAY_ERROR_LIMIT);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_hidden_zero_acts_as_zero);
    tcase_add_test(tests, hidden_zeros_are_found_and_near_misses_are_not);
    tcase_add_test(tests, only_proofs_give_answers);
    tcase_add_test(tests, points_respect_the_assumptions);
    tcase_add_test(tests, random_algebraic_numbers_are_decided);
    tcase_add_test(tests, random_rational_functions_are_decided);
    tcase_add_test(tests, answers_agree_with_values);
}
