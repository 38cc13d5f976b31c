/* A figure as text. Each character is a Braille pattern of 2 by 4 dots. It has no colours, so each
 * of several curves carries its number. */
#include "plot/plot.h"

enum {
    LINE_CHARACTERS = 78,
    ROWS = 16,     /* between the first level and the last, about */
    ROW_SLACK = 4, /* so that the levels are evenly spaced */
    MOST_ROWS = ROWS + ROW_SLACK + 1,
    FEW_POINTS = 100, /* of data, that each take a whole character */
    MARKS = 3,        /* on each curve */
    MARK_REACH = 4    /* columns from where it is wanted */
};

static const char *const names[] = {"1", "2", "3", "4", "5", "6", "7", "8", "9", "a", "b",
                                    "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
                                    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w"};
_Static_assert(MAY_COUNT(names) >= MAY_MOST_CURVES, "each curve has a name");

static const char *const symbols[] = {"•", "×", "+", "◦", "*"};

typedef struct {
    uint8_t dots;
    const char *mark; /* one character, or NULL */
    uint32_t curves;  /* a bit for each that passes */
} cell_t;

/* The ticks go through the middles of their cells. */
typedef struct {
    const may_figure_t *figure;
    size_t indent;
    size_t columns;
    size_t rows;
    may_ticks_t levels;
    size_t curve;
    const char *symbols[MAY_MOST_CURVES]; /* of those whose points are characters; or NULL */
    const char *keys[MAY_MOST_CURVES];    /* in the legend */
    double x;                             /* of the pen, in dots */
    double y;
    cell_t cells[MOST_ROWS][LINE_CHARACTERS];
} canvas_t;

static double dot_column(const canvas_t *canvas, double x)
{
    const double across = may_plot_share(canvas->figure->axes[MAY_ACROSS].span, x);
    return 1 + across * 2 * (double)(canvas->columns - 1);
}

static double dot_row(const canvas_t *canvas, double y)
{
    const double up = may_plot_share(canvas->figure->axes[MAY_UP].span, y);
    return 2 + (1 - up) * 4 * (double)(canvas->rows - 1);
}

static size_t column_of(const canvas_t *canvas, double x)
{
    return (size_t)fmax(dot_column(canvas, x), 0) / 2;
}

static size_t row_of(const canvas_t *canvas, double y)
{
    return (size_t)fmax(dot_row(canvas, y), 0) / 4;
}

/* ---- Curves ---- */

static cell_t *set_dot(canvas_t *canvas, double x, double y)
{
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const size_t column = (size_t)fmin(fmax(x, 0), (double)(2 * canvas->columns - 1));
    const size_t row = (size_t)fmin(fmax(y - 1e-6, 0), (double)(4 * canvas->rows - 1));
    cell_t *cell = &canvas->cells[row / 4][column / 2];
    cell->dots |= bits[row % 4][column % 2];
    cell->curves |= UINT32_C(1) << canvas->curve;
    return cell;
}

/* Dots go where the line crosses the middle of a column or of a row, which keeps it thin. */
static void draw(const double at[2], may_stroke_t stroke, void *data)
{
    canvas_t *canvas = data;
    const bool starts = stroke != MAY_PEN_LINE;
    const double to[] = {dot_column(canvas, at[0]), dot_row(canvas, at[1])};
    const double from[] = {starts ? to[0] : canvas->x, starts ? to[1] : canvas->y};
    const size_t axis = fabs(to[1] - from[1]) > fabs(to[0] - from[0]);
    const long last = lround(fmax(from[axis], to[axis]));
    for (long line = lround(fmin(from[axis], to[axis])); line < last; line++) {
        const double part = ((double)line + 0.5 - from[axis]) / (to[axis] - from[axis]);
        set_dot(canvas, from[0] + part * (to[0] - from[0]), from[1] + part * (to[1] - from[1]));
    }
    if (starts) {
        cell_t *cell = set_dot(canvas, to[0], to[1]);
        if (stroke == MAY_PEN_MARK && canvas->symbols[canvas->curve] != NULL) {
            cell->mark = canvas->symbols[canvas->curve];
        }
    }
    canvas->x = to[0];
    canvas->y = to[1];
}

/* In the nearest cell to a column, up to so far away, that has no other curve, or if it may be
 * shared no other mark. */
static bool put_mark(canvas_t *canvas, size_t curve, size_t wanted, size_t reach, bool shared)
{
    for (size_t i = 0; i <= 2 * reach; i++) {
        const size_t column = i % 2 == 0 ? wanted + i / 2 : wanted - i / 2 - 1;
        for (size_t row = 0; column < canvas->columns && row < canvas->rows; row++) {
            cell_t *cell = &canvas->cells[row][column];
            const uint32_t own = UINT32_C(1) << curve;
            if (cell->mark == NULL && (shared ? cell->curves & own : cell->curves) == own) {
                cell->mark = names[curve];
                return true;
            }
        }
    }
    return false;
}

static void mark_curve(canvas_t *canvas, size_t curve, size_t count)
{
    bool marked = false;
    size_t wanted = 0;
    for (size_t i = 0; i < MARKS; i++) {
        wanted = (2 * (i * count + curve) + 1) * canvas->columns / (2 * count * MARKS);
        marked |= put_mark(canvas, curve, wanted, MARK_REACH, false);
    }
    if (!marked && !put_mark(canvas, curve, wanted, canvas->columns, false)) {
        put_mark(canvas, curve, wanted, canvas->columns, true);
    }
}

/* A few points have a symbol; and where they are all of a graph, it needs no number. */
static void draw_graphs(canvas_t *canvas)
{
    const may_figure_t *figure = canvas->figure;
    size_t used = 0;
    for (size_t i = 0; i < figure->count; i++) {
        const may_graph_t *graph = &figure->graphs[i];
        const size_t marks = may_plot_trace_marks(figure, graph, NULL, NULL);
        if (marks > 0 && marks <= FEW_POINTS) {
            canvas->symbols[i] = used < MAY_COUNT(symbols) ? symbols[used++] : names[i];
        }
        const bool all = canvas->symbols[i] != NULL && graph->marked;
        canvas->keys[i] = all ? canvas->symbols[i] : names[i];
        canvas->curve = i;
        may_plot_trace(figure, graph, draw, canvas);
        may_plot_trace_marks(figure, graph, draw, canvas);
    }
    for (size_t i = 0; figure->count > 1 && figure->legend && i < figure->count; i++) {
        if (canvas->keys[i] != canvas->symbols[i]) {
            mark_curve(canvas, i, figure->count);
        }
    }
}

/* ---- Layout ---- */

/* The number of rows at which the levels are closest to their middles. */
static size_t choose_rows(const may_ticks_t *levels, may_span_t span)
{
    size_t best = ROWS;
    double least = INFINITY;
    for (size_t i = 0; i <= 2 * (size_t)ROW_SLACK; i++) {
        const size_t rows = i % 2 == 0 ? ROWS - i / 2 : ROWS + i / 2 + 1;
        double miss = 0;
        for (size_t j = 0; j < levels->count; j++) {
            const double row = may_plot_share(span, levels->ticks[j].at) * (double)rows;
            miss = fmax(miss, fabs(row - round(row)));
        }
        if (miss < least - 0.05) {
            least = miss;
            best = rows;
        }
    }
    return best + 1;
}

/* A character is taken to be twice as high as it is wide. */
static void lay_out(canvas_t *canvas)
{
    const may_axis_t *axes = canvas->figure->axes;
    const double shape =
        2 * (axes[0].span.high - axes[0].span.low) / (axes[1].span.high - axes[1].span.low);
    const bool equal = canvas->figure->equal;
    canvas->levels = may_plot_levels(&axes[MAY_UP], ROWS);
    canvas->indent = canvas->levels.longest + 2;
    const may_ticks_t widest =
        may_plot_spaced_ticks(&axes[MAY_ACROSS], LINE_CHARACTERS - canvas->indent);
    canvas->columns = LINE_CHARACTERS - canvas->indent - widest.longest / 2;
    canvas->rows = choose_rows(&canvas->levels, axes[MAY_UP].span);
    if (!equal) {
        return;
    }
    const double fitting = (double)(canvas->columns - 1) / shape;
    if (fitting < (double)(canvas->rows - 1)) {
        canvas->rows = (size_t)fmax(fitting, 1) + 1;
        const may_ticks_t fewer = may_plot_levels(&axes[MAY_UP], (canvas->rows - 1) / 2);
        canvas->levels = fewer.longest <= canvas->levels.longest ? fewer : canvas->levels;
    }
    canvas->columns =
        MAY_MIN((size_t)lround(shape * (double)(canvas->rows - 1)) + 1, canvas->columns);
}

/* ---- Text ---- */

static void put_spaces(may_output_t *output, size_t count)
{
    for (; count > 0; count--) {
        may_put(output, " ");
    }
}

static void put_row(may_output_t *output, const canvas_t *canvas, size_t row, bool on_axis,
                    size_t axis_column)
{
    size_t spaces = 0;
    for (size_t column = 0; column < canvas->columns; column++, spaces++) {
        const cell_t *cell = &canvas->cells[row][column];
        const char pattern[] = {'\xe2', (char)(0xa0 | cell->dots >> 6),
                                (char)(0x80 | (cell->dots & 0x3f)), '\0'};
        const char *text = cell->mark != NULL      ? cell->mark
                           : cell->dots != 0       ? pattern
                           : column == axis_column ? (on_axis ? "┼" : "│")
                           : on_axis               ? "─"
                                                   : NULL;
        if (text != NULL) {
            put_spaces(output, spaces);
            may_put(output, text);
            spaces = SIZE_MAX;
        }
    }
    may_put(output, "\n");
}

static void put_scale(may_output_t *output, const canvas_t *canvas)
{
    const may_ticks_t ticks =
        may_plot_spaced_ticks(&canvas->figure->axes[MAY_ACROSS], canvas->columns - 1);
    put_spaces(output, canvas->indent - 1);
    may_put(output, "└");
    size_t next = 0;
    for (size_t column = 0; column < canvas->columns; column++) {
        const bool tick = next < ticks.count && column == column_of(canvas, ticks.ticks[next].at);
        may_put(output, tick ? "┬" : "─");
        next += tick;
    }
    may_put(output, "\n");
    size_t used = 0;
    for (const may_tick_t *tick = ticks.ticks; tick < ticks.ticks + ticks.count; tick++) {
        const size_t length = strlen(tick->text);
        const size_t middle = canvas->indent + column_of(canvas, tick->at);
        const size_t start = MAY_MAX(middle - MAY_MIN(length / 2, middle), used + (used > 0));
        put_spaces(output, start - used);
        may_put(output, tick->text);
        used = start + length;
    }
}

static bool has_zero_inside(const may_axis_t *axis)
{
    return !axis->logarithmic && axis->span.low < 0 && axis->span.high > 0;
}

static void put_rows(may_output_t *output, const canvas_t *canvas)
{
    const may_axis_t *axes = canvas->figure->axes;
    const size_t zero_column = has_zero_inside(&axes[MAY_ACROSS]) ? column_of(canvas, 0) : SIZE_MAX;
    const bool signed_levels = !axes[MAY_UP].logarithmic && axes[MAY_UP].span.low < 0;
    for (size_t row = 0; row < canvas->rows; row++) {
        const may_tick_t *level = NULL;
        for (size_t i = 0; i < canvas->levels.count; i++) {
            if (row_of(canvas, canvas->levels.ticks[i].at) == row) {
                level = &canvas->levels.ticks[i];
            }
        }
        const char *text = level != NULL ? level->text : "";
        put_spaces(output, canvas->indent - 2 - strlen(text));
        may_put(output, text);
        may_put(output, level != NULL ? " ┤" : " │");
        put_row(output, canvas, row, signed_levels && level != NULL && level->at == 0, zero_column);
    }
}

static void put_centred(may_output_t *output, const canvas_t *canvas, const may_label_t *label)
{
    const size_t width = may_plot_label_width(label);
    const size_t middle = canvas->indent + canvas->columns / 2;
    put_spaces(output, MAY_MIN(middle - MAY_MIN(width / 2, middle), LINE_CHARACTERS - width));
    may_put(output, label->text);
}

/* The one variable of a function needs no label, as the legend shows it. */
void may_plot_draw_braille(may_output_t *output, const may_figure_t *figure)
{
    canvas_t canvas = {.figure = figure};
    lay_out(&canvas);
    draw_graphs(&canvas);
    const may_axis_t *axes = figure->axes;
    if (figure->title.text[0] != '\0') {
        put_centred(output, &canvas, &figure->title);
        may_put(output, "\n");
    }
    if (axes[MAY_UP].label.text[0] != '\0') {
        may_put(output, axes[MAY_UP].label.text);
        may_put(output, "\n");
    }
    put_rows(output, &canvas);
    put_scale(output, &canvas);
    if (axes[MAY_ACROSS].label.text[0] != '\0' &&
        (axes[MAY_ACROSS].labelled || axes[MAY_UP].label.text[0] != '\0')) {
        may_put(output, "\n");
        put_centred(output, &canvas, &axes[MAY_ACROSS].label);
    }
    for (size_t i = 0; figure->legend && i < figure->count; i++) {
        may_put(output, "\n");
        put_spaces(output, canvas.indent);
        may_put(output, figure->count > 1 ? canvas.keys[i] : "");
        may_put(output, figure->count > 1 ? ": " : "");
        may_put(output, figure->graphs[i].label.text);
    }
}
