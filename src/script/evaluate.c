/* The values of expressions. */
#include "script/evaluate.h"

#include <string.h>

#include "exchange/exchange.h"
#include "query/query.h"
#include "script/lists.h"
#include "script/names.h"
#include "script/ranks.h"

may_t may_script_blame(const may_scope_t *scope, size_t offset)
{
    if (scope->context->text != NULL && may_error_place().line == 0) {
        may_text_place_error(scope->context->text, offset);
    }
    return NULL;
}

may_t may_script_blame_operator(const may_scope_t *scope, const may_tree_t *operand)
{
    if (scope->context->text == NULL || may_error_place().line != 0) {
        return NULL;
    }
    const size_t length = operand->next != NULL ? operand->next->start : operand->end + 1;
    may_token_t token = {.end = operand->end};
    do {
        token = may_text_next_token(scope->context->text, length, token.end);
    } while (token.kind == MAY_TOKEN_NEWLINE);
    return may_script_blame(scope, token.start);
}

/* ---- Leaves ---- */

may_t may_script_pass(const may_tree_t *tree, may_scope_t *scope)
{
    if (tree->kind != MAY_TREE_NAME) {
        return may_script_evaluate(tree, scope);
    }
    const may_t value = may_scope_value(scope, tree->value);
    if (value == tree->value && tree->flags & MAY_TREE_FOREIGN &&
        !may_script_owns(scope->context->script, value)) {
        return may_script_foreign_constant(value);
    }
    return value != NULL ? value : may_script_blame(scope, tree->start);
}

static may_t value_of_name(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t name = tree->value;
    const may_t value = may_script_pass(tree, scope);
    const may_scope_t *local;
    const may_chain_t *running = scope->context->running;
    if (value != name || may_script_function(scope, name) == NULL ||
        may_scope_variable(scope, name, &local) != NULL ||
        (running != NULL && running->item == name)) {
        return value;
    }
    may_error_set(MAY_ERROR_ARGUMENT,
                  "%.60s is a function: write %.60s(...), or free the name with clear(%.60s)",
                  may_symbol_name(name), may_symbol_name(name), may_symbol_name(name));
    return may_script_blame(scope, tree->start);
}

static may_t value_of_float(const may_tree_t *tree, const may_context_t *context)
{
    if (!context->exact && tree->first->count == may_current->precision) {
        return tree->first->value;
    }
    const char *text = may_get_text(tree->value);
    return (context->exact ? may_text_read_decimal : may_text_read_float)(text, strlen(text));
}

static may_t last_result(const may_tree_t *tree, const may_scope_t *scope)
{
    const struct may_script *script = scope->context->script;
    if (script == NULL || script->last == NULL) {
        return may_error_set(MAY_ERROR_ARGUMENT, "there is no last result for %% to stand for");
    }
    size_t count = 0;
    const may_t *results = may_variable_items(&script->results, &count);
    if (tree->value == NULL) {
        return may_scope_bound(scope, NULL, script->last);
    }
    const int64_t number = may_is_small(tree->value) ? may_small_value(tree->value) : 0;
    if (results == NULL || number < 1 || (size_t)number > count) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             results != NULL ? "the results so far are %%1 to %%%zu"
                                             : "results have numbers only at the prompt",
                             count);
    }
    return may_scope_bound(scope, NULL, results[number - 1]);
}

/* ---- Lists ---- */

bool may_script_append(may_vector_t *values, const may_tree_t *first, may_scope_t *scope,
                       bool passed)
{
    for (const may_tree_t *tree = first; tree != NULL; tree = tree->next) {
        const may_t value = passed && tree->kind == MAY_TREE_NAME
                                ? may_script_pass(tree, scope)
                                : may_script_evaluate(tree, scope);
        const bool spread = tree->flags & MAY_TREE_SPREAD && may_list_p(value) &&
                            (tree->kind != MAY_TREE_NAME || scope->context->matched);
        if (!(spread ? may_vector_append(values, value->count, value->child)
                     : may_vector_push(values, value))) {
            return false;
        }
    }
    return true;
}

__attribute__((noinline)) static may_t value_of_list(const may_tree_t *tree, may_scope_t *scope)
{
    may_vector_t items;
    may_vector_init(&items);
    const may_t list = may_script_append(&items, tree->first, scope, true)
                           ? may_list(items.count, items.items)
                           : NULL;
    may_vector_clear(&items);
    return list;
}

/* An item of a variable is picked before symbols are bound in it, and an open list stays so. */
__attribute__((noinline)) static may_t value_of_item(const may_tree_t *tree, may_scope_t *scope)
{
    const may_scope_t *local = NULL;
    const may_t name = may_tree_name(tree->first);
    const may_variable_t *variable = name != NULL ? may_scope_variable(scope, name, &local) : NULL;
    size_t count = 0;
    const may_t *items = variable != NULL ? may_variable_items(variable, &count) : NULL;
    may_t value = items == NULL ? may_script_evaluate(tree->first, scope) : MAY_STAYS;
    may_vector_t indexes;
    may_vector_init(&indexes);
    for (const may_tree_t *pair = tree->first->next; value != NULL && pair != NULL;
         pair = pair->next) {
        indexes.count = 0;
        value = !may_script_append(&indexes, pair->first, scope, false) ? NULL
                : value == MAY_STAYS
                    ? may_script_pick_among(items, count, indexes.items, indexes.count)
                    : may_script_pick(value, indexes.items, indexes.count);
        value = value != NULL ? value : may_script_blame(scope, pair->start);
    }
    may_vector_clear(&indexes);
    return items != NULL ? may_scope_bound(scope, local, value) : value;
}

static may_t value_of_range(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t first = may_script_evaluate(tree->first, scope);
    const may_t last = first != NULL ? may_script_evaluate(tree->first->next, scope) : NULL;
    return may_script_blame_after(
        scope, tree->first,
        may_script_check_ends(first, last) ? may_script_progression(first, last, MAY_ONE) : NULL);
}

/* ---- Conditions ---- */

bool may_script_read_truth(bool *out, may_t x)
{
    *out = may_is_truth(x, true);
    return may_check_condition(x) &&
           (may_is(x, MAY_NODE_TRUTH) ||
            may_query_fail_about(
                MAY_ERROR_ARGUMENT, "the condition", x,
                may_symbols(x) != 0
                    ? "can be neither proved nor refuted; give its symbols values, or use assume"
                    : "can be neither proved nor refuted"));
}

static may_t compare_nodes(may_t a, may_relation_t relation, may_t b)
{
    if (a == NULL || b == NULL || !may_twins_apart(2, (const may_t[]){a, b}, true)) {
        return NULL;
    }
    return (may_holds_bands(a) || may_holds_bands(b) ? may_script_compare_bands
                                                     : may_compare)(a, relation, b);
}

static inline may_t compare(const may_context_t *context, may_loose_t a, int32_t sign,
                            may_loose_t b)
{
    static const may_relation_t relations[] = {MAY_EQUAL,   MAY_UNEQUAL, MAY_LESS,
                                               MAY_AT_MOST, MAY_GREATER, MAY_AT_LEAST};
    const may_relation_t relation = relations[sign - MAY_TOKEN_EQUAL];
    int order = ((intptr_t)a.value > (intptr_t)b.value) - ((intptr_t)a.value < (intptr_t)b.value);
    if (!may_is_small(a.value) || !may_is_small(b.value)) {
        double reals[2];
        if (!may_loose_read(&reals[0], a) || !may_loose_read(&reals[1], b)) {
            return compare_nodes(may_loose_node(a), relation, may_loose_node(b));
        }
        order = (reals[0] > reals[1]) - (reals[0] < reals[1]);
    }
    return context->truths[(relation & may_facts_of_sign(order)) != 0];
}

static may_t value_of_comparison(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t *truths = scope->context->truths;
    may_loose_t left = may_script_evaluate_loosely(tree->first, scope);
    may_t value = left.value != NULL ? truths[true] : NULL;
    for (const may_tree_t *side = tree->first;
         value != NULL && value != truths[false] && side->next != NULL; side = side->next) {
        const may_loose_t right = may_script_evaluate_loosely(side->next, scope);
        const may_t link =
            right.value != NULL ? compare(scope->context, left, side->next->sign, right) : NULL;
        value = may_script_blame_after(scope, side,
                                       value == truths[true] ? link : may_and(value, link));
        left = right;
    }
    return value;
}

__attribute__((noinline)) static may_t connect_rest(const may_tree_t *operand, may_t value,
                                                    uint32_t tag, may_scope_t *scope)
{
    may_connective_t chain;
    may_connective_init(&chain, tag);
    for (;; value = may_script_evaluate(operand, scope)) {
        if (!may_check_condition(value)) {
            chain.result = may_script_blame(scope, operand->start);
            break;
        }
        may_connective_push(&chain, value);
        if (chain.closed || (operand = operand->next) == NULL) {
            break;
        }
    }
    return may_connective_finish(&chain);
}

/* A chain of `and` ends at the first false operand, and one of `or` at the first true one. */
static may_t value_of_chain(const may_tree_t *tree, may_scope_t *scope)
{
    const bool last = tree->kind == MAY_TREE_OR;
    const may_t *truths = scope->context->truths;
    for (const may_tree_t *operand = tree->first; operand != NULL; operand = operand->next) {
        const may_t value = may_script_evaluate(operand, scope);
        if (value != truths[!last]) {
            return value == truths[last]
                       ? value
                       : connect_rest(operand, value, last ? MAY_TAG_OR : MAY_TAG_AND, scope);
        }
    }
    return truths[!last];
}

static may_t value_of_negation(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t *truths = scope->context->truths;
    const may_t value = may_script_evaluate(tree->first, scope);
    if (!may_check_condition(value)) {
        return may_script_blame(scope, tree->first->start);
    }
    if (!(tree->flags & MAY_TREE_NEGATIVE)) {
        return value;
    }
    return may_is(value, MAY_NODE_TRUTH) ? truths[!value->tag] : may_not(value);
}

static may_t value_of_logic(const may_tree_t *tree, may_scope_t *scope)
{
    if (may_script_defers(tree, scope->context) &&
        tree->flags & (MAY_TREE_COMMANDS | MAY_TREE_USERS)) {
        return may_script_deferred(tree, scope);
    }
    return tree->kind == MAY_TREE_NOT ? value_of_negation(tree, scope)
                                      : value_of_chain(tree, scope);
}

/* An equation with wildcards within its left side is a rule. */
static may_t value_of_equation(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t left = may_script_pass(tree->first, scope);
    if (left == NULL) {
        return NULL;
    }
    const may_t right = (tree->first->flags & MAY_TREE_WILD && tree->first->kind != MAY_TREE_NAME &&
                                 !scope->context->matched
                             ? may_script_defer
                             : may_script_pass)(tree->first->next, scope);
    return may_script_blame_after(scope, tree->first, may_equation(left, right));
}

/* ---- Any tree ---- */

static may_t value_of_call(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t value = may_script_call(tree, scope);
    return value != MAY_STAYS ? value
                              : may_error_set(MAY_ERROR_ARGUMENT, "%.60s gives no value",
                                              may_symbol_name(tree->value));
}

__attribute__((noinline)) static may_t value_of_other(const may_tree_t *tree, may_scope_t *scope)
{
    switch ((may_tree_kind_t)tree->kind) {
    case MAY_TREE_NAME:
        return value_of_name(tree, scope);
    case MAY_TREE_LIST:
        return value_of_list(tree, scope);
    case MAY_TREE_FACTORIAL:
        return may_script_blame_after(
            scope, tree->first, may_factorial(may_whole(may_script_evaluate(tree->first, scope))));
    case MAY_TREE_RANGE:
        return value_of_range(tree, scope);
    case MAY_TREE_NOT:
    case MAY_TREE_AND:
    case MAY_TREE_OR:
        return value_of_logic(tree, scope);
    case MAY_TREE_EQUATION:
        return value_of_equation(tree, scope);
    case MAY_TREE_LAST:
        return last_result(tree, scope);
    default:
        return may_error_set(MAY_ERROR_SYNTAX, "a statement has no value");
    }
}

static inline may_loose_t value_of_branch(const may_tree_t *tree, may_scope_t *scope)
{
    switch (tree->kind) {
    case MAY_TREE_CALL:
        return may_script_is_reserved_call(tree) && may_script_has_few_arguments(tree)
                   ? may_script_apply(tree, scope)
                   : may_loose(value_of_call(tree, scope));
    case MAY_TREE_INDEX:
        return may_loose(value_of_item(tree, scope));
    case MAY_TREE_GROUP:
        return may_script_evaluate_loosely(tree->first, scope);
    case MAY_TREE_SUM:
        return may_script_add(tree, scope);
    case MAY_TREE_PRODUCT:
        return may_script_multiply(tree, scope);
    case MAY_TREE_POWER:
        return may_script_raise(tree, scope);
    case MAY_TREE_COMPARISON:
        return may_loose(value_of_comparison(tree, scope));
    case MAY_TREE_FLOAT:
        return may_loose(value_of_float(tree, scope->context));
    default:
        return may_loose(value_of_other(tree, scope));
    }
}

typedef struct {
    const may_tree_t *tree;
    may_scope_t *scope;
} deeper_t;

static may_t evaluate_deeper(void *data)
{
    const deeper_t *deeper = data;
    return may_script_evaluate(deeper->tree, deeper->scope);
}

/* Whatever a node leaves on the stack beside its value is released. */
may_loose_t may_script_evaluate_branch(const may_tree_t *tree, may_scope_t *scope)
{
    if (MAY_UNLIKELY(may_c_stack_low())) {
        return may_loose(may_on_fresh_stack(evaluate_deeper, &(deeper_t){tree, scope}));
    }
    may_mark_t mark;
    may_mark(mark);
    may_loose_t x = value_of_branch(tree, scope);
    if (MAY_UNLIKELY(x.value == NULL)) {
        x.value = may_keep(mark, may_script_blame(scope, tree->start));
    } else if (may_height(may_current) > mark->height + 1) {
        x.value = may_keep(mark, x.value);
    }
    return x;
}

/* ---- Whole texts ---- */

bool may_script_check_result(may_t value)
{
    if (value == NULL || may_twins_apart(1, &value, true)) {
        return value != NULL;
    }
    bool apart = may_list_p(value) && !may_c_stack_low() && may_forgive();
    for (size_t i = 0; apart && i < value->count; i++) {
        apart = may_script_check_result(value->child[i]);
    }
    return apart;
}

may_context_t may_script_context(may_script_t script, const char *text)
{
    const may_t no = may_boolean(false);
    return (may_context_t){script, text, .truths = {no, no != NULL ? may_boolean(true) : NULL}};
}

static may_t evaluate_part(const may_parser_t *parser, const may_tree_t *tree)
{
    return may_script_evaluate(tree, (may_scope_t *)parser->data);
}

static const char *usage_of(const may_parser_t *parser, may_t name)
{
    return may_script_usage(((const may_scope_t *)parser->data)->context->script, name);
}

const may_meanings_t may_script_meanings = {may_script_resolve, evaluate_part, usage_of};

static may_t parse(const char *text, const char *syntax, may_script_t script)
{
    const may_syntax_t *found = text != NULL ? may_exchange_find(syntax) : NULL;
    if (found == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_context_t context = may_script_context(script, text);
    context.foreign = found->dialect != NULL;
    may_scope_t scope = {.context = &context};
    may_parser_t parser;
    may_parser_init(&parser, text, strlen(text), found->dialect, &may_script_meanings, true);
    parser.data = &scope;
    parser.eager = true;
    const may_tree_t *tree = context.truths[true] != NULL ? may_parse_whole(&parser) : NULL;
    const may_t value = tree != NULL ? may_script_evaluate(tree, &scope) : NULL;
    may_parser_clear(&parser);
    return may_keep(mark, may_script_check_result(value) ? value : NULL);
}

may_t may_parse_str(const char *text)
{
    return parse(text, "may", NULL);
}

may_t may_parse_in(const char *text, const char *syntax)
{
    return parse(text, syntax, NULL);
}

static bool give_meaning(may_script_t script, may_t meaning)
{
    const bool equation = may_is(meaning, MAY_NODE_EQUATION);
    const may_t symbol = equation ? meaning->child[0] : meaning;
    if (!may_symbol_p(symbol)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "a meaning is a symbol, or an equation symbol = value");
    }
    const may_t name = may_assume(symbol, 0);
    if (name != NULL && may_script_find(&script->values, name) != NULL) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s is given two meanings", may_symbol_name(name));
    }
    return name != NULL && may_script_assign(script, name, equation ? meaning->child[1] : symbol);
}

may_t may_parse_with(const char *text, const char *syntax, may_t meanings)
{
    may_script_t script = meanings != NULL ? may_script_new() : NULL;
    if (script == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    script->allows_files = false;
    const bool list = may_list_p(meanings);
    bool given = true;
    for (size_t i = 0; given && i < (list ? meanings->count : 1); i++) {
        given = give_meaning(script, list ? meanings->child[i] : meanings);
    }
    const may_t value = may_keep(mark, given ? parse(text, syntax, script) : NULL);
    may_script_free(script);
    return value;
}
