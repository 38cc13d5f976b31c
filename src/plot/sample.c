/* Where a curve is evaluated. A grid gives the values to show. Then stretches are halved while
 * they bend; and one that still bends and is steep far below a pixel is followed down to the
 * precision of doubles, to tell a jump or a pole from a slope. Each step is one batch of points. */
#include <float.h>
#include <stdlib.h>

#include "plot/plot.h"

/* In shares of an axis. */
#define BEND (1.0 / 2048)
#define STEP (1.0 / 256)

/* Beside a pole, the view goes so far past the middle values, in shares of their spread. */
#define OUTER_SHARE 0.15
#define REACH 1.5

/* A smooth turn changes in one step by less than this share of its distance from the median. */
#define TURN_SHARE 0.25

enum {
    STRETCHES = 512,
    SMOOTHING_ROUNDS = 4,
    MOST_ROUNDS = 32,
    MOST_POINTS = 1 << 15, /* after which there is no further round */
    HALVINGS = 44,
    BAND_POINTS = 8,
    BAND_TURNS = 5,
    PROBE_BITS = 12 /* by which each look at an extreme is closer than the last */
};

static double between(double a, double b)
{
    return a + (b - a) / 2;
}

/* ---- The view ---- */

/* The variable, and the value of one coordinate. */
typedef struct {
    double x;
    double y;
} sample_t;

static bool sample(may_sampler_t *sampler, double *ys, const double *xs, size_t count)
{
    if (sampler == NULL) {
        memcpy(ys, xs, count * sizeof *ys);
        return true;
    }
    return may_plot_sample(sampler, ys, &xs, count);
}

/* Follows the highest value of sign * f from the grid's point `at`. Sets *extreme to it; but no
 * farther than `cut` at a pole: a value that still grows as fast when looked at more closely. */
static bool follow_extreme(double *extreme, may_sampler_t *sampler, may_span_t range, sample_t at,
                           double sign, double cut)
{
    const double reach = 2 * (range.high - range.low) / STRETCHES;
    double xs[6];
    double ys[6];
    for (int round = 1; round <= HALVINGS; round++) {
        xs[0] = fmax(at.x - ldexp(reach, -round), range.low);
        xs[1] = fmin(at.x + ldexp(reach, -round), range.high);
        if (!sample(sampler, ys, xs, 2)) {
            return false;
        }
        for (size_t i = 0; i < 2; i++) {
            at = sign * ys[i] > sign * at.y ? (sample_t){.x = xs[i], .y = ys[i]} : at;
        }
    }
    const double room = log2(reach / fmax(fabs(at.x) * DBL_EPSILON, DBL_MIN));
    for (size_t i = 0; i < MAY_COUNT(xs); i++) {
        const size_t look = i / 2;
        const double distance = reach * exp2(-fmin(PROBE_BITS, room / 3) * (double)look);
        xs[i] = i % 2 == 0 ? fmax(at.x - distance, range.low) : fmin(at.x + distance, range.high);
    }
    if (!sample(sampler, ys, xs, MAY_COUNT(xs))) {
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
    const double left = ((const sample_t *)a)->y;
    const double right = ((const sample_t *)b)->y;
    return (left > right) - (left < right);
}

/* Widens the span past the smooth turns of a coordinate, where a parametric curve has its loops. */
static void hold_turns(may_span_t *span, const double *ys, double median)
{
    for (size_t i = 1; i < STRETCHES; i++) {
        const double room = TURN_SHARE * fabs(ys[i] - median);
        if ((ys[i - 1] < ys[i]) != (ys[i] < ys[i + 1]) && fabs(ys[i] - ys[i - 1]) < room &&
            fabs(ys[i] - ys[i + 1]) < room) {
            may_plot_widen(span, (may_span_t){median - fabs(ys[i] - median) - room,
                                              median + fabs(ys[i] - median) + room});
        }
    }
}

static bool widen(may_span_t *heights, const double *xs, const double *ys, may_sampler_t *sampler,
                  may_span_t range, bool parametric)
{
    sample_t sorted[STRETCHES + 1];
    size_t count = 0;
    for (size_t i = 0; i <= STRETCHES; i++) {
        sorted[count] = (sample_t){xs[i], ys[i]};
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
    may_span_t cuts = {middle.low - reach, middle.high + reach};
    if (parametric) {
        hold_turns(&cuts, ys, sorted[count / 2].y);
    }
    may_span_t own = {0, 0};
    if (!follow_extreme(&own.low, sampler, range, sorted[0], -1, cuts.low) ||
        !follow_extreme(&own.high, sampler, range, sorted[count - 1], 1, cuts.high)) {
        return false;
    }
    may_plot_widen(heights, own);
    return true;
}

/* The inner points lie off the even grid, with which no period can then keep step. */
bool may_plot_survey(may_graph_t *graph, may_axis_t axes[2], may_sampler_t *const samplers[2],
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
    graph->points = may_allocate_zeroed(MAY_COUNT(xs), sizeof *graph->points);
    if (graph->points == NULL) {
        return false;
    }
    graph->count = MAY_COUNT(xs);
    for (size_t axis = 0; axis < 2; axis++) {
        const bool automatic = isinf(axes[axis].given.low) || isinf(axes[axis].given.high);
        if (!sample(samplers[axis], ys, xs, graph->count) ||
            (automatic && !widen(&axes[axis].span, xs, ys, samplers[axis], range,
                                 samplers[MAY_ACROSS] != NULL))) {
            return false;
        }
        for (size_t i = 0; i < graph->count; i++) {
            graph->points[i].t = xs[i];
            graph->points[i].at[axis] = ys[i];
        }
    }
    return true;
}

/* ---- Refinement ---- */

/* One round over the stretches that are open. */
typedef struct {
    const may_axis_t *axes;
    may_sampler_t *const *samplers;
    size_t number;
    size_t count;
    may_point_t *ends; /* two for each */
    double *ts;        /* the middles of those that are still open */
    double *at[2];
} round_t;

/* All that lies beyond the view is at one place. */
static double in_view(const round_t *round, const may_point_t *point, size_t axis)
{
    const double share = may_plot_share(round->axes[axis].span, point->at[axis]);
    return fmin(fmax(share, -2 * MAY_PLOT_MARGIN), 1 + 2 * MAY_PLOT_MARGIN);
}

/* How far a curve moves: along both axes, unless it is a function's graph. It is infinite where
 * values end, and 0 where there are none. */
static double rise(const round_t *round, const may_point_t *a, const may_point_t *b)
{
    if (may_plot_is_missing(a) || may_plot_is_missing(b)) {
        return may_plot_is_missing(a) && may_plot_is_missing(b) ? 0 : INFINITY;
    }
    double most = 0;
    for (size_t axis = round->samplers[MAY_ACROSS] == NULL; axis < 2; axis++) {
        most = fmax(most, fabs(in_view(round, a, axis) - in_view(round, b, axis)));
    }
    return most;
}

static bool is_bent(const round_t *round, const may_point_t ends[2], const may_point_t *middle)
{
    bool bent = may_plot_is_missing(&ends[0]) || may_plot_is_missing(&ends[1]);
    for (size_t axis = 0; axis < 2; axis++) {
        const double chord =
            between(in_view(round, &ends[0], axis), in_view(round, &ends[1], axis));
        bent |= fabs(in_view(round, middle, axis) - chord) > BEND;
    }
    return bent && !may_plot_is_missing(middle);
}

static bool sample_middles(const round_t *round)
{
    size_t count = 0;
    for (const may_point_t *ends = round->ends; ends < round->ends + 2 * round->count; ends += 2) {
        round->ts[count] = between(ends[0].t, ends[1].t);
        count += ends->open;
    }
    return sample(round->samplers[0], round->at[0], round->ts, count) &&
           sample(round->samplers[1], round->at[1], round->ts, count);
}

static may_point_t middle_of(const round_t *round, size_t index)
{
    return (may_point_t){{round->at[0][index], round->at[1][index]}, .t = round->ts[index]};
}

/* Leaves the middle in the second end, and says in each whether the half after it is open. */
static bool halve(const round_t *round)
{
    const bool sampled = sample_middles(round);
    for (size_t i = 0; sampled && i < round->count; i++) {
        may_point_t *ends = round->ends + 2 * i;
        may_point_t middle = middle_of(round, i);
        const bool bent = is_bent(round, ends, &middle);
        ends[0].open = bent || isinf(rise(round, &ends[0], &middle));
        middle.open = bent || isinf(rise(round, &middle, &ends[1]));
        ends[1] = middle;
    }
    return sampled;
}

/* Narrows each stretch to its steeper half, until it is flat, or else is a gap. */
static bool corner(const round_t *round)
{
    for (size_t halving = 0; halving < HALVINGS; halving++) {
        if (!sample_middles(round)) {
            return false;
        }
        size_t next = 0;
        for (may_point_t *ends = round->ends; ends < round->ends + 2 * round->count; ends += 2) {
            if (ends->open) {
                const may_point_t middle = middle_of(round, next++);
                ends[rise(round, &ends[0], &middle) >= rise(round, &middle, &ends[1])] = middle;
                ends->open = rise(round, &ends[0], &ends[1]) > STEP;
            }
        }
    }
    return true;
}

/* Whether the curve turns so often within a pixel of this stretch that a gap would not show. */
static bool is_in_band(const round_t *round, const may_graph_t *graph, size_t at)
{
    size_t turns = 0;
    for (size_t i = MAY_MAX(at, BAND_POINTS) - BAND_POINTS;
         i < at + BAND_POINTS && i + 2 < graph->count; i++) {
        const may_point_t *p = graph->points + i;
        turns += (p[0].at[MAY_UP] < p[1].at[MAY_UP]) != (p[1].at[MAY_UP] < p[2].at[MAY_UP]) &&
                 rise(round, p, p + 1) > STEP && rise(round, p + 1, p + 2) > STEP;
    }
    return turns >= BAND_TURNS;
}

/* Whether the curve turns at an end of this stretch. */
static bool is_at_peak(const may_graph_t *graph, size_t at)
{
    bool peak = false;
    for (size_t i = MAY_MAX(at, 1); i <= at + 1 && i + 1 < graph->count; i++) {
        const may_point_t *p = graph->points + i;
        peak |= (p[-1].at[MAY_UP] < p[0].at[MAY_UP]) != (p[0].at[MAY_UP] < p[1].at[MAY_UP]);
    }
    return peak;
}

/* The graph of a function needs points much closer than a pixel only at the tips of its spikes. A
 * parametric curve may be far longer than the view is wide. */
static bool is_wanted(const round_t *round, const may_graph_t *graph, size_t at, bool last)
{
    const may_point_t *point = &graph->points[at];
    if (!point->open || last) {
        return point->open && rise(round, point, point + 1) > STEP && !is_in_band(round, graph, at);
    }
    return round->number < SMOOTHING_ROUNDS || round->samplers[MAY_ACROSS] != NULL ||
           (is_at_peak(graph, at) && !is_in_band(round, graph, at));
}

static void gather_stretches(round_t *round, const may_graph_t *graph, bool last)
{
    round->count = 0;
    for (size_t i = 0; i + 1 < graph->count; i++) {
        may_point_t *point = &graph->points[i];
        point->chosen = is_wanted(round, graph, i, last);
        memcpy(round->ends + 2 * round->count, point, 2 * sizeof *point);
        round->count += point->chosen;
    }
}

static size_t merge_points(may_point_t *points, const may_graph_t *graph, const may_point_t *ends,
                           bool last)
{
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++) {
        points[count++] = graph->points[i];
        if (i + 1 == graph->count || !graph->points[i].chosen) {
            continue;
        }
        if (!last) {
            points[count - 1].open = ends[0].open;
            points[count++] = ends[1];
        } else if (ends->open) {
            points[count] = ends[0];
            points[count++].broken = true;
            points[count++] = ends[1];
        }
        ends += 2;
    }
    return count;
}

static bool run_round(round_t *round, may_graph_t *graph, bool last)
{
    const size_t most = graph->count;
    round->ends = may_allocate(most, 2 * sizeof *round->ends);
    round->ts = may_allocate(most, 3 * sizeof *round->ts);
    may_point_t *points = may_allocate(most, 3 * sizeof *points);
    bool going = round->ends != NULL && round->ts != NULL && points != NULL;
    if (going) {
        round->at[0] = round->ts + most;
        round->at[1] = round->ts + 2 * most;
        gather_stretches(round, graph, last);
        going = last ? corner(round) : halve(round);
    }
    graph->count = going ? merge_points(points, graph, round->ends, last) : 0;
    may_free(round->ts);
    may_free(round->ends);
    may_free(graph->points);
    graph->points = points;
    return going;
}

bool may_plot_refine(may_graph_t *graph, const may_axis_t axes[2], may_sampler_t *const samplers[2])
{
    for (size_t i = 0; i + 1 < graph->count; i++) {
        graph->points[i].open = true;
    }
    round_t round = {axes, samplers, .count = 1};
    bool going = true;
    for (; going && round.count > 0 && round.number < MOST_ROUNDS && graph->count < MOST_POINTS;
         round.number++) {
        going = run_round(&round, graph, false);
    }
    return going && run_round(&round, graph, true);
}
