/* What occurs in an expression: a search of the DAG with a stack of its own. */
#include "expr/walk.h"

/* Enters each node of x that could hold all these symbols. The names of undefined functions do not
 * count. */
static bool search(may_map_t *seen, may_t x, uint32_t symbols)
{
    may_vector_t pending;
    may_vector_init(&pending);
    bool going = may_vector_push(&pending, x);
    while (going && pending.count > 0) {
        const may_t node = pending.items[--pending.count];
        if (may_is_number(node) || (node->symbols & symbols) != symbols) {
            continue;
        }
        const size_t known = seen->count;
        const size_t name = may_is(node, MAY_NODE_CALL);
        going = may_map_enter(seen, node) != NULL &&
                (seen->count == known ||
                 may_vector_append(&pending, node->count - name, node->child + name));
    }
    may_vector_clear(&pending);
    return going;
}

bool may_occurs(may_t part, may_t x)
{
    may_map_t seen;
    may_map_init(&seen);
    const bool found = !search(&seen, x, may_symbols(part)) || may_map_find(&seen, part) != NULL;
    may_map_clear(&seen);
    return found;
}

may_t may_indets(may_t x)
{
    may_map_t seen;
    may_vector_t symbols;
    may_map_init(&seen);
    may_vector_init(&symbols);
    bool going = search(&seen, x, 0);
    for (size_t i = 0; going && i < seen.capacity; i++) {
        const may_t node = seen.entries[i].key;
        going = !may_symbol_p(node) || may_vector_push_pair(&symbols, node, node);
    }
    going = going && may_sort_pairs(symbols.items, symbols.count / 2, may_order);
    for (size_t i = 0; i < symbols.count / 2; i++) {
        symbols.items[i] = symbols.items[2 * i];
    }
    const may_t list = going ? may_list(symbols.count / 2, symbols.items) : NULL;
    may_map_clear(&seen);
    may_vector_clear(&symbols);
    return list;
}
