/* evalf, evalr, numeric ROOTOFs, and signs and floors of constants: against MPFR, C's long doubles,
 * and polynomials that are made from their roots. */
#include <math.h>
#include <stdlib.h>

#include "expr/function/function.h"
#include "support/expressions.h"

START_TEST(digits_survive_cancellation)
{
    static const test_case_t cases[] = {
        {"floor((1 + sqrt(2))^60)", "92585104325562912980001"},
        {"floor(log(10^30 - 1)/log(10))", "29"},
        {"evalf(1/(10^30*(sqrt(10^60 + 4) - 10^30)), 25)", "0.5000000000000000000000000"},
        {"evalf(exp(pi*sqrt(163)) - 640320^3 - 744, 8)", "-7.499274e-13"},
        {"evalf(log(1 + exp(-10000))*exp(10000), 5)", "1.0"},
        {"evalf(10^6000*(1 - cos(10^-3000)), 5)", "0.5"},
        {"evalf(sin(10^100), 6)", "-0.372376"},
        {"evalf(exp(I) + exp(-I), 4)", "1.081"},
        {"evalf(1 + I*exp(-100), 3)", "1.0 + 3.72e-44*I"},
        {"evalf(sin(1)^2 + cos(1)^2 - 1)", "0.0"},
        {"evalf(sqrt(5 + 2*sqrt(6)) - sqrt(2) - sqrt(3))", "0.0"},
        {"evalf(0.1 - 1/10, 3)", "5.55e-18"},
        {"evalf(999/100, 2)", "10.0"},
        {"evalf(sqrt(2))", "1.4142135623730951"},
        {"evalf(log((-1)^(1/3) + (-1)^(5/3) - 2), 5)", "3.1416*I"},
        {"evalf(sqrt(10^60 + 4)*x - 10^30*x + y, 3)", "2.0e-30*x + y"},
        {"evalf(pi*(x + 1) - 355/113*x, 3)", "3.14 - 2.67e-7*x"},
        {"evalf(x*sin(1)^2 + x*cos(1)^2 - x + y)", "y"},
        {"evalf([1/3, x = pi, [inf, \"a\"]], 2)", "[0.33, x = 3.1, [inf, \"a\"]]"},
        {"evalf(sqrt(x)*exp(x/3)*f(1/4)/y^2, 2)", "sqrt(x)*f(1/4)*exp(0.33*x)/y^2"},
        {"evalf(polygamma(2, x + 1/2) + diff(f(x, 1/2), x), 2)",
         "polygamma(2, x + 0.5) + derivative(f(x, 1/2), [1, 0])"},
        {"evalf(x*ROOTOF(2, y + 1/3, x)/2)", "0.5*x*ROOTOF(2, y + 1/3, x)"},
        {"evalf(ROOTOF(2, 2, x)^2 + cos(ROOTOF(2, 2, x)), 4)", "2.156"},
        {"evalf(abs(ROOTOF(5, 32, x)))", "2.0"},
        {"floor(sqrt(3 + 2*sqrt(2)) - sqrt(2))", "1"},
        {"ceil(sqrt(3 + 2*sqrt(2)) - sqrt(2))", "1"},
        {"sign(cos(pi/7) - cos(2*pi/7) + cos(3*pi/7) - 1/2)", "0"},
        {"0^(sqrt(3 + 2*sqrt(2)) - sqrt(2) - 1)", "1"},
        {"sum(abs(sign(ROOTOF(2, x/7 + 1/49, x, 1)^(111*k))), k, 1, 9)", "9"},
        {"sum(sign((8^(150*k) + 1)^(1/3) - 2^(150*k)), k, 1, 9)", "9"},
        {"evalf(ROOTOF(4, x^4 - (x^2 + 4)*((x - 10^-200)^2 + 1), x, 3), 3)", "1.0e-200 - 1.0*I"},
        {"floor(pi + I*exp(1))", "3 + 2*I"},
        {"floor(10^6*ROOTOF(5, x + 1, x, 5))", "1167303"},
        {"sign(ROOTOF(3, 3*x - 1, x, 1))", "-1"},
        {"sign(ROOTOF(2, 2, x))", "sign(ROOTOF(2, 2, x))"},
        {"evalf(ROOTOF(2, pi*x + 1, x, 2), 5)", "3.4329"},
        {"evalf(ROOTOF(3, I*x, x, 2))", "0.0"},
        {"evalf(ROOTOF(2, ROOTOF(2, 2, x, 1), x, 1), 5)", "-1.1892*I"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("evalf(log(-2 + I*(sin(1)^2 + cos(1)^2 - 1)), 20)", MAY_ERROR_LIMIT);
    assert_fails("evalf(floor(log(8)/log(2)))", MAY_ERROR_LIMIT);
    assert_fails("evalf(1/(sqrt(3 + 2*sqrt(2)) - sqrt(2) - 1))", MAY_ERROR_DIVISION);
    assert_fails("evalf(ROOTOF(2, 2, x))", MAY_ERROR_ARGUMENT);
    assert_fails("evalf(x*ROOTOF(2, 2, x))", MAY_ERROR_ARGUMENT);
    assert_fails("evalf(ROOTOF(2000, x + 1, x, 1))", MAY_ERROR_LIMIT);
    assert_fails("evalf(sin(exp(exp(exp(5)))))", MAY_ERROR_LIMIT);
    assert_fails("evalf(exp(10^30))", MAY_ERROR_LIMIT);
    assert_fails("evalf(exp(-10^30))", MAY_ERROR_LIMIT);
    assert_fails("evalf(zeta(1/2 + 10^30*I))", MAY_ERROR_LIMIT);
    assert_fails("evalf(pi, 10^30)", MAY_ERROR_LIMIT);
    assert_fails("evalf(pi, 0)", MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(no_digits_are_made_up)
{
    static const test_case_t cases[] = {
        {"evalf(cos(0.25), 25)", "0.9689124217106447841445954"},
        {"evalf(exp(1e-20) - 1, 22)", "1.000000000000000000005e-20"},
        {"evalf(integrate(exp(sin(x)), x, 0, 0.1), 20)", "0.10516640551051962681"},
        {"evalf(evalf(pi, 20), 40)", "3.1415926535897932385"},
        {"evalf(evalf(pi)*x + sqrt(2), 20)", "3.141592653589793*x + 1.4142135623730950488"},
        {"evalf(evalf(1/10)*pi, 20)", "0.31415926535897932385"},
        {"evalr(evalf(pi), 30)", "[3.141592653589793, 3.141592653589793]"},
        {"floor(10^15*evalf(pi))", "3141592653589793"},
        {"nroots((x - 0.7)^3*(x + 0.1)^2)", "[-0.1, -0.1, 0.7, 0.7, 0.7]"},
        {"nroots(x - evalf(pi), x, 30)", "[3.141592653589793]"},
        {"nroots(x^2 - 0.2*I*x - 0.01)", "[0.1*I, 0.1*I]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("floor(10^25*evalf(pi))", MAY_ERROR_LIMIT);
    assert_same(may_evalf(may_sin(may_set_d(0.5)), 30), may_sin(may_set_d(0.5)));
}
END_TEST

START_TEST(indexes_and_steps_stay_exact)
{
    static const test_case_t cases[] = {
        {"subs(evalf((a(0) + a(n + 1))/8), [a(0) = 1, a(n + 1) = 3])", "0.5"},
        {"evalf((-1)^n*x^(2*n + 1)/2)", "0.5*x^(2*n + 1)*(-1)^n"},
        {"evalf(polylog(n + 1, x/2) + sum(f(k), k, 1, n + 2))",
         "polylog(n + 1, 0.5*x) + sum(f(k), k, 1, n + 2)"},
        {"evalf(a(1)*sum(1/k^k, k, 1, inf), 5)", "1.2913*a(1)"},
        {"subs(evalf(floor(n/49)), n, 49)", "1"},
        {"evalf(piecewise(x < 1/3, pi*x, 1/3), 3)", "piecewise(x < 1/3, 3.14*x, 0.333)"},
        {"evalf(integrate(piecewise(sin(x) < x^2, exp(sin(x)), x^x), x, 1/2, 1), 9)",
         "0.570627935"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(digits_agree_with_mpfr)
{
    static const struct {
        const char *name;
        int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    } functions[] = {{"exp", mpfr_exp},   {"sec", mpfr_sec},   {"csc", mpfr_csc},
                     {"cot", mpfr_cot},   {"sech", mpfr_sech}, {"csch", mpfr_csch},
                     {"coth", mpfr_coth}, {"erf", mpfr_erf},   {"zeta", mpfr_zeta}};
    uint64_t seed = 61;
    mpfr_t expected;
    mpfr_t found;
    mpfr_inits2(500, expected, found, (mpfr_ptr)NULL);
    for (size_t round = 0; round < test_rounds(180); round++) {
        const size_t digits = 1 + test_below(&seed, 100);
        const may_t x = may_set_si_ui(6 * (long)test_below(&seed, 100) - 299, 42);
        const may_t call = may_call(functions[round % MAY_COUNT(functions)].name, 1, &x);
        may_get_fr(expected, x);
        functions[round % MAY_COUNT(functions)].function(expected, expected, MPFR_RNDN);
        ck_assert_int_eq(may_get_fr(found, may_evalf(call, digits)), MAY_OK);
        char texts[2][128];
        mpfr_snprintf(texts[0], sizeof texts[0], "%.*Re", (int)digits - 1, found);
        mpfr_snprintf(texts[1], sizeof texts[1], "%.*Re", (int)digits - 1, expected);
        ck_assert_str_eq(texts[0], texts[1]);
    }
    mpfr_clears(expected, found, (mpfr_ptr)NULL);
    mpfr_free_cache();
}
END_TEST

static may_t exact_point(test_value_t z)
{
    return may_set_cx(may_set_si_ui(lroundl(creall(z) * 100), 100),
                      may_set_si_ui(lroundl(cimagl(z) * 100), 100));
}

/* With the symbols left in, and with exact points put in, on the cuts too. */
START_TEST(random_expressions_keep_their_values)
{
    uint64_t seed = 62;
    size_t compared = 0;
    const may_t symbols[] = {may_set_str("x"), may_set_str("y"), may_set_str("z")};
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(400); round++, may_release(mark)) {
        const test_sample_t sample = test_random_sample(&seed, 3, round % 2 == 0);
        const size_t p = round % TEST_POINTS;
        if (sample.expression == NULL || !test_defined(sample.values[p])) {
            continue;
        }
        const may_t point[] = {exact_point(test_points[p].xyz[0]),
                               exact_point(test_points[p].xyz[1]),
                               exact_point(test_points[p].xyz[2])};
        const may_t exact = may_replace_all(sample.expression, 3, symbols, point);
        const may_t value =
            may_evalf(p < TEST_GENERIC_POINTS && round % 2 == 0 ? sample.expression : exact, 20);
        const test_value_t found = test_evaluate(value, &test_points[p]);
        if (test_defined(found)) {
            ck_assert_msg(test_close(sample.values[p], found), "%s at point %zu gives %s",
                          sample.recipe, p, test_text(value));
            compared++;
        }
        may_error_clear();
    }
    ck_assert_uint_gt(compared, test_rounds(400) / 2);
}
END_TEST

static int by_parts(const void *a, const void *b)
{
    const test_value_t difference = *(const test_value_t *)a - *(const test_value_t *)b;
    const long double lead =
        fabsl(creall(difference)) > 1e-9L ? creall(difference) : cimagl(difference);
    return (lead > 0) - (lead < 0);
}

/* Few real parts occur, so many are equal. Odd rounds have rational coefficients, and so multiple
 * roots too; the others have Gaussian ones. */
START_TEST(indices_follow_the_real_and_then_the_imaginary_part)
{
    uint64_t seed = 63;
    const may_t x = may_set_str("x");
    for (size_t round = 0; round < test_rounds(40); round++) {
        test_value_t roots[16];
        size_t count = 0;
        may_t polynomial = may_set_si(1);
        for (long group = 0; group < 2; group++) {
            const may_t shift = may_set_si_ui((long)test_below(&seed, 2), 3);
            const may_t spread = may_sqrt(may_set_si(2 * (long)test_below(&seed, 2)));
            const long height = round % 2 ? (long)test_below(&seed, 3) : 3 * group - 1;
            for (long i = 0; i < (round % 2 ? 4 : may_zero_p(spread) ? 1 : 2); i++) {
                const may_t root = may_add(may_add(shift, i % 2 ? spread : may_neg(spread)),
                                           may_mul(may_i(), may_set_si(i / 2 ? -height : height)));
                roots[count++] = test_evaluate(root, test_points);
                polynomial = may_expand(may_mul(polynomial, may_sub(x, root)));
            }
        }
        qsort(roots, count, sizeof *roots, by_parts);
        const may_t rule = may_sub(may_pow_si(x, (long)count), polynomial);
        for (size_t k = 0; k < count; k++) {
            const may_t root = may_rootof(count, rule, x, k + 1);
            const may_t value = may_evalf(root, round % 4 < 2 ? 15 : 150);
            ck_assert_msg(test_close(test_evaluate(value, test_points), roots[k]), "%s gives %s",
                          test_text(root), test_text(value));
        }
    }
}
END_TEST

/* The roots of x^n = 2 lie on a circle, in pairs of conjugates after the negative one. */
START_TEST(roots_of_high_degree_are_in_order)
{
    const unsigned long degree = 50;
    for (unsigned long k = 1; k <= degree; k++) {
        const unsigned long steps = k / 2;
        const long double angle = 2 * acosl(-1) * (long double)steps / (long double)degree;
        const test_value_t expected = -powl(2, 1.0L / degree) * cexpl((k % 2 ? -I : I) * angle);
        const may_t value = may_evalf(may_rootof(degree, may_set_si(2), may_set_str("x"), k), 60);
        ck_assert_msg(test_close(test_evaluate(value, test_points), expected), "%s",
                      test_text(value));
    }
}
END_TEST

START_TEST(intervals_are_tight_where_each_symbol_occurs_once)
{
    static const test_case_t cases[] = {
        {"evalr(pi)", "[3.141592653589793, 3.1415926535897936]"},
        {"evalr(x*y - z^3, [x = [-1, 2], y = [-3, 1], z = [-1, 2]])", "[-14.0, 4.0]"},
        {"evalr([sqrt(x), abs(x - 1), 1/(x + 4)], x = [0, 4])",
         "[[0.0, 2.0], [0.0, 3.0], [0.125, 0.25]]"},
        {"evalr(sin(x), x = [0, 3])", "[0.0, 1.0]"},
        {"evalr(cos(x), x = [0, 4])", "[-1.0, 1.0]"},
        {"evalr(max(x, 1) + floor(x), x = [-1/2, 5/2])", "[0.0, 4.5]"},
        {"evalr(sqrt(1 - tanh(x)), x = [0, 1000])", "[0.0, 1.0]"},
        {"evalr(ROOTOF(2, 4, x))", "[-2.0, 2.0]"},
        {"evalr(piecewise(x > 0, sqrt(x), -1), x = [-1, 4])", "[-1.0, 2.0]"},
        {"evalr(piecewise(x < 0, -x, x < 1, x^2, 1/x), x = [-2, 3])", "[0.0, 2.0]"},
        {"evalr(piecewise(x <= 1, 0, log(x) < 2, 1, 3), x = [-1, 5])", "[0.0, 1.0]"},
        {"evalr(piecewise(x > 0 and y > 1, sqrt(x)/y, 0), [x = [-2, 4], y = [-1, 2]])",
         "[0.0, 2.0]"},
        {"evalr(asec(x), x = [1, 1])", "[0.0, 0.0]"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("evalr(1/x, x = [-1, 1])", MAY_ERROR_DIVISION);
    assert_fails("evalr(tan(x), x = [1, 2])", MAY_ERROR_DIVISION);
    assert_fails("evalr(gamma(x), x = [-1/3, 1])", MAY_ERROR_DIVISION);
    assert_fails("evalr(sqrt(x), x = [-1, 1])", MAY_ERROR_ARGUMENT);
    assert_fails("evalr(asin(x), x = [0, 2])", MAY_ERROR_ARGUMENT);
    assert_fails("evalr(piecewise(x > 1, 1/x), x = [0, 2])", MAY_ERROR_DIVISION);
    assert_fails("evalr(I)", MAY_ERROR_ARGUMENT);
    assert_fails("evalr(x + y, x = [0, 1])", MAY_ERROR_ARGUMENT);
    assert_fails("evalr(x, x = [1, 0])", MAY_ERROR_ARGUMENT);
    assert_fails("evalr(x, [x = 1])", MAY_ERROR_ARGUMENT);
    assert_fails("evalr(x, x = [0, inf])", MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(ranges_keep_to_the_assumptions)
{
    static const struct {
        const char *symbol;
        const char *inside;
        const char *outside;
    } rows[] = {{"assume(x, positive)", "[0, 2]", "[-1, 2]"},
                {"assume(x, nonpositive)", "[-pi, 0]", "[1, 2]"},
                {"assume(1/10 < x < 1)", "[0.1, 1]", "[1/2, 3/2]"},
                {"assume(x, odd)", "[-1, 5]", "[1/4, 1/2]"}};
    for (size_t i = 0; i < MAY_COUNT(rows); i++) {
        const may_t x = test_parse(rows[i].symbol);
        ck_assert_ptr_nonnull(may_evalr(x, may_equation(x, test_parse(rows[i].inside)), 0));
        ck_assert_ptr_null(may_evalr(x, may_equation(x, test_parse(rows[i].outside)), 0));
        ck_assert_str_eq(may_error_message(), "the range goes against what is assumed of x");
        may_error_clear();
    }
}
END_TEST

static bool is_at_most(may_t a, may_t b)
{
    const may_t sign = may_sign(may_sub(b, a));
    double value = -1;
    return may_get_d(&value, sign) == MAY_OK && value >= 0;
}

START_TEST(intervals_hold_the_values_at_their_points)
{
    uint64_t seed = 64;
    size_t compared = 0;
    const may_t symbols[] = {may_set_str("x"), may_set_str("y"), may_set_str("z")};
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(400); round++, may_release(mark)) {
        const may_function_id_t id = round / 2 % MAY_FUNCTION_COUNT;
        const may_t other = may_functions[id]->orders > 0 ? MAY_TWO : symbols[1];
        const may_t f = round % 2 == 0 ? test_call_of(id, symbols[0], other)
                                       : test_random_sample(&seed, 2, false).expression;
        may_t ranges[3];
        may_t point[3];
        for (size_t v = 0; v < 3; v++) {
            const long lower = (long)test_below(&seed, 60) - 25;
            const long width = (long)test_below(&seed, 25);
            const may_t ends[] = {may_set_si_ui(lower, 7), may_set_si_ui(lower + width, 7)};
            ranges[v] = may_equation(symbols[v], may_list(2, ends));
            point[v] = may_set_si_ui(lower + (long)test_below(&seed, (uint64_t)width + 1), 7);
        }
        const may_t interval = may_evalr(f, may_list(3, ranges), 0);
        if (interval != NULL) {
            const may_t value = may_evalf(may_replace_all(f, 3, symbols, point), 30);
            ck_assert_msg(
                is_at_most(may_op(interval, 0), value) && is_at_most(value, may_op(interval, 1)),
                "%s is %s, outside %s", test_text(f), test_text(value), test_text(interval));
            compared++;
        }
        may_error_clear();
    }
    ck_assert_uint_gt(compared, test_rounds(400) / 3);
}
END_TEST

/* Pairs of roots lie 10^-k apart, near the roots of a cubic of great height. */
START_TEST(clustered_roots_come_apart)
{
    for (int k = 20; k <= 320; k *= 2) {
        char text[200];
        snprintf(text, sizeof text,
                 "ROOTOF(6, expand(x^6 - (x^3 + 10^53*x + 7*10^79)^2 + 2/10^%d), x, 1)", k);
        const may_t root = test_parse(text);
        const may_t residual = may_replace(test_parse("x^3/10^79 + x/10^26 + 7"), test_parse("x"),
                                           may_evalf(root, 30));
        double size = 1;
        ck_assert_int_eq(may_get_d(&size, may_abs(residual)), MAY_OK);
        ck_assert_double_le(size, 1e-25);
    }
}
END_TEST

START_TEST(gamma_of_fractions_at_many_digits)
{
    static const char *const zeros[] = {
        "evalf(gamma(2/7)*gamma(5/7)*sin(2*pi/7), 400) - evalf(pi, 400)",
        "evalf(gamma(-100/3)*gamma(103/3)*sqrt(3)/2, 400) - evalf(pi, 400)",
        "evalf(loggamma(1/5) + loggamma(4/5), 400) - evalf(log(pi/sin(pi/5)), 400)",
        "evalf(binomial(1/3, -7/5), 400) - evalf(gamma(4/3)/(gamma(-2/5)*gamma(41/15)), 400)",
        "evalf(binomial(1/3, 7/3), 400)",
        "evalf(polygamma(0, 22/5), 400) - evalf(polygamma(0, 22/5 + 10^-500), 400)",
        "evalf(polygamma(0, -9/4), 400) - evalf(polygamma(0, -9/4 + 10^-500), 400)",
        "evalf(imag(loggamma(-1/5)), 400) + evalf(pi, 400)"};
    for (size_t i = 0; i < MAY_COUNT(zeros); i++) {
        double difference = 1;
        ck_assert(may_get_d(&difference, may_mul(test_parse(zeros[i]), test_parse("10^390"))) ==
                  MAY_OK);
        ck_assert_msg(difference < 1e-5 && difference > -1e-5, "%s", zeros[i]);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, clustered_roots_come_apart);
    tcase_add_test(tests, digits_survive_cancellation);
    tcase_add_test(tests, no_digits_are_made_up);
    tcase_add_test(tests, indexes_and_steps_stay_exact);
    tcase_add_test(tests, ranges_keep_to_the_assumptions);
    tcase_add_test(tests, digits_agree_with_mpfr);
    tcase_add_test(tests, random_expressions_keep_their_values);
    tcase_add_test(tests, indices_follow_the_real_and_then_the_imaginary_part);
    tcase_add_test(tests, roots_of_high_degree_are_in_order);
    tcase_add_test(tests, intervals_are_tight_where_each_symbol_occurs_once);
    tcase_add_test(tests, intervals_hold_the_values_at_their_points);
    tcase_add_test(tests, gamma_of_fractions_at_many_digits);
}
