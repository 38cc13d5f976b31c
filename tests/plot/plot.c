/* Plots are read back by their own axes, and compared with the C library's functions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "node/node.h"
#include "plot/picture.h"
#include "support/expressions.h"
#include "support/folder.h"

/* Whether the function comes within so many units of a place, on the way across that square. */
static bool passes(double (*function)(double), const axis_t axes[2], const double place[2],
                   double reach)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = -32; i <= 32; i++) {
        const double y = function(picture_value_at(&axes[0], place[0] + reach * i / 32));
        low = fmin(low, y);
        high = fmax(high, y);
    }
    return low <= picture_value_at(&axes[1], place[1] - reach) &&
           high >= picture_value_at(&axes[1], place[1] + reach);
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

static double resonance(double w)
{
    return 1 / hypot(1 - w * w, w / 50);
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
    {"tan(x), x, -5, 5, yrange = [-100, 100]", tan, 5, {100, 100}},
    {"sin(x), x, 0, 12, yrange = [0.25, 0.75]", sin, 4, {0.7, 0.7}},
    {"1/x, x, -1, 1, yrange = [0, inf]", inverse, 1, {3, 20}},
    {"exp(x), x, -50, 100, yscale = \"log\"", exp, 1, {2.68e43, 1e50}},
    {"exp(x), x, 0, 0.1, yscale = \"log\"", exp, 1, {1.1, 1.12}},
    {"sin(x), x, 0, 10, yscale = \"log\", yrange = [0.02, 1]", sin, 2, {1, 1}},
    {"log(x), x, 1e-200, 1e100, xscale = \"log\"", log, 1, {230, 400}},
    {"abs(1/(1 - w^2 + I*w/50)), w, 0.01, 100, xscale = log, yscale = log",
     resonance,
     1,
     {100, 100}},
};

START_TEST(lines_follow_the_function_and_stop_at_gaps)
{
    may_testing.collect_always = may_testing.collect_always && _i == 0;
    char text[300];
    snprintf(text, sizeof text, "plot(%s", curves[_i].arguments);
    axis_t axes[2];
    char *svg = picture_draw(axes, text);
    const double top = picture_value_at(&axes[1], axes[1].places[1]);
    ck_assert(top >= curves[_i].top[0] - 1e-9 * fabs(top) &&
              top <= curves[_i].top[1] + 1e-9 * fabs(top));
    size_t lines = 0;
    double before[2] = {0, 0};
    for (char *at = strstr(strstr(svg, "stroke-dasharray"), "\nM"); *at != '"';) {
        const bool starts = *at == '\n';
        lines += starts;
        const double x = strtod(at + 1 + starts, &at);
        const double place[] = {x, strtod(at, &at)};
        const double middle[] = {(before[0] + place[0]) / 2, (before[1] + place[1]) / 2};
        ck_assert_msg(passes(curves[_i].function, axes, starts ? place : middle, 0.7), "%s at %g",
                      text, picture_value_at(&axes[0], x));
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
                picture_add_tick(&axes[1], 4 * (double)row + 2, strtod(line, NULL));
            } else if (code == 0x252c) {
                const char *labels = strchr(at, '\n') + 1;
                picture_add_tick(&axes[0], 2 * (double)column + 1,
                                 strtod(labels + column - 1, NULL));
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
    const char *const input = "[plot([tan(x), lambertw(x), if(x < 1, x, 0)], x, -1, 2), "
                              "paramplot([tan(t), sin(3*t)], t, 0, 3, data = [1, 2]), "
                              "implicitplot(y^2 = x^2*(x - 1), x, -1, 2, y, -2, 2)]";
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
    ck_assert_int_eq(picture_run("plot([if(x < 0, length(1..floor(x)), #\xff\x1b\n "
                                 "length([\"]]></text>&\"])), x], x, -1, 1, \"a.svg\")",
                                 true),
                     MAY_OK);
    char *svg = picture_read_file("a.svg");
    ck_assert_ptr_nonnull(strstr(
        svg,
        ">if(x &lt; 0, length(1..floor(x)), # length([\"]]&gt;&lt;/text&gt;&amp;\"]))</text>"));
    ck_assert_ptr_nonnull(strstr(svg, ">x</text>\n</svg>"));
    free(svg);
    ck_assert_int_eq(
        picture_run(
            "title = 1; dataplot([1, 2], title = \"<b>\", xlabel = \"a\\n&\", ylabel = a/b, "
            "legend = \"</svg>\", \"a.svg\")",
            true),
        MAY_OK);
    svg = picture_read_file("a.svg");
    static const char *const texts[] = {">&lt;b&gt;</text>", ">a &amp;</text>", ">a/b</text>",
                                        ">&lt;/svg&gt;</text>"};
    for (size_t i = 0; i < MAY_COUNT(texts); i++) {
        ck_assert_ptr_nonnull(strstr(svg, texts[i]));
    }
    free(svg);
}
END_TEST

START_TEST(c_draws_as_the_language_does)
{
    may_testing.collect_always = false;
    const may_t x = test_parse("x");
    const may_t y = test_parse("y");
    const may_t title = may_equation(may_set_str("title"), may_set_text("a \"θ\"\x1b"));
    const may_t options = may_list(1, &title);
    const may_t pair = test_parse("[x^2, x]");
    const may_t plots[] = {may_plot_functions(NULL, pair, x, MAY_ZERO, MAY_ONE, options),
                           may_plot_parametric(NULL, pair, x, MAY_ZERO, MAY_ONE, options),
                           may_plot_implicit(NULL, may_equation(x, y), x, MAY_ZERO, MAY_ONE, y,
                                             MAY_ZERO, MAY_TWO, options),
                           may_plot_data(NULL, test_parse("[3, 1]"), options)};
    static const char *const calls[] = {"plot([x^2, x], x, 0, 1", "paramplot([x^2, x], x, 0, 1",
                                        "implicitplot(x = y, x, 0, 1, y, 0, 2", "dataplot([3, 1]"};
    for (size_t i = 0; i < MAY_COUNT(calls); i++) {
        char text[100];
        snprintf(text, sizeof text, "%s, title = \"a \\\"θ\\\"\")", calls[i]);
        assert_same(plots[i], test_parse(text));
        ck_assert_ptr_nonnull(strstr(may_get_text(plots[i]), " a \"θ\"\n"));
    }
    assert_same(may_call("dataplot", 2, (const may_t[]){test_parse("[3, 1]"), title}), plots[3]);
    assert_same(may_plot_data("a.svg", test_parse("[3, 1]"), options), may_set_text("a.svg"));
    ck_assert_ptr_null(
        may_call("dataplot", 2, (const may_t[]){test_parse("[3, 1]"), may_set_text("b.svg")}));
    ck_assert_ptr_null(may_plot_data(NULL, test_parse("[3, 1]"), NULL));
    ck_assert_ptr_null(may_set_text("\xff"));
    ck_assert_uint_eq(test_folder_entries(), 1);
}
END_TEST

START_TEST(what_cannot_be_drawn_is_refused)
{
    static const char *const inputs[] = {"plot(a*x, x, 0, 1)",
                                         "plot(f(x), x, 0, 1)",
                                         "plot(I + x, x, 0, 1)",
                                         "plot(x, x, 1, 0)",
                                         "plot(x, x, 0, inf)",
                                         "plot(x, x, 0, b)",
                                         "plot(x, x, 1, 1 + 10^-20)",
                                         "plot([], x, 0, 1)",
                                         "plot(x = 1, x, 0, 1)",
                                         "plot(x, 1, 0, 1)",
                                         "plot(x, x, 0, 1, \"a.svg\")",
                                         "plot(if(x < a, 0, 1), x, 0, 1)",
                                         "plot(x, x, 0, 1, colour = 1)",
                                         "plot(x, x, 0, 1, 2)",
                                         "plot(x, x, 0, 1, title = a, title = b)",
                                         "plot(x, x, 0, 1, xrange = [0, 1])",
                                         "plot(x, x, 0, 1, yrange = -1..1)",
                                         "plot(x, x, 0, 1, yrange = [1, 0])",
                                         "plot(x, x, 0, 1, yrange = [2, 3])",
                                         "plot(x, x, 0, 1, xscale = log)",
                                         "plot(-x, x, 0, 1, yscale = log)",
                                         "plot(x, x, 0, 1, yscale = 10)",
                                         "plot(x, x, 0, 1, style = lines)",
                                         "plot(x, x, 0, 1, legend = [a, b])",
                                         "plot(x, x, 0, 1, legend = true)",
                                         "plot(x, x, 1, 2, aspect = equal, yscale = log)",
                                         "plot(x, x, 0, 1, aspect = equal, yrange = [0, 100])",
                                         "paramplot(t, t, 0, 1)",
                                         "paramplot([t, t, t], t, 0, 1)",
                                         "implicitplot(x < y, x, 0, 1, y, 0, 1)",
                                         "implicitplot(x, x, 0, 1, x, 0, 1)",
                                         "implicitplot(x - z, x, 0, 1, y, 0, 1)",
                                         "implicitplot(x - y, x, 0, 1, y, 0, 1, yrange = [0, 1])",
                                         "implicitplot(floor(x), x, 0, 2, y, 0, 1)",
                                         "implicitplot(1/(x - y), x, 0, 1, y, 0, 1)",
                                         "dataplot([])",
                                         "dataplot([1, a])",
                                         "dataplot([[1, 2], [3]])",
                                         "dataplot([1, 0], yscale = log)",
                                         "dataplot([1], data = [2])",
                                         "dataplot([1], \"a.svg\")"};
    may_testing.collect_always = false;
    for (size_t i = 0; i < MAY_COUNT(inputs); i++) {
        assert_fails(inputs[i], MAY_ERROR_ARGUMENT);
    }
    assert_fails("plot(1..33, x, 0, 1)", MAY_ERROR_LIMIT);
    assert_fails("plot(1..32, x, 0, 1, data = [1])", MAY_ERROR_LIMIT);
    assert_fails("plot(x, x, 0, 1, title = 1..30)", MAY_ERROR_LIMIT);
    ck_assert_int_eq(picture_run("plot(x, x, 0, 1, \"a.svg\")", false), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(picture_run("map(load, [\"a\"])", false), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(picture_run("plot(x, x, 0, 1, \"work.may\")", true), MAY_ERROR_ARGUMENT);
    ck_assert_int_eq(picture_run("assume(x, positive); e = abs(x); plot(e, x, -1, 1)", true),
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
    tcase_add_test(tests, c_draws_as_the_language_does);
    tcase_add_test(tests, dots_lie_on_the_curve_and_in_every_column);
    tcase_add_test(tests, threads_do_not_show);
    tcase_add_test(tests, labels_stay_text);
    tcase_add_test(tests, what_cannot_be_drawn_is_refused);
}
