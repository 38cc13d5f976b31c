/* What is written for other systems: its very text, and that it reads back. peers.py gives it to
 * the systems themselves. */
#include <stdlib.h>
#include <string.h>

#include "exchange/exchange.h"
#include "expr/function/function.h"
#include "support/expressions.h"

START_TEST(texts_are_as_expected)
{
    /* In the order of the syntaxes; NULL where it is refused. */
    /* clang-format off */
    static const char *const cases[][MAY_SYNTAXES] = {
        {"I*pi*exp(1)/x^2", "I*pi*E/x**2", "I*Pi*E/x^2", "I*Pi*exp(1)/x^2", "%i*%pi*%e/x^2", "i_*pi_*exp(1)/x^2"},
        {"atan2(y, x)", "atan2(y, x)", "ArcTan[x, y]", "arctan(y, x)", "atan2(y, x)", "atan2_(y, x)"},
        {"acot(x + 1)^2", "acot(x + 1)**2", "ArcCot[x + 1]^2", "arctan(1/(x + 1))^2", "acot(x + 1)^2", "acot(x + 1)^2"},
        {"polygamma(1, x)", "polygamma(1, x)", "PolyGamma[1, x]", "Psi(1, x)", "psi[1](x)", "polygamma(1, x)"},
        {"(-1)^(1/3)", "(-1)**(1/3)", "(-1)^(1/3)", "(-1)^(1/3)", "exp(%i*%pi*(1/3))", "(-1)^(1/3)"},
        {"1e-30", "1.0e-30", "1.0*^-30", "1.0e-30", "1.0e-30", NULL},
        {"1.5p70", "Float(\"1.5\", precision=70)", "1.5`21.07", "1.50000000000000000000", "1.50000000000000000000b0", NULL},
        {"-inf", "-oo", "-Infinity", "-infinity", "-inf", NULL},
        {"E*N", "Symbol('E')*Symbol('N')", "Global`E*Global`N", "E*N", "E*N", "E*N"},
        {"gamma^2", "Symbol('gamma')**2", "gamma^2", NULL, "gamma^2", "gamma^2"},
        {"a_1 + α", "a_1 + Symbol('α')", "a$1 + \\[Alpha]", "a_1 + `α`", "a_1 + α", "[a_1] + [α]"},
        {"then", "then", "then", NULL, NULL, "then"},
        {"beta(x)", "Function('beta')(x)", "beta[x]", "beta(x)", NULL, "beta(x)"},
        {"Gamma(x)", "Gamma(x)", "Global`Gamma[x]", "Gamma(x)", "Gamma(x)", "[Gamma](x)"},
        {"[[1, x]]", "Matrix([[1, x]])", "{{1, x}}", "Matrix([[1, x]])", "matrix([1, x])", NULL},
        {"[[x = 1]]", "[[Eq(x, 1)]]", "{{x == 1}}", "[[x = 1]]", "[[x = 1]]", NULL},
        {"x < 1 and y != 2", "(x < 1) & Ne(y, 2)", "x < 1 && y != 2", "x < 1 and y <> 2", "x < 1 and notequal(y, 2)", NULL},
        {"piecewise(x < 0, 1)", "Piecewise((1, x < 0), (nan, True))", "Piecewise[{{1, x < 0}}, Indeterminate]",
         "piecewise(x < 0, 1, undefined)", "(if x < 0 then 1 else und)", NULL},
        {"diff(f(x), x, 2)", "Derivative(f(x), (x, 2))", "Derivative[2][f][x]", "diff(f(x), x $ 2)", "'diff(f(x), x, 2)", NULL},
        {"limit(f(x), x, 0, 1)", "Limit(f(x), x, 0, dir='+')", "Limit[f[x], x -> 0, Direction -> -1]",
         "limit(f(x), x = 0, right)", "'limit(f(x), x, 0, plus)", NULL},
        {"1 + O(x^2)", "1 + O(x**2, (x, 0))", "1 + O[x]^2", "1 + O(x^2)", NULL, NULL},
        {"ROOTOF(3, 2, x, 1)", "CRootOf(x**3 - 2, 1)", "Root[#1^3 - 2 &, 2]", "RootOf(_Z^3 - 2, index = 3)", NULL, NULL},
        {"ROOTOF(3, a, x)", NULL, NULL, "RootOf(_Z^3 - a)", NULL, NULL},
        {"\"a\\nb\"", NULL, NULL, NULL, NULL, NULL}};
    /* clang-format on */
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        may_error_clear();
        char *text = may_get_string_in(test_parse(cases[i][0]), may_exchange_syntaxes[_i].name);
        ck_assert_pstr_eq(text, cases[i][_i]);
        ck_assert(text != NULL || may_error_code() == MAY_ERROR_ARGUMENT);
        free(text);
    }
}
END_TEST

static may_t round_trip(may_t x, const char *syntax)
{
    char *text = may_get_string_in(x, syntax);
    ck_assert_msg(text != NULL, "%s: %s", test_text(x), may_error_message());
    const may_t back = may_parse_in(text, syntax);
    ck_assert_msg(back != NULL, "%.500s: %s", text, may_error_message());
    free(text);
    return back;
}

/* A new function has no name in a system until its table gives one. */
START_TEST(every_function_comes_back)
{
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        const may_t call = test_call_of(id, test_parse("x - y/3"), test_parse("-z/2"));
        char lacking[64];
        snprintf(lacking, sizeof lacking, " %s:%s/%zu ", may_exchange_syntaxes[_i].name,
                 may_functions[id]->name, may_functions[id]->arity);
        if (strstr(" maple:ellipf/2 maple:ellipe/2 maple:ellippi/3 maxima:zeta/2 maxima:dirac/2 "
                   "form:hyper/3 ",
                   lacking)) {
            ck_assert_ptr_null(may_get_string_in(call, may_exchange_syntaxes[_i].name));
            continue;
        }
        const may_t back = round_trip(call, may_exchange_syntaxes[_i].name);
        if (back != call) {
            assert_same_values(back, call);
        }
    }
}
END_TEST

START_TEST(random_expressions_come_back)
{
    const char *syntax = may_exchange_syntaxes[_i].name;
    uint64_t seed = 12;
    size_t same = 0;
    const size_t rounds = test_rounds(400);
    for (size_t round = 0; round < rounds; round++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t x =
            round % 4 == 0
                ? test_random_sum(&seed, (int)(round / 4 % TEST_EXACT_FAMILIES), 40)
                : test_random_expression(&seed, 4, strcmp(syntax, "form") == 0 || round % 4 == 1);
        if (x != NULL && !may_has(x, MAY_FLAG_INEXACT) && strstr(test_text(x), "ROOTOF") == NULL) {
            const may_t back = round_trip(x, syntax);
            same += back == x;
            for (size_t i = 0; back != x && i < TEST_GENERIC_POINTS; i++) {
                const test_value_t a = test_evaluate(x, &test_points[i]);
                const test_value_t b = test_evaluate(back, &test_points[i]);
                ck_assert_msg(!test_defined(a) || !test_defined(b) || test_close(a, b),
                              "%s comes back as %s", test_text(x), test_text(back));
            }
        }
        may_release(mark);
    }
    ck_assert_uint_gt(2 * same, rounds);
}
END_TEST

START_TEST(constants_come_back)
{
    static const char *const texts[] = {"exp(exp(1)) + pi^I", "x - EulerGamma",
                                        "polygamma(0, 1)^3/x",
                                        "expand((1 + x + polygamma(0, 1) + exp(1))^6)"};
    for (size_t i = 0; i < MAY_COUNT(texts); i++) {
        assert_same(round_trip(test_parse(texts[i]), may_exchange_syntaxes[_i].name),
                    test_parse(texts[i]));
    }
}
END_TEST

/* Each root of each polynomial, or a refusal. */
START_TEST(roots_come_back)
{
    static const char *const texts[] = {"ROOTOF(5, x + 1, x, k)", "ROOTOF(5, 4*x - 2, x, k)",
                                        "ROOTOF(5, -3*x^3 - x + x^2/7 + 1, x, k)"};
    size_t written = 0;
    for (size_t i = 0; i < MAY_COUNT(texts); i++) {
        char text[80];
        snprintf(text, sizeof text, "seq(%s, k, 1, 5)", texts[i]);
        const may_t roots = test_parse(text);
        for (size_t k = 0; k < roots->count; k++) {
            char *foreign = may_get_string_in(roots->child[k], may_exchange_syntaxes[_i].name);
            may_error_clear();
            if (foreign != NULL) {
                assert_same(may_parse_in(foreign, may_exchange_syntaxes[_i].name), roots->child[k]);
                written++;
            }
            free(foreign);
        }
    }
    ck_assert_uint_eq(written, _i == 1 ? 7 : 15);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, texts_are_as_expected, 1, MAY_SYNTAXES);
    tcase_add_loop_test(tests, every_function_comes_back, 1, MAY_SYNTAXES);
    tcase_add_loop_test(tests, random_expressions_come_back, 1, MAY_SYNTAXES);
    tcase_add_loop_test(tests, constants_come_back, 1, MAY_SYNTAXES);
    tcase_add_loop_test(tests, roots_come_back, 1, 4);
}
