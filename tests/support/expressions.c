/* Seeded random expressions, and assertions on expressions. */
#include "support/expressions.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "expr/form/series_node.h"

size_t test_rounds(size_t rounds)
{
#if defined(MAY_THREAD_SANITIZER)
    const size_t share = TEST_STRIDE;
#elif defined(MAY_ADDRESS_SANITIZER)
    const size_t share = may_testing.collect_always ? 12 : 2;
#else
    const size_t share = may_testing.collect_always ? 12 : 1;
#endif
    return (rounds + share - 1) / share;
}

may_t test_parse(const char *text)
{
    const may_t x = may_parse_str(text);
    if (x == NULL) {
        ck_abort_msg("%.200s: %s", text, may_error_message());
    }
    return x;
}

const char *test_text(may_t x)
{
    static _Thread_local char texts[4][600];
    static _Thread_local size_t next;
    char *slot = texts[next++ % 4];
    char *text = may_get_string(x);
    snprintf(slot, sizeof texts[0], "%s", text != NULL ? text : may_error_message());
    free(text);
    return slot;
}

void test_assert_same(may_t a, may_t b, int line)
{
    if (a == NULL || a != b) {
        ck_abort_msg("line %d: %s is not %s", line, test_text(a), test_text(b));
    }
}

void assert_same_values(may_t a, may_t b)
{
    size_t compared = 0;
    for (size_t i = 0; i < TEST_POINTS; i++) {
        const test_value_t left = test_evaluate(a, &test_points[i]);
        const test_value_t right = test_evaluate(b, &test_points[i]);
        compared += test_defined(left) && test_defined(right);
        if (test_defined(left) && test_defined(right) && !test_close(left, right)) {
            ck_abort_msg("at point %zu, %s is not %s", i, test_text(a), test_text(b));
        }
    }
    ck_assert_msg(compared > 0, "no value for %s or %s", test_text(a), test_text(b));
}

void assert_cases(const test_case_t *cases, size_t count)
{
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        may_mark_t mark;
        may_mark(mark);
        const may_t x = may_parse_str(cases[i].input);
        const char *text = test_text(x);
        const may_t back = may_with_caveats(may_parse_str(text), may_is_series(x) ? x->tag : 0);
        if (strcmp(text, cases[i].output) != 0 || back != x) {
            fprintf(stderr, "%s gives %s, not %s\n", cases[i].input, text, cases[i].output);
            wrong++;
        }
        may_release(mark);
    }
    ck_assert_uint_eq(wrong, 0);
}

void assert_fails(const char *input, may_status_t status)
{
    may_error_clear();
    const may_t x = may_parse_str(input);
    ck_assert_msg(x == NULL && may_error_code() == status, "%.200s gives %s", input, test_text(x));
    may_error_clear();
}

#define PICK(seed, array) ((array)[test_below(seed, MAY_COUNT(array))])

static test_sample_t sample_of(const char *text)
{
    test_sample_t sample = {.expression = test_parse(text)};
    snprintf(sample.recipe, sizeof sample.recipe, "%s", text);
    for (size_t i = 0; i < TEST_POINTS; i++) {
        sample.values[i] = test_evaluate(sample.expression, &test_points[i]);
    }
    return sample;
}

static test_sample_t random_leaf(uint64_t *seed)
{
    static const char *const leaves[] = {
        "x",   "y",    "z", "x",  "y",   "x",    "1", "2",    "3",   "-1", "-2",   "1/2",
        "1/3", "-3/2", "8", "12", "2/3", "-1/4", "I", "-2*I", "1+I", "pi", "pi/3", "I*pi/4"};
    return sample_of(PICK(seed, leaves));
}

static test_value_t operate(char sign, test_value_t a, test_value_t b)
{
    const test_value_t value = sign == '+'   ? a + b
                               : sign == '-' ? a - b
                               : sign == '*' ? a * b
                               : sign == '/' ? a / b
                                             : test_power(a, b);
    return test_tidy(value);
}

/* Sets the sample's values, and says whether it has any. An exact zero may hide in noise, and a
 * division or a step would then magnify it. */
static bool trust(test_sample_t *sample, const test_value_t *values)
{
    bool defined = false;
    for (size_t i = 0; i < TEST_POINTS; i++) {
        sample->values[i] = cabsl(values[i]) < 1e3L && cabsl(values[i]) > 1e-3L ? values[i] : NAN;
        defined = defined || test_defined(sample->values[i]);
    }
    return defined;
}

static test_sample_t random_operation(uint64_t *seed, char sign, int depth, bool holomorphic)
{
    may_t (*const operations[])(may_t, may_t) = {may_add, may_sub, may_mul, may_div, may_pow};
    const test_sample_t a = test_random_sample(seed, depth - 1, holomorphic);
    const test_sample_t b =
        test_random_sample(seed, sign == '^' ? depth / 3 : depth - 1, holomorphic);
    test_value_t values[TEST_POINTS];
    for (size_t i = 0; i < TEST_POINTS; i++) {
        values[i] = operate(sign, a.values[i], b.values[i]);
    }
    test_sample_t sample;
    if (!trust(&sample, values)) {
        return random_leaf(seed);
    }
    sample.expression = operations[strcspn("+-*/^", (char[]){sign, 0})](a.expression, b.expression);
    snprintf(sample.recipe, sizeof sample.recipe, "(%.120s)%c(%.120s)", a.recipe, sign, b.recipe);
    return sample;
}

may_t test_call_of(may_function_id_t id, may_t variable, may_t other)
{
    const may_function_t *function = may_functions[id];
    const bool whole = id == MAY_FUNCTION_POLYGAMMA || id == MAY_FUNCTION_ZETADERIV ||
                       id == MAY_FUNCTION_LAMBERTW_BRANCH || id == MAY_FUNCTION_DIRAC_DERIVATIVE;
    may_t arguments[MAY_MOST_ARGUMENTS] = {whole ? MAY_TWO : other, whole ? MAY_TWO : other, other};
    if (may_has_trait(function, MAY_TRAIT_LISTS)) {
        arguments[0] = may_list(2, (const may_t[]){other, MAY_ONE});
        arguments[1] = test_parse("[7/2]");
    }
    arguments[may_variable_place(function)] = variable;
    return may_apply(id, arguments);
}

/* Half are of the first records, which have the most rules. Those after round are too costly. */
static const may_function_t *random_function(uint64_t *seed, bool holomorphic)
{
    for (;;) {
        const uint64_t count = test_below(seed, 2) ? MAY_FUNCTION_ROUND + 1 : MAY_FUNCTION_TAN + 1;
        const may_function_t *function = may_functions[test_below(seed, count)];
        if (!holomorphic || may_is_holomorphic(function)) {
            return function;
        }
    }
}

static test_sample_t random_call(uint64_t *seed, int depth, bool holomorphic)
{
    static const char *const orders[] = {"0", "1", "2", "2", "3"};
    const may_function_t *function = random_function(seed, holomorphic);
    const size_t arity = function->arity;
    test_sample_t parts[MAY_MOST_ARGUMENTS] = {{.expression = NULL}};
    may_t arguments[MAY_MOST_ARGUMENTS];
    for (size_t k = 0; k < arity; k++) {
        parts[k] = k < function->orders ? sample_of(PICK(seed, orders))
                                        : test_random_sample(seed, depth - 1, holomorphic);
        arguments[k] = parts[k].expression;
    }
    test_value_t values[TEST_POINTS];
    for (size_t i = 0; i < TEST_POINTS; i++) {
        test_value_t own[MAY_MOST_ARGUMENTS];
        for (size_t k = 0; k < MAY_MOST_ARGUMENTS; k++) {
            own[k] = parts[k].values[i];
        }
        values[i] = test_call(function->name, arity, own);
    }
    test_sample_t sample;
    if (!trust(&sample, values)) {
        return random_leaf(seed);
    }
    sample.expression = may_call(function->name, arity, arguments);
    snprintf(sample.recipe, sizeof sample.recipe, "%.10s(%.150s%s%.90s)", function->name,
             parts[0].recipe, arity > 1 ? ", " : "", parts[1].recipe);
    return sample;
}

/* An order is mostly put between real parts, so that it has a value at each point. */
static test_sample_t random_relation(uint64_t *seed, int depth)
{
    static const struct {
        may_relation_t relation;
        const char *sign;
    } relations[] = {{MAY_LESS, "<"},      {MAY_AT_MOST, "<="}, {MAY_GREATER, ">"},
                     {MAY_AT_LEAST, ">="}, {MAY_EQUAL, "=="},   {MAY_UNEQUAL, "!="}};
    const size_t which = test_below(seed, MAY_COUNT(relations));
    test_sample_t a = test_random_sample(seed, depth, false);
    test_sample_t b = random_leaf(seed);
    bool real = test_below(seed, 4) != 0;
    for (size_t i = TEST_GENERIC_POINTS; i < TEST_GENERIC_POINTS + 2; i++) {
        real = real || !test_defined(test_relation(a.values[i], MAY_LESS, b.values[i]));
    }
    test_sample_t sample;
    for (size_t i = 0; i < TEST_POINTS; i++) {
        sample.values[i] =
            test_relation(real ? test_function("real", a.values[i]) : a.values[i],
                          relations[which].relation, real ? creall(b.values[i]) : b.values[i]);
    }
    sample.expression =
        may_compare(real ? may_real(a.expression) : a.expression, relations[which].relation,
                    real ? may_real(b.expression) : b.expression);
    snprintf(sample.recipe, sizeof sample.recipe, "%s(%.200s) %s %s(%.20s)", real ? "real" : "",
             a.recipe, relations[which].sign, real ? "real" : "", b.recipe);
    return sample;
}

test_sample_t test_random_condition(uint64_t *seed, int depth)
{
    const uint64_t choice = test_below(seed, 6);
    if (depth == 0 || choice > 2) {
        return random_relation(seed, depth);
    }
    const test_sample_t a = test_random_condition(seed, depth - 1);
    const test_sample_t b = test_random_condition(seed, depth - 1);
    const bool negated = choice == 2;
    test_sample_t sample;
    for (size_t i = 0; i < TEST_POINTS; i++) {
        sample.values[i] =
            test_connect(choice != 0, negated ? 1 - a.values[i] : a.values[i], b.values[i]);
    }
    sample.expression = (choice != 0 ? may_and : may_or)(
        negated ? may_not(a.expression) : a.expression, b.expression);
    snprintf(sample.recipe, sizeof sample.recipe, "%s(%.110s) %s (%.110s)", negated ? "not " : "",
             a.recipe, choice != 0 ? "and" : "or", b.recipe);
    return sample;
}

static test_sample_t random_cases(uint64_t *seed, int depth)
{
    const test_sample_t condition = test_random_condition(seed, depth / 2);
    const test_sample_t a = test_random_sample(seed, depth - 1, false);
    const test_sample_t b = test_random_sample(seed, depth - 1, false);
    test_value_t values[TEST_POINTS];
    for (size_t i = 0; i < TEST_POINTS; i++) {
        values[i] = test_choose(condition.values[i], a.values[i], b.values[i]);
    }
    test_sample_t sample;
    if (!trust(&sample, values)) {
        return random_leaf(seed);
    }
    sample.expression =
        may_piecewise(3, (const may_t[]){condition.expression, a.expression, b.expression});
    snprintf(sample.recipe, sizeof sample.recipe, "if(%.100s, %.70s, %.70s)", condition.recipe,
             a.recipe, b.recipe);
    return sample;
}

test_sample_t test_random_sample(uint64_t *seed, int depth, bool holomorphic)
{
    if (depth == 0 || test_below(seed, 8) == 0) {
        return random_leaf(seed);
    }
    const char sign = "++-**//^^ffff?"[test_below(seed, holomorphic ? 13 : 14)];
    if (sign == '?') {
        return random_cases(seed, depth);
    }
    return sign == 'f' ? random_call(seed, depth, holomorphic)
                       : random_operation(seed, sign, depth, holomorphic);
}

may_t test_random_expression(uint64_t *seed, int depth, bool holomorphic)
{
    const may_t x = test_random_sample(seed, depth, holomorphic).expression;
    ck_assert_msg(x != NULL, "%s", may_error_message());
    return x;
}

may_t test_random_sum(uint64_t *seed, int family, size_t terms)
{
    /* Generators, coefficients and exponents. */
    static const char *const families[TEST_FAMILIES] = {
        "[[x, y, z], [1, -1, 2, -7, 2^62, -2^64, 3^50], [0, 1, 2, 3, 4]]",
        "[[x, y, z, t], [1, -1/2, 2/3, 5/7, 1/2^70], [0, 1, 2, -1, -3]]",
        "[[x, sin(x), f(y), pi, 1/(y + 1)], [1, -2, 3/5], [0, 0, 1, 2]]",
        "[[x, x^y, exp(x), exp(I*y), y^(x - z), 2^z], [1, -1, 4], [0, 0, 1, 2, -1]]",
        "[[sqrt(x), x^(1/3), y, exp(z/2), x^(y/2)], [1, -1, 2], [0, 1, 2, 3, -1]]",
        "[[x, y, sqrt(2), 3^(1/3), sqrt(6), (-1)^(1/5)], [1, -1, 1/2], [0, 0, 1, 2]]",
        "[[x, y, z], [1, I, 2 - I, I/3, -5], [0, 1, 2, 3]]",
        "[[x, y, ROOTOF(3, 2*x+1/2, x), ROOTOF(2, 1+ROOTOF(2, 3, x), x)], [1, -1, 3], [0, 1, 2]]",
        "[[x, z, sqrt(x + 1), sqrt(x*y), ROOTOF(2, x/y + z, x)], [1, -1, 2], [0, 0, 1, 1, 2]]",
        "[[x, y, exp(I*pi*z)], [1, -1, 2], [0, 1, 2, 3]]",
        "[[a1,a2,a3,a4,a5,a6,a7,a8,a9,a10,a11,a12,a13,a14], [1, -3], [0, 0, 0, 0, 1, 40]]",
        "[[x, y, z], [1, 0.1, -2.5e3, 1/3, 0.7*I], [0, 1, 2, 3]]"};
    may_mark_t mark;
    may_mark(mark);
    const may_t parts = test_parse(families[family]);
    const may_t generators = may_op(parts, 0);
    const may_t coefficients = may_op(parts, 1);
    const may_t exponents = may_op(parts, 2);
    may_builder_t sum = may_builder_start(MAY_SUM);
    may_mark_t step;
    may_mark(step);
    for (size_t i = 0; i < terms; i++) {
        may_t term = may_op(coefficients, test_below(seed, may_nops(coefficients)));
        for (size_t v = 0; v < may_nops(generators); v++) {
            const may_t exponent = may_op(exponents, test_below(seed, may_nops(exponents)));
            term = may_mul(term, may_pow(may_op(generators, v), exponent));
        }
        may_builder_push(sum, term);
        may_release(step);
    }
    const may_t result = may_keep(mark, may_expand(may_builder_finish(sum)));
    ck_assert_msg(result != NULL, "%s", may_error_message());
    return result;
}

static bool keep_last(may_t value, void *last)
{
    may_unpin(*(may_t *)last);
    return (*(may_t *)last = may_pin(value)) != NULL;
}

may_t test_script(may_script_t script, const char *text)
{
    may_script_t own = script == NULL ? may_script_new() : NULL;
    may_t last = NULL;
    const may_status_t status =
        may_script_run(own != NULL ? own : script, text, strlen(text), keep_last, &last);
    const may_t value = status == MAY_OK && last != NULL ? may_push_root(last) : NULL;
    may_unpin(last);
    may_script_free(own);
    return value;
}

void assert_scripts(const test_case_t *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const may_t value = test_script(NULL, cases[i].input);
        const char *text = value != NULL ? test_text(value) : may_error_message();
        ck_assert_msg(*cases[i].output == '?' ? value == NULL && strstr(text, cases[i].output + 1)
                                              : value != NULL && strcmp(text, cases[i].output) == 0,
                      "%s: %s", cases[i].input, text);
    }
}

void assert_holds(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const may_t truth = test_script(NULL, text);
    ck_assert_msg(truth == may_boolean(true), "%s: %s", text,
                  truth != NULL ? test_text(truth) : may_error_message());
}
