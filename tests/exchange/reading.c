/* Texts as other systems write them, beside what they mean in libmay's syntax. */
#include <stdlib.h>
#include <string.h>

#include "exchange/system.h"
#include "support/expressions.h"

/* Without an output, the input is refused. */
static void assert_read(const char *syntax, const test_case_t *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        may_mark_t mark;
        may_mark(mark);
        may_error_clear();
        const may_t x = may_parse_in(cases[i].input, syntax);
        if (cases[i].output == NULL) {
            ck_assert_msg(x == NULL && may_error_place().line > 0, "%s is read as %s",
                          cases[i].input, test_text(x));
        } else {
            ck_assert_msg(x != NULL, "%s: %s", cases[i].input, may_error_message());
            ck_assert_msg(x == test_parse(cases[i].output), "%s is read as %s", cases[i].input,
                          test_text(x));
        }
        may_release(mark);
    }
}

START_TEST(sympy_is_read)
{
    /* clang-format off */
    static const test_case_t cases[] = {
        {"-x**-2**y*3 + x^2/2  # a comment", "-3*x^(-2^y) + x^2/2"},
        {"E**x + I*pi - oo*y + EulerGamma", "exp(x) + I*pi - inf*y - polygamma(0, 1)"},
        {"gamma*lambda + N*S + gamma(beta)", "gamma*lambda + N*S + gamma(beta)"},
        {"Symbol('E') + Function(\"jn\")(x) + Symbol('oo')*0", "E + jn(x)"},
        {"Rational(1, 3) + S(1)/2 + Integer(-2)**2", "29/6"},
        {"[1e3, .5, Float('0.1', precision=200), Float('-2.5', 30)]", "[1000.0, 0.5, 0.1p200, -2.5p103]"},
        {"Add(Mul(Integer(-1), Pow(Symbol('x'), Integer(2))), Rational(1, 2))", "1/2 - x^2"},
        {"log(x, 2) + atan2(y, x) + Max(x, y, 1) + root(x, 3)", "log(x, 2) + atan2(y, x) + max(x, y, 1) + x^(1/3)"},
        {"[(1,), (1, 2), (), (3), {x: 1}, Matrix([[1], [2],])]", "[[1], [1, 2], [], 3, [x = 1], [[1], [2]]]"},
        {"(x < 1) & ~(y > 2) | Eq(z, 1)", "x < 1 and y <= 2 or z == 1"},
        {"[Eq(x**2, 4), Ne(x, 1)]", "[x^2 = 4, x != 1]"},
        {"Piecewise((1, Eq(x, 0)), (sin(x)/x, True))", "piecewise(x == 0, 1, sin(x)/x)"},
        {"Piecewise((1, x > 0))", "piecewise(x > 0, 1)"},
        {"Derivative(f(x, y), x, 2, (y, 3), x)", "derivative(f(x, y), [3, 3])"},
        {"Subs(Derivative(f(_xi_1), _xi_1), _xi_1, x**2)", "derivative(f(x^2), [1])"},
        {"Integral(f(x, y), (x, 0, y), (y, 0, 1))", "integrate(integrate(f(x, y), x, 0, y), y, 0, 1)"},
        {"[Limit(1/x, x, 0), Limit(1/x, x, 0, dir='-'), Sum(k, (k, 3, 2))]", "[inf, -inf, 0]"},
        {"1 + x + O((x - 1)**2)", "O(1, x, 0)"},
        {"[CRootOf(2*z**3 - z - 4, 0), CRootOf(z**3 - 2, 1)]", "[ROOTOF(3, x/2 + 2, x, 3), ROOTOF(3, 2, x, 1)]"},
        {"Poly(x**2 + y, x, y, domain='ZZ')", "x^2 + y"}, {"Poly(x + 1, x, modulus=5)", NULL},
        {"x == 1", NULL}, {"x < 1 & y < 2", NULL}, {"7 // 2", NULL}, {"7 % 2", NULL}, {"2j", NULL},
        {"0x10", NULL}, {"1.5p20", NULL}, {"[1, 2][0]", NULL}, {"[1, 2]*2", NULL}, {"a[1]", NULL},
        {"zoo", NULL}, {"nan", NULL}, {"Pi", NULL}, {"inf", NULL}, {"Symbol('pi')", NULL},
        {"besselj(0, x)", "besselj(0, x)"}, {"zeta(s, a)", "zeta(s, a)"}, {"LambertW(x, -1)", "lambertw(x, -1)"}, {"real(x)", NULL},
        {"Sum(k, (k, 5, 1))", NULL}, {"Derivative(f(x), (x, n))", NULL}, {"x.subs(x, 1)", NULL},
        {"CRootOf(x**5 - x - 1, 2)", NULL}, {"CRootOf(x**3 - 2, 3)", NULL}, {"x if y else z", NULL},
        {"Symbol('x', commutative=False)", NULL}, {"Add(x, y, evaluate=False)", NULL},
        {"Function('sin')(x)", NULL}, {"save('a', 1)", NULL}, {"'a\\nb'", NULL}};
    /* clang-format on */
    assert_read("sympy", cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(mathematica_is_read)
{
    /* clang-format off */
    static const test_case_t cases[] = {
        {"2 x y^2 (1 + z) (* a (* nested *)\ncomment *) Sin[x]", "2*x*y^2*(1 + z)*sin(x)"},
        {"a/b c^-d e - 2e3 + f (x)", "a/b*c^(-d)*e - 2*e3 + f*x"},
        {"{2*^3, 2*^-3, 1.5*^3, 1.5`, 1.5`20.*^-1, 100`30, 0.5``20, 2.x}",
         "[2000, 1/500, 1500.0, 1.5, 0.15p66, 100.0p100, 0.5p66, 2.0*x]"},
        {"123\\\n456\\\n.5 + long\\\nname", "123456.5 + longname"},
        {"E^x + I Pi + \\[Pi] + 90 Degree + S", "exp(x) + I*pi + 3*pi/2 + S"},
        {"\\[Alpha]\\[CapitalGamma] \\[Phi] + x$1 + Global`E + gamma", "αΓ*ϕ + x_1 + E + gamma"},
        {"ArcTan[x, y] + Log[b, x] + PolyGamma[x] + n! m", "atan2(y, x) + log(x, b) + polygamma(0, x) + n!*m"},
        {"Plus[Times[Rational[1, 2], Power[x, 2]], Complex[0, 1]]", "x^2/2 + I"},
        {"{{x -> 1, y -> -2}, x^2 == 4}", "[[x = 1, y = -2], x^2 = 4]"},
        {"!x < 1 && y != 2 || z == 3! && True", "x >= 1 and y != 2 or z == 6"},
        {"Inequality[0, LessEqual, x, Less, 1]", "0 <= x < 1"},
        {"Piecewise[{{1/x, x != 0}}]", "piecewise(x != 0, 1/x, 0)"},
        {"ConditionalExpression[x, a > 0] + If[x == 0, 1, 2]", "piecewise(a > 0, x) + piecewise(x == 0, 1, 2)"},
        {"f''[x] + Derivative[1, 2][g][x, 0] + D[h[x, y], {x, 2}, y] + Derivative[1][Zeta][x]",
         "diff(f(x), x, 2) + derivative(g(x, 0), [1, 2]) + diff(h(x, y), x, 2, y) + zetaderiv(1, x)"},
        {"Integrate[f[x, y], {y, 0, 1}, {x, 0, y}]", "integrate(integrate(f(x, y), x, 0, y), y, 0, 1)"},
        {"{Limit[1/x, x -> 0, Direction -> 1], Limit[1/x, x -> 0, Direction -> \"FromAbove\"]}", "[-inf, inf]"},
        {"{Sum[k, {k, 4}], Sum[k, {k, 5, 1}]}", "[10, 0]"},
        {"SeriesData[x, 0, {1, 0, a}, -1, 3, 2]", "1/sqrt(x) + a*sqrt(x) + O(x^(3/2))"},
        {"{1/x + O[x]^0, 1/x + O[x, Infinity]^2}", "[1/x + O(1, x, 0), 1/x + O(1/x^2, x, inf)]"},
        {"Root[-1 - #1 + #1^5 & , 1, 0]", "ROOTOF(5, x + 1, x, 5)"},
        {"Phi[x] + HPL[x] + Nc", "Phi(x) + HPL(x) + Nc"},
        {"x\ny", NULL}, {"a_1", NULL}, {"f[x_]", NULL}, {"pi", NULL}, {"sin[x]", NULL}, {"#1 + 1", NULL},
        {"x &", NULL}, {"BesselJ[0, x]", "besselj(0, x)"}, {"Gamma[a, x]", "uppergamma(a, x)"}, {"Round[x]", NULL}, {"N[x]", NULL},
        {"Binomial[-2, -3]", NULL}, {"{{1, 2}, {3, 4}}^2", NULL}, {"{1, 2}.{3, 4}", NULL}, {"2^^101", NULL},
        {"n!!", NULL}, {"x /. x -> 1", NULL}, {"x // Sin", NULL}, {"a != b != c", NULL}, {"a[[1]]", NULL},
        {"ComplexInfinity", NULL}, {"$Failed", NULL}, {"x (* open", NULL}, {"D[f[x], {x, n}]", NULL},
        {"Root[#^5 - # - 1 &, 2]", NULL}, {"Sum[k, {k, 1, 9, 2}]", NULL}, {"a--b", NULL}, {"[1]", NULL},
        {"Integrate[x, x, Assumptions -> x > 0]", NULL}, {"Subscript[x, 1]", NULL}, {"a\\[Times]b", NULL}};
    /* clang-format on */
    assert_read("mathematica", cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(maple_is_read)
{
    /* clang-format off */
    static const test_case_t cases[] = {
        {"1/2*x^2 # a comment\n-Pi*I+gamma (* more *) + E*e;", "x^2/2 - pi*I - polygamma(0, 1) + E*e"},
        {"[.15e-2, Float(15, -1), 1., -infinity, `a`]", "[0.0015, 1.5, 1.0, -inf, a]"},
        {"arctan(y, x) + arccot(x) + Zeta(2, x) + Psi(x) + dilog(x) + log[2](x)",
         "atan2(y, x) + pi/2 - atan(x) + zetaderiv(2, x) + polygamma(0, x) + polylog(2, 1 - x) + log(x, 2)"},
        {"[{x = 1, y = 2}, x = 1 and not y <> 2]", "[[x = 1, y = 2], x == 1 and y == 2]"},
        {"piecewise(x = 0, 1, x < 1, 2)", "piecewise(x == 0, 1, x < 1, 2, 0)"},
        {"diff(f(x, y), x$2, y) + D(g)(0) + (D@@2)(g)(x) + D[1, 1, 2](f)(0, y) + (D(g))(1)",
         "diff(f(x, y), x, 2, y) + derivative(g(0), [1]) + diff(g(x), x, 2) + derivative(f(0, y), [2, 1]) + derivative(g(1), [1])"},
        {"Int(f(x), x = 0..1) + sum(f(k), k = 1 .. n) + limit(f(x), x = 0, left)",
         "integrate(f(x), x, 0, 1) + sum(f(k), k, 1, n) + limit(f(x), x, 0, -1)"},
        {"arccoth(x)", "(log(x + 1) - log(x - 1))/2"},
        {"series(1+x+O(x^2),x,2)", "1 + x + O(x^2)"},
        {"Matrix(2, 1, [[1], [2]])", "[[1], [2]]"},
        {"[RootOf(2*_Z^2 - a), RootOf(_Z^4 - 2, index = 2), RootOf(_Z^2 - 2, -1.4)]",
         "[ROOTOF(2, a/2, x), ROOTOF(4, 2, x, 3), ROOTOF(2, 2, x, 1)]"},
        {"[RootOf(_Z^4 + 3*_Z^2 + 1, index = 1), RootOf(_Z^3 - 3*_Z + 1, index = 3)]",
         "[ROOTOF(4, -3*x^2 - 1, x, 3), ROOTOF(3, 3*x - 1, x, 1)]"},
        {"pi", NULL}, {"a^b^c", NULL}, {"2 x", NULL}, {"7 mod 2", NULL}, {"sign(x)", NULL}, {"gamma(1)", NULL},
        {"Ei(1, x)", "expint(1, x)"}, {"a[1]", NULL}, {"1..3", NULL}, {"x -> x^2", NULL}, {"_Z", NULL}, {"`a b`", NULL},
        {"Matrix([[1, 2], [3]])", NULL}, {"Matrix(3, 3, [[1]])", NULL}, {"1/x + O(1/x^2)", NULL},
        {"RootOf(_Z^2 - 2, 0)", NULL}, {"RootOf(cos(_Z) - _Z)", NULL}, {"D[3](f)(x, y)", NULL},
        {"diff(f(x), x$n)", NULL}, {"BesselJ(0, x)", "besselj(0, x)"}, {"undefined", NULL}, {"x; y", NULL}};
    /* clang-format on */
    assert_read("maple", cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(maxima_is_read)
{
    /* clang-format off */
    static const test_case_t cases[] = {
        {"(-2*x)+%e^-x*%pi /* a /* nested */ comment */\n-%i*e**2$", "-2*x + exp(-x)*pi - I*e^2"},
        {"[2., 1.5b3, 1.0E-20, 2d0, minf, 123\\\n456]", "[2, 1500.0, 1e-20, 2.0, -inf, 123456]"},
        {"psi[1](x) + li[2](x) + carg(x) + 'numer + (-1)^(1/4)", "polygamma(1, x) + polylog(2, x) + argument(x) + numer + (-1)^(1/4)"},
        {"[x = 1, x # 1, x = 1 or notequal(y, 2)]", "[x = 1, x != 1, x == 1 or y != 2]"},
        {"2*(if x < 0 then a elseif x = 1 then b else c + 1)", "2*piecewise(x < 0, a, x == 1, b, c + 1)"},
        {"'diff(f(x,y),x,2,y,1) + %at('diff(f(x),x,1),x = 0)", "diff(f(x, y), x, 2, y) + derivative(f(0), [1])"},
        {"'integrate(f(x),x,0,inf) + 'limit(f(x),x,0,plus)", "integrate(f(x), x, 0, inf) + limit(f(x), x, 0, 1)"},
        {"matrix([1,2],[3,4])", "[[1, 2], [3, 4]]"},
        {"I", NULL}, {"pi", NULL}, {"infinity", NULL}, {"und", NULL}, {"%c", NULL}, {"(-8)^(1/3)", NULL},
        {"'diff(y, x)", NULL}, {"diff(f(x), x, n)", NULL}, {"a . b", NULL}, {"a^^2", NULL}, {"a[1]", NULL},
        {"round(x)", NULL}, {"sign(x)", NULL}, {"bessel_j(0, x)", "besselj(0, x)"}, {"1+x+...", NULL}, {"if x < 0", NULL},
        {"matrix([1,2])*matrix([1,2])", NULL}, {"f(x) := x", NULL}, {"diff(f(x,y),x,1,y)", NULL}};
    /* clang-format on */
    assert_read("maxima", cases, MAY_COUNT(cases));
}
END_TEST

START_TEST(form_is_read)
{
    /* clang-format off */
    static const test_case_t cases[] = {
        {"* a comment\n  - 2/3*x^-1*y\n  *z + i_*pi_ + 12\\\n   34*[a_b];", "-2*y*z/(3*x) + I*pi + 1234*a_b"},
        {"1/2/(f(x))*(x)^(1/2*n) + sqrt_(x)^3 + exp_(x,1/3)", "x^(n/2)/(2*f(x)) + x^(3/2) + x^(1/3)"},
        {"ln_(x) + log(y) + sign_(n) + fac_(n) + Gamma(x) + gamma*E", "log(x) + log(y) + (-1)^n + n! + gamma(x) + gamma*E"},
        {"F = + x * ( 1 + y );", "F = x*(1 + y)"},
        {"x^2^3", NULL}, {"p.q", NULL}, {"d_(mu,nu)", NULL}, {"gamma(mu)", NULL}, {"pi", NULL}, {"I", NULL},
        {"[x+y]", NULL}, {"a_b", NULL}, {"{1}", NULL}, {"#define", NULL}, {"x?", NULL}};
    /* clang-format on */
    assert_read("form", cases, MAY_COUNT(cases));
}
END_TEST

/* Long enough to be evaluated in parts, with a call in each term. */
START_TEST(long_texts_are_read)
{
    const char *syntax = may_exchange_syntaxes[_i].name;
    const may_t sum =
        test_parse(test_rounds(100) < 100 ? "expand((1 + I*x + sin(y)/3 + f(z) + a_1)^3)"
                                          : "expand((1 + I*x + sin(y)/3 + f(z) + a_1)^20)");
    char *text = may_get_string_in(sum, syntax);
    ck_assert_ptr_nonnull(text);
    for (char *at = strstr(text, " - "); at != NULL; at = strstr(at + 3, " - ")) {
        at[may_exchange_syntaxes[_i].dialect->terminated ? 0 : 2] = '\n';
    }
    ck_assert(may_parse_in(text, syntax) == sum);
    free(text);
}
END_TEST

START_TEST(deep_texts_are_read)
{
    const size_t depth = test_rounds(20000);
    char *text = calloc(8 * depth + 2, 1);
    char *end = text;
    for (size_t i = 0; i < depth; i++) {
        end = stpcpy(end, "Not[!");
    }
    memset(stpcpy(end, "x<1"), ']', depth);
    assert_same(may_parse_in(text, "mathematica"), test_parse("x < 1"));
    free(text);
}
END_TEST

static bool keep_last(may_t value, void *data)
{
    may_unpin(*(may_t *)data);
    return (*(may_t *)data = may_pin(value)) != NULL;
}

START_TEST(statements_share_a_script)
{
    static const char *const texts[][2] = {{"sympy", "a = x**2\nb = a + 1; k = 9"},
                                           {"mathematica", "c = Sum[b k, {k, 1, 2}] +\n 1"},
                                           {"maple", "d := c\n-1:"},
                                           {"maxima", "e: g(d)$"},
                                           {"form", "F =\n  + e\n  ;"},
                                           {"maxima", "F; %/3"}};
    may_script_t script = may_script_new();
    test_script(script, "g(t) = ([[t, 0], [0, 1]]^2)[1, 1]/t; 0");
    may_t last = NULL;
    for (size_t i = 0; i < MAY_COUNT(texts); i++) {
        ck_assert_msg(may_script_run_in(script, texts[i][1], strlen(texts[i][1]), texts[i][0],
                                        keep_last, &last) == MAY_OK,
                      "%s: %s", texts[i][1], may_error_message());
    }
    assert_same(may_expand(last), test_parse("x^2 + 1"));
    may_unpin(last);
    ck_assert(may_script_run_in(script, "E = 1", 5, "sympy", NULL, NULL) == MAY_ERROR_SYNTAX);
    ck_assert(may_script_run_in(script, "1", 1, "reduce", NULL, NULL) == MAY_ERROR_ARGUMENT);
    may_error_clear();
    assert_same(test_script(script, "assume(t, positive); sqrt(parse(\"t**2\", \"sympy\")) - t"),
                MAY_ZERO);
    may_script_free(script);
}
END_TEST

START_TEST(lines_are_gathered)
{
    static const struct {
        const char *syntax;
        const char *lines[3];
    } cases[] = {{"maxima", {"x /* ; \n", "; */ + 1\n", "$ /* ( */\n"}},
                 {"mathematica", {"Sin[x (* ] *)\n", "] + (* a\n", "*) #1!\n"}},
                 {"form", {"F = x\n", "* y;\n", " * z;\n"}},
                 {"sympy", {"f(')',\n", "# )\n", "y)\n"}}};
    for (size_t i = 0; i < MAY_COUNT(cases); i++) {
        may_continuation_t state;
        ck_assert(may_script_start_lines(&state, cases[i].syntax) == MAY_OK);
        for (size_t j = 0; j < 3; j++) {
            const char *line = cases[i].lines[j];
            ck_assert_msg(may_script_continues_p(&state, line, strlen(line)) == (j < 2), "%s",
                          line);
        }
    }
}
END_TEST

static void assert_words(const char *words)
{
    char *copy = strdup(words != NULL ? words : "");
    const char *before = "";
    for (char *rest = copy, *word; *(word = strsep(&rest, " ")) != '\0'; before = word) {
        ck_assert_msg(rest != NULL && strcmp(before, word) < 0, "%s is out of order", word);
        ck_assert(may_exchange_among(words, word));
    }
    free(copy);
}

/* A template with values in its holes is read as libmay's side with the same, unless that calls a
 * conversion. So no row is hidden by an earlier one, or has a hole on one side only. */
static char *with_values(const char *text, const may_system_t *system)
{
    may_output_t output = {.file = NULL};
    ck_assert(may_output_grow(&output, 1));
    may_parser_t parser;
    for (may_parser_init(&parser, text, strlen(text), system != NULL ? &system->dialect : NULL,
                         NULL, true);
         parser.token.kind != MAY_TOKEN_END; may_parser_advance(&parser)) {
        const char *start = text + parser.token.start;
        const size_t size = parser.token.end - parser.token.start;
        const char *value = size > 1                       ? NULL
                            : *start == 'c'                ? "(w < 0)"
                            : *start == 'e'                ? "(w*v)"
                            : strchr("in", *start) != NULL ? "2"
                                                           : NULL;
        may_put_bytes(&output, text + parser.behind, parser.token.start - parser.behind);
        may_put_bytes(&output, value != NULL ? value : start, value != NULL ? strlen(value) : size);
    }
    may_put_bytes(&output, "", 1);
    return output.bytes;
}

START_TEST(tables_are_sound)
{
    const may_system_t *system = may_system_of(may_exchange_syntaxes[_i].dialect);
    const char *const words[] = {system->keywords, system->variables, system->functions,
                                 system->iterated, system->alike,     system->list_calls};
    for (size_t i = 0; i < MAY_COUNT(words); i++) {
        assert_words(words[i]);
    }
    size_t compared = 0;
    for (const may_row_t *row = system->rows; row->foreign != NULL; row++) {
        if (row->use & MAY_WRITE || strpbrk(row->foreign, "([") == NULL ||
            strchr(row->own, '_') != NULL || strstr(row->foreign, "=t)") != NULL ||
            strstr(row->own, "side(") != NULL || strstr(row->foreign, "l)") != NULL ||
            strstr(row->own, " == ") != NULL) {
            continue;
        }
        char *texts[] = {with_values(row->foreign, system), with_values(row->own, NULL)};
        const may_t read = may_parse_in(texts[0], may_exchange_syntaxes[_i].name);
        ck_assert_msg(read != NULL, "%s: %s", texts[0], may_error_message());
        assert_same(read, test_parse(texts[1]));
        may_free(texts[0]);
        may_free(texts[1]);
        compared++;
    }
    ck_assert_uint_ge(compared, 5);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, sympy_is_read);
    tcase_add_test(tests, mathematica_is_read);
    tcase_add_test(tests, maple_is_read);
    tcase_add_test(tests, maxima_is_read);
    tcase_add_test(tests, form_is_read);
    tcase_add_loop_test(tests, long_texts_are_read, 1, MAY_SYNTAXES);
    tcase_add_test(tests, deep_texts_are_read);
    tcase_add_test(tests, statements_share_a_script);
    tcase_add_test(tests, lines_are_gathered);
    tcase_add_loop_test(tests, tables_are_sound, 1, MAY_SYNTAXES);
}
