/* The commands on saved files. */
#include "script/command.h"

MAY_COMMAND(save)
{
    const char *path = may_get_text(x[0]);
    return path != NULL && may_save(path, x[1]) == MAY_OK ? x[0] : NULL;
}

MAY_COMMAND(load)
{
    const char *path = may_get_text(x[0]);
    return path != NULL ? may_load(path) : NULL;
}

/* clang-format off */
const may_command_t may_script_file_commands[] = {
    {"save", "save(\"file\", e)", 2, 2, run_save,
     "Writes e to the file, which it replaces, and gives the file's name.",
     {"save(\"square.mayb\", expand((x + 1)^2))", "\"square.mayb\""}, MAY_ON_FILE},
    {"load", "load(\"file\")", 1, 1, run_load,
     "The value that was saved in the file.",
     {"load(save(\"square.mayb\", expand((x + 1)^2)))", "x^2 + 2*x + 1"}, MAY_ON_FILE},
    {.name = NULL}};
/* clang-format on */
