/* Limits: each side is analysed alone, and the two are compared. */
#include <stdlib.h>

#include "calculus/limit/analysis.h"

static may_t no_limit(void)
{
    return may_error_set(MAY_ERROR_NO_LIMIT, "there is no limit: the expression oscillates");
}

static may_t infinity_toward(may_analysis_t *analysis, may_t constant)
{
    const may_region_t region = may_limit_region_of(analysis, constant);
    if (region == MAY_LIES_RIGHT || region == MAY_LIES_LEFT) {
        return region == MAY_LIES_RIGHT ? may_inf() : may_neg(may_inf());
    }
    if (region == MAY_LIES_NOWHERE || may_limit_oscillates(analysis, constant)) {
        return may_limit_stuck("its direction is not known");
    }
    return may_mul(may_limit_finished_value(constant), may_inf());
}

static may_t value_of(may_analysis_t *analysis, may_behaviour_t asymptotics, bool sequence)
{
    if (asymptotics.constant == NULL || asymptotics.growth < 0) {
        return asymptotics.constant != NULL ? MAY_ZERO : NULL;
    }
    asymptotics.constant = may_limit_without_phases(analysis, asymptotics.constant);
    const bool oscillates = may_limit_oscillates(analysis, asymptotics.constant);
    if (asymptotics.constant != NULL && oscillates && !sequence &&
        may_limit_keeps_oscillating(analysis, asymptotics)) {
        return no_limit();
    }
    if (asymptotics.growth > 0) {
        return infinity_toward(analysis, asymptotics.constant);
    }
    return oscillates ? may_limit_stuck("it oscillates")
                      : may_limit_finished_value(asymptotics.constant);
}

static may_t from_one_side(const may_problem_t *problem, may_side_t side, may_bag_t *provisos)
{
    const may_t *parts = problem->parts;
    may_analysis_t analysis;
    may_analysis_init(&analysis, may_list(3, parts));
    analysis.provisos = provisos;
    may_t value = NULL;
    if (analysis.variable != NULL) {
        const may_t x = may_limit_approach(&analysis, parts[0], parts[1], parts[2], side);
        do {
            value =
                value_of(&analysis, may_limit_growth(&analysis, may_limit_tractable(&analysis, x)),
                         may_proved(parts[1], MAY_IS_RATIONAL));
        } while (value == NULL && may_analysis_retry(&analysis));
    }
    may_analysis_clear(&analysis);
    return value;
}

static may_truth_t are_equal(may_t a, may_t b)
{
    const bool infinite[] = {may_has(a, MAY_FLAG_INFINITE), may_has(b, MAY_FLAG_INFINITE)};
    if (a == b || infinite[0] != infinite[1]) {
        return a == b ? MAY_YES : MAY_NO;
    }
    if (infinite[0]) {
        a = may_sign(may_replace(a, may_inf(), MAY_ONE));
        b = may_sign(may_replace(b, may_inf(), MAY_ONE));
    }
    return may_test_zero(may_sub(a, b));
}

static may_t unequal_sides(may_t below, may_t above)
{
    char *texts[] = {may_get_string(below), may_get_string(above)};
    if (texts[0] != NULL && texts[1] != NULL) {
        may_error_set(MAY_ERROR_NO_LIMIT,
                      "there is no limit: it is %.90s from below, and %.90s from above", texts[0],
                      texts[1]);
    }
    free(texts[0]);
    free(texts[1]);
    return NULL;
}

/* Assumptions may leave one side only. */
static bool is_open(const may_problem_t *problem, may_side_t side)
{
    may_problem_t one_sided = *problem;
    one_sided.parts[3] = MAY_SMALL(side);
    return problem->parts[3] != MAY_SMALL(-side) && !may_problem_strays(&one_sided);
}

static may_t from_open_sides(const may_problem_t *problem, may_bag_t *provisos)
{
    if (may_has(problem->parts[2], MAY_FLAG_INFINITE) || !is_open(problem, MAY_FROM_BELOW)) {
        return from_one_side(problem, MAY_FROM_ABOVE, provisos);
    }
    if (!is_open(problem, MAY_FROM_ABOVE)) {
        return from_one_side(problem, MAY_FROM_BELOW, provisos);
    }
    const may_t above = from_one_side(problem, MAY_FROM_ABOVE, provisos);
    const may_t below = above != NULL ? from_one_side(problem, MAY_FROM_BELOW, provisos) : NULL;
    switch (below != NULL ? are_equal(below, above) : MAY_UNKNOWN) {
    case MAY_YES:
        return above;
    case MAY_NO:
        return unequal_sides(below, above);
    case MAY_UNKNOWN:
        break;
    }
    return below != NULL ? may_limit_stuck("the two sides cannot be compared") : NULL;
}

may_t may_limit_solve(const may_problem_t *problem, may_bag_t *provisos)
{
    const may_t value = from_open_sides(problem, provisos);
    return value != NULL || may_error_code() == MAY_ERROR_NO_LIMIT ? value : may_tried(NULL);
}

may_t may_limit_generic(may_t x, may_t symbol, may_t point, may_side_t side, may_bag_t *provisos)
{
    if (!may_check_operand(x) || !may_limit_check_point(symbol, point, "a limit")) {
        return NULL;
    }
    if (!may_query_depends(x, symbol)) {
        return x;
    }
    const may_error_t earlier = may_error_aside();
    const uint32_t modulus = may_modulus_suspend();
    const may_problem_t problem = {
        MAY_BINDER_LIMIT,
        {may_without_floats(x, MAY_AS_MEANT, NULL), symbol, point, MAY_SMALL(side)}};
    const may_t value = problem.parts[0] != NULL ? may_limit_solve(&problem, provisos) : NULL;
    may_modulus_resume(modulus);
    return may_error_back(&earlier, value);
}

static may_t limit_of_item(may_t x, void *data)
{
    if (may_has_items(x)) {
        return may_map_items(x, limit_of_item, data);
    }
    may_problem_t problem = *(const may_problem_t *)data;
    problem.parts[0] = x;
    if (!may_check_operand(x) || !may_query_depends(x, problem.parts[1])) {
        return may_check_operand(x) ? x : NULL;
    }
    const may_t value = may_problem_solve(&problem);
    return value != MAY_STAYS ? value : may_problem_unevaluated(&problem);
}

may_t may_limit(may_t x, may_t symbol, may_t point, may_side_t side)
{
    if (side < MAY_FROM_BELOW || side > MAY_FROM_ABOVE) {
        return may_error_set(MAY_ERROR_ARGUMENT, "the side of a limit is -1, 0 or 1");
    }
    may_mark_t mark;
    may_mark(mark);
    may_problem_t problem = {MAY_BINDER_LIMIT, {x, symbol, point, MAY_SMALL(side)}};
    const bool valid =
        may_limit_check_point(symbol, point, "a limit") && may_problem_check(&problem);
    return may_keep(mark, valid ? limit_of_item(x, &problem) : NULL);
}
