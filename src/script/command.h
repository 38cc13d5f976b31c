/* The command table: what the language can do beyond the functions of expr/function/function.h. */
#ifndef MAY_SCRIPT_COMMAND_H
#define MAY_SCRIPT_COMMAND_H

#include "expr/function/function.h"

enum {
    MAY_BINDS = 1,          /* its variable is a local in the argument before it */
    MAY_AT_POINT = 2,       /* if its variable is a local with a value, that goes in last; with
                               MAY_BINDS, unless more arguments follow */
    MAY_MORE_VARIABLES = 4, /* the later arguments may be variables too */
    MAY_SHOWS = 8,
    MAY_USES_FILE = 16, /* when it has its most arguments, which only a script may give it; or
                               as its form decides */
    MAY_COMMUTES = 32,  /* a number may be put for a symbol before the call or after it */
    MAY_MIXES = 64,     /* its arguments may hold twins: it moves them, or looks for them itself */
    MAY_YIELDS = 128,   /* a user's function of the same name takes its place */
    MAY_BRINGS_SYMBOLS = 256, /* they get the script's assumptions, as those of a file do */
    MAY_STATEMENT = 512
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
        uint32_t flags;
        uint32_t place; /* which argument is its variable, or 0 */
    } variable;
} may_command_t;

/* clang-format off */
#define MAY_PLAIN {0, 0}
#define MAY_COMMUTING {MAY_COMMUTES, 0}
#define MAY_ON_FILE {MAY_USES_FILE, 0}
/* clang-format on */

/* Opens the function run_NAME, whose arguments x are not NULL. */
#define MAY_COMMAND(name) \
    static may_t run_##name(__attribute__((unused)) size_t count, const may_t *x)

/* Each topic has a table, which ends with a NULL name; their list ends with NULL. */
extern const may_command_t *const may_script_command_tables[];
extern const may_command_t may_script_basic_commands[];
extern const may_command_t may_script_part_commands[];
extern const may_command_t may_script_integer_commands[];
extern const may_command_t may_script_number_commands[];
extern const may_command_t may_script_matrix_commands[];
extern const may_command_t may_script_solving_commands[];
extern const may_command_t may_script_dynamics_commands[];
extern const may_command_t may_script_form_commands[];
extern const may_command_t may_script_ring_commands[];
extern const may_command_t may_script_integral_commands[];
extern const may_command_t may_script_file_commands[];
extern const may_command_t may_script_language_commands[];
extern const may_command_t may_script_output_commands[];
extern const may_command_t may_script_calculus_commands[];
extern const may_command_t may_script_code_commands[];

enum {
    MAY_MOST_COMMAND_ARGUMENTS = 6
};

const may_command_t *may_script_find_command(const char *name);
bool may_script_check_arity(const may_command_t *command, size_t count);

/* Whether the command may be called with so many arguments, where files are allowed or not. */
bool may_script_check_call(const may_command_t *command, size_t count, bool files);
/* Runs it on arguments that are values, unless twins would meet in it. */
may_t may_script_run_command(const may_command_t *command, size_t count, const may_t *arguments);

/* Whether no user's function may have the name. */
bool may_script_is_reserved_name(const char *name);

may_t may_script_run_help(size_t count, const may_t *arguments);

/* One too large for a word is read as UINT64_MAX. The role is for the error. */
bool may_script_read_natural(uint64_t *out, may_t x, const char *role);
bool may_script_read_digits(uint64_t *out, may_t x);

#endif
