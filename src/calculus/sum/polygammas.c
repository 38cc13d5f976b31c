/* The polygammas of an infinite sum, reduced by the reflection formula and by Gauss's digamma
 * theorem. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    MOST_POLYGAMMAS = 64,
    HIGHEST_ORDER = 32
};

/* polygamma(order, x + shift) - polygamma(order, x). */
static may_t steps(int64_t order, may_t x, int64_t shift)
{
    const may_t t = may_fresh_symbol(may_set_str("t"), 0, x);
    const may_t weight =
        may_mul(MAY_SMALL(order % 2 == 0 ? 1 : -1), may_factorial(MAY_SMALL(order)));
    return may_sum_terms_from(may_mul(weight, may_pow_si(t, -order - 1)), t, x, shift);
}

/* The call, written with its partner, whose argument makes an integer with its own; or MAY_STAYS.
 */
static may_t reflected(may_t call, may_t partner)
{
    const may_t x = partner->child[1];
    int64_t order = 0;
    int64_t total = 0;
    if (call->child[0] != partner->child[0] ||
        !may_sum_is_short_integer(&order, call->child[0], HIGHEST_ORDER) ||
        !may_sum_is_short_integer(&total, may_add(call->child[1], x), MAY_LONGEST_SHIFT)) {
        return MAY_STAYS;
    }
    const may_t t = may_fresh_symbol(may_set_str("t"), 0, x);
    const may_t trig =
        may_diff_n(may_mul(may_pi(), may_cot(may_mul(may_pi(), t))), t, (size_t)order);
    const may_t mirrored = may_add(partner, may_expand(may_replace(trig, t, x)));
    return may_tried(may_add(order % 2 == 0 ? mirrored : may_neg(mirrored),
                             steps(order, may_sub(MAY_ONE, x), total - 1)));
}

/* At the fractions whose sines are square roots; or MAY_STAYS. */
static may_t by_gauss(may_t call)
{
    const may_t x = call->child[1];
    int64_t whole = 0;
    if (call->child[0] != MAY_ZERO || !may_rational_p(x) ||
        !may_sum_is_short_integer(&whole, may_floor(x), MAY_LONGEST_SHIFT)) {
        return MAY_STAYS;
    }
    const may_t q = may_denominator(x);
    if (q != MAY_SMALL(3) && q != MAY_SMALL(4) && q != MAY_SMALL(6)) {
        return MAY_STAYS;
    }
    const may_t fraction = may_sub(x, MAY_SMALL(whole));
    const may_t angle = may_mul(may_pi(), fraction);
    may_t value = may_sub(may_polygamma(MAY_ZERO, MAY_ONE), may_log(may_mul(MAY_TWO, q)));
    value = may_sub(value, may_div(may_mul(may_pi(), may_cot(angle)), MAY_TWO));
    for (int64_t n = 1; 2 * n < may_small_value(q); n++) {
        const may_t sine = may_sin(may_div(may_mul(may_pi(), MAY_SMALL(n)), q));
        const may_t weight = may_mul(MAY_TWO, may_cos(may_mul(MAY_SMALL(2 * n), angle)));
        value = may_add(value, may_mul(weight, may_log(sine)));
    }
    return may_add(may_eexpand(value), steps(0, fraction, whole));
}

static may_t with_pair_cancelled(may_t x, may_t call, may_t partner)
{
    const may_t image =
        may_occurs(call, x) && may_occurs(partner, x) ? reflected(call, partner) : MAY_STAYS;
    if (!may_found(image)) {
        return image != NULL ? x : NULL;
    }
    const may_t changed = may_replace(x, call, image);
    const may_t rest = may_replace(changed, partner, MAY_ZERO);
    const may_t weight = may_sub(may_replace(changed, partner, MAY_ONE), rest);
    return may_test_zero(weight) == MAY_YES ? may_expand(rest) : changed != NULL ? x : NULL;
}

static bool append_polygammas(may_vector_t *calls, may_t x)
{
    bool going = x != NULL;
    may_iterator_t terms;
    may_iterator_start(terms, x);
    for (may_t number, monomial; going && may_next_term(terms, &number, &monomial);) {
        may_iterator_t factors;
        may_iterator_start(factors, monomial);
        for (may_t base, exponent; going && may_next_factor(factors, &base, &exponent);) {
            going = !may_is_call_of(base, MAY_FUNCTION_POLYGAMMA) ||
                    (exponent == MAY_ONE && may_vector_push(calls, base));
        }
    }
    return going && calls->count <= MOST_POLYGAMMAS;
}

may_t may_sum_reduce_polygammas(may_t x)
{
    if (!may_found(x) || may_query_swell(x) > MAY_MOST_SWELL) {
        return x;
    }
    may_vector_t calls;
    may_vector_init(&calls);
    const may_t expanded = may_expand(x);
    may_t y = expanded;
    const size_t count = append_polygammas(&calls, y) ? calls.count : 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; y != NULL && j < i; j++) {
            y = calls.items[i] != calls.items[j]
                    ? with_pair_cancelled(y, calls.items[i], calls.items[j])
                    : y;
        }
    }
    for (size_t i = 0; y != NULL && i < count; i++) {
        const may_t value = by_gauss(calls.items[i]);
        y = value != MAY_STAYS ? may_expand(may_replace(y, calls.items[i], value)) : y;
    }
    may_vector_clear(&calls);
    return y != expanded ? may_query_shorter_form(y, may_normal(y)) : may_query_shorter_form(x, y);
}
