/* What is in the frame of a graph. Lines are clipped as by Cohen and Sutherland. */
#include "plot/plot.h"

#define SLACK 5e-4 /* of an axis, so that a curve along the frame shows */

static void find_bounds(may_span_t bounds[2], const may_figure_t *figure)
{
    for (size_t axis = 0; axis < 2; axis++) {
        const may_span_t frame = may_plot_frame(&figure->axes[axis]);
        const double slack = SLACK * (frame.high - frame.low);
        bounds[axis] = (may_span_t){frame.low - slack, frame.high + slack};
    }
}

static bool is_inside(const may_span_t bounds[2], const double at[2])
{
    return at[0] >= bounds[0].low && at[0] <= bounds[0].high && at[1] >= bounds[1].low &&
           at[1] <= bounds[1].high;
}

/* Moves the ends into the span of one axis; false if the line misses that. */
static bool clip(double ends[2][2], may_span_t span, size_t axis)
{
    if (fmax(ends[0][axis], ends[1][axis]) < span.low ||
        fmin(ends[0][axis], ends[1][axis]) > span.high) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        double *end = ends[i];
        const double *other = ends[1 - i];
        const double inside = fmin(fmax(end[axis], span.low), span.high);
        if (inside != end[axis]) {
            const double part = (inside - other[axis]) / (end[axis] - other[axis]);
            end[1 - axis] = other[1 - axis] + part * (end[1 - axis] - other[1 - axis]);
            end[axis] = inside;
        }
    }
    return true;
}

static bool is_joined(const may_point_t *point)
{
    return !point->broken && !may_plot_is_missing(point) && !may_plot_is_missing(point + 1);
}

void may_plot_trace(const may_figure_t *figure, const may_graph_t *graph, may_plot_pen_t *pen,
                    void *data)
{
    may_span_t bounds[2];
    find_bounds(bounds, figure);
    bool drawing = false;
    for (size_t i = 0; i + 1 < graph->count; i++) {
        const may_point_t *a = &graph->points[i];
        double ends[2][2] = {{a[0].at[0], a[0].at[1]}, {a[1].at[0], a[1].at[1]}};
        if (!is_joined(a) || !clip(ends, bounds[0], 0) || !clip(ends, bounds[1], 1)) {
            drawing = false;
            continue;
        }
        if (!drawing) {
            pen(ends[0], MAY_PEN_START, data);
        }
        pen(ends[1], MAY_PEN_LINE, data);
        drawing = is_inside(bounds, a[1].at);
    }
}

size_t may_plot_trace_marks(const may_figure_t *figure, const may_graph_t *graph,
                            may_plot_pen_t *pen, void *data)
{
    may_span_t bounds[2];
    find_bounds(bounds, figure);
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++) {
        const bool shown = graph->points[i].marked && is_inside(bounds, graph->points[i].at);
        count += shown;
        if (shown && pen != NULL) {
            pen(graph->points[i].at, MAY_PEN_MARK, data);
        }
    }
    return count;
}

bool may_plot_has_lines(const may_graph_t *graph)
{
    for (size_t i = 0; i + 1 < graph->count; i++) {
        if (is_joined(&graph->points[i])) {
            return true;
        }
    }
    return false;
}
