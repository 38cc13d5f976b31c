/* texpand and tcollect: the addition formulas, forwards and backwards. */
#include <math.h>

#include "simplify/poisson.h"

enum {
    HIGHEST_POWER = 4096,   /* whose cost is cubic */
    FEW_PRODUCTS = 64,      /* of terms, which tcollect takes one by one */
    MOST_ANGLE_TERMS = 128, /* of an angle that simplify expands */
    ANGLE_GROWTH = 4,       /* on average, beyond those */
    MULTIPLES_GROWTH = 8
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

/* ---- Common angles ---- */

/* From a monomial to the gcd of its rational multiples in the angles, and to how many those are. */
typedef struct {
    bool whole;
    may_map_t units;
    may_map_t counts;
} angles_t;

/* An angle that stays whole is one term: a number times a held sum that starts with 1. */
static may_addend_t terms_of(const angles_t *angles, may_t angle)
{
    angle = may_expand(angle);
    may_t first[2];
    if (angles->whole && angle != NULL && may_term_at(first, angle, 0)) {
        const may_t number = may_is_rational(first[1]) ? first[1] : MAY_ONE;
        angle = may_mul(number, may_hold(may_scale_terms(may_div(MAY_ONE, number), angle)));
    }
    return (may_addend_t){.of = angle};
}

/* A multiple of pi whose cosine is known is no multiple of another angle. */
static bool has_unit(const may_addend_t *term)
{
    return may_is_rational(term->number) &&
           !(may_is_tagged(term->monomial, MAY_NODE_CONSTANT, MAY_TAG_PI) &&
             may_kind(may_monomial_of(may_cos(term->value))) != MAY_FUNCTION);
}

static bool enter_angle(angles_t *angles, may_t angle)
{
    for (may_addend_t t = terms_of(angles, angle); may_query_next_term(&t);) {
        if (!has_unit(&t)) {
            continue;
        }
        may_entry_t *unit = may_map_enter(&angles->units, t.monomial);
        may_entry_t *count = may_map_enter(&angles->counts, t.monomial);
        if (unit == NULL || count == NULL) {
            return false;
        }
        unit->value =
            (uintptr_t)may_number_gcd(count->value++ > 0 ? (may_t)unit->value : MAY_ZERO, t.number);
        if (unit->value == 0) {
            return false;
        }
    }
    return true;
}

static double multiple_of_unit(const angles_t *angles, const may_addend_t *term)
{
    const may_entry_t *unit = has_unit(term) ? may_map_find(&angles->units, term->monomial) : NULL;
    return unit != NULL
               ? fmax(1, fabs(may_number_to_double(may_div(term->number, (may_t)unit->value))))
               : 1;
}

/* Of the sine of the angle, once expanded. One with a part of its own is independent of the others,
 * and stays as 1. */
static double expanded_terms(const angles_t *angles, may_t angle)
{
    double terms = 0.5;
    for (may_addend_t t = terms_of(angles, angle); may_query_next_term(&t);) {
        const may_entry_t *count = has_unit(&t) ? may_map_find(&angles->counts, t.monomial) : NULL;
        if (count != NULL && count->value == 1 && may_symbols(t.monomial) != 0) {
            return 1;
        }
        terms *= multiple_of_unit(angles, &t) + 1;
    }
    return terms;
}

static may_t in_units(const angles_t *angles, may_t call)
{
    const may_function_t *function = may_functions[call->tag];
    turn_t total = {MAY_ZERO, MAY_ONE};
    for (may_addend_t t = terms_of(angles, call->child[0]); may_query_next_term(&t);) {
        const uint64_t times = (uint64_t)multiple_of_unit(angles, &t);
        const bool held = angles->whole && may_is_held(t.monomial);
        const may_t unit = may_scale_terms(may_div(t.number, MAY_SMALL(times)),
                                           held ? t.monomial->child[0] : t.monomial);
        const turn_t turn = turn_of(function->family, false, unit);
        total = add_turns(function->family, total, repeat_turn(function->family, turn, times));
    }
    return may_mul(may_pow_si(total.sine, function->sines),
                   may_pow_si(total.cosine, function->cosines));
}

static bool has_plain_angle(may_t x)
{
    return may_is_trigonometric(x) && may_query_swell_in_exponentials(x) <= MOST_ANGLE_TERMS &&
           !may_has(x->child[0], MAY_FLAG_INFINITE);
}

may_t may_simplify_common_angles(may_t x, bool whole)
{
    may_vector_t calls;
    may_vector_t images;
    may_map_t seen;
    angles_t angles = {.whole = whole};
    may_vector_init(&calls);
    may_vector_init(&images);
    may_map_init(&seen);
    may_map_init(&angles.units);
    may_map_init(&angles.counts);
    bool listed = may_simplify_append_calls(&calls, x, has_plain_angle);
    for (size_t i = 0; listed && i < calls.count; i++) {
        may_entry_t *entry = may_map_enter(&seen, calls.items[i]->child[0]);
        listed = entry != NULL && (entry->value++ > 0 || enter_angle(&angles, entry->key));
    }
    size_t count = 0;
    double room = 2 * MOST_ANGLE_TERMS;
    for (size_t i = 0; listed && seen.count > 1 && i < calls.count; i++) {
        const double terms = expanded_terms(&angles, calls.items[i]->child[0]);
        room += ANGLE_GROWTH - fmin(terms, MOST_ANGLE_TERMS);
        if (terms > 1 && terms <= MOST_ANGLE_TERMS) {
            calls.items[count++] = calls.items[i];
        }
    }
    count = room >= 0 ? count : 0;
    for (size_t i = 0; listed && i < count; i++) {
        listed = may_vector_push(&images, in_units(&angles, calls.items[i]));
    }
    if (!listed || count > 0) {
        x = listed ? may_replace_all(x, count, calls.items, images.items) : NULL;
    }
    may_map_clear(&angles.counts);
    may_map_clear(&angles.units);
    may_map_clear(&seen);
    may_vector_clear(&images);
    may_vector_clear(&calls);
    return x;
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

static may_t collect_by_terms(may_t x)
{
    return may_expand_exactly(
        may_simplify_transform(may_expand_exactly(x), &(may_rules_t){.whole = collect_trigs}));
}

static may_t times_power(may_t product, may_t series, int64_t exponent)
{
    for (; may_found(product) && may_found(series); exponent /= 2) {
        if (exponent % 2 != 0) {
            product = product == MAY_ONE ? series : may_poisson_product(product, series);
        }
        if (exponent == 1) {
            return product;
        }
        series = may_poisson_product(series, series);
    }
    return may_found(product) ? series : product;
}

static bool is_power_of_sum(const may_factor_t *f)
{
    return may_is_sum(f->base) && may_is_small(f->exponent) && may_small_value(f->exponent) > 0;
}

/* A long product of sums is collected factor by factor, and never expanded; or MAY_STAYS. */
static may_t collect_by_factors(may_t monomial)
{
    double products = 1;
    size_t sums = 0;
    for (may_factor_t f = {.of = monomial}; may_query_next_factor(&f);) {
        if (is_power_of_sum(&f) && may_small_value(f.exponent) > HIGHEST_POWER) {
            return MAY_STAYS;
        }
        if (is_power_of_sum(&f)) {
            products *= pow((double)may_nterms(f.base), (double)may_small_value(f.exponent));
            sums += (size_t)may_small_value(f.exponent);
        } else if (may_is_sum(f.base) && !may_is_small(f.exponent)) {
            return MAY_STAYS;
        }
    }
    if (sums < 2 || products <= FEW_PRODUCTS ||
        may_has(monomial, MAY_FLAG_INEXACT | MAY_FLAG_INFINITE | MAY_FLAG_OBJECT) ||
        !(may_simplify_contents(monomial) & MAY_HOLDS_TRIGS)) {
        return MAY_STAYS;
    }
    may_t rest = monomial;
    for (may_factor_t f = {.of = monomial}; may_query_next_factor(&f);) {
        rest = is_power_of_sum(&f) ? may_div(rest, may_pow(f.base, f.exponent)) : rest;
    }
    may_t product = collect_by_terms(rest);
    for (may_factor_t f = {.of = monomial}; may_found(product) && may_query_next_factor(&f);) {
        if (is_power_of_sum(&f)) {
            product = times_power(product, collect_by_terms(f.base), may_small_value(f.exponent));
        }
    }
    return product;
}

may_t may_tcollect(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    if (x == NULL || !may_has(x, MAY_FLAG_UNEXPANDED) ||
        !(may_is(x, MAY_NODE_SUM) || may_is_product(x))) {
        return may_keep(mark, collect_by_terms(x));
    }
    may_adder_t collected;
    may_adder_t others;
    may_adder_init(&collected);
    may_adder_init(&others);
    bool any = false;
    for (may_addend_t t = {.of = x}; !collected.failed && may_query_next_term(&t);) {
        const may_t product = collect_by_factors(t.monomial);
        any |= product != MAY_STAYS;
        may_adder_push(product != MAY_STAYS ? &collected : &others, t.number,
                       product != MAY_STAYS ? product : t.monomial);
    }
    const may_t rest = may_adder_finish(&others);
    may_adder_push(&collected, MAY_ONE, collected.failed ? NULL : collect_by_terms(any ? rest : x));
    return may_keep(mark, may_adder_finish(&collected));
}

static may_t multiply_in_term(may_t monomial)
{
    may_t rest = monomial;
    may_t product = MAY_ONE;
    for (may_factor_t f = {.of = monomial}; rest != NULL && may_query_next_factor(&f);) {
        const may_family_t *family = may_simplify_sinusoid(f.base);
        if (family == NULL || !is_trig(family, f.base, may_exponent_in(rest, f.base))) {
            continue;
        }
        const may_t cosine = may_apply_to(family->cosine, f.base->child[0]);
        const may_t exponent =
            cosine != NULL && cosine != f.base ? may_exponent_in(rest, cosine) : MAY_ZERO;
        may_t powers = may_pow(f.base, f.exponent);
        powers = exponent != MAY_ZERO && is_trig(family, cosine, exponent)
                     ? may_mul(powers, may_pow(cosine, exponent))
                     : powers;
        if (powers != f.base && powers != NULL) {
            product = may_expanded_product(product, collect_family(family, powers));
            rest = may_div(rest, powers);
        }
    }
    return may_times_term(product, rest);
}

may_t may_simplify_multiply_angles(may_t x)
{
    if (x != NULL && may_has(x, MAY_FLAG_UNEXPANDED)) {
        x = may_expand(may_query_swell_in_exponentials(x) <= MAY_MOST_SWELL ? x : NULL);
    }
    /* A power of degree n has n / 2 multiples, and takes n times as long. */
    double work = 0;
    for (may_addend_t t = {.of = x}; may_query_next_term(&t);) {
        double terms = 1;
        double longest = 0;
        for (may_factor_t f = {.of = t.monomial}; may_query_next_factor(&f);) {
            const may_family_t *family = may_simplify_sinusoid(f.base);
            const double degree = family != NULL && is_trig(family, f.base, f.exponent)
                                      ? may_number_to_double(f.exponent)
                                      : 0;
            terms *= floor(degree / 2) + 1;
            longest = fmax(longest, degree * degree / 16);
        }
        work += terms + longest;
    }
    return work <= MAY_MOST_SWELL + MULTIPLES_GROWTH * (double)may_nterms(x)
               ? may_simplify_map_terms(x, multiply_in_term)
               : NULL;
}
