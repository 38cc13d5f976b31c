/* Sums and products in closed form, against adding up and multiplying out. */
#include <stdlib.h>

#include "calculus/values.h"

static may_t formatted(const char *command, const char *term, const char *first, const char *last)
{
    char text[512];
    snprintf(text, sizeof text, "%s(%s, k, %s, %s)", command, term, first, last);
    return may_parse_str(text);
}

static may_t at_sample(may_t x, long n)
{
    const may_t symbols[] = {may_set_str("n"), may_set_str("x"), may_set_str("m")};
    const may_t values[] = {may_set_si(n), may_set_si_ui(3, 7), may_set_si_ui(17, 3)};
    return may_replace_all(x, MAY_COUNT(symbols), symbols, values);
}

/* Returns at how many n the closed form has a value, each of which is right. */
static size_t compare(const char *command, const char *term, const char *first, const char *last)
{
    may_mark_t mark;
    may_mark(mark);
    const may_t closed = formatted(command, term, first, last);
    ck_assert_msg(closed != NULL, "%s: %s", term, may_error_message());
    size_t compared = 0;
    for (long n = 0; n <= 6 && !may_holds_binder(closed); n += 1 + n / 3) {
        const may_t operands[] = {at_sample(test_parse(term), n), may_set_str("k"),
                                  at_sample(test_parse(first), n), at_sample(test_parse(last), n)};
        const test_value_t direct = value_of(may_call(command, 4, operands));
        const test_value_t value = value_of(at_sample(closed, n));
        if (may_cmp(operands[2], operands[3]) <= 0 && test_defined(direct) && test_defined(value)) {
            ck_assert_msg(test_close(value, direct), "%s of %s at %ld is not %s", command, term, n,
                          test_text(closed));
            compared++;
        }
    }
    may_error_clear();
    may_release(mark);
    return compared;
}

START_TEST(finite_ranges)
{
    static const char *const cases[][4] = {
        {"sum", "(k + x)^7 - k", "-n", "2*n"},
        {"sum", "1/(k*(k + 3))", "1", "n"},
        {"sum", "(k^3 + x)/(k^2*(2*k + 1))", "1", "n"},
        {"sum", "1/(k^2 + 2)^2", "0", "n"},
        {"sum", "1/(k*(n - k))", "1", "n - 1"},
        {"sum", "1/(k - 10)^2", "-n", "4"},
        {"sum", "(-1)^k/(3*k + 1)^2", "0", "n"},
        {"sum", "k^3*x^k + 2^(k - n)", "n", "2*n"},
        {"sum", "k*k!", "0", "n"},
        {"sum", "(k + 1)! - k!", "1", "n"},
        {"sum", "k^4*4^k/binomial(2*k, k)", "0", "n"},
        {"sum", "(-1)^k*binomial(m, k)", "0", "n"},
        {"sum", "(-1)^k*binomial(n, k)", "0", "n"},
        {"sum", "k^2*binomial(n, k)*x^k", "0", "n"},
        {"sum", "binomial(n, k)/(k + 2)", "1", "n - 1"},
        {"sum", "k*binomial(n, k)*binomial(m, k)", "0", "n"},
        {"sum", "k*x^k*sin(2*k + 1) + cos(k*x)^2", "1", "n"},
        {"sum", "cosh(k*x)", "0", "n"},
        {"sum", "log(1 + 2/k) + sqrt(k + 2) - sqrt(k)", "1", "n"},
        {"product", "(2*k - 1)^2/(k + x)", "1", "n"},
        {"product", "(k^2 + 1)*x^(k^2)*sqrt(k)", "1", "n"},
        {"product", "m - k", "0", "n"},
        {"product", "n + 1 - k", "1", "n"}};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(cases)); i++) {
        ck_assert_msg(compare(cases[i][0], cases[i][1], cases[i][2], cases[i][3]) >= 3, "%s",
                      cases[i][1]);
    }
    /* These are 0 up to some negative index, where their ratios show nothing. */
    static const char *const jumping[][2] = {{"(k + 1)*binomial(k, k)", "-n"},
                                             {"2^k*binomial(k, k - 1)", "-n"},
                                             {"binomial(n + k, k + 1)", "-2"}};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(jumping)); i++) {
        compare("sum", jumping[i][0], jumping[i][1], "n");
        ck_assert_uint_ge(compare("sum", jumping[i][0], "1", "n"), 3);
    }
}
END_TEST

static const char *pick(uint64_t *seed, const char *const *choices, size_t count)
{
    return choices[test_below(seed, count)];
}

/* Half of the terms are differences, which Gosper's algorithm must find. In the others, n comes
 * into the term, where a closed form may hide a special case. */
START_TEST(random_hypergeometric_terms)
{
    static const char *const factors[] = {
        "1", "k", "k^2 - 3", "1/(k + 1)", "(k + x)/(2*k + 1)", "1/(k^2 + 1)", "k - n"};
    static const char *const powers[] = {"1", "(-1)^k", "2^k", "x^k", "(-4)^(-k)"};
    static const char *const cores[] = {"1",
                                        "k!",
                                        "1/(2*k)!",
                                        "binomial(2*k, k)",
                                        "binomial(m, k)",
                                        "binomial(n, k)",
                                        "binomial(n, k)^2",
                                        "binomial(n + k, k)",
                                        "binomial(k, n)",
                                        "binomial(n, 2*k)"};
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(getenv("MAY_TEST_LONG") ? 3000 : 40); round++) {
        const bool difference = round % 2 == 0;
        char term[256];
        snprintf(term, sizeof term, "(%s)*%s*%s",
                 pick(&seed, factors, MAY_COUNT(factors) - difference),
                 pick(&seed, powers, MAY_COUNT(powers)),
                 pick(&seed, cores, difference ? 5 : MAY_COUNT(cores)));
        const may_t t = test_parse(term);
        char *text = may_get_string(
            difference ? may_sub(may_replace(t, may_set_str("k"), test_parse("k + 1")), t) : t);
        const size_t compared =
            compare("sum", text, round % 3 == 0 ? "1" : "0", round % 5 == 0 ? "n - 1" : "n");
        ck_assert_msg(compared > 0 || !difference, "%s", text);
        free(text);
    }
}
END_TEST

/* Richardson's extrapolation of the partial sums, in 1/n. Each has an even number of terms. */
static test_value_t extrapolated(const char *term, long first, bool product)
{
    enum {
        LEVELS = 6,
        FIRST_TERMS = 16
    };
    const may_t x = may_replace(at_sample(test_parse(term), 0), may_set_str("k"), may_set_str("x"));
    test_value_t table[LEVELS];
    test_value_t total = product;
    for (long level = 0, done = 0; level < LEVELS; level++) {
        for (; done < FIRST_TERMS << level; done++) {
            const test_value_t value =
                test_evaluate(x, &(test_point_t){{(long double)(first + done)}});
            total = product ? total * value : total + (test_defined(value) ? value : 0);
        }
        table[level] = total;
        for (long j = level; j-- > 0;) {
            table[j] = table[j + 1] + (table[j + 1] - table[j]) / (ldexpl(1, (int)(level - j)) - 1);
        }
    }
    return table[0];
}

START_TEST(endless_ranges)
{
    static const char *const terms[] = {"1/(k^2*(k + 2))",
                                        "1/(k^2 + 1)",
                                        "1/(k*(4*k + 1))",
                                        "1/(k^3 + k + 1)",
                                        "(-1)^k/(2*k + 1)^3",
                                        "(-1)^k*k/(k^2 + 2)",
                                        "k^3/(-3)^k",
                                        "k^2*x^k/(k + 2)!",
                                        "(-1)^k*x^(2*k)/(2*k + 1)!",
                                        "k!/(2*k)!",
                                        "k*k!^2/(2*k)!",
                                        "1/((2*k + 1)*9^k)",
                                        "1/(k*k!)",
                                        "(2*k)!/(k!^2*5^k*(k + 1))",
                                        "k*sin(k)/2^k",
                                        "cos(k)/k!"};
    static const char *const factors[] = {"4*k^2/(4*k^2 - 1)", "1 + x/k^2",
                                          "(k + 1)^2/(k*(k + 2))"};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(terms) + MAY_COUNT(factors)); i++) {
        const bool product = i >= MAY_COUNT(terms);
        const char *term = product ? factors[i - MAY_COUNT(terms)] : terms[i];
        const may_t closed = formatted(product ? "product" : "sum", term, "1", "inf");
        ck_assert_msg(test_close(value_of(at_sample(closed, 0)), extrapolated(term, 1, product)),
                      "%s: %s", term, test_text(closed));
    }
}
END_TEST

START_TEST(forms_and_refusals)
{
    static const test_case_t cases[] = {
        {"sum(k, k, 1, 10^20)", "5000000000000000000050000000000000000000"},
        {"sum(1/(k*(k + 1)), k, 1, 10^9)", "1000000000/1000000001"},
        {"[sum(f(k), k, n, n + 1), sum(f(k), k, n, n - 2), product(f(k), k, inf, 1)]",
         "[f(n) + f(n + 1), 0, 1]"},
        {"[sum(1/k, k, 1, inf), sum(-1/sqrt(k), k, 1, inf), sum(k!/3^k, k, 0, inf)]",
         "[inf, -inf, inf]"},
        {"sum(1/(k^2 + 1), k, -inf, inf)", "coth(pi)*pi"},
        {"sum(x^k, k, 0, inf)", "sum(x^k, k, 0, inf)"},
        {"sum(k^(-s), k, 1, inf)", "sum(k^(-s), k, 1, inf)"},
        {"sum(1/(k - 3), k, 1, n)", "sum(1/(k - 3), k, 1, n)"},
        {"sum(cos(2*pi*k/n), k, 1, n)", "sum(cos(2*pi*k/n), k, 1, n)"},
        {"subs(sum(f(k, y), k, 1, n), [n = 2, y = k])", "f(1, k) + f(2, k)"},
        {"diff(sum(f(k)*x^k, k, 1, n), x)", "sum(k*x^(k - 1)*f(k), k, 1, n)"},
        {"diff(sum(f(k)*x^k, k, 1, inf), x)", "diff(sum(x^k*f(k), k, 1, inf), x)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
    assert_fails("sum((-1)^k, k, 0, inf)", MAY_ERROR_NO_LIMIT);
    assert_fails("sum(k, k, -inf, inf)", MAY_ERROR_NO_LIMIT);
    assert_fails("sum(1/(k - 3)^2, k, 1, inf)", MAY_ERROR_DIVISION);
    assert_fails("product(1/(k - 3), k, 1, inf)", MAY_ERROR_DIVISION);
    assert_fails("sum(k^5000, k, 1, n)", MAY_ERROR_LIMIT);
}
END_TEST

START_TEST(a_high_degree)
{
    char term[32];
    snprintf(term, sizeof term, "(k + 1)^%zu", test_rounds(300));
    assert_same(at_sample(formatted("sum", term, "1", "n"), 5), formatted("sum", term, "1", "5"));
}
END_TEST

/* An unevaluated sum, made past may_sum, has the value of the closed form. */
START_TEST(certified_values)
{
    static const char *const terms[] = {"k^2/(2*k)!", "(2*k + 1)^(-3/2)",
                                        "(-1)^k*log(k + 1)/(k + 1)^(3/2)", "k*cos(k)/2^k"};
    for (size_t i = 0; i < test_rounds(MAY_COUNT(terms)); i++) {
        const may_t operands[] = {test_parse(terms[i]), may_set_str("k"), may_set_si(2), may_inf()};
        const may_t closed = may_call("sum", 4, operands);
        ck_assert_msg(closed != NULL && !may_holds_binder(closed), "%s", terms[i]);
        assert_same(may_evalf(may_binder(MAY_BINDER_SUM, 4, operands), 12), may_evalf(closed, 12));
    }
    /* Euler's pentagonal number theorem. */
    assert_same(test_parse("evalf(product(1 - 3^(-k), k, 1, inf), 12)"),
                test_parse("evalf(sum((-1)^k*3^(-k*(3*k - 1)/2), k, -9, 9), 12)"));
    assert_fails("evalf(sum(1/(k + sqrt(k)), k, 1, inf), 5)", MAY_ERROR_LIMIT);
}
END_TEST

START_TEST(lists_and_matrices)
{
    assert_same(test_parse("sum([f(k), k^2], k, 1, 5)"),
                test_parse("[sum(f(k), k, 1, 5), sum(k^2, k, 1, 5)]"));
    assert_same(test_parse("sum([x^k, [k]], k, 1, n)"),
                test_parse("[sum(x^k, k, 1, n), [sum(k, k, 1, n)]]"));
    assert_same(test_parse("sum([[1, 2], [3, 4]]^k, k, 0, 9)*[[0, 2], [3, 3]]"),
                test_parse("[[1, 2], [3, 4]]^10 - identity(2)"));
    assert_same(test_parse("expand(product([[k, x], [1, 0]], k, 1, 3))"),
                test_parse("expand([[1, x], [1, 0]]*[[2, x], [1, 0]]*[[3, x], [1, 0]])"));
    assert_fails("sum(if(k == 2, 1, [1, 2]), k, 1, 3)", MAY_ERROR_ARGUMENT);
    assert_fails("sum(if(k == 2, [1, 2], 1), k, 1, 3)", MAY_ERROR_ARGUMENT);
    assert_fails("product([1, k], k, 1, 3)", MAY_ERROR_ARGUMENT);
    assert_fails("product([[1, k], [0, 1]], k, 1, n)", MAY_ERROR_ARGUMENT);
}
END_TEST

/* A flat cutoff sums an oscillating tail to many digits. */
START_TEST(fourier_series_agree_with_smoothed_sums)
{
    static const char *const terms[] = {
        "sin(k*x)/k",   "cos(k*x + 1)/(k*(k + 2))", "(-1)^k*cos(k*x)/(3*k - 4)^2",
        "sin(k*x)/k^3", "k*sin(k*x)/(k^2 + 2)",     "cos(k*x)/(k^4 + k^2)"};
    for (size_t i = 0; i < MAY_COUNT(terms); i++) {
        assert_holds("assume(x, real); f = %s; S = sum(f, k, 1, inf); "
                     "gap(z) = abs(evalf(subs(S, x, z) + I) - I - "
                     "sum(subs(f, x, 1.0*z)*exp(-(k/40.0)^8), k, 1, 64)*1.0); "
                     "not has(S, k) and evalf(gap(3/2) + gap(-8)) < 1e-7",
                     terms[i]);
    }
    /* At a jump. */
    assert_holds("assume(x, real); S = [sum(sin(k*x)/k, k, 1, inf), "
                 "sum(k*sin(k*x)/(k^2 + 2), k, 1, inf)]; "
                 "subs(S, x, 0) == [0, 0] and subs(S, x, -2*pi) == [0, 0]");
}
END_TEST

START_TEST(sums_to_floors_agree_with_their_terms)
{
    static const char *const sums[][2] = {{"binomial(n, 2*k)", "floor(n/2)"},
                                          {"binomial(n - k, k)*2^k", "floor(n/2)"},
                                          {"k*binomial(n, 2*k + 1)", "ceil(n/2) - 1"},
                                          {"binomial(n, k)", "floor(n/2)"}};
    for (size_t i = 0; i < MAY_COUNT(sums); i++) {
        assert_holds(
            "assume(n, integer); f = %s; b = %s; S = sum(f, k, 0, b); gap = 0; "
            "for j in 0..7 { gap = gap + if(subs(b, n, j) < 0, 0, abs(expand(subs(S, n, j) - "
            "sum(subs(f, n, j), k, 0, subs(b, n, j))))) }; not has(S, b) and gap == 0",
            sums[i][0], sums[i][1]);
    }
    /* The bound is an integer for any real n. */
    assert_holds("subs(sum(binomial(n, 2*k), k, 0, floor(n/2)), n, 5/2) == 23/8");
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, fourier_series_agree_with_smoothed_sums);
    tcase_add_test(tests, sums_to_floors_agree_with_their_terms);
    tcase_add_test(tests, finite_ranges);
    tcase_add_test(tests, random_hypergeometric_terms);
    tcase_add_test(tests, endless_ranges);
    tcase_add_test(tests, forms_and_refusals);
    tcase_add_test(tests, a_high_degree);
    tcase_add_test(tests, certified_values);
    tcase_add_test(tests, lists_and_matrices);
}
