/* Automatic simplification: its forms, and that it keeps the value, on the branch cuts too. */
#include <stdlib.h>

#include "support/expressions.h"

START_TEST(sums_products_and_powers)
{
    static const test_case_t cases[] = {
        {"1 + x + x^2 + x", "x^2 + 2*x + 1"},
        {"x10 + x9 + y^2 + 1/x + pi", "y^2 + x9 + x10 + pi + 1/x"},
        {"x - (x + 1)", "-1"},
        {"2*(x + 1)", "2*(x + 1)"},
        {"2*(x + 1) + y", "2*x + y + 2"},
        {"-(x - y)", "y - x"},
        {"-(x + 1)*y", "-y*(x + 1)"},
        {"x*y*x/y", "x^2"},
        {"x^a*x^b/x", "x^(a + b - 1)"},
        {"(2*x*y^2)^-2", "1/(4*x^2*y^4)"},
        {"(x^2)^(1/2)", "sqrt(x^2)"},
        {"(1/x)^(1/2)", "sqrt(1/x)"},
        {"sqrt(x)^y", "x^(y/2)"},
        {"sqrt(x*y)^2", "x*y"},
        {"sqrt(-4*pi*x)", "2*sqrt(pi)*sqrt(-x)"},
        {"sqrt((1 - sqrt(2))^2)", "sqrt(2) - 1"},
        {"sqrt(abs(x)^2)", "abs(x)"},
        {"(3^x)^(1/2)", "sqrt(3^x)"},
        {"(x^y)^z - x^(y^z)", "(x^y)^z - x^(y^z)"},
        {"2^(x + 1)/4", "2^x/2"},
        {"0^0", "1"},
        {"0^x", "0^x"},
        {"0^pi", "0"},
        {"I^(10^30 + 3)", "-I"},
        {"(1 + 2*I)/(3 - I)", "1/10 + 7*I/10"},
        {"(1 + I)*x - I*y", "(1 + I)*x - I*y"},
        {"x^(10^30)*x", "x^1000000000000000000000000000001"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(radicals)
{
    static const test_case_t cases[] = {
        {"sqrt(8)", "2*sqrt(2)"},
        {"1/sqrt(2)", "sqrt(2)/2"},
        {"sqrt(6)*sqrt(10)", "2*sqrt(15)"},
        {"12^(1/3)", "2^(2/3)*3^(1/3)"},
        {"sqrt(-9/4)", "3*I/2"},
        {"(-125)^(1/3)", "5*(-1)^(1/3)"},
        {"(-1)^(2/3)", "(-1)^(2/3)"},
        {"(-1)^(1/3)*(-1)^(2/3)", "-1"},
        {"(49*5^(1/3)/9)^(1/4)", "5^(1/12)*sqrt(21)/3"},
        {"sqrt(3*(2^89 - 1)^2)/(2^89 - 1)", "sqrt(3)"},
        {"sqrt((2^89 - 1)*(2^61 - 1))/sqrt(2^89 - 1)", "sqrt(2305843009213693951)"},
        {"x*(2 - I/3)^(1/2)", "sqrt(2 - I/3)*x"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(exact_values)
{
    static const test_case_t cases[] = {
        {"[sin(pi), cos(5*pi/6), tan(-pi/12)]", "[0, -sqrt(3)/2, sqrt(3) - 2]"},
        {"[sin(-x), cos(y - x), sin(x + 7*pi/2)]", "[-sin(x), cos(x - y), -cos(x)]"},
        {"sin(x + 4*pi/3)", "-sin(x + pi/3)"},
        {"[sin(I*x), cosh(I*pi), cos(asin(x))]", "[I*sinh(x), -1, sqrt(1 - x^2)]"},
        {"[asin(1/2), acos(-1), atan(1 - sqrt(2)), acosh(0)]", "[pi/6, pi, -pi/8, I*pi/2]"},
        {"asin(sin(x))", "asin(sin(x))"},
        {"[exp(0), exp(I*pi), exp(2*log(x) + y), exp(x)*exp(-x)]", "[1, -1, x^2*exp(y), 1]"},
        {"[log(1), log(exp(2)), log(exp(x)), log(-2)]", "[0, 2, log(exp(x)), log(2) + I*pi]"},
        {"[abs(3 - 4*I), abs(3 - pi), abs(-2*x), abs(exp(x))]",
         "[5, pi - 3, 2*abs(x), exp(real(x))]"},
        {"[sign(pi - 4), sign(0), argument(-1 - I)]", "[-1, 0, -3*pi/4]"},
        {"[floor(-7/2), ceil(pi), floor(x + 2), floor(2.5)]", "[-4, 4, floor(x) + 2, 2]"},
        {"floor((1 + sqrt(2))^60)", "92585104325562912980001"},
        {"floor(log(10^30 - 1)/log(10))", "29"},
        {"floor(sin(1)^2 + cos(1)^2)", "floor(sin(1)^2 + cos(1)^2)"},
        {"[mod(-7, 3), mod(7, -3), mod(10, pi), mod(5.5, 2)]", "[2, -2, 10 - 3*pi, 1.5]"},
        {"[20!, gamma(-3/2), gamma(7/2), x!]",
         "[2432902008176640000, 4*sqrt(pi)/3, 15*sqrt(pi)/8, gamma(x + 1)]"},
        {"[conj(I*sin(x)), conj(sqrt(x)), real(I*x)]",
         "[-I*sin(conj(x)), conj(sqrt(x)), -imag(x)]"},
        {"real(3*exp(3*I*pi/4) - exp(I*pi/4))", "-2*sqrt(2)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(the_tables_of_angles_are_right)
{
    static const char *const names[][2] = {{"sin", "asin"}, {"cos", "acos"}, {"tan", "atan"}};
    for (long step = -130; step <= 130; step += 1 + 6 * may_testing.collect_always) {
        may_mark_t mark;
        may_mark(mark);
        const may_t angle = may_mul(may_set_si_ui(step, 120), may_pi());
        for (size_t i = 0; i < 3 - (labs(step) == 60); i++) {
            const may_t value = may_call(names[i][0], 1, &angle);
            ck_assert(test_close(test_evaluate(value, test_points),
                                 test_function(names[i][0], test_evaluate(angle, test_points))));
            if (step >= 0 && step <= 60 && (step % 10 == 0 || step % 12 == 0 || step % 15 == 0)) {
                ck_assert_int_ne(may_kind(value), MAY_FUNCTION);
                assert_same(may_call(names[i][1], 1, &value), angle);
            }
        }
        may_release(mark);
    }
}
END_TEST

START_TEST(floats)
{
    static const test_case_t cases[] = {
        {"[0.1 + 0.2, 49.0/49, 1/3 + 0.0, 0*1.5]",
         "[0.30000000000000004, 1.0, 0.3333333333333333, 0]"},
        {"x + exp(0.0*I)", "x + 1.0"},
        {"subs((x - 4)^2.0, x, 1)", "9.0"},
        {"[sqrt(-4.0), 2^0.5, log(-1.0), acos(1.0)]",
         "[2.0*I, 1.4142135623730951, 3.141592653589793*I, 0.0]"},
        {"[sin(1e22), gamma(5.0), (1.0 + I)^2, (1.0 + I)^-2]",
         "[-0.8522008497671888, 24.0, 2.0*I, -0.5*I]"},
        {"0.5*x - x/2 + y", "y"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(infinities_and_errors)
{
    static const test_case_t cases[] = {
        {"[inf + pi, (1 - sqrt(2))*inf, 1/inf, inf*inf, x + inf]", "[inf, -inf, 0, inf, x + inf]"},
        {"[2^inf, (1/2)^inf, exp(-inf), x^inf, atan(-inf)]", "[inf, 0, 0, x^inf, -pi/2]"},
        {"expand(inf*(x + 1))", "inf*(x + 1)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const divisions[] = {"1/0",         "x/(y - y)", "0^-1",     "1/0.0",
                                            "log(0)",      "tan(pi/2)", "atan(I)",  "gamma(-2)",
                                            "gamma(-2.0)", "mod(x, 0)", "log(0.0)", "0/0"};
    static const char *const indeterminates[] = {
        "inf - inf", "0*inf",    "inf/inf", "inf^0",           "subs(x^inf, x, 1)",
        "(-1)^inf",  "sin(inf)", "0^I",     "x*inf - 2*x*inf", "0*(x + inf)"};
    static const char *const limits[] = {
        "2^(10^20)", "(10^12)!",   "(3/2 + I)^(10^12)", "1e400000000000",
        "exp(1e30)", "exp(-1e30)", "2^(10^20 + 1/2)",   "gamma(10^15 + 1/2)"};
    for (size_t i = 0; i < MAY_COUNT(divisions); i++) {
        assert_fails(divisions[i], MAY_ERROR_DIVISION);
        assert_fails(indeterminates[i % MAY_COUNT(indeterminates)], MAY_ERROR_INDETERMINATE);
        assert_fails(limits[i % MAY_COUNT(limits)], MAY_ERROR_LIMIT);
    }
    assert_fails("[1, 2] + 1", MAY_ERROR_ARGUMENT);
    assert_fails("sin(x < 1)", MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(rules_that_fail_across_a_cut_are_not_applied)
{
    static const test_case_t equal[] = {
        {"subs((3^x)^(1/2), x, 4*I)", "-exp(2*I*log(3))"},
        {"(-3)^(-8/3)", "-(1 + sqrt(3)*I)/(2*3^(8/3))"},
        {"(-125)^(1/3)", "5/2 + 5*sqrt(3)*I/2"},
        {"sin(x + 4*pi/3)", "-sin(x)/2 - sqrt(3)*cos(x)/2"},
        {"acosh(-3*I)", "log(3 + sqrt(10)) - I*pi/2"},
        {"subs(x + 0^y, y, 0)", "x + 1"},
        {"subs(subs(1/x^3, x^2, 9), x, -3)", "-1/27"},
        {"diff(acosh(x - 3), x)", "1/(sqrt(x - 4)*sqrt(x - 2))"},
    };
    for (size_t i = 0; i < MAY_COUNT(equal); i++) {
        assert_same_values(test_parse(equal[i].input), test_parse(equal[i].output));
    }
}
END_TEST

START_TEST(random_expressions_keep_their_values)
{
    uint64_t seed = 10 + (uint64_t)_i;
    size_t compared = 0;
    const size_t rounds = test_rounds(getenv("MAY_TEST_LONG") ? 300000 : 1200);
    for (size_t round = 0; round < rounds; round++) {
        may_mark_t mark;
        may_mark(mark);
        const test_sample_t sample = round % 8 == 0 ? test_random_condition(&seed, 1 + _i)
                                                    : test_random_sample(&seed, 2 + _i, false);
        const may_t forms[] = {sample.expression, may_expand(sample.expression)};
        for (size_t i = 0; i < 2 * (size_t)TEST_POINTS; i++) {
            const test_value_t expected = sample.values[i / 2];
            const test_value_t found = test_evaluate(forms[i % 2], &test_points[i / 2]);
            compared += test_defined(expected) && test_defined(found);
            if (test_defined(expected) &&
                (forms[i % 2] == NULL || (test_defined(found) && !test_close(expected, found)))) {
                ck_abort_msg("%s at point %zu: %s", sample.recipe, i / 2, test_text(forms[i % 2]));
            }
        }
        may_release(mark);
    }
    ck_assert_uint_gt(compared, 8 * rounds);
}
END_TEST

START_TEST(two_factors_multiply_as_many_do)
{
    uint64_t seed = 15;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(3000); round++) {
        const may_t shared = test_random_expression(&seed, 2, false);
        const may_t factors[] = {may_mul(shared, test_random_expression(&seed, 2, false)),
                                 may_pow_si(shared, (long)(round % 5) - 2)};
        ck_assert_ptr_eq(may_mul(factors[0], factors[1]), may_mul_all(2, factors));
        may_release(mark);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, two_factors_multiply_as_many_do);
    tcase_add_test(tests, sums_products_and_powers);
    tcase_add_test(tests, radicals);
    tcase_add_test(tests, exact_values);
    tcase_add_test(tests, the_tables_of_angles_are_right);
    tcase_add_test(tests, floats);
    tcase_add_test(tests, infinities_and_errors);
    tcase_add_test(tests, rules_that_fail_across_a_cut_are_not_applied);
    tcase_add_loop_test(tests, random_expressions_keep_their_values, 0, 3);
}
