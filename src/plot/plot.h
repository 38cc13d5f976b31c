/* Plots of real functions: values.c evaluates a curve, sample.c chooses the points, ticks.c rounds
 * the axes, and braille.c and svg.c draw. */
#ifndef MAY_PLOT_PLOT_H
#define MAY_PLOT_PLOT_H

#include "basic/basic.h"
#include "numeric/compile/program.h"
#include "text/output.h"

#define MAY_PLOT_LARGEST 1e300 /* so that no difference overflows */
#define MAY_PLOT_MARGIN 0.02   /* of the height, that a curve may go past the first and last tick */

enum {
    MAY_MOST_CURVES = 32,
    MAY_LABEL_CHARACTERS = 60,
    MAY_TICK_BYTES = 40
};

/* An expression in the plot's symbol; or, if that is NULL, a function that tasks may call. */
typedef struct {
    may_t expression;
    may_range_term_t *at;
    void *data;
    const char *source; /* for the legend, if the expression is missing or long; may be NULL */
    size_t length;
} may_curve_t;

/* The text that draws the curves; or, unless the path is NULL, 1 after writing the SVG file. */
may_t may_plot_curves(size_t count, const may_curve_t *curves, may_t symbol, may_t from, may_t to,
                      const char *path);

/* ---- Values ---- */

typedef struct {
    const may_curve_t *curve;
    may_t symbol;
    may_code_t code;
    bool compiled;    /* and its doubles have been right so far */
    bool substituted; /* it has no ball but as a constant */
} may_sampler_t;

/* It is to be cleared even after failure. */
bool may_plot_sampler_init(may_sampler_t *sampler, const may_curve_t *curve, may_t symbol);
void may_plot_sampler_clear(may_sampler_t *sampler);

/* A value is NaN where there is no real one, or it is past MAY_PLOT_LARGEST. */
bool may_plot_sample(may_sampler_t *sampler, double *ys, const double *xs, size_t count);

/* ---- Points ---- */

typedef struct {
    double low;
    double high;
} may_span_t;

typedef struct {
    double x;
    double y;
    bool open;   /* the stretch to the next point needs a closer look */
    bool broken; /* no line goes to the next point */
} may_point_t;

typedef struct {
    may_point_t *points; /* by rising x; from may_allocate */
    size_t count;
    char label[4 * MAY_LABEL_CHARACTERS + 4]; /* one line of UTF-8 with no control character */
} may_graph_t;

/* Makes the first points, and widens *heights to the values that should be in view. */
bool may_plot_survey(may_graph_t *graph, may_span_t *heights, may_sampler_t *sampler,
                     may_span_t range);

/* Adds points until the lines between them are smooth at this scale, and finds the gaps. */
bool may_plot_refine(may_graph_t *graph, may_sampler_t *sampler, may_span_t heights);

/* ---- Axes ---- */

/* The multiples first..last of factor * 10^exponent. */
typedef struct {
    int64_t first;
    int64_t last;
    int32_t factor;
    int32_t exponent;
} may_ticks_t;

/* Round numbers that part the span into about so many steps or fewer: inside it, or around it. */
may_ticks_t may_plot_ticks(may_span_t span, size_t steps, bool around);
double may_plot_tick_value(const may_ticks_t *ticks, int64_t index);

/* Returns the length of the text, which no locale changes. */
size_t may_plot_tick_text(char text[MAY_TICK_BYTES], const may_ticks_t *ticks, int64_t index);
size_t may_plot_longest_tick(const may_ticks_t *ticks);

/* Those inside the span whose texts do not touch on a line of so many characters. */
may_ticks_t may_plot_spaced_ticks(may_span_t span, size_t characters);

/* ---- Drawing ---- */

typedef struct {
    may_span_t range;
    may_span_t heights; /* from the first level to the last */
    may_ticks_t levels;
    may_graph_t *graphs;
    size_t count;
    char variable[sizeof((may_graph_t *)0)->label];
} may_figure_t;

/* Where a value lies, from 0 at the low end to 1 at the high one. */
static inline double may_plot_share(may_span_t span, double value)
{
    return (value - span.low) / (span.high - span.low);
}

/* Goes along what is in view of a graph, in shares of the range and of the heights. */
typedef void may_plot_pen_t(double across, double up, bool starts, void *data);
void may_plot_trace(const may_figure_t *figure, const may_graph_t *graph, may_plot_pen_t *pen,
                    void *data);

void may_plot_draw_braille(may_output_t *output, const may_figure_t *figure);
void may_plot_draw_svg(may_output_t *output, const may_figure_t *figure);

#endif
