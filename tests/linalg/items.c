/* Arithmetic on equations, and functions of lists, matrices and equations. */
#include "expr/function/function.h"
#include "linalg/matrix.h"
#include "support/expressions.h"

START_TEST(arithmetic_goes_side_by_side)
{
    static const struct {
        const char *a;
        char sign;
        const char *b;
        const char *value;
    } cases[] = {{"2*x = 4", '/', "2", "x = 2"},
                 {"x + y = 3", '+', "x - y = 1", "2*x = 4"},
                 {"1", '-', "x = y", "1 - x = 1 - y"},
                 {"-1", '*', "x = 2", "-x = -2"},
                 {"sqrt(x) = 3", '^', "2", "x = 9"},
                 {"2", '^', "x = 3", "2^x = 8"},
                 {"a = b", '/', "c = d", "a/c = b/d"},
                 {"[[0, 1], [2, 0]]", '*', "[x, y] = [1, 3]", "[y, 2*x] = [3, 2]"},
                 {"[x = 1, y = 2]", '*', "[a, b]", "[a*x = a, b*y = 2*b]"},
                 {"[x = 1, y = 2]", '-', "1", "[x - 1 = 0, y - 1 = 1]"},
                 {"[[2, x]]", '/', "2", "[[1, x/2]]"},
                 {"x = 1", '/', "0", NULL},
                 {"x = 1", '+', "[1, 2]", NULL},
                 {"[x = 1]", '+', "[x = 1, y = 2]", NULL},
                 {"[[1, 2], [3, 4]]", '*', "[x = 1, y = 2]", NULL}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        const may_t value =
            may_matrix_operate(cases[i].sign, test_parse(cases[i].a), test_parse(cases[i].b));
        ck_assert_msg(value == (cases[i].value != NULL ? test_parse(cases[i].value) : NULL),
                      "case %zu", i);
        may_error_clear();
    }
}
END_TEST

START_TEST(every_function_goes_into_items)
{
    const may_t x = may_set_str("x");
    const may_t y = may_set_str("y");
    const may_t nest = test_parse("[[x, y = x], [], y]");
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        const may_function_t *function = may_functions[id];
        if (may_has_trait(function, MAY_TRAIT_FOLDS)) {
            continue;
        }
        const may_t other = test_parse("1/3");
        const may_t values[] = {test_call_of(id, x, other), test_call_of(id, y, other)};
        assert_same(test_call_of(id, nest, other),
                    may_replace_all(nest, 2, (may_t[]){x, y}, values));
    }
    static const test_case_t cases[] = {
        {"[mod([5, 6], 4), atan2([1, 0], [1, 1]), [1, 2, 3]!, max([1, 2]), log([4, 8], 2)]",
         "[[1, 2], [pi/4, 0], [1, 2, 6], 2, [2, 3]]"},
        {"[sqrt([[4, 9]]), map(sqrt, [[1, 4], [9, 0]])]", "[[[2, 3]], [[1, 2], [3, 0]]]"}};
    assert_cases(cases, MAY_COUNT(cases));
    static const char *const refused[] = {"mod([1, 2], [1, 2, 3])", "max([1, 2], [3, 4])",
                                          "sin([\"x\"])"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        assert_fails(refused[i], MAY_ERROR_ARGUMENT);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, arithmetic_goes_side_by_side);
    tcase_add_test(tests, every_function_goes_into_items);
}
