/* LaTeX: its forms, and that it means what the expression does. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "calculus/calculus.h"
#include "expr/function/function.h"
#include "support/expressions.h"

static const char *latex_of(may_t x)
{
    const char *text = may_get_text(may_latex(x));
    ck_assert_msg(text != NULL, "%s", may_error_message());
    return text;
}

START_TEST(every_kind_has_its_form)
{
    static const test_case_t cases[] = {
        {"-(x + 1)/(2*y)", "-\\frac{x + 1}{2 y}"},
        {"(b^2 - 4*a*c)/(1 - EulerGamma)", "\\frac{b^{2} - 4 a c}{1 - \\gamma}"},
        {"[θ\u0307_1*x\u0302, \"2θ`\"]",
         "\\left[\\hat{x} \\dot{\\theta}_{1}, \\text{2}\\theta\\text{\\`{}}\\right]"},
        {"2*3^x*5^(1/3)", "2 \\cdot \\sqrt[3]{5} \\cdot 3^{x}"},
        {"x^(1/3) - inf", "x^{1/3} - \\infty"},
        {"(1 - I/2)*exp(pi*x)", "\\left(1 - \\frac{\\mathrm{i}}{2}\\right) \\mathrm{e}^{\\pi x}"},
        {"[1.5e-7*x, 0.25p99, 1e30^x]",
         "\\left[1.5 \\cdot 10^{-7} x, 0.25, \\left(1.0 \\cdot 10^{30}\\right)^{x}\\right]"},
        {"binomial(n, k)*sin(x)^2", "\\sin^{2}\\left(x\\right) \\binom{n}{k}"},
        {"[alpha_1, Ωx₂, v_max_i, _n1, a__b, é]",
         "\\left[\\alpha_{1}, \\mathit{\\Omega x}_{2}, v_{\\mathrm{max},i}, \\mathit{\\_n}_{1}, "
         "\\mathit{a\\_\\_b}, \\textit{é}\\right]"},
        {"input(def*x)", "\\operatorname{input}\\left(\\mathit{def} \\, x\\right)"},
        {"\"}\\\\x^^5c$%\\n\"",
         "\\text{\\}\\textbackslash{}x\\textasciicircum{}\\textasciicircum{}5c\\$\\% }"},
        {"diff(f(x), x, 2) = diff(g(x, y), y)",
         "f''\\left(x\\right) = \\frac{\\partial g\\left(x, y\\right)}{\\partial y}"},
        {"derivative(g(1, y), [2, 0])", "g^{(2, 0)}\\left(1, y\\right)"},
        {"diff(abs(x), x) + 1",
         "\\left(\\frac{\\mathrm{d}}{\\mathrm{d}x} \\left|x\\right|\\right) + 1"},
        {"ROOTOF(3, x*t + 1, t, 2)",
         "\\operatorname{RootOf}_{2}\\left(x_{1}^{3} = x x_{1} + 1, x_{1}\\right)"},
        {"[[1, a], [b, 2]]", "\\begin{pmatrix} 1 & a \\\\ b & 2 \\end{pmatrix}"},
        {"[[], [1]]", "\\left[\\left[\\right], \\left[1\\right]\\right]"},
        {"limit(f(x) + 1, x, 0, -1)", "\\lim_{x \\to 0^{-}} \\left(f\\left(x\\right) + 1\\right)"},
        {"series(x^x, x, 0, 2)", "1 + x \\log\\left(x\\right) + O\\left(x^{2}\\right)"},
        {"series(a - x, x, a, 2)",
         "-\\left(x - a\\right) + O\\left(\\left(x - a\\right)^{2}\\right)"},
        {"series(1/(1 + x), x, -inf, 3)",
         "\\frac{1}{x} - \\frac{1}{x^{2}} + O\\left(\\frac{1}{x^{3}}\\right)"},
        {"x < 1 and (y >= 2 or y != z)", "x < 1 \\land \\left(y \\neq z \\lor y \\geq 2\\right)"},
        {"2*piecewise(x <= 0, erfc(x), acoth(x))",
         "2 \\begin{cases} \\operatorname{erfc}\\left(x\\right) & x \\leq 0 \\\\ "
         "\\operatorname{arcoth}\\left(x\\right) & \\text{otherwise} \\end{cases}"},
        {"integrate(f(x), x, 0, inf)", "\\int_{0}^{\\infty} f\\left(x\\right) \\, \\mathrm{d}x"},
    };
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        ck_assert_str_eq(latex_of(test_parse(cases[i].input)), cases[i].output);
    }
    const may_t parts = test_parse("[a^k - 1, k, 1, n]");
    ck_assert_str_eq(latex_of(may_mul(may_binder(MAY_BINDER_SUM, 4, parts->child),
                                      may_binder(MAY_BINDER_PRODUCT, 4, parts->child))),
                     "\\left(\\sum_{k = 1}^{n} \\left(a^{k} - 1\\right)\\right) "
                     "\\prod_{k = 1}^{n} \\left(a^{k} - 1\\right)");
}
END_TEST

/* ---- A reader of LaTeX, as a person reads it ---- */

static bool take(const char **text, const char *word)
{
    const bool there = strncmp(*text, word, strlen(word)) == 0;
    *text += there ? strlen(word) : 0;
    return there;
}

static may_t read_sum(const char **text);

static may_t read_until(const char **text, const char *closing)
{
    const may_t x = read_sum(text);
    ck_assert_msg(take(text, closing), "no %s at %s", closing, *text);
    return x;
}

static may_t read_exponent(const char **text)
{
    return take(text, "^{") ? read_until(text, "}") : MAY_ONE;
}

/* NULL if no function starts here. */
static may_t read_call(const char **text)
{
    for (size_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        char form[64];
        const may_function_t *function = may_functions[id];
        snprintf(form, sizeof form, function->latex != NULL ? "%s" : "\\operatorname{%s}",
                 function->latex != NULL ? function->latex : function->name);
        char *hole = strchr(form, '#');
        const char *rest = *text;
        if (hole != NULL) {
            *hole = '\0';
        }
        if (id == MAY_FUNCTION_HOLD || !take(&rest, form) ||
            (hole == NULL && (isalpha(*rest) || strncmp(rest, "^{(", 3) == 0))) {
            continue;
        }
        *text = rest;
        const may_t exponent = hole == NULL ? read_exponent(text) : MAY_ONE;
        ck_assert(hole != NULL || take(text, "\\left("));
        may_t arguments[MAY_MOST_ARGUMENTS];
        for (size_t i = 0; i < function->arity; i++) {
            const char *closing = hole != NULL ? hole + 2 : "\\right)";
            hole = strchr(closing, '#');
            if (hole != NULL) {
                *hole = '\0';
            }
            arguments[i] = read_until(text, closing);
        }
        return may_pow(may_call(function->name, function->arity, arguments), exponent);
    }
    return NULL;
}

static may_t read_base(const char **text)
{
    if (take(text, "\\frac{")) {
        const may_t above = read_until(text, "}{");
        return may_div(above, read_until(text, "}"));
    }
    if (take(text, "\\sqrt")) {
        const may_t index = take(text, "[") ? read_until(text, "]") : MAY_TWO;
        ck_assert(take(text, "{"));
        return may_pow(read_until(text, "}"), may_div(MAY_ONE, index));
    }
    if (isdigit(**text) || islower(**text)) {
        const size_t length = isdigit(**text) ? strspn(*text, "0123456789") : 1;
        char *word = strndup(*text, length);
        const may_t x = test_parse(word);
        free(word);
        *text += length;
        ck_assert_msg(!isdigit(*(*text + strspn(*text, " "))), "digits run on at %s", *text);
        return x;
    }
    return take(text, "\\left(")       ? read_until(text, "\\right)")
           : take(text, "\\gamma")     ? may_euler_gamma()
           : take(text, "\\pi")        ? may_pi()
           : take(text, "\\mathrm{i}") ? may_i()
           : take(text, "\\mathrm{e}") ? may_exp(MAY_ONE)
                                       : read_call(text);
}

static may_t read_sum(const char **text)
{
    may_t sum = MAY_ZERO;
    bool negative = take(text, "-");
    do {
        may_t term = negative ? MAY_MINUS_ONE : MAY_ONE;
        do {
            const may_t base = read_base(text);
            ck_assert_msg(base != NULL, "cannot read %s", *text);
            term = may_mul(term, may_pow(base, read_exponent(text)));
        } while (take(text, " \\cdot ") || (strncmp(*text, " + ", 3) != 0 &&
                                            strncmp(*text, " - ", 3) != 0 && take(text, " ")));
        term = take(text, "/") ? may_div(term, read_base(text)) : term;
        sum = may_add(sum, term);
    } while ((negative = take(text, " - ")) || take(text, " + "));
    return sum;
}

START_TEST(what_is_written_has_the_same_values)
{
    uint64_t seed = 11;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < test_rounds(getenv("MAY_TEST_LONG") ? 100000 : 1000); round++) {
        may_t x = test_random_expression(&seed, 3, true);
        x = round % 2 == 0 ? x : may_expand(x);
        x = round % 100 == 0 ? test_parse("expand((x/2 - 1/y + sqrt(z) + I)^5)") : x;
        const char *text = latex_of(x);
        const may_t back = read_sum(&text);
        ck_assert_msg(*text == '\0', "%s is read up to %s", latex_of(x), text);
        if (back != x) {
            assert_same_values(x, back);
        }
        may_release(mark);
    }
}
END_TEST

START_TEST(depth_is_no_obstacle_and_length_has_a_limit)
{
    may_testing.collect_always = false;
    may_t deep = may_set_str("x");
    may_t wide = deep;
    for (size_t i = 0; i < 3000; i++) {
        deep = may_call("f", 1, &deep);
        wide = i < 100 ? may_list(3, (const may_t[]){wide, wide, may_pow_si(MAY_TWO, 3000)}) : wide;
    }
    ck_assert_uint_eq(strlen(latex_of(deep)), 1 + 3000 * strlen("f\\left(\\right)"));
    ck_assert_ptr_null(may_latex(wide));
    ck_assert_int_eq(may_error_code(), MAY_ERROR_LIMIT);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, every_kind_has_its_form);
    tcase_add_test(tests, what_is_written_has_the_same_values);
    tcase_add_test(tests, depth_is_no_obstacle_and_length_has_a_limit);
}
