/* Unevaluated integrals, sums, products, limits and series, as the layers below calculus see them.
 *
 * The symbol is bound in the first child alone. An antiderivative or a series binds none: it is a
 * function of its symbol. The filter of symbols has the bound one too, so no binder counts as a
 * constant, and no constructor ever starts a quadrature. */
#ifndef MAY_EXPR_FORM_BINDING_H
#define MAY_EXPR_FORM_BINDING_H

#include "node/node.h"

static inline bool may_is_unknown_series(may_t x)
{
    return may_is(x, MAY_NODE_BINDER) &&
           (x->tag == MAY_BINDER_SERIES || x->tag == MAY_BINDER_TAYLOR);
}

static inline bool may_binds(may_t x)
{
    return may_is(x, MAY_NODE_BINDER) && x->tag != MAY_BINDER_ANTIDERIVATIVE &&
           !may_is_unknown_series(x);
}

/* Whether x has a binder in it, at any depth; true also if memory runs out. */
bool may_holds_binder(may_t x);

/* The same for a node that passes the test. */
bool may_holds_part(may_t x, bool (*test)(may_t part));

/* The same, in no fixed order. Unless `like` is NULL, only nodes in which all its symbols may be
 * free are tested. */
bool may_holds_part_with(may_t x, may_t like, bool (*test)(may_t part, void *data), void *data);

/* The first of x1, x2, ..., for the symbol x, whose name occurs nowhere in `taken`, not even bound.
 * It has these assumptions. */
may_t may_fresh_symbol(may_t like, unsigned properties, may_t taken);

/* The calculus layer sets them, before it makes the first binder. */
typedef struct {
    /* The value of a binder like x with these children. */
    may_t (*evaluate)(may_t x, const may_t *children);
    /* By a symbol that is free in x; or MAY_STAYS. */
    may_t (*derive)(may_t x, may_t symbol);
    const struct may_binder_balls *balls; /* enclose.h */
} may_binder_hooks_t;
extern _Atomic(const may_binder_hooks_t *) may_binder_hooks;

#endif
