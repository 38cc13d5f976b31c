/* Operations that go into lists and equations, item by item. */
#ifndef MAY_EXPR_FORM_ITEMS_H
#define MAY_EXPR_FORM_ITEMS_H

#include "node/container.h"

enum {
    MAY_MOST_ZIPPED = 4
};

static inline bool may_has_items(may_t x)
{
    return x != NULL && (may_is(x, MAY_NODE_LIST) || may_is(x, MAY_NODE_EQUATION));
}

/* These take NULL. Anything but a list stands for the list of itself. */
static inline may_t may_as_list(may_t x)
{
    return x == NULL || may_list_p(x) ? x : may_list(1, &x);
}

may_t may_join_lists(may_t a, may_t b);

static inline bool may_is_among(may_t x, may_t list)
{
    for (size_t i = 0; i < may_nops(list); i++) {
        if (list->child[i] == x) {
            return true;
        }
    }
    return false;
}

static inline may_t may_list_with(may_t list, may_t item)
{
    return may_join_lists(list, may_list(1, &item));
}

/* The list with the items of another in place of one of its own. */
may_t may_splice_list(may_t list, size_t place, may_t items);

static inline may_t may_list_of(const may_vector_t *vector)
{
    return may_list(vector->count, vector->items);
}

/* Clears the vector, and gives its list; or NULL unless it is whole. */
may_t may_finish_list(may_vector_t *vector, bool whole);

/* The list or equation of function(item, data), in parallel. */
may_t may_map_items(may_t x, may_t (*function)(may_t, void *), void *data);

/* Calls the function with the items that the operands have in each place, `grain` calls to a task.
 * The result is a list if an operand is, and then the others are repeated or are lists as long; or
 * else an equation. Some operand has items, and none is NULL. */
typedef may_t may_itemwise_t(const may_t *operands, void *data);
may_t may_zip_items(size_t count, const may_t *operands, size_t grain, may_itemwise_t *function,
                    void *data);

#endif
