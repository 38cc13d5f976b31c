/* Bounded oscillation. An unbounded angle becomes a phase: a real parameter, for all of whose
 * values an expansion has to hold. */
#include <math.h>

#include "calculus/limit/analysis.h"

/* Angles share a phase if their ratio is within 2^RATIO_BITS either way, and then a range of
 * 2^RANGE_BITS holds a period of each. */
enum {
    RATIO_BITS = 16,
    RANGE_BITS = 256,
    RANGE_DIGITS = 10,
    SAMPLES = 13
};

static may_t new_phase(may_analysis_t *analysis, may_t key, may_t angle, bool sweeps)
{
    for (size_t i = 0; i < analysis->phase_count; i++) {
        if (analysis->kept.items[2 * i] == key) {
            return analysis->phases[i].symbol;
        }
    }
    if (analysis->phase_count == MAY_MOST_PHASES) {
        return may_error_set(MAY_ERROR_LIMIT, "too many parts oscillate");
    }
    char name[48];
    const int length = snprintf(name, sizeof name, "%s'%zu", may_symbol_name(analysis->variable),
                                analysis->phase_count);
    const may_t symbol = may_assume(may_symbol(name, (size_t)length), MAY_IS_REAL);
    if (key == NULL || symbol == NULL || !may_bag_reserve(&analysis->kept, 2)) {
        return NULL;
    }
    may_bag_add(&analysis->kept, key);
    may_bag_add(&analysis->kept, symbol);
    analysis->phases[analysis->phase_count++] = (may_phase_t){symbol, angle, sweeps};
    return symbol;
}

may_t may_limit_bounded(may_analysis_t *analysis, may_t key)
{
    return may_cos(new_phase(analysis, may_list(1, &key), NULL, false));
}

static may_t in_phase(may_analysis_t *analysis, may_t angle, may_phase_t phase)
{
    const may_t ratio = may_tried(may_limit_if_finite(analysis, may_div(angle, phase.angle)));
    if (!may_found(ratio) || may_symbols(ratio) != 0 ||
        !(fabs(log2(fabs(may_constant_estimate(ratio)))) < RATIO_BITS)) {
        return ratio != NULL ? MAY_STAYS : NULL;
    }
    const may_t rest = may_series_as_coefficient(may_sub(angle, may_mul(ratio, phase.angle)));
    const may_t limit = may_tried(may_limit_if_finite(analysis, rest));
    return may_found(limit) ? may_add(may_mul(ratio, phase.symbol), rest) : limit;
}

may_t may_limit_phase_of(may_analysis_t *analysis, may_t angle)
{
    const may_behaviour_t asymptotics = may_limit_growth(analysis, angle);
    if (asymptotics.constant == NULL && (angle == NULL || !may_forgive())) {
        return NULL;
    }
    const bool steady = asymptotics.constant != NULL && !may_limit_oscillates(analysis, angle);
    for (size_t i = 0; steady && i < analysis->phase_count; i++) {
        const may_t shared = analysis->phases[i].angle != NULL
                                 ? in_phase(analysis, angle, analysis->phases[i])
                                 : MAY_STAYS;
        if (shared != MAY_STAYS) {
            return shared;
        }
    }
    return new_phase(analysis, angle, steady ? angle : NULL,
                     steady && may_symbols(asymptotics.constant) == 0);
}

static may_t full_ranges(const may_analysis_t *analysis)
{
    const may_t end = may_pow(MAY_TWO, MAY_SMALL(RANGE_BITS));
    const may_t range = may_list(2, (const may_t[]){may_neg(end), end});
    may_t equations[MAY_MOST_PHASES];
    for (size_t i = 0; i < analysis->phase_count; i++) {
        equations[i] = may_equation(analysis->phases[i].symbol, range);
    }
    return may_list(analysis->phase_count, equations);
}

may_sign_t may_limit_steady_sign(may_analysis_t *analysis, may_t constant)
{
    if (constant == NULL || may_symbols(constant) == 0) {
        return may_constant_sign(constant);
    }
    if (!may_limit_oscillates(analysis, constant)) {
        return may_proved(constant, MAY_IS_POSITIVE)   ? MAY_SIGN_POSITIVE
               : may_proved(constant, MAY_IS_NEGATIVE) ? MAY_SIGN_NEGATIVE
                                                       : MAY_SIGN_UNKNOWN;
    }
    const may_t steady = may_limit_without_phases(analysis, constant);
    if (steady != constant) {
        return may_limit_steady_sign(analysis, steady);
    }
    const may_t ends = may_tried(may_evalr(constant, full_ranges(analysis), RANGE_DIGITS));
    return !may_found(ends)                      ? MAY_SIGN_UNKNOWN
           : may_number_sign(ends->child[0]) > 0 ? MAY_SIGN_POSITIVE
           : may_number_sign(ends->child[1]) < 0 ? MAY_SIGN_NEGATIVE
                                                 : MAY_SIGN_UNKNOWN;
}

may_t may_limit_without_phases(may_analysis_t *analysis, may_t constant)
{
    may_t value = constant;
    for (size_t i = 0; value != NULL && i < analysis->phase_count; i++) {
        const may_t phase = analysis->phases[i].symbol;
        if (!may_occurs(phase, value)) {
            continue;
        }
        const may_t at_zero = may_tried(may_replace(value, phase, MAY_ZERO));
        if (!may_found(at_zero) || !may_limit_vanishes(analysis, may_sub(value, at_zero))) {
            return at_zero != NULL ? constant : NULL;
        }
        value = at_zero;
    }
    return value;
}

/* The constant is an almost periodic function of a phase that runs through all large reals, so it
 * comes back near each of its values for ever. */
bool may_limit_keeps_oscillating(may_analysis_t *analysis, may_behaviour_t behaviour)
{
    const may_phase_t *only = NULL;
    for (size_t i = 0; i < analysis->phase_count; i++) {
        if (may_occurs(analysis->phases[i].symbol, behaviour.constant)) {
            if (only != NULL || !analysis->phases[i].sweeps) {
                return false;
            }
            only = &analysis->phases[i];
        }
    }
    may_t first = MAY_STAYS;
    for (int64_t k = 0; only != NULL && k < SAMPLES; k++) {
        may_t value = may_replace(behaviour.constant, only->symbol, MAY_SMALL(k * k * k + 1));
        if (behaviour.growth > 0) {
            value = may_test_zero(value) == MAY_NO ? may_div(value, may_abs(value)) : MAY_STAYS;
        }
        value = may_tried(value);
        if (may_found(value) && may_found(first) &&
            may_test_zero(may_sub(value, first)) == MAY_NO) {
            return true;
        }
        first = first == MAY_STAYS ? value : first;
    }
    return false;
}
