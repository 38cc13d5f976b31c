/* Sums up to floor(n/2) and the like, for an integer n. Where the terms vanish beyond such a bound,
 * the range is made longer. Or else each remainder of n has a sum of its own. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    MOST_REMAINDERS = 4
};

/* The bound is floor(above/below), for integers. */
typedef struct {
    may_t above;
    may_t below;
    may_t n;
} quotient_t;

static bool read_quotient(quotient_t *quotient, may_t bound)
{
    const may_t shift = may_rational_constant_term(bound);
    const may_t call = may_sub(bound, shift);
    const may_t symbols = may_indets(call);
    may_line_t line;
    if (may_nops(symbols) != 1 || !may_integer_p(shift) ||
        !may_proved(symbols->child[0], MAY_IS_INTEGER) ||
        !(may_is_call_of(call, MAY_FUNCTION_FLOOR) || may_is_call_of(call, MAY_FUNCTION_CEIL)) ||
        !may_query_is_line(&line, call->child[0], symbols->child[0]) ||
        !may_rational_p(line.slope) || !may_rational_p(line.offset)) {
        return false;
    }
    const may_t q = may_lcm(may_denominator(line.slope), may_denominator(line.offset));
    const may_t rise = call->tag == MAY_FUNCTION_CEIL ? may_sub(q, MAY_ONE) : MAY_ZERO;
    const may_t above = may_expand(may_add(may_mul(q, may_add(call->child[0], shift)), rise));
    *quotient = (quotient_t){above, q, symbols->child[0]};
    return above != NULL;
}

static may_t sum_between(may_t term, may_t k, may_t first, may_t last)
{
    const may_t sum = may_tried(may_sum(term, k, first, last));
    return may_found(sum) && may_holds_binder(sum) ? MAY_STAYS : sum;
}

static bool is_shown_in(may_t context, may_t x, uint32_t properties)
{
    return (may_query_signs(x, properties & MAY_ANY_SIGN, MAY_BY_ALL_MEANS, context) &
            properties) == 0;
}

/* Whether a binomial among the factors is 0 from the bound on, up to its numerator. */
static bool vanishes_beyond(may_t term, may_t k, const quotient_t *bound)
{
    const may_t j =
        may_fresh_symbol(k, MAY_IS_INTEGER, may_list(2, (const may_t[]){term, bound->n}));
    const may_t beyond =
        may_and(may_relation(may_add(bound->above, MAY_ONE), MAY_AT_MOST, may_mul(bound->below, j)),
                may_relation(j, MAY_AT_MOST, bound->above));
    for (may_factor_t p = {.of = may_replace(term, k, j)}; may_query_next_factor(&p);) {
        if (may_is_call_of(p.base, MAY_FUNCTION_BINOMIAL) &&
            may_proved(p.exponent, MAY_IS_POSITIVE) &&
            may_proved(p.base->child[0], MAY_IS_INTEGER) &&
            may_proved(p.base->child[1], MAY_IS_INTEGER) &&
            is_shown_in(beyond, p.base->child[0], MAY_IS_NONNEGATIVE) &&
            is_shown_in(beyond, may_sub(p.base->child[1], p.base->child[0]), MAY_IS_POSITIVE)) {
            return true;
        }
    }
    return false;
}

/* Binomials of integers, polynomials, and powers with a natural or a linear exponent and a base
 * that is not known to be 0. */
static bool is_finite_throughout(may_t term, may_t k)
{
    bool finite = true;
    for (may_factor_t p = {.of = term}; finite && may_query_next_factor(&p);) {
        finite = !may_occurs(k, p.base)
                     ? !may_occurs(k, p.exponent) || may_query_is_nonzero(p.base)
                     : may_proved(p.exponent, MAY_IS_INTEGER | MAY_IS_POSITIVE) &&
                           (may_is_call_of(p.base, MAY_FUNCTION_BINOMIAL) ||
                            may_query_is_polynomial_in(p.base, k));
    }
    return finite;
}

/* With n = below * m + remainder. */
static may_t at_remainder(may_t term, const may_range_t *range, const quotient_t *bound,
                          may_t remainder)
{
    const may_t n = bound->n;
    const may_t m = may_fresh_symbol(n, MAY_IS_INTEGER,
                                     may_list(4, (const may_t[]){term, n, range->k, range->first}));
    const may_t own = may_add(may_mul(bound->below, m), remainder);
    const may_t quotient = may_expand(may_div(may_replace(bound->above, n, own), bound->below));
    const may_t offset = may_rational_constant_term(quotient);
    const may_t last = may_add(may_sub(quotient, offset), may_floor(offset));
    const may_t sum =
        sum_between(may_replace(term, n, own), range->k, may_replace(range->first, n, own), last);
    const may_t back = may_expand(may_div(may_sub(n, remainder), bound->below));
    return may_found(sum) ? may_replace(sum, m, back) : sum;
}

static may_t by_remainders(may_t term, const may_range_t *range, const quotient_t *bound)
{
    int64_t count = 0;
    if (!may_sum_is_short_integer(&count, bound->below, MOST_REMAINDERS)) {
        return MAY_STAYS;
    }
    may_t sum = at_remainder(term, range, bound, MAY_SMALL(count - 1));
    for (int64_t r = count - 2; may_found(sum) && r >= 0; r--) {
        const may_t own = at_remainder(term, range, bound, MAY_SMALL(r));
        const may_t here = may_relation(may_mod(bound->n, bound->below), MAY_EQUAL, MAY_SMALL(r));
        if (!may_found(own)) {
            return own;
        }
        sum = may_piecewise(3, (const may_t[]){here, own, sum});
    }
    return sum;
}

may_t may_sum_to_floor(may_t term, const may_range_t *range)
{
    quotient_t bound;
    if (may_has(range->first, MAY_FLAG_INFINITE) || may_sum_is_endless(range) ||
        !read_quotient(&bound, range->last)) {
        return may_tried(NULL);
    }
    const bool natural = may_query_shown(range->first, MAY_IS_NONNEGATIVE) &&
                         is_finite_throughout(term, range->k) &&
                         vanishes_beyond(term, range->k, &bound);
    const may_t sum = natural ? sum_between(term, range->k, range->first, bound.above) : MAY_STAYS;
    return sum != MAY_STAYS ? sum : may_tried(by_remainders(term, range, &bound));
}
