/* match and rewrite. Rewriting goes from the top down, and never enters a replacement, so it ends:
 * after a match it goes on in the wildcards' values and in the operands that were left over. */
#include "expr/function/extension.h"
#include "simplify/match.h"

may_t may_pattern_equations(const may_pattern_t *pattern, may_t x)
{
    const may_t values = x != NULL ? may_pattern_match(pattern, x, NULL) : NULL;
    may_vector_t pairs;
    may_vector_init(&pairs);
    bool going = values != NULL;
    for (size_t i = 0; going && values != MAY_STAYS && i < values->count; i++) {
        const may_t wildcard = pattern->wildcards->child[i];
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
    return result;
}

may_t may_match(may_t x, may_t pattern, may_accept_t *accept, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    may_pattern_t compiled;
    const may_t result = may_pattern_init(&compiled, pattern, accept, data)
                             ? may_pattern_equations(&compiled, x)
                             : NULL;
    may_pattern_clear(&compiled);
    return may_keep(mark, result);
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

/* ---- Rewriting ---- */

typedef struct {
    may_rewrite_t rewrite;
    const may_rule_t *rules;
} rewriter_t;

typedef struct {
    rewriter_t *rewriter;
    may_t x;
    const may_rule_t *rule; /* that matches it */
    bool inner;             /* among the items of a wildcard's value, whose list is no part of x */
} place_t;

static may_t rewrite_value(may_t value, void *data)
{
    const place_t *place = data;
    if (may_list_p(value) && place->rule->pattern.sequences && !place->inner) {
        return may_map(value, rewrite_value,
                       &(place_t){place->rewriter, place->x, place->rule, true});
    }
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
    place_t place = {rewriter, x, NULL, false};
    may_t rest = NULL;
    may_t values = MAY_STAYS;
    const may_rule_t *rule = rewriter->rules;
    while (rule != NULL && (values = may_pattern_match(&rule->pattern, x, &rest)) == MAY_STAYS) {
        rule = rule->next;
    }
    if (values == MAY_STAYS && may_is(x, MAY_NODE_BINDER)) {
        return x;
    }
    if (values == MAY_STAYS) {
        return may_is_sum(x) ? may_fold_operands(may_nterms(x), may_threshold(16, 1), false,
                                                 rewrite_term, &place)
                             : may_rebuild(&rewriter->rewrite, x);
    }
    const may_pattern_t *pattern = &rule->pattern;
    place.rule = rule;
    values = may_map(values, rewrite_value, &place);
    const may_t image = values != NULL ? rule->replace(values->child, pattern->data) : NULL;
    if (image == NULL || rest == MAY_STAYS) {
        return image;
    }
    return (may_is_sum(pattern->whole) ? may_add
                                       : may_mul)(image, may_rewritten(&rewriter->rewrite, rest));
}

may_t may_rewrite_by(may_t x, const may_rule_t *rules)
{
    rewriter_t rewriter = {.rules = rules};
    may_rewrite_init(&rewriter.rewrite, visit, 0, 0);
    rewriter.rewrite.everything = true;
    return may_walk_once(&rewriter.rewrite.walk, x);
}

typedef struct {
    may_rule_t rule;
    may_t replacement;
    may_accept_t *accept;
    void *data;
} plain_rule_t;

static bool is_accepted(may_t wildcard, may_t value, void *data)
{
    const plain_rule_t *plain = data;
    return plain->accept == NULL || plain->accept(wildcard, value, plain->data);
}

static may_t filled(const may_t *values, void *data)
{
    const plain_rule_t *plain = data;
    return may_pattern_fill(&plain->rule.pattern, plain->replacement, values);
}

may_t may_rewrite(may_t x, may_t pattern, may_t replacement, may_accept_t *accept, void *data)
{
    may_mark_t mark;
    may_mark(mark);
    plain_rule_t plain = {{.replace = filled}, replacement, accept, data};
    const bool ready =
        may_pattern_init(&plain.rule.pattern, pattern, is_accepted, &plain) && replacement != NULL;
    const may_t result = may_rewrite_by(ready ? x : NULL, &plain.rule);
    may_pattern_clear(&plain.rule.pattern);
    return may_keep(mark, result);
}
