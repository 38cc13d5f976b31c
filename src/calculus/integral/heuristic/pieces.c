/* An integrand that has one formula on each of some intervals of the real line. The intervals are
 * taken from left to right, and each antiderivative is shifted to meet the one before it (Jeffrey,
 * Labahn, von Mohrenschildt and Rich, 1997). */
#include "calculus/integral/heuristic/antidiff.h"

/* In a joint, inf is the formula and the antiderivative of what has no value. */
typedef struct {
    may_cases_t cases;
    may_interval_t piece; /* the latest, whose case is still due */
    may_t formula;        /* NULL before the first */
    may_t antiderivative;
} joint_t;

may_t may_antidiff_value_to_join(may_t g, const may_interval_t *piece, bool upper)
{
    may_t value = g != NULL ? may_tried(may_definite_end_value(g, piece, upper)) : NULL;
    if (value == MAY_STAYS) {
        value = may_query_value_at(g, piece->x, upper ? piece->upper : piece->lower);
    }
    return value != NULL && may_has(value, MAY_FLAG_INFINITE) ? MAY_ZERO : value;
}

static void push_case(joint_t *joint, may_t condition)
{
    if (may_cases_open(&joint->cases, condition)) {
        may_cases_push(&joint->cases, may_is_inf(joint->antiderivative) ? may_pole("the integrand")
                                                                        : joint->antiderivative);
    }
}

static bool join(joint_t *joint, may_t f, const may_interval_t *piece)
{
    const may_t x = piece->x;
    may_t next = f == joint->formula ? joint->antiderivative
                 : may_is_inf(f)     ? f
                                     : may_antidiff_find(f, x);
    if (may_found(next) && joint->formula != NULL && f != joint->formula) {
        if (!may_is_inf(f) && !may_is_inf(joint->formula)) {
            const may_t jump =
                may_sub(may_antidiff_value_to_join(joint->antiderivative, &joint->piece, true),
                        may_antidiff_value_to_join(next, piece, false));
            next = may_add(next, may_query_shorter_form(jump, may_expand(jump)));
        }
        /* The break point goes to a side that has a value there. */
        const bool right = next != NULL && !may_is_inf(next) &&
                           may_found(may_tried(may_query_value_at(next, x, piece->lower)));
        push_case(joint, may_relation(x, right ? MAY_LESS : MAY_AT_MOST, piece->lower));
    }
    joint->piece = *piece;
    joint->formula = f;
    joint->antiderivative = next;
    return may_found(next);
}

/* The first relation, or call with cases, that holds x and has no other in it; or MAY_STAYS. */
static may_t first_switch(may_t e, may_t x)
{
    if (e == NULL || !may_query_depends(e, x) || may_is(e, MAY_NODE_BINDER) ||
        may_is(e, MAY_NODE_DERIVATIVE)) {
        return MAY_STAYS;
    }
    for (size_t i = 0; i < may_child_count(e); i++) {
        const may_t inner = first_switch(e->child[i], x);
        if (inner != MAY_STAYS) {
            return inner;
        }
    }
    const bool cases = may_is(e, MAY_NODE_FUNCTION) && may_functions[e->tag]->cases != NULL;
    return cases || may_is(e, MAY_NODE_RELATION) ? e : MAY_STAYS;
}

/* A relation has one truth on each piece, which one point shows. That may still depend on
 * parameters. */
static bool add_pieces(joint_t *joint, may_t f, const may_interval_t *interval)
{
    const may_t x = interval->x;
    const may_t part = first_switch(f, x);
    if (f == NULL || part == MAY_STAYS) {
        return f != NULL && join(joint, f, interval);
    }
    if (may_is(part, MAY_NODE_FUNCTION)) {
        const may_t cases = may_formula_at(part, may_functions[part->tag]->cases);
        return add_pieces(joint, may_replace(f, part, cases), interval);
    }
    const may_t points = may_definite_continuous_pieces(part, interval, true);
    bool going = may_found(points);
    for (size_t i = 0; going && i + 1 < points->count; i++) {
        const may_interval_t piece = may_definite_piece(interval, points, i);
        const may_t gap = may_query_value_at(may_sub(part->child[0], part->child[1]), x,
                                             may_definite_inner_point(&piece));
        const may_t truth = may_query_relation(may_query_shorter_form(gap, may_expand(gap)),
                                               part->tag, MAY_ZERO, MAY_BY_ALGEBRA, NULL);
        const may_t own = may_replace(f, part, truth);
        const bool missing = own == NULL && truth != NULL && may_met_pole() && may_forgive();
        going = add_pieces(joint, missing ? may_inf() : own, &piece);
    }
    return going;
}

may_t may_antidiff_by_pieces(may_t f, may_t x)
{
    if (first_switch(f, x) == MAY_STAYS || !may_proved(x, MAY_IS_REAL)) {
        return MAY_STAYS;
    }
    const may_assumed_range_t range = may_range_of(x);
    joint_t joint = {.formula = NULL};
    may_cases_init(&joint.cases);
    const bool joined =
        add_pieces(&joint, f, &(may_interval_t){x, range.ends[0], range.ends[1], NULL});
    if (joined) {
        push_case(&joint, may_boolean(true));
    }
    const may_t result = may_cases_finish(&joint.cases);
    return may_tried(joined ? result : NULL);
}
