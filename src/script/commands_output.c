/* The commands that show a value, and the one that reads it back. */
#include <stdlib.h>
#include <string.h>

#include "script/command.h"

static const char *syntax_of(size_t count, const may_t *x)
{
    if (count < 2) {
        return "may";
    }
    return may_kind(x[1]) == MAY_TEXT ? may_get_text(x[1]) : "";
}

MAY_COMMAND(format)
{
    char *text = may_get_string_in(x[0], syntax_of(count, x));
    const may_t value = text != NULL ? may_text(text, strlen(text)) : NULL;
    free(text);
    return value;
}

/* The place of an error is that of the call, so the one within the text goes into the message. */
MAY_COMMAND(parse)
{
    if (may_kind(x[0]) != MAY_TEXT) {
        return may_error_set(MAY_ERROR_ARGUMENT, "parse takes a text in double quotes");
    }
    const may_t value = may_parse_in(may_get_text(x[0]), syntax_of(count, x));
    if (value == NULL && may_error_place().line != 0) {
        const may_error_t error = may_current->error;
        may_error_clear();
        may_error_set(error.code, "at %zu:%zu of the text: %s", error.place.line,
                      error.place.column, error.message);
    }
    return value;
}

MAY_COMMAND(latex)
{
    return may_latex(x[0]);
}

/* For may_call, which may use no file; a script reads the curves in its own way. */
MAY_COMMAND(plot)
{
    return may_plot_functions(NULL, x[0], x[1], x[2], x[3], may_list(count - 4, x + 4));
}

MAY_COMMAND(paramplot)
{
    return may_plot_parametric(NULL, x[0], x[1], x[2], x[3], may_list(count - 4, x + 4));
}

MAY_COMMAND(implicitplot)
{
    return may_plot_implicit(NULL, x[0], x[1], x[2], x[3], x[4], x[5], x[6],
                             may_list(count - 7, x + 7));
}

MAY_COMMAND(dataplot)
{
    return may_plot_data(NULL, x[0], may_list(count - 1, x + 1));
}

/* clang-format off */
const may_command_t may_script_output_commands[] = {
    {"dataplot", "dataplot([[x, y], ...] or [y, ...][, option]...[, \"file.svg\"])", 1, UINT32_MAX,
     run_dataplot, "Draws points, or a list of several series of them. It has the options of plot.",
     {"dataplot([[1, 2], [2, 3], [4, 1]], style = \"both\")", NULL},
     {MAY_USES_FILE | MAY_YIELDS, 0}},
    {"format", "format(e[, \"syntax\"])", 1, 2, run_format,
     "The text of e for sympy, mathematica, maple, maxima or form.",
     {"format(atan2(y, x)^2, \"mathematica\")", "\"ArcTan[x, y]^2\""}, {MAY_YIELDS, 0}},
    {"implicitplot", "implicitplot(equation or [...], x, a, b, y, c, d[, option]...[, \"file.svg\"])",
     7, UINT32_MAX, run_implicitplot,
     "Draws where equations in x and y hold. It has the options of plot.",
     {"implicitplot(y^2 = x^3 - x, x, -2, 2, y, -2, 2)", NULL},
     {MAY_BINDS | MAY_USES_FILE | MAY_YIELDS, 1}},
    {"latex", "latex(e)", 1, 1, run_latex,
     "e for LaTeX's mathematics mode, with amsmath.",
     {"latex(sqrt(alpha)/2)", "\"\\\\frac{\\\\sqrt{\\\\alpha}}{2}\""}, MAY_PLAIN},
    {"paramplot", "paramplot([x, y] or [[x, y], ...], t, a, b[, option]...[, \"file.svg\"])", 4,
     UINT32_MAX, run_paramplot,
     "Draws the paths of points from t = a to t = b. It has the options of plot.",
     {"paramplot([cos(3*t), sin(2*t)], t, 0, 2*pi)", NULL},
     {MAY_BINDS | MAY_USES_FILE | MAY_YIELDS, 1}},
    {"parse", "parse(\"text\"[, \"syntax\"])", 1, 2, run_parse,
     "The expression that the text spells in sympy, mathematica, maple, maxima or form.",
     {"parse(\"2 Sin[x]^2\", \"mathematica\")", "2*sin(x)^2"}, {MAY_YIELDS | MAY_BRINGS_SYMBOLS, 0}},
    {"plot", "plot(e or [e, ...], x, a, b[, option]...[, \"file.svg\"])", 4, UINT32_MAX, run_plot,
     "Draws real curves from x = a to x = b, as text or into an SVG file. Options:\n"
     "    title, xlabel, ylabel = \"text\"      legend = [\"text\", ...] or false\n"
     "    xrange, yrange = [low, high]        xscale, yscale = \"log\"\n"
     "    aspect = \"equal\" or \"free\"          data = [[x, y], ...]\n"
     "    style = \"points\", \"lines\" or \"both\", for the data",
     {"plot([sin(x), tan(x)], x, -pi, pi, yrange = [-2, 2])", NULL}, {MAY_BINDS | MAY_USES_FILE, 1}},
    {.name = NULL}};
/* clang-format on */
