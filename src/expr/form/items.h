/* Operations that go into lists and equations, item by item. */
#ifndef MAY_EXPR_FORM_ITEMS_H
#define MAY_EXPR_FORM_ITEMS_H

#include "node/node.h"

enum {
    MAY_MOST_ZIPPED = 4
};

static inline bool may_has_items(may_t x)
{
    return x != NULL && (may_is(x, MAY_NODE_LIST) || may_is(x, MAY_NODE_EQUATION));
}

/* The list or equation of function(item, data), in parallel. */
may_t may_map_items(may_t x, may_t (*function)(may_t, void *), void *data);

/* Calls the function with the items that the operands have in each place, `grain` calls to a task.
 * The result is a list if an operand is, and then the others are repeated or are lists as long; or
 * else an equation. Some operand has items, and none is NULL. */
typedef may_t may_itemwise_t(const may_t *operands, void *data);
may_t may_zip_items(size_t count, const may_t *operands, size_t grain, may_itemwise_t *function,
                    void *data);

#endif
