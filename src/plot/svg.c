/* A figure as SVG. Coordinates are written from integers, so that no locale changes them. */
#include "plot/plot.h"

#define NEAR 0.4 /* pixels: a point so close to the last one is left out */

/* In pixels. */
enum {
    WIDTH = 720,
    TOP = 16,
    HEIGHT = 400,
    EQUAL_HEIGHT = 480, /* at most, at equal scales */
    CHARACTER = 8,      /* no digit is wider */
    LINE = 20,
    TICK = 5,
    SWATCH = 36,
    LEAST_DECADE = 40, /* that has lines at its multiples */
    FEW_MARKS = 200,   /* that are large */
    MANY_MARKS = 5000  /* that are small */
};

/* Told apart with the common kinds of colour blindness too. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000", "#888888"};
static const char *const dashes[] = {"none", "8 4", "2 4", "10 4 2 4"};
_Static_assert(MAY_COUNT(colours) * MAY_COUNT(dashes) >= MAY_MOST_CURVES, "each has a style");

typedef struct {
    may_output_t *output;
    const may_figure_t *figure;
    may_span_t frames[2];
    double left;
    double right;
    double top;
    double bottom;
    double legend; /* its left side */
    may_ticks_t ticks[2];
    double pen[2];
    double written[2];
    may_span_t column; /* the heights that the pen has had since it last moved sideways */
    uint8_t marked[EQUAL_HEIGHT + 2][WIDTH / 8 + 1]; /* a bit for each pixel */
} sheet_t;

static double x_of(const sheet_t *sheet, double x)
{
    return sheet->left +
           may_plot_share(sheet->frames[MAY_ACROSS], x) * (sheet->right - sheet->left);
}

static double y_of(const sheet_t *sheet, double y)
{
    return sheet->bottom - may_plot_share(sheet->frames[MAY_UP], y) * (sheet->bottom - sheet->top);
}

/* About, in pixels. */
static double width_of(const may_label_t *label)
{
    return (CHARACTER - 1) * (double)may_plot_label_width(label);
}

/* ---- Elements ---- */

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

/* The anchor may be followed by more attributes. */
static void put_label(may_output_t *output, double x, double y, const char *anchor,
                      const char *text)
{
    if (*text == '\0') {
        return;
    }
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

/* ---- Axes ---- */

/* Across the frame, and so far past its left or lower side. */
static void put_grid_line(const sheet_t *sheet, size_t axis, double at, const char *colour,
                          double past)
{
    if (axis == MAY_ACROSS) {
        const double x = x_of(sheet, at);
        put_line(sheet->output, colour, (const double[]){x, sheet->top, x, sheet->bottom + past});
    } else {
        const double y = y_of(sheet, at);
        put_line(sheet->output, colour, (const double[]){sheet->left - past, y, sheet->right, y});
    }
}

static void put_multiples(const sheet_t *sheet, size_t axis)
{
    const may_span_t frame = sheet->frames[axis];
    const double pixels =
        axis == MAY_ACROSS ? sheet->right - sheet->left : sheet->bottom - sheet->top;
    if (!sheet->ticks[axis].decades || pixels < LEAST_DECADE * (frame.high - frame.low)) {
        return;
    }
    for (long decade = lround(floor(frame.low)); (double)decade < frame.high; decade++) {
        for (int multiple = 2; multiple < 10; multiple++) {
            const double at = (double)decade + log10(multiple);
            if (at > frame.low && at < frame.high) {
                put_grid_line(sheet, axis, at, "#f0f0f0", 0);
            }
        }
    }
}

static void put_ticks(const sheet_t *sheet, size_t axis)
{
    const may_ticks_t *ticks = &sheet->ticks[axis];
    for (const may_tick_t *tick = ticks->ticks; tick < ticks->ticks + ticks->count; tick++) {
        const bool zero = tick->at == 0 && !sheet->figure->axes[axis].logarithmic;
        put_grid_line(sheet, axis, tick->at, zero ? "#777" : "#ddd", TICK);
        if (axis == MAY_ACROSS) {
            put_label(sheet->output, x_of(sheet, tick->at), sheet->bottom + LINE, "middle",
                      tick->text);
        } else {
            put_label(sheet->output, sheet->left - CHARACTER, y_of(sheet, tick->at) + TICK, "end",
                      tick->text);
        }
    }
}

static void put_axes(const sheet_t *sheet)
{
    may_output_t *output = sheet->output;
    put_multiples(sheet, MAY_ACROSS);
    put_multiples(sheet, MAY_UP);
    put_ticks(sheet, MAY_ACROSS);
    put_ticks(sheet, MAY_UP);
    put_point(output, "<path d=\"M", sheet->left, sheet->top);
    put_number(output, "H", sheet->right);
    put_number(output, "V", sheet->bottom);
    put_number(output, "H", sheet->left);
    may_put(output, "Z\" fill=\"none\" stroke=\"#444\"/>\n");
    const may_figure_t *figure = sheet->figure;
    const double middle = (sheet->left + sheet->right) / 2;
    put_label(output, middle, TOP + TICK, "middle\" font-size=\"15", figure->title.text);
    put_label(output, middle, sheet->bottom + 2 * LINE, "middle",
              figure->axes[MAY_ACROSS].label.text);
    if (figure->axes[MAY_UP].label.text[0] != '\0') {
        put_point(output, "<g transform=\"translate(",
                  sheet->left - CHARACTER * (double)(sheet->ticks[MAY_UP].longest + 3),
                  fmax(sheet->top + sheet->bottom, width_of(&figure->axes[MAY_UP].label)) / 2);
        may_put(output, ") rotate(-90)\">\n");
        put_label(output, 0, 0, "middle", figure->axes[MAY_UP].label.text);
        may_put(output, "</g>\n");
    }
}

/* ---- Graphs ---- */

static void put_pen(sheet_t *sheet, const char *before)
{
    put_point(sheet->output, before, sheet->pen[0], sheet->pen[1]);
    memcpy(sheet->written, sheet->pen, sizeof sheet->pen);
    sheet->column = (may_span_t){sheet->pen[1], sheet->pen[1]};
}

/* Of the points in one column of pixels, the highest, the lowest and the last are enough. */
static void leave_column(sheet_t *sheet)
{
    if (sheet->column.low < fmin(sheet->written[1], sheet->pen[1]) - NEAR) {
        put_point(sheet->output, " ", sheet->pen[0], sheet->column.low);
    }
    if (sheet->column.high > fmax(sheet->written[1], sheet->pen[1]) + NEAR) {
        put_point(sheet->output, " ", sheet->pen[0], sheet->column.high);
    }
    put_pen(sheet, " ");
}

/* The last point of a line is always written. */
static void draw(const double at[2], may_stroke_t stroke, void *data)
{
    sheet_t *sheet = data;
    const double x = x_of(sheet, at[0]);
    const double y = y_of(sheet, at[1]);
    const bool starts = stroke == MAY_PEN_START;
    const bool leaves = fabs(x - sheet->written[0]) > NEAR;
    if (starts || (leaves && sheet->column.high - sheet->column.low > NEAR)) {
        leave_column(sheet);
    }
    sheet->pen[0] = x;
    sheet->pen[1] = y;
    may_plot_widen(&sheet->column, (may_span_t){y, y});
    if (starts || fabs(x - sheet->written[0]) > NEAR) {
        put_pen(sheet, starts ? "\nM" : " ");
    }
}

/* A mark is the round end of a line of no length. A pixel gets one at most. */
static void draw_mark(const double at[2], may_stroke_t stroke, void *data)
{
    (void)stroke;
    sheet_t *sheet = data;
    const size_t column = (size_t)x_of(sheet, at[0]);
    uint8_t *byte = &sheet->marked[(size_t)fmax(y_of(sheet, at[1]) - sheet->top, 0)][column / 8];
    if (!(*byte >> column % 8 & 1)) {
        *byte |= (uint8_t)(1U << column % 8);
        put_point(sheet->output, "\nM", x_of(sheet, at[0]), y_of(sheet, at[1]));
        may_put(sheet->output, "h0");
    }
}

static void open_path(may_output_t *output, size_t index, double width)
{
    put_number(output, "<path fill=\"none\" stroke-width=\"", width);
    may_put(output, "\" stroke-linejoin=\"round\" stroke-linecap=\"round\" stroke=\"");
    may_put(output, colours[index % MAY_COUNT(colours)]);
}

/* The path starts with its swatch in the legend, or with a bare move if there is none. */
static void put_lines(sheet_t *sheet, size_t index, double key)
{
    may_output_t *output = sheet->output;
    open_path(output, index, 1.8);
    may_put(output, "\" stroke-dasharray=\"");
    may_put(output, dashes[index / MAY_COUNT(colours)]);
    sheet->pen[0] = sheet->legend;
    sheet->pen[1] = key;
    put_pen(sheet, "\" d=\"M");
    sheet->pen[0] += SWATCH;
    may_put(output, sheet->figure->legend ? "" : "M");
    may_plot_trace(sheet->figure, &sheet->figure->graphs[index], draw, sheet);
    leave_column(sheet);
    may_put(output, "\"/>\n");
}

static void put_marks(sheet_t *sheet, size_t index, double key, size_t count)
{
    may_output_t *output = sheet->output;
    const may_graph_t *graph = &sheet->figure->graphs[index];
    open_path(output, index, count <= FEW_MARKS ? 7 : count <= MANY_MARKS ? 3.5 : 1.8);
    put_point(output, "\" d=\"M", sheet->legend + SWATCH / 2.0, key);
    may_put(output, sheet->figure->legend && graph->marked ? "h0" : "");
    memset(sheet->marked, 0, sizeof sheet->marked);
    may_plot_trace_marks(sheet->figure, graph, draw_mark, sheet);
    may_put(output, "\"/>\n");
}

static void put_graph(sheet_t *sheet, size_t index)
{
    const may_graph_t *graph = &sheet->figure->graphs[index];
    const double y = sheet->bottom + LINE * (double)(3 + index);
    if (!graph->marked || may_plot_has_lines(graph)) {
        put_lines(sheet, index, y - TICK);
    }
    const size_t marks = may_plot_trace_marks(sheet->figure, graph, NULL, NULL);
    if (graph->marked || marks > 0) {
        put_marks(sheet, index, y - TICK, marks);
    }
    if (sheet->figure->legend) {
        put_label(sheet->output, sheet->legend + SWATCH + CHARACTER, y, "start", graph->label.text);
    }
}

/* ---- The sheet ---- */

/* At equal scales the frame shrinks in one direction, and stays in the middle. */
static void lay_out(sheet_t *sheet)
{
    const may_figure_t *figure = sheet->figure;
    const may_axis_t *axes = figure->axes;
    const may_span_t *frames = sheet->frames;
    const size_t longest = may_plot_levels(&axes[MAY_UP], HEIGHT / LINE).longest;
    const size_t left = CHARACTER * (longest + 3) + (axes[MAY_UP].label.text[0] != '\0' ? LINE : 0);
    const may_ticks_t widest = may_plot_spaced_ticks(&axes[MAY_ACROSS], (WIDTH - left) / CHARACTER);
    const double overhang = CHARACTER * (double)widest.longest / 2;
    sheet->left = fmax((double)left, overhang);
    sheet->right = WIDTH - CHARACTER - overhang;
    sheet->top = TOP + (figure->title.text[0] != '\0' ? LINE : 0);
    double height = HEIGHT;
    if (figure->equal) {
        const double shape = (frames[0].high - frames[0].low) / (frames[1].high - frames[1].low);
        height = fmin((sheet->right - sheet->left) / shape, EQUAL_HEIGHT);
        const double spare = (sheet->right - sheet->left - shape * height) / 2;
        sheet->left += spare;
        sheet->right -= spare;
    }
    sheet->bottom = sheet->top + height;
    sheet->legend = sheet->left;
    for (size_t i = 0; i < figure->count; i++) {
        sheet->legend =
            fmin(sheet->legend, WIDTH - SWATCH - CHARACTER - width_of(&figure->graphs[i].label));
    }
    sheet->ticks[MAY_UP] = may_plot_levels(&axes[MAY_UP], (size_t)height / LINE);
    sheet->ticks[MAY_ACROSS] =
        may_plot_spaced_ticks(&axes[MAY_ACROSS], (size_t)(sheet->right - sheet->left) / CHARACTER);
}

void may_plot_draw_svg(may_output_t *output, const may_figure_t *figure)
{
    sheet_t *sheet = may_allocate_zeroed(1, sizeof *sheet);
    if (sheet == NULL) {
        output->failed = true;
        return;
    }
    sheet->output = output;
    sheet->figure = figure;
    for (size_t axis = 0; axis < 2; axis++) {
        sheet->frames[axis] = may_plot_frame(&figure->axes[axis]);
    }
    lay_out(sheet);
    const double height =
        ceil(sheet->bottom) + LINE * (double)(3 + (figure->legend ? figure->count : 0));
    put_number(output, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"", WIDTH);
    put_number(output, "\" height=\"", height);
    put_point(output, "\" viewBox=\"0 0 ", WIDTH, height);
    may_put(output, "\" font-family=\"sans-serif\" font-size=\"12.5\">\n"
                    "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    put_axes(sheet);
    for (size_t i = 0; i < figure->count; i++) {
        put_graph(sheet, i);
    }
    may_put(output, "</svg>\n");
    may_free(sheet);
}
