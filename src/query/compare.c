/* A comparison narrows the set of the signs that a - b may have, by ever costlier proofs, until all
 * or none of them satisfy it. */
#include "query/compare.h"

#include "basic/basic.h"
#include "expr/number/number.h"

enum {
    REAL_SIGNS = MAY_ANY_SIGN & ~MAY_BE_UNREAL
};

static bool is_order(may_relation_t relation)
{
    return relation != MAY_EQUAL && relation != MAY_UNEQUAL;
}

static bool is_settled(uint32_t signs, may_relation_t relation)
{
    return (signs & ~(uint32_t)relation) == 0 ||
           ((signs & relation) == 0 && !(is_order(relation) && signs & MAY_BE_UNREAL));
}

static uint32_t of_sign(int sign)
{
    return sign < 0 ? MAY_BE_NEGATIVE : sign > 0 ? MAY_BE_POSITIVE : MAY_BE_ZERO;
}

/* 1 for inf, -1 for -inf, and 0 for anything else. */
static int infinity_of(may_t x)
{
    const may_t factor = may_coefficient_of(x);
    return may_is_tagged(may_monomial_of(x), MAY_NODE_CONSTANT, MAY_TAG_INF) &&
                   may_is_real_number(factor)
               ? may_number_sign(factor)
               : 0;
}

/* ---- Proofs: each gives the signs that it leaves possible, or 0 after an error ---- */

static uint32_t by_facts(may_t x)
{
    if (x == NULL) {
        return may_forgive() ? MAY_ANY_SIGN : 0;
    }
    uint32_t signs = may_facts(x) & MAY_ANY_SIGN;
    if (may_proved(x, MAY_IS_INTEGER)) {
        signs &= may_proved(may_add(x, MAY_ONE), MAY_IS_POSITIVE) ? MAY_AT_LEAST : REAL_SIGNS;
        signs &= may_proved(may_sub(x, MAY_ONE), MAY_IS_NEGATIVE) ? MAY_AT_MOST : REAL_SIGNS;
    }
    return signs;
}

/* An error from before the call must not pass for the test's. */
bool may_ask_zero(may_truth_t *zero, may_t x)
{
    may_thread_t *thread = may_thread();
    if (thread == NULL || !may_check_operand(x)) {
        return false;
    }
    const may_status_t earlier = thread->error.code;
    thread->error.code = MAY_OK;
    *zero = may_test_zero(x);
    if (!may_forgive()) {
        return false;
    }
    thread->error.code = earlier;
    return true;
}

/* With symbols, "not zero for all their values" says nothing of any one. */
static uint32_t by_zero_test(may_t x)
{
    may_truth_t zero = MAY_UNKNOWN;
    if (!may_ask_zero(&zero, x)) {
        return 0;
    }
    return zero == MAY_YES                         ? MAY_EQUAL
           : zero == MAY_NO && may_symbols(x) == 0 ? MAY_UNEQUAL
                                                   : MAY_ANY_SIGN;
}

static uint32_t by_expanding(may_t x)
{
    return by_facts(may_expand(x));
}

static uint32_t by_factoring(may_t x)
{
    return by_facts(may_sqrfree(x));
}

static uint32_t by_simplifying(may_t x)
{
    return by_facts(may_simplify(x));
}

/* ---- Two values ---- */

static may_t exact_operand(may_t x, void *walk)
{
    return may_walk(walk, x);
}

static may_t visit_exactly(may_walk_t *walk, may_t x)
{
    if (!may_has(x, MAY_FLAG_INEXACT)) {
        return x;
    }
    return may_is_number(x)
               ? may_complex(may_to_exact(may_real_part(x)), may_to_exact(may_imaginary_part(x)))
               : may_map(x, exact_operand, walk);
}

/* A float counts as the fraction that it equals, so that the difference does not round. */
static may_t exactly(may_t x)
{
    if (!may_has(x, MAY_FLAG_INEXACT)) {
        return x;
    }
    may_walk_t walk;
    may_walk_init(&walk, visit_exactly);
    return may_walk_once(&walk, x);
}

static uint32_t signs_between(may_t a, may_relation_t relation, may_t b)
{
    static uint32_t (*const proofs[])(may_t) = {by_facts, by_zero_test, by_expanding, by_factoring,
                                                by_simplifying};
    if (a == b) {
        return MAY_BE_ZERO;
    }
    if (may_is_real_number(a) && may_is_real_number(b)) {
        return of_sign(may_number_compare(a, b));
    }
    if (!may_is_operand(a) || !may_is_operand(b) || may_is(a, MAY_NODE_SERIES) ||
        may_is(b, MAY_NODE_SERIES) || (may_has(a, MAY_FLAG_INFINITE) && infinity_of(a) == 0) ||
        (may_has(b, MAY_FLAG_INFINITE) && infinity_of(b) == 0)) {
        return MAY_ANY_SIGN;
    }
    if (infinity_of(a) != 0 || infinity_of(b) != 0) {
        return of_sign(infinity_of(a) - infinity_of(b));
    }
    const may_t difference = may_sub(exactly(a), exactly(b));
    uint32_t signs = difference != NULL ? MAY_ANY_SIGN : 0;
    for (size_t i = 0; i < MAY_COUNT(proofs) && !is_settled(signs, relation); i++) {
        signs &= proofs[i](difference);
    }
    return signs;
}

static bool check_real(may_t x)
{
    return may_check_operand(x) &&
           (may_has(x, MAY_FLAG_REAL) ||
            (may_facts(x) & REAL_SIGNS &&
             (!may_is_finite_constant(x) || may_test_zero(may_imag(x)) != MAY_NO)) ||
            MAY_FAIL(MAY_ERROR_ARGUMENT, "only real values have an order"));
}

/* ---- Lists, equations, texts and truths ---- */

static bool is_word(may_t x)
{
    const char *name = may_symbol_p(x) ? may_symbol_name(x) : "";
    return may_is(x, MAY_NODE_TEXT) || strcmp(name, "true") == 0 || strcmp(name, "false") == 0 ||
           strcmp(name, "unknown") == 0;
}

static bool is_container(may_t x)
{
    return may_is(x, MAY_NODE_LIST) || may_is(x, MAY_NODE_EQUATION);
}

typedef struct {
    may_walk_t walk;
    may_relation_t relation;
} comparison_t;

/* The signs between the two items of a list. It is a walk, since lists may share their parts. */
static may_t visit_pair(may_walk_t *walk, may_t pair)
{
    const may_t a = pair->child[0];
    const may_t b = pair->child[1];
    if (a == b || !(is_container(a) || is_container(b) || is_word(a) || is_word(b))) {
        const uint32_t signs = signs_between(a, ((const comparison_t *)walk)->relation, b);
        return signs != 0 ? MAY_SMALL(signs) : NULL;
    }
    if (!is_container(a) || may_node_kind(a) != may_node_kind(b) || a->count != b->count) {
        return MAY_SMALL(MAY_UNEQUAL);
    }
    may_t all = MAY_SMALL(MAY_EQUAL);
    for (size_t i = 0; i < a->count; i++) {
        const may_t inner = may_list(2, (const may_t[]){a->child[i], b->child[i]});
        const may_t signs = inner != NULL ? may_walk(walk, inner) : NULL;
        if (signs == NULL || !(may_small_value(signs) & MAY_BE_ZERO)) {
            return signs;
        }
        all = signs == MAY_SMALL(MAY_EQUAL) ? all : MAY_SMALL(MAY_ANY_SIGN);
    }
    return all;
}

static uint32_t signs_of_any(may_t a, may_relation_t relation, may_t b)
{
    if (is_order(relation) || (may_is_number(a) && may_is_number(b))) {
        return !is_order(relation) || (check_real(a) && check_real(b))
                   ? signs_between(a, relation, b)
                   : 0;
    }
    comparison_t comparison = {.relation = relation};
    may_walk_init(&comparison.walk, visit_pair);
    const may_t signs = may_walk_once(&comparison.walk, may_list(2, (const may_t[]){a, b}));
    return signs != NULL ? (uint32_t)may_small_value(signs) : 0;
}

bool may_decide(bool *holds, may_t a, may_relation_t relation, may_t b)
{
    may_mark_t mark;
    may_mark(mark);
    const uint32_t signs = a != NULL && b != NULL ? signs_of_any(a, relation, b) : 0;
    may_release(mark);
    *holds = (signs & relation) != 0;
    if (signs == 0 || is_settled(signs, relation)) {
        return signs != 0;
    }
    return MAY_FAIL(MAY_ERROR_ARGUMENT, "this comparison can be neither proved nor refuted%s",
                    (may_symbols(a) | may_symbols(b)) == 0 ? ""
                    : is_order(relation)
                        ? " for all values of its symbols; give them values, or use assume"
                        : " for all values of its symbols; iszero(a - b) tests for an identity");
}
