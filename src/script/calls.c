/* Calls: what a name that is called means, and the simple forms. */
#include <stdlib.h>
#include <string.h>

#include "expr/ball/ball.h"
#include "expr/function/extension.h"
#include "query/query.h"
#include "script/evaluate.h"
#include "script/lists.h"
#include "script/names.h"
#include "script/ranks.h"
#include "text/output.h"

/* ---- Simple forms ---- */

/* From this argument on, whose value is known. */
__attribute__((noinline)) static may_t choose_by_cases(const may_tree_t *tree, may_t condition,
                                                       may_scope_t *scope)
{
    may_context_t context = *scope->context;
    context.undecided++;
    may_scope_t inner = may_scope_inside(scope, &context, NULL, NULL, NULL);
    may_cases_t cases;
    may_cases_init(&cases);
    while (tree != NULL && !cases.closed) {
        const may_tree_t *value = tree->next != NULL ? tree->next : tree;
        if (may_cases_open(&cases, condition)) {
            may_cases_push(&cases, may_script_evaluate(value, &inner));
        }
        if (cases.failed) {
            may_script_blame(scope, tree->start);
        }
        tree = value->next;
        condition = tree != NULL && tree->next != NULL && !cases.closed
                        ? may_script_evaluate(tree, &inner)
                        : context.truths[true];
    }
    return may_cases_finish(&cases);
}

/* if and piecewise evaluate conditions until one is true, and only the values that may be chosen.
 */
may_t may_script_choose(const may_tree_t *call, may_scope_t *scope)
{
    const may_command_t *command = call->meaning;
    const may_t *truths = scope->context->truths;
    if (command->fewest % 2 == 1 && call->count % 2 == 0) {
        return may_script_check_arity(command, 0) ? MAY_ZERO : NULL;
    }
    const may_tree_t *tree = call->first;
    for (; tree->next != NULL; tree = tree->next->next) {
        const may_t condition = may_script_evaluate(tree, scope);
        if (condition == truths[true]) {
            return may_script_pass(tree->next, scope);
        }
        if (condition != truths[false] || tree->next->next == NULL) {
            return choose_by_cases(tree, condition, scope);
        }
    }
    return may_script_pass(tree, scope);
}

static may_t call_plainly(const may_tree_t *call, may_scope_t *scope);

/* Where more digits are asked for than floats have, literals are the fractions that they spell. */
static may_t certify(const may_tree_t *call, may_scope_t *scope)
{
    const may_tree_t *last = may_tree_child(call, call->count - 1);
    const may_t digits =
        call->count > 1 && last->kind != MAY_TREE_LIST && last->kind != MAY_TREE_EQUATION
            ? may_script_evaluate(last, scope)
            : MAY_ZERO;
    may_context_t context = *scope->context;
    context.exact |=
        may_is_small(digits) &&
        may_small_value(digits) > (int64_t)mpfr_get_str_ndigits(10, may_kernel_prec(0)) - 2;
    may_scope_t inner = may_scope_inside(scope, &context, NULL, NULL, NULL);
    return digits != NULL ? call_plainly(call, &inner) : NULL;
}

static may_t length_of(const may_tree_t *call, may_scope_t *scope)
{
    const may_scope_t *local;
    const may_t name = may_tree_name(call->first);
    const may_variable_t *variable = name != NULL ? may_scope_variable(scope, name, &local) : NULL;
    size_t count = 0;
    return variable != NULL && may_variable_items(variable, &count) != NULL
               ? MAY_SMALL(count)
               : call_plainly(call, scope);
}

static may_t expand(const may_tree_t *call, may_scope_t *scope)
{
    if (call->first->flags & MAY_TREE_SPREAD) {
        return call_plainly(call, scope);
    }
    const may_t x = may_script_evaluate_to_expand(call->first, scope);
    if (x != NULL && may_script_makes_bands(scope->context)) {
        return may_banded_expand(x);
    }
    if (x != NULL && scope->context->overflowed != NULL && may_current->modulus == 0) {
        return may_banded_expand_here(x, scope->context->overflowed);
    }
    return x != NULL ? may_script_run_command(call->meaning, 1, &x) : NULL;
}

static may_t explain(const may_tree_t *call, may_scope_t *scope)
{
    const may_t name = call->count == 1 ? may_tree_name(call->first) : NULL;
    return name != NULL && may_scope_find(scope, name) == NULL ? may_script_run_help(1, &name)
                                                               : call_plainly(call, scope);
}

static may_t joined_texts(size_t count, const may_t *values)
{
    may_output_t output = {.file = NULL};
    for (size_t i = 0; i < count && !output.failed; i++) {
        char *text = may_kind(values[i]) != MAY_TEXT ? may_get_string(values[i]) : NULL;
        output.failed = text == NULL && may_kind(values[i]) != MAY_TEXT;
        may_put(&output, i > 0 ? " " : "");
        may_put(&output, text != NULL || output.failed ? (text != NULL ? text : "")
                                                       : may_get_text(values[i]));
        free(text);
    }
    const may_t text =
        output.failed ? NULL : may_text(output.length > 0 ? output.bytes : "", output.length);
    may_free(output.bytes);
    return text;
}

static may_t print(const may_context_t *context, size_t count, const may_t *values)
{
    if (context->show == NULL) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "print works in scripts, and not in rules or plots");
    }
    const may_t line = count == 1 ? values[0] : joined_texts(count, values);
    return line != NULL && may_poll() && context->show(line, context->data)
               ? (count > 0 ? values[count - 1] : line)
               : NULL;
}

/* ---- Meanings ---- */

static const struct {
    const char *name;
    may_form_fn_t *form;
} forms[] = {{NULL, call_plainly},
             {NULL, may_script_bind},
             {"if", may_script_choose},
             {"piecewise", may_script_choose},
             {"sum", may_script_fold},
             {"product", may_script_fold},
             {"seq", may_script_list},
             {"map", may_script_list},
             {"select", may_script_list},
             {"plot", may_script_plot},
             {"paramplot", may_script_plot_parametric},
             {"implicitplot", may_script_plot_implicit},
             {"dataplot", may_script_plot_data},
             {"match", may_script_match},
             {"rewrite", may_script_rewrite},
             {"rewriteall", may_script_rewrite},
             {"rule", may_script_rule},
             {"evalf", certify},
             {"evalr", certify},
             {"help", explain},
             {"expand", expand},
             {"length", length_of}};

/* The code of a command is its place among the forms; that of a function is 1 more than its id. A
 * call that is MAY_TREE_ALIEN comes from a table of exchange/. */
void may_script_resolve(may_tree_t *tree)
{
    const char *name = may_symbol_name(tree->value);
    if (tree->kind == MAY_TREE_NAME) {
        tree->flags |= may_script_is_foreign_constant(name) ? MAY_TREE_FOREIGN : 0;
        return;
    }
    const may_command_t *command =
        tree->flags & MAY_TREE_ALIEN ? may_script_find_conversion(name) : NULL;
    tree->meaning = command = command != NULL ? command : may_script_find_command(name);
    if (command != NULL) {
        tree->code = command->variable.place != 0;
        for (size_t i = 2; i < MAY_COUNT(forms); i++) {
            tree->code = strcmp(forms[i].name, name) == 0 ? (uint16_t)i : tree->code;
        }
        const bool lazy = tree->code != 0 && forms[tree->code].form != length_of &&
                          forms[tree->code].form != expand &&
                          (command->variable.flags & (MAY_AT_POINT | MAY_BINDS)) != MAY_AT_POINT;
        tree->flags |= MAY_TREE_COMMANDS | (lazy ? MAY_TREE_LAZY : 0) |
                       (command->variable.flags & MAY_YIELDS ? MAY_TREE_USERS : 0);
        return;
    }
    const may_function_id_t id = may_find_function(name, strlen(name));
    tree->code = id != MAY_FUNCTION_COUNT ? (uint16_t)(id + 1) : 0;
    tree->flags |= id > MAY_FUNCTION_HOLD ? MAY_TREE_USERS : 0;
    if (id == MAY_FUNCTION_COUNT && may_script_foreign_function(name, SIZE_MAX) != NULL) {
        tree->flags |= MAY_TREE_FOREIGN;
    } else if (id == MAY_FUNCTION_COUNT && may_script_is_suspect(name)) {
        tree->flags |= MAY_TREE_SUSPECT;
    }
}

const char *may_script_usage(const struct may_script *script, may_t name)
{
    const char *text = may_symbol_name(name);
    const may_command_t *command = may_script_find_command(text);
    const may_function_id_t id = may_find_function(text, strlen(text));
    if (script != NULL && may_script_find(&script->functions, name) != NULL) {
        return "";
    }
    return command != NULL            ? command->usage
           : id != MAY_FUNCTION_COUNT ? may_functions[id]->usage
                                      : NULL;
}

/* Whether the user has given a meaning to a name that is not reserved. */
static bool is_taken(may_scope_t *scope, may_t name)
{
    const may_scope_t *local = may_scope_find(scope, name);
    return may_script_owns(scope->context->script, name) ||
           (local != NULL && may_symbol_p(local->variable.value));
}

const may_command_t *may_script_command_of(const may_tree_t *call, may_scope_t *scope)
{
    const may_command_t *command = call->meaning;
    return command != NULL && command->variable.flags & MAY_YIELDS && is_taken(scope, call->value)
               ? NULL
               : command;
}

bool may_script_is_call_of(const may_tree_t *tree, may_scope_t *scope, const char *name)
{
    return tree->kind == MAY_TREE_CALL && tree->meaning != NULL &&
           strcmp(((const may_command_t *)tree->meaning)->name, name) == 0 &&
           may_script_command_of(tree, scope) != NULL;
}

/* ---- Commands ---- */

static bool admit(const may_context_t *context, const may_command_t *command, size_t count)
{
    if (MAY_LIKELY(!(command->variable.flags & (MAY_USES_FILE | MAY_SHOWS)))) {
        return (count >= command->fewest && count <= command->most) ||
               may_script_check_arity(command, count);
    }
    if (context->memo != NULL) {
        context->memo->effects++;
    }
    return may_script_check_call(command, count,
                                 context->script != NULL && context->script->allows_files);
}

/* gcd(k, 6) is 1 for a symbol k, but not for each integer that k stands for. */
static bool check_indexes(const may_context_t *context, const may_command_t *command, size_t count,
                          const may_t *arguments)
{
    if (context->indexes == NULL || command->variable.place != 0 ||
        command->variable.flags & MAY_COMMUTES) {
        return true;
    }
    for (const may_chain_t *index = context->indexes; index != NULL; index = index->outer) {
        bool holds = command->variable.flags & MAY_SHOWS;
        for (size_t i = 0; i < count; i++) {
            holds |= may_scope_holds(arguments[i], index->item) ||
                     may_scope_holds(arguments[i], index->alias);
        }
        if (holds) {
            const char *name = may_symbol_name(index->item);
            return MAY_FAIL(
                MAY_ERROR_ARGUMENT,
                "%s needs the value of %.*s, whose bounds must then be integers under 2^32 apart",
                command->name, (int)may_public_length(name), name);
        }
    }
    return true;
}

static inline may_t run_command(const may_context_t *context, const may_command_t *command,
                                size_t count, const may_t *arguments)
{
    /* Small integers hold no index and no twin. */
    if (count >= command->fewest && count <= command->most && count - 1 < 3 &&
        may_is_small(arguments[0]) && may_is_small(arguments[count / 2]) &&
        may_is_small(arguments[count - 1]) && may_current->modulus == 0 &&
        !(command->variable.flags & (MAY_USES_FILE | MAY_SHOWS))) {
        return command->run(count, arguments);
    }
    if (!may_script_check_arity(command, count) ||
        !check_indexes(context, command, count, arguments)) {
        return NULL;
    }
    if (command->variable.flags & MAY_SHOWS) {
        return print(context, count, arguments);
    }
    const bool loads = command->variable.flags & MAY_USES_FILE && may_script_makes_bands(context) &&
                       strcmp(command->name, "load") == 0 && may_kind(*arguments) == MAY_TEXT;
    const may_t value = loads ? may_banded_load(may_get_text(*arguments))
                              : may_script_run_command(command, count, arguments);
    return context->script != NULL && command->variable.flags & (MAY_USES_FILE | MAY_BRINGS_SYMBOLS)
               ? may_script_adopt(context->script, value)
               : value;
}

static may_t call_plainly(const may_tree_t *call, may_scope_t *scope)
{
    const may_command_t *command = call->meaning;
    const bool passed = command->variable.flags & (MAY_MIXES | MAY_SHOWS);
    if (!passed && may_script_has_few_arguments(call)) {
        may_t x[2] = {may_script_evaluate(call->first, scope)};
        x[1] =
            x[0] != NULL && call->count == 2 ? may_script_evaluate(call->first->next, scope) : x[0];
        return x[1] != NULL ? run_command(scope->context, command, call->count, x) : NULL;
    }
    may_vector_t arguments;
    may_vector_init(&arguments);
    const may_t value = may_script_append(&arguments, call->first, scope, passed)
                            ? run_command(scope->context, command, arguments.count, arguments.items)
                            : NULL;
    may_vector_clear(&arguments);
    return value;
}

/* ---- Functions ---- */

static may_t small_call(may_function_id_t id, size_t count, const may_t *x)
{
    if (count == 0 || count > 2 || !may_is_small(x[0]) || !may_is_small(x[count - 1])) {
        return MAY_STAYS;
    }
    const int64_t a = may_small_value(x[0]);
    const int64_t b = may_small_value(x[count - 1]);
    if (id == MAY_FUNCTION_MOD && count == 2 && b > 0) {
        const int64_t rest = a % b;
        return MAY_SMALL(rest < 0 ? rest + b : rest);
    }
    if (id == MAY_FUNCTION_MIN || id == MAY_FUNCTION_MAX) {
        return (a < b) == (id == MAY_FUNCTION_MIN) ? x[0] : x[count - 1];
    }
    if (id == MAY_FUNCTION_ABS && count == 1 && a > -MAY_SMALL_LIMIT) {
        return MAY_SMALL(a < 0 ? -a : a);
    }
    return count == 1 && (id == MAY_FUNCTION_FLOOR || id == MAY_FUNCTION_CEIL) ? x[0] : MAY_STAYS;
}

static may_t call_built_in(const may_tree_t *call, size_t count, const may_t *arguments)
{
    const may_function_id_t id = (may_function_id_t)(call->code - 1);
    const may_t value = small_call(id, count, arguments);
    if (value != MAY_STAYS) {
        return value;
    }
    bool plain =
        count == may_functions[id]->arity && !may_has_trait(may_functions[id], MAY_TRAIT_FOLDS);
    for (size_t i = 0; plain && i < count; i++) {
        plain = !may_has_items(arguments[i]);
    }
    return plain ? may_apply(id, arguments) : may_call_symbol(call->value, count, arguments);
}

/* A variable that is called stands for the function that its value names. */
static may_t callee_of(may_scope_t *scope, may_t name)
{
    const may_scope_t *local;
    const may_variable_t *variable = may_scope_variable(scope, name, &local);
    if (variable == NULL || !may_variable_is_set(variable)) {
        return name;
    }
    const may_t value = variable->value;
    const bool defined = may_script_function(scope, name) != NULL;
    if (may_symbol_p(value) && (local != NULL || !defined) && !may_scope_is_private(value)) {
        return may_assume(value, 0);
    }
    if (defined || may_script_usage(NULL, name) != NULL ||
        may_script_owns(scope->context->script, name) || may_scope_is_private(value) ||
        (value != NULL && may_is(value, MAY_NODE_CALL) && value->child[0] == name)) {
        return name;
    }
    const char *text = may_symbol_name(name);
    if (value == NULL || may_list_p(value)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "%.40s holds a list, and is no function; its items are %.40s[i]", text,
                             text);
    }
    return may_error_set(
        MAY_ERROR_ARGUMENT,
        may_symbols(value) != 0
            ? "%.40s holds an expression, and is no function; write %.40s*(...) for a product, or "
              "use subs"
            : "%.40s holds a constant, and is no function; write %.40s*(...) for a product",
        text, text);
}

may_t may_script_call_named(may_scope_t *scope, may_t name, size_t count, const may_t *arguments)
{
    const may_context_t *context = scope->context;
    name = may_assume(name, 0);
    const may_defined_t *function = name != NULL ? may_script_function(scope, name) : NULL;
    if (name == NULL || function != NULL) {
        return name != NULL ? may_script_call_defined(scope, function, count, arguments) : NULL;
    }
    const char *text = may_symbol_name(name);
    const bool owned = may_script_owns(context->script, name);
    const char *meant = !owned ? may_script_foreign_function(text, count) : NULL;
    const may_command_t *command = may_script_find_command(meant != NULL ? meant : text);
    if (command != NULL && !(owned && command->variable.flags & MAY_YIELDS)) {
        return admit(context, command, count) ? run_command(context, command, count, arguments)
                                              : NULL;
    }
    if (owned && !may_is_reserved_function(text)) {
        return may_extended_call(name, count, arguments);
    }
    return may_call_symbol(meant != NULL ? may_symbol(meant, strlen(meant)) : name, count,
                           arguments);
}

static may_t call_users(const may_tree_t *call, may_scope_t *scope, size_t count,
                        const may_t *arguments)
{
    const may_t name = callee_of(scope, call->value);
    const may_defined_t *function = name != NULL ? may_script_function(scope, name) : NULL;
    if (name == NULL || function != NULL) {
        return name != NULL ? may_script_call_defined(scope, function, count, arguments) : NULL;
    }
    const struct may_script *script = scope->context->script;
    if (name != call->value || call->flags & MAY_TREE_FOREIGN || call->meaning != NULL ||
        call->code != 0) {
        return may_script_call_named(scope, name, count, arguments);
    }
    if (call->flags & MAY_TREE_SUSPECT && script != NULL && !may_script_owns(script, name)) {
        return may_script_refuse_call(may_symbol_name(name));
    }
    return may_extended_call(name, count, arguments);
}

may_loose_t may_script_apply(const may_tree_t *call, may_scope_t *scope)
{
    const may_loose_t x = may_script_evaluate_loosely(call->first, scope);
    double real = 0;
    if (call->count == 1 && !may_is_small(x.value) && may_loose_read(&real, x) &&
        may_double_apply(&real, may_functions[call->code - 1]->ball->wide, real)) {
        return (may_loose_t){MAY_STAYS, real};
    }
    may_t arguments[2] = {may_whole(may_loose_node(x))};
    arguments[1] = arguments[0] != NULL && call->count == 2
                       ? may_whole(may_script_evaluate(call->first->next, scope))
                       : arguments[0];
    return may_loose(arguments[1] != NULL ? call_built_in(call, call->count, arguments) : NULL);
}

__attribute__((noinline)) static may_t call_function(const may_tree_t *call, may_scope_t *scope)
{
    may_vector_t arguments;
    may_vector_init(&arguments);
    may_t value = NULL;
    const bool reserved = may_script_is_reserved_call(call);
    if (may_script_append(&arguments, call->first, scope, !reserved) &&
        (!may_banded_any() || may_script_function(scope, call->value) != NULL ||
         may_script_gather_all(arguments.count, arguments.items))) {
        value = reserved ? call_built_in(call, arguments.count, arguments.items)
                         : call_users(call, scope, arguments.count, arguments.items);
    }
    may_vector_clear(&arguments);
    return value;
}

/* Among the names of a tree, its items and their left sides. */
static bool find_holder(const may_tree_t *tree, may_scope_t *scope, size_t depth)
{
    const may_scope_t *local;
    const may_variable_t *variable =
        tree->kind == MAY_TREE_NAME ? may_scope_variable(scope, tree->value, &local) : NULL;
    if (variable != NULL && local == NULL && variable->value != NULL) {
        return may_script_name_holder(tree->value, variable->value);
    }
    const bool list = tree->kind == MAY_TREE_LIST;
    for (const may_tree_t *part = tree->first;
         depth > 0 && (list || tree->kind == MAY_TREE_EQUATION) && part != NULL;
         part = list ? part->next : NULL) {
        if (find_holder(part, scope, depth - 1)) {
            return true;
        }
    }
    return false;
}

/* A command that wanted a symbol may have been given a variable that has a value. */
__attribute__((cold)) static may_t explain_failure(const may_tree_t *call, may_scope_t *scope)
{
    const may_tree_t *tree = call->count > 1 ? call->first->next : NULL;
    while (tree != NULL && may_error_code() == MAY_ERROR_ARGUMENT && !find_holder(tree, scope, 2)) {
        tree = tree->next;
    }
    return NULL;
}

/* max(a__) is not a__, so a built-in function waits for the number of its arguments. */
static bool spreads(const may_tree_t *call)
{
    const may_tree_t *tree = call->first;
    while (tree != NULL && !(tree->flags & MAY_TREE_SPREAD)) {
        tree = tree->next;
    }
    return tree != NULL;
}

may_t may_script_call(const may_tree_t *call, may_scope_t *scope)
{
    const may_context_t *context = scope->context;
    const may_command_t *command = may_script_command_of(call, scope);
    if (may_script_defers(call, context) &&
        (command != NULL || may_script_function(scope, call->value) != NULL ||
         (call->code != 0 && spreads(call)))) {
        return may_script_deferred(call, scope);
    }
    if (command == NULL) {
        return call_function(call, scope);
    }
    const bool spread = context->matched && call->code == 0;
    if (!admit(context, command, spread ? command->fewest : call->count)) {
        return NULL;
    }
    const may_t value = forms[call->code].form(call, scope);
    return value != NULL ? value : explain_failure(call, scope);
}
