/* Sums over the roots of a polynomial, in the answer to a rational function that a substitution has
 * led to. Their derivative is known exactly, but proving it again would take a large number field.
 * So an undefined function with that derivative stands for them until the answer has been checked.
 */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    MOST_SET_ASIDE = 8,
    LARGEST_CHECKED = 600 /* in may_query_size, of a sum over roots that are written out */
};

static may_t visit_roots(may_walk_t *walk, may_t x)
{
    may_t found = MAY_SMALL(may_is(x, MAY_NODE_ROOTOF));
    for (size_t i = 0; found == MAY_ZERO && i < may_child_count(x); i++) {
        found = may_walk(walk, x->child[i]);
    }
    return found;
}

static bool holds_root(may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, visit_roots);
    return may_walk_once(&walk, x) == MAY_ONE;
}

may_t may_antidiff_set_roots_aside(may_search_t *search, may_t antiderivative, may_t f)
{
    may_vector_t *aside = &search->aside;
    const bool large = antiderivative != NULL && may_query_size(antiderivative) > LARGEST_CHECKED;
    if (!(large || holds_root(antiderivative)) || holds_root(f)) {
        return antiderivative;
    }
    may_t plain = MAY_ZERO;
    for (may_term_t t = {.of = may_distributed(antiderivative)}; may_antidiff_step_term(&t);) {
        may_t constant = MAY_ONE;
        may_take_constants(&constant, t.monomial);
        const bool hard = holds_root(t.monomial) || (large && constant != MAY_ONE);
        plain = hard ? plain : may_add(plain, t.value);
    }
    if (plain == may_distributed(antiderivative)) {
        return plain;
    }
    const size_t index = aside->count / 3;
    const may_t call = may_call_symbol(may_antidiff_dummy((char)('A' + index)), 1, &search->x);
    const may_t entry[] = {call, may_sub(antiderivative, plain),
                           may_normal(may_sub(f, may_diff(plain, search->x)))};
    return index < MOST_SET_ASIDE && may_list(3, entry) != NULL &&
                   may_vector_append(aside, 3, entry)
               ? may_add(plain, call)
               : NULL;
}

may_t may_antidiff_with_roots_back(const may_search_t *search, may_t x, bool derivatives)
{
    if (search->aside.count == 0 || x == NULL) {
        return x;
    }
    may_vector_t parts;
    may_vector_init(&parts);
    may_t result = may_antidiff_append_varying(&parts, x, search->x) ? x : NULL;
    for (size_t i = 0; i < parts.count; i++) {
        const may_t part = parts.items[i];
        const bool derived = may_is(part, MAY_NODE_PARTIAL) && part->child[1]->child[0] == MAY_ONE;
        const may_t call = derived ? part->child[0] : part;
        for (size_t j = 0; j < search->aside.count && may_is(call, MAY_NODE_CALL); j += 3) {
            const may_t *entry = search->aside.items + j;
            if (call->child[0] == entry[0]->child[0] && (derived || !derivatives)) {
                const may_t image =
                    may_replace(entry[1 + derived], entry[0]->child[1], call->child[1]);
                result = may_replace(result, part, image);
            }
        }
    }
    may_vector_clear(&parts);
    return result;
}
