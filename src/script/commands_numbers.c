/* The commands on certified numbers. */
#include "script/command.h"

bool may_script_read_digits(uint64_t *out, may_t x)
{
    return may_script_read_natural(out, x, "the number of digits") &&
           (*out > 0 || MAY_FAIL(MAY_ERROR_ARGUMENT, "the number of digits is at least 1"));
}

MAY_COMMAND(evalf)
{
    uint64_t digits = 0;
    return count == 1 || may_script_read_digits(&digits, x[1]) ? may_evalf(x[0], digits) : NULL;
}

MAY_COMMAND(evalr)
{
    const bool ranged = count == 3 || (count == 2 && !may_is_number(x[1]));
    uint64_t digits = 0;
    return count == 1U + ranged || may_script_read_digits(&digits, x[count - 1])
               ? may_evalr(x[0], ranged ? x[1] : may_list(0, x), digits)
               : NULL;
}

/* clang-format off */
const may_command_t may_script_number_commands[] = {
    {"evalf", "evalf(e[, digits])", 1, 2, run_evalf,
     "e with each constant as a float that has so many correct digits.",
     {"evalf(pi*x + sqrt(2), 5)", "3.1416*x + 1.4142"}, MAY_COMMUTING},
    {"evalr", "evalr(e[, [x = [a, b], ...]][, digits])", 1, 3, run_evalr,
     "An interval that holds the real e, for all values in the ranges.",
     {"evalr(x^2 + 1, [x = [-1, 2]])", "[1.0, 5.0]"}, MAY_PLAIN},
    {.name = NULL}};
/* clang-format on */
