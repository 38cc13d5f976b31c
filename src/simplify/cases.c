/* simplify's walk. It goes from the leaves up, but into each case of a piecewise and each operand
 * of a connective anew, with what is known there as its context.
 *
 * A node takes a step only if that makes it shorter, and is then visited again. So the walk ends,
 * and at a value from which no step leads on: simplify leaves its own results as they are. */
#include "expr/form/binding.h"
#include "query/special.h"
#include "simplify/transform.h"

enum {
    MOST_REMEMBERED = 16, /* cases or operands that another takes into account */
    MOST_ROUNDS = 8,      /* each of which shows more moduli */
    DEEPEST_CONTEXT = 5,
    DEEPEST_SPLIT = 3 /* of a sum or product into the cases of its operands */
};

typedef struct {
    may_rewrite_t rewrite;
    may_t context;
    int depth; /* of contexts */
} scope_t;

static may_t visit(may_walk_t *walk, may_t x);

static may_t walk_with(may_t x, may_t context, int depth)
{
    scope_t scope = {.context = context, .depth = depth};
    may_rewrite_init(&scope.rewrite, visit, 0, 0);
    scope.rewrite.everything = true;
    return may_walk_once(&scope.rewrite.walk, context != NULL ? x : NULL);
}

/* x where the condition fixes a symbol, or MAY_STAYS. */
static may_t at_equality(may_t x, may_t condition)
{
    const bool fixes = may_is_tagged(condition, MAY_NODE_RELATION, MAY_EQUAL) &&
                       may_symbol_p(condition->child[0]) &&
                       !may_has(condition->child[1], MAY_FLAG_INEXACT | MAY_FLAG_INFINITE) &&
                       !may_occurs(condition->child[0], condition->child[1]);
    return fixes ? may_tried(may_replace(x, condition->child[0], condition->child[1])) : MAY_STAYS;
}

/* With the values and the ranges that the context gives to symbols. */
static may_t within(may_t x, may_t context, int depth)
{
    const may_t twins = x != NULL ? may_query_twins_in_context(context) : NULL;
    if (twins == NULL || may_symbols(x) == 0) {
        return twins != NULL ? walk_with(x, may_boolean(true), depth) : NULL;
    }
    const bool several = may_is_tagged(context, MAY_NODE_CONNECTIVE, MAY_TAG_AND);
    for (size_t i = 0; x != NULL && i < (several ? context->count : 1); i++) {
        const may_t fixed = at_equality(x, several ? context->child[i] : context);
        x = may_found(fixed) && may_symbols(fixed) == 0 ? fixed : may_query_shorter_form(x, fixed);
    }
    const may_t plain = twins->child[0];
    const may_t narrow = twins->child[1];
    const may_t both = may_tried(may_replace_all(may_list(2, (const may_t[]){x, context}),
                                                 plain->count, plain->child, narrow->child));
    if (!may_found(both)) {
        return both != NULL ? walk_with(x, context, depth) : NULL;
    }
    return may_replace_all(walk_with(both->child[0], both->child[1], depth), plain->count,
                           narrow->child, plain->child);
}

/* ---- Conditions ---- */

/* The relation, or its truth if the simplest form of its difference shows that. */
static may_t decided(may_t relation)
{
    if (relation == NULL || !may_is(relation, MAY_NODE_RELATION)) {
        return relation;
    }
    const may_t a = may_without_floats(relation->child[0], MAY_AS_STORED, NULL);
    const may_t b = may_without_floats(relation->child[1], MAY_AS_STORED, NULL);
    if (a == NULL || b == NULL || may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        return a != NULL && b != NULL ? relation : NULL;
    }
    const may_t difference = may_sub(a, b);
    if (difference == NULL || !(may_simplify_contents(difference) & MAY_HOLDS_KERNELS)) {
        return difference != NULL ? relation : NULL;
    }
    const uint32_t modulus = may_modulus_suspend();
    const may_t truth = may_relation(may_simplify(difference), relation->tag, MAY_ZERO);
    may_modulus_resume(modulus);
    return truth == NULL || may_is(truth, MAY_NODE_TRUTH) ? truth : relation;
}

may_t may_compare(may_t a, may_relation_t relation, may_t b)
{
    if (relation != MAY_UNEQUAL &&
        (relation < MAY_LESS || relation > MAY_AT_LEAST || relation == (MAY_LESS | MAY_GREATER))) {
        return may_error_set(MAY_ERROR_ARGUMENT, "there is no such relation");
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, decided(may_query_relation(a, relation, b, MAY_BY_ALL_MEANS, NULL)));
}

/* An operand of `and` matters only where the others hold, and one of `or` where they fail. */
static may_t in_connective(const scope_t *scope, may_t x)
{
    const bool all = x->tag == MAY_TAG_AND;
    may_t operands[MOST_REMEMBERED];
    may_t result = may_boolean(all);
    memcpy(operands, x->child, x->count * sizeof *operands);
    for (size_t i = 0; i < x->count && result != NULL && !may_is_truth(result, !all); i++) {
        may_t context = scope->context;
        for (size_t j = 0; j < x->count; j++) {
            context = j == i ? context : may_and(context, all ? operands[j] : may_not(operands[j]));
        }
        if (may_is_truth(context, false)) {
            return may_boolean(!all);
        }
        const may_t simpler = may_tried(within(operands[i], context, scope->depth + 1));
        operands[i] = simpler != MAY_STAYS ? simpler : operands[i];
        result = (all ? may_and : may_or)(result, operands[i]);
    }
    return result;
}

/* ---- Values by cases ---- */

/* A last case of one point goes if "otherwise" has the same value there. */
static may_t without_point(may_t x)
{
    if (x == NULL || !may_is(x, MAY_NODE_PIECEWISE) || x->count % 2 == 0) {
        return x;
    }
    const may_t *last = x->child + x->count - 3;
    const may_t values = at_equality(may_list(2, last + 1), last[0]);
    if (!may_found(values) || values->child[0] != values->child[1]) {
        return values != NULL ? x : NULL;
    }
    may_cases_t cases;
    may_cases_init(&cases);
    for (const may_t *pair = x->child; pair <= last; pair += 2) {
        if (may_cases_open(&cases, pair < last ? pair[0] : may_boolean(true))) {
            may_cases_push(&cases, pair[pair < last ? 1 : 2]);
        }
    }
    return without_point(may_cases_finish(&cases));
}

/* x, with its part that has these cases at the value of each. */
static may_t in_cases(const scope_t *scope, may_t x, may_t part, may_t piecewise)
{
    may_cases_t cases;
    may_cases_init(&cases);
    may_t reached = scope->context;
    for (size_t i = 0; i < may_case_count(piecewise) && !cases.closed; i++) {
        const may_t condition = within(may_case_condition(piecewise, i), reached, scope->depth + 1);
        if (may_cases_open(&cases, condition)) {
            const may_t value = may_case_value(piecewise, i);
            may_cases_push(&cases, within(x == part ? value : may_replace(x, part, value),
                                          may_and(reached, condition), scope->depth + 1));
        }
        if (i < MOST_REMEMBERED && !cases.closed) {
            reached = may_and(reached, may_not(condition));
        }
    }
    return without_point(may_cases_finish(&cases));
}

/* A call such as max(a, b), where the context chooses its case. */
static may_t chosen_case(const scope_t *scope, may_t call)
{
    const may_t cases = may_query_cases_of(call, scope->context);
    for (size_t i = 0; may_found(cases) && may_is(cases, MAY_NODE_PIECEWISE); i++) {
        may_t holds = may_case_condition(cases, i);
        if (holds != NULL && may_is(holds, MAY_NODE_RELATION)) {
            holds = may_query_relation(holds->child[0], holds->tag, holds->child[1], MAY_BY_ALGEBRA,
                                       scope->context);
        }
        if (!may_is_truth(holds, false)) {
            return may_is_truth(holds, true) ? may_case_value(cases, i) : call;
        }
    }
    return cases != NULL ? call : NULL;
}

/* One that is reached through sums and products, or MAY_STAYS. */
static may_t visit_operands(may_walk_t *walk, may_t x)
{
    for (size_t i = 0;
         (may_is_sum(x) || may_is_product(x) || may_is(x, MAY_NODE_RELATION)) && i < x->count;
         i++) {
        const may_t inner = may_walk(walk, x->child[i]);
        if (inner != MAY_ZERO) {
            return inner;
        }
    }
    return may_is(x, MAY_NODE_PIECEWISE) ? x : MAY_ZERO;
}

/* An operation on a piecewise may be shorter case by case. */
static may_t split(const scope_t *scope, may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, visit_operands);
    const may_t part = may_walk_once(&walk, x);
    if (part == NULL || part == MAY_ZERO || part == x || scope->depth >= DEEPEST_SPLIT ||
        may_case_count(part) > MOST_REMEMBERED || !may_simplify_is_light(x)) {
        return part != NULL ? x : NULL;
    }
    return may_query_shorter_form(x, in_cases(scope, x, part, part));
}

/* ---- The walk ---- */

/* For a node whose operands are simplified. */
static may_t step(const scope_t *scope, may_t x)
{
    const bool known = !may_is_truth(scope->context, true);
    if (x == NULL || may_has(x, MAY_FLAG_INFINITE)) {
        return x;
    }
    if (may_is(x, MAY_NODE_RELATION)) {
        return split(scope,
                     decided(may_query_relation(x->child[0], x->tag, x->child[1], MAY_BY_ALL_MEANS,
                                                known ? scope->context : NULL)));
    }
    if (may_is(x, MAY_NODE_CONNECTIVE)) {
        return scope->depth < DEEPEST_CONTEXT && x->count <= MOST_REMEMBERED
                   ? in_connective(scope, x)
                   : x;
    }
    x = known && may_is(x, MAY_NODE_FUNCTION) ? chosen_case(scope, x) : x;
    return x != NULL && may_is_operand(x) ? split(scope, may_simplify_part(x)) : x;
}

/* Whether y is just x around its simplified operands, and so shorter. Measuring that at each level
 * of a deep nest would be quadratic. */
static bool is_rebuilt(scope_t *scope, may_t x, may_t y)
{
    bool same = (may_is(x, MAY_NODE_FUNCTION) || may_is(x, MAY_NODE_CALL) || may_has_items(x)) &&
                may_is_tagged(y, x->kind, x->tag) && y->count == x->count;
    for (size_t i = 0; same && i < x->count; i++) {
        same = y->child[i] == x->child[i] ||
               y->child[i] == may_rewritten(&scope->rewrite, x->child[i]);
    }
    return same;
}

/* The simplest form of y if y is shorter than x, and else MAY_STAYS. A size that is past measuring
 * tells nothing. */
static may_t go_on(scope_t *scope, may_t x, may_t y)
{
    if (y == NULL || y == x) {
        return y != NULL ? MAY_STAYS : NULL;
    }
    const double size = may_query_size(y);
    if (size < may_query_size(x)) {
        return may_rewritten(&scope->rewrite, y);
    }
    return size < MAY_LARGEST_MEASURE ? MAY_STAYS : y;
}

/* The term of a sum or product is simplified for the integers in its range, so that it gets no pole
 * at one of them. */
static may_t with_index(scope_t *scope, may_t x)
{
    const may_t index = x->child[1];
    const may_t twin = may_index_twin(index, x->child[2], x->child[3]);
    const may_t term = may_tried(may_replace(x->child[0], index, twin));
    if (!may_found(term)) {
        return term != NULL ? x : NULL;
    }
    may_t children[] = {may_replace(may_rewritten(&scope->rewrite, term), twin, index), index,
                        may_rewritten(&scope->rewrite, x->child[2]),
                        may_rewritten(&scope->rewrite, x->child[3])};
    if (children[0] == NULL || children[2] == NULL || children[3] == NULL) {
        return NULL;
    }
    return memcmp(children, x->child, sizeof children) != 0
               ? atomic_load(&may_binder_hooks)->evaluate(x, children)
               : x;
}

static may_t or_else(may_t value, may_t x)
{
    return value != MAY_STAYS ? value : x;
}

static may_t visit(may_walk_t *walk, may_t x)
{
    scope_t *scope = (scope_t *)walk;
    if (may_child_count(x) == 0 || may_is(x, MAY_NODE_ROOTOF) || may_is_held(x)) {
        return x;
    }
    if (!may_is_truth(scope->context, true) &&
        (may_is(x, MAY_NODE_BINDER) || may_is(x, MAY_NODE_DERIVATIVE))) {
        return walk_with(x, may_boolean(true), scope->depth);
    }
    if (scope->depth < DEEPEST_CONTEXT && may_is(x, MAY_NODE_PIECEWISE)) {
        return or_else(go_on(scope, x, in_cases(scope, x, x, x)), x);
    }
    if (may_is_tagged(x, MAY_NODE_BINDER, MAY_BINDER_SUM) ||
        may_is_tagged(x, MAY_NODE_BINDER, MAY_BINDER_PRODUCT)) {
        return or_else(go_on(scope, x, with_index(scope, x)), x);
    }
    /* Shortening the terms of a polynomial in sines would only hide what joins them. */
    const bool whole_first = may_is_sum(x) && !may_has(x, MAY_FLAG_UNEXPANDED) &&
                             may_simplify_contents(x) & MAY_HOLDS_TRIGS;
    may_t value = may_is_sum(x) ? go_on(scope, x, may_simplify_collapse(x)) : MAY_STAYS;
    value = value == MAY_STAYS && whole_first ? go_on(scope, x, step(scope, x)) : value;
    if (value != MAY_STAYS) {
        return value;
    }
    const may_t y = may_is_sum(x) ? may_rewrite_terms(&scope->rewrite, x, may_threshold(4, 1), true)
                                  : may_rebuild(&scope->rewrite, x);
    if (y != NULL && y != x && is_rebuilt(scope, x, y)) {
        return may_rewritten(&scope->rewrite, y);
    }
    value = go_on(scope, x, y);
    if (value == MAY_STAYS && (y != x || !whole_first)) {
        value = go_on(scope, x, step(scope, y));
    }
    return or_else(value, x);
}

may_t may_simplify_within(may_t x, may_t context)
{
    return within(x, context, 1);
}

may_t may_simplify(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    x = may_simplify_moduli(x);
    may_t simpler = NULL;
    for (int round = 0; round < MOST_ROUNDS && x != simpler; round++) {
        simpler = walk_with(x, may_boolean(true), 0);
        x = may_simplify_moduli(simpler);
    }
    return may_keep(mark, x);
}
