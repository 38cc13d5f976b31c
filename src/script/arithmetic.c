/* The values of sums, products and powers. Numbers take short paths, which round as the
 * constructors would; small integers and doubles make no node. */
#include "basic/basic.h"
#include "expr/form/series_node.h"
#include "linalg/matrix.h"
#include "script/ranks.h"
#include "script/rules.h"

static may_t small_or_stays(int64_t value)
{
    return value >= -MAY_SMALL_LIMIT && value < MAY_SMALL_LIMIT ? MAY_SMALL(value) : MAY_STAYS;
}

/* An exact zero absorbs a float. */
MAY_SPECIALISED bool step_on_doubles(may_loose_t *total, bool adds, int32_t sign, may_loose_t x)
{
    double a = 0;
    double b = 0;
    if (!may_loose_read(&a, *total) || !may_loose_read(&b, x) ||
        (!adds && (total->value == MAY_ZERO || x.value == MAY_ZERO))) {
        return false;
    }
    const may_float_operation_t scaling = sign == '/' ? MAY_FLOAT_DIV : MAY_FLOAT_MUL;
    if (!may_double_operate(&a, adds ? MAY_FLOAT_ADD : scaling, a, sign == '-' ? -b : b)) {
        return false;
    }
    *total = (may_loose_t){MAY_STAYS, a};
    return true;
}

static may_t step_on_numbers(may_t total, int32_t sign, may_t x)
{
    switch (sign) {
    case '-':
        return may_number_sub(total, x);
    case '*':
        return may_number_mul(total, x);
    case '/':
        return may_number_div(total, x);
    default:
        return may_number_add(total, x);
    }
}

/* One step of a chain, if the operand is a number; the total is NULL after an error. The
 * constructors group a long chain in halves. */
MAY_SPECIALISED bool step(may_loose_t *total, const may_tree_t *chain, bool adds, int32_t sign,
                          may_loose_t x)
{
    if (chain->count >= MAY_FOLD_IN_ORDER || x.value == NULL) {
        return false;
    }
    if (!(may_is_small(x.value) && may_is_small(total->value)) &&
        step_on_doubles(total, adds, sign, x)) {
        return true;
    }
    if (x.value != MAY_STAYS && !may_is_number(x.value)) {
        return false;
    }
    *total = may_loose(step_on_numbers(may_loose_node(*total), sign, may_loose_node(x)));
    return true;
}

static may_loose_t failure_after(const may_scope_t *scope, const may_tree_t *before)
{
    return may_loose(before != NULL ? may_script_blame_operator(scope, before) : NULL);
}

/* Where libmay multiplies matrices, other systems go item by item, or repeat or join lists. */
static inline bool check_items(may_t operand, const may_scope_t *scope)
{
    return !may_has_items(operand) || !scope->context->foreign || scope->context->text == NULL ||
           MAY_FAIL(MAY_ERROR_ARGUMENT, "systems differ in arithmetic on lists, matrices and "
                                        "equations; write it in libmay's syntax");
}

/* ---- Sums ---- */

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

/* Of a sum that is about to be expanded: the expansion, where that costs less than the sum. */
static may_t add_expanded(may_pairs_t terms)
{
    may_t swapped[2 * MAY_MOST_COMBINED];
    for (size_t i = 0; i < 2 * terms.count; i++) {
        swapped[i] = terms.items[i ^ 1];
    }
    const may_t sum = may_expand_combination((may_pairs_t){swapped, terms.count});
    return sum != MAY_STAYS ? sum : add_terms(terms);
}

/* From the term that has this value on. Those before it, of which there may be none, add up to
 * `total`. */
__attribute__((noinline)) static may_t add_rest(const may_tree_t *term, may_t value, may_t total,
                                                const may_tree_t *before, may_scope_t *scope,
                                                may_t (*add)(may_pairs_t))
{
    may_vector_t terms;
    may_vector_init(&terms);
    bool read = before == NULL || may_vector_push_pair(&terms, MAY_ONE, total);
    for (; read; value = may_script_evaluate(term, scope)) {
        read = may_vector_push_pair(&terms, term->sign == '-' ? MAY_MINUS_ONE : MAY_ONE, value);
        read = read && check_items(value, scope);
        add = read && may_has_items(value) ? add_items : add;
        if (!read || term->next == NULL) {
            break;
        }
        before = term;
        term = term->next;
    }
    may_t sum = read ? MAY_STAYS : NULL;
    if (MAY_UNLIKELY(read && may_banded_any() && may_script_any_bands(terms.count, terms.items))) {
        sum = may_script_add_bands(&terms, add != add_expanded);
    }
    sum = sum == MAY_STAYS ? add(may_pairs_in(&terms)) : sum;
    may_vector_clear(&terms);
    return before != NULL ? may_script_blame_after(scope, before, sum) : sum;
}

may_t may_script_evaluate_to_expand(const may_tree_t *tree, may_scope_t *scope)
{
    if (tree->kind != MAY_TREE_SUM || tree->count > MAY_MOST_COMBINED) {
        const may_t rewritten = may_script_rewrite_to_expand(tree, scope);
        return rewritten != MAY_STAYS ? rewritten : may_script_evaluate(tree, scope);
    }
    const may_t first = may_script_evaluate(tree->first, scope);
    return add_rest(tree->first, first, MAY_ZERO, NULL, scope, add_expanded);
}

may_loose_t may_script_add(const may_tree_t *tree, may_scope_t *scope)
{
    may_loose_t total = {MAY_ZERO, 0};
    const may_tree_t *before = NULL;
    for (const may_tree_t *term = tree->first; term != NULL; before = term, term = term->next) {
        const may_loose_t x = may_script_evaluate_loosely(term, scope);
        if (may_is_small(x.value) && may_is_small(total.value)) {
            const int64_t change = may_small_value(x.value);
            const may_t next = small_or_stays(may_small_value(total.value) +
                                              (term->sign == '-' ? -change : change));
            if (next != MAY_STAYS) {
                total.value = next;
                continue;
            }
        }
        if (!step(&total, tree, true, term->sign, x)) {
            return may_loose(
                add_rest(term, may_loose_node(x), may_loose_node(total), before, scope, add_terms));
        }
        if (total.value == NULL) {
            return failure_after(scope, before);
        }
    }
    return total;
}

/* ---- Products ---- */

/* A symbol to a literal power joins a product with no node of its own. Says whether it is one. */
static bool push_plain_power(may_product_t *product, const may_tree_t *factor, may_scope_t *scope)
{
    const may_tree_t *base = factor->first;
    if (factor->kind != MAY_TREE_POWER || factor->sign != '*' || base->kind != MAY_TREE_NAME ||
        base->next->kind != MAY_TREE_VALUE || !may_is_small(base->next->value) ||
        base->next->value == MAY_ZERO) {
        return false;
    }
    const may_scope_t *local;
    if (may_scope_variable(scope, base->value, &local) != NULL) {
        return false;
    }
    const may_t symbol = may_script_evaluate(base, scope);
    (may_symbol_p(symbol) ? may_product_push_pair : may_product_push_power)(product, symbol,
                                                                            base->next->value);
    return true;
}

/* Lists and equations are multiplied apart from the other factors, in their order; and so are
 * banded sums. */
__attribute__((noinline)) static may_t multiply_rest(const may_tree_t *tree,
                                                     const may_tree_t *factor, may_t value,
                                                     may_t total, const may_tree_t *before,
                                                     may_scope_t *scope)
{
    may_product_t product;
    may_product_init(&product);
    may_product_push(&product, total);
    may_t items = MAY_ONE;
    may_t bands = MAY_ONE;
    for (;; value = may_script_evaluate(factor, scope)) {
        value = check_items(value, scope) ? value : NULL;
        if (MAY_UNLIKELY(may_holds_bands(value)) &&
            !(may_is_banded(value) && factor->sign == '*')) {
            value = may_whole(value);
        }
        if (may_is_banded(value)) {
            bands = may_script_operate_on_bands('*', bands, value);
            product.failed |= bands == NULL;
        } else if (value != NULL && may_has_items(value)) {
            items = items == MAY_ONE && factor->sign == '*'
                        ? value
                        : may_matrix_operate(factor->sign, items, value);
            product.failed |= items == NULL;
        } else {
            (factor->sign == '/' ? may_product_push_divisor : may_product_push)(&product, value);
        }
        while (!product.failed && factor->next != NULL &&
               push_plain_power(&product, factor->next, scope)) {
            before = factor;
            factor = factor->next;
        }
        if (product.failed || factor->next == NULL) {
            break;
        }
        before = factor;
        factor = factor->next;
    }
    may_product_push(&product, tree->flags & MAY_TREE_NEGATIVE ? MAY_MINUS_ONE : MAY_ONE);
    value = may_product_finish(&product);
    if (MAY_UNLIKELY(bands != MAY_ONE)) {
        value = may_banded_settle(may_script_operate_on_bands('*', value, bands), false);
    }
    value = items != MAY_ONE && value != NULL ? may_matrix_operate('*', may_whole(value), items)
                                              : value;
    return before != NULL ? may_script_blame_after(scope, before, value) : value;
}

static inline may_t small_product(int64_t a, int32_t sign, int64_t b)
{
    int64_t product = 0;
    if (sign == '/') {
        return b != 0 && a % b == 0 ? small_or_stays(a / b) : MAY_STAYS;
    }
    return __builtin_mul_overflow(a, b, &product) ? MAY_STAYS : small_or_stays(product);
}

may_loose_t may_script_multiply(const may_tree_t *tree, may_scope_t *scope)
{
    may_loose_t total = {MAY_ONE, 0};
    const may_tree_t *before = NULL;
    for (const may_tree_t *factor = tree->first; factor != NULL;
         before = factor, factor = factor->next) {
        const may_loose_t x = may_script_evaluate_loosely(factor, scope);
        if (may_is_small(x.value) && may_is_small(total.value)) {
            const may_t next =
                small_product(may_small_value(total.value), factor->sign, may_small_value(x.value));
            if (next != MAY_STAYS) {
                total.value = next;
                continue;
            }
        }
        if (!step(&total, tree, false, factor->sign, x)) {
            return may_loose(multiply_rest(tree, factor, may_loose_node(x), may_loose_node(total),
                                           before, scope));
        }
        if (total.value == NULL) {
            return failure_after(scope, before);
        }
    }
    if (!(tree->flags & MAY_TREE_NEGATIVE)) {
        return total;
    }
    return total.value == MAY_STAYS ? (may_loose_t){MAY_STAYS, -total.real}
                                    : may_loose(may_number_neg(total.value));
}

/* ---- Powers ---- */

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

may_loose_t may_script_raise(const may_tree_t *tree, may_scope_t *scope)
{
    may_loose_t x = may_script_evaluate_loosely(tree->first, scope);
    const may_t exponent = x.value != NULL ? may_script_evaluate(tree->first->next, scope) : NULL;
    const may_t power = exponent != NULL ? small_power(x.value, exponent) : NULL;
    if (power != MAY_STAYS) {
        return may_loose(power);
    }
    double real = 0;
    if (!may_is_small(x.value) && may_loose_read(&real, x) &&
        may_double_power(&real, real, exponent)) {
        return (may_loose_t){MAY_STAYS, real};
    }
    const may_t base = may_loose_node(x);
    if (!check_items(base, scope)) {
        return may_loose(NULL);
    }
    may_t value;
    if (may_has_items(base) || may_has_items(exponent)) {
        value = may_matrix_operate('^', may_whole(base), may_whole(exponent));
    } else if (MAY_UNLIKELY(may_is_banded(base) || may_is_banded(exponent))) {
        value = may_script_operate_on_bands('^', base, exponent);
    } else {
        value = may_pow(base, exponent);
    }
    return may_loose(may_script_blame_after(scope, tree->first, value));
}
