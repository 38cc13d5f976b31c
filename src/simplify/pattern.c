/* The wildcards of a pattern: finding them, and putting values in. */
#include "expr/function/extension.h"
#include "simplify/match.h"

/* ---- Finding the wildcards ---- */

typedef struct {
    may_walk_t walk;
    may_pattern_t *pattern;
} finder_t;

/* It sees the pattern as the matcher will, by its public operands. */
static may_t find_wild(may_walk_t *walk, may_t x)
{
    finder_t *finder = (finder_t *)walk;
    may_t wild = MAY_SMALL(may_simplify_is_wildcard(x));
    const bool n_ary = may_kind(x) == MAY_SUM || may_kind(x) == MAY_PRODUCT;
    for (size_t i = may_is(x, MAY_NODE_CALL);
         wild != NULL && i < (n_ary ? may_nops(x) : may_child_count(x)); i++) {
        const may_t operand = n_ary ? may_op(x, i) : x->child[i];
        const may_t inner = operand != NULL ? may_walk(walk, operand) : NULL;
        wild = inner != MAY_ZERO ? inner : wild;
    }
    if (wild == MAY_ONE && (may_map_enter(&finder->pattern->wild, x) == NULL ||
                            !may_bag_add(&finder->pattern->kept, x))) {
        return NULL;
    }
    return wild;
}

bool may_pattern_init(may_pattern_t *pattern, may_t whole, may_accept_t *accept, void *data)
{
    *pattern = (may_pattern_t){.whole = whole, .accept = accept, .data = data};
    may_map_init(&pattern->wild);
    finder_t finder = {.pattern = pattern};
    may_walk_init(&finder.walk, find_wild);
    may_vector_t wildcards;
    may_vector_init(&wildcards);
    bool going = may_walk_once(&finder.walk, whole) != NULL;
    for (size_t i = 0; going && i < may_bag_count(&pattern->kept); i++) {
        const may_t part = pattern->kept.items[i];
        may_entry_t *entry = may_map_find(&pattern->wild, part);
        if (may_symbol_p(part) && entry->value == 0) {
            going = may_vector_push(&wildcards, part);
            entry->value = wildcards.count;
            pattern->sequences |= may_simplify_is_sequence(part);
        }
    }
    pattern->wildcards = going ? may_list(wildcards.count, wildcards.items) : NULL;
    may_vector_clear(&wildcards);
    return pattern->wildcards != NULL;
}

void may_pattern_clear(may_pattern_t *pattern)
{
    may_map_clear(&pattern->wild);
    may_bag_clear(&pattern->kept);
}

/* ---- Filling in ---- */

typedef struct {
    may_rewrite_t rewrite;
    may_t wildcard;
    may_t items;
} splicer_t;

static may_t splice(may_walk_t *walk, may_t x)
{
    splicer_t *splicer = (splicer_t *)walk;
    const size_t named = may_is(x, MAY_NODE_CALL);
    if (!named && !may_list_p(x)) {
        return x == splicer->wildcard ? splicer->items : may_rebuild(&splicer->rewrite, x);
    }
    may_vector_t items;
    may_vector_init(&items);
    bool going = true;
    for (size_t i = named; going && i < x->count; i++) {
        going = x->child[i] == splicer->wildcard
                    ? may_vector_append(&items, splicer->items->count, splicer->items->child)
                    : may_vector_push(&items, may_rewritten(&splicer->rewrite, x->child[i]));
    }
    x = !going  ? NULL
        : named ? may_extended_call(x->child[0], items.count, items.items)
                : may_list(items.count, items.items);
    may_vector_clear(&items);
    return x;
}

may_t may_pattern_fill(const may_pattern_t *pattern, may_t x, const may_t *values)
{
    const may_t wildcards = pattern->wildcards;
    for (size_t i = 0; pattern->sequences && i < wildcards->count; i++) {
        if (may_simplify_is_sequence(wildcards->child[i]) && may_list_p(values[i])) {
            splicer_t splicer = {.wildcard = wildcards->child[i], .items = values[i]};
            may_rewrite_init(&splicer.rewrite, splice, splicer.wildcard->symbols, 0);
            x = may_walk_once(&splicer.rewrite.walk, x);
        }
    }
    return may_replace_all(x, wildcards->count, wildcards->child, values);
}
