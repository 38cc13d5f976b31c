/* Nonlinear systems, and roots in lambertw and in radicals. Each solution is put into its
 * equations, and a solution that was planted has to be found. */
#include <stdio.h>

#include "node/node.h"
#include "support/expressions.h"

static bool is_small(may_t x)
{
    double size;
    return may_get_d(&size, may_abs(may_evalf(x, 0))) == MAY_OK && size < 1e-9;
}

static bool all_small(may_t list)
{
    bool small = list != NULL;
    for (size_t i = 0; small && i < may_nops(list); i++) {
        small = is_small(may_op(list, i));
    }
    may_error_clear();
    return small;
}

/* Returns how many solutions have a value for these parameters. */
static size_t count_true(may_t expressions, may_t solutions, may_t parameters)
{
    ck_assert_msg(solutions != NULL, "%s: %s", test_text(expressions), may_error_message());
    size_t count = 0;
    for (size_t i = 0; i < may_nops(solutions); i++) {
        const may_t exact = may_subs(may_op(solutions, i), parameters);
        may_t residuals = expressions;
        for (size_t v = 0; v < may_nops(exact); v++) {
            const may_t unknown = may_op(may_op(may_op(solutions, i), v), 0);
            residuals = may_replace(residuals, unknown, may_evalf(may_op(may_op(exact, v), 1), 40));
        }
        may_error_clear();
        ck_assert_msg(exact == NULL || all_small(may_subs(residuals, parameters)), "%s at %s",
                      test_text(expressions), test_text(may_op(solutions, i)));
        count += exact != NULL;
    }
    return count;
}

START_TEST(solutions_satisfy_their_equations)
{
    static const struct {
        const char *expressions;
        const char *unknowns;
        size_t count;
    } systems[] = {
        {"[x^2 + y^2 - 1, x^3 - y]", "[x, y]", 6},
        {"[x^2 - 2, y^2 - 3, z - x - y]", "[x, y, z]", 4},
        {"[x^3, y^2, x*y]", "[x, y]", 1},
        {"[x/y - 2, x*y - 2*y]", "[x, y]", 1},
        {"[x^6 - y - 1, y^6 - x*y - 2]", "[x, y]", 36},
        {"[x^2 + y^2 - pi, x - sqrt(2)*y]", "[x, y]", 2},
        {"[(x - a)^2 + (y - b)^2 - 4, x^2 + y^2 - 1]", "[x, y]", 2},
        {"[x^3 + a*y - 1, x*y - b]", "[x, y]", 4},
        {"[sqrt(x) + sqrt(y) - 3, x - y - 3]", "[x, y]", 1},
        {"[exp(x) + exp(y) - 3, exp(x + y) - 2]", "[x, y]", 2},
        {"[log(x) + log(y) - log(6), x + y - 5]", "[x, y]", 2},
        {"[2*cos(x) + cos(x + y) - a, 2*sin(x) + sin(x + y) - b]", "[x, y]", 2},
        {"[tan(x) - y, cos(2*x) - y^2]", "[x, y]", 8},
        {"[x*exp(x) - a]", "[x]", 1},
        {"[x^2 - 3^x]", "[x]", 2},
        {"[x*exp(x^2) - 3]", "[x]", 1},
        {"[x^3*exp(2*x^2 + 1) - 3]", "[x]", 3},
        {"[x + 2*log(x) + 5]", "[x]", 1},
        {"[x*log(x) + 1/4]", "[x]", 2},
        {"[x*log(x) - a]", "[x]", 1},
        {"[sqrt(x) - a]", "[x]", 1},
        {"[sqrt(x) - b]", "[x]", 0},
    };
    const may_t parameters = test_parse("[a = 7/5, b = -6/7, _n1 = -1, _n2 = 2]");
    for (size_t i = 0; i < test_rounds(MAY_COUNT(systems)); i++) {
        const may_t expressions = test_parse(systems[i].expressions);
        const may_t all = may_solutions(expressions, test_parse(systems[i].unknowns));
        const size_t count = count_true(expressions, all, parameters);
        ck_assert_msg(count == systems[i].count, "%s: %zu", systems[i].expressions, count);
    }
}
END_TEST

static may_t random_form(uint64_t *seed)
{
    const may_t factors = test_parse("[1, x, y, z, x*y, z^2, x*z]");
    may_t sum = may_set_si(0);
    for (size_t i = 0; i < 3; i++) {
        sum = may_add(sum, may_mul(may_set_si((long)test_below(seed, 7) - 3),
                                   may_op(factors, test_below(seed, may_nops(factors)))));
    }
    return sum;
}

/* A family has the point if its values at the point are the point's. */
START_TEST(a_planted_solution_is_found)
{
    uint64_t seed = 3;
    const may_t unknowns = test_parse("[x, y, z]");
    for (size_t round = 0; round < test_rounds(150); round++) {
        char text[64];
        const int digits = (int)test_below(&seed, 27);
        snprintf(text, sizeof text, "[x = %d, y = %d, z = %d]", digits % 3 - 1, digits / 3 % 3,
                 digits / 9 - 1);
        const may_t point = test_parse(text);
        may_t equations[3];
        for (size_t i = 0; i < 3; i++) {
            const may_t form = random_form(&seed);
            equations[i] = may_sub(form, may_subs(form, point));
        }
        const may_t system = may_list(2 + round % 2, equations);
        const may_t all = may_solutions(system, unknowns);
        ck_assert_msg(all != NULL, "%s: %s", test_text(system), may_error_message());
        bool found = false;
        for (size_t i = 0; i < may_nops(all); i++) {
            may_t gaps[3];
            for (size_t v = 0; v < 3; v++) {
                gaps[v] = may_sub(may_op(may_op(may_op(all, i), v), 1), may_op(unknowns, v));
            }
            found = all_small(may_subs(may_list(3, gaps), point)) || found;
            const may_t residuals = may_subs(system, may_op(all, i));
            ck_assert_msg(
                all_small(may_subs(residuals, test_parse("[x = 5/7, y = 3/11, z = -9/13]"))), "%s",
                test_text(system));
        }
        ck_assert_msg(found, "%s lacks %s", test_text(system), text);
    }
}
END_TEST

START_TEST(radicals_are_all_the_roots)
{
    uint64_t seed = 4;
    const may_t x = may_set_str("x");
    for (size_t round = 0; round < test_rounds(40); round++) {
        may_t polynomial = may_set_si(1);
        for (size_t k = 0; k < 3 + round % 2; k++) {
            polynomial =
                may_add(may_mul(polynomial, x), may_set_si((long)test_below(&seed, 15) - 7));
        }
        const may_t roots = may_solve_in_radicals(polynomial, x);
        ck_assert_uint_eq(may_nops(roots), may_nops(may_solve(polynomial, x)));
        ck_assert_ptr_null(strstr(test_text(roots), "ROOTOF"));
        for (size_t i = 0; i < may_nops(roots); i++) {
            ck_assert_msg(is_small(may_replace(polynomial, x, may_evalf(may_op(roots, i), 30))),
                          "%s", test_text(polynomial));
        }
    }
}
END_TEST

START_TEST(assumptions_and_conditions_choose)
{
    static const test_case_t cases[] = {
        {"assume([x, y], real); solve([x^2 + y^2 = -1, x = y], [x, y])", "[]"},
        {"assume([x, y], real); solve([abs(x) + y = 3, x^2 + y = 5], [x, y])",
         "[[x = -2, y = 1], [x = 2, y = 1]]"},
        {"assume([x, y], integer); solve([x*y = 2, 2*x + y = 5], [x, y])", "[[x = 2, y = 1]]"},
        {"assume([a, b], real); solve([cos(a) + cos(a + b) = 0, sin(a) + sin(a + b) = 0], [a, b])",
         "[[a = a, b = 2*pi*_n1 + pi]]"},
        {"assume([x, y, r], real); solve([x^2 + y^2 = 2*r, x = y], [x, y])[1][1]",
         "(x = piecewise(r >= 0, sqrt(r)))"},
        {"solve([(x - 1)/(y - 1) = x*y, x = y], [x, y])", "[[x = -1, y = -1]]"},
        {"solve([x + y = 2, x - y = 0, x > 1], [x, y])", "[]"},
        {"solve([x^2 = 4, x > 0], x)", "[2]"},
        {"solve(x^2 == 4, x)", "[-2, 2]"},
        {"assume(x, real); solve(x*exp(x) = -1/5, x)", "[lambertw(-1/5, -1), lambertw(-1/5)]"},
        {"assume(x, real); solve(x*exp(x) = -1, x)", "[]"},
        {"assume(x, real); solve(x*exp(x) = -exp(-1), x)", "[-1]"},
        {"assume(x, positive); solve(x^x = 27, x)", "[3]"},
        {"assume([x, a], real); solve(x*exp(x) = a, x)",
         "[piecewise(a >= -exp(-1), lambertw(a)), piecewise(a >= -exp(-1) and a < 0, lambertw(a, "
         "-1))]"},
        {"solve([sin(a) + sin(b) = 1], [a, b])", "?family"},
        {"solve([x*y = 2, x + y = 3], [x, y], modulus = 7)", "?modulus"},
    };
    assert_scripts(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, solutions_satisfy_their_equations);
    tcase_add_test(tests, a_planted_solution_is_found);
    tcase_add_test(tests, radicals_are_all_the_roots);
    tcase_add_test(tests, assumptions_and_conditions_choose);
}
