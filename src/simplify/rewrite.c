/* match and rewrite. Rewriting goes from the top down, and never enters a replacement, so it ends:
 * after a match it goes on in the wildcards' values and in the operands that were left over. */
#include "simplify/match.h"

may_t may_pattern_equations(const may_pattern_t *pattern, may_t x)
{
    may_vector_t values;
    may_vector_t pairs;
    may_vector_init(&values);
    may_vector_init(&pairs);
    const may_t outcome = x != NULL ? may_pattern_match(&values, pattern, x, NULL) : NULL;
    bool going = outcome != NULL;
    for (size_t i = 0; going && outcome != MAY_STAYS && i < values.count; i++) {
        const may_t wildcard = pattern->wildcards->child[i];
        going = may_vector_push_pair(&pairs, wildcard, may_equation(wildcard, values.items[i]));
    }
    may_vector_clear(&values);
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_order);
    for (size_t i = 0; i < pairs.count / 2; i++) {
        pairs.items[i] = pairs.items[2 * i + 1];
    }
    const may_t result = !going                 ? NULL
                         : outcome == MAY_STAYS ? may_boolean(false)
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

/* ---- Rewriting ---- */

typedef struct {
    may_rewrite_t rewrite;
    const may_rulebook_t *book;
    may_t whole;
    may_outcome_t outcome; /* for that alone */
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

static may_t replaced(place_t *place, may_vector_t *values, may_t rest)
{
    const may_pattern_t *pattern = &place->rule->pattern;
    for (size_t i = 0; i < values->count; i++) {
        if ((values->items[i] = rewrite_value(values->items[i], place)) == NULL) {
            return NULL;
        }
    }
    const may_t image = place->rule->replace(values->items, pattern->data);
    if (image == NULL || rest == MAY_STAYS) {
        return image;
    }
    rest = may_rewritten(&place->rewriter->rewrite, rest);
    return may_is_sum(pattern->whole) ? may_add(image, rest) : may_mul(image, rest);
}

typedef struct {
    place_t place;
    const may_t *lists;
} matches_t;

static may_t replace_match(may_t *number, size_t index, void *data)
{
    (void)number;
    matches_t *job = data;
    may_vector_t values;
    may_vector_init(&values);
    const may_t image =
        may_vector_append(&values, job->lists[index]->count, job->lists[index]->child)
            ? replaced(&job->place, &values, MAY_STAYS)
            : NULL;
    may_vector_clear(&values);
    return image;
}

static may_t apply_repeatedly(const place_t *place, may_vector_t *lists)
{
    may_t rest = NULL;
    const may_t outcome = may_pattern_match_all(lists, &place->rule->pattern, place->x, &rest);
    if (!may_found(outcome)) {
        return outcome;
    }
    const may_t images = may_fold_operands(lists->count, may_threshold(16, 1), false, replace_match,
                                           &(matches_t){*place, lists->items});
    return images != NULL ? may_add(images, may_rewritten(&place->rewriter->rewrite, rest)) : NULL;
}

static may_t apply(place_t *place, may_vector_t *values)
{
    const may_pattern_t *pattern = &place->rule->pattern;
    if (may_pattern_repeats_in(pattern, place->x)) {
        return apply_repeatedly(place, values);
    }
    may_t rest = NULL;
    const may_t outcome = may_pattern_match(values, pattern, place->x, &rest);
    return may_found(outcome) ? replaced(place, values, rest) : outcome;
}

/* By the first rule that matches x itself, or MAY_STAYS. */
__attribute__((noinline)) static may_t apply_first(rewriter_t *rewriter, may_t x)
{
    may_vector_t numbers;
    may_vector_t values;
    may_vector_init(&numbers);
    may_vector_init(&values);
    may_t outcome = may_rulebook_find(&numbers, rewriter->book, x) ? MAY_STAYS : NULL;
    place_t place = {rewriter, x, NULL, false};
    for (size_t i = 0; outcome == MAY_STAYS && i < numbers.count; i++) {
        place.rule = rewriter->book->links[may_small_value(numbers.items[i])].rule;
        outcome = apply(&place, &values);
    }
    may_vector_clear(&numbers);
    may_vector_clear(&values);
    return outcome;
}

/* A term is tried with its coefficient, which the pattern may ask for. A short one is not worth
 * remembering; its factors are. */
static may_t rewrite_term(may_t *number, size_t index, void *data)
{
    const may_step_t *step = data;
    rewriter_t *rewriter = (rewriter_t *)step->walk;
    may_t term[2];
    if (!may_term_at(term, step->x, index)) {
        return NULL;
    }
    if (!may_concerns(&rewriter->rewrite, term[0])) {
        *number = term[1];
        return term[0];
    }
    const may_t whole = may_scaled(term[1], term[0]);
    if (whole == NULL || !may_is(term[0], MAY_NODE_MONOMIAL) ||
        term[0]->count > MAY_SHORT_PRODUCT) {
        return may_rewritten(&rewriter->rewrite, whole);
    }
    const may_t image = whole != term[0] ? apply_first(rewriter, whole) : MAY_STAYS;
    if (image != MAY_STAYS) {
        return image;
    }
    *number = term[1];
    return step->walk->visit(step->walk, term[0]);
}

static bool joins(const may_rewrite_t *rewrite, may_t base)
{
    return may_rulebook_joins(((const rewriter_t *)rewrite)->book, base);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    rewriter_t *rewriter = (rewriter_t *)walk;
    const may_rulebook_t *book = rewriter->book;
    const may_t image = apply_first(rewriter, x);
    if (image != MAY_STAYS || may_is(x, MAY_NODE_BINDER)) {
        return image != MAY_STAYS ? image : x;
    }
    if (!may_is_sum(x)) {
        return may_rebuild(&rewriter->rewrite, x);
    }
    if (!book->local) {
        return may_fold_operands(may_nterms(x), may_threshold(16, 1), false, rewrite_term,
                                 &(may_step_t){walk, x});
    }
    const may_factorwise_t how = {book->joining.count > 0 ? joins : NULL, book->sums,
                                  x == rewriter->whole ? rewriter->outcome : MAY_AS_IT_COMES};
    return may_rewrite_factors(&rewriter->rewrite, x, how);
}

may_t may_rewrite_by(may_t x, const may_rulebook_t *book, may_outcome_t outcome)
{
    rewriter_t rewriter = {.book = book, .whole = x, .outcome = outcome};
    may_rewrite_init(&rewriter.rewrite, visit, book->symbols, 0);
    rewriter.rewrite.everything = book->everything;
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
    may_rulebook_t book;
    const may_t result = may_rulebook_init(&book, ready ? &plain.rule : NULL) && ready
                             ? may_rewrite_by(x, &book, MAY_AS_IT_COMES)
                             : NULL;
    may_rulebook_clear(&book);
    may_pattern_clear(&plain.rule.pattern);
    return may_keep(mark, result);
}
