/* What the O term of a series hides, beside a bound along its path. The series of abs(x) and of x
 * at 0 have the same terms, but only the second holds at negative values; those of sin(x^3)/x^2 and
 * of 1/x^2 at inf do too, but only the second can be differentiated. So each part of the expression
 * is held against its function's loci. What is not shown to be harmless gets a caveat. */
#include "calculus/series/series.h"
#include "expr/form/binding.h"

enum {
    ON_PATH = MAY_SERIES_ONE_SIDED | MAY_SERIES_REAL_ONLY
};

/* A function is singular where u is 0, and on a cut also where it is negative. If u is real and
 * like x - point, it meets the cut just where that does, and the terms show it. */
static uint32_t of_locus(may_analysis_t *analysis, may_t u, bool cut)
{
    u = may_limit_tractable(analysis, u);
    if (u != NULL && !may_limit_varies(analysis, u)) {
        return 0;
    }
    const may_region_t region = may_limit_direction_of(analysis, u);
    if (region == MAY_LIES_NOWHERE || region == MAY_LIES_AT_ZERO) {
        return ON_PATH;
    }
    const bool steady = may_limit_dominant(analysis, u).growth == 0;
    if (cut && (region == MAY_LIES_LEFT || region == MAY_LIES_REAL)) {
        return steady && may_limit_is_real_in_the_end(analysis, u) ? MAY_SERIES_REAL_ONLY : ON_PATH;
    }
    if (steady || (cut && region == MAY_LIES_RIGHT &&
                   may_limit_dominant(analysis, may_mul(u, analysis->variable)).growth == 0 &&
                   may_limit_is_real_in_the_end(analysis, u))) {
        return 0;
    }
    return MAY_SERIES_ONE_SIDED;
}

static uint32_t of_argument(may_analysis_t *analysis, may_t u)
{
    const may_t limit = may_limit_if_finite(analysis, may_limit_tractable(analysis, u));
    return may_found(limit) ? 0 : MAY_SERIES_ONE_SIDED;
}

static uint32_t of_operation(may_analysis_t *analysis, may_series_operation_t operation,
                             const may_t *x)
{
    if (operation == MAY_SERIES_ADD || operation == MAY_SERIES_MUL) {
        return 0;
    }
    if (operation == MAY_SERIES_POW) {
        return may_integer_p(x[1]) ? 0
                                   : of_locus(analysis, x[0], true) | of_argument(analysis, x[1]);
    }
    const may_function_t *function = may_functions[operation];
    uint32_t caveats = may_is_holomorphic(function) ? 0 : MAY_SERIES_REAL_ONLY;
    caveats |= of_argument(analysis, x[may_variable_place(function)]);
    for (const may_locus_t *locus = function->loci; may_is_locus(function, locus); locus++) {
        if (locus->cut || locus->severity != MAY_POLE) {
            caveats |= of_locus(analysis, may_formula(function, locus->zeros, x), locus->cut);
        }
    }
    return caveats;
}

uint32_t may_series_caveats_of_step(may_analysis_t *analysis, may_series_operation_t operation,
                                    const may_t *x)
{
    const uint32_t caveats = of_operation(analysis, operation, x);
    return may_forgive() ? caveats : ON_PATH;
}

static uint32_t of_step(may_site_t *site, may_series_operation_t operation, size_t count,
                        const may_t *operands)
{
    may_t x[MAY_MOST_ARGUMENTS] = {NULL};
    for (size_t i = 0; i < count; i++) {
        x[i] = may_limit_approach(&site->analysis, operands[i], site->symbol, site->point,
                                  MAY_FROM_ABOVE);
    }
    return may_series_caveats_of_step(&site->analysis, operation, x);
}

static uint32_t of_part(may_site_t *site, may_t part)
{
    if (may_is(part, MAY_NODE_FUNCTION)) {
        return of_step(site, part->tag, part->count, part->child);
    }
    if (may_is(part, MAY_NODE_BINDER)) {
        return may_holds_part(part->child[0], may_is_stepped) ? ON_PATH : 0;
    }
    if (may_is(part, MAY_NODE_PIECEWISE)) {
        return ON_PATH;
    }
    return may_kind(part) == MAY_POWER && !may_integer_p(part->child[1])
               ? of_step(site, MAY_SERIES_POW, 2, part->child)
               : 0;
}

typedef struct {
    may_walk_t walk;
    may_site_t *site;
} survey_t;

/* Integer powers bring no caveat, so a packed sum has those of its generators. */
static may_t visit(may_walk_t *walk, may_t x)
{
    may_site_t *site = ((survey_t *)walk)->site;
    const bool packed = may_is(x, MAY_NODE_PACKED);
    const size_t count = packed ? may_packed_variables(x) : may_nops(x);
    int64_t caveats = of_part(site, x);
    for (size_t i = 0; i < count && caveats != ON_PATH; i++) {
        const may_t part = packed ? x->child[i] : may_op(x, i);
        const may_t own = part == NULL                     ? NULL
                          : may_occurs(site->symbol, part) ? may_walk(walk, part)
                                                           : MAY_ZERO;
        caveats |= own != NULL ? may_small_value(own) : ON_PATH;
    }
    return MAY_SMALL(caveats);
}

uint32_t may_series_caveats_of(may_site_t *site, may_t x)
{
    if (site->analysis.phase_count > 0) {
        return MAY_SERIES_ALL_CAVEATS;
    }
    if (may_is_series(x)) {
        return may_series_caveats(x);
    }
    if (!may_occurs(site->symbol, x)) {
        return 0;
    }
    survey_t survey = {.site = site};
    may_walk_init(&survey.walk, visit);
    const may_t caveats = may_walk_once(&survey.walk, x);
    return caveats != NULL ? (uint32_t)may_small_value(caveats) : ON_PATH;
}
