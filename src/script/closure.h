/* Closures: trees with all that their names mean, on their way to other ranks. */
#ifndef MAY_SCRIPT_CLOSURE_H
#define MAY_SCRIPT_CLOSURE_H

#include "cluster/cluster.h"
#include "script/evaluate.h"

/* So many trees from this one on, with the locals of the scope, and the context. Of the script's
 * variables, those that no tree names go without their values. Tasks may call it. */
bool may_closure_post(may_message_t *out, const may_tree_t *first, size_t count,
                      const may_scope_t *scope, const may_context_t *context);

/* Its values are on the stack. It does not move. */
typedef struct {
    const may_tree_t *first;
    may_scope_t *scope;
    may_context_t context;
    may_trees_t trees;
    struct may_closure_local *locals;
    may_chain_t *links[3];
    atomic_bool overflowed; /* rank 0 finds that for itself */
} may_closure_t;

/* It is cleared after failure too. */
bool may_closure_take(may_closure_t *closure, may_message_t *in);
void may_closure_clear(may_closure_t *closure);

/* Whether evaluating the tree may meet a banded sum that exists now. */
bool may_closure_holds_bands(const may_tree_t *tree, const may_scope_t *scope);

#endif
