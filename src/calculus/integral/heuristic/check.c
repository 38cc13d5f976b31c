/* The check of an antiderivative. Its derivative minus the integrand is written, by identities
 * alone, in exponentials and in radicals of normal forms; the numerator of that must be zero. */
#include "calculus/integral/heuristic/antidiff.h"

#define MOST_CHECKED_SWELL 1e5

enum {
    HIGHEST_MULTIPLE = 64 /* of an inverse function, in an angle that is unfolded */
};

/* ---- Functions of inverse functions ---- */

/* Sets the sine and the cosine of a call, if it is an inverse function of the family. */
static bool set_legs(may_t legs[2], const may_family_t *family, may_t call)
{
    if (!may_is(call, MAY_NODE_FUNCTION)) {
        return false;
    }
    const bool circular = family->square < 0;
    const may_t v = call->child[0];
    const may_t square = may_mul(MAY_SMALL(family->square), may_pow(v, MAY_TWO));
    if (call->tag == (circular ? MAY_FUNCTION_ASIN : MAY_FUNCTION_ASINH)) {
        legs[0] = v;
        legs[1] = may_sqrt(may_add(MAY_ONE, square));
    } else if (call->tag == (circular ? MAY_FUNCTION_ACOS : MAY_FUNCTION_ACOSH)) {
        legs[0] = circular ? may_sqrt(may_add(MAY_ONE, square))
                           : may_mul(may_sqrt(may_sub(v, MAY_ONE)), may_sqrt(may_add(v, MAY_ONE)));
        legs[1] = v;
    } else if (call->tag == (circular ? MAY_FUNCTION_ATAN : MAY_FUNCTION_ATANH)) {
        legs[1] = may_div(MAY_ONE, may_sqrt(may_sub(MAY_ONE, square)));
        legs[0] = may_mul(v, legs[1]);
    } else {
        return false;
    }
    return true;
}

static may_t unfold(may_function_id_t id, may_t argument)
{
    const may_t times = may_coefficient_of(argument);
    const may_t inverse = may_monomial_of(argument);
    if (!may_is_small(times) || may_small_value(times) > HIGHEST_MULTIPLE ||
        may_small_value(times) < -HIGHEST_MULTIPLE || !may_is(inverse, MAY_NODE_FUNCTION)) {
        return MAY_STAYS;
    }
    const may_t angle = may_antidiff_dummy('a');
    const may_family_t *family = may_antidiff_trig_family(may_function_node(id, &angle));
    may_t legs[2];
    if (family == NULL || !set_legs(legs, family, inverse)) {
        return MAY_STAYS;
    }
    const may_t olds[] = {may_apply_to(family->sine, angle), may_apply_to(family->cosine, angle)};
    const may_t expanded = may_texpand(may_tan2sincos(may_apply_to(id, may_mul(times, angle))));
    return may_replace_all(expanded, 2, olds, legs);
}

may_t may_antidiff_unfold_inverses(may_t x)
{
    return may_simplify_transform(x, &(may_rules_t){.call = unfold});
}

/* ---- One spelling for each generator ---- */

static may_t spell_call(may_function_id_t id, may_t argument)
{
    const may_family_t *family = may_family_of(id);
    if (family == NULL) {
        if (id == MAY_FUNCTION_LOG && may_is_rational(argument)) {
            return may_eexpand(may_log(argument));
        }
        return may_apply_to(id, may_antidiff_if_light(argument) != NULL ? may_normal(argument)
                                                                        : argument);
    }
    const may_t turn = family->square < 0 ? may_i() : MAY_ONE;
    const may_t up = may_exp(may_expand(may_mul(turn, argument)));
    const may_t down = may_div(MAY_ONE, up);
    const may_t sine = may_div(may_sub(up, down), may_mul(MAY_TWO, turn));
    const may_t cosine = may_div(may_add(up, down), MAY_TWO);
    return id == family->sine ? sine : id == family->cosine ? cosine : may_div(sine, cosine);
}

static may_t spell_power(may_t base, may_t exponent)
{
    if (may_integer_p(exponent)) {
        return MAY_STAYS;
    }
    if (may_is_number(base) && !may_is_number(exponent) && base != MAY_ZERO) {
        return may_exp(may_expand(may_mul(exponent, may_eexpand(may_log(base)))));
    }
    base = may_antidiff_if_light(base) != NULL ? may_normal(base) : base;
    const may_t power = may_antidiff_primitive(may_pow(base, may_expand(exponent)));
    return may_is_number(exponent) ? power : may_expand(may_pow2exp(power));
}

/* A high power that all terms share is not multiplied out. */
static bool vanishes(may_t x)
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
    may_t numerator = may_antidiff_attempt(may_numer(spelled));
    numerator = numerator != NULL ? numerator : may_expand(spelled);
    return numerator == MAY_ZERO || (numerator != NULL && may_test_zero(numerator) == MAY_YES);
}

/* A zero in disguise, below the line or in a logarithm, would cancel in the derivative. Gives 1 if
 * there is none. */
static may_t visit_divisors(may_walk_t *walk, may_t x)
{
    const bool singular = may_is_call_of(x, MAY_FUNCTION_EI) ||
                          may_is_call_of(x, MAY_FUNCTION_CI) || may_is_call_of(x, MAY_FUNCTION_LOG);
    may_t sound = MAY_SMALL(!singular || may_query_is_nonzero(x->child[0]));
    for (may_factor_t p = {.of = x}; sound == MAY_ONE && may_antidiff_step_factor(&p);) {
        const bool divides = may_is_rational(p.exponent) && may_number_sign(p.exponent) < 0;
        sound = MAY_SMALL(!divides || may_query_is_nonzero(p.base));
    }
    for (size_t i = 0; sound == MAY_ONE && i < may_child_count(x); i++) {
        sound = may_is_number(x->child[i]) ? sound : may_walk(walk, x->child[i]);
    }
    return sound;
}

bool may_antidiff_has_sound_divisors(may_t x)
{
    may_walk_t walk;
    may_walk_init(&walk, visit_divisors);
    return may_walk_once(&walk, x) == MAY_ONE;
}

bool may_antidiff_is_right(may_t candidate, may_t derivative, may_t f)
{
    return vanishes(may_distributed(may_sub(derivative, f))) &&
           may_antidiff_has_sound_divisors(candidate);
}
