/* Problems whose expression has cases. A relation is given each of its truths in turn: everywhere
 * if it is free of the variable, and else on the two sides of the point where it changes. */
#include "calculus/calculus.h"
#include "expr/form/binding.h"

enum {
    MOST_DOUBLINGS = 6, /* of the work: by a relation with a parameter, or by another piecewise */
    MOST_RELATIONS = 64
};

/* ---- Finding a relation ---- */

typedef struct {
    may_walk_t walk;
    may_t x;
    bool along;
    may_t first;
    size_t count;
    size_t doublings[2];
} survey_t;

static bool is_linear(may_t gap, may_t x)
{
    may_line_t line;
    return may_query_is_line(&line, gap, x) && (may_query_shown(line.slope, MAY_IS_POSITIVE) ||
                                                may_query_shown(line.slope, MAY_IS_NEGATIVE));
}

/* Whether it is a relation to split by, or a function whose cases have one. */
static bool is_wanted(const survey_t *survey, may_t e)
{
    if (may_is(e, MAY_NODE_RELATION)) {
        return survey->along ? is_linear(may_sub(e->child[0], e->child[1]), survey->x)
                             : !may_query_depends(e, survey->x);
    }
    const may_function_t *function = may_function_of(e);
    if (!survey->along || function == NULL || function->cases == NULL) {
        return false;
    }
    const may_t u = e->count == 2 ? may_sub(e->child[0], e->child[1]) : e->child[0];
    return is_linear(u, survey->x) &&
           (e->count == 2 ||
            may_query_shown(may_query_value_at(u, survey->x, MAY_ZERO), MAY_IS_REAL));
}

static may_t visit(may_walk_t *walk, may_t e)
{
    survey_t *survey = (survey_t *)walk;
    if (is_wanted(survey, e)) {
        survey->first = survey->count++ == 0 ? e : survey->first;
        survey->doublings[0] += may_nops(may_indets(e)) > survey->along;
        survey->doublings[1] += !may_is(e, MAY_NODE_RELATION);
    }
    survey->doublings[1] += may_is(e, MAY_NODE_PIECEWISE);
    for (size_t i = 0; i < may_child_count(e) && !may_is(e, MAY_NODE_BINDER); i++) {
        const may_t child = e->child[i];
        if (may_symbols(child) != 0 && !may_symbol_p(child) && may_walk(walk, child) == NULL) {
            return NULL;
        }
    }
    return e;
}

/* ---- The parts ---- */

static may_problem_t given(const may_problem_t *problem, may_t relation, bool truth)
{
    may_problem_t part = *problem;
    part.parts[0] = may_replace(part.parts[0], relation, may_boolean(truth));
    return part;
}

static may_problem_t between(may_problem_t problem, may_t lower, may_t upper)
{
    problem.parts[2] = lower;
    problem.parts[3] = upper;
    return problem;
}

static may_t value_between(may_problem_t problem, may_t lower, may_t upper)
{
    problem = between(problem, lower, upper);
    return may_problem_value(&problem);
}

/* A part may show a pole in place of an integer's case, and the other one must not cancel that. */
static may_t joined(const may_problem_t *problem, may_t a, may_t b)
{
    const may_t whole = problem->which == MAY_BINDER_PRODUCT ? may_mul(a, b) : may_add(a, b);
    if (whole == NULL) {
        return NULL;
    }
    bool sound = !may_holds_binder(a) && !may_holds_binder(b);
    if (sound && may_has(a, MAY_FLAG_ASSUMED) && may_has(b, MAY_FLAG_ASSUMED) &&
        !may_has(whole, MAY_FLAG_INFINITE)) {
        sound = may_query_shows_pole(whole, may_mul(may_denom(a), may_denom(b)));
    }
    return sound ? whole : may_problem_unevaluated(problem);
}

typedef struct {
    const may_problem_t *problem;
    may_cases_t cases;
    bool stays;
} split_t;

static bool open_case(split_t *split, may_t condition)
{
    return !split->stays && may_cases_open(&split->cases, condition);
}

/* A case that fails holds the whole problem, which gives the error once the case is known. */
static void push(split_t *split, may_t value)
{
    if (value == NULL &&
        (split->cases.items.count > 0 || !may_is_truth(split->cases.pending, true))) {
        value = may_forgive() ? may_problem_unevaluated(split->problem) : NULL;
    } else if (value != NULL && may_is_tagged(value, MAY_NODE_BINDER, split->problem->which)) {
        split->stays = true;
    }
    may_cases_push(&split->cases, value);
}

static void split_everywhere(split_t *split, may_t relation)
{
    for (int truth = 1; truth >= 0; truth--) {
        if (open_case(split, truth ? relation : may_boolean(true))) {
            const may_problem_t part = given(split->problem, relation, truth);
            push(split, may_problem_value(&part));
        }
    }
}

/* ---- Along the range ---- */

may_t may_problem_relation(may_t a, may_relation_t how, may_t b, may_t context)
{
    const bool finite = may_infinite_sign(a) == 0 && may_infinite_sign(b) == 0;
    const may_t symbols = finite ? may_indets(may_sub(a, b)) : NULL;
    may_line_t line;
    if (symbols != NULL && symbols->count == 1 &&
        may_query_is_line(&line, may_expand(may_sub(a, b)), symbols->child[0]) &&
        may_rational_p(line.slope)) {
        a = symbols->child[0];
        b = may_neg(may_div(line.offset, line.slope));
        how = may_number_sign(line.slope) < 0 ? may_negated_facts(how) : how;
    }
    return may_query_relation(a, how, b, MAY_BY_ALGEBRA, context);
}

static may_t compared(const may_problem_t *problem, may_t a, may_relation_t how, may_t b)
{
    return may_problem_relation(a, how, b, may_problem_context(problem));
}

/* The bounds of a sum are integers, whatever is assumed of their symbols. */
static may_t rounded(const may_problem_t *problem, may_t point, may_t (*round)(may_t))
{
    may_t origin = MAY_ZERO;
    for (size_t i = 2; i < 4; i++) {
        const may_t bound = problem->parts[i];
        origin = may_infinite_sign(bound) == 0 && may_number_p(may_expand(may_sub(point, bound)))
                     ? bound
                     : origin;
    }
    return may_add(origin, round(may_expand(may_sub(point, origin))));
}

/* The relation is `variable how point`, where `how` is an order. */
static void split_in_two(split_t *split, may_t relation, uint32_t how, may_t point)
{
    const may_problem_t *problem = split->problem;
    const may_t lower = problem->parts[2];
    const may_t upper = problem->parts[3];
    const bool discrete = may_problem_is_discrete(problem);
    const bool truth = how & MAY_BE_NEGATIVE;
    const may_problem_t sides[] = {given(problem, relation, truth),
                                   given(problem, relation, !truth)};
    const uint32_t low = truth ? how : MAY_REAL_SIGNS & ~how;
    const may_t is_low[] = {compared(problem, lower, discrete ? low : MAY_LESS, point),
                            compared(problem, upper, discrete ? low : MAY_AT_MOST, point)};
    const bool rising =
        discrete || may_is_truth(compared(problem, lower, MAY_AT_MOST, upper), true);
    if (open_case(split, rising ? is_low[1] : may_and(is_low[0], is_low[1]))) {
        push(split, may_problem_value(&sides[0]));
    }
    if (open_case(split, may_not(rising ? is_low[0] : may_or(is_low[0], is_low[1])))) {
        push(split, may_problem_value(&sides[1]));
    }
    may_t ends[] = {point, point};
    if (discrete) {
        ends[0] = low & MAY_BE_ZERO ? rounded(problem, point, may_floor)
                                    : may_sub(rounded(problem, point, may_ceil), MAY_ONE);
        ends[1] = may_add(ends[0], MAY_ONE);
    }
    for (size_t turned = 0; turned < 2; turned++) {
        if (open_case(split, rising || turned ? may_boolean(true) : is_low[0])) {
            const may_t start = value_between(sides[turned], lower, ends[0]);
            push(split, joined(problem, start, value_between(sides[!turned], ends[1], upper)));
        }
    }
}

/* The relation is `variable == point`, or with `equal` false its opposite. */
static void split_at_index(split_t *split, may_t relation, bool equal, may_t point)
{
    const may_problem_t *problem = split->problem;
    const may_t first = problem->parts[2];
    const may_t last = problem->parts[3];
    const may_problem_t others = given(problem, relation, !equal);
    may_t inside = may_boolean(false);
    if (may_problem_is_discrete(problem) && !may_is_known_unreal(point)) {
        inside = may_and(may_relation(rounded(problem, point, may_floor), MAY_EQUAL, point),
                         may_and(compared(problem, first, MAY_AT_MOST, point),
                                 compared(problem, point, MAY_AT_MOST, last)));
    }
    if (open_case(split, inside)) {
        const may_problem_t before = between(others, first, may_sub(point, MAY_ONE));
        const may_problem_t after = between(others, may_add(point, MAY_ONE), last);
        const may_t own = value_between(given(problem, relation, equal), point, point);
        push(split, joined(problem, joined(problem, may_sum_for_any_bounds(&before), own),
                           may_sum_for_any_bounds(&after)));
    }
    if (open_case(split, may_boolean(true))) {
        push(split, may_problem_value(&others));
    }
}

static void split_along(split_t *split, may_t relation)
{
    may_line_t line;
    const may_t gap = may_sub(relation->child[0], relation->child[1]);
    const may_t point = may_query_is_line(&line, gap, split->problem->parts[1])
                            ? may_expand(may_neg(may_div(line.offset, line.slope)))
                            : NULL;
    if (point == NULL) {
        may_cases_open(&split->cases, NULL);
    } else if (!may_is_order(relation->tag)) {
        split_at_index(split, relation, relation->tag == MAY_EQUAL, point);
    } else if (may_query_shown(line.slope, MAY_IS_POSITIVE)) {
        split_in_two(split, relation, relation->tag, point);
    } else {
        split_in_two(split, relation, may_negated_facts(relation->tag), point);
    }
}

may_t may_problem_split(const may_problem_t *problem, bool along)
{
    if (along && !may_problem_is_discrete(problem) && problem->which != MAY_BINDER_INTEGRAL) {
        return MAY_STAYS;
    }
    survey_t survey = {.x = problem->parts[1], .along = along};
    may_walk_init(&survey.walk, visit);
    if (may_walk_once(&survey.walk, problem->parts[0]) == NULL) {
        return NULL;
    }
    const bool fixed = may_symbols(problem->parts[2]) == 0 && may_symbols(problem->parts[3]) == 0;
    if (survey.count == 0 || survey.count > MOST_RELATIONS ||
        survey.doublings[0] > MOST_DOUBLINGS ||
        (along && !fixed && survey.doublings[1] > MOST_DOUBLINGS) || may_c_stack_low()) {
        return MAY_STAYS;
    }
    const may_t found = survey.first;
    if (!may_is(found, MAY_NODE_RELATION)) {
        may_problem_t spelt = *problem;
        spelt.parts[0] = may_replace(spelt.parts[0], found,
                                     may_formula_at(found, may_function_of(found)->cases));
        const may_t value = spelt.parts[0] != NULL ? may_problem_value(&spelt) : NULL;
        return value == NULL || !may_holds_binder(value) ? value : MAY_STAYS;
    }
    split_t split = {.problem = problem};
    may_cases_init(&split.cases);
    (along ? split_along : split_everywhere)(&split, found);
    const may_t value = may_cases_finish(&split.cases);
    if (value == NULL) {
        return may_error_code() == MAY_ERROR_ARGUMENT ? may_tried(NULL) : NULL;
    }
    return split.stays || value == may_problem_unevaluated(problem) ? MAY_STAYS : value;
}
