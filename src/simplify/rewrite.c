/* match and rewrite. Rewriting goes from the top down, and never enters a replacement, so it ends:
 * after a match it goes on in the wildcards' values and in the operands that were left over. */
#include "simplify/match.h"

may_t may_match(may_t x, may_t pattern, may_accept_t *accept, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    may_pattern_t compiled;
    const may_t values = may_pattern_init(&compiled, pattern, accept, data) && x != NULL
                             ? may_pattern_match(&compiled, x, NULL)
                             : NULL;
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = values != NULL;
    for (size_t i = 0; going && values != MAY_STAYS && i < values->count; i++) {
        const may_t wildcard = compiled.wildcards->child[i];
        going = may_vector_push_pair(&pairs, wildcard, may_equation(wildcard, values->child[i]));
    }
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_order);
    for (size_t i = 0; i < pairs.count / 2; i++) {
        pairs.items[i] = pairs.items[2 * i + 1];
    }
    const may_t result = !going                ? NULL
                         : values == MAY_STAYS ? may_boolean(false)
                                               : may_list(pairs.count / 2, pairs.items);
    may_vector_clear(&pairs);
    may_pattern_clear(&compiled);
    return may_keep(mark, result);
}

typedef struct {
    may_rewrite_t rewrite;
    may_pattern_t pattern;
    may_t replacement;
} rewriter_t;

typedef struct {
    rewriter_t *rewriter;
    may_t x;
} place_t;

static may_t rewrite_value(may_t value, void *data)
{
    const place_t *place = data;
    return value != place->x ? may_rewritten(&place->rewriter->rewrite, value) : value;
}

/* A term keeps its coefficient, which the pattern may ask for. */
static may_t rewrite_term(may_t *number, size_t index, void *data)
{
    (void)number;
    const place_t *place = data;
    return may_rewritten(&place->rewriter->rewrite, may_op(place->x, index));
}

static may_t visit(may_walk_t *walk, may_t x)
{
    rewriter_t *rewriter = (rewriter_t *)walk;
    const may_pattern_t *pattern = &rewriter->pattern;
    place_t place = {rewriter, x};
    may_t rest = NULL;
    may_t values = may_pattern_match(pattern, x, &rest);
    if (values == MAY_STAYS && may_is(x, MAY_NODE_BINDER)) {
        return x;
    }
    if (values == MAY_STAYS) {
        return may_is_sum(x) ? may_fold_operands(may_nterms(x), may_threshold(16, 1), false,
                                                 rewrite_term, &place)
                             : may_rebuild(&rewriter->rewrite, x);
    }
    values = may_map(values, rewrite_value, &place);
    const may_t image = values != NULL ? may_replace_all(rewriter->replacement, values->count,
                                                         pattern->wildcards->child, values->child)
                                       : NULL;
    if (image == NULL || rest == MAY_STAYS) {
        return image;
    }
    return (may_is_sum(pattern->whole) ? may_add
                                       : may_mul)(image, may_rewritten(&rewriter->rewrite, rest));
}

may_t may_rewrite(may_t x, may_t pattern, may_t replacement, may_accept_t *accept, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    rewriter_t rewriter = {.replacement = replacement};
    may_rewrite_init(&rewriter.rewrite, visit, 0, 0);
    rewriter.rewrite.everything = true;
    const bool ready =
        may_pattern_init(&rewriter.pattern, pattern, accept, data) && replacement != NULL;
    const may_t result = may_walk_once(&rewriter.rewrite.walk, ready ? x : NULL);
    may_pattern_clear(&rewriter.pattern);
    return may_keep(mark, result);
}
