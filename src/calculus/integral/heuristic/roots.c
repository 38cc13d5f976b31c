/* Sums over the roots of a polynomial, in the answer to a rational function that a substitution has
 * led to. Their derivative is known exactly, but proving it again would take a large number field.
 * So an undefined function with that derivative stands for them until the answer has been checked.
 */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    MOST_SET_ASIDE = 8,
    LARGEST_CHECKED = 600 /* in may_query_size, of a sum over roots that are written out */
};

may_t may_antidiff_set_roots_aside(may_search_t *search, may_t antiderivative, may_t f)
{
    may_vector_t *aside = &search->aside;
    const bool large = may_query_size(antiderivative) > LARGEST_CHECKED;
    if (!(large || may_holds_part(antiderivative, may_is_rootof)) ||
        may_holds_part(f, may_is_rootof)) {
        return antiderivative;
    }
    may_t plain = MAY_ZERO;
    for (may_addend_t t = {.of = may_distributed(antiderivative)}; may_query_next_term(&t);) {
        may_t constant = MAY_ONE;
        may_take_constants(&constant, t.monomial);
        const bool hard =
            may_holds_part(t.monomial, may_is_rootof) || (large && constant != MAY_ONE);
        plain = hard ? plain : may_add(plain, t.value);
    }
    if (plain == may_distributed(antiderivative)) {
        return plain;
    }
    if (aside->count / 3 == MOST_SET_ASIDE) {
        return MAY_STAYS;
    }
    const may_t last =
        aside->count > 0 ? aside->items[aside->count - 3]->child[0] : may_symbol("roots'", 6);
    const may_t call = may_call_symbol(may_fresh_symbol(last, 0, search->whole), 1, &search->x);
    const may_t entry[] = {call, may_sub(antiderivative, plain),
                           may_normal(may_sub(f, may_diff(plain, search->x)))};
    return may_list(3, entry) != NULL && may_vector_append(aside, 3, entry) ? may_add(plain, call)
                                                                            : NULL;
}

may_t may_antidiff_with_roots_back(const may_search_t *search, may_t x, bool derivatives)
{
    if (search->aside.count == 0 || !may_found(x)) {
        return x;
    }
    const may_t parts = may_antidiff_parts(x, search->x);
    may_t result = parts != NULL ? x : NULL;
    for (size_t i = 0; parts != NULL && i < parts->count; i++) {
        const may_t part = parts->child[i];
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
    return result;
}
