/* Between the files that evaluate a script's text. */
#ifndef MAY_SCRIPT_EVALUATE_H
#define MAY_SCRIPT_EVALUATE_H

#include "script/command.h"
#include "script/scope.h"

/* A list whose links lie on the C stack. */
typedef struct may_chain {
    const struct may_chain *outer;
    may_t item;
} may_chain_t;

/* The values of recursive calls. It starts zeroed, and lasts for one outermost call or loop, during
 * which no definition changes. One thread uses it, so what it spares does not depend on the number
 * of threads. */
typedef struct {
    may_map_t *values; /* from the list of a name and its arguments; 0 while the call runs */
    may_bag_t kept;
    size_t file_uses;
} may_memo_t;

void may_memo_clear(may_memo_t *memo);

/* What goes along with calls, as a scope does not. */
typedef struct may_context {
    may_memo_t *memo;           /* or NULL */
    const may_chain_t *running; /* the distinct names of the calls under way */
    const may_chain_t *indexes; /* symbols that stand for each integer of a sum or product */
    size_t calls;
} may_context_t;

static inline may_context_t may_context_of(const may_parser_t *parser)
{
    return parser->context != NULL ? *parser->context : (may_context_t){.memo = NULL};
}

/* ---- Names and calls (evaluate.c) ---- */

/* The value of a parameter or a bound variable, or NULL. */
may_t may_find_local(const may_scope_t *scope, may_t name);

/* Calls whatever has this name, with arguments that are values. */
may_t may_call_named(const may_parser_t *parser, may_t name, size_t count, const may_t *arguments);

/* Whether the command may be called here with so many arguments. Notes the use of a file. */
bool may_admit(const may_parser_t *parser, const may_command_t *command, size_t count);

/* ---- Defined functions (functions.c) ---- */

const may_definition_t *may_find_definition(const may_parser_t *parser, may_t name);
may_t may_call_defined(const may_parser_t *parser, may_t name, size_t count,
                       const may_t *arguments);

/* Whether a call may lead to a recursive one, or to a file. Such calls are made one at a time. */
bool may_is_serial(const may_parser_t *parser, may_t name);

/* ---- Commands with a variable (variables.c) ---- */

/* Reads and runs a call, from its opening bracket to its closing one. */
may_t may_read_with_variable(may_parser_t *parser, const may_command_t *command);

/* The dry run of any call. */
bool may_skip_call(may_parser_t *parser, may_t name, const may_command_t *command);

#endif
