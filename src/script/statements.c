/* Running statements. Outside functions they change the script, and show the values of expressions.
 * In a function they change its locals. */
#include <string.h>

#include "basic/basic.h"
#include "script/evaluate.h"
#include "script/lists.h"
#include "script/names.h"

enum {
    ROUND_NANOSECONDS = 20
};

typedef enum {
    FAILED,
    NEXT,
    BROKEN,
    CONTINUED,
    RETURNED
} flow_t;

typedef struct {
    bool in_function;
    size_t loops;
    may_t value; /* of the latest statement in a function, or MAY_STAYS */
} run_t;

static flow_t execute(const may_tree_t *statement, may_scope_t *scope, run_t *run);

static flow_t next_if(bool done)
{
    return done ? NEXT : FAILED;
}

/* What was computed beside a cancellation or lack of memory is neither kept nor shown. */
static may_t checked(may_t value, const run_t *run)
{
    return run->in_function || may_is_small(value) || (may_script_check_result(value) && may_poll())
               ? value
               : NULL;
}

/* ---- Assignments ---- */

/* The local that a statement in a function assigns; NULL outside functions. */
static bool find_target(may_scope_t **out, may_scope_t *scope, may_t name)
{
    while (scope != NULL && scope->name != name) {
        scope = scope->outer;
    }
    *out = scope;
    return scope == NULL || !scope->fixed ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "%.60s is the variable of a loop, and cannot be assigned",
                    may_symbol_name(name));
}

static bool assign(may_scope_t *scope, may_scope_t *local, may_t name, may_t value)
{
    if (value == NULL || local == NULL) {
        return value != NULL && may_script_assign(scope->context->script, name, value);
    }
    if (may_is_pointer(value) && may_push_root(value) == NULL) {
        return false;
    }
    may_variable_close(&local->variable);
    local->variable.value = value;
    return true;
}

static bool put(may_scope_t *scope, may_scope_t *local, may_t name, size_t place, may_t item)
{
    return item != NULL &&
           (local != NULL ? may_variable_put(&local->variable, place, item)
                          : may_script_put(scope->context->script, name, place, item));
}

/* The items of the list that a statement changes. A function starts from a copy of the script's. */
static const may_t *items_of(may_scope_t *scope, may_scope_t *local, may_t name, size_t *count)
{
    const may_scope_t *found;
    if (local != NULL && !may_variable_is_set(&local->variable)) {
        may_error_set(
            MAY_ERROR_ARGUMENT,
            "a function cannot change the script's %.40s; make a local copy with %.40s = %.40s",
            may_symbol_name(name), may_symbol_name(name), may_symbol_name(name));
        return NULL;
    }
    const may_variable_t *variable = may_scope_variable(scope, name, &found);
    const may_t *items = variable != NULL ? may_variable_items(variable, count) : NULL;
    if (items == NULL) {
        may_error_set(
            MAY_ERROR_ARGUMENT,
            "%.40s holds no list; start with %.40s = seq(0, k, 1, n), or define %.40s(i) = e",
            may_symbol_name(name), may_symbol_name(name), may_symbol_name(name));
    }
    return items;
}

static bool assign_item(const may_tree_t *left, may_scope_t *scope, may_scope_t *local, may_t value)
{
    const may_t name = left->first->value;
    may_vector_t indexes;
    may_vector_init(&indexes);
    bool done = value != NULL;
    for (const may_tree_t *pair = left->first->next; done && pair != NULL; pair = pair->next) {
        done = may_script_append(&indexes, pair->first, scope, false);
    }
    size_t count = 0;
    size_t place = 0;
    const may_t *items = done ? items_of(scope, local, name, &count) : NULL;
    done = items != NULL &&
           may_script_read_index(&place, indexes.count > 0 ? indexes.items[0] : MAY_STAYS, count) &&
           put(scope, local, name, place,
               may_script_with_item(items[place], indexes.items + 1, indexes.count - 1, value));
    may_vector_clear(&indexes);
    return done;
}

/* L = append(L, ...) and L = concat(L, ...) leave the earlier items where they are. */
static bool extends(const may_tree_t *right, may_scope_t *scope, const may_scope_t *local,
                    may_t name)
{
    if (right->kind != MAY_TREE_CALL || right->count < 2 || may_tree_name(right->first) != name ||
        !(may_script_is_call_of(right, scope, "append") ||
          may_script_is_call_of(right, scope, "concat"))) {
        return false;
    }
    const may_scope_t *found;
    const may_variable_t *variable = may_scope_variable(scope, name, &found);
    size_t count = 0;
    return variable != NULL && found == local && may_variable_items(variable, &count) != NULL;
}

static bool extend(const may_tree_t *right, may_scope_t *scope, may_scope_t *local,
                   const run_t *run)
{
    const may_t name = right->first->value;
    may_vector_t values;
    may_vector_init(&values);
    bool done = may_script_append(&values, right->first->next, scope, true);
    may_t more = NULL;
    if (done) {
        more = may_script_is_call_of(right, scope, "append")
                   ? may_list(values.count, values.items)
                   : may_script_run_command(right->meaning, values.count, values.items);
    }
    may_vector_clear(&values);
    size_t count = 0;
    done =
        more != NULL && checked(more, run) != NULL && items_of(scope, local, name, &count) != NULL;
    for (size_t i = 0; done && i < more->count; i++) {
        done = put(scope, local, name, count + i, more->child[i]);
    }
    return done;
}

static bool run_assignment(const may_tree_t *statement, may_scope_t *scope, const run_t *run)
{
    const may_tree_t *left = statement->first;
    const may_t name = left->kind == MAY_TREE_INDEX ? left->first->value : left->value;
    may_scope_t *local;
    if (!find_target(&local, scope, name)) {
        return false;
    }
    if (left->kind == MAY_TREE_NAME && extends(left->next, scope, local, name)) {
        return extend(left->next, scope, local, run);
    }
    const may_t value = checked(may_script_pass(left->next, scope), run);
    return left->kind == MAY_TREE_INDEX ? assign_item(left, scope, local, value)
                                        : assign(scope, local, name, value);
}

static bool run_locals(const may_tree_t *statement, may_scope_t *scope, const run_t *run)
{
    bool done =
        run->in_function || MAY_FAIL(MAY_ERROR_SYNTAX, "local stands in the body of a function");
    for (const may_tree_t *item = statement->first; done && item != NULL; item = item->next) {
        done = item->kind == MAY_TREE_NAME || run_assignment(item, scope, run);
    }
    return done;
}

/* ---- Expressions ---- */

static bool for_each_name(const may_tree_t *call, may_scope_t *scope,
                          bool (*action)(may_script_t, may_t))
{
    bool done = may_script_check_arity(call->meaning, call->count);
    for (const may_tree_t *tree = call->first; done && tree != NULL; tree = tree->next) {
        done = tree->kind == MAY_TREE_NAME ||
               MAY_FAIL(MAY_ERROR_ARGUMENT, "%s takes names", may_symbol_name(call->value));
    }
    for (const may_tree_t *tree = call->first; done && tree != NULL; tree = tree->next) {
        done = action(scope->context->script, tree->value);
    }
    return done;
}

/* The calls that change the script; MAY_UNKNOWN for any other. */
static may_truth_t run_directive(const may_tree_t *call, may_scope_t *scope)
{
    bool done = false;
    if (may_script_is_call_of(call, scope, "clear")) {
        done = for_each_name(call, scope, may_script_clear);
    } else if (may_script_is_call_of(call, scope, "declare")) {
        done = for_each_name(call, scope, may_script_declare);
    } else if (may_script_is_call_of(call, scope, "assume")) {
        const may_tree_t *subject = call->first;
        const may_scope_t *local;
        const may_variable_t *held = subject != NULL && subject->kind == MAY_TREE_NAME
                                         ? may_scope_variable(scope, subject->value, &local)
                                         : NULL;
        const may_t value = held != NULL ? held->value : NULL;
        if (value != NULL && may_is_operand(value) &&
            !may_check_symbol(value, "the subject of assume")) {
            may_script_name_holder(subject->value, value);
            return MAY_NO;
        }
        done = may_script_assume(scope->context->script, may_script_evaluate(call, scope));
    } else {
        return MAY_UNKNOWN;
    }
    return done ? MAY_YES : MAY_NO;
}

/* MAY_STAYS for what gives no value. */
static may_t value_of(const may_tree_t *tree, may_scope_t *scope)
{
    if (tree->kind != MAY_TREE_CALL) {
        return may_script_pass(tree, scope);
    }
    const may_command_t *command = may_script_command_of(tree, scope);
    if (command != NULL && !(command->variable.flags & MAY_SHOWS)) {
        return may_script_evaluate(tree, scope);
    }
    const may_t value = may_script_call(tree, scope);
    if (value == NULL) {
        return may_script_blame(scope, tree->start);
    }
    return command != NULL ? MAY_STAYS : value;
}

static bool run_expression(const may_tree_t *tree, may_scope_t *scope, run_t *run)
{
    const may_context_t *context = scope->context;
    if (run->in_function) {
        if (tree->next != NULL && may_script_is_call_of(tree, scope, "assume")) {
            return MAY_FAIL(MAY_ERROR_ARGUMENT, "in a function, write x = assume(x, ...)");
        }
        return (run->value = value_of(tree, scope)) != NULL;
    }
    const may_truth_t done = run_directive(tree, scope);
    if (done != MAY_UNKNOWN) {
        return done == MAY_YES;
    }
    const may_t value = value_of(tree, scope);
    return value == MAY_STAYS ||
           (checked(value, run) != NULL && may_script_set_last(context->script, value) &&
            context->show(value, context->data));
}

/* ---- Blocks and loops ---- */

static flow_t run_block(const may_tree_t *block, may_scope_t *scope, run_t *run)
{
    flow_t flow = NEXT;
    for (const may_tree_t *statement = block->first; flow == NEXT && statement != NULL;
         statement = statement->next) {
        flow = execute(statement, scope, run);
    }
    return flow;
}

static bool read_condition(bool *out, const may_tree_t *tree, may_scope_t *scope)
{
    const may_t value = may_script_evaluate(tree, scope);
    *out = value == scope->context->truths[true];
    return *out || value == scope->context->truths[false] || may_script_read_truth(out, value) ||
           may_script_blame(scope, tree->start) != NULL;
}

static flow_t run_if(const may_tree_t *statement, may_scope_t *scope, run_t *run)
{
    const may_tree_t *part = statement->first;
    for (bool holds = false; part != NULL && part->next != NULL; part = part->next->next) {
        if (!read_condition(&holds, part, scope)) {
            return FAILED;
        }
        if (holds) {
            return execute(part->next, scope, run);
        }
    }
    return part != NULL ? execute(part, scope, run) : NEXT;
}

/* After a round, the stack keeps the locals alone. */
static bool end_round(const may_mark_t mark, const may_scope_t *scope)
{
    if (may_height(may_current) == mark->height) {
        return may_spend(ROUND_NANOSECONDS);
    }
    may_vector_t values;
    may_vector_init(&values);
    bool kept = true;
    for (; kept && scope != NULL; scope = scope->outer) {
        kept = scope->fixed || !may_is_pointer(scope->variable.value) ||
               may_vector_push(&values, scope->variable.value);
    }
    kept = kept && may_keep_all(mark, values.count, values.items) == MAY_OK;
    may_vector_clear(&values);
    return kept && may_spend(ROUND_NANOSECONDS);
}

/* NEXT if the loop goes on. */
static flow_t run_round(const may_tree_t *block, may_scope_t *scope, run_t *run,
                        const may_mark_t mark)
{
    run->loops++;
    const flow_t flow = execute(block, scope, run);
    run->loops--;
    return flow == NEXT || flow == CONTINUED ? next_if(end_round(mark, scope)) : flow;
}

static flow_t run_while(const may_tree_t *statement, may_scope_t *scope, run_t *run)
{
    may_mark_t mark;
    may_mark(mark);
    flow_t flow = NEXT;
    for (bool holds = false; flow == NEXT;) {
        flow = !read_condition(&holds, statement->first, scope) ? FAILED
               : holds ? run_round(statement->first->next, scope, run, mark)
                       : BROKEN;
    }
    return flow;
}

/* A range is not made into a list. */
static flow_t run_for(const may_tree_t *statement, may_scope_t *scope, run_t *run)
{
    const may_tree_t *source = statement->first;
    const bool range = source->kind == MAY_TREE_RANGE;
    const may_t first = may_push_root(may_script_evaluate(range ? source->first : source, scope));
    const may_t last = range && first != NULL
                           ? may_push_root(may_script_evaluate(source->first->next, scope))
                           : NULL;
    if (!(range ? may_script_check_ends(first, last) : may_script_check_list(first, "for"))) {
        return may_script_blame(scope, source->start) != NULL ? NEXT : FAILED;
    }
    may_scope_t inner = may_scope_inside(scope, scope->context, statement->value, NULL, NULL);
    may_mark_t mark;
    may_mark(mark);
    flow_t flow = NEXT;
    for (size_t i = 0; flow == NEXT && (range || i < first->count); i++) {
        const may_t item = range ? may_number_add(first, MAY_SMALL(i)) : first->child[i];
        if (item == NULL || (range && may_number_compare(item, last) > 0)) {
            return next_if(item != NULL);
        }
        inner.variable.value = item;
        flow = run_round(source->next, &inner, run, mark);
    }
    return flow;
}

/* ---- Any statement ---- */

static flow_t leave(const may_tree_t *statement, may_scope_t *scope, run_t *run)
{
    if (statement->kind == MAY_TREE_RETURN) {
        run->value = run->in_function ? may_script_pass(statement->first, scope)
                                      : may_error_set(MAY_ERROR_SYNTAX,
                                                      "return stands in the body of a function");
        return run->value != NULL ? RETURNED : FAILED;
    }
    if (run->loops == 0) {
        return next_if(MAY_FAIL(MAY_ERROR_SYNTAX, "break and continue stand in a loop"));
    }
    return statement->kind == MAY_TREE_BREAK ? BROKEN : CONTINUED;
}

static flow_t dispatch(const may_tree_t *statement, may_scope_t *scope, run_t *run)
{
    flow_t flow = FAILED;
    run->value = MAY_STAYS;
    switch (statement->kind) {
    case MAY_TREE_BLOCK:
        return run_block(statement, scope, run);
    case MAY_TREE_ASSIGN:
        return next_if(run_assignment(statement, scope, run));
    case MAY_TREE_DEFINE:
        return next_if(may_script_define(statement, scope));
    case MAY_TREE_LOCAL:
        return next_if(run_locals(statement, scope, run));
    case MAY_TREE_IF:
        return run_if(statement, scope, run);
    case MAY_TREE_FOR:
    case MAY_TREE_WHILE:
        flow = (statement->kind == MAY_TREE_FOR ? run_for : run_while)(statement, scope, run);
        run->value = flow == RETURNED ? run->value : MAY_STAYS;
        return flow == BROKEN ? NEXT : flow;
    case MAY_TREE_RETURN:
    case MAY_TREE_BREAK:
    case MAY_TREE_CONTINUE:
        return leave(statement, scope, run);
    default:
        return next_if(run_expression(statement, scope, run));
    }
}

typedef struct {
    const may_tree_t *statement;
    may_scope_t *scope;
    run_t *run;
} deeper_t;

static may_t execute_deeper(void *data)
{
    const deeper_t *deeper = data;
    const flow_t flow = execute(deeper->statement, deeper->scope, deeper->run);
    return flow != FAILED ? MAY_SMALL(flow) : NULL;
}

static flow_t execute(const may_tree_t *statement, may_scope_t *scope, run_t *run)
{
    if (MAY_UNLIKELY(may_c_stack_low())) {
        const may_t flow = may_on_fresh_stack(execute_deeper, &(deeper_t){statement, scope, run});
        return flow != NULL ? (flow_t)may_small_value(flow) : FAILED;
    }
    const flow_t flow = dispatch(statement, scope, run);
    if (flow == FAILED) {
        may_script_blame(scope, statement->start);
    }
    return flow;
}

bool may_script_execute(const may_tree_t *statement, may_scope_t *scope)
{
    return execute(statement, scope, &(run_t){false, 0, MAY_STAYS}) != FAILED;
}

may_t may_script_run_body(const may_tree_t *body, may_scope_t *scope)
{
    run_t run = {true, 0, MAY_STAYS};
    return execute(body, scope, &run) != FAILED ? run.value : NULL;
}
