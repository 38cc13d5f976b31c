/* Lists that statements change in place. */
#include "script/scope.h"

/* Its items are pinned, and so is the whole once it has been asked for. */
struct may_open_list {
    _Atomic(may_t) whole;
    may_vector_t items;
};

may_t may_variable_whole(const may_variable_t *variable)
{
    struct may_open_list *open = variable->open;
    may_t whole = open != NULL ? atomic_load(&open->whole) : variable->value;
    if (whole != NULL || open == NULL) {
        return whole;
    }
    const may_t list = may_pin(may_list(open->items.count, open->items.items));
    if (!atomic_compare_exchange_strong(&open->whole, &whole, list)) {
        may_unpin(list);
    }
    return list;
}

const may_t *may_variable_items(const may_variable_t *variable, size_t *count)
{
    if (variable->open != NULL) {
        *count = variable->open->items.count;
        return variable->open->items.items;
    }
    *count = may_list_p(variable->value) ? variable->value->count : 0;
    return may_list_p(variable->value) ? variable->value->child : NULL;
}

static void free_list(struct may_open_list *open)
{
    for (size_t i = 0; i < open->items.count; i++) {
        may_unpin(open->items.items[i]);
    }
    may_unpin(atomic_load(&open->whole));
    may_vector_clear(&open->items);
    may_free(open);
}

static bool push(struct may_open_list *open, may_t item)
{
    return may_vector_reserve(&open->items, 1) && may_vector_push(&open->items, may_pin(item));
}

static struct may_open_list *opened(may_t list)
{
    struct may_open_list *open = may_allocate(1, sizeof *open);
    if (open == NULL) {
        return NULL;
    }
    atomic_init(&open->whole, NULL);
    may_vector_init(&open->items);
    for (size_t i = 0; i < list->count; i++) {
        if (!push(open, list->child[i])) {
            free_list(open);
            return NULL;
        }
    }
    return open;
}

static bool put(struct may_open_list *open, size_t place, may_t item)
{
    if (place == open->items.count) {
        return push(open, item);
    }
    if (may_pin(item) == NULL) {
        return false;
    }
    may_unpin(open->items.items[place]);
    open->items.items[place] = item;
    return true;
}

bool may_variable_put(may_variable_t *variable, size_t place, may_t item)
{
    struct may_open_list *open = variable->open != NULL ? variable->open : opened(variable->value);
    if (open == NULL || !put(open, place, item)) {
        if (open != variable->open) {
            free_list(open);
        }
        return false;
    }
    may_unpin(atomic_exchange(&open->whole, NULL));
    *variable = (may_variable_t){NULL, open};
    return true;
}

void may_variable_close(may_variable_t *variable)
{
    if (variable->open != NULL) {
        free_list(variable->open);
        variable->open = NULL;
    }
}
