/* The choice of a method for a sum. The term is split into parts, each a rational function of the
 * index times a core that is not one. A sum that cannot be done in full stays as it is. */
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

enum {
    LONGEST_TELESCOPE = 8, /* the shift between two parts that no method takes */
    MOST_LEFT_OVER = 16
};

/* ---- Parts ---- */

typedef struct {
    may_t k;
    may_vector_t pairs; /* core, factor */
    may_map_t places;
} parts_t;

static bool add_part(parts_t *parts, may_t core, may_t factor)
{
    may_entry_t *entry = core != NULL ? may_map_enter(&parts->places, core) : NULL;
    if (entry != NULL && entry->value == 0) {
        entry->value = parts->pairs.count + 1;
        return may_vector_push_pair(&parts->pairs, core, factor);
    }
    return entry != NULL && (parts->pairs.items[entry->value] =
                                 may_add(parts->pairs.items[entry->value], factor)) != NULL;
}

/* With `multiply`, the sums among the factors of a core are multiplied out first. */
static bool add_terms(parts_t *parts, may_t x, may_t outer, bool multiply)
{
    bool going = x != NULL;
    may_iterator_t terms;
    may_iterator_start(terms, x);
    for (may_t factor, monomial; going && may_next_term(terms, &factor, &monomial);) {
        may_t core = MAY_ONE;
        factor = may_mul(factor, outer);
        may_iterator_t factors;
        may_iterator_start(factors, monomial);
        for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
            may_line_t line;
            const may_t power = may_pow(base, exponent);
            if (may_query_is_rational_in(power, parts->k)) {
                factor = may_mul(factor, power);
            } else if (!may_occurs(parts->k, base) && may_query_shown(base, MAY_IS_NONZERO) &&
                       may_query_is_line(&line, exponent, parts->k)) {
                factor = may_mul(factor, may_pow(base, line.offset));
                core = may_mul(core, may_pow(base, may_mul(line.slope, parts->k)));
            } else {
                core = may_mul(core, power);
            }
        }
        going = multiply && core != NULL && may_has(core, MAY_FLAG_UNEXPANDED) &&
                        may_query_swell(core) <= MAY_MOST_SWELL
                    ? add_terms(parts, may_expand(core), factor, false)
                    : add_part(parts, core, factor);
    }
    return going;
}

/* ---- One part ---- */

/* 1 if the factor has no pole that the range is known to reach. */
static may_t check_poles(may_t core, may_t factor, const may_range_t *range)
{
    const may_t factored = may_query_is_polynomial_in(factor, range->k)
                               ? MAY_ONE
                               : may_tried(may_factor(may_denom(factor)));
    may_t outcome = may_found(factored) ? MAY_ONE : factored;
    may_iterator_t factors;
    may_iterator_start(factors, outcome == MAY_ONE ? factored : NULL);
    for (may_t base, exponent; may_next_factor(factors, &base, &exponent);) {
        may_line_t line;
        const may_truth_t meets =
            may_query_is_line(&line, base, range->k)
                ? may_sum_range_meets(range, may_neg(may_div(line.offset, line.slope)))
                : MAY_NO;
        if (meets == MAY_YES) {
            return may_error_set(MAY_ERROR_DIVISION, "a term has a pole in the range");
        }
        /* The polygammas of a rational function have its poles. */
        if (core != MAY_ONE && !may_sum_provide_root(base, range)) {
            return NULL;
        }
        outcome = meets == MAY_UNKNOWN ? MAY_STAYS : outcome;
    }
    return outcome;
}

static bool is_alternating_fraction(const may_hyper_t *term, may_t k)
{
    may_t leading;
    may_t degree;
    return term->core == may_pow(MAY_MINUS_ONE, k) &&
           may_query_leading_power(&leading, &degree, term->factor, k) &&
           may_number_sign(degree) < 0;
}

/* The range up to where the terms are zero for good, if that is known and near; or MAY_STAYS. */
static may_t sum_until_end(const may_hyper_t *term, const may_range_t *range)
{
    for (size_t i = 0; i < term->upper->count; i++) {
        const may_t end = may_neg(term->upper->child[i]);
        const may_t whole = may_mul(term->factor, term->core);
        bool ends = may_is_enumerable(range->first, end) &&
                    may_query_shown_at_most(range->first, end) &&
                    (may_sum_is_endless(range) || may_query_shown_less(end, range->last));
        for (size_t j = 0; ends && j < term->lower->count; j++) {
            ends = may_query_shown(may_add(term->lower->child[j], range->first), MAY_IS_POSITIVE);
        }
        if (ends) {
            return may_sum(whole, range->k, range->first, end);
        }
    }
    return MAY_STAYS;
}

/* Whether a lower parameter falls as the range grows. The named series then have gammas at their
 * poles. */
static bool falls_below(const may_hyper_t *term, const may_range_t *range)
{
    const may_t symbols = may_indets(range->last);
    for (size_t i = 0; may_nops(symbols) == 1 && i < term->lower->count; i++) {
        may_line_t line;
        if (may_query_is_line(&line, term->lower->child[i], symbols->child[0]) &&
            may_rational_p(line.offset) && may_query_shown(line.slope, MAY_IS_NEGATIVE)) {
            return true;
        }
    }
    return false;
}

static may_t sum_hyper(const may_hyper_t *term, const may_range_t *range)
{
    may_t sum = sum_until_end(term, range);
    if (sum != MAY_STAYS) {
        return sum;
    }
    const bool endless = may_sum_is_endless(range);
    const may_tail_t tail = endless ? may_sum_tail(term, range) : MAY_TAIL_SUMMABLE;
    if (tail != MAY_TAIL_SUMMABLE) {
        return tail == MAY_TAIL_UNKNOWN ? MAY_STAYS : may_sum_divergent_value(term, range);
    }
    const bool series_last = endless || falls_below(term, range);
    sum = series_last ? MAY_STAYS : may_sum_series(term, range);
    sum = sum == MAY_STAYS ? may_sum_gosper(term, range) : sum;
    if (sum == MAY_STAYS && is_alternating_fraction(term, range->k)) {
        return may_sum_alternating(term->factor, range);
    }
    sum = sum == MAY_STAYS && !endless ? may_sum_zeilberger(term, range) : sum;
    return sum == MAY_STAYS && series_last ? may_sum_series(term, range) : sum;
}

static may_t sum_part(may_t core, may_t factor, const may_range_t *range)
{
    may_hyper_t term;
    if (core == MAY_ONE || factor == MAY_ZERO) {
        return may_sum_rational(factor, range);
    }
    if (may_sum_read_hyper(&term, factor, core, range)) {
        return sum_hyper(&term, range);
    }
    may_t sum = may_sum_sinusoid(factor, core, range);
    sum = sum == MAY_STAYS ? may_sum_fourier(factor, core, range) : sum;
    sum = sum == MAY_STAYS ? may_sum_logarithm(factor, core, range) : sum;
    return sum == MAY_STAYS ? may_sum_zeta(may_mul(factor, core), range) : sum;
}

/* ---- Parts that only have a sum together ---- */

/* Hypergeometric ones whose quotients are rational. */
static may_t sum_as_one(const may_vector_t *pairs, const may_range_t *range)
{
    const may_t unit = may_sum_aligned_gammas(pairs->items[0]);
    may_t factor = MAY_ZERO;
    may_hyper_t term;
    for (size_t i = 0; i < pairs->count; i += 2) {
        const may_t quotient = may_div(may_sum_aligned_gammas(pairs->items[i]), unit);
        if (!may_query_is_rational_in(quotient, range->k) ||
            !may_sum_read_hyper(&term, MAY_ONE, pairs->items[i], range)) {
            return may_tried(NULL);
        }
        factor = may_add(factor, may_mul(quotient, pairs->items[i + 1]));
    }
    factor = may_normal(factor);
    return factor == MAY_ZERO ? MAY_ZERO
           : may_sum_read_hyper(&term, factor, pairs->items[0], range)
               ? may_sum_gosper(&term, range)
               : may_tried(NULL);
}

/* Moves the term onto one of the earlier ones, and returns the function whose difference makes up
 * for that. `classes` has pairs of a function and its weight. */
static may_t join_shifts(may_vector_t *classes, may_t term, may_t k)
{
    may_t weight;
    const may_t function = may_expand(may_query_factors_with(&weight, term, k));
    for (size_t i = 0; function != NULL && i < classes->count; i += 2) {
        for (int64_t shift = -LONGEST_TELESCOPE; shift <= LONGEST_TELESCOPE; shift++) {
            const may_t moved = may_expand(may_sum_shifted(classes->items[i], k, MAY_SMALL(shift)));
            if (moved == NULL || moved == function) {
                classes->items[i + 1] = may_add(classes->items[i + 1], weight);
                return moved != NULL
                           ? may_mul(weight, may_sum_terms_from(classes->items[i], k, k, shift))
                           : NULL;
            }
        }
    }
    return may_vector_push_pair(classes, function, weight) ? MAY_ZERO : NULL;
}

/* Any terms that are shifts of one another, with weights that add up to zero. */
static may_t telescope(may_t term, const may_range_t *range)
{
    const may_t k = range->k;
    if (!may_sum_p(term) || may_nops(term) > MOST_LEFT_OVER ||
        may_query_swell(term) > MAY_MOST_SWELL) {
        return MAY_STAYS;
    }
    may_vector_t classes;
    may_vector_init(&classes);
    may_t function = MAY_ZERO;
    for (size_t i = 0; function != NULL && i < may_nops(term); i++) {
        function = may_add(function, join_shifts(&classes, may_op(term, i), k));
    }
    for (size_t i = 0; function != NULL && i < classes.count; i += 2) {
        function = may_test_zero(classes.items[i + 1]) == MAY_YES ? function : NULL;
    }
    may_vector_clear(&classes);
    if (function == NULL) {
        return may_tried(NULL);
    }
    const may_t finite = may_sum_check_terms(term, range);
    if (!may_found(finite)) {
        return finite;
    }
    const may_t end =
        may_tried(may_sum_is_endless(range)
                      ? may_limit_generic(function, k, range->last, MAY_BOTH_SIDES, range->provisos)
                      : may_replace(function, k, may_add(range->last, MAY_ONE)));
    return may_found(end) ? may_calculus_add_found(
                                end, may_tried(may_neg(may_replace(function, k, range->first))))
                          : end;
}

/* ---- All parts ---- */

typedef struct {
    may_t sum;
    may_t term;         /* of the parts that have no finite sum alone */
    may_vector_t pairs; /* the same, as cores and factors */
    may_t infinite;     /* what those give, taken one by one */
    size_t oscillating;
} tally_t;

static bool tally_part(tally_t *tally, may_t core, may_t factor, const may_range_t *range)
{
    const may_t sum = sum_part(core, factor, range);
    if (may_found(sum) && may_infinite_sign(sum) == 0) {
        tally->sum = may_add(tally->sum, sum);
        return tally->sum != NULL;
    }
    if (sum == NULL && !(may_error_code() == MAY_ERROR_NO_LIMIT && may_forgive())) {
        return false;
    }
    tally->oscillating += sum == NULL;
    tally->infinite = may_calculus_add_found(tally->infinite, sum != NULL ? sum : MAY_STAYS);
    tally->term = may_add(tally->term, may_mul(factor, core));
    return tally->term != NULL && may_vector_push_pair(&tally->pairs, core, factor);
}

static may_t sum_left_over(const tally_t *tally, const may_range_t *range)
{
    if (tally->infinite != MAY_STAYS || tally->pairs.count == 2) {
        return tally->oscillating > 0 ? may_sum_diverges() : tally->infinite;
    }
    const may_t sum = sum_as_one(&tally->pairs, range);
    return sum == MAY_STAYS ? telescope(tally->term, range) : sum;
}

static may_t sum_parts(may_t term, const may_range_t *range)
{
    parts_t parts = {.k = range->k};
    tally_t tally = {.sum = MAY_ZERO, .term = MAY_ZERO, .infinite = MAY_ZERO};
    may_vector_init(&parts.pairs);
    may_map_init(&parts.places);
    may_vector_init(&tally.pairs);
    const bool split = may_query_is_rational_in(term, range->k)
                           ? add_part(&parts, MAY_ONE, term)
                           : add_terms(&parts, term, MAY_ONE, true);
    may_t sum = split ? MAY_ONE : may_tried(NULL);
    for (size_t i = 0; sum == MAY_ONE && i < parts.pairs.count; i += 2) {
        sum = check_poles(parts.pairs.items[i], parts.pairs.items[i + 1], range);
    }
    for (size_t i = 0; sum == MAY_ONE && i < parts.pairs.count; i += 2) {
        sum =
            tally_part(&tally, parts.pairs.items[i], parts.pairs.items[i + 1], range) ? sum : NULL;
    }
    sum = sum == MAY_ONE ? may_calculus_add_found(tally.sum, sum_left_over(&tally, range)) : sum;
    may_vector_clear(&parts.pairs);
    may_map_clear(&parts.places);
    may_vector_clear(&tally.pairs);
    return sum;
}

may_t may_sum_find(may_t term, const may_range_t *range)
{
    if (term == NULL || may_has(term, MAY_FLAG_INFINITE)) {
        return term != NULL ? MAY_STAYS : NULL;
    }
    may_t sum = sum_parts(term, range);
    if (sum != MAY_STAYS || may_query_swell(term) > MAY_MOST_SWELL || may_holds_binder(term)) {
        return sum;
    }
    const may_t trigs = may_tried(may_tcollect(term));
    sum = !may_found(trigs) ? trigs : trigs != term ? sum_parts(trigs, range) : MAY_STAYS;
    const may_t powers = sum == MAY_STAYS ? may_tried(may_trig2exp(term)) : term;
    if (!may_found(powers) || powers == term) {
        return powers != NULL ? sum : NULL;
    }
    sum = may_tried(sum_parts(powers, range));
    if (may_found(sum) && may_symbols(sum) == 0) {
        sum = may_query_shorter_form(sum, may_expand(may_rectform(sum)));
    }
    return may_found(sum) ? may_query_shorter_form(sum, may_exp2trig(sum)) : sum;
}
