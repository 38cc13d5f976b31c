/* Whether a value is zero, where an algorithm has to know; and relations between any values. */
#include <stdlib.h>

#include "expr/form/binding.h"
#include "query/query.h"

bool may_query_fail_about(may_status_t code, const char *before, may_t e, const char *after)
{
    char *text = may_get_string(e);
    if (text != NULL) {
        may_error_set(code, "%s %.100s%s %s", before, text, strlen(text) > 100 ? "..." : "", after);
    }
    free(text);
    return false;
}

static bool is_call(may_t x)
{
    return may_is(x, MAY_NODE_CALL);
}

/* Whether e is not zero, with its one unevaluated part as generic as a parameter. That holds for
 * one with an undefined function or a free constant of integration; any other may be zero in
 * disguise. */
static bool is_generically_nonzero(may_t e)
{
    may_t part = e != NULL && may_holds_binder(e) ? e : NULL;
    while (part != NULL && !may_is(part, MAY_NODE_BINDER)) {
        size_t i = 0;
        while (i + 1 < may_child_count(part) && !may_holds_binder(part->child[i])) {
            i++;
        }
        part = may_child_count(part) > 0 ? part->child[i] : NULL;
    }
    const bool generic =
        part != NULL && (part->tag == MAY_BINDER_ANTIDERIVATIVE || may_holds_part(part, is_call));
    const may_t general =
        generic ? may_replace(e, part, may_fresh_symbol(part->child[1], 0, e)) : NULL;
    return general != NULL && !may_holds_binder(general) && may_test_zero(general) == MAY_NO;
}

static bool needs_integers(may_t x)
{
    return may_is(x, MAY_NODE_BINDER) || may_is_call_of(x, MAY_FUNCTION_LAMBERTW_BRANCH);
}

/* An unevaluated part has a value once its symbols do. Bounds of sums and branches need integers.
 */
static bool is_nonzero_at_integers(may_t e)
{
    const may_t symbols = e != NULL && may_holds_part(e, needs_integers) ? may_indets(e) : NULL;
    if (symbols == NULL || symbols->count == 0) {
        return false;
    }
    may_vector_t values;
    may_vector_init(&values);
    bool going = true;
    for (size_t i = 0; going && i < symbols->count; i++) {
        const bool negative = may_proved(symbols->child[i], MAY_IS_NONPOSITIVE);
        const may_t value = MAY_SMALL(i + 2);
        going = may_vector_push(&values, negative ? may_neg(value) : value);
    }
    const may_t sample =
        going ? may_replace_all(e, values.count, symbols->child, values.items) : NULL;
    may_vector_clear(&values);
    if (sample == NULL) {
        may_forgive();
    }
    return sample != NULL && may_test_zero(sample) == MAY_NO;
}

bool may_query_decide_zero(bool *zero, may_t e)
{
    may_truth_t answer = may_test_zero(e);
    if (answer == MAY_UNKNOWN && (is_generically_nonzero(e) || is_nonzero_at_integers(e))) {
        answer = MAY_NO;
    }
    *zero = answer == MAY_YES;
    return answer != MAY_UNKNOWN ||
           (e != NULL &&
            may_query_fail_about(MAY_ERROR_LIMIT, "it cannot be decided whether", e, "is zero"));
}

/* ---- Relations ---- */

typedef struct {
    may_walk_t walk;
    may_effort_t effort;
    may_t context;
} comparison_t;

static may_t between_operands(const comparison_t *comparison, may_t a, may_relation_t relation,
                              may_t b)
{
    const may_t condition = a != NULL && b != NULL ? may_relation(a, relation, b) : NULL;
    if (condition == NULL || may_is(condition, MAY_NODE_TRUTH) || may_has(a, MAY_FLAG_INFINITE) ||
        may_has(b, MAY_FLAG_INFINITE)) {
        return condition;
    }
    const may_t difference = may_sub(may_without_floats(a, MAY_AS_STORED, NULL),
                                     may_without_floats(b, MAY_AS_STORED, NULL));
    const uint32_t asked =
        relation | (may_is_order(relation) && relation & MAY_BE_ZERO ? MAY_BE_UNREAL : 0U);
    const may_t truth =
        difference != NULL
            ? may_truth_for_signs(
                  may_query_signs(difference, asked, comparison->effort, comparison->context),
                  relation)
            : NULL;
    return truth != MAY_STAYS ? truth : condition;
}

/* Whether the two items of a list are equal. It is a walk, since lists may share their parts. */
static may_t visit_pair(may_walk_t *walk, may_t pair)
{
    const may_t a = pair->child[0];
    const may_t b = pair->child[1];
    if (a == b || may_is_unknown(a) || may_is_unknown(b)) {
        return may_boolean(a == b);
    }
    if (may_is_operand(a) && may_is_operand(b)) {
        return between_operands((const comparison_t *)walk, a, MAY_EQUAL, b);
    }
    if (may_is_condition(a) && may_is_condition(b)) {
        return may_or(may_and(a, b), may_not(may_or(a, b)));
    }
    if (may_is(a, MAY_NODE_SERIES) || may_is(b, MAY_NODE_SERIES)) {
        return may_error_set(MAY_ERROR_ARGUMENT,
                             "a comparison with a series can be neither proved nor refuted");
    }
    if (!may_has_items(a) || may_node_kind(a) != may_node_kind(b) || a->count != b->count) {
        return may_boolean(false);
    }
    may_connective_t all;
    may_connective_init(&all, MAY_TAG_AND);
    for (size_t i = 0; i < a->count && !all.closed; i++) {
        const may_t inner = may_list(2, (const may_t[]){a->child[i], b->child[i]});
        may_connective_push(&all, inner != NULL ? may_walk(walk, inner) : NULL);
    }
    return may_connective_finish(&all);
}

may_t may_query_relation(may_t a, may_relation_t relation, may_t b, may_effort_t effort,
                         may_t context)
{
    comparison_t comparison = {.effort = effort, .context = context};
    if (a == NULL || b == NULL || may_is_order(relation) ||
        (may_is_number(a) && may_is_number(b))) {
        return between_operands(&comparison, a, relation, b);
    }
    may_walk_init(&comparison.walk, visit_pair);
    const may_t equal = may_walk_once(&comparison.walk, may_list(2, (const may_t[]){a, b}));
    return relation == MAY_EQUAL ? equal : may_not(equal);
}
