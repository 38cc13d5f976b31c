/* simplify on one part, whose operands are done: it is put through the transformations that concern
 * what it holds, and the shortest outcome is kept. A sum too heavy for that is taken in groups. */
#include "simplify/transform.h"

enum {
    MOST_FORMS = 64,        /* that a search remembers */
    HIGHEST_FACTORED = 256, /* by may_simplify_weight */
    HIGHEST_SQUAREFREE = 2048,
    HIGHEST_SPLIT = 16, /* into partial fractions */
    LONG_SUM = 64,
    LONG_TRIGS = 400,     /* by may_query_size */
    MOST_TERM_SWELL = 64, /* of a term of a heavy sum that is expanded */
    SHORT_TRIGS = 2000,   /* by may_query_size: a normal form that is longer stays long */
    TRIG_GROWTH = 8,
    FEW_WAVES = 128, /* the swell in exponentials of what is tried in them */
    GREAT_EFFORT = 64
};

#define SLIGHT_EFFORT 0.375 /* on a fraction with no sines, of which less can cancel */

/* ---- Rules that only simplify uses ---- */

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
            x = may_query_shorter_form(x, may_mul_all(MAY_COUNT(factors), factors));
        }
    }
    return x;
}

/* ---- The search ---- */

typedef struct {
    may_t forms[MOST_FORMS];
    size_t count;
} tried_t;

typedef struct {
    may_t x;
    double size;
    tried_t started;  /* by offer_forms */
    tried_t finished; /* by offer_form */
} best_t;

static bool is_new(tried_t *tried, may_t x)
{
    for (size_t i = 0; i < tried->count; i++) {
        if (tried->forms[i] == x) {
            return false;
        }
    }
    if (tried->count < MOST_FORMS) {
        tried->forms[tried->count++] = x;
    }
    return may_found(x);
}

/* A candidate that fails, as one past a limit may, is passed over. */
static void offer(best_t *best, may_t x)
{
    const double size = may_found(x) && x != best->x ? may_query_size(x) : best->size;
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
    if (!is_new(&best->finished, x)) {
        return;
    }
    offer(best, x);
    const uint32_t contents = may_simplify_contents(x);
    if (contents & MAY_HOLDS_TRIGS) {
        const may_t joined = may_simplify_join(x);
        offer(best, joined);
        offer(best, may_simplify_by_common_trigs(joined));
    }
    if (contents & MAY_HOLDS_RADICALS) {
        offer(best, may_simplify_transform(x, &(may_rules_t){.whole = with_radicands}));
    }
    if (contents & MAY_HOLDS_GAMMAS) {
        offer(best, may_simplify_transform(x, &(may_rules_t){.whole = may_simplify_absorb}));
    }
}

/* x as it is, expanded, as one fraction, and factored. Returns the fraction, if it makes one. */
static may_t offer_forms(best_t *best, may_t x)
{
    if (!is_new(&best->started, x)) {
        return NULL;
    }
    offer_form(best, x);
    const uint32_t contents = may_simplify_contents(x);
    if (!(contents & MAY_HOLDS_SUMS) || !may_simplify_is_light(x)) {
        return NULL;
    }
    offer_form(best, may_expand(x));
    if (may_has(x, MAY_FLAG_INEXACT)) {
        return NULL;
    }
    const may_t fraction = may_simplify_in_small_field(may_normal, x, MAY_FIELD_FOR_GCDS);
    offer_form(best, fraction);
    const double weight = may_simplify_weight(fraction);
    /* The factors of what is short for its degree, as x^100 - 1 is, are longer. */
    const bool promising = weight <= HIGHEST_FACTORED && weight <= 2 * may_query_size(fraction);
    /* The factors of a product are found in its bases, unless those hide in other generators. */
    const bool apart = may_is_product(x) &&
                       !(contents & (MAY_HOLDS_RADICALS | MAY_HOLDS_I | MAY_HOLDS_EXPONENTIALS));
    const may_t factored =
        promising ? may_simplify_in_small_field(may_factor_lightly, apart ? x : fraction,
                                                MAY_FIELD_FOR_FACTORS)
                  : NULL;
    if (factored != NULL) {
        offer_form(best, factored);
        offer_form(best, may_simplify_with_factors_merged(factored));
    } else if (weight <= HIGHEST_SQUAREFREE) {
        offer_form(best, may_simplify_in_small_field(may_sqrfree, fraction, MAY_FIELD_FOR_FACTORS));
    }
    return fraction;
}

/* Above and below the bar, the powers of each angle become its multiples, or all products go. */
static void offer_multiple_angles(best_t *best, may_t x)
{
    may_t below = MAY_ONE;
    for (may_factor_t f = {.of = x}; may_query_next_factor(&f);) {
        if (may_proved(f.exponent, MAY_IS_NEGATIVE)) {
            below = may_div(below, may_pow(f.base, f.exponent));
        }
    }
    const may_t above = may_mul(x, below);
    const may_t sides[] = {may_simplify_multiply_angles(above),
                           may_simplify_multiply_angles(below)};
    const may_t both = may_div(sides[0], sides[1]);
    offer_form(best, both);
    if (both == best->x) {
        offer_forms(best, both);
    }
    offer_form(best, may_div(sides[0], below));
    if (may_query_swell_in_exponentials(x) <= FEW_WAVES + 4 * (double)may_nterms(x)) {
        offer_form(best, may_div(may_tcollect(above), may_tcollect(below)));
    }
}

/* x at 0 for each angle that its normal form lacks, as the energy of an arm lacks that of its base.
 * This keeps the nesting of x, which may be far shorter. */
static may_t without_idle_angles(may_t x, may_t reduced)
{
    may_vector_t calls;
    may_vector_init(&calls);
    may_t y = may_simplify_append_calls(&calls, x, may_is_trigonometric) ? x : NULL;
    for (size_t i = 0; calls.count <= MOST_FORMS && i < calls.count && y != NULL; i++) {
        const may_t call = calls.items[i];
        const may_family_t *family = may_functions[call->tag]->family;
        const may_t pair[] = {may_apply_to(family->sine, call->child[0]),
                              may_apply_to(family->cosine, call->child[0])};
        if (call == pair[0] && pair[1] != NULL && !may_occurs(call, reduced) &&
            !may_occurs(pair[1], reduced)) {
            y = may_replace_all(y, 2, pair, (const may_t[]){MAY_ZERO, MAY_ONE});
        }
    }
    may_vector_clear(&calls);
    return y != x && may_simplify_reduce(y, false, 1) == reduced ? y : x;
}

/* The normal forms in cosines and in sines of a form of x. */
static void offer_reduced(best_t *best, may_t x, may_t form)
{
    if (!(may_simplify_contents(form) & MAY_HOLDS_SUMS)) {
        offer_form(best, may_tan2sincos(form));
        return;
    }
    const may_t reduced = may_simplify_reduce(form, false, 1);
    if (reduced == MAY_STAYS && may_seems_zero_somewhere(x)) {
        offer(best, may_simplify_reduce(form, false, GREAT_EFFORT));
    }
    if (may_found(reduced) && form == x && may_has(x, MAY_FLAG_UNEXPANDED)) {
        offer(best, without_idle_angles(x, reduced));
    }
    if (!may_found(reduced) ||
        may_query_size(reduced) > SHORT_TRIGS + TRIG_GROWTH * may_query_size(x)) {
        return;
    }
    const may_t other = may_simplify_reduce(reduced, true, 1);
    offer_forms(best, reduced);
    offer_forms(best, other);
    offer_multiple_angles(best, reduced);
    if (may_found(other) && !may_is_sum(may_monomial_of(other)) && other != reduced) {
        offer_multiple_angles(best, other);
    }
}

static void offer_algebraic(best_t *best, may_t x)
{
    const may_t algebraic =
        may_tried(may_simplify_transform(x, &(may_rules_t){.call = may_simplify_of_inverse}));
    if (algebraic != x) {
        offer_forms(best, algebraic);
    }
}

/* With the angles as they are, as multiples of common ones, and taken apart. */
static void offer_trigs(best_t *best, may_t x)
{
    offer_form(best, may_simplify_join_products(x));
    offer_reduced(best, x, x);
    offer_algebraic(best, x);
    const may_t apart = may_tried(may_simplify_common_angles(x, false));
    if (!may_found(apart) || apart == x) {
        return;
    }
    const may_t whole = may_tried(may_simplify_common_angles(x, true));
    if (may_found(whole) && whole != x && whole != apart) {
        offer_reduced(best, x, whole);
    }
    offer_reduced(best, x, apart);
    offer_algebraic(best, apart);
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

/* Circular functions alone are not shorter in exponentials, but more of a fraction may cancel. With
 * a part of pi in an angle that would be in a large number field. */
static void offer_exponentials(best_t *best, may_t x, uint32_t contents)
{
    const bool phases = contents & MAY_HOLDS_PHASES;
    if (contents & MAY_HOLDS_I || (contents & MAY_HOLDS_HYPERBOLICS && !phases)) {
        offer_forms(best, may_trig2exp(x));
    } else if (phases && may_has(x, MAY_FLAG_ASSUMED)) {
        offer_form(best, may_expand(may_trig2exp(x)));
    }
    if (!phases && contents & MAY_HOLDS_SUMS && contents & MAY_HOLDS_TRIGS_BELOW &&
        !may_has(x, MAY_FLAG_INEXACT) && may_query_swell_in_exponentials(x) <= FEW_WAVES) {
        offer_form(best, may_simplify_in_small_field(centred_trigs, if_modest(may_trig2exp(x)),
                                                     MAY_FIELD_FOR_FACTORS));
    }
}

/* Whether the addition formulas have nothing to work on, or would give only more of its kind. */
static bool has_plain_angle(may_t call)
{
    return may_query_angle_terms(call->child[0]) <= 1 ||
           may_is_laurent_polynomial(may_monomial_of(call->child[0]));
}

static void search(best_t *best, may_t x)
{
    const uint32_t contents = may_simplify_contents(x);
    const may_t fraction = offer_forms(best, x);
    if (contents & MAY_HOLDS_TRIGS) {
        offer_trigs(best, x);
        offer_exponentials(best, x, contents);
    }
    if (may_is_trigonometric(x) && !has_plain_angle(x)) {
        offer_forms(best, may_simplify_texpand_lightly(x));
    }
    if (contents & (MAY_HOLDS_PHASES | MAY_HOLDS_RADICALS) &&
        contents & (MAY_HOLDS_PHASES | MAY_HOLDS_SUMS) && !may_has(x, MAY_FLAG_INEXACT)) {
        offer(best, may_simplify_recognise(x));
    }
    if (contents & MAY_HOLDS_ARCTANGENTS && may_is_sum(x)) {
        offer(best, may_simplify_add_arctangents(x));
    }
    if (contents & MAY_HOLDS_EXPONENTIALS) {
        offer_forms(best, may_exp2trig(x));
        offer_form(best, may_simplify_in_small_field(centred_trigs, fraction, MAY_FIELD_FOR_GCDS));
        offer_forms(best, may_exp2pow(x));
        offer_forms(best, may_exp2pow(may_eexpand(may_pow2exp(x))));
    }
    offer_forms(best, contents & MAY_HOLDS_RADICALS && may_simplify_weight(x) <= HIGHEST_FACTORED
                          ? may_simplify_in_small_field(may_rationalize, x, MAY_FIELD_FOR_GCDS)
                          : NULL);
    if (contents & MAY_HOLDS_LOGARITHMS) {
        offer_forms(best, may_eexpand(x));
        offer(best, may_combine(x));
    }
    offer_forms(best, contents & (MAY_HOLDS_RADICALS | MAY_HOLDS_SUMS) ? may_sqrtsimp(x) : NULL);
    offer_forms(best, contents & (MAY_HOLDS_SIGNS | MAY_HOLDS_SUMS) ? may_normalsign(x) : NULL);
    if (contents & MAY_HOLDS_GAMMAS) {
        const may_t shifted = may_simplify_shift(x);
        offer_forms(best, shifted);
        offer_forms(best, may_simplify_double(shifted));
        offer_forms(best, shifted != x ? may_simplify_double(x) : NULL);
    }
}

static may_t shortest_light(may_t x)
{
    best_t best = {x, .size = may_query_size(x)};
    search(&best, x);
    return best.x;
}

/* ---- Heavy parts ---- */

static may_t expanded_term(may_t monomial)
{
    return may_query_swell_in_exponentials(monomial) <= MOST_TERM_SWELL ? may_expand(monomial)
                                                                        : monomial;
}

static may_t if_collapsed(may_t x, may_t other)
{
    return other == NULL || (other != MAY_STAYS && 4 * may_query_size(other) < may_query_size(x))
               ? other
               : x;
}

may_t may_simplify_collapse(may_t sum)
{
    const uint32_t contents = may_simplify_contents(sum);
    if ((contents & MAY_HOLDS_TRIGS && may_query_size(sum) > LONG_TRIGS) ||
        (contents & MAY_HOLDS_DIVISORS && !may_simplify_is_light(sum))) {
        const may_t common = may_tried(may_simplify_common_angles(sum, false));
        const may_t reduced =
            if_collapsed(sum, may_simplify_reduce(common != MAY_STAYS ? common : sum, false,
                                                  contents & MAY_HOLDS_TRIGS ? 1 : SLIGHT_EFFORT));
        if (reduced == NULL || reduced != sum) {
            return reduced;
        }
    }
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
static may_t key_of(may_t monomial, const void *unused)
{
    (void)unused;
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

static may_t shortest_group(may_t sum, may_t key)
{
    (void)key;
    const may_error_t earlier = may_error_aside();
    const may_t best = may_simplify_is_light(sum) ? shortest_light(sum) : sum;
    return may_error_back(&earlier, may_forgive() ? best : NULL);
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
    const uint32_t contents = may_simplify_contents(x);
    if (contents & MAY_HOLDS_TRIGS) {
        offer_form(&best, x);
        offer_trigs(&best, x);
    } else if (contents & MAY_HOLDS_DIVISORS) {
        offer_forms(&best, may_simplify_reduce(x, false, SLIGHT_EFFORT));
    }
    if (!may_is_sum(x)) {
        offer(&best, may_query_swell_in_exponentials(x) <= MAY_MOST_SWELL ? may_expand(x) : NULL);
        return best.x;
    }
    if (contents & MAY_HOLDS_ARCTANGENTS) {
        offer(&best, may_simplify_add_arctangents(x));
    }
    const may_t expanded = may_simplify_map_terms(x, expanded_term);
    offer(&best, expanded);
    if (!may_has(x, MAY_FLAG_INEXACT)) {
        offer(&best, may_simplify_map_terms(best.x, partial_fractions));
    }
    if (contents & MAY_HOLDS_LOGARITHMS) {
        offer(&best, may_eexpand(best.x));
    }
    offer(&best, may_simplify_by_groups(best.x, key_of, NULL, shortest_group));
    return best.x;
}

/* Whether x is made of symbols and pi, with rational coefficients of which one is 1 or -1. */
static bool is_plain_line(may_t x)
{
    bool monic = false;
    for (size_t i = 0; may_is(x, MAY_NODE_SUM) && i < x->count; i += 2) {
        const may_t monomial = x->child[i];
        const may_t number = x->child[i + 1];
        if (!may_is_rational(number) || (monomial != MAY_ONE && !may_symbol_p(monomial) &&
                                         !may_is_tagged(monomial, MAY_NODE_CONSTANT, MAY_TAG_PI))) {
            return false;
        }
        monic |= number == MAY_ONE || number == MAY_MINUS_ONE;
    }
    return monic;
}

may_t may_simplify_part(may_t x)
{
    const uint32_t contents = may_simplify_contents(x);
    if ((contents | MAY_HOLDS_I) == MAY_HOLDS_I || is_plain_line(x) ||
        (may_is_trigonometric(x) && has_plain_angle(x))) {
        return x;
    }
    const may_error_t earlier = may_error_aside();
    const may_t best = may_simplify_is_light(x) ? shortest_light(x) : shortest_heavy(x);
    return may_error_back(&earlier, may_forgive() ? best : NULL);
}
