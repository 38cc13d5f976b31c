/* Plots are read back by their own axes, and compared with the C library's functions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "node/node.h"
#include "support/expressions.h"
#include "support/folder.h"

static may_status_t run(const char *text, bool files)
{
    may_script_t script = may_script_new();
    may_script_allow_files(script, files);
    const may_status_t status = may_script_run(script, text, strlen(text), NULL, NULL);
    may_script_free(script);
    return status;
}

static char *read_file(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t size = 0;
    ck_assert(file != NULL && getdelim(&text, &size, '\0', file) > 0);
    fclose(file);
    return text;
}

/* The first and the last tick of an axis. */
typedef struct {
    size_t count;
    double places[2];
    double values[2];
} axis_t;

static void add_tick(axis_t *axis, double place, double value)
{
    axis->places[axis->count > 0] = place;
    axis->values[axis->count++ > 0] = value;
}

static double value_at(const axis_t *axis, double place)
{
    return axis->values[0] + (place - axis->places[0]) / (axis->places[1] - axis->places[0]) *
                                 (axis->values[1] - axis->values[0]);
}

/* Whether the function comes within so many units of a place, on the way across that square. */
static bool passes(double (*function)(double), const axis_t axes[2], const double place[2],
                   double reach)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = -32; i <= 32; i++) {
        const double y = function(value_at(&axes[0], place[0] + reach * i / 32));
        low = fmin(low, y);
        high = fmax(high, y);
    }
    return low <= value_at(&axes[1], place[1] - reach) &&
           high >= value_at(&axes[1], place[1] + reach);
}

static double inverse(double x)
{
    return 1 / x;
}

/* The axes give 0 only roughly. */
static double root(double x)
{
    return sqrt(x + 1e-9);
}

static double chebyshev(double x)
{
    return cos(50 * acos(x));
}

static double peak(double x)
{
    return exp(-1e5 * x * x);
}

static double pieces(double x)
{
    return x < 1 ? fabs(x) : 0.5;
}

static double identity(double x)
{
    return x;
}

static double three(double x)
{
    return 3 + 0 * x;
}

static const struct {
    const char *arguments;
    double (*function)(double);
    size_t lines;
    double top[2]; /* between which the highest level lies */
} curves[] = {
    {"tan(x), x, -5, 5", tan, 5, {3, 20}},
    {"tan(x), x, 0, pi/2", tan, 1, {3, 20}},
    {"1/x, x, -1, 1", inverse, 2, {3, 20}},
    {"floor(x), x, -2.5, 2.5", floor, 6, {2, 2}},
    {"gamma(x), x, -2.5, 3", tgamma, 4, {3, 20}},
    {"sqrt(x), x, -1, 4", root, 1, {2, 2}},
    {"log(x), x, -1, 1", log, 1, {0, 0}},
    {"exp(x), x, 0, 100", exp, 1, {2.68e43, 4e43}},
    {"sin(x), x, -1e-200, 1e-200", sin, 1, {1e-200, 1e-200}},
    {"3, x, 10^100, 10^101", three, 1, {3.1, 6}},
    {"exp(-10^5*x^2), x, -1, 2", peak, 1, {1, 1}},
    {"lambertw(x*exp(x)), x, -1, 2", identity, 1, {2, 2}},
    {"expand(sum(binomial(50, 2*k)*(x^2 - 1)^k*x^(50 - 2*k), k, 0, 25)), x, 0.98, 1",
     chebyshev,
     1,
     {1, 1}},
    {"if(x < 0, -x, x < 1, x, 1/2), x, -1, 2", pieces, 2, {1, 1}},
    {"piecewise(x < -1, 1/x, x > 1/2, 1/x), x, -2, 2", inverse, 2, {2, 2}},
    {"piecewise(x >= 0, sqrt(x), x < -2, log(x)), x, -1, 4", root, 1, {2, 2}},
};

START_TEST(lines_follow_the_function_and_stop_at_gaps)
{
    may_testing.collect_always = may_testing.collect_always && _i == 0;
    char text[300];
    snprintf(text, sizeof text, "plot(%s, \"a.svg\")", curves[_i].arguments);
    ck_assert_msg(run(text, true) == MAY_OK, "%s", may_error_message());
    char *svg = read_file("a.svg");
    axis_t axes[2] = {{0}, {0}};
    for (char *at = svg; (at = strstr(at, "<path d=\"M")) != NULL;) {
        const double x = strtod(at + strlen("<path d=\"M"), &at);
        const double y = strtod(at, &at);
        if (*at == ' ') {
            const bool level = strtod(at, &at) != x;
            add_tick(&axes[level], level ? y : x,
                     strtod(strchr(strstr(at, "<text"), '>') + 1, NULL));
        }
    }
    ck_assert(axes[0].count >= 3 && axes[1].count >= 3);
    ck_assert(axes[1].values[1] >= curves[_i].top[0] && axes[1].values[1] <= curves[_i].top[1]);
    size_t lines = 0;
    double before[2] = {0, 0};
    for (char *at = strstr(strstr(svg, "stroke-dasharray"), "\nM"); *at != '"';) {
        const bool starts = *at == '\n';
        lines += starts;
        const double x = strtod(at + 1 + starts, &at);
        const double place[] = {x, strtod(at, &at)};
        const double middle[] = {(before[0] + place[0]) / 2, (before[1] + place[1]) / 2};
        ck_assert_msg(passes(curves[_i].function, axes, starts ? place : middle, 0.7), "%s at %g",
                      text, value_at(&axes[0], x));
        memcpy(before, place, sizeof before);
    }
    ck_assert_uint_eq(lines, curves[_i].lines);
    free(svg);
}
END_TEST

START_TEST(dots_lie_on_the_curve_and_in_every_column)
{
    const char *at = may_get_text(
        may_plot(test_parse("sin(x)"), test_parse("x"), test_parse("-4"), test_parse("4")));
    axis_t axes[2] = {{0}, {0}};
    uint8_t dots[40][80] = {{0}};
    bool seen[80] = {false};
    for (size_t row = 0; *at != '\0'; row++, at += *at == '\n') {
        const char *line = at;
        for (size_t column = 0; *at != '\n' && *at != '\0'; column++) {
            uint32_t code = 0;
            at += may_decode_utf8(&code, at, strlen(at));
            ck_assert_uint_lt(column, 78);
            dots[row][column] = code >> 8 == 0x28 ? (uint8_t)code : 0;
            seen[column] |= dots[row][column] != 0;
            if (code == 0x2524) {
                add_tick(&axes[1], 4 * (double)row + 2, strtod(line, NULL));
            } else if (code == 0x252c) {
                const char *labels = strchr(at, '\n') + 1;
                add_tick(&axes[0], 2 * (double)column + 1, strtod(labels + column - 1, NULL));
            }
        }
    }
    ck_assert(axes[0].values[0] == -4 && axes[0].values[1] == 4);
    for (size_t column = (size_t)axes[0].places[0] / 2; column <= (size_t)axes[0].places[1] / 2;
         column++) {
        ck_assert(seen[column]);
        for (size_t i = 0; i < 8 * MAY_COUNT(dots); i++) {
            const size_t row = i / 8;
            const double place[] = {(double)(2 * column) + "00011101"[i % 8] - '0' + 0.5,
                                    (double)(4 * row) + "01201233"[i % 8] - '0' + 0.5};
            ck_assert(!(dots[row][column] >> i % 8 & 1) || passes(sin, axes, place, 0.6));
        }
    }
}
END_TEST

START_TEST(threads_do_not_show)
{
    may_testing.collect_always = false;
    const char *const input = "plot([tan(x), lambertw(x), if(x < 1, x, 0)], x, -1, 2)";
    may_kernel_worker(1, 0);
    const may_t expected = test_parse(input);
    may_testing.lower_thresholds = true;
    for (size_t i = 0; i < TEST_WORKER_CASES; i++) {
        may_kernel_worker(test_worker_counts[i], 0);
        assert_same(test_parse(input), expected);
    }
}
END_TEST

START_TEST(labels_stay_text)
{
    may_testing.collect_always = false;
    ck_assert_int_eq(run("plot([if(x < 0, length(1..floor(x)), #\xff\x1b\n "
                         "length([\"]]></text>&\"])), x], x, -1, 1, \"a.svg\")",
                         true),
                     MAY_OK);
    char *svg = read_file("a.svg");
    ck_assert_ptr_nonnull(strstr(
        svg,
        ">if(x &lt; 0, length(1..floor(x)), # length([\"]]&gt;&lt;/text&gt;&amp;\"]))</text>"));
    ck_assert_ptr_nonnull(strstr(svg, ">x</text>\n</svg>"));
    free(svg);
}
END_TEST

START_TEST(what_cannot_be_drawn_is_refused)
{
    static const char *const inputs[] = {
        "plot(a*x, x, 0, 1)",          "plot(f(x), x, 0, 1)",
        "plot(I + x, x, 0, 1)",        "plot(x, x, 1, 0)",
        "plot(x, x, 0, inf)",          "plot(x, x, 0, b)",
        "plot(x, x, 1, 1 + 10^-20)",   "plot([], x, 0, 1)",
        "plot(x = 1, x, 0, 1)",        "plot(x, 1, 0, 1)",
        "plot(x, x, 0, 1, \"a.svg\")", "plot(if(x < a, 0, 1), x, 0, 1)"};
    may_testing.collect_always = false;
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_fails(inputs[i], MAY_ERROR_ARGUMENT);
    }
    assert_fails("plot(1..33, x, 0, 1)", MAY_ERROR_LIMIT);
    ck_assert_int_eq(run("plot(x, x, 0, 1, \"a.svg\")", false), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(run("map(load, [\"a\"])", false), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(run("plot(x, x, 0, 1, \"work.may\")", true), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(run("assume(x, positive); e = abs(x); plot(e, x, -1, 1)", true),
                     MAY_ERROR_ARGUMENT);
    assert_same(test_script(NULL, "assume(0 < x < 1); plot(floor(x), x, 0, 2)"),
                test_parse("plot(floor(x), x, 0, 2)"));
    const may_t x = test_parse("x");
    ck_assert_int_eq(may_plot_svg("no/a.svg", x, x, MAY_ZERO, MAY_ONE), MAY_ERROR_IO);
    ck_assert_uint_eq(test_folder_entries(), 0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_loop_test(tests, lines_follow_the_function_and_stop_at_gaps, 0, MAY_COUNT(curves));
    tcase_add_test(tests, dots_lie_on_the_curve_and_in_every_column);
    tcase_add_test(tests, threads_do_not_show);
    tcase_add_test(tests, labels_stay_text);
    tcase_add_test(tests, what_cannot_be_drawn_is_refused);
}
