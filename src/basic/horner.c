/* Expanding Horner forms. Each step is a map v -> v*a + b, and two steps make one such map, so a
 * long form goes by halves. That takes the time of a few products of the result's size. */
#include "basic/horner.h"

#include "expr/form/binding.h"

enum {
    LEAST_DEPTH = 24,
    STEP_GRAIN = 64 /* at the first round; it halves with each */
};

typedef struct {
    const may_t *steps;
    may_t *joined;
} round_t;

static bool join_terms(size_t begin, size_t end, void *data)
{
    const round_t *round = data;
    for (size_t i = begin; i < end; i++) {
        const may_t *steps = round->steps + 4 * i;
        may_mark_t mark;
        may_mark(mark);
        round->joined[2 * i + 1] =
            may_keep(mark, may_add(may_expanded_product(steps[1], steps[2]), steps[3]));
        if (round->joined[2 * i + 1] == NULL) {
            return false;
        }
    }
    return true;
}

/* Halving pays while products are as short as dense univariate ones. Returns how many pairs of
 * steps have been given their factor; after an error the last of those is NULL. */
static size_t join_factors(const round_t *round, size_t pairs, bool *dense)
{
    size_t i = 0;
    for (; *dense && i < pairs; i++) {
        const may_t *steps = round->steps + 4 * i;
        const bool again = i > 0 && steps[0] == steps[-4] && steps[2] == steps[-2];
        const may_t factor =
            again ? round->joined[2 * i - 2] : may_expanded_product(steps[0], steps[2]);
        round->joined[2 * i] = factor;
        *dense = factor != NULL && may_nterms(factor) < may_nterms(steps[0]) + may_nterms(steps[2]);
    }
    return i;
}

static bool halve(may_vector_t *steps)
{
    round_t round = {steps->items, may_allocate(steps->count / 2, sizeof(may_t))};
    may_mark_t mark;
    may_mark(mark);
    bool going = round.joined != NULL;
    size_t grain = may_threshold(STEP_GRAIN, 1);
    for (bool dense = true; going && dense && steps->count > 4; grain = MAY_MAX(grain / 2, 1)) {
        const size_t made = join_factors(&round, steps->count / 4, &dense);
        going = round.joined[2 * made - 2] != NULL &&
                may_parallel_ranges(made, grain, join_terms, &round);
        if (going) {
            memcpy(steps->items, round.joined, 2 * made * sizeof(may_t));
            memmove(steps->items + 2 * made, steps->items + 4 * made,
                    (steps->count - 4 * made) * sizeof(may_t));
            steps->count -= 2 * made;
            going = may_keep_all(mark, steps->count, steps->items) == MAY_OK;
        }
    }
    may_free(round.joined);
    return going;
}

may_t may_horner_sum(may_vector_t *steps)
{
    steps->items[0] = MAY_ZERO;
    if (!halve(steps)) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t sum = steps->items[1];
    for (size_t i = 2; sum != NULL && i < steps->count; i += 2) {
        sum = may_keep(mark,
                       may_add(may_expanded_product(sum, steps->items[i]), steps->items[i + 1]));
    }
    return sum;
}

/* ---- Finding the steps ---- */

/* Where a sum has its inner one: the children's places in the sum and in that term. */
typedef struct {
    may_t inner;
    size_t term;
    size_t factor;
} link_t;

/* Whether x has one unexpanded sum as a factor, in one term. Other sums beside that one have
 * natural exponents, so nothing can cancel before it is multiplied out. */
static bool find_link(link_t *link, may_t x)
{
    size_t found = 0;
    for (size_t i = 0; may_is(x, MAY_NODE_SUM) && found < 2 && i < x->count; i += 2) {
        const may_t term = x->child[i];
        const size_t before = found;
        bool plain = true;
        for (size_t j = 0; may_is(term, MAY_NODE_MONOMIAL) && j < term->count; j += 2) {
            const may_t base = term->child[j];
            const may_t exponent = term->child[j + 1];
            if (may_is_sum(base) && may_has(base, MAY_FLAG_UNEXPANDED)) {
                found += exponent == MAY_ONE ? 1 : 2;
                *link = (link_t){base, i, j};
            } else if (may_is_sum(base)) {
                plain = plain && may_is_small(exponent) && may_small_value(exponent) > 0;
            }
        }
        found += found > before && !plain;
    }
    return found == 1;
}

/* A sum that is met again is shared, and is left to the walk, which remembers. Which task meets it
 * first does not show in an exact result. */
static bool is_first_met(may_horner_trail_t *trail, may_t x, bool *failed)
{
    pthread_mutex_lock(&trail->lock);
    if (trail->seen == NULL && (trail->seen = may_allocate(1, sizeof *trail->seen)) != NULL) {
        may_map_init(trail->seen);
    }
    may_entry_t *entry = trail->seen != NULL ? may_map_enter(trail->seen, x) : NULL;
    const bool first = entry != NULL && entry->value++ == 0;
    pthread_mutex_unlock(&trail->lock);
    *failed = entry == NULL;
    return first;
}

void may_horner_trail_clear(may_horner_trail_t *trail)
{
    if (trail->seen != NULL) {
        may_map_clear(trail->seen);
        may_free(trail->seen);
    }
    pthread_mutex_destroy(&trail->lock);
}

/* A node's pairs of children, but for one. */
static may_t without(may_t (*make)(may_pairs_t), may_t x, size_t place)
{
    may_vector_t others;
    may_vector_init(&others);
    const may_t rest =
        may_vector_append(&others, place, x->child) &&
                may_vector_append(&others, x->count - place - 2, x->child + place + 2)
            ? make(may_pairs_in(&others))
            : NULL;
    may_vector_clear(&others);
    return rest;
}

static may_t add_pairs(may_pairs_t terms)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < 2 * terms.count; i += 2) {
        may_adder_push(&adder, terms.items[i + 1], terms.items[i]);
    }
    return may_adder_finish(&adder);
}

/* Under a radical, a sum may come out of a product, and cancel or not by the order of the steps. */
static bool has_radical_of_sum(may_t x)
{
    for (size_t i = 0; may_is(x, MAY_NODE_MONOMIAL) && i < x->count; i += 2) {
        if (may_child_count(x->child[i]) > 0 && !may_is_number(x->child[i]) &&
            !may_is(x->child[i + 1], MAY_NODE_INTEGER)) {
            return true;
        }
    }
    return false;
}

/* Appends the steps from the outside in, and returns the innermost sum. */
static may_t find_steps(may_vector_t *steps, may_rewrite_t *rewrite, may_horner_trail_t *trail,
                        may_t x)
{
    bool failed = false;
    for (link_t link; find_link(&link, x) && is_first_met(trail, x, &failed); x = link.inner) {
        const may_t factor = may_rewritten(
            rewrite, may_scaled(x->child[link.term + 1],
                                without(may_monomial, x->child[link.term], link.factor)));
        if (factor != NULL && may_holds_part(factor, has_radical_of_sum)) {
            break;
        }
        if (factor == NULL ||
            !may_vector_push_pair(steps, may_rewritten(rewrite, without(add_pairs, x, link.term)),
                                  factor)) {
            return NULL;
        }
    }
    return failed ? NULL : x;
}

may_t may_horner_expand(may_rewrite_t *rewrite, may_horner_trail_t *trail, may_t x)
{
    link_t link = {.inner = x};
    for (size_t depth = 0; depth < may_threshold(LEAST_DEPTH, 3); depth++) {
        if (!find_link(&link, link.inner)) {
            return MAY_STAYS;
        }
    }
    if (may_has(x, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE | MAY_FLAG_OBJECT)) {
        return MAY_STAYS;
    }
    may_vector_t steps;
    may_vector_init(&steps);
    const may_t innermost = find_steps(&steps, rewrite, trail, x);
    may_t sum = innermost == x ? MAY_STAYS : NULL;
    if (sum == NULL && may_vector_push_pair(&steps, may_rewritten(rewrite, innermost), MAY_ZERO)) {
        for (may_t *a = steps.items, *b = a + steps.count - 1; a < b; a++, b--) {
            const may_t first = *a;
            *a = *b;
            *b = first;
        }
        sum = may_horner_sum(&steps);
    }
    may_vector_clear(&steps);
    return sum;
}
