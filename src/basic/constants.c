/* An expression as a sum of monomials with symbols, times coefficients that are any constants. */
#include "basic/basic.h"

/* The list of the sorted pairs, with the coefficients of each monomial added up. */
static may_t merge(may_vector_t *pairs)
{
    bool going = may_sort_pairs(pairs->items, pairs->count / 2, may_order);
    size_t kept = 0;
    for (size_t i = 0; going && i < pairs->count; kept += 2) {
        const may_t monomial = pairs->items[i];
        may_adder_t adder;
        may_adder_init(&adder);
        for (; i < pairs->count && pairs->items[i] == monomial; i += 2) {
            may_adder_push(&adder, MAY_ONE, pairs->items[i + 1]);
        }
        pairs->items[kept] = monomial;
        pairs->items[kept + 1] = may_adder_finish(&adder);
        going = pairs->items[kept + 1] != NULL;
    }
    return going ? may_list(kept, pairs->items) : NULL;
}

static may_t gather(may_walk_t *walk, may_t x)
{
    may_vector_t terms;
    may_vector_t pairs;
    may_vector_init(&terms);
    may_vector_init(&pairs);
    bool going = may_append_terms(&terms, x);
    for (size_t i = 0; going && i < terms.count; i += 2) {
        may_t constant = terms.items[i + 1];
        const may_t rest = may_take_constants(&constant, terms.items[i]);
        if (rest == NULL || !may_is_sum(rest)) {
            going = may_vector_push_pair(&pairs, rest, constant);
            continue;
        }
        const may_t inner = may_walk(walk, rest);
        going = inner != NULL;
        for (size_t j = 0; going && j < inner->count; j += 2) {
            going = may_vector_push_pair(&pairs, inner->child[j],
                                         may_mul(constant, inner->child[j + 1]));
        }
    }
    const may_t list = going ? merge(&pairs) : NULL;
    may_vector_clear(&terms);
    may_vector_clear(&pairs);
    return list;
}

may_t may_constant_coefficients(may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, gather);
    return may_walk_once(&walk, x);
}
