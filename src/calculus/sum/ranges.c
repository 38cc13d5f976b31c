/* Ranges with symbolic bounds: where a point lies, and short runs of terms. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

bool may_sum_is_short_integer(int64_t *out, may_t x, int64_t longest)
{
    if (may_kind(x) == MAY_SUM || may_kind(x) == MAY_PRODUCT) {
        x = may_query_swell(x) <= MAY_MOST_SWELL ? may_expand(x) : x;
    }
    if (!may_is_small(x) || may_small_value(x) > longest || may_small_value(x) < -longest) {
        return false;
    }
    *out = may_small_value(x);
    return true;
}

may_t may_sum_monic_in(may_t polynomial, may_t k)
{
    return may_expand(may_div(polynomial, may_coeff(polynomial, k, may_degree(polynomial, k))));
}

bool may_sum_is_shift_of(int64_t *shift, may_t p, may_t q, may_t k, int64_t longest)
{
    const may_t degree = may_degree(p, k);
    if (degree == NULL || degree == MAY_ZERO || degree != may_degree(q, k)) {
        return false;
    }
    const may_t gap = may_coeff(may_sub(p, q), k, may_sub(degree, MAY_ONE));
    return may_sum_is_short_integer(shift, may_normal(may_div(gap, degree)), longest) &&
           (degree == MAY_ONE ||
            may_normal(may_sub(p, may_sum_shifted(q, k, MAY_SMALL(*shift)))) == MAY_ZERO);
}

may_t may_sum_terms_from(may_t term, may_t k, may_t start, int64_t count)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (int64_t i = MAY_MIN(count, 0); i < MAY_MAX(count, 0) && !adder.failed; i++) {
        may_adder_push(&adder, count > 0 ? MAY_ONE : MAY_MINUS_ONE,
                       may_replace(term, k, may_add(start, MAY_SMALL(i))));
    }
    return may_adder_finish(&adder);
}

may_truth_t may_sum_range_meets(const may_range_t *range, may_t point)
{
    const may_t steps = may_expand(may_sub(point, range->first));
    const may_t left =
        may_sum_is_endless(range) ? MAY_ONE : may_expand(may_sub(range->last, point));
    if (!may_proved(steps, MAY_IS_INTEGER | MAY_IS_NONNEGATIVE)) {
        return !may_sum_is_endless(range) && left == MAY_ZERO ? MAY_YES : MAY_NO;
    }
    return steps == MAY_ZERO || may_query_shown(left, MAY_IS_NONNEGATIVE) ? MAY_YES
           : may_query_shown(left, MAY_IS_NEGATIVE)                       ? MAY_NO
                                                                          : MAY_UNKNOWN;
}

/* Either choice is right wherever it has a value. n - k is read as a user means it. */
bool may_sum_lies_after(const may_range_t *range, may_t point)
{
    if (point == NULL || may_sum_is_endless(range) || may_query_shown_less(point, range->first)) {
        return false;
    }
    return may_query_shown_less(range->last, point) ||
           (may_symbols(point) != 0 && !may_looks_negative(point));
}

bool may_sum_is_positive_in(const may_range_t *range, may_t x)
{
    const may_t steps = may_fresh_symbol(range->k, MAY_IS_INTEGER | MAY_IS_NONNEGATIVE,
                                         may_list(2, (const may_t[]){x, range->first}));
    return may_query_shown(may_replace(x, range->k, may_add(range->first, steps)), MAY_IS_POSITIVE);
}

may_t may_sum_but_for_poles(may_t result, may_t formula, const may_range_t *range)
{
    return !may_found(result) || may_proviso_add_poles(range->provisos, formula) ? result : NULL;
}

bool may_sum_provide_root(may_t polynomial, const may_range_t *range)
{
    may_line_t line;
    if (!may_query_is_line(&line, polynomial, range->k)) {
        return polynomial != NULL;
    }
    const may_t root = may_expand(may_neg(may_div(line.offset, line.slope)));
    if (root == NULL || may_symbols(root) == 0 || may_test(root, MAY_IS_INTEGER) == MAY_NO) {
        return root != NULL;
    }
    const may_t context = may_relation(range->first, MAY_AT_MOST, range->last);
    const may_t inside =
        may_tried(may_and(may_problem_relation(range->first, MAY_AT_MOST, root, context),
                          may_problem_relation(root, MAY_AT_MOST, range->last, context)));
    return inside == MAY_STAYS || may_proviso_add(range->provisos, inside);
}

may_t may_sum_diverges(void)
{
    return may_error_set(MAY_ERROR_NO_LIMIT, "the sum diverges");
}
