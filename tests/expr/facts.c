/* Assumptions: what they simplify, and that all they prove holds at the values that they allow. */
#include <math.h>
#include <string.h>

#include "support/expressions.h"

static const char *outcome(const char *text)
{
    const may_t value = test_script(NULL, text);
    return value != NULL ? test_text(value) : may_error_message();
}

START_TEST(forms)
{
    static const test_case_t cases[] = {
        {"sqrt(x^2)", "sqrt(x^2)"},
        {"assume(x, real); [sqrt(x^2), conj(x), log(exp(x)), real(exp(I*x))]",
         "[abs(x), x, x, cos(x)]"},
        {"assume(x, nonnegative); [sqrt(x^2*y), abs(x*y), sign(x)]",
         "[x*sqrt(y), x*abs(y), sign(x)]"},
        {"assume(x, negative); [sqrt(x^2), (x^3)^(1/3), sign(x - 1), argument(x)]",
         "[-x, (x^3)^(1/3), -1, pi]"},
        {"assume(n, integer); [sin(n*pi), cos(n*pi), tan(x + n*pi), sin(n*pi/2), floor(n^2 + 3*n)]",
         "[0, (-1)^n, tan(x), sin(pi*n/2), n^2 + 3*n]"},
        {"assume(n, integer); [(-1)^(2*n + 1), exp(2*I*pi*n), expand(((-1)^n + x)^4)]",
         "[-1, 1, x^4 + 4*x^3*(-1)^n + 6*x^2 + 4*x*(-1)^n + 1]"},
        {"assume(n, odd); [(-1)^n, is(n, nonzero), is(n^2 + 1, even), is(n/2, integer)]",
         "[-1, true, true, unknown]"},
        {"[is(pi, rational), is(x, real), is(exp(x), nonzero), is(1 - sqrt(2), positive), is(I, "
         "real)]",
         "[false, unknown, true, false, false]"},
        {"e = abs(x); e + 1; assume(x, negative); [e, %]", "[-x, 1 - x]"},
        {"assume(x, positive); e = x; assume(x, complex); sqrt(e^2) + x - e", "sqrt(x^2)"},
        {"assume(x, positive); subs(x, x, -1)", "the value for x goes against its assumptions"},
        {"assume(x, odd, even)", "no number has all these properties"},
        {"x = 1; assume(x, real)",
         "the subject of assume is a symbol, but x holds 1; clear(x) frees it"},
    };
    ck_assert_str_eq(outcome(cases[_i].input), cases[_i].output);
}
END_TEST

static const struct {
    unsigned properties;
    double values[3];
} domains[] = {{MAY_IS_REAL, {-1.3, 0, 0.7}},       {MAY_IS_POSITIVE, {0.4, 1, 2.2}},
               {MAY_IS_NONNEGATIVE, {0, 0.6, 3}},   {MAY_IS_NEGATIVE, {-0.3, -1, -2.1}},
               {MAY_IS_NONPOSITIVE, {0, -2, -0.6}}, {MAY_IS_INTEGER, {-1, 0, 2}},
               {MAY_IS_EVEN, {-2, 0, 4}},           {MAY_IS_ODD, {-3, 1, 3}},
               {MAY_IS_RATIONAL, {-1.5, 0, 0.25}},  {MAY_IS_NONZERO, {-2, 0.3, 1}}};

static void check_facts(may_t x, test_value_t value)
{
    const long double real = creall(value);
    const bool on_axis = fabsl(cimagl(value)) < 1e-9L * (1 + cabsl(value));
    const bool whole = on_axis && fabsl(real - roundl(real)) < 1e-9L;
    const struct {
        unsigned property;
        bool holds;
    } facts[] = {{MAY_IS_REAL, on_axis},
                 {MAY_IS_NONZERO, value != 0},
                 {MAY_IS_POSITIVE, on_axis && real > 0},
                 {MAY_IS_NONPOSITIVE, on_axis && real < 1e-9L},
                 {MAY_IS_INTEGER, whole},
                 {MAY_IS_EVEN, whole && fmodl(roundl(real), 2) == 0}};
    /* An exponential may have underflowed. */
    const bool trusted = cabsl(value) < 1e6L &&
                         (cabsl(value) > 1e-6L || (value == 0 && !strstr(test_text(x), "exp")));
    for (size_t i = 0; i < MAY_COUNT(facts) && trusted; i++) {
        const may_truth_t answer = may_test(x, facts[i].property);
        ck_assert_msg(answer == MAY_UNKNOWN || (answer == MAY_YES) == facts[i].holds,
                      "property %zu of %s at %Lg%+Lgi", i, test_text(x), real, cimagl(value));
    }
}

START_TEST(simplifications_and_facts_hold_where_they_may)
{
    uint64_t seed = 120;
    size_t changed = 0;
    const may_t plain[] = {may_set_str("x"), may_set_str("y"), may_set_str("z")};
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(4000); round++) {
        may_t assumed[3];
        test_point_t point;
        for (size_t v = 0; v < 3; v++) {
            const size_t domain = test_below(&seed, MAY_COUNT(domains));
            assumed[v] = may_assume(plain[v], domains[domain].properties);
            point.xyz[v] = domains[domain].values[test_below(&seed, 3)];
        }
        const may_t f = test_random_expression(&seed, 3, false);
        const may_t g = may_replace_all(f, 3, plain, assumed);
        const test_value_t expected = test_evaluate(f, &point);
        const test_value_t found = g != NULL ? test_evaluate(g, &point) : NAN;
        if (test_defined(expected) && test_defined(found)) {
            ck_assert_msg(test_close(expected, found), "%s and %s at %Lg, %Lg, %Lg", test_text(f),
                          test_text(g), creall(point.xyz[0]), creall(point.xyz[1]),
                          creall(point.xyz[2]));
            check_facts(g, found);
            changed += may_replace_all(g, 3, assumed, plain) != f;
        }
        may_error_clear();
        may_release(mark);
    }
    ck_assert_uint_gt(changed, test_rounds(4000) / 50);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, forms, 0, 13);
    tcase_add_test(tests, simplifications_and_facts_hold_where_they_may);
}
