/* Running a job again at each special zero of its provisos. */
#include "query/special.h"

#include "expr/form/binding.h"

enum {
    MOST_CASES = 64 /* that are looked into; beyond them an answer has no value */
};

/* ---- Answers ---- */

static bool is_piecewise(may_t x)
{
    return may_is(x, MAY_NODE_PIECEWISE);
}

static may_t is_not_zero(may_t x, void *unused)
{
    return may_is(x, MAY_NODE_PIECEWISE) && x->count % 2 == 1
               ? may_map_values(x, is_not_zero, unused)
               : may_relation(x, MAY_UNEQUAL, MAY_ZERO);
}

static bool has_same_shape(may_t a, may_t b)
{
    bool same = may_list_p(a) == may_list_p(b) && (!may_list_p(a) || a->count == b->count);
    for (size_t i = 0; same && may_list_p(a) && i < a->count; i++) {
        same = has_same_shape(a->child[i], b->child[i]);
    }
    return same;
}

/* Whether each item of one list is proved to be in another; or else a value to equal another. */
static bool is_within(may_t a, may_t b)
{
    if (!may_list_p(a) || !may_list_p(b)) {
        return a == b;
    }
    bool found = true;
    for (size_t i = 0; found && i < a->count; i++) {
        found = false;
        for (size_t j = 0; !found && j < b->count; j++) {
            found = may_is_truth(
                may_query_relation(a->child[i], MAY_EQUAL, b->child[j], MAY_BY_ALL_MEANS, NULL),
                true);
        }
    }
    return found;
}

typedef struct {
    may_generic_job_t *job;
    may_t argument;
    int work;
} task_t;

static may_t answer_for(task_t *task, may_t x);

/* Adds the case of a special zero if it needs one. Returns the condition under which the generic
 * value then holds. */
static may_t add_case(may_vector_t *cases, task_t *task, may_t x, may_t value, may_t zero)
{
    if (!may_is(zero, MAY_NODE_EQUATION)) {
        return may_query_shows_pole(value, zero) ? may_boolean(true) : is_not_zero(zero, NULL);
    }
    const may_t both = may_tried(
        may_replace(may_list(2, (const may_t[]){x, value}), zero->child[0], zero->child[1]));
    const may_t here = may_relation(zero->child[0], MAY_EQUAL, zero->child[1]);
    if (both == NULL) {
        return NULL;
    }
    /* A pole will do. But one item may lack a value by its own condition, while others have one. */
    if (both == MAY_STAYS) {
        return may_list_p(value) && may_holds_part(value, is_piecewise) ? may_not(here)
                                                                        : may_boolean(true);
    }
    const may_t own = task->work-- > 0 ? may_tried(answer_for(task, both->child[0])) : MAY_STAYS;
    /* Equality is proved only where both have a value. */
    if (own == both->child[1] ||
        (may_found(own) && !may_holds_part(own, is_piecewise) && is_within(own, both->child[1]) &&
         is_within(both->child[1], own))) {
        return may_boolean(true);
    }
    if (may_found(own) && has_same_shape(own, value)) {
        return may_vector_push_pair(cases, here, own) ? may_boolean(true) : NULL;
    }
    return own != NULL ? may_not(here) : NULL;
}

static may_t answer_for(task_t *task, may_t x)
{
    may_zeros_t search;
    may_vector_t items;
    may_query_zeros_init(&search, NULL, NULL);
    may_vector_init(&items);
    may_t value = task->job(x, task->argument, &items);
    for (size_t i = 0; value != NULL && i < items.count; i++) {
        value = may_query_add_zeros(&search, items.items[i]) ? value : NULL;
    }
    items.count = 0;
    may_t holds = value != NULL ? may_boolean(true) : NULL;
    for (size_t i = 0; holds != NULL && i < search.zeros.count; i++) {
        holds = may_and(holds, add_case(&items, task, x, value, search.zeros.items[i]));
    }
    if (holds != NULL && !may_is_truth(holds, true) && may_list_p(value) && value->count == 0) {
        may_query_fail_about(MAY_ERROR_ARGUMENT, "the answer is [] where", holds,
                             "holds, but perhaps not elsewhere");
        holds = NULL;
    }
    value = holds != NULL ? may_query_only_where(holds, value) : NULL;
    if (items.count > 0) {
        value = may_vector_push(&items, value) ? may_piecewise(items.count, items.items) : NULL;
    }
    may_vector_clear(&search.zeros);
    may_vector_clear(&items);
    return value;
}

may_t may_query_by_cases(may_generic_job_t *job, may_t x, may_t argument)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, answer_for(&(task_t){job, argument, MOST_CASES}, x));
}

/* ---- Degrees ---- */

static may_t with_coefficient(may_t degree, may_t x, may_t variable, may_vector_t *provisos)
{
    const bool matters = may_integer_p(degree) && may_modulus() == MAY_ZERO &&
                         (may_has(x, MAY_FLAG_ASSUMED) || may_holds_part(x, may_is_stepped));
    return !matters || may_vector_push(provisos, may_coeff(x, variable, degree)) ? degree : NULL;
}

static may_t highest_degree(may_t x, may_t variable, may_vector_t *provisos)
{
    return with_coefficient(may_degree(x, variable), x, variable, provisos);
}

static may_t lowest_degree(may_t x, may_t variable, may_vector_t *provisos)
{
    return with_coefficient(may_ldegree(x, variable), x, variable, provisos);
}

may_t may_degree_by_cases(may_t x, may_t variable)
{
    return may_query_by_cases(highest_degree, x, variable);
}

may_t may_ldegree_by_cases(may_t x, may_t variable)
{
    return may_query_by_cases(lowest_degree, x, variable);
}
