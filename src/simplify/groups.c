/* The terms of a sum in groups that have one key, and the factors of a product in groups that have
 * one exponent. */
#include "simplify/transform.h"

typedef struct {
    const may_t *pairs;  /* of a key and a term, by key */
    const may_t *starts; /* of the groups among them, and their end */
    may_t (*function)(may_t sum, may_t key);
} groups_t;

static may_t of_group(may_t *number, size_t index, void *data)
{
    (void)number;
    const groups_t *groups = data;
    const int64_t begin = may_small_value(groups->starts[index]);
    const int64_t end = may_small_value(groups->starts[index + 1]);
    may_adder_t adder;
    may_adder_init(&adder);
    for (int64_t i = begin; i < end; i += 2) {
        may_adder_push(&adder, MAY_ONE, groups->pairs[i + 1]);
    }
    const may_t sum = may_adder_finish(&adder);
    return sum != NULL && end - begin > 2 ? groups->function(sum, groups->pairs[begin]) : sum;
}

may_t may_simplify_by_groups(may_t x, may_t (*key_of)(may_t monomial, const void *data),
                             const void *data, may_t (*function)(may_t sum, may_t key))
{
    may_vector_t pairs;
    may_vector_t starts;
    may_vector_init(&pairs);
    may_vector_init(&starts);
    bool going = x != NULL && may_append_terms(&pairs, x);
    for (size_t i = 0; going && i < pairs.count; i += 2) {
        pairs.items[i + 1] = may_scaled(pairs.items[i + 1], pairs.items[i]);
        pairs.items[i] = key_of(pairs.items[i], data);
        going = pairs.items[i + 1] != NULL;
    }
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_order);
    for (size_t i = 0; going && i <= pairs.count; i += 2) {
        if (i == 0 || i == pairs.count || pairs.items[i] != pairs.items[i - 2]) {
            going = may_vector_push(&starts, MAY_SMALL(i));
        }
    }
    if (going && starts.count > 1) {
        x = may_fold_operands(starts.count - 1, may_threshold(4, 1), false, of_group,
                              &(groups_t){pairs.items, starts.items, function});
    }
    may_vector_clear(&pairs);
    may_vector_clear(&starts);
    return going ? x : NULL;
}

static may_t commonest_trig(may_t monomial, const void *counts)
{
    may_t key = MAY_ONE;
    uintptr_t most = 1;
    for (may_factor_t f = {.of = monomial}; may_query_next_factor(&f);) {
        const may_t power = may_is_trigonometric(f.base) ? may_pow(f.base, f.exponent) : NULL;
        const may_entry_t *entry = power != NULL ? may_map_find(counts, power) : NULL;
        if (entry != NULL && entry->value > most) {
            key = power;
            most = entry->value;
        }
    }
    return key;
}

static may_t with_factor_out(may_t sum, may_t factor)
{
    return may_mul(factor, may_times_term(sum, may_pow_si(factor, -1)));
}

may_t may_simplify_by_common_trigs(may_t x)
{
    may_map_t counts;
    may_map_init(&counts);
    bool shared = false;
    for (may_addend_t t = {.of = may_sum_p(x) ? x : NULL}; may_query_next_term(&t);) {
        for (may_factor_t f = {.of = t.monomial}; may_query_next_factor(&f);) {
            const may_t power = may_is_trigonometric(f.base) ? may_pow(f.base, f.exponent) : NULL;
            may_entry_t *entry = power != NULL ? may_map_enter(&counts, power) : NULL;
            shared |= entry != NULL && ++entry->value > 1;
        }
    }
    x = shared ? may_simplify_by_groups(x, commonest_trig, &counts, with_factor_out) : x;
    may_map_clear(&counts);
    return x;
}

may_t may_simplify_with_factors_merged(may_t x)
{
    may_t rest = x;
    may_t merged = MAY_ONE;
    for (may_factor_t f = {.of = x}; rest != NULL && may_query_next_factor(&f);) {
        if (!may_is_sum(f.base) || !may_is_small(f.exponent) ||
            may_exponent_in(rest, f.base) != f.exponent) {
            continue;
        }
        may_t group = MAY_ONE;
        for (may_factor_t g = {.of = rest}; may_query_next_factor(&g);) {
            if (may_is_sum(g.base) && g.exponent == f.exponent) {
                group = may_expanded_product(group, g.base);
                rest = may_div(rest, may_pow(g.base, g.exponent));
            }
        }
        merged = may_mul(merged, may_pow(group, f.exponent));
    }
    return may_mul(merged, rest);
}
