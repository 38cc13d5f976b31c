/* Series of expressions. The span of the expansion rises until the wanted order is reached. */
#include "calculus/series/series.h"

#include "expr/form/binding.h"

enum {
    FIRST_SPAN = 2,
    WIDEST_SEARCH = 512 /* the span in which a first term is sought */
};

/* ---- Between series and expansions ---- */

/* The logarithm that coefficients may hold, and what it is in X. */
static may_t site_log(may_t symbol, may_t point)
{
    return may_log(may_has(point, MAY_FLAG_INFINITE) ? may_div(symbol, may_coefficient_of(point))
                                                     : may_sub(symbol, point));
}

static may_t log_sign(may_t point)
{
    return may_has(point, MAY_FLAG_INFINITE) ? MAY_ONE : MAY_MINUS_ONE;
}

/* The coefficient with the variable for its logarithm. */
static may_t in_variable(may_t coefficient, may_t symbol, may_t point, may_t variable)
{
    if (!may_occurs(symbol, coefficient)) {
        return coefficient;
    }
    coefficient =
        may_replace(coefficient, site_log(symbol, point), may_mul(log_sign(point), variable));
    return coefficient == NULL || !may_occurs(symbol, coefficient)
               ? coefficient
               : may_error_set(MAY_ERROR_ARGUMENT,
                               "the variable of a series cannot stand in its coefficients");
}

static bool is_exponent(may_t x)
{
    return may_is_operand(x) && !may_has(x, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE) &&
           may_proved(x, MAY_IS_REAL);
}

static bool check_site(may_t symbol, may_t point)
{
    return may_limit_check_point(symbol, point, "a series") &&
           (!may_has(point, MAY_FLAG_INFINITE) || may_is_real_number(may_coefficient_of(point)) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "a series is taken at a finite point, at inf or at -inf"));
}

static bool check_terms(may_t terms, may_t symbol, may_t point, may_t order)
{
    may_cutoff_t cutoff = {.span = NULL};
    bool valid = may_is(terms, MAY_NODE_LIST) && terms->count % 2 == 0 && is_exponent(order) &&
                 !may_occurs(symbol, order);
    for (size_t i = valid ? terms->count : 0; valid && i > 0; i -= 2) {
        const may_t coefficient = terms->child[i - 1];
        valid = is_exponent(terms->child[i - 2]) && !may_occurs(symbol, terms->child[i - 2]) &&
                may_series_compare_exponents(&cutoff, terms->child[i - 2], order) < 0 &&
                may_is_operand(coefficient) && !may_has(coefficient, MAY_FLAG_INFINITE);
        if (valid && in_variable(coefficient, symbol, point, may_symbol("w'", 2)) == NULL) {
            return false;
        }
        order = terms->child[i - 2];
    }
    return !cutoff.failed && (valid || MAY_FAIL(MAY_ERROR_ARGUMENT,
                                                "a series has finite coefficients, and exact real "
                                                "exponents that rise to its order"));
}

static may_t make_series(may_t terms, may_t symbol, may_t point, may_t order)
{
    static const may_series_hooks_t hooks = {may_series_of, may_series_operate, may_series_derive,
                                             may_series_compose};
    atomic_store(&may_series_hooks, &hooks);
    return may_series_node(terms, symbol, point, order);
}

may_t may_series_of(may_t terms, may_t symbol, may_t point, may_t order)
{
    may_mark_t mark;
    may_mark(mark);
    const bool valid = terms != NULL && order != NULL && check_site(symbol, point) &&
                       check_terms(terms, symbol, point, order);
    return may_keep(mark, valid ? make_series(terms, symbol, point, order) : NULL);
}

bool may_series_site_init(may_site_t *site, may_t task, may_t symbol, may_t point)
{
    may_analysis_init(&site->analysis, task);
    site->analysis.formal = true;
    site->symbol = symbol;
    site->point = point;
    if (site->analysis.variable == NULL) {
        may_analysis_clear(&site->analysis);
    }
    return site->analysis.variable != NULL;
}

may_t may_expansion_from(const may_site_t *site, may_t series)
{
    may_vector_t terms;
    may_vector_init(&terms);
    const may_t list = series->child[0];
    bool going = true;
    for (size_t i = 0; going && i < list->count; i += 2) {
        going = may_vector_push_pair(
            &terms, list->child[i],
            may_series_as_coefficient(in_variable(list->child[i + 1], series->child[1],
                                                  series->child[2], site->analysis.variable)));
    }
    const may_t expansion = going ? may_expansion(series->child[3], may_pairs_in(&terms)) : NULL;
    may_vector_clear(&terms);
    return expansion;
}

static may_t finished_coefficient(may_site_t *site, may_t coefficient)
{
    may_analysis_t *analysis = &site->analysis;
    coefficient = may_limit_without_phases(analysis, coefficient);
    if (coefficient != NULL && may_limit_oscillates(analysis, coefficient)) {
        return may_limit_stuck("it oscillates");
    }
    coefficient = may_limit_finished_coefficient(coefficient);
    if (coefficient == NULL || !may_limit_varies(analysis, coefficient)) {
        return coefficient;
    }
    /* The logarithm is positive where the series holds, though not by its form. */
    const may_t plain = may_assume(analysis->variable, 0);
    return may_replace(may_replace(coefficient, analysis->variable, plain), plain,
                       may_mul(log_sign(site->point), site_log(site->symbol, site->point)));
}

may_t may_series_from(may_site_t *site, may_t expansion)
{
    may_vector_t terms;
    may_vector_init(&terms);
    bool going = expansion != NULL;
    for (size_t i = 0; going && i < may_expansion_length(expansion); i++) {
        going = may_vector_push_pair(
            &terms, may_expansion_exponent(expansion, i),
            finished_coefficient(site, may_expansion_coefficient(expansion, i)));
    }
    const may_t series = going ? make_series(may_list(terms.count, terms.items), site->symbol,
                                             site->point, may_expansion_order(expansion))
                               : NULL;
    may_vector_clear(&terms);
    return series;
}

/* ---- The rising span ---- */

static may_t expand_with(may_site_t *site, may_t x, may_t span, bool thorough, bool *has_cut)
{
    may_expander_t expander;
    may_expander_init(&expander, &site->analysis, MAY_PLAIN_SCALE, (may_cutoff_t){.span = span});
    expander.thorough = thorough;
    site->analysis.short_of_terms = false;
    const may_t expansion = may_push_root(span != NULL ? may_expander_run(&expander, x) : NULL);
    *has_cut = expander.cutoff.has_cut;
    may_expander_clear(&expander);
    return expansion;
}

/* The first expansion in which no needed term has cancelled. */
static may_t expand_from(may_site_t *site, may_t x, may_t *span, bool *has_cut)
{
    for (bool thorough = false;; thorough = true) {
        const may_t expansion = expand_with(site, x, *span, thorough, has_cut);
        if (expansion != NULL || !site->analysis.short_of_terms || (thorough && !*has_cut) ||
            (thorough && may_number_compare(*span, MAY_SMALL(WIDEST_SEARCH)) >= 0) ||
            !may_forgive()) {
            return expansion;
        }
        *span = may_number_mul(*span, MAY_TWO);
    }
}

/* What falls faster than any power is dropped at infinity. At a finite point it would hide that the
 * series holds from one side only. */
static may_t plain_part(may_site_t *site, may_t x)
{
    may_analysis_t *analysis = &site->analysis;
    x = may_limit_tractable(analysis, x);
    for (may_t scale; (scale = may_limit_scale_of(analysis, x)) != NULL;) {
        if (may_is_small(scale)) {
            return x;
        }
        x = may_has(site->point, MAY_FLAG_INFINITE)
                ? may_limit_slower_part(analysis, x)
                : may_limit_stuck("it has an essential singularity");
    }
    return NULL;
}

static may_t up_to_order(may_site_t *site, may_t x, may_t order, may_t span)
{
    may_cutoff_t cutoff = {.span = NULL};
    may_mark_t mark;
    may_mark(mark);
    for (may_t reached = NULL;;) {
        bool has_cut = false;
        const may_t a = expand_from(site, x, &span, &has_cut);
        if (a == NULL ||
            may_series_compare_exponents(&cutoff, may_expansion_order(a), order) >= 0) {
            return may_expansion_below(&cutoff, a, order);
        }
        if (!has_cut || may_expansion_order(a) == reached) {
            return may_limit_stuck("so many terms of a function in it are not known");
        }
        reached = may_expansion_order(a);
        const may_t missing = may_sub(order, reached);
        span = may_add(span, may_rational_p(missing) ? missing : may_ceil(missing));
        if (!may_rational_p(span) ||
            may_keep_all(mark, 2, (const may_t[]){reached, span}) != MAY_OK) {
            return span != NULL ? may_limit_stuck("an exponent depends on a parameter") : NULL;
        }
    }
}

/* A wider span that gains nothing shows that an O term is the bound. */
static may_t as_far_as_known(may_site_t *site, may_t x, may_t span)
{
    bool has_cut = false;
    may_t a = expand_from(site, x, &span, &has_cut);
    for (may_t step = MAY_ONE; a != NULL && has_cut; step = may_number_mul(step, MAY_SMALL(4))) {
        const may_t reached = may_expansion_order(a);
        span = may_number_add(span, step);
        a = expand_from(site, x, &span, &has_cut);
        has_cut = has_cut && a != NULL && may_expansion_order(a) != reached;
    }
    return a;
}

may_t may_series_expand_at(may_site_t *site, may_t x, may_t order, may_t span)
{
    const may_t wanted = may_ceil(order != NULL ? order : span);
    if (wanted != NULL && may_is_small(wanted)) {
        site->analysis.wanted_order = MAY_MAX(may_small_value(wanted), 0);
    }
    x = plain_part(site, x);
    return x == NULL || span == NULL ? NULL
           : order != NULL           ? up_to_order(site, x, order, span)
                                     : as_far_as_known(site, x, span);
}

/* ---- Commands. The parts of a task are an expression, a symbol, a point and an order. ---- */

static may_t series_from_side(const may_t task[4], may_side_t side, may_bag_t *provisos)
{
    may_site_t site;
    if (!may_series_site_init(&site, may_list(4, task), task[1], task[2])) {
        return NULL;
    }
    site.analysis.provisos = provisos;
    const may_t order = task[3];
    const may_t x = may_limit_approach(&site.analysis, task[0], site.symbol, site.point, side);
    const bool low =
        may_number_sign(order) > 0 && may_number_compare(order, MAY_SMALL(2 * FIRST_SPAN)) <= 0;
    const may_t span = low ? order : MAY_SMALL(FIRST_SPAN);
    may_t series;
    do {
        series = may_series_from(&site, may_series_expand_at(&site, x, order, span));
    } while (series == NULL && may_analysis_retry(&site.analysis));
    if (series != NULL && side == MAY_FROM_ABOVE) {
        site.analysis.provisos = NULL; /* the terms do not depend on what is asked now */
        series = may_with_caveats(series, may_series_caveats_of(&site, task[0]));
    }
    may_analysis_clear(&site.analysis);
    return series;
}

static may_t find_series(const may_t task[4], may_side_t side, may_bag_t *provisos)
{
    const may_t series = series_from_side(task, side, provisos);
    const bool unknown = may_error_code() == MAY_ERROR_ARGUMENT || may_error_code() == MAY_OK;
    return unknown ? may_tried(series) : series;
}

static bool is_power_series(may_t series)
{
    const may_t terms = series->child[0];
    for (size_t i = 0; i < terms->count; i += 2) {
        if (!may_is_small(terms->child[i]) || may_small_value(terms->child[i]) < 0 ||
            may_occurs(series->child[1], terms->child[i + 1])) {
            return false;
        }
    }
    return true;
}

/* The series from below is in powers of point - symbol. */
static bool mirrors(may_t above, may_t below)
{
    const may_t a = above->child[0];
    const may_t b = below->child[0];
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i += 2) {
        const may_t image = may_mul(may_pow(MAY_MINUS_ONE, a->child[i]), b->child[i + 1]);
        same =
            a->child[i] == b->child[i] && may_test_zero(may_sub(a->child[i + 1], image)) == MAY_YES;
    }
    return same;
}

static may_t find_taylor(const may_problem_t *problem, may_bag_t *provisos)
{
    const may_t *parts = problem->parts;
    const may_t task[] = {parts[0], parts[1], parts[2], may_add(parts[3], MAY_ONE)};
    const may_t above = find_series(task, MAY_FROM_ABOVE, provisos);
    if (!may_found(above)) {
        return above;
    }
    const may_problem_t from_below = {MAY_BINDER_LIMIT,
                                      {parts[0], parts[1], parts[2], MAY_MINUS_ONE}};
    /* A series without caveats holds on the other side too. */
    const bool one_side = may_has(parts[2], MAY_FLAG_INFINITE) || may_series_caveats(above) == 0 ||
                          may_problem_strays(&from_below);
    const bool powers = is_power_series(above);
    const may_t below = powers && !one_side ? find_series(task, MAY_FROM_BELOW, provisos) : above;
    if (!may_found(below)) {
        return below;
    }
    return powers && (one_side || mirrors(above, below))
               ? may_truncate(above)
               : may_limit_stuck("there is no Taylor polynomial at this point; try series");
}

may_t may_series_solve(const may_problem_t *problem, may_bag_t *provisos)
{
    return problem->which == MAY_BINDER_TAYLOR
               ? find_taylor(problem, provisos)
               : find_series(problem->parts, MAY_FROM_ABOVE, provisos);
}

static may_t expand_item(may_t x, void *data)
{
    if (may_has_items(x)) {
        return may_map_items(x, expand_item, data);
    }
    may_problem_t problem = *(const may_problem_t *)data;
    const may_t *parts = problem.parts;
    if (may_is_series(x) && problem.which == MAY_BINDER_SERIES) {
        return may_add(x, may_series_of(may_list(0, NULL), parts[1], parts[2], parts[3]));
    }
    problem.parts[0] = x;
    const may_t value = may_check_finite(x) ? may_problem_solve(&problem) : NULL;
    return value != MAY_STAYS ? value : may_problem_unevaluated(&problem);
}

static may_t expand_all(may_problem_t problem)
{
    const may_t *parts = problem.parts;
    if (parts[0] == NULL || parts[3] == NULL || !check_site(parts[1], parts[2])) {
        return NULL;
    }
    if (!may_is_rational(parts[3])) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the order of a series is a rational number");
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_problem_check(&problem) ? expand_item(parts[0], &problem) : NULL);
}

may_t may_series(may_t x, may_t symbol, may_t point, may_t order)
{
    return expand_all((may_problem_t){MAY_BINDER_SERIES, {x, symbol, point, order}});
}

may_t may_series_taylor(may_t x, may_t symbol, may_t point, may_t degree)
{
    return expand_all((may_problem_t){MAY_BINDER_TAYLOR, {x, symbol, point, degree}});
}

static may_t run_order_term(may_t task, may_t side)
{
    may_site_t site;
    if (!may_series_site_init(&site, task, task->child[1], task->child[2])) {
        return NULL;
    }
    const may_t x = may_limit_approach(&site.analysis, task->child[0], site.symbol, site.point,
                                       (may_side_t)may_small_value(side));
    const may_t order = may_limit_leading_exponent(&site.analysis, plain_part(&site, x));
    may_analysis_clear(&site.analysis);
    if (order != NULL && may_has(order, MAY_FLAG_INFINITE)) {
        return may_error_set(MAY_ERROR_ARGUMENT, "O takes what is like a power, and not zero");
    }
    return may_series_of(may_list(0, NULL), site.symbol, site.point, order);
}

may_t may_expansion_order_term(may_t x, may_t symbol, may_t point)
{
    const may_t task[] = {x, symbol, point};
    return may_check_finite(x) && check_site(symbol, point)
               ? may_analysis_run(run_order_term, may_list(3, task), MAY_ONE)
               : NULL;
}

/* Another try tells why a series stays. */
static may_t tell_cause(may_t task, may_t unused)
{
    (void)unused;
    const may_t series = series_from_side(task->child, MAY_FROM_ABOVE, NULL);
    if (series != NULL) {
        return may_limit_stuck("the series is another for some values of its parameters");
    }
    return may_error_code() != MAY_ERROR_ARGUMENT
               ? NULL
               : may_error_set(MAY_ERROR_ARGUMENT, "the series is not known: %s",
                               may_error_message());
}

static may_t truncate_item(may_t x, void *data)
{
    if (may_has_items(x)) {
        return may_map(x, truncate_item, data);
    }
    if (x != NULL && may_is_tagged(x, MAY_NODE_BINDER, MAY_BINDER_SERIES)) {
        return may_analysis_run(tell_cause, may_list(4, x->child), NULL);
    }
    if (!may_is_series(x)) {
        /* A series that is found later would keep its O term. */
        return !may_check_operand(x) ? NULL
               : may_holds_part(x, may_is_unknown_series)
                   ? may_limit_stuck("a series that stays unevaluated cannot be truncated")
                   : x;
    }
    may_adder_t adder;
    may_adder_init(&adder);
    const may_t terms = x->child[0];
    for (size_t i = 0; i < terms->count && !adder.failed; i += 2) {
        may_adder_push(&adder, MAY_ONE,
                       may_mul(terms->child[i + 1], may_series_power(x, terms->child[i])));
    }
    return may_adder_finish(&adder);
}

may_t may_truncate(may_t series)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, truncate_item(series, NULL));
}
