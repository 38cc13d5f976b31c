/* The command table: what the language can do beyond the functions of expr/function/function.h. */
#ifndef MAY_SCRIPT_COMMAND_H
#define MAY_SCRIPT_COMMAND_H

#include "expr/function/function.h"

/* How the language reads a command's variable, and the argument before it. */
typedef enum {
    MAY_READ_PLAINLY,
    MAY_READ_BOUND,      /* the variable hides a definition of its name */
    MAY_READ_SUMMED,     /* the same, and the term may be evaluated for each index */
    MAY_READ_MULTIPLIED, /* likewise */
    MAY_READ_AT_POINT,   /* if the variable is a function's parameter, its value goes in last */
    MAY_READ_INTEGRATED, /* at a point; but bound if more arguments follow the variable */
    MAY_READ_LISTED,     /* bound, and the term is evaluated for each index */
    MAY_READ_MAPPED,     /* the same for each item; or a function's name stands for both */
    MAY_READ_SELECTED,   /* likewise */
    MAY_READ_PLOTTED,    /* bound; a curve that needs a value is evaluated at each point */
    MAY_READ_LAZILY,     /* no variable: conditions choose the argument that is evaluated */
    MAY_READINGS = 15
} may_reading_t;

/* These go with a reading, by |. */
enum {
    MAY_USES_FILE = 16, /* when it has its most arguments; only a script may call it so */
    MAY_COMMUTES = 32,  /* a number may be put for a symbol before the call or after it */
    MAY_MIXES = 64,     /* its arguments may hold twins: it moves them, or looks for them itself */
    MAY_YIELDS = 128,   /* a user's function of the same name takes its place */
    MAY_CERTIFIES = 256 /* its last argument may be a number of digits */
};

typedef struct {
    const char *name;
    const char *usage;
    uint32_t fewest;
    uint32_t most;
    may_t (*run)(size_t count, const may_t *arguments);
    const char *help;
    may_example_t example;
    struct {
        uint32_t reading;
        uint32_t place; /* which argument, unless it is read plainly */
    } variable;
} may_command_t;

/* clang-format off */
#define MAY_PLAIN {MAY_READ_PLAINLY, 0}
#define MAY_COMMUTING {MAY_COMMUTES, 0}
#define MAY_ON_FILE {MAY_USES_FILE, 0}
/* clang-format on */

/* Opens the function run_NAME, whose arguments x are not NULL. */
#define MAY_COMMAND(name) \
    static may_t run_##name(__attribute__((unused)) size_t count, const may_t *x)

/* Each topic has a table, which ends with a NULL name; their list ends with NULL. */
extern const may_command_t *const may_script_command_tables[];
extern const may_command_t may_script_basic_commands[];
extern const may_command_t may_script_number_commands[];
extern const may_command_t may_script_matrix_commands[];
extern const may_command_t may_script_form_commands[];
extern const may_command_t may_script_ring_commands[];
extern const may_command_t may_script_integral_commands[];
extern const may_command_t may_script_file_commands[];
extern const may_command_t may_script_language_commands[];
extern const may_command_t may_script_output_commands[];
extern const may_command_t may_script_calculus_commands[];

enum {
    MAY_MOST_COMMAND_ARGUMENTS = 6
};

const may_command_t *may_script_find_command(const char *name);
bool may_script_check_arity(const may_command_t *command, size_t count);

static inline may_reading_t may_script_reading_of(const may_command_t *command)
{
    return (may_reading_t)(command->variable.reading & MAY_READINGS);
}

/* Whether the command may be called with so many arguments, where files are allowed or not. */
bool may_script_check_call(const may_command_t *command, size_t count, bool files);
/* Runs it on arguments that are values, unless twins would meet in it. */
may_t may_script_run_command(const may_command_t *command, size_t count, const may_t *arguments);

/* Whether no user's function may have the name. */
bool may_script_is_reserved_name(const char *name);

may_t may_script_run_help(size_t count, const may_t *arguments);

/* One too large for a word is read as UINT64_MAX. The role is for the error. */
bool may_script_read_natural(uint64_t *out, may_t x, const char *role);

#endif
