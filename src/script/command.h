/* The command table: what the language can do beyond the functions of expr/function.h. */
#ifndef MAY_SCRIPT_COMMAND_H
#define MAY_SCRIPT_COMMAND_H

#include "expr/node.h"

/* How the language reads a command's variable, and the argument before it. */
typedef enum {
    MAY_READ_PLAINLY,
    MAY_READ_BOUND,      /* the variable hides a definition of its name */
    MAY_READ_SUMMED,     /* the same, and the term may be evaluated for each index */
    MAY_READ_MULTIPLIED, /* likewise */
    MAY_READ_AT_POINT    /* if the variable is a function's parameter, its value goes in last */
} may_reading_t;

typedef struct {
    const char *name;
    const char *usage;
    uint32_t fewest;
    uint32_t most;
    may_t (*run)(size_t count, const may_t *arguments);
    may_reading_t reading;
    uint32_t variable; /* which argument, unless it is read plainly */
} may_command_t;

enum {
    MAY_MOST_ARGUMENTS = 4
};

const may_command_t *may_find_command(const char *name);
bool may_check_arity(const may_command_t *command, size_t count);

#endif
