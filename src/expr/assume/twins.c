/* Twins are symbols of one name with different assumptions. They print alike and are unrelated, so
 * a result in which they meet would mislead. */
#include <string.h>

#include "expr/assume/facts.h"
#include "node/walk.h"

enum {
    GLANCE_NODES = 48
};

static bool are_twins(may_t a, may_t b)
{
    return a != b && a->words == b->words &&
           memcmp(may_words(a), may_words(b), a->words * sizeof(uint64_t)) == 0;
}

static bool check_sorted(may_t symbols)
{
    for (size_t i = 1; symbols != NULL && i < symbols->count; i++) {
        if (are_twins(symbols->child[i - 1], symbols->child[i])) {
            return MAY_FAIL(
                MAY_ERROR_ARGUMENT,
                "two symbols named %.60s meet that have different assumptions; make an assumption "
                "before the symbol is used, or substitute the one for the other",
                may_symbol_name(symbols->child[i]));
        }
    }
    return symbols != NULL;
}

/* Whether twins show among the first nodes that hold a symbol of the filter. */
static bool glimpses_twins(size_t count, const may_t *values, uint32_t filter)
{
    may_t nodes[GLANCE_NODES];
    size_t found = 0;
    for (size_t next = 0; next <= found; next++) {
        const may_t *children = next > 0 ? nodes[next - 1]->child : values;
        const size_t size = next > 0 ? may_child_count(nodes[next - 1]) : count;
        for (size_t i = 0; i < MAY_MIN(size, (size_t)GLANCE_NODES) && found < GLANCE_NODES; i++) {
            if (may_symbols(children[i]) & filter) {
                nodes[found++] = children[i];
            }
        }
    }
    for (size_t i = 0; i < found; i++) {
        for (size_t j = 0; j < i && may_is(nodes[i], MAY_NODE_SYMBOL); j++) {
            if (may_is(nodes[j], MAY_NODE_SYMBOL) && are_twins(nodes[i], nodes[j])) {
                return true;
            }
        }
    }
    return false;
}

bool may_check_twins(size_t count, const may_t *values, bool thoroughly)
{
    uint32_t seen = 0;
    uint32_t shared = 0;
    for (size_t i = 0; i < count; i++) {
        shared |= seen & may_symbols(values[i]);
        seen |= may_symbols(values[i]);
    }
    if (!thoroughly && (shared == 0 || !glimpses_twins(count, values, shared))) {
        return true;
    }
    may_mark_t mark;
    may_mark(mark);
    const bool apart = check_sorted(may_indets(may_list(count, values)));
    may_release(mark);
    return apart;
}

bool may_check_replaceable(may_t x, size_t count, const may_t *olds)
{
    bool assumed = x != NULL && may_has(x, MAY_FLAG_ASSUMED);
    for (size_t i = 0; i < count; i++) {
        if (x == NULL || olds[i] == NULL) {
            return true;
        }
        assumed = assumed || may_has(olds[i], MAY_FLAG_ASSUMED);
    }
    if (!assumed) {
        return true;
    }
    may_mark_t mark;
    may_mark(mark);
    const may_t own = may_indets(x);
    const may_t all = may_indets(may_list(2, (const may_t[]){own, may_list(count, olds)}));
    bool apart = all != NULL;
    for (size_t i = 1; apart && i < all->count; i++) {
        const may_t *pair = all->child + i - 1;
        apart = !are_twins(pair[0], pair[1]) ||
                may_occurs(pair[0], own) == may_occurs(pair[1], own) ||
                check_sorted(may_list(2, pair));
    }
    may_release(mark);
    return apart;
}
