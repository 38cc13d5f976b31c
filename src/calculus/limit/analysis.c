/* The state of an analysis, and what depends on its variable. */
#include "calculus/limit/analysis.h"

enum {
    MOST_WORK = 1 << 21, /* products of terms, and nodes expanded, in the search for first terms */
    MOST_RETRIES = 3,
    ON_VARIABLE = 1,
    ON_PHASE = 2
};

may_t may_limit_stuck(const char *reason)
{
    return may_error_set(MAY_ERROR_ARGUMENT, "%s", reason);
}

static may_t visit_dependence(may_walk_t *walk, may_t x)
{
    const may_analysis_t *analysis = may_analysis_of(walk);
    int64_t found = x == analysis->variable ? ON_VARIABLE : 0;
    for (size_t i = 0; may_symbol_p(x) && i < analysis->phase_count; i++) {
        found |= x == analysis->phases[i].symbol ? ON_PHASE : 0;
    }
    for (size_t i = 0; i < may_child_count(x); i++) {
        const may_t inner = may_symbols(x->child[i]) != 0 ? may_walk(walk, x->child[i]) : MAY_ZERO;
        if (inner == NULL) {
            return NULL;
        }
        found |= may_small_value(inner);
    }
    return MAY_SMALL(found);
}

static bool depends(may_analysis_t *analysis, may_t x, int64_t on)
{
    const may_t found = may_analysis_pass(&analysis->dependence, x);
    return found == NULL || (may_small_value(found) & on) != 0;
}

bool may_limit_varies(may_analysis_t *analysis, may_t x)
{
    return x == NULL || x == analysis->variable ||
           (may_symbols(x) & analysis->variable->symbols && depends(analysis, x, ON_VARIABLE));
}

bool may_limit_oscillates(may_analysis_t *analysis, may_t x)
{
    return x == NULL || (analysis->phase_count > 0 && depends(analysis, x, ON_PHASE));
}

/* No text can name it. Another analysis may be under way, whose variable is a parameter here. */
static may_t fresh_variable(may_t x)
{
    may_t variable = NULL;
    for (size_t i = 0; x != NULL && (i == 0 || (variable != NULL && may_occurs(variable, x)));
         i++) {
        char name[24];
        variable = may_assume(may_symbol(name, (size_t)snprintf(name, sizeof name, "X'%zu", i)),
                              MAY_IS_POSITIVE);
    }
    return variable;
}

static void start_pass(may_pass_t *pass, may_analysis_t *analysis,
                       may_t (*visit)(may_walk_t *, may_t))
{
    may_walk_init(&pass->walk, visit);
    pass->analysis = analysis;
}

static void start(may_analysis_t *analysis)
{
    analysis->short_of_terms = false;
    analysis->work = MOST_WORK;
    analysis->depth = analysis->phase_count = analysis->integral_pieces = 0;
    analysis->kept = (may_bag_t){0};
    start_pass(&analysis->dependence, analysis, visit_dependence);
    start_pass(&analysis->tractable, analysis, may_limit_visit_tractable);
    start_pass(&analysis->mirror, analysis, may_limit_visit_mirror);
    start_pass(&analysis->scale, analysis, may_limit_visit_scale);
    start_pass(&analysis->asymptotics, analysis, may_limit_visit_growth);
    start_pass(&analysis->dominant, analysis, may_limit_visit_dominant);
    start_pass(&analysis->vanishing, analysis, may_limit_visit_vanishing);
    for (size_t level = 0; level < MAY_ANALYSIS_LEVELS; level++) {
        analysis->plain[level].scale = NULL;
    }
}

void may_analysis_init(may_analysis_t *analysis, may_t x)
{
    analysis->variable = fresh_variable(x);
    analysis->provisos = NULL;
    analysis->formal = false;
    analysis->wanted_order = 0;
    analysis->retries = 0;
    start(analysis);
}

void may_analysis_clear(may_analysis_t *analysis)
{
    may_pass_t *const passes[] = {
        &analysis->dependence,  &analysis->tractable, &analysis->mirror,   &analysis->scale,
        &analysis->asymptotics, &analysis->dominant,  &analysis->vanishing};
    for (size_t i = 0; i < MAY_COUNT(passes); i++) {
        may_walk_once(&passes[i]->walk, NULL);
    }
    for (size_t level = 0; level < MAY_ANALYSIS_LEVELS; level++) {
        if (analysis->plain[level].scale != NULL) {
            may_expander_clear(&analysis->plain[level]);
        }
    }
    may_bag_clear(&analysis->kept);
}

bool may_analysis_retry(may_analysis_t *analysis)
{
    if (analysis->integral_pieces == 0 || may_error_code() == MAY_ERROR_NO_LIMIT ||
        !may_forgive()) {
        return false;
    }
    if (analysis->retries++ == MOST_RETRIES) {
        may_limit_stuck("the first terms of an integral in it do not settle it");
        return false;
    }
    may_analysis_clear(analysis);
    start(analysis);
    return true;
}

may_t may_limit_approach(const may_analysis_t *analysis, may_t x, may_t symbol, may_t point,
                         may_side_t side)
{
    if (x != NULL && may_calculus_meets_infinity(x, symbol)) {
        return may_limit_stuck("it holds inf");
    }
    const may_t path = may_has(point, MAY_FLAG_INFINITE)
                           ? may_mul(may_coefficient_of(point), analysis->variable)
                           : may_add(point, may_div(MAY_SMALL(side), analysis->variable));
    return may_replace(x, symbol, path);
}
