/* What occurs in an expression: a search of the DAG with a stack of its own. */
#include <string.h>

#include "expr/form/binding.h"
#include "node/walk.h"

_Atomic(const may_binder_hooks_t *) may_binder_hooks;

static bool poll_at(size_t slot)
{
    return slot % 4096 != 4095 || may_poll();
}

/* The children before this one are not searched: the name of an undefined function, and what is
 * bound by a symbol of the part. */
static size_t first_searched(may_t node, may_t part)
{
    if (part == NULL || !may_binds(node)) {
        return may_is(node, MAY_NODE_CALL);
    }
    const may_t bound = node->child[1];
    return (may_symbol_p(part) ? part == bound : may_occurs(bound, part)) ? 2 : 0;
}

/* Enters each node of x that could hold the part, or every node if that is NULL. */
static bool search(may_map_t *seen, may_t x, may_t part)
{
    const uint32_t symbols = part != NULL ? may_symbols(part) : 0;
    may_vector_t pending;
    may_vector_init(&pending);
    bool going = may_vector_push(&pending, x);
    while (going && pending.count > 0) {
        const may_t node = pending.items[--pending.count];
        if (may_is_number(node) || (node->symbols & symbols) != symbols) {
            continue;
        }
        const size_t known = seen->count;
        going = may_spend(40) && may_map_enter(seen, node) != NULL;
        if (going && seen->count > known) {
            const size_t first = first_searched(node, part);
            going = may_vector_append(&pending, may_child_count(node) - first, node->child + first);
        }
    }
    may_vector_clear(&pending);
    return going;
}

bool may_occurs(may_t part, may_t x)
{
    may_map_t seen;
    may_map_init(&seen);
    const bool found = !search(&seen, x, part) || may_map_find(&seen, part) != NULL;
    may_map_clear(&seen);
    return found;
}

may_t may_indets(may_t x)
{
    may_map_t seen;
    may_vector_t symbols;
    may_map_init(&seen);
    may_vector_init(&symbols);
    bool going = search(&seen, x, NULL);
    for (size_t i = 0; going && i < seen.capacity && (going = poll_at(i)); i++) {
        const may_t node = seen.entries[i].key;
        if (node != NULL && may_binds(node)) {
            may_map_find(&seen, node->child[1])->value = true;
        }
    }
    for (size_t i = 0; going && i < seen.capacity && (going = poll_at(i)); i++) {
        const may_t node = seen.entries[i].key;
        going = !may_symbol_p(node) || (seen.entries[i].value && !may_occurs(node, x)) ||
                may_vector_push_pair(&symbols, node, node);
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

bool may_holds_part_with(may_t x, may_t like, bool (*test)(may_t part, void *data), void *data)
{
    may_map_t seen;
    may_map_init(&seen);
    bool found = !search(&seen, x, like);
    for (size_t i = 0; !found && i < seen.capacity; i++) {
        found = !poll_at(i) || (seen.entries[i].key != NULL && test(seen.entries[i].key, data));
    }
    may_map_clear(&seen);
    return found;
}

static bool passes(may_t part, void *test)
{
    return (*(bool (**)(may_t))test)(part);
}

bool may_holds_part(may_t x, bool (*test)(may_t part))
{
    return may_holds_part_with(x, NULL, passes, (void *)&test);
}

static bool is_binder(may_t x)
{
    return may_is(x, MAY_NODE_BINDER);
}

bool may_holds_binder(may_t x)
{
    return atomic_load(&may_binder_hooks) != NULL && may_symbols(x) != 0 &&
           may_holds_part(x, is_binder);
}

/* Symbols that differ only in their assumptions print alike, so the plain ones stand for all. */
static bool enter_names(may_map_t *names, may_t x)
{
    may_map_t seen;
    may_map_init(&seen);
    bool going = search(&seen, x, NULL);
    for (size_t i = 0; going && i < seen.capacity && (going = poll_at(i)); i++) {
        if (may_symbol_p(seen.entries[i].key)) {
            const may_t plain = may_assume(seen.entries[i].key, 0);
            going = plain != NULL && may_map_enter(names, plain) != NULL;
        }
    }
    may_map_clear(&seen);
    return going;
}

may_t may_fresh_symbol(may_t like, unsigned properties, may_t taken)
{
    if (like == NULL || taken == NULL) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_map_t names;
    may_map_init(&names);
    const size_t room = strlen(may_symbol_name(like)) + 24;
    char *name = enter_names(&names, taken) ? may_allocate(room, 1) : NULL;
    may_t symbol = NULL;
    const char *stem = may_symbol_bare_name(like);
    for (size_t i = 1; name != NULL; i++) {
        const size_t length = (size_t)snprintf(name, room, "%s%zu", stem, i);
        symbol = stem == may_symbol_name(like) ? may_symbol(name, length) : may_named_symbol(name);
        if (symbol == NULL || may_map_find(&names, symbol) == NULL) {
            break;
        }
    }
    may_free(name);
    may_map_clear(&names);
    return may_keep(mark, may_assume(symbol, properties));
}

may_t may_unused_symbol(const char *stem, may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_fresh_symbol(may_named_symbol(stem), 0, x));
}
