/* Plots of real curves and data. values.c evaluates a curve; sample.c, contour.c and data.c choose
 * the points; axes.c and ticks.c lay out the view; and braille.c and svg.c draw what trace.c finds
 * in it. On a logarithmic axis, all of them work with logarithms to the base 10. */
#ifndef MAY_PLOT_PLOT_H
#define MAY_PLOT_PLOT_H

#include <math.h>

#include "basic/basic.h"
#include "numeric/program/program.h"
#include "text/output.h"

#define MAY_PLOT_LARGEST 1e300 /* so that no difference overflows */
#define MAY_PLOT_MARGIN 0.02   /* of an axis, that a curve may go past the ticks at its ends */

enum {
    MAY_MOST_CURVES = 32,
    MAY_LABEL_CHARACTERS = 72,
    MAY_TICK_BYTES = 40,
    MAY_MOST_TICKS = 16
};

/* The axes, as indexes. */
enum {
    MAY_ACROSS,
    MAY_UP
};

/* ---- Requests (plot.c) ---- */

typedef enum {
    MAY_PLOT_FUNCTIONS,
    MAY_PLOT_PARAMETRIC,
    MAY_PLOT_IMPLICIT,
    MAY_PLOT_DATA
} may_plot_kind_t;

/* An expression, a pair or an equation in the plot's variables; or, if that is NULL, a function of
 * the one variable that tasks may call. */
typedef struct {
    may_t expression;
    may_range_term_t *at;
    void *data;
    const char *source; /* for the legend, if the expression is missing or long; may be NULL */
    size_t length;
} may_curve_t;

typedef struct {
    may_t symbol;
    may_t from;
    may_t to;
} may_plot_variable_t;

typedef struct {
    may_plot_kind_t kind;
    may_plot_variable_t variables[2];
    const may_curve_t *curves;
    size_t count;
    may_t data;    /* of MAY_PLOT_DATA */
    may_t options; /* a list of equations */
    const char *path;
} may_plot_request_t;

static inline size_t may_plot_variables(may_plot_kind_t kind)
{
    static const size_t counts[] = {[MAY_PLOT_FUNCTIONS] = 1,
                                    [MAY_PLOT_PARAMETRIC] = 1,
                                    [MAY_PLOT_IMPLICIT] = 2,
                                    [MAY_PLOT_DATA] = 0};
    return counts[kind];
}

/* Whether the value is a list of curves, and not one curve. */
bool may_plot_is_family(may_plot_kind_t kind, may_t value);

/* The text that draws the plot; or, unless its path is NULL, that path after writing the file. */
may_t may_plot_run(const may_plot_request_t *request);

/* ---- Figures ---- */

typedef struct {
    double low;
    double high;
} may_span_t;

/* One line of UTF-8 with no control character. */
typedef struct {
    char text[4 * MAY_LABEL_CHARACTERS + 4];
} may_label_t;

typedef struct {
    may_span_t span;  /* in view; at first it is empty, and then holds what should be */
    may_span_t given; /* the ends that the user has set; the others are infinite */
    bool logarithmic;
    bool labelled; /* by the user, and not by a variable */
    may_label_t label;
} may_axis_t;

typedef struct {
    double at[2];
    double t;    /* the variable */
    bool open;   /* the stretch to the next point needs a closer look */
    bool chosen; /* and gets it in this round */
    bool broken; /* no line goes to the next point */
    bool marked;
} may_point_t;

typedef struct {
    may_point_t *points; /* from may_allocate */
    size_t count;
    bool marked; /* all of its points are */
    may_label_t label;
} may_graph_t;

typedef struct {
    may_axis_t axes[2];
    may_graph_t graphs[MAY_MOST_CURVES];
    size_t count;
    may_label_t title;
    bool legend;
    bool equal; /* a unit is as long on both axes */
} may_figure_t;

static inline bool may_plot_is_missing(const may_point_t *point)
{
    return isnan(point->at[MAY_ACROSS]) || isnan(point->at[MAY_UP]);
}

/* Where a value lies, from 0 at the low end to 1 at the high one. */
static inline double may_plot_share(may_span_t span, double value)
{
    return (value - span.low) / (span.high - span.low);
}

/* ---- Options and labels (options.c, labels.c) ---- */

typedef struct {
    may_t data;   /* or NULL */
    may_t legend; /* a list of labels, or NULL */
    bool lines;   /* of data */
    bool marks;
    may_truth_t equal;
} may_plot_options_t;

/* Those about the axes and the title go into the figure. */
bool may_plot_read_options(may_plot_options_t *options, may_figure_t *figure,
                           const may_plot_request_t *request);

/* A text or an expression that the user gave. */
bool may_plot_read_label(may_label_t *label, may_t x);
bool may_plot_label_curve(may_label_t *label, const may_curve_t *curve, size_t index);
void may_plot_set_label(may_label_t *label, const char *text, size_t length);
size_t may_plot_label_width(const may_label_t *label);

/* ---- Values (values.c) ---- */

typedef struct {
    const may_curve_t *curve;
    may_t expression; /* the part of the curve's that is sampled, or NULL */
    may_t item;       /* of the pair that the curve's function gives, or NULL */
    size_t variables;
    may_t symbols[2];
    bool takes_logarithms[2];
    bool gives_logarithms;
    may_code_t code;
    bool compiled;    /* and its doubles have been right so far */
    bool substituted; /* it has no ball but as a constant */
} may_sampler_t;

/* The fields before the code are set. It is to be cleared even after failure. */
bool may_plot_sampler_init(may_sampler_t *sampler);
void may_plot_sampler_clear(may_sampler_t *sampler);

/* That a parametric curve, or its value, has two items. */
bool may_plot_check_pair(may_t x);

/* There is an array for each variable. A value is NaN where there is no real one, or it is past
 * MAY_PLOT_LARGEST. */
bool may_plot_sample(may_sampler_t *sampler, double *values, const double *const *variables,
                     size_t count);

/* ---- Points (sample.c, contour.c, data.c) ---- */

/* A curve has a sampler for each axis, or NULL where the variable itself goes along that. */

/* Makes the first points, and widens the axes to the values that should be in view. */
bool may_plot_survey(may_graph_t *graph, may_axis_t axes[2], may_sampler_t *const samplers[2],
                     may_span_t range);

/* Adds points until the lines between them are smooth in this view, and finds the gaps. */
bool may_plot_refine(may_graph_t *graph, const may_axis_t axes[2],
                     may_sampler_t *const samplers[2]);

/* The zeros in view of a function of two variables. */
bool may_plot_contour(may_graph_t *graph, const may_axis_t axes[2], may_sampler_t *sampler);

/* Appends a graph for each series of the data, and widens the axes to them. */
bool may_plot_add_data(may_figure_t *figure, const may_plot_options_t *options);

bool may_plot_check_count(size_t count);

/* ---- Axes (axes.c, ticks.c) ---- */

/* False, with no error, unless it is a real constant of at most MAY_PLOT_LARGEST in size. */
bool may_plot_read_real(double *out, may_t x);

/* If it may be open, an end that is -inf or inf stays so. */
bool may_plot_read_span(may_span_t *span, may_t from, may_t to, bool logarithmic, bool open);

static inline void may_plot_widen(may_span_t *span, may_span_t more)
{
    *span = (may_span_t){fmin(span->low, more.low), fmax(span->high, more.high)};
}

/* Puts in the given ends, takes the others to round numbers, and decides on equal scales. */
bool may_plot_settle_axes(may_figure_t *figure, may_truth_t equal, bool prefers_equal);

/* The span, with a margin at each end that was not given. */
may_span_t may_plot_frame(const may_axis_t *axis);

typedef struct {
    double at;
    char text[MAY_TICK_BYTES]; /* which no locale changes */
} may_tick_t;

typedef struct {
    may_tick_t ticks[MAY_MOST_TICKS];
    size_t count;
    size_t longest; /* of the texts */
    bool decades;   /* the ticks are all the powers of ten */
} may_ticks_t;

/* The least span with round ends that holds this one, and has about so many steps or fewer. */
may_span_t may_plot_round_span(may_span_t span, bool logarithmic, size_t steps);

/* Round numbers in the span: for an upright axis with room for so many lines of text, or for a
 * level one of so many characters. */
may_ticks_t may_plot_levels(const may_axis_t *axis, size_t lines);
may_ticks_t may_plot_spaced_ticks(const may_axis_t *axis, size_t characters);

enum {
    MAY_LEVEL_STEPS = 7,
    MAY_SPACED_STEPS = 10
};

/* ---- Drawing (trace.c, braille.c, svg.c) ---- */

typedef enum {
    MAY_PEN_START,
    MAY_PEN_LINE,
    MAY_PEN_MARK
} may_stroke_t;

/* Goes along the lines of a graph that are in the frame; or to its marks, which it counts, and for
 * which the pen may be NULL. */
typedef void may_plot_pen_t(const double at[2], may_stroke_t stroke, void *data);
void may_plot_trace(const may_figure_t *figure, const may_graph_t *graph, may_plot_pen_t *pen,
                    void *data);
size_t may_plot_trace_marks(const may_figure_t *figure, const may_graph_t *graph,
                            may_plot_pen_t *pen, void *data);
bool may_plot_has_lines(const may_graph_t *graph);

void may_plot_draw_braille(may_output_t *output, const may_figure_t *figure);
void may_plot_draw_svg(may_output_t *output, const may_figure_t *figure);

#endif
