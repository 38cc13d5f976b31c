/* Sums of rational functions. A polynomial goes by Bernoulli's formula, as one product of
 * polynomials. Partial fractions whose denominators are shifts of one another are moved onto one of
 * them, which telescopes all that can be; what is left gives polygammas at its poles. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    HIGHEST_DEGREE = 4096
};

/* ---- Polynomials ---- */

/* The terms of t / (1 - exp(-t)) up to this degree. */
static may_t bernoulli_series(may_t t, int64_t degree)
{
    may_adder_t series;
    may_adder_init(&series);
    may_adder_push(&series, MAY_ONE, MAY_ONE);
    for (int64_t i = 1; i <= degree && !series.failed; i += i == 1 ? 1 : 2) {
        const may_t number = may_div(may_zeta(MAY_SMALL(1 - i)), may_factorial(MAY_SMALL(i - 1)));
        may_adder_push(&series, MAY_MINUS_ONE, may_mul(number, may_pow_si(t, i)));
    }
    return may_adder_finish(&series);
}

/* With D for d/dk, the sum from 1 to k is D / (1 - exp(-D)) of the integral. On the coefficients of
 * k^j / j!, by falling j, that is a product of series. */
static may_t sum_from_one(const may_vector_t *pairs, int64_t degree, may_t k)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < pairs->count && !adder.failed; i += 2) {
        const may_t power = may_pow_si(k, degree - may_small_value(pairs->items[i]));
        const may_t weight = may_mul(may_factorial(pairs->items[i]), power);
        may_adder_push(&adder, MAY_ONE, may_times_term(pairs->items[i + 1], weight));
    }
    const may_t product = may_mul(may_adder_finish(&adder), bernoulli_series(k, degree));
    may_vector_t terms;
    may_vector_init(&terms);
    may_adder_init(&adder);
    adder.failed = product == NULL || !may_append_coefficients(&terms, product, k);
    for (size_t i = 0; i < terms.count && !adder.failed; i += 2) {
        const int64_t j = degree + 1 - may_small_value(terms.items[i]);
        if (j > 0) {
            const may_t weight = may_div(may_pow_si(k, j), may_factorial(MAY_SMALL(j)));
            may_adder_push(&adder, MAY_ONE, may_times_term(terms.items[i + 1], weight));
        }
    }
    may_vector_clear(&terms);
    return may_adder_finish(&adder);
}

static may_t value_at(may_t polynomial, may_t k, may_t point)
{
    const may_t value = may_replace(polynomial, k, point);
    return may_query_swell(value) <= MAY_MOST_SWELL ? may_expand(value) : value;
}

static may_t sum_polynomial(may_t polynomial, const may_range_t *range)
{
    may_vector_t pairs;
    may_vector_init(&pairs);
    may_t sum = NULL;
    int64_t degree = 0;
    if (polynomial != NULL && may_append_coefficients(&pairs, polynomial, range->k)) {
        sum = pairs.count == 0 ? MAY_ZERO
              : may_sum_is_short_integer(&degree, pairs.items[pairs.count - 2], HIGHEST_DEGREE)
                  ? sum_from_one(&pairs, degree, range->k)
                  : may_error_set(MAY_ERROR_LIMIT, "a polynomial is summed up to degree %d",
                                  HIGHEST_DEGREE);
    }
    may_vector_clear(&pairs);
    return may_sub(value_at(sum, range->k, range->last),
                   value_at(sum, range->k, may_sub(range->first, MAY_ONE)));
}

/* ---- Fractions ---- */

/* The sum of the differences of a function that vanishes at inf. */
static may_t across(may_t function, const may_range_t *range)
{
    const may_t end = may_sum_is_endless(range)
                          ? MAY_ZERO
                          : may_replace(function, range->k, may_add(range->last, MAY_ONE));
    return may_sub(end, may_replace(function, range->k, range->first));
}

/* A function whose difference is (k - pole)^-(order + 1). */
static may_t polygamma_for(may_t pole, int64_t order, const may_range_t *range)
{
    const bool after = may_sum_lies_after(range, pole);
    const may_t distance = may_sub(range->k, pole);
    const may_t value =
        may_polygamma(MAY_SMALL(order), after ? may_sub(MAY_ONE, distance) : distance);
    return may_div(after || order % 2 == 0 ? value : may_neg(value),
                   may_factorial(MAY_SMALL(order)));
}

/* For the principal part of numerator / base^exponent at a root of the monic base. */
static may_t polygammas_at(may_t pole, may_t numerator, may_t base, int64_t exponent,
                           const may_range_t *range)
{
    const may_t k = range->k;
    const may_t near = may_expand(may_sum_shifted(base, k, pole));
    const may_t cofactor = may_expand(may_div(may_sub(near, may_replace(near, k, MAY_ZERO)), k));
    may_t regular = may_div(may_sum_shifted(numerator, k, pole), may_pow_si(cofactor, exponent));
    may_t sum = MAY_ZERO;
    for (int64_t m = 0; m < exponent && regular != MAY_ZERO && sum != NULL; m++) {
        const may_t coefficient = may_normal(may_replace(regular, k, MAY_ZERO));
        if (coefficient != MAY_ZERO) {
            sum = may_add(sum, may_mul(coefficient, polygamma_for(pole, exponent - m - 1, range)));
        }
        regular = may_normal(may_div(may_diff(regular, k), MAY_SMALL(m + 1)));
    }
    return sum;
}

static may_t polygammas_of(may_t fraction, may_t base, const may_range_t *range)
{
    fraction = may_normal(fraction);
    if (fraction == MAY_ZERO) {
        return MAY_ZERO;
    }
    const may_t k = range->k;
    const may_t exponent = may_div(may_degree(may_denom(fraction), k), may_degree(base, k));
    int64_t power = 0;
    if (!may_sum_is_short_integer(&power, exponent, HIGHEST_DEGREE)) {
        return NULL;
    }
    const may_t numerator = may_normal(may_mul(fraction, may_pow(base, exponent)));
    const may_t poles = may_solve(base, k);
    may_t sum = MAY_SMALL(may_nops(poles)) == may_degree(base, k) ? MAY_ZERO : NULL;
    for (size_t i = 0; sum != NULL && i < poles->count; i++) {
        sum = may_add(sum, polygammas_at(poles->child[i], numerator, base, power, range));
    }
    return sum;
}

/* The monic denominator of a partial fraction, without its exponent; 1 for a polynomial. */
static may_t base_of(may_t fraction, may_t k)
{
    may_iterator_t factors;
    may_iterator_start(factors, fraction);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        if (may_proved(exponent, MAY_IS_NEGATIVE) && may_occurs(k, base)) {
            return may_sum_monic_in(base, k);
        }
    }
    return fraction != NULL ? MAY_ONE : NULL;
}

/* Adds the fraction to its class among the (base, fraction) pairs, and returns the function whose
 * difference makes up for the move. */
static may_t join_class(may_vector_t *classes, may_t fraction, may_t base, const may_range_t *range)
{
    const may_t k = range->k;
    for (size_t i = 0; i < classes->count; i += 2) {
        int64_t shift = 0;
        if (may_sum_is_shift_of(&shift, base, classes->items[i], k, MAY_LONGEST_SHIFT)) {
            const may_t moved = may_sum_shifted(fraction, k, MAY_SMALL(-shift));
            classes->items[i + 1] = may_add(classes->items[i + 1], moved);
            /* Poles between the ends cancel. */
            const bool noted = shift == 0 || (may_sum_provide_root(base, range) &&
                                              may_sum_provide_root(classes->items[i], range));
            return noted && classes->items[i + 1] != NULL ? may_sum_terms_from(moved, k, k, shift)
                                                          : NULL;
        }
    }
    return may_vector_push_pair(classes, base, fraction) ? MAY_ZERO : NULL;
}

static may_t sum_fractions(may_t term, const may_range_t *range)
{
    const may_t fractions = may_distributed(may_partfrac(term, range->k));
    may_vector_t classes;
    may_vector_init(&classes);
    may_t polynomial = MAY_ZERO;
    may_t function = fractions != NULL ? MAY_ZERO : NULL;
    for (size_t i = 0; function != NULL && i < may_nterms(fractions); i++) {
        const may_t fraction = may_sum_p(fractions) ? may_op(fractions, i) : fractions;
        const may_t base = base_of(fraction, range->k);
        if (base == MAY_ONE) {
            polynomial = may_add(polynomial, fraction);
        } else {
            function = may_add(function, join_class(&classes, fraction, base, range));
        }
    }
    for (size_t i = 0; function != NULL && i < classes.count; i += 2) {
        function = may_add(function, polygammas_of(classes.items[i + 1], classes.items[i], range));
    }
    may_vector_clear(&classes);
    const may_t sum = may_sum_but_for_poles(may_tried(across(function, range)), fractions, range);
    return may_found(sum) && polynomial != MAY_ZERO
               ? may_add(sum, sum_polynomial(polynomial, range))
               : sum;
}

may_t may_sum_rational(may_t term, const may_range_t *range)
{
    if (!may_sum_is_endless(range)) {
        return may_query_is_polynomial_in(term, range->k) ? sum_polynomial(term, range)
                                                          : sum_fractions(term, range);
    }
    may_t leading;
    may_t degree;
    if (!may_query_leading_power(&leading, &degree, term, range->k)) {
        return may_test_zero(term) == MAY_YES ? MAY_ZERO : may_tried(NULL);
    }
    /* The logarithms in the polygammas at inf cancel, as the residues add up to zero. */
    if (may_number_compare(degree, MAY_MINUS_ONE) < 0) {
        return sum_fractions(term, range);
    }
    return may_query_signs_of(leading) == MAY_BE_UNREAL ? may_sum_diverges()
                                                        : may_query_signed_infinity(leading);
}

/* The terms from this index on, taken in pairs. */
static may_t alternating_tail(may_t fraction, const may_range_t *range, may_t start)
{
    const may_t k = range->k;
    const may_t j = may_fresh_symbol(k, 0, may_list(2, (const may_t[]){fraction, start}));
    const may_t even = may_add(start, may_mul(MAY_TWO, j));
    const may_t pair =
        may_sub(may_replace(fraction, k, even), may_replace(fraction, k, may_add(even, MAY_ONE)));
    const may_range_t pairs = {j, MAY_ZERO, may_inf(), range->provisos};
    const may_t sum = pair != NULL && pairs.last != NULL ? sum_fractions(pair, &pairs) : NULL;
    return may_found(sum) ? may_mul(may_pow(MAY_MINUS_ONE, start), sum) : sum;
}

may_t may_sum_alternating(may_t fraction, const may_range_t *range)
{
    const may_t whole = alternating_tail(fraction, range, range->first);
    if (!may_found(whole) || may_sum_is_endless(range)) {
        return whole;
    }
    const may_t rest = alternating_tail(fraction, range, may_add(range->last, MAY_ONE));
    return may_found(rest) ? may_sub(whole, rest) : rest;
}
