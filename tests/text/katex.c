/* KaTeX accepts all LaTeX. It runs in $NODE, or else node; without both the tests are skipped. */
#include <stdlib.h>
#include <string.h>

#include "expr/function/function.h"
#include "support/expressions.h"

enum {
    SKIPPED = 77,
    BLOCK = 64 /* characters in one text */
};

/* Debian keeps its modules where another build of Node.js does not look. */
#define NODE "NODE_PATH=\"${NODE_PATH:-}:/usr/share/nodejs\" ${NODE:-node} -e "

/* It reads a formula from each line. The warnings are of characters that its fonts lack. */
static const char checker[] =
    NODE "'const katex = require(\"katex\");"
         "console.warn = () => {};"
         "const lines = require(\"fs\").readFileSync(0, \"utf8\").split(\"\\n\");"
         "let refused = 0;"
         "for (const line of lines) {"
         "  try { katex.renderToString(line, {displayMode: line.length % 2 == 0}); }"
         "  catch (error) { if (refused++ < 20) console.error(line, error.message); }"
         "}"
         "process.exit(refused > 0 ? 1 : 0);' 2>&1";

static FILE *katex;

static void start_katex(void)
{
    may_testing.collect_always = false;
    katex = popen(checker, "w");
    ck_assert_ptr_nonnull(katex);
}

static void submit(may_t x)
{
    const char *text = may_get_text(may_latex(x));
    ck_assert_msg(text != NULL, "%s", may_error_message());
    fprintf(katex, "%s\n", text);
}

static void assert_accepted(void)
{
    ck_assert_int_eq(pclose(katex), 0);
}

/* Alone, and wherever else it may stand. */
static void submit_in_contexts(may_t x)
{
    submit(x);
    submit(may_list(2, (const may_t[]){x, may_list(1, &x)}));
    if (!may_is_operand(x) || may_is(x, MAY_NODE_SERIES) || may_has(x, MAY_FLAG_INFINITE)) {
        return;
    }
    const may_t contexts = test_parse("[u^2, u^(1/3), u^y, y^u, 1/u, 2*u*y, sqrt(u), 1 - u, f(u), "
                                      "[[u, 1], [u, u]], limit(f(t), t, u, 1), sum(f(k), k, u, n), "
                                      "integrate(f(t), t, 0, u), piecewise(y < 0, u, u + 1)]");
    for (size_t i = 0; i < contexts->count; i++) {
        const may_t placed = may_replace(contexts->child[i], may_set_str("u"), x);
        if (placed != NULL) {
            submit(placed);
        }
        may_error_clear();
    }
}

START_TEST(the_checker_refuses_what_katex_does)
{
    fputs("\\ensuremath{x}\n", katex);
    ck_assert_int_ne(pclose(katex), 0);
}
END_TEST

START_TEST(every_kind_of_node)
{
    const may_t values = test_parse(
        "[0, -7, 2^70, -2/3, 1.5, -2.5e-9, 0.1p200, I, 1 - I/2, x, pi, exp(1), EulerGamma, inf, "
        "-inf, x*y^2, -3*x/7, "
        "x + 1, expand((x + y + I*z + 1)^5), expand((x + y + z + 1)^5), exp(x), 5^(1/7), sin(x), "
        "g(), g(x, y), f_1(x), "
        "diff(f(x), x), diff(f_1(x), x, 2), diff(f(x), x, 5), diff(g(x, y), x, y), derivative(g(1, "
        "y), [2, 0]), "
        "diff(abs(x), x), ROOTOF(3, x + 1, x), ROOTOF(3, x*t + 1, t, 2), integrate(f(x), x), "
        "integrate(f(x), x, a, inf), "
        "sum(f(j), j, 1, n), product(f(j), j, 1, n), limit(f(x), x, a^2, -1), limit(f(x), x, inf), "
        "series(x^a, x, 0, 3), taylor(x^a, x, 0, 2), series(exp(x), x, 1, 3), series(sqrt(x^2 + "
        "1), x, -inf, 2), "
        "piecewise(x < 0, 0, x == 1, 2, x), true, false, x <= 1 and (y > 2 or y != z), x >= 1, x = "
        "1, [], [[]], "
        "[[1, 2], [3]], [[a, b], [c, d]], [1..10], [[1..11], [2..12]], seq([1..40], k, 1, 3), "
        "\"\", \"a b\"]");
    bool seen[MAY_NODE_INTEGER + 1] = {false};
    for (size_t i = 0; i < values->count; i++) {
        submit_in_contexts(values->child[i]);
        seen[may_node_kind(values->child[i])] = true;
    }
    assert_accepted();
    for (size_t kind = 0; kind < MAY_COUNT(seen); kind++) {
        /* A sum in bands is gathered for latex. */
        ck_assert_msg(seen[kind] || kind == MAY_NODE_BANDED, "no value is of the kind %zu", kind);
    }
}
END_TEST

START_TEST(every_function)
{
    for (may_function_id_t id = 0; id < MAY_FUNCTION_COUNT; id++) {
        submit_in_contexts(test_call_of(id, test_parse("x/2 + y"), test_parse("y^2")));
    }
    assert_accepted();
}
END_TEST

static char *put_utf8(char *end, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *end++ = (char)(leads[more] | code >> 6 * more);
    for (size_t i = more; i > 0; i--) {
        *end++ = (char)(0x80 | (code >> 6 * (i - 1) & 0x3f));
    }
    *end = '\0';
    return end;
}

/* All but ideographs, syllables and the later planes, of which a sample does. */
static bool is_varied(uint32_t code)
{
    return code < 0x3400 || (code >= 0xf800 && code < 0x10000) ||
           (code >= 0x1d400 && code < 0x1d800);
}

START_TEST(every_character_in_texts_and_names)
{
    for (uint32_t first = 0; first < 0x110000; first += is_varied(first) ? BLOCK : 0x400) {
        char text[4 * BLOCK + 1];
        char name[4 * BLOCK + 2] = "x";
        char *ends[] = {text, name + 1};
        for (uint32_t code = MAY_MAX(first, 1); code < first + BLOCK; code++) {
            char one[6] = "x";
            const size_t length = (size_t)(put_utf8(one + 1, code) - one);
            ends[0] = put_utf8(ends[0], code);
            ends[1] = may_name_length(one, length) == length ? put_utf8(ends[1], code) : ends[1];
            if (code < 0x400) {
                submit(may_text(one + 1, length - 1));
            }
        }
        submit(may_text(text, strlen(text)));
        submit(may_set_str(name));
    }
    assert_accepted();
}
END_TEST

START_TEST(odd_names_and_random_expressions)
{
    static const char *const parts[] = {"x",        "R",        "_",   "_",  "1", "07", "alpha",
                                        "Ω",        "é",        "ж",   "中", "₂", "ℏ",  "\xcc\x87",
                                        "\xcc\x82", "\xcd\x90", "def", "𝑥",  "ο"};
    uint64_t seed = 3;
    may_mark_t mark;
    may_mark(mark);
    for (size_t round = 0; round < 1000; round++) {
        char name[64] = "";
        char *end = name;
        for (uint64_t i = test_below(&seed, 5); i < 5; i++) {
            end = stpcpy(end, parts[test_below(&seed, MAY_COUNT(parts))]);
        }
        const may_t symbol = may_set_str(name);
        if (symbol != NULL) {
            const may_t call = may_call(name, 1, &symbol);
            submit(may_mul(may_pow(symbol, symbol), may_pow_si(call, 2)));
            submit(may_diff(call, symbol));
        }
        may_error_clear();
        submit(test_random_expression(&seed, 3, round % 2 == 0));
        may_release(mark);
    }
    assert_accepted();
}
END_TEST

void test_suite(TCase *tests)
{
    FILE *probe = popen(NODE "'require(\"katex\")' >/dev/null 2>&1", "w");
    if (probe == NULL || pclose(probe) != 0) {
        exit(SKIPPED);
    }
    tcase_add_checked_fixture(tests, start_katex, NULL);
    tcase_add_test(tests, the_checker_refuses_what_katex_does);
    tcase_add_test(tests, every_kind_of_node);
    tcase_add_test(tests, every_function);
    tcase_add_test(tests, every_character_in_texts_and_names);
    tcase_add_test(tests, odd_names_and_random_expressions);
}
