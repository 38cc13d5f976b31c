/* The commands on series and limits. */
#include "script/command.h"

/* clang-format off */
const may_command_t may_calculus_commands[] = {
    {.name = NULL}};
/* clang-format on */
