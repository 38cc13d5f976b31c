/* Integrals by the symmetries of their integrand: a period, and the reflection in the middle. */
#include "calculus/definite/definite.h"

#include "expr/form/binding.h"
#include "solve/solve.h"

/* ---- Periods ---- */

/* The period of a node that is periodic in a linear argument, but for a linear part; or MAY_STAYS.
 */
static may_t period_of_node(may_t node, may_t x)
{
    may_t turn = may_is_call_of(node, MAY_FUNCTION_FLOOR) || may_is_call_of(node, MAY_FUNCTION_CEIL)
                     ? MAY_ONE
                     : MAY_STAYS;
    if (may_is_trigonometric(node) && may_functions[node->tag]->family->square < 0) {
        turn = may_mul(MAY_TWO, may_pi());
    }
    may_line_t line;
    return turn != MAY_STAYS && may_query_is_line(&line, node->child[0], x) &&
                   may_query_shown(line.slope, MAY_IS_REAL | MAY_IS_NONZERO)
               ? may_div(turn, may_abs(line.slope))
               : MAY_STAYS;
}

static bool is_period(may_t f, may_t x, may_t period)
{
    const may_t moved = may_expand(may_replace(f, x, may_add(x, period)));
    return moved != NULL && moved == may_expand(f);
}

static may_t find_period(may_t f, may_t x)
{
    may_vector_t parts;
    may_vector_init(&parts);
    may_t period =
        may_query_swell(f) <= MAY_MOST_SWELL && may_query_append_parts(&parts, f, x, true)
            ? MAY_ZERO
            : NULL;
    for (size_t i = 0; period != NULL && i < parts.count; i++) {
        const may_t own = period_of_node(parts.items[i], x);
        if (own != MAY_STAYS) {
            const may_t ratio = period != MAY_ZERO ? may_div(own, period) : MAY_ONE;
            period = may_rational_p(ratio) ? may_mul(own, may_denominator(ratio)) : NULL;
        }
    }
    may_vector_clear(&parts);
    if (period == NULL || period == MAY_ZERO) {
        return may_tried(NULL);
    }
    const may_t half = may_div(period, MAY_TWO);
    return is_period(f, x, half) ? half : is_period(f, x, period) ? period : may_tried(NULL);
}

static may_t whole_periods(const may_interval_t *interval, may_t period)
{
    return may_floor(may_normal(may_div(may_sub(interval->upper, interval->lower), period)));
}

/* Over what whole periods leave, which may be nothing. */
static may_t over_rest(may_t f, may_interval_t rest, uint32_t depth)
{
    const uint32_t length = may_query_signs_of(may_sub(rest.upper, rest.lower));
    return length == MAY_BE_ZERO       ? MAY_ZERO
           : length == MAY_BE_POSITIVE ? may_definite_over(f, &rest, depth)
                                       : MAY_STAYS;
}

/* Whether the second half of the interval repeats the first with the other sign. */
static bool has_opposite_halves(may_t f, const may_interval_t *interval)
{
    const may_t x = may_assume(interval->x, MAY_IS_REAL);
    const may_t half = may_div(may_sub(interval->upper, interval->lower), MAY_TWO);
    f = may_replace(f, interval->x, x);
    return may_tried(may_expand(may_add(f, may_replace(f, x, may_add(x, half))))) == MAY_ZERO;
}

may_t may_definite_by_periods(may_t f, const may_interval_t *interval, uint32_t depth)
{
    const may_t period = find_period(f, interval->x);
    if (!may_found(period)) {
        return period;
    }
    const bool bounded = may_definite_is_bounded(interval);
    const may_t cancelled = bounded && has_opposite_halves(f, interval)
                                ? may_definite_test_convergence(f, interval)
                                : MAY_STAYS;
    if (cancelled != MAY_STAYS) {
        return cancelled;
    }
    const may_t count = bounded ? whole_periods(interval, period) : MAY_TWO;
    if (count == NULL || count == MAY_ONE || !may_proved(count, MAY_IS_POSITIVE | MAY_IS_INTEGER)) {
        return count != NULL ? MAY_STAYS : may_tried(NULL);
    }
    const may_t start = bounded ? interval->lower : MAY_ZERO;
    const may_t x = may_assume(interval->x, MAY_IS_REAL);
    f = may_replace(f, interval->x, x);
    const may_interval_t one = may_definite_part(interval, x, start, may_add(start, period));
    const may_t whole = one.upper != NULL ? may_definite_over(f, &one, depth) : NULL;
    if (!may_found(whole) || may_infinite_sign(whole) != 0) {
        return whole;
    }
    if (!bounded) {
        return may_query_signs_of(whole) != MAY_BE_ZERO ? may_query_signed_infinity(whole)
               : may_test_zero(f) == MAY_NO && may_definite_first_step(f, x) == MAY_STAYS
                   ? may_definite_diverges()
                   : MAY_STAYS;
    }
    const may_t end = may_expand(may_sub(interval->upper, may_mul(count, period)));
    return may_calculus_add_found(may_mul(count, whole),
                                  over_rest(f, may_definite_part(interval, x, start, end), depth));
}

/* The integral over the n-th period, in which the step is what it is in the first, plus n rises. */
static may_t over_cell(may_t f, may_t step, may_t rise, const may_interval_t *first, may_t n)
{
    const may_t x = first->x;
    const may_t moved = may_add(x, may_mul(n, may_sub(first->upper, first->lower)));
    f = may_tried(may_replace_all(f, 2, (const may_t[]){step, x},
                                  (const may_t[]){may_add(step, may_mul(n, rise)), moved}));
    return may_found(f) ? may_tried(may_integrate(f, x, first->lower, first->upper)) : f;
}

may_t may_definite_by_cells(may_t f, const may_interval_t *interval, uint32_t depth)
{
    const may_t x = interval->x;
    const may_t step =
        may_infinite_sign(interval->lower) == 0 ? may_definite_first_step(f, x) : MAY_STAYS;
    if (!may_found(step) || may_is_condition(step)) {
        return step != NULL ? MAY_STAYS : NULL;
    }
    const bool rounding =
        may_is_call_of(step, MAY_FUNCTION_FLOOR) || may_is_call_of(step, MAY_FUNCTION_CEIL);
    const may_t period = rounding ? period_of_node(step, x) : find_period(step, x);
    const bool bounded = may_definite_is_bounded(interval);
    const may_t count = !may_found(period) ? period
                        : bounded          ? whole_periods(interval, period)
                                           : may_inf();
    /* To inf, what whole periods leave out must tend to 0. */
    if (!may_found(count) ||
        (bounded
             ? count == MAY_ONE || !may_proved(count, MAY_IS_POSITIVE | MAY_IS_INTEGER)
             : may_limit_generic(f, x, count, MAY_BOTH_SIDES, interval->provisos) != MAY_ZERO)) {
        return may_tried(NULL);
    }
    const may_t rise = rounding ? may_mul(period, may_diff(step->child[0], x)) : MAY_ZERO;
    const may_interval_t first =
        may_definite_part(interval, x, interval->lower, may_add(interval->lower, period));
    const may_t last = may_sub(count, MAY_ONE);
    const may_t n = may_index_twin(
        may_fresh_symbol(x, 0,
                         may_list(4, (const may_t[]){f, first.upper, count, interval->upper})),
        MAY_ZERO, last);
    const may_t cell = n != NULL ? over_cell(f, step, rise, &first, n) : NULL;
    if (!may_found(cell) || may_has(cell, MAY_FLAG_INFINITE) || may_holds_binder(cell)) {
        return cell != NULL ? MAY_STAYS : NULL;
    }
    const may_t sum = may_tried(may_sum(cell, n, MAY_ZERO, last));
    if (!may_found(sum) || may_holds_binder(sum)) {
        return sum != NULL ? MAY_STAYS : NULL;
    }
    if (!bounded) {
        return sum;
    }
    const may_t start = may_expand(may_add(interval->lower, may_mul(count, period)));
    return may_calculus_add_found(
        sum, over_rest(f, may_definite_part(interval, x, start, interval->upper), depth));
}

/* ---- Reflection ---- */

/* Half the integral of f(x) + f(a + b - x), where that sum has lost its x, or a factor of it. */
may_t may_definite_by_mirror(may_t f, const may_interval_t *interval, uint32_t depth)
{
    const may_t x = may_assume(interval->x, MAY_IS_REAL);
    const bool line =
        may_infinite_sign(interval->lower) != 0 && may_infinite_sign(interval->upper) != 0;
    if (!(line || may_definite_is_bounded(interval)) || may_query_swell(f) > MAY_MOST_SWELL) {
        return MAY_STAYS;
    }
    const may_interval_t same = may_definite_part(interval, x, interval->lower, interval->upper);
    const may_t own = may_replace(f, interval->x, x);
    const may_t mirror =
        may_replace(own, x, may_sub(line ? MAY_ZERO : may_add(same.lower, same.upper), x));
    may_t both = may_tried(may_normal(may_expand(may_add(own, mirror))));
    if (!may_found(both) ||
        (may_occurs(x, both) && may_query_size(both) >= may_query_size(own) + 8) ||
        may_normal(may_expand(may_sub(own, mirror))) == MAY_ZERO) {
        return both != NULL ? MAY_STAYS : NULL;
    }
    const may_t convergence = may_definite_test_convergence(f, interval);
    both = convergence == MAY_ZERO ? may_definite_over(both, &same, depth) : convergence;
    return may_found(both) ? may_div(both, MAY_TWO) : both;
}
