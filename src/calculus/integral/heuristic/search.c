/* The search: methods are tried in a fixed order, and call it again for the integrals that they
 * lead to. It is bounded in work and in depth, and an answer of the top level is checked. This is
 * the plan of Slagle's SAINT (1963) and of the first stages of Moses's SIN (1967). */
#include "calculus/integral/heuristic/antidiff.h"

enum {
    QUICK_WORK = 2000,
    THOROUGH_WORK = 5000,
    STEP_WORK = 40, /* an integrand costs this and its size; most is given back if it is solved */
    MOST_FAILED_TERMS = 4,
    SMALL_FACTOR = 100,
    DEEPEST = 10
};

static may_t seek_whole(may_search_t *search, may_t f)
{
    const may_entry_t *earlier = may_map_find(&search->known, f);
    if (earlier != NULL) {
        return (may_t)earlier->value;
    }
    may_t result = may_tried(may_antidiff_by_table(f, search->x));
    if (result != MAY_STAYS || search->work <= 0 || search->depth >= DEEPEST) {
        return result;
    }
    may_integrand_t integrand = {search, f, search->x, .size = may_query_size(f)};
    if (integrand.size > MAY_LARGEST_INTEGRAND) {
        return MAY_STAYS;
    }
    integrand.form = may_query_form_in(f, search->x);
    integrand.parts = may_antidiff_parts(f, search->x);
    may_entry_t *entry = integrand.parts != NULL ? may_map_enter(&search->known, f) : NULL;
    if (entry == NULL) {
        return NULL;
    }
    entry->value = (uintptr_t)MAY_STAYS;
    const int work = STEP_WORK + (int)integrand.size;
    search->work -= work;
    search->depth++;
    result = may_antidiff_try_methods(&integrand);
    search->depth--;
    search->work += may_found(result) ? work - work / 8 : 0;
    may_map_find(&search->known, f)->value = (uintptr_t)result;
    return result;
}

/* The terms that fail alone are tried together. */
static may_t seek_terms(may_search_t *search, may_t sum)
{
    may_adder_t found;
    may_adder_t left;
    may_adder_init(&found);
    may_adder_init(&left);
    may_adder_push(&found, MAY_ONE, may_antidiff_undo_product_rule(&sum, search->x));
    int failures = 0;
    for (may_addend_t t = {.of = sum}; may_query_next_term(&t);) {
        const may_t own =
            failures < MOST_FAILED_TERMS ? may_antidiff_seek(search, t.monomial) : MAY_STAYS;
        failures += own == MAY_STAYS;
        may_adder_push(own != MAY_STAYS ? &found : &left, t.number,
                       own != MAY_STAYS ? own : t.monomial);
    }
    const may_t done = may_adder_finish(&found);
    const may_t rest = may_adder_finish(&left);
    if (rest == MAY_ZERO) {
        return done;
    }
    return may_calculus_add_found(done, may_sum_p(rest) ? seek_whole(search, rest) : MAY_STAYS);
}

may_t may_antidiff_seek(may_search_t *search, may_t f)
{
    may_t constant;
    const may_t part = may_found(f) ? may_query_factors_with(&constant, f, search->x) : f;
    if (!may_found(part) || part == MAY_ONE) {
        return part == MAY_ONE ? may_mul(f, search->x) : part;
    }
    return may_antidiff_spread(constant, may_sum_p(part) ? seek_terms(search, part)
                                                         : seek_whole(search, part));
}

static may_t run(may_t f, may_t x, may_attempt_t pass)
{
    may_search_t search = {
        x, .whole = f, .work = pass == MAY_QUICK_PASS ? QUICK_WORK : THOROUGH_WORK, .pass = pass};
    search.symbols[0] = may_fresh_symbol(x, 0, f);
    search.symbols[1] = may_fresh_symbol(search.symbols[0], 0, f);
    may_map_init(&search.known);
    may_vector_init(&search.aside);
    const may_t result = search.symbols[1] != NULL ? seek_whole(&search, f) : NULL;
    may_map_clear(&search.known);
    may_vector_clear(&search.aside);
    return result;
}

/* An integrand too large to be searched is rational, or else a long sum times a small factor. */
static may_t of_large(may_t f, may_t x)
{
    const may_t rational = may_antidiff_if_defined(may_ratint_integrate(f, x));
    for (may_factor_t p = {.of = f}; rational == MAY_STAYS && may_query_next_factor(&p);) {
        const bool flat = may_is_product(f) && may_sum_p(p.base) && p.exponent == MAY_ONE &&
                          !may_has(p.base, MAY_FLAG_UNEXPANDED);
        if (flat && may_query_size(may_div(f, p.base)) < SMALL_FACTOR) {
            return may_antidiff_find(may_times_term(p.base, may_div(f, p.base)), x);
        }
    }
    return rational;
}

may_t may_antidiff_search(may_t f, may_t x, may_attempt_t pass)
{
    may_mark_t mark;
    may_mark(mark);
    const bool thorough = pass == MAY_THOROUGH_PASS;
    if (may_query_size(f) > MAY_LARGEST_INTEGRAND) {
        return may_keep(mark, thorough ? may_tried(of_large(f, x)) : MAY_STAYS);
    }
    /* Both prove their own answers. */
    may_t result = thorough                 ? may_antidiff_if_defined(may_risch_integrate(f, x))
                   : pass == MAY_QUICK_PASS ? may_tried(may_antidiff_by_cases(f, x))
                                            : MAY_STAYS;
    result = result == MAY_STAYS ? run(f, x, pass) : result;
    result = result == MAY_STAYS && thorough ? may_antidiff_by_definitions(f, x) : result;
    return may_keep(mark, may_tried(result));
}
