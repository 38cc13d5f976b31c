/* solve, against roots that were planted, and against numeric values in C's arithmetic. */
#include <math.h>
#include <stdio.h>

#include "node/node.h"
#include "support/expressions.h"

static may_t solved(may_t e)
{
    const may_t roots = may_solve(e, may_set_str("x"));
    ck_assert_msg(roots != NULL, "%s: %s", test_text(e), may_error_message());
    return roots;
}

static test_value_t value_of(may_t x)
{
    return test_evaluate(x, &test_points[0]);
}

static test_value_t member(may_t root, long n)
{
    return value_of(may_evalf(may_replace(root, may_set_str("_n1"), may_set_si(n)), 25));
}

static void assert_roots_hold(may_t e, may_t roots)
{
    for (size_t i = 0; i < may_nops(roots); i++) {
        for (long n = -1; n <= 1; n++) {
            test_point_t point = test_points[0];
            point.xyz[0] = member(may_op(roots, i), n);
            ck_assert_msg(cabsl(test_evaluate(e, &point)) < 1e-9L, "%s is no root of %s",
                          test_text(may_op(roots, i)), test_text(e));
        }
    }
}

static size_t count_near(may_t roots, test_value_t value, long most)
{
    size_t count = 0;
    for (size_t i = 0; i < may_nops(roots); i++) {
        for (long n = -most; n <= most; n++) {
            count += cabsl(member(may_op(roots, i), n) - value) < 1e-9L;
        }
    }
    return count;
}

static long small(uint64_t *seed)
{
    return (long)test_below(seed, 9) - 4;
}

START_TEST(polynomials_have_the_roots_that_iteration_finds)
{
    uint64_t seed = 90;
    for (size_t round = 0; round < test_rounds(40); round++) {
        long c[6];
        for (size_t i = 0; i < MAY_COUNT(c); i++) {
            c[i] = small(&seed);
        }
        char text[160];
        snprintf(text, sizeof text,
                 "expand(((x + %ld)^%zu + %ld*%s)*(x^%zu + %ld*x + %ld)*(x - %ld)^2)", c[0],
                 1 + round % 5, c[1], round % 3 == 0 ? "I" : "1", 2 + round % 3, c[2], c[3], c[4]);
        const may_t e = test_parse(text);
        const may_t roots = solved(e);
        const may_t numeric = may_nroots(e, may_set_str("x"));
        size_t distinct = 0;
        for (size_t i = 0; i < may_nops(numeric); i++) {
            distinct += i == 0 || may_op(numeric, i) != may_op(numeric, i - 1);
            ck_assert_msg(count_near(roots, value_of(may_op(numeric, i)), 0) == 1, "%s", text);
        }
        ck_assert_msg(may_nops(roots) == distinct, "%s", text);
    }
}
END_TEST

START_TEST(planted_roots_are_found_and_false_ones_are_not)
{
    static const char *const forms[] = {"sqrt(x + 7) + x",
                                        "sqrt(x + 9) - sqrt(2*x + 11)",
                                        "sqrt(x + sqrt(x + 6))",
                                        "(x + 5)^(3/2)",
                                        "(x + 5)^(1/3) + (x + 5)^(2/3)",
                                        "x + 1/(x + 6) + 2/(x - 7)",
                                        "log(x + 6) + log(x + 9)",
                                        "exp(x/2)",
                                        "3^x",
                                        "atan(x/3)",
                                        "sin(x)",
                                        "cos(2*x + 1)",
                                        "tan(x)",
                                        "x/sqrt(x^2 + 1)",
                                        "cosh(x)"};
    uint64_t seed = 100 + (uint64_t)_i;
    for (size_t round = 0; round < test_rounds(3); round++) {
        const may_t planted = may_set_si(small(&seed));
        const may_t form = test_parse(forms[(size_t)_i % MAY_COUNT(forms)]);
        const may_t e = may_sub(form, may_replace(form, may_set_str("x"), planted));
        const may_t roots = solved(e);
        assert_roots_hold(e, roots);
        ck_assert_msg(count_near(roots, value_of(planted), 3) > 0, "%s", test_text(e));
    }
}
END_TEST

START_TEST(families_are_whole)
{
    static const struct {
        const char *equation;
        size_t count;
    } cases[] = {{"sin(x) - cos(x)", 2},
                 {"sin(2*x) - cos(x)", 4},
                 {"exp(2*x) - 3*exp(x) + 2", 2},
                 {"4^x - 2^x - 2", 2},
                 {"2^x - 3^(x + 1)", 1},
                 {"sin(x)/(1 + cos(x))", 1},
                 {"sinh(x) - 1", 2},
                 {"tan(x)*cos(x) - 1", 0},
                 {"x*exp(x) - 2*x", 2},
                 {"sin(x^2)", 2},
                 {"sqrt(x) + x^3 - pi", 3},
                 {"1/cos(x) + tan(x) - 2", 1},
                 {"2*sin(x)^2 - sin(x) - 1", 3},
                 {"x*tan(x)", 2},
                 {"sqrt(sin(x)) - 1/2", 2},
                 {"exp(x)", 0},
                 {"tan(x)^2 + 1", 0}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        const may_t e = test_parse(cases[i].equation);
        const may_t roots = solved(e);
        ck_assert_msg(may_nops(roots) == cases[i].count, "%s: %s", test_text(e), test_text(roots));
        assert_roots_hold(e, roots);
    }
}
END_TEST

START_TEST(systems_with_a_planted_solution)
{
    uint64_t seed = 110;
    const may_t unknowns = test_parse("[u, v, w]");
    const may_t pool = test_parse("[0, 1, -2, a, a*b, 1/(a + 1), sqrt(2), 3]");
    for (size_t round = 0; round < test_rounds(25); round++) {
        const size_t count = 1 + round % 5;
        may_t rows[5];
        may_t entries[3];
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < 3; j++) {
                entries[j] = may_op(pool, test_below(&seed, 8));
            }
            rows[i] = may_list(3, entries);
        }
        const may_t matrix = may_list(count, rows);
        const may_t system =
            may_matrix_mul(matrix, may_matrix_sub(unknowns, test_parse("[b, 2, 1/a]")));
        const may_t solution = may_solve(system, unknowns);
        ck_assert_uint_eq(may_nops(solution), 3);
        const may_t residuals = may_call("subs", 2, (const may_t[]){system, solution});
        long bound = 0;
        for (size_t j = 0; j < 3; j++) {
            bound += may_op(may_op(solution, j), 1) != may_op(unknowns, j);
        }
        assert_same(may_set_si(bound), may_rank(matrix));
        for (size_t i = 0; i < count; i++) {
            ck_assert(may_normal(may_op(residuals, i)) == MAY_ZERO);
        }
    }
}
END_TEST

START_TEST(known_values)
{
    static const test_case_t cases[] = {
        {"solve(expand((x+2)*((x+2)^2+3)*((x+2)^2+5)), x)",
         "[-I*sqrt(5) - 2, -I*sqrt(3) - 2, -2, I*sqrt(3) - 2, I*sqrt(5) - 2]"},
        {"solve(sqrt(x+7)+x-5, x)", "[2]"},
        {"solve(9*10^24-1/x^2, x)", "[-1/3000000000000, 1/3000000000000]"},
        {"solve(I*x^4+3*x^2-2*I, x)", "[-1 - I, (-1/2 - I/2)*sqrt(2), (1/2 + I/2)*sqrt(2), 1 + I]"},
        {"solve(a*x^2+b*x+c, x)",
         "[(-b - sqrt(b^2 - 4*a*c))/(2*a), (sqrt(b^2 - 4*a*c) - b)/(2*a)]"},
        {"solve(x^2-2*sqrt(2)*x+2)", "[sqrt(2)]"},
        {"solve((sin(a)^2+cos(a)^2-1)*x^2+x-1, x)", "[1]"},
        {"solve(x^2-0.2*x+0.01)", "[0.1]"},
        {"solve(x^1.5 = 8)", "[4.0]"},
        {"solve(sqrt(x) = I)", "[-1]"},
        {"solve(sqrt(x) = -I)", "[]"},
        {"solve(x^(1/3) = -2)", "[]"},
        {"solve(x/(x^2-x-1)-(x^2-1)/(x^2-x-1))", "[]"},
        {"solve(log(x) = 4*I)", "[]"},
        {"solve(log(x) = I*pi)", "[-1]"},
        {"solve(2*log(x) = log(x+2))", "[2]"},
        {"solve(x*log(x))", "[1]"},
        {"solve(atan(x) = pi/2)", "[]"},
        {"solve(lambertw(x) = 1)", "[exp(1)]"},
        {"solve(cot(x) = 2)", "[pi*_n1 + atan(1/2)]"},
        {"solve(sin(x)/(x-1))", "[pi*_n1]"},
        {"solve((x-1)^(10^9)*(x+2))", "[-2, 1]"},
        {"solve([x+y = 0.3, x = 0.1, y = 0.2], [x, y])", "[x = 0.1, y = 0.2]"},
        {"solve([a*x+y = 1, x-y = b], [x, y])", "[x = (b + 1)/(a + 1), y = (1 - a*b)/(a + 1)]"},
        {"solve([3*a*x = b+1], [x])", "[x = (b + 1)/(3*a)]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(assumptions_remove_roots)
{
    static const struct {
        unsigned properties;
        const char *equation;
        const char *roots;
    } cases[] = {{MAY_IS_REAL, "x^4 - 1", "[-1, 1]"},
                 {MAY_IS_POSITIVE, "x^2 - 2", "[sqrt(2)]"},
                 {MAY_IS_REAL, "exp(x) - 2", "[log(2)]"},
                 {MAY_IS_REAL, "exp(x) + 2", "[]"},
                 {MAY_IS_REAL, "abs(x - 1) - 2*x", "[1/3]"},
                 {MAY_IS_INTEGER, "2*x^2 - 3*x + 1", "[1]"},
                 {MAY_IS_REAL, "sin(x)", "[pi*_n1]"},
                 {MAY_IS_REAL, "2^x - 8", "[3]"},
                 {MAY_IS_REAL, "sin(x) - 2", "[]"},
                 {MAY_IS_REAL, "x^5 - 2", "[2^(1/5)]"},
                 {MAY_IS_REAL, "x^3 - x - 1", "[ROOTOF(3, x + 1, x, 3)]"}};
    const may_t plain = may_set_str("x");
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        const may_t x = may_assume(plain, cases[i].properties);
        assert_same(may_solve(may_replace(test_parse(cases[i].equation), plain, x), x),
                    test_parse(cases[i].roots));
    }
}
END_TEST

START_TEST(no_incomplete_list_is_returned)
{
    static const char *const inputs[] = {
        "solve(0, x)",
        "solve((x + 1)^2 = x^2 + 2*x + 1, x)",
        "solve(sin(x)^2 + cos(x)^2 - 1, x)",
        "solve(sqrt(x^2) - x, x)",
        "solve(abs(x) - 1, x)",
        "solve((x - 1)*(cos(x) - x), x)",
        "solve(sin(x/(x^2 + 1)), x)",
        "solve(f(x), x)",
        "solve(x, 2)",
        "solve(x + inf, x)",
        "solve([sin(x*y) = x, cos(x) = y], [x, y])",
        "solve([x], [x, x])",
    };
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_fails(inputs[i], MAY_ERROR_ARGUMENT);
    }
    assert_fails("solve(x^(10^9) - 2, x)", MAY_ERROR_LIMIT);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, polynomials_have_the_roots_that_iteration_finds);
    tcase_add_loop_test(tests, planted_roots_are_found_and_false_ones_are_not, 0, 15);
    tcase_add_test(tests, families_are_whole);
    tcase_add_test(tests, systems_with_a_planted_solution);
    tcase_add_test(tests, known_values);
    tcase_add_test(tests, assumptions_remove_roots);
    tcase_add_test(tests, no_incomplete_list_is_returned);
}
