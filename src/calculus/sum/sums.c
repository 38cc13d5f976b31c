/* may_sum and may_product: which ranges are gone through, and which get a closed form. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"
#include "numeric/certified/exactly.h"

enum {
    LONG_RANGE = 4096 /* from which a closed form is tried first, if the value is a number */
};

static may_t term_at(may_t index, void *data)
{
    const may_t *parts = data;
    return may_replace(parts[0], parts[1], index);
}

static may_t enumerate(may_t term, may_t k, may_t first, may_t last, bool multiply)
{
    may_t parts[] = {term, k};
    return may_fold_range(first, last, may_threshold(64, 1), multiply, term_at, parts);
}

static may_t one_way(may_t term, const may_range_t *range, bool multiply)
{
    return term == NULL || range->first == NULL || range->last == NULL ? NULL
           : multiply ? may_sum_find_product(term, range)
                      : may_sum_find(term, range);
}

/* A range from -inf is turned round, and one of all integers has two halves. */
static may_t either_way(may_t term, const may_range_t *range, bool multiply)
{
    if (may_infinite_sign(range->first) == 0) {
        return one_way(term, range, multiply);
    }
    const may_t k = range->k;
    const bool both = may_sum_is_endless(range);
    const may_range_t mirrored = {k, both ? MAY_ONE : may_neg(range->last), may_inf()};
    const may_t below = one_way(may_replace(term, k, may_neg(k)), &mirrored, multiply);
    if (!both || !may_found(below)) {
        return below;
    }
    const may_t above = one_way(term, &(may_range_t){k, MAY_ZERO, range->last}, multiply);
    if (!may_found(above) || multiply) {
        return may_found(above) ? may_tried(may_mul(below, above)) : above;
    }
    return may_infinite_sign(below) * may_infinite_sign(above) < 0
               ? may_sum_diverges()
               : may_calculus_add_found(below, above);
}

typedef struct {
    may_rewrite_t rewrite;
    may_t n;
} joining_t;

/* A bound n is an integer, so a^n b^n is (a b)^n. */
static may_t visit_powers(may_walk_t *walk, may_t x)
{
    joining_t *joining = (joining_t *)walk;
    if (!may_is(x, MAY_NODE_MONOMIAL)) {
        return may_is_sum(x) || may_is(x, MAY_NODE_SCALED) ? may_rebuild(&joining->rewrite, x) : x;
    }
    may_t common = MAY_ONE;
    may_t rest = MAY_ONE;
    for (size_t i = 0; i < x->count; i += 2) {
        const may_t base = x->child[i];
        may_line_t line = {MAY_ZERO, x->child[i + 1]};
        may_line_t own;
        if (base != MAY_ZERO && may_query_is_line(&own, line.offset, joining->n) &&
            may_is_small(own.slope)) {
            line = own;
        }
        common = may_mul(common, may_pow(base, line.slope));
        rest = may_mul(rest, may_pow(base, line.offset));
    }
    return may_query_shorter_form(x, may_query_swell(common) <= MAY_MOST_SWELL
                                         ? may_mul(rest, may_pow(may_normal(common), joining->n))
                                         : x);
}

static may_t tidied(may_t value, const may_range_t *range)
{
    if (!may_found(value) || may_is_number(value) || may_query_swell(value) > MAY_MOST_SWELL) {
        return value;
    }
    if (may_infinite_sign(range->first) == 0 && !may_sum_is_endless(range)) {
        may_line_t line;
        const may_t symbols = may_indets(range->last);
        if (may_nops(symbols) != 1 || !may_query_is_line(&line, range->last, symbols->child[0]) ||
            line.slope != MAY_ONE || !may_integer_p(line.offset)) {
            return value;
        }
        joining_t joining = {.n = symbols->child[0]};
        may_rewrite_init(&joining.rewrite, visit_powers, joining.n->symbols, 0);
        return may_walk_once(&joining.rewrite.walk, value);
    }
    value = may_sum_reduce_polygammas(value);
    if (may_found(value) && may_symbols(value) == 0 &&
        !may_has(value, MAY_FLAG_REAL | MAY_FLAG_INFINITE)) {
        value = may_query_shorter_form(may_query_shorter_form(value, may_normal(value)),
                                       may_expand(may_rectform(value)));
    }
    return value;
}

/* The methods get an index that has no assumptions, and that the bounds do not hold. */
static may_t find_exactly(may_t arguments, may_t multiply)
{
    const may_t *x = arguments->child;
    const may_t k = may_fresh_symbol(x[1], 0, arguments);
    const may_range_t range = {k, x[2], x[3]};
    may_t value = may_binder_depth(x[0], x[1]) > 0 || may_calculus_meets_infinity(x[0], x[1])
                      ? MAY_STAYS
                      : may_replace(x[0], x[1], k);
    value = may_found(value) ? either_way(value, &range, multiply == MAY_ONE) : value;
    value = tidied(value, &range);
    return value == MAY_STAYS ? may_list(0, NULL) : value;
}

static may_t closed_form(const may_t arguments[4], bool multiply)
{
    const may_t list = may_list(4, arguments);
    if (list == NULL) {
        return NULL;
    }
    const may_error_t earlier = may_error_aside();
    const may_t value = may_run_exactly(find_exactly, list, MAY_SMALL(multiply), true);
    return may_error_back(&earlier, may_list_p(value) ? MAY_STAYS : value);
}

static bool check_bound(may_t bound)
{
    return may_check_operand(bound) &&
           (may_integer_p(bound) || may_infinite_sign(bound) != 0 ||
            (!may_has(bound, MAY_FLAG_INFINITE | MAY_FLAG_INEXACT) &&
             may_test(bound, MAY_IS_INTEGER) != MAY_NO) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT,
                     "the bounds of a sum or product are integers, or infinite"));
}

static may_t over_integers(const may_t x[4], may_t length, bool multiply)
{
    if (!multiply && may_number_compare(length, MAY_SMALL(LONG_RANGE)) > 0 &&
        !may_has(x[0], MAY_FLAG_INEXACT) && may_query_is_rational_in(x[0], x[1]) &&
        may_nops(may_indets(x[0])) == 1 && may_query_swell(x[0]) <= MAY_MOST_SWELL &&
        (may_query_is_polynomial_in(x[0], x[1]) || may_is_product(x[0]))) {
        const may_t value = may_tried(closed_form(x, false));
        if (value == NULL || (value != MAY_STAYS && may_is_number(value))) {
            return value;
        }
    }
    return enumerate(x[0], x[1], x[2], x[3], multiply);
}

static may_t over_range(const may_t x[4], bool multiply)
{
    if (!may_check_operand(x[0]) || !may_check_symbol(x[1], "the index of a sum or product") ||
        !check_bound(x[2]) || !check_bound(x[3])) {
        return NULL;
    }
    const bool finite = may_infinite_sign(x[2]) == 0 && may_infinite_sign(x[3]) == 0;
    const may_t length =
        finite ? may_expand_exactly(may_add(may_sub(x[3], x[2]), MAY_ONE)) : may_inf();
    if (length == NULL || may_infinite_sign(x[2]) > 0 || may_infinite_sign(x[3]) < 0 ||
        may_proved(length, MAY_IS_NONPOSITIVE)) {
        return length == NULL ? NULL : multiply ? MAY_ONE : MAY_ZERO;
    }
    if (finite && !may_occurs(x[1], x[0])) {
        return multiply                ? may_pow(x[0], length)
               : may_is_number(length) ? may_scale_terms(length, x[0])
                                       : may_mul(length, x[0]);
    }
    if (may_is_enumerable(x[2], x[3])) {
        return over_integers(x, length, multiply);
    }
    const bool counted = may_integer_p(length) && may_is_enumerable(MAY_ONE, length);
    if (!counted || may_number_compare(length, MAY_SMALL(MAY_LONGEST_SHIFT)) > 0) {
        const may_t value = closed_form(x, multiply);
        return value != MAY_STAYS
                   ? value
                   : may_binder(multiply ? MAY_BINDER_PRODUCT : MAY_BINDER_SUM, 4, x);
    }
    const may_t j = may_fresh_symbol(x[1], 0, may_list(4, x));
    return enumerate(may_replace(x[0], x[1], may_add(x[2], j)), j, MAY_ZERO,
                     may_sub(length, MAY_ONE), multiply);
}

/* The data are the index and the bounds. */
static may_t sum_of_item(may_t term, void *data)
{
    const may_t *range = data;
    return may_has_items(term)
               ? may_map_items(term, sum_of_item, data)
               : over_range((const may_t[]){term, range[0], range[1], range[2]}, false);
}

may_t may_sum(may_t term, may_t symbol, may_t first, may_t last)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, sum_of_item(term, (may_t[]){symbol, first, last}));
}

may_t may_product(may_t factor, may_t symbol, may_t first, may_t last)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, over_range((const may_t[]){factor, symbol, first, last}, true));
}
