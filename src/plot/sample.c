/* Where a curve is evaluated. A grid gives the heights to show. Then stretches are halved while
 * they bend; and one that still bends and is steep far below a pixel is followed down to the
 * precision of doubles, to tell a jump or a pole from a slope. Each step is one batch of points. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "plot/plot.h"

/* In shares of the height. */
#define BEND (1.0 / 2048)
#define STEP (1.0 / 256)

/* Beside a pole, the view goes so far past the middle values, in shares of their spread. */
#define OUTER_SHARE 0.15
#define REACH 1.5

enum {
    STRETCHES = 512,
    SMOOTHING_ROUNDS = 4,
    HALVINGS = 44,
    BAND_POINTS = 8,
    BAND_TURNS = 5,
    PROBE_BITS = 12 /* by which each look at an extreme is closer than the last */
};

static double between(double a, double b)
{
    return a + (b - a) / 2;
}

/* ---- The heights ---- */

/* Follows the highest value of sign * f from the grid's point `at`. Sets *extreme to it; but no
 * farther than `cut` at a pole: a value that still grows as fast when looked at more closely. */
static bool follow_extreme(double *extreme, may_sampler_t *sampler, may_span_t range,
                           may_point_t at, double sign, double cut)
{
    const double reach = 2 * (range.high - range.low) / STRETCHES;
    double xs[6];
    double ys[6];
    for (int round = 1; round <= HALVINGS; round++) {
        xs[0] = fmax(at.x - ldexp(reach, -round), range.low);
        xs[1] = fmin(at.x + ldexp(reach, -round), range.high);
        if (!may_plot_sample(sampler, ys, xs, 2)) {
            return false;
        }
        for (size_t i = 0; i < 2; i++) {
            at = sign * ys[i] > sign * at.y ? (may_point_t){.x = xs[i], .y = ys[i]} : at;
        }
    }
    const double room = log2(reach / fmax(fabs(at.x) * DBL_EPSILON, DBL_MIN));
    for (size_t i = 0; i < MAY_COUNT(xs); i++) {
        const size_t look = i / 2;
        const double distance = reach * exp2(-fmin(PROBE_BITS, room / 3) * (double)look);
        xs[i] = i % 2 == 0 ? fmax(at.x - distance, range.low) : fmin(at.x + distance, range.high);
    }
    if (!may_plot_sample(sampler, ys, xs, MAY_COUNT(xs))) {
        return false;
    }
    *extreme = at.y;
    for (size_t side = 0; side < 2; side++) {
        const double first = sign * (ys[2 + side] - ys[side]);
        const double second = sign * (ys[4 + side] - ys[2 + side]);
        /* exp(1/x) is soon too large to have a value. */
        const bool escapes = fabs(at.y) > sqrt(MAY_PLOT_LARGEST) && sign * at.y > 0 &&
                             !(fabs(ys[side]) > sqrt(fabs(at.y))) && !isnan(ys[side]);
        *extreme = escapes || (first > 0 && second > first / 2)
                       ? sign * fmin(sign * at.y, sign * cut)
                       : *extreme;
    }
    return true;
}

static int compare_heights(const void *a, const void *b)
{
    const double left = ((const may_point_t *)a)->y;
    const double right = ((const may_point_t *)b)->y;
    return (left > right) - (left < right);
}

static bool widen(may_span_t *heights, const may_graph_t *graph, may_sampler_t *sampler,
                  may_span_t range)
{
    may_point_t sorted[STRETCHES + 1];
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++) {
        sorted[count] = graph->points[i];
        count += isnan(sorted[count].y) ? 0U : 1U;
    }
    if (count == 0) {
        return true;
    }
    qsort(sorted, count, sizeof *sorted, compare_heights);
    const size_t outer = (size_t)(OUTER_SHARE * (double)count);
    const may_span_t middle = {sorted[outer].y, sorted[count - 1 - outer].y};
    const double reach = REACH * (middle.high > middle.low ? middle.high - middle.low
                                                           : sorted[count - 1].y - sorted[0].y);
    may_span_t own = {0, 0};
    if (!follow_extreme(&own.low, sampler, range, sorted[0], -1, middle.low - reach) ||
        !follow_extreme(&own.high, sampler, range, sorted[count - 1], 1, middle.high + reach)) {
        return false;
    }
    *heights = (may_span_t){fmin(heights->low, own.low), fmax(heights->high, own.high)};
    return true;
}

/* The inner points lie off the even grid, with which no period can then keep step. */
bool may_plot_survey(may_graph_t *graph, may_span_t *heights, may_sampler_t *sampler,
                     may_span_t range)
{
    double xs[STRETCHES + 1];
    double ys[STRETCHES + 1];
    for (size_t i = 0; i <= STRETCHES; i++) {
        const double shift = (double)(may_hash_mix(0, i) >> 11) * 0x1p-54 - 0.25;
        xs[i] = range.low + (range.high - range.low) * (((double)i + shift) / STRETCHES);
    }
    xs[0] = range.low;
    xs[STRETCHES] = range.high;
    graph->points = may_allocate(MAY_COUNT(xs), sizeof *graph->points);
    if (graph->points == NULL || !may_plot_sample(sampler, ys, xs, MAY_COUNT(xs))) {
        return false;
    }
    for (graph->count = 0; graph->count <= STRETCHES; graph->count++) {
        graph->points[graph->count] = (may_point_t){.x = xs[graph->count], .y = ys[graph->count]};
    }
    return widen(heights, graph, sampler, range);
}

/* ---- Refinement ---- */

/* All that lies beyond the view is at one height. */
static double in_view(may_span_t heights, double y)
{
    return isnan(y) ? y
                    : fmin(fmax(may_plot_share(heights, y), -2 * MAY_PLOT_MARGIN),
                           1 + 2 * MAY_PLOT_MARGIN);
}

/* It is infinite where values end, and 0 where there are none. */
static double rise(may_span_t heights, const may_point_t *a, const may_point_t *b)
{
    return isnan(a->y) || isnan(b->y) ? (isnan(a->y) && isnan(b->y) ? 0 : INFINITY)
                                      : fabs(in_view(heights, a->y) - in_view(heights, b->y));
}

/* One round over the stretches that are open. */
typedef struct {
    size_t count;
    double *xs;
    double *ys;
    may_point_t *ends; /* two for each */
} round_t;

static bool sample_middles(const round_t *round, may_sampler_t *sampler)
{
    size_t count = 0;
    for (const may_point_t *ends = round->ends; ends < round->ends + 2 * round->count; ends += 2) {
        round->xs[count] = between(ends[0].x, ends[1].x);
        count += ends->open;
    }
    return may_plot_sample(sampler, round->ys, round->xs, count);
}

/* Leaves the middle in the second end, and says in each whether the half after it is open. */
static bool halve(const round_t *round, may_sampler_t *sampler, may_span_t heights)
{
    const bool sampled = sample_middles(round, sampler);
    for (size_t i = 0; sampled && i < round->count; i++) {
        may_point_t *ends = round->ends + 2 * i;
        may_point_t middle = {.x = round->xs[i], .y = round->ys[i]};
        const double chord = between(in_view(heights, ends[0].y), in_view(heights, ends[1].y));
        const bool bent = !isnan(middle.y) && !(fabs(in_view(heights, middle.y) - chord) <= BEND);
        ends[0].open = bent || isinf(rise(heights, &ends[0], &middle));
        middle.open = bent || isinf(rise(heights, &middle, &ends[1]));
        ends[1] = middle;
    }
    return sampled;
}

/* Narrows each stretch to its steeper half, until it is flat, or else is a gap. */
static bool corner(const round_t *round, may_sampler_t *sampler, may_span_t heights)
{
    for (size_t halving = 0; halving < HALVINGS; halving++) {
        if (!sample_middles(round, sampler)) {
            return false;
        }
        size_t next = 0;
        for (may_point_t *ends = round->ends; ends < round->ends + 2 * round->count; ends += 2) {
            if (ends->open) {
                const may_point_t middle = {.x = round->xs[next], .y = round->ys[next]};
                next++;
                ends[rise(heights, &ends[0], &middle) >= rise(heights, &middle, &ends[1])] = middle;
                ends->open = rise(heights, &ends[0], &ends[1]) > STEP;
            }
        }
    }
    return true;
}

/* Whether the curve turns so often within a pixel of this stretch that a gap would not show. */
static bool is_in_band(const may_graph_t *graph, size_t at, may_span_t heights)
{
    size_t turns = 0;
    const may_point_t *points = graph->points;
    for (size_t i = MAY_MAX(at, BAND_POINTS) - BAND_POINTS;
         i < at + BAND_POINTS && i + 2 < graph->count; i++) {
        const may_point_t *p = points + i;
        turns += (p[0].y < p[1].y) != (p[1].y < p[2].y) && rise(heights, p, p + 1) > STEP &&
                 rise(heights, p + 1, p + 2) > STEP;
    }
    return turns >= BAND_TURNS;
}

static bool run_round(may_graph_t *graph, may_sampler_t *sampler, may_span_t heights, bool last)
{
    const size_t most = graph->count;
    round_t round = {0, may_allocate(most, 2 * sizeof(double)), NULL,
                     may_allocate(most, 2 * sizeof(may_point_t))};
    may_point_t *points = may_allocate(most, 3 * sizeof *points);
    bool going = round.xs != NULL && round.ends != NULL && points != NULL;
    for (size_t i = 0; going && i + 1 < most; i++) {
        may_point_t *point = &graph->points[i];
        point->open =
            point->open &&
            (!last || (rise(heights, point, point + 1) > STEP && !is_in_band(graph, i, heights)));
        memcpy(round.ends + 2 * round.count, point, 2 * sizeof *point);
        round.count += point->open;
    }
    round.ys = going ? round.xs + most : NULL;
    going = going && (last ? corner : halve)(&round, sampler, heights);
    size_t count = 0;
    const may_point_t *ends = round.ends;
    for (size_t i = 0; going && i < most; i++) {
        points[count++] = graph->points[i];
        if (i + 1 < most && graph->points[i].open) {
            if (!last) {
                points[count - 1].open = ends[0].open;
                points[count++] = ends[1];
            } else if (ends->open) {
                points[count++] = (may_point_t){ends[0].x, ends[0].y, .broken = true};
                points[count++] = (may_point_t){.x = ends[1].x, .y = ends[1].y};
            }
            ends += 2;
        }
    }
    may_free(round.xs);
    may_free(round.ends);
    may_free(graph->points);
    graph->points = points;
    graph->count = count;
    return going;
}

bool may_plot_refine(may_graph_t *graph, may_sampler_t *sampler, may_span_t heights)
{
    for (size_t i = 0; i + 1 < graph->count; i++) {
        graph->points[i].open = true;
    }
    bool going = true;
    for (size_t round = 0; going && round <= SMOOTHING_ROUNDS; round++) {
        going = run_round(graph, sampler, heights, round == SMOOTHING_ROUNDS);
    }
    return going;
}

/* ---- Lines ---- */

void may_plot_trace(const may_figure_t *figure, const may_graph_t *graph, may_plot_pen_t *pen,
                    void *data)
{
    const double span = figure->heights.high - figure->heights.low;
    const double bottom = figure->heights.low - MAY_PLOT_MARGIN * span;
    const double top = figure->heights.high + MAY_PLOT_MARGIN * span;
    bool drawing = false;
    for (const may_point_t *a = graph->points; a + 1 < graph->points + graph->count; a++) {
        const may_point_t *b = a + 1;
        if (a->broken || isnan(a->y) || isnan(b->y) || fmax(a->y, b->y) < bottom ||
            fmin(a->y, b->y) > top) {
            drawing = false;
            continue;
        }
        for (const may_point_t *end = drawing ? b : a; end <= b; end++) {
            const double y = fmin(fmax(end->y, bottom), top);
            const double x =
                y == end->y ? end->x : a->x + (b->x - a->x) * ((y - a->y) / (b->y - a->y));
            pen(may_plot_share(figure->range, x), may_plot_share(figure->heights, y), end == a,
                data);
            drawing = y == end->y;
        }
    }
}
