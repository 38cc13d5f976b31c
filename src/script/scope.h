/* What names mean while a script runs. Evaluation only reads these, so tasks may share them. */
#ifndef MAY_SCRIPT_SCOPE_H
#define MAY_SCRIPT_SCOPE_H

#include "text/parser.h"

/* A function's body is kept as text, and read at each call. */
typedef struct {
    may_t parameters; /* a list of symbols */
    size_t length;
    char body[];
} may_definition_t;

/* Every key, value and list of parameters is pinned. The thread that runs the script takes the lock
 * to change it, and other threads to look at it. */
struct may_script {
    may_map_t values;
    may_map_t functions; /* to definitions */
    may_t last;
    bool allows_files;
    const char *text; /* that is running, or NULL */
    size_t statement; /* its offset */
    pthread_mutex_t lock;
};

/* Names bound by a call or a sum, inside those of the outer scope. */
typedef struct may_scope {
    const struct may_script *script; /* NULL for may_parse_str */
    const struct may_scope *outer;
    size_t count;
    const may_t *names;
    const may_t *values;
} may_scope_t;

extern const may_meanings_t may_script_meanings;

/* False, with an error, if twins meet in the value. The items of a list do not meet. */
bool may_script_check_result(may_t value);

#endif
