/* Making an unevaluated integral tractable, where only its bounds vary. It is the integral between
 * their limits, plus a short piece at each bound. A piece is the integral of the integrand's
 * series, which is taken along the path, so cuts, steps and integrable singularities are seen from
 * the right side.
 */
#include "calculus/calculus.h"
#include "calculus/series/series.h"
#include "expr/form/binding.h"

enum {
    EXTRA_ORDER = 4,
    FIRST_SERIAL = 2 /* those below are the operands of an operation on series */
};

/* A bound is limit + direction/s, or direction * s at infinity, for an s that grows. */
typedef struct {
    may_t limit;
    may_t direction; /* 1 or -1; 0 for a bound that does not move */
    may_t s;
} end_t;

typedef struct {
    may_walk_t walk;
    may_t variable;
} survey_t;

static bool is_entire_function(may_t x)
{
    if (may_function_of(x) != NULL) {
        return may_function_of(x)->regularity == MAY_ENTIRE;
    }
    return may_is(x, MAY_NODE_CALL) || may_is(x, MAY_NODE_PARTIAL);
}

/* 1 if x is an entire function of the variable by its form; else 0. */
static may_t visit_entire(may_walk_t *walk, may_t x)
{
    const may_t variable = ((const survey_t *)walk)->variable;
    if (x == variable || !(may_symbols(x) & variable->symbols)) {
        return MAY_ONE;
    }
    bool entire = may_is_sum(x) || may_kind(x) == MAY_PRODUCT || is_entire_function(x);
    if (may_kind(x) == MAY_POWER) {
        entire = may_integer_p(x->child[1]) ? may_number_sign(x->child[1]) > 0
                                            : may_proved(x->child[0], MAY_IS_POSITIVE) &&
                                                  !may_occurs(variable, x->child[0]);
    }
    may_t result = MAY_SMALL(entire || !may_occurs(variable, x));
    for (size_t i = 0; entire && result == MAY_ONE && i < may_nops(x); i++) {
        const may_t operand = may_op(x, i);
        result = operand != NULL ? may_walk(walk, operand) : NULL;
    }
    return result;
}

static bool is_entire(may_t integral)
{
    survey_t survey = {.variable = integral->child[1]};
    may_walk_init(&survey.walk, visit_entire);
    return may_walk_once(&survey.walk, integral->child[0]) == MAY_ONE;
}

/* Off the real line, any direction will do, since the integrand is entire there. */
static bool find_end(may_analysis_t *analysis, end_t *end, may_t bound, bool real)
{
    *end = (end_t){bound, MAY_ZERO, NULL};
    if (!may_limit_varies(analysis, bound) && !may_limit_oscillates(analysis, bound)) {
        return true;
    }
    const may_t limit = may_limit_if_finite(analysis, bound);
    if (limit == MAY_STAYS && real) {
        const may_t sign = may_limit_sign_in_the_end(analysis, bound);
        *end = (end_t){may_mul(sign, may_inf()), sign, may_mul(sign, bound)};
        return end->limit != NULL && end->s != NULL;
    }
    if (!may_found(limit) || may_limit_oscillates(analysis, limit)) {
        return limit != NULL && may_limit_stuck("a bound of an integral has no limit") != NULL;
    }
    const may_t distance = may_sub(bound, limit);
    end->limit = may_limit_finished_value(limit);
    end->direction = real ? may_limit_sign_in_the_end(analysis, distance) : MAY_ONE;
    if (end->direction != NULL && end->direction != MAY_ZERO) {
        end->s = may_div(end->direction, distance);
    }
    return end->limit != NULL && (end->direction == MAY_ZERO || end->s != NULL);
}

/* The series at inf, with no constant term, of an antiderivative as a function of s. */
static may_t antiderivative_near(const may_analysis_t *analysis, may_t integral, const end_t *end)
{
    const may_t s = may_fresh_symbol(integral->child[1], 0, integral);
    const may_t path = may_has(end->limit, MAY_FLAG_INFINITE)
                           ? may_mul(end->direction, s)
                           : may_add(end->limit, may_div(end->direction, s));
    const may_t integrand =
        may_mul(may_replace(integral->child[0], integral->child[1], path), may_diff(path, s));
    may_site_t site;
    if (integrand == NULL || !may_series_site_init(&site, integrand, s, may_inf())) {
        return NULL;
    }
    site.analysis.formal = analysis->formal;
    const may_t order = may_mul(may_set_si(analysis->wanted_order + EXTRA_ORDER),
                                MAY_SMALL(1 << analysis->retries));
    const may_t x = may_limit_approach(&site.analysis, integrand, s, may_inf(), MAY_FROM_ABOVE);
    const may_t series = may_series_from(
        &site, order != NULL ? may_series_expand_at(&site, x, order, MAY_TWO) : NULL);
    may_analysis_clear(&site.analysis);
    return series != NULL ? may_series_integrate(series, s) : NULL;
}

static bool tends_to_zero(may_t series)
{
    const may_t terms = series->child[0];
    return terms->count == 0 || may_proved(terms->child[0], MAY_IS_POSITIVE);
}

/* The O term hides logarithms, so it is bounded only at a lower order. */
static may_t value_at(may_analysis_t *analysis, may_t series, may_t s)
{
    const may_t rest = may_limit_known_by_expansion(may_series_big_o(MAY_ZERO),
                                                    FIRST_SERIAL + analysis->integral_pieces++,
                                                    may_pow_si(analysis->variable, -1));
    return may_add(may_replace(may_truncate(series), series->child[1], s),
                   may_mul(rest, may_pow(s, may_sub(MAY_ONE, series->child[3]))));
}

/* Between two bounds that near one point from one side, the integrand may have a pole there. */
static may_t in_pieces(may_analysis_t *analysis, may_t integral, const end_t ends[2])
{
    const bool together = ends[0].limit == ends[1].limit && ends[0].direction == ends[1].direction;
    may_t sum = MAY_ZERO;
    may_t series = NULL;
    for (size_t i = 0; i < 2; i++) {
        if (ends[i].direction == MAY_ZERO) {
            continue;
        }
        series = together && i > 0 ? series : antiderivative_near(analysis, integral, &ends[i]);
        if (series == NULL || !(together || tends_to_zero(series))) {
            return NULL;
        }
        sum = (i == 0 ? may_sub : may_add)(sum, value_at(analysis, series, ends[i].s));
    }
    const may_t middle =
        may_integrate(integral->child[0], integral->child[1], ends[0].limit, ends[1].limit);
    return middle != NULL && !may_has(middle, MAY_FLAG_INFINITE) ? may_add(middle, sum) : NULL;
}

may_t may_limit_tractable_integral(may_analysis_t *analysis, may_t integral)
{
    if (may_limit_varies(analysis, integral->child[0]) ||
        may_binder_depth(integral->child[0], integral->child[1]) >= MAY_DEEP_NESTING) {
        return may_limit_stuck("it holds an integral whose behaviour is not known");
    }
    may_t bounds[2];
    bool real = true;
    for (size_t i = 0; i < 2; i++) {
        bounds[i] = may_limit_tractable(analysis, integral->child[2 + i]);
        if (bounds[i] == NULL) {
            return NULL;
        }
        real = real && (may_infinite_sign(bounds[i]) != 0 ||
                        may_limit_is_real_in_the_end(analysis, bounds[i]));
    }
    end_t ends[2];
    const bool found = (real || is_entire(integral)) &&
                       find_end(analysis, &ends[0], bounds[0], real) &&
                       find_end(analysis, &ends[1], bounds[1], real);
    const may_t value = may_tried(found ? in_pieces(analysis, integral, ends) : NULL);
    if (!may_found(value)) {
        return value != NULL ? may_limit_stuck("an integral in it is not known near a bound")
                             : NULL;
    }
    return may_limit_tractable(analysis, value);
}
