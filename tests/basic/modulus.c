/* Under a modulus each command computes with residues, refuses, or ignores it. */
#include <stdio.h>
#include <string.h>

#include "script/command.h"
#include "support/expressions.h"

static bool is_named(const char *names, const char *name)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(names, word) != NULL;
}

static may_t modulo(long modulus, const char *text)
{
    may_kernel_intmod(may_set_si(modulus));
    const may_t value = may_parse_str(text);
    assert_same(may_kernel_intmod(may_set_si(0)), may_set_si(modulus));
    return value;
}

START_TEST(every_command_has_its_way)
{
    size_t ignoring = 0;
    for (const may_command_t *const *table = may_script_command_tables; *table != NULL; table++) {
        for (const may_command_t *command = *table; command->name != NULL; command++) {
            const char *input = command->example.input;
            const may_t plain = may_parse_str(input);
            may_error_clear();
            if (is_named(" solve nroots nsolve solutions minpoly eigenvalues eigenvectors jordan "
                         "matfun cpartfrac ",
                         command->name)) {
                ck_assert_msg(plain != NULL && modulo(5, input) == NULL, "%s", input);
                ck_assert_ptr_nonnull(strstr(may_error_message(), "under a modulus"));
            } else if (strstr(command->usage, "modulus") != NULL ||
                       is_named(" expand degree ldegree coeff coeffs monomials collect rationalize "
                                "det charpoly ",
                                command->name)) {
                /* Their residues are checked with the polynomials and matrices. */
                modulo(5, input);
                ck_assert_ptr_null(strstr(may_error_message(), "cannot be used under"));
            } else if (plain != NULL && strstr(input, "expand(") == NULL) {
                ck_assert_msg(modulo(2, input) == plain, "%s", input);
                ignoring++;
            }
        }
    }
    ck_assert_uint_ge(ignoring, 50);
}
END_TEST

START_TEST(matrices_under_a_modulus)
{
    assert_same(modulo(5, "det([[1, 2], [3, 1]])"), may_set_si(0));
    assert_same(modulo(6, "charpoly([[4, 2], [y, 5]], x)"), test_parse("x^2 + 3*x - 2*y + 2"));
    assert_same(modulo(5, "det([[1/(x + 1), 2], [3, x + 6]])"), may_set_si(0));
    static const char *const refused[] = {"det([[1/5, 0], [0, 5]])", "[[1, 2], [3, 1]]^-1",
                                          "identity(2)/[[1, 2], [3, 1]]"};
    for (size_t i = 0; i < MAY_COUNT(refused); i++) {
        ck_assert_msg(modulo(5, refused[i]) == NULL, "%s", refused[i]);
    }
}
END_TEST

START_TEST(functions_do_as_their_commands)
{
    const may_t x = may_set_str("x");
    const may_t matrix = test_parse("[[1, 2], [3, 1]]");
    const may_t e = test_parse("(sin(5*x) + 5*x)^2/(x + 5)");
    const may_t exact[] = {may_simplify(may_expand(e)),
                           may_series(e, x, may_set_si(0), may_set_si(4)),
                           may_limit(may_div(e, may_mul(x, x)), x, may_set_si(0), MAY_BOTH_SIDES)};
    const may_t expanded = may_expand(e);
    may_kernel_intmod(may_set_si(5));
    assert_same(may_simplify(expanded), exact[0]);
    assert_same(may_series(e, x, may_set_si(0), may_set_si(4)), exact[1]);
    assert_same(may_limit(may_div(e, may_mul(x, x)), x, may_set_si(0), MAY_BOTH_SIDES), exact[2]);
    assert_same(may_det(matrix), may_set_si(0));
    assert_same(may_rank(matrix), may_set_si(1));
    assert_same(may_nullspace(matrix), test_parse("[[-2, 1]]"));
    ck_assert(may_inverse(matrix) == NULL && may_matrix_pow(matrix, may_set_si(-2)) == NULL &&
              may_solve(x, x) == NULL && may_nroots(x, x) == NULL);
    assert_same(may_kernel_intmod(may_set_si(0)), may_set_si(5));
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, every_command_has_its_way);
    tcase_add_test(tests, matrices_under_a_modulus);
    tcase_add_test(tests, functions_do_as_their_commands);
}
