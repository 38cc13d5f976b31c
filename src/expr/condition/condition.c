/* Truths, relations, and the connectives `and` and `or`. */
#include "expr/condition/condition.h"

#include <string.h>

#include "expr/assume/facts.h"
#include "node/walk.h"

enum {
    MOST_COMPARED = 64 /* operands of a connective that are compared in pairs */
};

_Static_assert((int)MAY_LESS == MAY_BE_NEGATIVE && (int)MAY_EQUAL == MAY_BE_ZERO &&
                   (int)MAY_GREATER == MAY_BE_POSITIVE,
               "a relation is the set of the signs of a - b for which it holds");

may_t may_boolean(bool truth)
{
    return may_intern(&(may_sketch_t){.kind = MAY_NODE_TRUTH, .tag = truth});
}

bool may_check_condition(may_t x)
{
    if (x == NULL || may_is_condition(x)) {
        return x != NULL;
    }
    if (may_is(x, MAY_NODE_EQUATION)) {
        return MAY_FAIL(MAY_ERROR_ARGUMENT,
                        "a condition is true or false; a = b is an equation, and a == b compares");
    }
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "a condition is true or false, %s",
                    may_is_unknown(x) ? "and this one is unknown" : "as a comparison is");
}

const char *may_condition_name(may_t condition)
{
    static const char *const relations[] = {
        [MAY_LESS] = "<",    [MAY_EQUAL] = "==",    [MAY_AT_MOST] = "<=",
        [MAY_GREATER] = ">", [MAY_AT_LEAST] = ">=", [MAY_UNEQUAL] = "!="};
    if (may_is(condition, MAY_NODE_TRUTH)) {
        return condition->tag ? "true" : "false";
    }
    if (may_is(condition, MAY_NODE_CONNECTIVE)) {
        return condition->tag == MAY_TAG_AND ? "and" : "or";
    }
    return relations[condition->tag];
}

/* ---- Relations ---- */

static const char no_order[] = "only real values have an order";

bool may_met_no_truth(void)
{
    return may_met_pole() ||
           (may_error_code() == MAY_ERROR_ARGUMENT && strcmp(may_error_message(), no_order) == 0);
}

may_t may_truth_for_signs(uint32_t signs, may_relation_t relation)
{
    if (signs == 0) {
        return NULL;
    }
    if (may_is_order(relation)) {
        signs &= MAY_REAL_SIGNS;
    }
    if (signs == 0) {
        return may_error_set(MAY_ERROR_ARGUMENT, "%s", no_order);
    }
    return (signs & relation) == 0 || (signs & ~(uint32_t)relation) == 0
               ? may_boolean(signs & relation)
               : MAY_STAYS;
}

static may_t relation_node(may_t a, uint32_t signs, may_t b)
{
    const bool turned = may_order(a, b) > 0;
    const may_t sides[] = {turned ? b : a, turned ? a : b};
    return may_intern(&(may_sketch_t){MAY_NODE_RELATION, turned ? may_negated_facts(signs) : signs,
                                      .count = 2, .children = sides});
}

may_t may_relation(may_t a, may_relation_t relation, may_t b)
{
    if (!may_check_operand(a) || !may_check_operand(b)) {
        return NULL;
    }
    if (may_is_order(relation) && (may_is_known_unreal(a) || may_is_known_unreal(b))) {
        return may_truth_for_signs(MAY_BE_UNREAL, relation);
    }
    const may_t truth = may_truth_for_signs(may_signs_against(a, b), relation);
    return truth != MAY_STAYS ? truth : relation_node(a, relation, b);
}

/* The signs that the relation's difference may have where the premise, a relation too, holds. */
static uint32_t signs_given(may_t premise, may_t relation)
{
    if (premise->child[0] != relation->child[0] ||
        may_symbols(premise->child[1]) != may_symbols(relation->child[1])) {
        return MAY_ANY_SIGN;
    }
    const uint32_t gap = may_signs_against(premise->child[1], relation->child[1]);
    return gap != 0
               ? may_facts_of_sum(premise->tag | MAY_ANY_SORT, gap | MAY_ANY_SORT) & MAY_ANY_SIGN
               : MAY_ANY_SIGN;
}

bool may_implies(may_t premise, may_t conclusion)
{
    if (premise == NULL || conclusion == NULL) {
        return false;
    }
    if (premise == conclusion || may_is_truth(conclusion, true) || may_is_truth(premise, false)) {
        return true;
    }
    if (may_is(premise, MAY_NODE_RELATION) && may_is(conclusion, MAY_NODE_RELATION)) {
        const uint32_t real = may_is_order(conclusion->tag) ? MAY_REAL_SIGNS : MAY_ANY_SIGN;
        return (signs_given(premise, conclusion) & real & ~(uint32_t)conclusion->tag) == 0;
    }
    /* One level is looked at, on each side. */
    const bool inside = may_is_tagged(conclusion, MAY_NODE_CONNECTIVE, MAY_TAG_AND) ||
                        !may_is(premise, MAY_NODE_CONNECTIVE);
    const may_t whole = inside ? conclusion : premise;
    if (!may_is(whole, MAY_NODE_CONNECTIVE) || whole->count > MOST_COMPARED) {
        return false;
    }
    const bool all = (whole->tag == MAY_TAG_AND) == inside;
    for (size_t i = 0; i < whole->count; i++) {
        const may_t part = whole->child[i];
        if ((may_is(part, MAY_NODE_RELATION) &&
             (inside ? may_implies(premise, part) : may_implies(part, conclusion))) != all) {
            return !all;
        }
    }
    return all;
}

/* ---- Connectives ---- */

static may_t negated_relation(may_t relation)
{
    const uint32_t all = may_is_order(relation->tag) ? MAY_REAL_SIGNS : MAY_ANY_SIGN;
    return relation_node(relation->child[0], all & ~(uint32_t)relation->tag, relation->child[1]);
}

void may_connective_init(may_connective_t *connective, uint32_t tag)
{
    may_vector_init(&connective->operands);
    connective->tag = tag;
    connective->closed = false;
    connective->result = MAY_STAYS;
}

/* The truth that settles the whole. */
static may_t absorbing(const may_connective_t *connective)
{
    return may_boolean(connective->tag == MAY_TAG_OR);
}

/* An operand without a value leaves the whole one only where another settles it. The operands are
 * in no order, so that one may be a later one; until it comes, the result is NULL. */
void may_connective_push(may_connective_t *connective, may_t condition)
{
    if (connective->closed) {
        return;
    }
    if (condition == NULL && may_met_no_truth()) {
        connective->result = NULL;
        return;
    }
    if (!may_check_condition(condition) || condition == absorbing(connective)) {
        connective->closed = true;
        if (condition != NULL && may_is_condition(condition)) {
            connective->result = connective->result != NULL || may_forgive() ? condition : NULL;
            return;
        }
        connective->result = NULL;
        return;
    }
    const bool flat = may_is(condition, MAY_NODE_TRUTH) ||
                      may_is_tagged(condition, MAY_NODE_CONNECTIVE, connective->tag);
    for (size_t i = 0; i < (flat ? condition->count : 1) && !connective->closed; i++) {
        if (!may_vector_push_pair(&connective->operands, flat ? condition->child[i] : condition,
                                  MAY_ONE)) {
            connective->closed = true;
            connective->result = NULL;
        }
    }
}

/* Marks with 0 the operands that another makes idle. Says whether two of them settle the whole. */
static bool strike_out(may_t *pairs, size_t count, bool conjunction)
{
    for (size_t i = 0; i < count; i += 2) {
        for (size_t j = 0; j < count && pairs[i + 1] == MAY_ONE; j += 2) {
            if (i == j || pairs[j + 1] != MAY_ONE || !may_is(pairs[j], MAY_NODE_RELATION)) {
                continue;
            }
            const may_t opposite = negated_relation(pairs[j]);
            if (conjunction ? may_implies(pairs[i], opposite) : may_implies(opposite, pairs[i])) {
                return true;
            }
            if (conjunction ? may_implies(pairs[j], pairs[i]) : may_implies(pairs[i], pairs[j])) {
                pairs[i + 1] = MAY_ZERO;
            }
        }
    }
    return false;
}

/* Relations come by their sides, so that the bounds of one symbol stand together, and rise. */
static int order_conditions(may_t a, may_t b)
{
    for (size_t i = 0; i < 2 && may_is(a, MAY_NODE_RELATION) && may_is(b, MAY_NODE_RELATION); i++) {
        if (a->child[i] != b->child[i]) {
            return may_order(a->child[i], b->child[i]);
        }
    }
    return may_order(a, b);
}

static may_t join(may_connective_t *connective)
{
    may_t *const items = connective->operands.items;
    const size_t count = connective->operands.count;
    if (!may_sort_pairs(items, count / 2, order_conditions)) {
        return NULL;
    }
    if (count / 2 <= MOST_COMPARED && strike_out(items, count, connective->tag == MAY_TAG_AND)) {
        return absorbing(connective);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i += 2) {
        if (items[i + 1] == MAY_ONE && (kept == 0 || items[i] != items[kept - 1])) {
            items[kept++] = items[i];
        }
    }
    if (kept <= 1) {
        return kept == 1 ? items[0] : may_boolean(connective->tag == MAY_TAG_AND);
    }
    return may_intern(
        &(may_sketch_t){MAY_NODE_CONNECTIVE, connective->tag, .count = kept, .children = items});
}

may_t may_connective_finish(may_connective_t *connective)
{
    may_t result = connective->result;
    if (result == MAY_STAYS) {
        result = join(connective);
    } else if (result == NULL && may_error_code() == MAY_OK) {
        may_error_set(MAY_ERROR_DIVISION, "a part of the condition has no value");
    }
    may_vector_clear(&connective->operands);
    return result;
}

static may_t connect(uint32_t tag, may_t a, may_t b)
{
    if (!may_check_condition(a) || !may_check_condition(b)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_connective_t connective;
    may_connective_init(&connective, tag);
    may_connective_push(&connective, a);
    may_connective_push(&connective, b);
    return may_keep(mark, may_connective_finish(&connective));
}

may_t may_and(may_t a, may_t b)
{
    return connect(MAY_TAG_AND, a, b);
}

may_t may_or(may_t a, may_t b)
{
    return connect(MAY_TAG_OR, a, b);
}

static may_t negate(may_walk_t *walk, may_t x)
{
    if (!may_is(x, MAY_NODE_CONNECTIVE)) {
        return may_is(x, MAY_NODE_TRUTH) ? may_boolean(!x->tag) : negated_relation(x);
    }
    may_connective_t dual;
    may_connective_init(&dual, x->tag == MAY_TAG_AND ? MAY_TAG_OR : MAY_TAG_AND);
    for (size_t i = 0; i < x->count && !dual.closed; i++) {
        may_connective_push(&dual, may_walk(walk, x->child[i]));
    }
    return may_connective_finish(&dual);
}

may_t may_not(may_t condition)
{
    may_walk_t walk;
    may_walk_init(&walk, negate);
    return may_walk_once(&walk, may_check_condition(condition) ? condition : NULL);
}
