/* Integrals of terms with Dirac's impulse or Heaviside's step at a linear argument. Every other
 * method takes an impulse for a function that is 0 almost everywhere, so none may see one. */
#include "calculus/integral/integral.h"

static bool is_impulse_in(may_t part, void *x)
{
    return may_is_impulse(part) && may_occurs(*(const may_t *)x, part);
}

bool may_integral_has_impulse(may_t f, may_t x)
{
    return may_holds_part_with(f, x, is_impulse_in, &x);
}

static bool is_singular(may_t part)
{
    return may_is_impulse(part) || may_is_call_of(part, MAY_FUNCTION_HEAVISIDE);
}

may_t may_integral_spread_jumps(may_t f)
{
    if (f == NULL || !may_holds_part(f, is_singular)) {
        return f;
    }
    may_t sum = MAY_ZERO;
    for (may_addend_t t = {.of = f}; may_query_next_term(&t);) {
        may_t term = t.value;
        for (may_factor_t p = {.of = t.monomial}; term == t.value && may_query_next_factor(&p);) {
            if (may_sum_p(p.base) && p.exponent == MAY_ONE && may_holds_part(p.base, is_singular)) {
                term = may_integral_spread_jumps(may_times_term(p.base, may_div(t.value, p.base)));
            }
        }
        sum = may_add(sum, term);
    }
    return sum;
}

bool may_integral_find_jump(may_jump_t *jump, may_t term, may_t x)
{
    jump->call = NULL;
    for (may_factor_t p = {.of = term}; may_query_next_factor(&p);) {
        may_line_t line;
        const bool impulse = may_is_impulse(p.base);
        if (!is_singular(p.base) || (jump->call != NULL && !impulse) ||
            !(impulse ? p.exponent == MAY_ONE : may_proved(p.exponent, MAY_IS_POSITIVE)) ||
            !may_query_is_line(&line, p.base->child[0], x)) {
            continue;
        }
        const uint32_t sign = may_query_signs_of(line.slope);
        if (sign == MAY_BE_POSITIVE || sign == MAY_BE_NEGATIVE) {
            const int64_t order = p.base->count > 1 ? may_small_value(p.base->child[1]) : 0;
            const may_t scale = may_mul(may_abs(line.slope), may_pow_si(line.slope, order));
            const may_t rest = may_div(term, may_pow(p.base, p.exponent));
            *jump = (may_jump_t){p.base, impulse ? order : -1, sign == MAY_BE_POSITIVE,
                                 may_expand(may_neg(may_div(line.offset, line.slope))),
                                 impulse ? may_div(rest, scale) : rest};
        }
    }
    return jump->call != NULL && jump->point != NULL && jump->rest != NULL &&
           !may_integral_has_impulse(jump->rest, x);
}

may_t may_integral_sifted(const may_jump_t *jump, may_t f, may_t x, int64_t order)
{
    const may_t slope = may_diff_n(f, x, (unsigned long)order);
    const may_t value = may_tried(
        may_mul(may_pow_si(MAY_MINUS_ONE, order), may_query_value_at(slope, x, jump->point)));
    return may_found(value) && may_integral_has_impulse(slope, x) ? MAY_STAYS : value;
}

/* By Leibniz's rule, g times the n-th impulse is a sum of constants times lower ones. */
static may_t of_impulse(const may_jump_t *jump, may_t x)
{
    const may_t u = may_sub(x, jump->point);
    may_t sum = MAY_ZERO;
    for (int64_t k = 0; may_found(sum) && k <= jump->order; k++) {
        const may_t weight = may_integral_sifted(jump, jump->rest, x, k);
        const may_t lower = k == jump->order
                                ? may_heaviside(u)
                                : may_dirac_derivative(u, MAY_SMALL(jump->order - k - 1));
        sum = may_found(weight)
                  ? may_add(sum, may_mul(may_mul(may_binomial(MAY_SMALL(jump->order), MAY_SMALL(k)),
                                                 weight),
                                         lower))
                  : weight;
    }
    return sum;
}

may_t may_integral_of_jump(may_t term, may_t x)
{
    may_jump_t jump;
    if (!may_holds_part(term, is_singular) || !may_integral_find_jump(&jump, term, x)) {
        return may_poll() ? MAY_STAYS : NULL;
    }
    if (jump.order >= 0) {
        return of_impulse(&jump, x);
    }
    const may_t whole = may_antidiff_find(jump.rest, x);
    const may_t start =
        may_found(whole) ? may_tried(may_query_value_at(whole, x, jump.point)) : whole;
    return may_found(start) ? may_mul(may_sub(whole, start), jump.call) : start;
}

may_t may_integral_across_impulses(may_t f, may_t x, may_t lower, may_t upper)
{
    may_t sum = MAY_ZERO;
    may_t regular = MAY_ZERO;
    for (may_addend_t t = {.of = may_integral_spread_jumps(f)};
         may_found(sum) && may_query_next_term(&t);) {
        may_jump_t jump;
        if (!may_integral_has_impulse(t.value, x)) {
            regular = may_add(regular, t.value);
            continue;
        }
        if (!may_integral_find_jump(&jump, t.value, x) || jump.order < 0) {
            return may_poll() ? MAY_STAYS : NULL;
        }
        const may_t ends[] = {lower, upper};
        may_t steps[2];
        for (size_t i = 0; i < 2; i++) {
            steps[i] = may_heaviside(
                may_infinite_sign(ends[i]) != 0 ? ends[i] : may_sub(ends[i], jump.point));
            if (jump.order > 0 && steps[i] == may_set_si_ui(1, 2)) {
                return MAY_STAYS;
            }
        }
        const may_t share = may_sub(steps[1], steps[0]);
        const may_t weight =
            share != MAY_ZERO ? may_integral_sifted(&jump, jump.rest, x, jump.order) : share;
        sum = may_found(weight) ? may_add(sum, may_mul(weight, share)) : weight;
    }
    return may_found(sum) ? may_add(sum, may_integrate(regular, x, lower, upper)) : sum;
}
