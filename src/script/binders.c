/* Commands with a variable. The argument before it is the BODY, which is evaluated last, where the
 * variable is a local that binds its symbol. */
#include "calculus/problem.h"
#include "expr/form/banded_node.h"
#include "script/evaluate.h"
#include "script/names.h"

enum {
    DEEPEST_VARIABLES = 1000,
    MOST_AT_POINT = 32 /* variables of one call that get their values last */
};

/* ---- Bodies ---- */

/* A name hides a value that is no symbol. An enclosing index is a value too. */
static may_t variable_of(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t name = may_tree_name(tree);
    const may_scope_t *local;
    const may_variable_t *variable = name != NULL ? may_scope_variable(scope, name, &local) : NULL;
    if (name == NULL) {
        return may_script_evaluate(tree, scope);
    }
    if (variable != NULL && !may_variable_is_set(variable)) {
        return may_scope_value(scope, name);
    }
    return variable != NULL && may_symbol_p(variable->value) && !may_is_index(variable->value)
               ? variable->value
               : may_script_symbol(scope->context->script, name);
}

static bool check_depth(const may_scope_t *scope)
{
    size_t depth = 0;
    for (; scope != NULL; scope = scope->outer) {
        depth += scope->symbol != NULL && !scope->parameter;
    }
    return depth < DEEPEST_VARIABLES ||
           MAY_FAIL(MAY_ERROR_LIMIT, "commands with a variable nest more than %d deep",
                    DEEPEST_VARIABLES);
}

bool may_body_init(may_body_t *body, may_t arguments[MAY_MOST_COMMAND_ARGUMENTS],
                   const may_tree_t *call, may_scope_t *scope)
{
    const size_t place = ((const may_command_t *)call->meaning)->variable.place;
    *body = (may_body_t){may_tree_child(call, place - 1), scope, .context = *scope->context};
    body->name = may_tree_name(body->tree->next);
    body->symbol = variable_of(body->tree->next, scope);
    size_t i = 0;
    for (const may_tree_t *tree = call->first; arguments != NULL && tree != NULL;
         tree = tree->next, i++) {
        arguments[i] = i == place ? body->symbol : MAY_ZERO;
        if (body->symbol != NULL && i != place && i != place - 1 &&
            (arguments[i] = may_whole(may_script_evaluate(tree, scope))) == NULL) {
            return false;
        }
    }
    if (!may_check_symbol(body->symbol, "the variable")) {
        return false;
    }
    body->direct = !(body->tree->flags & MAY_TREE_USERS) && body->name != NULL &&
                   body->name == may_assume(body->symbol, 0);
    return check_depth(scope);
}

/* A stored value that holds the symbol has been simplified by the assumption, and is then refused
 * as a twin. */
void may_body_fit_range(may_body_t *body, may_t *arguments, may_binder_t which)
{
    const may_problem_t problem = {which, {arguments[0], arguments[1], arguments[2], arguments[3]}};
    if (body->name != NULL && may_is_operand(arguments[2]) && may_is_operand(arguments[3]) &&
        may_problem_strays(&problem)) {
        arguments[1] = body->symbol = may_assume(body->symbol, 0);
    }
}

static may_t evaluate_with(const may_body_t *body, const may_context_t *context, may_t value)
{
    may_scope_t inner = may_scope_inside(body->scope, context, body->name, value, body->symbol);
    return value != NULL && body->symbol != NULL ? may_script_evaluate(body->tree, &inner) : NULL;
}

/* A function that the body calls sees the variable as a private symbol, which no command in it
 * binds by chance. */
may_t may_body_general(may_body_t *body)
{
    may_t value;
    may_t alias = body->symbol;
    if (body->tree->flags & MAY_TREE_USERS) {
        may_context_t context = body->context;
        context.level++;
        alias = body->symbol != NULL ? may_scope_private(&context, body->symbol) : NULL;
        const may_chain_t link = {context.aliases, body->symbol, alias};
        context.aliases = &link;
        context.memo = NULL;
        value = evaluate_with(body, &context, alias);
    } else {
        value = evaluate_with(body, &body->context, alias);
    }
    /* A symbol that stays bound is shown. */
    if (value != NULL && may_scope_is_private(body->symbol)) {
        value = alias != body->symbol ? may_replace(value, body->symbol, alias) : value;
        body->symbol = may_scope_public(body->symbol, value);
    }
    return alias != body->symbol ? may_replace(value, alias, body->symbol) : value;
}

/* A function that the body calls may bring the symbol in. Where the value holds it too, that one
 * goes by another name meanwhile, or it would be replaced twice. */
may_t may_body_at(may_t value, void *data)
{
    const may_body_t *body = data;
    if (body->direct) {
        return evaluate_with(body, &body->context, value);
    }
    if (!may_scope_holds(value, body->symbol)) {
        const may_t result = evaluate_with(body, &body->context, value);
        return may_scope_holds(result, body->symbol) ? may_replace(result, body->symbol, value)
                                                     : result;
    }
    may_context_t context = body->context;
    context.level++;
    const may_t alias = may_scope_private(&context, body->symbol);
    const may_t result = evaluate_with(body, &context, may_replace(value, body->symbol, alias));
    return may_replace_all(result, may_scope_holds(result, body->symbol) ? 2 : 1,
                           (const may_t[]){alias, body->symbol},
                           (const may_t[]){body->symbol, value});
}

static may_t bind_variable(const may_tree_t *call, may_scope_t *scope)
{
    const may_command_t *command = call->meaning;
    const size_t place = command->variable.place;
    may_t x[MAY_MOST_COMMAND_ARGUMENTS] = {[3] = MAY_ZERO};
    may_body_t body;
    if (!may_body_init(&body, x, call, scope)) {
        return NULL;
    }
    if (command->variable.flags & MAY_AT_POINT) {
        may_body_fit_range(&body, x, MAY_BINDER_INTEGRAL);
    } else if (place == 1 && may_is_small(x[3])) {
        may_body_fit_range(&body, x, MAY_BINDER_LIMIT);
    }
    x[place - 1] = may_body_general(&body);
    x[place] = body.symbol;
    return x[place - 1] != NULL ? may_script_run_command(command, call->count, x) : NULL;
}

/* ---- Variables that get their values last ---- */

typedef struct {
    may_context_t context;
    may_scope_t *scope;
    size_t count;
    may_scope_t locals[MOST_AT_POINT];
    may_chain_t links[MOST_AT_POINT];
    may_t aliases[MOST_AT_POINT];
    may_t values[MOST_AT_POINT];
} point_t;

/* The value of a local that is the whole tree, unless a derivative can be taken by that. */
static may_t point_of(const may_tree_t *tree, may_scope_t *scope)
{
    const may_scope_t *local =
        tree->kind == MAY_TREE_NAME ? may_scope_find(scope, tree->value) : NULL;
    const may_t value = local != NULL ? local->variable.value : NULL;
    if (value == NULL || !may_is_operand(value) || may_is(value, MAY_NODE_CALL) ||
        may_is(value, MAY_NODE_PARTIAL) || (may_symbol_p(value) && !may_is_index(value))) {
        return NULL;
    }
    return value;
}

static bool add_point(point_t *point, const may_tree_t *tree)
{
    const may_t value = point_of(tree, point->scope) != NULL
                            ? may_scope_value(point->scope, tree->value)
                            : MAY_STAYS;
    if (!may_found(value)) {
        return value != NULL;
    }
    if (point->count == MOST_AT_POINT) {
        return MAY_FAIL(MAY_ERROR_LIMIT,
                        "at most %d variables of a call may be parameters with values",
                        MOST_AT_POINT);
    }
    const size_t i = point->count++;
    const may_t symbol = may_script_symbol(point->context.script, tree->value);
    point->values[i] = value;
    point->aliases[i] = may_scope_private(
        &point->context, may_admits(symbol, value) != MAY_NO ? symbol : tree->value);
    point->links[i] = (may_chain_t){point->context.aliases, symbol, point->aliases[i]};
    point->context.aliases = &point->links[i];
    point->locals[i] = may_scope_inside(point->scope, &point->context, tree->value,
                                        point->aliases[i], tree->value);
    point->locals[i].parameter = true;
    point->scope = &point->locals[i];
    return point->aliases[i] != NULL;
}

static may_truth_t is_varied(const may_tree_t *tree, void *data)
{
    const may_body_t *body = data;
    if (tree->kind == MAY_TREE_NAME) {
        const may_scope_t *local;
        const may_variable_t *stored = may_scope_variable(body->scope, tree->value, &local);
        return tree->value == body->name || (stored != NULL && local == NULL &&
                                             may_scope_holds(stored->value, body->symbol))
                   ? MAY_YES
                   : MAY_NO;
    }
    if (tree->kind == MAY_TREE_POWER) {
        return may_tree_any(tree->first, is_varied, data) ? MAY_YES : MAY_NO;
    }
    return tree->kind == MAY_TREE_FACTORIAL || tree->kind == MAY_TREE_INDEX ||
                   tree->kind == MAY_TREE_COMPARISON
               ? MAY_NO
               : MAY_UNKNOWN;
}

/* In diff(e, x, y), a y that holds a natural number is the order, as in Rodrigues's formulas. That
 * is not plain if e is written as a function of y too. */
static bool add_later_point(point_t *point, const may_tree_t *body, const may_tree_t *tree)
{
    const may_t value = point_of(tree, point->scope);
    if (!may_integer_p(value) || may_number_sign(value) < 0) {
        return may_is_index(value) || add_point(point, tree);
    }
    may_body_t search = {body, point->scope, .name = tree->value,
                         .symbol = may_script_symbol(point->context.script, tree->value)};
    const char *name = may_symbol_name(tree->value);
    return point->count == 0 || body->flags & (MAY_TREE_USERS | MAY_TREE_COMMANDS) ||
           !may_tree_any(body, is_varied, &search) ||
           MAY_FAIL(MAY_ERROR_ARGUMENT,
                    "%.40s may be a variable or an order; write the variables in a list, or the "
                    "order as (%.40s)",
                    name, name);
}

static bool add_points(point_t *point, const may_tree_t *call, const may_tree_t *variable)
{
    bool added = true;
    for (const may_tree_t *item = variable->first;
         added && variable->kind == MAY_TREE_LIST && item != NULL; item = item->next) {
        added = add_point(point, item);
    }
    added = added && add_point(point, variable);
    const bool several =
        ((const may_command_t *)call->meaning)->variable.flags & MAY_MORE_VARIABLES;
    for (const may_tree_t *later = variable->next; added && several && later != NULL;
         later = later->next) {
        added = add_later_point(point, call->first, later);
    }
    return added;
}

static may_t run_at_point(const may_tree_t *call, may_scope_t *scope, point_t *point)
{
    const may_command_t *command = call->meaning;
    const may_tree_t *variable = may_tree_child(call, command->variable.place);
    may_vector_t arguments;
    may_vector_init(&arguments);
    bool read = point == NULL || add_points(point, call, variable);
    may_scope_t *inner = point != NULL ? point->scope : scope;
    for (const may_tree_t *tree = call->first; read && tree != NULL; tree = tree->next) {
        /* The point of a series is outside the variable's scope. */
        const bool outside = arguments.count > command->variable.place &&
                             !(command->variable.flags & MAY_MORE_VARIABLES);
        read = may_vector_push(&arguments, may_script_evaluate(tree, outside ? scope : inner));
    }
    const may_t value =
        read ? may_script_run_command(command, arguments.count, arguments.items) : NULL;
    may_vector_clear(&arguments);
    return point != NULL && point->count > 0
               ? may_replace_all(value, point->count, point->aliases, point->values)
               : value;
}

may_t may_script_bind(const may_tree_t *call, may_scope_t *scope)
{
    const may_command_t *command = call->meaning;
    const uint32_t flags = command->variable.flags;
    if (flags & MAY_BINDS &&
        (!(flags & MAY_AT_POINT) || call->count > command->variable.place + 1)) {
        return bind_variable(call, scope);
    }
    if (scope->outer == NULL) {
        return run_at_point(call, scope, NULL);
    }
    point_t *point = may_allocate(1, sizeof *point);
    if (point == NULL) {
        return NULL;
    }
    point->context = *scope->context;
    point->context.level++;
    point->context.memo = NULL;
    point->scope = scope;
    point->count = 0;
    const may_t value = run_at_point(call, scope, point);
    may_free(point);
    return value;
}
