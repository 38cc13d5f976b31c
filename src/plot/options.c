/* The options of a plot, which are equations. One that would have no effect is refused. */
#include "expr/condition/condition.h"
#include "plot/plot.h"

/* Each option of the vertical axis follows that of the horizontal one. */
typedef enum {
    TITLE,
    XLABEL,
    YLABEL,
    LEGEND,
    XRANGE,
    YRANGE,
    XSCALE,
    YSCALE,
    ASPECT,
    DATA,
    STYLE,
    OPTIONS
} option_t;

static const struct {
    const char *name;
    const char *words[4]; /* that it may be, if it is a choice */
    const char *wanted;
} table[OPTIONS] = {
    [TITLE] = {.name = "title"},
    [XLABEL] = {.name = "xlabel"},
    [YLABEL] = {.name = "ylabel"},
    [LEGEND] = {.name = "legend"},
    [XRANGE] = {.name = "xrange"},
    [YRANGE] = {.name = "yrange"},
    [XSCALE] = {"xscale", {"linear", "log"}, "\"linear\" or \"log\""},
    [YSCALE] = {"yscale", {"linear", "log"}, "\"linear\" or \"log\""},
    [ASPECT] = {"aspect", {"free", "equal"}, "\"free\" or \"equal\""},
    [DATA] = {.name = "data"},
    [STYLE] = {"style", {"points", "lines", "both"}, "\"points\", \"lines\" or \"both\""}};

static bool gather(may_t values[OPTIONS], may_t option)
{
    if (may_is(option, MAY_NODE_TEXT)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "a plot has at most one file, and only in a script that allows files");
    }
    if (!may_is(option, MAY_NODE_EQUATION) || !may_symbol_p(option->child[0])) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "an option of a plot is written as name = value");
    }
    const char *name = may_symbol_name(option->child[0]);
    for (size_t i = 0; i < OPTIONS; i++) {
        if (strcmp(table[i].name, name) == 0) {
            const bool first = values[i] == NULL;
            values[i] = option->child[1];
            return first || MAY_FAIL(MAY_ERROR_ARGUMENT, "the option %s is given twice", name);
        }
    }
    return MAY_FAIL(MAY_ERROR_ARGUMENT,
                    "%.40s is no option of a plot; they are title, xlabel, ylabel, legend, xrange, "
                    "yrange, xscale, yscale, aspect, data and style",
                    name);
}

/* The first word is the default. A plain symbol stands for its name. */
static bool choose(size_t *choice, const may_t values[OPTIONS], size_t option)
{
    const may_t x = values[option];
    *choice = 0;
    if (x == NULL) {
        return true;
    }
    const char *word = may_symbol_p(x) ? may_symbol_name(x) : "";
    word = may_is(x, MAY_NODE_TEXT) ? may_get_text(x) : word;
    for (; table[option].words[*choice] != NULL; ++*choice) {
        if (strcmp(table[option].words[*choice], word) == 0) {
            return true;
        }
    }
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is %s", table[option].name, table[option].wanted);
}

static bool read_axis(may_axis_t *axis, const may_t values[OPTIONS], size_t which, bool variable)
{
    size_t scale = 0;
    const may_t label = values[XLABEL + which];
    if (!choose(&scale, values, XSCALE + which) ||
        (label != NULL && !may_plot_read_label(&axis->label, label))) {
        return false;
    }
    axis->logarithmic = scale == 1;
    axis->labelled = label != NULL;
    const may_t range = values[XRANGE + which];
    const char *name = table[XRANGE + which].name;
    if (range == NULL) {
        return true;
    }
    if (variable) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "%s has no use here, where that axis has the range of a variable", name);
    }
    if (!may_list_p(range) || range->count != 2) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is a list of two ends, such as [-1, 1]", name);
    }
    return may_plot_read_span(&axis->given, range->child[0], range->child[1], axis->logarithmic,
                              true);
}

static bool read_aspect(may_truth_t *equal, const may_t values[OPTIONS], const may_axis_t axes[2])
{
    size_t aspect = 0;
    if (!choose(&aspect, values, ASPECT)) {
        return false;
    }
    if (values[ASPECT] != NULL) {
        *equal = aspect == 1 ? MAY_YES : MAY_NO;
    }
    return aspect == 0 || axes[0].logarithmic == axes[1].logarithmic ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "a linear and a logarithmic axis have no equal scales");
}

static bool read_data(may_plot_options_t *options, const may_t values[OPTIONS], may_t own)
{
    if (own != NULL && values[DATA] != NULL) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "dataplot takes all its data as its first argument");
    }
    options->data = own != NULL ? own : values[DATA];
    if (options->data == NULL && values[STYLE] != NULL) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "style is that of data, and this plot has none");
    }
    size_t style = 0;
    const bool chosen = choose(&style, values, STYLE);
    options->lines = style != 0;
    options->marks = style != 1;
    return chosen;
}

/* One label needs no list. */
static bool read_legend(may_plot_options_t *options, may_figure_t *figure, may_t legend)
{
    figure->legend = legend != may_boolean(false);
    if (legend == may_boolean(true)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "legend is a list of labels, or false");
    }
    if (legend == NULL || !figure->legend) {
        return true;
    }
    options->legend = may_list_p(legend) ? legend : may_list(1, &legend);
    return options->legend != NULL;
}

bool may_plot_read_options(may_plot_options_t *options, may_figure_t *figure,
                           const may_plot_request_t *request)
{
    *options = (may_plot_options_t){.equal = MAY_UNKNOWN};
    if (!may_list_p(request->options)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "the options of a plot are a list of equations");
    }
    may_t values[OPTIONS] = {NULL};
    for (size_t i = 0; i < request->options->count; i++) {
        if (!gather(values, request->options->child[i])) {
            return false;
        }
    }
    const size_t along =
        request->kind != MAY_PLOT_PARAMETRIC ? may_plot_variables(request->kind) : 0;
    return read_axis(&figure->axes[MAY_ACROSS], values, MAY_ACROSS, along > 0) &&
           read_axis(&figure->axes[MAY_UP], values, MAY_UP, along > 1) &&
           read_aspect(&options->equal, values, figure->axes) &&
           read_data(options, values, request->data) &&
           read_legend(options, figure, values[LEGEND]) &&
           (values[TITLE] == NULL || may_plot_read_label(&figure->title, values[TITLE]));
}
