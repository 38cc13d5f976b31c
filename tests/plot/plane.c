/* Parametric and implicit curves, and data, are read back and compared with their known points. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "node/node.h"
#include "plot/picture.h"
#include "support/folder.h"

enum {
    MOST_PLACES = 1 << 15,
    ARC_POINTS = 2000
};

typedef struct {
    double places[MOST_PLACES][2];
    bool joined[MOST_PLACES]; /* to the one before */
    size_t count;
    size_t marks;
} strokes_t;

/* All that is drawn in the frame. */
static strokes_t *read_strokes(char *svg)
{
    strokes_t *strokes = calloc(1, sizeof *strokes);
    for (char *at = svg; (at = strstr(at, "\nM")) != NULL;) {
        for (; *at != '"'; strokes->count++) {
            ck_assert(strokes->count < MOST_PLACES);
            strokes->joined[strokes->count] = *at == ' ';
            strokes->places[strokes->count][0] = strtod(at + (*at == ' ' ? 1 : 2), &at);
            strokes->places[strokes->count][1] = strtod(at, &at);
            strokes->marks += *at == 'h';
            at += *at == 'h' ? 2 : 0;
        }
    }
    return strokes;
}

static double place_of(const axis_t *axis, double value)
{
    const double share = ((axis->logarithmic ? log(value) : value) - axis->values[0]) /
                         (axis->values[1] - axis->values[0]);
    return axis->places[0] + share * (axis->places[1] - axis->places[0]);
}

static double distance_to_line(const double p[2], const double a[2], const double b[2])
{
    const double x = b[0] - a[0];
    const double y = b[1] - a[1];
    const double along = ((p[0] - a[0]) * x + (p[1] - a[1]) * y) / (x * x + y * y + 1e-12);
    const double part = fmin(fmax(along, 0), 1);
    const double miss[] = {a[0] + part * x - p[0], a[1] + part * y - p[1]};
    return sqrt(miss[0] * miss[0] + miss[1] * miss[1]);
}

static bool is_near(const strokes_t *strokes, const double place[2], double reach)
{
    for (size_t i = 0; i < strokes->count; i++) {
        if (distance_to_line(place, strokes->places[i - strokes->joined[i]], strokes->places[i]) <=
            reach) {
            return true;
        }
    }
    return false;
}

/* Each goes through its curve as t goes from -1 to 1. */
static void circle(double p[2], double t)
{
    p[0] = cos(M_PI * t);
    p[1] = sin(M_PI * t);
}

static void node(double p[2], double t)
{
    p[0] = 4 * t * t - 1;
    p[1] = 2 * t * p[0];
}

static void cusp(double p[2], double t)
{
    p[0] = 4 * t * t;
    p[1] = 8 * t * t * t;
}

static void acnode(double p[2], double t)
{
    p[0] = t < -0.9 ? 0 : 4 * t * t + 1;
    p[1] = 2 * t * p[0];
}

static void tacnode(double p[2], double t)
{
    p[0] = 8 * fabs(t) - 4;
    p[1] = copysign(p[0] * p[0], t);
}

static void hyperbola(double p[2], double t)
{
    p[0] = copysign(exp(8 * fabs(t) - 4), t);
    p[1] = 1 / p[0];
}

static void steps(double p[2], double t)
{
    p[0] = 2 * t;
    p[1] = floor(2 * t) + 0.5;
}

static void one_point(double p[2], double t)
{
    p[0] = 0.5 + 0 * t;
    p[1] = 1.5;
}

static void spiral(double p[2], double t)
{
    p[0] = (t + 1) * 15 * cos((t + 1) * 15);
    p[1] = (t + 1) * 15 * sin((t + 1) * 15);
}

#define IN_SQUARE(equation) "implicitplot(" equation ", x, -2, 2, y, -2, 2"
#define SQUARE ", xrange = [-2, 2], yrange = [-2, 2]"

static const struct {
    const char *call;
    void (*curve)(double p[2], double t);
    size_t marks;
} shapes[] = {
    {IN_SQUARE("x^2 + y^2 = 1"), circle, 0},
    {IN_SQUARE("(x^2 + y^2 - 1)^2"), circle, 0},
    {IN_SQUARE("sqrt(1 - x^2 - y^2) == 0"), circle, 0},
    {IN_SQUARE("(x^2 + y^2 - 1)/(x - y - 1/3)"), circle, 0},
    {IN_SQUARE("y^2 = x^2*(x + 1)"), node, 0},
    {IN_SQUARE("y^2 = x^3"), cusp, 0},
    {IN_SQUARE("y^2 = x^2*(x - 1)"), acnode, 1},
    {IN_SQUARE("y^2 = x^4"), tacnode, 0},
    {IN_SQUARE("y = 1/x"), hyperbola, 0},
    {IN_SQUARE("y = floor(x) + 1/2"), steps, 0},
    {IN_SQUARE("((x - 1/2)^2 + 1000*(x - y/3)^2)*((x + y)^2 + 10^-6)"), one_point, 1},
    {"implicitplot(x*y = 1, x, 0.1, 10, y, 0.1, 10, xscale = log, yscale = log", hyperbola, 0},
    {"paramplot([cos(t), sin(t)], t, 0, 2*pi", circle, 0},
    {"paramplot([t^2 - 1, t^3 - t], t, -100, 100" SQUARE, node, 0},
    {"paramplot([1/t, t], t, -3, 3" SQUARE, hyperbola, 0},
    {"paramplot([t*cos(t), t*sin(t)], t, 0, 1000, xrange = [-20, 20], yrange = [-20, 20]", spiral,
     0},
    {"f(t) = if(t < -1, -3/2, 1 + f(t - 1)); paramplot([t, f(t)], t, -2, 2" SQUARE, steps, 0},
};

static bool is_between_ticks(const axis_t *axis, double place)
{
    return (place - axis->places[0]) * (place - axis->places[1]) < 0;
}

/* All that is drawn is near the curve, and all of the curve is near what is drawn. */
START_TEST(plane_curves_are_whole_and_nothing_more)
{
    may_testing.collect_always = false;
    axis_t axes[2];
    char *svg = picture_draw(axes, shapes[_i].call);
    strokes_t *drawn = read_strokes(svg);
    strokes_t *truth = calloc(1, sizeof *truth);
    for (; truth->count <= ARC_POINTS; truth->count++) {
        double *place = truth->places[truth->count];
        shapes[_i].curve(place, 2.0 * (double)truth->count / ARC_POINTS - 1);
        place[0] = place_of(&axes[0], place[0]);
        place[1] = place_of(&axes[1], place[1]);
        truth->joined[truth->count] =
            truth->count > 0 && distance_to_line(place, truth->places[truth->count - 1],
                                                 truth->places[truth->count - 1]) < 10;
        ck_assert_msg(!is_between_ticks(&axes[0], place[0]) ||
                          !is_between_ticks(&axes[1], place[1]) || is_near(drawn, place, 1.5),
                      "%s lacks %g %g", shapes[_i].call, place[0], place[1]);
    }
    for (size_t i = 0; i < drawn->count; i++) {
        const double *before = drawn->places[i - drawn->joined[i]];
        const double middle[] = {(before[0] + drawn->places[i][0]) / 2,
                                 (before[1] + drawn->places[i][1]) / 2};
        ck_assert_msg(is_near(truth, middle, 1), "%s has %g %g", shapes[_i].call, middle[0],
                      middle[1]);
    }
    ck_assert_uint_eq(drawn->marks, shapes[_i].marks);
    ck_assert_double_eq_tol(place_of(&axes[0], 2) - place_of(&axes[0], 1),
                            place_of(&axes[1], 1) - place_of(&axes[1], 2),
                            axes[0].logarithmic ? 100 : 0.2);
    free(truth);
    free(drawn);
    free(svg);
}
END_TEST

START_TEST(data_are_drawn_where_they_lie)
{
    static const char *const calls[] = {
        "dataplot(seq(k^2, k, 1, 9)", "dataplot(seq([10 - k, (10 - k)^2], k, 1, 9), yscale = log",
        "dataplot([[1, 4, 9], seq([k, k^2], k, 4, 9)], xscale = log, style = \"both\"",
        "plot(x^2, x, 0, 9.5, data = seq(k^2, k, 1, 20)"};
    may_testing.collect_always = false;
    axis_t axes[2];
    char *svg = picture_draw(axes, calls[_i]);
    strokes_t *drawn = read_strokes(svg);
    ck_assert_uint_eq(drawn->marks, 9);
    for (int k = 1; k <= 9; k++) {
        ck_assert(is_near(drawn, (const double[]){place_of(&axes[0], k), place_of(&axes[1], k * k)},
                          0.3));
    }
    ck_assert(picture_value_at(&axes[1], axes[1].places[1]) < 101);
    free(drawn);
    free(svg);
}
END_TEST

START_TEST(long_data_are_thinned_but_keep_their_spikes)
{
    may_testing.collect_always = false;
    axis_t axes[2];
    char *svg = picture_draw(
        axes, "dataplot(seq(if(k == 31234, 20, mod(k^2, 11)), k, 1, 50000), style = lines");
    strokes_t *drawn = read_strokes(svg);
    ck_assert_uint_lt(drawn->count, 8000);
    ck_assert(
        is_near(drawn, (const double[]){place_of(&axes[0], 31234), place_of(&axes[1], 20)}, 0.6));
    free(drawn);
    free(svg);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_checked_fixture(tests, test_enter_folder, test_leave_folder);
    tcase_add_loop_test(tests, plane_curves_are_whole_and_nothing_more, 0, MAY_COUNT(shapes));
    tcase_add_loop_test(tests, data_are_drawn_where_they_lie, 0, 4);
    tcase_add_test(tests, long_data_are_thinned_but_keep_their_spikes);
}
