/* The forms that simplify gives: they keep the value, and a second simplify leaves them alone. */
#include <stdlib.h>
#include <string.h>

#include "query/query.h"
#include "support/expressions.h"

enum {
    LONGEST_TEXT = 8192
};

/* Each output is simplified too, and must stay. */
static void assert_forms(const char *preamble, const test_case_t *cases, size_t count)
{
    for (size_t i = 0; i < test_rounds(count); i++) {
        char text[LONGEST_TEXT];
        snprintf(text, sizeof text, "%s\n[simplify(%s), %s]", preamble, cases[i].input,
                 cases[i].output);
        const may_t pair = test_script(NULL, text);
        ck_assert_msg(pair != NULL, "%s: %s", cases[i].input, may_error_message());
        assert_same(may_op(pair, 0), may_op(pair, 1));
        assert_same(may_simplify(may_op(pair, 1)), may_op(pair, 1));
    }
}

START_TEST(sines_and_cosines)
{
    static const test_case_t cases[] = {
        {"cos(x)*cos(y)*cos(z) - cos(x)*sin(y)*sin(z)", "cos(x)*cos(y + z)"},
        {"texpand(sin(a - b + c + d - e))", "sin(a - b + c + d - e)"},
        {"texpand(u*cosh(a + b - c) + sinh(a - b))", "u*cosh(a + b - c) + sinh(a - b)"},
        {"texpand(sin(30*x))", "sin(30*x)"},
        {"3*sin(x + y) - sin(3*x + 3*y) + a", "4*sin(x + y)^3 + a"},
        {"expand((cosh(x)^2 - sinh(x)^2 + sin(y)^2 + cos(y)^2 + z)^6)", "(z + 2)^6"},
        {"a*cos(2*x)/(cos(x) - sin(x))", "a*(sin(x) + cos(x))"},
        {"tan(x + pi/4)*(1 - tan(x))", "tan(x) + 1"},
        {"tan(y - pi/4) - trig2exp(tan(y - pi/4))", "0"},
        {"cos(x)^2 + cos(x + 2*pi/3)^2 + cos(x + 4*pi/3)^2", "3/2"},
        {"x + cos(pi/7) - cos(2*pi/7) + cos(3*pi/7)", "x + 1/2"},
        {"x*sin(pi/9)*sin(2*pi/9)*sin(4*pi/9)", "sqrt(3)*x/8"},
        {"0.5*cos(x)*cos(y) - 0.5*sin(x)*sin(y)", "0.5*cos(x + y)"},
        {"sqrt(1 - sin(x)^2)", "sqrt(cos(x)^2)"},
    };
    assert_forms("", cases, MAY_COUNT(cases));
}
END_TEST

/* The links are Denavit and Hartenberg's. The six axes are those of a UR5. */
START_TEST(robots)
{
    static const char *const preamble =
        "link(q, d, a, w) = [[cos(q), -sin(q)*cos(w), sin(q)*sin(w), a*cos(q)],"
        "  [sin(q), cos(q)*cos(w), -cos(q)*sin(w), a*sin(q)], [0, sin(w), cos(w), d], [0, 0, 0, "
        "1]]\n"
        "A = link(q1, 0, l1, 0)*link(q2, 0, l2, 0)*link(q3, 0, l3, 0)\n"
        "U = link(q1, d1, 0, pi/2)*link(q2, 0, a2, 0)*link(q3, 0, a3, 0)*link(q4, d4, 0, pi/2)*"
        "  link(q5, d5, 0, -pi/2)*link(q6, d6, 0, 0)";
    static const test_case_t cases[] = {
        {"A[1]", "[cos(q1 + q2 + q3), -sin(q1 + q2 + q3), 0,"
                 " l1*cos(q1) + l2*cos(q1 + q2) + l3*cos(q1 + q2 + q3)]"},
        {"expand(A[2, 4])", "l1*sin(q1) + l2*sin(q1 + q2) + l3*sin(q1 + q2 + q3)"},
        {"det(jacobian([A[1, 4], A[2, 4], q1 + q2 + q3], [q1, q2, q3]))", "l1*l2*sin(q2)"},
        {"A[1, 4]^2 + A[2, 4]^2",
         "l1^2 + l2^2 + l3^2 + 2*l1*l2*cos(q2) + 2*l2*l3*cos(q3) + 2*l1*l3*cos(q2 + q3)"},
        {"U[3, 3]", "-sin(q5)*sin(q2 + q3 + q4)"},
        {"expand(U[3, 4])", "d1 + a2*sin(q2) + a3*sin(q2 + q3) - d5*cos(q2 + q3 + q4) -"
                            " d6*sin(q5)*sin(q2 + q3 + q4)"},
        {"U[1, 3]", "sin(q1)*cos(q5) - cos(q1)*sin(q5)*cos(q2 + q3 + q4)"},
        {"transpose(U[1..3, 1..3])*U[1..3, 1..3]", "identity(3)"},
        {"det(U)", "1"},
    };
    assert_forms(preamble, cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(gammas_moduli_and_arctangents)
{
    static const test_case_t cases[] = {
        {"gamma(x)*gamma(1 - x)*sin(pi*x)", "pi"},
        {"gamma(x)*gamma(-x)", "-pi/(x*sin(pi*x))"},
        {"gamma(1/2 + x)*gamma(1/2 - x)", "pi/cos(pi*x)"},
        {"gamma(1/4)*gamma(7/4)", "3*sqrt(2)*pi/4"},
        {"gamma(x)*gamma(x + 1/2)*4^x/gamma(2*x)", "2*sqrt(pi)"},
        {"gamma(2*x) - 2^(2*x - 1)*gamma(x)*gamma(x + 1/2)/sqrt(pi)", "0"},
        {"gamma(1/6)*gamma(2/3)/gamma(1/3)", "2^(2/3)*sqrt(pi)"},
        {"(x + 100)!/(x + 99)!", "x + 100"},
        {"1/x! - 1/(x + 1)!", "x/(x + 1)!"},
        {"polygamma(0, x + 1) - polygamma(0, x)", "1/x"},
        {"binomial(n, k) + binomial(n, k + 1)", "binomial(n + 1, k + 1)"},
        {"abs(a + I*b)", "sqrt(a^2 + b^2)"},
        {"abs((1 - I*a)/(1 + I*a))", "1"},
        {"abs(1 + exp(I*a))^2", "2*cos(a) + 2"},
        {"abs(1/(1 + I*a*b))^2", "1/(a^2*b^2 + 1)"},
        {"abs(a + I*x)", "abs(a + I*x)"},
        {"4*atan(1/5) - atan(1/239)", "pi/4"},
        {"x + atan(2) + atan(3) + acot(1/5) + atan(7) + atan(8)", "x + 2*pi + atan(1/3)"},
        {"x*atan(2) + x*atan(3) + y*atan(1/2) - y*acot(-3)", "pi*(3*x + y)/4"},
        {"atan(x) + atan(1/x)", "atan(x) + atan(1/x)"},
    };
    assert_forms("assume([a, b], real); assume([n, k], integer)", cases, MAY_COUNT(cases));
}
END_TEST

/* At negative integers, binomials are not the quotients of gammas that they are elsewhere. */
START_TEST(binomials_of_integers_keep_their_values)
{
    const may_t all = test_script(
        NULL,
        "assume([n, k], integer)\n"
        "[n, k, binomial(n, k) - binomial(n, n - k), binomial(n + 1, k) - binomial(n, k),"
        " binomial(n, k)*k!/(binomial(n, k - 1)*(k - 1)!), n/n!, binomial(2*n, n)*(k + 1)!/k!,"
        " binomial(n + k, k)/binomial(n + k, n), binomial(n, k + 1)*(k + 1) - n*binomial(n, k)]");
    ck_assert_ptr_nonnull(all);
    size_t compared = 0;
    for (size_t i = 2; i < 2 + test_rounds(all->count - 2); i++) {
        const may_t simple = may_simplify(all->child[i]);
        for (long point = 0; point < 49; point++) {
            const may_t values[] = {may_set_si(point / 7 - 3), may_set_si(point % 7 - 3)};
            const may_t expected = may_replace_all(all->child[i], 2, all->child, values);
            if (expected != NULL) {
                assert_same(may_replace_all(simple, 2, all->child, values), expected);
                compared++;
            }
            may_error_clear();
        }
    }
    ck_assert_uint_ge(compared, 49);
    const may_t kept = test_parse("[binomial(n, k) - binomial(n, n - k), sum(f(j)*j/j!, j, 0, n)]");
    assert_same(may_simplify(kept), kept);
}
END_TEST

START_TEST(limits_are_simplified)
{
    static const test_case_t cases[] = {
        {"limit(A*w/(A*s*w + A*w + s + w), A, inf)", "1/(s + 1)"},
        {"limit((x*sin(a)^2 + x*cos(a)^2)/(b*x + 1), x, inf)", "1/b"},
        {"limit((1 + a/x)^x*(b + 2)/(c + 1), x, inf)", "(b + 2)*exp(a)/(c + 1)"},
    };
    assert_cases(cases, MAY_COUNT(cases));
}
END_TEST

/* ---- Random inputs ---- */

/* A capital before a colon names a list of choices. A choice may hold such names in braces. */
static const char *const grammar[] = {
    "A:x|y|z|x|y|x + y|x - y|y + z|x + y + z|2*x|3*y|x/2|x + pi/3|y - pi/4|x*y|2*x - z|x + 1",
    "N:1|2|3|-1|-2|1/2|a|b|a|x|y|a*b|(a + 1)",
    "F:sin|cos|sin|cos|sin|cos|tan|sec|cot",
    "H:sinh|cosh|sinh|cosh|tanh|exp",
    "C:{F}({A})|{F}({A})|{F}({A})^2|{F}({A})*{F}({A})|{N}|sin({A})^3",
    "D:{H}({A})|{H}({A})^2|{H}({A})*{H}({A})|{N}|{C}",
    "P:{N}*{C} + {C}|{C} - {C} + {N}*{C}|({C} + {C})*({C} - {N})|({C} + {N})^2 + {C}",
    "T:{P}|({P})/({C} + {N})|texpand({P})|expand(({P})*({P}))|diff(({P})/({C} + 2), x)|f({P})*{C}",
    "U:{N}*{D} + {D}|({D} - {D})/({D} + 3)|texpand({D}*{D} + {D})|trig2exp({D} + {N}*{D})",
    "V:x|-x|x + y|2*x|y|-y|x + 1/2|1/2 - x|1/3|2/3|1/4|I*y",
    "K:0|1|1|2|3|-1|-2",
    "G:gamma({V} + {K})|1/gamma({V} + {K})|({V} + {K})|sin(pi*x)|binomial(x + {K}, y + {K})",
    "L:polygamma(1, {V} + {K})|polygamma(0, {V} + {K})|loggamma({V} + {K})",
    "S:{G}*{G}*{G}|{G}*{G} + {N}*{G}*{G}|{G}*{G}*{G}*{G}|{L} - {L} + {L} - {L}",
    "Q:1/2|1/3|2|3|1/7|-1/5|5/12|7|1/239|-4/3",
    "R:{K}*atan({Q})|atan({Q})|{K}*acot({Q})|atan({Q})/2|{N}*atan({Q})|{R} + {R}",
    "B:{R} + {R}|{R} - {R} + {R}|sin({R} + {R})",
    "Z:({N} + I*{N})|({N}*x + I*y - 1)|(1 + {N}*exp(I*x))|(cos(x) + I*{N})|(y + 1/(I*x + 1))",
    "M:abs({Z})|abs({Z}/{Z})^2|abs({Z}*{Z}) + abs({Z})^2|abs(abs({Z}) + {Z})|abs({Z}^2*sqrt({Z}))",
    "W:(x + {N})|(x*y - {N})|(x^2 - y^2)|sqrt(x + {N})|log({N}*x)|exp({A})|({W} + {N}/{W})",
    "X:{W}/{W} + {W}/{W}|expand({W}*{W}*{W})|diff({W}/{W}, x)|{W}*{C} - {W}*{G}",
};

static void append_choice(char *text, uint64_t *seed, char name)
{
    const char *const *rule = grammar;
    while (**rule != name) {
        rule++;
    }
    size_t count = 1;
    for (const char *c = *rule; *c != 0; c++) {
        count += *c == '|';
    }
    const char *choice = *rule + 2;
    for (uint64_t skipped = test_below(seed, count); skipped > 0; skipped--) {
        choice = strchr(choice, '|') + 1;
    }
    for (; *choice != 0 && *choice != '|'; choice++) {
        if (*choice == '{') {
            append_choice(text, seed, choice[1]);
            choice += 2;
        } else {
            ck_assert_msg(strlen(text) + 1 < LONGEST_TEXT, "%.100s is too long", text);
            strncat(text, choice, 1);
        }
    }
}

static const struct {
    char name; /* in the grammar; or e for any expression, and c for any condition */
    bool real;
} kinds[] = {{'T', false}, {'U', false}, {'S', false}, {'B', false}, {'M', true},  {'M', false},
             {'X', false}, {'X', true},  {'e', false}, {'e', true},  {'c', false}, {'c', true}};

static may_t random_plain_input(uint64_t *seed, char name)
{
    if (name == 'e') {
        return test_random_expression(seed, 4, false);
    }
    if (name == 'c') {
        return test_random_condition(seed, 2).expression;
    }
    char text[LONGEST_TEXT] = "";
    append_choice(text, seed, name);
    return may_parse_str(text);
}

/* NULL if it has a pole. */
static may_t random_input(uint64_t *seed, int kind)
{
    const may_t e = random_plain_input(seed, kinds[kind].name);
    const may_t plain[] = {may_set_str("x"), may_set_str("y")};
    const may_t real[] = {may_assume(plain[0], MAY_IS_REAL), may_assume(plain[1], MAY_IS_NEGATIVE)};
    return may_replace_all(e, kinds[kind].real ? 2 : 0, plain, real);
}

START_TEST(a_result_has_the_value_and_is_a_fixed_point)
{
    uint64_t seed = 1200 + (uint64_t)_i;
    const size_t rounds = test_rounds(getenv("MAY_TEST_LONG") != NULL ? 1000 : 48);
    const size_t ends[] = {kinds[_i].real ? TEST_GENERIC_POINTS : 0, TEST_POINTS - kinds[_i].real};
    size_t compared = 0;
    size_t changed = 0;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < rounds; round++) {
        const may_t e = random_input(&seed, _i);
        const may_t simple = may_simplify(e);
        ck_assert_msg(simple != NULL || e == NULL || may_error_code() == MAY_ERROR_DIVISION ||
                          may_error_code() == MAY_ERROR_INDETERMINATE,
                      "%s: %s", test_text(e), may_error_message());
        ck_assert_msg(may_simplify(simple) == simple, "%s gives %s, and then %s", test_text(e),
                      test_text(simple), test_text(may_simplify(simple)));
        for (size_t p = ends[0]; simple != NULL && p < ends[1]; p++) {
            const test_value_t expected = test_evaluate(e, &test_points[p]);
            const test_value_t found = test_evaluate(simple, &test_points[p]);
            const bool defined = test_defined(expected) && test_defined(found);
            compared += defined;
            ck_assert_msg(!defined || test_close(expected, found), "%s and %s at point %zu",
                          test_text(e), test_text(simple), p);
        }
        changed += simple != e;
        may_error_clear();
        may_release(mark);
    }
    /* The few rounds under a sanitizer may all be simple already. */
    ck_assert_uint_ge(changed, rounds >= 48 ? rounds / 20 : 0);
    ck_assert_uint_ge(compared, rounds);
}
END_TEST

START_TEST(a_value_less_another_form_of_it_is_zero)
{
    may_t (*const forms[])(may_t x) = {may_texpand, may_tcollect, may_trig2exp, may_tan2sincos,
                                       may_trig2tan2};
    uint64_t seed = 1220;
    for (size_t round = 0; round < test_rounds(60); round++) {
        char text[LONGEST_TEXT] = "";
        append_choice(text, &seed, "PCD"[round % 3]);
        const may_t e = test_parse(text);
        assert_same(may_simplify(may_sub(e, forms[round % MAY_COUNT(forms)](e))), MAY_ZERO);
    }
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, sines_and_cosines);
    tcase_add_test(tests, robots);
    tcase_add_test(tests, gammas_moduli_and_arctangents);
    tcase_add_test(tests, binomials_of_integers_keep_their_values);
    tcase_add_test(tests, limits_are_simplified);
    tcase_add_test(tests, a_value_less_another_form_of_it_is_zero);
    tcase_add_loop_test(tests, a_result_has_the_value_and_is_a_fixed_point, 0, MAY_COUNT(kinds));
}
