/* simplify: from the leaves up, each part is put through the transformations that concern what it
 * holds, and the shortest outcome is kept. Parts too swollen to expand are only simplified inside.
 */
#include <stdlib.h>

#include "simplify/transform.h"

enum {
    ROUNDS = 4,
    MOST_REMEMBERED_CASES = 16, /* whose failure a later one takes into account */
    /* By may_query_size: what the addition formulas make longer than this is slow, and stays long.
     */
    SHORT_TRIGS = 2000,
    TRIG_GROWTH = 8,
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
} best_t;

/* A candidate that fails, as one past a limit may, is passed over. */
static void offer(best_t *best, may_t x)
{
    const double size = x != NULL && x != best->x ? may_query_size(x) : best->size;
    if (size < best->size) {
        *best = (best_t){x, size};
    }
}

static may_t if_modest(may_t x)
{
    return x != NULL && may_query_swell(x) <= MAY_MOST_SWELL ? x : NULL;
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
    const may_t factored = may_factor_lightly(if_modest(fraction));
    offer_form(best, factored != NULL ? factored : may_sqrfree(if_modest(fraction)));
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
        const may_t expanded = may_simplify_texpand_lightly(plain);
        offer_trigs(best, plain);
        const bool useful =
            expanded != NULL && expanded != may_expand(if_modest(plain)) &&
            may_query_size(expanded) <= SHORT_TRIGS + TRIG_GROWTH * may_query_size(plain);
        offer_trigs(best, useful ? expanded : NULL);
    }
    offer_forms(best, contents & TRIGS ? may_trig2exp(x) : NULL);
    if (contents & EXPONENTIALS) {
        offer_forms(best, may_exp2trig(x));
        offer_form(best, centred_trigs(fraction));
        offer_forms(best, may_exp2pow(x));
        offer_forms(best, may_exp2pow(may_eexpand(may_pow2exp(x))));
    }
    offer_forms(best, contents & RADICALS ? may_rationalize(x) : NULL);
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
    const may_error_t earlier = may_error_aside();
    best_t best = {x, may_query_size(x)};
    may_mark_t mark;
    may_mark(mark);
    may_t before = NULL;
    for (size_t round = 0; round < ROUNDS && best.x != before && if_modest(best.x) != NULL;
         round++) {
        before = best.x;
        search(&best, before);
        may_keep_all(mark, 2, (const may_t[]){before, best.x});
    }
    return may_error_back(&earlier, may_poll() ? best.x : NULL);
}

/* ---- Conditions ---- */

/* The relation, or its truth if the simplest form of its difference shows that. */
static may_t decided(may_t relation)
{
    if (relation == NULL || !may_is(relation, MAY_NODE_RELATION)) {
        return relation;
    }
    const may_t a = may_without_floats(relation->child[0], MAY_AS_STORED, NULL);
    const may_t b = may_without_floats(relation->child[1], MAY_AS_STORED, NULL);
    if (a == NULL || b == NULL || may_has(a, MAY_FLAG_INFINITE) || may_has(b, MAY_FLAG_INFINITE)) {
        return a != NULL && b != NULL ? relation : NULL;
    }
    const may_t difference = may_sub(a, b);
    if (difference == NULL || (contents_of(difference) & ~SUMS) == 0) {
        return difference != NULL ? relation : NULL;
    }
    const may_t truth = may_relation(may_simplify(difference), relation->tag, MAY_ZERO);
    return truth == NULL || may_is(truth, MAY_NODE_TRUTH) ? truth : relation;
}

may_t may_compare(may_t a, may_relation_t relation, may_t b)
{
    if (relation != MAY_UNEQUAL &&
        (relation < MAY_LESS || relation > MAY_AT_LEAST || relation == (MAY_LESS | MAY_GREATER))) {
        return may_error_set(MAY_ERROR_ARGUMENT, "there is no such relation");
    }
    may_mark_t mark;
    may_mark(mark);
    return may_keep(mark, decided(may_query_relation(a, relation, b, MAY_BY_ALL_MEANS, NULL)));
}

/* A value is simplified with the ranges that its case gives to the symbols. */
static may_t simplify_within(may_t value, may_t context)
{
    const may_t twins = may_query_twins_in_context(context);
    if (value == NULL || twins == NULL || twins->child[0]->count == 0) {
        return twins != NULL ? value : NULL;
    }
    const may_t plain = twins->child[0];
    const may_t narrow = twins->child[1];
    const may_t simpler =
        may_simplify(may_replace_all(value, plain->count, plain->child, narrow->child));
    return may_query_shorter_form(
        value, may_replace_all(simpler, plain->count, narrow->child, plain->child));
}

static may_t simplify_cases(may_t x)
{
    may_cases_t cases;
    may_cases_init(&cases);
    may_t reached = may_boolean(true);
    for (size_t i = 0; i < may_case_count(x) && !cases.closed; i++) {
        may_t condition = may_case_condition(x, i);
        if (reached != NULL && condition != NULL && may_is(condition, MAY_NODE_RELATION)) {
            condition = may_query_relation(condition->child[0], condition->tag, condition->child[1],
                                           MAY_BY_ALGEBRA, reached);
        }
        if (may_cases_open(&cases, reached != NULL ? condition : NULL)) {
            may_cases_push(&cases,
                           simplify_within(may_case_value(x, i), may_and(reached, condition)));
        }
        reached = i < MOST_REMEMBERED_CASES ? may_and(reached, may_not(condition)) : reached;
    }
    return may_cases_finish(&cases);
}

/* ---- The walk ---- */

static may_t visit(may_walk_t *walk, may_t x)
{
    if (may_is(x, MAY_NODE_ROOTOF) || may_is_held(x)) {
        return x;
    }
    may_rewrite_t *rewrite = (may_rewrite_t *)walk;
    const may_t y = may_is_sum(x) ? may_rewrite_terms(rewrite, x, may_threshold(4, 1), true)
                                  : may_rebuild(rewrite, x);
    if (y != NULL && may_is(y, MAY_NODE_RELATION)) {
        return may_compare(y->child[0], y->tag, y->child[1]);
    }
    if (y != NULL && may_is(y, MAY_NODE_PIECEWISE)) {
        return simplify_cases(y);
    }
    return y != NULL && !may_has(y, MAY_FLAG_INFINITE) && contents_of(y) != 0 ? shortest(y) : y;
}

may_t may_simplify(may_t x)
{
    may_rewrite_t rewrite;
    may_rewrite_init(&rewrite, visit, 0, 0);
    rewrite.everything = true;
    const uint32_t modulus = may_modulus_suspend();
    x = may_walk_once(&rewrite.walk, x);
    may_modulus_resume(modulus);
    return x;
}
