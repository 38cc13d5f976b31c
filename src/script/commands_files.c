/* The commands on saved files. */
#include "script/command.h"

/* clang-format off */
const may_command_t may_file_commands[] = {
    {.name = NULL}};
/* clang-format on */
