/* simplify on one part, whose operands are done: it is put through the transformations that concern
 * what it holds, and the shortest outcome is kept. A sum too heavy for that is taken in groups. */
#include <stdlib.h>

#include "simplify/transform.h"

enum {
    ROUNDS = 4,
    MOST_FORMS = 64,        /* that a search remembers */
    HIGHEST_FACTORED = 256, /* by may_simplify_weight */
    HIGHEST_SQUAREFREE = 2048,
    HIGHEST_SPLIT = 16, /* into partial fractions */
    LONG_SUM = 64,
    MOST_TERM_SWELL = 64, /* of a term of a heavy sum that is expanded */
    /* By may_query_size: what the addition formulas make longer than this is slow, and stays long.
     */
    SHORT_TRIGS = 2000,
    TRIG_GROWTH = 8,
    TRIG_TERM = 8,
    LONGEST_SHIFT = 64 /* of gamma's argument */
};

/* What an expression holds outside its functions' arguments. */
enum {
    SUMS = 1,
    TRIGS = 2,
    EXPONENTIALS = 4,
    LOGARITHMS = 8,
    RADICALS = 16,
    SIGNS = 32,
    GAMMAS = 64
};

static may_t visit_contents(may_walk_t *walk, may_t x)
{
    int64_t contents = may_is_sum(x) ? SUMS : may_is_e(x) ? EXPONENTIALS : 0;
    if (may_is(x, MAY_NODE_FUNCTION)) {
        contents = may_is_trigonometric(x)                                     ? TRIGS
                   : x->tag == MAY_FUNCTION_LOG                                ? LOGARITHMS
                   : x->tag == MAY_FUNCTION_ABS || x->tag == MAY_FUNCTION_SIGN ? SIGNS
                   : x->tag == MAY_FUNCTION_GAMMA                              ? GAMMAS
                                                                               : 0;
    }
    for (size_t i = 0; (may_is_sum(x) || may_is_product(x)) && i < x->count; i++) {
        const may_t inner = may_walk(walk, x->child[i]);
        const bool exponent = may_is(x, MAY_NODE_MONOMIAL) && i % 2 == 1;
        contents |= inner != NULL ? may_small_value(inner) : 0;
        contents |= exponent && may_is(x->child[i], MAY_NODE_RATIONAL) ? RADICALS : 0;
        contents |= exponent && !may_is_number(x->child[i]) ? EXPONENTIALS : 0;
    }
    return MAY_SMALL(contents);
}

static int64_t contents_of(may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, visit_contents);
    const may_t contents = may_walk_once(&walk, x);
    return contents != NULL ? may_small_value(contents) : 0;
}

/* ---- Rules that only simplify uses ---- */

/* f^n with f^2 written in the other function of its family. */
static may_t by_pythagoras(may_t base, may_t exponent, bool cosines)
{
    const may_family_t *family = may_is(base, MAY_NODE_FUNCTION) ? may_family_of(base->tag) : NULL;
    if (family == NULL || base->tag != (cosines ? family->cosine : family->sine) ||
        !may_is_small(exponent) || may_small_value(exponent) < 2) {
        return MAY_STAYS;
    }
    const may_t other =
        may_pow(may_apply_to(cosines ? family->sine : family->cosine, base->child[0]), MAY_TWO);
    const may_t sign = MAY_SMALL(family->square);
    const may_t square =
        cosines ? may_add(MAY_ONE, may_mul(sign, other)) : may_mul(sign, may_sub(other, MAY_ONE));
    return may_mul(may_pow_si(base, may_small_value(exponent) % 2),
                   may_pow_si(square, may_small_value(exponent) / 2));
}

static may_t without_cosines(may_t base, may_t exponent)
{
    return by_pythagoras(base, exponent, true);
}

static may_t without_sines(may_t base, may_t exponent)
{
    return by_pythagoras(base, exponent, false);
}

static may_t shorter(may_t x, may_t other)
{
    return other == NULL || may_query_size(other) < may_query_size(x) ? other : x;
}

/* Each sine over its cosine becomes a tangent. */
static may_t with_tangents(may_t x)
{
    const may_t monomial = may_monomial_of(x);
    for (size_t i = 0; x != NULL && may_is(monomial, MAY_NODE_MONOMIAL) && i < monomial->count;
         i += 2) {
        const may_t base = monomial->child[i];
        const may_family_t *family =
            may_is(base, MAY_NODE_FUNCTION) ? may_family_of(base->tag) : NULL;
        if (family != NULL && base->tag == family->sine && may_integer_p(monomial->child[i + 1])) {
            const may_t change = may_div(may_sin2tancos(base), base);
            x = shorter(x, may_mul(x, may_pow(change, monomial->child[i + 1])));
        }
    }
    return x;
}

/* A sum turns its sign where it then merges with a radical. */
static may_t with_radicands(may_t x)
{
    const may_t monomial = may_monomial_of(x);
    for (size_t i = 0; x != NULL && may_is(monomial, MAY_NODE_MONOMIAL) && i < monomial->count;
         i += 2) {
        const may_t base = monomial->child[i];
        const may_t exponent = monomial->child[i + 1];
        if (may_is_sum(base) && may_integer_p(exponent)) {
            const may_t factors[] = {x, may_pow(base, may_neg(exponent)),
                                     may_pow(may_neg(base), exponent),
                                     may_pow(MAY_MINUS_ONE, exponent)};
            x = shorter(x, may_mul_all(MAY_COUNT(factors), factors));
        }
    }
    return x;
}

/* gamma(y + n) as a multiple of gamma(y). */
static may_t shift_gamma(may_function_id_t id, may_t x)
{
    const may_t shift =
        id == MAY_FUNCTION_GAMMA ? may_number_floor(may_rational_constant_term(x)) : MAY_ZERO;
    if (!may_is_small(shift) || shift == MAY_ZERO ||
        llabs(may_small_value(shift)) > LONGEST_SHIFT) {
        return MAY_STAYS;
    }
    const may_t y = may_sub(x, shift);
    may_t value = may_gamma(y);
    for (int64_t k = MAY_MIN(may_small_value(shift), 0); k < MAY_MAX(may_small_value(shift), 0);
         k++) {
        value = (may_small_value(shift) > 0 ? may_mul : may_div)(value, may_add(y, MAY_SMALL(k)));
    }
    return value;
}

/* ---- The search ---- */

typedef struct {
    may_t x;
    double size;
    may_t tried[MOST_FORMS]; /* in this round */
    size_t count;
} best_t;

static bool is_new(best_t *best, may_t x)
{
    for (size_t i = 0; i < best->count; i++) {
        if (best->tried[i] == x) {
            return false;
        }
    }
    if (best->count < MOST_FORMS) {
        best->tried[best->count++] = x;
    }
    return x != NULL;
}

/* A candidate that fails, as one past a limit may, is passed over. */
static void offer(best_t *best, may_t x)
{
    const double size = x != NULL && x != best->x ? may_query_size(x) : best->size;
    if (size < best->size) {
        best->x = x;
        best->size = size;
    }
}

static may_t if_modest(may_t x)
{
    return may_simplify_is_light(x) ? x : NULL;
}

static void offer_form(best_t *best, may_t x)
{
    offer(best, x);
    const int64_t contents = contents_of(x);
    offer(best, contents & TRIGS ? may_simplify_transform(x, &(may_rules_t){.whole = with_tangents})
                                 : NULL);
    offer(best, contents & RADICALS
                    ? may_simplify_transform(x, &(may_rules_t){.whole = with_radicands})
                    : NULL);
}

/* x as it is, expanded, as one fraction, and factored. Returns the fraction, if it makes one. */
static may_t offer_forms(best_t *best, may_t x)
{
    if (!is_new(best, x)) {
        return NULL;
    }
    offer_form(best, x);
    if (if_modest(x) == NULL || !(contents_of(x) & SUMS)) {
        return NULL;
    }
    offer_form(best, may_expand(x));
    if (may_has(x, MAY_FLAG_INEXACT)) {
        return NULL;
    }
    const may_t fraction = may_normal(x);
    offer_form(best, fraction);
    const double weight = may_simplify_weight(fraction);
    /* The factors of what is short for its degree, as x^100 - 1 is, are longer. */
    const bool promising = weight <= HIGHEST_FACTORED && weight <= 2 * may_query_size(fraction);
    const may_t factored = promising ? may_factor_lightly(fraction) : NULL;
    offer_form(best,
               factored == NULL && weight <= HIGHEST_SQUAREFREE ? may_sqrfree(fraction) : factored);
    return fraction;
}

static may_t transformed_and_expanded(may_t x, const may_rules_t *rules)
{
    return may_expand(if_modest(may_simplify_transform(may_expand(x), rules)));
}

/* Above and below the bar, the squares of one function go, or all products do. */
static void offer_trigs(best_t *best, may_t x)
{
    static const may_rules_t ways[] = {{.power = without_cosines}, {.power = without_sines}};
    const may_t above = may_numer(if_modest(x));
    const may_t below = may_denom(if_modest(x));
    for (size_t i = 0; i < MAY_COUNT(ways); i++) {
        const may_t sides[] = {transformed_and_expanded(above, &ways[i]),
                               transformed_and_expanded(below, &ways[i])};
        offer_forms(best, may_div(sides[0], sides[1]));
        offer_forms(best, may_div(sides[0], below));
        offer_forms(best, may_div(above, sides[1]));
    }
    offer_forms(best, may_div(may_tcollect(above), may_tcollect(below)));
}

/* A fraction of exponentials in sines and cosines. They pair up once the divisor's exponents have
 * the mean 0. */
static may_t centred_trigs(may_t fraction)
{
    const may_t below = may_expand(if_modest(may_denom(fraction)));
    if (!may_sum_p(below)) {
        return NULL;
    }
    const may_t e = may_constant(MAY_TAG_E);
    may_t total = MAY_ZERO;
    for (size_t i = 0; total != NULL && i < may_nops(below); i++) {
        const may_t term = may_op(below, i);
        total = term != NULL ? may_add(total, may_exponent_in(term, e)) : NULL;
    }
    const may_t shift = may_exp(may_expand(may_div(total, may_set_si(-(long)may_nops(below)))));
    const may_t above = may_expand(if_modest(may_mul(shift, may_numer(fraction))));
    return may_div(may_expand(may_exp2trig(above)),
                   may_expand(may_exp2trig(may_expand(may_mul(shift, below)))));
}

static void search(best_t *best, may_t x)
{
    const int64_t contents = contents_of(x);
    const may_t fraction = offer_forms(best, x);
    if (contents & TRIGS) {
        const may_t plain = may_tan2sincos(x);
        const double longest = SHORT_TRIGS + TRIG_GROWTH * may_query_size(plain);
        const may_t expanded = TRIG_TERM * may_query_swell(plain) <= longest
                                   ? may_simplify_texpand_lightly(plain)
                                   : NULL;
        offer_trigs(best, plain);
        const bool useful = expanded != NULL && expanded != may_expand(if_modest(plain)) &&
                            may_query_size(expanded) <= longest;
        offer_trigs(best, useful ? expanded : NULL);
    }
    offer_forms(best, contents & TRIGS ? may_trig2exp(x) : NULL);
    if (contents & EXPONENTIALS) {
        offer_forms(best, may_exp2trig(x));
        offer_form(best, centred_trigs(fraction));
        offer_forms(best, may_exp2pow(x));
        offer_forms(best, may_exp2pow(may_eexpand(may_pow2exp(x))));
    }
    offer_forms(best, contents & RADICALS && may_simplify_weight(x) <= HIGHEST_FACTORED
                          ? may_rationalize(x)
                          : NULL);
    if (contents & LOGARITHMS) {
        offer_forms(best, may_eexpand(x));
        offer(best, may_combine(x));
    }
    offer_forms(best, contents & (RADICALS | SUMS) ? may_sqrtsimp(x) : NULL);
    offer_forms(best, contents & (SIGNS | SUMS) ? may_normalsign(x) : NULL);
    offer_forms(best, contents & GAMMAS
                          ? may_simplify_transform(x, &(may_rules_t){.call = shift_gamma})
                          : NULL);
}

static may_t shortest(may_t x)
{
    best_t best = {x, .size = may_query_size(x)};
    may_mark_t mark;
    may_mark(mark);
    may_t before = NULL;
    for (size_t round = 0; round < ROUNDS && best.x != before && if_modest(best.x) != NULL;
         round++) {
        before = best.x;
        best.count = 0;
        search(&best, before);
        may_keep_all(mark, 2, (const may_t[]){before, best.x});
    }
    return may_forgive() ? best.x : NULL;
}

/* ---- Heavy parts ---- */

static may_t expanded_term(may_t monomial)
{
    return may_query_swell_in_exponentials(monomial) <= MOST_TERM_SWELL ? may_expand(monomial)
                                                                        : monomial;
}

may_t may_simplify_collapse(may_t sum)
{
    if (may_nterms(sum) < LONG_SUM || !may_has(sum, MAY_FLAG_UNEXPANDED)) {
        return sum;
    }
    const may_t expanded = may_tried(may_simplify_map_terms(sum, expanded_term));
    return expanded != MAY_STAYS && (expanded == NULL || 4 * may_nterms(expanded) < may_nterms(sum))
               ? may_query_shorter_form(sum, expanded)
               : sum;
}

/* What a term shares with those that it may merge with: its divisors, angles, radicands and calls.
 */
static may_t key_of(may_t monomial)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(monomial, spare);
    may_t key = MAY_ONE;
    for (size_t i = 0; i < 2 * factors.count; i += 2) {
        const may_t base = factors.items[i];
        const may_t exponent = factors.items[i + 1];
        const bool polynomial =
            may_integer_p(exponent) &&
            (may_symbol_p(base) || (may_is_sum(base) && may_number_sign(exponent) > 0));
        const may_t own = may_is_trigonometric(base) ? base->child[0]
                          : may_is_number(exponent)  ? base
                                                     : exponent;
        key = polynomial || (key != MAY_ONE && may_order(key, own) >= 0) ? key : own;
    }
    return key;
}

typedef struct {
    const may_t *pairs;  /* of a key and a term, by key */
    const may_t *starts; /* of the groups among them, and their end */
} groups_t;

static may_t shortest_group(may_t *number, size_t index, void *data)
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
    return sum != NULL && end - begin > 2 ? shortest(sum) : sum;
}

static may_t by_groups(may_t x)
{
    may_vector_t pairs;
    may_vector_t starts;
    may_vector_init(&pairs);
    may_vector_init(&starts);
    bool going = x != NULL && may_append_terms(&pairs, x);
    for (size_t i = 0; going && i < pairs.count; i += 2) {
        pairs.items[i + 1] = may_scaled(pairs.items[i + 1], pairs.items[i]);
        pairs.items[i] = key_of(pairs.items[i]);
        going = pairs.items[i + 1] != NULL;
    }
    going = going && may_sort_pairs(pairs.items, pairs.count / 2, may_order);
    for (size_t i = 0; going && i <= pairs.count; i += 2) {
        if (i == 0 || i == pairs.count || pairs.items[i] != pairs.items[i - 2]) {
            going = may_vector_push(&starts, MAY_SMALL(i));
        }
    }
    if (going && starts.count > 1) {
        x = may_fold_operands(starts.count - 1, may_threshold(4, 1), false, shortest_group,
                              &(groups_t){pairs.items, starts.items});
    }
    may_vector_clear(&pairs);
    may_vector_clear(&starts);
    return going ? x : NULL;
}

/* In the first symbol, so that a sum that telescopes does. */
static may_t partial_fractions(may_t monomial)
{
    for (size_t i = 0; may_is(monomial, MAY_NODE_MONOMIAL) && i < monomial->count; i += 2) {
        const may_t base = monomial->child[i];
        if (may_is_sum(base) && may_symbols(base) != 0 &&
            may_proved(monomial->child[i + 1], MAY_IS_NEGATIVE) &&
            may_query_swell(monomial) <= MOST_TERM_SWELL &&
            may_simplify_weight(monomial) <= HIGHEST_SPLIT) {
            const may_t fractions = may_tried(may_partfrac(monomial, may_op(may_indets(base), 0)));
            return fractions != MAY_STAYS ? fractions : monomial;
        }
    }
    return monomial;
}

/* Each step is linear in the number of terms. */
static may_t shortest_heavy(may_t x)
{
    best_t best = {x, .size = may_query_size(x)};
    if (!may_is_sum(x)) {
        offer(&best, may_query_swell_in_exponentials(x) <= MAY_MOST_SWELL ? may_expand(x) : NULL);
        return best.x;
    }
    const int64_t contents = contents_of(x);
    const may_t expanded = may_simplify_map_terms(x, expanded_term);
    offer(&best, expanded);
    if (!may_has(x, MAY_FLAG_INEXACT)) {
        offer(&best, may_simplify_map_terms(best.x, partial_fractions));
    }
    if (contents & LOGARITHMS) {
        offer(&best, may_eexpand(best.x));
    }
    offer(&best, by_groups(best.x));
    return best.x;
}

/* Whether a product has nothing to work on but one sine, cosine or tangent of a plain angle. */
static bool has_lone_trig(may_t x)
{
    may_t spare[2];
    const may_pairs_t factors = may_factors_of(may_monomial_of(x), spare);
    size_t count = 0;
    for (const may_t *pair = factors.items; pair < factors.items + 2 * factors.count; pair += 2) {
        if (may_is_trigonometric(pair[0])) {
            count += may_family_of(pair[0]->tag) != NULL && pair[1] == MAY_ONE &&
                             (may_is_number(pair[0]->child[0]) ||
                              may_is_laurent_polynomial(may_monomial_of(pair[0]->child[0])))
                         ? 1
                         : 2;
        }
    }
    return count == 1;
}

may_t may_simplify_part(may_t x)
{
    const int64_t contents = contents_of(x);
    if (contents == 0 || (contents == TRIGS && has_lone_trig(x))) {
        return x;
    }
    const may_error_t earlier = may_error_aside();
    return may_error_back(&earlier, shortest(may_simplify_is_light(x) ? x : shortest_heavy(x)));
}

bool may_simplify_has_kernels(may_t x)
{
    return (contents_of(x) & ~SUMS) != 0;
}
