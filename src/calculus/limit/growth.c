/* Scales and leading terms: the recursion of Gruntz's algorithm. */
#include "calculus/limit/analysis.h"

enum {
    DEEPEST = 200, /* leading terms that are sought for one another */
    THOROUGH_LEVEL = 1
};

/* ---- Scales ---- */

static may_t exponent_of_scale(const may_analysis_t *analysis, may_t scale)
{
    return scale == MAY_PLAIN_SCALE ? may_log(analysis->variable) : scale;
}

/* The growth of a / b, where both are unbounded; MAY_UNKNOWN_GROWTH after an error. */
static int compare_growth(may_analysis_t *analysis, may_t a, may_t b)
{
    const may_behaviour_t ratio = may_limit_dominant(analysis, may_div(a, b));
    if (ratio.constant != NULL && ratio.growth == MAY_UNKNOWN_GROWTH) {
        may_limit_stuck("it is not known which of two exponentials is the faster");
    }
    return ratio.constant != NULL ? ratio.growth : MAY_UNKNOWN_GROWTH;
}

bool may_limit_is_slower(may_analysis_t *analysis, may_t scale, may_t other, bool *slower)
{
    if (scale == NULL || other == NULL) {
        return false;
    }
    if (scale == other || may_is_small(scale) || may_is_small(other)) {
        *slower = scale != other && may_is_small(scale) && other != MAY_ZERO;
        return true;
    }
    const int growth = compare_growth(analysis, scale, other);
    *slower = growth < 0;
    return growth != MAY_UNKNOWN_GROWTH;
}

static may_t faster_scale(may_analysis_t *analysis, may_t a, may_t b)
{
    bool slower = false;
    return !may_limit_is_slower(analysis, a, b, &slower) ? NULL : slower ? b : a;
}

static may_t varying_terms(may_analysis_t *analysis, may_t x)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < may_nterms(x) && !adder.failed; i++) {
        may_t term[2] = {NULL, NULL};
        if (!may_term_at(term, x, i) || may_limit_varies(analysis, term[0])) {
            may_adder_push(&adder, term[1], term[0]);
        }
    }
    return may_adder_finish(&adder);
}

/* That of exp(f). The imaginary part of f is bounded. */
static may_t scale_of_exponential(may_analysis_t *analysis, may_t f)
{
    const may_t inner = may_limit_scale_of(analysis, f);
    const may_behaviour_t asymptotics = may_limit_growth(analysis, inner != NULL ? f : NULL);
    if (asymptotics.constant == NULL || asymptotics.growth <= 0) {
        return asymptotics.constant != NULL ? inner : NULL;
    }
    const may_t real =
        may_limit_real_in_the_end(analysis, varying_terms(analysis, may_distributed(f)));
    const may_t g = may_mul(may_limit_sign_in_the_end(analysis, real), real);
    const int growth = compare_growth(analysis, g, exponent_of_scale(analysis, inner));
    return growth == MAY_UNKNOWN_GROWTH ? NULL : growth > 0 ? g : inner;
}

may_t may_limit_visit_scale(may_walk_t *walk, may_t x)
{
    may_analysis_t *analysis = may_analysis_of(walk);
    const bool monomial = may_is(x, MAY_NODE_MONOMIAL);
    may_t scale = x == analysis->variable ? MAY_PLAIN_SCALE : MAY_ZERO;
    const size_t count = may_limit_is_remainder(x) ? 2 : may_child_count(x);
    for (size_t i = 0; scale != NULL && i < count; i += monomial ? 2 : 1) {
        const may_t own =
            monomial && may_limit_varies(analysis, x->child[i + 1])
                ? scale_of_exponential(analysis, may_mul(x->child[i + 1], may_log(x->child[i])))
                : may_limit_scale_of(analysis, x->child[i]);
        scale = faster_scale(analysis, scale, own);
    }
    return scale;
}

may_t may_limit_scale_of(may_analysis_t *analysis, may_t x)
{
    return may_limit_varies(analysis, x) ? may_analysis_pass(&analysis->scale, x) : MAY_ZERO;
}

/* ---- Zero ---- */

static may_t root_of_factors(may_t base, may_t exponent)
{
    return may_is(exponent, MAY_NODE_RATIONAL) && may_is_sum(base) && may_symbols(base) != 0
               ? may_tried(may_pow(may_sqrfree(base), exponent))
               : MAY_STAYS;
}

/* Logarithms of rationals are independent once they are those of primes, and squares come out of
 * roots. */
static may_truth_t test_zero(may_t x)
{
    static const may_rules_t roots = {.power = root_of_factors};
    const may_truth_t answer = may_test_zero(x);
    const may_t split = answer == MAY_UNKNOWN && may_query_swell(x) <= MAY_MOST_SWELL
                            ? may_tried(may_eexpand(may_simplify_transform(may_unhold(x), &roots)))
                            : MAY_STAYS;
    return may_found(split) && split != x ? may_test_zero(split) : answer;
}

may_t may_limit_visit_vanishing(may_walk_t *walk, may_t x)
{
    (void)walk;
    return MAY_SMALL(test_zero(x) == MAY_YES);
}

bool may_limit_vanishes(may_analysis_t *analysis, may_t x)
{
    return may_analysis_pass(&analysis->vanishing, x) == MAY_ONE;
}

/* ---- Leading terms. The walks give lists of the growth and the constant. ---- */

static may_t behaviour(int growth, may_t constant)
{
    return may_list(2, (const may_t[]){MAY_SMALL(growth), constant});
}

static may_behaviour_t from_list(may_t list)
{
    return list != NULL ? (may_behaviour_t){(int)may_small_value(list->child[0]), list->child[1]}
                        : (may_behaviour_t){0, NULL};
}

may_behaviour_t may_limit_dominant(may_analysis_t *analysis, may_t x)
{
    return from_list(may_analysis_pass(&analysis->dominant, x));
}

may_behaviour_t may_limit_growth(may_analysis_t *analysis, may_t x)
{
    return from_list(may_analysis_pass(&analysis->asymptotics, x));
}

may_t may_limit_if_finite(may_analysis_t *analysis, may_t x)
{
    const may_behaviour_t asymptotics = may_limit_growth(analysis, x);
    return asymptotics.constant == NULL ? NULL
           : asymptotics.growth > 0     ? MAY_STAYS
           : asymptotics.growth < 0     ? MAY_ZERO
                                        : asymptotics.constant;
}

/* Of w^exponent. */
static int growth_of_power(may_t exponent)
{
    return exponent == MAY_ZERO                    ? 0
           : may_proved(exponent, MAY_IS_POSITIVE) ? -1
           : may_proved(exponent, MAY_IS_NEGATIVE) ? 1
                                                   : MAY_UNKNOWN_GROWTH;
}

static may_t read_dominant(may_expander_t *expander, may_t a)
{
    a = may_expander_with_leading_term(expander, a);
    if (a == NULL || may_expansion_length(a) == 0) {
        return a != NULL ? behaviour(-1, MAY_ZERO) : NULL;
    }
    const may_behaviour_t first =
        may_limit_dominant(expander->pass.analysis, may_expansion_coefficient(a, 0));
    const int growth = growth_of_power(may_expansion_valuation(a));
    return behaviour(growth != 0 ? growth : first.growth, first.constant);
}

static may_t read_asymptotics(may_expander_t *expander, may_t a)
{
    may_analysis_t *analysis = expander->pass.analysis;
    while (a != NULL && !may_has(may_expansion_valuation(a), MAY_FLAG_INFINITE) &&
           growth_of_power(may_expansion_valuation(a)) >= 0) {
        if (may_expansion_length(a) == 0) {
            return may_expander_with_leading_term(expander, a);
        }
        const may_t first = may_expansion_coefficient(a, 0);
        if (may_expansion_valuation(a) == MAY_ZERO) {
            return may_analysis_pass(&analysis->asymptotics, first);
        }
        const may_t constant = may_limit_dominant(analysis, first).constant;
        if (constant != MAY_ZERO) {
            return constant == NULL || growth_of_power(may_expansion_valuation(a)) == 1
                       ? behaviour(1, constant)
                       : may_limit_stuck("the sign of an exponent is not known");
        }
        a = may_expansion_tail(a, 1);
    }
    return a != NULL ? behaviour(-1, MAY_ZERO) : NULL;
}

typedef may_t reader_t(may_expander_t *expander, may_t expansion);

static void start_level(may_expander_t *expander, may_analysis_t *analysis, may_t scale,
                        size_t level)
{
    may_expander_init(expander, analysis, scale,
                      (may_cutoff_t){.terms = (size_t)2 << level, .work = &analysis->work});
    expander->thorough = level >= THOROUGH_LEVEL;
}

/* Expansions in 1/X are asked for again and again, so theirs are kept. */
__attribute__((noinline)) static may_t read_at_level(may_analysis_t *analysis, may_t x, may_t scale,
                                                     size_t level, reader_t *reader)
{
    may_expander_t own;
    may_expander_t *expander = scale == MAY_PLAIN_SCALE ? &analysis->plain[level] : &own;
    if (expander == &own || expander->scale == NULL) {
        start_level(expander, analysis, scale, level);
    }
    const may_t result = reader(expander, may_expander_run(expander, x));
    expander->cutoff.failed = false;
    if (expander == &own) {
        may_expander_clear(expander);
    }
    return result;
}

static may_t analyse(may_analysis_t *analysis, may_t x, reader_t *reader)
{
    if (analysis->depth >= DEEPEST) {
        return may_error_set(MAY_ERROR_LIMIT, "scales of growth nest too deeply");
    }
    analysis->depth++;
    const may_t scale = may_limit_scale_of(analysis, x);
    may_t result = NULL;
    bool again = scale != NULL;
    for (size_t level = 0; again; level++) {
        analysis->short_of_terms = false;
        result = read_at_level(analysis, x, scale, level, reader);
        again = result == NULL && analysis->short_of_terms && level + 1 < MAY_ANALYSIS_LEVELS &&
                may_forgive();
    }
    analysis->short_of_terms = false;
    analysis->depth--;
    return result;
}

may_t may_limit_visit_dominant(may_walk_t *walk, may_t x)
{
    may_analysis_t *analysis = may_analysis_of(walk);
    if (may_limit_varies(analysis, x)) {
        return analyse(analysis, x, read_dominant);
    }
    switch (test_zero(x)) {
    case MAY_NO:
        return may_proviso_add(analysis->provisos, x) ? behaviour(0, x) : NULL;
    case MAY_YES:
        return behaviour(-1, MAY_ZERO);
    default:
        return may_forgive() ? may_limit_stuck("it is not known whether a coefficient is zero")
                             : NULL;
    }
}

may_t may_limit_visit_growth(may_walk_t *walk, may_t x)
{
    may_analysis_t *analysis = may_analysis_of(walk);
    return may_limit_varies(analysis, x) ? analyse(analysis, x, read_asymptotics) : behaviour(0, x);
}

static may_t read_exponent(may_expander_t *expander, may_t a)
{
    a = expander->scale == MAY_PLAIN_SCALE ? may_expander_with_leading_term(expander, a)
                                           : may_limit_stuck("it is not like a power");
    return a != NULL ? may_expansion_valuation(a) : NULL;
}

may_t may_limit_leading_exponent(may_analysis_t *analysis, may_t x)
{
    if (may_limit_varies(analysis, x)) {
        return analyse(analysis, x, read_exponent);
    }
    const may_t constant = may_limit_dominant(analysis, x).constant;
    return constant == NULL ? NULL : constant == MAY_ZERO ? may_inf() : MAY_ZERO;
}

static may_t read_slower_part(may_expander_t *expander, may_t a)
{
    may_t constant;
    return may_expander_small_part(expander, a, &constant) != NULL ? constant : NULL;
}

may_t may_limit_slower_part(may_analysis_t *analysis, may_t x)
{
    return analyse(analysis, x, read_slower_part);
}
