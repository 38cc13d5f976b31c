/* What the library does for a prompt: abbreviation, names, slips, and scripts seen from another
 * thread. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/expressions.h"

static void run(may_script_t script, const char *text)
{
    ck_assert_int_eq(may_script_run(script, text, strlen(text), NULL, NULL), MAY_OK);
}

START_TEST(a_short_text_is_whole)
{
    uint64_t seed = 5;
    for (size_t round = 0; round < test_rounds(100); round++) {
        const may_t x = round % 2 ? test_random_expression(&seed, 4, false)
                                  : test_random_sum(&seed, (int)(round / 2 % TEST_FAMILIES), 40);
        char *full = may_get_string(x);
        for (size_t bytes = strlen(full) + 40; bytes > 0; bytes /= 3) {
            bool whole = false;
            char *brief = may_get_brief(x, bytes, &whole);
            ck_assert(whole == (strcmp(brief, full) == 0));
            ck_assert(whole || (bytes < strlen(full) + 40 && strchr(brief, '<') != NULL));
            free(brief);
        }
        free(full);
    }
}
END_TEST

START_TEST(what_is_left_out_is_counted)
{
    static const test_case_t cases[] = {
        {"sum(x^k, k, 0, 99)", "x^99 + x^98 + x^97 + x^96 + x^95 + x^94 + x^93 + x^92 + x^91 + "
                               "x^90 + <89 terms> + 1"},
        {"series(1/(1 - x), x, 0, 100)", "1 + x + x^2 + x^3 + x^4 + x^5 + x^6 + x^7 + x^8 + x^9 + "
                                         "x^10 + x^11 + <87 terms> + x^99 + O(x^100)"},
        {"-10^500", "-<about 1.0000000e500>"},
        {"(10^500 - 1)*x/7^1000", "<about 1.0000000e500>*x/<about 1.2532566e845>"},
        {"evalf(pi, 500)", "<about 3.1415926535897932384626433832795028841971693993751>"},
        {"[10^20, 10^20, 10^20, 4, 5, 6, 7]",
         "[100000000000000000000, 100000000000000000000, 100000000000000000000, <3 items>, 7]"}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        bool whole = true;
        char *brief = may_get_brief(test_parse(cases[i].input), 64, &whole);
        ck_assert_str_eq(brief, cases[i].output);
        ck_assert(!whole);
        free(brief);
    }
}
END_TEST

/* Written out, each of these has over 2^100 parts. */
START_TEST(abbreviation_does_not_visit_the_rest)
{
    may_t shared[] = {test_parse("α"), test_parse("x"), test_parse("y")};
    for (int depth = 0; depth < 100; depth++) {
        shared[0] = may_call("f", 2, (const may_t[]){shared[0], shared[0]});
        shared[1] = may_list(4, (const may_t[]){shared[1], shared[1], shared[1], shared[1]});
        shared[2] = may_add(may_call("f", 1, &shared[2]), may_call("g", 1, &shared[2]));
    }
    for (size_t i = 0; i < MAY_COUNT(shared); i++) {
        bool whole = true;
        char *brief = may_get_brief(shared[i], 300, &whole);
        ck_assert(brief != NULL && !whole && strlen(brief) < 2000);
        ck_assert_int_eq(may_error_code(), MAY_OK);
        free(brief);
    }
}
END_TEST

START_TEST(names_and_slips)
{
    may_script_t script = may_script_new();
    run(script, "b = 1; a = 2; b(x) = x; hermite(n) = n; expant(x) = x");
    ck_assert_str_eq(test_text(may_script_names(script, MAY_NAMES_VARIABLES | MAY_NAMES_FUNCTIONS)),
                     "[\"a\", \"b\", \"expant\", \"hermite\"]");
    const may_t all = may_script_names(script, MAY_NAMES_BUILT_IN);
    ck_assert_uint_gt(may_nops(all), 100);
    for (size_t i = 1; i < may_nops(all); i++) {
        ck_assert_str_lt(may_get_text(may_op(all, i - 1)), may_get_text(may_op(all, i)));
    }
    static const test_case_t cases[] = {
        {"expnad(x) + expnad(y)", "[\"expnad\" = \"expand\"]"},
        {"Sin(facotr (x))", "[\"facotr\" = \"factor\"]"},
        {"arcsin(x) + Gamma(x)", "[\"Gamma\" = \"gamma\"]"},
        {"hermit(2)", "[\"hermit\" = \"hermite\"]"},
        {"f(x) + g(x) + fx(x) + foo(x) + phi(x) + velocity(t) + ln(x)", "[]"},
        {"expant(x) + expnad + \"expnad(\" # expnad(x)", "[]"}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        ck_assert_str_eq(
            test_text(may_script_slips(script, cases[i].input, strlen(cases[i].input))),
            cases[i].output);
    }
    may_script_free(script);
}
END_TEST

static bool take_value(may_t value, void *out)
{
    return may_get_si(out, value) == MAY_OK;
}

static long value_in(may_script_t script, const char *text)
{
    long value = -1;
    ck_assert_int_eq(may_script_run(script, text, strlen(text), take_value, &value), MAY_OK);
    return value;
}

static bool check_place(may_t value, void *script)
{
    const may_place_t place = may_script_place(script);
    return may_one_p(value) && place.line == 2 && place.column == 8 && place.offset == 13;
}

static void *count_up(void *script)
{
    for (size_t i = 0; i < test_rounds(300); i++) {
        char text[80];
        snprintf(text, sizeof text, "a = a + 2^70; b = a; v%zu = a; f(x) = x; a", i);
        may_script_run(script, text, strlen(text), NULL, NULL);
    }
    return NULL;
}

START_TEST(a_running_script_can_be_copied)
{
    may_script_t script = may_script_new();
    static const char start[] = "a = 0\nb = 0; 1";
    ck_assert_int_eq(may_script_run(script, start, strlen(start), check_place, script), MAY_OK);
    ck_assert_uint_eq(may_script_place(script).line, 0);
    run(script, "f(x) = x");
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, count_up, script), 0);
    for (size_t i = 0; i < test_rounds(100); i++) {
        may_script_t copy = may_script_copy(script);
        const long ahead = value_in(copy, "f(a - b)/2^70 + 0*%");
        ck_assert(ahead == 0 || ahead == 1);
        run(copy, "a = -1");
        may_script_free(copy);
    }
    pthread_join(thread, NULL);
    ck_assert_int_eq(value_in(script, "a/2^70"), (long)test_rounds(300));
    may_script_free(script);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_short_text_is_whole);
    tcase_add_test(tests, what_is_left_out_is_counted);
    tcase_add_test(tests, abbreviation_does_not_visit_the_rest);
    tcase_add_test(tests, names_and_slips);
    tcase_add_test(tests, a_running_script_can_be_copied);
}
