/* The commands on lists, conditions and output. */
#include "script/command.h"

/* clang-format off */
const may_command_t may_language_commands[] = {
    {.name = NULL}};
/* clang-format on */
