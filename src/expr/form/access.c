/* The public view of a node: its kind, its operands, and iterators over terms and factors. */
#include "expr/condition/condition.h"
#include "expr/form/banded_node.h"
#include "expr/form/sum.h"
#include "expr/function/function.h"
#include "expr/number/number.h"

_Atomic(const may_banded_hooks_t *) may_banded_hooks;

may_t may_gather(may_t x)
{
    return may_push_root(may_whole(x));
}

may_t may_list(size_t count, const may_t *items)
{
    return may_intern(&(may_sketch_t){MAY_NODE_LIST, .count = count, .children = items});
}

may_t may_equation(may_t left, may_t right)
{
    if (may_kind(left) == MAY_EQUATION || may_kind(right) == MAY_EQUATION) {
        return may_error_set(MAY_ERROR_ARGUMENT, "a side of an equation is no equation");
    }
    const may_t sides[] = {left, right};
    return may_intern(&(may_sketch_t){MAY_NODE_EQUATION, .count = 2, .children = sides});
}

may_t may_text(const char *bytes, size_t length)
{
    const size_t count = length / sizeof(uint64_t) + 1;
    uint64_t *words = may_allocate_zeroed(count, sizeof *words);
    if (words == NULL) {
        return NULL;
    }
    memcpy(words, bytes, length);
    const may_t text = may_intern(&(may_sketch_t){MAY_NODE_TEXT, .words = count, .data = words});
    may_free(words);
    return text;
}

may_t may_set_text(const char *text)
{
    const size_t length = text != NULL ? strlen(text) : 0;
    size_t size = text != NULL;
    for (size_t at = 0; size > 0 && at < length; at += size) {
        uint32_t code = 0;
        size = may_decode_utf8(&code, text + at, length - at);
    }
    return size > 0 ? may_text(text, length)
                    : may_error_set(MAY_ERROR_ARGUMENT, "a text is a string in UTF-8");
}

const char *may_get_text(may_t x)
{
    if (x != NULL && !may_is(x, MAY_NODE_TEXT)) {
        may_error_set(MAY_ERROR_ARGUMENT, "a text in double quotes is needed");
    }
    return may_kind(x) == MAY_TEXT ? (const char *)may_words(x) : NULL;
}

mpfr_prec_t may_get_prec(may_t x)
{
    return may_kind(x) == MAY_FLOAT ? may_precision_of(x) : 0;
}

bool may_refuse_operand(may_t x)
{
    const char *what = may_is_condition(x) ? "a condition" : "an equation";
    what = may_is(x, MAY_NODE_LIST) ? "a list" : what;
    what = may_is(x, MAY_NODE_TEXT) ? "a text" : what;
    what = may_is(x, MAY_NODE_SERIES) ? "a series that is not truncated" : what;
    what = may_is(x, MAY_NODE_BANDED) ? "a sum in bands that is not gathered" : what;
    const char *advice = may_is_condition(x) ? "; if(c, 1, 0) makes a number of it" : "";
    if (may_is_tagged(x, MAY_NODE_RELATION, MAY_UNEQUAL)) {
        advice = "; != is one sign, and an equation on a factorial is n! = a";
    }
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "%s cannot stand where a value is needed%s", what, advice);
}

may_kind_t may_kind(may_t x)
{
    if (x == NULL) {
        return MAY_INVALID;
    }
    switch (may_node_kind(x)) {
    case MAY_NODE_SYMBOL:
        return MAY_SYMBOL;
    case MAY_NODE_MONOMIAL:
        return x->count == 2 ? MAY_POWER : MAY_PRODUCT;
    case MAY_NODE_SCALED:
        return MAY_PRODUCT;
    case MAY_NODE_FUNCTION:
    case MAY_NODE_CALL:
        return MAY_FUNCTION;
    case MAY_NODE_PARTIAL:
    case MAY_NODE_DERIVATIVE:
        return MAY_DERIVATIVE;
    case MAY_NODE_BINDER:
        return MAY_UNEVALUATED;
    case MAY_NODE_PIECEWISE:
        return MAY_PIECEWISE;
    case MAY_NODE_SUM:
    case MAY_NODE_PACKED:
        return MAY_SUM;
    case MAY_NODE_ROOTOF:
        return MAY_ROOTOF;
    case MAY_NODE_CONSTANT:
        return MAY_CONSTANT;
    case MAY_NODE_LIST:
        return MAY_LIST;
    case MAY_NODE_EQUATION:
        return MAY_EQUATION;
    MAY_CASE_CONDITIONS:
        return MAY_CONDITION;
    case MAY_NODE_SERIES:
        return MAY_SERIES;
    case MAY_NODE_BANDED:
        return MAY_BANDED;
    case MAY_NODE_TEXT:
        return MAY_TEXT;
    case MAY_NODE_COMPLEX:
        return MAY_COMPLEX;
    case MAY_NODE_FLOAT:
        return MAY_FLOAT;
    case MAY_NODE_RATIONAL:
        return MAY_RATIONAL;
    case MAY_NODE_INTEGER:
        return MAY_INTEGER;
    }
    return MAY_INVALID;
}

static size_t factor_count(may_t x)
{
    may_t spare[2];
    return (may_coefficient_of(x) != MAY_ONE) + may_factors_of(may_monomial_of(x), spare).count;
}

static void factor_at(may_t pair[2], may_t x, size_t index)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    const size_t leading = may_coefficient_of(x) != MAY_ONE;
    pair[0] = index < leading ? may_coefficient_of(x) : factors.items[2 * (index - leading)];
    pair[1] = index < leading ? MAY_ONE : factors.items[2 * (index - leading) + 1];
}

size_t may_nops(may_t x)
{
    if (x == NULL || may_is_number(x) || may_is(x, MAY_NODE_BANDED)) {
        return 0;
    }
    if (may_is_sum(x)) {
        return may_nterms(x);
    }
    if (may_kind(x) == MAY_PRODUCT) {
        return factor_count(x);
    }
    return may_is(x, MAY_NODE_ROOTOF) ? x->count / 2 - 1
                                      : may_child_count(x) - may_is(x, MAY_NODE_CALL);
}

may_t may_op(may_t x, size_t index)
{
    if (x == NULL || index >= may_nops(x)) {
        return x == NULL ? NULL
                         : may_error_set(MAY_ERROR_ARGUMENT, "there is no operand %zu", index);
    }
    may_mark_t mark;
    may_mark(mark);
    may_t pair[2];
    if (may_is_sum(x)) {
        return may_keep(mark, may_term_at(pair, x, index) ? may_scaled(pair[1], pair[0]) : NULL);
    }
    if (may_kind(x) == MAY_PRODUCT) {
        factor_at(pair, x, index);
        return may_keep(mark, may_power_node(pair[0], pair[1]));
    }
    return may_push_root(
        x->child[may_is(x, MAY_NODE_ROOTOF) ? 2 * index + 3 : index + may_is(x, MAY_NODE_CALL)]);
}

const char *may_get_bare_name(may_t x)
{
    if (may_symbol_p(x) || (x != NULL && may_is(x, MAY_NODE_CALL))) {
        return may_symbol_bare_name(may_symbol_p(x) ? x : x->child[0]);
    }
    return may_get_name(x);
}

const char *may_get_name(may_t x)
{
    static const char *const constants[] = {"pi", "exp(1)", "inf", "EulerGamma"};
    static const char *const binders[] = {"integrate", "integrate", "sum",   "product",
                                          "limit",     "series",    "taylor"};
    switch (may_kind(x)) {
    case MAY_SYMBOL:
        return may_symbol_name(x);
    case MAY_CONSTANT:
        return constants[x->tag];
    case MAY_FUNCTION:
        return may_is(x, MAY_NODE_CALL) ? may_symbol_name(x->child[0])
                                        : may_functions[x->tag]->name;
    case MAY_UNEVALUATED:
        return binders[x->tag];
    case MAY_CONDITION:
        return may_condition_name(x);
    case MAY_PIECEWISE:
        return "piecewise";
    case MAY_INVALID:
        return NULL;
    case MAY_INTEGER:
    case MAY_RATIONAL:
    case MAY_FLOAT:
    case MAY_COMPLEX:
    case MAY_SUM:
    case MAY_PRODUCT:
    case MAY_POWER:
    case MAY_DERIVATIVE:
    case MAY_ROOTOF:
    case MAY_LIST:
    case MAY_EQUATION:
    case MAY_BANDED:
    case MAY_TEXT:
    case MAY_SERIES:
        break;
    }
    may_error_set(MAY_ERROR_ARGUMENT, "only a symbol, a constant or a call has a name");
    return NULL;
}

bool may_zero_p(may_t x)
{
    return x != NULL && may_is_zero(x);
}

bool may_one_p(may_t x)
{
    return x == MAY_ONE || (may_kind(x) == MAY_FLOAT && may_number_compare(x, MAY_ONE) == 0);
}

bool may_number_p(may_t x)
{
    return x != NULL && may_is_number(x);
}

bool may_integer_p(may_t x)
{
    return x != NULL && may_is(x, MAY_NODE_INTEGER);
}

bool may_rational_p(may_t x)
{
    return x != NULL && may_is_rational(x);
}

bool may_symbol_p(may_t x)
{
    return x != NULL && may_is(x, MAY_NODE_SYMBOL);
}

bool may_sum_p(may_t x)
{
    return may_kind(x) == MAY_SUM;
}

bool may_product_p(may_t x)
{
    return may_kind(x) == MAY_PRODUCT;
}

bool may_list_p(may_t x)
{
    return x != NULL && may_is(x, MAY_NODE_LIST);
}

void may_iterator_start(may_iterator_t iterator, may_t x)
{
    iterator->whole = x;
    iterator->index = 0;
}

bool may_next_term(may_iterator_t iterator, may_t *coefficient, may_t *monomial)
{
    may_mark_t mark;
    may_mark(mark);
    may_t pair[2];
    if (iterator->index >= may_nterms(iterator->whole) ||
        !may_term_at(pair, iterator->whole, iterator->index++)) {
        return false;
    }
    *monomial = pair[0];
    *coefficient = pair[1];
    return may_keep_all(mark, 2, pair) == MAY_OK;
}

bool may_next_factor(may_iterator_t iterator, may_t *base, may_t *exponent)
{
    if (iterator->whole == NULL || iterator->index >= factor_count(iterator->whole)) {
        return false;
    }
    may_t pair[2];
    factor_at(pair, iterator->whole, iterator->index++);
    *base = may_push_root(pair[0]);
    *exponent = may_push_root(pair[1]);
    return *base != NULL && *exponent != NULL;
}
