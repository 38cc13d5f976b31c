/* The check of an antiderivative. Its derivative minus the integrand is written, by identities
 * alone, in exponentials and in radicals of normal forms; the numerator of that must be zero. */
#include "calculus/integral/heuristic/antidiff.h"

#define MOST_CHECKED_SWELL 1e5

static may_t in_normal_form(may_t x)
{
    const may_t normal = may_tried(may_normal(may_antidiff_if_light(x)));
    return normal != MAY_STAYS ? normal : x;
}

static may_t spell_call(may_function_id_t id, may_t argument)
{
    const may_family_t *family = may_functions[id]->family;
    if (family != NULL) {
        const may_t w = may_exp(may_expand(may_mul(may_family_unit(family), argument)));
        return may_in_exponentials(id, w, may_div(MAY_ONE, w));
    }
    if (id == MAY_FUNCTION_LOG) {
        const may_t product = may_antidiff_primitive(in_normal_form(argument));
        const may_t number = product != NULL ? may_coefficient_of(product) : NULL;
        const may_t content = may_rational_p(number) ? may_abs(number) : MAY_ONE;
        return may_add(may_eexpand(may_log(content)), may_log(may_div(product, content)));
    }
    return may_apply_to(id, in_normal_form(argument));
}

static may_t spell_power(may_t base, may_t exponent)
{
    if (may_integer_p(exponent)) {
        return MAY_STAYS;
    }
    if (may_is_number(base) && !may_is_number(exponent) && base != MAY_ZERO) {
        return may_exp(may_expand(may_mul(exponent, may_eexpand(may_log(base)))));
    }
    const may_t power = may_antidiff_primitive(may_pow(in_normal_form(base), may_expand(exponent)));
    return may_is_number(exponent) ? power : may_expand(may_pow2exp(power));
}

/* A high power that all terms share is not multiplied out. */
bool may_antidiff_vanishes(may_t x)
{
    if (may_sum_p(x)) {
        may_antidiff_common_factor(&x, x, false);
    }
    if (x == NULL || x == MAY_ZERO || may_query_swell_in_exponentials(x) > MOST_CHECKED_SWELL) {
        return x == MAY_ZERO;
    }
    const may_t spelled =
        may_simplify_transform(may_antidiff_unfold_inverses(may_unhold(x)),
                               &(may_rules_t){spell_call, spell_power, NULL, true});
    /* Degrees too high for a gcd may still cancel term by term. */
    may_t numerator = may_tried(may_numer(spelled));
    numerator = numerator != MAY_STAYS ? numerator : may_expand(spelled);
    return numerator == MAY_ZERO || (numerator != NULL && may_test_zero(numerator) == MAY_YES);
}

/* An elliptic integral is left only beside the derivative of a constant, so any number may stand
 * for it. */
bool may_antidiff_seems_zero(may_t residual, may_t x)
{
    const may_t parts = may_antidiff_parts(residual, x);
    for (size_t i = 0; i < may_nops(parts); i++) {
        const may_t part = parts->child[i];
        if (may_has_trait(may_function_of(part), MAY_TRAIT_AMPLITUDE)) {
            residual = may_replace(residual, part, MAY_SMALL((int64_t)i + 2));
        }
    }
    return parts != NULL && residual != NULL && !may_shows_nonzero_somewhere(residual);
}

/* A zero in disguise, below the line or in a logarithm, would cancel in the derivative. Gives 1 if
 * there is none. */
static may_t visit_divisors(may_walk_t *walk, may_t x)
{
    const may_locus_t *locus = may_is(x, MAY_NODE_FUNCTION) ? may_functions[x->tag]->loci : NULL;
    const bool singular = locus != NULL && locus->cut && locus->severity == MAY_POLE &&
                          !locus->off_axis && locus->unless == NULL;
    may_t sound = MAY_SMALL(!singular || may_query_is_nonzero(may_formula_at(x, locus->zeros)));
    for (may_factor_t p = {.of = x}; sound == MAY_ONE && may_query_next_factor(&p);) {
        const bool divides = may_is_rational(p.exponent) && may_number_sign(p.exponent) < 0;
        sound = MAY_SMALL(!divides || may_query_is_nonzero(p.base));
    }
    for (size_t i = 0; sound == MAY_ONE && i < may_child_count(x); i++) {
        sound = may_is_number(x->child[i]) ? sound : may_walk(walk, x->child[i]);
    }
    return sound;
}

may_t may_antidiff_if_defined(may_t x)
{
    if (!may_found(x)) {
        return may_tried(x);
    }
    may_walk_t walk;
    may_walk_init(&walk, visit_divisors);
    return may_walk_once(&walk, x) == MAY_ONE ? x : MAY_STAYS;
}
