/* Operations on series. A series stands in an expression as a function that is known by its
 * expansion, so arithmetic, the functions and composition are all found as any series is. */
#include "calculus/series/series.h"

/* Calls the job at the site of a series. */
typedef may_t job_t(may_site_t *site, may_t task);

static may_t at_site_of(may_t series, job_t *job, may_t task)
{
    may_site_t site;
    if (!may_series_site_init(&site, task, series->child[1], series->child[2])) {
        return NULL;
    }
    site.caveats = may_series_caveats(series);
    const may_t result = job(&site, task);
    may_analysis_clear(&site.analysis);
    return result != MAY_STAYS ? may_with_caveats(result, site.caveats) : result;
}

static may_t reciprocal(const may_site_t *site)
{
    return may_pow_si(site->analysis.variable, -1);
}

/* An operand as a function of X. The span grows to hold the terms of a series. */
static may_t in_variable(may_site_t *site, may_t x, size_t serial, may_t *span)
{
    if (!may_is_series(x)) {
        return may_limit_approach(&site->analysis, x, site->symbol, site->point, MAY_FROM_ABOVE);
    }
    if (x->child[1] != site->symbol || x->child[2] != site->point) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "series combine only in one variable and at one point");
    }
    const may_t a = may_expansion_from(site, x);
    const may_t own =
        a != NULL ? may_tried(may_ceil(may_sub(may_expansion_order(a),
                                               may_min(may_expansion_valuation(a), MAY_ZERO))))
                  : NULL;
    *span = may_found(own) && may_is_rational(own) ? may_max(*span, own) : *span;
    return may_limit_known_by_expansion(a, serial, reciprocal(site));
}

/* ---- Arithmetic and functions ---- */

static may_t operate_at(may_site_t *site, may_t task)
{
    const int64_t operation = may_small_value(task->child[2]);
    may_t span = MAY_ONE;
    may_t x[2];
    for (size_t i = 0; i < 2; i++) {
        x[i] = in_variable(site, task->child[i], i, &span);
    }
    const may_t value = operation == MAY_SERIES_ADD   ? may_add(x[0], x[1])
                        : operation == MAY_SERIES_MUL ? may_mul(x[0], x[1])
                        : operation == MAY_SERIES_POW ? may_pow(x[0], x[1])
                                                      : may_apply((may_function_id_t)operation, x);
    const may_t a = may_series_expand_at(site, value, NULL, span);
    const may_t result = may_series_from(site, a);
    if (result == NULL || may_expansion_is_exact(a)) {
        return may_truncate(result); /* no O term is left, as in a power to 0 */
    }
    site->caveats |=
        may_series_caveats_of(site, task->child[0]) | may_series_caveats_of(site, task->child[1]);
    site->caveats |=
        may_series_caveats_of_step(&site->analysis, (may_series_operation_t)operation, x);
    return result;
}

static may_t run_operation(may_t task, may_t unused)
{
    (void)unused;
    return at_site_of(task->child[!may_is_series(task->child[0])], operate_at, task);
}

may_t may_series_operate(may_series_operation_t operation, may_t a, may_t b)
{
    if (a == NULL || b == NULL || !(may_is_series(a) || may_check_finite(a)) ||
        !(may_is_series(b) || may_check_finite(b))) {
        return NULL;
    }
    return may_analysis_run(run_operation, may_list(3, (const may_t[]){a, b, MAY_SMALL(operation)}),
                            MAY_ZERO);
}

/* ---- Composition ---- */

/* Whether the series can be composed as a polynomial is. */
static bool is_laurent(may_analysis_t *analysis, may_t a)
{
    for (size_t i = 0; i < may_expansion_length(a); i++) {
        if (!may_is_small(may_expansion_exponent(a, i)) ||
            may_limit_varies(analysis, may_expansion_coefficient(a, i))) {
            return false;
        }
    }
    return may_is_small(may_expansion_order(a));
}

/* With z for w, term by term. */
static may_t spelt_out(may_site_t *site, may_t a, may_t z)
{
    may_adder_t adder;
    may_adder_init(&adder);
    const may_t plain = may_assume(site->analysis.variable, 0);
    for (size_t i = 0; i < may_expansion_length(a) && !adder.failed; i++) {
        const may_t coefficient = may_replace(
            may_replace(may_expansion_coefficient(a, i), site->analysis.variable, plain), plain,
            may_neg(may_log(z)));
        may_adder_push(&adder, MAY_ONE,
                       may_mul(coefficient, may_pow(z, may_expansion_exponent(a, i))));
    }
    const may_t rest =
        may_limit_known_by_expansion(may_series_big_o(MAY_ZERO), 0, reciprocal(site));
    may_adder_push(&adder, MAY_ONE, may_mul(rest, may_pow(z, may_expansion_order(a))));
    return may_adder_finish(&adder);
}

/* Whether z, which stands for w, falls to 0 on a way on which the series holds. */
static bool nears(may_analysis_t *analysis, may_t z, uint32_t caveats)
{
    return (!(caveats & MAY_SERIES_ONE_SIDED) ||
            may_limit_direction_of(analysis, z) == MAY_LIES_RIGHT) &&
           (!(caveats & MAY_SERIES_REAL_ONLY) || may_limit_is_real_in_the_end(analysis, z));
}

/* The task is a series and the image of its symbol. MAY_STAYS if that does not near its point. */
static may_t compose_at(may_site_t *site, may_t task)
{
    const may_t outer = task->child[0];
    const may_t point = outer->child[2];
    may_t span = MAY_ONE;
    const may_t image = in_variable(site, task->child[1], 1, &span);
    const may_t z = may_has(point, MAY_FLAG_INFINITE) ? may_div(may_coefficient_of(point), image)
                                                      : may_sub(image, point);
    const may_t tractable = may_limit_tractable(&site->analysis, z);
    const may_t first = may_tried(may_limit_leading_exponent(&site->analysis, tractable));
    if (!may_found(first) || may_has(first, MAY_FLAG_INFINITE) ||
        !may_proved(first, MAY_IS_POSITIVE)) {
        return first != NULL ? MAY_STAYS : NULL;
    }
    const uint32_t caveats = may_series_caveats(outer);
    if (!nears(&site->analysis, tractable, caveats)) {
        return may_forgive()
                   ? may_error_set(MAY_ERROR_ARGUMENT, "the series is not known to hold on the "
                                                       "side from which this nears its point")
                   : NULL;
    }
    const may_t a = may_expansion_from(site, outer);
    if (a == NULL) {
        return NULL;
    }
    if (site->symbol != outer->child[1] && may_occurs(site->symbol, outer)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "the variable of a series cannot stand in its coefficients");
    }
    const may_t width =
        may_ceil(may_mul(first, may_sub(may_expansion_order(a), may_expansion_valuation(a))));
    span = may_rational_p(width) ? may_max(span, width) : span;
    const bool laurent = is_laurent(&site->analysis, a);
    const may_t value = laurent ? may_limit_known_by_expansion(a, 0, z) : spelt_out(site, a, z);
    const may_t result = may_series_from(site, may_series_expand_at(site, value, NULL, span));
    if (result == NULL) {
        return NULL;
    }
    site->caveats |= caveats | may_series_caveats_of(site, task->child[1]);
    if (!laurent) {
        site->caveats |= may_series_caveats_of_step(&site->analysis,
                                                    (may_series_operation_t)MAY_FUNCTION_LOG, &z);
    }
    return result;
}

static may_t compose_near(may_t task, may_t symbol, may_t point)
{
    const may_t like = may_series_of(may_list(0, NULL), symbol, point, MAY_ZERO);
    return like != NULL ? at_site_of(like, compose_at, task) : NULL;
}

/* An expression is tried at the old point, at 0, at inf, and where it is the old point if it is
 * linear. */
static may_t run_composition(may_t task, may_t symbol)
{
    const may_t image = task->child[1];
    const may_t old = task->child[0]->child[2];
    if (may_is_series(image)) {
        return at_site_of(image, compose_at, task);
    }
    const may_t slope = may_diff(image, symbol);
    const bool linear =
        slope != NULL && !may_occurs(symbol, slope) && !may_has(old, MAY_FLAG_INFINITE);
    const may_t points[] = {
        linear ? may_div(may_sub(old, may_replace(image, symbol, MAY_ZERO)), slope) : old, MAY_ZERO,
        may_inf(), may_neg(may_inf())};
    may_t result = MAY_STAYS;
    for (size_t i = 0; result == MAY_STAYS && i < MAY_COUNT(points); i++) {
        result = compose_near(task, symbol, points[i]);
    }
    return result;
}

static may_t run_checked_composition(may_t task, may_t symbol)
{
    const may_t result = symbol != MAY_ZERO ? run_composition(task, symbol) : MAY_STAYS;
    return result != MAY_STAYS
               ? result
               : may_error_set(
                     MAY_ERROR_ARGUMENT,
                     "what stands for the variable of a series must be in one symbol, and "
                     "near its point; truncate the series to give it a value");
}

may_t may_series_compose(may_t series, may_t image)
{
    if (image == NULL || !(may_is_series(image) || may_check_finite(image))) {
        return NULL;
    }
    const may_t symbols = may_indets(image);
    const may_t symbol = may_is_series(image)                  ? image->child[1]
                         : may_occurs(series->child[1], image) ? series->child[1]
                         : may_nops(symbols) == 1              ? symbols->child[0]
                                                               : MAY_ZERO;
    return symbols != NULL ? may_analysis_run(run_checked_composition,
                                              may_list(2, (const may_t[]){series, image}), symbol)
                           : NULL;
}

/* ---- Derivatives and integrals, term by term ---- */

/* A term's coefficient in the result, whose exponent is shifted. */
typedef may_t term_rule_t(may_t variable, may_t exponent, may_t coefficient);

static may_t term_by_term(may_site_t *site, may_t a, may_t shift, term_rule_t *rule)
{
    may_vector_t terms;
    may_vector_init(&terms);
    bool going = a != NULL;
    for (size_t i = 0; going && i < may_expansion_length(a); i++) {
        const may_t exponent = may_expansion_exponent(a, i);
        going =
            may_vector_push_pair(&terms, may_add(exponent, shift),
                                 may_series_as_coefficient(rule(site->analysis.variable, exponent,
                                                                may_expansion_coefficient(a, i))));
    }
    const may_t result =
        going ? may_expansion(may_add(may_expansion_order(a), shift), may_pairs_in(&terms)) : NULL;
    may_vector_clear(&terms);
    return result;
}

/* By w, where X is -log(w). */
static may_t derive_term(may_t variable, may_t exponent, may_t coefficient)
{
    return may_sub(may_mul(exponent, coefficient), may_diff(coefficient, variable));
}

/* By parts, until the polynomial in X is used up. */
static may_t integrate_term(may_t variable, may_t exponent, may_t coefficient)
{
    may_vector_t powers;
    may_vector_init(&powers);
    may_t sum = may_append_coefficients(&powers, coefficient, variable) ? MAY_ZERO : NULL;
    if (sum != NULL && may_number_sign(powers.items[0]) < 0) {
        sum = may_error_set(MAY_ERROR_ARGUMENT, "a series is integrated only if its coefficients "
                                                "are polynomials in the logarithm");
    }
    for (size_t i = 0; sum != NULL && exponent == MAY_MINUS_ONE && i < powers.count; i += 2) {
        const may_t degree = may_add(powers.items[i], MAY_ONE);
        sum =
            may_sub(sum, may_div(may_mul(powers.items[i + 1], may_pow(variable, degree)), degree));
    }
    may_vector_clear(&powers);
    while (sum != NULL && exponent != MAY_MINUS_ONE && coefficient != MAY_ZERO) {
        coefficient = may_div(coefficient, may_add(exponent, MAY_ONE));
        sum = may_add(sum, coefficient);
        coefficient = may_diff(coefficient, variable);
    }
    return sum;
}

/* a times the power of dw/dx, which is -w^2 at inf, and w^2 at -inf. */
static may_t times_slope(const may_site_t *site, may_t a, int64_t power)
{
    may_cutoff_t cutoff = {.span = NULL};
    return may_has(site->point, MAY_FLAG_INFINITE)
               ? may_expansion_scale(&cutoff, a, MAY_SMALL(2 * power),
                                     may_neg(may_coefficient_of(site->point)))
               : a;
}

static may_t derive_at(may_site_t *site, may_t series)
{
    const may_t a =
        term_by_term(site, may_expansion_from(site, series), MAY_MINUS_ONE, derive_term);
    return may_series_from(site, times_slope(site, a, 1));
}

static may_t integrate_at(may_site_t *site, may_t series)
{
    const may_t a = times_slope(site, may_expansion_from(site, series), -1);
    return may_series_from(site, term_by_term(site, a, MAY_ONE, integrate_term));
}

static bool check_fixed(may_t series, may_t parameter)
{
    bool fixed =
        !may_occurs(parameter, series->child[2]) && !may_occurs(parameter, series->child[3]);
    for (size_t i = 0; fixed && i < series->child[0]->count; i += 2) {
        fixed = !may_occurs(parameter, series->child[0]->child[i]);
    }
    return fixed || MAY_FAIL(MAY_ERROR_ARGUMENT,
                             "the point or an exponent of the series depends on this symbol");
}

static may_t derive_coefficient(may_t coefficient, void *symbol)
{
    return may_diff(coefficient, *(const may_t *)symbol);
}

static may_t integrate_coefficient(may_t coefficient, void *symbol)
{
    return may_antidiff(coefficient, *(const may_t *)symbol);
}

may_t may_series_derive(may_t series, may_t symbol)
{
    if (series->tag & MAY_SERIES_ROUGH) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "the O term hides an oscillation, whose derivative is not known; "
                             "differentiate before taking the series");
    }
    if (symbol == series->child[1]) {
        return at_site_of(series, derive_at, series);
    }
    return check_fixed(series, symbol) ? may_map_coefficients(series, derive_coefficient, &symbol)
                                       : NULL;
}

may_t may_series_integrate(may_t series, may_t symbol)
{
    if (symbol == series->child[1]) {
        return at_site_of(series, integrate_at, series);
    }
    return check_fixed(series, symbol)
               ? may_map_coefficients(series, integrate_coefficient, &symbol)
               : NULL;
}

/* ---- Reversion ---- */

/* The inverse of a = c w^v (1 + r), in powers of a / direction or of its reciprocal. With
 * t = w (1 + r)^(1/v), that is the inverse of t at a root of it over c. */
static may_t invert(may_expander_t *expander, may_t a, may_t direction)
{
    may_cutoff_t *cutoff = &expander->cutoff;
    const may_t v = may_expansion_valuation(a);
    const may_t c = may_div(may_expansion_coefficient(a, 0), direction);
    const may_t unit = may_expansion_scale(
        cutoff, a, may_neg(v),
        may_series_as_coefficient(may_pow_si(may_expansion_coefficient(a, 0), -1)));
    if (unit == NULL || !may_is_rational(v) ||
        !(may_integer_p(v) || may_proved(c, MAY_IS_POSITIVE)) ||
        !is_laurent(expander->pass.analysis, unit)) {
        return may_limit_stuck(
            "a series reverts only if it has no logarithms, and its exponents differ "
            "by integers");
    }
    const may_t root = may_div(MAY_ONE, v);
    cutoff->span = may_expansion_order(unit);
    const may_t t = may_expansion_scale(
        cutoff, may_expansion_pow1p(cutoff, may_expansion_tail(unit, 1), root), MAY_ONE, MAY_ONE);
    const may_t at =
        may_expansion_term(may_abs(root), may_series_as_coefficient(may_pow(c, may_neg(root))));
    return may_expansion_compose(cutoff, may_expansion_revert(cutoff, t), at, may_inf());
}

static may_t revert_with(may_expander_t *expander, may_site_t *site, may_t series)
{
    may_t value = MAY_ZERO;
    may_t a = may_expander_with_leading_term(expander, may_expansion_from(site, series));
    if (a != NULL && may_expansion_valuation(a) == MAY_ZERO) {
        value = may_expansion_coefficient(a, 0);
        a = may_expander_with_leading_term(expander, may_expansion_tail(a, 1));
    }
    if (a == NULL || may_limit_varies(&site->analysis, value) ||
        may_limit_varies(&site->analysis, may_expansion_coefficient(a, 0))) {
        return may_limit_stuck(
            "a series reverts only if it has no logarithms, and a term that varies");
    }
    const bool unbounded = may_proved(may_expansion_valuation(a), MAY_IS_NEGATIVE);
    const may_t direction =
        unbounded && may_proved(may_expansion_coefficient(a, 0), MAY_IS_NEGATIVE) ? MAY_MINUS_ONE
                                                                                  : MAY_ONE;
    /* The inverse holds on the side that the values come from, which a caveat cannot name. */
    if (!unbounded && !may_proved(may_expansion_coefficient(a, 0), MAY_IS_POSITIVE)) {
        site->caveats &= ~(uint32_t)MAY_SERIES_ONE_SIDED;
    }
    const may_t w = invert(expander, a, direction);
    const may_t old = site->point;
    site->point = unbounded ? may_mul(direction, may_inf()) : may_limit_finished_coefficient(value);
    if (site->point == NULL || w == NULL) {
        return NULL;
    }
    expander->cutoff.span = may_expansion_order(w);
    return may_series_from(
        site,
        may_has(old, MAY_FLAG_INFINITE)
            ? may_expansion_scale(&expander->cutoff, may_expansion_pow(expander, w, MAY_MINUS_ONE),
                                  MAY_ZERO, may_coefficient_of(old))
            : may_expansion_add(&expander->cutoff,
                                may_expansion_term(MAY_ZERO, may_series_as_coefficient(old)),
                                MAY_ONE, w));
}

static may_t revert_at(may_site_t *site, may_t series)
{
    may_expander_t expander;
    may_expander_init(&expander, &site->analysis, MAY_PLAIN_SCALE, (may_cutoff_t){.span = MAY_ONE});
    const may_t result = revert_with(&expander, site, series);
    may_expander_clear(&expander);
    return result;
}

static may_t run_reversion(may_t series, may_t unused)
{
    (void)unused;
    return at_site_of(series, revert_at, series);
}

may_t may_revert(may_t series)
{
    if (series != NULL && !may_is_series(series)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "revert takes a series");
    }
    return may_analysis_run(run_reversion, series, MAY_ZERO);
}
