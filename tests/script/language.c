/* Conditions, lists, recursion, and the advice in syntax errors. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"

START_TEST(comparisons_are_proved_or_stay)
{
    static const test_case_t cases[] = {
        {"[3!=6, 3!==6, n! = 6, 1≤1, 1≠1]", "[true, true, gamma(n + 1) = 6, true, false]"},
        {"[0 < 1 < 2, 0 < 2 < 1, 2 < 1 < 1/0]", "[true, false, false]"},
        {"[true or 1/0, false and 1/0, true or false and false]", "[true, false, true]"},
        {"[not 1 < 2, not not true, not false and false]", "[false, true, false]"},
        {"1 < 2 and\n 2 <\n 3", "true"},
        {"[0.1 == 1/10, 0.5 == 1/2, pi + 1.0 > 4.141592653589793]", "[false, true, true]"},
        {"exp(pi*sqrt(163)) < 640320^3 + 744", "true"},
        {"sqrt(2) + sqrt(3) >= sqrt(5 + 2*sqrt(6))", "true"},
        {"[sin(x)^2 + cos(x)^2 == 1, (x + 1)^2 == x^2 + 2*x]", "[true, false]"},
        {"[-inf < inf, inf <= inf, pi > inf, I != 0]", "[true, true, false, true]"},
        {"[[1, x] == [2, y], [] == [0], \"a\" == \"b\", isprime(4) == true, [1.0] == [1]]",
         "[false, false, false, false, true]"},
        {"assume(n, positive, integer); [n >= 1, n == 0, n^2 - 2*n + 1 < 0]",
         "[true, false, false]"},
        {"assume(n, positive, integer); n > 1", "n > 1"},
        {"solve(n!=6, n)", "?n! = a"},
        {"[x == y, [1, x] != [1, y], x^2 >= 0]", "[x == y, x != y, x^2 >= 0]"},
        {"ROOTOF(2, 2, x) > 0", "ROOTOF(2, 2, x) > 0"},
        {"(1 < 2) + 1", "?a condition cannot stand"},
        {"I <= I", "?only real values"},
        {"sqrt(-2) + 1 > sqrt(-2)", "?only real values"},
        {"[1] < [2]", "?a list"},
        {"true and 1", "?a condition is true or false"},
        {"true or 1 +", "?expected a value"},
        {"[if(false, 1/0, true, 2, 1/0), if(false, 1, false, 2, 3)]", "[2, 3]"},
        {"if(x = 0, 1, 2)", "?a == b compares"},
        {"if(is(x, real), 1, 2)", "?unknown"},
        {"if(true, 1)", "?if is called as"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
    ck_assert_ptr_null(may_set_str("and"));
}
END_TEST

START_TEST(comparisons_agree_with_doubles)
{
    uint64_t seed = 7;
    for (size_t round = 0; round < test_rounds(200); round++) {
        const int n[] = {(int)test_below(&seed, 20), (int)test_below(&seed, 20),
                         (int)test_below(&seed, 60)};
        const double difference = sqrt(n[0]) + sqrt(n[1]) - sqrt(n[2]);
        const int sign = (difference > 1e-9) - (difference < -1e-9);
        char text[200];
        snprintf(text, sizeof text,
                 "a = sqrt(%d) + sqrt(%d); b = sqrt(%d);"
                 "map(if(c, 1, 0), c, [a < b, a <= b, a == b, a != b, a >= b, a > b])",
                 n[0], n[1], n[2]);
        ck_assert_str_eq(test_text(test_script(NULL, text)), sign < 0    ? "[1, 1, 0, 1, 0, 0]"
                                                             : sign == 0 ? "[0, 1, 1, 0, 1, 0]"
                                                                         : "[0, 0, 0, 1, 1, 1]");
    }
}
END_TEST

START_TEST(lists_are_made_and_picked_from)
{
    static const test_case_t cases[] = {
        {"[(1..3), 5..6, (2..1), -1..1 - 1]", "[[1, 2, 3], 5, 6, [], -1, 0]"},
        {"A = [[1, 2], [3, 4]]; [A[2], A[1, 2], A[2][1], A[1..2, 2], -A[2, 1]!^2]",
         "[[3, 4], 2, 3, [2, 4], -36]"},
        {"L = [a, b, c]; [L[2..3], L[[3, 1]], L[3..2], sum(L[k]^k, k, 1, 2)]",
         "[[b, c], [c, a], [], b^2 + a]"},
        {"[1][0]", "?count from 1"},
        {"[1][2^70]", "?past the end"},
        {"[1][k]", "?an integer"},
        {"[1][1, 1]", "?only a list"},
        {"1...5", "?two dots"},
        {"1..n", "?integers"},
        {"1..10^20", "?at most"},
        {"f(x) = x^2; [map(f, 1..2), map(g, [1]), map(cos, [0]), map(factor, [x^2 - x])]",
         "[[1, 4], [g(1)], [1], [x*(x - 1)]]"},
        {"t = x^3; map([t, x], x, [x + 1, 2])", "[[(x + 1)^3, x + 1], [8, 2]]"},
        {"x = 7; map(map(2*x, x, r), r, [[1], [2, 3]])", "[[2], [4, 6]]"},
        {"length = 2; map(length, [[], [1]])", "[0, 1]"},
        {"twice(f, x) = f(f(x)); f(x) = 0; g(x) = x + 1; [twice(g, 1), twice(h, 1)]",
         "[3, h(h(1))]"},
        {"g(x) = x(x + 1); g(2)", "?x*(...)"},
        {"map(x^2, [1])", "?its variable"},
        {"select(k, k, [1])", "?true or false"},
        {"[length(seq(x, x, 0, 0.3, 0.1)), seq(cos(t), t, pi, 0, -pi/2), seq(k, k, n, n + 1)]",
         "[4, [-1, 0, 1], [n, n + 1]]"},
        {"sort([2, x])", "?neither proved"},
        {"s(x) = taylor(exp(x), x, 0, 2); l(x) = limit(sin(x)/x, x, 0); [s(2), l(2)]", "[5, 1]"},
        {"F(x) = integrate(x^2, x); F(2)", "8/3"},
        {"S(n) = sum(k*n, k, 1, 3); sum(S(k), k, 1, 10^6)", "3000003000000"},
        {"sum(gcd(k, 6), k, 1, n)", "?gcd needs the value of k"},
        {"f(k) = numer(k/2); product(f(k), k, 1, n)", "?numer needs the value of k"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
    const may_t x[] = {test_parse("x^2"), test_parse("x"), test_parse("1"), test_parse("3")};
    assert_same(may_call("seq", 4, x), test_parse("[1, 4, 9]"));
    const may_t y[] = {test_parse("isprime"), test_parse("1..5")};
    assert_same(may_call("select", 2, y), test_parse("[2, 3, 5]"));
    const may_t z[] = {test_parse("false"), x[0], test_parse("true"), x[1], x[2]};
    assert_same(may_call("if", 5, z), x[1]);
    assert_same(may_call("if", 3, z), z[2]);
}
END_TEST

START_TEST(recurrences_take_linear_time)
{
    const unsigned long n = may_testing.collect_always ? 60 : 1000;
    char text[300];
    mpz_t fibonacci;
    mpz_init(fibonacci);
    mpz_fib_ui(fibonacci, n + 2);
    snprintf(text, sizeof text,
             "F(n) = if(n < 2, n, F(n - 1) + F(n - 2)); [F(%lu), 1 + sum(F(k), k, 1, %lu)]", n + 2,
             n);
    const may_t values = test_script(NULL, text);
    assert_same(may_op(values, 0), may_set_z(fibonacci));
    assert_same(may_op(values, 1), may_set_z(fibonacci));
    mpz_clear(fibonacci);
    static const test_case_t cases[] = {
        {"H(n) = if(n == 0, 1, n == 1, 2*x, 2*x*H(n - 1) - 2*(n - 1)*H(n - 2)); h = expand(H(60));"
         "[expand(diff(h, x, 2) - 2*x*diff(h, x) + 120*h), coeff(h, x, 60)/2^60]",
         "[0, 1]"},
        {"T(n, x) = if(n < 2, x^n, expand(2*x*T(n - 1, x) - T(n - 2, x)));"
         "[T(5, T(12, y)) == T(60, y), T(100, 1/2)]",
         "[true, -1/2]"},
        {"C(n) = if(n == 0, 1, sum(C(k)*C(n - 1 - k), k, 0, n - 1)); binomial(80, 40)/C(40)", "41"},
        {"e(n) = n == 0 or o(n - 1); o(n) = n != 0 and e(n - 1); map(e, [40, 41])",
         "[true, false]"},
        {"f(n) = if(n == 0, a, f(n - 1)); a = 1; b = f(3); a = 2; [b, f(3)]", "[1, 2]"},
        {"f(n) = if(n < 0, 0, f(n)); f(1)", "?its own value"},
        {"f(x) = f(x^2 + 1); f(2)", "?it needs a case"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(slips_get_advice)
{
    static const test_case_t cases[] = {
        {"1 + 2x", "?write 2*x"},
        {"2(x + 1)", "?write 2*(...)"},
        {"[x y]", "?write x*y"},
        {"3sin(x)", "?write 3*sin(...)"},
        {"(a)(b)", "?write (...)*(...)"},
        {"sin x", "?write sin(x)"},
        {"f(x) = x; f 2", "?write f(2)"},
        {"diff x", "?write diff(e, x"},
        {"sin^2(x)", "?write sin(...)^2"},
        {"a mod b", "?write mod(a, b)"},
        {"5 % 2", "?mod(a, b)"},
        {"a => b", "?write >="},
        {"a && b", "?write 'and'"},
        {"x⁻¹² + 1", "?write ^-12"},
        {"xⁿ⁺⁴", "?write ^(n+4)"},
        {"help(“sin”)", "?straight quotes"},
        {"a – b", "?write - to subtract"},
        {"a＋b", "?form of '+'"},
        {"a\xe2\x81\xa2 b", "?invisible character U+2062"},
        {"6 ÷ 3", "2"},
    };
    assert_scripts(cases, MAY_COUNT(cases));
}
END_TEST

static may_t run_nested(const char *opening, const char *core, const char *closing, size_t depth)
{
    char *text = malloc(depth * (strlen(opening) + strlen(closing)) + strlen(core) + 1);
    char *end = text;
    for (size_t i = 0; i <= 2 * depth; i++) {
        end = stpcpy(end, i < depth ? opening : i == depth ? core : closing);
    }
    const may_t value = test_script(NULL, text);
    free(text);
    return value;
}

/* At full depth, quadratic time would take hours. */
START_TEST(any_depth_is_handled_or_refused)
{
    static const struct {
        const char *opening;
        const char *core;
        const char *closing;
        const char *value; /* at any depth below the limit that is even */
        size_t limit;
    } nests[] = {{"-", "x", "", "x", 0},
                 {"not ", "true", "", "true", 0},
                 {"", "[1]", "[1..1]", "[1]", 0},
                 {"", "true", " and 1 < 2", "true", 0},
                 {"1^", "x", "", "1", 100000},
                 {"[1][", "1", "]", "1", 100000},
                 {"abs(", "1", ")", "1", 100000},
                 {"if(true, ", "x", ", 0)", "x", 100000},
                 {"if(false, ", "x", ", 0)", "0", 100000},
                 {"map(abs, ", "[1]", ")", "[1]", 100000},
                 {"sum(k, k, 1, ", "1", ")", "1", 100000},
                 {"sum(", "x", ", k, 1, 1)", "x", 1000}};
    const bool full = getenv("MAY_TEST_LONG") != NULL;
    const size_t limit = nests[_i].limit;
    const size_t depth = may_testing.collect_always              ? 100
                         : limit == 1000 || (full && limit != 0) ? limit - 4
                         : full                                  ? 1000000
                                                                 : 3000;
    assert_same(run_nested(nests[_i].opening, nests[_i].core, nests[_i].closing, depth),
                test_parse(nests[_i].value));
    if (limit != 0 && (full || (limit == 1000 && !may_testing.collect_always))) {
        ck_assert_ptr_null(run_nested(nests[_i].opening, nests[_i].core, nests[_i].closing,
                                      full ? 1000000 : limit + 1));
        ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
    }
}
END_TEST

#ifndef MAY_THREAD_SANITIZER /* whose own record of the call stack is shorter than the limit */
START_TEST(endless_recursion_is_an_error)
{
    may_testing.collect_always = false;
    assert_scripts(&(test_case_t){"f(n) = if(n == 0, 1, n*f(n - 1)); f(-1)",
                                  "?f is called more than 20000 deep"},
                   1);
}
END_TEST
#endif

void test_suite(TCase *tests)
{
    tcase_add_test(tests, comparisons_are_proved_or_stay);
    tcase_add_test(tests, comparisons_agree_with_doubles);
    tcase_add_test(tests, lists_are_made_and_picked_from);
    tcase_add_test(tests, recurrences_take_linear_time);
    tcase_add_test(tests, slips_get_advice);
    tcase_add_loop_test(tests, any_depth_is_handled_or_refused, 0, 12);
#ifndef MAY_THREAD_SANITIZER
    tcase_add_test(tests, endless_recursion_is_an_error);
#endif
}
