/* What the methods of calculus share: which expressions they cannot take, and how their results
 * combine. */
#include "calculus/calculus.h"
#include "expr/form/binding.h"

typedef struct {
    may_walk_t walk;
    may_t x;
} nesting_t;

static may_t visit_nesting(may_walk_t *walk, may_t e)
{
    const may_t x = ((const nesting_t *)walk)->x;
    const bool binder = may_is(e, MAY_NODE_BINDER);
    if (!(may_symbols(e) & x->symbols) || (binder && !may_occurs(x, e))) {
        return MAY_ZERO;
    }
    int64_t depth = 0;
    for (size_t i = 0; i < e->count && depth < MAY_DEEP_NESTING; i++) {
        const may_t inner = may_walk(walk, e->child[i]);
        if (inner == NULL) {
            return NULL;
        }
        depth = MAY_MAX(depth, may_small_value(inner));
    }
    return MAY_SMALL(depth + binder);
}

int64_t may_binder_depth(may_t e, may_t x)
{
    nesting_t nesting = {.x = x};
    may_walk_init(&nesting.walk, visit_nesting);
    const may_t depth = may_walk_once(&nesting.walk, e);
    return depth != NULL ? may_small_value(depth) : MAY_DEEP_NESTING;
}

enum {
    HOLDS_SYMBOL = 1,
    MEETS_INFINITY = 2
};

static may_t visit_infinity(may_walk_t *walk, may_t e)
{
    const may_t x = ((const nesting_t *)walk)->x;
    int64_t found = e == x ? HOLDS_SYMBOL : 0;
    bool infinite = false;
    for (size_t i = 0; i < may_child_count(e); i++) {
        const may_t child = e->child[i];
        const may_t inner = may_symbols(child) & x->symbols ? may_walk(walk, child) : MAY_ZERO;
        if (inner == NULL) {
            return NULL;
        }
        found |= may_small_value(inner);
        const bool bound = may_is(e, MAY_NODE_BINDER) && i >= 2;
        infinite = infinite || (!bound && may_has(child, MAY_FLAG_INFINITE));
    }
    return MAY_SMALL(found | (found != 0 && infinite ? MEETS_INFINITY : 0));
}

bool may_calculus_meets_infinity(may_t e, may_t x)
{
    nesting_t nesting = {.x = x};
    may_walk_init(&nesting.walk, visit_infinity);
    const may_t found = may_walk_once(&nesting.walk, e);
    return found == NULL || may_has(e, MAY_FLAG_INFINITE) ||
           (may_small_value(found) & MEETS_INFINITY) != 0;
}

may_t may_calculus_add_found(may_t a, may_t b)
{
    if (!may_found(a) || !may_found(b)) {
        return a != NULL && b != NULL ? MAY_STAYS : NULL;
    }
    const int signs[] = {may_infinite_sign(a), may_infinite_sign(b)};
    return signs[0] * signs[1] < 0 ? MAY_STAYS
           : signs[0] != 0         ? a
           : signs[1] != 0         ? b
                                   : may_add(a, b);
}
