/* The values of expressions. Small integers take short paths, which make no node. */
#include "script/evaluate.h"

#include <string.h>

#include "exchange/exchange.h"
#include "expr/form/series_node.h"
#include "linalg/matrix.h"
#include "query/query.h"
#include "script/lists.h"
#include "script/names.h"

may_t may_script_blame(const may_scope_t *scope, size_t offset)
{
    if (scope->context->text != NULL && may_error_place().line == 0) {
        may_text_place_error(scope->context->text, offset);
    }
    return NULL;
}

/* The error is placed at the operator after this operand. */
static may_t blamed_after(const may_scope_t *scope, const may_tree_t *operand, may_t value)
{
    if (MAY_LIKELY(value != NULL) || scope->context->text == NULL || may_error_place().line != 0) {
        return value;
    }
    const size_t length = operand->next != NULL ? operand->next->start : operand->end + 1;
    may_token_t token = {.end = operand->end};
    do {
        token = may_text_next_token(scope->context->text, length, token.end);
    } while (token.kind == MAY_TOKEN_NEWLINE);
    return may_script_blame(scope, token.start);
}

static inline may_t evaluate(const may_tree_t *tree, may_scope_t *scope)
{
    if (tree->kind == MAY_TREE_VALUE) {
        return tree->value;
    }
    if (tree->kind == MAY_TREE_NAME) {
        const may_scope_t *local = may_scope_find(scope, tree->value);
        if (local != NULL && may_is_small(local->variable.value)) {
            return local->variable.value;
        }
    }
    return may_script_evaluate(tree, scope);
}

static may_t small_or_stays(int64_t value)
{
    return value >= -MAY_SMALL_LIMIT && value < MAY_SMALL_LIMIT ? MAY_SMALL(value) : MAY_STAYS;
}

/* ---- Leaves ---- */

may_t may_script_pass(const may_tree_t *tree, may_scope_t *scope)
{
    if (tree->kind != MAY_TREE_NAME) {
        return evaluate(tree, scope);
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
        const may_t value = passed && tree->kind == MAY_TREE_NAME ? may_script_pass(tree, scope)
                                                                  : evaluate(tree, scope);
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
    may_t value = items == NULL ? evaluate(tree->first, scope) : MAY_STAYS;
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
    const may_t first = evaluate(tree->first, scope);
    const may_t last = first != NULL ? evaluate(tree->first->next, scope) : NULL;
    return blamed_after(
        scope, tree->first,
        may_script_check_ends(first, last) ? may_script_progression(first, last, MAY_ONE) : NULL);
}

/* ---- Arithmetic ---- */

/* Where libmay multiplies matrices, other systems go item by item, or repeat or join lists. */
static bool check_items(const may_scope_t *scope)
{
    return !scope->context->foreign || scope->context->text == NULL ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "systems differ in arithmetic on lists, matrices and "
                                        "equations; write it in libmay's syntax");
}

/* Multiplying out 1.0*(x - 1) would round the constant term of a series at 1. So a multiple of a
 * sum is added to the series alone. */
static may_t add_to_series(may_t series, may_pairs_t terms)
{
    may_adder_t others;
    may_adder_init(&others);
    for (size_t i = 0; may_is_series(series) && i < 2 * terms.count; i += 2) {
        const may_t term = terms.items[i + 1];
        if (may_is_sum(may_monomial_of(term))) {
            series = may_operate_on_series(MAY_SERIES_ADD, series, may_mul(terms.items[i], term));
        } else if (!may_is_series(term)) {
            may_adder_push(&others, terms.items[i], term);
        }
    }
    may_adder_push(&others, MAY_ONE, series);
    return may_adder_finish(&others);
}

/* Of pairs of a sign and a term, among which is a list or an equation. */
static may_t add_items(may_pairs_t terms)
{
    may_mark_t mark;
    may_mark(mark);
    may_t sum = terms.items[0] == MAY_ONE ? terms.items[1]
                                          : may_matrix_operate('*', MAY_MINUS_ONE, terms.items[1]);
    for (size_t i = 2; sum != NULL && i < 2 * terms.count; i += 2) {
        const may_t term = terms.items[i + 1];
        const bool plus = terms.items[i] == MAY_ONE;
        sum = may_keep(mark, may_has_items(sum) || may_has_items(term)
                                 ? may_matrix_operate(plus ? '+' : '-', sum, term)
                                 : (plus ? may_add : may_sub)(sum, term));
    }
    return sum;
}

static may_t add_terms(may_pairs_t terms)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < 2 * terms.count; i += 2) {
        may_adder_push(&adder, terms.items[i], terms.items[i + 1]);
    }
    const may_t series = adder.series;
    const may_t sum = may_adder_finish(&adder);
    return may_is_series(sum) && may_has(sum, MAY_FLAG_INEXACT) && sum->child[2] != MAY_ZERO
               ? add_to_series(series, terms)
               : sum;
}

/* From the term that has this value on. Those before it, of which there may be none, add up to
 * `total`. */
__attribute__((noinline)) static may_t add_rest(const may_tree_t *term, may_t value, may_t total,
                                                const may_tree_t *before, may_scope_t *scope)
{
    may_vector_t terms;
    may_vector_init(&terms);
    bool items = false;
    bool read = before == NULL || may_vector_push_pair(&terms, MAY_ONE, total);
    for (; read; value = evaluate(term, scope)) {
        read = may_vector_push_pair(&terms, term->sign == '-' ? MAY_MINUS_ONE : MAY_ONE, value);
        items |= read && may_has_items(value);
        if (!read || term->next == NULL) {
            break;
        }
        before = term;
        term = term->next;
    }
    read = read && (!items || check_items(scope));
    const may_t sum = read ? (items ? add_items : add_terms)(may_pairs_in(&terms)) : NULL;
    may_vector_clear(&terms);
    return before != NULL ? blamed_after(scope, before, sum) : sum;
}

static may_t value_of_sum(const may_tree_t *tree, may_scope_t *scope)
{
    may_t total = MAY_ZERO;
    const may_tree_t *before = NULL;
    for (const may_tree_t *term = tree->first; term != NULL; before = term, term = term->next) {
        const may_t value = evaluate(term, scope);
        const int64_t change = term->sign == '-' ? -may_small_value(value) : may_small_value(value);
        const may_t next =
            may_is_small(value) ? small_or_stays(may_small_value(total) + change) : MAY_STAYS;
        if (next == MAY_STAYS) {
            return add_rest(term, value, total, before, scope);
        }
        total = next;
    }
    return total;
}

/* Lists and equations are multiplied apart from the other factors, in their order. */
__attribute__((noinline)) static may_t multiply_rest(const may_tree_t *tree,
                                                     const may_tree_t *factor, may_t value,
                                                     may_t total, const may_tree_t *before,
                                                     may_scope_t *scope)
{
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, total);
    may_t items = MAY_ONE;
    for (;; value = evaluate(factor, scope)) {
        value = may_has_items(value) && !check_items(scope) ? NULL : value;
        if (value != NULL && may_has_items(value)) {
            items = items == MAY_ONE && factor->sign == '*'
                        ? value
                        : may_matrix_operate(factor->sign, items, value);
            product.failed |= items == NULL;
        } else {
            (factor->sign == '/' ? may_product_push_divisor : may_product_push)(&product, value);
        }
        if (product.failed || factor->next == NULL) {
            break;
        }
        before = factor;
        factor = factor->next;
    }
    may_product_push(&product, tree->flags & MAY_TREE_NEGATIVE ? MAY_MINUS_ONE : MAY_ONE);
    value = may_product_finish(&product);
    value = items != MAY_ONE && value != NULL ? may_matrix_operate('*', value, items) : value;
    return before != NULL ? blamed_after(scope, before, value) : value;
}

static may_t small_product(int64_t a, int32_t sign, int64_t b)
{
    int64_t product = 0;
    if (sign == '/') {
        return b != 0 && a % b == 0 ? small_or_stays(a / b) : MAY_STAYS;
    }
    return __builtin_mul_overflow(a, b, &product) ? MAY_STAYS : small_or_stays(product);
}

static may_t value_of_product(const may_tree_t *tree, may_scope_t *scope)
{
    may_t total = MAY_ONE;
    const may_tree_t *before = NULL;
    for (const may_tree_t *factor = tree->first; factor != NULL;
         before = factor, factor = factor->next) {
        const may_t value = evaluate(factor, scope);
        const may_t next = may_is_small(value) ? small_product(may_small_value(total), factor->sign,
                                                               may_small_value(value))
                                               : MAY_STAYS;
        if (next == MAY_STAYS) {
            return multiply_rest(tree, factor, value, total, before, scope);
        }
        total = next;
    }
    if (!(tree->flags & MAY_TREE_NEGATIVE)) {
        return total;
    }
    const may_t negative = small_or_stays(-may_small_value(total));
    return negative != MAY_STAYS ? negative : may_neg(total);
}

static may_t small_power(may_t base, may_t exponent)
{
    if (!may_is_small(base) || !may_is_small(exponent) || (uint64_t)may_small_value(exponent) > 8) {
        return MAY_STAYS;
    }
    may_t power = MAY_ONE;
    for (int64_t i = may_small_value(exponent); i > 0 && power != MAY_STAYS; i--) {
        power = small_product(may_small_value(power), '*', may_small_value(base));
    }
    return power;
}

static may_t value_of_power(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t base = evaluate(tree->first, scope);
    const may_t exponent = base != NULL ? evaluate(tree->first->next, scope) : NULL;
    const may_t power = exponent != NULL ? small_power(base, exponent) : NULL;
    if (power != MAY_STAYS) {
        return power;
    }
    if (may_has_items(base) && !check_items(scope)) {
        return NULL;
    }
    return blamed_after(scope, tree->first,
                        may_has_items(base) ? may_matrix_operate('^', base, exponent)
                                            : may_pow(base, exponent));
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

static may_t compare(const may_context_t *context, may_t a, int32_t sign, may_t b)
{
    static const may_relation_t relations[] = {MAY_EQUAL,   MAY_UNEQUAL, MAY_LESS,
                                               MAY_AT_MOST, MAY_GREATER, MAY_AT_LEAST};
    const may_relation_t relation = relations[sign - MAY_TOKEN_EQUAL];
    if (may_is_small(a) && may_is_small(b)) {
        const int order = ((intptr_t)a > (intptr_t)b) - ((intptr_t)a < (intptr_t)b);
        return context->truths[(relation & may_facts_of_sign(order)) != 0];
    }
    return may_twins_apart(2, (const may_t[]){a, b}, true) ? may_compare(a, relation, b) : NULL;
}

static may_t value_of_comparison(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t *truths = scope->context->truths;
    may_t left = evaluate(tree->first, scope);
    may_t value = left != NULL ? truths[true] : NULL;
    for (const may_tree_t *side = tree->first;
         value != NULL && value != truths[false] && side->next != NULL; side = side->next) {
        const may_t right = evaluate(side->next, scope);
        const may_t link =
            right != NULL ? compare(scope->context, left, side->next->sign, right) : NULL;
        value = blamed_after(scope, side, value == truths[true] ? link : may_and(value, link));
        left = right;
    }
    return value;
}

__attribute__((noinline)) static may_t connect_rest(const may_tree_t *operand, may_t value,
                                                    uint32_t tag, may_scope_t *scope)
{
    may_connective_t chain;
    may_connective_init(&chain, tag);
    for (;; value = evaluate(operand, scope)) {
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
        const may_t value = evaluate(operand, scope);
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
    const may_t value = evaluate(tree->first, scope);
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
    return blamed_after(scope, tree->first, may_equation(left, right));
}

/* ---- Any tree ---- */

static may_t value_of_call(const may_tree_t *tree, may_scope_t *scope)
{
    const may_t value = may_script_call(tree, scope);
    return value != MAY_STAYS ? value
                              : may_error_set(MAY_ERROR_ARGUMENT, "%.60s gives no value",
                                              may_symbol_name(tree->value));
}

static may_t value_of_branch(const may_tree_t *tree, may_scope_t *scope)
{
    switch ((may_tree_kind_t)tree->kind) {
    case MAY_TREE_CALL:
        return value_of_call(tree, scope);
    case MAY_TREE_LIST:
        return value_of_list(tree, scope);
    case MAY_TREE_INDEX:
        return value_of_item(tree, scope);
    case MAY_TREE_GROUP:
        return evaluate(tree->first, scope);
    case MAY_TREE_SUM:
        return value_of_sum(tree, scope);
    case MAY_TREE_PRODUCT:
        return value_of_product(tree, scope);
    case MAY_TREE_POWER:
        return value_of_power(tree, scope);
    case MAY_TREE_FACTORIAL:
        return blamed_after(scope, tree->first, may_factorial(evaluate(tree->first, scope)));
    case MAY_TREE_RANGE:
        return value_of_range(tree, scope);
    case MAY_TREE_COMPARISON:
        return value_of_comparison(tree, scope);
    case MAY_TREE_NOT:
    case MAY_TREE_AND:
    case MAY_TREE_OR:
        return value_of_logic(tree, scope);
    case MAY_TREE_EQUATION:
        return value_of_equation(tree, scope);
    case MAY_TREE_FLOAT:
        return value_of_float(tree, scope->context);
    case MAY_TREE_LAST:
        return last_result(tree, scope);
    default:
        return may_error_set(MAY_ERROR_SYNTAX, "a statement has no value");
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
may_t may_script_evaluate(const may_tree_t *tree, may_scope_t *scope)
{
    if (tree->kind == MAY_TREE_VALUE || tree->kind == MAY_TREE_NAME) {
        return tree->kind == MAY_TREE_VALUE ? tree->value : value_of_name(tree, scope);
    }
    if (MAY_UNLIKELY(may_c_stack_low())) {
        return may_on_fresh_stack(evaluate_deeper, &(deeper_t){tree, scope});
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t value = value_of_branch(tree, scope);
    if (MAY_UNLIKELY(value == NULL)) {
        return may_keep(mark, may_script_blame(scope, tree->start));
    }
    return may_height(may_current) <= mark->height + 1 ? value : may_keep(mark, value);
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

may_t may_parse_str(const char *text)
{
    return may_parse_in(text, "may");
}

may_t may_parse_in(const char *text, const char *syntax)
{
    const may_syntax_t *found = text != NULL ? may_exchange_find(syntax) : NULL;
    if (found == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_context_t context = may_script_context(NULL, text);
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
