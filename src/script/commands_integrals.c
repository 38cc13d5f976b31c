/* The commands on integrals. */
#include "calculus/calculus.h"
#include "script/command.h"

MAY_COMMAND(integrate)
{
    if (count == 3) {
        return may_error_set(MAY_ERROR_ARGUMENT, "a definite integral has two bounds");
    }
    if (count == 2) {
        return may_antidiff(x[0], x[1]);
    }
    return may_check_operand(x[0]) && may_check_symbol(x[1], "the variable of an integral")
               ? may_binder(MAY_BINDER_INTEGRAL, count, x)
               : NULL;
}

/* clang-format off */
const may_command_t may_integral_commands[] = {
    {"integrate", "integrate(e, x[, a, b])", 2, 4, run_integrate,
     "An antiderivative of e, or its integral from a to b.",
     {"diff(integrate(f(t), t, 0, x), x)", "f(x)"}, {MAY_READ_INTEGRATED, 1}},
    {.name = NULL}};
/* clang-format on */
