/* Values by cases. The first condition that holds chooses, and a value that is not chosen need not
 * exist: a case whose value is at a pole is left out, and the later ones then exclude it. */
#include "expr/assume/facts.h"
#include "expr/condition/condition.h"

enum {
    MOST_COMPARED = 16 /* earlier cases with which a condition is compared */
};

void may_cases_init(may_cases_t *cases)
{
    may_vector_init(&cases->items);
    cases->defined = may_boolean(true);
    cases->pending = NULL;
    cases->closed = cases->failed = cases->defined == NULL;
}

static void fail(may_cases_t *cases)
{
    cases->closed = cases->failed = true;
}

/* The condition, or its truth where the earlier ones have failed. */
static may_t after_earlier(const may_cases_t *cases, may_t condition)
{
    const size_t count = cases->items.count;
    for (size_t i = count - MAY_MIN(count, 2 * (size_t)MOST_COMPARED);
         i < count && !may_is(condition, MAY_NODE_TRUTH); i += 2) {
        const may_t earlier = cases->items.items[i];
        if (may_implies(condition, earlier)) {
            return may_boolean(false);
        }
        if (may_is(earlier, MAY_NODE_RELATION) && may_implies(may_not(earlier), condition)) {
            return may_boolean(true);
        }
    }
    return condition;
}

bool may_cases_open(may_cases_t *cases, may_t condition)
{
    if (cases->closed) {
        return false;
    }
    if (condition == NULL && cases->items.count > 0 && may_met_pole() && may_forgive()) {
        cases->closed = true;
        return false;
    }
    cases->pending = may_check_condition(condition) ? may_and(cases->defined, condition) : NULL;
    cases->pending = cases->pending != NULL ? after_earlier(cases, cases->pending) : NULL;
    if (cases->pending == NULL) {
        fail(cases);
    }
    return !cases->closed && !may_is_truth(cases->pending, false);
}

static void push_inner_cases(may_cases_t *cases, may_t piecewise)
{
    for (size_t i = 0; i < may_case_count(piecewise); i++) {
        if (may_cases_open(cases, may_case_condition(piecewise, i))) {
            may_cases_push(cases, may_case_value(piecewise, i));
        }
    }
}

void may_cases_push(may_cases_t *cases, may_t value)
{
    const may_t condition = cases->pending;
    while (value != NULL && may_is(value, MAY_NODE_PIECEWISE) &&
           may_implies(condition, value->child[0])) {
        value = value->child[1];
    }
    const bool certain = may_is_truth(condition, true);
    if (value == NULL) {
        if ((certain && cases->items.count == 0) || !may_met_pole() || !may_forgive() ||
            (cases->defined = may_and(cases->defined, may_not(condition))) == NULL) {
            fail(cases);
        }
    } else if (certain && cases->items.count > 0 && may_is(value, MAY_NODE_PIECEWISE)) {
        push_inner_cases(cases, value);
    } else if (!may_vector_push_pair(&cases->items, condition, value)) {
        fail(cases);
    }
    cases->closed |= certain;
}

/* ---- Values that are no operands. Each takes (condition, value) pairs. ---- */

static may_t choose_condition(const may_t *items, size_t count)
{
    may_t rest = items[count - 1];
    for (size_t i = count - 2; i > 0; i -= 2) {
        rest = may_or(may_and(items[i - 2], items[i - 1]), may_and(may_not(items[i - 2]), rest));
    }
    return rest;
}

typedef struct {
    const may_t *items;
    size_t count;
} choice_t;

static may_t choose_items(void *data)
{
    if (may_c_stack_low()) {
        return may_on_fresh_stack(choose_items, data);
    }
    const choice_t *choice = data;
    const may_t first = choice->items[1];
    may_vector_t chosen;
    may_vector_init(&chosen);
    bool going = true;
    for (size_t k = 0; going && k < first->count; k++) {
        may_cases_t cases;
        may_cases_init(&cases);
        for (size_t i = 0; i < choice->count; i += 2) {
            if (may_cases_open(&cases, choice->items[i])) {
                may_cases_push(&cases, choice->items[i + 1]->child[k]);
            }
        }
        going = may_vector_push(&chosen, may_cases_finish(&cases));
    }
    may_t result = NULL;
    if (going) {
        result = may_list_p(first) || chosen.count != 2
                     ? may_list(chosen.count, chosen.items)
                     : may_equation(chosen.items[0], chosen.items[1]);
    }
    may_vector_clear(&chosen);
    return result;
}

static may_t choose_other(const may_t *items, size_t count)
{
    const may_t first = items[1];
    bool conditions = may_is_truth(items[count - 2], true);
    bool alike = may_is(first, MAY_NODE_LIST) || may_is(first, MAY_NODE_EQUATION);
    for (size_t i = 1; i < count; i += 2) {
        conditions = conditions && may_is_condition(items[i]);
        alike = alike && may_is(items[i], may_node_kind(first)) && items[i]->count == first->count;
    }
    if (conditions) {
        return choose_condition(items, count);
    }
    return alike ? choose_items(&(choice_t){items, count})
                 : may_error_set(MAY_ERROR_ARGUMENT,
                                 "an undecided condition chooses only among values, conditions, or "
                                 "lists of one shape; give its symbols values, or use assume");
}

/* ---- The node ---- */

static may_t assemble(may_t *items, size_t count)
{
    if (count == 0) {
        return may_error_set(MAY_ERROR_DIVISION, "no case of the piecewise has a value");
    }
    const bool otherwise = may_is_truth(items[count - 2], true);
    for (; otherwise && count > 2 && items[count - 3] == items[count - 1]; count -= 2) {
        items[count - 4] = items[count - 2];
    }
    if (otherwise && count == 2) {
        return items[1];
    }
    uint32_t flags = MAY_FLAG_REAL;
    for (size_t i = 1; i < count; i += 2) {
        if (!may_is_operand(items[i])) {
            return choose_other(items, count);
        }
        flags = may_has(items[i], MAY_FLAG_REAL) ? flags : 0;
    }
    if (otherwise) {
        items[count - 2] = items[count - 1];
    }
    return may_intern(
        &(may_sketch_t){MAY_NODE_PIECEWISE, 0, flags, count - otherwise, items, 0, NULL});
}

may_t may_cases_finish(may_cases_t *cases)
{
    const may_t result = cases->failed ? NULL : assemble(cases->items.items, cases->items.count);
    may_vector_clear(&cases->items);
    return result;
}

static may_t map_cases(size_t count, const may_t *items, may_t (*of_condition)(may_t, void *),
                       may_t (*of_value)(may_t, void *), void *data)
{
    may_mark_t mark;
    may_mark(mark);
    may_cases_t cases;
    may_cases_init(&cases);
    for (size_t i = 0; i < count && !cases.closed; i += 2) {
        const bool last = i + 1 == count;
        if (may_cases_open(&cases, last ? may_boolean(true) : of_condition(items[i], data))) {
            may_cases_push(&cases, of_value(items[last ? i : i + 1], data));
        }
    }
    return may_keep(mark, may_cases_finish(&cases));
}

static may_t unchanged(may_t x, void *data)
{
    (void)data;
    return x;
}

may_t may_piecewise(size_t count, const may_t *items)
{
    if (count < 2) {
        return may_error_set(MAY_ERROR_ARGUMENT, "piecewise needs a condition and a value");
    }
    for (size_t i = 0; i < count; i++) {
        if (items[i] == NULL || (i % 2 == 0 && i + 1 < count && !may_check_condition(items[i]))) {
            return NULL;
        }
    }
    return map_cases(count, items, unchanged, unchanged, NULL);
}

may_t may_map_values(may_t piecewise, may_t (*function)(may_t, void *), void *data)
{
    return map_cases(piecewise->count, piecewise->child, unchanged, function, data);
}

may_t may_map_lazily(may_t x, may_t (*function)(may_t, void *), void *data)
{
    if (may_is(x, MAY_NODE_PIECEWISE)) {
        return map_cases(x->count, x->child, function, function, data);
    }
    may_mark_t mark;
    may_mark(mark);
    may_connective_t connective;
    may_connective_init(&connective, x->tag);
    for (size_t i = 0; i < x->count && !connective.closed; i++) {
        may_connective_push(&connective, function(x->child[i], data));
    }
    return may_keep(mark, may_connective_finish(&connective));
}
