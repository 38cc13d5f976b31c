/* The commands that show a value. */
#include "script/command.h"

MAY_COMMAND(latex)
{
    return may_latex(x[0]);
}

/* For may_call, which may use no file; a script reads the curves in its own way. */
MAY_COMMAND(plot)
{
    return may_plot(x[0], x[1], x[2], x[3]);
}

/* clang-format off */
const may_command_t may_script_output_commands[] = {
    {"latex", "latex(e)", 1, 1, run_latex,
     "e for LaTeX's mathematics mode, with amsmath.",
     {"latex(sqrt(alpha)/2)", "\"\\\\frac{\\\\sqrt{\\\\alpha}}{2}\""}, MAY_PLAIN},
    {"plot", "plot(e or [e, ...], x, a, b[, \"file.svg\"])", 4, 5, run_plot,
     "Draws real curves from x = a to x = b, as text or into an SVG file.",
     {"plot([sin(x), tan(x)], x, -pi, pi)", NULL}, {MAY_BINDS | MAY_USES_FILE, 1}},
    {.name = NULL}};
/* clang-format on */
