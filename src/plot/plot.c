/* From curves and a range to a figure, and its way out. */
#include "plot/plot.h"

#include <math.h>
#include <stdlib.h>

#include "expr/ball/constant.h"
#include "expr/number/number.h"
#include "numeric/certified/interval.h"
#include "text/file.h"

/* A span is at least so wide beside its ends, and at all, so that doubles can part it. */
#define NARROWEST 1e-11
#define SMALLEST 1e-290

enum {
    LEVEL_STEPS = 7,
    LABEL_PARTS = 200 /* of an expression that is written out for its label */
};

/* ---- Labels ---- */

static bool is_brief(may_t x, size_t *budget)
{
    const size_t cost = may_is_number(x) ? 1 + may_number_bits(x) / 64 : 1 + may_nterms(x);
    bool brief = cost <= *budget;
    *budget -= brief ? cost : 0;
    for (size_t i = 0; brief && !may_is_number(x) && i < x->count; i++) {
        brief = is_brief(x->child[i], budget);
    }
    return brief;
}

/* On one line, cut short, and with nothing that a terminal or XML would act on or refuse. */
static void set_label(char *label, const char *text, size_t length)
{
    char *end = label;
    for (size_t at = 0, count = 0; at < length;) {
        uint32_t code = 0;
        const size_t size = may_decode_utf8(&code, text + at, length - at);
        const bool space = size == 0 || code <= ' ' || (code >= 0x7f && code <= 0xa0) ||
                           (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
        if (!space && count >= MAY_LABEL_CHARACTERS) {
            end = stpcpy(end, "...");
            break;
        }
        if (!space || (count > 0 && count < MAY_LABEL_CHARACTERS && end[-1] != ' ')) {
            end = mempcpy(end, space ? " " : text + at, space ? 1 : size);
            count++;
        }
        at += MAY_MAX(size, 1);
    }
    *(end - (end > label && end[-1] == ' ')) = '\0';
}

static bool label_graph(may_graph_t *graph, const may_curve_t *curve, size_t index)
{
    size_t budget = LABEL_PARTS;
    const bool brief = curve->expression != NULL && is_brief(curve->expression, &budget);
    char *text = brief ? may_get_string(curve->expression) : NULL;
    if (text != NULL && (curve->source == NULL || strlen(text) <= MAY_LABEL_CHARACTERS)) {
        set_label(graph->label, text, strlen(text));
    } else if (curve->source != NULL) {
        set_label(graph->label, curve->source, curve->length);
    } else {
        snprintf(graph->label, sizeof graph->label, "curve %zu", index + 1);
    }
    const bool labelled = !brief || text != NULL;
    free(text);
    return labelled;
}

/* ---- Spans ---- */

static bool is_wide(may_span_t span)
{
    return span.high - span.low >=
           fmax(NARROWEST * fmax(fabs(span.low), fabs(span.high)), SMALLEST);
}

static bool read_end(double *out, may_t x)
{
    may_complex_t value = {0, 0};
    const bool real = may_check_operand(x) && may_is_finite_constant(x) &&
                      may_constant_value(&value, x) && value.imag == 0;
    *out = value.real;
    return (real && fabs(value.real) <= MAY_PLOT_LARGEST) ||
           (x != NULL &&
            MAY_FAIL(MAY_ERROR_ARGUMENT,
                     "the ends of a plot are real constants, of at most 1e300 in size"));
}

static bool read_range(may_span_t *range, may_t symbol, may_t from, may_t to)
{
    if (!may_check_symbol(symbol, "the variable") || !read_end(&range->low, from) ||
        !read_end(&range->high, to)) {
        return false;
    }
    if (!is_wide(*range)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a plot goes from a lower end to a higher one, which "
                                            "differ by at least 1e-11 of their size and 1e-290");
    }
    return may_check_range(symbol, from, to, true);
}

static bool set_levels(may_figure_t *figure)
{
    may_span_t heights = figure->heights;
    if (heights.low > heights.high) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "there is no real value of at most 1e300 in size to plot in this range");
    }
    if (!is_wide(heights)) {
        const double room = fabs(heights.low) > SMALLEST ? fabs(heights.low) / 2 : 1;
        heights = (may_span_t){heights.low - room, heights.high + room};
    }
    figure->levels = may_plot_ticks(heights, LEVEL_STEPS, true);
    figure->heights = (may_span_t){may_plot_tick_value(&figure->levels, figure->levels.first),
                                   may_plot_tick_value(&figure->levels, figure->levels.last)};
    return true;
}

/* ---- Figures ---- */

static bool sample_curves(may_figure_t *figure, const may_curve_t *curves, may_t symbol)
{
    may_sampler_t *samplers = may_allocate(figure->count, sizeof *samplers);
    bool going = samplers != NULL;
    size_t started = 0;
    for (; going && started < figure->count; started++) {
        may_graph_t *graph = &figure->graphs[started];
        going = may_plot_sampler_init(&samplers[started], &curves[started], symbol) &&
                may_plot_survey(graph, &figure->heights, &samplers[started], figure->range) &&
                label_graph(graph, &curves[started], started);
    }
    going = going && set_levels(figure);
    for (size_t i = 0; i < started; i++) {
        going = going && may_plot_refine(&figure->graphs[i], &samplers[i], figure->heights);
        may_plot_sampler_clear(&samplers[i]);
    }
    may_free(samplers);
    return going;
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
        return may_text_replace_file(path, write_svg, figure) ? MAY_ONE : NULL;
    }
    may_output_t output = {.file = NULL};
    may_plot_draw_braille(&output, figure);
    const may_t text = output.failed ? NULL : may_text(output.bytes, output.length);
    may_free(output.bytes);
    return text;
}

static bool check_count(size_t count)
{
    return (count > 0 && count <= MAY_MOST_CURVES) ||
           MAY_FAIL(count > 0 ? MAY_ERROR_LIMIT : MAY_ERROR_ARGUMENT,
                    "a plot has from 1 to %d curves", MAY_MOST_CURVES);
}

/* Any other name is more likely a slip, which would cost the user a file, than meant for SVG. */
static bool check_path(const char *path)
{
    const char *ending = path != NULL ? strrchr(path, '.') : ".svg";
    return (ending != NULL && strcasecmp(ending, ".svg") == 0) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "a plot is saved as SVG, so its file's name ends in .svg");
}

may_t may_plot_curves(size_t count, const may_curve_t *curves, may_t symbol, may_t from, may_t to,
                      const char *path)
{
    may_figure_t figure = {.heights = {INFINITY, -INFINITY}, .count = count};
    if (!check_count(count) || !check_path(path) || !read_range(&figure.range, symbol, from, to) ||
        (figure.graphs = may_allocate_zeroed(count, sizeof *figure.graphs)) == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    set_label(figure.variable, may_symbol_name(symbol), strlen(may_symbol_name(symbol)));
    const may_t result =
        sample_curves(&figure, curves, symbol) && may_poll() ? draw(&figure, path) : NULL;
    for (size_t i = 0; i < count; i++) {
        may_free(figure.graphs[i].points);
    }
    may_free(figure.graphs);
    return may_keep(mark, result);
}

static may_t plot_value(may_t x, may_t symbol, may_t from, may_t to, const char *path)
{
    const size_t count = may_list_p(x) ? x->count : 1;
    may_curve_t curves[MAY_MOST_CURVES];
    for (size_t i = 0; i < MAY_MIN(count, MAY_MOST_CURVES); i++) {
        curves[i] = (may_curve_t){.expression = may_list_p(x) ? x->child[i] : x};
    }
    return x != NULL ? may_plot_curves(count, curves, symbol, from, to, path) : NULL;
}

may_t may_plot(may_t curves, may_t symbol, may_t from, may_t to)
{
    return plot_value(curves, symbol, from, to, NULL);
}

may_status_t may_plot_svg(const char *path, may_t curves, may_t symbol, may_t from, may_t to)
{
    return plot_value(curves, symbol, from, to, path != NULL ? path : "") != NULL ? MAY_OK
                                                                                  : may_failure();
}
