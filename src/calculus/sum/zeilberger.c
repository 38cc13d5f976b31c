/* Zeilberger's algorithm (1991), for recurrences of the first order. If F(n + 1, k) - r(n) F(n, k)
 * telescopes in k, and F vanishes outside the range, then the sums have the ratio r(n). Where the
 * certificate has a pole at an end they may not, so the first sums are compared with the product.
 */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    COMPARED = 10,
    STEEPEST = 4 /* of the last bound */
};

/* Whether the ratio of the terms has a zero at the last index, and a pole before the first. */
static bool is_natural(const may_hyper_t *term, const may_range_t *range)
{
    bool ends[] = {false, false};
    for (size_t i = 0; i < term->upper->count; i++) {
        ends[0] |= may_expand(may_add(term->upper->child[i], range->last)) == MAY_ZERO;
    }
    for (size_t i = 0; i < term->lower->count; i++) {
        ends[1] |= may_expand(may_add(term->lower->child[i], range->first)) == MAY_ONE;
    }
    return ends[0] && ends[1];
}

static may_t ratio_of_sums(const may_hyper_t *term, may_t k, may_t n)
{
    const may_t whole = may_mul(term->factor, term->core);
    const may_t step =
        may_normal(may_sum_aligned_gammas(may_div(may_sum_shifted(whole, n, MAY_ONE), whole)));
    const may_t weight = may_fresh_symbol(k, 0, may_list(2, (const may_t[]){whole, n}));
    if (!may_query_is_rational_in(step, k) || !may_query_is_rational_in(step, n)) {
        return MAY_STAYS;
    }
    may_hyper_t both = *term;
    both.factor = may_normal(may_mul(term->factor, may_sub(step, weight)));
    return both.factor != NULL ? may_sum_telescoping_weight(&both, k, weight) : NULL;
}

may_t may_sum_zeilberger(const may_hyper_t *term, const may_range_t *range)
{
    const may_t symbols = may_indets(range->last);
    may_line_t line;
    int64_t slope = 0;
    if (may_nops(symbols) != 1 || !may_is_small(range->first) || !is_natural(term, range) ||
        !may_query_is_line(&line, range->last, symbols->child[0]) || !may_is_small(line.offset) ||
        !may_sum_is_short_integer(&slope, line.slope, STEEPEST) || slope < 0) {
        return may_tried(NULL);
    }
    const may_t n = symbols->child[0];
    const may_t ratio = may_tried(ratio_of_sums(term, range->k, n));
    if (!may_found(ratio)) {
        return ratio;
    }
    const may_t whole = may_mul(term->factor, term->core);
    const may_t lowest = may_ceil(may_div(may_sub(range->first, line.offset), line.slope));
    const may_t m = may_fresh_symbol(range->k, 0, may_list(2, (const may_t[]){whole, n}));
    const may_t sign = MAY_SMALL(may_query_seems_negative(may_expand(may_numer(ratio))) ? -1 : 1);
    may_t sum = may_mul(
        may_pow(sign, may_sub(n, lowest)),
        may_product(may_replace(may_mul(sign, ratio), n, m), m, lowest, may_sub(n, MAY_ONE)));
    for (int64_t i = 0; sum != NULL && i < COMPARED; i++) {
        const may_t point = may_add(lowest, MAY_SMALL(i));
        const may_t own = may_sum(may_query_value_at(whole, n, point), range->k, range->first,
                                  may_query_value_at(range->last, n, point));
        sum = i == 0 ? may_mul(own, sum) : sum;
        sum = sum != NULL && !may_holds_binder(sum) &&
                      may_test_zero(may_sub(may_query_value_at(sum, n, point), own)) == MAY_YES
                  ? sum
                  : NULL;
    }
    return sum != NULL ? may_sum_but_for_poles(sum, ratio, range) : may_tried(NULL);
}
