/* The forms that simplify gives: they keep the value, and a second simplify leaves them alone. */
#include <stdlib.h>
#include <string.h>

#include "query/query.h"
#include "support/expressions.h"

enum {
    LONGEST_TEXT = 8192
};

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
    "S:{G}*{G}*{G}|{G}*{G} + {N}*{G}*{G}|{G}*{G}*{G}*{G}|polygamma(1, {V} + {K}) - polygamma(1, "
    "{V})",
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
    char name; /* in the grammar, or 0 for any expression */
    bool real;
} kinds[] = {{'T', false}, {'U', false}, {'S', false}, {'B', false}, {'M', true},
             {'M', false}, {'X', false}, {'X', true},  {0, false},   {0, true}};

/* NULL if it has a pole. */
static may_t random_input(uint64_t *seed, int kind)
{
    char text[LONGEST_TEXT] = "";
    if (kinds[kind].name != 0) {
        append_choice(text, seed, kinds[kind].name);
    }
    const may_t e = text[0] != 0 ? may_parse_str(text) : test_random_expression(seed, 4, false);
    const may_t plain[] = {may_set_str("x"), may_set_str("y")};
    const may_t real[] = {may_assume(plain[0], MAY_IS_REAL), may_assume(plain[1], MAY_IS_NEGATIVE)};
    return may_replace_all(e, kinds[kind].real ? 2 : 0, plain, real);
}

START_TEST(a_result_has_the_value_and_is_a_fixed_point)
{
    uint64_t seed = 1200 + (uint64_t)_i;
    const size_t rounds = test_rounds(getenv("MAY_TEST_LONG") != NULL ? 3000 : 120);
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
    ck_assert_uint_ge(changed, rounds / 20);
    ck_assert_uint_ge(compared, rounds);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, a_result_has_the_value_and_is_a_fixed_point, 0, MAY_COUNT(kinds));
}
