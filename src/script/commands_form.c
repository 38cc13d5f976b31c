/* The commands on assumptions, transformations and patterns. */
#include <string.h>

#include "script/command.h"

/* ---- Assumptions ---- */

static bool read_properties(unsigned *out, size_t count, const may_t *names)
{
    static const struct {
        const char *name;
        unsigned property;
    } known[] = {{"complex", 0},
                 {"real", MAY_IS_REAL},
                 {"nonzero", MAY_IS_NONZERO},
                 {"nonnegative", MAY_IS_NONNEGATIVE},
                 {"nonpositive", MAY_IS_NONPOSITIVE},
                 {"positive", MAY_IS_POSITIVE},
                 {"negative", MAY_IS_NEGATIVE},
                 {"rational", MAY_IS_RATIONAL},
                 {"integer", MAY_IS_INTEGER},
                 {"even", MAY_IS_EVEN},
                 {"odd", MAY_IS_ODD}};
    *out = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = may_symbol_p(names[i]) ? may_symbol_name(names[i]) : "";
        size_t found = 0;
        while (found < MAY_COUNT(known) && strcmp(known[found].name, name) != 0) {
            found++;
        }
        if (found == MAY_COUNT(known)) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT,
                            "a property is complex, real, nonzero, nonnegative, nonpositive, "
                            "positive, negative, rational, integer, even or odd");
        }
        *out |= known[found].property;
    }
    return true;
}

MAY_COMMAND(assume)
{
    unsigned properties = 0;
    return read_properties(&properties, count - 1, x + 1) ? may_assume(x[0], properties) : NULL;
}

MAY_COMMAND(is)
{
    static const char *const answers[] = {
        [MAY_NO] = "false", [MAY_YES] = "true", [MAY_UNKNOWN] = "unknown"};
    unsigned properties = 0;
    /* Only properties that go together can be assumed, or asked about. */
    return may_check_operand(x[0]) && read_properties(&properties, count - 1, x + 1) &&
                   may_assume(x[1], properties) != NULL
               ? may_set_str(answers[may_test(x[0], properties)])
               : NULL;
}

/* clang-format off */
const may_command_t may_form_commands[] = {
    {"assume", "assume(x, property, ...)", 2, 9, run_assume,
     "From here on the symbol x has just these properties, such as real or integer.",
     {"assume(x, positive); sqrt(x^2)", "x"}, MAY_PLAIN},
    {"is", "is(e, property, ...)", 2, 9, run_is,
     "Whether e has the properties: true, false or unknown.",
     {"is(abs(x) + 1, positive)", "true"}, MAY_PLAIN},
    {.name = NULL}};
/* clang-format on */
