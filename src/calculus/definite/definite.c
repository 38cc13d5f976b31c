/* The choice of a method for the integral over an interval. The main one takes the limits of an
 * antiderivative at the ends of the pieces on which that is continuous. */
#include "calculus/definite/definite.h"

#include "expr/form/binding.h"
#include "simplify/transform.h"

enum {
    DEEPEST = 24,      /* methods, each of which leads to the next */
    MOST_TERMS = 64,   /* that are integrated one by one */
    SHORT_ANSWER = 64, /* by may_query_size */
    MARGIN = 64        /* by whose reciprocal a power is compared with 1/x, to show convergence */
};

may_t may_definite_diverges(void)
{
    return may_error_set(MAY_ERROR_NO_LIMIT, "the integral diverges");
}

may_t may_definite_add_pieces(may_t a, may_t b)
{
    return may_found(a) && may_found(b) && may_infinite_sign(a) * may_infinite_sign(b) < 0
               ? may_definite_diverges()
               : may_calculus_add_found(a, b);
}

/* ---- By an antiderivative ---- */

/* A limit, as what it adds to an integral. */
static may_t as_share(may_t limit)
{
    if (limit == NULL) {
        return may_error_code() == MAY_ERROR_NO_LIMIT ? may_definite_diverges() : may_tried(NULL);
    }
    if (limit == MAY_STAYS || !may_has(limit, MAY_FLAG_INFINITE) || may_infinite_sign(limit) != 0) {
        return limit;
    }
    may_t share = MAY_ZERO;
    may_iterator_t terms;
    may_iterator_start(terms, limit);
    for (may_t number, monomial; may_found(share) && may_next_term(terms, &number, &monomial);) {
        if (may_infinite_sign(monomial) != 0) {
            share = may_is_real_number(number)
                        ? may_definite_add_pieces(share, may_mul(number, monomial))
                        : may_definite_diverges();
        } else if (may_has(monomial, MAY_FLAG_INFINITE)) {
            share = MAY_STAYS;
        }
    }
    return share;
}

may_t may_definite_change_across(may_t antiderivative, const may_interval_t *interval)
{
    const may_t points = may_definite_continuous_pieces(antiderivative, interval, false);
    may_t sum = may_found(points) ? MAY_ZERO : points;
    for (size_t i = 0; may_found(sum) && i / 2 + 1 < points->count; i++) {
        const may_interval_t piece = may_definite_piece(interval, points, i / 2);
        const may_t share = as_share(may_definite_end_value(antiderivative, &piece, i % 2 == 1));
        sum = may_definite_add_pieces(sum, may_found(share) && i % 2 == 0 ? may_neg(share) : share);
    }
    /* sin(n x) / n changes by 0 over a period, which hides the case n = 0. */
    return !may_found(sum) || may_proviso_add_poles(interval->provisos, antiderivative) ? sum
                                                                                        : NULL;
}

static bool is_hyper(may_t part)
{
    return may_is_call_of(part, MAY_FUNCTION_HYPER);
}

may_t may_definite_antiderivative(may_t f, may_t x, may_t lower, may_t upper)
{
    const may_t found = may_tried(may_antidiff_find(f, x));
    const bool moving = (may_symbols(lower) | may_symbols(upper)) != 0;
    return may_found(found) && moving && may_holds_part(found, is_hyper) &&
                   !may_holds_part(f, is_hyper)
               ? MAY_STAYS
               : found;
}

static may_t by_antiderivative(may_t f, const may_interval_t *interval)
{
    const may_t antiderivative =
        may_definite_antiderivative(f, interval->x, interval->lower, interval->upper);
    return may_found(antiderivative) ? may_definite_change_across(antiderivative, interval)
                                     : antiderivative;
}

/* ---- By comparison ---- */

static may_t weighted_limit(may_t f, const may_interval_t *piece, bool upper, may_t exponent)
{
    const may_t end = upper ? piece->upper : piece->lower;
    const may_t offset = may_sub(piece->x, may_infinite_sign(end) != 0 ? MAY_ZERO : end);
    const may_t distance = upper == (may_infinite_sign(end) != 0) ? offset : may_neg(offset);
    return may_tried(may_limit_generic(may_mul(f, may_pow(distance, exponent)), piece->x, end,
                                       upper ? MAY_FROM_BELOW : MAY_FROM_ABOVE, piece->provisos));
}

static may_t test_end(may_t f, const may_interval_t *piece, bool upper)
{
    const bool far = may_infinite_sign(upper ? piece->upper : piece->lower) != 0;
    const may_t value = far ? MAY_STAYS : may_tried(may_definite_end_value(f, piece, upper));
    if (value == NULL || (value != MAY_STAYS && !may_has(value, MAY_FLAG_INFINITE))) {
        return value != NULL ? MAY_ZERO : NULL;
    }
    const may_t small =
        weighted_limit(f, piece, upper, may_set_si_ui(far ? MARGIN + 1 : MARGIN - 1, MARGIN));
    if (small == NULL || (small != MAY_STAYS && !may_has(small, MAY_FLAG_INFINITE))) {
        return small != NULL ? MAY_ZERO : NULL;
    }
    const may_t large = weighted_limit(f, piece, upper, MAY_ONE);
    return may_found(large) ? may_query_signed_infinity(large) : large;
}

may_t may_definite_test_convergence(may_t f, const may_interval_t *interval)
{
    const may_t points = may_definite_continuous_pieces(f, interval, false);
    may_t sum = may_found(points) ? MAY_ZERO : points;
    for (size_t i = 0; may_found(sum) && i / 2 + 1 < points->count; i++) {
        const may_interval_t piece = may_definite_piece(interval, points, i / 2);
        sum = may_definite_add_pieces(sum, test_end(f, &piece, i % 2 == 1));
    }
    return sum;
}

/* ---- By parts of the integrand, and of the interval ---- */

static may_t by_steps(may_t f, const may_interval_t *interval, uint32_t depth)
{
    const may_t step = may_definite_first_step(f, interval->x);
    const may_t points =
        may_found(step) ? may_definite_continuous_pieces(step, interval, true) : step;
    may_t sum = may_found(points) ? MAY_ZERO : points;
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; may_found(sum) && i + 1 < points->count; i++) {
        const may_interval_t piece = may_definite_piece(interval, points, i);
        const may_t value = may_definite_step_on(step, &piece);
        const may_t smooth = may_found(value) ? may_tried(may_replace(f, step, value)) : value;
        sum = may_definite_add_pieces(
            sum, may_found(smooth) ? may_definite_over(smooth, &piece, depth) : smooth);
        sum = may_found(sum) ? may_keep(mark, sum) : sum;
    }
    return sum;
}

/* On the interval, or on its two parts beside 0. */
static may_t by_table(may_t f, const may_interval_t *interval)
{
    const bool line =
        may_infinite_sign(interval->lower) != 0 && may_infinite_sign(interval->upper) != 0;
    may_t value = line ? MAY_STAYS : may_definite_by_mellin(f, interval);
    if (value != MAY_STAYS || !may_query_shown(interval->lower, MAY_IS_NEGATIVE) ||
        !may_query_shown(interval->upper, MAY_IS_POSITIVE)) {
        return value;
    }
    const may_interval_t below =
        may_definite_part(interval, interval->x, interval->lower, MAY_ZERO);
    const may_interval_t above =
        may_definite_part(interval, interval->x, MAY_ZERO, interval->upper);
    value = may_definite_by_mellin(f, &below);
    return may_found(value) ? may_calculus_add_found(value, may_definite_by_mellin(f, &above))
                            : value;
}

/* The whole line, or half of it for an even function. */
static may_t by_line(may_t f, const may_interval_t *interval)
{
    const bool below = may_infinite_sign(interval->lower) != 0;
    const bool above = may_infinite_sign(interval->upper) != 0;
    if (!(below || interval->lower == MAY_ZERO) || !(above || interval->upper == MAY_ZERO)) {
        return MAY_STAYS;
    }
    const may_t x = may_fresh_symbol(interval->x, MAY_IS_REAL, f);
    f = may_replace(f, interval->x, x);
    if (below != above && may_replace(f, x, may_neg(x)) != f) {
        return MAY_STAYS;
    }
    const may_t whole = f != NULL ? may_definite_on_line(f, x) : NULL;
    return may_found(whole) && below != above ? may_div(whole, MAY_TWO) : whole;
}

static may_t by_ray(may_t fraction, const may_interval_t *interval)
{
    const bool below = may_infinite_sign(interval->lower) != 0;
    if (below == (may_infinite_sign(interval->upper) != 0)) {
        return MAY_STAYS;
    }
    const may_t t =
        may_fresh_symbol(interval->x, MAY_IS_POSITIVE,
                         may_list(3, (const may_t[]){fraction, interval->lower, interval->upper}));
    fraction = may_replace(fraction, interval->x,
                           below ? may_sub(interval->upper, t) : may_add(interval->lower, t));
    return fraction != NULL ? may_definite_on_ray(fraction, t) : NULL;
}

/* Only one term may diverge, or two might cancel. */
static may_t by_terms(may_t f, const may_interval_t *interval, uint32_t depth)
{
    const may_t terms = may_query_swell(f) <= MOST_TERMS ? may_tried(may_expand(f)) : MAY_STAYS;
    if (!may_found(terms) || !may_sum_p(terms)) {
        return terms != NULL ? MAY_STAYS : NULL;
    }
    may_t sum = MAY_ZERO;
    for (size_t i = 0; may_found(sum) && i < may_nops(terms); i++) {
        sum = may_calculus_add_found(
            sum, may_tried(may_definite_over(may_op(terms, i), interval, depth)));
    }
    return sum;
}

/* The tables are quick to ask, where the search for an antiderivative is slow to fail. But a long
 * answer of theirs may have a shorter, elementary form. */
static may_t by_formula(may_t f, const may_interval_t *interval)
{
    const bool rational = may_query_is_rational_in(f, interval->x);
    may_t value = rational && may_definite_is_bounded(interval) ? MAY_STAYS : by_table(f, interval);
    if (may_found(value) && may_query_size(value) > SHORT_ANSWER && may_symbols(value) == 0) {
        const may_t other = may_tried(by_antiderivative(f, interval));
        return other != MAY_STAYS ? may_query_shorter_form(value, other) : value;
    }
    value = value == MAY_STAYS && !rational ? by_line(f, interval) : value;
    value = value == MAY_STAYS ? by_antiderivative(f, interval) : value;
    value = value == MAY_STAYS && rational ? by_line(f, interval) : value;
    return value == MAY_STAYS && rational ? by_ray(f, interval) : value;
}

static bool is_polylog(may_t part)
{
    return may_is_call_of(part, MAY_FUNCTION_POLYLOG);
}

/* A reflection takes away the factor x that brings polylogarithms and I into an antiderivative. */
static may_t by_formula_or_mirror(may_t f, const may_interval_t *interval, uint32_t depth)
{
    const may_t value = by_formula(f, interval);
    if (value == MAY_STAYS) {
        return may_definite_by_mirror(f, interval, depth);
    }
    return value != NULL &&
                   (may_holds_part(value, is_polylog) ||
                    (may_simplify_contents(value) & ~may_simplify_contents(f) & MAY_HOLDS_I) != 0)
               ? may_query_shorter_form(value, may_definite_by_mirror(f, interval, depth))
               : value;
}

static may_t by_any_method(may_t f, const may_interval_t *interval, uint32_t depth)
{
    may_t value = may_definite_by_periods(f, interval, depth);
    value = value == MAY_STAYS ? by_steps(f, interval, depth) : value;
    value = value == MAY_STAYS ? may_definite_by_cells(f, interval, depth) : value;
    value = value == MAY_STAYS ? by_formula_or_mirror(f, interval, depth) : value;
    value = value == MAY_STAYS ? by_terms(f, interval, depth) : value;
    if (value == MAY_STAYS) {
        value = may_definite_test_convergence(f, interval);
        return value == MAY_ZERO ? MAY_STAYS : value;
    }
    return value;
}

/* The product of a constant and an integral. */
static may_t scaled(may_t constant, may_t integral)
{
    if (!may_found(integral) || may_infinite_sign(integral) == 0) {
        return may_found(integral) ? may_mul(constant, integral) : integral;
    }
    return may_query_signs_of(constant) == MAY_BE_UNREAL
               ? may_definite_diverges()
               : may_query_signed_infinity(
                     may_mul(constant, MAY_SMALL(may_infinite_sign(integral))));
}

may_t may_definite_over(may_t f, const may_interval_t *interval, uint32_t depth)
{
    if (f == NULL || f == MAY_ZERO || depth > DEEPEST) {
        return f == NULL || f == MAY_ZERO ? f : MAY_STAYS;
    }
    /* The sign of the variable lets the constructors simplify, as sqrt(x^2) to x. */
    may_interval_t own = *interval;
    const unsigned properties = may_query_shown(own.lower, MAY_IS_NONNEGATIVE)   ? MAY_IS_POSITIVE
                                : may_query_shown(own.upper, MAY_IS_NONPOSITIVE) ? MAY_IS_NEGATIVE
                                                                                 : MAY_IS_REAL;
    if (!may_proved(own.x, properties)) {
        own.x = may_assume(own.x, properties);
        f = may_replace(f, interval->x, own.x);
    }
    if (f != NULL && may_binder_depth(f, own.x) > 0) {
        return MAY_STAYS;
    }
    may_t constant;
    f = may_query_factors_with(&constant, f, own.x);
    if (f == NULL || f == MAY_ONE) {
        return f == NULL
                   ? NULL
                   : scaled(constant, may_definite_is_bounded(&own) ? may_sub(own.upper, own.lower)
                                                                    : may_inf());
    }
    const may_t value = by_any_method(f, &own, depth + 1);
    return value == NULL && may_error_code() == MAY_ERROR_NO_LIMIT &&
                   may_test_zero(constant) != MAY_NO
               ? may_tried(NULL)
               : scaled(constant, value);
}
