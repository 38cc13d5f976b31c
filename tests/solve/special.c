/* Roots under assumptions and by cases, and answers at the special values of their symbols. */
#include <stdio.h>
#include <string.h>

#include "node/node.h"
#include "support/expressions.h"

START_TEST(roots_meet_their_assumptions)
{
    static const test_case_t cases[] = {
        {"assume(x, real); solve(exp(x^2) = -3)", "[]"},
        {"assume(x, real); solve(exp(x^2) = 3)", "[-sqrt(log(3)), sqrt(log(3))]"},
        {"assume(x, real); solve(sin(x^2) + cos(x^2) = 3)", "[]"},
        {"assume(x, positive); solve((x + 3)*(x - 4)/(x - 2))", "[4]"},
        {"assume(x, positive); solve(sin(x)/x)", "[piecewise(pi*_n1 > 0, pi*_n1)]"},
        {"assume(0 <= x <= 2*pi); solve(sin(x) + cos(x) = 1)", "[0, pi/2, 2*pi]"},
        {"assume(0 < x < 7); solve(sin(x)/(x - pi))", "[2*pi]"},
        {"assume(0 < x < 3); solve(sin(x^2))", "[sqrt(pi), sqrt(2)*sqrt(pi)]"},
        {"assume(x, integer); solve(sin(x))", "[0]"},
        {"assume(x, integer); solve(2^x = 7)", "[]"},
        {"assume(x, odd); solve((x - 2)*(x - 3))", "[3]"},
        {"assume(x, rational); solve((x^2 - 3)*(3*x - 1))", "[1/3]"},
        {"assume(x, positive); assume(a, real); solve(x^2 = a^2, x)",
         "[piecewise(a > 0, a, -a > 0, -a)]"},
        {"assume(x, positive); solve(k*x = F, x)", "[F/k]"},
        {"assume([x, y], integer); solve([x + y = 3, x = y], [x, y])", "[]"},
        {"assume([x, y], positive); solve([x + y = -1], [x, y])", "[]"},
        {"assume(y, negative); solve([x + y = 0, x - y = 4], [x, y])", "[x = 2, y = -2]"},
    };
    assert_scripts(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

START_TEST(equations_are_defined_at_their_roots)
{
    static const test_case_t cases[] = {
        {"solve([(x*y + y)/y = 2, y = 0], [x, y])", "[]"},
        {"solve([(x^2 - x)/x = y], [x, y])", "[x = piecewise(y + 1 != 0, y + 1), y = y]"},
        {"assume(x, real); solve(abs(x)/x + x = 1)", "[]"},
        {"solve(x*exp(x^(x - 1)))", "[]"},
        {"solve(x*exp(x^(x + 1)))", "[0]"},
        {"solve((x + 2)*(x - 2)*exp(loggamma(x)))", "[2]"},
        {"solve((x - 1)*exp(polylog(2, x)))", "[1]"},
        {"solve((x - 1)*exp(polylog(1/2, x)))", "[]"},
        {"solve(x*exp(asec(x)))", "[]"},
        {"solve(a^x = 2, x)", "[(2*I*pi*_n1 + log(2))/log(a)]"},
        {"solve(sin(x)*exp((x + 1)^x))", "[pi*_n1]"},
        {"solve(acot(x) = pi/2)", "[0]"},
        {"solve(acot(x) = 0)", "[]"},
        {"solve(asech(x) = 1)", "[sech(1)]"},
        {"solve(asech(x) = -1)", "[]"},
    };
    assert_scripts(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

START_TEST(cases_are_split)
{
    static const test_case_t cases[] = {
        {"assume(x, real); solve(abs(x^2 - 5) = 4)", "[-3, -1, 1, 3]"},
        {"assume(x, real); solve(abs(x - 1) + abs(x + 1) + abs(x) = 2)", "[0]"},
        {"assume(x, real); solve(abs(x - 1) + abs(x + 1) = 2)", "?"},
        {"assume(x, real); solve(sign(x) = x^3)", "[-1, 0, 1]"},
        {"assume(x, real); solve(sign(x - 3))", "[3]"},
        {"assume(x, real); assume(a, nonnegative); solve(abs(x - 1) = a, x)", "[1 - a, a + 1]"},
        {"assume(x, real); solve(sum(abs(x - k), k, 1, 12) = 72)", "[1/2, 25/2]"},
        {"solve(piecewise(x < 0, x^2 - 1, x < 2, 1/(x - 1) - 2, x - 5))", "[-1, 3/2, 5]"},
        {"solve(piecewise(x < 1, x - 3, x < 7, sin(x), 1/(x - 7) + 1))", "[pi, 2*pi]"},
        {"solve(piecewise(a > 0, x - 1, x - 2), x)", "[piecewise(a > 0, 1, 2)]"},
    };
    assert_scripts(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

START_TEST(only_continuous_symbols_are_generic)
{
    static const test_case_t cases[] = {
        {"assume(n, integer); solve(n*x, x)", "[piecewise(n != 0, 0)]"},
        {"assume(n, integer); solve(n*x = 1, x)", "[1/n]"},
        {"assume(n, integer); solve((n^2 - 2)*(3*n - 1)*(n + a)*x, x)", "[0]"},
        {"assume(n, integer); solve([x = n, x = 1], [x])", "?"},
        {"assume(n, integer); solve(sin(pi*x)/(x - n), x)", "[piecewise(_n1 - n != 0, _n1)]"},
        {"assume(a, nonnegative); solve((x - a)/x, x)", "[piecewise(a != 0, a)]"},
        {"assume(a, positive); solve((x - a)/x, x)", "[a]"},
        {"solve((sqrt(a^2) + a)*x, x)", "[piecewise(a + sqrt(a^2) != 0, 0)]"},
        {"solve((sqrt(a) + 1)*x, x)", "[0]"},
        {"assume(n, integer); [rank([[n, 1]]), rank([[n, 1], [1, n]])]",
         "[1, piecewise(n == 1, 1, n == -1, 1, 2)]"},
        {"assume(n, integer); nullspace([[n]])", "?"},
        {"assume(0 < a <= 1); ldegree(x^2 + (a - 1)*x, x)", "piecewise(a == 1, 2, 1)"},
    };
    assert_scripts(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

/* ---- Against trying every point of a grid ---- */

static may_t random_form(uint64_t *seed, may_t x, may_t n, int depth)
{
    const may_t number = may_set_si((long)test_below(seed, 7) - 3);
    if (depth == 0) {
        const may_t leaves[] = {x, may_sub(x, number), may_sub(x, n), may_mul(n, x), number};
        return leaves[test_below(seed, MAY_COUNT(leaves))];
    }
    const may_t a = random_form(seed, x, n, depth - 1);
    const may_t b = random_form(seed, x, n, depth - 1);
    switch (test_below(seed, 7)) {
    case 0:
        return may_add(may_abs(a), b);
    case 1:
        return may_add(may_sign(a), b);
    case 2:
        return may_max(a, b);
    case 3:
        return may_piecewise(3, (const may_t[]){may_compare(x, MAY_LESS, number), a, b});
    case 4:
        return may_mul(a, b);
    case 5:
        return may_div(a, b);
    default:
        return may_sub(a, b);
    }
}

static bool is_listed(may_t roots, may_t value)
{
    bool listed = false;
    for (size_t i = 0; i < may_nops(roots); i++) {
        listed |= may_test_zero(may_sub(may_op(roots, i), value)) == MAY_YES;
    }
    return listed;
}

START_TEST(roots_are_right_for_each_integer)
{
    uint64_t seed = 120;
    const may_t n = may_assume(may_set_str("n"), MAY_IS_INTEGER);
    size_t compared = 0;
    for (size_t round = 0; round < test_rounds(150); round++) {
        const bool positive = round % 3 == 0;
        const may_t x = may_assume(may_set_str("x"), positive ? MAY_IS_POSITIVE : MAY_IS_REAL);
        const may_t e = may_sub(random_form(&seed, x, n, 1 + (int)(round % 2)), MAY_ONE);
        const may_t general = may_solve(e, x);
        for (long value = -2; general != NULL && value <= 2; value++) {
            const may_t roots = may_replace(general, n, may_set_si(value));
            const may_t own = may_replace(e, n, may_set_si(value));
            for (long halves = positive ? 1 : -8; roots != NULL && own != NULL && halves <= 8;
                 halves++) {
                const may_t point = may_set_si_ui(halves, 2);
                const bool holds =
                    may_replace(e, x, point) != NULL &&
                    may_replace(may_replace(e, x, point), n, may_set_si(value)) == MAY_ZERO;
                ck_assert_msg(is_listed(roots, point) == holds, "%s has the roots %s at n = %ld",
                              test_text(e), test_text(general), value);
                compared += holds;
            }
            for (size_t i = 0; own != NULL && i < may_nops(roots); i++) {
                ck_assert_msg(may_test_zero(may_replace(own, x, may_op(roots, i))) == MAY_YES,
                              "%s: %s", test_text(e), test_text(general));
            }
        }
        may_error_clear();
    }
    ck_assert_uint_ge(compared, test_rounds(150) / 2);
}
END_TEST

START_TEST(ranks_and_degrees_are_right_for_each_integer)
{
    uint64_t seed = 121;
    const may_t plain[] = {may_set_str("m"), may_set_str("n")};
    const may_t whole[] = {may_assume(plain[0], MAY_IS_INTEGER),
                           may_assume(plain[1], MAY_IS_INTEGER)};
    const may_t pool =
        may_replace_all(test_parse("[0, 1, 2, m, n, n - 1, m*a, m + n]"), 2, plain, whole);
    const may_t powers = test_parse("[x^2, x, 1]");
    size_t compared = 0;
    for (size_t round = 0; round < test_rounds(40); round++) {
        may_t entries[6];
        for (size_t i = 0; i < MAY_COUNT(entries); i++) {
            entries[i] = may_op(pool, test_below(&seed, may_nops(pool)));
        }
        const may_t matrix =
            may_list(2, (const may_t[]){may_list(3, entries), may_list(3, entries + 3)});
        const may_t polynomial = may_op(may_matrix_mul(matrix, powers), 0);
        const may_t general[] = {may_rank(matrix), may_degree(polynomial, may_op(powers, 1))};
        ck_assert(general[0] != NULL && general[1] != NULL);
        for (long point = 0; point < 9; point++) {
            const may_t values[] = {may_set_si(point / 3 - 1), may_set_si(point % 3 - 1)};
            const may_t own[] = {
                may_rank(may_replace_all(matrix, 2, whole, values)),
                may_degree(may_replace_all(polynomial, 2, whole, values), may_op(powers, 1))};
            for (size_t i = 0; i < 2; i++) {
                const may_t found = may_replace_all(general[i], 2, whole, values);
                ck_assert_msg(found == NULL || found == own[i], "%s: %s", test_text(matrix),
                              test_text(general[i]));
                compared += found != NULL;
            }
        }
    }
    ck_assert_uint_ge(compared, 15 * test_rounds(40));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, roots_meet_their_assumptions);
    tcase_add_test(tests, equations_are_defined_at_their_roots);
    tcase_add_test(tests, cases_are_split);
    tcase_add_test(tests, only_continuous_symbols_are_generic);
    tcase_add_test(tests, roots_are_right_for_each_integer);
    tcase_add_test(tests, ranks_and_degrees_are_right_for_each_integer);
}
