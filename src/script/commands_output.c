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
    return may_plot(x[0], x[1], x[2], x[3]);
}

/* clang-format off */
const may_command_t may_script_output_commands[] = {
    {"format", "format(e[, \"syntax\"])", 1, 2, run_format,
     "The text of e for sympy, mathematica, maple, maxima or form.",
     {"format(atan2(y, x)^2, \"mathematica\")", "\"ArcTan[x, y]^2\""}, {MAY_YIELDS, 0}},
    {"latex", "latex(e)", 1, 1, run_latex,
     "e for LaTeX's mathematics mode, with amsmath.",
     {"latex(sqrt(alpha)/2)", "\"\\\\frac{\\\\sqrt{\\\\alpha}}{2}\""}, MAY_PLAIN},
    {"parse", "parse(\"text\"[, \"syntax\"])", 1, 2, run_parse,
     "The expression that the text spells in sympy, mathematica, maple, maxima or form.",
     {"parse(\"2 Sin[x]^2\", \"mathematica\")", "2*sin(x)^2"}, {MAY_YIELDS | MAY_BRINGS_SYMBOLS, 0}},
    {"plot", "plot(e or [e, ...], x, a, b[, \"file.svg\"])", 4, 5, run_plot,
     "Draws real curves from x = a to x = b, as text or into an SVG file.",
     {"plot([sin(x), tan(x)], x, -pi, pi)", NULL}, {MAY_BINDS | MAY_USES_FILE, 1}},
    {.name = NULL}};
/* clang-format on */
