/* What a prompt needs of the library. */
#ifndef MAY_REPL_H
#define MAY_REPL_H

#include "may.h"

#pragma GCC visibility push(default)

/* The text of x for a person to glance at: once it has about so many bytes, terms, items and digits
 * are left out, at a cost that follows the bytes and not x. *whole says whether nothing was. The
 * caller frees the string with free(). */
char *may_get_brief(may_t x, size_t bytes, bool *whole);

/* A new script with the same definitions and last result; and where in its text the statement that
 * is running starts, with line 0 if none is. Another thread may be running the script, so a program
 * can go on without waiting for a cancelled run to end. */
may_script_t may_script_copy(may_script_t script);
may_place_t may_script_place(may_script_t script);

/* Kinds of names combine with |. */
enum {
    MAY_NAMES_BUILT_IN = 1, /* functions and commands */
    MAY_NAMES_FUNCTIONS = 2,
    MAY_NAMES_VARIABLES = 4
};

/* The list of the names of these kinds that the script knows, as texts in the order of strcmp. */
may_t may_script_names(may_script_t script, unsigned kinds);

/* A list of equations "name" = "known name", for the undefined functions that the text calls and
 * that look like slips of the pen. Short names are taken to be meant. */
may_t may_script_slips(may_script_t script, const char *text, size_t length);

#pragma GCC visibility pop
#endif
