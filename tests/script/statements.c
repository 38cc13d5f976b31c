/* Scripts: definitions, scopes and line structure. */
#include <string.h>

#include "script/command.h"
#include "support/expressions.h"
#include "support/folder.h"

static bool append(may_t value, void *shown)
{
    const size_t used = strlen(shown);
    snprintf((char *)shown + used, 400 - used, "%s|", test_text(value));
    return true;
}

START_TEST(scripts_show_their_results)
{
    static const test_case_t cases[] = {
        {"a = 2; b := a^3\nb + 1; %*2", "9|18|"},
        {"x = x + 1; x = x^2; x", "(x + 1)^2|"},
        {"1 +\n\n# why\n 2\n-3\n[4,\n5]", "3|-3|[4, 5]|"},
        {"\xef\xbb\xbf"
         "a =\r\n\t1 # one\r\na\r-a",
         "1|-1|"},
        {"f(x, y) = x - y; f(y, x); g() = 7; g()", "y - x|7|"},
        {"x = 5; p(n) = expand((y + 1)^n); p(2); x", "y^2 + 2*y + 1|5|"},
        {"f(x) = x^3; g(x) = diff(f(x), x); g(2); g(t); g(x^2)", "12|3*t^2|3*x^4|"},
        {"g(x, y) = diff(x^2*y, x); g(3, x)", "6*x|"},
        {"d(e, v) = diff(e, v); d(y^2, y)", "2*y|"},
        {"k = 9; sum(k, k, 1, k); k", "45|9|"},
        {"t = k^2; sum(t, k, 1, 3); sum(expand(t), k, 1, 3)", "14|14|"},
        {"h(n) = sum(1/k, k, 1, n); sum(h(k), k, 1, 3)", "13/3|"},
        {"x = 1; ROOTOF(2, x + 1, x)^2", "ROOTOF(2, x + 1, x) + 1|"},
        {"gamma = 3; gamma(gamma); f(x) = 1; f(x) = 2; f(0)", "2|2|"},
        {"1; 1/0; 2", "1|1:5: division by zero"},
        {"f(x) = 1/x\n\n2 + f(0)", "3:5: division by zero"},
        {"f(x) = x; f(1, 2)", "1:11: f is defined with 1 argument"},
        {"f(x) = x +* 1", "1:11: expected a value, but found '*'"},
        {"f(x, x) = 1", "1:1: parameters are distinct names"},
        {"sin(x) = 1", "1:1: sin is built in, and cannot be defined"},
        {"pi = 3", "1:1: pi is a constant, and cannot be defined"},
        {"x + 1 = 2", "1:7: only a name, L[i] or f(x, y) can be defined; write a "
                      "comparison with ==, and an equation in brackets"},
        {"%", "1:1: there is no last result for % to stand for"},
    };
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        char shown[800] = "";
        may_script_t script = may_script_new();
        if (may_script_run(script, cases[i].input, strlen(cases[i].input), append, shown) !=
            MAY_OK) {
            sprintf(shown + strlen(shown), "%zu:%zu: %s", may_error_place().line,
                    may_error_place().column, may_error_message());
        }
        ck_assert_str_eq(shown, cases[i].output);
        may_script_free(script);
        may_kernel_collect();
        ck_assert_uint_eq(may_kernel_stats().live_nodes, 0);
    }
}
END_TEST

START_TEST(an_error_keeps_the_definitions)
{
    char shown[400] = "";
    may_script_t script = may_script_new();
    ck_assert_int_eq(may_script_run(script, "a = 1; a = 1/0", 14, append, shown),
                     MAY_ERROR_DIVISION);
    ck_assert_int_eq(may_script_run(script, "a = 2 3", 7, append, shown), MAY_ERROR_SYNTAX);
    ck_assert_int_eq(may_script_run(script, "a; ignored", 1, append, shown), MAY_OK);
    ck_assert_str_eq(shown, "1|");
    may_script_free(script);
}
END_TEST

START_TEST(lines_continue_in_brackets_and_after_operators)
{
    static const char *const lines[] = {"f(1,\n", "# )\n",  "2) *\n", "\n",
                                        "3\n",    "a :=\n", "1 # +\n"};
    may_continuation_t state = {0};
    for (size_t i = 0; i < MAY_COUNT(lines); i++) {
        ck_assert(may_script_continues_p(&state, lines[i], strlen(lines[i])) == (i != 4 && i != 6));
    }
}
END_TEST

static void check_help(const char *name, may_example_t example)
{
    const may_t value = test_script(NULL, example.input);
    ck_assert_msg(value != NULL, "%s: %s", example.input, may_error_message());
    ck_assert_str_eq(test_text(value), example.value != NULL ? example.value : test_text(value));
    const may_t symbol = may_set_str(name);
    ck_assert_ptr_nonnull(strstr(may_get_text(may_call("help", 1, &symbol)), example.input));
    ck_assert_ptr_nonnull(strstr(may_get_text(may_call("help", 0, NULL)), name));
}

START_TEST(a_call_by_number_is_that_by_name)
{
    const may_t arguments[] = {may_parse_str("x^2 + 1"), may_set_str("x"), may_set_si(2)};
    may_command_info_t info;
    for (size_t index = 0; may_command_info(&info, index) == MAY_OK; index++) {
        for (size_t count = 0; count <= MAY_COUNT(arguments); count++) {
            ck_assert_msg(may_command_call(index, count, arguments) ==
                              may_call(info.name, count, arguments),
                          "%s with %zu", info.name, count);
            may_error_clear();
        }
    }
    ck_assert_ptr_null(may_command_call(may_command_count(), 1, arguments));
    ck_assert_ptr_eq(may_call_undefined(arguments[1], 1, arguments), may_call("x", 1, arguments));
    const may_t yielding = may_call_undefined(may_set_str("digits"), 1, arguments + 2);
    ck_assert_int_eq(may_kind(yielding), MAY_FUNCTION);
    ck_assert_ptr_null(may_call_undefined(may_set_str("erfc"), 1, arguments));
    ck_assert_ptr_null(may_call_undefined(may_set_str("expand"), 1, arguments));
}
END_TEST

START_TEST(every_example_of_the_help_is_right)
{
    for (const may_command_t *const *table = may_script_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            ck_assert_ptr_eq(may_script_find_command(command->name), command);
            check_help(command->name, command->example);
        }
    }
    for (size_t id = 0; id < MAY_FUNCTION_NAMES; id++) {
        ck_assert_ptr_null(may_script_find_command(may_functions[id]->name));
        check_help(may_functions[id]->name, may_functions[id]->example);
    }
    assert_fails("help(no_such_thing)", MAY_ERROR_ARGUMENT);
    ck_assert_ptr_null(may_parse_str("help(expnad)"));
    ck_assert_ptr_nonnull(strstr(may_error_message(), "did you mean expand?"));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_test(tests, a_call_by_number_is_that_by_name);
    tcase_add_test(tests, every_example_of_the_help_is_right);
    tcase_add_test(tests, scripts_show_their_results);
    tcase_add_test(tests, an_error_keeps_the_definitions);
    tcase_add_test(tests, lines_continue_in_brackets_and_after_operators);
}
