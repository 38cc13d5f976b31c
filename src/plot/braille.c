/* A figure as text. Each character is a Braille pattern of 2 by 4 dots. It has no colours, so each
 * of several curves carries its number. */
#include <math.h>

#include "plot/plot.h"

enum {
    LINE_CHARACTERS = 78,
    ROWS = 16,      /* between the first level and the last, about */
    MOST_ROWS = 24, /* however that rounds */
    MARKS = 3,      /* on each curve */
    MARK_REACH = 4  /* columns from where it is wanted */
};

static const char names[] = "123456789abcdefghijklmnopqrstuvw";
_Static_assert(sizeof names > MAY_MOST_CURVES, "each curve has a name");

typedef struct {
    uint8_t dots;
    char mark;
    uint32_t curves; /* a bit for each that passes */
} cell_t;

/* The ticks go through the middles of their cells. */
typedef struct {
    size_t columns;
    size_t rows;
    size_t curve;
    double x; /* of the pen, in dots */
    double y;
    cell_t cells[MOST_ROWS][LINE_CHARACTERS];
} canvas_t;

static double dot_column(const canvas_t *canvas, double across)
{
    return 1 + across * 2 * (double)(canvas->columns - 1);
}

static double dot_row(const canvas_t *canvas, double up)
{
    return 2 + (1 - up) * 4 * (double)(canvas->rows - 1);
}

static void set_dot(canvas_t *canvas, double x, double y)
{
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    const size_t column = (size_t)fmin(fmax(x, 0), (double)(2 * canvas->columns - 1));
    const size_t row = (size_t)fmin(fmax(y - 1e-6, 0), (double)(4 * canvas->rows - 1));
    cell_t *cell = &canvas->cells[row / 4][column / 2];
    cell->dots |= bits[row % 4][column % 2];
    cell->curves |= UINT32_C(1) << canvas->curve;
}

/* Dots go where the line crosses the middle of a column or of a row, which keeps it thin. */
static void draw(double across, double up, bool starts, void *data)
{
    canvas_t *canvas = data;
    const double to[] = {dot_column(canvas, across), dot_row(canvas, up)};
    const double from[] = {starts ? to[0] : canvas->x, starts ? to[1] : canvas->y};
    const size_t axis = fabs(to[1] - from[1]) > fabs(to[0] - from[0]);
    const long last = lround(fmax(from[axis], to[axis]));
    for (long line = lround(fmin(from[axis], to[axis])); line < last; line++) {
        const double part = ((double)line + 0.5 - from[axis]) / (to[axis] - from[axis]);
        set_dot(canvas, from[0] + part * (to[0] - from[0]), from[1] + part * (to[1] - from[1]));
    }
    if (starts) {
        set_dot(canvas, to[0], to[1]);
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
            if (cell->mark == 0 && (shared ? cell->curves & own : cell->curves) == own) {
                cell->mark = names[curve];
                return true;
            }
        }
    }
    return false;
}

static void mark_curves(canvas_t *canvas, size_t count)
{
    for (size_t curve = 0; count > 1 && curve < count; curve++) {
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
}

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
        const char mark[] = {cell->mark, '\0'};
        const char *text = cell->mark != 0         ? mark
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

static size_t column_of(const canvas_t *canvas, const may_figure_t *figure, double x)
{
    return (size_t)dot_column(canvas, may_plot_share(figure->range, x)) / 2;
}

static void put_scale(may_output_t *output, const canvas_t *canvas, const may_figure_t *figure,
                      size_t indent)
{
    const may_ticks_t ticks = may_plot_spaced_ticks(figure->range, canvas->columns - 1);
    put_spaces(output, indent - 1);
    may_put(output, "└");
    int64_t next = ticks.first;
    for (size_t column = 0; column < canvas->columns; column++) {
        const bool tick = next <= ticks.last &&
                          column == column_of(canvas, figure, may_plot_tick_value(&ticks, next));
        may_put(output, tick ? "┬" : "─");
        next += tick;
    }
    may_put(output, "\n");
    size_t used = 0;
    for (int64_t i = ticks.first; i <= ticks.last; i++) {
        char text[MAY_TICK_BYTES];
        const size_t length = may_plot_tick_text(text, &ticks, i);
        const size_t middle = indent + column_of(canvas, figure, may_plot_tick_value(&ticks, i));
        const size_t start = MAY_MAX(middle - MAY_MIN(length / 2, middle), used + (used > 0));
        put_spaces(output, start - used);
        may_put(output, text);
        used = start + length;
    }
}

void may_plot_draw_braille(may_output_t *output, const may_figure_t *figure)
{
    const may_ticks_t *levels = &figure->levels;
    const size_t steps = (size_t)(levels->last - levels->first);
    const size_t pitch = (ROWS + steps / 2) / steps;
    const size_t indent = may_plot_longest_tick(levels) + 2;
    const may_ticks_t widest = may_plot_spaced_ticks(figure->range, LINE_CHARACTERS - indent);
    canvas_t canvas = {.columns = LINE_CHARACTERS - indent - may_plot_longest_tick(&widest) / 2,
                       .rows = steps * pitch + 1};
    for (; canvas.curve < figure->count; canvas.curve++) {
        may_plot_trace(figure, &figure->graphs[canvas.curve], draw, &canvas);
    }
    mark_curves(&canvas, figure->count);
    const bool crossed = figure->range.low < 0 && figure->range.high > 0;
    for (size_t row = 0; row < canvas.rows; row++) {
        const int64_t level = levels->last - (int64_t)(row / pitch);
        char text[MAY_TICK_BYTES] = "";
        put_spaces(output,
                   indent - 2 - (row % pitch == 0 ? may_plot_tick_text(text, levels, level) : 0));
        may_put(output, text);
        may_put(output, row % pitch == 0 ? " ┤" : " │");
        put_row(output, &canvas, row, row % pitch == 0 && level == 0 && levels->first < 0,
                crossed ? column_of(&canvas, figure, 0) : SIZE_MAX);
    }
    put_scale(output, &canvas, figure, indent);
    for (size_t i = 0; i < figure->count; i++) {
        may_put(output, "\n");
        put_spaces(output, indent);
        may_put(output, figure->count > 1 ? (const char[]){names[i], ':', ' ', '\0'} : "");
        may_put(output, figure->graphs[i].label);
    }
}
