/* Scope, statements, cases, rules and names. */
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"

START_TEST(a_name_means_its_innermost_local)
{
    static const test_case_t cases[] = {
        {"f = x^3 - 2; df(x) = diff(f, x); [df(3), df(y), df(x)]", "[27, 3*y^2, 3*x^2]"},
        {"area(f) = integrate(f, x, 0, 2); [area(x^3), area(y)]", "[4, 2*y]"},
        {"g(n) = sum(k*n, k, 1, 3); [g(2), sum(g(k), k, 1, 2), sum(g(k), k, 1, 10^6)]",
         "[12, 18, 3000003000000]"},
        {"g() = k; sum(g(), k, 1, 3)", "6"},
        {"g(f) { local x; integrate(f*x, x, 0, 2) }; g(x^2)", "2*x^2"},
        {"t = 5; g(x) { t = x + 1; t*t }; [g(2), t]", "[9, 5]"},
        {"inner() = t; outer(t) { t = t + 1; inner() }; outer(2)", "t"},
        {"k = 7; for k in 1..3 { s = k }; [k, s]", "[7, 3]"},
        {"k = 7; [seq(k, k, 1, 2), map(k^2, k, 2..3), select(k > 1, k, [1, k]), k]",
         "[[1, 2], [4, 9], [7], 7]"},
        {"seq(seq(i + j, j, 1, i), i, 1, 3)", "[[2], [3, 4], [4, 5, 6]]"},
        {"d(e, v) = diff(e, v); [d(y^3, y), d(q(t)^2, q(t))]", "[3*y^2, 2*q(t)]"},
        {"P(n, x) = diff((x^2 - 1)^n, x, n)/(2^n*n!); P(2, 1/2)", "-1/8"},
        {"g(x, y) = diff(x^2*y^3, [x, y]); g(2, 3)", "108"},
        {"g(x) = taylor(exp(x), x, 0, 2); g(2)", "5"},
        {"twice(f, x) = f(f(x)); h(x) = x + 2; [twice(h, 1), twice(sin, 0), twice(u, 0)]",
         "[5, 0, u(u(0))]"},
        {"L = [1]; g() { L[1] = 2; L }; g()", "?a function cannot change"},
        {"f(x) = x^2; diff(f, x)", "?f is a function"},
        {"f = x^2; f(2)", "?f holds an expression"},
        {"sum(gcd(k, 6), k, 1, n)", "?gcd needs the value of k"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(an_error_names_the_variable_that_has_a_value)
{
    static const char *const calls[] = {
        "diff(x^2, x)",       "solve(x^2 - 4, x)", "solve([x + y, x - y], [x, y])",
        "subs(x + y, x = 1)", "subs(x + y, x, 1)", "coeff(x^2, x, 2)",
        "collect(x*y, x)",    "degree(x^2, x)",    "partfrac(1/x, x)",
        "series(sin(x), x)",  "integrate(x, x)",   "jacobian([x*y], [x, y])",
        "assume(x, real)",    "nroots(x^2 - 2, x)"};
    for (size_t i = 0; i < MAY_COUNT(calls); i++) {
        char text[80];
        snprintf(text, sizeof text, "x = 3; %s", calls[i]);
        assert_scripts(&(test_case_t){text, "?x holds 3; clear(x) frees it"}, 1);
    }
    assert_scripts(&(test_case_t){"x = 3; clear(x); solve(x^2 - 4, x)", "[-2, 2]"}, 1);
}
END_TEST

START_TEST(statements_run_in_order)
{
    static const test_case_t cases[] = {
        {"s = 0; for k in 1..9 { if k == 2 { continue } else if k > 4 { break }; s = s + k }; s",
         "8"},
        {"s = 0; for k in 3..2 { s = 1 }; while false { s = 2 }; s", "0"},
        {"s = []; for k in 2^62 - 1..2^62 + 1 { s = append(s, k - 2^62) }; s", "[-1, 0, 1]"},
        {"f(n) { for k in 1..n { if k^2 > n { return k } }; 0 }; [f(1), f(17)]", "[0, 5]"},
        {"L = [1, 2]; M = L; L[1] = x; L = append(L, 3); [L, M]", "[[x, 2, 3], [1, 2]]"},
        {"A = [[1, 2], [3, 4]]; A[2, 1] = 0; A[1][2] = y; A", "[[1, y], [0, 4]]"},
        {"L = [1, 2]; for k in L { L = append(L, k) }; L", "[1, 2, 1, 2]"},
        {"f(L) { L[1] = 0; L }; M = [5, 6]; [f(M), M]", "[[0, 6], [5, 6]]"},
        {"assume(x, positive); f(y) = y; clear(x, f); [abs(x), f(1)]", "[abs(x), f(1)]"},
        {"for = 2; while = 3; for*while", "6"},
        {"L = [1]; L[2] = 0", "?past the end"},
        {"for k in 1..2 { k = 3 }", "?the variable of a loop"},
        {"while x > 0 { y = 1 }", "?neither proved nor refuted"},
        {"if true { break }", "?in a loop"},
        {"f(x) { y = x }; f(1) + 1", "?gives no value"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(cases_come_before_the_general_one)
{
    static const test_case_t cases[] = {
        {"F(n) = F(n - 1) + F(n - 2); F(0) = 0; F(1) = 1; F(300) == fibonacci(300)", "true"},
        {"C(n, 0) = 1; C(0, k) = 0; C(n, k) = C(n - 1, k) + C(n - 1, k - 1); C(40, 17) - "
         "binomial(40, 17)",
         "0"},
        {"f(0) = 1; f(x) = sin(x)/x; [f(0), f(y)]", "[1, piecewise(y == 0, 1, sin(y)/y)]"},
        {"f(0) = 1; f(0) = 2; [f(0), f(3)]", "[2, f(3)]"},
        {"for k in 1..20 { a(k) = k }; a(7)", "7"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

/* The values are large enough to be forgotten; the second recurrence then asks for old ones. */
START_TEST(recurrences_of_large_values_agree_with_loops)
{
    static const test_case_t cases[] = {
        {"c = 3^9000; T(0) = c; T(1) = c*x; T(n) = expand(2*x*T(n - 1) - T(n - 2))\n"
         "[subs(T(90), x, 1)/c, subs(T(90), x, 1/2)/c, subs(T(91), x, -1)/c]",
         "[1, 1, -1]"},
        {"c = 3^50000; a(0) = c; a(n) = a(n - 1) + a(floor(n/3))\n"
         "L = [1]; for n in 1..60 { L = append(L, L[n] + L[floor(n/3) + 1]) }; a(60)/c - L[61]",
         "0"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(rules_are_evaluated_after_they_match)
{
    static const test_case_t cases[] = {
        {"rewrite(F(x^3) + F(1/x), F(a_), integrate(a_, x))", "x^4/4 + log(x)"},
        {"R = (F(a_) = degree(a_, x)); rewrite([F(x^3), F(y)], R)", "[3, 0]"},
        {"h(n) = if(n > 1, n*h(n - 1), 1); rewrite(g(4) + g(3), g(n_), h(n_))", "30"},
        {"rewrite(g(1) + h(1), [g(a_) = h(a_), h(a_) = g(2*a_)])", "g(2) + h(1)"},
        {"rewriteall(f(5), [f(0) = 1, rule(f(n_), n_*f(n_ - 1), n_ > 0)])", "120"},
        {"rewrite(g(4, 6) + g(4, 9), g(a_, b_), 0, gcd(a_, b_) == 1)", "g(4, 6)"},
        {"rewrite(g(x, 1), g(a_, b_), 0, a_ > b_)", "g(x, 1)"},
        {"rewrite([f(), f(1, 2, 3)], f(a__), length([a__]))", "[0, 3]"},
        {"R = [S(a__) = max(a__, 0), T(a__) = min(a__)]; rewrite(S(-1, -2) + T(4, 3, 5), R)", "3"},
        {"rewriteall(f(2, 4, 1, 3), rule(f(p__, a_, b_, q__), -f(p__, b_, a_, q__), a_ > b_))",
         "-f(1, 2, 3, 4)"},
        {"rewriteall(f(1), [f(1) = f(2), f(2) = f(1)])", "?circle"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(other_names_are_read_or_refused)
{
    static const test_case_t cases[] = {
        {"[limit(arctan(x), x, oo), Abs(-2), Max(1, 2, 3), ceiling(1/2), ln(1), log10(100)]",
         "[pi/2, 2, 3, 1, 0, 2]"},
        {"\xc2\xb5 - \xce\xbc", "0"},
        {"oo = 3; Abs(x) = 1; [oo, Abs(-2)]", "[3, 1]"},
        {"[factor1(x), dgamma(x), sinc(x)]", "[factor1(x), dgamma(x), sinc(x)]"},
        {"declare(simplfy); simplfy(x)", "simplfy(x)"},
        {"intergate(x, x)", "?did you mean integrate"},
        {"Expand(x)", "?did you mean expand"},
        {"together(1/x + 1)", "?use normal"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

/* A sum is broken before or after its operators, with the indentation of a printer. */
START_TEST(a_wrapped_sum_is_read_whole)
{
    static const char *const breaks[][2] = {
        {"\n      ", " "}, {" ", "\n"}, {"\r\n   ", ""}, {" \\\n", " "}, {"\n\n\t", " "}};
    uint64_t seed = 3;
    for (size_t round = 0; round < test_rounds(60); round++) {
        const char *const *parts = breaks[round % MAY_COUNT(breaks)];
        const may_t sum = test_random_sum(&seed, (int)(round % TEST_EXACT_FAMILIES), 12);
        char *flat = may_get_string(sum);
        char *text = NULL;
        size_t size = 0;
        FILE *out = open_memstream(&text, &size);
        fputs("p = ", out);
        for (const char *at = flat; *at != '\0'; at++) {
            if (at[0] == ' ' && (at[1] == '+' || at[1] == '-') && test_below(&seed, 2) == 0) {
                fprintf(out, "%s%c%s", parts[0], at[1], parts[1]);
                at += 2;
            } else {
                fputc(*at, out);
            }
        }
        fputs("\np\n", out);
        fclose(out);
        ck_assert_msg(test_script(NULL, text) == sum, "%s: %s", text, may_error_message());
        free(text);
        free(flat);
    }
    static const test_case_t cases[] = {{"p = x^2\n+ y\n- z\np", "x^2 + y - z"},
                                        {"p = 123\\\n456\np", "123456"},
                                        {"p = 2\n-p", "-2"},
                                        {"p = x^2\n- y\np", "?"}};
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_name_means_its_innermost_local);
    tcase_add_test(tests, an_error_names_the_variable_that_has_a_value);
    tcase_add_test(tests, statements_run_in_order);
    tcase_add_test(tests, cases_come_before_the_general_one);
    tcase_add_test(tests, recurrences_of_large_values_agree_with_loops);
    tcase_add_test(tests, rules_are_evaluated_after_they_match);
    tcase_add_test(tests, other_names_are_read_or_refused);
    tcase_add_test(tests, a_wrapped_sum_is_read_whole);
}
