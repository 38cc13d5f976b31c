/* expand: from the leaves up, each product is multiplied out once its factors are expanded. */
#include "basic/factorwise.h"
#include "basic/horner.h"
#include "expr/function/function.h"
#include "expr/number/number.h"

enum {
    LIGHT_GRAIN = 16, /* a long sum with so many products to a task goes factor by factor */
    LONG_SUM = 256,
    PARALLEL_WORK = 4096 /* pairs of terms, at least, in the products that one task takes */
};

bool may_halve_dense_factors(may_vector_t *sums)
{
    may_t *const items = sums->items;
    may_mark_t mark;
    may_mark(mark);
    size_t count = sums->count;
    for (bool dense = true; dense && count > 2;) {
        size_t made = 0;
        size_t next = 0;
        for (; dense && next + 1 < count; next += 2) {
            const size_t most = may_nterms(items[next]) + may_nterms(items[next + 1]);
            items[made] = may_expanded_product(items[next], items[next + 1]);
            dense = items[made] != NULL && may_nterms(items[made]) < most;
            made++;
        }
        memmove(items + made, items + next, (count - next) * sizeof *items);
        count -= next - made;
        may_keep_all(mark, count, items);
    }
    sums->count = count;
    while (count > 0 && items[count - 1] != NULL) {
        count--;
    }
    return count == 0;
}

/* Once the factors are sparse, one at a time costs less, since each step then adds few terms. */
static may_t multiply_all(may_vector_t *sums)
{
    if (!may_check_long_product(sums->count, sums->items) ||
        (sums->count > 2 && !may_halve_dense_factors(sums))) {
        return NULL;
    }
    may_mark_t mark;
    may_mark(mark);
    may_t product = sums->items[0];
    for (size_t i = 1; i < sums->count; i++) {
        product = may_keep(mark, may_expanded_product(product, sums->items[i]));
    }
    return product;
}

/* Multiplies out a term whose bases and exponents are expanded. Of a sum's exponent the whole part
 * counts: (x + 1)^(3/2) is (x + 1) sqrt(x + 1). */
static may_t multiply_out(may_t term)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(term), spare);
    may_vector_t sums;
    may_product_t rest;
    may_vector_init(&sums);
    may_product_init(&rest);
    may_product_push(&rest, may_coefficient_of(term));
    for (size_t i = 0; i < 2 * factors.count && !rest.failed; i += 2) {
        const may_t base = factors.items[i];
        may_t exponent = factors.items[i + 1];
        const may_t whole =
            may_is_sum(base) ? may_number_floor(may_rational_constant_term(exponent)) : MAY_ZERO;
        if (whole == NULL || may_number_sign(whole) > 0) {
            rest.failed = !may_vector_push(&sums, may_expanded_power(base, whole));
            exponent = may_sub(exponent, whole);
        }
        may_product_push_power(&rest, base, exponent);
    }
    may_t result = may_product_finish(&rest);
    if (result != NULL && sums.count > 0) {
        /* The other factors join the shortest sum, where that costs least; but a float joins last,
         * so that the large products are exact. */
        size_t shortest = 0;
        for (size_t i = 1; i < sums.count; i++) {
            shortest = may_nterms(sums.items[i]) < may_nterms(sums.items[shortest]) ? i : shortest;
        }
        const may_t number = may_coefficient_of(result);
        const may_t late = may_is_rational(number) ? MAY_ONE : number;
        sums.items[shortest] = may_expanded_product(
            sums.items[shortest], late == MAY_ONE ? result : may_monomial_of(result));
        result = may_scale_terms(late, multiply_all(&sums));
    }
    may_vector_clear(&sums);
    return result;
}

/* A rough count of the term products in a monomial's top level. */
static size_t work_in(may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    size_t work = 16;
    for (size_t i = 0; i < 2 * factors.count && work < PARALLEL_WORK; i += 2) {
        const may_t exponent = factors.items[i + 1];
        if (may_is_sum(factors.items[i]) && may_is_small(exponent) &&
            may_small_value(exponent) > 0) {
            work *= may_nterms(factors.items[i]) * (size_t)MAY_MIN(may_small_value(exponent), 4096);
        }
    }
    return MAY_MIN(work, PARALLEL_WORK);
}

static size_t grain_for(may_t sum)
{
    size_t work = 0;
    size_t count = 0;
    for (size_t i = 0; i < sum->count; i += 2) {
        if (may_has(sum->child[i], MAY_FLAG_UNEXPANDED)) {
            work += work_in(sum->child[i]);
            count++;
        }
    }
    return work > 0 ? PARALLEL_WORK * count / work : LIGHT_GRAIN;
}

typedef struct {
    may_rewrite_t *rewrite;
    may_groups_t groups;
} grouped_t;

static may_t expand_group(may_t *number, size_t index, void *data)
{
    (void)number;
    const grouped_t *job = data;
    const may_t factor = may_group_factor(&job->groups, index, job->groups.generators);
    return may_expanded_product(may_group_sum(&job->groups, index),
                                may_rewritten(job->rewrite, factor));
}

/* The terms that share what is left to expand are multiplied by its expansion together. A sum's
 * powers stay in one group, since their exponents add up before the whole part is taken. */
static may_t expand_packed(may_rewrite_t *rewrite, may_t x)
{
    bool chosen[MAY_PACKED_GENERATORS];
    for (uint32_t v = 0; v < may_packed_variables(x); v++) {
        chosen[v] = may_has(x->child[v], MAY_FLAG_UNEXPANDED) ||
                    may_is_sum(may_generator_base(x->child[v]));
    }
    grouped_t job = {.rewrite = rewrite};
    may_frame_t frame;
    may_frame_init(&frame);
    may_t sum = NULL;
    if (may_frame_borrow(&frame, x) && may_groups_init(&job.groups, x->child, &frame, chosen)) {
        sum = may_fold_operands(job.groups.monomials.length, 1, false, expand_group, &job);
        may_groups_clear(&job.groups);
    }
    may_frame_clear(&frame);
    return sum;
}

typedef struct {
    may_rewrite_t rewrite;
    may_horner_trail_t trail;
} expansion_t;

static may_t expand_sum(expansion_t *job, may_t x)
{
    const bool listed = may_is(x, MAY_NODE_SUM);
    may_t sum = listed ? may_expand_combination((may_pairs_t){x->child, x->count / 2}) : MAY_STAYS;
    if (sum == MAY_STAYS) {
        sum = may_horner_expand(&job->rewrite, &job->trail, x);
    }
    if (sum == MAY_STAYS) {
        sum = may_expand_composition(&job->rewrite, x);
    }
    if (sum != MAY_STAYS) {
        return sum;
    }
    if (!listed) {
        return expand_packed(&job->rewrite, x);
    }
    const size_t grain = grain_for(x);
    return grain >= LIGHT_GRAIN && may_nterms(x) >= LONG_SUM && !may_has(x, MAY_FLAG_INEXACT)
               ? may_rewrite_factors(&job->rewrite, x, (may_factorwise_t){.outcome = MAY_EXPANDING})
               : may_rewrite_terms(&job->rewrite, x, may_threshold(grain, 1), true);
}

static may_t visit(may_walk_t *walk, may_t x)
{
    may_rewrite_t *rewrite = (may_rewrite_t *)walk;
    if (may_is_sum(x)) {
        return expand_sum((expansion_t *)walk, x);
    }
    const may_t y = may_is_held(x) ? x : may_rebuild(rewrite, x);
    if (y == NULL || !may_has(y, MAY_FLAG_UNEXPANDED)) {
        return y;
    }
    if (y != x) {
        /* Simplifying may have made new products, as cos(asin(x + 1)) does. The walk would
         * keep y, and so every step of a Horner form. */
        return visit(walk, y);
    }
    /* inf * (x + 1) is not inf * x + inf. */
    return may_is_product(x) && !may_has(x, MAY_FLAG_INFINITE) ? multiply_out(x) : x;
}

may_t may_expand_exactly(may_t x)
{
    if (x == NULL || !may_has(x, MAY_FLAG_UNEXPANDED)) {
        return may_push_root(x);
    }
    expansion_t job;
    job.trail = (may_horner_trail_t){PTHREAD_MUTEX_INITIALIZER, NULL};
    may_rewrite_init(&job.rewrite, visit, 0, MAY_FLAG_UNEXPANDED);
    const may_t expanded = may_walk_once(&job.rewrite.walk, x);
    may_horner_trail_clear(&job.trail);
    return expanded;
}
