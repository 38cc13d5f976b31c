/* Evaluating trees. */
#ifndef MAY_SCRIPT_EVALUATE_H
#define MAY_SCRIPT_EVALUATE_H

#include "script/scope.h"

/* ---- Expressions (evaluate.c) ---- */

may_t may_script_evaluate(const may_tree_t *tree, may_scope_t *scope);

/* The same where the name of a function may stand alone. */
may_t may_script_pass(const may_tree_t *tree, may_scope_t *scope);

/* Appends the values of these trees and the next ones. */
bool may_script_append(may_vector_t *values, const may_tree_t *first, may_scope_t *scope,
                       bool passed);

/* Gives the error this place, unless it has one. */
may_t may_script_blame(const may_scope_t *scope, size_t offset);

/* False, with an error, if twins meet in the value. The items of a list do not meet. */
bool may_script_check_result(may_t value);

/* Which truth a condition is. It fails if that is not decided. */
bool may_script_read_truth(bool *out, may_t x);

/* The outermost context, whose truths are on the stack; they are NULL after an error. */
may_context_t may_script_context(may_script_t script, const char *text);

extern const may_meanings_t may_script_meanings;

/* ---- Calls (calls.c) ---- */

void may_script_resolve(may_tree_t *tree);

/* MAY_STAYS for a function that gives no value. */
may_t may_script_call(const may_tree_t *call, may_scope_t *scope);

/* Calls whatever has this name, with arguments that are values. */
may_t may_script_call_named(may_scope_t *scope, may_t name, size_t count, const may_t *arguments);

/* The command of a call, unless a user's function has taken its place. */
const may_command_t *may_script_command_of(const may_tree_t *call, may_scope_t *scope);

/* Whether the tree calls the command of this name. */
bool may_script_is_call_of(const may_tree_t *tree, may_scope_t *scope, const char *name);

/* How a function or a command is called; "" if it has no usage, and NULL for other names. */
const char *may_script_usage(const struct may_script *script, may_t name);

/* A FORM evaluates the arguments of its command in its own way. Their number has been checked. */
typedef may_t may_form_fn_t(const may_tree_t *call, may_scope_t *scope);

may_form_fn_t may_script_choose;                /* calls.c */
may_form_fn_t may_script_bind;                  /* binders.c */
may_form_fn_t may_script_fold, may_script_list; /* loops.c */
may_form_fn_t may_script_plot;                  /* curves.c */
may_form_fn_t may_script_plot_parametric, may_script_plot_implicit, may_script_plot_data;
may_form_fn_t may_script_match, may_script_rewrite, may_script_rule; /* rules.c */

/* The value of a tree that may hold wildcards, in which commands wait as undefined functions. */
may_t may_script_defer(const may_tree_t *tree, may_scope_t *scope);
may_t may_script_deferred(const may_tree_t *tree, may_scope_t *scope);

static inline bool may_script_defers(const may_tree_t *tree, const may_context_t *context)
{
    return MAY_UNLIKELY(context->deferring != 0) &&
           (context->deferring == MAY_DEFERS_ALL || tree->flags & MAY_TREE_WILD);
}

/* ---- Commands with a variable (binders.c) ---- */

/* An argument that is evaluated after the variable is known. */
typedef struct {
    const may_tree_t *tree;
    may_scope_t *scope;
    may_context_t context;
    may_t name; /* of the variable, or NULL */
    may_t symbol;
} may_body_t;

/* Finds the body and the variable of a call, and sets the other arguments. */
bool may_body_init(may_body_t *body, may_t arguments[MAY_MOST_COMMAND_ARGUMENTS],
                   const may_tree_t *call, may_scope_t *scope);

/* A variable that leaves what is assumed of it hides that, as it hides a value. */
void may_body_fit_range(may_body_t *body, may_t *arguments, may_binder_t which);

/* The body as an expression in its symbol; and its value where that has one. The data is a body. */
may_t may_body_general(may_body_t *body);
may_t may_body_at(may_t value, void *data);

/* ---- Defined functions (functions.c) ---- */

typedef struct may_defined may_defined_t;

/* The values of recursive calls. It starts zeroed, and lasts for one outermost call or loop. One
 * thread uses it, so what it spares does not depend on the number of threads. */
typedef struct may_memo {
    struct may_memo_entry *entries;
    size_t count;
    size_t capacity;
    may_bag_t kept;
    size_t effects; /* uses of files and of print */
} may_memo_t;

void may_script_memo_clear(may_memo_t *memo);

static inline const may_defined_t *may_script_function(const may_scope_t *scope, may_t name)
{
    const struct may_script *script = scope->context->script;
    return script != NULL ? may_script_find(&script->functions, name) : NULL;
}

may_t may_script_call_defined(may_scope_t *scope, const may_defined_t *function, size_t count,
                              const may_t *arguments);

/* Whether evaluating the tree may lead to a recursion or have an effect. A
 * loop over those takes one term at a time. */
bool may_script_is_serial(const may_tree_t *tree, may_scope_t *scope);

/* ---- Definitions (definitions.c) ---- */

bool may_script_define(const may_tree_t *statement, may_scope_t *scope);
void may_script_free_function(may_defined_t *function);

/* The list of the values that its cases hold; and a copy, with others in their place unless that
 * list is NULL. */
may_t may_script_function_values(const may_defined_t *function);
may_defined_t *may_script_copy_function(const may_defined_t *function, may_t values);

/* ---- Statements (statements.c) ---- */

/* One of a script. */
bool may_script_execute(const may_tree_t *statement, may_scope_t *scope);

/* A function's body, among its locals. MAY_STAYS if it gives no value. */
may_t may_script_run_body(const may_tree_t *body, may_scope_t *scope);

#endif
