/* Data as graphs. A SERIES is a list of points [x, y], or of heights, which stand at 1, 2, ... */
#include "plot/plot.h"

enum {
    POINT_NANOSECONDS = 50
};

static bool is_pair(may_t x)
{
    return may_list_p(x) && x->count == 2 && !may_list_p(x->child[0]);
}

static bool read_coordinate(double *out, const may_axis_t *axis, may_t x, size_t index)
{
    if (!may_plot_read_real(out, x)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "data are real constants of at most 1e300 in size, and item %zu is not",
                        index + 1);
    }
    if (!axis->logarithmic) {
        return true;
    }
    *out = *out >= 1 / MAY_PLOT_LARGEST ? log10(*out) : NAN;
    return !isnan(*out) || !isinf(axis->given.low) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT,
                    "item %zu of the data is not positive, which a logarithmic axis cannot show; "
                    "give that axis a range to leave it out",
                    index + 1);
}

static bool read_point(may_point_t *point, const may_axis_t axes[2], may_t series, size_t index)
{
    const may_t item = series->child[index];
    const bool paired = may_list_p(series->child[0]);
    if (paired ? !is_pair(item) : may_list_p(item)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "a series of data holds points [x, y] or else numbers, and item %zu is "
                        "not like the first",
                        index + 1);
    }
    return may_spend(POINT_NANOSECONDS) &&
           read_coordinate(&point->at[0], &axes[0], paired ? item->child[0] : MAY_SMALL(index + 1),
                           index) &&
           read_coordinate(&point->at[1], &axes[1], paired ? item->child[1] : item, index);
}

/* A point counts for one axis if the other shows it. */
static void make_room(may_axis_t axes[2], const may_point_t *point)
{
    for (size_t axis = 0; axis < 2; axis++) {
        const double other = point->at[1 - axis];
        if (other >= axes[1 - axis].given.low && other <= axes[1 - axis].given.high) {
            may_plot_widen(&axes[axis].span, (may_span_t){point->at[axis], point->at[axis]});
        }
    }
}

static bool add_series(may_figure_t *figure, const may_plot_options_t *options, may_t series)
{
    if (!may_list_p(series) || series->count == 0) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "data are a list of points [x, y] or of numbers, or a list of such lists");
    }
    may_graph_t *graph = &figure->graphs[figure->count++];
    graph->marked = options->marks || series->count == 1;
    graph->points = may_allocate(series->count, sizeof *graph->points);
    if (graph->points == NULL) {
        return false;
    }
    for (; graph->count < series->count; graph->count++) {
        may_point_t *point = &graph->points[graph->count];
        *point = (may_point_t){.broken = !options->lines, .marked = graph->marked};
        if (!read_point(point, figure->axes, series, graph->count)) {
            return false;
        }
        make_room(figure->axes, point);
    }
    return true;
}

/* Lists of two numbers are points, and not series of two heights. */
bool may_plot_add_data(may_figure_t *figure, const may_plot_options_t *options)
{
    const may_t data = options->data;
    if (data == NULL) {
        return true;
    }
    const bool several = may_list_p(data) && data->count > 0 && may_list_p(data->child[0]) &&
                         !is_pair(data->child[0]);
    const size_t count = several ? data->count : 1;
    bool added = may_plot_check_count(figure->count + count);
    for (size_t i = 0; added && i < count; i++) {
        may_label_t *label = &figure->graphs[figure->count].label;
        snprintf(label->text, sizeof label->text, count > 1 ? "data %zu" : "data", i + 1);
        added = add_series(figure, options, several ? data->child[i] : data);
    }
    return added;
}
