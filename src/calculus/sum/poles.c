/* Whether any term has a pole, which a telescoping sum would pass over. */
#include "calculus/definite/definite.h"
#include "calculus/sum/sums.h"
#include "expr/form/binding.h"

static may_truth_t meets_zero(may_t u, may_t unless, const may_range_t *range);

/* A continuous parameter is generic, and an integer in a linear factor gives a proviso. */
static may_truth_t with_parameters(may_t u, const may_range_t *range)
{
    const may_t factored = may_factor(u);
    const may_t bounds = may_list(2, (const may_t[]){range->first, range->last});
    may_truth_t meets = factored != NULL && bounds != NULL ? MAY_NO : MAY_UNKNOWN;
    may_iterator_t factors;
    may_iterator_start(factors, factored);
    for (may_t base, exponent; meets == MAY_NO && may_next_factor(factors, &base, &exponent);) {
        const may_t symbols = may_indets(base);
        bool generic = !may_query_depends(base, range->k) || may_proved(exponent, MAY_IS_NEGATIVE);
        for (size_t i = 0; i < may_nops(symbols); i++) {
            const may_t p = symbols->child[i];
            generic |= p != range->k && !may_proved(p, MAY_IS_INTEGER) && !may_occurs(p, bounds);
        }
        if (!generic && may_nops(symbols) == 1) {
            meets = meets_zero(base, NULL, range);
        } else if (!generic) {
            const bool linear = may_query_is_line(&(may_line_t){NULL, NULL}, base, range->k);
            meets = linear && may_sum_provide_root(base, range) ? MAY_NO : MAY_UNKNOWN;
        }
    }
    return meets;
}

/* MAY_YES if u is zero at an index. */
static may_truth_t meets_zero(may_t u, may_t unless, const may_range_t *range)
{
    const may_t k = may_index_twin(range->k, range->first, range->last);
    const may_t at_index = may_replace(u, range->k, k);
    if (at_index == NULL || may_query_shown(at_index, MAY_IS_NONZERO) ||
        (unless != NULL && may_query_shown(may_replace(unless, range->k, k), MAY_IS_POSITIVE))) {
        return at_index != NULL ? MAY_NO : MAY_UNKNOWN;
    }
    if (may_nops(may_indets(u)) > 1) {
        return with_parameters(u, range);
    }
    /* By Lindemann's theorem a circular function has no rational zero but 0. */
    if (may_is_trigonometric(at_index) && may_proved(at_index->child[0], MAY_IS_RATIONAL)) {
        return may_has_trait(may_function_of(u), MAY_TRAIT_ODD)
                   ? meets_zero(u->child[0], NULL, range)
                   : MAY_NO;
    }
    const may_t x = may_assume(range->k, MAY_IS_REAL);
    const may_t start = may_sub(may_range_of(k).ends[0], may_set_si_ui(1, 2));
    u = may_replace(u, range->k, x);
    const may_interval_t axis = {x, start, may_inf(), NULL};
    const may_t zeros =
        start != NULL ? may_definite_zeros_in(u, may_proved(u, MAY_IS_REAL), NULL, &axis) : NULL;
    if (zeros == NULL || zeros == MAY_STAYS) {
        return MAY_UNKNOWN;
    }
    may_truth_t meets = MAY_NO;
    for (size_t i = 0; meets == MAY_NO && i < zeros->count; i++) {
        const may_t nearest = may_floor(may_add(zeros->child[i], may_set_si_ui(1, 3)));
        meets = may_integer_p(nearest) ? may_test_zero(may_replace(u, x, nearest)) : MAY_UNKNOWN;
        meets = meets == MAY_YES ? may_sum_range_meets(range, nearest) : meets;
    }
    return meets;
}

static may_truth_t has_pole(may_t part, const may_range_t *range)
{
    if (may_kind(part) == MAY_POWER) {
        const bool harmless = !may_query_depends(part->child[0], range->k) ||
                              may_query_shown(part->child[1], MAY_IS_NONNEGATIVE);
        const may_truth_t meets = harmless ? MAY_NO : meets_zero(part->child[0], NULL, range);
        return meets == MAY_YES && !may_is_number(part->child[1]) ? MAY_UNKNOWN : meets;
    }
    const may_function_t *function = may_function_of(part);
    may_truth_t meets = MAY_NO;
    for (size_t i = 0;
         function != NULL && meets == MAY_NO && may_is_locus(function, function->loci + i); i++) {
        const may_locus_t *locus = function->loci + i;
        if (locus->severity == MAY_POLE) {
            const may_t unless = locus->unless != NULL ? may_formula_at(part, locus->unless) : NULL;
            meets = meets_zero(may_formula_at(part, locus->zeros), unless, range);
            meets = meets == MAY_YES && unless != NULL ? MAY_UNKNOWN : meets;
        }
    }
    return meets;
}

may_t may_sum_check_terms(may_t term, const may_range_t *range)
{
    const may_t parts = may_definite_nodes(term, range->k);
    may_truth_t meets = may_found(parts) ? MAY_NO : MAY_UNKNOWN;
    for (size_t i = 0; meets == MAY_NO && i < parts->count; i++) {
        meets = has_pole(parts->child[i], range);
    }
    if (meets == MAY_YES) {
        return may_error_set(MAY_ERROR_DIVISION, "a term has a pole in the range");
    }
    return meets == MAY_NO ? term : may_tried(NULL);
}
