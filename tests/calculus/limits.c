/* Limits: a table of known ones, and certified values on the way to the point. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "node/node.h"
#include "support/expressions.h"

/* |f - limit| at this distance from the point, or 1/|f| for an infinite limit; NaN if too extreme.
 */
static double distance(may_t f, may_t point, long side, may_t limit, long steps)
{
    const bool infinite = may_has(point, MAY_FLAG_INFINITE);
    const may_t near =
        infinite ? may_mul(may_sign(point), may_set_si(steps))
                 : may_add(point, may_set_si_ui(side != 0 ? side : 1, (unsigned long)steps));
    const may_t value = may_replace(f, test_parse("x"), near);
    const may_t gap =
        may_has(limit, MAY_FLAG_INFINITE) ? may_div(may_sign(limit), value) : may_sub(value, limit);
    double size = NAN;
    may_get_d(&size, may_abs(may_sub(may_evalf(may_add(gap, MAY_ONE), 8), MAY_ONE)));
    may_error_clear();
    return size;
}

START_TEST(known_limits_are_found)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/calculus/limits.tsv",
             getenv("srcdir") != NULL ? getenv("srcdir") : "..");
    FILE *file = fopen(path, "r");
    char line[256];
    ck_assert(file != NULL && fgets(line, sizeof line, file) != NULL);
    size_t rows = 0;
    size_t confirmed = 0;
    for (size_t i = 0; fgets(line, sizeof line, file) != NULL; i++) {
        if (may_testing.collect_always && i % 8 != 0) {
            continue;
        }
        const may_t f = test_parse(strtok(line, "\t"));
        const may_t point = test_parse(strtok(NULL, "\t"));
        const long side = strtol(strtok(NULL, "\t"), NULL, 10);
        const may_t wanted = test_parse(strtok(NULL, "\t\n"));
        const may_t limit = may_limit(f, test_parse("x"), point, (may_side_t)side);
        ck_assert_msg(limit != NULL, "%s: %s", line, may_error_message());
        if (limit != wanted) {
            assert_same_values(limit, wanted);
        }
        rows++;
        confirmed += distance(f, point, side, limit, 1000) < 0.02;
    }
    fclose(file);
    /* The others come as slowly as a logarithm grows, or pass any float. */
    ck_assert_uint_ge(confirmed, rows * 3 / 4);
}
END_TEST

/* 0/0 at a point where nothing is special, against l'Hopital's rule. */
START_TEST(quotients_tend_to_those_of_derivatives)
{
    uint64_t seed = 62;
    const may_t x = test_parse("x");
    const may_t point = test_parse("3/4 - I/3");
    size_t compared = 0;
    for (size_t round = 0; round < test_rounds(40); round++) {
        const may_t f = test_random_expression(&seed, 2, true);
        const may_t g = may_add(test_random_expression(&seed, 2, true), may_exp(x));
        const may_t limit = may_limit(
            may_div(may_sub(f, may_replace(f, x, point)), may_sub(g, may_replace(g, x, point))), x,
            point, MAY_BOTH_SIDES);
        const may_t slopes = may_replace(may_div(may_diff(f, x), may_diff(g, x)), x, point);
        if (limit == NULL || slopes == NULL || may_kind(limit) == MAY_UNEVALUATED) {
            continue;
        }
        const test_value_t wanted = test_evaluate(slopes, &test_points[0]);
        const test_value_t found = test_evaluate(limit, &test_points[0]);
        if (test_defined(wanted) && test_defined(found)) {
            ck_assert_msg(test_close(wanted, found), "%s", test_text(limit));
            compared++;
        }
    }
    ck_assert_uint_ge(compared, test_rounds(40) / 2);
}
END_TEST

START_TEST(parameters_and_sides)
{
    static const test_case_t cases[] = {
        {"limit((1 + a/x)^(b*x), x, inf)", "exp(a*b)"},
        {"limit((sin(x + h) - sin(x))/h, h, 0)", "cos(x)"},
        {"limit(x^a*exp(-x), x, inf)", "0"},
        {"limit((x + 1)^a/x^a, x, inf)", "1"},
        {"limit(x^assume(a, positive), x, inf)", "inf"},
        {"limit(sin(x), x, I*inf)", "I*inf"},
        {"limit(sin(x)^2 + cos(x)^2, x, inf)", "1"},
        {"limit(atan(tan(x))/x, x, inf)", "0"},
        {"limit(gamma(x + 1) - x*gamma(x), x, inf)", "0"},
        {"limit((gamma(x + 1/gamma(x)) - gamma(x))/log(x), x, inf)", "1"},
        {"limit(exp(x)*(asin(1/x) + acos(1/x) - pi/2 + exp(-x)), x, inf)", "1"},
        {"limit(exp(x)*(sqrt(x^2 + 2*x + 1) - x - 1), x, inf)", "0"},
        {"limit([1/x, sign(x)], x, 0, left)", "[-inf, -1]"},
        {"limit(sin(0.5*x)/x, x, 0)", "0.5"},
        {"subs(limit(x^a, x, inf), a, -1)", "0"},
        /* What is not established stays. */
        {"limit(x^a, x, inf)", "limit(x^a, x, inf)"},
        {"limit(f(x), x, 0, 1)", "limit(f(x), x, 0, 1)"},
        {"limit(tan(x)/x, x, inf)", "limit(tan(x)/x, x, inf)"},
        {"limit(x*(sin(x) + 1), x, inf)", "limit(x*(sin(x) + 1), x, inf)"},
        {"limit(log(a*x - 1), x, 0)", "limit(log(a*x - 1), x, 0)"},
        {"limit(gamma(x), x, -inf)", "limit(gamma(x), x, -inf)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(a_limit_that_does_not_exist_is_an_error)
{
    static const char *const inputs[] = {"limit(sin(1/x), x, 0, 1)", "limit(x*cos(x), x, inf)",
                                         "limit((-1)^x, x, inf)",    "limit(floor(x), x, 3)",
                                         "limit(exp(1/x), x, 0)",    "limit(log(I*x - 1), x, 0)",
                                         "limit(1/x, x, 0)"};
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_fails(inputs[i], MAY_ERROR_NO_LIMIT);
    }
    ck_assert_ptr_null(may_parse_str("limit(abs(x)/x + 3, x, 0)"));
    ck_assert_str_eq(may_error_message(),
                     "there is no limit: it is 2 from below, and 4 from above");
    assert_fails("limit(x, x, x + 1)", MAY_ERROR_ARGUMENT);
    assert_fails("limit(x, x, 0, 2)", MAY_ERROR_ARGUMENT);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, known_limits_are_found);
    tcase_add_test(tests, quotients_tend_to_those_of_derivatives);
    tcase_add_test(tests, parameters_and_sides);
    tcase_add_test(tests, a_limit_that_does_not_exist_is_an_error);
}
