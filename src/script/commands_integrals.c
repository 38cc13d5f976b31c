/* The commands on integrals. */
#include "script/command.h"

MAY_COMMAND(integrate)
{
    if (count == 3) {
        return may_error_set(MAY_ERROR_ARGUMENT, "a definite integral has two bounds");
    }
    return count == 2 ? may_antidiff(x[0], x[1]) : may_integrate(x[0], x[1], x[2], x[3]);
}

/* clang-format off */
const may_command_t may_script_integral_commands[] = {
    {"integrate", "integrate(e, x[, a, b])", 2, 4, run_integrate,
     "An antiderivative of e, or its integral from a to b.",
     {"integrate(1/(1 + x^2), x, 0, inf)", "pi/2"}, {MAY_BINDS | MAY_AT_POINT, 1}},
    {.name = NULL}};
/* clang-format on */
