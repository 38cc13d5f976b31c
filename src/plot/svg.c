/* A figure as SVG. Coordinates are written from integers, so that no locale changes them. */
#include <math.h>

#include "plot/plot.h"

#define NEAR 0.4 /* pixels: a point so close to the last one is left out */

/* In pixels. */
enum {
    WIDTH = 720,
    TOP = 16,
    HEIGHT = 400,
    CHARACTER = 8, /* no digit is wider */
    LINE = 20,
    TICK = 5,
    SWATCH = 36,
    LEGEND = TOP + HEIGHT + 3 * LINE
};

/* Told apart with the common kinds of colour blindness too. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000", "#888888"};
static const char *const dashes[] = {"none", "8 4", "2 4", "10 4 2 4"};
_Static_assert(MAY_COUNT(colours) * MAY_COUNT(dashes) >= MAY_MOST_CURVES, "each has a style");

typedef struct {
    may_output_t *output;
    double left;
    double right;
    double pen[2];
    double written[2];
} sheet_t;

static double x_of(const sheet_t *sheet, double across)
{
    return sheet->left + across * (sheet->right - sheet->left);
}

static double y_of(double up)
{
    return TOP + HEIGHT * (1 + MAY_PLOT_MARGIN - up) / (1 + 2 * MAY_PLOT_MARGIN);
}

static void put_number(may_output_t *output, const char *before, double pixels)
{
    const uint64_t tenths = (uint64_t)lround(fmax(pixels, 0) * 10);
    may_put(output, before);
    may_put_word(output, tenths / 10);
    if (tenths % 10 != 0) {
        may_put(output, ".");
        may_put_word(output, tenths % 10);
    }
}

static void put_point(may_output_t *output, const char *before, double x, double y)
{
    put_number(output, before, x);
    put_number(output, " ", y);
}

static void put_line(may_output_t *output, const char *colour, const double ends[4])
{
    put_point(output, "<path d=\"M", ends[0], ends[1]);
    put_point(output, " ", ends[2], ends[3]);
    may_put(output, "\" stroke=\"");
    may_put(output, colour);
    may_put(output, "\"/>\n");
}

static void put_label(may_output_t *output, double x, double y, const char *anchor,
                      const char *text)
{
    put_number(output, "<text x=\"", x);
    put_number(output, "\" y=\"", y);
    may_put(output, "\" text-anchor=\"");
    may_put(output, anchor);
    may_put(output, "\">");
    for (; *text != '\0'; text++) {
        const char *escape = *text == '<'   ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '&' ? "&amp;"
                                            : NULL;
        may_put_bytes(output, escape != NULL ? escape : text, escape != NULL ? strlen(escape) : 1);
    }
    may_put(output, "</text>\n");
}

static void put_axes(const sheet_t *sheet, const may_figure_t *figure, const may_ticks_t *ticks)
{
    may_output_t *output = sheet->output;
    char text[MAY_TICK_BYTES];
    for (int64_t i = ticks->first; i <= ticks->last; i++) {
        const double x = x_of(sheet, may_plot_share(figure->range, may_plot_tick_value(ticks, i)));
        put_line(output, i == 0 ? "#777" : "#ddd",
                 (const double[]){x, TOP, x, TOP + HEIGHT + TICK});
        may_plot_tick_text(text, ticks, i);
        put_label(output, x, TOP + HEIGHT + LINE, "middle", text);
    }
    for (int64_t i = figure->levels.first; i <= figure->levels.last; i++) {
        const double y =
            y_of(may_plot_share(figure->heights, may_plot_tick_value(&figure->levels, i)));
        put_line(output, i == 0 ? "#777" : "#ddd",
                 (const double[]){sheet->left - TICK, y, sheet->right, y});
        may_plot_tick_text(text, &figure->levels, i);
        put_label(output, sheet->left - CHARACTER, y + TICK, "end", text);
    }
    put_point(output, "<path d=\"M", sheet->left, TOP);
    put_number(output, "H", sheet->right);
    put_number(output, "V", TOP + HEIGHT);
    put_number(output, "H", sheet->left);
    may_put(output, "Z\" fill=\"none\" stroke=\"#444\"/>\n");
    put_label(output, x_of(sheet, 0.5), TOP + HEIGHT + 2 * LINE, "middle", figure->variable);
}

static void put_pen(sheet_t *sheet, const char *before)
{
    put_point(sheet->output, before, sheet->pen[0], sheet->pen[1]);
    memcpy(sheet->written, sheet->pen, sizeof sheet->pen);
}

/* The last point of a line is always written. */
static void draw(double across, double up, bool starts, void *data)
{
    sheet_t *sheet = data;
    if (starts) {
        put_pen(sheet, " ");
    }
    sheet->pen[0] = x_of(sheet, across);
    sheet->pen[1] = y_of(up);
    if (starts ||
        hypot(sheet->pen[0] - sheet->written[0], sheet->pen[1] - sheet->written[1]) > NEAR) {
        put_pen(sheet, starts ? "\nM" : " ");
    }
}

/* Its path starts with its swatch in the legend. */
static void put_curve(sheet_t *sheet, const may_figure_t *figure, size_t index)
{
    may_output_t *output = sheet->output;
    const double y = LEGEND + LINE * (double)index;
    may_put(output, "<path fill=\"none\" stroke-width=\"1.8\" stroke-linejoin=\"round\" "
                    "stroke-linecap=\"round\" stroke=\"");
    may_put(output, colours[index % MAY_COUNT(colours)]);
    may_put(output, "\" stroke-dasharray=\"");
    may_put(output, dashes[index / MAY_COUNT(colours)]);
    put_point(output, "\" d=\"M", sheet->left, y - TICK);
    sheet->pen[0] = sheet->left + SWATCH;
    sheet->pen[1] = y - TICK;
    may_plot_trace(figure, &figure->graphs[index], draw, sheet);
    put_pen(sheet, " ");
    may_put(output, "\"/>\n");
    put_label(output, sheet->left + SWATCH + CHARACTER, y, "start", figure->graphs[index].label);
}

void may_plot_draw_svg(may_output_t *output, const may_figure_t *figure)
{
    const size_t left = CHARACTER * (may_plot_longest_tick(&figure->levels) + 3);
    const may_ticks_t ticks = may_plot_spaced_ticks(figure->range, (WIDTH - left) / CHARACTER);
    const double overhang = CHARACTER * (double)may_plot_longest_tick(&ticks) / 2;
    sheet_t sheet = {output, .left = fmax((double)left, overhang),
                     .right = WIDTH - CHARACTER - overhang};
    const double height = LEGEND + LINE * (double)figure->count;
    put_number(output, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"", WIDTH);
    put_number(output, "\" height=\"", height);
    put_point(output, "\" viewBox=\"0 0 ", WIDTH, height);
    may_put(output, "\" font-family=\"sans-serif\" font-size=\"12.5\">\n"
                    "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    put_axes(&sheet, figure, &ticks);
    for (size_t i = 0; i < figure->count; i++) {
        put_curve(&sheet, figure, i);
    }
    may_put(output, "</svg>\n");
}
