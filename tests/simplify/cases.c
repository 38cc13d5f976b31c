/* simplify on conditions, on values by cases, and on what is too heavy to be made one fraction. */
#include "support/expressions.h"

START_TEST(each_case_has_its_context)
{
    static const test_case_t cases[] = {
        {"simplify(piecewise(x < 0, abs(x) + x, sqrt(x^2)))", "piecewise(x < 0, 0, x)"},
        {"simplify(piecewise(x == 0, sin(x) + 1, 1 + x))", "x + 1"},
        {"simplify(piecewise(x == 0, 1, sin(x)/x))", "piecewise(x == 0, 1, sin(x)/x)"},
        {"simplify(piecewise(a < b, max(a, b), min(a, b)))", "b"},
        {"simplify(piecewise(x*y > 0, abs(x*y), 0))", "piecewise(x*y > 0, x*y, 0)"},
        {"simplify(piecewise(x < 0, piecewise(x < 1, 1, 2), 3))", "piecewise(x < 0, 1, 3)"},
        {"simplify(piecewise(x < 0, sin(y)^2, 1) + piecewise(x < 0, cos(y)^2, 0))", "1"},
        {"simplify(piecewise(x < 0, 1, 0) > 0)", "x < 0"},
        {"simplify(piecewise(x > 0, integrate(abs(x)*f(x), x, -1, 1), 0))",
         "piecewise(x > 0, integrate(abs(x)*f(x), x, -1, 1), 0)"},
        {"simplify(x > 1 and x^2 > 1)", "x > 1"},
        {"simplify(x < 1 or x^3 > 0)", "true"},
        {"simplify(x == 1 and x^2 + x == 3)", "false"},
    };
    assert_cases(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

static may_t random_condition(uint64_t *seed, may_t pool, int depth)
{
    static const may_relation_t relations[] = {MAY_LESS, MAY_AT_LEAST, MAY_EQUAL, MAY_UNEQUAL};
    const may_t a = may_op(pool, test_below(seed, may_nops(pool)));
    const may_t b = may_op(pool, test_below(seed, may_nops(pool)));
    const may_t relation = may_compare(a, relations[test_below(seed, 4)], b);
    if (depth == 0) {
        return relation;
    }
    const may_t other = random_condition(seed, pool, depth - 1);
    return test_below(seed, 2) ? may_and(relation, other) : may_or(relation, other);
}

START_TEST(cases_keep_their_values_on_a_grid)
{
    uint64_t seed = 160;
    const may_t symbols[] = {may_set_str("x"), may_set_str("y")};
    const may_t pool = test_parse("[x, x, y, 0, 1, x*y, abs(x), max(x, y), sign(y), x^2 - y]");
    size_t changed = 0;
    for (size_t round = 0; round < test_rounds(120); round++) {
        may_t items[5];
        for (size_t i = 0; i < MAY_COUNT(items); i++) {
            items[i] = i % 2 == 0 && i < 4
                           ? random_condition(&seed, pool, (int)test_below(&seed, 3))
                           : may_op(pool, test_below(&seed, may_nops(pool)));
        }
        const may_t e = may_mul(may_piecewise(5, items), may_add(items[1], items[4]));
        const may_t simple = may_simplify(e);
        changed += simple != e;
        for (long point = 0; point < 25; point++) {
            const may_t values[] = {may_set_si(point / 5 - 2), may_set_si(point % 5 - 2)};
            const may_t expected = may_replace_all(e, 2, symbols, values);
            ck_assert_msg(expected != NULL &&
                              may_replace_all(simple, 2, symbols, values) == expected,
                          "%s and %s", test_text(e), test_text(simple));
        }
    }
    ck_assert_uint_ge(changed, test_rounds(120) / 5);
}
END_TEST

START_TEST(long_sums_and_awkward_angles)
{
    static const test_case_t cases[] = {
        {"simplify(tan(7919/3000) + 2)", "tan(7919/3000) + 2"},
        {"simplify(cos(x/7919 + 500) + cos(x))", "cos(x) + cos(x/7919 + 500)"},
        {"simplify(sin(654321*x)^2 + cos(654321*x)^2)", "1"},
        {"simplify((x^200 - 1)/(x^100 - 1))", "x^100 + 1"},
        {"simplify(sum((x + cos(k))/x - (cos(k) - x)/x, k, 1, 100))", "200"},
        {"simplify(sum(sin(k*x)^2 + cos(k*x)^2, k, 1, 100))", "100"},
        {"simplify(sum(1/((x + k)*(x + k + 1)), k, 1, 300))", "300/((x + 1)*(x + 301))"},
        {"simplify(sum((x + k)/(x + k*y + 1) + (k*y - k + 1)/(x + k*y + 1), k, 1, 200))", "200"},
    };
    assert_cases(cases, test_rounds(MAY_COUNT(cases)));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, each_case_has_its_context);
    tcase_add_test(tests, cases_keep_their_values_on_a_grid);
    tcase_add_test(tests, long_sums_and_awkward_angles);
}
