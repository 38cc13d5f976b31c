/* Hypergeometric terms: reading their ratio off powers, gammas and binomials, and their size far
 * out, which is that of ratio^k k^(sum of upper - sum of lower) k!^(count of upper - of lower). */
#include "calculus/sum/sums.h"

enum {
    MOST_PARAMETERS = 64
};

typedef struct {
    const may_range_t *range;
    may_t ratio;
    may_vector_t parameters[2]; /* upper, lower */
} reading_t;

/* gamma(s k + c) gains the factors s k + c + i for 0 <= i < s, or loses those for s <= i < 0. */
static bool read_gamma(reading_t *reading, may_t argument, int64_t exponent)
{
    may_line_t line;
    int64_t slope = 0;
    if (argument == NULL || !may_occurs(reading->range->k, argument)) {
        return argument != NULL;
    }
    if (!may_query_is_line(&line, argument, reading->range->k) ||
        !may_sum_is_short_integer(&slope, line.slope, MOST_PARAMETERS)) {
        return false;
    }
    reading->ratio = may_mul(reading->ratio, may_pow_si(line.slope, slope * exponent));
    may_vector_t *parameters = &reading->parameters[slope * exponent < 0];
    bool going = true;
    for (int64_t i = MAY_MIN(slope, 0); going && i < MAY_MAX(slope, 0); i++) {
        const may_t parameter = may_expand(may_div(may_add(line.offset, MAY_SMALL(i)), line.slope));
        for (int64_t times = 0; going && times < MAY_MAX(exponent, -exponent); times++) {
            going = parameters->count < MOST_PARAMETERS && may_vector_push(parameters, parameter);
        }
    }
    return going;
}

/* At a negative integer above it, a binomial is no limit of its gammas as the index moves. */
static bool has_sound_top(may_t top, const may_range_t *range)
{
    const may_t at_first = may_replace(top, range->k, range->first);
    if (may_test(at_first, MAY_IS_INTEGER) == MAY_NO) {
        return true;
    }
    if (!may_query_shown(may_diff(top, range->k), MAY_IS_NEGATIVE)) {
        return at_first != NULL && !may_query_shown(at_first, MAY_IS_NEGATIVE);
    }
    const may_t at_last =
        may_sum_is_endless(range) ? NULL : may_replace(top, range->k, range->last);
    return at_last != NULL &&
           (may_query_shown(at_last, MAY_IS_NONNEGATIVE) || may_symbols(at_first) != 0);
}

/* Of a linear function of the index. */
static bool stays_nonnegative(may_t x, const may_range_t *range)
{
    const bool falls = may_query_shown(may_diff(x, range->k), MAY_IS_NEGATIVE);
    return !(falls && may_sum_is_endless(range)) &&
           may_query_shown(may_replace(x, range->k, falls ? range->last : range->first),
                           MAY_IS_NONNEGATIVE);
}

/* Where both arguments of a binomial pass -1 together, it jumps from 0, while the zeros above and
 * below the bar of its ratio cancel. */
static bool has_no_jump(may_t top, may_t bottom, const may_range_t *range)
{
    return !may_occurs(range->k, top) || !may_occurs(range->k, bottom) ||
           stays_nonnegative(bottom, range) || stays_nonnegative(top, range);
}

/* A gamma that is written out has no value at its poles, which a falling argument comes to. */
static bool avoids_poles(may_t argument, const may_range_t *range)
{
    const may_t at_first = may_replace(argument, range->k, range->first);
    if (!may_integer_p(at_first)) {
        return at_first != NULL;
    }
    if (may_number_sign(at_first) <= 0 ||
        !may_query_shown(may_diff(argument, range->k), MAY_IS_NEGATIVE)) {
        return may_number_sign(at_first) > 0;
    }
    return !may_sum_is_endless(range) &&
           may_query_shown(may_replace(argument, range->k, range->last), MAY_IS_POSITIVE);
}

static bool read_factor(reading_t *reading, may_t base, may_t exponent)
{
    const may_range_t *range = reading->range;
    may_line_t line;
    if (!may_occurs(range->k, base)) {
        if (!may_occurs(range->k, exponent)) {
            return true;
        }
        if (may_is_zero(base) || !may_query_is_line(&line, exponent, range->k)) {
            return false;
        }
        reading->ratio = may_mul(reading->ratio, may_pow(base, line.slope));
        return true;
    }
    int64_t power = 0;
    if (!may_sum_is_short_integer(&power, exponent, MOST_PARAMETERS)) {
        return false;
    }
    if (may_is_call_of(base, MAY_FUNCTION_GAMMA)) {
        return avoids_poles(base->child[0], range) && read_gamma(reading, base->child[0], power);
    }
    if (!may_is_call_of(base, MAY_FUNCTION_BINOMIAL)) {
        return false;
    }
    const may_t top = may_add(base->child[0], MAY_ONE);
    return read_gamma(reading, top, power) &&
           read_gamma(reading, may_add(base->child[1], MAY_ONE), -power) &&
           read_gamma(reading, may_expand(may_sub(top, base->child[1])), -power) &&
           has_sound_top(base->child[0], range) &&
           has_no_jump(base->child[0], base->child[1], range);
}

bool may_sum_read_hyper(may_hyper_t *term, may_t factor, may_t core, const may_range_t *range)
{
    reading_t reading = {.range = range, .ratio = MAY_ONE};
    may_vector_t *parameters = reading.parameters;
    may_vector_init(&parameters[0]);
    may_vector_init(&parameters[1]);
    may_iterator_t factors;
    may_iterator_start(factors, core);
    bool going = factor != NULL && core != NULL;
    for (may_t base, exponent; going && may_next_factor(factors, &base, &exponent);) {
        going = read_factor(&reading, base, exponent);
    }
    *term = (may_hyper_t){factor, core, reading.ratio,
                          may_list(parameters[0].count, parameters[0].items),
                          may_list(parameters[1].count, parameters[1].items)};
    may_vector_clear(&parameters[0]);
    may_vector_clear(&parameters[1]);
    /* No method may divide by a ratio - 1 that is zero in disguise. */
    const may_truth_t unit = may_test_zero(may_sub(term->ratio, MAY_ONE));
    term->ratio = unit == MAY_YES ? MAY_ONE : term->ratio;
    return going && unit != MAY_UNKNOWN && term->upper != NULL && term->lower != NULL;
}

/* ---- Gammas in one form ---- */

static may_t aligned_gamma(may_t x)
{
    x = may_expand(x);
    int64_t shift = 0;
    if (x == NULL || may_integer_p(x) ||
        !may_sum_is_short_integer(&shift, may_floor(may_rational_constant_term(x)),
                                  MAY_LONGEST_SHIFT)) {
        return may_gamma(x);
    }
    const may_t start = may_sub(x, MAY_SMALL(shift - 1));
    return may_mul(may_gamma(start), may_rising(start, shift - 1));
}

static may_t visit_gammas(may_walk_t *walk, may_t x)
{
    if (may_is_call_of(x, MAY_FUNCTION_GAMMA)) {
        return aligned_gamma(x->child[0]);
    }
    if (may_is_call_of(x, MAY_FUNCTION_BINOMIAL)) {
        const may_t top = may_add(x->child[0], MAY_ONE);
        return may_div(aligned_gamma(top), may_mul(aligned_gamma(may_add(x->child[1], MAY_ONE)),
                                                   aligned_gamma(may_sub(top, x->child[1]))));
    }
    return may_is_sum(x) || may_is_product(x) ? may_rebuild((may_rewrite_t *)walk, x) : x;
}

may_t may_sum_aligned_gammas(may_t x)
{
    may_rewrite_t rewrite;
    may_rewrite_init(&rewrite, visit_gammas, 0, 0);
    rewrite.everything = true;
    return may_walk_once(&rewrite.walk, x);
}

/* The product, with one pair of gammas less; or MAY_STAYS. */
static may_t reflect_pair(may_t product)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(product), spare);
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        for (size_t j = 0; j < i && may_is_call_of(factors.items[i], MAY_FUNCTION_GAMMA); j += 2) {
            const may_t x = factors.items[i]->child[0];
            const may_t exponent = factors.items[i + 1];
            int64_t total = 0;
            if (may_is_call_of(factors.items[j], MAY_FUNCTION_GAMMA) &&
                factors.items[j + 1] == exponent && may_integer_p(exponent) &&
                may_sum_is_short_integer(&total, may_add(x, factors.items[j]->child[0]),
                                         MAY_LONGEST_SHIFT)) {
                const may_t value =
                    may_div(may_mul(may_pi(), may_rising(may_sub(MAY_ONE, x), total - 1)),
                            may_sin(may_expand(may_mul(may_pi(), x))));
                return may_mul(
                    product,
                    may_pow(may_div(value, may_mul(factors.items[i], factors.items[j])), exponent));
            }
        }
    }
    return MAY_STAYS;
}

may_t may_sum_reflected_gammas(may_t x)
{
    may_t next = x;
    for (; may_found(next); next = reflect_pair(x)) {
        x = next;
    }
    return next != NULL ? may_query_shorter_form(x, may_sum_aligned_gammas(x)) : NULL;
}

/* ---- Far out ---- */

/* Whether no parameter is one at which the terms end, or have a pole. */
static bool goes_on(may_t parameters, const may_range_t *range)
{
    bool going = true;
    for (size_t i = 0; going && i < parameters->count; i++) {
        const may_t start = may_add(parameters->child[i], range->first);
        going =
            may_query_shown(start, MAY_IS_POSITIVE) || may_test(start, MAY_IS_INTEGER) == MAY_NO;
    }
    return going;
}

static may_tail_t tail_on_circle(const may_hyper_t *term, const may_range_t *range)
{
    may_t leading;
    may_t degree;
    if (!may_query_leading_power(&leading, &degree, term->factor, range->k)) {
        return MAY_TAIL_UNKNOWN;
    }
    const may_t excess = may_sub(may_add_all(term->upper->count, term->upper->child),
                                 may_add_all(term->lower->count, term->lower->child));
    const may_t growth = may_real(may_add(degree, excess));
    if (may_query_shown_less(growth, MAY_MINUS_ONE)) {
        return MAY_TAIL_SUMMABLE;
    }
    if (!may_query_shown(growth, MAY_IS_NEGATIVE)) {
        return may_query_shown(growth, MAY_IS_NONNEGATIVE) ? MAY_TAIL_PERSISTS : MAY_TAIL_UNKNOWN;
    }
    if (term->ratio == MAY_ONE) {
        return may_query_shown_at_most(MAY_MINUS_ONE, growth) ? MAY_TAIL_VANISHES
                                                              : MAY_TAIL_UNKNOWN;
    }
    return may_symbols(term->ratio) == 0 ? MAY_TAIL_SUMMABLE : MAY_TAIL_UNKNOWN;
}

may_tail_t may_sum_tail(const may_hyper_t *term, const may_range_t *range)
{
    may_tail_t tail = MAY_TAIL_UNKNOWN;
    if (term->upper->count != term->lower->count) {
        tail = term->upper->count < term->lower->count        ? MAY_TAIL_SUMMABLE
               : may_query_shown(term->ratio, MAY_IS_NONZERO) ? MAY_TAIL_PERSISTS
                                                              : MAY_TAIL_UNKNOWN;
    } else {
        const uint32_t signs = may_query_modulus_against_one(term->ratio);
        tail = signs == MAY_BE_NEGATIVE   ? MAY_TAIL_SUMMABLE
               : signs == MAY_BE_POSITIVE ? MAY_TAIL_PERSISTS
               : signs == MAY_BE_ZERO     ? tail_on_circle(term, range)
                                          : MAY_TAIL_UNKNOWN;
    }
    return tail == MAY_TAIL_SUMMABLE || goes_on(term->upper, range) ? tail : MAY_TAIL_UNKNOWN;
}

/* How many steps make all parameters positive, or -1. */
static int64_t steps_to_positive(may_t parameters, const may_range_t *range)
{
    int64_t most = 0;
    for (size_t i = 0; most >= 0 && i < parameters->count; i++) {
        const may_t start = may_add(parameters->child[i], range->first);
        int64_t floor = 0;
        if (!may_query_shown(start, MAY_IS_POSITIVE)) {
            most = may_sum_is_short_integer(&floor, may_floor(start), MAY_LONGEST_SHIFT)
                       ? MAY_MAX(most, 1 - floor)
                       : -1;
        }
    }
    return most;
}

may_t may_sum_divergent_value(const may_hyper_t *term, const may_range_t *range)
{
    const int64_t steps[] = {steps_to_positive(term->upper, range),
                             steps_to_positive(term->lower, range)};
    may_t leading;
    may_t degree;
    if (steps[0] < 0 || steps[1] < 0 ||
        !may_query_leading_power(&leading, &degree, term->factor, range->k)) {
        return may_tried(NULL);
    }
    const may_t far = may_add(range->first, MAY_SMALL(MAY_MAX(steps[0], steps[1])));
    const may_t size = may_tried(may_mul(leading, may_replace(term->core, range->k, far)));
    if (!may_found(size) || !may_query_shown(size, MAY_IS_NONZERO)) {
        return size != NULL ? MAY_STAYS : NULL;
    }
    const uint32_t signs = may_query_signs_of(term->ratio);
    return !(signs & MAY_BE_POSITIVE) ? may_sum_diverges()
           : signs == MAY_BE_POSITIVE ? may_query_signed_infinity(size)
                                      : MAY_STAYS;
}
