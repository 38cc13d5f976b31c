/* What a binding for another language relies on: names, meanings, the table of commands, a parallel
 * loop, and the check for released values. */
#include <stdlib.h>

#include "support/expressions.h"

static const char *const odd_names[] = {"mass (kg)", "pi",  "and",    "true", "2x",   "a`b",  "`",
                                        "x'",        "x+1", "$\\%{}", "*/ y", "a\"b", "速 度"};

START_TEST(a_symbol_takes_any_name)
{
    const char *name = odd_names[_i];
    const may_t symbol = may_named_symbol(name);
    ck_assert(may_symbol_p(symbol));
    ck_assert_str_eq(may_get_bare_name(symbol), name);
    assert_same(may_set_str(may_get_name(symbol)), symbol);
    const may_t x = may_expand(may_pow_si(may_add(symbol, may_sin(symbol)), 2));
    assert_same(test_parse(test_text(x)), x);
    assert_same(may_replace(may_diff(x, symbol), symbol, may_set_si(1)),
                test_parse("2 + 2*cos(1) + 2*sin(1) + 2*sin(1)*cos(1)"));
    ck_assert_str_eq(may_get_bare_name(may_assume(symbol, MAY_IS_REAL)), name);
    size_t size = 0;
    void *bytes = may_save_bytes(&size, x);
    assert_same(may_load_bytes(bytes, size), x);
    free(bytes);
}
END_TEST

START_TEST(quoted_names_are_names_in_scripts)
{
    static const test_case_t cases[] = {{"`x` + x", "2*x"},
                                        {"`pi` - pi", "`pi` - pi"},
                                        {"`a b` = 3; `a b`^2", "9"},
                                        {"f(`t'`) = `t'`^2; f(3)", "9"},
                                        {"sum(`k 1`^2, `k 1`, 1, 3)", "14"},
                                        {"integrate(`a b`, `a b`)", "`a b`^2/2"},
                                        {"latex(`a_b %`)", "\"\\\\text{a\\\\_b \\\\%}\""},
                                        {"`a", "?"},
                                        {"``", "?"}};
    assert_scripts(cases, MAY_COUNT(cases));
    assert_same(may_named_symbol("x"), may_set_str("x"));
    static const char *const refused[] = {"", "a\nb", "\xff"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        ck_assert_ptr_null(may_named_symbol(refused[i]));
    }
}
END_TEST

START_TEST(an_unused_symbol_avoids_free_and_bound_names)
{
    assert_same(may_unused_symbol("t", test_parse("x")), test_parse("t1"));
    assert_same(
        may_unused_symbol("t", test_parse("[assume(t1, real), integrate(f(t2), t2, 0, 1), t4]")),
        test_parse("t3"));
    assert_same(may_unused_symbol("a ", test_parse("`a 1`")), test_parse("`a 2`"));
}
END_TEST

START_TEST(a_text_is_read_with_given_meanings)
{
    const may_t meanings = test_parse("[assume(x, positive), a = y + 1]");
    const may_t x = may_op(meanings, 0);
    assert_same(may_parse_with("sqrt(x^2) + a", "may", meanings), may_add(x, test_parse("y + 1")));
    assert_same(may_parse_with("Abs(x)**2", "sympy", x), may_mul(x, x));
    ck_assert_ptr_null(may_parse_with("x", "may", test_parse("[x, x = 1]")));
    ck_assert_ptr_null(may_parse_with("x", "may", test_parse("[2]")));
    ck_assert_ptr_null(may_parse_with("load(\"a\")", "may", x));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(assumptions_are_read_back)
{
    may_assumptions_t known;
    ck_assert_int_eq(may_get_assumptions(&known, test_parse("assume(1 < a <= pi)")), MAY_OK);
    ck_assert((known.properties & MAY_IS_POSITIVE) == MAY_IS_POSITIVE);
    ck_assert(known.lower == may_set_si(1) && known.lower_open);
    ck_assert(known.upper == may_pi() && !known.upper_open);
    ck_assert_int_eq(may_get_assumptions(&known, test_parse("x")), MAY_OK);
    ck_assert(known.properties == 0 && known.upper == may_inf());
    ck_assert_int_eq(may_get_assumptions(&known, may_pi()), MAY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(the_table_of_commands_says_what_calls_do)
{
    size_t met = 0;
    may_command_info_t info;
    for (size_t i = 0; i < may_command_count(); i++) {
        ck_assert_int_eq(may_command_info(&info, i), MAY_OK);
        ck_assert_msg(info.usage != NULL && info.help != NULL && info.fewest <= info.most, "%s",
                      info.name);
        ck_assert_msg(info.fewest == 0 || may_call(info.name, 0, NULL) == NULL, "%s", info.name);
        met += strcmp(info.name, "sin") == 0 && info.function && info.most == 1;
        met += strcmp(info.name, "sum") == 0 && !info.function && info.variable == 1;
        met += strcmp(info.name, "save") == 0 && info.uses_file;
        met += strcmp(info.name, "clear") == 0 && info.statement;
    }
    ck_assert_uint_eq(met, 4);
    ck_assert_int_eq(may_command_info(&info, may_command_count()), MAY_ERROR_ARGUMENT);
}
END_TEST

static void make_power(size_t index, void *data)
{
    ((may_t *)data)[index] = may_pow_si(may_set_str("x"), (long)index);
}

static void fail_late(size_t index, void *data)
{
    if (index >= *(const size_t *)data) {
        may_error_set(MAY_ERROR_ARGUMENT, "index %zu", index);
    }
}

START_TEST(a_loop_keeps_its_values_and_its_first_error)
{
    may_kernel_worker(test_worker_counts[_i], 0);
    may_t powers[100];
    ck_assert_int_eq(may_for(MAY_COUNT(powers), make_power, powers), MAY_OK);
    may_kernel_collect();
    assert_same(may_add_all(MAY_COUNT(powers), powers), test_parse("sum(x^k, k, 0, 99)"));
    size_t first = 37;
    ck_assert_int_eq(may_for(0, fail_late, NULL), MAY_OK);
    ck_assert_int_eq(may_for(100, fail_late, &first), MAY_ERROR_ARGUMENT);
    ck_assert_str_eq(may_error_message(), "index 37");
}
END_TEST

START_TEST(the_check_finds_released_values)
{
    may_kernel_check(true);
    may_mark_t mark;
    may_mark(mark);
    const may_t part = test_parse("sin(x)");
    const may_t lost = test_parse("cos(y)");
    const may_t pinned = may_pin(test_parse("tan(z)"));
    const may_t kept = may_keep(mark, may_exp(part));
    ck_assert_ptr_nonnull(may_add_all(3, (const may_t[]){part, kept, pinned}));
    ck_assert_ptr_null(may_mul(kept, lost));
    ck_assert_str_eq(may_error_message(), "may_mul was given a value that has been released");
    ck_assert_ptr_null(may_list(2, (const may_t[]){kept, lost}));
    ck_assert_ptr_null(may_pin(lost));
    may_kernel_check(false);
}
END_TEST

START_TEST(the_header_has_the_version_of_the_library)
{
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", MAY_VERSION_MAJOR, MAY_VERSION_MINOR,
             MAY_VERSION_PATCH);
    ck_assert_str_eq(text, may_version());
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, a_symbol_takes_any_name, 0, MAY_COUNT(odd_names));
    tcase_add_test(tests, quoted_names_are_names_in_scripts);
    tcase_add_test(tests, an_unused_symbol_avoids_free_and_bound_names);
    tcase_add_test(tests, a_text_is_read_with_given_meanings);
    tcase_add_test(tests, assumptions_are_read_back);
    tcase_add_test(tests, the_table_of_commands_says_what_calls_do);
    tcase_add_loop_test(tests, a_loop_keeps_its_values_and_its_first_error, 0, TEST_WORKER_CASES);
    tcase_add_test(tests, the_check_finds_released_values);
    tcase_add_test(tests, the_header_has_the_version_of_the_library);
}
