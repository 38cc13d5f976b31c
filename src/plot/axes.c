/* The view of a plot: the ends that the user gives, and the choice of the others. */
#include "expr/ball/constant.h"
#include "expr/number/number.h"
#include "plot/plot.h"

/* A span is at least so wide beside its ends, and at all, so that doubles can part it. */
#define NARROWEST 1e-11
#define SMALLEST 1e-290

/* How many times longer one axis may be than the other, at equal scales. */
#define EQUAL_BY_DEFAULT 3.0
#define EQUAL_AT_MOST 6.0

static double length_of(may_span_t span)
{
    return span.high - span.low;
}

static bool is_wide(may_span_t span, bool logarithmic)
{
    const double size = fmax(fabs(span.low), fabs(span.high));
    return length_of(span) >= fmax(NARROWEST * (logarithmic ? fmax(size, 0.4) : size), SMALLEST);
}

bool may_plot_read_real(double *out, may_t x)
{
    may_complex_t value = {0, 0};
    bool real = may_is_real_number(x);
    if (real) {
        value.real = may_number_to_double(x);
    } else {
        real = may_is_operand(x) && may_is_finite_constant(x) && may_constant_value(&value, x) &&
               value.imag == 0;
    }
    *out = value.real;
    return real && fabs(value.real) <= MAY_PLOT_LARGEST;
}

static bool read_end(double *out, may_t x, bool logarithmic, double open)
{
    if (x == NULL) {
        return false;
    }
    if (open != 0 && x == (open > 0 ? may_inf() : may_neg(may_inf()))) {
        *out = open * INFINITY;
        return true;
    }
    if (!may_plot_read_real(out, x)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "the ends of a plot are real constants, of at most 1e300 in size");
    }
    if (logarithmic && !(*out >= 1 / MAY_PLOT_LARGEST)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "the ends of a logarithmic axis are positive, and at least 1e-300");
    }
    *out = logarithmic ? log10(*out) : *out;
    return true;
}

bool may_plot_read_span(may_span_t *span, may_t from, may_t to, bool logarithmic, bool open)
{
    return read_end(&span->low, from, logarithmic, open ? -1 : 0) &&
           read_end(&span->high, to, logarithmic, open ? 1 : 0) &&
           (is_wide(*span, logarithmic) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "a plot goes from a lower end to a higher one, which "
                                         "differ by at least 1e-11 of their size and 1e-290"));
}

static may_span_t with_given_ends(const may_axis_t *axis, may_span_t span)
{
    return (may_span_t){isinf(axis->given.low) ? span.low : axis->given.low,
                        isinf(axis->given.high) ? span.high : axis->given.high};
}

static bool fill_axis(may_axis_t *axis)
{
    may_span_t span = with_given_ends(axis, axis->span);
    if (span.low > span.high) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "there is no %s value of at most 1e300 in size to plot in this range",
                        axis->logarithmic ? "positive" : "real");
    }
    if (!is_wide(span, axis->logarithmic)) {
        const double room =
            axis->logarithmic || fabs(span.low) <= SMALLEST ? 1 : fabs(span.low) / 2;
        span = with_given_ends(axis, (may_span_t){span.low - room, span.high + room});
    }
    axis->span = span;
    return true;
}

static void round_axis(may_axis_t *axis, size_t steps)
{
    axis->span = with_given_ends(axis, may_plot_round_span(axis->span, axis->logarithmic, steps));
}

/* At its free ends, until the other axis is at most so many times longer. */
static void lengthen(may_axis_t *axis, const may_axis_t *other)
{
    const double lack = length_of(other->span) / EQUAL_BY_DEFAULT - length_of(axis->span);
    const double room = isinf(axis->given.low) && isinf(axis->given.high) ? lack / 2 : lack;
    if (lack > 0) {
        axis->span =
            with_given_ends(axis, (may_span_t){axis->span.low - room, axis->span.high + room});
    }
}

static double disparity(const may_axis_t axes[2])
{
    const double ratio = length_of(axes[0].span) / length_of(axes[1].span);
    return fmax(ratio, 1 / ratio);
}

bool may_plot_settle_axes(may_figure_t *figure, may_truth_t equal, bool prefers_equal)
{
    may_axis_t *axes = figure->axes;
    if (!fill_axis(&axes[MAY_UP]) || !fill_axis(&axes[MAY_ACROSS])) {
        return false;
    }
    if (equal == MAY_YES) {
        lengthen(&axes[0], &axes[1]);
        lengthen(&axes[1], &axes[0]);
    }
    figure->equal =
        equal == MAY_YES || (equal == MAY_UNKNOWN && prefers_equal && !axes[0].logarithmic &&
                             !axes[1].logarithmic && disparity(axes) <= EQUAL_BY_DEFAULT);
    round_axis(&axes[MAY_ACROSS], figure->equal ? MAY_LEVEL_STEPS : MAY_SPACED_STEPS);
    round_axis(&axes[MAY_UP], MAY_LEVEL_STEPS);
    return !figure->equal || disparity(axes) <= EQUAL_AT_MOST ||
           MAY_FAIL(MAY_ERROR_ARGUMENT,
                    "at equal scales, one range is at most %d times as long as the other",
                    (int)EQUAL_AT_MOST);
}

may_span_t may_plot_frame(const may_axis_t *axis)
{
    const double margin = MAY_PLOT_MARGIN * length_of(axis->span);
    return with_given_ends(axis, (may_span_t){axis->span.low - margin, axis->span.high + margin});
}
