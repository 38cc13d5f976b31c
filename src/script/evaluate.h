/* Evaluating trees. */
#ifndef MAY_SCRIPT_EVALUATE_H
#define MAY_SCRIPT_EVALUATE_H

#include "expr/number/doubles.h"
#include "script/scope.h"

/* ---- Expressions (evaluate.c) ---- */

/* A value; or, if that is MAY_STAYS, a float of 53 bits that has no node yet. */
typedef struct {
    may_t value;
    double real;
} may_loose_t;

static inline may_loose_t may_loose(may_t value)
{
    return (may_loose_t){value, 0};
}

static inline may_t may_loose_node(may_loose_t x)
{
    return x.value != MAY_STAYS ? x.value : may_from_double(x.real);
}

static inline bool may_loose_read(double *out, may_loose_t x)
{
    *out = x.real;
    return x.value == MAY_STAYS || (x.value != NULL && may_read_double(out, x.value));
}

may_loose_t may_script_evaluate_branch(const may_tree_t *tree, may_scope_t *scope);

/* A local's value is on the stack, where it stays while an expression is evaluated. */
static inline may_loose_t may_script_evaluate_loosely(const may_tree_t *tree, may_scope_t *scope)
{
    if (tree->kind == MAY_TREE_VALUE) {
        return may_loose(tree->value);
    }
    if (tree->kind == MAY_TREE_NAME) {
        const may_scope_t *local = may_scope_find(scope, tree->value);
        const may_t value = local != NULL ? local->variable.value : NULL;
        if (may_is_small(value) || (value != NULL && value->symbols == 0)) {
            return may_loose(value);
        }
    }
    return may_script_evaluate_branch(tree, scope);
}

static inline may_t may_script_evaluate(const may_tree_t *tree, may_scope_t *scope)
{
    return may_loose_node(may_script_evaluate_loosely(tree, scope));
}

/* The same where the name of a function may stand alone. */
may_t may_script_pass(const may_tree_t *tree, may_scope_t *scope);

/* Appends the values of these trees and the next ones. */
bool may_script_append(may_vector_t *values, const may_tree_t *first, may_scope_t *scope,
                       bool passed);

/* Gives the error this place, unless it has one. */
may_t may_script_blame(const may_scope_t *scope, size_t offset);

/* If the value is NULL, the error is placed at the operator after this operand. */
may_t may_script_blame_operator(const may_scope_t *scope, const may_tree_t *operand);

static inline may_t may_script_blame_after(const may_scope_t *scope, const may_tree_t *operand,
                                           may_t value)
{
    return MAY_LIKELY(value != NULL) ? value : may_script_blame_operator(scope, operand);
}

/* False, with an error, if twins meet in the value. The items of a list do not meet. */
bool may_script_check_result(may_t value);

/* Which truth a condition is. It fails if that is not decided. */
bool may_script_read_truth(bool *out, may_t x);

/* The outermost context, whose truths are on the stack; they are NULL after an error. */
may_context_t may_script_context(may_script_t script, const char *text);

extern const may_meanings_t may_script_meanings;

/* ---- Arithmetic (arithmetic.c) ---- */

may_loose_t may_script_add(const may_tree_t *tree, may_scope_t *scope);
may_loose_t may_script_multiply(const may_tree_t *tree, may_scope_t *scope);
may_loose_t may_script_raise(const may_tree_t *tree, may_scope_t *scope);

/* The tree's value, or one that has the same expansion. */
may_t may_script_evaluate_to_expand(const may_tree_t *tree, may_scope_t *scope);

/* ---- Calls (calls.c) ---- */

void may_script_resolve(may_tree_t *tree);

/* Whether the call is of a built-in function whose name no user may take. */
static inline bool may_script_is_reserved_call(const may_tree_t *call)
{
    return call->meaning == NULL && call->code != 0 && call->code - 1 <= MAY_FUNCTION_HOLD;
}

/* One or two, which are not spread. */
static inline bool may_script_has_few_arguments(const may_tree_t *call)
{
    return call->count - 1 < 2 &&
           !((call->first->flags | may_tree_child(call, call->count - 1)->flags) & MAY_TREE_SPREAD);
}

/* The value of a reserved call with few arguments. */
may_loose_t may_script_apply(const may_tree_t *call, may_scope_t *scope);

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
    bool direct; /* the name is that of the symbol, and nothing else can bring that in */
} may_body_t;

/* Finds the body and the variable of a call, and sets the other arguments unless they are NULL. */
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
    size_t effects;               /* uses of files and of print */
    struct may_memo_large *large; /* the latest large values */
    size_t large_count;
    bool keeps_all; /* a value that it forgot was asked for */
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

/* One case of a function, by its patterns, and its value or else its body. */
bool may_script_add_case(may_script_t script, may_t name, may_t patterns, may_t value,
                         const may_tree_t *body);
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
