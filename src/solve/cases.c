/* An equation with abs, sign, min, max or piecewise is solved in each of their cases. A root comes
 * with the condition under which it lies in its case and meets the assumptions. */
#include "expr/form/binding.h"
#include "simplify/transform.h"
#include "solve/solve.h"

enum {
    MOST_CASES = 4096
};

typedef struct {
    may_vector_t *found;
    may_unknown_t unknown;
    bool strict;
    int budget;
} splitting_t;

/* An expression that the context makes zero and that holds x, or MAY_STAYS. */
static may_t equation_in(may_t context, may_t x)
{
    const bool several = may_is_tagged(context, MAY_NODE_CONNECTIVE, MAY_TAG_AND);
    for (size_t i = 0; i < (several ? context->count : 1); i++) {
        const may_t part = several ? context->child[i] : context;
        if (may_is(part, MAY_NODE_RELATION) && part->tag & MAY_EQUAL && may_occurs(x, part)) {
            const may_t difference = may_sub(part->child[0], part->child[1]);
            if (may_query_signs(difference, 0, MAY_BY_ALGEBRA, context) == MAY_BE_ZERO) {
                return difference;
            }
        }
    }
    return MAY_STAYS;
}

may_t may_solve_condition_at(may_t context, may_t unknowns, const may_t *values)
{
    if (context == NULL || unknowns == NULL || may_is(context, MAY_NODE_TRUTH)) {
        return unknowns != NULL ? context : NULL;
    }
    const may_t condition =
        may_simplify(may_replace_all(context, unknowns->count, unknowns->child, values));
    return condition == NULL && may_met_no_truth() && may_forgive() ? may_boolean(false)
                                                                    : condition;
}

static bool add_root(splitting_t *job, may_t root, may_t context)
{
    const may_t x = job->unknown.x;
    may_t own;
    root = may_solve_split_root(&own, root);
    may_t condition = may_solve_admits(root, x, x);
    if (!job->strict && !may_is_truth(condition, false)) {
        condition = may_tried(condition) != NULL ? may_boolean(true) : NULL;
    }
    if (condition != NULL && !may_is_truth(condition, false)) {
        const may_t member = may_solve_with_integers(root);
        const may_t inside = may_solve_condition_at(context, may_list(1, &x), &member);
        condition = may_and(may_and(condition, own), may_solve_without_integers(inside, root));
    }
    return may_is_truth(condition, false) || may_vector_push_pair(job->found, condition, root);
}

/* x with the range that the context gives it. */
static may_t twin_in(may_t context, may_t x)
{
    const may_t twins = may_query_twins_in_context(context);
    for (size_t i = 0; twins != NULL && i < twins->child[0]->count; i++) {
        x = twins->child[0]->child[i] == x ? twins->child[1]->child[i] : x;
    }
    return twins != NULL ? x : NULL;
}

/* The state is the list of the equation, its context, and the guards that the cases may have
 * cancelled. */
static bool solve_case(splitting_t *job, may_t state)
{
    const may_t x = job->unknown.x;
    const may_t context = may_simplify(state->child[1]);
    if (context == NULL || may_is_truth(context, false)) {
        return context != NULL;
    }
    const may_t point = equation_in(context, x);
    may_unknown_t unknown = job->unknown;
    unknown.x = point == MAY_STAYS ? twin_in(context, x) : x;
    const may_t e = may_replace(state->child[0], x, unknown.x);
    const may_t guards = may_replace(state->child[2], x, unknown.x);
    may_vector_t roots;
    may_vector_init(&roots);
    bool going = e != NULL && guards != NULL &&
                 (point == MAY_STAYS ? may_solve_append_solutions(&roots, e, unknown)
                                     : may_solve_append_among(&roots, e, point, unknown)) &&
                 may_solve_apply_guards(&roots, 0, guards, unknown);
    for (size_t i = 0; going && i < roots.count; i++) {
        going = add_root(job, roots.items[i], context);
    }
    may_vector_clear(&roots);
    return going;
}

static may_t guards_of(may_t state, may_t x)
{
    return may_join_lists(state->child[2], may_solve_guards(state->child[0], x));
}

/* Where the part is continuous its cases agree on their border, so a root there is in both. */
static may_t with_border(may_t condition, may_t part)
{
    const may_function_t *function = may_function_of(part);
    return condition != NULL && may_is(condition, MAY_NODE_RELATION) && function != NULL &&
                   function->loci[0].severity == MAY_KINK
               ? may_relation(condition->child[0], condition->tag | MAY_EQUAL, condition->child[1])
               : condition;
}

static bool split(splitting_t *job, may_t state, uint32_t depth)
{
    may_t part = NULL;
    may_t reached = state->child[1];
    const may_t cases = may_query_find_cases(&part, state->child[0], job->unknown.x, reached);
    if (!may_found(cases)) {
        return cases != NULL && solve_case(job, state);
    }
    if (--job->budget < 0 || depth == MAY_MOST_STEPS) {
        return MAY_FAIL(MAY_ERROR_LIMIT, "the equation has too many cases");
    }
    const may_t guards = guards_of(state, job->unknown.x);
    for (size_t i = 0; i < may_case_count(cases) && !may_is_truth(reached, false); i++) {
        const may_t condition = may_simplify_within(may_case_condition(cases, i), reached);
        const may_t context = may_and(reached, with_border(condition, part));
        if (!may_is_truth(context, false)) {
            const may_t inner =
                may_replace(may_list(3, (const may_t[]){state->child[0], context, guards}), part,
                            may_case_value(cases, i));
            if (inner == NULL ? !(may_met_pole() && may_forgive())
                              : !split(job, inner, depth + 1)) {
                return false;
            }
        }
        if ((reached = may_and(reached, may_not(condition))) == NULL) {
            return false;
        }
    }
    return true;
}

static bool is_modulus(may_t x)
{
    return may_is_call_of(x, MAY_FUNCTION_ABS) && !may_proved(x->child[0], MAY_IS_REAL);
}

bool may_solve_in_cases(may_vector_t *found, may_t e, may_unknown_t unknown)
{
    splitting_t job = {found, unknown, unknown.provisos != NULL, MOST_CASES};
    may_t guards = may_list(0, NULL);
    if (e != NULL && may_has(unknown.x, MAY_FLAG_REAL) && may_holds_part(e, is_modulus)) {
        const may_t written = may_simplify_moduli(e);
        guards = written != e ? may_solve_guards(e, unknown.x) : guards;
        e = written;
    }
    const may_t state = may_list(3, (const may_t[]){e, may_boolean(true), guards});
    return state != NULL && split(&job, state, 0);
}
