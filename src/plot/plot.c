/* From a request to a figure, and its way out. */
#include "plot/plot.h"

#include "expr/condition/condition.h"
#include "numeric/certified/interval.h"
#include "text/file.h"

/* ---- Curves ---- */

typedef struct {
    const may_plot_request_t *request;
    may_figure_t figure;
    may_span_t ranges[2]; /* of the variables */
    may_sampler_t store[2 * MAY_MOST_CURVES];
    size_t stored;
    may_sampler_t *samplers[MAY_MOST_CURVES][2];
} job_t;

/* The variables of functions and of implicit curves go along the axes. */
static bool read_ranges(job_t *job)
{
    for (size_t i = 0; i < may_plot_variables(job->request->kind); i++) {
        const may_plot_variable_t *variable = &job->request->variables[i];
        may_axis_t *axis = job->request->kind != MAY_PLOT_PARAMETRIC ? &job->figure.axes[i] : NULL;
        if (!may_check_symbol(variable->symbol, "the variable") ||
            !may_plot_read_span(&job->ranges[i], variable->from, variable->to,
                                axis != NULL && axis->logarithmic, false) ||
            !may_check_range(variable->symbol, variable->from, variable->to, true)) {
            return false;
        }
        if (axis != NULL) {
            axis->given = job->ranges[i];
        }
        if (axis != NULL && !axis->labelled) {
            const char *name = may_symbol_name(variable->symbol);
            may_plot_set_label(&axis->label, name, strlen(name));
        }
    }
    const may_plot_variable_t *both = job->request->variables;
    return job->request->kind != MAY_PLOT_IMPLICIT ||
           strcmp(may_symbol_name(both[0].symbol), may_symbol_name(both[1].symbol)) != 0 ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "the two variables of an implicit plot differ");
}

static bool add_sampler(job_t *job, size_t index, size_t axis, may_t expression)
{
    const may_plot_request_t *request = job->request;
    const may_axis_t *axes = job->figure.axes;
    const bool parametric = request->kind == MAY_PLOT_PARAMETRIC;
    may_sampler_t *sampler = job->samplers[index][axis] = &job->store[job->stored++];
    *sampler = (may_sampler_t){
        .curve = &request->curves[index],
        .expression = expression,
        .item = parametric ? MAY_SMALL(axis) : NULL,
        .variables = may_plot_variables(request->kind),
        .symbols = {request->variables[0].symbol, request->variables[1].symbol},
        .takes_logarithms = {!parametric && axes[MAY_ACROSS].logarithmic, axes[MAY_UP].logarithmic},
        .gives_logarithms = request->kind != MAY_PLOT_IMPLICIT && axes[axis].logarithmic};
    return may_plot_sampler_init(sampler);
}

static bool add_samplers(job_t *job, size_t index)
{
    may_t x = job->request->curves[index].expression;
    if (job->request->kind == MAY_PLOT_PARAMETRIC) {
        return (x == NULL || may_plot_check_pair(x)) &&
               add_sampler(job, index, MAY_ACROSS, x != NULL ? x->child[0] : NULL) &&
               add_sampler(job, index, MAY_UP, x != NULL ? x->child[1] : NULL);
    }
    if (job->request->kind == MAY_PLOT_IMPLICIT &&
        (may_is(x, MAY_NODE_EQUATION) || may_is_tagged(x, MAY_NODE_RELATION, MAY_EQUAL))) {
        x = may_sub(x->child[0], x->child[1]);
        return x != NULL && add_sampler(job, index, MAY_UP, x);
    }
    if (x != NULL && !may_is_operand(x) && !may_is(x, MAY_NODE_SERIES)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s",
                        job->request->kind == MAY_PLOT_IMPLICIT
                            ? "an implicit curve is an equation, or an expression that is 0 on it"
                            : "plot draws expressions; see implicitplot, paramplot and dataplot");
    }
    return add_sampler(job, index, MAY_UP, x);
}

static bool survey_curves(job_t *job)
{
    may_figure_t *figure = &job->figure;
    for (size_t i = 0; i < job->request->count; i++) {
        may_graph_t *graph = &figure->graphs[figure->count++];
        if (!add_samplers(job, i) ||
            !may_plot_label_curve(&graph->label, &job->request->curves[i], i) ||
            (job->request->kind != MAY_PLOT_IMPLICIT &&
             !may_plot_survey(graph, figure->axes, job->samplers[i], job->ranges[0]))) {
            return false;
        }
    }
    return true;
}

static bool finish_curves(job_t *job)
{
    bool going = true;
    for (size_t i = 0; going && i < job->request->count; i++) {
        may_graph_t *graph = &job->figure.graphs[i];
        going = job->request->kind == MAY_PLOT_IMPLICIT
                    ? may_plot_contour(graph, job->figure.axes, job->samplers[i][MAY_UP])
                    : may_plot_refine(graph, job->figure.axes, job->samplers[i]);
    }
    return going;
}

/* ---- Figures ---- */

static bool set_legend(may_figure_t *figure, may_t labels, size_t curves)
{
    if (labels == NULL) {
        figure->legend &= curves > 0 || figure->count > 1;
        return true;
    }
    if (labels->count != figure->count) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "the legend has a label for each curve and each series of data: %zu, "
                        "and not %zu",
                        figure->count, (size_t)labels->count);
    }
    bool read = true;
    for (size_t i = 0; read && i < figure->count; i++) {
        read = may_plot_read_label(&figure->graphs[i].label, labels->child[i]);
    }
    return read;
}

static void note_stroke(const double at[2], may_stroke_t stroke, void *seen)
{
    (void)at, (void)stroke;
    *(bool *)seen = true;
}

static bool check_seen(const may_figure_t *figure)
{
    bool seen = false;
    for (size_t i = 0; !seen && i < figure->count; i++) {
        may_plot_trace(figure, &figure->graphs[i], note_stroke, &seen);
        may_plot_trace_marks(figure, &figure->graphs[i], note_stroke, &seen);
    }
    return seen || MAY_FAIL(MAY_ERROR_ARGUMENT, "no real point was found to plot in these ranges");
}

static bool make_figure(job_t *job)
{
    const may_plot_request_t *request = job->request;
    may_figure_t *figure = &job->figure;
    for (size_t i = 0; i < 2; i++) {
        figure->axes[i] = (may_axis_t){{INFINITY, -INFINITY}, .given = {-INFINITY, INFINITY}};
    }
    may_plot_options_t options;
    return may_plot_read_options(&options, figure, request) && read_ranges(job) &&
           survey_curves(job) && may_plot_add_data(figure, &options) &&
           set_legend(figure, options.legend, request->count) &&
           may_plot_settle_axes(figure, options.equal,
                                request->kind == MAY_PLOT_PARAMETRIC ||
                                    request->kind == MAY_PLOT_IMPLICIT) &&
           finish_curves(job) && check_seen(figure) && may_poll();
}

static bool write_svg(FILE *file, void *figure)
{
    may_output_t output = {.file = file};
    may_plot_draw_svg(&output, figure);
    may_output_flush(&output);
    may_free(output.bytes);
    return !output.failed;
}

static may_t draw(may_figure_t *figure, const char *path)
{
    if (path != NULL) {
        return may_text_replace_file(path, write_svg, figure) ? may_text(path, strlen(path)) : NULL;
    }
    may_output_t output = {.file = NULL};
    may_plot_draw_braille(&output, figure);
    const may_t text = output.failed ? NULL : may_text(output.bytes, output.length);
    may_free(output.bytes);
    return text;
}

bool may_plot_check_count(size_t count)
{
    return (count > 0 && count <= MAY_MOST_CURVES) ||
           MAY_FAIL(count > 0 ? MAY_ERROR_LIMIT : MAY_ERROR_ARGUMENT,
                    "a plot has from 1 to %d curves and series of data", MAY_MOST_CURVES);
}

/* Any other name is more likely a slip, which would cost the user a file, than meant for SVG. */
static bool check_path(const char *path)
{
    const char *ending = path != NULL ? strrchr(path, '.') : ".svg";
    return (ending != NULL && strcasecmp(ending, ".svg") == 0) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "a plot is saved as SVG, so its file's name ends in .svg");
}

may_t may_plot_run(const may_plot_request_t *request)
{
    if (request->options == NULL || !check_path(request->path) ||
        (request->kind != MAY_PLOT_DATA && !may_plot_check_count(request->count))) {
        return NULL;
    }
    job_t *job = may_allocate_zeroed(1, sizeof *job);
    if (job == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    job->request = request;
    const may_t result = make_figure(job) ? draw(&job->figure, request->path) : NULL;
    for (size_t i = 0; i < job->stored; i++) {
        may_plot_sampler_clear(&job->store[i]);
    }
    for (size_t i = 0; i < job->figure.count; i++) {
        may_free(job->figure.graphs[i].points);
    }
    may_free(job);
    return may_keep(mark, result);
}

/* ---- From values ---- */

bool may_plot_is_family(may_plot_kind_t kind, may_t value)
{
    return may_list_p(value) &&
           (kind != MAY_PLOT_PARAMETRIC || value->count == 0 || may_list_p(value->child[0]));
}

static may_t plot_value(may_plot_request_t request, may_t x)
{
    const bool family = may_plot_is_family(request.kind, x);
    may_curve_t curves[MAY_MOST_CURVES];
    request.curves = curves;
    request.count = family ? x->count : 1;
    for (size_t i = 0; i < MAY_MIN(request.count, MAY_MOST_CURVES); i++) {
        curves[i] = (may_curve_t){.expression = family ? x->child[i] : x};
    }
    return x != NULL ? may_plot_run(&request) : NULL;
}

may_t may_plot_functions(const char *path, may_t curves, may_t x, may_t from, may_t to,
                         may_t options)
{
    return plot_value(
        (may_plot_request_t){MAY_PLOT_FUNCTIONS, {{x, from, to}}, .options = options, .path = path},
        curves);
}

may_t may_plot_parametric(const char *path, may_t curves, may_t t, may_t from, may_t to,
                          may_t options)
{
    return plot_value(
        (may_plot_request_t){
            MAY_PLOT_PARAMETRIC, {{t, from, to}}, .options = options, .path = path},
        curves);
}

may_t may_plot_implicit(const char *path, may_t curves, may_t x, may_t left, may_t right, may_t y,
                        may_t bottom, may_t top, may_t options)
{
    return plot_value((may_plot_request_t){MAY_PLOT_IMPLICIT,
                                           {{x, left, right}, {y, bottom, top}},
                                           .options = options,
                                           .path = path},
                      curves);
}

may_t may_plot_data(const char *path, may_t data, may_t options)
{
    const may_plot_request_t request = {MAY_PLOT_DATA, .data = data, .options = options,
                                        .path = path};
    return data != NULL ? may_plot_run(&request) : NULL;
}

may_t may_plot(may_t curves, may_t symbol, may_t from, may_t to)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_plot_functions(NULL, curves, symbol, from, to, may_list(0, NULL)));
}

may_status_t may_plot_svg(const char *path, may_t curves, may_t symbol, may_t from, may_t to)
{
    may_mark_t mark;
    may_mark(mark);
    const bool written = may_plot_functions(path != NULL ? path : "", curves, symbol, from, to,
                                            may_list(0, NULL)) != NULL;
    may_release(mark);
    return written ? MAY_OK : may_failure();
}
