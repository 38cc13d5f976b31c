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

void may_script_memo_clear(may_memo_t *memo);

/* What goes along with calls, as a scope does not. */
typedef struct may_context {
    may_memo_t *memo;           /* or NULL */
    const may_chain_t *running; /* the distinct names of the calls under way */
    const may_chain_t *indexes; /* symbols that stand for each integer of a sum or product */
    size_t calls;
    bool folding; /* the terms of a sum or product are being evaluated one by one */
} may_context_t;

static inline may_context_t may_script_context_of(const may_parser_t *parser)
{
    return parser->context != NULL ? *parser->context : (may_context_t){.memo = NULL};
}

/* ---- Names and calls (evaluate.c) ---- */

/* The value of a parameter or a bound variable, or NULL. */
may_t may_script_find_local(const may_scope_t *scope, may_t name);

/* Calls whatever has this name, with arguments that are values. */
may_t may_script_call_named(const may_parser_t *parser, may_t name, size_t count,
                            const may_t *arguments);

/* Whether the command may be called here with so many arguments. Notes the use of a file. */
bool may_script_admit(const may_parser_t *parser, const may_command_t *command, size_t count);

/* ---- Defined functions (functions.c) ---- */

const may_definition_t *may_script_find_definition(const may_parser_t *parser, may_t name);
may_t may_script_call_defined(const may_parser_t *parser, may_t name,
                              const may_definition_t *definition, size_t count,
                              const may_t *arguments);

/* Whether a call may lead to a recursive one, or to a file. Such calls are made one at a time. */
bool may_script_is_serial(const may_parser_t *parser, may_t name);

/* ---- Commands with a variable (variables.c) ---- */

/* Reads and runs a call, from its opening bracket to its closing one. */
may_t may_script_read_with_variable(may_parser_t *parser, const may_command_t *command);

/* The dry run of any call; and of a bracketed list, as may_parse_items. */
bool may_script_skip_call(may_parser_t *parser, may_t name, const may_command_t *command);
bool may_script_skip_items(may_parser_t *parser, may_vector_t *starts);

/* An argument that is read after the variable is known. */
typedef struct {
    const may_parser_t *parser;
    size_t start;
    may_t name; /* of the variable, or NULL */
    may_t symbol;
    may_context_t context;
} may_delayed_t;

/* Reads it with this value for the name. */
may_t may_script_read_delayed(const may_delayed_t *delayed, may_t value);

/* The same, with the value for the symbol too. The data is a may_delayed_t. */
may_t may_script_delayed_at(may_t value, void *data);

/* Runs plot, whose first argument is this text (curves.c). */
may_t may_script_plot(may_delayed_t text, size_t count, const may_t *arguments);

#endif
