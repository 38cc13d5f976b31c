/* texpand and tcollect: the addition formulas, forwards and backwards. */
#include <math.h>

#include "simplify/transform.h"

enum {
    HIGHEST_POWER = 4096 /* whose cost is cubic */
};

/* A sine and a cosine, or any pair in their ratio. */
typedef struct {
    may_t sine;
    may_t cosine;
} turn_t;

static turn_t add_turns(const may_family_t *family, turn_t a, turn_t b)
{
    const may_t sines = may_expanded_product(a.sine, b.sine);
    return (turn_t){
        may_add(may_expanded_product(a.sine, b.cosine), may_expanded_product(a.cosine, b.sine)),
        may_add(may_expanded_product(a.cosine, b.cosine),
                may_mul(MAY_SMALL(family->square), sines))};
}

static turn_t repeat_turn(const may_family_t *family, turn_t turn, uint64_t times)
{
    if (times == 1) {
        return turn;
    }
    const turn_t half = repeat_turn(family, turn, times / 2);
    const turn_t whole = add_turns(family, half, half);
    return times % 2 != 0 ? add_turns(family, whole, turn) : whole;
}

static turn_t turn_of(const may_family_t *family, bool tangent, may_t x)
{
    const may_t cosine = may_apply_to(family->cosine, x);
    if (tangent && cosine != MAY_ZERO) {
        return (turn_t){may_expand(may_apply_to(family->tangent, x)), MAY_ONE};
    }
    return (turn_t){may_expand(may_apply_to(family->sine, x)), may_expand(cosine)};
}

static may_t expand_angle(may_function_id_t id, may_t x)
{
    const may_family_t *family = may_family_of(id);
    if (family == NULL || may_query_angle_terms(x) <= 1 || may_has(x, MAY_FLAG_INFINITE)) {
        return MAY_STAYS;
    }
    turn_t total = {MAY_ZERO, MAY_ONE};
    for (size_t i = 0; i < may_nterms(x) && total.sine != NULL; i++) {
        may_t term[2];
        /* The coefficients of an n-fold angle have about n bits. */
        if (!may_term_at(term, x, i) ||
            !may_check_bytes(may_query_angle_terms(x) * (256 + may_query_angle_multiple(term)))) {
            return NULL;
        }
        const uint64_t times = (uint64_t)may_query_angle_multiple(term);
        const may_t unit = may_scaled(may_number_div(term[1], MAY_SMALL(times)), term[0]);
        const turn_t turn = turn_of(family, id == family->tangent, unit);
        total = add_turns(family, total, repeat_turn(family, turn, times));
    }
    return id == family->tangent ? may_div(total.sine, total.cosine)
           : id == family->sine  ? total.sine
                                 : total.cosine;
}

may_t may_texpand(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark,
                    may_expand_exactly(may_simplify_transform(
                        may_expand_exactly(x), &(may_rules_t){expand_angle, .reciprocals = true})));
}

static may_t if_modest(may_t x)
{
    return x == NULL || may_query_swell(x) <= MAY_MOST_SWELL
               ? x
               : may_error_set(MAY_ERROR_LIMIT, "the addition formulas would give too many terms");
}

static may_t expand_modest_angle(may_function_id_t id, may_t x)
{
    return may_family_of(id) == NULL || if_modest(may_apply_to(id, x)) != NULL ? expand_angle(id, x)
                                                                               : NULL;
}

may_t may_simplify_texpand_lightly(may_t x)
{
    static const may_rules_t rules = {expand_modest_angle, .reciprocals = true};
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_expand_exactly(if_modest(
                              may_simplify_transform(may_expand_exactly(if_modest(x)), &rules))));
}

/* ---- Backwards ---- */

static bool is_trig(const may_family_t *family, may_t base, may_t exponent)
{
    return (may_is_call_of(base, family->sine) || may_is_call_of(base, family->cosine)) &&
           may_is(exponent, MAY_NODE_INTEGER) && may_number_sign(exponent) > 0;
}

static may_t product_to_sum(const may_family_t *family, may_t a, may_t b)
{
    if (a->tag == family->cosine && b->tag == family->sine) {
        return product_to_sum(family, b, a);
    }
    const may_function_id_t id = a->tag == b->tag ? family->cosine : family->sine;
    const may_t of_sum = may_apply_to(id, may_add(a->child[0], b->child[0]));
    const may_t of_difference = may_apply_to(id, may_sub(a->child[0], b->child[0]));
    const bool sines = b->tag == family->sine;
    return may_scale_terms(may_set_si_ui(sines ? family->square : 1, 2),
                           (sines ? may_sub : may_add)(of_sum, of_difference));
}

/* A sum with at most one trigonometric function in each term, times one more. */
static may_t times_trig(const may_family_t *family, may_t sum, may_t trig)
{
    may_adder_t adder;
    may_adder_init(&adder);
    for (size_t i = 0; i < may_nterms(sum) && !adder.failed; i++) {
        may_t term[2];
        may_t spare[2];
        adder.failed = !may_term_at(term, sum, i);
        const may_pairs_t factors = may_factors_of(adder.failed ? MAY_ONE : term[0], spare);
        may_t other = NULL;
        for (size_t j = 0; j < 2 * factors.count; j += 2) {
            other =
                is_trig(family, factors.items[j], factors.items[j + 1]) ? factors.items[j] : other;
        }
        may_adder_push(&adder, term[1],
                       other == NULL ? may_mul(term[0], trig)
                                     : may_times_term(product_to_sum(family, other, trig),
                                                      may_div(term[0], other)));
    }
    return may_adder_finish(&adder);
}

static may_t collect_family(const may_family_t *family, may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    may_t state[2] = {MAY_ONE,
                      monomial}; /* the trigonometric functions as a sum, and the other factors */
    may_mark_t mark;
    may_mark(mark);
    for (size_t i = 0; i < 2 * factors.count && state[0] != NULL; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        if (!is_trig(family, base, exponent)) {
            continue;
        }
        if (may_number_compare(exponent, MAY_SMALL(HIGHEST_POWER)) > 0) {
            return may_error_set(MAY_ERROR_LIMIT, "tcollect takes powers up to %d", HIGHEST_POWER);
        }
        state[1] = may_div(state[1], may_power_node(base, exponent));
        for (int64_t k = may_small_value(exponent); k > 0 && state[0] != NULL; k--) {
            state[0] = times_trig(family, state[0], base);
            may_keep_all(mark, 2, state);
        }
    }
    return may_times_term(state[0], state[1]);
}

static may_t collect_circular(may_t monomial)
{
    return collect_family(&may_families[0], monomial);
}

static may_t collect_hyperbolic(may_t monomial)
{
    return collect_family(&may_families[1], monomial);
}

/* A sum's terms have been through here already. */
static may_t collect_trigs(may_t x)
{
    return may_is_product(x) ? may_simplify_map_terms(may_simplify_map_terms(x, collect_circular),
                                                      collect_hyperbolic)
                             : MAY_STAYS;
}

may_t may_tcollect(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, may_expand_exactly(may_simplify_transform(
                              may_expand_exactly(x), &(may_rules_t){.whole = collect_trigs})));
}
