/* The parser and the printer. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "expr/assume/facts.h"
#include "support/expressions.h"

START_TEST(precedence_and_spellings)
{
    static const test_case_t cases[] = {
        {"-3^2-x^4", "-x^4 - 9"},
        {"y*-x/-2", "x*y/2"},
        {"2^-3*x", "x/8"},
        {"2**3**2", "512"},
        {"2^3!", "64"},
        {"-3!^2", "-36"},
        {"a/b/c*d", "a*d/(b*c)"},
        {"a - b - -c", "a - b + c"},
        {"diff(e^3*x, e) + E + i", "3*e^2*x + E + i"},
        {"PI + Pi + π", "3*pi"},
        {"{a, {}, [b = 1]}", "[a, [], [b = 1]]"},
        {"a = b", "(a = b)"},
        {"α_1 + f() # comment\n + ln(x)", "α_1 + log(x) + f()"},
        {"2 × x − y · z", "2*x - y*z"},
        {"(-2)^x*(1/3)^y*(2/3)^z", "(-2)^x*(2/3)^z*3^(-y)"},
        {"diff(f(x, y), x, 2) + diff(f(x^2), x)",
         "2*x*derivative(f(x^2), [1]) + diff(f(x, y), x, 2)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(errors_point_at_the_place)
{
    static const struct {
        const char *input;
        size_t line;
        size_t column;
        const char *cause;
    } cases[] = {
        {"x + * y", 1, 5, "expected a value, but found '*'"},
        {"α + 2x", 1, 6, "expected an operator, but found 'x'"},
        {"f(1,\r\n  2]", 2, 4, "')'"},
        {"(x + 1\n", 1, 7, "the text ends"},
        {"x²", 1, 2, "U+00B2"},
        {"x + \xe9", 1, 5, "UTF-8"},
        {"3!!", 1, 3, "'!'"},
        {"[1, ]", 1, 5, "a value"},
        {"", 1, 1, "a value"},
        {"1 + sin(x)/(y - y)", 1, 11, "division by zero"},
        {"1 + diff(x, 2)", 1, 5, "symbol"},
        {"sum(1/k +, k, 1, 3)", 1, 10, "a value"},
    };
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        ck_assert_ptr_null(may_parse_str(cases[i].input));
        const may_place_t place = may_error_place();
        ck_assert_msg(place.line == cases[i].line && place.column == cases[i].column &&
                          strstr(may_error_message(), cases[i].cause) != NULL,
                      "%s: %zu:%zu: %s", cases[i].input, place.line, place.column,
                      may_error_message());
    }
}
END_TEST

static void assert_reads_back(may_t x)
{
    char *text = may_get_string(x);
    assert_same(may_parse_str(text), x);
    free(text);
}

START_TEST(what_is_printed_reads_back)
{
    uint64_t seed = 40;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(getenv("MAY_TEST_LONG") ? 300000 : 2400); round++) {
        const may_t x = round % 20 == 0
                            ? test_random_sum(&seed, (int)(round / 20 % TEST_FAMILIES), 70)
                            : test_random_expression(&seed, 4, false);
        assert_reads_back(x);
        assert_reads_back(may_expand(x));
        assert_reads_back(round % 4 == 0 ? test_random_condition(&seed, 2).expression : x);
        const may_t others[] = {may_diff(x, may_set_str("x")),
                                may_replace(x, may_set_str("y"), test_parse("0.3*z - 1.5"))};
        assert_reads_back(others[round % 2] != NULL ? others[round % 2] : x);
        may_release(mark);
    }
}
END_TEST

START_TEST(a_polynomial_prints_as_its_terms_do)
{
    static const char *const inputs[] = {
        "expand((x - y + 1)^8)", "expand((x/2 - 1/y + 3/z^2 - 1)^5)",
        "expand((a_name_of_23_characters - f(x) - sin(x + 1)/(y + 1)/3 + 10^9*g(1, 2))^5)"};
    const may_t sum = test_parse(inputs[_i]);
    char *text = may_get_string(sum);
    const char *rest = text;
    for (size_t i = 0; i < may_nterms(sum); i++) {
        char *term = may_get_string(may_op(sum, i));
        const char *sign = i == 0 ? "" : *term == '-' ? " - " : " + ";
        const char *body = term + (i > 0 && *term == '-');
        ck_assert_mem_eq(rest, sign, strlen(sign));
        ck_assert_mem_eq(rest + strlen(sign), body, strlen(body));
        rest += strlen(sign) + strlen(body);
        free(term);
    }
    ck_assert_str_eq(rest, "");
    free(text);
}
END_TEST

START_TEST(texts_read_back)
{
    const may_t list = test_parse("[\"\", \"b # (\", \"a\\\"\\\\\\n α\"]");
    ck_assert_str_eq(may_get_text(may_op(list, 2)), "a\"\\\n α");
    ck_assert_int_gt(may_cmp(may_op(list, 1), may_op(list, 2)), 0);
    assert_reads_back(list);
    assert_fails("\"a\\t\"", MAY_ERROR_SYNTAX);
    assert_fails("\"a\nb\"", MAY_ERROR_SYNTAX);
    assert_fails("\"a\\", MAY_ERROR_SYNTAX);
    assert_fails("\"\xff\"", MAY_ERROR_SYNTAX);
    assert_fails("\"a\" + 1", MAY_ERROR_ARGUMENT);
    assert_fails("subs(expand((x + y + 1)^9), x, \"a\")", MAY_ERROR_ARGUMENT);
}
END_TEST

static char *nested(const char *opening, const char *closing, size_t depth)
{
    char *text = malloc(depth * (strlen(opening) + strlen(closing)) + 2);
    char *end = text;
    for (size_t i = 0; i <= 2 * depth; i++) {
        end = stpcpy(end, i < depth ? opening : i == depth ? "x" : closing);
    }
    return text;
}

static void *work_on_deep_input(void *unused)
{
    char *text = nested("sin(y + 2*", ")", may_testing.collect_always ? 300 : 4000);
    const may_t deep = test_parse(text);
    free(text);
    assert_reads_back(deep);
    const may_t z = may_set_str("z");
    const may_t x = may_set_str("x");
    assert_same(may_replace(may_replace(deep, x, z), z, x), deep);
    assert_same(may_conj(may_conj(deep)), deep);
    assert_same(may_indets(deep), test_parse("[x, y]"));
    return unused;
}

START_TEST(depth_never_overflows_a_small_stack)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    ck_assert_int_eq(pthread_create(&thread, &attributes, work_on_deep_input, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
#ifndef MAY_THREAD_SANITIZER /* whose own record of the call stack is shorter than the limit */
    char *text = nested("(", ")", 1000000);
    assert_fails(text, MAY_ERROR_LIMIT);
    free(text);
#endif
}
END_TEST

START_TEST(an_endless_text_is_refused)
{
    may_t x = may_set_str("x");
    for (int i = 0; i < 100; i++) {
        x = may_add(may_sin(x), may_cos(x));
    }
    ck_assert_ptr_null(may_get_string(x));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
}
END_TEST

START_TEST(short_sums_avoid_a_leading_minus)
{
    static const char *const texts[] = {"b^2 - 4*a*c",      "1 - x^2",
                                        "1 - x - x^2",      "1 - x^2 - y^2",
                                        "b^2 + c^2 - a^2",  "y - 2*x - 2",
                                        "x - x^3/6",        "1/x - x",
                                        "1 + I - x",        "y - I*x",
                                        "1.0 - x",          "1/2 - sqrt(5)/2",
                                        "c - x*(a + b)",    "x*sin(x) - cos(x) - 1",
                                        "1 - EulerGamma",   "-x - y",
                                        "-x - 1 + I",       "-x^2 + 2*x - 1",
                                        "-a*x^2 + b*x + c", "-a - b - c - d - e - f - g - h + 1"};
    for (size_t i = 0; i < MAY_COUNT(texts); i++) {
        ck_assert_str_eq(test_text(test_parse(texts[i])), texts[i]);
    }
    uint64_t seed = 5;
    for (size_t round = 0; round < test_rounds(300); round++) {
        const may_t x = may_expand(may_sub(test_random_expression(&seed, 2, true),
                                           test_random_expression(&seed, 2, true)));
        char *text = may_get_string(x);
        assert_same(test_parse(text), x);
        free(text);
    }
}
END_TEST

START_TEST(eulers_constant_has_a_name_that_stays_free)
{
    assert_same(test_parse("EulerGamma"), may_euler_gamma());
    assert_same(test_parse("-polygamma(0, 1)"), may_euler_gamma());
    assert_same(test_parse("floor(10^12*EulerGamma)"), test_parse("577215664901"));
    assert_same(test_script(NULL, "EulerGamma = 2; EulerGamma"), MAY_TWO);
    ck_assert(may_symbol_p(test_script(NULL, "declare(EulerGamma); EulerGamma")));
    ck_assert(may_facts(may_euler_gamma()) & MAY_BE_FRACTION);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, precedence_and_spellings);
    tcase_add_test(tests, errors_point_at_the_place);
    tcase_add_test(tests, what_is_printed_reads_back);
    tcase_add_loop_test(tests, a_polynomial_prints_as_its_terms_do, 0, 3);
    tcase_add_test(tests, texts_read_back);
    tcase_add_test(tests, depth_never_overflows_a_small_stack);
    tcase_add_test(tests, an_endless_text_is_refused);
    tcase_add_test(tests, short_sums_avoid_a_leading_minus);
    tcase_add_test(tests, eulers_constant_has_a_name_that_stays_free);
}
