/* Elementary functions of a small expansion. Long ones come from shortcuts.h, or else from Newton's
 * iteration, which doubles the order with a few truncated products. The others put the expansion
 * into a Taylor series, by Paterson and Stockmeyer's method, which takes about 2 sqrt(n) products
 * for n coefficients. */
#include <math.h>

#include "calculus/series/shortcuts.h"

enum {
    FEW_POWERS = 6 /* up to here, Newton's iteration does not pay */
};

static may_t one(void)
{
    return may_expansion_term(MAY_ZERO, MAY_ONE);
}

may_t may_series_reach(may_cutoff_t *cutoff, may_t u)
{
    if (u == NULL || may_expansion_length(u) == 0) {
        return u != NULL ? may_expansion_order(u) : NULL;
    }
    const may_t wanted =
        cutoff->span != NULL
            ? may_series_exponent_sum(may_expansion_valuation(u), cutoff->span)
            : may_series_exponent_product(may_expansion_valuation(u), MAY_SMALL(cutoff->terms + 1));
    cutoff->has_cut |= may_series_compare_exponents(cutoff, wanted, may_expansion_order(u)) < 0;
    return may_series_lower_exponent(cutoff, wanted, may_expansion_order(u));
}

/* How many of 1, u, u^2, ... lie below the order; 0 after an error. */
static size_t count_powers(may_cutoff_t *cutoff, may_t u, may_t order)
{
    if (u == NULL || order == NULL || may_expansion_length(u) == 0) {
        return u != NULL && order != NULL;
    }
    const may_t step = may_expansion_valuation(u);
    size_t count = 1;
    if (may_is_rational(step) && may_is_rational(order)) {
        const may_t ratio = may_ceil(may_div(order, step));
        count = ratio == NULL ? 0 : (size_t)fmin(fmax(may_number_to_double(ratio), 1), 1e18);
    } else {
        while (count <= MAY_MOST_SERIES_TERMS &&
               may_series_compare_exponents(
                   cutoff, may_series_exponent_product(step, MAY_SMALL(count)), order) < 0) {
            count++;
        }
    }
    return !cutoff->failed && (count <= MAY_MOST_SERIES_TERMS ||
                               MAY_FAIL(MAY_ERROR_LIMIT, "a series has at most 2^20 terms"))
               ? count
               : 0;
}

/* ---- Composition ---- */

static may_t compose_with_term(may_t u, may_t order, const may_vector_t *coefficients)
{
    may_vector_t terms;
    may_vector_init(&terms);
    may_t power = MAY_ONE;
    bool going = true;
    for (size_t k = 0; going && k < coefficients->count; k++) {
        power = k > 0 ? may_expanded_product(power, may_expansion_coefficient(u, 0)) : power;
        going = may_vector_push_pair(
            &terms,
            k > 0 ? may_series_exponent_product(may_expansion_valuation(u), MAY_SMALL(k))
                  : MAY_ZERO,
            may_expanded_product(coefficients->items[k], power));
    }
    const may_t result = going ? may_expansion(order, may_pairs_in(&terms)) : NULL;
    may_vector_clear(&terms);
    return result;
}

static may_t compose_by_blocks(may_cutoff_t *cutoff, may_t u, may_t order,
                               const may_vector_t *coefficients)
{
    const size_t count = coefficients->count;
    const size_t block = count <= FEW_POWERS ? count : (size_t)ceil(sqrt((double)count));
    may_vector_t powers;
    may_vector_init(&powers);
    bool going = may_vector_push(&powers, one()) && may_vector_push(&powers, u);
    for (size_t k = 2; going && k <= block && k < count; k++) {
        going = may_vector_push(&powers, may_expansion_mul_below(cutoff, powers.items[k / 2],
                                                                 powers.items[k - k / 2], order));
    }
    may_mark_t mark;
    may_mark(mark);
    may_t sum = NULL;
    for (size_t end = count; going && end > 0;) {
        const size_t begin = (end - 1) / block * block;
        may_t left =
            may_series_exponent_sum(order, may_series_exponent_product(may_expansion_valuation(u),
                                                                       MAY_SMALL(-(int64_t)begin)));
        may_vector_t terms;
        may_vector_init(&terms);
        if (end < count) {
            may_expansion_append_scaled(
                cutoff, &terms, &left,
                may_expansion_mul_below(cutoff, sum, powers.items[block], left), MAY_ZERO, MAY_ONE);
        }
        for (size_t k = begin; k < end; k++) {
            may_expansion_append_scaled(cutoff, &terms, &left, powers.items[k - begin], MAY_ZERO,
                                        coefficients->items[k]);
        }
        sum = may_keep(mark, may_expansion_gather(cutoff, left, &terms));
        going = sum != NULL;
        end = begin;
    }
    may_vector_clear(&powers);
    return sum;
}

/* A single term with a higher order is not one whose powers are all known. */
static bool is_one_term(may_cutoff_t *cutoff, may_t u, may_t order)
{
    return may_expansion_length(u) <= 1 &&
           may_series_compare_exponents(cutoff, may_expansion_order(u), order) >= 0;
}

may_t may_series_substitute(may_cutoff_t *cutoff, may_t u, may_t order,
                            may_series_next_coefficient_t *next, void *data)
{
    const size_t count = count_powers(cutoff, u, order);
    may_mark_t mark;
    may_mark(mark);
    may_vector_t coefficients;
    may_vector_init(&coefficients);
    bool going = count > 0;
    for (size_t k = 0; going && k < count; k++) {
        const may_t coefficient = next(k, data);
        if (coefficient == MAY_STAYS) {
            order = may_series_exponent_product(may_expansion_valuation(u), MAY_SMALL(k));
            break;
        }
        going = may_vector_push(&coefficients, coefficient) &&
                may_series_check_growth(coefficient, k, count);
    }
    may_t result = NULL;
    if (going && may_expansion_length(u) == 0) {
        result = compose_with_term(
            u, may_series_lower_exponent(cutoff, order, may_expansion_order(u)), &coefficients);
    } else if (going) {
        result = coefficients.count == 0 || is_one_term(cutoff, u, order)
                     ? compose_with_term(u, order, &coefficients)
                     : compose_by_blocks(cutoff, u, order, &coefficients);
    }
    may_vector_clear(&coefficients);
    return may_keep(mark, cutoff->failed ? NULL : result);
}

typedef struct {
    may_t outer;
    size_t read;
} stored_t;

static may_t next_stored(size_t index, void *data)
{
    stored_t *stored = data;
    if (stored->read < may_expansion_length(stored->outer) &&
        may_expansion_exponent(stored->outer, stored->read) == MAY_SMALL(index)) {
        return may_expansion_coefficient(stored->outer, stored->read++);
    }
    return MAY_ZERO;
}

may_t may_expansion_compose(may_cutoff_t *cutoff, may_t outer, may_t u, may_t order)
{
    if (outer == NULL || u == NULL) {
        return NULL;
    }
    const may_t known =
        may_series_exponent_product(may_expansion_order(outer), may_expansion_valuation(u));
    return may_series_substitute(cutoff, u, may_series_lower_exponent(cutoff, order, known),
                                 next_stored, &(stored_t){outer, 0});
}

/* ---- Taylor coefficients ---- */

typedef struct {
    may_t last;
    may_t parameters[2];
    int square;
} recurrence_t;

static may_t next_of_exp(size_t index, void *data)
{
    recurrence_t *state = data;
    state->last = index == 0 ? MAY_ONE : may_number_div(state->last, MAY_SMALL(index));
    return state->last;
}

static may_t next_of_log(size_t index, void *data)
{
    (void)data;
    return index == 0 ? MAY_ZERO : may_set_si_ui(index % 2 != 0 ? 1 : -1, index);
}

static may_t next_of_power(size_t index, void *data)
{
    recurrence_t *state = data;
    if (index == 0) {
        state->last = MAY_ONE;
        return MAY_ONE;
    }
    const may_t factor = may_scale_terms(may_set_si_ui(1, index),
                                         may_sub(state->parameters[0], MAY_SMALL(index - 1)));
    state->last = may_expanded_product(state->last, factor);
    return state->last;
}

/* The parameters multiply the cosine and the sine. */
static may_t next_of_trig(size_t index, void *data)
{
    recurrence_t *state = data;
    const int64_t divisor = (int64_t)index * (index % 2 == 0 ? state->square : 1);
    state->last = index == 0 ? MAY_ONE : may_number_div(state->last, MAY_SMALL(divisor));
    return may_expanded_product(state->last, state->parameters[index % 2]);
}

/* From t' = 1 - square t^2. The vector has the coefficients so far. */
typedef struct {
    may_vector_t known;
    int square;
} tangent_t;

static may_t next_of_tangent(size_t index, void *data)
{
    tangent_t *state = data;
    may_t sum = index == 1 ? MAY_ONE : MAY_ZERO;
    for (size_t k = 1; index % 2 != 0 && k + 1 < index; k += 2) {
        const may_t product = may_mul(state->known.items[k], state->known.items[index - 1 - k]);
        sum = may_sub(sum, may_mul(MAY_SMALL(state->square), product));
    }
    sum = may_div(sum, MAY_SMALL(MAY_MAX(index, 1)));
    return may_vector_push(&state->known, sum) ? sum : NULL;
}

/* ---- Newton's iteration ---- */

static bool is_long(may_cutoff_t *cutoff, may_t u, may_t order)
{
    return u != NULL && order != NULL && cutoff->span != NULL && may_is_rational(order) &&
           count_powers(cutoff, u, order) > FEW_POWERS &&
           may_found(may_series_common_step(MAY_ZERO, u, MAY_ZERO));
}

static bool needs_newton(may_cutoff_t *cutoff, may_t u, may_t order)
{
    return is_long(cutoff, u, order) && may_expansion_length(u) > 1;
}

static may_t half_of(may_t order)
{
    return may_number_div(order, MAY_TWO);
}

/* y + factor * error, where y is taken as exact and the error has half the order as its valuation.
 */
static may_t corrected(may_cutoff_t *cutoff, may_t y, may_t factor, may_t error, may_t order)
{
    return may_expansion_add(cutoff, y, MAY_ONE,
                             may_expansion_mul_below(cutoff, factor, error, order));
}

static may_t power_by_taylor(may_cutoff_t *cutoff, may_t u, may_t exponent, may_t order)
{
    return may_series_substitute(cutoff, u, order, next_of_power,
                                 &(recurrence_t){.parameters = {exponent}});
}

static may_t by_shortcut(may_cutoff_t *cutoff, may_t u, may_t exponent,
                         may_series_routine_t routine, may_t order)
{
    const may_t result = may_series_by_recurrence(cutoff, u, exponent, order);
    return result != MAY_STAYS ? result : may_series_by_routine(cutoff, u, routine, order);
}

/* 1 / (1 + u). */
static may_t inverse_below(may_cutoff_t *cutoff, may_t u, may_t order)
{
    u = may_expansion_below(cutoff, u, order);
    if (!needs_newton(cutoff, u, order)) {
        return power_by_taylor(cutoff, u, MAY_MINUS_ONE, order);
    }
    const may_t direct = by_shortcut(cutoff, u, MAY_MINUS_ONE, MAY_SERIES_RECIPROCAL, order);
    if (direct != MAY_STAYS) {
        return direct;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t y = may_expansion_as_exact(inverse_below(cutoff, u, half_of(order)));
    const may_t product =
        may_expansion_mul_below(cutoff, may_expansion_add(cutoff, one(), MAY_ONE, u), y, order);
    return may_keep(
        mark,
        corrected(cutoff, y, y, may_expansion_add(cutoff, one(), MAY_MINUS_ONE, product), order));
}

/* The integral of du / (1 + v). */
static may_t integral_over(may_cutoff_t *cutoff, may_t u, may_t v, may_t order)
{
    const may_t slope = may_expansion_weigh(u, MAY_ONE);
    return may_expansion_weigh(
        may_expansion_mul_below(cutoff, slope, inverse_below(cutoff, v, order), order),
        MAY_MINUS_ONE);
}

static may_t log_below(may_cutoff_t *cutoff, may_t u, may_t order)
{
    if (!needs_newton(cutoff, u, order)) {
        return may_series_substitute(cutoff, u, order, next_of_log, NULL);
    }
    const may_t direct = may_series_by_routine(cutoff, u, MAY_SERIES_LOGARITHM, order);
    return direct != MAY_STAYS ? direct : integral_over(cutoff, u, u, order);
}

static may_t exp_below(may_cutoff_t *cutoff, may_t u, may_t order)
{
    u = may_expansion_below(cutoff, u, order);
    if (!needs_newton(cutoff, u, order)) {
        return may_series_substitute(cutoff, u, order, next_of_exp, &(recurrence_t){.last = NULL});
    }
    const may_t direct = by_shortcut(cutoff, u, NULL, MAY_SERIES_EXPONENTIAL, order);
    if (direct != MAY_STAYS) {
        return direct;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t y = may_expansion_as_exact(exp_below(cutoff, u, half_of(order)));
    const may_t logarithm = log_below(cutoff, may_expansion_tail(y, 1), order);
    return may_keep(mark, corrected(cutoff, y, y,
                                    may_expansion_add(cutoff, u, MAY_MINUS_ONE, logarithm), order));
}

/* -square y^2, so that 1 plus it is the derivative of the tangent. */
static may_t tangent_slope(may_cutoff_t *cutoff, int square, may_t y, may_t order)
{
    return may_expansion_scale(cutoff, may_expansion_mul_below(cutoff, y, y, order), MAY_ZERO,
                               MAY_SMALL(-square));
}

static may_t tangent_below(may_cutoff_t *cutoff, int square, may_t u, may_t order)
{
    u = may_expansion_below(cutoff, u, order);
    if (!is_long(cutoff, u, order)) {
        tangent_t state = {.square = square};
        may_vector_init(&state.known);
        const may_t result = may_series_substitute(cutoff, u, order, next_of_tangent, &state);
        may_vector_clear(&state.known);
        return result;
    }
    const may_t direct = may_series_by_routine(cutoff, u, MAY_SERIES_TANGENT + (square > 0), order);
    if (direct != MAY_STAYS) {
        return direct;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t y = may_expansion_as_exact(tangent_below(cutoff, square, u, half_of(order)));
    const may_t slope = tangent_slope(cutoff, square, y, order);
    const may_t error =
        may_expansion_add(cutoff, u, MAY_MINUS_ONE, integral_over(cutoff, y, slope, order));
    return may_keep(
        mark, corrected(cutoff, y, may_expansion_add(cutoff, one(), MAY_ONE, slope), error, order));
}

may_t may_expansion_exp(may_cutoff_t *cutoff, may_t u)
{
    return exp_below(cutoff, u, may_series_reach(cutoff, u));
}

may_t may_expansion_log1p(may_cutoff_t *cutoff, may_t u)
{
    return log_below(cutoff, u, may_series_reach(cutoff, u));
}

may_t may_expansion_pow1p(may_cutoff_t *cutoff, may_t u, may_t exponent)
{
    const may_t order = may_series_reach(cutoff, u);
    if (exponent == MAY_MINUS_ONE) {
        return inverse_below(cutoff, u, order);
    }
    if (!needs_newton(cutoff, u, order)) {
        return power_by_taylor(cutoff, u, exponent, order);
    }
    const may_t direct = may_series_by_recurrence(cutoff, u, exponent, order);
    if (direct != MAY_STAYS) {
        return direct;
    }
    return exp_below(cutoff,
                     may_expansion_scale(cutoff, log_below(cutoff, u, order), MAY_ZERO, exponent),
                     order);
}

may_t may_expansion_tangent(may_cutoff_t *cutoff, const may_family_t *family, may_t u)
{
    return tangent_below(cutoff, family->square, u, may_series_reach(cutoff, u));
}

/* With t the tangent of u/2 and q = 1 / (1 - square t^2), the sine is 2 t q, the cosine 2 q - 1. */
may_t may_expansion_sinusoid(may_cutoff_t *cutoff, const may_family_t *family, may_t u, may_t sine,
                             may_t cosine)
{
    const may_t order = may_series_reach(cutoff, u);
    if (!needs_newton(cutoff, u, order)) {
        return may_series_substitute(cutoff, u, order, next_of_trig,
                                     &(recurrence_t){NULL, {cosine, sine}, family->square});
    }
    if (sine == MAY_ZERO || cosine == MAY_ZERO) {
        const may_series_routine_t routine =
            cosine == MAY_ZERO ? MAY_SERIES_SINE : MAY_SERIES_COSINE;
        const may_t direct =
            may_series_by_routine(cutoff, u, routine + (family->square > 0), order);
        if (direct != MAY_STAYS) {
            return may_expansion_scale(cutoff, direct, MAY_ZERO,
                                       cosine == MAY_ZERO ? sine : cosine);
        }
    }
    const may_t t =
        tangent_below(cutoff, family->square,
                      may_expansion_scale(cutoff, u, MAY_ZERO, may_set_si_ui(1, 2)), order);
    const may_t q = inverse_below(cutoff, tangent_slope(cutoff, family->square, t, order), order);
    const may_t even = may_expansion_add(cutoff, may_expansion_term(MAY_ZERO, may_neg(cosine)),
                                         may_scale_terms(MAY_TWO, cosine), q);
    return sine == MAY_ZERO ? even
                            : may_expansion_add(cutoff, even, may_scale_terms(MAY_TWO, sine),
                                                may_expansion_mul_below(cutoff, t, q, order));
}

/* If u(y) = w + O(w^n), then y - (u(y) - w) y' is right to order 2n - 2. */
static may_t revert_below(may_cutoff_t *cutoff, may_t u, int64_t order)
{
    const may_t w = may_expansion_term(MAY_ONE, MAY_ONE);
    if (order <= 2) {
        return may_expansion_below(cutoff, w, MAY_SMALL(order));
    }
    const may_t direct = may_series_by_routine(cutoff, u, MAY_SERIES_REVERSION, MAY_SMALL(order));
    if (direct != MAY_STAYS) {
        return direct;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t y =
        may_expansion_as_exact(revert_below(cutoff, u, MAY_MIN(order - 1, (order + 3) / 2)));
    const may_t error = may_expansion_add(cutoff, w, MAY_MINUS_ONE,
                                          may_expansion_compose(cutoff, u, y, MAY_SMALL(order)));
    const may_t slope =
        may_expansion_scale(cutoff, may_expansion_weigh(y, MAY_ONE), MAY_MINUS_ONE, MAY_ONE);
    return may_keep(mark, corrected(cutoff, y, slope, error, MAY_SMALL(order)));
}

may_t may_expansion_revert(may_cutoff_t *cutoff, may_t u)
{
    const size_t order = u != NULL ? count_powers(cutoff, u, may_expansion_order(u)) : 0;
    return order > 0 ? may_expansion_below(cutoff, revert_below(cutoff, u, (int64_t)order),
                                           may_expansion_order(u))
                     : NULL;
}
