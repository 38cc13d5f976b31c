/* may_integrate: from the bounds to an interval of a real variable. The path is the straight one.
 */
#include "calculus/definite/definite.h"
#include "calculus/integral/integral.h"

enum {
    /* By may_query_size: between these, a value is worth simplifying. */
    SHORT_VALUE = 24,
    LONG_VALUE = 200
};

/* For bounds that are not real, or in no known order: x runs from the finite one as t does from 0.
 */
static may_t along_path(may_t f, may_t x, may_t lower, may_t upper, may_bag_t *provisos)
{
    const bool turned = may_infinite_sign(lower) != 0;
    const may_t start = turned ? upper : lower;
    const may_t end = turned ? lower : upper;
    const may_t speed =
        may_infinite_sign(end) != 0 ? MAY_SMALL(may_infinite_sign(end)) : may_sub(end, start);
    const may_t t =
        may_fresh_symbol(x, MAY_IS_POSITIVE, may_list(4, (const may_t[]){f, x, lower, upper}));
    const may_interval_t path = {t, MAY_ZERO, may_infinite_sign(end) != 0 ? may_inf() : MAY_ONE,
                                 provisos};
    const may_t point = may_add(start, may_mul(speed, t));
    if (point == NULL || path.upper == NULL) {
        return NULL;
    }
    const may_t antiderivative =
        may_binder_depth(f, x) == 0 ? may_definite_antiderivative(f, x, lower, upper) : MAY_STAYS;
    may_t value = may_found(antiderivative) ? may_tried(may_replace(antiderivative, x, point))
                                            : antiderivative;
    if (may_found(value)) {
        value = may_proviso_add_poles(provisos, antiderivative)
                    ? may_definite_change_across(value, &path)
                    : NULL;
    }
    if (value == MAY_STAYS) {
        value = may_tried(may_mul(speed, may_replace(f, x, point)));
        value = may_found(value) ? may_definite_over(value, &path, 0) : value;
    }
    /* Bounds that may be equal leave a divergence open. */
    if (!may_query_shown(speed, MAY_IS_NONZERO) && value != MAY_STAYS &&
        (value == NULL || may_infinite_sign(value) != 0)) {
        return may_tried(NULL);
    }
    return may_found(value) && turned ? may_neg(value) : value;
}

static may_t between(may_t f, may_t symbol, may_t lower, may_t upper, may_bag_t *provisos)
{
    const bool real = may_query_shown(lower, MAY_IS_REAL) && may_query_shown(upper, MAY_IS_REAL);
    const int ends = may_infinite_sign(upper) - may_infinite_sign(lower);
    const uint32_t order = !real       ? MAY_ANY_SIGN
                           : ends != 0 ? may_query_signs_of(MAY_SMALL(ends))
                                       : may_query_signs_of(may_sub(upper, lower));
    if (order == MAY_BE_ZERO) {
        return MAY_ZERO;
    }
    const bool ordered = order == MAY_BE_POSITIVE || order == MAY_BE_NEGATIVE;
    const may_t x = may_fresh_symbol(symbol, ordered ? MAY_IS_REAL : 0,
                                     may_list(4, (const may_t[]){f, symbol, lower, upper}));
    f = may_tried(may_definite_without_mod(may_replace(f, symbol, x)));
    if (!may_found(f) || !ordered) {
        return may_found(f) ? along_path(f, x, lower, upper, provisos) : f;
    }
    const bool turned = order == MAY_BE_NEGATIVE;
    const may_t value = may_definite_over(
        f, &(may_interval_t){x, turned ? upper : lower, turned ? lower : upper, provisos}, 0);
    return may_found(value) && turned ? may_neg(value) : value;
}

static may_t tidied(may_t value)
{
    if (!may_found(value) || may_is_number(value) || may_query_swell(value) > MAY_MOST_SWELL) {
        return value;
    }
    value = may_query_shorter_form(value, may_expand(value));
    if (may_found(value) && may_symbols(value) == 0) {
        value = may_query_shorter_form(value, may_expand(may_eexpand(value)));
    }
    if (!may_found(value) || may_query_size(value) <= SHORT_VALUE ||
        may_query_size(value) > LONG_VALUE) {
        return value;
    }
    const may_t simpler = may_query_shorter_form(value, may_simplify(value));
    return simpler != NULL && may_has(value, MAY_FLAG_REAL) && !may_has(simpler, MAY_FLAG_REAL)
               ? value
               : simpler;
}

may_t may_definite_solve(const may_problem_t *problem, may_bag_t *provisos)
{
    const may_t *x = problem->parts;
    return tidied(between(x[0], x[1], x[2], x[3], provisos));
}

static bool check_bound(may_t bound)
{
    return may_check_operand(bound) &&
           (!may_has(bound, MAY_FLAG_INFINITE) || may_infinite_sign(bound) != 0 ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "an infinite bound of an integral is inf or -inf"));
}

/* The data are the variable and the bounds. */
static may_t integrate_item(may_t x, void *data)
{
    const may_t *range = data;
    return may_integrate(x, range[0], range[1], range[2]);
}

may_t may_integrate(may_t x, may_t symbol, may_t lower, may_t upper)
{
    if (may_has_items(x)) {
        return may_map_items(x, integrate_item, (may_t[]){symbol, lower, upper});
    }
    if (!may_check_operand(x) || !may_check_symbol(symbol, "the variable of an integral") ||
        !check_bound(lower) || !check_bound(upper)) {
        return NULL;
    }
    if (lower == upper) {
        return MAY_ZERO;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_problem_t problem = {MAY_BINDER_INTEGRAL, {x, symbol, lower, upper}};
    may_t value = may_problem_check(&problem) ? MAY_STAYS : NULL;
    /* An inner integral may have a value once the sign of the variable is known. */
    if (value != NULL && may_integral_has_impulse(x, symbol)) {
        value = may_integral_across_impulses(x, symbol, lower, upper);
    } else if (value != NULL && !may_calculus_meets_infinity(x, symbol) &&
               may_binder_depth(x, symbol) < MAY_DEEP_NESTING) {
        value = may_problem_solve(&problem);
    }
    return may_keep(mark, value != MAY_STAYS ? value : may_problem_unevaluated(&problem));
}
