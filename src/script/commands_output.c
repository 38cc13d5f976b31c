/* The commands that show a value. */
#include "script/command.h"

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
    {"plot", "plot(e or [e, ...], x, a, b[, option]...[, \"file.svg\"])", 4, UINT32_MAX, run_plot,
     "Draws real curves from x = a to x = b, as text or into an SVG file. Options:\n"
     "    title, xlabel, ylabel = \"text\"      legend = [\"text\", ...] or false\n"
     "    xrange, yrange = [low, high]        xscale, yscale = \"log\"\n"
     "    aspect = \"equal\" or \"free\"          data = [[x, y], ...]\n"
     "    style = \"points\", \"lines\" or \"both\", for the data",
     {"plot([sin(x), tan(x)], x, -pi, pi, yrange = [-2, 2])", NULL}, {MAY_BINDS | MAY_USES_FILE, 1}},
    {.name = NULL}};
/* clang-format on */
