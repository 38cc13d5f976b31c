/* A solved condition has the truth of the given one at each point of a grid, which holds many of
 * the critical points. */
#include <stdio.h>

#include "node/node.h"
#include "support/expressions.h"

static const char *const relations[] = {"<", "<=", ">", ">=", "==", "!="};

static const char *pick(uint64_t *seed, const char *const *texts, size_t count)
{
    return texts[test_below(seed, count)];
}

/* What has no value is false. */
static bool is_true(may_t condition, may_t point)
{
    const may_t truth = may_simplify(may_subs(condition, point));
    may_error_clear();
    ck_assert_msg(truth == NULL || may_nops(truth) == 0, "%s", test_text(truth));
    return truth == may_boolean(true);
}

static may_t solved(const char *text, const char *unknowns)
{
    const may_t where = may_solve(test_parse(text), test_parse(unknowns));
    ck_assert_msg(where != NULL, "%s: %s", text, may_error_message());
    return where;
}

START_TEST(one_unknown)
{
    /* Each is real wherever its parts are, and nowhere else. */
    static const char *const sides[] = {"x^3 - 3*x",
                                        "(x - 1)/(x + 2)",
                                        "x + 1/x",
                                        "abs(x - 1) - abs(2*x + 1)",
                                        "x^4 - x - 1",
                                        "max(x, x^2 - 2)",
                                        "sqrt(x + 2) - x",
                                        "(x - 1)^2*(x + 2)",
                                        "exp(x) - x",
                                        "log(x + 3)",
                                        "piecewise(x < 0, x^2, 1 - x)",
                                        "exp(2*x) - 3*exp(x)",
                                        "sign(x)*x^2 + x",
                                        "1/(x^2 - 1)"};
    uint64_t seed = 5;
    for (size_t round = 0; round < test_rounds(120); round++) {
        char parts[2][96];
        char text[256];
        for (size_t i = 0; i < 2; i++) {
            const char *side = pick(&seed, sides + i * MAY_COUNT(sides) / 2, MAY_COUNT(sides) / 2);
            const char *relation = pick(&seed, relations, 4);
            snprintf(parts[i], sizeof parts[i], "%s %s %d", side, relation,
                     (int)test_below(&seed, 5) - 2);
        }
        const bool all = round % 2 == 0;
        snprintf(text, sizeof text, "%s %s %s", parts[0], all ? "and" : "or", parts[1]);
        const may_t where = solved(text, "x");
        for (long k = -14; k <= 14; k++) {
            const may_t point = may_equation(may_set_str("x"), may_set_si_ui(k, 4));
            const int count =
                is_true(test_parse(parts[0]), point) + is_true(test_parse(parts[1]), point);
            ck_assert_msg(is_true(where, point) == (count > all), "%s at %ld/4", text, k);
        }
    }
}
END_TEST

static void assert_agree(const char *text, const char *unknowns, const char *const names[3])
{
    const may_t given = test_parse(text);
    const may_t where = solved(text, unknowns);
    for (int k = 0; k < 125; k += 1 + 10 * may_testing.collect_always) {
        char point[64];
        snprintf(point, sizeof point, "[%s = %d, %s = %d, %s = %d]", names[0], k % 5 - 2, names[1],
                 k / 5 % 5 - 2, names[2], k / 25 - 2);
        ck_assert_msg(is_true(where, test_parse(point)) == is_true(given, test_parse(point)),
                      "%s at %s", text, point);
    }
}

START_TEST(parameters)
{
    static const char *const sides[] = {"a*x - b", "x^2 - a", "a*x^2 + b*x + 1", "(x - a)/(x - b)",
                                        "(x - a)^2*(b*x - 1)"};
    for (size_t i = 0; i < test_rounds(4 * MAY_COUNT(sides)); i++) {
        char text[96];
        snprintf(text, sizeof text, "%s %s 0", sides[i / 4], relations[i % 4]);
        assert_agree(text, "x", (const char *const[]){"x", "a", "b"});
    }
}
END_TEST

START_TEST(several_unknowns)
{
    uint64_t seed = 6;
    for (size_t round = 0; round < test_rounds(40); round++) {
        char text[512] = "";
        for (size_t i = 0; i < 5; i++) {
            const int c = (int)test_below(&seed, 625);
            const size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, "%s(%d)*x + (%d)*y + (%d)*z %s %d",
                     i == 0                     ? ""
                     : i == 3 && round % 4 == 0 ? " or "
                                                : " and ",
                     c % 5 - 2, c / 5 % 5 - 2, c / 25 % 5 - 2,
                     pick(&seed, relations, i == 1 ? 6 : 4), c / 125 - 2);
        }
        assert_agree(text, "[x, y, z]", (const char *const[]){"x", "y", "z"});
    }
}
END_TEST

START_TEST(known_answers_and_refusals)
{
    static const test_case_t cases[] = {
        {"solve(1/x^2 > 0, x)", "x < 0 or x > 0"},
        {"solve(x^2 <= 0 or x > 3, x)", "x == 0 or x > 3"},
        {"solve(x^2 + 1 > 0, x)", "true"},
        {"solve(x*exp(x) >= 1, x)", "x >= lambertw(1)"},
        {"solve(tan(x) >= 1, x)", "mod(x, pi) >= pi/4 and mod(x, pi) < pi/2"},
        {"assume(0 <= x <= 7); solve(cos(x) < 0, x)", "x > pi/2 and x < 3*pi/2"},
        {"assume(-3 < x < 5); solve(floor(x) >= 2, x)", "x >= 2"},
        {"assume(a, positive); solve(x^2 < a, x)", "x > -sqrt(a) and x < sqrt(a)"},
        {"solve([x + y < 0, x > 1, y > -1], [x, y])", "false"},
        {"assume([x, y], real); simplify(x + y > 3 and x - y > 1 and x < 2)", "false"},
        {"subs(z > 0 and b < sqrt(z), z, -1)", "false"},
        {"solve(cos(x) > x, x)", "?no method"},
        {"solve(x*sin(x) > 0, x)", "?infinitely often"},
        {"solve(x*y < 1, [x, y])", "?linear"},
        {"solve(f(x) < 1, x)", "?cannot tell"},
    };
    assert_scripts(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, one_unknown);
    tcase_add_test(tests, parameters);
    tcase_add_test(tests, several_unknowns);
    tcase_add_test(tests, known_answers_and_refusals);
}
