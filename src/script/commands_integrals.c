/* The commands on integrals and sums. */
#include "script/command.h"

/* clang-format off */
const may_command_t may_integral_commands[] = {
    {.name = NULL}};
/* clang-format on */
