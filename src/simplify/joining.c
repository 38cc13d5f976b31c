/* The addition formulas and Pythagoras, read backwards where they shorten.
 *
 * In a sum, two terms JOIN if they differ only as the two halves of a formula do, as in
 * m cos(a) cos(b) - m sin(a) sin(b) = m cos(a + b). Each term looks its possible partners up in a
 * table, so a pass is linear. It tries its pairs of angles in their order, so that all terms of an
 * expanded cos(a + b + c + d) start with the same pair. */
#include "expr/form/binding.h"
#include "simplify/transform.h"

enum {
    MOST_ANGLES = 16, /* of a term, that are looked at */
    MOST_PASSES = 2 * MOST_ANGLES
};

static may_t cofunction(may_t call)
{
    const may_family_t *family = may_family_of(call->tag);
    return may_apply_to(call->tag == family->sine ? family->cosine : family->sine, call->child[0]);
}

static may_t twice(may_t angle)
{
    return may_scale_terms(MAY_TWO, may_distributed(angle));
}

/* ---- Sums ---- */

typedef struct {
    may_map_t numbers; /* of the monomials that have not joined */
    may_adder_t joined;
    may_t monomial; /* of the term that looks for a partner */
    may_t number;
} pass_t;

/* With `own` for a factor of the term and `other` for that of its partner, takes that partner if
 * its number is the term's times a sign, which is returned; or else 0. `wanted` is 0 for either. */
static int take_partner(pass_t *pass, may_t own, may_t other, int wanted)
{
    const may_t partner = may_mul(pass->monomial, may_div(other, own));
    pass->joined.failed |= partner == NULL;
    may_entry_t *entry =
        partner != NULL && partner != pass->monomial ? may_map_find(&pass->numbers, partner) : NULL;
    if (entry == NULL) {
        return 0;
    }
    const may_t number = (may_t)entry->value;
    const int sign = (number == pass->number) - (number == may_number_neg(pass->number));
    if (sign == 0 || sign == -wanted) {
        return 0;
    }
    may_map_remove(&pass->numbers, entry);
    may_map_remove(&pass->numbers, may_map_find(&pass->numbers, pass->monomial));
    return sign;
}

static bool join_as(pass_t *pass, may_t own, may_t value)
{
    may_adder_push(&pass->joined, pass->number, may_mul(may_div(pass->monomial, own), value));
    return true;
}

static bool join_pair(pass_t *pass, may_t f, may_t g, int wanted)
{
    const may_family_t *family = may_family_of(f->tag);
    if (may_family_of(g->tag) != family) {
        return false;
    }
    const may_t own = may_mul(f, g);
    const int sign = take_partner(pass, own, may_mul(cofunction(f), cofunction(g)), wanted);
    if (sign == 0) {
        return false;
    }
    const bool alike = f->tag == g->tag;
    const may_t first = f->tag == family->sine ? f : g;
    const may_t second = first == f ? g : f;
    const may_t angle = ((alike ? sign * family->square : sign) > 0 ? may_add : may_sub)(
        first->child[0], second->child[0]);
    const may_t value = may_apply_to(alike ? family->cosine : family->sine, angle);
    return join_as(pass, own, alike && f->tag == family->sine && sign < 0 ? may_neg(value) : value);
}

/* f^2 with the square of its cofunction, or with 1. */
static bool join_square(pass_t *pass, may_t f)
{
    const may_family_t *family = may_family_of(f->tag);
    if (join_pair(pass, f, f, -family->square)) {
        return true;
    }
    const bool sine = f->tag == family->sine;
    const may_t own = may_pow(f, MAY_TWO);
    return take_partner(pass, own, MAY_ONE, sine ? family->square : -1) != 0 &&
           join_as(pass, own, may_mul(MAY_SMALL(family->square), may_pow(cofunction(f), MAY_TWO)));
}

/* cos(2 a) with 1. */
static bool join_double(pass_t *pass, may_t f)
{
    const may_family_t *family = may_family_of(f->tag);
    bool even = f->tag == family->cosine;
    for (may_addend_t t = {.of = f->child[0]}; even && may_query_next_term(&t);) {
        even = may_proved(t.number, MAY_IS_EVEN);
    }
    const int sign = even ? take_partner(pass, f, MAY_ONE, 0) : 0;
    if (sign == 0) {
        return false;
    }
    const may_t half = may_apply_to(sign > 0 ? family->cosine : family->sine,
                                    may_scale_terms(may_set_si_ui(1, 2), f->child[0]));
    return join_as(pass, f,
                   may_mul(MAY_SMALL(sign > 0 ? 2 : 2 * family->square), may_pow(half, MAY_TWO)));
}

static bool is_squared(const pass_t *pass, may_t f)
{
    return may_exponent_in(pass->monomial, f) != MAY_ONE;
}

/* Pythagoras goes first over the whole sum, since a join would hide it. */
static bool join_term(pass_t *pass, bool angles)
{
    may_t calls[MOST_ANGLES];
    size_t count = 0;
    for (may_factor_t f = {.of = pass->monomial};
         count < MOST_ANGLES && may_query_next_factor(&f);) {
        if (may_simplify_sinusoid(f.base) == NULL || !may_is_small(f.exponent) ||
            may_small_value(f.exponent) < 0) {
            continue;
        }
        size_t place = count++;
        for (; place > 0 && may_order(calls[place - 1]->child[0], f.base->child[0]) > 0; place--) {
            calls[place] = calls[place - 1];
        }
        calls[place] = f.base;
    }
    for (size_t i = 0; i < count; i++) {
        if (!angles && is_squared(pass, calls[i]) && join_square(pass, calls[i])) {
            return true;
        }
        for (size_t j = i + !is_squared(pass, calls[i]); angles && j < count; j++) {
            if (join_pair(pass, calls[i], calls[j], 0)) {
                return true;
            }
        }
    }
    for (size_t i = 0; angles && i < count; i++) {
        if (join_double(pass, calls[i])) {
            return true;
        }
    }
    return false;
}

static may_t join_once(may_t sum, bool angles)
{
    may_vector_t terms;
    pass_t pass;
    may_vector_init(&terms);
    may_map_init(&pass.numbers);
    may_adder_init(&pass.joined);
    pass.joined.failed = !may_append_terms(&terms, sum);
    for (size_t i = 0; i < terms.count && !pass.joined.failed; i += 2) {
        may_entry_t *entry = may_map_enter(&pass.numbers, terms.items[i]);
        pass.joined.failed = entry == NULL;
        if (entry != NULL) {
            entry->value = (uintptr_t)terms.items[i + 1];
        }
    }
    bool changed = false;
    for (size_t i = 0; i < terms.count && !pass.joined.failed; i += 2) {
        pass.monomial = terms.items[i];
        pass.number = terms.items[i + 1];
        changed |= may_map_find(&pass.numbers, pass.monomial) != NULL && join_term(&pass, angles);
    }
    for (size_t i = 0; changed && i < terms.count; i += 2) {
        if (may_map_find(&pass.numbers, terms.items[i]) != NULL) {
            may_adder_push(&pass.joined, terms.items[i + 1], terms.items[i]);
        }
    }
    const may_t joined = may_adder_finish(&pass.joined);
    may_map_clear(&pass.numbers);
    may_vector_clear(&terms);
    return changed || joined == NULL ? joined : sum;
}

static may_t join_terms(may_t x)
{
    may_mark_t mark;
    may_mark(mark);
    for (size_t pass = 0; pass < MOST_PASSES && may_sum_p(x); pass++) {
        may_t joined = join_once(x, false);
        joined = joined != x ? joined : join_once(x, true);
        if (joined == x) {
            break;
        }
        x = may_keep(mark, joined);
    }
    return may_keep(mark, x);
}

/* ---- Products ---- */

/* x with value^k for (a b)^k, for the greatest k that it holds above or below the bar. */
static may_t with_product(may_t x, may_t a, may_t b, may_t (*value)(may_t a))
{
    const may_t first = may_exponent_in(x, a);
    const may_t second = b != NULL ? may_exponent_in(x, b) : MAY_ZERO;
    if (!may_is_small(first) || !may_is_small(second) ||
        may_number_sign(first) * may_number_sign(second) <= 0) {
        return b != NULL ? x : NULL;
    }
    const may_t count =
        may_number_compare(first, second) == -may_number_sign(first) ? first : second;
    return may_query_shorter_form(
        x, may_mul(x, may_div(may_pow(value(a), count),
                              may_mul(may_pow(a, count), may_pow(b, count)))));
}

static may_t sine_times_cosine(may_t sine)
{
    return may_div(may_apply_to(sine->tag, twice(sine->child[0])), MAY_TWO);
}

/* (f + 1) (f - 1), from the first. */
static may_t difference_of_squares(may_t sum)
{
    return may_sub(may_simplify_other_square(sum->child[0]), MAY_ONE);
}

static may_t join_factors(may_t x)
{
    for (may_factor_t f = {.of = x}; x != NULL && may_query_next_factor(&f);) {
        const may_t *terms =
            may_is(f.base, MAY_NODE_SUM) && f.base->count == 4 ? f.base->child : NULL;
        if (terms != NULL && may_simplify_sinusoid(terms[0]) != NULL && terms[1] == MAY_ONE &&
            terms[2] == MAY_ONE && terms[3] == MAY_ONE) {
            x = with_product(x, f.base, may_sub(f.base, MAY_TWO), difference_of_squares);
        }
    }
    for (may_factor_t f = {.of = x}; x != NULL && may_query_next_factor(&f);) {
        const may_family_t *family = may_simplify_sinusoid(f.base);
        if (family == NULL || f.base->tag != family->sine || !may_is_small(f.exponent)) {
            continue;
        }
        const may_t cosine = cofunction(f.base);
        const may_t own = cosine != NULL ? may_exponent_in(x, cosine) : MAY_ZERO;
        if (may_is_small(own) && may_number_sign(own) == -may_number_sign(f.exponent)) {
            const may_t tangent = may_apply_to(family->tangent, f.base->child[0]);
            const may_t change = may_div(may_mul(tangent, cosine), f.base);
            x = may_query_shorter_form(
                may_query_shorter_form(x, may_mul(x, may_pow(change, f.exponent))),
                may_div(x, may_pow(change, own)));
        } else if (own != MAY_ZERO) {
            x = with_product(x, f.base, cosine, sine_times_cosine);
        }
    }
    return x;
}

/* A sum's own terms join before their factors do. */
static may_t visit(may_walk_t *walk, may_t x)
{
    x = may_is_sum(x) ? join_terms(x) : x;
    if (x == NULL || !(may_is_sum(x) || may_is_product(x))) {
        return x;
    }
    const may_t y = may_rebuild((may_rewrite_t *)walk, x);
    return y != NULL && may_is_product(y) ? join_factors(y) : y;
}

may_t may_simplify_join(may_t x)
{
    may_rewrite_t rewrite;
    may_rewrite_init(&rewrite, visit, 0, 0);
    rewrite.everything = true;
    return may_walk_once(&rewrite.walk, x);
}

/* ---- Around coefficients ---- */

static may_t held_without_trigs(may_t base, may_t exponent)
{
    return may_is_sum(base) && !(may_simplify_contents(base) & MAY_HOLDS_TRIGS)
               ? may_pow(may_hold(base), exponent)
               : MAY_STAYS;
}

may_t may_simplify_join_products(may_t x)
{
    if (!may_has(x, MAY_FLAG_UNEXPANDED) || may_holds_part(x, may_is_held)) {
        return MAY_STAYS;
    }
    const may_t held = may_simplify_transform(x, &(may_rules_t){.power = held_without_trigs});
    if (held == x || may_query_swell_in_exponentials(held) > MAY_MOST_SWELL) {
        return MAY_STAYS;
    }
    const may_t expanded = may_expand(held);
    const may_t joined = may_simplify_join(expanded);
    return joined != expanded ? may_unhold(joined) : MAY_STAYS;
}
