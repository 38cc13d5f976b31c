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

/* The task is the list of the expression, the symbol and the point. */
static may_t from_one_side(may_t task, may_side_t side)
{
    may_analysis_t analysis;
    may_analysis_init(&analysis, task);
    may_t value = NULL;
    if (analysis.variable != NULL) {
        const may_t symbol = task->child[1];
        const may_t x = may_limit_approach(&analysis, task->child[0], symbol, task->child[2], side);
        do {
            value =
                value_of(&analysis, may_limit_growth(&analysis, may_limit_tractable(&analysis, x)),
                         may_proved(symbol, MAY_IS_RATIONAL));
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

static may_t run_limit(may_t task, may_t side)
{
    if (side != MAY_ZERO) {
        return from_one_side(task, (may_side_t)may_small_value(side));
    }
    const may_t above = from_one_side(task, MAY_FROM_ABOVE);
    const may_t below = above != NULL ? from_one_side(task, MAY_FROM_BELOW) : NULL;
    switch (below != NULL ? are_equal(below, above) : MAY_UNKNOWN) {
    case MAY_YES:
        return above;
    case MAY_NO:
        return unequal_sides(below, above);
    default:
        return below != NULL ? may_limit_stuck("the two sides cannot be compared") : NULL;
    }
}

/* Assumptions may leave one side only. */
static may_side_t open_sides(may_t symbol, may_t point, may_side_t side)
{
    if (may_has(point, MAY_FLAG_INFINITE)) {
        return MAY_FROM_ABOVE;
    }
    if (side != MAY_BOTH_SIDES || !may_is_zero(point)) {
        return side;
    }
    return may_proved(symbol, MAY_IS_NONNEGATIVE)   ? MAY_FROM_ABOVE
           : may_proved(symbol, MAY_IS_NONPOSITIVE) ? MAY_FROM_BELOW
                                                    : side;
}

static bool check_limit(may_t x, may_t symbol, may_t point, may_side_t side)
{
    return may_check_operand(x) && may_limit_check_point(symbol, point, "a limit") &&
           ((side >= MAY_FROM_BELOW && side <= MAY_FROM_ABOVE) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "the side of a limit is -1, 0 or 1"));
}

may_t may_limit_find(may_t x, may_t symbol, may_t point, may_side_t side)
{
    if (!check_limit(x, symbol, point, side)) {
        return NULL;
    }
    if (!may_occurs(symbol, x) || may_has(x, MAY_FLAG_INFINITE)) {
        return may_occurs(symbol, x) ? MAY_STAYS : may_push_root(x);
    }
    const may_error_t earlier = may_current->error;
    may_mark_t mark;
    may_mark(mark);
    may_t value = may_analysis_run(run_limit, may_list(3, (const may_t[]){x, symbol, point}),
                                   MAY_SMALL(open_sides(symbol, point, side)));
    value = value != NULL || may_error_code() == MAY_ERROR_NO_LIMIT ? value : may_tried(NULL);
    if (value == MAY_STAYS) {
        may_current->error = earlier;
    }
    return may_keep(mark, value);
}

typedef struct {
    may_t symbol;
    may_t point;
    may_side_t side;
} place_t;

static may_t limit_of_item(may_t x, void *data)
{
    const place_t *place = data;
    if (may_has_items(x)) {
        return may_map_items(x, limit_of_item, data);
    }
    const may_t value = may_limit_find(x, place->symbol, place->point, place->side);
    if (value != MAY_STAYS) {
        return value;
    }
    const bool sided = place->side != MAY_BOTH_SIDES && !may_has(place->point, MAY_FLAG_INFINITE);
    return may_binder(MAY_BINDER_LIMIT, sided ? 4 : 3,
                      (const may_t[]){x, place->symbol, place->point, MAY_SMALL(place->side)});
}

may_t may_limit(may_t x, may_t symbol, may_t point, may_side_t side)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, limit_of_item(x, &(place_t){symbol, point, side}));
}
